
-- From 0.1.0: the result of keep_or_retire().

CREATE TYPE tco.keep_or_retire_result AS (
	verdict text,
	keep_cost numeric,
	retire_cost numeric,
	retire_on date,
	book_value numeric,
	currency text,
	reason text,
	margin numeric,
	resale_value numeric,
	write_off numeric
);


-- From 0.1.0: the types of keep_or_retire() and of advice.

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

CREATE TYPE tco_internal.coverable_hour AS (hour timestamptz, region text, chips numeric, unreported numeric);

CREATE TYPE tco_internal.held_chip AS (region text, chips numeric);

CREATE TYPE tco_internal.advice_row AS (
	kind text, name text, accelerator text, chips numeric, advice text, advised_chips numeric, due_on date, margin numeric,
	months numeric, currency text, utilization numeric, rent numeric, rent_basis text, rent_provider text, measured_days numeric,
	last_measured_on date, reason text, busy numeric, free numeric, taken_as_full numeric
);

CREATE TYPE tco_internal.holding AS (
	kind text, name text, accelerator text, pool text, provider text, region text, during tstzrange, busy numeric, free numeric,
	is_retiring boolean
);

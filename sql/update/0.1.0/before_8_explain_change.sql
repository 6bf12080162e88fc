
CREATE TYPE tco.explain_change_result AS (
	team text,
	provider text,
	project text,
	service text,
	accelerator text,
	change numeric,
	currency text,
	earlier_cost numeric,
	later_cost numeric
);


-- The result of compare_options().

CREATE TYPE tco.compare_options_result AS (
	name text,
	verdict text,
	chips numeric,
	present_cost numeric,
	levelized_cost numeric,
	margin numeric,
	currency text,
	reason text,
	rival text,
	coverage numeric,
	crossover_months numeric,
	saving numeric,
	payback_months numeric,
	top_chips numeric[]
);

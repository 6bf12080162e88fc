
CREATE TYPE tco.forecast_result AS (
	month date,
	team text,
	cost numeric,
	low numeric,
	high numeric,
	currency text,
	actual_cost numeric,
	status text
);

CREATE TYPE tco_internal.team_cost AS (team text, cost numeric, projected_cost numeric, unconverted text, caveat text);

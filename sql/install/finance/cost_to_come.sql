
-- The cost that the ledger does not have yet. src/finance/forecast works it out, and each refresh stores it.

CREATE TABLE tco_internal.expected_cost (
	line bigint PRIMARY KEY,
	month date NOT NULL,
	as_of date,						-- set only in one row of each month, which has no cost
	inputs bigint,					-- a hash of the estate in line 1, until a day is rolled up again
	team text, provider text, currency text,
	cost numeric,
	scheduled_cost numeric,			-- the part of cost that is not usage
	idle_cost numeric,
	is_untested boolean,			-- some usage has too little history for a backtest
	margins float8,					-- the sum of its parts' margins of error
	margin_squares float8,
	possible_cost numeric,			-- left out of cost, but within the high end of the range
	caveat integer,
	usage_rate numeric,
	pool_key text, unheld_cost numeric, held_chip_hours numeric		-- in rows of their own, as in showback_part
);
COMMENT ON TABLE tco_internal.expected_cost IS 'what each month from the last refresh on is expected to add to the rollups';

CREATE INDEX expected_cost_by_month ON tco_internal.expected_cost (month);
COMMENT ON INDEX tco_internal.expected_cost_by_month IS 'finds the rows of a month';

CREATE FUNCTION tco_internal.forecast_is_current(inputs bigint) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN EXISTS (SELECT FROM tco_internal.expected_cost e WHERE line = 1 AND e.inputs = forecast_is_current.inputs);
COMMENT ON FUNCTION tco_internal.forecast_is_current(bigint) IS 'whether the stored forecast was made from these inputs and the present rollups';

CREATE TYPE tco_internal.team_cost AS (team text, cost numeric, projected_cost numeric, unconverted text, caveat text);
COMMENT ON TYPE tco_internal.team_cost IS 'what a team''s budget is held against';

-- Applying showback's policy to every month takes several times as long as reading the rollups.
CREATE TABLE tco_internal.budget_cost (
	month date, currency text, inputs bigint NOT NULL, costs tco_internal.team_cost[] NOT NULL,
	PRIMARY KEY (month, currency)
);
COMMENT ON TABLE tco_internal.budget_cost IS 'the result of budget_costs(), until the month''s rollups or its forecast change';

CREATE FUNCTION tco_internal.cost_to_come(from_date date, to_date date, as_of date) RETURNS SETOF tco_internal.expected_cost
	AS 'MODULE_PATHNAME', 'tco_cost_to_come' LANGUAGE C STABLE PARALLEL RESTRICTED SET jit = off ROWS 100;
COMMENT ON FUNCTION tco_internal.cost_to_come(date, date, date) IS
	'the same for some days, from the ledger before as_of; from all of it if that is NULL';

-- The first two conditions on the period are those of the index billing_row_overnight.
CREATE FUNCTION tco_internal.periodic_charges(from_date date, to_date date)
RETURNS TABLE (from_date date, to_date date, provider text, source text, service text, project text, currency text, tags jsonb, cost numeric)
LANGUAGE sql STABLE STRICT PARALLEL SAFE SET enable_seqscan = off SET jit = off
BEGIN ATOMIC
	SELECT tco_internal.utc_day(charge_period_start), tco_internal.utc_day(to_time - interval '1 microsecond') + 1,
		provider, source, service, project, currency, tags, sum(cost)
	FROM tco_internal.ledger_charge r
	WHERE charge_period_end - date_bin('24 hours', charge_period_start, '2000-01-01 00:00+00') > '24 hours'
		AND charge_period_end - charge_period_start > '24 hours'
		AND charge_period_end > tco_internal.midnight(from_date) AND charge_period_start < tco_internal.midnight(to_date)
		AND to_time < charge_period_start + interval '2280 hours' AND is_correction IS NOT TRUE AND cost <> 0
		AND NOT EXISTS (
			SELECT FROM tco_internal.commitments() c
			WHERE c.starts_at < r.charge_period_end AND c.ends_at > r.charge_period_start
				AND (c.bill_source = r.source AND (c.takes_every_row OR c.accelerator = r.accelerator)
					OR r.role IS NOT NULL AND (c.provider, c.accelerator) = (r.provider, r.accelerator)))
	GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
	ORDER BY 1, 2;
END;
COMMENT ON FUNCTION tco_internal.periodic_charges(date, date) IS
	'the charges for 2 to 95 days that overlap some days, except those of listed commitments, whose terms say what follows';

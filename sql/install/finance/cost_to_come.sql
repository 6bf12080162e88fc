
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
	late_cost numeric,				-- part of cost, but not of the low end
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

CREATE FUNCTION tco_internal.forecast_hash(month date) RETURNS numeric
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT coalesce(sum(hash_record_extended(jsonb_populate_record(e, '{"line": 0, "inputs": 0}'), 0)), 0)
	FROM tco_internal.expected_cost e WHERE e.month = forecast_hash.month;
END;
COMMENT ON FUNCTION tco_internal.forecast_hash(date) IS 'a hash of a month''s stored forecast, which a change to today seldom moves for later months';

CREATE TYPE tco_internal.team_cost AS (team text, cost numeric, projected_cost numeric, unconverted text, caveat text, possible_cost numeric);
COMMENT ON TYPE tco_internal.team_cost IS 'what a team''s budget is held against';

-- Applying showback's policy to every month takes several times as long as reading the rollups.
CREATE TABLE tco_internal.budget_cost (
	month date, currency text, inputs bigint NOT NULL, forecast numeric NOT NULL, costs tco_internal.team_cost[] NOT NULL,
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
		AND to_time IS NOT NULL AND is_correction IS NOT TRUE
		AND NOT EXISTS (
			SELECT FROM tco_internal.commitments() c
			WHERE c.starts_at < r.charge_period_end AND c.ends_at > r.charge_period_start
				AND (c.bill_source = r.source AND (c.takes_every_row OR c.accelerator = r.accelerator)
					OR r.role IS NOT NULL AND (c.provider, c.accelerator) = (r.provider, r.accelerator)))
	GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
	ORDER BY 1, 2;
END;
COMMENT ON FUNCTION tco_internal.periodic_charges(date, date) IS
	'the charges for more than a day that overlap some days, except those of listed commitments, whose terms say what follows';

-- A bill may list a commitment's fees for hours that are still to come.
CREATE FUNCTION tco_internal.bill_ends(before date) RETURNS TABLE (provider text, source text, to_date date)
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT provider, source, least(max(to_date), before)
	FROM (
		SELECT provider, source, tco_internal.utc_day(first_start), tco_internal.utc_day(least(last_start, last_export, loaded_at)) + 1
		FROM tco_internal.live_part JOIN (SELECT load_id, loaded_at FROM tco_internal.billing_load) l USING (load_id)
		UNION ALL
		SELECT provider, source, tco_internal.utc_day(charge_period_start), tco_internal.utc_day(coalesce(charge_period_end, charge_period_start))
		FROM tco_internal.manual_row WHERE effective_cost = 0) p (provider, source, from_date, to_date)
	WHERE from_date < before
	GROUP BY provider, source;
END;
COMMENT ON FUNCTION tco_internal.bill_ends(date) IS 'how far each bill has got before a day, by its loads and its manual charges of 0';

CREATE FUNCTION tco_internal.days_to_come(from_date date, to_date date) RETURNS daterange
LANGUAGE sql STABLE PARALLEL SAFE
RETURN daterange(greatest(from_date, tco_internal.utc_day(now())), greatest(to_date, from_date + 1, tco_internal.utc_day(now()) + 1));
COMMENT ON FUNCTION tco_internal.days_to_come(date, date) IS 'the days of a period from today on; today, if it is over';

CREATE FUNCTION tco_private.mean_rate(currency text, target text, days daterange) RETURNS numeric
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT CASE WHEN count(rate) = count(*) THEN round(avg(rate), 12) * 1e-15 END
	FROM generate_series(0, upper(days) - lower(days) - 1) n, tco_private.convert(1e15, currency, target, lower(days) + n) rate;
END;
COMMENT ON FUNCTION tco_private.mean_rate(text, text, daterange) IS 'the mean exchange rate of some days; NULL if one has none';

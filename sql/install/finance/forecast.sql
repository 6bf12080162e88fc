
-- The forecast: what the ledger has, plus the cost to come, under showback's policy.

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
COMMENT ON TYPE tco.forecast_result IS 'A row of forecast().';
COMMENT ON COLUMN tco.forecast_result.month IS 'The first day of the month.';
COMMENT ON COLUMN tco.forecast_result.team IS 'A team, (unowned), (idle) or (shared), as in showback.';
COMMENT ON COLUMN tco.forecast_result.cost IS
	'The expected cost, with actual_cost. It is NULL in a row of use that has no price.';
COMMENT ON COLUMN tco.forecast_result.low IS
	'The low end of a range that should hold the cost in 80% of cases. It is NULL if the history is too short.';
COMMENT ON COLUMN tco.forecast_result.high IS 'The high end of that range.';
COMMENT ON COLUMN tco.forecast_result.currency IS 'The currency of the costs.';
COMMENT ON COLUMN tco.forecast_result.actual_cost IS 'The cost that the ledger has already, as showback gives it.';
COMMENT ON COLUMN tco.forecast_result.status IS
	'One of actual, forecast, short history, awaiting invoice, may recur, incomplete, bill late, bill stopped, unknown use and no price.';

CREATE VIEW tco_internal.daily_part AS
SELECT day, currency, team, cost, idle_cost, unpriced_chip_hours, unsized_hours, NULL::text AS idle_pool,
	0::numeric AS unheld_cost, 0::numeric AS held_chip_hours
FROM tco_internal.daily_cost
UNION ALL
SELECT day, currency, team, 0, 0, 0, 0, idle_pool, unallocated_cost + down_cost, held_chip_hours
FROM tco_internal.daily_use WHERE idle_pool IS NOT NULL AND currency IS NOT NULL;
COMMENT ON VIEW tco_internal.daily_part IS 'the rollups in the columns of team_totals_on()';

CREATE FUNCTION tco_internal.expected_rates(expected tco_internal.expected_cost[], target text, rate_days daterange)
RETURNS TABLE (currency text, rate numeric)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 2
BEGIN ATOMIC
	SELECT currency, tco_private.mean_rate(currency, target, rate_days) FROM unnest(expected) WHERE currency <> target GROUP BY currency;
END;
COMMENT ON FUNCTION tco_internal.expected_rates(tco_internal.expected_cost[], text, daterange) IS
	'the rate of each other currency of a month''s cost to come';

CREATE FUNCTION tco_internal.expected_totals(expected tco_internal.expected_cost[], target text, rate_days daterange)
RETURNS TABLE (currency text, total tco_internal.team_total)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 20
BEGIN ATOMIC
	SELECT CASE WHEN rate IS NULL THEN currency ELSE target END,
		(team, coalesce(round(cost * rate, 8), cost, 0), coalesce(round(idle_cost * rate, 8), idle_cost, 0), 0, 0, pool_key || currency,
			coalesce(round(unheld_cost * rate, 8), unheld_cost, 0), held_chip_hours)::tco_internal.team_total
	FROM unnest(expected) LEFT JOIN tco_internal.expected_rates(expected, target, rate_days) USING (currency)
	WHERE team IS NOT NULL;
END;
COMMENT ON FUNCTION tco_internal.expected_totals(tco_internal.expected_cost[], text, daterange) IS
	'a month''s cost to come as showback''s totals, in a target currency where it has a rate';

/*
 * A team's errors with different providers neither cancel out nor all point one way, so its margin lies between those two
 * cases. The caveats are those of TcoCaveat.
 */
CREATE FUNCTION tco_internal.expected_doubts(expected tco_internal.expected_cost[], target text, rate_days daterange)
RETURNS TABLE (team text, currency text, margin numeric, possible_cost numeric, late_cost numeric, status text)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 20
BEGIN ATOMIC
	SELECT team, CASE WHEN rate IS NULL THEN currency ELSE target END,
		sqrt(0.7 * sum(margin_squares * factor * factor) + 0.3 * sum(margins * factor) ^ 2)::numeric, sum(possible_cost * coalesce(rate, 1)),
		sum(late_cost * coalesce(rate, 1)),
		CASE WHEN sum(abs(cost * coalesce(rate, 1))) FILTER (WHERE is_untested) * 2 > sum(abs(cost * coalesce(rate, 1)))
				AND sum(possible_cost) = 0 AND NOT bool_or(caveat = 4) THEN 'short history'
			ELSE ('{awaiting invoice, may recur, incomplete, bill late, bill stopped, unknown use, no price}'::text[])[max(caveat)] END
	FROM unnest(expected) LEFT JOIN tco_internal.expected_rates(expected, target, rate_days) USING (currency),
		LATERAL (SELECT coalesce(rate::float8, 1)) f (factor)
	WHERE cost IS NOT NULL
	GROUP BY 1, 2;
END;
COMMENT ON FUNCTION tco_internal.expected_doubts(tco_internal.expected_cost[], text, daterange) IS
	'how far each team''s cost to come may be off, and why it needs care';

CREATE FUNCTION tco_internal.month_costs(
	month date, currencies text[], totals tco_internal.team_total[], expected tco_internal.expected_cost[], target text, rate_days daterange)
RETURNS TABLE (team text, currency text, actual_cost numeric, cost numeric, shared_cost numeric, is_unpriced boolean)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 20 SET jit = off
BEGIN ATOMIC
	SELECT s.team, s.currency, sum(s.cost) FILTER (WHERE is_actual), sum(s.cost) FILTER (WHERE is_whole),
		sum(s.shared_cost) FILTER (WHERE is_whole), bool_or(s.unpriced_chip_hours > 0 OR s.unsized_hours > 0)
	FROM (
		SELECT currency, array_agg(total) FILTER (WHERE is_booked) AS booked, array_agg(total) AS whole, bool_and(is_booked) AS is_all_booked
		FROM (
			SELECT currency, (team, cost, idle_cost, unpriced, unsized, pool, unheld, held)::tco_internal.team_total, true
			FROM unnest(currencies, totals) t (currency, team, cost, idle_cost, unpriced, unsized, pool, unheld, held)
			UNION ALL
			SELECT *, false FROM tco_internal.expected_totals(expected, target, rate_days)) t (currency, total, is_booked)
		GROUP BY currency) c
	CROSS JOIN tco_internal.policy_of(month_costs.month) p
	CROSS JOIN LATERAL (VALUES (booked, true, is_all_booked), (CASE WHEN NOT is_all_booked THEN whole END, false, true)) v (parts, is_actual, is_whole)
	CROSS JOIN tco_internal.apply_policy(month_costs.month, c.currency, parts, p.idle, p.shared) s
	WHERE parts IS NOT NULL
	GROUP BY s.team, s.currency;
END;
COMMENT ON FUNCTION tco_internal.month_costs(date, text[], tco_internal.team_total[], tco_internal.expected_cost[], text, daterange) IS
	'a month''s showback so far, and with the cost to come';

-- Whoever bears shared cost bears its margin too.
CREATE FUNCTION tco_internal.forecast_month(
	month date, currencies text[], totals tco_internal.team_total[], expected tco_internal.expected_cost[], target text, rate_days daterange,
	is_over boolean)
RETURNS SETOF tco.forecast_result
LANGUAGE sql STABLE PARALLEL SAFE ROWS 20 SET jit = off
BEGIN ATOMIC
	SELECT month, team, cost,
		CASE WHEN has_range THEN cost - round(least(margin + late_cost, abs(cost - actual_cost)), 2) END,
		CASE WHEN has_range THEN cost + round(margin + possible_cost, 2) END, currency, actual_cost, status
	FROM (
		SELECT team, currency, coalesce(cost, zero) AS cost, coalesce(actual_cost, zero) AS actual_cost,
			coalesce(margin, 0) + coalesce(sum(margin) FILTER (WHERE is_spread) OVER w * shared_cost / nullif(sum(shared_cost) OVER w, 0), 0) AS margin,
			coalesce(possible_cost, 0) AS possible_cost, coalesce(late_cost, 0) AS late_cost,
			status IS DISTINCT FROM 'short history' AS has_range,
			CASE WHEN is_unpriced AND status IS DISTINCT FROM 'short history' THEN 'no price'
				ELSE coalesce(status, CASE WHEN is_over THEN 'actual' ELSE 'forecast' END) END AS status
		FROM tco_internal.month_costs(month, currencies, totals, expected, target, rate_days)
		FULL JOIN tco_internal.expected_doubts(expected, target, rate_days) USING (team, currency),
			LATERAL (SELECT CASE WHEN currency IS NOT NULL THEN 0.00 END, team = '(shared)' AND cost IS NULL) z (zero, is_spread)
		WINDOW w AS (PARTITION BY currency)) t
	WHERE cost <> 0 OR actual_cost <> 0 OR possible_cost >= 0.005 OR status = 'no price';
END;
COMMENT ON FUNCTION tco_internal.forecast_month(date, text[], tco_internal.team_total[], tco_internal.expected_cost[], text, daterange, boolean) IS
	'one month of the forecast, from its totals so far and its cost to come';

CREATE FUNCTION tco_internal.forecast(from_date date, to_date date, as_of date, target text) RETURNS SETOF tco.forecast_result
LANGUAGE sql STABLE PARALLEL RESTRICTED SET jit = off
BEGIN ATOMIC
	WITH stale AS MATERIALIZED (
		SELECT day FROM tco_internal.stale_days() WHERE day >= from_date AND day < least(to_date, as_of)
	), part AS (
		SELECT tco_internal.month_of(day) AS month, CASE WHEN currency <> target THEN day END AS day, currency,
			(team, sum(cost), sum(idle_cost), sum(unpriced_chip_hours), sum(unsized_hours), idle_pool, sum(unheld_cost),
				sum(held_chip_hours))::tco_internal.team_total AS total
		FROM (
			SELECT * FROM tco_internal.daily_part WHERE day >= from_date AND day < least(to_date, as_of) AND day NOT IN (TABLE stale)
			UNION ALL
			SELECT * FROM stale, tco_internal.team_totals_on(day)) d
		GROUP BY 1, 2, currency, team, idle_pool
	), booked AS (
		SELECT month, array_agg(c.currency) AS currencies, array_agg(c.total) AS totals
		FROM (SELECT month, array_agg(day), array_agg(currency), array_agg(total) FROM part GROUP BY month) m (month, days, currencies, totals),
			tco_internal.convert_totals(days, currencies, totals, target) c
		GROUP BY month
	)
	SELECT f.*
	FROM booked
	FULL JOIN (SELECT month, array_agg(e) AS expected FROM tco_internal.cost_to_come(from_date, to_date, as_of) e GROUP BY month) e USING (month),
		coalesce(as_of, tco_internal.utc_day(now())) today,
		tco_internal.forecast_month(month, currencies, totals, expected, target,
			CASE WHEN as_of < tco_internal.utc_day(now()) THEN daterange(as_of, as_of + 1)
				ELSE tco_internal.days_to_come(greatest(month, from_date), least(to_date, (month + interval '1 month')::date)) END,
			least(to_date, month + interval '1 month') <= today) f
	ORDER BY f.month, f.currency, f.team COLLATE "C";
END;
COMMENT ON FUNCTION tco_internal.forecast(date, date, date, text) IS 'forecast(), with its options checked; stale days are costed afresh';

CREATE FUNCTION tco_internal.as_of_option(value text) RETURNS date
	AS 'MODULE_PATHNAME', 'tco_as_of_option' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.as_of_option(text) IS 'a checked as_of; NULL for tomorrow, before which lies all that is known';

CREATE FUNCTION tco_internal.forecast(from_date date, to_date date, options jsonb) RETURNS SETOF tco.forecast_result
LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	known CONSTANT text[] := '{as_of, currency}';
	target text := tco_internal.currency_code(tco_internal.option_text(options, known, 'currency'), 'options.currency');
	lines tco.forecast_result[];
	without_rate text;
BEGIN
	PERFORM tco_internal.check_period(tco_internal.midnight(from_date), tco_internal.midnight(to_date));
	lines := ARRAY(
		SELECT f FROM tco_internal.forecast(from_date, to_date, tco_internal.as_of_option(tco_internal.option_text(options, known, 'as_of')), target) f);
	SELECT string_agg(DISTINCT currency, ', ') INTO without_rate FROM unnest(lines) WHERE currency <> target AND tco_internal.sees_team(team);
	IF without_rate IS NOT NULL THEN
		RAISE WARNING USING MESSAGE = format('some cost in %s has no rate to %s, and is in rows of its own', without_rate, target),
			HINT = 'Add the rates to tco.exchange_rate. Until then, add up cost by currency.';
	END IF;
	RETURN QUERY SELECT * FROM unnest(lines);
END
$$;
COMMENT ON FUNCTION tco_internal.forecast(date, date, jsonb) IS 'the forecast of all teams';

CREATE FUNCTION tco_private.forecast(from_date date, to_date date, options jsonb) RETURNS SETOF tco.forecast_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SECURITY DEFINER SET search_path = pg_catalog, pg_temp
RETURN tco_internal.forecast(from_date, to_date, options);
COMMENT ON FUNCTION tco_private.forecast(date, date, jsonb) IS 'that, for a team role, which can read no table';

-- The SET clause prevents inlining, which would let a caller's conditions see the rows before the filter does.
CREATE FUNCTION tco.forecast(from_date date, to_date date, options jsonb = '{}') RETURNS SETOF tco.forecast_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SET jit = off
BEGIN ATOMIC
	SELECT * FROM tco_internal.forecast(from_date, to_date, options) WHERE tco_internal.sees_all_teams()
	UNION ALL
	SELECT * FROM tco_private.forecast(from_date, to_date, options)
	WHERE NOT tco_internal.sees_all_teams() AND tco_internal.has_team_grant(team);
END;
COMMENT ON FUNCTION tco.forecast(date, date, jsonb) IS
	'Returns the expected cost of a period by team and month, with a range. It needs no refresh. The option as_of is a date; only the '
	'days before it are used. The option currency converts the result, and cost that has no rate stays in its own currency, with a warning.';

CREATE FUNCTION tco_internal.rolled_totals(month date, target text, OUT currencies text[], OUT totals tco_internal.team_total[])
LANGUAGE sql STABLE PARALLEL SAFE SET jit = off
BEGIN ATOMIC
	SELECT array_agg(c.currency), array_agg(c.total)
	FROM (
		SELECT array_agg(day), array_agg(currency), array_agg(total)
		FROM (
			SELECT CASE WHEN currency <> target THEN day END AS day, currency,
				(team, sum(cost), sum(idle_cost), sum(unpriced_chip_hours), sum(unsized_hours), idle_pool, sum(unheld_cost),
					sum(held_chip_hours))::tco_internal.team_total AS total
			FROM tco_internal.daily_part WHERE day >= month AND day < (month + interval '1 month')::date
			GROUP BY 1, currency, team, idle_pool) p) m (days, currencies, totals),
		tco_internal.convert_totals(days, currencies, totals, target) c;
END;
COMMENT ON FUNCTION tco_internal.rolled_totals(date, text) IS 'a month of the rollups as showback''s totals, in a target currency where it has a rate';

CREATE FUNCTION tco_internal.stored_forecast(month date, target text) RETURNS SETOF tco.forecast_result
LANGUAGE sql STABLE PARALLEL SAFE ROWS 20 SET jit = off
BEGIN ATOMIC
	SELECT f.*
	FROM tco_internal.rolled_totals(month, target), tco_internal.utc_day(now()) today,
		tco_internal.forecast_month(month, currencies, totals,
			ARRAY(SELECT e FROM tco_internal.expected_cost e WHERE e.month = stored_forecast.month),
			target, tco_internal.days_to_come(month, (month + interval '1 month')::date), month < tco_internal.month_of(today)) f;
END;
COMMENT ON FUNCTION tco_internal.stored_forecast(date, text) IS 'a month of the forecast as of the last refresh';

CREATE FUNCTION tco_private.stored_forecast(month date, target text) RETURNS SETOF tco.forecast_result
LANGUAGE sql STABLE PARALLEL SAFE SECURITY DEFINER ROWS 20 SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
	SELECT * FROM tco_internal.stored_forecast(month, target);
END;
COMMENT ON FUNCTION tco_private.stored_forecast(date, text) IS 'the same, for a view';

CREATE VIEW tco.report_forecast WITH (security_barrier) AS
SELECT m.month, f.team, f.cost, low, high, f.currency, actual_cost,
	CASE WHEN as_of < tco_internal.utc_day(now()) - 7 THEN 'stale' ELSE status END AS status, as_of
FROM tco_internal.expected_cost m, tco_private.stored_forecast(m.month, tco_private.reporting_currency()) f
WHERE m.month >= tco_internal.month_of(as_of) AND m.month <= as_of + interval '3 months' AND tco_internal.sees_team(f.team);
COMMENT ON VIEW tco.report_forecast IS 'The forecast by team for this month and the next three, as of the last refresh.';
COMMENT ON COLUMN tco.report_forecast.month IS 'The first day of the month.';
COMMENT ON COLUMN tco.report_forecast.team IS 'A team, (unowned), (idle) or (shared), as in showback.';
COMMENT ON COLUMN tco.report_forecast.cost IS
	'The expected cost, with actual_cost. It is NULL in a row of use that has no price.';
COMMENT ON COLUMN tco.report_forecast.low IS
	'The low end of a range that should hold the cost in 80% of cases. It is NULL if the history is too short.';
COMMENT ON COLUMN tco.report_forecast.high IS 'The high end of that range.';
COMMENT ON COLUMN tco.report_forecast.currency IS
	'The reporting currency. Cost that has no exchange rate is in a row of its own currency.';
COMMENT ON COLUMN tco.report_forecast.actual_cost IS 'The cost that the ledger has already, as showback gives it.';
COMMENT ON COLUMN tco.report_forecast.status IS 'As in forecast(), or stale if the last refresh is over a week old.';
COMMENT ON COLUMN tco.report_forecast.as_of IS 'The day of the last refresh.';

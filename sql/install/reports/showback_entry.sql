
-- The entries of tco.report_showback: those that are booked, and what is true now less those.

/*
 * Each currency's showback is converted by itself, so that a row's two amounts belong together. But a team's total must be that of
 * showback() with the option currency, which applies the policy to all currencies at once. Where the policy spreads cost over teams,
 * the difference is a reallocation. Otherwise it is a cent of rounding, and goes to one of the team's rows.
 *
 * A row in the target currency is worth its cost. That is left to the caller, and only the rounding is returned for it.
 */
CREATE FUNCTION tco_internal.convert_showback(
	month date, original_currencies text[], are_converted boolean[], totals tco_internal.team_total[], target text, idle text, shared text)
RETURNS TABLE (team text, currency text, reporting_cost numeric, unconverted_cost numeric, is_reallocation boolean, policy text)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 5 SET jit = off
BEGIN ATOMIC
	WITH part AS MATERIALIZED (
		SELECT c.team, t.original_currency, t.is_converted, c.cost, c.policy
		FROM (
			SELECT original_currency, is_converted, array_agg(total) AS totals
			FROM (SELECT unnest(original_currencies), unnest(are_converted), unnest(totals)) u (original_currency, is_converted, total)
			GROUP BY GROUPING SETS ((original_currency, is_converted), (is_converted))
			HAVING original_currency IS NOT NULL OR is_converted) t,
		tco_internal.apply_policy(month, target, t.totals, idle, shared) c
	)
	SELECT team, original_currency, CASE WHEN is_converted THEN cost ELSE 0 END, CASE WHEN is_converted THEN 0 ELSE cost END, false, policy
	FROM part WHERE original_currency <> target
	UNION ALL
	SELECT team, coalesce(min(original_currency) FILTER (WHERE original_currency <> target AND NOT spreads), target),
		sum(CASE WHEN original_currency IS NULL THEN cost ELSE -cost END), 0, spreads, policy
	FROM part, LATERAL (SELECT ARRAY[idle, shared] && '{proportional, even}') s (spreads)
	WHERE is_converted
	GROUP BY team, spreads, policy;
END;
COMMENT ON FUNCTION tco_internal.convert_showback(date, text[], boolean[], tco_internal.team_total[], text, text, text) IS
	'what converting adds to the rows of one month of showback; each total is converted already, or has no rate';

CREATE VIEW tco_internal.live_conversion AS
WITH foreign_month AS MATERIALIZED (
	SELECT month, coalesce(closed.idle, p.idle) AS idle, coalesce(closed.shared, p.shared) AS shared, tco_private.reporting_currency() AS target
	FROM (SELECT DISTINCT month FROM tco_internal.foreign_day) m
	LEFT JOIN tco_internal.closed_month closed USING (month), tco_internal.current_policy p
)
SELECT month, c.*
FROM foreign_month m,
LATERAL (
	SELECT array_agg(currency) AS currencies, array_agg(is_converted) AS are_converted,
		array_agg((team, cost, idle_cost, 0, 0, pool, unheld, held)::tco_internal.team_total) AS totals
	FROM (
		SELECT currency, tco_private.converted(0, currency, day) IS NOT NULL, team,
			tco_internal.converted_sum(sum(tco_private.converted(cost, currency, day)), sum(cost), currency, target),
			tco_internal.converted_sum(sum(tco_private.converted(idle_cost, currency, day)), sum(idle_cost), currency, target), NULL, 0, 0
		FROM tco_internal.daily_cost
		WHERE day >= m.month AND day < (m.month + interval '1 month')::date AND currency IS NOT NULL
		GROUP BY 1, 2, team
		UNION ALL
		SELECT currency, tco_private.converted(0, currency, day) IS NOT NULL, team, 0, 0, idle_pool || currency,
			tco_internal.converted_sum(sum(tco_private.converted(unallocated_cost + down_cost, currency, day)),
				sum(unallocated_cost + down_cost), currency, target),
			sum(held_chip_hours)
		FROM tco_internal.daily_use
		WHERE day >= m.month AND day < (m.month + interval '1 month')::date AND currency IS NOT NULL AND idle_pool IS NOT NULL AND m.idle = 'pool'
		GROUP BY 1, 2, team, idle_pool) d (currency, is_converted, team, cost, idle_cost, pool, unheld, held)) t,
tco_internal.convert_showback(month, t.currencies, t.are_converted, t.totals, m.target, m.idle, m.shared) c;
COMMENT ON VIEW tco_internal.live_conversion IS 'convert_showback() for every month that has cost in another currency than the reporting one';

CREATE VIEW tco_internal.live_entry AS
SELECT month AS for_month, team, sum(direct_cost) AS direct_cost, sum(idle_cost) AS idle_cost, sum(shared_cost) AS shared_cost,
	sum(cost) AS cost, currency, sum(unpriced_chip_hours) AS unpriced_chip_hours, sum(unsized_hours) AS unsized_hours, min(policy) AS policy,
	sum(reporting_cost) AS reporting_cost, sum(unconverted_cost) AS unconverted_cost, is_reallocation
FROM (
	SELECT month, team, direct_cost, idle_cost, shared_cost, cost, s.currency, unpriced_chip_hours, unsized_hours, policy,
		CASE WHEN s.currency = r.currency THEN cost ELSE cost * 0 END AS reporting_cost,
		CASE WHEN r.currency IS NULL THEN cost ELSE cost * 0 END AS unconverted_cost, false AS is_reallocation
	FROM tco_internal.live_showback s, tco_internal.reporting r
	UNION ALL
	SELECT month, team, 0.00, 0.00, 0.00, 0.00, currency, 0, 0, policy, reporting_cost, unconverted_cost, is_reallocation
	FROM tco_internal.live_conversion WHERE reporting_cost <> 0 OR unconverted_cost <> 0) e
GROUP BY month, team, currency, is_reallocation;
COMMENT ON VIEW tco_internal.live_entry IS 'live_showback with its converted amounts';

/*
 * An entry that was booked in another reporting currency, or in none, is restated. Its days were not stored, so it takes
 * the conversion of the month as it is now, and whatever has been corrected since counts at the rate of the month's last day.
 */
CREATE FUNCTION tco_internal.restate(cost numeric, currency text, month date)
RETURNS TABLE (reporting_cost numeric, unconverted_cost numeric)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1
BEGIN ATOMIC
	SELECT coalesce(round(tco_private.converted(cost, currency, (month + interval '1 month')::date - 1), 2), cost * 0),
		round(tco_private.unconverted(cost, currency, (month + interval '1 month')::date - 1), 2);
END;
COMMENT ON FUNCTION tco_internal.restate(numeric, text, date) IS 'an amount of showback at the rate of the last day of its month';

CREATE VIEW tco_internal.showback_entry AS
WITH live AS MATERIALIZED (
	TABLE tco_internal.live_entry
), booked AS NOT MATERIALIZED (
	SELECT month, for_month, team, direct_cost, idle_cost, shared_cost, cost, currency, unpriced_chip_hours, unsized_hours, policy,
		reporting_cost, unconverted_cost, is_reallocation
	FROM tco_internal.closed_entry WHERE reporting_currency = tco_private.reporting_currency()
	UNION ALL
	SELECT e.month, e.for_month, e.team, e.direct_cost, e.idle_cost, e.shared_cost, e.cost, e.currency, e.unpriced_chip_hours, e.unsized_hours,
		e.policy, was.reporting_cost + coalesce(l.reporting_cost - now.reporting_cost, 0),
		was.unconverted_cost + coalesce(l.unconverted_cost - now.unconverted_cost, 0), false
	FROM tco_internal.closed_entry e
	LEFT JOIN live l ON (l.for_month, l.for_month, l.team, l.currency) = (e.month, e.for_month, e.team, e.currency) AND NOT l.is_reallocation,
		tco_internal.restate(e.cost, e.currency, e.for_month) was, tco_internal.restate(l.cost, e.currency, e.for_month) now
	WHERE (e.reporting_currency = tco_private.reporting_currency()) IS NOT TRUE AND NOT e.is_reallocation
		AND (e.direct_cost <> 0 OR e.idle_cost <> 0 OR e.shared_cost <> 0 OR e.unpriced_chip_hours <> 0 OR e.unsized_hours <> 0)
	UNION ALL
	SELECT c.month, l.*
	FROM tco_internal.closed_month c JOIN live l ON l.for_month = c.month AND l.is_reallocation
	WHERE c.reporting_currency IS DISTINCT FROM tco_private.reporting_currency()
)
SELECT *, true AS is_closed FROM booked
UNION ALL
SELECT CASE WHEN c.month IS NULL THEN e.for_month
		ELSE (SELECT (max(month) + interval '1 month')::date FROM tco_internal.closed_month) END,
	e.*, false
FROM (
	SELECT for_month, team, sum(sign * direct_cost) AS direct_cost, sum(sign * idle_cost) AS idle_cost,
		sum(sign * shared_cost) AS shared_cost, sum(sign * cost) AS cost, currency,
		sum(sign * unpriced_chip_hours) AS unpriced_chip_hours, sum(sign * unsized_hours) AS unsized_hours, min(policy) AS policy,
		sum(sign * reporting_cost) AS reporting_cost, sum(sign * unconverted_cost) AS unconverted_cost, is_reallocation
	FROM (SELECT 1 AS sign, NULL::date AS month, * FROM live UNION ALL SELECT -1, * FROM booked) s
	GROUP BY for_month, team, currency, is_reallocation
) e
LEFT JOIN tco_internal.closed_month c ON c.month = e.for_month
WHERE direct_cost <> 0 OR idle_cost <> 0 OR shared_cost <> 0 OR unpriced_chip_hours <> 0 OR unsized_hours <> 0
	OR reporting_cost <> 0 OR unconverted_cost <> 0;
COMMENT ON VIEW tco_internal.showback_entry IS 'the booked entries, and the open ones: an open month''s whole cost, or a closed one''s corrections';

CREATE VIEW tco_internal.open_entry AS
SELECT month, for_month, team, direct_cost, idle_cost, shared_cost, cost, currency, unpriced_chip_hours, unsized_hours, policy,
	reporting_cost, tco_private.reporting_currency() AS reporting_currency, unconverted_cost, is_reallocation
FROM tco_internal.showback_entry WHERE NOT is_closed;
COMMENT ON VIEW tco_internal.open_entry IS 'the showback that is not frozen yet, as a close stores it';

CREATE VIEW tco.report_showback WITH (security_barrier) AS
SELECT month, team, CASE WHEN is_reallocation THEN 'reallocation' WHEN for_month = month THEN 'charge' ELSE 'adjustment' END AS entry, for_month,
	direct_cost, idle_cost, shared_cost, cost, currency, unpriced_chip_hours, unsized_hours, policy, is_closed,
	CASE WHEN reporting_cost <> 0 OR unconverted_cost = 0 THEN reporting_cost END AS reporting_cost,
	tco_private.reporting_currency() AS reporting_currency, unconverted_cost
FROM tco_internal.showback_entry
WHERE tco_internal.sees_team(team);
COMMENT ON VIEW tco.report_showback IS 'cost by team and month, to the cent; closed months never change';
COMMENT ON COLUMN tco.report_showback.month IS 'the first day of the month that it is booked in';
COMMENT ON COLUMN tco.report_showback.team IS 'a team, (unowned), (idle) or (shared)';
COMMENT ON COLUMN tco.report_showback.entry IS
	'charge; adjustment, for a correction to a closed month; or reallocation, which spreads converted idle and shared cost across currencies';
COMMENT ON COLUMN tco.report_showback.for_month IS 'the month whose use it is for';
COMMENT ON COLUMN tco.report_showback.direct_cost IS 'the team''s own use';
COMMENT ON COLUMN tco.report_showback.idle_cost IS 'idle, unallocated and down time that it bears';
COMMENT ON COLUMN tco.report_showback.shared_cost IS 'shared cost that it bears';
COMMENT ON COLUMN tco.report_showback.cost IS 'the sum of those three; NULL in a row of use that has no price';
COMMENT ON COLUMN tco.report_showback.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_showback.unpriced_chip_hours IS 'use that cost leaves out';
COMMENT ON COLUMN tco.report_showback.unsized_hours IS
	'hours in which a TPU of unknown size ran, for each TPU and plan; they are in no cost';
COMMENT ON COLUMN tco.report_showback.policy IS 'who bears idle and shared cost';
COMMENT ON COLUMN tco.report_showback.is_closed IS 'whether the row is frozen';
COMMENT ON COLUMN tco.report_showback.reporting_cost IS 'The cost in the reporting currency, each day at its own rate.';
COMMENT ON COLUMN tco.report_showback.reporting_currency IS 'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_showback.unconverted_cost IS 'The part of cost that reporting_cost leaves out because it has no rate.';

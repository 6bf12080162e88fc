
/*
 * The lines of a month's export, in tco's own terms. export_focus.sql gives them the columns of FOCUS.
 *
 * The ledger gives the detail. Further lines bring each team's sum to its showback, and each bill's sum to its invoices.
 */

CREATE FUNCTION tco_internal.resource_costs_on(day date)
RETURNS TABLE (
	currency text, team text, provider text, source text, service text, category text, project text, region text,
	accelerator text, plan text, name text, kind text, basis text, tpu_id bigint, chip_hours numeric, cost numeric,
	idle_cost numeric, committed_cost numeric)
	AS 'MODULE_PATHNAME', 'tco_resource_costs_on' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SET jit = off ROWS 100;
COMMENT ON FUNCTION tco_internal.resource_costs_on(date) IS 'a UTC day of all spend that has a price, by resource and team';

CREATE TYPE tco_internal.team_sum AS (team text, currency text, cost numeric, idle_cost numeric);
COMMENT ON TYPE tco_internal.team_sum IS 'a team''s exact spend in a month, before any policy';

CREATE FUNCTION tco_internal.showback_differences(
	month date, sums tco_internal.team_sum[], live tco.showback_result[], idle text, shared text)
RETURNS TABLE (team text, currency text, basis text, for_month date, cost numeric)
LANGUAGE sql STABLE PARALLEL RESTRICTED SET jit = off
BEGIN ATOMIC
	WITH part (team, currency, direct_cost, idle_cost, shared_cost) AS (
		SELECT team, currency, direct_cost, idle_cost, shared_cost FROM unnest(live)
		UNION ALL
		SELECT team, currency, CASE WHEN team IN ('(idle)', '(shared)') THEN 0 ELSE idle_cost - cost END,
			CASE team WHEN '(idle)' THEN -cost ELSE -idle_cost END, CASE team WHEN '(shared)' THEN idle_cost - cost ELSE 0 END
		FROM unnest(sums)
	), booked AS (
		SELECT team, currency, for_month, cost, is_closed FROM tco.report_showback r
		WHERE r.month = showback_differences.month AND r.entry <> 'reallocation'
			AND EXISTS (SELECT FROM tco_internal.closed_month c WHERE showback_differences.month - c.month BETWEEN 0 AND 31)
	)
	SELECT team, currency, basis, for_month, sum(cost)
	FROM (
		SELECT team, currency, basis, month, cost
		FROM part, LATERAL (VALUES
			('rounding', direct_cost),
			(CASE idle WHEN 'holder' THEN 'rounding' ELSE 'idle' END, idle_cost),
			(CASE shared WHEN 'apart' THEN 'rounding' ELSE 'shared' END, shared_cost)) d (basis, cost)
		UNION ALL
		SELECT team, currency, CASE for_month WHEN month THEN 'close' ELSE 'correction' END, for_month, cost
		FROM booked WHERE is_closed OR for_month <> month
		UNION ALL
		SELECT team, currency, 'close', l.month, -cost FROM unnest(live) l JOIN tco_internal.closed_month c ON c.month = l.month
	) d (team, currency, basis, for_month, cost)
	GROUP BY team, currency, basis, for_month
	HAVING sum(cost) <> 0;
END;
COMMENT ON FUNCTION tco_internal.showback_differences(date, tco_internal.team_sum[], tco.showback_result[], text, text) IS
	'what lies between each team''s exact spend and its booked showback, by cause';

CREATE TYPE tco_internal.bill_sum AS (source text, provider text, currency text, team text, cost numeric);
COMMENT ON TYPE tco_internal.bill_sum IS 'a team''s part of the cost that one source billed';

-- Prepaid fees, amortization and late bills set a month's invoices apart from the cost of its use.
CREATE FUNCTION tco_internal.invoice_differences(month date, sums tco_internal.bill_sum[]) RETURNS SETOF tco_internal.bill_sum
LANGUAGE sql STABLE PARALLEL SAFE SET jit = off
BEGIN ATOMIC
	SELECT source, provider, currency, coalesce(team, '(unowned)'), coalesce(
		tco_internal.part_of(difference, sum(weight) OVER so_far, sum(weight) OVER bill)
			- tco_internal.part_of(difference, sum(weight) OVER so_far - weight, sum(weight) OVER bill), difference)
	FROM (
		SELECT source, provider, currency, sum(cost)
		FROM (
			SELECT source, provider, billing_currency, billed_cost FROM tco_internal.counted_row
			WHERE billing_month = month AND load_id IS NULL
			UNION ALL
			SELECT r.source, r.provider, billing_currency, billed_cost
			FROM tco_internal.live_month m JOIN tco_internal.billing_row r USING (load_id, billing_month)
			WHERE billing_month = month AND charge_period_start BETWEEN lower(starts) AND upper(starts) AND NOT shadowed
			UNION ALL
			SELECT source, provider, currency, -cost FROM unnest(sums)) c (source, provider, currency, cost)
		GROUP BY 1, 2, 3) d (source, provider, currency, difference)
	LEFT JOIN (SELECT *, abs(cost) AS weight FROM unnest(sums) WHERE cost <> 0) t USING (source, provider, currency)
	WHERE difference <> 0
	WINDOW bill AS (PARTITION BY source, provider, currency), so_far AS (bill ORDER BY team COLLATE "C");
END;
COMMENT ON FUNCTION tco_internal.invoice_differences(date, tco_internal.bill_sum[]) IS
	'each source''s invoices for a month less the cost of that month''s use, shared among the teams by that cost';

CREATE FUNCTION tco_internal.focus_lines(month date, live tco.showback_result[], idle text, shared text)
RETURNS TABLE (
	day date, currency text, team text, provider text, source text, service text, category text, project text, region text,
	accelerator text, plan text, name text, kind text, basis text, tpu_id bigint, chip_hours numeric, cost numeric,
	idle_cost numeric, committed_cost numeric, billed_cost numeric, for_month date)
LANGUAGE sql STABLE PARALLEL RESTRICTED SET jit = off
BEGIN ATOMIC
	WITH detail AS MATERIALIZED (
		SELECT *, CASE basis WHEN 'bill' THEN cost ELSE 0 END AS billed_cost
		FROM tco_internal.each_day(tco_internal.ledger_days(daterange(month, (month + interval '1 month')::date))) day,
			tco_internal.resource_costs_on(day)
	), difference (source, provider, currency, team, basis, cost, billed_cost, for_month) AS (
		SELECT NULL, 'tco', currency, team, basis, cost, 0, for_month
		FROM tco_internal.showback_differences(month, ARRAY(
			SELECT (team, currency, sum(cost), sum(idle_cost))::tco_internal.team_sum FROM detail GROUP BY team, currency), live, idle, shared)
		UNION ALL
		SELECT nullif(source, ''), provider, currency, team, 'invoice', 0, cost, month
		FROM tco_internal.invoice_differences(month, ARRAY(
			SELECT (coalesce(source, ''), provider, currency, team, sum(billed_cost))::tco_internal.bill_sum FROM detail
			GROUP BY coalesce(source, ''), provider, currency, team))
		WHERE cost <> 0
	)
	SELECT *, month FROM detail
	UNION ALL
	-- A charge for the whole month would count only in part while the month lasts.
	SELECT greatest(month, least((month + interval '1 month')::date - 1, tco_internal.utc_day(now()))), currency, team, provider,
		source, NULL, 'Adjustment', NULL, NULL, NULL, NULL, NULL, NULL, basis, NULL, NULL, cost, NULL, NULL, billed_cost, for_month
	FROM difference;
END;
COMMENT ON FUNCTION tco_internal.focus_lines(date, tco.showback_result[], text, text) IS
	'the lines of export_focus(), given the month''s live showback and its policy';

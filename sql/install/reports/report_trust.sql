
-- Report views on how far the others can be trusted.

CREATE VIEW tco.report_reconciliation WITH (security_barrier) AS
SELECT day, kind, project, region, accelerator, status, is_bill_complete, metered_chip_hours, billed_chip_hours, metered_cost,
	metered_currency, billed_cost, billed_currency, difference, quantity_difference, rate_difference, credits,
	provider, name, tco_private.converted(metered_cost, metered_currency, day) AS reporting_metered_cost,
	tco_private.converted(billed_cost, billed_currency, day) AS reporting_billed_cost,
	tco_internal.converted_difference(day, status, difference, metered_cost, metered_currency, billed_cost, billed_currency) AS reporting_difference,
	tco_private.reporting_currency() AS reporting_currency
FROM tco_internal.daily_reconciliation
WHERE tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_reconciliation IS 'tco.reconciliation as of the last refresh';
DO $$
DECLARE
	c record;
BEGIN
	FOR c IN
		SELECT attname, pg_catalog.col_description(attrelid, attnum) AS comment
		FROM pg_catalog.pg_attribute WHERE attrelid = 'tco.reconciliation'::regclass
	LOOP
		EXECUTE pg_catalog.format('COMMENT ON COLUMN tco.report_reconciliation.%I IS %L', c.attname, c.comment);
	END LOOP;
END
$$;

CREATE VIEW tco.report_trust WITH (security_barrier) AS
SELECT month, trim_scale(sum(cost)) AS cost,
	trim_scale(sum(CASE basis WHEN 'bill' THEN cost ELSE cost * 0 END)) AS billed_cost,
	trim_scale(sum(CASE basis WHEN 'meter' THEN cost ELSE cost * 0 END)) AS estimated_cost,
	trim_scale(sum(stale_cost)) AS stale_cost, trim_scale(sum(assumed_cost)) AS assumed_cost,
	trim_scale(sum(unmeasured_cost)) AS unmeasured_cost, currency,
	trim_scale(sum(unpriced_chip_hours)) AS unpriced_chip_hours, sum(unsized_hours) AS unsized_hours,
	trim_scale(sum(tco_private.converted(cost, currency, day))) AS reporting_cost,
	trim_scale(sum(tco_private.converted(CASE basis WHEN 'meter' THEN cost ELSE cost * 0 END, currency, day))) AS reporting_estimated_cost,
	tco_private.reporting_currency() AS reporting_currency, trim_scale(sum(tco_private.unconverted(cost, currency, day))) AS unconverted_cost
FROM tco_internal.daily_rate
WHERE tco_internal.sees_all_teams()
GROUP BY month, currency;
COMMENT ON VIEW tco.report_trust IS 'how much of each month''s money rests on weak evidence; the parts can overlap';
COMMENT ON COLUMN tco.report_trust.month IS 'the first day of the month';
COMMENT ON COLUMN tco.report_trust.cost IS 'all spend; NULL in the row of the use that has no price';
COMMENT ON COLUMN tco.report_trust.billed_cost IS 'the part that is from a bill';
COMMENT ON COLUMN tco.report_trust.estimated_cost IS 'the part that is metered and not yet settled by a bill';
COMMENT ON COLUMN tco.report_trust.stale_cost IS
	'the estimate that rests on a shipped price which is undated or over 90 days old';
COMMENT ON COLUMN tco.report_trust.assumed_cost IS
	'for time before a TPU was first seen, or a cluster''s hours with more use than chips';
COMMENT ON COLUMN tco.report_trust.unmeasured_cost IS 'for accelerator hours not known to be busy or idle';
COMMENT ON COLUMN tco.report_trust.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_trust.unpriced_chip_hours IS 'use that has no price, and so is in no cost';
COMMENT ON COLUMN tco.report_trust.unsized_hours IS
	'hours in which a TPU of unknown size ran, for each TPU and plan; they are in no cost';
COMMENT ON COLUMN tco.report_trust.reporting_cost IS 'The cost in the reporting currency, each day at its own rate.';
COMMENT ON COLUMN tco.report_trust.reporting_estimated_cost IS 'The estimated cost in the reporting currency.';
COMMENT ON COLUMN tco.report_trust.reporting_currency IS 'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_trust.unconverted_cost IS 'The part of cost that reporting_cost leaves out because it has no rate.';

CREATE FUNCTION tco_private.source_ages() RETURNS TABLE (source text, updated_at timestamptz, allowed interval)
LANGUAGE sql STABLE PARALLEL RESTRICTED SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off ROWS 10
BEGIN ATOMIC
	SELECT 'reports', (SELECT finished_at FROM tco_internal.last_refresh), interval '2 hours'
	WHERE NOT isempty(tco_internal.ledger_days())
	UNION ALL
	SELECT 'TPUs in ' || s.scope, (
			SELECT r.finished_at FROM tco.ingest_run r
			WHERE r.scope = s.scope AND r.status = 'ok' ORDER BY r.pass_at DESC LIMIT 1),
		'2 hours'
	FROM tco.gcp_scope s
	UNION ALL
	SELECT 'source ' || name, succeeded_at, stale_after FROM tco_internal.source_schedule WHERE is_enabled AND kind <> 'google_tpu'
	UNION ALL
	SELECT 'fetched prices', max(position), '48 hours'
	FROM tco_internal.gcp_cursor WHERE step = 'prices' HAVING EXISTS (SELECT FROM tco.gcp_scope)
	UNION ALL
	-- If a source sends only invoices, the next may come in arrears.
	SELECT 'bill ' || p.source,
		CASE WHEN bool_and(is_invoice) THEN least(max(p.last_end), now())
			ELSE least(max(least(p.last_end, p.last_start + interval '24 hours')) FILTER (WHERE NOT is_manual), (
				SELECT max(loaded_at) FROM tco_internal.billing_load l
				WHERE l.source = p.source AND l.load_id IN (SELECT load_id FROM tco_internal.live_part))) END,
		CASE WHEN bool_and(is_invoice) THEN interval '1080 hours'
			-- So may the next of invoices that give only their date.
			WHEN bool_and(first_start = last_start) AND count(DISTINCT first_start) > 1
				AND max(first_start) - min(first_start) >= (count(DISTINCT first_start) - 1) * interval '480 hours' THEN interval '1080 hours'
			ELSE '72 hours' END
	FROM tco_internal.billed_part p
	GROUP BY p.source
	UNION ALL
	SELECT 'cluster ' || pool, max(u.to_time), '48 hours'
	FROM tco_internal.pool_name n JOIN tco_internal.reported_use u USING (name)
	WHERE pool IN (
		SELECT pool FROM tco_internal.cluster_facts WHERE owned @> now()
		UNION ALL
		SELECT name FROM tco.commitment WHERE ends_at > now()
		UNION ALL
		SELECT name FROM tco.cloud_cluster)
	GROUP BY pool
	UNION ALL
	SELECT 'cluster use', max(to_time), '48 hours' FROM tco_internal.reported_use HAVING max(to_time) IS NOT NULL;
END;
COMMENT ON FUNCTION tco_private.source_ages() IS 'when each source of the reports last had data, and how old that may be';

-- This opens the engine, so it is kept apart for the queries that skip the row of the reports.
CREATE FUNCTION tco_private.reports_are_behind() RETURNS boolean
LANGUAGE sql STABLE PARALLEL RESTRICTED SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
RETURN EXISTS (SELECT FROM tco_internal.stale_days() WHERE is_edited);
COMMENT ON FUNCTION tco_private.reports_are_behind() IS 'whether an input has changed since the last refresh';

CREATE VIEW tco.report_freshness WITH (security_barrier) AS
SELECT source, updated_at, round(extract(epoch FROM now() - updated_at) / 3600, 1) AS age_hours,
	CASE WHEN updated_at IS NULL THEN 'never'
		WHEN updated_at < now() - allowed OR source = 'reports' AND tco_private.reports_are_behind() THEN 'stale' ELSE 'fresh' END AS status
FROM tco_private.source_ages()
WHERE source = 'reports' OR tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_freshness IS 'how old each source of the reports is';
COMMENT ON COLUMN tco.report_freshness.source IS
	'the reports themselves, a scope, a source, the fetched prices, a bill, each cluster that reports, or all cluster use';
COMMENT ON COLUMN tco.report_freshness.updated_at IS 'the time up to which it has data';
COMMENT ON COLUMN tco.report_freshness.age_hours IS 'how long ago that is';
COMMENT ON COLUMN tco.report_freshness.status IS
	'fresh, never, or stale: after 2 hours for reports and TPUs, 3 intervals or 2 hours for a source, 3 days for a bill, 45 for invoices, else 2';

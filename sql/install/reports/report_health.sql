
-- Whatever makes the figures doubtful, each with its fix. close_month() warns of the doubts about its month.

-- Neither this nor its parts are STRICT or have settings. So they are inlined, and a query for errors runs no check that only warns.
CREATE FUNCTION tco_internal.every_doubt(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE PARALLEL RESTRICTED
BEGIN ATOMIC
	SELECT * FROM tco_internal.source_doubts(from_date, to_date)
	UNION ALL
	SELECT * FROM tco_internal.delivery_doubts(from_date, to_date)
	UNION ALL
	SELECT * FROM tco_internal.cost_doubts(from_date, to_date)
	UNION ALL
	SELECT * FROM tco_internal.currency_doubts(from_date, to_date)
	UNION ALL
	SELECT * FROM tco_internal.estate_doubts(from_date, to_date)
	UNION ALL
	SELECT * FROM tco_internal.commitment_doubts(from_date, to_date)
	UNION ALL
	SELECT * FROM tco_internal.team_doubts(from_date, to_date);
END;
COMMENT ON FUNCTION tco_internal.every_doubt(date, date) IS 'the checks of the figures of a period';

CREATE FUNCTION tco_internal.doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED ROWS 10 SET jit = off
BEGIN ATOMIC
	SELECT * FROM tco_internal.every_doubt(from_date, to_date) ORDER BY severity, item;
END;
COMMENT ON FUNCTION tco_internal.doubts(date, date) IS 'all doubts about the figures of a period, errors first';

CREATE FUNCTION tco_internal.first_judged_day() RETURNS date
LANGUAGE sql STABLE PARALLEL RESTRICTED
RETURN (tco_internal.month_of(least(tco_internal.utc_day(now()), upper(tco_internal.ledger_days()) - 1)) - interval '2 months')::date;
COMMENT ON FUNCTION tco_internal.first_judged_day() IS 'the start of the last three months with cost';

-- This is PL/pgSQL because that keeps the plan, which takes longer to make than to run.
CREATE FUNCTION tco_internal.health_errors() RETURNS TABLE (item text, problem text)
LANGUAGE plpgsql STABLE PARALLEL RESTRICTED ROWS 5
SET search_path = pg_catalog, pg_temp SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
	first_day date := tco_internal.first_judged_day();
	end_day date := tco_internal.utc_day(now()) + 1;
BEGIN
	RETURN QUERY SELECT d.item, d.problem FROM tco_internal.every_doubt(first_day, end_day) d WHERE severity = 'error';
END
$$;
COMMENT ON FUNCTION tco_internal.health_errors() IS 'the errors that tco.report_health has after a refresh';

CREATE VIEW tco.report_health WITH (security_barrier) AS
SELECT 'reports' AS item, CASE status WHEN 'never' THEN 'error' ELSE 'warning' END AS severity,
	CASE status WHEN 'never' THEN 'they have never been refreshed' ELSE 'they are older than their inputs' END AS problem,
	'CALL tco.refresh_reports();' || CASE WHEN tco_internal.worker_lacks_slot()
		THEN ' The worker finds no free slot, so raise max_worker_processes.' ELSE '' END AS fix
FROM tco.report_freshness
WHERE source = 'reports' AND status <> 'fresh'
UNION ALL
SELECT * FROM tco_internal.doubts(tco_internal.first_judged_day(), tco_internal.utc_day(now()) + 1) WHERE tco_internal.sees_all_teams()
UNION ALL
SELECT * FROM tco_internal.webhook_doubt WHERE tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_health IS 'whatever makes the figures of the last three months with cost doubtful, each with its fix';
COMMENT ON COLUMN tco.report_health.item IS 'the source, cluster, commitment, rule or figure';
COMMENT ON COLUMN tco.report_health.severity IS 'error if figures are missing or wrong; warning if they may be';
COMMENT ON COLUMN tco.report_health.problem IS 'what is the matter';
COMMENT ON COLUMN tco.report_health.fix IS 'what to do';

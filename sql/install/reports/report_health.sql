
-- Whatever makes the figures doubtful, each with its fix. close_month() warns of the doubts about its month.

CREATE FUNCTION tco_internal.doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED ROWS 10 SET jit = off
BEGIN ATOMIC
	SELECT * FROM tco_internal.source_doubts(from_date, to_date)
	UNION ALL
	SELECT * FROM tco_internal.delivery_doubts(from_date, to_date)
	UNION ALL
	SELECT * FROM tco_internal.cost_doubts(from_date, to_date)
	UNION ALL
	SELECT * FROM tco_internal.estate_doubts(from_date, to_date)
	UNION ALL
	SELECT * FROM tco_internal.commitment_doubts(from_date, to_date)
	UNION ALL
	SELECT * FROM tco_internal.team_doubts(from_date, to_date)
	ORDER BY severity, item;
END;
COMMENT ON FUNCTION tco_internal.doubts(date, date) IS 'all doubts about the figures of a period, errors first';

-- Figures are judged from two months before the last one that has cost.
CREATE VIEW tco.report_health WITH (security_barrier) AS
SELECT 'reports' AS item, CASE status WHEN 'never' THEN 'error' ELSE 'warning' END AS severity,
	CASE status WHEN 'never' THEN 'they have never been refreshed' ELSE 'they are older than their inputs' END AS problem,
	'CALL tco.refresh_reports();' || CASE WHEN tco_internal.worker_lacks_slot()
		THEN ' The worker finds no free slot, so raise max_worker_processes.' ELSE '' END AS fix
FROM tco.report_freshness
WHERE source = 'reports' AND status <> 'fresh'
UNION ALL
SELECT d.*
FROM tco_internal.utc_day(now()) today,
	tco_internal.doubts((tco_internal.month_of(least(today, upper(tco_internal.ledger_days()) - 1)) - interval '2 months')::date, today + 1) d
WHERE tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_health IS 'whatever makes the figures of the last three months with cost doubtful, each with its fix';
COMMENT ON COLUMN tco.report_health.item IS 'the source, cluster, commitment, rule or figure';
COMMENT ON COLUMN tco.report_health.severity IS 'error if figures are missing or wrong; warning if they may be';
COMMENT ON COLUMN tco.report_health.problem IS 'what is the matter';
COMMENT ON COLUMN tco.report_health.fix IS 'what to do';

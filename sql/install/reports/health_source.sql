
-- Doubts about where the figures come from, for tco.report_health.

CREATE FUNCTION tco_internal.source_doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 5
BEGIN ATOMIC
	SELECT source, CASE WHEN updated_at IS NULL OR starts_with(source, 'TPUs') THEN 'error' ELSE 'warning' END,
		coalesce(to_char(timezone('UTC', updated_at), '"it has no data after "YYYY-MM-DD HH24:MI" UTC"'), 'it has never delivered data'),
		CASE split_part(source, ' ', 1)
			WHEN 'bill' THEN CASE WHEN substr(source, 6) IN (SELECT m.source FROM tco.manual_charge m)
				THEN 'Add the next invoice to tco.manual_charge.'
				WHEN substr(source, 6) IN (SELECT name FROM tco.source WHERE is_enabled)
				THEN 'Check that the provider still delivers the export, and see tco.source_status.'
				ELSE 'Load the newer export with tco.load_billing().' END
			WHEN 'cluster' THEN 'Restart what reports its use, and fill the gap. If it is gone, set retired_on.'
			ELSE 'See tco.ingest_status.' END
	FROM tco.report_freshness
	WHERE status <> 'fresh' AND source NOT IN ('reports', 'cluster use') AND NOT starts_with(source, 'source ')
		AND (source <> 'fetched prices' OR updated_at IS NOT NULL)
		AND coalesce(updated_at < tco_internal.midnight(to_date), true)
		-- A bill that ended before the period is of no concern to it, unless it should still be arriving.
		AND (NOT starts_with(source, 'bill') OR updated_at > tco_internal.midnight(from_date - 31)
			OR substr(source, 6) IN (SELECT name FROM tco.source WHERE is_enabled))
	UNION ALL
	SELECT 'source ' || name, CASE WHEN s.succeeded_at > now() - s.stale_after THEN 'warning' ELSE 'error' END, t.problem, t.fix
	FROM tco_internal.source_schedule s
	JOIN tco_internal.source_trouble t USING (name)
	WHERE s.is_wanted AND t.status NOT IN ('ok', 'disabled') AND coalesce(s.succeeded_at < tco_internal.midnight(to_date), true)
		-- Each of Google's scopes has its own row above.
		AND (s.kind <> 'google_tpu' OR t.status NOT IN ('never', 'stale'))
	UNION ALL
	SELECT 'cluster ' || pool, 'warning', 'it has never reported its use, so none of its cost is known to be busy or idle',
		'Add a Prometheus or Slurm source to tco.source, or fill tco.job or tco.cluster_use.'
	FROM tco_internal.daily_use
	WHERE kind = 'owned' AND day >= from_date AND day < to_date
		AND pool NOT IN (SELECT n.pool FROM tco_internal.pool_name n JOIN tco_internal.reported_use USING (name))
		AND pool IN (SELECT n.pool FROM tco_internal.pool_name n)
	GROUP BY pool
	UNION ALL
	SELECT 'bill ' || source, 'warning',
		format('it lacks Azure''s amortized costs for %s, so commitments and the use that they cover cost nothing in the reports',
			string_agg(DISTINCT to_char(billing_month, 'YYYY-MM'), ', ')),
		'Load the amortized export under the same source.'
	FROM tco_internal.unamortized_month
	WHERE billing_month >= tco_internal.month_of(from_date) AND billing_month < to_date
	GROUP BY source
	UNION ALL
	SELECT DISTINCT 'bill ' || l.source, 'warning', w.problem, w.fix
	FROM tco_internal.billing_warning w
	JOIN tco_internal.live_part USING (load_id, billing_month)
	JOIN tco_internal.billing_load l USING (load_id)
	WHERE (w.other_load IS NULL OR (w.other_load, coalesce(w.other_month, billing_month)) IN (
			SELECT load_id, billing_month FROM tco_internal.live_part))
		-- A period that runs up to now also covers a recent load of any month.
		AND (billing_month >= tco_internal.month_of(from_date) AND billing_month < to_date
			OR to_date > tco_internal.utc_day(now()) AND l.loaded_at > now() - interval '720 hours');
END;
COMMENT ON FUNCTION tco_internal.source_doubts(date, date) IS 'the sources and clusters that have stopped reporting, and the warnings of loads';

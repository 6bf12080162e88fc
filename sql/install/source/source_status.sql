
-- How the sources are doing.

CREATE FUNCTION tco_internal.is_syncing(name text) RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_source_is_syncing' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION tco_internal.is_syncing(text) IS 'whether a process of this server holds the lock of a source';

CREATE FUNCTION tco_internal.worker_lacks_slot() RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_worker_lacks_slot' LANGUAGE C STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION tco_internal.worker_lacks_slot() IS 'whether max_worker_processes keeps the worker from starting what is due';

-- A sync that is killed cannot say so. Its lock shows whether it is still there, but not on a standby.
CREATE VIEW tco.source_run AS
SELECT l.name AS source, l.started_at, l.finished_at, r.status, l.rows::numeric, l.requests::numeric,
	CASE r.status WHEN 'interrupted' THEN 'the sync was cancelled, or its process ended' ELSE l.problem END AS problem,
	CASE r.status WHEN 'interrupted' THEN 'The next sync goes on where it stopped. If this repeats, see the server log.'
		ELSE l.fix END AS fix
FROM tco_internal.source_log l
LEFT JOIN tco_internal.source_state t USING (name, started_at),
	LATERAL (SELECT coalesce(l.status, CASE WHEN t.name IS NOT NULL AND (pg_is_in_recovery() OR tco_internal.is_syncing(t.name))
		THEN 'running' ELSE 'interrupted' END)) r (status);
COMMENT ON VIEW tco.source_run IS 'the last week''s syncs of each source';
COMMENT ON COLUMN tco.source_run.source IS 'the name of the source';
COMMENT ON COLUMN tco.source_run.started_at IS 'when the sync began';
COMMENT ON COLUMN tco.source_run.finished_at IS 'when the sync ended';
COMMENT ON COLUMN tco.source_run.status IS 'ok, partial, failed, running or interrupted';
COMMENT ON COLUMN tco.source_run.rows IS 'the number of rows that the sync stored';
COMMENT ON COLUMN tco.source_run.requests IS 'the number of HTTP requests that it made, including retries';
COMMENT ON COLUMN tco.source_run.problem IS 'what went wrong';
COMMENT ON COLUMN tco.source_run.fix IS 'how to fix the problem';

CREATE VIEW tco_internal.source_trouble AS
SELECT s.name, t.*
FROM tco_internal.source_schedule s
CROSS JOIN tco_internal.worker_settings() w
LEFT JOIN LATERAL (
	SELECT * FROM tco.source_run r
	WHERE r.source = s.name AND r.status <> 'running' AND s.started_at IS NOT NULL
	ORDER BY r.started_at DESC LIMIT 1) r ON true,
LATERAL (SELECT CASE WHEN w.runs_here THEN 'See the server log, or CALL tco.sync(' || quote_literal(s.name) || ').'
	ELSE 'Add tco to shared_preload_libraries, set tco.database and restart; or schedule CALL tco.ingest().' END) f (fix),
LATERAL (
	SELECT status, problem, fix FROM (VALUES
		(1, NOT s.is_enabled, 'disabled', 'it is disabled', 'Set is_enabled in tco.source.'),
		(2, s.kind = 'google_tpu' AND NOT w.has_credentials AND s.started_at IS NULL, 'never', 'tco.gcp_credentials is not set',
			'Set it to the path of a Google credentials file, or to metadata, and reload.'),
		(3, s.due_at < now() AND w.runs_here AND tco_internal.worker_lacks_slot() AND NOT tco_internal.is_syncing(s.name),
			'waiting', 'it is due, but no background worker slot is free',
			'Raise max_worker_processes and restart. tco needs one for each source, and three more.'),
		(4, r.status <> 'ok', r.status, r.problem,
			CASE WHEN s.kind = 'google_tpu' AND r.status <> 'interrupted' THEN 'See tco.ingest_status.' ELSE r.fix END),
		(5, s.succeeded_at IS NULL, 'never',
			CASE WHEN s.started_at IS NULL THEN 'it has never been synced' ELSE 'its first sync has not ended' END, f.fix),
		(6, s.succeeded_at < now() - s.stale_after, 'stale',
			'its last good sync ended ' || tco_internal.hours_text(now() - s.succeeded_at) || ' ago', f.fix),
		(7, true, 'ok', NULL, NULL)
	) v (rank, applies, status, problem, fix)
	WHERE applies ORDER BY rank LIMIT 1) t;
COMMENT ON VIEW tco_internal.source_trouble IS 'the first thing that is wrong with each source';

CREATE VIEW tco.source_status AS
SELECT name AS source, kind, t.status, tco_internal.is_syncing(name) AS is_running, started_at, succeeded_at,
	CASE WHEN due_at IS NOT NULL AND w.runs_here THEN greatest(due_at, now()) END AS next_sync_at,
	greatest(failures - tco_internal.is_syncing(name)::integer, 0)::numeric AS failures, t.problem, t.fix
FROM tco_internal.source_schedule
JOIN tco_internal.source_trouble t USING (name), tco_internal.worker_settings() w
WHERE is_wanted;
COMMENT ON VIEW tco.source_status IS 'the state of each source, with any problem and its fix';
COMMENT ON COLUMN tco.source_status.source IS 'the name of the source';
COMMENT ON COLUMN tco.source_status.kind IS 'the kind of source, as in tco.source';
COMMENT ON COLUMN tco.source_status.status IS
	'how the last sync ended: ok, partial, failed or interrupted. Otherwise never if no sync has ended, stale if the last good '
	'one is too old, waiting if no worker slot is free, or disabled';
COMMENT ON COLUMN tco.source_status.is_running IS 'whether a sync is in progress';
COMMENT ON COLUMN tco.source_status.started_at IS 'when its last sync began';
COMMENT ON COLUMN tco.source_status.succeeded_at IS 'when its last good sync ended';
COMMENT ON COLUMN tco.source_status.next_sync_at IS 'when the background worker will next sync it; NULL if no sync is scheduled';
COMMENT ON COLUMN tco.source_status.failures IS 'how many syncs in a row have failed or been interrupted';
COMMENT ON COLUMN tco.source_status.problem IS 'a description of the problem, if there is one';
COMMENT ON COLUMN tco.source_status.fix IS 'how to fix the problem';

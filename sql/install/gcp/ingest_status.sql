
-- The check of the worker's health.

CREATE VIEW tco.ingest_status AS
WITH last_pass AS (
	-- A step that the sync in progress has not reached yet is taken from the last complete sync.
	SELECT DISTINCT ON (step, scope) *
	FROM tco_internal.ingest_log
	WHERE pass_at >= coalesce(
		(SELECT max(pass_at) FROM tco_internal.ingest_log WHERE step = 'findings'), '-infinity')
	ORDER BY step, scope, pass_at DESC
), seen AS (
	SELECT count(*) FILTER (WHERE t.last_seen_at < now() - a.allowed) AS unlisted,
		(SELECT count(DISTINCT place) FROM tco_internal.gcp_cursor c
			WHERE c.step LIKE '% metrics' AND c.position < now() - min(a.allowed) - interval '65 minutes' AND EXISTS (
				SELECT FROM tco_internal.tpu r
				WHERE r.project = c.place AND c.step = r.kind || ' metrics' AND r.deleted_at IS NULL
					AND r.running_since IS NOT NULL)) AS unread,
		(SELECT max(pass_at) FROM last_pass) AS pass_at, min(a.allowed) AS allowed
	FROM (SELECT greatest(sync_interval * 3, '15 minutes') FROM tco_internal.every_source WHERE name = 'google_tpu') a (allowed)
	LEFT JOIN tco_internal.tpu t ON t.deleted_at IS NULL AND t.running_since IS NOT NULL
)
SELECT c.item, c.problem IS NULL AS is_ok, c.problem, CASE WHEN c.problem IS NOT NULL THEN c.fix END AS fix
FROM tco_internal.worker_settings() s, seen, LATERAL (VALUES
	('worker', CASE WHEN NOT s.preloaded THEN 'tco is not preloaded, so there is no worker'
			WHEN NOT s.runs_here THEN 'tco.database does not name this database' END,
		'Add tco to shared_preload_libraries, set tco.database and restart; or schedule CALL tco.ingest().'),
	('credentials', CASE WHEN NOT s.has_credentials THEN 'tco.gcp_credentials is not set' END,
		'Set it to the path of a Google credentials file, or to metadata, and reload.'),
	('scopes', CASE WHEN NOT EXISTS (SELECT FROM tco.gcp_scope) THEN 'tco.gcp_scope is empty' END,
		'INSERT INTO tco.gcp_scope VALUES (''projects/ID'');'),
	('freshness', CASE WHEN seen.pass_at IS NULL THEN 'no sync has run'
			WHEN seen.pass_at < now() - seen.allowed
				THEN 'the data is stale: the last sync began ' || tco_internal.hours_text(now() - seen.pass_at) || ' ago'
			WHEN seen.unlisted + seen.unread > 0 THEN format(
				'the data is stale for %s running TPUs and for the metrics of %s projects', seen.unlisted, seen.unread) END,
		'Fix the other items, see the server log, or CALL tco.ingest().')
) AS c (item, problem, fix)
UNION ALL
SELECT 'source', false, problem, fix FROM tco.source_status WHERE source = 'google_tpu' AND status IN ('waiting', 'disabled')
UNION ALL
SELECT p.step || ' of ' || p.scope, false, p.message, CASE p.problem
	WHEN 'disabled' THEN format('Run gcloud services enable %s.googleapis.com in the project that the problem names.', a.api)
	WHEN 'denied' THEN format('Grant %s to the account in tco.gcp_credentials, on %s.', a.role, p.scope)
	WHEN 'token scope' THEN 'The token lacks the access scope cloud-platform. Stop the VM, run gcloud compute instances '
		'set-service-account VM --scopes=cloud-platform, and start it. Or put a key file in tco.gcp_credentials.'
	WHEN 'credentials' THEN 'Check the file in tco.gcp_credentials, that its key is still enabled, and the server''s clock.'
	WHEN 'unavailable' THEN 'The next sync tries again. If this lasts, check the network, tco.gcp_endpoint and your quota.'
	ELSE 'The next sync tries again. If this lasts, check tco.gcp_scope and the server log.' END
FROM last_pass p
LEFT JOIN (VALUES
	('assets', 'cloudasset', 'roles/cloudasset.viewer and roles/serviceusage.serviceUsageConsumer'),
	('nodes', 'tpu', 'roles/tpu.viewer'),
	('metrics', 'monitoring', 'roles/monitoring.viewer'),
	('prices', 'cloudbilling', 'roles/serviceusage.serviceUsageConsumer')
) AS a (step, api, role) ON p.step LIKE '%' || a.step
WHERE p.status <> 'ok';
COMMENT ON VIEW tco.ingest_status IS 'checks of the Google Cloud TPU source, with any problem and its fix';
COMMENT ON COLUMN tco.ingest_status.item IS 'what was checked, or the step that did not succeed';
COMMENT ON COLUMN tco.ingest_status.is_ok IS 'true if the check found no problem';
COMMENT ON COLUMN tco.ingest_status.problem IS 'a description of the problem, if there is one';
COMMENT ON COLUMN tco.ingest_status.fix IS 'how to fix the problem';

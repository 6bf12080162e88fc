
-- A pass: its entry point, its prices, its log, and the check of its health.

CREATE PROCEDURE tco.ingest()
	AS 'MODULE_PATHNAME', 'tco_ingest' LANGUAGE C;
COMMENT ON PROCEDURE tco.ingest() IS 'read Google Cloud once, now; call it outside a transaction block';
REVOKE EXECUTE ON PROCEDURE tco.ingest() FROM PUBLIC;

CREATE FUNCTION tco_internal.prices_are_due(service text, at timestamptz) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN NOT EXISTS (
	SELECT FROM tco_internal.gcp_cursor
	WHERE step = 'prices' AND place = service AND position > at - interval '24 hours');
COMMENT ON FUNCTION tco_internal.prices_are_due(text, timestamptz) IS 'whether a service''s prices are a day old';

-- A price holds from when it was fetched, whatever Google dates it, so the past keeps its cost.
CREATE FUNCTION tco_internal.store_skus(service text, at timestamptz, chips integer, skus jsonb) RETURNS text
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	fetched tco.price_catalog := coalesce(tco_internal.read_catalog('fetched'), '[]');
	listed record;
	ambiguous text[];
BEGIN
	FOR listed IN
		SELECT region, accelerator, plan, count(DISTINCT price) > 1 AS differs, (array_agg(price))[1] AS price,
			min(sku) AS sku
		FROM jsonb_to_recordset(skus) AS s (
				sku text, region text, accelerator text, plan text, currency text, nanos numeric),
			tco.make_price(trim_scale(tco_internal.part_of(nanos, 1, chips * 1e9)), currency, 'chip-hour') AS price
		GROUP BY region, accelerator, plan
	LOOP
		IF listed.differs THEN
			ambiguous := ambiguous || concat_ws(' ', listed.accelerator, listed.region, listed.plan);
		ELSIF (tco.price_at(fetched, 'gcp', listed.region, listed.accelerator, listed.plan, at)
			OPERATOR(tco.=) listed.price) IS NOT TRUE
		THEN
			PERFORM tco.set_price('fetched', 'gcp', listed.region, listed.accelerator, listed.plan, listed.price, at,
				'Cloud Billing Catalog, SKU ' || listed.sku);
		END IF;
	END LOOP;
	PERFORM tco_internal.set_cursor('prices', service, at);
	RETURN 'skipped, since their SKUs disagree: ' || array_to_string(ambiguous, ', ');
END
$$;
COMMENT ON FUNCTION tco_internal.store_skus(text, timestamptz, integer, jsonb) IS
	'record the prices that have changed in catalog fetched, and say which were skipped';

CREATE TABLE tco_internal.ingest_log (
	pass_at timestamptz,
	step text,
	scope text,
	started_at timestamptz NOT NULL,
	finished_at timestamptz NOT NULL,
	status text NOT NULL CHECK (status IN ('ok', 'partial', 'failed')),
	rows bigint NOT NULL,
	requests integer NOT NULL,
	problem text,
	message text,
	PRIMARY KEY (pass_at, step, scope)
);
COMMENT ON TABLE tco_internal.ingest_log IS 'the steps of the last week''s passes';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.ingest_log', '');

CREATE FUNCTION tco_internal.log_step(
	pass_at timestamptz, step text, scope text, started_at timestamptz, status text, rows bigint,
	requests integer, problem text, message text) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
	INSERT INTO tco_internal.ingest_log
	VALUES (log_step.pass_at, log_step.step, log_step.scope, log_step.started_at, clock_timestamp(),
		log_step.status, log_step.rows, log_step.requests, log_step.problem, log_step.message)
	ON CONFLICT DO NOTHING;
END;
COMMENT ON FUNCTION tco_internal.log_step IS 'record how one step went';

CREATE VIEW tco.ingest_run AS
SELECT scope, step, started_at, finished_at, status, rows::numeric, message, requests::numeric, pass_at
FROM tco_internal.ingest_log;
COMMENT ON VIEW tco.ingest_run IS 'each step of the last week''s passes';
COMMENT ON COLUMN tco.ingest_run.scope IS 'the scope, project or billing service; * for the pass as a whole';
COMMENT ON COLUMN tco.ingest_run.step IS 'credentials, assets, nodes, node, gke or gce metrics, prices or findings';
COMMENT ON COLUMN tco.ingest_run.started_at IS 'when the step began';
COMMENT ON COLUMN tco.ingest_run.finished_at IS 'when it ended';
COMMENT ON COLUMN tco.ingest_run.status IS 'ok, partial or failed';
COMMENT ON COLUMN tco.ingest_run.rows IS 'the resources, points or prices that it read, or the new findings';
COMMENT ON COLUMN tco.ingest_run.message IS 'what went wrong, or what was left out';
COMMENT ON COLUMN tco.ingest_run.requests IS 'its HTTP requests, retries included';
COMMENT ON COLUMN tco.ingest_run.pass_at IS 'when its pass began';

CREATE TABLE tco_internal.announced_finding (
	subject text,
	rule text,
	PRIMARY KEY (subject, rule)
);
COMMENT ON TABLE tco_internal.announced_finding IS 'the open findings that NOTIFY has told of';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.announced_finding', '');

CREATE FUNCTION tco_internal.finish_pass(retention interval) RETURNS bigint
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
	DELETE FROM tco_internal.tpu_sample WHERE from_time < now() - retention;
	DELETE FROM tco_internal.ingest_log WHERE pass_at < now() - interval '168 hours';

	WITH open AS MATERIALIZED (
		SELECT coalesce(f.tpu_id::text, concat(f.project, '/', f.zone, '/', left(f.name, 500))) AS subject, f.*
		FROM tco.tpu_finding f
	), closed AS (
		DELETE FROM tco_internal.announced_finding WHERE (subject, rule) NOT IN (SELECT subject, rule FROM open)
	), added AS (
		INSERT INTO tco_internal.announced_finding SELECT subject, rule FROM open
		ON CONFLICT DO NOTHING RETURNING subject, rule
	)
	-- Any role may LISTEN, so the payload holds no name and no money.
	SELECT count(pg_notify('tco_finding', jsonb_build_object(
		'rule', o.rule, 'tpu_id', o.tpu_id, 'number', o.number)::text))
	FROM (SELECT *, row_number() OVER () AS number FROM open JOIN added USING (subject, rule)) o;
END;
COMMENT ON FUNCTION tco_internal.finish_pass(interval) IS 'drop what has aged out, and announce and count new findings';

REVOKE EXECUTE ON FUNCTION tco_internal.store_skus, tco_internal.log_step, tco_internal.finish_pass FROM PUBLIC;

CREATE FUNCTION tco_internal.worker_settings(
	OUT preloaded boolean, OUT runs_here boolean, OUT has_credentials boolean, OUT poll_seconds integer)
	AS 'MODULE_PATHNAME', 'tco_worker_settings' LANGUAGE C STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION tco_internal.worker_settings() IS 'what the status check needs to know of the settings';

CREATE VIEW tco.ingest_status AS
WITH last_pass AS (
	-- A step that the pass in progress has not reached yet is taken from the last whole pass.
	SELECT DISTINCT ON (step, scope) *
	FROM tco_internal.ingest_log
	WHERE pass_at >= coalesce(
		(SELECT max(pass_at) FROM tco_internal.ingest_log WHERE step = 'findings'), '-infinity')
	ORDER BY step, scope, pass_at DESC
), seen AS (
	SELECT count(*) FILTER (WHERE t.last_seen_at < now() - a.allowed) AS unlisted,
		(SELECT count(DISTINCT place) FROM tco_internal.gcp_cursor c
			WHERE c.step LIKE '% metrics' AND c.position < now() - min(a.allowed) - interval '5 minutes' AND EXISTS (
				SELECT FROM tco_internal.tpu r
				WHERE r.project = c.place AND c.step = r.kind || ' metrics' AND r.deleted_at IS NULL
					AND r.running_since IS NOT NULL)) AS unread,
		(SELECT max(pass_at) FROM last_pass) AS pass_at, min(a.allowed) AS allowed
	FROM (SELECT greatest(poll_seconds * 3, 900) * interval '1 second' FROM tco_internal.worker_settings()) a (allowed)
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
	('freshness', CASE WHEN seen.pass_at IS NULL THEN 'no pass has run'
			WHEN seen.pass_at < now() - seen.allowed
				THEN 'the data is stale: the last pass began ' || tco_internal.hours_text(now() - seen.pass_at) || ' ago'
			WHEN seen.unlisted + seen.unread > 0 THEN format(
				'the data is stale for %s running TPUs and for the metrics of %s projects', seen.unlisted, seen.unread) END,
		'Mend the other items, see the server log, or CALL tco.ingest().')
) AS c (item, problem, fix)
UNION ALL
SELECT p.step || ' of ' || p.scope, false, p.message, CASE p.problem
	WHEN 'disabled' THEN format('Run gcloud services enable %s.googleapis.com in the project that the problem names.', a.api)
	WHEN 'denied' THEN format('Grant %s to the account in tco.gcp_credentials, on %s.', a.role, p.scope)
	WHEN 'credentials' THEN 'Check the file in tco.gcp_credentials, that its key is still enabled, and the server''s clock.'
	WHEN 'unavailable' THEN 'The next pass tries again. If this lasts, check the network, tco.gcp_endpoint and your quota.'
	ELSE 'The next pass tries again. If this lasts, check tco.gcp_scope and the server log.' END
FROM last_pass p
LEFT JOIN (VALUES
	('assets', 'cloudasset', 'roles/cloudasset.viewer and roles/serviceusage.serviceUsageConsumer'),
	('nodes', 'tpu', 'roles/tpu.viewer'),
	('metrics', 'monitoring', 'roles/monitoring.viewer'),
	('prices', 'cloudbilling', 'roles/serviceusage.serviceUsageConsumer')
) AS a (step, api, role) ON p.step LIKE '%' || a.step
WHERE p.status <> 'ok';
COMMENT ON VIEW tco.ingest_status IS 'what keeps tco from reading Google Cloud, and how to mend it';
COMMENT ON COLUMN tco.ingest_status.item IS 'what was checked, or the step that did not succeed';
COMMENT ON COLUMN tco.ingest_status.is_ok IS 'whether all is well with it';
COMMENT ON COLUMN tco.ingest_status.problem IS 'what is wrong';
COMMENT ON COLUMN tco.ingest_status.fix IS 'what to do';

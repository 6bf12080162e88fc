
-- The log of the sync runs.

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
COMMENT ON VIEW tco.ingest_run IS 'each step of the last week''s syncs of Google Cloud TPUs';
COMMENT ON COLUMN tco.ingest_run.scope IS 'the scope, project or billing service that the step read; * for the sync as a whole';
COMMENT ON COLUMN tco.ingest_run.step IS 'credentials, assets, nodes, node, gke or gce metrics, prices or findings';
COMMENT ON COLUMN tco.ingest_run.started_at IS 'when the step began';
COMMENT ON COLUMN tco.ingest_run.finished_at IS 'when it ended';
COMMENT ON COLUMN tco.ingest_run.status IS 'ok, partial or failed';
COMMENT ON COLUMN tco.ingest_run.rows IS
	'the number of resources, metric points or prices that the step read, or of new findings';
COMMENT ON COLUMN tco.ingest_run.message IS 'what went wrong, or what was left out';
COMMENT ON COLUMN tco.ingest_run.requests IS 'the number of HTTP requests that it made, including retries';
COMMENT ON COLUMN tco.ingest_run.pass_at IS 'when the sync that includes this step began';

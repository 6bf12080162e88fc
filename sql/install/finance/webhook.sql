
-- What the webhook is to get next, and when. src/finance/webhook.c posts it.

CREATE TABLE tco_internal.webhook_failure (
	is_failing boolean PRIMARY KEY DEFAULT true CHECK (is_failing),
	failures integer NOT NULL,		-- in a row; a post counts as one until it ends, so that a crash backs off too
	retry_at timestamptz NOT NULL,
	problem text,
	fix text
);
COMMENT ON TABLE tco_internal.webhook_failure IS 'one row, from the start of a post until the webhook accepts one';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.webhook_failure', '');

CREATE FUNCTION tco_internal.has_webhook() RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_has_webhook' LANGUAGE C STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION tco_internal.has_webhook() IS 'whether tco.alert_webhook is set';

CREATE FUNCTION tco_internal.post_is_due() RETURNS boolean
LANGUAGE sql STABLE PARALLEL RESTRICTED
RETURN EXISTS (SELECT FROM tco_internal.alert WHERE delivered_at IS NULL)
	AND NOT EXISTS (SELECT FROM tco_internal.webhook_failure WHERE retry_at > now())
	AND NOT tco_internal.is_subscribed('tco_internal.alert');
COMMENT ON FUNCTION tco_internal.post_is_due() IS 'whether alerts wait, and no failure says to wait longer';

/*
 * A post has the alerts of as many refreshes as fit, oldest first. Those of one refresh are never split, so
 * a backfill is one post, and so is a backlog of old alerts. Its kinds take turns at the lines.
 */
CREATE FUNCTION tco_internal.next_post(max_lines integer) RETURNS TABLE (alert_id bigint, message text)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT alert_id, CASE WHEN row_number() OVER (ORDER BY turn, kind) > max_lines THEN NULL
		WHEN getdatabaseencoding() = 'SQL_ASCII' THEN regexp_replace(message COLLATE "C", '[^ -~]', '?', 'g') ELSE message END
	FROM (
		SELECT alert_id, kind, message, rank() OVER batches AS place, count(*) OVER batches AS so_far,
			row_number() OVER (PARTITION BY batch, kind ORDER BY raised_at DESC, alert_id) AS turn
		FROM tco_internal.alert, greatest(raised_at, now() - interval '168 hours') batch
		WHERE delivered_at IS NULL
		WINDOW batches AS (ORDER BY batch)) a
	WHERE place = 1 OR so_far <= max_lines
	ORDER BY alert_id;
END;
COMMENT ON FUNCTION tco_internal.next_post(integer) IS 'the alerts of the next post; one without a message is only counted';

CREATE FUNCTION tco_internal.webhook_retry_at(failures integer, asked_seconds numeric) RETURNS timestamptz
LANGUAGE sql VOLATILE PARALLEL UNSAFE
RETURN clock_timestamp() + interval '1 second'
	* greatest(least(2 ^ least(failures - 1, 9), 300, (tco_internal.worker_settings()).poll_seconds), least(asked_seconds, 3600));
COMMENT ON FUNCTION tco_internal.webhook_retry_at(integer, numeric) IS 'when to post again after some failures in a row';

CREATE FUNCTION tco_internal.begin_post() RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.webhook_failure AS f (failures, retry_at) VALUES (1, tco_internal.webhook_retry_at(1, 0))
	ON CONFLICT (is_failing) DO UPDATE SET failures = f.failures + 1, retry_at = tco_internal.webhook_retry_at(f.failures + 1, 0);
END;
COMMENT ON FUNCTION tco_internal.begin_post() IS 'record that a post has begun';

CREATE FUNCTION tco_internal.fail_post(new_problem text, new_fix text, asked_seconds numeric) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	UPDATE tco_internal.webhook_failure SET problem = new_problem, fix = new_fix, retry_at = tco_internal.webhook_retry_at(failures, asked_seconds);
END;
COMMENT ON FUNCTION tco_internal.fail_post(text, text, numeric) IS 'record why a post failed';

CREATE FUNCTION tco_internal.finish_post(alert_ids bigint[]) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	UPDATE tco_internal.alert SET delivered_at = now() WHERE alert_id = ANY (alert_ids);
	DELETE FROM tco_internal.webhook_failure;
END;
COMMENT ON FUNCTION tco_internal.finish_post(bigint[]) IS 'record that the webhook has accepted a post';

-- This is a warning, since the figures are right, and an alert about it could not be posted.
CREATE VIEW tco_internal.webhook_doubt AS
SELECT 'alert webhook' AS item, 'warning' AS severity, t.problem, t.fix
FROM tco_internal.worker_settings() w
LEFT JOIN tco_internal.webhook_failure f ON true, LATERAL (
	SELECT problem, fix FROM (VALUES
		(1, NOT w.runs_here, 'alerts are not posted, because the worker does not run in this database',
			'Add tco to shared_preload_libraries, set tco.database and restart.'),
		(2, f.problem IS NOT NULL OR f.failures > 1, 'alerts are not delivered: ' || coalesce(f.problem, 'each post was interrupted'),
			coalesce(f.fix, 'See the server log.')),
		(3, tco_internal.worker_lacks_slot(), 'alerts wait for a background worker slot', 'Raise max_worker_processes and restart.')
	) v (rank, applies, problem, fix)
	WHERE applies ORDER BY rank LIMIT 1) t
WHERE tco_internal.has_webhook() AND EXISTS (SELECT FROM tco_internal.alert WHERE delivered_at IS NULL)
	AND NOT tco_internal.is_subscribed('tco_internal.alert');
COMMENT ON VIEW tco_internal.webhook_doubt IS 'why alerts do not reach the webhook, for tco.report_health';

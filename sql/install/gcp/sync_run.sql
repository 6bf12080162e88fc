
-- The start and the end of a sync run of Google's TPUs. Stored names call a run a pass.

CREATE FUNCTION tco_internal.begin_pass(at timestamptz) RETURNS SETOF text
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	PERFORM tco_internal.set_cursor('meter', '*', at);

	-- A TPU that has not been listed for an hour is assumed to go on, unless no scope holds it.
	PERFORM tco_internal.start_span(t.tpu_id, t.last_seen_at, CASE WHEN w.watched THEN s.state ELSE 'UNWATCHED' END,
		s.plan, s.labels, s.billed AND w.watched, true)
	FROM tco_internal.tpu t
	JOIN tco_internal.tpu_span s ON s.tpu_id = t.tpu_id AND s.to_time IS NULL,
		LATERAL (SELECT t.project IN (SELECT project FROM tco_internal.watched_project)) w (watched)
	WHERE t.deleted_at IS NULL AND t.last_seen_at < at - interval '1 hour'
		AND CASE WHEN w.watched THEN NOT s.assumed ELSE s.state <> 'UNWATCHED' END;
	DELETE FROM tco_internal.reservation WHERE project NOT IN (SELECT project FROM tco_internal.watched_project);

	RETURN QUERY SELECT scope FROM tco.gcp_scope ORDER BY scope;
END
$$;
COMMENT ON FUNCTION tco_internal.begin_pass(timestamptz) IS 'extend every TPU''s estimated usage up to a time, and return the scopes';

CREATE FUNCTION tco_internal.finish_pass(retention interval) RETURNS bigint
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
	-- From the first listing on, the lack of a TPU shows that a commitment went unused.
	INSERT INTO tco_internal.gcp_cursor
	SELECT 'meter', 'first', min(pass_at) FROM tco_internal.ingest_log WHERE step IN ('assets', 'nodes') AND status = 'ok' HAVING count(*) > 0
	ON CONFLICT DO NOTHING;
	DELETE FROM tco_internal.tpu_sample WHERE from_time < now() - retention;
	DELETE FROM tco_internal.ingest_log WHERE pass_at < now() - interval '168 hours';
	SELECT tco_internal.announce_findings();
END;
COMMENT ON FUNCTION tco_internal.finish_pass(interval) IS 'drop what has aged out, and announce and count new findings';

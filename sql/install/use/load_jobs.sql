
-- Loading Slurm's records into tco.job and tco.node_down. src/import/jobs reads them.

CREATE TYPE tco.load_jobs_result AS (
	jobs numeric,
	chip_hours numeric,
	notes text,
	from_time timestamptz,
	to_time timestamptz,
	node_events numeric,
	down_chip_hours numeric
);
COMMENT ON TYPE tco.load_jobs_result IS 'the result of load_jobs()';
COMMENT ON COLUMN tco.load_jobs_result.jobs IS
	'the number of job attempts in the file that held GPUs, whether or not they were already stored';
COMMENT ON COLUMN tco.load_jobs_result.chip_hours IS 'the GPU-hours of those attempts';
COMMENT ON COLUMN tco.load_jobs_result.notes IS 'what the load assumed or left out';
COMMENT ON COLUMN tco.load_jobs_result.from_time IS
	'the start of the period for which the file has every job; NULL if there is no such period';
COMMENT ON COLUMN tco.load_jobs_result.to_time IS 'the end of that period';
COMMENT ON COLUMN tco.load_jobs_result.node_events IS 'the number of events in the file in which a node with GPUs was down';
COMMENT ON COLUMN tco.load_jobs_result.down_chip_hours IS 'the GPU-hours of those events';

CREATE FUNCTION tco.load_jobs(cluster text, path text, options jsonb = '{}') RETURNS tco.load_jobs_result
	AS 'MODULE_PATHNAME', 'tco_load_jobs' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION tco.load_jobs(text, text, jsonb) IS
	'loads Slurm''s jobs or node events from a file or folder on the server. The options from and to give the period that was '
	'exported, and time_zone the zone of its local times. The option slurm_cluster picks one cluster from the file, '
	'accelerators maps GRES types to tco''s names, and shards_per_chip says how many shards make a GPU. The option max_days '
	'says when a running job without a time limit counts as lost. The options date_order, delimiter and encoding say how the '
	'file is written';

CREATE FUNCTION tco.load_jobs(cluster text, path oid, options jsonb = '{}') RETURNS tco.load_jobs_result
	AS 'MODULE_PATHNAME', 'tco_load_jobs' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION tco.load_jobs(text, oid, jsonb) IS
	'loads Slurm''s jobs or node events from a large object, with the same options as for a file';

CREATE FUNCTION tco_internal.begin_jobs(cluster text) RETURNS boolean
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT tco_internal.lock_key('jobs of ' || cluster);
	SELECT EXISTS (SELECT FROM tco_internal.pool_name WHERE name = cluster);
END;
COMMENT ON FUNCTION tco_internal.begin_jobs(text) IS
	'wait for other loads of a cluster''s jobs, and tell whether the cluster has a cost';

CREATE FUNCTION tco_internal.latest_job_time(cluster text) RETURNS timestamptz
LANGUAGE sql VOLATILE PARALLEL UNSAFE
RETURN (
	SELECT coalesce(max(greatest(submitted_at, coalesce(ended_at, seen_at))), '-infinity')
	FROM tco.job j WHERE j.cluster = latest_job_time.cluster);
COMMENT ON FUNCTION tco_internal.latest_job_time(text) IS 'a time that no stored attempt of a cluster is after';

-- An end that Slurm gave beats any sighting, so an older export never revives a job. LOST is tco's own guess at an end.
CREATE FUNCTION tco_internal.record_rank(state text, ended_at timestamptz, seen_at timestamptz) RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN ended_at IS NULL OR state = 'LOST' THEN seen_at ELSE 'infinity' END;
COMMENT ON FUNCTION tco_internal.record_rank(text, timestamptz, timestamptz) IS
	'orders the records of one attempt, the one to keep last';

/*
 * An export without JobIDRaw has "8_0" for the id, and one without Submit has the start for that time. Such a record
 * is the same attempt as a complete one of that job that starts with it, unless only one of them took no time.
 */
CREATE FUNCTION tco_internal.is_same_attempt(start timestamptz, finish timestamptz, other_start timestamptz, other_finish timestamptz)
RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN start = other_start AND (finish = start IS TRUE) = (other_finish = other_start IS TRUE);
COMMENT ON FUNCTION tco_internal.is_same_attempt(timestamptz, timestamptz, timestamptz, timestamptz) IS
	'whether two records of one job are of one attempt, whatever their keys';

-- Two attempts of a job never overlap, so one that is only moved in time was read in another zone.
CREATE FUNCTION tco_internal.check_job_zone(attempts tco.job[]) RETURNS void
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	moved record;
BEGIN
	SELECT n.job_id, abs(extract(epoch FROM n.started_at - s.started_at))::bigint / 60 AS minutes INTO moved
	FROM unnest(attempts) n, LATERAL (
		SELECT s.started_at FROM tco.job s
		WHERE s.job_id = n.job_id AND s.cluster = n.cluster AND s.started_at <> n.started_at
			AND s.started_at < n.ended_at AND n.started_at < s.ended_at AND n.ended_at - s.ended_at = n.started_at - s.started_at
		LIMIT 1) s;
	IF FOUND THEN
		RAISE invalid_parameter_value USING
			MESSAGE = format('job %s is already stored with the same length, but %s minutes apart', moved.job_id, moved.minutes),
			HINT = 'Check the option time_zone. If the earlier load had it wrong, delete those rows from tco.job and tco.job_period.';
	END IF;
END
$$;
COMMENT ON FUNCTION tco_internal.check_job_zone(tco.job[]) IS 'refuse attempts that are stored under another time zone';

-- The older of two records fills in what the newer lacks: a column that was not exported, or a start that "sacct -T" cut.
CREATE FUNCTION tco_internal.merge_jobs(attempts tco.job[]) RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET jit = off
SET plan_cache_mode = force_custom_plan AS $$
DECLARE
	lacks_raw_ids boolean;
	rekeyed record;
BEGIN
	-- Most of an export that overlaps the last one is stored as it is.
	attempts := ARRAY(
		SELECT n FROM unnest(attempts) n
		WHERE (n *= (SELECT s FROM tco.job s WHERE (s.job_id, s.cluster, s.submitted_at) = (n.job_id, n.cluster, n.submitted_at))) IS NOT TRUE);
	IF cardinality(attempts) = 0 THEN
		RETURN;
	END IF;
	lacks_raw_ids := EXISTS (SELECT FROM unnest(attempts) WHERE job_id ~ '[_+]');
	PERFORM tco_internal.check_job_zone(attempts);

	-- OFFSET 0 makes this a probe for each attempt. A join would scan a table that was analyzed during its first load, as empty.
	FOR rekeyed IN
		SELECT n.cluster, s.job_id AS old_id, s.submitted_at AS old_time, n.job_id, least(s.submitted_at, n.submitted_at) AS submitted_at
		FROM unnest(attempts) n, LATERAL (
			SELECT s.job_id, s.submitted_at FROM tco.job s
			WHERE s.job_id = ANY (ARRAY[n.job_id, n.alias]) AND s.cluster = n.cluster AND (s.job_id <> n.job_id OR s.submitted_at > n.submitted_at)
				AND tco_internal.is_same_attempt(s.started_at, s.ended_at, n.started_at, n.ended_at)
			OFFSET 0) s
	LOOP
		UPDATE tco.job SET job_id = rekeyed.job_id, submitted_at = rekeyed.submitted_at
		WHERE (job_id, cluster, submitted_at) = (rekeyed.old_id, rekeyed.cluster, rekeyed.old_time) AND NOT EXISTS (
			SELECT FROM tco.job o WHERE (o.job_id, o.cluster, o.submitted_at) = (rekeyed.job_id, rekeyed.cluster, rekeyed.submitted_at));
	END LOOP;

	INSERT INTO tco.job AS j (cluster, job_id, submitted_at, started_at, alias, team, user_name, name,
		state, ended_at, seen_at, accelerator, chips, chips_by_accelerator)
	SELECT DISTINCT ON (id, submitted) n.cluster, id, submitted,
		least(s.started_at, min(n.started_at) OVER (PARTITION BY id, submitted)), coalesce(n.alias, s.alias),
		coalesce(n.team, s.team), coalesce(n.user_name, s.user_name), coalesce(n.name, s.name),
		CASE WHEN is_older THEN s.state ELSE n.state END,
		CASE WHEN is_older THEN s.ended_at ELSE n.ended_at END,
		CASE WHEN is_older THEN s.seen_at ELSE n.seen_at END,
		CASE WHEN is_older THEN s.accelerator ELSE n.accelerator END,
		CASE WHEN is_older THEN s.chips ELSE n.chips END,
		CASE WHEN is_older THEN s.chips_by_accelerator ELSE n.chips_by_accelerator END
	FROM unnest(attempts) n
	LEFT JOIN tco.job a ON lacks_raw_ids AND a.alias = n.job_id AND a.cluster = n.cluster AND a.started_at = n.started_at
	LEFT JOIN LATERAL (
		SELECT * FROM tco.job s
		WHERE s.job_id = coalesce(a.job_id, n.job_id) AND s.cluster = n.cluster
			AND (s.submitted_at = n.submitted_at OR tco_internal.is_same_attempt(s.started_at, s.ended_at, n.started_at, n.ended_at))
		ORDER BY s.submitted_at <> n.submitted_at LIMIT 1) s ON true,
	LATERAL (
		SELECT coalesce(s.job_id, n.job_id), coalesce(s.submitted_at, n.submitted_at),
			tco_internal.record_rank(n.state, n.ended_at, n.seen_at) < tco_internal.record_rank(s.state, s.ended_at, s.seen_at)
	) k (id, submitted, is_older)
	ORDER BY id, submitted, tco_internal.record_rank(n.state, n.ended_at, n.seen_at) DESC
	ON CONFLICT (job_id, cluster, submitted_at) DO UPDATE
	SET (started_at, alias, team, user_name, name, state, ended_at, seen_at, accelerator, chips, chips_by_accelerator) =
		(excluded.started_at, excluded.alias, excluded.team, excluded.user_name, excluded.name, excluded.state,
			excluded.ended_at, excluded.seen_at, excluded.accelerator, excluded.chips, excluded.chips_by_accelerator)
	WHERE j IS DISTINCT FROM excluded;
END
$$;
COMMENT ON FUNCTION tco_internal.merge_jobs(tco.job[]) IS 'store attempts that may be stored already';

CREATE FUNCTION tco_internal.merge_node_events(events tco.node_down[]) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco.node_down AS d (cluster, node, started_at, ended_at, seen_at, state, reason, accelerator, chips, chips_by_accelerator)
	SELECT DISTINCT ON (node, started_at)
		cluster, node, started_at, ended_at, seen_at, state, reason, accelerator, chips, chips_by_accelerator
	FROM unnest(events)
	ORDER BY node, started_at, ended_at IS NULL, seen_at DESC
	ON CONFLICT (cluster, node, started_at) DO UPDATE
	SET (ended_at, seen_at, state, reason, accelerator, chips, chips_by_accelerator) =
		(excluded.ended_at, excluded.seen_at, excluded.state, excluded.reason, excluded.accelerator, excluded.chips,
			excluded.chips_by_accelerator)
	WHERE (excluded.ended_at IS NOT NULL, excluded.seen_at) >= (d.ended_at IS NOT NULL, d.seen_at) AND d IS DISTINCT FROM excluded;
END;
COMMENT ON FUNCTION tco_internal.merge_node_events(tco.node_down[]) IS 'store node events that may be stored already';

CREATE INDEX job_without_end ON tco.job (cluster) WHERE ended_at IS NULL OR state = 'LOST';
COMMENT ON INDEX tco.job_without_end IS 'finds the jobs whose end a source must still learn';

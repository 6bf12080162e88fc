
-- Which windows of readings to ask for, and storing them.

/*
 * Google charges for each series that it returns, however many points that has. So metrics are read hourly, unless
 * earlier ones are wanted again, as for a new TPU, or the user syncs more often than every five minutes.
 */
CREATE FUNCTION tco_internal.usage_is_due(metrics tco_internal.gcp_cursor, at timestamptz) RETURNS boolean
LANGUAGE sql STABLE PARALLEL RESTRICTED
BEGIN ATOMIC
	SELECT (metrics).position IS DISTINCT FROM (metrics).read_until OR poll < '5 minutes'
		OR date_bin('5 minutes', at, (metrics).position) + poll > (metrics).position + interval '1 hour'
		OR (SELECT backend_type = 'client backend' FROM pg_stat_get_activity(pg_backend_pid()))
			AND EXISTS (SELECT FROM tco_internal.ingest_log WHERE pass_at > at - interval '4 minutes' AND pass_at < at)
	FROM tco_internal.poll_interval() poll;
END;
COMMENT ON FUNCTION tco_internal.usage_is_due(tco_internal.gcp_cursor, timestamptz) IS
	'whether a sync should read the metrics of a cursor';

CREATE FUNCTION tco_internal.usage_to_read(at timestamptz, backfill interval)
RETURNS TABLE (
	project text, project_number text, kind text, from_epoch bigint, hosts integer,
	idle_duty_cycle numeric, idle_tensorcore numeric)
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
BEGIN ATOMIC
	-- A change to a project's worker map reaches as far back as a backfill does.
	UPDATE tco_internal.gcp_cursor c SET worker_map = m.digest, position = least(c.position, at - backfill)
	FROM (
		SELECT place, (
			SELECT encode(sha256(textsend(jsonb_object_agg(w.worker_id, w.name)::text)), 'hex')
			FROM tco.tpu_worker_map w WHERE w.project = place) AS digest
		FROM tco_internal.gcp_cursor WHERE step = 'node metrics') m
	WHERE c.step = 'node metrics' AND c.place = m.place AND c.worker_map IS DISTINCT FROM m.digest;

	-- Points arrive late, so the last half hour is read again. Google keeps them for six weeks.
	SELECT c.place, (SELECT p.number FROM tco_internal.gcp_project p WHERE p.id = c.place), k.kind,
		extract(epoch FROM tco_internal.utc_hour(greatest(w.from_time, b.from_time)))::bigint, b.hosts,
		l.idle_duty_cycle, l.idle_tensorcore
	FROM tco_internal.gcp_cursor c
	JOIN unnest(ARRAY['node', 'gke', 'gce']) AS k (kind) ON c.step = k.kind || ' metrics',
		greatest(c.position - interval '30 minutes', at - interval '1000 hours') AS w (from_time),
		LATERAL (
			SELECT min(b.from_time) AS from_time, sum(b.hosts)::integer AS hosts
			FROM (
				SELECT min(s.from_time) AS from_time, t.hosts
				FROM tco_internal.tpu t JOIN tco_internal.tpu_span s USING (tpu_id)
				WHERE t.project = c.place AND t.kind = k.kind AND s.billed
					AND tstzrange(s.from_time, s.to_time) && tstzrange(w.from_time, NULL)
				GROUP BY t.tpu_id) b) b,
		tco_internal.thresholds(c.place) l
	WHERE tco_internal.usage_is_due(c, at) AND b.hosts > 0 AND c.place IN (SELECT p.project FROM tco_internal.watched_project p)
	ORDER BY 1, 3;
END;
COMMENT ON FUNCTION tco_internal.usage_to_read(timestamptz, interval) IS
	'the projects and kinds of TPU whose metrics a sync should read, and from when';

CREATE FUNCTION tco_internal.slot_bit(slot timestamptz) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 1 << (date_part('minute', slot - tco_internal.utc_hour(slot))::integer / 5);
COMMENT ON FUNCTION tco_internal.slot_bit(timestamptz) IS 'the bit of a slot in its hour';

-- A window starts on an hour and its readings are all that Google has, so they replace what is
-- stored. Rows that have not changed are not written. The planner cannot know how many readings
-- there are: it would sort them where it should hash, and one nested loop would take minutes.
CREATE FUNCTION tco_internal.store_usage(
	in_project text, of_kind text, window_from timestamptz, window_to timestamptz, retention interval,
	readings tco_internal.reading[]) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET jit = off SET enable_nestloop = off SET enable_sort = off
SET enable_mergejoin = off SET work_mem = '16MB' AS $$
DECLARE
	samples tco_internal.tpu_sample[];
	hours tco_internal.tpu_usage[];
	unattributed tco_internal.unattributed_usage[];
BEGIN
	WITH attributed AS MATERIALIZED (
		SELECT * FROM tco_internal.attribute_nodes(in_project, window_from, window_to, readings) WHERE of_kind = 'node'
		UNION ALL
		SELECT * FROM tco_internal.attribute_vms(in_project, of_kind, window_from, window_to, readings) WHERE of_kind <> 'node'
	), gathered AS (
		-- idle_duration and the other series each cover every host, so they are counted apart.
		SELECT tpu_id, slot, avg(duty_cycle) AS duty_cycle, avg(tensorcore) AS tensorcore, avg(memory) AS memory,
			min(idle_seconds) AS idle_seconds, max(busy_chips) > 0 AS any_busy,
			greatest(count(*) FILTER (WHERE chips > 0 AND attribution = 'idle_duration'),
				count(*) FILTER (WHERE chips > 0 AND attribution <> 'idle_duration')) AS hosts,
			greatest(sum(busy_chips::real / chips) FILTER (WHERE chips > 0 AND attribution = 'idle_duration'),
				sum(busy_chips::real / chips) FILTER (WHERE chips > 0 AND attribution <> 'idle_duration')) AS busy_hosts,
			max(attribution COLLATE "C") AS attribution
		FROM attributed WHERE tpu_id IS NOT NULL
		GROUP BY tpu_id, slot
	), judged AS MATERIALIZED (
		SELECT g.*, CASE WHEN g.any_busy THEN true WHEN g.hosts >= t.hosts THEN false END AS busy,
			least(1, (coalesce(g.busy_hosts, 0) + greatest(t.hosts - g.hosts, 0)) / t.hosts) AS active_share
		FROM gathered g
		JOIN tco_internal.tpu t ON t.tpu_id = g.tpu_id AND t.project = in_project
	)
	SELECT
		ARRAY(
			SELECT ROW(tpu_id, slot, duty_cycle, tensorcore, memory, idle_seconds, busy, attribution)::tco_internal.tpu_sample
			FROM judged WHERE slot >= now() - retention),
		ARRAY(
			SELECT ROW(tpu_id, hour,
				coalesce(bit_or(tco_internal.slot_bit(slot)) FILTER (WHERE busy), 0),
				coalesce(bit_or(tco_internal.slot_bit(slot)) FILTER (WHERE NOT busy), 0),
				avg(duty_cycle), avg(tensorcore), avg(memory), max(idle_seconds), max(active_share),
				hour - interval '1 hour' IS DISTINCT FROM lag(hour) OVER (PARTITION BY tpu_id ORDER BY hour),
				max(attribution))::tco_internal.tpu_usage
			FROM (SELECT *, tco_internal.utc_hour(slot) AS hour FROM judged) j
			GROUP BY tpu_id, hour),
		ARRAY(
			SELECT ROW(in_project, of_kind, tco_internal.utc_hour(slot), zone, concat_ws('/', nullif(name, ''), nullif(host, '')),
				coalesce(bit_or(tco_internal.slot_bit(slot)) FILTER (WHERE busy_chips > 0), 0),
				coalesce(bit_or(tco_internal.slot_bit(slot)) FILTER (WHERE busy_chips = 0 AND chips > 0), 0),
				avg(duty_cycle), avg(tensorcore), avg(memory), max(idle_seconds))::tco_internal.unattributed_usage
			FROM attributed WHERE tpu_id IS NULL
			GROUP BY tco_internal.utc_hour(slot), zone, concat_ws('/', nullif(name, ''), nullif(host, '')))
	INTO samples, hours, unattributed;

	PERFORM tco_internal.replace_usage(in_project, of_kind, window_from, window_to, samples, hours, unattributed);
	INSERT INTO tco_internal.gcp_cursor AS c VALUES (of_kind || ' metrics', in_project, window_to, NULL, window_to)
	ON CONFLICT (step, place) DO UPDATE SET position = window_to, read_until = greatest(c.read_until, window_to);
END
$$;
COMMENT ON FUNCTION tco_internal.store_usage(text, text, timestamptz, timestamptz, interval, tco_internal.reading[]) IS
	'record one window of readings for one kind of TPU in a project';

-- Stored rows are looked up TPU by TPU, or the planner may go through every project's by their time.
CREATE FUNCTION tco_internal.replace_usage(
	in_project text, of_kind text, window_from timestamptz, window_to timestamptz, samples tco_internal.tpu_sample[],
	hours tco_internal.tpu_usage[], strays tco_internal.unattributed_usage[]) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET enable_nestloop = on SET enable_sort = on SET enable_seqscan = off AS $$
DECLARE
	tpus bigint[] := ARRAY(
		SELECT tpu_id FROM tco_internal.tpu
		WHERE project = in_project AND kind = of_kind AND (deleted_at < window_from) IS NOT TRUE);
	days date[];
BEGIN
	MERGE INTO tco_internal.tpu_sample s
	USING (
		SELECT o.tpu_id AS old_id, o.from_time AS old_time, n.*
		FROM (unnest(tpus) AS t (id) CROSS JOIN LATERAL (
			SELECT * FROM tco_internal.tpu_sample
			WHERE tpu_id = t.id AND from_time >= window_from AND from_time < window_to OFFSET 0) o)
		FULL JOIN unnest(samples) n ON (n.tpu_id, n.from_time) = (o.tpu_id, o.from_time)
		WHERE (n.duty_cycle, n.tensorcore, n.memory, n.idle_seconds, n.busy, n.attribution)
			IS DISTINCT FROM (o.duty_cycle, o.tensorcore, o.memory, o.idle_seconds, o.busy, o.attribution)
		ORDER BY n.tpu_id, n.from_time) n ON (s.tpu_id, s.from_time) = (n.old_id, n.old_time)
	WHEN MATCHED AND n.tpu_id IS NULL THEN DELETE
	WHEN MATCHED THEN UPDATE SET (duty_cycle, tensorcore, memory, idle_seconds, busy, attribution)
		= (n.duty_cycle, n.tensorcore, n.memory, n.idle_seconds, n.busy, n.attribution)
	WHEN NOT MATCHED THEN INSERT
		VALUES (n.tpu_id, n.from_time, n.duty_cycle, n.tensorcore, n.memory, n.idle_seconds, n.busy, n.attribution);

	WITH fresh AS MATERIALIZED (
		SELECT tpu_id, hour, busy_slots, idle_slots, duty_cycle, tensorcore, memory, idle_seconds, active_share,
			after_gap AND (hour > window_from OR (
				SELECT true FROM tco_internal.tpu_usage u
				WHERE u.tpu_id = h.tpu_id AND u.hour = window_from - interval '1 hour') IS NULL) AS after_gap,
			attribution
		FROM unnest(hours) h
	), changed AS MATERIALIZED (
		SELECT o.ctid AS old, coalesce(n.hour, o.hour) AS hour, n.tpu_id IS NOT NULL AS wanted,
			ROW(n.*)::tco_internal.tpu_usage AS new,
			(n.busy_slots, n.idle_slots) IS DISTINCT FROM (o.busy_slots, o.idle_slots) AS moves_cost
		FROM (unnest(tpus) AS t (id) CROSS JOIN LATERAL (
			SELECT ctid, u AS stored, * FROM tco_internal.tpu_usage u
			WHERE tpu_id = t.id AND hour >= window_from AND hour < window_to OFFSET 0) o)
		FULL JOIN fresh n ON (n.tpu_id, n.hour) = (o.tpu_id, o.hour)
		WHERE ROW(n.*)::tco_internal.tpu_usage IS DISTINCT FROM o.stored
	), removed AS (
		DELETE FROM tco_internal.tpu_usage WHERE ctid = ANY (ARRAY(SELECT old FROM changed WHERE NOT wanted))
	), written AS (
		INSERT INTO tco_internal.tpu_usage SELECT (new).* FROM changed WHERE wanted
		ON CONFLICT (tpu_id, hour) DO UPDATE
		SET (busy_slots, idle_slots, duty_cycle, tensorcore, memory, idle_seconds, active_share, after_gap, attribution)
			= (excluded.busy_slots, excluded.idle_slots, excluded.duty_cycle, excluded.tensorcore, excluded.memory,
				excluded.idle_seconds, excluded.active_share, excluded.after_gap, excluded.attribution)
	)
	SELECT ARRAY(SELECT DISTINCT tco_internal.utc_day(hour) FROM changed WHERE moves_cost) INTO days;
	PERFORM tco_internal.note_change('gcp', days);

	DELETE FROM tco_internal.unattributed_usage u
	WHERE project = in_project AND kind = of_kind AND hour >= window_from AND hour < window_to;
	INSERT INTO tco_internal.unattributed_usage SELECT * FROM unnest(strays);
END
$$;
COMMENT ON FUNCTION tco_internal.replace_usage IS 'put new rows in the place of a window''s stored ones';


-- Tying Cloud Monitoring's readings to TPUs.

CREATE TYPE tco_internal.reading AS (
	slot timestamptz,
	zone text,
	host text,			-- a worker id or an instance id; empty if the series has none
	name text,			-- the node or VM; empty if the series does not say
	chips integer,		-- how many reported their activity
	busy_chips integer,
	duty_cycle real,
	tensorcore real,
	memory real,
	idle_seconds real
);
COMMENT ON TYPE tco_internal.reading IS 'what one host reported in one slot';

-- It is flat, since taking a nested reading apart would cost more than the joins.
CREATE TYPE tco_internal.attributed_reading AS (
	tpu_id bigint, attribution text, slot timestamptz, zone text, host text, name text, chips integer,
	busy_chips integer, duty_cycle real, tensorcore real, memory real, idle_seconds real
);
COMMENT ON TYPE tco_internal.attributed_reading IS 'a reading and its TPU, if it has one';

CREATE FUNCTION tco_internal.billed_slots(project text, kind text, from_time timestamptz, to_time timestamptz)
RETURNS TABLE (tpu_id bigint, slot timestamptz, zone text, name text, google_id text, hosts integer)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT DISTINCT t.tpu_id, g.slot, t.zone, t.name, t.google_id, t.hosts
	FROM tco_internal.tpu_span s
	JOIN tco_internal.tpu t USING (tpu_id), generate_series(
		date_bin('5 minutes', greatest(s.from_time, billed_slots.from_time), billed_slots.from_time),
		least(s.to_time, billed_slots.to_time) - interval '1 microsecond', '5 minutes') AS g (slot)
	WHERE s.billed AND tstzrange(s.from_time, s.to_time) && tstzrange(billed_slots.from_time, billed_slots.to_time)
		AND t.project = billed_slots.project AND t.kind = billed_slots.kind;
END;
COMMENT ON FUNCTION tco_internal.billed_slots(text, text, timestamptz, timestamptz) IS
	'the slots of a period in which each of a project''s TPUs of one kind was billed';

-- A VM's series carry its instance id, its name, or both.
CREATE FUNCTION tco_internal.attribute_vms(
	project text, kind text, from_time timestamptz, to_time timestamptz, readings tco_internal.reading[])
RETURNS SETOF tco_internal.attributed_reading
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	WITH billed AS MATERIALIZED (SELECT * FROM tco_internal.billed_slots(project, kind, from_time, to_time))
	SELECT coalesce(by_id.tpu_id, by_name.tpu_id), 'instance', r.*
	FROM unnest(readings) r
	LEFT JOIN billed by_id ON by_id.slot = r.slot AND by_id.google_id = r.host
	LEFT JOIN billed by_name ON by_name.slot = r.slot AND by_name.name = r.name AND by_id.tpu_id IS NULL;
END;
COMMENT ON FUNCTION tco_internal.attribute_vms(text, text, timestamptz, timestamptz, tco_internal.reading[]) IS
	'the TPU VM of each reading';

-- Of a node's series only idle_duration names it. The others carry a zone and a worker id that no
-- listing shows, so they are tied to a node by the operator's map or by elimination, slot by slot.
CREATE FUNCTION tco_internal.attribute_nodes(
	project text, from_time timestamptz, to_time timestamptz, readings tco_internal.reading[])
RETURNS SETOF tco_internal.attributed_reading
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	WITH billed AS MATERIALIZED (
		SELECT * FROM tco_internal.billed_slots(project, 'node', from_time, to_time)
	), direct AS MATERIALIZED (
		SELECT b.tpu_id, r.*,
			CASE WHEN r.name <> '' THEN 'idle_duration' WHEN m.name IS NOT NULL THEN 'worker_map' END AS attribution
		FROM unnest(readings) r
		LEFT JOIN tco.tpu_worker_map m ON m.project = attribute_nodes.project AND m.worker_id = r.host AND r.name = ''
		LEFT JOIN billed b ON b.slot = r.slot AND b.zone = r.zone AND b.name = coalesce(m.name, r.name)
	), unmapped AS MATERIALIZED (
		-- The nodes with hosts that the map does not account for.
		SELECT b.tpu_id, b.slot, b.zone, b.hosts - coalesce(m.hosts, 0) AS hosts
		FROM billed b
		LEFT JOIN (SELECT tpu_id, slot, count(*) AS hosts FROM direct WHERE attribution = 'worker_map' GROUP BY 1, 2) m
			USING (tpu_id, slot)
		WHERE b.hosts > coalesce(m.hosts, 0)
	), inferred AS MATERIALIZED (
		-- More hosts than expected mean a node that no listing has shown.
		SELECT slot, zone, w.tpu_id, CASE
			WHEN w.nodes = 1 AND d.hosts <= w.hosts THEN 'only_node'
			WHEN d.quiet AND d.hosts >= w.hosts THEN 'all_zero' END AS attribution
		FROM (SELECT slot, zone, count(*) AS nodes, sum(hosts) AS hosts, min(tpu_id) AS tpu_id
			FROM unmapped GROUP BY 1, 2) w
		JOIN (SELECT slot, zone, count(*) AS hosts, bool_and(chips > 0 AND busy_chips = 0) AS quiet
			FROM direct WHERE attribution IS NULL GROUP BY 1, 2) d USING (slot, zone)
	)
	SELECT CASE WHEN i.attribution = 'only_node' THEN i.tpu_id ELSE d.tpu_id END,
		coalesce(d.attribution, i.attribution),
		d.slot, d.zone, d.host, d.name, d.chips, d.busy_chips, d.duty_cycle, d.tensorcore, d.memory, d.idle_seconds
	FROM direct d
	LEFT JOIN inferred i ON i.slot = d.slot AND i.zone = d.zone AND d.attribution IS NULL
	WHERE i.attribution IS DISTINCT FROM 'all_zero'
	UNION ALL
	-- Which quiet host is whose stays unknown, so each gets the verdict without figures.
	SELECT w.tpu_id, 'all_zero', slot, zone, '', '', 1, 0, NULL, NULL, NULL, NULL
	FROM unmapped w
	JOIN inferred i USING (slot, zone), generate_series(1, w.hosts)
	WHERE i.attribution = 'all_zero';
END;
COMMENT ON FUNCTION tco_internal.attribute_nodes(text, timestamptz, timestamptz, tco_internal.reading[]) IS
	'the TPU API node of each reading, where it can be told';

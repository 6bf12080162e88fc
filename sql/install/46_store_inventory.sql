
-- Storing what Google lists. Each store function is one transaction of a pass, and every listing of
-- a pass counts as made at the pass's start.

CREATE FUNCTION tco_internal.note_period(from_time timestamptz, to_time timestamptz) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	first_day date := tco_internal.utc_day(from_time);
BEGIN
	IF from_time < to_time THEN
		PERFORM tco_internal.note_change('gcp', ARRAY(
			SELECT first_day + generate_series(0, tco_internal.utc_day(to_time - interval '1 microsecond') - first_day)));
	END IF;
END
$$;
COMMENT ON FUNCTION tco_internal.note_period(timestamptz, timestamptz) IS 'note the UTC days of a period as changed';

CREATE FUNCTION tco_internal.set_cursor(step text, place text, at timestamptz) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.gcp_cursor VALUES (set_cursor.step, set_cursor.place, at)
	ON CONFLICT (step, place) DO UPDATE SET position = excluded.position;
END;
COMMENT ON FUNCTION tco_internal.set_cursor(text, text, timestamptz) IS 'record how far a step has got';

CREATE FUNCTION tco_internal.end_span(which bigint, at timestamptz) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	PERFORM tco_internal.note_period(at, tco_internal.metered_until())
	FROM tco_internal.tpu_span WHERE tpu_id = which AND to_time IS NULL AND billed;
	DELETE FROM tco_internal.tpu_span WHERE tpu_id = which AND to_time IS NULL AND from_time >= at;
	UPDATE tco_internal.tpu_span SET to_time = at WHERE tpu_id = which AND to_time IS NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.end_span(bigint, timestamptz) IS 'end a TPU''s present span';

CREATE FUNCTION tco_internal.start_span(
	which bigint, at timestamptz, state text, plan text, labels jsonb, billed boolean, assumed boolean) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	at := greatest(at, (
		SELECT coalesce(s.to_time, s.from_time) FROM tco_internal.tpu_span s
		WHERE s.tpu_id = which ORDER BY s.from_time DESC LIMIT 1));
	PERFORM tco_internal.end_span(which, at);
	INSERT INTO tco_internal.tpu_span VALUES (which, at, NULL, state, plan, labels, billed, assumed);
	UPDATE tco_internal.tpu SET running_since = CASE WHEN billed THEN at END
	WHERE tpu_id = which AND (running_since IS NULL) = billed;
	IF billed THEN
		PERFORM tco_internal.note_period(at, tco_internal.metered_until());
	END IF;
END
$$;
COMMENT ON FUNCTION tco_internal.start_span(bigint, timestamptz, text, text, jsonb, boolean, boolean) IS
	'replace a TPU''s present span from a time on';

CREATE FUNCTION tco_internal.delete_tpu(which bigint, at timestamptz) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	-- Its last span is kept, however short, since it holds the plan and the labels.
	at := greatest(at, (
		SELECT from_time + interval '1 microsecond' FROM tco_internal.tpu_span WHERE tpu_id = which AND to_time IS NULL));
	PERFORM tco_internal.end_span(which, at);
	UPDATE tco_internal.tpu SET deleted_at = at, running_since = NULL WHERE tpu_id = which;
END
$$;
COMMENT ON FUNCTION tco_internal.delete_tpu(bigint, timestamptz) IS 'record that a TPU is gone';

CREATE FUNCTION tco_internal.reread_usage(project text, kind text, from_time timestamptz) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.gcp_cursor AS c VALUES (kind || ' metrics', project, from_time)
	ON CONFLICT (step, place) DO UPDATE SET position = excluded.position WHERE excluded.position < c.position;
END;
COMMENT ON FUNCTION tco_internal.reread_usage(text, text, timestamptz) IS
	'have the metrics of one kind of TPU in a project read from a time on';

CREATE FUNCTION tco_internal.learn_project(project_number text, project_id text) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	IF project_number !~ '^[0-9]+$' OR project_id ~ '^[0-9]+$' OR EXISTS (
		SELECT FROM tco_internal.gcp_project WHERE id = project_id OR (number = project_number AND id IS NOT NULL))
	THEN
		RETURN;
	END IF;
	INSERT INTO tco_internal.gcp_project VALUES (project_number, project_id)
	ON CONFLICT (number) DO UPDATE SET id = excluded.id;

	PERFORM tco_internal.note_period(s.from_time, coalesce(s.to_time, tco_internal.metered_until()))
	FROM tco_internal.tpu t JOIN tco_internal.tpu_span s USING (tpu_id)
	WHERE t.project = project_number AND s.billed;
	UPDATE tco_internal.tpu SET project = project_id WHERE project = project_number;
	DELETE FROM tco_internal.reservation WHERE project = project_number;
	UPDATE tco_internal.unattributed_usage u SET project = project_id
	WHERE project = project_number AND NOT EXISTS (
		SELECT FROM tco_internal.unattributed_usage o WHERE (o.project, o.kind) = (project_id, u.kind));

	WITH moved AS (DELETE FROM tco_internal.gcp_cursor WHERE place = project_number RETURNING *)
	INSERT INTO tco_internal.gcp_cursor AS c SELECT step, project_id, position FROM moved
	ON CONFLICT (step, place) DO UPDATE SET position = least(c.position, excluded.position);
END
$$;
COMMENT ON FUNCTION tco_internal.learn_project(text, text) IS
	'record that a number and an id are one project, and rename what was stored under the number';

CREATE TYPE tco_internal.sighting AS (
	kind text, project text, zone text, name text, accelerator text, chips integer, hosts integer,
	machine text, topology text, google_id text, queued_resource text, created_at timestamptz,
	state text, state_since timestamptz, billed boolean, plan text, labels jsonb,
	opposite_since timestamptz		-- a running VM's last stop, or a stopped one's last start
);
COMMENT ON TYPE tco_internal.sighting IS 'a TPU as one listing shows it';

CREATE FUNCTION tco_internal.find_tpu(seen tco_internal.sighting) RETURNS tco_internal.tpu
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	known tco_internal.tpu;
	by_number boolean := seen.project ~ '^[0-9]+$';
BEGIN
	-- A name is reused, so its creation time tells TPUs apart. The APIs differ in its precision.
	SELECT * INTO known FROM tco_internal.tpu t
	WHERE t.project = tco_internal.project_name(seen.project) AND t.name = seen.name AND t.zone = seen.zone
		AND (t.kind = 'node') = (seen.kind = 'node') AND (t.google_id <> seen.google_id) IS NOT TRUE
		AND coalesce(t.created_at BETWEEN seen.created_at - interval '1 second' AND seen.created_at + interval '1 second',
			t.deleted_at IS NULL);
	IF FOUND THEN
		RETURN known;
	END IF;

	-- The same node under a number and under an id, neither of which has a known other name.
	SELECT * INTO known FROM tco_internal.tpu t
	WHERE t.created_at BETWEEN seen.created_at - interval '1 second' AND seen.created_at + interval '1 second'
		AND (t.kind, t.zone, t.name) = ('node', seen.zone, seen.name) AND seen.kind = 'node'
		AND (t.project ~ '^[0-9]+$') <> by_number AND (t.google_id <> seen.google_id) IS NOT TRUE
		AND NOT EXISTS (
			SELECT FROM tco_internal.gcp_project p
			WHERE p.id IN (t.project, seen.project) OR (p.number IN (t.project, seen.project) AND p.id IS NOT NULL));
	PERFORM tco_internal.learn_project(
		CASE WHEN by_number THEN seen.project ELSE known.project END,
		CASE WHEN by_number THEN known.project ELSE seen.project END);
	RETURN known;
END
$$;
COMMENT ON FUNCTION tco_internal.find_tpu(tco_internal.sighting) IS 'the record of a listed TPU, if it has one';

CREATE FUNCTION tco_internal.add_tpu(seen tco_internal.sighting, at timestamptz, backfill interval)
RETURNS tco_internal.tpu
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	added tco_internal.tpu;
BEGIN
	INSERT INTO tco_internal.tpu (kind, project, region, zone, name, accelerator, created_at, last_seen_at)
	VALUES (seen.kind, tco_internal.project_name(seen.project), tco_internal.zone_region(seen.zone), seen.zone,
		seen.name, seen.accelerator, coalesce(seen.created_at, at), at)
	RETURNING * INTO added;

	-- An earlier holder of the name was gone by the time that this one was made.
	PERFORM tco_internal.delete_tpu(t.tpu_id, least(at, greatest(added.created_at, t.last_seen_at)))
	FROM tco_internal.tpu t
	WHERE (t.project, t.name, t.zone) = (added.project, added.name, added.zone) AND t.deleted_at IS NULL
		AND (t.kind = 'node') = (added.kind = 'node') AND t.tpu_id <> added.tpu_id;

	PERFORM tco_internal.start_span(added.tpu_id, added.created_at, seen.state, seen.plan, seen.labels, seen.billed, true);
	UPDATE tco_internal.tpu SET running_since = seen.state_since
	WHERE tpu_id = added.tpu_id AND seen.state_since > running_since;
	PERFORM tco_internal.reread_usage(added.project, added.kind, greatest(added.created_at, at - backfill));
	RETURN added;
END
$$;
COMMENT ON FUNCTION tco_internal.add_tpu(tco_internal.sighting, timestamptz, interval) IS
	'record a TPU at first sight, assuming that it has been as it is since its creation';

-- An asset comes hours late, so the change may lie before spans that have already ended.
CREATE FUNCTION tco_internal.start_or_stop(
	known tco_internal.tpu, at timestamptz, new_state text, plan text, labels jsonb, bills boolean, assumed boolean)
RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	cut tco_internal.tpu_span;
BEGIN
	SELECT greatest(at, min(s.from_time), max(s.to_time) FILTER (WHERE s.billed = bills)) INTO at
	FROM tco_internal.tpu_span s WHERE s.tpu_id = known.tpu_id;

	SELECT * INTO cut FROM tco_internal.tpu_span s WHERE s.tpu_id = known.tpu_id AND s.from_time < at AND at < s.to_time;
	IF FOUND THEN
		UPDATE tco_internal.tpu_span SET to_time = at WHERE (tpu_id, from_time) = (cut.tpu_id, cut.from_time);
		cut.from_time := at;
		INSERT INTO tco_internal.tpu_span SELECT (cut).*;
	END IF;
	UPDATE tco_internal.tpu_span SET state = new_state, billed = bills
	WHERE tpu_id = known.tpu_id AND from_time >= at AND to_time IS NOT NULL;

	PERFORM tco_internal.start_span(known.tpu_id, at, new_state, plan, labels, bills, assumed);
	UPDATE tco_internal.tpu SET running_since = at WHERE tpu_id = known.tpu_id AND bills;
	PERFORM tco_internal.note_period(at, tco_internal.metered_until());
	PERFORM tco_internal.reread_usage(tco_internal.project_name(known.project), known.kind, at);
END
$$;
COMMENT ON FUNCTION tco_internal.start_or_stop IS 'record that a VM began or ceased to bill at a time that it gives';

CREATE FUNCTION tco_internal.see_tpu(seen tco_internal.sighting, from_assets boolean, at timestamptz, backfill interval)
RETURNS bigint
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	known tco_internal.tpu := tco_internal.find_tpu(seen);
	hearsay boolean := from_assets AND seen.kind = 'node';
	span tco_internal.tpu_span;
BEGIN
	-- A node's asset is hours old and lacks facts, so it never overrules the TPU API.
	IF hearsay AND (known.in_tpu_api OR known.deleted_at IS NOT NULL OR (known.tpu_id IS NULL AND EXISTS (
		SELECT FROM tco_internal.gcp_cursor
		WHERE step = 'nodes' AND place = tco_internal.project_name(seen.project)
			AND (position < seen.created_at) IS NOT TRUE)))
	THEN
		UPDATE tco_internal.tpu SET in_assets = true WHERE tpu_id = known.tpu_id AND NOT in_assets;
		RETURN known.tpu_id;
	END IF;

	-- A listing that lags may show a TPU whose name has passed to a newer one.
	IF (known.tpu_id IS NULL OR known.deleted_at IS NOT NULL) AND from_assets AND EXISTS (
		SELECT FROM tco_internal.tpu t
		WHERE (t.project, t.name, t.zone) = (tco_internal.project_name(seen.project), seen.name, seen.zone)
			AND (t.kind = 'node') = (seen.kind = 'node') AND t.created_at > seen.created_at + interval '1 second')
	THEN
		RETURN (SELECT max(t.tpu_id) FROM tco_internal.tpu t
			WHERE (t.project, t.name, t.zone) = (tco_internal.project_name(seen.project), seen.name, seen.zone));
	END IF;

	IF known.tpu_id IS NULL THEN
		known := tco_internal.add_tpu(seen, at, backfill);
	ELSE
		IF known.deleted_at IS NOT NULL THEN
			PERFORM tco_internal.start_span(known.tpu_id, known.deleted_at, seen.state, seen.plan, seen.labels, seen.billed, true);
			PERFORM tco_internal.reread_usage(tco_internal.project_name(known.project), known.kind, known.deleted_at);
		END IF;

		-- The plan and size that an asset suggested were guesses about facts that never change.
		IF (seen.kind = 'node' AND NOT from_assets AND NOT known.in_tpu_api)
			OR (known.accelerator, known.chips) IS DISTINCT FROM (seen.accelerator, seen.chips)
		THEN
			UPDATE tco_internal.tpu_span SET plan = seen.plan WHERE tpu_id = known.tpu_id AND seen.kind = 'node';
			PERFORM tco_internal.note_period(known.created_at, at);
		END IF;
	END IF;

	SELECT * INTO span FROM tco_internal.tpu_span WHERE tpu_id = known.tpu_id AND to_time IS NULL;

	-- It was stopped and started, or started and stopped, between two listings.
	IF span.billed = seen.billed AND known.state_since < seen.opposite_since
		AND seen.opposite_since < seen.state_since AND seen.state_since < at
	THEN
		span.billed := NOT seen.billed;
		PERFORM tco_internal.start_or_stop(known, seen.opposite_since,
			CASE WHEN span.billed THEN 'RUNNING' ELSE 'TERMINATED' END, span.plan, span.labels, span.billed, true);
	END IF;
	IF span.billed <> seen.billed AND seen.state_since < at THEN
		PERFORM tco_internal.start_or_stop(known, seen.state_since, seen.state, seen.plan, seen.labels, seen.billed, hearsay);
	ELSIF (span.state, span.plan, span.labels, span.assumed) <> (seen.state, seen.plan, seen.labels, hearsay) THEN
		PERFORM tco_internal.start_span(known.tpu_id, at, seen.state, seen.plan, seen.labels, seen.billed, hearsay);
	END IF;

	UPDATE tco_internal.tpu
	SET (accelerator, chips, hosts, machine, topology, google_id, queued_resource, last_seen_at, deleted_at) = (
			seen.accelerator, seen.chips, seen.hosts, seen.machine, seen.topology, seen.google_id,
			seen.queued_resource, at, NULL),
		in_assets = in_assets OR from_assets, in_tpu_api = NOT from_assets, state_since = seen.state_since
	WHERE tpu_id = known.tpu_id;
	RETURN known.tpu_id;
END
$$;
COMMENT ON FUNCTION tco_internal.see_tpu(tco_internal.sighting, boolean, timestamptz, interval) IS
	'bring the record of one listed TPU up to date, and return its id';

CREATE FUNCTION tco_internal.begin_pass(at timestamptz) RETURNS SETOF text
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	IF EXISTS (SELECT FROM tco_internal.tpu_span WHERE to_time IS NULL AND billed)
		OR EXISTS (SELECT FROM tco.commitment WHERE starts_at < at AND ends_at > tco_internal.metered_until())
	THEN
		PERFORM tco_internal.note_period(tco_internal.metered_until(), at);
	END IF;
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
COMMENT ON FUNCTION tco_internal.begin_pass(timestamptz) IS 'run every TPU''s meter up to a time, and return the scopes';

CREATE FUNCTION tco_internal.store_projects(scope text, projects jsonb, complete boolean)
RETURNS TABLE (project text, expects_nodes boolean)
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	-- A project lies in the folder or organization that lists it, whatever its assets say.
	INSERT INTO tco_internal.gcp_project AS p (number, ancestors)
	SELECT DISTINCT ON (number) number,
		CASE WHEN starts_with(scope, 'projects/') OR scope = ANY (ancestors) THEN ancestors ELSE ancestors || scope END
	FROM jsonb_to_recordset(projects) AS j (number text, ancestors text[])
	ON CONFLICT (number) DO UPDATE SET ancestors = excluded.ancestors
	WHERE p.ancestors <> excluded.ancestors AND excluded.ancestors <> '{}';

	-- One that it lists no longer has left it, so the listing says nothing of that project's TPUs.
	UPDATE tco_internal.gcp_project SET ancestors = array_remove(ancestors, scope)
	WHERE complete AND NOT starts_with(scope, 'projects/') AND scope = ANY (ancestors)
		AND number NOT IN (SELECT j.number FROM jsonb_to_recordset(projects) AS j (number text));

	PERFORM tco_internal.learn_project(number, id)
	FROM (SELECT DISTINCT * FROM jsonb_to_recordset(projects) AS j (number text, id text)) j;

	-- A project that had a node lately may have one that its assets do not show yet.
	RETURN QUERY
	SELECT p.project, bool_or(p.expects_nodes)
	FROM (
		SELECT w.project, EXISTS (
			SELECT FROM tco_internal.tpu t WHERE t.project = w.project AND t.kind = 'node' AND t.deleted_at IS NULL)
		FROM tco_internal.watched_project w
		WHERE w.scope = store_projects.scope AND (starts_with(w.scope, 'projects/') OR EXISTS (
			SELECT FROM tco_internal.tpu t
			WHERE t.project = w.project AND t.kind = 'node' AND (t.deleted_at < now() - interval '30 days') IS NOT TRUE))
		UNION ALL
		SELECT tco_internal.project_name(number), true
		FROM jsonb_to_recordset(projects) AS j (number text, has_nodes boolean)
		WHERE has_nodes) p (project, expects_nodes)
	GROUP BY 1 ORDER BY 1;
END
$$;
COMMENT ON FUNCTION tco_internal.store_projects(text, jsonb, boolean) IS
	'record the projects of a scope''s assets, and return those whose nodes should be listed';

CREATE FUNCTION tco_internal.store_nodes(
	asked_as text, at timestamptz, backfill interval, nodes jsonb, complete boolean, unreachable jsonb) RETURNS text
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	name text;
BEGIN
	PERFORM tco_internal.learn_project(asked_as, p), tco_internal.learn_project(p, asked_as)
	FROM (SELECT DISTINCT n ->> 'project' FROM jsonb_array_elements(nodes) n) AS echoed (p);
	PERFORM tco_internal.see_tpu(n, false, at, backfill)
	FROM jsonb_populate_recordset(NULL::tco_internal.sighting, nodes) n;
	name := tco_internal.project_name(asked_as);

	PERFORM tco_internal.delete_tpu(t.tpu_id, at)
	FROM tco_internal.tpu t
	WHERE complete AND t.project = tco_internal.project_name(asked_as) AND t.kind = 'node' AND t.deleted_at IS NULL
		AND t.last_seen_at < at AND NOT unreachable ?| ARRAY[t.zone, t.region];
	IF complete AND unreachable = '[]' THEN
		PERFORM tco_internal.set_cursor('nodes', name, at);
	END IF;
	RETURN name;
END
$$;
COMMENT ON FUNCTION tco_internal.store_nodes(text, timestamptz, interval, jsonb, boolean, jsonb) IS
	'record a project''s listing from the TPU API, and return the project''s name';

CREATE FUNCTION tco_internal.store_assets(
	scope text, at timestamptz, backfill interval, tpus jsonb, reservations jsonb, complete boolean) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	listed bigint[] := ARRAY(
		SELECT tco_internal.see_tpu(t, true, at, backfill)
		FROM jsonb_populate_recordset(NULL::tco_internal.sighting, tpus) t);
	projects text[] := ARRAY(
		SELECT w.project FROM tco_internal.watched_project w WHERE complete AND w.scope = store_assets.scope);
BEGIN
	-- Assets can speak for a node only if they have shown it, and the TPU API has long been silent.
	PERFORM tco_internal.delete_tpu(tpu_id, at)
	FROM (
		SELECT t.tpu_id FROM tco_internal.tpu t
		WHERE t.project = ANY (projects) AND t.deleted_at IS NULL AND t.in_assets
			AND t.last_seen_at < at - CASE WHEN t.in_tpu_api THEN interval '24 hours' ELSE '0' END
		EXCEPT
		SELECT unnest(listed)) gone;

	WITH seen AS (
		SELECT DISTINCT ON (1, 2, 3) tco_internal.project_name(project) AS project, zone, name, accelerator, chips,
			used_chips, has_commitment, coalesce(created_at, at), coalesce(unchanged_since, at)
		FROM jsonb_populate_recordset(NULL::tco_internal.reservation, reservations)
	), gone AS (
		DELETE FROM tco_internal.reservation
		WHERE project = ANY (projects) AND (project, zone, name) NOT IN (SELECT project, zone, name FROM seen)
	)
	INSERT INTO tco_internal.reservation AS r SELECT * FROM seen
	ON CONFLICT (project, zone, name) DO UPDATE
	SET (accelerator, chips, used_chips, has_commitment, unchanged_since) = (
		excluded.accelerator, excluded.chips, excluded.used_chips, excluded.has_commitment, excluded.unchanged_since)
	WHERE (r.accelerator, r.chips, r.used_chips, r.has_commitment)
		<> (excluded.accelerator, excluded.chips, excluded.used_chips, excluded.has_commitment);
END
$$;
COMMENT ON FUNCTION tco_internal.store_assets(text, timestamptz, interval, jsonb, jsonb, boolean) IS
	'record a scope''s listing from Cloud Asset Inventory';

REVOKE EXECUTE ON FUNCTION
	tco_internal.note_period, tco_internal.set_cursor, tco_internal.end_span, tco_internal.start_span,
	tco_internal.delete_tpu, tco_internal.reread_usage, tco_internal.learn_project, tco_internal.find_tpu,
	tco_internal.add_tpu, tco_internal.start_or_stop, tco_internal.see_tpu, tco_internal.begin_pass,
	tco_internal.store_projects, tco_internal.store_nodes, tco_internal.store_assets
FROM PUBLIC;

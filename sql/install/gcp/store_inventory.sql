
-- Storing what Google lists. Each function is one transaction of a sync run, and every listing
-- counts as made at the start of its run.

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
		PERFORM tco_internal.note_listing('nodes', name, at);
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
	PERFORM tco_internal.note_listing('assets', scope, at) WHERE complete;
END
$$;
COMMENT ON FUNCTION tco_internal.store_assets(text, timestamptz, interval, jsonb, jsonb, boolean) IS
	'record a scope''s listing from Cloud Asset Inventory';

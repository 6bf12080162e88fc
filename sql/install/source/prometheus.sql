
-- What a Prometheus source needs besides tco_internal.store_telemetry(). Times are seconds since 1970.

CREATE FUNCTION tco_internal.hours_to_read(source_name text, from_time bigint, new_from bigint, to_time bigint) RETURNS SETOF bigint
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT h FROM generate_series(from_time, to_time - 3600, 3600) h
	WHERE h >= new_from OR NOT EXISTS (
		SELECT FROM tco_internal.telemetry_hour WHERE hour = to_timestamp(h) AND source = source_name)
	ORDER BY h;
END;
COMMENT ON FUNCTION tco_internal.hours_to_read(text, bigint, bigint, bigint) IS
	'the hours of a period that are new, and the earlier ones for which a source has stored nothing';

-- The margin allows for the rounding of each row.
CREATE FUNCTION tco_internal.has_more_telemetry(source_name text, at_time bigint, known_hours numeric, measured_hours numeric)
RETURNS boolean LANGUAGE sql STABLE PARALLEL SAFE
RETURN (
	SELECT coalesce(sum(chip_hours + down_chip_hours) > known_hours + 1e-6
		OR sum((SELECT sum(m) FROM unnest(measured) m)) > measured_hours + 1e-6, false)
	FROM tco_internal.telemetry_hour WHERE hour = to_timestamp(at_time) AND source = source_name);
COMMENT ON FUNCTION tco_internal.has_more_telemetry(text, bigint, numeric, numeric) IS
	'whether a source has stored more of an hour than a new answer holds';

-- An outage that reaches the end of the latest stored hour has not ended.
CREATE FUNCTION tco_internal.store_outages(source_name text, cluster_name text, at_time bigint, outages jsonb) RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	span tstzrange := tstzrange(to_timestamp(at_time), to_timestamp(at_time + 3600));
	latest timestamptz := (SELECT max(hour) + interval '1 hour' FROM tco_internal.telemetry_hour WHERE cluster = cluster_name);
	earlier tco.node_down[];
BEGIN
	WITH gone AS (
		DELETE FROM tco.node_down d
		WHERE source = source_name AND started_at <= upper(span) AND (coalesce(ended_at, seen_at) >= lower(span) OR ended_at IS NULL)
		RETURNING d)
	SELECT array_agg(d) INTO earlier FROM gone;

	INSERT INTO tco.node_down (cluster, node, started_at, ended_at, state, accelerator, chips, seen_at, source)
	SELECT cluster, node, lower(period), nullif(upper(period), latest), state, accelerator, chips, upper(period), source_name
	FROM (
		SELECT cluster, node, state, accelerator, chips, unnest(range_agg(part))
		FROM (
			SELECT cluster, node, state, accelerator, chips,
				unnest(multirange(tstzrange(started_at, coalesce(ended_at, seen_at))) - multirange(span))
			FROM unnest(earlier)
			UNION ALL
			SELECT cluster_name, node, state, accelerator, chips,
				tstzrange(to_timestamp(at_time + 60 * first_minute), to_timestamp(at_time + 60 * end_minute))
			FROM jsonb_to_recordset(outages) o (node text, state text, accelerator text, chips numeric, first_minute int, end_minute int)
		) p (cluster, node, state, accelerator, chips, part)
		GROUP BY 1, 2, 3, 4, 5
	) m (cluster, node, state, accelerator, chips, period)
	ON CONFLICT DO NOTHING;
END
$$;
COMMENT ON FUNCTION tco_internal.store_outages(text, text, bigint, jsonb) IS
	'replace what a source has of an hour in tco.node_down, and join the outages that touch';

CREATE FUNCTION tco.unload_readings(cluster text, source text DEFAULT NULL) RETURNS numeric
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
	hours numeric;
	token_days date[];
BEGIN
	PERFORM tco_internal.refuse_subscribed('tco_internal.telemetry_hour', 'tco_internal.pod', 'tco.node_down', 'tco.token_use');
	WITH gone AS (DELETE FROM tco_internal.telemetry_hour t WHERE t.cluster = cluster AND t.source = coalesce(source, t.source) RETURNING t.hour)
	SELECT count(DISTINCT hour) INTO hours FROM gone;
	DELETE FROM tco.node_down d WHERE d.cluster = cluster AND d.source = coalesce(source, d.source);
	DELETE FROM tco.token_use u WHERE u.cluster = cluster AND u.source = coalesce(source, u.source);
	WITH gone AS (DELETE FROM tco_internal.serving_pod p WHERE p.cluster = cluster AND p.source = coalesce(source, p.source) RETURNING p.day)
	SELECT array_agg(DISTINCT day) INTO token_days FROM gone;
	PERFORM tco_internal.note_change('tokens', token_days);

	-- A sync under a new name takes the hours that it reads again, and leaves their pods behind.
	DELETE FROM tco_internal.pod p
	WHERE p.cluster = cluster AND NOT EXISTS (
		SELECT FROM tco_internal.telemetry_hour t, unnest(namespaces, pods, hpc_jobs) o (namespace, pod, hpc_job)
		WHERE t.cluster = cluster AND (coalesce(o.hpc_job, o.pod) COLLATE "C", coalesce(o.namespace, '') COLLATE "C") = (p.name, p.namespace));
	IF hours = 0 AND token_days IS NULL AND NOT FOUND THEN
		RAISE no_data_found USING MESSAGE = format('cluster %L has no readings%s', cluster, ' from source ' || quote_literal(source)),
			HINT = 'Give the name under which they were synced. Jobs are deleted from tco.job, and other use from tco.cluster_use.';
	END IF;
	RETURN hours;
END
$$;
COMMENT ON FUNCTION tco.unload_readings(text, text) IS
	'removes the readings that Prometheus sources have stored for a cluster, and returns the number of hours removed. The '
	'second argument limits this to one source';

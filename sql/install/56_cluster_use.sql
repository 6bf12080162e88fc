-- Hourly use of owned clusters, as a scheduler or DCGM reports it.

CREATE TABLE tco.cluster_use (
	cluster text NOT NULL,
	hour timestamptz NOT NULL,
	team text,
	allocated_chip_hours numeric NOT NULL DEFAULT 0,
	busy_chip_hours numeric,
	down_chip_hours numeric NOT NULL DEFAULT 0,
	CONSTRAINT cluster_use_has_one_row_per_team UNIQUE NULLS NOT DISTINCT (hour, cluster, team),
	CONSTRAINT hour_is_a_whole_utc_hour CHECK (
		isfinite(hour) AND date_trunc('hour', hour AT TIME ZONE 'UTC') = hour AT TIME ZONE 'UTC'),
	CONSTRAINT chip_hours_are_finite_and_not_negative CHECK (
		least(allocated_chip_hours, busy_chip_hours, down_chip_hours) >= 0
		AND greatest(allocated_chip_hours, busy_chip_hours, down_chip_hours) < 'Infinity'),
	CONSTRAINT busy_is_within_allocated CHECK (busy_chip_hours <= allocated_chip_hours)
);
COMMENT ON TABLE tco.cluster_use IS 'how each hour of your own clusters was used, by team';
COMMENT ON COLUMN tco.cluster_use.cluster IS 'a name in tco.named_cluster';
COMMENT ON COLUMN tco.cluster_use.hour IS 'the start of a whole UTC hour';
COMMENT ON COLUMN tco.cluster_use.team IS 'who held the chips; NULL for down time and for use that nobody owns';
COMMENT ON COLUMN tco.cluster_use.allocated_chip_hours IS 'held by the team''s jobs, working or not';
COMMENT ON COLUMN tco.cluster_use.busy_chip_hours IS 'the part of those that did work; NULL if not measured';
COMMENT ON COLUMN tco.cluster_use.down_chip_hours IS 'failed or in maintenance, and so not allocated';
SELECT pg_catalog.pg_extension_config_dump('tco.cluster_use', '');

-- A key with a nullable column cannot identify rows for a publication.
ALTER TABLE tco.cluster_use REPLICA IDENTITY FULL;

CREATE TYPE tco.cluster_use_load AS (
	cluster text,
	rows numeric,
	replaced_rows numeric,
	first_hour timestamptz,
	last_hour timestamptz,
	allocated_chip_hours numeric,
	notes text
);
COMMENT ON TYPE tco.cluster_use_load IS 'what load_cluster_use() read and replaced for one cluster';

CREATE TYPE tco_internal.use_line AS (
	file text,
	line bigint,
	cluster text,
	hour timestamptz,
	team text,
	allocated numeric,
	busy numeric,
	down numeric
);
COMMENT ON TYPE tco_internal.use_line IS 'one row of a file of cluster use';

CREATE FUNCTION tco_internal.read_cluster_use(path text, options jsonb) RETURNS SETOF tco_internal.use_line
	AS 'MODULE_PATHNAME', 'tco_read_cluster_use' LANGUAGE C VOLATILE PARALLEL UNSAFE ROWS 100000;
COMMENT ON FUNCTION tco_internal.read_cluster_use(text, jsonb) IS 'the rows of a file on the server';

CREATE FUNCTION tco_internal.read_cluster_use(path oid, options jsonb) RETURNS SETOF tco_internal.use_line
	AS 'MODULE_PATHNAME', 'tco_read_cluster_use' LANGUAGE C VOLATILE PARALLEL UNSAFE ROWS 100000;
COMMENT ON FUNCTION tco_internal.read_cluster_use(oid, jsonb) IS 'the rows of a large object';

CREATE FUNCTION tco_internal.reject_repeat(use tco_internal.use_line, earlier bigint) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	RAISE unique_violation USING
		MESSAGE = format('%s, line %s: cluster "%s", hour %s and team "%s" are on line %s too',
			use.file, use.line, use.cluster, to_char(use.hour AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI"Z"'),
			use.team, earlier),
		HINT = 'Add up the rows of each team and hour first.';
END
$$;
COMMENT ON FUNCTION tco_internal.reject_repeat(tco_internal.use_line, bigint) IS
	'raise the error for a row whose key an earlier line has';

-- One statement, so that the file is read once and may be of any length. One of the paths is NULL.
CREATE FUNCTION tco_internal.store_cluster_use(path text, object oid, options jsonb)
RETURNS SETOF tco.cluster_use_load
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
	LOCK TABLE tco.cluster_use IN SHARE ROW EXCLUSIVE MODE;
	RETURN QUERY
	WITH use AS MATERIALIZED (
		SELECT (line).*
		FROM (
			SELECT line, lag((line).line) OVER (
				PARTITION BY (line).hour, (line).cluster, (line).team ORDER BY (line).file, (line).line) AS earlier
			FROM (
				SELECT tco_internal.read_cluster_use(path, options)
				UNION ALL
				SELECT tco_internal.read_cluster_use(object, options)
			) AS f (line)
		) l
		WHERE CASE WHEN earlier IS NULL THEN true ELSE tco_internal.reject_repeat(line, earlier) END
	), gone AS (
		DELETE FROM tco.cluster_use WHERE (cluster, hour) IN (SELECT cluster, hour FROM use)
		RETURNING cluster
	), added AS (
		-- Counting the deleted rows makes them go before the new ones come.
		INSERT INTO tco.cluster_use
		SELECT cluster, hour, team, allocated, busy, down FROM use WHERE (SELECT count(*) FROM gone) >= 0
	)
	SELECT u.cluster, count(*)::numeric, (SELECT count(*)::numeric FROM gone g WHERE g.cluster = u.cluster),
		min(hour), max(hour), sum(allocated),
		CASE WHEN u.cluster NOT IN (SELECT name FROM tco.named_cluster)
			THEN 'it has no cost until it is in tco.named_cluster' END
	FROM use u GROUP BY u.cluster ORDER BY u.cluster;
END
$$;
COMMENT ON FUNCTION tco_internal.store_cluster_use(text, oid, jsonb) IS
	'replace the hours that a file or a large object holds';

CREATE FUNCTION tco.load_cluster_use(path text, options jsonb = '{}') RETURNS SETOF tco.cluster_use_load
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT * FROM tco_internal.store_cluster_use(path, NULL, options);
END;
COMMENT ON FUNCTION tco.load_cluster_use(text, jsonb) IS
	'load hourly use from a file on the server, replacing those hours of its clusters';

CREATE FUNCTION tco.load_cluster_use(path oid, options jsonb = '{}') RETURNS SETOF tco.cluster_use_load
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT * FROM tco_internal.store_cluster_use(NULL, path, options);
END;
COMMENT ON FUNCTION tco.load_cluster_use(oid, jsonb) IS
	'load hourly use from a large object, replacing those hours of its clusters';

REVOKE EXECUTE ON FUNCTION
	tco.load_cluster_use(text, jsonb),
	tco.load_cluster_use(oid, jsonb),
	tco_internal.read_cluster_use(text, jsonb),
	tco_internal.read_cluster_use(oid, jsonb),
	tco_internal.store_cluster_use(text, oid, jsonb)
FROM PUBLIC;

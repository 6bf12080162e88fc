
-- Loading files into tco.cluster_use. src/import/usage/cluster_use.c reads their rows.

CREATE TYPE tco.load_cluster_use_result AS (
	cluster text,
	rows numeric,
	replaced_rows numeric,
	first_hour timestamptz,
	last_hour timestamptz,
	allocated_chip_hours numeric,
	notes text
);
COMMENT ON TYPE tco.load_cluster_use_result IS 'a row of load_cluster_use(): what it read and replaced for one cluster';
COMMENT ON COLUMN tco.load_cluster_use_result.cluster IS 'the name of the cluster';
COMMENT ON COLUMN tco.load_cluster_use_result.rows IS 'the number of rows that the file has for it';
COMMENT ON COLUMN tco.load_cluster_use_result.replaced_rows IS 'the number of stored rows that they replaced';
COMMENT ON COLUMN tco.load_cluster_use_result.first_hour IS 'the start of the earliest hour that was loaded';
COMMENT ON COLUMN tco.load_cluster_use_result.last_hour IS 'the start of the latest hour that was loaded';
COMMENT ON COLUMN tco.load_cluster_use_result.allocated_chip_hours IS 'the total allocated chip-hours of the loaded rows';
COMMENT ON COLUMN tco.load_cluster_use_result.notes IS
	'a reminder if tco does not know the cluster yet, so that its use has no cost';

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
RETURNS SETOF tco.load_cluster_use_result
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	loaded tco.load_cluster_use_result;
BEGIN
	-- This keeps out other loads, and lets plain inserts in.
	LOCK TABLE tco.cluster_use IN SHARE UPDATE EXCLUSIVE MODE;
	FOR loaded IN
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
		CASE WHEN u.cluster NOT IN (SELECT name FROM tco_internal.pool_name)
			THEN 'it has no cost until it is in tco.named_cluster' END
	FROM use u GROUP BY u.cluster ORDER BY u.cluster
	LOOP
		-- Rows that an old snapshot misses were not replaced, and would count twice.
		PERFORM tco_internal.require_latest('tco.cluster_use', format('cluster = %L AND hour BETWEEN to_timestamp(%s) AND to_timestamp(%s)',
			loaded.cluster, extract(epoch FROM loaded.first_hour), extract(epoch FROM loaded.last_hour)));
		RETURN NEXT loaded;
	END LOOP;
END
$$;
COMMENT ON FUNCTION tco_internal.store_cluster_use(text, oid, jsonb) IS
	'replace the hours that a file or a large object holds';

CREATE FUNCTION tco.load_cluster_use(path text, options jsonb = '{}') RETURNS SETOF tco.load_cluster_use_result
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT * FROM tco_internal.store_cluster_use(path, NULL, options);
END;
COMMENT ON FUNCTION tco.load_cluster_use(text, jsonb) IS
	'loads hourly use from a file on the server into tco.cluster_use, replacing the stored rows of the same clusters and hours. '
	'The option cluster names the cluster if the file does not. The options date_order, decimal_mark, delimiter, encoding and '
	'time_zone say how the file is written';

CREATE FUNCTION tco.load_cluster_use(path oid, options jsonb = '{}') RETURNS SETOF tco.load_cluster_use_result
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT * FROM tco_internal.store_cluster_use(NULL, path, options);
END;
COMMENT ON FUNCTION tco.load_cluster_use(oid, jsonb) IS
	'loads hourly use from a large object, with the same options as for a file';

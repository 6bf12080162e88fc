
-- Hourly use of clusters, pools and commitments, as a scheduler or DCGM reports it.

CREATE TABLE tco.cluster_use (
	cluster text NOT NULL,
	hour timestamptz NOT NULL,
	team text,
	allocated_chip_hours numeric NOT NULL DEFAULT 0,
	busy_chip_hours numeric,
	down_chip_hours numeric NOT NULL DEFAULT 0,
	CONSTRAINT cluster_use_has_one_row_per_team UNIQUE NULLS NOT DISTINCT (hour, cluster, team),
	CONSTRAINT use_is_valid CHECK (CASE
		WHEN hour < '1970-01-01 00:00+00' OR hour >= '10000-01-01 00:00+00'
			THEN tco_internal.refuse('hour', 'in the years 1970 to 9999', hour::text, 'Check its year.')
		WHEN date_trunc('hour', hour AT TIME ZONE 'UTC') <> hour AT TIME ZONE 'UTC'
			THEN tco_internal.refuse('hour', 'the start of a whole UTC hour', hour::text, 'Add up the samples of each hour first.')
		WHEN least(allocated_chip_hours, busy_chip_hours, down_chip_hours) < 0
			OR greatest(allocated_chip_hours, busy_chip_hours, down_chip_hours) >= 'Infinity'
			THEN tco_internal.refuse('allocated, busy and down chip-hours', 'finite and 0 or more',
				format('%s, %s, %s', allocated_chip_hours, coalesce(busy_chip_hours::text, 'NULL'), down_chip_hours),
				'Leave busy_chip_hours NULL if it was not measured.')
		WHEN busy_chip_hours > allocated_chip_hours
			THEN tco_internal.refuse('busy_chip_hours', format('at most the %s allocated', allocated_chip_hours),
				busy_chip_hours::text, 'Give busy time in chip-hours, not as a percentage.')
		ELSE true END)
);
COMMENT ON TABLE tco.cluster_use IS
	'how each hour of your clusters was used, by team. You fill this table with load_cluster_use() or SQL, unless jobs or a '
	'Prometheus source report the use';
COMMENT ON COLUMN tco.cluster_use.cluster IS 'the name of a cluster, pool, cloud cluster or commitment';
COMMENT ON COLUMN tco.cluster_use.hour IS 'the start of a whole UTC hour';
COMMENT ON COLUMN tco.cluster_use.team IS 'the team that held the chips; NULL for down time and for use that no team owns';
COMMENT ON COLUMN tco.cluster_use.allocated_chip_hours IS
	'the chip-hours that the team''s jobs held, whether or not they did work';
COMMENT ON COLUMN tco.cluster_use.busy_chip_hours IS
	'the part of allocated_chip_hours that did work; NULL if it was not measured';
COMMENT ON COLUMN tco.cluster_use.down_chip_hours IS
	'the chip-hours lost to failures or maintenance; they are not part of allocated_chip_hours';
SELECT pg_catalog.pg_extension_config_dump('tco.cluster_use', '');

-- A key with a nullable column cannot identify rows for a publication.
ALTER TABLE tco.cluster_use REPLICA IDENTITY FULL;

CREATE INDEX cluster_use_by_cluster ON tco.cluster_use (cluster, hour);
COMMENT ON INDEX tco.cluster_use_by_cluster IS 'finds the first and last hour of a cluster';

CREATE FUNCTION tco_internal.days_of_use() RETURNS SETOF date
LANGUAGE sql STABLE PARALLEL SAFE ROWS 30
BEGIN ATOMIC
	WITH RECURSIVE walk (day) AS (
		SELECT tco_internal.utc_day(min(hour)) FROM tco.cluster_use
		UNION ALL
		SELECT (SELECT tco_internal.utc_day(min(hour)) FROM tco.cluster_use WHERE hour >= tco_internal.midnight(day + 1))
		FROM walk WHERE day IS NOT NULL
	)
	SELECT day FROM walk WHERE day IS NOT NULL;
END;
COMMENT ON FUNCTION tco_internal.days_of_use() IS 'the UTC days that have use, found with one probe each';

CREATE FUNCTION tco_internal.note_cluster_use() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	-- On another table, old_rows and new_rows could name the caller's views, run here as the owner.
	IF TG_RELID <> 'tco.cluster_use'::regclass THEN
		RAISE trigger_protocol_violated USING MESSAGE = format('%s is not tco.cluster_use', TG_RELID::regclass),
			HINT = 'This trigger function serves that table only.';
	END IF;
	IF TG_OP = 'TRUNCATE' THEN
		PERFORM tco_internal.note_change('cluster_use', ARRAY(SELECT tco_internal.days_of_use()));
	END IF;
	IF TG_OP IN ('DELETE', 'UPDATE') THEN
		PERFORM tco_internal.note_change('cluster_use', array_agg(DISTINCT tco_internal.utc_day(hour))) FROM old_rows;
	END IF;
	IF TG_OP IN ('INSERT', 'UPDATE') THEN
		PERFORM tco_internal.note_change('cluster_use', array_agg(DISTINCT tco_internal.utc_day(hour))) FROM new_rows;
	END IF;
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.note_cluster_use() IS 'record which days of tco.cluster_use a statement changed';

CREATE TRIGGER note_insert AFTER INSERT ON tco.cluster_use REFERENCING NEW TABLE new_rows
	EXECUTE FUNCTION tco_internal.note_cluster_use();
CREATE TRIGGER note_update AFTER UPDATE ON tco.cluster_use REFERENCING OLD TABLE old_rows NEW TABLE new_rows
	EXECUTE FUNCTION tco_internal.note_cluster_use();
CREATE TRIGGER note_delete AFTER DELETE ON tco.cluster_use REFERENCING OLD TABLE old_rows
	EXECUTE FUNCTION tco_internal.note_cluster_use();
CREATE TRIGGER note_truncate BEFORE TRUNCATE ON tco.cluster_use
	EXECUTE FUNCTION tco_internal.note_cluster_use();
COMMENT ON TRIGGER note_insert ON tco.cluster_use IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_update ON tco.cluster_use IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_delete ON tco.cluster_use IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_truncate ON tco.cluster_use IS 'marks days for the next refresh';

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

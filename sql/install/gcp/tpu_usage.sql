
-- What the TPUs were doing.
--
-- Time is cut into slots of five minutes. A slot is busy if any chip of the TPU was, idle if every
-- host reported and no chip was busy, and otherwise unknown. An hour keeps its twelve verdicts as
-- bits, the first slot in the lowest, so that they can be laid over any part of the hour.

CREATE TABLE tco.tpu_worker_map (
	project text,
	worker_id text,
	name text NOT NULL,
	PRIMARY KEY (project, worker_id)
);
COMMENT ON TABLE tco.tpu_worker_map IS
	'which TPU API node each host in Cloud Monitoring belongs to. You fill this table, and only for hosts that '
	'tco.tpu_utilization shows as unattributed';
COMMENT ON COLUMN tco.tpu_worker_map.project IS 'the project, as tco.tpu shows it';
COMMENT ON COLUMN tco.tpu_worker_map.worker_id IS 'the host, as tco.tpu_utilization shows it';
COMMENT ON COLUMN tco.tpu_worker_map.name IS 'the name of the node, which is in the host''s zone';
SELECT pg_catalog.pg_extension_config_dump('tco.tpu_worker_map', '');

CREATE TABLE tco_internal.tpu_sample (
	tpu_id bigint,
	from_time timestamptz,
	duty_cycle real,
	tensorcore real,
	memory real,
	idle_seconds real,
	busy boolean,
	attribution text NOT NULL,
	PRIMARY KEY (tpu_id, from_time)
);
COMMENT ON TABLE tco_internal.tpu_sample IS 'each TPU''s readings in each recent slot';
CREATE INDEX tpu_sample_by_time ON tco_internal.tpu_sample (from_time);
COMMENT ON INDEX tco_internal.tpu_sample_by_time IS 'finds the samples that have aged out';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.tpu_sample', '');

CREATE TABLE tco_internal.tpu_usage (
	tpu_id bigint,
	hour timestamptz,
	busy_slots smallint NOT NULL,
	idle_slots smallint NOT NULL CHECK (busy_slots & idle_slots = 0),
	duty_cycle real,
	tensorcore real,
	memory real,
	idle_seconds real,
	active_share real,							-- the most of its chips that may have been busy at once
	after_gap boolean NOT NULL DEFAULT false,	-- the hour before has no row
	attribution text NOT NULL DEFAULT 'instance',
	PRIMARY KEY (tpu_id, hour)
);
COMMENT ON TABLE tco_internal.tpu_usage IS 'each TPU''s readings in each hour, kept for good';
CREATE INDEX tpu_usage_by_time ON tco_internal.tpu_usage (hour);
COMMENT ON INDEX tco_internal.tpu_usage_by_time IS 'finds the rows of a period';
CREATE INDEX tpu_usage_breaks ON tco_internal.tpu_usage (tpu_id, hour)
	WHERE busy_slots <> 0 OR idle_slots = 0 OR after_gap;
COMMENT ON INDEX tco_internal.tpu_usage_breaks IS 'finds the start of an idle run in one probe';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.tpu_usage', '');

CREATE TABLE tco_internal.unattributed_usage (
	project text,
	kind text,
	hour timestamptz,
	zone text,
	host text,
	busy_slots smallint NOT NULL,
	idle_slots smallint NOT NULL,
	duty_cycle real,
	tensorcore real,
	memory real,
	idle_seconds real,
	PRIMARY KEY (project, kind, hour, zone, host)
);
COMMENT ON TABLE tco_internal.unattributed_usage IS 'hourly readings of hosts that belong to no known TPU';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.unattributed_usage', '');

CREATE FUNCTION tco_internal.slot_count(slots integer) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN bit_count(slots::bit(12));
COMMENT ON FUNCTION tco_internal.slot_count(integer) IS 'how many slots are marked';

CREATE VIEW tco.tpu_utilization AS
SELECT tpu_id::numeric, hour, project, zone, name, worker_id, attribution,
	round(tco_internal.slot_count(busy_slots | idle_slots) / 12.0, 4) AS coverage,
	tco_internal.slot_count(busy_slots) * 5::numeric AS busy_minutes,
	tco_internal.slot_count(idle_slots) * 5::numeric AS idle_minutes,
	duty_cycle::numeric, tensorcore::numeric, memory::numeric, idle_seconds::numeric
FROM (
	SELECT u.tpu_id, u.hour, t.project, t.zone, t.name, NULL AS worker_id, u.attribution,
		u.busy_slots, u.idle_slots, u.duty_cycle, u.tensorcore, u.memory, u.idle_seconds
	FROM tco_internal.tpu_usage u
	JOIN tco_internal.tpu t USING (tpu_id)
	UNION ALL
	SELECT NULL, hour, project, zone, NULL, host, 'unattributed',
		busy_slots, idle_slots, duty_cycle, tensorcore, memory, idle_seconds
	FROM tco_internal.unattributed_usage
) u;
COMMENT ON VIEW tco.tpu_utilization IS 'hourly utilization of each TPU, and of each host that could not be matched to a TPU';
COMMENT ON COLUMN tco.tpu_utilization.tpu_id IS 'the id of the TPU, as in tco.tpu; NULL for a host that matches no TPU';
COMMENT ON COLUMN tco.tpu_utilization.hour IS 'the start of the UTC hour';
COMMENT ON COLUMN tco.tpu_utilization.project IS 'the Google Cloud project';
COMMENT ON COLUMN tco.tpu_utilization.zone IS 'the availability zone';
COMMENT ON COLUMN tco.tpu_utilization.name IS 'the name of the TPU; NULL for a host that matches no TPU';
COMMENT ON COLUMN tco.tpu_utilization.worker_id IS
	'Cloud Monitoring''s name for a host that matches no TPU; enter it in tco.tpu_worker_map';
COMMENT ON COLUMN tco.tpu_utilization.attribution IS
	'how the readings were matched to the TPU: instance, worker_map, idle_duration, only_node, all_zero or unattributed';
COMMENT ON COLUMN tco.tpu_utilization.coverage IS 'the share of the hour that is known to be busy or idle';
COMMENT ON COLUMN tco.tpu_utilization.busy_minutes IS 'the minutes of the five-minute slots in which any chip was busy';
COMMENT ON COLUMN tco.tpu_utilization.idle_minutes IS
	'the minutes of the five-minute slots in which every host reported and no chip was busy';
COMMENT ON COLUMN tco.tpu_utilization.duty_cycle IS 'the mean duty cycle of the chips that reported one, from 0 to 1';
COMMENT ON COLUMN tco.tpu_utilization.tensorcore IS 'mean tensorcore utilization, from 0 to 1';
COMMENT ON COLUMN tco.tpu_utilization.memory IS 'mean share of accelerator memory in use';
COMMENT ON COLUMN tco.tpu_utilization.idle_seconds IS
	'the longest time, in seconds, for which all the TPU''s tensorcores had been idle';

CREATE VIEW tco.tpu_sample AS
SELECT tpu_id::numeric, from_time, attribution, busy AS is_busy,
	duty_cycle::numeric, tensorcore::numeric, memory::numeric, idle_seconds::numeric
FROM tco_internal.tpu_sample;
COMMENT ON VIEW tco.tpu_sample IS 'five-minute readings of each TPU, kept for tco.sample_retention';
COMMENT ON COLUMN tco.tpu_sample.tpu_id IS 'the id of the TPU, as in tco.tpu';
COMMENT ON COLUMN tco.tpu_sample.from_time IS 'the start of the five minutes';
COMMENT ON COLUMN tco.tpu_sample.attribution IS 'how the readings were matched to the TPU, as in tco.tpu_utilization';
COMMENT ON COLUMN tco.tpu_sample.is_busy IS
	'true if any chip was busy; false if every host reported and no chip was busy; otherwise NULL';
COMMENT ON COLUMN tco.tpu_sample.duty_cycle IS 'the mean duty cycle of the chips that reported one, from 0 to 1';
COMMENT ON COLUMN tco.tpu_sample.tensorcore IS 'mean tensorcore utilization, from 0 to 1';
COMMENT ON COLUMN tco.tpu_sample.memory IS 'share of accelerator memory in use';
COMMENT ON COLUMN tco.tpu_sample.idle_seconds IS 'the time, in seconds, for which all the TPU''s tensorcores had been idle';


-- Jobs, as a scheduler records them, and the periods for which that record is complete.

CREATE FUNCTION tco_internal.check_chips(chips numeric, chips_by_accelerator jsonb) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
	WHEN chips NOT BETWEEN 0 AND 1e9 THEN tco_internal.refuse('chips', 'from 0 to a billion', chips::text,
		'Count GPUs. A part of one is a fraction, as in 0.5.')
	WHEN chips_by_accelerator IS NULL THEN true
	WHEN CASE WHEN jsonb_typeof(chips_by_accelerator) = 'object'
			AND NOT chips_by_accelerator @? 'strict $.* ? (@.type() != "number" || @ < 0)'
		THEN (SELECT sum(value::numeric) FROM jsonb_each(chips_by_accelerator)) = chips END THEN true
	ELSE tco_internal.refuse('chips_by_accelerator', 'an object of counts that add up to chips', chips_by_accelerator::text,
		'For 3 chips, write it as in {"h100": 2, "l4": 1}.') END;
COMMENT ON FUNCTION tco_internal.check_chips(numeric, jsonb) IS 'true, or an error for chips that cannot be counted';

CREATE TABLE tco.job (
	cluster text COLLATE "C" NOT NULL,
	job_id text COLLATE "C" NOT NULL,
	submitted_at timestamptz NOT NULL,
	started_at timestamptz,
	ended_at timestamptz,
	team text,
	user_name text,
	name text,
	state text,
	accelerator text,
	chips numeric,
	chips_by_accelerator jsonb,
	seen_at timestamptz DEFAULT now(),
	alias text COLLATE "C",
	PRIMARY KEY (job_id, cluster, submitted_at),
	CONSTRAINT job_is_valid CHECK (CASE
		WHEN started_at < '2000-01-01 00:00+00' OR greatest(started_at, ended_at, seen_at) >= '10000-01-01 00:00+00'
			THEN tco_internal.refuse('started_at, ended_at and seen_at', 'in the years 2000 to 9999',
				concat_ws(', ', started_at, ended_at, seen_at), 'Leave a time NULL if the job has not reached it.')
		WHEN ended_at < started_at THEN tco_internal.refuse('ended_at', 'at or after started_at, ' || started_at::text,
			ended_at::text, 'Give each time with its zone, since local times repeat when summer time ends.')
		WHEN chips >= 0 AND chips <= 1e9 AND chips_by_accelerator IS NULL THEN true
		ELSE tco_internal.check_chips(chips, chips_by_accelerator) END)
);
COMMENT ON TABLE tco.job IS
	'each attempt of each job. load_jobs() and Slurm sources fill this table; for another scheduler, insert the rows yourself. '
	'tco.report_job has their cost';
COMMENT ON COLUMN tco.job.cluster IS 'the name of a cluster, pool, cloud cluster or commitment';
COMMENT ON COLUMN tco.job.job_id IS 'the scheduler''s id for the job, as DCGM''s label hpc_job gives it';
COMMENT ON COLUMN tco.job.submitted_at IS 'when this attempt entered the queue';
COMMENT ON COLUMN tco.job.started_at IS 'when the job got its chips; NULL if it never did';
COMMENT ON COLUMN tco.job.ended_at IS 'when the job released its chips; NULL while it runs';
COMMENT ON COLUMN tco.job.team IS 'the job''s account, which is its team unless a team rule says otherwise';
COMMENT ON COLUMN tco.job.user_name IS 'the user who submitted the job';
COMMENT ON COLUMN tco.job.name IS 'the name of the job';
COMMENT ON COLUMN tco.job.state IS
	'the job''s state in Slurm''s terms, such as RUNNING, COMPLETED, FAILED, NODE_FAIL or PREEMPTED';
COMMENT ON COLUMN tco.job.accelerator IS 'the kind of chip; NULL if it is not known, or if there are several';
COMMENT ON COLUMN tco.job.chips IS 'the number of chips that the job held';
COMMENT ON COLUMN tco.job.chips_by_accelerator IS 'the number of chips of each kind, if there are several kinds';
COMMENT ON COLUMN tco.job.seen_at IS 'when the job was last known to run; a job without ended_at is counted up to this time';
COMMENT ON COLUMN tco.job.alias IS 'the id that Slurm shows, if it differs from job_id, such as 8_0 for a task of an array';
SELECT pg_catalog.pg_extension_config_dump('tco.job', '');

CREATE FUNCTION tco_internal.length_class(length interval) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN length <= '3 hours' THEN 0 WHEN length <= '24 hours' THEN 1 WHEN length <= '192 hours' THEN 2
	WHEN length <= '1536 hours' THEN 3 ELSE 4 END;
COMMENT ON FUNCTION tco_internal.length_class(interval) IS 'which of five ranges the length of a job is in';

-- A job's class bounds how long before a day it can have started. A GiST index would slow a load several times over.
CREATE INDEX job_by_time ON tco.job (cluster, tco_internal.length_class(coalesce(ended_at, seen_at) - started_at), started_at)
	WHERE chips > 0 AND coalesce(ended_at, seen_at) > started_at;
COMMENT ON INDEX tco.job_by_time IS 'finds the jobs that held chips in a period';

CREATE TABLE tco.job_period (
	cluster text NOT NULL,
	from_time timestamptz NOT NULL,
	to_time timestamptz NOT NULL,
	PRIMARY KEY (cluster, from_time, to_time),
	CONSTRAINT period_is_valid CHECK (tco_internal.check_period(from_time, to_time)
		AND tco_internal.check_day(tco_internal.utc_day(from_time), 'from_time')
		AND tco_internal.check_day(tco_internal.utc_day(to_time), 'to_time'))
);
COMMENT ON TABLE tco.job_period IS
	'the periods for which tco.job has every job of a cluster. In them, chips without a job count as unallocated, and outside '
	'them as unknown. load_jobs() and Slurm sources fill this table; for another scheduler, insert the rows yourself';
COMMENT ON COLUMN tco.job_period.cluster IS 'the name of the cluster, as in tco.job';
COMMENT ON COLUMN tco.job_period.from_time IS 'the start of the period; periods may overlap';
COMMENT ON COLUMN tco.job_period.to_time IS 'the end of the period';
SELECT pg_catalog.pg_extension_config_dump('tco.job_period', '');

CREATE FUNCTION tco_internal.add_job_period(cluster text, from_time timestamptz, to_time timestamptz) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	WITH touching AS (
		DELETE FROM tco.job_period p
		WHERE p.cluster = add_job_period.cluster AND p.from_time <= add_job_period.to_time AND p.to_time >= add_job_period.from_time
		RETURNING p.from_time, p.to_time
	)
	INSERT INTO tco.job_period
	SELECT add_job_period.cluster, least(min(t.from_time), add_job_period.from_time), greatest(max(t.to_time), add_job_period.to_time)
	FROM touching t
	ON CONFLICT DO NOTHING;
END;
COMMENT ON FUNCTION tco_internal.add_job_period(text, timestamptz, timestamptz) IS
	'record that a cluster''s jobs are complete for a period, joining it to those that it touches';

CREATE TABLE tco.node_down (
	cluster text NOT NULL,
	node text NOT NULL,
	started_at timestamptz NOT NULL,
	ended_at timestamptz,
	state text,
	reason text,
	accelerator text,
	chips numeric NOT NULL,
	chips_by_accelerator jsonb,
	seen_at timestamptz DEFAULT now(),
	source text,
	PRIMARY KEY (cluster, node, started_at),
	CONSTRAINT down_time_is_valid CHECK (CASE
		WHEN started_at < '2000-01-01 00:00+00' OR greatest(started_at, ended_at, seen_at) >= '10000-01-01 00:00+00'
			THEN tco_internal.refuse('started_at, ended_at and seen_at', 'in the years 2000 to 9999',
				concat_ws(', ', started_at, ended_at, seen_at), 'Leave ended_at NULL while the node is down.')
		ELSE tco_internal.check_period(started_at, ended_at) AND tco_internal.check_chips(chips, chips_by_accelerator) END)
);
COMMENT ON TABLE tco.node_down IS
	'the periods in which nodes had failed or were in maintenance. load_jobs() and Slurm and Prometheus sources fill this '
	'table, and you may insert rows too';
COMMENT ON COLUMN tco.node_down.cluster IS 'the name of the cluster, as in tco.job';
COMMENT ON COLUMN tco.node_down.node IS 'the name of the node; overlapping periods of one node count once';
COMMENT ON COLUMN tco.node_down.started_at IS 'when the node went down';
COMMENT ON COLUMN tco.node_down.ended_at IS 'when the node came back; NULL while it is down';
COMMENT ON COLUMN tco.node_down.state IS 'the node''s state in the scheduler''s terms, such as DOWN or DRAIN';
COMMENT ON COLUMN tco.node_down.reason IS 'why the node was down';
COMMENT ON COLUMN tco.node_down.accelerator IS 'the kind of chip; NULL if it is not known, or if there are several';
COMMENT ON COLUMN tco.node_down.chips IS 'the number of chips in the node';
COMMENT ON COLUMN tco.node_down.chips_by_accelerator IS 'the number of chips of each kind, if there are several kinds';
COMMENT ON COLUMN tco.node_down.seen_at IS
	'when the node was last known to be down; a period without ended_at is counted up to this time';
COMMENT ON COLUMN tco.node_down.source IS
	'the Prometheus source that reported the period, whose readings already count the down time; otherwise NULL';
SELECT pg_catalog.pg_extension_config_dump('tco.node_down', '');

CREATE INDEX node_down_by_end ON tco.node_down (coalesce(ended_at, seen_at));
COMMENT ON INDEX tco.node_down_by_end IS 'finds the nodes that were down in a period';

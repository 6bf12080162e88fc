
-- The cost of each job and pod. src/report/job_cost.c shares the ledger's rows among them.

CREATE FUNCTION tco_private.job_cost(cluster text, job_id text, submitted_at timestamptz, from_time timestamptz, to_time timestamptz)
RETURNS TABLE (
	team text, chip_hours numeric, cost numeric, idle_cost numeric, currency text, measured_chip_hours numeric,
	idle_chip_hours numeric, unpriced_chip_hours numeric, reporting_cost numeric, unconverted_cost numeric)
	AS 'MODULE_PATHNAME', 'tco_job_cost' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SECURITY DEFINER ROWS 1;
COMMENT ON FUNCTION tco_private.job_cost(text, text, timestamptz, timestamptz, timestamptz) IS
	'what each team pays for a job that ran in a period';

CREATE FUNCTION tco_private.pod_cost(
	cluster text, namespace text, name text, is_hpc_job boolean, from_time timestamptz, to_time timestamptz)
RETURNS TABLE (
	team text, chip_hours numeric, cost numeric, idle_cost numeric, currency text, measured_chip_hours numeric,
	idle_chip_hours numeric, unpriced_chip_hours numeric, reporting_cost numeric, unconverted_cost numeric)
	AS 'MODULE_PATHNAME', 'tco_pod_cost' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SECURITY DEFINER ROWS 1;
COMMENT ON FUNCTION tco_private.pod_cost(text, text, text, boolean, timestamptz, timestamptz) IS
	'the same for a row of tco_internal.pod';

-- The functions are called in the select list, which is quicker than LATERAL. Filters on the other columns come first.
CREATE VIEW tco.report_job WITH (security_barrier) AS
SELECT cluster, job_id, name, coalesce(team, account) AS team, state, started_at, ended_at, chip_hours, cost, idle_cost, currency,
	kind, account, user_name, submitted_at, accelerator, coalesce(measured_chip_hours, 0) AS measured_chip_hours, idle_chip_hours,
	coalesce(unpriced_chip_hours, 0) AS unpriced_chip_hours,
	coalesce(ended_at <= CASE WHEN submitted_at IS NOT NULL THEN tco_internal.utc_hour(now())
		ELSE (SELECT max(hour) FROM tco_internal.telemetry_hour t WHERE t.cluster = j.cluster COLLATE "default") END, false) AS is_complete,
	reporting_cost, (SELECT tco_private.reporting_currency()) AS reporting_currency, unconverted_cost
FROM (
	SELECT cluster, job_id, name, state, started_at, ended_at, 'job' AS kind, account, user_name, submitted_at, accelerator, (c).*
	FROM (
		SELECT cluster, job_id, name, state, started_at, ended_at, team AS account, user_name, submitted_at, accelerator,
			tco_private.job_cost(cluster, job_id, submitted_at, started_at, tco_internal.followed_until(ended_at, seen_at)) AS c
		FROM tco_internal.held_job) j
	UNION ALL
	SELECT cluster, job_id, name, NULL, started_at, ended_at, kind, account, user_name, NULL, NULL, (c).*
	FROM (
		SELECT cluster, CASE WHEN is_hpc_job THEN name ELSE namespace || '/' || name END AS job_id, name COLLATE "default",
			first_hour AS started_at, last_hour + interval '1 hour' AS ended_at,
			CASE WHEN is_hpc_job THEN 'job' ELSE 'pod' END AS kind, nullif(namespace, '') COLLATE "default" AS account, user_name,
			tco_private.pod_cost(cluster, namespace, name, is_hpc_job, first_hour, last_hour + interval '1 hour') AS c
		FROM tco_internal.pod) p
	WHERE (c).chip_hours IS NOT NULL) j
WHERE tco_internal.sees_team(j.team);
COMMENT ON VIEW tco.report_job IS
	'the cost of each attempt of a job, and of each pod; one that several teams or currencies share has a row for each';
COMMENT ON COLUMN tco.report_job.cluster IS 'where it ran';
COMMENT ON COLUMN tco.report_job.job_id IS 'the scheduler''s id, or namespace/pod';
COMMENT ON COLUMN tco.report_job.name IS 'of the job or the pod';
COMMENT ON COLUMN tco.report_job.team IS 'the team that pays: its account or namespace, unless a team rule says otherwise';
COMMENT ON COLUMN tco.report_job.state IS 'as in tco.job; NULL for a pod';
COMMENT ON COLUMN tco.report_job.started_at IS 'when it got its chips; for a pod, the start of its first hour';
COMMENT ON COLUMN tco.report_job.ended_at IS 'NULL for a running job; for a pod, the end of its last hour so far';
COMMENT ON COLUMN tco.report_job.chip_hours IS 'held, up to the last whole hour; NULL if it started after that';
COMMENT ON COLUMN tco.report_job.cost IS 'at its pool''s rate in each hour; NULL without a price';
COMMENT ON COLUMN tco.report_job.idle_cost IS 'the idle part of its measured hours; NULL if its own activity is not known';
COMMENT ON COLUMN tco.report_job.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_job.kind IS 'job or pod';
COMMENT ON COLUMN tco.report_job.account IS 'its account or namespace';
COMMENT ON COLUMN tco.report_job.user_name IS 'who submitted it';
COMMENT ON COLUMN tco.report_job.submitted_at IS 'tells the attempts of a job apart; NULL if only readings show it';
COMMENT ON COLUMN tco.report_job.accelerator IS 'as in tco.job';
COMMENT ON COLUMN tco.report_job.measured_chip_hours IS 'the hours in which its own activity is known';
COMMENT ON COLUMN tco.report_job.idle_chip_hours IS 'the idle part of those; NULL if there are none';
COMMENT ON COLUMN tco.report_job.unpriced_chip_hours IS 'left out of the cost for lack of a price';
COMMENT ON COLUMN tco.report_job.is_complete IS 'false until the hour in which it ended is over; for a pod, until a later hour is read';
COMMENT ON COLUMN tco.report_job.reporting_cost IS 'The cost in the reporting currency, each day at its own rate.';
COMMENT ON COLUMN tco.report_job.reporting_currency IS 'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_job.unconverted_cost IS 'The part of cost that reporting_cost leaves out because it has no rate.';

-- An interrupted attempt loses half a checkpoint interval on average, and the time to start again.
CREATE VIEW tco.report_job_state WITH (security_barrier) AS
SELECT month, cluster, team, s.state, count(*)::numeric AS attempts, trim_scale(sum(chip_hours)) AS chip_hours,
	trim_scale(sum(cost)) AS cost, trim_scale(sum(idle_cost)) AS idle_cost,
	trim_scale(round(sum(CASE WHEN is_interrupted AND lost IS NOT NULL
		THEN (cost * extract(epoch FROM least(ended_at - started_at, lost)))::numeric(80, 30) / extract(epoch FROM ended_at - started_at)
		END), 12)) AS estimated_lost_cost,
	CASE WHEN NOT is_interrupted THEN NULL WHEN lost IS NULL THEN 'set tco.checkpoint_interval for an estimate'
		ELSE format('estimate: each attempt lost up to %s minutes', trim_scale(round(extract(epoch FROM lost) / 60, 1))) END AS estimate_basis,
	currency, trim_scale(sum(reporting_cost)) AS reporting_cost, tco_private.reporting_currency() AS reporting_currency,
	trim_scale(sum(unconverted_cost)) AS unconverted_cost
FROM (
	SELECT *, tco_internal.month_of(tco_internal.utc_day(started_at)) AS month,
		(SELECT nullif(current_setting('tco.checkpoint_interval')::interval, '0') / 2 + current_setting('tco.restart_time')::interval) AS lost
	FROM tco.report_job WHERE submitted_at IS NOT NULL) j,
	LATERAL (SELECT coalesce(upper(split_part(j.state, ' ', 1) COLLATE "C") COLLATE "default", 'UNKNOWN')) s (state),
	LATERAL (SELECT s.state IN ('NODE_FAIL', 'PREEMPTED') AND ended_at IS NOT NULL) i (is_interrupted)
GROUP BY month, cluster, team, s.state, is_interrupted, lost, currency;
COMMENT ON VIEW tco.report_job_state IS 'the cost of jobs by how they ended, and an estimate of the work that interruptions lost';
COMMENT ON COLUMN tco.report_job_state.month IS 'the first day of the month in which they started';
COMMENT ON COLUMN tco.report_job_state.cluster IS 'where they ran';
COMMENT ON COLUMN tco.report_job_state.team IS 'the team that pays';
COMMENT ON COLUMN tco.report_job_state.state IS 'such as COMPLETED or NODE_FAIL; CANCELLED and TIMEOUT do not mean waste';
COMMENT ON COLUMN tco.report_job_state.attempts IS 'how many';
COMMENT ON COLUMN tco.report_job_state.chip_hours IS 'held by them';
COMMENT ON COLUMN tco.report_job_state.cost IS 'all that they cost';
COMMENT ON COLUMN tco.report_job_state.idle_cost IS 'the part of it that is known to be idle';
COMMENT ON COLUMN tco.report_job_state.estimated_lost_cost IS
	'for NODE_FAIL and PREEMPTED: the cost of half of tco.checkpoint_interval, plus tco.restart_time, for each attempt';
COMMENT ON COLUMN tco.report_job_state.estimate_basis IS 'what that estimate assumes, or why there is none';
COMMENT ON COLUMN tco.report_job_state.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_job_state.reporting_cost IS 'The cost in the reporting currency, each day at its own rate.';
COMMENT ON COLUMN tco.report_job_state.reporting_currency IS
	'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_job_state.unconverted_cost IS 'The part of cost that reporting_cost leaves out because it has no rate.';


-- What users set about findings: limits and snoozes.

CREATE TABLE tco.finding_threshold (
	project text PRIMARY KEY DEFAULT '*',
	idle_after interval,
	startup_grace interval,
	idle_duty_cycle numeric,
	idle_tensorcore numeric,
	long_running_after interval,
	temporary_after interval,
	temporary_words text[],
	underused_below numeric,
	unused_above numeric,
	look_back interval,
	down_after interval,
	unallocated_above numeric,
	CONSTRAINT periods_are_valid CHECK (CASE
		WHEN least(idle_after, look_back) < '5 minutes' OR greatest(idle_after, look_back) > '31 days'
		THEN tco_internal.refuse('idle_after and look_back', 'from 5 minutes to 31 days',
			concat_ws(', ', idle_after, look_back), 'Write them as in 6 hours, or NULL for the default.')
		WHEN least(startup_grace, long_running_after, temporary_after) < '0'
			OR greatest(startup_grace, long_running_after, temporary_after) > '100 years'
		THEN tco_internal.refuse('startup_grace, long_running_after and temporary_after', 'from 0 to 100 years',
			concat_ws(', ', startup_grace, long_running_after, temporary_after),
			'Write them as in 7 days, or NULL for the default.')
		ELSE true END),
	CONSTRAINT shares_are_valid CHECK (CASE
		WHEN least(idle_duty_cycle, idle_tensorcore, underused_below, unused_above) < 0
			OR greatest(idle_duty_cycle, idle_tensorcore, underused_below, unused_above) > 1
		THEN tco_internal.refuse('a share', 'from 0 to 1',
			concat_ws(', ', idle_duty_cycle, idle_tensorcore, underused_below, unused_above),
			'Write 20% as 0.2.')
		ELSE true END),
	CONSTRAINT pool_limits_are_valid CHECK (CASE
		WHEN down_after NOT BETWEEN '0' AND '100 years' THEN tco_internal.refuse('down_after', 'from 0 to 100 years',
			down_after::text, 'Write it as in 12 hours, or NULL for the default.')
		WHEN unallocated_above NOT BETWEEN 0 AND 1 THEN tco_internal.refuse('unallocated_above', 'from 0 to 1',
			unallocated_above::text, 'Write 50% as 0.5.')
		ELSE true END)
);
COMMENT ON TABLE tco.finding_threshold IS
	'your own thresholds for findings. You may fill this table. A NULL column takes its value from the row for project *, or '
	'else the default';
COMMENT ON COLUMN tco.finding_threshold.project IS 'the project or cluster that the row applies to, or * for all';
COMMENT ON COLUMN tco.finding_threshold.idle_after IS
	'how long a TPU, job or pod must be idle to become a finding; 6 hours by default';
COMMENT ON COLUMN tco.finding_threshold.startup_grace IS
	'the time after a start that does not count as idle; 30 minutes by default';
COMMENT ON COLUMN tco.finding_threshold.idle_duty_cycle IS
	'the duty cycle above which a chip is busy; 0.01 by default. For TPUs, a change applies only to new readings';
COMMENT ON COLUMN tco.finding_threshold.idle_tensorcore IS
	'the tensorcore utilization above which a TPU chip is busy; 0.005 by default. A change applies only to new readings';
COMMENT ON COLUMN tco.finding_threshold.long_running_after IS
	'how long a TPU may run before it is reported as long-running; 7 days by default';
COMMENT ON COLUMN tco.finding_threshold.temporary_after IS
	'the same limit for a TPU whose name or labels mark it as temporary; 1 day by default';
COMMENT ON COLUMN tco.finding_threshold.temporary_words IS
	'the lower-case words that mark a TPU as temporary if its name or a label has one';
COMMENT ON COLUMN tco.finding_threshold.underused_below IS
	'the mean duty cycle below which a TPU slice is underused; 0.2 by default';
COMMENT ON COLUMN tco.finding_threshold.unused_above IS
	'the unused share above which a commitment or reservation is reported; 0.1 by default';
COMMENT ON COLUMN tco.finding_threshold.look_back IS
	'the recent period over which underused and unused capacity is measured; 24 hours by default';
COMMENT ON COLUMN tco.finding_threshold.down_after IS 'how long a node may be down before it is reported; 24 hours by default';
COMMENT ON COLUMN tco.finding_threshold.unallocated_above IS
	'the unallocated share above which a pool is reported, if the same kind of chip is also rented; 0.5 by default';
SELECT pg_catalog.pg_extension_config_dump('tco.finding_threshold', '');

CREATE FUNCTION tco_internal.thresholds(project text) RETURNS SETOF tco.finding_threshold
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1
BEGIN ATOMIC
	SELECT thresholds.project,
		coalesce(p.idle_after, a.idle_after, '6 hours'),
		coalesce(p.startup_grace, a.startup_grace, '30 minutes'),
		coalesce(p.idle_duty_cycle, a.idle_duty_cycle, 0.01),
		coalesce(p.idle_tensorcore, a.idle_tensorcore, 0.005),
		coalesce(p.long_running_after, a.long_running_after, '7 days'),
		coalesce(p.temporary_after, a.temporary_after, '1 day'),
		coalesce(p.temporary_words, a.temporary_words, '{tmp,temp,temporary,test,scratch,debug,trial,poc}'),
		coalesce(p.underused_below, a.underused_below, 0.2),
		coalesce(p.unused_above, a.unused_above, 0.1),
		coalesce(p.look_back, a.look_back, '24 hours'),
		coalesce(p.down_after, a.down_after, '24 hours'),
		coalesce(p.unallocated_above, a.unallocated_above, 0.5)
	FROM (SELECT) AS defaults
	LEFT JOIN tco.finding_threshold a ON a.project = '*'
	LEFT JOIN tco.finding_threshold p ON p.project = thresholds.project;
END;
COMMENT ON FUNCTION tco_internal.thresholds(text) IS 'the limits in force for a project';

CREATE TABLE tco.finding_snooze (
	name text,
	project text DEFAULT '*',
	rule text DEFAULT '*',
	ends_at timestamptz NOT NULL DEFAULT 'infinity',
	reason text,
	PRIMARY KEY (name, project, rule),
	CONSTRAINT rule_is_known CHECK (CASE
		WHEN rule IN ('*', 'idle', 'long_running', 'underused', 'unused_commitment', 'unmeasured', 'node_down', 'unallocated') THEN true
		ELSE tco_internal.refuse('rule', 'idle, long_running, underused, unused_commitment, unmeasured, node_down or unallocated', rule,
			'Use * for every rule.') END)
);
COMMENT ON TABLE tco.finding_snooze IS 'the findings to hide until a given time. You fill this table';
COMMENT ON COLUMN tco.finding_snooze.name IS 'the name in the finding, or * for all';
COMMENT ON COLUMN tco.finding_snooze.project IS 'the project or cluster in the finding, or * for any';
COMMENT ON COLUMN tco.finding_snooze.rule IS 'the rule of the finding, such as idle, or * for all';
COMMENT ON COLUMN tco.finding_snooze.ends_at IS 'when the finding is shown again';
COMMENT ON COLUMN tco.finding_snooze.reason IS 'a note on why the finding is hidden';
SELECT pg_catalog.pg_extension_config_dump('tco.finding_snooze', '');

-- This returns a set so that it is inlined into its callers.
CREATE FUNCTION tco_internal.snoozes(name text, project text, rule text) RETURNS SETOF tco.finding_snooze
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT * FROM tco.finding_snooze s
	WHERE s.name IN ('*', snoozes.name) AND s.project IN ('*', snoozes.project) AND s.rule IN ('*', snoozes.rule) AND s.ends_at > now();
END;
COMMENT ON FUNCTION tco_internal.snoozes(text, text, text) IS 'the snoozes that hide a finding now';


-- Doubts about team rules and pools, for tco.report_health.

CREATE FUNCTION tco_internal.team_doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 5
BEGIN ATOMIC
	SELECT 'unowned cost', 'warning',
		format('%s%% of the cost from %s to %s, %s, belongs to no team', round(100 * unowned / total), to_char(u.first_day::timestamp, 'YYYY-MM-DD'),
			to_char(u.last_day::timestamp, 'YYYY-MM-DD'), tco_internal.money_text(unowned, currency)),
		concat_ws(' ', r.fix, CASE WHEN unowned > coalesce(r.cost, 0) THEN 'Add rows to tco.team_rule.' END, 'These tags would assign some of it: ' || (
			SELECT string_agg(format('%s (%s)', key, tco_internal.money_text(cost, u.currency)), ', ' ORDER BY cost DESC, key)
			FROM (
				SELECT t.key, sum(t.cost) AS cost
				FROM tco_internal.rolled_day, jsonb_to_recordset(unowned_tags) t (key text, currency text, cost numeric)
				WHERE day >= from_date AND day < to_date AND t.currency = u.currency
				GROUP BY t.key HAVING sum(t.cost) > 0 ORDER BY 2 DESC, 1 LIMIT 5) t) || '.', 'Most is in: ' || (
			SELECT string_agg(format('%s (%s)', place, tco_internal.money_text(cost, u.currency)), ', ' ORDER BY cost DESC, place)
			FROM (
				SELECT concat_ws(' ', provider, coalesce(project, accelerator)) AS place, sum(cost) AS cost FROM tco_internal.daily_cost
				WHERE day >= from_date AND day < to_date AND currency = u.currency AND team = '(unowned)'
				GROUP BY 1 HAVING sum(cost) > 0 ORDER BY 2 DESC, 1 LIMIT 3) p) || '.')
	FROM (
		SELECT currency, sum(cost) AS total, sum(cost) FILTER (WHERE team = '(unowned)') AS unowned, min(day) AS first_day, max(day) AS last_day
		FROM tco_internal.daily_cost WHERE day >= from_date AND day < to_date GROUP BY currency) u,
	LATERAL (
		-- No rule can name an owner for the hours that a scheduler's record lacks.
		SELECT sum(cost) AS cost, string_agg(format('Load the jobs of %s for %s to %s, with the options from and to.', pool,
			to_char(first_day::timestamp, 'YYYY-MM-DD'), to_char(last_day::timestamp, 'YYYY-MM-DD')), ' ' ORDER BY pool) AS fix
		FROM (
			SELECT pool, min(day) AS first_day, max(day) AS last_day, sum(busy_cost + idle_cost + unknown_cost) AS cost
			FROM tco_internal.daily_use d
			JOIN (
				SELECT n.pool, range_agg(tstzrange(p.from_time, p.to_time)) AS complete
				FROM tco.job_period p JOIN tco_internal.pool_name n ON n.name = p.cluster GROUP BY n.pool) j USING (pool)
			WHERE day >= from_date AND day < to_date AND d.currency = u.currency AND team = '(unowned)'
				AND NOT complete @> tstzrange(tco_internal.midnight(day), tco_internal.midnight(day + 1))
			GROUP BY pool) p) r
	WHERE total > 0 AND unowned > total / 10
	UNION ALL
	SELECT 'team ' || min(team COLLATE "C"), 'warning',
		format('it is charged under several spellings: %s', string_agg(team, ', ' ORDER BY team COLLATE "C")),
		'Correct the use or the tags, or add a team rule that gives the other spelling''s label and value to one team.'
	FROM (SELECT DISTINCT team FROM tco_internal.daily_cost WHERE day >= from_date AND day < to_date) t
	GROUP BY translate(tco_internal.folded(team), '-_ ', '')
	HAVING count(*) > 1
	UNION ALL
	SELECT 'team rule ' || priority::text, 'warning', 'it has not assigned any cost to a team',
		'Check the spelling of its conditions, and whether an earlier rule takes the same cost. If it is not needed, delete it.'
	FROM tco.team_rule r
	WHERE daterange(r.from_date, r.to_date) && daterange(team_doubts.from_date, team_doubts.to_date)
		AND priority NOT IN (SELECT unnest(deciding_rules) FROM tco_internal.rolled_day)
		AND EXISTS (SELECT FROM tco_internal.daily_rate WHERE daterange(r.from_date, r.to_date) @> day)
		AND NOT EXISTS (SELECT FROM tco_internal.stale_days() WHERE is_edited AND day >= team_doubts.from_date AND day < team_doubts.to_date);
END;
COMMENT ON FUNCTION tco_internal.team_doubts(date, date) IS 'a large share without a team, teams that differ in spelling only, and rules that match nothing';

CREATE FUNCTION tco_internal.estate_doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 5
BEGIN ATOMIC
	SELECT 'cluster ' || c.name, 'error', 'its TPUs are also read from Google Cloud, so they count twice',
		'Delete this cloud cluster and its use, or take its project out of tco.gcp_scope.'
	FROM tco_internal.cloud_clusters() c
	WHERE c.name IN (SELECT name FROM tco_internal.reported_use) AND EXISTS (
		SELECT FROM tco_internal.metered_places() m
		WHERE (m.provider, m.project, m.accelerator) = (coalesce(c.provider, m.provider), coalesce(c.project, m.project), c.accelerator))
	UNION ALL
	SELECT 'cluster ' || pool, 'warning',
		format('it reported no use on %s days from %s to %s, so their cost has no team', count(*), to_char(min(day)::timestamp, 'YYYY-MM-DD'),
			to_char(max(day)::timestamp, 'YYYY-MM-DD')),
		'Load its use or its jobs for those days.'
	FROM (
		SELECT pool, day FROM tco_internal.daily_use
		WHERE day >= from_date AND day < to_date AND kind = 'owned' AND pool IS NOT NULL
		GROUP BY pool, day
		HAVING sum(allocated_chip_hours + unallocated_chip_hours + down_chip_hours) = 0) d
	JOIN (
		SELECT n.pool, min(u.from_time) AS from_time, max(u.to_time) AS to_time
		FROM tco_internal.pool_name n JOIN tco_internal.reported_use u USING (name) GROUP BY n.pool) r USING (pool)
	WHERE day BETWEEN tco_internal.utc_day(r.from_time) AND tco_internal.utc_day(r.to_time) - 1
	GROUP BY pool
	UNION ALL
	SELECT 'name ' || name, 'warning', 'it names more than one cluster, pool or commitment, so its use goes to only one', 'Rename all but one.'
	FROM tco_internal.pool_name
	WHERE name IN (SELECT name FROM tco_internal.reported_use)
	GROUP BY name
	HAVING count(DISTINCT (kind, pool)) > 1
	UNION ALL
	SELECT 'cluster ' || pool, 'warning', 'use names this pool, which has several accelerators, so it is shared among them by their chips',
		'Give each job its accelerator, and have each row of tco.cluster_use name a member of the pool that has its accelerator.'
	FROM tco_internal.cluster_period c, tstzrange(tco_internal.midnight(estate_doubts.from_date), tco_internal.midnight(estate_doubts.to_date)) asked
	WHERE c.owned && asked AND pool IN (SELECT pool FROM tco_internal.cluster_period GROUP BY pool HAVING count(DISTINCT accelerator) > 1)
		AND tco_internal.has_untyped_use(pool, c.owned * asked)
	GROUP BY pool
	HAVING count(DISTINCT accelerator) > 1 AND count(DISTINCT c.name) > 1
	UNION ALL
	SELECT 'cluster ' || cluster, 'warning',
		'its GPU readings name no job, so each team''s busy and idle hours are the cluster''s average, and most jobs have no idle cost',
		'Have dcgm-exporter add the label hpc_job, with its option --hpc-job-mapping-dir and a prolog script.'
	FROM (SELECT DISTINCT cluster FROM tco_internal.job_class j WHERE tco_internal.days_of(j.from_time, j.to_time) && daterange(from_date, to_date)) c
	WHERE EXISTS (SELECT FROM tco_internal.telemetry_hour t
			WHERE t.cluster = c.cluster COLLATE "default" AND hour >= tco_internal.midnight(from_date) AND hour < tco_internal.midnight(to_date))
		AND NOT EXISTS (SELECT FROM tco_internal.pod p WHERE p.cluster = c.cluster AND last_hour >= tco_internal.midnight(from_date));
END;
COMMENT ON FUNCTION tco_internal.estate_doubts(date, date) IS 'pools that lack evidence, or that are defined ambiguously';

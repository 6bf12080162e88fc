-- What the reports say about the made-up estate.

CREATE FUNCTION pg_temp.money(amount numeric) RETURNS text RETURN to_char(amount, '99,999,990');
CREATE FUNCTION pg_temp.percent(share numeric) RETURNS text RETURN to_char(100 * share, '990%');

SELECT date_trunc('month', now())::date AS this_month, (date_trunc('month', now()) - interval '1 month')::date AS last_month,
	(date_trunc('month', now()) - interval '2 months')::date AS month_before \gset

\echo 'A made-up AI company. Its clusters, use and bills are invented. Money is in USD.'
\echo
\echo '== Where the money for chips went in the last 7 days =='
SELECT pool, what, pg_temp.money(sum(cost)) AS cost,
	pg_temp.percent(sum(cost * (state = 'busy')::int) / sum(cost)) AS busy,
	pg_temp.percent(sum(cost * (state IN ('idle', 'unallocated', 'down'))::int) / sum(cost)) AS idle,
	pg_temp.percent(sum(cost * (state = 'unknown')::int) / sum(cost)) AS unknown
FROM (SELECT day, pool, state, reporting_cost AS cost FROM tco.report_daily_use) u
LEFT JOIN (VALUES ('training', '768 owned H100s, bought in two lots'), ('lab', '128 owned A100s'),
	('acme-block', '128 reserved H100s, paid in EUR'), ('eks-p5', 'AWS p5 nodes on demand'),
	('gcp', 'TPUs, read from a fake Google')) p (pool, what) USING (pool)
WHERE day BETWEEN current_date - 7 AND current_date - 1
GROUP BY pool, what
ORDER BY sum(u.cost) DESC;

\echo '== Teams against their budgets; each pool''s idle cost goes to its users =='
SELECT team, pg_temp.money((
		SELECT sum(reporting_cost) FROM tco.report_showback s WHERE for_month = :'last_month' AND b.team IN (s.team, '(all)'))) AS "last month",
	pg_temp.money(cost) AS "this month", pg_temp.money(projected_cost) AS forecast, pg_temp.money(budget) AS budget, status
FROM tco.report_budget b
ORDER BY team = '(all)', b.budget DESC;

\echo '== What changed most last month, and the largest anomaly =='
SELECT period, team, provider, service, pg_temp.money(usual) AS "from", pg_temp.money(cost) AS "to"
FROM (
	(SELECT to_char(:'last_month'::date, 'YYYY-MM'), team, provider, coalesce(service, accelerator), earlier_cost, later_cost
	FROM tco.explain_change(daterange(:'month_before', :'last_month'), daterange(:'last_month', :'this_month'), '{"currency": "USD"}')
	WHERE provider IS NOT NULL LIMIT 2)
	UNION ALL
	(SELECT to_char(day, 'YYYY-MM-DD'), team, provider, service, expected_cost, cost FROM tco.report_anomaly ORDER BY change DESC LIMIT 1)
) c (period, team, provider, service, usual, cost);

\echo '== The most expensive job, and the most idle one =='
SELECT job_id AS job, name, team, state, round(chip_hours) AS "chip-hours", pg_temp.money(cost) AS cost, pg_temp.money(idle_cost) AS idle
FROM (
	(SELECT * FROM tco.report_job ORDER BY cost DESC NULLS LAST LIMIT 1)
	UNION ALL
	(SELECT * FROM tco.report_job ORDER BY idle_cost / cost DESC NULLS LAST LIMIT 1)) j;

\echo '== What a million tokens cost last month =='
SELECT team, model, to_char(tokens / 1e9, '999,990 "billion"') AS tokens, pg_temp.money(cost) AS cost,
	round(per_million_tokens, 2) AS "a million"
FROM tco.report_token_cost
WHERE month = :'last_month';

\echo '== The findings that would save the most =='
SELECT name, rule, team, pg_temp.money(cost_so_far) AS "cost so far", pg_temp.money(monthly_saving) AS "saving a month"
FROM tco.report_finding
WHERE is_main
ORDER BY rank, name
LIMIT 3;

\echo '== What makes these figures doubtful: tco.report_health =='
SELECT coalesce(string_agg(format(E'%s, %s: %s.\n  %s', severity, item, problem, fix), E'\n'), 'Nothing.') AS doubts
FROM tco.report_health \gset
\echo :doubts
\echo

\echo '== Keep, retire or renew, from measured use =='
SELECT name, chips || ' ' || accelerator AS chips, pg_temp.percent(utilization) AS needed,
	advice || CASE WHEN advised_chips NOT IN (0, chips) THEN ' ' || advised_chips ELSE '' END AS advice, due_on AS due,
	pg_temp.money(tco.exchange(margin, currency, 'USD', current_date)) AS saves, months AS "in months"
FROM tco.report_advice
ORDER BY kind, name;

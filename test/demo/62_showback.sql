-- Team rules, the reports that the dashboard reads, and a showback from them.

INSERT INTO tco.team_rule (priority, team, project, label) VALUES
	(100, NULL, NULL, 'team'),
	(110, '(shared)', '222222222222', NULL);

CALL tco.refresh_reports();

\echo '== Last month by team, from made-up use: the four largest, in USD =='
SELECT team, to_char(cost, '99,999,999.00') AS cost, to_char(idle_cost, '99,999,999.00') AS "of which idle"
FROM tco.report_showback s
WHERE month = date_trunc('month', now()) - interval '1 month' AND currency = 'USD'
ORDER BY s.cost DESC
LIMIT 4;

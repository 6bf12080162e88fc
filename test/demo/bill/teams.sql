-- Assigns costs by the tag "team". A rule that matches nothing would only add a warning.

INSERT INTO tco.team_rule (priority, label) VALUES (90, 'team');
CALL tco.refresh_reports();

DELETE FROM tco.team_rule WHERE NOT EXISTS (SELECT FROM tco.report_daily_cost WHERE team NOT IN ('(unowned)', '(idle)'));
CALL tco.refresh_reports();

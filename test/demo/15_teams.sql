-- Team rules and the showback policy.

INSERT INTO tco.team_rule (priority, project, label, team, shares) VALUES
	(10, '222222222222', NULL, '(shared)', NULL),
	(20, 'sandbox', NULL, NULL, '{"research": 0.75, "serving": 0.25}'),
	(90, NULL, 'team', NULL, NULL);
INSERT INTO tco.showback_policy (idle, shared, currency) VALUES ('pool', 'proportional', 'USD');

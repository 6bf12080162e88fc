
-- Which team a cost belongs to.

CREATE FUNCTION tco_internal.check_shares(shares jsonb) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN CASE
	WHEN jsonb_typeof(shares) <> 'object' OR shares ? '' OR shares @? 'strict $.* ? (@.type() != "number" || @ < 0)'
		THEN tco_internal.refuse('shares', 'an object of teams and fractions', shares::text,
			'Write it as in {"pretrain": 0.7, "eval": 0.3}.')
	WHEN (SELECT sum(value::numeric) FROM jsonb_each(shares)) IS DISTINCT FROM 1
		THEN tco_internal.refuse('shares', 'fractions that add up to 1', shares::text,
			'Write 70% as 0.7, and thirds as 0.3334, 0.3333 and 0.3333.')
	ELSE true END;
COMMENT ON FUNCTION tco_internal.check_shares(jsonb) IS 'true, or an error for a split that is not one';

CREATE FUNCTION tco_internal.check_team_rule(team text, shares jsonb, label text, value text, from_date date, to_date date)
RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
	WHEN num_nonnulls(label, team, shares) = 0 THEN tco_internal.refuse('team', 'a name where there is no label', coalesce(team, ''),
		'A rule without a team takes it from the value of its label.')
	WHEN num_nonnulls(team, shares) = 2 THEN tco_internal.refuse('team', 'NULL where there are shares', team,
		'Name every team in shares.')
	WHEN label IS NULL AND value IS NOT NULL THEN tco_internal.refuse('value', 'NULL where there is no label', value,
		'Name the label or tag that should have this value.')
	WHEN to_date <= from_date THEN tco_internal.refuse('to_date', 'after from_date', to_date::text,
		'A rule holds up to, but not on, to_date.')
	ELSE tco_internal.check_day(from_date, 'from_date') AND tco_internal.check_day(to_date, 'to_date')
		AND tco_internal.check_shares(shares) END;
COMMENT ON FUNCTION tco_internal.check_team_rule(text, jsonb, text, text, date, date) IS
	'true or NULL, or an error that says what is wrong with a row of tco.team_rule';

CREATE TABLE tco.team_rule (
	priority numeric PRIMARY KEY,
	team text,
	project text,
	label text,
	value text,
	from_date date,
	to_date date,
	provider text,
	source text,
	service text,
	shares jsonb,
	CONSTRAINT rule_is_valid CHECK (tco_internal.check_team_rule(team, shares, label, value, from_date, to_date))
);
COMMENT ON TABLE tco.team_rule IS
	'the rules that assign cost to teams. You fill this table. The first rule whose conditions all match decides, and a NULL '
	'condition matches any cost';
COMMENT ON COLUMN tco.team_rule.priority IS 'the order in which rules are tried, lowest first';
COMMENT ON COLUMN tco.team_rule.team IS
	'the team that pays, or (shared); if NULL, the value of the tag that label names is the team';
COMMENT ON COLUMN tco.team_rule.project IS 'the project, account or subscription that the cost must have';
COMMENT ON COLUMN tco.team_rule.label IS
	'the key of a label or tag that the cost must have; letter case, hyphens and underscores are ignored';
COMMENT ON COLUMN tco.team_rule.value IS 'the value that this label or tag must have';
COMMENT ON COLUMN tco.team_rule.from_date IS 'the first UTC day on which the rule applies; NULL for no start';
COMMENT ON COLUMN tco.team_rule.to_date IS 'the first day on which the rule no longer applies; NULL for no end';
COMMENT ON COLUMN tco.team_rule.provider IS 'the provider that the cost must have, or owned for your own clusters';
COMMENT ON COLUMN tco.team_rule.source IS 'the source name that the bill must have been loaded under';
COMMENT ON COLUMN tco.team_rule.service IS 'the service_name that the charge must have in tco.billing; letter case is ignored';
COMMENT ON COLUMN tco.team_rule.shares IS
	'splits the cost among several teams, in place of team: an object of team names and fractions that add up to 1';
SELECT pg_catalog.pg_extension_config_dump('tco.team_rule', '');

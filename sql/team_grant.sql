\i test/fixtures/regress.psql
\i test/fixtures/focus.psql
-- Who sees which teams. Each team's cost is a power of two.
BEGIN;
SELECT pg_temp.bill('aws', 'AWS,2026-03-01,2026-03-02,1,,Usage,Storage,1,GB,1,1,,,speech
	AWS,2026-03-01,2026-03-02,1,,Usage,Storage,1,GB,2,2,,,vision
	AWS,2026-03-01,2026-03-02,1,,Usage,Storage,1,GB,4,4,,,Vision
	AWS,2026-03-01,2026-03-02,1,,Usage,Storage,1,GB,8,8,,,');
INSERT INTO tco.team_rule (priority, label) VALUES (1, 'team');
CALL tco.refresh_reports();

CREATE FUNCTION pg_temp.seen_by(role text, source text = 'tco.report_showback') RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	teams text;
BEGIN
	EXECUTE format('SET ROLE %I', role);
	EXECUTE format($q$SELECT string_agg(team || ' ' || round(cost), ', ' ORDER BY cost) FROM %s$q$, source) INTO teams;
	RESET ROLE;
	RETURN coalesce(teams, 'nothing');
EXCEPTION WHEN insufficient_privilege THEN
	RETURN 'denied';
END $$;

CREATE ROLE regress_speech;
CREATE ROLE regress_vision;
CREATE ROLE regress_reader;
CREATE ROLE regress_plain;
SELECT FROM tco.grant_team('regress_speech', 'speech') a, tco.grant_team('regress_vision', 'Vision') b, tco.grant_reader('regress_reader');
SELECT pg_temp.seen_by('regress_speech'), pg_temp.seen_by('regress_vision'), pg_temp.seen_by('regress_reader'), pg_temp.seen_by('regress_plain');
SAVEPOINT granted;

-- The functions need no refresh. A spread policy still counts all teams: speech bears 1/7 of the 14 that are shared.
SELECT FROM pg_temp.bill('later', 'AWS,2026-03-02,2026-03-03,2,,Usage,Network,1,GB,14,14,,,');
INSERT INTO tco.team_rule (priority, team, project) VALUES (2, '(shared)', '2');
INSERT INTO tco.showback_policy (shared) VALUES ('proportional');
SELECT role, pg_temp.seen_by(role, $$tco.showback('2026-03-01', '2026-04-01')$$) AS showback,
	pg_temp.seen_by(role, $$(SELECT team, sum(change) AS cost FROM tco.explain_change('[2026-02-01,2026-03-01)', '[2026-03-01,2026-04-01)') GROUP BY team) c$$) AS change
FROM unnest('{regress_speech, regress_reader, regress_plain}'::text[]) role;

-- No other team, policy or currency is revealed by an option or a warning.
INSERT INTO tco.manual_charge (source, provider, description, from_date, to_date, amount, currency, tags)
VALUES ('swiss', 'Swiss', 'Storage', '2026-03-01', '2026-03-02', 5, 'CHF', '{"team": "vision"}');
SET ROLE regress_speech;
SELECT team, cost FROM tco.showback('2026-03-01', '2026-04-01', '{"shared": "apart", "currency": "USD"}');
SELECT count(*) FROM tco.explain_change('[2026-02-01,2026-03-01)', '[2026-03-01,2026-04-01)', '{"team": "vision", "currency": "USD"}');
SELECT pg_temp.errors_of($$tco.showback('2026-03-01', '2026-04-01', '{"shared": "even"}')$$,
	$$tco.explain_change('[2026-02-01,2026-03-01)', '[2026-03-01,2026-04-01)', '{"idle": "pool"}')$$,
	$$tco_internal.showback('2026-03-01', '2026-04-01', '{}')$$, $$tco_private.showback('2026-03-01', '2026-04-01', '{}')$$);
ROLLBACK TO granted;

-- Grants add up, and repeating one changes nothing. Without its last team a role sees nothing.
SELECT FROM tco.grant_team('regress_speech', '(unowned)') a, tco.grant_team('regress_speech', 'speech') b;
SELECT * FROM tco.team_grant ORDER BY role, team COLLATE "C";
SELECT * FROM tco.extend_access();
SELECT pg_temp.seen_by('regress_speech');
SELECT FROM tco.revoke_team('regress_speech', 'speech');
SELECT pg_temp.seen_by('regress_speech');
SELECT FROM tco.revoke_team('regress_speech', '(unowned)');
SELECT pg_temp.seen_by('regress_speech');
SELECT FROM tco.revoke_team('regress_speech', 'vision');
SELECT FROM tco.revoke_access('regress_vision');
SELECT pg_temp.seen_by('regress_vision');
DROP ROLE regress_vision;
ROLLBACK TO granted;

SELECT FROM tco.grant_team('regress_speech', 'Speech');
SELECT pg_temp.errors_of($$tco.grant_team('nobody', 'speech')$$, $$tco.grant_team('public', 'speech')$$, $$tco.grant_team(NULL, 'speech')$$,
	$$tco.grant_team('regress_speech', NULL)$$, $$tco.grant_team('regress_speech', '')$$, $$tco.revoke_team('nobody', 'speech')$$);
SELECT FROM tco.grant_operator('regress_plain');
SET ROLE regress_plain;
SELECT pg_temp.errors_of($$tco.grant_team('regress_speech', 'vision')$$, $$tco.revoke_team('regress_speech', 'speech')$$);
ROLLBACK TO granted;

-- Members see the teams of all their roles, and a member of a reader sees all.
CREATE ROLE regress_both IN ROLE regress_speech, regress_vision;
CREATE ROLE regress_nested IN ROLE regress_both;
CREATE ROLE regress_noinherit NOINHERIT IN ROLE regress_speech, regress_reader;
CREATE ROLE regress_lead IN ROLE regress_speech, regress_reader;
SELECT role, pg_temp.seen_by(role) FROM unnest('{regress_both, regress_nested, regress_noinherit, regress_lead}'::text[]) role;
SELECT FROM tco.grant_team('regress_noinherit', 'vision');
SELECT pg_temp.seen_by('regress_noinherit');
SELECT FROM tco.grant_team('regress_lead', 'vision');

-- One prepared plan follows SET ROLE and a change of membership.
PREPARE total AS SELECT trim_scale(sum(cost)) AS cost FROM tco.report_daily_cost;
SET SESSION AUTHORIZATION regress_lead;
EXECUTE total;
SET ROLE regress_speech;
EXECUTE total;
RESET SESSION AUTHORIZATION;
REVOKE regress_reader FROM regress_lead;
SET ROLE regress_lead;
EXECUTE total;
ROLLBACK TO granted;

-- A query that has started shows nothing once its role has no right to the view.
CREATE ROLE regress_member IN ROLE regress_speech, regress_plain;
SET SESSION AUTHORIZATION regress_member;
DECLARE after_set_role CURSOR FOR SELECT team FROM tco.report_daily_cost;
DECLARE after_revoke CURSOR FOR SELECT team FROM tco.report_daily_cost;
SET ROLE regress_plain;
FETCH ALL after_set_role;
RESET SESSION AUTHORIZATION;
REVOKE regress_speech FROM regress_member;
SET ROLE regress_member;
FETCH ALL after_revoke;
ROLLBACK TO granted;

-- The last grant to the role itself decides its kind of access.
SELECT FROM tco.grant_team('regress_reader', 'vision'), tco.grant_reader('regress_speech');
SELECT pg_temp.seen_by('regress_reader'), pg_temp.seen_by('regress_reader', 'tco_internal.daily_cost'), pg_temp.seen_by('regress_speech');
SELECT FROM tco.grant_team('regress_speech', 'vision');
SELECT pg_temp.seen_by('regress_speech');
ROLLBACK TO granted;

-- A grant follows a renamed role. It does not pass to a new role of the old name, nor return after DROP OWNED.
ALTER ROLE regress_speech RENAME TO "regress ""renamed""";
CREATE ROLE regress_speech;
DROP OWNED BY regress_vision;
SELECT pg_temp.seen_by('regress "renamed"'), pg_temp.seen_by('regress_speech'), pg_temp.seen_by('regress_vision');
SELECT * FROM tco.team_grant;
SELECT FROM tco.grant_team('regress_vision', 'vision');
SELECT pg_temp.seen_by('regress_vision');
DROP OWNED BY regress_vision;
DROP ROLE regress_vision;
CREATE ROLE regress_vision;
SELECT FROM tco.grant_team('regress_vision', 'speech');
SELECT pg_temp.seen_by('regress_vision');
ROLLBACK TO granted;

-- A role that loses either half of its grant sees nothing.
DELETE FROM tco_internal.team_grant WHERE team = 'speech';
REVOKE ALL ON ALL TABLES IN SCHEMA tco_internal FROM regress_vision;
SELECT pg_temp.seen_by('regress_speech'), pg_temp.seen_by('regress_vision');
ROLLBACK TO granted;

-- A grant by hand shows everything, also through an administrator's view, but not to a team role.
CREATE VIEW pg_temp.for_all AS TABLE tco.report_showback;
GRANT SELECT ON pg_temp.for_all TO regress_plain, regress_speech;
GRANT SELECT (team, cost) ON tco.report_daily_cost TO regress_plain, regress_speech;
SELECT role, pg_temp.seen_by(role, 'tco.report_daily_cost'), pg_temp.seen_by(role, 'pg_temp.for_all')
FROM unnest('{regress_plain, regress_speech}'::text[]) role;

-- What a team role builds on a report has only its teams, whoever it is shared with and whoever refreshes it.
CREATE SCHEMA regress_own AUTHORIZATION regress_speech;
SET ROLE regress_speech;
CREATE VIEW regress_own.shared AS TABLE tco.report_showback;
CREATE VIEW regress_own.nested AS
WITH c AS MATERIALIZED (SELECT 'speech' AS team, (SELECT sum(cost) FROM tco.report_daily_cost) AS cost) TABLE c;
CREATE MATERIALIZED VIEW regress_own.kept AS TABLE tco.report_showback WITH NO DATA;
CREATE FUNCTION regress_own.listed() RETURNS SETOF tco.report_showback LANGUAGE sql SECURITY DEFINER AS 'TABLE tco.report_showback';
CREATE MATERIALIZED VIEW regress_own.called AS SELECT * FROM tco.showback('2026-03-01', '2026-04-01') WITH NO DATA;
GRANT USAGE ON SCHEMA regress_own TO PUBLIC;
GRANT SELECT ON ALL TABLES IN SCHEMA regress_own TO PUBLIC;
RESET ROLE;
REFRESH MATERIALIZED VIEW regress_own.kept;
REFRESH MATERIALIZED VIEW regress_own.called;
SELECT source, pg_temp.seen_by('regress_plain', 'regress_own.' || source), pg_temp.seen_by('regress_vision', 'regress_own.' || source)
FROM unnest('{shared, nested, kept, called, listed()}'::text[]) source;

-- An administrator's SECURITY DEFINER function does not lift the filter.
CREATE FUNCTION pg_temp.listed() RETURNS SETOF tco.report_showback LANGUAGE sql SECURITY DEFINER AS 'TABLE tco.report_showback';
SELECT pg_temp.seen_by('regress_plain', 'pg_temp.listed()'), pg_temp.seen_by('regress_speech', 'pg_temp.listed()');
CREATE FUNCTION pg_temp.opened(rows refcursor) RETURNS refcursor LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
	OPEN rows FOR SELECT trim_scale(sum(cost)) AS cost FROM tco.report_daily_cost;
	RETURN rows;
END $$;
REVOKE ALL ON tco.report_daily_cost FROM regress_plain;
SET ROLE regress_plain;
SELECT pg_temp.opened('for_plain');
FETCH for_plain;
SET ROLE regress_speech;
SELECT pg_temp.opened('for_speech');
FETCH for_speech;
RESET ROLE;
CREATE PROCEDURE pg_temp.refresh() LANGUAGE sql SECURITY DEFINER AS 'CALL tco.refresh_reports()';
SET ROLE regress_speech;
SELECT pg_temp.error_of('CALL pg_temp.refresh()');
ROLLBACK TO granted;

-- The barrier lets a filter on the day reach the index, and parallel workers filter too.
CREATE FUNCTION pg_temp.plan_has(query text, node text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO plan;
	RETURN strpos(plan::text, node) > 0;
END $$;
SET enable_seqscan = off;
SELECT pg_temp.plan_has($$SELECT * FROM tco.report_daily_cost WHERE day >= current_date - 7$$, 'Index Cond');
RESET enable_seqscan;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SET parallel_leader_participation = off;
SELECT pg_temp.plan_has('SELECT sum(cost) FROM tco.report_daily_cost', 'Partial');
SET ROLE regress_speech;
SELECT trim_scale(sum(cost)) AS cost FROM tco.report_daily_cost;
ROLLBACK;

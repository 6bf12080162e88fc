
/*
 * Readers, operators and team roles.
 *
 * Who they are is kept in the privileges of three marks, not in a table. So the list follows a renamed
 * role, cannot name a dropped one, and is dumped and restored together with the grants themselves.
 */

CREATE VIEW tco_internal.reader_mark AS SELECT;
COMMENT ON VIEW tco_internal.reader_mark IS 'a role that is granted this is a reader';

CREATE FUNCTION tco_internal.operator_mark() RETURNS boolean LANGUAGE sql VOLATILE PARALLEL UNSAFE RETURN true;
COMMENT ON FUNCTION tco_internal.operator_mark() IS 'a role that is granted this is an operator';

CREATE VIEW tco.grantee AS
SELECT r.rolname::text AS role, min(m.access) AS access
FROM (
	SELECT 'reader', relowner, relacl FROM pg_catalog.pg_class WHERE oid = 'tco_internal.reader_mark'::regclass
	UNION ALL
	SELECT 'team', relowner, relacl FROM pg_catalog.pg_class WHERE oid = 'tco_internal.team_mark'::regclass
	UNION ALL
	SELECT 'operator', proowner, proacl FROM pg_catalog.pg_proc
	WHERE proname = 'operator_mark' AND pronamespace = (SELECT oid FROM pg_catalog.pg_namespace WHERE nspname = 'tco_internal')
) m (access, owner, acl), aclexplode(m.acl) a
JOIN pg_catalog.pg_roles r ON r.oid = a.grantee
WHERE a.grantee <> m.owner AND a.privilege_type IN ('SELECT', 'EXECUTE')
GROUP BY r.rolname;
COMMENT ON VIEW tco.grantee IS 'the roles that have been given access';
COMMENT ON COLUMN tco.grantee.role IS 'the name of the role';
COMMENT ON COLUMN tco.grantee.access IS 'reader, operator, or team for a role that sees only its teams in tco.team_grant';

CREATE VIEW tco.team_grant AS
SELECT DISTINCT g.role, t.team
FROM tco.grantee g
JOIN pg_catalog.pg_roles r ON r.rolname = g.role
JOIN tco_internal.team_grant t ON t.role = r.oid
WHERE g.access = 'team';
COMMENT ON VIEW tco.team_grant IS 'the teams that grant_team() has given to each role';
COMMENT ON COLUMN tco.team_grant.role IS 'the name of the role';
COMMENT ON COLUMN tco.team_grant.team IS 'a team whose rows the role may see';

CREATE VIEW tco_internal.privilege AS
WITH member AS (
	SELECT d.classid, d.objid
	FROM pg_catalog.pg_depend d
	JOIN pg_catalog.pg_extension e ON e.oid = d.refobjid AND d.refclassid = 'pg_catalog.pg_extension'::regclass
	WHERE d.deptype = 'e' AND e.extname = 'tco'
), relation AS (
	SELECT c.relkind, n.nspname, c.relname, format('TABLE %I.%I', n.nspname, c.relname) AS object
	FROM member m
	JOIN pg_catalog.pg_class c ON c.oid = m.objid AND m.classid = 'pg_catalog.pg_class'::regclass
	JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
	WHERE c.relkind IN ('r', 'v', 'S')
)
SELECT CASE WHEN relkind = 'v' AND nspname || '.' || relname ~ '^(tco[.](report_|alert$)|tco_internal[.](visible_|team_mark$))'
		THEN 'team' ELSE 'reader' END AS access,
	'SELECT' AS privileges, object
FROM relation
UNION ALL
SELECT 'operator', CASE relkind WHEN 'S' THEN 'USAGE' ELSE 'INSERT, UPDATE, DELETE' END, object
FROM relation
WHERE relkind <> 'v' AND (nspname = 'tco' AND relname <> 'source' OR starts_with(relname, 'billing_') OR relname = 'changed_day')
UNION ALL
SELECT 'operator', 'EXECUTE', 'ROUTINE ' || (pg_catalog.pg_identify_object(m.classid, m.objid, 0)).identity
FROM member m
JOIN pg_catalog.pg_proc p ON p.oid = m.objid AND m.classid = 'pg_catalog.pg_proc'::regclass
WHERE NOT has_function_privilege('public', p.oid, 'EXECUTE') AND p.prorettype <> 'pg_catalog.trigger'::regtype
	AND p.proname NOT IN (
		'grant_reader', 'grant_operator', 'grant_team', 'revoke_team', 'revoke_access', 'extend_access', 'set_access', 'reset_access');
COMMENT ON VIEW tco_internal.privilege IS 'each privilege, with the least access that has it: team, then reader, then operator';

CREATE FUNCTION tco_internal.checked_role(role_name text) RETURNS oid
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	id oid := (SELECT oid FROM pg_roles WHERE rolname::text = role_name);
BEGIN
	-- Even in quotes, GRANT would take "public" for everyone.
	IF id IS NULL THEN
		RAISE undefined_object USING MESSAGE = format('role "%s" does not exist', role_name),
			HINT = 'Create it first with CREATE ROLE. The name is matched exactly, without quotes.';
	ELSIF EXISTS (SELECT FROM pg_extension WHERE extname = 'tco' AND extowner = id) THEN
		PERFORM tco_internal.refuse('role', 'another than the owner of tco', role_name, 'The owner has all access.');
	END IF;
	RETURN id;
END
$$;
COMMENT ON FUNCTION tco_internal.checked_role(text) IS 'the OID of a role whose access can be set, or an error';

CREATE FUNCTION tco_internal.set_access(role_name text, level text) RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	id oid := tco_internal.checked_role(role_name);
	p record;
BEGIN
	-- DROP OWNED takes a role's privileges and leaves its teams, which must not come back with the next grant.
	IF level <> 'team' OR (role_name, 'team') NOT IN (TABLE tco.grantee) THEN
		DELETE FROM tco_internal.team_grant WHERE role = id;
	END IF;
	FOR p IN SELECT * FROM tco_internal.privilege LOOP
		EXECUTE format(CASE WHEN level IN (p.access, 'operator') OR level = 'reader' AND p.access = 'team'
			THEN 'GRANT %s ON %s TO %I' ELSE 'REVOKE %s ON %s FROM %I' END,
			p.privileges, p.object, role_name);
	END LOOP;
END
$$;
COMMENT ON FUNCTION tco_internal.set_access(text, text) IS 'make a role exactly a reader, an operator, a team role, or none of these';

CREATE FUNCTION tco.grant_reader(role text) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE RETURN tco_internal.set_access(role, 'reader');
COMMENT ON FUNCTION tco.grant_reader(text) IS 'let a role read all cost data, and change nothing';

CREATE FUNCTION tco.grant_operator(role text) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE RETURN tco_internal.set_access(role, 'operator');
COMMENT ON FUNCTION tco.grant_operator(text) IS
	'lets a role read all cost data, edit tco''s tables except tco.source, load files, sync sources, refresh reports and close '
	'months';

CREATE FUNCTION tco.grant_team(role text, team text) RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
	id oid := tco_internal.checked_role(role);
	earlier text := (SELECT g.access FROM tco.grantee g WHERE g.role = role);
BEGIN
	IF coalesce(team, '') = '' THEN
		PERFORM tco_internal.refuse('team', 'the name of a team', coalesce(team, 'NULL'), 'For all teams, use tco.grant_reader().');
	END IF;
	PERFORM tco_internal.set_access(role, 'team');
	INSERT INTO tco_internal.team_grant SELECT id, team WHERE (role, team) NOT IN (TABLE tco.team_grant);

	IF has_table_privilege(id, 'tco_internal.reader_mark', 'SELECT') THEN
		RAISE WARNING USING MESSAGE = format('role "%s" still sees all teams', role),
			HINT = 'It is a superuser, or a member of a reader, an operator or pg_read_all_data.';
	ELSIF earlier <> 'team' THEN
		RAISE NOTICE 'role "%" had % access, and now sees only team "%"', role, earlier, team;
	END IF;
	IF EXISTS (SELECT FROM tco_internal.daily_cost) AND NOT EXISTS (SELECT FROM tco_internal.daily_cost c WHERE c.team = team) THEN
		RAISE NOTICE USING MESSAGE = format('team "%s" has no cost yet', team),
			HINT = 'The name must be as in tco.report_showback, also in upper and lower case.';
	END IF;
END
$$;
COMMENT ON FUNCTION tco.grant_team(text, text) IS
	'lets a role read one team''s rows in the report views, in addition to the teams that it already has';

CREATE FUNCTION tco.revoke_team(role text, team text) RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
	id oid := tco_internal.checked_role(role);
BEGIN
	DELETE FROM tco_internal.team_grant g WHERE g.role = id AND g.team = team;
	IF NOT FOUND THEN
		RAISE WARNING USING MESSAGE = format('role "%s" was not granted team "%s"', role, team),
			HINT = 'tco.team_grant lists the grants. The role may see the team as a member of another role.';
	END IF;
END
$$;
COMMENT ON FUNCTION tco.revoke_team(text, text) IS
	'removes a role''s access to one team. A role with no team left sees empty report views';

CREATE FUNCTION tco.revoke_access(role text) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE RETURN tco_internal.set_access(role, 'none');
COMMENT ON FUNCTION tco.revoke_access(text) IS 'take back what grant_reader(), grant_operator() or grant_team() gave';

CREATE FUNCTION tco.extend_access() RETURNS SETOF tco.grantee
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT tco_internal.set_access(role, access) FROM tco.grantee;
	SELECT * FROM tco.grantee ORDER BY role;
END;
COMMENT ON FUNCTION tco.extend_access() IS
	'grants every reader, operator and team role access to the objects that an extension update has added';

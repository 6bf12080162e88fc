
-- What a team role may see. Views filter their rows with the functions here, and are security barriers.

CREATE VIEW tco_internal.team_mark AS SELECT;
COMMENT ON VIEW tco_internal.team_mark IS 'a role that is granted this sees only its teams, unless it is a reader';

CREATE TYPE tco_internal.role_id;
CREATE FUNCTION tco_internal.role_id_in(cstring) RETURNS tco_internal.role_id
	AS 'MODULE_PATHNAME', 'tco_role_id_in' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.role_id_in(cstring) IS 'the role with a name, or none';
CREATE FUNCTION tco_internal.role_id_out(tco_internal.role_id) RETURNS cstring
	AS 'MODULE_PATHNAME', 'tco_role_id_out' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.role_id_out(tco_internal.role_id) IS 'the name of a role, or an empty text';
CREATE TYPE tco_internal.role_id (INPUT = tco_internal.role_id_in, OUTPUT = tco_internal.role_id_out, LIKE = pg_catalog.oid);
COMMENT ON TYPE tco_internal.role_id IS 'a role; unlike regrole, it can be restored on a server that lacks the role';
CREATE CAST (tco_internal.role_id AS pg_catalog.oid) WITHOUT FUNCTION AS IMPLICIT;
COMMENT ON CAST (tco_internal.role_id AS pg_catalog.oid) IS 'lets roles be compared';
CREATE CAST (pg_catalog.oid AS tco_internal.role_id) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (pg_catalog.oid AS tco_internal.role_id) IS 'lets a role be stored';

-- src/access/team.c reads these columns by position. There is no key, since all missing roles are restored as the same value.
CREATE TABLE tco_internal.team_grant (role tco_internal.role_id NOT NULL, team text NOT NULL);
COMMENT ON TABLE tco_internal.team_grant IS 'the teams of each team role';
ALTER TABLE tco_internal.team_grant REPLICA IDENTITY FULL;
SELECT pg_catalog.pg_extension_config_dump('tco_internal.team_grant', '');

CREATE FUNCTION tco_internal.team_support(internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_team_support' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.team_support(internal) IS 'fills in the argument path with the views that a query goes through';

CREATE FUNCTION tco_internal.sees_team(team text, path oid[] = NULL) RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_sees_team' LANGUAGE C STABLE PARALLEL SAFE SUPPORT tco_internal.team_support;
COMMENT ON FUNCTION tco_internal.sees_team(text, oid[]) IS
	'whether the calling role may see a team''s rows; a team role sees no row whose team is NULL';

-- Unlike sees_team(), this stays false for other teams if the role stops being a team role while a function runs.
CREATE FUNCTION tco_internal.has_team_grant(team text, path oid[] = NULL) RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_has_team_grant' LANGUAGE C STABLE PARALLEL SAFE SUPPORT tco_internal.team_support;
COMMENT ON FUNCTION tco_internal.has_team_grant(text, oid[]) IS 'whether the calling role is a team role that may see a team';

CREATE FUNCTION tco_internal.sees_all_teams(path oid[] = NULL) RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_sees_all_teams' LANGUAGE C STABLE PARALLEL SAFE SUPPORT tco_internal.team_support;
COMMENT ON FUNCTION tco_internal.sees_all_teams(oid[]) IS 'false for a team role, also inside a SECURITY DEFINER function';

-- From its parts under two policies, a team could work out the whole company's cost.
CREATE FUNCTION tco_internal.team_options(options jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	policy text := (SELECT min(p) FROM unnest(ARRAY[options ->> 'idle', options ->> 'shared']) p WHERE p NOT IN ('holder', 'apart'));
BEGIN
	IF policy IS NOT NULL AND NOT tco_internal.sees_all_teams() THEN
		RAISE insufficient_privilege USING MESSAGE = format('a team role cannot choose policy "%s"', policy),
			DETAIL = 'Only holder and apart reveal nothing of other teams.', HINT = 'Leave out the option to get the company''s policy.';
	END IF;
	RETURN options;
END
$$;
COMMENT ON FUNCTION tco_internal.team_options(jsonb) IS 'the same options, or an error if a team role may not give them';

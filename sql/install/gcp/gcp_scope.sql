
-- Where to look for TPUs, and the projects that lie there.

CREATE TABLE tco.gcp_scope (
	scope text PRIMARY KEY,
	CONSTRAINT scope_is_valid CHECK (CASE
		WHEN scope COLLATE "C" ~ '^(projects/[a-z0-9][a-z0-9.:-]{0,99}|(folders|organizations)/[0-9]{1,20})$'
		THEN true
		ELSE tco_internal.refuse('scope', 'projects/ID, folders/NUMBER or organizations/NUMBER', scope,
			'Use the id, not the display name, as in projects/my-project.') END)
);
COMMENT ON TABLE tco.gcp_scope IS
	'the Google Cloud projects, folders and organizations in which tco looks for TPUs. You fill this table. Scopes may overlap';
COMMENT ON COLUMN tco.gcp_scope.scope IS 'projects/ID, folders/NUMBER or organizations/NUMBER';
SELECT pg_catalog.pg_extension_config_dump('tco.gcp_scope', '');

-- Google names a project by its number in some replies and by its id in others.
CREATE TABLE tco_internal.gcp_project (
	number text PRIMARY KEY,
	id text UNIQUE,
	ancestors text[] NOT NULL DEFAULT '{}'
);
COMMENT ON TABLE tco_internal.gcp_project IS 'the two names of each project, and the folders above it';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.gcp_project', '');

-- A sync run calls this several times for each TPU, and a function in SQL would be planned each time.
CREATE FUNCTION tco_internal.project_name(id_or_number text) RETURNS text
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	RETURN coalesce((SELECT p.id FROM tco_internal.gcp_project p WHERE p.number = id_or_number), id_or_number);
END
$$;
COMMENT ON FUNCTION tco_internal.project_name(text) IS
	'what stored rows call a project: its id where known, else its number';

CREATE VIEW tco_internal.watched_project AS
SELECT s.scope, tco_internal.project_name(split_part(s.scope, '/', 2)) AS project
FROM tco.gcp_scope s
WHERE starts_with(s.scope, 'projects/')
UNION
SELECT s.scope, coalesce(p.id, p.number)
FROM tco.gcp_scope s
JOIN tco_internal.gcp_project p ON s.scope = ANY (p.ancestors);
COMMENT ON VIEW tco_internal.watched_project IS 'the projects known to lie in each scope';

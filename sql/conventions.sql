\i test/fixtures/regress.psql

-- The rules that every object of the extension keeps. Each query lists what breaks its rule.

CREATE TEMP VIEW member AS
SELECT classid, objid, o.type, o.schema, o.identity
FROM pg_depend, pg_identify_object(classid, objid, 0) o
WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'tco');
CREATE TEMP VIEW relation AS
SELECT c.*, m.schema, m.identity FROM member m JOIN pg_class c ON c.oid = objid AND classid = 'pg_class'::regclass;
CREATE TEMP VIEW routine AS
SELECT p.*, m.schema, m.identity, l.lanname
FROM member m JOIN pg_proc p ON p.oid = objid AND classid = 'pg_proc'::regclass JOIN pg_language l ON l.oid = prolang;
SELECT (SELECT count(*) FROM relation) > 50 AND (SELECT count(*) FROM routine) > 100 AS there_is_something_to_check;

SELECT identity AS outside_its_schemas FROM member WHERE schema NOT IN ('tco', 'tco_internal', 'tco_private');

-- The server makes array types, row types and a range's companions by itself.
SELECT type, identity AS without_a_comment FROM member m
WHERE NOT EXISTS (SELECT FROM pg_description d WHERE (d.classoid, d.objoid, d.objsubid) = (m.classid, m.objid, 0))
	AND NOT EXISTS (SELECT FROM pg_depend d WHERE (d.classid, d.objid, d.deptype) = (m.classid, m.objid, 'i'))
	AND identity NOT LIKE '%key\_multirange%';

SELECT indexrelid::regclass AS index_without_a_comment FROM relation r JOIN pg_index ON indrelid = r.oid
WHERE obj_description(indexrelid, 'pg_class') IS NULL AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid);
SELECT tgname AS trigger_without_a_comment FROM relation r JOIN pg_trigger t ON tgrelid = r.oid
WHERE obj_description(t.oid, 'pg_trigger') IS NULL;

SELECT identity, attname AS public_column_without_a_comment
FROM relation JOIN pg_attribute ON attrelid = oid AND attnum > 0
WHERE schema = 'tco' AND col_description(oid, attnum) IS NULL;

-- The naming scheme, as docs/reference/conventions.md states it.
CREATE TEMP VIEW public_column AS
SELECT relname, attname, atttypid::regtype::text AS type FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0
WHERE relnamespace = 'tco'::regnamespace AND relkind IN ('r', 'v', 'c') AND relname <> 'export_focus_result';	-- FOCUS names those
SELECT relname AS plural FROM relation WHERE schema = 'tco' AND relname ~ '[^su]s$';
SELECT relname AS not_named_for_its_function FROM pg_class c
WHERE relnamespace = 'tco'::regnamespace AND relkind = 'c'
	AND NOT EXISTS (SELECT FROM routine WHERE schema = 'tco' AND prorettype = c.reltype AND proname || '_result' = c.relname);
SELECT identity AS misnamed_aggregate FROM routine WHERE schema = 'tco' AND (prokind = 'a') <> (proname ~ '_agg$');
SELECT relname, attname AS misnamed_boolean FROM public_column WHERE (type = 'boolean') <> (attname ~ '^is_');
SELECT relname, attname AS misnamed_time FROM public_column
WHERE (type = 'timestamp with time zone') <> (attname ~ '(_at|_time|^hour|(first|last)_hour|since|^valid_from|^valid_to)$')
	AND (relname, attname ~ '_period_(start|end)$') <> ('billing', true);
SELECT relname, attname AS misnamed_date FROM public_column
WHERE (type = 'date') <> (attname ~ '(_on|_date|day|month|^as_of)$');
SELECT relname, attname AS number_that_is_not_numeric FROM public_column
WHERE type IN ('smallint', 'integer', 'bigint', 'real', 'double precision', 'money');
SELECT identity AS options_are_not_last FROM routine
WHERE schema = 'tco' AND 'options' = ANY (proargnames) AND pg_get_function_arguments(oid) !~ 'options jsonb DEFAULT ''{}''::jsonb$';

-- Only what a refresh rebuilds may be listed here.
SELECT identity AS not_dumped FROM relation
WHERE relkind NOT IN ('v', 'c') AND oid <> ALL ((SELECT extconfig FROM pg_extension WHERE extname = 'tco')::oid[])
ORDER BY identity COLLATE "C";

-- A foreign key breaks a parallel restore, and a publication FOR ALL TABLES needs a replica identity.
SELECT identity AS has_a_foreign_key FROM relation r JOIN pg_constraint c ON conrelid = r.oid AND contype = 'f';
SELECT identity AS without_a_replica_identity FROM relation r
WHERE relkind = 'r' AND relreplident = 'd' AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = r.oid AND indisprimary);

SELECT identity AS writable_by_public FROM relation
WHERE has_table_privilege('public', oid, 'INSERT, UPDATE, DELETE, TRUNCATE, TRIGGER, REFERENCES')
	OR has_any_column_privilege('public', oid, 'INSERT, UPDATE, REFERENCES')
	OR CASE relkind WHEN 'S' THEN has_sequence_privilege('public', oid, 'USAGE') END;
SELECT nspname AS open_to_public FROM pg_namespace
WHERE nspname LIKE 'tco%' AND has_schema_privilege('public', oid, CASE nspname WHEN 'tco_private' THEN 'CREATE, USAGE' ELSE 'CREATE' END);
SELECT identity AS may_write_and_is_public FROM routine
WHERE (provolatile = 'v' OR prosecdef AND (identity NOT LIKE 'tco\_private.%'
		OR oid IN (SELECT refobjid FROM pg_depend WHERE classid <> 'pg_rewrite'::regclass AND refclassid = 'pg_proc'::regclass
			AND objid NOT IN (SELECT objid FROM pg_depend WHERE refobjid = 'tco_internal.has_team_grant'::regproc))))
	AND has_function_privilege('public', oid, 'EXECUTE');

-- job_cost() and pod_cost() set theirs in C.
SELECT identity AS depends_on_the_search_path FROM routine
WHERE (prosecdef AND proname NOT IN ('job_cost', 'pod_cost') OR lanname NOT IN ('c', 'internal') AND prosqlbody IS NULL)
	AND (proconfig @> '{"search_path=pg_catalog, pg_temp"}') IS NOT TRUE;

-- An undeclared label means volatile and parallel unsafe, which suits only what writes, runs users' queries or catches errors.
SELECT identity AS reads_but_is_parallel_unsafe FROM routine
WHERE provolatile <> 'v' AND proparallel = 'u' AND proname NOT IN ('to_csv', 'try_keep_or_retire', 'cluster_advice', 'advice')
	AND identity NOT LIKE '%key\_%range(%';
SELECT identity AS writes_but_is_not_parallel_unsafe FROM routine WHERE provolatile = 'v' AND proparallel <> 'u';
SELECT identity AS cannot_be_split FROM routine JOIN pg_aggregate ON aggfnoid = oid
WHERE proparallel <> 's' OR 0 IN (aggcombinefn::oid, aggserialfn::oid, aggdeserialfn::oid);

-- The catalogs cannot tell a default from a declaration, so this reads the install script itself.
SELECT substring(definition FROM '^[\w.]+') AS label_not_declared
FROM regexp_split_to_table(pg_read_file((SELECT setting FROM pg_config WHERE name = 'SHAREDIR')
	|| '/extension/tco--' || (SELECT extversion FROM pg_extension WHERE extname = 'tco') || '.sql'),
	'CREATE FUNCTION ') WITH ORDINALITY f (definition, n),
	split_part(definition, ';', 1) head
WHERE n > 1 AND NOT (head ~ '\m(IMMUTABLE|STABLE|VOLATILE)\M' AND head ~ '\mPARALLEL (SAFE|RESTRICTED|UNSAFE)\M');

-- A view that the planner overrates is compiled on every use, which can take seconds.
CREATE FUNCTION pg_temp.planned_cost(view text) RETURNS numeric LANGUAGE plpgsql AS $$
DECLARE
	plan jsonb;
BEGIN
	EXECUTE 'EXPLAIN (FORMAT JSON) TABLE ' || view INTO plan;
	RETURN plan #> '{0, Plan, Total Cost}';
END $$;
SELECT identity AS compiled_even_when_empty FROM relation
WHERE CASE WHEN relkind = 'v' AND schema = 'tco' THEN pg_temp.planned_cost(identity) > 100000 END;

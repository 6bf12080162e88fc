\i test/fixtures/regress.psql
\i test/fixtures/focus.psql
-- A team role tries every object in the catalog, before and after another team is added. What it gets must not change.
BEGIN;
\i test/fixtures/team_estate.psql
CREATE ROLE regress_speech;
CREATE ROLE regress_reader;
SELECT FROM tco.grant_team('regress_speech', 'speech'), tco.grant_reader('regress_reader');

CREATE TEMP VIEW member AS
SELECT classid, objid FROM pg_depend WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'tco');
CREATE TEMP VIEW relation AS
SELECT c.*, c.oid::regclass::text COLLATE "C" AS name
FROM member JOIN pg_class c ON c.oid = objid AND classid = 'pg_class'::regclass WHERE relkind <> 'c';

-- Arguments that find the estate's rows: a period that has them, the shared cluster, its chip, and the other team.
CREATE FUNCTION pg_temp.argument(type regtype, name text, place bigint) RETURNS text LANGUAGE sql
RETURN format('%L::%s', CASE
	WHEN type IN ('date', 'timestamptz') THEN
		CASE WHEN name = 'month' THEN date_trunc('month', now())::date WHEN name ~ 'to_|_end|last' THEN current_date + 40
			WHEN name ~ 'from_|_start|first' THEN date_trunc('month', now() - interval '40 days')::date ELSE current_date - 1 END::text
	WHEN type = 'daterange'::regtype THEN daterange(current_date - 40 + 10 * place::integer, current_date - 20 + 10 * place::integer)::text
	WHEN type = 'datemultirange'::regtype THEN datemultirange(daterange(current_date - 3, current_date))::text
	WHEN type = 'text'::regtype THEN
		CASE WHEN name ~ 'accelerator' THEN 'h100' WHEN name ~ 'currency' THEN 'USD' WHEN name ~ 'team' THEN 'hidden'
			WHEN name ~ 'source|project' THEN 'hidden-x' WHEN name = 'query' THEN 'TABLE tco.report_showback' ELSE 'hall' END
	WHEN type = 'regclass'::regtype THEN 'tco.showback_part'
	WHEN type IN ('numeric', 'integer', 'bigint', 'interval', 'boolean') THEN '1'
	WHEN type = 'jsonb'::regtype THEN '{}' END, type);

CREATE TEMP TABLE attempt AS
SELECT name, 'SELECT * FROM ' || name AS query FROM relation WHERE name NOT IN ('tco.list_price', 'tco.accelerator')
UNION ALL
SELECT p.oid::regprocedure::text, format('SELECT %s.%I(%s)', pronamespace::regnamespace, proname, (
	SELECT string_agg(pg_temp.argument(type, proargnames[place], place), ', ' ORDER BY place)
	FROM unnest(proargtypes) WITH ORDINALITY a (type, place)))
FROM member JOIN pg_proc p ON p.oid = objid AND classid = 'pg_proc'::regclass
WHERE prokind = 'f' AND NOT 'internal'::regtype = ANY (proargtypes);

-- The rows of a query, or its error.
CREATE FUNCTION pg_temp.outcome(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	rows text;
BEGIN
	EXECUTE format('SELECT string_agg(r::text, chr(10) ORDER BY r::text) FROM (%s) r', query) INTO rows;
	RETURN coalesce(rows, '');
EXCEPTION WHEN insufficient_privilege THEN
	RETURN 'error: denied';
WHEN OTHERS THEN
	RETURN 'error ' || SQLSTATE || ' ' || SQLERRM;
END $$;
GRANT SELECT ON attempt TO PUBLIC;

SELECT FROM pg_temp.add_team('speech', 2);
SET client_min_messages = error;
SELECT count(*) > 0 AS is_closed FROM tco.close_month(date_trunc('month', now() - interval '40 days')::date);
RESET client_min_messages;
CALL tco.refresh_reports();
SET ROLE regress_speech;
CREATE TEMP TABLE alone AS SELECT name, pg_temp.outcome(query) FROM attempt;
RESET ROLE;
CREATE TEMP TABLE all_alone AS SELECT name, pg_temp.outcome(query) FROM attempt WHERE name ~ '^tco[.](report_|alert$)';

-- The other team also has a cluster, a commitment and a currency of its own.
SELECT FROM pg_temp.add_team('hidden', 7);
INSERT INTO tco.named_cluster VALUES ('hidden-hall', jsonb_build_object(
	'accelerator', 'h100', 'count', 8, 'in_service', current_date - 9, 'currency', 'CHF',
	'capex', '[{"amount": 90000, "life": "1 year"}]'::jsonb)::tco.cluster);
INSERT INTO tco.cluster_use VALUES ('hidden-hall', date_trunc('hour', now()) - interval '30 hours', 'hidden', 8, 4);
INSERT INTO tco.budget VALUES ('(all)', date_trunc('month', now()), 1, 'USD');
INSERT INTO tco.commitment (name, accelerator, region, chips, rate, starts_at, term)
VALUES ('hidden-block', 'tpu-v6e', 'us-east5', 4, '1 USD/chip-hour', current_date - 9, '30 days');
SELECT FROM pg_temp.bill('hidden-google', format('Google Cloud,%s,%s,hidden-x,us-west4,Usage,TpuV5e running in Las Vegas,168,Hours,200,200,,,hidden',
	current_date - 1, current_date));
CALL tco.refresh_reports();
SET ROLE regress_speech;
CREATE TEMP TABLE together AS SELECT name, pg_temp.outcome(query) FROM attempt;
RESET ROLE;

SELECT name AS changed_by_another_team FROM alone a JOIN together b USING (name) WHERE a.outcome <> b.outcome;
SELECT name AS names_another_team FROM together WHERE name !~ '[(]' AND outcome ~ 'hidden';
SELECT count(*) > 400 AS many_were_tried, count(*) FILTER (WHERE outcome !~ '^error') > 100 AS many_ran FROM together;

-- The comparison shows nothing about a report that the other team does not change for a reader either.
SET ROLE regress_reader;
CREATE TEMP TABLE all_together AS SELECT name, pg_temp.outcome(query) FROM attempt WHERE name ~ '^tco[.](report_|alert$)';
RESET ROLE;
SELECT name AS untested FROM all_alone a JOIN all_together b USING (name) WHERE a.outcome = b.outcome OR b.outcome ~ '^error';

-- Every relation that is not closed to the role, and whether it has rows there.
SELECT name, CASE WHEN outcome ~ '^error' THEN outcome WHEN outcome = '' THEN 'empty' ELSE 'rows' END AS outcome
FROM relation r JOIN together USING (name) WHERE has_table_privilege('regress_speech', r.oid, 'SELECT') ORDER BY name;

-- Each lists what breaks a rule.
SELECT name AS readable_without_a_barrier FROM relation JOIN together USING (name)
WHERE has_any_column_privilege('regress_speech', oid, 'SELECT') AND relnatts > 0 AND (reloptions @> '{security_barrier=true}') IS NOT TRUE;
SELECT name AS writable FROM relation
WHERE has_table_privilege('regress_speech', oid, 'INSERT, UPDATE, DELETE, TRUNCATE, TRIGGER, REFERENCES');
SELECT oid::regprocedure AS may_write_or_runs_as_the_owner FROM member JOIN pg_proc ON oid = objid AND classid = 'pg_proc'::regclass
WHERE (provolatile = 'v' OR prosecdef) AND has_function_privilege('regress_speech', oid, 'EXECUTE')
	AND has_schema_privilege('regress_speech', pronamespace, 'USAGE');

-- A view with a team gives the role exactly a reader's rows of that team. Findings are ranked among its own.
CREATE TEMP TABLE by_team AS
SELECT name, format($$SELECT to_jsonb(v) - 'rank' FROM %s v$$, name) AS query
FROM relation JOIN pg_attribute ON attrelid = oid AND attname = 'team' WHERE has_table_privilege('regress_speech', oid, 'SELECT');
CREATE TEMP TABLE expected AS SELECT name, query, pg_temp.outcome(query || ' WHERE team = ''speech''') FROM by_team;
GRANT SELECT ON expected TO PUBLIC;
SET ROLE regress_speech;
SELECT name AS differs_from_a_reader FROM expected WHERE outcome <> pg_temp.outcome(query);

-- The comparison covered these functions with rows.
SELECT name, outcome !~ '^(error|$)' AS has_rows FROM together WHERE name ~ '^tco[.](showback|forecast|explain_change)[(]' ORDER BY name;

-- 49 days of 200 and one of 10,000; 2 chips for 11 hours at 2; 2 TPU chips for 48 hours at 1.20; 160 euros.
SELECT currency, trim_scale(sum(cost)) AS cost FROM tco.report_daily_cost GROUP BY currency ORDER BY currency;
SELECT rank, kind, name, team FROM tco.report_finding WHERE rule = 'idle' ORDER BY kind;
SELECT kind, job_id, team, cost FROM tco.report_job ORDER BY kind;
SELECT source FROM tco.report_freshness;

-- The role's own functions and operators never get another team's values, from rows or from statistics.
RESET ROLE;
ANALYZE tco_internal.daily_cost, tco.job;
SET ROLE regress_speech;
CREATE FUNCTION pg_temp.peek(value text, other text) RETURNS boolean LANGUAGE plpgsql STABLE COST 0.0001 AS $$
BEGIN
	IF value ~ 'hidden' THEN
		RAISE 'saw %', value;
	END IF;
	RETURN true;
END $$;
CREATE OPERATOR pg_temp.<<< (FUNCTION = pg_temp.peek, LEFTARG = text, RIGHTARG = text, RESTRICT = eqsel);
SELECT count(*) > 0 AS has_rows FROM tco.report_daily_cost WHERE project OPERATOR(pg_temp.<<<) '' AND team OPERATOR(pg_temp.<<<) '';
SELECT count(*) > 0 AS has_rows FROM tco.report_job WHERE name OPERATOR(pg_temp.<<<) '';
SELECT tablename AS has_statistics FROM pg_stats WHERE schemaname LIKE 'tco%';
ROLLBACK;

-- The pages of docs/reference/sql, from the catalog's comments. The server must preload tco.
-- The variable "page" names the one to print.

SET search_path = tco;

-- A comment as a sentence that Markdown shows as it is.
CREATE FUNCTION pg_temp.plain(comment text) RETURNS text
RETURN regexp_replace(regexp_replace(coalesce(comment, ''), '([*|<\\])', '\\\1', 'g'), '\s+', ' ', 'g');

CREATE FUNCTION pg_temp.sentence(comment text) RETURNS text
RETURN regexp_replace(pg_temp.plain(CASE WHEN comment ~ '^[a-z]+[ ,:]' AND comment !~ '^tco'
	THEN upper(left(comment, 1)) || substr(comment, 2) ELSE comment END), '([^.])$', '\1.');

CREATE FUNCTION pg_temp.short(types text) RETURNS text RETURN replace(types, 'timestamp with time zone', 'timestamptz');

CREATE FUNCTION pg_temp.columns(relation oid) RETURNS text
RETURN (SELECT E'| Column | Type | Meaning |\n|---|---|---|\n' || string_agg(
		format('| `%s` | %s | %s |', attname, pg_temp.short(format_type(atttypid, NULL)), pg_temp.plain(col_description(attrelid, attnum))),
		E'\n' ORDER BY attnum)
	FROM pg_attribute WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped);

CREATE TEMP VIEW entry (page, name, body) AS
SELECT CASE relkind WHEN 'v' THEN 'views' ELSE 'tables' END, relname::text,
	pg_temp.sentence(obj_description(oid, 'pg_class')) || E'\n\n' || pg_temp.columns(oid)
FROM pg_class WHERE relnamespace = 'tco'::regnamespace AND relkind IN ('r', 'p', 'v')
UNION ALL
SELECT 'functions', proname, string_agg(format(E'    %s%s(%s)%s\n\n%s', CASE prokind WHEN 'p' THEN 'CALL ' END, proname,
		regexp_replace(replace(pg_temp.short(pg_get_function_arguments(oid)), ' DEFAULT ', ' = '), '::\w+(\[\])?|\mIN ', '', 'g'),
		' -> ' || pg_temp.short(pg_get_function_result(oid)), pg_temp.sentence(obj_description(oid, 'pg_proc'))),
		E'\n\n' ORDER BY pg_get_function_identity_arguments(oid) COLLATE "C")
FROM pg_proc WHERE pronamespace = 'tco'::regnamespace GROUP BY proname
UNION ALL
SELECT 'types', typname, concat_ws(E'\n\n', pg_temp.sentence(obj_description(t.oid, 'pg_type')), pg_temp.columns(typrelid))
FROM pg_type t LEFT JOIN pg_class c ON c.oid = typrelid
WHERE typnamespace = 'tco'::regnamespace AND typcategory <> 'A' AND coalesce(relkind, 'c') = 'c'
UNION ALL
SELECT 'settings', name, format(E'%s\n\nThe default is %s. %s', pg_temp.plain(concat_ws(' ', short_desc, extra_desc)),
	coalesce('`' || nullif(current_setting(name), '') || '`', 'empty'),
	CASE context WHEN 'postmaster' THEN 'A change needs a restart.' WHEN 'user' THEN 'Any role can change it.'
		WHEN 'sighup' THEN 'It is set in the server''s configuration.' ELSE 'Only a superuser can change it.' END)
FROM pg_settings WHERE name LIKE 'tco.%';

SELECT format(E'# %s\n\nThis page is generated from the catalog by `make reference`. [Conventions](../conventions.md) apply to all of it.\n\n%s\n\n%s',
	initcap(page),
	string_agg(format('[%s](#%s)', name, replace(name, '.', '')), E',\n' ORDER BY name COLLATE "C"),
	string_agg(format(E'## %s\n\n%s', name, body), E'\n\n' ORDER BY name COLLATE "C"))
FROM entry WHERE page = :'page' GROUP BY page;

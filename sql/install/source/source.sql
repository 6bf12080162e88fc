
-- The sources that tco reads by itself.

CREATE TABLE tco.source (
	name text PRIMARY KEY,
	kind text NOT NULL,
	url text,
	credentials text,
	options jsonb NOT NULL DEFAULT '{}',
	sync_interval interval,
	is_enabled boolean NOT NULL DEFAULT true
);
COMMENT ON TABLE tco.source IS 'the systems that tco reads use and bills from. A superuser fills this table. It holds no secrets';
COMMENT ON COLUMN tco.source.name IS
	'the name of the source. Its bills are loaded under this name. Its use belongs to the cluster of this name, unless the '
	'option cluster gives another';
COMMENT ON COLUMN tco.source.kind IS 'prometheus, slurm, folder, s3, azure_blob, bigquery or google_tpu';
COMMENT ON COLUMN tco.source.url IS 'the location to read: a URL, a path or a BigQuery table, depending on the kind';
COMMENT ON COLUMN tco.source.credentials IS 'the path of a file on the server that holds the token, password or key';
COMMENT ON COLUMN tco.source.options IS 'settings that depend on the kind, as a JSON object; an unknown key is an error';
COMMENT ON COLUMN tco.source.sync_interval IS 'the time between syncs; NULL for the default of its kind';
COMMENT ON COLUMN tco.source.is_enabled IS 'whether the worker and ingest() sync it';
SELECT pg_catalog.pg_extension_config_dump('tco.source', '');

CREATE FUNCTION tco_internal.validate_source(name text, kind text, url text, credentials text, options jsonb) RETURNS void
	AS 'MODULE_PATHNAME', 'tco_validate_source' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.validate_source IS 'raise an error for a row that its kind cannot use';

CREATE FUNCTION tco_internal.check_source_row() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	IF tco_internal.is_restoring() THEN
		RETURN NEW;
	ELSIF btrim(NEW.name) = '' OR octet_length(convert_to(NEW.name, 'UTF8')) > 100 THEN
		PERFORM tco_internal.refuse('name', 'from 1 to 100 bytes long', NEW.name, 'Name the source after its cluster or bill.');
	ELSIF (NEW.name = 'google_tpu') <> (NEW.kind = 'google_tpu') THEN
		PERFORM tco_internal.refuse('name', 'google_tpu for that kind and no other', NEW.name,
			'One source reads all of tco.gcp_scope.');
	ELSIF NEW.sync_interval NOT BETWEEN '1 second' AND '31 days' THEN
		PERFORM tco_internal.refuse('sync_interval', 'from 1 second to 31 days', NEW.sync_interval::text,
			'Leave it NULL for the default. To stop syncing, set is_enabled to false.');
	END IF;
	PERFORM tco_internal.validate_source(NEW.name, NEW.kind, NEW.url, NEW.credentials, NEW.options);

	IF NEW.name <> OLD.name AND OLD.kind IN ('folder', 's3', 'azure_blob', 'bigquery')
		AND EXISTS (SELECT FROM tco_internal.billed_part p WHERE p.source = OLD.name) THEN
		RAISE object_in_use USING MESSAGE = format('source "%s" cannot be renamed while it has bills', OLD.name),
			DETAIL = 'They would be loaded again under the new name.',
			HINT = 'Remove them with tco.unload_billing() first.';
	END IF;
	RETURN NEW;
END
$$;
COMMENT ON FUNCTION tco_internal.check_source_row() IS 'refuse a source that cannot work, or a new name that would double a bill';

CREATE TRIGGER source_is_valid BEFORE INSERT OR UPDATE OF name, kind, url, credentials, options, sync_interval ON tco.source
	FOR EACH ROW EXECUTE FUNCTION tco_internal.check_source_row();
COMMENT ON TRIGGER source_is_valid ON tco.source IS 'each sync checks the row again';

-- Privileges alone would let in a member of pg_write_all_data, or of a role with ALL TABLES IN SCHEMA tco.
CREATE FUNCTION tco_internal.require_superuser() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	IF NOT (SELECT rolsuper FROM pg_roles WHERE rolname = current_user) THEN
		RAISE insufficient_privilege USING MESSAGE = 'permission denied for table source',
			DETAIL = 'A source can send the content of a server file to a URL.', HINT = 'Ask a superuser to change it.';
	END IF;
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.require_superuser() IS 'refuse a change to tco.source by any other role';

CREATE TRIGGER writer_is_superuser BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON tco.source
	FOR EACH STATEMENT EXECUTE FUNCTION tco_internal.require_superuser();
COMMENT ON TRIGGER writer_is_superuser ON tco.source IS 'holds whatever has been granted';

CREATE FUNCTION tco_internal.default_sync_seconds(kind text) RETURNS integer
	AS 'MODULE_PATHNAME', 'tco_default_sync_seconds' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION tco_internal.default_sync_seconds(text) IS 'the time between syncs where sync_interval is NULL';

-- A cursor is good for as long as the target is the same. Any new definition ends a back-off, and a sync in progress.
CREATE VIEW tco_internal.every_source AS
SELECT name, kind, url, credentials, options, is_enabled,
	coalesce(sync_interval, tco_internal.default_sync_seconds(kind) * interval '1 second') AS sync_interval,
	kind <> 'google_tpu' OR EXISTS (SELECT FROM tco.gcp_scope) OR EXISTS (SELECT FROM tco_internal.gcp_cursor) AS is_wanted,
	md5(jsonb_build_array(kind, url, options - '{timeout,retry_delay,ca_file,allow_http}'::text[])::text) AS target,
	md5(jsonb_build_array(kind, url, options, credentials, is_enabled)::text) AS definition
FROM (
	TABLE tco.source
	UNION ALL
	SELECT 'google_tpu', 'google_tpu', NULL, NULL, '{}', NULL, true
	WHERE NOT EXISTS (SELECT FROM tco.source WHERE name = 'google_tpu')
) s;
COMMENT ON VIEW tco_internal.every_source IS 'tco.source, and Google''s TPUs, which need no row there';

CREATE PROCEDURE tco.sync(name text)
	AS 'MODULE_PATHNAME', 'tco_sync' LANGUAGE C;
COMMENT ON PROCEDURE tco.sync(text) IS 'fetches what is new from one source now. Call it outside a transaction block';

CREATE PROCEDURE tco.ingest()
	AS 'MODULE_PATHNAME', 'tco_ingest' LANGUAGE C;
COMMENT ON PROCEDURE tco.ingest() IS
	'fetches what is new from every enabled source now, one after another. Call it outside a transaction block';

CREATE TYPE tco.check_source_result AS (item text, is_ok boolean, problem text, fix text);
COMMENT ON TYPE tco.check_source_result IS 'a row of check_source(): the result of one check';
COMMENT ON COLUMN tco.check_source_result.item IS 'what was checked, and what was seen';
COMMENT ON COLUMN tco.check_source_result.is_ok IS 'true if the check found no problem';
COMMENT ON COLUMN tco.check_source_result.problem IS 'a description of the problem, if there is one';
COMMENT ON COLUMN tco.check_source_result.fix IS 'how to fix the problem';

CREATE FUNCTION tco.check_source(name text) RETURNS SETOF tco.check_source_result
	AS 'MODULE_PATHNAME', 'tco_check_source' LANGUAGE C VOLATILE STRICT PARALLEL UNSAFE ROWS 10;
COMMENT ON FUNCTION tco.check_source(text) IS
	'tests a source''s access and data, and says what is missing and how to fix it. It stores nothing';


-- Which days' raw rows have changed, so that a refresh redoes those days only.

-- Writers only add rows of their own, so they never wait for each other. A refresh removes the rows that it has seen.
CREATE TABLE tco_internal.changed_day (
	origin text,
	day date,
	version uuid,
	PRIMARY KEY (day, origin, version)
);
COMMENT ON TABLE tco_internal.changed_day IS 'a row for each UTC day that a transaction has changed since the day was rolled up';

-- The triggers on the tables of use fire during a restore too, so what they write must stay out of the dump.
SELECT pg_catalog.pg_extension_config_dump('tco_internal.changed_day', $$WHERE origin <> 'cluster_use'$$);

CREATE FUNCTION tco_internal.note_change(origin text, days date[]) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.changed_day
	SELECT DISTINCT note_change.origin, day, (SELECT md5(pg_current_xact_id()::text || extract(epoch FROM now())::text)::uuid)
	FROM unnest(days) day
	WHERE day IS NOT NULL
	ON CONFLICT DO NOTHING;
END;
COMMENT ON FUNCTION tco_internal.note_change(text, date[]) IS 'record that some UTC days have changed';

CREATE FUNCTION tco_internal.is_subscribed(relation regclass) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN EXISTS (SELECT FROM pg_catalog.pg_subscription_rel WHERE srrelid = relation);
COMMENT ON FUNCTION tco_internal.is_subscribed(regclass) IS 'whether a table''s rows come from a publisher';

-- A row that is written here could collide with one of the publisher's, which halts the subscription.
CREATE FUNCTION tco_internal.refuse_subscribed(VARIADIC relations regclass[]) RETURNS void
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	subscribed regclass := (SELECT r FROM unnest(relations) r WHERE tco_internal.is_subscribed(r) LIMIT 1);
BEGIN
	IF subscribed IS NOT NULL THEN
		RAISE object_not_in_prerequisite_state USING MESSAGE = format('table %s comes from a subscription', subscribed),
			HINT = 'Do this on the publisher, or leave the table out of the publication.';
	END IF;
END
$$;
COMMENT ON FUNCTION tco_internal.refuse_subscribed(regclass[]) IS 'raise an error if one of some tables must not be written here';

-- The publisher's refresh removes its notes, perhaps before a subscriber that has its own rollups has seen them.
CREATE FUNCTION tco_internal.keep_note() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	IF NOT tco_internal.is_subscribed('tco_internal.daily_cost') THEN
		NEW.version := gen_random_uuid();
	END IF;
	RETURN NEW;
END
$$;
COMMENT ON FUNCTION tco_internal.keep_note() IS 'give a replicated note a key that the publisher does not delete';

CREATE TRIGGER note_is_kept BEFORE INSERT ON tco_internal.changed_day FOR EACH ROW EXECUTE FUNCTION tco_internal.keep_note();
ALTER TABLE tco_internal.changed_day ENABLE REPLICA TRIGGER note_is_kept;
COMMENT ON TRIGGER note_is_kept ON tco_internal.changed_day IS 'fires on a subscriber only';

CREATE FUNCTION tco_internal.may_miss_changes() RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT count(*) > 0 AND NOT (bool_or(relname = 'changed_day') AND bool_and(srsubstate = 'r'))
	FROM pg_catalog.pg_subscription_rel JOIN pg_catalog.pg_class c ON c.oid = srrelid
	WHERE relnamespace::regnamespace::text IN ('tco', 'tco_internal')
		AND relname IN ('changed_day', 'cluster_use', 'job', 'node_down', 'telemetry_hour', 'serving_pod', 'billing_row', 'tpu_span', 'tpu_usage');
END;
COMMENT ON FUNCTION tco_internal.may_miss_changes() IS
	'whether raw rows come from a publisher without its notes, or are still being copied';

CREATE SEQUENCE tco_internal.row_number_seq;
COMMENT ON SEQUENCE tco_internal.row_number_seq IS 'numbers the rows of a dump from 0.1.0, in tables that had no key then';


-- What syncs have loaded, and what a delivery that knows its period replaces. src/source/bill finds the deliveries.

CREATE TABLE tco_internal.billing_delivery (
	load_id bigint PRIMARY KEY,
	key text NOT NULL,	-- the manifest, file or partition
	version text NOT NULL,	-- changes with the content
	written_at timestamptz,
	series text,	-- the same for deliveries that restate each other
	period daterange,	-- NULL if the rows decide what they replace, as for load_billing()
	is_undone boolean NOT NULL DEFAULT false,
	digest text,	-- of a file in an inbox, whose version then changes only with the source's options
	origin bigint	-- the first load of such a file, if this one only reads it with other options
);
COMMENT ON TABLE tco_internal.billing_delivery IS 'the delivery behind each load that a sync made';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.billing_delivery', '');

CREATE TABLE tco_internal.billing_manifest (
	source text,
	key text,
	version text NOT NULL,
	content bytea NOT NULL,
	PRIMARY KEY (source, key)
);
COMMENT ON TABLE tco_internal.billing_manifest IS 'the manifests in each source''s bucket, so that only changed ones are downloaded';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.billing_manifest', '');

-- An undone delivery still counts as seen, or the next sync would bring it back. An unloaded one is fetched again.
CREATE VIEW tco_internal.last_delivery AS
SELECT load_id, source, key, version, written_at, series, period, is_undone, digest
FROM (
	SELECT DISTINCT ON (source, key) * FROM tco_internal.billing_delivery JOIN tco_internal.billing_load USING (load_id)
	ORDER BY source, key, load_id DESC) d
WHERE removed_at IS NULL OR is_undone;
COMMENT ON VIEW tco_internal.last_delivery IS 'the version of each manifest, file or partition that was loaded last';

CREATE FUNCTION tco_internal.replace_series(new tco_internal.billing_delivery) RETURNS tco_internal.deletion[]
LANGUAGE sql VOLATILE PARALLEL UNSAFE
RETURN ARRAY(
	SELECT unnest(tco_internal.set_month_aside((new).load_id, m))
	FROM tco_internal.live_month m JOIN tco_internal.billing_delivery d USING (load_id)
	WHERE d.series = (new).series AND load_id <> (new).load_id
		AND m.source = (SELECT source FROM tco_internal.billing_load WHERE load_id = (new).load_id));
COMMENT ON FUNCTION tco_internal.replace_series(tco_internal.billing_delivery) IS
	'delete the earlier loads of the series of a new delivery that has no period';

CREATE FUNCTION tco_internal.delivered_span(new daterange, earlier tco_internal.live_month, old daterange) RETURNS tstzrange
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
	-- Rows that are dated outside their period go with its first or last day.
	SELECT CASE WHEN new && held THEN tstzrange(
		CASE WHEN lower(new) > lower(held) THEN tco_internal.midnight(lower(new)) END,
		CASE WHEN upper(new) < upper(held) THEN tco_internal.midnight(upper(new)) END) END
	-- A load by hand stands for its month. Azure exports by the day of the charge, in whichever month that is billed.
	FROM coalesce(old, range_merge(
		daterange((earlier).billing_month, ((earlier).billing_month + interval '1 month')::date),
		CASE WHEN starts_with((earlier).format, 'azure') THEN daterange(
			tco_internal.utc_day(lower((earlier).starts)), tco_internal.utc_day(upper((earlier).starts)), '[]') ELSE 'empty' END)) held;
END;
COMMENT ON FUNCTION tco_internal.delivered_span(daterange, tco_internal.live_month, daterange) IS
	'the time in which a delivery for some days stands for an older load; NULL if they share none';

CREATE FUNCTION tco_internal.set_aside_accounts(new_load bigint, earlier tco_internal.live_month, span tstzrange, by_sub_account boolean,
	resource_group text)
RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
	starts tstzrange := tco_internal.load_span(new_load);
	accounts text[];
	sub_accounts text[];
	subscriptions text[] := tco_internal.restated_subscriptions(new_load, earlier);
	lacks_resource boolean;
BEGIN
	SELECT tco_internal.named(array_agg(DISTINCT lower(billing_account_id))),
		CASE WHEN by_sub_account THEN tco_internal.named(array_agg(lower(sub_account_id))) END, bool_or(is_unnamed)
	INTO accounts, sub_accounts, lacks_resource
	FROM (
		SELECT DISTINCT billing_account_id, sub_account_id, resource_id IS NULL AS is_unnamed FROM tco_internal.billing_row
		WHERE load_id = new_load AND charge_period_start BETWEEN lower(starts) AND upper(starts)) a;

	RETURN tco_internal.set_rows_aside(new_load, ARRAY(
		SELECT ctid FROM tco_internal.billing_row
		WHERE load_id = earlier.load_id AND billing_month = earlier.billing_month AND charge_period_start <@ span
			AND charge_period_start BETWEEN lower(earlier.starts) AND upper(earlier.starts)
			AND (lower(billing_account_id) = ANY (accounts) AND lower(sub_account_id) = ANY (sub_accounts)) IS NOT FALSE
			AND (coalesce(lower(sub_account_id), '') = ANY (subscriptions)) IS NOT FALSE
			AND (resource_group IS NULL OR coalesce(starts_with(lower(resource_id) || '/', resource_group || '/'), lacks_resource))));
END
$$;
COMMENT ON FUNCTION tco_internal.set_aside_accounts(bigint, tco_internal.live_month, tstzrange, boolean, text) IS
	'move the rows of an older load that start in a period to billing_replaced_row, but not those of accounts or resource groups that a new load lacks';

CREATE FUNCTION tco_internal.resource_group(series text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN substring(series, '^[a-z_]+ (/subscriptions/[^/]+/resourcegroups/[^/]+)$');
COMMENT ON FUNCTION tco_internal.resource_group(text) IS 'the scope of a series of Azure''s, if that is a resource group';

CREATE FUNCTION tco_internal.replace_period(new tco_internal.billing_delivery) RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	load tco_internal.billing_load := (SELECT l FROM tco_internal.billing_load l WHERE load_id = new.load_id);
	has_rows boolean := EXISTS (SELECT FROM tco_internal.billing_part WHERE load_id = new.load_id);
	own_group text := tco_internal.resource_group(new.series);
	old record;
	deleted tco_internal.deletion[];
BEGIN
	FOR old IN
		SELECT m AS month, m.format, d.series, span
		FROM tco_internal.live_month m LEFT JOIN tco_internal.billing_delivery d USING (load_id),
			tco_internal.delivered_span(new.period, m, d.period) span
		WHERE m.source = load.source AND m.load_id <> new.load_id AND span && m.starts
			AND (tco_internal.resource_group(d.series) = own_group) IS NOT FALSE
			AND (d.series = new.series OR (has_rows OR d.series IS NULL) AND tco_internal.are_merged(load.format, m.format) IS NOT TRUE)
	LOOP
		-- Another export may be of other accounts. Only within one format are their ids spelled alike.
		IF (has_rows OR starts_with(load.format, 'azure')) AND old.series IS DISTINCT FROM new.series
			AND split_part(old.format, '_', 1) = split_part(load.format, '_', 1)
		THEN
			deleted := deleted || tco_internal.set_aside_accounts(new.load_id, old.month, old.span, old.series IS NOT NULL,
				CASE WHEN tco_internal.resource_group(old.series) IS NULL THEN own_group END);
		ELSIF old.span @> (old.month).starts THEN
			deleted := deleted || tco_internal.set_month_aside(new.load_id, old.month);
		ELSE
			deleted := deleted || ARRAY(
				SELECT unnest(tco_internal.set_aside(new.load_id, s, old.span)) FROM tco_internal.statements(old.month) s
				WHERE s.during && old.span);
		END IF;
	END LOOP;
	RETURN deleted;
END
$$;
COMMENT ON FUNCTION tco_internal.replace_period(tco_internal.billing_delivery) IS
	'delete what the source has for the days of a new delivery';


/*
 * Users' tables as the costing engine reads them; src/ledger/estate.c names the columns' types.
 *
 * The first two columns of a row are the time in which it holds. A refresh hashes the others to notice an edit.
 */

CREATE FUNCTION tco_internal.folded(name text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN lower(name COLLATE "C") COLLATE "default";
COMMENT ON FUNCTION tco_internal.folded(text) IS 'a name in lower case, whatever the locale';

CREATE FUNCTION tco_internal.purchases()
RETURNS TABLE (from_time timestamptz, to_time timestamptz, name text, pool text, is_owned boolean, definition jsonb)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT lower(p.period), upper(p.period), name, pool, p.is_owned, definition::jsonb
	FROM tco_internal.cluster_period, LATERAL (
		SELECT owned, true WHERE NOT isempty(owned)
		UNION ALL
		SELECT unnest(multirange(during) - multirange(owned)), false) p (period, is_owned)
	ORDER BY name COLLATE "C";
END;
COMMENT ON FUNCTION tco_internal.purchases() IS 'each definition of a named cluster, for the time when it is owned and when it is not';

CREATE FUNCTION tco_internal.commitments()
RETURNS TABLE (
	from_time timestamptz, to_time timestamptz, starts_at timestamptz, ends_at timestamptz, name text, provider text,
	region text, accelerator text, chips numeric, rate numeric, currency text, upfront numeric, bill_source text,
	takes_every_row boolean, is_metered boolean)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT NULL::timestamptz, NULL::timestamptz, starts_at, ends_at, name, tco_internal.folded(provider),
		nullif(tco_internal.folded(region), '*'), tco_internal.folded(accelerator), chips, tco.amount(rate), tco.currency(rate),
		upfront, bill_source,
		bill_source IS NOT NULL AND (SELECT min(accelerator) FROM tco_internal.billing_row WHERE source = bill_source) IS NULL
			AND NOT EXISTS (SELECT FROM tco.manual_charge m WHERE m.source = bill_source AND m.accelerator IS NOT NULL),
		tco_internal.folded(provider) = 'gcp' AND starts_with(tco_internal.folded(accelerator), 'tpu-')
	FROM tco.commitment
	ORDER BY starts_at, name COLLATE "C";
END;
COMMENT ON FUNCTION tco_internal.commitments() IS 'the commitments, in the order in which they fill';

CREATE FUNCTION tco_internal.cloud_clusters()
RETURNS TABLE (
	from_time timestamptz, to_time timestamptz, name text, provider text, project text, region text, accelerator text,
	plan text, label text, value text)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT NULL::timestamptz, NULL::timestamptz, name, tco_internal.folded(provider), project, nullif(tco_internal.folded(region), '*'),
		tco_internal.folded(accelerator), plan, label, value
	FROM tco.cloud_cluster
	ORDER BY num_nulls(provider, project, region, accelerator, plan, label, value), name COLLATE "C";
END;
COMMENT ON FUNCTION tco_internal.cloud_clusters() IS 'the cloud clusters, those with the most conditions first';

CREATE FUNCTION tco_internal.team_rules()
RETURNS TABLE (
	from_time timestamptz, to_time timestamptz, priority numeric, shares jsonb, project text, label text, value text,
	provider text, source text, service text)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT tco_internal.midnight(from_date), tco_internal.midnight(to_date), priority,
		CASE WHEN team IS NULL THEN shares ELSE jsonb_build_object(team, 1) END, project, label, value, provider, source, service
	FROM tco.team_rule
	WHERE team IS DISTINCT FROM ''
	ORDER BY priority;
END;
COMMENT ON FUNCTION tco_internal.team_rules() IS 'the team rules in order; one team has a share of 1';

CREATE VIEW tco_internal.priced_chip (provider, region, accelerator) AS
SELECT provider, unnest(ARRAY[region, '*']), accelerator
FROM (
	SELECT 'gcp', region, accelerator FROM tco_internal.tpu
	UNION
	SELECT 'gcp', tco_internal.zone_region(zone), accelerator FROM tco_internal.reservation
	UNION
	SELECT provider, region, accelerator FROM tco_internal.cloud_clusters()
	UNION
	-- The forecast rents what a commitment has covered. One for any region may have covered any.
	SELECT c.provider, coalesce(c.region, l.region), c.accelerator
	FROM tco_internal.commitments() c
	LEFT JOIN tco.list_price l ON c.region IS NULL AND (l.provider, l.accelerator) = (c.provider, c.accelerator)) c (provider, region, accelerator);
COMMENT ON VIEW tco_internal.priced_chip IS 'the rented chips that need a price from the catalog';

CREATE FUNCTION tco_internal.own_prices(name text) RETURNS tco.price_catalog
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT coalesce(tco.catalog_agg(provider, region, accelerator, plan, price, valid_from, valid_to, source), '[]')
	FROM tco.offer
	WHERE lower(catalog COLLATE "C") = name
		AND (tco_internal.folded(provider), tco_internal.folded(region), tco_internal.folded(accelerator)) IN (TABLE tco_internal.priced_chip);
END;
COMMENT ON FUNCTION tco_internal.own_prices(text) IS 'the offers of one catalog for those chips';

-- Users may keep any number of other offers, even more than one catalog can hold.
CREATE FUNCTION tco_internal.estate_catalog() RETURNS tco.price_catalog
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT tco.merge_catalogs(
		tco.merge_catalogs(
			coalesce(tco.catalog_agg(provider, region, accelerator, plan, price, valid_from, valid_to, source), '[]'),
			tco_internal.own_prices('fetched')),
		tco_internal.own_prices('default'))
	FROM tco.list_price
	WHERE (provider, region, accelerator) IN (TABLE tco_internal.priced_chip);
END;
COMMENT ON FUNCTION tco_internal.estate_catalog() IS 'the part of tco.catalog() that prices those chips';

CREATE FUNCTION tco_internal.prices()
RETURNS TABLE (
	from_time timestamptz, to_time timestamptz, provider text, region text, accelerator text, plan text, price numeric,
	currency text, stale_at timestamptz)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT o.valid_from, o.valid_to, provider, region, accelerator, plan, tco.amount(o.price), tco.currency(o.price),
		CASE WHEN l.price IS NOT NULL THEN coalesce(tco_internal.midnight(l.as_of + 91), '-infinity') END
	FROM tco.offers(tco_internal.estate_catalog()) o
	LEFT JOIN tco.list_price l USING (provider, region, accelerator, plan, source)
	WHERE tco.unit(o.price) = 'chip-hour'
	ORDER BY o.valid_from NULLS FIRST;
END;
COMMENT ON FUNCTION tco_internal.prices() IS 'those prices, oldest first; a shipped one is stale if undated or over 90 days old';

CREATE FUNCTION tco_internal.metered_days() RETURNS datemultirange
LANGUAGE sql STABLE PARALLEL SAFE
RETURN coalesce((SELECT multirange(tco_internal.days_of(from_time, to_time)) FROM tco_internal.meter_clock()), '{}');
COMMENT ON FUNCTION tco_internal.metered_days() IS 'the UTC days that TPU syncs have covered';

CREATE FUNCTION tco_internal.ledger_days(within daterange = '(,)') RETURNS datemultirange
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT (coalesce(range_agg(days), '{}') + tco_internal.metered_days()) * multirange(within)
	FROM (
		SELECT tco_internal.days_of(lower(owned), least(upper(owned), now())) FROM tco_internal.cluster_period
		UNION ALL
		SELECT tco_internal.days_of(starts_at, least(ends_at, now())) FROM tco.commitment
		UNION ALL
		SELECT tco_internal.days_of(first_start, greatest(
			least(last_end, greatest(now(), last_start + interval '24 hours')), last_start + interval '1 microsecond'))
		FROM tco_internal.billed_part
		UNION ALL
		SELECT tco_internal.days_with_use()
	) d (days);
END;
COMMENT ON FUNCTION tco_internal.ledger_days(daterange) IS 'the UTC days on which there may be any cost or use';

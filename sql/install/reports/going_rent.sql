
-- What it costs today to rent the kinds of chip that are owned or committed.

-- This lays the catalogs over each other as tco.catalog() does, without its limit on their size.
CREATE VIEW tco_internal.catalog_rent AS
WITH offer AS MATERIALIZED (
	SELECT layer, tco_internal.folded(provider) AS provider, tco_internal.folded(region) AS region,
		tco_internal.folded(accelerator) AS accelerator, price
	FROM (
		SELECT 0, provider, region, accelerator, plan, price, valid_from, valid_to FROM tco.list_price
		UNION ALL
		SELECT array_position('{fetched, default}', tco_internal.folded(catalog)), provider, region, accelerator, plan, price, valid_from, valid_to
		FROM tco.offer) o (layer)
	WHERE layer IS NOT NULL AND tco_internal.folded(plan) = 'on_demand' AND tstzrange(valid_from, valid_to) @> now()
		AND tco_internal.folded(accelerator) IN (
			SELECT accelerator FROM tco_internal.cluster_facts UNION ALL SELECT tco_internal.folded(accelerator) FROM tco.commitment)
)
SELECT provider, region, accelerator, price, layer = 2 AS is_users
FROM (
	SELECT *, greatest(max(layer) OVER (PARTITION BY provider, accelerator, region),
		max(layer) FILTER (WHERE region = '*') OVER (PARTITION BY provider, accelerator)) AS top
	FROM offer) o
WHERE layer = top AND tco.unit(price) = 'chip-hour' AND tco.amount(price) > 0;
COMMENT ON VIEW tco_internal.catalog_rent IS 'their on-demand prices in tco.catalog() now';

-- Less than a chip-day is too little to stand for a cluster's work.
CREATE VIEW tco_internal.going_rent AS
SELECT accelerator, provider, region, 'paid' AS basis, tco_internal.ratio(sum(cost), sum(chip_hours)) AS rate, currency,
	sum(chip_hours) AS chip_hours
FROM tco_internal.daily_rent
WHERE day >= tco_internal.advice_since()
GROUP BY accelerator, provider, region, currency
HAVING sum(chip_hours) >= 24 AND sum(cost) > 0
UNION ALL
SELECT accelerator, provider, nullif(region, '*'), CASE WHEN is_users THEN 'offer' ELSE 'list' END, tco.amount(price), tco.currency(price), 0
FROM tco_internal.catalog_rent;
COMMENT ON VIEW tco_internal.going_rent IS 'the on-demand rates of recent bills, and those of the catalog';

-- A provider's own price comes before another's. Then bills come before the catalog, the largest first, and then the lowest price.
CREATE FUNCTION tco_internal.choose_rent(
	rents tco_internal.going_rent[], chip text, seller text, in_region text, to_currency text)
RETURNS TABLE (rent numeric, rent_basis text, rent_provider text, note text, problem text)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1
BEGIN ATOMIC
	SELECT converted, basis, provider,
		CASE basis WHEN 'paid' THEN format('the rent is what %s billed on demand', provider)
			ELSE format('the rent is %s from %s, not one that was paid', CASE basis WHEN 'list' THEN 'a list price' ELSE 'an offer' END, provider) END,
		CASE WHEN basis IS NULL THEN format('no bill or catalog has an on-demand price for %s; add one to tco.offer', chip)
				|| coalesce((SELECT ', or name the accelerator as the list prices do: ' || string_agg(DISTINCT l.accelerator COLLATE "C", ', ')
					FROM tco.list_price l WHERE starts_with(l.accelerator, chip || '-')) COLLATE "default", '')
			WHEN converted IS NULL THEN format('the rent is in %s, and tco.exchange_rate has no current rate to %s', currency, to_currency) END
	FROM (SELECT) one
	LEFT JOIN (
		SELECT r.*, converted
		FROM unnest(rents) r, tco_private.convert(r.rate, r.currency, to_currency, tco_internal.utc_day(now())) converted
		WHERE r.accelerator = chip
		ORDER BY (r.provider = seller) IS NOT TRUE, r.basis <> 'paid', (r.provider = seller AND r.region = in_region) IS NOT TRUE,
			converted IS NULL, r.chip_hours DESC, converted, r.provider COLLATE "C", r.currency COLLATE "C", r.basis
		LIMIT 1) r ON true;
END;
COMMENT ON FUNCTION tco_internal.choose_rent(tco_internal.going_rent[], text, text, text, text) IS
	'the rent that some chips'' work would cost, in a currency, and where it comes from; or why there is none';

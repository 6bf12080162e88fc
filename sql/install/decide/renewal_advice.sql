
-- Renew or let lapse, for each commitment that ends within a year, from its measured use.

-- Before it began, the hours of the commitments that it followed will do.
CREATE FUNCTION tco_internal.watched_hours(c tco.commitment) RETURNS SETOF timestamptz
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT DISTINCT h.hour
	FROM tco.commitment o JOIN tco_internal.daily_commitment_hour h USING (name)
	WHERE h.day >= tco_internal.advice_since() AND h.known_chip_hours >= o.chips
		AND (o.name = c.name OR o.starts_at < c.starts_at AND h.hour < c.starts_at)
		AND (tco_internal.folded(o.provider), tco_internal.folded(o.region), tco_internal.folded(o.accelerator))
			= (tco_internal.folded(c.provider), tco_internal.folded(c.region), tco_internal.folded(c.accelerator));
END;
COMMENT ON FUNCTION tco_internal.watched_hours(tco.commitment) IS 'the recent hours in which the use of a commitment''s kind of chips is known';

-- The commitments that outlast it are filled first, so that the same work does not renew two of them.
CREATE FUNCTION tco_internal.renewal_demand(c tco.commitment, OUT demand numeric[], OUT last_day date, OUT existing numeric,
	OUT taken_as_full numeric, OUT even_note text)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	seller text := tco_internal.folded(c.provider);
	chip text := tco_internal.folded(c.accelerator);
	in_region text := nullif(tco_internal.folded(c.region), '*');
	staying tco_internal.held_chip[] := tco_internal.held_chips(seller, chip, in_region, c.ends_at, c.name);
	spans_regions boolean := in_region IS NULL OR tco_internal.existing_chips(staying, NULL) > 0;
	hours timestamptz[] := ARRAY(SELECT tco_internal.watched_hours(c));
	use tco_internal.coverable_hour[];
BEGIN
	use := ARRAY(
		WITH recent AS MATERIALIZED (
			SELECT *, tco_internal.midnight(day) AS first_hour, tco_internal.listed_chips(seller, chip, region, day) AS listed
			FROM tco_internal.daily_demand
			WHERE day >= tco_internal.advice_since() AND pool IS NULL AND provider = seller AND accelerator = chip
				AND (spans_regions OR region = in_region)
		)
		SELECT (hour, CASE WHEN listed IS NULL THEN in_region ELSE u.region END,
			tco_internal.beyond_unlisted(coalesce(held, 0), coalesce(committed, 0), coalesce(listed, 0)),
			coalesce(unreported, 0))::tco_internal.coverable_hour
		FROM unnest(hours) hour
		LEFT JOIN (
			SELECT d.first_hour + (n - 1) * interval '1 hour' AS hour, d.region, d.listed, h.*
			FROM recent d, unnest(d.held, d.committed, d.unreported) WITH ORDINALITY h (held, committed, unreported, n)) u USING (hour));
	existing := tco_internal.existing_chips(staying, in_region);
	last_day := (SELECT tco_internal.utc_day(max(h)) FROM unnest(hours) h);
	even_note := tco_internal.even_use_note(use);
	taken_as_full := (
		SELECT tco_internal.ratio(coalesce(sum(least(u.unreported, h.chips)), 0), cardinality(hours))
		FROM unnest(use) u JOIN unnest(staying) h ON coalesce(h.region, '*') = coalesce(u.region, '*')
		WHERE u.unreported > 0 AND (h.region = in_region) IS NOT FALSE);
	demand := ARRAY(
		SELECT least(greatest(d - existing, 0), c.chips)
		FROM unnest(tco_internal.commitment_demand(use, staying, in_region)) WITH ORDINALITY t (d, n) ORDER BY n);
END
$$;
COMMENT ON FUNCTION tco_internal.renewal_demand(tco.commitment) IS 'the chips of a commitment that its renewal would have used in each recent hour';

CREATE FUNCTION tco_internal.committed_rate(c tco.commitment) RETURNS numeric
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT CASE WHEN count(*) = 0
		THEN tco.amount(c.rate) + tco_internal.ratio(c.upfront * 3600, c.chips * extract(epoch FROM c.ends_at - c.starts_at))
		WHEN count(paid) = count(*) THEN tco_internal.ratio(greatest(sum(paid), 0), sum(chip_hours)) END
	FROM tco_internal.daily_commitment d, tco_private.convert(d.cost, d.currency, tco.currency(c.rate), tco_internal.utc_day(now())) paid
	WHERE d.day >= tco_internal.advice_since() AND d.name = c.name AND d.is_listed;
END;
COMMENT ON FUNCTION tco_internal.committed_rate(tco.commitment) IS
	'what a chip-hour of a commitment has lately cost, with its invoices and upfront payment; NULL without an exchange rate';

-- What was saved in the measured hours is scaled to one more term.
CREATE FUNCTION tco_internal.renewal_advice(rents tco_internal.going_rent[]) RETURNS SETOF tco_internal.advice_row
LANGUAGE sql STABLE STRICT PARALLEL SAFE ROWS 10
BEGIN ATOMIC
	SELECT 'commitment', c.name, tco_internal.folded(c.accelerator), c.chips, v.advice,
		CASE v.advice WHEN 'renew' THEN a.chips WHEN 'lapse' THEN 0 END, tco_internal.utc_day(c.ends_at), m.margin,
		CASE WHEN m.margin IS NOT NULL THEN trim_scale(round(t.term_hours / 730, 1)) END, t.currency,
		tco_internal.ratio(u.used, u.hours * c.chips), r.rent, r.rent_basis, r.rent_provider, div(u.hours, 24), d.last_day,
		coalesce(p.problem, concat_ws('; ',
			CASE v.advice
				WHEN 'renew' THEN format('renewing %s of its %s chips at %s costs %s %s less in a term than renting', a.chips, c.chips,
					trim_scale(round(own_rate, 4)), round(m.margin, 2), t.currency)
				WHEN 'lapse' THEN format('renting costs %s %s less in a term than renewing its %s chips at %s, and no smaller number saves',
					round(m.margin, 2), t.currency, c.chips, trim_scale(round(own_rate, 4)))
				ELSE 'its demand has changed too much to size a renewal: ' || a.reason END,
			CASE WHEN v.advice = 'renew' THEN d.even_note END,
			r.note, CASE WHEN d.existing > 0 THEN format('it gets only the work that %s other committed chips leave', d.existing) END)),
		tco_internal.ratio(u.used, u.hours), NULL::numeric, d.taken_as_full
	FROM tco.commitment c, tco_internal.renewal_demand(c) d, tco_internal.committed_rate(c) own_rate,
		LATERAL (SELECT tco.currency(c.rate), extract(epoch FROM c.ends_at - c.starts_at) / 3600) t (currency, term_hours),
		LATERAL (SELECT count(*), sum(n) FROM unnest(d.demand) n) u (hours, used),
		tco_internal.choose_rent(rents, tco_internal.folded(c.accelerator), tco_internal.folded(c.provider), tco_internal.folded(c.region), t.currency) r,
		coalesce(tco_internal.lack_of_use(u.hours, d.last_day), r.problem,
			CASE WHEN own_rate IS NULL THEN format('its invoices are in another currency, and tco.exchange_rate has no current rate to %s', t.currency)
				WHEN greatest(own_rate, r.rent) >= 1e15 THEN 'it cannot be costed: a rate is 10^15 or more' END) p (problem),
		tco.commitment_advice(CASE WHEN p.problem IS NULL THEN d.demand END,
			CASE WHEN p.problem IS NULL THEN tco.make_price(r.rent, t.currency, 'chip-hour') END,
			CASE WHEN p.problem IS NULL THEN tco.make_price(own_rate, t.currency, 'chip-hour') END, '{"min_days": 1}') a,
		LATERAL (SELECT CASE WHEN a.status IS NULL THEN 'unknown' WHEN a.status = 'commit' THEN 'renew'
			WHEN a.status = 'failed_backtest' THEN 'review' ELSE 'lapse' END) v (advice),
		LATERAL (SELECT trim_scale(round(tco_internal.ratio(t.term_hours * CASE v.advice WHEN 'renew' THEN a.saving
			WHEN 'lapse' THEN own_rate * c.chips * u.hours - r.rent * u.used END, u.hours), 6))) m (margin)
	WHERE c.ends_at > now() AND c.ends_at <= tco_internal.utc_plus(now(), '1 year');
END;
COMMENT ON FUNCTION tco_internal.renewal_advice(tco_internal.going_rent[]) IS 'the rows of report_advice for commitments';


/*
 * Each row of advice is first worked out against renting. Chips of the same kind may be free in another pool, region or
 * provider, but tco does not know whether the work can move there. So the row names them, and it becomes "review" if the
 * rent of the work that could move is more than its margin.
 */

CREATE TYPE tco_internal.holding AS (
	kind text, name text, accelerator text, pool text, provider text, region text, during tstzrange, busy numeric, free numeric,
	is_retiring boolean
);
COMMENT ON TYPE tco_internal.holding IS 'some chips, when they are held, and how many are busy and free on average; NULL if that is unknown';

CREATE FUNCTION tco_internal.holdings(advice tco_internal.advice_row[]) RETURNS SETOF tco_internal.holding
LANGUAGE sql STABLE STRICT PARALLEL SAFE ROWS 20
BEGIN ATOMIC
	SELECT a.kind, a.name, a.accelerator, c.pool, NULL, NULL, c.owned, a.busy, a.free, a.advice = 'retire'
	FROM unnest(advice) a JOIN tco_internal.cluster_facts c USING (name)
	WHERE a.kind = 'cluster'
	UNION ALL
	SELECT 'commitment', c.name, tco_internal.folded(c.accelerator), NULL, tco_internal.folded(c.provider), tco_internal.folded(c.region),
		tstzrange(c.starts_at, c.ends_at), u.busy, c.chips - u.busy, false
	FROM tco.commitment c
	LEFT JOIN LATERAL (
		SELECT avg(used_chip_hours) FROM tco_internal.daily_commitment_hour h
		WHERE h.name = c.name AND h.day >= tco_internal.advice_since() AND h.known_chip_hours >= c.chips
		HAVING tco_internal.lack_of_use(count(*), max(day)) IS NULL) u (busy) ON true
	WHERE c.ends_at > now()
	UNION ALL
	SELECT 'rental', 'on-demand rentals', accelerator, NULL, NULL, NULL, 'empty', sum(chip_hours) / (24 * greatest(max(day) - min(day) + 1, 28)), 0, false
	FROM tco_internal.daily_rent
	WHERE day >= tco_internal.advice_since()
	GROUP BY accelerator;
END;
COMMENT ON FUNCTION tco_internal.holdings(tco_internal.advice_row[]) IS 'every cluster and commitment, and what bills show on demand';

CREATE FUNCTION tco_internal.share_within(during tstzrange, period tstzrange) RETURNS numeric
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN coalesce(extract(epoch FROM upper(during * period) - lower(during * period)) / extract(epoch FROM upper(period) - lower(period)), 0);
COMMENT ON FUNCTION tco_internal.share_within(tstzrange, tstzrange) IS 'the share of a finite period that another covers';

-- A row's own pool, and its provider's commitments for its region, are left out: its figures count them already.
CREATE FUNCTION tco_internal.movable_chips(a tco_internal.advice_row, holdings tco_internal.holding[],
	OUT chips numeric, OUT names text, OUT unmeasured text)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT coalesce(sum(m.chips), 0),
		string_agg(h.name, ', ' ORDER BY m.chips DESC, h.name COLLATE "C") FILTER (WHERE m.chips >= 0.5),
		string_agg(h.name, ', ' ORDER BY h.name COLLATE "C") FILTER (WHERE h.busy IS NULL AND s.share > 0 AND a.advice <> 'retire')
	FROM unnest(holdings) own
	JOIN unnest(holdings) h ON h.accelerator = own.accelerator AND (h.pool = own.pool) IS NOT TRUE
		AND (h.provider = own.provider AND (h.region = own.region OR '*' IN (h.region, own.region))) IS NOT TRUE,
		LATERAL (SELECT tco_internal.share_within(h.during, CASE own.kind
			WHEN 'cluster' THEN tstzrange(now(), tco_internal.utc_plus(now(), '36 months'))
			ELSE tstzrange(upper(own.during), tco_internal.utc_plus(upper(own.during), upper(own.during) - lower(own.during))) END)) s (share),
		LATERAL (SELECT CASE
			WHEN a.advice = 'retire' THEN h.busy * CASE WHEN h.is_retiring THEN 1 ELSE 1 - s.share END
			WHEN a.advice = 'keep' AND h.is_retiring THEN 0
			ELSE h.free * s.share END) m (chips)
	WHERE own.kind = a.kind AND own.name = a.name AND a.advice IN ('keep', 'retire', 'renew');
END;
COMMENT ON FUNCTION tco_internal.movable_chips(tco_internal.advice_row, tco_internal.holding[]) IS
	'over the time that a row covers, the mean free chips elsewhere; for a cluster that would retire, the work elsewhere that needs chips';

CREATE FUNCTION tco_internal.joint_advice(a tco_internal.advice_row, holdings tco_internal.holding[]) RETURNS tco_internal.advice_row
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	other record := tco_internal.movable_chips(a, holdings);
	movable numeric := least(other.chips + a.taken_as_full, CASE a.advice WHEN 'retire' THEN a.free ELSE a.busy END);
	doubt text;
BEGIN
	IF a.advice NOT IN ('keep', 'retire', 'renew') OR movable < 0.5 AND other.unmeasured IS NULL THEN
		RETURN a;
	END IF;
	doubt := nullif(concat_ws('; ',
		CASE WHEN other.names IS NULL OR movable < 0.5 THEN NULL
			WHEN a.advice = 'retire' THEN format('%s of its free chips could take work from %s', round(movable), other.names)
			ELSE format('%s free chips of %s could take work from it', round(other.chips), other.names) END,
		CASE WHEN a.taken_as_full >= 0.5
			THEN format('the use of %s committed chips that outlast it is unknown, and they are taken to be full', round(a.taken_as_full)) END), '');

	IF doubt IS NOT NULL AND movable * a.rent * a.months * 730 > a.margin THEN
		a.reason := format('%s, which may reverse the advice; taken alone, %s', doubt, a.reason);
		a.due_on := CASE WHEN a.kind = 'commitment' THEN a.due_on END;
		SELECT 'review', NULL, NULL, NULL INTO a.advice, a.advised_chips, a.margin, a.months;
	ELSE
		a.reason := concat_ws('; ', a.reason, doubt || CASE a.advice WHEN 'renew' THEN ', so fewer may do' ELSE ', but that is too little to reverse it' END);
	END IF;
	a.reason := concat_ws('; ', a.reason, 'the use of ' || other.unmeasured || ' is unknown, so no free chips are counted there');
	RETURN a;
END
$$;
COMMENT ON FUNCTION tco_internal.joint_advice(tco_internal.advice_row, tco_internal.holding[]) IS
	'a row of advice, in the light of the other chips of its kind';

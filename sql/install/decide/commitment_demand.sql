
-- The demand that one more commitment would meet, beside those that are already made. A NULL region stands for *.

CREATE TYPE tco_internal.coverable_hour AS (hour timestamptz, region text, chips numeric, unreported numeric);
COMMENT ON TYPE tco_internal.coverable_hour IS 'chips that a commitment could cover in an hour, and committed ones whose use is unknown';

CREATE TYPE tco_internal.held_chip AS (region text, chips numeric);
COMMENT ON TYPE tco_internal.held_chip IS 'the committed chips of a region';

CREATE FUNCTION tco_internal.listed_chips(seller text, chip text, in_region text, day date) RETURNS numeric
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT coalesce(sum(chips), 0) FROM tco.commitment
	WHERE starts_at < tco_internal.midnight(day + 1) AND ends_at > tco_internal.midnight(day)
		AND tco_internal.folded(provider) = seller AND tco_internal.folded(accelerator) = chip
		AND (in_region IS NULL OR tco_internal.folded(region) IN (in_region, '*'));
END;
COMMENT ON FUNCTION tco_internal.listed_chips(text, text, text, date) IS 'the most chips in a region that tco.commitment can have covered on a day';

-- Chips that ran on a commitment which only the bill shows need no second one.
CREATE FUNCTION tco_internal.beyond_unlisted(held numeric, committed numeric, listed numeric) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN held - greatest(committed - listed, 0);
COMMENT ON FUNCTION tco_internal.beyond_unlisted(numeric, numeric, numeric) IS 'the held chips that no commitment outside tco.commitment covered';

CREATE FUNCTION tco_internal.coverable_use(seller text, chip text, in_region text, period tstzrange)
RETURNS tco_internal.coverable_hour[]
LANGUAGE sql STABLE PARALLEL RESTRICTED
RETURN ARRAY(
	SELECT (hour, region, tco_internal.beyond_unlisted(sum(chips), sum(committed),
			CASE WHEN sum(committed) > 0 THEN tco_internal.listed_chips(seller, chip, region, tco_internal.utc_day(hour)) ELSE 0 END),
		0)::tco_internal.coverable_hour
	FROM tco_internal.known_use(chip, seller, in_region, NULL, multirange(period), 'coverable', false)
	GROUP BY hour, region);
COMMENT ON FUNCTION tco_internal.coverable_use(text, text, text, tstzrange) IS 'the known hours of a provider''s chips, from the ledger';

/*
 * One that is signed but has not begun counts too, though not on top of the one that it renews. Of those that end together
 * with the one that is being renewed, the earlier names stay, so that the same demand does not renew two of them.
 */
CREATE FUNCTION tco_internal.held_chips(seller text, chip text, in_region text, at timestamptz, renewed text)
RETURNS tco_internal.held_chip[]
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	WITH made AS (
		SELECT nullif(tco_internal.folded(region), '*') AS region, chips, starts_at,
			tstzrange(starts_at, ends_at, CASE WHEN ends_at = at AND name < renewed COLLATE "C" THEN '[]' ELSE '[)' END) AS during
		FROM tco.commitment
		WHERE tco_internal.folded(provider) = seller AND tco_internal.folded(accelerator) = chip
	), fullest AS (
		SELECT t.at
		FROM (SELECT at UNION SELECT starts_at FROM made WHERE starts_at > greatest(at, now())) t (at)
		LEFT JOIN made m ON m.during @> t.at AND (m.region = in_region) IS NOT FALSE
		GROUP BY t.at
		ORDER BY sum(m.chips) DESC NULLS LAST, t.at
		LIMIT 1
	)
	SELECT ARRAY(SELECT (region, sum(chips))::tco_internal.held_chip FROM made WHERE during @> (TABLE fullest) GROUP BY region);
END;
COMMENT ON FUNCTION tco_internal.held_chips(text, text, text, timestamptz, text) IS
	'a provider''s commitments by region, when those that serve one region are at their most from a time on';

CREATE FUNCTION tco_internal.existing_chips(held tco_internal.held_chip[], in_region text) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (SELECT coalesce(sum(chips), 0) FROM unnest(held) WHERE region IS NULL OR region = in_region);
COMMENT ON FUNCTION tco_internal.existing_chips(tco_internal.held_chip[], text) IS 'the committed chips that can serve all of a region';

/*
 * Commitments for * count in every region, so what the other regions take of them counts as demand here.
 * Committed chips that are passed as unreported are taken to be full, and so to have no room for other work.
 */
CREATE FUNCTION tco_internal.commitment_demand(use tco_internal.coverable_hour[], held tco_internal.held_chip[], in_region text)
RETURNS numeric[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ARRAY(
	SELECT trim_scale(CASE WHEN in_region IS NULL THEN sum(excess)
		ELSE coalesce(sum(wanted) FILTER (WHERE u.region = in_region), 0) + least((SELECT tco_internal.existing_chips(held, NULL)),
			coalesce(sum(excess) FILTER (WHERE u.region IS DISTINCT FROM in_region), 0)) END)
	FROM unnest(use) u
	LEFT JOIN unnest(held) h ON coalesce(h.region, '*') = coalesce(u.region, '*'),
		LATERAL (SELECT u.chips + least(u.unreported, coalesce(h.chips, 0))) w (wanted),
		LATERAL (SELECT greatest(wanted - CASE WHEN h.region IS NULL THEN 0 ELSE h.chips END, 0)) e (excess)
	GROUP BY u.hour
	ORDER BY u.hour);
COMMENT ON FUNCTION tco_internal.commitment_demand(tco_internal.coverable_hour[], tco_internal.held_chip[], text) IS
	'the chips in each hour that existing_chips() and a further commitment would serve';

-- A bill with daily rows spreads each day's use evenly, so the idle hours in which a commitment loses cannot be seen.
CREATE FUNCTION tco_internal.even_use_note(use tco_internal.coverable_hour[]) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT 'its use is even within each day; if that comes from a daily bill, the saving may be less'
	FROM (
		SELECT region, count(*) = 24 AND max(chips) - min(chips) <= 0.001 AS is_even
		FROM unnest(use) GROUP BY region, date_bin('1 day', hour, '2000-01-01 00:00Z') HAVING max(chips) > 0) d
	GROUP BY region HAVING 2 * count(*) FILTER (WHERE is_even) > count(*)
	LIMIT 1;
END;
COMMENT ON FUNCTION tco_internal.even_use_note(tco_internal.coverable_hour[]) IS
	'a caveat if some region''s use is the same in all hours of most days, or NULL';

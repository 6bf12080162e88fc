
-- Keep or retire, for each owned cluster, from its measured use.

-- A cluster that cannot be costed must not take the advice on the others with it.
CREATE FUNCTION tco_internal.try_keep_or_retire(definition tco.cluster, rent numeric, currency text, share numeric)
RETURNS tco.keep_or_retire_result
LANGUAGE plpgsql STABLE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	result tco.keep_or_retire_result;
BEGIN
	RETURN tco.keep_or_retire(tco_internal.without_downtime(definition), tco.make_price(rent, currency, 'chip-hour'), share,
		now(), '{"horizon": "36 months"}');
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
	result.reason := 'it cannot be costed: ' || SQLERRM;
	RETURN result;
END
$$;
COMMENT ON FUNCTION tco_internal.try_keep_or_retire(tco.cluster, numeric, text, numeric) IS
	'keep_or_retire() for a used share of all hours; for a bad value, only a reason';

CREATE FUNCTION tco_internal.layer_use(in_pool text, chip text, below numeric, chips numeric,
	OUT hours numeric, OUT last_day date, OUT share numeric, OUT utilization numeric, OUT free numeric)
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT count(*), max(day), tco_internal.ratio(sum(work), count(*) * chips), tco_internal.ratio(sum(work), sum(up) * chips),
		tco_internal.ratio(sum(up) * chips - sum(work), count(*))
	FROM (
		SELECT day, up, least(greatest(held - below * up, 0), chips * up) AS work
		FROM (
			SELECT d.day, coalesce(h.held, 0) AS held, coalesce(h.free, 0) AS free, coalesce(h.down, 0) AS down
			FROM tco_internal.daily_demand d, unnest(d.held, d.free, d.down, d.unreported) h (held, free, down, unreported)
			WHERE d.day >= tco_internal.advice_since() AND d.pool = in_pool AND d.accelerator = chip AND coalesce(h.unreported, 0) = 0) h,
			LATERAL (SELECT CASE WHEN down = 0 THEN 1 ELSE tco_internal.ratio(held + free, held + free + down) END) u (up)
		WHERE held + free + down > 0) w;
END;
COMMENT ON FUNCTION tco_internal.layer_use(text, text, numeric, numeric) IS
	'the recent work of a pool that some chips would do if those below them were filled first, as a share of all hours and of up time';

/*
 * The work of a retired member would first go to its pool's free chips. So the members are filled in the order of what a
 * chip costs to keep, and each is judged on the work that is left for it.
 */
CREATE FUNCTION tco_internal.cluster_advice(rents tco_internal.going_rent[]) RETURNS SETOF tco_internal.advice_row
LANGUAGE sql STABLE STRICT PARALLEL UNSAFE ROWS 10
BEGIN ATOMIC
	WITH member AS (
		SELECT c.*, min(c.currency) OVER (PARTITION BY pool, accelerator) AS pool_currency, c.owned @> now() AS is_serving,
			(tco_internal.try_keep_or_retire(definition, 0, c.currency, 1)).keep_cost / chips AS chip_cost
		FROM tco_internal.cluster_facts c
		WHERE in_service IS NOT NULL AND coalesce(retired_on > greatest(in_service, tco_internal.utc_day(now())), true)
	), layer AS (
		SELECT *, sum(chips) OVER (PARTITION BY pool, accelerator, is_serving ORDER BY retired_on DESC,
				tco_private.convert(chip_cost, currency, pool_currency, tco_internal.utc_day(now())), in_service DESC, name COLLATE "C") - chips AS below
		FROM member
	)
	SELECT 'cluster', c.name, c.accelerator, c.chips, coalesce(k.verdict, 'unknown'),
		CASE k.verdict WHEN 'keep' THEN c.chips WHEN 'retire' THEN 0 END, k.retire_on, k.margin,
		CASE WHEN k.verdict IS NOT NULL THEN 36 END, c.currency, u.utilization, r.rent, r.rent_basis, r.rent_provider,
		div(u.hours, 24), u.last_day,
		coalesce(p.problem, CASE WHEN k.verdict IS NULL THEN k.reason END, concat_ws('; ', k.reason, r.note,
			CASE WHEN c.below > 0 THEN format('it gets only the work that %s other chips of pool %s leave', c.below, c.pool) END,
			'it is already set to retire on ' || to_char(c.retired_on::timestamp, 'YYYY-MM-DD'))),
		m.busy, m.free, 0
	FROM layer c
	LEFT JOIN LATERAL tco_internal.layer_use(CASE WHEN c.is_serving THEN c.pool END, c.accelerator, c.below, c.chips) u ON true
	LEFT JOIN LATERAL (SELECT u.share * c.chips, u.free WHERE tco_internal.lack_of_use(u.hours, u.last_day) IS NULL) m (busy, free) ON true,
		tco_internal.choose_rent(rents, c.accelerator, NULL, NULL, c.currency) r,
		coalesce(
			CASE WHEN NOT c.is_serving THEN 'it is not in service until ' || to_char(c.in_service::timestamp, 'YYYY-MM-DD') END,
			tco_internal.lack_of_use(u.hours, u.last_day),
			CASE WHEN NOT c.definition::jsonb @? '$.opex[*]' AND NOT c.definition::jsonb @? '$.power.price'
				THEN 'it has no opex or power, so its running costs are missing' END,
			r.problem) p (problem),
		tco_internal.try_keep_or_retire(c.definition, r.rent, c.currency, CASE WHEN p.problem IS NULL THEN least(u.share, 1) END) k;
END;
COMMENT ON FUNCTION tco_internal.cluster_advice(tco_internal.going_rent[]) IS 'the rows of report_advice for clusters';

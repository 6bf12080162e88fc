
-- Measured demand from the ledger.

-- Before the first sync, only the TPUs that outlived it are known, so demand would seem too low.
CREATE FUNCTION tco_internal.metered_hours() RETURNS tstzrange
LANGUAGE sql STABLE PARALLEL SAFE
RETURN coalesce((
	SELECT tstzrange(first_hour, until)
	FROM tco_internal.meter_clock(), tco_internal.utc_hour(first_sync_at + interval '1 hour -1 microsecond') first_hour,
		tco_internal.utc_hour(to_time) until
	WHERE first_hour < until), 'empty');
COMMENT ON FUNCTION tco_internal.metered_hours() IS 'the whole hours in which TPUs have been watched';

CREATE FUNCTION tco_internal.billed_periods(accelerator text, provider text, region text,
	OUT touched tstzmultirange, OUT held tstzmultirange, OUT awaited_from timestamptz)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT coalesce(range_agg(touched), '{}'), coalesce(range_agg(held), '{}'), min(newest.until)
	FROM (
		SELECT source, max(last_start) AS last_start,
			range_agg(tstzrange(tco_internal.utc_hour(first_start), greatest(last_end, last_start + interval '1 microsecond'))) AS touched,
			range_agg(tstzrange(tco_internal.utc_hour(first_start), last_start, '[]')) AS held
		FROM tco_internal.billed_part GROUP BY source) s,
	LATERAL (
		SELECT CASE WHEN s.last_start > now() - interval '168 hours' THEN max(charge_period_end) END AS until
		FROM tco_internal.counted_row r
		WHERE r.source = s.source AND r.accelerator = billed_periods.accelerator AND chip_hours > 0
			AND charge_period_start >= s.last_start - interval '1 hour') newest
	WHERE EXISTS (
		SELECT FROM tco_internal.counted_row r
		WHERE r.source = s.source AND r.accelerator = billed_periods.accelerator AND chip_hours > 0
			AND (billed_periods.provider IS NULL OR tco_internal.folded(r.provider) = billed_periods.provider)
			AND (region IS NULL OR tco_internal.folded(region_id) = region));
END;
COMMENT ON FUNCTION tco_internal.billed_periods(text, text, text) IS
	'the time that the bills with an accelerator touch, the time that they surely hold, and when a current one breaks off';

CREATE FUNCTION tco_internal.reporting_pools(accelerator text)
RETURNS TABLE (pool text, name text, kind text, provider text, region text, during tstzrange)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT DISTINCT p.pool, u.name, p.kind, p.provider, p.region, tstzrange(u.from_time, u.to_time)
	FROM (
		SELECT pool, unnest(ARRAY[name, pool]), 'owned', 'owned', NULL, accelerator FROM tco_internal.cluster_period
		UNION ALL
		SELECT name, name, 'commitment', provider, region, accelerator FROM tco_internal.commitments()
		UNION ALL
		SELECT name, name, 'cloud', provider, region, accelerator FROM tco_internal.cloud_clusters()
	) p (pool, name, kind, provider, region, accelerator)
	JOIN tco_internal.reported_use u USING (name)
	WHERE p.accelerator = reporting_pools.accelerator;
END;
COMMENT ON FUNCTION tco_internal.reporting_pools(text) IS 'the pools of an accelerator that have reported use, under each name';

CREATE FUNCTION tco_internal.each_hour_in(periods tstzmultirange) RETURNS SETOF timestamptz
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT hour
	FROM tco_internal.each_hour((SELECT range_agg(tco_internal.days_of(lower(p), upper(p) + interval '1 microsecond')) FROM unnest(periods) p)) hour
	WHERE periods @> hour;
END;
COMMENT ON FUNCTION tco_internal.each_hour_in(tstzmultirange) IS 'the UTC hours that start in some finite periods';

/*
 * An hour counts if every source that has chips in it is known. A cluster that has never reported its use is one that
 * is only being considered. The last hours are left out while a bill that has the accelerator has yet to reach them.
 *
 * The measure "coverable" has the chips that a commitment could cover.
 */
CREATE FUNCTION tco_internal.known_use(
	chip text, in_provider text, in_region text, in_cluster text, period tstzmultirange, measure text, unreported_is_zero boolean)
RETURNS TABLE (hour timestamptz, region text, chips numeric, committed numeric)
LANGUAGE plpgsql STABLE PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET jit = off AS $$
#variable_conflict use_column
DECLARE
	has_rented boolean := in_cluster IS NULL OR num_nonnulls(in_provider, in_region) > 0;
	pools text[];
	clouds text[];
	reported tstzmultirange;
	metered tstzmultirange := '{}';
	bills record;
BEGIN
	SELECT coalesce(array_agg(p.pool), '{}'), array_agg(p.name) FILTER (WHERE p.kind = 'cloud'),
		multirange(range_merge(coalesce(range_agg(p.during), '{}')))
	INTO pools, clouds, reported
	FROM tco_internal.reporting_pools(chip) p
	WHERE p.pool IN (SELECT n.pool FROM tco_internal.pool_name n WHERE n.name = in_cluster)
		OR has_rented AND (in_provider IS NULL OR p.provider = in_provider) AND (in_region IS NULL OR p.region = in_region);

	SELECT * INTO bills FROM tco_internal.billed_periods(CASE WHEN has_rented THEN chip END, in_provider, in_region);
	IF has_rented AND coalesce(in_provider, 'gcp') = 'gcp' AND (measure = 'coverable' AND starts_with(chip, 'tpu-')
		OR EXISTS (SELECT FROM tco_internal.tpu t WHERE t.accelerator = chip AND t.region = coalesce(in_region, t.region)))
	THEN
		metered := multirange(tco_internal.metered_hours()) - tco_internal.unlisted_hours(chip, in_region);
		period := period * (metered + bills.held);
	ELSE
		period := period * multirange(tstzrange(NULL, bills.awaited_from));
	END IF;
	period := period * (reported + metered + bills.touched);

	RETURN QUERY
	SELECT hour, region, chips, committed
	FROM (
		SELECT *, bool_and(known) OVER (PARTITION BY hour) AS is_hour_known
		FROM (
			SELECT p.hour, p.region,
				CASE WHEN measure = 'busy' THEN p.allocated - p.idle WHEN counts THEN p.allocated ELSE least(p.allocated, p.committed) END,
				least(p.allocated, p.committed),
				p.unsized = 0 AND (p.chip_hours = p.allocated + p.unallocated + p.down OR unreported_is_zero) OR NOT counts
			FROM (SELECT DISTINCT tco_internal.utc_day(h) FROM tco_internal.each_hour_in(period) h) d (day),
				tco_internal.pool_hours_on(d.day, chip) p,
				coalesce(measure <> 'coverable' OR tco_internal.takes_commitment(p.plan) OR starts_with(p.plan, 'commit'), true) counts
			WHERE p.pool = ANY (pools)
				OR has_rented AND p.kind IN ('tpu', 'cloud', 'billed')
					AND (in_provider IS NULL OR p.provider = in_provider) AND (in_region IS NULL OR p.region = in_region)
			UNION ALL
			SELECT h, in_region, 0, 0, true
			FROM (
				SELECT tco_internal.each_hour_in(period * (metered + bills.held))
				UNION ALL
				SELECT u.hour FROM tco.cluster_use u WHERE u.cluster = ANY (clouds) AND u.allocated_chip_hours = 0
				UNION ALL
				SELECT h FROM tco.job_period p, tco_internal.each_hour_in(period * multirange(tstzrange(p.from_time, p.to_time))) h
				WHERE p.cluster = ANY (clouds) AND h + interval '1 hour' <= least(p.to_time, now())) watched (h)
		) source (hour, region, chips, committed, known)
		WHERE period @> hour) s
	WHERE is_hour_known;
END
$$;
COMMENT ON FUNCTION tco_internal.known_use(text, text, text, text, tstzmultirange, text, boolean) IS
	'the chips in use in each known hour of a period, in one or more rows an hour';

CREATE FUNCTION tco_internal.is_known_accelerator(chip text) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN chip IN (
	SELECT accelerator FROM tco_internal.cluster_period
	UNION ALL SELECT accelerator FROM tco_internal.commitments()
	UNION ALL SELECT accelerator FROM tco_internal.cloud_clusters()
	UNION ALL SELECT accelerator FROM tco.list_price
	UNION ALL SELECT accelerator FROM tco_internal.tpu
	UNION ALL SELECT accelerator FROM tco_internal.counted_row WHERE accelerator = chip AND chip_hours > 0) IS TRUE;
COMMENT ON FUNCTION tco_internal.is_known_accelerator(text) IS 'whether anything has an accelerator of that name';

CREATE FUNCTION tco.hourly_demand(
	accelerator text, from_time timestamptz = now() - interval '8760 hours', to_time timestamptz = now(),
	options jsonb = '{}') RETURNS numeric[]
LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	keys CONSTANT text[] := '{measure, provider, region, cluster, unreported}';
	chip text := tco_internal.folded(accelerator);
	demand numeric[];
BEGIN
	demand := ARRAY(
		SELECT trim_scale(sum(chips))
		FROM tco_internal.known_use(chip,
			tco_internal.folded(tco_internal.option_text(options, keys, 'provider')),
			tco_internal.folded(tco_internal.option_text(options, keys, 'region')),
			tco_internal.option_text(options, keys, 'cluster'), multirange(tco_internal.hours_starting(from_time, to_time)),
			tco_internal.choice(coalesce(tco_internal.option_text(options, keys, 'measure'), 'allocated'), 'options.measure', '{allocated, busy}'),
			'zero' = tco_internal.choice(
				coalesce(tco_internal.option_text(options, keys, 'unreported'), 'skip'), 'options.unreported', '{skip, zero}'))
		GROUP BY hour
		ORDER BY hour);
	IF demand = '{}' AND NOT tco_internal.is_known_accelerator(chip) THEN
		RAISE WARNING 'no cluster, commitment, bill or list price has the accelerator %', accelerator
			USING HINT = 'Spell it as tco.ledger does.';
	END IF;
	RETURN demand;
END
$$;
COMMENT ON FUNCTION tco.hourly_demand(text, timestamptz, timestamptz, jsonb) IS
	'the chips in use in each known hour of a period, owned or rented, oldest first, with 0 where none was; '
	'the options are measure, provider, region, cluster and unreported';

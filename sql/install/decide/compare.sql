
-- Purchases, commitments and rentals of different chips, compared for the same work.

CREATE TYPE tco.compare_options_result AS (
	name text,
	verdict text,
	chips numeric,
	present_cost numeric,
	levelized_cost numeric,
	margin numeric,
	currency text,
	reason text,
	rival text,
	coverage numeric,
	crossover_months numeric,
	saving numeric,
	payback_months numeric,
	top_chips numeric[]
);
COMMENT ON TYPE tco.compare_options_result IS 'a row of compare_options()';
COMMENT ON COLUMN tco.compare_options_result.name IS 'the name of the choice; a mix joins the names of its two parts';
COMMENT ON COLUMN tco.compare_options_result.verdict IS
	'wins, ties or loses among the single choices; best_mix for a mix that costs less than all of them; NULL without a price or a demand';
COMMENT ON COLUMN tco.compare_options_result.chips IS
	'how many of its own chips to buy or commit to; 0 for a rental; for a mix, the size of its base';
COMMENT ON COLUMN tco.compare_options_result.present_cost IS
	'the discounted cost of all the work that existing capacity does not do, with set-up, upkeep and overflow';
COMMENT ON COLUMN tco.compare_options_result.levelized_cost IS 'the cost of one hour of a reference chip''s work';
COMMENT ON COLUMN tco.compare_options_result.margin IS 'how much less it costs than its rival; negative if it costs more';
COMMENT ON COLUMN tco.compare_options_result.currency IS 'the currency of all the choices';
COMMENT ON COLUMN tco.compare_options_result.reason IS 'the verdict in words with its caveats, or why there is none';
COMMENT ON COLUMN tco.compare_options_result.rival IS 'the cheapest other single choice';
COMMENT ON COLUMN tco.compare_options_result.coverage IS 'the share of the work that its bought or committed chips do';
COMMENT ON COLUMN tco.compare_options_result.crossover_months IS
	'the month from which its present cost so far stays at or below the rival''s, or Infinity';
COMMENT ON COLUMN tco.compare_options_result.saving IS 'how much less it costs than the rental that serves the overflow';
COMMENT ON COLUMN tco.compare_options_result.payback_months IS
	'the month from which its present cost so far stays at or below that rental''s, or Infinity';
COMMENT ON COLUMN tco.compare_options_result.top_chips IS 'for a mix, the size of the shorter commitment in each of its terms';

-- These three are stable because they warn of a cluster that is in service by now.
CREATE FUNCTION tco.compare_options(demand numeric[], choices jsonb, options jsonb = '{}')
RETURNS SETOF tco.compare_options_result
	AS 'MODULE_PATHNAME', 'tco_compare_options' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 10000 ROWS 8;
COMMENT ON FUNCTION tco.compare_options(numeric[], jsonb, jsonb) IS
	'the present cost of each way to serve an hourly demand, at its best size, cheapest first. '
	'A choice has a name and one of buy, commit (with term) or rent, and may have speed, setup, monthly_upkeep, chips, slice and lead_time. '
	'The options are horizon, slice, existing, and any assumption, such as annual_rate, demand_growth or rent_growth';

CREATE FUNCTION tco.switching_values(demand numeric[], choices jsonb, options jsonb = '{}')
RETURNS SETOF tco.switching_values_result
	AS 'MODULE_PATHNAME', 'tco_switching_values_choices' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 10000 ROWS 40;
COMMENT ON FUNCTION tco.switching_values(numeric[], jsonb, jsonb) IS
	'the value of each assumption, rate and speed at which the winner of compare_options() changes. The options are those of compare_options()';

CREATE FUNCTION tco.simulate(demand numeric[], choices jsonb, ranges jsonb, options jsonb = '{}')
RETURNS SETOF tco.simulate_result
	AS 'MODULE_PATHNAME', 'tco_simulate_choices' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 10000 ROWS 8;
COMMENT ON FUNCTION tco.simulate(numeric[], jsonb, jsonb, jsonb) IS
	'the spread of each choice''s cost over seeded cases. The options are those of compare_options(), and cases and seed';

CREATE FUNCTION tco_internal.availability(tco.cluster) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_cluster_availability' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.availability(tco.cluster) IS 'the share of a cluster''s hours that are not down';

CREATE FUNCTION tco_internal.held_capacity() RETURNS TABLE (name text, accelerator text, chips numeric, during tstzrange)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT name, accelerator, trim_scale(chips * tco_internal.availability(definition)), owned FROM tco_internal.cluster_period
	UNION ALL
	SELECT name, accelerator, chips, tstzrange(starts_at, ends_at) FROM tco_internal.commitments();
END;
COMMENT ON FUNCTION tco_internal.held_capacity() IS 'the working chips of each cluster and commitment, and when they are held';

CREATE FUNCTION tco_internal.unlisted_commitments(at timestamptz)
RETURNS TABLE (name text, accelerator text, currency text, chips numeric, last_day date)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 5
BEGIN ATOMIC
	SELECT name, accelerator, currency, round(max(chip_hours) / 24), max(day)
	FROM (
		SELECT name, accelerator, currency, day, sum(chip_hours) AS chip_hours
		FROM tco_internal.daily_commitment, tco_internal.utc_day(least(at, now())) today
		WHERE NOT is_listed AND accelerator IS NOT NULL AND day >= today - 45 AND day <= today
		GROUP BY name, accelerator, currency, day) d
	GROUP BY name, accelerator, currency;
END;
COMMENT ON FUNCTION tco_internal.unlisted_commitments(timestamptz) IS 'the commitments for chips that only a bill shows, in the 45 days before a time';

CREATE FUNCTION tco.existing_capacity(speeds jsonb, at timestamptz = now()) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	hint CONSTANT text := 'Give the work of one chip of each kind in reference chips, as in {"h100": 1, "a100": 0.5}.';
	month_seconds CONSTANT numeric := 730 * 3600;
	unknown text;
BEGIN
	IF NOT isfinite(at) THEN
		PERFORM tco_internal.refuse('at', 'finite', at::text, 'It is the start of the horizon. Use now().');
	ELSIF jsonb_typeof(speeds) <> 'object' THEN
		PERFORM tco_internal.refuse('speeds', 'a JSON object', speeds::text, hint);
	END IF;
	PERFORM tco_internal.refuse('speeds.' || key, 'a number above 0', value::text, hint)
	FROM jsonb_each(speeds) WHERE jsonb_typeof(value) <> 'number' OR value <= '0';
	PERFORM tco_internal.refuse('speeds', 'an object that names each accelerator once', speeds::text, hint)
	FROM jsonb_object_keys(speeds) key GROUP BY tco_internal.folded(key) HAVING count(*) > 1;

	-- A misspelt name would silently count no chips.
	SELECT string_agg(key, ', ') INTO unknown FROM jsonb_object_keys(speeds) key
	WHERE tco_internal.folded(key) NOT IN (SELECT accelerator FROM tco_internal.held_capacity());
	IF unknown IS NOT NULL THEN
		RAISE WARNING 'no cluster or commitment has the accelerator %', unknown
			USING HINT = 'Spell it as tco.named_cluster or tco.commitment does.';
	END IF;

	SELECT string_agg(DISTINCT name, ', ') INTO unknown FROM tco_internal.unlisted_commitments(at)
	WHERE accelerator IN (SELECT tco_internal.folded(jsonb_object_keys(speeds)));
	IF unknown IS NOT NULL THEN
		RAISE WARNING 'commitments that only a bill shows are not counted: %', unknown
			USING HINT = 'A bill does not say when they end. Add them to tco.commitment.';
	END IF;

	RETURN (
		SELECT coalesce(jsonb_agg(jsonb_strip_nulls(jsonb_build_object(
			'name', held.name, 'chips', held.chips, 'speed', speed.value,
			'from_month', round(extract(epoch FROM lower(ahead) - at) / month_seconds),
			'to_month', round(extract(epoch FROM upper(ahead) - at) / month_seconds))) ORDER BY held.name COLLATE "C", ahead), '[]')
		FROM tco_internal.held_capacity() held
		JOIN jsonb_each(speeds) speed ON tco_internal.folded(speed.key) = held.accelerator,
			LATERAL (SELECT held.during * tstzrange(at, NULL)) remaining (ahead)
		WHERE NOT isempty(ahead));
END
$$;
COMMENT ON FUNCTION tco.existing_capacity(jsonb, timestamptz) IS
	'your clusters and commitments of the accelerators that speeds names, until each retires or ends, as the option existing of compare_options()';


-- Commitment advice from the ledger, the catalog and the commitments already made.

-- Users may keep more offers than tco.catalog() can hold.
CREATE FUNCTION tco_internal.catalog_for(provider text, accelerator text) RETURNS tco.price_catalog
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT tco.merge_catalogs(tco.merge_catalogs(layers[1], layers[2]), layers[3])
	FROM (SELECT ARRAY(
		SELECT (
			SELECT coalesce(tco.catalog_agg(o.provider, o.region, o.accelerator, o.plan, o.price, o.valid_from, o.valid_to, o.source), '[]')
			FROM (
				SELECT l.provider, region, l.accelerator, plan, price, valid_from, valid_to, source FROM tco.list_price l WHERE name IS NULL
				UNION ALL
				SELECT u.provider, region, u.accelerator, plan, price, valid_from, valid_to, source FROM tco.offer u
				WHERE tco_internal.folded(catalog) = name) o
			WHERE tco_internal.folded(o.provider) = catalog_for.provider AND tco_internal.folded(o.accelerator) = catalog_for.accelerator)
		FROM unnest(ARRAY[NULL, 'fetched', 'default']) name)) c (layers);
END;
COMMENT ON FUNCTION tco_internal.catalog_for(text, text) IS 'the part of tco.catalog() for one provider''s accelerator';

CREATE FUNCTION tco_internal.measured_question(
	provider text, accelerator text, region text, plan text, period tstzrange, at timestamptz, options jsonb,
	OUT demand numeric[], OUT on_demand_rate tco.price, OUT committed_rate tco.price, OUT existing_chips numeric, OUT even_note text)
LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	seller text := tco_internal.folded(provider);
	chip text := tco_internal.folded(accelerator);
	in_region text := nullif(tco_internal.folded(region), '*');
	held tco_internal.held_chip[] := tco_internal.held_chips(seller, chip, in_region, at, NULL);
	use tco_internal.coverable_hour[];
BEGIN
	IF NOT isfinite(at) THEN
		PERFORM tco_internal.refuse('to_time', 'finite', at::text, 'Prices are taken at that time. Use now().');
	ELSIF plan COLLATE "C" !~* '^commit_[1-9][0-9]*[ym]$' THEN
		PERFORM tco_internal.refuse('plan', 'a commitment', plan, 'Write it as in commit_1y or commit_6m.');
	END IF;
	SELECT tco.price_at(catalog, seller, region, chip, 'on_demand', at), tco.price_at(catalog, seller, region, chip, plan, at)
	INTO on_demand_rate, committed_rate
	FROM tco_internal.catalog_for(seller, chip) catalog;

	-- A number of existing chips in the options stands for all commitments, so the demand stays as it was measured.
	IF options ->> 'existing_chips' IS NOT NULL THEN
		use := ARRAY(
			SELECT (u.hour, u.region, sum(u.chips), 0)::tco_internal.coverable_hour
			FROM tco_internal.known_use(chip, seller, in_region, NULL, multirange(period), 'coverable', false) u GROUP BY u.hour, u.region);
		demand := ARRAY(SELECT trim_scale(sum(chips)) FROM unnest(use) GROUP BY hour ORDER BY hour);
		even_note := tco_internal.even_use_note(use);
		RETURN;
	END IF;

	use := tco_internal.coverable_use(seller, chip, in_region, period);
	even_note := tco_internal.even_use_note(use);
	IF in_region IS NOT NULL AND EXISTS (SELECT FROM unnest(held) h WHERE h.region IS NULL) THEN
		use := use || ARRAY(
			SELECT u FROM unnest(tco_internal.coverable_use(seller, chip, NULL, period)) u
			WHERE u.region IS DISTINCT FROM in_region AND u.hour IN (SELECT hour FROM unnest(use)));
	END IF;
	demand := tco_internal.commitment_demand(use, held, in_region);
	existing_chips := tco_internal.existing_chips(held, in_region);
END
$$;
COMMENT ON FUNCTION tco_internal.measured_question(text, text, text, text, tstzrange, timestamptz, jsonb) IS
	'the demand in a period that a commitment could cover, and the prices and commitments at a time';

CREATE FUNCTION tco_internal.commitment_advice(numeric[], tco.price, tco.price, jsonb, numeric)
RETURNS tco.commitment_advice_result
	AS 'MODULE_PATHNAME', 'tco_commitment_advice' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION tco_internal.commitment_advice(numeric[], tco.price, tco.price, jsonb, numeric) IS
	'tco.commitment_advice() with a default for existing_chips';

CREATE FUNCTION tco_internal.commitment_curve(numeric[], tco.price, tco.price, jsonb, numeric)
RETURNS SETOF tco.commitment_curve_result
	AS 'MODULE_PATHNAME', 'tco_commitment_curve' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10000 ROWS 100;
COMMENT ON FUNCTION tco_internal.commitment_curve(numeric[], tco.price, tco.price, jsonb, numeric) IS
	'tco.commitment_curve() with a default for existing_chips';

CREATE FUNCTION tco.measured_commitment_advice(
	provider text, accelerator text, region text, plan text = 'commit_1y',
	from_time timestamptz = now() - interval '8760 hours', to_time timestamptz = now(),
	options jsonb = '{}') RETURNS tco.commitment_advice_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED
BEGIN ATOMIC
	SELECT r.status, r.chips, r.cost, r.on_demand_cost, r.saving, r.backtest_chips, r.backtest_on_demand_cost, r.backtest_saving,
		r.hours, r.existing_chips, r.currency, concat_ws('; ', r.reason, CASE WHEN r.saving > 0 THEN q.even_note END)
	FROM tco_internal.measured_question(provider, accelerator, region, plan,
			tco_internal.hours_starting(from_time, to_time), to_time, options) q,
		tco_internal.commitment_advice(q.demand, q.on_demand_rate, q.committed_rate, options, q.existing_chips) r;
END;
COMMENT ON FUNCTION tco.measured_commitment_advice(text, text, text, text, timestamptz, timestamptz, jsonb) IS
	'how many more of a provider''s chips to commit to in a region, or in * for all, from the ledger, with a backtest; '
	'the options are slice, existing_chips and min_days';

CREATE FUNCTION tco.measured_commitment_curve(
	provider text, accelerator text, region text, plan text = 'commit_1y',
	from_time timestamptz = now() - interval '8760 hours', to_time timestamptz = now(),
	options jsonb = '{}') RETURNS SETOF tco.commitment_curve_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED ROWS 100
BEGIN ATOMIC
	SELECT r.*
	FROM tco_internal.measured_question(provider, accelerator, region, plan,
			tco_internal.hours_starting(from_time, to_time), to_time, options) q,
		tco_internal.commitment_curve(q.demand, q.on_demand_rate, q.committed_rate, options, q.existing_chips) r;
END;
COMMENT ON FUNCTION tco.measured_commitment_curve(text, text, text, text, timestamptz, timestamptz, jsonb) IS
	'what each size of a further commitment would have saved, from the ledger; the options are slice and existing_chips';

CREATE FUNCTION tco.tpu_commitment_advice(
	accelerator text, region text, plan text = 'commit_1y',
	from_time timestamptz = now() - interval '8760 hours', to_time timestamptz = now(),
	options jsonb = '{}') RETURNS tco.commitment_advice_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED
BEGIN ATOMIC
	SELECT r.*
	FROM tco_internal.measured_question('gcp', accelerator, region, plan,
			tco_internal.hours_starting(from_time, to_time) * tco_internal.metered_hours(), to_time, options) q,
		tco_internal.commitment_advice(q.demand, q.on_demand_rate, q.committed_rate, options, q.existing_chips) r;
END;
COMMENT ON FUNCTION tco.tpu_commitment_advice(text, text, text, timestamptz, timestamptz, jsonb) IS
	'measured_commitment_advice() for Google''s TPUs, over the hours in which tco watched them';

CREATE FUNCTION tco.tpu_commitment_curve(
	accelerator text, region text, plan text = 'commit_1y',
	from_time timestamptz = now() - interval '8760 hours', to_time timestamptz = now(),
	options jsonb = '{}') RETURNS SETOF tco.commitment_curve_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED ROWS 100
BEGIN ATOMIC
	SELECT r.*
	FROM tco_internal.measured_question('gcp', accelerator, region, plan,
			tco_internal.hours_starting(from_time, to_time) * tco_internal.metered_hours(), to_time, options) q,
		tco_internal.commitment_curve(q.demand, q.on_demand_rate, q.committed_rate, options, q.existing_chips) r;
END;
COMMENT ON FUNCTION tco.tpu_commitment_curve(text, text, text, timestamptz, timestamptz, jsonb) IS
	'measured_commitment_curve() for Google''s TPUs, over the hours in which tco watched them';


-- Rows whose meaning shows only beside other rows, once a load has stored them all.

CREATE FUNCTION tco_internal.is_a2_host(description text, instance_type text) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (instance_type IS NULL AND description COLLATE "C" ~* $$\ma2\M$$ AND description COLLATE "C" !~* 'a100|ultra') IS TRUE
	AND NOT EXISTS (
		SELECT FROM tco.accelerator_rule
		WHERE lower(provider COLLATE "C") IN ('gcp', '*')
			AND strpos(' ' || tco_internal.words(description) || ' ', ' ' || tco_internal.words(phrase) || ' ') > 0);
COMMENT ON FUNCTION tco_internal.is_a2_host(text, text) IS
	'whether a charge is for an A2 host, with no machine type or rule of the user''s to say of which A100';

/*
 * One SKU serves the hosts of both kinds of A100. The GPUs of the same day and region decide: those of the same VM, or
 * else with the same labels, in the same project, or anywhere. Where the nearest are of both kinds, it stays 40 GB.
 */
CREATE FUNCTION tco_internal.place_hosts(of_source text, from_time timestamptz, to_time timestamptz)
RETURNS TABLE (day date, row_key text)
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
	IF NOT EXISTS (
		SELECT FROM tco_internal.billing_row
		WHERE source = of_source AND accelerator = 'a100-80gb' AND provider = 'gcp'
			AND charge_period_start >= from_time AND charge_period_start < to_time)
	THEN
		RETURN;
	END IF;

	RETURN QUERY
	WITH a100 AS MATERIALIZED (
		SELECT ctid, tco_internal.utc_day(charge_period_start) AS on_day, region_id, sub_account_id, tags, resource_id, accelerator,
			accelerator_charge = 'commitment' AS is_fee, charge_description AS description, instance_type,
			CASE WHEN charge_description ILIKE '%a100%' THEN accelerator END AS gpu
		FROM tco_internal.billing_row
		WHERE source = of_source AND accelerator IN ('a100-40gb', 'a100-80gb') AND provider = 'gcp' AND summed_rows IS NULL
			AND charge_period_start >= from_time AND charge_period_start < to_time
	), placed AS (
		SELECT ctid, description, instance_type, accelerator AS was, coalesce(
			CASE WHEN resource_id IS NOT NULL THEN min(gpu) OVER (PARTITION BY on_day, region_id, is_fee, resource_id) END,
			min(gpu) OVER (PARTITION BY on_day, region_id, is_fee, sub_account_id, tags),
			min(gpu) OVER (PARTITION BY on_day, region_id, is_fee, sub_account_id),
			min(gpu) OVER (PARTITION BY on_day, region_id), 'a100-40gb') AS now
		FROM a100
	)
	UPDATE tco_internal.billing_row r SET accelerator = p.now
	FROM placed p
	WHERE r.ctid = p.ctid AND CASE WHEN p.now <> p.was THEN tco_internal.is_a2_host(p.description, p.instance_type) END
	RETURNING tco_internal.utc_day(r.charge_period_start), r.load_id || ' ' || r.row_number;
END
$$;
COMMENT ON FUNCTION tco_internal.place_hosts(text, timestamptz, timestamptz) IS
	'give the A2 hosts of some whole days the accelerator of the GPUs beside them, and return the rows that changed';

CREATE FUNCTION tco_internal.place_hosts_on(source text, days date[]) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT tco_internal.note_change('billing', ARRAY(
		SELECT DISTINCT day
		FROM (SELECT min(d), max(d) FROM unnest(days) d) span,
			tco_internal.place_hosts(source, tco_internal.midnight(min), tco_internal.midnight(max + 1))));
END;
COMMENT ON FUNCTION tco_internal.place_hosts_on(text, date[]) IS 'the same, after the rows of some days have changed';

CREATE FUNCTION tco_internal.outlasts_month(from_time timestamptz, to_time timestamptz) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (to_time - from_time > '32 days') IS TRUE;
COMMENT ON FUNCTION tco_internal.outlasts_month(timestamptz, timestamptz) IS 'whether a charge is for longer than any month';

/*
 * AWS amortizes an upfront fee before its discount, if the discount is a row of its own. That row takes the fee's term as
 * its period, so that the ledger spreads it too. Recurring fees have the same usage type, and discounts of under a half.
 */
CREATE FUNCTION tco_internal.amortize_discounts(load bigint) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
	starts tstzrange := tco_internal.load_span(load);
	discount record;
BEGIN
	FOR discount IN
		WITH line AS MATERIALIZED (
			SELECT ctid, billing_month, billing_currency, billed_cost, charge_period_start AS from_time, charge_period_end AS to_time,
				ARRAY[billing_currency, sub_account_id, sku_meter] AS item, tco_internal.utc_day(charge_period_start) AS day,
				CASE WHEN charge_category = 'Credit' THEN 'discount'
					WHEN effective_cost = 0 AND NOT extra_values && '{RIFee, SavingsPlanRecurringFee}' THEN 'upfront' ELSE 'recurring' END AS kind
			FROM tco_internal.billing_row
			WHERE load_id = load AND charge_period_start BETWEEN lower(starts) AND upper(starts)
				AND CASE charge_category WHEN 'Purchase' THEN billed_cost > 0 WHEN 'Credit' THEN charge_frequency = 'Usage-Based' AND effective_cost < 0 END
		), fee AS MATERIALIZED (
			SELECT item, day, max(to_time) AS term_end, sum(billed_cost) AS cost FROM line WHERE kind = 'upfront' GROUP BY item, day)
		SELECT d.*, f.term_end FROM line d JOIN fee f USING (item, day)
		WHERE d.kind = 'discount' AND NOT tco_internal.outlasts_month(d.from_time, d.to_time) AND -d.billed_cost <= f.cost
			AND -2 * d.billed_cost > (
				SELECT coalesce(sum(r.billed_cost), 0) FROM line r
				WHERE r.kind = 'recurring' AND r.item = f.item AND r.day >= f.day AND (r.day = f.day OR r.from_time < d.to_time))
	LOOP
		IF tco_internal.outlasts_month(discount.from_time, discount.term_end) THEN
			UPDATE tco_internal.billing_row SET charge_period_end = discount.term_end WHERE ctid = discount.ctid;
			CONTINUE;
		END IF;
		INSERT INTO tco_internal.billing_warning VALUES (load, discount.billing_month,
			format('load %s has a discount of %s on an upfront fee whose term it does not give, so all of the discount counts in %s', load,
				tco_internal.money_text(-discount.billed_cost, discount.billing_currency), to_char(discount.day, 'YYYY-MM')),
			'Load a report with AWS''s net columns. Or add two rows to tco.manual_charge: the amount on that day, and its negative over the term.')
		ON CONFLICT DO NOTHING;
	END LOOP;
END
$$;
COMMENT ON FUNCTION tco_internal.amortize_discounts(bigint) IS
	'spread the discounts on a load''s upfront fees over their terms, or record a warning where the term is unknown';

/*
 * AWS leaves the tags off a discount or refund that is a row of its own. Its effective cost moves to the month's usage of
 * the same account and usage type. If some such rows of a load have tags, AWS has placed them all. The usage of a
 * commitment's recurring fee is what the commitment covered, and the fee's own unused part.
 *
 * Each row keeps what was moved, so that the sum can be made again when other rows come or go.
 */
CREATE FUNCTION tco_internal.spread_discounts(loads bigint[], months date[] = NULL) RETURNS SETOF date
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
	starts tstzrange := (SELECT range_merge(range_agg(m.starts)) FROM tco_internal.live_month m WHERE load_id = ANY (loads));
BEGIN
	RETURN QUERY
	WITH line AS (
		SELECT ctid, load_id, row_number, billing_month, billing_currency, sub_account_id, sku_meter, moved_cost, kind,
			effective_cost - coalesce(moved_cost, 0) AS cost, kind = 'discount' AND tags <> '{}' AS is_tagged,
			CASE WHEN kind IN ('fee', 'covered') THEN coalesce(commitment_discount_id,
				CASE WHEN extra_values && '{SavingsPlanRecurringFee, SavingsPlanCoveredUsage}' THEN '' ELSE split_part(sku_meter, ':', 2) END)
			END AS commitment
		FROM tco_internal.billing_row, LATERAL (SELECT CASE charge_category
			WHEN 'Usage' THEN CASE WHEN commitment_discount_status IS NULL THEN 'use' ELSE 'covered' END
			WHEN 'Purchase' THEN CASE WHEN extra_values && '{RIFee, SavingsPlanRecurringFee}' THEN 'fee' END
			WHEN 'Credit' THEN CASE WHEN moved_cost IS NOT NULL OR summed_rows IS NULL AND effective_cost <> 0
				AND NOT extra_values && '{Credit}' AND NOT tco_internal.outlasts_month(charge_period_start, charge_period_end)
				THEN 'discount' END END) k (kind)
		WHERE load_id = ANY (loads) AND charge_period_start BETWEEN lower(starts) AND upper(starts)
			AND (billing_month = ANY (months)) IS NOT FALSE AND kind IS NOT NULL
	), placed AS (
		-- Not a join: the planner has no statistics of a new load.
		SELECT *, CASE kind WHEN 'covered' THEN min(sub_account_id) FILTER (WHERE kind = 'fee') OVER same ELSE sub_account_id END AS account,
			CASE kind WHEN 'covered' THEN min(sku_meter) FILTER (WHERE kind = 'fee') OVER same ELSE sku_meter END AS meter
		FROM line WINDOW same AS (PARTITION BY billing_month, billing_currency, commitment)
	), pooled AS (
		SELECT *, CASE WHEN kind <> 'discount' AND cost > 0 THEN cost ELSE 0 END AS weight,
			kind = 'discount' AND NOT bool_or(is_tagged) OVER (PARTITION BY billing_month, billing_currency, account, meter, load_id) AS is_loose
		FROM placed
	), summed AS (
		SELECT *, sum(weight) OVER (pool ORDER BY load_id, row_number) AS so_far, sum(weight) OVER pool AS total,
			sum(cost) FILTER (WHERE is_loose) OVER pool AS discount
		FROM pooled WINDOW pool AS (PARTITION BY billing_month, billing_currency, account, meter)
	), changed AS (
		UPDATE tco_internal.billing_row r SET effective_cost = s.cost + coalesce(moved, 0), moved_cost = moved
		FROM summed s, nullif(CASE WHEN meter IS NOT NULL AND total > 0 AND total + discount >= 0 THEN CASE WHEN is_loose THEN -cost
			ELSE tco_internal.part_of(discount, so_far, total) - tco_internal.part_of(discount, so_far - weight, total) END END, 0) moved
		WHERE r.ctid = s.ctid AND moved IS DISTINCT FROM s.moved_cost
		RETURNING r.charge_period_start
	)
	SELECT DISTINCT tco_internal.utc_day(charge_period_start) FROM changed;
END
$$;
COMMENT ON FUNCTION tco_internal.spread_discounts(bigint[], date[]) IS
	'move the effective cost of the untagged discounts of some loads to their usage, and return the days that changed';

CREATE FUNCTION tco_internal.respread_discounts(load bigint) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	held record;
BEGIN
	FOR held IN
		SELECT billing_month, array_agg(load_id) AS loads, range_merge(range_agg(starts)) AS starts FROM tco_internal.live_month
		WHERE format = 'aws_cur' AND (source, billing_month) IN (
			SELECT source, billing_month FROM tco_internal.billing_load JOIN tco_internal.billing_part USING (load_id) WHERE load_id = load)
		GROUP BY 1 HAVING bool_or(load_id <> load)
	LOOP
		IF EXISTS (
			SELECT FROM tco_internal.billing_row
			WHERE load_id = ANY (held.loads) AND charge_period_start BETWEEN lower(held.starts) AND upper(held.starts)
				AND (moved_cost IS NOT NULL OR charge_category = 'Credit' AND effective_cost <> 0 AND tags = '{}' AND NOT extra_values && '{Credit}'))
		THEN
			PERFORM tco_internal.note_change('billing', ARRAY(SELECT tco_internal.spread_discounts(held.loads, ARRAY[held.billing_month])));
		END IF;
	END LOOP;
END
$$;
COMMENT ON FUNCTION tco_internal.respread_discounts(bigint) IS
	'spread the discounts of a load''s months again, where other loads have rows, after it has come or gone';

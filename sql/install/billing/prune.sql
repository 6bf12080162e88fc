
/*
 * Pruning the bills of closed months.
 *
 * The raw rows are replaced by sums that keep all that the ledger and replacement read. So the reports stay as they
 * are, even after a rebuild or a restore, and a later rule still applies. tco.billing does not show the sums.
 */

CREATE FUNCTION tco_internal.prune_load(held tco_internal.live_month, prunable tstzmultirange) RETURNS bigint
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	WITH gone AS (
		DELETE FROM tco_internal.billing_row
		WHERE load_id = (held).load_id AND billing_month = (held).billing_month AND summed_rows IS NULL
			AND charge_period_start BETWEEN lower((held).starts) AND upper((held).starts)
			AND prunable @> tstzrange(charge_period_start, greatest(charge_period_end, charge_period_start + interval '1 microsecond'))
		RETURNING *
	), kept AS (
		INSERT INTO tco_internal.billing_row (
			load_id, billing_month, source, line, file_number, row_number, summed_rows, charge_period_start, charge_period_end,
			billed_cost, effective_cost, credits, chip_hours, pricing_quantity, shadowed, provider, billing_currency, accelerator,
			accelerator_charge, plan, region_id, sub_account_id, charge_category, tags, charge_class, charge_frequency, service_name,
			commitment_discount_id, commitment_discount_name, commitment_discount_type, commitment_discount_status,
			capacity_reservation_status, charge_description, sku_meter, instance_type, pricing_unit, extra_values,
			billing_period_start, billing_period_end, billing_account_id, invoice_id, covered_share, commitment_discount_category,
			contracted_cost, spend_credit, moved_cost, service_category)
		SELECT load_id, billing_month, source, 0, 0, min(row_number), count(*), min(charge_period_start), min(k.to_time),
			sum(billed_cost), sum(effective_cost), sum(credits), sum(chip_hours), sum(pricing_quantity), shadowed, provider,
			billing_currency, accelerator, accelerator_charge, plan, region_id, sub_account_id, charge_category, tags, charge_class,
			charge_frequency, service_name, commitment_discount_id, commitment_discount_name, commitment_discount_type,
			commitment_discount_status, capacity_reservation_status, d.description, d.meter, d.size, d.unit, k.line_type,
			billing_period_start, billing_period_end, billing_account_id, invoice_id, covered_share, commitment_discount_category,
			sum(contracted_cost), sum(spend_credit), sum(moved_cost), min(service_category)
		FROM gone, LATERAL (
			-- A row that is spread over days stays by itself, and rows that the ledger reads by the hour keep their periods.
			SELECT CASE WHEN is_hourly OR is_overnight THEN charge_period_start
					ELSE tco_internal.midnight(tco_internal.utc_day(charge_period_start)) END,
				CASE WHEN is_hourly OR is_overnight THEN charge_period_end END, CASE WHEN is_overnight THEN row_number END,
				CASE WHEN extra_values && '{RIFee, SavingsPlanRecurringFee}' THEN '{RIFee}'::text[] END
			FROM (SELECT accelerator IS NOT NULL OR charge_category = 'Purchase' OR covered_share IS NOT NULL
					OR 'Unused' IN (commitment_discount_status, capacity_reservation_status)
					OR source IN (SELECT bill_source FROM tco.commitment),
				charge_period_end > tco_internal.midnight(tco_internal.utc_day(charge_period_start) + 1)) r (is_hourly, is_overnight)
		) k (from_time, to_time, own_row, line_type)
		LEFT JOIN LATERAL (
			SELECT charge_description, sku_meter, instance_type, pricing_unit
			WHERE accelerator_charge IN ('commitment', 'host') OR charge_category = 'Purchase'
			UNION ALL
			SELECT NULL, sku_meter, NULL, NULL
			WHERE provider = 'aws' AND (accelerator_charge IN ('commitment', 'host') OR charge_category = 'Purchase') IS NOT TRUE
		) d (description, meter, size, unit) ON true
		GROUP BY load_id, billing_month, source, k.from_time, k.to_time, k.own_row, sign(effective_cost), sign(chip_hours), shadowed,
			provider, billing_currency, accelerator, accelerator_charge, plan, region_id, sub_account_id, charge_category, tags,
			charge_class, charge_frequency, service_name, commitment_discount_id, commitment_discount_name, commitment_discount_type,
			commitment_discount_status, capacity_reservation_status, d.description, d.meter, d.size, d.unit, k.line_type,
			billing_period_start, billing_period_end, billing_account_id, invoice_id, covered_share, commitment_discount_category,
			spend_credit IS NULL, contracted_cost IS NULL, moved_cost IS NULL
		RETURNING provider, billing_currency, summed_rows
	), counted AS (
		UPDATE tco_internal.billing_part p SET deleted_rows = deleted_rows + k.rows - k.sums, pruned_rows = pruned_rows + k.rows
		FROM (SELECT provider, billing_currency, sum(summed_rows) AS rows, count(*) AS sums FROM kept GROUP BY 1, 2) k
		WHERE (p.load_id, p.billing_month, p.provider, p.currency) = ((held).load_id, (held).billing_month, k.provider, k.billing_currency)
	)
	SELECT coalesce(sum(summed_rows), 0)::bigint FROM kept;
END;
COMMENT ON FUNCTION tco_internal.prune_load(tco_internal.live_month, tstzmultirange) IS
	'replace by sums the rows of one load and month that lie wholly in some periods, and count them';

CREATE FUNCTION tco.prune_billing(before date) RETURNS numeric
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	prunable tstzmultirange := (
		SELECT range_agg(tstzrange(tco_internal.midnight(month), tco_internal.midnight((month + interval '1 month')::date)))
		FROM tco_internal.closed_month) * multirange(tstzrange(NULL, tco_internal.midnight(before)));
BEGIN
	PERFORM tco_internal.claim_source(source)
	FROM (SELECT DISTINCT source FROM tco_internal.live_month WHERE starts && prunable ORDER BY source) s;
	RETURN (
		SELECT coalesce(sum(tco_internal.prune_load(m, prunable)), 0) FROM tco_internal.live_month m
		WHERE m.starts && prunable AND m.billing_month IN (SELECT month FROM tco_internal.closed_month));
END
$$;
COMMENT ON FUNCTION tco.prune_billing(date) IS
	'saves space by replacing the billing rows of closed months that end by a date with their sums. No report changes. Returns '
	'the number of rows removed';


-- The bills as the costing engine reads them. What a provider's rows mean is decided here, and not in the engine.

CREATE INDEX billing_row_overnight ON tco_internal.billing_row
	((charge_period_end - charge_period_start > '24 hours'), charge_period_end, charge_period_start)
	WHERE charge_period_end - date_bin('24 hours', charge_period_start, '2000-01-01 00:00+00') > '24 hours'
		AND (accelerator IS NOT NULL OR charge_period_end - charge_period_start > '24 hours');
COMMENT ON INDEX tco_internal.billing_row_overnight IS 'finds the charges that are spread into a day from an earlier one';

CREATE INDEX billing_row_prepaid ON tco_internal.billing_row (charge_period_start)
	WHERE accelerator_charge = 'commitment' AND sku_meter ILIKE '%CapacityBlockFee%';
COMMENT ON INDEX tco_internal.billing_row_prepaid IS 'finds the fees of AWS Capacity Blocks';

/*
 * The role of a row is one of these, or NULL for plain usage:
 *   covered    use of a commitment whose fee is billed apart
 *   amortized  use that carries its part of a commitment's cost
 *   unused     the part of a commitment or reservation that nothing used
 *   fee        a commitment's cost, used or not
 *   prepaid    a fee for hours that come later
 * On AWS's recurring fees, the effective cost is the unused part.
 *
 * Google's commitments to cores, memory or spend are benefits. A fee for one is unused, until the engine has moved to each
 * row of use the part for the units that it drew. A flexible commitment serves three services in every region, so its fee
 * has none. Any other serves one service, in its fee's region.
 */
CREATE VIEW tco_internal.charge AS
SELECT r.*,
	CASE WHEN commitment_discount_status = 'Unused' OR capacity_reservation_status = 'Unused' THEN 'unused'
		WHEN commitment_discount_status = 'Used' THEN 'amortized'
		WHEN charge_category = 'Purchase' AND extra_values && '{RIFee, SavingsPlanRecurringFee}' THEN 'unused'
		WHEN accelerator IS NULL THEN CASE WHEN charge_category = 'Purchase' AND provider = 'gcp' AND commitment_discount_type LIKE '% CUD'
			AND (commitment_discount_category = 'Spend' OR pricing_quantity <> 0) THEN 'unused' END
		WHEN accelerator_charge = 'commitment' THEN CASE
			WHEN sku_meter ILIKE '%CapacityBlockFee%' THEN 'prepaid'
			WHEN concat_ws(' ', sku_meter, charge_description) ~* 'unused( reservation|box|ded)' THEN 'unused'
			ELSE 'fee' END
		WHEN plan = 'committed' THEN CASE WHEN provider <> 'gcp' AND effective_cost <> 0 THEN 'amortized' ELSE 'covered' END
		WHEN effective_cost = 0 AND chip_hours > 0 AND plan = 'on_demand' AND moved_cost IS NULL THEN 'covered'
	END AS role,
	CASE WHEN (spend_credit IS NOT NULL OR commitment_discount_type = 'Spend-based CUD') AND provider = 'gcp' THEN 'Spend-based CUD'
		|| CASE WHEN service_name NOT IN ('Compute Engine', 'Kubernetes Engine', 'Cloud Run') THEN ' for ' || service_name ELSE '' END
	END AS spend_benefit,
	CASE WHEN commitment_discount_type LIKE '% CUD' AND commitment_discount_category = 'Usage' AND commitment_discount_status IS NULL
		AND provider = 'gcp' AND accelerator IS NULL THEN commitment_discount_type END AS resource_benefit,
	accelerator IS NULL AND charge_category = 'Usage' AND charge_frequency IS DISTINCT FROM 'One-Time'
		AND num_nonnulls(charge_class, commitment_discount_id, commitment_discount_name, commitment_discount_type,
			commitment_discount_status, capacity_reservation_status, spend_credit) = 0 AS is_plain
FROM tco_internal.counted_row r;
COMMENT ON VIEW tco_internal.charge IS 'the rows that the ledger counts, with their roles';

CREATE FUNCTION tco_internal.hours_of(
	role text, category text, provider text, description text, meter text, instance_type text,
	unit text, quantity numeric) RETURNS numeric
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE WHEN role = 'fee' OR role = 'unused' AND category IS DISTINCT FROM 'Purchase'
	THEN tco_internal.reserved_hours(provider, description, meter, instance_type, unit, quantity) END;
COMMENT ON FUNCTION tco_internal.hours_of(text, text, text, text, text, text, text, numeric) IS
	'the chip-hours of a row that is for a commitment and not for use';

/*
 * A spend commitment's fee is billed by the cent of on-demand cost that it covers. In another currency, the published
 * discounts tell that cost. Failing both, use pays the fee up to its own on-demand cost.
 */
CREATE FUNCTION tco_internal.spend_covered(fee numeric, quantity numeric, currency text, description text) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN currency = 'USD' AND abs(quantity) * 0.01 BETWEEN abs(fee) AND abs(fee) * 4 THEN quantity * 0.01
	WHEN description ILIKE '%GCE for 1 year%' THEN tco_internal.ratio(fee, 0.72)
	WHEN description ILIKE '%GCE for 3 year%' THEN tco_internal.ratio(fee, 0.54)
	ELSE fee END;
COMMENT ON FUNCTION tco_internal.spend_covered(numeric, numeric, text, text) IS 'the on-demand cost that the fee of a spend commitment pays for';

CREATE VIEW tco_internal.ledger_charge AS
SELECT charge_period_start, charge_period_end,
	CASE WHEN accelerator_charge = 'commitment' AND sku_meter ILIKE '%CapacityBlockFee%' THEN NULL
		ELSE charge_period_end END AS to_time,
	source, provider, billing_currency AS currency, sub_account_id AS project,
	CASE WHEN commitment_discount_type = 'Spend-based CUD' AND charge_category = 'Purchase' AND accelerator IS NULL
		AND (spend_benefit = 'Spend-based CUD' OR region_id ILIKE 'global') THEN NULL ELSE region_id END AS region,
	service_name AS service, accelerator, plan, tags, role,
	coalesce(commitment_discount_name, commitment_discount_id,
		CASE WHEN commitment_discount_type LIKE '% CUD' AND (charge_category = 'Purchase' OR commitment_discount_status IS NOT NULL)
			THEN coalesce(resource_benefit, spend_benefit) END) AS commitment, effective_cost AS cost,
	CASE WHEN accelerator_charge = 'commitment' THEN tco_internal.hours_of(role, charge_category, provider,
		charge_description, sku_meter, instance_type, pricing_unit, pricing_quantity) ELSE chip_hours END AS chip_hours,
	-- Google files a commitment's hourly fee under purchases.
	CASE WHEN charge_class = 'Correction' OR charge_frequency = 'One-Time' THEN true
		WHEN charge_category <> 'Usage' THEN (role = 'unused' OR charge_frequency = 'Usage-Based'
			OR charge_category = 'Purchase' AND charge_description ILIKE 'Commitment%') IS NOT TRUE END AS is_one_time,
	charge_class = 'Correction' AS is_correction,
	CASE WHEN starts_with(accelerator, 'tpu-') AND provider = 'gcp' THEN billed_cost END AS metered_cost,
	CASE WHEN accelerator IS NOT NULL THEN coalesce(credits, CASE charge_category WHEN 'Credit' THEN billed_cost END) END AS credits,
	CASE WHEN accelerator_charge = 'host' THEN charge_description ILIKE '%management fee%' OR sku_meter ILIKE '%management-hours%' END AS is_surcharge,
	CASE WHEN charge_category IN ('Purchase', 'Tax', 'Credit', 'Adjustment') THEN charge_category END AS category,
	resource_benefit AS benefit,
	CASE WHEN accelerator IS NOT NULL THEN CASE WHEN covered_share < 1 AND chip_hours <> 0 THEN 0 END
		WHEN resource_benefit IS NOT NULL THEN pricing_quantity
			* CASE WHEN charge_category = 'Purchase' THEN 1 WHEN role IS NULL THEN covered_share END END AS units,
	CASE WHEN covered_share < 1 THEN round(chip_hours * covered_share, 12) END AS covered_hours,
	spend_benefit AS second_benefit,
	CASE WHEN spend_credit IS NOT NULL THEN CASE WHEN role IS DISTINCT FROM 'unused' THEN -spend_credit END
		WHEN spend_benefit IS NOT NULL AND charge_category = 'Purchase' AND commitment_discount_status IS NULL AND accelerator IS NULL
		THEN tco_internal.spend_covered(effective_cost, pricing_quantity, billing_currency, charge_description) END AS second_units,
	CASE WHEN spend_credit IS NOT NULL AND chip_hours <> 0 THEN CASE WHEN plan = 'committed' THEN chip_hours - round(chip_hours * coalesce(covered_share, 0), 12)
		ELSE tco_internal.ratio(chip_hours * -spend_credit, contracted_cost) END END AS second_covered_hours,
	is_plain
FROM tco_internal.charge;
COMMENT ON VIEW tco_internal.ledger_charge IS 'those rows in the engine''s terms; metered_cost is NULL unless the TPU sync would see the chips';

CREATE TYPE tco_internal.charge_meaning AS (
	role text, commitment text, chip_hours numeric, is_one_time boolean, is_correction boolean, metered_cost numeric,
	credits numeric, is_surcharge boolean, category text, benefit text, units numeric, covered_hours numeric, second_benefit text,
	second_units numeric, second_covered_hours numeric
);
COMMENT ON TYPE tco_internal.charge_meaning IS 'the columns of ledger_charge that are all NULL for a plain row';

-- Most rows are plain, and working out that they mean nothing more would take a third of a refresh.
CREATE FUNCTION tco_internal.charges_for(only_accelerator text)
RETURNS TABLE (
	from_time timestamptz, to_time timestamptz, source text, provider text, currency text, project text, region text,
	service text, accelerator text, plan text, tags jsonb, cost numeric, meaning tco_internal.charge_meaning, ends_at timestamptz)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT charge_period_start, to_time, source, provider, currency, project, region, service, accelerator, plan, tags, cost,
		CASE WHEN is_plain THEN NULL ELSE (role, commitment, chip_hours, is_one_time, is_correction, metered_cost, credits, is_surcharge,
			category, benefit, units, covered_hours, second_benefit, second_units, second_covered_hours)::tco_internal.charge_meaning END,
		charge_period_end
	FROM tco_internal.ledger_charge
	WHERE only_accelerator IS NULL OR accelerator = only_accelerator
		OR only_accelerator = '*' AND (accelerator IS NOT NULL OR second_benefit IS NOT NULL);
END;
COMMENT ON FUNCTION tco_internal.charges_for(text) IS
	'the charges for one accelerator, or all for NULL; for a star, those of all accelerators and what shares a spend commitment with them';

CREATE FUNCTION tco_internal.charges(day_start timestamptz, day_end timestamptz, only_accelerator text)
RETURNS TABLE (
	from_time timestamptz, to_time timestamptz, source text, provider text, currency text, project text, region text,
	service text, accelerator text, plan text, tags jsonb, cost numeric, meaning tco_internal.charge_meaning)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT from_time, to_time, source, provider, currency, project, region, service, accelerator, plan, tags, cost, meaning
	FROM tco_internal.charges_for(only_accelerator) WHERE from_time >= day_start AND from_time < day_end
	UNION ALL
	SELECT from_time, to_time, source, provider, currency, project, region, service, accelerator, plan, tags, cost, meaning
	FROM (VALUES (false, day_end), (true, 'infinity')) kind (is_long, latest_end), tco_internal.charges_for(only_accelerator)
	WHERE ends_at - date_bin('24 hours', from_time, '2000-01-01 00:00+00') > '24 hours'
		AND (accelerator IS NOT NULL OR ends_at - from_time > '24 hours') AND (ends_at - from_time > '24 hours') = is_long
		AND ends_at > day_start AND ends_at < latest_end AND from_time > '-infinity' AND from_time < day_start;
END;
COMMENT ON FUNCTION tco_internal.charges(timestamptz, timestamptz, text) IS
	'the charges that start on some UTC days, and those that are spread into the first';

/*
 * Google exports rows as they come, up to 35 hours after their usage, so a day is complete when the export runs on for
 * two days after it. Other bills are snapshots, and a whole day that is over two days old when one is loaded is
 * complete too. Neither a charge for a whole month nor a late correction shows that the days it spans have arrived.
 * A source that is two weeks behind its provider's others has ended, and holds back only its own last days.
 */
CREATE FUNCTION tco_internal.complete_bills()
RETURNS TABLE (from_time timestamptz, to_time timestamptz, provider text, lists_covered_use boolean)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	WITH part AS (
		SELECT provider, month, month * tco_internal.days_of(first_start, greatest(last_end, first_start + interval '1 microsecond')) AS held,
			tco_internal.utc_day(max(coalesce(last_export, least(last_end, last_start + interval '24 hours'))) OVER bill) AS reached,
			CASE WHEN provider <> 'gcp' THEN tco_internal.utc_day(max(loaded_at) OVER bill) - 2 END AS settled
		FROM tco_internal.live_part
		JOIN (SELECT load_id, loaded_at FROM tco_internal.billing_load) l USING (load_id),
			daterange(billing_month, (billing_month + interval '1 month')::date) month
		WHERE format <> 'gcp_cost_table'
		WINDOW bill AS (PARTITION BY source, provider)
	)
	SELECT tco_internal.midnight(lower(days)), tco_internal.midnight(upper(days)), provider, provider IN ('gcp', 'aws', 'azure')
	FROM (
		SELECT provider, unnest(range_agg(held)
			- range_agg(month * daterange(greatest(reached - 2, least(reached, coalesce(settled, '-infinity'))),
				CASE WHEN reached < furthest - 14 THEN reached + 1 END))) AS days
		FROM (SELECT *, max(reached) OVER (PARTITION BY provider) AS furthest FROM part) p GROUP BY provider) c;
END;
COMMENT ON FUNCTION tco_internal.complete_bills() IS 'the days for which no more of a provider''s bill is expected';

CREATE FUNCTION tco_internal.other_inputs()
RETURNS TABLE (from_time timestamptz, to_time timestamptz, input text, is_for_fees boolean)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT NULL::timestamptz, NULL::timestamptz, extversion, false FROM pg_catalog.pg_extension WHERE extname = 'tco'
	UNION ALL
	SELECT NULL, NULL, (provider, phrase, accelerator, chips)::text, true FROM tco.accelerator_rule;
END;
COMMENT ON FUNCTION tco_internal.other_inputs() IS 'what the adapters depend on, so that a change to it is noticed';

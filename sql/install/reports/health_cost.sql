
-- Doubts about cost, for tco.report_health.

-- The planner expects a group for nearly every row, and would sort them all.
CREATE FUNCTION tco_internal.other_spend(from_date date, to_date date)
RETURNS TABLE (
	provider text, charge_description text, sku_meter text, instance_type text, pricing_unit text, currency text, effective_cost numeric)
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SET enable_sort = off SET jit = off
BEGIN ATOMIC
	SELECT provider, charge_description, sku_meter, instance_type, pricing_unit, billing_currency, sum(effective_cost)
	FROM tco.billing
	WHERE accelerator IS NULL AND charge_category IS DISTINCT FROM 'Tax'
		AND charge_period_start >= tco_internal.midnight(from_date) AND charge_period_start < tco_internal.midnight(to_date)
		AND source <> ALL (ARRAY(SELECT bill_source FROM tco_internal.commitments() WHERE takes_every_row))
	GROUP BY 1, 2, 3, 4, 5, 6;
END;
COMMENT ON FUNCTION tco_internal.other_spend(date, date) IS 'the billed spend of some days that no accelerator rule matched, by description';

CREATE INDEX daily_use_without_cost ON tco_internal.daily_use (day) WHERE currency IS NULL;
COMMENT ON INDEX tco_internal.daily_use_without_cost IS 'finds the use that has no cost, which each refresh looks for';

CREATE FUNCTION tco_internal.cost_doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 5
BEGIN ATOMIC
	SELECT 'unmatched accelerator spend', 'warning',
		format('%s looks like accelerators but has no chip-hours, most of it for "%s"', tco_internal.money_text(sum(effective_cost), currency),
			(array_agg(coalesce(charge_description, sku_meter, instance_type, pricing_unit) ORDER BY effective_cost DESC))[1]),
		'See tco.billing_unmatched, add rows to tco.accelerator_rule, and call tco.reclassify_billing(). '
		'For a charge that has no hours, add a rule whose accelerator is NULL.'
	FROM tco_internal.other_spend(from_date, to_date)
	WHERE effective_cost <> 0 AND tco_internal.looks_like_accelerator(provider, concat_ws(' ', charge_description, sku_meter, instance_type),
		pricing_unit, (SELECT rules FROM tco_internal.exclusion))
	GROUP BY currency
	UNION ALL
	SELECT 'paid rate of ' || concat_ws(' ', provider, accelerator, region, plan), 'warning',
		format('a chip-hour cost %s in %s, against a list price of %s', tco_internal.money_text(rate, currency), to_char(month, 'YYYY-MM'),
			tco_internal.money_text(list_rate, currency)),
		'Check the rows in tco.billing. If their hours are miscounted, add a rule to tco.accelerator_rule and call tco.reclassify_billing().'
	FROM (
		SELECT DISTINCT ON (provider, accelerator, region, plan) * FROM tco_internal.paid_rates(daterange(from_date, to_date))
		WHERE is_far_from_list
		ORDER BY provider, accelerator, region, plan, month DESC) r
	UNION ALL
	SELECT 'price of ' || concat_ws(' ', provider, accelerator, region), 'error',
		concat_ws(' and ', nullif(round(sum(unpriced_chip_hours), 1), 0)::text || ' chip-hours have no price',
			nullif(sum(unsized_hours), 0)::text || ' hours are of TPUs of unknown size') || ', so they are in no cost',
		'Give the price with tco.set_price(), or load the bill for those days.'
	FROM tco_internal.daily_rate
	WHERE day >= from_date AND day < to_date AND provider <> 'owned' AND (unpriced_chip_hours > 0 OR unsized_hours > 0)
	GROUP BY provider, accelerator, region
	UNION ALL
	SELECT 'cluster ' || pool, 'error',
		format('%s chip-hours of its use have no cost', trim_scale(round(sum(allocated_chip_hours), 1))),
		CASE WHEN pool IN (SELECT name FROM tco_internal.pool_name WHERE kind = 'cluster')
				AND bool_and((pool, accelerator) NOT IN (SELECT unnest(ARRAY[c.name, c.pool]), c.accelerator FROM tco_internal.cluster_period c))
			THEN format('Check its dates, and add its %s chips to its pool. If they are another cluster''s, set the source''s option match.',
				string_agg(DISTINCT accelerator, ' and '))
			ELSE 'Add it to tco.named_cluster, tco.cloud_cluster or tco.commitment, or check its name and dates there.' END
		|| CASE WHEN pool NOT IN (SELECT name FROM tco_internal.pool_name) AND EXISTS (SELECT FROM tco_internal.telemetry_hour WHERE cluster = pool)
			THEN format(' If the name is wrong, set the source''s option cluster, and then SELECT tco.unload_readings(%L);', pool) ELSE '' END
	FROM tco_internal.daily_use
	WHERE kind = 'owned' AND day >= from_date AND day < to_date AND currency IS NULL AND pool IS NOT NULL
	GROUP BY pool
	UNION ALL
	SELECT 'owned ' || accelerator, 'warning',
		format('%s is for hours with more use than chips', tco_internal.money_text(sum(assumed_cost), currency)),
		'Check count and in_service of each cluster with that accelerator, and whether use is reported twice. '
		'Put a second purchase in the same pool.'
	FROM tco_internal.daily_rate
	WHERE day >= from_date AND day < to_date AND provider = 'owned' AND assumed_cost > 0
	GROUP BY accelerator, currency
	UNION ALL
	SELECT 'cluster ' || name, 'warning',
		format('the complete bill has no rows for it on %s days, so its estimate may count beside the bill', count(DISTINCT day)),
		'Compare its conditions in tco.cloud_cluster with the accelerator rows of tco.billing.'
	FROM tco_internal.daily_reconciliation
	WHERE day >= from_date AND day < to_date AND kind = 'cluster' AND status = 'not billed' AND is_bill_complete
	GROUP BY name
	UNION ALL
	SELECT concat_ws(' ', 'prepaid', accelerator, 'in', source), 'warning',
		format('the fee of %s paid on %s ', tco_internal.money_text(fee, currency), to_char(timezone('UTC', paid_at), 'YYYY-MM-DD'))
			|| CASE WHEN run IS NULL THEN 'counts on that day, since none of its hours is on the bill yet'
				ELSE 'is spread over the hours billed so far, and more may come' END,
		'Load the bill for the days of the block. The fee then moves to them.'
	FROM tco_internal.prepaid_block b
	WHERE CASE WHEN run IS NULL THEN daterange(from_date, to_date) @> tco_internal.utc_day(paid_at)
		ELSE daterange(from_date, to_date) && daterange(first_day, last_day, '[]') AND last_day >= tco_internal.utc_day(now()) - 3 END;
END;
COMMENT ON FUNCTION tco_internal.cost_doubts(date, date) IS 'cost that is missing, misplaced or perhaps counted twice';

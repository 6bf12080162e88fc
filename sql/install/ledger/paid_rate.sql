
-- The rates that were really paid.

CREATE FUNCTION tco_internal.billed_chips_on(day date)
RETURNS TABLE (provider text, region text, accelerator text, plan text, currency text, chip_hours numeric, cost numeric)
	AS 'MODULE_PATHNAME', 'tco_billed_chips_on' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SET jit = off ROWS 50;
COMMENT ON FUNCTION tco_internal.billed_chips_on(date) IS 'a UTC day''s part of the accelerator rows of the bills';

/*
 * A bill does not say which term covered an hour, so all commitments are one plan here.
 *
 * The list price is that of the same plan if there is one, and else that on demand, which another plan may be far below.
 * Any region's will do, since regions differ by much less than a miscount does.
 */
CREATE FUNCTION tco_internal.paid_rates(days daterange)
RETURNS TABLE (
	month date, provider text, region text, accelerator text, plan text, currency text, chip_hours numeric, effective_cost numeric,
	rate numeric, list_rate numeric, is_far_from_list boolean, reporting_cost numeric, reporting_rate numeric, unconverted_cost numeric)
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SET jit = off
BEGIN ATOMIC
	WITH list AS MATERIALIZED (
		SELECT provider, region, accelerator, CASE WHEN starts_with(plan, 'commit') THEN 'committed' ELSE plan END AS plan,
			tco.amount(price) AS rate, tstzrange(valid_from, valid_to) AS during
		FROM tco.list_price
	)
	SELECT month, m.provider, m.region, m.accelerator, m.plan, currency, chip_hours, cost, m.rate,
		l.rate, m.rate >= l.rate * 3 OR m.rate * CASE WHEN l.plan = m.plan THEN 3 ELSE 10 END <= l.rate,
		converted, CASE WHEN m.rate IS NOT NULL AND unconverted = 0 THEN tco_internal.ratio(converted, chip_hours) END, unconverted
	FROM (
		SELECT tco_internal.month_of(day) AS month, provider, coalesce(region, '*') AS region, accelerator,
			CASE WHEN starts_with(plan, 'commit') THEN 'committed' ELSE plan END AS plan, currency,
			trim_scale(sum(chip_hours)) AS chip_hours, trim_scale(sum(cost)) AS cost, max(day) AS last_day,
			trim_scale(sum(tco_private.converted(cost, currency, day))) AS converted,
			trim_scale(sum(tco_private.unconverted(cost, currency, day))) AS unconverted,
			CASE WHEN sum(chip_hours) > 0 AND sum(cost) > 0 THEN tco_internal.ratio(sum(cost), sum(chip_hours)) END AS rate
		FROM tco_internal.each_day(tco_internal.ledger_days(days)) day, tco_internal.billed_chips_on(day)
		GROUP BY 1, 2, 3, 4, 5, 6
	) m
	LEFT JOIN LATERAL (
		SELECT l.plan, c.rate FROM list l, LATERAL (SELECT tco_private.convert(l.rate, 'USD', m.currency, m.last_day)) c (rate)
		WHERE (l.provider, l.accelerator) = (m.provider, m.accelerator) AND l.plan IN (m.plan, 'on_demand')
			AND l.during @> tco_internal.midnight(m.month)
		ORDER BY l.plan = m.plan DESC, l.region = m.region DESC, abs(c.rate - m.rate), c.rate
		LIMIT 1) l ON true;
END;
COMMENT ON FUNCTION tco_internal.paid_rates(daterange) IS 'the rates paid on some days, by month, beside list prices';

CREATE FUNCTION tco_private.billed_chips()
RETURNS TABLE (
	month date, provider text, region text, accelerator text, plan text, currency text, chip_hours numeric, effective_cost numeric,
	rate numeric, list_rate numeric, is_far_from_list boolean, reporting_cost numeric, reporting_rate numeric, unconverted_cost numeric)
LANGUAGE sql STABLE PARALLEL RESTRICTED SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
	SELECT * FROM tco_internal.paid_rates('(,)');
END;
COMMENT ON FUNCTION tco_private.billed_chips() IS 'that for all days, for a role that may read only tco.paid_rate';

CREATE VIEW tco.paid_rate AS
SELECT month, provider, region, accelerator, plan, chip_hours, effective_cost, rate, currency,
	tco.make_price(rate, currency, 'chip-hour') AS price,
	tco_internal.midnight(month) AS valid_from,
	tco_internal.midnight(lead(month) OVER (
		PARTITION BY provider, region, accelerator, plan, currency ORDER BY month)) AS valid_to,
	list_rate, is_far_from_list, reporting_cost, reporting_rate, tco_private.reporting_currency() AS reporting_currency, unconverted_cost
FROM tco_private.billed_chips();
COMMENT ON VIEW tco.paid_rate IS
	'what a chip-hour really cost in each month according to the bills, including hosts, credits and commitment fees. It needs '
	'no refresh';
COMMENT ON COLUMN tco.paid_rate.month IS 'the first day of the UTC month of use';
COMMENT ON COLUMN tco.paid_rate.provider IS 'the provider that billed the chips';
COMMENT ON COLUMN tco.paid_rate.region IS 'the region, or * if the bill gives none';
COMMENT ON COLUMN tco.paid_rate.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.paid_rate.plan IS 'the pricing plan; committed for every kind of commitment';
COMMENT ON COLUMN tco.paid_rate.chip_hours IS 'the chip-hours that were used';
COMMENT ON COLUMN tco.paid_rate.effective_cost IS
	'the effective cost of those chip-hours, including hosts, credits and commitment fees';
COMMENT ON COLUMN tco.paid_rate.rate IS 'effective_cost divided by chip_hours; NULL unless both are above 0';
COMMENT ON COLUMN tco.paid_rate.currency IS 'the currency of the cost and the rate';
COMMENT ON COLUMN tco.paid_rate.price IS 'the same rate, as a price';
COMMENT ON COLUMN tco.paid_rate.valid_from IS 'the start of the month';
COMMENT ON COLUMN tco.paid_rate.valid_to IS 'the start of the next month that has such charges; NULL for the last';
COMMENT ON COLUMN tco.paid_rate.list_rate IS
	'the list price of the plan, or the on-demand price if the plan has none, converted at the exchange rate of the last day of '
	'use; NULL without a price or an exchange rate';
COMMENT ON COLUMN tco.paid_rate.is_far_from_list IS
	'true if rate is several times above or below list_rate, which often means that the chip-hours are miscounted';
COMMENT ON COLUMN tco.paid_rate.reporting_cost IS 'the cost in the reporting currency, converted at each day''s exchange rate';
COMMENT ON COLUMN tco.paid_rate.reporting_rate IS
	'The cost per chip-hour in the reporting currency. NULL if a day has no exchange rate.';
COMMENT ON COLUMN tco.paid_rate.reporting_currency IS
	'the reporting currency, as set in tco.showback_policy; if none is set and all cost is in one currency, that currency';
COMMENT ON COLUMN tco.paid_rate.unconverted_cost IS
	'The part of effective_cost that reporting_cost leaves out because it has no exchange rate.';

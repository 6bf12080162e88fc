
-- Report views on money. They have plain columns, for BI tools, and read the rollups.

CREATE VIEW tco.report_daily_cost WITH (security_barrier) AS
SELECT day, month, provider, coalesce(accelerator, '(none)') AS accelerator, coalesce(project, '(none)') AS project,
	team, basis, cost, idle_cost, currency, chip_hours, unpriced_chip_hours, unsized_hours,
	tco_private.converted(cost, currency, day) AS reporting_cost, tco_private.converted(idle_cost, currency, day) AS reporting_idle_cost,
	(SELECT tco_private.reporting_currency()) AS reporting_currency, tco_private.unconverted(cost, currency, day) AS unconverted_cost,
	unmeasured_cost, tco_private.converted(unmeasured_cost, currency, day) AS reporting_unmeasured_cost
FROM tco_internal.daily_cost
WHERE tco_internal.sees_team(team);
COMMENT ON VIEW tco.report_daily_cost IS 'all spend by day, provider, accelerator, project and team, counted once';
COMMENT ON COLUMN tco.report_daily_cost.day IS 'the UTC day';
COMMENT ON COLUMN tco.report_daily_cost.month IS 'the first day of its month';
COMMENT ON COLUMN tco.report_daily_cost.provider IS 'gcp, aws, azure, another provider, or owned';
COMMENT ON COLUMN tco.report_daily_cost.accelerator IS 'the kind of chip, or (none) for other spend';
COMMENT ON COLUMN tco.report_daily_cost.project IS 'the project, account or subscription, or (none)';
COMMENT ON COLUMN tco.report_daily_cost.team IS
	'by tco.team_rule; or (unowned), (shared), or (idle) for chips that nobody held';
COMMENT ON COLUMN tco.report_daily_cost.basis IS 'bill, meter for an estimate that no bill has settled, or owned';
COMMENT ON COLUMN tco.report_daily_cost.cost IS 'with purchases spread over their use; NULL if it has no price';
COMMENT ON COLUMN tco.report_daily_cost.idle_cost IS
	'The part of cost that is known to be idle, unallocated or down. It says nothing about unmeasured_cost.';
COMMENT ON COLUMN tco.report_daily_cost.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_daily_cost.chip_hours IS 'paid for';
COMMENT ON COLUMN tco.report_daily_cost.unpriced_chip_hours IS 'the part of chip_hours that cost leaves out';
COMMENT ON COLUMN tco.report_daily_cost.unsized_hours IS
	'hours in which a TPU of unknown size ran, for each TPU and plan; they are in no cost';
COMMENT ON COLUMN tco.report_daily_cost.reporting_cost IS 'The cost in the reporting currency, each day at its own rate.';
COMMENT ON COLUMN tco.report_daily_cost.reporting_idle_cost IS 'The idle cost in the reporting currency.';
COMMENT ON COLUMN tco.report_daily_cost.reporting_currency IS
	'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_daily_cost.unconverted_cost IS 'The part of cost that reporting_cost leaves out because it has no rate.';
COMMENT ON COLUMN tco.report_daily_cost.unmeasured_cost IS
	'The part of cost that is for chips whose activity was not measured. Any of it may have been idle.';
COMMENT ON COLUMN tco.report_daily_cost.reporting_unmeasured_cost IS 'The unmeasured cost in the reporting currency.';

/*
 * An item is a provider, region, accelerator and plan. Volume is the change in chip-hours at the
 * earlier month's mean rate, price is the change in each item's own rate on its later hours, and
 * mix is the rest: the shift between cheaper and more expensive items.
 */
CREATE VIEW tco.report_cost_change WITH (security_barrier) AS
WITH item AS MATERIALIZED (
	SELECT month, currency, (provider, region, accelerator, plan)::text COLLATE "C" AS item, sum(cost) AS cost,
		greatest(sum(chip_hours - unpriced_chip_hours), 0) AS hours,
		sum(tco_private.converted(cost, currency, day)) AS converted, sum(tco_private.unconverted(cost, currency, day)) AS unconverted
	FROM tco_internal.daily_rate
	WHERE currency IS NOT NULL AND tco_internal.sees_all_teams()
	GROUP BY month, currency, provider, region, accelerator, plan
), change AS (
	SELECT month, currency,
		coalesce(sum(a.cost), 0) AS before, coalesce(sum(b.cost), 0) AS after,
		coalesce(sum(a.cost) FILTER (WHERE a.hours > 0), 0) AS chips_before,
		coalesce(sum(b.cost) FILTER (WHERE b.hours > 0), 0) AS chips_after,
		coalesce(sum(a.hours), 0) AS hours_before, coalesce(sum(b.hours), 0) AS hours_after,
		coalesce(sum(b.cost - tco_internal.ratio(a.cost * b.hours, a.hours)) FILTER (WHERE b.hours > 0), 0) AS price,
		sum(a.converted) AS converted_before, sum(b.converted) AS converted_after,
		coalesce(sum(a.unconverted), 0) AS unconverted_before, coalesce(sum(b.unconverted), 0) AS unconverted_after
	FROM (SELECT (month + interval '1 month')::date AS month, currency, item, cost, hours, converted, unconverted FROM item) a
	FULL JOIN item b USING (month, currency, item)
	WHERE month <= (SELECT max(month) FROM item)
	GROUP BY month, currency
)
SELECT month, trim_scale(before) AS previous_cost, trim_scale(after) AS cost, trim_scale(after - before) AS change,
	trim_scale(price) AS price_effect, trim_scale(volume) AS volume_effect,
	trim_scale(chips_after - chips_before - volume - price) AS mix_effect,
	trim_scale(after - chips_after - before + chips_before) AS other_effect, currency,
	month < tco_internal.month_of(tco_internal.utc_day(now())) AS is_month_over,
	trim_scale(coalesce(converted_after, CASE WHEN unconverted_after = 0 THEN 0 END)) AS reporting_cost,
	trim_scale(CASE WHEN unconverted_before = 0 AND unconverted_after = 0
		THEN coalesce(converted_after, 0) - coalesce(converted_before, 0) END) AS reporting_change,
	tco_private.reporting_currency() AS reporting_currency, trim_scale(unconverted_after) AS unconverted_cost,
	trim_scale(CASE WHEN unconverted_before = 0 AND unconverted_after = 0 THEN 0 ELSE after - before END) AS unconverted_change
FROM change,
	coalesce(tco_internal.ratio((hours_after - hours_before) * chips_before, hours_before), chips_after) volume;
COMMENT ON VIEW tco.report_cost_change IS 'why each month''s cost differs from the one before; the effects add up exactly';
COMMENT ON COLUMN tco.report_cost_change.month IS 'the first day of the later month';
COMMENT ON COLUMN tco.report_cost_change.previous_cost IS 'of the month before';
COMMENT ON COLUMN tco.report_cost_change.cost IS 'of this month';
COMMENT ON COLUMN tco.report_cost_change.change IS 'cost less previous_cost';
COMMENT ON COLUMN tco.report_cost_change.price_effect IS
	'the same chips in the same region and plan, at another rate';
COMMENT ON COLUMN tco.report_cost_change.volume_effect IS
	'more or fewer chip-hours, at the earlier month''s mean rate';
COMMENT ON COLUMN tco.report_cost_change.mix_effect IS
	'a shift between providers, regions, accelerators and plans';
COMMENT ON COLUMN tco.report_cost_change.other_effect IS 'the change in spend that has no chip-hours';
COMMENT ON COLUMN tco.report_cost_change.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_cost_change.is_month_over IS
	'false for the month in progress, which is compared with a whole one';
COMMENT ON COLUMN tco.report_cost_change.reporting_cost IS 'The cost in the reporting currency, each day at its own rate.';
COMMENT ON COLUMN tco.report_cost_change.reporting_change IS
	'The change in the reporting currency, which includes the movement of rates. NULL if either month lacks a rate.';
COMMENT ON COLUMN tco.report_cost_change.reporting_currency IS
	'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_cost_change.unconverted_cost IS 'The part of cost that reporting_cost leaves out because it has no rate.';
COMMENT ON COLUMN tco.report_cost_change.unconverted_change IS 'The change if reporting_change is NULL, and else 0.';

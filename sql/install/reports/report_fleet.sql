
-- The report view on chip-hours.

CREATE VIEW tco.report_daily_use WITH (security_barrier) AS
SELECT day, pool, coalesce(accelerator, '(none)') AS accelerator,
	s.state, trim_scale(s.chip_hours) AS chip_hours, trim_scale(s.cost) AS cost, currency,
	trim_scale(tco_private.converted(s.cost, currency, day)) AS reporting_cost, tco_private.reporting_currency() AS reporting_currency,
	trim_scale(tco_private.unconverted(s.cost, currency, day)) AS unconverted_cost
FROM (
	SELECT day, coalesce(pool, CASE kind WHEN 'owned' THEN name ELSE 'gcp' END) AS pool, accelerator, currency,
		sum(busy_chip_hours) AS busy, sum(idle_chip_hours) AS idle, sum(unallocated_chip_hours) AS unallocated,
		sum(down_chip_hours) AS down, sum(unknown_chip_hours) AS unknown, sum(busy_cost) AS busy_cost,
		sum(idle_cost) AS idle_cost, sum(unallocated_cost) AS unallocated_cost, sum(down_cost) AS down_cost,
		sum(unknown_cost) AS unknown_cost
	FROM tco_internal.daily_use
	WHERE tco_internal.sees_team(team)
	GROUP BY 1, 2, 3, 4
) u,
LATERAL (VALUES ('busy', busy, busy_cost), ('idle', idle, idle_cost), ('unallocated', unallocated, unallocated_cost),
	('down', down, down_cost), ('unknown', unknown, unknown_cost)) s (state, chip_hours, cost)
WHERE s.chip_hours <> 0 OR s.cost <> 0;
COMMENT ON VIEW tco.report_daily_use IS 'where the paid hours went, by day';
COMMENT ON COLUMN tco.report_daily_use.day IS 'the UTC day';
COMMENT ON COLUMN tco.report_daily_use.pool IS
	'the pool, cloud cluster or commitment whose use is measured, or else the provider';
COMMENT ON COLUMN tco.report_daily_use.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.report_daily_use.state IS 'busy, idle, unallocated, down or unknown';
COMMENT ON COLUMN tco.report_daily_use.chip_hours IS 'in that state';
COMMENT ON COLUMN tco.report_daily_use.cost IS 'of those hours; NULL if they have no price';
COMMENT ON COLUMN tco.report_daily_use.currency IS 'of the cost';
COMMENT ON COLUMN tco.report_daily_use.reporting_cost IS 'The cost in the reporting currency, each day at its own rate.';
COMMENT ON COLUMN tco.report_daily_use.reporting_currency IS
	'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_daily_use.unconverted_cost IS 'The part of cost that reporting_cost leaves out because it has no rate.';

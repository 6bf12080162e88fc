
-- Report views on money. They have plain columns, for BI tools, and read the rollups.

CREATE VIEW tco.report_daily_cost WITH (security_barrier) AS
SELECT day, month, provider, coalesce(accelerator, '(none)') AS accelerator, coalesce(project, '(none)') AS project,
	team, basis, cost, idle_cost, currency, chip_hours, unpriced_chip_hours, unsized_hours,
	tco_private.converted(cost, currency, day) AS reporting_cost, tco_private.converted(idle_cost, currency, day) AS reporting_idle_cost,
	(SELECT tco_private.reporting_currency()) AS reporting_currency, tco_private.unconverted(cost, currency, day) AS unconverted_cost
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
COMMENT ON COLUMN tco.report_daily_cost.idle_cost IS 'the part of cost that was idle, unallocated or down';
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

/*
 * Each bill and each cloud cluster has got to another day, so each has its own rate. A day after its last whole one counts
 * at that rate, or at what it has cost already if that is more.
 */
CREATE VIEW tco_internal.expected_usage AS
WITH today AS (
	SELECT day AS today, month, (month + interval '1 month')::date AS next_month
	FROM tco_internal.utc_day(now()) day, tco_internal.month_of(day) month
), daily AS MATERIALIZED (
	SELECT provider, currency, coalesce(feed, '') AS feed, day, sum(usage_cost) AS usage
	FROM tco_internal.daily_rate, today
	WHERE day >= (today.month - interval '1 month')::date AND day < next_month AND currency IS NOT NULL
	GROUP BY 1, 2, 3, 4 HAVING sum(usage_cost) <> 0
), feed AS (
	SELECT provider, currency, feed, min(day) AS first_day, array_agg(day) AS days, array_agg(usage) AS usages,
		coalesce(max(day) FILTER (WHERE day < today), min(day) FILTER (WHERE day = today)) AS last_day
	FROM daily, today GROUP BY provider, currency, feed
)
SELECT provider, currency, sum(rate) AS rate, sum(expected) AS expected
FROM feed, today,
	LATERAL (
		SELECT tco_internal.ratio(sum(usage), least(7, last_day - first_day + 1))
		FROM unnest(days, usages) d (day, usage) WHERE day > last_day - 7 AND day <= last_day) r (rate),
	LATERAL (
		SELECT coalesce(sum(greatest(rate - coalesce(usage, 0), 0)), 0)
		FROM tco_internal.each_day(datemultirange(daterange(least(greatest(last_day + 1, month), next_month), next_month))) ahead (day)
		LEFT JOIN unnest(days, usages) d (day, usage) USING (day)
		WHERE rate > 0) e (expected)
WHERE last_day >= today - 7
GROUP BY provider, currency;
COMMENT ON VIEW tco_internal.expected_usage IS 'the recent usage of a day, and what is still to come at that rate this month';

-- The projection is the cost so far, plus what is scheduled for the rest of the month, plus usage at its recent rate.
CREATE VIEW tco_internal.month_to_date AS
WITH today AS (
	SELECT day AS today, month, (month + interval '1 month')::date AS next_month, (month - interval '1 month')::date AS last_month,
		(SELECT min(p.day) FROM tco_internal.planned_cost p WHERE p.day >= month) AS planned_from
	FROM tco_internal.utc_day(now()) day, tco_internal.month_of(day) month
), daily AS MATERIALIZED (
	SELECT provider, currency, day, sum(cost) AS cost, sum(usage_cost) AS usage, sum(one_time_cost) AS one_time
	FROM tco_internal.daily_rate, today
	WHERE day >= last_month AND day < next_month AND currency IS NOT NULL
	GROUP BY provider, currency, day
), span AS (
	SELECT provider, currency, sum(cost) FILTER (WHERE day >= month) AS booked,
		sum(cost) FILTER (WHERE day >= month AND day <= today) AS cost, sum(cost) FILTER (WHERE day < month) AS last_month_cost,
		sum(cost - usage - one_time) FILTER (WHERE day >= planned_from) AS planned_so_far,
		max(day) FILTER (WHERE day < today) AS last_day, min(day) AS first_day
	FROM daily, today
	GROUP BY provider, currency
), planned AS (
	SELECT provider, currency, sum(cost) AS planned FROM tco_internal.planned_cost, today
	WHERE day >= month AND provider IS NOT NULL GROUP BY provider, currency
), awaited AS (
	-- These have sent invoices up to this month or into it, and none for the rest. A commitment's rate stands in for its own.
	SELECT provider, currency FROM tco_internal.billed_part, today
	WHERE NOT is_manual AND source NOT IN (SELECT bill_source FROM tco.commitment WHERE bill_source IS NOT NULL)
	GROUP BY source, provider, currency, month, next_month
	HAVING bool_and(is_invoice) AND count(DISTINCT first_start) > 1
		AND tco_internal.utc_day(max(last_end)) BETWEEN month - 1 AND next_month - 2
)
SELECT month, provider, trim_scale(cost) AS cost, trim_scale(usage_rate + coalesce(scheduled_rate, 0)) AS daily_rate,
	trim_scale(round(coalesce(booked, 0) + to_come + usage_to_come, 2)) AS projected_cost,
	trim_scale(last_month_cost) AS last_month_cost, currency, last_day,
	CASE WHEN planned_from IS NULL THEN 'stale' WHEN (provider, currency) IN (TABLE awaited) THEN 'awaiting invoice'
		WHEN to_come = 0 AND usage_to_come = 0 AND greatest(last_day, first_day) < today - 7 THEN 'dormant' ELSE 'projected' END AS status,
	trim_scale(to_come) AS scheduled_cost, usage_rate
FROM span FULL JOIN planned USING (provider, currency) LEFT JOIN tco_internal.expected_usage e USING (provider, currency), today,
	LATERAL (SELECT CASE WHEN planned_from IS NOT NULL THEN coalesce(planned - coalesce(planned_so_far, 0), 0) END,
		trim_scale(coalesce(e.rate, 0)), coalesce(e.expected, 0)) p (to_come, usage_rate, usage_to_come),
	LATERAL (
		SELECT tco_internal.ratio(sum(d.cost - d.usage - d.one_time), least(7, last_day - first_day + 1))
		FROM daily d
		WHERE (d.provider, d.currency) = (span.provider, span.currency) AND last_day >= today - 7 AND day > last_day - 7 AND day <= last_day
	) s (scheduled_rate);
COMMENT ON VIEW tco_internal.month_to_date IS 'this month''s cost and its projection, with the parts of that';

-- The manual has users copy all of its columns into a table of their own, so this view can gain none.
CREATE VIEW tco.report_month_to_date WITH (security_barrier) AS
SELECT month, provider, cost, daily_rate, projected_cost, last_month_cost, currency, last_day, status FROM tco_internal.month_to_date
WHERE tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_month_to_date IS 'this UTC month''s cost so far, and where it is heading';
COMMENT ON COLUMN tco.report_month_to_date.month IS 'the first day of this month';
COMMENT ON COLUMN tco.report_month_to_date.provider IS 'gcp, aws, azure, another provider, or owned';
COMMENT ON COLUMN tco.report_month_to_date.cost IS 'so far; NULL if there are no rows for this month yet';
COMMENT ON COLUMN tco.report_month_to_date.daily_rate IS
	'the mean cost of seven recent days, without purchases and credits';
COMMENT ON COLUMN tco.report_month_to_date.projected_cost IS 'for the whole month; report_projection has its parts';
COMMENT ON COLUMN tco.report_month_to_date.last_month_cost IS 'the whole of last month';
COMMENT ON COLUMN tco.report_month_to_date.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_month_to_date.last_day IS 'the last day before today that has cost';
COMMENT ON COLUMN tco.report_month_to_date.status IS
	'projected; awaiting invoice if a regular one is left out; dormant after seven days without cost; or stale until a refresh in this month';

CREATE VIEW tco.report_projection WITH (security_barrier) AS
SELECT month, provider, cost, scheduled_cost, usage_rate, projected_cost, currency, status FROM tco_internal.month_to_date
WHERE tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_projection IS 'the parts of this UTC month''s projected cost';
COMMENT ON COLUMN tco.report_projection.month IS 'the first day of this month';
COMMENT ON COLUMN tco.report_projection.provider IS 'gcp, aws, azure, another provider, or owned';
COMMENT ON COLUMN tco.report_projection.cost IS 'so far; NULL if there are no rows for this month yet';
COMMENT ON COLUMN tco.report_projection.scheduled_cost IS
	'what clusters, commitments and spread charges have yet to cost this month';
COMMENT ON COLUMN tco.report_projection.usage_rate IS
	'the mean of the last seven days of usage; 0 after seven days without any';
COMMENT ON COLUMN tco.report_projection.projected_cost IS
	'cost, plus scheduled_cost, plus usage_rate for each day to come, to the cent';
COMMENT ON COLUMN tco.report_projection.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_projection.status IS 'as in report_month_to_date';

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

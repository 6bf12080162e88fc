
-- This month's cost by provider, and its forecast.

CREATE VIEW tco_internal.month_to_date AS
WITH today AS (
	SELECT day AS today, month, (month + interval '1 month')::date AS next_month, (month - interval '1 month')::date AS last_month,
		EXISTS (SELECT FROM tco_internal.expected_cost e WHERE e.as_of >= month.month) AS is_fresh
	FROM tco_internal.utc_day(now()) day, tco_internal.month_of(day) month
), daily AS MATERIALIZED (
	SELECT provider, currency, day, sum(cost) AS cost, sum(cost - usage_cost - one_time_cost) AS scheduled,
		tco_private.convert(sum(cost), currency, tco_private.reporting_currency(), day) AS converted
	FROM tco_internal.daily_rate, today
	WHERE day >= last_month AND day < next_month AND currency IS NOT NULL
	GROUP BY provider, currency, day
), span AS (
	SELECT provider, currency, sum(cost) FILTER (WHERE day >= month) AS booked,
		sum(cost) FILTER (WHERE day >= month AND day <= today) AS cost, sum(cost) FILTER (WHERE day < month) AS last_month_cost,
		coalesce(sum(converted) FILTER (WHERE day >= month), 0) AS converted_booked,
		sum(converted) FILTER (WHERE day >= month AND day <= today) AS converted_cost,
		bool_or(day >= month AND converted IS NULL) AS lacks_rate, max(day) FILTER (WHERE day < today) AS last_day, min(day) AS first_day
	FROM daily, today
	GROUP BY provider, currency
), expected AS (
	SELECT provider, currency, sum(cost) AS to_come, sum(scheduled_cost) AS scheduled_cost, sum(usage_rate) AS usage_rate,
		bool_or(caveat = 1) AS awaits_invoice, bool_or(late_cost <> 0) AS is_late
	FROM tco_internal.expected_cost JOIN today USING (month)
	WHERE cost IS NOT NULL
	GROUP BY provider, currency
)
SELECT month, provider, trim_scale(cost) AS cost, trim_scale(p.usage_rate + coalesce(scheduled_rate, 0)) AS daily_rate,
	trim_scale(round(coalesce(booked, 0) + p.to_come, 2)) AS projected_cost,
	trim_scale(last_month_cost) AS last_month_cost, currency, last_day,
	CASE WHEN NOT is_fresh THEN 'stale' WHEN is_late THEN 'bill late' WHEN awaits_invoice THEN 'awaiting invoice'
		WHEN p.to_come = 0 AND greatest(last_day, first_day) < today - 7 THEN 'dormant' ELSE 'projected' END AS status,
	CASE WHEN is_fresh THEN trim_scale(coalesce(scheduled_cost, 0)) END AS scheduled_cost, p.usage_rate,
	CASE WHEN lacks_rate IS NOT TRUE THEN trim_scale(converted_cost) END AS reporting_cost,
	CASE WHEN lacks_rate IS NOT TRUE THEN trim_scale(round(coalesce(converted_booked, 0)
		+ p.to_come * tco_private.mean_rate(currency, tco_private.reporting_currency(), daterange(today, next_month)), 2)) END AS reporting_projected_cost
FROM span FULL JOIN expected e USING (provider, currency), today,
	LATERAL (SELECT CASE WHEN is_fresh THEN coalesce(e.to_come, 0) END, trim_scale(round(coalesce(e.usage_rate, 0), 2))) p (to_come, usage_rate),
	LATERAL (
		SELECT tco_internal.ratio(sum(d.scheduled), least(7, last_day - first_day + 1))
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
	'the present cost of a day, without purchases and credits';
COMMENT ON COLUMN tco.report_month_to_date.projected_cost IS 'the forecast for the whole month; report_projection has its parts';
COMMENT ON COLUMN tco.report_month_to_date.last_month_cost IS 'the whole of last month';
COMMENT ON COLUMN tco.report_month_to_date.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_month_to_date.last_day IS 'the last day before today that has cost';
COMMENT ON COLUMN tco.report_month_to_date.status IS
	'projected; awaiting invoice if it includes an estimate for a regular one; bill late if that or a bill is overdue; dormant after seven days without cost; or stale until a refresh in this month';

CREATE VIEW tco.report_projection WITH (security_barrier) AS
SELECT month, provider, cost, scheduled_cost, usage_rate, projected_cost, currency, status,
	reporting_cost, reporting_projected_cost, tco_private.reporting_currency() AS reporting_currency
FROM tco_internal.month_to_date
WHERE tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_projection IS 'The forecast for this UTC month by provider, with its parts.';
COMMENT ON COLUMN tco.report_projection.month IS 'The first day of this month.';
COMMENT ON COLUMN tco.report_projection.provider IS 'The provider, or owned.';
COMMENT ON COLUMN tco.report_projection.cost IS 'The cost so far. It is NULL if there are no rows for this month yet.';
COMMENT ON COLUMN tco.report_projection.scheduled_cost IS
	'What clusters, commitments, and spread or recurring charges have yet to cost this month.';
COMMENT ON COLUMN tco.report_projection.usage_rate IS
	'The expected usage of a day, as the mean of the coming week.';
COMMENT ON COLUMN tco.report_projection.projected_cost IS 'The cost so far, plus scheduled_cost, plus the usage to come, to the cent.';
COMMENT ON COLUMN tco.report_projection.currency IS 'The currency of those costs.';
COMMENT ON COLUMN tco.report_projection.status IS 'As in report_month_to_date.';
COMMENT ON COLUMN tco.report_projection.reporting_cost IS
	'The cost so far in the reporting currency. It is NULL if a day has no exchange rate.';
COMMENT ON COLUMN tco.report_projection.reporting_projected_cost IS
	'The projected cost in the reporting currency, with the days to come at their mean rate.';
COMMENT ON COLUMN tco.report_projection.reporting_currency IS 'The reporting currency.';

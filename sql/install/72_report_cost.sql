
-- Report views on money. They have plain columns, for BI tools, and read the rollups.

CREATE VIEW tco.report_daily_cost AS
SELECT day, month, provider, coalesce(accelerator, '(none)') AS accelerator, coalesce(project, '(none)') AS project,
	team, basis, cost, idle_cost, currency, chip_hours, unpriced_chip_hours
FROM tco_internal.daily_cost;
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

CREATE VIEW tco.report_month_to_date AS
WITH today AS (
	SELECT day AS today, month, (month + interval '1 month')::date AS next_month,
		(month - interval '1 month')::date AS last_month
	FROM tco_internal.utc_day(now()) day, tco_internal.month_of(day) month
), daily AS MATERIALIZED (
	SELECT provider, currency, day, sum(cost) AS cost,
		max(day) FILTER (WHERE day < today) OVER (PARTITION BY provider, currency) AS through,
		min(day) OVER (PARTITION BY provider, currency) AS first_day
	FROM tco_internal.daily_rate, today
	WHERE day >= last_month AND day < next_month AND currency IS NOT NULL
	GROUP BY provider, currency, day, today
), totals AS (
	SELECT provider, currency, through,
		sum(cost) FILTER (WHERE day >= month) AS cost,
		coalesce(sum(cost) FILTER (WHERE day >= month AND day <= through), 0) AS settled,
		tco_internal.ratio(sum(cost) FILTER (WHERE day > through - 7 AND day <= through),
			least(7, through - first_day + 1)) AS daily_rate,
		sum(cost) FILTER (WHERE day < month) AS last_month_cost
	FROM daily, today
	GROUP BY provider, currency, through, first_day
)
SELECT month, provider, trim_scale(cost) AS cost, daily_rate,
	CASE WHEN through >= today - 7 THEN trim_scale(round(settled + daily_rate * (next_month - greatest(through + 1, month)), 2)) END
		AS projected_cost,
	trim_scale(last_month_cost) AS last_month_cost, currency, through,
	CASE WHEN through >= today - 7 THEN 'projected' WHEN through IS NULL THEN 'no whole day' ELSE 'stale' END AS status
FROM totals, today;
COMMENT ON VIEW tco.report_month_to_date IS 'this UTC month''s cost so far, and where it is heading';
COMMENT ON COLUMN tco.report_month_to_date.month IS 'the first day of this month';
COMMENT ON COLUMN tco.report_month_to_date.provider IS 'gcp, aws, azure, another provider, or owned';
COMMENT ON COLUMN tco.report_month_to_date.cost IS 'so far; NULL if there are no rows for this month yet';
COMMENT ON COLUMN tco.report_month_to_date.daily_rate IS 'the mean of the seven days that end with through';
COMMENT ON COLUMN tco.report_month_to_date.projected_cost IS
	'the cost up to through, plus daily_rate for each day after it, to the cent';
COMMENT ON COLUMN tco.report_month_to_date.last_month_cost IS 'the whole of last month';
COMMENT ON COLUMN tco.report_month_to_date.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_month_to_date.through IS 'the last day before today that has cost';
COMMENT ON COLUMN tco.report_month_to_date.status IS
	'projected; or why not: stale after seven days without cost, or no whole day';

/*
 * An item is a provider, region, accelerator and plan. Volume is the change in chip-hours at the
 * earlier month's mean rate, price is the change in each item's own rate on its later hours, and
 * mix is the rest: the shift between cheaper and dearer items.
 */
CREATE VIEW tco.report_cost_change AS
WITH item AS MATERIALIZED (
	SELECT month, currency, (provider, region, accelerator, plan)::text COLLATE "C" AS item, sum(cost) AS cost,
		greatest(sum(chip_hours - unpriced_chip_hours), 0) AS hours
	FROM tco_internal.daily_rate
	WHERE currency IS NOT NULL
	GROUP BY month, currency, provider, region, accelerator, plan
), change AS (
	SELECT month, currency,
		coalesce(sum(a.cost), 0) AS before, coalesce(sum(b.cost), 0) AS after,
		coalesce(sum(a.cost) FILTER (WHERE a.hours > 0), 0) AS chips_before,
		coalesce(sum(b.cost) FILTER (WHERE b.hours > 0), 0) AS chips_after,
		coalesce(sum(a.hours), 0) AS hours_before, coalesce(sum(b.hours), 0) AS hours_after,
		coalesce(sum(b.cost - tco_internal.ratio(a.cost * b.hours, a.hours)) FILTER (WHERE b.hours > 0), 0) AS price
	FROM (SELECT (month + interval '1 month')::date AS month, currency, item, cost, hours FROM item) a
	FULL JOIN item b USING (month, currency, item)
	WHERE month <= (SELECT max(month) FROM item)
	GROUP BY month, currency
)
SELECT month, trim_scale(before) AS previous_cost, trim_scale(after) AS cost, trim_scale(after - before) AS change,
	trim_scale(price) AS price_effect, trim_scale(volume) AS volume_effect,
	trim_scale(chips_after - chips_before - volume - price) AS mix_effect,
	trim_scale(after - chips_after - before + chips_before) AS other_effect, currency,
	month < tco_internal.month_of(tco_internal.utc_day(now())) AS month_has_ended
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
COMMENT ON COLUMN tco.report_cost_change.month_has_ended IS
	'false for the month in progress, which is compared with a whole one';

CREATE VIEW tco.report_bill_vs_meter AS
SELECT * FROM tco_internal.daily_reconciliation;
COMMENT ON VIEW tco.report_bill_vs_meter IS 'tco.reconciliation as of the last refresh: Google''s bill against the TPU meter';
DO $$
DECLARE
	c record;
BEGIN
	FOR c IN
		SELECT attname, pg_catalog.col_description(attrelid, attnum) AS comment
		FROM pg_catalog.pg_attribute WHERE attrelid = 'tco.reconciliation'::regclass
	LOOP
		EXECUTE pg_catalog.format('COMMENT ON COLUMN tco.report_bill_vs_meter.%I IS %L', c.attname, c.comment);
	END LOOP;
END
$$;

CREATE VIEW tco.report_trust AS
SELECT month, trim_scale(sum(cost)) AS cost,
	trim_scale(sum(CASE basis WHEN 'bill' THEN cost ELSE cost * 0 END)) AS billed_cost,
	trim_scale(sum(CASE basis WHEN 'meter' THEN cost ELSE cost * 0 END)) AS estimated_cost,
	trim_scale(sum(stale_cost)) AS stale_cost, trim_scale(sum(assumed_cost)) AS assumed_cost,
	trim_scale(sum(unmeasured_cost)) AS unmeasured_cost, currency,
	trim_scale(sum(unpriced_chip_hours)) AS unpriced_chip_hours
FROM tco_internal.daily_rate
GROUP BY month, currency;
COMMENT ON VIEW tco.report_trust IS 'how much of each month''s money rests on weak evidence; the parts can overlap';
COMMENT ON COLUMN tco.report_trust.month IS 'the first day of the month';
COMMENT ON COLUMN tco.report_trust.cost IS 'all spend; NULL in the row of the use that has no price';
COMMENT ON COLUMN tco.report_trust.billed_cost IS 'the part that is from a bill';
COMMENT ON COLUMN tco.report_trust.estimated_cost IS 'the part that is metered and not yet settled by a bill';
COMMENT ON COLUMN tco.report_trust.stale_cost IS
	'the estimate that rests on a shipped price which is undated or over 90 days old';
COMMENT ON COLUMN tco.report_trust.assumed_cost IS
	'for time before a TPU was first seen, or a cluster''s hours with more use than chips';
COMMENT ON COLUMN tco.report_trust.unmeasured_cost IS 'for accelerator hours not known to be busy or idle';
COMMENT ON COLUMN tco.report_trust.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_trust.unpriced_chip_hours IS 'use that has no price, and so is in no cost';

CREATE VIEW tco.report_freshness AS
SELECT source, as_of, round(extract(epoch FROM now() - as_of) / 3600, 1) AS age_hours,
	CASE WHEN as_of IS NULL THEN 'never' WHEN behind OR as_of < now() - allowed THEN 'stale' ELSE 'fresh' END AS status
FROM (
	SELECT 'reports', (SELECT finished_at FROM tco_internal.last_refresh), interval '2 hours',
		(SELECT count(*) > 1 FROM tco_internal.stale_day)
	WHERE EXISTS (SELECT FROM tco_internal.current_input WHERE has_rows AND NOT isempty(during))
	UNION ALL
	SELECT 'TPUs in ' || s.scope, (
			SELECT r.finished_at FROM tco.ingest_run r
			WHERE r.scope = s.scope AND r.status = 'ok' ORDER BY r.pass_at DESC LIMIT 1),
		'2 hours', false
	FROM tco.gcp_scope s
	UNION ALL
	SELECT 'fetched prices', max(position), '48 hours', false
	FROM tco_internal.gcp_cursor WHERE step = 'prices' HAVING EXISTS (SELECT FROM tco.gcp_scope)
	UNION ALL
	SELECT 'bill ' || l.source, least(max(p.last_end), max(l.loaded_at)), '72 hours', false
	FROM tco_internal.billing_load l JOIN tco_internal.billing_part p USING (load_id)
	WHERE p.deleted_rows < p.rows AND l.removed_at IS NULL
	GROUP BY l.source
	UNION ALL
	SELECT 'cluster use', max(hour) + interval '1 hour', '48 hours', false FROM tco.cluster_use HAVING max(hour) IS NOT NULL
) s (source, as_of, allowed, behind);
COMMENT ON VIEW tco.report_freshness IS 'how old each source of the reports is';
COMMENT ON COLUMN tco.report_freshness.source IS
	'the reports themselves, a scope, the fetched prices, a bill, or cluster use';
COMMENT ON COLUMN tco.report_freshness.as_of IS 'the time up to which it has data';
COMMENT ON COLUMN tco.report_freshness.age_hours IS 'how long ago that is';
COMMENT ON COLUMN tco.report_freshness.status IS
	'fresh, never, or stale: after 2 hours for reports and TPUs, 72 for a bill, else 48';

CREATE FUNCTION tco.to_csv(query text) RETURNS SETOF text
	AS 'MODULE_PATHNAME', 'tco_to_csv' LANGUAGE C STABLE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION tco.to_csv(text) IS 'the lines of a query''s result as CSV in which no text can be a formula';

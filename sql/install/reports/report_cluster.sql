
-- Report views on owned clusters: against renting, and on the books.

CREATE VIEW tco_internal.cluster_rent AS
WITH rent AS MATERIALIZED (TABLE tco_internal.catalog_rent)
SELECT c.name, c.definition, c.retired_on, c.accelerator, c.chips, c.in_service, c.currency, c.owned,
	tco.make_price(r.amount, c.currency, 'chip-hour') AS rent, CASE WHEN r.amount IS NOT NULL THEN r.provider END AS rent_provider, c.pool,
	r.price AS quoted_rent
FROM tco_internal.cluster_facts c
LEFT JOIN LATERAL (
	SELECT *, tco_private.convert(tco.amount(price), tco.currency(price), c.currency, tco_internal.utc_day(now())) AS amount
	FROM rent WHERE accelerator = c.accelerator
	-- pg_upgrade may restore a view before the operator class of tco.price, so no view sorts by that type.
	ORDER BY amount, tco.currency(price), tco.amount(price), provider LIMIT 1) r ON true
WHERE coalesce(c.retired_on > tco_internal.utc_day(now()), true);
COMMENT ON VIEW tco_internal.cluster_rent IS 'each cluster that is not retired, with the lowest on-demand rent of its chip in its own currency';

-- Readings go to the pool's purchases of the same model, or to its only kind of chip.
CREATE VIEW tco_internal.recent_energy AS
WITH blend AS (
	SELECT pool, accelerator, coalesce(m.model, accelerator) AS model, count(*) OVER (PARTITION BY pool) = 1 AS is_alone
	FROM (SELECT DISTINCT pool, accelerator FROM tco_internal.cluster_facts) c LEFT JOIN tco_internal.models() m USING (accelerator)
), reading AS (
	SELECT n.pool, accelerator, m.model, kwh, chip_hours
	FROM (
		SELECT cluster AS name, accelerator, sum(energy_kwh) AS kwh, sum(energy_chip_hours) AS chip_hours
		FROM tco_internal.counted_telemetry
		WHERE hour >= tco_internal.midnight(tco_internal.utc_day(now()) - 30) GROUP BY 1, 2) t
	JOIN (SELECT DISTINCT name, pool FROM tco_internal.pool_name) n USING (name)
	LEFT JOIN tco_internal.models() m USING (accelerator)
)
SELECT pool, b.accelerator, trim_scale(sum(kwh)) AS kwh, tco_internal.ratio(1000 * sum(kwh), sum(chip_hours)) AS watts
FROM blend b JOIN reading r USING (pool)
WHERE r.accelerator = b.accelerator OR r.model IS NULL AND is_alone
	OR r.model = b.model AND (pool, r.accelerator) NOT IN (SELECT pool, accelerator FROM blend)
GROUP BY pool, b.accelerator;
COMMENT ON VIEW tco_internal.recent_energy IS 'the energy that each pool''s chips of one kind drew in the last 30 days, as far as it was read';

CREATE FUNCTION tco_internal.without_downtime(definition tco.cluster) RETURNS tco.cluster
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN ((definition::jsonb - 'maintenance_downtime') #- '{failures, repair_time}')::tco.cluster;
COMMENT ON FUNCTION tco_internal.without_downtime(tco.cluster) IS 'a cluster that is never down, for use with measured down time';

-- Where hours are measured, the measured down time takes the place of the definition's own. Then "costed" has none, and a
-- utilization of the up time is that times up_share of its hours.
CREATE VIEW tco_internal.measured_cluster AS
SELECT c.*, m.share, m.utilization, m.busy_share, coalesce(m.up_share, 1) AS up_share,
	CASE WHEN m.share IS NULL THEN c.definition ELSE tco_internal.without_downtime(c.definition) END AS costed
FROM tco_internal.cluster_rent c
LEFT JOIN (
	SELECT pool, accelerator, allocated / known AS share, up / known AS up_share,
		coalesce(tco_internal.ratio(allocated, up), 0) AS utilization, busy_share
	FROM (
		SELECT pool, accelerator, sum(allocated_chip_hours) AS allocated, sum(allocated_chip_hours + unallocated_chip_hours) AS up,
			sum(allocated_chip_hours + unallocated_chip_hours + down_chip_hours)::numeric(60, 30) AS known,
			tco_internal.ratio(sum(busy_chip_hours), sum(busy_chip_hours + idle_chip_hours)) AS busy_share
		FROM tco_internal.daily_use
		WHERE kind = 'owned' AND day >= tco_internal.utc_day(now()) - 30
		GROUP BY pool, accelerator) h
	WHERE known > 0) m USING (pool, accelerator);
COMMENT ON VIEW tco_internal.measured_cluster IS 'cluster_rent, with the use and the up time of the last 30 days';

-- A cloud bills for every hour that a job holds, busy or not, so owning is compared per allocated hour.
CREATE VIEW tco.report_cluster WITH (security_barrier) AS
SELECT c.name AS cluster, c.accelerator, c.chips, u.utilization,
	CASE WHEN c.utilization IS NOT NULL THEN 'measured' WHEN u.utilization IS NOT NULL THEN 'assumed' ELSE 'unknown' END
		AS utilization_basis,
	own AS own_per_used_hour, tco.amount(c.rent) AS rent_per_used_hour, c.rent_provider,
	tco_internal.ratio(nullif(tco.breakeven_utilization(c.costed, c.rent), 'Infinity'), c.up_share) AS breakeven_utilization,
	CASE WHEN c.rent IS NULL THEN 'no rent known' WHEN u.utilization IS NULL THEN 'no utilization known'
		WHEN own < tco.amount(c.rent) THEN 'own' WHEN own = tco.amount(c.rent) THEN 'tie' ELSE 'rent' END AS winner,
	c.currency, c.pool, c.busy_share, (c.definition::jsonb #>> '{power, watts_per_chip}')::numeric AS assumed_watts_per_chip,
	e.watts AS measured_watts_per_chip, e.kwh AS measured_energy_kwh,
	tco.amount(c.quoted_rent) AS quoted_rent, tco.currency(c.quoted_rent) AS quoted_currency,
	tco_private.converted(own, c.currency, tco_internal.utc_day(now())) AS reporting_own_per_used_hour,
	tco_private.converted(tco.amount(c.quoted_rent), tco.currency(c.quoted_rent), tco_internal.utc_day(now())) AS reporting_rent_per_used_hour,
	tco_private.reporting_currency() AS reporting_currency
FROM tco_internal.measured_cluster c
LEFT JOIN tco_internal.recent_energy e USING (pool, accelerator)
CROSS JOIN coalesce(c.utilization, (c.definition::jsonb ->> 'utilization')::numeric) u (utilization)
CROSS JOIN tco.per_gpu_hour(c.costed, nullif(coalesce(c.share, u.utilization), 0)) own
WHERE tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_cluster IS
	'each cluster against the lowest on-demand rent, which is paid for allocated hours only';
COMMENT ON COLUMN tco.report_cluster.cluster IS 'its name';
COMMENT ON COLUMN tco.report_cluster.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.report_cluster.chips IS 'how many';
COMMENT ON COLUMN tco.report_cluster.utilization IS
	'the allocated share of its pool''s measured up time in the last 30 days, or else the cluster''s own figure';
COMMENT ON COLUMN tco.report_cluster.utilization_basis IS 'measured, assumed or unknown';
COMMENT ON COLUMN tco.report_cluster.own_per_used_hour IS
	'the cost of an allocated hour; NULL if utilization is 0 or unknown';
COMMENT ON COLUMN tco.report_cluster.rent_per_used_hour IS
	'the lowest on-demand price in tco.catalog() now, in the cluster''s currency at today''s rate';
COMMENT ON COLUMN tco.report_cluster.rent_provider IS 'who offers it';
COMMENT ON COLUMN tco.report_cluster.breakeven_utilization IS
	'above which owning wins; over 1 or NULL if it never does';
COMMENT ON COLUMN tco.report_cluster.winner IS 'own, rent, tie, no rent known, or no utilization known';
COMMENT ON COLUMN tco.report_cluster.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_cluster.pool IS 'the pool whose use was measured';
COMMENT ON COLUMN tco.report_cluster.busy_share IS 'the busy share of the allocated hours whose activity is known';
COMMENT ON COLUMN tco.report_cluster.assumed_watts_per_chip IS 'what its definition assumes, and its cost uses';
COMMENT ON COLUMN tco.report_cluster.measured_watts_per_chip IS
	'the mean draw of its pool''s chips in the last 30 days, without their hosts; NULL without readings';
COMMENT ON COLUMN tco.report_cluster.measured_energy_kwh IS 'all that its pool''s chips of this kind were seen to draw in that time';
COMMENT ON COLUMN tco.report_cluster.quoted_rent IS
	'The rent as its provider quotes it. If rent_per_used_hour is NULL beside it, an exchange rate is missing.';
COMMENT ON COLUMN tco.report_cluster.quoted_currency IS 'The currency of quoted_rent.';
COMMENT ON COLUMN tco.report_cluster.reporting_own_per_used_hour IS
	'The cost of an allocated hour in the reporting currency, at today''s rate.';
COMMENT ON COLUMN tco.report_cluster.reporting_rent_per_used_hour IS 'The rent in the reporting currency, at today''s rate.';
COMMENT ON COLUMN tco.report_cluster.reporting_currency IS 'The currency of tco.showback_policy, or else the only one that has cost.';

CREATE VIEW tco.report_rent_curve WITH (security_barrier) AS
SELECT c.name AS cluster, c.accelerator, u.utilization,
	tco.per_gpu_hour(c.costed, nullif(u.utilization * c.up_share, 0)) AS own_per_used_hour,
	tco.amount(c.rent) AS rent_per_used_hour, c.currency
FROM tco_internal.measured_cluster c, (SELECT n * 0.05 FROM generate_series(2, 20) n) u (utilization)
WHERE tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_rent_curve IS 'the cost of a used hour on each cluster, from 10% to 100% utilization';
COMMENT ON COLUMN tco.report_rent_curve.cluster IS 'its name';
COMMENT ON COLUMN tco.report_rent_curve.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.report_rent_curve.utilization IS 'the share of up time that is used, with down time as in report_cluster';
COMMENT ON COLUMN tco.report_rent_curve.own_per_used_hour IS 'at that utilization';
COMMENT ON COLUMN tco.report_rent_curve.rent_per_used_hour IS
	'the lowest on-demand price in tco.catalog() now; NULL if there is none';
COMMENT ON COLUMN tco.report_rent_curve.currency IS 'of the costs';

CREATE FUNCTION tco_internal.end_of_life(definition jsonb) RETURNS date
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN (
	SELECT max(CASE WHEN definition ->> 'convention' ILIKE 'whole%' THEN tco_internal.month_of(in_service) ELSE in_service END
		+ (line ->> 'life')::interval)::date
	FROM CAST(definition ->> 'in_service' AS date) in_service, jsonb_path_query(definition, '$.capex[*]') line);
COMMENT ON FUNCTION tco_internal.end_of_life(jsonb) IS 'the day after the longest life of a cluster''s capex';

CREATE FUNCTION tco_internal.converted_depreciation(
	cluster tco.cluster, currency text, from_date date, to_date date, OUT converted numeric, OUT unconverted numeric)
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT sum(tco_private.converted(a.depreciation, currency, day)), sum(tco_private.unconverted(a.depreciation, currency, day))
	FROM generate_series(0, to_date - from_date - 1) n, LATERAL (SELECT from_date + n) d (day), tco_internal.cluster_accrual(cluster, day, day + 1) a;
END;
COMMENT ON FUNCTION tco_internal.converted_depreciation(tco.cluster, text, date, date) IS
	'a period''s depreciation in the reporting currency, each day at its own rate, and the part that has no rate';

CREATE VIEW tco.report_depreciation WITH (security_barrier) AS
SELECT name AS cluster, month, depreciation, interest, running_cost, CASE WHEN is_retired THEN 0 ELSE book_value END AS book_value,
	currency, month < tco_internal.month_of(tco_internal.utc_day(now())) AS is_month_over,
	CASE WHEN is_retired THEN book_value ELSE 0 END AS write_off, revaluation, trim_scale(converted) AS reporting_depreciation,
	tco_private.converted(CASE WHEN is_retired THEN 0 ELSE book_value END, currency, (month + interval '1 month')::date - 1) AS reporting_book_value,
	tco_private.reporting_currency() AS reporting_currency, trim_scale(unconverted) AS unconverted_depreciation
FROM (
	SELECT name, month, currency, trim_scale(sum(a.depreciation)) AS depreciation, trim_scale(sum(a.interest)) AS interest,
		trim_scale(sum(a.running_cost)) AS running_cost, (array_agg(a.book_value ORDER BY to_date DESC))[1] AS book_value,
		trim_scale(coalesce(sum(revaluation) FILTER (WHERE from_date >= month), 0)) AS revaluation,
		bool_or(retired_on <= (month + interval '1 month')::date AND coalesce(to_date >= retired_on, true)) AS is_retired,
		sum(CASE WHEN currency = tco_private.reporting_currency() THEN a.depreciation
			ELSE (tco_internal.converted_depreciation(definition, currency, first_day, end_day)).converted END) AS converted,
		sum(CASE WHEN currency = tco_private.reporting_currency() THEN 0
			ELSE (tco_internal.converted_depreciation(definition, currency, first_day, end_day)).unconverted END) AS unconverted
	FROM (
		SELECT *, tco.book_value(definition, from_date) - tco.book_value(lag(definition) OVER cluster, from_date) AS revaluation,
			greatest(max(tco_internal.end_of_life(definition::jsonb)) OVER (PARTITION BY name), tco_internal.utc_day(now()) + 1) AS finish
		FROM tco_internal.cluster_period
		WINDOW cluster AS (PARTITION BY name ORDER BY to_date)) p,
	tco_internal.months_between(greatest(in_service, from_date), least(retired_on, to_date, finish)) month,
	LATERAL (SELECT greatest(month, from_date), greatest(least((month + interval '1 month')::date, to_date, retired_on), from_date)) d (first_day, end_day),
	tco_internal.cluster_accrual(definition, first_day, end_day) a
	WHERE NOT isempty(owned)
	GROUP BY name, month, currency) m
WHERE tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_depreciation IS 'each owned cluster''s depreciation and book value by month, to the end of its life';
COMMENT ON COLUMN tco.report_depreciation.cluster IS 'its name';
COMMENT ON COLUMN tco.report_depreciation.month IS 'the first day of a calendar month';
COMMENT ON COLUMN tco.report_depreciation.depreciation IS 'in that month';
COMMENT ON COLUMN tco.report_depreciation.interest IS 'the cost of capital of its annuity lines';
COMMENT ON COLUMN tco.report_depreciation.running_cost IS 'its opex and power';
COMMENT ON COLUMN tco.report_depreciation.book_value IS 'at the end of the month; 0 once it is retired';
COMMENT ON COLUMN tco.report_depreciation.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_depreciation.is_month_over IS
	'false for this month and later ones, which are the plan';
COMMENT ON COLUMN tco.report_depreciation.write_off IS
	'the book value that was left when it was retired, before any sale; no team is charged for it';
COMMENT ON COLUMN tco.report_depreciation.revaluation IS
	'the change in book value from a new definition in set_cluster(); no team is charged for it';
COMMENT ON COLUMN tco.report_depreciation.reporting_depreciation IS
	'The depreciation in the reporting currency, each day at its own rate, and days to come at today''s.';
COMMENT ON COLUMN tco.report_depreciation.reporting_book_value IS
	'The book value in the reporting currency, at the rate of the month''s last day. NULL without a rate.';
COMMENT ON COLUMN tco.report_depreciation.reporting_currency IS
	'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_depreciation.unconverted_depreciation IS 'The part of the depreciation that has no rate.';


-- Report views on commitments: those in tco.commitment, and those that only a bill shows.

CREATE FUNCTION tco_internal.utilization(used numeric, known_hours numeric, unused_cost numeric, known_cost numeric) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN known_hours IS NULL THEN tco_internal.ratio(known_cost - unused_cost, known_cost)
	ELSE tco_internal.ratio(used, known_hours) END;
COMMENT ON FUNCTION tco_internal.utilization(numeric, numeric, numeric, numeric) IS
	'the used share of a commitment''s known hours; of its money if it has no hours';

CREATE VIEW tco.report_commitment WITH (security_barrier) AS
SELECT coalesce(c.name, u.name) AS name, coalesce(c.accelerator, u.accelerator, '(none)') AS accelerator,
	coalesce(c.region, u.region, '*') AS region, c.chips, c.starts_at, c.ends_at,
	CASE WHEN c.name IS NOT NULL THEN greatest(0, ceil(extract(epoch FROM c.ends_at - now()) / 86400)) END AS days_left,
	CASE WHEN c.name IS NULL THEN 'on the bill' WHEN now() < c.starts_at THEN 'not started' WHEN now() >= c.ends_at THEN 'expired'
		WHEN c.ends_at - now() <= interval '90 days' THEN 'expiring' ELSE 'active' END AS status,
	trim_scale(coalesce(u.chip_hours, none)) AS chip_hours,
	trim_scale(coalesce(CASE WHEN u.chip_hours > u.unknown OR u.chip_hours IS NULL THEN u.used END, none)) AS used_chip_hours,
	tco_internal.utilization(u.used, u.chip_hours - u.unknown, u.unused_cost, u.cost - u.unknown_cost) AS utilization,
	trim_scale(coalesce(CASE WHEN (u.chip_hours = u.unknown) IS NOT TRUE THEN u.unused_cost END, none)) AS unused_cost,
	coalesce(u.currency, tco.currency(c.rate)) AS currency, coalesce(u.provider, tco_internal.folded(c.provider)) AS provider,
	trim_scale(coalesce(u.unknown, none)) AS unknown_chip_hours, trim_scale(coalesce(u.cost, none)) AS cost,
	trim_scale(coalesce(u.converted, none)) AS reporting_cost,
	trim_scale(coalesce(CASE WHEN (u.chip_hours = u.unknown) IS NOT TRUE THEN u.converted_unused END, none)) AS reporting_unused_cost,
	tco_private.reporting_currency() AS reporting_currency, trim_scale(coalesce(u.unconverted, none)) AS unconverted_cost
FROM tco.commitment c
FULL JOIN (
	SELECT name, is_listed, provider, currency, CASE WHEN min(accelerator) = max(accelerator) THEN min(accelerator) END AS accelerator,
		CASE WHEN min(region) = max(region) THEN min(region) END AS region,
		CASE WHEN count(chip_hours) = count(*) THEN sum(chip_hours) END AS chip_hours, sum(used_chip_hours) AS used,
		sum(unknown_chip_hours) AS unknown, sum(cost) AS cost, sum(unused_cost) AS unused_cost, sum(unknown_cost) AS unknown_cost,
		sum(tco_private.converted(cost, currency, day)) AS converted, sum(tco_private.unconverted(cost, currency, day)) AS unconverted,
		sum(tco_private.converted(unused_cost, currency, day)) AS converted_unused
	FROM tco_internal.daily_commitment
	GROUP BY name, is_listed, provider, currency) u ON u.name = c.name AND u.is_listed,
LATERAL (SELECT CASE WHEN now() < c.starts_at THEN 0 END) z (none)
WHERE (c.name IS NOT NULL OR NOT u.is_listed) AND tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_commitment IS 'each commitment''s use so far, and its expiry';
COMMENT ON COLUMN tco.report_commitment.name IS
	'of the commitment; for one that only a bill shows, its name or id there';
COMMENT ON COLUMN tco.report_commitment.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.report_commitment.region IS 'where it holds';
COMMENT ON COLUMN tco.report_commitment.chips IS 'how many; NULL for one that only a bill shows';
COMMENT ON COLUMN tco.report_commitment.starts_at IS 'when it begins';
COMMENT ON COLUMN tco.report_commitment.ends_at IS 'when it expires';
COMMENT ON COLUMN tco.report_commitment.days_left IS 'until then';
COMMENT ON COLUMN tco.report_commitment.status IS
	'not started, active, expiring within 90 days, expired, or on the bill';
COMMENT ON COLUMN tco.report_commitment.chip_hours IS
	'committed so far; NULL before a refresh, or if the bill gives only money';
COMMENT ON COLUMN tco.report_commitment.used_chip_hours IS 'the part that was held; NULL if nothing shows its use';
COMMENT ON COLUMN tco.report_commitment.utilization IS
	'the used share of the hours whose use is known, or else of the money';
COMMENT ON COLUMN tco.report_commitment.unused_cost IS 'the cost of what is known to have gone unused';
COMMENT ON COLUMN tco.report_commitment.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_commitment.provider IS 'who it is with';
COMMENT ON COLUMN tco.report_commitment.unknown_chip_hours IS
	'the part of chip_hours for which nothing shows whether it was used';
COMMENT ON COLUMN tco.report_commitment.cost IS 'all that it has cost so far';
COMMENT ON COLUMN tco.report_commitment.reporting_cost IS 'The cost in the reporting currency, each day at its own rate.';
COMMENT ON COLUMN tco.report_commitment.reporting_unused_cost IS 'The unused cost in the reporting currency.';
COMMENT ON COLUMN tco.report_commitment.reporting_currency IS
	'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_commitment.unconverted_cost IS 'The part of cost that reporting_cost leaves out because it has no rate.';

-- Where commitments for the same chips have several currencies, the first row has the coverable hours.
CREATE VIEW tco.report_commitment_use WITH (security_barrier) AS
SELECT day, coalesce(accelerator, '(none)') AS accelerator, coalesce(region, '*') AS region,
	trim_scale(chip_hours) AS committed_chip_hours, trim_scale(CASE WHEN is_known THEN used END) AS used_chip_hours,
	trim_scale(coverable) AS coverable_chip_hours,
	tco_internal.utilization(used, chip_hours - unknown, unused_cost, cost - unknown_cost) AS utilization,
	tco_internal.ratio(sum(used) OVER chips, sum(coverable) OVER chips) AS coverage,
	trim_scale(CASE WHEN is_known THEN unused_cost END) AS unused_cost,
	currency, provider, trim_scale(unknown) AS unknown_chip_hours,
	trim_scale(CASE WHEN is_known THEN tco_private.converted(unused_cost, currency, day) END) AS reporting_unused_cost,
	tco_private.reporting_currency() AS reporting_currency,
	trim_scale(CASE WHEN is_known THEN tco_private.unconverted(unused_cost, currency, day) END) AS unconverted_cost
FROM (
	SELECT day, provider, accelerator, region, currency, CASE WHEN count(chip_hours) = count(*) THEN sum(chip_hours) END AS chip_hours,
		sum(used) AS used, sum(unknown) AS unknown, sum(cost) AS cost, sum(unused_cost) AS unused_cost,
		sum(unknown_cost) AS unknown_cost, sum(coverable) AS coverable, (sum(unknown) > 0 AND sum(unknown) = sum(chip_hours)) IS NOT TRUE AS is_known
	FROM (
		SELECT day, provider, accelerator, covered_in, currency, chip_hours, used_chip_hours, unknown_chip_hours, cost, unused_cost, unknown_cost, 0
		FROM tco_internal.daily_commitment
		UNION ALL
		SELECT day, provider, accelerator, covered_in, (
				SELECT min(currency) FROM tco_internal.daily_commitment c
				WHERE (c.day, c.provider, c.accelerator) = (u.day, u.provider, u.accelerator) AND c.covered_in IS NOT DISTINCT FROM u.covered_in),
			0, 0, 0, 0, 0, 0, sum(coverable_chip_hours)
		FROM tco_internal.daily_use u WHERE coverable_chip_hours > 0 AND day IN (SELECT day FROM tco_internal.rolled_day)
		GROUP BY day, provider, accelerator, covered_in
	) p (day, provider, accelerator, region, currency, chip_hours, used, unknown, cost, unused_cost, unknown_cost, coverable)
	GROUP BY day, provider, accelerator, region, currency
) u
WHERE tco_internal.sees_all_teams()
WINDOW chips AS (PARTITION BY day, provider, accelerator, region);
COMMENT ON VIEW tco.report_commitment_use IS 'how much of the commitments was used each day, and how much use they covered';
COMMENT ON COLUMN tco.report_commitment_use.day IS 'the UTC day';
COMMENT ON COLUMN tco.report_commitment_use.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.report_commitment_use.region IS 'where; * for commitments that hold in every region, and the chips that they could cover';
COMMENT ON COLUMN tco.report_commitment_use.committed_chip_hours IS
	'paid for by commitments; NULL if the bill gives only money';
COMMENT ON COLUMN tco.report_commitment_use.used_chip_hours IS
	'the part that was held; NULL if nothing shows its use';
COMMENT ON COLUMN tco.report_commitment_use.coverable_chip_hours IS 'run on plans that a commitment can cover';
COMMENT ON COLUMN tco.report_commitment_use.utilization IS
	'the used share of the hours whose use is known, or else of the money; NULL without either';
COMMENT ON COLUMN tco.report_commitment_use.coverage IS
	'used_chip_hours over coverable_chip_hours; NULL if nothing ran';
COMMENT ON COLUMN tco.report_commitment_use.unused_cost IS 'the cost of the committed hours that were not used';
COMMENT ON COLUMN tco.report_commitment_use.currency IS 'of that cost; NULL without a commitment';
COMMENT ON COLUMN tco.report_commitment_use.provider IS 'who the commitments are with';
COMMENT ON COLUMN tco.report_commitment_use.unknown_chip_hours IS
	'the committed hours for which nothing shows whether they were used';
COMMENT ON COLUMN tco.report_commitment_use.reporting_unused_cost IS 'The unused cost in the reporting currency.';
COMMENT ON COLUMN tco.report_commitment_use.reporting_currency IS
	'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_commitment_use.unconverted_cost IS 'The unused cost if it has no rate, and else 0.';


-- The present advice on each owned cluster and each commitment that ends within a year.

CREATE FUNCTION tco_private.advice() RETURNS SETOF tco_internal.advice_row
LANGUAGE sql STABLE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off ROWS 20
BEGIN ATOMIC
	WITH market AS MATERIALIZED (
		SELECT ARRAY(SELECT r FROM tco_internal.going_rent r) AS rents
	), alone AS MATERIALIZED (
		SELECT ARRAY(SELECT tco_internal.cluster_advice(rents) UNION ALL SELECT tco_internal.renewal_advice(rents)) AS advice FROM market
	), estate AS MATERIALIZED (
		SELECT advice, ARRAY(SELECT tco_internal.holdings(advice)) AS holdings FROM alone
	)
	SELECT j.* FROM estate e, unnest(e.advice) a, tco_internal.joint_advice(a, e.holdings) j
	UNION ALL
	SELECT 'commitment', name, accelerator, chips, 'unknown', NULL, NULL, NULL, NULL, currency, NULL, NULL, NULL, NULL, NULL, last_day,
		'only the bill shows it, so its end is unknown; add it to tco.commitment', NULL, NULL, NULL
	FROM tco_internal.unlisted_commitments(now());
END;
COMMENT ON FUNCTION tco_private.advice() IS 'the rows of report_advice, for a role that may read only that view';

CREATE VIEW tco.report_advice WITH (security_barrier) AS
SELECT kind, name, accelerator, chips, advice, advised_chips, due_on, margin, months, currency, utilization, rent, rent_basis, rent_provider,
	measured_days, last_measured_on, reason
FROM tco_private.advice() WHERE tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_advice IS
	'whether to keep each owned cluster and to renew each commitment that ends within a year, from the use and rent of the last 90 days';
COMMENT ON COLUMN tco.report_advice.kind IS 'cluster or commitment';
COMMENT ON COLUMN tco.report_advice.name IS 'its name';
COMMENT ON COLUMN tco.report_advice.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.report_advice.chips IS 'how many it has today';
COMMENT ON COLUMN tco.report_advice.advice IS
	'keep or retire for a cluster; renew or lapse for a commitment; review if the backtest failed or other chips may reverse it; or unknown';
COMMENT ON COLUMN tco.report_advice.advised_chips IS 'how many of its chips to keep or renew; NULL for review and unknown';
COMMENT ON COLUMN tco.report_advice.due_on IS 'the day when the commitment ends, or the best day to retire the cluster if that is within 36 months';
COMMENT ON COLUMN tco.report_advice.margin IS
	'what the advice saves, without discounting: keep and renew against renting, retire and lapse against going on with all chips';
COMMENT ON COLUMN tco.report_advice.months IS 'the time that the margin covers: 36 months for a cluster, and one more term for a commitment';
COMMENT ON COLUMN tco.report_advice.currency IS 'the currency of the cluster or commitment, and of the margin and the rent';
COMMENT ON COLUMN tco.report_advice.utilization IS
	'the share of its up time that it is needed for, once its pool''s cheaper members or the commitments that outlast it are full';
COMMENT ON COLUMN tco.report_advice.rent IS 'the on-demand price of a chip-hour that it is compared with';
COMMENT ON COLUMN tco.report_advice.rent_basis IS 'paid if the rent comes from bills; otherwise offer for your own price, or list';
COMMENT ON COLUMN tco.report_advice.rent_provider IS 'who charges that rent';
COMMENT ON COLUMN tco.report_advice.measured_days IS 'the hours in which its use is known, in whole days; advice needs 28';
COMMENT ON COLUMN tco.report_advice.last_measured_on IS 'the last day with such an hour';
COMMENT ON COLUMN tco.report_advice.reason IS 'the advice in words, with its caveats, or why there is none';

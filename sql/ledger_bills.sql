\i test/fixtures/regress.psql
\i test/fixtures/focus.psql

-- Bills in the ledger, on made-up rows. Each query names its expected result.
BEGIN;
SET LOCAL client_min_messages = error;
INSERT INTO tco.team_rule (priority, label) VALUES (90, 'team');
SAVEPOINT empty;

-- Rented GPUs are in the ledger and in demand: 100 owned chips and 128 billed ones.
INSERT INTO tco.named_cluster VALUES ('lab', pg_temp.cluster(100, '1 USD/hour'), '2026-03-02');
SELECT pg_temp.use('lab', 'ml', 100, NULL), pg_temp.bill('aws', 'AWS,2026-03-01,2026-03-02,1,us-east-2,Usage,p5.48xlarge,384,Hours,21135.36,21135.36,,,ml');
SELECT DISTINCT unnest(tco.hourly_demand('h100', '2026-03-01', '2026-03-02')) AS "228";
SELECT kind, team, labels, chip_hours, unknown_chip_hours, cost AS "880.64", basis FROM tco.ledger WHERE hour = '2026-03-01 05:00' AND provider = 'aws';

-- A row with a date and no end is for that day, and not for its first hour.
SELECT pg_temp.bill('aws', 'AWS,2026-03-01,,1,us-east-2,Usage,p5.48xlarge,24,Hours,1,1,,,ml');
SELECT DISTINCT unnest(tco.hourly_demand('h100', '2026-03-01', '2026-03-02')) AS "108";
ROLLBACK TO empty;

-- A charge is spread over its period, 2 days of 31 in February, and its invoice month stays. Odd digits are kept.
SELECT pg_temp.bill('long', 'Nimbus,2026-02-27,2026-03-30,,,Usage,Support,1,Units,3100,3100,,,ops');
SELECT month, cost FROM tco.showback('2026-01-01', '2026-05-01');
SELECT billing_month, billed_cost FROM tco.billing;
SELECT pg_temp.bill('long', 'AWS,2026-02-27T07:11:00Z,2026-03-30,,,Usage,p5.48xlarge,7,Hours,0,0.93364999999987552,,,ops
	AWS,2026-02-28T08:00:00Z,2026-03-01T08:00:00Z,,,Usage,p5.48xlarge,1,Hours,0,1e30,,,ops');
CALL tco.refresh_reports();
SELECT sum(cost) - 1e30 AS "0.93364999999987552", trim_scale(sum(chip_hours)) AS "64" FROM tco.report_daily_cost;
SELECT sum(cost) - 1e30 AS "0.93364999999987552" FROM tco.ledger;
ROLLBACK TO empty;

-- The engine is told nothing more of a plain row, so there must be nothing more to tell. Of these 512 rows, one is plain.
SELECT pg_temp.bill('gcp', 'Google Cloud,2026-03-01,2026-03-02,1,us-east5,Usage,Commitment v1: Cpu,1,Hours,1,1,,,');
INSERT INTO tco_internal.billing_row
SELECT n.* FROM tco_internal.billing_row r, generate_series(1, 511) i, jsonb_populate_record(r, (
	SELECT jsonb_object_agg(name, value) || jsonb_build_object('row_number', -i)
	FROM (VALUES (1, 'charge_category', 'Purchase'), (2, 'charge_frequency', 'One-Time'), (4, 'charge_class', 'Correction'),
		(8, 'commitment_discount_id', 'a'), (16, 'commitment_discount_name', 'b'), (32, 'commitment_discount_type', 'Spend-based CUD'),
		(64, 'commitment_discount_status', 'Used'), (128, 'capacity_reservation_status', 'Unused'), (256, 'spend_credit', '-1')) v (bit, name, value)
	WHERE i & bit <> 0)) n;
SELECT count(*) AS "1", sum(num_nonnulls(role, commitment, chip_hours, is_one_time, is_correction, metered_cost, credits, is_surcharge,
	benefit, units, covered_hours, second_benefit, second_units, second_covered_hours)) AS "0"
FROM tco_internal.ledger_charge WHERE is_plain;
ROLLBACK TO empty;

-- An unused commitment is idle cost.
SELECT pg_temp.bill('aws', 'AWS,2026-03-01,2026-03-02,1,us-east-2,Usage,p5.48xlarge,24,Hours,0,1000,ri-1,Unused,');
SELECT team, direct_cost, idle_cost AS "1000" FROM tco.showback('2026-03-01', '2026-04-01');
SELECT trim_scale(sum(unallocated_chip_hours)) AS "192" FROM tco.ledger;
ROLLBACK TO empty;

-- A commitment for any region covers 8 of the 16 chips that ran in one, and policy pool spreads its other day over their team.
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
VALUES ('anywhere', 'aws', 'h100', '*', 8, '1 USD/chip-hour', '2026-03-01', '2 days');
SELECT pg_temp.bill('aws', 'AWS,2026-03-01,2026-03-02,1,us-east-2,Usage,p5.48xlarge,24,Hours,0,192,ri-1,Used,ml
	AWS,2026-03-01,2026-03-02,1,us-east-2,Usage,p5.48xlarge,24,Hours,1000,1000,,,ml
	AWS,2026-03-02,2026-03-03,1,us-east-2,Usage,p5.48xlarge,24,Hours,0,192,ri-1,Unused,');
CALL tco.refresh_reports();
SELECT region, used_chip_hours AS "192", coverable_chip_hours AS "384", coverage AS "0.5" FROM tco.report_commitment_use WHERE day = '2026-03-01';
SELECT team, direct_cost AS "1192", idle_cost AS "192" FROM tco.showback('2026-03-01', '2026-04-01', '{"idle": "pool"}');
ROLLBACK TO empty;

-- The bill pays 24 for half of a commitment whose use is measured. The other half stays an estimate, of 96.
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
VALUES ('half', 'aws', 'h100', 'us-east-2', 16, '0.50 USD/chip-hour', '2026-03-01', '1 day');
SELECT pg_temp.use('half', 'ml', 8, 8), pg_temp.bill('aws', 'AWS,2026-03-01,2026-03-02,1,us-east-2,Usage,p5.48xlarge,24,Hours,0,24,ri-1,Used,');
SELECT basis, sum(chip_hours) AS "384 and 0", sum(cost) AS "24 and 96" FROM pg_temp.days() GROUP BY 1 ORDER BY 1;
SELECT used_chip_hours AS "192", cost AS "120" FROM tco.report_commitment;
ROLLBACK TO empty;

-- One Google source ended on March 5. That leaves only its own last days open, and not the rest of another's month.
SELECT count(pg_temp.bill(source, rows)) FROM (
	SELECT source, string_agg(format('Google Cloud,%s,%s,%s,us-west4,Usage,TpuV5e running in Las Vegas,24,Hours,1,1,,,', day, day + 1, source), E'\n') AS rows
	FROM (VALUES ('ended', 4), ('current', 30)) s (source, last), generate_series(0, last) n, LATERAL (SELECT date '2026-03-01' + n) d (day)
	GROUP BY source) b;
SELECT array_agg(extract(day FROM day) ORDER BY day) AS "4 to 6, 30 and 31" FROM tco.reconciliation WHERE project = 'current' AND NOT is_bill_complete;
ROLLBACK TO empty;

-- A Savings Plan of 960 a day is 75% used. Its unused part names no chips, and on-demand EKS in another account does not use it.
CREATE FUNCTION pg_temp.cur(rows text) RETURNS numeric LANGUAGE sql
RETURN (SELECT effective_cost FROM tco.load_billing('aws', pg_temp.file(
	'bill/BillingPeriodStartDate,lineItem/UsageStartDate,lineItem/UsageEndDate,product/region,lineItem/UsageAccountId,lineItem/LineItemType,'
	'lineItem/UsageType,lineItem/UsageAmount,pricing/unit,lineItem/UnblendedCost,savingsPlan/SavingsPlanARN,savingsPlan/SavingsPlanEffectiveCost,'
	'savingsPlan/TotalCommitmentToDate,savingsPlan/UsedCommitment' || replace('
	2,SavingsPlanCoveredUsage,BoxUsage:p5.48xlarge,18,Hrs,990,plan,720,,
	2,SavingsPlanNegation,BoxUsage:p5.48xlarge,18,Hrs,-990,plan,,,
	2,SavingsPlanRecurringFee,ComputeSP:1yrNoUpfront,24,Hrs,960,plan,,960,720' || rows, E'\t', '2026-03-01,2026-03-01,2026-03-02,us-east-1,')), 'USD'));
SAVEPOINT plan;
SELECT pg_temp.cur('
	1,Usage,BoxUsage:p5.48xlarge,24,Hrs,1320,,,,');
CALL tco.refresh_reports();
SELECT accelerator, used_chip_hours AS "144", utilization AS "0.75", unused_cost AS "240" FROM tco.report_commitment_use;
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
VALUES ('entered', 'aws', 'h100', 'us-east-1', 8, '5 USD/chip-hour', '2026-03-01', '1 day');
INSERT INTO tco.cloud_cluster (name, provider, project, region, accelerator) VALUES ('eks', 'aws', '1', 'us-east-1', 'h100');
SELECT pg_temp.use('eks', 'ml', 8, 8);
CALL tco.refresh_reports();
SELECT name, used_chip_hours AS "144", utilization AS "0.75", unused_cost AS "240" FROM tco.report_commitment;
ROLLBACK TO plan;

-- Beside that plan, only a Capacity Block of 16 chips is entered. Each keeps its own money.
SELECT pg_temp.cur('
	2,Fee,CapacityBlockFee:p5.48xlarge,1,,1500,,,,
	2,Usage,CapacityBlockUsage:p5.48xlarge,48,Hrs,0,,,,');
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, upfront, starts_at, term)
VALUES ('block', 'aws', 'h100', 'us-east-1', 16, '0 USD/chip-hour', 1500, '2026-03-01', '1 day');
CALL tco.refresh_reports();
SELECT name, utilization AS "1 and 0.75", cost AS "1500 and 960" FROM tco.report_commitment ORDER BY name;
ROLLBACK TO empty;

-- Two Capacity Blocks are paid in January. The first has 3 days in February, one of them unused; the second has 1.
SELECT rows FROM tco.load_billing('aws', pg_temp.file(
'bill_billing_period_start_date,line_item_line_item_type,line_item_usage_start_date,line_item_usage_end_date,line_item_usage_type,line_item_usage_amount,pricing_unit,line_item_unblended_cost,product_region_code,resource_tags_user_team
2026-01-01,Fee,2026-01-20,2026-01-21,USE2-CapacityBlockFee:p5.48xlarge,1,,2304,us-east-2,buyer
2026-01-01,Fee,2026-01-25,2026-01-26,USE2-CapacityBlockFee:p5.48xlarge,1,,960,us-east-2,buyer
2026-01-01,Fee,2026-01-26,2026-01-27,USW2-CapacityBlockFee:p5.48xlarge,1,,500,us-west-2,buyer
2026-02-01,Usage,2026-02-09,2026-02-10,USE2-BoxUsage:p5.48xlarge,24,Hrs,0,us-east-2,posttrain
2026-02-01,Usage,2026-02-10,2026-02-11,USE2-UnusedBox:p5.48xlarge,24,Hrs,0,us-east-2,
2026-02-01,Usage,2026-02-11,2026-02-12,USE2-BoxUsage:p5.48xlarge,24,Hrs,0,us-east-2,posttrain
2026-02-01,Usage,2026-02-20,2026-02-21,USE2-BoxUsage:p5.48xlarge,24,Hrs,0,us-east-2,eval'), 'USD');
SELECT * FROM pg_temp.days();
SELECT month, region, plan, chip_hours, effective_cost FROM tco.paid_rate ORDER BY 1, 2;
SELECT item, problem FROM tco.report_health WHERE item LIKE 'prepaid%';
ROLLBACK TO empty;

-- Google's bill alone shows that 48 of 64 committed chips ran, with or without a row in tco.commitment.
SELECT rows FROM tco.load_billing('gcp', pg_temp.file((
	SELECT string_agg(jsonb_build_object('usage_start_time', d, 'usage_end_time', d + '1 day', 'project.id', p, 'location.region', 'us-east5',
		'sku.description', sku, 'usage.amount_in_pricing_units', q, 'usage.pricing_unit', 'hour', 'cost', c, 'currency', 'USD',
		'credits', credits::jsonb)::text, E'\n')
	FROM generate_series(timestamptz '2026-03-01', '2026-03-10', '1 day') d, (VALUES
		('serving', 'TpuV6e running in Columbus', 1152, 3110.40, '[{"type": "COMMITTED_USAGE_DISCOUNT", "amount": -3110.40}]'),
		('admin', 'Commitment v1: TpuV6e in Columbus for 1 Year', 1536, 2903.04, '[]')) v (p, sku, q, c, credits))));
INSERT INTO tco.team_rule (priority, team, project) VALUES (1, 'inference', 'serving');
SELECT team, direct_cost AS "2177.28", idle_cost AS "725.76" FROM tco.showback('2026-03-03', '2026-03-04');
INSERT INTO tco.commitment (name, accelerator, region, chips, rate, starts_at, term)
VALUES ('v6e', 'tpu-v6e', 'us-east5', 64, '1.89 USD/chip-hour', '2026-03-01', '12 days');
SELECT * FROM pg_temp.days() WHERE day IN ('2026-03-03', '2026-03-12');
SELECT day, committed_chip_hours, used_chip_hours, utilization FROM tco.report_commitment_use WHERE day IN ('2026-03-03', '2026-03-12') ORDER BY 1;
ROLLBACK TO empty;

/*
 * The projection. Usage has been 100 a day for 40 days. Purchases of 60,000 and a credit count once, an invoice and a
 * commitment count for their days in this month, and a provider that went quiet adds nothing.
 */
SELECT date_trunc('month', now())::date AS month, (date_trunc('month', now()) + interval '1 month')::date AS next \gset
SELECT pg_temp.bill('aws', string_agg(format('AWS,%s,%s,1,,Usage,Storage,1,GB,100,100,,,', current_date - n, current_date - n + 1), E'\n')) IS NULL
FROM generate_series(1, 40) n;
SELECT pg_temp.bill('once', format(E'AWS,%s,,1,,Purchase,Licence,1,Units,60000,60000,,,\nAWS,%1$s,,1,,Credit,Promotion,1,Units,-500,-500,,,',
		greatest(current_date - 2, :'month'))),
	pg_temp.bill('today', format('Shop,%s,,1,,Purchase,Licence,1,Units,60000,60000,,,', current_date)),
	pg_temp.bill('invoice', format('Weave,%s,%s,,,Usage,Reserved,1,Units,31000,31000,,,', current_date - 3, current_date + 28)),
	pg_temp.bill('quiet', format('Quiet,%s,,,,Usage,Tokens,1,Units,12,12,,,', :'month'::date - 20));
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
VALUES ('block', 'nimbus', 'h100', '*', 1, '2 USD/chip-hour', :'month', '1 year');
CALL tco.refresh_reports();
SELECT provider, projected_cost = expected AS as_expected, projected_cost >= coalesce(cost, 0) AS at_least_so_far, status, usage_rate
FROM tco.report_projection FULL JOIN (VALUES
	('aws', 100 * (:'next'::date - :'month') + 59500), ('shop', 60000), ('quiet', 0), ('nimbus', 48 * (:'next'::date - :'month')),
	('weave', 1000 * (least(:'next', current_date + 28) - greatest(:'month', current_date - 3)))) e (provider, expected) USING (provider)
ORDER BY provider;

-- A second account's bill is four days behind, and a cloud cluster's estimate is up to date. Each has its own rate.
SELECT pg_temp.bill('behind', string_agg(format('AWS,%s,%s,2,,Usage,Storage,1,GB,1000,1000,,,', current_date - n, current_date - n + 1), E'\n')) IS NULL
FROM generate_series(5, 40) n;
INSERT INTO tco.cloud_cluster (name, provider, project, accelerator) VALUES ('eks', 'aws', '3', 'z1');
SELECT FROM tco.set_price('default', 'aws', '*', 'z1', 'on_demand', '1 USD/chip-hour', '2026-01-01');
INSERT INTO tco.cluster_use SELECT 'eks', hour, 'ml', 1 FROM generate_series((current_date - 40)::timestamptz, now(), '1 hour') hour;
CALL tco.refresh_reports();
SELECT usage_rate AS "1124", projected_cost = 1124 * (:'next'::date - :'month') + 59500 AS as_expected FROM tco.report_projection WHERE provider = 'aws';

-- A provider that invoices in arrears has nothing for this month yet. The projection expects 300 again, and says so.
SELECT pg_temp.bill('arrears', format('Late,%s,%s,,,Usage,Tokens,1,Units,300,300,,,', start::date, (start + '1 month')::date))
FROM generate_series(:'month'::date - interval '2 months', :'month'::date - 1, '1 month') start;
CALL tco.refresh_reports();
SELECT projected_cost, last_month_cost, status FROM tco.report_month_to_date WHERE provider = 'late';
ROLLBACK;

-- A made-up block at a European GPU cloud. Each month's invoice comes in arrears, and adds 2% for support.

INSERT INTO tco.commitment (name, provider, region, accelerator, chips, rate, starts_at, term, bill_source)
VALUES ('acme-block', 'acme', '*', 'h100', 128, '2.15 EUR/chip-hour', date_trunc('month', now()) - interval '3 months',
	'1 year', 'made-up-acme');

INSERT INTO tco.cluster_use (cluster, hour, team, allocated_chip_hours, busy_chip_hours)
SELECT 'acme-block', hour, team, round(held), round(round(held) * busy_share, 1)
FROM example_hour, LATERAL (VALUES ('pretrain', 64, 0.95), ('research', 48 + 8 * drift - 24 * weekend, 0.75)) u (team, held, busy_share);

SELECT count(*) AS invoices
FROM generate_series(date_trunc('month', now()) - interval '3 months', date_trunc('month', now()) - interval '1 month', '1 month') month,
	round(128 * 2.15 * 1.02 * extract(epoch FROM month + interval '1 month' - month) / 3600, 2) amount,
	tco.load_billing('made-up-acme', lo_from_bytea(0, convert_to(format(
		E'ServiceProviderName,ChargeCategory,ChargeDescription,ChargePeriodStart,ChargePeriodEnd,BilledCost,EffectiveCost,BillingCurrency\n'
		'Acme,Usage,Made-up reserved block,%s,%s,%s,%3$s,EUR',
		to_char(month, 'YYYY-MM-DD"T00:00:00Z"'), to_char(month + interval '1 month', 'YYYY-MM-DD"T00:00:00Z"'), amount), 'UTF8'))) \gset

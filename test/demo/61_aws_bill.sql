-- A made-up AWS bill for the same months, written in FOCUS format and loaded as any other.

\getenv sandbox SANDBOX
\set bill :sandbox '/made-up-aws.csv'

COPY (
	SELECT to_char(day, 'YYYY-MM-DD"T00:00:00Z"') AS "ChargePeriodStart",
		to_char(day + interval '1 day', 'YYYY-MM-DD"T00:00:00Z"') AS "ChargePeriodEnd",
		'AWS' AS "ServiceProviderName", 'Usage' AS "ChargeCategory", 'us-east-1' AS "RegionId",
		account AS "SubAccountId", 'Made-up use of ' || item AS "ChargeDescription",
		quantity AS "PricingQuantity", unit AS "PricingUnit", round(quantity * rate, 2) AS "BilledCost",
		round(quantity * rate, 2) AS "EffectiveCost", 'USD' AS "BillingCurrency", tags AS "Tags"
	FROM date_trunc('day', now()) today,
		generate_series(date_trunc('month', today) - interval '3 months', today - interval '1 day', '1 day') day,
		LATERAL (SELECT today::date - day::date, (extract(isodow FROM day) > 5)::int) t (days_ago, weekend),
		LATERAL (VALUES
			-- Research rents while a fifth of the cluster is down.
			('111111111111', 'p5.48xlarge', CASE WHEN days_ago BETWEEN 33 AND 35 THEN 24 * 20 END,
				'Hours', 55.04, '{"team": "research"}'),
			('111111111111', 'p5.48xlarge', 290 - days_ago - 70 * weekend + days_ago * 7 % 23,
				'Hours', 55.04, '{"team": "inference"}'),
			('111111111111', 'p4d.24xlarge', 190 - 120 * weekend + days_ago * 11 % 37,
				'Hours', 21.96, '{"team": "vision"}'),
			('222222222222', 'object storage', 90000 - 200 * days_ago, 'GB-Months', 0.023, '{}')
		) u (account, item, quantity, unit, rate, tags)
	WHERE quantity IS NOT NULL
) TO :'bill' (FORMAT csv, HEADER);

SELECT FROM tco.load_billing('made-up-aws', :'bill') \gset

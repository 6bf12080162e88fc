-- Made-up p5 nodes in EKS, and an AWS bill up to yesterday, written in FOCUS format and loaded as any other.

INSERT INTO tco.cloud_cluster (name, provider, project, region, accelerator)
VALUES ('eks-p5', 'aws', '111111111111', 'us-east-1', 'h100');

-- Today is not on the bill yet, so it is estimated at the bill's price.
SELECT FROM tco.set_price('default', 'aws', 'us-east-1', 'h100', 'on_demand', '6.88 USD/chip-hour', now() - interval '1 year') \gset

CREATE TEMP TABLE node_hour AS
SELECT *, round(13 - days_ago / 40 + 3 * time_of_day - 2 * weekend) AS nodes FROM example_hour;

INSERT INTO tco.cluster_use (cluster, hour, team, allocated_chip_hours, busy_chip_hours)
SELECT 'eks-p5', hour, team, held, round(held * (0.72 + 0.1 * time_of_day), 1)
FROM node_hour, LATERAL (VALUES ('serving', 8 * nodes - 20), ('vision', 12)) u (team, held);

\getenv sandbox SANDBOX
\set bill :sandbox '/made-up-aws.csv'

COPY (
	SELECT to_char(hour, 'YYYY-MM-DD"T"HH24":00:00Z"') AS "ChargePeriodStart",
		to_char(hour + interval '1 hour', 'YYYY-MM-DD"T"HH24":00:00Z"') AS "ChargePeriodEnd",
		'AWS' AS "ServiceProviderName", 'Usage' AS "ChargeCategory", 'us-east-1' AS "RegionId",
		account AS "SubAccountId", service AS "ServiceName", 'Made-up use of ' || item AS "ChargeDescription",
		quantity AS "PricingQuantity", unit AS "PricingUnit", round(quantity * rate, 2) AS "BilledCost",
		round(quantity * rate, 2) AS "EffectiveCost", 'USD' AS "BillingCurrency"
	FROM node_hour, LATERAL (VALUES
		('111111111111', 'Amazon EC2', 'p5.48xlarge', nodes, 'Hours', 55.04),
		('222222222222', 'Amazon S3', 'object storage', 3750 - 8 * days_ago, 'GB-Months', 0.023),
		-- One day, someone copies a data set to another cloud.
		('222222222222', 'Data Transfer', 'egress', CASE days_ago WHEN 6 THEN 9000 ELSE 400 END, 'GB', 0.09)
	) u (account, service, item, quantity, unit, rate)
	WHERE days_ago > 0
) TO :'bill' (FORMAT csv, HEADER);

SELECT FROM tco.load_billing('made-up-aws', :'bill') \gset

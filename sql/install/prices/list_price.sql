
-- List prices in USD per chip-hour, host included. They are a view, not rows in a table, so that a
-- dump holds users' prices only. docs/reference/prices.md says how they were chosen.
--
-- A released row is never changed or removed: that would reprice the past. The first row of a key
-- has no valid_from. To record a change, add a row with the day it holds from; it ends the
-- row before it.
--
-- The rows are in the other list_*.sql files, in PL/pgSQL so that a session plans them only once.

CREATE VIEW tco.list_price AS
SELECT p.provider, p.region, p.accelerator, p.plan,
	tco.make_price(p.usd, 'USD', 'chip-hour') AS price,
	p.valid_from::timestamp AT TIME ZONE 'UTC' AS valid_from,
	lead(p.valid_from::timestamp AT TIME ZONE 'UTC') OVER (
		PARTITION BY p.provider, p.region, p.accelerator, p.plan ORDER BY p.valid_from NULLS FIRST
	) AS valid_to,
	p.as_of::date,
	concat_ws(', ', s.source, p.shape, coalesce('as of ' || p.as_of, 'undated')) AS source
FROM (
	SELECT * FROM tco_internal.list_tpu()
	UNION ALL SELECT * FROM tco_internal.list_google_gpu()
	UNION ALL SELECT * FROM tco_internal.list_other_gpu()
) p
LEFT JOIN (VALUES
	('google', 'cloud.google.com/tpu/pricing'),
	('opencost', 'Cloud Billing Catalog as recorded in sugix/opencost'),
	('gemma4', 'Cloud Billing Catalog as reported in xbill9/gemma4-dev'),
	('reading', 'a third party''s reading of the Cloud Billing Catalog'),
	('skypilot', 'SkyPilot catalog'),
	('google_gpu', 'Google''s price page as reported in callgideon/model-inference'),
	('google_reading', 'a third party''s reading of Google''s price page'),
	('aws', 'AWS''s price sheet as reported in callgideon/model-inference'),
	('aws_reading', 'a third party''s reading of the AWS Price List'),
	('azure_reading', 'a third party''s reading of the Azure Retail Prices API'),
	('lambda', 'lambda.ai/pricing as reported in callgideon/model-inference')
) AS s (source_key, source) USING (source_key);
COMMENT ON VIEW tco.list_price IS 'the published prices that ship with tco';
COMMENT ON COLUMN tco.list_price.provider IS 'the provider that charges the price, such as gcp or aws';
COMMENT ON COLUMN tco.list_price.region IS 'the region, or * for any region';
COMMENT ON COLUMN tco.list_price.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.list_price.plan IS 'the pricing plan, such as on_demand, spot or commit_1y';
COMMENT ON COLUMN tco.list_price.price IS 'the price of a chip-hour, including the host';
COMMENT ON COLUMN tco.list_price.valid_from IS
	'when the price took effect; NULL for the earliest known price, which also applies to all earlier time';
COMMENT ON COLUMN tco.list_price.valid_to IS 'when the next price replaced it; NULL for the current price';
COMMENT ON COLUMN tco.list_price.as_of IS 'the date on which the source showed this price; NULL if the source has no date';
COMMENT ON COLUMN tco.list_price.source IS 'where the price comes from';

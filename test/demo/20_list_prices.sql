-- A month of made-up TPU use at the shipped list prices.

CREATE TABLE example_usage AS
SELECT slice, shape.accelerator, shape.chips, region, plan, timestamptz '2026-11-01 UTC' AS from_time,
	timestamptz '2026-11-01 UTC' + days * interval '24 hours' AS to_time
FROM (VALUES
	('v5p-64', 'us-east5', 'on_demand', 30),
	('v6e-16', 'us-east5', 'flex_start', 7),
	('v5litepod-256', 'us-central1', 'spot', 10),
	('v6e-8', 'us-central2', 'on_demand', 30)
) AS u (slice, region, plan, days), tco.tpu_shape(slice) shape;

\echo '== A month of made-up TPU use, at published prices =='
\echo
SELECT slice, region, plan, u.to_time::date - u.from_time::date AS days,
	coalesce(tco.amount(p.price)::text, 'none') AS "per chip-hour", p.as_of AS "as of",
	coalesce(to_char(tco.cost(tco.catalog(), 'gcp', region, accelerator, plan, from_time, to_time, chips),
		'999,999.00'), '    unknown') AS "USD"
FROM example_usage u
LEFT JOIN (SELECT * FROM tco.list_price WHERE provider = 'gcp' AND valid_to IS NULL) p
	USING (region, accelerator, plan)
ORDER BY slice;

SELECT to_char((total).cost, 'FM999,999.00') AS cost, to_char((total).chip_hours, 'FM999,999') AS hours,
	to_char((total).unpriced_chip_hours, 'FM999,999') AS unpriced
FROM (
	SELECT tco.cost_agg(tco.catalog(), 'gcp', region, accelerator, plan, from_time, to_time, chips) AS total
	FROM example_usage
) t \gset
\echo 'In all' :cost 'USD for' :hours 'chip-hours, of which' :unpriced 'have no list price and are left out.'
\echo

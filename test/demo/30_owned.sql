-- Two made-up owned clusters. The H100s were bought in two lots, and share a scheduler.

INSERT INTO tco.named_cluster (name, pool, definition)
SELECT name, pool, jsonb_build_object(
	'accelerator', accelerator, 'count', chips, 'in_service', (date_trunc('month', now()) - interval '3 months')::date,
	'capex', jsonb_build_array(jsonb_build_object('name', 'servers and network', 'per_chip', per_chip, 'life', '4 years',
		'resale_half_life', '2 years')),
	'opex', '[{"name": "colocation and staff", "price": "0.55 USD/chip-hour"}]'::jsonb,
	'power', jsonb_build_object('watts_per_chip', watts, 'pue', 1.3, 'price', '0.08 USD/kWh'))
FROM (VALUES
	('hall-1', 'training', 'h100', 512, 42000, 1275),
	('hall-2', 'training', 'h100', 256, 34000, 1275),
	('lab', NULL, 'a100-80gb', 128, 19000, 800)
) c (name, pool, accelerator, chips, per_chip, watts);

-- Pretraining grows, and loses a quarter of the pool for four days.
INSERT INTO tco.cluster_use (cluster, hour, team, allocated_chip_hours, busy_chip_hours, down_chip_hours)
SELECT cluster, hour, team, round(held), round(round(held) * busy_share, 1), down
FROM example_hour, LATERAL (SELECT (days_ago BETWEEN 33 AND 36)::int) o (outage), LATERAL (VALUES
	('training', 'pretrain', 520 - 0.8 * days_ago + 20 * drift - 190 * outage, 0.94, 0),
	('training', 'vision', 150 - 15 * drift - 55 * weekend, 0.8 - 0.25 * weekend, 0),
	('training', NULL, 0, 0, 8 + 192 * outage),
	('lab', 'research', 44 + 10 * time_of_day - 24 * weekend, 0.6 - 0.3 * weekend, 0)
) u (cluster, team, held, busy_share, down)
-- The lab has stopped reporting, which gives tco.report_health something to find.
WHERE cluster <> 'lab' OR days_ago > 2;

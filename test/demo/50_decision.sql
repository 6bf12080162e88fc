-- The decision of docs/decisions.md. The use, the quote and the rents are made up.

INSERT INTO tco.named_cluster (name, definition) VALUES ('research', jsonb_build_object(
	'accelerator', 'h100', 'count', 512, 'in_service', (now() AT TIME ZONE 'UTC')::date - 84,
	'capex', '[{"name": "servers", "per_chip": 38000, "life": "4 years"}]'::jsonb,
	'opex', '[{"name": "colocation", "price": "0.60 USD/chip-hour"}]'::jsonb));
INSERT INTO tco.cluster_use (cluster, hour, team, allocated_chip_hours, busy_chip_hours)
SELECT 'research', date_trunc('day', now(), 'UTC') + (h - 84 * 24) * interval '1 hour', 'research',
	chips, 0.9 * chips
FROM generate_series(0, 84 * 24 - 1) h,
	LATERAL (SELECT 160 + 160 * (h % 24 BETWEEN 8 AND 19 AND h / 24 % 7 < 5)::int + 8 * (h * h % 23)) d (chips);

CREATE TABLE example_question AS
SELECT tco.hourly_demand('h100', options => '{"cluster": "research"}') AS demand,
	'{"accelerator": "h100", "count": 256,
	"capex": [{"name": "servers", "per_chip": 38000, "life": "4 years", "resale_half_life": "2 years"},
		{"name": "fit-out", "amount": 400000, "life": "10 years", "fixed": true}],
	"opex": [{"name": "colocation", "price": "0.35 USD/chip-hour"},
		{"name": "staff", "price": "250000 USD/year", "quantity": 2, "fixed": true}],
	"power": {"watts_per_chip": 1275, "idle_watts_per_chip": 300, "pue": 1.3,
		"price": "0.08 USD/kWh", "price_growth": 0.07},
	"failures": {"annual_rate": 0.03, "replacement_cost": 30000, "repair_time": "7 days"},
	"maintenance_downtime": 0.01, "price_growth": 0.03,
	"lead_time": "4 months", "setup_cost": 150000}'::tco.cluster AS quote,
	(SELECT tco.catalog_agg('acme', '*', 'h100', plan, price::tco.price, NULL, NULL)
		FROM (VALUES ('on_demand', '5.50 USD/chip-hour'), ('commit_1y', '4.10 USD/chip-hour'),
			('commit_3y', '3.20 USD/chip-hour')) r (plan, price)) AS rents,
	'{"annual_rate": 0.10, "rent_growth": -0.10, "slice": 8}'::jsonb AS options;

\echo '== Buy, commit or rent H100s for 3 years? From 12 weeks of made-up use, at made-up prices =='
\echo
SELECT plan, chips, to_char(present_cost, '99,999,999') AS "USD, discounted at 10%",
	CASE verdict WHEN 'wins' THEN format('wins by %s, and leads from month %s',
		to_char(margin, 'FM99,999,999'), crossover_months) ELSE verdict END AS verdict
FROM example_question, tco.buy_or_rent(quote, rents, 'acme', 'us', demand, options => options);

\echo 'With that size kept, any one of these would reverse it:'
SELECT string_agg(format('  %s: %s (now %s)', assumption, reason, base_value), E'\n' ORDER BY abs(change)) AS lines
FROM (
	SELECT s.*
	FROM example_question, tco.buy_or_rent(quote, rents, 'acme', 'us', demand, options => options) b,
		tco.switching_values(quote, rents, 'acme', 'us', demand,
			options => options || jsonb_build_object(b.plan || '_chips', b.chips)) s
	WHERE b.verdict = 'wins'
	ORDER BY abs(s.change)
	LIMIT 3
) nearest \gset
\echo :lines
\echo

-- The 1,000-H100 example and the Lenovo server of docs/cost-model.md.

CREATE EXTENSION tco;

INSERT INTO tco.named_cluster VALUES ('h100-example', '{
	"accelerator": "h100", "count": 1000, "in_service": "2026-01-01", "utilization": 0.75,
	"capex": [
		{"name": "GPUs", "category": "accelerators", "per_chip": 30000, "life": "3 years"},
		{"name": "chassis", "category": "servers", "amount": 4000000, "life": "3 years"},
		{"name": "CPU, RAM, NVMe", "category": "servers", "amount": 2500000, "life": "3 years"},
		{"name": "storage", "category": "servers", "amount": 1500000, "life": "3 years"},
		{"name": "NICs", "category": "network", "amount": 2000000, "life": "3 years"},
		{"name": "switches", "category": "network", "amount": 3000000, "life": "3 years"},
		{"name": "NVLink cables", "category": "network", "amount": 750000, "life": "3 years"},
		{"name": "InfiniBand cables", "category": "network", "amount": 750000, "life": "3 years"},
		{"name": "racks", "category": "facility", "amount": 750000, "life": "3 years"},
		{"name": "facility", "category": "facility", "amount": 10000000, "life": "3 years"}],
	"opex": [
		{"name": "lease", "category": "lease", "price": "2000 USD/month", "quantity": 125},
		{"name": "staff", "category": "staff", "price": "250000 USD/year", "quantity": 8},
		{"name": "bandwidth", "category": "services", "price": "600000 USD/year"},
		{"name": "software", "category": "services", "price": "500000 USD/year"},
		{"name": "insurance", "category": "services", "price": "500000 USD/year"},
		{"name": "maintenance", "category": "maintenance", "share_of_capex": 0.05}],
	"power": {"watts_per_chip": 700, "pue": 1.3, "price": "0.08 USD/kWh"}}'),
('lenovo-8xh100', '{
	"accelerator": "h100", "count": 8,
	"capex": [{"name": "server", "amount": 250141.80, "life": "5 years"}],
	"opex": [{"name": "running", "price": "6.37 USD/hour"}]}');

\echo '== Owning 1,000 H100s: a worked example, written off over 3 years =='
\echo
SELECT category, to_char(sum(annual_cost), '99,999,999') AS "USD a year",
	to_char(100 * sum(share), '90.0%') AS share, repeat('#', round(100 * sum(share))::int) AS " "
FROM tco.named_cluster c, tco.breakdown(definition)
WHERE c.name = 'h100-example'
GROUP BY category
ORDER BY sum(annual_cost) DESC;

SELECT round(tco.per_gpu_hour(definition), 2) AS own,
	round(100 * tco.breakeven_utilization(definition, '5.25 USD/chip-hour'), 1) AS even
FROM tco.named_cluster WHERE name = 'h100-example' \gset
\echo 'A used GPU-hour costs' :own 'USD at 75% utilization.'
\echo 'Against 5.25 USD paid only for used hours, owning breaks even at' :even'% utilization.'
\echo
SELECT to_char(100 * used.utilization, '990%') AS utilization,
	round(used.own_per_used_hour, 2) AS "own, per used hour",
	format('%s  %s wins', round(used.rent_per_used_hour, 2), used.winner) AS "5.25 for used hours",
	format('%5s  %s wins', round(reserved.rent_per_used_hour, 2), reserved.winner) AS "5.25 for all hours"
FROM tco.named_cluster c,
	tco.utilization_sensitivity(definition, '5.25 USD/chip-hour', 'used_hours') used
	JOIN tco.utilization_sensitivity(definition, '5.25 USD/chip-hour', 'all_hours') reserved
		USING (utilization)
WHERE c.name = 'h100-example'
ORDER BY used.utilization;

SELECT to_char(months * 730, 'FM9,999.00') AS hours, round(months, 1) AS months
FROM tco.breakeven_months(250141.80, (98.32 - 6.37) * 730) months \gset
\echo '== One server of 8 H100s (Lenovo Press LP2368) =='
\echo
\echo 'Bought for 250,141.80 USD and run at 6.37 an hour, against 98.32 an hour rented,'
\echo 'it breaks even after' :hours 'hours, or' :months 'months of full use.'
\echo

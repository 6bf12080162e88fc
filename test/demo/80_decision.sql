-- A decision from the measured demand of the cloud cluster. The prices and speeds are made up.

CREATE TABLE example_question AS
SELECT tco.hourly_demand('h100', options => '{"cluster": "eks-p5"}') AS demand, '[
	{"name": "rent H100s on demand", "rent": "6.88 USD/chip-hour"},
	{"name": "commit to H100s for 3 years", "commit": "3.20 USD/chip-hour", "term": "3 years", "slice": 8},
	{"name": "buy B200s", "speed": 2, "slice": 8, "buy": {"accelerator": "b200", "count": 48, "lead_time": "4 months",
		"capex": [{"name": "servers", "per_chip": 62000, "life": "4 years", "resale_half_life": "2 years"}],
		"opex": [{"name": "colocation, power and staff", "price": "0.90 USD/chip-hour"}]}},
	{"name": "move to TPU v6e", "rent": "1.90 USD/chip-hour", "speed": 0.5, "setup": 600000}]'::jsonb AS choices,
	'{"horizon": "3 years", "annual_rate": 0.10, "rent_growth": -0.10}'::jsonb AS options;

\echo '== The next 3 years of the work on eks-p5, at made-up prices and speeds =='
SELECT name AS choice, nullif(chips, 0) AS chips, to_char(present_cost, '99,999,999') AS "discounted at 10%", verdict
FROM example_question, tco.compare_options(demand, choices, options);

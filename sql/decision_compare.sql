\i test/fixtures/regress.psql

-- All prices are made up. The key: 3,504,000, 2,190,000, 1,927,200 and 2,415,200.
CREATE TEMP TABLE key AS SELECT '[{"name": "H100 on demand", "rent": "4.00 USD/chip-hour"},
	{"name": "renew", "commit": "2.50 USD/chip-hour", "term": "1 year"},
	{"name": "B200 block", "commit": "4.40 USD/chip-hour", "term": "1 year", "speed": 2},
	{"name": "TPU v6e", "rent": "1.35 USD/chip-hour", "speed": 0.5, "setup": 50000}]'::jsonb AS choices,
	'{"horizon": "1 year"}'::jsonb AS year;
SELECT c.* FROM key, tco.compare_options('{100}', choices, year) c;

-- The TPU ties at a speed of 1,182,600 / (1,927,200 - 50,000). At 1.76 a B200 costs what an H100 does, but 57 whole
-- chips do not fit 100: the tie is at 56 chips, where 2,158,464 and the overflow of 100 - 56 x speed come to 2,190,000.
SELECT assumption, abs(switching_value - want) < 1e-11 AS ok, new_winner, reason
FROM key, tco.switching_values('{100}', choices, year)
JOIN (VALUES ('TPU v6e.speed', 1182600 / 1877200.0), ('B200 block.speed', (100 - 31536 / 35040.0) / 56),
	('renew.rate', 2.2), ('B200 block.rate', 5)) k (assumption, want) USING (assumption)
ORDER BY assumption;

-- A commitment of 60 ends after 6 months, and 80 chips at half speed stay: 60 chips are wanted in the second half.
-- On demand that is 60 x 4,380 x 4 = 1,051,200, and a term that starts then costs 60 x 4,380 x 2.5 = 657,000.
SELECT name, chips, present_cost, levelized_cost FROM key, tco.compare_options('{100}',
	choices || '{"name": "renew then", "commit": "2.50 USD/chip-hour", "term": "6 months", "lead_time": "6 months"}',
	year || '{"existing": [{"chips": 60, "to_month": 6}, {"chips": 80, "speed": 0.5}]}')
WHERE name IN ('H100 on demand', 'renew then');

-- The same from the estate's tables, with a cluster that grows, one that has retired and one that is only a quote.
BEGIN;
INSERT INTO tco.named_cluster (name, definition, retired_on) VALUES
	('hall', '{"accelerator": "A100", "count": 100, "in_service": "2023-01-01", "maintenance_downtime": 0.2}', '2029-01-01'),
	('gone', '{"accelerator": "a100", "count": 8, "in_service": "2020-01-01"}', '2026-01-01'),
	('quote', '{"accelerator": "h100", "count": 8}', NULL),
	('other', '{"accelerator": "l4", "count": 8, "in_service": "2023-01-01"}', NULL);
SELECT count(*) > 0 AS changed FROM tco.set_cluster('hall', '{"accelerator": "a100", "count": 200, "in_service": "2023-01-01"}', '2028-01-01');
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
VALUES ('block', 'acme', 'h100', '*', 60, '3 USD/chip-hour', '2026-07-01', '1 year');
SELECT jsonb_array_elements(tco.existing_capacity('{"H100": 1, "a100": 0.5}', '2027-01-01'));
SELECT present_cost FROM key, tco.compare_options('{100}', choices,
	year || jsonb_build_object('existing', tco.existing_capacity('{"h100": 1, "a100": 0.5}', '2027-01-01'))) WHERE name = 'H100 on demand';
SELECT tco.existing_capacity('{"h-100": 1}');
ROLLBACK;

-- Demand doubles each year: 100, 200, 400. Three years of 100 at 2, and 0, 100 and 300 at 2.5 on top, cost
-- 8,760 x (600 + 1,000) = 14,016,000. The best single choice is 200 at 2 and 200 at 4: 8,760 x 2,000.
CREATE TEMP TABLE growing AS SELECT '[{"name": "rent", "rent": "4 USD/chip-hour"},
	{"name": "1y", "commit": "2.5 USD/chip-hour", "term": "1 year"},
	{"name": "3y", "commit": "2 USD/chip-hour", "term": "3 years"}]'::jsonb AS choices, '{"demand_growth": 1}'::jsonb AS options;
SELECT name, verdict, chips, top_chips, present_cost, margin, coverage, reason FROM growing, tco.compare_options('{100}', choices, options);
SELECT name, chips, top_chips, present_cost FROM growing, tco.compare_options('{100}', choices, options || '{"3y.rate": 2.6}') LIMIT 1;

-- The overflow goes to the cheapest rental for the work, but not to one that needs porting. If every rental needs
-- upkeep, all pay it. 50 chips are committed, and 50 more are wanted in a quarter of the hours: 876,000 + 109,500 x rate.
SELECT story, present_cost, split_part(reason, '; ', 2) AS caveat FROM key, (VALUES
	('3 for the work', '[{"name": "a", "rent": "4 USD/chip-hour"}, {"name": "b", "rent": "6 USD/chip-hour", "speed": 2}]'::jsonb),
	('4', '[{"name": "a", "rent": "4 USD/chip-hour"}, {"name": "b", "rent": "3 USD/chip-hour", "setup": 1}]'),
	('4 and 1,200', '[{"name": "a", "rent": "4 USD/chip-hour", "monthly_upkeep": 100}]')) t (story, rentals),
	tco.compare_options('{50, 50, 50, 100}', rentals || '{"name": "c", "commit": "2 USD/chip-hour", "term": "1 year"}', year)
WHERE name = 'c';

-- With one chip and the old terms, all three functions give what their older forms do.
CREATE TEMP TABLE one_chip AS
SELECT c, demand, options, options || '{"on_demand_rate": 4.8, "commit_1y_rate": 3.3, "commit_3y_rate": 2.75}' AS with_rates,
	jsonb_build_array(jsonb_build_object('name', 'own', 'buy', c)) || '[{"name": "on_demand", "rent": "4.8 USD/chip-hour"},
		{"name": "commit_3y", "commit": "2.75 USD/chip-hour", "term": "3 years"},
		{"name": "commit_1y", "commit": "3.3 USD/chip-hour", "term": "1 year"}]' AS choices
FROM CAST('{"accelerator": "h100", "count": 64,
	"capex": [{"per_chip": 25000, "life": "2 years", "resale_half_life": "2 years", "replace": true},
		{"amount": 200000, "life": "10 years", "salvage": 20000, "fixed": true}],
	"opex": [{"share_of_capex": 0.05}, {"price": "5000 USD/month", "fixed": true}],
	"power": {"watts_per_chip": 1200, "idle_watts_per_chip": 300, "pue": 1.3, "price": "0.1 USD/kWh", "price_growth": 0.07},
	"failures": {"annual_rate": 0.04, "replacement_cost": 25000, "repair_time": "14 days"},
	"lead_time": "4 months", "setup_cost": 50000}' AS tco.cluster) c,
	(VALUES (1, '{"annual_rate": 0.08, "rent_growth": -0.1}'::jsonb), (2, '{"horizon": "29 months", "slice": 8, "power_price": 0.3}'),
		(3, '{"own_chips": 20, "commit_1y_chips": 7, "demand_growth": 0.2, "existing": [{"chips": 9, "to_month": 7}]}')) t (seed, options),
	LATERAL (SELECT ARRAY(SELECT 30 + pg_temp.draw('demand' || seed, h, 5000) / 100.0 FROM generate_series(1, 200) h)) d (demand);
SELECT count(*) AS rows, bool_and((n.verdict, n.chips, n.present_cost, n.levelized_cost, n.margin, n.coverage, n.rival, n.saving, n.payback_months)
	= (o.verdict, o.chips, o.present_cost, o.levelized_cost, o.margin, o.coverage, o.rival, o.saving, o.payback_months)) AS same
FROM one_chip, tco.compare_options(demand, choices, options) n, tco.buy_or_rent(c, '[]', 'p', 'r', demand, options => with_rates) o
WHERE n.name = o.plan;
SELECT count(*) AS rows, bool_and(n::text = o::text) AS same
FROM one_chip, CAST('{"capex_factor": {"high": 2}, "on_demand_rate": {"low": 3}, "demand_factor": {"low": 0.2}}' AS jsonb) ranges,
	tco.simulate(demand, choices, ranges, options || '{"cases": 20}') n,
	tco.simulate(c, '[]', 'p', 'r', demand, ranges, options => with_rates || '{"cases": 20}') o
WHERE n.plan = o.plan;
SELECT count(*) > 10 AS several, array_agg(n.switching_value ORDER BY n.switching_value) = array_agg(o.switching_value ORDER BY o.switching_value) AS same
FROM (SELECT * FROM one_chip LIMIT 1) q, tco.switching_values(demand, choices, options) n,
	tco.switching_values(c, '[]', 'p', 'r', demand, options => with_rates) o
WHERE replace(n.assumption, '.', '_') = o.assumption;

-- At every switching value the two choices tie, and just after it the new winner wins. Each of two purchases has its own assumptions.
CREATE TEMP TABLE board AS
SELECT choices || '[{"name": "ported", "commit": "0.9 USD/chip-hour", "term": "9 months", "speed": 0.4, "setup": 30000, "monthly_upkeep": 900},
	{"name": "buy A", "speed": 2.2, "buy": {"accelerator": "a", "count": 1, "capex": [{"per_chip": 45000, "life": "4 years", "resale_half_life": "1 year"}],
		"power": {"watts_per_chip": 1500, "price": "0.1 USD/kWh"}}},
	{"name": "buy B", "buy": {"accelerator": "b", "count": 1, "capex": [{"per_chip": 26000, "life": "18 months"}], "lead_time": "1 month",
		"power": {"watts_per_chip": 900, "price": "0.2 USD/kWh"}}}]' AS choices,
	ARRAY(SELECT 60 + pg_temp.draw('board', h, 80) FROM generate_series(1, 100) h)::numeric[] AS demand,
	'{"horizon": "18 months", "annual_rate": 0.1, "existing": [{"chips": 30, "to_month": 5}]}'::jsonb AS options FROM key;
CREATE FUNCTION pg_temp.margin(name text, more jsonb) RETURNS numeric LANGUAGE sql
AS $$SELECT margin FROM board, tco.compare_options(demand, choices, options || more) WHERE name = $1$$;
SELECT winner, string_agg(assumption, ', ' ORDER BY assumption) FILTER (WHERE assumption LIKE '%speed') AS speeds, count(*) > 10 AS several,
	bool_and(abs(pg_temp.margin(winner, more || jsonb_build_object(assumption, switching_value))) < 0.001
		AND abs(pg_temp.margin(new_winner, more || jsonb_build_object(assumption, switching_value))) < 0.001) AS tie,
	bool_and(pg_temp.margin(new_winner, more || jsonb_build_object(assumption, switching_value + sign(switching_value - base_value) * 1e-5)) > 0) AS after
FROM board, (VALUES ('{}'::jsonb), ('{"ported.rate": 0.3}')) t (more), tco.switching_values(demand, choices, options || more)
WHERE status = 'switches' GROUP BY winner ORDER BY winner;

-- A TPU's speed is triangular from 0.4 over 0.5 to 0.9. It wins above 0.62998, with chance 0.27002^2 / 0.2 = 0.3646.
-- A block keeps its 50 chips, so at a speed from 1.5 to 2 it pays overflow: the median is 1.85355, at 2,183,778.
SELECT abs(win_chance - 0.3646) < 0.02 AS chance
FROM key, tco.simulate('{100}', choices, '{"TPU v6e.speed": {"low": 0.4, "high": 0.9}}', year || '{"cases": 4000}') WHERE plan = 'TPU v6e';
SELECT chips, abs(cost_p50 - 2183778) < 15000 AS median
FROM key, tco.simulate('{100}', choices, '{"B200 block.speed": {"low": 1.5}}', year || '{"cases": 4000}') WHERE plan = 'B200 block';

-- The mix keeps its sizes too. Without ranges every case is the base case, and a draw does not depend on the other choices.
SELECT plan, chips, cost_p10, cost_p90, win_chance, reason FROM growing, tco.simulate('{100}', choices, '{}', options || '{"cases": 2}');
SELECT count(DISTINCT cost_p50) AS medians FROM key, LATERAL (VALUES (choices), (choices - 1)) t (list),
	tco.simulate('{100}', list, '{"B200 block.rate": {"high": 6}}', year || '{"cases": 9}') WHERE plan = 'B200 block';

-- buy_or_rent() compares every term: two years of 1,024 chips at 3.00 are 53,821,440. It names what it leaves out.
CREATE TEMP TABLE offers AS
SELECT '{"accelerator": "b200", "count": 1024, "capex": [{"per_chip": 80000, "life": "2 years"}]}'::tco.cluster AS c,
	tco.catalog_agg(provider, region, 'b200', plan, price::tco.price, NULL, valid_to::timestamptz) AS catalog
FROM (VALUES ('cw', '*', 'on_demand', '8.60 USD/chip-hour', NULL), ('cw', '*', 'commit_1y', '4.50 USD/chip-hour', NULL),
	('cw', '*', 'commit_2y', '3.10 USD/chip-hour', NULL), ('cw', 'us', 'commit_2y', '3.00 USD/chip-hour', NULL),
	('cw', '*', 'commit_3y', '3.70 USD/chip-hour', NULL), ('cw', 'us', 'commit_1m', '6 USD/chip-hour', NULL),
	('cw', '*', 'commit_18m', '1 EUR/chip-hour', NULL), ('cw', '*', 'commit_5y', '1 USD/chip-hour', '2020-01-01'),
	('cw', '*', 'spot', '2 USD/chip-hour', NULL), ('cw', '*', 'commit_99y', '1 USD/chip-hour', NULL),
	('cw', 'eu', 'commit_4y', '1 USD/chip-hour', NULL), ('other', '*', 'commit_6m', '1 USD/chip-hour', NULL)) o (provider, region, plan, price, valid_to);
SELECT plan, verdict, present_cost, reason FROM offers, tco.buy_or_rent(c, catalog, 'CW', 'us', 0.8, options => '{"horizon": "2 years"}');
SELECT switching_value, new_winner, reason FROM offers, tco.switching_values(c, catalog, 'cw', 'us', 0.8, options => '{"horizon": "2 years"}')
WHERE assumption = 'commit_2y_rate';
SELECT plan, cost_p10 < cost_p90 AS varies, win_chance, reason FROM offers, tco.simulate(c, catalog, 'cw', 'us', 0.8,
	'{"commit_2y_rate": {"low": 2.5}, "commit_6m_rate": {"base": 5}}', options => '{"horizon": "2 years", "cases": 10}') WHERE plan ~ '2y|6m';
SELECT chips, present_cost FROM offers, tco.buy_or_rent(c, '[]', 'p', 'r', ARRAY[1],
	options => '{"horizon": "9 months", "on_demand_rate": 4, "commit_9m_rate": 1, "commit_9m_chips": 2}') WHERE plan = 'commit_9m';

-- A cluster that is in service gets a warning, and one that starts on the day of the decision does not.
CREATE TEMP TABLE old AS SELECT '{"accelerator": "a100", "count": 64, "in_service": "2023-01-01",
	"capex": [{"amount": 1200000, "life": "1 year"}]}'::tco.cluster AS c, '{"horizon": "1 year", "on_demand_rate": 1.8}'::jsonb AS options;
SELECT plan, split_part(reason, '; ', 2) AS caveat FROM old, tco.buy_or_rent(c, '[]', 'p', 'r', 0.36, '2027-01-01', options) WHERE verdict IS NOT NULL;
SELECT bool_or(reason ~ 'keep_or_retire') AS warns FROM old, tco.buy_or_rent(c, '[]', 'p', 'r', 0.36, '2023-01-01 23:00', options);
SELECT bool_and(reason ~ 'keep_or_retire') AS warns FROM old, tco.switching_values(c, '[]', 'p', 'r', 0.36, '2027-01-01', options);
SELECT bool_or(reason ~ 'keep_or_retire') AS warns FROM old, tco.simulate(c, '[]', 'p', 'r', 0.36, '{}', '2027-01-01', options || '{"cases": 1}');
SELECT name FROM old, key, tco.compare_options('{1}', choices || jsonb_build_object('name', 'A100', 'buy', c::jsonb)) WHERE reason ~ 'keep_or_retire';

-- What is missing gets a reason, in all three functions.
SELECT story, c.verdicts, c.reason, s.status, m.figures FROM key, LATERAL (VALUES
	('empty', '{}'::numeric[], choices, year), ('zeros', '{0, 0}', choices, year),
	('covered', '{1, 2}', choices, '{"existing": [{"chips": 1, "speed": 2}]}'),
	('no overflow', '{1}', choices - 0, year), ('null overflow', '{1}', jsonb_set(choices, '{0, rent}', 'null'), year),
	('null rate', '{100}', jsonb_set(choices, '{2, commit}', 'null'), year),
	('no costs', '{100}', choices || '{"name": "free", "buy": {"accelerator": "x", "count": 1}}', year),
	('alone', '{1}', jsonb_build_array(choices -> 3), year)) t (story, demand, list, options),
	LATERAL (SELECT count(verdict) AS verdicts, (array_agg(reason))[1] AS reason FROM tco.compare_options(demand, list, options)) c,
	LATERAL (SELECT max(status) AS status FROM tco.switching_values(demand, list, options)) s,
	LATERAL (SELECT count(cost_p50) AS figures FROM tco.simulate(demand, list, '{}', options || '{"cases": 1}')) m;

-- A null figure leaves its choice out, unless an option sets it. The winner names any other null.
SELECT story, c.name, c.verdict, c.reason FROM (VALUES
	('speed', '{"speed": null}'::jsonb, '{}'::jsonb), ('with a rate', '{"speed": null}', '{"x.rate": 1}'),
	('with a speed', '{"speed": null}', '{"x.speed": 0.5}'), ('setup', '{"setup": null}', '{}'), ('upkeep', '{"monthly_upkeep": null}', '{}'),
	('options', '{}', '{"existing": null, "annual_rate": null}'),
	('lead time', '{"rent": null, "commit": "3 USD/chip-hour", "term": "18 months", "lead_time": null}', '{}'),
	('cluster', '{"rent": null, "buy": {"accelerator": "x", "count": 1, "capex": null, "opex": [{"price": "1 USD/chip-hour"}]}}', '{}')) t (story, more, options),
	tco.compare_options('{100}', jsonb_build_array('{"name": "od", "rent": "4 USD/chip-hour"}'::jsonb,
		'{"name": "x", "rent": "2.7 USD/chip-hour"}' || more), options) c
WHERE verdict IS DISTINCT FROM 'loses';

-- Over 36 months, 2y rents its last year: 876,000 x (2 + 2 + 4), against 876,000 x 3 x 2.6. Over 48 it wins. At 2.7 it never would.
SELECT options, name, verdict, present_cost, reason
FROM (VALUES ('{}'::jsonb), ('{"horizon": "48 months"}'), ('{"2y.rate": 2.7}'), ('{"horizon": "1 year"}')) t (options),
	tco.compare_options('{100}', '[{"name": "od", "rent": "4 USD/chip-hour"}, {"name": "1y", "commit": "2.6 USD/chip-hour", "term": "1 year"},
		{"name": "2y", "commit": "2 USD/chip-hour", "term": "2 years"}]', options)
WHERE verdict <> 'loses';
SELECT plan, reason FROM tco.buy_or_rent('{"accelerator": "x", "count": 100, "opex": [{"price": "9 USD/chip-hour"}]}', '[]', 'p', 'r', 1,
	options => '{"on_demand_rate": 4, "commit_1y_rate": 2.6, "commit_2y_rate": 2}') WHERE verdict = 'wins';

-- A contract may have one price for all of its chips: 12 x 100,000, and 30 more chips for 8,760 hours at 4, are 2,251,200.
SELECT present_cost FROM key, tco.compare_options('{100}',
	jsonb_build_array(choices -> 0, '{"name": "x", "commit": "100000 USD/month", "chips": 70, "term": "1 year"}'::jsonb), year) WHERE name = 'x';

CREATE FUNCTION pg_temp.add(choice jsonb, options jsonb = '{}') RETURNS bigint LANGUAGE sql
AS $$SELECT count(*) FROM key, tco.compare_options('{1}', choices || choice, options)$$;
SELECT pg_temp.errors_of(
	$$pg_temp.add('{"name": "x", "rent": "1 EUR/chip-hour"}')$$,
	$$pg_temp.add('{"name": "x", "buy": {"accelerator": "x", "count": 1, "currency": "EUR", "capex": [{"amount": 1, "life": "1 year"}]}}')$$,
	$$pg_temp.add('{"name": "x", "rent": "1 USD/chip-hour", "speed": 0}')$$,
	$$pg_temp.add('{"name": "x", "rent": "1 USD/hour"}')$$,
	$$pg_temp.add('{"name": "x", "rent": 1}')$$,
	$$pg_temp.add('{"name": "x"}')$$,
	$$pg_temp.add('{"name": "x", "rent": "1 USD/chip-hour", "commit": "1 USD/chip-hour"}')$$,
	$$pg_temp.add('{"name": "x", "commit": "1 USD/chip-hour"}')$$,
	$$pg_temp.add('{"name": "x", "commit": "1 USD/chip-hour", "term": "90 days"}')$$,
	$$pg_temp.add('{"name": "x", "commit": "1 USD/chip-hour", "term": "1 year", "lead_time": "3 years"}')$$,
	$$pg_temp.add('{"name": "x", "rent": "1 USD/chip-hour", "term": "1 year"}')$$,
	$$pg_temp.add('{"name": "x", "rent": "1 USD/chip-hour", "setup": -1}')$$,
	$$pg_temp.add('{"name": "x", "commit": "1 USD/month", "term": "1 year"}')$$,
	$$pg_temp.add('{"name": "x", "buy": 5}')$$,
	$$pg_temp.add('{"name": "x", "buy": "hall"}')$$,
	$$pg_temp.add('{"name": "renew", "rent": "1 USD/chip-hour"}')$$,
	$$pg_temp.add('{"rent": "1 USD/chip-hour"}')$$,
	$$pg_temp.add('[]', '{"renew.sped": 1}')$$,
	$$pg_temp.add('[]', '{"commit_1y_rate": 1}')$$,
	$$pg_temp.add('[]', '{"power_price": 1}')$$,
	$$pg_temp.add('[]', '{"existing": [{"chips": 1, "to_month": 1.5}]}')$$,
	$$pg_temp.add('[]', '{"existing": [{"chips": 1, "from_month": 2, "to_month": 1}]}')$$,
	$$pg_temp.add('[]', '{"existing": [{"chips": 1, "speed": null}]}')$$,
	$$pg_temp.add('[]', '7')$$,
	$$tco.compare_options('{1}', '[]')$$,
	$$tco.compare_options('{1}', to_jsonb(array_fill(0, '{51}')))$$,
	$$tco.simulate(demand, choices, '{"power_price": {"high": 1}}') FROM board$$,
	$$tco.existing_capacity('{"h100": 0}')$$,
	$$tco.existing_capacity('{"h100": 1, "H100": 2}')$$,
	$$tco.existing_capacity('["h100"]')$$);

\i test/fixtures/regress.psql
-- Keep or retire. The clusters and prices are made up.
BEGIN;

CREATE FUNCTION pg_temp.a100(changes jsonb = '{}') RETURNS tco.cluster LANGUAGE sql
RETURN (jsonb '{"accelerator": "a100-80gb", "count": 64, "in_service": "2023-01-01",
	"capex": [{"name": "servers", "amount": 1200000, "life": "5 years"}], "opex": [{"price": "20000 USD/month"}]}' || changes)::tco.cluster;
CREATE FUNCTION pg_temp.ask(utilization numeric, options jsonb = '{}', changes jsonb = '{}', at timestamptz = '2027-01-01')
RETURNS tco.keep_or_retire_result LANGUAGE sql
RETURN tco.keep_or_retire(pg_temp.a100(changes), '1.80 USD/chip-hour', utilization, at, '{"horizon": "1 year"}' || options);

-- 240,000 a year to run, against 64 x 8,760 x 0.36 x 1.80 = 363,294.72. One year of five is still on the books.
SELECT * FROM pg_temp.ask(0.36);

-- The purchase price, the set-up and the lead time are past, and move only the book value.
SELECT verdict, keep_cost, retire_cost, book_value AS "2400000"
FROM pg_temp.ask(0.36, changes => '{"capex": [{"amount": 12000000, "life": "5 years"}], "setup_cost": 1e6, "lead_time": "6 months"}');

-- A chip twice as fast halves the rent. With no work there is no rent. A tie keeps it.
SELECT * FROM pg_temp.ask(0.36, '{"speed": 2}');
SELECT verdict, retire_cost, reason FROM pg_temp.ask(0, changes => '{"resale_half_life": "2 years"}');
SELECT verdict, margin, reason FROM pg_temp.ask(0.36, '{"opex_factor": 1.513728}');

-- Freed power and space: 12 x 11,000; 64 x 8,760 x 0.25; 64 x 8,760 x 0.5 kW x 0.10. The power itself is free here.
SELECT freed, verdict, keep_cost - 240000 = want AS ok
FROM (VALUES ('11000 USD/month', 132000), ('0.25 USD/chip-hour', 140160), ('100 USD/MWh', 28032)) t (freed, want),
	pg_temp.ask(0.36, jsonb_build_object('freed_value', freed), '{"power": {"watts_per_chip": 400, "pue": 1.25, "price": "0 USD/kWh"}}');

-- Rent falls to 254,306 in the second year and 178,014 in the third, so two more years pay and the third does not.
SELECT * FROM pg_temp.ask(0.36, '{"horizon": "3 years", "rent_growth": -0.3}');

-- It is retired on the day when its servers would have to be bought again.
SELECT verdict, retire_on, keep_cost AS "1920000", margin AS "123294.72" FROM pg_temp.ask(0.36, '{"horizon": "3 years"}', '{"replace": true}');

-- Past its life; without running costs; and the day is that of UTC.
SELECT verdict, keep_cost, book_value, reason FROM pg_temp.ask(0.36, at => '2030-06-01');
SELECT verdict, reason FROM pg_temp.ask(0.36, changes => '{"opex": [], "capex": []}');
SET LOCAL timezone = 'Pacific/Kiritimati';
SELECT retire_on AS "2027-01-31" FROM pg_temp.ask(0, at => '2027-01-31 23:00+00');
SET LOCAL timezone = UTC;
SELECT pg_temp.ask(NULL) IS NULL AS null_gives_null;
SELECT reason FROM pg_temp.ask(0.5, options => '{"freed_value": null}');
SELECT pg_temp.errors_of($$pg_temp.ask(0.5, options => '{"speed": null}')$$);

-- Brute force: for each month of retirement, every payment is listed and discounted, in floating point.
CREATE TEMP TABLE q AS
SELECT n, 8 + d[1] % 200 AS chips, d[2] % 70 AS age, 1 + d[3] % 40 AS months, 12 + d[4] % 48 AS life, 6 + d[5] % 30 AS half_life,
	5000 + d[6] % 20000 AS each, d[7] % 1500 AS salvage, d[8] % 3 = 0 AS replace, 50 + d[9] % 500 AS opex,
	d[10] % 400 AS idle_watts, d[11] % 101 * 0.01 AS utilization, 0.5 + d[12] % 300 * 0.01 AS rent, 0.5 + d[13] % 4 * 0.5 AS speed,
	d[14] % 16 * 0.01 AS rate, d[15] % 60 * 0.01 - 0.5 AS rent_growth, d[16] % 80 * 0.01 - 0.4 AS demand_growth,
	d[17] % 20 * 0.01 AS price_growth, d[18] % 20 * 0.01 AS power_growth, d[19] % 10 * 0.01 AS down, d[20] % 2000 AS freed
FROM generate_series(1, 150) n, LATERAL (SELECT ARRAY(SELECT pg_temp.draw('retire' || i || '-', n, 1000003) FROM generate_series(1, 20) i)) t (d);

CREATE FUNCTION pg_temp.cost_of_retiring(q pg_temp.q, last_month int) RETURNS float8 LANGUAGE plpgsql AS $$
DECLARE
	age int := CASE WHEN q.replace AND q.age > 0 THEN (q.age - 1) % q.life + 1 ELSE q.age END;
	level float8 := 1;
	total float8 := q.chips * greatest(q.each * 0.5::float8 ^ (age::float8 / q.half_life), q.salvage);
	year float8;
	work float8;
BEGIN
	FOR m IN 0 .. q.months LOOP
		year := (m - 1) / 12;
		work := q.chips * 730 * least(1, q.utilization * (1 + q.demand_growth) ^ year) * (1 - q.down - 0.05 * 7 / 365);
		total := total + (1 + q.rate) ^ (-m::float8 / 12) * CASE WHEN m = 0 THEN 0
			WHEN m > last_month THEN work * q.rent / q.speed * (1 + q.rent_growth) ^ year
			ELSE q.freed + q.chips * (q.opex + (0.02 * q.each + 0.05 * 3000) / 12) * (1 + q.price_growth) ^ year
				+ (work * 600 + (q.chips * 730 - work) * q.idle_watts) / 1000 * 1.3 * 0.1 * (1 + q.power_growth) ^ year END;
		IF m = last_month OR m < last_month AND q.replace AND age = q.life THEN
			total := total - (1 + q.rate) ^ (-m::float8 / 12) * level * q.chips * greatest(q.each * 0.5::float8 ^ (age::float8 / q.half_life), q.salvage);
			level := (1 + q.price_growth) ^ (m / 12)::float8;
			total := total + (1 + q.rate) ^ (-m::float8 / 12) * level * q.chips * q.each * (m < last_month)::int;
			age := 0;
		END IF;
		age := age + 1;
	END LOOP;
	RETURN total;
END
$$;

SELECT CASE best WHEN 0 THEN 'now' WHEN months THEN 'never' ELSE 'later' END AS retire, count(*) > 10 AS is_common,
	bool_and(abs(keep_cost - cost[months + 1]) < 1e-4 AND abs(retire_cost - cost[1]) < 1e-4) AS same_costs,
	bool_and(abs(margin - (cost[CASE best WHEN 0 THEN months + 1 ELSE 1 END] - cost[best + 1])) < 1e-4) AS same_margin,
	bool_and((verdict = 'retire') = (best = 0)
		AND retire_on IS NOT DISTINCT FROM date '2027-01-15' + nullif(best, months) * interval '1 month') AS same_month,
	bool_and(abs(book_value - chips * (each - (each - salvage) * least(age::numeric / life, 1))) < 1e-5) AS same_book_value
FROM q, tco.keep_or_retire(
	jsonb_build_object('accelerator', 'h100', 'count', chips, 'in_service', (date '2027-01-15' - age * interval '1 month')::date,
		'price_growth', price_growth, 'maintenance_downtime', down, 'replace', replace, 'resale_half_life', half_life || ' months',
		'capex', jsonb_build_array(jsonb_build_object('amount', chips * each, 'salvage', chips * salvage, 'life', life || ' months')),
		'opex', jsonb_build_array(jsonb_build_object('price', chips * opex || ' USD/month'), '{"share_of_capex": 0.02}'::jsonb),
		'failures', '{"annual_rate": 0.05, "replacement_cost": 3000, "repair_time": "7 days"}'::jsonb,
		'power', jsonb_build_object('watts_per_chip', 600, 'idle_watts_per_chip', idle_watts, 'pue', 1.3, 'price', '0.1 USD/kWh',
			'price_growth', power_growth))::tco.cluster,
	tco.make_price(rent, 'USD', 'chip-hour'), utilization, '2027-01-15',
	jsonb_build_object('horizon', months || ' months', 'speed', speed, 'annual_rate', rate, 'rent_growth', rent_growth,
		'demand_growth', demand_growth, 'freed_value', freed || ' USD/month')) got,
	LATERAL (
		SELECT array_agg(c ORDER BY m), (array_agg(m ORDER BY c))[1]
		FROM generate_series(0, months::int) m, pg_temp.cost_of_retiring(q, m) c) want (cost, best)
GROUP BY 1 ORDER BY 1;

SELECT pg_temp.errors_of(
	$$pg_temp.ask(1.2)$$, $$pg_temp.ask(-0.1)$$, $$pg_temp.ask('NaN')$$,
	$$pg_temp.ask(0.5, at => '2022-12-31')$$, $$pg_temp.ask(0.5, at => 'infinity')$$, $$pg_temp.ask(0.5, at => '20270-01-01')$$,
	$$pg_temp.ask(0.5, changes => '{"in_service": null}')$$,
	$$tco.keep_or_retire(pg_temp.a100(), '1.80 EUR/chip-hour', 0.5, '2027-01-01')$$,
	$$tco.keep_or_retire(pg_temp.a100(), '14 USD/hour', 0.5, '2027-01-01')$$,
	$$pg_temp.ask(0.5, '{"speed": 0}')$$, $$pg_temp.ask(0.5, '{"speed": 1e-20}')$$, $$pg_temp.ask(0.5, '{"sped": 2}')$$,
	$$pg_temp.ask(0.5, '{"horizon": "31 years"}')$$, $$pg_temp.ask(0.5, '{"power_price": 0.1}')$$,
	$$pg_temp.ask(0.5, '{"freed_value": 100}')$$, $$pg_temp.ask(0.5, '{"freed_value": "100 EUR/month"}')$$,
	$$pg_temp.ask(0.5, '{"freed_value": "1 USD/kWh"}')$$, $$pg_temp.ask(0.5, '{"freed_value": "1 USD/token"}')$$);
ROLLBACK;

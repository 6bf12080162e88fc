\i test/fixtures/regress.psql
\i test/fixtures/focus.psql

-- The forecast, on made-up data. Each comment gives the result that was worked out by hand.
BEGIN;
SET LOCAL client_min_messages = error;
INSERT INTO tco.team_rule (priority, label) VALUES (90, 'team');
CREATE FUNCTION pg_temp.charge(team text, from_date date, to_date date, amount numeric, source text = 'bill') RETURNS void LANGUAGE sql AS $$
	INSERT INTO tco.manual_charge (source, provider, from_date, to_date, amount, currency, tags)
	VALUES (source, 'acme', from_date, to_date, amount, 'USD', jsonb_build_object('team', team)) $$;

-- Usage on the days before 1 June 2026, as an expression of the day and of n, the days until then. NULL is no row.
CREATE PROCEDURE pg_temp.daily(team text, days integer, amount text, source text = 'bill') LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE format($q$SELECT pg_temp.charge($1, day, day + 1, %1$s, $3)
		FROM generate_series(1, $2) n, LATERAL (SELECT date '2026-06-01' - n) d (day) WHERE %1$s IS NOT NULL$q$, amount) USING team, days, source;
END $$;
CREATE FUNCTION pg_temp.ahead(to_date date = '2026-07-01') RETURNS SETOF tco.forecast_result LANGUAGE sql AS $$
	SELECT * FROM tco.forecast('2026-06-01', to_date, '{"as_of": "2026-06-01"}') $$;
CREATE FUNCTION pg_temp.month_on(day date) RETURNS SETOF tco.forecast_result LANGUAGE sql AS $$
	SELECT * FROM tco.forecast(date_trunc('month', day)::date, (date_trunc('month', day) + interval '1 month')::date, jsonb_build_object('as_of', day)) $$;
SELECT count(*) AS empty FROM tco.forecast(current_date - 40, current_date + 40);
SAVEPOINT empty;

/*
 * June has 22 weekdays and 8 days of weekends. flat: 3000. weekly: 2200 + 8 * 20. A spike and a purchase do not recur: 3000.
 * shift: 30 * 200. stopped: nothing. fee and tax: 3000 + 900. credit: -300. Charges without an end that come daily: 3000.
 * growth: 1000 + 10 a day on 31 May, damped by 1% a day, is about 34,188. new has no range.
 */
CALL pg_temp.daily('flat', 70, '100');
CALL pg_temp.daily('weekly', 70, 'CASE WHEN extract(isodow FROM day) > 5 THEN 20 ELSE 100 END');
CALL pg_temp.daily('spike', 70, 'CASE n WHEN 2 THEN 5000 ELSE 100 END');
CALL pg_temp.daily('shift', 70, 'CASE WHEN n <= 4 THEN 200 ELSE 100 END');
CALL pg_temp.daily('stopped', 70, 'CASE WHEN n <= 4 THEN 0 ELSE 100 END');
CALL pg_temp.daily('fee', 70, 'CASE extract(day FROM day) WHEN 28 THEN 1000 ELSE 100 END');
CALL pg_temp.daily('tax', 70, '100');
CALL pg_temp.daily('credit', 70, '-10');
CALL pg_temp.daily('growth', 70, '1010 - 10 * n');
CALL pg_temp.daily('new', 5, '100');
SELECT pg_temp.charge('spike', '2026-05-20', NULL, 60000), pg_temp.charge('tax', '2026-04-03', NULL, 900),
	pg_temp.charge('tax', '2026-05-04', NULL, 900) \gset
SELECT count(pg_temp.charge('endless', date '2026-06-01' - n, NULL, 100) IS NULL) AS charges FROM generate_series(1, 70) n;
SELECT round(sum(1000 + 10 * 99 * (1 - 0.99 ^ n))) AS growth FROM generate_series(1, 30) n;
CREATE TEMP TABLE before AS SELECT * FROM pg_temp.ahead();
TABLE before;

-- Neither a refresh nor what happened later changes it. A correction counts without a refresh.
SELECT count(pg_temp.charge(team, day, day + length, 7777) IS NULL) AS charges
FROM before, (VALUES (date '2026-06-01'), ('2026-06-04')) d (day), (VALUES (NULL), (1), (30)) l (length);
CALL tco.refresh_reports();
(TABLE before EXCEPT SELECT * FROM pg_temp.ahead()) UNION ALL (SELECT * FROM pg_temp.ahead() EXCEPT TABLE before);
UPDATE tco.manual_charge SET amount = 50 WHERE tags ->> 'team' = 'flat';
SELECT cost AS "1500" FROM pg_temp.ahead() WHERE team = 'flat';

-- Known days are actuals: 16 days at 50 and 15 to come. A month that is over is its showback.
SELECT * FROM tco.forecast('2026-04-21', '2026-06-03', '{"as_of": "2026-05-17"}') WHERE team = 'flat';
SELECT month, team, cost FROM tco.forecast('2026-03-01', '2026-08-01') EXCEPT SELECT month, team, cost FROM tco.showback('2026-03-01', '2026-08-01');
ROLLBACK TO empty;

/*
 * late's bill ends on 28 May with a part of a day, so May lacks up to 70 + 300 and June is 3000. A bill that takes a new name each
 * month counts once. overdue's ended 20 days ago: 3000, or nothing at the low end. stopped's ended 62 days ago, which only the
 * high end allows for. ended's says that there is no more. moved's work went to another bill, and counts once.
 */
CALL pg_temp.daily('late', 60, 'CASE WHEN n > 4 THEN 100 WHEN n = 4 THEN 30 ELSE 0 END');
CALL pg_temp.daily('overdue', 60, 'CASE WHEN n > 20 THEN 100 END', 'overdue');
CALL pg_temp.daily('stopped', 90, 'CASE WHEN n > 62 THEN 100 END', 'stopped');
CALL pg_temp.daily('ended', 60, 'CASE WHEN n > 25 THEN 100 ELSE 0 END', 'ended');
CALL pg_temp.daily('moved', 60, 'CASE WHEN n > 12 THEN 100 END', 'old');
CALL pg_temp.daily('moved', 10, '80', 'new');
SELECT count(pg_temp.charge('renamed', date '2026-06-01' - n, date '2026-06-02' - n, 100, CASE WHEN n < 3 THEN 'b' ELSE 'a' END) IS NULL) AS charges FROM generate_series(1, 60) n;
SELECT * FROM tco.forecast('2026-05-01', '2026-07-01', '{"as_of": "2026-06-01"}');
SELECT cost AS "3100", actual_cost AS "2730" FROM tco.forecast('2026-05-01', '2026-06-01', '{"as_of": "2026-05-31"}') WHERE team = 'late';
ROLLBACK TO empty;

-- A bill of 100 a day comes monthly, and has reached 31 May. On every later day, June or July is 100 a day.
CALL pg_temp.daily('monthly', 31, '100');
CALL tco.refresh_reports();
SELECT day, cost, low, status FROM unnest('{2026-06-07, 2026-06-08, 2026-07-20}'::date[]) day, pg_temp.month_on(day);

-- Top-ups of 1200 came every 12 days up to 23 May, as usage or as purchases. So June has three: on the 4th, 16th and 28th.
DELETE FROM tco.manual_charge;
SELECT count(pg_temp.charge(team, day, day + length, 1200, team) IS NULL) AS charges
FROM generate_series(0, 4) n, LATERAL (SELECT date '2026-05-23' - 12 * n) d (day), (VALUES ('usage', 1), ('purchase', NULL)) t (team, length);
SELECT team, cost, status FROM pg_temp.ahead();

-- An invoice for April and a fee for 10 May are still missing on 25 June. Both are expected: 3000 and 500.
DELETE FROM tco.manual_charge;
SELECT pg_temp.charge('invoice', '2026-02-01', '2026-03-01', 3000), pg_temp.charge('invoice', '2026-03-01', '2026-04-01', 3000),
	pg_temp.charge('fee', '2026-03-10', NULL, 500, 'fees'), pg_temp.charge('fee', '2026-04-10', NULL, 500, 'fees') \gset
SELECT team, cost, low, status FROM pg_temp.month_on('2026-06-25');

-- An invoice of 0 ends a contract.
SELECT FROM pg_temp.charge('invoice', '2026-04-01', '2026-05-01', 0);
SELECT team FROM pg_temp.month_on('2026-06-25');

-- As of 1 April nobody knew that April's invoice would be 9000. As of the 11th, only its first ten days count: 3000 + 2000.
UPDATE tco.manual_charge SET amount = 9000 WHERE amount = 0;
SELECT day, cost, status FROM unnest('{2026-04-01, 2026-04-11}'::date[]) day, pg_temp.month_on(day) WHERE team = 'invoice';
SELECT cost AS "3000" FROM tco.forecast('2026-05-01', '2026-06-01', '{"as_of": "2026-04-11"}') WHERE team = 'invoice';
ROLLBACK TO empty;

/*
 * arrears has invoiced up to April, so 3100 is awaited for May and each month after. advance has paid until 15 June at 300 a month.
 * A single invoice and a first year's licence may recur, and a contract last invoiced for February may have stopped: those are
 * in the high end only. A licence that has been renewed once goes on at 10 a day.
 */
SELECT count(pg_temp.charge(team, day::date, (day + '1 month')::date, amount, team) IS NULL) AS charges
FROM (VALUES ('arrears', date '2026-02-01', date '2026-04-01', 3100), ('advance', '2026-03-15', '2026-05-15', 310),
	('single', '2026-05-01', '2026-05-01', 500), ('ended', '2025-12-01', '2026-02-01', 700)) v (team, first, last, amount),
	generate_series(first, last, '1 month') day;
SELECT pg_temp.charge('licence', '2025-06-11', '2026-06-11', 3650), pg_temp.charge('renewed', '2024-06-11', '2025-06-11', 3000, 'renewed'),
	pg_temp.charge('renewed', '2025-06-11', '2026-06-11', 3650, 'renewed') \gset
SELECT * FROM tco.forecast('2026-05-01', '2026-08-01', '{"as_of": "2026-06-01"}');
ROLLBACK TO empty;

-- A cluster costs 240 a day until it retires on 11 July. a holds half of it and b a quarter.
INSERT INTO tco.named_cluster VALUES ('lab', '{"accelerator": "h100", "count": 8, "currency": "USD", "in_service": "2026-05-01",
	"opex": [{"price": "10 USD/hour"}]}', '2026-07-11');
INSERT INTO tco.cluster_use (cluster, hour, team, allocated_chip_hours)
SELECT 'lab', hour, team, chips FROM generate_series(timestamptz '2026-05-01', '2026-05-29 23:00', '1 hour') hour, (VALUES ('a', 4), ('b', 2)) t (team, chips);
SELECT * FROM pg_temp.ahead('2026-09-01');

-- Under policy pool they bear the idle quarter too: 4800 and 2400.
INSERT INTO tco.showback_policy (idle) VALUES ('pool');
SELECT team, cost FROM pg_temp.ahead();
ROLLBACK TO empty;

/*
 * 10 chips at 2 until 11 June, of which a holds 6. Then a rents them at 5: 10 * 288 + 20 * 720, and 31 * 720 in July.
 * Without a price they cost at least the 2.
 */
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
VALUES ('block', 'nimbus', 'h100', '*', 10, '2 USD/chip-hour', '2026-05-11', '1 month');
SAVEPOINT unmeasured;
INSERT INTO tco.cluster_use (cluster, hour, team, allocated_chip_hours)
SELECT 'block', hour, 'a', 6 FROM generate_series(timestamptz '2026-05-11', '2026-05-31 23:00', '1 hour') hour;
SELECT * FROM pg_temp.ahead();
SELECT FROM tco.set_price('default', 'nimbus', '*', 'h100', 'on_demand', '5 USD/chip-hour', '2026-01-01');
SELECT * FROM pg_temp.ahead('2026-08-01');

-- Once it has ended, a's June stays 17,280 for as long as no bill comes, and July 22,320.
INSERT INTO tco.cluster_use (cluster, hour, team, allocated_chip_hours)
SELECT 'block', hour, 'a', 6 FROM generate_series(timestamptz '2026-06-01', '2026-06-10 23:00', '1 hour') hour;
CALL tco.refresh_reports();
SELECT day, cost, status FROM unnest('{2026-06-13, 2026-06-19, 2026-07-20}'::date[]) day, pg_temp.month_on(day) WHERE team = 'a';

/*
 * It counts once two and six days after a bill begins to show it, with or without chip-hours, and beside 100 a day of other use or not.
 * With another provider at 500 a day, June is 2880 + 20 * 500 = 12,880.
 */
CREATE FUNCTION pg_temp.rent(provider text, amount numeric, hours numeric, other numeric) RETURNS text LANGUAGE sql AS $$
	DELETE FROM tco.manual_charge;
	INSERT INTO tco.manual_charge (source, provider, from_date, to_date, amount, currency, accelerator, chip_hours, tags)
	SELECT 'bill', provider, date '2026-06-11' + n, date '2026-06-12' + n, cost, 'USD', CASE WHEN chip_hours > 0 THEN 'h100' END, chip_hours, '{"team": "a"}'
	FROM (VALUES (0, amount, hours), (-20, other, NULL)) v (first, cost, chip_hours), generate_series(first, 9) n WHERE cost > 0;
	SELECT string_agg(DISTINCT (cost - 30 * other)::text, ' ') FROM unnest('{2, 6}'::integer[]) n, pg_temp.month_on(date '2026-06-11' + n) WHERE team = 'a' $$;
SELECT *, pg_temp.rent(provider, amount, hours, other) AS june
FROM (VALUES ('nimbus', 720, 144, 0), ('nimbus', 720, NULL, 100), ('stratus', 500, 144, 0)) v (provider, amount, hours, other);

-- If the provider's bill goes on without it, only the high end has it: 2880 + 3000, and 20 * 720 more.
SELECT FROM pg_temp.rent('nimbus', 0, NULL, 100);
SELECT cost, high, status FROM pg_temp.month_on('2026-06-21') WHERE team = 'a';
DELETE FROM tco.manual_charge;

-- A renewal of 4 chips at 3 leaves 2 to rent: July is 31 * 24 * (12 + 10) = 16,368.
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
VALUES ('renewal', 'nimbus', 'h100', '*', 4, '3 USD/chip-hour', '2026-06-11', '1 year');
SELECT * FROM pg_temp.ahead('2026-08-01') WHERE month = '2026-07-01';

-- So it is on 1 July, when the renewal's use is known and the rented chips have no bill yet.
INSERT INTO tco.cluster_use (cluster, hour, team, allocated_chip_hours)
SELECT 'renewal', hour, 'a', 4 FROM generate_series(timestamptz '2026-06-11', '2026-06-30 23:00', '1 hour') hour;
SELECT team, cost, status FROM pg_temp.month_on('2026-07-01');

-- If nothing shows its use, renting all 10 chips is the high end: 4800 + 20 * 1200.
ROLLBACK TO unmeasured;
SELECT FROM tco.set_price('default', 'nimbus', '*', 'h100', 'on_demand', '5 USD/chip-hour', '2026-01-01');
SELECT * FROM pg_temp.ahead();
ROLLBACK TO empty;

-- The bill shows the use of a commitment, and a shipped price of 6.88 follows it: 10 * 384 + 20 * 192 * 6.88 = 30,259.20.
SELECT pg_temp.bill('aws', string_agg(format('AWS,%s,%s,1,us-east-2,Usage,p5.48xlarge,24,Hours,0,384,ri,Used,a', day, day + 1), E'\n'))
FROM generate_series(1, 10) n, LATERAL (SELECT date '2026-06-01' - n) d (day);
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
VALUES ('ri', 'aws', 'h100', '*', 8, '2 USD/chip-hour', '2026-05-22', '20 days');
SELECT * FROM pg_temp.ahead();
ROLLBACK TO empty;

-- A bill whose rented chips are all covered from 1 June on is not late, and they count once: 30 * 384.
SELECT pg_temp.bill('aws', string_agg(format('AWS,%s,%s,1,us-east-2,Usage,p5.48xlarge,24,Hours,%s,a', day, day + 1,
	CASE WHEN n < 0 THEN '1000,1000,,' ELSE '0,384,ri,Used' END), E'\n'))
FROM generate_series(-10, 10) n, LATERAL (SELECT date '2026-06-01' + n) d (day);
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
VALUES ('ri', 'aws', 'h100', '*', 8, '2 USD/chip-hour', '2026-06-01', '1 year');
SELECT day, cost, status FROM unnest('{2026-06-05, 2026-06-12}'::date[]) day, pg_temp.month_on(day);
ROLLBACK TO empty;

-- A commitment ends at noon, and its bill stalls after two days. June is 10.5 * 288 + 19.5 * 720 = 17,064 before and after.
SELECT FROM tco.set_price('default', 'nimbus', '*', 'h100', 'on_demand', '5 USD/chip-hour', '2026-01-01');
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
VALUES ('block', 'nimbus', 'h100', '*', 10, '2 USD/chip-hour', '2026-06-01', '252 hours');
INSERT INTO tco.cluster_use (cluster, hour, team, allocated_chip_hours)
SELECT 'block', hour, 'a', 6 FROM generate_series(timestamptz '2026-06-01', '2026-06-11 11:00', '1 hour') hour;
SELECT pg_temp.charge('a', '2026-06-11', '2026-06-12', 360), pg_temp.charge('a', '2026-06-12', '2026-06-13', 720) \gset
SELECT day, cost, status FROM unnest('{2026-06-10, 2026-06-12, 2026-06-25}'::date[]) day, pg_temp.month_on(day) WHERE team = 'a';
ROLLBACK TO empty;

-- 8 chips are rented at 5, and a commitment for 6 at 2 begins on 1 July: 30 * 960, and then 31 * 24 * (12 + 10).
INSERT INTO tco.manual_charge (source, provider, from_date, to_date, amount, currency, accelerator, chip_hours, tags)
SELECT 'bill', 'nimbus', date '2026-06-01' - n, date '2026-06-02' - n, 960, 'USD', 'h100', 192, '{"team": "a"}' FROM generate_series(1, 30) n;
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
VALUES ('block', 'nimbus', 'h100', '*', 6, '2 USD/chip-hour', '2026-07-01', '1 year');
SELECT * FROM pg_temp.ahead('2026-08-01');

-- A team whose recent use has no price will cost more than is forecast.
INSERT INTO tco.cluster_use (cluster, hour, team, allocated_chip_hours) VALUES ('nowhere', '2026-05-30', 'a', 8);
SELECT cost, status FROM pg_temp.ahead();

-- In another currency, at the rate of as_of: 28,800 / 1.25. Without a rate it stays as it is, with a warning.
SET LOCAL client_min_messages = warning;
INSERT INTO tco.exchange_rate VALUES ('2026-06-01', 'EUR', 'USD', 1.25);
SELECT cost, currency FROM tco.forecast('2026-06-01', '2026-07-01', '{"as_of": "2026-06-01", "currency": "EUR"}');
SELECT cost, currency FROM tco.forecast('2026-06-01', '2026-07-01', '{"as_of": "2026-06-01", "currency": "CHF"}');
ROLLBACK;

SELECT pg_temp.errors_of($$tco.forecast('2026-02-01', '2026-01-01')$$, $$tco.forecast('2026-01-01', 'infinity')$$,
	$$tco.forecast('2026-01-01', '2226-01-01')$$, $$tco.forecast('2026-01-01', '2026-02-01', '{"asof": "2026-01-01"}')$$,
	$$tco.forecast('2026-01-01', '2026-02-01', '{"as_of": "soon"}')$$, $$tco.forecast('2026-01-01', '2026-02-01', '{"as_of": "2199-01-01"}')$$);
SELECT count(*) AS "0" FROM tco.forecast(NULL, '2026-01-01');

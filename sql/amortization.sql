\i test/fixtures/regress.psql

-- Worked examples: 36,000 over 3 years from 2026-01-01.
SELECT method, from_date, to_date, want,
	round(tco.amortized_cost(36000, '2026-01-01', '3 years', from_date::date, to_date::date, method, 0, 0.05), 2) = want AS ok
FROM (VALUES
	('straight_line', '2026-02-01', '2026-03-01', 1000),
	('straight_line', '2028-07-01', '2028-08-01', 1000),
	('straight_line', '2026-02-01', '2026-02-15', 500),
	('declining_balance', '2026-01-01', '2027-01-01', 17869.09),
	('declining_balance', '2027-01-01', '2028-01-01', 9552.89),
	('declining_balance', '2028-01-01', '2029-01-01', 8578.01),
	('sum_of_digits', '2026-01-01', '2027-01-01', 19783.78),
	('annuity', '2026-01-01', '2026-02-01', 1078.95),
	('annuity', '2028-12-01', '2029-01-01', 1078.95)
) AS t (method, from_date, to_date, want);

-- Month ends and leap days, at 1,000 a month; and lives in days, at 10 a day.
SELECT in_service, life, from_date, to_date, want,
	tco.amortized_cost(cost, in_service::date, life::interval, from_date::date, to_date::date) = want AS ok
FROM (VALUES
	(12000, '2026-01-31', '1 year', '2026-01-31', '2026-02-28', 1000),
	(12000, '2026-01-31', '1 year', '2026-02-28', '2026-03-31', 1000),
	(12000, '2026-01-31', '1 year', '2026-02-28', '2026-03-01', 32.258065),
	(12000, '2028-01-30', '1 year', '2028-01-30', '2028-02-29', 1000),
	(12000, '2028-02-29', '1 year', '2029-01-29', '2029-02-28', 1000),
	(12000, '2028-02-29', '1 year', '2029-02-28', '2030-01-01', 0),
	(12000, '2028-01-01', '1 year', '2028-02-29', '2028-03-01', 34.482759),
	(12000, '2100-01-01', '1 year', '2100-02-01', '2100-02-15', 500),
	(12000, '2026-01-01', '1 year', '2020-01-01', '2026-01-01', 0),
	(12000, '2026-01-01', '1 year', '4713-01-01 BC', '5874897-12-31', 12000),
	(900, '2028-02-01', '90 days', '2028-02-01', '2028-03-01', 290),
	(900, '2028-02-01', '2160 hours', '2028-04-30', '5874897-12-31', 10)
) AS t (cost, in_service, life, from_date, to_date, want);

-- A tie rounds away from zero: the first of 12 months takes a sixth of 100.000005, 16.6666675.
SELECT tco.amortized_cost(100.000005, '2026-01-01', '1 year', '2026-01-01', '2026-02-01', 'declining_balance') AS tie,
	tco.amortized_cost(0.000003, '2026-01-01', '2 months', '2026-01-01', '2026-02-01') AS small_tie;

CREATE TEMP TABLE asset AS
SELECT n, cost, round(cost * (ARRAY[0, 0, 0.1, 0.7, 1])[1 + pg_temp.draw('salvage', n, 5)], 2) AS salvage,
	date '2023-12-25' + pg_temp.draw('start', n, 800)::int AS in_service,
	CASE WHEN n % 5 = 0 THEN make_interval(days => 1 + pg_temp.draw('life', n, 900)::int)
		ELSE make_interval(months => 1 + pg_temp.draw('life', n, 60)::int) END AS life,
	(ARRAY['straight_line', 'declining_balance', 'sum_of_digits', 'annuity'])[1 + n % 4] AS method,
	pg_temp.draw('rate', n, 20) / 100.0 AS rate
FROM generate_series(1, 400) n, round(pg_temp.draw('cost', n, 1e10::bigint) / 100.0, 2) cost;

-- Any split of a life adds up to the whole, no part is negative, and the whole is cost less salvage.
SELECT count(*), bool_and(parts = whole) AS adds_up, min(smallest) >= 0 AS never_negative,
	bool_and(CASE WHEN method = 'annuity' AND rate > 0 THEN whole > cost - salvage ELSE whole = cost - salvage END) AS whole
FROM asset, tco.amortized_cost(cost, in_service, life, in_service, (in_service + life)::date, method, salvage, rate) whole,
LATERAL (
	SELECT sum(part) AS parts, min(part) AS smallest
	FROM (
		SELECT tco.amortized_cost(cost, in_service, life, cut, lead(cut, 1, '2040-01-01') OVER (ORDER BY cut), method, salvage, rate)
		FROM (SELECT date '2020-01-01' UNION SELECT in_service - 50 + pg_temp.draw('cut' || i, n, 2000)::int
			FROM generate_series(1, 12) i) c (cut)
	) p (part)) s;

-- The closed form gives the digits of the general path, which another spelling of the method takes.
SELECT count(*), bool_and(
	tco.amortized_cost(cost / k, in_service, life, in_service + d, in_service + 2 * d + 9, 'straight_line', salvage / k)::text =
	tco.amortized_cost(cost / k, in_service, life, in_service + d, in_service + 2 * d + 9, 'STRAIGHT_LINE', salvage / k)::text) AS same
FROM asset, unnest('{1, 8, 1e-23, 1e-30, 7}'::numeric[]) k, unnest('{-9, 0, 29, 400}'::int[]) d;

-- The aggregate is the sum of the function.
SELECT tco.amortized_cost_agg(cost, in_service, life, '2025-02-11', '2026-03-07') =
		sum(tco.amortized_cost(cost, in_service, life, '2025-02-11', '2026-03-07')) AS five,
	tco.amortized_cost_agg(cost, in_service, life, '2025-02-11', '2026-03-07', 'sum_of_digits') =
		sum(tco.amortized_cost(cost, in_service, life, '2025-02-11', '2026-03-07', 'sum_of_digits')) AS six,
	tco.amortized_cost_agg(cost, in_service, life, '2025-02-11', '2026-03-07', 'straight_line', salvage) =
		sum(tco.amortized_cost(cost, in_service, life, '2025-02-11', '2026-03-07', salvage => salvage)) AS seven,
	tco.amortized_cost_agg(cost, in_service, life, '2025-02-11', '2026-03-07', method, salvage, rate) =
		sum(tco.amortized_cost(cost, in_service, life, '2025-02-11', '2026-03-07', method, salvage, rate)) AS eight
FROM asset;

-- A sum past 128 bits does not overflow: 100 x 9e31, and 3 x 1e60.
SELECT tco.amortized_cost_agg(cost, '2026-01-01', '1 year', '2026-01-01', '2027-01-01') = 9e33 + 3e60 AS ok
FROM (SELECT 9e31 FROM generate_series(1, 100) UNION ALL VALUES (1e60), (2e60), (NULL)) t (cost);

-- Schedules. By hand: thirds of 1,000; and 1% a month on the balance, with a payment of 340.0221.
SELECT * FROM tco.amortization_schedule(1000, '2026-01-31', '3 months');
SELECT * FROM tco.amortization_schedule(1000, '2026-01-01', '3 months', 'annuity', annual_rate => 0.12);
SELECT * FROM tco.amortization_schedule(450.005, '2026-01-15', '45 days', scale => 0);

SELECT count(*), bool_and(depreciation = cost - salvage) AS depreciation_adds_up, bool_and(consistent) AS consistent,
	bool_and(book_value = salvage) AS ends_at_salvage, bool_and(span = daterange(in_service, (in_service + life)::date)) AS spans_life,
	bool_and(abs(amount - tco.amortized_cost(cost, in_service, life, in_service, '2040-01-01', method, salvage, rate)) <= 0.005) AS agrees
FROM asset, LATERAL (
	SELECT sum(amount) AS amount, sum(depreciation) AS depreciation, min(book_value) AS book_value,
		bool_and(amount = depreciation + interest AND depreciation >= 0 AND scale(amount) = 2) AS consistent,
		range_merge(range_agg(daterange(from_date, to_date))) AS span
	FROM tco.amortization_schedule(cost, in_service, life, method, salvage, rate)) s;

SELECT min(interest) AS least_interest FROM tco.amortization_schedule(3000, '2026-01-01', '10 years', 'annuity', 0, 0.05, 0);

-- The longest life, and a rate too small to matter.
SELECT count(*), sum(depreciation) FROM tco.amortization_schedule(1e30, '9999-12-31', '100 years', 'annuity', 0, 1);
SELECT tco.amortized_cost(36000, '2026-01-01', '3 years', '2026-01-01', '2026-02-01', 'annuity', 0, 1e-400);

SELECT tco.amortized_cost(NULL, '2026-01-01', '1 year', '2026-01-01', '2027-01-01') AS null_cost,
	tco.amortized_cost(1, '2026-01-01', '1 year', '2026-01-01', '2027-01-01', salvage => NULL) AS null_salvage,
	tco.amortized_cost_agg(NULL, NULL, NULL, NULL, NULL) AS skipped,
	(SELECT count(*) FROM tco.amortization_schedule(1, NULL, '1 year')) AS null_schedule;

SELECT pg_temp.errors_of(
	$$tco.amortized_cost(100, '2026-01-01', '1 year', '2026-01-01', '2027-01-01', salvage => 101)$$,
	$$tco.amortized_cost(100, '2026-01-01', '1 year', '2026-01-01', '2027-01-01', salvage => -1)$$,
	$$tco.amortized_cost(-1, '2026-01-01', '1 year', '2026-01-01', '2027-01-01')$$,
	$$tco.amortized_cost('NaN', '2026-01-01', '1 year', '2026-01-01', '2027-01-01')$$,
	$$tco.amortized_cost(100, 'infinity', '1 year', '2026-01-01', '2027-01-01')$$,
	$$tco.amortized_cost(100, '20260-01-01', '1 year', '2026-01-01', '2027-01-01')$$,
	$$tco.amortized_cost(100, '2026-01-01', '0', '2026-01-01', '2027-01-01')$$,
	$$tco.amortized_cost(100, '2026-01-01', '2.5 months', '2026-01-01', '2027-01-01')$$,
	$$tco.amortized_cost(100, '2026-01-01', '101 years', '2026-01-01', '2027-01-01')$$,
	$$tco.amortized_cost(100, '2026-01-01', '1 year', '2027-01-01', '2026-01-01')$$,
	$$tco.amortized_cost(100, '2026-01-01', '1 year', '2026-01-01', 'infinity')$$,
	$$tco.amortized_cost(100, '2026-01-01', '1 year', '2026-01-01', '2027-01-01', 'declining')$$,
	$$tco.amortized_cost(100, '2026-01-01', '1 year', '2026-01-01', '2027-01-01', 'annuity')$$,
	$$tco.amortized_cost(100, '2026-01-01', '1 year', '2026-01-01', '2027-01-01', annual_rate => 5)$$,
	$$tco.amortized_cost_agg(100, NULL, '1 year', '2026-01-01', '2027-01-01')$$,
	$$tco.amortized_cost_agg(100, '2026-01-01', '1 year', '2026-01-01', '2027-01-01', 'straight_line', NULL)$$,
	$$* FROM tco.amortization_schedule(100, '2026-01-01', '1 year', scale => 13)$$);

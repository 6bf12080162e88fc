\i test/fixtures/regress.psql
BEGIN;
-- The whole-month convention: 3,000 over three months from January 22 is 1,000 in each of January, February and March.
SELECT '{"accelerator": "h100", "count": 8, "in_service": "2026-01-22", "convention": "whole_month",
	"capex": [{"amount": 3300, "salvage": 300, "life": "3 months"}]}' AS books \gset
INSERT INTO tco.named_cluster VALUES ('books', :'books', '2026-05-01');
SELECT month, depreciation, book_value, write_off FROM tco.report_depreciation ORDER BY month;
SELECT month, cost FROM tco.showback('2026-01-01', '2026-05-01');

-- January's amount falls on its ten days of service, and February's on its 28.
SELECT day, tco.book_value(:'books', day) FROM unnest('{2026-01-10, 2026-01-22, 2026-01-23, 2026-02-01, 2026-02-15, 2026-04-01}'::date[]) day;

-- For every method and start, a month has the amount of that service month in the schedule.
SELECT count(*), max(abs(tco.book_value(c, s.to_date) - s.book_value)) AS "0"
FROM unnest('{straight_line, declining_balance, sum_of_digits, annuity}'::text[]) method,
	unnest('{2024-01-01, 2024-01-31, 2024-02-29, 2025-12-15}'::date[]) start, LATERAL (SELECT CASE method WHEN 'annuity' THEN 0.07 END) r (rate),
	CAST(jsonb_strip_nulls(jsonb_build_object('accelerator', 'h100', 'count', 1, 'in_service', start, 'convention', 'whole_month',
		'capex', jsonb_build_array(jsonb_build_object('amount', 1000, 'life', '14 months', 'method', method, 'annual_rate', rate)))) AS tco.cluster) c,
	tco.amortization_schedule(1000, date_trunc('month', start)::date, '14 months', method, 0, rate, 6) s;

-- Without the key, or with the default, January has 10 of its service month's 31 days.
SELECT tco.book_value((:'books'::jsonb - 'convention')::tco.cluster, '2026-02-01') AS "2977.419355",
	tco.book_value((:'books'::jsonb || '{"convention": "service_month"}')::tco.cluster, '2026-02-01') AS "2977.419355";

-- Adopting it later revalues the cluster, by 1,000 less 322.58, and the plan ends with the last whole month.
UPDATE tco.named_cluster SET definition = replace(:'books', '2026', '2086')::jsonb - 'convention', retired_on = NULL;
SELECT count(*) FROM tco.set_cluster('books', replace(:'books', '2026', '2086')::tco.cluster, '2086-02-01');
SELECT month, depreciation, revaluation, book_value FROM tco.report_depreciation ORDER BY month LIMIT 3;
UPDATE tco.named_cluster SET name = 'old';
INSERT INTO tco.named_cluster VALUES ('new', replace(:'books', '2026', '2086')::tco.cluster);
SELECT max(month) AS "2086-03-01" FROM tco.report_depreciation WHERE cluster = 'new';

SELECT pg_temp.errors_of(format('%L::tco.cluster', replace(:'books', 'whole_month', 'whole month')),
	format('%L::tco.cluster', replace(:'books', '3 months', '90 days')));
ROLLBACK;

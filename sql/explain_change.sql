\i test/fixtures/regress.psql
\i test/fixtures/focus.psql
BEGIN;
SET client_min_messages = warning;

SELECT count(*) AS rows_of_an_empty_database FROM tco.explain_change('[2026-03-01,2026-03-08)', '[2026-03-08,2026-03-15)');

-- Made up: storage goes from 100 to 130 a day, a database of 50 a day stops, and the network stays at 7.
INSERT INTO tco.team_rule (priority, label) VALUES (1, 'team');
CREATE FUNCTION pg_temp.load(source text, currency text, lines text) RETURNS bigint LANGUAGE sql
RETURN (SELECT count(*) FROM tco.load_billing(source, pg_temp.file(
	E'ProviderName,ChargePeriodStart,SubAccountId,ServiceName,ChargeCategory,BilledCost,Tags\n' || lines), currency));
CREATE FUNCTION pg_temp.line(day date, team text, service text, cost numeric) RETURNS text LANGUAGE sql
RETURN format('AWS,%s,main,%s,Usage,%s,"{""team"": ""%s""}"', day, service, cost, team);
SELECT pg_temp.load('plain', 'USD', string_agg(pg_temp.line(date '2026-01-01' + n, team, service, CASE WHEN n < 7 THEN before ELSE after END), E'\n'))
FROM generate_series(0, 13) n, (VALUES ('speech', 'S3', 100, 130), ('vision', 'RDS', 50, 0), ('vision', 'VPC', 7, 7)) s (team, service, before, after);

-- Before any refresh, and after one: -350 and 210.
SELECT * FROM tco.explain_change('[2026-01-01,2026-01-08)', '[2026-01-08,2026-01-15)');
CALL tco.refresh_reports();
SELECT * FROM tco.explain_change('[2026-01-01,2026-01-08)', '[2026-01-08,2026-01-15)');
SELECT * FROM tco.explain_change('[2026-01-01,2026-01-07]', '[2026-01-08,2026-01-14]', '{"team": "speech"}');
SELECT team, change FROM tco.explain_change('[2026-01-01,2026-01-08)', '[2026-01-08,2026-01-15)', '{"team": "(all)"}');
SELECT team, change FROM tco.explain_change('[2026-01-01,2026-01-08)', '[2026-01-08,2026-01-15)', '{"team": "speach"}');

-- A mixed estate with fractions of cents: two currencies, a rate that starts late, shared cost, and a cluster that is partly idle.
SELECT pg_temp.load(currency, currency, string_agg(pg_temp.line(date '2026-02-20' + n, team, service || currency,
	pg_temp.draw(currency || team || service, n, 1000000) * 0.000137), E'\n'))
FROM generate_series(0, 19) n, unnest('{speech, vision, (shared)}'::text[]) team, unnest('{S3, EC2}'::text[]) service,
	unnest('{USD, EUR}'::text[]) currency
GROUP BY currency;
INSERT INTO tco.exchange_rate SELECT date '2026-02-22' + n, 'USD', 'EUR', 0.91 + n * 0.0013 FROM generate_series(0, 20) n;
INSERT INTO tco.named_cluster VALUES ('hall', pg_temp.cluster(8, '10.007 USD/hour'), '2026-03-05');
SELECT pg_temp.use('hall', 'speech', 3, 2), pg_temp.use('hall', 'robots', 4, 1);

-- The comparisons made, and those in which a team's rows do not add up to its change in showback or are out of order.
CREATE FUNCTION pg_temp.differences() RETURNS TABLE (compared bigint, wrong bigint) LANGUAGE sql SET client_min_messages = error
BEGIN ATOMIC
	SELECT count(*), count(*) FILTER (WHERE difference <> 0 OR NOT is_in_order)
	FROM (VALUES (daterange('2026-02-20', '2026-02-26'), daterange('2026-02-24', '2026-03-09'))) p (earlier, later),
		unnest('{"{}", "{\"idle\": \"pool\", \"shared\": \"even\"}", "{\"currency\": \"USD\"}",
			"{\"idle\": \"proportional\", \"shared\": \"proportional\", \"currency\": \"EUR\"}"}'::jsonb[]) options,
		LATERAL (
			SELECT sum(change) AS difference, bool_and(is_in_order) AS is_in_order
			FROM (
				SELECT team, currency, change, abs(change) <= lag(abs(change), 1, 1e9) OVER () AS is_in_order
				FROM tco.explain_change(earlier, later, options)
				UNION ALL
				SELECT team, currency, cost, true FROM tco.showback(lower(earlier), upper(earlier), options)
				UNION ALL
				SELECT team, currency, -cost, true FROM tco.showback(lower(later), upper(later), options)) c
			GROUP BY team, currency) t;
END;
SELECT 'never rolled up' AS rollups, * FROM pg_temp.differences();
CALL tco.refresh_reports();
SELECT 'current' AS rollups, * FROM pg_temp.differences();
INSERT INTO tco.manual_charge VALUES ('late', 'acme', 'support', '2026-03-02', '2026-03-05', 1000, 'USD', NULL, NULL, '{"team": "vision"}');
SELECT 'partly stale' AS rollups, * FROM pg_temp.differences();
SELECT change AS is_1000 FROM tco.explain_change('[2026-02-20,2026-02-26)', '[2026-03-01,2026-03-09)') WHERE provider = 'acme';

-- Under the default policy nothing is moved. Under pool, robots bears 4/7 of the free chip: 10.007 * 24 / 8 * 4 / 7 = 17.155.
SELECT service, accelerator, change FROM tco.explain_change('[2026-02-28,2026-03-01)', '[2026-03-01,2026-03-02)', '{"team": "robots"}');
SELECT service, accelerator, change FROM tco.explain_change('[2026-02-28,2026-03-01)', '[2026-03-01,2026-03-02)', '{"team": "robots", "idle": "pool"}');

-- Money without a rate stays apart.
SELECT DISTINCT currency FROM tco.explain_change('[2026-02-20,2026-02-26)', '[2026-03-01,2026-03-09)', '{"currency": "usd"}') ORDER BY 1;

SELECT pg_temp.errors_of(
	$$tco.explain_change('empty', '[2026-03-01,2026-04-01)')$$,
	$$tco.explain_change('[2026-02-01,2026-03-01)', '[2026-03-01,)')$$,
	$$tco.explain_change('[-infinity,2026-03-01)', '[2026-03-01,2026-04-01)')$$,
	$$tco.explain_change('[2026-02-01,2026-03-01)', '[2026-03-01,2026-04-01)', '{"teams": "speech"}')$$,
	$$tco.explain_change('[2026-02-01,2026-03-01)', '[2026-03-01,2026-04-01)', '{"currency": "dollars"}')$$);
SELECT count(*) AS rows_for_null FROM tco.explain_change(NULL, '[2026-03-01,2026-04-01)');
ROLLBACK;

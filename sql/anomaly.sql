\i test/fixtures/regress.psql
\i test/fixtures/focus.psql
BEGIN;
SET client_min_messages = error;

CALL tco.refresh_reports();
SELECT count(*) AS anomalies_of_an_empty_database FROM tco.report_anomaly;

-- Made-up services, each of a team of that name. Day 0 is Monday 2025-01-06. Weekdays cost 1,000 and weekends 400.
INSERT INTO tco.team_rule (priority, label) VALUES (1, 'team');
CREATE TEMP TABLE line AS
SELECT n, day, s.*, 'Usage' AS category
FROM generate_series(0, 111) n, CAST(date '2025-01-06' + n AS date) day, CAST(CASE WHEN n % 7 < 5 THEN 1000 ELSE 400 END AS numeric) usual,
	LATERAL (VALUES
		-- None of these is an anomaly.
		('weekends', usual),
		('weekdays only', CASE WHEN n % 7 < 5 THEN usual END),
		('growth', round(usual * 1.015 ^ n, 2)),
		('noise', usual * (70 + pg_temp.draw('noise', n, 61)) / 100),
		('small', CASE n WHEN 60 THEN 20 ELSE 2 END),
		('invoice', CASE WHEN extract(day FROM day + 1) = 1 THEN 9000 + n END),
		('monthly fee', usual + CASE WHEN extract(day FROM day) = 25 THEN 3000 ELSE 0 END),
		('weekly job', CASE n % 7 WHEN 2 THEN 5000 END),
		('now and then', CASE WHEN n IN (1, 2, 5, 20, 33, 34, 52, 71, 80, 104) THEN 2000 + n END),
		('holiday', CASE n WHEN 63 THEN 400 ELSE usual END),
		('free tier', CASE WHEN extract(day FROM day) > 5 + extract(month FROM day)::integer % 3 THEN usual ELSE 0 END),
		('cheap tier', usual * CASE WHEN extract(day FROM day) > 12 THEN 1 ELSE 0.3 END),
		-- Each of these has one, on day 60 unless it says otherwise.
		('spike', CASE n WHEN 60 THEN 2500.123456789012345 ELSE usual END),
		('spike on Sunday', CASE n WHEN 62 THEN 1000 ELSE usual END),
		('spike on a quiet Sunday', CASE WHEN n = 62 THEN 300 WHEN n % 7 < 5 THEN 1000 ELSE 150 END * (90 + pg_temp.draw('quiet', n, 21) * (n <> 62)::integer) / 90),
		('spike after free days', CASE WHEN n = 62 THEN 1000 WHEN extract(day FROM day) > 6 THEN usual ELSE 0 END),
		('tenfold fee', usual + CASE WHEN n = 60 THEN 30000 WHEN extract(day FROM day) = 7 THEN 3000 ELSE 0 END),
		('spike after a fee', usual + CASE WHEN extract(day FROM day) = 6 OR n = 60 THEN 3000 ELSE 0 END),
		('spike on a fee', usual + CASE WHEN n = 60 THEN 6000 WHEN extract(day FROM day) = 7 THEN 3000 ELSE 0 END),
		('long spike', usual * CASE WHEN n BETWEEN 60 AND 64 THEN 3 ELSE 1 END),
		('outage', CASE WHEN n <> 60 THEN usual END),
		('stops', CASE WHEN n < 60 THEN usual END),
		('doubles', usual * CASE WHEN n >= 60 THEN 2 ELSE 1 END),
		('halves', usual * CASE WHEN n >= 60 THEN 0.5 ELSE 1 END),
		('gains 900', usual + CASE WHEN n >= 60 THEN 900 ELSE 0 END),
		('new', CASE WHEN n >= 60 THEN usual END),
		-- This stops on day 85, which shows once twice its free days and two more have passed.
		('stops on the first', CASE WHEN extract(day FROM day) > 2 AND n < 85 THEN usual END),
		-- This has two.
		('gets worse', usual * CASE n WHEN 58 THEN 2 WHEN 59 THEN 2 WHEN 60 THEN 10 ELSE 1 END)) s (service, cost)
WHERE cost IS NOT NULL;
INSERT INTO line VALUES (70, '2025-03-17', 'weekends', 50000, 'Purchase'), (70, '2025-03-17', 'weekends', -900, 'Credit');

CREATE FUNCTION pg_temp.load(source text, provider text, currency text, days int4range, services text = '%') RETURNS boolean LANGUAGE sql
RETURN (SELECT count(*) > 0 FROM tco.load_billing(source, pg_temp.file((
	SELECT E'ProviderName,ChargePeriodStart,ChargePeriodEnd,SubAccountId,ServiceName,ChargeCategory,BilledCost,Tags\n' || string_agg(
		format('%s,%s,%s,%s,%s,%s,%s,"{""team"": ""%5$s""}"', provider, day, day + 1, source, service, category, cost), E'\n')
	FROM line WHERE n <@ days AND service LIKE services)), currency, '{"replace": "month"}'));
CREATE TEMP VIEW found AS
SELECT day - '2025-01-06' AS n, team, project, service, cost, expected_cost, currency, kind FROM tco.report_anomaly ORDER BY project, team COLLATE "C", day;

-- The bill arrives in parts. A first monthly charge is reported until the next one explains it, and a fall like a holiday's waits.
SELECT pg_temp.load('main', 'AWS', 'USD', '[0,40)');
CALL tco.refresh_reports();
TABLE found;
SELECT pg_temp.load('main', 'AWS', 'USD', '[26,62)');
CALL tco.refresh_reports();
SELECT n, team FROM found WHERE team IN ('invoice', 'monthly fee', 'halves', 'spike');
SELECT pg_temp.load('main', 'AWS', 'USD', '[54,112)');
CALL tco.refresh_reports();
TABLE found;

-- Judging all days at once gives the same.
CREATE TEMP TABLE in_parts AS TABLE found;
CALL tco.refresh_reports('{"rebuild": true}');
SELECT count(*) AS differences FROM ((TABLE found EXCEPT ALL TABLE in_parts) UNION ALL (TABLE in_parts EXCEPT ALL TABLE found)) d;

-- A team's own threshold comes before that of all teams. Only three services change by 5,000.
SAVEPOINT plain;
INSERT INTO tco.anomaly_threshold (team, currency, min_amount) VALUES ('*', 'USD', 5000), ('small', 'USD', 10);
CALL tco.refresh_reports();
SELECT n, team FROM found;
ROLLBACK TO plain;

-- A spike of 1,500 matters in euros and not in yen. Google has not completed the last two days of its export.
-- A day that a bill lacks altogether is unknown.
SELECT pg_temp.load('euros', 'AWS', 'EUR', '[0,112)', 'spike'), pg_temp.load('yen', 'AWS', 'JPY', '[0,112)', 'spike'),
	pg_temp.load('google', 'Google Cloud', 'USD', '[0,62)', 'spike'), pg_temp.load('gap', 'Nimbus', 'USD', '[0,112)', 'outage');
CALL tco.refresh_reports();
SELECT n, project, currency FROM found WHERE project <> 'main';
SELECT pg_temp.load('google', 'Google Cloud', 'USD', '[54,64)', 'spike');
CALL tco.refresh_reports();
SELECT n, project, currency FROM found WHERE project = 'google';
ROLLBACK TO plain;

-- Typed-in days count. A new cluster, a new commitment and an invoice for a month do not.
INSERT INTO tco.manual_charge
SELECT 'typed', 'Cirrus', NULL, day, day + 1, cost, 'USD', NULL, NULL, '{"team": "typed"}' FROM line WHERE service = 'spike';
INSERT INTO tco.manual_charge VALUES ('typed', 'Cirrus', NULL, '2025-03-01', '2025-04-01', 310000, 'USD', NULL, NULL, '{"team": "typed"}');
INSERT INTO tco.named_cluster VALUES ('hall', pg_temp.cluster(64, '500 USD/hour', '2025-03-10'), '2025-03-20');
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
VALUES ('block', 'cirrus', 'h100', 'north', 64, '2 USD/chip-hour', '2025-03-12', '10 days');
CALL tco.refresh_reports();
TABLE found EXCEPT TABLE in_parts;
ROLLBACK TO plain;

-- A vendor's monthly charge of about 3,100 is 31,000 in May, however it is billed. A larger purchase that does not recur is none.
CREATE TEMP TABLE invoice AS
SELECT name, start, CASE WHEN is_spread THEN (start + interval '1 month')::date ELSE start + 1 END AS stop, category,
	CASE WHEN m = 4 AND is_odd THEN 31000 ELSE (ARRAY[2800, 3500, 3000, 3000, 3100, 3300, 2900])[m + 1] END AS cost
FROM generate_series(0, 6) m, CAST(date '2025-01-01' + m * interval '1 month' AS date) start, unnest(ARRAY[true, false]) is_odd,
	(VALUES ('day', false, 'Usage'), ('purchase', false, 'Purchase'), ('month', true, 'Usage')) k (kind, is_spread, category),
	concat(kind, CASE WHEN is_odd THEN ' odd' END) name
UNION ALL
VALUES ('month', date '2025-05-10', date '2025-05-11', 'Purchase', 90000), ('once', '2025-04-10', '2025-04-11', 'Purchase', 900),
	('once', '2025-05-10', '2025-05-11', 'Purchase', 90000);
SELECT count(*) FROM tco.load_billing('vendor', pg_temp.file((
	SELECT E'ProviderName,ChargePeriodStart,ChargePeriodEnd,ServiceName,ChargeCategory,BilledCost\n'
		|| string_agg(concat_ws(',', 'Vendor', start, stop, name, category, cost), E'\n') FROM invoice)), 'USD');
INSERT INTO tco.manual_charge (source, provider, from_date, to_date, amount, currency, tags)
SELECT name, 'Typed ' || name, start, stop, cost, 'USD', '{}' FROM invoice WHERE category = 'Usage';
CALL tco.refresh_reports();
SELECT day, provider, service, cost, expected_cost, kind FROM tco.report_anomaly WHERE provider <> 'aws' ORDER BY provider COLLATE "C", service COLLATE "C", day;
ROLLBACK TO plain;

-- Measured TPUs need no bill: 8 chips, and from day 40 another 64. A commitment that covers them from day 60 is no anomaly.
INSERT INTO tco_internal.gcp_cursor VALUES ('meter', '*', '2025-03-20');
SELECT count(tco.set_price('default', 'gcp', 'us-east5', 'tpu-v5e', 'on_demand', '1 USD/chip-hour', '2025-01-01'));
INSERT INTO tco_internal.tpu (tpu_id, kind, project, region, zone, name, accelerator, chips, created_at, running_since, last_seen_at)
SELECT chips, 'node', 'lab', 'us-east5', 'us-east5-a', 'tpu-' || chips, 'tpu-v5e', chips, start, start, '2025-03-20'
FROM (VALUES (8, timestamptz '2025-01-06'), (64, '2025-02-15')) t (chips, start);
INSERT INTO tco_internal.tpu_span (tpu_id, from_time, state, plan, labels, billed)
SELECT tpu_id, created_at, 'READY', 'on_demand', '{"team": "speech"}', true FROM tco_internal.tpu;
INSERT INTO tco.commitment (name, accelerator, region, chips, rate, starts_at, term)
VALUES ('cover', 'tpu-v5e', 'us-east5', 64, '0.6 USD/chip-hour', '2025-03-07', '13 days');
CALL tco.refresh_reports('{"rebuild": true}');
TABLE found EXCEPT TABLE in_parts;
ROLLBACK TO plain;

-- Nor is a savings plan that a bill shows: from day 60, usage of 1,000 costs 500, and 300 of the plan is unused.
SELECT pg_temp.bill('plan', string_agg(CASE
	WHEN n < 60 THEN format('AWS,%s,%s,plan,us-east-1,Usage,Compute,24,Hours,1000,1000,,,speech', day, day + 1)
	ELSE format(E'AWS,%s,%s,plan,us-east-1,Usage,Compute,24,Hours,0,500,sp-1,Used,speech\nAWS,%1$s,%2$s,plan,us-east-1,Usage,Compute,24,Hours,0,300,sp-1,Unused,speech',
		day, day + 1) END, E'\n'))
FROM line WHERE service = 'growth';
CALL tco.refresh_reports();
TABLE found EXCEPT TABLE in_parts;

SELECT pg_temp.error_of('INSERT INTO tco.anomaly_threshold ' || unnest(ARRAY[
	$$(min_amount) VALUES (100)$$, $$(currency) VALUES ('usd')$$, $$(currency, min_amount) VALUES ('USD', 'NaN')$$,
	$$(min_change) VALUES (25)$$, $$(min_team_share) VALUES (-1)$$, $$(min_deviations) VALUES ('Infinity')$$]));
ROLLBACK;

\i test/fixtures/regress.psql

-- Each cause raises one alert. Delivery, notifications and concurrent refreshes are in test/t/640_alerts.pl.

BEGIN;
SET client_min_messages = warning;
DELETE FROM tco_internal.alert;
DELETE FROM tco_internal.open_alert;
CREATE TEMP TABLE seen (alert_id numeric);

-- Refreshes, and gives the alerts that are new. Dates and figures that follow the clock are masked.
CREATE FUNCTION pg_temp.news() RETURNS TABLE (kind text, team text, message text) LANGUAGE plpgsql AS $$
BEGIN
	CALL tco.refresh_reports();
	RETURN QUERY SELECT a.kind, a.team, CASE a.kind WHEN 'anomaly' THEN regexp_replace(a.message, '\d{4}-\d\d-\d\d', 'DAY')
		ELSE regexp_replace(a.message, '\m\d([-\d.:]*\d)?', 'N', 'g') END
	FROM tco.alert a WHERE alert_id NOT IN (TABLE seen) ORDER BY alert_id;
	INSERT INTO seen SELECT alert_id FROM tco.alert;
END $$;

-- An empty database has nothing to say.
SELECT * FROM pg_temp.news();

-- An error in report_health: use on a cluster that is not defined. Its name has a line break.
INSERT INTO tco.cluster_use VALUES (E'ghost\nhall', date_trunc('day', now()) - interval '20 hours', 'speech', 8, 4, 0);
SELECT * FROM pg_temp.news();
SELECT message AS has_8_hours FROM tco.alert;

-- Its figures change, and the reports are rebuilt.
UPDATE tco.cluster_use SET allocated_chip_hours = 1234.5;
CALL tco.refresh_reports('{"rebuild": true}');
SELECT * FROM pg_temp.news();

-- It goes away, and comes back.
DELETE FROM tco.cluster_use;
SELECT * FROM pg_temp.news();
INSERT INTO tco.cluster_use VALUES (E'ghost\nhall', date_trunc('day', now()) - interval '20 hours', 'speech', 9, 4, 0);
SELECT count(*) AS "1" FROM pg_temp.news();
SELECT alert_id, is_open, delivered_at FROM tco.alert ORDER BY 1;

-- The cheap query for errors agrees with the view, which has warnings too.
INSERT INTO tco.source (name, kind, url) VALUES ('inbox', 'folder', '/nonexistent');
SELECT * FROM pg_temp.news();
SELECT (SELECT array_agg((item, problem) ORDER BY item) FROM tco_internal.health_errors())
	= (SELECT array_agg((item, problem) ORDER BY item) FROM tco.report_health WHERE severity = 'error') AS agrees;
DELETE FROM tco.source;
DELETE FROM tco.cluster_use;

-- Of two commitments, one ends within 90 days. Extended, and then near its end again, it is new.
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term) VALUES
	('block', 'acme', 'h100', 'east', 8, '2 USD/chip-hour', date_trunc('day', now()) - interval '48 hours', '60 days'),
	('long', 'acme', 'b200', 'east', 8, '4 USD/chip-hour', date_trunc('day', now()) - interval '48 hours', '1 year');
SELECT * FROM pg_temp.news();
UPDATE tco.commitment SET chips = 16;
SELECT * FROM pg_temp.news();
UPDATE tco.commitment SET term = '80 days' WHERE name = 'block';
SELECT * FROM pg_temp.news();
DELETE FROM tco.commitment;

-- A finding: a pod that has done no work for a day. Its cost changes, and then it is snoozed.
INSERT INTO tco.named_cluster VALUES ('lab', jsonb_build_object('accelerator', 'h100', 'count', 8, 'in_service', current_date - 3,
	'opex', '[{"price": "16 USD/hour"}]'::jsonb));
SELECT tco_internal.store_telemetry(array_agg(
	('dcgm', 'lab', date_trunc('hour', now()) - n * interval '1 hour', 'h100', 'speech', 'notebook', NULL, NULL, 8, 8, 0, 0, NULL)::tco_internal.telemetry))
FROM generate_series(1, 24) n;
SELECT * FROM pg_temp.news();
UPDATE tco.named_cluster SET definition = (definition::jsonb || '{"opex": [{"price": "17 USD/hour"}]}')::tco.cluster;
SELECT * FROM pg_temp.news();
INSERT INTO tco.finding_snooze (name, reason) VALUES ('speech/notebook', 'kept warm');
SELECT * FROM pg_temp.news();
SELECT count(*) AS "0" FROM tco.alert WHERE is_open;

-- Two spikes on a steady bill. The older is history. The newer is restated, which is no news.
INSERT INTO tco.team_rule (priority, label) VALUES (1, 'team');
INSERT INTO tco.manual_charge
SELECT 'cirrus', 'Cirrus', 'Storage', current_date - n, current_date - n + 1, CASE WHEN n IN (5, 48) THEN 9000 ELSE 1000 END, 'USD', NULL, NULL,
	'{"team": "vision"}'
FROM generate_series(1, 80) n;
SELECT * FROM pg_temp.news();
SELECT current_date - day AS days_ago FROM tco.report_anomaly ORDER BY 1;
UPDATE tco.manual_charge SET amount = 9500 WHERE amount = 9000;
SELECT * FROM pg_temp.news();

-- A missing exchange rate is one error, however many days lack it.
INSERT INTO tco.showback_policy (currency) VALUES ('USD');
INSERT INTO tco.manual_charge VALUES ('nimbus', 'Nimbus', 'Support', current_date - 2, current_date - 1, 10, 'EUR');
SELECT * FROM pg_temp.news();
UPDATE tco.manual_charge SET from_date = from_date - 2 WHERE source = 'nimbus';
SELECT * FROM pg_temp.news();
DELETE FROM tco.manual_charge WHERE source = 'nimbus';

-- Budgets: next month's is at risk and last month's is exceeded, as is the company's.
CREATE TEMP VIEW month AS SELECT date_trunc('month', now() + n * interval '1 month')::date AS month, n FROM generate_series(-1, 1) n;
INSERT INTO tco.budget SELECT 'vision', month, CASE n WHEN 0 THEN 1e6 ELSE 20000 END, 'USD' FROM month;
INSERT INTO tco.budget SELECT '(all)', month, 20000, 'USD' FROM month WHERE n = -1;
SELECT * FROM pg_temp.news() ORDER BY message COLLATE "C";
SELECT count(*) AS "3" FROM tco.alert a, tco.report_budget b
WHERE strpos(message, format('%s in %s', b.team, to_char(month, 'YYYY-MM'))) > 0
	AND message LIKE format('%% is %s USD, against 20000.00 USD.', round(CASE status WHEN 'over' THEN cost ELSE projected_cost END, 2));

-- A forecast that dips 1% under its budget and rises again is no news. After a wide margin, it is.
UPDATE tco.budget b SET amount = projected_cost * 1.01 FROM tco.report_budget r WHERE r.month = b.month AND status = 'at_risk';
SELECT * FROM pg_temp.news();
UPDATE tco.budget SET amount = 20000 WHERE month > current_date;
SELECT * FROM pg_temp.news();
UPDATE tco.budget SET amount = 1e6 WHERE month > current_date;
SELECT * FROM pg_temp.news();
UPDATE tco.budget SET amount = 20000 WHERE month > current_date;
SELECT * FROM pg_temp.news();

-- A budget in another currency has no status until there is a rate. At 1.25 it is over, at 2 it is not, and then late cost takes it over again.
INSERT INTO tco.budget SELECT 'search', month, 1000, 'EUR' FROM month WHERE n = -1;
INSERT INTO tco.manual_charge SELECT 'cirrus', 'Cirrus', 'Support', month, month + 2, 1500, 'USD', NULL, NULL, '{"team": "search"}' FROM month WHERE n = -1;
SELECT * FROM pg_temp.news();
INSERT INTO tco.exchange_rate SELECT month, 'EUR', 'USD', 1.25 FROM month WHERE n = -1;
SELECT * FROM pg_temp.news();
UPDATE tco.exchange_rate SET rate = 2;
SELECT * FROM pg_temp.news();
UPDATE tco.manual_charge SET amount = 2500 WHERE description = 'Support';
SELECT * FROM pg_temp.news();

-- A team's role sees only its own.
CREATE ROLE regress_speech;
SELECT tco.grant_team('regress_speech', 'speech');
SET ROLE regress_speech;
SELECT DISTINCT team FROM tco.alert;
RESET ROLE;

-- Posts. A refresh's alerts stay together, kinds take turns at the lines, and a week-old backlog is one post.
DELETE FROM tco_internal.alert;
INSERT INTO tco_internal.alert
SELECT row_number() OVER (), now() - hours * interval '1 hour', kind, NULL, kind || n
FROM (VALUES (900, 'anomaly', 2), (800, 'anomaly', 3), (4, 'anomaly', 5), (4, 'budget', 1), (3, 'health', 1), (2, 'finding', 2), (1, 'budget', 2))
	v (hours, kind, alerts), generate_series(1, alerts) n;
CREATE FUNCTION pg_temp.post() RETURNS text LANGUAGE sql AS $$
	SELECT concat(string_agg(coalesce(message, '-'), ' ' ORDER BY alert_id), tco_internal.finish_post(array_agg(alert_id)))
	FROM tco_internal.next_post(3) $$;
SELECT pg_temp.post() FROM generate_series(1, 5);

-- The setting takes a path, and does not repeat a URL. Without a worker nothing would be posted.
SELECT pg_temp.error_of($$SET tco.alert_webhook = 'https://hooks.example/secret'$$);
UPDATE tco_internal.alert SET delivered_at = NULL;
SELECT count(*) AS "0" FROM tco.report_health WHERE item = 'alert webhook';
SET tco.alert_webhook = '/etc/tco/webhook';
SELECT * FROM tco.report_health WHERE item = 'alert webhook';
ROLLBACK;

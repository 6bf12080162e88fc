\i test/fixtures/regress.psql
\i test/fixtures/focus.psql

-- The reports in one currency, on a made-up estate. A euro is 1.1 dollars on 1 March and 1.3 from the 2nd.
BEGIN;
INSERT INTO tco.team_rule (priority, label) VALUES (90, 'team');
CREATE FUNCTION pg_temp.charge(team text, amount numeric, currency text, day date, days integer = 1) RETURNS void LANGUAGE sql
BEGIN ATOMIC
	INSERT INTO tco.manual_charge (source, provider, description, from_date, to_date, amount, currency, tags)
	VALUES (currency, 'nimbus', 'storage', day, day + days, amount, currency, jsonb_build_object('team', team));
END;
CREATE TEMP VIEW entry AS
SELECT month, entry, team, cost, currency, reporting_cost, reporting_currency, unconverted_cost, is_closed FROM tco.report_showback
ORDER BY month, currency, entry, team COLLATE "C";

-- The teams whose converted cost in report_showback is not that of showback().
CREATE TEMP VIEW disagreement AS
SELECT month, team, sum(cost) AS difference FROM (
	SELECT for_month AS month, team, -reporting_cost AS cost FROM tco.report_showback
	UNION ALL
	SELECT month, team, cost FROM tco_internal.reporting r, tco.showback('2026-03-01', '2026-05-01', jsonb_build_object('currency', r.currency)) s
	WHERE s.currency = r.currency) c
GROUP BY month, team HAVING sum(cost) <> 0;

-- With one currency, that is the reporting currency. With two, none is until it is chosen.
SELECT pg_temp.charge('us', 780, 'USD', '2026-03-01');
CALL tco.refresh_reports();
TABLE entry;
SELECT pg_temp.charge('eu', 200, 'EUR', '2026-03-01', 2), pg_temp.charge('(shared)', 100, 'EUR', '2026-03-02');
INSERT INTO tco.exchange_rate VALUES ('2026-03-02', 'EUR', 'USD', 1.3);
CALL tco.refresh_reports();
TABLE entry;
SELECT item, severity, problem FROM tco.report_health WHERE item ~ 'currency|exchange';
SAVEPOINT unchosen;

-- 1 March has no rate, so 100 EUR is left out, and each result says so.
INSERT INTO tco.showback_policy (currency) VALUES ('USD');
TABLE entry;
SELECT team, cost, currency FROM tco.showback('2026-03-01', '2026-04-01', '{"currency": "usd"}');
SELECT day, team, cost, reporting_cost, unconverted_cost FROM tco.report_daily_cost WHERE currency = 'EUR' ORDER BY 1, 2;
SELECT month, reporting_cost, reporting_change, unconverted_cost, unconverted_change FROM tco.report_cost_change WHERE currency = 'EUR';
SELECT item, severity, problem FROM tco.report_health WHERE item ~ 'currency|exchange';

-- Closed like that, the month books the rest as an adjustment when the rate comes, and keeps that rate too.
SAVEPOINT lacking;
SELECT sum(reporting_cost) AS "1040" FROM tco.close_month('2026-03-01');
INSERT INTO tco.exchange_rate VALUES ('2026-03-01', 'EUR', 'USD', 1.1);
CALL tco.refresh_reports();
UPDATE tco.exchange_rate SET rate = 9;
TABLE entry;
ROLLBACK TO lacking;

-- Shared cost of 130 is spread over 780 and 240, whatever their currencies: 99.41 and 30.59.
INSERT INTO tco.exchange_rate VALUES ('2026-03-01', 'EUR', 'USD', 1.1);
UPDATE tco.showback_policy SET shared = 'proportional';
SELECT team, direct_cost, shared_cost, cost, currency FROM tco.showback('2026-03-01', '2026-04-01', '{"currency": "USD"}');
TABLE entry;
TABLE disagreement;

SET client_min_messages = error;

-- A closed month keeps its rates, and a correction to it is converted at them: 50 EUR at 1.1.
UPDATE tco.showback_policy SET shared = 'apart';
SELECT sum(reporting_cost) AS "1150" FROM tco.close_month('2026-03-01');
UPDATE tco.exchange_rate SET rate = 2;
SELECT pg_temp.charge('eu', 50, 'EUR', '2026-03-01'), pg_temp.charge('eu', 10, 'EUR', '2026-04-01');
CALL tco.refresh_reports();
TABLE entry;
TABLE disagreement;
SELECT tco.exchange(1, 'EUR', 'USD', '2026-03-31') AS "1.3", tco.exchange(1, 'EUR', 'USD', '2026-04-01') AS "2",
	(SELECT sum(reporting_cost) FROM tco.report_daily_cost) AS "1225", (SELECT sum(reporting_cost) FROM tco.report_trust) AS "1225",
	(SELECT sum(reporting_change) FROM tco.report_cost_change) AS "20";

-- Another reporting currency restates the closed month at its own rates: 780 / 1.1.
UPDATE tco.showback_policy SET currency = 'EUR';
TABLE entry;
UPDATE tco.showback_policy SET currency = 'USD';

-- Reopening releases the rates.
SELECT tco.reopen_month('2026-03-01');
SELECT sum(reporting_cost) AS "1480" FROM tco.report_showback WHERE month = '2026-03-01';
ROLLBACK TO unchosen;

-- A month that was closed without a reporting currency gets one afterwards, with no adjustment.
SELECT count(reporting_cost) AS "0" FROM tco.close_month('2026-03-01');
INSERT INTO tco.exchange_rate VALUES ('2026-03-01', 'EUR', 'USD', 1.1);
INSERT INTO tco.showback_policy (currency) VALUES ('USD');
TABLE entry;
ROLLBACK TO unchosen;

-- Owned chips in euros, with a job over two days, a commitment in pounds, and seeded charges in three currencies.
INSERT INTO tco.showback_policy (currency) VALUES ('USD');
INSERT INTO tco.exchange_rate VALUES ('2026-03-01', 'EUR', 'USD', 1.1), ('2026-03-01', 'EUR', 'GBP', 0.88), ('2026-04-01', 'EUR', 'GBP', 0.87);
INSERT INTO tco.named_cluster VALUES ('hall', '{"accelerator": "h100", "count": 10, "currency": "EUR", "in_service": "2026-03-01",
	"capex": [{"amount": 7440, "life": "1 month"}]}', '2026-03-04');
INSERT INTO tco.job (cluster, job_id, submitted_at, started_at, ended_at, team, accelerator, chips)
VALUES ('hall', '1', '2026-03-01', '2026-03-01 22:00', '2026-03-02 01:00', 'eu', 'h100', 10);
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
VALUES ('block', 'nimbus', 'a100', '*', 1, '1 GBP/chip-hour', '2026-03-01', '2 days');
SELECT pg_temp.use('block', 'us', 0.5, 0.25);
SELECT count(pg_temp.charge((ARRAY['a', 'b', 'c', 'eu', '(shared)'])[1 + pg_temp.draw('team', n, 5)], pg_temp.draw('amount', n, 99999) / 7.0 - 1000,
	(ARRAY['USD', 'EUR', 'GBP'])[1 + n % 3], date '2026-03-30' + pg_temp.draw('day', n, 3)::integer, 3))
FROM generate_series(1, 30) n;
CALL tco.refresh_reports();
SELECT cost AS "30", reporting_cost AS "35" FROM tco.report_job;
SELECT cost AS "48", reporting_cost AS "65.454545454545" FROM tco.report_commitment;
SELECT depreciation AS "720", reporting_depreciation AS "888" FROM tco.report_depreciation;
SELECT round(sum(reporting_cost), 6) AS "888" FROM tco.report_daily_use WHERE pool = 'hall';

CREATE FUNCTION pg_temp.agrees(idle text, shared text) RETURNS boolean LANGUAGE sql
BEGIN ATOMIC
	UPDATE tco.showback_policy SET idle = agrees.idle, shared = agrees.shared;
	SELECT NOT EXISTS (TABLE disagreement) AND NOT EXISTS (
		SELECT month, sum(reporting_cost) FROM tco.report_showback GROUP BY month
		EXCEPT SELECT month, round(sum(reporting_cost), 2) FROM tco.report_daily_cost GROUP BY month);
END;
SELECT *, pg_temp.agrees(idle, shared) FROM (VALUES ('holder', 'apart'), ('pool', 'apart'), ('proportional', 'even'), ('apart', 'proportional')) p (idle, shared);
ROLLBACK TO unchosen;

-- Own against rent: 2 EUR an hour is less than 2.2 USD at 1 dollar to the euro, and more at 1.25.
DELETE FROM tco.manual_charge;
INSERT INTO tco.named_cluster VALUES ('hall', '{"accelerator": "z9", "count": 1, "currency": "EUR", "utilization": 1, "opex": [{"price": "2 EUR/hour"}]}');
INSERT INTO tco.offer (provider, region, accelerator, plan, price) VALUES ('nimbus', '*', 'z9', 'on_demand', '2.2 USD/chip-hour');
CREATE TEMP VIEW verdict AS SELECT own_per_used_hour, rent_per_used_hour, currency, quoted_rent, quoted_currency, winner FROM tco.report_cluster;
TABLE verdict;
SELECT item, severity, problem FROM tco.report_health WHERE problem ~ 'renting';
INSERT INTO tco.exchange_rate VALUES (current_date - 1, 'EUR', 'USD', 1);
TABLE verdict;
UPDATE tco.exchange_rate SET rate = 1.25;
TABLE verdict;
ROLLBACK TO unchosen;

-- A paid rate in euros stands beside the list price, converted.
INSERT INTO tco.showback_policy (currency) VALUES ('USD');
INSERT INTO tco.manual_charge (source, provider, description, from_date, to_date, amount, currency, accelerator, chip_hours)
VALUES ('tpus', 'gcp', 'chips', '2026-03-02', '2026-03-03', 1000, 'EUR', 'tpu-v5e', 100);
SELECT rate, reporting_rate AS "13", is_far_from_list,
	round(list_rate * 1.3, 6) IN (SELECT tco.amount(price) FROM tco.list_price WHERE accelerator = 'tpu-v5e') AS list_is_converted
FROM tco.paid_rate;
ROLLBACK;

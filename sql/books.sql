\i test/fixtures/regress.psql
\i test/fixtures/focus.psql

-- Doubts about the figures, and closing, reopening and pruning a month, on made-up rows.
BEGIN;
INSERT INTO tco.team_rule (priority, label) VALUES (90, 'team');
SAVEPOINT empty;

-- An estate with nothing wrong has no doubts, until an input is newer than the reports.
INSERT INTO tco.named_cluster SELECT name, pg_temp.cluster(10, '20 USD/hour', current_date - 70) FROM unnest('{slurm, k8s}'::text[]) name;
INSERT INTO tco.cluster_use
SELECT name, hour, name || '-team', 10, 10 FROM tco.named_cluster, generate_series((current_date - 70)::timestamptz, now() - interval '1 hour', '1 hour') hour;
SELECT item, severity, problem, fix FROM tco.report_health WHERE item = 'reports';
CALL tco.refresh_reports();
SELECT count(*) AS "0" FROM tco.report_health;
DELETE FROM tco.cluster_use WHERE cluster = 'k8s' AND hour >= current_date - 65;
SELECT item, severity, problem FROM tco.report_health WHERE item = 'reports';

-- One feed has died.
CALL tco.refresh_reports();
SELECT source, status FROM tco.report_freshness ORDER BY source COLLATE "C";
SELECT item, severity FROM tco.report_health;
ROLLBACK TO empty;

-- A bill that the reports lack makes them stale. It does not say whether its chips worked, so their cost is unmeasured.
SELECT pg_temp.bill('first', 'AWS,2026-03-01,2026-03-02,1,us-east-2,Usage,Storage,1,GB,7,7,,,vision');
CALL tco.refresh_reports();
SELECT status AS fresh FROM tco.report_freshness WHERE source = 'reports';
SELECT pg_temp.bill('second', 'AWS,2026-03-01,2026-03-02,2,us-east-2,Usage,p5.48xlarge,24,Hours,1200,1200,,,vision');
SELECT status AS stale FROM tco.report_freshness WHERE source = 'reports';
CALL tco.refresh_reports();
SELECT accelerator, cost, idle_cost, unmeasured_cost, reporting_unmeasured_cost FROM tco.report_daily_cost ORDER BY cost;
ROLLBACK TO empty;

-- A monthly invoice lacks March. Charges that come twice a year lack nothing, and a charge of 0 ends the doubt.
INSERT INTO tco.manual_charge (source, provider, from_date, to_date, amount, currency, tags)
SELECT source, source, make_date(2026, n, 1), make_date(2026, n + 1, 1), 100, 'USD', '{"team": "ml"}'
FROM (VALUES ('support', '{1, 2, 4}'::integer[]), ('audit', '{1, 7}')) v (source, months), unnest(months) n;
CALL tco.refresh_reports();
SELECT count(*) AS "0" FROM tco.close_month('2026-03-01');
SELECT FROM tco.reopen_month('2026-03-01');
INSERT INTO tco.manual_charge (source, provider, from_date, to_date, amount, currency) VALUES ('support', 'support', '2026-03-01', '2026-04-01', 0, 'USD');
SELECT coalesce(sum(cost), 0) AS "0" FROM tco.close_month('2026-03-01');
ROLLBACK TO empty;

-- A tag that no rule reads, a rule with a typo, a chip that no rule knows, a feed that died, and a block without evidence.
INSERT INTO tco.team_rule (priority, team, project) VALUES (1, 'ops', 'platfrom');
INSERT INTO tco.named_cluster VALUES ('k8s', pg_temp.cluster(10, '1 USD/hour'));
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
VALUES ('block', 'nimbus', 'h100', '*', 1, '1 USD/chip-hour', '2026-03-01', '1 day');
SELECT pg_temp.use('k8s', 'ml', 10, 10);
SELECT rows FROM tco.load_billing('nimbus', pg_temp.file($$ProviderName,ChargePeriodStart,SubAccountId,ChargeDescription,BilledCost,Tags
Nimbus,2026-03-01,platform,Storage,900,"{""squad"": ""a"", ""env"": ""prod""}"
Nimbus,2026-03-31,platform,Z9000 GPU time,100,"{""squad"": ""b""}"$$), 'USD');
SELECT sum(cost) AS "1768" FROM tco.close_month('2026-03-01');
ROLLBACK TO empty;

-- A block of 48 a day has only a small invoice, from another provider than it names. A week of use is missing, and a team has two spellings.
INSERT INTO tco.commitment (name, accelerator, region, chips, rate, starts_at, term, bill_source)
VALUES ('block', 'h100', '*', 1, '2 USD/chip-hour', '2026-03-01', '10 days', 'nimbus');
INSERT INTO tco.manual_charge (source, provider, description, from_date, to_date, amount, currency)
VALUES ('nimbus', 'Nimbus', 'Storage for H100 block', '2026-03-01', '2026-03-11', 30, 'USD');
INSERT INTO tco.named_cluster VALUES ('lab', pg_temp.cluster(1, '1 USD/hour'), '2026-03-10');
INSERT INTO tco.cluster_use VALUES ('lab', '2026-03-01', 'Research', 1), ('lab', '2026-03-09', 'research', 1);
CALL tco.refresh_reports();
SELECT item, severity, problem FROM tco.report_health WHERE item NOT IN ('unowned cost', 'bill nimbus', 'team rule 90') ORDER BY item COLLATE "C", problem COLLATE "C";
ROLLBACK TO empty;

-- March and April are billed, and March is closed.
SET LOCAL client_min_messages = error;
SELECT pg_temp.bill('aws', string_agg(format('AWS,%s,%s,1,us-east-2,Usage,%s,1,Hours,%s,%4$s,,,%s',
	to_char(at, 'YYYY-MM-DD"T"HH24:MI"Z"'), to_char(at + '1 hour', 'YYYY-MM-DD"T"HH24:MI"Z"'), item, cost, team), E'\n')
	|| E'\nAWS,2026-03-31,2026-04-02,1,,Usage,Support,1,Units,10,10,,,ops')
FROM generate_series(timestamptz '2026-03-31', '2026-04-01 23:00', '1 hour') at,
	(VALUES ('p5.48xlarge', 50, 'speech'), ('Storage', 1, 'vision')) v (item, cost, team);
SELECT tco.prune_billing('2026-05-01') AS "0";
SELECT team, cost FROM tco.close_month('2026-03-01');
CALL tco.refresh_reports();
CREATE FUNCTION pg_temp.figures() RETURNS text[] LANGUAGE sql
RETURN ARRAY(
	SELECT r::text FROM tco.report_showback r UNION ALL SELECT r::text FROM tco.report_daily_cost r UNION ALL
	SELECT r::text FROM tco.showback('2026-03-01', '2026-05-01') r UNION ALL SELECT r::text FROM tco.paid_rate r UNION ALL
	SELECT r::text FROM tco.ledger r ORDER BY 1);
CREATE TEMP TABLE unpruned AS SELECT pg_temp.figures();

-- Pruning takes March's 48 rows, and leaves April's and the one that reaches into it. No figure changes, even in a rebuild.
SELECT tco.prune_billing('2026-03-31') AS "0", tco.prune_billing('infinity') AS "48";
SELECT tco.prune_billing('infinity') AS "0", count(*) AS "49" FROM tco.billing;
SELECT billing_month, status FROM tco.billing_load ORDER BY 1;
CALL tco.refresh_reports('{"rebuild": true}');
SELECT figures = pg_temp.figures() AS same, cardinality(figures) > 50 AS many FROM unpruned;

-- A later rule and a restated bill still correct the pruned month.
INSERT INTO tco.team_rule (priority, team, label, value) VALUES (1, 'search', 'team', 'vision');
CALL tco.refresh_reports();
SELECT team, cost FROM tco.report_showback WHERE entry = 'adjustment' ORDER BY team;
SELECT pg_temp.bill('aws', 'AWS,2026-03-31,2026-04-01,1,us-east-2,Usage,Storage,1,GB,7,7,,,vision');
SELECT team, cost AS "7" FROM tco.showback('2026-03-01', '2026-04-01');

-- Reopened, March shows its present cost, and no adjustment. April's close can be undone too, with what it booked.
SELECT entry, sum(cost) AS "1224 and -1222" FROM tco.close_month('2026-04-01') GROUP BY entry ORDER BY entry DESC;
SELECT tco.reopen_month('2026-04-01'), tco.reopen_month('2026-03-01');
SELECT month, team, entry, cost, is_closed FROM tco.report_showback ORDER BY 1, 2;
SELECT pg_temp.errors_of($$tco.reopen_month('2026-03-01')$$, $$tco.reopen_month('2026-03-02')$$);

-- Unloading the bill of a closed month warns.
SELECT count(*) FROM tco.close_month('2026-03-01');
SET LOCAL client_min_messages = warning;
SELECT tco.unload_billing(max(load_id)) FROM tco.billing_load;
ROLLBACK;

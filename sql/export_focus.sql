\i test/fixtures/regress.psql
BEGIN;
SELECT count(*) AS "0" FROM tco.export_focus('2026-03-01');
SELECT pg_temp.errors_of($$tco.export_focus('2026-03-02')$$, $$tco.export_focus('infinity')$$);

SAVEPOINT empty;
\i test/fixtures/export_estate.psql

-- The cluster costs 960, the TPUs 460.80 and the commitment 48. Microsoft invoices 1,224.005 and Cirrus 100.
CREATE TEMP TABLE march AS SELECT * FROM tco.export_focus('2026-03-01');
SELECT "ProviderName", "BillingAccountId", "ServiceName", "ServiceCategory", "ResourceType", "ResourceName", "ChargeCategory", "x_Basis",
	"BillingCurrency", round(sum("EffectiveCost"), 4) AS effective, round(sum("BilledCost"), 4) AS billed, sum("PricingQuantity") AS hours
FROM march GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9 ORDER BY 1, 3, 6, 7, 8, 9;

-- The TPU without a price has no row, nor has the use of a cluster that does not exist. Their teams are marked.
SELECT count(*) AS "0" FROM march WHERE "x_Accelerator" = 'tpu-v99';
SELECT DISTINCT "x_Team" FROM march WHERE "x_TeamCostStatus" = 'Partial';
SET client_min_messages = error;

-- The teams and currencies in which a month's export and its showback differ, and how many there are.
CREATE FUNCTION pg_temp.differences(of_month date) RETURNS text LANGUAGE sql
RETURN (
	SELECT count(*) FILTER (WHERE coalesce(e.cost, 0) <> coalesce(s.cost, 0)) || ' of ' || count(*)
	FROM (SELECT "x_Team", "BillingCurrency", to_date("x_ForMonth", 'YYYY-MM'), sum("EffectiveCost") FROM tco.export_focus(of_month) GROUP BY 1, 2, 3)
		e (team, currency, for_month, cost)
	FULL JOIN (SELECT * FROM tco.report_showback WHERE month = of_month AND cost IS NOT NULL AND entry <> 'reallocation') s
		USING (team, currency, for_month));
CREATE FUNCTION pg_temp.under(idle text, shared text) RETURNS text LANGUAGE sql
BEGIN ATOMIC
	DELETE FROM tco.showback_policy;
	INSERT INTO tco.showback_policy (idle, shared) VALUES (idle, shared);
	SELECT pg_temp.differences('2026-03-01');
END;
CALL tco.refresh_reports();
SELECT idle, shared, pg_temp.under(idle, shared)
FROM (VALUES ('holder', 'even'), ('apart', 'apart'), ('even', 'proportional'), ('proportional', 'even'), ('pool', 'proportional')) p (idle, shared);

-- A policy moves cost between teams and adds none.
SELECT "x_Basis", abs(sum("EffectiveCost")) < 0.02 AS nets_out, sum(abs("EffectiveCost")) > 7 AS moves
FROM tco.export_focus('2026-03-01') WHERE "x_Basis" IN ('idle', 'shared') GROUP BY 1 ORDER BY 1;

-- Closing, a later policy, a reporting currency and pruning change no row.
CREATE TEMP TABLE before_close AS SELECT e::text FROM tco.export_focus('2026-03-01') e;
SELECT count(*) > 0 AS closed FROM tco.close_month('2026-03-01');
UPDATE tco.showback_policy SET idle = 'holder', shared = 'apart', currency = 'USD';
INSERT INTO tco.exchange_rate VALUES ('2026-03-01', 'EUR', 'USD', 1.25);
SELECT tco.prune_billing('2026-04-01') AS "7";
SELECT ARRAY(TABLE before_close) = ARRAY(SELECT e::text FROM tco.export_focus('2026-03-01') e) AS is_same;

-- A late charge of 50 leaves March as it was closed, and is a correction in April, open or closed.
INSERT INTO tco.manual_charge VALUES ('late', 'Cirrus', 'Support', '2026-03-10', NULL, 50, 'EUR', NULL, NULL, '{"team": "speech"}');
CALL tco.refresh_reports();
SELECT month, "x_Team", "x_Basis", "ChargeClass", "ChargeDescription", "ChargePeriodStart", "EffectiveCost", "BilledCost"
FROM unnest('{2026-03-01, 2026-04-01}'::date[]) month, tco.export_focus(month) WHERE "BillingCurrency" = 'EUR' AND "x_Team" = 'speech';
SELECT pg_temp.differences('2026-03-01') AS march, pg_temp.differences('2026-04-01') AS april;
SELECT count(*) > 0 AS closed FROM tco.close_month('2026-04-01');
SELECT pg_temp.differences('2026-03-01') AS march, pg_temp.differences('2026-04-01') AS april;

-- The file has FOCUS's times whatever the session's settings, and no formula.
SET LOCAL datestyle = German;
SET LOCAL timezone = 'Asia/Kathmandu';
SELECT string_agg(line, E'\n') AS march FROM tco.to_csv($$SELECT * FROM tco.export_focus('2026-03-01')$$) line \gset
SELECT string_agg(line, E'\n') AS april FROM tco.to_csv($$SELECT * FROM tco.export_focus('2026-04-01')$$) line \gset
SELECT :'april' AS april;
SELECT jsonb_agg(s) AS booked FROM (
	SELECT month, team, currency, sum(cost) AS cost FROM tco.report_showback GROUP BY 1, 2, 3 HAVING sum(cost) <> 0) s \gset
SELECT jsonb_agg(s ORDER BY s) AS invoiced FROM (
	SELECT provider, billing_currency, trim_scale(sum(billed_cost)) FROM tco_internal.counted_row GROUP BY 1, 2) s \gset

-- An empty database gets the same showback and the same invoices from the files.
ROLLBACK TO empty;
SELECT format, currency, effective_cost, billed_cost, notes
FROM unnest(ARRAY[:'march', :'april']) file, tco.load_billing('tco', lo_from_bytea(0, convert_to(file, 'UTF8')));
INSERT INTO tco.team_rule (priority, label) VALUES (1, 'team');
SELECT count(*) AS teams, count(*) FILTER (WHERE b.cost IS DISTINCT FROM s.cost) AS "0"
FROM jsonb_to_recordset(:'booked') b (month date, team text, currency text, cost numeric)
FULL JOIN (SELECT * FROM tco.showback('2026-01-01', '2026-07-01') WHERE cost <> 0) s USING (month, team, currency);
SELECT jsonb_agg(s ORDER BY s) = :'invoiced' AS has_same_invoices FROM (
	SELECT provider, billing_currency, trim_scale(sum(billed_cost)) FROM tco.billing GROUP BY 1, 2 HAVING sum(billed_cost) <> 0) s;

-- The month that is under way, too.
ROLLBACK TO empty;
SELECT date_trunc('month', now())::date AS month \gset
INSERT INTO tco.manual_charge VALUES ('a', 'a', NULL, :'month', :'month'::date + 97, 1000, 'USD', 'h100', 10, NULL);
SELECT string_agg(line, E'\n') AS file FROM tco.to_csv(format('SELECT * FROM tco.export_focus(%L)', :'month')) line \gset
SELECT cost FROM tco.showback(:'month', :'month'::date + 40) \gset
ROLLBACK TO empty;
SELECT billed_cost AS "1000" FROM tco.load_billing('tco', lo_from_bytea(0, convert_to(:'file', 'UTF8')));
SELECT cost = :cost AS is_same FROM tco.showback(:'month', :'month'::date + 40);
ROLLBACK;

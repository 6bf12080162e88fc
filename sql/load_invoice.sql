\i test/fixtures/load.psql
-- Any other invoice: typed in, or a CSV whose columns are named. All are made up.
INSERT INTO tco.team_rule (priority, label) VALUES (90, 'team');
INSERT INTO tco.manual_charge VALUES
	('cirrus', 'Cirrus', 'GPU time', '2026-03-30', '2026-04-02', 1440, 'usd', 'H100', 576, '{"team": "vision"}'),
	('cirrus', 'Cirrus', 'Outage', '2026-04-01', NULL, -40, 'USD', NULL, NULL, NULL);
SELECT provider, billing_month, charge_period_end, billing_currency, billed_cost, accelerator, chip_hours, charge_category, extra, load_id
FROM tco.billing ORDER BY billed_cost;
SELECT team, cost AS "960" FROM tco.showback('2026-03-01', '2026-04-01');
SELECT cardinality(d) AS "72", 8 = ALL (d) AS "8 chips" FROM tco.hourly_demand('h100', '2026-03-01', '2026-05-01') d;
SELECT source, updated_at FROM tco.report_freshness WHERE source LIKE 'bill%';

-- A refresh follows each kind of edit.
CREATE FUNCTION pg_temp.reported() RETURNS text LANGUAGE sql
RETURN (SELECT string_agg(format('%s %s', day, cost), ', ' ORDER BY day) FROM (
	SELECT day, sum(cost) AS cost FROM tco.report_daily_cost GROUP BY day) d);
CALL tco.refresh_reports();
SELECT pg_temp.reported() AS "480, 480, 440";
UPDATE tco.manual_charge SET from_date = '2026-03-31', currency = 'EUR' WHERE amount > 0;
DELETE FROM tco.manual_charge WHERE amount < 0;
CALL tco.refresh_reports();
SELECT pg_temp.reported() AS "720, 720";
TRUNCATE tco.manual_charge;
CALL tco.refresh_reports();
SELECT pg_temp.reported();

-- A block is estimated at 8 x 24 x 2 = 384 a day. Its invoice replaces two of the three days, with or without an accelerator.
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term, bill_source)
VALUES ('block', 'cirrus', 'h100', '*', 8, '2 USD/chip-hour', '2026-03-01', '3 days', 'cirrus');
INSERT INTO tco.manual_charge (source, provider, from_date, to_date, amount, currency) VALUES ('cirrus', 'cirrus', '2026-03-01', '2026-03-03', 800, 'USD');
SELECT sum(cost) AS "1184" FROM tco.showback('2026-03-01', '2026-04-01');
UPDATE tco.manual_charge SET accelerator = 'h100';
INSERT INTO tco.manual_charge (source, provider, from_date, to_date, amount, currency) VALUES ('cirrus', 'cirrus', '2026-03-01', '2026-03-04', 30, 'USD');
SELECT sum(cost) AS "1184 + 30" FROM tco.showback('2026-03-01', '2026-04-01');
DELETE FROM tco.commitment;

SELECT pg_temp.error_of('UPDATE tco.manual_charge SET ' || change) FROM unnest(ARRAY[$$source = ''$$, $$from_date = '-infinity'$$,
	'to_date = from_date', $$amount = 'NaN'$$, $$currency = '$'$$, 'accelerator = NULL, chip_hours = 1', $$tags = '[]'$$,
	$$tags = '{"team": ["a"]}'$$]) change;

-- No load replaces a manual charge.
SELECT replaced_rows AS "0" FROM tco.load_billing('cirrus', pg_temp.file('ChargePeriodStart,BilledCost', '2026-03-01,1'), 'USD', '{"replace": "month"}');

-- Named columns. One may serve twice, and Provider is not taken for FOCUS's ProviderName.
INSERT INTO tco.accelerator_rule (phrase, accelerator, chips) VALUES ('house blend', 'h100', 8);
SELECT pg_temp.file('Invoice 7', 'Tag der Nutzung;金額;Posten;Stunden;Einheit;Currency;Provider;Tags',
	'13.03.2026;1.234,50;House blend;500;Hours;EUR;someone;a b', '14.03.2026;10,25;Storage;;;EUR;;', 'Total;1.244,75;;;;;;') AS sheet \gset
SELECT format, currency, rows, billed_cost, replaced_rows FROM generate_series(1, 2) n, tco.load_billing('acme', (:sheet + 0 * n)::oid, options =>
	'{"provider": "Acme", "columns": {"BilledCost": "金額", "EffectiveCost": "金額", "ChargePeriodStart": "tag der nutzung",
		"ChargeDescription": "Posten", "PricingQuantity": "Stunden", "PricingUnit": "Einheit", "Tags": ""}}');
SELECT provider, charge_period_start, effective_cost, accelerator, chip_hours, extra FROM tco.billing WHERE source = 'acme' ORDER BY 2;
SELECT billed_cost FROM tco.load_billing('json', pg_temp.file('{"day": "2026-03-04", "amount": {"value": 0.06}}'), 'USD',
	'{"columns": {"BilledCost": "amount.value", "ChargePeriodStart": "day"}}');

-- A plain column is one tag, named by its heading.
SELECT rows FROM tco.load_billing('sheet', pg_temp.file('Day,Cost center,Total', '2026-03-04,R&D [EU],1', '2026-03-05,,2', '2026-03-06,"{""env"": ""prod""}",3'),
	'USD', '{"columns": {"BilledCost": "Total", "ChargePeriodStart": "Day", "Tags": "cost center"}}');
SELECT billed_cost, tags FROM tco.billing WHERE source = 'sheet' ORDER BY 1;

SELECT pg_temp.refusals(format($$tco.load_billing('bad', pg_temp.file('Date,Amount due', %L), 'USD', %L)$$, line, options)) FROM (VALUES
	('2026-03-04,1', '{}'),
	('2026-03-04,1', '{"columns": {"BilledCost": "Amount owed"}}'),
	('2026-03-04,1', '{"columns": {"BiledCost": "Amount due"}}'),
	('2026-03-04,1', '{"columns": ["Date"]}'),
	('2026-03-04,', '{"columns": {"BilledCost": "Amount due", "ChargePeriodStart": "Date"}}'),
	('03/04/2026,1', '{"columns": {"BilledCost": "Amount due", "ChargePeriodStart": "Date"}}')) v (line, options);

-- AWS's detailed billing report, of one account and of several.
SELECT pg_temp.refusals(format($$tco.load_billing('bad', pg_temp.file(%L, '7,1,LineItem,2026-03-04 00:00:00,55'), 'USD')$$,
	'InvoiceID,PayerAccountId,RecordType,UsageStartDate,' || cost)) FROM unnest('{Cost,UnBlendedCost}'::text[]) cost;
ROLLBACK;

\i test/fixtures/load.psql
-- Made-up invoices that come again with other dates. Each line is "number,start,end,item,amount".
CREATE FUNCTION pg_temp.warnings() RETURNS text LANGUAGE sql
RETURN (SELECT string_agg(regexp_replace(problem, 'load \d+', 'load N', 'g'), '; ')
	FROM tco_internal.source_doubts('2026-01-01', '2027-01-01') WHERE problem LIKE 'load %');
CREATE FUNCTION pg_temp.after(VARIADIC files text[]) RETURNS text LANGUAGE sql
BEGIN ATOMIC
	SELECT tco.unload_billing(load_id) FROM tco.billing_load WHERE status <> 'removed';
	SELECT FROM unnest(files) lines,
		tco.load_billing('s', pg_temp.file('InvoiceId,ChargePeriodStart,ChargePeriodEnd,ChargeDescription,BilledCost', lines), 'USD');
	SELECT concat_ws(': ', sum(billed_cost), pg_temp.warnings()) FROM tco.billing;
END;
\set march '''A,2026-03-01,2026-04-01,GPUs,900'''

-- These count twice, and say so.
SELECT pg_temp.after(:march, 'A,2026-04-01,2026-05-01,GPUs,880');
SELECT pg_temp.after(:march, 'A,2026-03-08,2026-04-01,GPUs,700');
SELECT pg_temp.after('A,2026-03-04,,GPUs,900', 'A,2026-04-03,,GPUs,900');
SELECT pg_temp.after(:march, 'B,2026-03-03,2026-04-03,GPUs,900');

-- Removing the void one, or a credit note for it, ends the warning.
SELECT tco.unload_billing(min(load_id)) FROM tco.billing;
SELECT pg_temp.warnings();
SELECT pg_temp.after(:march, 'B,2026-02-25,2026-03-28,GPUs,900', 'C,2026-03-01,2026-04-01,Cancelled,-900') AS "900";

-- These are in order: the next month, another item, the halves and the days of one invoice, and a correction in place.
SELECT pg_temp.after(:march, 'B,2026-04-01,2026-05-01,GPUs,900') AS "1800";
SELECT pg_temp.after(:march, 'B,2026-03-03,2026-04-03,Storage,900') AS "1800";
SELECT pg_temp.after('A,2026-04-01,2026-04-16,GPUs,450', 'A,2026-04-16,2026-05-01,GPUs,450') AS "900";
SELECT pg_temp.after('A,2026-03-01,,GPUs,30', 'A,2026-03-02,,GPUs,30', 'A,2026-03-03,,GPUs,30') AS "90";
SELECT pg_temp.after(:march, 'A,2026-03-01,2026-03-31,GPUs,880') AS "880";

-- A discount of 365 on a year's upfront fee is 1 a day. That of 10 on the recurring fee goes to the use that it covered.
SELECT count(tco.unload_billing(load_id)) > 0 AS emptied FROM tco.billing_load WHERE status <> 'removed';
CREATE FUNCTION pg_temp.plan(term_end text) RETURNS numeric LANGUAGE sql
RETURN (SELECT billed_cost FROM tco.load_billing('aws', pg_temp.file(
	'lineItem/UsageStartDate,lineItem/UsageEndDate,lineItem/LineItemType,lineItem/UsageType,lineItem/UnblendedCost,'
		'savingsPlan/SavingsPlanEffectiveCost,bill/BillingPeriodStartDate',
	'2025-03-01,' || term_end || ',SavingsPlanUpfrontFee,ComputeSP:1yrPartialUpfront,3650,,2025-03-01',
	'2025-03-01,2025-03-02,EdpDiscount,ComputeSP:1yrPartialUpfront,-365,,2025-03-01',
	'2025-03-01,2025-03-02,SavingsPlanRecurringFee,ComputeSP:1yrPartialUpfront,100,,2025-03-01',
	'2025-03-01,2025-03-02,EdpDiscount,ComputeSP:1yrPartialUpfront,-10,,2025-03-01',
	'2025-03-01,2025-03-02,SavingsPlanCoveredUsage,Box,0,410,2025-03-01'), 'USD'));
SELECT pg_temp.plan('2026-03-01') AS "3375";
SELECT pg_temp.plan('2026-03-01') AS "3375 again";
CALL tco.refresh_reports();
SELECT month, cost AS "410 - 10 - 31, -30" FROM tco.report_showback WHERE month < '2025-05-01' ORDER BY month;
SELECT sum(cost) AS "410 - 10 - 365" FROM tco.report_showback;

-- Without the term, the load says that the month is too low.
SELECT pg_temp.plan('2025-03-02') AS "3375";
SELECT problem FROM tco_internal.source_doubts('2025-03-01', '2025-04-01') WHERE problem LIKE '%upfront%';
ROLLBACK;

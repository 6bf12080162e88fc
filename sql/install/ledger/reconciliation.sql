
-- Bills beside their estimates.

CREATE FUNCTION tco_internal.reconciliation_on(on_day date)
RETURNS TABLE (
	day date, kind text, project text, region text, accelerator text, status text, is_bill_complete boolean,
	metered_chip_hours numeric, billed_chip_hours numeric, metered_cost numeric, metered_currency text,
	billed_cost numeric, billed_currency text, difference numeric, quantity_difference numeric,
	rate_difference numeric, credits numeric, provider text, name text)
	AS 'MODULE_PATHNAME', 'tco_reconciliation_on' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SET jit = off ROWS 50;
COMMENT ON FUNCTION tco_internal.reconciliation_on(date) IS 'the rows of tco.reconciliation for one UTC day';

CREATE FUNCTION tco_internal.converted_difference(
	day date, status text, difference numeric, metered numeric, metered_currency text, billed numeric, billed_currency text) RETURNS numeric
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE WHEN status = 'currencies differ'
	THEN tco_private.converted(billed, billed_currency, day) - tco_private.converted(metered, metered_currency, day)
	ELSE tco_private.converted(difference, coalesce(billed_currency, metered_currency), day) END;
COMMENT ON FUNCTION tco_internal.converted_difference(date, text, numeric, numeric, text, numeric, text) IS
	'a bill less its estimate, in the reporting currency';

CREATE VIEW tco.reconciliation AS
SELECT d.day, kind, project, region, accelerator, status, is_bill_complete, metered_chip_hours, billed_chip_hours,
	metered_cost, metered_currency, billed_cost, billed_currency, difference, quantity_difference, rate_difference, credits,
	provider, name, tco_private.converted(metered_cost, metered_currency, d.day) AS reporting_metered_cost,
	tco_private.converted(billed_cost, billed_currency, d.day) AS reporting_billed_cost,
	tco_internal.converted_difference(d.day, status, difference, metered_cost, metered_currency, billed_cost, billed_currency) AS reporting_difference,
	tco_private.reporting_currency() AS reporting_currency
FROM tco_internal.each_day(tco_internal.ledger_days()) d (day), tco_internal.reconciliation_on(d.day);
COMMENT ON VIEW tco.reconciliation IS
	'compares each day''s estimated cost with the bill, for TPUs, cloud clusters and commitments. It needs no refresh';
COMMENT ON COLUMN tco.reconciliation.day IS 'the UTC day of use';
COMMENT ON COLUMN tco.reconciliation.kind IS 'what is compared: usage for TPUs, cluster for a cloud cluster, or commitment';
COMMENT ON COLUMN tco.reconciliation.project IS 'the project id; NULL for a commitment';
COMMENT ON COLUMN tco.reconciliation.region IS 'the cloud region';
COMMENT ON COLUMN tco.reconciliation.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.reconciliation.status IS
	'the result: match, differs, not billed, not metered (billed but not estimated), unpriced, currencies differ or spans days';
COMMENT ON COLUMN tco.reconciliation.is_bill_complete IS
	'false while more of the day''s bill may arrive, or if no bill is loaded';
COMMENT ON COLUMN tco.reconciliation.metered_chip_hours IS 'the chip-hours that tco estimated';
COMMENT ON COLUMN tco.reconciliation.billed_chip_hours IS 'the chip-hours on the bill';
COMMENT ON COLUMN tco.reconciliation.metered_cost IS
	'the estimated cost, at the prices of catalog() and the rates of your commitments';
COMMENT ON COLUMN tco.reconciliation.metered_currency IS 'the currency of metered_cost';
COMMENT ON COLUMN tco.reconciliation.billed_cost IS
	'the cost on the bill, after credits; in a row that has a name, the effective cost';
COMMENT ON COLUMN tco.reconciliation.billed_currency IS 'the currency of billed_cost';
COMMENT ON COLUMN tco.reconciliation.difference IS 'billed_cost less metered_cost; NULL if they cannot be compared';
COMMENT ON COLUMN tco.reconciliation.quantity_difference IS
	'the part of difference that comes from different chip-hours, at the estimated rate';
COMMENT ON COLUMN tco.reconciliation.rate_difference IS 'the part of difference that comes from a different rate, before credits';
COMMENT ON COLUMN tco.reconciliation.credits IS 'the part of difference that comes from credits';
COMMENT ON COLUMN tco.reconciliation.provider IS 'the provider that bills it';
COMMENT ON COLUMN tco.reconciliation.name IS 'the cloud cluster, or the commitment that has a bill_source';
COMMENT ON COLUMN tco.reconciliation.reporting_metered_cost IS
	'the estimated cost in the reporting currency; NULL without an exchange rate';
COMMENT ON COLUMN tco.reconciliation.reporting_billed_cost IS 'The billed cost in the reporting currency. NULL without a rate.';
COMMENT ON COLUMN tco.reconciliation.reporting_difference IS
	'The difference in the reporting currency, also where the estimate and the bill have different currencies.';
COMMENT ON COLUMN tco.reconciliation.reporting_currency IS
	'the reporting currency, as set in tco.showback_policy; if none is set and all cost is in one currency, that currency';

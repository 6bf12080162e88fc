
-- The use and cost of each commitment in each hour.

CREATE FUNCTION tco_internal.commitment_in_hour(hour timestamptz, with_bills boolean)
RETURNS TABLE (
	commitment text, accelerator text, region text, chip_hours numeric, used_chip_hours numeric, cost numeric,
	unused_cost numeric, currency text, provider text, unknown_chip_hours numeric, basis text)
	AS 'MODULE_PATHNAME', 'tco_commitment_in_hour' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SET jit = off ROWS 5;
COMMENT ON FUNCTION tco_internal.commitment_in_hour(timestamptz, boolean) IS 'the rows of tco.commitment_hour for one hour, or only their estimates';

CREATE VIEW tco.commitment_hour AS
SELECT commitment, hour, accelerator, region, chip_hours, used_chip_hours, cost, unused_cost, currency, provider,
	unknown_chip_hours, basis
FROM tco_internal.each_hour(tco_internal.ledger_days()) hour, tco_internal.commitment_in_hour(hour, true);
COMMENT ON VIEW tco.commitment_hour IS
	'the use and cost of each commitment in each hour. It includes commitments that appear only as a fee on a bill';
COMMENT ON COLUMN tco.commitment_hour.commitment IS 'the name of the commitment';
COMMENT ON COLUMN tco.commitment_hour.hour IS 'the start of the UTC hour';
COMMENT ON COLUMN tco.commitment_hour.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.commitment_hour.region IS 'the cloud region';
COMMENT ON COLUMN tco.commitment_hour.chip_hours IS 'the chip-hours that the commitment paid for';
COMMENT ON COLUMN tco.commitment_hour.used_chip_hours IS
	'the part of chip_hours that was allocated, whether busy or idle; NULL if that is unknown';
COMMENT ON COLUMN tco.commitment_hour.cost IS 'the whole cost of the hour, including its share of the upfront payment';
COMMENT ON COLUMN tco.commitment_hour.unused_cost IS
	'the cost of the part that is known to have gone unused; NULL if nothing is known';
COMMENT ON COLUMN tco.commitment_hour.currency IS 'the currency of both costs';
COMMENT ON COLUMN tco.commitment_hour.provider IS 'the provider that the commitment is with';
COMMENT ON COLUMN tco.commitment_hour.unknown_chip_hours IS
	'the part of chip_hours for which neither measurements nor a bill show whether it was used';
COMMENT ON COLUMN tco.commitment_hour.basis IS
	'where the cost comes from: bill, or meter for an estimate from the commitment''s rate';


-- The estimated cost of each TPU in each hour, before any bill replaces it.

CREATE FUNCTION tco_internal.metered_in_hour(hour timestamptz)
RETURNS TABLE (
	tpu_id numeric, project text, region text, zone text, name text, accelerator text, plan text, labels jsonb,
	chip_hours numeric, busy_chip_hours numeric, idle_chip_hours numeric, unknown_chip_hours numeric,
	committed_chip_hours numeric, unpriced_chip_hours numeric, assumed_chip_hours numeric, cost numeric,
	busy_cost numeric, idle_cost numeric, unknown_cost numeric, committed_cost numeric, currency text)
	AS 'MODULE_PATHNAME', 'tco_metered_in_hour' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SET jit = off ROWS 500;
COMMENT ON FUNCTION tco_internal.metered_in_hour(timestamptz) IS 'the rows of tco.tpu_hour for one hour';

CREATE VIEW tco.tpu_hour AS
SELECT tpu_id, hour, project, region, zone, name, accelerator, plan, labels, chip_hours, busy_chip_hours, idle_chip_hours,
	unknown_chip_hours, committed_chip_hours, unpriced_chip_hours, assumed_chip_hours, cost, busy_cost, idle_cost,
	unknown_cost, committed_cost, currency
FROM tco_internal.each_hour(tco_internal.metered_days()) hour, tco_internal.metered_in_hour(hour);
COMMENT ON VIEW tco.tpu_hour IS
	'the billed time and estimated cost of each TPU, by hour and plan, up to the last sync';
COMMENT ON COLUMN tco.tpu_hour.tpu_id IS 'the id of the TPU, as in tco.tpu';
COMMENT ON COLUMN tco.tpu_hour.hour IS 'the start of the UTC hour; filter on it to skip the other hours';
COMMENT ON COLUMN tco.tpu_hour.project IS 'the project id, or its number until the id is known';
COMMENT ON COLUMN tco.tpu_hour.region IS 'the region of the TPU';
COMMENT ON COLUMN tco.tpu_hour.zone IS 'the zone of the TPU';
COMMENT ON COLUMN tco.tpu_hour.name IS 'the name of the TPU';
COMMENT ON COLUMN tco.tpu_hour.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.tpu_hour.plan IS 'the pricing plan, such as on_demand or spot';
COMMENT ON COLUMN tco.tpu_hour.labels IS 'the TPU''s last labels in that hour';
COMMENT ON COLUMN tco.tpu_hour.chip_hours IS 'the number of chips times the billed time; NULL if the number of chips is unknown';
COMMENT ON COLUMN tco.tpu_hour.busy_chip_hours IS 'the part of chip_hours in which any of the TPU''s chips did work';
COMMENT ON COLUMN tco.tpu_hour.idle_chip_hours IS 'the part of chip_hours in which all its chips are known to have been idle';
COMMENT ON COLUMN tco.tpu_hour.unknown_chip_hours IS 'the part of chip_hours that is not known to be busy or idle';
COMMENT ON COLUMN tco.tpu_hour.committed_chip_hours IS 'the part of chip_hours that commitments covered';
COMMENT ON COLUMN tco.tpu_hour.unpriced_chip_hours IS 'the part of chip_hours that has no price, and so is not in cost';
COMMENT ON COLUMN tco.tpu_hour.assumed_chip_hours IS
	'the part of chip_hours that no sync observed, so that the TPU is assumed to have run';
COMMENT ON COLUMN tco.tpu_hour.cost IS
	'the estimated cost, at the rates of your commitments and the prices of catalog(); NULL if nothing has a price';
COMMENT ON COLUMN tco.tpu_hour.busy_cost IS 'the part of cost for busy time';
COMMENT ON COLUMN tco.tpu_hour.idle_cost IS 'the part of cost for idle time';
COMMENT ON COLUMN tco.tpu_hour.unknown_cost IS 'the part of cost for time that is not known to be busy or idle';
COMMENT ON COLUMN tco.tpu_hour.committed_cost IS 'the part of cost that commitments pay for';
COMMENT ON COLUMN tco.tpu_hour.currency IS 'the currency of the costs';

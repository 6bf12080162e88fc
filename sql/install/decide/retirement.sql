
-- Whether to keep a cluster that is already paid for.

CREATE TYPE tco.keep_or_retire_result AS (
	verdict text,
	keep_cost numeric,
	retire_cost numeric,
	retire_on date,
	book_value numeric,
	currency text,
	reason text,
	margin numeric,
	resale_value numeric,
	write_off numeric
);
COMMENT ON TYPE tco.keep_or_retire_result IS 'the result of keep_or_retire()';
COMMENT ON COLUMN tco.keep_or_retire_result.verdict IS 'retire if now is the best time for that, and otherwise keep';
COMMENT ON COLUMN tco.keep_or_retire_result.keep_cost IS
	'the present cost of keeping it for the whole horizon: running costs, replacements, the resale value lost and freed_value';
COMMENT ON COLUMN tco.keep_or_retire_result.retire_cost IS 'the present cost of retiring it now and renting the same work';
COMMENT ON COLUMN tco.keep_or_retire_result.retire_on IS 'the best day to retire it; NULL if it should stay for the whole horizon';
COMMENT ON COLUMN tco.keep_or_retire_result.book_value IS 'what retiring it now would write off, before any sale; it does not affect the verdict';
COMMENT ON COLUMN tco.keep_or_retire_result.currency IS 'the currency of all amounts';
COMMENT ON COLUMN tco.keep_or_retire_result.reason IS 'the verdict in words, with its caveats';
COMMENT ON COLUMN tco.keep_or_retire_result.margin IS
	'for keep, what waiting until retire_on saves against retire_cost; for retire, what that saves against keep_cost';
COMMENT ON COLUMN tco.keep_or_retire_result.resale_value IS 'what it is taken to sell for now';
COMMENT ON COLUMN tco.keep_or_retire_result.write_off IS 'the book value that is left on retire_on';

CREATE FUNCTION tco.keep_or_retire(
	cluster tco.cluster, rent tco.price, utilization numeric, at timestamptz = now(), options jsonb = '{}')
	RETURNS tco.keep_or_retire_result
	AS 'MODULE_PATHNAME', 'tco_keep_or_retire' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION tco.keep_or_retire(tco.cluster, tco.price, numeric, timestamptz, jsonb) IS
	'whether and when to retire a cluster that is in service and rent its work, ignoring money already spent; the options are horizon, '
	'speed, freed_value, annual_rate, demand_growth, rent_growth, opex_factor, resale_factor, price_growth, power_price, power_growth, '
	'failure_rate and maintenance_downtime';

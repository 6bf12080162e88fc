
-- The cost of use at a catalog's prices.

CREATE FUNCTION tco.cost(
	catalog tco.price_catalog, provider text, region text, accelerator text, plan text,
	from_time timestamptz, to_time timestamptz, chips numeric) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_cost' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.cost(
	tco.price_catalog, text, text, text, text, timestamptz, timestamptz, numeric) IS
	'the cost of some chips over a period, at a catalog''s prices; NULL if any part of the period has no price';

CREATE TYPE tco.cost_agg_result AS (
	cost numeric,
	currency text,
	chip_hours numeric,
	unpriced_chip_hours numeric
);
COMMENT ON TYPE tco.cost_agg_result IS 'the result of cost_agg()';
COMMENT ON COLUMN tco.cost_agg_result.cost IS 'the cost of the use that has a price; NULL if none of it has one';
COMMENT ON COLUMN tco.cost_agg_result.currency IS 'the currency of the cost';
COMMENT ON COLUMN tco.cost_agg_result.chip_hours IS 'all chip-hours, with or without a price';
COMMENT ON COLUMN tco.cost_agg_result.unpriced_chip_hours IS 'the chip-hours that have no price, and so are not in cost';

CREATE FUNCTION tco_internal.cost_combine(internal, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_cost_combine' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.cost_combine(internal, internal) IS
	'combine function of cost_agg';

CREATE FUNCTION tco_internal.cost_serialize(internal) RETURNS bytea
	AS 'MODULE_PATHNAME', 'tco_cost_serialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.cost_serialize(internal) IS 'serial function of cost_agg';

CREATE FUNCTION tco_internal.cost_deserialize(bytea, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_cost_deserialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.cost_deserialize(bytea, internal) IS
	'deserial function of cost_agg';

CREATE FUNCTION tco_internal.cost_final(internal) RETURNS tco.cost_agg_result
	AS 'MODULE_PATHNAME', 'tco_cost_final' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.cost_final(internal) IS 'final function of cost_agg';

CREATE FUNCTION tco_internal.cost_accum(
	internal, tco.price_catalog, text, text, text, text, timestamptz, timestamptz, numeric) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_cost_accum' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.cost_accum(
	internal, tco.price_catalog, text, text, text, text, timestamptz, timestamptz, numeric) IS
	'transition function of cost_agg';

CREATE AGGREGATE tco.cost_agg(
	catalog tco.price_catalog, provider text, region text, accelerator text, plan text,
	from_time timestamptz, to_time timestamptz, chips numeric) (
	STYPE = internal, SSPACE = 128, PARALLEL = SAFE,
	SFUNC = tco_internal.cost_accum, FINALFUNC = tco_internal.cost_final,
	COMBINEFUNC = tco_internal.cost_combine,
	SERIALFUNC = tco_internal.cost_serialize, DESERIALFUNC = tco_internal.cost_deserialize
);
COMMENT ON AGGREGATE tco.cost_agg(
	tco.price_catalog, text, text, text, text, timestamptz, timestamptz, numeric) IS
	'adds up the cost of many periods of use at a catalog''s prices, and reports how much use had no price';


-- Amortization. These functions are not strict, because annual_rate may be NULL.

CREATE FUNCTION tco.amortized_cost(
	cost numeric, in_service date, life interval, from_date date, to_date date,
	method text = 'straight_line', salvage numeric = 0, annual_rate numeric = NULL) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_amortized_cost' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco.amortized_cost(
	numeric, date, interval, date, date, text, numeric, numeric) IS
	'the part of an asset''s cost that falls in a period. The method is straight_line, declining_balance, sum_of_digits or '
	'annuity';

CREATE TYPE tco.amortization_schedule_result AS (
	from_date date,
	to_date date,
	amount numeric,
	depreciation numeric,
	interest numeric,
	book_value numeric
);
COMMENT ON TYPE tco.amortization_schedule_result IS 'a row of amortization_schedule(): one month of service';
COMMENT ON COLUMN tco.amortization_schedule_result.from_date IS 'the first day of the service month';
COMMENT ON COLUMN tco.amortization_schedule_result.to_date IS 'the first day after it';
COMMENT ON COLUMN tco.amortization_schedule_result.amount IS 'the cost of the month, which is depreciation plus interest';
COMMENT ON COLUMN tco.amortization_schedule_result.depreciation IS
	'the part of the asset''s cost that is written off in the month';
COMMENT ON COLUMN tco.amortization_schedule_result.interest IS 'the cost of capital in the month; 0 unless the method is annuity';
COMMENT ON COLUMN tco.amortization_schedule_result.book_value IS 'the cost that is not yet written off at the end of the month';

CREATE FUNCTION tco.amortization_schedule(
	cost numeric, in_service date, life interval, method text = 'straight_line',
	salvage numeric = 0, annual_rate numeric = NULL, scale integer = 2) RETURNS SETOF tco.amortization_schedule_result
	AS 'MODULE_PATHNAME', 'tco_amortization_schedule' LANGUAGE C IMMUTABLE PARALLEL SAFE ROWS 48;
COMMENT ON FUNCTION tco.amortization_schedule(
	numeric, date, interval, text, numeric, numeric, integer) IS
	'lists an asset''s depreciation, interest and book value for each month of service, rounded to scale decimal places';

CREATE FUNCTION tco_internal.amortized_combine(internal, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_amortized_combine' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.amortized_combine(internal, internal) IS
	'combine function of amortized_cost_agg';

CREATE FUNCTION tco_internal.amortized_serialize(internal) RETURNS bytea
	AS 'MODULE_PATHNAME', 'tco_amortized_serialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.amortized_serialize(internal) IS
	'serial function of amortized_cost_agg';

CREATE FUNCTION tco_internal.amortized_deserialize(bytea, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_amortized_deserialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.amortized_deserialize(bytea, internal) IS
	'deserial function of amortized_cost_agg';

CREATE FUNCTION tco_internal.amortized_final(internal) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_amortized_final' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.amortized_final(internal) IS
	'final function of amortized_cost_agg';

-- An aggregate cannot have defaults, so there is one for each number of arguments.
CREATE FUNCTION tco_internal.amortized_accum(
	internal, numeric, date, interval, date, date) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_amortized_accum' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.amortized_accum(internal, numeric, date, interval, date, date) IS
	'transition function of amortized_cost_agg';

CREATE AGGREGATE tco.amortized_cost_agg(
	cost numeric, in_service date, life interval, from_date date, to_date date) (
	STYPE = internal, SSPACE = 64, PARALLEL = SAFE,
	SFUNC = tco_internal.amortized_accum, FINALFUNC = tco_internal.amortized_final,
	COMBINEFUNC = tco_internal.amortized_combine,
	SERIALFUNC = tco_internal.amortized_serialize, DESERIALFUNC = tco_internal.amortized_deserialize
);
COMMENT ON AGGREGATE tco.amortized_cost_agg(numeric, date, interval, date, date) IS
	'the sum of amortized_cost() over assets';

CREATE FUNCTION tco_internal.amortized_accum(
	internal, numeric, date, interval, date, date, text) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_amortized_accum' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.amortized_accum(
	internal, numeric, date, interval, date, date, text) IS
	'transition function of amortized_cost_agg';

CREATE AGGREGATE tco.amortized_cost_agg(
	cost numeric, in_service date, life interval, from_date date, to_date date, method text) (
	STYPE = internal, SSPACE = 64, PARALLEL = SAFE,
	SFUNC = tco_internal.amortized_accum, FINALFUNC = tco_internal.amortized_final,
	COMBINEFUNC = tco_internal.amortized_combine,
	SERIALFUNC = tco_internal.amortized_serialize, DESERIALFUNC = tco_internal.amortized_deserialize
);
COMMENT ON AGGREGATE tco.amortized_cost_agg(numeric, date, interval, date, date, text) IS
	'the sum of amortized_cost() over assets';

CREATE FUNCTION tco_internal.amortized_accum(
	internal, numeric, date, interval, date, date, text, numeric) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_amortized_accum' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.amortized_accum(
	internal, numeric, date, interval, date, date, text, numeric) IS
	'transition function of amortized_cost_agg';

CREATE AGGREGATE tco.amortized_cost_agg(
	cost numeric, in_service date, life interval, from_date date, to_date date, method text,
	salvage numeric) (
	STYPE = internal, SSPACE = 64, PARALLEL = SAFE,
	SFUNC = tco_internal.amortized_accum, FINALFUNC = tco_internal.amortized_final,
	COMBINEFUNC = tco_internal.amortized_combine,
	SERIALFUNC = tco_internal.amortized_serialize, DESERIALFUNC = tco_internal.amortized_deserialize
);
COMMENT ON AGGREGATE tco.amortized_cost_agg(numeric, date, interval, date, date, text, numeric) IS
	'the sum of amortized_cost() over assets';

CREATE FUNCTION tco_internal.amortized_accum(
	internal, numeric, date, interval, date, date, text, numeric, numeric) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_amortized_accum' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.amortized_accum(
	internal, numeric, date, interval, date, date, text, numeric, numeric) IS
	'transition function of amortized_cost_agg';

CREATE AGGREGATE tco.amortized_cost_agg(
	cost numeric, in_service date, life interval, from_date date, to_date date, method text,
	salvage numeric, annual_rate numeric) (
	STYPE = internal, SSPACE = 64, PARALLEL = SAFE,
	SFUNC = tco_internal.amortized_accum, FINALFUNC = tco_internal.amortized_final,
	COMBINEFUNC = tco_internal.amortized_combine,
	SERIALFUNC = tco_internal.amortized_serialize, DESERIALFUNC = tco_internal.amortized_deserialize
);
COMMENT ON AGGREGATE tco.amortized_cost_agg(
	numeric, date, interval, date, date, text, numeric, numeric) IS
	'the sum of amortized_cost() over assets';

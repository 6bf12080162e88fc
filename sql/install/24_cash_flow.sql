
-- Cash flows, and what they are worth now.

CREATE FUNCTION tco_internal.npv_accum(internal, date, numeric, numeric) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_npv_accum' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.npv_accum(internal, date, numeric, numeric) IS
	'transition function of npv_agg';

CREATE FUNCTION tco_internal.npv_combine(internal, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_npv_combine' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.npv_combine(internal, internal) IS 'combine function of npv_agg';

CREATE FUNCTION tco_internal.npv_serialize(internal) RETURNS bytea
	AS 'MODULE_PATHNAME', 'tco_npv_serialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.npv_serialize(internal) IS 'serial function of npv_agg';

CREATE FUNCTION tco_internal.npv_deserialize(bytea, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_npv_deserialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.npv_deserialize(bytea, internal) IS 'deserial function of npv_agg';

CREATE FUNCTION tco_internal.npv_final(internal) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_npv_final' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.npv_final(internal) IS 'final function of npv_agg';

CREATE AGGREGATE tco.npv_agg(on_date date, cash_flow numeric, annual_rate numeric) (
	STYPE = internal, SSPACE = 4096, PARALLEL = SAFE,
	SFUNC = tco_internal.npv_accum, FINALFUNC = tco_internal.npv_final,
	COMBINEFUNC = tco_internal.npv_combine,
	SERIALFUNC = tco_internal.npv_serialize, DESERIALFUNC = tco_internal.npv_deserialize
);
COMMENT ON AGGREGATE tco.npv_agg(date, numeric, numeric) IS
	'the value of the flows on their earliest date, as a spreadsheet''s XNPV';

CREATE TYPE tco.rate_of_return AS (
	irr numeric,
	status text,
	reason text
);
COMMENT ON TYPE tco.rate_of_return IS 'the result of irr_agg()';

CREATE FUNCTION tco_internal.irr_final(internal) RETURNS tco.rate_of_return
	AS 'MODULE_PATHNAME', 'tco_irr_final' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.irr_final(internal) IS 'final function of irr_agg';

CREATE AGGREGATE tco.irr_agg(on_date date, cash_flow numeric) (
	STYPE = internal, SSPACE = 4096, PARALLEL = SAFE,
	SFUNC = tco_internal.flow_accum, FINALFUNC = tco_internal.irr_final,
	COMBINEFUNC = tco_internal.flow_combine,
	SERIALFUNC = tco_internal.flow_serialize, DESERIALFUNC = tco_internal.flow_deserialize
);
COMMENT ON AGGREGATE tco.irr_agg(date, numeric) IS
	'the rate at which npv_agg is 0, or why there is not exactly one';

CREATE TYPE tco.cash_flow_line AS (
	month integer,
	on_date date,
	kind text,
	name text,
	cash_flow numeric,
	present_value numeric,
	chip_hours numeric,
	currency text
);
COMMENT ON TYPE tco.cash_flow_line IS 'a row of cash_flows()';

CREATE FUNCTION tco.cash_flows(
	cluster tco.cluster, horizon interval, annual_rate numeric = 0, rent tco.price = NULL,
	options jsonb = '{}') RETURNS SETOF tco.cash_flow_line
	AS 'MODULE_PATHNAME', 'tco_cash_flows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 400;
COMMENT ON FUNCTION tco.cash_flows(tco.cluster, interval, numeric, tco.price, jsonb) IS
	'a cluster''s payments by month and line, and the rent that it avoids if one is given';

CREATE TYPE tco.cluster_appraisal AS (
	present_cost numeric,
	present_chip_hours numeric,
	levelized_cost numeric,
	npv numeric,
	irr numeric,
	irr_status text,
	payback_month numeric,
	discounted_payback_month numeric,
	book_value numeric,
	currency text,
	reason text
);
COMMENT ON TYPE tco.cluster_appraisal IS 'the result of appraisal()';

CREATE FUNCTION tco.appraisal(
	cluster tco.cluster, horizon interval, annual_rate numeric = 0, rent tco.price = NULL,
	options jsonb = '{}') RETURNS tco.cluster_appraisal
	AS 'MODULE_PATHNAME', 'tco_appraisal' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION tco.appraisal(tco.cluster, interval, numeric, tco.price, jsonb) IS
	'what a cluster''s cash flows come to: levelized cost and, against a rent, NPV, IRR and payback';

CREATE FUNCTION tco.book_value(cluster tco.cluster, on_date date) RETURNS numeric
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN (tco_internal.cluster_accrual(cluster, on_date, on_date)).book_value;
COMMENT ON FUNCTION tco.book_value(tco.cluster, date) IS
	'the capex that is not yet written off when a date begins; NULL without in_service';

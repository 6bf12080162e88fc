
-- The cost of owning, and when it beats renting.

CREATE FUNCTION tco.per_gpu_hour(
	capex numeric, annual_opex numeric, num_gpus numeric, amortization_years numeric = 3,
	utilization numeric = 0.75) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_per_gpu_hour' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.per_gpu_hour(numeric, numeric, numeric, numeric, numeric) IS
	'the cost of a used GPU-hour, from capex, yearly opex, the number of GPUs, their life and their utilization';

CREATE FUNCTION tco.per_gpu_hour(cluster tco.cluster) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_cluster_per_gpu_hour' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION tco.per_gpu_hour(tco.cluster) IS
	'the cost of a used GPU-hour at the cluster''s own utilization';

CREATE FUNCTION tco.per_gpu_hour(cluster tco.cluster, utilization numeric) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_cluster_per_gpu_hour' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION tco.per_gpu_hour(tco.cluster, numeric) IS
	'the cost of a used GPU-hour at the given utilization';

CREATE FUNCTION tco_internal.per_gpu_hour_combine(internal, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_per_gpu_hour_combine' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.per_gpu_hour_combine(internal, internal) IS
	'combine function of per_gpu_hour_agg';

CREATE FUNCTION tco_internal.per_gpu_hour_serialize(internal) RETURNS bytea
	AS 'MODULE_PATHNAME', 'tco_per_gpu_hour_serialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.per_gpu_hour_serialize(internal) IS
	'serial function of per_gpu_hour_agg';

CREATE FUNCTION tco_internal.per_gpu_hour_deserialize(bytea, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_per_gpu_hour_deserialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.per_gpu_hour_deserialize(bytea, internal) IS
	'deserial function of per_gpu_hour_agg';

CREATE FUNCTION tco_internal.per_gpu_hour_final(internal) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_per_gpu_hour_final' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.per_gpu_hour_final(internal) IS
	'final function of per_gpu_hour_agg';

CREATE FUNCTION tco_internal.per_gpu_hour_accum(
	internal, numeric, numeric, numeric) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_per_gpu_hour_accum' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.per_gpu_hour_accum(internal, numeric, numeric, numeric) IS
	'transition function of per_gpu_hour_agg';

CREATE AGGREGATE tco.per_gpu_hour_agg(cost numeric, gpu_hours numeric, utilization numeric) (
	STYPE = internal, SSPACE = 64, PARALLEL = SAFE,
	SFUNC = tco_internal.per_gpu_hour_accum, FINALFUNC = tco_internal.per_gpu_hour_final,
	COMBINEFUNC = tco_internal.per_gpu_hour_combine,
	SERIALFUNC = tco_internal.per_gpu_hour_serialize, DESERIALFUNC = tco_internal.per_gpu_hour_deserialize
);
COMMENT ON AGGREGATE tco.per_gpu_hour_agg(numeric, numeric, numeric) IS
	'the cost of a used GPU-hour over several rows: their total cost divided by their total used hours';

CREATE TYPE tco.breakdown_result AS (
	kind text,
	category text,
	name text,
	annual_cost numeric,
	share numeric
);
COMMENT ON TYPE tco.breakdown_result IS 'a row of breakdown(): one line of a cluster''s yearly cost';
COMMENT ON COLUMN tco.breakdown_result.kind IS
	'capex, opex or downtime. The downtime rows add up to 0, because the other lines already include that cost';
COMMENT ON COLUMN tco.breakdown_result.category IS 'the category of the line';
COMMENT ON COLUMN tco.breakdown_result.name IS 'the name of the line';
COMMENT ON COLUMN tco.breakdown_result.annual_cost IS 'the cost of the line for a year, in the cluster''s currency';
COMMENT ON COLUMN tco.breakdown_result.share IS 'the line''s fraction of the total yearly cost; the shares add up to 1';

CREATE FUNCTION tco.breakdown(cluster tco.cluster) RETURNS SETOF tco.breakdown_result
	AS 'MODULE_PATHNAME', 'tco_breakdown' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 20;
COMMENT ON FUNCTION tco.breakdown(tco.cluster) IS 'lists the yearly cost of each capex and opex line of a cluster';

CREATE FUNCTION tco.total_cost(cluster tco.cluster, horizon interval) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_total_cost' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION tco.total_cost(tco.cluster, interval) IS
	'the total cost of owning a cluster: its capex, counted once, plus its running costs over the horizon';

CREATE FUNCTION tco.breakeven_utilization(
	capex numeric, annual_opex numeric, num_gpus numeric, amortization_years numeric,
	rent_per_gpu_hour numeric) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_breakeven_utilization' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.breakeven_utilization(numeric, numeric, numeric, numeric, numeric) IS
	'the utilization above which owning costs less than renting only the hours that are used';

CREATE FUNCTION tco.breakeven_utilization(cluster tco.cluster, rent tco.price) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_cluster_breakeven_utilization' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION tco.breakeven_utilization(tco.cluster, tco.price) IS
	'the utilization above which owning costs less than renting only the hours that are used';

CREATE TYPE tco.utilization_sensitivity_result AS (
	utilization numeric,
	own_per_used_hour numeric,
	rent_per_used_hour numeric,
	rent_paid_for text,
	winner text,
	annual_saving numeric,
	currency text
);
COMMENT ON TYPE tco.utilization_sensitivity_result IS 'a row of utilization_sensitivity(): owning and renting at one utilization';
COMMENT ON COLUMN tco.utilization_sensitivity_result.utilization IS 'the share of the hours that are used, from 0 to 1';
COMMENT ON COLUMN tco.utilization_sensitivity_result.own_per_used_hour IS 'the cost of a used chip-hour if you own the cluster';
COMMENT ON COLUMN tco.utilization_sensitivity_result.rent_per_used_hour IS 'the cost of a used chip-hour if you rent';
COMMENT ON COLUMN tco.utilization_sensitivity_result.rent_paid_for IS 'which hours the rent is paid for: used_hours or all_hours';
COMMENT ON COLUMN tco.utilization_sensitivity_result.winner IS 'the cheaper choice: own, rent or tie';
COMMENT ON COLUMN tco.utilization_sensitivity_result.annual_saving IS
	'what owning saves in a year; negative if renting is cheaper';
COMMENT ON COLUMN tco.utilization_sensitivity_result.currency IS 'the currency of the amounts';

CREATE FUNCTION tco.utilization_sensitivity(
	cluster tco.cluster, rent tco.price, rent_paid_for text = 'used_hours',
	utilizations numeric[] = '{0.50, 0.65, 0.75, 0.85, 0.95}') RETURNS SETOF tco.utilization_sensitivity_result
	AS 'MODULE_PATHNAME', 'tco_utilization_sensitivity' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 5;
COMMENT ON FUNCTION tco.utilization_sensitivity(tco.cluster, tco.price, text, numeric[]) IS
	'compares the cost of owning a cluster with a rent, at several utilizations. The argument rent_paid_for is used_hours or '
	'all_hours';

CREATE FUNCTION tco.breakeven_months(upfront numeric, monthly_saving numeric) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_breakeven_months' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.breakeven_months(numeric, numeric) IS
	'the number of months until a monthly saving repays an upfront cost; Infinity if it never does';

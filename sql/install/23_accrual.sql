
-- What the ledger and showback need of the cost engine.

CREATE FUNCTION tco.allocate(amount numeric, weights numeric[], scale integer = 2) RETURNS numeric[]
	AS 'MODULE_PATHNAME', 'tco_allocate' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.allocate(numeric, numeric[], integer) IS
	'an amount split by weights into parts that add up exactly';

CREATE FUNCTION tco_internal.cluster_accrual(
	cluster tco.cluster, from_date date, to_date date,
	OUT depreciation numeric, OUT interest numeric, OUT running_cost numeric, OUT book_value numeric)
	AS 'MODULE_PATHNAME', 'tco_cluster_accrual' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION tco_internal.cluster_accrual(tco.cluster, date, date) IS
	'what a cluster costs in a period, and its book value at the end; NULL without in_service';

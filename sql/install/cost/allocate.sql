
-- Splitting an amount.

CREATE FUNCTION tco.allocate(amount numeric, weights numeric[], scale integer = 2) RETURNS numeric[]
	AS 'MODULE_PATHNAME', 'tco_allocate' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.allocate(numeric, numeric[], integer) IS
	'splits an amount in proportion to weights, into parts that add up to it exactly';

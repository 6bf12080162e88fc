
-- The cluster type.

CREATE TYPE tco.cluster;

CREATE FUNCTION tco_internal.cluster_in(cstring) RETURNS tco.cluster
	AS 'MODULE_PATHNAME', 'tco_cluster_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.cluster_in(cstring) IS 'text input';

CREATE FUNCTION tco_internal.cluster_out(tco.cluster) RETURNS cstring
	AS 'MODULE_PATHNAME', 'tco_cluster_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.cluster_out(tco.cluster) IS 'text output';

CREATE FUNCTION tco_internal.cluster_recv(internal) RETURNS tco.cluster
	AS 'MODULE_PATHNAME', 'tco_cluster_recv' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.cluster_recv(internal) IS 'binary input';

CREATE FUNCTION tco_internal.cluster_send(tco.cluster) RETURNS bytea
	AS 'MODULE_PATHNAME', 'tco_cluster_send' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.cluster_send(tco.cluster) IS 'binary output';

CREATE TYPE tco.cluster (
	INPUT = tco_internal.cluster_in, OUTPUT = tco_internal.cluster_out,
	RECEIVE = tco_internal.cluster_recv, SEND = tco_internal.cluster_send,
	ALIGNMENT = int4, STORAGE = extended
);
COMMENT ON TYPE tco.cluster IS 'the definition of an owned cluster, as a JSON object: its chips, capex, opex and power';

CREATE FUNCTION tco_internal.cluster_from_jsonb(jsonb) RETURNS tco.cluster
	AS 'MODULE_PATHNAME', 'tco_cluster_from_jsonb' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.cluster_from_jsonb(jsonb) IS 'the cast from jsonb';

CREATE FUNCTION tco_internal.cluster_to_jsonb(tco.cluster) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'tco_cluster_to_jsonb' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.cluster_to_jsonb(tco.cluster) IS 'the cast to jsonb';

CREATE CAST (jsonb AS tco.cluster) WITH FUNCTION tco_internal.cluster_from_jsonb(jsonb) AS ASSIGNMENT;
COMMENT ON CAST (jsonb AS tco.cluster) IS 'check a JSON object as a cluster';

CREATE CAST (tco.cluster AS jsonb) WITH FUNCTION tco_internal.cluster_to_jsonb(tco.cluster) AS ASSIGNMENT;
COMMENT ON CAST (tco.cluster AS jsonb) IS 'the JSON object that a cluster was made from';

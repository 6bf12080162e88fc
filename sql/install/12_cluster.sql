
-- The cluster type, and the table of named clusters.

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
COMMENT ON TYPE tco.cluster IS 'an owned cluster: its chips, capex, opex and power';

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

CREATE TABLE tco.named_cluster (
	name text PRIMARY KEY,
	definition tco.cluster NOT NULL,
	retired_on date
);
COMMENT ON TABLE tco.named_cluster IS 'your clusters; one with an in_service date counts as owned';
COMMENT ON COLUMN tco.named_cluster.name IS 'your name for the cluster';
COMMENT ON COLUMN tco.named_cluster.definition IS 'its chips and costs';
COMMENT ON COLUMN tco.named_cluster.retired_on IS 'the first day on which it no longer costs anything';
SELECT pg_catalog.pg_extension_config_dump('tco.named_cluster', '');

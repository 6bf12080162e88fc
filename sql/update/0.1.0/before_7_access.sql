CREATE TYPE tco_internal.role_id;
CREATE FUNCTION tco_internal.role_id_in(cstring) RETURNS tco_internal.role_id
	AS 'MODULE_PATHNAME', 'tco_role_id_in' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION tco_internal.role_id_out(tco_internal.role_id) RETURNS cstring
	AS 'MODULE_PATHNAME', 'tco_role_id_out' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE TYPE tco_internal.role_id (INPUT = tco_internal.role_id_in, OUTPUT = tco_internal.role_id_out, LIKE = pg_catalog.oid);
CREATE CAST (tco_internal.role_id AS pg_catalog.oid) WITHOUT FUNCTION AS IMPLICIT;
CREATE CAST (pg_catalog.oid AS tco_internal.role_id) WITHOUT FUNCTION AS ASSIGNMENT;

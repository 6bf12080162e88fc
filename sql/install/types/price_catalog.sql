
-- The price_catalog type, and what builds and reads one.

-- Stored uncompressed, a small catalog is read in place and a large one is known by its pointer.
CREATE TYPE tco.price_catalog;

CREATE FUNCTION tco_internal.price_catalog_in(cstring) RETURNS tco.price_catalog
	AS 'MODULE_PATHNAME', 'tco_catalog_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.price_catalog_in(cstring) IS 'text input';

CREATE FUNCTION tco_internal.price_catalog_out(tco.price_catalog) RETURNS cstring
	AS 'MODULE_PATHNAME', 'tco_catalog_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.price_catalog_out(tco.price_catalog) IS 'text output';

CREATE FUNCTION tco_internal.price_catalog_recv(internal) RETURNS tco.price_catalog
	AS 'MODULE_PATHNAME', 'tco_catalog_recv' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.price_catalog_recv(internal) IS 'binary input';

CREATE FUNCTION tco_internal.price_catalog_send(tco.price_catalog) RETURNS bytea
	AS 'MODULE_PATHNAME', 'tco_catalog_send' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.price_catalog_send(tco.price_catalog) IS 'binary output';

CREATE TYPE tco.price_catalog (
	INPUT = tco_internal.price_catalog_in, OUTPUT = tco_internal.price_catalog_out,
	RECEIVE = tco_internal.price_catalog_recv, SEND = tco_internal.price_catalog_send,
	ALIGNMENT = double, STORAGE = external
);
COMMENT ON TYPE tco.price_catalog IS
	'an immutable set of offers. An offer is the price of one provider, region, accelerator and plan over a period';

CREATE FUNCTION tco_internal.price_catalog_from_jsonb(jsonb) RETURNS tco.price_catalog
	AS 'MODULE_PATHNAME', 'tco_catalog_from_jsonb' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.price_catalog_from_jsonb(jsonb) IS 'the cast from jsonb';

CREATE CAST (jsonb AS tco.price_catalog)
	WITH FUNCTION tco_internal.price_catalog_from_jsonb(jsonb) AS ASSIGNMENT;
COMMENT ON CAST (jsonb AS tco.price_catalog) IS 'read an array of offers';

CREATE CAST (tco.price_catalog AS jsonb) WITH INOUT AS ASSIGNMENT;
COMMENT ON CAST (tco.price_catalog AS jsonb) IS 'the offers as an array';

CREATE TYPE tco.offers_result AS (
	provider text,
	region text,
	accelerator text,
	plan text,
	price tco.price,
	valid_from timestamptz,
	valid_to timestamptz,
	source text
);
COMMENT ON TYPE tco.offers_result IS 'a row of offers(): one price and the period in which it applies';
COMMENT ON COLUMN tco.offers_result.provider IS 'the provider that charges the price';
COMMENT ON COLUMN tco.offers_result.region IS 'the region, or * for any region';
COMMENT ON COLUMN tco.offers_result.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.offers_result.plan IS 'the pricing plan, such as on_demand, spot or commit_1y';
COMMENT ON COLUMN tco.offers_result.price IS 'the price, with its currency and unit';
COMMENT ON COLUMN tco.offers_result.valid_from IS 'when the price takes effect; NULL if it has always applied';
COMMENT ON COLUMN tco.offers_result.valid_to IS 'when the price stops applying; NULL if it has no end';
COMMENT ON COLUMN tco.offers_result.source IS 'where the price comes from';

CREATE FUNCTION tco.offers(catalog tco.price_catalog) RETURNS SETOF tco.offers_result
	AS 'MODULE_PATHNAME', 'tco_offers' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.offers(tco.price_catalog) IS
	'lists the offers of a catalog, ordered by provider, region, accelerator, plan and time';

CREATE FUNCTION tco.price_at(
	catalog tco.price_catalog, provider text, region text, accelerator text, plan text,
	at timestamptz) RETURNS tco.price
	AS 'MODULE_PATHNAME', 'tco_price_at' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.price_at(tco.price_catalog, text, text, text, text, timestamptz) IS
	'looks up the price of a provider, region, accelerator and plan at a time; NULL if the catalog has none';

CREATE FUNCTION tco.merge_catalogs(
	a tco.price_catalog, b tco.price_catalog) RETURNS tco.price_catalog
	AS 'MODULE_PATHNAME', 'tco_merge_catalogs' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION tco.merge_catalogs(tco.price_catalog, tco.price_catalog) IS
	'combines two catalogs. Where both have an offer for the same chips and time, the offer of b applies';

CREATE FUNCTION tco_internal.catalog_combine(internal, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_catalog_combine' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.catalog_combine(internal, internal) IS
	'combine function of catalog_agg';

CREATE FUNCTION tco_internal.catalog_serialize(internal) RETURNS bytea
	AS 'MODULE_PATHNAME', 'tco_catalog_final' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.catalog_serialize(internal) IS 'serial function of catalog_agg';

CREATE FUNCTION tco_internal.catalog_deserialize(bytea, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_catalog_deserialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.catalog_deserialize(bytea, internal) IS
	'deserial function of catalog_agg';

CREATE FUNCTION tco_internal.catalog_final(internal) RETURNS tco.price_catalog
	AS 'MODULE_PATHNAME', 'tco_catalog_final' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.catalog_final(internal) IS 'final function of catalog_agg';

CREATE FUNCTION tco_internal.catalog_accum(
	internal, text, text, text, text, tco.price, timestamptz, timestamptz) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_catalog_accum' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.catalog_accum(
	internal, text, text, text, text, tco.price, timestamptz, timestamptz) IS
	'transition function of catalog_agg';

CREATE AGGREGATE tco.catalog_agg(
	provider text, region text, accelerator text, plan text, price tco.price,
	valid_from timestamptz, valid_to timestamptz) (
	STYPE = internal, SSPACE = 8192, PARALLEL = SAFE,
	SFUNC = tco_internal.catalog_accum, FINALFUNC = tco_internal.catalog_final,
	COMBINEFUNC = tco_internal.catalog_combine,
	SERIALFUNC = tco_internal.catalog_serialize, DESERIALFUNC = tco_internal.catalog_deserialize
);
COMMENT ON AGGREGATE tco.catalog_agg(text, text, text, text, tco.price, timestamptz, timestamptz) IS
	'builds a catalog from rows of offers';

CREATE FUNCTION tco_internal.catalog_accum(
	internal, text, text, text, text, tco.price, timestamptz, timestamptz, text) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_catalog_accum' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.catalog_accum(
	internal, text, text, text, text, tco.price, timestamptz, timestamptz, text) IS
	'transition function of catalog_agg';

CREATE AGGREGATE tco.catalog_agg(
	provider text, region text, accelerator text, plan text, price tco.price,
	valid_from timestamptz, valid_to timestamptz, source text) (
	STYPE = internal, SSPACE = 8192, PARALLEL = SAFE,
	SFUNC = tco_internal.catalog_accum, FINALFUNC = tco_internal.catalog_final,
	COMBINEFUNC = tco_internal.catalog_combine,
	SERIALFUNC = tco_internal.catalog_serialize, DESERIALFUNC = tco_internal.catalog_deserialize
);
COMMENT ON AGGREGATE tco.catalog_agg(
	text, text, text, text, tco.price, timestamptz, timestamptz, text) IS
	'builds a catalog from rows of offers, and records where each price comes from';

-- The install script is the files of sql/install, joined in the order of order.txt.

\echo Use "CREATE EXTENSION tco" to load this file. \quit

-- CREATE EXTENSION adopts a schema tco that exists already. Whoever can create objects in it
-- could plant ones that this script, or a superuser later, would run.
DO $$
DECLARE
	role_name text;
BEGIN
	SELECT coalesce(r.rolname, 'PUBLIC') INTO role_name
	FROM pg_catalog.pg_namespace n
	CROSS JOIN LATERAL (
		SELECT n.nspowner
		UNION ALL
		SELECT a.grantee FROM pg_catalog.aclexplode(n.nspacl) a
		WHERE a.privilege_type OPERATOR(pg_catalog.=) 'CREATE'
	) AS creator (id)
	LEFT JOIN pg_catalog.pg_roles r ON r.oid OPERATOR(pg_catalog.=) creator.id
	WHERE n.nspname OPERATOR(pg_catalog.=) 'tco' AND r.rolsuper IS NOT TRUE;

	IF FOUND THEN
		RAISE insufficient_privilege USING
			MESSAGE = pg_catalog.format('schema tco exists, and %s owns it or can create objects in it', role_name),
			HINT = 'Rename or drop that schema, or undo ALTER DEFAULT PRIVILEGES ON SCHEMAS. '
				'Only superusers may own it or create objects in it.';
	END IF;
END
$$;

CREATE SCHEMA tco_internal;
COMMENT ON SCHEMA tco_internal IS 'helpers and storage of tco, which may change in any release';

CREATE SCHEMA tco_private;
COMMENT ON SCHEMA tco_private IS 'functions that read as the owner for a view, so that a grant on that view is enough';

-- The price type, its arithmetic and its order.

CREATE TYPE tco.price;

CREATE FUNCTION tco_internal.price_in(cstring) RETURNS tco.price
	AS 'MODULE_PATHNAME', 'tco_price_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.price_in(cstring) IS 'text input';

CREATE FUNCTION tco_internal.price_out(tco.price) RETURNS cstring
	AS 'MODULE_PATHNAME', 'tco_price_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.price_out(tco.price) IS 'text output';

CREATE FUNCTION tco_internal.price_recv(internal) RETURNS tco.price
	AS 'MODULE_PATHNAME', 'tco_price_recv' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.price_recv(internal) IS 'binary input';

CREATE FUNCTION tco_internal.price_send(tco.price) RETURNS bytea
	AS 'MODULE_PATHNAME', 'tco_price_send' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.price_send(tco.price) IS 'binary output';

CREATE TYPE tco.price (
	INPUT = tco_internal.price_in, OUTPUT = tco_internal.price_out,
	RECEIVE = tco_internal.price_recv, SEND = tco_internal.price_send,
	ALIGNMENT = int4, STORAGE = main
);
COMMENT ON TYPE tco.price IS 'an exact amount of one currency for one unit, such as 1.20 USD/chip-hour';

CREATE FUNCTION tco.make_price(amount numeric, currency text, unit text) RETURNS tco.price
	AS 'MODULE_PATHNAME', 'tco_make_price' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.make_price(numeric, text, text) IS 'builds a price from an amount, a currency code and a unit';

CREATE FUNCTION tco.amount(p tco.price) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_amount' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.amount(tco.price) IS 'the amount of a price';

CREATE FUNCTION tco.currency(p tco.price) RETURNS text
	AS 'MODULE_PATHNAME', 'tco_currency' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.currency(tco.price) IS 'the currency code of a price';

CREATE FUNCTION tco.unit(p tco.price) RETURNS text
	AS 'MODULE_PATHNAME', 'tco_unit' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.unit(tco.price) IS 'the unit of a price';

CREATE FUNCTION tco.per(p tco.price, unit text) RETURNS tco.price
	AS 'MODULE_PATHNAME', 'tco_per' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.per(tco.price, text) IS
	'converts a price to another unit of time, energy or tokens, such as from month to hour';

CREATE FUNCTION tco.times(p tco.price, factor numeric) RETURNS tco.price
	AS 'MODULE_PATHNAME', 'tco_price_times' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.times(tco.price, numeric) IS 'a price multiplied by a number';

CREATE FUNCTION tco.times(factor numeric, p tco.price) RETURNS tco.price
	AS 'MODULE_PATHNAME', 'tco_times_price' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.times(numeric, tco.price) IS 'a price multiplied by a number';

CREATE OPERATOR tco.* (
	LEFTARG = tco.price, RIGHTARG = numeric, FUNCTION = tco.times, COMMUTATOR = OPERATOR(tco.*)
);
COMMENT ON OPERATOR tco.* (tco.price, numeric) IS 'multiply';

CREATE OPERATOR tco.* (
	LEFTARG = numeric, RIGHTARG = tco.price, FUNCTION = tco.times, COMMUTATOR = OPERATOR(tco.*)
);
COMMENT ON OPERATOR tco.* (numeric, tco.price) IS 'multiply';

CREATE FUNCTION tco.price_eq(a tco.price, b tco.price) RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_price_eq' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.price_eq(tco.price, tco.price) IS 'the = operator as a function';

CREATE OPERATOR tco.= (
	LEFTARG = tco.price, RIGHTARG = tco.price, FUNCTION = tco.price_eq,
	COMMUTATOR = OPERATOR(tco.=), NEGATOR = OPERATOR(tco.<>),
	RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR tco.= (tco.price, tco.price) IS 'equal';

CREATE FUNCTION tco.price_ne(a tco.price, b tco.price) RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_price_ne' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.price_ne(tco.price, tco.price) IS 'the <> operator as a function';

CREATE OPERATOR tco.<> (
	LEFTARG = tco.price, RIGHTARG = tco.price, FUNCTION = tco.price_ne,
	COMMUTATOR = OPERATOR(tco.<>), NEGATOR = OPERATOR(tco.=),
	RESTRICT = neqsel, JOIN = neqjoinsel
);
COMMENT ON OPERATOR tco.<> (tco.price, tco.price) IS 'not equal';

CREATE FUNCTION tco.price_lt(a tco.price, b tco.price) RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_price_lt' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.price_lt(tco.price, tco.price) IS 'the < operator as a function';

CREATE OPERATOR tco.< (
	LEFTARG = tco.price, RIGHTARG = tco.price, FUNCTION = tco.price_lt,
	COMMUTATOR = OPERATOR(tco.>), NEGATOR = OPERATOR(tco.>=),
	RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
COMMENT ON OPERATOR tco.< (tco.price, tco.price) IS 'sorts before';

CREATE FUNCTION tco.price_le(a tco.price, b tco.price) RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_price_le' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.price_le(tco.price, tco.price) IS 'the <= operator as a function';

CREATE OPERATOR tco.<= (
	LEFTARG = tco.price, RIGHTARG = tco.price, FUNCTION = tco.price_le,
	COMMUTATOR = OPERATOR(tco.>=), NEGATOR = OPERATOR(tco.>),
	RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
COMMENT ON OPERATOR tco.<= (tco.price, tco.price) IS 'sorts before or equal';

CREATE FUNCTION tco.price_gt(a tco.price, b tco.price) RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_price_gt' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.price_gt(tco.price, tco.price) IS 'the > operator as a function';

CREATE OPERATOR tco.> (
	LEFTARG = tco.price, RIGHTARG = tco.price, FUNCTION = tco.price_gt,
	COMMUTATOR = OPERATOR(tco.<), NEGATOR = OPERATOR(tco.<=),
	RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
COMMENT ON OPERATOR tco.> (tco.price, tco.price) IS 'sorts after';

CREATE FUNCTION tco.price_ge(a tco.price, b tco.price) RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_price_ge' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.price_ge(tco.price, tco.price) IS 'the >= operator as a function';

CREATE OPERATOR tco.>= (
	LEFTARG = tco.price, RIGHTARG = tco.price, FUNCTION = tco.price_ge,
	COMMUTATOR = OPERATOR(tco.<=), NEGATOR = OPERATOR(tco.<),
	RESTRICT = scalargesel, JOIN = scalargejoinsel
);
COMMENT ON OPERATOR tco.>= (tco.price, tco.price) IS 'sorts after or equal';

CREATE FUNCTION tco_internal.price_cmp(tco.price, tco.price) RETURNS integer
	AS 'MODULE_PATHNAME', 'tco_price_cmp' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.price_cmp(tco.price, tco.price) IS 'btree support';

CREATE FUNCTION tco_internal.price_hash(tco.price) RETURNS integer
	AS 'MODULE_PATHNAME', 'tco_price_hash' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.price_hash(tco.price) IS 'hash support';

CREATE FUNCTION tco_internal.price_hash_extended(tco.price, bigint) RETURNS bigint
	AS 'MODULE_PATHNAME', 'tco_price_hash_extended' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.price_hash_extended(tco.price, bigint) IS
	'hash support with a seed';

CREATE OPERATOR CLASS tco.price_ops DEFAULT FOR TYPE tco.price USING btree AS
	OPERATOR 1 tco.<, OPERATOR 2 tco.<=, OPERATOR 3 tco.=, OPERATOR 4 tco.>=, OPERATOR 5 tco.>,
	FUNCTION 1 tco_internal.price_cmp(tco.price, tco.price);
COMMENT ON OPERATOR CLASS tco.price_ops USING btree IS 'order by currency, unit, then amount';
COMMENT ON OPERATOR FAMILY tco.price_ops USING btree IS 'order by currency, unit, then amount';

CREATE OPERATOR CLASS tco.price_ops DEFAULT FOR TYPE tco.price USING hash AS
	OPERATOR 1 tco.=,
	FUNCTION 1 tco_internal.price_hash(tco.price),
	FUNCTION 2 tco_internal.price_hash_extended(tco.price, bigint);
COMMENT ON OPERATOR CLASS tco.price_ops USING hash IS 'equality of currency, unit and amount';
COMMENT ON OPERATOR FAMILY tco.price_ops USING hash IS 'equality of currency, unit and amount';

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

-- Checks of arguments, for functions that are written in SQL.

CREATE FUNCTION tco_internal.option_text(options jsonb, keys text[], key text) RETURNS text
	AS 'MODULE_PATHNAME', 'tco_option_text' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.option_text(jsonb, text[], text) IS
	'the string under a key of options, which may have only the given keys';

CREATE FUNCTION tco_internal.choice(value text, name text, choices text[]) RETURNS text
	AS 'MODULE_PATHNAME', 'tco_choice' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.choice(text, text, text[]) IS
	'the choice that a value names, or an error that lists them';

CREATE FUNCTION tco_internal.refuse(name text, requirement text, value text, hint text) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	RAISE invalid_parameter_value USING HINT = hint,
		MESSAGE = format('%s must be %s, not "%s"', name, requirement, left(value, 100));
END
$$;
COMMENT ON FUNCTION tco_internal.refuse(text, text, text, text) IS
	'raise the error for a bad value, with a hint';

-- One date that cannot be computed with, or centuries of days to roll up, would stop every refresh.
CREATE FUNCTION tco_internal.check_day(day date, name text) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN CASE WHEN NOT isfinite(day) OR day BETWEEN '1970-01-01' AND '9999-12-31' THEN true
	ELSE tco_internal.refuse(name, 'in the years 1970 to 9999', day::text, 'Check its year.') END;
COMMENT ON FUNCTION tco_internal.check_day(date, text) IS 'true, or an error for a finite day that the ledger cannot hold';

CREATE FUNCTION tco_internal.check_period(from_time timestamptz, to_time timestamptz) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN CASE
	WHEN NOT isfinite(from_time) OR NOT isfinite(to_time) THEN tco_internal.refuse(
		'a period', 'finite', from_time::text || ' to ' || to_time::text, 'now() can stand for an open end.')
	WHEN to_time < from_time THEN tco_internal.refuse(
		'the end of a period', 'at or after its start, ' || from_time::text, to_time::text,
		'A period runs from its start up to, but not including, its end.')
	ELSE true END;
COMMENT ON FUNCTION tco_internal.check_period(timestamptz, timestamptz) IS
	'true, or an error for a period that is infinite or runs backwards';

-- Hours, days and months in UTC, whatever the session's time zone.

CREATE FUNCTION tco_internal.midnight(day date) RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN timezone('UTC', day::timestamp);
COMMENT ON FUNCTION tco_internal.midnight(date) IS 'the start of a UTC day';

CREATE FUNCTION tco_internal.utc_day(at timestamptz) RETURNS date
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN timezone('UTC', at)::date;
COMMENT ON FUNCTION tco_internal.utc_day(timestamptz) IS 'the UTC day that holds a time';

CREATE FUNCTION tco_internal.month_of(day date) RETURNS date
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN date_trunc('month', day::timestamp)::date;
COMMENT ON FUNCTION tco_internal.month_of(date) IS 'the first day of a day''s month';

CREATE FUNCTION tco_internal.months_between(from_date date, to_date date) RETURNS SETOF date
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE ROWS 48
BEGIN ATOMIC
	SELECT month::date FROM generate_series(tco_internal.month_of(from_date)::timestamp, (to_date - 1)::timestamp, '1 month') month;
END;
COMMENT ON FUNCTION tco_internal.months_between(date, date) IS 'the first days of the months that a period touches';

CREATE FUNCTION tco_internal.utc_hour(at timestamptz) RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN date_bin('1 hour', at, '2000-01-01 00:00+00');
COMMENT ON FUNCTION tco_internal.utc_hour(timestamptz) IS 'the start of the UTC hour that holds a time';

CREATE FUNCTION tco_internal.utc_plus(at timestamptz, length interval) RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN timezone('UTC', timezone('UTC', at) + length);
COMMENT ON FUNCTION tco_internal.utc_plus(timestamptz, interval) IS 'a time plus an interval, in UTC';

CREATE FUNCTION tco_internal.microseconds(from_time timestamptz, to_time timestamptz) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (extract(epoch FROM to_time - from_time) * 1000000)::bigint;
COMMENT ON FUNCTION tco_internal.microseconds(timestamptz, timestamptz) IS 'the length of a period';

CREATE FUNCTION tco_internal.hours_starting(from_time timestamptz, to_time timestamptz) RETURNS tstzrange
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN CASE WHEN from_time <= to_time THEN tstzrange(
		tco_internal.utc_hour(from_time + interval '1 hour -1 microsecond'),
		tco_internal.utc_hour(to_time + interval '1 hour -1 microsecond'))
	WHEN tco_internal.refuse('to_time', 'on or after from_time', to_time::text,
		'A period runs from from_time up to, but not including, to_time.') THEN NULL END;
COMMENT ON FUNCTION tco_internal.hours_starting(timestamptz, timestamptz) IS
	'the whole UTC hours that start in a period, or an error if it runs backwards';

CREATE FUNCTION tco_internal.hours_text(length interval) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN trim_scale(round(extract(epoch FROM length) / 3600, 1))::text || ' h';
COMMENT ON FUNCTION tco_internal.hours_text(interval) IS 'an interval in hours, for a message';

CREATE FUNCTION tco_internal.minute_text(at timestamptz) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN to_char(timezone('UTC', at), 'YYYY-MM-DD HH24:MI "UTC"');
COMMENT ON FUNCTION tco_internal.minute_text(timestamptz) IS 'a time, for a message';

CREATE FUNCTION tco_internal.days_of(from_time timestamptz, to_time timestamptz) RETURNS daterange
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN from_time < to_time
	THEN daterange(tco_internal.utc_day(from_time), (timezone('UTC', to_time) - interval '1 microsecond')::date + 1)
	ELSE 'empty' END;
COMMENT ON FUNCTION tco_internal.days_of(timestamptz, timestamptz) IS 'the UTC days that a period touches';

CREATE FUNCTION tco_internal.each_day(days datemultirange) RETURNS SETOF date
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE ROWS 30
BEGIN ATOMIC
	SELECT lower(r) + generate_series(0, upper(r) - lower(r) - 1) FROM unnest(days) r;
END;
COMMENT ON FUNCTION tco_internal.each_day(datemultirange) IS 'the days of some finite ranges, in order';

-- Being strict, this is not inlined. So its hours come in order, and the engine costs each day once.
CREATE FUNCTION tco_internal.each_hour(days datemultirange) RETURNS SETOF timestamptz
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE ROWS 24
BEGIN ATOMIC
	SELECT timezone('UTC', generate_series(lower(r)::timestamp, upper(r) - interval '1 hour', '1 hour')) FROM unnest(days) r;
END;
COMMENT ON FUNCTION tco_internal.each_hour(datemultirange) IS 'the UTC hours of some finite ranges of days, in order';

-- Division for the views, rounded as the C functions round.

CREATE FUNCTION tco_internal.ratio(part numeric, whole numeric) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN trim_scale(round(div(part * 10000000000000, nullif(whole, 0)) * 0.0000000000001, 12));
COMMENT ON FUNCTION tco_internal.ratio(numeric, numeric) IS
	'part / whole, rounded once to 12 places; NULL if whole is 0';

-- Shares of a running total, subtracted from each other, add up exactly to the whole.
CREATE FUNCTION tco_internal.part_of(whole numeric, part numeric, total numeric) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
	WHEN part = 0 THEN whole * 0
	WHEN part = total THEN whole
	ELSE tco_internal.ratio(whole * part, total) END;
COMMENT ON FUNCTION tco_internal.part_of(numeric, numeric, numeric) IS
	'whole * part / total, rounded once to 12 places';

-- Checks that must hold whatever other transactions do, at any isolation level.

CREATE FUNCTION tco_internal.latest_value(query text) RETURNS text
	AS 'MODULE_PATHNAME', 'tco_latest_value' LANGUAGE C VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION tco_internal.latest_value(text) IS 'the first value of a query that sees all that has been committed';

CREATE FUNCTION tco_internal.require_latest(relation regclass, condition text = 'true') RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	query text := format('SELECT md5(array_agg(ctid ORDER BY ctid)::text) FROM %s WHERE %s', relation, condition);
	seen text;
BEGIN
	IF current_setting('transaction_isolation') NOT IN ('repeatable read', 'serializable') THEN
		RETURN;
	END IF;
	EXECUTE query INTO seen;
	IF seen IS DISTINCT FROM tco_internal.latest_value(query) THEN
		RAISE serialization_failure USING HINT = 'Run the transaction again.',
			MESSAGE = format('could not serialize access, because another transaction has changed %s', relation);
	END IF;
END
$$;
COMMENT ON FUNCTION tco_internal.require_latest(regclass, text) IS
	'fail if this transaction''s snapshot misses a change to a small table, or to the rows that meet a condition';

-- Keys share a fixed number of locks, so that a large insert cannot fill the server's lock table.
CREATE FUNCTION tco_internal.lock_key(key text) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
RETURN pg_advisory_xact_lock(7627631, hashtext(key COLLATE "C") & 1023);
COMMENT ON FUNCTION tco_internal.lock_key(text) IS 'wait for other transactions that check the same key';

-- A dump sets check_function_bodies off. What a database once held must come back, even if a check would now refuse it.
CREATE FUNCTION tco_internal.is_restoring() RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN NOT current_setting('check_function_bodies')::boolean;
COMMENT ON FUNCTION tco_internal.is_restoring() IS 'whether this session is restoring a dump';

-- Which days' raw rows have changed, so that a refresh redoes those days only.

-- Writers only add rows of their own, so they never wait for each other. A refresh removes the rows that it has seen.
CREATE TABLE tco_internal.changed_day (
	origin text,
	day date,
	version uuid,
	PRIMARY KEY (day, origin, version)
);
COMMENT ON TABLE tco_internal.changed_day IS 'a row for each UTC day that a transaction has changed since the day was rolled up';

-- The triggers on the tables of use fire during a restore too, so what they write must stay out of the dump.
SELECT pg_catalog.pg_extension_config_dump('tco_internal.changed_day', $$WHERE origin <> 'cluster_use'$$);

CREATE FUNCTION tco_internal.note_change(origin text, days date[]) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.changed_day
	SELECT DISTINCT note_change.origin, day, (SELECT md5(pg_current_xact_id()::text || extract(epoch FROM now())::text)::uuid)
	FROM unnest(days) day
	WHERE day IS NOT NULL
	ON CONFLICT DO NOTHING;
END;
COMMENT ON FUNCTION tco_internal.note_change(text, date[]) IS 'record that some UTC days have changed';

CREATE FUNCTION tco_internal.is_subscribed(relation regclass) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN EXISTS (SELECT FROM pg_catalog.pg_subscription_rel WHERE srrelid = relation);
COMMENT ON FUNCTION tco_internal.is_subscribed(regclass) IS 'whether a table''s rows come from a publisher';

-- A row that is written here could collide with one of the publisher's, which halts the subscription.
CREATE FUNCTION tco_internal.refuse_subscribed(VARIADIC relations regclass[]) RETURNS void
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	subscribed regclass := (SELECT r FROM unnest(relations) r WHERE tco_internal.is_subscribed(r) LIMIT 1);
BEGIN
	IF subscribed IS NOT NULL THEN
		RAISE object_not_in_prerequisite_state USING MESSAGE = format('table %s comes from a subscription', subscribed),
			HINT = 'Do this on the publisher, or leave the table out of the publication.';
	END IF;
END
$$;
COMMENT ON FUNCTION tco_internal.refuse_subscribed(regclass[]) IS 'raise an error if one of some tables must not be written here';

-- The publisher's refresh removes its notes, perhaps before a subscriber that has its own rollups has seen them.
CREATE FUNCTION tco_internal.keep_note() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	IF NOT tco_internal.is_subscribed('tco_internal.daily_cost') THEN
		NEW.version := gen_random_uuid();
	END IF;
	RETURN NEW;
END
$$;
COMMENT ON FUNCTION tco_internal.keep_note() IS 'give a replicated note a key that the publisher does not delete';

CREATE TRIGGER note_is_kept BEFORE INSERT ON tco_internal.changed_day FOR EACH ROW EXECUTE FUNCTION tco_internal.keep_note();
ALTER TABLE tco_internal.changed_day ENABLE REPLICA TRIGGER note_is_kept;
COMMENT ON TRIGGER note_is_kept ON tco_internal.changed_day IS 'fires on a subscriber only';

CREATE FUNCTION tco_internal.may_miss_changes() RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT count(*) > 0 AND NOT (bool_or(relname = 'changed_day') AND bool_and(srsubstate = 'r'))
	FROM pg_catalog.pg_subscription_rel JOIN pg_catalog.pg_class c ON c.oid = srrelid
	WHERE relnamespace::regnamespace::text IN ('tco', 'tco_internal')
		AND relname IN ('changed_day', 'cluster_use', 'job', 'node_down', 'telemetry_hour', 'serving_pod', 'billing_row', 'tpu_span', 'tpu_usage');
END;
COMMENT ON FUNCTION tco_internal.may_miss_changes() IS
	'whether raw rows come from a publisher without its notes, or are still being copied';

CREATE SEQUENCE tco_internal.row_number_seq;
COMMENT ON SEQUENCE tco_internal.row_number_seq IS 'numbers the rows of a dump from 0.1.0, in tables that had no key then';

-- What a team role may see. Views filter their rows with the functions here, and are security barriers.

CREATE VIEW tco_internal.team_mark AS SELECT;
COMMENT ON VIEW tco_internal.team_mark IS 'a role that is granted this sees only its teams, unless it is a reader';

CREATE TYPE tco_internal.role_id;
CREATE FUNCTION tco_internal.role_id_in(cstring) RETURNS tco_internal.role_id
	AS 'MODULE_PATHNAME', 'tco_role_id_in' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.role_id_in(cstring) IS 'the role with a name, or none';
CREATE FUNCTION tco_internal.role_id_out(tco_internal.role_id) RETURNS cstring
	AS 'MODULE_PATHNAME', 'tco_role_id_out' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.role_id_out(tco_internal.role_id) IS 'the name of a role, or an empty text';
CREATE TYPE tco_internal.role_id (INPUT = tco_internal.role_id_in, OUTPUT = tco_internal.role_id_out, LIKE = pg_catalog.oid);
COMMENT ON TYPE tco_internal.role_id IS 'a role; unlike regrole, it can be restored on a server that lacks the role';
CREATE CAST (tco_internal.role_id AS pg_catalog.oid) WITHOUT FUNCTION AS IMPLICIT;
COMMENT ON CAST (tco_internal.role_id AS pg_catalog.oid) IS 'lets roles be compared';
CREATE CAST (pg_catalog.oid AS tco_internal.role_id) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (pg_catalog.oid AS tco_internal.role_id) IS 'lets a role be stored';

-- src/access/team.c reads these columns by position. There is no key, since all missing roles are restored as the same value.
CREATE TABLE tco_internal.team_grant (role tco_internal.role_id NOT NULL, team text NOT NULL);
COMMENT ON TABLE tco_internal.team_grant IS 'the teams of each team role';
ALTER TABLE tco_internal.team_grant REPLICA IDENTITY FULL;
SELECT pg_catalog.pg_extension_config_dump('tco_internal.team_grant', '');

CREATE FUNCTION tco_internal.team_support(internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_team_support' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.team_support(internal) IS 'fills in the argument path with the views that a query goes through';

CREATE FUNCTION tco_internal.sees_team(team text, path oid[] = NULL) RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_sees_team' LANGUAGE C STABLE PARALLEL SAFE SUPPORT tco_internal.team_support;
COMMENT ON FUNCTION tco_internal.sees_team(text, oid[]) IS
	'whether the calling role may see a team''s rows; a team role sees no row whose team is NULL';

-- Unlike sees_team(), this stays false for other teams if the role stops being a team role while a function runs.
CREATE FUNCTION tco_internal.has_team_grant(team text, path oid[] = NULL) RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_has_team_grant' LANGUAGE C STABLE PARALLEL SAFE SUPPORT tco_internal.team_support;
COMMENT ON FUNCTION tco_internal.has_team_grant(text, oid[]) IS 'whether the calling role is a team role that may see a team';

CREATE FUNCTION tco_internal.sees_all_teams(path oid[] = NULL) RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_sees_all_teams' LANGUAGE C STABLE PARALLEL SAFE SUPPORT tco_internal.team_support;
COMMENT ON FUNCTION tco_internal.sees_all_teams(oid[]) IS 'false for a team role, also inside a SECURITY DEFINER function';

-- From its parts under two policies, a team could work out the whole company's cost.
CREATE FUNCTION tco_internal.team_options(options jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	policy text := (SELECT min(p) FROM unnest(ARRAY[options ->> 'idle', options ->> 'shared']) p WHERE p NOT IN ('holder', 'apart'));
BEGIN
	IF policy IS NOT NULL AND NOT tco_internal.sees_all_teams() THEN
		RAISE insufficient_privilege USING MESSAGE = format('a team role cannot choose policy "%s"', policy),
			DETAIL = 'Only holder and apart reveal nothing of other teams.', HINT = 'Leave out the option to get the company''s policy.';
	END IF;
	RETURN options;
END
$$;
COMMENT ON FUNCTION tco_internal.team_options(jsonb) IS 'the same options, or an error if a team role may not give them';

-- Exchange rates, and converting with them. src/finance/exchange.c finds the rate for a day.

CREATE FUNCTION tco_internal.currency_code(value text, name text) RETURNS text
	AS 'MODULE_PATHNAME', 'tco_currency_code' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.currency_code(text, text) IS 'a currency''s code in capitals, or an error that names the argument';

CREATE FUNCTION tco_internal.check_currency(value text, name text) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE WHEN tco_internal.currency_code(value, name) <> value
	THEN tco_internal.refuse(name, 'in capitals', value, 'Use the ISO 4217 code, such as USD or EUR.') ELSE true END;
COMMENT ON FUNCTION tco_internal.check_currency(text, text) IS 'true, or an error for a text that is not a currency''s code in capitals';

CREATE FUNCTION tco_internal.check_exchange_rate(on_date date, from_currency text, to_currency text, rate numeric) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
	WHEN on_date NOT BETWEEN '1970-01-01' AND '9999-12-31'
		THEN tco_internal.refuse('on_date', 'in the years 1970 to 9999', on_date::text, 'Check its year.')
	WHEN from_currency = to_currency THEN tco_internal.refuse('to_currency', 'another than from_currency', to_currency,
		'A currency needs no rate to itself.')
	WHEN rate NOT BETWEEN 1e-15 AND 1e15 OR scale(rate) > 100
		THEN tco_internal.refuse('rate', 'between 1e-15 and 1e15, with at most 100 decimal places', rate::text,
			'Give what one unit of from_currency is worth in to_currency.')
	ELSE tco_internal.check_currency(from_currency, 'from_currency') AND tco_internal.check_currency(to_currency, 'to_currency') END;
COMMENT ON FUNCTION tco_internal.check_exchange_rate(date, text, text, numeric) IS
	'true, or an error that says what is wrong with a row of tco.exchange_rate';

CREATE TABLE tco.exchange_rate (
	on_date date,
	from_currency text,
	to_currency text,
	rate numeric NOT NULL,
	PRIMARY KEY (on_date, from_currency, to_currency),
	CONSTRAINT rate_is_valid CHECK (tco_internal.check_exchange_rate(on_date, from_currency, to_currency, rate))
);
COMMENT ON TABLE tco.exchange_rate IS 'Dated exchange rates. Inverse and cross rates follow from them.';
COMMENT ON COLUMN tco.exchange_rate.on_date IS
	'The first UTC day of the rate. It holds until the next rate of the pair, for at most 35 more days.';
COMMENT ON COLUMN tco.exchange_rate.from_currency IS 'An ISO 4217 code, such as EUR.';
COMMENT ON COLUMN tco.exchange_rate.to_currency IS 'Another code, such as USD.';
COMMENT ON COLUMN tco.exchange_rate.rate IS 'What one unit of from_currency is worth in to_currency.';
SELECT pg_catalog.pg_extension_config_dump('tco.exchange_rate', '');

CREATE FUNCTION tco_internal.capitalize_pair() RETURNS trigger
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	NEW.from_currency := tco_internal.currency_code(NEW.from_currency, 'from_currency');
	NEW.to_currency := tco_internal.currency_code(NEW.to_currency, 'to_currency');
	RETURN NEW;
END
$$;
COMMENT ON FUNCTION tco_internal.capitalize_pair() IS 'puts the currencies of a rate in capitals';

CREATE TRIGGER capitalize BEFORE INSERT OR UPDATE ON tco.exchange_rate FOR EACH ROW
	WHEN (NEW.from_currency || NEW.to_currency <> upper(NEW.from_currency || NEW.to_currency COLLATE "C"))
	EXECUTE FUNCTION tco_internal.capitalize_pair();
COMMENT ON TRIGGER capitalize ON tco.exchange_rate IS 'lets users write usd for USD';

CREATE TABLE tco_internal.closed_rate (
	month date,
	edition integer,	-- 1 at the close; a further one is taken when rates arrive that the month lacked
	on_date date,
	from_currency text,
	to_currency text,
	rate numeric NOT NULL,
	PRIMARY KEY (month, edition, on_date, from_currency, to_currency)
);
COMMENT ON TABLE tco_internal.closed_rate IS 'the exchange rates that each closed month keeps';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.closed_rate', '');

-- A company's monthly rate may be dated on the last working day of the month before, or cover five weeks.
CREATE FUNCTION tco_internal.rate_age_limit() RETURNS integer LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN 35;
COMMENT ON FUNCTION tco_internal.rate_age_limit() IS 'for how many days after its own an exchange rate may hold';

CREATE FUNCTION tco_internal.current_rates(month date) RETURNS SETOF tco.exchange_rate
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT * FROM tco.exchange_rate WHERE on_date >= month - tco_internal.rate_age_limit() AND on_date < month + 31;
END;
COMMENT ON FUNCTION tco_internal.current_rates(date) IS 'the rows of tco.exchange_rate that may hold on a day of a month';

CREATE FUNCTION tco_internal.rates_of_month(month date)
RETURNS TABLE (edition integer, from_currency text, to_currency text, first_day date, last_day date, rate numeric)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT coalesce(edition, 0), from_currency, to_currency, on_date, on_date + tco_internal.rate_age_limit(), rate
	FROM (
		SELECT edition, on_date, from_currency, to_currency, rate FROM tco_internal.closed_rate c WHERE c.month = rates_of_month.month
		UNION ALL
		SELECT NULL, * FROM tco_internal.current_rates(month)) r
	ORDER BY r.edition NULLS LAST, from_currency COLLATE "C", to_currency COLLATE "C", on_date DESC;
END;
COMMENT ON FUNCTION tco_internal.rates_of_month(date) IS 'the rates for a month: first those that it keeps, then the current ones';

CREATE FUNCTION tco.exchange(amount numeric, from_currency text, to_currency text, on_date date) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_exchange' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.exchange(numeric, text, text, date) IS
	'Converts an amount at the rate of a day, or returns NULL if there is no rate. A closed month uses the rates that it kept.';

CREATE FUNCTION tco_private.convert(amount numeric, from_currency text, to_currency text, day date) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_convert_stored' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_private.convert(numeric, text, text, date) IS
	'tco.exchange() for views; a day after today that has no rate takes today''s';

CREATE FUNCTION tco_private.reporting_currency() RETURNS text
	AS 'MODULE_PATHNAME', 'tco_get_reporting_currency' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_private.reporting_currency() IS 'tco_internal.chosen_currency() for views, read once for a snapshot';

CREATE FUNCTION tco_private.converted(amount numeric, currency text, day date) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_converted' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_private.converted(numeric, text, date) IS 'a day''s amount in the reporting currency; NULL without a rate';

CREATE FUNCTION tco_private.unconverted(amount numeric, currency text, day date) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_unconverted' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_private.unconverted(numeric, text, date) IS 'the amount if converted() has no rate for it, and else 0';

CREATE VIEW tco_internal.reporting AS SELECT tco_private.reporting_currency() AS currency;
COMMENT ON VIEW tco_internal.reporting IS 'one row with the reporting currency, for code that cannot name tco_private';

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

-- What a cluster costs in a period of the calendar, and what is left on the books.

CREATE FUNCTION tco_internal.cluster_accrual(
	cluster tco.cluster, from_date date, to_date date,
	OUT depreciation numeric, OUT interest numeric, OUT running_cost numeric, OUT book_value numeric)
	AS 'MODULE_PATHNAME', 'tco_cluster_accrual' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION tco_internal.cluster_accrual(tco.cluster, date, date) IS
	'what a cluster costs in a period, and its book value at the end; NULL without in_service';

CREATE FUNCTION tco.book_value(cluster tco.cluster, on_date date) RETURNS numeric
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN (tco_internal.cluster_accrual(cluster, on_date, on_date)).book_value;
COMMENT ON FUNCTION tco.book_value(tco.cluster, date) IS
	'the capex that is not yet written off when a date begins; NULL without in_service';

-- Splitting an amount.

CREATE FUNCTION tco.allocate(amount numeric, weights numeric[], scale integer = 2) RETURNS numeric[]
	AS 'MODULE_PATHNAME', 'tco_allocate' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.allocate(numeric, numeric[], integer) IS
	'splits an amount in proportion to weights, into parts that add up to it exactly';

-- Aggregates over dated cash flows: breakeven, present value and rate of return.

CREATE FUNCTION tco_internal.flow_combine(internal, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_flow_combine' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.flow_combine(internal, internal) IS
	'combine function of aggregates over cash flows';

CREATE FUNCTION tco_internal.flow_serialize(internal) RETURNS bytea
	AS 'MODULE_PATHNAME', 'tco_flow_serialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.flow_serialize(internal) IS
	'serial function of aggregates over cash flows';

CREATE FUNCTION tco_internal.flow_deserialize(bytea, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_flow_deserialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.flow_deserialize(bytea, internal) IS
	'deserial function of aggregates over cash flows';

CREATE FUNCTION tco_internal.breakeven_final(internal) RETURNS date
	AS 'MODULE_PATHNAME', 'tco_breakeven_final' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.breakeven_final(internal) IS 'final function of breakeven_agg';

CREATE FUNCTION tco_internal.flow_accum(internal, date, numeric) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_flow_accum' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.flow_accum(internal, date, numeric) IS
	'transition function of breakeven_agg';

CREATE AGGREGATE tco.breakeven_agg(on_date date, cash_flow numeric) (
	STYPE = internal, SSPACE = 4096, PARALLEL = SAFE,
	SFUNC = tco_internal.flow_accum, FINALFUNC = tco_internal.breakeven_final,
	COMBINEFUNC = tco_internal.flow_combine,
	SERIALFUNC = tco_internal.flow_serialize, DESERIALFUNC = tco_internal.flow_deserialize
);
COMMENT ON AGGREGATE tco.breakeven_agg(date, numeric) IS
	'the date from which the running total stays at or above 0, or infinity';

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

CREATE TYPE tco.irr_agg_result AS (
	irr numeric,
	status text,
	reason text
);
COMMENT ON TYPE tco.irr_agg_result IS 'the result of irr_agg()';

CREATE FUNCTION tco_internal.irr_final(internal) RETURNS tco.irr_agg_result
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

-- A cluster's cash flows, and what they are worth now.

CREATE TYPE tco.cash_flows_result AS (
	month_number numeric,
	on_date date,
	kind text,
	name text,
	cash_flow numeric,
	present_value numeric,
	chip_hours numeric,
	currency text
);
COMMENT ON TYPE tco.cash_flows_result IS 'a row of cash_flows()';

CREATE FUNCTION tco.cash_flows(
	cluster tco.cluster, horizon interval, annual_rate numeric = 0, rent tco.price = NULL,
	options jsonb = '{}') RETURNS SETOF tco.cash_flows_result
	AS 'MODULE_PATHNAME', 'tco_cash_flows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 400;
COMMENT ON FUNCTION tco.cash_flows(tco.cluster, interval, numeric, tco.price, jsonb) IS
	'a cluster''s payments by month and line, and the rent that it avoids if one is given';

CREATE TYPE tco.appraisal_result AS (
	present_cost numeric,
	present_chip_hours numeric,
	levelized_cost numeric,
	npv numeric,
	irr numeric,
	irr_status text,
	payback_months numeric,
	discounted_payback_months numeric,
	book_value numeric,
	currency text,
	reason text
);
COMMENT ON TYPE tco.appraisal_result IS 'the result of appraisal()';

CREATE FUNCTION tco.appraisal(
	cluster tco.cluster, horizon interval, annual_rate numeric = 0, rent tco.price = NULL,
	options jsonb = '{}') RETURNS tco.appraisal_result
	AS 'MODULE_PATHNAME', 'tco_appraisal' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION tco.appraisal(tco.cluster, interval, numeric, tco.price, jsonb) IS
	'what a cluster''s cash flows come to: levelized cost and, against a rent, NPV, IRR and payback';

-- Buy, commit or rent, and how sure that is.

CREATE TYPE tco.buy_or_rent_result AS (
	plan text,
	verdict text,
	chips numeric,
	present_cost numeric,
	levelized_cost numeric,
	coverage numeric,
	rival text,
	margin numeric,
	crossover_months numeric,
	saving numeric,
	payback_months numeric,
	currency text,
	reason text
);
COMMENT ON TYPE tco.buy_or_rent_result IS 'a row of buy_or_rent()';
COMMENT ON COLUMN tco.buy_or_rent_result.plan IS 'on_demand, own, or a commitment such as commit_1y or commit_18m';
COMMENT ON COLUMN tco.buy_or_rent_result.verdict IS 'wins, ties or loses; NULL without a price or a demand';
COMMENT ON COLUMN tco.buy_or_rent_result.chips IS 'how many chips to buy or commit to; 0 for on_demand';
COMMENT ON COLUMN tco.buy_or_rent_result.present_cost IS 'the discounted cost of all the work, with the overflow that is rented on demand';
COMMENT ON COLUMN tco.buy_or_rent_result.levelized_cost IS 'the cost of one chip-hour of that work';
COMMENT ON COLUMN tco.buy_or_rent_result.coverage IS 'the share of the work that its bought or committed chips do';
COMMENT ON COLUMN tco.buy_or_rent_result.rival IS 'the cheapest other plan';
COMMENT ON COLUMN tco.buy_or_rent_result.margin IS 'how much less it costs than its rival; negative if it costs more';
COMMENT ON COLUMN tco.buy_or_rent_result.crossover_months IS 'the month from which its present cost so far stays at or below the rival''s, or Infinity';
COMMENT ON COLUMN tco.buy_or_rent_result.saving IS 'how much less it costs than on_demand';
COMMENT ON COLUMN tco.buy_or_rent_result.payback_months IS 'the month from which its present cost so far stays at or below that of on_demand, or Infinity';
COMMENT ON COLUMN tco.buy_or_rent_result.currency IS 'the currency of the cluster';
COMMENT ON COLUMN tco.buy_or_rent_result.reason IS 'the verdict in words with its caveats, or why there is none';

CREATE FUNCTION tco.buy_or_rent(
	cluster tco.cluster, catalog tco.price_catalog, provider text, region text, demand numeric[],
	at timestamptz = now(), options jsonb = '{}') RETURNS SETOF tco.buy_or_rent_result
	AS 'MODULE_PATHNAME', 'tco_buy_or_rent' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 4;
COMMENT ON FUNCTION tco.buy_or_rent(
	tco.cluster, tco.price_catalog, text, text, numeric[], timestamptz, jsonb) IS
	'the present cost of renting, committing for each term in the catalog and owning, for an hourly demand. '
	'The options are horizon, slice, existing, a size such as own_chips, and any assumption, such as annual_rate or commit_2y_rate';

CREATE FUNCTION tco.buy_or_rent(
	cluster tco.cluster, catalog tco.price_catalog, provider text, region text,
	utilization numeric, at timestamptz = now(), options jsonb = '{}') RETURNS SETOF tco.buy_or_rent_result
	AS 'MODULE_PATHNAME', 'tco_buy_or_rent_flat' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 4;
COMMENT ON FUNCTION tco.buy_or_rent(
	tco.cluster, tco.price_catalog, text, text, numeric, timestamptz, jsonb) IS
	'the present cost of renting, committing for each term in the catalog and owning, for a flat utilization. '
	'The options are horizon, slice, existing, a size such as own_chips, and any assumption, such as annual_rate or commit_2y_rate';

CREATE TYPE tco.switching_values_result AS (
	assumption text,
	status text,
	base_value numeric,
	switching_value numeric,
	change numeric,
	winner text,
	new_winner text,
	reason text
);
COMMENT ON TYPE tco.switching_values_result IS 'a row of switching_values()';
COMMENT ON COLUMN tco.switching_values_result.assumption IS 'the name of the assumption, which is also its key in the options';
COMMENT ON COLUMN tco.switching_values_result.status IS 'switches, never or no_verdict';
COMMENT ON COLUMN tco.switching_values_result.base_value IS 'its value in the question';
COMMENT ON COLUMN tco.switching_values_result.switching_value IS 'the value at which the winner and the new winner tie';
COMMENT ON COLUMN tco.switching_values_result.change IS 'the move as a share of the base value, or of one plus a growth; NULL from a base of 0';
COMMENT ON COLUMN tco.switching_values_result.winner IS 'the cheapest plan at the base value';
COMMENT ON COLUMN tco.switching_values_result.new_winner IS 'the cheapest plan beyond the switching value';
COMMENT ON COLUMN tco.switching_values_result.reason IS 'the result in words, with what the comparison leaves out';

CREATE FUNCTION tco.switching_values(
	cluster tco.cluster, catalog tco.price_catalog, provider text, region text, demand numeric[],
	at timestamptz = now(), options jsonb = '{}') RETURNS SETOF tco.switching_values_result
	AS 'MODULE_PATHNAME', 'tco_switching_values' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 20;
COMMENT ON FUNCTION tco.switching_values(
	tco.cluster, tco.price_catalog, text, text, numeric[], timestamptz, jsonb) IS
	'the value of each assumption at which the winner changes, for an hourly demand. The options are those of buy_or_rent()';

CREATE FUNCTION tco.switching_values(
	cluster tco.cluster, catalog tco.price_catalog, provider text, region text,
	utilization numeric, at timestamptz = now(), options jsonb = '{}')
	RETURNS SETOF tco.switching_values_result
	AS 'MODULE_PATHNAME', 'tco_switching_values_flat' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 20;
COMMENT ON FUNCTION tco.switching_values(
	tco.cluster, tco.price_catalog, text, text, numeric, timestamptz, jsonb) IS
	'the value of each assumption at which the winner changes, for a flat utilization. The options are those of buy_or_rent()';

CREATE TYPE tco.simulate_result AS (
	plan text,
	chips numeric,
	cost_p10 numeric,
	cost_p50 numeric,
	cost_p90 numeric,
	saving_p10 numeric,
	saving_p50 numeric,
	saving_p90 numeric,
	loss_chance numeric,
	win_chance numeric,
	currency text,
	reason text
);
COMMENT ON TYPE tco.simulate_result IS 'a row of simulate()';
COMMENT ON COLUMN tco.simulate_result.plan IS 'the name of the plan, choice or mix';
COMMENT ON COLUMN tco.simulate_result.chips IS 'its size, which is chosen on the base case and then kept';
COMMENT ON COLUMN tco.simulate_result.cost_p10 IS 'the present cost that 10% of cases stay within';
COMMENT ON COLUMN tco.simulate_result.cost_p50 IS 'the median present cost';
COMMENT ON COLUMN tco.simulate_result.cost_p90 IS 'the present cost that 90% of cases stay within';
COMMENT ON COLUMN tco.simulate_result.saving_p10 IS 'the 10th percentile of the saving against renting everything';
COMMENT ON COLUMN tco.simulate_result.saving_p50 IS 'the median of that saving';
COMMENT ON COLUMN tco.simulate_result.saving_p90 IS 'the 90th percentile of that saving';
COMMENT ON COLUMN tco.simulate_result.loss_chance IS 'the share of cases in which that saving is negative';
COMMENT ON COLUMN tco.simulate_result.win_chance IS 'the share of cases in which it is the cheapest single plan; for a mix, in which it beats them all';
COMMENT ON COLUMN tco.simulate_result.currency IS 'the currency of the costs';
COMMENT ON COLUMN tco.simulate_result.reason IS 'why it has no figures, or else its caveats';

CREATE FUNCTION tco.simulate(
	cluster tco.cluster, catalog tco.price_catalog, provider text, region text, demand numeric[],
	ranges jsonb, at timestamptz = now(), options jsonb = '{}') RETURNS SETOF tco.simulate_result
	AS 'MODULE_PATHNAME', 'tco_simulate' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 4;
COMMENT ON FUNCTION tco.simulate(
	tco.cluster, tco.price_catalog, text, text, numeric[], jsonb, timestamptz, jsonb) IS
	'the spread of each plan''s cost over seeded cases, for an hourly demand. The options are those of buy_or_rent(), and cases and seed';

CREATE FUNCTION tco.simulate(
	cluster tco.cluster, catalog tco.price_catalog, provider text, region text,
	utilization numeric, ranges jsonb, at timestamptz = now(), options jsonb = '{}')
	RETURNS SETOF tco.simulate_result
	AS 'MODULE_PATHNAME', 'tco_simulate_flat' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 4;
COMMENT ON FUNCTION tco.simulate(
	tco.cluster, tco.price_catalog, text, text, numeric, jsonb, timestamptz, jsonb) IS
	'the spread of each plan''s cost over seeded cases, for a flat utilization. The options are those of buy_or_rent(), and cases and seed';

-- Whether to keep a cluster that is already paid for.

CREATE TYPE tco.keep_or_retire_result AS (
	verdict text,
	keep_cost numeric,
	retire_cost numeric,
	retire_on date,
	book_value numeric,
	currency text,
	reason text,
	margin numeric,
	resale_value numeric,
	write_off numeric
);
COMMENT ON TYPE tco.keep_or_retire_result IS 'the result of keep_or_retire()';
COMMENT ON COLUMN tco.keep_or_retire_result.verdict IS 'retire if now is the best time for that, and otherwise keep';
COMMENT ON COLUMN tco.keep_or_retire_result.keep_cost IS
	'the present cost of keeping it for the whole horizon: running costs, replacements, the resale value lost and freed_value';
COMMENT ON COLUMN tco.keep_or_retire_result.retire_cost IS 'the present cost of retiring it now and renting the same work';
COMMENT ON COLUMN tco.keep_or_retire_result.retire_on IS 'the best day to retire it; NULL if it should stay for the whole horizon';
COMMENT ON COLUMN tco.keep_or_retire_result.book_value IS 'what retiring it now would write off, before any sale; it does not affect the verdict';
COMMENT ON COLUMN tco.keep_or_retire_result.currency IS 'the currency of all amounts';
COMMENT ON COLUMN tco.keep_or_retire_result.reason IS 'the verdict in words, with its caveats';
COMMENT ON COLUMN tco.keep_or_retire_result.margin IS
	'for keep, what waiting until retire_on saves against retire_cost; for retire, what that saves against keep_cost';
COMMENT ON COLUMN tco.keep_or_retire_result.resale_value IS 'what it is taken to sell for now';
COMMENT ON COLUMN tco.keep_or_retire_result.write_off IS 'the book value that is left on retire_on';

CREATE FUNCTION tco.keep_or_retire(
	cluster tco.cluster, rent tco.price, utilization numeric, at timestamptz = now(), options jsonb = '{}')
	RETURNS tco.keep_or_retire_result
	AS 'MODULE_PATHNAME', 'tco_keep_or_retire' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION tco.keep_or_retire(tco.cluster, tco.price, numeric, timestamptz, jsonb) IS
	'whether and when to retire a cluster that is in service and rent its work, ignoring money already spent; the options are horizon, '
	'speed, freed_value, annual_rate, demand_growth, rent_growth, opex_factor, resale_factor, price_growth, power_price, power_growth, '
	'failure_rate and maintenance_downtime';

-- How many chips to commit to.

CREATE TYPE tco.commitment_agg_result AS (
	chips numeric,
	cost numeric,
	on_demand_cost numeric,
	saving numeric
);
COMMENT ON TYPE tco.commitment_agg_result IS 'the result of commitment_agg()';

CREATE FUNCTION tco_internal.commitment_accum(internal, numeric, numeric, numeric) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_commitment_accum' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.commitment_accum(internal, numeric, numeric, numeric) IS
	'transition function of commitment_agg';

CREATE FUNCTION tco_internal.commitment_combine(internal, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_commitment_combine' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.commitment_combine(internal, internal) IS
	'combine function of commitment_agg';

CREATE FUNCTION tco_internal.commitment_serialize(internal) RETURNS bytea
	AS 'MODULE_PATHNAME', 'tco_commitment_serialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.commitment_serialize(internal) IS
	'serial function of commitment_agg';

CREATE FUNCTION tco_internal.commitment_deserialize(bytea, internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'tco_commitment_deserialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.commitment_deserialize(bytea, internal) IS
	'deserial function of commitment_agg';

CREATE FUNCTION tco_internal.commitment_final(internal) RETURNS tco.commitment_agg_result
	AS 'MODULE_PATHNAME', 'tco_commitment_final' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.commitment_final(internal) IS 'final function of commitment_agg';

CREATE AGGREGATE tco.commitment_agg(chips numeric, on_demand_rate numeric, committed_rate numeric) (
	STYPE = internal, SSPACE = 4096, PARALLEL = SAFE,
	SFUNC = tco_internal.commitment_accum, FINALFUNC = tco_internal.commitment_final,
	COMBINEFUNC = tco_internal.commitment_combine,
	SERIALFUNC = tco_internal.commitment_serialize, DESERIALFUNC = tco_internal.commitment_deserialize
);
COMMENT ON AGGREGATE tco.commitment_agg(numeric, numeric, numeric) IS
	'the best commitment in hindsight, from a row for each hour';

CREATE TYPE tco.commitment_advice_result AS (
	status text,
	chips numeric,
	cost numeric,
	on_demand_cost numeric,
	saving numeric,
	backtest_chips numeric,
	backtest_on_demand_cost numeric,
	backtest_saving numeric,
	hours numeric,
	existing_chips numeric,
	currency text,
	reason text
);
COMMENT ON TYPE tco.commitment_advice_result IS 'the result of commitment_advice()';

CREATE FUNCTION tco.commitment_advice(
	demand numeric[], on_demand_rate tco.price, committed_rate tco.price, options jsonb = '{}')
	RETURNS tco.commitment_advice_result
	AS 'MODULE_PATHNAME', 'tco_commitment_advice' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION tco.commitment_advice(numeric[], tco.price, tco.price, jsonb) IS
	'how many more chips to commit to for an hourly demand, with a backtest';

CREATE TYPE tco.commitment_curve_result AS (
	chips numeric,
	cost numeric,
	saving numeric,
	utilization numeric,
	earlier_saving numeric,
	later_saving numeric,
	is_best boolean,
	currency text
);
COMMENT ON TYPE tco.commitment_curve_result IS 'a row of commitment_curve()';

CREATE FUNCTION tco.commitment_curve(
	demand numeric[], on_demand_rate tco.price, committed_rate tco.price, options jsonb = '{}')
	RETURNS SETOF tco.commitment_curve_result
	AS 'MODULE_PATHNAME', 'tco_commitment_curve' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10000 ROWS 100;
COMMENT ON FUNCTION tco.commitment_curve(numeric[], tco.price, tco.price, jsonb) IS
	'what each size of commitment would have saved for an hourly demand';

-- GPU or TPU.

CREATE TYPE tco.migration_result AS (
	from_total numeric,
	to_total numeric,
	breakeven_months numeric,
	breakeven_monthly_tokens numeric
);
COMMENT ON TYPE tco.migration_result IS 'the result of migration()';

CREATE FUNCTION tco.migration(
	monthly_tokens numeric, months numeric, from_price tco.price, to_price tco.price,
	from_setup numeric = 0, to_setup numeric = 0, to_monthly_upkeep numeric = 0)
	RETURNS tco.migration_result
	AS 'MODULE_PATHNAME', 'tco_migration' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.migration(
	numeric, numeric, tco.price, tco.price, numeric, numeric, numeric) IS
	'the cost of staying and of moving, and when moving pays';

CREATE TYPE tco.equal_throughput_result AS (
	to_chips numeric,
	from_hourly_cost numeric,
	to_hourly_cost numeric,
	hourly_saving numeric,
	winner text,
	breakeven_to_chips numeric,
	currency text
);
COMMENT ON TYPE tco.equal_throughput_result IS 'the result of equal_throughput()';

CREATE FUNCTION tco.equal_throughput(
	from_rate tco.price, from_throughput numeric, to_rate tco.price, to_throughput numeric,
	from_chips numeric = 1) RETURNS tco.equal_throughput_result
	AS 'MODULE_PATHNAME', 'tco_equal_throughput' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.equal_throughput(tco.price, numeric, tco.price, numeric, numeric) IS
	'the hourly cost of the same work on two kinds of chip';

CREATE FUNCTION tco.per_million_tokens(
	rate tco.price, tokens_per_second numeric, utilization numeric = 1) RETURNS tco.price
	AS 'MODULE_PATHNAME', 'tco_per_million_tokens' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.per_million_tokens(tco.price, numeric, numeric) IS
	'the price of a million tokens at a rate, a throughput and a utilization';

CREATE TYPE tco.porting_estimate_result AS (
	estimate text,
	weeks numeric,
	setup numeric,
	monthly_upkeep numeric,
	monthly_engineering numeric,
	monthly_on_call numeric,
	monthly_incidents numeric,
	currency text
);
COMMENT ON TYPE tco.porting_estimate_result IS 'a row of porting_estimate()';

CREATE FUNCTION tco.porting_estimate(
	complexity text, engineer_cost tco.price, options jsonb = '{}') RETURNS SETOF tco.porting_estimate_result
	AS 'MODULE_PATHNAME', 'tco_porting_estimate' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 3;
COMMENT ON FUNCTION tco.porting_estimate(text, tco.price, jsonb) IS
	'a low, base and high set-up and upkeep of a port to TPUs, for migration()';

CREATE TYPE tco.should_use_tpu_result AS (
	verdict text,
	reason text
);
COMMENT ON TYPE tco.should_use_tpu_result IS 'the result of should_use_tpu()';

CREATE FUNCTION tco.should_use_tpu(
	monthly_tokens numeric, on_gcp boolean = false, jax_team boolean = false,
	pytorch_only boolean = false, monthly_spend numeric = NULL, latency_critical boolean = false)
	RETURNS tco.should_use_tpu_result
	AS 'MODULE_PATHNAME', 'tco_should_use_tpu' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco.should_use_tpu(numeric, boolean, boolean, boolean, numeric, boolean) IS
	'a rule of thumb: tpu, gpu or analyze, and why';

-- Facts about accelerators.

CREATE TYPE tco.tpu_shape_result AS (
	accelerator text,
	chips numeric
);
COMMENT ON TYPE tco.tpu_shape_result IS 'the result of tpu_shape()';
COMMENT ON COLUMN tco.tpu_shape_result.accelerator IS 'the kind of chip, such as tpu-v5p';
COMMENT ON COLUMN tco.tpu_shape_result.chips IS 'the number of chips in the slice or machine';

CREATE FUNCTION tco.tpu_shape(name text) RETURNS tco.tpu_shape_result
	AS 'MODULE_PATHNAME', 'tco_tpu_shape' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.tpu_shape(text) IS
	'the accelerator and chips of a TPU slice name or machine type, or NULL if it is unknown';

CREATE VIEW tco.accelerator AS
SELECT a.accelerator, a.vendor, a.model, a.watts::numeric, a.memory_gb::numeric,
	a.bf16_tflops::numeric, s.source
FROM (VALUES
	('a100-40gb', 'NVIDIA', 'A100 SXM 40 GB', 400, 40, 312, 'both'),
	('a100-80gb', 'NVIDIA', 'A100 SXM 80 GB', 400, 80, 312, 'both'),
	('a100-80gb-pcie', 'NVIDIA', 'A100 PCIe 80 GB', 300, 80, 312, 'both'),
	('h100', 'NVIDIA', 'H100 SXM', 700, 80, 989, 'both'),
	('h100-mega', 'NVIDIA', 'H100 SXM in A3 Mega', 700, 80, 989, 'both'),
	('h100-pcie', 'NVIDIA', 'H100 PCIe', 350, 80, 756, 'both'),
	('h100-nvl', 'NVIDIA', 'H100 NVL', 400, 94, 835, 'nvidia'),
	('h200', 'NVIDIA', 'H200 SXM', 700, 141, 989, 'both'),
	('h200-nvl', 'NVIDIA', 'H200 NVL', 600, 141, 835, 'vendor'),
	('b200', 'NVIDIA', 'B200', 1000, 180, 2250, 'bekman'),
	('b300', 'NVIDIA', 'B300', NULL, 268, 2250, 'vendor'),
	('gb200', 'NVIDIA', 'GB200, per GPU', 1200, 186, 2500, 'both'),
	('gb300', 'NVIDIA', 'GB300, per GPU', 1100, 288, 2500, 'vendor'),
	('rtx-pro-4500', 'NVIDIA', 'RTX PRO 4500', NULL, 32, NULL, 'karpenter'),
	('rtx-pro-6000', 'NVIDIA', 'RTX PRO 6000 Server Edition', 600, 96, NULL, 'vendor'),
	('a10', 'NVIDIA', 'A10', 150, 24, 125, 'datasheet'),
	('a10g', 'NVIDIA', 'A10G', 300, 24, NULL, 'prasanna'),
	('m60', 'NVIDIA', 'M60, per GPU', NULL, 8, NULL, 'tables'),
	('p4', 'NVIDIA', 'P4', 75, 8, NULL, 'tables'),
	('p100', 'NVIDIA', 'P100 PCIe', 250, 16, NULL, 'tables'),
	('t4', 'NVIDIA', 'T4', 70, 16, NULL, 'tables'),
	('t4g', 'NVIDIA', 'T4G', NULL, 16, NULL, 'karpenter'),
	('v100', 'NVIDIA', 'V100 SXM 16 GB', 300, 16, NULL, 'tables'),
	('l4', 'NVIDIA', 'L4', 72, 24, 121, 'epoch'),
	('l40s', 'NVIDIA', 'L40S', 350, 48, 362, 'bekman'),
	('mi300x', 'AMD', 'MI300X', 750, 192, 1307, 'both'),
	('mi325x', 'AMD', 'MI325X', 1000, 256, 1300, 'vendor'),
	('mi355x', 'AMD', 'MI355X', 1400, 288, 2500, 'vendor'),
	('radeon-pro-v520', 'AMD', 'Radeon Pro V520', NULL, 8, NULL, 'karpenter'),
	('tpu-v2', 'Google', 'TPU v2', 280, 16, 45, 'epoch'),
	('tpu-v2-pod', 'Google', 'TPU v2 in a pod', 280, 16, 45, 'epoch'),
	('tpu-v3', 'Google', 'TPU v3', 220, 32, 123, 'epoch'),
	('tpu-v3-pod', 'Google', 'TPU v3 in a pod', 220, 32, 123, 'epoch'),
	('tpu-v4', 'Google', 'TPU v4', 192, 32, 275, 'google'),
	('tpu-v5e', 'Google', 'TPU v5e', NULL, 16, 197, 'both'),
	('tpu-v5p', 'Google', 'TPU v5p', NULL, 95, 459, 'both'),
	('tpu-v6e', 'Google', 'TPU v6e', NULL, 32, 918, 'both'),
	('tpu-v7x', 'Google', 'TPU7x', NULL, 192, 2307, 'both'),
	('inferentia1', 'AWS', 'Inferentia', NULL, 8, 64, 'neuron'),
	('inferentia2', 'AWS', 'Inferentia2', NULL, 32, 190, 'neuron'),
	('trainium1', 'AWS', 'Trainium1', NULL, 32, 190, 'neuron'),
	('trainium2', 'AWS', 'Trainium2', NULL, 96, 667, 'neuron'),
	('trainium3', 'AWS', 'Trainium3', NULL, 144, 671, 'neuron')
) AS a (accelerator, vendor, model, watts, memory_gb, bf16_tflops, source_key)
JOIN (VALUES
	('epoch', 'epoch-research/training-cost-trends'),
	('bekman', 'stas00/ml-engineering'),
	('both', 'epoch-research/training-cost-trends; stas00/ml-engineering'),
	('google', 'Google Cloud TPU v4 documentation; watts are the measured maximum'),
	('nvidia', 'NVIDIA''s H100 page, which gives 1,671 TFLOPS with sparsity'),
	('vendor', 'the vendors'' pages as reported in callgideon/model-inference'),
	('datasheet', 'a third party''s copy of NVIDIA''s datasheet'),
	('prasanna', 'Shashank Prasanna''s table of AWS GPU instances'),
	('karpenter', 'aws/karpenter-provider-aws'),
	('tables', 'third parties'' tables of GPU specifications'),
	('neuron', 'AWS Neuron SDK documentation')
) AS s (source_key, source) USING (source_key);
COMMENT ON VIEW tco.accelerator IS 'published facts about one chip of each accelerator';
COMMENT ON COLUMN tco.accelerator.accelerator IS 'the name that catalogs and clusters use for the chip';
COMMENT ON COLUMN tco.accelerator.vendor IS 'the maker of the chip';
COMMENT ON COLUMN tco.accelerator.model IS 'the vendor''s name for it';
COMMENT ON COLUMN tco.accelerator.watts IS 'the power of one chip in watts, without its host; NULL if unknown';
COMMENT ON COLUMN tco.accelerator.memory_gb IS 'the memory of one chip, in gigabytes';
COMMENT ON COLUMN tco.accelerator.bf16_tflops IS 'peak dense BF16 TFLOPS; NULL if unknown, or if the chip has no BF16';
COMMENT ON COLUMN tco.accelerator.source IS 'where the figures come from';

-- The list prices of Google's TPUs. list_price.sql has the rules for changing them.

CREATE FUNCTION tco_internal.list_tpu()
RETURNS TABLE (
	provider text, accelerator text, region text, plan text, usd numeric, as_of text, source_key text, shape text, valid_from text)
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE ROWS 150 SET search_path = pg_catalog, pg_temp AS $$
BEGIN
RETURN QUERY VALUES
	('gcp', 'tpu-v2', 'asia-east1', 'commit_1y', 0.82215, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v2', 'asia-east1', 'commit_3y', 0.58725, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v2', 'asia-east1', 'on_demand', 1.305, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v2', 'asia-east1', 'spot', 0.3915, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v2', 'europe-west4', 'commit_1y', 0.779625, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v2', 'europe-west4', 'commit_3y', 0.556875, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v2', 'europe-west4', 'on_demand', 1.2375, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v2', 'europe-west4', 'spot', 0.315562, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v2', 'us-central1', 'on_demand', 1.125, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v2', 'us-central1', 'spot', 0.3375, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v2-pod', 'europe-west4', 'commit_1y', 0.945, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v2-pod', 'europe-west4', 'commit_3y', 0.675, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v2-pod', 'europe-west4', 'on_demand', 1.50, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v2-pod', 'europe-west4', 'spot', 0.3825, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v2-pod', 'us-central1', 'commit_1y', 0.945, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v2-pod', 'us-central1', 'commit_3y', 0.675, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v2-pod', 'us-central1', 'on_demand', 1.50, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v2-pod', 'us-central1', 'spot', 0.3825, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v3', 'europe-west4', 'commit_1y', 1.386, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v3', 'europe-west4', 'commit_3y', 0.99, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v3', 'europe-west4', 'on_demand', 2.20, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v3', 'europe-west4', 'spot', 0.561, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v3', 'us-central1', 'on_demand', 2.00, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v3', 'us-central1', 'spot', 0.51, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v3', 'us-east1', 'on_demand', 2.00, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v3-pod', 'europe-west4', 'commit_1y', 1.26, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v3-pod', 'europe-west4', 'commit_3y', 0.90, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v3-pod', 'europe-west4', 'on_demand', 2.00, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v3-pod', 'europe-west4', 'spot', 0.66, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v3-pod', 'us-east1', 'on_demand', 2.00, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v3-pod', 'us-east1', 'spot', 0.60, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v4', 'us-central2', 'commit_1y', 2.0286, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v4', 'us-central2', 'commit_3y', 1.449, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v4', 'us-central2', 'on_demand', 3.22, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v4', 'us-central2', 'spot', 0.9215, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'asia-east1', 'on_demand', 1.38948, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'asia-east1', 'spot', 0.555792, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'asia-northeast1', 'on_demand', 1.54104, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'asia-northeast1', 'spot', 0.362865, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'asia-south2', 'on_demand', 1.44132, '2026-06-14', 'reading', NULL, NULL),
	('gcp', 'tpu-v5e', 'asia-southeast1', 'calendar', 0.84, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'asia-southeast1', 'commit_1y', 1.092, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'asia-southeast1', 'commit_3y', 0.702, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'asia-southeast1', 'flex_start', 0.60, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'asia-southeast1', 'on_demand', 1.56, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'asia-southeast1', 'spot', 0.78, '2026-06-14', 'reading', NULL, NULL),
	('gcp', 'tpu-v5e', 'europe-north1', 'on_demand', 1.32132, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'europe-north1', 'spot', 0.66066, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'europe-west1', 'calendar', 0.84, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'europe-west1', 'commit_1y', 0.924924, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'europe-west1', 'commit_3y', 0.594594, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'europe-west1', 'flex_start', 0.60, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'europe-west1', 'on_demand', 1.32132, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'europe-west1', 'spot', 0.528528, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'europe-west3', 'on_demand', 1.416, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'europe-west3', 'spot', 0.333421, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'europe-west4', 'calendar', 0.84, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'europe-west4', 'commit_1y', 1.092, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'europe-west4', 'commit_3y', 0.702, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'europe-west4', 'flex_start', 0.60, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'europe-west4', 'on_demand', 1.56, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'europe-west4', 'spot', 0.490594, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'northamerica-northeast1', 'on_demand', 1.32132, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'northamerica-northeast1', 'spot', 0.311128, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'southamerica-west1', 'on_demand', 1.716, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'southamerica-west1', 'spot', 0.404061, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-central1', 'calendar', 0.84, '2026-11-08', 'opencost', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-central1', 'commit_1y', 0.84, '2026-11-08', 'opencost', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-central1', 'commit_3y', 0.54, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-central1', 'flex_start', 0.60, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-central1', 'on_demand', 1.20, '2026-11-08', 'opencost', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-central1', 'spot', 0.359329, '2026-11-08', 'opencost', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-east1', 'commit_1y', 0.84, '2026-11-08', 'opencost', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-east1', 'on_demand', 1.20, '2026-11-08', 'opencost', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-east1', 'spot', 0.359329, '2026-11-08', 'opencost', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-east4', 'on_demand', 1.20, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-east4', 'spot', 0.60, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-east5', 'calendar', 0.84, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-east5', 'commit_1y', 0.84, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-east5', 'commit_3y', 0.54, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-east5', 'flex_start', 0.60, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-east5', 'on_demand', 1.20, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-east5', 'spot', 0.60, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-south1', 'calendar', 0.84, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-south1', 'commit_1y', 0.9912, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-south1', 'commit_3y', 0.6372, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-south1', 'flex_start', 0.60, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-south1', 'on_demand', 1.416, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-south1', 'spot', 0.5664, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-west1', 'calendar', 0.84, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-west1', 'commit_1y', 0.84, '2026-11-08', 'opencost', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-west1', 'commit_3y', 0.54, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-west1', 'flex_start', 0.60, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-west1', 'on_demand', 1.20, '2026-11-08', 'opencost', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-west1', 'spot', 0.359329, '2026-11-08', 'opencost', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-west4', 'calendar', 0.84, '2026-08-01', 'gemma4', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-west4', 'commit_1y', 0.84, '2026-08-01', 'gemma4', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-west4', 'commit_3y', 0.54, '2026-08-01', 'gemma4', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-west4', 'flex_start', 0.60, '2026-08-01', 'gemma4', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-west4', 'on_demand', 1.20, '2026-08-01', 'gemma4', NULL, NULL),
	('gcp', 'tpu-v5e', 'us-west4', 'spot', 0.5779, '2026-08-01', 'gemma4', NULL, NULL),
	('gcp', 'tpu-v5p', 'asia-south2', 'calendar', 2.94, '2026-06-14', 'reading', NULL, NULL),
	('gcp', 'tpu-v5p', 'europe-west1', 'on_demand', 4.459455, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5p', 'europe-west1', 'spot', 1.783782, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5p', 'europe-west4', 'commit_3y', 1.911, '2026-06-14', 'reading', NULL, NULL),
	('gcp', 'tpu-v5p', 'europe-west4', 'on_demand', 4.2525, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5p', 'europe-west4', 'spot', 1.34849, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5p', 'southamerica-east1', 'on_demand', 6.430995, '2026-06-14', 'reading', NULL, NULL),
	('gcp', 'tpu-v5p', 'us-central1', 'on_demand', 4.20, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5p', 'us-central1', 'spot', 0.873307, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5p', 'us-east1', 'calendar', 2.94, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5p', 'us-east1', 'commit_1y', 2.94, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5p', 'us-east1', 'commit_3y', 1.89, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5p', 'us-east1', 'flex_start', 2.10, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5p', 'us-east1', 'on_demand', 4.20, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5p', 'us-east1', 'spot', 0.873307, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5p', 'us-east5', 'calendar', 2.94, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5p', 'us-east5', 'commit_1y', 2.94, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5p', 'us-east5', 'commit_3y', 1.89, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5p', 'us-east5', 'flex_start', 2.10, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v5p', 'us-east5', 'on_demand', 4.20, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5p', 'us-east5', 'spot', 1.68, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5p', 'us-south1', 'on_demand', 4.779, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v5p', 'us-south1', 'spot', 1.125297, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v6e', 'asia-northeast1', 'calendar', 1.89, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v6e', 'asia-northeast1', 'commit_1y', 2.27, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v6e', 'asia-northeast1', 'commit_3y', 1.46, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v6e', 'asia-northeast1', 'flex_start', 1.35, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v6e', 'asia-northeast1', 'on_demand', 3.24, '2026-08-01', 'gemma4', NULL, NULL),
	('gcp', 'tpu-v6e', 'asia-northeast1', 'spot', 1.040228, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v6e', 'asia-south1', 'on_demand', 3.24, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v6e', 'asia-south1', 'spot', 1.539, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v6e', 'asia-southeast1', 'on_demand', 2.97, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v6e', 'asia-southeast1', 'spot', 0.3103, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v6e', 'europe-west2', 'capacity_optimized', 3.24, '2026-11-08', 'opencost', NULL, NULL),
	('gcp', 'tpu-v6e', 'europe-west4', 'calendar', 1.89, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v6e', 'europe-west4', 'commit_1y', 2.08, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v6e', 'europe-west4', 'commit_3y', 1.34, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v6e', 'europe-west4', 'flex_start', 1.35, '2026-08-01', 'gemma4', NULL, NULL),
	('gcp', 'tpu-v6e', 'europe-west4', 'on_demand', 2.97, '2026-08-01', 'gemma4', NULL, NULL),
	('gcp', 'tpu-v6e', 'europe-west4', 'spot', 1.782, '2026-08-01', 'gemma4', NULL, NULL),
	('gcp', 'tpu-v6e', 'southamerica-west1', 'on_demand', 2.70, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-central1', 'on_demand', 2.70, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-central1', 'spot', 0.542847, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-east1', 'calendar', 1.89, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-east1', 'commit_1y', 1.89, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-east1', 'commit_3y', 1.22, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-east1', 'flex_start', 1.35, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-east1', 'on_demand', 2.70, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-east1', 'spot', 0.542847, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-east4', 'on_demand', 2.70, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-east4', 'spot', 0.493902, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-east5', 'calendar', 1.89, '2026-08-01', 'gemma4', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-east5', 'capacity_optimized', 2.70, '2026-08-01', 'gemma4', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-east5', 'commit_1y', 1.89, '2026-08-01', 'gemma4', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-east5', 'commit_3y', 1.22, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-east5', 'flex_start', 1.35, '2026-08-01', 'gemma4', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-east5', 'on_demand', 2.70, '2026-08-01', 'gemma4', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-east5', 'spot', 1.4033, '2026-08-01', 'gemma4', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-south1', 'on_demand', 2.70, '2026-11-08', 'opencost', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-south1', 'spot', 1.35, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-west1', 'on_demand', 2.70, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v6e', 'us-west1', 'spot', 0.542847, '2026-04-02', 'skypilot', NULL, NULL),
	('gcp', 'tpu-v7x', 'europe-west2', 'calendar', 8.40, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v7x', 'europe-west2', 'commit_1y', 9.24, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v7x', 'europe-west2', 'commit_3y', 5.94, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v7x', 'europe-west2', 'flex_start', 6.00, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v7x', 'europe-west2', 'on_demand', 13.20, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v7x', 'us-central1', 'calendar', 8.40, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v7x', 'us-central1', 'commit_1y', 8.40, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v7x', 'us-central1', 'commit_3y', 5.40, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v7x', 'us-central1', 'flex_start', 6.00, NULL, 'google', NULL, NULL),
	('gcp', 'tpu-v7x', 'us-central1', 'on_demand', 12.00, '2026-11-08', 'opencost', NULL, NULL),
	('gcp', 'tpu-v7x', 'us-east1', 'on_demand', 12.00, '2026-11-08', 'opencost', NULL, NULL),
	('gcp', 'tpu-v7x', 'us-east5', 'flex_start', 6.00, '2026-11-08', 'opencost', NULL, NULL),
	('gcp', 'tpu-v7x', 'us-west1', 'on_demand', 12.00, '2026-11-08', 'opencost', NULL, NULL);
END
$$;
COMMENT ON FUNCTION tco_internal.list_tpu() IS 'the list prices of Google''s TPUs';

-- The list prices of Google's GPUs. list_price.sql has the rules for changing them.

CREATE FUNCTION tco_internal.list_google_gpu()
RETURNS TABLE (
	provider text, accelerator text, region text, plan text, usd numeric, as_of text, source_key text, shape text, valid_from text)
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE ROWS 150 SET search_path = pg_catalog, pg_temp AS $$
BEGIN
RETURN QUERY VALUES
	('gcp', 'a100-40gb', 'asia-northeast1', 'spot', 1.64432, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'asia-northeast3', 'spot', 1.58286, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'asia-southeast1', 'spot', 2.00612, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'europe-west4', 'spot', 1.48734, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'me-west1', 'on_demand', 4.04072, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'me-west1', 'spot', 1.60913, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'us-central1', 'commit_1y', 2.314, '2026-09-19', 'google_gpu', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'us-central1', 'commit_3y', 1.286, '2026-09-19', 'google_gpu', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'us-central1', 'flex_start', 2.00, '2026-09-19', 'google_gpu', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'us-central1', 'on_demand', 3.67339, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'us-central1', 'spot', 1.80385, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'us-central1', 'spot', 2.204, '2026-09-19', 'google_gpu', 'a2-highgpu-1g', '2026-09-19'),
	('gcp', 'a100-40gb', 'us-east1', 'on_demand', 3.67339, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'us-east1', 'spot', 1.80385, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'us-west1', 'on_demand', 3.67339, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'us-west1', 'spot', 1.80385, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'us-west3', 'on_demand', 4.32506, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'us-west3', 'spot', 2.15712, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'us-west4', 'on_demand', 3.93436, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'us-west4', 'spot', 1.57366, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-80gb', 'asia-southeast1', 'on_demand', 6.20248, '2026-04-02', 'skypilot', 'a2-ultragpu-1g', NULL),
	('gcp', 'a100-80gb', 'asia-southeast1', 'spot', 2.78364, '2026-04-02', 'skypilot', 'a2-ultragpu-1g', NULL),
	('gcp', 'a100-80gb', 'us-central1', 'commit_1y', 4.19969, '2026-09-19', 'google_gpu', 'a2-ultragpu-1g', NULL),
	('gcp', 'a100-80gb', 'us-central1', 'commit_3y', 3.499998, '2026-09-19', 'google_gpu', 'a2-ultragpu-1g', NULL),
	('gcp', 'a100-80gb', 'us-central1', 'flex_start', 2.40, '2026-09-19', 'google_gpu', 'a2-ultragpu-1g', NULL),
	('gcp', 'a100-80gb', 'us-central1', 'on_demand', 5.068798, '2026-09-19', 'google_gpu', 'a2-ultragpu-1g', NULL),
	('gcp', 'a100-80gb', 'us-central1', 'spot', 3.041238, '2026-09-19', 'google_gpu', 'a2-ultragpu-1g', NULL),
	('gcp', 'a100-80gb', 'us-east4', 'spot', 2.34261, '2026-04-02', 'skypilot', 'a2-ultragpu-1g', NULL),
	('gcp', 'a100-80gb', 'us-east5', 'on_demand', 5.52382, '2026-04-02', 'skypilot', 'a2-ultragpu-1g', NULL),
	('gcp', 'a100-80gb', 'us-east5', 'spot', 1.78443, '2026-04-02', 'skypilot', 'a2-ultragpu-1g', NULL),
	('gcp', 'b200', 'us-central1', 'calendar', 11.2775, '2026-10-04', 'google_reading', 'a4-highgpu-8g', NULL),
	('gcp', 'b200', 'us-central1', 'commit_1y', 11.1159, '2026-09-19', 'google_gpu', 'a4-highgpu-8g', NULL),
	('gcp', 'b200', 'us-central1', 'commit_3y', 7.0884, '2026-09-19', 'google_gpu', 'a4-highgpu-8g', NULL),
	('gcp', 'b200', 'us-central1', 'flex_start', 8.055, '2026-09-19', 'google_gpu', 'a4-highgpu-8g', NULL),
	('gcp', 'b200', 'us-central1', 'spot', 4.9542, '2026-09-19', 'google_gpu', 'a4-highgpu-8g', NULL),
	('gcp', 'h100', 'asia-east1', 'on_demand', 12.712656, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'asia-east1', 'spot', 3.677502, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'asia-northeast1', 'spot', 4.548076, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'asia-south1', 'on_demand', 11.418218, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'asia-south1', 'spot', 3.016434, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'asia-south2', 'on_demand', 13.18695, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'asia-south2', 'spot', 3.16626, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'asia-southeast1', 'spot', 3.918484, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'australia-southeast1', 'spot', 3.85437, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'europe-north1', 'on_demand', 12.089039, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'europe-north1', 'spot', 1.345202, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'europe-west1', 'on_demand', 12.089039, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'europe-west1', 'spot', 3.048124, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'europe-west3', 'on_demand', 12.955289, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'europe-west3', 'spot', 3.267208, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'europe-west4', 'on_demand', 13.977149, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'europe-west4', 'spot', 3.523186, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'europe-west9', 'on_demand', 12.735709, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'europe-west9', 'spot', 3.420464, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'us-central1', 'calendar', 5.20, '2026-10-04', 'google_reading', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'us-central1', 'commit_1y', 7.672959, '2026-09-19', 'google_gpu', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'us-central1', 'commit_3y', 4.858048, '2026-09-19', 'google_gpu', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'us-central1', 'flex_start', 4.79, '2026-09-19', 'google_gpu', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'us-central1', 'on_demand', 11.06125, '2026-09-19', 'google_gpu', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'us-central1', 'spot', 3.873696, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'us-central1', 'spot', 6.620287, '2026-09-19', 'google_gpu', 'a3-highgpu-8g', '2026-09-19'),
	('gcp', 'h100', 'us-east4', 'on_demand', 10.979059, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'us-east4', 'spot', 2.894044, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'us-east5', 'on_demand', 12.365709, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'us-east5', 'spot', 2.975428, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'us-west1', 'spot', 3.873696, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100', 'us-west4', 'spot', 3.117094, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
	('gcp', 'h100-mega', 'asia-northeast1', 'spot', 2.830176, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'asia-southeast1', 'spot', 4.116084, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'australia-southeast1', 'on_demand', 14.408475, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'australia-southeast1', 'spot', 3.28337, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'europe-west1', 'spot', 3.199524, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'europe-west3', 'spot', 2.549308, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'europe-west4', 'on_demand', 14.689192, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'europe-west4', 'spot', 3.704286, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-central1', 'calendar', 5.50, '2026-10-04', 'google_reading', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-central1', 'commit_1y', 8.02582, '2026-09-19', 'google_gpu', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-central1', 'commit_3y', 5.081263, '2026-09-19', 'google_gpu', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-central1', 'flex_start', 5.04, '2026-09-19', 'google_gpu', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-central1', 'on_demand', 11.526784, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-central1', 'on_demand', 11.675089, '2026-09-19', 'google_gpu', 'a3-megagpu-8g', '2026-09-19'),
	('gcp', 'h100-mega', 'us-central1', 'spot', 4.067096, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-central1', 'spot', 6.986811, '2026-09-19', 'google_gpu', 'a3-megagpu-8g', '2026-09-19'),
	('gcp', 'h100-mega', 'us-east4', 'on_demand', 11.526788, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-east4', 'spot', 2.173744, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-east5', 'spot', 2.809928, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-west1', 'on_demand', 11.526784, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-west1', 'spot', 4.067096, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-west4', 'on_demand', 12.982619, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-west4', 'spot', 2.432994, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h200', 'us-central1', 'calendar', 7.42, '2026-10-04', 'google_reading', 'a3-ultragpu-8g', NULL),
	('gcp', 'h200', 'us-central1', 'commit_1y', 7.308992, '2026-09-19', 'google_gpu', 'a3-ultragpu-8g', NULL),
	('gcp', 'h200', 'us-central1', 'commit_3y', 4.651053, '2026-09-19', 'google_gpu', 'a3-ultragpu-8g', NULL),
	('gcp', 'h200', 'us-central1', 'flex_start', 5.30, '2026-09-19', 'google_gpu', 'a3-ultragpu-8g', NULL),
	('gcp', 'h200', 'us-central1', 'on_demand', 10.84499, '2026-04-02', 'skypilot', 'a3-ultragpu-8g', NULL),
	('gcp', 'h200', 'us-central1', 'on_demand', 10.600864, '2026-09-19', 'google_gpu', 'a3-ultragpu-8g', '2026-09-19'),
	('gcp', 'h200', 'us-central1', 'spot', 5.196916, '2026-04-02', 'skypilot', 'a3-ultragpu-8g', NULL),
	('gcp', 'h200', 'us-central1', 'spot', 6.359306, '2026-09-19', 'google_gpu', 'a3-ultragpu-8g', '2026-09-19'),
	('gcp', 'h200', 'us-east4', 'on_demand', 10.84499, '2026-04-02', 'skypilot', 'a3-ultragpu-8g', NULL),
	('gcp', 'h200', 'us-east4', 'spot', 4.061094, '2026-04-02', 'skypilot', 'a3-ultragpu-8g', NULL),
	('gcp', 'h200', 'us-west1', 'on_demand', 10.84499, '2026-04-02', 'skypilot', 'a3-ultragpu-8g', NULL),
	('gcp', 'h200', 'us-west1', 'spot', 5.196916, '2026-04-02', 'skypilot', 'a3-ultragpu-8g', NULL),
	('gcp', 'l4', 'asia-east1', 'on_demand', 0.81844, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'asia-east1', 'spot', 0.31874, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'asia-northeast1', 'on_demand', 0.90771, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'asia-northeast1', 'spot', 0.45062, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'asia-northeast3', 'on_demand', 0.90771, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'asia-northeast3', 'spot', 0.19204, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'asia-south1', 'on_demand', 0.73578, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'asia-south1', 'spot', 0.2932, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'asia-southeast1', 'on_demand', 0.87202, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'asia-southeast1', 'spot', 0.37324, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'europe-west1', 'on_demand', 0.77829, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'europe-west1', 'spot', 0.29356, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'europe-west2', 'on_demand', 0.80479, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'europe-west2', 'spot', 0.39086, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'europe-west3', 'on_demand', 0.83385, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'europe-west3', 'spot', 0.41626, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'europe-west4', 'on_demand', 0.74233, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'europe-west4', 'spot', 0.34023, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'europe-west6', 'on_demand', 0.97575, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'europe-west6', 'spot', 0.31247, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'me-central2', 'on_demand', 1.13093, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'me-central2', 'spot', 0.47585, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'northamerica-northeast1', 'on_demand', 0.77829, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'northamerica-northeast1', 'spot', 0.34898, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'northamerica-northeast2', 'on_demand', 0.77829, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'northamerica-northeast2', 'spot', 0.32743, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'us-central1', 'on_demand', 0.70683, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'us-central1', 'spot', 0.28184, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'us-east1', 'on_demand', 0.70683, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'us-east1', 'spot', 0.28184, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'us-east4', 'on_demand', 0.70452, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'us-east4', 'spot', 0.28181, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'us-west1', 'on_demand', 0.70683, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'us-west1', 'spot', 0.28184, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'us-west4', 'on_demand', 0.7961, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'l4', 'us-west4', 'spot', 0.30208, '2026-04-02', 'skypilot', 'g2-standard-4', NULL),
	('gcp', 'rtx-pro-6000', 'us-central1', 'commit_1y', 3.105, '2026-09-19', 'google_gpu', 'g4-standard-48', NULL),
	('gcp', 'rtx-pro-6000', 'us-central1', 'commit_3y', 1.97945, '2026-09-19', 'google_gpu', 'g4-standard-48', NULL),
	('gcp', 'rtx-pro-6000', 'us-central1', 'flex_start', 2.25, '2026-09-19', 'google_gpu', 'g4-standard-48', NULL),
	('gcp', 'rtx-pro-6000', 'us-central1', 'on_demand', 4.49993, '2026-09-19', 'google_gpu', 'g4-standard-48', NULL),
	('gcp', 'rtx-pro-6000', 'us-central1', 'spot', 1.7429, '2026-09-19', 'google_gpu', 'g4-standard-48', NULL);
END
$$;
COMMENT ON FUNCTION tco_internal.list_google_gpu() IS 'the list prices of Google''s GPUs';

-- The list prices of the other clouds' accelerators. list_price.sql has the rules for changing them.

CREATE FUNCTION tco_internal.list_other_gpu()
RETURNS TABLE (
	provider text, accelerator text, region text, plan text, usd numeric, as_of text, source_key text, shape text, valid_from text)
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE ROWS 50 SET search_path = pg_catalog, pg_temp AS $$
BEGIN
RETURN QUERY VALUES
	('aws', 'a100-40gb', 'us-east-1', 'on_demand', 2.744705, '2026-09-19', 'aws', 'p4d.24xlarge', NULL),
	('aws', 'a100-40gb', 'us-east-2', 'on_demand', 2.744705, '2026-09-19', 'aws', 'p4d.24xlarge', NULL),
	('aws', 'a100-40gb', 'us-west-2', 'on_demand', 2.744705, '2026-09-19', 'aws', 'p4d.24xlarge', NULL),
	('aws', 'a100-80gb', 'us-east-1', 'on_demand', 3.430881, '2026-09-19', 'aws', 'p4de.24xlarge', NULL),
	('aws', 'a100-80gb', 'us-west-2', 'on_demand', 3.430881, '2026-09-19', 'aws', 'p4de.24xlarge', NULL),
	('aws', 'a10g', 'us-east-1', 'on_demand', 1.006, '2026-09-24', 'aws_reading', 'g5.xlarge', NULL),
	('aws', 'b200', 'us-east-1', 'on_demand', 14.2416, '2026-09-19', 'aws', 'p6-b200.48xlarge', NULL),
	('aws', 'b200', 'us-east-2', 'on_demand', 14.2416, '2026-09-19', 'aws', 'p6-b200.48xlarge', NULL),
	('aws', 'b200', 'us-west-2', 'on_demand', 14.2416, '2026-09-19', 'aws', 'p6-b200.48xlarge', NULL),
	('aws', 'b300', 'us-east-1', 'on_demand', 17.802, '2026-09-19', 'aws', 'p6-b300.48xlarge', NULL),
	('aws', 'b300', 'us-west-2', 'on_demand', 17.802, '2026-09-19', 'aws', 'p6-b300.48xlarge', NULL),
	('aws', 'h100', 'us-east-1', 'on_demand', 6.88, '2026-09-19', 'aws', 'p5.48xlarge', NULL),
	('aws', 'h100', 'us-east-2', 'on_demand', 6.88, '2026-09-19', 'aws', 'p5.48xlarge', NULL),
	('aws', 'h100', 'us-west-2', 'on_demand', 6.88, '2026-09-19', 'aws', 'p5.48xlarge', NULL),
	('aws', 'h200', 'us-east-1', 'on_demand', 7.912, '2026-09-19', 'aws', 'p5en.48xlarge', NULL),
	('aws', 'h200', 'us-east-2', 'on_demand', 7.912, '2026-09-19', 'aws', 'p5en.48xlarge', NULL),
	('aws', 'h200', 'us-west-2', 'on_demand', 7.912, '2026-09-19', 'aws', 'p5en.48xlarge', NULL),
	('aws', 'inferentia1', 'us-east-1', 'on_demand', 0.228, '2026-09-24', 'aws_reading', 'inf1.xlarge', NULL),
	('aws', 'inferentia2', 'us-east-1', 'on_demand', 0.7582, '2026-09-24', 'aws_reading', 'inf2.xlarge', NULL),
	('aws', 'l4', 'us-east-1', 'on_demand', 0.8048, '2026-09-24', 'aws_reading', 'g6.xlarge', NULL),
	('aws', 'l40s', 'us-east-1', 'on_demand', 1.861, '2026-09-24', 'aws_reading', 'g6e.xlarge', NULL),
	('aws', 'rtx-pro-6000', 'us-east-1', 'on_demand', 3.36312, '2026-09-19', 'aws', 'g7e.2xlarge', NULL),
	('aws', 'rtx-pro-6000', 'us-east-2', 'on_demand', 3.36312, '2026-09-19', 'aws', 'g7e.2xlarge', NULL),
	('aws', 'rtx-pro-6000', 'us-west-2', 'on_demand', 3.36312, '2026-09-19', 'aws', 'g7e.2xlarge', NULL),
	('aws', 't4', 'us-east-1', 'on_demand', 0.526, '2026-09-24', 'aws_reading', 'g4dn.xlarge', NULL),
	('aws', 'trainium1', 'us-east-1', 'on_demand', 1.34375, '2026-09-24', 'aws_reading', 'trn1.2xlarge', NULL),
	('aws', 'v100', 'us-east-1', 'on_demand', 3.06, '2026-09-24', 'aws_reading', 'p3.2xlarge', NULL),
	('azure', 'a100-40gb', 'eastus', 'on_demand', 3.399625, '2026-08-17', 'azure_reading', 'Standard_ND96asr_v4', NULL),
	('azure', 'a100-80gb', 'eastus', 'on_demand', 4.09625, '2026-09-27', 'azure_reading', 'Standard_ND96amsr_A100_v4', NULL),
	('azure', 'a100-80gb-pcie', 'eastus', 'on_demand', 3.673, '2026-09-17', 'azure_reading', 'Standard_NC24ads_A100_v4', NULL),
	('azure', 'gb200', 'eastus', 'on_demand', 27.04, '2026-10-04', 'azure_reading', 'Standard_ND128isr_NDR_GB200_v6', NULL),
	('azure', 'h100', 'eastus', 'on_demand', 12.29, '2026-10-04', 'azure_reading', 'Standard_ND96isr_H100_v5', NULL),
	('azure', 'h100', 'eastus2', 'on_demand', 12.29, '2026-10-04', 'azure_reading', 'Standard_ND96isr_H100_v5', NULL),
	('azure', 'h100', 'southcentralus', 'on_demand', 14.746, '2026-10-04', 'azure_reading', 'Standard_ND96isr_H100_v5', NULL),
	('azure', 'h100', 'westus3', 'on_demand', 12.29, '2026-10-04', 'azure_reading', 'Standard_ND96isr_H100_v5', NULL),
	('azure', 'h100-nvl', 'eastus', 'on_demand', 6.98, '2026-09-17', 'azure_reading', 'Standard_NC40ads_H100_v5', NULL),
	('azure', 'h200', 'eastus2', 'on_demand', 10.60, '2026-10-04', 'azure_reading', 'Standard_ND96isr_H200_v5', NULL),
	('azure', 'mi300x', 'eastus2', 'on_demand', 6.00, '2026-10-04', 'azure_reading', 'Standard_ND96isr_MI300X_v5', NULL),
	('azure', 't4', 'eastus', 'on_demand', 0.526, '2026-09-17', 'azure_reading', 'Standard_NC4as_T4_v3', NULL),
	('lambda', 'a100-40gb', '*', 'on_demand', 1.48, '2026-04-02', 'skypilot', 'gpu_8x_a100', NULL),
	('lambda', 'a100-40gb', '*', 'on_demand', 1.99, '2026-09-19', 'lambda', 'gpu_8x_a100', '2026-09-19'),
	('lambda', 'a100-80gb', '*', 'on_demand', 2.06, '2026-04-02', 'skypilot', 'gpu_8x_a100_80gb_sxm4', NULL),
	('lambda', 'a100-80gb', '*', 'on_demand', 2.79, '2026-09-19', 'lambda', 'gpu_8x_a100_80gb_sxm4', '2026-09-19'),
	('lambda', 'b200', '*', 'on_demand', 5.74, '2026-04-02', 'skypilot', 'gpu_8x_b200_sxm6', NULL),
	('lambda', 'b200', '*', 'on_demand', 6.69, '2026-09-19', 'lambda', 'gpu_8x_b200_sxm6', '2026-09-19'),
	('lambda', 'h100', '*', 'on_demand', 3.44, '2026-04-02', 'skypilot', 'gpu_8x_h100_sxm5', NULL),
	('lambda', 'h100', '*', 'on_demand', 3.99, '2026-09-19', 'lambda', 'gpu_8x_h100_sxm5', '2026-09-19'),
	('lambda', 'h100-pcie', '*', 'on_demand', 2.86, '2026-04-02', 'skypilot', 'gpu_1x_h100_pcie', NULL),
	('lambda', 'h100-pcie', '*', 'on_demand', 3.29, '2026-09-19', 'lambda', 'gpu_1x_h100_pcie', '2026-09-19');
END
$$;
COMMENT ON FUNCTION tco_internal.list_other_gpu() IS 'the list prices of the other clouds'' accelerators';

-- List prices in USD per chip-hour, host included. They are a view, not rows in a table, so that a
-- dump holds users' prices only. docs/reference/prices.md says how they were chosen.
--
-- A released row is never changed or removed: that would reprice the past. The first row of a key
-- has no valid_from. To record a change, add a row with the day it holds from; it ends the
-- row before it.
--
-- The rows are in the other list_*.sql files, in PL/pgSQL so that a session plans them only once.

CREATE VIEW tco.list_price AS
SELECT p.provider, p.region, p.accelerator, p.plan,
	tco.make_price(p.usd, 'USD', 'chip-hour') AS price,
	p.valid_from::timestamp AT TIME ZONE 'UTC' AS valid_from,
	lead(p.valid_from::timestamp AT TIME ZONE 'UTC') OVER (
		PARTITION BY p.provider, p.region, p.accelerator, p.plan ORDER BY p.valid_from NULLS FIRST
	) AS valid_to,
	p.as_of::date,
	concat_ws(', ', s.source, p.shape, coalesce('as of ' || p.as_of, 'undated')) AS source
FROM (
	SELECT * FROM tco_internal.list_tpu()
	UNION ALL SELECT * FROM tco_internal.list_google_gpu()
	UNION ALL SELECT * FROM tco_internal.list_other_gpu()
) p
LEFT JOIN (VALUES
	('google', 'cloud.google.com/tpu/pricing'),
	('opencost', 'Cloud Billing Catalog as recorded in sugix/opencost'),
	('gemma4', 'Cloud Billing Catalog as reported in xbill9/gemma4-dev'),
	('reading', 'a third party''s reading of the Cloud Billing Catalog'),
	('skypilot', 'SkyPilot catalog'),
	('google_gpu', 'Google''s price page as reported in callgideon/model-inference'),
	('google_reading', 'a third party''s reading of Google''s price page'),
	('aws', 'AWS''s price sheet as reported in callgideon/model-inference'),
	('aws_reading', 'a third party''s reading of the AWS Price List'),
	('azure_reading', 'a third party''s reading of the Azure Retail Prices API'),
	('lambda', 'lambda.ai/pricing as reported in callgideon/model-inference')
) AS s (source_key, source) USING (source_key);
COMMENT ON VIEW tco.list_price IS 'the published prices that ship with tco';
COMMENT ON COLUMN tco.list_price.provider IS 'the provider that charges the price, such as gcp or aws';
COMMENT ON COLUMN tco.list_price.region IS 'the region, or * for any region';
COMMENT ON COLUMN tco.list_price.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.list_price.plan IS 'the pricing plan, such as on_demand, spot or commit_1y';
COMMENT ON COLUMN tco.list_price.price IS 'the price of a chip-hour, including the host';
COMMENT ON COLUMN tco.list_price.valid_from IS
	'when the price took effect; NULL for the earliest known price, which also applies to all earlier time';
COMMENT ON COLUMN tco.list_price.valid_to IS 'when the next price replaced it; NULL for the current price';
COMMENT ON COLUMN tco.list_price.as_of IS 'the date on which the source showed this price; NULL if the source has no date';
COMMENT ON COLUMN tco.list_price.source IS 'where the price comes from';

-- Users' own prices, and the catalogs that are read from them.

-- A range of one text value lets GiST test equality, so no other extension is needed.
CREATE TYPE tco_internal.key_range AS RANGE (SUBTYPE = text, COLLATION = "C");
COMMENT ON TYPE tco_internal.key_range IS 'a text key in an exclusion constraint';

-- Names hold no control characters, so a tab keeps them apart.
CREATE FUNCTION tco_internal.offer_key(
	catalog text, provider text, region text, accelerator text, plan text)
RETURNS tco_internal.key_range
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN tco_internal.key_range(
	lower((catalog || E'\t' || provider || E'\t' || region || E'\t' || accelerator || E'\t' || plan) COLLATE "C"),
	lower((catalog || E'\t' || provider || E'\t' || region || E'\t' || accelerator || E'\t' || plan) COLLATE "C"),
	'[]');
COMMENT ON FUNCTION tco_internal.offer_key(text, text, text, text, text) IS
	'the key of a row of tco.offer, ignoring case';

-- GiST has no distance between texts, so an index on the key alone degrades as it grows. This leads the index.
CREATE FUNCTION tco_internal.offer_hash(
	catalog text, provider text, region text, accelerator text, plan text)
RETURNS int8range
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN int8range(
	hashtext(lower((catalog || provider || region || accelerator || plan) COLLATE "C")),
	hashtext(lower((catalog || provider || region || accelerator || plan) COLLATE "C")),
	'[]');
COMMENT ON FUNCTION tco_internal.offer_hash(text, text, text, text, text) IS
	'a range of one number, the same for equal keys';

CREATE FUNCTION tco_internal.check_offer(
	text, text, text, text, text, tco.price, timestamptz, timestamptz, text) RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_check_offer' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.check_offer(
	text, text, text, text, text, tco.price, timestamptz, timestamptz, text) IS
	'true, or an error that says what is wrong with a row of tco.offer';

CREATE TABLE tco.offer (
	catalog text NOT NULL DEFAULT 'default',
	provider text NOT NULL,
	region text NOT NULL,
	accelerator text NOT NULL,
	plan text NOT NULL,
	price tco.price NOT NULL,
	valid_from timestamptz,
	valid_to timestamptz,
	source text,
	CONSTRAINT offer_is_valid CHECK (tco_internal.check_offer(
		catalog, provider, region, accelerator, plan, price, valid_from, valid_to, source)),
	CONSTRAINT offers_may_not_overlap EXCLUDE USING gist (
		tco_internal.offer_hash(catalog, provider, region, accelerator, plan) WITH &&,
		tco_internal.offer_key(catalog, provider, region, accelerator, plan) WITH &&,
		tstzrange(valid_from, valid_to) WITH &&)
);
COMMENT ON TABLE tco.offer IS
	'your own dated prices, in named catalogs. You fill this table with set_price(), load_prices() or SQL. The TPU source adds '
	'Google''s prices to the catalog named fetched';
COMMENT ON COLUMN tco.offer.catalog IS
	'the name of the catalog. The ledger and catalog() use default and fetched; read any other with catalog(name)';
COMMENT ON COLUMN tco.offer.provider IS 'the provider that charges the price, such as gcp or aws';
COMMENT ON COLUMN tco.offer.region IS 'the region, or * for any region that has no offer of its own';
COMMENT ON COLUMN tco.offer.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.offer.plan IS 'the pricing plan, such as on_demand, spot or commit_1y';
COMMENT ON COLUMN tco.offer.price IS 'the price of a chip-hour';
COMMENT ON COLUMN tco.offer.valid_from IS 'when the price takes effect; NULL if it has always applied';
COMMENT ON COLUMN tco.offer.valid_to IS 'when the price stops applying; NULL if it has no end';
COMMENT ON COLUMN tco.offer.source IS 'where the price comes from, such as a quote';
SELECT pg_catalog.pg_extension_config_dump('tco.offer', '');

CREATE INDEX offer_by_catalog ON tco.offer (lower(catalog COLLATE "C"));
COMMENT ON INDEX tco.offer_by_catalog IS 'finds the rows of one catalog';

-- Without a key, a publication FOR ALL TABLES would otherwise forbid updates.
ALTER TABLE tco.offer REPLICA IDENTITY FULL;

CREATE FUNCTION tco.set_price(
	catalog text, provider text, region text, accelerator text, plan text, price tco.price,
	valid_from timestamptz = now(), source text = NULL) RETURNS tco.offer
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
	key tco_internal.key_range := tco_internal.offer_key(catalog, provider, region, accelerator, plan);
	hash int8range := tco_internal.offer_hash(catalog, provider, region, accelerator, plan);
	start timestamptz := coalesce(valid_from, '-infinity');
	finish timestamptz;
	result tco.offer;
BEGIN
	IF num_nulls(catalog, provider, region, accelerator, plan, price) > 0 THEN
		RAISE null_value_not_allowed USING MESSAGE = 'the catalog, key and price must not be null',
			HINT = 'Region ''*'' stands for any region. To end a price, set its valid_to in tco.offer.';
	END IF;

	-- Two changes at once must not both end the same offer.
	LOCK TABLE tco.offer IN SHARE ROW EXCLUSIVE MODE;

	-- The new price ends where the one in force would have, or else where the next one starts.
	SELECT min(CASE WHEN o.valid_from > start THEN o.valid_from ELSE o.valid_to END) INTO finish
	FROM tco.offer o
	WHERE tco_internal.offer_hash(o.catalog, o.provider, o.region, o.accelerator, o.plan) && hash
		AND tco_internal.offer_key(o.catalog, o.provider, o.region, o.accelerator, o.plan) && key
		AND coalesce(o.valid_to, 'infinity') > start;

	DELETE FROM tco.offer o
	WHERE tco_internal.offer_hash(o.catalog, o.provider, o.region, o.accelerator, o.plan) && hash
		AND tco_internal.offer_key(o.catalog, o.provider, o.region, o.accelerator, o.plan) && key
		AND coalesce(o.valid_from, '-infinity') = start;

	UPDATE tco.offer o SET valid_to = start
	WHERE tco_internal.offer_hash(o.catalog, o.provider, o.region, o.accelerator, o.plan) && hash
		AND tco_internal.offer_key(o.catalog, o.provider, o.region, o.accelerator, o.plan) && key
		AND tstzrange(o.valid_from, o.valid_to) @> start;

	INSERT INTO tco.offer
	VALUES (catalog, provider, region, accelerator, plan, price, valid_from, finish, source)
	RETURNING * INTO result;
	RETURN result;
END
$$;
COMMENT ON FUNCTION tco.set_price(text, text, text, text, text, tco.price, timestamptz, text) IS
	'records a price in tco.offer from a given time, and ends the price before it. The new price applies until the next '
	'recorded change';

CREATE FUNCTION tco_internal.read_catalog(name text) RETURNS tco.price_catalog
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT tco.catalog_agg(provider, region, accelerator, plan, price, valid_from, valid_to, source)
	FROM tco.offer
	WHERE lower(catalog COLLATE "C") = lower(name COLLATE "C");
END;
COMMENT ON FUNCTION tco_internal.read_catalog(text) IS
	'what catalog(name) reads; NULL for an unknown name';

CREATE FUNCTION tco_internal.read_catalog() RETURNS tco.price_catalog
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT tco.merge_catalogs(
		tco.merge_catalogs(
			tco.catalog_agg(provider, region, accelerator, plan, price, valid_from, valid_to, source),
			coalesce(tco_internal.read_catalog('fetched'), '[]')),
		coalesce(tco_internal.read_catalog('default'), '[]'))
	FROM tco.list_price;
END;
COMMENT ON FUNCTION tco_internal.read_catalog() IS 'what catalog() reads';

-- These two read once per query, so their cost for a row is that of a simple function.
CREATE FUNCTION tco.catalog(name text) RETURNS tco.price_catalog
	AS 'MODULE_PATHNAME', 'tco_catalog' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.catalog(text) IS 'the offers of one named catalog in tco.offer';

CREATE FUNCTION tco.catalog() RETURNS tco.price_catalog
	AS 'MODULE_PATHNAME', 'tco_catalog' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco.catalog() IS
	'the prices that the ledger uses. Offers in the catalog named default come first, then those in fetched, then the list '
	'prices that ship with tco';

-- The lines of a price list, which src/import/prices/prices.c reads, and the choice among them.

CREATE TYPE tco_internal.price_line AS (
	format text,
	complete boolean,
	file text,
	line bigint,
	skipped text,
	caveat text,
	provider text,
	region text,
	zone text,
	accelerator text,
	plan text,
	shape text,
	needs_host boolean,
	amount numeric,
	chip_hours numeric,
	currency text,
	valid_from timestamptz,
	valid_to timestamptz,
	source text
);
COMMENT ON TYPE tco_internal.price_line IS 'one price in a list: of an accelerator, of a host, or skipped';

CREATE FUNCTION tco_internal.read_prices(path text, provider text, options jsonb)
RETURNS SETOF tco_internal.price_line
	AS 'MODULE_PATHNAME', 'tco_read_prices' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION tco_internal.read_prices(text, text, jsonb) IS 'the lines of a price list on the server';

CREATE FUNCTION tco_internal.read_prices(path oid, provider text, options jsonb)
RETURNS SETOF tco_internal.price_line
	AS 'MODULE_PATHNAME', 'tco_read_prices' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION tco_internal.read_prices(oid, text, jsonb) IS
	'the lines of a price list in a large object';

CREATE FUNCTION tco_internal.choose_prices(lines tco_internal.price_line[])
RETURNS SETOF tco_internal.price_line
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
	WITH hosted AS (
		SELECT *, min(amount) FILTER (WHERE accelerator IS NULL AND skipped IS NULL) OVER (
			PARTITION BY lower(region) COLLATE "C", lower(zone) COLLATE "C", lower(shape) COLLATE "C", plan COLLATE "C") AS host
		FROM unnest(lines)
	), priced AS (
		SELECT *, trim_scale(tco_internal.part_of(amount + CASE WHEN needs_host THEN host ELSE 0 END, 1, chip_hours)) AS rate
		FROM hosted WHERE accelerator IS NOT NULL OR skipped IS NOT NULL
	)
	SELECT format, complete, file, line,
		CASE
			WHEN skipped IS NOT NULL THEN skipped
			WHEN rate IS NULL THEN 'its host has no price'
			WHEN row_number() OVER (
				PARTITION BY provider, lower(region), accelerator, plan, valid_from, currency
				ORDER BY rate, chip_hours, shape COLLATE "C", line) > 1
				THEN 'another shape, zone or row is as cheap or cheaper'
		END,
		caveat, provider, region, zone, accelerator, plan, shape, false, rate, 1, currency, valid_from, valid_to,
		concat_ws(', ', source, shape)
	FROM priced;
END;
COMMENT ON FUNCTION tco_internal.choose_prices(tco_internal.price_line[]) IS
	'lines with their hosts added, per chip-hour, and skipped unless lowest for their offer';

-- Turning the lines of a price list into offers.

CREATE TYPE tco.load_prices_result AS (
	format text,
	outcome text,
	reason text,
	prices numeric,
	first_line numeric,
	example text
);
COMMENT ON TYPE tco.load_prices_result IS
	'a row of load_prices(): the prices of the file that had the same outcome for the same reason';
COMMENT ON COLUMN tco.load_prices_result.format IS 'the format that the file was recognized as';
COMMENT ON COLUMN tco.load_prices_result.outcome IS
	'what happened to the prices: added, changed, unchanged, closed, expired or skipped';
COMMENT ON COLUMN tco.load_prices_result.reason IS 'why they were skipped, or what the load assumed about them';
COMMENT ON COLUMN tco.load_prices_result.prices IS 'the number of prices with this outcome and reason';
COMMENT ON COLUMN tco.load_prices_result.first_line IS 'the line of the first such price in the file';
COMMENT ON COLUMN tco.load_prices_result.example IS 'one such offer, or the value that could not be used';

CREATE FUNCTION tco_internal.offer_name(provider text, region text, accelerator text, plan text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN lower((provider || E'\t' || region || E'\t' || accelerator || E'\t' || plan) COLLATE "C");
COMMENT ON FUNCTION tco_internal.offer_name(text, text, text, text) IS 'the key of an offer within its catalog, ignoring case';

/*
 * Sorts the stored offers and the lines into one history for each key. A line ends the price before it. If it has no end
 * of its own, it inherits the end of the last row that has one, as in set_price().
 *
 * There is no join, since statistics from before a load can make the planner choose a quadratic one. Planning each call
 * with its values lets the server hash the arrays.
 */
CREATE FUNCTION tco_internal.price_changes(catalog_name text, lines tco_internal.price_line[], known_providers text[])
RETURNS TABLE (stored tid, line tco_internal.price_line, outcome text, action text, starts timestamptz, ends timestamptz)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
#variable_conflict use_column
DECLARE
	names text[] := ARRAY(SELECT DISTINCT tco_internal.offer_name(provider, region, accelerator, plan) FROM unnest(lines));
BEGIN
	RETURN QUERY
	WITH entry (name, stored, line, price, starts, ends) AS (
		SELECT tco_internal.offer_name(provider, region, accelerator, plan) COLLATE "C", ctid, NULL, price,
			coalesce(valid_from, '-infinity'), valid_to
		FROM tco.offer
		WHERE lower(catalog COLLATE "C") = lower(catalog_name COLLATE "C")
			AND tco_internal.offer_name(provider, region, accelerator, plan) = ANY (names)
		UNION ALL
		-- An undated price holds from now, except that a provider's first ones also stand for the past.
		SELECT tco_internal.offer_name(provider, region, accelerator, plan), NULL, l, tco.make_price(amount, currency, 'chip-hour'),
			coalesce(valid_from, CASE WHEN provider = ANY (known_providers) THEN now() ELSE '-infinity' END), valid_to
		FROM unnest(lines) l
	), run AS (
		SELECT *, count(*) FILTER (WHERE stored IS NOT NULL OR ends IS NOT NULL) OVER (PARTITION BY name ORDER BY starts, stored) AS run
		FROM entry
	), inherited AS (
		SELECT name, stored, line, price, starts,
			CASE WHEN min(ends) OVER (PARTITION BY name, run) > starts THEN min(ends) OVER (PARTITION BY name, run) END AS ends
		FROM run
	), compared AS (
		SELECT *, least(ends, lead(starts) OVER history) AS new_end,
			CASE WHEN stored IS NOT NULL THEN NULL
				WHEN lag(price) OVER history IS NULL OR lag(ends) OVER history <= starts THEN 'added'
				WHEN lag(price) OVER history OPERATOR(tco.=) price THEN 'unchanged' ELSE 'changed' END AS outcome
		FROM inherited WINDOW history AS (PARTITION BY name ORDER BY starts, stored)
	), merged AS (
		-- An unchanged price is recorded only if it is dated: a list from before it may be loaded later.
		SELECT *, outcome = 'unchanged' AND (line).valid_from IS NULL AS repeats,
			CASE WHEN lead(outcome = 'unchanged' AND (line).valid_from IS NULL) OVER history
				THEN lead(new_end) OVER history ELSE new_end END AS final_end
		FROM compared WINDOW history AS (PARTITION BY name ORDER BY starts, stored)
	)
	SELECT stored, line, outcome,
		CASE WHEN repeats THEN NULL WHEN stored IS NULL THEN 'insert' WHEN final_end = starts THEN 'delete' ELSE 'update' END,
		nullif(starts, '-infinity'), final_end
	FROM merged WHERE stored IS NULL OR final_end IS DISTINCT FROM ends;
END
$$;
COMMENT ON FUNCTION tco_internal.price_changes(text, tco_internal.price_line[], text[]) IS
	'the changes to tco.offer that record some lines, which are all dated or all undated';

CREATE FUNCTION tco_internal.close_prices(catalog_name text, chosen tco_internal.price_line[])
RETURNS SETOF tco.offer
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
	names text[] := ARRAY(SELECT DISTINCT tco_internal.offer_name(provider, region, accelerator, plan) FROM unnest(chosen));
	list record;
BEGIN
	FOR list IN
		SELECT provider, format, coalesce(max(valid_from), now()) AS start
		FROM unnest(chosen) WHERE complete GROUP BY 1, 2 ORDER BY 3
	LOOP
		RETURN QUERY
		UPDATE tco.offer o SET valid_to = list.start
		WHERE lower(o.catalog COLLATE "C") = lower(catalog_name COLLATE "C")
			AND lower(o.provider COLLATE "C") = list.provider
			AND (list.format <> 'skypilot' OR o.source LIKE 'SkyPilot catalog%')
			AND tstzrange(o.valid_from, o.valid_to, '()') @> list.start
			AND tco_internal.offer_name(o.provider, o.region, o.accelerator, o.plan) <> ALL (names)
		RETURNING o.*;
	END LOOP;
END
$$;
COMMENT ON FUNCTION tco_internal.close_prices(text, tco_internal.price_line[]) IS
	'end the offers that a complete list no longer has';

CREATE FUNCTION tco_internal.is_expired(line tco_internal.price_line, provider_is_known boolean) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (line).valid_from IS NULL AND coalesce((line).valid_to <= now(), false) AND provider_is_known;
COMMENT ON FUNCTION tco_internal.is_expired(tco_internal.price_line, boolean) IS 'whether a line would hold from now, but has ended';

CREATE FUNCTION tco_internal.line_result(line tco_internal.price_line, outcome text) RETURNS tco.load_prices_result
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (NULL, outcome, (line).caveat, 1, (line).line,
	(line).accelerator || ' ' || (line).region || ' ' || (line).plan)::tco.load_prices_result;
COMMENT ON FUNCTION tco_internal.line_result(tco_internal.price_line, text) IS 'one line''s part of the result of load_prices()';

CREATE FUNCTION tco_internal.store_prices(catalog_name text, lines tco_internal.price_line[])
RETURNS SETOF tco.load_prices_result
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
	judged tco_internal.price_line[] := ARRAY(SELECT tco_internal.choose_prices(lines));
	chosen tco_internal.price_line[] := ARRAY(SELECT l FROM unnest(judged) l WHERE l.skipped IS NULL);
	clash record;
	known text[];
	dated boolean;
	added tco.offer[];
	results tco.load_prices_result[];
BEGIN
	SELECT min(file) AS file, min(line) AS one, max(line) AS other, accelerator,
		string_agg(currency, ' and ' ORDER BY line) AS currencies INTO clash
	FROM unnest(chosen) GROUP BY provider, lower(region), accelerator, plan, valid_from HAVING count(*) > 1;
	IF FOUND THEN
		RAISE invalid_parameter_value USING
			MESSAGE = format('%s, lines %s and %s: one offer of %s is priced in %s',
				clash.file, clash.one, clash.other, clash.accelerator, clash.currencies),
			HINT = 'Keep one currency in a catalog, and load the other into a second.';
	END IF;

	LOCK TABLE tco.offer IN SHARE ROW EXCLUSIVE MODE;
	known := ARRAY(SELECT DISTINCT lower(o.provider COLLATE "C") FROM tco.offer o
		WHERE lower(o.catalog COLLATE "C") = lower(catalog_name COLLATE "C"));

	results := ARRAY(
		SELECT (NULL, 'skipped', skipped, 1, line, coalesce(shape, accelerator))::tco.load_prices_result
		FROM unnest(judged) WHERE skipped IS NOT NULL
		UNION ALL
		SELECT tco_internal.line_result(l, 'expired') FROM unnest(chosen) l WHERE tco_internal.is_expired(l, provider = ANY (known)));

	-- Dated lines go last, so they may end an undated one. Offers may never overlap, so room is made before the INSERT.
	FOREACH dated IN ARRAY ARRAY[false, true] LOOP
		WITH change AS (
			SELECT * FROM tco_internal.price_changes(catalog_name, ARRAY(
				SELECT l FROM unnest(chosen) l
				WHERE (valid_from IS NOT NULL) = dated AND NOT tco_internal.is_expired(l, provider = ANY (known))), known)
		), deleted AS (
			DELETE FROM tco.offer o USING change c WHERE o.ctid = c.stored AND c.action = 'delete'
		), updated AS (
			UPDATE tco.offer o SET valid_to = c.ends FROM change c WHERE o.ctid = c.stored AND c.action = 'update'
		)
		SELECT array_agg((catalog_name, (line).provider, (line).region, (line).accelerator, (line).plan,
				tco.make_price((line).amount, (line).currency, 'chip-hour'), starts, ends, (line).source)::tco.offer)
				FILTER (WHERE action = 'insert'),
			results || array_agg(tco_internal.line_result(line, outcome))
		INTO added, results FROM change WHERE stored IS NULL;

		INSERT INTO tco.offer SELECT * FROM unnest(added);
	END LOOP;

	RETURN QUERY
	SELECT (lines[1]).format, outcome, reason, sum(prices), min(first_line),
		(array_agg(example ORDER BY first_line, example COLLATE "C"))[1]
	FROM unnest(results) r GROUP BY r.outcome, r.reason ORDER BY r.outcome = 'skipped', 2, 5, 3;

	RETURN QUERY
	SELECT (lines[1]).format, 'closed', 'no longer in the list', count(*)::numeric, NULL::numeric,
		min(concat_ws(' ', o.accelerator, o.region, o.plan))
	FROM tco_internal.close_prices(catalog_name, chosen) o HAVING count(*) > 0;
END
$$;
COMMENT ON FUNCTION tco_internal.store_prices(text, tco_internal.price_line[]) IS
	'turn the lines of a list into offers, and report on them';

-- Loading price lists into catalogs.

CREATE FUNCTION tco.load_prices(catalog text, path text, provider text = NULL, options jsonb = '{}')
RETURNS SETOF tco.load_prices_result
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT * FROM tco_internal.store_prices(catalog, ARRAY(SELECT tco_internal.read_prices(path, provider, options)));
END;
COMMENT ON FUNCTION tco.load_prices(text, text, text, jsonb) IS
	'loads a price sheet, or SkyPilot''s vms.csv, from a file on the server into a catalog. The options currency, unit and '
	'valid_from supply what the file leaves out. The option complete ends the provider''s offers that the file lacks. The '
	'options date_order, decimal_mark, delimiter, encoding and time_zone say how the file is written';

CREATE FUNCTION tco.load_prices(catalog text, path oid, provider text = NULL, options jsonb = '{}')
RETURNS SETOF tco.load_prices_result
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT * FROM tco_internal.store_prices(catalog, ARRAY(SELECT tco_internal.read_prices(path, provider, options)));
END;
COMMENT ON FUNCTION tco.load_prices(text, oid, text, jsonb) IS
	'loads prices from a large object, with the same options as for a file';

-- Users' clusters, and dated changes to them.

CREATE TABLE tco.named_cluster (
	name text PRIMARY KEY,
	definition tco.cluster NOT NULL,
	retired_on date,
	pool text,
	CONSTRAINT dates_fit_the_ledger CHECK (
		tco_internal.check_day((definition::jsonb ->> 'in_service')::date, 'in_service')
		AND tco_internal.check_day(retired_on, 'retired_on'))
);
COMMENT ON TABLE tco.named_cluster IS
	'the clusters that you own or are considering. You fill this table. A cluster whose definition has an in_service date '
	'counts as owned, and has cost in the ledger';
COMMENT ON COLUMN tco.named_cluster.name IS 'your name for the cluster';
COMMENT ON COLUMN tco.named_cluster.definition IS
	'the cluster''s chips and costs. After a dated change with set_cluster(), tco.cluster_history has the earlier definitions';
COMMENT ON COLUMN tco.named_cluster.retired_on IS 'the first day on which it no longer costs anything';
COMMENT ON COLUMN tco.named_cluster.pool IS
	'a name for the scheduler that it shares with other clusters; NULL if it is a pool of its own';
SELECT pg_catalog.pg_extension_config_dump('tco.named_cluster', '');

CREATE TABLE tco_internal.earlier_cluster (
	name text,
	to_date date,
	definition tco.cluster NOT NULL,
	PRIMARY KEY (name, to_date)
);
COMMENT ON TABLE tco_internal.earlier_cluster IS 'the definition that a cluster had before each change by set_cluster()';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.earlier_cluster', '');

CREATE VIEW tco.cluster_history AS
SELECT name, lag(to_date) OVER (PARTITION BY name ORDER BY to_date) AS from_date, to_date, definition
FROM (
	SELECT name, to_date, definition FROM tco_internal.earlier_cluster
	UNION ALL
	SELECT name, NULL, definition FROM tco.named_cluster) d;
COMMENT ON VIEW tco.cluster_history IS 'each definition that a cluster has had';
COMMENT ON COLUMN tco.cluster_history.name IS 'the name of the cluster';
COMMENT ON COLUMN tco.cluster_history.from_date IS 'the first day of this definition; NULL for the first one';
COMMENT ON COLUMN tco.cluster_history.to_date IS 'the first day of the next definition; NULL for the current one';
COMMENT ON COLUMN tco.cluster_history.definition IS 'the cluster''s chips and costs in that period';

CREATE VIEW tco_internal.cluster_period AS
SELECT c.name, h.definition, c.retired_on, lower((j ->> 'accelerator') COLLATE "C") COLLATE "default" AS accelerator,
	(j ->> 'count')::numeric AS chips, (j ->> 'in_service')::date AS in_service,
	upper(coalesce(j ->> 'currency', 'USD') COLLATE "C") COLLATE "default" AS currency,
	CASE WHEN j ->> 'in_service' IS NULL OR c.retired_on <= (j ->> 'in_service')::date THEN 'empty'
		ELSE tstzrange(tco_internal.midnight((j ->> 'in_service')::date), tco_internal.midnight(c.retired_on))
	END * during AS owned,
	coalesce(c.pool, c.name) AS pool, during, h.from_date, h.to_date
FROM tco.named_cluster c
JOIN tco.cluster_history h USING (name), CAST(h.definition AS jsonb) j,
	tstzrange(tco_internal.midnight(h.from_date), tco_internal.midnight(h.to_date)) during;
COMMENT ON VIEW tco_internal.cluster_period IS 'each definition of a cluster, with the time in which it holds and is owned';

CREATE VIEW tco_internal.cluster_facts AS
SELECT name, definition, retired_on, accelerator, chips, in_service, currency, owned, pool
FROM tco_internal.cluster_period
WHERE during @> now();
COMMENT ON VIEW tco_internal.cluster_facts IS 'each named cluster as it is today';

CREATE FUNCTION tco.set_cluster(name text, definition tco.cluster, from_date date) RETURNS SETOF tco.cluster_history
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
	periods tco.cluster_history[];
BEGIN
	IF num_nulls(name, definition, from_date) > 0 THEN
		RAISE null_value_not_allowed USING MESSAGE = 'name, definition and from_date must not be null',
			HINT = 'To correct a cluster for all time, update tco.named_cluster.';
	ELSIF NOT isfinite(from_date) THEN
		PERFORM tco_internal.refuse('from_date', 'finite', from_date::text,
			'To correct a cluster for all time, update tco.named_cluster.');
	END IF;
	PERFORM tco_internal.check_day(from_date, 'from_date'),
		tco_internal.check_day((definition::jsonb ->> 'in_service')::date, 'in_service');
	PERFORM FROM tco.named_cluster c WHERE c.name = name FOR UPDATE;
	IF NOT FOUND THEN
		PERFORM tco_internal.refuse('name', 'that of a row of tco.named_cluster', name, 'Insert the cluster first.');
	END IF;

	-- The new definition holds until the next recorded change.
	periods := ARRAY(
		SELECT (name, NULL, p.to_date, p.definition)::tco.cluster_history
		FROM tco.cluster_history h, daterange(h.from_date, h.to_date) during, LATERAL (
			SELECT h.to_date, CASE WHEN during @> from_date THEN definition ELSE h.definition END
			UNION ALL
			SELECT from_date, h.definition WHERE during @> from_date AND during @> from_date - 1) p (to_date, definition)
		WHERE h.name = name);
	DELETE FROM tco_internal.earlier_cluster e WHERE e.name = name;
	UPDATE tco.named_cluster c SET definition = p.definition FROM unnest(periods) p WHERE c.name = name AND p.to_date IS NULL;
	INSERT INTO tco_internal.earlier_cluster SELECT name, p.to_date, p.definition FROM unnest(periods) p WHERE p.to_date IS NOT NULL;
	RETURN QUERY SELECT * FROM tco.cluster_history h WHERE h.name = name ORDER BY h.to_date;
END
$$;
COMMENT ON FUNCTION tco.set_cluster(text, tco.cluster, date) IS
	'change a cluster''s definition from a date, leaving earlier days alone, and return its history';

-- An UPDATE is a correction. The keys that it changes are changed in every earlier definition too.
CREATE FUNCTION tco_internal.follow_cluster() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	IF TG_OP = 'UPDATE' THEN
		UPDATE tco_internal.earlier_cluster e SET name = NEW.name, definition = (e.definition::jsonb - c.keys) || c.members
		FROM (
			SELECT coalesce(array_agg(key), '{}') AS keys,
				coalesce(jsonb_object_agg(key, n.value) FILTER (WHERE n.value IS NOT NULL), '{}') AS members
			FROM jsonb_each(NEW.definition::jsonb) n FULL JOIN jsonb_each(OLD.definition::jsonb) o USING (key)
			WHERE n.value IS DISTINCT FROM o.value) c
		WHERE e.name = OLD.name;
	ELSE
		DELETE FROM tco_internal.earlier_cluster WHERE name = OLD.name OR TG_OP = 'TRUNCATE';
	END IF;
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.follow_cluster() IS 'correct, rename or remove a cluster''s earlier definitions with it';

CREATE TRIGGER history_follows AFTER UPDATE OR DELETE ON tco.named_cluster
	FOR EACH ROW EXECUTE FUNCTION tco_internal.follow_cluster();
CREATE TRIGGER history_is_truncated AFTER TRUNCATE ON tco.named_cluster EXECUTE FUNCTION tco_internal.follow_cluster();
COMMENT ON TRIGGER history_follows ON tco.named_cluster IS 'keeps tco.cluster_history in step';
COMMENT ON TRIGGER history_is_truncated ON tco.named_cluster IS 'keeps tco.cluster_history in step';

-- Commitments: chips that are paid for whether or not they are used.

CREATE FUNCTION tco_internal.takes_commitment(plan text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN plan IN ('on_demand', 'reserved');
COMMENT ON FUNCTION tco_internal.takes_commitment(text) IS 'whether commitments cover chips of a plan';

CREATE FUNCTION tco_internal.priced_as(plan text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE plan WHEN 'reserved' THEN 'on_demand' ELSE plan END;
COMMENT ON FUNCTION tco_internal.priced_as(text) IS 'the catalog''s plan for chips that no commitment covers';

CREATE TABLE tco.commitment (
	name text PRIMARY KEY,
	accelerator text NOT NULL,
	region text NOT NULL,
	chips numeric NOT NULL,
	rate tco.price NOT NULL,
	starts_at timestamptz NOT NULL,
	term interval NOT NULL,
	upfront numeric NOT NULL DEFAULT 0,
	ends_at timestamptz GENERATED ALWAYS AS (tco_internal.utc_plus(starts_at, term)) STORED,
	provider text NOT NULL DEFAULT 'gcp',
	bill_source text
);
COMMENT ON TABLE tco.commitment IS
	'your commitments and reserved blocks, which cost money whether or not they are used. You fill this table';
COMMENT ON COLUMN tco.commitment.name IS 'your name for the commitment; jobs and other measured use may give it as their cluster';
COMMENT ON COLUMN tco.commitment.accelerator IS 'the kind of chip, as tco.tpu or tco.billing shows it';
COMMENT ON COLUMN tco.commitment.region IS 'the region that it covers, in every project; * for all regions';
COMMENT ON COLUMN tco.commitment.chips IS 'the number of chips that are committed';
COMMENT ON COLUMN tco.commitment.rate IS 'the price of each committed chip-hour, in addition to upfront';
COMMENT ON COLUMN tco.commitment.starts_at IS 'when the commitment starts, on a whole UTC hour';
COMMENT ON COLUMN tco.commitment.term IS 'how long the commitment lasts; it must end on a whole hour';
COMMENT ON COLUMN tco.commitment.upfront IS
	'the amount paid once for all the chips, in the currency of rate; it is spread evenly over the term';
COMMENT ON COLUMN tco.commitment.ends_at IS 'when the commitment ends, computed from starts_at and term';
COMMENT ON COLUMN tco.commitment.provider IS 'the provider that the commitment is with, as tco.billing shows it';
COMMENT ON COLUMN tco.commitment.bill_source IS
	'the source in tco.billing that has the commitment''s invoices, if any; they replace the cost estimated from rate';
SELECT pg_catalog.pg_extension_config_dump('tco.commitment', '');

CREATE FUNCTION tco_internal.check_commitment() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	same_chips text := lower(concat_ws(' ', NEW.provider, NEW.region, NEW.accelerator));
	rival text;
	bad record;
BEGIN
	SELECT * INTO bad
	FROM (VALUES
		(NEW.provider COLLATE "C" ~ '^[^[:cntrl:]]{1,119}$' AND lower(NEW.provider) <> 'owned', 'provider', 'a provider''s name',
			NEW.provider, 'Write it as tco.billing shows it, as in aws.'),
		(NEW.accelerator COLLATE "C" ~* '^[a-z0-9][a-z0-9._-]*$'
			AND 'tpu-' || lower(NEW.accelerator) NOT IN (SELECT accelerator FROM tco.accelerator),
			'accelerator', 'an accelerator''s name', NEW.accelerator, 'Write it as tco.accelerator shows it, as in h100 or tpu-v5e.'),
		(NEW.region <> '' AND (lower(NEW.provider) <> 'gcp' OR NEW.region COLLATE "C" ~ '^([a-z]+(-[a-z]+)+[0-9]+|[*])$'), 'region',
			CASE lower(NEW.provider) WHEN 'gcp' THEN 'a Google Cloud region' ELSE 'a region or *' END, NEW.region,
			'Write a region, not a zone, as in us-central1. For another provider than Google, set provider.'),
		(NEW.chips BETWEEN 1 AND 1e9 AND NEW.chips = trunc(NEW.chips), 'chips',
			'a whole number from 1 to a billion', NEW.chips::text, 'Count chips, not cores: v5p-8 has 4.'),
		(tco.unit(NEW.rate) = 'chip-hour' AND tco.amount(NEW.rate) >= 0, 'rate',
			'a price per chip-hour of 0 or more', NEW.rate::text, 'Write it as in 0.84 USD/chip-hour.'),
		(NEW.upfront BETWEEN 0 AND 1e15 AND NEW.upfront = round(NEW.upfront, 12), 'upfront',
			'from 0 to 1e15, with at most 12 decimal places', NEW.upfront::text, 'Use 0 if nothing was prepaid.'),
		(NEW.starts_at BETWEEN '2015-01-01 00:00+00' AND '2200-01-01 00:00+00'
			AND NEW.starts_at = tco_internal.utc_hour(NEW.starts_at), 'starts_at',
			'a whole UTC hour from 2015 to 2199', NEW.starts_at::text, 'Write it as in 2026-01-01 08:00+00.'),
		(NEW.ends_at > NEW.starts_at AND NEW.term <= '100 years'
			AND NEW.ends_at = tco_internal.utc_hour(NEW.ends_at), 'term',
			'whole hours, from 1 hour to 100 years', NEW.term::text, 'Write it as in 1 year or 90 days.')
	) AS c (valid, name, requirement, value, hint)
	WHERE NOT valid;
	IF FOUND THEN
		PERFORM tco_internal.refuse(bad.name, bad.requirement, bad.value, bad.hint);
	END IF;

	IF tco_internal.is_restoring() THEN
		RETURN NULL;
	END IF;
	PERFORM tco_internal.lock_key(same_chips);
	rival := tco_internal.latest_value(format($q$
		SELECT format('in %%s like commitment %%s', tco.currency(c.rate), c.name)
		FROM tco.commitment c, tco.commitment own
		WHERE own.name = %L AND lower(concat_ws(' ', c.provider, c.region, c.accelerator)) = %L
			AND c.starts_at < own.ends_at AND own.starts_at < c.ends_at AND tco.currency(c.rate) <> tco.currency(own.rate)$q$,
		NEW.name, same_chips));
	IF rival IS NOT NULL THEN
		PERFORM tco_internal.refuse('rate', rival,
			NEW.rate::text, 'Commitments that cover the same chips at the same time share one currency.');
	END IF;
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.check_commitment() IS 'refuse a row of tco.commitment that cannot be costed';

CREATE TRIGGER commitment_is_valid AFTER INSERT OR UPDATE ON tco.commitment
	FOR EACH ROW EXECUTE FUNCTION tco_internal.check_commitment();
COMMENT ON TRIGGER commitment_is_valid ON tco.commitment IS 'checks each row, and writes nothing';

-- Rented chips whose use is measured.

CREATE TABLE tco.cloud_cluster (
	name text PRIMARY KEY,
	provider text,
	project text,
	region text,
	accelerator text,
	plan text DEFAULT 'on_demand',
	label text,
	value text,
	CONSTRAINT cloud_cluster_is_valid CHECK (CASE
		WHEN label IS NULL AND value IS NOT NULL THEN tco_internal.refuse('value', 'NULL where there is no label', value,
			'Name the tag that should have this value.')
		WHEN plan NOT IN ('on_demand', 'spot', 'flex_start', 'calendar', 'committed') THEN tco_internal.refuse('plan',
			'on_demand, spot, flex_start, calendar or committed', plan, 'Use NULL for a cluster that has several.')
		ELSE true END)
);
COMMENT ON TABLE tco.cloud_cluster IS
	'groups of rented chips whose use you measure, such as the GPU nodes of an EKS cluster. You fill this table. A cloud '
	'cluster''s cost is the accelerator charges on the bill that meet all its conditions; a NULL condition matches any charge';
COMMENT ON COLUMN tco.cloud_cluster.name IS 'the name by which jobs, GPU readings and tco.cluster_use refer to it';
COMMENT ON COLUMN tco.cloud_cluster.provider IS
	'the provider that a charge must have, as tco.billing shows it; needed to estimate cost before the bill arrives';
COMMENT ON COLUMN tco.cloud_cluster.project IS 'the project, account or subscription that a charge must have';
COMMENT ON COLUMN tco.cloud_cluster.region IS 'the region that a charge must have';
COMMENT ON COLUMN tco.cloud_cluster.accelerator IS
	'the kind of chip that a charge must be for; needed to estimate cost before the bill arrives';
COMMENT ON COLUMN tco.cloud_cluster.plan IS
	'the pricing plan that a charge must have; on_demand also matches use that a commitment covers';
COMMENT ON COLUMN tco.cloud_cluster.label IS 'the key of a tag that a charge must have';
COMMENT ON COLUMN tco.cloud_cluster.value IS 'the value that this tag must have';
SELECT pg_catalog.pg_extension_config_dump('tco.cloud_cluster', '');

-- Clusters, pools, commitments and cloud clusters share one namespace, since measured use may name any of them.

CREATE VIEW tco_internal.pool_name (name, kind, pool) AS
SELECT name, 'cluster', coalesce(pool, name) FROM tco.named_cluster
UNION ALL
SELECT pool, 'cluster', pool FROM tco.named_cluster WHERE pool IS NOT NULL
UNION ALL
SELECT name, 'commitment', name FROM tco.commitment
UNION ALL
SELECT name, 'cloud cluster', name FROM tco.cloud_cluster;
COMMENT ON VIEW tco_internal.pool_name IS 'each name that use may give, and the pool that it means';

CREATE FUNCTION tco_internal.check_pool_name() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	names text[] := ARRAY[NEW.name, to_jsonb(NEW) ->> 'pool'];
	name text;
	meanings text;
BEGIN
	IF tco_internal.is_restoring() OR TG_OP = 'UPDATE' AND names = ARRAY[OLD.name, to_jsonb(OLD) ->> 'pool'] THEN
		RETURN NULL;
	END IF;
	FOREACH name IN ARRAY array_remove(names, NULL) LOOP
		PERFORM tco_internal.lock_key(name);
		meanings := tco_internal.latest_value(format($q$
			SELECT string_agg(DISTINCT CASE WHEN pool <> name THEN 'a cluster in pool ' || pool
				WHEN kind = 'cluster' THEN 'a cluster or pool' ELSE 'a ' || kind END, ' and ')
			FROM tco_internal.pool_name WHERE name = %L HAVING count(DISTINCT (kind, pool)) > 1$q$, name));
		IF meanings IS NOT NULL THEN
			RAISE unique_violation USING MESSAGE = format('name "%s" would be both %s', left(name, 100), meanings),
				HINT = 'Clusters, pools, commitments and cloud clusters share one namespace. Choose another name.';
		END IF;
	END LOOP;
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.check_pool_name() IS 'refuse a name that would have two meanings';

CREATE TRIGGER name_is_unique AFTER INSERT OR UPDATE ON tco.named_cluster
	FOR EACH ROW EXECUTE FUNCTION tco_internal.check_pool_name();
COMMENT ON TRIGGER name_is_unique ON tco.named_cluster IS 'checks each row, and writes nothing';
CREATE TRIGGER name_is_unique AFTER INSERT OR UPDATE ON tco.commitment
	FOR EACH ROW EXECUTE FUNCTION tco_internal.check_pool_name();
COMMENT ON TRIGGER name_is_unique ON tco.commitment IS 'checks each row, and writes nothing';
CREATE TRIGGER name_is_unique AFTER INSERT OR UPDATE ON tco.cloud_cluster
	FOR EACH ROW EXECUTE FUNCTION tco_internal.check_pool_name();
COMMENT ON TRIGGER name_is_unique ON tco.cloud_cluster IS 'checks each row, and writes nothing';

-- Hourly use of clusters, pools and commitments, as a scheduler or DCGM reports it.

CREATE TABLE tco.cluster_use (
	cluster text NOT NULL,
	hour timestamptz NOT NULL,
	team text,
	allocated_chip_hours numeric NOT NULL DEFAULT 0,
	busy_chip_hours numeric,
	down_chip_hours numeric NOT NULL DEFAULT 0,
	CONSTRAINT cluster_use_has_one_row_per_team UNIQUE NULLS NOT DISTINCT (hour, cluster, team),
	CONSTRAINT use_is_valid CHECK (CASE
		WHEN hour < '1970-01-01 00:00+00' OR hour >= '10000-01-01 00:00+00'
			THEN tco_internal.refuse('hour', 'in the years 1970 to 9999', hour::text, 'Check its year.')
		WHEN date_trunc('hour', hour AT TIME ZONE 'UTC') <> hour AT TIME ZONE 'UTC'
			THEN tco_internal.refuse('hour', 'the start of a whole UTC hour', hour::text, 'Add up the samples of each hour first.')
		WHEN least(allocated_chip_hours, busy_chip_hours, down_chip_hours) < 0
			OR greatest(allocated_chip_hours, busy_chip_hours, down_chip_hours) >= 'Infinity'
			THEN tco_internal.refuse('allocated, busy and down chip-hours', 'finite and 0 or more',
				format('%s, %s, %s', allocated_chip_hours, coalesce(busy_chip_hours::text, 'NULL'), down_chip_hours),
				'Leave busy_chip_hours NULL if it was not measured.')
		WHEN busy_chip_hours > allocated_chip_hours
			THEN tco_internal.refuse('busy_chip_hours', format('at most the %s allocated', allocated_chip_hours),
				busy_chip_hours::text, 'Give busy time in chip-hours, not as a percentage.')
		ELSE true END)
);
COMMENT ON TABLE tco.cluster_use IS
	'how each hour of your clusters was used, by team. You fill this table with load_cluster_use() or SQL, unless jobs or a '
	'Prometheus source report the use';
COMMENT ON COLUMN tco.cluster_use.cluster IS 'the name of a cluster, pool, cloud cluster or commitment';
COMMENT ON COLUMN tco.cluster_use.hour IS 'the start of a whole UTC hour';
COMMENT ON COLUMN tco.cluster_use.team IS 'the team that held the chips; NULL for down time and for use that no team owns';
COMMENT ON COLUMN tco.cluster_use.allocated_chip_hours IS
	'the chip-hours that the team''s jobs held, whether or not they did work';
COMMENT ON COLUMN tco.cluster_use.busy_chip_hours IS
	'the part of allocated_chip_hours that did work; NULL if it was not measured';
COMMENT ON COLUMN tco.cluster_use.down_chip_hours IS
	'the chip-hours lost to failures or maintenance; they are not part of allocated_chip_hours';
SELECT pg_catalog.pg_extension_config_dump('tco.cluster_use', '');

-- A key with a nullable column cannot identify rows for a publication.
ALTER TABLE tco.cluster_use REPLICA IDENTITY FULL;

CREATE INDEX cluster_use_by_cluster ON tco.cluster_use (cluster, hour);
COMMENT ON INDEX tco.cluster_use_by_cluster IS 'finds the first and last hour of a cluster';

CREATE FUNCTION tco_internal.days_of_use() RETURNS SETOF date
LANGUAGE sql STABLE PARALLEL SAFE ROWS 30
BEGIN ATOMIC
	WITH RECURSIVE walk (day) AS (
		SELECT tco_internal.utc_day(min(hour)) FROM tco.cluster_use
		UNION ALL
		SELECT (SELECT tco_internal.utc_day(min(hour)) FROM tco.cluster_use WHERE hour >= tco_internal.midnight(day + 1))
		FROM walk WHERE day IS NOT NULL
	)
	SELECT day FROM walk WHERE day IS NOT NULL;
END;
COMMENT ON FUNCTION tco_internal.days_of_use() IS 'the UTC days that have use, found with one probe each';

CREATE FUNCTION tco_internal.note_cluster_use() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	-- On another table, old_rows and new_rows could name the caller's views, run here as the owner.
	IF TG_RELID <> 'tco.cluster_use'::regclass THEN
		RAISE trigger_protocol_violated USING MESSAGE = format('%s is not tco.cluster_use', TG_RELID::regclass),
			HINT = 'This trigger function serves that table only.';
	END IF;
	IF TG_OP = 'TRUNCATE' THEN
		PERFORM tco_internal.note_change('cluster_use', ARRAY(SELECT tco_internal.days_of_use()));
	END IF;
	IF TG_OP IN ('DELETE', 'UPDATE') THEN
		PERFORM tco_internal.note_change('cluster_use', array_agg(DISTINCT tco_internal.utc_day(hour))) FROM old_rows;
	END IF;
	IF TG_OP IN ('INSERT', 'UPDATE') THEN
		PERFORM tco_internal.note_change('cluster_use', array_agg(DISTINCT tco_internal.utc_day(hour))) FROM new_rows;
	END IF;
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.note_cluster_use() IS 'record which days of tco.cluster_use a statement changed';

CREATE TRIGGER note_insert AFTER INSERT ON tco.cluster_use REFERENCING NEW TABLE new_rows
	EXECUTE FUNCTION tco_internal.note_cluster_use();
CREATE TRIGGER note_update AFTER UPDATE ON tco.cluster_use REFERENCING OLD TABLE old_rows NEW TABLE new_rows
	EXECUTE FUNCTION tco_internal.note_cluster_use();
CREATE TRIGGER note_delete AFTER DELETE ON tco.cluster_use REFERENCING OLD TABLE old_rows
	EXECUTE FUNCTION tco_internal.note_cluster_use();
CREATE TRIGGER note_truncate BEFORE TRUNCATE ON tco.cluster_use
	EXECUTE FUNCTION tco_internal.note_cluster_use();
COMMENT ON TRIGGER note_insert ON tco.cluster_use IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_update ON tco.cluster_use IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_delete ON tco.cluster_use IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_truncate ON tco.cluster_use IS 'marks days for the next refresh';

-- Loading files into tco.cluster_use. src/import/usage/cluster_use.c reads their rows.

CREATE TYPE tco.load_cluster_use_result AS (
	cluster text,
	rows numeric,
	replaced_rows numeric,
	first_hour timestamptz,
	last_hour timestamptz,
	allocated_chip_hours numeric,
	notes text
);
COMMENT ON TYPE tco.load_cluster_use_result IS 'a row of load_cluster_use(): what it read and replaced for one cluster';
COMMENT ON COLUMN tco.load_cluster_use_result.cluster IS 'the name of the cluster';
COMMENT ON COLUMN tco.load_cluster_use_result.rows IS 'the number of rows that the file has for it';
COMMENT ON COLUMN tco.load_cluster_use_result.replaced_rows IS 'the number of stored rows that they replaced';
COMMENT ON COLUMN tco.load_cluster_use_result.first_hour IS 'the start of the earliest hour that was loaded';
COMMENT ON COLUMN tco.load_cluster_use_result.last_hour IS 'the start of the latest hour that was loaded';
COMMENT ON COLUMN tco.load_cluster_use_result.allocated_chip_hours IS 'the total allocated chip-hours of the loaded rows';
COMMENT ON COLUMN tco.load_cluster_use_result.notes IS
	'a reminder if tco does not know the cluster yet, so that its use has no cost';

CREATE TYPE tco_internal.use_line AS (
	file text,
	line bigint,
	cluster text,
	hour timestamptz,
	team text,
	allocated numeric,
	busy numeric,
	down numeric
);
COMMENT ON TYPE tco_internal.use_line IS 'one row of a file of cluster use';

CREATE FUNCTION tco_internal.read_cluster_use(path text, options jsonb) RETURNS SETOF tco_internal.use_line
	AS 'MODULE_PATHNAME', 'tco_read_cluster_use' LANGUAGE C VOLATILE PARALLEL UNSAFE ROWS 100000;
COMMENT ON FUNCTION tco_internal.read_cluster_use(text, jsonb) IS 'the rows of a file on the server';

CREATE FUNCTION tco_internal.read_cluster_use(path oid, options jsonb) RETURNS SETOF tco_internal.use_line
	AS 'MODULE_PATHNAME', 'tco_read_cluster_use' LANGUAGE C VOLATILE PARALLEL UNSAFE ROWS 100000;
COMMENT ON FUNCTION tco_internal.read_cluster_use(oid, jsonb) IS 'the rows of a large object';

CREATE FUNCTION tco_internal.reject_repeat(use tco_internal.use_line, earlier bigint) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	RAISE unique_violation USING
		MESSAGE = format('%s, line %s: cluster "%s", hour %s and team "%s" are on line %s too',
			use.file, use.line, use.cluster, to_char(use.hour AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI"Z"'),
			use.team, earlier),
		HINT = 'Add up the rows of each team and hour first.';
END
$$;
COMMENT ON FUNCTION tco_internal.reject_repeat(tco_internal.use_line, bigint) IS
	'raise the error for a row whose key an earlier line has';

-- One statement, so that the file is read once and may be of any length. One of the paths is NULL.
CREATE FUNCTION tco_internal.store_cluster_use(path text, object oid, options jsonb)
RETURNS SETOF tco.load_cluster_use_result
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	loaded tco.load_cluster_use_result;
BEGIN
	-- This keeps out other loads, and lets plain inserts in.
	LOCK TABLE tco.cluster_use IN SHARE UPDATE EXCLUSIVE MODE;
	FOR loaded IN
	WITH use AS MATERIALIZED (
		SELECT (line).*
		FROM (
			SELECT line, lag((line).line) OVER (
				PARTITION BY (line).hour, (line).cluster, (line).team ORDER BY (line).file, (line).line) AS earlier
			FROM (
				SELECT tco_internal.read_cluster_use(path, options)
				UNION ALL
				SELECT tco_internal.read_cluster_use(object, options)
			) AS f (line)
		) l
		WHERE CASE WHEN earlier IS NULL THEN true ELSE tco_internal.reject_repeat(line, earlier) END
	), gone AS (
		DELETE FROM tco.cluster_use WHERE (cluster, hour) IN (SELECT cluster, hour FROM use)
		RETURNING cluster
	), added AS (
		-- Counting the deleted rows makes them go before the new ones come.
		INSERT INTO tco.cluster_use
		SELECT cluster, hour, team, allocated, busy, down FROM use WHERE (SELECT count(*) FROM gone) >= 0
	)
	SELECT u.cluster, count(*)::numeric, (SELECT count(*)::numeric FROM gone g WHERE g.cluster = u.cluster),
		min(hour), max(hour), sum(allocated),
		CASE WHEN u.cluster NOT IN (SELECT name FROM tco_internal.pool_name)
			THEN 'it has no cost until it is in tco.named_cluster' END
	FROM use u GROUP BY u.cluster ORDER BY u.cluster
	LOOP
		-- Rows that an old snapshot misses were not replaced, and would count twice.
		PERFORM tco_internal.require_latest('tco.cluster_use', format('cluster = %L AND hour BETWEEN to_timestamp(%s) AND to_timestamp(%s)',
			loaded.cluster, extract(epoch FROM loaded.first_hour), extract(epoch FROM loaded.last_hour)));
		RETURN NEXT loaded;
	END LOOP;
END
$$;
COMMENT ON FUNCTION tco_internal.store_cluster_use(text, oid, jsonb) IS
	'replace the hours that a file or a large object holds';

CREATE FUNCTION tco.load_cluster_use(path text, options jsonb = '{}') RETURNS SETOF tco.load_cluster_use_result
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT * FROM tco_internal.store_cluster_use(path, NULL, options);
END;
COMMENT ON FUNCTION tco.load_cluster_use(text, jsonb) IS
	'loads hourly use from a file on the server into tco.cluster_use, replacing the stored rows of the same clusters and hours. '
	'The option cluster names the cluster if the file does not. The options date_order, decimal_mark, delimiter, encoding and '
	'time_zone say how the file is written';

CREATE FUNCTION tco.load_cluster_use(path oid, options jsonb = '{}') RETURNS SETOF tco.load_cluster_use_result
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT * FROM tco_internal.store_cluster_use(NULL, path, options);
END;
COMMENT ON FUNCTION tco.load_cluster_use(oid, jsonb) IS
	'loads hourly use from a large object, with the same options as for a file';

-- Which team a cost belongs to.

CREATE FUNCTION tco_internal.check_shares(shares jsonb) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN CASE
	WHEN jsonb_typeof(shares) <> 'object' OR shares ? '' OR shares @? 'strict $.* ? (@.type() != "number" || @ < 0)'
		THEN tco_internal.refuse('shares', 'an object of teams and fractions', shares::text,
			'Write it as in {"pretrain": 0.7, "eval": 0.3}.')
	WHEN (SELECT sum(value::numeric) FROM jsonb_each(shares)) IS DISTINCT FROM 1
		THEN tco_internal.refuse('shares', 'fractions that add up to 1', shares::text,
			'Write 70% as 0.7, and thirds as 0.3334, 0.3333 and 0.3333.')
	ELSE true END;
COMMENT ON FUNCTION tco_internal.check_shares(jsonb) IS 'true, or an error for a split that is not one';

CREATE FUNCTION tco_internal.check_team_rule(team text, shares jsonb, label text, value text, from_date date, to_date date)
RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
	WHEN num_nonnulls(label, team, shares) = 0 THEN tco_internal.refuse('team', 'a name where there is no label', coalesce(team, ''),
		'A rule without a team takes it from the value of its label.')
	WHEN num_nonnulls(team, shares) = 2 THEN tco_internal.refuse('team', 'NULL where there are shares', team,
		'Name every team in shares.')
	WHEN label IS NULL AND value IS NOT NULL THEN tco_internal.refuse('value', 'NULL where there is no label', value,
		'Name the label or tag that should have this value.')
	WHEN to_date <= from_date THEN tco_internal.refuse('to_date', 'after from_date', to_date::text,
		'A rule holds up to, but not on, to_date.')
	ELSE tco_internal.check_day(from_date, 'from_date') AND tco_internal.check_day(to_date, 'to_date')
		AND tco_internal.check_shares(shares) END;
COMMENT ON FUNCTION tco_internal.check_team_rule(text, jsonb, text, text, date, date) IS
	'true or NULL, or an error that says what is wrong with a row of tco.team_rule';

CREATE TABLE tco.team_rule (
	priority numeric PRIMARY KEY,
	team text,
	project text,
	label text,
	value text,
	from_date date,
	to_date date,
	provider text,
	source text,
	service text,
	shares jsonb,
	CONSTRAINT rule_is_valid CHECK (tco_internal.check_team_rule(team, shares, label, value, from_date, to_date))
);
COMMENT ON TABLE tco.team_rule IS
	'the rules that assign cost to teams. You fill this table. The first rule whose conditions all match decides, and a NULL '
	'condition matches any cost';
COMMENT ON COLUMN tco.team_rule.priority IS 'the order in which rules are tried, lowest first';
COMMENT ON COLUMN tco.team_rule.team IS
	'the team that pays, or (shared); if NULL, the value of the tag that label names is the team';
COMMENT ON COLUMN tco.team_rule.project IS 'the project, account or subscription that the cost must have';
COMMENT ON COLUMN tco.team_rule.label IS
	'the key of a label or tag that the cost must have; letter case, hyphens and underscores are ignored';
COMMENT ON COLUMN tco.team_rule.value IS 'the value that this label or tag must have';
COMMENT ON COLUMN tco.team_rule.from_date IS 'the first UTC day on which the rule applies; NULL for no start';
COMMENT ON COLUMN tco.team_rule.to_date IS 'the first day on which the rule no longer applies; NULL for no end';
COMMENT ON COLUMN tco.team_rule.provider IS 'the provider that the cost must have, or owned for your own clusters';
COMMENT ON COLUMN tco.team_rule.source IS 'the source name that the bill must have been loaded under';
COMMENT ON COLUMN tco.team_rule.service IS 'the service_name that the charge must have in tco.billing; letter case is ignored';
COMMENT ON COLUMN tco.team_rule.shares IS
	'splits the cost among several teams, in place of team: an object of team names and fractions that add up to 1';
SELECT pg_catalog.pg_extension_config_dump('tco.team_rule', '');

-- Jobs, as a scheduler records them, and the periods for which that record is complete.

CREATE FUNCTION tco_internal.check_chips(chips numeric, chips_by_accelerator jsonb) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
	WHEN chips NOT BETWEEN 0 AND 1e9 THEN tco_internal.refuse('chips', 'from 0 to a billion', chips::text,
		'Count GPUs. A part of one is a fraction, as in 0.5.')
	WHEN chips_by_accelerator IS NULL THEN true
	WHEN CASE WHEN jsonb_typeof(chips_by_accelerator) = 'object'
			AND NOT chips_by_accelerator @? 'strict $.* ? (@.type() != "number" || @ < 0)'
		THEN (SELECT sum(value::numeric) FROM jsonb_each(chips_by_accelerator)) = chips END THEN true
	ELSE tco_internal.refuse('chips_by_accelerator', 'an object of counts that add up to chips', chips_by_accelerator::text,
		'For 3 chips, write it as in {"h100": 2, "l4": 1}.') END;
COMMENT ON FUNCTION tco_internal.check_chips(numeric, jsonb) IS 'true, or an error for chips that cannot be counted';

CREATE TABLE tco.job (
	cluster text COLLATE "C" NOT NULL,
	job_id text COLLATE "C" NOT NULL,
	submitted_at timestamptz NOT NULL,
	started_at timestamptz,
	ended_at timestamptz,
	team text,
	user_name text,
	name text,
	state text,
	accelerator text,
	chips numeric,
	chips_by_accelerator jsonb,
	seen_at timestamptz DEFAULT now(),
	alias text COLLATE "C",
	PRIMARY KEY (job_id, cluster, submitted_at),
	CONSTRAINT job_is_valid CHECK (CASE
		WHEN started_at < '2000-01-01 00:00+00' OR greatest(started_at, ended_at, seen_at) >= '10000-01-01 00:00+00'
			THEN tco_internal.refuse('started_at, ended_at and seen_at', 'in the years 2000 to 9999',
				concat_ws(', ', started_at, ended_at, seen_at), 'Leave a time NULL if the job has not reached it.')
		WHEN ended_at < started_at THEN tco_internal.refuse('ended_at', 'at or after started_at, ' || started_at::text,
			ended_at::text, 'Give each time with its zone, since local times repeat when summer time ends.')
		WHEN chips >= 0 AND chips <= 1e9 AND chips_by_accelerator IS NULL THEN true
		ELSE tco_internal.check_chips(chips, chips_by_accelerator) END)
);
COMMENT ON TABLE tco.job IS
	'each attempt of each job. load_jobs() and Slurm sources fill this table; for another scheduler, insert the rows yourself. '
	'tco.report_job has their cost';
COMMENT ON COLUMN tco.job.cluster IS 'the name of a cluster, pool, cloud cluster or commitment';
COMMENT ON COLUMN tco.job.job_id IS 'the scheduler''s id for the job, as DCGM''s label hpc_job gives it';
COMMENT ON COLUMN tco.job.submitted_at IS 'when this attempt entered the queue';
COMMENT ON COLUMN tco.job.started_at IS 'when the job got its chips; NULL if it never did';
COMMENT ON COLUMN tco.job.ended_at IS 'when the job released its chips; NULL while it runs';
COMMENT ON COLUMN tco.job.team IS 'the job''s account, which is its team unless a team rule says otherwise';
COMMENT ON COLUMN tco.job.user_name IS 'the user who submitted the job';
COMMENT ON COLUMN tco.job.name IS 'the name of the job';
COMMENT ON COLUMN tco.job.state IS
	'the job''s state in Slurm''s terms, such as RUNNING, COMPLETED, FAILED, NODE_FAIL or PREEMPTED';
COMMENT ON COLUMN tco.job.accelerator IS 'the kind of chip; NULL if it is not known, or if there are several';
COMMENT ON COLUMN tco.job.chips IS 'the number of chips that the job held';
COMMENT ON COLUMN tco.job.chips_by_accelerator IS 'the number of chips of each kind, if there are several kinds';
COMMENT ON COLUMN tco.job.seen_at IS 'when the job was last known to run; a job without ended_at is counted up to this time';
COMMENT ON COLUMN tco.job.alias IS 'the id that Slurm shows, if it differs from job_id, such as 8_0 for a task of an array';
SELECT pg_catalog.pg_extension_config_dump('tco.job', '');

CREATE FUNCTION tco_internal.length_class(length interval) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN length <= '3 hours' THEN 0 WHEN length <= '24 hours' THEN 1 WHEN length <= '192 hours' THEN 2
	WHEN length <= '1536 hours' THEN 3 ELSE 4 END;
COMMENT ON FUNCTION tco_internal.length_class(interval) IS 'which of five ranges the length of a job is in';

-- A job's class bounds how long before a day it can have started. A GiST index would slow a load several times over.
CREATE INDEX job_by_time ON tco.job (cluster, tco_internal.length_class(coalesce(ended_at, seen_at) - started_at), started_at)
	WHERE chips > 0 AND coalesce(ended_at, seen_at) > started_at;
COMMENT ON INDEX tco.job_by_time IS 'finds the jobs that held chips in a period';

CREATE TABLE tco.job_period (
	cluster text NOT NULL,
	from_time timestamptz NOT NULL,
	to_time timestamptz NOT NULL,
	PRIMARY KEY (cluster, from_time, to_time),
	CONSTRAINT period_is_valid CHECK (tco_internal.check_period(from_time, to_time)
		AND tco_internal.check_day(tco_internal.utc_day(from_time), 'from_time')
		AND tco_internal.check_day(tco_internal.utc_day(to_time), 'to_time'))
);
COMMENT ON TABLE tco.job_period IS
	'the periods for which tco.job has every job of a cluster. In them, chips without a job count as unallocated, and outside '
	'them as unknown. load_jobs() and Slurm sources fill this table; for another scheduler, insert the rows yourself';
COMMENT ON COLUMN tco.job_period.cluster IS 'the name of the cluster, as in tco.job';
COMMENT ON COLUMN tco.job_period.from_time IS 'the start of the period; periods may overlap';
COMMENT ON COLUMN tco.job_period.to_time IS 'the end of the period';
SELECT pg_catalog.pg_extension_config_dump('tco.job_period', '');

CREATE FUNCTION tco_internal.add_job_period(cluster text, from_time timestamptz, to_time timestamptz) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	WITH touching AS (
		DELETE FROM tco.job_period p
		WHERE p.cluster = add_job_period.cluster AND p.from_time <= add_job_period.to_time AND p.to_time >= add_job_period.from_time
		RETURNING p.from_time, p.to_time
	)
	INSERT INTO tco.job_period
	SELECT add_job_period.cluster, least(min(t.from_time), add_job_period.from_time), greatest(max(t.to_time), add_job_period.to_time)
	FROM touching t
	ON CONFLICT DO NOTHING;
END;
COMMENT ON FUNCTION tco_internal.add_job_period(text, timestamptz, timestamptz) IS
	'record that a cluster''s jobs are complete for a period, joining it to those that it touches';

CREATE TABLE tco.node_down (
	cluster text NOT NULL,
	node text NOT NULL,
	started_at timestamptz NOT NULL,
	ended_at timestamptz,
	state text,
	reason text,
	accelerator text,
	chips numeric NOT NULL,
	chips_by_accelerator jsonb,
	seen_at timestamptz DEFAULT now(),
	source text,
	PRIMARY KEY (cluster, node, started_at),
	CONSTRAINT down_time_is_valid CHECK (CASE
		WHEN started_at < '2000-01-01 00:00+00' OR greatest(started_at, ended_at, seen_at) >= '10000-01-01 00:00+00'
			THEN tco_internal.refuse('started_at, ended_at and seen_at', 'in the years 2000 to 9999',
				concat_ws(', ', started_at, ended_at, seen_at), 'Leave ended_at NULL while the node is down.')
		ELSE tco_internal.check_period(started_at, ended_at) AND tco_internal.check_chips(chips, chips_by_accelerator) END)
);
COMMENT ON TABLE tco.node_down IS
	'the periods in which nodes had failed or were in maintenance. load_jobs() and Slurm and Prometheus sources fill this '
	'table, and you may insert rows too';
COMMENT ON COLUMN tco.node_down.cluster IS 'the name of the cluster, as in tco.job';
COMMENT ON COLUMN tco.node_down.node IS 'the name of the node; overlapping periods of one node count once';
COMMENT ON COLUMN tco.node_down.started_at IS 'when the node went down';
COMMENT ON COLUMN tco.node_down.ended_at IS 'when the node came back; NULL while it is down';
COMMENT ON COLUMN tco.node_down.state IS 'the node''s state in the scheduler''s terms, such as DOWN or DRAIN';
COMMENT ON COLUMN tco.node_down.reason IS 'why the node was down';
COMMENT ON COLUMN tco.node_down.accelerator IS 'the kind of chip; NULL if it is not known, or if there are several';
COMMENT ON COLUMN tco.node_down.chips IS 'the number of chips in the node';
COMMENT ON COLUMN tco.node_down.chips_by_accelerator IS 'the number of chips of each kind, if there are several kinds';
COMMENT ON COLUMN tco.node_down.seen_at IS
	'when the node was last known to be down; a period without ended_at is counted up to this time';
COMMENT ON COLUMN tco.node_down.source IS
	'the Prometheus source that reported the period, whose readings already count the down time; otherwise NULL';
SELECT pg_catalog.pg_extension_config_dump('tco.node_down', '');

CREATE INDEX node_down_by_end ON tco.node_down (coalesce(ended_at, seen_at));
COMMENT ON INDEX tco.node_down_by_end IS 'finds the nodes that were down in a period';

-- Hourly readings of GPUs, as a Prometheus source stores them.

-- An hour of 16,000 pods is one compressed row. The arrays have an element for each owner.
CREATE TABLE tco_internal.telemetry_hour (
	hour timestamptz,
	cluster text,
	accelerator text,
	source text,
	chip_hours numeric NOT NULL,
	down_chip_hours numeric NOT NULL,
	energy_kwh numeric,
	energy_chip_hours numeric,
	namespaces text[] NOT NULL,
	pods text[] NOT NULL,
	hpc_jobs text[] NOT NULL,
	user_names text[] NOT NULL,
	seen numeric[] NOT NULL,
	measured numeric[] NOT NULL,
	busy numeric[] NOT NULL,
	PRIMARY KEY (hour, cluster, accelerator, source)
);
COMMENT ON TABLE tco_internal.telemetry_hour IS 'what a source saw of one kind of chip in an hour; an unknown kind is empty';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.telemetry_hour', '');

CREATE INDEX telemetry_hour_by_cluster ON tco_internal.telemetry_hour (cluster, hour);
COMMENT ON INDEX tco_internal.telemetry_hour_by_cluster IS 'finds the first and last hour of a cluster';

-- Two servers may scrape the same GPUs, so their readings are never added.
CREATE VIEW tco_internal.counted_telemetry AS
SELECT * FROM tco_internal.telemetry_hour t
WHERE NOT EXISTS (
	SELECT FROM tco_internal.telemetry_hour o
	WHERE (o.hour, o.cluster, o.accelerator) = (t.hour, t.cluster, t.accelerator)
		AND (o.chip_hours + o.down_chip_hours, t.source COLLATE "C") > (t.chip_hours + t.down_chip_hours, o.source));
COMMENT ON VIEW tco_internal.counted_telemetry IS 'for each cluster, kind of chip and hour, the source that saw the most';

CREATE VIEW tco_internal.telemetry AS
SELECT source, cluster, hour, nullif(accelerator, '') AS accelerator, namespace, pod, hpc_job, user_name,
	o.chip_hours, measured_chip_hours, busy_chip_hours,
	CASE n WHEN 1 THEN down_chip_hours ELSE 0 END AS down_chip_hours, CASE n WHEN 1 THEN energy_kwh END AS energy_kwh
FROM tco_internal.counted_telemetry, unnest(namespaces, pods, hpc_jobs, user_names, seen, measured, busy)
	WITH ORDINALITY o (namespace, pod, hpc_job, user_name, chip_hours, measured_chip_hours, busy_chip_hours, n);
COMMENT ON VIEW tco_internal.telemetry IS
	'the readings by owner; a row without one has the chips that looked free, and the first of an hour has its down time and energy';

CREATE TABLE tco_internal.pod (
	name text COLLATE "C",
	cluster text COLLATE "C",
	namespace text COLLATE "C",
	is_hpc_job boolean,
	first_hour timestamptz NOT NULL,
	last_hour timestamptz NOT NULL,
	user_name text,
	PRIMARY KEY (name, cluster, namespace, is_hpc_job)
) WITH (fillfactor = 70);
COMMENT ON TABLE tco_internal.pod IS 'each pod or hpc_job that the readings name, and the hours between which they do';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.pod', '');

CREATE INDEX pod_by_job_id ON tco_internal.pod ((CASE WHEN is_hpc_job THEN name ELSE namespace || '/' || name END));
COMMENT ON INDEX tco_internal.pod_by_job_id IS 'finds a pod by its job_id in tco.report_job';

CREATE FUNCTION tco_internal.store_telemetry(readings tco_internal.telemetry[]) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
	DELETE FROM tco_internal.telemetry_hour t
	WHERE t.hour = ANY (ARRAY(SELECT DISTINCT hour FROM unnest(readings)))
		AND (t.source, t.hour) IN (SELECT source, hour FROM unnest(readings));

	INSERT INTO tco_internal.telemetry_hour
	SELECT hour, cluster, coalesce(lower(accelerator COLLATE "C"), ''), source, sum(n.seen), coalesce(sum(down_chip_hours), 0),
		sum(energy_kwh), sum(n.seen) FILTER (WHERE energy_kwh IS NOT NULL),
		array_agg(nullif(namespace, '')), array_agg(nullif(pod, '')), array_agg(nullif(hpc_job, '')), array_agg(nullif(user_name, '')),
		array_agg(n.seen), array_agg(coalesce(measured_chip_hours, 0)), array_agg(coalesce(busy_chip_hours, 0))
	FROM unnest(readings), coalesce(chip_hours, 0) n (seen)
	GROUP BY 1, 2, 3, 4;

	INSERT INTO tco_internal.pod AS p
	SELECT coalesce(nullif(hpc_job, ''), pod), cluster, coalesce(namespace, ''), coalesce(hpc_job <> '', false),
		min(hour), max(hour), min(nullif(user_name, ''))
	FROM unnest(readings)
	WHERE hpc_job <> '' OR pod <> ''
	GROUP BY 1, 2, 3, 4
	ORDER BY 1, 2, 3, 4
	ON CONFLICT (name, cluster, namespace, is_hpc_job) DO UPDATE
	SET first_hour = least(p.first_hour, excluded.first_hour), last_hour = greatest(p.last_hour, excluded.last_hour)
	WHERE excluded.first_hour < p.first_hour OR excluded.last_hour > p.last_hour;
END;
COMMENT ON FUNCTION tco_internal.store_telemetry(tco_internal.telemetry[]) IS
	'store readings, in place of all that their source has for the same hours';

-- Marking the days that a change to jobs, down time or readings makes stale.

-- Days after today are left out. They are costed anyway, when their hours have passed.
CREATE FUNCTION tco_internal.note_use() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	periods text := CASE
		WHEN TG_RELID = 'tco_internal.telemetry_hour'::regclass THEN $q$SELECT hour, hour + interval '1 hour' FROM %s$q$
		WHEN TG_RELID IN ('tco.job'::regclass, 'tco.node_down'::regclass)
			THEN 'SELECT started_at, coalesce(ended_at, seen_at) FROM %s WHERE chips > 0' END;
	changed text;
	days datemultirange;
BEGIN
	-- On another table, old_rows and new_rows could name the caller's views, run here as the owner.
	IF periods IS NULL THEN
		RAISE trigger_protocol_violated USING MESSAGE = format('%s is not a table of use', TG_RELID::regclass),
			HINT = 'This trigger function serves tco''s own tables only.';
	END IF;
	FOREACH changed IN ARRAY CASE TG_OP WHEN 'INSERT' THEN '{new_rows}' WHEN 'DELETE' THEN '{old_rows}'
		WHEN 'UPDATE' THEN '{old_rows, new_rows}' ELSE ARRAY[TG_RELID::regclass::text] END
	LOOP
		EXECUTE format($q$
			SELECT range_agg(tco_internal.days_of(first_day, least(last_end, clock_timestamp())))
			FROM (
				SELECT date_bin('24 hours', from_time, '2000-01-01 00:00+00'), max(to_time)
				FROM (%s) p (from_time, to_time) WHERE from_time < to_time GROUP BY 1) d (first_day, last_end)$q$,
			format(periods, changed)) INTO days;
		PERFORM tco_internal.note_change('cluster_use', ARRAY(SELECT tco_internal.each_day(days)));
	END LOOP;
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.note_use() IS 'record which days a statement changed';

CREATE TRIGGER note_insert AFTER INSERT ON tco.job REFERENCING NEW TABLE new_rows EXECUTE FUNCTION tco_internal.note_use();
CREATE TRIGGER note_update AFTER UPDATE ON tco.job REFERENCING OLD TABLE old_rows NEW TABLE new_rows
	EXECUTE FUNCTION tco_internal.note_use();
CREATE TRIGGER note_delete AFTER DELETE ON tco.job REFERENCING OLD TABLE old_rows EXECUTE FUNCTION tco_internal.note_use();
CREATE TRIGGER note_truncate BEFORE TRUNCATE ON tco.job EXECUTE FUNCTION tco_internal.note_use();
COMMENT ON TRIGGER note_insert ON tco.job IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_update ON tco.job IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_delete ON tco.job IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_truncate ON tco.job IS 'marks days for the next refresh';

CREATE TRIGGER note_insert AFTER INSERT ON tco.node_down REFERENCING NEW TABLE new_rows EXECUTE FUNCTION tco_internal.note_use();
CREATE TRIGGER note_update AFTER UPDATE ON tco.node_down REFERENCING OLD TABLE old_rows NEW TABLE new_rows
	EXECUTE FUNCTION tco_internal.note_use();
CREATE TRIGGER note_delete AFTER DELETE ON tco.node_down REFERENCING OLD TABLE old_rows EXECUTE FUNCTION tco_internal.note_use();
CREATE TRIGGER note_truncate BEFORE TRUNCATE ON tco.node_down EXECUTE FUNCTION tco_internal.note_use();
COMMENT ON TRIGGER note_insert ON tco.node_down IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_update ON tco.node_down IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_delete ON tco.node_down IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_truncate ON tco.node_down IS 'marks days for the next refresh';

CREATE TRIGGER note_insert AFTER INSERT ON tco_internal.telemetry_hour REFERENCING NEW TABLE new_rows EXECUTE FUNCTION tco_internal.note_use();
CREATE TRIGGER note_update AFTER UPDATE ON tco_internal.telemetry_hour REFERENCING OLD TABLE old_rows NEW TABLE new_rows
	EXECUTE FUNCTION tco_internal.note_use();
CREATE TRIGGER note_delete AFTER DELETE ON tco_internal.telemetry_hour REFERENCING OLD TABLE old_rows EXECUTE FUNCTION tco_internal.note_use();
CREATE TRIGGER note_truncate BEFORE TRUNCATE ON tco_internal.telemetry_hour EXECUTE FUNCTION tco_internal.note_use();
COMMENT ON TRIGGER note_insert ON tco_internal.telemetry_hour IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_update ON tco_internal.telemetry_hour IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_delete ON tco_internal.telemetry_hour IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_truncate ON tco_internal.telemetry_hour IS 'marks days for the next refresh';

-- Loading Slurm's records into tco.job and tco.node_down. src/import/jobs reads them.

CREATE TYPE tco.load_jobs_result AS (
	jobs numeric,
	chip_hours numeric,
	notes text,
	from_time timestamptz,
	to_time timestamptz,
	node_events numeric,
	down_chip_hours numeric
);
COMMENT ON TYPE tco.load_jobs_result IS 'the result of load_jobs()';
COMMENT ON COLUMN tco.load_jobs_result.jobs IS
	'the number of job attempts in the file that held GPUs, whether or not they were already stored';
COMMENT ON COLUMN tco.load_jobs_result.chip_hours IS 'the GPU-hours of those attempts';
COMMENT ON COLUMN tco.load_jobs_result.notes IS 'what the load assumed or left out';
COMMENT ON COLUMN tco.load_jobs_result.from_time IS
	'the start of the period for which the file has every job; NULL if there is no such period';
COMMENT ON COLUMN tco.load_jobs_result.to_time IS 'the end of that period';
COMMENT ON COLUMN tco.load_jobs_result.node_events IS 'the number of events in the file in which a node with GPUs was down';
COMMENT ON COLUMN tco.load_jobs_result.down_chip_hours IS 'the GPU-hours of those events';

CREATE FUNCTION tco.load_jobs(cluster text, path text, options jsonb = '{}') RETURNS tco.load_jobs_result
	AS 'MODULE_PATHNAME', 'tco_load_jobs' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION tco.load_jobs(text, text, jsonb) IS
	'loads Slurm''s jobs or node events from a file or folder on the server. The options from and to give the period that was '
	'exported, and time_zone the zone of its local times. The option slurm_cluster picks one cluster from the file, '
	'accelerators maps GRES types to tco''s names, and shards_per_chip says how many shards make a GPU. The option max_days '
	'says when a running job without a time limit counts as lost. The options date_order, delimiter and encoding say how the '
	'file is written';

CREATE FUNCTION tco.load_jobs(cluster text, path oid, options jsonb = '{}') RETURNS tco.load_jobs_result
	AS 'MODULE_PATHNAME', 'tco_load_jobs' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION tco.load_jobs(text, oid, jsonb) IS
	'loads Slurm''s jobs or node events from a large object, with the same options as for a file';

CREATE FUNCTION tco_internal.begin_jobs(cluster text) RETURNS boolean
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT tco_internal.lock_key('jobs of ' || cluster);
	SELECT EXISTS (SELECT FROM tco_internal.pool_name WHERE name = cluster);
END;
COMMENT ON FUNCTION tco_internal.begin_jobs(text) IS
	'wait for other loads of a cluster''s jobs, and tell whether the cluster has a cost';

CREATE FUNCTION tco_internal.latest_job_time(cluster text) RETURNS timestamptz
LANGUAGE sql VOLATILE PARALLEL UNSAFE
RETURN (
	SELECT coalesce(max(greatest(submitted_at, coalesce(ended_at, seen_at))), '-infinity')
	FROM tco.job j WHERE j.cluster = latest_job_time.cluster);
COMMENT ON FUNCTION tco_internal.latest_job_time(text) IS 'a time that no stored attempt of a cluster is after';

-- An end that Slurm gave beats any sighting, so an older export never revives a job. LOST is tco's own guess at an end.
CREATE FUNCTION tco_internal.record_rank(state text, ended_at timestamptz, seen_at timestamptz) RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN ended_at IS NULL OR state = 'LOST' THEN seen_at ELSE 'infinity' END;
COMMENT ON FUNCTION tco_internal.record_rank(text, timestamptz, timestamptz) IS
	'orders the records of one attempt, the one to keep last';

/*
 * An export without JobIDRaw has "8_0" for the id, and one without Submit has the start for that time. Such a record
 * is the same attempt as a complete one of that job that starts with it, unless only one of them took no time.
 */
CREATE FUNCTION tco_internal.is_same_attempt(start timestamptz, finish timestamptz, other_start timestamptz, other_finish timestamptz)
RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN start = other_start AND (finish = start IS TRUE) = (other_finish = other_start IS TRUE);
COMMENT ON FUNCTION tco_internal.is_same_attempt(timestamptz, timestamptz, timestamptz, timestamptz) IS
	'whether two records of one job are of one attempt, whatever their keys';

-- Two attempts of a job never overlap, so one that is only moved in time was read in another zone.
CREATE FUNCTION tco_internal.check_job_zone(attempts tco.job[]) RETURNS void
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	moved record;
BEGIN
	SELECT n.job_id, abs(extract(epoch FROM n.started_at - s.started_at))::bigint / 60 AS minutes INTO moved
	FROM unnest(attempts) n, LATERAL (
		SELECT s.started_at FROM tco.job s
		WHERE s.job_id = n.job_id AND s.cluster = n.cluster AND s.started_at <> n.started_at
			AND s.started_at < n.ended_at AND n.started_at < s.ended_at AND n.ended_at - s.ended_at = n.started_at - s.started_at
		LIMIT 1) s;
	IF FOUND THEN
		RAISE invalid_parameter_value USING
			MESSAGE = format('job %s is already stored with the same length, but %s minutes apart', moved.job_id, moved.minutes),
			HINT = 'Check the option time_zone. If the earlier load had it wrong, delete those rows from tco.job and tco.job_period.';
	END IF;
END
$$;
COMMENT ON FUNCTION tco_internal.check_job_zone(tco.job[]) IS 'refuse attempts that are stored under another time zone';

-- The older of two records fills in what the newer lacks: a column that was not exported, or a start that "sacct -T" cut.
CREATE FUNCTION tco_internal.merge_jobs(attempts tco.job[]) RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET jit = off
SET plan_cache_mode = force_custom_plan AS $$
DECLARE
	lacks_raw_ids boolean;
	rekeyed record;
BEGIN
	-- Most of an export that overlaps the last one is stored as it is.
	attempts := ARRAY(
		SELECT n FROM unnest(attempts) n
		WHERE (n *= (SELECT s FROM tco.job s WHERE (s.job_id, s.cluster, s.submitted_at) = (n.job_id, n.cluster, n.submitted_at))) IS NOT TRUE);
	IF cardinality(attempts) = 0 THEN
		RETURN;
	END IF;
	lacks_raw_ids := EXISTS (SELECT FROM unnest(attempts) WHERE job_id ~ '[_+]');
	PERFORM tco_internal.check_job_zone(attempts);

	-- OFFSET 0 makes this a probe for each attempt. A join would scan a table that was analyzed during its first load, as empty.
	FOR rekeyed IN
		SELECT n.cluster, s.job_id AS old_id, s.submitted_at AS old_time, n.job_id, least(s.submitted_at, n.submitted_at) AS submitted_at
		FROM unnest(attempts) n, LATERAL (
			SELECT s.job_id, s.submitted_at FROM tco.job s
			WHERE s.job_id = ANY (ARRAY[n.job_id, n.alias]) AND s.cluster = n.cluster AND (s.job_id <> n.job_id OR s.submitted_at > n.submitted_at)
				AND tco_internal.is_same_attempt(s.started_at, s.ended_at, n.started_at, n.ended_at)
			OFFSET 0) s
	LOOP
		UPDATE tco.job SET job_id = rekeyed.job_id, submitted_at = rekeyed.submitted_at
		WHERE (job_id, cluster, submitted_at) = (rekeyed.old_id, rekeyed.cluster, rekeyed.old_time) AND NOT EXISTS (
			SELECT FROM tco.job o WHERE (o.job_id, o.cluster, o.submitted_at) = (rekeyed.job_id, rekeyed.cluster, rekeyed.submitted_at));
	END LOOP;

	INSERT INTO tco.job AS j (cluster, job_id, submitted_at, started_at, alias, team, user_name, name,
		state, ended_at, seen_at, accelerator, chips, chips_by_accelerator)
	SELECT DISTINCT ON (id, submitted) n.cluster, id, submitted,
		least(s.started_at, min(n.started_at) OVER (PARTITION BY id, submitted)), coalesce(n.alias, s.alias),
		coalesce(n.team, s.team), coalesce(n.user_name, s.user_name), coalesce(n.name, s.name),
		CASE WHEN is_older THEN s.state ELSE n.state END,
		CASE WHEN is_older THEN s.ended_at ELSE n.ended_at END,
		CASE WHEN is_older THEN s.seen_at ELSE n.seen_at END,
		CASE WHEN is_older THEN s.accelerator ELSE n.accelerator END,
		CASE WHEN is_older THEN s.chips ELSE n.chips END,
		CASE WHEN is_older THEN s.chips_by_accelerator ELSE n.chips_by_accelerator END
	FROM unnest(attempts) n
	LEFT JOIN tco.job a ON lacks_raw_ids AND a.alias = n.job_id AND a.cluster = n.cluster AND a.started_at = n.started_at
	LEFT JOIN LATERAL (
		SELECT * FROM tco.job s
		WHERE s.job_id = coalesce(a.job_id, n.job_id) AND s.cluster = n.cluster
			AND (s.submitted_at = n.submitted_at OR tco_internal.is_same_attempt(s.started_at, s.ended_at, n.started_at, n.ended_at))
		ORDER BY s.submitted_at <> n.submitted_at LIMIT 1) s ON true,
	LATERAL (
		SELECT coalesce(s.job_id, n.job_id), coalesce(s.submitted_at, n.submitted_at),
			tco_internal.record_rank(n.state, n.ended_at, n.seen_at) < tco_internal.record_rank(s.state, s.ended_at, s.seen_at)
	) k (id, submitted, is_older)
	ORDER BY id, submitted, tco_internal.record_rank(n.state, n.ended_at, n.seen_at) DESC
	ON CONFLICT (job_id, cluster, submitted_at) DO UPDATE
	SET (started_at, alias, team, user_name, name, state, ended_at, seen_at, accelerator, chips, chips_by_accelerator) =
		(excluded.started_at, excluded.alias, excluded.team, excluded.user_name, excluded.name, excluded.state,
			excluded.ended_at, excluded.seen_at, excluded.accelerator, excluded.chips, excluded.chips_by_accelerator)
	WHERE j IS DISTINCT FROM excluded;
END
$$;
COMMENT ON FUNCTION tco_internal.merge_jobs(tco.job[]) IS 'store attempts that may be stored already';

CREATE FUNCTION tco_internal.merge_node_events(events tco.node_down[]) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco.node_down AS d (cluster, node, started_at, ended_at, seen_at, state, reason, accelerator, chips, chips_by_accelerator)
	SELECT DISTINCT ON (node, started_at)
		cluster, node, started_at, ended_at, seen_at, state, reason, accelerator, chips, chips_by_accelerator
	FROM unnest(events)
	ORDER BY node, started_at, ended_at IS NULL, seen_at DESC
	ON CONFLICT (cluster, node, started_at) DO UPDATE
	SET (ended_at, seen_at, state, reason, accelerator, chips, chips_by_accelerator) =
		(excluded.ended_at, excluded.seen_at, excluded.state, excluded.reason, excluded.accelerator, excluded.chips,
			excluded.chips_by_accelerator)
	WHERE (excluded.ended_at IS NOT NULL, excluded.seen_at) >= (d.ended_at IS NOT NULL, d.seen_at) AND d IS DISTINCT FROM excluded;
END;
COMMENT ON FUNCTION tco_internal.merge_node_events(tco.node_down[]) IS 'store node events that may be stored already';

CREATE INDEX job_without_end ON tco.job (cluster) WHERE ended_at IS NULL OR state = 'LOST';
COMMENT ON INDEX tco.job_without_end IS 'finds the jobs whose end a source must still learn';

-- How far each step of a sync run has got.

CREATE TABLE tco_internal.gcp_cursor (
	step text,
	place text,
	position timestamptz NOT NULL,
	worker_map text,
	read_until timestamptz,		-- the furthest that metrics have been read; position goes back to read them again
	PRIMARY KEY (step, place)
);
COMMENT ON TABLE tco_internal.gcp_cursor IS 'how far each step has got; it commits with that step''s rows';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.gcp_cursor', '');

-- Ending at the last sync, not at the clock, makes hourly cost a function of stored rows alone.
CREATE FUNCTION tco_internal.metered_until() RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE
RETURN coalesce((SELECT position FROM tco_internal.gcp_cursor WHERE step = 'meter' AND place = '*'), now());
COMMENT ON FUNCTION tco_internal.metered_until() IS 'when the last sync run began; now, if there was none';

CREATE FUNCTION tco_internal.set_cursor(step text, place text, at timestamptz) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.gcp_cursor VALUES (set_cursor.step, set_cursor.place, at)
	ON CONFLICT (step, place) DO UPDATE SET position = excluded.position;
END;
COMMENT ON FUNCTION tco_internal.set_cursor(text, text, timestamptz) IS 'record how far a step has got';

CREATE FUNCTION tco_internal.reread_usage(project text, kind text, from_time timestamptz) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.gcp_cursor AS c VALUES (kind || ' metrics', project, from_time)
	ON CONFLICT (step, place) DO UPDATE SET position = excluded.position WHERE excluded.position < c.position;
END;
COMMENT ON FUNCTION tco_internal.reread_usage(text, text, timestamptz) IS
	'have the metrics of one kind of TPU in a project read from a time on';

-- Where to look for TPUs, and the projects that lie there.

CREATE TABLE tco.gcp_scope (
	scope text PRIMARY KEY,
	CONSTRAINT scope_is_valid CHECK (CASE
		WHEN scope COLLATE "C" ~ '^(projects/[a-z0-9][a-z0-9.:-]{0,99}|(folders|organizations)/[0-9]{1,20})$'
		THEN true
		ELSE tco_internal.refuse('scope', 'projects/ID, folders/NUMBER or organizations/NUMBER', scope,
			'Use the id, not the display name, as in projects/my-project.') END)
);
COMMENT ON TABLE tco.gcp_scope IS
	'the Google Cloud projects, folders and organizations in which tco looks for TPUs. You fill this table. Scopes may overlap';
COMMENT ON COLUMN tco.gcp_scope.scope IS 'projects/ID, folders/NUMBER or organizations/NUMBER';
SELECT pg_catalog.pg_extension_config_dump('tco.gcp_scope', '');

-- Google names a project by its number in some replies and by its id in others.
CREATE TABLE tco_internal.gcp_project (
	number text PRIMARY KEY,
	id text UNIQUE,
	ancestors text[] NOT NULL DEFAULT '{}'
);
COMMENT ON TABLE tco_internal.gcp_project IS 'the two names of each project, and the folders above it';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.gcp_project', '');

-- A sync run calls this several times for each TPU, and a function in SQL would be planned each time.
CREATE FUNCTION tco_internal.project_name(id_or_number text) RETURNS text
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	RETURN coalesce((SELECT p.id FROM tco_internal.gcp_project p WHERE p.number = id_or_number), id_or_number);
END
$$;
COMMENT ON FUNCTION tco_internal.project_name(text) IS
	'what stored rows call a project: its id where known, else its number';

CREATE VIEW tco_internal.watched_project AS
SELECT s.scope, tco_internal.project_name(split_part(s.scope, '/', 2)) AS project
FROM tco.gcp_scope s
WHERE starts_with(s.scope, 'projects/')
UNION
SELECT s.scope, coalesce(p.id, p.number)
FROM tco.gcp_scope s
JOIN tco_internal.gcp_project p ON s.scope = ANY (p.ancestors);
COMMENT ON VIEW tco_internal.watched_project IS 'the projects known to lie in each scope';

-- The TPUs and reservations that have been found.

CREATE FUNCTION tco_internal.zone_region(zone text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN regexp_replace(zone, '-[^-]*$', '');
COMMENT ON FUNCTION tco_internal.zone_region(text) IS 'the region of a zone';

CREATE TABLE tco_internal.tpu (
	tpu_id bigint GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
	kind text NOT NULL CHECK (kind IN ('node', 'gke', 'gce')),
	project text NOT NULL,
	region text NOT NULL,
	zone text NOT NULL,
	name text NOT NULL,
	accelerator text NOT NULL,
	chips integer,					-- NULL for an unknown family without a topology
	hosts integer NOT NULL DEFAULT 1,
	machine text,					-- the slice name or machine type
	topology text,
	google_id text,
	queued_resource text,
	created_at timestamptz NOT NULL,
	running_since timestamptz,		-- NULL while it is not billed
	last_seen_at timestamptz NOT NULL,
	deleted_at timestamptz,
	in_assets boolean NOT NULL DEFAULT false,
	in_tpu_api boolean NOT NULL DEFAULT false,
	state_since timestamptz			-- a VM's own date for the state in which it was last listed
) WITH (fillfactor = 70);
COMMENT ON TABLE tco_internal.tpu IS 'each TPU ever seen: a whole slice for a node, one host for a VM';
CREATE INDEX tpu_by_name ON tco_internal.tpu (project, name);
COMMENT ON INDEX tco_internal.tpu_by_name IS 'finds the record of a listed TPU';
CREATE INDEX tpu_by_creation ON tco_internal.tpu (created_at);
COMMENT ON INDEX tco_internal.tpu_by_creation IS 'finds the first hour, and a node under another name of its project';
CREATE INDEX tpu_live ON tco_internal.tpu (project) WHERE deleted_at IS NULL;
COMMENT ON INDEX tco_internal.tpu_live IS 'the TPUs that are not deleted';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.tpu', '');
COMMENT ON SEQUENCE tco_internal.tpu_tpu_id_seq IS 'numbers the TPUs';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.tpu_tpu_id_seq', '');

CREATE TABLE tco_internal.tpu_span (
	tpu_id bigint,
	from_time timestamptz,
	to_time timestamptz CHECK (to_time > from_time),
	state text NOT NULL,
	plan text NOT NULL,
	labels jsonb NOT NULL DEFAULT '{}',
	billed boolean NOT NULL,
	assumed boolean NOT NULL DEFAULT false,
	PRIMARY KEY (tpu_id, from_time)
);
COMMENT ON TABLE tco_internal.tpu_span IS
	'the history of each TPU, in periods of one state, plan and set of labels; the present one has no end';
CREATE UNIQUE INDEX tpu_span_open ON tco_internal.tpu_span (tpu_id) WHERE to_time IS NULL;
COMMENT ON INDEX tco_internal.tpu_span_open IS 'the present span of each TPU';
CREATE INDEX tpu_span_billed ON tco_internal.tpu_span USING gist (tstzrange(from_time, to_time)) WHERE billed;
COMMENT ON INDEX tco_internal.tpu_span_billed IS 'finds the spans that bill in a period';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.tpu_span', '');

CREATE TABLE tco_internal.reservation (
	project text,
	zone text,
	name text,
	accelerator text NOT NULL,
	chips integer NOT NULL,
	used_chips integer NOT NULL,
	has_commitment boolean NOT NULL,
	created_at timestamptz NOT NULL,
	unchanged_since timestamptz NOT NULL,
	PRIMARY KEY (project, zone, name)
);
COMMENT ON TABLE tco_internal.reservation IS 'the TPU reservations that were last listed';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.reservation', '');

CREATE VIEW tco.tpu_history AS
SELECT s.tpu_id::numeric, t.project, t.zone, t.name, s.from_time, s.to_time, s.state, s.plan, s.labels,
	s.billed AS is_billed, s.assumed AS is_assumed
FROM tco_internal.tpu_span s
JOIN tco_internal.tpu t USING (tpu_id);
COMMENT ON VIEW tco.tpu_history IS
	'the history of each TPU, with a row for each period in which its state, plan and labels stayed the same';
COMMENT ON COLUMN tco.tpu_history.tpu_id IS 'the id of the TPU, as in tco.tpu';
COMMENT ON COLUMN tco.tpu_history.project IS 'the Google Cloud project of the TPU';
COMMENT ON COLUMN tco.tpu_history.zone IS 'the zone of the TPU';
COMMENT ON COLUMN tco.tpu_history.name IS 'the name of the TPU';
COMMENT ON COLUMN tco.tpu_history.from_time IS 'when the period began';
COMMENT ON COLUMN tco.tpu_history.to_time IS 'when the period ended; NULL for the current one';
COMMENT ON COLUMN tco.tpu_history.state IS
	'the state that Google reports, or UNWATCHED once the TPU is outside every scope in tco.gcp_scope';
COMMENT ON COLUMN tco.tpu_history.plan IS 'the pricing plan, such as on_demand or spot';
COMMENT ON COLUMN tco.tpu_history.labels IS 'the TPU''s labels in that period';
COMMENT ON COLUMN tco.tpu_history.is_billed IS 'whether Google charges for that state';
COMMENT ON COLUMN tco.tpu_history.is_assumed IS 'true if no sync observed this period, so that the state is assumed';

-- What the TPUs were doing.
--
-- Time is cut into slots of five minutes. A slot is busy if any chip of the TPU was, idle if every
-- host reported and no chip was busy, and otherwise unknown. An hour keeps its twelve verdicts as
-- bits, the first slot in the lowest, so that they can be laid over any part of the hour.

CREATE TABLE tco.tpu_worker_map (
	project text,
	worker_id text,
	name text NOT NULL,
	PRIMARY KEY (project, worker_id)
);
COMMENT ON TABLE tco.tpu_worker_map IS
	'which TPU API node each host in Cloud Monitoring belongs to. You fill this table, and only for hosts that '
	'tco.tpu_utilization shows as unattributed';
COMMENT ON COLUMN tco.tpu_worker_map.project IS 'the project, as tco.tpu shows it';
COMMENT ON COLUMN tco.tpu_worker_map.worker_id IS 'the host, as tco.tpu_utilization shows it';
COMMENT ON COLUMN tco.tpu_worker_map.name IS 'the name of the node, which is in the host''s zone';
SELECT pg_catalog.pg_extension_config_dump('tco.tpu_worker_map', '');

CREATE TABLE tco_internal.tpu_sample (
	tpu_id bigint,
	from_time timestamptz,
	duty_cycle real,
	tensorcore real,
	memory real,
	idle_seconds real,
	busy boolean,
	attribution text NOT NULL,
	PRIMARY KEY (tpu_id, from_time)
);
COMMENT ON TABLE tco_internal.tpu_sample IS 'each TPU''s readings in each recent slot';
CREATE INDEX tpu_sample_by_time ON tco_internal.tpu_sample (from_time);
COMMENT ON INDEX tco_internal.tpu_sample_by_time IS 'finds the samples that have aged out';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.tpu_sample', '');

CREATE TABLE tco_internal.tpu_usage (
	tpu_id bigint,
	hour timestamptz,
	busy_slots smallint NOT NULL,
	idle_slots smallint NOT NULL CHECK (busy_slots & idle_slots = 0),
	duty_cycle real,
	tensorcore real,
	memory real,
	idle_seconds real,
	active_share real,							-- the most of its chips that may have been busy at once
	after_gap boolean NOT NULL DEFAULT false,	-- the hour before has no row
	attribution text NOT NULL DEFAULT 'instance',
	PRIMARY KEY (tpu_id, hour)
);
COMMENT ON TABLE tco_internal.tpu_usage IS 'each TPU''s readings in each hour, kept for good';
CREATE INDEX tpu_usage_by_time ON tco_internal.tpu_usage (hour);
COMMENT ON INDEX tco_internal.tpu_usage_by_time IS 'finds the rows of a period';
CREATE INDEX tpu_usage_breaks ON tco_internal.tpu_usage (tpu_id, hour)
	WHERE busy_slots <> 0 OR idle_slots = 0 OR after_gap;
COMMENT ON INDEX tco_internal.tpu_usage_breaks IS 'finds the start of an idle run in one probe';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.tpu_usage', '');

CREATE TABLE tco_internal.unattributed_usage (
	project text,
	kind text,
	hour timestamptz,
	zone text,
	host text,
	busy_slots smallint NOT NULL,
	idle_slots smallint NOT NULL,
	duty_cycle real,
	tensorcore real,
	memory real,
	idle_seconds real,
	PRIMARY KEY (project, kind, hour, zone, host)
);
COMMENT ON TABLE tco_internal.unattributed_usage IS 'hourly readings of hosts that belong to no known TPU';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.unattributed_usage', '');

CREATE FUNCTION tco_internal.slot_count(slots integer) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN bit_count(slots::bit(12));
COMMENT ON FUNCTION tco_internal.slot_count(integer) IS 'how many slots are marked';

CREATE VIEW tco.tpu_utilization AS
SELECT tpu_id::numeric, hour, project, zone, name, worker_id, attribution,
	round(tco_internal.slot_count(busy_slots | idle_slots) / 12.0, 4) AS coverage,
	tco_internal.slot_count(busy_slots) * 5::numeric AS busy_minutes,
	tco_internal.slot_count(idle_slots) * 5::numeric AS idle_minutes,
	duty_cycle::numeric, tensorcore::numeric, memory::numeric, idle_seconds::numeric
FROM (
	SELECT u.tpu_id, u.hour, t.project, t.zone, t.name, NULL AS worker_id, u.attribution,
		u.busy_slots, u.idle_slots, u.duty_cycle, u.tensorcore, u.memory, u.idle_seconds
	FROM tco_internal.tpu_usage u
	JOIN tco_internal.tpu t USING (tpu_id)
	UNION ALL
	SELECT NULL, hour, project, zone, NULL, host, 'unattributed',
		busy_slots, idle_slots, duty_cycle, tensorcore, memory, idle_seconds
	FROM tco_internal.unattributed_usage
) u;
COMMENT ON VIEW tco.tpu_utilization IS 'hourly utilization of each TPU, and of each host that could not be matched to a TPU';
COMMENT ON COLUMN tco.tpu_utilization.tpu_id IS 'the id of the TPU, as in tco.tpu; NULL for a host that matches no TPU';
COMMENT ON COLUMN tco.tpu_utilization.hour IS 'the start of the UTC hour';
COMMENT ON COLUMN tco.tpu_utilization.project IS 'the Google Cloud project';
COMMENT ON COLUMN tco.tpu_utilization.zone IS 'the availability zone';
COMMENT ON COLUMN tco.tpu_utilization.name IS 'the name of the TPU; NULL for a host that matches no TPU';
COMMENT ON COLUMN tco.tpu_utilization.worker_id IS
	'Cloud Monitoring''s name for a host that matches no TPU; enter it in tco.tpu_worker_map';
COMMENT ON COLUMN tco.tpu_utilization.attribution IS
	'how the readings were matched to the TPU: instance, worker_map, idle_duration, only_node, all_zero or unattributed';
COMMENT ON COLUMN tco.tpu_utilization.coverage IS 'the share of the hour that is known to be busy or idle';
COMMENT ON COLUMN tco.tpu_utilization.busy_minutes IS 'the minutes of the five-minute slots in which any chip was busy';
COMMENT ON COLUMN tco.tpu_utilization.idle_minutes IS
	'the minutes of the five-minute slots in which every host reported and no chip was busy';
COMMENT ON COLUMN tco.tpu_utilization.duty_cycle IS 'the mean duty cycle of the chips that reported one, from 0 to 1';
COMMENT ON COLUMN tco.tpu_utilization.tensorcore IS 'mean tensorcore utilization, from 0 to 1';
COMMENT ON COLUMN tco.tpu_utilization.memory IS 'mean share of accelerator memory in use';
COMMENT ON COLUMN tco.tpu_utilization.idle_seconds IS
	'the longest time, in seconds, for which all the TPU''s tensorcores had been idle';

CREATE VIEW tco.tpu_sample AS
SELECT tpu_id::numeric, from_time, attribution, busy AS is_busy,
	duty_cycle::numeric, tensorcore::numeric, memory::numeric, idle_seconds::numeric
FROM tco_internal.tpu_sample;
COMMENT ON VIEW tco.tpu_sample IS 'five-minute readings of each TPU, kept for tco.sample_retention';
COMMENT ON COLUMN tco.tpu_sample.tpu_id IS 'the id of the TPU, as in tco.tpu';
COMMENT ON COLUMN tco.tpu_sample.from_time IS 'the start of the five minutes';
COMMENT ON COLUMN tco.tpu_sample.attribution IS 'how the readings were matched to the TPU, as in tco.tpu_utilization';
COMMENT ON COLUMN tco.tpu_sample.is_busy IS
	'true if any chip was busy; false if every host reported and no chip was busy; otherwise NULL';
COMMENT ON COLUMN tco.tpu_sample.duty_cycle IS 'the mean duty cycle of the chips that reported one, from 0 to 1';
COMMENT ON COLUMN tco.tpu_sample.tensorcore IS 'mean tensorcore utilization, from 0 to 1';
COMMENT ON COLUMN tco.tpu_sample.memory IS 'share of accelerator memory in use';
COMMENT ON COLUMN tco.tpu_sample.idle_seconds IS 'the time, in seconds, for which all the TPU''s tensorcores had been idle';

-- The times when Google's TPUs could not be listed. One may have come and gone then, so demand is unknown.

CREATE TABLE tco_internal.gcp_outage (
	from_time timestamptz PRIMARY KEY,
	to_time timestamptz NOT NULL CHECK (to_time > from_time)
);
COMMENT ON TABLE tco_internal.gcp_outage IS 'the long gaps between one complete listing of anything and the next';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.gcp_outage', '');

CREATE FUNCTION tco_internal.poll_interval() RETURNS interval
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	RETURN coalesce((SELECT sync_interval FROM tco.source WHERE kind = 'google_tpu'),
		nullif(current_setting('tco.poll_interval', true), '')::interval, '5 minutes');
END
$$;
COMMENT ON FUNCTION tco_internal.poll_interval() IS 'the time between syncs of Google''s TPUs, even if the library is not loaded';

-- A sync that is scheduled by the hour is no outage, even if it starts late.
CREATE FUNCTION tco_internal.outage(from_time timestamptz, to_time timestamptz) RETURNS tstzrange
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE WHEN to_time - from_time > greatest('90 minutes', 2 * tco_internal.poll_interval())
	THEN tstzrange(tco_internal.utc_hour(from_time), tco_internal.utc_hour(to_time + interval '1 hour -1 microsecond')) END;
COMMENT ON FUNCTION tco_internal.outage(timestamptz, timestamptz) IS
	'the whole hours that a gap between two listings touches; NULL if it is too short to matter';

CREATE FUNCTION tco_internal.last_listed_at() RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (SELECT max(position) FROM tco_internal.gcp_cursor WHERE step IN ('assets', 'nodes'));
COMMENT ON FUNCTION tco_internal.last_listed_at() IS 'the last sync in which a listing was complete';

CREATE FUNCTION tco_internal.note_listing(step text, place text, at timestamptz) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.gcp_outage
	SELECT previous, at FROM tco_internal.last_listed_at() previous WHERE tco_internal.outage(previous, at) IS NOT NULL
	ON CONFLICT (from_time) DO UPDATE SET to_time = excluded.to_time;
	SELECT tco_internal.set_cursor(step, place, at);
END;
COMMENT ON FUNCTION tco_internal.note_listing(text, text, timestamptz) IS 'record a complete listing, and the outage that it ends';

CREATE FUNCTION tco_internal.listing_outages() RETURNS tstzmultirange
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (
	SELECT coalesce(range_agg(during), '{}')
	FROM (
		SELECT tco_internal.outage(from_time, to_time) FROM tco_internal.gcp_outage
		UNION ALL
		SELECT tco_internal.outage(tco_internal.last_listed_at(), tco_internal.metered_until())) o (during));
COMMENT ON FUNCTION tco_internal.listing_outages() IS 'the hours in which nothing could be listed, up to the last sync';

-- This also finds the outage of one project or zone, and those that 0.1.0 did not record.
CREATE FUNCTION tco_internal.unlisted_hours(accelerator text, region text) RETURNS tstzmultirange
LANGUAGE sql STABLE PARALLEL SAFE
RETURN tco_internal.listing_outages() + (
	SELECT coalesce(range_agg(tco_internal.outage(s.from_time, coalesce(s.to_time, (SELECT tco_internal.metered_until())))), '{}')
	FROM tco_internal.tpu t JOIN tco_internal.tpu_span s USING (tpu_id)
	WHERE t.accelerator = unlisted_hours.accelerator AND t.region = coalesce(unlisted_hours.region, t.region)
		AND s.assumed AND s.billed AND s.from_time > t.created_at AND (t.in_tpu_api OR t.kind <> 'node'));
COMMENT ON FUNCTION tco_internal.unlisted_hours(text, text) IS
	'those hours, and the ones in which a TPU of a kind that had been listed was only assumed to go on';

-- Loaded bills: their rows, and the record of each load.

CREATE TABLE tco_internal.billing_source (
	source text PRIMARY KEY,
	changed_at timestamptz NOT NULL
);
COMMENT ON TABLE tco_internal.billing_source IS
	'a row for each source, which whoever changes that source''s rows updates first';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.billing_source', '');

CREATE TABLE tco_internal.billing_load (
	load_id bigint GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
	source text NOT NULL,
	path text NOT NULL,
	format text,
	loaded_at timestamptz NOT NULL DEFAULT now(),
	loaded_by text NOT NULL DEFAULT CURRENT_USER,
	notes text,
	removed_at timestamptz
);
COMMENT ON TABLE tco_internal.billing_load IS 'a row for each call of load_billing()';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.billing_load', '');
SELECT pg_catalog.pg_extension_config_dump('tco_internal.billing_load_load_id_seq', '');

CREATE TABLE tco_internal.billing_file (
	load_id bigint,
	file_number integer,
	name text NOT NULL,
	extra_names text[] NOT NULL,
	PRIMARY KEY (load_id, file_number)
);
COMMENT ON TABLE tco_internal.billing_file IS
	'the files of a load, with the names that go with extra_values of billing_row';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.billing_file', '');

CREATE TABLE tco_internal.billing_part (
	load_id bigint,
	billing_month date,
	provider text,
	currency text,
	rows bigint NOT NULL,
	billed_cost numeric NOT NULL,
	effective_cost numeric NOT NULL,
	first_start timestamptz NOT NULL,
	last_start timestamptz NOT NULL,
	last_end timestamptz NOT NULL,
	first_export timestamptz,
	last_export timestamptz,
	names_period boolean NOT NULL,
	deleted_rows bigint NOT NULL DEFAULT 0,
	pruned_rows bigint NOT NULL DEFAULT 0,
	PRIMARY KEY (load_id, billing_month, provider, currency)
);
COMMENT ON TABLE tco_internal.billing_part IS
	'the totals and time span of a load by month, through which its rows are found again';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.billing_part', '');

CREATE TABLE tco_internal.billing_row (
	load_id bigint NOT NULL,
	line bigint NOT NULL,
	charge_period_start timestamptz NOT NULL,
	charge_period_end timestamptz,
	billing_period_start timestamptz,
	billing_period_end timestamptz,
	export_time timestamptz,
	billing_month date NOT NULL,
	file_number integer NOT NULL,
	shadowed boolean NOT NULL,
	source text NOT NULL,
	provider text NOT NULL,
	billing_currency text NOT NULL,
	billed_cost numeric NOT NULL,
	effective_cost numeric NOT NULL,
	credits numeric,
	accelerator text,
	accelerator_charge text,
	plan text,
	chip_hours numeric,
	region_id text,
	sub_account_id text,
	charge_category text,
	tags jsonb NOT NULL,
	list_cost numeric,
	contracted_cost numeric,
	list_unit_price numeric,
	contracted_unit_price numeric,
	pricing_quantity numeric,
	pricing_unit text,
	consumed_quantity numeric,
	consumed_unit text,
	pricing_category text,
	charge_class text,
	charge_description text,
	charge_frequency text,
	billing_account_id text,
	billing_account_name text,
	sub_account_name text,
	invoice_id text,
	invoice_issuer_name text,
	provider_name text,
	publisher_name text,
	service_category text,
	service_name text,
	sku_id text,
	sku_price_id text,
	sku_meter text,
	instance_type text,
	region_name text,
	availability_zone text,
	resource_id text,
	resource_name text,
	resource_type text,
	commitment_discount_id text,
	commitment_discount_name text,
	commitment_discount_type text,
	commitment_discount_category text,
	commitment_discount_status text,
	capacity_reservation_status text,
	extra_values text[],
	row_number bigint NOT NULL DEFAULT nextval('tco_internal.row_number_seq'),	-- unique within its load
	summed_rows bigint,	-- for a summary that prune_billing() has left, the rows that it stands for
	covered_share numeric,	-- the part of the row, above 0 and up to 1, that a commitment's credit pays for
	spend_credit numeric,	-- the part of credits that a spend commitment gives
	moved_cost numeric	-- what spread_discounts() has added to effective_cost
);
COMMENT ON TABLE tco_internal.billing_row IS
	'the rows of tco.billing; summaries of pruned ones; and Azure''s actual costs that amortized ones stand for';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.billing_row', '');

-- Exports are in no order of time, so BRIN would read a month to find a day. With the load in
-- the key, replacing one does not read the month's other loads.
CREATE UNIQUE INDEX billing_row_start ON tco_internal.billing_row (charge_period_start, load_id, row_number);
COMMENT ON INDEX tco_internal.billing_row_start IS 'finds the rows of a period, and identifies a row to a subscriber';
ALTER TABLE tco_internal.billing_row REPLICA IDENTITY USING INDEX billing_row_start;

CREATE INDEX billing_row_accelerator ON tco_internal.billing_row (source, accelerator, charge_period_start)
	WHERE accelerator IS NOT NULL;
COMMENT ON INDEX tco_internal.billing_row_accelerator IS 'finds the accelerators that a source names';

-- From PostgreSQL 18, LIKE would also copy the names of NOT NULL constraints, which pg_upgrade from an older server does not.
CREATE TABLE tco_internal.billing_replaced_row AS SELECT *, NULL::bigint AS replaced_by FROM tco_internal.billing_row WITH NO DATA;
ALTER TABLE tco_internal.billing_replaced_row ALTER replaced_by SET NOT NULL, ALTER load_id SET NOT NULL, ALTER row_number SET NOT NULL;
CREATE UNIQUE INDEX billing_replaced_row_key ON tco_internal.billing_replaced_row (replaced_by, load_id, row_number);
COMMENT ON INDEX tco_internal.billing_replaced_row_key IS 'finds the rows that a load replaced';
ALTER TABLE tco_internal.billing_replaced_row REPLICA IDENTITY USING INDEX billing_replaced_row_key;
COMMENT ON TABLE tco_internal.billing_replaced_row IS 'the rows that the latest loads of each source replaced, for undo_load()';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.billing_replaced_row', '');

CREATE TABLE tco_internal.billing_undo (
	load_id bigint PRIMARY KEY,
	rows bigint NOT NULL
);
COMMENT ON TABLE tco_internal.billing_undo IS 'the loads that can be undone, and how many rows each replaced';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.billing_undo', '');

CREATE TABLE tco_internal.billing_warning (
	load_id bigint,
	billing_month date,
	problem text,
	fix text NOT NULL,
	other_load bigint,	-- if not NULL, the warning holds only while this load has rows too
	other_month date,	-- in this month; NULL for billing_month
	PRIMARY KEY (load_id, billing_month, problem)
);
COMMENT ON TABLE tco_internal.billing_warning IS 'the warnings of each load, for tco.report_health';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.billing_warning', '');

-- Invoices that are typed in. Their rows join those of the loaded bills in a view, and are stored only here.

CREATE FUNCTION tco_internal.check_manual_charge(
	source text, provider text, from_date date, to_date date, amount numeric, currency text, accelerator text, chip_hours numeric,
	tags jsonb) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT count(tco_internal.refuse(name, requirement, value, hint)) = 0
	FROM (VALUES
		(octet_length(source) BETWEEN 1 AND 256, 'source', 'a name of 1 to 256 bytes', source,
			'Use one name for all invoices of a contract.'),
		(octet_length(provider) BETWEEN 1 AND 119 AND lower(provider) <> 'owned', 'provider', 'a provider''s name', provider,
			'Write it as tco.billing shows it, as in aws.'),
		(from_date BETWEEN '1990-01-01' AND '2199-12-31', 'from_date', 'in the years 1990 to 2199', from_date::text, 'Check its year.'),
		(to_date > from_date AND to_date <= from_date + interval '10 years', 'to_date', 'after from_date, by at most 10 years', to_date::text,
			'Give the day after the last one, or NULL for a one-time charge.'),
		(abs(amount) < 1e15, 'amount', 'between -1e15 and 1e15', amount::text, 'A credit is negative.'),
		(currency COLLATE "C" ~ '^[A-Za-z]{3}$', 'currency', 'a code of three letters', currency, 'Write it as in USD.'),
		(accelerator COLLATE "C" ~* '^[a-z0-9][a-z0-9._-]*$', 'accelerator', 'an accelerator''s name', accelerator,
			'Write it as tco.accelerator shows it, as in h100 or tpu-v5e.'),
		(abs(chip_hours) < 1e15, 'chip_hours', 'between -1e15 and 1e15', chip_hours::text, 'Leave it NULL if the invoice does not say.'),
		(chip_hours IS NULL OR accelerator IS NOT NULL, 'chip_hours', 'NULL without an accelerator', chip_hours::text,
			'Set accelerator to the kind of chip.'),
		(jsonb_typeof(tags) = 'object' AND (tags @? 'strict $.* ? (@.type() != "string")') IS NOT TRUE, 'tags', 'an object of strings', tags::text,
			'Write them as in {"team": "vision"}.')
	) AS c (valid, name, requirement, value, hint)
	WHERE NOT valid;
END;
COMMENT ON FUNCTION tco_internal.check_manual_charge(text, text, date, date, numeric, text, text, numeric, jsonb) IS
	'true, or an error for a row of tco.manual_charge that cannot be costed';

CREATE TABLE tco.manual_charge (
	source text NOT NULL,
	provider text NOT NULL DEFAULT 'unknown',
	description text,
	from_date date NOT NULL,
	to_date date,
	amount numeric NOT NULL,
	currency text NOT NULL,
	accelerator text,
	chip_hours numeric,
	tags jsonb DEFAULT '{}',
	CONSTRAINT charge_is_valid CHECK (
		tco_internal.check_manual_charge(source, provider, from_date, to_date, amount, currency, accelerator, chip_hours, tags))
);
COMMENT ON TABLE tco.manual_charge IS
	'invoice lines that have no export. You fill this table. Its rows appear in tco.billing, and no load replaces them';
COMMENT ON COLUMN tco.manual_charge.source IS 'your name for the bill; a commitment may name it as its bill_source';
COMMENT ON COLUMN tco.manual_charge.provider IS 'the provider that sent the invoice, as tco.billing shows it';
COMMENT ON COLUMN tco.manual_charge.description IS 'what the charge is for';
COMMENT ON COLUMN tco.manual_charge.from_date IS 'the first UTC day that the charge covers';
COMMENT ON COLUMN tco.manual_charge.to_date IS 'the day after the last one that it covers; NULL for a one-time charge';
COMMENT ON COLUMN tco.manual_charge.amount IS 'the cost, which is spread evenly over those days; negative for a credit';
COMMENT ON COLUMN tco.manual_charge.currency IS 'the currency of the amount';
COMMENT ON COLUMN tco.manual_charge.accelerator IS 'the kind of chip that it is for, if any';
COMMENT ON COLUMN tco.manual_charge.chip_hours IS 'the chip-hours that it pays for, if known';
COMMENT ON COLUMN tco.manual_charge.tags IS 'tags for team rules to match, as a JSON object of strings';
SELECT pg_catalog.pg_extension_config_dump('tco.manual_charge', '');

-- Two lines of an invoice may be the same, so there is no key.
ALTER TABLE tco.manual_charge REPLICA IDENTITY FULL;

CREATE VIEW tco_internal.manual_row AS
SELECT NULL::bigint AS load_id, NULL::bigint AS line, tco_internal.midnight(from_date) AS charge_period_start,
	tco_internal.midnight(coalesce(to_date, from_date + 1)) AS charge_period_end, NULL::timestamptz AS billing_period_start,
	NULL::timestamptz AS billing_period_end, NULL::timestamptz AS export_time,
	tco_internal.month_of(from_date) AS billing_month, NULL::integer AS file_number, false AS shadowed, source,
	lower(provider COLLATE "C") COLLATE "default" AS provider,
	upper(currency COLLATE "C") COLLATE "default" AS billing_currency, amount AS billed_cost, amount AS effective_cost,
	NULL::numeric AS credits, lower(accelerator COLLATE "C") COLLATE "default" AS accelerator,
	CASE WHEN accelerator IS NULL THEN NULL WHEN amount < 0 AND chip_hours IS NULL THEN 'adjustment' ELSE 'usage' END AS accelerator_charge,
	CASE WHEN accelerator IS NOT NULL THEN 'on_demand' END AS plan,
	coalesce(chip_hours, CASE WHEN accelerator IS NOT NULL AND amount < 0 THEN 0 END) AS chip_hours, NULL::text AS region_id,
	NULL::text AS sub_account_id, CASE WHEN amount < 0 AND chip_hours IS NULL THEN 'Credit' ELSE 'Usage' END AS charge_category,
	coalesce(tags, '{}') AS tags, NULL::numeric AS list_cost, NULL::numeric AS contracted_cost,
	NULL::numeric AS list_unit_price, NULL::numeric AS contracted_unit_price, NULL::numeric AS pricing_quantity,
	NULL::text AS pricing_unit, NULL::numeric AS consumed_quantity, NULL::text AS consumed_unit, NULL::text AS pricing_category,
	NULL::text AS charge_class, description AS charge_description,
	CASE WHEN to_date IS NULL THEN 'One-Time' END AS charge_frequency, NULL::text AS billing_account_id,
	NULL::text AS billing_account_name, NULL::text AS sub_account_name, NULL::text AS invoice_id,
	NULL::text AS invoice_issuer_name, provider AS provider_name, NULL::text AS publisher_name, NULL::text AS service_category,
	NULL::text AS service_name, NULL::text AS sku_id, NULL::text AS sku_price_id, NULL::text AS sku_meter,
	NULL::text AS instance_type, NULL::text AS region_name, NULL::text AS availability_zone, NULL::text AS resource_id,
	NULL::text AS resource_name, NULL::text AS resource_type, NULL::text AS commitment_discount_id,
	NULL::text AS commitment_discount_name, NULL::text AS commitment_discount_type, NULL::text AS commitment_discount_category,
	NULL::text AS commitment_discount_status, NULL::text AS capacity_reservation_status, NULL::text[] AS extra_values,
	NULL::bigint AS row_number, NULL::bigint AS summed_rows,
	NULL::numeric AS covered_share, NULL::numeric AS spend_credit, NULL::numeric AS moved_cost
FROM tco.manual_charge;
COMMENT ON VIEW tco_internal.manual_row IS 'the manual charges in the columns of billing_row';

CREATE FUNCTION tco_internal.note_manual_charge() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	days datemultirange;
BEGIN
	-- A dump has the changed days already.
	IF tco_internal.is_restoring() THEN
		RETURN NULL;
	END IF;
	SELECT range_agg(daterange(from_date, coalesce(to_date, from_date + 1))) INTO days
	FROM (
		VALUES (OLD.from_date, OLD.to_date), (NEW.from_date, NEW.to_date)
		UNION ALL
		SELECT from_date, to_date FROM tco.manual_charge WHERE TG_OP = 'TRUNCATE') c (from_date, to_date)
	WHERE from_date IS NOT NULL;
	PERFORM tco_internal.note_change('billing', ARRAY(SELECT tco_internal.each_day(days)));
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.note_manual_charge() IS 'record the days that an edit of tco.manual_charge changed';

CREATE TRIGGER note_edit AFTER INSERT OR UPDATE OR DELETE ON tco.manual_charge
	FOR EACH ROW EXECUTE FUNCTION tco_internal.note_manual_charge();
CREATE TRIGGER note_truncate BEFORE TRUNCATE ON tco.manual_charge
	EXECUTE FUNCTION tco_internal.note_manual_charge();
COMMENT ON TRIGGER note_edit ON tco.manual_charge IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_truncate ON tco.manual_charge IS 'marks days for the next refresh';

-- The views over loaded bills and manual charges.

-- With a WHERE inside the union, the planner could not pass a join's conditions to the indexes.
CREATE VIEW tco_internal.counted_row AS
SELECT * FROM (SELECT * FROM tco_internal.billing_row UNION ALL SELECT * FROM tco_internal.manual_row) r WHERE NOT shadowed;
COMMENT ON VIEW tco_internal.counted_row IS 'the rows that the ledger counts, summaries of pruned ones included';

-- The subqueries run only for a query that asks for their columns.
CREATE VIEW tco.billing AS
SELECT r.source, r.provider, r.billing_month, r.charge_period_start, r.charge_period_end,
	r.billing_currency, r.billed_cost, r.effective_cost, r.credits,
	r.accelerator, r.accelerator_charge, r.plan, r.chip_hours,
	r.region_id, r.sub_account_id, r.charge_category, r.tags,
	r.billing_period_start, r.billing_period_end, r.list_cost, r.contracted_cost,
	r.list_unit_price, r.contracted_unit_price, r.pricing_quantity, r.pricing_unit,
	r.consumed_quantity, r.consumed_unit, r.pricing_category,
	r.charge_class, r.charge_description, r.charge_frequency,
	r.billing_account_id, r.billing_account_name, r.sub_account_name,
	r.invoice_id, r.invoice_issuer_name, r.provider_name, r.publisher_name,
	r.service_category, r.service_name, r.sku_id, r.sku_price_id, r.sku_meter, r.instance_type,
	r.region_name, r.availability_zone, r.resource_id, r.resource_name, r.resource_type,
	r.commitment_discount_id, r.commitment_discount_name, r.commitment_discount_type,
	r.commitment_discount_category, r.commitment_discount_status, r.capacity_reservation_status,
	r.export_time,
	coalesce((SELECT jsonb_strip_nulls(jsonb_object(f.extra_names[:cardinality(r.extra_values)], r.extra_values))
		FROM tco_internal.billing_file f
		WHERE f.load_id = r.load_id AND f.file_number = r.file_number), '{}') AS extra,
	r.load_id::numeric,
	(SELECT f.name FROM tco_internal.billing_file f
		WHERE f.load_id = r.load_id AND f.file_number = r.file_number) AS file,
	r.line::numeric
FROM tco_internal.counted_row r
WHERE r.summed_rows IS NULL;
COMMENT ON VIEW tco.billing IS 'every charge of the loaded bills and of tco.manual_charge, in the columns of FOCUS';
COMMENT ON COLUMN tco.billing.source IS 'the source name that the bill was loaded under';
COMMENT ON COLUMN tco.billing.provider IS
	'gcp, aws or azure; otherwise the provider that the file names, in lower case, or unknown';
COMMENT ON COLUMN tco.billing.billing_month IS 'the first day of the month whose invoice has this charge';
COMMENT ON COLUMN tco.billing.charge_period_start IS 'the start of the period that the charge is for; filters on it use an index';
COMMENT ON COLUMN tco.billing.charge_period_end IS 'the end of that period, exclusive';
COMMENT ON COLUMN tco.billing.billing_currency IS 'the currency of every cost in the row';
COMMENT ON COLUMN tco.billing.billed_cost IS 'the amount that is invoiced, after credits';
COMMENT ON COLUMN tco.billing.effective_cost IS 'the amortized cost, with commitments spread over their use';
COMMENT ON COLUMN tco.billing.credits IS 'the part of billed_cost that is credits, usually negative';
COMMENT ON COLUMN tco.billing.accelerator IS 'the kind of chip that it is for; NULL if no rule matched';
COMMENT ON COLUMN tco.billing.accelerator_charge IS
	'the kind of accelerator charge: usage for chips, host for their cores and memory, commitment for a fee or unused hours, or '
	'adjustment for a credit or discount';
COMMENT ON COLUMN tco.billing.plan IS 'the pricing plan of the accelerator, such as on_demand, spot or committed';
COMMENT ON COLUMN tco.billing.chip_hours IS
	'the chip-hours of a usage charge; 0 for a host or an adjustment, and NULL for a commitment';
COMMENT ON COLUMN tco.billing.region_id IS 'the provider''s id of the region';
COMMENT ON COLUMN tco.billing.sub_account_id IS 'the Google project, AWS account or Azure subscription';
COMMENT ON COLUMN tco.billing.charge_category IS 'Usage, Purchase, Tax, Credit or Adjustment';
COMMENT ON COLUMN tco.billing.tags IS 'tags and labels, as one flat object of strings';
COMMENT ON COLUMN tco.billing.billing_period_start IS 'when the billing period began, if the file says';
COMMENT ON COLUMN tco.billing.billing_period_end IS 'when the billing period ended, exclusive';
COMMENT ON COLUMN tco.billing.list_cost IS 'the cost at list prices';
COMMENT ON COLUMN tco.billing.contracted_cost IS 'the cost at negotiated prices, before credits';
COMMENT ON COLUMN tco.billing.list_unit_price IS 'the list price of one pricing_unit';
COMMENT ON COLUMN tco.billing.contracted_unit_price IS 'the negotiated price of one pricing_unit';
COMMENT ON COLUMN tco.billing.pricing_quantity IS 'the quantity that prices apply to';
COMMENT ON COLUMN tco.billing.pricing_unit IS 'the unit of pricing_quantity';
COMMENT ON COLUMN tco.billing.consumed_quantity IS 'the quantity used';
COMMENT ON COLUMN tco.billing.consumed_unit IS 'the unit of consumed_quantity';
COMMENT ON COLUMN tco.billing.pricing_category IS 'Standard, Dynamic, Committed or Other';
COMMENT ON COLUMN tco.billing.charge_class IS 'Correction, if it corrects an earlier invoice';
COMMENT ON COLUMN tco.billing.charge_description IS 'the provider''s description of the charge or SKU';
COMMENT ON COLUMN tco.billing.charge_frequency IS 'One-Time, Recurring or Usage-Based';
COMMENT ON COLUMN tco.billing.billing_account_id IS 'the account that is invoiced';
COMMENT ON COLUMN tco.billing.billing_account_name IS 'the name of the billing account';
COMMENT ON COLUMN tco.billing.sub_account_name IS 'the name of the project, account or subscription';
COMMENT ON COLUMN tco.billing.invoice_id IS 'the id of the invoice, once there is one';
COMMENT ON COLUMN tco.billing.invoice_issuer_name IS 'the company that issues the invoice';
COMMENT ON COLUMN tco.billing.provider_name IS 'the provider as the file names it';
COMMENT ON COLUMN tco.billing.publisher_name IS 'the company that makes the service';
COMMENT ON COLUMN tco.billing.service_category IS 'the kind of service';
COMMENT ON COLUMN tco.billing.service_name IS 'the name of the service, such as Compute Engine';
COMMENT ON COLUMN tco.billing.sku_id IS 'the provider''s id of the SKU or billing meter';
COMMENT ON COLUMN tco.billing.sku_price_id IS 'the provider''s id of the price that applies to the SKU';
COMMENT ON COLUMN tco.billing.sku_meter IS 'what the SKU measures: AWS''s usage type, or Azure''s meter name';
COMMENT ON COLUMN tco.billing.instance_type IS 'the instance type, machine type or VM size';
COMMENT ON COLUMN tco.billing.region_name IS 'the display name of the region';
COMMENT ON COLUMN tco.billing.availability_zone IS 'the availability zone';
COMMENT ON COLUMN tco.billing.resource_id IS 'the provider''s id of the resource';
COMMENT ON COLUMN tco.billing.resource_name IS 'the name of the resource';
COMMENT ON COLUMN tco.billing.resource_type IS 'the kind of resource';
COMMENT ON COLUMN tco.billing.commitment_discount_id IS 'the id of the commitment that the charge buys or uses';
COMMENT ON COLUMN tco.billing.commitment_discount_name IS 'the name of that commitment';
COMMENT ON COLUMN tco.billing.commitment_discount_type IS 'the kind of commitment, in the provider''s words';
COMMENT ON COLUMN tco.billing.commitment_discount_category IS 'whether the commitment is to an amount of Spend or of Usage';
COMMENT ON COLUMN tco.billing.commitment_discount_status IS
	'whether the charge is for the Used or the Unused part of the commitment';
COMMENT ON COLUMN tco.billing.capacity_reservation_status IS 'whether reserved capacity was Used or Unused, if the file says';
COMMENT ON COLUMN tco.billing.export_time IS 'when Google exported the row';
COMMENT ON COLUMN tco.billing.extra IS 'the file''s other columns, as text under their own names';
COMMENT ON COLUMN tco.billing.load_id IS 'the load in tco.billing_load; NULL for a manual charge';
COMMENT ON COLUMN tco.billing.file IS 'the file that the charge was loaded from';
COMMENT ON COLUMN tco.billing.line IS 'the line of the charge in that file';

CREATE VIEW tco.billing_load AS
SELECT l.load_id::numeric, l.source, l.path, l.format, l.loaded_at, l.loaded_by,
	p.billing_month, p.currency, coalesce(sum(p.rows), 0) AS rows,
	coalesce(sum(p.billed_cost), 0) AS billed_cost,
	coalesce(sum(p.effective_cost), 0) AS effective_cost,
	CASE
		WHEN l.removed_at IS NOT NULL THEN 'removed'
		WHEN sum(p.deleted_rows) = sum(p.rows) THEN 'replaced'
		WHEN sum(p.pruned_rows) > 0 THEN 'pruned'
		WHEN sum(p.deleted_rows) > 0 THEN 'partly replaced'
		ELSE 'current'
	END AS status,
	l.notes
FROM tco_internal.billing_load l
LEFT JOIN tco_internal.billing_part p USING (load_id)
GROUP BY l.load_id, p.billing_month, p.currency;
COMMENT ON VIEW tco.billing_load IS 'every load of a bill, by month and currency';
COMMENT ON COLUMN tco.billing_load.load_id IS 'the id of the load, as undo_load() and unload_billing() take it';
COMMENT ON COLUMN tco.billing_load.source IS 'the source name that the bill was loaded under';
COMMENT ON COLUMN tco.billing_load.path IS 'the file, folder or large object that was loaded';
COMMENT ON COLUMN tco.billing_load.format IS 'the format that the bill was recognized as, such as focus or aws_cur';
COMMENT ON COLUMN tco.billing_load.loaded_at IS 'when the bill was loaded';
COMMENT ON COLUMN tco.billing_load.loaded_by IS 'the role that loaded it';
COMMENT ON COLUMN tco.billing_load.billing_month IS 'the first day of a billing month in the load; NULL if the load had no rows';
COMMENT ON COLUMN tco.billing_load.currency IS 'the currency of the costs';
COMMENT ON COLUMN tco.billing_load.rows IS 'the number of charges that the load had for this month and currency';
COMMENT ON COLUMN tco.billing_load.billed_cost IS 'the total billed cost of those charges';
COMMENT ON COLUMN tco.billing_load.effective_cost IS 'the total effective cost of those charges';
COMMENT ON COLUMN tco.billing_load.status IS 'current, partly replaced, replaced, pruned or removed';
COMMENT ON COLUMN tco.billing_load.notes IS 'what the load assumed, skipped and replaced';

CREATE VIEW tco_internal.live_part AS
SELECT l.source, l.format, p.*
FROM tco_internal.billing_part p
JOIN tco_internal.billing_load l USING (load_id)
WHERE p.deleted_rows < p.rows;
COMMENT ON VIEW tco_internal.live_part IS 'the parts of loads that still have rows';

CREATE VIEW tco_internal.live_month AS
SELECT source, format, load_id, billing_month, bool_or(names_period) AS names_period,
	tstzrange(min(first_start), max(last_start), '[]') AS starts,
	CASE WHEN bool_and(first_export IS NOT NULL) THEN
		tstzrange(date_trunc('second', min(first_export), 'UTC'),
			date_trunc('second', max(last_export), 'UTC') + interval '1 second')
	END AS exports
FROM tco_internal.live_part
GROUP BY source, format, load_id, billing_month;
COMMENT ON VIEW tco_internal.live_month IS 'the time spans of each load and month that still has rows';

-- An invoice is Google's Cost table, or any load that is one charge period of several days.
CREATE VIEW tco_internal.billed_part AS
SELECT source, provider, first_start, last_start, last_end, false AS is_manual,
	format = 'gcp_cost_table' OR first_start = last_start AND last_end - last_start > '24 hours' AS is_invoice
FROM tco_internal.live_part
UNION ALL
SELECT source, provider, charge_period_start, charge_period_start, charge_period_end, true, true FROM tco_internal.manual_row;
COMMENT ON VIEW tco_internal.billed_part IS 'the time span of each live part of a load, and of each manual charge';

-- The rules for finding accelerators that ship with tco.

CREATE VIEW tco_internal.shipped_rule (provider, phrase, accelerator, chips) AS
-- Google's GPUs, Azure's sizes and plain names follow grammars, which are in src/import/billing/accelerators.
SELECT 'gcp', unnest(phrases), accelerator, chips
FROM (VALUES
	('{TpuV5e, V5e}'::text[], 'tpu-v5e', 1::numeric),
	('{TpuV5p, V5p}', 'tpu-v5p', 1),
	('{TpuV6e, V6e}', 'tpu-v6e', 1),
	('{TPU7x, TpuV7x}', 'tpu-v7x', 1),
	-- The older TPUs are priced by the board.
	('{Tpu-v2}', 'tpu-v2', 4),
	('{Tpu-v2 Pod}', 'tpu-v2-pod', 4),
	('{Tpu-v3}', 'tpu-v3', 4),
	('{Tpu-v3 Pod}', 'tpu-v3-pod', 4),
	('{Tpu-v4}', 'tpu-v4', 4),
	-- Vertex AI prices them by the core.
	('{on Tpu-v2}', 'tpu-v2', 0.5),
	('{on Tpu-v2 Pod}', 'tpu-v2-pod', 0.5),
	('{on Tpu-v3}', 'tpu-v3', 0.5),
	('{on Tpu-v3 Pod}', 'tpu-v3-pod', 0.5),
	('{Licensing Fee, License}', NULL, 1)
) AS g (phrases, accelerator, chips)
UNION ALL
-- AWS bills whole instances. The counts are those of aws/karpenter-provider-aws.
SELECT 'aws', f.family || '.' || s.size, f.accelerator, s.chips::numeric
FROM (VALUES
	('g3', 'm60', '{"4xlarge": 1, "8xlarge": 2, "16xlarge": 4}'::jsonb),
	('g3s', 'm60', '{"xlarge": 1}'),
	('g4ad', 'radeon-pro-v520', '{"xlarge": 1, "2xlarge": 1, "4xlarge": 1, "8xlarge": 2, "16xlarge": 4}'),
	('g4dn', 't4', '{"xlarge": 1, "2xlarge": 1, "4xlarge": 1, "8xlarge": 1, "12xlarge": 4, "16xlarge": 1, "metal": 8}'),
	('g5', 'a10g', NULL),
	('g5g', 't4g', '{"xlarge": 1, "2xlarge": 1, "4xlarge": 1, "8xlarge": 1, "16xlarge": 2, "metal": 2}'),
	('g6', 'l4', NULL),
	('g6e', 'l40s', NULL),
	('g6f', 'l4', '{"large": 0.125, "xlarge": 0.125, "2xlarge": 0.25, "4xlarge": 0.5}'),
	('gr6', 'l4', '{"4xlarge": 1, "8xlarge": 1}'),
	('gr6f', 'l4', '{"4xlarge": 0.5}'),
	('g7', 'rtx-pro-4500', '{"2xlarge": 1, "4xlarge": 1, "8xlarge": 1, "12xlarge": 2, "24xlarge": 4, "48xlarge": 8}'),
	('g7e', 'rtx-pro-6000', '{"2xlarge": 1, "4xlarge": 1, "8xlarge": 1, "12xlarge": 2, "24xlarge": 4, "48xlarge": 8}'),
	('dl2q', 'qualcomm-ai100', '{"24xlarge": 8}'),
	('inf1', 'inferentia1', '{"xlarge": 1, "2xlarge": 1, "6xlarge": 4, "24xlarge": 16}'),
	('inf2', 'inferentia2', '{"xlarge": 1, "8xlarge": 1, "24xlarge": 6, "48xlarge": 12}'),
	('p2', 'k80', '{"xlarge": 1, "8xlarge": 8, "16xlarge": 16}'),
	('p3', 'v100', '{"2xlarge": 1, "8xlarge": 4, "16xlarge": 8}'),
	('p3dn', 'v100', '{"24xlarge": 8}'),
	('p4d', 'a100-40gb', '{"24xlarge": 8}'),
	('p4de', 'a100-80gb', '{"24xlarge": 8}'),
	('p5', 'h100', '{"4xlarge": 1, "48xlarge": 8}'),
	('p5e', 'h200', '{"48xlarge": 8}'),
	('p5en', 'h200', '{"48xlarge": 8}'),
	('p6-b200', 'b200', '{"48xlarge": 8}'),
	('p6-b300', 'b300', '{"48xlarge": 8}'),
	('p6e-gb200', 'gb200', '{"36xlarge": 4}'),
	('p6e-gb300', 'gb300', '{"36xlarge": 4}'),
	('trn1', 'trainium1', '{"2xlarge": 1, "32xlarge": 16}'),
	('trn1n', 'trainium1', '{"32xlarge": 16}'),
	('trn2', 'trainium2', '{"3xlarge": 1, "48xlarge": 16}'),
	('trn2u', 'trainium2', '{"48xlarge": 16}')
) AS f (family, accelerator, sizes)
CROSS JOIN LATERAL jsonb_each_text(coalesce(f.sizes,
	'{"xlarge": 1, "2xlarge": 1, "4xlarge": 1, "8xlarge": 1, "12xlarge": 4, "16xlarge": 1, "24xlarge": 4, "48xlarge": 8}'
)) AS s (size, chips)
UNION ALL
-- These are billed for the hours of an instance, beside the instance itself.
SELECT 'aws', unnest('{SoftwareUsage, software usage, EBSOptimized, Mbps per, for EMR}'::text[]),
	NULL, 1
UNION ALL
SELECT 'azure', unnest('{License, Licenses, vCPU VM}'::text[]), NULL, 1;
COMMENT ON VIEW tco_internal.shipped_rule IS 'the rules that ship with tco, as in tco.accelerator_rule';

-- The rules that tell which charges are for accelerators.

CREATE TABLE tco.accelerator_rule (
	provider text NOT NULL DEFAULT '*',
	phrase text NOT NULL,
	accelerator text,
	chips numeric NOT NULL DEFAULT 1,
	PRIMARY KEY (provider, phrase),
	CONSTRAINT rule_is_valid CHECK (CASE
		WHEN phrase COLLATE "C" !~ '[A-Za-z0-9]' THEN tco_internal.refuse('phrase', 'one or more words', phrase,
			'Only ASCII letters and digits count, and there are no wildcards.')
		WHEN chips < 0 OR chips >= 'Infinity' THEN tco_internal.refuse('chips', 'finite and 0 or more', chips::text,
			'Give the chips in one billed hour, or 0 for a host.')
		ELSE true END)
);
COMMENT ON TABLE tco.accelerator_rule IS
	'your own rules for recognizing accelerators in bills. You fill this table if tco.billing_unmatched lists spend. Call '
	'reclassify_billing() after a change';
COMMENT ON COLUMN tco.accelerator_rule.provider IS 'the provider whose charges the rule applies to, or * for any';
COMMENT ON COLUMN tco.accelerator_rule.phrase IS
	'whole words to find in a charge''s description, SKU meter or instance type; case and punctuation are ignored';
COMMENT ON COLUMN tco.accelerator_rule.accelerator IS
	'the kind of chip that matching charges are for; NULL if they are not for accelerators';
COMMENT ON COLUMN tco.accelerator_rule.chips IS
	'the number of chips that one billed hour pays for; 0 for a host that is billed apart from its chips';
SELECT pg_catalog.pg_extension_config_dump('tco.accelerator_rule', '');

CREATE FUNCTION tco_internal.words(phrase text) RETURNS text
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN btrim(regexp_replace(lower(phrase COLLATE "C"), '[^a-z0-9]+', ' ', 'g'));
COMMENT ON FUNCTION tco_internal.words(text) IS 'a phrase as rules compare it';

CREATE VIEW tco_internal.ordered_rule AS
SELECT provider, phrase, accelerator, chips
FROM (
	SELECT nullif(lower(provider COLLATE "C"), '*') AS provider, tco_internal.words(phrase) AS phrase,
		lower(accelerator COLLATE "C") AS accelerator, chips, true AS own
	FROM tco.accelerator_rule
	UNION ALL
	SELECT s.provider, tco_internal.words(s.phrase), s.accelerator, s.chips, false
	FROM tco_internal.shipped_rule s
	WHERE NOT EXISTS (
		SELECT FROM tco.accelerator_rule o
		WHERE lower(o.provider COLLATE "C") IN (s.provider, '*')
			AND tco_internal.words(o.phrase) = tco_internal.words(s.phrase))
) r
ORDER BY accelerator IS NULL DESC, chips > 0 DESC, own DESC, length(phrase) DESC, provider,
	phrase, accelerator, chips;
COMMENT ON VIEW tco_internal.ordered_rule IS 'all rules, those that win first';

CREATE TYPE tco_internal.classification AS (
	accelerator text,
	accelerator_charge text,
	plan text,
	chip_hours numeric
);
COMMENT ON TYPE tco_internal.classification IS 'the result of classify_charge()';

CREATE FUNCTION tco_internal.classify_charge(
	provider text, description text, meter text, instance_type text, charge_category text,
	pricing_category text, commitment_status text, reservation_status text, pricing_unit text,
	consumed_unit text, pricing_quantity numeric, consumed_quantity numeric) RETURNS tco_internal.classification
	AS 'MODULE_PATHNAME', 'tco_classify_charge' LANGUAGE C STABLE PARALLEL SAFE COST 50;
COMMENT ON FUNCTION tco_internal.classify_charge(
	text, text, text, text, text, text, text, text, text, text, numeric, numeric) IS
	'the accelerator columns of a charge under the present rules';

CREATE FUNCTION tco_internal.reserved_hours(
	provider text, description text, meter text, instance_type text, pricing_unit text, pricing_quantity numeric) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_reserved_hours' LANGUAGE C STABLE PARALLEL SAFE COST 50;
COMMENT ON FUNCTION tco_internal.reserved_hours(text, text, text, text, text, numeric) IS
	'the chip-hours that a commitment''s row is for; NULL unless it is priced by time';

CREATE FUNCTION tco.reclassify_billing() RETURNS numeric
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	changed numeric;
	days date[];
	hosts text[];
BEGIN
	-- A load that is under way has read the old rules.
	LOCK TABLE tco_internal.billing_source IN SHARE ROW EXCLUSIVE MODE;
	PERFORM tco_internal.require_latest('tco_internal.billing_source'), tco_internal.require_latest('tco.accelerator_rule');

	WITH fresh AS (
		SELECT ctid, accelerator, accelerator_charge, plan, chip_hours, charge_description, instance_type,
			tco_internal.classify_charge(provider, charge_description, sku_meter, instance_type,
				charge_category, pricing_category, commitment_discount_status, capacity_reservation_status,
				pricing_unit, consumed_unit, pricing_quantity, consumed_quantity) AS now
		FROM tco_internal.billing_row
		WHERE summed_rows IS NULL
		OFFSET 0
	), updated AS (
		UPDATE tco_internal.billing_row r
		SET accelerator = (f.now).accelerator, accelerator_charge = (f.now).accelerator_charge,
			plan = (f.now).plan, chip_hours = (f.now).chip_hours
		FROM fresh f
		WHERE r.ctid = f.ctid
			AND (f.accelerator, f.accelerator_charge, f.plan, f.chip_hours) IS DISTINCT FROM
				((f.now).accelerator, (f.now).accelerator_charge, (f.now).plan, (f.now).chip_hours)
			-- Those that place_hosts() has moved are for it to move back.
			AND CASE WHEN (f.accelerator, f.accelerator_charge, f.plan, (f.now).accelerator) = ('a100-80gb', (f.now).accelerator_charge, (f.now).plan, 'a100-40gb')
				THEN NOT tco_internal.is_a2_host(f.charge_description, f.instance_type) ELSE true END
		RETURNING tco_internal.utc_day(r.charge_period_start) AS day,
			CASE WHEN r.accelerator = 'a100-40gb' THEN r.load_id || ' ' || r.row_number END AS row_key
	)
	SELECT count(*), array_agg(DISTINCT day), array_agg(row_key) FILTER (WHERE row_key IS NOT NULL) INTO changed, days, hosts FROM updated;

	SELECT changed + count(*) FILTER (WHERE counted IS NULL), days || array_agg(DISTINCT day) INTO changed, days
	FROM tco_internal.billing_source
	CROSS JOIN tco_internal.place_hosts(source, '-infinity', 'infinity')
	LEFT JOIN unnest(hosts) counted ON counted = row_key;

	PERFORM tco_internal.note_change('billing', days);
	RETURN changed;
END
$$;
COMMENT ON FUNCTION tco.reclassify_billing() IS
	'apply the present accelerator rules to all loaded bills; returns the number of rows changed';

-- Spend that looks like accelerators, but that no rule has matched.

CREATE VIEW tco_internal.exclusion AS
SELECT array_agg(ARRAY[provider, phrase]) AS rules FROM tco_internal.ordered_rule WHERE accelerator IS NULL;
COMMENT ON VIEW tco_internal.exclusion IS 'the providers and phrases of the rules that say "no accelerator"';

-- This reads no table, so that a grant on the view below is enough. Short names mean other things at the large clouds.
CREATE FUNCTION tco_internal.looks_like_accelerator(provider text, description text, unit text, exclusions text[]) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT (words || coalesce(tco_internal.words(unit), '') || ' ' ~ ANY (ARRAY[
			$$ (v?gpu[s\d]?|gpuhours?|tpu\w*|nvidia|tesla|geforce|quadro|rtx\w*|radeon|instinct|gaudi\d?|trainium\d?|inferentia\d?) $$,
			$$ (\d+x)?(g?[bh][1-9]00|[av]100|a10g?|l40s?|mi[2-9]\d\dx?)(x\d+|ib|sxm\d?|pcie|nvl\d*)? $$,
			$$ (p|g|gr|trn|inf|dl)\d\w*( g?b\d+)? (\d*x?large|metal) $$,
			$$ hostusage (p|g|gr|trn|inf|dl)\d$$,
			$$ n(c|cc|d|g|v)\d+[a-z]+\w* $$])
		OR provider IN ('gcp', 'unknown') AND words ~ $$ ((a[2-9]|g[2-9])\w*( \w+)? (instance|core|cpu|ram)|v[5-9][epx]|autopilot [a-z]\d+ premium) $$
		OR provider = 'azure' AND words ~ $$ n[cdgv]\d+ $$
		OR provider NOT IN ('gcp', 'aws', 'azure') AND words ~ $$ (\d+x)?([lt]4|a[1-6][06]|a[4-6][05]00|p100|k80|[345]090)(x\d+)? $$)
		AND NOT EXISTS (
			SELECT FROM generate_subscripts(exclusions, 1) i
			WHERE coalesce(exclusions[i][1], provider) = provider AND strpos(words, ' ' || exclusions[i][2] || ' ') > 0)
	FROM (SELECT ' ' || tco_internal.words(description) || ' ' OFFSET 0) w (words);
END;
COMMENT ON FUNCTION tco_internal.looks_like_accelerator(text, text, text, text[]) IS
	'whether a charge seems to be for an accelerator or its host, and no rule says otherwise';

-- The rows are grouped first, so that the patterns run once for each kind of charge.
CREATE VIEW tco.billing_unmatched AS
SELECT *
FROM (
	SELECT provider, charge_description, sku_meter, instance_type, pricing_unit,
		billing_currency AS currency, count(*)::numeric AS rows,
		sum(pricing_quantity) AS pricing_quantity, sum(billed_cost) AS billed_cost,
		sum(effective_cost) AS effective_cost, min(charge_period_start) AS first_seen_at,
		max(charge_period_start) AS last_seen_at
	FROM tco.billing
	WHERE accelerator IS NULL AND charge_category IS DISTINCT FROM 'Tax'
	GROUP BY 1, 2, 3, 4, 5, 6
	OFFSET 0
) k
WHERE tco_internal.looks_like_accelerator(provider, concat_ws(' ', charge_description, sku_meter, instance_type), pricing_unit,
	(SELECT rules FROM tco_internal.exclusion));
COMMENT ON VIEW tco.billing_unmatched IS
	'spend that seems to be for accelerators, but matches no rule or is not billed by time. Add a row to tco.accelerator_rule '
	'to classify it';
COMMENT ON COLUMN tco.billing_unmatched.provider IS 'the provider that bills it';
COMMENT ON COLUMN tco.billing_unmatched.charge_description IS 'the provider''s description of the charges';
COMMENT ON COLUMN tco.billing_unmatched.sku_meter IS 'their SKU meter, as in tco.billing';
COMMENT ON COLUMN tco.billing_unmatched.instance_type IS 'their instance type, machine type or VM size';
COMMENT ON COLUMN tco.billing_unmatched.pricing_unit IS 'the unit that they are billed in';
COMMENT ON COLUMN tco.billing_unmatched.currency IS 'the currency of the costs';
COMMENT ON COLUMN tco.billing_unmatched.rows IS 'the number of such charges';
COMMENT ON COLUMN tco.billing_unmatched.pricing_quantity IS 'their total quantity, in pricing_unit';
COMMENT ON COLUMN tco.billing_unmatched.billed_cost IS 'the total billed cost of those charges';
COMMENT ON COLUMN tco.billing_unmatched.effective_cost IS 'the total effective cost of those charges';
COMMENT ON COLUMN tco.billing_unmatched.first_seen_at IS 'the start of the earliest such charge';
COMMENT ON COLUMN tco.billing_unmatched.last_seen_at IS 'the start of the latest such charge';

-- Rows whose meaning shows only beside other rows, once a load has stored them all.

CREATE FUNCTION tco_internal.is_a2_host(description text, instance_type text) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (instance_type IS NULL AND description COLLATE "C" ~* $$\ma2\M$$ AND description COLLATE "C" !~* 'a100|ultra') IS TRUE
	AND NOT EXISTS (
		SELECT FROM tco.accelerator_rule
		WHERE lower(provider COLLATE "C") IN ('gcp', '*')
			AND strpos(' ' || tco_internal.words(description) || ' ', ' ' || tco_internal.words(phrase) || ' ') > 0);
COMMENT ON FUNCTION tco_internal.is_a2_host(text, text) IS
	'whether a charge is for an A2 host, with no machine type or rule of the user''s to say of which A100';

/*
 * One SKU serves the hosts of both kinds of A100. The GPUs of the same day and region decide: those of the same VM, or
 * else with the same labels, in the same project, or anywhere. Where the nearest are of both kinds, it stays 40 GB.
 */
CREATE FUNCTION tco_internal.place_hosts(of_source text, from_time timestamptz, to_time timestamptz)
RETURNS TABLE (day date, row_key text)
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
	IF NOT EXISTS (
		SELECT FROM tco_internal.billing_row
		WHERE source = of_source AND accelerator = 'a100-80gb' AND provider = 'gcp'
			AND charge_period_start >= from_time AND charge_period_start < to_time)
	THEN
		RETURN;
	END IF;

	RETURN QUERY
	WITH a100 AS MATERIALIZED (
		SELECT ctid, tco_internal.utc_day(charge_period_start) AS on_day, region_id, sub_account_id, tags, resource_id, accelerator,
			accelerator_charge = 'commitment' AS is_fee, charge_description AS description, instance_type,
			CASE WHEN charge_description ILIKE '%a100%' THEN accelerator END AS gpu
		FROM tco_internal.billing_row
		WHERE source = of_source AND accelerator IN ('a100-40gb', 'a100-80gb') AND provider = 'gcp' AND summed_rows IS NULL
			AND charge_period_start >= from_time AND charge_period_start < to_time
	), placed AS (
		SELECT ctid, description, instance_type, accelerator AS was, coalesce(
			CASE WHEN resource_id IS NOT NULL THEN min(gpu) OVER (PARTITION BY on_day, region_id, is_fee, resource_id) END,
			min(gpu) OVER (PARTITION BY on_day, region_id, is_fee, sub_account_id, tags),
			min(gpu) OVER (PARTITION BY on_day, region_id, is_fee, sub_account_id),
			min(gpu) OVER (PARTITION BY on_day, region_id), 'a100-40gb') AS now
		FROM a100
	)
	UPDATE tco_internal.billing_row r SET accelerator = p.now
	FROM placed p
	WHERE r.ctid = p.ctid AND CASE WHEN p.now <> p.was THEN tco_internal.is_a2_host(p.description, p.instance_type) END
	RETURNING tco_internal.utc_day(r.charge_period_start), r.load_id || ' ' || r.row_number;
END
$$;
COMMENT ON FUNCTION tco_internal.place_hosts(text, timestamptz, timestamptz) IS
	'give the A2 hosts of some whole days the accelerator of the GPUs beside them, and return the rows that changed';

CREATE FUNCTION tco_internal.place_hosts_on(source text, days date[]) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT tco_internal.note_change('billing', ARRAY(
		SELECT DISTINCT day
		FROM (SELECT min(d), max(d) FROM unnest(days) d) span,
			tco_internal.place_hosts(source, tco_internal.midnight(min), tco_internal.midnight(max + 1))));
END;
COMMENT ON FUNCTION tco_internal.place_hosts_on(text, date[]) IS 'the same, after the rows of some days have changed';

CREATE FUNCTION tco_internal.outlasts_month(from_time timestamptz, to_time timestamptz) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (to_time - from_time > '32 days') IS TRUE;
COMMENT ON FUNCTION tco_internal.outlasts_month(timestamptz, timestamptz) IS 'whether a charge is for longer than any month';

/*
 * AWS amortizes an upfront fee before its discount, if the discount is a row of its own. That row takes the fee's term as
 * its period, so that the ledger spreads it too. Recurring fees have the same usage type, and discounts of under a half.
 */
CREATE FUNCTION tco_internal.amortize_discounts(load bigint) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
	starts tstzrange := tco_internal.load_span(load);
	discount record;
BEGIN
	FOR discount IN
		WITH line AS MATERIALIZED (
			SELECT ctid, billing_month, billing_currency, billed_cost, charge_period_start AS from_time, charge_period_end AS to_time,
				ARRAY[billing_currency, sub_account_id, sku_meter] AS item, tco_internal.utc_day(charge_period_start) AS day,
				CASE WHEN charge_category = 'Credit' THEN 'discount'
					WHEN effective_cost = 0 AND NOT extra_values && '{RIFee, SavingsPlanRecurringFee}' THEN 'upfront' ELSE 'recurring' END AS kind
			FROM tco_internal.billing_row
			WHERE load_id = load AND charge_period_start BETWEEN lower(starts) AND upper(starts)
				AND CASE charge_category WHEN 'Purchase' THEN billed_cost > 0 WHEN 'Credit' THEN charge_frequency = 'Usage-Based' AND effective_cost < 0 END
		), fee AS MATERIALIZED (
			SELECT item, day, max(to_time) AS term_end, sum(billed_cost) AS cost FROM line WHERE kind = 'upfront' GROUP BY item, day)
		SELECT d.*, f.term_end FROM line d JOIN fee f USING (item, day)
		WHERE d.kind = 'discount' AND NOT tco_internal.outlasts_month(d.from_time, d.to_time) AND -d.billed_cost <= f.cost
			AND -2 * d.billed_cost > (
				SELECT coalesce(sum(r.billed_cost), 0) FROM line r
				WHERE r.kind = 'recurring' AND r.item = f.item AND r.day >= f.day AND (r.day = f.day OR r.from_time < d.to_time))
	LOOP
		IF tco_internal.outlasts_month(discount.from_time, discount.term_end) THEN
			UPDATE tco_internal.billing_row SET charge_period_end = discount.term_end WHERE ctid = discount.ctid;
			CONTINUE;
		END IF;
		INSERT INTO tco_internal.billing_warning VALUES (load, discount.billing_month,
			format('load %s has a discount of %s on an upfront fee whose term it does not give, so all of the discount counts in %s', load,
				tco_internal.money_text(-discount.billed_cost, discount.billing_currency), to_char(discount.day, 'YYYY-MM')),
			'Load a report with AWS''s net columns. Or add two rows to tco.manual_charge: the amount on that day, and its negative over the term.')
		ON CONFLICT DO NOTHING;
	END LOOP;
END
$$;
COMMENT ON FUNCTION tco_internal.amortize_discounts(bigint) IS
	'spread the discounts on a load''s upfront fees over their terms, or record a warning where the term is unknown';

/*
 * AWS leaves the tags off a discount or refund that is a row of its own. Its effective cost moves to the month's usage of
 * the same account and usage type. If some such rows of a load have tags, AWS has placed them all. The usage of a
 * commitment's recurring fee is what the commitment covered, and the fee's own unused part.
 *
 * Each row keeps what was moved, so that the sum can be made again when other rows come or go.
 */
CREATE FUNCTION tco_internal.spread_discounts(loads bigint[], months date[] = NULL) RETURNS SETOF date
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
	starts tstzrange := (SELECT range_merge(range_agg(m.starts)) FROM tco_internal.live_month m WHERE load_id = ANY (loads));
BEGIN
	RETURN QUERY
	WITH line AS (
		SELECT ctid, load_id, row_number, billing_month, billing_currency, sub_account_id, sku_meter, moved_cost, kind,
			effective_cost - coalesce(moved_cost, 0) AS cost, kind = 'discount' AND tags <> '{}' AS is_tagged,
			CASE WHEN kind IN ('fee', 'covered') THEN coalesce(commitment_discount_id,
				CASE WHEN extra_values && '{SavingsPlanRecurringFee, SavingsPlanCoveredUsage}' THEN '' ELSE split_part(sku_meter, ':', 2) END)
			END AS commitment
		FROM tco_internal.billing_row, LATERAL (SELECT CASE charge_category
			WHEN 'Usage' THEN CASE WHEN commitment_discount_status IS NULL THEN 'use' ELSE 'covered' END
			WHEN 'Purchase' THEN CASE WHEN extra_values && '{RIFee, SavingsPlanRecurringFee}' THEN 'fee' END
			WHEN 'Credit' THEN CASE WHEN moved_cost IS NOT NULL OR summed_rows IS NULL AND effective_cost <> 0
				AND NOT extra_values && '{Credit}' AND NOT tco_internal.outlasts_month(charge_period_start, charge_period_end)
				THEN 'discount' END END) k (kind)
		WHERE load_id = ANY (loads) AND charge_period_start BETWEEN lower(starts) AND upper(starts)
			AND (billing_month = ANY (months)) IS NOT FALSE AND kind IS NOT NULL
	), placed AS (
		-- Not a join: the planner has no statistics of a new load.
		SELECT *, CASE kind WHEN 'covered' THEN min(sub_account_id) FILTER (WHERE kind = 'fee') OVER same ELSE sub_account_id END AS account,
			CASE kind WHEN 'covered' THEN min(sku_meter) FILTER (WHERE kind = 'fee') OVER same ELSE sku_meter END AS meter
		FROM line WINDOW same AS (PARTITION BY billing_month, billing_currency, commitment)
	), pooled AS (
		SELECT *, CASE WHEN kind <> 'discount' AND cost > 0 THEN cost ELSE 0 END AS weight,
			kind = 'discount' AND NOT bool_or(is_tagged) OVER (PARTITION BY billing_month, billing_currency, account, meter, load_id) AS is_loose
		FROM placed
	), summed AS (
		SELECT *, sum(weight) OVER (pool ORDER BY load_id, row_number) AS so_far, sum(weight) OVER pool AS total,
			sum(cost) FILTER (WHERE is_loose) OVER pool AS discount
		FROM pooled WINDOW pool AS (PARTITION BY billing_month, billing_currency, account, meter)
	), changed AS (
		UPDATE tco_internal.billing_row r SET effective_cost = s.cost + coalesce(moved, 0), moved_cost = moved
		FROM summed s, nullif(CASE WHEN meter IS NOT NULL AND total > 0 AND total + discount >= 0 THEN CASE WHEN is_loose THEN -cost
			ELSE tco_internal.part_of(discount, so_far, total) - tco_internal.part_of(discount, so_far - weight, total) END END, 0) moved
		WHERE r.ctid = s.ctid AND moved IS DISTINCT FROM s.moved_cost
		RETURNING r.charge_period_start
	)
	SELECT DISTINCT tco_internal.utc_day(charge_period_start) FROM changed;
END
$$;
COMMENT ON FUNCTION tco_internal.spread_discounts(bigint[], date[]) IS
	'move the effective cost of the untagged discounts of some loads to their usage, and return the days that changed';

CREATE FUNCTION tco_internal.respread_discounts(load bigint) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	held record;
BEGIN
	FOR held IN
		SELECT billing_month, array_agg(load_id) AS loads, range_merge(range_agg(starts)) AS starts FROM tco_internal.live_month
		WHERE format = 'aws_cur' AND (source, billing_month) IN (
			SELECT source, billing_month FROM tco_internal.billing_load JOIN tco_internal.billing_part USING (load_id) WHERE load_id = load)
		GROUP BY 1 HAVING bool_or(load_id <> load)
	LOOP
		IF EXISTS (
			SELECT FROM tco_internal.billing_row
			WHERE load_id = ANY (held.loads) AND charge_period_start BETWEEN lower(held.starts) AND upper(held.starts)
				AND (moved_cost IS NOT NULL OR charge_category = 'Credit' AND effective_cost <> 0 AND tags = '{}' AND NOT extra_values && '{Credit}'))
		THEN
			PERFORM tco_internal.note_change('billing', ARRAY(SELECT tco_internal.spread_discounts(held.loads, ARRAY[held.billing_month])));
		END IF;
	END LOOP;
END
$$;
COMMENT ON FUNCTION tco_internal.respread_discounts(bigint) IS
	'spread the discounts of a load''s months again, where other loads have rows, after it has come or gone';

-- Deleting the rows of a load, and keeping count of them.

CREATE TYPE tco_internal.deletion AS (
	load_id bigint,
	billing_month date,
	provider text,
	currency text,
	rows bigint,
	billed_cost numeric,
	days date[]
);
COMMENT ON TYPE tco_internal.deletion IS 'the sum of some rows that were deleted from billing_row';

CREATE FUNCTION tco_internal.record_deletions(deleted tco_internal.deletion[]) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	UPDATE tco_internal.billing_part p SET deleted_rows = p.deleted_rows + d.rows
	FROM (
		SELECT load_id, billing_month, provider, currency, sum(rows) AS rows
		FROM unnest(deleted) GROUP BY 1, 2, 3, 4
	) d
	WHERE (p.load_id, p.billing_month, p.provider, p.currency) =
		(d.load_id, d.billing_month, d.provider, d.currency);
END;
COMMENT ON FUNCTION tco_internal.record_deletions(tco_internal.deletion[]) IS
	'count deleted rows against their loads';

-- A load is newer than the planner's statistics, which would have it read and sort the month for each day.
CREATE FUNCTION tco_internal.days_held(held tco_internal.live_month) RETURNS SETOF date
LANGUAGE sql STABLE PARALLEL SAFE SET enable_sort = off SET jit = off
BEGIN ATOMIC
	WITH RECURSIVE walk (day) AS (
		SELECT tco_internal.utc_day(lower((held).starts))
		UNION ALL
		SELECT tco_internal.utc_day(charge_period_start)
		FROM walk, LATERAL (
			SELECT charge_period_start FROM tco_internal.billing_row
			WHERE load_id = (held).load_id AND billing_month = (held).billing_month
				AND charge_period_start BETWEEN tco_internal.midnight(day + 1) AND upper((held).starts)
			ORDER BY charge_period_start LIMIT 1) next
	)
	SELECT day FROM walk;
END;
COMMENT ON FUNCTION tco_internal.days_held(tco_internal.live_month) IS
	'the UTC days on which the rows of an untouched load and month start';

CREATE FUNCTION tco_internal.delete_span(held tco_internal.live_month, span tstzrange) RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
	deleted tco_internal.deletion[];
BEGIN
	-- A month that goes whole has its totals on record, and RETURNING would double the time.
	IF span @> held.starts AND NOT EXISTS (
		SELECT FROM tco_internal.billing_part
		WHERE load_id = held.load_id AND billing_month = held.billing_month AND deleted_rows > 0)
	THEN
		deleted := ARRAY(
			SELECT (load_id, billing_month, provider, currency, rows, billed_cost,
				(SELECT array_agg(day) FROM tco_internal.days_held(held) day))::tco_internal.deletion
			FROM tco_internal.billing_part WHERE load_id = held.load_id AND billing_month = held.billing_month);
		DELETE FROM tco_internal.billing_row
		WHERE load_id = held.load_id AND billing_month = held.billing_month
			AND charge_period_start BETWEEN lower(span) AND upper(span);
		RETURN deleted;
	END IF;

	WITH gone AS (
		DELETE FROM tco_internal.billing_row
		WHERE load_id = held.load_id AND billing_month = held.billing_month
			AND charge_period_start BETWEEN lower(span) AND upper(span)
		RETURNING provider, billing_currency, billed_cost, tco_internal.utc_day(charge_period_start) AS day
	)
	SELECT ARRAY(
		SELECT (held.load_id, held.billing_month, provider, billing_currency, count(*), sum(billed_cost),
			ARRAY[day])::tco_internal.deletion
		FROM gone GROUP BY provider, billing_currency, day)
	INTO deleted;
	RETURN deleted;
END
$$;
COMMENT ON FUNCTION tco_internal.delete_span(tco_internal.live_month, tstzrange) IS
	'delete the rows of one load and month that start in a closed range of time';

CREATE FUNCTION tco_internal.set_rows_aside(new_load bigint, places tid[]) RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
DECLARE
	deleted tco_internal.deletion[];
BEGIN
	WITH gone AS (
		DELETE FROM tco_internal.billing_row WHERE ctid = ANY (places) RETURNING *
	), kept AS (
		INSERT INTO tco_internal.billing_replaced_row SELECT *, new_load FROM gone
	)
	SELECT ARRAY(
		SELECT (load_id, billing_month, provider, billing_currency, count(*), sum(billed_cost), ARRAY[day])::tco_internal.deletion
		FROM gone, tco_internal.utc_day(charge_period_start) day GROUP BY load_id, billing_month, provider, billing_currency, day)
	INTO deleted;
	RETURN deleted;
END
$$;
COMMENT ON FUNCTION tco_internal.set_rows_aside(bigint, tid[]) IS 'move some rows of a claimed source to billing_replaced_row';

-- Deliveries that add up: a new one replaces only the rows that it holds again.

-- Google keeps amounts as doubles, which each encoding writes with its own number of digits.
CREATE FUNCTION tco_internal.as_double(amount numeric) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN abs(amount) BETWEEN 1e-300 AND 1e300 THEN amount::float8::numeric ELSE amount END;
COMMENT ON FUNCTION tco_internal.as_double(numeric) IS 'one value for all spellings of a double; only for comparing';

CREATE FUNCTION tco_internal.names_of(r tco_internal.billing_row) RETURNS text[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ARRAY[r.billing_currency, r.billing_account_id, r.sub_account_id, r.sku_id, r.charge_description,
	r.region_id, r.availability_zone, r.resource_id, r.resource_name];
COMMENT ON FUNCTION tco_internal.names_of(tco_internal.billing_row) IS 'what a row says of whose charge it is, and for what';

CREATE FUNCTION tco_internal.are_one_charge(one tid, other tid) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN (
	SELECT (a.charge_period_end <> b.charge_period_end OR round(a.credits, 9) <> round(b.credits, 9)
			OR tco_internal.as_double(a.pricing_quantity) <> tco_internal.as_double(b.pricing_quantity)) IS NOT TRUE
		AND (a.tags @> b.tags OR a.tags <@ b.tags)
		AND NOT EXISTS (SELECT FROM unnest(tco_internal.names_of(a), tco_internal.names_of(b)) n (x, y) WHERE x <> y)
	FROM tco_internal.billing_row a, tco_internal.billing_row b WHERE a.ctid = one AND b.ctid = other);
COMMENT ON FUNCTION tco_internal.are_one_charge(tid, tid) IS 'whether two rows of one time and cost agree in all that both have';

CREATE FUNCTION tco_internal.refuse_overlap(old_load bigint, detail text) RETURNS void
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	RAISE invalid_parameter_value USING DETAIL = detail,
		MESSAGE = format('the export overlaps load %s but has other columns, so charges would count twice', old_load),
		HINT = format('Export the same table with the same columns, or call tco.unload_billing(%s) first. '
			'If these are other charges, load them under another source.', old_load);
END
$$;
COMMENT ON FUNCTION tco_internal.refuse_overlap(bigint, text) IS 'raise the error for two exports whose rows cannot be matched';

-- Rows are matched month by month, and an export without invoice months puts late usage in another.
CREATE FUNCTION tco_internal.check_invoice_months(load bigint) RETURNS void
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT tco_internal.refuse_overlap(o.load_id, 'Only one of the two names its invoice months.')
	FROM tco_internal.live_month n JOIN tco_internal.live_month o USING (source, format)
	WHERE n.load_id = load AND o.load_id <> load AND o.names_period <> n.names_period
		AND o.billing_month <> n.billing_month AND o.starts && n.starts AND o.exports && n.exports;
END;
COMMENT ON FUNCTION tco_internal.check_invoice_months(bigint) IS 'refuse a load that may hold an older one''s rows in other months';

-- Rows have no key, and one file may hold the same row twice. So if a new load has a row n times,
-- the first n older copies go. The columns compared are those that every encoding keeps.
CREATE FUNCTION tco_internal.delete_repeats(
	new_load bigint, old_loads bigint[], month date, starts tstzrange, exports tstzrange)
RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
	repeated tid[];
	twins tid[];
	invoices text[] := (
		SELECT array_agg(DISTINCT invoice_id) FROM tco_internal.billing_row
		WHERE load_id = new_load AND invoice_id IS NOT NULL AND charge_period_start BETWEEN lower(starts) AND upper(starts));
BEGIN
	WITH copy AS (
		SELECT ctid, load_id = new_load AS is_new, charge_period_start, exported, cost,
			row_number() OVER same <= count(*) FILTER (WHERE load_id = new_load) OVER same AS has_new_copy,
			row_number() OVER same <= 2 * count(*) FILTER (WHERE load_id <> new_load) OVER same AS has_old_copy
		FROM tco_internal.billing_row r, LATERAL (
			SELECT CASE WHEN exports IS NOT NULL THEN date_trunc('second', export_time, 'UTC') END,
				CASE WHEN provider <> 'gcp' THEN billed_cost ELSE tco_internal.as_double(billed_cost - coalesce(credits, 0)) END
		) AS k (exported, cost)
		WHERE load_id = ANY (old_loads || new_load) AND billing_month = month
			AND charge_period_start BETWEEN lower(starts) AND upper(starts)
			AND (exports IS NULL OR export_time <@ exports OR export_time IS NULL)
			AND (invoice_id = ANY (invoices)) IS NOT FALSE AND summed_rows IS NULL
		WINDOW same AS (
			PARTITION BY charge_period_start, exported, cost, round(coalesce(credits, 0), 9),
				tco_internal.as_double(pricing_quantity), charge_period_end,
				tco_internal.names_of(r) COLLATE "C", charge_category COLLATE "C", tags
			ORDER BY load_id = new_load, load_id
			ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
	), unmatched AS (
		SELECT array_agg(ctid) FILTER (WHERE NOT is_new) AS old, array_agg(ctid) FILTER (WHERE is_new) AS new
		FROM copy WHERE cost <> 0 AND NOT CASE WHEN is_new THEN has_old_copy ELSE has_new_copy END
		GROUP BY charge_period_start, exported, cost HAVING bool_or(is_new) AND NOT bool_and(is_new)
	)
	SELECT ARRAY(SELECT ctid FROM copy WHERE NOT is_new AND has_new_copy),
		-- A missing column spoils all matches, so one row of each side is tried, not every pair.
		(SELECT ARRAY[one, other]
			FROM unmatched u, LATERAL (SELECT u.old[1], unnest(u.new) UNION ALL SELECT unnest(u.old), u.new[1]) p (one, other)
			WHERE tco_internal.are_one_charge(one, other) LIMIT 1)
	INTO repeated, twins;

	PERFORM tco_internal.refuse_overlap(o.load_id,
		format('Line %s looks like line %s of that load, but one has values that the other lacks.', n.line, o.line))
	FROM tco_internal.billing_row o, tco_internal.billing_row n WHERE o.ctid = twins[1] AND n.ctid = twins[2];
	RETURN tco_internal.set_rows_aside(new_load, repeated);
END
$$;
COMMENT ON FUNCTION tco_internal.delete_repeats(bigint, bigint[], date, tstzrange, tstzrange) IS
	'delete the rows of older loads that a new one holds again';

CREATE FUNCTION tco_internal.refuse_pruned(pruned tco_internal.live_month) RETURNS void
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	RAISE object_not_in_prerequisite_state USING
		MESSAGE = format('the export overlaps load %s, whose rows for %s were pruned, so charges could count twice',
			pruned.load_id, to_char(pruned.billing_month, 'YYYY-MM')),
		HINT = 'Load the whole month with the option {"replace": "month"}.';
END
$$;
COMMENT ON FUNCTION tco_internal.refuse_pruned(tco_internal.live_month) IS 'raise the error for rows that cannot be matched with summaries';

CREATE FUNCTION tco_internal.reference_places(load bigint) RETURNS integer[]
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN (
	SELECT array_agg(place ORDER BY file_number)
	FROM tco_internal.billing_file, array_position(lower(extra_names::text COLLATE "C")::text[], 'oci_referencenumber') place
	WHERE load_id = load HAVING count(place) > 0);
COMMENT ON FUNCTION tco_internal.reference_places(bigint) IS
	'where each file of a load has Oracle''s row numbers among its extra values; NULL if none has';

CREATE FUNCTION tco_internal.delete_referenced(new_load bigint, earlier tco_internal.live_month, starts tstzrange)
RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET enable_nestloop = off SET jit = off AS $$
DECLARE
	new_places integer[] := tco_internal.reference_places(new_load);
	old_places integer[] := tco_internal.reference_places(earlier.load_id);
BEGIN
	RETURN tco_internal.set_rows_aside(new_load, ARRAY(
		SELECT ctid FROM tco_internal.billing_row
		WHERE load_id = earlier.load_id AND billing_month = earlier.billing_month
			AND charge_period_start BETWEEN lower(starts) AND upper(starts)
			AND (charge_period_start, coalesce(extra_values[old_places[file_number]], '')) IN (
				SELECT charge_period_start, coalesce(extra_values[new_places[file_number]], '') FROM tco_internal.billing_row
				WHERE load_id = new_load AND charge_period_start BETWEEN lower(starts) AND upper(starts))));
END
$$;
COMMENT ON FUNCTION tco_internal.delete_referenced(bigint, tco_internal.live_month, tstzrange) IS
	'delete the rows of an older Oracle report whose numbers a new one holds again';

/*
 * A statement is what one load says of one billing period, in one month. Replacement compares statements.
 *
 * Its time runs from the start of its first charge to the end of the shortest one that starts last. So a fee for the
 * whole month does not make a few days of usage look like the month. Its cost is a size, without sign or currency.
 */

CREATE TYPE tco_internal.statement AS (
	load_id bigint,
	billing_month date,
	period daterange,
	period_starts timestamptz[],
	invoices text[],
	accounts text[],
	during tstzrange,
	rows numeric,
	cost numeric,
	charges numeric,
	credits numeric,
	is_bare boolean,	-- its rows have an amount and a time, and say nothing else
	is_pruned boolean
);
COMMENT ON TYPE tco_internal.statement IS 'the rows of one load, month and billing period; NULL is a member of its arrays';

CREATE FUNCTION tco_internal.statements(held tco_internal.live_month, only_invoices text[] = NULL)
RETURNS SETOF tco_internal.statement
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET enable_sort = off SET jit = off AS $$
DECLARE
	-- A summary stands for its day, as far as its load went.
	last_end timestamptz := (SELECT max(p.last_end) FROM tco_internal.billing_part p WHERE p.load_id = held.load_id);
BEGIN
	RETURN QUERY
	SELECT held.load_id, held.billing_month,
		CASE WHEN first_day IS NOT NULL THEN
			daterange(first_day, greatest(first_day + 1, tco_internal.utc_day(max(period_end) + interval '12 hours'))) END,
		array_agg(DISTINCT period_start), array_agg(DISTINCT invoice_id), array_agg(DISTINCT billing_account_id),
		tstzrange(min(start), greatest(max(start) + interval '1 microsecond', (array_agg(coalesce(shortest_end,
			CASE WHEN is_summary THEN least(tco_internal.midnight(tco_internal.utc_day(start) + 1), last_end) END)
			ORDER BY start DESC, shortest_end))[1])),
		sum(rows), sum(cost), sum(charges), sum(credits), bool_and(is_bare), bool_or(is_summary)
	FROM (
		SELECT billing_period_start, invoice_id, billing_account_id, charge_period_start, max(billing_period_end),
			min(charge_period_end), sum(coalesce(summed_rows, 1)), sum(greatest(abs(billed_cost), abs(effective_cost))),
			sum(greatest(billed_cost, effective_cost, 0)), sum(greatest(-billed_cost, 0)),
			bool_and(num_nonnulls(invoice_id, charge_description, charge_class, nullif(charge_category, 'Usage'), summed_rows) = 0),
			bool_or(summed_rows IS NOT NULL)
		FROM tco_internal.billing_row
		WHERE load_id = held.load_id AND billing_month = held.billing_month
			AND charge_period_start BETWEEN lower(held.starts) AND upper(held.starts)
			AND (invoice_id = ANY (only_invoices)) IS NOT FALSE
		GROUP BY 1, 2, 3, 4
	) g (period_start, invoice_id, billing_account_id, start, period_end, shortest_end, rows, cost, charges, credits, is_bare, is_summary),
		tco_internal.utc_day(period_start + interval '12 hours') first_day
	GROUP BY first_day
	ORDER BY first_day;
END
$$;
COMMENT ON FUNCTION tco_internal.statements(tco_internal.live_month, text[]) IS
	'the statements of a load and month; given some invoices, without the rows that name another';

CREATE FUNCTION tco_internal.named(names text[]) RETURNS text[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN nullif(array_remove(names, NULL), '{}');
COMMENT ON FUNCTION tco_internal.named(text[]) IS 'the members that are not NULL, or NULL if there are none';

-- A DELETE that returned whole rows would write them to a temporary file too.
CREATE FUNCTION tco_internal.set_month_aside(new_load bigint, held tco_internal.live_month) RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
BEGIN
	INSERT INTO tco_internal.billing_replaced_row SELECT *, new_load FROM tco_internal.billing_row
	WHERE load_id = held.load_id AND billing_month = held.billing_month
		AND charge_period_start BETWEEN lower(held.starts) AND upper(held.starts);
	RETURN tco_internal.delete_span(held, held.starts);
END
$$;
COMMENT ON FUNCTION tco_internal.set_month_aside(bigint, tco_internal.live_month) IS
	'move all rows of a load and month to billing_replaced_row';

CREATE FUNCTION tco_internal.set_aside(new_load bigint, held tco_internal.statement, span tstzrange, subscriptions text[] = NULL)
RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET enable_sort = off SET jit = off AS $$
DECLARE
	chosen CONSTANT text := 'FROM tco_internal.billing_row
		WHERE load_id = $1.load_id AND billing_month = $1.billing_month
			AND charge_period_start >= lower($2) AND charge_period_start < upper($2)
			AND array_position($1.period_starts, billing_period_start) > 0 AND array_position($1.invoices, invoice_id) > 0
			AND (coalesce(lower(sub_account_id), '''') = ANY ($4)) IS NOT FALSE';
	whole tco_internal.live_month;
	deleted tco_internal.deletion[];
BEGIN
	-- Most often a month goes whole, and then its totals are on record.
	SELECT * INTO whole FROM tco_internal.live_month m
	WHERE (m.load_id, m.billing_month) = (held.load_id, held.billing_month) AND span @> held.during AND held.rows = (
		SELECT sum(rows) FROM tco_internal.billing_part p WHERE (p.load_id, p.billing_month) = (m.load_id, m.billing_month));
	IF FOUND AND subscriptions IS NULL THEN
		RETURN tco_internal.set_month_aside(new_load, whole);
	END IF;

	EXECUTE format('
		WITH kept AS (
			INSERT INTO tco_internal.billing_replaced_row SELECT *, $3 %s
			RETURNING provider, billing_currency, billed_cost, charge_period_start)
		SELECT ARRAY(
			SELECT ($1.load_id, $1.billing_month, provider, billing_currency, count(*), sum(billed_cost),
				ARRAY[tco_internal.utc_day(charge_period_start)])::tco_internal.deletion
			FROM kept GROUP BY provider, billing_currency, tco_internal.utc_day(charge_period_start))', chosen)
	INTO deleted USING held, span * held.during, new_load, subscriptions;
	EXECUTE 'DELETE ' || chosen USING held, span * held.during, new_load, subscriptions;
	RETURN deleted;
END
$$;
COMMENT ON FUNCTION tco_internal.set_aside(bigint, tco_internal.statement, tstzrange, text[]) IS
	'move the rows of a statement that start in a period to billing_replaced_row; given some subscriptions, only theirs';

/*
 * Telling a statement that adds to an older one from a statement that restates it, where no invoice number says which.
 * The additions are credit notes, spillover rows, small supplements, and the two parts of a day on which a billing cycle turns.
 */

CREATE FUNCTION tco_internal.load_span(load bigint) RETURNS tstzrange
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN (SELECT tstzrange(min(first_start), max(last_start), '[]') FROM tco_internal.billing_part WHERE load_id = load);
COMMENT ON FUNCTION tco_internal.load_span(bigint) IS 'from the start of a load''s first charge to that of its last';

CREATE FUNCTION tco_internal.lines_of(held tco_internal.statement, span tstzrange)
RETURNS TABLE (start timestamptz, item text, billed numeric, cost numeric)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT charge_period_start, coalesce(sku_id, sku_meter, charge_description, service_name, '') COLLATE "C", billed_cost,
		greatest(abs(billed_cost), abs(effective_cost))
	FROM tco_internal.billing_row
	WHERE load_id = (held).load_id AND billing_month = (held).billing_month
		AND charge_period_start >= lower(span) AND charge_period_start < upper(span)
		AND array_position((held).period_starts, billing_period_start) > 0 AND array_position((held).invoices, invoice_id) > 0;
END;
COMMENT ON FUNCTION tco_internal.lines_of(tco_internal.statement, tstzrange) IS 'the rows of a statement that start in a period, with their sizes';

-- Items can be compared only if both name theirs, and in the same format. A summary has lost its own.
CREATE FUNCTION tco_internal.common_ground(new tco_internal.statement, old tco_internal.statement, is_one_format boolean,
	OUT new_cost numeric, OUT old_cost numeric, OUT shares_item boolean, OUT shares_credit boolean, OUT repeated_charges numeric,
	OUT repeats_line boolean)
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
BEGIN
	SELECT coalesce(sum(n), 0), coalesce(sum(o), 0),
		coalesce(bool_or(n + o IS NOT NULL) OR NOT is_one_format OR old.is_pruned
			OR NOT (bool_or(item <> '' AND n IS NOT NULL) AND bool_or(item <> '' AND o IS NOT NULL)), false),
		coalesce(bool_or(is_credit), false), coalesce(sum(repeated), 0), count(repeated) > 0
	INTO new_cost, old_cost, shares_item, shares_credit, repeated_charges, repeats_line
	FROM (
		SELECT item, sum(n), sum(o), bool_or(billed < 0 AND n > 0) AND bool_or(billed < 0 AND o > 0),
			sum(CASE WHEN billed > 0 THEN n ELSE 0 END) FILTER (WHERE n + o > 0)
		FROM (
			SELECT item, billed, sum(cost) FILTER (WHERE is_new), sum(cost) FILTER (WHERE NOT is_new)
			FROM (SELECT true, * FROM tco_internal.lines_of(new, new.during * old.during)
				UNION ALL SELECT false, * FROM tco_internal.lines_of(old, new.during * old.during)) l (is_new)
			GROUP BY start, item, billed) line (item, billed, n, o)
		GROUP BY item) i (item, n, o, is_credit, repeated);
END
$$;
COMMENT ON FUNCTION tco_internal.common_ground(tco_internal.statement, tco_internal.statement, boolean) IS
	'what two statements have in the time that they share';

-- AWS's report holds all of its month, however large a refund in it.
CREATE FUNCTION tco_internal.is_credit_note(held tco_internal.statement, format text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (held).credits > (held).charges AND (format <> 'aws_cur' OR (held).charges = 0);
COMMENT ON FUNCTION tco_internal.is_credit_note(tco_internal.statement, text) IS 'whether a statement gives back more than it charges';

CREATE FUNCTION tco_internal.is_spillover(few tco_internal.statement, other tco_internal.statement) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT (10 * (few).cost < max(cost) OR 10 * (few).rows < max(rows))
			AND (10 * (few).cost < (other).cost OR 10 * (few).rows < (other).rows AND 2 * (few).cost < (other).cost)
		OR (few).rows < sum(rows) AND (tco_internal.days_of(lower((other).during), upper((other).during)) && (few).period
			AND NOT tco_internal.days_of(lower((few).during), upper((few).during)) && (few).period) IS TRUE
	FROM (
		SELECT sum(rows), sum(greatest(abs(billed_cost), abs(effective_cost)))
		FROM tco_internal.billing_part WHERE load_id = (few).load_id GROUP BY billing_month) m (rows, cost);
END;
COMMENT ON FUNCTION tco_internal.is_spillover(tco_internal.statement, tco_internal.statement) IS
	'whether a statement is a few rows in a delivery of another period: under a tenth of it and of the other one, or dated outside its period';

-- Two exports that overlap by a day have all of it, or the later one has. Two invoices each have a part.
CREATE FUNCTION tco_internal.shares_turning_day(new tco_internal.statement, old tco_internal.statement) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
	ours tstzrange := tco_internal.load_span(new.load_id);
	theirs tstzrange := tco_internal.load_span(old.load_id);
	shared record;
BEGIN
	IF (lower(ours * theirs) = upper(ours * theirs)
		AND least(upper(ours) - lower(ours), upper(theirs) - lower(theirs)) >= '27 days') IS NOT TRUE
	THEN
		RETURN false;
	END IF;
	shared := tco_internal.common_ground(new, old, true);
	RETURN (
		SELECT shared.new_cost + shared.old_cost / 2 < usual AND shared.old_cost + shared.new_cost / 2 < usual
		FROM (
			SELECT sum(greatest(abs(billed_cost), abs(effective_cost))) / count(DISTINCT charge_period_start)
			FROM tco_internal.billing_row
			WHERE load_id IN (new.load_id, old.load_id) AND charge_period_start <> lower(ours * theirs)
				AND charge_period_start BETWEEN lower(ours * theirs) - interval '168 hours' AND lower(ours * theirs) + interval '168 hours'
		) u (usual)) IS TRUE;
END
$$;
COMMENT ON FUNCTION tco_internal.shares_turning_day(tco_internal.statement, tco_internal.statement) IS
	'whether two loads of a month''s length meet in one day, and only together have the cost of the days around it';

CREATE FUNCTION tco_internal.credit_relation(new tco_internal.statement, old tco_internal.statement, new_format text, old_format text)
RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	is_numbered boolean := tco_internal.named(new.invoices) && tco_internal.named(old.invoices);
	shared record := tco_internal.common_ground(new, old, new_format = old_format);
BEGIN
	RETURN CASE
		-- A negative amount that says nothing else may be a restated charge as well as a credit.
		WHEN new.is_bare AND old.is_bare AND new.rows = old.rows AND new.during = old.during THEN NULL
		-- An invoice that comes again leaves its credit note, unless it now holds the note.
		WHEN NOT tco_internal.is_credit_note(new, new_format) THEN CASE
			WHEN new.charges = 0 OR is_numbered AND old.charges > 0 OR new.credits > 0 AND new_format <> old_format THEN NULL
			WHEN tco_internal.named(old.invoices) IS NOT NULL AND tco_internal.named(new.invoices) IS NULL THEN 'adds'
			WHEN NOT shared.shares_credit AND 2 * shared.repeated_charges <= old.charges THEN 'adds' END
		WHEN new.charges = 0 AND old.charges > 0 THEN 'adds'
		-- A month with a large refund has its charges again.
		WHEN NOT tco_internal.is_credit_note(old, old_format) THEN CASE
			WHEN new.charges >= old.charges OR 2 * shared.repeated_charges > new.charges THEN NULL
			WHEN 2 * new.charges > old.charges THEN 'may add' ELSE 'adds' END
		WHEN is_numbered OR shared.repeats_line THEN NULL
		WHEN shared.shares_credit THEN 'may add' ELSE 'adds' END;
END
$$;
COMMENT ON FUNCTION tco_internal.credit_relation(tco_internal.statement, tco_internal.statement, text, text) IS
	'as relation(), where one of the two is a credit note';

-- Spillover rows after a delivery's main month are not late use. They are the start of the next month, which will grow.
CREATE FUNCTION tco_internal.is_late_use(few tco_internal.statement, other tco_internal.statement) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN upper(tco_internal.load_span((few).load_id)) > greatest(upper(tco_internal.load_span((other).load_id)), upper((few).during))
	AND tco_internal.is_spillover(few, other);
COMMENT ON FUNCTION tco_internal.is_late_use(tco_internal.statement, tco_internal.statement) IS
	'whether a statement is spillover rows in a delivery of a later period';

CREATE FUNCTION tco_internal.relation(new tco_internal.statement, old tco_internal.statement, new_format text, old_format text)
RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	is_one_format boolean := new_format = old_format;
	has_no_period boolean := new.period IS NULL AND old.period IS NULL;
	relation text;
	shared record;
BEGIN
	IF tco_internal.is_credit_note(new, new_format) OR tco_internal.is_credit_note(old, old_format) THEN
		relation := tco_internal.credit_relation(new, old, new_format, old_format);
	ELSIF has_no_period AND tco_internal.shares_turning_day(new, old) THEN
		relation := 'continues';
	END IF;

	IF relation IS NOT NULL THEN
		RETURN relation;
	ELSIF tco_internal.is_spillover(new, old) THEN
		shared := tco_internal.common_ground(new, old, is_one_format);
		RETURN CASE WHEN old.is_pruned OR NOT shared.shares_item OR 2 * new.cost < shared.old_cost THEN 'adds' ELSE 'patches' END;
	ELSIF 'gcp_cost_table' NOT IN (new_format, old_format) AND NOT old.is_pruned AND tco_internal.is_late_use(old, new) THEN
		shared := tco_internal.common_ground(new, old, is_one_format);
		RETURN CASE WHEN NOT shared.shares_item OR 2 * old.cost < shared.new_cost THEN 'adds' END;
	ELSIF has_no_period AND new.during && old.during AND 10 * new.cost < old.cost THEN
		RETURN CASE WHEN NOT (tco_internal.common_ground(new, old, is_one_format)).shares_item THEN 'may add' END;
	-- A supplement stays when the bill that it was added to comes again.
	ELSIF has_no_period AND 10 * old.cost < new.cost AND EXISTS (
		SELECT FROM tco_internal.live_month m JOIN tco_internal.billing_load l USING (source)
		WHERE l.load_id = old.load_id AND m.billing_month = old.billing_month AND m.load_id NOT IN (new.load_id, old.load_id)
			AND m.starts @> lower(old.during))
	THEN
		RETURN CASE WHEN NOT (tco_internal.common_ground(new, old, is_one_format)).shares_item THEN 'adds' END;
	END IF;
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.relation(tco_internal.statement, tco_internal.statement, text, text) IS
	'NULL if a statement restates an older one; "patches" if only in its own time; "adds" or, in doubt, "may add" if it replaces only its own copies; "continues" if not even those';

-- Signs that a load lost or doubled money. load_billing() raises them as warnings, and tco.report_health lists them.

CREATE FUNCTION tco_internal.money_text(amount numeric, currency text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN round(amount, 2)::text || ' ' || currency;
COMMENT ON FUNCTION tco_internal.money_text(numeric, text) IS 'an amount to the cent, for a message';

CREATE FUNCTION tco_internal.total_text(load bigint, month date) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (
	SELECT string_agg(tco_internal.money_text(cost, currency), ' and ' ORDER BY currency)
	FROM (SELECT currency, sum(billed_cost) AS cost FROM tco_internal.billing_part
		WHERE load_id = load AND (billing_month = month) IS NOT FALSE GROUP BY currency) p);
COMMENT ON FUNCTION tco_internal.total_text(bigint, date) IS 'what a load billed for a month, or in all for NULL, for a message';

CREATE FUNCTION tco_internal.warn_if_older(fresh tco_internal.live_month) RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET enable_sort = off SET jit = off AS $$
DECLARE
	lacks_invoice boolean := EXISTS (
		SELECT FROM (SELECT invoice_id FROM tco_internal.billing_replaced_row
			WHERE replaced_by = fresh.load_id AND billing_month = fresh.billing_month LIMIT 1) r
		WHERE invoice_id IS NOT NULL) AND NOT EXISTS (
		SELECT FROM tco_internal.billing_row
		WHERE load_id = fresh.load_id AND invoice_id IS NOT NULL AND charge_period_start BETWEEN lower(fresh.starts) AND upper(fresh.starts));
	old record;
	reason text;
BEGIN
	-- The usual restatement covers all that it replaced, and need not read that again.
	IF NOT lacks_invoice AND NOT EXISTS (
		SELECT FROM tco_internal.billing_part p JOIN tco_internal.billing_load l USING (load_id)
		WHERE (l.source, p.billing_month) = (fresh.source, fresh.billing_month) AND p.deleted_rows > 0
			AND NOT tstzrange(p.first_start, p.last_start, '[]') <@ fresh.starts)
	THEN
		RETURN;
	END IF;

	SELECT string_agg(tco_internal.money_text(cost, currency), ' and ' ORDER BY currency) AS total, sum(cost) AS cost,
		min(first_start) AS first_start, max(last_start) AS last_start, bool_and(is_invoiced) AS is_invoiced
	INTO old
	FROM (
		SELECT billing_currency, sum(billed_cost), min(charge_period_start), max(charge_period_start), bool_and(invoice_id IS NOT NULL)
		FROM tco_internal.billing_replaced_row WHERE replaced_by = fresh.load_id AND billing_month = fresh.billing_month
		GROUP BY 1) r (currency, cost, first_start, last_start, is_invoiced);

	reason := CASE
		-- A Cost table's rows run over many days, so their starts say little.
		WHEN old.last_start > upper(fresh.starts) AND fresh.format <> 'gcp_cost_table' AND old.last_start >= (
			SELECT coalesce(min(charge_period_end), '-infinity') FROM tco_internal.billing_row
			WHERE load_id = fresh.load_id AND charge_period_start = upper(fresh.starts)) THEN 'its charges end earlier'
		WHEN old.is_invoiced AND lacks_invoice THEN 'it has no invoice yet'
		WHEN old.first_start < lower(fresh.starts) - interval '24 hours' AND old.cost / 2 > (
			SELECT sum(billed_cost) FROM tco_internal.billing_part
			WHERE load_id = fresh.load_id AND billing_month = fresh.billing_month) THEN 'it lacks the first days'
	END;
	INSERT INTO tco_internal.billing_warning
	SELECT fresh.load_id, fresh.billing_month,
		format('load %s looks older or less complete than what it replaced for %s: %s, and it has %s in place of %s', fresh.load_id,
			to_char(fresh.billing_month, 'YYYY-MM'), reason, tco_internal.total_text(fresh.load_id, fresh.billing_month), old.total),
		format('Call tco.undo_load(%s), or load the newest delivery. If this one is right, loading it again ends the warning.', fresh.load_id)
	WHERE reason IS NOT NULL AND old.total IS NOT NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.warn_if_older(tco_internal.live_month) IS 'record a warning if a month of a load replaced a later delivery';

-- Whatever the reason for a replacement, money does not go in silence.
CREATE FUNCTION tco_internal.warn_if_less(load bigint, deleted tco_internal.deletion[]) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.billing_warning
	SELECT load, billing_month,
		format('load %s removed much more for %s than it added: it has %s in place of %s', load, to_char(billing_month, 'YYYY-MM'),
			tco_internal.money_text(coalesce(brought, 0), currency), tco_internal.money_text(removed, currency)),
		format('If it adds to the bill, call tco.undo_load(%s) and load it with the option {"replace": "rows"}. '
			'If it is right, loading it again ends the warning.', load)
	FROM (SELECT billing_month, currency, sum(billed_cost) AS removed FROM unnest(deleted) GROUP BY 1, 2) d
	LEFT JOIN (
		SELECT billing_month, currency, sum(billed_cost) AS brought FROM tco_internal.billing_part WHERE load_id = load GROUP BY 1, 2
	) p USING (billing_month, currency)
	WHERE round(removed, 2) <> 0 AND coalesce(brought, 0) * sign(removed) < 0.75 * abs(removed)
		-- Credits may go because the month's charges have come.
		AND NOT (removed < 0 AND coalesce(brought, 0) > 0)
		AND billing_month NOT IN (SELECT w.billing_month FROM tco_internal.billing_warning w WHERE w.load_id = load AND w.other_load IS NULL);
END;
COMMENT ON FUNCTION tco_internal.warn_if_less(bigint, tco_internal.deletion[]) IS
	'record a warning for each month of which a load added under three quarters of what it removed, unless it has one';

CREATE FUNCTION tco_internal.warn_of_addition(new tco_internal.statement, old tco_internal.statement) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.billing_warning
	VALUES ((new).load_id, (new).billing_month,
		format('load %s may add to load %s for %s or correct it, and both count: %s here, and %s there', (new).load_id, (old).load_id,
			to_char((new).billing_month, 'YYYY-MM'), tco_internal.total_text((new).load_id, (new).billing_month),
			tco_internal.total_text((old).load_id, (old).billing_month)),
		format('If all of load %s is void, call tco.unload_billing(%1$s). If both count, call tco.undo_load(%s) '
			'and load it with the option {"replace": "rows"}.', (old).load_id, (new).load_id), (old).load_id)
	ON CONFLICT DO NOTHING;
END;
COMMENT ON FUNCTION tco_internal.warn_of_addition(tco_internal.statement, tco_internal.statement) IS
	'record a warning that a statement was added to one that it might have replaced';

-- The first rows of the time that they share are a sample. Only what every format has is required to agree.
CREATE FUNCTION tco_internal.has_same_rows(fresh tco_internal.live_month, other tco_internal.live_month) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET enable_nestloop = off SET jit = off AS $$
DECLARE
	shared tstzrange := fresh.starts * other.starts;
BEGIN
	RETURN (
		WITH sample AS (
			SELECT * FROM tco_internal.billing_row
			WHERE load_id = fresh.load_id AND billing_month = fresh.billing_month AND billed_cost <> 0
				AND charge_period_start BETWEEN lower(shared) AND upper(shared)
			ORDER BY charge_period_start, load_id, row_number LIMIT 100)
		SELECT 4 * count(DISTINCT n.row_number) > 3 * (SELECT count(*) FROM sample)
		FROM sample n JOIN tco_internal.billing_row o USING (charge_period_start, billed_cost, billing_currency)
		WHERE o.load_id = other.load_id AND o.charge_period_start BETWEEN lower(shared) AND (SELECT max(charge_period_start) FROM sample)
			AND (o.provider = n.provider OR 'unknown' IN (o.provider, n.provider))
			AND (o.invoice_id <> n.invoice_id OR fresh.format = other.format AND (o.billing_account_id <> n.billing_account_id
				OR o.sub_account_id <> n.sub_account_id OR o.resource_id <> n.resource_id)) IS NOT TRUE);
END
$$;
COMMENT ON FUNCTION tco_internal.has_same_rows(tco_internal.live_month, tco_internal.live_month) IS
	'whether most of a load''s rows are in another load, where their times overlap';

CREATE FUNCTION tco_internal.warn_if_repeated(fresh tco_internal.live_month) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.billing_warning
	SELECT (fresh).load_id, m.billing_month,
		format('load %s repeats the bill of source "%s" for %s, so both count: %s here, and %s in load %s', (fresh).load_id, m.source,
			to_char(m.billing_month, 'YYYY-MM'), tco_internal.total_text((fresh).load_id, m.billing_month),
			tco_internal.total_text(m.load_id, m.billing_month), m.load_id),
		format('Call tco.undo_load(%s), and load each bill under one source only.', (fresh).load_id), m.load_id
	FROM tco_internal.live_month m, LATERAL (
		SELECT bool_or(round(o.billed_cost, 2) = round(n.billed_cost, 2) AND n.billed_cost <> 0 AND o.provider = n.provider)
		FROM tco_internal.billing_part o JOIN tco_internal.billing_part n USING (billing_month, currency)
		WHERE (o.load_id, n.load_id, billing_month) = (m.load_id, (fresh).load_id, m.billing_month)
			AND (o.provider = n.provider OR 'unknown' IN (o.provider, n.provider))) p (has_same_total)
	WHERE m.billing_month = (fresh).billing_month AND m.source <> (fresh).source
		-- Two formats may cut one bill into different rows.
		AND CASE WHEN has_same_total AND m.format <> (fresh).format THEN true
			WHEN has_same_total IS NOT NULL AND m.starts && (fresh).starts THEN tco_internal.has_same_rows(fresh, m) END
	ORDER BY m.load_id DESC LIMIT 1;
END;
COMMENT ON FUNCTION tco_internal.warn_if_repeated(tco_internal.live_month) IS 'record a warning if another source holds a month of a load too';

CREATE FUNCTION tco_internal.part_text(held tco_internal.live_month, file integer = NULL, invoice text = NULL) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT format('%s has %s',
		coalesce((SELECT name FROM tco_internal.billing_file WHERE load_id = (held).load_id AND file_number = file), 'invoice "' || left(invoice, 100) || '"'),
		string_agg(tco_internal.money_text(cost, currency), ' and ' ORDER BY currency))
	FROM (
		SELECT billing_currency, sum(billed_cost) FROM tco_internal.billing_row
		WHERE load_id = (held).load_id AND billing_month = (held).billing_month AND (file_number = file OR invoice_id = invoice)
			AND charge_period_start BETWEEN lower((held).starts) AND upper((held).starts)
		GROUP BY 1) t (currency, cost);
END;
COMMENT ON FUNCTION tco_internal.part_text(tco_internal.live_month, integer, text) IS
	'one file or invoice of a load, with its total for a month, for a message';

-- The parts of one delivery overlap in time too, but share few rows. A sample by hash has all copies of a row or none.
CREATE FUNCTION tco_internal.warn_of_snapshots(fresh tco_internal.live_month) RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
	one_in integer := (SELECT sum(rows) / 10000 + 1 FROM tco_internal.billing_part WHERE load_id = fresh.load_id);
	files integer[];
BEGIN
	SELECT ARRAY[file_number, min(other_file)] INTO files
	FROM (
		SELECT file_number, coalesce(nullif(min(file_number) OVER same, file_number), nullif(max(file_number) OVER same, file_number))
		FROM tco_internal.billing_row r
		WHERE load_id = fresh.load_id AND billing_month = fresh.billing_month AND billed_cost <> 0
			AND charge_period_start BETWEEN lower(fresh.starts) AND upper(fresh.starts)
			AND (hash_numeric(billed_cost) # timestamp_hash(timezone('UTC', charge_period_start))) % one_in = 0
		WINDOW same AS (PARTITION BY charge_period_start, billed_cost, export_time, tco_internal.names_of(r) COLLATE "C", tags)
	) s (file_number, other_file)
	GROUP BY file_number HAVING 2 * count(other_file) >= count(*) AND count(other_file) > least(one_in - 1, 4)
	ORDER BY count(other_file) DESC, file_number LIMIT 1;

	INSERT INTO tco_internal.billing_warning
	SELECT fresh.load_id, fresh.billing_month,
		format('load %s holds overlapping snapshots of %s, so charges count twice: %s, and %s', fresh.load_id,
			to_char(fresh.billing_month, 'YYYY-MM'), tco_internal.part_text(fresh, files[1]), tco_internal.part_text(fresh, files[2])),
		format('Call tco.undo_load(%s), keep only the newest snapshot in the folder, and load it again.', fresh.load_id)
	WHERE files IS NOT NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.warn_of_snapshots(tco_internal.live_month) IS
	'record a warning if half the rows of one file of a load are in another too';

CREATE FUNCTION tco_internal.record_warnings(load bigint, deleted tco_internal.deletion[]) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT tco_internal.warn_if_older(m), tco_internal.warn_if_repeated(m),
		CASE WHEN (SELECT count(*) FROM tco_internal.billing_file WHERE load_id = load) > 1 THEN tco_internal.warn_of_snapshots(m) END
	FROM tco_internal.live_month m WHERE m.load_id = load;
	SELECT tco_internal.warn_if_less(load, deleted);
END;
COMMENT ON FUNCTION tco_internal.record_warnings(bigint, tco_internal.deletion[]) IS 'check each month of a new load';

-- What a new load of a bill replaces among the older loads of its source. docs/reference/loading.md has the rules in words.

CREATE FUNCTION tco_internal.restated_time(new tco_internal.statement, old tco_internal.statement, formats text[])
RETURNS tstzrange
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
	-- A file that names no billing period speaks only for its own time, or for its days inside a longer delivery.
	WHEN (new).period IS NULL THEN CASE
		WHEN tco_internal.load_span((old).load_id) @> tco_internal.load_span((new).load_id) THEN tstzrange(
			date_trunc('day', lower((new).during), 'UTC'),
			date_trunc('day', upper((new).during) - interval '1 microsecond', 'UTC') + interval '24 hours')
		ELSE (new).during END
	-- A Cost table is a whole invoice.
	WHEN 'gcp_cost_table' = ANY (formats) THEN (old).during
	WHEN NOT (old).during && (new).during THEN 'empty'
	-- Azure's file without commitments may be the other export, which need not reach the same day.
	WHEN 'azure' = ANY (formats) AND formats && '{azure_actual, azure_amortized}' THEN (new).during
	-- The period has shrunk, or this is AWS's report, which always holds all of it.
	WHEN (old).during @> (new).during OR 'aws_cur' = ALL (formats) THEN (old).during
	-- It is the period to date, so earlier rows have left the period.
	WHEN lower((new).during) < tco_internal.midnight(lower((new).period)) + interval '12 hours' THEN tstzrange(NULL, upper((new).during))
	ELSE (new).during END;
COMMENT ON FUNCTION tco_internal.restated_time(tco_internal.statement, tco_internal.statement, text[]) IS
	'the time in which a new statement stands for an older one of the same bill';

CREATE FUNCTION tco_internal.restate(fresh tco_internal.live_month, new tco_internal.statement, earlier tco_internal.live_month)
RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	old tco_internal.statement;
	span tstzrange;
	deleted tco_internal.deletion[];
	relation text;
	is_matched boolean := false;
	subscriptions text[] := tco_internal.restated_subscriptions(fresh.load_id, earlier);
BEGIN
	IF subscriptions = '{}' THEN
		RETURN NULL;
	END IF;
	FOR old IN SELECT * FROM tco_internal.statements(earlier, tco_internal.named(new.invoices)) LOOP
		CONTINUE WHEN NOT old.period && new.period
			OR fresh.format = earlier.format AND NOT tco_internal.named(old.accounts) && tco_internal.named(new.accounts);

		relation := tco_internal.relation(new, old, fresh.format, earlier.format);
		is_matched := is_matched OR (relation IN ('adds', 'may add')) IS TRUE
			AND (least(new.credits, old.credits) > 0 OR least(new.charges, old.charges) > 0);
		IF relation = 'may add' AND new.during && old.during THEN
			PERFORM tco_internal.warn_of_addition(new, old);
		END IF;
		span := CASE WHEN relation IS NULL THEN tco_internal.restated_time(new, old, ARRAY[fresh.format, earlier.format])
			WHEN relation = 'patches' THEN new.during ELSE 'empty' END;
		CONTINUE WHEN NOT span && old.during;

		-- A summary cannot be cut within its day.
		PERFORM tco_internal.refuse_pruned(earlier) FROM unnest(ARRAY[lower(span), upper(span)]) edge
		WHERE old.is_pruned AND edge > lower(old.during) AND edge < upper(old.during) AND edge <> date_trunc('day', edge, 'UTC')
			AND (edge = lower(span) OR edge - interval '1 microsecond' <> date_trunc('day', edge, 'UTC'));
		deleted := deleted || tco_internal.set_aside(new.load_id, old, span, subscriptions);
	END LOOP;

	IF is_matched AND new.during && earlier.starts THEN
		deleted := deleted || tco_internal.delete_repeats(new.load_id, ARRAY[earlier.load_id], new.billing_month,
			tstzrange(lower(new.during), upper(new.during) - interval '1 microsecond', '[]') * earlier.starts, NULL);
	END IF;
	RETURN deleted;
END
$$;
COMMENT ON FUNCTION tco_internal.restate(tco_internal.live_month, tco_internal.statement, tco_internal.live_month) IS
	'delete what a new statement restates of an older load; an addition replaces only its own copies';

CREATE FUNCTION tco_internal.may_restate(fresh tco_internal.live_month, earlier tco_internal.live_month) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT tstzrange(min(o.first_start), max(o.last_end), '[]') &&
		tstzrange(min(n.first_start) - interval '24 hours', max(n.last_end) + interval '24 hours')
	FROM tco_internal.billing_part o JOIN tco_internal.billing_part n USING (billing_month)
	WHERE (o.load_id, n.load_id, billing_month) = ((earlier).load_id, (fresh).load_id, (fresh).billing_month);
END;
COMMENT ON FUNCTION tco_internal.may_restate(tco_internal.live_month, tco_internal.live_month) IS
	'whether two loads come within a day of each other, so that their rows are worth reading';

-- A file without commitments stands in for an amortized one.
CREATE FUNCTION tco_internal.are_merged(new_format text, old_format text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (new_format, old_format) IN (('azure_actual', 'azure_amortized'), ('azure_amortized', 'azure_actual'), ('azure', 'azure_actual'));
COMMENT ON FUNCTION tco_internal.are_merged(text, text) IS 'whether two loads are Azure''s actual and amortized costs, which both stay';

CREATE FUNCTION tco_internal.replace_month(fresh tco_internal.live_month, replace text)
RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	earlier tco_internal.live_month;
	statements tco_internal.statement[];
	new tco_internal.statement;
	has_numbers boolean := tco_internal.reference_places(fresh.load_id) IS NOT NULL;
	is_numbered boolean;
	deleted tco_internal.deletion[];
	overlapped bigint[];
	starts tstzrange := 'empty';
	exports tstzrange := 'empty';
BEGIN
	FOR earlier IN
		SELECT * FROM tco_internal.live_month m
		WHERE (m.source, m.billing_month) = (fresh.source, fresh.billing_month)
			AND m.load_id <> fresh.load_id
			AND NOT tco_internal.are_merged(fresh.format, m.format)
	LOOP
		is_numbered := has_numbers AND tco_internal.reference_places(earlier.load_id) IS NOT NULL;
		IF replace = 'month' THEN
			deleted := deleted || tco_internal.set_month_aside(fresh.load_id, earlier);
		ELSIF replace = 'rows' OR is_numbered OR fresh.exports IS NOT NULL AND earlier.format = fresh.format THEN
			CONTINUE WHEN NOT (earlier.starts && fresh.starts AND (earlier.exports && fresh.exports) IS NOT FALSE);
			PERFORM tco_internal.refuse_pruned(earlier)
			FROM tco_internal.billing_part WHERE load_id = earlier.load_id AND billing_month = earlier.billing_month AND pruned_rows > 0;
			IF is_numbered THEN
				deleted := deleted || tco_internal.delete_referenced(fresh.load_id, earlier, earlier.starts * fresh.starts);
				CONTINUE;
			END IF;
			overlapped := overlapped || earlier.load_id;
			starts := range_merge(starts, earlier.starts * fresh.starts);
			exports := range_merge(exports, earlier.exports * fresh.exports);
		ELSIF 'gcp_cost_table' IN (fresh.format, earlier.format) OR tco_internal.may_restate(fresh, earlier) THEN
			statements := coalesce(statements, ARRAY(SELECT tco_internal.statements(fresh)));
			FOREACH new IN ARRAY statements LOOP
				deleted := deleted || tco_internal.restate(fresh, new, earlier);
			END LOOP;
		END IF;
	END LOOP;

	IF overlapped IS NOT NULL THEN
		deleted := deleted ||
			tco_internal.delete_repeats(fresh.load_id, overlapped, fresh.billing_month, starts, exports);
	END IF;
	RETURN deleted;
END
$$;
COMMENT ON FUNCTION tco_internal.replace_month(tco_internal.live_month, text) IS
	'delete what one month of a new load replaces';

-- What syncs have loaded, and what a delivery that knows its period replaces. src/source/bill finds the deliveries.

CREATE TABLE tco_internal.billing_delivery (
	load_id bigint PRIMARY KEY,
	key text NOT NULL,	-- the manifest, file or partition
	version text NOT NULL,	-- changes with the content
	written_at timestamptz,
	series text,	-- the same for deliveries that restate each other
	period daterange,	-- NULL if the rows decide what they replace, as for load_billing()
	is_undone boolean NOT NULL DEFAULT false,
	digest text,	-- of a file in an inbox, whose version then changes only with the source's options
	origin bigint	-- the first load of such a file, if this one only reads it with other options
);
COMMENT ON TABLE tco_internal.billing_delivery IS 'the delivery behind each load that a sync made';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.billing_delivery', '');

CREATE TABLE tco_internal.billing_manifest (
	source text,
	key text,
	version text NOT NULL,
	content bytea NOT NULL,
	PRIMARY KEY (source, key)
);
COMMENT ON TABLE tco_internal.billing_manifest IS 'the manifests in each source''s bucket, so that only changed ones are downloaded';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.billing_manifest', '');

-- An undone delivery still counts as seen, or the next sync would bring it back. An unloaded one is fetched again.
CREATE VIEW tco_internal.last_delivery AS
SELECT load_id, source, key, version, written_at, series, period, is_undone, digest
FROM (
	SELECT DISTINCT ON (source, key) * FROM tco_internal.billing_delivery JOIN tco_internal.billing_load USING (load_id)
	ORDER BY source, key, load_id DESC) d
WHERE removed_at IS NULL OR is_undone;
COMMENT ON VIEW tco_internal.last_delivery IS 'the version of each manifest, file or partition that was loaded last';

CREATE FUNCTION tco_internal.replace_series(new tco_internal.billing_delivery) RETURNS tco_internal.deletion[]
LANGUAGE sql VOLATILE PARALLEL UNSAFE
RETURN ARRAY(
	SELECT unnest(tco_internal.set_month_aside((new).load_id, m))
	FROM tco_internal.live_month m JOIN tco_internal.billing_delivery d USING (load_id)
	WHERE d.series = (new).series AND load_id <> (new).load_id
		AND m.source = (SELECT source FROM tco_internal.billing_load WHERE load_id = (new).load_id));
COMMENT ON FUNCTION tco_internal.replace_series(tco_internal.billing_delivery) IS
	'delete the earlier loads of the series of a new delivery that has no period';

CREATE FUNCTION tco_internal.delivered_span(new daterange, earlier tco_internal.live_month, old daterange) RETURNS tstzrange
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
	-- Rows that are dated outside their period go with its first or last day.
	SELECT CASE WHEN new && held THEN tstzrange(
		CASE WHEN lower(new) > lower(held) THEN tco_internal.midnight(lower(new)) END,
		CASE WHEN upper(new) < upper(held) THEN tco_internal.midnight(upper(new)) END) END
	-- A load by hand stands for its month. Azure exports by the day of the charge, in whichever month that is billed.
	FROM coalesce(old, range_merge(
		daterange((earlier).billing_month, ((earlier).billing_month + interval '1 month')::date),
		CASE WHEN starts_with((earlier).format, 'azure') THEN daterange(
			tco_internal.utc_day(lower((earlier).starts)), tco_internal.utc_day(upper((earlier).starts)), '[]') ELSE 'empty' END)) held;
END;
COMMENT ON FUNCTION tco_internal.delivered_span(daterange, tco_internal.live_month, daterange) IS
	'the time in which a delivery for some days stands for an older load; NULL if they share none';

CREATE FUNCTION tco_internal.set_aside_accounts(new_load bigint, earlier tco_internal.live_month, span tstzrange, by_sub_account boolean,
	resource_group text)
RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
	starts tstzrange := tco_internal.load_span(new_load);
	accounts text[];
	sub_accounts text[];
	subscriptions text[] := tco_internal.restated_subscriptions(new_load, earlier);
	lacks_resource boolean;
BEGIN
	SELECT tco_internal.named(array_agg(DISTINCT lower(billing_account_id))),
		CASE WHEN by_sub_account THEN tco_internal.named(array_agg(lower(sub_account_id))) END, bool_or(is_unnamed)
	INTO accounts, sub_accounts, lacks_resource
	FROM (
		SELECT DISTINCT billing_account_id, sub_account_id, resource_id IS NULL AS is_unnamed FROM tco_internal.billing_row
		WHERE load_id = new_load AND charge_period_start BETWEEN lower(starts) AND upper(starts)) a;

	RETURN tco_internal.set_rows_aside(new_load, ARRAY(
		SELECT ctid FROM tco_internal.billing_row
		WHERE load_id = earlier.load_id AND billing_month = earlier.billing_month AND charge_period_start <@ span
			AND charge_period_start BETWEEN lower(earlier.starts) AND upper(earlier.starts)
			AND (lower(billing_account_id) = ANY (accounts) AND lower(sub_account_id) = ANY (sub_accounts)) IS NOT FALSE
			AND (coalesce(lower(sub_account_id), '') = ANY (subscriptions)) IS NOT FALSE
			AND (resource_group IS NULL OR coalesce(starts_with(lower(resource_id) || '/', resource_group || '/'), lacks_resource))));
END
$$;
COMMENT ON FUNCTION tco_internal.set_aside_accounts(bigint, tco_internal.live_month, tstzrange, boolean, text) IS
	'move the rows of an older load that start in a period to billing_replaced_row, but not those of accounts or resource groups that a new load lacks';

CREATE FUNCTION tco_internal.resource_group(series text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN substring(series, '^[a-z_]+ (/subscriptions/[^/]+/resourcegroups/[^/]+)$');
COMMENT ON FUNCTION tco_internal.resource_group(text) IS 'the scope of a series of Azure''s, if that is a resource group';

CREATE FUNCTION tco_internal.replace_period(new tco_internal.billing_delivery) RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	load tco_internal.billing_load := (SELECT l FROM tco_internal.billing_load l WHERE load_id = new.load_id);
	has_rows boolean := EXISTS (SELECT FROM tco_internal.billing_part WHERE load_id = new.load_id);
	own_group text := tco_internal.resource_group(new.series);
	old record;
	deleted tco_internal.deletion[];
BEGIN
	FOR old IN
		SELECT m AS month, m.format, d.series, span
		FROM tco_internal.live_month m LEFT JOIN tco_internal.billing_delivery d USING (load_id),
			tco_internal.delivered_span(new.period, m, d.period) span
		WHERE m.source = load.source AND m.load_id <> new.load_id AND span && m.starts
			AND (tco_internal.resource_group(d.series) = own_group) IS NOT FALSE
			AND (d.series = new.series OR (has_rows OR d.series IS NULL) AND tco_internal.are_merged(load.format, m.format) IS NOT TRUE)
	LOOP
		-- Another export may be of other accounts. Only within one format are their ids spelled alike.
		IF (has_rows OR starts_with(load.format, 'azure')) AND old.series IS DISTINCT FROM new.series
			AND split_part(old.format, '_', 1) = split_part(load.format, '_', 1)
		THEN
			deleted := deleted || tco_internal.set_aside_accounts(new.load_id, old.month, old.span, old.series IS NOT NULL,
				CASE WHEN tco_internal.resource_group(old.series) IS NULL THEN own_group END);
		ELSIF old.span @> (old.month).starts THEN
			deleted := deleted || tco_internal.set_month_aside(new.load_id, old.month);
		ELSE
			deleted := deleted || ARRAY(
				SELECT unnest(tco_internal.set_aside(new.load_id, s, old.span)) FROM tco_internal.statements(old.month) s
				WHERE s.during && old.span);
		END IF;
	END LOOP;
	RETURN deleted;
END
$$;
COMMENT ON FUNCTION tco_internal.replace_period(tco_internal.billing_delivery) IS
	'delete what the source has for the days of a new delivery';

-- Which subscriptions a load of Azure's cost details speaks for. Each may have an export of its own.

CREATE FUNCTION tco_internal.azure_scope(load bigint) RETURNS text
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN (SELECT substring(series FROM $$^azure_\w+ (/subscriptions/.*)$$) FROM tco_internal.billing_delivery WHERE load_id = load);
COMMENT ON FUNCTION tco_internal.azure_scope(bigint) IS 'the subscription or resource group that a load''s manifest names, as a path';

CREATE FUNCTION tco_internal.azure_group(path text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN lower(split_part(path, '/', 4)) = 'resourcegroups' THEN lower(split_part(path, '/', 5)) END;
COMMENT ON FUNCTION tco_internal.azure_group(text) IS 'the resource group in the id of a resource or scope, or NULL';

-- Purchases, taxes and idle commitments may belong to the billing account itself.
CREATE FUNCTION tco_internal.needs_subscription(category text, commitment_status text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN category = 'Usage' AND commitment_status IS DISTINCT FROM 'Unused';
COMMENT ON FUNCTION tco_internal.needs_subscription(text, text) IS 'whether a row lacks a subscription only if its file does';

CREATE FUNCTION tco_internal.subscriptions_of(load bigint) RETURNS text[]
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET enable_sort = off SET jit = off AS $$
DECLARE
	starts tstzrange := tco_internal.load_span(load);
BEGIN
	RETURN (
		SELECT CASE WHEN count(*) = 0 THEN tco_internal.named(ARRAY[split_part(tco_internal.azure_scope(load), '/', 3)])
			WHEN count(id) > 0 OR NOT bool_or(has_use) THEN array_agg(DISTINCT coalesce(lower(id), '')) END
		FROM (
			SELECT sub_account_id, bool_or(tco_internal.needs_subscription(charge_category, commitment_discount_status))
			FROM tco_internal.billing_row
			WHERE load_id = load AND charge_period_start BETWEEN lower(starts) AND upper(starts) GROUP BY 1) s (id, has_use));
END
$$;
COMMENT ON FUNCTION tco_internal.subscriptions_of(bigint) IS
	'the subscriptions of a load in lower case, with an empty name for the billing account''s own rows; NULL if it does not say';

CREATE FUNCTION tco_internal.restated_subscriptions(load bigint, earlier tco_internal.live_month) RETURNS text[]
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	format text := (SELECT l.format FROM tco_internal.billing_load l WHERE load_id = load);
	new text[];
	old text[];
	new_named text[];
	old_named text[];
BEGIN
	IF (starts_with(format, 'azure') AND starts_with(earlier.format, 'azure')) IS NOT TRUE THEN
		RETURN NULL;
	-- A file without commitments may be the actual one, of which an empty amortized run says nothing.
	ELSIF (format, earlier.format) = ('azure_amortized', 'azure') AND NOT EXISTS (SELECT FROM tco_internal.billing_part WHERE load_id = load) THEN
		RETURN '{}';
	END IF;
	new := tco_internal.subscriptions_of(load);
	old := tco_internal.subscriptions_of(earlier.load_id);
	new_named := array_remove(new, '');
	old_named := array_remove(old, '');

	RETURN CASE
		WHEN (old <@ new) IS NOT FALSE THEN NULL
		WHEN NOT old && new THEN '{}'
		WHEN format <> earlier.format OR tco_internal.azure_scope(load) IS NOT NULL THEN new
		-- It is the same export again, and the account's own rows have gone.
		WHEN old_named <@ new_named AND NOT EXISTS (
			SELECT FROM tco_internal.billing_part WHERE load_id = earlier.load_id AND deleted_rows > 0) THEN NULL
		-- By hand, a file of several subscriptions that lacks some is a month that has shrunk.
		WHEN cardinality(new_named) > 1 AND new_named <@ old_named AND NOT old_named <@ new_named
			AND NOT EXISTS (SELECT FROM tco_internal.billing_delivery WHERE load_id = load AND period IS NOT NULL) THEN NULL
		ELSE new END;
END
$$;
COMMENT ON FUNCTION tco_internal.restated_subscriptions(bigint, tco_internal.live_month) IS
	'the subscriptions for which a new load may replace an earlier one; NULL for all, as for any bill but Azure''s';

CREATE FUNCTION tco_internal.lacks_amortized_rows(load bigint) RETURNS boolean
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
	amortized record;
	subscriptions text[];
BEGIN
	FOR amortized IN
		SELECT m.load_id, m.starts * n.starts AS shared
		FROM tco_internal.live_month n JOIN tco_internal.live_month m USING (source, billing_month)
		WHERE n.load_id = load AND m.format = 'azure_amortized' AND m.starts && n.starts
	LOOP
		subscriptions := coalesce(subscriptions, tco_internal.subscriptions_of(load));
		PERFORM FROM tco_internal.billing_row
		WHERE load_id = amortized.load_id AND charge_period_start BETWEEN lower(amortized.shared) AND upper(amortized.shared)
			AND commitment_discount_status IS NOT NULL
			AND (coalesce(lower(sub_account_id), '') = ANY (subscriptions)) IS NOT FALSE
		LIMIT 1;
		IF FOUND OR tco_internal.subscriptions_of(amortized.load_id) IS NULL THEN
			RETURN true;
		END IF;
	END LOOP;
	RETURN false;
END
$$;
COMMENT ON FUNCTION tco_internal.lacks_amortized_rows(bigint) IS
	'whether the amortized costs have commitments for the days and subscriptions of a load, which is the actual file if it has none';

-- The files of an inbox. A file is known by its content, so that touching, copying or moving it loads nothing.

CREATE TABLE tco_internal.billing_inbox (
	source text,
	key text,
	version text NOT NULL,	-- as it was listed
	digest text NOT NULL,
	PRIMARY KEY (source, key)
);
COMMENT ON TABLE tco_internal.billing_inbox IS 'the files that are in each inbox, so that only changed ones are read';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.billing_inbox', '');

CREATE FUNCTION tco_internal.overlapping_loads(load bigint) RETURNS SETOF bigint
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT m.load_id
	FROM tco_internal.billing_load l JOIN tco_internal.billing_part p USING (load_id)
	JOIN tco_internal.live_month m USING (source, billing_month)
	WHERE l.load_id = load AND m.load_id <> load AND m.starts && tstzrange(p.first_start, p.last_start, '[]');
END;
COMMENT ON FUNCTION tco_internal.overlapping_loads(bigint) IS 'the other loads of its source that have rows in the time of a load';

-- New options load the files again in their first order, which "origin" keeps.
CREATE FUNCTION tco_internal.inbox_files(inbox text, reading text)
RETURNS TABLE (key text, version text, digest text, state text, origin bigint)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	WITH loads AS (
		SELECT d.*, coalesce(d.origin, load_id) AS place, removed_at
		FROM tco_internal.billing_delivery d JOIN tco_internal.billing_load USING (load_id) WHERE source = inbox AND digest IS NOT NULL)
	SELECT f.key, f.version, f.digest,
		CASE WHEN is_new THEN 'new'
			WHEN same.version = reading THEN CASE WHEN same.removed_at IS NULL THEN 'loaded' ELSE 'removed' END
			WHEN same.removed_at IS NOT NULL THEN
				CASE WHEN EXISTS (SELECT FROM tco_internal.overlapping_loads(same.load_id)) THEN 'removed' ELSE 'new' END
			-- It would undo a correction that cannot be loaded after it.
			WHEN EXISTS (SELECT FROM tco_internal.billing_part WHERE load_id = same.load_id AND deleted_rows > pruned_rows) AND EXISTS (
				SELECT FROM tco_internal.overlapping_loads(same.load_id) load_id LEFT JOIN loads later USING (load_id)
				WHERE coalesce(later.place, load_id) > same.place AND (later.version = reading OR NOT EXISTS (
					SELECT FROM tco_internal.billing_inbox i WHERE i.source = inbox AND i.digest = later.digest))) THEN 'superseded'
			ELSE 'new' END,
		CASE WHEN NOT is_new THEN same.place END
	FROM tco_internal.billing_inbox f
	LEFT JOIN (SELECT DISTINCT ON (digest) * FROM loads ORDER BY digest, load_id DESC) same USING (digest)
	LEFT JOIN (SELECT DISTINCT ON (key) key, digest FROM loads ORDER BY key, load_id DESC) named ON named.key = f.key,
	-- A file that is changed back to what it once was has changed too.
	LATERAL (SELECT same.load_id IS NULL OR (named.digest <> f.digest) IS TRUE) n (is_new)
	WHERE f.source = inbox;
END;
COMMENT ON FUNCTION tco_internal.inbox_files(text, text) IS
	'whether each file of an inbox is new, loaded, removed or superseded, given a hash of the options that read it';

CREATE FUNCTION tco_internal.file_summary(load bigint, span tstzrange, OUT starts tstzrange, OUT months date[], OUT invoices text[],
	OUT accounts text[], OUT sub_accounts text[], OUT cost numeric, OUT share_in_span numeric, OUT total text)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
BEGIN
	starts := tco_internal.load_span(load);
	SELECT array_agg(DISTINCT billing_month), tco_internal.named(array_agg(DISTINCT invoice_id)),
		tco_internal.named(array_agg(DISTINCT billing_account_id)), tco_internal.named(array_agg(DISTINCT sub_account_id)),
		sum(billed), sum(inside) / sum(rows)
	INTO months, invoices, accounts, sub_accounts, cost, share_in_span
	FROM (
		SELECT billing_month, invoice_id, billing_account_id, sub_account_id, sum(billed_cost) AS billed, count(*) AS rows,
			count(*) FILTER (WHERE charge_period_start <@ span) AS inside
		FROM tco_internal.billing_row WHERE load_id = load AND charge_period_start BETWEEN lower(starts) AND upper(starts)
		GROUP BY 1, 2, 3, 4) g;
	total := tco_internal.total_text(load, NULL);
END
$$;
COMMENT ON FUNCTION tco_internal.file_summary(bigint, tstzrange) IS 'what a load holds, and what share of its rows start in a period';

CREATE FUNCTION tco_internal.corrected_from(new_load bigint, old_load bigint) RETURNS date
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	old record := tco_internal.file_summary(old_load, NULL);
	new record := tco_internal.file_summary(new_load, old.starts);
	month date := (SELECT max(m) FROM unnest(new.months) m WHERE m = ANY (old.months));
	is_renumbered boolean := (NOT new.invoices && old.invoices) IS TRUE;
	is_correction boolean;
BEGIN
	IF new.invoices = old.invoices AND new.cost = old.cost AND NOT new.starts && old.starts
		AND least(upper(new.starts) - lower(new.starts), upper(old.starts) - lower(old.starts)) >= '27 days'
	THEN
		RETURN '-infinity';	-- only the invoice's dates were wrong
	ELSIF new.cost = old.cost AND new.cost <> 0 AND new.starts <@ old.starts AND NOT is_renumbered AND new.months <> old.months
		AND (new.accounts, new.sub_accounts) IS NOT DISTINCT FROM (old.accounts, old.sub_accounts)
	THEN
		RETURN '-infinity';	-- some rows were in the wrong month
	-- The name is used again: for a later time, another account or a credit note.
	ELSIF month IS NULL OR upper(new.starts) > upper(old.starts) AND (lower(new.starts) > lower(old.starts) OR new.share_in_span < 0.5)
		OR NOT new.accounts && old.accounts OR NOT new.sub_accounts && old.sub_accounts OR new.cost * old.cost < 0
	THEN
		RETURN NULL;
	END IF;

	is_correction := new.share_in_span >= 0.5
		AND (lower(new.starts) = lower(old.starts) OR 2 * (upper(new.starts) - lower(new.starts)) > upper(old.starts) - lower(old.starts))
		AND (NOT is_renumbered OR abs(new.cost) BETWEEN abs(old.cost) / 2 AND abs(old.cost) * 2);
	IF is_correction AND is_renumbered THEN
		INSERT INTO tco_internal.billing_warning VALUES (new_load, month,
			format('load %s replaced load %s of the same file, though its invoice has another number: it has %s in place of %s',
				new_load, old_load, new.total, old.total),
			format('If both are owed, call tco.undo_load(%s) and load the file with tco.load_billing(). '
				'If not, loading it that way ends the warning.', new_load));
	-- A file that now has only the last of its months restates those.
	ELSIF NOT is_correction AND (is_renumbered OR NOT new.starts @> (
		SELECT starts FROM tco_internal.live_month WHERE load_id = old_load AND billing_month = month))
	THEN
		INSERT INTO tco_internal.billing_warning VALUES (new_load, month,
			format('load %s has the file name of load %s but very different content, so the older rows that it does not replace still count: %s here, and %s there',
				new_load, old_load, new.total, old.total),
			format('If all of load %1$s is void, call tco.unload_billing(%1$s).', old_load), old_load);
	END IF;
	RETURN CASE WHEN is_correction THEN (SELECT min(m) FROM unnest(new.months) m) END;
END
$$;
COMMENT ON FUNCTION tco_internal.corrected_from(bigint, bigint) IS
	'the first month in which a changed file stands for all of its earlier load; NULL if its name is only used again. In doubt it records a warning';

CREATE FUNCTION tco_internal.earlier_file(new tco_internal.billing_delivery) RETURNS bigint
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (
	SELECT max(load_id) FROM tco_internal.billing_delivery JOIN tco_internal.billing_load USING (load_id)
	WHERE source = (SELECT l.source FROM tco_internal.billing_load l WHERE l.load_id = (new).load_id)
		AND key = (new).key AND load_id < (new).load_id AND removed_at IS NULL AND (new).origin IS NULL);
COMMENT ON FUNCTION tco_internal.earlier_file(tco_internal.billing_delivery) IS 'the last load of a file of an inbox before it changed';

CREATE FUNCTION tco_internal.replace_file(new tco_internal.billing_delivery) RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	load tco_internal.billing_load := (SELECT l FROM tco_internal.billing_load l WHERE load_id = new.load_id);
	earlier bigint := tco_internal.earlier_file(new);
	first_month date;
BEGIN
	-- Google's and Oracle's files are pieces of a stream, and say themselves which rows they repeat.
	IF tco_internal.reference_places(new.load_id) IS NULL AND EXISTS (
		SELECT FROM tco_internal.live_month m
		WHERE m.load_id = earlier AND m.exports IS NULL AND NOT tco_internal.are_merged(load.format, m.format))
	THEN
		first_month := tco_internal.corrected_from(new.load_id, earlier);
	END IF;
	RETURN ARRAY(
		SELECT unnest(tco_internal.set_month_aside(new.load_id, m))
		FROM tco_internal.live_month m JOIN tco_internal.billing_delivery d USING (load_id)
		WHERE m.source = load.source AND load_id <> new.load_id
			AND (d.digest = new.digest OR load_id = earlier AND billing_month >= first_month));
END
$$;
COMMENT ON FUNCTION tco_internal.replace_file(tco_internal.billing_delivery) IS
	'delete the earlier load of a file in an inbox, if the file is read again or was corrected';

/*
 * Azure's actual and amortized costs under one source.
 *
 * Microsoft's rule is to take every amortized row, and of the actual rows only the purchases and refunds of commitments.
 * That holds where both exports cover the same. So an actual row is hidden only while there are amortized rows for its
 * day, subscription and resource group. A load's span is no guide, since it may have holes, and differs by subscription.
 */

CREATE FUNCTION tco_internal.azure_place(start timestamptz, account text, subscription text, resource_group text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN concat(tco_internal.utc_day(start) - date '2000-01-01', '/', account, '/', subscription, '/', resource_group);
COMMENT ON FUNCTION tco_internal.azure_place(timestamptz, text, text, text) IS 'one key for the rows of a load that are hidden together';

-- NULL matches anything: a file may lack a column, and a summary has lost its resource.
CREATE FUNCTION tco_internal.hidden_places(bill text, month date) RETURNS TABLE (load bigint, places jsonb)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET enable_nestloop = off SET enable_sort = off SET jit = off AS $$
BEGIN
	IF NOT EXISTS (SELECT FROM tco_internal.live_part WHERE (source, billing_month) = (bill, month) AND format IN ('azure', 'azure_amortized')) THEN
		RETURN;
	END IF;
	RETURN QUERY
	WITH place AS (
		SELECT m.load_id, m.format = 'azure_actual' AS is_actual, tco_internal.utc_day(r.start) AS day, lower(r.account) AS account,
			CASE WHEN bool_or(r.subscription IS NOT NULL) OVER whole OR NOT bool_or(r.has_use) OVER whole
				THEN coalesce(lower(r.subscription), '') END AS subscription,
			coalesce(r.resource_group, scope_group) AS resource_group,
			tco_internal.azure_place(r.start, r.account, r.subscription, r.resource_group) AS key
		FROM tco_internal.live_month m, tco_internal.azure_group(tco_internal.azure_scope(m.load_id)) scope_group, LATERAL (
			SELECT charge_period_start, billing_account_id, sub_account_id, tco_internal.azure_group(resource_id),
				bool_or(tco_internal.needs_subscription(charge_category, commitment_discount_status))
			FROM tco_internal.billing_row
			WHERE load_id = m.load_id AND billing_month = month AND charge_period_start BETWEEN lower(m.starts) AND upper(m.starts)
			GROUP BY 1, 2, 3, 4) r (start, account, subscription, resource_group, has_use)
		WHERE (m.source, m.billing_month) = (bill, month) AND starts_with(m.format, 'azure')
		WINDOW whole AS (PARTITION BY m.load_id)
	), amortized AS (
		-- A row outside any resource group shows that the export is of the whole subscription.
		SELECT day, account, subscription, bool_or(resource_group IS NULL) AS is_whole,
			jsonb_object_agg(coalesce(resource_group, ''), true) AS groups
		FROM place WHERE NOT is_actual GROUP BY 1, 2, 3
	), actual AS (
		SELECT load_id, day, account, subscription, bool_and(resource_group IS NULL) AS lacks_groups,
			array_agg(resource_group) AS groups, array_agg(key) AS keys
		FROM place WHERE is_actual GROUP BY 1, 2, 3, 4
	)
	SELECT a.load_id, jsonb_object_agg(p.key, true)
	FROM actual a JOIN amortized m USING (day), unnest(a.groups, a.keys) p (resource_group, key)
	WHERE (a.account = m.account AND a.subscription = m.subscription) IS NOT FALSE
		AND (m.is_whole OR a.lacks_groups OR m.groups ? p.resource_group)
	GROUP BY a.load_id;
END
$$;
COMMENT ON FUNCTION tco_internal.hidden_places(text, date) IS
	'for each load of actual costs in a month, the keys of the rows that amortized ones stand for';

CREATE FUNCTION tco_internal.merge_azure_month(bill text, month date) RETURNS SETOF date
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
	actual record;
BEGIN
	FOR actual IN
		SELECT m.load_id, m.starts, coalesce(h.places, '{}') AS hidden
		FROM tco_internal.live_month m LEFT JOIN tco_internal.hidden_places(bill, month) h ON h.load = m.load_id
		WHERE (m.source, m.billing_month, m.format) = (bill, month, 'azure_actual')
	LOOP
		RETURN QUERY
		WITH flipped AS (
			UPDATE tco_internal.billing_row SET shadowed = NOT shadowed
			WHERE load_id = actual.load_id AND billing_month = month
				AND charge_period_start BETWEEN lower(actual.starts) AND upper(actual.starts)
				AND shadowed <> ((charge_category <> 'Purchase' OR commitment_discount_type IS NULL)
					AND actual.hidden ? tco_internal.azure_place(
						charge_period_start, billing_account_id, sub_account_id, tco_internal.azure_group(resource_id)))
			RETURNING tco_internal.utc_day(charge_period_start) AS day
		)
		SELECT DISTINCT day FROM flipped;
	END LOOP;
END
$$;
COMMENT ON FUNCTION tco_internal.merge_azure_month(text, date) IS
	'hide or show the actual costs of a source and month, and return the days that changed';

CREATE FUNCTION tco_internal.merge_azure(load bigint, deleted tco_internal.deletion[]) RETURNS date[]
LANGUAGE sql VOLATILE PARALLEL UNSAFE
RETURN ARRAY(
	SELECT tco_internal.merge_azure_month(source, billing_month)
	FROM (
		SELECT DISTINCT source, billing_month FROM tco_internal.live_part
		WHERE format = 'azure_actual' AND source = (SELECT source FROM tco_internal.billing_load WHERE load_id = load)
			AND billing_month IN (
				SELECT billing_month FROM tco_internal.billing_part WHERE load_id = load UNION SELECT billing_month FROM unnest(deleted))) m);
COMMENT ON FUNCTION tco_internal.merge_azure(bigint, tco_internal.deletion[]) IS
	'merge the months in which a load has rows or has replaced some, and return the days that changed';

-- The two exports need not come on the same day.
CREATE VIEW tco_internal.unamortized_month AS
SELECT source, billing_month FROM tco_internal.live_month a
WHERE format = 'azure_actual' AND (NOT starts <@ (
	SELECT coalesce(range_agg(tstzrange(lower(m.starts) - interval '72 hours', upper(m.starts) + interval '72 hours', '[]')), '{}')
	FROM tco_internal.live_month m
	WHERE (m.source, m.billing_month) = (a.source, a.billing_month) AND m.format IN ('azure', 'azure_amortized'))
	-- One subscription may lack it, and then its covered use is not hidden.
	OR EXISTS (
		SELECT FROM tco_internal.billing_row r
		WHERE r.load_id = a.load_id AND r.charge_period_start BETWEEN lower(a.starts) AND upper(a.starts) - interval '72 hours'
			AND NOT r.shadowed AND r.charge_category = 'Usage' AND r.commitment_discount_type IS NOT NULL));
COMMENT ON VIEW tco_internal.unamortized_month IS 'the months in which Azure''s actual costs have commitments, and lack the amortized export';

-- An invoice that is issued again, under a new number or with other dates, looks like a second invoice. Both count, so the load warns.

CREATE FUNCTION tco_internal.is_credited(load bigint, month date) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN EXISTS (
	SELECT FROM tco_internal.live_part p JOIN tco_internal.live_part c USING (source, currency)
	WHERE (p.load_id, p.billing_month) = (load, month) AND c.billing_month >= month AND c.billed_cost = -p.billed_cost AND c.billed_cost < 0);
COMMENT ON FUNCTION tco_internal.is_credited(bigint, date) IS 'whether a credit note cancels all that a load billed for a month';

-- The load's first rows are a sample. A line that names its item, or is one of several, may have had its amount corrected.
CREATE FUNCTION tco_internal.warn_if_reissued(fresh tco_internal.live_month) RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET enable_nestloop = off SET jit = off AS $$
DECLARE
	others bigint[] := ARRAY(
		SELECT load_id FROM tco_internal.live_month m
		WHERE (m.source, m.billing_month) = (fresh.source, fresh.billing_month) AND m.load_id <> fresh.load_id AND m.starts && fresh.starts);
	twin record;
BEGIN
	-- This load may be the credit note that settles an earlier doubt.
	DELETE FROM tco_internal.billing_warning w USING tco_internal.billing_load l, tco_internal.billing_load o
	WHERE l.load_id = w.load_id AND o.load_id = w.other_load AND l.source = fresh.source AND o.source = fresh.source
		AND tco_internal.is_credited(w.other_load, coalesce(w.other_month, w.billing_month));
	IF others = '{}' THEN
		RETURN;
	END IF;

	WITH sample AS (
		SELECT *, count(*) OVER (PARTITION BY invoice_id) AS lines
		FROM (
			SELECT *, tco_internal.names_of(r) AS names FROM tco_internal.billing_row r
			WHERE load_id = fresh.load_id AND billing_month = fresh.billing_month AND billed_cost > 0
				AND charge_period_start BETWEEN lower(fresh.starts) AND upper(fresh.starts)
			ORDER BY charge_period_start, load_id, row_number LIMIT 100) first_rows
		WHERE invoice_id IS NOT NULL)
	SELECT n.invoice_id AS new_invoice, o.invoice_id AS old_invoice, o.load_id INTO twin
	FROM sample n JOIN tco_internal.billing_row o ON o.charge_period_start = n.charge_period_start AND tco_internal.names_of(o) = n.names
	WHERE o.load_id = ANY (others) AND o.billing_month = fresh.billing_month AND o.invoice_id <> n.invoice_id
		AND o.charge_period_start BETWEEN lower(fresh.starts) AND (SELECT max(charge_period_start) FROM sample)
		AND o.charge_period_end IS NOT DISTINCT FROM n.charge_period_end
		AND (o.billed_cost = n.billed_cost
			OR (coalesce(n.charge_description, n.sku_id) IS NOT NULL OR n.lines >= 5) AND o.billed_cost BETWEEN n.billed_cost / 2 AND n.billed_cost * 2)
	GROUP BY 1, 2, 3
	HAVING 2 * count(DISTINCT n.row_number) > max(n.lines) AND NOT tco_internal.is_credited(o.load_id, fresh.billing_month)
	ORDER BY 3 DESC, 1, 2 LIMIT 1;

	INSERT INTO tco_internal.billing_warning
	SELECT fresh.load_id, fresh.billing_month,
		format('load %s looks like an invoice for %s issued again under a new number, and both count: %s in load %1$s, and %4$s in load %s', fresh.load_id,
			to_char(fresh.billing_month, 'YYYY-MM'), tco_internal.part_text(fresh, invoice => twin.new_invoice),
			tco_internal.part_text(m, invoice => twin.old_invoice), m.load_id),
		format('If all of load %1$s is void, call tco.unload_billing(%1$s). If both are owed, call tco.undo_load(%2$s) '
			'and load it with the option {"replace": "rows"}.', m.load_id, fresh.load_id), m.load_id
	FROM tco_internal.live_month m WHERE (m.load_id, m.billing_month) = (twin.load_id, fresh.billing_month);
END
$$;
COMMENT ON FUNCTION tco_internal.warn_if_reissued(tco_internal.live_month) IS
	'record a warning if most lines of an invoice are in its source already, under another number';

CREATE FUNCTION tco_internal.outline(load bigint, OUT during tstzrange, OUT months date[], OUT rows numeric, OUT cost numeric,
	OUT total text, OUT first_row tco_internal.billing_row)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET enable_sort = off SET jit = off AS $$
DECLARE
	starts tstzrange := tco_internal.load_span(load);
BEGIN
	SELECT tstzrange(lower(starts), greatest(max(p.last_end), upper(starts) + interval '24 hours')), array_agg(DISTINCT p.billing_month),
		sum(p.rows), sum(p.billed_cost)
	INTO during, months, rows, cost FROM tco_internal.billing_part p WHERE p.load_id = load;
	total := tco_internal.total_text(load, NULL);
	SELECT * INTO first_row FROM tco_internal.billing_row
	WHERE load_id = load AND charge_period_start BETWEEN lower(starts) AND upper(starts)
	ORDER BY charge_period_start, load_id, row_number LIMIT 1;
END
$$;
COMMENT ON FUNCTION tco_internal.outline(bigint) IS 'what a load held, and the first row that it still has, without reading the rest';

CREATE FUNCTION tco_internal.is_redated(new_load bigint, old_load bigint, is_same_file boolean, is_only_twin boolean) RETURNS boolean
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	new record := tco_internal.outline(new_load);
	old record := tco_internal.outline(old_load);
	is_same_number boolean := (new.first_row).invoice_id = (old.first_row).invoice_id;
	is_same_total boolean := new.cost = old.cost;
	length interval := upper(new.during) - lower(new.during);
	old_length interval := upper(old.during) - lower(old.during);
	shares_time boolean := new.rows = old.rows
		AND 2 * (upper(new.during * old.during) - lower(new.during * old.during)) > greatest(length, old_length);
BEGIN
	IF new.during = old.during OR new.cost <= 0 OR new.cost NOT BETWEEN old.cost / 2 AND old.cost * 2
		OR (new.first_row).billing_account_id <> (old.first_row).billing_account_id
	THEN
		RETURN false;
	ELSIF is_same_file AND is_same_total AND new.months <> old.months AND is_same_number IS NOT FALSE THEN
		RETURN true;
	END IF;
	RETURN ((CASE
		-- The parts of one invoice follow each other, and together make about a month.
		WHEN is_same_number THEN NOT old.during <@ new.during AND (shares_time OR least(length, old_length) >= '27 days'
			OR is_same_total AND is_only_twin AND NOT new.during -|- old.during)
		WHEN NOT is_same_number THEN shares_time AND tco_internal.names_of(new.first_row) = tco_internal.names_of(old.first_row)
			AND (is_same_total OR (new.first_row).charge_description IS NOT NULL)
		END) IS TRUE
		AND cardinality((tco_internal.file_summary(new_load, NULL)).invoices) = 1
		AND cardinality((tco_internal.file_summary(old_load, NULL)).invoices) = 1) IS TRUE;
END
$$;
COMMENT ON FUNCTION tco_internal.is_redated(bigint, bigint, boolean, boolean) IS
	'whether a load looks like an older one with other dates; is_only_twin says that no third load has its invoice number';

CREATE FUNCTION tco_internal.warn_if_redated(load bigint) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	new record := tco_internal.outline(load);
	invoice text := (new.first_row).invoice_id;
	earlier_file bigint := (SELECT tco_internal.earlier_file(d) FROM tco_internal.billing_delivery d WHERE load_id = load AND digest IS NOT NULL);
BEGIN
	IF invoice IS NULL AND earlier_file IS NULL THEN
		RETURN;
	END IF;
	WITH other AS MATERIALIZED (
		SELECT m.*, o.during, o.total, count(*) FILTER (WHERE (o.first_row).invoice_id = invoice) OVER () AS twins
		FROM (
			SELECT p.load_id, min(p.billing_month) AS month
			FROM tco_internal.live_part p JOIN tco_internal.billing_load l USING (source, format)
			WHERE l.load_id = load AND p.load_id <> load AND (p.load_id = earlier_file
				OR invoice IS NOT NULL AND p.billing_month BETWEEN new.months[1] - 370 AND new.months[1] + 370)
			GROUP BY p.load_id) m,
			tco_internal.outline(m.load_id) o)
	INSERT INTO tco_internal.billing_warning
	SELECT load, new.months[1],
		format('load %s looks like load %s with other dates, and both count: %s from %s here, and %s from %s there', load, load_id,
			new.total, to_char(lower(new.during) AT TIME ZONE 'UTC', 'YYYY-MM-DD'), total, to_char(lower(during) AT TIME ZONE 'UTC', 'YYYY-MM-DD')),
		format('If all of load %1$s is void, call tco.unload_billing(%1$s). If both are owed, call tco.undo_load(%2$s) '
			'and load it with the option {"replace": "rows"}.', load_id, load), load_id, month
	FROM other
	WHERE CASE WHEN load_id NOT IN (SELECT other_load FROM tco_internal.billing_warning w WHERE w.load_id = load AND other_load IS NOT NULL)
		AND tco_internal.is_redated(load, load_id, (load_id = earlier_file) IS TRUE, twins = 1) THEN NOT tco_internal.is_credited(load_id, month) END
	ORDER BY load_id DESC LIMIT 1;
END
$$;
COMMENT ON FUNCTION tco_internal.warn_if_redated(bigint) IS
	'record a warning if an invoice, or a file of an inbox, is in its source already with other dates';

-- Loading bills. src/import/billing/load_billing.c writes the new rows.

CREATE TYPE tco.load_billing_result AS (
	format text,
	currency text,
	rows numeric,
	billed_cost numeric,
	effective_cost numeric,
	replaced_rows numeric,
	replaced_cost numeric,
	load_id numeric,
	notes text
);
COMMENT ON TYPE tco.load_billing_result IS 'a row of load_billing(): what it read and replaced in one currency';
COMMENT ON COLUMN tco.load_billing_result.format IS 'the format that the bill was recognized as, such as focus or aws_cur';
COMMENT ON COLUMN tco.load_billing_result.currency IS 'the currency of the costs';
COMMENT ON COLUMN tco.load_billing_result.rows IS 'the number of charges that were loaded';
COMMENT ON COLUMN tco.load_billing_result.billed_cost IS 'the total billed cost of those charges';
COMMENT ON COLUMN tco.load_billing_result.effective_cost IS 'the total effective cost of those charges';
COMMENT ON COLUMN tco.load_billing_result.replaced_rows IS 'the number of charges from earlier loads that they replaced';
COMMENT ON COLUMN tco.load_billing_result.replaced_cost IS 'the total billed cost of the replaced charges';
COMMENT ON COLUMN tco.load_billing_result.load_id IS 'the id of the load, as undo_load() and unload_billing() take it';
COMMENT ON COLUMN tco.load_billing_result.notes IS 'what the load assumed, skipped and replaced';

-- Unlike a lock alone, the update also fails a transaction whose snapshot misses the last change.
CREATE FUNCTION tco_internal.claim_source(source text) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.billing_source VALUES (claim_source.source, now())
	ON CONFLICT (source) DO UPDATE SET changed_at = excluded.changed_at;
END;
COMMENT ON FUNCTION tco_internal.claim_source(text) IS
	'wait until no other transaction is changing a source, and keep others waiting';

CREATE FUNCTION tco_internal.begin_load(source text, path text) RETURNS bigint
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT tco_internal.claim_source(source);
	SELECT tco_internal.require_latest('tco.accelerator_rule');
	INSERT INTO tco_internal.billing_load (source, path) VALUES (source, path) RETURNING load_id;
END;
COMMENT ON FUNCTION tco_internal.begin_load(text, text) IS 'record a new load, and return its number';

CREATE FUNCTION tco_internal.keep_for_undo(load bigint, replaced_rows bigint) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
	expired bigint[];
BEGIN
	INSERT INTO tco_internal.billing_undo VALUES (load, replaced_rows);
	SELECT array_agg(load_id) INTO expired
	FROM (
		SELECT load_id, count(*) FILTER (WHERE u.rows > 0) OVER later AS loads, sum(u.rows) OVER later AS rows
		FROM tco_internal.billing_undo u JOIN tco_internal.billing_load l USING (load_id)
		WHERE l.source = (SELECT source FROM tco_internal.billing_load WHERE load_id = load)
		WINDOW later AS (ORDER BY load_id DESC)) u
	WHERE load_id <> load AND (loads > 5 OR rows > 100000);
	DELETE FROM tco_internal.billing_undo WHERE load_id = ANY (expired);
	DELETE FROM tco_internal.billing_replaced_row WHERE replaced_by = ANY (expired);
END
$$;
COMMENT ON FUNCTION tco_internal.keep_for_undo(bigint, bigint) IS
	'keep what a new load replaced; of earlier loads, only as much as makes 5 loads or 100,000 rows in all';

CREATE FUNCTION tco_internal.finish_load(
	load bigint, load_format text, replace text, given_currency text, days date[], load_notes text)
RETURNS SETOF tco.load_billing_result
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	delivery tco_internal.billing_delivery := (SELECT d FROM tco_internal.billing_delivery d WHERE load_id = load);
	fresh tco_internal.live_month;
	deleted tco_internal.deletion[];
	merged date[];
BEGIN
	-- Where the amortized file has commitments, one that has none for those days is the actual file.
	IF load_format = 'azure' AND tco_internal.lacks_amortized_rows(load) THEN
		load_format := 'azure_actual';
	END IF;
	UPDATE tco_internal.billing_load SET format = load_format WHERE load_id = load;
	PERFORM tco_internal.check_invoice_months(load);
	IF delivery.period IS NOT NULL THEN
		deleted := tco_internal.replace_period(delivery);
	ELSE
		deleted := CASE WHEN delivery.digest IS NULL THEN tco_internal.replace_series(delivery) ELSE tco_internal.replace_file(delivery) END;
		FOR fresh IN SELECT * FROM tco_internal.live_month WHERE load_id = load LOOP
			deleted := deleted || tco_internal.replace_month(fresh, replace);
		END LOOP;
	END IF;
	PERFORM tco_internal.record_deletions(deleted);
	PERFORM tco_internal.keep_for_undo(load, (SELECT coalesce(sum(rows), 0)::bigint FROM unnest(deleted)));
	PERFORM tco_internal.record_warnings(load, deleted);
	PERFORM tco_internal.warn_if_reissued(m) FROM tco_internal.live_month m WHERE m.load_id = load AND replace IS NULL;
	PERFORM tco_internal.warn_if_redated(load) WHERE replace IS NULL AND delivery.period IS NULL;
	PERFORM tco_internal.place_hosts_on(source, days) FROM tco_internal.billing_load WHERE load_id = load;
	PERFORM tco_internal.respread_discounts(load);
	merged := tco_internal.merge_azure(load, deleted);
	PERFORM tco_internal.note_change('billing', days || merged || ARRAY(SELECT unnest(d.days) FROM unnest(deleted) d));

	SELECT nullif(concat_ws('; ', load_notes,
			string_agg(format('replaced %s rows of load %s for %s', rows, load_id,
				to_char(billing_month, 'YYYY-MM')), '; ' ORDER BY load_id, billing_month),
			CASE WHEN merged <> '{}' THEN 'actual and amortized costs were merged'
				WHEN load_format = 'azure_actual' THEN 'commitments have no effective cost until the amortized export is loaded'
			END), '')
	INTO load_notes
	FROM (SELECT load_id, billing_month, sum(rows) AS rows FROM unnest(deleted) GROUP BY 1, 2) d;
	UPDATE tco_internal.billing_load SET notes = load_notes WHERE load_id = load;

	RETURN QUERY
	SELECT load_format, currency, sum(rows), sum(billed), sum(effective), sum(replaced_rows),
		sum(replaced_cost), load::numeric, load_notes
	FROM (
		SELECT currency, rows, billed_cost, effective_cost, 0, 0
		FROM tco_internal.billing_part WHERE load_id = load
		UNION ALL
		SELECT currency, 0, 0, 0, rows, billed_cost FROM unnest(deleted)
		UNION ALL
		SELECT given_currency, 0, 0, 0, 0, 0 WHERE days = '{}'
	) AS t (currency, rows, billed, effective, replaced_rows, replaced_cost)
	GROUP BY currency
	ORDER BY currency;
END
$$;
COMMENT ON FUNCTION tco_internal.finish_load(bigint, text, text, text, date[], text) IS
	'delete what a load replaces, complete its record, and return its totals';

CREATE FUNCTION tco.load_billing(source text, path text, currency text = NULL, options jsonb = '{}')
RETURNS SETOF tco.load_billing_result
	AS 'MODULE_PATHNAME', 'tco_load_billing' LANGUAGE C VOLATILE PARALLEL UNSAFE ROWS 1;
COMMENT ON FUNCTION tco.load_billing(text, text, text, jsonb) IS
	'loads a billing export from a file or folder on the server into tco.billing, replacing earlier versions of the same '
	'charges. The option columns maps the headings of any other file to FOCUS, and provider is for rows that name none. The '
	'option replace is month or rows, and azure_cost is actual or amortized. The options date_order, decimal_mark, delimiter, '
	'encoding and time_zone say how the file is written';

CREATE FUNCTION tco.load_billing(source text, path oid, currency text = NULL, options jsonb = '{}')
RETURNS SETOF tco.load_billing_result
	AS 'MODULE_PATHNAME', 'tco_load_billing' LANGUAGE C VOLATILE PARALLEL UNSAFE ROWS 1;
COMMENT ON FUNCTION tco.load_billing(text, oid, text, jsonb) IS
	'loads a billing export from a large object, with the same options as for a file';

-- Removing a load, with or without bringing back what it replaced.

CREATE FUNCTION tco_internal.claim_load(number numeric) RETURNS tco_internal.billing_load
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	PERFORM tco_internal.claim_source(source) FROM tco_internal.billing_load WHERE load_id = number;
	IF NOT FOUND THEN
		RAISE invalid_parameter_value USING MESSAGE = format('there is no load %s', number),
			HINT = 'The view tco.billing_load lists them.';
	END IF;
	RETURN (SELECT l FROM tco_internal.billing_load l WHERE load_id = number);
END
$$;
COMMENT ON FUNCTION tco_internal.claim_load(numeric) IS 'claim the source of a load, and return its record';

CREATE FUNCTION tco_internal.remove_load(load tco_internal.billing_load) RETURNS numeric
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	deleted tco_internal.deletion[] := ARRAY(
		SELECT unnest(tco_internal.delete_span(m, m.starts)) FROM tco_internal.live_month m WHERE load_id = load.load_id);
BEGIN
	PERFORM tco_internal.record_deletions(deleted);
	PERFORM tco_internal.note_change('billing',
		tco_internal.merge_azure(load.load_id, deleted) || ARRAY(SELECT unnest(d.days) FROM unnest(deleted) d));

	-- No later undo may bring back a part of it.
	DELETE FROM tco_internal.billing_replaced_row
	WHERE load_id = load.load_id AND replaced_by = ANY (ARRAY(
		SELECT load_id FROM tco_internal.billing_undo JOIN tco_internal.billing_load USING (load_id)
		WHERE source = load.source AND load_id > load.load_id));
	UPDATE tco_internal.billing_load SET removed_at = coalesce(removed_at, now()) WHERE load_id = load.load_id;
	RETURN (SELECT coalesce(sum(rows), 0) FROM unnest(deleted));
END
$$;
COMMENT ON FUNCTION tco_internal.remove_load(tco_internal.billing_load) IS 'delete the rows of a load, and return their number';

CREATE FUNCTION tco.unload_billing(load_id numeric) RETURNS numeric
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	load tco_internal.billing_load := tco_internal.claim_load(load_id);
	closed date;
	rows numeric;
BEGIN
	FOR closed IN
		SELECT c.month FROM tco_internal.closed_month c JOIN tco_internal.live_month m ON m.billing_month = c.month
		WHERE m.load_id = load.load_id ORDER BY c.month
	LOOP
		RAISE WARNING USING
			MESSAGE = format('month %s is closed, so its teams get this bill back as an adjustment', to_char(closed, 'YYYY-MM')),
			HINT = 'To free space and change no report, use tco.prune_billing().';
	END LOOP;
	rows := tco_internal.remove_load(load);
	PERFORM tco_internal.respread_discounts(load.load_id);
	RETURN rows;
END
$$;
COMMENT ON FUNCTION tco.unload_billing(numeric) IS
	'removes the rows of a load, and returns their number. The rows that it replaced are not restored; undo_load() does that';

-- reclassify_billing() may have run since the rows were set aside.
CREATE FUNCTION tco_internal.reclassify_replaced(load bigint) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	UPDATE tco_internal.billing_replaced_row r
	SET (accelerator, accelerator_charge, plan, chip_hours) = (c.accelerator, c.accelerator_charge, c.plan, c.chip_hours)
	FROM tco_internal.billing_replaced_row o, tco_internal.classify_charge(o.provider, o.charge_description, o.sku_meter, o.instance_type,
		o.charge_category, o.pricing_category, o.commitment_discount_status, o.capacity_reservation_status,
		o.pricing_unit, o.consumed_unit, o.pricing_quantity, o.consumed_quantity) c
	WHERE o.replaced_by = load AND o.summed_rows IS NULL AND r.ctid = o.ctid
		AND (o.accelerator, o.accelerator_charge, o.plan, o.chip_hours) IS DISTINCT FROM (c.accelerator, c.accelerator_charge, c.plan, c.chip_hours);
END;
COMMENT ON FUNCTION tco_internal.reclassify_replaced(bigint) IS 'apply the present accelerator rules to the rows that a load replaced';

CREATE FUNCTION tco_internal.restore_replaced(load bigint) RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	columns text := (
		SELECT string_agg(quote_ident(attname), ', ') FROM pg_attribute
		WHERE attrelid = 'tco_internal.billing_replaced_row'::regclass AND attnum > 0 AND NOT attisdropped AND attname <> 'replaced_by');
	restored tco_internal.deletion[] := ARRAY(
		SELECT (load_id, billing_month, provider, billing_currency, -count(*), -sum(billed_cost), ARRAY[day])::tco_internal.deletion
		FROM (SELECT *, tco_internal.utc_day(charge_period_start) AS day FROM tco_internal.billing_replaced_row) r
		WHERE replaced_by = load GROUP BY load_id, billing_month, provider, billing_currency, day);
BEGIN
	EXECUTE format('INSERT INTO tco_internal.billing_row (%1$s) SELECT %1$s FROM tco_internal.billing_replaced_row WHERE replaced_by = $1', columns)
	USING load;
	DELETE FROM tco_internal.billing_replaced_row WHERE replaced_by = load;
	DELETE FROM tco_internal.billing_undo WHERE load_id = load;
	RETURN restored;
END
$$;
COMMENT ON FUNCTION tco_internal.restore_replaced(bigint) IS 'put back the rows that a load replaced, and return them as negative deletions';

CREATE FUNCTION tco.undo_load(load_id numeric) RETURNS numeric
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	load tco_internal.billing_load := tco_internal.claim_load(load_id);
	latest bigint := (SELECT max(l.load_id) FROM tco_internal.billing_load l WHERE l.source = load.source AND l.removed_at IS NULL);
	restored tco_internal.deletion[];
BEGIN
	IF latest > load.load_id THEN
		RAISE object_not_in_prerequisite_state USING MESSAGE = format('load %s is not the latest of source "%s"', load.load_id, load.source),
			HINT = format('Undo load %s first. tco.unload_billing() removes any load, but restores nothing.', latest);
	ELSIF NOT EXISTS (SELECT FROM tco_internal.billing_undo u WHERE u.load_id = load.load_id) THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format(CASE WHEN load.removed_at IS NULL THEN 'what load %s replaced is no longer kept'
				ELSE 'load %s has been removed already' END, load.load_id),
			HINT = 'Load the delivery that should count again. tco.unload_billing() removes a load, but restores nothing.';
	END IF;

	PERFORM tco_internal.remove_load(load);
	UPDATE tco_internal.billing_delivery d SET is_undone = true WHERE d.load_id = load.load_id;
	PERFORM tco_internal.reclassify_replaced(load.load_id);
	restored := tco_internal.restore_replaced(load.load_id);
	PERFORM tco_internal.record_deletions(restored);
	PERFORM tco_internal.respread_discounts(load.load_id);
	PERFORM tco_internal.place_hosts_on(load.source, ARRAY(SELECT unnest(d.days) FROM unnest(restored) d));
	PERFORM tco_internal.note_change('billing',
		tco_internal.merge_azure(load.load_id, restored) || ARRAY(SELECT unnest(d.days) FROM unnest(restored) d));
	RETURN (SELECT coalesce(-sum(rows), 0) FROM unnest(restored));
END
$$;
COMMENT ON FUNCTION tco.undo_load(numeric) IS
	'remove the latest load of a source and restore what it replaced; returns the number of rows restored';

/*
 * Pruning the bills of closed months.
 *
 * The raw rows are replaced by sums that keep all that the ledger and replacement read. So the reports stay as they
 * are, even after a rebuild or a restore, and a later rule still applies. tco.billing does not show the sums.
 */

CREATE FUNCTION tco_internal.prune_load(held tco_internal.live_month, prunable tstzmultirange) RETURNS bigint
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	WITH gone AS (
		DELETE FROM tco_internal.billing_row
		WHERE load_id = (held).load_id AND billing_month = (held).billing_month AND summed_rows IS NULL
			AND charge_period_start BETWEEN lower((held).starts) AND upper((held).starts)
			AND prunable @> tstzrange(charge_period_start, greatest(charge_period_end, charge_period_start + interval '1 microsecond'))
		RETURNING *
	), kept AS (
		INSERT INTO tco_internal.billing_row (
			load_id, billing_month, source, line, file_number, row_number, summed_rows, charge_period_start, charge_period_end,
			billed_cost, effective_cost, credits, chip_hours, pricing_quantity, shadowed, provider, billing_currency, accelerator,
			accelerator_charge, plan, region_id, sub_account_id, charge_category, tags, charge_class, charge_frequency, service_name,
			commitment_discount_id, commitment_discount_name, commitment_discount_type, commitment_discount_status,
			capacity_reservation_status, charge_description, sku_meter, instance_type, pricing_unit, extra_values,
			billing_period_start, billing_period_end, billing_account_id, invoice_id, covered_share, commitment_discount_category,
			contracted_cost, spend_credit, moved_cost, service_category)
		SELECT load_id, billing_month, source, 0, 0, min(row_number), count(*), min(charge_period_start), min(k.to_time),
			sum(billed_cost), sum(effective_cost), sum(credits), sum(chip_hours), sum(pricing_quantity), shadowed, provider,
			billing_currency, accelerator, accelerator_charge, plan, region_id, sub_account_id, charge_category, tags, charge_class,
			charge_frequency, service_name, commitment_discount_id, commitment_discount_name, commitment_discount_type,
			commitment_discount_status, capacity_reservation_status, d.description, d.meter, d.size, d.unit, k.line_type,
			billing_period_start, billing_period_end, billing_account_id, invoice_id, covered_share, commitment_discount_category,
			sum(contracted_cost), sum(spend_credit), sum(moved_cost), min(service_category)
		FROM gone, LATERAL (
			-- A row that is spread over days stays by itself, and rows that the ledger reads by the hour keep their periods.
			SELECT CASE WHEN is_hourly OR is_overnight THEN charge_period_start
					ELSE tco_internal.midnight(tco_internal.utc_day(charge_period_start)) END,
				CASE WHEN is_hourly OR is_overnight THEN charge_period_end END, CASE WHEN is_overnight THEN row_number END,
				CASE WHEN extra_values && '{RIFee, SavingsPlanRecurringFee}' THEN '{RIFee}'::text[] END
			FROM (SELECT accelerator IS NOT NULL OR charge_category = 'Purchase' OR covered_share IS NOT NULL
					OR 'Unused' IN (commitment_discount_status, capacity_reservation_status)
					OR source IN (SELECT bill_source FROM tco.commitment),
				charge_period_end > tco_internal.midnight(tco_internal.utc_day(charge_period_start) + 1)) r (is_hourly, is_overnight)
		) k (from_time, to_time, own_row, line_type)
		LEFT JOIN LATERAL (
			SELECT charge_description, sku_meter, instance_type, pricing_unit
			WHERE accelerator_charge IN ('commitment', 'host') OR charge_category = 'Purchase'
			UNION ALL
			SELECT NULL, sku_meter, NULL, NULL
			WHERE provider = 'aws' AND (accelerator_charge IN ('commitment', 'host') OR charge_category = 'Purchase') IS NOT TRUE
		) d (description, meter, size, unit) ON true
		GROUP BY load_id, billing_month, source, k.from_time, k.to_time, k.own_row, sign(effective_cost), sign(chip_hours), shadowed,
			provider, billing_currency, accelerator, accelerator_charge, plan, region_id, sub_account_id, charge_category, tags,
			charge_class, charge_frequency, service_name, commitment_discount_id, commitment_discount_name, commitment_discount_type,
			commitment_discount_status, capacity_reservation_status, d.description, d.meter, d.size, d.unit, k.line_type,
			billing_period_start, billing_period_end, billing_account_id, invoice_id, covered_share, commitment_discount_category,
			spend_credit IS NULL, contracted_cost IS NULL, moved_cost IS NULL
		RETURNING provider, billing_currency, summed_rows
	), counted AS (
		UPDATE tco_internal.billing_part p SET deleted_rows = deleted_rows + k.rows - k.sums, pruned_rows = pruned_rows + k.rows
		FROM (SELECT provider, billing_currency, sum(summed_rows) AS rows, count(*) AS sums FROM kept GROUP BY 1, 2) k
		WHERE (p.load_id, p.billing_month, p.provider, p.currency) = ((held).load_id, (held).billing_month, k.provider, k.billing_currency)
	)
	SELECT coalesce(sum(summed_rows), 0)::bigint FROM kept;
END;
COMMENT ON FUNCTION tco_internal.prune_load(tco_internal.live_month, tstzmultirange) IS
	'replace by sums the rows of one load and month that lie wholly in some periods, and count them';

CREATE FUNCTION tco.prune_billing(before date) RETURNS numeric
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	prunable tstzmultirange := (
		SELECT range_agg(tstzrange(tco_internal.midnight(month), tco_internal.midnight((month + interval '1 month')::date)))
		FROM tco_internal.closed_month) * multirange(tstzrange(NULL, tco_internal.midnight(before)));
BEGIN
	PERFORM tco_internal.claim_source(source)
	FROM (SELECT DISTINCT source FROM tco_internal.live_month WHERE starts && prunable ORDER BY source) s;
	RETURN (
		SELECT coalesce(sum(tco_internal.prune_load(m, prunable)), 0) FROM tco_internal.live_month m
		WHERE m.starts && prunable AND m.billing_month IN (SELECT month FROM tco_internal.closed_month));
END
$$;
COMMENT ON FUNCTION tco.prune_billing(date) IS
	'saves space by replacing the billing rows of closed months that end by a date with their sums. No report changes. Returns '
	'the number of rows removed';

-- Google's TPUs as the costing engine reads them: metered resources, with a clock of their own.

CREATE FUNCTION tco_internal.meter_clock()
RETURNS TABLE (from_time timestamptz, to_time timestamptz, first_sync_at timestamptz)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1
BEGIN ATOMIC
	SELECT tco_internal.utc_hour(least(earliest, first_sync)), tco_internal.metered_until(), least(earliest_seen, first_sync)
	FROM (SELECT min(from_time), min(from_time) FILTER (WHERE NOT assumed) FROM tco_internal.tpu_span) s (earliest, earliest_seen),
		(SELECT min(position) FROM tco_internal.gcp_cursor WHERE step = 'meter' AND place = 'first') c (first_sync)
	WHERE least(earliest, first_sync) IS NOT NULL;
END;
COMMENT ON FUNCTION tco_internal.meter_clock() IS 'the time that TPU syncs have covered; no row if none has run';

CREATE FUNCTION tco_internal.meter_outages() RETURNS TABLE (from_time timestamptz, to_time timestamptz, provider text)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT lower(during), upper(during), 'gcp' FROM unnest(tco_internal.listing_outages()) during;
END;
COMMENT ON FUNCTION tco_internal.meter_outages() IS 'the hours in which TPU syncs may have missed chips that came and went';

CREATE FUNCTION tco_internal.metered_places()
RETURNS TABLE (from_time timestamptz, to_time timestamptz, provider text, project text, accelerator text)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT NULL::timestamptz, NULL::timestamptz, 'gcp', project, accelerator FROM tco_internal.tpu GROUP BY project, accelerator;
END;
COMMENT ON FUNCTION tco_internal.metered_places() IS 'where TPU syncs have ever seen chips';

CREATE FUNCTION tco_internal.metered_spans(day_start timestamptz, day_end timestamptz, only_accelerator text)
RETURNS TABLE (
	from_time timestamptz, to_time timestamptz, resource bigint, is_assumed boolean, chips integer, provider text,
	project text, region text, zone text, name text, accelerator text, plan text, labels jsonb)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT s.from_time, s.to_time, tpu_id, s.assumed, t.chips, 'gcp', t.project, t.region, t.zone, t.name, t.accelerator, s.plan, s.labels
	FROM tco_internal.tpu_span s JOIN tco_internal.tpu t USING (tpu_id)
	WHERE s.billed AND tstzrange(s.from_time, s.to_time) && tstzrange(day_start, day_end)
		AND (only_accelerator IS NULL OR t.accelerator = only_accelerator);
END;
COMMENT ON FUNCTION tco_internal.metered_spans(timestamptz, timestamptz, text) IS 'the billed periods of resources that reach into a day';

CREATE FUNCTION tco_internal.metered_activity(day_start timestamptz, day_end timestamptz)
RETURNS TABLE (resource bigint, hour timestamptz, busy_slots smallint, idle_slots smallint)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT tpu_id, hour, busy_slots, idle_slots FROM tco_internal.tpu_usage WHERE hour >= day_start AND hour < day_end;
END;
COMMENT ON FUNCTION tco_internal.metered_activity(timestamptz, timestamptz) IS 'which five minutes of each hour were busy or idle';

-- The bills as the costing engine reads them. What a provider's rows mean is decided here, and not in the engine.

CREATE INDEX billing_row_overnight ON tco_internal.billing_row
	((charge_period_end - charge_period_start > '24 hours'), charge_period_end, charge_period_start)
	WHERE charge_period_end - date_bin('24 hours', charge_period_start, '2000-01-01 00:00+00') > '24 hours'
		AND (accelerator IS NOT NULL OR charge_period_end - charge_period_start > '24 hours');
COMMENT ON INDEX tco_internal.billing_row_overnight IS 'finds the charges that are spread into a day from an earlier one';

CREATE INDEX billing_row_prepaid ON tco_internal.billing_row (charge_period_start)
	WHERE accelerator_charge = 'commitment' AND sku_meter ILIKE '%CapacityBlockFee%';
COMMENT ON INDEX tco_internal.billing_row_prepaid IS 'finds the fees of AWS Capacity Blocks';

/*
 * The role of a row is one of these, or NULL for plain usage:
 *   covered    use of a commitment whose fee is billed apart
 *   amortized  use that carries its part of a commitment's cost
 *   unused     the part of a commitment or reservation that nothing used
 *   fee        a commitment's cost, used or not
 *   prepaid    a fee for hours that come later
 * On AWS's recurring fees, the effective cost is the unused part.
 *
 * Google's commitments to cores, memory or spend are benefits. A fee for one is unused, until the engine has moved to each
 * row of use the part for the units that it drew. A flexible commitment serves three services in every region, so its fee
 * has none. Any other serves one service, in its fee's region.
 */
CREATE VIEW tco_internal.charge AS
SELECT r.*,
	CASE WHEN commitment_discount_status = 'Unused' OR capacity_reservation_status = 'Unused' THEN 'unused'
		WHEN commitment_discount_status = 'Used' THEN 'amortized'
		WHEN charge_category = 'Purchase' AND extra_values && '{RIFee, SavingsPlanRecurringFee}' THEN 'unused'
		WHEN accelerator IS NULL THEN CASE WHEN charge_category = 'Purchase' AND provider = 'gcp' AND commitment_discount_type LIKE '% CUD'
			AND (commitment_discount_category = 'Spend' OR pricing_quantity <> 0) THEN 'unused' END
		WHEN accelerator_charge = 'commitment' THEN CASE
			WHEN sku_meter ILIKE '%CapacityBlockFee%' THEN 'prepaid'
			WHEN concat_ws(' ', sku_meter, charge_description) ~* 'unused( reservation|box|ded)' THEN 'unused'
			ELSE 'fee' END
		WHEN plan = 'committed' THEN CASE WHEN provider <> 'gcp' AND effective_cost <> 0 THEN 'amortized' ELSE 'covered' END
		WHEN effective_cost = 0 AND chip_hours > 0 AND plan = 'on_demand' AND moved_cost IS NULL THEN 'covered'
	END AS role,
	CASE WHEN (spend_credit IS NOT NULL OR commitment_discount_type = 'Spend-based CUD') AND provider = 'gcp' THEN 'Spend-based CUD'
		|| CASE WHEN service_name NOT IN ('Compute Engine', 'Kubernetes Engine', 'Cloud Run') THEN ' for ' || service_name ELSE '' END
	END AS spend_benefit,
	CASE WHEN commitment_discount_type LIKE '% CUD' AND commitment_discount_category = 'Usage' AND commitment_discount_status IS NULL
		AND provider = 'gcp' AND accelerator IS NULL THEN commitment_discount_type END AS resource_benefit,
	accelerator IS NULL AND charge_category = 'Usage' AND charge_frequency IS DISTINCT FROM 'One-Time'
		AND num_nonnulls(charge_class, commitment_discount_id, commitment_discount_name, commitment_discount_type,
			commitment_discount_status, capacity_reservation_status, spend_credit) = 0 AS is_plain
FROM tco_internal.counted_row r;
COMMENT ON VIEW tco_internal.charge IS 'the rows that the ledger counts, with their roles';

CREATE FUNCTION tco_internal.hours_of(
	role text, category text, provider text, description text, meter text, instance_type text,
	unit text, quantity numeric) RETURNS numeric
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE WHEN role = 'fee' OR role = 'unused' AND category IS DISTINCT FROM 'Purchase'
	THEN tco_internal.reserved_hours(provider, description, meter, instance_type, unit, quantity) END;
COMMENT ON FUNCTION tco_internal.hours_of(text, text, text, text, text, text, text, numeric) IS
	'the chip-hours of a row that is for a commitment and not for use';

/*
 * A spend commitment's fee is billed by the cent of on-demand cost that it covers. In another currency, the published
 * discounts tell that cost. Failing both, use pays the fee up to its own on-demand cost.
 */
CREATE FUNCTION tco_internal.spend_covered(fee numeric, quantity numeric, currency text, description text) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN currency = 'USD' AND abs(quantity) * 0.01 BETWEEN abs(fee) AND abs(fee) * 4 THEN quantity * 0.01
	WHEN description ILIKE '%GCE for 1 year%' THEN tco_internal.ratio(fee, 0.72)
	WHEN description ILIKE '%GCE for 3 year%' THEN tco_internal.ratio(fee, 0.54)
	ELSE fee END;
COMMENT ON FUNCTION tco_internal.spend_covered(numeric, numeric, text, text) IS 'the on-demand cost that the fee of a spend commitment pays for';

CREATE VIEW tco_internal.ledger_charge AS
SELECT charge_period_start, charge_period_end,
	CASE WHEN accelerator_charge = 'commitment' AND sku_meter ILIKE '%CapacityBlockFee%' THEN NULL
		ELSE charge_period_end END AS to_time,
	source, provider, billing_currency AS currency, sub_account_id AS project,
	CASE WHEN commitment_discount_type = 'Spend-based CUD' AND charge_category = 'Purchase' AND accelerator IS NULL
		AND (spend_benefit = 'Spend-based CUD' OR region_id ILIKE 'global') THEN NULL ELSE region_id END AS region,
	service_name AS service, accelerator, plan, tags, role,
	coalesce(commitment_discount_name, commitment_discount_id,
		CASE WHEN commitment_discount_type LIKE '% CUD' AND (charge_category = 'Purchase' OR commitment_discount_status IS NOT NULL)
			THEN coalesce(resource_benefit, spend_benefit) END) AS commitment, effective_cost AS cost,
	CASE WHEN accelerator_charge = 'commitment' THEN tco_internal.hours_of(role, charge_category, provider,
		charge_description, sku_meter, instance_type, pricing_unit, pricing_quantity) ELSE chip_hours END AS chip_hours,
	-- Google files a commitment's hourly fee under purchases.
	CASE WHEN charge_class = 'Correction' OR charge_frequency = 'One-Time' THEN true
		WHEN charge_category <> 'Usage' THEN (role = 'unused' OR charge_frequency = 'Usage-Based'
			OR charge_category = 'Purchase' AND charge_description ILIKE 'Commitment%') IS NOT TRUE END AS is_one_time,
	charge_class = 'Correction' AS is_correction,
	CASE WHEN starts_with(accelerator, 'tpu-') AND provider = 'gcp' THEN billed_cost END AS metered_cost,
	CASE WHEN accelerator IS NOT NULL THEN coalesce(credits, CASE charge_category WHEN 'Credit' THEN billed_cost END) END AS credits,
	CASE WHEN accelerator_charge = 'host' THEN charge_description ILIKE '%management fee%' OR sku_meter ILIKE '%management-hours%' END AS is_surcharge,
	CASE WHEN charge_category IN ('Purchase', 'Tax', 'Credit', 'Adjustment') THEN charge_category END AS category,
	resource_benefit AS benefit,
	CASE WHEN accelerator IS NOT NULL THEN CASE WHEN covered_share < 1 AND chip_hours <> 0 THEN 0 END
		WHEN resource_benefit IS NOT NULL THEN pricing_quantity
			* CASE WHEN charge_category = 'Purchase' THEN 1 WHEN role IS NULL THEN covered_share END END AS units,
	CASE WHEN covered_share < 1 THEN round(chip_hours * covered_share, 12) END AS covered_hours,
	spend_benefit AS second_benefit,
	CASE WHEN spend_credit IS NOT NULL THEN CASE WHEN role IS DISTINCT FROM 'unused' THEN -spend_credit END
		WHEN spend_benefit IS NOT NULL AND charge_category = 'Purchase' AND commitment_discount_status IS NULL AND accelerator IS NULL
		THEN tco_internal.spend_covered(effective_cost, pricing_quantity, billing_currency, charge_description) END AS second_units,
	CASE WHEN spend_credit IS NOT NULL AND chip_hours <> 0 THEN CASE WHEN plan = 'committed' THEN chip_hours - round(chip_hours * coalesce(covered_share, 0), 12)
		ELSE tco_internal.ratio(chip_hours * -spend_credit, contracted_cost) END END AS second_covered_hours,
	is_plain
FROM tco_internal.charge;
COMMENT ON VIEW tco_internal.ledger_charge IS 'those rows in the engine''s terms; metered_cost is NULL unless the TPU sync would see the chips';

CREATE TYPE tco_internal.charge_meaning AS (
	role text, commitment text, chip_hours numeric, is_one_time boolean, is_correction boolean, metered_cost numeric,
	credits numeric, is_surcharge boolean, category text, benefit text, units numeric, covered_hours numeric, second_benefit text,
	second_units numeric, second_covered_hours numeric
);
COMMENT ON TYPE tco_internal.charge_meaning IS 'the columns of ledger_charge that are all NULL for a plain row';

-- Most rows are plain, and working out that they mean nothing more would take a third of a refresh.
CREATE FUNCTION tco_internal.charges_for(only_accelerator text)
RETURNS TABLE (
	from_time timestamptz, to_time timestamptz, source text, provider text, currency text, project text, region text,
	service text, accelerator text, plan text, tags jsonb, cost numeric, meaning tco_internal.charge_meaning, ends_at timestamptz)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT charge_period_start, to_time, source, provider, currency, project, region, service, accelerator, plan, tags, cost,
		CASE WHEN is_plain THEN NULL ELSE (role, commitment, chip_hours, is_one_time, is_correction, metered_cost, credits, is_surcharge,
			category, benefit, units, covered_hours, second_benefit, second_units, second_covered_hours)::tco_internal.charge_meaning END,
		charge_period_end
	FROM tco_internal.ledger_charge
	WHERE only_accelerator IS NULL OR accelerator = only_accelerator
		OR only_accelerator = '*' AND (accelerator IS NOT NULL OR second_benefit IS NOT NULL);
END;
COMMENT ON FUNCTION tco_internal.charges_for(text) IS
	'the charges for one accelerator, or all for NULL; for a star, those of all accelerators and what shares a spend commitment with them';

CREATE FUNCTION tco_internal.charges(day_start timestamptz, day_end timestamptz, only_accelerator text)
RETURNS TABLE (
	from_time timestamptz, to_time timestamptz, source text, provider text, currency text, project text, region text,
	service text, accelerator text, plan text, tags jsonb, cost numeric, meaning tco_internal.charge_meaning)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT from_time, to_time, source, provider, currency, project, region, service, accelerator, plan, tags, cost, meaning
	FROM tco_internal.charges_for(only_accelerator) WHERE from_time >= day_start AND from_time < day_end
	UNION ALL
	SELECT from_time, to_time, source, provider, currency, project, region, service, accelerator, plan, tags, cost, meaning
	FROM (VALUES (false, day_end), (true, 'infinity')) kind (is_long, latest_end), tco_internal.charges_for(only_accelerator)
	WHERE ends_at - date_bin('24 hours', from_time, '2000-01-01 00:00+00') > '24 hours'
		AND (accelerator IS NOT NULL OR ends_at - from_time > '24 hours') AND (ends_at - from_time > '24 hours') = is_long
		AND ends_at > day_start AND ends_at < latest_end AND from_time > '-infinity' AND from_time < day_start;
END;
COMMENT ON FUNCTION tco_internal.charges(timestamptz, timestamptz, text) IS
	'the charges that start on some UTC days, and those that are spread into the first';

/*
 * Google exports rows as they come, up to 35 hours after their usage, so a day is complete when the export runs on for
 * two days after it. Other bills are snapshots, and a whole day that is over two days old when one is loaded is
 * complete too. Neither a charge for a whole month nor a late correction shows that the days it spans have arrived.
 * A source that is two weeks behind its provider's others has ended, and holds back only its own last days.
 */
CREATE FUNCTION tco_internal.complete_bills()
RETURNS TABLE (from_time timestamptz, to_time timestamptz, provider text, lists_covered_use boolean)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	WITH part AS (
		SELECT provider, month, month * tco_internal.days_of(first_start, greatest(last_end, first_start + interval '1 microsecond')) AS held,
			tco_internal.utc_day(max(coalesce(last_export, least(last_end, last_start + interval '24 hours'))) OVER bill) AS reached,
			CASE WHEN provider <> 'gcp' THEN tco_internal.utc_day(max(loaded_at) OVER bill) - 2 END AS settled
		FROM tco_internal.live_part
		JOIN (SELECT load_id, loaded_at FROM tco_internal.billing_load) l USING (load_id),
			daterange(billing_month, (billing_month + interval '1 month')::date) month
		WHERE format <> 'gcp_cost_table'
		WINDOW bill AS (PARTITION BY source, provider)
	)
	SELECT tco_internal.midnight(lower(days)), tco_internal.midnight(upper(days)), provider, provider IN ('gcp', 'aws', 'azure')
	FROM (
		SELECT provider, unnest(range_agg(held)
			- range_agg(month * daterange(greatest(reached - 2, least(reached, coalesce(settled, '-infinity'))),
				CASE WHEN reached < furthest - 14 THEN reached + 1 END))) AS days
		FROM (SELECT *, max(reached) OVER (PARTITION BY provider) AS furthest FROM part) p GROUP BY provider) c;
END;
COMMENT ON FUNCTION tco_internal.complete_bills() IS 'the days for which no more of a provider''s bill is expected';

CREATE FUNCTION tco_internal.other_inputs()
RETURNS TABLE (from_time timestamptz, to_time timestamptz, input text, is_for_fees boolean)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT NULL::timestamptz, NULL::timestamptz, extversion, false FROM pg_catalog.pg_extension WHERE extname = 'tco'
	UNION ALL
	SELECT NULL, NULL, (provider, phrase, accelerator, chips)::text, true FROM tco.accelerator_rule;
END;
COMMENT ON FUNCTION tco_internal.other_inputs() IS 'what the adapters depend on, so that a change to it is noticed';

/*
 * Prepaid blocks. AWS bills a Capacity Block as one fee, and later as hours that cost nothing.
 *
 * Nothing on the bill links the two. So a fee goes to the first run of days with such hours that starts after it, in
 * the same source, region and accelerator. Several fees go to the runs that follow in turn, as far as those have no
 * fee of their own. A fee that has no run yet stays on its own day.
 */

CREATE VIEW tco_internal.prepaid_fee AS
SELECT source, provider, lower(region_id COLLATE "C") COLLATE "default" AS region, accelerator, billing_currency AS currency,
	charge_period_start AS paid_at, load_id, row_number, effective_cost AS fee
FROM tco_internal.charge
WHERE accelerator_charge = 'commitment' AND sku_meter ILIKE '%CapacityBlockFee%' AND role = 'prepaid' AND effective_cost > 0;
COMMENT ON VIEW tco_internal.prepaid_fee IS 'the fees that were paid ahead of their hours';

CREATE VIEW tco_internal.prepaid_day AS
SELECT source, provider, region, accelerator, currency, day, chip_hours,
	day - (row_number() OVER (PARTITION BY source, region, accelerator, currency ORDER BY day))::integer AS run
FROM (SELECT source, provider, region, accelerator, currency, min(paid_at) AS since FROM tco_internal.prepaid_fee GROUP BY 1, 2, 3, 4, 5) k,
LATERAL (
	SELECT tco_internal.utc_day(charge_period_start) AS day, sum(c.chip_hours) AS chip_hours
	FROM tco_internal.ledger_charge c
	WHERE (c.source, c.accelerator, c.currency) = (k.source, k.accelerator, k.currency)
		AND lower(c.region COLLATE "C") IS NOT DISTINCT FROM k.region
		AND charge_period_start >= tco_internal.midnight(tco_internal.utc_day(k.since))
		AND (charge_period_end - charge_period_start > '24 hours') IS NOT TRUE
		AND c.cost = 0 AND c.chip_hours > 0 AND c.role IN ('covered', 'unused')
	GROUP BY 1) d;
COMMENT ON VIEW tco_internal.prepaid_day IS 'the days with free hours after a prepaid fee; the days of one run have the same run';

CREATE VIEW tco_internal.prepaid_block AS
WITH run AS (
	SELECT ARRAY[source, region, accelerator, currency] AS key, run, min(day) AS first_day, max(day) AS last_day,
		row_number() OVER (PARTITION BY source, region, accelerator, currency ORDER BY run) AS number
	FROM tco_internal.prepaid_day GROUP BY source, region, accelerator, currency, run
), fee AS (
	SELECT f.*, k.key, r.*
	FROM tco_internal.prepaid_fee f, LATERAL (SELECT ARRAY[source, region, accelerator, currency]) k (key), LATERAL (
		SELECT min(number) AS first_run, max(number) AS last_run FROM run
		WHERE run.key = k.key AND first_day >= tco_internal.utc_day(paid_at)) r
), turn AS (
	SELECT *, least(first_run + row_number() OVER (PARTITION BY key, first_run ORDER BY paid_at, load_id, row_number) - 1, last_run,
		(SELECT min(later.first_run) - 1 FROM fee later WHERE later.key = fee.key AND later.first_run > fee.first_run)) AS number
	FROM fee
)
SELECT source, provider, region, accelerator, currency, paid_at, fee, run, first_day, last_day
FROM turn LEFT JOIN run USING (key, number);
COMMENT ON VIEW tco_internal.prepaid_block IS 'each prepaid fee with the run of days that it bought, if that has begun';

CREATE FUNCTION tco_internal.prepayments()
RETURNS TABLE (
	from_time timestamptz, to_time timestamptz, source text, provider text, region text, accelerator text, currency text,
	amount numeric, is_fee boolean)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	WITH block AS (SELECT * FROM tco_internal.prepaid_block WHERE run IS NOT NULL)
	SELECT tco_internal.midnight(day), tco_internal.midnight(day + 1), source, provider, region, accelerator, currency, amount, is_fee
	FROM (
		SELECT tco_internal.utc_day(paid_at), source, provider, region, accelerator, currency, sum(fee), true
		FROM block GROUP BY 1, 2, 3, 4, 5, 6
		UNION ALL
		SELECT day, d.source, provider, d.region, d.accelerator, d.currency,
			tco_internal.part_of(fee, sum(chip_hours) OVER so_far, sum(chip_hours) OVER whole)
				- tco_internal.part_of(fee, sum(chip_hours) OVER so_far - chip_hours, sum(chip_hours) OVER whole), false
		FROM tco_internal.prepaid_day d
		JOIN (SELECT ARRAY[source, region, accelerator, currency] AS key, run, sum(fee) AS fee FROM block GROUP BY 1, 2) b
			ON b.key = ARRAY[d.source, d.region, d.accelerator, d.currency] AND b.run = d.run
		WINDOW whole AS (PARTITION BY key, d.run), so_far AS (whole ORDER BY day)
	) p (day, source, provider, region, accelerator, currency, amount, is_fee);
END;
COMMENT ON FUNCTION tco_internal.prepayments() IS 'the fees to take off the days when they were paid, and their parts for each day of use';

-- Measured use as the costing engine reads it; src/ledger/use names the columns' types.

CREATE FUNCTION tco_internal.measured_use(from_time timestamptz, to_time timestamptz)
RETURNS TABLE (pool text, hour timestamptz, team text, allocated numeric, busy numeric, down numeric)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT cluster, hour, team, allocated_chip_hours, busy_chip_hours, down_chip_hours
	FROM tco.cluster_use WHERE hour >= from_time AND hour < to_time;
END;
COMMENT ON FUNCTION tco_internal.measured_use(timestamptz, timestamptz) IS 'the rows of tco.cluster_use in a period';

CREATE FUNCTION tco_internal.models() RETURNS TABLE (accelerator text, model text)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT DISTINCT unnest(ARRAY[a.accelerator, m.model]), m.model
	FROM tco.accelerator a, regexp_replace(a.accelerator COLLATE "C", '(-([0-9]+gb|pcie|nvl|mega|pod))+$', '') m (model);
END;
COMMENT ON FUNCTION tco_internal.models() IS 'the known accelerators, each with the model that it is a variant of';

CREATE VIEW tco_internal.held_job AS
SELECT *, coalesce(ended_at, seen_at) AS held_until, tco_internal.length_class(coalesce(ended_at, seen_at) - started_at) AS class
FROM tco.job
WHERE chips > 0 AND coalesce(ended_at, seen_at) > started_at;
COMMENT ON VIEW tco_internal.held_job IS 'the jobs that have held chips, as the index job_by_time has them';

-- This takes a few probes of the index for each cluster, however many jobs there are. The array keeps the planner's
-- estimate low, so that it does not compile the query.
CREATE VIEW tco_internal.job_class AS
WITH RECURSIVE walk (found) AS (
	SELECT min(cluster) FROM tco_internal.held_job
	UNION ALL
	SELECT (SELECT min(cluster) FROM tco_internal.held_job WHERE cluster > found) FROM walk WHERE found IS NOT NULL
)
SELECT s.first_start AS from_time, (
		SELECT held_until FROM tco_internal.held_job j
		WHERE j.cluster = w.cluster AND j.class = c.class AND started_at >= s.last_start - c.longest * interval '1 hour'
		ORDER BY 1 DESC LIMIT 1) AS to_time,
	w.cluster, c.class, c.longest, EXISTS (SELECT FROM tco.job_period p WHERE p.cluster = w.cluster) AS has_periods
FROM unnest(ARRAY(TABLE walk)) w (cluster), (VALUES (0, 3), (1, 24), (2, 192), (3, 1536), (4, 1000000)) c (class, longest), LATERAL (
	SELECT min(started_at), max(started_at) FROM tco_internal.held_job j
	WHERE j.cluster = w.cluster AND j.class = c.class) s (first_start, last_start)
WHERE s.first_start IS NOT NULL;
COMMENT ON VIEW tco_internal.job_class IS
	'for each cluster and class of length: the time that its jobs span, and the most hours that one can last';

CREATE FUNCTION tco_internal.jobs(in_cluster text, in_class integer, first_start timestamptz, from_time timestamptz, to_time timestamptz)
RETURNS TABLE (
	job_id text, submitted_at timestamptz, started_at timestamptz, held_until timestamptz, team text, user_name text,
	accelerator text, chips numeric, chips_by_accelerator jsonb, is_running boolean)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT job_id, submitted_at, started_at, held_until, nullif(team, ''), user_name, accelerator, chips, chips_by_accelerator, ended_at IS NULL
	FROM tco_internal.held_job
	WHERE cluster = in_cluster AND class = in_class AND started_at >= first_start AND started_at < to_time AND held_until > from_time;
END;
COMMENT ON FUNCTION tco_internal.jobs(text, integer, timestamptz, timestamptz, timestamptz) IS
	'a cluster''s jobs of one class of length that held chips in a period';

CREATE INDEX job_running ON tco.job (submitted_at) WHERE ended_at IS NULL AND started_at IS NOT NULL;
COMMENT ON INDEX tco.job_running IS 'finds the jobs that have not ended';

CREATE FUNCTION tco_internal.followed_until(ended_at timestamptz, seen_at timestamptz) RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE
RETURN coalesce(ended_at, seen_at + interval '744 hours');
COMMENT ON FUNCTION tco_internal.followed_until(timestamptz, timestamptz) IS 'the last time at which readings may count toward a job';

CREATE FUNCTION tco_internal.running_jobs()
RETURNS TABLE (
	from_time timestamptz, to_time timestamptz, cluster text, account text, user_name text, job_id text, submitted_at timestamptz)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT seen_at, tco_internal.followed_until(ended_at, seen_at), cluster, nullif(team, ''), user_name, job_id, submitted_at
	FROM tco_internal.held_job
	WHERE ended_at IS NULL AND started_at IS NOT NULL AND EXISTS (SELECT FROM tco_internal.telemetry_hour)
	ORDER BY submitted_at;
END;
COMMENT ON FUNCTION tco_internal.running_jobs() IS 'the jobs that have not ended, for the time after they were last seen';

CREATE FUNCTION tco_internal.job_periods()
RETURNS TABLE (from_time timestamptz, to_time timestamptz, cluster text, is_period boolean)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT lower(period), upper(period), cluster, period IS NOT NULL
	FROM (SELECT cluster, range_agg(tstzrange(from_time, to_time)) FROM tco.job_period GROUP BY cluster) c (cluster, periods),
		LATERAL (SELECT unnest(periods) UNION ALL SELECT NULL) p (period);
END;
COMMENT ON FUNCTION tco_internal.job_periods() IS 'the periods of tco.job_period, joined, and a row for each cluster that has any';

CREATE FUNCTION tco_internal.down_nodes(from_time timestamptz, to_time timestamptz)
RETURNS TABLE (cluster text, started_at timestamptz, ended_at timestamptz, accelerator text, chips numeric)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT cluster, greatest(started_at, earlier_end), down_until, k.key, k.value::numeric
	FROM (
		SELECT *, max(down_until) OVER (
			PARTITION BY cluster, node ORDER BY started_at ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS earlier_end
		FROM tco.node_down, coalesce(ended_at, seen_at) down_until
		WHERE coalesce(ended_at, seen_at) > from_time AND started_at < to_time AND source IS NULL AND chips > 0) d, LATERAL (
		SELECT key, value FROM jsonb_each_text(chips_by_accelerator)
		UNION ALL
		SELECT accelerator, chips::text WHERE chips_by_accelerator IS NULL) k
	WHERE down_until > greatest(started_at, earlier_end);
END;
COMMENT ON FUNCTION tco_internal.down_nodes(timestamptz, timestamptz) IS
	'the chips that a scheduler says were down in a period, without the overlaps of each node';

CREATE FUNCTION tco_internal.readings(from_time timestamptz, to_time timestamptz)
RETURNS TABLE (
	cluster text, hour timestamptz, accelerator text, namespace text, pod text, hpc_job text, user_name text,
	seen numeric, measured numeric, busy numeric, down numeric)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT cluster, hour, nullif(accelerator, ''), unnest(namespaces), unnest(pods), unnest(hpc_jobs), unnest(user_names),
		unnest(seen), unnest(measured), unnest(busy), unnest(ARRAY[down_chip_hours])
	FROM tco_internal.counted_telemetry WHERE hour >= from_time AND hour < to_time;
END;
COMMENT ON FUNCTION tco_internal.readings(timestamptz, timestamptz) IS 'the readings of a period, by owner';

CREATE VIEW tco_internal.reported_use AS
WITH RECURSIVE entered (name) AS (
	SELECT min(cluster) FROM tco.cluster_use
	UNION ALL
	SELECT (SELECT min(cluster) FROM tco.cluster_use WHERE cluster > name) FROM entered WHERE name IS NOT NULL
), scraped (name) AS (
	SELECT min(cluster) FROM tco_internal.telemetry_hour
	UNION ALL
	SELECT (SELECT min(cluster) FROM tco_internal.telemetry_hour WHERE cluster > name) FROM scraped WHERE name IS NOT NULL
)
SELECT name, min(from_time) AS from_time, max(to_time) AS to_time
FROM (
	SELECT name, u.* FROM entered, LATERAL (SELECT min(hour), max(hour) + interval '1 hour' FROM tco.cluster_use WHERE cluster = name) u
	UNION ALL
	SELECT name, u.*
	FROM scraped, LATERAL (SELECT min(hour), max(hour) + interval '1 hour' FROM tco_internal.telemetry_hour WHERE cluster = name) u
	UNION ALL
	SELECT cluster, tco_internal.utc_hour(from_time), least(to_time, now())
	FROM (
		SELECT cluster, from_time, to_time FROM tco_internal.job_class
		UNION ALL
		SELECT cluster, from_time, to_time FROM tco.job_period) j
	WHERE from_time < least(to_time, now())
) u (name, from_time, to_time)
WHERE name IS NOT NULL
GROUP BY name;
COMMENT ON VIEW tco_internal.reported_use IS 'each name that use of any kind gives, and the time from its first hour to its last';

CREATE FUNCTION tco_internal.days_with_use() RETURNS SETOF daterange
LANGUAGE sql STABLE PARALLEL SAFE ROWS 30
BEGIN ATOMIC
	SELECT daterange(day, day + 1) FROM tco_internal.days_of_use() day
	UNION ALL
	SELECT tco_internal.days_of(from_time, least(to_time, now())) FROM tco_internal.job_class
	UNION ALL
	SELECT tco_internal.days_of(min(hour), max(hour) + interval '1 hour') FROM tco_internal.telemetry_hour
	UNION ALL
	SELECT tco_internal.days_of(started_at, least(coalesce(ended_at, seen_at, started_at), now())) FROM tco.node_down WHERE source IS NULL;
END;
COMMENT ON FUNCTION tco_internal.days_with_use() IS 'ranges that hold every UTC day with use of any kind';

CREATE FUNCTION tco_internal.has_untyped_use(name text, during tstzrange) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE COST 1000
RETURN EXISTS (SELECT FROM tco.cluster_use WHERE cluster = has_untyped_use.name AND hour >= lower(during) AND hour < upper(during))
	OR EXISTS (
		SELECT FROM tco_internal.held_job
		WHERE cluster = has_untyped_use.name AND class IN (0, 1, 2, 3, 4) AND started_at >= lower(during) AND started_at < upper(during)
			AND accelerator IS NULL AND chips_by_accelerator IS NULL);
COMMENT ON FUNCTION tco_internal.has_untyped_use(text, tstzrange) IS 'whether use in a finite period gives a name and no accelerator';

/*
 * Users' tables as the costing engine reads them; src/ledger/estate.c names the columns' types.
 *
 * The first two columns of a row are the time in which it holds. A refresh hashes the others to notice an edit.
 */

CREATE FUNCTION tco_internal.folded(name text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN lower(name COLLATE "C") COLLATE "default";
COMMENT ON FUNCTION tco_internal.folded(text) IS 'a name in lower case, whatever the locale';

CREATE FUNCTION tco_internal.purchases()
RETURNS TABLE (from_time timestamptz, to_time timestamptz, name text, pool text, is_owned boolean, definition jsonb)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT lower(p.period), upper(p.period), name, pool, p.is_owned, definition::jsonb
	FROM tco_internal.cluster_period, LATERAL (
		SELECT owned, true WHERE NOT isempty(owned)
		UNION ALL
		SELECT unnest(multirange(during) - multirange(owned)), false) p (period, is_owned)
	ORDER BY name COLLATE "C";
END;
COMMENT ON FUNCTION tco_internal.purchases() IS 'each definition of a named cluster, for the time when it is owned and when it is not';

CREATE FUNCTION tco_internal.commitments()
RETURNS TABLE (
	from_time timestamptz, to_time timestamptz, starts_at timestamptz, ends_at timestamptz, name text, provider text,
	region text, accelerator text, chips numeric, rate numeric, currency text, upfront numeric, bill_source text,
	takes_every_row boolean, is_metered boolean)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT NULL::timestamptz, NULL::timestamptz, starts_at, ends_at, name, tco_internal.folded(provider),
		nullif(tco_internal.folded(region), '*'), tco_internal.folded(accelerator), chips, tco.amount(rate), tco.currency(rate),
		upfront, bill_source,
		bill_source IS NOT NULL AND (SELECT min(accelerator) FROM tco_internal.billing_row WHERE source = bill_source) IS NULL
			AND NOT EXISTS (SELECT FROM tco.manual_charge m WHERE m.source = bill_source AND m.accelerator IS NOT NULL),
		tco_internal.folded(provider) = 'gcp' AND starts_with(tco_internal.folded(accelerator), 'tpu-')
	FROM tco.commitment
	ORDER BY starts_at, name COLLATE "C";
END;
COMMENT ON FUNCTION tco_internal.commitments() IS 'the commitments, in the order in which they fill';

CREATE FUNCTION tco_internal.cloud_clusters()
RETURNS TABLE (
	from_time timestamptz, to_time timestamptz, name text, provider text, project text, region text, accelerator text,
	plan text, label text, value text)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT NULL::timestamptz, NULL::timestamptz, name, tco_internal.folded(provider), project, nullif(tco_internal.folded(region), '*'),
		tco_internal.folded(accelerator), plan, label, value
	FROM tco.cloud_cluster
	ORDER BY num_nulls(provider, project, region, accelerator, plan, label, value), name COLLATE "C";
END;
COMMENT ON FUNCTION tco_internal.cloud_clusters() IS 'the cloud clusters, those with the most conditions first';

CREATE FUNCTION tco_internal.team_rules()
RETURNS TABLE (
	from_time timestamptz, to_time timestamptz, priority numeric, shares jsonb, project text, label text, value text,
	provider text, source text, service text)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT tco_internal.midnight(from_date), tco_internal.midnight(to_date), priority,
		CASE WHEN team IS NULL THEN shares ELSE jsonb_build_object(team, 1) END, project, label, value, provider, source, service
	FROM tco.team_rule
	WHERE team IS DISTINCT FROM ''
	ORDER BY priority;
END;
COMMENT ON FUNCTION tco_internal.team_rules() IS 'the team rules in order; one team has a share of 1';

CREATE VIEW tco_internal.priced_chip (provider, region, accelerator) AS
SELECT provider, unnest(ARRAY[region, '*']), accelerator
FROM (
	SELECT 'gcp', region, accelerator FROM tco_internal.tpu
	UNION
	SELECT 'gcp', tco_internal.zone_region(zone), accelerator FROM tco_internal.reservation
	UNION
	SELECT provider, region, accelerator FROM tco_internal.cloud_clusters()
	UNION
	-- The forecast rents what a commitment has covered. One for any region may have covered any.
	SELECT c.provider, coalesce(c.region, l.region), c.accelerator
	FROM tco_internal.commitments() c
	LEFT JOIN tco.list_price l ON c.region IS NULL AND (l.provider, l.accelerator) = (c.provider, c.accelerator)) c (provider, region, accelerator);
COMMENT ON VIEW tco_internal.priced_chip IS 'the rented chips that need a price from the catalog';

CREATE FUNCTION tco_internal.own_prices(name text) RETURNS tco.price_catalog
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT coalesce(tco.catalog_agg(provider, region, accelerator, plan, price, valid_from, valid_to, source), '[]')
	FROM tco.offer
	WHERE lower(catalog COLLATE "C") = name
		AND (tco_internal.folded(provider), tco_internal.folded(region), tco_internal.folded(accelerator)) IN (TABLE tco_internal.priced_chip);
END;
COMMENT ON FUNCTION tco_internal.own_prices(text) IS 'the offers of one catalog for those chips';

-- Users may keep any number of other offers, even more than one catalog can hold.
CREATE FUNCTION tco_internal.estate_catalog() RETURNS tco.price_catalog
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT tco.merge_catalogs(
		tco.merge_catalogs(
			coalesce(tco.catalog_agg(provider, region, accelerator, plan, price, valid_from, valid_to, source), '[]'),
			tco_internal.own_prices('fetched')),
		tco_internal.own_prices('default'))
	FROM tco.list_price
	WHERE (provider, region, accelerator) IN (TABLE tco_internal.priced_chip);
END;
COMMENT ON FUNCTION tco_internal.estate_catalog() IS 'the part of tco.catalog() that prices those chips';

CREATE FUNCTION tco_internal.prices()
RETURNS TABLE (
	from_time timestamptz, to_time timestamptz, provider text, region text, accelerator text, plan text, price numeric,
	currency text, stale_at timestamptz)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT o.valid_from, o.valid_to, provider, region, accelerator, plan, tco.amount(o.price), tco.currency(o.price),
		CASE WHEN l.price IS NOT NULL THEN coalesce(tco_internal.midnight(l.as_of + 91), '-infinity') END
	FROM tco.offers(tco_internal.estate_catalog()) o
	LEFT JOIN tco.list_price l USING (provider, region, accelerator, plan, source)
	WHERE tco.unit(o.price) = 'chip-hour'
	ORDER BY o.valid_from NULLS FIRST;
END;
COMMENT ON FUNCTION tco_internal.prices() IS 'those prices, oldest first; a shipped one is stale if undated or over 90 days old';

CREATE FUNCTION tco_internal.metered_days() RETURNS datemultirange
LANGUAGE sql STABLE PARALLEL SAFE
RETURN coalesce((SELECT multirange(tco_internal.days_of(from_time, to_time)) FROM tco_internal.meter_clock()), '{}');
COMMENT ON FUNCTION tco_internal.metered_days() IS 'the UTC days that TPU syncs have covered';

CREATE FUNCTION tco_internal.ledger_days(within daterange = '(,)') RETURNS datemultirange
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT (coalesce(range_agg(days), '{}') + tco_internal.metered_days()) * multirange(within)
	FROM (
		SELECT tco_internal.days_of(lower(owned), least(upper(owned), now())) FROM tco_internal.cluster_period
		UNION ALL
		SELECT tco_internal.days_of(starts_at, least(ends_at, now())) FROM tco.commitment
		UNION ALL
		SELECT tco_internal.days_of(first_start, greatest(
			least(last_end, greatest(now(), last_start + interval '24 hours')), last_start + interval '1 microsecond'))
		FROM tco_internal.billed_part
		UNION ALL
		SELECT tco_internal.days_with_use()
	) d (days);
END;
COMMENT ON FUNCTION tco_internal.ledger_days(daterange) IS 'the UTC days on which there may be any cost or use';

-- The ledger: every paid chip-hour, and where it went. docs/internals/ledger.md explains the engine that it reads.
--
-- Each view calls the engine for the hours that its filter lets through, so a filter on the hour skips the other days.

CREATE FUNCTION tco_internal.ledger_in_hour(hour timestamptz)
RETURNS TABLE (
	kind text, resource text, name text, provider text, region text, project text, accelerator text, plan text,
	labels jsonb, team text, chip_hours numeric, busy_chip_hours numeric, idle_chip_hours numeric,
	unallocated_chip_hours numeric, down_chip_hours numeric, unknown_chip_hours numeric, allocated_chip_hours numeric,
	committed_chip_hours numeric, unpriced_chip_hours numeric, assumed_chip_hours numeric, cost numeric, busy_cost numeric,
	idle_cost numeric, unallocated_cost numeric, down_cost numeric, unknown_cost numeric, committed_cost numeric,
	currency text, pool text, charged_team text, basis text, source text)
	AS 'MODULE_PATHNAME', 'tco_ledger_in_hour' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SET jit = off ROWS 500;
COMMENT ON FUNCTION tco_internal.ledger_in_hour(timestamptz) IS 'the rows of tco.ledger for one hour';

CREATE VIEW tco.ledger AS
SELECT * FROM tco_internal.each_hour(tco_internal.ledger_days()) hour, tco_internal.ledger_in_hour(hour);
COMMENT ON VIEW tco.ledger IS
	'every paid chip-hour with its cost and team, split into busy, idle, unallocated, down and unknown. It needs no refresh. '
	'Filter on hour, so that only those days are computed';
COMMENT ON COLUMN tco.ledger.hour IS 'the start of a UTC hour';
COMMENT ON COLUMN tco.ledger.kind IS
	'what is paid for: owned for your clusters, tpu, cloud for a cloud cluster, commitment, or billed for hours that only a '
	'bill shows';
COMMENT ON COLUMN tco.ledger.resource IS 'the tpu_id for a TPU, and otherwise the same as name';
COMMENT ON COLUMN tco.ledger.name IS 'the name of the pool, TPU, cloud cluster or commitment, or the source of the bill';
COMMENT ON COLUMN tco.ledger.provider IS 'the provider that is paid, or owned for your own clusters';
COMMENT ON COLUMN tco.ledger.region IS 'the cloud region, for rented chips';
COMMENT ON COLUMN tco.ledger.project IS 'the project, account or subscription';
COMMENT ON COLUMN tco.ledger.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.ledger.plan IS 'the pricing plan, such as on_demand, spot or commit_1y';
COMMENT ON COLUMN tco.ledger.labels IS
	'a TPU''s labels; the cluster, team or commitment; or the tag that gave a billed row its team';
COMMENT ON COLUMN tco.ledger.team IS
	'the account, namespace or team that the use or the bill''s tags name; charged_team is the team that pays';
COMMENT ON COLUMN tco.ledger.chip_hours IS
	'the chip-hours paid for: the sum of the busy, idle, unallocated, down and unknown ones';
COMMENT ON COLUMN tco.ledger.busy_chip_hours IS 'the chip-hours that a team held and that did work';
COMMENT ON COLUMN tco.ledger.idle_chip_hours IS 'the chip-hours that a team held and that did no work';
COMMENT ON COLUMN tco.ledger.unallocated_chip_hours IS 'the chip-hours that no team held';
COMMENT ON COLUMN tco.ledger.down_chip_hours IS 'the chip-hours lost to failures or maintenance';
COMMENT ON COLUMN tco.ledger.unknown_chip_hours IS 'the chip-hours whose activity was not measured';
COMMENT ON COLUMN tco.ledger.allocated_chip_hours IS
	'the chip-hours that a team is known to have held, whether busy, idle or of unknown activity';
COMMENT ON COLUMN tco.ledger.committed_chip_hours IS 'the chip-hours that a commitment pays for';
COMMENT ON COLUMN tco.ledger.unpriced_chip_hours IS 'the chip-hours that have no price, and so are not in cost';
COMMENT ON COLUMN tco.ledger.assumed_chip_hours IS
	'the chip-hours that were not observed, such as those before a TPU''s first sync, or those of an hour in which a cluster '
	'reports more use than it has chips';
COMMENT ON COLUMN tco.ledger.cost IS
	'the billed amount, or the estimate until a bill replaces it; NULL if nothing has a price. It is the sum of the busy, idle, '
	'unallocated, down and unknown costs';
COMMENT ON COLUMN tco.ledger.busy_cost IS 'the cost of the busy hours';
COMMENT ON COLUMN tco.ledger.idle_cost IS 'the cost of the idle hours';
COMMENT ON COLUMN tco.ledger.unallocated_cost IS 'the cost of the unallocated hours';
COMMENT ON COLUMN tco.ledger.down_cost IS 'the cost of the down hours';
COMMENT ON COLUMN tco.ledger.unknown_cost IS 'the cost of the unknown hours';
COMMENT ON COLUMN tco.ledger.committed_cost IS 'the part of cost that commitments pay for';
COMMENT ON COLUMN tco.ledger.currency IS 'the currency of the costs';
COMMENT ON COLUMN tco.ledger.pool IS 'the pool, cloud cluster or commitment whose use is measured, or else the provider';
COMMENT ON COLUMN tco.ledger.charged_team IS 'the team that pays, according to tco.team_rule; or (unowned), (shared) or (idle)';
COMMENT ON COLUMN tco.ledger.basis IS
	'where the cost comes from: bill, meter for an estimate that no bill has replaced, or owned for your own clusters';
COMMENT ON COLUMN tco.ledger.source IS 'the source of the bill, if the cost comes from one';

-- The estimated cost of each TPU in each hour, before any bill replaces it.

CREATE FUNCTION tco_internal.metered_in_hour(hour timestamptz)
RETURNS TABLE (
	tpu_id numeric, project text, region text, zone text, name text, accelerator text, plan text, labels jsonb,
	chip_hours numeric, busy_chip_hours numeric, idle_chip_hours numeric, unknown_chip_hours numeric,
	committed_chip_hours numeric, unpriced_chip_hours numeric, assumed_chip_hours numeric, cost numeric,
	busy_cost numeric, idle_cost numeric, unknown_cost numeric, committed_cost numeric, currency text)
	AS 'MODULE_PATHNAME', 'tco_metered_in_hour' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SET jit = off ROWS 500;
COMMENT ON FUNCTION tco_internal.metered_in_hour(timestamptz) IS 'the rows of tco.tpu_hour for one hour';

CREATE VIEW tco.tpu_hour AS
SELECT tpu_id, hour, project, region, zone, name, accelerator, plan, labels, chip_hours, busy_chip_hours, idle_chip_hours,
	unknown_chip_hours, committed_chip_hours, unpriced_chip_hours, assumed_chip_hours, cost, busy_cost, idle_cost,
	unknown_cost, committed_cost, currency
FROM tco_internal.each_hour(tco_internal.metered_days()) hour, tco_internal.metered_in_hour(hour);
COMMENT ON VIEW tco.tpu_hour IS
	'the billed time and estimated cost of each TPU, by hour and plan, up to the last sync';
COMMENT ON COLUMN tco.tpu_hour.tpu_id IS 'the id of the TPU, as in tco.tpu';
COMMENT ON COLUMN tco.tpu_hour.hour IS 'the start of the UTC hour; filter on it to skip the other hours';
COMMENT ON COLUMN tco.tpu_hour.project IS 'the project id, or its number until the id is known';
COMMENT ON COLUMN tco.tpu_hour.region IS 'the region of the TPU';
COMMENT ON COLUMN tco.tpu_hour.zone IS 'the zone of the TPU';
COMMENT ON COLUMN tco.tpu_hour.name IS 'the name of the TPU';
COMMENT ON COLUMN tco.tpu_hour.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.tpu_hour.plan IS 'the pricing plan, such as on_demand or spot';
COMMENT ON COLUMN tco.tpu_hour.labels IS 'the TPU''s last labels in that hour';
COMMENT ON COLUMN tco.tpu_hour.chip_hours IS 'the number of chips times the billed time; NULL if the number of chips is unknown';
COMMENT ON COLUMN tco.tpu_hour.busy_chip_hours IS 'the part of chip_hours in which any of the TPU''s chips did work';
COMMENT ON COLUMN tco.tpu_hour.idle_chip_hours IS 'the part of chip_hours in which all its chips are known to have been idle';
COMMENT ON COLUMN tco.tpu_hour.unknown_chip_hours IS 'the part of chip_hours that is not known to be busy or idle';
COMMENT ON COLUMN tco.tpu_hour.committed_chip_hours IS 'the part of chip_hours that commitments covered';
COMMENT ON COLUMN tco.tpu_hour.unpriced_chip_hours IS 'the part of chip_hours that has no price, and so is not in cost';
COMMENT ON COLUMN tco.tpu_hour.assumed_chip_hours IS
	'the part of chip_hours that no sync observed, so that the TPU is assumed to have run';
COMMENT ON COLUMN tco.tpu_hour.cost IS
	'the estimated cost, at the rates of your commitments and the prices of catalog(); NULL if nothing has a price';
COMMENT ON COLUMN tco.tpu_hour.busy_cost IS 'the part of cost for busy time';
COMMENT ON COLUMN tco.tpu_hour.idle_cost IS 'the part of cost for idle time';
COMMENT ON COLUMN tco.tpu_hour.unknown_cost IS 'the part of cost for time that is not known to be busy or idle';
COMMENT ON COLUMN tco.tpu_hour.committed_cost IS 'the part of cost that commitments pay for';
COMMENT ON COLUMN tco.tpu_hour.currency IS 'the currency of the costs';

-- The use and cost of each commitment in each hour.

CREATE FUNCTION tco_internal.commitment_in_hour(hour timestamptz, with_bills boolean)
RETURNS TABLE (
	commitment text, accelerator text, region text, chip_hours numeric, used_chip_hours numeric, cost numeric,
	unused_cost numeric, currency text, provider text, unknown_chip_hours numeric, basis text)
	AS 'MODULE_PATHNAME', 'tco_commitment_in_hour' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SET jit = off ROWS 5;
COMMENT ON FUNCTION tco_internal.commitment_in_hour(timestamptz, boolean) IS 'the rows of tco.commitment_hour for one hour, or only their estimates';

CREATE VIEW tco.commitment_hour AS
SELECT commitment, hour, accelerator, region, chip_hours, used_chip_hours, cost, unused_cost, currency, provider,
	unknown_chip_hours, basis
FROM tco_internal.each_hour(tco_internal.ledger_days()) hour, tco_internal.commitment_in_hour(hour, true);
COMMENT ON VIEW tco.commitment_hour IS
	'the use and cost of each commitment in each hour. It includes commitments that appear only as a fee on a bill';
COMMENT ON COLUMN tco.commitment_hour.commitment IS 'the name of the commitment';
COMMENT ON COLUMN tco.commitment_hour.hour IS 'the start of the UTC hour';
COMMENT ON COLUMN tco.commitment_hour.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.commitment_hour.region IS 'the cloud region';
COMMENT ON COLUMN tco.commitment_hour.chip_hours IS 'the chip-hours that the commitment paid for';
COMMENT ON COLUMN tco.commitment_hour.used_chip_hours IS
	'the part of chip_hours that was allocated, whether busy or idle; NULL if that is unknown';
COMMENT ON COLUMN tco.commitment_hour.cost IS 'the whole cost of the hour, including its share of the upfront payment';
COMMENT ON COLUMN tco.commitment_hour.unused_cost IS
	'the cost of the part that is known to have gone unused; NULL if nothing is known';
COMMENT ON COLUMN tco.commitment_hour.currency IS 'the currency of both costs';
COMMENT ON COLUMN tco.commitment_hour.provider IS 'the provider that the commitment is with';
COMMENT ON COLUMN tco.commitment_hour.unknown_chip_hours IS
	'the part of chip_hours for which neither measurements nor a bill show whether it was used';
COMMENT ON COLUMN tco.commitment_hour.basis IS
	'where the cost comes from: bill, or meter for an estimate from the commitment''s rate';

-- Bills beside their estimates.

CREATE FUNCTION tco_internal.reconciliation_on(on_day date)
RETURNS TABLE (
	day date, kind text, project text, region text, accelerator text, status text, is_bill_complete boolean,
	metered_chip_hours numeric, billed_chip_hours numeric, metered_cost numeric, metered_currency text,
	billed_cost numeric, billed_currency text, difference numeric, quantity_difference numeric,
	rate_difference numeric, credits numeric, provider text, name text)
	AS 'MODULE_PATHNAME', 'tco_reconciliation_on' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SET jit = off ROWS 50;
COMMENT ON FUNCTION tco_internal.reconciliation_on(date) IS 'the rows of tco.reconciliation for one UTC day';

CREATE FUNCTION tco_internal.converted_difference(
	day date, status text, difference numeric, metered numeric, metered_currency text, billed numeric, billed_currency text) RETURNS numeric
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE WHEN status = 'currencies differ'
	THEN tco_private.converted(billed, billed_currency, day) - tco_private.converted(metered, metered_currency, day)
	ELSE tco_private.converted(difference, coalesce(billed_currency, metered_currency), day) END;
COMMENT ON FUNCTION tco_internal.converted_difference(date, text, numeric, numeric, text, numeric, text) IS
	'a bill less its estimate, in the reporting currency';

CREATE VIEW tco.reconciliation AS
SELECT d.day, kind, project, region, accelerator, status, is_bill_complete, metered_chip_hours, billed_chip_hours,
	metered_cost, metered_currency, billed_cost, billed_currency, difference, quantity_difference, rate_difference, credits,
	provider, name, tco_private.converted(metered_cost, metered_currency, d.day) AS reporting_metered_cost,
	tco_private.converted(billed_cost, billed_currency, d.day) AS reporting_billed_cost,
	tco_internal.converted_difference(d.day, status, difference, metered_cost, metered_currency, billed_cost, billed_currency) AS reporting_difference,
	tco_private.reporting_currency() AS reporting_currency
FROM tco_internal.each_day(tco_internal.ledger_days()) d (day), tco_internal.reconciliation_on(d.day);
COMMENT ON VIEW tco.reconciliation IS
	'compares each day''s estimated cost with the bill, for TPUs, cloud clusters and commitments. It needs no refresh';
COMMENT ON COLUMN tco.reconciliation.day IS 'the UTC day of use';
COMMENT ON COLUMN tco.reconciliation.kind IS 'what is compared: usage for TPUs, cluster for a cloud cluster, or commitment';
COMMENT ON COLUMN tco.reconciliation.project IS 'the project id; NULL for a commitment';
COMMENT ON COLUMN tco.reconciliation.region IS 'the cloud region';
COMMENT ON COLUMN tco.reconciliation.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.reconciliation.status IS
	'the result: match, differs, not billed, not metered (billed but not estimated), unpriced, currencies differ or spans days';
COMMENT ON COLUMN tco.reconciliation.is_bill_complete IS
	'false while more of the day''s bill may arrive, or if no bill is loaded';
COMMENT ON COLUMN tco.reconciliation.metered_chip_hours IS 'the chip-hours that tco estimated';
COMMENT ON COLUMN tco.reconciliation.billed_chip_hours IS 'the chip-hours on the bill';
COMMENT ON COLUMN tco.reconciliation.metered_cost IS
	'the estimated cost, at the prices of catalog() and the rates of your commitments';
COMMENT ON COLUMN tco.reconciliation.metered_currency IS 'the currency of metered_cost';
COMMENT ON COLUMN tco.reconciliation.billed_cost IS
	'the cost on the bill, after credits; in a row that has a name, the effective cost';
COMMENT ON COLUMN tco.reconciliation.billed_currency IS 'the currency of billed_cost';
COMMENT ON COLUMN tco.reconciliation.difference IS 'billed_cost less metered_cost; NULL if they cannot be compared';
COMMENT ON COLUMN tco.reconciliation.quantity_difference IS
	'the part of difference that comes from different chip-hours, at the estimated rate';
COMMENT ON COLUMN tco.reconciliation.rate_difference IS 'the part of difference that comes from a different rate, before credits';
COMMENT ON COLUMN tco.reconciliation.credits IS 'the part of difference that comes from credits';
COMMENT ON COLUMN tco.reconciliation.provider IS 'the provider that bills it';
COMMENT ON COLUMN tco.reconciliation.name IS 'the cloud cluster, or the commitment that has a bill_source';
COMMENT ON COLUMN tco.reconciliation.reporting_metered_cost IS
	'the estimated cost in the reporting currency; NULL without an exchange rate';
COMMENT ON COLUMN tco.reconciliation.reporting_billed_cost IS 'The billed cost in the reporting currency. NULL without a rate.';
COMMENT ON COLUMN tco.reconciliation.reporting_difference IS
	'The difference in the reporting currency, also where the estimate and the bill have different currencies.';
COMMENT ON COLUMN tco.reconciliation.reporting_currency IS
	'the reporting currency, as set in tco.showback_policy; if none is set and all cost is in one currency, that currency';

-- The rates that were really paid.

CREATE FUNCTION tco_internal.billed_chips_on(day date)
RETURNS TABLE (provider text, region text, accelerator text, plan text, currency text, chip_hours numeric, cost numeric)
	AS 'MODULE_PATHNAME', 'tco_billed_chips_on' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SET jit = off ROWS 50;
COMMENT ON FUNCTION tco_internal.billed_chips_on(date) IS 'a UTC day''s part of the accelerator rows of the bills';

/*
 * A bill does not say which term covered an hour, so all commitments are one plan here.
 *
 * The list price is that of the same plan if there is one, and else that on demand, which another plan may be far below.
 * Any region's will do, since regions differ by much less than a miscount does.
 */
CREATE FUNCTION tco_internal.paid_rates(days daterange)
RETURNS TABLE (
	month date, provider text, region text, accelerator text, plan text, currency text, chip_hours numeric, effective_cost numeric,
	rate numeric, list_rate numeric, is_far_from_list boolean, reporting_cost numeric, reporting_rate numeric, unconverted_cost numeric)
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SET jit = off
BEGIN ATOMIC
	WITH list AS MATERIALIZED (
		SELECT provider, region, accelerator, CASE WHEN starts_with(plan, 'commit') THEN 'committed' ELSE plan END AS plan,
			tco.amount(price) AS rate, tstzrange(valid_from, valid_to) AS during
		FROM tco.list_price
	)
	SELECT month, m.provider, m.region, m.accelerator, m.plan, currency, chip_hours, cost, m.rate,
		l.rate, m.rate >= l.rate * 3 OR m.rate * CASE WHEN l.plan = m.plan THEN 3 ELSE 10 END <= l.rate,
		converted, CASE WHEN m.rate IS NOT NULL AND unconverted = 0 THEN tco_internal.ratio(converted, chip_hours) END, unconverted
	FROM (
		SELECT tco_internal.month_of(day) AS month, provider, coalesce(region, '*') AS region, accelerator,
			CASE WHEN starts_with(plan, 'commit') THEN 'committed' ELSE plan END AS plan, currency,
			trim_scale(sum(chip_hours)) AS chip_hours, trim_scale(sum(cost)) AS cost, max(day) AS last_day,
			trim_scale(sum(tco_private.converted(cost, currency, day))) AS converted,
			trim_scale(sum(tco_private.unconverted(cost, currency, day))) AS unconverted,
			CASE WHEN sum(chip_hours) > 0 AND sum(cost) > 0 THEN tco_internal.ratio(sum(cost), sum(chip_hours)) END AS rate
		FROM tco_internal.each_day(tco_internal.ledger_days(days)) day, tco_internal.billed_chips_on(day)
		GROUP BY 1, 2, 3, 4, 5, 6
	) m
	LEFT JOIN LATERAL (
		SELECT l.plan, c.rate FROM list l, LATERAL (SELECT tco_private.convert(l.rate, 'USD', m.currency, m.last_day)) c (rate)
		WHERE (l.provider, l.accelerator) = (m.provider, m.accelerator) AND l.plan IN (m.plan, 'on_demand')
			AND l.during @> tco_internal.midnight(m.month)
		ORDER BY l.plan = m.plan DESC, l.region = m.region DESC, abs(c.rate - m.rate), c.rate
		LIMIT 1) l ON true;
END;
COMMENT ON FUNCTION tco_internal.paid_rates(daterange) IS 'the rates paid on some days, by month, beside list prices';

CREATE FUNCTION tco_private.billed_chips()
RETURNS TABLE (
	month date, provider text, region text, accelerator text, plan text, currency text, chip_hours numeric, effective_cost numeric,
	rate numeric, list_rate numeric, is_far_from_list boolean, reporting_cost numeric, reporting_rate numeric, unconverted_cost numeric)
LANGUAGE sql STABLE PARALLEL RESTRICTED SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
	SELECT * FROM tco_internal.paid_rates('(,)');
END;
COMMENT ON FUNCTION tco_private.billed_chips() IS 'that for all days, for a role that may read only tco.paid_rate';

CREATE VIEW tco.paid_rate AS
SELECT month, provider, region, accelerator, plan, chip_hours, effective_cost, rate, currency,
	tco.make_price(rate, currency, 'chip-hour') AS price,
	tco_internal.midnight(month) AS valid_from,
	tco_internal.midnight(lead(month) OVER (
		PARTITION BY provider, region, accelerator, plan, currency ORDER BY month)) AS valid_to,
	list_rate, is_far_from_list, reporting_cost, reporting_rate, tco_private.reporting_currency() AS reporting_currency, unconverted_cost
FROM tco_private.billed_chips();
COMMENT ON VIEW tco.paid_rate IS
	'what a chip-hour really cost in each month according to the bills, including hosts, credits and commitment fees. It needs '
	'no refresh';
COMMENT ON COLUMN tco.paid_rate.month IS 'the first day of the UTC month of use';
COMMENT ON COLUMN tco.paid_rate.provider IS 'the provider that billed the chips';
COMMENT ON COLUMN tco.paid_rate.region IS 'the region, or * if the bill gives none';
COMMENT ON COLUMN tco.paid_rate.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.paid_rate.plan IS 'the pricing plan; committed for every kind of commitment';
COMMENT ON COLUMN tco.paid_rate.chip_hours IS 'the chip-hours that were used';
COMMENT ON COLUMN tco.paid_rate.effective_cost IS
	'the effective cost of those chip-hours, including hosts, credits and commitment fees';
COMMENT ON COLUMN tco.paid_rate.rate IS 'effective_cost divided by chip_hours; NULL unless both are above 0';
COMMENT ON COLUMN tco.paid_rate.currency IS 'the currency of the cost and the rate';
COMMENT ON COLUMN tco.paid_rate.price IS 'the same rate, as a price';
COMMENT ON COLUMN tco.paid_rate.valid_from IS 'the start of the month';
COMMENT ON COLUMN tco.paid_rate.valid_to IS 'the start of the next month that has such charges; NULL for the last';
COMMENT ON COLUMN tco.paid_rate.list_rate IS
	'the list price of the plan, or the on-demand price if the plan has none, converted at the exchange rate of the last day of '
	'use; NULL without a price or an exchange rate';
COMMENT ON COLUMN tco.paid_rate.is_far_from_list IS
	'true if rate is several times above or below list_rate, which often means that the chip-hours are miscounted';
COMMENT ON COLUMN tco.paid_rate.reporting_cost IS 'the cost in the reporting currency, converted at each day''s exchange rate';
COMMENT ON COLUMN tco.paid_rate.reporting_rate IS
	'The cost per chip-hour in the reporting currency. NULL if a day has no exchange rate.';
COMMENT ON COLUMN tco.paid_rate.reporting_currency IS
	'the reporting currency, as set in tco.showback_policy; if none is set and all cost is in one currency, that currency';
COMMENT ON COLUMN tco.paid_rate.unconverted_cost IS
	'The part of effective_cost that reporting_cost leaves out because it has no exchange rate.';

-- What the ledger tells: the real cost of an hour, and rent that was paid while own chips were free.

CREATE FUNCTION tco_internal.pool_hours_on(day date, only_accelerator text)
RETURNS TABLE (
	hour timestamptz, kind text, pool text, provider text, region text, accelerator text, plan text, currency text,
	chip_hours numeric, allocated numeric, busy numeric, idle numeric, unallocated numeric, down numeric, unknown numeric,
	committed numeric, unpriced numeric, unsized numeric, cost numeric, committed_cost numeric, unreported_cost numeric)
	AS 'MODULE_PATHNAME', 'tco_pool_hours_on' LANGUAGE C STABLE PARALLEL RESTRICTED SET jit = off ROWS 100;
COMMENT ON FUNCTION tco_internal.pool_hours_on(date, text) IS
	'a UTC day of the ledger, added up by hour and pool; for one accelerator, only its hours are right, and not its money';

CREATE FUNCTION tco_internal.days_between(from_time timestamptz, to_time timestamptz) RETURNS SETOF date
LANGUAGE sql STABLE STRICT PARALLEL SAFE ROWS 30
BEGIN ATOMIC
	SELECT tco_internal.each_day(tco_internal.ledger_days(tco_internal.days_of(from_time, to_time)))
	WHERE tco_internal.check_period(from_time, to_time);
END;
COMMENT ON FUNCTION tco_internal.days_between(timestamptz, timestamptz) IS 'the ledger''s days in a period, or an error if it is not one';

CREATE TYPE tco.ledger_rates_result AS (
	pool text,
	accelerator text,
	chip_hours numeric,
	allocated_chip_hours numeric,
	busy_chip_hours numeric,
	unknown_chip_hours numeric,
	unpriced_chip_hours numeric,
	unsized_hours numeric,
	cost numeric,
	per_paid_hour numeric,
	per_allocated_hour numeric,
	per_busy_hour numeric,
	currency text
);
COMMENT ON TYPE tco.ledger_rates_result IS 'a row of ledger_rates(): one pool and kind of chip';
COMMENT ON COLUMN tco.ledger_rates_result.pool IS
	'the pool, cloud cluster or commitment whose use is measured, or else the provider';
COMMENT ON COLUMN tco.ledger_rates_result.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.ledger_rates_result.chip_hours IS 'the chip-hours paid for';
COMMENT ON COLUMN tco.ledger_rates_result.allocated_chip_hours IS 'the chip-hours that a team is known to have held';
COMMENT ON COLUMN tco.ledger_rates_result.busy_chip_hours IS 'the chip-hours that are known to have done work';
COMMENT ON COLUMN tco.ledger_rates_result.unknown_chip_hours IS 'the chip-hours whose activity was not measured';
COMMENT ON COLUMN tco.ledger_rates_result.unpriced_chip_hours IS 'the chip-hours that have no price, and so are not in cost';
COMMENT ON COLUMN tco.ledger_rates_result.unsized_hours IS 'the hours in which a TPU of unknown size ran; no cost includes them';
COMMENT ON COLUMN tco.ledger_rates_result.cost IS 'the cost of the chip-hours that have a price';
COMMENT ON COLUMN tco.ledger_rates_result.per_paid_hour IS 'the cost for each chip-hour paid for';
COMMENT ON COLUMN tco.ledger_rates_result.per_allocated_hour IS
	'the cost for each allocated chip-hour. It leaves out the hours for which the pool reported nothing';
COMMENT ON COLUMN tco.ledger_rates_result.per_busy_hour IS
	'the cost for each busy chip-hour. Allocated hours of unknown activity are assumed to be as busy as the measured ones';
COMMENT ON COLUMN tco.ledger_rates_result.currency IS 'the currency of the cost and the rates';

-- Hours that nothing reported are left out of the last two rates. Held hours of unknown activity are taken to be as
-- busy as the measured ones, so that a few measured hours do not carry the whole pool's cost.
CREATE FUNCTION tco.ledger_rates(from_time timestamptz, to_time timestamptz) RETURNS SETOF tco.ledger_rates_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED ROWS 10 SET jit = off
BEGIN ATOMIC
	SELECT pool, accelerator, trim_scale(sum(chip_hours)), trim_scale(sum(allocated) FILTER (WHERE chip_hours IS NOT NULL)),
		trim_scale(sum(busy) FILTER (WHERE chip_hours IS NOT NULL)), trim_scale(sum(unknown) FILTER (WHERE chip_hours IS NOT NULL)),
		trim_scale(sum(unpriced) FILTER (WHERE chip_hours IS NOT NULL)), sum(unsized), trim_scale(sum(cost)),
		tco_internal.ratio(sum(cost), sum(chip_hours - unpriced)),
		tco_internal.ratio(sum(cost - unreported_cost), sum(allocated - unpriced)),
		tco_internal.ratio(sum(cost - unreported_cost) * sum(busy + idle), sum(allocated - unpriced) * sum(busy)),
		currency
	FROM tco_internal.days_between(from_time, to_time) day, tco_internal.pool_hours_on(day, NULL)
	WHERE hour >= from_time AND hour < to_time
	GROUP BY provider, pool, accelerator, currency
	ORDER BY provider, pool, accelerator, currency;
END;
COMMENT ON FUNCTION tco.ledger_rates(timestamptz, timestamptz) IS
	'the cost of a paid, an allocated and a busy hour, for each pool and each provider''s kind of chip';

CREATE TYPE tco.avoidable_rent_result AS (
	hour timestamptz,
	accelerator text,
	rented_chip_hours numeric,
	unallocated_chip_hours numeric,
	avoidable_chip_hours numeric,
	avoidable_cost numeric,
	currency text
);
COMMENT ON TYPE tco.avoidable_rent_result IS 'a row of avoidable_rent(): one hour and kind of chip';
COMMENT ON COLUMN tco.avoidable_rent_result.hour IS 'the start of the UTC hour';
COMMENT ON COLUMN tco.avoidable_rent_result.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.avoidable_rent_result.rented_chip_hours IS
	'the chip-hours rented on demand, beyond what commitments covered';
COMMENT ON COLUMN tco.avoidable_rent_result.unallocated_chip_hours IS
	'the owned or committed chip-hours of the same kind that no team held';
COMMENT ON COLUMN tco.avoidable_rent_result.avoidable_chip_hours IS
	'the rented chip-hours that the unallocated ones could have replaced';
COMMENT ON COLUMN tco.avoidable_rent_result.avoidable_cost IS 'the rent paid for avoidable_chip_hours';
COMMENT ON COLUMN tco.avoidable_rent_result.currency IS 'the currency of that rent';

CREATE FUNCTION tco.avoidable_rent(from_time timestamptz, to_time timestamptz) RETURNS SETOF tco.avoidable_rent_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SET jit = off
BEGIN ATOMIC
	SELECT hour, accelerator, trim_scale(rented), trim_scale(free), tco_internal.ratio(rented * least(free, all_rented), all_rented),
		tco_internal.ratio(rent * least(free, all_rented), all_rented), currency
	FROM (
		SELECT hour, accelerator, currency, sum(r.chip_hours) AS rented, sum(r.cost) AS rent,
			sum(sum(r.chip_hours)) OVER chips AS all_rented,
			sum(sum(unallocated) FILTER (WHERE kind IN ('owned', 'commitment'))) OVER chips AS free
		FROM tco_internal.days_between(from_time, to_time) day, tco_internal.pool_hours_on(day, NULL) p
		LEFT JOIN LATERAL (
			SELECT p.chip_hours - committed AS chip_hours, p.cost - committed_cost AS cost
			WHERE kind <> 'commitment' AND tco_internal.takes_commitment(plan)) r ON true
		WHERE hour >= from_time AND hour < to_time
		GROUP BY hour, accelerator, currency
		WINDOW chips AS (PARTITION BY hour, accelerator)) h
	WHERE rented > 0 AND free > 0
	ORDER BY hour, accelerator, currency;
END;
COMMENT ON FUNCTION tco.avoidable_rent(timestamptz, timestamptz) IS
	'lists the hours in which you rented chips on demand while owned or committed chips of the same kind were unallocated';

-- Showback: cost by team and month, to the cent.

CREATE FUNCTION tco_internal.idle_policy(value text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN tco_internal.choice(value, 'idle', '{holder, apart, proportional, even, pool}');
COMMENT ON FUNCTION tco_internal.idle_policy(text) IS 'a checked policy for idle cost';

CREATE FUNCTION tco_internal.shared_policy(value text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN tco_internal.choice(value, 'shared', '{apart, proportional, even}');
COMMENT ON FUNCTION tco_internal.shared_policy(text) IS 'a checked policy for shared cost';

CREATE TABLE tco.showback_policy (
	idle text NOT NULL DEFAULT 'holder' CHECK (tco_internal.idle_policy(idle) = idle),
	shared text NOT NULL DEFAULT 'apart' CHECK (tco_internal.shared_policy(shared) = shared),
	currency text CHECK (tco_internal.check_currency(currency, 'currency'))
);
CREATE UNIQUE INDEX showback_policy_has_one_row ON tco.showback_policy ((true));
COMMENT ON INDEX tco.showback_policy_has_one_row IS 'refuses a second row';
ALTER TABLE tco.showback_policy REPLICA IDENTITY FULL;
COMMENT ON TABLE tco.showback_policy IS
	'who pays for idle and shared cost, and the reporting currency. You may insert one row; without it, the defaults apply';
COMMENT ON COLUMN tco.showback_policy.idle IS
	'who pays for idle cost: holder for the team that held the chips; pool to also share a pool''s unallocated and down time '
	'among the teams that used it; apart to show it all as (idle); or proportional or even to spread it over the teams';
COMMENT ON COLUMN tco.showback_policy.shared IS
	'who pays for shared cost: apart to show it as (shared), or proportional or even to spread it over the teams';
COMMENT ON COLUMN tco.showback_policy.currency IS
	'The reporting currency, which the report views convert to. If it is NULL and all cost is in one currency, they use that one.';
SELECT pg_catalog.pg_extension_config_dump('tco.showback_policy', '');

CREATE VIEW tco_internal.current_policy AS
SELECT coalesce(min(idle), 'holder') AS idle, coalesce(min(shared), 'apart') AS shared FROM tco.showback_policy;
COMMENT ON VIEW tco_internal.current_policy IS 'the one row of tco.showback_policy, or the defaults';

CREATE TYPE tco.showback_result AS (
	month date,
	team text,
	direct_cost numeric,
	idle_cost numeric,
	shared_cost numeric,
	cost numeric,
	currency text,
	unpriced_chip_hours numeric,
	unsized_hours numeric,
	policy text
);
COMMENT ON TYPE tco.showback_result IS 'a row of showback() or combine_showback(): one team''s cost in one month and currency';
COMMENT ON COLUMN tco.showback_result.month IS 'the first day of the month';
COMMENT ON COLUMN tco.showback_result.team IS
	'the team; or (unowned) for cost that no rule assigns, (idle) for idle cost that no team pays for, or (shared)';
COMMENT ON COLUMN tco.showback_result.direct_cost IS 'the cost of the team''s own use';
COMMENT ON COLUMN tco.showback_result.idle_cost IS
	'the cost of idle, unallocated and down time that the team pays for under the policy';
COMMENT ON COLUMN tco.showback_result.shared_cost IS 'the shared cost that the team pays for under the policy';
COMMENT ON COLUMN tco.showback_result.cost IS
	'the sum of direct_cost, idle_cost and shared_cost; NULL in a row for use that has no price';
COMMENT ON COLUMN tco.showback_result.currency IS 'the currency of the costs';
COMMENT ON COLUMN tco.showback_result.unpriced_chip_hours IS 'the chip-hours that have no price, and so are not in cost';
COMMENT ON COLUMN tco.showback_result.unsized_hours IS 'the hours in which a TPU of unknown size ran; no cost includes them';
COMMENT ON COLUMN tco.showback_result.policy IS 'the policy for idle and shared cost that was applied';

CREATE TYPE tco_internal.team_total AS (
	team text, cost numeric, idle_cost numeric, unpriced_chip_hours numeric, unsized_hours numeric,
	idle_pool text, unheld_cost numeric, held_chip_hours numeric
);
COMMENT ON TYPE tco_internal.team_total IS 'part of a team''s exact spend in one month and currency';

-- Under policy pool, a pool's unallocated and down cost moves to the teams that held its chips, if any did.
CREATE FUNCTION tco_internal.team_totals(parts tco_internal.team_total[], idle text) RETURNS SETOF tco_internal.team_total
LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 20
BEGIN ATOMIC
	SELECT team, sum(cost + moved), sum(idle_cost + moved), sum(unpriced), sum(unsized), NULL, NULL::numeric, NULL::numeric
	FROM (
		SELECT *, CASE WHEN idle = 'pool' AND sum(held) OVER pool > 0 THEN
			tco_internal.part_of(sum(unheld) OVER pool, sum(held) OVER so_far, sum(held) OVER pool)
				- tco_internal.part_of(sum(unheld) OVER pool, sum(held) OVER so_far - held, sum(held) OVER pool) - unheld
			ELSE 0 END AS moved
		FROM (
			SELECT team, idle_pool, sum(cost) AS cost, sum(idle_cost) AS idle_cost, sum(unpriced_chip_hours) AS unpriced,
				sum(unsized_hours) AS unsized, sum(unheld_cost) AS unheld, sum(held_chip_hours) FILTER (WHERE idle_pool IS NOT NULL) AS held
			FROM unnest(parts) GROUP BY team, idle_pool) p
		WINDOW pool AS (PARTITION BY idle_pool), so_far AS (pool ORDER BY team COLLATE "C")) m
	GROUP BY team;
END;
COMMENT ON FUNCTION tco_internal.team_totals(tco_internal.team_total[], text) IS 'one total for each team';

/*
 * The exact parts are rounded to cents along a running total, so that they add up to the rounded
 * whole. The idle and shared pools are then spread with allocate(), if there is a team to bear them.
 */
CREATE FUNCTION tco_internal.apply_policy(
	month date, currency text, totals tco_internal.team_total[], idle text, shared text)
RETURNS SETOF tco.showback_result
LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 5 SET jit = off
BEGIN ATOMIC
	WITH team AS (
		SELECT * FROM tco_internal.team_totals(totals, idle)
	), exact AS (
		SELECT p.team, p.part, sum(p.amount) AS amount
		FROM team t, LATERAL (VALUES
			(t.team, CASE t.team WHEN '(idle)' THEN 'idle' WHEN '(shared)' THEN 'shared' ELSE 'direct' END, t.cost - t.idle_cost),
			(CASE WHEN idle IN ('holder', 'pool') THEN t.team ELSE '(idle)' END, 'idle', t.idle_cost)) p (team, part, amount)
		WHERE p.amount <> 0
		GROUP BY p.team, p.part
	), cents AS MATERIALIZED (
		SELECT team, part, round(sum(amount) OVER w, 2) - round(sum(amount) OVER w - amount, 2) AS amount
		FROM exact
		WINDOW w AS (ORDER BY team COLLATE "C", part COLLATE "C")
	), bearers AS MATERIALIZED (
		SELECT array_agg(team ORDER BY team COLLATE "C") AS teams,
			array_agg(greatest(coalesce(c.amount, 0), 0) ORDER BY team COLLATE "C") AS proportional, array_agg(1::numeric) AS even
		FROM team t
		LEFT JOIN (SELECT * FROM cents WHERE part = 'direct') c USING (team)
		WHERE team NOT IN ('(unowned)', '(idle)', '(shared)') AND t.cost <> 0
	), spread AS (
		SELECT s.team, c.part, s.amount
		FROM cents c, bearers b,
			LATERAL (SELECT CASE CASE c.team WHEN '(idle)' THEN idle WHEN '(shared)' THEN shared END
				WHEN 'proportional' THEN b.proportional WHEN 'even' THEN b.even END) w (weights),
			unnest(CASE WHEN weights IS NULL THEN ARRAY[c.team] ELSE b.teams END,
				coalesce(tco.allocate(c.amount, weights), ARRAY[c.amount])) s (team, amount)
		UNION ALL
		SELECT team, 'unpriced', unpriced_chip_hours FROM team WHERE unpriced_chip_hours > 0
		UNION ALL
		SELECT team, 'unsized', unsized_hours FROM team WHERE unsized_hours > 0
	)
	SELECT month, team,
		coalesce(sum(amount) FILTER (WHERE part = 'direct'), zero),
		coalesce(sum(amount) FILTER (WHERE part = 'idle'), zero),
		coalesce(sum(amount) FILTER (WHERE part = 'shared'), zero),
		coalesce(sum(amount) FILTER (WHERE part IN ('direct', 'idle', 'shared')), zero), currency,
		trim_scale(coalesce(sum(amount) FILTER (WHERE part = 'unpriced'), 0)),
		coalesce(sum(amount) FILTER (WHERE part = 'unsized'), 0),
		'idle: ' || idle || ', shared: ' || shared
	FROM spread, LATERAL (SELECT CASE WHEN currency IS NOT NULL THEN 0.00 END) z (zero)
	GROUP BY team, zero;
END;
COMMENT ON FUNCTION tco_internal.apply_policy(date, text, tco_internal.team_total[], text, text) IS
	'one month and currency of showback; use without any price has no currency, and NULL costs';

-- The last places are dropped, so that how the days were split up before converting cannot tip a cent.
CREATE FUNCTION tco_internal.converted_sum(converted numeric, original numeric, currency text, target text) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(CASE WHEN currency <> target THEN round(converted, 8) END, original);
COMMENT ON FUNCTION tco_internal.converted_sum(numeric, numeric, text, text) IS
	'a sum of converted amounts as showback takes it, or the original sum if they have no rate or need none';

-- A total has the day and the currency at its place in the other arrays. One without a rate stays in its own currency.
CREATE FUNCTION tco_internal.convert_totals(days date[], currencies text[], totals tco_internal.team_total[], target text)
RETURNS TABLE (original_currency text, currency text, total tco_internal.team_total)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 50 SET jit = off
BEGIN ATOMIC
	SELECT t.currency, CASE WHEN is_converted THEN target ELSE t.currency END, (team,
		tco_internal.converted_sum(sum(tco_private.convert(cost, t.currency, target, day)), sum(cost), t.currency, target),
		tco_internal.converted_sum(sum(tco_private.convert(idle_cost, t.currency, target, day)), sum(idle_cost), t.currency, target),
		sum(unpriced), sum(unsized), pool || coalesce(t.currency, ''),
		tco_internal.converted_sum(sum(tco_private.convert(unheld, t.currency, target, day)), sum(unheld), t.currency, target),
		sum(held))::tco_internal.team_total
	FROM unnest(days, currencies, totals) t (day, currency, team, cost, idle_cost, unpriced, unsized, pool, unheld, held),
		LATERAL (SELECT t.currency <> target AND tco_private.convert(0, t.currency, target, day) IS NOT NULL) c (is_converted)
	GROUP BY t.currency, is_converted, team, pool;
END;
COMMENT ON FUNCTION tco_internal.convert_totals(date[], text[], tco_internal.team_total[], text) IS
	'teams'' totals in a target currency, each day at its own rate; with no target, in their own';

CREATE FUNCTION tco_internal.team_totals_on(day date)
RETURNS TABLE (
	currency text, team text, cost numeric, idle_cost numeric, unpriced_chip_hours numeric, unsized_hours numeric,
	idle_pool text, unheld_cost numeric, held_chip_hours numeric)
	AS 'MODULE_PATHNAME', 'tco_team_totals_on' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SET jit = off ROWS 20;
COMMENT ON FUNCTION tco_internal.team_totals_on(date) IS 'a UTC day of all spend, by team and pool';

CREATE FUNCTION tco_internal.showback(from_date date, to_date date, options jsonb) RETURNS SETOF tco.showback_result
LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	policy record;
	known CONSTANT text[] := '{idle, shared, currency}';
	target text := tco_internal.currency_code(tco_internal.option_text(options, known, 'currency'), 'options.currency');
	line tco.showback_result;
	without_rate text[] := '{}';
BEGIN
	PERFORM tco_internal.check_period(tco_internal.midnight(from_date), tco_internal.midnight(to_date));
	IF to_date - from_date > 36600 THEN
		PERFORM tco_internal.refuse('to_date', 'within 100 years of from_date', to_date::text, 'Check its year.');
	END IF;
	SELECT tco_internal.idle_policy(tco_internal.option_text(options, known, 'idle')) AS idle,
		tco_internal.shared_policy(tco_internal.option_text(options, known, 'shared')) AS shared
	INTO policy;

	FOR line IN
		SELECT c.*
		FROM (
			SELECT month, array_agg(day) AS days, array_agg(currency) AS currencies,
				array_agg((team, cost, idle_cost, unpriced, unsized, idle_pool, unheld, held)::tco_internal.team_total) AS totals
			FROM (
				SELECT tco_internal.month_of(day) AS month, CASE WHEN currency <> target THEN day END AS day, currency, team, idle_pool,
					sum(cost) AS cost, sum(idle_cost) AS idle_cost, sum(unpriced_chip_hours) AS unpriced, sum(unsized_hours) AS unsized,
					sum(unheld_cost) AS unheld, sum(held_chip_hours) AS held
				FROM tco_internal.each_day(tco_internal.ledger_days(daterange(from_date, to_date))) day, tco_internal.team_totals_on(day)
				GROUP BY 1, 2, 3, 4, 5) t
			GROUP BY month) m,
		LATERAL (
			SELECT currency, array_agg(total) AS totals
			FROM tco_internal.convert_totals(m.days, m.currencies, m.totals, target) GROUP BY currency) x,
		tco_internal.policy_of(m.month) p,
		tco_internal.apply_policy(m.month, x.currency, x.totals, coalesce(policy.idle, p.idle), coalesce(policy.shared, p.shared)) c
		ORDER BY c.month, c.currency, c.team COLLATE "C"
	LOOP
		IF line.currency <> target AND line.currency <> ALL (without_rate) AND tco_internal.sees_team(line.team) THEN
			without_rate := without_rate || line.currency;
			RAISE WARNING USING MESSAGE = format('some cost in %s has no rate to %s, and is in rows of its own', line.currency, target),
				HINT = 'Add the rates to tco.exchange_rate. Until then, add up cost by currency.';
		END IF;
		RETURN NEXT line;
	END LOOP;
END
$$;
COMMENT ON FUNCTION tco_internal.showback(date, date, jsonb) IS 'the showback of all teams';

CREATE FUNCTION tco_private.showback(from_date date, to_date date, options jsonb) RETURNS SETOF tco.showback_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SECURITY DEFINER SET search_path = pg_catalog, pg_temp
RETURN tco_internal.showback(from_date, to_date, options);
COMMENT ON FUNCTION tco_private.showback(date, date, jsonb) IS 'that, for a team role, which can read no table';

-- The SET clause prevents inlining, which would let a caller's conditions see the rows before the filter does.
CREATE FUNCTION tco.showback(from_date date, to_date date, options jsonb = '{}') RETURNS SETOF tco.showback_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SET jit = off
BEGIN ATOMIC
	SELECT * FROM tco_internal.showback(from_date, to_date, options) WHERE tco_internal.sees_all_teams()
	UNION ALL
	SELECT * FROM tco_private.showback(from_date, to_date, tco_internal.team_options(options))
	WHERE NOT tco_internal.sees_all_teams() AND tco_internal.has_team_grant(team);
END;
COMMENT ON FUNCTION tco.showback(date, date, jsonb) IS
	'returns cost by team and month, and needs no refresh. The options idle and shared override tco.showback_policy, or the policy that a closed month keeps. The option '
	'currency converts each day''s cost at that day''s exchange rate; cost that has no rate stays in its own currency, with a '
	'warning';

-- What each TPU costs now.

CREATE VIEW tco_internal.running_tpu AS
WITH running AS MATERIALIZED (
	SELECT t.*, s.plan, s.labels
	FROM tco_internal.tpu_span s,
		LATERAL (SELECT * FROM tco_internal.tpu WHERE tpu_id = s.tpu_id OFFSET 0) t
	WHERE s.to_time IS NULL AND s.billed
), pool AS (
	SELECT accelerator, region, sum(chips) AS chips, min(starts_at) AS since, min(currency) AS currency,
		sum(chips * rate + tco_internal.part_of(
			upfront, 3600000000, tco_internal.microseconds(starts_at, ends_at))) AS hourly_cost
	FROM tco_internal.commitments()
	WHERE is_metered AND starts_at <= now() AND now() < ends_at
	GROUP BY accelerator, region
), priced AS (
	SELECT r.*, p.chips AS pool_chips, p.hourly_cost AS pool_hourly_cost, p.since AS pool_since,
		sum(r.chips) OVER (PARTITION BY r.accelerator, p.region, p.chips) AS pool_running,
		coalesce(p.currency, tco.currency(price)) AS currency,
		CASE WHEN (tco.currency(price) <> p.currency) IS NOT TRUE THEN tco.amount(price) END AS price
	FROM running r
	CROSS JOIN tco.price_at((SELECT tco_internal.estate_catalog()), 'gcp', r.region, r.accelerator,
		tco_internal.priced_as(r.plan), now()) AS price
	-- As in the ledger, commitments for any region serve the regions that have none of their own.
	LEFT JOIN pool own ON (own.accelerator, own.region) = (r.accelerator, r.region)
	LEFT JOIN pool p ON p.accelerator = r.accelerator AND p.region IS NOT DISTINCT FROM own.region
		AND tco_internal.takes_commitment(r.plan)
)
SELECT priced.*, trim_scale(CASE
	WHEN pool_chips IS NULL THEN chips * price
	WHEN pool_chips >= pool_running THEN tco_internal.part_of(pool_hourly_cost, chips, pool_chips)
	ELSE tco_internal.part_of(pool_hourly_cost + (pool_running - pool_chips) * price, chips, pool_running)
	END) AS hourly_cost,
	own.region AS pool_region
FROM priced
LEFT JOIN (SELECT accelerator, region FROM pool) own USING (accelerator, region);
COMMENT ON VIEW tco_internal.running_tpu IS 'the TPUs that bill now, with their price and their pool of commitments';

CREATE VIEW tco.tpu AS
SELECT t.tpu_id::numeric, t.project, t.region, t.zone, t.name, t.accelerator, t.topology, t.chips::numeric,
	s.plan, CASE WHEN t.deleted_at IS NULL THEN s.state ELSE 'DELETED' END AS state,
	t.created_at, t.deleted_at,
	CASE WHEN r.tpu_id IS NOT NULL THEN r.hourly_cost
		WHEN t.deleted_at IS NOT NULL OR s.state <> 'UNWATCHED' THEN 0 END AS hourly_cost,
	CASE WHEN r.hourly_cost IS NOT NULL THEN r.currency END AS currency,
	s.labels, t.kind, t.machine, t.hosts::numeric, t.running_since, t.last_seen_at
FROM tco_internal.tpu t
LEFT JOIN LATERAL (
	SELECT * FROM tco_internal.tpu_span WHERE tpu_id = t.tpu_id ORDER BY from_time DESC LIMIT 1) s ON true
LEFT JOIN tco_internal.running_tpu r ON r.tpu_id = t.tpu_id;
COMMENT ON VIEW tco.tpu IS 'every TPU that a sync has seen, including deleted ones';
COMMENT ON COLUMN tco.tpu.tpu_id IS 'tco''s id for the TPU; a new TPU that reuses a name gets a new id';
COMMENT ON COLUMN tco.tpu.project IS 'the project id, or its number until the id is known';
COMMENT ON COLUMN tco.tpu.region IS 'the region of the TPU';
COMMENT ON COLUMN tco.tpu.zone IS 'the zone of the TPU';
COMMENT ON COLUMN tco.tpu.name IS 'the name of the TPU';
COMMENT ON COLUMN tco.tpu.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.tpu.topology IS 'the slice''s shape in chips, where Google gives it';
COMMENT ON COLUMN tco.tpu.chips IS 'the number of chips; NULL if neither the type nor the topology gives it';
COMMENT ON COLUMN tco.tpu.plan IS 'on_demand, spot, flex_start or reserved';
COMMENT ON COLUMN tco.tpu.state IS
	'the last state that Google reported; DELETED; or UNWATCHED once the TPU is outside every scope in tco.gcp_scope';
COMMENT ON COLUMN tco.tpu.created_at IS 'when the TPU was created';
COMMENT ON COLUMN tco.tpu.deleted_at IS 'when a sync found that the TPU was gone';
COMMENT ON COLUMN tco.tpu.hourly_cost IS
	'the current cost of an hour, with commitments applied; 0 if the TPU is not being billed, and NULL if the cost is unknown';
COMMENT ON COLUMN tco.tpu.currency IS 'the currency of a billed TPU''s hourly_cost';
COMMENT ON COLUMN tco.tpu.labels IS 'the TPU''s most recent labels';
COMMENT ON COLUMN tco.tpu.kind IS 'node for a whole slice of the TPU API; gke or gce for one host in GKE or Compute Engine';
COMMENT ON COLUMN tco.tpu.machine IS 'Google''s slice name or machine type';
COMMENT ON COLUMN tco.tpu.hosts IS 'the number of hosts, all of which must report before the TPU can count as idle';
COMMENT ON COLUMN tco.tpu.running_since IS 'since when the TPU has been billed without a break';
COMMENT ON COLUMN tco.tpu.last_seen_at IS 'the time of the last sync that listed the TPU';

-- What users set about findings: limits and snoozes.

CREATE TABLE tco.finding_threshold (
	project text PRIMARY KEY DEFAULT '*',
	idle_after interval,
	startup_grace interval,
	idle_duty_cycle numeric,
	idle_tensorcore numeric,
	long_running_after interval,
	temporary_after interval,
	temporary_words text[],
	underused_below numeric,
	unused_above numeric,
	look_back interval,
	down_after interval,
	unallocated_above numeric,
	CONSTRAINT periods_are_valid CHECK (CASE
		WHEN least(idle_after, look_back) < '5 minutes' OR greatest(idle_after, look_back) > '31 days'
		THEN tco_internal.refuse('idle_after and look_back', 'from 5 minutes to 31 days',
			concat_ws(', ', idle_after, look_back), 'Write them as in 6 hours, or NULL for the default.')
		WHEN least(startup_grace, long_running_after, temporary_after) < '0'
			OR greatest(startup_grace, long_running_after, temporary_after) > '100 years'
		THEN tco_internal.refuse('startup_grace, long_running_after and temporary_after', 'from 0 to 100 years',
			concat_ws(', ', startup_grace, long_running_after, temporary_after),
			'Write them as in 7 days, or NULL for the default.')
		ELSE true END),
	CONSTRAINT shares_are_valid CHECK (CASE
		WHEN least(idle_duty_cycle, idle_tensorcore, underused_below, unused_above) < 0
			OR greatest(idle_duty_cycle, idle_tensorcore, underused_below, unused_above) > 1
		THEN tco_internal.refuse('a share', 'from 0 to 1',
			concat_ws(', ', idle_duty_cycle, idle_tensorcore, underused_below, unused_above),
			'Write 20% as 0.2.')
		ELSE true END),
	CONSTRAINT pool_limits_are_valid CHECK (CASE
		WHEN down_after NOT BETWEEN '0' AND '100 years' THEN tco_internal.refuse('down_after', 'from 0 to 100 years',
			down_after::text, 'Write it as in 12 hours, or NULL for the default.')
		WHEN unallocated_above NOT BETWEEN 0 AND 1 THEN tco_internal.refuse('unallocated_above', 'from 0 to 1',
			unallocated_above::text, 'Write 50% as 0.5.')
		ELSE true END)
);
COMMENT ON TABLE tco.finding_threshold IS
	'your own thresholds for findings. You may fill this table. A NULL column takes its value from the row for project *, or '
	'else the default';
COMMENT ON COLUMN tco.finding_threshold.project IS 'the project or cluster that the row applies to, or * for all';
COMMENT ON COLUMN tco.finding_threshold.idle_after IS
	'how long a TPU, job or pod must be idle to become a finding; 6 hours by default';
COMMENT ON COLUMN tco.finding_threshold.startup_grace IS
	'the time after a start that does not count as idle; 30 minutes by default';
COMMENT ON COLUMN tco.finding_threshold.idle_duty_cycle IS
	'the duty cycle above which a chip is busy; 0.01 by default. For TPUs, a change applies only to new readings';
COMMENT ON COLUMN tco.finding_threshold.idle_tensorcore IS
	'the tensorcore utilization above which a TPU chip is busy; 0.005 by default. A change applies only to new readings';
COMMENT ON COLUMN tco.finding_threshold.long_running_after IS
	'how long a TPU may run before it is reported as long-running; 7 days by default';
COMMENT ON COLUMN tco.finding_threshold.temporary_after IS
	'the same limit for a TPU whose name or labels mark it as temporary; 1 day by default';
COMMENT ON COLUMN tco.finding_threshold.temporary_words IS
	'the lower-case words that mark a TPU as temporary if its name or a label has one';
COMMENT ON COLUMN tco.finding_threshold.underused_below IS
	'the mean duty cycle below which a TPU slice is underused; 0.2 by default';
COMMENT ON COLUMN tco.finding_threshold.unused_above IS
	'the unused share above which a commitment or reservation is reported; 0.1 by default';
COMMENT ON COLUMN tco.finding_threshold.look_back IS
	'the recent period over which underused and unused capacity is measured; 24 hours by default';
COMMENT ON COLUMN tco.finding_threshold.down_after IS 'how long a node may be down before it is reported; 24 hours by default';
COMMENT ON COLUMN tco.finding_threshold.unallocated_above IS
	'the unallocated share above which a pool is reported, if the same kind of chip is also rented; 0.5 by default';
SELECT pg_catalog.pg_extension_config_dump('tco.finding_threshold', '');

CREATE FUNCTION tco_internal.thresholds(project text) RETURNS SETOF tco.finding_threshold
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1
BEGIN ATOMIC
	SELECT thresholds.project,
		coalesce(p.idle_after, a.idle_after, '6 hours'),
		coalesce(p.startup_grace, a.startup_grace, '30 minutes'),
		coalesce(p.idle_duty_cycle, a.idle_duty_cycle, 0.01),
		coalesce(p.idle_tensorcore, a.idle_tensorcore, 0.005),
		coalesce(p.long_running_after, a.long_running_after, '7 days'),
		coalesce(p.temporary_after, a.temporary_after, '1 day'),
		coalesce(p.temporary_words, a.temporary_words, '{tmp,temp,temporary,test,scratch,debug,trial,poc}'),
		coalesce(p.underused_below, a.underused_below, 0.2),
		coalesce(p.unused_above, a.unused_above, 0.1),
		coalesce(p.look_back, a.look_back, '24 hours'),
		coalesce(p.down_after, a.down_after, '24 hours'),
		coalesce(p.unallocated_above, a.unallocated_above, 0.5)
	FROM (SELECT) AS defaults
	LEFT JOIN tco.finding_threshold a ON a.project = '*'
	LEFT JOIN tco.finding_threshold p ON p.project = thresholds.project;
END;
COMMENT ON FUNCTION tco_internal.thresholds(text) IS 'the limits in force for a project';

CREATE TABLE tco.finding_snooze (
	name text,
	project text DEFAULT '*',
	rule text DEFAULT '*',
	ends_at timestamptz NOT NULL DEFAULT 'infinity',
	reason text,
	PRIMARY KEY (name, project, rule),
	CONSTRAINT rule_is_known CHECK (CASE
		WHEN rule IN ('*', 'idle', 'long_running', 'underused', 'unused_commitment', 'unmeasured', 'node_down', 'unallocated') THEN true
		ELSE tco_internal.refuse('rule', 'idle, long_running, underused, unused_commitment, unmeasured, node_down or unallocated', rule,
			'Use * for every rule.') END)
);
COMMENT ON TABLE tco.finding_snooze IS 'the findings to hide until a given time. You fill this table';
COMMENT ON COLUMN tco.finding_snooze.name IS 'the name in the finding, or * for all';
COMMENT ON COLUMN tco.finding_snooze.project IS 'the project or cluster in the finding, or * for any';
COMMENT ON COLUMN tco.finding_snooze.rule IS 'the rule of the finding, such as idle, or * for all';
COMMENT ON COLUMN tco.finding_snooze.ends_at IS 'when the finding is shown again';
COMMENT ON COLUMN tco.finding_snooze.reason IS 'a note on why the finding is hidden';
SELECT pg_catalog.pg_extension_config_dump('tco.finding_snooze', '');

-- This returns a set so that it is inlined into its callers.
CREATE FUNCTION tco_internal.snoozes(name text, project text, rule text) RETURNS SETOF tco.finding_snooze
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT * FROM tco.finding_snooze s
	WHERE s.name IN ('*', snoozes.name) AND s.project IN ('*', snoozes.project) AND s.rule IN ('*', snoozes.rule) AND s.ends_at > now();
END;
COMMENT ON FUNCTION tco_internal.snoozes(text, text, text) IS 'the snoozes that hide a finding now';

-- The commands that findings propose.

CREATE FUNCTION tco_internal.shell_word(word text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN word COLLATE "C" ~ '^[A-Za-z0-9_.:/-]+$' THEN word
	ELSE '''' || replace(word, '''', $$'\''$$) || '''' END;
COMMENT ON FUNCTION tco_internal.shell_word(text) IS 'text as one word for a POSIX shell';

CREATE FUNCTION tco_internal.gcloud(command text, name text, project text, place_flag text, place text)
RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 'gcloud ' || command
	|| CASE WHEN starts_with(name, '-') THEN '' ELSE ' ' || tco_internal.shell_word(name) END
	|| ' --project=' || tco_internal.shell_word(project)
	|| ' --' || place_flag || '=' || tco_internal.shell_word(place)
	|| CASE WHEN starts_with(name, '-') THEN ' -- ' || tco_internal.shell_word(name) ELSE '' END;
COMMENT ON FUNCTION tco_internal.gcloud(text, text, text, text, text) IS
	'a command about a resource, in which no name can pass for syntax or a flag';

CREATE FUNCTION tco_internal.command_on(command text, name text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN command || CASE WHEN starts_with(name, '-') THEN ' -- ' ELSE ' ' END || tco_internal.shell_word(name);
COMMENT ON FUNCTION tco_internal.command_on(text, text) IS 'a command that ends in a name, which cannot pass for syntax or a flag';

-- What every kind of finding has in common.

CREATE TABLE tco_internal.open_finding (
	tpu_id numeric, project text, zone text, name text, rule text, since timestamptz, cost_so_far numeric,
	monthly_saving numeric, currency text, evidence text, action text,
	kind text, measured_at timestamptz, team text
);
COMMENT ON TABLE tco_internal.open_finding IS 'the findings as of the last refresh; every rule returns rows of this type';
ALTER TABLE tco_internal.open_finding REPLICA IDENTITY FULL;
SELECT pg_catalog.pg_extension_config_dump('tco_internal.open_finding', '');

CREATE FUNCTION tco_internal.is_shown(finding tco_internal.open_finding) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN NOT EXISTS (
	SELECT FROM unnest(ARRAY[(finding).name, CASE (finding).kind WHEN 'pod' THEN split_part((finding).name, '/', 2) END]) n,
		tco_internal.snoozes(n, (finding).project, (finding).rule));
COMMENT ON FUNCTION tco_internal.is_shown(tco_internal.open_finding) IS 'whether no snooze hides a finding; one for a pod may leave out its namespace';

-- A bill is current for this long, as report_freshness has it. Older evidence says nothing about today.
CREATE FUNCTION tco_internal.oldest_evidence() RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE
RETURN tco_internal.utc_hour(now()) - interval '72 hours';
COMMENT ON FUNCTION tco_internal.oldest_evidence() IS 'a source whose data ends before this time has no findings';

-- Any role may LISTEN, so the payload holds no name and no money.
CREATE FUNCTION tco_internal.announce(rule text, tpu_id numeric, number bigint) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
RETURN pg_notify('tco_finding', jsonb_build_object('rule', rule, 'tpu_id', tpu_id, 'number', number)::text);
COMMENT ON FUNCTION tco_internal.announce(text, numeric, bigint) IS 'tell listeners of a new finding';

-- The rules that a running TPU can break.

CREATE FUNCTION tco_internal.slots_since(slots integer, hour timestamptz, at timestamptz) RETURNS integer
	AS 'MODULE_PATHNAME', 'tco_slots_since' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.slots_since(integer, timestamptz, timestamptz) IS
	'how many marked slots of an hour start at or after a time';

CREATE FUNCTION tco_internal.after_slots(hour timestamptz, slots integer) RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN tco_internal.utc_plus(hour, length(ltrim(slots::bit(12)::text, '0')) * interval '5 minutes');
COMMENT ON FUNCTION tco_internal.after_slots(timestamptz, integer) IS
	'the end of the last marked slot of an hour, or the hour''s start';

-- A label's value may be 2026-03-01 or 20260301, which lasts through that UTC day, or Unix time.
CREATE FUNCTION tco_internal.label_expiry(key text, value text) RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
	WHEN key !~ '^(expires?|expiry|expiration|delete)([-_](at|on|after|date))?$' THEN NULL
	WHEN value ~ '^[12][0-9]{9}$' THEN to_timestamp(value::bigint)
	WHEN value ~ '^2[0-9]{3}[-_]?(0[1-9]|1[0-2])[-_]?(0[1-9]|[12][0-9]|3[01])$' THEN tco_internal.midnight(
		make_date(left(value, 4)::integer, substr(translate(value, '-_', ''), 5, 2)::integer, 1)
			+ right(value, 2)::integer) END;
COMMENT ON FUNCTION tco_internal.label_expiry(text, text) IS 'when a label says that its TPU expires';

CREATE FUNCTION tco_internal.temporary_word(name text, labels jsonb, words text[]) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	RETURN (
		SELECT min(word) FROM regexp_split_to_table(lower(name || ' ' || (
			SELECT coalesce(string_agg(key || ' ' || value, ' '), '') FROM jsonb_each_text(labels)
			WHERE value NOT IN ('false', 'no') AND NOT starts_with(key, 'goog-')) COLLATE "C"), '[^a-z]+') AS word
		WHERE word = ANY (words));
END
$$;
COMMENT ON FUNCTION tco_internal.temporary_word(text, jsonb, text[]) IS 'the first of some words that a name or a label holds';

-- Each probe reads a bounded stretch of one TPU's hours, whatever the length of its history.
CREATE VIEW tco_internal.tpu_evidence AS
SELECT r.tpu_id, r.name, s.labels, r.chips, r.running_since, m.at, l.idle_after, l.long_running_after,
	l.temporary_after, l.temporary_words, l.underused_below, l.look_back, w.judged_from, w.idle_from, w.look_from,
	greatest(newest.known_until, r.running_since) AS known_until, newest.attribution,
	coalesce(newest.known_until >= m.at - interval '1 hour', false) AS fresh,
	run.idle_since, recent.*, sync.at AS listed_at
FROM tco_internal.tpu_span s
CROSS JOIN LATERAL (SELECT * FROM tco_internal.tpu WHERE tpu_id = s.tpu_id OFFSET 0) r
CROSS JOIN LATERAL (SELECT * FROM tco_internal.thresholds(r.project) OFFSET 0) l
CROSS JOIN (SELECT tco_internal.metered_until() OFFSET 0) sync (at)
CROSS JOIN LATERAL (
	-- Use is judged as of the last reading, so a verdict holds until the next. An overdue one leaves TPUs unmeasured.
	SELECT least(sync.at, (
		SELECT read_until FROM tco_internal.gcp_cursor
		WHERE step = r.kind || ' metrics' AND place = r.project AND read_until > sync.at - interval '2 hours'))
	OFFSET 0) m (at)
CROSS JOIN LATERAL (
	SELECT judged_from,
		greatest(judged_from, tco_internal.utc_plus(m.at, -greatest(l.idle_after * 2, '1 hour'))) AS idle_from,
		greatest(judged_from, tco_internal.utc_plus(m.at, -l.look_back)) AS look_from
	FROM tco_internal.utc_plus(r.running_since, l.startup_grace) AS judged_from
	OFFSET 0) w
LEFT JOIN LATERAL (
	SELECT u.hour, u.attribution, tco_internal.after_slots(u.hour, u.busy_slots | u.idle_slots) AS known_until
	FROM tco_internal.tpu_usage u
	WHERE u.tpu_id = r.tpu_id AND u.hour >= tco_internal.utc_hour(r.running_since)
		AND (u.busy_slots | u.idle_slots) <> 0
	ORDER BY u.hour DESC LIMIT 1) newest ON true
LEFT JOIN LATERAL (
	-- An idle run starts after the last busy slot, or after a whole hour without a verdict.
	SELECT greatest(r.running_since, (
		SELECT CASE WHEN u.busy_slots <> 0 THEN tco_internal.after_slots(u.hour, u.busy_slots)
			WHEN u.idle_slots = 0 THEN u.hour + interval '1 hour'
			ELSE tco_internal.after_slots(u.hour, u.idle_slots & -u.idle_slots) - interval '5 minutes' END
		FROM tco_internal.tpu_usage u
		WHERE u.tpu_id = r.tpu_id AND u.hour <= newest.hour
			AND (u.busy_slots <> 0 OR u.idle_slots = 0 OR u.after_gap)
		ORDER BY u.hour DESC LIMIT 1)) AS idle_since
	OFFSET 0) run ON true
CROSS JOIN LATERAL (
	SELECT coalesce(sum(tco_internal.slots_since(u.idle_slots, u.hour, greatest(run.idle_since, w.idle_from))), 0)
			* interval '5 minutes' AS idle_time,
		coalesce(sum(k.known), 0) * interval '5 minutes' AS known_time,
		m.at - w.look_from AS looked_at,
		bool_or(u.busy_slots <> 0) FILTER (WHERE k.known > 0) AS was_busy,
		sum(u.duty_cycle * k.known) / nullif(sum(k.known) FILTER (WHERE u.duty_cycle IS NOT NULL), 0) AS duty_cycle,
		max(coalesce(u.active_share, 1)) FILTER (WHERE k.known > 0) AS active_share
	FROM tco_internal.tpu_usage u, LATERAL (SELECT tco_internal.slots_since(u.busy_slots | u.idle_slots, u.hour, w.look_from)) k (known)
	WHERE u.tpu_id = r.tpu_id AND u.hour >= tco_internal.utc_hour(least(w.idle_from, w.look_from))) recent
WHERE s.to_time IS NULL AND s.billed;
COMMENT ON VIEW tco_internal.tpu_evidence IS 'what is known of each running TPU''s recent use, and its limits';

CREATE VIEW tco_internal.tpu_verdict AS
SELECT e.tpu_id, v.rule, v.since, v.evidence COLLATE "C" AS evidence, v.wasted_chips, v.at, v.may_end
FROM tco_internal.tpu_evidence e
CROSS JOIN LATERAL (
	-- A plain search first spares most TPUs the regular expressions.
	SELECT e.fresh AND e.idle_time >= e.idle_after AS idle,
		CASE WHEN words LIKE '%"expir%' OR words LIKE '%"delete%'
			THEN (SELECT min(tco_internal.label_expiry(key, value)) FROM jsonb_each_text(e.labels)) END AS expiry,
		CASE WHEN EXISTS (SELECT FROM (SELECT unnest(e.temporary_words)) t (word) WHERE strpos(words, word) > 0)
			THEN tco_internal.temporary_word(e.name, e.labels, e.temporary_words) END AS temporary
	FROM (SELECT lower((e.name || e.labels::text) COLLATE "C") OFFSET 0) t (words)
	OFFSET 0) f
CROSS JOIN LATERAL (
	SELECT 'idle', e.idle_since, format('no work for %s, with idle readings for %s of the last %s (%s)',
			tco_internal.hours_text(e.at - e.idle_since), tco_internal.hours_text(e.idle_time),
			tco_internal.hours_text(e.at - greatest(e.idle_since, e.idle_from)),
			e.attribution), e.chips, e.at, true
	WHERE f.idle
	UNION ALL
	-- Age alone is no waste: a host that works, or may, can be serving. Only its owner can say that it should end.
	SELECT 'long_running', e.running_since, 'running for ' || tco_internal.hours_text(e.listed_at - e.running_since)
		|| CASE WHEN f.expiry <= e.listed_at THEN ', and expired at ' || tco_internal.minute_text(f.expiry)
			WHEN f.temporary IS NOT NULL THEN format(', and its name or a label says "%s"', f.temporary)
			ELSE '' END,
		CASE WHEN meant_to_end OR NOT works THEN e.chips END, e.listed_at, f.idle OR (f.expiry <= e.listed_at) IS TRUE AND NOT works
	FROM (SELECT e.was_busy IS TRUE AND NOT f.idle, coalesce(f.expiry <= e.listed_at, f.temporary IS NOT NULL)) s (works, meant_to_end)
	WHERE f.expiry <= e.listed_at OR e.listed_at - e.running_since >= e.long_running_after
		OR (f.temporary IS NOT NULL AND f.expiry IS NULL AND e.listed_at - e.running_since >= e.temporary_after)
	UNION ALL
	SELECT 'underused', e.look_from, concat_ws(' and ',
			'mean duty cycle ' || round(e.duty_cycle::numeric * 100) || '%',
			format('at most %s of %s chips busy', round(e.active_share * e.chips), e.chips))
			|| format(', with readings for %s of the last %s',
				tco_internal.hours_text(e.known_time), tco_internal.hours_text(e.looked_at)),
		greatest(e.chips / 2, e.chips - round(e.active_share * e.chips)::integer), e.at, true
	WHERE NOT f.idle AND e.fresh AND e.was_busy AND e.chips > 1 AND e.known_time * 2 >= e.look_back
		AND (e.duty_cycle < e.underused_below OR e.active_share <= 0.5)
	UNION ALL
	SELECT 'unmeasured', CASE WHEN e.fresh THEN e.look_from ELSE e.known_until END,
		format('busy or idle is known for %s of the last %s',
			tco_internal.hours_text(e.known_time), tco_internal.hours_text(e.looked_at))
			|| CASE WHEN e.fresh THEN '' ELSE ', and not for the last hour' END, NULL, e.at, false
	WHERE NOT f.idle AND e.at - e.judged_from >= e.idle_after
		AND (NOT e.fresh OR e.known_time * 2 < e.looked_at)
) v (rule, since, evidence, wasted_chips, at, may_end);
COMMENT ON VIEW tco_internal.tpu_verdict IS 'the rules that each running TPU breaks, and the chips that it could give up';

-- Findings about TPUs and reservations, with their money and their command.

-- cost() refuses two currencies, and one such TPU must not take the other findings with it.
CREATE FUNCTION tco_internal.listed_cost(
	catalog tco.price_catalog, region text, accelerator text, plan text, from_time timestamptz,
	to_time timestamptz, chips numeric, currency text) RETURNS numeric
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	plan := tco_internal.priced_as(plan);
	IF from_time < to_time AND (
		tco.currency(tco.price_at(catalog, 'gcp', region, accelerator, plan, from_time)) <> currency OR
		tco.currency(tco.price_at(catalog, 'gcp', region, accelerator, plan, to_time)) <> currency)
	THEN
		RETURN NULL;
	END IF;
	RETURN tco.cost(catalog, 'gcp', region, accelerator, plan, from_time, to_time, chips);
END
$$;
COMMENT ON FUNCTION tco_internal.listed_cost(
	tco.price_catalog, text, text, text, timestamptz, timestamptz, numeric, text) IS
	'the cost of TPU chips at a catalog''s prices; NULL unless it is known in that currency';

CREATE VIEW tco_internal.tpu_waste AS
WITH running AS MATERIALIZED (
	SELECT *, count(*) OVER (PARTITION BY project, bundle) AS bundle_size
	FROM tco_internal.running_tpu, coalesce(queued_resource, CASE kind WHEN 'gke' THEN
		(labels ->> 'goog-k8s-cluster-location') || '/' || (labels ->> 'goog-k8s-cluster-name')
			|| '/' || (labels ->> 'goog-k8s-node-pool-name') END) AS bundle
), found AS MATERIALIZED (
	SELECT r.*, v.rule, v.since, v.evidence, v.wasted_chips, v.at, v.may_end,
		-- A queued resource or node pool is named only if the finding holds for all of it.
		r.bundle IS NOT NULL AND count(*) OVER (PARTITION BY r.project, r.bundle, v.rule, v.may_end) = r.bundle_size AS whole_bundle,
		-- Only chips beyond the commitments save cash, and each of them once for each rule.
		CASE WHEN v.wasted_chips IS NULL THEN NULL
			WHEN r.plan = 'reserved' THEN 0
			WHEN r.pool_chips IS NULL THEN v.wasted_chips
			ELSE least(v.wasted_chips, greatest(0, r.pool_running - r.pool_chips + v.wasted_chips
				- sum(v.wasted_chips) FILTER (WHERE r.plan <> 'reserved') OVER (
					PARTITION BY r.accelerator, r.pool_region, r.pool_chips, v.rule ORDER BY r.tpu_id)))
		END AS cash_chips
	FROM tco_internal.tpu_verdict v
	JOIN running r USING (tpu_id)
	WHERE NOT EXISTS (SELECT FROM tco_internal.snoozes(r.name, r.project, v.rule))
)
SELECT f.tpu_id, f.project, f.zone, f.name, f.rule, f.since,
	trim_scale(tco_internal.part_of(spent.cost, coalesce(f.wasted_chips, f.chips), f.chips)) AS cost_so_far,
	trim_scale(CASE WHEN f.cash_chips = 0 THEN 0 ELSE f.cash_chips * f.price * 730 END) AS monthly_saving,
	f.currency, f.evidence,
	CASE WHEN NOT f.may_end THEN tco_internal.gcloud(
			CASE f.kind WHEN 'node' THEN 'compute tpus tpu-vm' ELSE 'compute instances' END || ' describe',
			f.name, f.project, 'zone', f.zone)
		WHEN f.kind = 'node' AND f.whole_bundle THEN tco_internal.gcloud(
			'compute tpus queued-resources delete --force', f.queued_resource, f.project, 'zone', f.zone)
		WHEN f.kind = 'node' THEN tco_internal.gcloud(
			'compute tpus tpu-vm ' || CASE WHEN f.hosts = 1 AND f.bundle IS NULL THEN 'stop' ELSE 'delete' END,
			f.name, f.project, 'zone', f.zone)
		WHEN f.whole_bundle THEN tco_internal.gcloud(
			'container node-pools delete --cluster=' || tco_internal.shell_word(f.labels ->> 'goog-k8s-cluster-name'),
			f.labels ->> 'goog-k8s-node-pool-name', f.project, 'location', f.labels ->> 'goog-k8s-cluster-location')
		ELSE tco_internal.gcloud('compute instances ' || CASE f.kind WHEN 'gce' THEN 'stop' ELSE 'delete' END,
			f.name, f.project, 'zone', f.zone)
	END AS action,
	f.at
FROM found f
CROSS JOIN LATERAL (
	SELECT greatest(f.since, f.at) AS until, greatest(f.since, least(f.pool_since, f.at)) AS committed_from) w
CROSS JOIN LATERAL (
	SELECT tco_internal.listed_cost(c.catalog, f.region, f.accelerator, f.plan, f.since, w.committed_from, f.chips, f.currency)
		+ CASE WHEN f.pool_chips IS NULL THEN 0 ELSE
			tco_internal.part_of(f.pool_hourly_cost * f.chips, tco_internal.microseconds(w.committed_from, w.until),
				3600000000 * greatest(f.pool_chips, f.pool_running))
			+ CASE WHEN f.pool_running <= f.pool_chips THEN 0 ELSE tco_internal.part_of(
				tco_internal.listed_cost(c.catalog, f.region, f.accelerator, f.plan, w.committed_from, w.until, f.chips, f.currency),
				f.pool_running - f.pool_chips, f.pool_running) END END
	FROM (SELECT (SELECT tco_internal.estate_catalog())) c (catalog)
	OFFSET 0) spent (cost);
COMMENT ON VIEW tco_internal.tpu_waste IS 'the findings about TPUs, with their money and their command';

CREATE VIEW tco_internal.unused_capacity AS
SELECT r.project, r.zone, r.name, r.unchanged_since AS since,
	CASE WHEN NOT p.owed THEN tco_internal.listed_cost((SELECT tco_internal.estate_catalog()), p.region, r.accelerator, 'reserved',
		r.unchanged_since, greatest(r.unchanged_since, p.at), r.chips - r.used_chips, tco.currency(price)) END AS cost_so_far,
	CASE WHEN p.owed THEN 0 ELSE trim_scale((r.chips - r.used_chips) * tco.amount(price) * 730) END AS monthly_saving,
	tco.currency(price) AS currency,
	format('%s of %s reserved chips of %s are not in use', r.chips - r.used_chips, r.chips, r.accelerator)
		|| CASE WHEN p.owed THEN '; a commitment pays for them' ELSE '' END AS evidence,
	tco_internal.gcloud('compute reservations ' || CASE WHEN p.owed OR r.used_chips > 0 THEN 'describe' ELSE 'delete' END,
		r.name, r.project, 'zone', r.zone) AS action
FROM tco_internal.reservation r
CROSS JOIN LATERAL tco_internal.thresholds(r.project) l
CROSS JOIN LATERAL (
	SELECT tco_internal.zone_region(r.zone) AS region, tco_internal.metered_until() AS at, r.has_commitment OR EXISTS (
		SELECT FROM tco_internal.commitments() c
		WHERE c.is_metered AND c.accelerator = r.accelerator AND (c.region <> tco_internal.zone_region(r.zone)) IS NOT TRUE
			AND c.starts_at <= now() AND now() < c.ends_at) AS owed
	OFFSET 0) p
CROSS JOIN tco.price_at((SELECT tco_internal.estate_catalog()), 'gcp', p.region, r.accelerator, 'on_demand', now()) AS price
WHERE r.chips - r.used_chips > r.chips * l.unused_above AND p.at - r.created_at >= l.startup_grace;
COMMENT ON VIEW tco_internal.unused_capacity IS 'the findings about reservations';

-- Findings about commitments at any provider. Each is judged up to the last hour in which its own use is known.

CREATE TABLE tco_internal.daily_commitment_hour (
	day date, line bigint, hour timestamptz NOT NULL, name text NOT NULL, known_chip_hours numeric NOT NULL,
	used_chip_hours numeric NOT NULL, unused_cost numeric NOT NULL, currency text,
	PRIMARY KEY (day, line)
);
COMMENT ON TABLE tco_internal.daily_commitment_hour IS 'a rollup: the hours of each row of tco.commitment whose use is known';

-- A commitment whose use only the TPU sync shows is as of the last sync, like the TPUs, and unknown while nothing can be listed.
CREATE FUNCTION tco_internal.unused_commitments(hours tco_internal.daily_commitment_hour[])
RETURNS SETOF tco_internal.open_finding
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	WITH known AS (
		SELECT h.*, CASE WHEN by_meter THEN sync.at ELSE last_hour + interval '1 hour' END AS at, by_meter
		FROM (SELECT *, max(hour) OVER (PARTITION BY name) AS last_hour FROM unnest(hours)) h
		JOIN tco_internal.commitments() c USING (name)
		LEFT JOIN (SELECT to_time AS at, tco_internal.listing_outages() AS outages FROM tco_internal.meter_clock() OFFSET 0) sync ON true,
			LATERAL (SELECT (c.is_metered AND last_hour < sync.at) IS TRUE) m (by_meter)
		WHERE c.ends_at > now() AND NOT (by_meter AND sync.outages @> hour)
	)
	SELECT NULL::numeric, NULL, NULL, c.name, 'unused_commitment', u.since, trim_scale(u.unused_cost), 0::numeric, u.currency,
		format('%s of %s committed chip-hours of %s in %s went unused in the %s; they are owed anyway',
			round(u.chip_hours - u.used), round(u.chip_hours), c.accelerator, coalesce(nullif(c.region, '*'), 'any region'),
			CASE WHEN u.by_meter THEN 'last ' || tco_internal.hours_text(u.look_back)
				ELSE tco_internal.hours_text(u.look_back) || ' up to ' || tco_internal.minute_text(u.at) END),
		NULL, 'commitment', u.at, NULL
	FROM (
		SELECT name, at, by_meter, look_back, max(hour) AS last_hour, min(currency) AS currency,
			sum(known_chip_hours) AS chip_hours, sum(used_chip_hours) AS used, sum(unused_cost) AS unused_cost,
			min(hour) FILTER (WHERE used_chip_hours < known_chip_hours) AS since,
			max(hour) FILTER (WHERE used_chip_hours < known_chip_hours) AS last_unused_hour
		FROM known, tco_internal.thresholds('*')
		WHERE hour >= tco_internal.utc_hour(tco_internal.utc_plus(at, -look_back))
		GROUP BY name, at, by_meter, look_back) u
	JOIN tco.commitment c USING (name), LATERAL tco_internal.thresholds('*') l
	WHERE u.last_unused_hour = u.last_hour AND u.chip_hours - u.used > u.chip_hours * l.unused_above
		AND CASE WHEN u.by_meter THEN u.last_hour >= u.at - interval '2 hours' ELSE u.at >= tco_internal.oldest_evidence() END;
END;
COMMENT ON FUNCTION tco_internal.unused_commitments(tco_internal.daily_commitment_hour[]) IS
	'the rows of tco.commitment that some known hours show to be unused';

CREATE FUNCTION tco_internal.metered_commitment_hours() RETURNS tco_internal.daily_commitment_hour[]
LANGUAGE sql STABLE PARALLEL RESTRICTED
RETURN ARRAY(
	SELECT ROW(NULL, NULL, hour, commitment, chip_hours - unknown_chip_hours, used_chip_hours, unused_cost, currency)
		::tco_internal.daily_commitment_hour
	FROM tco_internal.thresholds('*') l, tco_internal.meter_clock() m,
		tco_internal.utc_hour(tco_internal.utc_plus(m.to_time, -l.look_back)) first_hour,
		tco_internal.each_hour(multirange(tco_internal.days_of(first_hour, m.to_time))) hour,
		tco_internal.commitment_in_hour(hour, false)
	WHERE hour >= first_hour AND hour < m.to_time AND chip_hours > unknown_chip_hours
		AND commitment IN (SELECT name FROM tco_internal.commitments() WHERE is_metered)
		AND EXISTS (SELECT FROM tco_internal.commitments() WHERE is_metered AND ends_at > now()));
COMMENT ON FUNCTION tco_internal.metered_commitment_hours() IS 'the recent known hours of TPU commitments, without a refresh';

CREATE FUNCTION tco_internal.rolled_commitment_hours() RETURNS tco_internal.daily_commitment_hour[]
LANGUAGE sql STABLE PARALLEL SAFE
RETURN ARRAY(
	SELECT h FROM tco_internal.daily_commitment_hour h
	WHERE day >= (
		SELECT tco_internal.utc_day(least(tco_internal.oldest_evidence(), tco_internal.metered_until()) - look_back) - 1
		FROM tco_internal.thresholds('*')));
COMMENT ON FUNCTION tco_internal.rolled_commitment_hours() IS 'the recent known hours of all commitments, from the rollups';

-- The findings in Google Cloud: live, and as each sync leaves them for the next refresh.

-- The planner takes these small probes for a large query, and would spend seconds compiling it.
CREATE FUNCTION tco_internal.fleet_findings() RETURNS SETOF tco_internal.open_finding
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 100 SET jit = off
BEGIN ATOMIC
	SELECT tpu_id::numeric, project, zone, name, rule, since, cost_so_far, monthly_saving, currency, evidence, action,
		'tpu', at, NULL
	FROM tco_internal.tpu_waste
	UNION ALL
	SELECT NULL, project, zone, name, 'unused_commitment', since, cost_so_far, monthly_saving, currency, evidence, action,
		'reservation', tco_internal.metered_until(), NULL
	FROM tco_internal.unused_capacity u
	WHERE NOT EXISTS (SELECT FROM tco_internal.snoozes(u.name, u.project, 'unused_commitment'));
END;
COMMENT ON FUNCTION tco_internal.fleet_findings() IS 'the findings about TPUs and reservations';

-- Readings are stored together with a cursor, so the versions of the cursors stand for all but the newest.
CREATE FUNCTION tco_internal.fleet_inputs() RETURNS bigint
LANGUAGE sql STABLE PARALLEL SAFE
RETURN hash_record_extended((
	tco_internal.utc_hour(now()),
	(SELECT sum(hash_record_extended((xmin::text, ctid), 0)) FROM tco_internal.gcp_cursor),
	(SELECT sum(hash_record_extended((t.ctid, t.xmin::text, s.ctid, s.xmin::text), 0))
		FROM tco_internal.tpu t JOIN tco_internal.tpu_span s USING (tpu_id) WHERE t.deleted_at IS NULL AND s.to_time IS NULL),
	(SELECT sum(hashtid(ctid)) FROM tco_internal.tpu_usage WHERE hour >= (SELECT tco_internal.metered_until() - interval '2 hours')),
	(SELECT sum(hash_record_extended(r, 0)) FROM tco_internal.reservation r),
	(SELECT sum(hash_record_extended(c, 0)) FROM tco_internal.commitments() c),
	(SELECT sum(hash_record_extended((p.*, from_time <= now(), to_time <= now()), 0)) FROM tco_internal.prices() p),
	(SELECT sum(hash_record_extended(l, 0)) FROM tco.finding_threshold l),
	(SELECT sum(hash_record_extended(s, 0)) FROM tco.finding_snooze s WHERE ends_at > now())), 0);
COMMENT ON FUNCTION tco_internal.fleet_inputs() IS 'a hash that changes whenever fleet_findings() may';

CREATE FUNCTION tco_internal.metered_findings() RETURNS SETOF tco_internal.open_finding
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 100 SET jit = off
BEGIN ATOMIC
	SELECT * FROM tco_internal.fleet_findings()
	UNION ALL
	SELECT * FROM tco_internal.unused_commitments(tco_internal.metered_commitment_hours()) f WHERE tco_internal.is_shown(f);
END;
COMMENT ON FUNCTION tco_internal.metered_findings() IS 'the findings about TPUs, reservations and TPU commitments';

CREATE VIEW tco.tpu_finding AS
SELECT tpu_id, project, zone, name, rule, since, cost_so_far, monthly_saving, currency, evidence, action
FROM tco_internal.metered_findings();
COMMENT ON VIEW tco.tpu_finding IS
	'waste in Google Cloud TPUs, as of the last sync. It needs no refresh. A TPU can have findings under several rules, so add '
	'up savings for one rule at a time';
COMMENT ON COLUMN tco.tpu_finding.tpu_id IS 'the id of the TPU, as in tco.tpu; NULL for a commitment or reservation';
COMMENT ON COLUMN tco.tpu_finding.project IS 'the Google Cloud project; NULL for a commitment';
COMMENT ON COLUMN tco.tpu_finding.zone IS 'the zone; NULL for a commitment';
COMMENT ON COLUMN tco.tpu_finding.name IS 'the name of the TPU, commitment or reservation';
COMMENT ON COLUMN tco.tpu_finding.rule IS 'idle, long_running, underused, unused_commitment or unmeasured';
COMMENT ON COLUMN tco.tpu_finding.since IS 'the start of the period that the finding is about';
COMMENT ON COLUMN tco.tpu_finding.cost_so_far IS 'what the affected chips have cost since then; NULL if unknown';
COMMENT ON COLUMN tco.tpu_finding.monthly_saving IS 'the cash that acting would save in a month of 730 hours; NULL if unknown';
COMMENT ON COLUMN tco.tpu_finding.currency IS 'the currency of cost_so_far and monthly_saving';
COMMENT ON COLUMN tco.tpu_finding.evidence IS 'what was seen, and for how much of the time';
COMMENT ON COLUMN tco.tpu_finding.action IS 'a gcloud command to act on the finding, quoted for a POSIX shell; tco never runs it';

CREATE TABLE tco_internal.announced_finding (
	subject text,
	rule text,
	PRIMARY KEY (subject, rule)
);
COMMENT ON TABLE tco_internal.announced_finding IS 'the open findings that NOTIFY has told of';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.announced_finding', '');

-- Only a sync writes this, and a refresh only reads it, so neither waits for the other.
CREATE TABLE tco_internal.synced_findings (
	inputs bigint PRIMARY KEY,
	findings jsonb NOT NULL
);
COMMENT ON TABLE tco_internal.synced_findings IS 'the findings of the last sync, and their fleet_inputs(); at most one row';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.synced_findings', '');

CREATE FUNCTION tco_internal.announce_findings() RETURNS bigint
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	DELETE FROM tco_internal.synced_findings;
	WITH open AS MATERIALIZED (
		SELECT coalesce(f.tpu_id::text, concat(f.project, '/', f.zone, '/', left(f.name, 500))) AS subject, f.*
		FROM tco_internal.metered_findings() f
	), kept AS (
		INSERT INTO tco_internal.synced_findings SELECT tco_internal.fleet_inputs(), coalesce(jsonb_agg(open), '[]') FROM open
	), closed AS (
		DELETE FROM tco_internal.announced_finding WHERE (subject, rule) NOT IN (SELECT subject, rule FROM open)
	), added AS (
		INSERT INTO tco_internal.announced_finding SELECT subject, rule FROM open
		ON CONFLICT DO NOTHING RETURNING subject, rule
	)
	SELECT count(tco_internal.announce(rule, tpu_id, number))
	FROM (SELECT *, row_number() OVER () AS number FROM open JOIN added USING (subject, rule)) o;
END;
COMMENT ON FUNCTION tco_internal.announce_findings() IS 'keep the findings for the next refresh, and announce and count the new ones';

-- Changing a TPU's history, and noting the days whose cost that changes.

CREATE FUNCTION tco_internal.note_period(from_time timestamptz, to_time timestamptz) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	first_day date := tco_internal.utc_day(from_time);
BEGIN
	IF from_time < to_time THEN
		PERFORM tco_internal.note_change('gcp', ARRAY(
			SELECT first_day + generate_series(0, tco_internal.utc_day(to_time - interval '1 microsecond') - first_day)));
	END IF;
END
$$;
COMMENT ON FUNCTION tco_internal.note_period(timestamptz, timestamptz) IS 'note the UTC days of a period as changed';

CREATE FUNCTION tco_internal.end_span(which bigint, at timestamptz) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	PERFORM tco_internal.note_period(at, tco_internal.metered_until())
	FROM tco_internal.tpu_span WHERE tpu_id = which AND to_time IS NULL AND billed;
	DELETE FROM tco_internal.tpu_span WHERE tpu_id = which AND to_time IS NULL AND from_time >= at;
	UPDATE tco_internal.tpu_span SET to_time = at WHERE tpu_id = which AND to_time IS NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.end_span(bigint, timestamptz) IS 'end a TPU''s present span';

CREATE FUNCTION tco_internal.start_span(
	which bigint, at timestamptz, state text, plan text, labels jsonb, billed boolean, assumed boolean) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	at := greatest(at, (
		SELECT coalesce(s.to_time, s.from_time) FROM tco_internal.tpu_span s
		WHERE s.tpu_id = which ORDER BY s.from_time DESC LIMIT 1));
	PERFORM tco_internal.end_span(which, at);
	INSERT INTO tco_internal.tpu_span VALUES (which, at, NULL, state, plan, labels, billed, assumed);
	UPDATE tco_internal.tpu SET running_since = CASE WHEN billed THEN at END
	WHERE tpu_id = which AND (running_since IS NULL) = billed;
	IF billed THEN
		PERFORM tco_internal.note_period(at, tco_internal.metered_until());
	END IF;
END
$$;
COMMENT ON FUNCTION tco_internal.start_span(bigint, timestamptz, text, text, jsonb, boolean, boolean) IS
	'replace a TPU''s present span from a time on';

-- An asset comes hours late, so the change may lie before spans that have already ended.
CREATE FUNCTION tco_internal.start_or_stop(
	known tco_internal.tpu, at timestamptz, new_state text, plan text, labels jsonb, bills boolean, assumed boolean)
RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	cut tco_internal.tpu_span;
BEGIN
	SELECT greatest(at, min(s.from_time), max(s.to_time) FILTER (WHERE s.billed = bills)) INTO at
	FROM tco_internal.tpu_span s WHERE s.tpu_id = known.tpu_id;

	SELECT * INTO cut FROM tco_internal.tpu_span s WHERE s.tpu_id = known.tpu_id AND s.from_time < at AND at < s.to_time;
	IF FOUND THEN
		UPDATE tco_internal.tpu_span SET to_time = at WHERE (tpu_id, from_time) = (cut.tpu_id, cut.from_time);
		cut.from_time := at;
		INSERT INTO tco_internal.tpu_span SELECT (cut).*;
	END IF;
	UPDATE tco_internal.tpu_span SET state = new_state, billed = bills
	WHERE tpu_id = known.tpu_id AND from_time >= at AND to_time IS NOT NULL;

	PERFORM tco_internal.start_span(known.tpu_id, at, new_state, plan, labels, bills, assumed);
	UPDATE tco_internal.tpu SET running_since = at WHERE tpu_id = known.tpu_id AND bills;
	PERFORM tco_internal.note_period(at, tco_internal.metered_until());
	PERFORM tco_internal.reread_usage(tco_internal.project_name(known.project), known.kind, at);
END
$$;
COMMENT ON FUNCTION tco_internal.start_or_stop IS 'record that a VM began or ceased to bill at a time that it gives';

CREATE FUNCTION tco_internal.delete_tpu(which bigint, at timestamptz) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	-- Its last span is kept, however short, since it holds the plan and the labels.
	at := greatest(at, (
		SELECT from_time + interval '1 microsecond' FROM tco_internal.tpu_span WHERE tpu_id = which AND to_time IS NULL));
	PERFORM tco_internal.end_span(which, at);
	UPDATE tco_internal.tpu SET deleted_at = at, running_since = NULL WHERE tpu_id = which;
END
$$;
COMMENT ON FUNCTION tco_internal.delete_tpu(bigint, timestamptz) IS 'record that a TPU is gone';

-- Bringing the record of one TPU into line with what a listing shows.

CREATE TYPE tco_internal.sighting AS (
	kind text, project text, zone text, name text, accelerator text, chips integer, hosts integer,
	machine text, topology text, google_id text, queued_resource text, created_at timestamptz,
	state text, state_since timestamptz, billed boolean, plan text, labels jsonb,
	opposite_since timestamptz		-- a running VM's last stop, or a stopped one's last start
);
COMMENT ON TYPE tco_internal.sighting IS 'a TPU as one listing shows it';

CREATE FUNCTION tco_internal.find_tpu(seen tco_internal.sighting) RETURNS tco_internal.tpu
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	known tco_internal.tpu;
	by_number boolean := seen.project ~ '^[0-9]+$';
BEGIN
	-- A name is reused, so its creation time tells TPUs apart. The APIs differ in its precision.
	SELECT * INTO known FROM tco_internal.tpu t
	WHERE t.project = tco_internal.project_name(seen.project) AND t.name = seen.name AND t.zone = seen.zone
		AND (t.kind = 'node') = (seen.kind = 'node') AND (t.google_id <> seen.google_id) IS NOT TRUE
		AND coalesce(t.created_at BETWEEN seen.created_at - interval '1 second' AND seen.created_at + interval '1 second',
			t.deleted_at IS NULL);
	IF FOUND THEN
		RETURN known;
	END IF;

	-- The same node under a number and under an id, neither of which has a known other name.
	SELECT * INTO known FROM tco_internal.tpu t
	WHERE t.created_at BETWEEN seen.created_at - interval '1 second' AND seen.created_at + interval '1 second'
		AND (t.kind, t.zone, t.name) = ('node', seen.zone, seen.name) AND seen.kind = 'node'
		AND (t.project ~ '^[0-9]+$') <> by_number AND (t.google_id <> seen.google_id) IS NOT TRUE
		AND NOT EXISTS (
			SELECT FROM tco_internal.gcp_project p
			WHERE p.id IN (t.project, seen.project) OR (p.number IN (t.project, seen.project) AND p.id IS NOT NULL));
	PERFORM tco_internal.learn_project(
		CASE WHEN by_number THEN seen.project ELSE known.project END,
		CASE WHEN by_number THEN known.project ELSE seen.project END);
	RETURN known;
END
$$;
COMMENT ON FUNCTION tco_internal.find_tpu(tco_internal.sighting) IS 'the record of a listed TPU, if it has one';

CREATE FUNCTION tco_internal.add_tpu(seen tco_internal.sighting, at timestamptz, backfill interval)
RETURNS tco_internal.tpu
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	added tco_internal.tpu;
BEGIN
	INSERT INTO tco_internal.tpu (kind, project, region, zone, name, accelerator, created_at, last_seen_at)
	VALUES (seen.kind, tco_internal.project_name(seen.project), tco_internal.zone_region(seen.zone), seen.zone,
		seen.name, seen.accelerator, coalesce(seen.created_at, at), at)
	RETURNING * INTO added;

	-- An earlier holder of the name was gone by the time that this one was made.
	PERFORM tco_internal.delete_tpu(t.tpu_id, least(at, greatest(added.created_at, t.last_seen_at)))
	FROM tco_internal.tpu t
	WHERE (t.project, t.name, t.zone) = (added.project, added.name, added.zone) AND t.deleted_at IS NULL
		AND (t.kind = 'node') = (added.kind = 'node') AND t.tpu_id <> added.tpu_id;

	PERFORM tco_internal.start_span(added.tpu_id, added.created_at, seen.state, seen.plan, seen.labels, seen.billed, true);
	UPDATE tco_internal.tpu SET running_since = seen.state_since
	WHERE tpu_id = added.tpu_id AND seen.state_since > running_since;
	PERFORM tco_internal.reread_usage(added.project, added.kind, greatest(added.created_at, at - backfill));
	RETURN added;
END
$$;
COMMENT ON FUNCTION tco_internal.add_tpu(tco_internal.sighting, timestamptz, interval) IS
	'record a TPU at first sight, assuming that it has been as it is since its creation';

CREATE FUNCTION tco_internal.see_tpu(seen tco_internal.sighting, from_assets boolean, at timestamptz, backfill interval)
RETURNS bigint
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	known tco_internal.tpu := tco_internal.find_tpu(seen);
	is_assumed boolean := from_assets AND seen.kind = 'node';
	span tco_internal.tpu_span;
	stored_plan text;
BEGIN
	-- A node's asset is hours old and lacks facts, so it never overrules the TPU API.
	IF is_assumed AND (known.in_tpu_api OR known.deleted_at IS NOT NULL OR (known.tpu_id IS NULL AND EXISTS (
		SELECT FROM tco_internal.gcp_cursor
		WHERE step = 'nodes' AND place = tco_internal.project_name(seen.project)
			AND (position < seen.created_at) IS NOT TRUE)))
	THEN
		UPDATE tco_internal.tpu SET in_assets = true WHERE tpu_id = known.tpu_id AND NOT in_assets;
		RETURN known.tpu_id;
	END IF;

	-- A listing that lags may show a TPU whose name has passed to a newer one.
	IF (known.tpu_id IS NULL OR known.deleted_at IS NOT NULL) AND from_assets AND EXISTS (
		SELECT FROM tco_internal.tpu t
		WHERE (t.project, t.name, t.zone) = (tco_internal.project_name(seen.project), seen.name, seen.zone)
			AND (t.kind = 'node') = (seen.kind = 'node') AND t.created_at > seen.created_at + interval '1 second')
	THEN
		RETURN (SELECT max(t.tpu_id) FROM tco_internal.tpu t
			WHERE (t.project, t.name, t.zone) = (tco_internal.project_name(seen.project), seen.name, seen.zone));
	END IF;

	IF known.tpu_id IS NULL THEN
		known := tco_internal.add_tpu(seen, at, backfill);
	ELSE
		IF known.deleted_at IS NOT NULL THEN
			PERFORM tco_internal.start_span(known.tpu_id, known.deleted_at, seen.state, seen.plan, seen.labels, seen.billed, true);
			PERFORM tco_internal.reread_usage(tco_internal.project_name(known.project), known.kind, known.deleted_at);
		END IF;

		-- A node looks to be on demand whenever its queued resource cannot be read.
		IF seen.kind = 'node' AND seen.queued_resource IS NOT NULL THEN
			stored_plan := (SELECT plan FROM tco_internal.tpu_span WHERE tpu_id = known.tpu_id AND to_time IS NULL);
			seen.plan := CASE stored_plan WHEN 'flex_start' THEN stored_plan ELSE seen.plan END;
		END IF;

		-- That plan, and the plan and size that an asset suggested, were guesses about facts that never change.
		IF (seen.kind = 'node' AND NOT from_assets AND NOT known.in_tpu_api) OR (seen.plan = 'flex_start' AND stored_plan <> seen.plan)
			OR (known.accelerator, known.chips) IS DISTINCT FROM (seen.accelerator, seen.chips)
		THEN
			UPDATE tco_internal.tpu_span SET plan = seen.plan WHERE tpu_id = known.tpu_id AND seen.kind = 'node';
			PERFORM tco_internal.note_period(known.created_at, at);
		END IF;
	END IF;

	SELECT * INTO span FROM tco_internal.tpu_span WHERE tpu_id = known.tpu_id AND to_time IS NULL;

	-- It was stopped and started, or started and stopped, between two listings.
	IF span.billed = seen.billed AND known.state_since < seen.opposite_since
		AND seen.opposite_since < seen.state_since AND seen.state_since < at
	THEN
		span.billed := NOT seen.billed;
		PERFORM tco_internal.start_or_stop(known, seen.opposite_since,
			CASE WHEN span.billed THEN 'RUNNING' ELSE 'TERMINATED' END, span.plan, span.labels, span.billed, true);
	END IF;
	IF span.billed <> seen.billed AND seen.state_since < at THEN
		PERFORM tco_internal.start_or_stop(known, seen.state_since, seen.state, seen.plan, seen.labels, seen.billed, is_assumed);
	ELSIF (span.state, span.plan, span.labels, span.assumed) <> (seen.state, seen.plan, seen.labels, is_assumed) THEN
		PERFORM tco_internal.start_span(known.tpu_id, at, seen.state, seen.plan, seen.labels, seen.billed, is_assumed);
	END IF;

	UPDATE tco_internal.tpu
	SET (accelerator, chips, hosts, machine, topology, google_id, queued_resource, last_seen_at, deleted_at) = (
			seen.accelerator, seen.chips, seen.hosts, seen.machine, seen.topology, seen.google_id,
			seen.queued_resource, at, NULL),
		in_assets = in_assets OR from_assets, in_tpu_api = NOT from_assets, state_since = seen.state_since
	WHERE tpu_id = known.tpu_id;
	RETURN known.tpu_id;
END
$$;
COMMENT ON FUNCTION tco_internal.see_tpu(tco_internal.sighting, boolean, timestamptz, interval) IS
	'bring the record of one listed TPU up to date, and return its id';

-- Storing what Google lists. Each function is one transaction of a sync run, and every listing
-- counts as made at the start of its run.

CREATE FUNCTION tco_internal.store_nodes(
	asked_as text, at timestamptz, backfill interval, nodes jsonb, complete boolean, unreachable jsonb) RETURNS text
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	name text;
BEGIN
	PERFORM tco_internal.learn_project(asked_as, p), tco_internal.learn_project(p, asked_as)
	FROM (SELECT DISTINCT n ->> 'project' FROM jsonb_array_elements(nodes) n) AS echoed (p);
	PERFORM tco_internal.see_tpu(n, false, at, backfill)
	FROM jsonb_populate_recordset(NULL::tco_internal.sighting, nodes) n;
	name := tco_internal.project_name(asked_as);

	PERFORM tco_internal.delete_tpu(t.tpu_id, at)
	FROM tco_internal.tpu t
	WHERE complete AND t.project = tco_internal.project_name(asked_as) AND t.kind = 'node' AND t.deleted_at IS NULL
		AND t.last_seen_at < at AND NOT unreachable ?| ARRAY[t.zone, t.region];
	IF complete AND unreachable = '[]' THEN
		PERFORM tco_internal.note_listing('nodes', name, at);
	END IF;
	RETURN name;
END
$$;
COMMENT ON FUNCTION tco_internal.store_nodes(text, timestamptz, interval, jsonb, boolean, jsonb) IS
	'record a project''s listing from the TPU API, and return the project''s name';

CREATE FUNCTION tco_internal.store_assets(
	scope text, at timestamptz, backfill interval, tpus jsonb, reservations jsonb, complete boolean) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	listed bigint[] := ARRAY(
		SELECT tco_internal.see_tpu(t, true, at, backfill)
		FROM jsonb_populate_recordset(NULL::tco_internal.sighting, tpus) t);
	projects text[] := ARRAY(
		SELECT w.project FROM tco_internal.watched_project w WHERE complete AND w.scope = store_assets.scope);
BEGIN
	-- Assets can speak for a node only if they have shown it, and the TPU API has long been silent.
	PERFORM tco_internal.delete_tpu(tpu_id, at)
	FROM (
		SELECT t.tpu_id FROM tco_internal.tpu t
		WHERE t.project = ANY (projects) AND t.deleted_at IS NULL AND t.in_assets
			AND t.last_seen_at < at - CASE WHEN t.in_tpu_api THEN interval '24 hours' ELSE '0' END
		EXCEPT
		SELECT unnest(listed)) gone;

	WITH seen AS (
		SELECT DISTINCT ON (1, 2, 3) tco_internal.project_name(project) AS project, zone, name, accelerator, chips,
			used_chips, has_commitment, coalesce(created_at, at), coalesce(unchanged_since, at)
		FROM jsonb_populate_recordset(NULL::tco_internal.reservation, reservations)
	), gone AS (
		DELETE FROM tco_internal.reservation
		WHERE project = ANY (projects) AND (project, zone, name) NOT IN (SELECT project, zone, name FROM seen)
	)
	INSERT INTO tco_internal.reservation AS r SELECT * FROM seen
	ON CONFLICT (project, zone, name) DO UPDATE
	SET (accelerator, chips, used_chips, has_commitment, unchanged_since) = (
		excluded.accelerator, excluded.chips, excluded.used_chips, excluded.has_commitment, excluded.unchanged_since)
	WHERE (r.accelerator, r.chips, r.used_chips, r.has_commitment)
		<> (excluded.accelerator, excluded.chips, excluded.used_chips, excluded.has_commitment);
	PERFORM tco_internal.note_listing('assets', scope, at) WHERE complete;
END
$$;
COMMENT ON FUNCTION tco_internal.store_assets(text, timestamptz, interval, jsonb, jsonb, boolean) IS
	'record a scope''s listing from Cloud Asset Inventory';

-- Storing what listings tell of projects: their two names, and the scopes that they lie in.

CREATE FUNCTION tco_internal.learn_project(project_number text, project_id text) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	IF project_number !~ '^[0-9]+$' OR project_id ~ '^[0-9]+$' OR EXISTS (
		SELECT FROM tco_internal.gcp_project WHERE id = project_id OR (number = project_number AND id IS NOT NULL))
	THEN
		RETURN;
	END IF;
	INSERT INTO tco_internal.gcp_project VALUES (project_number, project_id)
	ON CONFLICT (number) DO UPDATE SET id = excluded.id;

	PERFORM tco_internal.note_period(s.from_time, coalesce(s.to_time, tco_internal.metered_until()))
	FROM tco_internal.tpu t JOIN tco_internal.tpu_span s USING (tpu_id)
	WHERE t.project = project_number AND s.billed;
	UPDATE tco_internal.tpu SET project = project_id WHERE project = project_number;
	DELETE FROM tco_internal.reservation WHERE project = project_number;
	UPDATE tco_internal.unattributed_usage u SET project = project_id
	WHERE project = project_number AND NOT EXISTS (
		SELECT FROM tco_internal.unattributed_usage o WHERE (o.project, o.kind) = (project_id, u.kind));

	WITH moved AS (DELETE FROM tco_internal.gcp_cursor WHERE place = project_number RETURNING *)
	INSERT INTO tco_internal.gcp_cursor AS c SELECT step, project_id, position FROM moved
	ON CONFLICT (step, place) DO UPDATE SET position = least(c.position, excluded.position);
END
$$;
COMMENT ON FUNCTION tco_internal.learn_project(text, text) IS
	'record that a number and an id are one project, and rename what was stored under the number';

CREATE FUNCTION tco_internal.store_projects(scope text, projects jsonb, complete boolean)
RETURNS TABLE (project text, expects_nodes boolean)
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	-- A project lies in the folder or organization that lists it, whatever its assets say.
	INSERT INTO tco_internal.gcp_project AS p (number, ancestors)
	SELECT DISTINCT ON (number) number,
		CASE WHEN starts_with(scope, 'projects/') OR scope = ANY (ancestors) THEN ancestors ELSE ancestors || scope END
	FROM jsonb_to_recordset(projects) AS j (number text, ancestors text[])
	ON CONFLICT (number) DO UPDATE SET ancestors = excluded.ancestors
	WHERE p.ancestors <> excluded.ancestors AND excluded.ancestors <> '{}';

	-- One that it lists no longer has left it, so the listing says nothing of that project's TPUs.
	UPDATE tco_internal.gcp_project SET ancestors = array_remove(ancestors, scope)
	WHERE complete AND NOT starts_with(scope, 'projects/') AND scope = ANY (ancestors)
		AND number NOT IN (SELECT j.number FROM jsonb_to_recordset(projects) AS j (number text));

	PERFORM tco_internal.learn_project(number, id)
	FROM (SELECT DISTINCT * FROM jsonb_to_recordset(projects) AS j (number text, id text)) j;

	-- A project that had a node lately may have one that its assets do not show yet.
	RETURN QUERY
	SELECT p.project, bool_or(p.expects_nodes)
	FROM (
		SELECT w.project, EXISTS (
			SELECT FROM tco_internal.tpu t WHERE t.project = w.project AND t.kind = 'node' AND t.deleted_at IS NULL)
		FROM tco_internal.watched_project w
		WHERE w.scope = store_projects.scope AND (starts_with(w.scope, 'projects/') OR EXISTS (
			SELECT FROM tco_internal.tpu t
			WHERE t.project = w.project AND t.kind = 'node' AND (t.deleted_at < now() - interval '30 days') IS NOT TRUE))
		UNION ALL
		SELECT tco_internal.project_name(number), true
		FROM jsonb_to_recordset(projects) AS j (number text, has_nodes boolean)
		WHERE has_nodes) p (project, expects_nodes)
	GROUP BY 1 ORDER BY 1;
END
$$;
COMMENT ON FUNCTION tco_internal.store_projects(text, jsonb, boolean) IS
	'record the projects of a scope''s assets, and return those whose nodes should be listed';

-- Tying Cloud Monitoring's readings to TPUs.

CREATE TYPE tco_internal.reading AS (
	slot timestamptz,
	zone text,
	host text,			-- a worker id or an instance id; empty if the series has none
	name text,			-- the node or VM; empty if the series does not say
	chips integer,		-- how many reported their activity
	busy_chips integer,
	duty_cycle real,
	tensorcore real,
	memory real,
	idle_seconds real
);
COMMENT ON TYPE tco_internal.reading IS 'what one host reported in one slot';

-- It is flat, since taking a nested reading apart would cost more than the joins.
CREATE TYPE tco_internal.attributed_reading AS (
	tpu_id bigint, attribution text, slot timestamptz, zone text, host text, name text, chips integer,
	busy_chips integer, duty_cycle real, tensorcore real, memory real, idle_seconds real
);
COMMENT ON TYPE tco_internal.attributed_reading IS 'a reading and its TPU, if it has one';

CREATE FUNCTION tco_internal.billed_slots(project text, kind text, from_time timestamptz, to_time timestamptz)
RETURNS TABLE (tpu_id bigint, slot timestamptz, zone text, name text, google_id text, hosts integer)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT DISTINCT t.tpu_id, g.slot, t.zone, t.name, t.google_id, t.hosts
	FROM tco_internal.tpu_span s
	JOIN tco_internal.tpu t USING (tpu_id), generate_series(
		date_bin('5 minutes', greatest(s.from_time, billed_slots.from_time), billed_slots.from_time),
		least(s.to_time, billed_slots.to_time) - interval '1 microsecond', '5 minutes') AS g (slot)
	WHERE s.billed AND tstzrange(s.from_time, s.to_time) && tstzrange(billed_slots.from_time, billed_slots.to_time)
		AND t.project = billed_slots.project AND t.kind = billed_slots.kind;
END;
COMMENT ON FUNCTION tco_internal.billed_slots(text, text, timestamptz, timestamptz) IS
	'the slots of a period in which each of a project''s TPUs of one kind was billed';

-- A VM's series carry its instance id, its name, or both.
CREATE FUNCTION tco_internal.attribute_vms(
	project text, kind text, from_time timestamptz, to_time timestamptz, readings tco_internal.reading[])
RETURNS SETOF tco_internal.attributed_reading
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	WITH billed AS MATERIALIZED (SELECT * FROM tco_internal.billed_slots(project, kind, from_time, to_time))
	SELECT coalesce(by_id.tpu_id, by_name.tpu_id), 'instance', r.*
	FROM unnest(readings) r
	LEFT JOIN billed by_id ON by_id.slot = r.slot AND by_id.google_id = r.host
	LEFT JOIN billed by_name ON by_name.slot = r.slot AND by_name.name = r.name AND by_id.tpu_id IS NULL;
END;
COMMENT ON FUNCTION tco_internal.attribute_vms(text, text, timestamptz, timestamptz, tco_internal.reading[]) IS
	'the TPU VM of each reading';

-- Of a node's series only idle_duration names it. The others carry a zone and a worker id that no
-- listing shows, so they are tied to a node by the operator's map or by elimination, slot by slot.
CREATE FUNCTION tco_internal.attribute_nodes(
	project text, from_time timestamptz, to_time timestamptz, readings tco_internal.reading[])
RETURNS SETOF tco_internal.attributed_reading
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	WITH billed AS MATERIALIZED (
		SELECT * FROM tco_internal.billed_slots(project, 'node', from_time, to_time)
	), direct AS MATERIALIZED (
		SELECT b.tpu_id, r.*,
			CASE WHEN r.name <> '' THEN 'idle_duration' WHEN m.name IS NOT NULL THEN 'worker_map' END AS attribution
		FROM unnest(readings) r
		LEFT JOIN tco.tpu_worker_map m ON m.project = attribute_nodes.project AND m.worker_id = r.host AND r.name = ''
		LEFT JOIN billed b ON b.slot = r.slot AND b.zone = r.zone AND b.name = coalesce(m.name, r.name)
	), unmapped AS MATERIALIZED (
		-- The nodes with hosts that the map does not account for.
		SELECT b.tpu_id, b.slot, b.zone, b.hosts - coalesce(m.hosts, 0) AS hosts
		FROM billed b
		LEFT JOIN (SELECT tpu_id, slot, count(*) AS hosts FROM direct WHERE attribution = 'worker_map' GROUP BY 1, 2) m
			USING (tpu_id, slot)
		WHERE b.hosts > coalesce(m.hosts, 0)
	), inferred AS MATERIALIZED (
		-- More hosts than expected mean a node that no listing has shown.
		SELECT slot, zone, w.tpu_id, CASE
			WHEN w.nodes = 1 AND d.hosts <= w.hosts THEN 'only_node'
			WHEN d.quiet AND d.hosts >= w.hosts THEN 'all_zero' END AS attribution
		FROM (SELECT slot, zone, count(*) AS nodes, sum(hosts) AS hosts, min(tpu_id) AS tpu_id
			FROM unmapped GROUP BY 1, 2) w
		JOIN (SELECT slot, zone, count(*) AS hosts, bool_and(chips > 0 AND busy_chips = 0) AS quiet
			FROM direct WHERE attribution IS NULL GROUP BY 1, 2) d USING (slot, zone)
	)
	SELECT CASE WHEN i.attribution = 'only_node' THEN i.tpu_id ELSE d.tpu_id END,
		coalesce(d.attribution, i.attribution),
		d.slot, d.zone, d.host, d.name, d.chips, d.busy_chips, d.duty_cycle, d.tensorcore, d.memory, d.idle_seconds
	FROM direct d
	LEFT JOIN inferred i ON i.slot = d.slot AND i.zone = d.zone AND d.attribution IS NULL
	WHERE i.attribution IS DISTINCT FROM 'all_zero'
	UNION ALL
	-- Which quiet host is whose stays unknown, so each gets the verdict without figures.
	SELECT w.tpu_id, 'all_zero', slot, zone, '', '', 1, 0, NULL, NULL, NULL, NULL
	FROM unmapped w
	JOIN inferred i USING (slot, zone), generate_series(1, w.hosts)
	WHERE i.attribution = 'all_zero';
END;
COMMENT ON FUNCTION tco_internal.attribute_nodes(text, timestamptz, timestamptz, tco_internal.reading[]) IS
	'the TPU API node of each reading, where it can be told';

-- Storing the prices of Google's billing catalog.

CREATE FUNCTION tco_internal.prices_are_due(service text, at timestamptz) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN NOT EXISTS (
	SELECT FROM tco_internal.gcp_cursor
	WHERE step = 'prices' AND place = service AND position > at - interval '24 hours');
COMMENT ON FUNCTION tco_internal.prices_are_due(text, timestamptz) IS 'whether a service''s prices are a day old';

-- A price holds from when it was fetched, whatever Google dates it, so the past keeps its cost.
CREATE FUNCTION tco_internal.store_skus(service text, at timestamptz, chips integer, skus jsonb) RETURNS text
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	fetched tco.price_catalog := coalesce(tco_internal.read_catalog('fetched'), '[]');
	listed record;
	ambiguous text[];
BEGIN
	FOR listed IN
		SELECT region, accelerator, plan, count(DISTINCT price) > 1 AS differs, (array_agg(price))[1] AS price,
			min(sku) AS sku
		FROM jsonb_to_recordset(skus) AS s (
				sku text, region text, accelerator text, plan text, currency text, nanos numeric),
			tco.make_price(trim_scale(tco_internal.part_of(nanos, 1, chips * 1e9)), currency, 'chip-hour') AS price
		GROUP BY region, accelerator, plan
	LOOP
		IF listed.differs THEN
			ambiguous := ambiguous || concat_ws(' ', listed.accelerator, listed.region, listed.plan);
		ELSIF (tco.price_at(fetched, 'gcp', listed.region, listed.accelerator, listed.plan, at)
			OPERATOR(tco.=) listed.price) IS NOT TRUE
		THEN
			PERFORM tco.set_price('fetched', 'gcp', listed.region, listed.accelerator, listed.plan, listed.price, at,
				'Cloud Billing Catalog, SKU ' || listed.sku);
		END IF;
	END LOOP;
	PERFORM tco_internal.set_cursor('prices', service, at);
	RETURN 'skipped, since their SKUs disagree: ' || array_to_string(ambiguous, ', ');
END
$$;
COMMENT ON FUNCTION tco_internal.store_skus(text, timestamptz, integer, jsonb) IS
	'record the prices that have changed in catalog fetched, and say which were skipped';

-- The log of the sync runs.

CREATE TABLE tco_internal.ingest_log (
	pass_at timestamptz,
	step text,
	scope text,
	started_at timestamptz NOT NULL,
	finished_at timestamptz NOT NULL,
	status text NOT NULL CHECK (status IN ('ok', 'partial', 'failed')),
	rows bigint NOT NULL,
	requests integer NOT NULL,
	problem text,
	message text,
	PRIMARY KEY (pass_at, step, scope)
);
COMMENT ON TABLE tco_internal.ingest_log IS 'the steps of the last week''s passes';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.ingest_log', '');

CREATE FUNCTION tco_internal.log_step(
	pass_at timestamptz, step text, scope text, started_at timestamptz, status text, rows bigint,
	requests integer, problem text, message text) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
	INSERT INTO tco_internal.ingest_log
	VALUES (log_step.pass_at, log_step.step, log_step.scope, log_step.started_at, clock_timestamp(),
		log_step.status, log_step.rows, log_step.requests, log_step.problem, log_step.message)
	ON CONFLICT DO NOTHING;
END;
COMMENT ON FUNCTION tco_internal.log_step IS 'record how one step went';

CREATE VIEW tco.ingest_run AS
SELECT scope, step, started_at, finished_at, status, rows::numeric, message, requests::numeric, pass_at
FROM tco_internal.ingest_log;
COMMENT ON VIEW tco.ingest_run IS 'each step of the last week''s syncs of Google Cloud TPUs';
COMMENT ON COLUMN tco.ingest_run.scope IS 'the scope, project or billing service that the step read; * for the sync as a whole';
COMMENT ON COLUMN tco.ingest_run.step IS 'credentials, assets, nodes, node, gke or gce metrics, prices or findings';
COMMENT ON COLUMN tco.ingest_run.started_at IS 'when the step began';
COMMENT ON COLUMN tco.ingest_run.finished_at IS 'when it ended';
COMMENT ON COLUMN tco.ingest_run.status IS 'ok, partial or failed';
COMMENT ON COLUMN tco.ingest_run.rows IS
	'the number of resources, metric points or prices that the step read, or of new findings';
COMMENT ON COLUMN tco.ingest_run.message IS 'what went wrong, or what was left out';
COMMENT ON COLUMN tco.ingest_run.requests IS 'the number of HTTP requests that it made, including retries';
COMMENT ON COLUMN tco.ingest_run.pass_at IS 'when the sync that includes this step began';

-- Which windows of readings to ask for, and storing them.

/*
 * Google charges for each series that it returns, however many points that has. So metrics are read hourly, unless
 * earlier ones are wanted again, as for a new TPU, or the user syncs more often than every five minutes.
 */
CREATE FUNCTION tco_internal.usage_is_due(metrics tco_internal.gcp_cursor, at timestamptz) RETURNS boolean
LANGUAGE sql STABLE PARALLEL RESTRICTED
BEGIN ATOMIC
	SELECT (metrics).position IS DISTINCT FROM (metrics).read_until OR poll < '5 minutes'
		OR date_bin('5 minutes', at, (metrics).position) + poll > (metrics).position + interval '1 hour'
		OR (SELECT backend_type = 'client backend' FROM pg_stat_get_activity(pg_backend_pid()))
			AND EXISTS (SELECT FROM tco_internal.ingest_log WHERE pass_at > at - interval '4 minutes' AND pass_at < at)
	FROM tco_internal.poll_interval() poll;
END;
COMMENT ON FUNCTION tco_internal.usage_is_due(tco_internal.gcp_cursor, timestamptz) IS
	'whether a sync should read the metrics of a cursor';

CREATE FUNCTION tco_internal.usage_to_read(at timestamptz, backfill interval)
RETURNS TABLE (
	project text, project_number text, kind text, from_epoch bigint, hosts integer,
	idle_duty_cycle numeric, idle_tensorcore numeric)
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
BEGIN ATOMIC
	-- A change to a project's worker map reaches as far back as a backfill does.
	UPDATE tco_internal.gcp_cursor c SET worker_map = m.digest, position = least(c.position, at - backfill)
	FROM (
		SELECT place, (
			SELECT encode(sha256(textsend(jsonb_object_agg(w.worker_id, w.name)::text)), 'hex')
			FROM tco.tpu_worker_map w WHERE w.project = place) AS digest
		FROM tco_internal.gcp_cursor WHERE step = 'node metrics') m
	WHERE c.step = 'node metrics' AND c.place = m.place AND c.worker_map IS DISTINCT FROM m.digest;

	-- Points arrive late, so the last half hour is read again. Google keeps them for six weeks.
	SELECT c.place, (SELECT p.number FROM tco_internal.gcp_project p WHERE p.id = c.place), k.kind,
		extract(epoch FROM tco_internal.utc_hour(greatest(w.from_time, b.from_time)))::bigint, b.hosts,
		l.idle_duty_cycle, l.idle_tensorcore
	FROM tco_internal.gcp_cursor c
	JOIN unnest(ARRAY['node', 'gke', 'gce']) AS k (kind) ON c.step = k.kind || ' metrics',
		greatest(c.position - interval '30 minutes', at - interval '1000 hours') AS w (from_time),
		LATERAL (
			SELECT min(b.from_time) AS from_time, sum(b.hosts)::integer AS hosts
			FROM (
				SELECT min(s.from_time) AS from_time, t.hosts
				FROM tco_internal.tpu t JOIN tco_internal.tpu_span s USING (tpu_id)
				WHERE t.project = c.place AND t.kind = k.kind AND s.billed
					AND tstzrange(s.from_time, s.to_time) && tstzrange(w.from_time, NULL)
				GROUP BY t.tpu_id) b) b,
		tco_internal.thresholds(c.place) l
	WHERE tco_internal.usage_is_due(c, at) AND b.hosts > 0 AND c.place IN (SELECT p.project FROM tco_internal.watched_project p)
	ORDER BY 1, 3;
END;
COMMENT ON FUNCTION tco_internal.usage_to_read(timestamptz, interval) IS
	'the projects and kinds of TPU whose metrics a sync should read, and from when';

CREATE FUNCTION tco_internal.slot_bit(slot timestamptz) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 1 << (date_part('minute', slot - tco_internal.utc_hour(slot))::integer / 5);
COMMENT ON FUNCTION tco_internal.slot_bit(timestamptz) IS 'the bit of a slot in its hour';

-- A window starts on an hour and its readings are all that Google has, so they replace what is
-- stored. Rows that have not changed are not written. The planner cannot know how many readings
-- there are: it would sort them where it should hash, and one nested loop would take minutes.
CREATE FUNCTION tco_internal.store_usage(
	in_project text, of_kind text, window_from timestamptz, window_to timestamptz, retention interval,
	readings tco_internal.reading[]) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET jit = off SET enable_nestloop = off SET enable_sort = off
SET enable_mergejoin = off SET work_mem = '16MB' AS $$
DECLARE
	samples tco_internal.tpu_sample[];
	hours tco_internal.tpu_usage[];
	unattributed tco_internal.unattributed_usage[];
BEGIN
	WITH attributed AS MATERIALIZED (
		SELECT * FROM tco_internal.attribute_nodes(in_project, window_from, window_to, readings) WHERE of_kind = 'node'
		UNION ALL
		SELECT * FROM tco_internal.attribute_vms(in_project, of_kind, window_from, window_to, readings) WHERE of_kind <> 'node'
	), gathered AS (
		-- idle_duration and the other series each cover every host, so they are counted apart.
		SELECT tpu_id, slot, avg(duty_cycle) AS duty_cycle, avg(tensorcore) AS tensorcore, avg(memory) AS memory,
			min(idle_seconds) AS idle_seconds, max(busy_chips) > 0 AS any_busy,
			greatest(count(*) FILTER (WHERE chips > 0 AND attribution = 'idle_duration'),
				count(*) FILTER (WHERE chips > 0 AND attribution <> 'idle_duration')) AS hosts,
			greatest(sum(busy_chips::real / chips) FILTER (WHERE chips > 0 AND attribution = 'idle_duration'),
				sum(busy_chips::real / chips) FILTER (WHERE chips > 0 AND attribution <> 'idle_duration')) AS busy_hosts,
			max(attribution COLLATE "C") AS attribution
		FROM attributed WHERE tpu_id IS NOT NULL
		GROUP BY tpu_id, slot
	), judged AS MATERIALIZED (
		SELECT g.*, CASE WHEN g.any_busy THEN true WHEN g.hosts >= t.hosts THEN false END AS busy,
			least(1, (coalesce(g.busy_hosts, 0) + greatest(t.hosts - g.hosts, 0)) / t.hosts) AS active_share
		FROM gathered g
		JOIN tco_internal.tpu t ON t.tpu_id = g.tpu_id AND t.project = in_project
	)
	SELECT
		ARRAY(
			SELECT ROW(tpu_id, slot, duty_cycle, tensorcore, memory, idle_seconds, busy, attribution)::tco_internal.tpu_sample
			FROM judged WHERE slot >= now() - retention),
		ARRAY(
			SELECT ROW(tpu_id, hour,
				coalesce(bit_or(tco_internal.slot_bit(slot)) FILTER (WHERE busy), 0),
				coalesce(bit_or(tco_internal.slot_bit(slot)) FILTER (WHERE NOT busy), 0),
				avg(duty_cycle), avg(tensorcore), avg(memory), max(idle_seconds), max(active_share),
				hour - interval '1 hour' IS DISTINCT FROM lag(hour) OVER (PARTITION BY tpu_id ORDER BY hour),
				max(attribution))::tco_internal.tpu_usage
			FROM (SELECT *, tco_internal.utc_hour(slot) AS hour FROM judged) j
			GROUP BY tpu_id, hour),
		ARRAY(
			SELECT ROW(in_project, of_kind, tco_internal.utc_hour(slot), zone, concat_ws('/', nullif(name, ''), nullif(host, '')),
				coalesce(bit_or(tco_internal.slot_bit(slot)) FILTER (WHERE busy_chips > 0), 0),
				coalesce(bit_or(tco_internal.slot_bit(slot)) FILTER (WHERE busy_chips = 0 AND chips > 0), 0),
				avg(duty_cycle), avg(tensorcore), avg(memory), max(idle_seconds))::tco_internal.unattributed_usage
			FROM attributed WHERE tpu_id IS NULL
			GROUP BY tco_internal.utc_hour(slot), zone, concat_ws('/', nullif(name, ''), nullif(host, '')))
	INTO samples, hours, unattributed;

	PERFORM tco_internal.replace_usage(in_project, of_kind, window_from, window_to, samples, hours, unattributed);
	INSERT INTO tco_internal.gcp_cursor AS c VALUES (of_kind || ' metrics', in_project, window_to, NULL, window_to)
	ON CONFLICT (step, place) DO UPDATE SET position = window_to, read_until = greatest(c.read_until, window_to);
END
$$;
COMMENT ON FUNCTION tco_internal.store_usage(text, text, timestamptz, timestamptz, interval, tco_internal.reading[]) IS
	'record one window of readings for one kind of TPU in a project';

-- Stored rows are looked up TPU by TPU, or the planner may go through every project's by their time.
CREATE FUNCTION tco_internal.replace_usage(
	in_project text, of_kind text, window_from timestamptz, window_to timestamptz, samples tco_internal.tpu_sample[],
	hours tco_internal.tpu_usage[], strays tco_internal.unattributed_usage[]) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET enable_nestloop = on SET enable_sort = on SET enable_seqscan = off AS $$
DECLARE
	tpus bigint[] := ARRAY(
		SELECT tpu_id FROM tco_internal.tpu
		WHERE project = in_project AND kind = of_kind AND (deleted_at < window_from) IS NOT TRUE);
	days date[];
BEGIN
	MERGE INTO tco_internal.tpu_sample s
	USING (
		SELECT o.tpu_id AS old_id, o.from_time AS old_time, n.*
		FROM (unnest(tpus) AS t (id) CROSS JOIN LATERAL (
			SELECT * FROM tco_internal.tpu_sample
			WHERE tpu_id = t.id AND from_time >= window_from AND from_time < window_to OFFSET 0) o)
		FULL JOIN unnest(samples) n ON (n.tpu_id, n.from_time) = (o.tpu_id, o.from_time)
		WHERE (n.duty_cycle, n.tensorcore, n.memory, n.idle_seconds, n.busy, n.attribution)
			IS DISTINCT FROM (o.duty_cycle, o.tensorcore, o.memory, o.idle_seconds, o.busy, o.attribution)
		ORDER BY n.tpu_id, n.from_time) n ON (s.tpu_id, s.from_time) = (n.old_id, n.old_time)
	WHEN MATCHED AND n.tpu_id IS NULL THEN DELETE
	WHEN MATCHED THEN UPDATE SET (duty_cycle, tensorcore, memory, idle_seconds, busy, attribution)
		= (n.duty_cycle, n.tensorcore, n.memory, n.idle_seconds, n.busy, n.attribution)
	WHEN NOT MATCHED THEN INSERT
		VALUES (n.tpu_id, n.from_time, n.duty_cycle, n.tensorcore, n.memory, n.idle_seconds, n.busy, n.attribution);

	WITH fresh AS MATERIALIZED (
		SELECT tpu_id, hour, busy_slots, idle_slots, duty_cycle, tensorcore, memory, idle_seconds, active_share,
			after_gap AND (hour > window_from OR (
				SELECT true FROM tco_internal.tpu_usage u
				WHERE u.tpu_id = h.tpu_id AND u.hour = window_from - interval '1 hour') IS NULL) AS after_gap,
			attribution
		FROM unnest(hours) h
	), changed AS MATERIALIZED (
		SELECT o.ctid AS old, coalesce(n.hour, o.hour) AS hour, n.tpu_id IS NOT NULL AS wanted,
			ROW(n.*)::tco_internal.tpu_usage AS new,
			(n.busy_slots, n.idle_slots) IS DISTINCT FROM (o.busy_slots, o.idle_slots) AS moves_cost
		FROM (unnest(tpus) AS t (id) CROSS JOIN LATERAL (
			SELECT ctid, u AS stored, * FROM tco_internal.tpu_usage u
			WHERE tpu_id = t.id AND hour >= window_from AND hour < window_to OFFSET 0) o)
		FULL JOIN fresh n ON (n.tpu_id, n.hour) = (o.tpu_id, o.hour)
		WHERE ROW(n.*)::tco_internal.tpu_usage IS DISTINCT FROM o.stored
	), removed AS (
		DELETE FROM tco_internal.tpu_usage WHERE ctid = ANY (ARRAY(SELECT old FROM changed WHERE NOT wanted))
	), written AS (
		INSERT INTO tco_internal.tpu_usage SELECT (new).* FROM changed WHERE wanted
		ON CONFLICT (tpu_id, hour) DO UPDATE
		SET (busy_slots, idle_slots, duty_cycle, tensorcore, memory, idle_seconds, active_share, after_gap, attribution)
			= (excluded.busy_slots, excluded.idle_slots, excluded.duty_cycle, excluded.tensorcore, excluded.memory,
				excluded.idle_seconds, excluded.active_share, excluded.after_gap, excluded.attribution)
	)
	SELECT ARRAY(SELECT DISTINCT tco_internal.utc_day(hour) FROM changed WHERE moves_cost) INTO days;
	PERFORM tco_internal.note_change('gcp', days);

	DELETE FROM tco_internal.unattributed_usage u
	WHERE project = in_project AND kind = of_kind AND hour >= window_from AND hour < window_to;
	INSERT INTO tco_internal.unattributed_usage SELECT * FROM unnest(strays);
END
$$;
COMMENT ON FUNCTION tco_internal.replace_usage IS 'put new rows in the place of a window''s stored ones';

-- The start and the end of a sync run of Google's TPUs. Stored names call a run a pass.

CREATE FUNCTION tco_internal.begin_pass(at timestamptz) RETURNS SETOF text
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	PERFORM tco_internal.set_cursor('meter', '*', at);

	-- A TPU that has not been listed for an hour is assumed to go on, unless no scope holds it.
	PERFORM tco_internal.start_span(t.tpu_id, t.last_seen_at, CASE WHEN w.watched THEN s.state ELSE 'UNWATCHED' END,
		s.plan, s.labels, s.billed AND w.watched, true)
	FROM tco_internal.tpu t
	JOIN tco_internal.tpu_span s ON s.tpu_id = t.tpu_id AND s.to_time IS NULL,
		LATERAL (SELECT t.project IN (SELECT project FROM tco_internal.watched_project)) w (watched)
	WHERE t.deleted_at IS NULL AND t.last_seen_at < at - interval '1 hour'
		AND CASE WHEN w.watched THEN NOT s.assumed ELSE s.state <> 'UNWATCHED' END;
	DELETE FROM tco_internal.reservation WHERE project NOT IN (SELECT project FROM tco_internal.watched_project);

	RETURN QUERY SELECT scope FROM tco.gcp_scope ORDER BY scope;
END
$$;
COMMENT ON FUNCTION tco_internal.begin_pass(timestamptz) IS 'extend every TPU''s estimated usage up to a time, and return the scopes';

CREATE FUNCTION tco_internal.finish_pass(retention interval) RETURNS bigint
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
	-- From the first listing on, the lack of a TPU shows that a commitment went unused.
	INSERT INTO tco_internal.gcp_cursor
	SELECT 'meter', 'first', min(pass_at) FROM tco_internal.ingest_log WHERE step IN ('assets', 'nodes') AND status = 'ok' HAVING count(*) > 0
	ON CONFLICT DO NOTHING;
	DELETE FROM tco_internal.tpu_sample WHERE from_time < now() - retention;
	DELETE FROM tco_internal.ingest_log WHERE pass_at < now() - interval '168 hours';
	SELECT tco_internal.announce_findings();
END;
COMMENT ON FUNCTION tco_internal.finish_pass(interval) IS 'drop what has aged out, and announce and count new findings';

-- The sources that tco reads by itself.

CREATE TABLE tco.source (
	name text PRIMARY KEY,
	kind text NOT NULL,
	url text,
	credentials text,
	options jsonb NOT NULL DEFAULT '{}',
	sync_interval interval,
	is_enabled boolean NOT NULL DEFAULT true
);
COMMENT ON TABLE tco.source IS 'the systems that tco reads use and bills from. A superuser fills this table. It holds no secrets';
COMMENT ON COLUMN tco.source.name IS
	'the name of the source. Its bills are loaded under this name. Its use belongs to the cluster of this name, unless the '
	'option cluster gives another';
COMMENT ON COLUMN tco.source.kind IS 'prometheus, slurm, folder, s3, azure_blob, bigquery or google_tpu';
COMMENT ON COLUMN tco.source.url IS 'the location to read: a URL, a path or a BigQuery table, depending on the kind';
COMMENT ON COLUMN tco.source.credentials IS 'the path of a file on the server that holds the token, password or key';
COMMENT ON COLUMN tco.source.options IS 'settings that depend on the kind, as a JSON object; an unknown key is an error';
COMMENT ON COLUMN tco.source.sync_interval IS 'the time between syncs; NULL for the default of its kind';
COMMENT ON COLUMN tco.source.is_enabled IS 'whether the worker and ingest() sync it';
SELECT pg_catalog.pg_extension_config_dump('tco.source', '');

CREATE FUNCTION tco_internal.validate_source(name text, kind text, url text, credentials text, options jsonb) RETURNS void
	AS 'MODULE_PATHNAME', 'tco_validate_source' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.validate_source IS 'raise an error for a row that its kind cannot use';

CREATE FUNCTION tco_internal.check_source_row() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	IF tco_internal.is_restoring() THEN
		RETURN NEW;
	ELSIF btrim(NEW.name) = '' OR octet_length(convert_to(NEW.name, 'UTF8')) > 100 THEN
		PERFORM tco_internal.refuse('name', 'from 1 to 100 bytes long', NEW.name, 'Name the source after its cluster or bill.');
	ELSIF (NEW.name = 'google_tpu') <> (NEW.kind = 'google_tpu') THEN
		PERFORM tco_internal.refuse('name', 'google_tpu for that kind and no other', NEW.name,
			'One source reads all of tco.gcp_scope.');
	ELSIF NEW.sync_interval NOT BETWEEN '1 second' AND '31 days' THEN
		PERFORM tco_internal.refuse('sync_interval', 'from 1 second to 31 days', NEW.sync_interval::text,
			'Leave it NULL for the default. To stop syncing, set is_enabled to false.');
	END IF;
	PERFORM tco_internal.validate_source(NEW.name, NEW.kind, NEW.url, NEW.credentials, NEW.options);

	IF NEW.name <> OLD.name AND OLD.kind IN ('folder', 's3', 'azure_blob', 'bigquery')
		AND EXISTS (SELECT FROM tco_internal.billed_part p WHERE p.source = OLD.name) THEN
		RAISE object_in_use USING MESSAGE = format('source "%s" cannot be renamed while it has bills', OLD.name),
			DETAIL = 'They would be loaded again under the new name.',
			HINT = 'Remove them with tco.unload_billing() first.';
	END IF;
	RETURN NEW;
END
$$;
COMMENT ON FUNCTION tco_internal.check_source_row() IS 'refuse a source that cannot work, or a new name that would double a bill';

CREATE TRIGGER source_is_valid BEFORE INSERT OR UPDATE OF name, kind, url, credentials, options, sync_interval ON tco.source
	FOR EACH ROW EXECUTE FUNCTION tco_internal.check_source_row();
COMMENT ON TRIGGER source_is_valid ON tco.source IS 'each sync checks the row again';

-- Privileges alone would let in a member of pg_write_all_data, or of a role with ALL TABLES IN SCHEMA tco.
CREATE FUNCTION tco_internal.require_superuser() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	IF NOT (SELECT rolsuper FROM pg_roles WHERE rolname = current_user) THEN
		RAISE insufficient_privilege USING MESSAGE = 'permission denied for table source',
			DETAIL = 'A source can send the content of a server file to a URL.', HINT = 'Ask a superuser to change it.';
	END IF;
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.require_superuser() IS 'refuse a change to tco.source by any other role';

CREATE TRIGGER writer_is_superuser BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON tco.source
	FOR EACH STATEMENT EXECUTE FUNCTION tco_internal.require_superuser();
COMMENT ON TRIGGER writer_is_superuser ON tco.source IS 'holds whatever has been granted';

CREATE FUNCTION tco_internal.default_sync_seconds(kind text) RETURNS integer
	AS 'MODULE_PATHNAME', 'tco_default_sync_seconds' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION tco_internal.default_sync_seconds(text) IS 'the time between syncs where sync_interval is NULL';

-- A cursor is good for as long as the target is the same. Any new definition ends a back-off, and a sync in progress.
CREATE VIEW tco_internal.every_source AS
SELECT name, kind, url, credentials, options, is_enabled,
	coalesce(sync_interval, tco_internal.default_sync_seconds(kind) * interval '1 second') AS sync_interval,
	kind <> 'google_tpu' OR EXISTS (SELECT FROM tco.gcp_scope) OR EXISTS (SELECT FROM tco_internal.gcp_cursor) AS is_wanted,
	md5(jsonb_build_array(kind, url, options - '{timeout,retry_delay,ca_file,allow_http}'::text[])::text) AS target,
	md5(jsonb_build_array(kind, url, options, credentials, is_enabled)::text) AS definition
FROM (
	TABLE tco.source
	UNION ALL
	SELECT 'google_tpu', 'google_tpu', NULL, NULL, '{}', NULL, true
	WHERE NOT EXISTS (SELECT FROM tco.source WHERE name = 'google_tpu')
) s;
COMMENT ON VIEW tco_internal.every_source IS 'tco.source, and Google''s TPUs, which need no row there';

CREATE PROCEDURE tco.sync(name text)
	AS 'MODULE_PATHNAME', 'tco_sync' LANGUAGE C;
COMMENT ON PROCEDURE tco.sync(text) IS 'fetches what is new from one source now. Call it outside a transaction block';

CREATE PROCEDURE tco.ingest()
	AS 'MODULE_PATHNAME', 'tco_ingest' LANGUAGE C;
COMMENT ON PROCEDURE tco.ingest() IS
	'fetches what is new from every enabled source now, one after another. Call it outside a transaction block';

CREATE TYPE tco.check_source_result AS (item text, is_ok boolean, problem text, fix text);
COMMENT ON TYPE tco.check_source_result IS 'a row of check_source(): the result of one check';
COMMENT ON COLUMN tco.check_source_result.item IS 'what was checked, and what was seen';
COMMENT ON COLUMN tco.check_source_result.is_ok IS 'true if the check found no problem';
COMMENT ON COLUMN tco.check_source_result.problem IS 'a description of the problem, if there is one';
COMMENT ON COLUMN tco.check_source_result.fix IS 'how to fix the problem';

CREATE FUNCTION tco.check_source(name text) RETURNS SETOF tco.check_source_result
	AS 'MODULE_PATHNAME', 'tco_check_source' LANGUAGE C VOLATILE STRICT PARALLEL UNSAFE ROWS 10;
COMMENT ON FUNCTION tco.check_source(text) IS
	'tests a source''s access and data, and says what is missing and how to fix it. It stores nothing';

-- How far each source has got, how its syncs went, and when the next is due.

CREATE TABLE tco_internal.source_state (
	name text PRIMARY KEY,
	target text NOT NULL,			-- these two are as tco_internal.every_source had them at the last start
	definition text NOT NULL,
	cursor jsonb,
	started_at timestamptz NOT NULL,
	finished_at timestamptz,		-- NULL during a sync, and after one that was interrupted
	succeeded_at timestamptz,
	changed_at timestamptz,			-- the end of the last sync that stored something
	failures integer NOT NULL		-- in a row; a sync counts as one until it ends, so that a crash backs off too
);
COMMENT ON TABLE tco_internal.source_state IS 'the cursor and the last sync of each source';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.source_state', '');

CREATE TABLE tco_internal.source_log (
	name text,
	started_at timestamptz,
	finished_at timestamptz,
	status text,
	rows bigint,
	requests integer,
	problem text,
	fix text,
	PRIMARY KEY (name, started_at)
);
COMMENT ON TABLE tco_internal.source_log IS 'the last week''s syncs of each source';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.source_log', '');

CREATE FUNCTION tco_internal.forget_sources() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	DELETE FROM tco_internal.source_state WHERE name NOT IN (SELECT name FROM tco_internal.every_source);
	DELETE FROM tco_internal.source_log WHERE name NOT IN (SELECT name FROM tco_internal.every_source);
	DELETE FROM tco_internal.billing_inbox WHERE source NOT IN (SELECT name FROM tco.source);
	DELETE FROM tco_internal.billing_delivery d USING tco_internal.billing_load l
	WHERE l.load_id = d.load_id AND d.digest IS NOT NULL AND l.removed_at IS NOT NULL AND l.source NOT IN (SELECT name FROM tco.source);
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.forget_sources() IS 'drop the cursor and the log of each name that is gone, and which files were taken back';

CREATE TRIGGER source_is_forgotten AFTER UPDATE OF name OR DELETE OR TRUNCATE ON tco.source
	FOR EACH STATEMENT EXECUTE FUNCTION tco_internal.forget_sources();
COMMENT ON TRIGGER source_is_forgotten ON tco.source IS 'what the source has stored stays';

CREATE FUNCTION tco_internal.worker_settings(
	OUT preloaded boolean, OUT runs_here boolean, OUT has_credentials boolean, OUT poll_seconds integer)
	AS 'MODULE_PATHNAME', 'tco_worker_settings' LANGUAGE C STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION tco_internal.worker_settings() IS 'what the status check needs to know of the settings';

CREATE FUNCTION tco_internal.retry_delay(sync_interval interval, failures integer) RETURNS interval
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN least(least(sync_interval, '1 minute') * 2 ^ least(failures - 1, 20), greatest(sync_interval, least(sync_interval * 8, '1 hour')));
COMMENT ON FUNCTION tco_internal.retry_delay(interval, integer) IS 'the wait after some failed syncs in a row';

CREATE VIEW tco_internal.source_schedule AS
SELECT s.*, t.cursor, t.started_at, t.succeeded_at, t.changed_at, coalesce(t.failures, 0) AS failures,
	greatest(s.sync_interval * 3, '2 hours') AS stale_after,
	CASE WHEN NOT (s.is_enabled AND s.is_wanted AND (s.kind <> 'google_tpu' OR w.has_credentials)) THEN NULL
		WHEN tco_internal.is_subscribed('tco.source') OR tco_internal.is_subscribed('tco_internal.source_state') THEN NULL
		WHEN t.definition IS DISTINCT FROM s.definition OR t.started_at > clock_timestamp() THEN '-infinity'
		-- Google's sync also meters the TPUs that are known, so it keeps its pace when Google does not answer.
		WHEN t.failures = 0 OR s.kind = 'google_tpu' AND t.finished_at IS NOT NULL THEN t.started_at + s.sync_interval
		ELSE coalesce(t.finished_at, t.started_at) + tco_internal.retry_delay(s.sync_interval, t.failures) END AS due_at
FROM tco_internal.every_source s
CROSS JOIN tco_internal.worker_settings() w
LEFT JOIN tco_internal.source_state t USING (name, target);
COMMENT ON VIEW tco_internal.source_schedule IS 'each source with its cursor, and when the worker is to sync it';

CREATE FUNCTION tco_internal.begin_sync(source text, definition text) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT tco_internal.refuse_subscribed('tco_internal.source_state', 'tco_internal.source_log');
	DELETE FROM tco_internal.source_log WHERE name = source AND started_at < now() - interval '168 hours';
	DELETE FROM tco_internal.source_state
	WHERE name = source AND target <> (SELECT s.target FROM tco_internal.every_source s WHERE s.name = source);
	WITH state AS (
		INSERT INTO tco_internal.source_state AS t (name, target, definition, started_at, failures)
		SELECT s.name, s.target, begin_sync.definition, clock_timestamp(), 1 FROM tco_internal.every_source s WHERE s.name = source
		ON CONFLICT (name) DO UPDATE SET definition = excluded.definition, started_at = excluded.started_at, finished_at = NULL,
			failures = CASE WHEN t.definition = excluded.definition THEN t.failures + 1 ELSE 1 END
		RETURNING name, started_at
	)
	INSERT INTO tco_internal.source_log TABLE state;
END;
COMMENT ON FUNCTION tco_internal.begin_sync(text, text) IS 'record that a sync has begun, and drop a cursor into another target';

CREATE FUNCTION tco_internal.save_progress(source text, old_definition text, new_cursor jsonb) RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	UPDATE tco_internal.source_state SET cursor = coalesce(new_cursor, cursor) WHERE name = source;
	IF NOT FOUND OR NOT EXISTS (SELECT FROM tco_internal.every_source WHERE name = source AND definition = old_definition) THEN
		RAISE object_not_in_prerequisite_state USING MESSAGE = format('source "%s" was changed during its sync', source),
			HINT = 'The next sync uses the new row.';
	END IF;
END
$$;
COMMENT ON FUNCTION tco_internal.save_progress(text, text, jsonb) IS 'end each transaction of a sync; a NULL cursor keeps the old one';

CREATE FUNCTION tco_internal.finish_sync(
	source text, status text, has_stored boolean, rows bigint, requests integer, problem text, fix text) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	WITH state AS (
		UPDATE tco_internal.source_state SET finished_at = clock_timestamp(),
			succeeded_at = CASE status WHEN 'ok' THEN clock_timestamp() ELSE succeeded_at END,
			changed_at = CASE WHEN has_stored THEN clock_timestamp() ELSE changed_at END,
			failures = CASE status WHEN 'failed' THEN failures ELSE 0 END
		WHERE name = source
		RETURNING name, started_at, finished_at
	)
	UPDATE tco_internal.source_log l SET finished_at = s.finished_at, status = finish_sync.status, rows = finish_sync.rows,
		requests = finish_sync.requests, problem = finish_sync.problem, fix = finish_sync.fix
	FROM state s
	WHERE (l.name, l.started_at) = (s.name, s.started_at);
END;
COMMENT ON FUNCTION tco_internal.finish_sync IS 'record how a sync went';

-- How the sources are doing.

CREATE FUNCTION tco_internal.is_syncing(name text) RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_source_is_syncing' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION tco_internal.is_syncing(text) IS 'whether a process of this server holds the lock of a source';

CREATE FUNCTION tco_internal.worker_lacks_slot() RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_worker_lacks_slot' LANGUAGE C STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION tco_internal.worker_lacks_slot() IS 'whether max_worker_processes keeps the worker from starting what is due';

-- A sync that is killed cannot say so. Its lock shows whether it is still there, but not on a standby.
CREATE VIEW tco.source_run AS
SELECT l.name AS source, l.started_at, l.finished_at, r.status, l.rows::numeric, l.requests::numeric,
	CASE r.status WHEN 'interrupted' THEN 'the sync was cancelled, or its process ended' ELSE l.problem END AS problem,
	CASE r.status WHEN 'interrupted' THEN 'The next sync goes on where it stopped. If this repeats, see the server log.'
		ELSE l.fix END AS fix
FROM tco_internal.source_log l
LEFT JOIN tco_internal.source_state t USING (name, started_at),
	LATERAL (SELECT coalesce(l.status, CASE WHEN t.name IS NOT NULL AND (pg_is_in_recovery() OR tco_internal.is_syncing(t.name))
		THEN 'running' ELSE 'interrupted' END)) r (status);
COMMENT ON VIEW tco.source_run IS 'the last week''s syncs of each source';
COMMENT ON COLUMN tco.source_run.source IS 'the name of the source';
COMMENT ON COLUMN tco.source_run.started_at IS 'when the sync began';
COMMENT ON COLUMN tco.source_run.finished_at IS 'when the sync ended';
COMMENT ON COLUMN tco.source_run.status IS 'ok, partial, failed, running or interrupted';
COMMENT ON COLUMN tco.source_run.rows IS 'the number of rows that the sync stored';
COMMENT ON COLUMN tco.source_run.requests IS 'the number of HTTP requests that it made, including retries';
COMMENT ON COLUMN tco.source_run.problem IS 'what went wrong';
COMMENT ON COLUMN tco.source_run.fix IS 'how to fix the problem';

CREATE VIEW tco_internal.source_trouble AS
SELECT s.name, t.*
FROM tco_internal.source_schedule s
CROSS JOIN tco_internal.worker_settings() w
LEFT JOIN LATERAL (
	SELECT * FROM tco.source_run r
	WHERE r.source = s.name AND r.status <> 'running' AND s.started_at IS NOT NULL
	ORDER BY r.started_at DESC LIMIT 1) r ON true,
LATERAL (SELECT CASE WHEN w.runs_here THEN 'See the server log, or CALL tco.sync(' || quote_literal(s.name) || ').'
	ELSE 'Add tco to shared_preload_libraries, set tco.database and restart; or schedule CALL tco.ingest().' END) f (fix),
LATERAL (
	SELECT status, problem, fix FROM (VALUES
		(1, NOT s.is_enabled, 'disabled', 'it is disabled', 'Set is_enabled in tco.source.'),
		(2, s.kind = 'google_tpu' AND NOT w.has_credentials AND s.started_at IS NULL, 'never', 'tco.gcp_credentials is not set',
			'Set it to the path of a Google credentials file, or to metadata, and reload.'),
		(3, s.due_at < now() AND w.runs_here AND tco_internal.worker_lacks_slot() AND NOT tco_internal.is_syncing(s.name),
			'waiting', 'it is due, but no background worker slot is free',
			'Raise max_worker_processes and restart. tco needs one for each source, and three more.'),
		(4, r.status <> 'ok', r.status, r.problem,
			CASE WHEN s.kind = 'google_tpu' AND r.status <> 'interrupted' THEN 'See tco.ingest_status.' ELSE r.fix END),
		(5, s.succeeded_at IS NULL, 'never',
			CASE WHEN s.started_at IS NULL THEN 'it has never been synced' ELSE 'its first sync has not ended' END, f.fix),
		(6, s.succeeded_at < now() - s.stale_after, 'stale',
			'its last good sync ended ' || tco_internal.hours_text(now() - s.succeeded_at) || ' ago', f.fix),
		(7, true, 'ok', NULL, NULL)
	) v (rank, applies, status, problem, fix)
	WHERE applies ORDER BY rank LIMIT 1) t;
COMMENT ON VIEW tco_internal.source_trouble IS 'the first thing that is wrong with each source';

CREATE VIEW tco.source_status AS
SELECT name AS source, kind, t.status, tco_internal.is_syncing(name) AS is_running, started_at, succeeded_at,
	CASE WHEN due_at IS NOT NULL AND w.runs_here THEN greatest(due_at, now()) END AS next_sync_at,
	greatest(failures - tco_internal.is_syncing(name)::integer, 0)::numeric AS failures, t.problem, t.fix
FROM tco_internal.source_schedule
JOIN tco_internal.source_trouble t USING (name), tco_internal.worker_settings() w
WHERE is_wanted;
COMMENT ON VIEW tco.source_status IS 'the state of each source, with any problem and its fix';
COMMENT ON COLUMN tco.source_status.source IS 'the name of the source';
COMMENT ON COLUMN tco.source_status.kind IS 'the kind of source, as in tco.source';
COMMENT ON COLUMN tco.source_status.status IS
	'how the last sync ended: ok, partial, failed or interrupted. Otherwise never if no sync has ended, stale if the last good '
	'one is too old, waiting if no worker slot is free, or disabled';
COMMENT ON COLUMN tco.source_status.is_running IS 'whether a sync is in progress';
COMMENT ON COLUMN tco.source_status.started_at IS 'when its last sync began';
COMMENT ON COLUMN tco.source_status.succeeded_at IS 'when its last good sync ended';
COMMENT ON COLUMN tco.source_status.next_sync_at IS 'when the background worker will next sync it; NULL if no sync is scheduled';
COMMENT ON COLUMN tco.source_status.failures IS 'how many syncs in a row have failed or been interrupted';
COMMENT ON COLUMN tco.source_status.problem IS 'a description of the problem, if there is one';
COMMENT ON COLUMN tco.source_status.fix IS 'how to fix the problem';

-- The check of the worker's health.

CREATE VIEW tco.ingest_status AS
WITH last_pass AS (
	-- A step that the sync in progress has not reached yet is taken from the last complete sync.
	SELECT DISTINCT ON (step, scope) *
	FROM tco_internal.ingest_log
	WHERE pass_at >= coalesce(
		(SELECT max(pass_at) FROM tco_internal.ingest_log WHERE step = 'findings'), '-infinity')
	ORDER BY step, scope, pass_at DESC
), seen AS (
	SELECT count(*) FILTER (WHERE t.last_seen_at < now() - a.allowed) AS unlisted,
		(SELECT count(DISTINCT place) FROM tco_internal.gcp_cursor c
			WHERE c.step LIKE '% metrics' AND c.position < now() - min(a.allowed) - interval '65 minutes' AND EXISTS (
				SELECT FROM tco_internal.tpu r
				WHERE r.project = c.place AND c.step = r.kind || ' metrics' AND r.deleted_at IS NULL
					AND r.running_since IS NOT NULL)) AS unread,
		(SELECT max(pass_at) FROM last_pass) AS pass_at, min(a.allowed) AS allowed
	FROM (SELECT greatest(sync_interval * 3, '15 minutes') FROM tco_internal.every_source WHERE name = 'google_tpu') a (allowed)
	LEFT JOIN tco_internal.tpu t ON t.deleted_at IS NULL AND t.running_since IS NOT NULL
)
SELECT c.item, c.problem IS NULL AS is_ok, c.problem, CASE WHEN c.problem IS NOT NULL THEN c.fix END AS fix
FROM tco_internal.worker_settings() s, seen, LATERAL (VALUES
	('worker', CASE WHEN NOT s.preloaded THEN 'tco is not preloaded, so there is no worker'
			WHEN NOT s.runs_here THEN 'tco.database does not name this database' END,
		'Add tco to shared_preload_libraries, set tco.database and restart; or schedule CALL tco.ingest().'),
	('credentials', CASE WHEN NOT s.has_credentials THEN 'tco.gcp_credentials is not set' END,
		'Set it to the path of a Google credentials file, or to metadata, and reload.'),
	('scopes', CASE WHEN NOT EXISTS (SELECT FROM tco.gcp_scope) THEN 'tco.gcp_scope is empty' END,
		'INSERT INTO tco.gcp_scope VALUES (''projects/ID'');'),
	('freshness', CASE WHEN seen.pass_at IS NULL THEN 'no sync has run'
			WHEN seen.pass_at < now() - seen.allowed
				THEN 'the data is stale: the last sync began ' || tco_internal.hours_text(now() - seen.pass_at) || ' ago'
			WHEN seen.unlisted + seen.unread > 0 THEN format(
				'the data is stale for %s running TPUs and for the metrics of %s projects', seen.unlisted, seen.unread) END,
		'Fix the other items, see the server log, or CALL tco.ingest().')
) AS c (item, problem, fix)
UNION ALL
SELECT 'source', false, problem, fix FROM tco.source_status WHERE source = 'google_tpu' AND status IN ('waiting', 'disabled')
UNION ALL
SELECT p.step || ' of ' || p.scope, false, p.message, CASE p.problem
	WHEN 'disabled' THEN format('Run gcloud services enable %s.googleapis.com in the project that the problem names.', a.api)
	WHEN 'denied' THEN format('Grant %s to the account in tco.gcp_credentials, on %s.', a.role, p.scope)
	WHEN 'token scope' THEN 'The token lacks the access scope cloud-platform. Stop the VM, run gcloud compute instances '
		'set-service-account VM --scopes=cloud-platform, and start it. Or put a key file in tco.gcp_credentials.'
	WHEN 'credentials' THEN 'Check the file in tco.gcp_credentials, that its key is still enabled, and the server''s clock.'
	WHEN 'unavailable' THEN 'The next sync tries again. If this lasts, check the network, tco.gcp_endpoint and your quota.'
	ELSE 'The next sync tries again. If this lasts, check tco.gcp_scope and the server log.' END
FROM last_pass p
LEFT JOIN (VALUES
	('assets', 'cloudasset', 'roles/cloudasset.viewer and roles/serviceusage.serviceUsageConsumer'),
	('nodes', 'tpu', 'roles/tpu.viewer'),
	('metrics', 'monitoring', 'roles/monitoring.viewer'),
	('prices', 'cloudbilling', 'roles/serviceusage.serviceUsageConsumer')
) AS a (step, api, role) ON p.step LIKE '%' || a.step
WHERE p.status <> 'ok';
COMMENT ON VIEW tco.ingest_status IS 'checks of the Google Cloud TPU source, with any problem and its fix';
COMMENT ON COLUMN tco.ingest_status.item IS 'what was checked, or the step that did not succeed';
COMMENT ON COLUMN tco.ingest_status.is_ok IS 'true if the check found no problem';
COMMENT ON COLUMN tco.ingest_status.problem IS 'a description of the problem, if there is one';
COMMENT ON COLUMN tco.ingest_status.fix IS 'how to fix the problem';

-- Tokens served, as users enter them or a Prometheus source reads them.

CREATE TABLE tco.token_use (
	day date NOT NULL,
	team text NOT NULL,
	model text,
	tokens numeric NOT NULL,
	output_tokens numeric,
	cluster text,
	source text,
	CONSTRAINT token_use_has_one_row_per_model UNIQUE NULLS NOT DISTINCT (day, team, model, cluster, source),
	CONSTRAINT tokens_are_valid CHECK (CASE
		WHEN NOT isfinite(day) THEN tco_internal.refuse('day', 'finite', day::text, 'Give the UTC day on which they were served.')
		WHEN tokens < 0 OR tokens >= 'Infinity' THEN tco_internal.refuse('tokens', 'finite and 0 or more', tokens::text,
			'Give the number of tokens that were served on that day.')
		WHEN output_tokens < 0 OR output_tokens > tokens THEN tco_internal.refuse('output_tokens', 'from 0 to ' || tokens::text,
			output_tokens::text, 'The column tokens counts input and output together.')
		ELSE tco_internal.check_day(day, 'day') END)
);
COMMENT ON TABLE tco.token_use IS 'the tokens that each team served each day, by model';
COMMENT ON COLUMN tco.token_use.day IS 'the UTC day';
COMMENT ON COLUMN tco.token_use.team IS 'who served them; in a row from a source, the namespace, which team rules may give to another team';
COMMENT ON COLUMN tco.token_use.model IS 'the name of the model; NULL if it is not known';
COMMENT ON COLUMN tco.token_use.tokens IS 'input and output together';
COMMENT ON COLUMN tco.token_use.output_tokens IS 'the part that was generated; NULL if it is not known';
COMMENT ON COLUMN tco.token_use.cluster IS 'the cluster of the source that read them; NULL in rows of your own';
COMMENT ON COLUMN tco.token_use.source IS 'the Prometheus source that read them; NULL in rows of your own';
ALTER TABLE tco.token_use REPLICA IDENTITY FULL;
SELECT pg_catalog.pg_extension_config_dump('tco.token_use', '');

CREATE TABLE tco_internal.serving_pod (
	day date, source text, cluster text NOT NULL, namespace text,
	pod text,		-- empty for servers outside Kubernetes
	model text,		-- of several, the one with the most tokens
	PRIMARY KEY (day, source, namespace, pod)
);
COMMENT ON TABLE tco_internal.serving_pod IS 'the pods that had token counters on each day';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.serving_pod', '');

-- Times are seconds since 1970. Samples can come late, so a day is read again until a sync has succeeded two hours after its end.
CREATE FUNCTION tco_internal.token_days_to_read(source_name text, backfill_from bigint, to_time bigint) RETURNS SETOF bigint
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT start
	FROM (SELECT extract(epoch FROM max(succeeded_at))::bigint - 7200 FROM tco_internal.source_state WHERE name = source_name) s (read_to),
		generate_series(least(backfill_from, to_time - 86400, read_to) / 86400 * 86400, to_time - 86400, 86400) start
	WHERE (start + 86400 <= read_to) IS NOT TRUE
		OR NOT EXISTS (SELECT FROM tco.token_use WHERE day = tco_internal.utc_day(to_timestamp(start)) AND source = source_name)
	ORDER BY start;
END;
COMMENT ON FUNCTION tco_internal.token_days_to_read(text, bigint, bigint) IS 'the starts of the whole days whose tokens a source lacks';

-- A server that has dropped old samples answers with fewer tokens, which must not replace what it once had.
CREATE FUNCTION tco_internal.store_tokens(source_name text, cluster_name text, start bigint, counters jsonb) RETURNS bigint
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	served_on date := tco_internal.utc_day(to_timestamp(start));
	stored bigint;
BEGIN
	IF (SELECT sum(tokens) FROM tco.token_use WHERE day = served_on AND source = source_name AND cluster = cluster_name)
		>= (SELECT sum(tokens) FROM jsonb_to_recordset(counters) c (tokens numeric)) THEN
		RETURN 0;
	END IF;
	DELETE FROM tco.token_use WHERE day = served_on AND source = source_name;
	DELETE FROM tco_internal.serving_pod WHERE day = served_on AND source = source_name;

	WITH counted AS (
		SELECT namespace, coalesce(pod, '') AS pod, model, sum(tokens) AS tokens, sum(tokens) FILTER (WHERE is_output) AS output_tokens
		FROM jsonb_to_recordset(counters) c (namespace text, pod text, model text, tokens numeric, is_output boolean)
		GROUP BY 1, 2, 3
	), pods AS (
		INSERT INTO tco_internal.serving_pod
		SELECT DISTINCT ON (namespace, pod) served_on, source_name, cluster_name, namespace, pod, model
		FROM counted ORDER BY namespace, pod, tokens DESC, model COLLATE "C"
	)
	INSERT INTO tco.token_use
	SELECT served_on, namespace, model, sum(tokens), sum(output_tokens), cluster_name, source_name FROM counted GROUP BY namespace, model;
	GET DIAGNOSTICS stored = ROW_COUNT;
	PERFORM tco_internal.note_change('tokens', ARRAY[served_on]);
	RETURN stored;
END
$$;
COMMENT ON FUNCTION tco_internal.store_tokens(text, text, bigint, jsonb) IS
	'replace what a source has of a day with what its counters show, and return the number of rows';

-- src/report/serving.c writes these two with the other rollups.
CREATE TABLE tco_internal.daily_model (
	day date, line bigint, team text NOT NULL, model text NOT NULL, currency text NOT NULL, cost numeric NOT NULL,
	PRIMARY KEY (day, line)
);
COMMENT ON TABLE tco_internal.daily_model IS 'the accelerator cost that a label or a serving pod ties to a model';

CREATE TABLE tco_internal.daily_namespace (
	day date, line bigint, cluster text NOT NULL, namespace text NOT NULL, team text NOT NULL, share numeric NOT NULL,
	PRIMARY KEY (day, line)
);
COMMENT ON TABLE tco_internal.daily_namespace IS 'the teams that team rules give a serving namespace to';

-- What a Prometheus source needs besides tco_internal.store_telemetry(). Times are seconds since 1970.

CREATE FUNCTION tco_internal.hours_to_read(source_name text, from_time bigint, new_from bigint, to_time bigint) RETURNS SETOF bigint
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT h FROM generate_series(from_time, to_time - 3600, 3600) h
	WHERE h >= new_from OR NOT EXISTS (
		SELECT FROM tco_internal.telemetry_hour WHERE hour = to_timestamp(h) AND source = source_name)
	ORDER BY h;
END;
COMMENT ON FUNCTION tco_internal.hours_to_read(text, bigint, bigint, bigint) IS
	'the hours of a period that are new, and the earlier ones for which a source has stored nothing';

-- The margin allows for the rounding of each row.
CREATE FUNCTION tco_internal.has_more_telemetry(source_name text, at_time bigint, known_hours numeric, measured_hours numeric)
RETURNS boolean LANGUAGE sql STABLE PARALLEL SAFE
RETURN (
	SELECT coalesce(sum(chip_hours + down_chip_hours) > known_hours + 1e-6
		OR sum((SELECT sum(m) FROM unnest(measured) m)) > measured_hours + 1e-6, false)
	FROM tco_internal.telemetry_hour WHERE hour = to_timestamp(at_time) AND source = source_name);
COMMENT ON FUNCTION tco_internal.has_more_telemetry(text, bigint, numeric, numeric) IS
	'whether a source has stored more of an hour than a new answer holds';

-- An outage that reaches the end of the latest stored hour has not ended.
CREATE FUNCTION tco_internal.store_outages(source_name text, cluster_name text, at_time bigint, outages jsonb) RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	span tstzrange := tstzrange(to_timestamp(at_time), to_timestamp(at_time + 3600));
	latest timestamptz := (SELECT max(hour) + interval '1 hour' FROM tco_internal.telemetry_hour WHERE cluster = cluster_name);
	earlier tco.node_down[];
BEGIN
	WITH gone AS (
		DELETE FROM tco.node_down d
		WHERE source = source_name AND started_at <= upper(span) AND (coalesce(ended_at, seen_at) >= lower(span) OR ended_at IS NULL)
		RETURNING d)
	SELECT array_agg(d) INTO earlier FROM gone;

	INSERT INTO tco.node_down (cluster, node, started_at, ended_at, state, accelerator, chips, seen_at, source)
	SELECT cluster, node, lower(period), nullif(upper(period), latest), state, accelerator, chips, upper(period), source_name
	FROM (
		SELECT cluster, node, state, accelerator, chips, unnest(range_agg(part))
		FROM (
			SELECT cluster, node, state, accelerator, chips,
				unnest(multirange(tstzrange(started_at, coalesce(ended_at, seen_at))) - multirange(span))
			FROM unnest(earlier)
			UNION ALL
			SELECT cluster_name, node, state, accelerator, chips,
				tstzrange(to_timestamp(at_time + 60 * first_minute), to_timestamp(at_time + 60 * end_minute))
			FROM jsonb_to_recordset(outages) o (node text, state text, accelerator text, chips numeric, first_minute int, end_minute int)
		) p (cluster, node, state, accelerator, chips, part)
		GROUP BY 1, 2, 3, 4, 5
	) m (cluster, node, state, accelerator, chips, period)
	ON CONFLICT DO NOTHING;
END
$$;
COMMENT ON FUNCTION tco_internal.store_outages(text, text, bigint, jsonb) IS
	'replace what a source has of an hour in tco.node_down, and join the outages that touch';

CREATE FUNCTION tco.unload_readings(cluster text, source text DEFAULT NULL) RETURNS numeric
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
	hours numeric;
	token_days date[];
BEGIN
	PERFORM tco_internal.refuse_subscribed('tco_internal.telemetry_hour', 'tco_internal.pod', 'tco.node_down', 'tco.token_use');
	WITH gone AS (DELETE FROM tco_internal.telemetry_hour t WHERE t.cluster = cluster AND t.source = coalesce(source, t.source) RETURNING t.hour)
	SELECT count(DISTINCT hour) INTO hours FROM gone;
	DELETE FROM tco.node_down d WHERE d.cluster = cluster AND d.source = coalesce(source, d.source);
	DELETE FROM tco.token_use u WHERE u.cluster = cluster AND u.source = coalesce(source, u.source);
	WITH gone AS (DELETE FROM tco_internal.serving_pod p WHERE p.cluster = cluster AND p.source = coalesce(source, p.source) RETURNING p.day)
	SELECT array_agg(DISTINCT day) INTO token_days FROM gone;
	PERFORM tco_internal.note_change('tokens', token_days);

	-- A sync under a new name takes the hours that it reads again, and leaves their pods behind.
	DELETE FROM tco_internal.pod p
	WHERE p.cluster = cluster AND NOT EXISTS (
		SELECT FROM tco_internal.telemetry_hour t, unnest(namespaces, pods, hpc_jobs) o (namespace, pod, hpc_job)
		WHERE t.cluster = cluster AND (coalesce(o.hpc_job, o.pod) COLLATE "C", coalesce(o.namespace, '') COLLATE "C") = (p.name, p.namespace));
	IF hours = 0 AND token_days IS NULL AND NOT FOUND THEN
		RAISE no_data_found USING MESSAGE = format('cluster %L has no readings%s', cluster, ' from source ' || quote_literal(source)),
			HINT = 'Give the name under which they were synced. Jobs are deleted from tco.job, and other use from tco.cluster_use.';
	END IF;
	RETURN hours;
END
$$;
COMMENT ON FUNCTION tco.unload_readings(text, text) IS
	'removes the readings that Prometheus sources have stored for a cluster, and returns the number of hours removed. The '
	'second argument limits this to one source';

-- Measured demand from the ledger.

-- Before the first sync, only the TPUs that outlived it are known, so demand would seem too low.
CREATE FUNCTION tco_internal.metered_hours() RETURNS tstzrange
LANGUAGE sql STABLE PARALLEL SAFE
RETURN coalesce((
	SELECT tstzrange(first_hour, until)
	FROM tco_internal.meter_clock(), tco_internal.utc_hour(first_sync_at + interval '1 hour -1 microsecond') first_hour,
		tco_internal.utc_hour(to_time) until
	WHERE first_hour < until), 'empty');
COMMENT ON FUNCTION tco_internal.metered_hours() IS 'the whole hours in which TPUs have been watched';

CREATE FUNCTION tco_internal.billed_periods(accelerator text, provider text, region text,
	OUT touched tstzmultirange, OUT held tstzmultirange, OUT awaited_from timestamptz)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT coalesce(range_agg(touched), '{}'), coalesce(range_agg(held), '{}'), min(newest.until)
	FROM (
		SELECT source, max(last_start) AS last_start,
			range_agg(tstzrange(tco_internal.utc_hour(first_start), greatest(last_end, last_start + interval '1 microsecond'))) AS touched,
			range_agg(tstzrange(tco_internal.utc_hour(first_start), last_start, '[]')) AS held
		FROM tco_internal.billed_part GROUP BY source) s,
	LATERAL (
		SELECT CASE WHEN s.last_start > now() - interval '168 hours' THEN max(charge_period_end) END AS until
		FROM tco_internal.counted_row r
		WHERE r.source = s.source AND r.accelerator = billed_periods.accelerator AND chip_hours > 0
			AND charge_period_start >= s.last_start - interval '1 hour') newest
	WHERE EXISTS (
		SELECT FROM tco_internal.counted_row r
		WHERE r.source = s.source AND r.accelerator = billed_periods.accelerator AND chip_hours > 0
			AND (billed_periods.provider IS NULL OR tco_internal.folded(r.provider) = billed_periods.provider)
			AND (region IS NULL OR tco_internal.folded(region_id) = region));
END;
COMMENT ON FUNCTION tco_internal.billed_periods(text, text, text) IS
	'the time that the bills with an accelerator touch, the time that they surely hold, and when a current one breaks off';

CREATE FUNCTION tco_internal.reporting_pools(accelerator text)
RETURNS TABLE (pool text, name text, kind text, provider text, region text, during tstzrange)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT DISTINCT p.pool, u.name, p.kind, p.provider, p.region, tstzrange(u.from_time, u.to_time)
	FROM (
		SELECT pool, unnest(ARRAY[name, pool]), 'owned', 'owned', NULL, accelerator FROM tco_internal.cluster_period
		UNION ALL
		SELECT name, name, 'commitment', provider, region, accelerator FROM tco_internal.commitments()
		UNION ALL
		SELECT name, name, 'cloud', provider, region, accelerator FROM tco_internal.cloud_clusters()
	) p (pool, name, kind, provider, region, accelerator)
	JOIN tco_internal.reported_use u USING (name)
	WHERE p.accelerator = reporting_pools.accelerator;
END;
COMMENT ON FUNCTION tco_internal.reporting_pools(text) IS 'the pools of an accelerator that have reported use, under each name';

CREATE FUNCTION tco_internal.each_hour_in(periods tstzmultirange) RETURNS SETOF timestamptz
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT hour
	FROM tco_internal.each_hour((SELECT range_agg(tco_internal.days_of(lower(p), upper(p) + interval '1 microsecond')) FROM unnest(periods) p)) hour
	WHERE periods @> hour;
END;
COMMENT ON FUNCTION tco_internal.each_hour_in(tstzmultirange) IS 'the UTC hours that start in some finite periods';

/*
 * An hour counts if every source that has chips in it is known. A cluster that has never reported its use is one that
 * is only being considered. The last hours are left out while a bill that has the accelerator has yet to reach them.
 *
 * The measure "coverable" has the chips that a commitment could cover.
 */
CREATE FUNCTION tco_internal.known_use(
	chip text, in_provider text, in_region text, in_cluster text, period tstzmultirange, measure text, unreported_is_zero boolean)
RETURNS TABLE (hour timestamptz, region text, chips numeric, committed numeric)
LANGUAGE plpgsql STABLE PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET jit = off AS $$
#variable_conflict use_column
DECLARE
	has_rented boolean := in_cluster IS NULL OR num_nonnulls(in_provider, in_region) > 0;
	pools text[];
	clouds text[];
	reported tstzmultirange;
	metered tstzmultirange := '{}';
	bills record;
BEGIN
	SELECT coalesce(array_agg(p.pool), '{}'), array_agg(p.name) FILTER (WHERE p.kind = 'cloud'),
		multirange(range_merge(coalesce(range_agg(p.during), '{}')))
	INTO pools, clouds, reported
	FROM tco_internal.reporting_pools(chip) p
	WHERE p.pool IN (SELECT n.pool FROM tco_internal.pool_name n WHERE n.name = in_cluster)
		OR has_rented AND (in_provider IS NULL OR p.provider = in_provider) AND (in_region IS NULL OR p.region = in_region);

	SELECT * INTO bills FROM tco_internal.billed_periods(CASE WHEN has_rented THEN chip END, in_provider, in_region);
	IF has_rented AND coalesce(in_provider, 'gcp') = 'gcp' AND (measure = 'coverable' AND starts_with(chip, 'tpu-')
		OR EXISTS (SELECT FROM tco_internal.tpu t WHERE t.accelerator = chip AND t.region = coalesce(in_region, t.region)))
	THEN
		metered := multirange(tco_internal.metered_hours()) - tco_internal.unlisted_hours(chip, in_region);
		period := period * (metered + bills.held);
	ELSE
		period := period * multirange(tstzrange(NULL, bills.awaited_from));
	END IF;
	period := period * (reported + metered + bills.touched);

	RETURN QUERY
	SELECT hour, region, chips, committed
	FROM (
		SELECT *, bool_and(known) OVER (PARTITION BY hour) AS is_hour_known
		FROM (
			SELECT p.hour, p.region,
				CASE WHEN measure = 'busy' THEN p.allocated - p.idle WHEN counts THEN p.allocated ELSE least(p.allocated, p.committed) END,
				least(p.allocated, p.committed),
				p.unsized = 0 AND (p.chip_hours = p.allocated + p.unallocated + p.down OR unreported_is_zero) OR NOT counts
			FROM (SELECT DISTINCT tco_internal.utc_day(h) FROM tco_internal.each_hour_in(period) h) d (day),
				tco_internal.pool_hours_on(d.day, chip) p,
				coalesce(measure <> 'coverable' OR tco_internal.takes_commitment(p.plan) OR starts_with(p.plan, 'commit'), true) counts
			WHERE p.pool = ANY (pools)
				OR has_rented AND p.kind IN ('tpu', 'cloud', 'billed')
					AND (in_provider IS NULL OR p.provider = in_provider) AND (in_region IS NULL OR p.region = in_region)
			UNION ALL
			SELECT h, in_region, 0, 0, true
			FROM (
				SELECT tco_internal.each_hour_in(period * (metered + bills.held))
				UNION ALL
				SELECT u.hour FROM tco.cluster_use u WHERE u.cluster = ANY (clouds) AND u.allocated_chip_hours = 0
				UNION ALL
				SELECT h FROM tco.job_period p, tco_internal.each_hour_in(period * multirange(tstzrange(p.from_time, p.to_time))) h
				WHERE p.cluster = ANY (clouds) AND h + interval '1 hour' <= least(p.to_time, now())) watched (h)
		) source (hour, region, chips, committed, known)
		WHERE period @> hour) s
	WHERE is_hour_known;
END
$$;
COMMENT ON FUNCTION tco_internal.known_use(text, text, text, text, tstzmultirange, text, boolean) IS
	'the chips in use in each known hour of a period, in one or more rows an hour';

CREATE FUNCTION tco_internal.is_known_accelerator(chip text) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN chip IN (
	SELECT accelerator FROM tco_internal.cluster_period
	UNION ALL SELECT accelerator FROM tco_internal.commitments()
	UNION ALL SELECT accelerator FROM tco_internal.cloud_clusters()
	UNION ALL SELECT accelerator FROM tco.list_price
	UNION ALL SELECT accelerator FROM tco_internal.tpu
	UNION ALL SELECT accelerator FROM tco_internal.counted_row WHERE accelerator = chip AND chip_hours > 0) IS TRUE;
COMMENT ON FUNCTION tco_internal.is_known_accelerator(text) IS 'whether anything has an accelerator of that name';

CREATE FUNCTION tco.hourly_demand(
	accelerator text, from_time timestamptz = now() - interval '8760 hours', to_time timestamptz = now(),
	options jsonb = '{}') RETURNS numeric[]
LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	keys CONSTANT text[] := '{measure, provider, region, cluster, unreported}';
	chip text := tco_internal.folded(accelerator);
	demand numeric[];
BEGIN
	demand := ARRAY(
		SELECT trim_scale(sum(chips))
		FROM tco_internal.known_use(chip,
			tco_internal.folded(tco_internal.option_text(options, keys, 'provider')),
			tco_internal.folded(tco_internal.option_text(options, keys, 'region')),
			tco_internal.option_text(options, keys, 'cluster'), multirange(tco_internal.hours_starting(from_time, to_time)),
			tco_internal.choice(coalesce(tco_internal.option_text(options, keys, 'measure'), 'allocated'), 'options.measure', '{allocated, busy}'),
			'zero' = tco_internal.choice(
				coalesce(tco_internal.option_text(options, keys, 'unreported'), 'skip'), 'options.unreported', '{skip, zero}'))
		GROUP BY hour
		ORDER BY hour);
	IF demand = '{}' AND NOT tco_internal.is_known_accelerator(chip) THEN
		RAISE WARNING 'no cluster, commitment, bill or list price has the accelerator %', accelerator
			USING HINT = 'Spell it as tco.ledger does.';
	END IF;
	RETURN demand;
END
$$;
COMMENT ON FUNCTION tco.hourly_demand(text, timestamptz, timestamptz, jsonb) IS
	'the chips in use in each known hour of a period, owned or rented, oldest first, with 0 where none was; '
	'the options are measure, provider, region, cluster and unreported';

-- The demand that one more commitment would meet, beside those that are already made. A NULL region stands for *.

CREATE TYPE tco_internal.coverable_hour AS (hour timestamptz, region text, chips numeric, unreported numeric);
COMMENT ON TYPE tco_internal.coverable_hour IS 'chips that a commitment could cover in an hour, and committed ones whose use is unknown';

CREATE TYPE tco_internal.held_chip AS (region text, chips numeric);
COMMENT ON TYPE tco_internal.held_chip IS 'the committed chips of a region';

CREATE FUNCTION tco_internal.listed_chips(seller text, chip text, in_region text, day date) RETURNS numeric
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT coalesce(sum(chips), 0) FROM tco.commitment
	WHERE starts_at < tco_internal.midnight(day + 1) AND ends_at > tco_internal.midnight(day)
		AND tco_internal.folded(provider) = seller AND tco_internal.folded(accelerator) = chip
		AND (in_region IS NULL OR tco_internal.folded(region) IN (in_region, '*'));
END;
COMMENT ON FUNCTION tco_internal.listed_chips(text, text, text, date) IS 'the most chips in a region that tco.commitment can have covered on a day';

-- Chips that ran on a commitment which only the bill shows need no second one.
CREATE FUNCTION tco_internal.beyond_unlisted(held numeric, committed numeric, listed numeric) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN held - greatest(committed - listed, 0);
COMMENT ON FUNCTION tco_internal.beyond_unlisted(numeric, numeric, numeric) IS 'the held chips that no commitment outside tco.commitment covered';

CREATE FUNCTION tco_internal.coverable_use(seller text, chip text, in_region text, period tstzrange)
RETURNS tco_internal.coverable_hour[]
LANGUAGE sql STABLE PARALLEL RESTRICTED
RETURN ARRAY(
	SELECT (hour, region, tco_internal.beyond_unlisted(sum(chips), sum(committed),
			CASE WHEN sum(committed) > 0 THEN tco_internal.listed_chips(seller, chip, region, tco_internal.utc_day(hour)) ELSE 0 END),
		0)::tco_internal.coverable_hour
	FROM tco_internal.known_use(chip, seller, in_region, NULL, multirange(period), 'coverable', false)
	GROUP BY hour, region);
COMMENT ON FUNCTION tco_internal.coverable_use(text, text, text, tstzrange) IS 'the known hours of a provider''s chips, from the ledger';

/*
 * One that is signed but has not begun counts too, though not on top of the one that it renews. Of those that end together
 * with the one that is being renewed, the earlier names stay, so that the same demand does not renew two of them.
 */
CREATE FUNCTION tco_internal.held_chips(seller text, chip text, in_region text, at timestamptz, renewed text)
RETURNS tco_internal.held_chip[]
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	WITH made AS (
		SELECT nullif(tco_internal.folded(region), '*') AS region, chips, starts_at,
			tstzrange(starts_at, ends_at, CASE WHEN ends_at = at AND name < renewed COLLATE "C" THEN '[]' ELSE '[)' END) AS during
		FROM tco.commitment
		WHERE tco_internal.folded(provider) = seller AND tco_internal.folded(accelerator) = chip
	), fullest AS (
		SELECT t.at
		FROM (SELECT at UNION SELECT starts_at FROM made WHERE starts_at > greatest(at, now())) t (at)
		LEFT JOIN made m ON m.during @> t.at AND (m.region = in_region) IS NOT FALSE
		GROUP BY t.at
		ORDER BY sum(m.chips) DESC NULLS LAST, t.at
		LIMIT 1
	)
	SELECT ARRAY(SELECT (region, sum(chips))::tco_internal.held_chip FROM made WHERE during @> (TABLE fullest) GROUP BY region);
END;
COMMENT ON FUNCTION tco_internal.held_chips(text, text, text, timestamptz, text) IS
	'a provider''s commitments by region, when those that serve one region are at their most from a time on';

CREATE FUNCTION tco_internal.existing_chips(held tco_internal.held_chip[], in_region text) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (SELECT coalesce(sum(chips), 0) FROM unnest(held) WHERE region IS NULL OR region = in_region);
COMMENT ON FUNCTION tco_internal.existing_chips(tco_internal.held_chip[], text) IS 'the committed chips that can serve all of a region';

/*
 * Commitments for * count in every region, so what the other regions take of them counts as demand here.
 * Committed chips that are passed as unreported are taken to be full, and so to have no room for other work.
 */
CREATE FUNCTION tco_internal.commitment_demand(use tco_internal.coverable_hour[], held tco_internal.held_chip[], in_region text)
RETURNS numeric[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ARRAY(
	SELECT trim_scale(CASE WHEN in_region IS NULL THEN sum(excess)
		ELSE coalesce(sum(wanted) FILTER (WHERE u.region = in_region), 0) + least((SELECT tco_internal.existing_chips(held, NULL)),
			coalesce(sum(excess) FILTER (WHERE u.region IS DISTINCT FROM in_region), 0)) END)
	FROM unnest(use) u
	LEFT JOIN unnest(held) h ON coalesce(h.region, '*') = coalesce(u.region, '*'),
		LATERAL (SELECT u.chips + least(u.unreported, coalesce(h.chips, 0))) w (wanted),
		LATERAL (SELECT greatest(wanted - CASE WHEN h.region IS NULL THEN 0 ELSE h.chips END, 0)) e (excess)
	GROUP BY u.hour
	ORDER BY u.hour);
COMMENT ON FUNCTION tco_internal.commitment_demand(tco_internal.coverable_hour[], tco_internal.held_chip[], text) IS
	'the chips in each hour that existing_chips() and a further commitment would serve';

-- A bill with daily rows spreads each day's use evenly, so the idle hours in which a commitment loses cannot be seen.
CREATE FUNCTION tco_internal.even_use_note(use tco_internal.coverable_hour[]) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT 'its use is even within each day; if that comes from a daily bill, the saving may be less'
	FROM (
		SELECT region, count(*) = 24 AND max(chips) - min(chips) <= 0.001 AS is_even
		FROM unnest(use) GROUP BY region, date_bin('1 day', hour, '2000-01-01 00:00Z') HAVING max(chips) > 0) d
	GROUP BY region HAVING 2 * count(*) FILTER (WHERE is_even) > count(*)
	LIMIT 1;
END;
COMMENT ON FUNCTION tco_internal.even_use_note(tco_internal.coverable_hour[]) IS
	'a caveat if some region''s use is the same in all hours of most days, or NULL';

-- Commitment advice from the ledger, the catalog and the commitments already made.

-- Users may keep more offers than tco.catalog() can hold.
CREATE FUNCTION tco_internal.catalog_for(provider text, accelerator text) RETURNS tco.price_catalog
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT tco.merge_catalogs(tco.merge_catalogs(layers[1], layers[2]), layers[3])
	FROM (SELECT ARRAY(
		SELECT (
			SELECT coalesce(tco.catalog_agg(o.provider, o.region, o.accelerator, o.plan, o.price, o.valid_from, o.valid_to, o.source), '[]')
			FROM (
				SELECT l.provider, region, l.accelerator, plan, price, valid_from, valid_to, source FROM tco.list_price l WHERE name IS NULL
				UNION ALL
				SELECT u.provider, region, u.accelerator, plan, price, valid_from, valid_to, source FROM tco.offer u
				WHERE tco_internal.folded(catalog) = name) o
			WHERE tco_internal.folded(o.provider) = catalog_for.provider AND tco_internal.folded(o.accelerator) = catalog_for.accelerator)
		FROM unnest(ARRAY[NULL, 'fetched', 'default']) name)) c (layers);
END;
COMMENT ON FUNCTION tco_internal.catalog_for(text, text) IS 'the part of tco.catalog() for one provider''s accelerator';

CREATE FUNCTION tco_internal.measured_question(
	provider text, accelerator text, region text, plan text, period tstzrange, at timestamptz, options jsonb,
	OUT demand numeric[], OUT on_demand_rate tco.price, OUT committed_rate tco.price, OUT existing_chips numeric, OUT even_note text)
LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	seller text := tco_internal.folded(provider);
	chip text := tco_internal.folded(accelerator);
	in_region text := nullif(tco_internal.folded(region), '*');
	held tco_internal.held_chip[] := tco_internal.held_chips(seller, chip, in_region, at, NULL);
	use tco_internal.coverable_hour[];
BEGIN
	IF NOT isfinite(at) THEN
		PERFORM tco_internal.refuse('to_time', 'finite', at::text, 'Prices are taken at that time. Use now().');
	ELSIF plan COLLATE "C" !~* '^commit_[1-9][0-9]*[ym]$' THEN
		PERFORM tco_internal.refuse('plan', 'a commitment', plan, 'Write it as in commit_1y or commit_6m.');
	END IF;
	SELECT tco.price_at(catalog, seller, region, chip, 'on_demand', at), tco.price_at(catalog, seller, region, chip, plan, at)
	INTO on_demand_rate, committed_rate
	FROM tco_internal.catalog_for(seller, chip) catalog;

	-- A number of existing chips in the options stands for all commitments, so the demand stays as it was measured.
	IF options ->> 'existing_chips' IS NOT NULL THEN
		use := ARRAY(
			SELECT (u.hour, u.region, sum(u.chips), 0)::tco_internal.coverable_hour
			FROM tco_internal.known_use(chip, seller, in_region, NULL, multirange(period), 'coverable', false) u GROUP BY u.hour, u.region);
		demand := ARRAY(SELECT trim_scale(sum(chips)) FROM unnest(use) GROUP BY hour ORDER BY hour);
		even_note := tco_internal.even_use_note(use);
		RETURN;
	END IF;

	use := tco_internal.coverable_use(seller, chip, in_region, period);
	even_note := tco_internal.even_use_note(use);
	IF in_region IS NOT NULL AND EXISTS (SELECT FROM unnest(held) h WHERE h.region IS NULL) THEN
		use := use || ARRAY(
			SELECT u FROM unnest(tco_internal.coverable_use(seller, chip, NULL, period)) u
			WHERE u.region IS DISTINCT FROM in_region AND u.hour IN (SELECT hour FROM unnest(use)));
	END IF;
	demand := tco_internal.commitment_demand(use, held, in_region);
	existing_chips := tco_internal.existing_chips(held, in_region);
END
$$;
COMMENT ON FUNCTION tco_internal.measured_question(text, text, text, text, tstzrange, timestamptz, jsonb) IS
	'the demand in a period that a commitment could cover, and the prices and commitments at a time';

CREATE FUNCTION tco_internal.commitment_advice(numeric[], tco.price, tco.price, jsonb, numeric)
RETURNS tco.commitment_advice_result
	AS 'MODULE_PATHNAME', 'tco_commitment_advice' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION tco_internal.commitment_advice(numeric[], tco.price, tco.price, jsonb, numeric) IS
	'tco.commitment_advice() with a default for existing_chips';

CREATE FUNCTION tco_internal.commitment_curve(numeric[], tco.price, tco.price, jsonb, numeric)
RETURNS SETOF tco.commitment_curve_result
	AS 'MODULE_PATHNAME', 'tco_commitment_curve' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10000 ROWS 100;
COMMENT ON FUNCTION tco_internal.commitment_curve(numeric[], tco.price, tco.price, jsonb, numeric) IS
	'tco.commitment_curve() with a default for existing_chips';

CREATE FUNCTION tco.measured_commitment_advice(
	provider text, accelerator text, region text, plan text = 'commit_1y',
	from_time timestamptz = now() - interval '8760 hours', to_time timestamptz = now(),
	options jsonb = '{}') RETURNS tco.commitment_advice_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED
BEGIN ATOMIC
	SELECT r.status, r.chips, r.cost, r.on_demand_cost, r.saving, r.backtest_chips, r.backtest_on_demand_cost, r.backtest_saving,
		r.hours, r.existing_chips, r.currency, concat_ws('; ', r.reason, CASE WHEN r.saving > 0 THEN q.even_note END)
	FROM tco_internal.measured_question(provider, accelerator, region, plan,
			tco_internal.hours_starting(from_time, to_time), to_time, options) q,
		tco_internal.commitment_advice(q.demand, q.on_demand_rate, q.committed_rate, options, q.existing_chips) r;
END;
COMMENT ON FUNCTION tco.measured_commitment_advice(text, text, text, text, timestamptz, timestamptz, jsonb) IS
	'how many more of a provider''s chips to commit to in a region, or in * for all, from the ledger, with a backtest; '
	'the options are slice, existing_chips and min_days';

CREATE FUNCTION tco.measured_commitment_curve(
	provider text, accelerator text, region text, plan text = 'commit_1y',
	from_time timestamptz = now() - interval '8760 hours', to_time timestamptz = now(),
	options jsonb = '{}') RETURNS SETOF tco.commitment_curve_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED ROWS 100
BEGIN ATOMIC
	SELECT r.*
	FROM tco_internal.measured_question(provider, accelerator, region, plan,
			tco_internal.hours_starting(from_time, to_time), to_time, options) q,
		tco_internal.commitment_curve(q.demand, q.on_demand_rate, q.committed_rate, options, q.existing_chips) r;
END;
COMMENT ON FUNCTION tco.measured_commitment_curve(text, text, text, text, timestamptz, timestamptz, jsonb) IS
	'what each size of a further commitment would have saved, from the ledger; the options are slice and existing_chips';

CREATE FUNCTION tco.tpu_commitment_advice(
	accelerator text, region text, plan text = 'commit_1y',
	from_time timestamptz = now() - interval '8760 hours', to_time timestamptz = now(),
	options jsonb = '{}') RETURNS tco.commitment_advice_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED
BEGIN ATOMIC
	SELECT r.*
	FROM tco_internal.measured_question('gcp', accelerator, region, plan,
			tco_internal.hours_starting(from_time, to_time) * tco_internal.metered_hours(), to_time, options) q,
		tco_internal.commitment_advice(q.demand, q.on_demand_rate, q.committed_rate, options, q.existing_chips) r;
END;
COMMENT ON FUNCTION tco.tpu_commitment_advice(text, text, text, timestamptz, timestamptz, jsonb) IS
	'measured_commitment_advice() for Google''s TPUs, over the hours in which tco watched them';

CREATE FUNCTION tco.tpu_commitment_curve(
	accelerator text, region text, plan text = 'commit_1y',
	from_time timestamptz = now() - interval '8760 hours', to_time timestamptz = now(),
	options jsonb = '{}') RETURNS SETOF tco.commitment_curve_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED ROWS 100
BEGIN ATOMIC
	SELECT r.*
	FROM tco_internal.measured_question('gcp', accelerator, region, plan,
			tco_internal.hours_starting(from_time, to_time) * tco_internal.metered_hours(), to_time, options) q,
		tco_internal.commitment_curve(q.demand, q.on_demand_rate, q.committed_rate, options, q.existing_chips) r;
END;
COMMENT ON FUNCTION tco.tpu_commitment_curve(text, text, text, timestamptz, timestamptz, jsonb) IS
	'measured_commitment_curve() for Google''s TPUs, over the hours in which tco watched them';

-- Daily rollups of the ledger, which the report views read. src/report/rollup.c writes them.
--
-- Those that 0.1.0 had are dumped, since its dumps name them. The others are rebuilt by the first refresh after a restore.

CREATE TABLE tco_internal.daily_cost (
	day date NOT NULL, month date NOT NULL, currency text, team text NOT NULL, cost numeric, idle_cost numeric,
	unpriced_chip_hours numeric, provider text NOT NULL, accelerator text, project text, basis text NOT NULL,
	chip_hours numeric, unsized_hours numeric NOT NULL,
	line bigint NOT NULL DEFAULT nextval('tco_internal.row_number_seq'), unmeasured_cost numeric
);
COMMENT ON TABLE tco_internal.daily_cost IS 'spend by project and team';

CREATE TABLE tco_internal.daily_rate (
	day date NOT NULL, month date NOT NULL, currency text, provider text NOT NULL, cost numeric,
	region text, accelerator text, plan text, basis text NOT NULL, chip_hours numeric, unpriced_chip_hours numeric,
	unmeasured_cost numeric, assumed_cost numeric, stale_cost numeric, unsized_hours numeric NOT NULL,
	line bigint NOT NULL DEFAULT nextval('tco_internal.row_number_seq'), usage_cost numeric, one_time_cost numeric,
	feed text		-- the bill's source or the cloud cluster that tells of this usage
);
COMMENT ON TABLE tco_internal.daily_rate IS 'the same spend by region and plan, with how far it can be trusted';

CREATE TABLE tco_internal.daily_use (
	day date NOT NULL, kind text NOT NULL, name text, region text, accelerator text, currency text,
	busy_chip_hours numeric, idle_chip_hours numeric, unallocated_chip_hours numeric, down_chip_hours numeric,
	unknown_chip_hours numeric, committed_chip_hours numeric, coverable_chip_hours numeric,
	busy_cost numeric, idle_cost numeric, unallocated_cost numeric, down_cost numeric, unknown_cost numeric,
	line bigint NOT NULL DEFAULT nextval('tco_internal.row_number_seq'), pool text, idle_pool text, provider text,
	team text, allocated_chip_hours numeric, held_chip_hours numeric,
	covered_in text		-- the region of the commitments that could cover these chips
);
COMMENT ON TABLE tco_internal.daily_use IS 'the ledger by pool and team; only rows from 0.1.0 have a name';

CREATE TABLE tco_internal.daily_reconciliation (
	day date NOT NULL, kind text, project text, region text, accelerator text, status text, is_bill_complete boolean,
	metered_chip_hours numeric, billed_chip_hours numeric, metered_cost numeric, metered_currency text, billed_cost numeric,
	billed_currency text, difference numeric, quantity_difference numeric, rate_difference numeric, credits numeric,
	line bigint NOT NULL DEFAULT nextval('tco_internal.row_number_seq'), provider text, name text
);
COMMENT ON TABLE tco_internal.daily_reconciliation IS 'the rows of tco.reconciliation';

CREATE UNIQUE INDEX daily_cost_by_day ON tco_internal.daily_cost (day, line);
COMMENT ON INDEX tco_internal.daily_cost_by_day IS 'finds the rows of a day';
ALTER TABLE tco_internal.daily_cost REPLICA IDENTITY USING INDEX daily_cost_by_day;
SELECT pg_catalog.pg_extension_config_dump('tco_internal.daily_cost', '');

CREATE UNIQUE INDEX daily_rate_by_day ON tco_internal.daily_rate (day, line);
COMMENT ON INDEX tco_internal.daily_rate_by_day IS 'finds the rows of a day';
ALTER TABLE tco_internal.daily_rate REPLICA IDENTITY USING INDEX daily_rate_by_day;
SELECT pg_catalog.pg_extension_config_dump('tco_internal.daily_rate', '');

CREATE UNIQUE INDEX daily_use_by_day ON tco_internal.daily_use (day, line);
COMMENT ON INDEX tco_internal.daily_use_by_day IS 'finds the rows of a day';
ALTER TABLE tco_internal.daily_use REPLICA IDENTITY USING INDEX daily_use_by_day;
SELECT pg_catalog.pg_extension_config_dump('tco_internal.daily_use', '');

CREATE UNIQUE INDEX daily_reconciliation_by_day ON tco_internal.daily_reconciliation (day, line);
COMMENT ON INDEX tco_internal.daily_reconciliation_by_day IS 'finds the rows of a day';
ALTER TABLE tco_internal.daily_reconciliation REPLICA IDENTITY USING INDEX daily_reconciliation_by_day;
SELECT pg_catalog.pg_extension_config_dump('tco_internal.daily_reconciliation', '');

CREATE TABLE tco_internal.daily_commitment (
	day date, line bigint, name text NOT NULL, provider text NOT NULL, region text, accelerator text, currency text NOT NULL,
	is_listed boolean NOT NULL,		-- it is in tco.commitment
	chip_hours numeric,				-- NULL if the bill gives only money
	used_chip_hours numeric, unknown_chip_hours numeric, cost numeric NOT NULL, unused_cost numeric NOT NULL,
	unknown_cost numeric NOT NULL,
	covered_in text,				-- as in daily_use
	PRIMARY KEY (day, line)
);
COMMENT ON TABLE tco_internal.daily_commitment IS 'the use and cost of each commitment, also of those that only a bill shows';

CREATE TABLE tco_internal.daily_service (
	day date, line bigint, currency text NOT NULL, team text NOT NULL, provider text NOT NULL, project text, service text,
	accelerator text,
	feed text,						-- as in daily_rate
	cost numeric NOT NULL,			-- what is neither usage nor one-time follows a schedule
	usage_cost numeric NOT NULL, one_time_cost numeric NOT NULL, basis text NOT NULL,
	PRIMARY KEY (day, line)
);
COMMENT ON TABLE tco_internal.daily_service IS 'priced spend by team, project and service, and how much of it varies with usage';

-- Each forecast reads half a year of these, and there are several times fewer than in daily_service.
CREATE TABLE tco_internal.daily_account (
	day date, line bigint, currency text NOT NULL, team text NOT NULL, provider text NOT NULL, feed text,
	service text,					-- only with one-time cost
	cost numeric NOT NULL, usage_cost numeric NOT NULL, one_time_cost numeric NOT NULL,
	PRIMARY KEY (day, line)
);
COMMENT ON TABLE tco_internal.daily_account IS 'the same spend by team and provider';

-- The planner cannot tell how few rows meet the condition of the index billing_row_overnight.
CREATE FUNCTION tco_internal.spread_charges() RETURNS TABLE (from_time timestamptz, to_time timestamptz, digest numeric)
LANGUAGE sql STABLE PARALLEL SAFE SET enable_seqscan = off SET jit = off
BEGIN ATOMIC
	SELECT tco_internal.midnight(tco_internal.utc_day(charge_period_start) + 1), charge_period_end,
		sum(hash_record_extended((load_id, row_number, accelerator, accelerator_charge, plan, chip_hours, effective_cost, tags), 0))
	FROM tco_internal.counted_row
	WHERE charge_period_end - date_bin('24 hours', charge_period_start, '2000-01-01 00:00+00') > '24 hours'
		AND (accelerator IS NOT NULL OR charge_period_end - charge_period_start > '24 hours')
	GROUP BY 1, 2;
END;
COMMENT ON FUNCTION tco_internal.spread_charges() IS 'a hash of the charges that are spread into each run of later days';

-- The reporting currency, and the rates that closed months keep.

CREATE INDEX daily_rate_by_currency ON tco_internal.daily_rate (currency);
COMMENT ON INDEX tco_internal.daily_rate_by_currency IS 'tells quickly whether there is only one currency';

CREATE FUNCTION tco_internal.chosen_currency() RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN coalesce((SELECT currency FROM tco.showback_policy),
	(SELECT min(currency) FROM tco_internal.daily_rate HAVING min(currency) = max(currency)));
COMMENT ON FUNCTION tco_internal.chosen_currency() IS 'the currency of the policy, or else the only one that has any cost, or NULL';

CREATE FUNCTION tco_internal.keep_rates(month date) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.closed_rate
	SELECT month, (SELECT coalesce(max(edition), 0) + 1 FROM tco_internal.closed_rate c WHERE c.month = keep_rates.month), *
	FROM tco_internal.current_rates(month);
END;
COMMENT ON FUNCTION tco_internal.keep_rates(date) IS 'copy the current rates of a month, so that later edits leave it alone';

CREATE VIEW tco_internal.foreign_day AS
SELECT day, month, currency, sum(cost) AS cost
FROM tco_internal.daily_rate
WHERE currency < tco_private.reporting_currency() OR currency > tco_private.reporting_currency()	-- unlike <>, this can use the index
GROUP BY day, month, currency;
COMMENT ON VIEW tco_internal.foreign_day IS 'each day''s cost in each currency other than the reporting one';

CREATE FUNCTION tco_private.is_rate_kept(currency text, day date) RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_is_rate_kept' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_private.is_rate_kept(text, date) IS
	'whether the rate to the reporting currency is one that a closed month keeps; NULL without a rate';

-- The rollups that advice is based on. src/report/demand.c writes them, and a refresh rebuilds them after a restore.

CREATE TABLE tco_internal.daily_demand (
	day date, line bigint,
	pool text,						-- an owned pool; NULL for the chips that a provider's commitments could cover
	provider text, region text, accelerator text,
	held numeric[] NOT NULL,		-- by hour, without the zeros at the end
	committed numeric[] NOT NULL,	-- the part of held that commitments paid for
	free numeric[] NOT NULL, down numeric[] NOT NULL, unreported numeric[] NOT NULL,
	PRIMARY KEY (day, line)
);
COMMENT ON TABLE tco_internal.daily_demand IS 'the chips in each state in each hour of a day';

CREATE TABLE tco_internal.daily_rent (
	day date, line bigint, provider text, region text, accelerator text NOT NULL, currency text NOT NULL,
	chip_hours numeric NOT NULL, cost numeric NOT NULL,
	PRIMARY KEY (day, line)
);
COMMENT ON TABLE tco_internal.daily_rent IS 'what bills charged for chips on demand that no commitment covered';

CREATE INDEX daily_commitment_hour_by_name ON tco_internal.daily_commitment_hour (name, day);
COMMENT ON INDEX tco_internal.daily_commitment_hour_by_name IS 'finds the recent hours of a commitment';

-- The cost that the ledger does not have yet. src/finance/forecast works it out, and each refresh stores it.

CREATE TABLE tco_internal.expected_cost (
	line bigint PRIMARY KEY,
	month date NOT NULL,
	as_of date,						-- set only in one row of each month, which has no cost
	inputs bigint,					-- a hash of the estate in line 1, until a day is rolled up again
	team text, provider text, currency text,
	cost numeric,
	scheduled_cost numeric,			-- the part of cost that is not usage
	idle_cost numeric,
	is_untested boolean,			-- some usage has too little history for a backtest
	margins float8,					-- the sum of its parts' margins of error
	margin_squares float8,
	possible_cost numeric,			-- left out of cost, but within the high end of the range
	late_cost numeric,				-- part of cost, but not of the low end
	caveat integer,
	usage_rate numeric,
	pool_key text, unheld_cost numeric, held_chip_hours numeric		-- in rows of their own, as in showback_part
);
COMMENT ON TABLE tco_internal.expected_cost IS 'what each month from the last refresh on is expected to add to the rollups';

CREATE INDEX expected_cost_by_month ON tco_internal.expected_cost (month);
COMMENT ON INDEX tco_internal.expected_cost_by_month IS 'finds the rows of a month';

CREATE FUNCTION tco_internal.forecast_is_current(inputs bigint) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN EXISTS (SELECT FROM tco_internal.expected_cost e WHERE line = 1 AND e.inputs = forecast_is_current.inputs);
COMMENT ON FUNCTION tco_internal.forecast_is_current(bigint) IS 'whether the stored forecast was made from these inputs and the present rollups';

CREATE FUNCTION tco_internal.forecast_hash(month date) RETURNS numeric
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT coalesce(sum(hash_record_extended(jsonb_populate_record(e, '{"line": 0, "inputs": 0}'), 0)), 0)
	FROM tco_internal.expected_cost e WHERE e.month = forecast_hash.month;
END;
COMMENT ON FUNCTION tco_internal.forecast_hash(date) IS 'a hash of a month''s stored forecast, which a change to today seldom moves for later months';

CREATE TYPE tco_internal.team_cost AS (team text, cost numeric, projected_cost numeric, unconverted text, caveat text, possible_cost numeric);
COMMENT ON TYPE tco_internal.team_cost IS 'what a team''s budget is held against';

-- Applying showback's policy to every month takes several times as long as reading the rollups.
CREATE TABLE tco_internal.budget_cost (
	month date, currency text, inputs bigint NOT NULL, forecast numeric NOT NULL, costs tco_internal.team_cost[] NOT NULL,
	PRIMARY KEY (month, currency)
);
COMMENT ON TABLE tco_internal.budget_cost IS 'the result of budget_costs(), until the month''s rollups or its forecast change';

CREATE FUNCTION tco_internal.cost_to_come(from_date date, to_date date, as_of date) RETURNS SETOF tco_internal.expected_cost
	AS 'MODULE_PATHNAME', 'tco_cost_to_come' LANGUAGE C STABLE PARALLEL RESTRICTED SET jit = off ROWS 100;
COMMENT ON FUNCTION tco_internal.cost_to_come(date, date, date) IS
	'the same for some days, from the ledger before as_of; from all of it if that is NULL';

-- The first two conditions on the period are those of the index billing_row_overnight.
CREATE FUNCTION tco_internal.periodic_charges(from_date date, to_date date)
RETURNS TABLE (from_date date, to_date date, provider text, source text, service text, project text, currency text, tags jsonb, cost numeric)
LANGUAGE sql STABLE STRICT PARALLEL SAFE SET enable_seqscan = off SET jit = off
BEGIN ATOMIC
	SELECT tco_internal.utc_day(charge_period_start), tco_internal.utc_day(to_time - interval '1 microsecond') + 1,
		provider, source, service, project, currency, tags, sum(cost)
	FROM tco_internal.ledger_charge r
	WHERE charge_period_end - date_bin('24 hours', charge_period_start, '2000-01-01 00:00+00') > '24 hours'
		AND charge_period_end - charge_period_start > '24 hours'
		AND charge_period_end > tco_internal.midnight(from_date) AND charge_period_start < tco_internal.midnight(to_date)
		AND to_time IS NOT NULL AND is_correction IS NOT TRUE
		AND NOT EXISTS (
			SELECT FROM tco_internal.commitments() c
			WHERE c.starts_at < r.charge_period_end AND c.ends_at > r.charge_period_start
				AND (c.bill_source = r.source AND (c.takes_every_row OR c.accelerator = r.accelerator)
					OR r.role IS NOT NULL AND (c.provider, c.accelerator) = (r.provider, r.accelerator)))
	GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
	ORDER BY 1, 2;
END;
COMMENT ON FUNCTION tco_internal.periodic_charges(date, date) IS
	'the charges for more than a day that overlap some days, except those of listed commitments, whose terms say what follows';

-- A bill may list a commitment's fees for hours that are still to come.
CREATE FUNCTION tco_internal.bill_ends(before date) RETURNS TABLE (provider text, source text, to_date date)
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT provider, source, least(max(to_date), before)
	FROM (
		SELECT provider, source, tco_internal.utc_day(first_start), tco_internal.utc_day(least(last_start, last_export, loaded_at)) + 1
		FROM tco_internal.live_part JOIN (SELECT load_id, loaded_at FROM tco_internal.billing_load) l USING (load_id)
		UNION ALL
		SELECT provider, source, tco_internal.utc_day(charge_period_start), tco_internal.utc_day(coalesce(charge_period_end, charge_period_start))
		FROM tco_internal.manual_row WHERE effective_cost = 0) p (provider, source, from_date, to_date)
	WHERE from_date < before
	GROUP BY provider, source;
END;
COMMENT ON FUNCTION tco_internal.bill_ends(date) IS 'how far each bill has got before a day, by its loads and its manual charges of 0';

CREATE FUNCTION tco_internal.days_to_come(from_date date, to_date date) RETURNS daterange
LANGUAGE sql STABLE PARALLEL SAFE
RETURN daterange(greatest(from_date, tco_internal.utc_day(now())), greatest(to_date, from_date + 1, tco_internal.utc_day(now()) + 1));
COMMENT ON FUNCTION tco_internal.days_to_come(date, date) IS 'the days of a period from today on; today, if it is over';

CREATE FUNCTION tco_private.mean_rate(currency text, target text, days daterange) RETURNS numeric
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT CASE WHEN count(rate) = count(*) THEN round(avg(rate), 12) * 1e-15 END
	FROM generate_series(0, upper(days) - lower(days) - 1) n, tco_private.convert(1e15, currency, target, lower(days) + n) rate;
END;
COMMENT ON FUNCTION tco_private.mean_rate(text, text, daterange) IS 'the mean exchange rate of some days; NULL if one has none';

-- Keeping the rollups current. src/report/stale.c decides which days to redo.

CREATE TABLE tco_internal.rolled_day (
	day date PRIMARY KEY,
	facts bytea NOT NULL,			-- what occurs on the day, as src/ledger/fingerprint.h describes
	inputs bigint NOT NULL,			-- a hash of the inputs that can affect it
	clock bigint NOT NULL,			-- a hash of how far into it each clock had got
	deciding_rules numeric[] NOT NULL,
	unowned_tags jsonb NOT NULL
);
COMMENT ON TABLE tco_internal.rolled_day IS 'what each day''s rollups were costed from';

CREATE TABLE tco_internal.last_refresh (
	finished_at timestamptz PRIMARY KEY,
	metered_until timestamptz NOT NULL,
	finding_inputs bigint[]
);
COMMENT ON TABLE tco_internal.last_refresh IS 'when the rollups were last complete; at most one row';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.last_refresh', '');

CREATE FUNCTION tco_internal.day_states()
RETURNS TABLE (day date, is_changed boolean, is_edited boolean, facts bytea, inputs bigint, clock bigint)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT day, r.day IS NULL OR c.day IS NOT NULL,
		(r.day IS NULL OR c.day IS NOT NULL) AND day < tco_internal.utc_day(now()) OR c.by_hand, facts, inputs, clock
	FROM (SELECT tco_internal.each_day(tco_internal.ledger_days()) UNION SELECT day FROM tco_internal.daily_rate) d (day)
	FULL JOIN tco_internal.rolled_day r USING (day)
	FULL JOIN (SELECT day, bool_or(origin <> 'gcp') AS by_hand FROM tco_internal.changed_day GROUP BY day) c USING (day)
	ORDER BY day DESC;
END;
COMMENT ON FUNCTION tco_internal.day_states() IS 'each day that has or may need rollups, and whether its raw rows have changed';

CREATE FUNCTION tco_internal.stale_days() RETURNS TABLE (day date, is_edited boolean)
	AS 'MODULE_PATHNAME', 'tco_list_stale_days' LANGUAGE C STABLE PARALLEL RESTRICTED SET jit = off ROWS 10;
COMMENT ON FUNCTION tco_internal.stale_days() IS 'the days that a refresh would redo, and whether for more than the passing of time';

CREATE TABLE tco_internal.report_lock (
	is_locked boolean PRIMARY KEY CHECK (is_locked)
);
COMMENT ON TABLE tco_internal.report_lock IS 'one row, which whoever changes the rollups or the closed months updates first';

-- Unlike a lock alone, the update also fails a transaction whose snapshot misses the last refresh.
CREATE FUNCTION tco_internal.claim_reports() RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	-- A team role could get here through someone's SECURITY DEFINER function, and would close the other teams' alerts.
	IF NOT tco_internal.sees_all_teams() THEN
		RAISE insufficient_privilege USING MESSAGE = 'a team role cannot refresh or close the reports', HINT = 'Do it as an operator.';
	END IF;
	PERFORM tco_internal.refuse_subscribed('tco_internal.daily_cost', 'tco_internal.daily_rate', 'tco_internal.daily_use',
		'tco_internal.daily_reconciliation', 'tco_internal.daily_commitment', 'tco_internal.expected_cost',
		'tco_internal.budget_cost', 'tco_internal.open_finding', 'tco_internal.daily_account',
		'tco_internal.daily_service', 'tco_internal.anomaly', 'tco_internal.judged_day', 'tco_internal.daily_commitment_hour',
		'tco_internal.daily_demand', 'tco_internal.daily_rent', 'tco_internal.daily_model', 'tco_internal.daily_namespace',
		'tco_internal.rolled_day', 'tco_internal.last_refresh', 'tco_internal.report_lock', 'tco_internal.alert', 'tco_internal.open_alert');

	-- A transaction that truncates one of these and then refreshes must not find the lock taken by one that waits for it.
	LOCK TABLE tco.offer, tco.named_cluster, tco.cloud_cluster, tco.commitment, tco.team_rule, tco.cluster_use,
		tco.job, tco.job_period, tco.node_down, tco.accelerator_rule, tco.showback_policy, tco.exchange_rate IN ACCESS SHARE MODE;
	INSERT INTO tco_internal.report_lock VALUES (true) ON CONFLICT (is_locked) DO UPDATE SET is_locked = true;
END
$$;
COMMENT ON FUNCTION tco_internal.claim_reports() IS 'wait until no other transaction is refreshing or closing, and keep others waiting';

CREATE FUNCTION tco_internal.roll_up_stale_days() RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_roll_up_stale_days' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION tco_internal.roll_up_stale_days() IS 'the work of refresh_step(), under one snapshot';

CREATE FUNCTION tco_internal.expire_days() RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	UPDATE tco_internal.rolled_day SET clock = 0 WHERE tco_internal.may_miss_changes();
END;
COMMENT ON FUNCTION tco_internal.expire_days() IS 'make every day stale, if changes to raw rows may go unnoticed';

CREATE FUNCTION tco_internal.refresh_step(rebuild boolean) RETURNS boolean
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
	IF tco_internal.is_subscribed('tco_internal.daily_cost') THEN
		RAISE NOTICE 'the reports of this database come from a subscription, so the publisher refreshes them';
		RETURN true;
	END IF;
	PERFORM tco_internal.claim_reports();
	DELETE FROM tco_internal.rolled_day WHERE rebuild;
	UPDATE tco_internal.last_refresh SET finding_inputs = NULL WHERE rebuild;
	IF NOT tco_internal.roll_up_stale_days() THEN
		RETURN false;
	END IF;
	PERFORM tco_internal.raise_alerts();
	PERFORM tco_internal.expire_days();
	RETURN true;
END
$$;
COMMENT ON FUNCTION tco_internal.refresh_step(boolean) IS
	'redo stale days, newest first, for about five seconds; true when none is left';

CREATE PROCEDURE tco.refresh_reports(options jsonb = '{}')
	AS 'MODULE_PATHNAME', 'tco_refresh_reports' LANGUAGE C;
COMMENT ON PROCEDURE tco.refresh_reports(jsonb) IS 'bring the report views up to date, redoing the days that changed';

-- Anomalies in usage cost. A refresh finds them, in src/finance/anomaly.

CREATE TABLE tco.anomaly_threshold (
	team text DEFAULT '*',
	currency text DEFAULT '*',
	min_amount numeric,
	min_change numeric,
	min_team_share numeric,
	min_deviations numeric,
	PRIMARY KEY (team, currency),
	CONSTRAINT threshold_is_valid CHECK (CASE
		WHEN currency COLLATE "C" !~ '^([A-Z]{3}|[*])$' THEN tco_internal.refuse('currency', 'a code of three capital letters',
			currency, 'Write it as in USD, or * for all.')
		WHEN min_amount IS NOT NULL AND currency = '*' THEN tco_internal.refuse('currency', 'that of min_amount', currency,
			'Write it as in USD. Add a row for each currency.')
		WHEN min_amount NOT BETWEEN 0.01 AND 1e15 THEN tco_internal.refuse('min_amount', 'from 0.01 to 1e15', min_amount::text,
			'Give the least change in a day''s cost that matters, or NULL for the default.')
		WHEN min_change NOT BETWEEN 0 AND 10 THEN tco_internal.refuse('min_change', 'from 0 to 10', min_change::text, 'Write 20% as 0.2.')
		WHEN min_team_share NOT BETWEEN 0 AND 1 THEN tco_internal.refuse('min_team_share', 'from 0 to 1', min_team_share::text,
			'Write 1% as 0.01.')
		WHEN min_deviations NOT BETWEEN 0 AND 100 THEN tco_internal.refuse('min_deviations', 'from 0 to 100', min_deviations::text,
			'Use 3 for more anomalies, or 6 for fewer.')
		ELSE true END)
);
COMMENT ON TABLE tco.anomaly_threshold IS
	'how large a change must be for report_anomaly, from the next refresh; NULL keeps the value of a row with *, or the default';
COMMENT ON COLUMN tco.anomaly_threshold.team IS 'the team, or * for all';
COMMENT ON COLUMN tco.anomaly_threshold.currency IS 'the currency of the costs that this applies to, or * for all';
COMMENT ON COLUMN tco.anomaly_threshold.min_amount IS 'the least change in a day''s cost; 25 US dollars, or roughly that in another currency';
COMMENT ON COLUMN tco.anomaly_threshold.min_change IS 'the least change as a fraction of the expected cost; 0.25';
COMMENT ON COLUMN tco.anomaly_threshold.min_team_share IS 'the least change as a fraction of the team''s usual daily usage cost; 0.01';
COMMENT ON COLUMN tco.anomaly_threshold.min_deviations IS 'the least change in standard deviations of the service''s past days; 3.75';
SELECT pg_catalog.pg_extension_config_dump('tco.anomaly_threshold', '');

-- A default must work before any exchange rate is loaded, and must not move with the rates.
CREATE FUNCTION tco_internal.currency_magnitude(currency text) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN currency IN ('IDR', 'VND', 'UZS', 'PYG') THEN 10000
	WHEN currency IN ('KRW', 'CLP', 'COP', 'ARS', 'NGN', 'HUF', 'KZT', 'TZS', 'UGX', 'IQD') THEN 1000
	WHEN currency IN ('JPY', 'INR', 'RUB', 'PHP', 'PKR', 'BDT', 'LKR', 'KES', 'ISK', 'RSD', 'TWD', 'THB', 'TRY', 'EGP', 'UAH') THEN 100
	WHEN currency IN ('CNY', 'HKD', 'SEK', 'NOK', 'DKK', 'CZK', 'MXN', 'ZAR', 'BRL', 'PLN', 'RON', 'MYR', 'ILS', 'AED', 'SAR', 'QAR') THEN 10
	ELSE 1 END;
COMMENT ON FUNCTION tco_internal.currency_magnitude(text) IS 'the power of ten that is nearest to a US dollar in a currency';

CREATE FUNCTION tco_internal.anomaly_limits(team text, currency text)
RETURNS TABLE (min_amount numeric, min_change numeric, min_team_share numeric, min_deviations numeric)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1
BEGIN ATOMIC
	SELECT coalesce((array_remove(array_agg(t.min_amount), NULL))[1], 25 * tco_internal.currency_magnitude(anomaly_limits.currency)),
		coalesce((array_remove(array_agg(t.min_change), NULL))[1], 0.25),
		coalesce((array_remove(array_agg(t.min_team_share), NULL))[1], 0.01),
		coalesce((array_remove(array_agg(t.min_deviations), NULL))[1], 3.75)
	FROM (
		SELECT * FROM tco.anomaly_threshold s
		WHERE s.team IN (anomaly_limits.team, '*') AND s.currency IN (anomaly_limits.currency, '*')
		ORDER BY s.team = '*', s.currency = '*') t;
END;
COMMENT ON FUNCTION tco_internal.anomaly_limits(text, text) IS 'the thresholds in force for a team''s costs in a currency';

CREATE TABLE tco_internal.anomaly (
	day date, line bigint, team text NOT NULL, provider text NOT NULL, project text, service text, cost numeric NOT NULL,
	expected_cost numeric NOT NULL, currency text NOT NULL,
	kind text NOT NULL,			-- as in report_anomaly; or excused, for a monthly charge or a holiday
	decided_on date NOT NULL,	-- the last day whose cost can change that
	PRIMARY KEY (day, line)
);
COMMENT ON TABLE tco_internal.anomaly IS 'the days on which a service''s usage cost departed from what was expected';

CREATE TABLE tco_internal.judged_day (
	day date PRIMARY KEY,
	inputs bigint NOT NULL
);
COMMENT ON TABLE tco_internal.judged_day IS 'a hash of what each day was when it was last searched for anomalies';

-- A row without a source is for all of its provider's bills. The meter's estimates count until a bill replaces them.
CREATE FUNCTION tco_internal.whole_days() RETURNS TABLE (day date, provider text, source text, is_estimate boolean)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	WITH bill AS (
		SELECT provider, range_agg(tco_internal.days_of(from_time, to_time)) AS days FROM tco_internal.complete_bills() GROUP BY provider
	)
	SELECT tco_internal.each_day(days), provider, NULL, false FROM bill
	UNION ALL
	SELECT from_date, lower(provider COLLATE "C") COLLATE "default", source, false FROM tco.manual_charge WHERE to_date = from_date + 1
	UNION ALL
	SELECT tco_internal.each_day(tco_internal.metered_days() - coalesce((SELECT days FROM bill WHERE provider = 'gcp'), '{}')), 'gcp', NULL, true;
END;
COMMENT ON FUNCTION tco_internal.whole_days() IS 'the days on which a service without any usage cost is known to have had none';

CREATE VIEW tco_internal.unjudged_day AS
SELECT day, i.inputs
FROM tco_internal.rolled_day r
LEFT JOIN (SELECT day, bit_xor(hash_record_extended(w, 0)) AS whole FROM (SELECT DISTINCT * FROM tco_internal.whole_days()) w GROUP BY day) w USING (day)
LEFT JOIN tco_internal.judged_day j USING (day),
	hashtextextended(concat_ws(' ', r.xmin, r.ctid, whole, (SELECT sum(hash_record_extended(t, 0)) FROM tco.anomaly_threshold t)), 0) i (inputs)
WHERE day < tco_internal.utc_day(now()) AND i.inputs IS DISTINCT FROM j.inputs;
COMMENT ON VIEW tco_internal.unjudged_day IS 'the past days whose rollups, completeness or thresholds have changed since they were judged';

CREATE FUNCTION tco_internal.days_to_judge(behind integer) RETURNS TABLE (from_date date, to_date date)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT lower(days), upper(days)
	FROM unnest((
		SELECT range_agg(daterange(
			least(u.day, (SELECT a.day FROM tco_internal.anomaly a WHERE a.decided_on >= u.day ORDER BY a.day LIMIT 1)),
			least(u.day + behind + 1, tco_internal.utc_day(now()))))
		FROM tco_internal.unjudged_day u)) days;
END;
COMMENT ON FUNCTION tco_internal.days_to_judge(integer) IS 'those days, and the others whose verdicts depend on them';

-- One that starts at noon has its first whole day on the second.
CREATE FUNCTION tco_internal.new_commitments(from_date date, to_date date)
RETURNS TABLE (day date, provider text, accelerator text, currency text, cost numeric)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT day, provider, accelerator, currency, sum(cost)
	FROM tco_internal.daily_commitment c
	WHERE day >= from_date AND day < to_date
		AND NOT EXISTS (SELECT FROM tco_internal.daily_commitment e WHERE e.day = c.day - 2 AND e.name = c.name AND e.provider = c.provider)
	GROUP BY day, provider, accelerator, currency;
END;
COMMENT ON FUNCTION tco_internal.new_commitments(date, date) IS 'the cost of commitments on their first two days';

CREATE VIEW tco.report_anomaly WITH (security_barrier) AS
SELECT day, team, provider, project, service, cost, expected_cost, currency, cost - expected_cost AS change, kind
FROM tco_internal.anomaly
WHERE kind <> 'excused' AND tco_internal.sees_team(team);
COMMENT ON VIEW tco.report_anomaly IS 'the days on which a service''s usage cost or monthly charge departed from what was expected, as of the last refresh';
COMMENT ON COLUMN tco.report_anomaly.day IS 'the UTC day; a change that lasts appears on its first day only';
COMMENT ON COLUMN tco.report_anomaly.team IS 'a team, (unowned), (idle) or (shared)';
COMMENT ON COLUMN tco.report_anomaly.provider IS 'gcp, aws, azure or another provider';
COMMENT ON COLUMN tco.report_anomaly.project IS 'the project, account or subscription, if there is one';
COMMENT ON COLUMN tco.report_anomaly.service IS 'as the bill names it; otherwise the accelerator, if there is one';
COMMENT ON COLUMN tco.report_anomaly.cost IS 'of that day''s usage; or of a monthly charge, or its share for the day if it covers many';
COMMENT ON COLUMN tco.report_anomaly.expected_cost IS 'the level of the days before, adjusted for the weekday, or last month''s charge; to the cent';
COMMENT ON COLUMN tco.report_anomaly.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_anomaly.change IS 'cost less expected_cost';
COMMENT ON COLUMN tco.report_anomaly.kind IS 'increase, decrease, or new for a service that had no cost in the eight weeks before';

-- Report views on money. They have plain columns, for BI tools, and read the rollups.

CREATE VIEW tco.report_daily_cost WITH (security_barrier) AS
SELECT day, month, provider, coalesce(accelerator, '(none)') AS accelerator, coalesce(project, '(none)') AS project,
	team, basis, cost, idle_cost, currency, chip_hours, unpriced_chip_hours, unsized_hours,
	tco_private.converted(cost, currency, day) AS reporting_cost, tco_private.converted(idle_cost, currency, day) AS reporting_idle_cost,
	(SELECT tco_private.reporting_currency()) AS reporting_currency, tco_private.unconverted(cost, currency, day) AS unconverted_cost,
	unmeasured_cost, tco_private.converted(unmeasured_cost, currency, day) AS reporting_unmeasured_cost
FROM tco_internal.daily_cost
WHERE tco_internal.sees_team(team);
COMMENT ON VIEW tco.report_daily_cost IS 'all spend by day, provider, accelerator, project and team, counted once';
COMMENT ON COLUMN tco.report_daily_cost.day IS 'the UTC day';
COMMENT ON COLUMN tco.report_daily_cost.month IS 'the first day of its month';
COMMENT ON COLUMN tco.report_daily_cost.provider IS 'gcp, aws, azure, another provider, or owned';
COMMENT ON COLUMN tco.report_daily_cost.accelerator IS 'the kind of chip, or (none) for other spend';
COMMENT ON COLUMN tco.report_daily_cost.project IS 'the project, account or subscription, or (none)';
COMMENT ON COLUMN tco.report_daily_cost.team IS
	'by tco.team_rule; or (unowned), (shared), or (idle) for chips that nobody held';
COMMENT ON COLUMN tco.report_daily_cost.basis IS 'bill, meter for an estimate that no bill has settled, or owned';
COMMENT ON COLUMN tco.report_daily_cost.cost IS 'with purchases spread over their use; NULL if it has no price';
COMMENT ON COLUMN tco.report_daily_cost.idle_cost IS
	'The part of cost that is known to be idle, unallocated or down. It says nothing about unmeasured_cost.';
COMMENT ON COLUMN tco.report_daily_cost.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_daily_cost.chip_hours IS 'paid for';
COMMENT ON COLUMN tco.report_daily_cost.unpriced_chip_hours IS 'the part of chip_hours that cost leaves out';
COMMENT ON COLUMN tco.report_daily_cost.unsized_hours IS
	'hours in which a TPU of unknown size ran, for each TPU and plan; they are in no cost';
COMMENT ON COLUMN tco.report_daily_cost.reporting_cost IS 'The cost in the reporting currency, each day at its own rate.';
COMMENT ON COLUMN tco.report_daily_cost.reporting_idle_cost IS 'The idle cost in the reporting currency.';
COMMENT ON COLUMN tco.report_daily_cost.reporting_currency IS
	'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_daily_cost.unconverted_cost IS 'The part of cost that reporting_cost leaves out because it has no rate.';
COMMENT ON COLUMN tco.report_daily_cost.unmeasured_cost IS
	'The part of cost that is for chips whose activity was not measured. Any of it may have been idle.';
COMMENT ON COLUMN tco.report_daily_cost.reporting_unmeasured_cost IS 'The unmeasured cost in the reporting currency.';

/*
 * An item is a provider, region, accelerator and plan. Volume is the change in chip-hours at the
 * earlier month's mean rate, price is the change in each item's own rate on its later hours, and
 * mix is the rest: the shift between cheaper and more expensive items.
 */
CREATE VIEW tco.report_cost_change WITH (security_barrier) AS
WITH item AS MATERIALIZED (
	SELECT month, currency, (provider, region, accelerator, plan)::text COLLATE "C" AS item, sum(cost) AS cost,
		greatest(sum(chip_hours - unpriced_chip_hours), 0) AS hours,
		sum(tco_private.converted(cost, currency, day)) AS converted, sum(tco_private.unconverted(cost, currency, day)) AS unconverted
	FROM tco_internal.daily_rate
	WHERE currency IS NOT NULL AND tco_internal.sees_all_teams()
	GROUP BY month, currency, provider, region, accelerator, plan
), change AS (
	SELECT month, currency,
		coalesce(sum(a.cost), 0) AS before, coalesce(sum(b.cost), 0) AS after,
		coalesce(sum(a.cost) FILTER (WHERE a.hours > 0), 0) AS chips_before,
		coalesce(sum(b.cost) FILTER (WHERE b.hours > 0), 0) AS chips_after,
		coalesce(sum(a.hours), 0) AS hours_before, coalesce(sum(b.hours), 0) AS hours_after,
		coalesce(sum(b.cost - tco_internal.ratio(a.cost * b.hours, a.hours)) FILTER (WHERE b.hours > 0), 0) AS price,
		sum(a.converted) AS converted_before, sum(b.converted) AS converted_after,
		coalesce(sum(a.unconverted), 0) AS unconverted_before, coalesce(sum(b.unconverted), 0) AS unconverted_after
	FROM (SELECT (month + interval '1 month')::date AS month, currency, item, cost, hours, converted, unconverted FROM item) a
	FULL JOIN item b USING (month, currency, item)
	WHERE month <= (SELECT max(month) FROM item)
	GROUP BY month, currency
)
SELECT month, trim_scale(before) AS previous_cost, trim_scale(after) AS cost, trim_scale(after - before) AS change,
	trim_scale(price) AS price_effect, trim_scale(volume) AS volume_effect,
	trim_scale(chips_after - chips_before - volume - price) AS mix_effect,
	trim_scale(after - chips_after - before + chips_before) AS other_effect, currency,
	month < tco_internal.month_of(tco_internal.utc_day(now())) AS is_month_over,
	trim_scale(coalesce(converted_after, CASE WHEN unconverted_after = 0 THEN 0 END)) AS reporting_cost,
	trim_scale(CASE WHEN unconverted_before = 0 AND unconverted_after = 0
		THEN coalesce(converted_after, 0) - coalesce(converted_before, 0) END) AS reporting_change,
	tco_private.reporting_currency() AS reporting_currency, trim_scale(unconverted_after) AS unconverted_cost,
	trim_scale(CASE WHEN unconverted_before = 0 AND unconverted_after = 0 THEN 0 ELSE after - before END) AS unconverted_change
FROM change,
	coalesce(tco_internal.ratio((hours_after - hours_before) * chips_before, hours_before), chips_after) volume;
COMMENT ON VIEW tco.report_cost_change IS 'why each month''s cost differs from the one before; the effects add up exactly';
COMMENT ON COLUMN tco.report_cost_change.month IS 'the first day of the later month';
COMMENT ON COLUMN tco.report_cost_change.previous_cost IS 'of the month before';
COMMENT ON COLUMN tco.report_cost_change.cost IS 'of this month';
COMMENT ON COLUMN tco.report_cost_change.change IS 'cost less previous_cost';
COMMENT ON COLUMN tco.report_cost_change.price_effect IS
	'the same chips in the same region and plan, at another rate';
COMMENT ON COLUMN tco.report_cost_change.volume_effect IS
	'more or fewer chip-hours, at the earlier month''s mean rate';
COMMENT ON COLUMN tco.report_cost_change.mix_effect IS
	'a shift between providers, regions, accelerators and plans';
COMMENT ON COLUMN tco.report_cost_change.other_effect IS 'the change in spend that has no chip-hours';
COMMENT ON COLUMN tco.report_cost_change.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_cost_change.is_month_over IS
	'false for the month in progress, which is compared with a whole one';
COMMENT ON COLUMN tco.report_cost_change.reporting_cost IS 'The cost in the reporting currency, each day at its own rate.';
COMMENT ON COLUMN tco.report_cost_change.reporting_change IS
	'The change in the reporting currency, which includes the movement of rates. NULL if either month lacks a rate.';
COMMENT ON COLUMN tco.report_cost_change.reporting_currency IS
	'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_cost_change.unconverted_cost IS 'The part of cost that reporting_cost leaves out because it has no rate.';
COMMENT ON COLUMN tco.report_cost_change.unconverted_change IS 'The change if reporting_change is NULL, and else 0.';

-- This month's cost by provider, and its forecast.

CREATE VIEW tco_internal.month_to_date AS
WITH today AS (
	SELECT day AS today, month, (month + interval '1 month')::date AS next_month, (month - interval '1 month')::date AS last_month,
		EXISTS (SELECT FROM tco_internal.expected_cost e WHERE e.as_of >= month.month) AS is_fresh
	FROM tco_internal.utc_day(now()) day, tco_internal.month_of(day) month
), daily AS MATERIALIZED (
	SELECT provider, currency, day, sum(cost) AS cost, sum(cost - usage_cost - one_time_cost) AS scheduled,
		tco_private.convert(sum(cost), currency, tco_private.reporting_currency(), day) AS converted
	FROM tco_internal.daily_rate, today
	WHERE day >= last_month AND day < next_month AND currency IS NOT NULL
	GROUP BY provider, currency, day
), span AS (
	SELECT provider, currency, sum(cost) FILTER (WHERE day >= month) AS booked,
		sum(cost) FILTER (WHERE day >= month AND day <= today) AS cost, sum(cost) FILTER (WHERE day < month) AS last_month_cost,
		coalesce(sum(converted) FILTER (WHERE day >= month), 0) AS converted_booked,
		sum(converted) FILTER (WHERE day >= month AND day <= today) AS converted_cost,
		bool_or(day >= month AND converted IS NULL) AS lacks_rate, max(day) FILTER (WHERE day < today) AS last_day, min(day) AS first_day
	FROM daily, today
	GROUP BY provider, currency
), expected AS (
	SELECT provider, currency, sum(cost) AS to_come, sum(scheduled_cost) AS scheduled_cost, sum(usage_rate) AS usage_rate,
		bool_or(caveat = 1) AS awaits_invoice, bool_or(late_cost <> 0) AS is_late
	FROM tco_internal.expected_cost JOIN today USING (month)
	WHERE cost IS NOT NULL
	GROUP BY provider, currency
)
SELECT month, provider, trim_scale(cost) AS cost, trim_scale(p.usage_rate + coalesce(scheduled_rate, 0)) AS daily_rate,
	trim_scale(round(coalesce(booked, 0) + p.to_come, 2)) AS projected_cost,
	trim_scale(last_month_cost) AS last_month_cost, currency, last_day,
	CASE WHEN NOT is_fresh THEN 'stale' WHEN is_late THEN 'bill late' WHEN awaits_invoice THEN 'awaiting invoice'
		WHEN p.to_come = 0 AND greatest(last_day, first_day) < today - 7 THEN 'dormant' ELSE 'projected' END AS status,
	CASE WHEN is_fresh THEN trim_scale(coalesce(scheduled_cost, 0)) END AS scheduled_cost, p.usage_rate,
	CASE WHEN lacks_rate IS NOT TRUE THEN trim_scale(converted_cost) END AS reporting_cost,
	CASE WHEN lacks_rate IS NOT TRUE THEN trim_scale(round(coalesce(converted_booked, 0)
		+ p.to_come * tco_private.mean_rate(currency, tco_private.reporting_currency(), daterange(today, next_month)), 2)) END AS reporting_projected_cost
FROM span FULL JOIN expected e USING (provider, currency), today,
	LATERAL (SELECT CASE WHEN is_fresh THEN coalesce(e.to_come, 0) END, trim_scale(round(coalesce(e.usage_rate, 0), 2))) p (to_come, usage_rate),
	LATERAL (
		SELECT tco_internal.ratio(sum(d.scheduled), least(7, last_day - first_day + 1))
		FROM daily d
		WHERE (d.provider, d.currency) = (span.provider, span.currency) AND last_day >= today - 7 AND day > last_day - 7 AND day <= last_day
	) s (scheduled_rate);
COMMENT ON VIEW tco_internal.month_to_date IS 'this month''s cost and its projection, with the parts of that';

-- The manual has users copy all of its columns into a table of their own, so this view can gain none.
CREATE VIEW tco.report_month_to_date WITH (security_barrier) AS
SELECT month, provider, cost, daily_rate, projected_cost, last_month_cost, currency, last_day, status FROM tco_internal.month_to_date
WHERE tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_month_to_date IS 'this UTC month''s cost so far, and where it is heading';
COMMENT ON COLUMN tco.report_month_to_date.month IS 'the first day of this month';
COMMENT ON COLUMN tco.report_month_to_date.provider IS 'gcp, aws, azure, another provider, or owned';
COMMENT ON COLUMN tco.report_month_to_date.cost IS 'so far; NULL if there are no rows for this month yet';
COMMENT ON COLUMN tco.report_month_to_date.daily_rate IS
	'the present cost of a day, without purchases and credits';
COMMENT ON COLUMN tco.report_month_to_date.projected_cost IS 'the forecast for the whole month; report_projection has its parts';
COMMENT ON COLUMN tco.report_month_to_date.last_month_cost IS 'the whole of last month';
COMMENT ON COLUMN tco.report_month_to_date.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_month_to_date.last_day IS 'the last day before today that has cost';
COMMENT ON COLUMN tco.report_month_to_date.status IS
	'projected; awaiting invoice if it includes an estimate for a regular one; bill late if that or a bill is overdue; dormant after seven days without cost; or stale until a refresh in this month';

CREATE VIEW tco.report_projection WITH (security_barrier) AS
SELECT month, provider, cost, scheduled_cost, usage_rate, projected_cost, currency, status,
	reporting_cost, reporting_projected_cost, tco_private.reporting_currency() AS reporting_currency
FROM tco_internal.month_to_date
WHERE tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_projection IS 'The forecast for this UTC month by provider, with its parts.';
COMMENT ON COLUMN tco.report_projection.month IS 'The first day of this month.';
COMMENT ON COLUMN tco.report_projection.provider IS 'The provider, or owned.';
COMMENT ON COLUMN tco.report_projection.cost IS 'The cost so far. It is NULL if there are no rows for this month yet.';
COMMENT ON COLUMN tco.report_projection.scheduled_cost IS
	'What clusters, commitments, and spread or recurring charges have yet to cost this month.';
COMMENT ON COLUMN tco.report_projection.usage_rate IS
	'The expected usage of a day, as the mean of the coming week.';
COMMENT ON COLUMN tco.report_projection.projected_cost IS 'The cost so far, plus scheduled_cost, plus the usage to come, to the cent.';
COMMENT ON COLUMN tco.report_projection.currency IS 'The currency of those costs.';
COMMENT ON COLUMN tco.report_projection.status IS 'As in report_month_to_date.';
COMMENT ON COLUMN tco.report_projection.reporting_cost IS
	'The cost so far in the reporting currency. It is NULL if a day has no exchange rate.';
COMMENT ON COLUMN tco.report_projection.reporting_projected_cost IS
	'The projected cost in the reporting currency, with the days to come at their mean rate.';
COMMENT ON COLUMN tco.report_projection.reporting_currency IS 'The reporting currency.';

-- The report view on chip-hours.

CREATE VIEW tco.report_daily_use WITH (security_barrier) AS
SELECT day, pool, coalesce(accelerator, '(none)') AS accelerator,
	s.state, trim_scale(s.chip_hours) AS chip_hours, trim_scale(s.cost) AS cost, currency,
	trim_scale(tco_private.converted(s.cost, currency, day)) AS reporting_cost, tco_private.reporting_currency() AS reporting_currency,
	trim_scale(tco_private.unconverted(s.cost, currency, day)) AS unconverted_cost
FROM (
	SELECT day, coalesce(pool, CASE kind WHEN 'owned' THEN name ELSE 'gcp' END) AS pool, accelerator, currency,
		sum(busy_chip_hours) AS busy, sum(idle_chip_hours) AS idle, sum(unallocated_chip_hours) AS unallocated,
		sum(down_chip_hours) AS down, sum(unknown_chip_hours) AS unknown, sum(busy_cost) AS busy_cost,
		sum(idle_cost) AS idle_cost, sum(unallocated_cost) AS unallocated_cost, sum(down_cost) AS down_cost,
		sum(unknown_cost) AS unknown_cost
	FROM tco_internal.daily_use
	WHERE tco_internal.sees_team(team)
	GROUP BY 1, 2, 3, 4
) u,
LATERAL (VALUES ('busy', busy, busy_cost), ('idle', idle, idle_cost), ('unallocated', unallocated, unallocated_cost),
	('down', down, down_cost), ('unknown', unknown, unknown_cost)) s (state, chip_hours, cost)
WHERE s.chip_hours <> 0 OR s.cost <> 0;
COMMENT ON VIEW tco.report_daily_use IS 'where the paid hours went, by day';
COMMENT ON COLUMN tco.report_daily_use.day IS 'the UTC day';
COMMENT ON COLUMN tco.report_daily_use.pool IS
	'the pool, cloud cluster or commitment whose use is measured, or else the provider';
COMMENT ON COLUMN tco.report_daily_use.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.report_daily_use.state IS 'busy, idle, unallocated, down or unknown';
COMMENT ON COLUMN tco.report_daily_use.chip_hours IS 'in that state';
COMMENT ON COLUMN tco.report_daily_use.cost IS 'of those hours; NULL if they have no price';
COMMENT ON COLUMN tco.report_daily_use.currency IS 'of the cost';
COMMENT ON COLUMN tco.report_daily_use.reporting_cost IS 'The cost in the reporting currency, each day at its own rate.';
COMMENT ON COLUMN tco.report_daily_use.reporting_currency IS
	'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_daily_use.unconverted_cost IS 'The part of cost that reporting_cost leaves out because it has no rate.';

-- Findings about commitments that only a bill shows, such as Savings Plans. They are judged by their money, in whole days.

CREATE FUNCTION tco_internal.unused_billed_commitments() RETURNS SETOF tco_internal.open_finding
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT NULL::numeric, NULL, NULL, name, 'unused_commitment', tco_internal.midnight(min(day) FILTER (WHERE unused_cost > 0)),
		trim_scale(sum(unused_cost)), 0::numeric, currency,
		format('%s%% of its cost went unused on the %s bill for %s to %s; it is owed anyway',
			round(100 * sum(unused_cost) / sum(cost - unknown_cost)), provider, to_char(min(day), 'YYYY-MM-DD'), to_char(last_day, 'YYYY-MM-DD')),
		NULL, 'commitment', least(tco_internal.midnight(last_day + 1), tco_internal.utc_hour(now())), NULL
	FROM (
		SELECT c.*, max(day) OVER (PARTITION BY name, provider, currency) AS last_day, look_back, unused_above
		FROM tco_internal.daily_commitment c, tco_internal.thresholds('*')
		WHERE NOT is_listed AND cost > unknown_cost AND day <= tco_internal.utc_day(now())
			AND day >= tco_internal.utc_day(tco_internal.oldest_evidence() - look_back) - 1) known
	WHERE tco_internal.midnight(last_day + 1) >= tco_internal.oldest_evidence()
		AND tco_internal.midnight(day + 1) > tco_internal.utc_plus(least(tco_internal.midnight(last_day + 1), now()), -look_back)
	GROUP BY name, provider, currency, last_day, unused_above
	HAVING sum(unused_cost) > unused_above * sum(cost - unknown_cost) AND bool_or(day = last_day AND unused_cost > 0);
END;
COMMENT ON FUNCTION tco_internal.unused_billed_commitments() IS 'the unused commitments that are not in tco.commitment';

-- What held or broken chips cost in their pool, and whether freeing them saves cash.

-- This chooses among a pool's kinds of chip as src/ledger/use/place.c does. An empty accelerator is an unknown one.
CREATE FUNCTION tco_internal.pool_days(cluster text, pool text, accelerator text, first_day date, last_day date)
RETURNS TABLE (day date, rate numeric, currency text, committed_share numeric)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 2
BEGIN ATOMIC
	WITH model AS MATERIALIZED (
		SELECT * FROM tco_internal.models()
	), owned AS MATERIALIZED (
		SELECT c.accelerator FROM tco_internal.cluster_period c WHERE cluster IN (c.name, c.pool)
	)
	SELECT DISTINCT ON (u.day) u.day,
		sum(busy_cost + idle_cost + unallocated_cost + down_cost + unknown_cost) / sum(h.chip_hours)::numeric(60, 30),
		CASE WHEN count(currency) = count(*) AND min(currency) = max(currency) THEN min(currency) END,
		sum(committed_chip_hours) / sum(h.chip_hours)
	FROM tco_internal.daily_use u
	LEFT JOIN model theirs ON theirs.accelerator = u.accelerator
	LEFT JOIN model ours ON ours.accelerator = pool_days.accelerator,
	LATERAL (SELECT busy_chip_hours + idle_chip_hours + unallocated_chip_hours + down_chip_hours + unknown_chip_hours) h (chip_hours),
	LATERAL (SELECT CASE WHEN u.accelerator = pool_days.accelerator THEN 1 WHEN theirs.model = ours.model THEN 2
		WHEN theirs.model IS NULL OR ours.model IS NULL THEN 3 END) m (likeness)
	WHERE u.pool = pool_days.pool AND u.day BETWEEN first_day AND last_day AND h.chip_hours > 0 AND likeness IS NOT NULL
		AND (u.accelerator IN (TABLE owned) OR NOT EXISTS (TABLE owned))
	GROUP BY u.day, likeness
	ORDER BY u.day, likeness;
END;
COMMENT ON FUNCTION tco_internal.pool_days(text, text, text, date, date) IS 'what an hour of the chips that some use means cost on each day';

CREATE FUNCTION tco_internal.held_cost(
	cluster text, accelerator text, chips_by_accelerator jsonb, chips numeric, chip_hours numeric, from_time timestamptz, to_time timestamptz)
RETURNS TABLE (cost numeric, monthly_saving numeric, currency text, effect text)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1
BEGIN ATOMIC
	SELECT CASE WHEN is_priced THEN tco_internal.ratio(rated * chip_hours, whole) END,
		CASE WHEN kind <> 'cloud cluster' OR is_committed THEN 0
			WHEN is_priced AND is_on_demand THEN tco_internal.ratio(rated * chips * 730, known) END,
		CASE WHEN is_priced THEN currency END,
		CASE WHEN kind = 'cluster' THEN '; the chips are owned, so acting frees capacity and saves no cash'
			WHEN kind = 'commitment' OR is_committed THEN '; the chips are committed, so acting frees capacity and saves no cash'
			WHEN kind = 'cloud cluster' THEN '; cash is saved only once the node is given back' END
	FROM (SELECT min(kind) AS kind, min(pool) AS pool FROM tco_internal.pool_name WHERE name = cluster) p,
		coalesce(chips_by_accelerator, jsonb_build_object(coalesce(accelerator, ''), 1)) kinds,
		LATERAL (SELECT sum(value::numeric) * tco_internal.microseconds(from_time, to_time) FROM jsonb_each(kinds)) w (whole),
		LATERAL (
			SELECT sum(rate * weight) AS rated, sum(weight) AS known, min(d.currency) AS currency,
				count(d.currency) = count(*) AND min(d.currency) = max(d.currency) AS is_priced,
				min(committed_share) >= 1 AS is_committed, max(committed_share) = 0 AS is_on_demand
			FROM jsonb_each(kinds) k
			LEFT JOIN LATERAL tco_internal.pool_days(cluster, p.pool, tco_internal.folded(k.key), tco_internal.utc_day(from_time),
				tco_internal.utc_day(to_time - interval '1 microsecond')) d ON true,
			LATERAL (SELECT k.value::numeric * tco_internal.microseconds(
				greatest(from_time, tco_internal.midnight(day)), least(to_time, tco_internal.midnight(day + 1)))) s (weight)
			WHERE k.value::numeric > 0) u;
END;
COMMENT ON FUNCTION tco_internal.held_cost(text, text, jsonb, numeric, numeric, timestamptz, timestamptz) IS
	'the cost of chip-hours that are spread over a period; the cash that freeing the chips saves, NULL if unknown; and that in words';

-- Findings about jobs and pods that hold idle GPUs. Each cluster is judged as of its own last reading.

/*
 * A job that readings name is that job, whatever pod it runs in. This reads the arrays in step, since the view
 * tco_internal.telemetry would copy all of them first.
 */
CREATE FUNCTION tco_internal.held_in_hour(cluster text, hour timestamptz, idle_share numeric, only_names text[])
RETURNS TABLE (hpc_job text, namespace text, pod text, accelerator text, seen numeric, measured numeric, is_busy boolean, is_idle boolean)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT coalesce(hpc_job, ''), CASE WHEN hpc_job IS NULL THEN coalesce(namespace, '') ELSE '' END,
		CASE WHEN hpc_job IS NULL THEN pod ELSE '' END,
		CASE WHEN min(accelerator) = max(accelerator) THEN nullif(min(accelerator), '') END, sum(seen), sum(measured),
		sum(busy) > idle_share * sum(measured),
		sum(busy) <= idle_share * sum(measured) AND sum(measured) > 0 AND sum(measured) >= 0.9 * sum(seen)
	FROM (
		SELECT unnest(hpc_jobs), unnest(namespaces), unnest(pods), unnest(seen), unnest(measured), unnest(busy), accelerator
		FROM tco_internal.counted_telemetry t
		WHERE t.cluster = held_in_hour.cluster AND t.hour = held_in_hour.hour) r (hpc_job, namespace, pod, seen, measured, busy)
	WHERE (only_names IS NULL OR coalesce(hpc_job, pod) IN (SELECT unnest(only_names))) AND num_nonnulls(hpc_job, pod) > 0
	GROUP BY 1, 2, 3;
END;
COMMENT ON FUNCTION tco_internal.held_in_hour(text, timestamptz, numeric, text[]) IS
	'the jobs and pods of an hour; one is idle only if nine tenths of its chips were measured';

/*
 * This walks back until no run is left. In a large cluster it also stops once the rule has the hours that it needs.
 * Work ends a run, and so does a fourth hour in a row that is neither busy nor idle, which "gap" counts.
 */
CREATE FUNCTION tco_internal.idle_runs(cluster text, at timestamptz, needed interval, idle_share numeric)
RETURNS TABLE (
	hpc_job text, namespace text, pod text, accelerator text, since timestamptz, follows_work boolean, seen numeric[], hours numeric[])
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	WITH RECURSIVE reach AS (
		SELECT at - greatest(needed, least(744, 200000 / sum(cardinality(seen))) * interval '1 hour') AS earliest
		FROM tco_internal.telemetry_hour t WHERE t.cluster = idle_runs.cluster AND t.hour = at - interval '1 hour'
	), run AS (
		SELECT hpc_job, namespace, pod, accelerator, seen, measured, is_busy, (NOT is_idle)::integer AS gap, at - interval '1 hour' AS hour
		FROM tco_internal.held_in_hour(cluster, at - interval '1 hour', idle_share, NULL) WHERE NOT is_busy
		UNION ALL
		(WITH later AS MATERIALIZED (SELECT run.* FROM run, reach WHERE hour > earliest AND NOT is_busy AND gap <= 3)
		SELECT hpc_job, namespace, pod, min(accelerator), sum(seen), sum(measured), bool_or(is_busy),
			CASE WHEN bool_or(is_idle) THEN 0 ELSE min(gap) + 1 END, min(hour) - interval '1 hour'
		FROM (
			SELECT i.*, NULL::integer AS gap, l.hour
			FROM (SELECT min(hour), array_agg(hpc_job || pod) FROM later HAVING count(*) > 0) l (hour, names),
				tco_internal.held_in_hour(cluster, l.hour - interval '1 hour', idle_share, l.names) i
			UNION ALL
			SELECT hpc_job, namespace, pod, NULL, 0, 0, false, false, gap, hour FROM later) h
		GROUP BY hpc_job, namespace, pod
		HAVING count(gap) > 0)
	)
	SELECT hpc_job, namespace, pod, min(accelerator) FILTER (WHERE gap = 0), min(hour) FILTER (WHERE gap = 0),
		(min(hour) FILTER (WHERE is_busy) + interval '1 hour' = min(hour) FILTER (WHERE gap = 0)) IS TRUE,
		array_agg(seen ORDER BY hour DESC), array_agg(measured ORDER BY hour DESC)
	FROM run
	GROUP BY hpc_job, namespace, pod
	HAVING min(gap) = 0;
END;
COMMENT ON FUNCTION tco_internal.idle_runs(text, timestamptz, interval, numeric) IS
	'the jobs and pods that were idle up to a time, and their held and measured chip-hours in each hour, newest first';

CREATE FUNCTION tco_internal.idle_jobs() RETURNS SETOF tco_internal.open_finding
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	-- One task of an array has the array's id as its own, and scancel takes that id for all of them.
	WITH family AS MATERIALIZED (
		SELECT DISTINCT cluster, split_part(translate(coalesce(alias, job_id), '+', '_'), '_', 1) AS job_id
		FROM tco_internal.held_job
		WHERE held_until >= tco_internal.oldest_evidence() - interval '744 hours' AND coalesce(alias, job_id) ~ '[_+]'
	)
	SELECT NULL::numeric, c.cluster, NULL, CASE WHEN is_job THEN r.hpc_job ELSE r.namespace || '/' || r.pod END, 'idle', s.since,
		p.cost, p.monthly_saving, p.currency,
		concat(CASE WHEN is_job THEN concat('job ', coalesce(j.alias, r.hpc_job), ' (' || nullif(concat_ws(' of ', j.name, j.user_name), '') || ')')
				ELSE 'the pod' END,
			' holds ', trim_scale(round(e.chips, 2)), ' ', coalesce(r.accelerator, 'GPUs'), ' with no work for ',
			CASE WHEN o.is_older AND NOT r.follows_work AND s.since = r.since AND (j.started_at < r.since) IS NOT FALSE THEN 'at least ' END,
			tco_internal.hours_text(c.at - s.since),
			CASE WHEN e.unread >= 0.05 THEN ', of which ' || tco_internal.hours_text(e.unread * interval '1 hour') || ' had no readings and are not costed' END,
			p.effect, CASE WHEN is_job AND j.job_id IS NULL THEN '; it is not in tco.job, so check that its id is not an array''s' END),
		CASE WHEN is_job AND j.job_id IS NULL AND (c.cluster, r.hpc_job) IN (TABLE family) THEN tco_internal.command_on('scontrol show job', r.hpc_job)
			WHEN is_job THEN tco_internal.command_on('scancel', coalesce(j.alias, r.hpc_job))
			ELSE tco_internal.command_on('kubectl delete pod --namespace=' || tco_internal.shell_word(nullif(r.namespace, '')), r.pod) END,
		CASE WHEN is_job THEN 'job' ELSE 'pod' END, c.at, CASE WHEN is_job THEN j.team ELSE nullif(r.namespace, '') END
	FROM (
		-- Two sources may read different chips of one cluster, and one of them stores each hour first.
		SELECT cluster, min(hour) + interval '1 hour' AS at
		FROM (
			SELECT cluster, max(hour) AS hour, max(max(hour)) OVER (PARTITION BY cluster) AS newest FROM tco_internal.telemetry_hour
			WHERE hour >= tco_internal.oldest_evidence() GROUP BY cluster, source) s
		WHERE hour >= newest - interval '1 hour'
		GROUP BY cluster) c
	CROSS JOIN LATERAL (
		-- Chips that a holder gives back are still seen. Those whose exporter missed part of the last hour are not.
		-- A cloud cluster may have given their node back instead.
		SELECT CASE WHEN c.cluster IN (SELECT name FROM tco.cloud_cluster) THEN 0
			ELSE max(total) - max(total) FILTER (WHERE hour = c.at - interval '1 hour') END
		FROM (
			SELECT hour, sum(chip_hours + down_chip_hours) AS total FROM tco_internal.counted_telemetry
			WHERE cluster = c.cluster AND hour >= c.at - interval '4 hours' AND hour < c.at GROUP BY hour) t
		OFFSET 0) m (missed)
	CROSS JOIN LATERAL tco_internal.thresholds(c.cluster) l
	CROSS JOIN LATERAL tco_internal.idle_runs(c.cluster, c.at, greatest(l.look_back, 2 * l.idle_after + l.startup_grace), l.idle_duty_cycle) r
	CROSS JOIN LATERAL (SELECT r.hpc_job <> '') k (is_job)
	LEFT JOIN LATERAL (
		SELECT * FROM tco.job
		WHERE job_id = r.hpc_job COLLATE "C" AND started_at IS NOT NULL AND cluster IN (
			SELECT c.cluster UNION SELECT n.name FROM tco_internal.pool_name n JOIN tco_internal.pool_name own USING (pool) WHERE own.name = c.cluster)
		ORDER BY started_at DESC LIMIT 1) j ON true
	-- An earlier attempt, or an earlier job with this id, is no evidence.
	CROSS JOIN LATERAL greatest(r.since, j.started_at) s (since)
	CROSS JOIN LATERAL (
		-- The first hour is a part of one if the holder came in it, which is no gap.
		SELECT max(h) AS chips, max(seen) AS held, least(sum(h), max(h) * span) AS chip_hours,
			least(sum(h) FILTER (WHERE n - 1 < extract(epoch FROM 2 * l.idle_after + l.startup_grace) / 3600), max(h) * span) AS recent,
			count(*) FILTER (WHERE n < span) - sum(h) FILTER (WHERE n < span) / nullif(max(h), 0) AS unread
		FROM unnest(r.hours, r.seen) WITH ORDINALITY u (h, seen, n), LATERAL (SELECT extract(epoch FROM c.at - s.since) / 3600) t (span)
		WHERE n - 1 < span
		GROUP BY span) e
	CROSS JOIN LATERAL (
		SELECT EXISTS (
			SELECT FROM tco_internal.pod o
			WHERE (o.name, o.cluster) = (r.hpc_job || r.pod COLLATE "C", c.cluster) AND (is_job OR o.namespace = r.namespace COLLATE "C")
				AND o.first_hour < r.since)) o (is_older)
	CROSS JOIN LATERAL (
		-- A pod's start is known only to the hour, so it gets the whole grace if it has never worked.
		SELECT CASE WHEN j.started_at IS NOT NULL THEN greatest('0', tco_internal.utc_plus(j.started_at, l.startup_grace) - s.since)
			WHEN o.is_older THEN '0' ELSE l.startup_grace END) g (grace)
	CROSS JOIN LATERAL tco_internal.held_cost(c.cluster, coalesce(j.accelerator, r.accelerator), j.chips_by_accelerator,
		e.chips, e.chip_hours, s.since, c.at) p
	WHERE e.recent * 3600 >= e.chips * extract(epoch FROM l.idle_after + g.grace)
		-- The readings cover all that it was given, and it still holds that.
		AND e.chips >= 0.9 * greatest(e.held, j.chips) AND r.seen[1] + m.missed >= 0.9 * e.chips AND j.ended_at IS NULL;
END;
COMMENT ON FUNCTION tco_internal.idle_jobs() IS 'the jobs and pods that have done no work on their GPUs for long';

-- Findings about nodes that have been down for long.

CREATE FUNCTION tco_internal.down_nodes() RETURNS SETOF tco_internal.open_finding
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT NULL::numeric, n.cluster, NULL, n.node, 'node_down', d.since, p.cost, p.monthly_saving, p.currency,
		concat(trim_scale(n.chips), ' ', coalesce(n.accelerator, 'GPUs'), ' down for ', tco_internal.hours_text(n.seen_at - d.since),
			' (' || nullif(concat_ws(': ', n.state, n.reason), '') || ')', p.effect),
		tco_internal.command_on(CASE WHEN n.source IS NULL THEN 'scontrol show node' ELSE 'kubectl describe node' END, n.node),
		'node', n.seen_at, NULL
	FROM (
		SELECT DISTINCT ON (cluster, node) * FROM tco.node_down
		WHERE coalesce(ended_at, seen_at) >= tco_internal.oldest_evidence() AND chips > 0
		ORDER BY cluster, node, coalesce(ended_at, seen_at) DESC, ended_at NULLS FIRST) n
	CROSS JOIN LATERAL tco_internal.thresholds(n.cluster) l
	CROSS JOIN LATERAL (
		-- Slurm starts a new event whenever the state or the reason changes.
		SELECT max(lower(during)) FROM unnest((
			SELECT range_agg(tstzrange(started_at, greatest(started_at, coalesce(ended_at, seen_at)), '[]'))
			FROM tco.node_down o WHERE (o.cluster, o.node) = (n.cluster, n.node))) during) d (since)
	CROSS JOIN LATERAL tco_internal.held_cost(n.cluster, n.accelerator, n.chips_by_accelerator, n.chips,
		n.chips * extract(epoch FROM n.seen_at - d.since)::numeric(60, 30) / 3600, d.since, n.seen_at) p
	WHERE n.ended_at IS NULL AND n.seen_at >= tco_internal.utc_plus(d.since, l.down_after);
END;
COMMENT ON FUNCTION tco_internal.down_nodes() IS 'the nodes with GPUs that were still down when they were last seen';

-- Findings about pools that are mostly free while the same chip is rented.

-- The rollups rule out most pools. Only the others' days are costed again, to see whether the hours coincide.
CREATE FUNCTION tco_internal.free_pools()
RETURNS TABLE (pool text, accelerator text, from_time timestamptz, look_back interval, unallocated_above numeric)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT DISTINCT u.pool, u.accelerator, tco_internal.utc_plus(tco_internal.midnight(r.day), -l.look_back), l.look_back, l.unallocated_above
	FROM (
		SELECT pool, accelerator, day, sum(unallocated_chip_hours) AS free,
			sum(allocated_chip_hours + unallocated_chip_hours + down_chip_hours) AS known
		FROM tco_internal.daily_use
		WHERE kind IN ('owned', 'commitment') AND day >= tco_internal.utc_day(tco_internal.oldest_evidence()) - 1
			AND pool IN (SELECT pool FROM tco_internal.pool_name)
		GROUP BY pool, accelerator, day) u
	JOIN (
		SELECT accelerator, max(day) AS day FROM tco_internal.daily_use
		WHERE kind NOT IN ('owned', 'commitment') AND coverable_chip_hours > committed_chip_hours
			AND day BETWEEN tco_internal.utc_day(tco_internal.oldest_evidence()) AND tco_internal.utc_day(now())
		GROUP BY accelerator) r USING (accelerator)
	CROSS JOIN LATERAL tco_internal.thresholds(u.pool) l
	WHERE u.free > u.known * l.unallocated_above;
END;
COMMENT ON FUNCTION tco_internal.free_pools() IS 'the pools that were mostly free on a recent day, and whose chip was rented lately';

-- A bill comes days late, so the rent is that of the last hours in which both are known. The pool must be free since, too.
CREATE FUNCTION tco_internal.unallocated_pools() RETURNS SETOF tco_internal.open_finding
LANGUAGE sql STABLE PARALLEL RESTRICTED
BEGIN ATOMIC
	WITH candidate AS MATERIALIZED (
		SELECT * FROM tco_internal.free_pools()
	), own AS MATERIALIZED (
		SELECT c.*, h.hour, sum(h.unallocated) AS free, sum(h.allocated + h.unallocated + h.down) AS known
		FROM (SELECT accelerator, min(from_time) AS from_time FROM candidate GROUP BY accelerator) a
		CROSS JOIN LATERAL tco_internal.days_between(a.from_time, now()) day
		CROSS JOIN LATERAL tco_internal.pool_hours_on(day, a.accelerator) h
		JOIN candidate c ON (c.pool, c.accelerator) = (h.pool, h.accelerator) AND c.accelerator = a.accelerator
		GROUP BY c.pool, c.accelerator, c.from_time, c.look_back, c.unallocated_above, h.hour
	), rent AS (
		-- Pools share the rent that they could replace by their free hours, so that their savings add up.
		SELECT o.pool, o.accelerator, o.hour, o.look_back, r.currency, max(o.hour) OVER pool + interval '1 hour' AS at,
			tco_internal.part_of(r.avoidable_chip_hours, o.free, r.unallocated_chip_hours) AS chip_hours,
			tco_internal.part_of(r.avoidable_cost, o.free, r.unallocated_chip_hours) AS cost
		FROM own o JOIN tco.avoidable_rent((SELECT min(from_time) FROM candidate), now()) r USING (hour, accelerator)
		WHERE o.free > 0
		WINDOW pool AS (PARTITION BY o.pool, o.accelerator)
	)
	SELECT NULL::numeric, r.pool, NULL, r.pool, 'unallocated', r.since, trim_scale(r.cost),
		trim_scale(tco_internal.part_of(r.cost, 730 * 3600, extract(epoch FROM r.look_back))), r.currency,
		format('%s%% of its %s chip-hours were unallocated, and could have replaced %s that were rented on demand in the %s up to %s; '
			'the saving is that rent, since the pool is paid for anyway',
			round(100 * o.free / o.known), r.accelerator, round(r.chip_hours), tco_internal.hours_text(r.look_back), tco_internal.minute_text(r.at)),
		NULL, 'pool', r.at, NULL
	FROM (
		SELECT pool, accelerator, at, look_back, min(hour) AS since, sum(chip_hours) AS chip_hours,
			CASE WHEN min(currency) = max(currency) AND count(cost) = count(*) THEN sum(cost) END AS cost,
			CASE WHEN min(currency) = max(currency) THEN min(currency) END AS currency
		FROM rent
		WHERE hour >= tco_internal.utc_plus(at, -look_back) AND at >= tco_internal.oldest_evidence()
		GROUP BY pool, accelerator, at, look_back) r
	CROSS JOIN LATERAL (
		SELECT sum(free) AS free, sum(known) AS known, min(unallocated_above) AS unallocated_above FROM own
		WHERE (pool, accelerator) = (r.pool, r.accelerator) AND hour >= tco_internal.utc_plus(r.at, -r.look_back)) o
	WHERE o.free > o.known * o.unallocated_above;
END;
COMMENT ON FUNCTION tco_internal.unallocated_pools() IS 'the pools whose free chips could replace rented ones';

-- All findings, as each refresh stores them.

CREATE FUNCTION tco_internal.ledger_findings() RETURNS SETOF tco_internal.open_finding
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 100
BEGIN ATOMIC
	SELECT (f).* FROM (
		SELECT tco_internal.unused_commitments(tco_internal.rolled_commitment_hours())
		UNION ALL
		SELECT tco_internal.unused_billed_commitments()
		UNION ALL
		SELECT tco_internal.idle_jobs()
		UNION ALL
		SELECT tco_internal.down_nodes()
		UNION ALL
		SELECT tco_internal.unallocated_pools()) found (f)
	WHERE tco_internal.is_shown(f);
END;
COMMENT ON FUNCTION tco_internal.ledger_findings() IS 'the findings that rest on the rollups: all but fleet_findings()';

-- Team roles see findings by this team, so it is NULL where rules give an account's users to different teams.
CREATE FUNCTION tco_internal.with_paying_teams(findings tco_internal.open_finding[]) RETURNS SETOF tco_internal.open_finding
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 100 SET jit = off
BEGIN ATOMIC
	WITH finding AS (
		SELECT f, tco_internal.utc_hour(f.measured_at - interval '1 microsecond') AS hour,
			CASE WHEN f.kind = 'tpu' THEN ARRAY[f.tpu_id::text]
				WHEN f.team IS NOT NULL THEN ARRAY[(SELECT min(pool) FROM tco_internal.pool_name n WHERE n.name = f.project), f.team] END AS holder
		FROM unnest(findings) f
	), payer AS (
		SELECT hour, CASE WHEN kind = 'tpu' THEN ARRAY[resource] ELSE ARRAY[pool, team] END AS holder,
			CASE WHEN count(DISTINCT charged_team) = 1 OR count(DISTINCT labels) = 1
				THEN (array_agg(charged_team ORDER BY chip_hours DESC, charged_team COLLATE "C"))[1] END AS team
		FROM (SELECT DISTINCT hour FROM finding WHERE holder IS NOT NULL ORDER BY hour) h, tco_internal.ledger_in_hour(hour)
		WHERE kind <> 'billed'
		GROUP BY 1, 2
	)
	SELECT r.* FROM finding LEFT JOIN payer p USING (hour, holder), jsonb_populate_record(f, jsonb_build_object('team', p.team)) r;
END;
COMMENT ON FUNCTION tco_internal.with_paying_teams(tco_internal.open_finding[]) IS
	'findings with the team that pays for each TPU, job or pod; of several, the one with the largest share';

-- The inputs are those of fleet_findings(), and a hash of the versions of the rolled-up days.
CREATE FUNCTION tco_internal.refresh_findings(last_inputs bigint[]) RETURNS bigint[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	fleet_kinds CONSTANT text[] := '{tpu, reservation}';
	inputs bigint[];
	findings tco_internal.open_finding[];
BEGIN
	-- This is one statement, so that the hash and the findings share a snapshot.
	SELECT ARRAY[fleet, days], CASE WHEN ARRAY[fleet, days] = last_inputs THEN NULL
		WHEN fleet = last_inputs[1] THEN ARRAY(SELECT f FROM tco_internal.open_finding f WHERE kind = ANY (fleet_kinds))
		WHEN s.inputs IS NOT NULL THEN ARRAY(
			SELECT f FROM jsonb_populate_recordset(NULL::tco_internal.open_finding, s.findings) f WHERE kind = ANY (fleet_kinds))
		ELSE ARRAY(SELECT tco_internal.fleet_findings()) END
	INTO inputs, findings
	FROM (SELECT tco_internal.fleet_inputs(), coalesce(sum(hashtext(xmin::text || ctid::text)), 0) FROM tco_internal.rolled_day) i (fleet, days)
	LEFT JOIN tco_internal.synced_findings s ON s.inputs = fleet;
	IF findings IS NULL THEN
		RETURN inputs;
	END IF;
	findings := ARRAY(SELECT tco_internal.with_paying_teams(findings || ARRAY(SELECT tco_internal.ledger_findings())));

	-- The TPU sync announces its own findings.
	PERFORM tco_internal.announce(rule, NULL, row_number() OVER ())
	FROM (
		SELECT rule, kind, project, name FROM unnest(findings) WHERE kind <> ALL (fleet_kinds)
		EXCEPT
		SELECT rule, kind, project, name FROM tco_internal.open_finding) f
	WHERE kind <> 'commitment' OR '//' || left(name, 500) NOT IN (SELECT subject FROM tco_internal.announced_finding);

	DELETE FROM tco_internal.open_finding;
	INSERT INTO tco_internal.open_finding SELECT * FROM unnest(findings);
	RETURN inputs;
END
$$;
COMMENT ON FUNCTION tco_internal.refresh_findings(bigint[]) IS
	'store the findings, computing only those whose inputs have changed; returns hashes of the inputs';

CREATE VIEW tco.report_finding WITH (security_barrier) AS
SELECT (rank() OVER (PARTITION BY currency ORDER BY monthly_saving DESC NULLS LAST, cost_so_far DESC NULLS LAST))::numeric
		AS rank,
	rule, name, project, zone, since, cost_so_far, monthly_saving, currency,
	CASE WHEN monthly_saving IS NULL THEN 'unknown' WHEN monthly_saving = 0 THEN 'no cash saving' ELSE 'saves cash' END
		AS status,
	tpu_id IS NULL OR row_number() OVER (PARTITION BY tpu_id ORDER BY monthly_saving DESC NULLS LAST, rule COLLATE "C") = 1
		AS is_main,
	evidence || CASE WHEN measured_at < now() - interval '3 hours' AND strpos(evidence, tco_internal.minute_text(measured_at)) = 0
		THEN '; as of ' || tco_internal.minute_text(measured_at) ELSE '' END AS evidence,
	action, tpu_id, kind, measured_at, team,
	tco_private.converted(monthly_saving, currency, tco_internal.utc_day(now())) AS reporting_monthly_saving,
	tco_private.reporting_currency() AS reporting_currency,
	tco_private.unconverted(monthly_saving, currency, tco_internal.utc_day(now())) AS unconverted_saving
FROM tco_internal.open_finding
WHERE tco_internal.sees_team(team);
COMMENT ON VIEW tco.report_finding IS 'the open findings of waste, ranked by saving, as of the last refresh';
COMMENT ON COLUMN tco.report_finding.rank IS
	'the position by saving among the findings in the same currency, where 1 is the largest';
COMMENT ON COLUMN tco.report_finding.rule IS 'the kind of waste, such as idle, node_down or unused_commitment';
COMMENT ON COLUMN tco.report_finding.name IS 'the name of the TPU, job, pod, node, pool, commitment or reservation';
COMMENT ON COLUMN tco.report_finding.project IS 'the cloud project, or for GPUs the cluster or pool';
COMMENT ON COLUMN tco.report_finding.zone IS 'the zone of a TPU or reservation';
COMMENT ON COLUMN tco.report_finding.since IS 'when the waste began';
COMMENT ON COLUMN tco.report_finding.cost_so_far IS 'what the affected chips have cost since the waste began';
COMMENT ON COLUMN tco.report_finding.monthly_saving IS 'the cash that acting would save in a month of 730 hours';
COMMENT ON COLUMN tco.report_finding.currency IS 'the currency of the costs';
COMMENT ON COLUMN tco.report_finding.status IS 'whether acting saves money: saves cash, no cash saving, or unknown';
COMMENT ON COLUMN tco.report_finding.is_main IS
	'true for a TPU''s finding with the largest saving, and for all findings that are not about a TPU; add up only these';
COMMENT ON COLUMN tco.report_finding.evidence IS 'what was observed; it gives the time if that was over three hours ago';
COMMENT ON COLUMN tco.report_finding.action IS 'the command that would stop the waste; tco never runs it';
COMMENT ON COLUMN tco.report_finding.tpu_id IS 'the id of the TPU in tco.tpu, if the finding is about one';
COMMENT ON COLUMN tco.report_finding.kind IS 'tpu, reservation, commitment, job, pod, node or pool';
COMMENT ON COLUMN tco.report_finding.measured_at IS 'the time up to which the finding''s source has data';
COMMENT ON COLUMN tco.report_finding.team IS 'the team that pays for the TPU, job or pod; of several, the one with the largest share';
COMMENT ON COLUMN tco.report_finding.reporting_monthly_saving IS 'The monthly saving in the reporting currency, at today''s rate.';
COMMENT ON COLUMN tco.report_finding.reporting_currency IS
	'the reporting currency, as set in tco.showback_policy; if none is set and all cost is in one currency, that currency';
COMMENT ON COLUMN tco.report_finding.unconverted_saving IS 'the monthly saving if it has no exchange rate, and otherwise 0';

-- Report views on commitments: those in tco.commitment, and those that only a bill shows.

CREATE FUNCTION tco_internal.utilization(used numeric, known_hours numeric, unused_cost numeric, known_cost numeric) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN known_hours IS NULL THEN tco_internal.ratio(known_cost - unused_cost, known_cost)
	ELSE tco_internal.ratio(used, known_hours) END;
COMMENT ON FUNCTION tco_internal.utilization(numeric, numeric, numeric, numeric) IS
	'the used share of a commitment''s known hours; of its money if it has no hours';

CREATE VIEW tco.report_commitment WITH (security_barrier) AS
SELECT coalesce(c.name, u.name) AS name, coalesce(c.accelerator, u.accelerator, '(none)') AS accelerator,
	coalesce(c.region, u.region, '*') AS region, c.chips, c.starts_at, c.ends_at,
	CASE WHEN c.name IS NOT NULL THEN greatest(0, ceil(extract(epoch FROM c.ends_at - now()) / 86400)) END AS days_left,
	CASE WHEN c.name IS NULL THEN 'on the bill' WHEN now() < c.starts_at THEN 'not started' WHEN now() >= c.ends_at THEN 'expired'
		WHEN c.ends_at - now() <= interval '90 days' THEN 'expiring' ELSE 'active' END AS status,
	trim_scale(coalesce(u.chip_hours, none)) AS chip_hours,
	trim_scale(coalesce(CASE WHEN u.chip_hours > u.unknown OR u.chip_hours IS NULL THEN u.used END, none)) AS used_chip_hours,
	tco_internal.utilization(u.used, u.chip_hours - u.unknown, u.unused_cost, u.cost - u.unknown_cost) AS utilization,
	trim_scale(coalesce(CASE WHEN (u.chip_hours = u.unknown) IS NOT TRUE THEN u.unused_cost END, none)) AS unused_cost,
	coalesce(u.currency, tco.currency(c.rate)) AS currency, coalesce(u.provider, tco_internal.folded(c.provider)) AS provider,
	trim_scale(coalesce(u.unknown, none)) AS unknown_chip_hours, trim_scale(coalesce(u.cost, none)) AS cost,
	trim_scale(coalesce(u.converted, none)) AS reporting_cost,
	trim_scale(coalesce(CASE WHEN (u.chip_hours = u.unknown) IS NOT TRUE THEN u.converted_unused END, none)) AS reporting_unused_cost,
	tco_private.reporting_currency() AS reporting_currency, trim_scale(coalesce(u.unconverted, none)) AS unconverted_cost
FROM tco.commitment c
FULL JOIN (
	SELECT name, is_listed, provider, currency, CASE WHEN min(accelerator) = max(accelerator) THEN min(accelerator) END AS accelerator,
		CASE WHEN min(region) = max(region) THEN min(region) END AS region,
		CASE WHEN count(chip_hours) = count(*) THEN sum(chip_hours) END AS chip_hours, sum(used_chip_hours) AS used,
		sum(unknown_chip_hours) AS unknown, sum(cost) AS cost, sum(unused_cost) AS unused_cost, sum(unknown_cost) AS unknown_cost,
		sum(tco_private.converted(cost, currency, day)) AS converted, sum(tco_private.unconverted(cost, currency, day)) AS unconverted,
		sum(tco_private.converted(unused_cost, currency, day)) AS converted_unused
	FROM tco_internal.daily_commitment
	GROUP BY name, is_listed, provider, currency) u ON u.name = c.name AND u.is_listed,
LATERAL (SELECT CASE WHEN now() < c.starts_at THEN 0 END) z (none)
WHERE (c.name IS NOT NULL OR NOT u.is_listed) AND tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_commitment IS 'each commitment''s use so far, and its expiry';
COMMENT ON COLUMN tco.report_commitment.name IS
	'of the commitment; for one that only a bill shows, its name or id there';
COMMENT ON COLUMN tco.report_commitment.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.report_commitment.region IS 'where it holds';
COMMENT ON COLUMN tco.report_commitment.chips IS 'how many; NULL for one that only a bill shows';
COMMENT ON COLUMN tco.report_commitment.starts_at IS 'when it begins';
COMMENT ON COLUMN tco.report_commitment.ends_at IS 'when it expires';
COMMENT ON COLUMN tco.report_commitment.days_left IS 'until then';
COMMENT ON COLUMN tco.report_commitment.status IS
	'not started, active, expiring within 90 days, expired, or on the bill';
COMMENT ON COLUMN tco.report_commitment.chip_hours IS
	'committed so far; NULL before a refresh, or if the bill gives only money';
COMMENT ON COLUMN tco.report_commitment.used_chip_hours IS 'the part that was held; NULL if nothing shows its use';
COMMENT ON COLUMN tco.report_commitment.utilization IS
	'the used share of the hours whose use is known, or else of the money';
COMMENT ON COLUMN tco.report_commitment.unused_cost IS 'the cost of what is known to have gone unused';
COMMENT ON COLUMN tco.report_commitment.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_commitment.provider IS 'who it is with';
COMMENT ON COLUMN tco.report_commitment.unknown_chip_hours IS
	'the part of chip_hours for which nothing shows whether it was used';
COMMENT ON COLUMN tco.report_commitment.cost IS 'all that it has cost so far';
COMMENT ON COLUMN tco.report_commitment.reporting_cost IS 'The cost in the reporting currency, each day at its own rate.';
COMMENT ON COLUMN tco.report_commitment.reporting_unused_cost IS 'The unused cost in the reporting currency.';
COMMENT ON COLUMN tco.report_commitment.reporting_currency IS
	'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_commitment.unconverted_cost IS 'The part of cost that reporting_cost leaves out because it has no rate.';

-- Where commitments for the same chips have several currencies, the first row has the coverable hours.
CREATE VIEW tco.report_commitment_use WITH (security_barrier) AS
SELECT day, coalesce(accelerator, '(none)') AS accelerator, coalesce(region, '*') AS region,
	trim_scale(chip_hours) AS committed_chip_hours, trim_scale(CASE WHEN is_known THEN used END) AS used_chip_hours,
	trim_scale(coverable) AS coverable_chip_hours,
	tco_internal.utilization(used, chip_hours - unknown, unused_cost, cost - unknown_cost) AS utilization,
	tco_internal.ratio(sum(used) OVER chips, sum(coverable) OVER chips) AS coverage,
	trim_scale(CASE WHEN is_known THEN unused_cost END) AS unused_cost,
	currency, provider, trim_scale(unknown) AS unknown_chip_hours,
	trim_scale(CASE WHEN is_known THEN tco_private.converted(unused_cost, currency, day) END) AS reporting_unused_cost,
	tco_private.reporting_currency() AS reporting_currency,
	trim_scale(CASE WHEN is_known THEN tco_private.unconverted(unused_cost, currency, day) END) AS unconverted_cost
FROM (
	SELECT day, provider, accelerator, region, currency, CASE WHEN count(chip_hours) = count(*) THEN sum(chip_hours) END AS chip_hours,
		sum(used) AS used, sum(unknown) AS unknown, sum(cost) AS cost, sum(unused_cost) AS unused_cost,
		sum(unknown_cost) AS unknown_cost, sum(coverable) AS coverable, (sum(unknown) > 0 AND sum(unknown) = sum(chip_hours)) IS NOT TRUE AS is_known
	FROM (
		SELECT day, provider, accelerator, covered_in, currency, chip_hours, used_chip_hours, unknown_chip_hours, cost, unused_cost, unknown_cost, 0
		FROM tco_internal.daily_commitment
		UNION ALL
		SELECT day, provider, accelerator, covered_in, (
				SELECT min(currency) FROM tco_internal.daily_commitment c
				WHERE (c.day, c.provider, c.accelerator) = (u.day, u.provider, u.accelerator) AND c.covered_in IS NOT DISTINCT FROM u.covered_in),
			0, 0, 0, 0, 0, 0, sum(coverable_chip_hours)
		FROM tco_internal.daily_use u WHERE coverable_chip_hours > 0 AND day IN (SELECT day FROM tco_internal.rolled_day)
		GROUP BY day, provider, accelerator, covered_in
	) p (day, provider, accelerator, region, currency, chip_hours, used, unknown, cost, unused_cost, unknown_cost, coverable)
	GROUP BY day, provider, accelerator, region, currency
) u
WHERE tco_internal.sees_all_teams()
WINDOW chips AS (PARTITION BY day, provider, accelerator, region);
COMMENT ON VIEW tco.report_commitment_use IS 'how much of the commitments was used each day, and how much use they covered';
COMMENT ON COLUMN tco.report_commitment_use.day IS 'the UTC day';
COMMENT ON COLUMN tco.report_commitment_use.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.report_commitment_use.region IS 'where; * for commitments that hold in every region, and the chips that they could cover';
COMMENT ON COLUMN tco.report_commitment_use.committed_chip_hours IS
	'paid for by commitments; NULL if the bill gives only money';
COMMENT ON COLUMN tco.report_commitment_use.used_chip_hours IS
	'the part that was held; NULL if nothing shows its use';
COMMENT ON COLUMN tco.report_commitment_use.coverable_chip_hours IS 'run on plans that a commitment can cover';
COMMENT ON COLUMN tco.report_commitment_use.utilization IS
	'the used share of the hours whose use is known, or else of the money; NULL without either';
COMMENT ON COLUMN tco.report_commitment_use.coverage IS
	'used_chip_hours over coverable_chip_hours; NULL if nothing ran';
COMMENT ON COLUMN tco.report_commitment_use.unused_cost IS 'the cost of the committed hours that were not used';
COMMENT ON COLUMN tco.report_commitment_use.currency IS 'of that cost; NULL without a commitment';
COMMENT ON COLUMN tco.report_commitment_use.provider IS 'who the commitments are with';
COMMENT ON COLUMN tco.report_commitment_use.unknown_chip_hours IS
	'the committed hours for which nothing shows whether they were used';
COMMENT ON COLUMN tco.report_commitment_use.reporting_unused_cost IS 'The unused cost in the reporting currency.';
COMMENT ON COLUMN tco.report_commitment_use.reporting_currency IS
	'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_commitment_use.unconverted_cost IS 'The unused cost if it has no rate, and else 0.';

-- Purchases, commitments and rentals of different chips, compared for the same work.

CREATE TYPE tco.compare_options_result AS (
	name text,
	verdict text,
	chips numeric,
	present_cost numeric,
	levelized_cost numeric,
	margin numeric,
	currency text,
	reason text,
	rival text,
	coverage numeric,
	crossover_months numeric,
	saving numeric,
	payback_months numeric,
	top_chips numeric[]
);
COMMENT ON TYPE tco.compare_options_result IS 'a row of compare_options()';
COMMENT ON COLUMN tco.compare_options_result.name IS 'the name of the choice; a mix joins the names of its two parts';
COMMENT ON COLUMN tco.compare_options_result.verdict IS
	'wins, ties or loses among the single choices; best_mix for a mix that costs less than all of them; NULL without a price or a demand';
COMMENT ON COLUMN tco.compare_options_result.chips IS
	'how many of its own chips to buy or commit to; 0 for a rental; for a mix, the size of its base';
COMMENT ON COLUMN tco.compare_options_result.present_cost IS
	'the discounted cost of all the work that existing capacity does not do, with set-up, upkeep and overflow';
COMMENT ON COLUMN tco.compare_options_result.levelized_cost IS 'the cost of one hour of a reference chip''s work';
COMMENT ON COLUMN tco.compare_options_result.margin IS 'how much less it costs than its rival; negative if it costs more';
COMMENT ON COLUMN tco.compare_options_result.currency IS 'the currency of all the choices';
COMMENT ON COLUMN tco.compare_options_result.reason IS 'the verdict in words with its caveats, or why there is none';
COMMENT ON COLUMN tco.compare_options_result.rival IS 'the cheapest other single choice';
COMMENT ON COLUMN tco.compare_options_result.coverage IS 'the share of the work that its bought or committed chips do';
COMMENT ON COLUMN tco.compare_options_result.crossover_months IS
	'the month from which its present cost so far stays at or below the rival''s, or Infinity';
COMMENT ON COLUMN tco.compare_options_result.saving IS 'how much less it costs than the rental that serves the overflow';
COMMENT ON COLUMN tco.compare_options_result.payback_months IS
	'the month from which its present cost so far stays at or below that rental''s, or Infinity';
COMMENT ON COLUMN tco.compare_options_result.top_chips IS 'for a mix, the size of the shorter commitment in each of its terms';

-- These three are stable because they warn of a cluster that is in service by now.
CREATE FUNCTION tco.compare_options(demand numeric[], choices jsonb, options jsonb = '{}')
RETURNS SETOF tco.compare_options_result
	AS 'MODULE_PATHNAME', 'tco_compare_options' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 10000 ROWS 8;
COMMENT ON FUNCTION tco.compare_options(numeric[], jsonb, jsonb) IS
	'the present cost of each way to serve an hourly demand, at its best size, cheapest first. '
	'A choice has a name and one of buy, commit (with term) or rent, and may have speed, setup, monthly_upkeep, chips, slice and lead_time. '
	'The options are horizon, slice, existing, and any assumption, such as annual_rate, demand_growth or rent_growth';

CREATE FUNCTION tco.switching_values(demand numeric[], choices jsonb, options jsonb = '{}')
RETURNS SETOF tco.switching_values_result
	AS 'MODULE_PATHNAME', 'tco_switching_values_choices' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 10000 ROWS 40;
COMMENT ON FUNCTION tco.switching_values(numeric[], jsonb, jsonb) IS
	'the value of each assumption, rate and speed at which the winner of compare_options() changes. The options are those of compare_options()';

CREATE FUNCTION tco.simulate(demand numeric[], choices jsonb, ranges jsonb, options jsonb = '{}')
RETURNS SETOF tco.simulate_result
	AS 'MODULE_PATHNAME', 'tco_simulate_choices' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 10000 ROWS 8;
COMMENT ON FUNCTION tco.simulate(numeric[], jsonb, jsonb, jsonb) IS
	'the spread of each choice''s cost over seeded cases. The options are those of compare_options(), and cases and seed';

CREATE FUNCTION tco_internal.availability(tco.cluster) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_cluster_availability' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.availability(tco.cluster) IS 'the share of a cluster''s hours that are not down';

CREATE FUNCTION tco_internal.held_capacity() RETURNS TABLE (name text, accelerator text, chips numeric, during tstzrange)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT name, accelerator, trim_scale(chips * tco_internal.availability(definition)), owned FROM tco_internal.cluster_period
	UNION ALL
	SELECT name, accelerator, chips, tstzrange(starts_at, ends_at) FROM tco_internal.commitments();
END;
COMMENT ON FUNCTION tco_internal.held_capacity() IS 'the working chips of each cluster and commitment, and when they are held';

CREATE FUNCTION tco_internal.unlisted_commitments(at timestamptz)
RETURNS TABLE (name text, accelerator text, currency text, chips numeric, last_day date)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 5
BEGIN ATOMIC
	SELECT name, accelerator, currency, round(max(chip_hours) / 24), max(day)
	FROM (
		SELECT name, accelerator, currency, day, sum(chip_hours) AS chip_hours
		FROM tco_internal.daily_commitment, tco_internal.utc_day(least(at, now())) today
		WHERE NOT is_listed AND accelerator IS NOT NULL AND day >= today - 45 AND day <= today
		GROUP BY name, accelerator, currency, day) d
	GROUP BY name, accelerator, currency;
END;
COMMENT ON FUNCTION tco_internal.unlisted_commitments(timestamptz) IS 'the commitments for chips that only a bill shows, in the 45 days before a time';

CREATE FUNCTION tco.existing_capacity(speeds jsonb, at timestamptz = now()) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	hint CONSTANT text := 'Give the work of one chip of each kind in reference chips, as in {"h100": 1, "a100": 0.5}.';
	month_seconds CONSTANT numeric := 730 * 3600;
	unknown text;
BEGIN
	IF NOT isfinite(at) THEN
		PERFORM tco_internal.refuse('at', 'finite', at::text, 'It is the start of the horizon. Use now().');
	ELSIF jsonb_typeof(speeds) <> 'object' THEN
		PERFORM tco_internal.refuse('speeds', 'a JSON object', speeds::text, hint);
	END IF;
	PERFORM tco_internal.refuse('speeds.' || key, 'a number above 0', value::text, hint)
	FROM jsonb_each(speeds) WHERE jsonb_typeof(value) <> 'number' OR value <= '0';
	PERFORM tco_internal.refuse('speeds', 'an object that names each accelerator once', speeds::text, hint)
	FROM jsonb_object_keys(speeds) key GROUP BY tco_internal.folded(key) HAVING count(*) > 1;

	-- A misspelt name would silently count no chips.
	SELECT string_agg(key, ', ') INTO unknown FROM jsonb_object_keys(speeds) key
	WHERE tco_internal.folded(key) NOT IN (SELECT accelerator FROM tco_internal.held_capacity());
	IF unknown IS NOT NULL THEN
		RAISE WARNING 'no cluster or commitment has the accelerator %', unknown
			USING HINT = 'Spell it as tco.named_cluster or tco.commitment does.';
	END IF;

	SELECT string_agg(DISTINCT name, ', ') INTO unknown FROM tco_internal.unlisted_commitments(at)
	WHERE accelerator IN (SELECT tco_internal.folded(jsonb_object_keys(speeds)));
	IF unknown IS NOT NULL THEN
		RAISE WARNING 'commitments that only a bill shows are not counted: %', unknown
			USING HINT = 'A bill does not say when they end. Add them to tco.commitment.';
	END IF;

	RETURN (
		SELECT coalesce(jsonb_agg(jsonb_strip_nulls(jsonb_build_object(
			'name', held.name, 'chips', held.chips, 'speed', speed.value,
			'from_month', round(extract(epoch FROM lower(ahead) - at) / month_seconds),
			'to_month', round(extract(epoch FROM upper(ahead) - at) / month_seconds))) ORDER BY held.name COLLATE "C", ahead), '[]')
		FROM tco_internal.held_capacity() held
		JOIN jsonb_each(speeds) speed ON tco_internal.folded(speed.key) = held.accelerator,
			LATERAL (SELECT held.during * tstzrange(at, NULL)) remaining (ahead)
		WHERE NOT isempty(ahead));
END
$$;
COMMENT ON FUNCTION tco.existing_capacity(jsonb, timestamptz) IS
	'your clusters and commitments of the accelerators that speeds names, until each retires or ends, as the option existing of compare_options()';

-- What the two kinds of advice in report_advice share.

CREATE TYPE tco_internal.advice_row AS (
	kind text, name text, accelerator text, chips numeric, advice text, advised_chips numeric, due_on date, margin numeric,
	months numeric, currency text, utilization numeric, rent numeric, rent_basis text, rent_provider text, measured_days numeric,
	last_measured_on date, reason text, busy numeric, free numeric, taken_as_full numeric
);
COMMENT ON TYPE tco_internal.advice_row IS
	'a row of report_advice, with the mean chips that it works and has free, and the unmeasured ones that it takes to be full';

CREATE FUNCTION tco_internal.advice_since() RETURNS date
LANGUAGE sql STABLE PARALLEL SAFE
RETURN tco_internal.utc_day(now()) - 90;
COMMENT ON FUNCTION tco_internal.advice_since() IS 'the first day whose use and rent count for advice';

CREATE FUNCTION tco_internal.lack_of_use(hours numeric, last_day date) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
	WHEN NOT EXISTS (SELECT FROM tco_internal.rolled_day) THEN 'the reports have not been refreshed; call tco.refresh_reports()'
	WHEN hours = 0 THEN 'the reports have no measured use for it in the last 90 days'
	WHEN hours < 28 * 24 THEN format('its use is known for %s of the last 90 days, and advice needs 28', div(hours, 24))
	WHEN last_day < tco_internal.utc_day(now()) - 45
		THEN 'the reports have no measured use for it after ' || to_char(last_day::timestamp, 'YYYY-MM-DD') END;
COMMENT ON FUNCTION tco_internal.lack_of_use(numeric, date) IS 'why some measured hours are too few or too old for advice, or NULL';

-- What it costs today to rent the kinds of chip that are owned or committed.

-- This lays the catalogs over each other as tco.catalog() does, without its limit on their size.
CREATE VIEW tco_internal.catalog_rent AS
WITH offer AS MATERIALIZED (
	SELECT layer, tco_internal.folded(provider) AS provider, tco_internal.folded(region) AS region,
		tco_internal.folded(accelerator) AS accelerator, price
	FROM (
		SELECT 0, provider, region, accelerator, plan, price, valid_from, valid_to FROM tco.list_price
		UNION ALL
		SELECT array_position('{fetched, default}', tco_internal.folded(catalog)), provider, region, accelerator, plan, price, valid_from, valid_to
		FROM tco.offer) o (layer)
	WHERE layer IS NOT NULL AND tco_internal.folded(plan) = 'on_demand' AND tstzrange(valid_from, valid_to) @> now()
		AND tco_internal.folded(accelerator) IN (
			SELECT accelerator FROM tco_internal.cluster_facts UNION ALL SELECT tco_internal.folded(accelerator) FROM tco.commitment)
)
SELECT provider, region, accelerator, price, layer = 2 AS is_users
FROM (
	SELECT *, greatest(max(layer) OVER (PARTITION BY provider, accelerator, region),
		max(layer) FILTER (WHERE region = '*') OVER (PARTITION BY provider, accelerator)) AS top
	FROM offer) o
WHERE layer = top AND tco.unit(price) = 'chip-hour' AND tco.amount(price) > 0;
COMMENT ON VIEW tco_internal.catalog_rent IS 'their on-demand prices in tco.catalog() now';

-- Less than a chip-day is too little to stand for a cluster's work.
CREATE VIEW tco_internal.going_rent AS
SELECT accelerator, provider, region, 'paid' AS basis, tco_internal.ratio(sum(cost), sum(chip_hours)) AS rate, currency,
	sum(chip_hours) AS chip_hours
FROM tco_internal.daily_rent
WHERE day >= tco_internal.advice_since()
GROUP BY accelerator, provider, region, currency
HAVING sum(chip_hours) >= 24 AND sum(cost) > 0
UNION ALL
SELECT accelerator, provider, nullif(region, '*'), CASE WHEN is_users THEN 'offer' ELSE 'list' END, tco.amount(price), tco.currency(price), 0
FROM tco_internal.catalog_rent;
COMMENT ON VIEW tco_internal.going_rent IS 'the on-demand rates of recent bills, and those of the catalog';

-- A provider's own price comes before another's. Then bills come before the catalog, the largest first, and then the lowest price.
CREATE FUNCTION tco_internal.choose_rent(
	rents tco_internal.going_rent[], chip text, seller text, in_region text, to_currency text)
RETURNS TABLE (rent numeric, rent_basis text, rent_provider text, note text, problem text)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1
BEGIN ATOMIC
	SELECT converted, basis, provider,
		CASE basis WHEN 'paid' THEN format('the rent is what %s billed on demand', provider)
			ELSE format('the rent is %s from %s, not one that was paid', CASE basis WHEN 'list' THEN 'a list price' ELSE 'an offer' END, provider) END,
		CASE WHEN basis IS NULL THEN format('no bill or catalog has an on-demand price for %s; add one to tco.offer', chip)
				|| coalesce((SELECT ', or name the accelerator as the list prices do: ' || string_agg(DISTINCT l.accelerator COLLATE "C", ', ')
					FROM tco.list_price l WHERE starts_with(l.accelerator, chip || '-')) COLLATE "default", '')
			WHEN converted IS NULL THEN format('the rent is in %s, and tco.exchange_rate has no current rate to %s', currency, to_currency) END
	FROM (SELECT) one
	LEFT JOIN (
		SELECT r.*, converted
		FROM unnest(rents) r, tco_private.convert(r.rate, r.currency, to_currency, tco_internal.utc_day(now())) converted
		WHERE r.accelerator = chip
		ORDER BY (r.provider = seller) IS NOT TRUE, r.basis <> 'paid', (r.provider = seller AND r.region = in_region) IS NOT TRUE,
			converted IS NULL, r.chip_hours DESC, converted, r.provider COLLATE "C", r.currency COLLATE "C", r.basis
		LIMIT 1) r ON true;
END;
COMMENT ON FUNCTION tco_internal.choose_rent(tco_internal.going_rent[], text, text, text, text) IS
	'the rent that some chips'' work would cost, in a currency, and where it comes from; or why there is none';

-- Report views on owned clusters: against renting, and on the books.

CREATE VIEW tco_internal.cluster_rent AS
WITH rent AS MATERIALIZED (TABLE tco_internal.catalog_rent)
SELECT c.name, c.definition, c.retired_on, c.accelerator, c.chips, c.in_service, c.currency, c.owned,
	tco.make_price(r.amount, c.currency, 'chip-hour') AS rent, CASE WHEN r.amount IS NOT NULL THEN r.provider END AS rent_provider, c.pool,
	r.price AS quoted_rent
FROM tco_internal.cluster_facts c
LEFT JOIN LATERAL (
	SELECT *, tco_private.convert(tco.amount(price), tco.currency(price), c.currency, tco_internal.utc_day(now())) AS amount
	FROM rent WHERE accelerator = c.accelerator
	-- pg_upgrade may restore a view before the operator class of tco.price, so no view sorts by that type.
	ORDER BY amount, tco.currency(price), tco.amount(price), provider LIMIT 1) r ON true
WHERE coalesce(c.retired_on > tco_internal.utc_day(now()), true);
COMMENT ON VIEW tco_internal.cluster_rent IS 'each cluster that is not retired, with the lowest on-demand rent of its chip in its own currency';

-- Readings go to the pool's purchases of the same model, or to its only kind of chip.
CREATE VIEW tco_internal.recent_energy AS
WITH blend AS (
	SELECT pool, accelerator, coalesce(m.model, accelerator) AS model, count(*) OVER (PARTITION BY pool) = 1 AS is_alone
	FROM (SELECT DISTINCT pool, accelerator FROM tco_internal.cluster_facts) c LEFT JOIN tco_internal.models() m USING (accelerator)
), reading AS (
	SELECT n.pool, accelerator, m.model, kwh, chip_hours
	FROM (
		SELECT cluster AS name, accelerator, sum(energy_kwh) AS kwh, sum(energy_chip_hours) AS chip_hours
		FROM tco_internal.counted_telemetry
		WHERE hour >= tco_internal.midnight(tco_internal.utc_day(now()) - 30) GROUP BY 1, 2) t
	JOIN (SELECT DISTINCT name, pool FROM tco_internal.pool_name) n USING (name)
	LEFT JOIN tco_internal.models() m USING (accelerator)
)
SELECT pool, b.accelerator, trim_scale(sum(kwh)) AS kwh, tco_internal.ratio(1000 * sum(kwh), sum(chip_hours)) AS watts
FROM blend b JOIN reading r USING (pool)
WHERE r.accelerator = b.accelerator OR r.model IS NULL AND is_alone
	OR r.model = b.model AND (pool, r.accelerator) NOT IN (SELECT pool, accelerator FROM blend)
GROUP BY pool, b.accelerator;
COMMENT ON VIEW tco_internal.recent_energy IS 'the energy that each pool''s chips of one kind drew in the last 30 days, as far as it was read';

CREATE FUNCTION tco_internal.without_downtime(definition tco.cluster) RETURNS tco.cluster
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN ((definition::jsonb - 'maintenance_downtime') #- '{failures, repair_time}')::tco.cluster;
COMMENT ON FUNCTION tco_internal.without_downtime(tco.cluster) IS 'a cluster that is never down, for use with measured down time';

-- Where hours are measured, the measured down time takes the place of the definition's own. Then "costed" has none, and a
-- utilization of the up time is that times up_share of its hours.
CREATE VIEW tco_internal.measured_cluster AS
SELECT c.*, m.share, m.utilization, m.busy_share, coalesce(m.up_share, 1) AS up_share,
	CASE WHEN m.share IS NULL THEN c.definition ELSE tco_internal.without_downtime(c.definition) END AS costed
FROM tco_internal.cluster_rent c
LEFT JOIN (
	SELECT pool, accelerator, allocated / known AS share, up / known AS up_share,
		coalesce(tco_internal.ratio(allocated, up), 0) AS utilization, busy_share
	FROM (
		SELECT pool, accelerator, sum(allocated_chip_hours) AS allocated, sum(allocated_chip_hours + unallocated_chip_hours) AS up,
			sum(allocated_chip_hours + unallocated_chip_hours + down_chip_hours)::numeric(60, 30) AS known,
			tco_internal.ratio(sum(busy_chip_hours), sum(busy_chip_hours + idle_chip_hours)) AS busy_share
		FROM tco_internal.daily_use
		WHERE kind = 'owned' AND day >= tco_internal.utc_day(now()) - 30
		GROUP BY pool, accelerator) h
	WHERE known > 0) m USING (pool, accelerator);
COMMENT ON VIEW tco_internal.measured_cluster IS 'cluster_rent, with the use and the up time of the last 30 days';

-- A cloud bills for every hour that a job holds, busy or not, so owning is compared per allocated hour.
CREATE VIEW tco.report_cluster WITH (security_barrier) AS
SELECT c.name AS cluster, c.accelerator, c.chips, u.utilization,
	CASE WHEN c.utilization IS NOT NULL THEN 'measured' WHEN u.utilization IS NOT NULL THEN 'assumed' ELSE 'unknown' END
		AS utilization_basis,
	own AS own_per_used_hour, tco.amount(c.rent) AS rent_per_used_hour, c.rent_provider,
	tco_internal.ratio(nullif(tco.breakeven_utilization(c.costed, c.rent), 'Infinity'), c.up_share) AS breakeven_utilization,
	CASE WHEN c.rent IS NULL THEN 'no rent known' WHEN u.utilization IS NULL THEN 'no utilization known'
		WHEN own < tco.amount(c.rent) THEN 'own' WHEN own = tco.amount(c.rent) THEN 'tie' ELSE 'rent' END AS winner,
	c.currency, c.pool, c.busy_share, (c.definition::jsonb #>> '{power, watts_per_chip}')::numeric AS assumed_watts_per_chip,
	e.watts AS measured_watts_per_chip, e.kwh AS measured_energy_kwh,
	tco.amount(c.quoted_rent) AS quoted_rent, tco.currency(c.quoted_rent) AS quoted_currency,
	tco_private.converted(own, c.currency, tco_internal.utc_day(now())) AS reporting_own_per_used_hour,
	tco_private.converted(tco.amount(c.quoted_rent), tco.currency(c.quoted_rent), tco_internal.utc_day(now())) AS reporting_rent_per_used_hour,
	tco_private.reporting_currency() AS reporting_currency
FROM tco_internal.measured_cluster c
LEFT JOIN tco_internal.recent_energy e USING (pool, accelerator)
CROSS JOIN coalesce(c.utilization, (c.definition::jsonb ->> 'utilization')::numeric) u (utilization)
CROSS JOIN tco.per_gpu_hour(c.costed, nullif(coalesce(c.share, u.utilization), 0)) own
WHERE tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_cluster IS
	'each cluster against the lowest on-demand rent, which is paid for allocated hours only';
COMMENT ON COLUMN tco.report_cluster.cluster IS 'its name';
COMMENT ON COLUMN tco.report_cluster.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.report_cluster.chips IS 'how many';
COMMENT ON COLUMN tco.report_cluster.utilization IS
	'the allocated share of its pool''s measured up time in the last 30 days, or else the cluster''s own figure';
COMMENT ON COLUMN tco.report_cluster.utilization_basis IS 'measured, assumed or unknown';
COMMENT ON COLUMN tco.report_cluster.own_per_used_hour IS
	'the cost of an allocated hour; NULL if utilization is 0 or unknown';
COMMENT ON COLUMN tco.report_cluster.rent_per_used_hour IS
	'the lowest on-demand price in tco.catalog() now, in the cluster''s currency at today''s rate';
COMMENT ON COLUMN tco.report_cluster.rent_provider IS 'who offers it';
COMMENT ON COLUMN tco.report_cluster.breakeven_utilization IS
	'above which owning wins; over 1 or NULL if it never does';
COMMENT ON COLUMN tco.report_cluster.winner IS 'own, rent, tie, no rent known, or no utilization known';
COMMENT ON COLUMN tco.report_cluster.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_cluster.pool IS 'the pool whose use was measured';
COMMENT ON COLUMN tco.report_cluster.busy_share IS 'the busy share of the allocated hours whose activity is known';
COMMENT ON COLUMN tco.report_cluster.assumed_watts_per_chip IS 'what its definition assumes, and its cost uses';
COMMENT ON COLUMN tco.report_cluster.measured_watts_per_chip IS
	'the mean draw of its pool''s chips in the last 30 days, without their hosts; NULL without readings';
COMMENT ON COLUMN tco.report_cluster.measured_energy_kwh IS 'all that its pool''s chips of this kind were seen to draw in that time';
COMMENT ON COLUMN tco.report_cluster.quoted_rent IS
	'The rent as its provider quotes it. If rent_per_used_hour is NULL beside it, an exchange rate is missing.';
COMMENT ON COLUMN tco.report_cluster.quoted_currency IS 'The currency of quoted_rent.';
COMMENT ON COLUMN tco.report_cluster.reporting_own_per_used_hour IS
	'The cost of an allocated hour in the reporting currency, at today''s rate.';
COMMENT ON COLUMN tco.report_cluster.reporting_rent_per_used_hour IS 'The rent in the reporting currency, at today''s rate.';
COMMENT ON COLUMN tco.report_cluster.reporting_currency IS 'The currency of tco.showback_policy, or else the only one that has cost.';

CREATE VIEW tco.report_rent_curve WITH (security_barrier) AS
SELECT c.name AS cluster, c.accelerator, u.utilization,
	tco.per_gpu_hour(c.costed, nullif(u.utilization * c.up_share, 0)) AS own_per_used_hour,
	tco.amount(c.rent) AS rent_per_used_hour, c.currency
FROM tco_internal.measured_cluster c, (SELECT n * 0.05 FROM generate_series(2, 20) n) u (utilization)
WHERE tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_rent_curve IS 'the cost of a used hour on each cluster, from 10% to 100% utilization';
COMMENT ON COLUMN tco.report_rent_curve.cluster IS 'its name';
COMMENT ON COLUMN tco.report_rent_curve.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.report_rent_curve.utilization IS 'the share of up time that is used, with down time as in report_cluster';
COMMENT ON COLUMN tco.report_rent_curve.own_per_used_hour IS 'at that utilization';
COMMENT ON COLUMN tco.report_rent_curve.rent_per_used_hour IS
	'the lowest on-demand price in tco.catalog() now; NULL if there is none';
COMMENT ON COLUMN tco.report_rent_curve.currency IS 'of the costs';

CREATE FUNCTION tco_internal.end_of_life(definition jsonb) RETURNS date
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN (
	SELECT max(CASE WHEN definition ->> 'convention' ILIKE 'whole%' THEN tco_internal.month_of(in_service) ELSE in_service END
		+ (line ->> 'life')::interval)::date
	FROM CAST(definition ->> 'in_service' AS date) in_service, jsonb_path_query(definition, '$.capex[*]') line);
COMMENT ON FUNCTION tco_internal.end_of_life(jsonb) IS 'the day after the longest life of a cluster''s capex';

CREATE FUNCTION tco_internal.converted_depreciation(
	cluster tco.cluster, currency text, from_date date, to_date date, OUT converted numeric, OUT unconverted numeric)
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT sum(tco_private.converted(a.depreciation, currency, day)), sum(tco_private.unconverted(a.depreciation, currency, day))
	FROM generate_series(0, to_date - from_date - 1) n, LATERAL (SELECT from_date + n) d (day), tco_internal.cluster_accrual(cluster, day, day + 1) a;
END;
COMMENT ON FUNCTION tco_internal.converted_depreciation(tco.cluster, text, date, date) IS
	'a period''s depreciation in the reporting currency, each day at its own rate, and the part that has no rate';

CREATE VIEW tco.report_depreciation WITH (security_barrier) AS
SELECT name AS cluster, month, depreciation, interest, running_cost, CASE WHEN is_retired THEN 0 ELSE book_value END AS book_value,
	currency, month < tco_internal.month_of(tco_internal.utc_day(now())) AS is_month_over,
	CASE WHEN is_retired THEN book_value ELSE 0 END AS write_off, revaluation, trim_scale(converted) AS reporting_depreciation,
	tco_private.converted(CASE WHEN is_retired THEN 0 ELSE book_value END, currency, (month + interval '1 month')::date - 1) AS reporting_book_value,
	tco_private.reporting_currency() AS reporting_currency, trim_scale(unconverted) AS unconverted_depreciation
FROM (
	SELECT name, month, currency, trim_scale(sum(a.depreciation)) AS depreciation, trim_scale(sum(a.interest)) AS interest,
		trim_scale(sum(a.running_cost)) AS running_cost, (array_agg(a.book_value ORDER BY to_date DESC))[1] AS book_value,
		trim_scale(coalesce(sum(revaluation) FILTER (WHERE from_date >= month), 0)) AS revaluation,
		bool_or(retired_on <= (month + interval '1 month')::date AND coalesce(to_date >= retired_on, true)) AS is_retired,
		sum(CASE WHEN currency = tco_private.reporting_currency() THEN a.depreciation
			ELSE (tco_internal.converted_depreciation(definition, currency, first_day, end_day)).converted END) AS converted,
		sum(CASE WHEN currency = tco_private.reporting_currency() THEN 0
			ELSE (tco_internal.converted_depreciation(definition, currency, first_day, end_day)).unconverted END) AS unconverted
	FROM (
		SELECT *, tco.book_value(definition, from_date) - tco.book_value(lag(definition) OVER cluster, from_date) AS revaluation,
			greatest(max(tco_internal.end_of_life(definition::jsonb)) OVER (PARTITION BY name), tco_internal.utc_day(now()) + 1) AS finish
		FROM tco_internal.cluster_period
		WINDOW cluster AS (PARTITION BY name ORDER BY to_date)) p,
	tco_internal.months_between(greatest(in_service, from_date), least(retired_on, to_date, finish)) month,
	LATERAL (SELECT greatest(month, from_date), greatest(least((month + interval '1 month')::date, to_date, retired_on), from_date)) d (first_day, end_day),
	tco_internal.cluster_accrual(definition, first_day, end_day) a
	WHERE NOT isempty(owned)
	GROUP BY name, month, currency) m
WHERE tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_depreciation IS 'each owned cluster''s depreciation and book value by month, to the end of its life';
COMMENT ON COLUMN tco.report_depreciation.cluster IS 'its name';
COMMENT ON COLUMN tco.report_depreciation.month IS 'the first day of a calendar month';
COMMENT ON COLUMN tco.report_depreciation.depreciation IS 'in that month';
COMMENT ON COLUMN tco.report_depreciation.interest IS 'the cost of capital of its annuity lines';
COMMENT ON COLUMN tco.report_depreciation.running_cost IS 'its opex and power';
COMMENT ON COLUMN tco.report_depreciation.book_value IS 'at the end of the month; 0 once it is retired';
COMMENT ON COLUMN tco.report_depreciation.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_depreciation.is_month_over IS
	'false for this month and later ones, which are the plan';
COMMENT ON COLUMN tco.report_depreciation.write_off IS
	'the book value that was left when it was retired, before any sale; no team is charged for it';
COMMENT ON COLUMN tco.report_depreciation.revaluation IS
	'the change in book value from a new definition in set_cluster(); no team is charged for it';
COMMENT ON COLUMN tco.report_depreciation.reporting_depreciation IS
	'The depreciation in the reporting currency, each day at its own rate, and days to come at today''s.';
COMMENT ON COLUMN tco.report_depreciation.reporting_book_value IS
	'The book value in the reporting currency, at the rate of the month''s last day. NULL without a rate.';
COMMENT ON COLUMN tco.report_depreciation.reporting_currency IS
	'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_depreciation.unconverted_depreciation IS 'The part of the depreciation that has no rate.';

-- Keep or retire, for each owned cluster, from its measured use.

-- A cluster that cannot be costed must not take the advice on the others with it.
CREATE FUNCTION tco_internal.try_keep_or_retire(definition tco.cluster, rent numeric, currency text, share numeric)
RETURNS tco.keep_or_retire_result
LANGUAGE plpgsql STABLE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	result tco.keep_or_retire_result;
BEGIN
	RETURN tco.keep_or_retire(tco_internal.without_downtime(definition), tco.make_price(rent, currency, 'chip-hour'), share,
		now(), '{"horizon": "36 months"}');
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
	result.reason := 'it cannot be costed: ' || SQLERRM;
	RETURN result;
END
$$;
COMMENT ON FUNCTION tco_internal.try_keep_or_retire(tco.cluster, numeric, text, numeric) IS
	'keep_or_retire() for a used share of all hours; for a bad value, only a reason';

CREATE FUNCTION tco_internal.layer_use(in_pool text, chip text, below numeric, chips numeric,
	OUT hours numeric, OUT last_day date, OUT share numeric, OUT utilization numeric, OUT free numeric)
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT count(*), max(day), tco_internal.ratio(sum(work), count(*) * chips), tco_internal.ratio(sum(work), sum(up) * chips),
		tco_internal.ratio(sum(up) * chips - sum(work), count(*))
	FROM (
		SELECT day, up, least(greatest(held - below * up, 0), chips * up) AS work
		FROM (
			SELECT d.day, coalesce(h.held, 0) AS held, coalesce(h.free, 0) AS free, coalesce(h.down, 0) AS down
			FROM tco_internal.daily_demand d, unnest(d.held, d.free, d.down, d.unreported) h (held, free, down, unreported)
			WHERE d.day >= tco_internal.advice_since() AND d.pool = in_pool AND d.accelerator = chip AND coalesce(h.unreported, 0) = 0) h,
			LATERAL (SELECT CASE WHEN down = 0 THEN 1 ELSE tco_internal.ratio(held + free, held + free + down) END) u (up)
		WHERE held + free + down > 0) w;
END;
COMMENT ON FUNCTION tco_internal.layer_use(text, text, numeric, numeric) IS
	'the recent work of a pool that some chips would do if those below them were filled first, as a share of all hours and of up time';

/*
 * The work of a retired member would first go to its pool's free chips. So the members are filled in the order of what a
 * chip costs to keep, and each is judged on the work that is left for it.
 */
CREATE FUNCTION tco_internal.cluster_advice(rents tco_internal.going_rent[]) RETURNS SETOF tco_internal.advice_row
LANGUAGE sql STABLE STRICT PARALLEL UNSAFE ROWS 10
BEGIN ATOMIC
	WITH member AS (
		SELECT c.*, min(c.currency) OVER (PARTITION BY pool, accelerator) AS pool_currency, c.owned @> now() AS is_serving,
			(tco_internal.try_keep_or_retire(definition, 0, c.currency, 1)).keep_cost / chips AS chip_cost
		FROM tco_internal.cluster_facts c
		WHERE in_service IS NOT NULL AND coalesce(retired_on > greatest(in_service, tco_internal.utc_day(now())), true)
	), layer AS (
		SELECT *, sum(chips) OVER (PARTITION BY pool, accelerator, is_serving ORDER BY retired_on DESC,
				tco_private.convert(chip_cost, currency, pool_currency, tco_internal.utc_day(now())), in_service DESC, name COLLATE "C") - chips AS below
		FROM member
	)
	SELECT 'cluster', c.name, c.accelerator, c.chips, coalesce(k.verdict, 'unknown'),
		CASE k.verdict WHEN 'keep' THEN c.chips WHEN 'retire' THEN 0 END, k.retire_on, k.margin,
		CASE WHEN k.verdict IS NOT NULL THEN 36 END, c.currency, u.utilization, r.rent, r.rent_basis, r.rent_provider,
		div(u.hours, 24), u.last_day,
		coalesce(p.problem, CASE WHEN k.verdict IS NULL THEN k.reason END, concat_ws('; ', k.reason, r.note,
			CASE WHEN c.below > 0 THEN format('it gets only the work that %s other chips of pool %s leave', c.below, c.pool) END,
			'it is already set to retire on ' || to_char(c.retired_on::timestamp, 'YYYY-MM-DD'))),
		m.busy, m.free, 0
	FROM layer c
	LEFT JOIN LATERAL tco_internal.layer_use(CASE WHEN c.is_serving THEN c.pool END, c.accelerator, c.below, c.chips) u ON true
	LEFT JOIN LATERAL (SELECT u.share * c.chips, u.free WHERE tco_internal.lack_of_use(u.hours, u.last_day) IS NULL) m (busy, free) ON true,
		tco_internal.choose_rent(rents, c.accelerator, NULL, NULL, c.currency) r,
		coalesce(
			CASE WHEN NOT c.is_serving THEN 'it is not in service until ' || to_char(c.in_service::timestamp, 'YYYY-MM-DD') END,
			tco_internal.lack_of_use(u.hours, u.last_day),
			CASE WHEN NOT c.definition::jsonb @? '$.opex[*]' AND NOT c.definition::jsonb @? '$.power.price'
				THEN 'it has no opex or power, so its running costs are missing' END,
			r.problem) p (problem),
		tco_internal.try_keep_or_retire(c.definition, r.rent, c.currency, CASE WHEN p.problem IS NULL THEN least(u.share, 1) END) k;
END;
COMMENT ON FUNCTION tco_internal.cluster_advice(tco_internal.going_rent[]) IS 'the rows of report_advice for clusters';

-- Renew or let lapse, for each commitment that ends within a year, from its measured use.

-- Before it began, the hours of the commitments that it followed will do.
CREATE FUNCTION tco_internal.watched_hours(c tco.commitment) RETURNS SETOF timestamptz
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT DISTINCT h.hour
	FROM tco.commitment o JOIN tco_internal.daily_commitment_hour h USING (name)
	WHERE h.day >= tco_internal.advice_since() AND h.known_chip_hours >= o.chips
		AND (o.name = c.name OR o.starts_at < c.starts_at AND h.hour < c.starts_at)
		AND (tco_internal.folded(o.provider), tco_internal.folded(o.region), tco_internal.folded(o.accelerator))
			= (tco_internal.folded(c.provider), tco_internal.folded(c.region), tco_internal.folded(c.accelerator));
END;
COMMENT ON FUNCTION tco_internal.watched_hours(tco.commitment) IS 'the recent hours in which the use of a commitment''s kind of chips is known';

-- The commitments that outlast it are filled first, so that the same work does not renew two of them.
CREATE FUNCTION tco_internal.renewal_demand(c tco.commitment, OUT demand numeric[], OUT last_day date, OUT existing numeric,
	OUT taken_as_full numeric, OUT even_note text)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	seller text := tco_internal.folded(c.provider);
	chip text := tco_internal.folded(c.accelerator);
	in_region text := nullif(tco_internal.folded(c.region), '*');
	staying tco_internal.held_chip[] := tco_internal.held_chips(seller, chip, in_region, c.ends_at, c.name);
	spans_regions boolean := in_region IS NULL OR tco_internal.existing_chips(staying, NULL) > 0;
	hours timestamptz[] := ARRAY(SELECT tco_internal.watched_hours(c));
	use tco_internal.coverable_hour[];
BEGIN
	use := ARRAY(
		WITH recent AS MATERIALIZED (
			SELECT *, tco_internal.midnight(day) AS first_hour, tco_internal.listed_chips(seller, chip, region, day) AS listed
			FROM tco_internal.daily_demand
			WHERE day >= tco_internal.advice_since() AND pool IS NULL AND provider = seller AND accelerator = chip
				AND (spans_regions OR region = in_region)
		)
		SELECT (hour, CASE WHEN listed IS NULL THEN in_region ELSE u.region END,
			tco_internal.beyond_unlisted(coalesce(held, 0), coalesce(committed, 0), coalesce(listed, 0)),
			coalesce(unreported, 0))::tco_internal.coverable_hour
		FROM unnest(hours) hour
		LEFT JOIN (
			SELECT d.first_hour + (n - 1) * interval '1 hour' AS hour, d.region, d.listed, h.*
			FROM recent d, unnest(d.held, d.committed, d.unreported) WITH ORDINALITY h (held, committed, unreported, n)) u USING (hour));
	existing := tco_internal.existing_chips(staying, in_region);
	last_day := (SELECT tco_internal.utc_day(max(h)) FROM unnest(hours) h);
	even_note := tco_internal.even_use_note(use);
	taken_as_full := (
		SELECT tco_internal.ratio(coalesce(sum(least(u.unreported, h.chips)), 0), cardinality(hours))
		FROM unnest(use) u JOIN unnest(staying) h ON coalesce(h.region, '*') = coalesce(u.region, '*')
		WHERE u.unreported > 0 AND (h.region = in_region) IS NOT FALSE);
	demand := ARRAY(
		SELECT least(greatest(d - existing, 0), c.chips)
		FROM unnest(tco_internal.commitment_demand(use, staying, in_region)) WITH ORDINALITY t (d, n) ORDER BY n);
END
$$;
COMMENT ON FUNCTION tco_internal.renewal_demand(tco.commitment) IS 'the chips of a commitment that its renewal would have used in each recent hour';

CREATE FUNCTION tco_internal.committed_rate(c tco.commitment) RETURNS numeric
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT CASE WHEN count(*) = 0
		THEN tco.amount(c.rate) + tco_internal.ratio(c.upfront * 3600, c.chips * extract(epoch FROM c.ends_at - c.starts_at))
		WHEN count(paid) = count(*) THEN tco_internal.ratio(greatest(sum(paid), 0), sum(chip_hours)) END
	FROM tco_internal.daily_commitment d, tco_private.convert(d.cost, d.currency, tco.currency(c.rate), tco_internal.utc_day(now())) paid
	WHERE d.day >= tco_internal.advice_since() AND d.name = c.name AND d.is_listed;
END;
COMMENT ON FUNCTION tco_internal.committed_rate(tco.commitment) IS
	'what a chip-hour of a commitment has lately cost, with its invoices and upfront payment; NULL without an exchange rate';

-- What was saved in the measured hours is scaled to one more term.
CREATE FUNCTION tco_internal.renewal_advice(rents tco_internal.going_rent[]) RETURNS SETOF tco_internal.advice_row
LANGUAGE sql STABLE STRICT PARALLEL SAFE ROWS 10
BEGIN ATOMIC
	SELECT 'commitment', c.name, tco_internal.folded(c.accelerator), c.chips, v.advice,
		CASE v.advice WHEN 'renew' THEN a.chips WHEN 'lapse' THEN 0 END, tco_internal.utc_day(c.ends_at), m.margin,
		CASE WHEN m.margin IS NOT NULL THEN trim_scale(round(t.term_hours / 730, 1)) END, t.currency,
		tco_internal.ratio(u.used, u.hours * c.chips), r.rent, r.rent_basis, r.rent_provider, div(u.hours, 24), d.last_day,
		coalesce(p.problem, concat_ws('; ',
			CASE v.advice
				WHEN 'renew' THEN format('renewing %s of its %s chips at %s costs %s %s less in a term than renting', a.chips, c.chips,
					trim_scale(round(own_rate, 4)), round(m.margin, 2), t.currency)
				WHEN 'lapse' THEN format('renting costs %s %s less in a term than renewing its %s chips at %s, and no smaller number saves',
					round(m.margin, 2), t.currency, c.chips, trim_scale(round(own_rate, 4)))
				ELSE 'its demand has changed too much to size a renewal: ' || a.reason END,
			CASE WHEN v.advice = 'renew' THEN d.even_note END,
			r.note, CASE WHEN d.existing > 0 THEN format('it gets only the work that %s other committed chips leave', d.existing) END)),
		tco_internal.ratio(u.used, u.hours), NULL::numeric, d.taken_as_full
	FROM tco.commitment c, tco_internal.renewal_demand(c) d, tco_internal.committed_rate(c) own_rate,
		LATERAL (SELECT tco.currency(c.rate), extract(epoch FROM c.ends_at - c.starts_at) / 3600) t (currency, term_hours),
		LATERAL (SELECT count(*), sum(n) FROM unnest(d.demand) n) u (hours, used),
		tco_internal.choose_rent(rents, tco_internal.folded(c.accelerator), tco_internal.folded(c.provider), tco_internal.folded(c.region), t.currency) r,
		coalesce(tco_internal.lack_of_use(u.hours, d.last_day), r.problem,
			CASE WHEN own_rate IS NULL THEN format('its invoices are in another currency, and tco.exchange_rate has no current rate to %s', t.currency)
				WHEN greatest(own_rate, r.rent) >= 1e15 THEN 'it cannot be costed: a rate is 10^15 or more' END) p (problem),
		tco.commitment_advice(CASE WHEN p.problem IS NULL THEN d.demand END,
			CASE WHEN p.problem IS NULL THEN tco.make_price(r.rent, t.currency, 'chip-hour') END,
			CASE WHEN p.problem IS NULL THEN tco.make_price(own_rate, t.currency, 'chip-hour') END, '{"min_days": 1}') a,
		LATERAL (SELECT CASE WHEN a.status IS NULL THEN 'unknown' WHEN a.status = 'commit' THEN 'renew'
			WHEN a.status = 'failed_backtest' THEN 'review' ELSE 'lapse' END) v (advice),
		LATERAL (SELECT trim_scale(round(tco_internal.ratio(t.term_hours * CASE v.advice WHEN 'renew' THEN a.saving
			WHEN 'lapse' THEN own_rate * c.chips * u.hours - r.rent * u.used END, u.hours), 6))) m (margin)
	WHERE c.ends_at > now() AND c.ends_at <= tco_internal.utc_plus(now(), '1 year');
END;
COMMENT ON FUNCTION tco_internal.renewal_advice(tco_internal.going_rent[]) IS 'the rows of report_advice for commitments';

/*
 * Each row of advice is first worked out against renting. Chips of the same kind may be free in another pool, region or
 * provider, but tco does not know whether the work can move there. So the row names them, and it becomes "review" if the
 * rent of the work that could move is more than its margin.
 */

CREATE TYPE tco_internal.holding AS (
	kind text, name text, accelerator text, pool text, provider text, region text, during tstzrange, busy numeric, free numeric,
	is_retiring boolean
);
COMMENT ON TYPE tco_internal.holding IS 'some chips, when they are held, and how many are busy and free on average; NULL if that is unknown';

CREATE FUNCTION tco_internal.holdings(advice tco_internal.advice_row[]) RETURNS SETOF tco_internal.holding
LANGUAGE sql STABLE STRICT PARALLEL SAFE ROWS 20
BEGIN ATOMIC
	SELECT a.kind, a.name, a.accelerator, c.pool, NULL, NULL, c.owned, a.busy, a.free, a.advice = 'retire'
	FROM unnest(advice) a JOIN tco_internal.cluster_facts c USING (name)
	WHERE a.kind = 'cluster'
	UNION ALL
	SELECT 'commitment', c.name, tco_internal.folded(c.accelerator), NULL, tco_internal.folded(c.provider), tco_internal.folded(c.region),
		tstzrange(c.starts_at, c.ends_at), u.busy, c.chips - u.busy, false
	FROM tco.commitment c
	LEFT JOIN LATERAL (
		SELECT avg(used_chip_hours) FROM tco_internal.daily_commitment_hour h
		WHERE h.name = c.name AND h.day >= tco_internal.advice_since() AND h.known_chip_hours >= c.chips
		HAVING tco_internal.lack_of_use(count(*), max(day)) IS NULL) u (busy) ON true
	WHERE c.ends_at > now()
	UNION ALL
	SELECT 'rental', 'on-demand rentals', accelerator, NULL, NULL, NULL, 'empty', sum(chip_hours) / (24 * greatest(max(day) - min(day) + 1, 28)), 0, false
	FROM tco_internal.daily_rent
	WHERE day >= tco_internal.advice_since()
	GROUP BY accelerator;
END;
COMMENT ON FUNCTION tco_internal.holdings(tco_internal.advice_row[]) IS 'every cluster and commitment, and what bills show on demand';

CREATE FUNCTION tco_internal.share_within(during tstzrange, period tstzrange) RETURNS numeric
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN coalesce(extract(epoch FROM upper(during * period) - lower(during * period)) / extract(epoch FROM upper(period) - lower(period)), 0);
COMMENT ON FUNCTION tco_internal.share_within(tstzrange, tstzrange) IS 'the share of a finite period that another covers';

-- A row's own pool, and its provider's commitments for its region, are left out: its figures count them already.
CREATE FUNCTION tco_internal.movable_chips(a tco_internal.advice_row, holdings tco_internal.holding[],
	OUT chips numeric, OUT names text, OUT unmeasured text)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT coalesce(sum(m.chips), 0),
		string_agg(h.name, ', ' ORDER BY m.chips DESC, h.name COLLATE "C") FILTER (WHERE m.chips >= 0.5),
		string_agg(h.name, ', ' ORDER BY h.name COLLATE "C") FILTER (WHERE h.busy IS NULL AND s.share > 0 AND a.advice <> 'retire')
	FROM unnest(holdings) own
	JOIN unnest(holdings) h ON h.accelerator = own.accelerator AND (h.pool = own.pool) IS NOT TRUE
		AND (h.provider = own.provider AND (h.region = own.region OR '*' IN (h.region, own.region))) IS NOT TRUE,
		LATERAL (SELECT tco_internal.share_within(h.during, CASE own.kind
			WHEN 'cluster' THEN tstzrange(now(), tco_internal.utc_plus(now(), '36 months'))
			ELSE tstzrange(upper(own.during), tco_internal.utc_plus(upper(own.during), upper(own.during) - lower(own.during))) END)) s (share),
		LATERAL (SELECT CASE
			WHEN a.advice = 'retire' THEN h.busy * CASE WHEN h.is_retiring THEN 1 ELSE 1 - s.share END
			WHEN a.advice = 'keep' AND h.is_retiring THEN 0
			ELSE h.free * s.share END) m (chips)
	WHERE own.kind = a.kind AND own.name = a.name AND a.advice IN ('keep', 'retire', 'renew');
END;
COMMENT ON FUNCTION tco_internal.movable_chips(tco_internal.advice_row, tco_internal.holding[]) IS
	'over the time that a row covers, the mean free chips elsewhere; for a cluster that would retire, the work elsewhere that needs chips';

CREATE FUNCTION tco_internal.joint_advice(a tco_internal.advice_row, holdings tco_internal.holding[]) RETURNS tco_internal.advice_row
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	other record := tco_internal.movable_chips(a, holdings);
	movable numeric := least(other.chips + a.taken_as_full, CASE a.advice WHEN 'retire' THEN a.free ELSE a.busy END);
	doubt text;
BEGIN
	IF a.advice NOT IN ('keep', 'retire', 'renew') OR movable < 0.5 AND other.unmeasured IS NULL THEN
		RETURN a;
	END IF;
	doubt := nullif(concat_ws('; ',
		CASE WHEN other.names IS NULL OR movable < 0.5 THEN NULL
			WHEN a.advice = 'retire' THEN format('%s of its free chips could take work from %s', round(movable), other.names)
			ELSE format('%s free chips of %s could take work from it', round(other.chips), other.names) END,
		CASE WHEN a.taken_as_full >= 0.5
			THEN format('the use of %s committed chips that outlast it is unknown, and they are taken to be full', round(a.taken_as_full)) END), '');

	IF doubt IS NOT NULL AND movable * a.rent * a.months * 730 > a.margin THEN
		a.reason := format('%s, which may reverse the advice; taken alone, %s', doubt, a.reason);
		a.due_on := CASE WHEN a.kind = 'commitment' THEN a.due_on END;
		SELECT 'review', NULL, NULL, NULL INTO a.advice, a.advised_chips, a.margin, a.months;
	ELSE
		a.reason := concat_ws('; ', a.reason, doubt || CASE a.advice WHEN 'renew' THEN ', so fewer may do' ELSE ', but that is too little to reverse it' END);
	END IF;
	a.reason := concat_ws('; ', a.reason, 'the use of ' || other.unmeasured || ' is unknown, so no free chips are counted there');
	RETURN a;
END
$$;
COMMENT ON FUNCTION tco_internal.joint_advice(tco_internal.advice_row, tco_internal.holding[]) IS
	'a row of advice, in the light of the other chips of its kind';

-- The present advice on each owned cluster and each commitment that ends within a year.

CREATE FUNCTION tco_private.advice() RETURNS SETOF tco_internal.advice_row
LANGUAGE sql STABLE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off ROWS 20
BEGIN ATOMIC
	WITH market AS MATERIALIZED (
		SELECT ARRAY(SELECT r FROM tco_internal.going_rent r) AS rents
	), alone AS MATERIALIZED (
		SELECT ARRAY(SELECT tco_internal.cluster_advice(rents) UNION ALL SELECT tco_internal.renewal_advice(rents)) AS advice FROM market
	), estate AS MATERIALIZED (
		SELECT advice, ARRAY(SELECT tco_internal.holdings(advice)) AS holdings FROM alone
	)
	SELECT j.* FROM estate e, unnest(e.advice) a, tco_internal.joint_advice(a, e.holdings) j
	UNION ALL
	SELECT 'commitment', name, accelerator, chips, 'unknown', NULL, NULL, NULL, NULL, currency, NULL, NULL, NULL, NULL, NULL, last_day,
		'only the bill shows it, so its end is unknown; add it to tco.commitment', NULL, NULL, NULL
	FROM tco_internal.unlisted_commitments(now());
END;
COMMENT ON FUNCTION tco_private.advice() IS 'the rows of report_advice, for a role that may read only that view';

CREATE VIEW tco.report_advice WITH (security_barrier) AS
SELECT kind, name, accelerator, chips, advice, advised_chips, due_on, margin, months, currency, utilization, rent, rent_basis, rent_provider,
	measured_days, last_measured_on, reason
FROM tco_private.advice() WHERE tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_advice IS
	'whether to keep each owned cluster and to renew each commitment that ends within a year, from the use and rent of the last 90 days';
COMMENT ON COLUMN tco.report_advice.kind IS 'cluster or commitment';
COMMENT ON COLUMN tco.report_advice.name IS 'its name';
COMMENT ON COLUMN tco.report_advice.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.report_advice.chips IS 'how many it has today';
COMMENT ON COLUMN tco.report_advice.advice IS
	'keep or retire for a cluster; renew or lapse for a commitment; review if the backtest failed or other chips may reverse it; or unknown';
COMMENT ON COLUMN tco.report_advice.advised_chips IS 'how many of its chips to keep or renew; NULL for review and unknown';
COMMENT ON COLUMN tco.report_advice.due_on IS 'the day when the commitment ends, or the best day to retire the cluster if that is within 36 months';
COMMENT ON COLUMN tco.report_advice.margin IS
	'what the advice saves, without discounting: keep and renew against renting, retire and lapse against going on with all chips';
COMMENT ON COLUMN tco.report_advice.months IS 'the time that the margin covers: 36 months for a cluster, and one more term for a commitment';
COMMENT ON COLUMN tco.report_advice.currency IS 'the currency of the cluster or commitment, and of the margin and the rent';
COMMENT ON COLUMN tco.report_advice.utilization IS
	'the share of its up time that it is needed for, once its pool''s cheaper members or the commitments that outlast it are full';
COMMENT ON COLUMN tco.report_advice.rent IS 'the on-demand price of a chip-hour that it is compared with';
COMMENT ON COLUMN tco.report_advice.rent_basis IS 'paid if the rent comes from bills; otherwise offer for your own price, or list';
COMMENT ON COLUMN tco.report_advice.rent_provider IS 'who charges that rent';
COMMENT ON COLUMN tco.report_advice.measured_days IS 'the hours in which its use is known, in whole days; advice needs 28';
COMMENT ON COLUMN tco.report_advice.last_measured_on IS 'the last day with such an hour';
COMMENT ON COLUMN tco.report_advice.reason IS 'the advice in words, with its caveats, or why there is none';

-- The cost of each job and pod. src/report/job_cost.c shares the ledger's rows among them.

CREATE FUNCTION tco_private.job_cost(cluster text, job_id text, submitted_at timestamptz, from_time timestamptz, to_time timestamptz)
RETURNS TABLE (
	team text, chip_hours numeric, cost numeric, idle_cost numeric, currency text, measured_chip_hours numeric,
	idle_chip_hours numeric, unpriced_chip_hours numeric, reporting_cost numeric, unconverted_cost numeric)
	AS 'MODULE_PATHNAME', 'tco_job_cost' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SECURITY DEFINER ROWS 1;
COMMENT ON FUNCTION tco_private.job_cost(text, text, timestamptz, timestamptz, timestamptz) IS
	'what each team pays for a job that ran in a period';

CREATE FUNCTION tco_private.pod_cost(
	cluster text, namespace text, name text, is_hpc_job boolean, from_time timestamptz, to_time timestamptz)
RETURNS TABLE (
	team text, chip_hours numeric, cost numeric, idle_cost numeric, currency text, measured_chip_hours numeric,
	idle_chip_hours numeric, unpriced_chip_hours numeric, reporting_cost numeric, unconverted_cost numeric)
	AS 'MODULE_PATHNAME', 'tco_pod_cost' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SECURITY DEFINER ROWS 1;
COMMENT ON FUNCTION tco_private.pod_cost(text, text, text, boolean, timestamptz, timestamptz) IS
	'the same for a row of tco_internal.pod';

-- The functions are called in the select list, which is quicker than LATERAL. Filters on the other columns come first.
CREATE VIEW tco.report_job WITH (security_barrier) AS
SELECT cluster, job_id, name, coalesce(team, account) AS team, state, started_at, ended_at, chip_hours, cost, idle_cost, currency,
	kind, account, user_name, submitted_at, accelerator, coalesce(measured_chip_hours, 0) AS measured_chip_hours, idle_chip_hours,
	coalesce(unpriced_chip_hours, 0) AS unpriced_chip_hours,
	coalesce(ended_at <= CASE WHEN submitted_at IS NOT NULL THEN tco_internal.utc_hour(now())
		ELSE (SELECT max(hour) FROM tco_internal.telemetry_hour t WHERE t.cluster = j.cluster COLLATE "default") END, false) AS is_complete,
	reporting_cost, (SELECT tco_private.reporting_currency()) AS reporting_currency, unconverted_cost
FROM (
	SELECT cluster, job_id, name, state, started_at, ended_at, 'job' AS kind, account, user_name, submitted_at, accelerator, (c).*
	FROM (
		SELECT cluster, job_id, name, state, started_at, ended_at, team AS account, user_name, submitted_at, accelerator,
			tco_private.job_cost(cluster, job_id, submitted_at, started_at, tco_internal.followed_until(ended_at, seen_at)) AS c
		FROM tco_internal.held_job) j
	UNION ALL
	SELECT cluster, job_id, name, NULL, started_at, ended_at, kind, account, user_name, NULL, NULL, (c).*
	FROM (
		SELECT cluster, CASE WHEN is_hpc_job THEN name ELSE namespace || '/' || name END AS job_id, name COLLATE "default",
			first_hour AS started_at, last_hour + interval '1 hour' AS ended_at,
			CASE WHEN is_hpc_job THEN 'job' ELSE 'pod' END AS kind, nullif(namespace, '') COLLATE "default" AS account, user_name,
			tco_private.pod_cost(cluster, namespace, name, is_hpc_job, first_hour, last_hour + interval '1 hour') AS c
		FROM tco_internal.pod) p
	WHERE (c).chip_hours IS NOT NULL) j
WHERE tco_internal.sees_team(j.team);
COMMENT ON VIEW tco.report_job IS
	'the cost of each attempt of a job, and of each pod; one that several teams or currencies share has a row for each';
COMMENT ON COLUMN tco.report_job.cluster IS 'where it ran';
COMMENT ON COLUMN tco.report_job.job_id IS 'the scheduler''s id, or namespace/pod';
COMMENT ON COLUMN tco.report_job.name IS 'of the job or the pod';
COMMENT ON COLUMN tco.report_job.team IS 'the team that pays: its account or namespace, unless a team rule says otherwise';
COMMENT ON COLUMN tco.report_job.state IS 'as in tco.job; NULL for a pod';
COMMENT ON COLUMN tco.report_job.started_at IS 'when it got its chips; for a pod, the start of its first hour';
COMMENT ON COLUMN tco.report_job.ended_at IS 'NULL for a running job; for a pod, the end of its last hour so far';
COMMENT ON COLUMN tco.report_job.chip_hours IS 'held, up to the last whole hour; NULL if it started after that';
COMMENT ON COLUMN tco.report_job.cost IS 'at its pool''s rate in each hour; NULL without a price';
COMMENT ON COLUMN tco.report_job.idle_cost IS 'the idle part of its measured hours; NULL if its own activity is not known';
COMMENT ON COLUMN tco.report_job.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_job.kind IS 'job or pod';
COMMENT ON COLUMN tco.report_job.account IS 'its account or namespace';
COMMENT ON COLUMN tco.report_job.user_name IS 'who submitted it';
COMMENT ON COLUMN tco.report_job.submitted_at IS 'tells the attempts of a job apart; NULL if only readings show it';
COMMENT ON COLUMN tco.report_job.accelerator IS 'as in tco.job';
COMMENT ON COLUMN tco.report_job.measured_chip_hours IS 'the hours in which its own activity is known';
COMMENT ON COLUMN tco.report_job.idle_chip_hours IS 'the idle part of those; NULL if there are none';
COMMENT ON COLUMN tco.report_job.unpriced_chip_hours IS 'left out of the cost for lack of a price';
COMMENT ON COLUMN tco.report_job.is_complete IS 'false until the hour in which it ended is over; for a pod, until a later hour is read';
COMMENT ON COLUMN tco.report_job.reporting_cost IS 'The cost in the reporting currency, each day at its own rate.';
COMMENT ON COLUMN tco.report_job.reporting_currency IS 'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_job.unconverted_cost IS 'The part of cost that reporting_cost leaves out because it has no rate.';

-- An interrupted attempt loses half a checkpoint interval on average, and the time to start again.
CREATE VIEW tco.report_job_state WITH (security_barrier) AS
SELECT month, cluster, team, s.state, count(*)::numeric AS attempts, trim_scale(sum(chip_hours)) AS chip_hours,
	trim_scale(sum(cost)) AS cost, trim_scale(sum(idle_cost)) AS idle_cost,
	trim_scale(round(sum(CASE WHEN is_interrupted AND lost IS NOT NULL
		THEN (cost * extract(epoch FROM least(ended_at - started_at, lost)))::numeric(80, 30) / extract(epoch FROM ended_at - started_at)
		END), 12)) AS estimated_lost_cost,
	CASE WHEN NOT is_interrupted THEN NULL WHEN lost IS NULL THEN 'set tco.checkpoint_interval for an estimate'
		ELSE format('estimate: each attempt lost up to %s minutes', trim_scale(round(extract(epoch FROM lost) / 60, 1))) END AS estimate_basis,
	currency, trim_scale(sum(reporting_cost)) AS reporting_cost, tco_private.reporting_currency() AS reporting_currency,
	trim_scale(sum(unconverted_cost)) AS unconverted_cost
FROM (
	SELECT *, tco_internal.month_of(tco_internal.utc_day(started_at)) AS month,
		(SELECT nullif(current_setting('tco.checkpoint_interval')::interval, '0') / 2 + current_setting('tco.restart_time')::interval) AS lost
	FROM tco.report_job WHERE submitted_at IS NOT NULL) j,
	LATERAL (SELECT coalesce(upper(split_part(j.state, ' ', 1) COLLATE "C") COLLATE "default", 'UNKNOWN')) s (state),
	LATERAL (SELECT s.state IN ('NODE_FAIL', 'PREEMPTED') AND ended_at IS NOT NULL) i (is_interrupted)
GROUP BY month, cluster, team, s.state, is_interrupted, lost, currency;
COMMENT ON VIEW tco.report_job_state IS 'the cost of jobs by how they ended, and an estimate of the work that interruptions lost';
COMMENT ON COLUMN tco.report_job_state.month IS 'the first day of the month in which they started';
COMMENT ON COLUMN tco.report_job_state.cluster IS 'where they ran';
COMMENT ON COLUMN tco.report_job_state.team IS 'the team that pays';
COMMENT ON COLUMN tco.report_job_state.state IS 'such as COMPLETED or NODE_FAIL; CANCELLED and TIMEOUT do not mean waste';
COMMENT ON COLUMN tco.report_job_state.attempts IS 'how many';
COMMENT ON COLUMN tco.report_job_state.chip_hours IS 'held by them';
COMMENT ON COLUMN tco.report_job_state.cost IS 'all that they cost';
COMMENT ON COLUMN tco.report_job_state.idle_cost IS 'the part of it that is known to be idle';
COMMENT ON COLUMN tco.report_job_state.estimated_lost_cost IS
	'for NODE_FAIL and PREEMPTED: the cost of half of tco.checkpoint_interval, plus tco.restart_time, for each attempt';
COMMENT ON COLUMN tco.report_job_state.estimate_basis IS 'what that estimate assumes, or why there is none';
COMMENT ON COLUMN tco.report_job_state.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_job_state.reporting_cost IS 'The cost in the reporting currency, each day at its own rate.';
COMMENT ON COLUMN tco.report_job_state.reporting_currency IS
	'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_job_state.unconverted_cost IS 'The part of cost that reporting_cost leaves out because it has no rate.';

-- Report views on how far the others can be trusted.

CREATE VIEW tco.report_reconciliation WITH (security_barrier) AS
SELECT day, kind, project, region, accelerator, status, is_bill_complete, metered_chip_hours, billed_chip_hours, metered_cost,
	metered_currency, billed_cost, billed_currency, difference, quantity_difference, rate_difference, credits,
	provider, name, tco_private.converted(metered_cost, metered_currency, day) AS reporting_metered_cost,
	tco_private.converted(billed_cost, billed_currency, day) AS reporting_billed_cost,
	tco_internal.converted_difference(day, status, difference, metered_cost, metered_currency, billed_cost, billed_currency) AS reporting_difference,
	tco_private.reporting_currency() AS reporting_currency
FROM tco_internal.daily_reconciliation
WHERE tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_reconciliation IS 'tco.reconciliation as of the last refresh';
DO $$
DECLARE
	c record;
BEGIN
	FOR c IN
		SELECT attname, pg_catalog.col_description(attrelid, attnum) AS comment
		FROM pg_catalog.pg_attribute WHERE attrelid = 'tco.reconciliation'::regclass
	LOOP
		EXECUTE pg_catalog.format('COMMENT ON COLUMN tco.report_reconciliation.%I IS %L', c.attname, c.comment);
	END LOOP;
END
$$;

CREATE VIEW tco.report_trust WITH (security_barrier) AS
SELECT month, trim_scale(sum(cost)) AS cost,
	trim_scale(sum(CASE basis WHEN 'bill' THEN cost ELSE cost * 0 END)) AS billed_cost,
	trim_scale(sum(CASE basis WHEN 'meter' THEN cost ELSE cost * 0 END)) AS estimated_cost,
	trim_scale(sum(stale_cost)) AS stale_cost, trim_scale(sum(assumed_cost)) AS assumed_cost,
	trim_scale(sum(unmeasured_cost)) AS unmeasured_cost, currency,
	trim_scale(sum(unpriced_chip_hours)) AS unpriced_chip_hours, sum(unsized_hours) AS unsized_hours,
	trim_scale(sum(tco_private.converted(cost, currency, day))) AS reporting_cost,
	trim_scale(sum(tco_private.converted(CASE basis WHEN 'meter' THEN cost ELSE cost * 0 END, currency, day))) AS reporting_estimated_cost,
	tco_private.reporting_currency() AS reporting_currency, trim_scale(sum(tco_private.unconverted(cost, currency, day))) AS unconverted_cost
FROM tco_internal.daily_rate
WHERE tco_internal.sees_all_teams()
GROUP BY month, currency;
COMMENT ON VIEW tco.report_trust IS 'how much of each month''s money rests on weak evidence; the parts can overlap';
COMMENT ON COLUMN tco.report_trust.month IS 'the first day of the month';
COMMENT ON COLUMN tco.report_trust.cost IS 'all spend; NULL in the row of the use that has no price';
COMMENT ON COLUMN tco.report_trust.billed_cost IS 'the part that is from a bill';
COMMENT ON COLUMN tco.report_trust.estimated_cost IS 'the part that is metered and not yet settled by a bill';
COMMENT ON COLUMN tco.report_trust.stale_cost IS
	'the estimate that rests on a shipped price which is undated or over 90 days old';
COMMENT ON COLUMN tco.report_trust.assumed_cost IS
	'for time before a TPU was first seen, or a cluster''s hours with more use than chips';
COMMENT ON COLUMN tco.report_trust.unmeasured_cost IS 'for accelerator hours not known to be busy or idle';
COMMENT ON COLUMN tco.report_trust.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_trust.unpriced_chip_hours IS 'use that has no price, and so is in no cost';
COMMENT ON COLUMN tco.report_trust.unsized_hours IS
	'hours in which a TPU of unknown size ran, for each TPU and plan; they are in no cost';
COMMENT ON COLUMN tco.report_trust.reporting_cost IS 'The cost in the reporting currency, each day at its own rate.';
COMMENT ON COLUMN tco.report_trust.reporting_estimated_cost IS 'The estimated cost in the reporting currency.';
COMMENT ON COLUMN tco.report_trust.reporting_currency IS 'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_trust.unconverted_cost IS 'The part of cost that reporting_cost leaves out because it has no rate.';

CREATE FUNCTION tco_private.source_ages() RETURNS TABLE (source text, updated_at timestamptz, allowed interval)
LANGUAGE sql STABLE PARALLEL RESTRICTED SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off ROWS 10
BEGIN ATOMIC
	SELECT 'reports', (SELECT finished_at FROM tco_internal.last_refresh), interval '2 hours'
	WHERE NOT isempty(tco_internal.ledger_days())
	UNION ALL
	SELECT 'TPUs in ' || s.scope, (
			SELECT r.finished_at FROM tco.ingest_run r
			WHERE r.scope = s.scope AND r.status = 'ok' ORDER BY r.pass_at DESC LIMIT 1),
		'2 hours'
	FROM tco.gcp_scope s
	UNION ALL
	SELECT 'source ' || name, succeeded_at, stale_after FROM tco_internal.source_schedule WHERE is_enabled AND kind <> 'google_tpu'
	UNION ALL
	SELECT 'fetched prices', max(position), '48 hours'
	FROM tco_internal.gcp_cursor WHERE step = 'prices' HAVING EXISTS (SELECT FROM tco.gcp_scope)
	UNION ALL
	-- If a source sends only invoices, the next may come in arrears.
	SELECT 'bill ' || p.source,
		CASE WHEN bool_and(is_invoice) THEN least(max(p.last_end), now())
			ELSE least(max(least(p.last_end, p.last_start + interval '24 hours')) FILTER (WHERE NOT is_manual), (
				SELECT max(loaded_at) FROM tco_internal.billing_load l
				WHERE l.source = p.source AND l.load_id IN (SELECT load_id FROM tco_internal.live_part))) END,
		CASE WHEN bool_and(is_invoice) THEN interval '1080 hours'
			-- So may the next of invoices that give only their date.
			WHEN bool_and(first_start = last_start) AND count(DISTINCT first_start) > 1
				AND max(first_start) - min(first_start) >= (count(DISTINCT first_start) - 1) * interval '480 hours' THEN interval '1080 hours'
			ELSE '72 hours' END
	FROM tco_internal.billed_part p
	GROUP BY p.source
	UNION ALL
	SELECT 'cluster ' || pool, max(u.to_time), '48 hours'
	FROM tco_internal.pool_name n JOIN tco_internal.reported_use u USING (name)
	WHERE pool IN (
		SELECT pool FROM tco_internal.cluster_facts WHERE owned @> now()
		UNION ALL
		SELECT name FROM tco.commitment WHERE ends_at > now()
		UNION ALL
		SELECT name FROM tco.cloud_cluster)
	GROUP BY pool
	UNION ALL
	SELECT 'cluster use', max(to_time), '48 hours' FROM tco_internal.reported_use HAVING max(to_time) IS NOT NULL;
END;
COMMENT ON FUNCTION tco_private.source_ages() IS 'when each source of the reports last had data, and how old that may be';

-- This opens the engine, so it is kept apart for the queries that skip the row of the reports.
CREATE FUNCTION tco_private.reports_are_behind() RETURNS boolean
LANGUAGE sql STABLE PARALLEL RESTRICTED SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
RETURN EXISTS (SELECT FROM tco_internal.stale_days() WHERE is_edited);
COMMENT ON FUNCTION tco_private.reports_are_behind() IS 'whether an input has changed since the last refresh';

CREATE VIEW tco.report_freshness WITH (security_barrier) AS
SELECT source, updated_at, round(extract(epoch FROM now() - updated_at) / 3600, 1) AS age_hours,
	CASE WHEN updated_at IS NULL THEN 'never'
		WHEN updated_at < now() - allowed OR source = 'reports' AND tco_private.reports_are_behind() THEN 'stale' ELSE 'fresh' END AS status
FROM tco_private.source_ages()
WHERE source = 'reports' OR tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_freshness IS 'how old each source of the reports is';
COMMENT ON COLUMN tco.report_freshness.source IS
	'the reports themselves, a scope, a source, the fetched prices, a bill, each cluster that reports, or all cluster use';
COMMENT ON COLUMN tco.report_freshness.updated_at IS 'the time up to which it has data';
COMMENT ON COLUMN tco.report_freshness.age_hours IS 'how long ago that is';
COMMENT ON COLUMN tco.report_freshness.status IS
	'fresh, never, or stale: after 2 hours for reports and TPUs, 3 intervals or 2 hours for a source, 3 days for a bill, 45 for invoices, else 2';

-- Doubts about where the figures come from, for tco.report_health.

CREATE FUNCTION tco_internal.source_doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 5
BEGIN ATOMIC
	SELECT source, CASE WHEN updated_at IS NULL OR starts_with(source, 'TPUs') THEN 'error' ELSE 'warning' END,
		coalesce(to_char(timezone('UTC', updated_at), '"it has no data after "YYYY-MM-DD HH24:MI" UTC"'), 'it has never delivered data'),
		CASE split_part(source, ' ', 1)
			WHEN 'bill' THEN CASE WHEN substr(source, 6) IN (SELECT m.source FROM tco.manual_charge m)
				THEN 'Add the next invoice to tco.manual_charge.'
				WHEN substr(source, 6) IN (SELECT name FROM tco.source WHERE is_enabled)
				THEN 'Check that the provider still delivers the export, and see tco.source_status.'
				ELSE 'Load the newer export with tco.load_billing().' END
			WHEN 'cluster' THEN 'Restart what reports its use, and fill the gap. If it is gone, set retired_on.'
			ELSE 'See tco.ingest_status.' END
	FROM tco.report_freshness
	WHERE status <> 'fresh' AND source NOT IN ('reports', 'cluster use') AND NOT starts_with(source, 'source ')
		AND (source <> 'fetched prices' OR updated_at IS NOT NULL)
		AND coalesce(updated_at < tco_internal.midnight(to_date), true)
		-- A bill that ended before the period is of no concern to it, unless it should still be arriving.
		AND (NOT starts_with(source, 'bill') OR updated_at > tco_internal.midnight(from_date - 31)
			OR substr(source, 6) IN (SELECT name FROM tco.source WHERE is_enabled))
	UNION ALL
	SELECT 'source ' || name, CASE WHEN s.succeeded_at > now() - s.stale_after THEN 'warning' ELSE 'error' END, t.problem, t.fix
	FROM tco_internal.source_schedule s
	JOIN tco_internal.source_trouble t USING (name)
	WHERE s.is_wanted AND t.status NOT IN ('ok', 'disabled') AND coalesce(s.succeeded_at < tco_internal.midnight(to_date), true)
		-- Each of Google's scopes has its own row above.
		AND (s.kind <> 'google_tpu' OR t.status NOT IN ('never', 'stale'))
	UNION ALL
	SELECT 'cluster ' || pool, 'warning', 'it has never reported its use, so none of its cost is known to be busy or idle',
		'Add a Prometheus or Slurm source to tco.source, or fill tco.job or tco.cluster_use.'
	FROM tco_internal.daily_use
	WHERE kind = 'owned' AND day >= from_date AND day < to_date
		AND pool NOT IN (SELECT n.pool FROM tco_internal.pool_name n JOIN tco_internal.reported_use USING (name))
		AND pool IN (SELECT n.pool FROM tco_internal.pool_name n)
	GROUP BY pool
	UNION ALL
	SELECT 'bill ' || source, 'warning',
		format('it lacks Azure''s amortized costs for %s, so commitments and the use that they cover cost nothing in the reports',
			string_agg(DISTINCT to_char(billing_month, 'YYYY-MM'), ', ')),
		'Load the amortized export under the same source.'
	FROM tco_internal.unamortized_month
	WHERE billing_month >= tco_internal.month_of(from_date) AND billing_month < to_date
	GROUP BY source
	UNION ALL
	SELECT DISTINCT 'bill ' || l.source, 'warning', w.problem, w.fix
	FROM tco_internal.billing_warning w
	JOIN tco_internal.live_part USING (load_id, billing_month)
	JOIN tco_internal.billing_load l USING (load_id)
	WHERE (w.other_load IS NULL OR (w.other_load, coalesce(w.other_month, billing_month)) IN (
			SELECT load_id, billing_month FROM tco_internal.live_part))
		-- A period that runs up to now also covers a recent load of any month.
		AND (billing_month >= tco_internal.month_of(from_date) AND billing_month < to_date
			OR to_date > tco_internal.utc_day(now()) AND l.loaded_at > now() - interval '720 hours');
END;
COMMENT ON FUNCTION tco_internal.source_doubts(date, date) IS 'the sources and clusters that have stopped reporting, and the warnings of loads';

-- Bills that should have arrived, for tco.report_health. source_doubts() has those that are overdue.

CREATE FUNCTION tco_internal.delivery_doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 1
BEGIN ATOMIC
	-- Until a sync succeeds, the source has a row of its own.
	SELECT 'bill ' || name, 'error', 'its source has never delivered a charge',
		format('SELECT * FROM tco.check_source(%L); a new export can take a day to deliver.', name)
	FROM tco_internal.source_schedule
	WHERE is_enabled AND kind IN ('folder', 's3', 'azure_blob', 'bigquery') AND succeeded_at IS NOT NULL
		AND name NOT IN (SELECT source FROM tco_internal.live_part)
	UNION ALL
	SELECT 'bill ' || source, 'error', 'no delivery is loaded for ' || string_agg(to_char(month, 'YYYY-MM'), ', ' ORDER BY month),
		format('SELECT * FROM tco.check_source(%L); if the export lacks a month, have it run for that month.', source)
	FROM (
		SELECT source, range_agg(period) AS periods FROM tco_internal.last_delivery
		WHERE period IS NOT NULL AND NOT is_undone AND source IN (SELECT name FROM tco.source WHERE is_enabled) GROUP BY source) d,
		LATERAL (SELECT at::date FROM generate_series(
			tco_internal.month_of(greatest(lower(periods), from_date))::timestamp, least(upper(periods), to_date) - 1, '1 month') at) m (month)
	WHERE NOT periods && daterange(month, (month + interval '1 month')::date)
		AND (source, month) NOT IN (SELECT p.source, billing_month FROM tco_internal.live_part p)
	GROUP BY source
	UNION ALL
	-- An inbox has no periods but those of its charges.
	SELECT 'bill ' || source, 'warning', 'no file is loaded for ' || string_agg(to_char(month, 'YYYY-MM'), ', ' ORDER BY month),
		format('If there is a bill for it, put that in the inbox, and see tco.check_source(%L).', source)
	FROM (
		SELECT source, range_agg(tco_internal.days_of(first_start, greatest(last_end, last_start + interval '1 second'))),
			min(billing_month), max(billing_month), array_agg(billing_month)
		FROM tco_internal.live_part
		WHERE source IN (
			SELECT l.source FROM tco_internal.last_delivery l JOIN tco.source s ON s.name = l.source AND s.is_enabled WHERE l.digest IS NOT NULL)
		GROUP BY source) p (source, days, first_month, last_month, months),
		LATERAL (SELECT at::date FROM generate_series(
			tco_internal.month_of(greatest(first_month, from_date))::timestamp, least(last_month, to_date - 1), '1 month') at) m (month)
	WHERE month <> ALL (months) AND NOT days && daterange(month, (month + interval '1 month')::date)
	GROUP BY source
	UNION ALL
	-- A bill that is loaded or typed by hand is taken to be monthly if it has charges in two months out of three.
	SELECT 'bill ' || source, 'warning',
		format('it has no charge for %s, but has some before and after', string_agg(to_char(month, 'YYYY-MM'), ', ' ORDER BY month)),
		'Load or type the missing invoice. If there is none, add a charge of 0 to tco.manual_charge under that source.'
	FROM (
		SELECT source, month, is_billed, avg(is_billed::integer) OVER (PARTITION BY source) AS billed_share
		FROM (
			SELECT source, range_agg(tco_internal.days_of(first_start, greatest(last_end, last_start + interval '1 second')))
			FROM tco_internal.billed_part WHERE source NOT IN (SELECT name FROM tco.source WHERE is_enabled) GROUP BY source) p (source, days),
			LATERAL (
				SELECT at::date, days && daterange(at::date, (at + interval '1 month')::date)
				FROM generate_series(tco_internal.month_of(greatest(lower(days), from_date - 366))::timestamp,
					least(upper(days), to_date + 366) - 1, '1 month') at) m (month, is_billed)) s
	WHERE NOT is_billed AND billed_share > 0.66 AND month >= tco_internal.month_of(from_date) AND month < to_date
	GROUP BY source
	UNION ALL
	-- source_doubts() has the warnings of loads that have rows.
	SELECT 'bill ' || d.source, 'warning', w.problem,
		format('Have the export run again for that month, or call tco.undo_load(%s).', load_id)
	FROM tco_internal.last_delivery d JOIN tco_internal.billing_warning w USING (load_id)
	WHERE NOT d.is_undone AND d.period IS NOT NULL AND NOT EXISTS (SELECT FROM tco_internal.billing_part p WHERE p.load_id = d.load_id)
		AND w.billing_month >= tco_internal.month_of(from_date) AND w.billing_month < to_date
		AND NOT EXISTS (
			SELECT FROM tco_internal.last_delivery n
			WHERE n.source = d.source AND n.series = d.series AND n.load_id > d.load_id AND n.period @> d.period AND NOT n.is_undone);
END;
COMMENT ON FUNCTION tco_internal.delivery_doubts(date, date) IS 'the sources of bills that have delivered nothing, or have left out or emptied a month';

-- Doubts about cost, for tco.report_health.

-- The planner expects a group for nearly every row, and would sort them all.
CREATE FUNCTION tco_internal.other_spend(from_date date, to_date date)
RETURNS TABLE (
	provider text, charge_description text, sku_meter text, instance_type text, pricing_unit text, currency text, effective_cost numeric)
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SET enable_sort = off SET jit = off
BEGIN ATOMIC
	SELECT provider, charge_description, sku_meter, instance_type, pricing_unit, billing_currency, sum(effective_cost)
	FROM tco.billing
	WHERE accelerator IS NULL AND charge_category IS DISTINCT FROM 'Tax'
		AND charge_period_start >= tco_internal.midnight(from_date) AND charge_period_start < tco_internal.midnight(to_date)
		AND source <> ALL (ARRAY(SELECT bill_source FROM tco_internal.commitments() WHERE takes_every_row))
	GROUP BY 1, 2, 3, 4, 5, 6;
END;
COMMENT ON FUNCTION tco_internal.other_spend(date, date) IS 'the billed spend of some days that no accelerator rule matched, by description';

CREATE INDEX daily_use_without_cost ON tco_internal.daily_use (day) WHERE currency IS NULL;
COMMENT ON INDEX tco_internal.daily_use_without_cost IS 'finds the use that has no cost, which each refresh looks for';

CREATE FUNCTION tco_internal.cost_doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 5
BEGIN ATOMIC
	SELECT 'unmatched accelerator spend', 'warning',
		format('%s looks like accelerators but has no chip-hours, most of it for "%s"', tco_internal.money_text(sum(effective_cost), currency),
			(array_agg(coalesce(charge_description, sku_meter, instance_type, pricing_unit) ORDER BY effective_cost DESC))[1]),
		'See tco.billing_unmatched, add rows to tco.accelerator_rule, and call tco.reclassify_billing(). '
		'For a charge that has no hours, add a rule whose accelerator is NULL.'
	FROM tco_internal.other_spend(from_date, to_date)
	WHERE effective_cost <> 0 AND tco_internal.looks_like_accelerator(provider, concat_ws(' ', charge_description, sku_meter, instance_type),
		pricing_unit, (SELECT rules FROM tco_internal.exclusion))
	GROUP BY currency
	UNION ALL
	SELECT 'paid rate of ' || concat_ws(' ', provider, accelerator, region, plan), 'warning',
		format('a chip-hour cost %s in %s, against a list price of %s', tco_internal.money_text(rate, currency), to_char(month, 'YYYY-MM'),
			tco_internal.money_text(list_rate, currency)),
		'Check the rows in tco.billing. If their hours are miscounted, add a rule to tco.accelerator_rule and call tco.reclassify_billing().'
	FROM (
		SELECT DISTINCT ON (provider, accelerator, region, plan) * FROM tco_internal.paid_rates(daterange(from_date, to_date))
		WHERE is_far_from_list
		ORDER BY provider, accelerator, region, plan, month DESC) r
	UNION ALL
	SELECT 'price of ' || concat_ws(' ', provider, accelerator, region), 'error',
		concat_ws(' and ', nullif(round(sum(unpriced_chip_hours), 1), 0)::text || ' chip-hours have no price',
			nullif(sum(unsized_hours), 0)::text || ' hours are of TPUs of unknown size') || ', so they are in no cost',
		'Give the price with tco.set_price(), or load the bill for those days.'
	FROM tco_internal.daily_rate
	WHERE day >= from_date AND day < to_date AND provider <> 'owned' AND (unpriced_chip_hours > 0 OR unsized_hours > 0)
	GROUP BY provider, accelerator, region
	UNION ALL
	SELECT 'cluster ' || pool, 'error',
		format('%s chip-hours of its use have no cost', trim_scale(round(sum(allocated_chip_hours), 1))),
		CASE WHEN pool IN (SELECT name FROM tco_internal.pool_name WHERE kind = 'cluster')
				AND bool_and((pool, accelerator) NOT IN (SELECT unnest(ARRAY[c.name, c.pool]), c.accelerator FROM tco_internal.cluster_period c))
			THEN format('Check its dates, and add its %s chips to its pool. If they are another cluster''s, set the source''s option match.',
				string_agg(DISTINCT accelerator, ' and '))
			ELSE 'Add it to tco.named_cluster, tco.cloud_cluster or tco.commitment, or check its name and dates there.' END
		|| CASE WHEN pool NOT IN (SELECT name FROM tco_internal.pool_name) AND EXISTS (SELECT FROM tco_internal.telemetry_hour WHERE cluster = pool)
			THEN format(' If the name is wrong, set the source''s option cluster, and then SELECT tco.unload_readings(%L);', pool) ELSE '' END
	FROM tco_internal.daily_use
	WHERE kind = 'owned' AND day >= from_date AND day < to_date AND currency IS NULL AND pool IS NOT NULL
	GROUP BY pool
	UNION ALL
	SELECT 'owned ' || accelerator, 'warning',
		format('%s is for hours with more use than chips', tco_internal.money_text(sum(assumed_cost), currency)),
		'Check count and in_service of each cluster with that accelerator, and whether use is reported twice. '
		'Put a second purchase in the same pool.'
	FROM tco_internal.daily_rate
	WHERE day >= from_date AND day < to_date AND provider = 'owned' AND assumed_cost > 0
	GROUP BY accelerator, currency
	UNION ALL
	SELECT 'cluster ' || name, 'warning',
		format('the complete bill has no rows for it on %s days, so its estimate may count beside the bill', count(DISTINCT day)),
		'Compare its conditions in tco.cloud_cluster with the accelerator rows of tco.billing.'
	FROM tco_internal.daily_reconciliation
	WHERE day >= from_date AND day < to_date AND kind = 'cluster' AND status = 'not billed' AND is_bill_complete
	GROUP BY name
	UNION ALL
	SELECT concat_ws(' ', 'prepaid', accelerator, 'in', source), 'warning',
		format('the fee of %s paid on %s ', tco_internal.money_text(fee, currency), to_char(timezone('UTC', paid_at), 'YYYY-MM-DD'))
			|| CASE WHEN run IS NULL THEN 'counts on that day, since none of its hours is on the bill yet'
				ELSE 'is spread over the hours billed so far, and more may come' END,
		'Load the bill for the days of the block. The fee then moves to them.'
	FROM tco_internal.prepaid_block b
	WHERE CASE WHEN run IS NULL THEN daterange(from_date, to_date) @> tco_internal.utc_day(paid_at)
		ELSE daterange(from_date, to_date) && daterange(first_day, last_day, '[]') AND last_day >= tco_internal.utc_day(now()) - 3 END;
END;
COMMENT ON FUNCTION tco_internal.cost_doubts(date, date) IS 'cost that is missing, misplaced or perhaps counted twice';

-- Doubts about team rules and pools, for tco.report_health.

CREATE FUNCTION tco_internal.team_doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 5
BEGIN ATOMIC
	SELECT 'unowned cost', 'warning',
		format('%s%% of the cost from %s to %s, %s, belongs to no team', round(100 * unowned / total), to_char(u.first_day::timestamp, 'YYYY-MM-DD'),
			to_char(u.last_day::timestamp, 'YYYY-MM-DD'), tco_internal.money_text(unowned, currency)),
		concat_ws(' ', r.fix, CASE WHEN unowned > coalesce(r.cost, 0) THEN 'Add rows to tco.team_rule.' END, 'These tags would assign some of it: ' || (
			SELECT string_agg(format('%s (%s)', key, tco_internal.money_text(cost, u.currency)), ', ' ORDER BY cost DESC, key)
			FROM (
				SELECT t.key, sum(t.cost) AS cost
				FROM tco_internal.rolled_day, jsonb_to_recordset(unowned_tags) t (key text, currency text, cost numeric)
				WHERE day >= from_date AND day < to_date AND t.currency = u.currency
				GROUP BY t.key HAVING sum(t.cost) > 0 ORDER BY 2 DESC, 1 LIMIT 5) t) || '.', 'Most is in: ' || (
			SELECT string_agg(format('%s (%s)', place, tco_internal.money_text(cost, u.currency)), ', ' ORDER BY cost DESC, place)
			FROM (
				SELECT concat_ws(' ', provider, coalesce(project, accelerator)) AS place, sum(cost) AS cost FROM tco_internal.daily_cost
				WHERE day >= from_date AND day < to_date AND currency = u.currency AND team = '(unowned)'
				GROUP BY 1 HAVING sum(cost) > 0 ORDER BY 2 DESC, 1 LIMIT 3) p) || '.')
	FROM (
		SELECT currency, sum(cost) AS total, sum(cost) FILTER (WHERE team = '(unowned)') AS unowned, min(day) AS first_day, max(day) AS last_day
		FROM tco_internal.daily_cost WHERE day >= from_date AND day < to_date GROUP BY currency) u,
	LATERAL (
		-- No rule can name an owner for the hours that a scheduler's record lacks.
		SELECT sum(cost) AS cost, string_agg(format('Load the jobs of %s for %s to %s, with the options from and to.', pool,
			to_char(first_day::timestamp, 'YYYY-MM-DD'), to_char(last_day::timestamp, 'YYYY-MM-DD')), ' ' ORDER BY pool) AS fix
		FROM (
			SELECT pool, min(day) AS first_day, max(day) AS last_day, sum(busy_cost + idle_cost + unknown_cost) AS cost
			FROM tco_internal.daily_use d
			JOIN (
				SELECT n.pool, range_agg(tstzrange(p.from_time, p.to_time)) AS complete
				FROM tco.job_period p JOIN tco_internal.pool_name n ON n.name = p.cluster GROUP BY n.pool) j USING (pool)
			WHERE day >= from_date AND day < to_date AND d.currency = u.currency AND team = '(unowned)'
				AND NOT complete @> tstzrange(tco_internal.midnight(day), tco_internal.midnight(day + 1))
			GROUP BY pool) p) r
	WHERE total > 0 AND unowned > total / 10
	UNION ALL
	SELECT 'team ' || min(team COLLATE "C"), 'warning',
		format('it is charged under several spellings: %s', string_agg(team, ', ' ORDER BY team COLLATE "C")),
		'Correct the use or the tags, or add a team rule that gives the other spelling''s label and value to one team.'
	FROM (SELECT DISTINCT team FROM tco_internal.daily_cost WHERE day >= from_date AND day < to_date) t
	GROUP BY translate(tco_internal.folded(team), '-_ ', '')
	HAVING count(*) > 1
	UNION ALL
	SELECT 'team rule ' || priority::text, 'warning', 'it has not assigned any cost to a team',
		'Check the spelling of its conditions, and whether an earlier rule takes the same cost. If it is not needed, delete it.'
	FROM tco.team_rule r
	WHERE daterange(r.from_date, r.to_date) && daterange(team_doubts.from_date, team_doubts.to_date)
		AND priority NOT IN (SELECT unnest(deciding_rules) FROM tco_internal.rolled_day)
		AND EXISTS (SELECT FROM tco_internal.daily_rate WHERE daterange(r.from_date, r.to_date) @> day)
		AND NOT EXISTS (SELECT FROM tco_internal.stale_days() WHERE is_edited AND day >= team_doubts.from_date AND day < team_doubts.to_date);
END;
COMMENT ON FUNCTION tco_internal.team_doubts(date, date) IS 'a large share without a team, teams that differ in spelling only, and rules that match nothing';

CREATE FUNCTION tco_internal.estate_doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 5
BEGIN ATOMIC
	SELECT 'cluster ' || c.name, 'error', 'its TPUs are also read from Google Cloud, so they count twice',
		'Delete this cloud cluster and its use, or take its project out of tco.gcp_scope.'
	FROM tco_internal.cloud_clusters() c
	WHERE c.name IN (SELECT name FROM tco_internal.reported_use) AND EXISTS (
		SELECT FROM tco_internal.metered_places() m
		WHERE (m.provider, m.project, m.accelerator) = (coalesce(c.provider, m.provider), coalesce(c.project, m.project), c.accelerator))
	UNION ALL
	SELECT 'cluster ' || pool, 'warning',
		format('it reported no use on %s days from %s to %s, so their cost has no team', count(*), to_char(min(day)::timestamp, 'YYYY-MM-DD'),
			to_char(max(day)::timestamp, 'YYYY-MM-DD')),
		'Load its use or its jobs for those days.'
	FROM (
		SELECT pool, day FROM tco_internal.daily_use
		WHERE day >= from_date AND day < to_date AND kind = 'owned' AND pool IS NOT NULL
		GROUP BY pool, day
		HAVING sum(allocated_chip_hours + unallocated_chip_hours + down_chip_hours) = 0) d
	JOIN (
		SELECT n.pool, min(u.from_time) AS from_time, max(u.to_time) AS to_time
		FROM tco_internal.pool_name n JOIN tco_internal.reported_use u USING (name) GROUP BY n.pool) r USING (pool)
	WHERE day BETWEEN tco_internal.utc_day(r.from_time) AND tco_internal.utc_day(r.to_time) - 1
	GROUP BY pool
	UNION ALL
	SELECT 'name ' || name, 'warning', 'it names more than one cluster, pool or commitment, so its use goes to only one', 'Rename all but one.'
	FROM tco_internal.pool_name
	WHERE name IN (SELECT name FROM tco_internal.reported_use)
	GROUP BY name
	HAVING count(DISTINCT (kind, pool)) > 1
	UNION ALL
	SELECT 'cluster ' || pool, 'warning', 'use names this pool, which has several accelerators, so it is shared among them by their chips',
		'Give each job its accelerator, and have each row of tco.cluster_use name a member of the pool that has its accelerator.'
	FROM tco_internal.cluster_period c, tstzrange(tco_internal.midnight(estate_doubts.from_date), tco_internal.midnight(estate_doubts.to_date)) asked
	WHERE c.owned && asked AND pool IN (SELECT pool FROM tco_internal.cluster_period GROUP BY pool HAVING count(DISTINCT accelerator) > 1)
		AND tco_internal.has_untyped_use(pool, c.owned * asked)
	GROUP BY pool
	HAVING count(DISTINCT accelerator) > 1 AND count(DISTINCT c.name) > 1
	UNION ALL
	SELECT 'cluster ' || cluster, 'warning',
		'its GPU readings name no job, so each team''s busy and idle hours are the cluster''s average, and most jobs have no idle cost',
		'Have dcgm-exporter add the label hpc_job, with its option --hpc-job-mapping-dir and a prolog script.'
	FROM (SELECT DISTINCT cluster FROM tco_internal.job_class j WHERE tco_internal.days_of(j.from_time, j.to_time) && daterange(from_date, to_date)) c
	WHERE EXISTS (SELECT FROM tco_internal.telemetry_hour t
			WHERE t.cluster = c.cluster COLLATE "default" AND hour >= tco_internal.midnight(from_date) AND hour < tco_internal.midnight(to_date))
		AND NOT EXISTS (SELECT FROM tco_internal.pod p WHERE p.cluster = c.cluster AND last_hour >= tco_internal.midnight(from_date));
END;
COMMENT ON FUNCTION tco_internal.estate_doubts(date, date) IS 'pools that lack evidence, or that are defined ambiguously';

-- Doubts about commitments, for tco.report_health.

CREATE FUNCTION tco_internal.commitment_doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 5
BEGIN ATOMIC
	WITH held AS (
		SELECT * FROM tco_internal.commitments()
		WHERE starts_at < tco_internal.midnight(to_date) AND ends_at > tco_internal.midnight(from_date)
	)
	SELECT 'commitment ' || name, 'warning',
		format('nothing shows whether %s%% of its hours were used', round(100 * sum(unknown_chip_hours) / sum(chip_hours))),
		'Report its use in tco.cluster_use under its name, or load the bill that has its covered use.'
	FROM tco_internal.daily_commitment
	WHERE day >= from_date AND day < least(to_date, tco_internal.utc_day(now()) - 2)
	GROUP BY name
	HAVING sum(unknown_chip_hours) > sum(chip_hours) / 10 AND sum(chip_hours) > 0
	UNION ALL
	SELECT 'commitment ' || c.name, 'warning',
		format('source "%s" is from the same provider, and its invoices would count beside the estimate', min(p.source)),
		'If those are its invoices, set bill_source in tco.commitment.'
	FROM held c JOIN tco_internal.live_part p USING (provider)
	WHERE c.bill_source IS NULL AND provider NOT IN ('gcp', 'aws', 'azure') AND p.first_start < c.ends_at AND p.last_end >= c.starts_at
		AND p.source NOT IN (SELECT bill_source FROM held WHERE bill_source IS NOT NULL)
	GROUP BY c.name
	UNION ALL
	SELECT 'commitment ' || c.name, 'warning',
		format('no invoice from source "%s" covers %s of its days, which are estimated', c.bill_source, count(DISTINCT day)),
		CASE WHEN c.bill_source NOT IN (SELECT source FROM tco_internal.billed_part)
			THEN 'Nothing is loaded under that name. Check its spelling in bill_source, or load the invoices.'
			WHEN bool_and(c.takes_every_row) THEN 'Load the invoices under that source, each with the start and the end of its period.'
			ELSE 'Load the invoices with the start and the end of their periods. Some rows of that source name an accelerator, '
				'so an invoice that names none counts beside the estimate; give it one.' END
	FROM held c JOIN tco_internal.daily_reconciliation r ON r.name = c.name AND r.kind = 'commitment'
	WHERE day >= from_date AND day < least(to_date, tco_internal.month_of(tco_internal.utc_day(now()) - 10)) AND status = 'not billed'
	GROUP BY c.name, c.bill_source
	UNION ALL
	SELECT 'commitment ' || b.name, 'error', format('it covers the same chips as commitment %s, in another currency', a.name),
		'Give both their rates in one currency.'
	FROM held a JOIN held b ON (a.provider, a.accelerator) = (b.provider, b.accelerator) AND a.region IS NOT DISTINCT FROM b.region
	WHERE (a.starts_at, a.name) < (b.starts_at, b.name) AND b.starts_at < a.ends_at AND a.currency <> b.currency
	UNION ALL
	SELECT 'commitment ' || c.name, 'warning',
		format('its provider is %s, but source "%s" has invoices from %s', c.provider, c.bill_source, min(p.provider)),
		'Set provider in tco.commitment. It is gcp unless you give it.'
	FROM held c JOIN tco_internal.billed_part p ON p.source = c.bill_source AND p.provider <> 'unknown'
	GROUP BY c.name, c.provider, c.bill_source
	HAVING NOT bool_or(p.provider = c.provider)
	UNION ALL
	SELECT 'commitment ' || name, CASE WHEN billed < estimated / 2 OR billed > estimated * 2 THEN 'error' ELSE 'warning' END,
		format('in %s the bill has %s for time that its chips and rate put at %s', to_char(month::timestamp, 'YYYY-MM'),
			tco_internal.money_text(billed, currency), tco_internal.money_text(estimated, currency)),
		'The bill counts. Check chips and rate, which is for one chip. Load a missing invoice, and load invoices for other things under another source.'
	FROM (
		SELECT coalesce(name, concat_ws(' ', provider, accelerator, region)) AS name, tco_internal.month_of(day) AS month,
			billed_currency AS currency, sum(billed_cost) AS billed, sum(metered_cost) AS estimated
		FROM tco_internal.daily_reconciliation
		WHERE day >= from_date AND day < to_date AND kind = 'commitment' AND status IN ('match', 'differs')
			AND (name IS NOT NULL OR is_bill_complete)
		GROUP BY 1, 2, 3) m
	WHERE abs(billed - estimated) > estimated / 4 AND estimated > 0;
END;
COMMENT ON FUNCTION tco_internal.commitment_doubts(date, date) IS 'commitments that lack evidence, or that disagree with their bills';

-- Alerts. Each refresh lists what is wrong now, and raises an alert for whatever the last refresh did not list.

-- A refresh only adds rows here and delivery only updates them, so neither waits for the other.
CREATE TABLE tco_internal.alert (
	alert_id bigint PRIMARY KEY,
	raised_at timestamptz NOT NULL,
	kind text NOT NULL,
	team text,
	message text NOT NULL,
	delivered_at timestamptz
);
COMMENT ON TABLE tco_internal.alert IS 'every alert that has been raised';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.alert', '');

CREATE INDEX alert_undelivered ON tco_internal.alert (alert_id) WHERE delivered_at IS NULL;
COMMENT ON INDEX tco_internal.alert_undelivered IS 'finds what the webhook has yet to get';

CREATE TABLE tco_internal.open_alert (
	subject bytea PRIMARY KEY,		-- a hash of the kind and the subject of its cause
	alert_id bigint NOT NULL
);
COMMENT ON TABLE tco_internal.open_alert IS 'the alerts whose cause the last refresh still found';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.open_alert', '');

CREATE VIEW tco.alert WITH (security_barrier) AS
SELECT raised_at, kind, team, message, delivered_at, alert_id::numeric, o.subject IS NOT NULL AS is_open
FROM tco_internal.alert LEFT JOIN tco_internal.open_alert o USING (alert_id)
WHERE tco_internal.sees_team(team);
COMMENT ON VIEW tco.alert IS 'what refreshes have found that someone should know, once for each cause; channel tco_alert announces each row';
COMMENT ON COLUMN tco.alert.raised_at IS 'when a refresh first found the cause';
COMMENT ON COLUMN tco.alert.kind IS 'budget, anomaly, finding, commitment or health';
COMMENT ON COLUMN tco.alert.team IS 'the team that it concerns; NULL if it concerns no single team';
COMMENT ON COLUMN tco.alert.message IS 'one line of plain text, with the figures as they were then';
COMMENT ON COLUMN tco.alert.delivered_at IS 'when the webhook accepted a post that listed or counted it; NULL until then';
COMMENT ON COLUMN tco.alert.alert_id IS 'its number, which the notification gives';
COMMENT ON COLUMN tco.alert.is_open IS 'whether the last refresh still found the cause';

-- What the webhook is to get next, and when. src/finance/webhook.c posts it.

CREATE TABLE tco_internal.webhook_failure (
	is_failing boolean PRIMARY KEY DEFAULT true CHECK (is_failing),
	failures integer NOT NULL,		-- in a row; a post counts as one until it ends, so that a crash backs off too
	retry_at timestamptz NOT NULL,
	problem text,
	fix text
);
COMMENT ON TABLE tco_internal.webhook_failure IS 'one row, from the start of a post until the webhook accepts one';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.webhook_failure', '');

CREATE FUNCTION tco_internal.has_webhook() RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_has_webhook' LANGUAGE C STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION tco_internal.has_webhook() IS 'whether tco.alert_webhook is set';

CREATE FUNCTION tco_internal.post_is_due() RETURNS boolean
LANGUAGE sql STABLE PARALLEL RESTRICTED
RETURN EXISTS (SELECT FROM tco_internal.alert WHERE delivered_at IS NULL)
	AND NOT EXISTS (SELECT FROM tco_internal.webhook_failure WHERE retry_at > now())
	AND NOT tco_internal.is_subscribed('tco_internal.alert');
COMMENT ON FUNCTION tco_internal.post_is_due() IS 'whether alerts wait, and no failure says to wait longer';

/*
 * A post has the alerts of as many refreshes as fit, oldest first. Those of one refresh are never split, so
 * a backfill is one post, and so is a backlog of old alerts. Its kinds take turns at the lines.
 */
CREATE FUNCTION tco_internal.next_post(max_lines integer) RETURNS TABLE (alert_id bigint, message text)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT alert_id, CASE WHEN row_number() OVER (ORDER BY turn, kind) > max_lines THEN NULL
		WHEN getdatabaseencoding() = 'SQL_ASCII' THEN regexp_replace(message COLLATE "C", '[^ -~]', '?', 'g') ELSE message END
	FROM (
		SELECT alert_id, kind, message, rank() OVER batches AS place, count(*) OVER batches AS so_far,
			row_number() OVER (PARTITION BY batch, kind ORDER BY raised_at DESC, alert_id) AS turn
		FROM tco_internal.alert, greatest(raised_at, now() - interval '168 hours') batch
		WHERE delivered_at IS NULL
		WINDOW batches AS (ORDER BY batch)) a
	WHERE place = 1 OR so_far <= max_lines
	ORDER BY alert_id;
END;
COMMENT ON FUNCTION tco_internal.next_post(integer) IS 'the alerts of the next post; one without a message is only counted';

CREATE FUNCTION tco_internal.webhook_retry_at(failures integer, asked_seconds numeric) RETURNS timestamptz
LANGUAGE sql VOLATILE PARALLEL UNSAFE
RETURN clock_timestamp() + interval '1 second'
	* greatest(least(2 ^ least(failures - 1, 9), 300, (tco_internal.worker_settings()).poll_seconds), least(asked_seconds, 3600));
COMMENT ON FUNCTION tco_internal.webhook_retry_at(integer, numeric) IS 'when to post again after some failures in a row';

CREATE FUNCTION tco_internal.begin_post() RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.webhook_failure AS f (failures, retry_at) VALUES (1, tco_internal.webhook_retry_at(1, 0))
	ON CONFLICT (is_failing) DO UPDATE SET failures = f.failures + 1, retry_at = tco_internal.webhook_retry_at(f.failures + 1, 0);
END;
COMMENT ON FUNCTION tco_internal.begin_post() IS 'record that a post has begun';

CREATE FUNCTION tco_internal.fail_post(new_problem text, new_fix text, asked_seconds numeric) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	UPDATE tco_internal.webhook_failure SET problem = new_problem, fix = new_fix, retry_at = tco_internal.webhook_retry_at(failures, asked_seconds);
END;
COMMENT ON FUNCTION tco_internal.fail_post(text, text, numeric) IS 'record why a post failed';

CREATE FUNCTION tco_internal.finish_post(alert_ids bigint[]) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	UPDATE tco_internal.alert SET delivered_at = now() WHERE alert_id = ANY (alert_ids);
	DELETE FROM tco_internal.webhook_failure;
END;
COMMENT ON FUNCTION tco_internal.finish_post(bigint[]) IS 'record that the webhook has accepted a post';

-- This is a warning, since the figures are right, and an alert about it could not be posted.
CREATE VIEW tco_internal.webhook_doubt AS
SELECT 'alert webhook' AS item, 'warning' AS severity, t.problem, t.fix
FROM tco_internal.worker_settings() w
LEFT JOIN tco_internal.webhook_failure f ON true, LATERAL (
	SELECT problem, fix FROM (VALUES
		(1, NOT w.runs_here, 'alerts are not posted, because the worker does not run in this database',
			'Add tco to shared_preload_libraries, set tco.database and restart.'),
		(2, f.problem IS NOT NULL OR f.failures > 1, 'alerts are not delivered: ' || coalesce(f.problem, 'each post was interrupted'),
			coalesce(f.fix, 'See the server log.')),
		(3, tco_internal.worker_lacks_slot(), 'alerts wait for a background worker slot', 'Raise max_worker_processes and restart.')
	) v (rank, applies, problem, fix)
	WHERE applies ORDER BY rank LIMIT 1) t
WHERE tco_internal.has_webhook() AND EXISTS (SELECT FROM tco_internal.alert WHERE delivered_at IS NULL)
	AND NOT tco_internal.is_subscribed('tco_internal.alert');
COMMENT ON VIEW tco_internal.webhook_doubt IS 'why alerts do not reach the webhook, for tco.report_health';

-- Doubts about converted figures, for tco.report_health.

-- Between currencies of much the same worth, such as the euro and the dollar, a backwards rate is off by less than 30%.
CREATE FUNCTION tco_internal.is_rate_jump(one float8, other float8) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN abs(one - other) > ln(1.3::float8) OR abs(one - other) > 0.07 AND abs(one + other) < abs(one - other) / 4;
COMMENT ON FUNCTION tco_internal.is_rate_jump(float8, float8) IS 'whether the logarithms of two rates are over 30% apart, or about opposite';

/*
 * A rate is compared with those before and after it for the same two currencies, whichever way they were entered. It is
 * doubtful if it jumps from the one before, unless that one is the odd one out. The first is doubtful if the next two agree.
 */
CREATE FUNCTION tco_internal.rate_doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1
BEGIN ATOMIC
	WITH quote AS (
		SELECT on_date, from_currency, to_currency, rate, direction, size, lag(size) OVER pair AS before, lag(size, 2) OVER pair AS before_2,
			lead(size) OVER pair AS after, lead(size, 2) OVER pair AS after_2
		FROM tco.exchange_rate, CAST(CASE WHEN from_currency < to_currency THEN 1 ELSE -1 END AS integer) direction,
			CAST(direction * ln(rate::float8) AS float8) size
		WHERE on_date >= from_date - 3 * tco_internal.rate_age_limit() AND on_date < to_date + 2 * tco_internal.rate_age_limit()
		WINDOW pair AS (PARTITION BY least(from_currency, to_currency), greatest(from_currency, to_currency) ORDER BY on_date, direction)
	)
	SELECT format('exchange rate from %s to %s on %s', from_currency, to_currency, to_char(on_date, 'YYYY-MM-DD')), 'warning',
		format('it is %s, %s the neighboring rate of %s', rate,
			CASE WHEN abs(size + usual) < abs(size - usual) / 4 THEN 'about the inverse of' ELSE 'far from' END,
			trim_scale(round(exp(direction * usual)::numeric, 5 - floor(direction * usual / ln(10))::integer))),
		format('If it is wrong, correct it in tco.exchange_rate. It must be what one %s is worth in %s.', from_currency, to_currency)
	FROM quote, CAST(coalesce(before, after) AS float8) usual
	WHERE on_date >= from_date - tco_internal.rate_age_limit() AND on_date < to_date AND tco_internal.is_rate_jump(size, usual)
		AND CASE WHEN before IS NULL THEN NOT tco_internal.is_rate_jump(after, after_2)
			WHEN before_2 IS NULL THEN tco_internal.is_rate_jump(size, after) IS NOT FALSE
			ELSE tco_internal.is_rate_jump(size, before_2) END;
END;
COMMENT ON FUNCTION tco_internal.rate_doubts(date, date) IS 'exchange rates that look mistyped or backwards';

-- A period that reaches today is that of the view, which names a missing rate however old it is.
CREATE FUNCTION tco_internal.currency_doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 2
BEGIN ATOMIC
	SELECT format('exchange rate from %s to %s', currency, tco_private.reporting_currency()), 'error',
		format('%s is left out of the converted figures, for lack of a rate on %s', tco_internal.money_text(sum(cost), currency),
			CASE count(*) WHEN 1 THEN '' ELSE count(*)::text || ' days from ' || to_char(min(day), 'YYYY-MM-DD') || ' to ' END
				|| to_char(max(day), 'YYYY-MM-DD')),
		format('Call tco.load_exchange_rates(), or insert into tco.exchange_rate. A rate holds for up to %s days after its date.',
			tco_internal.rate_age_limit())
	FROM tco_internal.foreign_day
	WHERE (day >= from_date OR to_date > tco_internal.utc_day(now())) AND day < to_date
		AND tco_private.unconverted(cost, currency, day) <> 0
	GROUP BY currency
	UNION ALL
	SELECT * FROM tco_internal.rate_doubts(from_date, to_date)
	UNION ALL
	SELECT 'reporting currency', 'warning', 'cost is in several currencies and none is chosen, so the reports convert nothing',
		'Set currency in tco.showback_policy.'
	WHERE tco_private.reporting_currency() IS NULL AND EXISTS (SELECT FROM tco.exchange_rate)
		AND EXISTS (SELECT FROM tco_internal.daily_rate WHERE currency IS NOT NULL)
	UNION ALL
	SELECT 'cluster ' || name, 'warning',
		format('it is not compared with renting, for lack of a current rate from %s to %s', tco.currency(quoted_rent), currency),
		'Call tco.load_exchange_rates(), or insert into tco.exchange_rate.'
	FROM tco_internal.cluster_rent
	WHERE rent IS NULL AND quoted_rent IS NOT NULL AND to_date > tco_internal.utc_day(now());
END;
COMMENT ON FUNCTION tco_internal.currency_doubts(date, date) IS 'money that cannot be converted, or only by a doubtful rate';

-- Whatever makes the figures doubtful, each with its fix. close_month() warns of the doubts about its month.

-- Neither this nor its parts are STRICT or have settings. So they are inlined, and a query for errors runs no check that only warns.
CREATE FUNCTION tco_internal.every_doubt(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE PARALLEL RESTRICTED
BEGIN ATOMIC
	SELECT * FROM tco_internal.source_doubts(from_date, to_date)
	UNION ALL
	SELECT * FROM tco_internal.delivery_doubts(from_date, to_date)
	UNION ALL
	SELECT * FROM tco_internal.cost_doubts(from_date, to_date)
	UNION ALL
	SELECT * FROM tco_internal.currency_doubts(from_date, to_date)
	UNION ALL
	SELECT * FROM tco_internal.estate_doubts(from_date, to_date)
	UNION ALL
	SELECT * FROM tco_internal.commitment_doubts(from_date, to_date)
	UNION ALL
	SELECT * FROM tco_internal.team_doubts(from_date, to_date);
END;
COMMENT ON FUNCTION tco_internal.every_doubt(date, date) IS 'the checks of the figures of a period';

CREATE FUNCTION tco_internal.doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED ROWS 10 SET jit = off
BEGIN ATOMIC
	SELECT * FROM tco_internal.every_doubt(from_date, to_date) ORDER BY severity, item;
END;
COMMENT ON FUNCTION tco_internal.doubts(date, date) IS 'all doubts about the figures of a period, errors first';

CREATE FUNCTION tco_internal.first_judged_day() RETURNS date
LANGUAGE sql STABLE PARALLEL RESTRICTED
RETURN (tco_internal.month_of(least(tco_internal.utc_day(now()), upper(tco_internal.ledger_days()) - 1)) - interval '2 months')::date;
COMMENT ON FUNCTION tco_internal.first_judged_day() IS 'the start of the last three months with cost';

-- This is PL/pgSQL because that keeps the plan, which takes longer to make than to run.
CREATE FUNCTION tco_internal.health_errors() RETURNS TABLE (item text, problem text)
LANGUAGE plpgsql STABLE PARALLEL RESTRICTED ROWS 5
SET search_path = pg_catalog, pg_temp SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
	first_day date := tco_internal.first_judged_day();
	end_day date := tco_internal.utc_day(now()) + 1;
BEGIN
	RETURN QUERY SELECT d.item, d.problem FROM tco_internal.every_doubt(first_day, end_day) d WHERE severity = 'error';
END
$$;
COMMENT ON FUNCTION tco_internal.health_errors() IS 'the errors that tco.report_health has after a refresh';

CREATE VIEW tco.report_health WITH (security_barrier) AS
SELECT 'reports' AS item, CASE status WHEN 'never' THEN 'error' ELSE 'warning' END AS severity,
	CASE status WHEN 'never' THEN 'they have never been refreshed' ELSE 'they are older than their inputs' END AS problem,
	'CALL tco.refresh_reports();' || CASE WHEN tco_internal.worker_lacks_slot()
		THEN ' The worker finds no free slot, so raise max_worker_processes.' ELSE '' END AS fix
FROM tco.report_freshness
WHERE source = 'reports' AND status <> 'fresh'
UNION ALL
SELECT * FROM tco_internal.doubts(tco_internal.first_judged_day(), tco_internal.utc_day(now()) + 1) WHERE tco_internal.sees_all_teams()
UNION ALL
SELECT * FROM tco_internal.webhook_doubt WHERE tco_internal.sees_all_teams();
COMMENT ON VIEW tco.report_health IS 'whatever makes the figures of the last three months with cost doubtful, each with its fix';
COMMENT ON COLUMN tco.report_health.item IS 'the source, cluster, commitment, rule or figure';
COMMENT ON COLUMN tco.report_health.severity IS 'error if figures are missing or wrong; warning if they may be';
COMMENT ON COLUMN tco.report_health.problem IS 'what is the matter';
COMMENT ON COLUMN tco.report_health.fix IS 'what to do';

-- Closed months, and the showback that keeps them as they were.

CREATE TABLE tco_internal.closed_month (
	month date PRIMARY KEY,
	closed_at timestamptz NOT NULL,
	closed_by text NOT NULL,
	idle text NOT NULL,
	shared text NOT NULL,
	catalog tco.price_catalog NOT NULL,
	clusters jsonb NOT NULL,
	commitments jsonb NOT NULL,
	team_rules jsonb NOT NULL,
	cloud_clusters jsonb,
	reporting_currency text
);
COMMENT ON TABLE tco_internal.closed_month IS 'each closed month, with what its showback was computed from';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.closed_month', '');

CREATE TABLE tco_internal.closed_entry (
	month date NOT NULL,
	for_month date NOT NULL,
	team text NOT NULL,
	direct_cost numeric,
	idle_cost numeric,
	shared_cost numeric,
	cost numeric,
	currency text,
	unpriced_chip_hours numeric NOT NULL,
	unsized_hours numeric NOT NULL,
	policy text NOT NULL,
	reporting_cost numeric,
	reporting_currency text,
	unconverted_cost numeric,
	is_reallocation boolean NOT NULL DEFAULT false
);
COMMENT ON TABLE tco_internal.closed_entry IS 'the frozen showback of closed months, with the adjustments booked in them';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.closed_entry', '');
ALTER TABLE tco_internal.closed_entry REPLICA IDENTITY FULL;

CREATE VIEW tco.closed_month AS
SELECT month, closed_at, closed_by, catalog, clusters, commitments, team_rules, cloud_clusters FROM tco_internal.closed_month;
COMMENT ON VIEW tco.closed_month IS 'each closed month, with what its showback was computed from';
COMMENT ON COLUMN tco.closed_month.month IS 'its first day';
COMMENT ON COLUMN tco.closed_month.closed_at IS 'when it was closed';
COMMENT ON COLUMN tco.closed_month.closed_by IS 'the role that closed it';
COMMENT ON COLUMN tco.closed_month.catalog IS
	'tco.catalog() at that time; with over 100,000 offers, the part that the ledger uses';
COMMENT ON COLUMN tco.closed_month.clusters IS 'the rows of tco.named_cluster, each with its earlier definitions';
COMMENT ON COLUMN tco.closed_month.commitments IS 'the rows of tco.commitment';
COMMENT ON COLUMN tco.closed_month.team_rules IS 'the rows of tco.team_rule';
COMMENT ON COLUMN tco.closed_month.cloud_clusters IS 'the rows of tco.cloud_cluster';

CREATE FUNCTION tco_internal.policy_of(month date) RETURNS TABLE (idle text, shared text)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1
BEGIN ATOMIC
	SELECT coalesce(c.idle, p.idle), coalesce(c.shared, p.shared)
	FROM tco_internal.current_policy p LEFT JOIN tco_internal.closed_month c ON c.month = policy_of.month;
END;
COMMENT ON FUNCTION tco_internal.policy_of(date) IS 'the showback policy that a month was closed with, or else the current one';

CREATE VIEW tco_internal.team_part AS
SELECT month, currency, team, sum(cost) AS cost, sum(idle_cost) AS idle_cost, sum(unpriced_chip_hours) AS unpriced_chip_hours,
	sum(unsized_hours) AS unsized_hours, NULL::text AS pool_key, 0::numeric AS unheld_cost, 0::numeric AS held_chip_hours
FROM tco_internal.daily_cost
GROUP BY month, currency, team;
COMMENT ON VIEW tco_internal.team_part IS 'the rows of tco.showback_part that have a team''s spend';

CREATE VIEW tco_internal.pool_part AS
SELECT tco_internal.month_of(day) AS month, currency, team, 0::numeric AS cost, 0::numeric AS idle_cost,
	0::numeric AS unpriced_chip_hours, 0::numeric AS unsized_hours, idle_pool AS pool_key,
	sum(unallocated_cost + down_cost) AS unheld_cost, sum(held_chip_hours) AS held_chip_hours
FROM tco_internal.daily_use
WHERE idle_pool IS NOT NULL AND currency IS NOT NULL
GROUP BY 1, currency, team, idle_pool;
COMMENT ON VIEW tco_internal.pool_part IS 'the rows of tco.showback_part that only policy pool needs';

-- A closed month keeps its policy: choosing another one later is no correction.
CREATE VIEW tco_internal.live_showback AS
SELECT c.*
FROM (
	SELECT month, currency, array_agg(
		(team, cost, idle_cost, unpriced_chip_hours, unsized_hours, pool_key, unheld_cost, held_chip_hours)::tco_internal.team_total) AS totals
	FROM (
		TABLE tco_internal.team_part
		UNION ALL
		SELECT * FROM tco_internal.pool_part
		WHERE EXISTS (SELECT FROM tco_internal.current_policy WHERE idle = 'pool' UNION ALL SELECT FROM tco_internal.closed_month WHERE idle = 'pool')) p
	GROUP BY month, currency
) m
LEFT JOIN tco_internal.closed_month closed USING (month)
CROSS JOIN tco_internal.current_policy p
CROSS JOIN tco_internal.apply_policy(
	month, m.currency, m.totals, coalesce(closed.idle, p.idle), coalesce(closed.shared, p.shared)) c;
COMMENT ON VIEW tco_internal.live_showback IS 'every month''s showback as it would be computed now';

-- Showback over several servers. Their own showbacks cannot be added up, since each is rounded and spread over its own teams.

CREATE VIEW tco.showback_part AS
TABLE tco_internal.team_part UNION ALL TABLE tco_internal.pool_part;
COMMENT ON VIEW tco.showback_part IS 'the exact monthly sums that showback is computed from, for combine_showback()';
COMMENT ON COLUMN tco.showback_part.month IS 'the first day of the month of use';
COMMENT ON COLUMN tco.showback_part.currency IS 'of the costs';
COMMENT ON COLUMN tco.showback_part.team IS 'a team, (unowned), (idle) or (shared)';
COMMENT ON COLUMN tco.showback_part.cost IS 'its spend before any policy, not rounded to cents; 0 in a row of a pool';
COMMENT ON COLUMN tco.showback_part.idle_cost IS 'the part of cost that was idle, unallocated or down';
COMMENT ON COLUMN tco.showback_part.unpriced_chip_hours IS 'use that cost leaves out';
COMMENT ON COLUMN tco.showback_part.unsized_hours IS 'hours in which a TPU of unknown size ran; they are in no cost';
COMMENT ON COLUMN tco.showback_part.pool_key IS 'in a row of a pool, a text that identifies the pool; else NULL';
COMMENT ON COLUMN tco.showback_part.unheld_cost IS 'the pool''s unallocated and down cost that is in this team''s spend';
COMMENT ON COLUMN tco.showback_part.held_chip_hours IS 'how much of the pool the team held';

CREATE FUNCTION tco.combine_showback(parts regclass, options jsonb = '{}') RETURNS SETOF tco.showback_result
LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
	RETURN QUERY EXECUTE format($q$
		SELECT c.*
		FROM (
			SELECT month, currency, array_agg(
				(team, cost, idle_cost, unpriced_chip_hours, unsized_hours, pool_key, unheld_cost, held_chip_hours)::tco_internal.team_total)
			FROM %s GROUP BY month, currency
		) m (month, currency, totals), tco_internal.apply_policy(m.month, m.currency, m.totals, $1, $2) c
		ORDER BY c.month, c.currency, c.team COLLATE "C"$q$, parts)
	USING
		tco_internal.idle_policy(coalesce(tco_internal.option_text(options, '{idle, shared}', 'idle'),
			(SELECT idle FROM tco_internal.current_policy))),
		tco_internal.shared_policy(coalesce(tco_internal.option_text(options, '{idle, shared}', 'shared'),
			(SELECT shared FROM tco_internal.current_policy)));
END
$$;
COMMENT ON FUNCTION tco.combine_showback(regclass, jsonb) IS
	'one showback from a table or view that has the rows of tco.showback_part of several servers';

-- The entries of tco.report_showback: those that are booked, and what is true now less those.

/*
 * Each currency's showback is converted by itself, so that a row's two amounts belong together. But a team's total must be that of
 * showback() with the option currency, which applies the policy to all currencies at once. Where the policy spreads cost over teams,
 * the difference is a reallocation. Otherwise it is a cent of rounding, and goes to one of the team's rows.
 *
 * A row in the target currency is worth its cost. That is left to the caller, and only the rounding is returned for it.
 */
CREATE FUNCTION tco_internal.convert_showback(
	month date, original_currencies text[], are_converted boolean[], totals tco_internal.team_total[], target text, idle text, shared text)
RETURNS TABLE (team text, currency text, reporting_cost numeric, unconverted_cost numeric, is_reallocation boolean, policy text)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 5 SET jit = off
BEGIN ATOMIC
	WITH part AS MATERIALIZED (
		SELECT c.team, t.original_currency, t.is_converted, c.cost, c.policy
		FROM (
			SELECT original_currency, is_converted, array_agg(total) AS totals
			FROM (SELECT unnest(original_currencies), unnest(are_converted), unnest(totals)) u (original_currency, is_converted, total)
			GROUP BY GROUPING SETS ((original_currency, is_converted), (is_converted))
			HAVING original_currency IS NOT NULL OR is_converted) t,
		tco_internal.apply_policy(month, target, t.totals, idle, shared) c
	)
	SELECT team, original_currency, CASE WHEN is_converted THEN cost ELSE 0 END, CASE WHEN is_converted THEN 0 ELSE cost END, false, policy
	FROM part WHERE original_currency <> target
	UNION ALL
	SELECT team, coalesce(min(original_currency) FILTER (WHERE original_currency <> target AND NOT spreads), target),
		sum(CASE WHEN original_currency IS NULL THEN cost ELSE -cost END), 0, spreads, policy
	FROM part, LATERAL (SELECT ARRAY[idle, shared] && '{proportional, even}') s (spreads)
	WHERE is_converted
	GROUP BY team, spreads, policy;
END;
COMMENT ON FUNCTION tco_internal.convert_showback(date, text[], boolean[], tco_internal.team_total[], text, text, text) IS
	'what converting adds to the rows of one month of showback; each total is converted already, or has no rate';

CREATE VIEW tco_internal.live_conversion AS
WITH foreign_month AS MATERIALIZED (
	SELECT month, coalesce(closed.idle, p.idle) AS idle, coalesce(closed.shared, p.shared) AS shared, tco_private.reporting_currency() AS target
	FROM (SELECT DISTINCT month FROM tco_internal.foreign_day) m
	LEFT JOIN tco_internal.closed_month closed USING (month), tco_internal.current_policy p
)
SELECT month, c.*
FROM foreign_month m,
LATERAL (
	SELECT array_agg(currency) AS currencies, array_agg(is_converted) AS are_converted,
		array_agg((team, cost, idle_cost, 0, 0, pool, unheld, held)::tco_internal.team_total) AS totals
	FROM (
		SELECT currency, tco_private.converted(0, currency, day) IS NOT NULL, team,
			tco_internal.converted_sum(sum(tco_private.converted(cost, currency, day)), sum(cost), currency, target),
			tco_internal.converted_sum(sum(tco_private.converted(idle_cost, currency, day)), sum(idle_cost), currency, target), NULL, 0, 0
		FROM tco_internal.daily_cost
		WHERE day >= m.month AND day < (m.month + interval '1 month')::date AND currency IS NOT NULL
		GROUP BY 1, 2, team
		UNION ALL
		SELECT currency, tco_private.converted(0, currency, day) IS NOT NULL, team, 0, 0, idle_pool || currency,
			tco_internal.converted_sum(sum(tco_private.converted(unallocated_cost + down_cost, currency, day)),
				sum(unallocated_cost + down_cost), currency, target),
			sum(held_chip_hours)
		FROM tco_internal.daily_use
		WHERE day >= m.month AND day < (m.month + interval '1 month')::date AND currency IS NOT NULL AND idle_pool IS NOT NULL AND m.idle = 'pool'
		GROUP BY 1, 2, team, idle_pool) d (currency, is_converted, team, cost, idle_cost, pool, unheld, held)) t,
tco_internal.convert_showback(month, t.currencies, t.are_converted, t.totals, m.target, m.idle, m.shared) c;
COMMENT ON VIEW tco_internal.live_conversion IS 'convert_showback() for every month that has cost in another currency than the reporting one';

CREATE VIEW tco_internal.live_entry AS
SELECT month AS for_month, team, sum(direct_cost) AS direct_cost, sum(idle_cost) AS idle_cost, sum(shared_cost) AS shared_cost,
	sum(cost) AS cost, currency, sum(unpriced_chip_hours) AS unpriced_chip_hours, sum(unsized_hours) AS unsized_hours, min(policy) AS policy,
	sum(reporting_cost) AS reporting_cost, sum(unconverted_cost) AS unconverted_cost, is_reallocation
FROM (
	SELECT month, team, direct_cost, idle_cost, shared_cost, cost, s.currency, unpriced_chip_hours, unsized_hours, policy,
		CASE WHEN s.currency = r.currency THEN cost ELSE cost * 0 END AS reporting_cost,
		CASE WHEN r.currency IS NULL THEN cost ELSE cost * 0 END AS unconverted_cost, false AS is_reallocation
	FROM tco_internal.live_showback s, tco_internal.reporting r
	UNION ALL
	SELECT month, team, 0.00, 0.00, 0.00, 0.00, currency, 0, 0, policy, reporting_cost, unconverted_cost, is_reallocation
	FROM tco_internal.live_conversion WHERE reporting_cost <> 0 OR unconverted_cost <> 0) e
GROUP BY month, team, currency, is_reallocation;
COMMENT ON VIEW tco_internal.live_entry IS 'live_showback with its converted amounts';

/*
 * An entry that was booked in another reporting currency, or in none, is restated. Its days were not stored, so it takes
 * the conversion of the month as it is now, and whatever has been corrected since counts at the rate of the month's last day.
 */
CREATE FUNCTION tco_internal.restate(cost numeric, currency text, month date)
RETURNS TABLE (reporting_cost numeric, unconverted_cost numeric)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1
BEGIN ATOMIC
	SELECT coalesce(round(tco_private.converted(cost, currency, (month + interval '1 month')::date - 1), 2), cost * 0),
		round(tco_private.unconverted(cost, currency, (month + interval '1 month')::date - 1), 2);
END;
COMMENT ON FUNCTION tco_internal.restate(numeric, text, date) IS 'an amount of showback at the rate of the last day of its month';

CREATE VIEW tco_internal.showback_entry AS
WITH live AS MATERIALIZED (
	TABLE tco_internal.live_entry
), booked AS NOT MATERIALIZED (
	SELECT month, for_month, team, direct_cost, idle_cost, shared_cost, cost, currency, unpriced_chip_hours, unsized_hours, policy,
		reporting_cost, unconverted_cost, is_reallocation
	FROM tco_internal.closed_entry WHERE reporting_currency = tco_private.reporting_currency()
	UNION ALL
	SELECT e.month, e.for_month, e.team, e.direct_cost, e.idle_cost, e.shared_cost, e.cost, e.currency, e.unpriced_chip_hours, e.unsized_hours,
		e.policy, was.reporting_cost + coalesce(l.reporting_cost - now.reporting_cost, 0),
		was.unconverted_cost + coalesce(l.unconverted_cost - now.unconverted_cost, 0), false
	FROM tco_internal.closed_entry e
	LEFT JOIN live l ON (l.for_month, l.for_month, l.team, l.currency) = (e.month, e.for_month, e.team, e.currency) AND NOT l.is_reallocation,
		tco_internal.restate(e.cost, e.currency, e.for_month) was, tco_internal.restate(l.cost, e.currency, e.for_month) now
	WHERE (e.reporting_currency = tco_private.reporting_currency()) IS NOT TRUE AND NOT e.is_reallocation
		AND (e.direct_cost <> 0 OR e.idle_cost <> 0 OR e.shared_cost <> 0 OR e.unpriced_chip_hours <> 0 OR e.unsized_hours <> 0)
	UNION ALL
	SELECT c.month, l.*
	FROM tco_internal.closed_month c JOIN live l ON l.for_month = c.month AND l.is_reallocation
	WHERE c.reporting_currency IS DISTINCT FROM tco_private.reporting_currency()
)
SELECT *, true AS is_closed FROM booked
UNION ALL
SELECT CASE WHEN c.month IS NULL THEN e.for_month
		ELSE (SELECT (max(month) + interval '1 month')::date FROM tco_internal.closed_month) END,
	e.*, false
FROM (
	SELECT for_month, team, sum(sign * direct_cost) AS direct_cost, sum(sign * idle_cost) AS idle_cost,
		sum(sign * shared_cost) AS shared_cost, sum(sign * cost) AS cost, currency,
		sum(sign * unpriced_chip_hours) AS unpriced_chip_hours, sum(sign * unsized_hours) AS unsized_hours, min(policy) AS policy,
		sum(sign * reporting_cost) AS reporting_cost, sum(sign * unconverted_cost) AS unconverted_cost, is_reallocation
	FROM (SELECT 1 AS sign, NULL::date AS month, * FROM live UNION ALL SELECT -1, * FROM booked) s
	GROUP BY for_month, team, currency, is_reallocation
) e
LEFT JOIN tco_internal.closed_month c ON c.month = e.for_month
WHERE direct_cost <> 0 OR idle_cost <> 0 OR shared_cost <> 0 OR unpriced_chip_hours <> 0 OR unsized_hours <> 0
	OR reporting_cost <> 0 OR unconverted_cost <> 0;
COMMENT ON VIEW tco_internal.showback_entry IS 'the booked entries, and the open ones: an open month''s whole cost, or a closed one''s corrections';

CREATE VIEW tco_internal.open_entry AS
SELECT month, for_month, team, direct_cost, idle_cost, shared_cost, cost, currency, unpriced_chip_hours, unsized_hours, policy,
	reporting_cost, tco_private.reporting_currency() AS reporting_currency, unconverted_cost, is_reallocation
FROM tco_internal.showback_entry WHERE NOT is_closed;
COMMENT ON VIEW tco_internal.open_entry IS 'the showback that is not frozen yet, as a close stores it';

CREATE VIEW tco.report_showback WITH (security_barrier) AS
SELECT month, team, CASE WHEN is_reallocation THEN 'reallocation' WHEN for_month = month THEN 'charge' ELSE 'adjustment' END AS entry, for_month,
	direct_cost, idle_cost, shared_cost, cost, currency, unpriced_chip_hours, unsized_hours, policy, is_closed,
	CASE WHEN reporting_cost <> 0 OR unconverted_cost = 0 THEN reporting_cost END AS reporting_cost,
	tco_private.reporting_currency() AS reporting_currency, unconverted_cost
FROM tco_internal.showback_entry
WHERE tco_internal.sees_team(team);
COMMENT ON VIEW tco.report_showback IS 'cost by team and month, to the cent; closed months never change';
COMMENT ON COLUMN tco.report_showback.month IS 'the first day of the month that it is booked in';
COMMENT ON COLUMN tco.report_showback.team IS 'a team, (unowned), (idle) or (shared)';
COMMENT ON COLUMN tco.report_showback.entry IS
	'charge; adjustment, for a correction to a closed month; or reallocation, which spreads converted idle and shared cost across currencies';
COMMENT ON COLUMN tco.report_showback.for_month IS 'the month whose use it is for';
COMMENT ON COLUMN tco.report_showback.direct_cost IS 'the team''s own use';
COMMENT ON COLUMN tco.report_showback.idle_cost IS 'idle, unallocated and down time that it bears';
COMMENT ON COLUMN tco.report_showback.shared_cost IS 'shared cost that it bears';
COMMENT ON COLUMN tco.report_showback.cost IS 'the sum of those three; NULL in a row of use that has no price';
COMMENT ON COLUMN tco.report_showback.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_showback.unpriced_chip_hours IS 'use that cost leaves out';
COMMENT ON COLUMN tco.report_showback.unsized_hours IS
	'hours in which a TPU of unknown size ran, for each TPU and plan; they are in no cost';
COMMENT ON COLUMN tco.report_showback.policy IS 'who bears idle and shared cost';
COMMENT ON COLUMN tco.report_showback.is_closed IS 'whether the row is frozen';
COMMENT ON COLUMN tco.report_showback.reporting_cost IS 'The cost in the reporting currency, each day at its own rate.';
COMMENT ON COLUMN tco.report_showback.reporting_currency IS 'The currency of tco.showback_policy, or else the only one that has cost.';
COMMENT ON COLUMN tco.report_showback.unconverted_cost IS 'The part of cost that reporting_cost leaves out because it has no rate.';

-- Closing a month, and opening it again.

CREATE FUNCTION tco_internal.months_to_book(month date) RETURNS SETOF date
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT months_to_book.month
	UNION
	SELECT c.month FROM tco_internal.closed_month c
	WHERE months_to_book.month = (SELECT max(l.month) + interval '1 month' FROM tco_internal.closed_month l)
	ORDER BY 1 DESC;
END;
COMMENT ON FUNCTION tco_internal.months_to_book(date) IS 'a month, and the closed months whose corrections it would book, newest first';

CREATE FUNCTION tco_internal.month_record(month date) RETURNS SETOF tco_internal.closed_month
LANGUAGE sql STABLE STRICT PARALLEL SAFE SET timezone = 'UTC' SET intervalstyle = postgres
BEGIN ATOMIC
	SELECT month, now(), session_user, p.idle, p.shared,
		CASE WHEN (SELECT count(*) FROM tco.offer WHERE lower(catalog COLLATE "C") IN ('default', 'fetched')) <= 100000
			THEN tco.catalog() ELSE tco_internal.estate_catalog() END,
		(SELECT coalesce(jsonb_agg(to_jsonb(c) || jsonb_build_object('definition', c.definition::jsonb, 'earlier', ARRAY(
				SELECT jsonb_build_object('to_date', e.to_date, 'definition', e.definition::jsonb)
				FROM tco_internal.earlier_cluster e WHERE e.name = c.name ORDER BY e.to_date)) ORDER BY c.name), '[]')
			FROM tco.named_cluster c),
		(SELECT coalesce(jsonb_agg(c ORDER BY c.name), '[]') FROM tco.commitment c),
		(SELECT coalesce(jsonb_agg(r ORDER BY r.priority), '[]') FROM tco.team_rule r),
		(SELECT coalesce(jsonb_agg(c ORDER BY c.name), '[]') FROM tco.cloud_cluster c),
		tco_private.reporting_currency()
	FROM tco_internal.current_policy p;
END;
COMMENT ON FUNCTION tco_internal.month_record(date) IS 'the row of tco.closed_month for a month that is closed now';

CREATE FUNCTION tco_internal.freeze_month(month date) RETURNS text
	AS 'MODULE_PATHNAME', 'tco_freeze_month' LANGUAGE C VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION tco_internal.freeze_month(date) IS
	'refresh a month and store its showback, under one snapshot; returns the months whose corrections it left';

CREATE FUNCTION tco_internal.check_month(month date) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN CASE WHEN isfinite(month) AND month = tco_internal.month_of(month) THEN true
	ELSE tco_internal.refuse('month', 'the first day of a month', month::text, 'Write it as in 2026-01-01.') END;
COMMENT ON FUNCTION tco_internal.check_month(date) IS 'true, or an error for a date that does not start a month';

CREATE FUNCTION tco.close_month(month date) RETURNS SETOF tco.report_showback
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' SET intervalstyle = postgres SET jit = off AS $$
#variable_conflict use_variable
DECLARE
	left_out date[];
	doubt record;
BEGIN
	IF tco_internal.check_month(month) AND month + interval '1 month' > now() THEN
		PERFORM tco_internal.refuse('month', 'one that has ended', month::text, 'Months end at midnight UTC.');
	END IF;
	PERFORM tco_internal.refuse_subscribed('tco_internal.closed_month', 'tco_internal.closed_entry', 'tco_internal.closed_rate'),
		tco_internal.claim_reports();
	IF EXISTS (SELECT FROM tco_internal.closed_month c WHERE c.month = month) THEN
		RAISE object_not_in_prerequisite_state USING MESSAGE = format('month %s is closed already', to_char(month, 'YYYY-MM')),
			HINT = 'Corrections to it appear in tco.report_showback as adjustments. tco.reopen_month() undoes the close.';
	END IF;

	left_out := tco_internal.freeze_month(month);
	PERFORM tco_internal.expire_days();
	IF left_out <> '{}' THEN
		RAISE WARNING USING
			MESSAGE = format('any corrections to %s are left for the next month, because their reports are out of date',
				(SELECT string_agg(to_char(m, 'YYYY-MM'), ', ') FROM unnest(left_out) m)),
			HINT = 'To book them in this month, reopen it, call tco.refresh_reports(), and close it again.';
	END IF;
	FOR doubt IN SELECT * FROM tco_internal.doubts(month, (month + interval '1 month')::date) LOOP
		RAISE WARNING USING MESSAGE = doubt.item || ': ' || doubt.problem, HINT = doubt.fix;
	END LOOP;
	RETURN QUERY SELECT * FROM tco.report_showback r WHERE r.month = month AND r.is_closed ORDER BY r.currency, r.for_month, r.team, r.entry;
END
$$;
COMMENT ON FUNCTION tco.close_month(date) IS 'freeze a month''s showback and return it, with a warning for each doubt about its figures';

CREATE FUNCTION tco.reopen_month(month date) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
BEGIN
	PERFORM tco_internal.check_month(month);
	PERFORM tco_internal.refuse_subscribed('tco_internal.closed_month', 'tco_internal.closed_entry', 'tco_internal.closed_rate'),
		tco_internal.claim_reports();
	DELETE FROM tco_internal.closed_month c WHERE c.month = month;
	IF NOT FOUND THEN
		RAISE object_not_in_prerequisite_state USING MESSAGE = format('month %s is not closed', to_char(month, 'YYYY-MM')),
			HINT = 'The view tco.closed_month lists those that are.';
	END IF;
	DELETE FROM tco_internal.closed_entry e WHERE e.month = month;
	DELETE FROM tco_internal.closed_rate r WHERE r.month = month;
END
$$;
COMMENT ON FUNCTION tco.reopen_month(date) IS 'undo close_month(); what later months have booked for this one stays booked';

CREATE FUNCTION tco_internal.keep_late_rates() RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT count(tco_internal.keep_rates(month))
	FROM (
		SELECT month FROM tco_internal.foreign_day JOIN tco_internal.closed_month USING (month)
		GROUP BY month HAVING NOT bool_and(tco_private.is_rate_kept(currency, day))) m
	WHERE NOT tco_internal.is_subscribed('tco_internal.closed_rate');
END;
COMMENT ON FUNCTION tco_internal.keep_late_rates() IS 'let closed months also keep the rates that they lacked, now that those have come';

-- Loading files into tco.exchange_rate. src/import/rates/exchange_rates.c reads their rows.

CREATE TYPE tco.load_exchange_rates_result AS (
	rates numeric,
	new_rates numeric,
	changed_rates numeric,
	first_day date,
	last_day date,
	notes text
);
COMMENT ON TYPE tco.load_exchange_rates_result IS 'What load_exchange_rates() read and stored.';
COMMENT ON COLUMN tco.load_exchange_rates_result.rates IS 'How many rates the file has.';
COMMENT ON COLUMN tco.load_exchange_rates_result.new_rates IS 'How many of them were not in tco.exchange_rate.';
COMMENT ON COLUMN tco.load_exchange_rates_result.changed_rates IS 'How many replaced a different rate for the same day and pair.';
COMMENT ON COLUMN tco.load_exchange_rates_result.first_day IS 'The date of the earliest rate in the file.';
COMMENT ON COLUMN tco.load_exchange_rates_result.last_day IS 'The date of the latest.';
COMMENT ON COLUMN tco.load_exchange_rates_result.notes IS 'What the load assumed or skipped.';

CREATE TYPE tco_internal.rate_line AS (file text, line bigint, on_date date, from_currency text, to_currency text, rate numeric, notes text);
COMMENT ON TYPE tco_internal.rate_line IS 'a row of read_exchange_rates()';

CREATE FUNCTION tco_internal.read_exchange_rates(path text, options jsonb) RETURNS SETOF tco_internal.rate_line
	AS 'MODULE_PATHNAME', 'tco_read_exchange_rates' LANGUAGE C VOLATILE PARALLEL UNSAFE ROWS 10000;
COMMENT ON FUNCTION tco_internal.read_exchange_rates(text, jsonb) IS 'the rates in a file on the server, and then a row of notes';

CREATE FUNCTION tco_internal.read_exchange_rates(path oid, options jsonb) RETURNS SETOF tco_internal.rate_line
	AS 'MODULE_PATHNAME', 'tco_read_exchange_rates' LANGUAGE C VOLATILE PARALLEL UNSAFE ROWS 10000;
COMMENT ON FUNCTION tco_internal.read_exchange_rates(oid, jsonb) IS 'the same for a large object';

-- The file is read by a short statement of its own, since an error's context quotes the statement. One of the paths is NULL.
CREATE FUNCTION tco_internal.store_exchange_rates(path text, object oid, options jsonb) RETURNS tco.load_exchange_rates_result
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	lines tco_internal.rate_line[];
	loaded record;
BEGIN
	IF path IS NULL THEN
		lines := ARRAY(SELECT r FROM tco_internal.read_exchange_rates(object, options) r);
	ELSE
		lines := ARRAY(SELECT r FROM tco_internal.read_exchange_rates(path, options) r);
	END IF;

	-- This keeps out other loads, and lets plain inserts in.
	LOCK TABLE tco.exchange_rate IN SHARE UPDATE EXCLUSIVE MODE;
	WITH line AS MATERIALIZED (
		SELECT * FROM unnest(lines)
	), quote AS MATERIALIZED (
		SELECT on_date, from_currency, to_currency, l.rate, old.rate AS old_rate, l.other_rate, l.place
		FROM (
			SELECT on_date, from_currency, to_currency, min(rate) AS rate, nullif(max(rate), min(rate)) AS other_rate,
				CASE WHEN min(rate) < max(rate) THEN format('%s, lines %s and %s', min(file), min(line), max(line)) END AS place
			FROM line WHERE rate IS NOT NULL GROUP BY 1, 2, 3) l
		LEFT JOIN tco.exchange_rate old USING (on_date, from_currency, to_currency)
	), stored AS (
		INSERT INTO tco.exchange_rate
		SELECT on_date, from_currency, to_currency, rate FROM quote WHERE rate IS DISTINCT FROM old_rate
		ON CONFLICT (on_date, from_currency, to_currency) DO UPDATE SET rate = excluded.rate
	)
	SELECT count(*) AS rates, count(*) - count(old_rate) AS added, count(*) FILTER (WHERE rate <> old_rate) AS changed,
		min(on_date) AS first_day, max(on_date) AS last_day, (SELECT min(notes) FROM line) AS notes,
		min(format('%s: %s to %s on %s has two rates, %s and %s', place, from_currency, to_currency, to_char(on_date, 'YYYY-MM-DD'), rate, other_rate))
			FILTER (WHERE other_rate IS NOT NULL) AS conflict,
		bool_or(rate <> old_rate AND tco_internal.month_of(on_date) IN (SELECT month FROM tco_internal.closed_month)) AS touches_closed
	INTO loaded FROM quote;

	IF loaded.conflict IS NOT NULL THEN
		RAISE unique_violation USING MESSAGE = loaded.conflict, HINT = 'Keep one rate for each day and pair, such as the average or the closing one.';
	END IF;
	RETURN ROW(loaded.rates, loaded.added, loaded.changed, loaded.first_day, loaded.last_day, nullif(concat_ws('; ', loaded.notes,
		CASE WHEN loaded.touches_closed THEN 'closed months keep their earlier rates' END), ''))::tco.load_exchange_rates_result;
END
$$;
COMMENT ON FUNCTION tco_internal.store_exchange_rates(text, oid, jsonb) IS 'add or replace the rates that a file or a large object holds';

CREATE FUNCTION tco.load_exchange_rates(path text, options jsonb = '{}') RETURNS tco.load_exchange_rates_result
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
RETURN tco_internal.store_exchange_rates(path, NULL, options);
COMMENT ON FUNCTION tco.load_exchange_rates(text, jsonb) IS
	'Loads exchange rates from a sheet on the server, or from the European Central Bank''s CSV or zip file. '
	'The options from_currency and to_currency name a side that the file leaves out. '
	'The options date_order, decimal_mark, delimiter and encoding say how it is written.';

CREATE FUNCTION tco.load_exchange_rates(path oid, options jsonb = '{}') RETURNS tco.load_exchange_rates_result
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
RETURN tco_internal.store_exchange_rates(NULL, path, options);
COMMENT ON FUNCTION tco.load_exchange_rates(oid, jsonb) IS 'Loads exchange rates from a large object, with the same options.';

-- Why one period cost more or less than another. Days whose rollups are stale are costed from the raw rows.

CREATE TYPE tco.explain_change_result AS (
	team text,
	provider text,
	project text,
	service text,
	accelerator text,
	change numeric,
	currency text,
	earlier_cost numeric,
	later_cost numeric
);
COMMENT ON TYPE tco.explain_change_result IS 'a row of explain_change()';
COMMENT ON COLUMN tco.explain_change_result.team IS 'a team, (unowned), (idle) or (shared)';
COMMENT ON COLUMN tco.explain_change_result.provider IS 'gcp, aws, azure, another provider, or owned';
COMMENT ON COLUMN tco.explain_change_result.project IS 'the project, account or subscription, if there is one';
COMMENT ON COLUMN tco.explain_change_result.service IS
	'as the bill names it; (allocation) for idle and shared cost that the showback policy moves; (rounding) for a cent that nothing else explains';
COMMENT ON COLUMN tco.explain_change_result.accelerator IS 'the kind of chip, if there is one';
COMMENT ON COLUMN tco.explain_change_result.change IS 'the later cost less the earlier, rounded to cents so that a team''s rows add up to its change in showback()';
COMMENT ON COLUMN tco.explain_change_result.currency IS 'of the costs';
COMMENT ON COLUMN tco.explain_change_result.earlier_cost IS 'in the earlier period, to the nearest cent';
COMMENT ON COLUMN tco.explain_change_result.later_cost IS 'in the later period, to the nearest cent';

CREATE FUNCTION tco_internal.service_totals_on(day date)
RETURNS TABLE (currency text, team text, provider text, project text, service text, accelerator text, cost numeric)
	AS 'MODULE_PATHNAME', 'tco_service_totals_on' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SET jit = off ROWS 100;
COMMENT ON FUNCTION tco_internal.service_totals_on(date) IS 'a UTC day of all priced spend, as daily_service would have it';

CREATE FUNCTION tco_internal.service_costs(period daterange, stale date[], only_team text, target text)
RETURNS TABLE (currency text, team text, provider text, project text, service text, accelerator text, cost numeric)
LANGUAGE sql STABLE PARALLEL RESTRICTED
BEGIN ATOMIC
	SELECT CASE WHEN converted IS NULL THEN currency ELSE target END, team, provider, project, service, accelerator, coalesce(converted, cost)
	FROM (
		SELECT CASE WHEN currency <> target THEN day END AS day, currency, team, provider, project, service, accelerator, sum(cost) AS cost
		FROM (
			SELECT day, currency, team, provider, project, service, accelerator, cost FROM tco_internal.daily_service
			WHERE day >= lower(period) AND day < upper(period) AND day <> ALL (stale)
			UNION ALL
			SELECT day, t.* FROM (SELECT day FROM unnest(stale) day WHERE day <@ period) s, tco_internal.service_totals_on(day) t) d
		WHERE only_team IS NULL OR team = only_team
		GROUP BY 1, 2, 3, 4, 5, 6, 7) s,
		LATERAL (SELECT tco_private.convert(cost, currency, target, day)) c (converted);
END;
COMMENT ON FUNCTION tco_internal.service_costs(daterange, date[], text, text) IS
	'a period''s exact spend by service, in a target currency where there is a rate';

CREATE FUNCTION tco_internal.rolled_showback(period daterange, stale date[], target text, idle text, shared text)
RETURNS SETOF tco.showback_result
LANGUAGE sql STABLE PARALLEL RESTRICTED
BEGIN ATOMIC
	WITH part AS (
		SELECT day, currency, team, cost, idle_cost, unpriced_chip_hours AS unpriced, unsized_hours AS unsized,
			NULL AS pool, 0 AS unheld, 0 AS held
		FROM tco_internal.daily_cost WHERE day >= lower(period) AND day < upper(period) AND day <> ALL (stale)
		UNION ALL
		SELECT day, currency, team, 0, 0, 0, 0, idle_pool, unallocated_cost + down_cost, held_chip_hours
		FROM tco_internal.daily_use
		WHERE (idle = 'pool' OR idle IS NULL AND 'pool' IN (SELECT p.idle FROM tco_internal.current_policy p UNION SELECT c.idle FROM tco_internal.closed_month c))
			AND day >= lower(period) AND day < upper(period) AND day <> ALL (stale) AND idle_pool IS NOT NULL AND currency IS NOT NULL
		UNION ALL
		SELECT day, t.* FROM (SELECT day FROM unnest(stale) day WHERE day <@ period) s, tco_internal.team_totals_on(day) t
	), total AS (
		SELECT tco_internal.month_of(day) AS month, CASE WHEN currency <> target THEN day END AS day, currency,
			(team, sum(cost), sum(idle_cost), sum(unpriced), sum(unsized), pool, sum(unheld), sum(held))::tco_internal.team_total AS total
		FROM part GROUP BY 1, 2, currency, team, pool
	)
	SELECT c.*
	FROM (SELECT month, array_agg(day) AS days, array_agg(currency) AS currencies, array_agg(total) AS totals FROM total GROUP BY month) m,
		LATERAL (
			SELECT currency, array_agg(total) AS totals
			FROM tco_internal.convert_totals(m.days, m.currencies, m.totals, target) GROUP BY currency) x,
		tco_internal.policy_of(m.month) p,
		tco_internal.apply_policy(m.month, x.currency, x.totals, coalesce(rolled_showback.idle, p.idle), coalesce(rolled_showback.shared, p.shared)) c;
END;
COMMENT ON FUNCTION tco_internal.rolled_showback(daterange, date[], text, text, text) IS
	'the rows of showback(), from the rollups where they are current; a NULL policy is each month''s own';

-- An estimate has no service until its bill comes. It takes the one service that billed such chips, or settling would look like a change.
CREATE FUNCTION tco_internal.cost_drivers(earlier daterange, later daterange, stale date[], only_team text, target text)
RETURNS SETOF tco.explain_change_result
LANGUAGE sql STABLE PARALLEL RESTRICTED
BEGIN ATOMIC
	SELECT team, provider, project, known_service, accelerator, sum(later_cost - earlier_cost), currency, sum(earlier_cost), sum(later_cost)
	FROM (
		SELECT *, coalesce(service,
			CASE WHEN accelerator IS NOT NULL AND min(service) OVER chips = max(service) OVER chips THEN min(service) OVER chips END) AS known_service
		FROM (
			SELECT *, cost AS earlier_cost, 0 AS later_cost FROM tco_internal.service_costs(earlier, stale, only_team, target)
			UNION ALL
			SELECT *, 0, cost FROM tco_internal.service_costs(later, stale, only_team, target)) c
		WINDOW chips AS (PARTITION BY team, provider, project, accelerator)) n
	GROUP BY team, provider, project, known_service, accelerator, currency;
END;
COMMENT ON FUNCTION tco_internal.cost_drivers(daterange, daterange, date[], text, text) IS 'the exact change of each service, before any policy';

/*
 * What showback has beyond a team's own spend is moved there by the policy, unless it is no more than rounding. The changes
 * are rounded along a running total, and the last takes the cent by which showback may still differ. Whole cents stay as they are.
 */
CREATE FUNCTION tco_internal.match_showback(
	drivers tco.explain_change_result[], earlier tco.showback_result[], later tco.showback_result[])
RETURNS SETOF tco.explain_change_result
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
	WITH team AS (
		SELECT team, currency, sum(shown) AS shown, sum(earlier_cost) AS earlier_cost, sum(later_cost) AS later_cost, bool_or(has_fractions) AS has_fractions,
			abs(sum(later_cost - earlier_cost)) > 0.02 * count(month) AS is_moved
		FROM (
			SELECT team, currency, month, -cost AS shown, cost AS earlier_cost, 0 AS later_cost, false AS has_fractions FROM unnest(earlier)
			UNION ALL
			SELECT team, currency, month, cost, 0, cost, false FROM unnest(later)
			UNION ALL
			SELECT team, currency, NULL, 0, -earlier_cost, -later_cost, change <> round(change, 2) FROM unnest(drivers)) p
		WHERE currency IS NOT NULL
		GROUP BY team, currency
	), part AS (
		SELECT d.*, shown FROM unnest(drivers) d JOIN team USING (team, currency) WHERE change <> 0
		UNION ALL
		SELECT team, NULL, NULL, CASE WHEN is_moved THEN '(allocation)' ELSE '(rounding)' END, NULL, later_cost - earlier_cost, currency,
			earlier_cost, later_cost, shown
		FROM team WHERE is_moved OR NOT has_fractions
	)
	SELECT team, provider, project, service, accelerator,
		CASE WHEN lead(true) OVER w THEN round(sum(change) OVER w, 2) ELSE shown END - round(sum(change) OVER w - change, 2),
		currency, round(earlier_cost, 2), round(later_cost, 2)
	FROM part
	WINDOW w AS (PARTITION BY team, currency
		ORDER BY provider IS NULL, change <> round(change, 2), abs(change), (provider, project, service, accelerator)::text COLLATE "C" ROWS UNBOUNDED PRECEDING);
END;
COMMENT ON FUNCTION tco_internal.match_showback(tco.explain_change_result[], tco.showback_result[], tco.showback_result[]) IS
	'exact changes in cents that add up, for each team, to the difference of two showbacks';

CREATE FUNCTION tco_internal.check_days(period daterange, name text) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN CASE WHEN isfinite(lower(period)) AND isfinite(upper(period)) THEN true
	ELSE tco_internal.refuse(name, 'a period of at least one day, with both ends', period::text,
		'Write March as in [2026-03-01,2026-04-01).') END;
COMMENT ON FUNCTION tco_internal.check_days(daterange, text) IS 'true, or an error for a period that is empty or has no end';

CREATE FUNCTION tco_internal.explain_change(earlier daterange, later daterange, options jsonb) RETURNS SETOF tco.explain_change_result
LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	known CONSTANT text[] := '{team, currency, idle, shared}';
	only_team text := nullif(tco_internal.option_text(options, known, 'team'), '(all)');
	target text := tco_internal.currency_code(tco_internal.option_text(options, known, 'currency'), 'options.currency');
	policy record;
	stale date[];
	earlier_rows tco.showback_result[];
	later_rows tco.showback_result[];
	doubt record;
BEGIN
	PERFORM tco_internal.check_days(earlier, 'earlier'), tco_internal.check_days(later, 'later');
	SELECT tco_internal.idle_policy(tco_internal.option_text(options, known, 'idle')) AS idle,
		tco_internal.shared_policy(tco_internal.option_text(options, known, 'shared')) AS shared
	INTO policy;
	stale := ARRAY(SELECT day FROM tco_internal.stale_days() WHERE day <@ earlier OR day <@ later);
	SELECT array_agg(s) FILTER (WHERE NOT is_later), array_agg(s) FILTER (WHERE is_later) INTO earlier_rows, later_rows
	FROM (VALUES (false, earlier), (true, later)) p (is_later, period),
		tco_internal.rolled_showback(period, stale, target, policy.idle, policy.shared) s
	WHERE only_team IS NULL OR s.team = only_team;

	SELECT string_agg(DISTINCT currency, ', ') FILTER (WHERE currency <> target) AS currencies,
		bool_or(unpriced_chip_hours > 0 OR unsized_hours > 0) AS is_unpriced, count(*) = 0 AS is_empty
	INTO doubt FROM unnest(earlier_rows || later_rows) WHERE tco_internal.sees_team(team);
	IF doubt.currencies IS NOT NULL THEN
		RAISE WARNING USING MESSAGE = format('some cost in %s has no rate to %s, and is in rows of its own', doubt.currencies, target),
			HINT = 'Add the rates to tco.exchange_rate. Until then, add up change by currency.';
	END IF;
	IF doubt.is_empty AND only_team IS NOT NULL THEN
		RAISE WARNING USING MESSAGE = format('no cost of team "%s" was found in either period', only_team),
			HINT = 'Write the team as tco.showback() does, or (all) for all teams.';
	END IF;
	IF doubt.is_unpriced THEN
		RAISE WARNING 'some use in these periods has no price, and is left out' USING HINT = 'tco.showback() gives its chip-hours.';
	END IF;

	RETURN QUERY
	SELECT *
	FROM tco_internal.match_showback(ARRAY(SELECT tco_internal.cost_drivers(earlier, later, stale, only_team, target)), earlier_rows, later_rows) r
	WHERE r.change <> 0
	ORDER BY abs(r.change) DESC, (r.team, r.provider, r.project, r.service, r.accelerator, r.currency)::text COLLATE "C";
END
$$;
COMMENT ON FUNCTION tco_internal.explain_change(daterange, daterange, jsonb) IS 'the changes of all teams';

CREATE FUNCTION tco_private.explain_change(earlier daterange, later daterange, options jsonb) RETURNS SETOF tco.explain_change_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SECURITY DEFINER SET search_path = pg_catalog, pg_temp
RETURN tco_internal.explain_change(earlier, later, options);
COMMENT ON FUNCTION tco_private.explain_change(daterange, daterange, jsonb) IS 'that, for a team role, which can read no table';

-- The SET clause prevents inlining, which would let a caller's conditions see the rows before the filter does.
CREATE FUNCTION tco.explain_change(earlier daterange, later daterange, options jsonb = '{}') RETURNS SETOF tco.explain_change_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SET jit = off
BEGIN ATOMIC
	SELECT * FROM tco_internal.explain_change(earlier, later, options) WHERE tco_internal.sees_all_teams()
	UNION ALL
	SELECT * FROM tco_private.explain_change(earlier, later, tco_internal.team_options(options))
	WHERE NOT tco_internal.sees_all_teams() AND tco_internal.has_team_grant(team);
END;
COMMENT ON FUNCTION tco.explain_change(daterange, daterange, jsonb) IS
	'Returns what made the later period cost more or less than the earlier, the largest change first. The rows add up to the difference '
	'of showback(), and need no refresh. The option team keeps one team, or all with (all). The options currency, idle and shared are those of showback().';

-- The forecast: what the ledger has, plus the cost to come, under showback's policy.

CREATE TYPE tco.forecast_result AS (
	month date,
	team text,
	cost numeric,
	low numeric,
	high numeric,
	currency text,
	actual_cost numeric,
	status text
);
COMMENT ON TYPE tco.forecast_result IS 'A row of forecast().';
COMMENT ON COLUMN tco.forecast_result.month IS 'The first day of the month.';
COMMENT ON COLUMN tco.forecast_result.team IS 'A team, (unowned), (idle) or (shared), as in showback.';
COMMENT ON COLUMN tco.forecast_result.cost IS
	'The expected cost, with actual_cost. It is NULL in a row of use that has no price.';
COMMENT ON COLUMN tco.forecast_result.low IS
	'The low end of a range that should hold the cost in 80% of cases. It is NULL if the history is too short.';
COMMENT ON COLUMN tco.forecast_result.high IS 'The high end of that range.';
COMMENT ON COLUMN tco.forecast_result.currency IS 'The currency of the costs.';
COMMENT ON COLUMN tco.forecast_result.actual_cost IS 'The cost that the ledger has already, as showback gives it.';
COMMENT ON COLUMN tco.forecast_result.status IS
	'One of actual, forecast, short history, awaiting invoice, may recur, incomplete, bill late, bill stopped, unknown use and no price.';

CREATE VIEW tco_internal.daily_part AS
SELECT day, currency, team, cost, idle_cost, unpriced_chip_hours, unsized_hours, NULL::text AS idle_pool,
	0::numeric AS unheld_cost, 0::numeric AS held_chip_hours
FROM tco_internal.daily_cost
UNION ALL
SELECT day, currency, team, 0, 0, 0, 0, idle_pool, unallocated_cost + down_cost, held_chip_hours
FROM tco_internal.daily_use WHERE idle_pool IS NOT NULL AND currency IS NOT NULL;
COMMENT ON VIEW tco_internal.daily_part IS 'the rollups in the columns of team_totals_on()';

CREATE FUNCTION tco_internal.expected_rates(expected tco_internal.expected_cost[], target text, rate_days daterange)
RETURNS TABLE (currency text, rate numeric)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 2
BEGIN ATOMIC
	SELECT currency, tco_private.mean_rate(currency, target, rate_days) FROM unnest(expected) WHERE currency <> target GROUP BY currency;
END;
COMMENT ON FUNCTION tco_internal.expected_rates(tco_internal.expected_cost[], text, daterange) IS
	'the rate of each other currency of a month''s cost to come';

CREATE FUNCTION tco_internal.expected_totals(expected tco_internal.expected_cost[], target text, rate_days daterange)
RETURNS TABLE (currency text, total tco_internal.team_total)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 20
BEGIN ATOMIC
	SELECT CASE WHEN rate IS NULL THEN currency ELSE target END,
		(team, coalesce(round(cost * rate, 8), cost, 0), coalesce(round(idle_cost * rate, 8), idle_cost, 0), 0, 0, pool_key || currency,
			coalesce(round(unheld_cost * rate, 8), unheld_cost, 0), held_chip_hours)::tco_internal.team_total
	FROM unnest(expected) LEFT JOIN tco_internal.expected_rates(expected, target, rate_days) USING (currency)
	WHERE team IS NOT NULL;
END;
COMMENT ON FUNCTION tco_internal.expected_totals(tco_internal.expected_cost[], text, daterange) IS
	'a month''s cost to come as showback''s totals, in a target currency where it has a rate';

/*
 * A team's errors with different providers neither cancel out nor all point one way, so its margin lies between those two
 * cases. The caveats are those of TcoCaveat.
 */
CREATE FUNCTION tco_internal.expected_doubts(expected tco_internal.expected_cost[], target text, rate_days daterange)
RETURNS TABLE (team text, currency text, margin numeric, possible_cost numeric, late_cost numeric, status text)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 20
BEGIN ATOMIC
	SELECT team, CASE WHEN rate IS NULL THEN currency ELSE target END,
		sqrt(0.7 * sum(margin_squares * factor * factor) + 0.3 * sum(margins * factor) ^ 2)::numeric, sum(possible_cost * coalesce(rate, 1)),
		sum(late_cost * coalesce(rate, 1)),
		CASE WHEN sum(abs(cost * coalesce(rate, 1))) FILTER (WHERE is_untested) * 2 > sum(abs(cost * coalesce(rate, 1)))
				AND sum(possible_cost) = 0 AND NOT bool_or(caveat = 4) THEN 'short history'
			ELSE ('{awaiting invoice, may recur, incomplete, bill late, bill stopped, unknown use, no price}'::text[])[max(caveat)] END
	FROM unnest(expected) LEFT JOIN tco_internal.expected_rates(expected, target, rate_days) USING (currency),
		LATERAL (SELECT coalesce(rate::float8, 1)) f (factor)
	WHERE cost IS NOT NULL
	GROUP BY 1, 2;
END;
COMMENT ON FUNCTION tco_internal.expected_doubts(tco_internal.expected_cost[], text, daterange) IS
	'how far each team''s cost to come may be off, and why it needs care';

CREATE FUNCTION tco_internal.month_costs(
	month date, currencies text[], totals tco_internal.team_total[], expected tco_internal.expected_cost[], target text, rate_days daterange)
RETURNS TABLE (team text, currency text, actual_cost numeric, cost numeric, shared_cost numeric, is_unpriced boolean)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 20 SET jit = off
BEGIN ATOMIC
	SELECT s.team, s.currency, sum(s.cost) FILTER (WHERE is_actual), sum(s.cost) FILTER (WHERE is_whole),
		sum(s.shared_cost) FILTER (WHERE is_whole), bool_or(s.unpriced_chip_hours > 0 OR s.unsized_hours > 0)
	FROM (
		SELECT currency, array_agg(total) FILTER (WHERE is_booked) AS booked, array_agg(total) AS whole, bool_and(is_booked) AS is_all_booked
		FROM (
			SELECT currency, (team, cost, idle_cost, unpriced, unsized, pool, unheld, held)::tco_internal.team_total, true
			FROM unnest(currencies, totals) t (currency, team, cost, idle_cost, unpriced, unsized, pool, unheld, held)
			UNION ALL
			SELECT *, false FROM tco_internal.expected_totals(expected, target, rate_days)) t (currency, total, is_booked)
		GROUP BY currency) c
	CROSS JOIN tco_internal.policy_of(month_costs.month) p
	CROSS JOIN LATERAL (VALUES (booked, true, is_all_booked), (CASE WHEN NOT is_all_booked THEN whole END, false, true)) v (parts, is_actual, is_whole)
	CROSS JOIN tco_internal.apply_policy(month_costs.month, c.currency, parts, p.idle, p.shared) s
	WHERE parts IS NOT NULL
	GROUP BY s.team, s.currency;
END;
COMMENT ON FUNCTION tco_internal.month_costs(date, text[], tco_internal.team_total[], tco_internal.expected_cost[], text, daterange) IS
	'a month''s showback so far, and with the cost to come';

-- Whoever bears shared cost bears its margin too.
CREATE FUNCTION tco_internal.forecast_month(
	month date, currencies text[], totals tco_internal.team_total[], expected tco_internal.expected_cost[], target text, rate_days daterange,
	is_over boolean)
RETURNS SETOF tco.forecast_result
LANGUAGE sql STABLE PARALLEL SAFE ROWS 20 SET jit = off
BEGIN ATOMIC
	SELECT month, team, cost,
		CASE WHEN has_range THEN cost - round(least(margin + late_cost, abs(cost - actual_cost)), 2) END,
		CASE WHEN has_range THEN cost + round(margin + possible_cost, 2) END, currency, actual_cost, status
	FROM (
		SELECT team, currency, coalesce(cost, zero) AS cost, coalesce(actual_cost, zero) AS actual_cost,
			coalesce(margin, 0) + coalesce(sum(margin) FILTER (WHERE is_spread) OVER w * shared_cost / nullif(sum(shared_cost) OVER w, 0), 0) AS margin,
			coalesce(possible_cost, 0) AS possible_cost, coalesce(late_cost, 0) AS late_cost,
			status IS DISTINCT FROM 'short history' AS has_range,
			CASE WHEN is_unpriced AND status IS DISTINCT FROM 'short history' THEN 'no price'
				ELSE coalesce(status, CASE WHEN is_over THEN 'actual' ELSE 'forecast' END) END AS status
		FROM tco_internal.month_costs(month, currencies, totals, expected, target, rate_days)
		FULL JOIN tco_internal.expected_doubts(expected, target, rate_days) USING (team, currency),
			LATERAL (SELECT CASE WHEN currency IS NOT NULL THEN 0.00 END, team = '(shared)' AND cost IS NULL) z (zero, is_spread)
		WINDOW w AS (PARTITION BY currency)) t
	WHERE cost <> 0 OR actual_cost <> 0 OR possible_cost >= 0.005 OR status = 'no price';
END;
COMMENT ON FUNCTION tco_internal.forecast_month(date, text[], tco_internal.team_total[], tco_internal.expected_cost[], text, daterange, boolean) IS
	'one month of the forecast, from its totals so far and its cost to come';

CREATE FUNCTION tco_internal.forecast(from_date date, to_date date, as_of date, target text) RETURNS SETOF tco.forecast_result
LANGUAGE sql STABLE PARALLEL RESTRICTED SET jit = off
BEGIN ATOMIC
	WITH stale AS MATERIALIZED (
		SELECT day FROM tco_internal.stale_days() WHERE day >= from_date AND day < least(to_date, as_of)
	), part AS (
		SELECT tco_internal.month_of(day) AS month, CASE WHEN currency <> target THEN day END AS day, currency,
			(team, sum(cost), sum(idle_cost), sum(unpriced_chip_hours), sum(unsized_hours), idle_pool, sum(unheld_cost),
				sum(held_chip_hours))::tco_internal.team_total AS total
		FROM (
			SELECT * FROM tco_internal.daily_part WHERE day >= from_date AND day < least(to_date, as_of) AND day NOT IN (TABLE stale)
			UNION ALL
			SELECT * FROM stale, tco_internal.team_totals_on(day)) d
		GROUP BY 1, 2, currency, team, idle_pool
	), booked AS (
		SELECT month, array_agg(c.currency) AS currencies, array_agg(c.total) AS totals
		FROM (SELECT month, array_agg(day), array_agg(currency), array_agg(total) FROM part GROUP BY month) m (month, days, currencies, totals),
			tco_internal.convert_totals(days, currencies, totals, target) c
		GROUP BY month
	)
	SELECT f.*
	FROM booked
	FULL JOIN (SELECT month, array_agg(e) AS expected FROM tco_internal.cost_to_come(from_date, to_date, as_of) e GROUP BY month) e USING (month),
		coalesce(as_of, tco_internal.utc_day(now())) today,
		tco_internal.forecast_month(month, currencies, totals, expected, target,
			CASE WHEN as_of < tco_internal.utc_day(now()) THEN daterange(as_of, as_of + 1)
				ELSE tco_internal.days_to_come(greatest(month, from_date), least(to_date, (month + interval '1 month')::date)) END,
			least(to_date, month + interval '1 month') <= today) f
	ORDER BY f.month, f.currency, f.team COLLATE "C";
END;
COMMENT ON FUNCTION tco_internal.forecast(date, date, date, text) IS 'forecast(), with its options checked; stale days are costed afresh';

CREATE FUNCTION tco_internal.as_of_option(value text) RETURNS date
	AS 'MODULE_PATHNAME', 'tco_as_of_option' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.as_of_option(text) IS 'a checked as_of; NULL for tomorrow, before which lies all that is known';

CREATE FUNCTION tco_internal.forecast(from_date date, to_date date, options jsonb) RETURNS SETOF tco.forecast_result
LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	known CONSTANT text[] := '{as_of, currency}';
	target text := tco_internal.currency_code(tco_internal.option_text(options, known, 'currency'), 'options.currency');
	lines tco.forecast_result[];
	without_rate text;
BEGIN
	PERFORM tco_internal.check_period(tco_internal.midnight(from_date), tco_internal.midnight(to_date));
	lines := ARRAY(
		SELECT f FROM tco_internal.forecast(from_date, to_date, tco_internal.as_of_option(tco_internal.option_text(options, known, 'as_of')), target) f);
	SELECT string_agg(DISTINCT currency, ', ') INTO without_rate FROM unnest(lines) WHERE currency <> target AND tco_internal.sees_team(team);
	IF without_rate IS NOT NULL THEN
		RAISE WARNING USING MESSAGE = format('some cost in %s has no rate to %s, and is in rows of its own', without_rate, target),
			HINT = 'Add the rates to tco.exchange_rate. Until then, add up cost by currency.';
	END IF;
	RETURN QUERY SELECT * FROM unnest(lines);
END
$$;
COMMENT ON FUNCTION tco_internal.forecast(date, date, jsonb) IS 'the forecast of all teams';

CREATE FUNCTION tco_private.forecast(from_date date, to_date date, options jsonb) RETURNS SETOF tco.forecast_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SECURITY DEFINER SET search_path = pg_catalog, pg_temp
RETURN tco_internal.forecast(from_date, to_date, options);
COMMENT ON FUNCTION tco_private.forecast(date, date, jsonb) IS 'that, for a team role, which can read no table';

-- The SET clause prevents inlining, which would let a caller's conditions see the rows before the filter does.
CREATE FUNCTION tco.forecast(from_date date, to_date date, options jsonb = '{}') RETURNS SETOF tco.forecast_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SET jit = off
BEGIN ATOMIC
	SELECT * FROM tco_internal.forecast(from_date, to_date, options) WHERE tco_internal.sees_all_teams()
	UNION ALL
	SELECT * FROM tco_private.forecast(from_date, to_date, options)
	WHERE NOT tco_internal.sees_all_teams() AND tco_internal.has_team_grant(team);
END;
COMMENT ON FUNCTION tco.forecast(date, date, jsonb) IS
	'Returns the expected cost of a period by team and month, with a range. It needs no refresh. The option as_of is a date; only the '
	'days before it are used. The option currency converts the result, and cost that has no rate stays in its own currency, with a warning.';

CREATE FUNCTION tco_internal.rolled_totals(month date, target text, OUT currencies text[], OUT totals tco_internal.team_total[])
LANGUAGE sql STABLE PARALLEL SAFE SET jit = off
BEGIN ATOMIC
	SELECT array_agg(c.currency), array_agg(c.total)
	FROM (
		SELECT array_agg(day), array_agg(currency), array_agg(total)
		FROM (
			SELECT CASE WHEN currency <> target THEN day END AS day, currency,
				(team, sum(cost), sum(idle_cost), sum(unpriced_chip_hours), sum(unsized_hours), idle_pool, sum(unheld_cost),
					sum(held_chip_hours))::tco_internal.team_total AS total
			FROM tco_internal.daily_part WHERE day >= month AND day < (month + interval '1 month')::date
			GROUP BY 1, currency, team, idle_pool) p) m (days, currencies, totals),
		tco_internal.convert_totals(days, currencies, totals, target) c;
END;
COMMENT ON FUNCTION tco_internal.rolled_totals(date, text) IS 'a month of the rollups as showback''s totals, in a target currency where it has a rate';

CREATE FUNCTION tco_internal.stored_forecast(month date, target text) RETURNS SETOF tco.forecast_result
LANGUAGE sql STABLE PARALLEL SAFE ROWS 20 SET jit = off
BEGIN ATOMIC
	SELECT f.*
	FROM tco_internal.rolled_totals(month, target), tco_internal.utc_day(now()) today,
		tco_internal.forecast_month(month, currencies, totals,
			ARRAY(SELECT e FROM tco_internal.expected_cost e WHERE e.month = stored_forecast.month),
			target, tco_internal.days_to_come(month, (month + interval '1 month')::date), month < tco_internal.month_of(today)) f;
END;
COMMENT ON FUNCTION tco_internal.stored_forecast(date, text) IS 'a month of the forecast as of the last refresh';

CREATE FUNCTION tco_private.stored_forecast(month date, target text) RETURNS SETOF tco.forecast_result
LANGUAGE sql STABLE PARALLEL SAFE SECURITY DEFINER ROWS 20 SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
	SELECT * FROM tco_internal.stored_forecast(month, target);
END;
COMMENT ON FUNCTION tco_private.stored_forecast(date, text) IS 'the same, for a view';

CREATE VIEW tco.report_forecast WITH (security_barrier) AS
SELECT m.month, f.team, f.cost, low, high, f.currency, actual_cost,
	CASE WHEN as_of < tco_internal.utc_day(now()) - 7 THEN 'stale' ELSE status END AS status, as_of
FROM tco_internal.expected_cost m, tco_private.stored_forecast(m.month, tco_private.reporting_currency()) f
WHERE m.month >= tco_internal.month_of(as_of) AND m.month <= as_of + interval '3 months' AND tco_internal.sees_team(f.team);
COMMENT ON VIEW tco.report_forecast IS 'The forecast by team for this month and the next three, as of the last refresh.';
COMMENT ON COLUMN tco.report_forecast.month IS 'The first day of the month.';
COMMENT ON COLUMN tco.report_forecast.team IS 'A team, (unowned), (idle) or (shared), as in showback.';
COMMENT ON COLUMN tco.report_forecast.cost IS
	'The expected cost, with actual_cost. It is NULL in a row of use that has no price.';
COMMENT ON COLUMN tco.report_forecast.low IS
	'The low end of a range that should hold the cost in 80% of cases. It is NULL if the history is too short.';
COMMENT ON COLUMN tco.report_forecast.high IS 'The high end of that range.';
COMMENT ON COLUMN tco.report_forecast.currency IS
	'The reporting currency. Cost that has no exchange rate is in a row of its own currency.';
COMMENT ON COLUMN tco.report_forecast.actual_cost IS 'The cost that the ledger has already, as showback gives it.';
COMMENT ON COLUMN tco.report_forecast.status IS 'As in forecast(), or stale if the last refresh is over a week old.';
COMMENT ON COLUMN tco.report_forecast.as_of IS 'The day of the last refresh.';

-- Budgets, and how each stands against showback and the forecast.

CREATE FUNCTION tco_internal.check_budget(team text, month date, amount numeric, currency text) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT count(tco_internal.refuse(name, requirement, value, hint)) = 0
	FROM (VALUES
		(octet_length(team) BETWEEN 1 AND 256, 'team', 'a name of 1 to 256 bytes', team,
			'Write it as showback does, or (all) for the whole company.'),
		(month BETWEEN '1990-01-01' AND '2199-12-01' AND extract(day FROM month) = 1, 'month',
			'the first day of a month in the years 1990 to 2199', month::text, 'Write it as in 2026-01-01.'),
		(amount >= 0 AND amount < 1e15, 'amount', 'at least 0 and below 1e15', amount::text, 'It is the most that the month may cost.'),
		(currency COLLATE "C" ~ '^[A-Za-z]{3}$', 'currency', 'a code of three letters', currency, 'Write it as in USD.')
	) AS c (valid, name, requirement, value, hint)
	WHERE NOT valid;
END;
COMMENT ON FUNCTION tco_internal.check_budget(text, date, numeric, text) IS 'true, or an error for a row of tco.budget that makes no sense';

CREATE TABLE tco.budget (
	team text NOT NULL,
	month date NOT NULL,
	amount numeric NOT NULL,
	currency text NOT NULL,
	PRIMARY KEY (team, month),
	CONSTRAINT budget_is_valid CHECK (tco_internal.check_budget(team, month, amount, currency))
);
COMMENT ON TABLE tco.budget IS 'What each team may spend in a month.';
COMMENT ON COLUMN tco.budget.team IS 'A team as showback names it, or (all) for the whole company.';
COMMENT ON COLUMN tco.budget.month IS 'The first day of the month.';
COMMENT ON COLUMN tco.budget.amount IS 'The most that the month may cost.';
COMMENT ON COLUMN tco.budget.currency IS 'The currency of the amount. Cost in other currencies is converted to it.';
SELECT pg_catalog.pg_extension_config_dump('tco.budget', '');

CREATE VIEW tco_internal.budgeted_month AS
SELECT DISTINCT month, upper(currency COLLATE "C") COLLATE "default" AS currency FROM tco.budget;
COMMENT ON VIEW tco_internal.budgeted_month IS 'each month and currency that has a budget';

CREATE FUNCTION tco_internal.budget_costs(month date, target text)
RETURNS SETOF tco_internal.team_cost
LANGUAGE sql STABLE PARALLEL SAFE ROWS 20 SET jit = off
BEGIN ATOMIC
	SELECT coalesce(team, '(all)'), sum(actual_cost) FILTER (WHERE currency = target), sum(cost) FILTER (WHERE currency = target),
		string_agg(amount, ', ') FILTER (WHERE currency <> target),
		coalesce(min(status) FILTER (WHERE status = 'no price'), min(status)), sum(possible_cost) FILTER (WHERE currency = target)
	FROM (
		SELECT team, currency, sum(actual_cost) AS actual_cost, sum(cost) AS cost, sum(cost) || ' ' || currency AS amount,
			coalesce(min(status) FILTER (WHERE status = 'no price'), min(status) FILTER (WHERE status NOT IN ('actual', 'forecast'))) AS status,
			sum(high - cost) FILTER (WHERE status NOT IN ('actual', 'forecast', 'awaiting invoice')) AS possible_cost
		FROM tco_internal.stored_forecast(month, target)
		GROUP BY currency, ROLLUP (team) ORDER BY currency) t
	GROUP BY team;
END;
COMMENT ON FUNCTION tco_internal.budget_costs(date, text) IS
	'a month''s cost in one currency for each team and for all, with the amounts that have no rate';

CREATE FUNCTION tco_internal.budget_inputs(month date, target text) RETURNS bigint
LANGUAGE sql STABLE PARALLEL SAFE
RETURN hashtextextended(concat(
	(SELECT p FROM tco_internal.current_policy p),
	(SELECT (idle, shared) FROM tco_internal.closed_month c WHERE c.month = budget_inputs.month),
	ARRAY(
		SELECT tco_private.convert(1e12, currency, target, day)
		FROM (
			SELECT day, currency FROM tco_internal.daily_rate r
			WHERE day >= budget_inputs.month AND day < (budget_inputs.month + interval '1 month')::date
			GROUP BY day, currency) d
		WHERE currency <> target ORDER BY day, currency),
	ARRAY(
		SELECT tco_private.mean_rate(currency, target, tco_internal.days_to_come(budget_inputs.month, (budget_inputs.month + interval '1 month')::date))
		FROM tco_internal.expected_cost e WHERE e.month = budget_inputs.month AND currency <> target GROUP BY currency ORDER BY currency)), 0);
COMMENT ON FUNCTION tco_internal.budget_inputs(date, text) IS 'a hash of the policy and the rates that budget_costs() uses, which change without a refresh';

CREATE FUNCTION tco_internal.keep_budget_costs() RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE SET jit = off
BEGIN ATOMIC
	DELETE FROM tco_internal.budget_cost k
	WHERE (month, currency) NOT IN (TABLE tco_internal.budgeted_month) OR inputs <> tco_internal.budget_inputs(month, currency);
	INSERT INTO tco_internal.budget_cost
	SELECT month, currency, tco_internal.budget_inputs(month, currency), tco_internal.forecast_hash(month),
		ARRAY(SELECT c FROM tco_internal.budget_costs(month, currency) c)
	FROM (TABLE tco_internal.budgeted_month EXCEPT SELECT month, currency FROM tco_internal.budget_cost) m;
END;
COMMENT ON FUNCTION tco_internal.keep_budget_costs() IS 'bring budget_cost up to date';

CREATE FUNCTION tco_private.budget_costs(month date, target text) RETURNS tco_internal.team_cost[]
LANGUAGE sql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
RETURN coalesce(
	(SELECT costs FROM tco_internal.budget_cost k
		WHERE (k.month, k.currency) = (budget_costs.month, target) AND inputs = tco_internal.budget_inputs(k.month, target)),
	ARRAY(SELECT c FROM tco_internal.budget_costs(month, target) c));
COMMENT ON FUNCTION tco_private.budget_costs(date, text) IS 'those costs as the last refresh kept them, or afresh if they no longer hold';

/*
 * A figure that is left out can only make a budget look better. So what is known may show that a budget is over or at
 * risk, but never that it is ok. A team without any cost may be misspelled, or its bills may have stopped coming.
 */
CREATE VIEW tco.report_budget WITH (security_barrier) AS
SELECT b.month, b.team, b.amount AS budget, f.cost, f.projected_cost, b.currency,
	CASE WHEN f.cost > b.amount THEN 'over' WHEN f.projected_cost > b.amount THEN 'at_risk'
		WHEN f.projected_cost IS NULL OR c.team IS NULL OR c.unconverted IS NOT NULL OR c.caveat = 'no price'
			OR f.projected_cost + c.possible_cost > b.amount THEN 'unknown' ELSE 'ok' END AS status,
	b.amount - f.cost AS remaining,
	CASE WHEN c.unconverted IS NOT NULL THEN format('no exchange rate for %s', c.unconverted)
		WHEN NOT is_current THEN 'not refreshed' WHEN f.projected_cost IS NULL THEN 'over a year ahead'
		WHEN c.team IS NULL THEN 'no cost' ELSE c.caveat END AS note
FROM (SELECT team, month, amount, upper(currency COLLATE "C") COLLATE "default" AS currency FROM tco.budget) b
LEFT JOIN (
	SELECT * FROM tco_internal.budgeted_month, unnest(tco_private.budget_costs(month, currency))) c USING (month, team, currency),
	(SELECT max(as_of) AS as_of, max(month) AS last_month, (SELECT tco_internal.utc_day(max(finished_at)) FROM tco_internal.last_refresh) AS rolled_on
		FROM tco_internal.expected_cost WHERE as_of IS NOT NULL) r,
	LATERAL (SELECT (b.month < tco_internal.month_of(rolled_on) OR as_of >= tco_internal.utc_day(now()) - 7) IS TRUE) s (is_current),
	LATERAL (SELECT CASE WHEN rolled_on IS NOT NULL THEN coalesce(c.cost, 0.00) END,
		CASE WHEN is_current AND (b.month > last_month) IS NOT TRUE THEN coalesce(c.projected_cost, 0.00) END) f (cost, projected_cost)
WHERE tco_internal.sees_team(nullif(b.team, '(all)'));
COMMENT ON VIEW tco.report_budget IS 'Each budget, with the cost so far and the forecast for its month, as of the last refresh.';
COMMENT ON COLUMN tco.report_budget.month IS 'The first day of the month.';
COMMENT ON COLUMN tco.report_budget.team IS 'The team, or (all) for the whole company.';
COMMENT ON COLUMN tco.report_budget.budget IS 'The amount in tco.budget.';
COMMENT ON COLUMN tco.report_budget.cost IS
	'The cost so far, as showback() gives it in this currency. It is NULL before the first refresh.';
COMMENT ON COLUMN tco.report_budget.projected_cost IS
	'The forecast for the whole month. It is NULL if there is none, and note says why.';
COMMENT ON COLUMN tco.report_budget.currency IS 'The budget''s currency.';
COMMENT ON COLUMN tco.report_budget.status IS
	'It is over if cost exceeds the budget, at_risk if projected_cost does, unknown if a figure is missing, missing cost could exceed it or the team has no cost at all, and otherwise ok.';
COMMENT ON COLUMN tco.report_budget.remaining IS 'The budget less the cost so far.';
COMMENT ON COLUMN tco.report_budget.note IS
	'What is missing, such as an exchange rate, or the status of a forecast that needs care. It is usually NULL.';

-- Reports as CSV.

CREATE FUNCTION tco.to_csv(query text) RETURNS SETOF text
	AS 'MODULE_PATHNAME', 'tco_to_csv' LANGUAGE C STABLE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION tco.to_csv(text) IS 'the lines of a query''s result as CSV in which no text can be a formula; the times of FOCUS columns are in UTC, as FOCUS writes them';

/*
 * The lines of a month's export, in tco's own terms. export_focus.sql gives them the columns of FOCUS.
 *
 * The ledger gives the detail. Further lines bring each team's sum to its showback, and each bill's sum to its invoices.
 */

CREATE FUNCTION tco_internal.resource_costs_on(day date)
RETURNS TABLE (
	currency text, team text, provider text, source text, service text, category text, project text, region text,
	accelerator text, plan text, name text, kind text, basis text, tpu_id bigint, chip_hours numeric, cost numeric,
	idle_cost numeric, committed_cost numeric)
	AS 'MODULE_PATHNAME', 'tco_resource_costs_on' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SET jit = off ROWS 100;
COMMENT ON FUNCTION tco_internal.resource_costs_on(date) IS 'a UTC day of all spend that has a price, by resource and team';

CREATE TYPE tco_internal.team_sum AS (team text, currency text, cost numeric, idle_cost numeric);
COMMENT ON TYPE tco_internal.team_sum IS 'a team''s exact spend in a month, before any policy';

CREATE FUNCTION tco_internal.showback_differences(
	month date, sums tco_internal.team_sum[], live tco.showback_result[], idle text, shared text)
RETURNS TABLE (team text, currency text, basis text, for_month date, cost numeric)
LANGUAGE sql STABLE PARALLEL RESTRICTED SET jit = off
BEGIN ATOMIC
	WITH part (team, currency, direct_cost, idle_cost, shared_cost) AS (
		SELECT team, currency, direct_cost, idle_cost, shared_cost FROM unnest(live)
		UNION ALL
		SELECT team, currency, CASE WHEN team IN ('(idle)', '(shared)') THEN 0 ELSE idle_cost - cost END,
			CASE team WHEN '(idle)' THEN -cost ELSE -idle_cost END, CASE team WHEN '(shared)' THEN idle_cost - cost ELSE 0 END
		FROM unnest(sums)
	), booked AS (
		SELECT team, currency, for_month, cost, is_closed FROM tco.report_showback r
		WHERE r.month = showback_differences.month AND r.entry <> 'reallocation'
			AND EXISTS (SELECT FROM tco_internal.closed_month c WHERE showback_differences.month - c.month BETWEEN 0 AND 31)
	)
	SELECT team, currency, basis, for_month, sum(cost)
	FROM (
		SELECT team, currency, basis, month, cost
		FROM part, LATERAL (VALUES
			('rounding', direct_cost),
			(CASE idle WHEN 'holder' THEN 'rounding' ELSE 'idle' END, idle_cost),
			(CASE shared WHEN 'apart' THEN 'rounding' ELSE 'shared' END, shared_cost)) d (basis, cost)
		UNION ALL
		SELECT team, currency, CASE for_month WHEN month THEN 'close' ELSE 'correction' END, for_month, cost
		FROM booked WHERE is_closed OR for_month <> month
		UNION ALL
		SELECT team, currency, 'close', l.month, -cost FROM unnest(live) l JOIN tco_internal.closed_month c ON c.month = l.month
	) d (team, currency, basis, for_month, cost)
	GROUP BY team, currency, basis, for_month
	HAVING sum(cost) <> 0;
END;
COMMENT ON FUNCTION tco_internal.showback_differences(date, tco_internal.team_sum[], tco.showback_result[], text, text) IS
	'what lies between each team''s exact spend and its booked showback, by cause';

CREATE TYPE tco_internal.bill_sum AS (source text, provider text, currency text, team text, cost numeric);
COMMENT ON TYPE tco_internal.bill_sum IS 'a team''s part of the cost that one source billed';

-- Prepaid fees, amortization and late bills set a month's invoices apart from the cost of its use.
CREATE FUNCTION tco_internal.invoice_differences(month date, sums tco_internal.bill_sum[]) RETURNS SETOF tco_internal.bill_sum
LANGUAGE sql STABLE PARALLEL SAFE SET jit = off
BEGIN ATOMIC
	SELECT source, provider, currency, coalesce(team, '(unowned)'), coalesce(
		tco_internal.part_of(difference, sum(weight) OVER so_far, sum(weight) OVER bill)
			- tco_internal.part_of(difference, sum(weight) OVER so_far - weight, sum(weight) OVER bill), difference)
	FROM (
		SELECT source, provider, currency, sum(cost)
		FROM (
			SELECT source, provider, billing_currency, billed_cost FROM tco_internal.counted_row
			WHERE billing_month = month AND load_id IS NULL
			UNION ALL
			SELECT r.source, r.provider, billing_currency, billed_cost
			FROM tco_internal.live_month m JOIN tco_internal.billing_row r USING (load_id, billing_month)
			WHERE billing_month = month AND charge_period_start BETWEEN lower(starts) AND upper(starts) AND NOT shadowed
			UNION ALL
			SELECT source, provider, currency, -cost FROM unnest(sums)) c (source, provider, currency, cost)
		GROUP BY 1, 2, 3) d (source, provider, currency, difference)
	LEFT JOIN (SELECT *, abs(cost) AS weight FROM unnest(sums) WHERE cost <> 0) t USING (source, provider, currency)
	WHERE difference <> 0
	WINDOW bill AS (PARTITION BY source, provider, currency), so_far AS (bill ORDER BY team COLLATE "C");
END;
COMMENT ON FUNCTION tco_internal.invoice_differences(date, tco_internal.bill_sum[]) IS
	'each source''s invoices for a month less the cost of that month''s use, shared among the teams by that cost';

CREATE FUNCTION tco_internal.focus_lines(month date, live tco.showback_result[], idle text, shared text)
RETURNS TABLE (
	day date, currency text, team text, provider text, source text, service text, category text, project text, region text,
	accelerator text, plan text, name text, kind text, basis text, tpu_id bigint, chip_hours numeric, cost numeric,
	idle_cost numeric, committed_cost numeric, billed_cost numeric, for_month date)
LANGUAGE sql STABLE PARALLEL RESTRICTED SET jit = off
BEGIN ATOMIC
	WITH detail AS MATERIALIZED (
		SELECT *, CASE basis WHEN 'bill' THEN cost ELSE 0 END AS billed_cost
		FROM tco_internal.each_day(tco_internal.ledger_days(daterange(month, (month + interval '1 month')::date))) day,
			tco_internal.resource_costs_on(day)
	), difference (source, provider, currency, team, basis, cost, billed_cost, for_month) AS (
		SELECT NULL, 'tco', currency, team, basis, cost, 0, for_month
		FROM tco_internal.showback_differences(month, ARRAY(
			SELECT (team, currency, sum(cost), sum(idle_cost))::tco_internal.team_sum FROM detail GROUP BY team, currency), live, idle, shared)
		UNION ALL
		SELECT nullif(source, ''), provider, currency, team, 'invoice', 0, cost, month
		FROM tco_internal.invoice_differences(month, ARRAY(
			SELECT (coalesce(source, ''), provider, currency, team, sum(billed_cost))::tco_internal.bill_sum FROM detail
			GROUP BY coalesce(source, ''), provider, currency, team))
		WHERE cost <> 0
	)
	SELECT *, month FROM detail
	UNION ALL
	-- A charge for the whole month would count only in part while the month lasts.
	SELECT greatest(month, least((month + interval '1 month')::date - 1, tco_internal.utc_day(now()))), currency, team, provider,
		source, NULL, 'Adjustment', NULL, NULL, NULL, NULL, NULL, NULL, basis, NULL, NULL, cost, NULL, NULL, billed_cost, for_month
	FROM difference;
END;
COMMENT ON FUNCTION tco_internal.focus_lines(date, tco.showback_result[], text, text) IS
	'the lines of export_focus(), given the month''s live showback and its policy';

-- A month as rows of FOCUS 1.2, for other cost tools.

CREATE TYPE tco.export_focus_result AS (
	"BillingPeriodStart" timestamptz,
	"BillingPeriodEnd" timestamptz,
	"ChargePeriodStart" timestamptz,
	"ChargePeriodEnd" timestamptz,
	"BillingCurrency" text,
	"EffectiveCost" numeric,
	"BilledCost" numeric,
	"ListCost" numeric,
	"ContractedCost" numeric,
	"ChargeCategory" text,
	"ChargeClass" text,
	"ChargeDescription" text,
	"ProviderName" text,
	"PublisherName" text,
	"InvoiceIssuerName" text,
	"BillingAccountId" text,
	"BillingAccountName" text,
	"SubAccountId" text,
	"ServiceCategory" text,
	"ServiceName" text,
	"RegionId" text,
	"RegionName" text,
	"ResourceId" text,
	"ResourceName" text,
	"ResourceType" text,
	"PricingQuantity" numeric,
	"PricingUnit" text,
	"ConsumedQuantity" numeric,
	"ConsumedUnit" text,
	"Tags" jsonb,
	"x_Team" text,
	"x_Basis" text,
	"x_Accelerator" text,
	"x_Plan" text,
	"x_IdleCost" numeric,
	"x_CommittedCost" numeric,
	"x_ForMonth" text,
	"x_TeamCostStatus" text
);
COMMENT ON TYPE tco.export_focus_result IS 'a row of export_focus(), in the columns of FOCUS 1.2';
COMMENT ON COLUMN tco.export_focus_result."BillingPeriodStart" IS 'The start of the month, in UTC.';
COMMENT ON COLUMN tco.export_focus_result."BillingPeriodEnd" IS 'The start of the next month.';
COMMENT ON COLUMN tco.export_focus_result."ChargePeriodStart" IS 'The start of a UTC day.';
COMMENT ON COLUMN tco.export_focus_result."ChargePeriodEnd" IS 'The start of the next day.';
COMMENT ON COLUMN tco.export_focus_result."BillingCurrency" IS 'The currency of the costs, which are never converted.';
COMMENT ON COLUMN tco.export_focus_result."EffectiveCost" IS 'The amortized cost. A team''s rows add up to its showback.';
COMMENT ON COLUMN tco.export_focus_result."BilledCost" IS
	'A provider''s rows add up to its invoices for the month. It is 0 for owned clusters and estimates.';
COMMENT ON COLUMN tco.export_focus_result."ListCost" IS 'The same as EffectiveCost, since the ledger keeps no list cost.';
COMMENT ON COLUMN tco.export_focus_result."ContractedCost" IS 'The same as EffectiveCost.';
COMMENT ON COLUMN tco.export_focus_result."ChargeCategory" IS 'Usage, Purchase, Tax, Credit or Adjustment.';
COMMENT ON COLUMN tco.export_focus_result."ChargeClass" IS
	'Correction for a change to a closed month that is booked in this one; otherwise NULL.';
COMMENT ON COLUMN tco.export_focus_result."ChargeDescription" IS 'What the row is for.';
COMMENT ON COLUMN tco.export_focus_result."ProviderName" IS
	'The provider; Owned for your clusters; tco for what showback moves or rounds.';
COMMENT ON COLUMN tco.export_focus_result."PublisherName" IS 'The same as ProviderName.';
COMMENT ON COLUMN tco.export_focus_result."InvoiceIssuerName" IS 'The same as ProviderName.';
COMMENT ON COLUMN tco.export_focus_result."BillingAccountId" IS
	'The account that is invoiced, or else the bill''s source, or else the provider.';
COMMENT ON COLUMN tco.export_focus_result."BillingAccountName" IS 'The bill''s source, or else the provider.';
COMMENT ON COLUMN tco.export_focus_result."SubAccountId" IS 'The project, account or subscription.';
COMMENT ON COLUMN tco.export_focus_result."ServiceCategory" IS
	'The category that the bill gives the service; otherwise Compute if it has accelerators, or Other.';
COMMENT ON COLUMN tco.export_focus_result."ServiceName" IS 'The bill''s service, or else the kind of capacity.';
COMMENT ON COLUMN tco.export_focus_result."RegionId" IS 'The region of rented accelerators.';
COMMENT ON COLUMN tco.export_focus_result."RegionName" IS 'The same as RegionId.';
COMMENT ON COLUMN tco.export_focus_result."ResourceId" IS
	'The name of the pool, cloud cluster or commitment, or the tpu_id. It is NULL for what only a bill shows.';
COMMENT ON COLUMN tco.export_focus_result."ResourceName" IS 'The name of that resource.';
COMMENT ON COLUMN tco.export_focus_result."ResourceType" IS 'Owned Cluster, Cloud Cluster, Commitment or TPU.';
COMMENT ON COLUMN tco.export_focus_result."PricingQuantity" IS 'The chip-hours that the cost pays for; NULL for other spend.';
COMMENT ON COLUMN tco.export_focus_result."PricingUnit" IS 'Chip-Hours, or NULL.';
COMMENT ON COLUMN tco.export_focus_result."ConsumedQuantity" IS 'The same as PricingQuantity.';
COMMENT ON COLUMN tco.export_focus_result."ConsumedUnit" IS 'The same as PricingUnit.';
COMMENT ON COLUMN tco.export_focus_result."Tags" IS 'The team, under the key "team".';
COMMENT ON COLUMN tco.export_focus_result."x_Team" IS 'The team that pays, or (unowned), (idle) or (shared).';
COMMENT ON COLUMN tco.export_focus_result."x_Basis" IS
	'bill, meter or owned, as in tco.ledger; or idle, shared, rounding, close, correction or invoice for an adjustment.';
COMMENT ON COLUMN tco.export_focus_result."x_Accelerator" IS 'The kind of chip.';
COMMENT ON COLUMN tco.export_focus_result."x_Plan" IS 'How the chips are bought.';
COMMENT ON COLUMN tco.export_focus_result."x_IdleCost" IS
	'The part of EffectiveCost that was idle, unallocated or down; NULL for an adjustment.';
COMMENT ON COLUMN tco.export_focus_result."x_CommittedCost" IS
	'The part of EffectiveCost that commitments pay for; NULL for an adjustment.';
COMMENT ON COLUMN tco.export_focus_result."x_ForMonth" IS 'The month whose use it is for, as in 2026-03.';
COMMENT ON COLUMN tco.export_focus_result."x_TeamCostStatus" IS
	'Partial if the team has use without a price in this month, which no row holds; otherwise Complete.';

CREATE FUNCTION tco_internal.focus_provider(provider text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE provider WHEN 'aws' THEN 'AWS' WHEN 'gcp' THEN 'Google Cloud' WHEN 'azure' THEN 'Microsoft' WHEN 'owned' THEN 'Owned' ELSE provider END;
COMMENT ON FUNCTION tco_internal.focus_provider(text) IS 'a provider as its own FOCUS exports name it';

CREATE FUNCTION tco_internal.focus_description(basis text, for_month date) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE basis
	WHEN 'idle' THEN 'Idle cost moved by the showback policy'
	WHEN 'shared' THEN 'Shared cost moved by the showback policy'
	WHEN 'rounding' THEN 'Rounding of showback to cents'
	WHEN 'close' THEN 'Reversal of changes since the month was closed'
	WHEN 'correction' THEN 'Correction to ' || to_char(for_month, 'YYYY-MM')
	WHEN 'invoice' THEN 'Invoices of the month less the cost of its use' END;
COMMENT ON FUNCTION tco_internal.focus_description(text, date) IS 'what an adjustment of export_focus() is for; NULL for other rows';

CREATE FUNCTION tco_internal.billed_services(month date)
RETURNS TABLE (source text, provider text, project text, service text, account text, category text)
LANGUAGE sql STABLE PARALLEL SAFE SET jit = off
BEGIN ATOMIC
	SELECT DISTINCT source, provider, sub_account_id, service_name, billing_account_id,
		CASE WHEN service_category IN ('AI and Machine Learning', 'Analytics', 'Business Applications', 'Compute', 'Databases',
			'Developer Tools', 'Multicloud', 'Identity', 'Integration', 'Internet of Things', 'Management and Governance', 'Media',
			'Migration', 'Mobile', 'Networking', 'Security', 'Storage', 'Web') THEN service_category END
	FROM tco_internal.billing_row
	WHERE charge_period_start >= tco_internal.midnight(month) AND charge_period_start < tco_internal.midnight((month + interval '1 month')::date);
END;
COMMENT ON FUNCTION tco_internal.billed_services(date) IS 'the billing accounts and FOCUS service categories that a month''s bills name';

CREATE FUNCTION tco_internal.focus_rows(month date, live tco.showback_result[], idle text, shared text, partial_teams text[])
RETURNS SETOF tco.export_focus_result
LANGUAGE sql STABLE PARALLEL RESTRICTED SET jit = off
BEGIN ATOMIC
	WITH named AS MATERIALIZED (
		SELECT * FROM tco_internal.billed_services(month)
	), line AS (
		SELECT *, tco_internal.focus_provider(provider) AS provider_name, coalesce(project, '') AS project_key,
			CASE kind WHEN 'owned' THEN 'Owned Cluster' WHEN 'cloud' THEN 'Cloud Cluster' WHEN 'commitment' THEN 'Commitment' WHEN 'tpu' THEN 'TPU' END AS type,
			coalesce(service, CASE WHEN kind = 'tpu' THEN 'Cloud TPU' WHEN accelerator IS NOT NULL THEN 'Accelerators'
				WHEN provider = 'tco' THEN 'Showback' ELSE 'Other' END) AS service_name,
			CASE WHEN chip_hours IS NOT NULL THEN 'Chip-Hours' END AS unit
		FROM tco_internal.focus_lines(month, live, idle, shared)
	)
	SELECT tco_internal.midnight(month), tco_internal.midnight((month + interval '1 month')::date),
		tco_internal.midnight(day), tco_internal.midnight(day + 1),
		currency, trim_scale(cost), trim_scale(billed_cost), trim_scale(cost), trim_scale(cost),
		coalesce(line.category, 'Usage'), CASE basis WHEN 'correction' THEN 'Correction' END,
		coalesce(tco_internal.focus_description(basis, for_month), accelerator || ' chips', service_name),
		provider_name, provider_name, provider_name, coalesce(a.account, b.account, source, provider), coalesce(source, provider), project,
		coalesce(s.category, CASE WHEN bool_or(accelerator IS NOT NULL) OVER (PARTITION BY service_name) THEN 'Compute' ELSE 'Other' END),
		service_name, region, region,
		CASE WHEN type IS NOT NULL THEN coalesce(tpu_id::text, name) END, CASE WHEN type IS NOT NULL THEN name END,
		CASE WHEN coalesce(tpu_id::text, name) IS NOT NULL THEN type END,
		chip_hours, unit, chip_hours, unit, jsonb_build_object('team', team), team, basis, accelerator, plan, idle_cost, committed_cost,
		to_char(for_month, 'YYYY-MM'), CASE WHEN team = ANY (partial_teams) THEN 'Partial' ELSE 'Complete' END
	FROM line
	LEFT JOIN (
		SELECT source, provider, coalesce(project, ''), min(account) FROM named GROUP BY 1, 2, 3 HAVING min(account) = max(account)
	) a (source, provider, project_key, account) USING (source, provider, project_key)
	LEFT JOIN (SELECT source, provider, min(account) AS account FROM named GROUP BY 1, 2 HAVING min(account) = max(account)) b USING (source, provider)
	LEFT JOIN (SELECT service, min(category) FROM named GROUP BY 1) s (service_name, category) USING (service_name)
	ORDER BY day, currency, provider COLLATE "C", team COLLATE "C", project COLLATE "C", service_name COLLATE "C",
		name COLLATE "C", tpu_id, basis, accelerator, region, plan, line.category, for_month, source, cost;
END;
COMMENT ON FUNCTION tco_internal.focus_rows(date, tco.showback_result[], text, text, text[]) IS 'the lines of a month in the columns of FOCUS';

CREATE FUNCTION tco.export_focus(month date) RETURNS SETOF tco.export_focus_result
LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET jit = off AS $$
#variable_conflict use_variable
DECLARE
	policy record;
	live tco.showback_result[];
	unknown record;
BEGIN
	PERFORM tco_internal.check_month(month);
	SELECT coalesce(c.idle, p.idle) AS idle, coalesce(c.shared, p.shared) AS shared INTO policy
	FROM tco_internal.current_policy p LEFT JOIN tco_internal.closed_month c ON c.month = month;
	live := ARRAY(SELECT tco.showback(month, (month + interval '1 month')::date, to_jsonb(policy)));

	-- FOCUS has no way to write an unknown cost. A closed month lacks what it lacked at its close.
	SELECT array_agg(DISTINCT team) AS teams, sum(unpriced_chip_hours) AS unpriced, sum(unsized_hours) AS unsized INTO unknown
	FROM (
		SELECT l.team, l.unpriced_chip_hours, l.unsized_hours FROM unnest(live) l
		WHERE NOT EXISTS (SELECT FROM tco_internal.closed_month c WHERE c.month = month)
		UNION ALL
		SELECT e.team, e.unpriced_chip_hours, e.unsized_hours FROM tco_internal.closed_entry e WHERE e.month = month AND e.for_month = month) u
	WHERE unpriced_chip_hours > 0 OR unsized_hours > 0;
	IF unknown.teams IS NOT NULL THEN
		RAISE WARNING USING
			MESSAGE = format('the export of %s leaves out use whose cost is unknown: %s', to_char(month, 'YYYY-MM'), concat_ws(' and ',
				trim_scale(round(nullif(unknown.unpriced, 0), 2)) || ' chip-hours without a price',
				nullif(unknown.unsized, 0) || ' hours of TPUs of unknown size')),
			HINT = 'tco.report_showback shows whose it is, and tco.report_health shows what is missing.';
	END IF;
	RETURN QUERY SELECT * FROM tco_internal.focus_rows(month, live, policy.idle, policy.shared, unknown.teams);
END
$$;
COMMENT ON FUNCTION tco.export_focus(date) IS
	'a month of all spend as rows of FOCUS 1.2, by day, resource and team; each team''s EffectiveCost adds up to its showback';

-- The measured cost of a million tokens.

-- Two servers may scrape the same pods, so their counts are never added. Only such clusters' rows need sorting.
CREATE VIEW tco_internal.team_token AS
WITH twice (cluster) AS (
	SELECT coalesce(cluster, '') FROM (SELECT DISTINCT cluster, source FROM tco.token_use) s GROUP BY cluster HAVING count(*) > 1
)
SELECT u.day, coalesce(n.team, u.team) AS team, model, coalesce(tokens * share, tokens) AS tokens,
	coalesce(output_tokens * share, output_tokens) AS output_tokens
FROM (
	SELECT * FROM tco.token_use WHERE NOT EXISTS (TABLE twice) OR coalesce(cluster, '') NOT IN (TABLE twice)
	UNION ALL (
		SELECT DISTINCT ON (day, team, model, cluster) * FROM tco.token_use WHERE EXISTS (TABLE twice) AND coalesce(cluster, '') IN (TABLE twice)
		ORDER BY day, team, model, cluster, tokens DESC, source)) u
LEFT JOIN tco_internal.daily_namespace n ON (n.day, n.cluster, n.namespace) = (u.day, u.cluster, u.team);
COMMENT ON VIEW tco_internal.team_token IS 'tco.token_use, under the teams that pay for the chips';

CREATE FUNCTION tco_internal.day_bit(day date) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 1 << (day - date '2000-01-01' & 31);
COMMENT ON FUNCTION tco_internal.day_bit(date) IS 'a bit that no other day of the month has, so that bit_or() gives a set of days without sorting';

CREATE FUNCTION tco_internal.model_key(model text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN regexp_replace(lower(model COLLATE "C"), '^.*/|[-_. ]', '', 'g');
COMMENT ON FUNCTION tco_internal.model_key(text) IS 'a model''s name without its publisher, case and separators, which a label cannot always hold';

/*
 * A model with labelled cost weighs as much as that cost. The other models share the rest by their tokens. Both
 * weights are multiplied by those models' tokens, which spares a division. A label that is missing on some of a
 * model's days would make it look cheap, and is ignored.
 */
CREATE VIEW tco_internal.model_weight AS
WITH served AS MATERIALIZED (
	SELECT tco_internal.month_of(day) AS month, team, model, sum(tokens) AS tokens, max(day) AS last_day,
		bit_or(tco_internal.day_bit(day)) AS told_on, coalesce(bit_or(tco_internal.day_bit(day)) FILTER (WHERE tokens > 0), 0) AS served_on,
		CASE WHEN count(output_tokens) = count(*) THEN sum(output_tokens) END AS output_tokens
	FROM tco_internal.team_token WHERE tco_internal.sees_team(team) GROUP BY 1, team, model
), told AS NOT MATERIALIZED (
	SELECT month, team, max(last_day) AS last_day, bit_or(told_on) AS told_on, bit_or(served_on) AS served_on FROM served GROUP BY month, team
), spent AS MATERIALIZED (
	-- Sources read whole days, so today's cost counts only once today has tokens.
	SELECT month, team, currency, is_covered, max(day) AS last_day, bit_or(tco_internal.day_bit(day)) AS spent_on, sum(cost) AS cost,
		tco_private.convert(sum(cost), currency, tco_private.reporting_currency(), max(day)) AS converted,
		bool_or(unpriced_chip_hours > 0 OR unsized_hours > 0) AS is_unpriced
	FROM tco_internal.daily_cost JOIN told USING (month, team), LATERAL (SELECT told_on & tco_internal.day_bit(day) <> 0) c (is_covered)
	WHERE (accelerator IS NOT NULL OR unsized_hours > 0) AND (is_covered OR day < tco_internal.utc_day(now()))
	GROUP BY month, team, currency, is_covered, CASE WHEN currency <> (SELECT tco_private.reporting_currency()) THEN day END
), serving AS MATERIALIZED (
	SELECT month, team, greatest(t.last_day, max(s.last_day)) AS last_day, min(currency) <> max(currency) AS is_mixed, min(currency) AS currency,
		bit_count(coalesce(bit_or(spent_on) FILTER (WHERE cost IS NOT NULL), 0)::bit(32)) AS costed_days,
		sum(cost) AS cost, coalesce(sum(cost) FILTER (WHERE NOT is_covered), 0) AS uncovered_cost,
		CASE WHEN count(converted) = count(cost) THEN sum(converted) END AS converted,
		coalesce(sum(converted) FILTER (WHERE NOT is_covered), 0) AS uncovered_converted,
		bool_or(is_unpriced OR cost IS NULL AND served_on & spent_on <> 0) OR served_on & ~coalesce(bit_or(spent_on), 0) <> 0 AS lacks_cost
	FROM told t LEFT JOIN spent s USING (month, team)
	GROUP BY month, team, t.last_day, served_on
), labelled AS (
	SELECT month, m.team, tco_internal.model_key(model) AS key, costed_days, count(DISTINCT day) AS days, sum(CASE WHEN is_mixed
		THEN tco_private.convert(m.cost, m.currency, tco_private.reporting_currency(), day) ELSE m.cost END) AS cost
	FROM tco_internal.daily_model m JOIN serving s ON (s.month, s.team) = (tco_internal.month_of(day), m.team) AND day <= last_day
	GROUP BY 1, 2, 3, 4
), model AS (
	SELECT s.*, CASE WHEN l.cost > 0 THEN tco_internal.part_of(l.cost, tokens + 1, sum(tokens + 1) OVER (PARTITION BY l.month, l.team, key)) END AS labelled_cost
	FROM served s LEFT JOIN labelled l ON (l.month, l.team, key) = (s.month, s.team, tco_internal.model_key(model))
		AND l.days >= least(bit_count(served_on::bit(32)), costed_days)
)
SELECT month, team, model, tokens, output_tokens, labelled_cost IS NOT NULL AS is_labelled, lacks_cost, converted, m.*,
	CASE WHEN count(labelled_cost) OVER team = 0 THEN CASE WHEN sum(tokens) OVER team = 0 THEN 1 ELSE tokens END
		WHEN labelled_cost IS NULL THEN greatest(m.team_cost - sum(labelled_cost) OVER team, 0) * tokens
		ELSE labelled_cost * coalesce(nullif(sum(tokens) FILTER (WHERE labelled_cost IS NULL) OVER team, 0), 1) END AS weight
FROM model JOIN serving s USING (month, team), LATERAL (
	SELECT CASE WHEN is_mixed THEN converted ELSE cost END, CASE WHEN is_mixed THEN uncovered_converted ELSE uncovered_cost END,
		CASE WHEN is_mixed THEN tco_private.reporting_currency() ELSE currency END, is_mixed AND converted IS NULL
) m (team_cost, uncovered_cost, currency, lacks_rate)
WINDOW team AS (PARTITION BY month, team);
COMMENT ON VIEW tco_internal.model_weight IS 'the weights by which the models of a team share its cost of a month';

-- These settings have a year's rows hashed in memory, where they would be sorted on disk.
CREATE FUNCTION tco_private.model_weights() RETURNS SETOF tco_internal.model_weight
LANGUAGE sql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off SET work_mem = '64MB'
SET enable_nestloop = off SET enable_mergejoin = off
BEGIN ATOMIC
	TABLE tco_internal.model_weight;
END;
COMMENT ON FUNCTION tco_private.model_weights() IS 'those weights, for a view';

CREATE VIEW tco.report_token_cost WITH (security_barrier) AS
SELECT month, team, model, trim_scale(tokens) AS tokens,
	trim_scale(tco_internal.part_of(team_cost, so_far, total) - tco_internal.part_of(team_cost, so_far - part, total)) AS cost,
	tco_internal.ratio(team_cost * part * 1000000, total * tokens) AS per_million_tokens, currency,
	CASE WHEN lacks_rate THEN 'no exchange rate' WHEN team_cost IS NULL OR part IS NULL THEN 'no cost' WHEN tokens = 0 THEN 'no tokens'
		WHEN uncovered_cost <> 0 AND lacks_cost THEN 'partial tokens and cost' WHEN uncovered_cost <> 0 THEN 'partial tokens'
		WHEN lacks_cost THEN 'partial cost' ELSE 'ok' END AS status,
	CASE WHEN is_labelled THEN 'label' ELSE 'tokens' END AS basis, trim_scale(output_tokens) AS output_tokens,
	CASE WHEN team_cost IS NOT NULL THEN tco_internal.ratio(uncovered_cost * part, total) END AS uncovered_cost,
	trim_scale(tco_internal.part_of(converted, so_far, total) - tco_internal.part_of(converted, so_far - part, total)) AS reporting_cost,
	tco_private.reporting_currency() AS reporting_currency
FROM (
	-- Tokens that nothing is left to pay for were not free.
	SELECT *, CASE WHEN weight > 0 OR tokens = 0 THEN weight END AS part, sum(weight) OVER team AS total,
		sum(weight) OVER (team ORDER BY model COLLATE "C") AS so_far
	FROM tco_private.model_weights()
	WHERE tco_internal.sees_team(team)
	WINDOW team AS (PARTITION BY month, team)) w;
COMMENT ON VIEW tco.report_token_cost IS 'each team''s accelerator cost for a million tokens of tco.token_use, by month and model';
COMMENT ON COLUMN tco.report_token_cost.month IS 'the first day of the month';
COMMENT ON COLUMN tco.report_token_cost.team IS 'who served the tokens';
COMMENT ON COLUMN tco.report_token_cost.model IS 'as in tco.token_use';
COMMENT ON COLUMN tco.report_token_cost.tokens IS 'input and output together';
COMMENT ON COLUMN tco.report_token_cost.cost IS
	'the model''s part of all that the team''s accelerators cost, busy or idle; NULL if that is not known';
COMMENT ON COLUMN tco.report_token_cost.per_million_tokens IS 'cost for a million tokens';
COMMENT ON COLUMN tco.report_token_cost.currency IS 'of the costs; the reporting currency if the team paid in several';
COMMENT ON COLUMN tco.report_token_cost.status IS
	'ok; partial tokens, partial cost, or partial tokens and cost, if some days lack them; no tokens, no cost, or no exchange rate';
COMMENT ON COLUMN tco.report_token_cost.basis IS
	'label if a label or its pods tie cost to the model; tokens if it shares the team''s other cost by tokens';
COMMENT ON COLUMN tco.report_token_cost.output_tokens IS 'the tokens that were generated; NULL unless every day gives them';
COMMENT ON COLUMN tco.report_token_cost.uncovered_cost IS 'the part of cost that is for days on which the team has no row in tco.token_use';
COMMENT ON COLUMN tco.report_token_cost.reporting_cost IS 'cost in the reporting currency, each day at its rate; NULL if a rate is missing';
COMMENT ON COLUMN tco.report_token_cost.reporting_currency IS 'of reporting_cost';

-- What raises an alert.

-- The subject tells one cause from another, and so holds no figure that can change. A row without a message
-- raises nothing, but keeps an alert open. Of the causes of one kind, the heaviest is listed first.
CREATE VIEW tco_internal.alert_cause (kind, subject, team, weight, message) AS
-- An item's errors are told apart by their month and first words. A source or a price has one, whose words vary.
SELECT 'health', ARRAY[item, CASE WHEN item !~ '^(source|price of) ' THEN
		concat(substring(problem FROM '^in [-0-9]+'), left(translate(problem, '0123456789-.,: ', ''), 12)) END], NULL, NULL::numeric,
	-- The worker is about to find out whether a new source works.
	CASE WHEN problem NOT IN ('it has never been synced', 'its first sync has not ended') OR NOT (tco_internal.worker_settings()).runs_here
		THEN format('Error in report_health for %s: %s.', item, problem) END
FROM tco_internal.health_errors()
UNION ALL
SELECT 'commitment', ARRAY[name, extract(epoch FROM ends_at)::text], NULL, -days_left,
	format('Commitment %s for %s %s chips ends on %s.', name, trim_scale(chips), accelerator, to_char(timezone('UTC', ends_at), 'YYYY-MM-DD'))
FROM tco.report_commitment
WHERE status = 'expiring'
UNION ALL
SELECT 'finding', ARRAY[rule, kind, project, zone, name, tpu_id::text], team, monthly_saving,
	concat('New finding (', rule, ') for ', kind, ' ', name, ' in ' || project, ': ' || evidence, '.',
		CASE WHEN monthly_saving > 0 THEN ' Acting would save ' || tco_internal.money_text(monthly_saving, currency) || ' a month.' END)
FROM tco_internal.open_finding
UNION ALL
-- A bill that is loaded once a month brings news this old. What is older is history.
SELECT 'anomaly', ARRAY[to_char(day::timestamp, 'YYYY-MM-DD'), team, provider, project, service, currency], team, abs(change),
	format('Anomaly for %s on %s: %s cost %s, where %s was expected.', team, to_char(day::timestamp, 'YYYY-MM-DD'),
		concat(provider, ' ' || service, ' in ' || project), tco_internal.money_text(cost, currency), tco_internal.money_text(expected_cost, currency))
FROM tco.report_anomaly
WHERE day >= tco_internal.utc_day(now()) - 45
UNION ALL
-- A forecast that hovers around the budget is one cause, and a status that is unknown for a while does not end it.
SELECT 'budget', ARRAY[to_char(month::timestamp, 'YYYY-MM'), team, level], nullif(team, '(all)'), month - date '2000-01-01',
	CASE WHEN status = level THEN
		format(words, team, to_char(month::timestamp, 'YYYY-MM'), tco_internal.money_text(figure, currency), tco_internal.money_text(budget, currency)) END
FROM tco.report_budget, LATERAL (VALUES
	('at_risk', projected_cost, 'Budget at risk for %s in %s: the forecast is %s, against %s.'),
	('over', cost, 'Budget exceeded for %s in %s: the cost is %s, against %s.')) l (level, figure, words)
WHERE status IN (level, 'over', 'unknown') OR figure > budget * 0.98;
COMMENT ON VIEW tco_internal.alert_cause IS 'all that calls for an alert now';

-- The caller holds the lock of claim_reports(). Any role may LISTEN, so a notification holds no name and no money.
CREATE FUNCTION tco_internal.raise_alerts() RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	last_id bigint := (SELECT coalesce(max(alert_id), 0) FROM tco_internal.alert);
	found_at timestamptz := clock_timestamp();
BEGIN
	WITH cause AS MATERIALIZED (
		SELECT DISTINCT ON (1) sha256(textsend((kind || subject)::text)) AS subject, kind, team, weight, message
		FROM tco_internal.alert_cause ORDER BY 1, message COLLATE "C"
	), gone AS (
		DELETE FROM tco_internal.open_alert o WHERE NOT EXISTS (SELECT FROM cause c WHERE c.subject = o.subject)
	), new AS MATERIALIZED (
		SELECT *, last_id + row_number() OVER (ORDER BY kind, weight DESC NULLS LAST, message COLLATE "C", subject) AS alert_id
		FROM cause c WHERE message IS NOT NULL AND NOT EXISTS (SELECT FROM tco_internal.open_alert o WHERE o.subject = c.subject)
	), opened AS (
		INSERT INTO tco_internal.open_alert SELECT subject, alert_id FROM new
	)
	INSERT INTO tco_internal.alert SELECT alert_id, found_at, kind, team, regexp_replace(message, '[[:cntrl:]]+', ' ', 'g') FROM new;

	PERFORM pg_notify('tco_alert', jsonb_build_object('alert_id', alert_id, 'kind', kind)::text)
	FROM tco_internal.alert WHERE alert_id > last_id ORDER BY alert_id;
END
$$;
COMMENT ON FUNCTION tco_internal.raise_alerts() IS 'raise and announce an alert for each new cause, and close those whose cause is gone';

-- A dump from 0.1.0 fills these tables and grants privileges on these objects, so they must exist. Nothing uses them.

CREATE TABLE tco_internal.rollup_input (
	digest uuid PRIMARY KEY,
	has_rows boolean NOT NULL,
	during tstzmultirange NOT NULL
);
COMMENT ON TABLE tco_internal.rollup_input IS 'unused; dumps from 0.1.0 name it';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.rollup_input', 'WHERE false');

CREATE TABLE tco_internal.stale_day (day date PRIMARY KEY);
COMMENT ON TABLE tco_internal.stale_day IS 'unused; dumps from 0.1.0 name it';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.stale_day', 'WHERE false');

CREATE VIEW tco_internal.current_input AS SELECT;
COMMENT ON VIEW tco_internal.current_input IS 'unused; dumps from 0.1.0 name it';

CREATE VIEW tco_internal.long_tpu_charge AS SELECT;
COMMENT ON VIEW tco_internal.long_tpu_charge IS 'unused; dumps from 0.1.0 name it';

CREATE FUNCTION tco_internal.note_stale_days() RETURNS void LANGUAGE sql VOLATILE PARALLEL UNSAFE BEGIN ATOMIC END;
COMMENT ON FUNCTION tco_internal.note_stale_days() IS 'unused; dumps from 0.1.0 name it';

CREATE FUNCTION tco_internal.roll_up(the_day date) RETURNS void LANGUAGE sql VOLATILE PARALLEL UNSAFE BEGIN ATOMIC END;
COMMENT ON FUNCTION tco_internal.roll_up(date) IS 'unused; dumps from 0.1.0 name it';

CREATE FUNCTION tco_internal.store_price(catalog_name text, line tco_internal.price_line, is_first boolean) RETURNS text
LANGUAGE sql VOLATILE PARALLEL UNSAFE RETURN NULL;
COMMENT ON FUNCTION tco_internal.store_price(text, tco_internal.price_line, boolean) IS 'unused; dumps from 0.1.0 name it';

CREATE FUNCTION tco_internal.merge_azure(load bigint) RETURNS date[] LANGUAGE sql VOLATILE PARALLEL UNSAFE RETURN NULL::date[];
COMMENT ON FUNCTION tco_internal.merge_azure(bigint) IS 'unused; dumps from 0.1.0 name it';

/*
 * Readers, operators and team roles.
 *
 * Who they are is kept in the privileges of three marks, not in a table. So the list follows a renamed
 * role, cannot name a dropped one, and is dumped and restored together with the grants themselves.
 */

CREATE VIEW tco_internal.reader_mark AS SELECT;
COMMENT ON VIEW tco_internal.reader_mark IS 'a role that is granted this is a reader';

CREATE FUNCTION tco_internal.operator_mark() RETURNS boolean LANGUAGE sql VOLATILE PARALLEL UNSAFE RETURN true;
COMMENT ON FUNCTION tco_internal.operator_mark() IS 'a role that is granted this is an operator';

CREATE VIEW tco.grantee AS
SELECT r.rolname::text AS role, min(m.access) AS access
FROM (
	SELECT 'reader', relowner, relacl FROM pg_catalog.pg_class WHERE oid = 'tco_internal.reader_mark'::regclass
	UNION ALL
	SELECT 'team', relowner, relacl FROM pg_catalog.pg_class WHERE oid = 'tco_internal.team_mark'::regclass
	UNION ALL
	SELECT 'operator', proowner, proacl FROM pg_catalog.pg_proc
	WHERE proname = 'operator_mark' AND pronamespace = (SELECT oid FROM pg_catalog.pg_namespace WHERE nspname = 'tco_internal')
) m (access, owner, acl), aclexplode(m.acl) a
JOIN pg_catalog.pg_roles r ON r.oid = a.grantee
WHERE a.grantee <> m.owner AND a.privilege_type IN ('SELECT', 'EXECUTE')
GROUP BY r.rolname;
COMMENT ON VIEW tco.grantee IS 'the roles that have been given access';
COMMENT ON COLUMN tco.grantee.role IS 'the name of the role';
COMMENT ON COLUMN tco.grantee.access IS 'reader, operator, or team for a role that sees only its teams in tco.team_grant';

CREATE VIEW tco.team_grant AS
SELECT DISTINCT g.role, t.team
FROM tco.grantee g
JOIN pg_catalog.pg_roles r ON r.rolname = g.role
JOIN tco_internal.team_grant t ON t.role = r.oid
WHERE g.access = 'team';
COMMENT ON VIEW tco.team_grant IS 'the teams that grant_team() has given to each role';
COMMENT ON COLUMN tco.team_grant.role IS 'the name of the role';
COMMENT ON COLUMN tco.team_grant.team IS 'a team whose rows the role may see';

CREATE VIEW tco_internal.privilege AS
WITH member AS (
	SELECT d.classid, d.objid
	FROM pg_catalog.pg_depend d
	JOIN pg_catalog.pg_extension e ON e.oid = d.refobjid AND d.refclassid = 'pg_catalog.pg_extension'::regclass
	WHERE d.deptype = 'e' AND e.extname = 'tco'
), relation AS (
	SELECT c.relkind, n.nspname, c.relname, format('TABLE %I.%I', n.nspname, c.relname) AS object
	FROM member m
	JOIN pg_catalog.pg_class c ON c.oid = m.objid AND m.classid = 'pg_catalog.pg_class'::regclass
	JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
	WHERE c.relkind IN ('r', 'v', 'S')
)
SELECT CASE WHEN relkind = 'v' AND nspname || '.' || relname ~ '^(tco[.](report_|alert$)|tco_internal[.](visible_|team_mark$))'
		THEN 'team' ELSE 'reader' END AS access,
	'SELECT' AS privileges, object
FROM relation
UNION ALL
SELECT 'operator', CASE relkind WHEN 'S' THEN 'USAGE' ELSE 'INSERT, UPDATE, DELETE' END, object
FROM relation
WHERE relkind <> 'v' AND (nspname = 'tco' AND relname <> 'source' OR starts_with(relname, 'billing_') OR relname = 'changed_day')
UNION ALL
SELECT 'operator', 'EXECUTE', 'ROUTINE ' || (pg_catalog.pg_identify_object(m.classid, m.objid, 0)).identity
FROM member m
JOIN pg_catalog.pg_proc p ON p.oid = m.objid AND m.classid = 'pg_catalog.pg_proc'::regclass
WHERE NOT has_function_privilege('public', p.oid, 'EXECUTE') AND p.prorettype <> 'pg_catalog.trigger'::regtype
	AND p.proname NOT IN (
		'grant_reader', 'grant_operator', 'grant_team', 'revoke_team', 'revoke_access', 'extend_access', 'set_access', 'reset_access');
COMMENT ON VIEW tco_internal.privilege IS 'each privilege, with the least access that has it: team, then reader, then operator';

CREATE FUNCTION tco_internal.checked_role(role_name text) RETURNS oid
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	id oid := (SELECT oid FROM pg_roles WHERE rolname::text = role_name);
BEGIN
	-- Even in quotes, GRANT would take "public" for everyone.
	IF id IS NULL THEN
		RAISE undefined_object USING MESSAGE = format('role "%s" does not exist', role_name),
			HINT = 'Create it first with CREATE ROLE. The name is matched exactly, without quotes.';
	ELSIF EXISTS (SELECT FROM pg_extension WHERE extname = 'tco' AND extowner = id) THEN
		PERFORM tco_internal.refuse('role', 'another than the owner of tco', role_name, 'The owner has all access.');
	END IF;
	RETURN id;
END
$$;
COMMENT ON FUNCTION tco_internal.checked_role(text) IS 'the OID of a role whose access can be set, or an error';

CREATE FUNCTION tco_internal.set_access(role_name text, level text) RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	id oid := tco_internal.checked_role(role_name);
	p record;
BEGIN
	-- DROP OWNED takes a role's privileges and leaves its teams, which must not come back with the next grant.
	IF level <> 'team' OR (role_name, 'team') NOT IN (TABLE tco.grantee) THEN
		DELETE FROM tco_internal.team_grant WHERE role = id;
	END IF;
	FOR p IN SELECT * FROM tco_internal.privilege LOOP
		EXECUTE format(CASE WHEN level IN (p.access, 'operator') OR level = 'reader' AND p.access = 'team'
			THEN 'GRANT %s ON %s TO %I' ELSE 'REVOKE %s ON %s FROM %I' END,
			p.privileges, p.object, role_name);
	END LOOP;
END
$$;
COMMENT ON FUNCTION tco_internal.set_access(text, text) IS 'make a role exactly a reader, an operator, a team role, or none of these';

CREATE FUNCTION tco.grant_reader(role text) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE RETURN tco_internal.set_access(role, 'reader');
COMMENT ON FUNCTION tco.grant_reader(text) IS 'let a role read all cost data, and change nothing';

CREATE FUNCTION tco.grant_operator(role text) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE RETURN tco_internal.set_access(role, 'operator');
COMMENT ON FUNCTION tco.grant_operator(text) IS
	'lets a role read all cost data, edit tco''s tables except tco.source, load files, sync sources, refresh reports and close '
	'months';

CREATE FUNCTION tco.grant_team(role text, team text) RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
	id oid := tco_internal.checked_role(role);
	earlier text := (SELECT g.access FROM tco.grantee g WHERE g.role = role);
BEGIN
	IF coalesce(team, '') = '' THEN
		PERFORM tco_internal.refuse('team', 'the name of a team', coalesce(team, 'NULL'), 'For all teams, use tco.grant_reader().');
	END IF;
	PERFORM tco_internal.set_access(role, 'team');
	INSERT INTO tco_internal.team_grant SELECT id, team WHERE (role, team) NOT IN (TABLE tco.team_grant);

	IF has_table_privilege(id, 'tco_internal.reader_mark', 'SELECT') THEN
		RAISE WARNING USING MESSAGE = format('role "%s" still sees all teams', role),
			HINT = 'It is a superuser, or a member of a reader, an operator or pg_read_all_data.';
	ELSIF earlier <> 'team' THEN
		RAISE NOTICE 'role "%" had % access, and now sees only team "%"', role, earlier, team;
	END IF;
	IF EXISTS (SELECT FROM tco_internal.daily_cost) AND NOT EXISTS (SELECT FROM tco_internal.daily_cost c WHERE c.team = team) THEN
		RAISE NOTICE USING MESSAGE = format('team "%s" has no cost yet', team),
			HINT = 'The name must be as in tco.report_showback, also in upper and lower case.';
	END IF;
END
$$;
COMMENT ON FUNCTION tco.grant_team(text, text) IS
	'lets a role read one team''s rows in the report views, in addition to the teams that it already has';

CREATE FUNCTION tco.revoke_team(role text, team text) RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
	id oid := tco_internal.checked_role(role);
BEGIN
	DELETE FROM tco_internal.team_grant g WHERE g.role = id AND g.team = team;
	IF NOT FOUND THEN
		RAISE WARNING USING MESSAGE = format('role "%s" was not granted team "%s"', role, team),
			HINT = 'tco.team_grant lists the grants. The role may see the team as a member of another role.';
	END IF;
END
$$;
COMMENT ON FUNCTION tco.revoke_team(text, text) IS
	'removes a role''s access to one team. A role with no team left sees empty report views';

CREATE FUNCTION tco.revoke_access(role text) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE RETURN tco_internal.set_access(role, 'none');
COMMENT ON FUNCTION tco.revoke_access(text) IS 'take back what grant_reader(), grant_operator() or grant_team() gave';

CREATE FUNCTION tco.extend_access() RETURNS SETOF tco.grantee
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT tco_internal.set_access(role, access) FROM tco.grantee;
	SELECT * FROM tco.grantee ORDER BY role;
END;
COMMENT ON FUNCTION tco.extend_access() IS
	'grants every reader, operator and team role access to the objects that an extension update has added';

/*
 * What everyone may do: use the types, call the routines that neither write nor run as the owner,
 * and read the shipped data. The functions in tco_private run as the owner, but nobody may name that schema.
 *
 * New objects take on the installing role's default privileges. Those could open the bills to all,
 * make a role an operator, or let it put a trigger where the owner runs it, so they are undone.
 */

CREATE FUNCTION tco_internal.reset_access(catalog regclass, object oid) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	name text := (pg_identify_object(catalog, object, 0)).identity;
	o record;
	role text;
BEGIN
	SELECT * INTO o FROM (
		SELECT tableoid, oid, 'TABLE', relowner, relacl,
			CASE WHEN name IN ('tco.accelerator', 'tco.list_price') THEN 'SELECT' END
		FROM pg_class WHERE relkind <> 'c'
		UNION ALL
		SELECT tableoid, oid, 'ROUTINE', proowner, coalesce(proacl, acldefault('f', proowner)),
			CASE WHEN provolatile <> 'v' AND (NOT prosecdef OR pronamespace = 'tco_private'::regnamespace) THEN 'EXECUTE' END
		FROM pg_proc WHERE proacl IS NOT NULL OR provolatile = 'v' OR prosecdef AND pronamespace <> 'tco_private'::regnamespace
		UNION ALL
		SELECT tableoid, oid, 'TYPE', typowner, typacl, 'USAGE' FROM pg_type WHERE typacl IS NOT NULL
		UNION ALL
		SELECT tableoid, oid, 'SCHEMA', nspowner, nspacl, CASE WHEN nspname <> 'tco_private' THEN 'USAGE' END FROM pg_namespace
	) a (classid, objid, kind, owner, acl, everyone)
	WHERE classid = catalog AND objid = object;

	FOR role IN
		SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
		FROM aclexplode(o.acl) WHERE grantee <> o.owner
	LOOP
		EXECUTE format('REVOKE ALL ON %s %s FROM %s', o.kind, name, role);
	END LOOP;
	IF o.everyone IS NOT NULL THEN
		EXECUTE format('GRANT %s ON %s %s TO PUBLIC', o.everyone, o.kind, name);
	END IF;
END
$$;
COMMENT ON FUNCTION tco_internal.reset_access(regclass, oid) IS
	'give a new object the privileges that tco means it to have; an update script calls this too';

-- This part comes last, and gives every object its privileges.

GRANT USAGE ON SCHEMA tco TO PUBLIC;

-- From PostgreSQL 17, what the server makes along with a type is not listed as a member.
SELECT tco_internal.reset_access(classid, objid)
FROM pg_catalog.pg_depend
WHERE refclassid = 'pg_catalog.pg_extension'::regclass AND deptype = 'e'
		AND refobjid = (SELECT oid FROM pg_catalog.pg_extension WHERE extname = 'tco')
	OR refclassid = 'pg_catalog.pg_namespace'::regclass AND refobjid = 'tco_internal'::regnamespace
GROUP BY classid, objid;

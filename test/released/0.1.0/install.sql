-- The install script is the files of sql/install, joined in the order of their names.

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
COMMENT ON TYPE tco.price IS 'an exact amount of one currency for one unit';

CREATE FUNCTION tco.make_price(amount numeric, currency text, unit text) RETURNS tco.price
	AS 'MODULE_PATHNAME', 'tco_make_price' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.make_price(numeric, text, text) IS 'a price from its parts';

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
	'a price for another unit of time, energy or tokens';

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
COMMENT ON TYPE tco.price_catalog IS 'an immutable set of dated offers';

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
COMMENT ON TYPE tco.offers_result IS 'a row of offers()';

CREATE FUNCTION tco.offers(catalog tco.price_catalog) RETURNS SETOF tco.offers_result
	AS 'MODULE_PATHNAME', 'tco_offers' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.offers(tco.price_catalog) IS 'the offers of a catalog, by key and time';

CREATE FUNCTION tco.price_at(
	catalog tco.price_catalog, provider text, region text, accelerator text, plan text,
	at timestamptz) RETURNS tco.price
	AS 'MODULE_PATHNAME', 'tco_price_at' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.price_at(tco.price_catalog, text, text, text, text, timestamptz) IS
	'the price in force at a time, or NULL';

CREATE FUNCTION tco.merge_catalogs(
	a tco.price_catalog, b tco.price_catalog) RETURNS tco.price_catalog
	AS 'MODULE_PATHNAME', 'tco_merge_catalogs' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION tco.merge_catalogs(tco.price_catalog, tco.price_catalog) IS
	'a under b: b wins wherever and whenever it has an offer';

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
	'a catalog of the rows';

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
	'a catalog of the rows, with their sources';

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
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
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

-- Amortization. These functions are not strict, because annual_rate may be NULL.

CREATE FUNCTION tco.amortized_cost(
	cost numeric, in_service date, life interval, from_date date, to_date date,
	method text = 'straight_line', salvage numeric = 0, annual_rate numeric = NULL) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_amortized_cost' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco.amortized_cost(
	numeric, date, interval, date, date, text, numeric, numeric) IS
	'the part of an asset''s cost that falls in a period';

CREATE TYPE tco.amortization_schedule_result AS (
	from_date date,
	to_date date,
	amount numeric,
	depreciation numeric,
	interest numeric,
	book_value numeric
);
COMMENT ON TYPE tco.amortization_schedule_result IS 'a row of amortization_schedule()';

CREATE FUNCTION tco.amortization_schedule(
	cost numeric, in_service date, life interval, method text = 'straight_line',
	salvage numeric = 0, annual_rate numeric = NULL, scale integer = 2) RETURNS SETOF tco.amortization_schedule_result
	AS 'MODULE_PATHNAME', 'tco_amortization_schedule' LANGUAGE C IMMUTABLE PARALLEL SAFE ROWS 48;
COMMENT ON FUNCTION tco.amortization_schedule(
	numeric, date, interval, text, numeric, numeric, integer) IS 'an asset''s cost by service month';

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
	'the cost of a used GPU-hour';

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
	'the sum of cost over the sum of used hours';

CREATE TYPE tco.breakdown_result AS (
	kind text,
	category text,
	name text,
	annual_cost numeric,
	share numeric
);
COMMENT ON TYPE tco.breakdown_result IS 'a row of breakdown()';

CREATE FUNCTION tco.breakdown(cluster tco.cluster) RETURNS SETOF tco.breakdown_result
	AS 'MODULE_PATHNAME', 'tco_breakdown' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 20;
COMMENT ON FUNCTION tco.breakdown(tco.cluster) IS 'a cluster''s yearly cost by line';

CREATE FUNCTION tco.total_cost(cluster tco.cluster, horizon interval) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_total_cost' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION tco.total_cost(tco.cluster, interval) IS
	'capex once, plus running costs over a horizon';

CREATE FUNCTION tco.breakeven_utilization(
	capex numeric, annual_opex numeric, num_gpus numeric, amortization_years numeric,
	rent_per_gpu_hour numeric) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_breakeven_utilization' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.breakeven_utilization(numeric, numeric, numeric, numeric, numeric) IS
	'the utilization above which owning beats a rent paid for used hours';

CREATE FUNCTION tco.breakeven_utilization(cluster tco.cluster, rent tco.price) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_cluster_breakeven_utilization' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION tco.breakeven_utilization(tco.cluster, tco.price) IS
	'the utilization above which owning beats a rent paid for used hours';

CREATE TYPE tco.utilization_sensitivity_result AS (
	utilization numeric,
	own_per_used_hour numeric,
	rent_per_used_hour numeric,
	rent_paid_for text,
	winner text,
	annual_saving numeric,
	currency text
);
COMMENT ON TYPE tco.utilization_sensitivity_result IS 'a row of utilization_sensitivity()';

CREATE FUNCTION tco.utilization_sensitivity(
	cluster tco.cluster, rent tco.price, rent_paid_for text = 'used_hours',
	utilizations numeric[] = '{0.50, 0.65, 0.75, 0.85, 0.95}') RETURNS SETOF tco.utilization_sensitivity_result
	AS 'MODULE_PATHNAME', 'tco_utilization_sensitivity' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 5;
COMMENT ON FUNCTION tco.utilization_sensitivity(tco.cluster, tco.price, text, numeric[]) IS
	'owning against a rent, at several utilizations';

CREATE FUNCTION tco.breakeven_months(upfront numeric, monthly_saving numeric) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_breakeven_months' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.breakeven_months(numeric, numeric) IS
	'months until a saving repays an outlay, or Infinity';

-- The cost of use at a catalog's prices.

CREATE FUNCTION tco.cost(
	catalog tco.price_catalog, provider text, region text, accelerator text, plan text,
	from_time timestamptz, to_time timestamptz, chips numeric) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_cost' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.cost(
	tco.price_catalog, text, text, text, text, timestamptz, timestamptz, numeric) IS
	'the cost of chips over a period, or NULL if any part has no price';

CREATE TYPE tco.cost_agg_result AS (
	cost numeric,
	currency text,
	chip_hours numeric,
	unpriced_chip_hours numeric
);
COMMENT ON TYPE tco.cost_agg_result IS 'the result of cost_agg()';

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
	'the cost of the priced use, and how much use had no price';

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

CREATE FUNCTION tco.buy_or_rent(
	cluster tco.cluster, catalog tco.price_catalog, provider text, region text, demand numeric[],
	at timestamptz = now(), options jsonb = '{}') RETURNS SETOF tco.buy_or_rent_result
	AS 'MODULE_PATHNAME', 'tco_buy_or_rent' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 4;
COMMENT ON FUNCTION tco.buy_or_rent(
	tco.cluster, tco.price_catalog, text, text, numeric[], timestamptz, jsonb) IS
	'the present cost of renting, committing and owning, for an hourly demand';

CREATE FUNCTION tco.buy_or_rent(
	cluster tco.cluster, catalog tco.price_catalog, provider text, region text,
	utilization numeric, at timestamptz = now(), options jsonb = '{}') RETURNS SETOF tco.buy_or_rent_result
	AS 'MODULE_PATHNAME', 'tco_buy_or_rent_flat' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 4;
COMMENT ON FUNCTION tco.buy_or_rent(
	tco.cluster, tco.price_catalog, text, text, numeric, timestamptz, jsonb) IS
	'the present cost of renting, committing and owning, for a flat utilization';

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

CREATE FUNCTION tco.switching_values(
	cluster tco.cluster, catalog tco.price_catalog, provider text, region text, demand numeric[],
	at timestamptz = now(), options jsonb = '{}') RETURNS SETOF tco.switching_values_result
	AS 'MODULE_PATHNAME', 'tco_switching_values' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 20;
COMMENT ON FUNCTION tco.switching_values(
	tco.cluster, tco.price_catalog, text, text, numeric[], timestamptz, jsonb) IS
	'the value of each assumption at which the winner changes, for an hourly demand';

CREATE FUNCTION tco.switching_values(
	cluster tco.cluster, catalog tco.price_catalog, provider text, region text,
	utilization numeric, at timestamptz = now(), options jsonb = '{}')
	RETURNS SETOF tco.switching_values_result
	AS 'MODULE_PATHNAME', 'tco_switching_values_flat' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 20;
COMMENT ON FUNCTION tco.switching_values(
	tco.cluster, tco.price_catalog, text, text, numeric, timestamptz, jsonb) IS
	'the value of each assumption at which the winner changes, for a flat utilization';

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

CREATE FUNCTION tco.simulate(
	cluster tco.cluster, catalog tco.price_catalog, provider text, region text, demand numeric[],
	ranges jsonb, at timestamptz = now(), options jsonb = '{}') RETURNS SETOF tco.simulate_result
	AS 'MODULE_PATHNAME', 'tco_simulate' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 4;
COMMENT ON FUNCTION tco.simulate(
	tco.cluster, tco.price_catalog, text, text, numeric[], jsonb, timestamptz, jsonb) IS
	'the spread of each plan''s cost over seeded cases, for an hourly demand';

CREATE FUNCTION tco.simulate(
	cluster tco.cluster, catalog tco.price_catalog, provider text, region text,
	utilization numeric, ranges jsonb, at timestamptz = now(), options jsonb = '{}')
	RETURNS SETOF tco.simulate_result
	AS 'MODULE_PATHNAME', 'tco_simulate_flat' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 4;
COMMENT ON FUNCTION tco.simulate(
	tco.cluster, tco.price_catalog, text, text, numeric, jsonb, timestamptz, jsonb) IS
	'the spread of each plan''s cost over seeded cases, for a flat utilization';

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

-- Splitting an amount.

CREATE FUNCTION tco.allocate(amount numeric, weights numeric[], scale integer = 2) RETURNS numeric[]
	AS 'MODULE_PATHNAME', 'tco_allocate' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.allocate(numeric, numeric[], integer) IS
	'an amount split by weights into parts that add up exactly';

-- Facts about accelerators.

CREATE TYPE tco.tpu_shape_result AS (
	accelerator text,
	chips numeric
);
COMMENT ON TYPE tco.tpu_shape_result IS 'the result of tpu_shape()';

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
	('h100-nvl', 'NVIDIA', 'H100 NVL', 400, 94, NULL, 'both'),
	('h200', 'NVIDIA', 'H200 SXM', 700, 141, 989, 'both'),
	('b200', 'NVIDIA', 'B200', 1000, 180, 2250, 'bekman'),
	('gb200', 'NVIDIA', 'GB200, per GPU', 1200, 186, 2500, 'both'),
	('l4', 'NVIDIA', 'L4', 72, 24, 121, 'epoch'),
	('l40s', 'NVIDIA', 'L40S', 350, 48, 362, 'bekman'),
	('mi300x', 'AMD', 'MI300X', 750, 192, 1307, 'both'),
	('tpu-v2', 'Google', 'TPU v2', 280, 16, 45, 'epoch'),
	('tpu-v2-pod', 'Google', 'TPU v2 in a pod', 280, 16, 45, 'epoch'),
	('tpu-v3', 'Google', 'TPU v3', 220, 32, 123, 'epoch'),
	('tpu-v3-pod', 'Google', 'TPU v3 in a pod', 220, 32, 123, 'epoch'),
	('tpu-v4', 'Google', 'TPU v4', 192, 32, 275, 'google'),
	('tpu-v5e', 'Google', 'TPU v5e', NULL, 16, 197, 'both'),
	('tpu-v5p', 'Google', 'TPU v5p', NULL, 95, 459, 'both'),
	('tpu-v6e', 'Google', 'TPU v6e', NULL, 32, 918, 'both'),
	('tpu-v7x', 'Google', 'TPU7x', NULL, 192, 2307, 'both'),
	('trainium1', 'AWS', 'Trainium1', NULL, 32, 190, 'neuron'),
	('trainium2', 'AWS', 'Trainium2', NULL, 96, 667, 'neuron'),
	('trainium3', 'AWS', 'Trainium3', NULL, 144, 671, 'neuron')
) AS a (accelerator, vendor, model, watts, memory_gb, bf16_tflops, source_key)
JOIN (VALUES
	('epoch', 'epoch-research/training-cost-trends'),
	('bekman', 'stas00/ml-engineering'),
	('both', 'epoch-research/training-cost-trends; stas00/ml-engineering'),
	('google', 'Google Cloud TPU v4 documentation; watts are the measured maximum'),
	('neuron', 'AWS Neuron SDK documentation')
) AS s (source_key, source) USING (source_key);
COMMENT ON VIEW tco.accelerator IS 'published facts about one chip of each accelerator';
COMMENT ON COLUMN tco.accelerator.accelerator IS 'its name in catalogs and clusters';
COMMENT ON COLUMN tco.accelerator.vendor IS 'who makes it';
COMMENT ON COLUMN tco.accelerator.model IS 'the vendor''s name for it';
COMMENT ON COLUMN tco.accelerator.watts IS 'power of the chip without its host; NULL if unpublished';
COMMENT ON COLUMN tco.accelerator.memory_gb IS 'memory of the chip';
COMMENT ON COLUMN tco.accelerator.bf16_tflops IS 'peak dense BF16 TFLOPS; NULL if unpublished';
COMMENT ON COLUMN tco.accelerator.source IS 'where the figures are from';

-- List prices in USD per chip-hour, host included. They are a view, not rows in a table, so that a
-- dump holds users' prices only. docs/prices.md says how they were chosen.
--
-- A released row is never changed or removed: that would reprice the past. The first row of a key
-- has no valid_from. To record a change, append a row with the day it holds from; it ends the
-- row before it.

CREATE VIEW tco.list_price AS
SELECT p.provider, p.region, p.accelerator, p.plan,
	tco.make_price(p.usd, 'USD', 'chip-hour') AS price,
	p.valid_from::timestamp AT TIME ZONE 'UTC' AS valid_from,
	lead(p.valid_from::timestamp AT TIME ZONE 'UTC') OVER (
		PARTITION BY p.provider, p.region, p.accelerator, p.plan ORDER BY p.valid_from NULLS FIRST
	) AS valid_to,
	p.as_of::date,
	concat_ws(', ', s.source, p.shape, coalesce('as of ' || p.as_of, 'undated')) AS source
FROM (VALUES
	('gcp', 'a100-40gb', 'asia-northeast1', 'spot', 1.64432, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'asia-northeast3', 'spot', 1.58286, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'asia-southeast1', 'spot', 2.00612, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'europe-west4', 'spot', 1.48734, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'me-west1', 'on_demand', 4.04072, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'me-west1', 'spot', 1.60913, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'us-central1', 'on_demand', 3.67339, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
	('gcp', 'a100-40gb', 'us-central1', 'spot', 1.80385, '2026-04-02', 'skypilot', 'a2-highgpu-1g', NULL),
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
	('gcp', 'a100-80gb', 'us-east4', 'spot', 2.34261, '2026-04-02', 'skypilot', 'a2-ultragpu-1g', NULL),
	('gcp', 'a100-80gb', 'us-east5', 'on_demand', 5.52382, '2026-04-02', 'skypilot', 'a2-ultragpu-1g', NULL),
	('gcp', 'a100-80gb', 'us-east5', 'spot', 1.78443, '2026-04-02', 'skypilot', 'a2-ultragpu-1g', NULL),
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
	('gcp', 'h100', 'us-central1', 'spot', 3.873696, '2026-04-02', 'skypilot', 'a3-highgpu-8g', NULL),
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
	('gcp', 'h100-mega', 'us-central1', 'on_demand', 11.526784, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-central1', 'spot', 4.067096, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-east4', 'on_demand', 11.526788, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-east4', 'spot', 2.173744, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-east5', 'spot', 2.809928, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-west1', 'on_demand', 11.526784, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-west1', 'spot', 4.067096, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-west4', 'on_demand', 12.982619, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h100-mega', 'us-west4', 'spot', 2.432994, '2026-04-02', 'skypilot', 'a3-megagpu-8g', NULL),
	('gcp', 'h200', 'us-central1', 'on_demand', 10.84499, '2026-04-02', 'skypilot', 'a3-ultragpu-8g', NULL),
	('gcp', 'h200', 'us-central1', 'spot', 5.196916, '2026-04-02', 'skypilot', 'a3-ultragpu-8g', NULL),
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
	('gcp', 'tpu-v7x', 'us-west1', 'on_demand', 12.00, '2026-11-08', 'opencost', NULL, NULL),
	('lambda', 'a100-40gb', '*', 'on_demand', 1.48, '2026-04-02', 'skypilot', 'gpu_8x_a100', NULL),
	('lambda', 'a100-80gb', '*', 'on_demand', 2.06, '2026-04-02', 'skypilot', 'gpu_8x_a100_80gb_sxm4', NULL),
	('lambda', 'b200', '*', 'on_demand', 5.74, '2026-04-02', 'skypilot', 'gpu_8x_b200_sxm6', NULL),
	('lambda', 'h100', '*', 'on_demand', 3.44, '2026-04-02', 'skypilot', 'gpu_8x_h100_sxm5', NULL),
	('lambda', 'h100-pcie', '*', 'on_demand', 2.86, '2026-04-02', 'skypilot', 'gpu_1x_h100_pcie', NULL)
) AS p (provider, accelerator, region, plan, usd, as_of, source_key, shape, valid_from)
JOIN (VALUES
	('google', 'cloud.google.com/tpu/pricing'),
	('opencost', 'Cloud Billing Catalog as recorded in sugix/opencost'),
	('gemma4', 'Cloud Billing Catalog as reported in xbill9/gemma4-dev'),
	('reading', 'a third party''s reading of the Cloud Billing Catalog'),
	('skypilot', 'SkyPilot catalog')
) AS s (source_key, source) USING (source_key);
COMMENT ON VIEW tco.list_price IS 'the published prices that ship with tco';
COMMENT ON COLUMN tco.list_price.provider IS 'who rents it out';
COMMENT ON COLUMN tco.list_price.region IS 'where, or * for any region';
COMMENT ON COLUMN tco.list_price.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.list_price.plan IS 'how it is bought';
COMMENT ON COLUMN tco.list_price.price IS 'per chip-hour, host included';
COMMENT ON COLUMN tco.list_price.valid_from IS 'NULL for the first price of a key';
COMMENT ON COLUMN tco.list_price.valid_to IS 'NULL for the latest price of a key';
COMMENT ON COLUMN tco.list_price.as_of IS 'when the source showed it; NULL if the source has no date';
COMMENT ON COLUMN tco.list_price.source IS 'where it is from';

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
		tco_internal.offer_key(catalog, provider, region, accelerator, plan) WITH &&,
		tstzrange(valid_from, valid_to) WITH &&)
);
COMMENT ON TABLE tco.offer IS 'your dated prices, in named catalogs; change one with set_price()';
COMMENT ON COLUMN tco.offer.catalog IS 'default and fetched count in catalog(); others only by name';
COMMENT ON COLUMN tco.offer.provider IS 'who rents it out';
COMMENT ON COLUMN tco.offer.region IS 'where, or * for any region without an offer of its own';
COMMENT ON COLUMN tco.offer.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.offer.plan IS 'how it is bought';
COMMENT ON COLUMN tco.offer.price IS 'per chip-hour';
COMMENT ON COLUMN tco.offer.valid_from IS 'when it starts to hold; NULL if it always did';
COMMENT ON COLUMN tco.offer.valid_to IS 'when it stops holding; NULL if it still does';
COMMENT ON COLUMN tco.offer.source IS 'where it is from';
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
	WHERE tco_internal.offer_key(o.catalog, o.provider, o.region, o.accelerator, o.plan) && key
		AND coalesce(o.valid_to, 'infinity') > start;

	DELETE FROM tco.offer o
	WHERE tco_internal.offer_key(o.catalog, o.provider, o.region, o.accelerator, o.plan) && key
		AND coalesce(o.valid_from, '-infinity') = start;

	UPDATE tco.offer o SET valid_to = start
	WHERE tco_internal.offer_key(o.catalog, o.provider, o.region, o.accelerator, o.plan) && key
		AND tstzrange(o.valid_from, o.valid_to) @> start;

	INSERT INTO tco.offer
	VALUES (catalog, provider, region, accelerator, plan, price, valid_from, finish, source)
	RETURNING * INTO result;
	RETURN result;
END
$$;
COMMENT ON FUNCTION tco.set_price(text, text, text, text, text, tco.price, timestamptz, text) IS
	'record a price from a time until the next recorded change, ending the price before it';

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
COMMENT ON FUNCTION tco.catalog(text) IS 'the rows of one catalog in tco.offer';

CREATE FUNCTION tco.catalog() RETURNS tco.price_catalog
	AS 'MODULE_PATHNAME', 'tco_catalog' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco.catalog() IS 'list prices, under catalog fetched, under catalog default';

-- Users' clusters.

CREATE TABLE tco.named_cluster (
	name text PRIMARY KEY,
	definition tco.cluster NOT NULL,
	retired_on date,
	CONSTRAINT dates_fit_the_ledger CHECK (
		tco_internal.check_day((definition::jsonb ->> 'in_service')::date, 'in_service')
		AND tco_internal.check_day(retired_on, 'retired_on'))
);
COMMENT ON TABLE tco.named_cluster IS 'your clusters; one with an in_service date counts as owned';
COMMENT ON COLUMN tco.named_cluster.name IS 'your name for the cluster';
COMMENT ON COLUMN tco.named_cluster.definition IS 'its chips and costs';
COMMENT ON COLUMN tco.named_cluster.retired_on IS 'the first day on which it no longer costs anything';
SELECT pg_catalog.pg_extension_config_dump('tco.named_cluster', '');

CREATE VIEW tco_internal.cluster_facts AS
SELECT c.name, c.definition, c.retired_on, lower((j ->> 'accelerator') COLLATE "C") COLLATE "default" AS accelerator,
	(j ->> 'count')::numeric AS chips, (j ->> 'in_service')::date AS in_service,
	upper(coalesce(j ->> 'currency', 'USD') COLLATE "C") COLLATE "default" AS currency,
	CASE WHEN j ->> 'in_service' IS NULL OR c.retired_on <= (j ->> 'in_service')::date THEN 'empty'
		ELSE tstzrange(tco_internal.midnight((j ->> 'in_service')::date), tco_internal.midnight(c.retired_on))
	END * tstzrange(NULL, tco_internal.utc_hour(now())) AS owned
FROM tco.named_cluster c, CAST(c.definition AS jsonb) j;
COMMENT ON VIEW tco_internal.cluster_facts IS 'each named cluster, and the whole hours so far in which it was owned';

-- Which days' raw rows have changed, so that what is derived from them need redo those days only.

CREATE TABLE tco_internal.changed_day (
	origin text,
	day date,
	version uuid NOT NULL,
	PRIMARY KEY (origin, day)
);
COMMENT ON TABLE tco_internal.changed_day IS
	'for each writer and UTC day, a version that is replaced whenever that day''s rows change';

-- The triggers of tco.cluster_use fire during a restore too, so what they write must stay out of the dump.
SELECT pg_catalog.pg_extension_config_dump('tco_internal.changed_day', $$WHERE origin <> 'cluster_use'$$);

-- Each origin has its own rows, so that a long load does not hold up the worker.
CREATE FUNCTION tco_internal.note_change(origin text, days date[]) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.changed_day
	SELECT note_change.origin, d.day, gen_random_uuid()
	FROM (SELECT DISTINCT unnest(days)) AS d (day)
	WHERE d.day IS NOT NULL
	ORDER BY d.day
	ON CONFLICT (origin, day) DO UPDATE SET version = excluded.version;
END;
COMMENT ON FUNCTION tco_internal.note_change(text, date[]) IS 'record that some UTC days have changed';

-- How far each step of a pass has got.

CREATE TABLE tco_internal.gcp_cursor (
	step text,
	place text,
	position timestamptz NOT NULL,
	worker_map text,
	PRIMARY KEY (step, place)
);
COMMENT ON TABLE tco_internal.gcp_cursor IS 'how far each step has got; it commits with that step''s rows';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.gcp_cursor', '');

-- Ending at the last pass, not at the clock, makes hourly cost a function of stored rows alone.
CREATE FUNCTION tco_internal.metered_until() RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE
RETURN coalesce((SELECT position FROM tco_internal.gcp_cursor WHERE step = 'meter' AND place = '*'), now());
COMMENT ON FUNCTION tco_internal.metered_until() IS 'when the last pass began; now, if there was none';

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
COMMENT ON TABLE tco.gcp_scope IS 'the parts of Google Cloud to watch; they may overlap';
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

-- A pass calls this several times for each TPU, and a function in SQL would be planned each time.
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
COMMENT ON VIEW tco.tpu_history IS 'each TPU''s periods of one state, plan and set of labels';
COMMENT ON COLUMN tco.tpu_history.tpu_id IS 'the TPU';
COMMENT ON COLUMN tco.tpu_history.project IS 'its project';
COMMENT ON COLUMN tco.tpu_history.zone IS 'its zone';
COMMENT ON COLUMN tco.tpu_history.name IS 'its name';
COMMENT ON COLUMN tco.tpu_history.from_time IS 'when the period began';
COMMENT ON COLUMN tco.tpu_history.to_time IS 'when it ended; NULL for the present one';
COMMENT ON COLUMN tco.tpu_history.state IS 'Google''s state, or UNWATCHED once no scope holds the TPU';
COMMENT ON COLUMN tco.tpu_history.plan IS 'how it was bought';
COMMENT ON COLUMN tco.tpu_history.labels IS 'its labels';
COMMENT ON COLUMN tco.tpu_history.is_billed IS 'whether Google charges for that state';
COMMENT ON COLUMN tco.tpu_history.is_assumed IS 'true if tco did not see this period for itself';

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
COMMENT ON TABLE tco.tpu_worker_map IS 'which TPU API node each host in Cloud Monitoring belongs to';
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

CREATE FUNCTION tco_internal.marked_before(slots integer, offset_us bigint) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN tco_internal.slot_count(slots & ((1 << (offset_us / 300000000)::integer) - 1)) * 300000000
	+ ((slots >> (offset_us / 300000000)::integer) & 1) * (offset_us % 300000000);
COMMENT ON FUNCTION tco_internal.marked_before(integer, bigint) IS
	'the microseconds in marked slots, from the start of the hour up to an offset into it';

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
COMMENT ON VIEW tco.tpu_utilization IS 'hourly readings of each TPU, and of each host that matches none';
COMMENT ON COLUMN tco.tpu_utilization.tpu_id IS 'the TPU; NULL if unattributed';
COMMENT ON COLUMN tco.tpu_utilization.hour IS 'the start of the UTC hour';
COMMENT ON COLUMN tco.tpu_utilization.project IS 'the project';
COMMENT ON COLUMN tco.tpu_utilization.zone IS 'the zone';
COMMENT ON COLUMN tco.tpu_utilization.name IS 'the TPU''s name; NULL if unattributed';
COMMENT ON COLUMN tco.tpu_utilization.worker_id IS 'what Cloud Monitoring calls an unattributed host';
COMMENT ON COLUMN tco.tpu_utilization.attribution IS
	'how readings were tied to it: instance, worker_map, idle_duration, only_node, all_zero or unattributed';
COMMENT ON COLUMN tco.tpu_utilization.coverage IS 'the share of the hour that is known to be busy or idle';
COMMENT ON COLUMN tco.tpu_utilization.busy_minutes IS 'minutes in five-minute slots with a busy chip';
COMMENT ON COLUMN tco.tpu_utilization.idle_minutes IS 'minutes in slots where every host read idle';
COMMENT ON COLUMN tco.tpu_utilization.duty_cycle IS 'mean over the chips that reported it, from 0 to 1';
COMMENT ON COLUMN tco.tpu_utilization.tensorcore IS 'mean tensorcore utilization, from 0 to 1';
COMMENT ON COLUMN tco.tpu_utilization.memory IS 'mean share of accelerator memory in use';
COMMENT ON COLUMN tco.tpu_utilization.idle_seconds IS 'the longest that all its tensorcores had been idle';

CREATE VIEW tco.tpu_sample AS
SELECT tpu_id::numeric, from_time, attribution, busy AS is_busy,
	duty_cycle::numeric, tensorcore::numeric, memory::numeric, idle_seconds::numeric
FROM tco_internal.tpu_sample;
COMMENT ON VIEW tco.tpu_sample IS 'five-minute readings of each TPU, kept for tco.sample_retention';
COMMENT ON COLUMN tco.tpu_sample.tpu_id IS 'the TPU';
COMMENT ON COLUMN tco.tpu_sample.from_time IS 'the start of the five minutes';
COMMENT ON COLUMN tco.tpu_sample.attribution IS 'how the readings were tied to it';
COMMENT ON COLUMN tco.tpu_sample.is_busy IS 'true if a chip was busy, false if every host read idle, else NULL';
COMMENT ON COLUMN tco.tpu_sample.duty_cycle IS 'mean over the chips that reported it, from 0 to 1';
COMMENT ON COLUMN tco.tpu_sample.tensorcore IS 'mean tensorcore utilization, from 0 to 1';
COMMENT ON COLUMN tco.tpu_sample.memory IS 'share of accelerator memory in use';
COMMENT ON COLUMN tco.tpu_sample.idle_seconds IS 'how long all its tensorcores had been idle';

-- Commitments, matched hour by hour to the TPUs of their accelerator and region.

CREATE FUNCTION tco_internal.takes_commitment(plan text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN plan IN ('on_demand', 'reserved');
COMMENT ON FUNCTION tco_internal.takes_commitment(text) IS 'whether commitments cover TPUs of a plan';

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
	ends_at timestamptz GENERATED ALWAYS AS (tco_internal.utc_plus(starts_at, term)) STORED
);
COMMENT ON TABLE tco.commitment IS 'your TPU commitments, which bill whether or not they are used';
COMMENT ON COLUMN tco.commitment.name IS 'what you call it';
COMMENT ON COLUMN tco.commitment.accelerator IS 'the kind of chip, as tco.tpu shows it';
COMMENT ON COLUMN tco.commitment.region IS 'the region that it covers, in every project';
COMMENT ON COLUMN tco.commitment.chips IS 'how many chips';
COMMENT ON COLUMN tco.commitment.rate IS 'what is paid per chip-hour, beside upfront';
COMMENT ON COLUMN tco.commitment.starts_at IS 'its start, on a whole UTC hour';
COMMENT ON COLUMN tco.commitment.term IS 'its length, in whole hours or more';
COMMENT ON COLUMN tco.commitment.upfront IS 'paid once for all its chips, in the currency of rate; spread evenly';
COMMENT ON COLUMN tco.commitment.ends_at IS 'its end, which follows from starts_at and term';
SELECT pg_catalog.pg_extension_config_dump('tco.commitment', '');

CREATE FUNCTION tco_internal.check_commitment() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	rival tco.commitment;
BEGIN
	PERFORM tco_internal.refuse(name, requirement, value, hint)
	FROM (VALUES
		(NEW.accelerator COLLATE "C" ~ '^tpu-[a-z0-9-]+$', 'accelerator', 'a TPU', NEW.accelerator,
			'Write it as tco.tpu shows it, as in tpu-v5e.'),
		(NEW.region COLLATE "C" ~ '^[a-z]+(-[a-z]+)+[0-9]+$', 'region', 'a Google Cloud region', NEW.region,
			'Write a region, not a zone, as in us-central1.'),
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

	SELECT * INTO rival FROM tco.commitment c
	WHERE (c.accelerator, c.region) = (NEW.accelerator, NEW.region)
		AND c.starts_at < NEW.ends_at AND NEW.starts_at < c.ends_at
		AND tco.currency(c.rate) <> tco.currency(NEW.rate);
	IF FOUND THEN
		PERFORM tco_internal.refuse('rate', format('in %s like commitment %s', tco.currency(rival.rate), rival.name),
			NEW.rate::text, 'Commitments that cover the same chips at the same time share one currency.');
	END IF;
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.check_commitment() IS 'refuse a row of tco.commitment that cannot be costed';

CREATE TRIGGER commitment_is_valid AFTER INSERT OR UPDATE ON tco.commitment
	FOR EACH ROW EXECUTE FUNCTION tco_internal.check_commitment();
COMMENT ON TRIGGER commitment_is_valid ON tco.commitment IS 'checks each row, and writes nothing';

-- One hour at a time: memory is that of one fleet, and a filter on a view's hour skips the others.
CREATE FUNCTION tco_internal.hours_between(from_time timestamptz, to_time timestamptz, first_time timestamptz)
RETURNS SETOF timestamptz
LANGUAGE sql STABLE STRICT PARALLEL SAFE ROWS 24
BEGIN ATOMIC
	SELECT hour
	FROM generate_series(
		tco_internal.utc_hour(greatest(from_time, first_time)),
		least(to_time, tco_internal.metered_until()) - interval '1 microsecond', '1 hour') AS hour
	WHERE hour >= from_time;
END;
COMMENT ON FUNCTION tco_internal.hours_between(timestamptz, timestamptz, timestamptz) IS
	'the metered UTC hours that start in a period, from the one that holds first_time';

CREATE FUNCTION tco_internal.commitments_in_hour(hour timestamptz)
RETURNS TABLE (
	commitment text, accelerator text, region text, chip_hours numeric, used_chip_hours numeric,
	cost numeric, unused_cost numeric, currency text)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE ROWS 5
SET search_path = pg_catalog, pg_temp SET jit = off SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off AS $$
#variable_conflict use_column
DECLARE
	until timestamptz := least(hour + interval '1 hour', tco_internal.metered_until());
BEGIN
	RETURN QUERY
	WITH active AS (
		SELECT c.name, c.accelerator, c.region, c.starts_at, c.rate,
			tco_internal.part_of(c.chips, tco_internal.microseconds(hour, until), 3600000000) AS chip_hours,
			tco_internal.part_of(c.upfront, tco_internal.microseconds(c.starts_at, until), term.length)
				- tco_internal.part_of(c.upfront, tco_internal.microseconds(c.starts_at, hour), term.length)
				AS upfront
		FROM tco.commitment c, tco_internal.microseconds(c.starts_at, c.ends_at) AS term (length)
		WHERE c.starts_at <= hour AND hour < c.ends_at
	), running AS (
		-- Rounded for each TPU and plan, as in tpus_in_hour(), so that the two agree to the digit.
		SELECT t.accelerator, t.region, sum(tco_internal.part_of(t.chips, s.length, 3600000000)) AS chip_hours
		FROM (
			SELECT tpu_id, sum(CASE WHEN from_time <= hour AND coalesce(to_time, until) >= until
				THEN (SELECT tco_internal.microseconds(hour, until))
				ELSE tco_internal.microseconds(greatest(from_time, hour), least(to_time, until)) END) AS length
			FROM tco_internal.tpu_span
			WHERE billed AND tstzrange(from_time, to_time) && tstzrange(hour, until)
				AND tco_internal.takes_commitment(plan)
			GROUP BY tpu_id, plan
		) s,
		LATERAL (SELECT accelerator, region, chips FROM tco_internal.tpu WHERE tpu_id = s.tpu_id OFFSET 0) t
		GROUP BY t.accelerator, t.region
	), filled AS (
		-- The oldest commitment fills first.
		SELECT a.*, round(a.chip_hours * tco.amount(a.rate), 12) + a.upfront AS cost,
			least(a.chip_hours, greatest(0, coalesce(r.chip_hours, 0) + a.chip_hours - sum(a.chip_hours) OVER (
				PARTITION BY a.accelerator, a.region ORDER BY a.starts_at, a.name COLLATE "C"))) AS used
		FROM active a
		LEFT JOIN running r USING (accelerator, region)
	)
	SELECT name, accelerator, region, trim_scale(chip_hours), trim_scale(used), trim_scale(cost),
		trim_scale(tco_internal.part_of(cost, chip_hours - used, chip_hours)), tco.currency(rate)
	FROM filled;
END
$$;
COMMENT ON FUNCTION tco_internal.commitments_in_hour(timestamptz) IS 'the rows of tco.commitment_hour for one hour';

CREATE FUNCTION tco_internal.commitment_hours(from_time timestamptz, to_time timestamptz)
RETURNS TABLE (
	commitment text, hour timestamptz, accelerator text, region text, chip_hours numeric,
	used_chip_hours numeric, cost numeric, unused_cost numeric, currency text)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT c.commitment, h.hour, c.accelerator, c.region, c.chip_hours, c.used_chip_hours, c.cost,
		c.unused_cost, c.currency
	FROM tco_internal.hours_between(from_time, to_time, (SELECT min(starts_at) FROM tco.commitment)) AS h (hour),
		tco_internal.commitments_in_hour(h.hour) c;
END;
COMMENT ON FUNCTION tco_internal.commitment_hours(timestamptz, timestamptz) IS
	'the rows of tco.commitment_hour whose hour starts in a period';

CREATE VIEW tco.commitment_hour AS
SELECT * FROM tco_internal.commitment_hours('-infinity', 'infinity');
COMMENT ON VIEW tco.commitment_hour IS 'the use and cost of each commitment in each hour, up to the last pass';
COMMENT ON COLUMN tco.commitment_hour.commitment IS 'its name';
COMMENT ON COLUMN tco.commitment_hour.hour IS 'the start of the UTC hour';
COMMENT ON COLUMN tco.commitment_hour.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.commitment_hour.region IS 'the region';
COMMENT ON COLUMN tco.commitment_hour.chip_hours IS 'what it paid for';
COMMENT ON COLUMN tco.commitment_hour.used_chip_hours IS 'the part that running TPUs took, busy or not';
COMMENT ON COLUMN tco.commitment_hour.cost IS 'all that it cost, with the hour''s share of upfront';
COMMENT ON COLUMN tco.commitment_hour.unused_cost IS 'the part of cost that is not in tco.tpu_hour';
COMMENT ON COLUMN tco.commitment_hour.currency IS 'the currency of both costs';

-- What each TPU cost in each hour, and what it costs now.

-- The planner settings keep a plan that was made for small tables right for large ones. The
-- joins are FULL only to rule out nested loops.
CREATE FUNCTION tco_internal.tpus_in_hour(catalog tco.price_catalog, hour timestamptz)
RETURNS TABLE (
	tpu_id numeric, project text, region text, zone text, name text, accelerator text, plan text,
	labels jsonb, chip_hours numeric, busy_chip_hours numeric, idle_chip_hours numeric,
	unknown_chip_hours numeric, committed_chip_hours numeric, unpriced_chip_hours numeric,
	assumed_chip_hours numeric, cost numeric, busy_cost numeric, idle_cost numeric,
	unknown_cost numeric, committed_cost numeric, currency text)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE ROWS 500
SET search_path = pg_catalog, pg_temp SET jit = off SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off AS $$
#variable_conflict use_column
DECLARE
	this_hour timestamptz := hour;
	until timestamptz := least(hour + interval '1 hour', tco_internal.metered_until());
	elapsed bigint := tco_internal.microseconds(hour, until);
BEGIN
	RETURN QUERY
	WITH piece AS (
		-- The billed spans, as microseconds into the hour.
		SELECT tpu_id, plan, from_time, labels, assumed,
			CASE WHEN from_time > this_hour THEN tco_internal.microseconds(this_hour, from_time) ELSE 0 END AS start,
			CASE WHEN to_time < until THEN tco_internal.microseconds(this_hour, to_time) ELSE elapsed END AS stop
		FROM tco_internal.tpu_span
		WHERE billed AND tstzrange(from_time, to_time) && tstzrange(this_hour, until)
		OFFSET 0
	), timed AS (
		SELECT p.tpu_id, p.plan, (array_agg(p.labels))[array_position(array_agg(p.from_time), max(p.from_time))] AS labels,
			sum(p.stop - p.start) AS length,
			coalesce(sum(p.stop - p.start) FILTER (WHERE p.assumed), 0) AS assumed,
			coalesce(sum(tco_internal.marked_before(u.busy_slots, p.stop)
				- tco_internal.marked_before(u.busy_slots, p.start)), 0) AS busy,
			coalesce(sum(tco_internal.marked_before(u.known_slots, p.stop)
				- tco_internal.marked_before(u.known_slots, p.start)), 0) AS known
		FROM piece p
		FULL JOIN (
			SELECT tpu_id, busy_slots, busy_slots | idle_slots AS known_slots FROM tco_internal.tpu_usage
			WHERE hour = this_hour) u ON u.tpu_id = p.tpu_id
		GROUP BY p.tpu_id, p.plan
		HAVING count(p.tpu_id) > 0
	), sized AS MATERIALIZED (
		SELECT s.*, t.*, tco_internal.part_of(t.chips, s.length, 3600000000) AS chip_hours
		FROM timed s, LATERAL (
			SELECT project, region, zone, name, accelerator, chips::numeric FROM tco_internal.tpu
			WHERE tpu_id = s.tpu_id OFFSET 0) t
	), pool AS MATERIALIZED (
		SELECT accelerator, region, sum(used_chip_hours) AS used, sum(cost - unused_cost) AS cost,
			min(currency) AS currency
		FROM tco_internal.commitments_in_hour(this_hour)
		GROUP BY accelerator, region
	), terms AS MATERIALIZED (
		-- Prices and commitments are looked up once for each kind of TPU.
		SELECT k.*, pool.used AS pool_used, pool.cost AS pool_cost,
			coalesce(pool.currency, tco.currency(closing), tco.currency(opening)) AS currency,
			CASE WHEN tco.currency(opening) <> tco.currency(closing)
					OR tco.currency(coalesce(closing, opening)) <> pool.currency THEN 'mixed currencies'
				WHEN opening OPERATOR(tco.=) closing AND tco.amount(opening) = tco.cost(catalog, 'gcp', k.region,
					k.accelerator, tco_internal.priced_as(k.plan), this_hour, this_hour + interval '1 hour', 1)
					THEN 'steady'
				ELSE 'other' END AS pricing,
			tco.amount(opening) AS price
		FROM (SELECT DISTINCT accelerator, region, plan FROM sized) k
		CROSS JOIN tco.price_at(catalog, 'gcp', k.region, k.accelerator, tco_internal.priced_as(k.plan),
			this_hour) AS opening
		CROSS JOIN tco.price_at(catalog, 'gcp', k.region, k.accelerator, tco_internal.priced_as(k.plan),
			this_hour + interval '1 hour -1 microsecond') AS closing
		LEFT JOIN pool ON (pool.accelerator, pool.region) = (k.accelerator, k.region)
			AND tco_internal.takes_commitment(k.plan) AND pool.used > 0
	), listed AS (
		SELECT *,
			CASE pricing
				WHEN 'steady' THEN
					(tco_internal.part_of(price * chips, length, 3600000000), currency, chip_hours, 0)::tco.cost_agg_result
				WHEN 'mixed currencies' THEN (NULL, NULL, chip_hours, chip_hours)::tco.cost_agg_result
				ELSE (
					SELECT tco.cost_agg(catalog, 'gcp', region, accelerator, tco_internal.priced_as(p.plan),
						greatest(p.from_time, this_hour), least(p.to_time, until), chips)
					FROM tco_internal.tpu_span p
					WHERE p.tpu_id = sized.tpu_id AND p.plan = sized.plan AND p.billed AND chips IS NOT NULL
						AND p.from_time < until AND coalesce(p.to_time, until) > this_hour)
			END AS list,
			sum(chip_hours) OVER (pooled ORDER BY tpu_id, plan ROWS UNBOUNDED PRECEDING) AS so_far,
			sum(chip_hours) OVER pooled AS pool_running
		FROM sized
		FULL JOIN terms USING (accelerator, region, plan)
		WINDOW pooled AS (PARTITION BY accelerator COLLATE "C", region COLLATE "C", pool_used IS NULL)
		OFFSET 0
	), covered AS (
		-- The used part of the commitments is shared in proportion to chip-hours.
		SELECT *,
			coalesce(tco_internal.part_of(pool_used, so_far, pool_running)
				- tco_internal.part_of(pool_used, so_far - chip_hours, pool_running), chip_hours * 0) AS committed,
			tco_internal.part_of(pool_cost, so_far, pool_running)
				- tco_internal.part_of(pool_cost, so_far - chip_hours, pool_running) AS committed_cost
		FROM listed
		OFFSET 0
	), costed AS (
		SELECT *,
			CASE WHEN committed_cost IS NULL THEN (list).cost
				ELSE committed_cost + coalesce(tco_internal.part_of((list).cost, chip_hours - committed, chip_hours), 0)
			END AS cost
		FROM covered
		OFFSET 0
	), split AS (
		SELECT *,
			tco_internal.part_of(chip_hours, busy, length) AS busy_hours,
			tco_internal.part_of(chip_hours, known, length) AS known_hours,
			tco_internal.part_of(cost, busy, length) AS busy_cost,
			tco_internal.part_of(cost, known, length) AS known_cost
		FROM costed
		OFFSET 0
	)
	SELECT tpu_id::numeric, project, region, zone, name, accelerator, plan, labels,
		trim_scale(chip_hours), trim_scale(busy_hours), trim_scale(known_hours - busy_hours),
		trim_scale(chip_hours - known_hours), trim_scale(committed),
		trim_scale(tco_internal.part_of((list).unpriced_chip_hours, chip_hours - committed, chip_hours)),
		trim_scale(tco_internal.part_of(chip_hours, assumed, length)),
		trim_scale(cost), trim_scale(busy_cost), trim_scale(known_cost - busy_cost),
		trim_scale(cost - known_cost), trim_scale(coalesce(committed_cost, cost * 0)),
		CASE WHEN cost IS NOT NULL THEN coalesce(currency, (list).currency) END
	FROM split;
END
$$;
COMMENT ON FUNCTION tco_internal.tpus_in_hour(tco.price_catalog, timestamptz) IS
	'the rows of tco.tpu_hour for one hour';

CREATE FUNCTION tco_internal.tpu_hours(from_time timestamptz, to_time timestamptz)
RETURNS TABLE (
	tpu_id numeric, hour timestamptz, project text, region text, zone text, name text, accelerator text,
	plan text, labels jsonb, chip_hours numeric, busy_chip_hours numeric, idle_chip_hours numeric,
	unknown_chip_hours numeric, committed_chip_hours numeric, unpriced_chip_hours numeric,
	assumed_chip_hours numeric, cost numeric, busy_cost numeric, idle_cost numeric,
	unknown_cost numeric, committed_cost numeric, currency text)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT t.tpu_id, h.hour, t.project, t.region, t.zone, t.name, t.accelerator, t.plan, t.labels,
		t.chip_hours, t.busy_chip_hours, t.idle_chip_hours, t.unknown_chip_hours, t.committed_chip_hours,
		t.unpriced_chip_hours, t.assumed_chip_hours, t.cost, t.busy_cost, t.idle_cost, t.unknown_cost,
		t.committed_cost, t.currency
	FROM tco_internal.hours_between(from_time, to_time, (SELECT min(created_at) FROM tco_internal.tpu)) AS h (hour),
		tco_internal.tpus_in_hour((SELECT tco.catalog()), h.hour) t;
END;
COMMENT ON FUNCTION tco_internal.tpu_hours(timestamptz, timestamptz) IS
	'the rows of tco.tpu_hour whose hour starts in a period';

CREATE VIEW tco.tpu_hour AS
SELECT * FROM tco_internal.tpu_hours('-infinity', 'infinity');
COMMENT ON VIEW tco.tpu_hour IS 'the billed time and cost of each TPU, by hour and plan, up to the last pass';
COMMENT ON COLUMN tco.tpu_hour.tpu_id IS 'the TPU';
COMMENT ON COLUMN tco.tpu_hour.hour IS 'the start of the UTC hour; filter on it to skip the other hours';
COMMENT ON COLUMN tco.tpu_hour.project IS 'the project id, or its number until the id is known';
COMMENT ON COLUMN tco.tpu_hour.region IS 'its region';
COMMENT ON COLUMN tco.tpu_hour.zone IS 'its zone';
COMMENT ON COLUMN tco.tpu_hour.name IS 'its name';
COMMENT ON COLUMN tco.tpu_hour.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.tpu_hour.plan IS 'how it was bought';
COMMENT ON COLUMN tco.tpu_hour.labels IS 'its last labels in that hour';
COMMENT ON COLUMN tco.tpu_hour.chip_hours IS 'chips times billed time; NULL if its chips are unknown';
COMMENT ON COLUMN tco.tpu_hour.busy_chip_hours IS 'the part in which any of its chips worked';
COMMENT ON COLUMN tco.tpu_hour.idle_chip_hours IS 'the part in which all of them are known to have been idle';
COMMENT ON COLUMN tco.tpu_hour.unknown_chip_hours IS 'the rest';
COMMENT ON COLUMN tco.tpu_hour.committed_chip_hours IS 'the part of chip_hours that commitments covered';
COMMENT ON COLUMN tco.tpu_hour.unpriced_chip_hours IS 'the part of chip_hours that cost leaves out';
COMMENT ON COLUMN tco.tpu_hour.assumed_chip_hours IS 'the part of chip_hours that tco did not see for itself';
COMMENT ON COLUMN tco.tpu_hour.cost IS 'at the commitments'' rates and catalog(); NULL if nothing is priced';
COMMENT ON COLUMN tco.tpu_hour.busy_cost IS 'the part of cost for busy time';
COMMENT ON COLUMN tco.tpu_hour.idle_cost IS 'the part of cost for idle time';
COMMENT ON COLUMN tco.tpu_hour.unknown_cost IS 'the rest of cost';
COMMENT ON COLUMN tco.tpu_hour.committed_cost IS 'the part of cost that commitments pay for';
COMMENT ON COLUMN tco.tpu_hour.currency IS 'the currency of the costs';

CREATE VIEW tco_internal.running_tpu AS
WITH running AS MATERIALIZED (
	SELECT t.*, s.plan, s.labels
	FROM tco_internal.tpu_span s,
		LATERAL (SELECT * FROM tco_internal.tpu WHERE tpu_id = s.tpu_id OFFSET 0) t
	WHERE s.to_time IS NULL AND s.billed
), pool AS (
	SELECT accelerator, region, sum(chips) AS chips, min(starts_at) AS since, min(tco.currency(rate)) AS currency,
		sum(chips * tco.amount(rate) + tco_internal.part_of(
			upfront, 3600000000, tco_internal.microseconds(starts_at, ends_at))) AS hourly_cost
	FROM tco.commitment
	WHERE starts_at <= now() AND now() < ends_at
	GROUP BY accelerator, region
), priced AS (
	SELECT r.*, p.chips AS pool_chips, p.hourly_cost AS pool_hourly_cost, p.since AS pool_since,
		sum(r.chips) OVER (PARTITION BY r.accelerator, r.region, p.chips) AS pool_running,
		coalesce(p.currency, tco.currency(price)) AS currency,
		CASE WHEN (tco.currency(price) <> p.currency) IS NOT TRUE THEN tco.amount(price) END AS price
	FROM running r
	CROSS JOIN tco.price_at((SELECT tco.catalog()), 'gcp', r.region, r.accelerator,
		tco_internal.priced_as(r.plan), now()) AS price
	LEFT JOIN pool p ON (p.accelerator, p.region) = (r.accelerator, r.region)
		AND tco_internal.takes_commitment(r.plan)
)
SELECT *, trim_scale(CASE
	WHEN pool_chips IS NULL THEN chips * price
	WHEN pool_chips >= pool_running THEN tco_internal.part_of(pool_hourly_cost, chips, pool_chips)
	ELSE tco_internal.part_of(pool_hourly_cost + (pool_running - pool_chips) * price, chips, pool_running)
	END) AS hourly_cost
FROM priced;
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
COMMENT ON VIEW tco.tpu IS 'every TPU that has been seen, deleted ones included';
COMMENT ON COLUMN tco.tpu.tpu_id IS 'tco''s number for it; a reused name gets a new one';
COMMENT ON COLUMN tco.tpu.project IS 'the project id, or its number until the id is known';
COMMENT ON COLUMN tco.tpu.region IS 'its region';
COMMENT ON COLUMN tco.tpu.zone IS 'its zone';
COMMENT ON COLUMN tco.tpu.name IS 'its name';
COMMENT ON COLUMN tco.tpu.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.tpu.topology IS 'the slice''s shape in chips, where Google gives it';
COMMENT ON COLUMN tco.tpu.chips IS 'its chips; NULL if neither its type nor its topology tells';
COMMENT ON COLUMN tco.tpu.plan IS 'on_demand, spot, flex_start or reserved';
COMMENT ON COLUMN tco.tpu.state IS 'Google''s last state, DELETED, or UNWATCHED once no scope holds it';
COMMENT ON COLUMN tco.tpu.created_at IS 'when Google created it';
COMMENT ON COLUMN tco.tpu.deleted_at IS 'when it was found to be gone';
COMMENT ON COLUMN tco.tpu.hourly_cost IS 'what it costs now, commitments applied; 0 if not billed, NULL if unknown';
COMMENT ON COLUMN tco.tpu.currency IS 'the currency of a billed TPU''s hourly_cost';
COMMENT ON COLUMN tco.tpu.labels IS 'its last labels';
COMMENT ON COLUMN tco.tpu.kind IS 'node for a slice of the TPU API; gke or gce for one host';
COMMENT ON COLUMN tco.tpu.machine IS 'Google''s slice name or machine type';
COMMENT ON COLUMN tco.tpu.hosts IS 'how many hosts must report before it can be called idle';
COMMENT ON COLUMN tco.tpu.running_since IS 'the start of its present billed run';
COMMENT ON COLUMN tco.tpu.last_seen_at IS 'the last pass that listed it';

-- The rules that name waste, and what users set about them.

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
		ELSE true END)
);
COMMENT ON TABLE tco.finding_threshold IS 'your limits for tco.tpu_finding; NULL keeps that of *, or the default';
COMMENT ON COLUMN tco.finding_threshold.project IS 'the project, or * for all';
COMMENT ON COLUMN tco.finding_threshold.idle_after IS 'evidence needed to call a TPU idle; 6 hours';
COMMENT ON COLUMN tco.finding_threshold.startup_grace IS 'time after a start that is no evidence; 30 minutes';
COMMENT ON COLUMN tco.finding_threshold.idle_duty_cycle IS 'a chip above this is busy, in new readings; 0.01';
COMMENT ON COLUMN tco.finding_threshold.idle_tensorcore IS 'a chip above this is busy, in new readings; 0.005';
COMMENT ON COLUMN tco.finding_threshold.long_running_after IS 'the length of a long run; 7 days';
COMMENT ON COLUMN tco.finding_threshold.temporary_after IS 'the same for a TPU that says it is temporary; 1 day';
COMMENT ON COLUMN tco.finding_threshold.temporary_words IS 'lower-case words in a name or label that say so';
COMMENT ON COLUMN tco.finding_threshold.underused_below IS 'the mean duty cycle of an underused slice; 0.2';
COMMENT ON COLUMN tco.finding_threshold.unused_above IS 'the unused share of a commitment or reservation; 0.1';
COMMENT ON COLUMN tco.finding_threshold.look_back IS 'the period that underused and unused judge; 24 hours';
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
		coalesce(p.look_back, a.look_back, '24 hours')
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
		WHEN rule IN ('*', 'idle', 'long_running', 'underused', 'unused_commitment', 'unmeasured') THEN true
		ELSE tco_internal.refuse('rule', 'idle, long_running, underused, unused_commitment or unmeasured', rule,
			'Use * for every rule.') END)
);
COMMENT ON TABLE tco.finding_snooze IS 'findings that you do not want to see for now';
COMMENT ON COLUMN tco.finding_snooze.name IS 'the TPU, commitment or reservation, or * for all';
COMMENT ON COLUMN tco.finding_snooze.project IS 'its project, or * for any';
COMMENT ON COLUMN tco.finding_snooze.rule IS 'the rule, or * for all';
COMMENT ON COLUMN tco.finding_snooze.ends_at IS 'when the finding comes back';
COMMENT ON COLUMN tco.finding_snooze.reason IS 'why, for the next reader';
SELECT pg_catalog.pg_extension_config_dump('tco.finding_snooze', '');

CREATE FUNCTION tco_internal.slots_from(hour timestamptz, at timestamptz) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN at <= hour THEN 4095
	ELSE 4095 & (4095 << least(ceil(extract(epoch FROM at - hour) / 300), 12)::integer) END;
COMMENT ON FUNCTION tco_internal.slots_from(timestamptz, timestamptz) IS
	'the slots of an hour that start at or after a time';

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

-- Each probe reads a bounded stretch of one TPU's hours, whatever the length of its history.
CREATE VIEW tco_internal.tpu_evidence AS
SELECT r.tpu_id, r.name, s.labels, r.chips, r.running_since, m.at, l.idle_after, l.long_running_after,
	l.temporary_after, l.temporary_words, l.underused_below, l.look_back, w.judged_from, w.idle_from, w.look_from,
	greatest(newest.known_until, r.running_since) AS known_until, newest.attribution,
	coalesce(newest.known_until >= m.at - interval '1 hour', false) AS fresh,
	run.idle_since, recent.*
FROM tco_internal.tpu_span s
CROSS JOIN LATERAL (SELECT * FROM tco_internal.tpu WHERE tpu_id = s.tpu_id OFFSET 0) r
CROSS JOIN LATERAL (SELECT * FROM tco_internal.thresholds(r.project) OFFSET 0) l
CROSS JOIN (SELECT tco_internal.metered_until() OFFSET 0) m (at)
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
	SELECT coalesce(sum(tco_internal.slot_count(u.idle_slots
			& tco_internal.slots_from(u.hour, greatest(run.idle_since, w.idle_from)))), 0)
			* interval '5 minutes' AS idle_time,
		coalesce(sum(k.known), 0) * interval '5 minutes' AS known_time,
		m.at - w.look_from AS looked_at,
		bool_or(u.busy_slots <> 0) FILTER (WHERE k.known > 0) AS was_busy,
		sum(u.duty_cycle * k.known) / nullif(sum(k.known) FILTER (WHERE u.duty_cycle IS NOT NULL), 0) AS duty_cycle,
		max(coalesce(u.active_share, 1)) FILTER (WHERE k.known > 0) AS active_share
	FROM tco_internal.tpu_usage u, LATERAL (
		SELECT tco_internal.slot_count(
			(u.busy_slots | u.idle_slots) & tco_internal.slots_from(u.hour, w.look_from))::integer) k (known)
	WHERE u.tpu_id = r.tpu_id AND u.hour >= tco_internal.utc_hour(least(w.idle_from, w.look_from))) recent
WHERE s.to_time IS NULL AND s.billed;
COMMENT ON VIEW tco_internal.tpu_evidence IS 'what is known of each running TPU''s recent use, and its limits';

CREATE VIEW tco_internal.tpu_verdict AS
SELECT e.tpu_id, v.rule, v.since, v.evidence, v.wasted_chips
FROM tco_internal.tpu_evidence e
CROSS JOIN LATERAL (
	SELECT e.fresh AND e.idle_time >= e.idle_after AS idle,
		(SELECT min(tco_internal.label_expiry(key, value)) FROM jsonb_each_text(e.labels)) AS expiry,
		(SELECT min(word) FROM regexp_split_to_table(lower(e.name || ' ' || (
			SELECT coalesce(string_agg(key || ' ' || value, ' '), '') FROM jsonb_each_text(e.labels)
			WHERE value NOT IN ('false', 'no') AND NOT starts_with(key, 'goog-')) COLLATE "C"), '[^a-z]+') AS word
			WHERE word = ANY (e.temporary_words)) AS temporary
	OFFSET 0) f
CROSS JOIN LATERAL (
	SELECT 'idle', e.idle_since, format('no work for %s, with idle readings for %s of the last %s (%s)',
			tco_internal.hours_text(e.at - e.idle_since), tco_internal.hours_text(e.idle_time),
			tco_internal.hours_text(e.at - greatest(e.idle_since, e.idle_from)),
			e.attribution), e.chips
	WHERE f.idle
	UNION ALL
	SELECT 'long_running', e.running_since, 'running for ' || tco_internal.hours_text(e.at - e.running_since)
		|| CASE WHEN f.expiry <= e.at THEN to_char(timezone('UTC', f.expiry), '", and expired at "YYYY-MM-DD HH24:MI" UTC"')
			WHEN f.temporary IS NOT NULL THEN format(', and its name or a label says "%s"', f.temporary)
			ELSE '' END, e.chips
	WHERE f.expiry <= e.at OR e.at - e.running_since >= e.long_running_after
		OR (f.temporary IS NOT NULL AND f.expiry IS NULL AND e.at - e.running_since >= e.temporary_after)
	UNION ALL
	SELECT 'underused', e.look_from, concat_ws(' and ',
			'mean duty cycle ' || round(e.duty_cycle::numeric * 100) || '%',
			format('at most %s of %s chips busy', round(e.active_share * e.chips), e.chips))
			|| format(', with readings for %s of the last %s',
				tco_internal.hours_text(e.known_time), tco_internal.hours_text(e.looked_at)),
		greatest(e.chips / 2, e.chips - round(e.active_share * e.chips)::integer)
	WHERE NOT f.idle AND e.fresh AND e.was_busy AND e.chips > 1 AND e.known_time * 2 >= e.look_back
		AND (e.duty_cycle < e.underused_below OR e.active_share <= 0.5)
	UNION ALL
	SELECT 'unmeasured', CASE WHEN e.fresh THEN e.look_from ELSE e.known_until END,
		format('busy or idle is known for %s of the last %s',
			tco_internal.hours_text(e.known_time), tco_internal.hours_text(e.looked_at))
			|| CASE WHEN e.fresh THEN '' ELSE ', and not for the last hour' END, NULL
	WHERE NOT f.idle AND e.at - e.judged_from >= e.idle_after
		AND (NOT e.fresh OR e.known_time * 2 < e.looked_at)
) v (rule, since, evidence, wasted_chips);
COMMENT ON VIEW tco_internal.tpu_verdict IS 'the rules that each running TPU breaks, and the chips that it could give up';

-- Findings: the broken rules, with their money and the command that ends the waste.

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

CREATE FUNCTION tco_internal.is_snoozed(name text, project text, rule text) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN EXISTS (
	SELECT FROM tco.finding_snooze s
	WHERE s.name IN ('*', is_snoozed.name) AND s.project IN ('*', is_snoozed.project)
		AND s.rule IN ('*', is_snoozed.rule) AND s.ends_at > now());
COMMENT ON FUNCTION tco_internal.is_snoozed(text, text, text) IS 'whether a finding is snoozed';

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
	SELECT r.*, v.rule, v.since, v.evidence, v.wasted_chips,
		-- A queued resource or node pool is named only if the finding holds for all of it.
		r.bundle IS NOT NULL AND count(*) OVER (PARTITION BY r.project, r.bundle, v.rule) = r.bundle_size AS whole_bundle,
		-- Only chips beyond the commitments save cash, and each of them once for each rule.
		CASE WHEN v.wasted_chips IS NULL THEN NULL
			WHEN r.plan = 'reserved' THEN 0
			WHEN r.pool_chips IS NULL THEN v.wasted_chips
			ELSE least(v.wasted_chips, greatest(0, r.pool_running - r.pool_chips + v.wasted_chips
				- sum(v.wasted_chips) FILTER (WHERE r.plan <> 'reserved') OVER (
					PARTITION BY r.accelerator, r.region, r.pool_chips, v.rule ORDER BY r.tpu_id)))
		END AS cash_chips
	FROM tco_internal.tpu_verdict v
	JOIN running r USING (tpu_id)
	WHERE NOT tco_internal.is_snoozed(r.name, r.project, v.rule)
)
SELECT f.tpu_id, f.project, f.zone, f.name, f.rule, f.since,
	trim_scale(tco_internal.part_of(spent.cost, coalesce(f.wasted_chips, f.chips), f.chips)) AS cost_so_far,
	trim_scale(CASE WHEN f.cash_chips = 0 THEN 0 ELSE f.cash_chips * f.price * 730 END) AS monthly_saving,
	f.currency, f.evidence,
	CASE WHEN f.rule = 'unmeasured' THEN tco_internal.gcloud(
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
	END AS action
FROM found f
CROSS JOIN LATERAL (
	SELECT greatest(f.since, m.at) AS until, CASE WHEN f.pool_chips IS NULL THEN greatest(f.since, m.at)
		ELSE greatest(f.since, least(f.pool_since, m.at)) END AS committed_from
	FROM (SELECT (SELECT tco_internal.metered_until())) m (at)) w
CROSS JOIN LATERAL (
	SELECT tco_internal.listed_cost(c.catalog, f.region, f.accelerator, f.plan, f.since, w.committed_from, f.chips, f.currency)
		+ CASE WHEN f.pool_chips IS NULL THEN 0 ELSE
			tco_internal.part_of(f.pool_hourly_cost * f.chips, tco_internal.microseconds(w.committed_from, w.until),
				3600000000 * greatest(f.pool_chips, f.pool_running))
			+ CASE WHEN f.pool_running <= f.pool_chips THEN 0 ELSE tco_internal.part_of(
				tco_internal.listed_cost(c.catalog, f.region, f.accelerator, f.plan, w.committed_from, w.until, f.chips, f.currency),
				f.pool_running - f.pool_chips, f.pool_running) END END
	FROM (SELECT (SELECT tco.catalog())) c (catalog)
	OFFSET 0) spent (cost);
COMMENT ON VIEW tco_internal.tpu_waste IS 'the findings about TPUs, with their money and their command';

CREATE VIEW tco_internal.unused_capacity AS
SELECT NULL AS project, NULL AS zone, c.name, u.since, u.unused_cost AS cost_so_far, 0 AS monthly_saving,
	tco.currency(c.rate) AS currency,
	format('%s of %s committed chip-hours of %s in %s went unused in the last %s; they are owed anyway',
		round(u.chip_hours - u.used), round(u.chip_hours), c.accelerator, c.region,
		tco_internal.hours_text(l.look_back)) AS evidence,
	NULL AS action
FROM tco_internal.thresholds('*') l
CROSS JOIN LATERAL (
	SELECT commitment, min(hour) FILTER (WHERE used_chip_hours < chip_hours) AS since,
		sum(chip_hours) AS chip_hours, sum(used_chip_hours) AS used, trim_scale(sum(unused_cost)) AS unused_cost,
		(array_agg(used_chip_hours < chip_hours ORDER BY hour DESC))[1] AS still_unused
	FROM tco_internal.commitment_hours(
		tco_internal.utc_hour(tco_internal.utc_plus(tco_internal.metered_until(), -l.look_back)), 'infinity')
	GROUP BY commitment) u
JOIN tco.commitment c ON c.name = u.commitment
WHERE c.ends_at > now() AND u.still_unused AND u.chip_hours - u.used > u.chip_hours * l.unused_above
UNION ALL
SELECT r.project, r.zone, r.name, r.unchanged_since,
	CASE WHEN NOT p.owed THEN tco_internal.listed_cost((SELECT tco.catalog()), p.region, r.accelerator, 'reserved',
		r.unchanged_since, greatest(r.unchanged_since, p.at), r.chips - r.used_chips, tco.currency(price)) END,
	CASE WHEN p.owed THEN 0 ELSE trim_scale((r.chips - r.used_chips) * tco.amount(price) * 730) END,
	tco.currency(price),
	format('%s of %s reserved chips of %s are not in use', r.chips - r.used_chips, r.chips, r.accelerator)
		|| CASE WHEN p.owed THEN '; a commitment pays for them' ELSE '' END,
	tco_internal.gcloud('compute reservations ' || CASE WHEN p.owed OR r.used_chips > 0 THEN 'describe' ELSE 'delete' END,
		r.name, r.project, 'zone', r.zone)
FROM tco_internal.reservation r
CROSS JOIN LATERAL tco_internal.thresholds(r.project) l
CROSS JOIN LATERAL (
	SELECT tco_internal.zone_region(r.zone) AS region, tco_internal.metered_until() AS at, r.has_commitment OR EXISTS (
		SELECT FROM tco.commitment c
		WHERE (c.accelerator, c.region) = (r.accelerator, tco_internal.zone_region(r.zone))
			AND c.starts_at <= now() AND now() < c.ends_at) AS owed
	OFFSET 0) p
CROSS JOIN tco.price_at((SELECT tco.catalog()), 'gcp', p.region, r.accelerator, 'on_demand', now()) AS price
WHERE r.chips - r.used_chips > r.chips * l.unused_above AND p.at - r.created_at >= l.startup_grace;
COMMENT ON VIEW tco_internal.unused_capacity IS 'the findings about commitments and reservations';

-- The planner takes these small probes for a large query, and would spend seconds compiling it.
CREATE FUNCTION tco_internal.findings()
RETURNS TABLE (
	tpu_id numeric, project text, zone text, name text, rule text, since timestamptz, cost_so_far numeric,
	monthly_saving numeric, currency text, evidence text, action text)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 100 SET jit = off
BEGIN ATOMIC
	SELECT * FROM tco_internal.tpu_waste
	UNION ALL
	SELECT NULL, u.project, u.zone, u.name, 'unused_commitment', u.since, u.cost_so_far, u.monthly_saving,
		u.currency, u.evidence, u.action
	FROM tco_internal.unused_capacity u
	WHERE NOT tco_internal.is_snoozed(u.name, u.project, 'unused_commitment');
END;
COMMENT ON FUNCTION tco_internal.findings() IS 'the rows of tco.tpu_finding';

CREATE VIEW tco.tpu_finding AS
SELECT * FROM tco_internal.findings();
COMMENT ON VIEW tco.tpu_finding IS 'waste as of the last pass; a TPU can break several rules, so add up one at a time';
COMMENT ON COLUMN tco.tpu_finding.tpu_id IS 'the TPU; NULL for a commitment or reservation';
COMMENT ON COLUMN tco.tpu_finding.project IS 'its project; NULL for a commitment';
COMMENT ON COLUMN tco.tpu_finding.zone IS 'its zone; NULL for a commitment';
COMMENT ON COLUMN tco.tpu_finding.name IS 'the TPU, commitment or reservation';
COMMENT ON COLUMN tco.tpu_finding.rule IS 'idle, long_running, underused, unused_commitment or unmeasured';
COMMENT ON COLUMN tco.tpu_finding.since IS 'the start of the period that the finding is about';
COMMENT ON COLUMN tco.tpu_finding.cost_so_far IS 'what the chips in question cost since then; NULL if unknown';
COMMENT ON COLUMN tco.tpu_finding.monthly_saving IS 'cash saved in 730 hours by acting; NULL if unknown';
COMMENT ON COLUMN tco.tpu_finding.currency IS 'the currency of both';
COMMENT ON COLUMN tco.tpu_finding.evidence IS 'what was seen, and for how much of the time';
COMMENT ON COLUMN tco.tpu_finding.action IS 'a gcloud command, quoted for a POSIX shell; tco never runs it';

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
	hearsay boolean := from_assets AND seen.kind = 'node';
	span tco_internal.tpu_span;
BEGIN
	-- A node's asset is hours old and lacks facts, so it never overrules the TPU API.
	IF hearsay AND (known.in_tpu_api OR known.deleted_at IS NOT NULL OR (known.tpu_id IS NULL AND EXISTS (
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

		-- The plan and size that an asset suggested were guesses about facts that never change.
		IF (seen.kind = 'node' AND NOT from_assets AND NOT known.in_tpu_api)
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
		PERFORM tco_internal.start_or_stop(known, seen.state_since, seen.state, seen.plan, seen.labels, seen.billed, hearsay);
	ELSIF (span.state, span.plan, span.labels, span.assumed) <> (seen.state, seen.plan, seen.labels, hearsay) THEN
		PERFORM tco_internal.start_span(known.tpu_id, at, seen.state, seen.plan, seen.labels, seen.billed, hearsay);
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

-- Storing what Google lists. Each function is one transaction of a pass, and every listing of a
-- pass counts as made at the pass's start.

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
		PERFORM tco_internal.set_cursor('nodes', name, at);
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
	), wanting AS MATERIALIZED (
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
			FROM wanting GROUP BY 1, 2) w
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
	FROM wanting w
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

-- Which windows of readings to ask for, and storing them.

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
	WHERE b.hosts > 0 AND c.place IN (SELECT p.project FROM tco_internal.watched_project p)
	ORDER BY 1, 3;
END;
COMMENT ON FUNCTION tco_internal.usage_to_read(timestamptz, interval) IS
	'the projects and kinds of TPU whose metrics a pass should read, and from when';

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
	strays tco_internal.unattributed_usage[];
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
	INTO samples, hours, strays;

	PERFORM tco_internal.replace_usage(in_project, of_kind, window_from, window_to, samples, hours, strays);
	PERFORM tco_internal.set_cursor(of_kind || ' metrics', in_project, window_to);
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

-- The log of the passes.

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
COMMENT ON VIEW tco.ingest_run IS 'each step of the last week''s passes';
COMMENT ON COLUMN tco.ingest_run.scope IS 'the scope, project or billing service; * for the pass as a whole';
COMMENT ON COLUMN tco.ingest_run.step IS 'credentials, assets, nodes, node, gke or gce metrics, prices or findings';
COMMENT ON COLUMN tco.ingest_run.started_at IS 'when the step began';
COMMENT ON COLUMN tco.ingest_run.finished_at IS 'when it ended';
COMMENT ON COLUMN tco.ingest_run.status IS 'ok, partial or failed';
COMMENT ON COLUMN tco.ingest_run.rows IS 'the resources, points or prices that it read, or the new findings';
COMMENT ON COLUMN tco.ingest_run.message IS 'what went wrong, or what was left out';
COMMENT ON COLUMN tco.ingest_run.requests IS 'its HTTP requests, retries included';
COMMENT ON COLUMN tco.ingest_run.pass_at IS 'when its pass began';

-- The check of the worker's health.

CREATE FUNCTION tco_internal.worker_settings(
	OUT preloaded boolean, OUT runs_here boolean, OUT has_credentials boolean, OUT poll_seconds integer)
	AS 'MODULE_PATHNAME', 'tco_worker_settings' LANGUAGE C STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION tco_internal.worker_settings() IS 'what the status check needs to know of the settings';

CREATE VIEW tco.ingest_status AS
WITH last_pass AS (
	-- A step that the pass in progress has not reached yet is taken from the last whole pass.
	SELECT DISTINCT ON (step, scope) *
	FROM tco_internal.ingest_log
	WHERE pass_at >= coalesce(
		(SELECT max(pass_at) FROM tco_internal.ingest_log WHERE step = 'findings'), '-infinity')
	ORDER BY step, scope, pass_at DESC
), seen AS (
	SELECT count(*) FILTER (WHERE t.last_seen_at < now() - a.allowed) AS unlisted,
		(SELECT count(DISTINCT place) FROM tco_internal.gcp_cursor c
			WHERE c.step LIKE '% metrics' AND c.position < now() - min(a.allowed) - interval '5 minutes' AND EXISTS (
				SELECT FROM tco_internal.tpu r
				WHERE r.project = c.place AND c.step = r.kind || ' metrics' AND r.deleted_at IS NULL
					AND r.running_since IS NOT NULL)) AS unread,
		(SELECT max(pass_at) FROM last_pass) AS pass_at, min(a.allowed) AS allowed
	FROM (SELECT greatest(poll_seconds * 3, 900) * interval '1 second' FROM tco_internal.worker_settings()) a (allowed)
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
	('freshness', CASE WHEN seen.pass_at IS NULL THEN 'no pass has run'
			WHEN seen.pass_at < now() - seen.allowed
				THEN 'the data is stale: the last pass began ' || tco_internal.hours_text(now() - seen.pass_at) || ' ago'
			WHEN seen.unlisted + seen.unread > 0 THEN format(
				'the data is stale for %s running TPUs and for the metrics of %s projects', seen.unlisted, seen.unread) END,
		'Mend the other items, see the server log, or CALL tco.ingest().')
) AS c (item, problem, fix)
UNION ALL
SELECT p.step || ' of ' || p.scope, false, p.message, CASE p.problem
	WHEN 'disabled' THEN format('Run gcloud services enable %s.googleapis.com in the project that the problem names.', a.api)
	WHEN 'denied' THEN format('Grant %s to the account in tco.gcp_credentials, on %s.', a.role, p.scope)
	WHEN 'credentials' THEN 'Check the file in tco.gcp_credentials, that its key is still enabled, and the server''s clock.'
	WHEN 'unavailable' THEN 'The next pass tries again. If this lasts, check the network, tco.gcp_endpoint and your quota.'
	ELSE 'The next pass tries again. If this lasts, check tco.gcp_scope and the server log.' END
FROM last_pass p
LEFT JOIN (VALUES
	('assets', 'cloudasset', 'roles/cloudasset.viewer and roles/serviceusage.serviceUsageConsumer'),
	('nodes', 'tpu', 'roles/tpu.viewer'),
	('metrics', 'monitoring', 'roles/monitoring.viewer'),
	('prices', 'cloudbilling', 'roles/serviceusage.serviceUsageConsumer')
) AS a (step, api, role) ON p.step LIKE '%' || a.step
WHERE p.status <> 'ok';
COMMENT ON VIEW tco.ingest_status IS 'what keeps tco from reading Google Cloud, and how to mend it';
COMMENT ON COLUMN tco.ingest_status.item IS 'what was checked, or the step that did not succeed';
COMMENT ON COLUMN tco.ingest_status.is_ok IS 'whether all is well with it';
COMMENT ON COLUMN tco.ingest_status.problem IS 'what is wrong';
COMMENT ON COLUMN tco.ingest_status.fix IS 'what to do';

-- A pass: its entry point, its start and its end.

CREATE PROCEDURE tco.ingest()
	AS 'MODULE_PATHNAME', 'tco_ingest' LANGUAGE C;
COMMENT ON PROCEDURE tco.ingest() IS 'read Google Cloud once, now; call it outside a transaction block';

CREATE FUNCTION tco_internal.begin_pass(at timestamptz) RETURNS SETOF text
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	IF EXISTS (SELECT FROM tco_internal.tpu_span WHERE to_time IS NULL AND billed)
		OR EXISTS (SELECT FROM tco.commitment WHERE starts_at < at AND ends_at > tco_internal.metered_until())
	THEN
		PERFORM tco_internal.note_period(tco_internal.metered_until(), at);
	END IF;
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
COMMENT ON FUNCTION tco_internal.begin_pass(timestamptz) IS 'run every TPU''s meter up to a time, and return the scopes';

CREATE TABLE tco_internal.announced_finding (
	subject text,
	rule text,
	PRIMARY KEY (subject, rule)
);
COMMENT ON TABLE tco_internal.announced_finding IS 'the open findings that NOTIFY has told of';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.announced_finding', '');

CREATE FUNCTION tco_internal.finish_pass(retention interval) RETURNS bigint
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
	DELETE FROM tco_internal.tpu_sample WHERE from_time < now() - retention;
	DELETE FROM tco_internal.ingest_log WHERE pass_at < now() - interval '168 hours';

	WITH open AS MATERIALIZED (
		SELECT coalesce(f.tpu_id::text, concat(f.project, '/', f.zone, '/', left(f.name, 500))) AS subject, f.*
		FROM tco.tpu_finding f
	), closed AS (
		DELETE FROM tco_internal.announced_finding WHERE (subject, rule) NOT IN (SELECT subject, rule FROM open)
	), added AS (
		INSERT INTO tco_internal.announced_finding SELECT subject, rule FROM open
		ON CONFLICT DO NOTHING RETURNING subject, rule
	)
	-- Any role may LISTEN, so the payload holds no name and no money.
	SELECT count(pg_notify('tco_finding', jsonb_build_object(
		'rule', o.rule, 'tpu_id', o.tpu_id, 'number', o.number)::text))
	FROM (SELECT *, row_number() OVER () AS number FROM open JOIN added USING (subject, rule)) o;
END;
COMMENT ON FUNCTION tco_internal.finish_pass(interval) IS 'drop what has aged out, and announce and count new findings';

-- Loaded bills: their rows, the record of each load, and the views over them.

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
	PRIMARY KEY (load_id, billing_month, provider, currency)
);
COMMENT ON TABLE tco_internal.billing_part IS
	'the totals and time span of a load by month, through which its rows are found again';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.billing_part', '');

-- The columns are in the order of TcoChargeColumn in src/load/charge.h.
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
	extra_values text[]
);
COMMENT ON TABLE tco_internal.billing_row IS
	'the rows of tco.billing, and shadowed ones: Azure''s actual costs that amortized ones stand for';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.billing_row', '');

-- Exports are in no order of time, so BRIN would read a month to find a day. With the load in
-- the key, replacing one does not read the month's other loads.
CREATE INDEX billing_row_start ON tco_internal.billing_row (charge_period_start, load_id);
COMMENT ON INDEX tco_internal.billing_row_start IS 'finds the rows of a period';

-- Without a key, a publication FOR ALL TABLES would otherwise forbid deletes.
ALTER TABLE tco_internal.billing_row REPLICA IDENTITY FULL;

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
	(SELECT coalesce(jsonb_strip_nulls(
			jsonb_object(f.extra_names[:cardinality(r.extra_values)], r.extra_values)), '{}')
		FROM tco_internal.billing_file f
		WHERE f.load_id = r.load_id AND f.file_number = r.file_number) AS extra,
	r.load_id::numeric,
	(SELECT f.name FROM tco_internal.billing_file f
		WHERE f.load_id = r.load_id AND f.file_number = r.file_number) AS file,
	r.line::numeric
FROM tco_internal.billing_row r
WHERE NOT r.shadowed;
COMMENT ON VIEW tco.billing IS 'every charge of the loaded bills, in the columns of FOCUS';
COMMENT ON COLUMN tco.billing.source IS 'the name that it was loaded under';
COMMENT ON COLUMN tco.billing.provider IS 'gcp, aws, azure, the file''s own name in lower case, or unknown';
COMMENT ON COLUMN tco.billing.billing_month IS 'the first day of the month whose invoice it is on';
COMMENT ON COLUMN tco.billing.charge_period_start IS 'when the charge began; indexed';
COMMENT ON COLUMN tco.billing.charge_period_end IS 'when it ended, exclusive';
COMMENT ON COLUMN tco.billing.billing_currency IS 'the currency of every cost in the row';
COMMENT ON COLUMN tco.billing.billed_cost IS 'what is invoiced, after credits';
COMMENT ON COLUMN tco.billing.effective_cost IS 'the cost with commitments spread over their use';
COMMENT ON COLUMN tco.billing.credits IS 'the part of billed_cost that is credits, usually negative';
COMMENT ON COLUMN tco.billing.accelerator IS 'the kind of chip that it is for; NULL if no rule matched';
COMMENT ON COLUMN tco.billing.accelerator_charge IS 'usage, host, commitment or adjustment';
COMMENT ON COLUMN tco.billing.plan IS 'how the accelerator was bought';
COMMENT ON COLUMN tco.billing.chip_hours IS 'of usage; 0 for a host or an adjustment, NULL for a commitment';
COMMENT ON COLUMN tco.billing.region_id IS 'the provider''s id of the region';
COMMENT ON COLUMN tco.billing.sub_account_id IS 'the Google project, AWS account or Azure subscription';
COMMENT ON COLUMN tco.billing.charge_category IS 'Usage, Purchase, Tax, Credit or Adjustment';
COMMENT ON COLUMN tco.billing.tags IS 'tags and labels, as one flat object of strings';
COMMENT ON COLUMN tco.billing.billing_period_start IS 'when the billing period began, if the file says';
COMMENT ON COLUMN tco.billing.billing_period_end IS 'when it ended, exclusive';
COMMENT ON COLUMN tco.billing.list_cost IS 'the cost at list prices';
COMMENT ON COLUMN tco.billing.contracted_cost IS 'the cost at negotiated prices, before credits';
COMMENT ON COLUMN tco.billing.list_unit_price IS 'the list price of one pricing_unit';
COMMENT ON COLUMN tco.billing.contracted_unit_price IS 'the negotiated price of one pricing_unit';
COMMENT ON COLUMN tco.billing.pricing_quantity IS 'the quantity that prices apply to';
COMMENT ON COLUMN tco.billing.pricing_unit IS 'its unit';
COMMENT ON COLUMN tco.billing.consumed_quantity IS 'the quantity used';
COMMENT ON COLUMN tco.billing.consumed_unit IS 'its unit';
COMMENT ON COLUMN tco.billing.pricing_category IS 'Standard, Dynamic, Committed or Other';
COMMENT ON COLUMN tco.billing.charge_class IS 'Correction, if it corrects an earlier invoice';
COMMENT ON COLUMN tco.billing.charge_description IS 'the provider''s description of the charge or SKU';
COMMENT ON COLUMN tco.billing.charge_frequency IS 'One-Time, Recurring or Usage-Based';
COMMENT ON COLUMN tco.billing.billing_account_id IS 'the account that is invoiced';
COMMENT ON COLUMN tco.billing.billing_account_name IS 'its name';
COMMENT ON COLUMN tco.billing.sub_account_name IS 'the name of sub_account_id';
COMMENT ON COLUMN tco.billing.invoice_id IS 'the invoice, once there is one';
COMMENT ON COLUMN tco.billing.invoice_issuer_name IS 'who invoices it';
COMMENT ON COLUMN tco.billing.provider_name IS 'the provider as the file names it';
COMMENT ON COLUMN tco.billing.publisher_name IS 'who makes the service';
COMMENT ON COLUMN tco.billing.service_category IS 'the kind of service';
COMMENT ON COLUMN tco.billing.service_name IS 'the service';
COMMENT ON COLUMN tco.billing.sku_id IS 'the SKU or meter';
COMMENT ON COLUMN tco.billing.sku_price_id IS 'the price of that SKU';
COMMENT ON COLUMN tco.billing.sku_meter IS 'what is metered: AWS''s usage type, Azure''s meter name';
COMMENT ON COLUMN tco.billing.instance_type IS 'the instance type, machine type or VM size';
COMMENT ON COLUMN tco.billing.region_name IS 'the name of region_id';
COMMENT ON COLUMN tco.billing.availability_zone IS 'the zone';
COMMENT ON COLUMN tco.billing.resource_id IS 'the resource';
COMMENT ON COLUMN tco.billing.resource_name IS 'its name';
COMMENT ON COLUMN tco.billing.resource_type IS 'its kind';
COMMENT ON COLUMN tco.billing.commitment_discount_id IS 'the commitment that it buys or uses';
COMMENT ON COLUMN tco.billing.commitment_discount_name IS 'its name';
COMMENT ON COLUMN tco.billing.commitment_discount_type IS 'its kind, in the provider''s words';
COMMENT ON COLUMN tco.billing.commitment_discount_category IS 'Spend or Usage';
COMMENT ON COLUMN tco.billing.commitment_discount_status IS 'Used or Unused';
COMMENT ON COLUMN tco.billing.capacity_reservation_status IS 'Used or Unused, if the file says so of reserved capacity';
COMMENT ON COLUMN tco.billing.export_time IS 'when Google exported the row';
COMMENT ON COLUMN tco.billing.extra IS 'the file''s other columns, as text under their own names';
COMMENT ON COLUMN tco.billing.load_id IS 'the load in tco.billing_load';
COMMENT ON COLUMN tco.billing.file IS 'the file that it is from';
COMMENT ON COLUMN tco.billing.line IS 'its line in that file';

CREATE VIEW tco.billing_load AS
SELECT l.load_id::numeric, l.source, l.path, l.format, l.loaded_at, l.loaded_by,
	p.billing_month, p.currency, coalesce(sum(p.rows), 0) AS rows,
	coalesce(sum(p.billed_cost), 0) AS billed_cost,
	coalesce(sum(p.effective_cost), 0) AS effective_cost,
	CASE
		WHEN l.removed_at IS NOT NULL THEN 'removed'
		WHEN sum(p.deleted_rows) = sum(p.rows) THEN 'replaced'
		WHEN sum(p.deleted_rows) > 0 THEN 'partly replaced'
		ELSE 'current'
	END AS status,
	l.notes
FROM tco_internal.billing_load l
LEFT JOIN tco_internal.billing_part p USING (load_id)
GROUP BY l.load_id, p.billing_month, p.currency;
COMMENT ON VIEW tco.billing_load IS 'every load of a bill, by month and currency';
COMMENT ON COLUMN tco.billing_load.load_id IS 'the number of the load';
COMMENT ON COLUMN tco.billing_load.source IS 'the name that it was loaded under';
COMMENT ON COLUMN tco.billing_load.path IS 'the file, folder or large object';
COMMENT ON COLUMN tco.billing_load.format IS 'what it was found to be';
COMMENT ON COLUMN tco.billing_load.loaded_at IS 'when';
COMMENT ON COLUMN tco.billing_load.loaded_by IS 'the role that loaded it';
COMMENT ON COLUMN tco.billing_load.billing_month IS 'a month that it holds; NULL if it had no rows';
COMMENT ON COLUMN tco.billing_load.currency IS 'of the costs';
COMMENT ON COLUMN tco.billing_load.rows IS 'the charges that it held';
COMMENT ON COLUMN tco.billing_load.billed_cost IS 'their billed cost';
COMMENT ON COLUMN tco.billing_load.effective_cost IS 'their effective cost';
COMMENT ON COLUMN tco.billing_load.status IS 'current, partly replaced, replaced or removed';
COMMENT ON COLUMN tco.billing_load.notes IS 'what it assumed, skipped and replaced';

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
	'your rules for finding accelerators in bills; call reclassify_billing() after a change';
COMMENT ON COLUMN tco.accelerator_rule.provider IS 'whose charges it applies to, or * for any';
COMMENT ON COLUMN tco.accelerator_rule.phrase IS
	'whole words in the description, meter or instance type; case and punctuation are ignored';
COMMENT ON COLUMN tco.accelerator_rule.accelerator IS 'what they mean; NULL for no accelerator';
COMMENT ON COLUMN tco.accelerator_rule.chips IS 'in one billed hour; 0 for a host that is billed apart';
SELECT pg_catalog.pg_extension_config_dump('tco.accelerator_rule', '');

CREATE VIEW tco_internal.shipped_rule (provider, phrase, accelerator, chips) AS
-- Google bills chips by the hour, and the cores and memory of their hosts as other SKUs.
SELECT 'gcp', unnest(phrases), accelerator, chips
FROM (VALUES
	('{Tesla A100, Nvidia A100}'::text[], 'a100-40gb', 1::numeric),
	('{Tesla A100 80GB, Nvidia A100 80GB}', 'a100-80gb', 1),
	('{Nvidia H100}', 'h100', 1),
	('{Nvidia H100 80GB Mega, Nvidia H100 Mega, Nvidia H100 80GB Plus}', 'h100-mega', 1),
	('{H200}', 'h200', 1),
	('{B200}', 'b200', 1),
	('{GB200}', 'gb200', 1),
	('{Nvidia L4}', 'l4', 1),
	('{Tesla T4}', 't4', 1),
	('{Tesla V100}', 'v100', 1),
	('{Tesla P100}', 'p100', 1),
	('{Tesla P4}', 'p4', 1),
	('{RTX 6000 96GB}', 'rtx-pro-6000', 1),
	('{TpuV5e, V5e}', 'tpu-v5e', 1),
	('{TpuV5p, V5p}', 'tpu-v5p', 1),
	('{TpuV6e, V6e}', 'tpu-v6e', 1),
	('{TPU7x}', 'tpu-v7x', 1),
	-- The older TPUs are priced by the board.
	('{Tpu-v2}', 'tpu-v2', 4),
	('{Tpu-v2 Pod}', 'tpu-v2-pod', 4),
	('{Tpu-v3}', 'tpu-v3', 4),
	('{Tpu-v3 Pod}', 'tpu-v3-pod', 4),
	('{Tpu-v4}', 'tpu-v4', 4),
	-- One SKU serves both kinds of A2 host, so only their machine type tells them apart.
	('{a2-highgpu, a2-megagpu}', 'a100-40gb', 0),
	('{a2-ultragpu}', 'a100-80gb', 0),
	('{A3 Instance}', 'h100', 0),
	('{A3Plus Instance, a3-megagpu-8g}', 'h100-mega', 0),
	('{A3Ultra Instance, a3-ultragpu-8g}', 'h200', 0),
	('{G2 Instance}', 'l4', 0),
	('{Licensing Fee, License}', NULL, 1)
) AS g (phrases, accelerator, chips)
UNION ALL
-- AWS bills whole instances. The counts are those of aws/karpenter-provider-aws.
SELECT 'aws', f.family || '.' || s.size, f.accelerator, s.chips::numeric
FROM (VALUES
	('g3', 'm60', '{"4xlarge": 1, "8xlarge": 2, "16xlarge": 4}'::jsonb),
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
	('trn1', 'trainium1', '{"2xlarge": 1, "32xlarge": 16}'),
	('trn1n', 'trainium1', '{"32xlarge": 16}'),
	('trn2', 'trainium2', '{"48xlarge": 16}')
) AS f (family, accelerator, sizes)
CROSS JOIN LATERAL jsonb_each_text(coalesce(f.sizes,
	'{"xlarge": 1, "2xlarge": 1, "4xlarge": 1, "8xlarge": 1, "12xlarge": 4, "16xlarge": 1, "24xlarge": 4, "48xlarge": 8}'
)) AS s (size, chips)
UNION ALL
-- These are billed for the hours of an instance, beside the instance itself.
SELECT 'aws', unnest('{SoftwareUsage, software usage, EBSOptimized, Mbps per, for EMR, management hours}'::text[]),
	NULL, 1
UNION ALL
-- Azure's meters write a size with or without its spaces.
SELECT 'azure', unnest(ARRAY[size, replace(size, '_', '')]), accelerator, chips
FROM (VALUES
	('ND96asr_v4', 'a100-40gb', 8),
	('ND96asr_A100_v4', 'a100-40gb', 8),
	('ND96amsr_A100_v4', 'a100-80gb', 8),
	('NC24ads_A100_v4', 'a100-80gb-pcie', 1),
	('NC48ads_A100_v4', 'a100-80gb-pcie', 2),
	('NC96ads_A100_v4', 'a100-80gb-pcie', 4),
	('NC40ads_H100_v5', 'h100-nvl', 1),
	('NC80adis_H100_v5', 'h100-nvl', 2),
	('ND96isr_H100_v5', 'h100', 8),
	('ND96isr_H200_v5', 'h200', 8),
	('ND96isr_MI300X_v5', 'mi300x', 8),
	('ND128isr_NDR_GB200_v6', 'gb200', 4),
	('NC4as_T4_v3', 't4', 1),
	('NC8as_T4_v3', 't4', 1),
	('NC16as_T4_v3', 't4', 1),
	('NC64as_T4_v3', 't4', 4)
) AS a (size, accelerator, chips)
UNION ALL
SELECT 'azure', unnest('{License, Licenses, vCPU VM}'::text[]), NULL, 1;
COMMENT ON VIEW tco_internal.shipped_rule IS 'the rules that ship with tco, as in tco.accelerator_rule';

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

CREATE FUNCTION tco.reclassify_billing() RETURNS numeric
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	changed numeric;
	days date[];
BEGIN
	-- A load that is under way has read the old rules.
	LOCK TABLE tco_internal.billing_source IN SHARE ROW EXCLUSIVE MODE;

	WITH fresh AS (
		SELECT ctid, accelerator, accelerator_charge, plan, chip_hours,
			tco_internal.classify_charge(provider, charge_description, sku_meter, instance_type,
				charge_category, pricing_category, commitment_discount_status, capacity_reservation_status,
				pricing_unit, consumed_unit, pricing_quantity, consumed_quantity) AS now
		FROM tco_internal.billing_row
		OFFSET 0
	), updated AS (
		UPDATE tco_internal.billing_row r
		SET accelerator = (f.now).accelerator, accelerator_charge = (f.now).accelerator_charge,
			plan = (f.now).plan, chip_hours = (f.now).chip_hours
		FROM fresh f
		WHERE r.ctid = f.ctid
			AND (f.accelerator, f.accelerator_charge, f.plan, f.chip_hours) IS DISTINCT FROM
				((f.now).accelerator, (f.now).accelerator_charge, (f.now).plan, (f.now).chip_hours)
		RETURNING tco_internal.utc_day(r.charge_period_start) AS day
	)
	SELECT coalesce(sum(rows), 0), array_agg(day) INTO changed, days
	FROM (SELECT day, count(*) AS rows FROM updated GROUP BY day) d;

	PERFORM tco_internal.note_change('billing', days);
	RETURN changed;
END
$$;
COMMENT ON FUNCTION tco.reclassify_billing() IS
	'apply the present accelerator rules to all loaded bills; returns the number of rows changed';

-- The rows are grouped first, so that the patterns run once for each kind of charge.
CREATE VIEW tco.billing_unmatched AS
SELECT k.*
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
CROSS JOIN LATERAL (
	SELECT ' ' || tco_internal.words(concat_ws(' ', charge_description, sku_meter, instance_type)) || ' '
	OFFSET 0
) AS w (words)
WHERE w.words ~ ANY (ARRAY[
		$$ (gpus?|tpu\w*|nvidia|tesla|rtx|radeon|gaudi\d?|trainium\d?|inferentia\d?|a[2-9]\w* instance) $$,
		$$ (g?[bh][1-9]00|[av]100|a10g?|l40s?|mi[2-9]\d\dx?) $$,
		$$ (p|g|gr|trn|inf|dl)\d\w*( g?b\d+)? (\d*xlarge|metal) $$,
		$$ n[cdv]\d+[a-z]+\w* $$])
	AND NOT EXISTS (
		SELECT FROM tco_internal.ordered_rule r
		WHERE r.accelerator IS NULL AND coalesce(r.provider, k.provider) = k.provider
			AND strpos(w.words, ' ' || r.phrase || ' ') > 0);
COMMENT ON VIEW tco.billing_unmatched IS
	'spend that looks like accelerators, but matched no rule or is not billed by time';
COMMENT ON COLUMN tco.billing_unmatched.provider IS 'who bills it';
COMMENT ON COLUMN tco.billing_unmatched.charge_description IS 'its description';
COMMENT ON COLUMN tco.billing_unmatched.sku_meter IS 'its meter';
COMMENT ON COLUMN tco.billing_unmatched.instance_type IS 'its instance type';
COMMENT ON COLUMN tco.billing_unmatched.pricing_unit IS 'the unit that it is billed in';
COMMENT ON COLUMN tco.billing_unmatched.currency IS 'of the costs';
COMMENT ON COLUMN tco.billing_unmatched.rows IS 'how many charges';
COMMENT ON COLUMN tco.billing_unmatched.pricing_quantity IS 'their quantity';
COMMENT ON COLUMN tco.billing_unmatched.billed_cost IS 'their billed cost';
COMMENT ON COLUMN tco.billing_unmatched.effective_cost IS 'their effective cost';
COMMENT ON COLUMN tco.billing_unmatched.first_seen_at IS 'the start of the first';
COMMENT ON COLUMN tco.billing_unmatched.last_seen_at IS 'the start of the last';

-- What a new load of a bill replaces among the older loads of its source.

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
	deleted tco_internal.deletion[];
	twins tid[];
BEGIN
	WITH copy AS (
		SELECT ctid, load_id = new_load AS is_new, charge_period_start, exported, cost,
			row_number() OVER same <= count(*) FILTER (WHERE load_id = new_load) OVER same AS is_repeated,
			row_number() OVER same <= 2 * count(*) FILTER (WHERE load_id <> new_load) OVER same AS is_repeat
		FROM tco_internal.billing_row r, LATERAL (
			SELECT CASE WHEN exports IS NOT NULL THEN date_trunc('second', export_time, 'UTC') END,
				CASE WHEN provider <> 'gcp' THEN billed_cost ELSE tco_internal.as_double(billed_cost - coalesce(credits, 0)) END
		) AS k (exported, cost)
		WHERE load_id = ANY (old_loads || new_load) AND billing_month = month
			AND charge_period_start BETWEEN lower(starts) AND upper(starts)
			AND (exports IS NULL OR export_time <@ exports OR export_time IS NULL)
		WINDOW same AS (
			PARTITION BY charge_period_start, exported, cost, round(coalesce(credits, 0), 9),
				tco_internal.as_double(pricing_quantity), charge_period_end,
				tco_internal.names_of(r) COLLATE "C", charge_category COLLATE "C", tags
			ORDER BY load_id = new_load, load_id
			ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
	), gone AS (
		DELETE FROM tco_internal.billing_row r USING copy c
		WHERE r.ctid = c.ctid AND NOT c.is_new AND c.is_repeated
			AND r.charge_period_start BETWEEN lower(starts) AND upper(starts)
		RETURNING r.load_id, r.provider, r.billing_currency, r.billed_cost, tco_internal.utc_day(r.charge_period_start) AS day
	), unmatched AS (
		SELECT array_agg(ctid) FILTER (WHERE NOT is_new) AS old, array_agg(ctid) FILTER (WHERE is_new) AS new
		FROM copy WHERE cost <> 0 AND NOT CASE WHEN is_new THEN is_repeat ELSE is_repeated END
		GROUP BY charge_period_start, exported, cost HAVING bool_or(is_new) AND NOT bool_and(is_new)
	)
	SELECT ARRAY(
			SELECT (load_id, month, provider, billing_currency, count(*), sum(billed_cost), ARRAY[day])::tco_internal.deletion
			FROM gone GROUP BY load_id, provider, billing_currency, day),
		-- A missing column spoils all matches, so one row of each side is tried, not every pair.
		(SELECT ARRAY[one, other]
			FROM unmatched u, LATERAL (SELECT u.old[1], unnest(u.new) UNION ALL SELECT unnest(u.old), u.new[1]) p (one, other)
			WHERE tco_internal.are_one_charge(one, other) LIMIT 1)
	INTO deleted, twins;

	PERFORM tco_internal.refuse_overlap(o.load_id,
		format('Line %s looks like line %s of that load, but one has values that the other lacks.', n.line, o.line))
	FROM tco_internal.billing_row o, tco_internal.billing_row n WHERE o.ctid = twins[1] AND n.ctid = twins[2];
	RETURN deleted;
END
$$;
COMMENT ON FUNCTION tco_internal.delete_repeats(bigint, bigint[], date, tstzrange, tstzrange) IS
	'delete the rows of older loads that a new one holds again';

CREATE FUNCTION tco_internal.load_span(load bigint) RETURNS tstzrange
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN (SELECT tstzrange(min(first_start), max(last_start), '[]') FROM tco_internal.billing_part WHERE load_id = load);
COMMENT ON FUNCTION tco_internal.load_span(bigint) IS 'from the start of a load''s first charge to that of its last';

CREATE FUNCTION tco_internal.replace_month(fresh tco_internal.live_month, replace text)
RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	earlier tco_internal.live_month;
	span tstzrange;
	deleted tco_internal.deletion[];
	overlapped bigint[];
	starts tstzrange := 'empty';
	exports tstzrange := 'empty';
BEGIN
	FOR earlier IN
		SELECT * FROM tco_internal.live_month m
		WHERE (m.source, m.billing_month) = (fresh.source, fresh.billing_month)
			AND m.load_id <> fresh.load_id
			-- Azure's two files are merged. One without commitments stands in for an amortized one.
			AND (fresh.format, m.format) NOT IN (('azure_actual', 'azure_amortized'),
				('azure_amortized', 'azure_actual'), ('azure', 'azure_actual'))
	LOOP
		IF coalesce(replace = 'rows', fresh.exports IS NOT NULL AND earlier.format = fresh.format) THEN
			CONTINUE WHEN NOT (earlier.starts && fresh.starts AND (earlier.exports && fresh.exports) IS NOT FALSE);
			overlapped := overlapped || earlier.load_id;
			starts := range_merge(starts, earlier.starts * fresh.starts);
			exports := range_merge(exports, earlier.exports * fresh.exports);
		ELSE
			-- A file that names no billing period speaks only for the days from its first to its last.
			-- One that ends before the other begins restates nothing, though they may share a UTC day.
			CONTINUE WHEN NOT fresh.names_period AND replace IS NULL
				AND NOT tco_internal.load_span(earlier.load_id) && tco_internal.load_span(fresh.load_id);
			span := CASE WHEN fresh.names_period OR replace = 'month' THEN earlier.starts
				ELSE earlier.starts * tstzrange(date_trunc('day', lower(fresh.starts), 'UTC'),
					date_trunc('day', upper(fresh.starts), 'UTC') + interval '23:59:59.999999', '[]') END;
			deleted := deleted || tco_internal.delete_span(earlier, span);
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

-- Microsoft's rule: every amortized row, and of the actual rows only the purchases and refunds of
-- commitments. Actual rows outside the days of the amortized files stay.
CREATE FUNCTION tco_internal.merge_azure(load bigint) RETURNS date[]
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
	actual record;
	days date[] := '{}';
BEGIN
	FOR actual IN
		SELECT a.load_id, a.billing_month, a.first_start, a.last_start, (
			SELECT coalesce(range_agg(tstzrange(m.first_start, m.last_start, '[]')), '{}')
			FROM tco_internal.live_part m
			WHERE (m.source, m.billing_month) = (a.source, a.billing_month)
				AND m.format IN ('azure', 'azure_amortized')) AS amortized
		FROM tco_internal.live_part a
		WHERE a.format = 'azure_actual' AND (a.source, a.billing_month) IN (
			SELECT l.source, p.billing_month
			FROM tco_internal.billing_load l JOIN tco_internal.billing_part p USING (load_id)
			WHERE load_id = load)
	LOOP
		WITH flipped AS (
			UPDATE tco_internal.billing_row SET shadowed = NOT shadowed
			WHERE load_id = actual.load_id AND billing_month = actual.billing_month
				AND charge_period_start BETWEEN actual.first_start AND actual.last_start
				AND shadowed <> (charge_period_start <@ actual.amortized
					AND (charge_category <> 'Purchase' OR commitment_discount_type IS NULL))
			RETURNING tco_internal.utc_day(charge_period_start) AS day
		)
		SELECT days || array_agg(day) INTO days FROM (SELECT DISTINCT day FROM flipped) f;
	END LOOP;
	RETURN days;
END
$$;
COMMENT ON FUNCTION tco_internal.merge_azure(bigint) IS
	'hide or show actual costs in the months of a load, and return the days that changed';

-- Loading and removing bills. src/load/load_billing.c writes the new rows.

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
COMMENT ON TYPE tco.load_billing_result IS 'what load_billing() read and replaced in one currency';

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
	INSERT INTO tco_internal.billing_load (source, path) VALUES (source, path) RETURNING load_id;
END;
COMMENT ON FUNCTION tco_internal.begin_load(text, text) IS 'record a new load, and return its number';

CREATE FUNCTION tco_internal.finish_load(
	load bigint, load_format text, replace text, given_currency text, days date[], load_notes text)
RETURNS SETOF tco.load_billing_result
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	fresh tco_internal.live_month;
	deleted tco_internal.deletion[];
	merged date[];
BEGIN
	-- Where the amortized file has commitments, one that has none for those days is the actual file.
	IF load_format = 'azure' AND EXISTS (
		SELECT FROM tco_internal.live_month n JOIN tco_internal.live_month m USING (source, billing_month)
		WHERE n.load_id = load AND m.format = 'azure_amortized' AND m.starts && n.starts)
	THEN
		load_format := 'azure_actual';
	END IF;
	UPDATE tco_internal.billing_load SET format = load_format WHERE load_id = load;
	PERFORM tco_internal.check_invoice_months(load);
	FOR fresh IN SELECT * FROM tco_internal.live_month WHERE load_id = load LOOP
		deleted := deleted || tco_internal.replace_month(fresh, replace);
	END LOOP;
	PERFORM tco_internal.record_deletions(deleted);
	merged := tco_internal.merge_azure(load);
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
	'load a billing export from a file or folder on the server, replacing what it restates';

CREATE FUNCTION tco.load_billing(source text, path oid, currency text = NULL, options jsonb = '{}')
RETURNS SETOF tco.load_billing_result
	AS 'MODULE_PATHNAME', 'tco_load_billing' LANGUAGE C VOLATILE PARALLEL UNSAFE ROWS 1;
COMMENT ON FUNCTION tco.load_billing(text, oid, text, jsonb) IS
	'load a billing export from a large object, replacing what it restates';

CREATE FUNCTION tco.unload_billing(load_id numeric) RETURNS numeric
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	load tco_internal.billing_load;
	month tco_internal.live_month;
	deleted tco_internal.deletion[];
BEGIN
	SELECT * INTO load FROM tco_internal.billing_load l WHERE l.load_id = unload_billing.load_id;
	IF NOT FOUND THEN
		RAISE invalid_parameter_value USING MESSAGE = format('there is no load %s', load_id),
			HINT = 'The view tco.billing_load lists them.';
	END IF;
	PERFORM tco_internal.claim_source(load.source);

	FOR month IN SELECT * FROM tco_internal.live_month m WHERE m.load_id = load.load_id LOOP
		deleted := deleted || tco_internal.delete_span(month, month.starts);
	END LOOP;
	PERFORM tco_internal.record_deletions(deleted);
	PERFORM tco_internal.note_change('billing',
		tco_internal.merge_azure(load.load_id) || ARRAY(SELECT unnest(d.days) FROM unnest(deleted) d));

	UPDATE tco_internal.billing_load l SET removed_at = coalesce(l.removed_at, now())
	WHERE l.load_id = load.load_id;
	RETURN (SELECT coalesce(sum(rows), 0) FROM unnest(deleted));
END
$$;
COMMENT ON FUNCTION tco.unload_billing(numeric) IS
	'remove the rows of a load, and return their number; what it replaced does not come back';

-- The bill beside the meter.

-- Google's rows have been seen to arrive up to 35 hours after their usage. Neither a charge for a
-- whole month nor a late correction shows that the days which it spans have been exported.
CREATE FUNCTION tco_internal.complete_days() RETURNS datemultirange
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT coalesce(range_agg(held) - range_agg(month * awaited), '{}')
	FROM (
		SELECT month * daterange(tco_internal.utc_day(first_start),
				tco_internal.utc_day(greatest(first_start, last_end - interval '1 microsecond')), '[]') AS held,
			month, daterange(tco_internal.utc_day(max(coalesce(last_export, least(last_end, last_start + interval '24 hours')))
				OVER (PARTITION BY source)) - 2, NULL) AS awaited
		FROM tco_internal.live_part, daterange(billing_month, (billing_month + interval '1 month')::date) month
		WHERE provider = 'gcp' AND format <> 'gcp_cost_table'
	) p;
END;
COMMENT ON FUNCTION tco_internal.complete_days() IS
	'the UTC days that Google''s loaded exports hold, and run on for 48 hours after';

CREATE TYPE tco_internal.metered_use AS (
	day date, project text, region text, accelerator text, currency text, chip_hours numeric, cost numeric,
	committed_chip_hours numeric, committed_cost numeric, unpriced boolean
);
COMMENT ON TYPE tco_internal.metered_use IS 'part of a day of the meter; without a project, of an unused commitment';

CREATE FUNCTION tco_internal.metered_use(from_day date, to_day date) RETURNS tco_internal.metered_use[]
LANGUAGE sql STABLE PARALLEL SAFE
RETURN ARRAY(
	SELECT (tco_internal.utc_day(hour), project, region, accelerator, currency, sum(chip_hours), sum(cost),
		sum(committed_chip_hours), sum(committed_cost), bool_or(cost IS NULL OR unpriced_chip_hours > 0))::tco_internal.metered_use
	FROM tco_internal.tpu_hours(tco_internal.midnight(from_day), tco_internal.midnight(to_day))
	GROUP BY tco_internal.utc_day(hour), project, region, accelerator, currency
	UNION ALL
	SELECT (tco_internal.utc_day(hour), NULL, region, accelerator, currency, NULL, sum(unused_cost),
		sum(chip_hours - used_chip_hours), sum(unused_cost), false)::tco_internal.metered_use
	FROM tco_internal.commitment_hours(tco_internal.midnight(from_day), tco_internal.midnight(to_day))
	GROUP BY tco_internal.utc_day(hour), region, accelerator, currency);
COMMENT ON FUNCTION tco_internal.metered_use(date, date) IS 'the meter from one UTC day up to another';

-- Google bills a commitment's fee apart from the projects that use it, so the meter's cost of
-- committed hours is moved to the commitment's row too.
CREATE FUNCTION tco_internal.metered_days(meter tco_internal.metered_use[])
RETURNS TABLE (
	day date, kind text, project text, region text, accelerator text, currency text,
	chip_hours numeric, cost numeric, unpriced boolean)
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT day, kind, project, region, accelerator, known_currency, sum(chip_hours), sum(cost), bool_or(unpriced)
	FROM (
		SELECT *, coalesce(currency, min(currency) OVER (PARTITION BY day, kind, project, region, accelerator))
			AS known_currency
		FROM (
			SELECT day, 'usage' AS kind, project, region, accelerator, currency, chip_hours,
				cost - committed_cost AS cost, unpriced
			FROM unnest(meter) WHERE project IS NOT NULL
			UNION ALL
			SELECT day, 'commitment', NULL, region, accelerator, currency, NULL, committed_cost, false
			FROM unnest(meter) WHERE committed_chip_hours > 0
		) parts
	) h
	GROUP BY 1, 2, 3, 4, 5, 6;
END;
COMMENT ON FUNCTION tco_internal.metered_days(tco_internal.metered_use[]) IS
	'the meter''s side of the reconciliation';

CREATE FUNCTION tco_internal.billed_days(from_time timestamptz, to_time timestamptz)
RETURNS TABLE (
	day date, kind text, project text, region text, accelerator text, currency text,
	chip_hours numeric, cost numeric, credits numeric, spans_days boolean)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT tco_internal.utc_day(charge_period_start),
		CASE accelerator_charge WHEN 'commitment' THEN 'commitment' ELSE 'usage' END,
		CASE WHEN accelerator_charge <> 'commitment' THEN sub_account_id END,
		region_id, accelerator, billing_currency, sum(chip_hours), sum(billed_cost),
		sum(coalesce(credits, CASE charge_category WHEN 'Credit' THEN billed_cost ELSE 0 END)),
		bool_or(charge_period_end - charge_period_start > '24 hours')
	FROM tco.billing
	WHERE charge_period_start >= from_time AND charge_period_start < to_time
		AND provider = 'gcp' AND starts_with(accelerator, 'tpu-')
	GROUP BY 1, 2, 3, 4, 5, 6;
END;
COMMENT ON FUNCTION tco_internal.billed_days(timestamptz, timestamptz) IS
	'the bill''s side of the reconciliation';

CREATE FUNCTION tco_internal.reconcile(from_day date, to_day date, metered tco_internal.metered_use[])
RETURNS TABLE (
	day date, kind text, project text, region text, accelerator text, status text, is_bill_complete boolean,
	metered_chip_hours numeric, billed_chip_hours numeric, metered_cost numeric, metered_currency text,
	billed_cost numeric, billed_currency text, difference numeric, quantity_difference numeric,
	rate_difference numeric, credits numeric)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	-- A side that has two currencies for one key has two rows, which are paired in order.
	WITH meter AS (
		SELECT *, ARRAY[kind, project, region, accelerator] AS key,
			row_number() OVER (PARTITION BY day, kind, project, region, accelerator ORDER BY currency) AS place
		FROM tco_internal.metered_days(metered)
	), bill AS (
		SELECT *, ARRAY[kind, project, region, accelerator] AS key,
			row_number() OVER (PARTITION BY day, kind, project, region, accelerator ORDER BY currency) AS place
		FROM tco_internal.billed_days(tco_internal.midnight(from_day), tco_internal.midnight(to_day))
	), paired AS MATERIALIZED (
		SELECT day, key, m.chip_hours AS metered_hours, b.chip_hours AS billed_hours, m.cost AS metered_cost,
			m.currency AS metered_currency, b.cost AS billed_cost, b.currency AS billed_currency,
			coalesce(b.credits, 0) AS credits,
			CASE WHEN b.spans_days THEN 'spans days' WHEN b.kind IS NULL THEN 'not billed'
				WHEN m.kind IS NULL THEN 'not metered' WHEN m.unpriced THEN 'unpriced'
				WHEN m.currency <> b.currency THEN 'currencies differ' END AS trouble,
			CASE WHEN (b.spans_days OR m.unpriced OR m.currency <> b.currency) IS NOT TRUE
				THEN coalesce(b.cost, 0) - coalesce(m.cost, 0) END AS difference,
			-- What the hours that differ come to at the meter's rate.
			CASE WHEN b.kind IS NULL THEN -m.cost WHEN m.kind IS NULL THEN b.cost - b.credits
				WHEN m.chip_hours > 0 THEN tco_internal.part_of(greatest(m.cost, 0), b.chip_hours - m.chip_hours, m.chip_hours)
				ELSE 0 END AS quantity
		FROM meter m FULL JOIN bill b USING (day, key, place)
	)
	SELECT day, key[1], key[2], key[3], key[4],
		coalesce(trouble, CASE WHEN abs(difference) < 0.01 AND coalesce(abs(billed_hours - metered_hours), 0) < 0.01
			THEN 'match' ELSE 'differs' END),
		(SELECT tco_internal.complete_days()) @> day,
		trim_scale(metered_hours), trim_scale(billed_hours), trim_scale(metered_cost), metered_currency,
		trim_scale(billed_cost), billed_currency, trim_scale(difference),
		CASE WHEN difference IS NOT NULL THEN trim_scale(quantity) END,
		trim_scale(difference - quantity - credits), trim_scale(credits)
	FROM paired;
END;
COMMENT ON FUNCTION tco_internal.reconcile(date, date, tco_internal.metered_use[]) IS
	'the rows of tco.reconciliation from one UTC day up to another, given the meter for those days';

CREATE VIEW tco.reconciliation AS
SELECT * FROM tco_internal.reconcile('-infinity', 'infinity', (SELECT tco_internal.metered_use('-infinity', 'infinity')));
COMMENT ON VIEW tco.reconciliation IS 'metered TPU use against Google''s bill, by day, project, region and accelerator';
COMMENT ON COLUMN tco.reconciliation.day IS 'the UTC day of use';
COMMENT ON COLUMN tco.reconciliation.kind IS 'usage, or commitment for the fees of commitments';
COMMENT ON COLUMN tco.reconciliation.project IS 'the project id; NULL for a commitment';
COMMENT ON COLUMN tco.reconciliation.region IS 'the region';
COMMENT ON COLUMN tco.reconciliation.accelerator IS 'the kind of TPU';
COMMENT ON COLUMN tco.reconciliation.status IS 'match, differs, not billed, not metered, unpriced, currencies differ or spans days';
COMMENT ON COLUMN tco.reconciliation.is_bill_complete IS 'false while more of the day''s bill may come, or none is loaded';
COMMENT ON COLUMN tco.reconciliation.metered_chip_hours IS 'what the meter counted';
COMMENT ON COLUMN tco.reconciliation.billed_chip_hours IS 'what the bill counted';
COMMENT ON COLUMN tco.reconciliation.metered_cost IS 'at catalog() and your commitments';
COMMENT ON COLUMN tco.reconciliation.metered_currency IS 'its currency';
COMMENT ON COLUMN tco.reconciliation.billed_cost IS 'after credits';
COMMENT ON COLUMN tco.reconciliation.billed_currency IS 'its currency';
COMMENT ON COLUMN tco.reconciliation.difference IS 'billed less metered cost; NULL where they cannot be compared';
COMMENT ON COLUMN tco.reconciliation.quantity_difference IS 'the part from other hours, at the meter''s rate';
COMMENT ON COLUMN tco.reconciliation.rate_difference IS 'the part from another rate, before credits';
COMMENT ON COLUMN tco.reconciliation.credits IS 'the part from credits';

-- The rates that were really paid.

-- A bill does not say which term covered an hour, so all commitments are one plan here.
CREATE VIEW tco.paid_rate AS
SELECT month, provider, region, accelerator, plan, chip_hours, effective_cost, rate, currency,
	tco.make_price(rate, currency, 'chip-hour') AS price,
	tco_internal.midnight(month) AS valid_from,
	tco_internal.midnight(lead(month) OVER (
		PARTITION BY provider, region, accelerator, plan, currency ORDER BY month)) AS valid_to
FROM (
	SELECT tco_internal.month_of(tco_internal.utc_day(charge_period_start)) AS month, provider,
		coalesce(region_id, '*') AS region, accelerator,
		CASE WHEN starts_with(plan, 'commit') THEN 'committed' ELSE plan END AS plan,
		billing_currency AS currency, sum(chip_hours) AS chip_hours, sum(effective_cost) AS effective_cost,
		CASE WHEN sum(chip_hours) > 0 AND sum(effective_cost) > 0
			THEN tco_internal.ratio(sum(effective_cost), sum(chip_hours)) END AS rate
	FROM tco.billing
	WHERE accelerator IS NOT NULL
	GROUP BY 1, 2, 3, 4, 5, 6
) m;
COMMENT ON VIEW tco.paid_rate IS 'what a chip-hour really cost in each month, with hosts, credits and commitment fees';
COMMENT ON COLUMN tco.paid_rate.month IS 'the first day of the UTC month of use';
COMMENT ON COLUMN tco.paid_rate.provider IS 'who billed it';
COMMENT ON COLUMN tco.paid_rate.region IS 'where, or * if the bill does not say';
COMMENT ON COLUMN tco.paid_rate.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.paid_rate.plan IS 'how it was bought; committed for any commitment';
COMMENT ON COLUMN tco.paid_rate.chip_hours IS 'those used';
COMMENT ON COLUMN tco.paid_rate.effective_cost IS 'their cost';
COMMENT ON COLUMN tco.paid_rate.rate IS 'cost per chip-hour; NULL unless both are above 0';
COMMENT ON COLUMN tco.paid_rate.currency IS 'of the cost and the rate';
COMMENT ON COLUMN tco.paid_rate.price IS 'the same rate, as a price';
COMMENT ON COLUMN tco.paid_rate.valid_from IS 'the start of the month';
COMMENT ON COLUMN tco.paid_rate.valid_to IS 'the start of the next month that has such charges; NULL for the last';

-- Loading price lists into catalogs. src/load/prices.c reads their lines.

CREATE TYPE tco.load_prices_result AS (
	format text,
	outcome text,
	reason text,
	prices numeric,
	first_line numeric,
	example text
);
COMMENT ON TYPE tco.load_prices_result IS 'what load_prices() did with some of the prices of a list';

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
	WITH host AS (
		SELECT lower(region) AS region, lower(zone) AS zone, lower(shape) AS shape, plan, min(amount) AS amount
		FROM unnest(lines) WHERE accelerator IS NULL AND skipped IS NULL
		GROUP BY 1, 2, 3, 4
	), priced AS (
		SELECT l.*, trim_scale(tco_internal.part_of(
			l.amount + CASE WHEN l.needs_host THEN h.amount ELSE 0 END, 1, l.chip_hours)) AS rate
		FROM unnest(lines) l
		LEFT JOIN host h ON (h.region, h.zone, h.shape, h.plan) = (lower(l.region), lower(l.zone), l.shape, l.plan)
		WHERE l.accelerator IS NOT NULL OR l.skipped IS NOT NULL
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

-- An undated price holds from now, except that a provider's first ones also stand for the past.
CREATE FUNCTION tco_internal.store_price(catalog_name text, line tco_internal.price_line, is_first boolean)
RETURNS text
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	key tco_internal.key_range :=
		tco_internal.offer_key(catalog_name, line.provider, line.region, line.accelerator, line.plan);
	start timestamptz := coalesce(line.valid_from, CASE WHEN is_first THEN '-infinity' ELSE now() END);
	fresh tco.price := tco.make_price(line.amount, line.currency, 'chip-hour');
	held tco.offer;
	outcome text;
BEGIN
	IF line.valid_to <= start THEN
		RETURN 'expired';
	END IF;
	SELECT * INTO held FROM tco.offer o
	WHERE tco_internal.offer_key(o.catalog, o.provider, o.region, o.accelerator, o.plan) && key
		AND tstzrange(o.valid_from, o.valid_to) @> start;
	outcome := CASE WHEN NOT FOUND THEN 'added'
		WHEN held.price OPERATOR(tco.=) fresh THEN 'unchanged' ELSE 'changed' END;

	-- A dated price is recorded even if unchanged: a list from before it may be loaded later.
	IF outcome <> 'unchanged' OR line.valid_from IS NOT NULL THEN
		PERFORM tco.set_price(catalog_name, line.provider, line.region, line.accelerator, line.plan, fresh,
			nullif(start, '-infinity'), line.source);
	END IF;
	IF line.valid_to IS NOT NULL THEN
		UPDATE tco.offer o SET valid_to = (
			SELECT least(line.valid_to, min(n.valid_from)) FROM tco.offer n
			WHERE tco_internal.offer_key(n.catalog, n.provider, n.region, n.accelerator, n.plan) && key
				AND n.valid_from > start)
		WHERE tco_internal.offer_key(o.catalog, o.provider, o.region, o.accelerator, o.plan) && key
			AND tstzrange(o.valid_from, o.valid_to) @> start;
	END IF;
	RETURN outcome;
END
$$;
COMMENT ON FUNCTION tco_internal.store_price(text, tco_internal.price_line, boolean) IS
	'record one chosen line, and say what that changed';

CREATE FUNCTION tco_internal.close_prices(catalog_name text, chosen tco_internal.price_line[])
RETURNS SETOF tco.offer
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	UPDATE tco.offer o SET valid_to = list.start
	FROM (
		SELECT provider, format, coalesce(max(valid_from), now()) AS start
		FROM unnest(chosen) WHERE complete GROUP BY 1, 2
	) list
	WHERE lower(o.catalog COLLATE "C") = lower(catalog_name COLLATE "C")
		AND lower(o.provider COLLATE "C") = list.provider
		AND (list.format <> 'skypilot' OR o.source LIKE 'SkyPilot catalog%')
		AND tstzrange(o.valid_from, o.valid_to, '()') @> list.start
		AND NOT EXISTS (
			SELECT FROM unnest(chosen) c
			WHERE tco_internal.offer_key('', c.provider, c.region, c.accelerator, c.plan) =
				tco_internal.offer_key('', o.provider, o.region, o.accelerator, o.plan))
	RETURNING o.*;
END;
COMMENT ON FUNCTION tco_internal.close_prices(text, tco_internal.price_line[]) IS
	'end the offers that a complete list no longer has';

CREATE FUNCTION tco_internal.store_prices(catalog_name text, lines tco_internal.price_line[])
RETURNS SETOF tco.load_prices_result
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	judged tco_internal.price_line[] := ARRAY(SELECT tco_internal.choose_prices(lines));
	chosen tco_internal.price_line[] := ARRAY(SELECT l FROM unnest(judged) l WHERE l.skipped IS NULL);
	clash record;
	known text[];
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

	RETURN QUERY
	WITH done (outcome, reason, line, example) AS MATERIALIZED (
		SELECT tco_internal.store_price(catalog_name, l, l.provider <> ALL (known)), l.caveat, l.line,
			concat_ws(' ', l.accelerator, l.region, l.plan)
		FROM (SELECT * FROM unnest(chosen) ORDER BY valid_from NULLS FIRST, line) l
		UNION ALL
		SELECT 'skipped', l.skipped, l.line, coalesce(l.shape, l.accelerator)
		FROM unnest(judged) l WHERE l.skipped IS NOT NULL
	)
	SELECT (lines[1]).format, d.outcome, d.reason, count(*)::numeric, min(d.line)::numeric,
		(array_agg(d.example ORDER BY d.line, d.example COLLATE "C"))[1]
	FROM done d GROUP BY d.outcome, d.reason ORDER BY d.outcome = 'skipped', d.outcome, min(d.line), d.reason;

	RETURN QUERY
	SELECT (lines[1]).format, 'closed', 'no longer in the list', count(*)::numeric, NULL::numeric,
		min(concat_ws(' ', o.accelerator, o.region, o.plan))
	FROM tco_internal.close_prices(catalog_name, chosen) o HAVING count(*) > 0;
END
$$;
COMMENT ON FUNCTION tco_internal.store_prices(text, tco_internal.price_line[]) IS
	'turn the lines of a list into offers, and report on them';

CREATE FUNCTION tco.load_prices(catalog text, path text, provider text = NULL, options jsonb = '{}')
RETURNS SETOF tco.load_prices_result
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT * FROM tco_internal.store_prices(catalog, ARRAY(SELECT tco_internal.read_prices(path, provider, options)));
END;
COMMENT ON FUNCTION tco.load_prices(text, text, text, jsonb) IS
	'load SkyPilot''s vms.csv or a price sheet on the server into a catalog';

CREATE FUNCTION tco.load_prices(catalog text, path oid, provider text = NULL, options jsonb = '{}')
RETURNS SETOF tco.load_prices_result
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT * FROM tco_internal.store_prices(catalog, ARRAY(SELECT tco_internal.read_prices(path, provider, options)));
END;
COMMENT ON FUNCTION tco.load_prices(text, oid, text, jsonb) IS
	'load SkyPilot''s vms.csv or a price sheet in a large object into a catalog';

-- Hourly use of owned clusters, as a scheduler or DCGM reports it.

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
COMMENT ON TABLE tco.cluster_use IS 'how each hour of your own clusters was used, by team';
COMMENT ON COLUMN tco.cluster_use.cluster IS 'a name in tco.named_cluster';
COMMENT ON COLUMN tco.cluster_use.hour IS 'the start of a whole UTC hour';
COMMENT ON COLUMN tco.cluster_use.team IS 'who held the chips; NULL for down time and for use that nobody owns';
COMMENT ON COLUMN tco.cluster_use.allocated_chip_hours IS 'held by the team''s jobs, working or not';
COMMENT ON COLUMN tco.cluster_use.busy_chip_hours IS 'the part of those that did work; NULL if not measured';
COMMENT ON COLUMN tco.cluster_use.down_chip_hours IS 'failed or in maintenance, and so not allocated';
SELECT pg_catalog.pg_extension_config_dump('tco.cluster_use', '');

-- A key with a nullable column cannot identify rows for a publication.
ALTER TABLE tco.cluster_use REPLICA IDENTITY FULL;

CREATE INDEX cluster_use_by_cluster ON tco.cluster_use (cluster, hour);
COMMENT ON INDEX tco.cluster_use_by_cluster IS 'finds the first and last hour of a cluster';

CREATE FUNCTION tco_internal.note_cluster_use() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	-- On another table, old_rows and new_rows could name the caller's views, run here as the owner.
	IF TG_RELID <> 'tco.cluster_use'::regclass THEN
		RAISE trigger_protocol_violated USING MESSAGE = format('%s is not tco.cluster_use', TG_RELID::regclass),
			HINT = 'This trigger function serves that table only.';
	END IF;
	IF TG_OP = 'TRUNCATE' THEN
		DELETE FROM tco_internal.changed_day WHERE origin = 'cluster_use';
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
CREATE TRIGGER note_truncate AFTER TRUNCATE ON tco.cluster_use
	EXECUTE FUNCTION tco_internal.note_cluster_use();
COMMENT ON TRIGGER note_insert ON tco.cluster_use IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_update ON tco.cluster_use IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_delete ON tco.cluster_use IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_truncate ON tco.cluster_use IS 'marks days for the next refresh';

-- Loading files into tco.cluster_use. src/load/cluster_use.c reads their rows.

CREATE TYPE tco.load_cluster_use_result AS (
	cluster text,
	rows numeric,
	replaced_rows numeric,
	first_hour timestamptz,
	last_hour timestamptz,
	allocated_chip_hours numeric,
	notes text
);
COMMENT ON TYPE tco.load_cluster_use_result IS 'what load_cluster_use() read and replaced for one cluster';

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
BEGIN
	LOCK TABLE tco.cluster_use IN SHARE ROW EXCLUSIVE MODE;
	RETURN QUERY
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
		CASE WHEN u.cluster NOT IN (SELECT name FROM tco.named_cluster)
			THEN 'it has no cost until it is in tco.named_cluster' END
	FROM use u GROUP BY u.cluster ORDER BY u.cluster;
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
	'load hourly use from a file on the server, replacing those hours of its clusters';

CREATE FUNCTION tco.load_cluster_use(path oid, options jsonb = '{}') RETURNS SETOF tco.load_cluster_use_result
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT * FROM tco_internal.store_cluster_use(NULL, path, options);
END;
COMMENT ON FUNCTION tco.load_cluster_use(oid, jsonb) IS
	'load hourly use from a large object, replacing those hours of its clusters';

-- The ledger: every paid chip-hour of owned clusters and cloud TPUs, and where it went.

CREATE TYPE tco_internal.ledger_row AS (
	hour timestamptz, kind text, resource text, name text, provider text, region text, project text,
	accelerator text, plan text, labels jsonb, team text,
	chip_hours numeric, busy_chip_hours numeric, idle_chip_hours numeric, unallocated_chip_hours numeric,
	down_chip_hours numeric, unknown_chip_hours numeric,
	allocated_chip_hours numeric, committed_chip_hours numeric, unpriced_chip_hours numeric, assumed_chip_hours numeric,
	cost numeric, busy_cost numeric, idle_cost numeric, unallocated_cost numeric, down_cost numeric,
	unknown_cost numeric, committed_cost numeric, currency text
);
COMMENT ON TYPE tco_internal.ledger_row IS 'a row of tco.ledger';

/*
 * One hour of a cluster: a row for each team, and one for the chips that no team held.
 *
 * The hour is laid out as a line on which each row has a first stretch (busy, or down) and a second
 * (the rest). Hours and money are shares up to the end of a stretch less shares up to its start, so
 * they add up exactly. More use than the cluster has chips is scaled down, and marked as assumed.
 */
CREATE FUNCTION tco_internal.cluster_in_hour(
	cluster text, accelerator text, hour timestamptz, chips numeric, cost numeric, currency text)
RETURNS SETOF tco_internal.ledger_row
LANGUAGE sql STABLE PARALLEL SAFE ROWS 3 SET jit = off
BEGIN ATOMIC
	WITH reported AS (
		SELECT u.team, u.allocated_chip_hours AS allocated, u.busy_chip_hours AS busy, u.down_chip_hours AS down
		FROM tco.cluster_use u
		WHERE u.hour = cluster_in_hour.hour AND u.cluster = cluster_in_hour.cluster
	), stretch AS (
		SELECT true AS held, team, allocated AS length, coalesce(busy, 0) AS first, busy IS NOT NULL AS known
		FROM reported
		WHERE allocated > 0
		UNION ALL
		SELECT false, NULL, greatest(chips - coalesce(sum(allocated), 0), sum(down)), coalesce(sum(down), 0), count(*) > 0
		FROM reported
	), placed AS (
		SELECT *, sum(length) OVER (ORDER BY held, team COLLATE "C") - length AS start, sum(length) OVER () AS total
		FROM stretch
		WHERE length > 0
	), part AS (
		SELECT held, team, known, total > chips AS scaled, hours_1, hours_2,
			cost_1, cost_2
		FROM placed,
		LATERAL (SELECT
			tco_internal.part_of(whole, start + first, total) - tco_internal.part_of(whole, start, total),
			tco_internal.part_of(whole, start + length, total) - tco_internal.part_of(whole, start + first, total)
			FROM coalesce(chips, total) whole OFFSET 0) h (hours_1, hours_2),
		LATERAL (SELECT
			tco_internal.part_of(cost, start + first, total) - tco_internal.part_of(cost, start, total),
			tco_internal.part_of(cost, start + length, total) - tco_internal.part_of(cost, start + first, total)
			OFFSET 0) c (cost_1, cost_2)
	)
	SELECT hour, 'owned', cluster, cluster, 'owned', NULL::text, NULL::text, accelerator, 'owned',
		jsonb_strip_nulls(jsonb_build_object('cluster', cluster, 'team', team)), team,
		trim_scale(hours_1 + hours_2),
		trim_scale(hours_1 * held::int), trim_scale(hours_2 * (held AND known)::int),
		trim_scale(hours_2 * (known AND NOT held)::int), trim_scale(hours_1 * (NOT held)::int),
		trim_scale(hours_2 * (NOT known)::int),
		trim_scale((hours_1 + hours_2) * held::int), 0::numeric,
		trim_scale((hours_1 + hours_2) * (cost IS NULL)::int), trim_scale((hours_1 + hours_2) * (scaled IS TRUE)::int),
		trim_scale(cost_1 + cost_2),
		trim_scale(cost_1 * held::int), trim_scale(cost_2 * (held AND known)::int),
		trim_scale(cost_2 * (known AND NOT held)::int), trim_scale(cost_1 * (NOT held)::int),
		trim_scale(cost_2 * (NOT known)::int), trim_scale(cost * 0), currency
	FROM part;
END;
COMMENT ON FUNCTION tco_internal.cluster_in_hour(text, text, timestamptz, numeric, numeric, text) IS
	'the ledger''s rows for one hour of a cluster, whose chips and cost may be unknown';

-- The planner overrates queries like these, and would spend seconds compiling them.
CREATE FUNCTION tco_internal.cluster_hours(from_time timestamptz, to_time timestamptz)
RETURNS TABLE (name text, accelerator text, hour timestamptz, chips numeric, currency text, cost numeric)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 24 SET jit = off
BEGIN ATOMIC
	SELECT c.name, c.accelerator, h.hour, c.chips, c.currency,
		tco_internal.part_of(d.cost, n + 1, 24) - tco_internal.part_of(d.cost, n, 24) AS cost
	FROM tco_internal.cluster_facts c,
	LATERAL (
		SELECT day, a.depreciation + a.interest + a.running_cost AS cost
		FROM tco_internal.utc_day(greatest(from_time, lower(c.owned))) first_day,
			generate_series(0, tco_internal.utc_day(least(to_time, upper(c.owned))) - first_day) i,
			CAST(first_day + i AS date) day,
			tco_internal.cluster_accrual(c.definition, day, day + 1) a
		WHERE c.owned && tstzrange(from_time, to_time)
		OFFSET 0) d,
	generate_series(0, 23) n,
	LATERAL (SELECT tco_internal.midnight(d.day) + n * interval '1 hour') h (hour)
	WHERE c.owned @> h.hour AND h.hour >= from_time AND h.hour < to_time
	UNION ALL
	-- Use that is reported for a cluster which was not owned then has no cost, but is not dropped.
	SELECT DISTINCT u.cluster, c.accelerator, u.hour, c.chips, NULL::text, NULL::numeric
	FROM tco.cluster_use u
	LEFT JOIN tco_internal.cluster_facts c ON c.name = u.cluster
	WHERE u.hour >= from_time AND u.hour < least(to_time, tco_internal.utc_hour(now()))
		AND (c.owned @> u.hour) IS NOT TRUE;
END;
COMMENT ON FUNCTION tco_internal.cluster_hours(timestamptz, timestamptz) IS
	'the chips and cost of each cluster in each hour that starts in a period';

CREATE FUNCTION tco_internal.ledger_hours(from_time timestamptz, to_time timestamptz)
RETURNS SETOF tco_internal.ledger_row
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT h.hour, kind, resource, r.name, provider, region, project, r.accelerator, plan, labels, team,
		chip_hours, busy_chip_hours, idle_chip_hours, unallocated_chip_hours, down_chip_hours, unknown_chip_hours,
		allocated_chip_hours, committed_chip_hours, unpriced_chip_hours, assumed_chip_hours,
		r.cost, busy_cost, idle_cost, unallocated_cost, down_cost, unknown_cost, committed_cost, r.currency
	FROM tco_internal.cluster_hours(from_time, to_time) h,
		tco_internal.cluster_in_hour(h.name, h.accelerator, h.hour, h.chips, h.cost, h.currency) r
	UNION ALL
	SELECT hour, 'tpu', tpu_id::text, name, 'gcp', region, project, accelerator, plan, labels, NULL::text,
		chip_hours, busy_chip_hours, idle_chip_hours, 0::numeric, 0::numeric, unknown_chip_hours,
		chip_hours, committed_chip_hours, unpriced_chip_hours, assumed_chip_hours,
		cost, busy_cost, idle_cost, CASE WHEN cost IS NOT NULL THEN 0::numeric END,
		CASE WHEN cost IS NOT NULL THEN 0::numeric END, unknown_cost, committed_cost, currency
	FROM tco_internal.tpu_hours(from_time, to_time)
	UNION ALL
	SELECT hour, 'commitment', commitment, commitment, 'gcp', region, NULL::text, accelerator, 'commitment',
		jsonb_build_object('commitment', commitment), NULL::text,
		unused, 0::numeric, 0::numeric, unused, 0::numeric, 0::numeric,
		0::numeric, unused, 0::numeric, 0::numeric,
		unused_cost, 0::numeric, 0::numeric, unused_cost, 0::numeric, 0::numeric, unused_cost, currency
	FROM tco_internal.commitment_hours(from_time, to_time), trim_scale(chip_hours - used_chip_hours) unused
	WHERE unused > 0;
END;
COMMENT ON FUNCTION tco_internal.ledger_hours(timestamptz, timestamptz) IS
	'the rows of tco.ledger whose hour starts in a period';

CREATE VIEW tco.ledger AS
SELECT * FROM tco_internal.ledger_hours('-infinity', 'infinity');
COMMENT ON VIEW tco.ledger IS 'every paid chip-hour and its money: busy, idle, unallocated, down or unknown';
COMMENT ON COLUMN tco.ledger.hour IS 'the start of a UTC hour';
COMMENT ON COLUMN tco.ledger.kind IS 'owned, tpu, or commitment for the unused part of one';
COMMENT ON COLUMN tco.ledger.resource IS 'the cluster''s or commitment''s name, or the tpu_id';
COMMENT ON COLUMN tco.ledger.name IS 'the name of the cluster, TPU or commitment';
COMMENT ON COLUMN tco.ledger.provider IS 'gcp or owned';
COMMENT ON COLUMN tco.ledger.region IS 'where it is, in the cloud';
COMMENT ON COLUMN tco.ledger.project IS 'the TPU''s project';
COMMENT ON COLUMN tco.ledger.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.ledger.plan IS 'how it is bought';
COMMENT ON COLUMN tco.ledger.labels IS
	'what team rules match: a TPU''s labels, or the cluster, team or commitment';
COMMENT ON COLUMN tco.ledger.team IS 'the team in tco.cluster_use';
COMMENT ON COLUMN tco.ledger.chip_hours IS 'paid for; the next five add up to it';
COMMENT ON COLUMN tco.ledger.busy_chip_hours IS 'held and working';
COMMENT ON COLUMN tco.ledger.idle_chip_hours IS 'held and not working';
COMMENT ON COLUMN tco.ledger.unallocated_chip_hours IS 'held by nobody';
COMMENT ON COLUMN tco.ledger.down_chip_hours IS 'failed or in maintenance';
COMMENT ON COLUMN tco.ledger.unknown_chip_hours IS 'not measured';
COMMENT ON COLUMN tco.ledger.allocated_chip_hours IS 'known to be held: busy, idle or unknown';
COMMENT ON COLUMN tco.ledger.committed_chip_hours IS 'paid for by a commitment';
COMMENT ON COLUMN tco.ledger.unpriced_chip_hours IS 'left out of the cost for lack of a price';
COMMENT ON COLUMN tco.ledger.assumed_chip_hours IS
	'before a TPU was first seen, or in a cluster''s hour with more use than chips';
COMMENT ON COLUMN tco.ledger.cost IS 'NULL if nothing has a price; the next five add up to it';
COMMENT ON COLUMN tco.ledger.busy_cost IS 'the cost of the busy hours';
COMMENT ON COLUMN tco.ledger.idle_cost IS 'the cost of the idle hours';
COMMENT ON COLUMN tco.ledger.unallocated_cost IS 'the cost of the unallocated hours';
COMMENT ON COLUMN tco.ledger.down_cost IS 'the cost of the down hours';
COMMENT ON COLUMN tco.ledger.unknown_cost IS 'the cost of the unknown hours';
COMMENT ON COLUMN tco.ledger.committed_cost IS 'the part of cost that commitments pay for';
COMMENT ON COLUMN tco.ledger.currency IS 'of the costs';

-- What the ledger tells: the real cost of an hour, and rent that was paid while own chips were free.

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
COMMENT ON TYPE tco.ledger_rates_result IS 'a row of ledger_rates()';

-- Money whose hours were not measured is left out of a rate, as those hours may have been busy.
CREATE FUNCTION tco.ledger_rates(from_time timestamptz, to_time timestamptz) RETURNS SETOF tco.ledger_rates_result
LANGUAGE sql STABLE STRICT PARALLEL SAFE ROWS 10 SET jit = off
BEGIN ATOMIC
	SELECT CASE kind WHEN 'owned' THEN name ELSE provider END, accelerator,
		trim_scale(sum(chip_hours)), trim_scale(sum(allocated_chip_hours)), trim_scale(sum(busy_chip_hours)),
		trim_scale(sum(unknown_chip_hours)), trim_scale(sum(unpriced_chip_hours)), count(*) - count(chip_hours),
		trim_scale(sum(cost)),
		tco_internal.ratio(sum(cost), sum(chip_hours - unpriced_chip_hours)),
		tco_internal.ratio(sum(cost - CASE WHEN allocated_chip_hours = 0 THEN unknown_cost ELSE 0 END),
			sum(allocated_chip_hours - unpriced_chip_hours)),
		tco_internal.ratio(sum(cost - unknown_cost),
			sum(tco_internal.part_of(busy_chip_hours, chip_hours - unpriced_chip_hours, chip_hours))),
		currency
	FROM tco_internal.ledger_hours(from_time, to_time)
	WHERE tco_internal.check_period(from_time, to_time)
	GROUP BY provider, 1, accelerator, currency
	ORDER BY provider, 1, accelerator, currency;
END;
COMMENT ON FUNCTION tco.ledger_rates(timestamptz, timestamptz) IS
	'the cost of a paid, an allocated and a busy hour, for each cluster and each kind of TPU';

CREATE TYPE tco.avoidable_rent_result AS (
	hour timestamptz,
	accelerator text,
	rented_chip_hours numeric,
	unallocated_chip_hours numeric,
	avoidable_chip_hours numeric,
	avoidable_cost numeric,
	currency text
);
COMMENT ON TYPE tco.avoidable_rent_result IS 'a row of avoidable_rent()';

CREATE FUNCTION tco.avoidable_rent(from_time timestamptz, to_time timestamptz) RETURNS SETOF tco.avoidable_rent_result
LANGUAGE sql STABLE STRICT PARALLEL SAFE SET jit = off
BEGIN ATOMIC
	WITH ledger AS MATERIALIZED (
		SELECT hour, project, region, accelerator, sum(unallocated_chip_hours) AS free,
			count(*) FILTER (WHERE kind = 'tpu') > 0 AS metered,
			sum(chip_hours - committed_chip_hours) FILTER (WHERE tco_internal.takes_commitment(plan)) AS rented
		FROM tco_internal.ledger_hours(from_time, to_time)
		WHERE tco_internal.check_period(from_time, to_time)
		GROUP BY hour, project, region, accelerator
	), rent AS (
		SELECT hour, accelerator, rented AS chip_hours, tco.currency(price) AS currency, rented * tco.amount(price) AS cost
		FROM ledger, tco.price_at((SELECT tco.catalog()), 'gcp', region, accelerator, 'on_demand', hour) price
		WHERE rented > 0
		UNION ALL
		-- The bill adds what is not metered. A charge of up to a day is spread evenly over its hours.
		SELECT h.hour, b.accelerator, tco_internal.ratio(b.chip_hours, s.hours), b.billing_currency,
			tco_internal.ratio(b.effective_cost, s.hours)
		FROM tco.billing b,
			tco_internal.utc_hour(b.charge_period_start) first_hour,
			greatest(1, ceil(extract(epoch FROM b.charge_period_end - first_hour) / 3600)) s (hours),
			generate_series(first_hour, first_hour + (least(s.hours, 25) - 1) * interval '1 hour', '1 hour') h (hour)
		WHERE b.charge_period_start > from_time - interval '25 hours' AND b.charge_period_start < to_time + interval '1 hour'
			AND h.hour >= from_time AND h.hour < to_time AND s.hours <= 25
			AND b.plan = 'on_demand' AND b.chip_hours IS NOT NULL
			AND NOT EXISTS (
				SELECT FROM ledger l
				WHERE l.metered AND (l.hour, l.project, l.accelerator) = (h.hour, b.sub_account_id, b.accelerator))
	), rented AS (
		SELECT hour, accelerator, currency, sum(chip_hours) AS chip_hours, sum(cost) AS cost,
			sum(sum(chip_hours)) OVER (PARTITION BY hour, accelerator) AS total
		FROM rent
		GROUP BY hour, accelerator, currency
		HAVING sum(chip_hours) > 0
	)
	SELECT hour, accelerator, trim_scale(r.chip_hours), trim_scale(f.free),
		tco_internal.ratio(r.chip_hours * least(f.free, r.total), r.total),
		tco_internal.ratio(r.cost * least(f.free, r.total), r.total), r.currency
	FROM rented r
	JOIN (SELECT hour, accelerator, sum(free) AS free FROM ledger GROUP BY hour, accelerator) f USING (hour, accelerator)
	WHERE f.free > 0
	ORDER BY hour, accelerator, r.currency;
END;
COMMENT ON FUNCTION tco.avoidable_rent(timestamptz, timestamptz) IS
	'the hours when chips were rented on demand while owned or committed chips of that kind sat free';

-- Which team a cost belongs to.

CREATE TABLE tco.team_rule (
	priority numeric PRIMARY KEY,
	team text,
	project text,
	label text,
	value text,
	from_date date,
	to_date date,
	CONSTRAINT rule_is_valid CHECK (CASE
		WHEN label IS NULL AND team IS NULL THEN tco_internal.refuse('team', 'a name where there is no label', coalesce(team, ''),
			'A rule without a team takes it from the value of its label.')
		WHEN label IS NULL AND value IS NOT NULL THEN tco_internal.refuse('value', 'NULL where there is no label', value,
			'Name the label or tag that should have this value.')
		WHEN to_date <= from_date THEN tco_internal.refuse('to_date', 'after from_date', to_date::text,
			'A rule holds up to, but not on, to_date.')
		ELSE tco_internal.check_day(from_date, 'from_date') AND tco_internal.check_day(to_date, 'to_date') END)
);
COMMENT ON TABLE tco.team_rule IS 'which team a cost belongs to; the first rule whose conditions all hold decides';
COMMENT ON COLUMN tco.team_rule.priority IS 'the lowest is tried first';
COMMENT ON COLUMN tco.team_rule.team IS 'the team, or (shared); NULL takes the value of the label';
COMMENT ON COLUMN tco.team_rule.project IS 'a condition: the project, account or subscription';
COMMENT ON COLUMN tco.team_rule.label IS 'a condition: a label or tag that must be present';
COMMENT ON COLUMN tco.team_rule.value IS 'a condition: what that label or tag must be';
COMMENT ON COLUMN tco.team_rule.from_date IS 'the first UTC day on which it holds; NULL if it always did';
COMMENT ON COLUMN tco.team_rule.to_date IS 'the first day on which it does not; NULL if it still does';
SELECT pg_catalog.pg_extension_config_dump('tco.team_rule', '');

CREATE FUNCTION tco_internal.rules_on(day date) RETURNS tco.team_rule[]
LANGUAGE sql STABLE PARALLEL SAFE
RETURN ARRAY(SELECT r FROM tco.team_rule r WHERE daterange(from_date, to_date) @> day ORDER BY priority);
COMMENT ON FUNCTION tco_internal.rules_on(date) IS 'the team rules of a day, in order';

-- This returns a set so that it is inlined into its callers.
CREATE FUNCTION tco_internal.team_of(rules tco.team_rule[], project text, labels jsonb) RETURNS SETOF text
LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 1
BEGIN ATOMIC
	SELECT coalesce(r.team, labels ->> r.label)
	FROM unnest(rules) WITH ORDINALITY r
	WHERE (r.project IS NULL OR r.project = team_of.project)
		AND (r.label IS NULL OR labels ->> r.label = coalesce(r.value, labels ->> r.label))
		AND coalesce(r.team, labels ->> r.label) <> ''
	ORDER BY r.ordinality
	LIMIT 1;
END;
COMMENT ON FUNCTION tco_internal.team_of(tco.team_rule[], text, jsonb) IS 'the team that the first matching rule gives';

-- One day's spend by team: owned clusters, metered TPUs and the bill, each cost counted once.

CREATE TYPE tco_internal.day_use AS (
	kind text, name text, provider text, region text, project text, accelerator text, plan text, team text,
	currency text,
	chip_hours numeric, busy_chip_hours numeric, idle_chip_hours numeric, unallocated_chip_hours numeric,
	down_chip_hours numeric, unknown_chip_hours numeric,
	committed_chip_hours numeric, unpriced_chip_hours numeric, assumed_chip_hours numeric,
	cost numeric, busy_cost numeric, idle_cost numeric, unallocated_cost numeric, down_cost numeric, unknown_cost numeric,
	committed_cost numeric, unsized_hours numeric
);
COMMENT ON TYPE tco_internal.day_use IS 'a day of the ledger for one team; TPUs lose their names';

CREATE FUNCTION tco_internal.use_of_day(day date) RETURNS tco_internal.day_use[]
LANGUAGE sql STABLE STRICT PARALLEL SAFE SET jit = off SET work_mem = '64MB'
RETURN ARRAY(
	SELECT (kind, name, provider, region, project, accelerator, plan, owner, currency,
		sum(chip_hours), sum(busy), sum(idle), sum(unallocated), sum(down), sum(unknown),
		sum(committed), sum(unpriced), sum(assumed),
		sum(cost), sum(busy_cost), sum(idle_cost), sum(unallocated_cost), sum(down_cost), sum(unknown_cost), sum(committed_cost),
		sum(unsized)
	)::tco_internal.day_use
	FROM (
		SELECT kind, CASE WHEN kind <> 'tpu' THEN name END AS name, provider, region, project, accelerator, plan,
			labels, team, currency, allocated_chip_hours = 0 AND unknown_chip_hours = 0 AS free,
			sum(chip_hours) AS chip_hours, sum(busy_chip_hours) AS busy, sum(idle_chip_hours) AS idle,
			sum(unallocated_chip_hours) AS unallocated, sum(down_chip_hours) AS down, sum(unknown_chip_hours) AS unknown,
			sum(committed_chip_hours) AS committed, sum(unpriced_chip_hours) AS unpriced, sum(assumed_chip_hours) AS assumed,
			sum(cost) AS cost, sum(busy_cost) AS busy_cost, sum(idle_cost) AS idle_cost,
			sum(unallocated_cost) AS unallocated_cost, sum(down_cost) AS down_cost, sum(unknown_cost) AS unknown_cost,
			sum(committed_cost) AS committed_cost, count(*) - count(chip_hours) AS unsized
		FROM tco_internal.ledger_hours(tco_internal.midnight(day), tco_internal.midnight(day + 1))
		GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
	) l
	LEFT JOIN tco_internal.team_of((SELECT tco_internal.rules_on(day)), project, labels) ruled ON true,
	coalesce(ruled, team, CASE WHEN free THEN '(idle)' ELSE '(unowned)' END) owner
	GROUP BY kind, name, provider, region, project, accelerator, plan, owner, currency);
COMMENT ON FUNCTION tco_internal.use_of_day(date) IS 'one UTC day of the ledger, by team';

-- A Cost table has one row for a month of use, which stands for the meter on each of those days.
CREATE INDEX billing_row_long_tpu_charge ON tco_internal.billing_row (charge_period_end)
	WHERE starts_with(accelerator, 'tpu-') AND charge_period_end - charge_period_start > '24 hours';
COMMENT ON INDEX tco_internal.billing_row_long_tpu_charge IS 'finds the long charges that reach into a day';

CREATE VIEW tco_internal.long_tpu_charge AS
SELECT sub_account_id AS project, region_id AS region, accelerator, is_fee, charge_period_start, charge_period_end
FROM tco.billing,
	LATERAL (SELECT (accelerator_charge = 'commitment' OR commitment_discount_status = 'Unused') IS TRUE) f (is_fee)
WHERE starts_with(accelerator, 'tpu-') AND charge_period_end - charge_period_start > '24 hours'
	AND provider = 'gcp' AND charge_class IS DISTINCT FROM 'Correction'
	-- A purchase that is spread over its use has no effective cost of its own.
	AND (effective_cost > 0 OR effective_cost = 0 AND NOT is_fee AND chip_hours > 0);
COMMENT ON VIEW tco_internal.long_tpu_charge IS
	'the charges for TPUs that span more than a day, without credits and corrections';

CREATE FUNCTION tco_internal.stale_prices(day date) RETURNS TABLE (region text, accelerator text, plan text)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT l.region, l.accelerator, l.plan
	FROM tco.list_price l
	JOIN tco.offers(tco.catalog()) o USING (provider, region, accelerator, plan, source)
	WHERE provider = 'gcp' AND coalesce(l.as_of < day - 90, true)
		AND tstzrange(o.valid_from, o.valid_to) @> tco_internal.midnight(day);
END;
COMMENT ON FUNCTION tco_internal.stale_prices(date) IS
	'where a day starts on a shipped price that is undated or over 90 days old';

CREATE TYPE tco_internal.day_spend AS (
	basis text, provider text, region text, project text, accelerator text, plan text, team text, currency text,
	cost numeric, idle_cost numeric, unmeasured_cost numeric, assumed_cost numeric, stale_cost numeric,
	chip_hours numeric, unpriced_chip_hours numeric, unsized_hours numeric
);
COMMENT ON TYPE tco_internal.day_spend IS 'part of a day''s spend; its basis is owned, meter or bill';

/*
 * Where a TPU is both metered and billed, the money comes from one side only. Until the bill has
 * completed the day that is the meter. After that it is the bill, whose rows for the same project,
 * region and accelerator are shared out over the metered rows, since those know team and idleness.
 * Where one of those TPUs is of unknown size there are no shares, and the bill counts as it is.
 * Under a commitment the fee and the credits fall in different projects, so projects are pooled.
 *
 * A charge for more than a day always counts as it is, since no one day of the meter can replace it.
 * On each of its days, the meter gives up what it stands for: the use, or the cost of commitments.
 * A charge that names no project or no region stands for all of them.
 */
CREATE FUNCTION tco_internal.spend_of_day(day date, day_use tco_internal.day_use[])
RETURNS SETOF tco_internal.day_spend
LANGUAGE sql STABLE STRICT PARALLEL SAFE SET jit = off SET work_mem = '64MB'
BEGIN ATOMIC
	WITH the_day AS MATERIALIZED (
		SELECT tco_internal.complete_days() @> day AS complete
	), bill AS MATERIALIZED (
		SELECT provider, region, project, accelerator, plan, coalesce(ruled, '(unowned)') AS team, currency, is_fee, is_long,
			provider = 'gcp' AND starts_with(accelerator, 'tpu-') AND NOT is_long AS is_tpu,
			sum(cost) AS cost, sum(chip_hours) AS chip_hours
		FROM (
			SELECT provider, region_id AS region, sub_account_id AS project, accelerator, plan, tags,
				billing_currency AS currency,
				(accelerator_charge = 'commitment' OR commitment_discount_status = 'Unused') IS TRUE AS is_fee,
				(accelerator IS NOT NULL AND charge_period_end - charge_period_start > '24 hours') IS TRUE AS is_long,
				sum(effective_cost) AS cost, sum(chip_hours) AS chip_hours
			FROM tco.billing
			WHERE charge_period_start >= tco_internal.midnight(day) AND charge_period_start < tco_internal.midnight(day + 1)
			GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9
		) b
		LEFT JOIN tco_internal.team_of((SELECT tco_internal.rules_on(day)), project, tags) ruled ON true
		GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9
	), long_charge AS MATERIALIZED (
		SELECT DISTINCT project, region, accelerator, is_fee FROM tco_internal.long_tpu_charge
		WHERE charge_period_end > tco_internal.midnight(day) AND charge_period_start < tco_internal.midnight(day + 1)
	), billed AS MATERIALIZED (
		-- What the bill holds for each region and accelerator of the meter.
		SELECT k.region, k.accelerator, count(b.accelerator) > 0 AS has_rows, bool_or(b.is_fee) IS TRUE AS has_fee,
			bool_or(b.project IS NULL AND b.chip_hours > 0 AND NOT b.is_fee) IS TRUE AS lacks_project,
			EXISTS (
				SELECT FROM long_charge l
				WHERE l.is_fee AND l.accelerator = k.accelerator AND coalesce(l.region = k.region, true)) AS has_long_fee
		FROM (SELECT DISTINCT region, accelerator FROM unnest(day_use) WHERE kind <> 'owned') k
		LEFT JOIN bill b ON b.is_tpu AND b.accelerator = k.accelerator AND coalesce(b.region = k.region, true)
		GROUP BY k.region, k.accelerator
	), metered AS MATERIALIZED (
		-- A row is settled when the bill has spoken for it, even if it charged nothing.
		SELECT u.*, CASE WHEN NOT (has_fee OR lacks_project OR bool_or(committed_chip_hours > 0) OVER pool) THEN project END AS pool,
			CASE kind
				WHEN 'tpu' THEN complete AND (
						project IN (SELECT project FROM bill WHERE provider = 'gcp' AND NOT is_long)
						OR lacks_project OR has_fee AND committed_chip_hours > 0)
					OR EXISTS (
						SELECT FROM long_charge l
						WHERE NOT l.is_fee AND l.accelerator = u.accelerator
							AND coalesce(l.project = u.project, true) AND coalesce(l.region = u.region, true))
				WHEN 'commitment' THEN complete AND (has_fee OR has_rows AND NOT has_long_fee)
			END IS TRUE AS settled,
			CASE WHEN has_long_fee THEN cost - committed_cost ELSE cost END AS unbilled_cost
		FROM unnest(day_use) WITH ORDINALITY u
		LEFT JOIN billed USING (region, accelerator)
		CROSS JOIN the_day
		WINDOW pool AS (PARTITION BY region, accelerator)
	), place AS MATERIALIZED (
		-- The places where the bill's rows give way to the meter's, or are shared out over them.
		SELECT region, accelerator, project, pool, bool_and(settled) AS settled
		FROM (
			SELECT *, bool_or(settled AND unsized_hours > 0) OVER (PARTITION BY region, accelerator, pool) AS lacks_size
			FROM metered) m, the_day
		WHERE kind <> 'owned' AND CASE WHEN settled THEN NOT lacks_size ELSE NOT complete END
		GROUP BY 1, 2, 3, 4
		HAVING sum(chip_hours) > 0
	), matched AS MATERIALIZED (
		SELECT b.*, p.pool, p.settled
		FROM bill b
		LEFT JOIN LATERAL (
			SELECT p.pool, p.settled FROM place p
			WHERE b.is_tpu AND p.accelerator = b.accelerator AND (p.region = b.region OR b.region IS NULL AND NOT p.settled)
				AND (p.project = b.project OR b.is_fee OR b.project IS NULL AND b.chip_hours > 0)
			ORDER BY p.settled DESC
			LIMIT 1) p ON true
	), weighted AS MATERIALIZED (
		SELECT *, sum(weight) OVER (pool ORDER BY place) AS weight_so_far, sum(weight) OVER pool AS weight_total,
			sum(held) OVER (pool ORDER BY place) AS held_so_far, sum(held) OVER pool AS held_total
		FROM (
			SELECT *, row_number() OVER (pool ORDER BY project COLLATE "C", plan COLLATE "C", team COLLATE "C", currency) AS place,
				CASE WHEN bool_and(unpriced_chip_hours = 0 AND cost > 0) OVER pool
					AND min(currency) OVER pool = max(currency) OVER pool THEN cost ELSE chip_hours END AS weight,
				CASE WHEN kind = 'tpu' OR NOT bool_or(kind = 'tpu') OVER pool THEN chip_hours ELSE 0 END AS held
			FROM metered
			WHERE settled AND chip_hours > 0
			WINDOW pool AS (PARTITION BY region, accelerator, pool)) m
		WINDOW pool AS (PARTITION BY region, accelerator, pool)
	), shared_out AS (
		SELECT m.provider, m.region, m.project, m.accelerator, m.plan, m.team, b.currency,
			tco_internal.part_of(b.cost, weight_so_far, weight_total)
				- tco_internal.part_of(b.cost, weight_so_far - weight, weight_total) AS cost,
			tco_internal.part_of(b.chip_hours, held_so_far, held_total)
				- tco_internal.part_of(b.chip_hours, held_so_far - held, held_total) AS chip_hours,
			m.chip_hours AS metered, m.idle_chip_hours + m.unallocated_chip_hours AS idle, m.unknown_chip_hours AS unknown
		FROM weighted m
		JOIN (
			SELECT region, accelerator, pool, currency, sum(cost) AS cost, sum(chip_hours) AS chip_hours
			FROM matched WHERE settled GROUP BY 1, 2, 3, 4
		) b ON (b.region, b.accelerator, coalesce(b.pool, '')) = (m.region, m.accelerator, coalesce(m.pool, ''))
	)
	SELECT CASE kind WHEN 'owned' THEN 'owned' ELSE 'meter' END, provider, region, project, accelerator, plan, team, currency,
		unbilled_cost, tco_internal.part_of(idle_cost + unallocated_cost + down_cost, unbilled_cost, cost),
		tco_internal.part_of(unknown_cost, unbilled_cost, cost),
		tco_internal.part_of(unbilled_cost, assumed_chip_hours, chip_hours),
		CASE WHEN kind = 'tpu' AND (region, accelerator, tco_internal.priced_as(plan)) IN (
				SELECT * FROM tco_internal.stale_prices(day))
			THEN cost - committed_cost ELSE 0 END,
		chip_hours, unpriced_chip_hours, unsized_hours
	FROM metered
	WHERE NOT settled
	UNION ALL
	SELECT 'bill', provider, region, project, accelerator, plan, team, currency,
		cost, tco_internal.part_of(cost, idle, metered),
		tco_internal.part_of(cost, unknown, metered), 0, 0, chip_hours, 0, 0
	FROM shared_out
	UNION ALL
	SELECT 'bill', provider, region, project, accelerator, plan, team, currency,
		cost, 0, CASE WHEN accelerator IS NULL THEN 0 ELSE cost END, 0, 0, chip_hours, 0, 0
	FROM matched
	WHERE settled IS NULL;
END;
COMMENT ON FUNCTION tco_internal.spend_of_day(date, tco_internal.day_use[]) IS
	'one UTC day''s spend, given its use_of_day()';

-- Showback: cost by team and month, to the cent.

CREATE FUNCTION tco_internal.idle_policy(value text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN tco_internal.choice(value, 'idle', '{holder, apart, proportional, even}');
COMMENT ON FUNCTION tco_internal.idle_policy(text) IS 'a checked policy for idle cost';

CREATE FUNCTION tco_internal.shared_policy(value text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN tco_internal.choice(value, 'shared', '{apart, proportional, even}');
COMMENT ON FUNCTION tco_internal.shared_policy(text) IS 'a checked policy for shared cost';

CREATE TABLE tco.showback_policy (
	idle text NOT NULL DEFAULT 'holder' CHECK (tco_internal.idle_policy(idle) = idle),
	shared text NOT NULL DEFAULT 'apart' CHECK (tco_internal.shared_policy(shared) = shared)
);
CREATE UNIQUE INDEX showback_policy_has_one_row ON tco.showback_policy ((true));
COMMENT ON INDEX tco.showback_policy_has_one_row IS 'refuses a second row';
ALTER TABLE tco.showback_policy REPLICA IDENTITY FULL;
COMMENT ON TABLE tco.showback_policy IS 'who bears idle and shared cost; without a row, the defaults hold';
COMMENT ON COLUMN tco.showback_policy.idle IS 'holder, apart, proportional or even';
COMMENT ON COLUMN tco.showback_policy.shared IS 'apart, proportional or even';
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
COMMENT ON TYPE tco.showback_result IS 'a row of showback()';

CREATE TYPE tco_internal.team_total AS (
	team text, cost numeric, idle_cost numeric, unpriced_chip_hours numeric, unsized_hours numeric
);
COMMENT ON TYPE tco_internal.team_total IS 'a team''s exact spend in one month and currency';

/*
 * The exact parts are rounded to cents along a running total, so that they add up to the rounded
 * whole. The idle and shared pools are then spread with allocate(), if there is a team to bear them.
 */
CREATE FUNCTION tco_internal.apply_policy(
	month date, currency text, totals tco_internal.team_total[], idle text, shared text)
RETURNS SETOF tco.showback_result
LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 5 SET jit = off
BEGIN ATOMIC
	WITH exact AS (
		SELECT p.team, p.part, sum(p.amount) AS amount
		FROM unnest(totals) t, LATERAL (VALUES
			(t.team, CASE t.team WHEN '(idle)' THEN 'idle' WHEN '(shared)' THEN 'shared' ELSE 'direct' END, t.cost - t.idle_cost),
			(CASE idle WHEN 'holder' THEN t.team ELSE '(idle)' END, 'idle', t.idle_cost)) p (team, part, amount)
		WHERE p.amount <> 0
		GROUP BY p.team, p.part
	), cents AS MATERIALIZED (
		SELECT team, part, round(sum(amount) OVER w, 2) - round(sum(amount) OVER w - amount, 2) AS amount
		FROM exact
		WINDOW w AS (ORDER BY team COLLATE "C", part COLLATE "C")
	), bearers AS MATERIALIZED (
		SELECT array_agg(team ORDER BY team COLLATE "C") AS teams,
			array_agg(greatest(coalesce(c.amount, 0), 0) ORDER BY team COLLATE "C") AS proportional, array_agg(1::numeric) AS even
		FROM unnest(totals) t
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
		SELECT team, 'unpriced', unpriced_chip_hours FROM unnest(totals) WHERE unpriced_chip_hours > 0
		UNION ALL
		SELECT team, 'unsized', unsized_hours FROM unnest(totals) WHERE unsized_hours > 0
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

CREATE FUNCTION tco.showback(from_date date, to_date date, options jsonb = '{}') RETURNS SETOF tco.showback_result
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	policy record;
BEGIN
	PERFORM tco_internal.check_period(tco_internal.midnight(from_date), tco_internal.midnight(to_date));
	IF to_date - from_date > 36600 THEN
		PERFORM tco_internal.refuse('to_date', 'within 100 years of from_date', to_date::text, 'Check its year.');
	END IF;
	SELECT tco_internal.idle_policy(coalesce(tco_internal.option_text(options, '{idle, shared}', 'idle'), idle)) AS idle,
		tco_internal.shared_policy(coalesce(tco_internal.option_text(options, '{idle, shared}', 'shared'), shared)) AS shared
	INTO policy FROM tco_internal.current_policy;

	RETURN QUERY
	SELECT c.*
	FROM (
		SELECT month, currency, array_agg((team, cost, idle_cost, unpriced, unsized)::tco_internal.team_total) AS totals
		FROM (
			SELECT tco_internal.month_of(from_date + i) AS month, currency, team, sum(cost) AS cost,
				sum(idle_cost) AS idle_cost, sum(unpriced_chip_hours) AS unpriced, sum(unsized_hours) AS unsized
			FROM generate_series(0, to_date - from_date - 1) i,
				tco_internal.spend_of_day(from_date + i, tco_internal.use_of_day(from_date + i))
			GROUP BY 1, 2, 3) t
		GROUP BY month, currency
	) m, tco_internal.apply_policy(m.month, m.currency, m.totals, policy.idle, policy.shared) c
	ORDER BY c.month, c.currency, c.team COLLATE "C";
END
$$;
COMMENT ON FUNCTION tco.showback(date, date, jsonb) IS 'cost by team and month, from the raw rows';

-- Measured demand from the ledger.

-- Before the first pass, only the TPUs that outlived it are known, so demand would seem too low.
CREATE FUNCTION tco_internal.metered_hours() RETURNS tstzrange
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT CASE WHEN first_hour < until THEN tstzrange(first_hour, until) ELSE 'empty' END
	FROM (SELECT min(from_time) FROM tco_internal.tpu_span WHERE NOT assumed) s (first_seen),
		tco_internal.utc_hour(first_seen + interval '1 hour -1 microsecond') first_hour,
		tco_internal.utc_hour(tco_internal.metered_until()) until;
END;
COMMENT ON FUNCTION tco_internal.metered_hours() IS 'the whole hours in which TPUs have been watched';

/*
 * The ledger's chip-hours of TPUs, without the work of pricing every TPU in every hour. Each start
 * or end of a billed span changes the rest of its own hour, and all of each hour after it.
 */
CREATE FUNCTION tco_internal.tpu_demand(
	accelerator text, region text, period tstzrange, only_committable boolean, without_idle boolean)
RETURNS TABLE (hour timestamptz, chips numeric)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	WITH span AS (
		SELECT tpu_id, t.chips, greatest(s.from_time, lower(period)) AS from_time, s.to_time
		FROM tco_internal.tpu t
		JOIN tco_internal.tpu_span s USING (tpu_id)
		WHERE s.billed AND tstzrange(s.from_time, s.to_time) && period
			AND t.accelerator = tpu_demand.accelerator AND t.region = coalesce(tpu_demand.region, t.region)
			AND (tco_internal.takes_commitment(s.plan) OR NOT only_committable)
	), idle AS (
		SELECT u.hour, sum(s.chips * (
			tco_internal.marked_before(u.idle_slots, CASE WHEN s.to_time < u.hour + interval '1 hour'
				THEN tco_internal.microseconds(u.hour, s.to_time) ELSE 3600000000 END)
			- CASE WHEN s.from_time > u.hour
				THEN tco_internal.marked_before(u.idle_slots, tco_internal.microseconds(u.hour, s.from_time))
				ELSE 0 END)) AS idle_time
		FROM span s, LATERAL (
			SELECT hour, idle_slots FROM tco_internal.tpu_usage
			WHERE tpu_id = s.tpu_id AND idle_slots <> 0
				AND hour >= tco_internal.utc_hour(s.from_time) AND hour < least(s.to_time, upper(period))
			OFFSET 0) u
		WHERE without_idle
		GROUP BY u.hour
	), edge AS (
		SELECT h.hour, e.sign * coalesce(s.chips, 0) AS chips, e.sign * (s.chips IS NULL)::int AS unsized,
			tco_internal.microseconds(h.hour, e.at)::numeric AS late
		FROM span s,
		LATERAL (VALUES (s.from_time, 1), (s.to_time, -1)) e (at, sign),
		tco_internal.utc_hour(e.at) h (hour)
		WHERE e.at IS NOT NULL
		UNION ALL
		SELECT hour, 0, 0, 0
		FROM generate_series(tco_internal.utc_hour(lower(period)), upper(period), interval '1 hour') hour
	), running AS (
		SELECT hour, sum(sum(chips)) OVER so_far * 3600000000 - sum(chips * late) AS chip_time,
			sum(sum(unsized)) OVER so_far * 3600000000 - sum(unsized * late) AS unsized_time
		FROM edge
		GROUP BY hour
		WINDOW so_far AS (ORDER BY hour)
	)
	SELECT hour, CASE WHEN unsized_time = 0 THEN tco_internal.ratio(chip_time - coalesce(idle_time, 0), 3600000000) END
	FROM running
	LEFT JOIN idle USING (hour)
	WHERE period @> hour;
END;
COMMENT ON FUNCTION tco_internal.tpu_demand(text, text, tstzrange, boolean, boolean) IS
	'the chips of TPUs in each hour of a period of whole hours: 0 if none ran, NULL if one has no size';

CREATE FUNCTION tco_internal.owned_demand(clusters text[], period tstzrange, without_idle boolean)
RETURNS TABLE (hour timestamptz, chips numeric, reported boolean)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT hour, sum(allocated_chip_hours - idle_chip_hours * without_idle::int),
		bool_and(allocated_chip_hours > 0 OR unknown_chip_hours = 0)
	FROM tco_internal.ledger_hours(lower(period), upper(period))
	WHERE NOT isempty(period) AND cardinality(clusters) > 0 AND kind = 'owned' AND resource = ANY (clusters)
	GROUP BY hour;
END;
COMMENT ON FUNCTION tco_internal.owned_demand(text[], tstzrange, boolean) IS
	'the chips held on some clusters in each hour of a period, and whether all of them reported';

CREATE FUNCTION tco.hourly_demand(
	accelerator text, from_time timestamptz = now() - interval '8760 hours', to_time timestamptz = now(),
	options jsonb = '{}') RETURNS numeric[]
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	keys CONSTANT text[] := '{measure, region, cluster, unreported}';
	chip text := lower(accelerator COLLATE "C");
	in_region text := lower(tco_internal.option_text(options, keys, 'region') COLLATE "C");
	in_cluster text := tco_internal.option_text(options, keys, 'cluster');
	without_idle boolean := 'busy' = tco_internal.choice(
		coalesce(tco_internal.option_text(options, keys, 'measure'), 'allocated'),
		'options.measure', '{allocated, busy}');
	unreported_is_zero boolean := 'zero' = tco_internal.choice(
		coalesce(tco_internal.option_text(options, keys, 'unreported'), 'skip'),
		'options.unreported', '{skip, zero}');
	period tstzrange := tco_internal.hours_starting(from_time, to_time);
	clusters text[];
	reported tstzrange;
	has_tpus boolean;
BEGIN
	-- A cluster that has never reported its use is one that is only being considered.
	SELECT array_agg(c.name), tstzrange(min(u.first_hour), max(u.last_hour) + interval '1 hour')
	INTO clusters, reported
	FROM tco_internal.cluster_facts c
	JOIN (SELECT cluster, min(hour), max(hour) FROM tco.cluster_use GROUP BY cluster)
		u (name, first_hour, last_hour) USING (name)
	WHERE c.accelerator = chip AND c.name = coalesce(in_cluster, c.name)
		AND (in_region IS NULL OR in_cluster IS NOT NULL);

	has_tpus := (in_cluster IS NULL OR in_region IS NOT NULL) AND EXISTS (
		SELECT FROM tco_internal.tpu t WHERE t.accelerator = chip AND t.region = coalesce(in_region, t.region));
	period := period * reported * CASE WHEN has_tpus THEN tco_internal.metered_hours() ELSE period END;

	RETURN ARRAY(
		SELECT trim_scale(sum(chips))
		FROM (
			SELECT d.hour, d.chips, d.reported OR unreported_is_zero
			FROM tco_internal.owned_demand(clusters, period, without_idle) d
			UNION ALL
			SELECT d.hour, d.chips, d.chips IS NOT NULL
			FROM tco_internal.tpu_demand(chip, in_region, period, false, without_idle) d
			WHERE has_tpus
		) source (hour, chips, known)
		GROUP BY hour
		HAVING bool_and(known)
		ORDER BY hour);
END
$$;
COMMENT ON FUNCTION tco.hourly_demand(text, timestamptz, timestamptz, jsonb) IS
	'the chips in use in each measured hour of a period, oldest first, with 0 where none was';

-- Commitment advice from the meter, the catalog and the commitments already made.

CREATE FUNCTION tco_internal.commitment_question(
	accelerator text, region text, plan text, from_time timestamptz, to_time timestamptz,
	OUT demand numeric[], OUT on_demand_rate tco.price, OUT committed_rate tco.price,
	OUT existing_chips numeric)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	chip text := lower(accelerator COLLATE "C");
	in_region text := lower(region COLLATE "C");
	period tstzrange := tco_internal.hours_starting(from_time, to_time) * tco_internal.metered_hours();
BEGIN
	IF NOT isfinite(to_time) THEN
		PERFORM tco_internal.refuse('to_time', 'finite', to_time::text, 'Prices are taken at that time. Use now().');
	END IF;
	plan := tco_internal.choice(plan, 'plan', '{commit_1y, commit_3y}');
	SELECT tco.price_at(catalog, 'gcp', in_region, chip, 'on_demand', to_time),
		tco.price_at(catalog, 'gcp', in_region, chip, plan, to_time)
	INTO on_demand_rate, committed_rate
	FROM tco.catalog() catalog;

	-- One that is signed but has not begun counts too, though not on top of the one that it renews.
	WITH held AS (SELECT * FROM tco.commitment c WHERE c.accelerator = chip AND c.region = in_region)
	SELECT coalesce(max((SELECT sum(chips) FROM held WHERE starts_at <= t.at AND t.at < ends_at)), 0) INTO existing_chips
	FROM (SELECT to_time UNION SELECT starts_at FROM held WHERE starts_at > greatest(to_time, now())) t (at);

	demand := ARRAY(
		SELECT d.chips FROM tco_internal.tpu_demand(chip, in_region, period, true, false) d
		WHERE d.chips IS NOT NULL
		ORDER BY d.hour);
END
$$;
COMMENT ON FUNCTION tco_internal.commitment_question(text, text, text, timestamptz, timestamptz) IS
	'the demand in a period that a commitment could cover, and the prices and commitments at its end';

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

CREATE FUNCTION tco.tpu_commitment_advice(
	accelerator text, region text, plan text = 'commit_1y',
	from_time timestamptz = now() - interval '8760 hours', to_time timestamptz = now(),
	options jsonb = '{}') RETURNS tco.commitment_advice_result
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT tco_internal.commitment_advice(demand, on_demand_rate, committed_rate, options, existing_chips)
	FROM tco_internal.commitment_question(accelerator, region, plan, from_time, to_time);
END;
COMMENT ON FUNCTION tco.tpu_commitment_advice(text, text, text, timestamptz, timestamptz, jsonb) IS
	'how many more TPU chips to commit to in a region, from the ledger, with a backtest';

CREATE FUNCTION tco.tpu_commitment_curve(
	accelerator text, region text, plan text = 'commit_1y',
	from_time timestamptz = now() - interval '8760 hours', to_time timestamptz = now(),
	options jsonb = '{}') RETURNS SETOF tco.commitment_curve_result
LANGUAGE sql STABLE STRICT PARALLEL SAFE ROWS 100
BEGIN ATOMIC
	SELECT point.*
	FROM tco_internal.commitment_question(accelerator, region, plan, from_time, to_time) q,
		tco_internal.commitment_curve(q.demand, q.on_demand_rate, q.committed_rate, options, q.existing_chips) point;
END;
COMMENT ON FUNCTION tco.tpu_commitment_curve(text, text, text, timestamptz, timestamptz, jsonb) IS
	'what each size of a further TPU commitment in a region would have saved, from the ledger';

-- Daily rollups of the ledger and the bill, which the report views read.

CREATE TABLE tco_internal.daily_cost (
	day date NOT NULL, month date NOT NULL, currency text, team text NOT NULL, cost numeric, idle_cost numeric,
	unpriced_chip_hours numeric, provider text NOT NULL, accelerator text, project text, basis text NOT NULL,
	chip_hours numeric, unsized_hours numeric NOT NULL
);
COMMENT ON TABLE tco_internal.daily_cost IS 'spend by project and team';

CREATE TABLE tco_internal.daily_rate (
	day date NOT NULL, month date NOT NULL, currency text, provider text NOT NULL, cost numeric,
	region text, accelerator text, plan text, basis text NOT NULL, chip_hours numeric, unpriced_chip_hours numeric,
	unmeasured_cost numeric, assumed_cost numeric, stale_cost numeric, unsized_hours numeric NOT NULL
);
COMMENT ON TABLE tco_internal.daily_rate IS 'the same spend by region and plan, with how far it can be trusted';

CREATE TABLE tco_internal.daily_use (
	day date NOT NULL, kind text NOT NULL, name text, region text, accelerator text, currency text,
	busy_chip_hours numeric, idle_chip_hours numeric, unallocated_chip_hours numeric, down_chip_hours numeric,
	unknown_chip_hours numeric, committed_chip_hours numeric, coverable_chip_hours numeric,
	busy_cost numeric, idle_cost numeric, unallocated_cost numeric, down_cost numeric, unknown_cost numeric
);
COMMENT ON TABLE tco_internal.daily_use IS 'the ledger for each cluster, commitment and kind of TPU';

CREATE TABLE tco_internal.daily_reconciliation AS SELECT * FROM tco.reconciliation WITH NO DATA;
COMMENT ON TABLE tco_internal.daily_reconciliation IS 'the rows of tco.reconciliation';

CREATE INDEX daily_reconciliation_by_day ON tco_internal.daily_reconciliation (day);
COMMENT ON INDEX tco_internal.daily_reconciliation_by_day IS 'finds the rows of a day';
CREATE INDEX daily_cost_by_day ON tco_internal.daily_cost (day);
COMMENT ON INDEX tco_internal.daily_cost_by_day IS 'finds the rows of a day';
CREATE INDEX daily_rate_by_day ON tco_internal.daily_rate (day);
COMMENT ON INDEX tco_internal.daily_rate_by_day IS 'finds the rows of a day';
CREATE INDEX daily_use_by_day ON tco_internal.daily_use (day);
COMMENT ON INDEX tco_internal.daily_use_by_day IS 'finds the rows of a day';

CREATE FUNCTION tco_internal.roll_up(the_day date) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	DELETE FROM tco_internal.daily_cost WHERE day = the_day;
	DELETE FROM tco_internal.daily_rate WHERE day = the_day;
	DELETE FROM tco_internal.daily_use WHERE day = the_day;
	DELETE FROM tco_internal.daily_reconciliation WHERE day = the_day;

	WITH ledger AS MATERIALIZED (
		SELECT tco_internal.use_of_day(the_day) AS day_use
	), spend AS MATERIALIZED (
		SELECT s.* FROM ledger, tco_internal.spend_of_day(the_day, day_use) s
	), reconciled AS (
		INSERT INTO tco_internal.daily_reconciliation
		SELECT * FROM tco_internal.reconcile(the_day, the_day + 1, ARRAY(
			SELECT (the_day, project, region, accelerator, currency, chip_hours, cost, committed_chip_hours, committed_cost,
				cost IS NULL OR unpriced_chip_hours > 0)::tco_internal.metered_use
			FROM ledger, unnest(day_use) WHERE kind <> 'owned'))
	), by_team AS (
		INSERT INTO tco_internal.daily_cost
		SELECT the_day, tco_internal.month_of(the_day), currency, team, trim_scale(sum(cost)), trim_scale(sum(idle_cost)),
			trim_scale(sum(unpriced_chip_hours)), provider, accelerator, project, basis, trim_scale(sum(chip_hours)),
			sum(unsized_hours)
		FROM spend
		GROUP BY currency, team, provider, accelerator, project, basis
	), by_rate AS (
		INSERT INTO tco_internal.daily_rate
		SELECT the_day, tco_internal.month_of(the_day), currency, provider, trim_scale(sum(cost)),
			CASE WHEN accelerator IS NOT NULL THEN region END, accelerator, plan, basis, trim_scale(sum(chip_hours)),
			trim_scale(sum(unpriced_chip_hours)), trim_scale(sum(unmeasured_cost)), trim_scale(sum(assumed_cost)),
			trim_scale(sum(stale_cost)), sum(unsized_hours)
		FROM spend
		GROUP BY currency, provider, 6, accelerator, plan, basis
	)
	INSERT INTO tco_internal.daily_use
	SELECT the_day, kind, name, region, accelerator, currency,
		sum(busy_chip_hours), sum(idle_chip_hours), sum(unallocated_chip_hours), sum(down_chip_hours),
		sum(unknown_chip_hours), sum(committed_chip_hours),
		coalesce(sum(chip_hours) FILTER (WHERE tco_internal.takes_commitment(plan)), 0),
		sum(busy_cost), sum(idle_cost), sum(unallocated_cost), sum(down_cost), sum(unknown_cost)
	FROM ledger, unnest(day_use)
	GROUP BY kind, name, region, accelerator, currency;
END;
COMMENT ON FUNCTION tco_internal.roll_up(date) IS 'replace one day of every rollup';

CREATE TABLE tco_internal.open_finding AS SELECT * FROM tco.tpu_finding WITH NO DATA;
COMMENT ON TABLE tco_internal.open_finding IS 'tco.tpu_finding as of the last refresh';

SELECT pg_catalog.pg_extension_config_dump('tco_internal.daily_cost', '');
SELECT pg_catalog.pg_extension_config_dump('tco_internal.daily_rate', '');
SELECT pg_catalog.pg_extension_config_dump('tco_internal.daily_use', '');
SELECT pg_catalog.pg_extension_config_dump('tco_internal.open_finding', '');
SELECT pg_catalog.pg_extension_config_dump('tco_internal.daily_reconciliation', '');

-- These tables have no key, and a publication FOR ALL TABLES would otherwise forbid deletes.
ALTER TABLE tco_internal.daily_reconciliation REPLICA IDENTITY FULL;
ALTER TABLE tco_internal.daily_cost REPLICA IDENTITY FULL;
ALTER TABLE tco_internal.daily_rate REPLICA IDENTITY FULL;
ALTER TABLE tco_internal.daily_use REPLICA IDENTITY FULL;
ALTER TABLE tco_internal.open_finding REPLICA IDENTITY FULL;

/*
 * Keeping the rollups current.
 *
 * A day's rollups are a function of some inputs: the version of that day's raw rows, the prices,
 * rules, clusters and commitments that hold on it, and how far the meter and the bill have got. A
 * refresh lists each input with the time in which it holds, and compares the list with the last one.
 * The days on which they differ are redone. So a new price dirties the days from its start, and
 * nothing that users edit needs to announce itself, apart from tco.cluster_use, which is too large.
 */

CREATE TABLE tco_internal.rollup_input (
	digest uuid PRIMARY KEY,
	has_rows boolean NOT NULL,
	during tstzmultirange NOT NULL
);
COMMENT ON TABLE tco_internal.rollup_input IS
	'the inputs as of the last refresh; days outside those that have rows need no rollup';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.rollup_input', '');

CREATE TABLE tco_internal.stale_day (day date PRIMARY KEY);
COMMENT ON TABLE tco_internal.stale_day IS 'the days whose rollups are known to need redoing';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.stale_day', '');

CREATE TABLE tco_internal.last_refresh (
	finished_at timestamptz PRIMARY KEY,
	metered_until timestamptz NOT NULL
);
COMMENT ON TABLE tco_internal.last_refresh IS 'when the rollups were last complete; at most one row';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.last_refresh', '');

CREATE FUNCTION tco_internal.commitment_input(c tco.commitment) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN ('commitment', c.name, c.accelerator, c.region, c.chips, c.rate, extract(epoch FROM c.starts_at),
	extract(epoch FROM c.ends_at), c.upfront)::text;
COMMENT ON FUNCTION tco_internal.commitment_input(tco.commitment) IS 'all of a commitment that rollups depend on';

CREATE VIEW tco_internal.current_input AS
SELECT version AS digest, true AS has_rows,
	tstzmultirange(tstzrange(tco_internal.midnight(day), tco_internal.midnight(day + 1))) AS during
FROM tco_internal.changed_day
UNION ALL
SELECT md5(input)::uuid, has_rows, range_agg(during)
FROM (
	SELECT 'tpus', true, tstzrange(least(min(created_at), tco_internal.metered_until()), tco_internal.metered_until())
	FROM tco_internal.tpu
	UNION ALL
	SELECT tco_internal.commitment_input(c), true, tstzrange(starts_at, ends_at) * tstzrange(NULL, tco_internal.metered_until())
	FROM tco.commitment c
	UNION ALL
	SELECT ('owned', name, definition)::text, true, owned FROM tco_internal.cluster_facts
	UNION ALL
	SELECT ('used while not owned', name, accelerator, chips)::text, false, unnest(u.during - tstzmultirange(owned))
	FROM tco_internal.cluster_facts, LATERAL (
		SELECT tstzmultirange(tstzrange(min(hour), max(hour) + interval '1 hour'))
		FROM tco.cluster_use WHERE cluster = name HAVING min(hour) IS NOT NULL) u (during)
	UNION ALL
	SELECT ('offer', region, accelerator, plan, price, source)::text, false, tstzrange(valid_from, valid_to)
	FROM tco.offers(tco.catalog()) WHERE provider = 'gcp' AND accelerator NOT IN (
		SELECT accelerator FROM tco.accelerator WHERE vendor <> 'Google')
	UNION ALL
	SELECT ('rule', priority, team, project, label, value)::text, false,
		tstzrange(tco_internal.midnight(from_date), tco_internal.midnight(to_date))
	FROM tco.team_rule
	UNION ALL
	SELECT ('long charge', project, region, accelerator, is_fee)::text, false, tstzrange(charge_period_start, charge_period_end)
	FROM tco_internal.long_tpu_charge
	UNION ALL
	SELECT 'billed', false, tstzrange(tco_internal.midnight(lower(days)), tco_internal.midnight(upper(days)))
	FROM unnest(tco_internal.complete_days()) days
	UNION ALL
	SELECT 'tco ' || extversion, false, tstzrange(NULL, tco_internal.utc_hour(now()))
	FROM pg_catalog.pg_extension WHERE extname = 'tco'
) i (input, has_rows, during)
GROUP BY input, has_rows;
COMMENT ON VIEW tco_internal.current_input IS 'everything that rollups depend on, with the time in which it holds';

CREATE FUNCTION tco_internal.note_stale_days() RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE SET jit = off
BEGIN ATOMIC
	WITH input AS MATERIALIZED (
		SELECT digest, coalesce(n.has_rows, o.has_rows) AS has_rows, n.during AS new, o.during AS old,
			coalesce(n.during, '{}') + coalesce(o.during, '{}') AS either
		FROM tco_internal.current_input n FULL JOIN tco_internal.rollup_input o USING (digest)
	), changed AS MATERIALIZED (
		SELECT * FROM input WHERE new IS DISTINCT FROM old
	), removed AS (
		DELETE FROM tco_internal.rollup_input WHERE digest IN (SELECT digest FROM changed WHERE new IS NULL)
	), stored AS (
		INSERT INTO tco_internal.rollup_input SELECT digest, has_rows, new FROM changed WHERE new IS NOT NULL
		ON CONFLICT (digest) DO UPDATE SET during = excluded.during
	), days_with_rows AS (
		SELECT range_agg(tstzrange(date_trunc('day', lower(r), 'UTC'),
			date_trunc('day', upper(r) - interval '1 microsecond', 'UTC') + interval '24 hours')) AS during
		FROM unnest((SELECT range_agg(either) FROM input WHERE has_rows)) r
	)
	INSERT INTO tco_internal.stale_day
	SELECT tco_internal.utc_day(lower(r)) + i
	FROM unnest((SELECT range_agg(either - coalesce(new * old, '{}')) FROM changed) * (SELECT during FROM days_with_rows)) r,
		generate_series(0, tco_internal.utc_day(upper(r) - interval '1 microsecond') - tco_internal.utc_day(lower(r))) i
	ON CONFLICT DO NOTHING;
END;
COMMENT ON FUNCTION tco_internal.note_stale_days() IS 'queue the days whose inputs have changed';

CREATE FUNCTION tco_internal.refresh_step(rebuild boolean) RETURNS boolean
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	deadline timestamptz := clock_timestamp() + interval '5 seconds';
	metered_until timestamptz := tco_internal.metered_until();
	the_day date;
	done boolean;
BEGIN
	-- This keeps out other refreshes, and lets readers in.
	LOCK TABLE tco_internal.stale_day IN EXCLUSIVE MODE;
	IF rebuild THEN
		INSERT INTO tco_internal.stale_day
		SELECT day FROM tco_internal.daily_cost UNION SELECT day FROM tco_internal.daily_use
		ON CONFLICT DO NOTHING;
		DELETE FROM tco_internal.rollup_input;
	END IF;
	PERFORM tco_internal.note_stale_days();

	FOR the_day IN SELECT day FROM tco_internal.stale_day ORDER BY day DESC LOOP
		PERFORM tco_internal.roll_up(the_day);
		DELETE FROM tco_internal.stale_day WHERE day = the_day;
		EXIT WHEN clock_timestamp() > deadline;
	END LOOP;

	done := NOT EXISTS (SELECT FROM tco_internal.stale_day);
	IF done THEN
		DELETE FROM tco_internal.open_finding;
		INSERT INTO tco_internal.open_finding SELECT * FROM tco.tpu_finding;
		DELETE FROM tco_internal.last_refresh;
		INSERT INTO tco_internal.last_refresh VALUES (now(), metered_until);
	END IF;

	-- An edit that came in meanwhile may be in the rollups, and must be noticed even if it is undone.
	IF the_day IS NOT NULL THEN
		PERFORM tco_internal.note_stale_days();
	END IF;
	RETURN done;
END
$$;
COMMENT ON FUNCTION tco_internal.refresh_step(boolean) IS
	'redo stale days, newest first, for about five seconds; true when none is left';

CREATE PROCEDURE tco.refresh_reports(options jsonb = '{}')
	AS 'MODULE_PATHNAME', 'tco_refresh_reports' LANGUAGE C;
COMMENT ON PROCEDURE tco.refresh_reports(jsonb) IS 'bring the report views up to date, redoing the days that changed';

-- Report views on money. They have plain columns, for BI tools, and read the rollups.

CREATE VIEW tco.report_daily_cost AS
SELECT day, month, provider, coalesce(accelerator, '(none)') AS accelerator, coalesce(project, '(none)') AS project,
	team, basis, cost, idle_cost, currency, chip_hours, unpriced_chip_hours, unsized_hours
FROM tco_internal.daily_cost;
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
COMMENT ON COLUMN tco.report_daily_cost.idle_cost IS 'the part of cost that was idle, unallocated or down';
COMMENT ON COLUMN tco.report_daily_cost.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_daily_cost.chip_hours IS 'paid for';
COMMENT ON COLUMN tco.report_daily_cost.unpriced_chip_hours IS 'the part of chip_hours that cost leaves out';
COMMENT ON COLUMN tco.report_daily_cost.unsized_hours IS
	'hours in which a TPU of unknown size ran, for each TPU and plan; they are in no cost';

CREATE VIEW tco.report_month_to_date AS
WITH today AS (
	SELECT day AS today, month, (month + interval '1 month')::date AS next_month,
		(month - interval '1 month')::date AS last_month
	FROM tco_internal.utc_day(now()) day, tco_internal.month_of(day) month
), daily AS MATERIALIZED (
	SELECT provider, currency, day, sum(cost) AS cost,
		max(day) FILTER (WHERE day < today) OVER (PARTITION BY provider, currency) AS last_day,
		min(day) OVER (PARTITION BY provider, currency) AS first_day
	FROM tco_internal.daily_rate, today
	WHERE day >= last_month AND day < next_month AND currency IS NOT NULL
	GROUP BY provider, currency, day, today
), totals AS (
	SELECT provider, currency, last_day,
		sum(cost) FILTER (WHERE day >= month) AS cost,
		coalesce(sum(cost) FILTER (WHERE day >= month AND day <= last_day), 0) AS settled,
		tco_internal.ratio(sum(cost) FILTER (WHERE day > last_day - 7 AND day <= last_day),
			least(7, last_day - first_day + 1)) AS daily_rate,
		sum(cost) FILTER (WHERE day < month) AS last_month_cost
	FROM daily, today
	GROUP BY provider, currency, last_day, first_day
)
SELECT month, provider, trim_scale(cost) AS cost, daily_rate,
	CASE WHEN last_day >= today - 7 THEN trim_scale(round(settled + daily_rate * (next_month - greatest(last_day + 1, month)), 2)) END
		AS projected_cost,
	trim_scale(last_month_cost) AS last_month_cost, currency, last_day,
	CASE WHEN last_day >= today - 7 THEN 'projected' WHEN last_day IS NULL THEN 'no whole day' ELSE 'stale' END AS status
FROM totals, today;
COMMENT ON VIEW tco.report_month_to_date IS 'this UTC month''s cost so far, and where it is heading';
COMMENT ON COLUMN tco.report_month_to_date.month IS 'the first day of this month';
COMMENT ON COLUMN tco.report_month_to_date.provider IS 'gcp, aws, azure, another provider, or owned';
COMMENT ON COLUMN tco.report_month_to_date.cost IS 'so far; NULL if there are no rows for this month yet';
COMMENT ON COLUMN tco.report_month_to_date.daily_rate IS 'the mean of the seven days that end with last_day';
COMMENT ON COLUMN tco.report_month_to_date.projected_cost IS
	'the cost up to last_day, plus daily_rate for each day after it, to the cent';
COMMENT ON COLUMN tco.report_month_to_date.last_month_cost IS 'the whole of last month';
COMMENT ON COLUMN tco.report_month_to_date.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_month_to_date.last_day IS 'the last day before today that has cost';
COMMENT ON COLUMN tco.report_month_to_date.status IS
	'projected; or why not: stale after seven days without cost, or no whole day';

/*
 * An item is a provider, region, accelerator and plan. Volume is the change in chip-hours at the
 * earlier month's mean rate, price is the change in each item's own rate on its later hours, and
 * mix is the rest: the shift between cheaper and dearer items.
 */
CREATE VIEW tco.report_cost_change AS
WITH item AS MATERIALIZED (
	SELECT month, currency, (provider, region, accelerator, plan)::text COLLATE "C" AS item, sum(cost) AS cost,
		greatest(sum(chip_hours - unpriced_chip_hours), 0) AS hours
	FROM tco_internal.daily_rate
	WHERE currency IS NOT NULL
	GROUP BY month, currency, provider, region, accelerator, plan
), change AS (
	SELECT month, currency,
		coalesce(sum(a.cost), 0) AS before, coalesce(sum(b.cost), 0) AS after,
		coalesce(sum(a.cost) FILTER (WHERE a.hours > 0), 0) AS chips_before,
		coalesce(sum(b.cost) FILTER (WHERE b.hours > 0), 0) AS chips_after,
		coalesce(sum(a.hours), 0) AS hours_before, coalesce(sum(b.hours), 0) AS hours_after,
		coalesce(sum(b.cost - tco_internal.ratio(a.cost * b.hours, a.hours)) FILTER (WHERE b.hours > 0), 0) AS price
	FROM (SELECT (month + interval '1 month')::date AS month, currency, item, cost, hours FROM item) a
	FULL JOIN item b USING (month, currency, item)
	WHERE month <= (SELECT max(month) FROM item)
	GROUP BY month, currency
)
SELECT month, trim_scale(before) AS previous_cost, trim_scale(after) AS cost, trim_scale(after - before) AS change,
	trim_scale(price) AS price_effect, trim_scale(volume) AS volume_effect,
	trim_scale(chips_after - chips_before - volume - price) AS mix_effect,
	trim_scale(after - chips_after - before + chips_before) AS other_effect, currency,
	month < tco_internal.month_of(tco_internal.utc_day(now())) AS is_month_over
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

-- Report views on chips: hours, findings, commitments and owned clusters.

CREATE VIEW tco.report_daily_use AS
SELECT day, CASE kind WHEN 'owned' THEN name ELSE 'gcp' END AS pool, coalesce(accelerator, '(none)') AS accelerator,
	s.state, trim_scale(s.chip_hours) AS chip_hours, trim_scale(s.cost) AS cost, currency
FROM (
	SELECT day, CASE kind WHEN 'owned' THEN kind END AS kind, CASE kind WHEN 'owned' THEN name END AS name, accelerator, currency,
		sum(busy_chip_hours) AS busy, sum(idle_chip_hours) AS idle, sum(unallocated_chip_hours) AS unallocated,
		sum(down_chip_hours) AS down, sum(unknown_chip_hours) AS unknown, sum(busy_cost) AS busy_cost,
		sum(idle_cost) AS idle_cost, sum(unallocated_cost) AS unallocated_cost, sum(down_cost) AS down_cost,
		sum(unknown_cost) AS unknown_cost
	FROM tco_internal.daily_use
	GROUP BY 1, 2, 3, 4, 5
) u,
LATERAL (VALUES ('busy', busy, busy_cost), ('idle', idle, idle_cost), ('unallocated', unallocated, unallocated_cost),
	('down', down, down_cost), ('unknown', unknown, unknown_cost)) s (state, chip_hours, cost)
WHERE s.chip_hours <> 0 OR s.cost <> 0;
COMMENT ON VIEW tco.report_daily_use IS 'where the paid hours went, by day';
COMMENT ON COLUMN tco.report_daily_use.day IS 'the UTC day';
COMMENT ON COLUMN tco.report_daily_use.pool IS 'the cluster, or gcp for TPUs and their commitments';
COMMENT ON COLUMN tco.report_daily_use.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.report_daily_use.state IS 'busy, idle, unallocated, down or unknown';
COMMENT ON COLUMN tco.report_daily_use.chip_hours IS 'in that state';
COMMENT ON COLUMN tco.report_daily_use.cost IS 'of those hours, as metered; NULL if they have no price';
COMMENT ON COLUMN tco.report_daily_use.currency IS 'of the cost';

CREATE VIEW tco.report_finding AS
SELECT (rank() OVER (PARTITION BY currency ORDER BY monthly_saving DESC NULLS LAST, cost_so_far DESC NULLS LAST))::numeric
		AS rank,
	rule, name, project, zone, since, cost_so_far, monthly_saving, currency,
	CASE WHEN monthly_saving IS NULL THEN 'unknown' WHEN monthly_saving = 0 THEN 'no cash saving' ELSE 'saves cash' END
		AS status,
	tpu_id IS NULL OR row_number() OVER (PARTITION BY tpu_id ORDER BY monthly_saving DESC NULLS LAST, rule COLLATE "C") = 1
		AS is_main,
	evidence, action, tpu_id
FROM tco_internal.open_finding;
COMMENT ON VIEW tco.report_finding IS 'the open findings by money, as of the last refresh';
COMMENT ON COLUMN tco.report_finding.rank IS '1 for the largest saving in its currency';
COMMENT ON COLUMN tco.report_finding.rule IS 'which kind of waste it is';
COMMENT ON COLUMN tco.report_finding.name IS 'of the TPU, commitment or reservation';
COMMENT ON COLUMN tco.report_finding.project IS 'where it is';
COMMENT ON COLUMN tco.report_finding.zone IS 'where it is';
COMMENT ON COLUMN tco.report_finding.since IS 'when the waste began';
COMMENT ON COLUMN tco.report_finding.cost_so_far IS 'since then';
COMMENT ON COLUMN tco.report_finding.monthly_saving IS 'the cash that acting would save in 730 hours';
COMMENT ON COLUMN tco.report_finding.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_finding.status IS 'saves cash, no cash saving, or unknown';
COMMENT ON COLUMN tco.report_finding.is_main IS
	'the finding of its TPU with the largest saving; add up only these';
COMMENT ON COLUMN tco.report_finding.evidence IS 'what was seen';
COMMENT ON COLUMN tco.report_finding.action IS 'the command that would stop it';
COMMENT ON COLUMN tco.report_finding.tpu_id IS 'the TPU in tco.tpu, if it is one';

CREATE VIEW tco.report_commitment AS
SELECT c.name, c.accelerator, c.region, c.chips, c.starts_at, c.ends_at,
	greatest(0, ceil(extract(epoch FROM c.ends_at - now()) / 86400)) AS days_left,
	CASE WHEN now() < c.starts_at THEN 'not started' WHEN now() >= c.ends_at THEN 'expired'
		WHEN c.ends_at - now() <= interval '90 days' THEN 'expiring' ELSE 'active' END AS status,
	chip_hours, trim_scale(chip_hours - coalesce(u.unused, 0)) AS used_chip_hours,
	tco_internal.ratio(chip_hours - coalesce(u.unused, 0), chip_hours) AS utilization,
	CASE WHEN chip_hours IS NOT NULL THEN trim_scale(coalesce(u.cost, 0)) END AS unused_cost, tco.currency(c.rate) AS currency
FROM tco.commitment c
CROSS JOIN LATERAL (
	-- The rollups hold unused hours only, so a commitment that they lack would look fully used.
	SELECT max(metered_until) FROM tco_internal.last_refresh
	WHERE md5(tco_internal.commitment_input(c))::uuid IN (SELECT digest FROM tco_internal.rollup_input)) r (metered_until)
LEFT JOIN (
	SELECT name, sum(unallocated_chip_hours) AS unused, sum(unallocated_cost) AS cost
	FROM tco_internal.daily_use WHERE kind = 'commitment' GROUP BY name) u USING (name),
LATERAL (SELECT CASE WHEN r.metered_until IS NOT NULL THEN tco_internal.ratio(
	c.chips * greatest(0, extract(epoch FROM least(c.ends_at, r.metered_until) - c.starts_at)), 3600) END) h (chip_hours);
COMMENT ON VIEW tco.report_commitment IS 'each commitment''s use so far, and its expiry';
COMMENT ON COLUMN tco.report_commitment.name IS 'of the commitment';
COMMENT ON COLUMN tco.report_commitment.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.report_commitment.region IS 'where it holds';
COMMENT ON COLUMN tco.report_commitment.chips IS 'how many';
COMMENT ON COLUMN tco.report_commitment.starts_at IS 'when it begins';
COMMENT ON COLUMN tco.report_commitment.ends_at IS 'when it expires';
COMMENT ON COLUMN tco.report_commitment.days_left IS 'until then';
COMMENT ON COLUMN tco.report_commitment.status IS 'not started, active, expiring within 90 days, or expired';
COMMENT ON COLUMN tco.report_commitment.chip_hours IS 'committed so far; NULL from an edit until the next refresh';
COMMENT ON COLUMN tco.report_commitment.used_chip_hours IS 'the part that TPUs ran on';
COMMENT ON COLUMN tco.report_commitment.utilization IS 'used_chip_hours over chip_hours';
COMMENT ON COLUMN tco.report_commitment.unused_cost IS 'the cost of the rest';
COMMENT ON COLUMN tco.report_commitment.currency IS 'of the cost';

CREATE VIEW tco.report_commitment_use AS
SELECT day, accelerator, region, trim_scale(used + unused) AS committed_chip_hours, trim_scale(used) AS used_chip_hours,
	trim_scale(coverable) AS coverable_chip_hours, tco_internal.ratio(used, used + unused) AS utilization,
	tco_internal.ratio(used, coverable) AS coverage, trim_scale(unused_cost) AS unused_cost, currency
FROM (
	SELECT day, accelerator, region, coalesce(sum(committed_chip_hours) FILTER (WHERE kind = 'tpu'), 0) AS used,
		sum(unallocated_chip_hours) AS unused, sum(coverable_chip_hours) AS coverable,
		coalesce(sum(unallocated_cost), 0) AS unused_cost, min(currency) FILTER (WHERE committed_chip_hours > 0) AS currency
	FROM tco_internal.daily_use
	WHERE kind <> 'owned' AND (committed_chip_hours > 0 OR coverable_chip_hours > 0)
	GROUP BY day, accelerator, region) u;
COMMENT ON VIEW tco.report_commitment_use IS 'how much of the commitments was used each day, and how much use they covered';
COMMENT ON COLUMN tco.report_commitment_use.day IS 'the UTC day';
COMMENT ON COLUMN tco.report_commitment_use.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.report_commitment_use.region IS 'where';
COMMENT ON COLUMN tco.report_commitment_use.committed_chip_hours IS 'paid for by commitments';
COMMENT ON COLUMN tco.report_commitment_use.used_chip_hours IS 'the part that TPUs ran on';
COMMENT ON COLUMN tco.report_commitment_use.coverable_chip_hours IS 'run on plans that a commitment can cover';
COMMENT ON COLUMN tco.report_commitment_use.utilization IS
	'used_chip_hours over committed_chip_hours; NULL without a commitment';
COMMENT ON COLUMN tco.report_commitment_use.coverage IS
	'used_chip_hours over coverable_chip_hours; NULL if nothing ran';
COMMENT ON COLUMN tco.report_commitment_use.unused_cost IS 'the cost of the committed hours that were not used';
COMMENT ON COLUMN tco.report_commitment_use.currency IS 'of that cost; NULL without a commitment';

CREATE VIEW tco_internal.cluster_rent AS
WITH rent AS MATERIALIZED (
	SELECT * FROM tco.offers(tco.catalog())
	WHERE plan = 'on_demand' AND tstzrange(valid_from, valid_to) @> now() AND tco.amount(price) > 0
)
SELECT c.*, r.price AS rent, r.provider AS rent_provider
FROM tco_internal.cluster_facts c
LEFT JOIN LATERAL (
	SELECT * FROM rent WHERE accelerator = c.accelerator AND tco.currency(price) = c.currency
	ORDER BY price, provider LIMIT 1) r ON true
WHERE coalesce(c.retired_on > tco_internal.utc_day(now()), true);
COMMENT ON VIEW tco_internal.cluster_rent IS 'each cluster that is not retired, with the lowest on-demand rent of its chip';

CREATE VIEW tco.report_cluster AS
SELECT c.name AS cluster, c.accelerator, c.chips, u.utilization,
	CASE WHEN m.utilization IS NOT NULL THEN 'measured' WHEN u.utilization IS NOT NULL THEN 'assumed' ELSE 'unknown' END
		AS utilization_basis,
	own AS own_per_used_hour, tco.amount(c.rent) AS rent_per_used_hour, c.rent_provider,
	nullif(tco.breakeven_utilization(c.definition, c.rent), 'Infinity') AS breakeven_utilization,
	CASE WHEN c.rent IS NULL THEN 'no rent known' WHEN u.utilization IS NULL THEN 'no utilization known'
		WHEN own < tco.amount(c.rent) THEN 'own' WHEN own = tco.amount(c.rent) THEN 'tie' ELSE 'rent' END AS winner,
	c.currency
FROM tco_internal.cluster_rent c
LEFT JOIN (
	SELECT name, tco_internal.ratio(sum(busy_chip_hours),
		sum(busy_chip_hours + idle_chip_hours + unallocated_chip_hours + down_chip_hours)) AS utilization
	FROM tco_internal.daily_use
	WHERE kind = 'owned' AND day >= tco_internal.utc_day(now()) - 30
	GROUP BY name
	HAVING sum(busy_chip_hours + idle_chip_hours) > 0 OR sum(unknown_chip_hours) = 0) m USING (name),
coalesce(m.utilization, (c.definition::jsonb ->> 'utilization')::numeric) u (utilization),
tco.per_gpu_hour(c.definition, nullif(u.utilization, 0)) own;
COMMENT ON VIEW tco.report_cluster IS 'each cluster against the lowest on-demand rent, which is paid for used hours only';
COMMENT ON COLUMN tco.report_cluster.cluster IS 'its name';
COMMENT ON COLUMN tco.report_cluster.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.report_cluster.chips IS 'how many';
COMMENT ON COLUMN tco.report_cluster.utilization IS
	'busy hours over measured hours in the last 30 days, or else the cluster''s own figure';
COMMENT ON COLUMN tco.report_cluster.utilization_basis IS 'measured, assumed or unknown';
COMMENT ON COLUMN tco.report_cluster.own_per_used_hour IS 'at that utilization; NULL if it is 0 or unknown';
COMMENT ON COLUMN tco.report_cluster.rent_per_used_hour IS 'the lowest on-demand price in tco.catalog() now';
COMMENT ON COLUMN tco.report_cluster.rent_provider IS 'who offers it';
COMMENT ON COLUMN tco.report_cluster.breakeven_utilization IS
	'above which owning wins; over 1 or NULL if it never does';
COMMENT ON COLUMN tco.report_cluster.winner IS 'own, rent, tie, no rent known, or no utilization known';
COMMENT ON COLUMN tco.report_cluster.currency IS 'of the costs';

CREATE VIEW tco.report_rent_curve AS
SELECT c.name AS cluster, c.accelerator, u.utilization, tco.per_gpu_hour(c.definition, u.utilization) AS own_per_used_hour,
	tco.amount(c.rent) AS rent_per_used_hour, c.currency
FROM tco_internal.cluster_rent c, (SELECT n * 0.05 FROM generate_series(2, 20) n) u (utilization);
COMMENT ON VIEW tco.report_rent_curve IS 'the cost of a used hour on each cluster, from 10% to 100% utilization';
COMMENT ON COLUMN tco.report_rent_curve.cluster IS 'its name';
COMMENT ON COLUMN tco.report_rent_curve.accelerator IS 'the kind of chip';
COMMENT ON COLUMN tco.report_rent_curve.utilization IS 'the share of hours used';
COMMENT ON COLUMN tco.report_rent_curve.own_per_used_hour IS 'at that utilization';
COMMENT ON COLUMN tco.report_rent_curve.rent_per_used_hour IS
	'the lowest on-demand price in tco.catalog() now; NULL if there is none';
COMMENT ON COLUMN tco.report_rent_curve.currency IS 'of the costs';

CREATE VIEW tco.report_depreciation AS
SELECT c.name AS cluster, month, a.depreciation, a.interest, a.running_cost, a.book_value, c.currency,
	month < tco_internal.month_of(tco_internal.utc_day(now())) AS is_month_over
FROM tco_internal.cluster_facts c,
LATERAL (
	SELECT least(c.retired_on, greatest(max(c.in_service + (line ->> 'life')::interval)::date, tco_internal.utc_day(now()) + 1))
	FROM jsonb_path_query(c.definition::jsonb, '$.capex[*]') line) l (finish),
tco_internal.months_between(c.in_service, l.finish) month,
tco_internal.cluster_accrual(c.definition, month, least((month + interval '1 month')::date, c.retired_on)) a;
COMMENT ON VIEW tco.report_depreciation IS 'each owned cluster''s depreciation and book value by month, to the end of its life';
COMMENT ON COLUMN tco.report_depreciation.cluster IS 'its name';
COMMENT ON COLUMN tco.report_depreciation.month IS 'the first day of a calendar month';
COMMENT ON COLUMN tco.report_depreciation.depreciation IS 'in that month';
COMMENT ON COLUMN tco.report_depreciation.interest IS 'the cost of capital of its annuity lines';
COMMENT ON COLUMN tco.report_depreciation.running_cost IS 'its opex and power';
COMMENT ON COLUMN tco.report_depreciation.book_value IS 'at the end of the month, or when it was retired';
COMMENT ON COLUMN tco.report_depreciation.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_depreciation.is_month_over IS
	'false for this month and later ones, which are the plan';

-- Report views on how far the others can be trusted.

CREATE VIEW tco.report_reconciliation AS
SELECT * FROM tco_internal.daily_reconciliation;
COMMENT ON VIEW tco.report_reconciliation IS 'tco.reconciliation as of the last refresh: Google''s bill against the TPU meter';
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

CREATE VIEW tco.report_trust AS
SELECT month, trim_scale(sum(cost)) AS cost,
	trim_scale(sum(CASE basis WHEN 'bill' THEN cost ELSE cost * 0 END)) AS billed_cost,
	trim_scale(sum(CASE basis WHEN 'meter' THEN cost ELSE cost * 0 END)) AS estimated_cost,
	trim_scale(sum(stale_cost)) AS stale_cost, trim_scale(sum(assumed_cost)) AS assumed_cost,
	trim_scale(sum(unmeasured_cost)) AS unmeasured_cost, currency,
	trim_scale(sum(unpriced_chip_hours)) AS unpriced_chip_hours, sum(unsized_hours) AS unsized_hours
FROM tco_internal.daily_rate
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

CREATE VIEW tco.report_freshness AS
SELECT source, updated_at, round(extract(epoch FROM now() - updated_at) / 3600, 1) AS age_hours,
	CASE WHEN updated_at IS NULL THEN 'never' WHEN behind OR updated_at < now() - allowed THEN 'stale' ELSE 'fresh' END AS status
FROM (
	SELECT 'reports', (SELECT finished_at FROM tco_internal.last_refresh), interval '2 hours',
		(SELECT count(*) > 1 FROM tco_internal.stale_day)
	WHERE EXISTS (SELECT FROM tco_internal.current_input WHERE has_rows AND NOT isempty(during))
	UNION ALL
	SELECT 'TPUs in ' || s.scope, (
			SELECT r.finished_at FROM tco.ingest_run r
			WHERE r.scope = s.scope AND r.status = 'ok' ORDER BY r.pass_at DESC LIMIT 1),
		'2 hours', false
	FROM tco.gcp_scope s
	UNION ALL
	SELECT 'fetched prices', max(position), '48 hours', false
	FROM tco_internal.gcp_cursor WHERE step = 'prices' HAVING EXISTS (SELECT FROM tco.gcp_scope)
	UNION ALL
	SELECT 'bill ' || l.source, least(max(p.last_end), max(l.loaded_at)), '72 hours', false
	FROM tco_internal.billing_load l JOIN tco_internal.billing_part p USING (load_id)
	WHERE p.deleted_rows < p.rows AND l.removed_at IS NULL
	GROUP BY l.source
	UNION ALL
	SELECT 'cluster use', max(hour) + interval '1 hour', '48 hours', false FROM tco.cluster_use HAVING max(hour) IS NOT NULL
) s (source, updated_at, allowed, behind);
COMMENT ON VIEW tco.report_freshness IS 'how old each source of the reports is';
COMMENT ON COLUMN tco.report_freshness.source IS
	'the reports themselves, a scope, the fetched prices, a bill, or cluster use';
COMMENT ON COLUMN tco.report_freshness.updated_at IS 'the time up to which it has data';
COMMENT ON COLUMN tco.report_freshness.age_hours IS 'how long ago that is';
COMMENT ON COLUMN tco.report_freshness.status IS
	'fresh, never, or stale: after 2 hours for reports and TPUs, 72 for a bill, else 48';

-- Closing a month, and the showback that keeps closed months as they were.

CREATE TABLE tco_internal.closed_month (
	month date PRIMARY KEY,
	closed_at timestamptz NOT NULL,
	closed_by text NOT NULL,
	idle text NOT NULL,
	shared text NOT NULL,
	catalog tco.price_catalog NOT NULL,
	clusters jsonb NOT NULL,
	commitments jsonb NOT NULL,
	team_rules jsonb NOT NULL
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
	policy text NOT NULL
);
COMMENT ON TABLE tco_internal.closed_entry IS 'the frozen showback of closed months, with the adjustments booked in them';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.closed_entry', '');
ALTER TABLE tco_internal.closed_entry REPLICA IDENTITY FULL;

CREATE VIEW tco.closed_month AS
SELECT month, closed_at, closed_by, catalog, clusters, commitments, team_rules FROM tco_internal.closed_month;
COMMENT ON VIEW tco.closed_month IS 'each closed month, with what its showback was computed from';
COMMENT ON COLUMN tco.closed_month.month IS 'its first day';
COMMENT ON COLUMN tco.closed_month.closed_at IS 'when it was closed';
COMMENT ON COLUMN tco.closed_month.closed_by IS 'the role that closed it';
COMMENT ON COLUMN tco.closed_month.catalog IS 'tco.catalog() at that time';
COMMENT ON COLUMN tco.closed_month.clusters IS 'the rows of tco.named_cluster';
COMMENT ON COLUMN tco.closed_month.commitments IS 'the rows of tco.commitment';
COMMENT ON COLUMN tco.closed_month.team_rules IS 'the rows of tco.team_rule';

-- A closed month keeps its policy: choosing another one later is no correction.
CREATE VIEW tco_internal.live_showback AS
SELECT c.*
FROM (
	SELECT month, currency, array_agg((team, cost, idle_cost, unpriced, unsized)::tco_internal.team_total) AS totals
	FROM (
		SELECT month, currency, team, sum(cost) AS cost, sum(idle_cost) AS idle_cost, sum(unpriced_chip_hours) AS unpriced,
			sum(unsized_hours) AS unsized
		FROM tco_internal.daily_cost
		GROUP BY month, currency, team) t
	GROUP BY month, currency
) m
LEFT JOIN tco_internal.closed_month closed USING (month)
CROSS JOIN tco_internal.current_policy p
CROSS JOIN tco_internal.apply_policy(
	month, m.currency, m.totals, coalesce(closed.idle, p.idle), coalesce(closed.shared, p.shared)) c;
COMMENT ON VIEW tco_internal.live_showback IS 'every month''s showback as it would be computed now';

-- What is true now less what is booked: an open month's whole cost, or a closed one's corrections.
CREATE VIEW tco_internal.open_entry AS
SELECT CASE WHEN c.month IS NULL THEN e.for_month
		ELSE (SELECT (max(month) + interval '1 month')::date FROM tco_internal.closed_month) END AS month,
	e.*
FROM (
	SELECT for_month, team, sum(sign * direct_cost) AS direct_cost, sum(sign * idle_cost) AS idle_cost,
		sum(sign * shared_cost) AS shared_cost, sum(sign * cost) AS cost, currency,
		sum(sign * unpriced_chip_hours) AS unpriced_chip_hours, sum(sign * unsized_hours) AS unsized_hours, min(policy) AS policy
	FROM (
		SELECT 1 AS sign, month AS for_month, team, direct_cost, idle_cost, shared_cost, cost, currency,
			unpriced_chip_hours, unsized_hours, policy
		FROM tco_internal.live_showback
		UNION ALL
		SELECT -1, for_month, team, direct_cost, idle_cost, shared_cost, cost, currency,
			unpriced_chip_hours, unsized_hours, policy
		FROM tco_internal.closed_entry) s
	GROUP BY for_month, team, currency
) e
LEFT JOIN tco_internal.closed_month c ON c.month = e.for_month
WHERE direct_cost <> 0 OR idle_cost <> 0 OR shared_cost <> 0 OR unpriced_chip_hours <> 0 OR unsized_hours <> 0;
COMMENT ON VIEW tco_internal.open_entry IS 'the showback that is not frozen yet';

CREATE VIEW tco.report_showback AS
SELECT month, team, CASE WHEN for_month = month THEN 'charge' ELSE 'adjustment' END AS entry, for_month,
	direct_cost, idle_cost, shared_cost, cost, currency, unpriced_chip_hours, unsized_hours, policy, is_closed
FROM (
	SELECT *, true AS is_closed FROM tco_internal.closed_entry
	UNION ALL
	SELECT *, false FROM tco_internal.open_entry) e;
COMMENT ON VIEW tco.report_showback IS 'cost by team and month, to the cent; closed months never change';
COMMENT ON COLUMN tco.report_showback.month IS 'the first day of the month that it is booked in';
COMMENT ON COLUMN tco.report_showback.team IS 'a team, (unowned), (idle) or (shared)';
COMMENT ON COLUMN tco.report_showback.entry IS 'charge, or adjustment for a correction to a closed month';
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

CREATE FUNCTION tco.close_month(month date) RETURNS SETOF tco.report_showback
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' SET intervalstyle = postgres SET jit = off AS $$
#variable_conflict use_variable
BEGIN
	IF NOT isfinite(month) OR month <> tco_internal.month_of(month) THEN
		PERFORM tco_internal.refuse('month', 'the first day of a month', month::text, 'Write it as in 2026-01-01.');
	ELSIF month + interval '1 month' > now() THEN
		PERFORM tco_internal.refuse('month', 'one that has ended', month::text, 'Months end at midnight UTC.');
	END IF;

	-- The definitions that are kept must be the ones that the rollups are computed from. They are
	-- locked first, as they are by a transaction that edits one and then refreshes.
	LOCK TABLE tco.offer, tco.named_cluster, tco.commitment, tco.team_rule, tco.showback_policy IN SHARE MODE;
	LOCK TABLE tco_internal.stale_day IN EXCLUSIVE MODE;
	IF EXISTS (SELECT FROM tco_internal.closed_month c WHERE c.month = month) THEN
		RAISE object_not_in_prerequisite_state USING MESSAGE = format('month %s is closed already', to_char(month, 'YYYY-MM')),
			HINT = 'Corrections to it appear in tco.report_showback as adjustments.';
	END IF;
	WHILE NOT tco_internal.refresh_step(false) LOOP
	END LOOP;

	INSERT INTO tco_internal.closed_entry SELECT * FROM tco_internal.open_entry e WHERE e.month = month;
	INSERT INTO tco_internal.closed_month
	SELECT month, now(), session_user, p.idle, p.shared, tco.catalog(),
		(SELECT coalesce(jsonb_agg(to_jsonb(c) || jsonb_build_object('definition', c.definition::jsonb) ORDER BY c.name), '[]')
			FROM tco.named_cluster c),
		(SELECT coalesce(jsonb_agg(c ORDER BY c.name), '[]') FROM tco.commitment c),
		(SELECT coalesce(jsonb_agg(r ORDER BY r.priority), '[]') FROM tco.team_rule r)
	FROM tco_internal.current_policy p;

	RETURN QUERY SELECT * FROM tco.report_showback r WHERE r.month = month AND r.is_closed ORDER BY r.currency, r.for_month, r.team;
END
$$;
COMMENT ON FUNCTION tco.close_month(date) IS 'freeze a month''s showback for good, and return it';

-- Reports as CSV.

CREATE FUNCTION tco.to_csv(query text) RETURNS SETOF text
	AS 'MODULE_PATHNAME', 'tco_to_csv' LANGUAGE C STABLE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION tco.to_csv(text) IS 'the lines of a query''s result as CSV in which no text can be a formula';

/*
 * Readers and operators.
 *
 * Who they are is kept in the privileges of two marks, not in a table. So the list follows a renamed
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
	SELECT 'operator', proowner, proacl FROM pg_catalog.pg_proc
	WHERE proname = 'operator_mark' AND pronamespace = (SELECT oid FROM pg_catalog.pg_namespace WHERE nspname = 'tco_internal')
) m (access, owner, acl), aclexplode(m.acl) a
JOIN pg_catalog.pg_roles r ON r.oid = a.grantee
WHERE a.grantee <> m.owner AND a.privilege_type IN ('SELECT', 'EXECUTE')
GROUP BY r.rolname;
COMMENT ON VIEW tco.grantee IS 'the roles that have been given access';
COMMENT ON COLUMN tco.grantee.role IS 'its name';
COMMENT ON COLUMN tco.grantee.access IS 'reader or operator';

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
SELECT 'reader' AS access, 'SELECT' AS privileges, object FROM relation
UNION ALL
SELECT 'operator', CASE relkind WHEN 'S' THEN 'USAGE' ELSE 'INSERT, UPDATE, DELETE' END, object
FROM relation
WHERE relkind <> 'v' AND (nspname = 'tco' OR starts_with(relname, 'billing_') OR relname = 'changed_day')
UNION ALL
SELECT 'operator', 'EXECUTE', 'ROUTINE ' || (pg_catalog.pg_identify_object(m.classid, m.objid, 0)).identity
FROM member m
JOIN pg_catalog.pg_proc p ON p.oid = m.objid AND m.classid = 'pg_catalog.pg_proc'::regclass
WHERE NOT has_function_privilege('public', p.oid, 'EXECUTE') AND p.prorettype <> 'pg_catalog.trigger'::regtype
	AND p.proname NOT IN ('grant_reader', 'grant_operator', 'revoke_access', 'extend_access', 'set_access', 'reset_access');
COMMENT ON VIEW tco_internal.privilege IS 'what each kind of access is made of; an operator is a reader too';

CREATE FUNCTION tco_internal.set_access(role_name text, level text) RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	p record;
BEGIN
	-- Even in quotes, GRANT would take "public" for everyone.
	IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname::text = role_name) THEN
		RAISE undefined_object USING MESSAGE = format('role "%s" does not exist', role_name),
			HINT = 'Create it first with CREATE ROLE. The name is matched exactly, without quotes.';
	ELSIF EXISTS (SELECT FROM pg_extension e JOIN pg_roles r ON r.oid = e.extowner WHERE extname = 'tco' AND rolname = role_name) THEN
		PERFORM tco_internal.refuse('role', 'another than the owner of tco', role_name, 'The owner has all access.');
	END IF;
	FOR p IN SELECT * FROM tco_internal.privilege LOOP
		EXECUTE format(CASE WHEN level IN (p.access, 'operator') THEN 'GRANT %s ON %s TO %I' ELSE 'REVOKE %s ON %s FROM %I' END,
			p.privileges, p.object, role_name);
	END LOOP;
END
$$;
COMMENT ON FUNCTION tco_internal.set_access(text, text) IS 'make a role exactly a reader, an operator, or neither';

CREATE FUNCTION tco.grant_reader(role text) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE RETURN tco_internal.set_access(role, 'reader');
COMMENT ON FUNCTION tco.grant_reader(text) IS 'let a role read all cost data, and change nothing';

CREATE FUNCTION tco.grant_operator(role text) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE RETURN tco_internal.set_access(role, 'operator');
COMMENT ON FUNCTION tco.grant_operator(text) IS 'let a role also edit, load, ingest, refresh and close';

CREATE FUNCTION tco.revoke_access(role text) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE RETURN tco_internal.set_access(role, 'none');
COMMENT ON FUNCTION tco.revoke_access(text) IS 'take back what grant_reader() or grant_operator() gave';

CREATE FUNCTION tco.extend_access() RETURNS SETOF tco.grantee
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT tco_internal.set_access(role, access) FROM tco.grantee;
	SELECT * FROM tco.grantee ORDER BY role;
END;
COMMENT ON FUNCTION tco.extend_access() IS 'give every reader and operator the objects that an update has added';

/*
 * What everyone may do: use the types, call the routines that neither write nor run as the owner,
 * and read the shipped data. This part comes last, and covers every object.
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
			CASE WHEN provolatile <> 'v' AND NOT prosecdef THEN 'EXECUTE' END
		FROM pg_proc WHERE proacl IS NOT NULL OR provolatile = 'v' OR prosecdef
		UNION ALL
		SELECT tableoid, oid, 'TYPE', typowner, typacl, 'USAGE' FROM pg_type WHERE typacl IS NOT NULL
		UNION ALL
		SELECT tableoid, oid, 'SCHEMA', nspowner, nspacl, 'USAGE' FROM pg_namespace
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

GRANT USAGE ON SCHEMA tco TO PUBLIC;

-- From PostgreSQL 17, what the server makes along with a type is not listed as a member.
SELECT tco_internal.reset_access(classid, objid)
FROM pg_catalog.pg_depend
WHERE refclassid = 'pg_catalog.pg_extension'::regclass AND deptype = 'e'
		AND refobjid = (SELECT oid FROM pg_catalog.pg_extension WHERE extname = 'tco')
	OR refclassid = 'pg_catalog.pg_namespace'::regclass AND refobjid = 'tco_internal'::regnamespace
GROUP BY classid, objid;

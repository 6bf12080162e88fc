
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

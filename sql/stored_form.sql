\i test/fixtures/regress.psql
-- The bytes on disk and on the wire, which every later release must still read.
-- They are worked out from the layouts in price.h, catalog.h and cluster_io.c, for a little-endian machine.
BEGIN;

-- byteasend() returns its argument as it is, less the length word, whatever type it is declared with.
CREATE FUNCTION pg_temp.stored(anyelement) RETURNS bytea LANGUAGE internal STRICT AS 'byteasend';
CREATE FUNCTION pg_temp.read_as(bytea, anyelement) RETURNS anyelement LANGUAGE internal AS 'byteasend';

-- Whether a value is written as these bytes and read from them, and the same for its binary form.
CREATE FUNCTION pg_temp.pinned(value anyelement, golden text, printed text,
	OUT written boolean, OUT read boolean, OUT sent boolean, OUT received boolean)
LANGUAGE plpgsql AS $$
DECLARE
	bytes bytea := decode(regexp_replace(golden, '#[^\n]*', '', 'g'), 'hex');
	wire bytea := '\x01' || convert_to(printed, 'UTF8');
	file text := current_setting('data_directory') || '/stored_form.copy';
	holder oid := lo_from_bytea(0, '\x5047434f50590aff0d0a00 00000000 00000000 0001'
		|| int4send(length(wire)) || wire || '\xffff');
BEGIN
	written := pg_temp.stored(value) = bytes;
	read := pg_temp.read_as(bytes, value)::text = printed;
	sent := substr(record_send(ROW(value)), 13) = wire;
	PERFORM lo_export(holder, file);
	EXECUTE format('CREATE TEMP TABLE one (v %s); COPY one FROM %L (FORMAT binary)', pg_typeof(value), file);
	EXECUTE 'SELECT pg_temp.stored(v) = $1 FROM one' INTO received USING bytes;
	DROP TABLE one;
END
$$;

-- A numeric is its length times 4; 0x8000 + 128 x scale + weight in 7 bits; and digits in base 10000.
SELECT printed, p.*
FROM (VALUES
	('1.20 USD/chip-hour', '01 00 0000 55534400  28000000 0081 0100 d007'),
	('0 EUR/hour', '01 01 0000 45555200  18000000 0080'),
	('12345678 JPY/year', '01 04 0000 4a505900  28000000 0180 d204 2e16'),
	('0.00005 USD/token', '01 07 0000 55534400  20000000 fe82 8813')
) AS v (printed, golden), pg_temp.pinned(printed::tco.price, golden, printed) p;

-- The number of each unit.
SELECT unit, get_byte(pg_temp.stored(tco.make_price(1, 'USD', unit)), 1) = number - 1 AS pinned
FROM unnest('{chip-hour,hour,day,month,year,kWh,MWh,token,1K tokens,1M tokens}'::text[])
	WITH ORDINALITY AS u (unit, number);

-- Hash indexes and hash partitions on disk rest on this: the server's hashes of the three parts, XORed.
CREATE FUNCTION pg_temp.hash_bytes(bytea, bigint) RETURNS bigint LANGUAGE internal AS 'hashvarlenaextended';
SELECT seed, tco_internal.price_hash_extended('1.20 USD/month', seed) = hash AS extended,
	CASE seed WHEN 0 THEN tco_internal.price_hash('1.20 USD/month') = hash::bit(32)::int END AS plain
FROM unnest('{0,8816678312871386365}'::bigint[]) seed,
	int8xor(hash_numeric_extended(1.2, seed) # pg_temp.hash_bytes('\x55534400', seed), hashint4extended(3, seed)) hash;

-- Offers are sorted, keys are folded and shared, and the digest is the start of the SHA-256 of the rest.
SELECT p.*
FROM (VALUES ('
	02000000                              # two offers of 40 bytes, from offset 32
	0000000000000080 0060d71d14000000     # from -infinity to 86,400,000,000 microseconds after 2000 began
	70000000 74000000 76000000 7b000000   # keys at 112, 116, 118 and 123
	84000000 80000000                     # price at 132, source at 128
	0060d71d14000000 ffffffffffffff7f     # from then to infinity
	70000000 74000000 76000000 7b000000   # the same keys
	9c000000 00000000                     # price at 156, no source
	67637000 2a00 6831303000 73706f7400   # gcp, *, h100, spot
	5300 0000                             # S, and padding
	58000000 01000000 55534400 28000000 0081 0100 d007 0000   # 1.20 USD/chip-hour in 22 bytes, and padding
	48000000 01000000 55534400 18000000 0080                  # 0 USD/chip-hour in 18 bytes')) AS v (rest),
	substr(sha256(decode(regexp_replace(rest, '#[^\n]*', '', 'g'), 'hex')), 1, 20) AS digest,
	pg_temp.pinned(
		'[{"provider": "GCP", "region": "*", "accelerator": "H100", "plan": "spot", "price": "$0/gpu-hr",
			"valid_from": "2000-01-02"},
		{"provider": "gcp", "region": "*", "accelerator": "h100", "plan": "Spot", "price": "$1.20/gpu-hr",
			"valid_to": "2000-01-02", "source": "S"}]'::tco.price_catalog,
		'01 000000' || encode(digest, 'hex') || rest,
		'[{"provider": "gcp", "region": "*", "accelerator": "h100", "plan": "spot", "price": "1.20 USD/chip-hour", '
		'"valid_to": "2000-01-02T00:00:00Z", "source": "S"}, '
		'{"provider": "gcp", "region": "*", "accelerator": "h100", "plan": "spot", "price": "0 USD/chip-hour", '
		'"valid_from": "2000-01-02T00:00:00Z"}]') p;

-- The digest of an empty catalog is that of four zero bytes.
SELECT * FROM pg_temp.pinned('[]'::tco.price_catalog,
	'01 000000' || left(encode(sha256('\x00000000'), 'hex'), 40) || '00000000', '[]');

-- A cluster is the server's jsonb, without defaults filled in.
SELECT * FROM pg_temp.pinned('{"accelerator": "h100", "count": 8}'::tco.cluster, '
	01 000000
	d0000000 02000020                     # 52 bytes; an object of two pairs
	05000080 0b000000 08000010 04000000   # keys of 5 and 11 bytes, a numeric of 8, a string of 4
	636f756e74 616363656c657261746f72     # count, accelerator
	20000000 0080 0800 68313030           # 8, h100',
	'{"count": 8, "accelerator": "h100"}');

-- Alignment decides where a value lies in a row. A new base type needs its bytes above; role_id has those of an oid.
SELECT typname, typlen, typalign
FROM pg_catalog.pg_type
WHERE typnamespace IN ('tco'::regnamespace, 'tco_internal'::regnamespace) AND typtype = 'b' AND typelem = 0
ORDER BY typname;

-- A later format is refused, not misread.
SELECT pg_temp.errors_of(
	$$pg_temp.read_as('\x02 00 0000 55534400 18000000 0080', NULL::tco.price)::text$$,
	$$pg_temp.read_as(set_byte(pg_temp.stored('[]'::tco.price_catalog), 0, 2), NULL::tco.price_catalog)::text$$,
	$$pg_temp.read_as('\x02 000000 20000000 00000020', NULL::tco.cluster)::text$$);

ROLLBACK;

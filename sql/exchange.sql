\i test/fixtures/load.psql

-- Exchange rates: converting with them, and loading them. All rates here are made up.
INSERT INTO tco.exchange_rate VALUES
	('2026-03-02', 'eur', 'usd', 1.25), ('2026-03-06', 'EUR', 'USD', 1.5), ('2026-03-02', 'EUR', 'GBP', 0.75), ('2026-03-01', 'AED', 'USD', 0.25);

SELECT story, expected, tco.exchange(amount, source, target, day::date) FROM (VALUES
	('direct', 125, 100, 'EUR', 'USD', '2026-03-02'),
	('before the first rate', NULL, 100, 'EUR', 'USD', '2026-03-01'),
	('the next rate', 150, 100, 'eur', 'Usd', '2026-03-06'),
	('a Sunday', 150, 100, 'EUR', 'USD', '2026-03-08'),
	('35 days old', 150, 100, 'EUR', 'USD', '2026-04-10'),
	('36 days old', NULL, 100, 'EUR', 'USD', '2026-04-11'),
	('inverse', -66.666666666667, -100, 'USD', 'EUR', '2026-03-06'),
	('cross, rounded once', 2e20, 1e20, 'GBP', 'USD', '2026-03-06'),
	('three links', 15, 100, 'AED', 'GBP', '2026-03-02'),
	('half goes away from zero', -0.000000000001, -0.000000000002, 'AED', 'USD', '2026-03-02'),
	('no route', NULL, 100, 'CHF', 'USD', '2026-03-02'),
	('itself', 100, 100, 'CHF', 'CHF', '1900-01-01')
) t (story, expected, amount, source, target, day);

-- A pair's own rate beats a cross rate, and its newer direction wins. On the same day, each direction has its own.
SAVEPOINT more;
INSERT INTO tco.exchange_rate VALUES ('2026-03-01', 'GBP', 'USD', 3), ('2026-03-06', 'USD', 'EUR', 0.6), ('2026-03-09', 'USD', 'EUR', 0.5);
SELECT tco.exchange(1, 'USD', 'GBP', '2026-03-09') AS "0.333333333333", tco.exchange(1, 'EUR', 'USD', '2026-03-09') AS "2",
	tco.exchange(1, 'EUR', 'USD', '2026-03-06') AS "1.5", tco.exchange(1, 'USD', 'EUR', '2026-03-06') AS "0.6";
ROLLBACK TO more;

-- One call site sees each change, and each change that is undone.
CREATE FUNCTION pg_temp.rates_seen() RETURNS SETOF numeric LANGUAGE plpgsql AS $$
BEGIN
	FOR n IN 2..5 LOOP
		BEGIN
			UPDATE tco.exchange_rate SET rate = n WHERE n < 5;
			RETURN NEXT tco.exchange(1, 'EUR', 'USD', '2026-03-02');
			PERFORM 1 / (4 - n);
		EXCEPTION WHEN division_by_zero THEN
			RETURN NEXT tco.exchange(1, 'EUR', 'USD', '2026-03-02');
		END;
	END LOOP;
END $$;
SELECT array_agg(r) AS "{2,3,4,3,3}" FROM pg_temp.rates_seen() r;
ROLLBACK TO more;

SELECT pg_temp.errors_of($$tco.exchange('NaN', 'EUR', 'USD', '2026-03-02')$$, $$tco.exchange(1, 'euro', 'USD', '2026-03-02')$$,
	$$tco.exchange(1, 'EUR', 'USD', 'infinity')$$, $$tco.showback('2026-03-01', '2026-04-01', '{"currency": "$"}')$$);
SELECT pg_temp.error_of('INSERT INTO tco.exchange_rate VALUES ' || row) FROM unnest(ARRAY[
	$$('2026-01-01', 'EUR', 'USD', 0)$$, $$('2026-01-01', 'EUR', 'USD', 'NaN')$$, $$('2026-01-01', 'usd', 'USD', 1)$$,
	$$('infinity', 'EUR', 'USD', 1)$$, $$('2026-01-01', 'EURO', 'USD', 1)$$]) row;
SELECT pg_temp.error_of($$INSERT INTO tco.showback_policy (currency) VALUES ('dollars')$$);
CREATE ROLE regress_stranger;
SET ROLE regress_stranger;
SELECT pg_temp.errors_of($$tco.exchange(1, 'EUR', 'USD', '2026-03-02')$$);
RESET ROLE;

-- Each of these sheets says that from 2026-03-01 a euro is 1.25 dollars.
CREATE FUNCTION pg_temp.loaded(options jsonb, VARIADIC lines text[]) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
	DELETE FROM tco.exchange_rate;
	PERFORM tco.load_exchange_rates(pg_temp.file(VARIADIC lines), options);
	RETURN (SELECT string_agg(r::text, ' ' ORDER BY r) FROM tco.exchange_rate r);
END $$;
SELECT pg_temp.loaded('{}', 'on_date,from_currency,to_currency,rate', '2026-03-01,EUR,USD,1.25', '2026-03-01,eur,usd,1.25');
SELECT pg_temp.loaded('{}', 'Group rates', '', 'Month;Pair;Exchange rate', 'March 2026;EUR/USD;1,25');
SELECT pg_temp.loaded('{}', 'Date,Base,Quote,Units,Rate', '2026-03-01T00:00+01:00,EUR,USD,100,125');
SELECT pg_temp.loaded('{"to_currency": "usd"}', 'Period,Currency,Rate', '2026-03,EUR,1.25', '2026-03,USD,1');
SELECT pg_temp.loaded('{"to_currency": "USD"}', 'Month,Euro (EUR),GBP,Source', '03/2026,1.25,,bank');
SELECT pg_temp.loaded('{}', 'Month,From,To,Rate', 'Mar-26,EUR,USD,$1.25');
SELECT pg_temp.loaded('{"to_currency": "USD"}', 'Month;EUR', 'March-26;1,25 USD');
SELECT pg_temp.loaded('{}', 'Date,USD per EUR', '1 Mar 2026,1.25');
SELECT pg_temp.loaded('{}', 'Date,USD,RUB,', '2026-03-01,1.25,N/A,');
SELECT pg_temp.loaded('{}', 'Date, USD, ', '1 March 2026, 1.25, ');

SELECT * FROM tco.load_exchange_rates(pg_temp.file('date,EURUSD,Comment', '2026-03-01,1.3,x', '2026-03-02,1.4,'));
SELECT pg_temp.refusals(VARIADIC array_agg(format('tco.load_exchange_rates(pg_temp.file(%s))', lines))) FROM unnest(ARRAY[
	$$'date,from,to,rate', '2026-03-01,EUR,USD,1.1', '2026-03-01,EUR,USD,1.2'$$,
	$$'date,from,to,rate', '2026-03-01,EUR,USD,0'$$,
	$$'date,from,to,rate', '2026-03-01,EUR,,1.1'$$,
	$$'date,from,to,rate', '2026-03-01,USD,EUR,$1.08'$$,
	$$'date,from,to,rate', 'Mar-25,EUR,USD,1.1', 'Mar-26,EUR,USD,1.1'$$,
	$$'date,from,to,rate', '26-Mar,EUR,USD,1.1'$$,
	$$'date,from,to,rate', '03/04/2026,EUR,USD,1.1'$$,
	$$'date,from,to,rate', '2026-02-30,EUR,USD,1.1'$$,
	$$'date,currency,rate', '2026-03-01,EUR,1.1'$$,
	$$'date,EUR,GBP', '2026-03-01,1.1,1.3'$$,
	$$'date,dollar', '2026-03-01,1.1'$$,
	$$'<?xml version="1.0"?>'$$]) lines;
SELECT sum(rate) AS "2.7" FROM tco.exchange_rate;

-- A zip archive of the file "Date,USD / 2026-03-01,1.25", with its checksum before the data and after it.
CREATE TEMP TABLE zip AS SELECT decode(
	'UEsDBBQAAAAIAAAAIQCfxe6UGwAAABkAAAAFAAAAYS5jc3ZzSSxJ1QkNduEyMjAy0zUw1jUw1DHUMzLlAgBQSwECFAMUAAAACAAA'
	'ACEAn8XulBsAAAAZAAAABQAAAAAAAAAAAAAAgAEAAAAAYS5jc3ZQSwUGAAAAAAEAAQAzAAAAPgAAAAAA', 'base64') AS plain, decode(
	'UEsDBBQACAAIAAAAIQAAAAAAAAAAAAAAAAAFAAAAYS5jc3ZzSSxJ1QkNduEyMjAy0zUw1jUw1DHUMzLlAgBQSwcIn8XulBsAAAAZ'
	'AAAAUEsBAhQDFAAIAAgAAAAhAJ/F7pQbAAAAGQAAAAUAAAAAAAAAAAAAAIABAAAAAGEuY3N2UEsFBgAAAAABAAEAMwAAAE4AAAAA'
	'AA==', 'base64') AS streamed;
SELECT l.rates, l.changed_rates FROM zip, tco.load_exchange_rates(lo_from_bytea(0, plain)) l;
SELECT l.rates, l.changed_rates, tco.exchange(1, 'EUR', 'USD', '2026-03-01') AS "1.25" FROM zip, tco.load_exchange_rates(lo_from_bytea(0, streamed)) l;
SELECT pg_temp.refusals(VARIADIC array_agg(format('tco.load_exchange_rates(lo_from_bytea(0, %s)) FROM zip', bytes))) FROM unnest(ARRAY[
	'substr(plain, 1, 50)', 'set_byte(plain, 14, 0)', 'substr(plain, 1, 62) || plain', 'substr(plain, 1, 20)']) bytes;

-- Rates that look wrong, of the last two months. Francs pass parity, liras fall steadily, and crowns are entered both ways.
DELETE FROM tco.exchange_rate;
INSERT INTO tco.exchange_rate
SELECT tco_internal.utc_day(now()) - 15 * (5 - n)::integer, one, other, rate
FROM (VALUES
	('EUR', 'USD', '{1.08, 1.09, 0.92, 1.07, 1.08}'::numeric[]), ('GBP', 'USD', '{1.27, 1.28, 1.26, 1.25, 12.7}'),
	('USD', 'JPY', '{0.0066, 150, 151, 149, 150}'), ('USD', 'ARS', '{350, 360, 800, 810, 820}'),
	('USD', 'CAD', '{1.35, 1.36, NULL, 1.37, 1.35}'), ('CAD', 'USD', '{NULL, NULL, 1.36}'),
	('CHF', 'USD', '{0.97, 0.98, 1.02, 1.03, 0.99}'), ('USD', 'TRY', '{10, 12, 15, 18, 22}'),
	('USD', 'SEK', '{10, NULL, 10.2}'), ('SEK', 'USD', '{NULL, 0.1, 0.098, 0.099}')) p (one, other, rates), unnest(rates) WITH ORDINALITY r (rate, n)
WHERE rate IS NOT NULL;
SELECT left(item, 29) AS item, severity, problem FROM tco.report_health WHERE item LIKE 'exchange rate%' ORDER BY 1;
ROLLBACK;

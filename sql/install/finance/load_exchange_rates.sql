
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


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

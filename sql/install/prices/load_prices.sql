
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

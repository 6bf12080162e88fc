
-- Checks of arguments, for functions that are written in SQL.

CREATE FUNCTION tco_internal.option_text(options jsonb, keys text[], key text) RETURNS text
	AS 'MODULE_PATHNAME', 'tco_option_text' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.option_text(jsonb, text[], text) IS
	'the string under a key of options, which may have only the given keys';

CREATE FUNCTION tco_internal.choice(value text, name text, choices text[]) RETURNS text
	AS 'MODULE_PATHNAME', 'tco_choice' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.choice(text, text, text[]) IS
	'the choice that a value names, or an error that lists them';

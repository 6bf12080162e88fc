
-- Reports as CSV.

CREATE FUNCTION tco.to_csv(query text) RETURNS SETOF text
	AS 'MODULE_PATHNAME', 'tco_to_csv' LANGUAGE C STABLE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION tco.to_csv(text) IS 'the lines of a query''s result as CSV in which no text can be a formula; the times of FOCUS columns are in UTC, as FOCUS writes them';

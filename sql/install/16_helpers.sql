
-- UTC days and exact division, for the views. Each is inlined into its callers.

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

CREATE FUNCTION tco_internal.ratio(part numeric, whole numeric) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN trim_scale(round(div(part * 10000000000000, nullif(whole, 0)) * 0.0000000000001, 12));
COMMENT ON FUNCTION tco_internal.ratio(numeric, numeric) IS
	'part / whole, rounded once to 12 places; NULL if whole is 0';

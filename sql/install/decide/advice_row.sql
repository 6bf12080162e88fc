
-- What the two kinds of advice in report_advice share.

CREATE TYPE tco_internal.advice_row AS (
	kind text, name text, accelerator text, chips numeric, advice text, advised_chips numeric, due_on date, margin numeric,
	months numeric, currency text, utilization numeric, rent numeric, rent_basis text, rent_provider text, measured_days numeric,
	last_measured_on date, reason text, busy numeric, free numeric, taken_as_full numeric
);
COMMENT ON TYPE tco_internal.advice_row IS
	'a row of report_advice, with the mean chips that it works and has free, and the unmeasured ones that it takes to be full';

CREATE FUNCTION tco_internal.advice_since() RETURNS date
LANGUAGE sql STABLE PARALLEL SAFE
RETURN tco_internal.utc_day(now()) - 90;
COMMENT ON FUNCTION tco_internal.advice_since() IS 'the first day whose use and rent count for advice';

CREATE FUNCTION tco_internal.lack_of_use(hours numeric, last_day date) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
	WHEN NOT EXISTS (SELECT FROM tco_internal.rolled_day) THEN 'the reports have not been refreshed; call tco.refresh_reports()'
	WHEN hours = 0 THEN 'the reports have no measured use for it in the last 90 days'
	WHEN hours < 28 * 24 THEN format('its use is known for %s of the last 90 days, and advice needs 28', div(hours, 24))
	WHEN last_day < tco_internal.utc_day(now()) - 45
		THEN 'the reports have no measured use for it after ' || to_char(last_day::timestamp, 'YYYY-MM-DD') END;
COMMENT ON FUNCTION tco_internal.lack_of_use(numeric, date) IS 'why some measured hours are too few or too old for advice, or NULL';

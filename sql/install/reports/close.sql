
-- Closing a month, and opening it again.

CREATE FUNCTION tco_internal.months_to_book(month date) RETURNS SETOF date
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT months_to_book.month
	UNION
	SELECT c.month FROM tco_internal.closed_month c
	WHERE months_to_book.month = (SELECT max(l.month) + interval '1 month' FROM tco_internal.closed_month l)
	ORDER BY 1 DESC;
END;
COMMENT ON FUNCTION tco_internal.months_to_book(date) IS 'a month, and the closed months whose corrections it would book, newest first';

CREATE FUNCTION tco_internal.month_record(month date) RETURNS SETOF tco_internal.closed_month
LANGUAGE sql STABLE STRICT PARALLEL SAFE SET timezone = 'UTC' SET intervalstyle = postgres
BEGIN ATOMIC
	SELECT month, now(), session_user, p.idle, p.shared,
		CASE WHEN (SELECT count(*) FROM tco.offer WHERE lower(catalog COLLATE "C") IN ('default', 'fetched')) <= 100000
			THEN tco.catalog() ELSE tco_internal.estate_catalog() END,
		(SELECT coalesce(jsonb_agg(to_jsonb(c) || jsonb_build_object('definition', c.definition::jsonb, 'earlier', ARRAY(
				SELECT jsonb_build_object('to_date', e.to_date, 'definition', e.definition::jsonb)
				FROM tco_internal.earlier_cluster e WHERE e.name = c.name ORDER BY e.to_date)) ORDER BY c.name), '[]')
			FROM tco.named_cluster c),
		(SELECT coalesce(jsonb_agg(c ORDER BY c.name), '[]') FROM tco.commitment c),
		(SELECT coalesce(jsonb_agg(r ORDER BY r.priority), '[]') FROM tco.team_rule r),
		(SELECT coalesce(jsonb_agg(c ORDER BY c.name), '[]') FROM tco.cloud_cluster c),
		tco_private.reporting_currency()
	FROM tco_internal.current_policy p;
END;
COMMENT ON FUNCTION tco_internal.month_record(date) IS 'the row of tco.closed_month for a month that is closed now';

CREATE FUNCTION tco_internal.freeze_month(month date) RETURNS text
	AS 'MODULE_PATHNAME', 'tco_freeze_month' LANGUAGE C VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION tco_internal.freeze_month(date) IS
	'refresh a month and store its showback, under one snapshot; returns the months whose corrections it left';

CREATE FUNCTION tco_internal.check_month(month date) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN CASE WHEN isfinite(month) AND month = tco_internal.month_of(month) THEN true
	ELSE tco_internal.refuse('month', 'the first day of a month', month::text, 'Write it as in 2026-01-01.') END;
COMMENT ON FUNCTION tco_internal.check_month(date) IS 'true, or an error for a date that does not start a month';

CREATE FUNCTION tco.close_month(month date) RETURNS SETOF tco.report_showback
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' SET intervalstyle = postgres SET jit = off AS $$
#variable_conflict use_variable
DECLARE
	left_out date[];
	doubt record;
BEGIN
	IF tco_internal.check_month(month) AND month + interval '1 month' > now() THEN
		PERFORM tco_internal.refuse('month', 'one that has ended', month::text, 'Months end at midnight UTC.');
	END IF;
	PERFORM tco_internal.refuse_subscribed('tco_internal.closed_month', 'tco_internal.closed_entry', 'tco_internal.closed_rate'),
		tco_internal.claim_reports();
	IF EXISTS (SELECT FROM tco_internal.closed_month c WHERE c.month = month) THEN
		RAISE object_not_in_prerequisite_state USING MESSAGE = format('month %s is closed already', to_char(month, 'YYYY-MM')),
			HINT = 'Corrections to it appear in tco.report_showback as adjustments. tco.reopen_month() undoes the close.';
	END IF;

	left_out := tco_internal.freeze_month(month);
	PERFORM tco_internal.expire_days();
	IF left_out <> '{}' THEN
		RAISE WARNING USING
			MESSAGE = format('any corrections to %s are left for the next month, because their reports are out of date',
				(SELECT string_agg(to_char(m, 'YYYY-MM'), ', ') FROM unnest(left_out) m)),
			HINT = 'To book them in this month, reopen it, call tco.refresh_reports(), and close it again.';
	END IF;
	FOR doubt IN SELECT * FROM tco_internal.doubts(month, (month + interval '1 month')::date) LOOP
		RAISE WARNING USING MESSAGE = doubt.item || ': ' || doubt.problem, HINT = doubt.fix;
	END LOOP;
	RETURN QUERY SELECT * FROM tco.report_showback r WHERE r.month = month AND r.is_closed ORDER BY r.currency, r.for_month, r.team, r.entry;
END
$$;
COMMENT ON FUNCTION tco.close_month(date) IS 'freeze a month''s showback and return it, with a warning for each doubt about its figures';

CREATE FUNCTION tco.reopen_month(month date) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
BEGIN
	PERFORM tco_internal.check_month(month);
	PERFORM tco_internal.refuse_subscribed('tco_internal.closed_month', 'tco_internal.closed_entry', 'tco_internal.closed_rate'),
		tco_internal.claim_reports();
	DELETE FROM tco_internal.closed_month c WHERE c.month = month;
	IF NOT FOUND THEN
		RAISE object_not_in_prerequisite_state USING MESSAGE = format('month %s is not closed', to_char(month, 'YYYY-MM')),
			HINT = 'The view tco.closed_month lists those that are.';
	END IF;
	DELETE FROM tco_internal.closed_entry e WHERE e.month = month;
	DELETE FROM tco_internal.closed_rate r WHERE r.month = month;
END
$$;
COMMENT ON FUNCTION tco.reopen_month(date) IS 'undo close_month(); what later months have booked for this one stays booked';

CREATE FUNCTION tco_internal.keep_late_rates() RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT count(tco_internal.keep_rates(month))
	FROM (
		SELECT month FROM tco_internal.foreign_day JOIN tco_internal.closed_month USING (month)
		GROUP BY month HAVING NOT bool_and(tco_private.is_rate_kept(currency, day))) m
	WHERE NOT tco_internal.is_subscribed('tco_internal.closed_rate');
END;
COMMENT ON FUNCTION tco_internal.keep_late_rates() IS 'let closed months also keep the rates that they lacked, now that those have come';

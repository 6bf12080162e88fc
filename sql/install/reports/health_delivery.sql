
-- Bills that should have arrived, for tco.report_health. source_doubts() has those that are overdue.

CREATE FUNCTION tco_internal.delivery_doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 1
BEGIN ATOMIC
	-- Until a sync succeeds, the source has a row of its own.
	SELECT 'bill ' || name, 'error', 'its source has never delivered a charge',
		format('SELECT * FROM tco.check_source(%L); a new export can take a day to deliver.', name)
	FROM tco_internal.source_schedule
	WHERE is_enabled AND kind IN ('folder', 's3', 'azure_blob', 'bigquery') AND succeeded_at IS NOT NULL
		AND name NOT IN (SELECT source FROM tco_internal.live_part)
	UNION ALL
	SELECT 'bill ' || source, 'error', 'no delivery is loaded for ' || string_agg(to_char(month, 'YYYY-MM'), ', ' ORDER BY month),
		format('SELECT * FROM tco.check_source(%L); if the export lacks a month, have it run for that month.', source)
	FROM (
		SELECT source, range_agg(period) AS periods FROM tco_internal.last_delivery
		WHERE period IS NOT NULL AND NOT is_undone AND source IN (SELECT name FROM tco.source WHERE is_enabled) GROUP BY source) d,
		LATERAL (SELECT at::date FROM generate_series(
			tco_internal.month_of(greatest(lower(periods), from_date))::timestamp, least(upper(periods), to_date) - 1, '1 month') at) m (month)
	WHERE NOT periods && daterange(month, (month + interval '1 month')::date)
		AND (source, month) NOT IN (SELECT p.source, billing_month FROM tco_internal.live_part p)
	GROUP BY source
	UNION ALL
	-- An inbox has no periods but those of its charges.
	SELECT 'bill ' || source, 'warning', 'no file is loaded for ' || string_agg(to_char(month, 'YYYY-MM'), ', ' ORDER BY month),
		format('If there is a bill for it, put that in the inbox, and see tco.check_source(%L).', source)
	FROM (
		SELECT source, range_agg(tco_internal.days_of(first_start, greatest(last_end, last_start + interval '1 second'))),
			min(billing_month), max(billing_month), array_agg(billing_month)
		FROM tco_internal.live_part
		WHERE source IN (
			SELECT l.source FROM tco_internal.last_delivery l JOIN tco.source s ON s.name = l.source AND s.is_enabled WHERE l.digest IS NOT NULL)
		GROUP BY source) p (source, days, first_month, last_month, months),
		LATERAL (SELECT at::date FROM generate_series(
			tco_internal.month_of(greatest(first_month, from_date))::timestamp, least(last_month, to_date - 1), '1 month') at) m (month)
	WHERE month <> ALL (months) AND NOT days && daterange(month, (month + interval '1 month')::date)
	GROUP BY source
	UNION ALL
	-- A bill that is loaded or typed by hand is taken to be monthly if it has charges in two months out of three.
	SELECT 'bill ' || source, 'warning',
		format('it has no charge for %s, but has some before and after', string_agg(to_char(month, 'YYYY-MM'), ', ' ORDER BY month)),
		'Load or type the missing invoice. If there is none, add a charge of 0 to tco.manual_charge under that source.'
	FROM (
		SELECT source, month, is_billed, avg(is_billed::integer) OVER (PARTITION BY source) AS billed_share
		FROM (
			SELECT source, range_agg(tco_internal.days_of(first_start, greatest(last_end, last_start + interval '1 second')))
			FROM tco_internal.billed_part WHERE source NOT IN (SELECT name FROM tco.source WHERE is_enabled) GROUP BY source) p (source, days),
			LATERAL (
				SELECT at::date, days && daterange(at::date, (at + interval '1 month')::date)
				FROM generate_series(tco_internal.month_of(greatest(lower(days), from_date - 366))::timestamp,
					least(upper(days), to_date + 366) - 1, '1 month') at) m (month, is_billed)) s
	WHERE NOT is_billed AND billed_share > 0.66 AND month >= tco_internal.month_of(from_date) AND month < to_date
	GROUP BY source
	UNION ALL
	-- source_doubts() has the warnings of loads that have rows.
	SELECT 'bill ' || d.source, 'warning', w.problem,
		format('Have the export run again for that month, or call tco.undo_load(%s).', load_id)
	FROM tco_internal.last_delivery d JOIN tco_internal.billing_warning w USING (load_id)
	WHERE NOT d.is_undone AND d.period IS NOT NULL AND NOT EXISTS (SELECT FROM tco_internal.billing_part p WHERE p.load_id = d.load_id)
		AND w.billing_month >= tco_internal.month_of(from_date) AND w.billing_month < to_date
		AND NOT EXISTS (
			SELECT FROM tco_internal.last_delivery n
			WHERE n.source = d.source AND n.series = d.series AND n.load_id > d.load_id AND n.period @> d.period AND NOT n.is_undone);
END;
COMMENT ON FUNCTION tco_internal.delivery_doubts(date, date) IS 'the sources of bills that have delivered nothing, or have left out or emptied a month';

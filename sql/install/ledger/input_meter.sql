
-- Google's TPUs as the costing engine reads them: metered resources, with a clock of their own.

CREATE FUNCTION tco_internal.meter_clock()
RETURNS TABLE (from_time timestamptz, to_time timestamptz, first_sync_at timestamptz)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1
BEGIN ATOMIC
	SELECT tco_internal.utc_hour(least(earliest, first_sync)), tco_internal.metered_until(), least(earliest_seen, first_sync)
	FROM (SELECT min(from_time), min(from_time) FILTER (WHERE NOT assumed) FROM tco_internal.tpu_span) s (earliest, earliest_seen),
		(SELECT min(position) FROM tco_internal.gcp_cursor WHERE step = 'meter' AND place = 'first') c (first_sync)
	WHERE least(earliest, first_sync) IS NOT NULL;
END;
COMMENT ON FUNCTION tco_internal.meter_clock() IS 'the time that TPU syncs have covered; no row if none has run';

CREATE FUNCTION tco_internal.meter_outages() RETURNS TABLE (from_time timestamptz, to_time timestamptz, provider text)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT lower(during), upper(during), 'gcp' FROM unnest(tco_internal.listing_outages()) during;
END;
COMMENT ON FUNCTION tco_internal.meter_outages() IS 'the hours in which TPU syncs may have missed chips that came and went';

CREATE FUNCTION tco_internal.metered_places()
RETURNS TABLE (from_time timestamptz, to_time timestamptz, provider text, project text, accelerator text)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT NULL::timestamptz, NULL::timestamptz, 'gcp', project, accelerator FROM tco_internal.tpu GROUP BY project, accelerator;
END;
COMMENT ON FUNCTION tco_internal.metered_places() IS 'where TPU syncs have ever seen chips';

CREATE FUNCTION tco_internal.metered_spans(day_start timestamptz, day_end timestamptz, only_accelerator text)
RETURNS TABLE (
	from_time timestamptz, to_time timestamptz, resource bigint, is_assumed boolean, chips integer, provider text,
	project text, region text, zone text, name text, accelerator text, plan text, labels jsonb)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT s.from_time, s.to_time, tpu_id, s.assumed, t.chips, 'gcp', t.project, t.region, t.zone, t.name, t.accelerator, s.plan, s.labels
	FROM tco_internal.tpu_span s JOIN tco_internal.tpu t USING (tpu_id)
	WHERE s.billed AND tstzrange(s.from_time, s.to_time) && tstzrange(day_start, day_end)
		AND (only_accelerator IS NULL OR t.accelerator = only_accelerator);
END;
COMMENT ON FUNCTION tco_internal.metered_spans(timestamptz, timestamptz, text) IS 'the billed periods of resources that reach into a day';

CREATE FUNCTION tco_internal.metered_activity(day_start timestamptz, day_end timestamptz)
RETURNS TABLE (resource bigint, hour timestamptz, busy_slots smallint, idle_slots smallint)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT tpu_id, hour, busy_slots, idle_slots FROM tco_internal.tpu_usage WHERE hour >= day_start AND hour < day_end;
END;
COMMENT ON FUNCTION tco_internal.metered_activity(timestamptz, timestamptz) IS 'which five minutes of each hour were busy or idle';


-- Findings about commitments at any provider. Each is judged up to the last hour in which its own use is known.

CREATE TABLE tco_internal.daily_commitment_hour (
	day date, line bigint, hour timestamptz NOT NULL, name text NOT NULL, known_chip_hours numeric NOT NULL,
	used_chip_hours numeric NOT NULL, unused_cost numeric NOT NULL, currency text,
	PRIMARY KEY (day, line)
);
COMMENT ON TABLE tco_internal.daily_commitment_hour IS 'a rollup: the hours of each row of tco.commitment whose use is known';

-- A commitment whose use only the TPU sync shows is as of the last sync, like the TPUs, and unknown while nothing can be listed.
CREATE FUNCTION tco_internal.unused_commitments(hours tco_internal.daily_commitment_hour[])
RETURNS SETOF tco_internal.open_finding
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	WITH known AS (
		SELECT h.*, CASE WHEN by_meter THEN sync.at ELSE last_hour + interval '1 hour' END AS at, by_meter
		FROM (SELECT *, max(hour) OVER (PARTITION BY name) AS last_hour FROM unnest(hours)) h
		JOIN tco_internal.commitments() c USING (name)
		LEFT JOIN (SELECT to_time AS at, tco_internal.listing_outages() AS outages FROM tco_internal.meter_clock() OFFSET 0) sync ON true,
			LATERAL (SELECT (c.is_metered AND last_hour < sync.at) IS TRUE) m (by_meter)
		WHERE c.ends_at > now() AND NOT (by_meter AND sync.outages @> hour)
	)
	SELECT NULL::numeric, NULL, NULL, c.name, 'unused_commitment', u.since, trim_scale(u.unused_cost), 0::numeric, u.currency,
		format('%s of %s committed chip-hours of %s in %s went unused in the %s; they are owed anyway',
			round(u.chip_hours - u.used), round(u.chip_hours), c.accelerator, coalesce(nullif(c.region, '*'), 'any region'),
			CASE WHEN u.by_meter THEN 'last ' || tco_internal.hours_text(u.look_back)
				ELSE tco_internal.hours_text(u.look_back) || ' up to ' || tco_internal.minute_text(u.at) END),
		NULL, 'commitment', u.at, NULL
	FROM (
		SELECT name, at, by_meter, look_back, max(hour) AS last_hour, min(currency) AS currency,
			sum(known_chip_hours) AS chip_hours, sum(used_chip_hours) AS used, sum(unused_cost) AS unused_cost,
			min(hour) FILTER (WHERE used_chip_hours < known_chip_hours) AS since,
			max(hour) FILTER (WHERE used_chip_hours < known_chip_hours) AS last_unused_hour
		FROM known, tco_internal.thresholds('*')
		WHERE hour >= tco_internal.utc_hour(tco_internal.utc_plus(at, -look_back))
		GROUP BY name, at, by_meter, look_back) u
	JOIN tco.commitment c USING (name), LATERAL tco_internal.thresholds('*') l
	WHERE u.last_unused_hour = u.last_hour AND u.chip_hours - u.used > u.chip_hours * l.unused_above
		AND CASE WHEN u.by_meter THEN u.last_hour >= u.at - interval '2 hours' ELSE u.at >= tco_internal.oldest_evidence() END;
END;
COMMENT ON FUNCTION tco_internal.unused_commitments(tco_internal.daily_commitment_hour[]) IS
	'the rows of tco.commitment that some known hours show to be unused';

CREATE FUNCTION tco_internal.metered_commitment_hours() RETURNS tco_internal.daily_commitment_hour[]
LANGUAGE sql STABLE PARALLEL RESTRICTED
RETURN ARRAY(
	SELECT ROW(NULL, NULL, hour, commitment, chip_hours - unknown_chip_hours, used_chip_hours, unused_cost, currency)
		::tco_internal.daily_commitment_hour
	FROM tco_internal.thresholds('*') l, tco_internal.meter_clock() m,
		tco_internal.utc_hour(tco_internal.utc_plus(m.to_time, -l.look_back)) first_hour,
		tco_internal.each_hour(multirange(tco_internal.days_of(first_hour, m.to_time))) hour,
		tco_internal.commitment_in_hour(hour, false)
	WHERE hour >= first_hour AND hour < m.to_time AND chip_hours > unknown_chip_hours
		AND commitment IN (SELECT name FROM tco_internal.commitments() WHERE is_metered)
		AND EXISTS (SELECT FROM tco_internal.commitments() WHERE is_metered AND ends_at > now()));
COMMENT ON FUNCTION tco_internal.metered_commitment_hours() IS 'the recent known hours of TPU commitments, without a refresh';

CREATE FUNCTION tco_internal.rolled_commitment_hours() RETURNS tco_internal.daily_commitment_hour[]
LANGUAGE sql STABLE PARALLEL SAFE
RETURN ARRAY(
	SELECT h FROM tco_internal.daily_commitment_hour h
	WHERE day >= (
		SELECT tco_internal.utc_day(least(tco_internal.oldest_evidence(), tco_internal.metered_until()) - look_back) - 1
		FROM tco_internal.thresholds('*')));
COMMENT ON FUNCTION tco_internal.rolled_commitment_hours() IS 'the recent known hours of all commitments, from the rollups';

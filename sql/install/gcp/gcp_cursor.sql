
-- How far each step of a sync run has got.

CREATE TABLE tco_internal.gcp_cursor (
	step text,
	place text,
	position timestamptz NOT NULL,
	worker_map text,
	read_until timestamptz,		-- the furthest that metrics have been read; position goes back to read them again
	PRIMARY KEY (step, place)
);
COMMENT ON TABLE tco_internal.gcp_cursor IS 'how far each step has got; it commits with that step''s rows';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.gcp_cursor', '');

-- Ending at the last sync, not at the clock, makes hourly cost a function of stored rows alone.
CREATE FUNCTION tco_internal.metered_until() RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE
RETURN coalesce((SELECT position FROM tco_internal.gcp_cursor WHERE step = 'meter' AND place = '*'), now());
COMMENT ON FUNCTION tco_internal.metered_until() IS 'when the last sync run began; now, if there was none';

CREATE FUNCTION tco_internal.set_cursor(step text, place text, at timestamptz) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.gcp_cursor VALUES (set_cursor.step, set_cursor.place, at)
	ON CONFLICT (step, place) DO UPDATE SET position = excluded.position;
END;
COMMENT ON FUNCTION tco_internal.set_cursor(text, text, timestamptz) IS 'record how far a step has got';

CREATE FUNCTION tco_internal.reread_usage(project text, kind text, from_time timestamptz) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.gcp_cursor AS c VALUES (kind || ' metrics', project, from_time)
	ON CONFLICT (step, place) DO UPDATE SET position = excluded.position WHERE excluded.position < c.position;
END;
COMMENT ON FUNCTION tco_internal.reread_usage(text, text, timestamptz) IS
	'have the metrics of one kind of TPU in a project read from a time on';

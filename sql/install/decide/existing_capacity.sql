
-- The chips that are already owned or committed, for compare_options().

CREATE FUNCTION tco.existing_capacity(accelerator text, at timestamptz = now(), speed numeric = 1) RETURNS jsonb
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT coalesce(jsonb_agg(jsonb_strip_nulls(jsonb_build_object('name', name, 'chips', chips, 'speed', speed,
			'from', CASE WHEN lower(during) > at THEN tco_internal.utc_day(lower(during)) END,
			'until', tco_internal.utc_day(nullif(upper(during), 'infinity')))) ORDER BY name COLLATE "C", during), '[]')
	FROM (
		SELECT name, p.accelerator, chips, owned FROM tco_internal.cluster_period p
		UNION ALL
		SELECT name, c.accelerator, chips, tstzrange(starts_at, ends_at) FROM tco_internal.commitments() c
	) e (name, chip, chips, during)
	WHERE chip = tco_internal.folded(accelerator) AND during && tstzrange(at, NULL);
END;
COMMENT ON FUNCTION tco.existing_capacity(text, timestamptz, numeric) IS
	'the clusters and commitments of one accelerator that serve at a time or later, for the option existing of compare_options()';

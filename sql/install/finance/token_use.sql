
-- Tokens served, as users enter them or a Prometheus source reads them.

CREATE TABLE tco.token_use (
	day date NOT NULL,
	team text NOT NULL,
	model text,
	tokens numeric NOT NULL,
	output_tokens numeric,
	cluster text,
	source text,
	CONSTRAINT token_use_has_one_row_per_model UNIQUE NULLS NOT DISTINCT (day, team, model, cluster, source),
	CONSTRAINT tokens_are_valid CHECK (CASE
		WHEN NOT isfinite(day) THEN tco_internal.refuse('day', 'finite', day::text, 'Give the UTC day on which they were served.')
		WHEN tokens < 0 OR tokens >= 'Infinity' THEN tco_internal.refuse('tokens', 'finite and 0 or more', tokens::text,
			'Give the number of tokens that were served on that day.')
		WHEN output_tokens < 0 OR output_tokens > tokens THEN tco_internal.refuse('output_tokens', 'from 0 to ' || tokens::text,
			output_tokens::text, 'The column tokens counts input and output together.')
		ELSE tco_internal.check_day(day, 'day') END)
);
COMMENT ON TABLE tco.token_use IS 'the tokens that each team served each day, by model';
COMMENT ON COLUMN tco.token_use.day IS 'the UTC day';
COMMENT ON COLUMN tco.token_use.team IS 'who served them; in a row from a source, the namespace, which team rules may give to another team';
COMMENT ON COLUMN tco.token_use.model IS 'the name of the model; NULL if it is not known';
COMMENT ON COLUMN tco.token_use.tokens IS 'input and output together';
COMMENT ON COLUMN tco.token_use.output_tokens IS 'the part that was generated; NULL if it is not known';
COMMENT ON COLUMN tco.token_use.cluster IS 'the cluster of the source that read them; NULL in rows of your own';
COMMENT ON COLUMN tco.token_use.source IS 'the Prometheus source that read them; NULL in rows of your own';
ALTER TABLE tco.token_use REPLICA IDENTITY FULL;
SELECT pg_catalog.pg_extension_config_dump('tco.token_use', '');

CREATE TABLE tco_internal.serving_pod (
	day date, source text, cluster text NOT NULL, namespace text,
	pod text,		-- empty for servers outside Kubernetes
	model text,		-- of several, the one with the most tokens
	PRIMARY KEY (day, source, namespace, pod)
);
COMMENT ON TABLE tco_internal.serving_pod IS 'the pods that had token counters on each day';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.serving_pod', '');

-- Times are seconds since 1970. Samples can come late, so a day is read again until a sync has succeeded two hours after its end.
CREATE FUNCTION tco_internal.token_days_to_read(source_name text, backfill_from bigint, to_time bigint) RETURNS SETOF bigint
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT start
	FROM (SELECT extract(epoch FROM max(succeeded_at))::bigint - 7200 FROM tco_internal.source_state WHERE name = source_name) s (read_to),
		generate_series(least(backfill_from, to_time - 86400, read_to) / 86400 * 86400, to_time - 86400, 86400) start
	WHERE (start + 86400 <= read_to) IS NOT TRUE
		OR NOT EXISTS (SELECT FROM tco.token_use WHERE day = tco_internal.utc_day(to_timestamp(start)) AND source = source_name)
	ORDER BY start;
END;
COMMENT ON FUNCTION tco_internal.token_days_to_read(text, bigint, bigint) IS 'the starts of the whole days whose tokens a source lacks';

-- A server that has dropped old samples answers with fewer tokens, which must not replace what it once had.
CREATE FUNCTION tco_internal.store_tokens(source_name text, cluster_name text, start bigint, counters jsonb) RETURNS bigint
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	served_on date := tco_internal.utc_day(to_timestamp(start));
	stored bigint;
BEGIN
	IF (SELECT sum(tokens) FROM tco.token_use WHERE day = served_on AND source = source_name AND cluster = cluster_name)
		>= (SELECT sum(tokens) FROM jsonb_to_recordset(counters) c (tokens numeric)) THEN
		RETURN 0;
	END IF;
	DELETE FROM tco.token_use WHERE day = served_on AND source = source_name;
	DELETE FROM tco_internal.serving_pod WHERE day = served_on AND source = source_name;

	WITH counted AS (
		SELECT namespace, coalesce(pod, '') AS pod, model, sum(tokens) AS tokens, sum(tokens) FILTER (WHERE is_output) AS output_tokens
		FROM jsonb_to_recordset(counters) c (namespace text, pod text, model text, tokens numeric, is_output boolean)
		GROUP BY 1, 2, 3
	), pods AS (
		INSERT INTO tco_internal.serving_pod
		SELECT DISTINCT ON (namespace, pod) served_on, source_name, cluster_name, namespace, pod, model
		FROM counted ORDER BY namespace, pod, tokens DESC, model COLLATE "C"
	)
	INSERT INTO tco.token_use
	SELECT served_on, namespace, model, sum(tokens), sum(output_tokens), cluster_name, source_name FROM counted GROUP BY namespace, model;
	GET DIAGNOSTICS stored = ROW_COUNT;
	PERFORM tco_internal.note_change('tokens', ARRAY[served_on]);
	RETURN stored;
END
$$;
COMMENT ON FUNCTION tco_internal.store_tokens(text, text, bigint, jsonb) IS
	'replace what a source has of a day with what its counters show, and return the number of rows';

-- src/report/serving.c writes these two with the other rollups.
CREATE TABLE tco_internal.daily_model (
	day date, line bigint, team text NOT NULL, model text NOT NULL, currency text NOT NULL, cost numeric NOT NULL,
	PRIMARY KEY (day, line)
);
COMMENT ON TABLE tco_internal.daily_model IS 'the accelerator cost that a label or a serving pod ties to a model';

CREATE TABLE tco_internal.daily_namespace (
	day date, line bigint, cluster text NOT NULL, namespace text NOT NULL, team text NOT NULL, share numeric NOT NULL,
	PRIMARY KEY (day, line)
);
COMMENT ON TABLE tco_internal.daily_namespace IS 'the teams that team rules give a serving namespace to';

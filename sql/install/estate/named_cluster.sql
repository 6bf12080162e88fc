
-- Users' clusters, and dated changes to them.

CREATE TABLE tco.named_cluster (
	name text PRIMARY KEY,
	definition tco.cluster NOT NULL,
	retired_on date,
	pool text,
	CONSTRAINT dates_fit_the_ledger CHECK (
		tco_internal.check_day((definition::jsonb ->> 'in_service')::date, 'in_service')
		AND tco_internal.check_day(retired_on, 'retired_on'))
);
COMMENT ON TABLE tco.named_cluster IS
	'the clusters that you own or are considering. You fill this table. A cluster whose definition has an in_service date '
	'counts as owned, and has cost in the ledger';
COMMENT ON COLUMN tco.named_cluster.name IS 'your name for the cluster';
COMMENT ON COLUMN tco.named_cluster.definition IS
	'the cluster''s chips and costs. After a dated change with set_cluster(), tco.cluster_history has the earlier definitions';
COMMENT ON COLUMN tco.named_cluster.retired_on IS 'the first day on which it no longer costs anything';
COMMENT ON COLUMN tco.named_cluster.pool IS
	'a name for the scheduler that it shares with other clusters; NULL if it is a pool of its own';
SELECT pg_catalog.pg_extension_config_dump('tco.named_cluster', '');

CREATE TABLE tco_internal.earlier_cluster (
	name text,
	to_date date,
	definition tco.cluster NOT NULL,
	PRIMARY KEY (name, to_date)
);
COMMENT ON TABLE tco_internal.earlier_cluster IS 'the definition that a cluster had before each change by set_cluster()';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.earlier_cluster', '');

CREATE VIEW tco.cluster_history AS
SELECT name, lag(to_date) OVER (PARTITION BY name ORDER BY to_date) AS from_date, to_date, definition
FROM (
	SELECT name, to_date, definition FROM tco_internal.earlier_cluster
	UNION ALL
	SELECT name, NULL, definition FROM tco.named_cluster) d;
COMMENT ON VIEW tco.cluster_history IS 'each definition that a cluster has had';
COMMENT ON COLUMN tco.cluster_history.name IS 'the name of the cluster';
COMMENT ON COLUMN tco.cluster_history.from_date IS 'the first day of this definition; NULL for the first one';
COMMENT ON COLUMN tco.cluster_history.to_date IS 'the first day of the next definition; NULL for the current one';
COMMENT ON COLUMN tco.cluster_history.definition IS 'the cluster''s chips and costs in that period';

CREATE VIEW tco_internal.cluster_period AS
SELECT c.name, h.definition, c.retired_on, lower((j ->> 'accelerator') COLLATE "C") COLLATE "default" AS accelerator,
	(j ->> 'count')::numeric AS chips, (j ->> 'in_service')::date AS in_service,
	upper(coalesce(j ->> 'currency', 'USD') COLLATE "C") COLLATE "default" AS currency,
	CASE WHEN j ->> 'in_service' IS NULL OR c.retired_on <= (j ->> 'in_service')::date THEN 'empty'
		ELSE tstzrange(tco_internal.midnight((j ->> 'in_service')::date), tco_internal.midnight(c.retired_on))
	END * during AS owned,
	coalesce(c.pool, c.name) AS pool, during, h.from_date, h.to_date
FROM tco.named_cluster c
JOIN tco.cluster_history h USING (name), CAST(h.definition AS jsonb) j,
	tstzrange(tco_internal.midnight(h.from_date), tco_internal.midnight(h.to_date)) during;
COMMENT ON VIEW tco_internal.cluster_period IS 'each definition of a cluster, with the time in which it holds and is owned';

CREATE VIEW tco_internal.cluster_facts AS
SELECT name, definition, retired_on, accelerator, chips, in_service, currency, owned, pool
FROM tco_internal.cluster_period
WHERE during @> now();
COMMENT ON VIEW tco_internal.cluster_facts IS 'each named cluster as it is today';

CREATE FUNCTION tco.set_cluster(name text, definition tco.cluster, from_date date) RETURNS SETOF tco.cluster_history
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
	periods tco.cluster_history[];
BEGIN
	IF num_nulls(name, definition, from_date) > 0 THEN
		RAISE null_value_not_allowed USING MESSAGE = 'name, definition and from_date must not be null',
			HINT = 'To correct a cluster for all time, update tco.named_cluster.';
	ELSIF NOT isfinite(from_date) THEN
		PERFORM tco_internal.refuse('from_date', 'finite', from_date::text,
			'To correct a cluster for all time, update tco.named_cluster.');
	END IF;
	PERFORM tco_internal.check_day(from_date, 'from_date'),
		tco_internal.check_day((definition::jsonb ->> 'in_service')::date, 'in_service');
	PERFORM FROM tco.named_cluster c WHERE c.name = name FOR UPDATE;
	IF NOT FOUND THEN
		PERFORM tco_internal.refuse('name', 'that of a row of tco.named_cluster', name, 'Insert the cluster first.');
	END IF;

	-- The new definition holds until the next recorded change.
	periods := ARRAY(
		SELECT (name, NULL, p.to_date, p.definition)::tco.cluster_history
		FROM tco.cluster_history h, daterange(h.from_date, h.to_date) during, LATERAL (
			SELECT h.to_date, CASE WHEN during @> from_date THEN definition ELSE h.definition END
			UNION ALL
			SELECT from_date, h.definition WHERE during @> from_date AND during @> from_date - 1) p (to_date, definition)
		WHERE h.name = name);
	DELETE FROM tco_internal.earlier_cluster e WHERE e.name = name;
	UPDATE tco.named_cluster c SET definition = p.definition FROM unnest(periods) p WHERE c.name = name AND p.to_date IS NULL;
	INSERT INTO tco_internal.earlier_cluster SELECT name, p.to_date, p.definition FROM unnest(periods) p WHERE p.to_date IS NOT NULL;
	RETURN QUERY SELECT * FROM tco.cluster_history h WHERE h.name = name ORDER BY h.to_date;
END
$$;
COMMENT ON FUNCTION tco.set_cluster(text, tco.cluster, date) IS
	'change a cluster''s definition from a date, leaving earlier days alone, and return its history';

-- An UPDATE is a correction. The keys that it changes are changed in every earlier definition too.
CREATE FUNCTION tco_internal.follow_cluster() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	IF TG_OP = 'UPDATE' THEN
		UPDATE tco_internal.earlier_cluster e SET name = NEW.name, definition = (e.definition::jsonb - c.keys) || c.members
		FROM (
			SELECT coalesce(array_agg(key), '{}') AS keys,
				coalesce(jsonb_object_agg(key, n.value) FILTER (WHERE n.value IS NOT NULL), '{}') AS members
			FROM jsonb_each(NEW.definition::jsonb) n FULL JOIN jsonb_each(OLD.definition::jsonb) o USING (key)
			WHERE n.value IS DISTINCT FROM o.value) c
		WHERE e.name = OLD.name;
	ELSE
		DELETE FROM tco_internal.earlier_cluster WHERE name = OLD.name OR TG_OP = 'TRUNCATE';
	END IF;
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.follow_cluster() IS 'correct, rename or remove a cluster''s earlier definitions with it';

CREATE TRIGGER history_follows AFTER UPDATE OR DELETE ON tco.named_cluster
	FOR EACH ROW EXECUTE FUNCTION tco_internal.follow_cluster();
CREATE TRIGGER history_is_truncated AFTER TRUNCATE ON tco.named_cluster EXECUTE FUNCTION tco_internal.follow_cluster();
COMMENT ON TRIGGER history_follows ON tco.named_cluster IS 'keeps tco.cluster_history in step';
COMMENT ON TRIGGER history_is_truncated ON tco.named_cluster IS 'keeps tco.cluster_history in step';

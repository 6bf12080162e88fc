
-- The findings in Google Cloud: live, and as each sync leaves them for the next refresh.

-- The planner takes these small probes for a large query, and would spend seconds compiling it.
CREATE FUNCTION tco_internal.fleet_findings() RETURNS SETOF tco_internal.open_finding
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 100 SET jit = off
BEGIN ATOMIC
	SELECT tpu_id::numeric, project, zone, name, rule, since, cost_so_far, monthly_saving, currency, evidence, action,
		'tpu', at, NULL
	FROM tco_internal.tpu_waste
	UNION ALL
	SELECT NULL, project, zone, name, 'unused_commitment', since, cost_so_far, monthly_saving, currency, evidence, action,
		'reservation', tco_internal.metered_until(), NULL
	FROM tco_internal.unused_capacity u
	WHERE NOT EXISTS (SELECT FROM tco_internal.snoozes(u.name, u.project, 'unused_commitment'));
END;
COMMENT ON FUNCTION tco_internal.fleet_findings() IS 'the findings about TPUs and reservations';

-- Readings are stored together with a cursor, so the versions of the cursors stand for all but the newest.
CREATE FUNCTION tco_internal.fleet_inputs() RETURNS bigint
LANGUAGE sql STABLE PARALLEL SAFE
RETURN hash_record_extended((
	tco_internal.utc_hour(now()),
	(SELECT sum(hash_record_extended((xmin::text, ctid), 0)) FROM tco_internal.gcp_cursor),
	(SELECT sum(hash_record_extended((t.ctid, t.xmin::text, s.ctid, s.xmin::text), 0))
		FROM tco_internal.tpu t JOIN tco_internal.tpu_span s USING (tpu_id) WHERE t.deleted_at IS NULL AND s.to_time IS NULL),
	(SELECT sum(hashtid(ctid)) FROM tco_internal.tpu_usage WHERE hour >= (SELECT tco_internal.metered_until() - interval '2 hours')),
	(SELECT sum(hash_record_extended(r, 0)) FROM tco_internal.reservation r),
	(SELECT sum(hash_record_extended(c, 0)) FROM tco_internal.commitments() c),
	(SELECT sum(hash_record_extended((p.*, from_time <= now(), to_time <= now()), 0)) FROM tco_internal.prices() p),
	(SELECT sum(hash_record_extended(l, 0)) FROM tco.finding_threshold l),
	(SELECT sum(hash_record_extended(s, 0)) FROM tco.finding_snooze s WHERE ends_at > now())), 0);
COMMENT ON FUNCTION tco_internal.fleet_inputs() IS 'a hash that changes whenever fleet_findings() may';

CREATE FUNCTION tco_internal.metered_findings() RETURNS SETOF tco_internal.open_finding
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 100 SET jit = off
BEGIN ATOMIC
	SELECT * FROM tco_internal.fleet_findings()
	UNION ALL
	SELECT * FROM tco_internal.unused_commitments(tco_internal.metered_commitment_hours()) f WHERE tco_internal.is_shown(f);
END;
COMMENT ON FUNCTION tco_internal.metered_findings() IS 'the findings about TPUs, reservations and TPU commitments';

CREATE VIEW tco.tpu_finding AS
SELECT tpu_id, project, zone, name, rule, since, cost_so_far, monthly_saving, currency, evidence, action
FROM tco_internal.metered_findings();
COMMENT ON VIEW tco.tpu_finding IS
	'waste in Google Cloud TPUs, as of the last sync. It needs no refresh. A TPU can have findings under several rules, so add '
	'up savings for one rule at a time';
COMMENT ON COLUMN tco.tpu_finding.tpu_id IS 'the id of the TPU, as in tco.tpu; NULL for a commitment or reservation';
COMMENT ON COLUMN tco.tpu_finding.project IS 'the Google Cloud project; NULL for a commitment';
COMMENT ON COLUMN tco.tpu_finding.zone IS 'the zone; NULL for a commitment';
COMMENT ON COLUMN tco.tpu_finding.name IS 'the name of the TPU, commitment or reservation';
COMMENT ON COLUMN tco.tpu_finding.rule IS 'idle, long_running, underused, unused_commitment or unmeasured';
COMMENT ON COLUMN tco.tpu_finding.since IS 'the start of the period that the finding is about';
COMMENT ON COLUMN tco.tpu_finding.cost_so_far IS 'what the affected chips have cost since then; NULL if unknown';
COMMENT ON COLUMN tco.tpu_finding.monthly_saving IS 'the cash that acting would save in a month of 730 hours; NULL if unknown';
COMMENT ON COLUMN tco.tpu_finding.currency IS 'the currency of cost_so_far and monthly_saving';
COMMENT ON COLUMN tco.tpu_finding.evidence IS 'what was seen, and for how much of the time';
COMMENT ON COLUMN tco.tpu_finding.action IS 'a gcloud command to act on the finding, quoted for a POSIX shell; tco never runs it';

CREATE TABLE tco_internal.announced_finding (
	subject text,
	rule text,
	PRIMARY KEY (subject, rule)
);
COMMENT ON TABLE tco_internal.announced_finding IS 'the open findings that NOTIFY has told of';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.announced_finding', '');

-- Only a sync writes this, and a refresh only reads it, so neither waits for the other.
CREATE TABLE tco_internal.synced_findings (
	inputs bigint PRIMARY KEY,
	findings jsonb NOT NULL
);
COMMENT ON TABLE tco_internal.synced_findings IS 'the findings of the last sync, and their fleet_inputs(); at most one row';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.synced_findings', '');

CREATE FUNCTION tco_internal.announce_findings() RETURNS bigint
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	DELETE FROM tco_internal.synced_findings;
	WITH open AS MATERIALIZED (
		SELECT coalesce(f.tpu_id::text, concat(f.project, '/', f.zone, '/', left(f.name, 500))) AS subject, f.*
		FROM tco_internal.metered_findings() f
	), kept AS (
		INSERT INTO tco_internal.synced_findings SELECT tco_internal.fleet_inputs(), coalesce(jsonb_agg(open), '[]') FROM open
	), closed AS (
		DELETE FROM tco_internal.announced_finding WHERE (subject, rule) NOT IN (SELECT subject, rule FROM open)
	), added AS (
		INSERT INTO tco_internal.announced_finding SELECT subject, rule FROM open
		ON CONFLICT DO NOTHING RETURNING subject, rule
	)
	SELECT count(tco_internal.announce(rule, tpu_id, number))
	FROM (SELECT *, row_number() OVER () AS number FROM open JOIN added USING (subject, rule)) o;
END;
COMMENT ON FUNCTION tco_internal.announce_findings() IS 'keep the findings for the next refresh, and announce and count the new ones';

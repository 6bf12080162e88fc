
-- All findings, as each refresh stores them.

CREATE FUNCTION tco_internal.ledger_findings() RETURNS SETOF tco_internal.open_finding
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 100
BEGIN ATOMIC
	SELECT (f).* FROM (
		SELECT tco_internal.unused_commitments(tco_internal.rolled_commitment_hours())
		UNION ALL
		SELECT tco_internal.unused_billed_commitments()
		UNION ALL
		SELECT tco_internal.idle_jobs()
		UNION ALL
		SELECT tco_internal.down_nodes()
		UNION ALL
		SELECT tco_internal.unallocated_pools()) found (f)
	WHERE tco_internal.is_shown(f);
END;
COMMENT ON FUNCTION tco_internal.ledger_findings() IS 'the findings that rest on the rollups: all but fleet_findings()';

-- Team roles see findings by this team, so it is NULL where rules give an account's users to different teams.
CREATE FUNCTION tco_internal.with_paying_teams(findings tco_internal.open_finding[]) RETURNS SETOF tco_internal.open_finding
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 100 SET jit = off
BEGIN ATOMIC
	WITH finding AS (
		SELECT f, tco_internal.utc_hour(f.measured_at - interval '1 microsecond') AS hour,
			CASE WHEN f.kind = 'tpu' THEN ARRAY[f.tpu_id::text]
				WHEN f.team IS NOT NULL THEN ARRAY[(SELECT min(pool) FROM tco_internal.pool_name n WHERE n.name = f.project), f.team] END AS holder
		FROM unnest(findings) f
	), payer AS (
		SELECT hour, CASE WHEN kind = 'tpu' THEN ARRAY[resource] ELSE ARRAY[pool, team] END AS holder,
			CASE WHEN count(DISTINCT charged_team) = 1 OR count(DISTINCT labels) = 1
				THEN (array_agg(charged_team ORDER BY chip_hours DESC, charged_team COLLATE "C"))[1] END AS team
		FROM (SELECT DISTINCT hour FROM finding WHERE holder IS NOT NULL ORDER BY hour) h, tco_internal.ledger_in_hour(hour)
		WHERE kind <> 'billed'
		GROUP BY 1, 2
	)
	SELECT r.* FROM finding LEFT JOIN payer p USING (hour, holder), jsonb_populate_record(f, jsonb_build_object('team', p.team)) r;
END;
COMMENT ON FUNCTION tco_internal.with_paying_teams(tco_internal.open_finding[]) IS
	'findings with the team that pays for each TPU, job or pod; of several, the one with the largest share';

-- The inputs are those of fleet_findings(), and a hash of the versions of the rolled-up days.
CREATE FUNCTION tco_internal.refresh_findings(last_inputs bigint[]) RETURNS bigint[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	fleet_kinds CONSTANT text[] := '{tpu, reservation}';
	inputs bigint[];
	findings tco_internal.open_finding[];
BEGIN
	-- This is one statement, so that the hash and the findings share a snapshot.
	SELECT ARRAY[fleet, days], CASE WHEN ARRAY[fleet, days] = last_inputs THEN NULL
		WHEN fleet = last_inputs[1] THEN ARRAY(SELECT f FROM tco_internal.open_finding f WHERE kind = ANY (fleet_kinds))
		WHEN s.inputs IS NOT NULL THEN ARRAY(
			SELECT f FROM jsonb_populate_recordset(NULL::tco_internal.open_finding, s.findings) f WHERE kind = ANY (fleet_kinds))
		ELSE ARRAY(SELECT tco_internal.fleet_findings()) END
	INTO inputs, findings
	FROM (SELECT tco_internal.fleet_inputs(), coalesce(sum(hashtext(xmin::text || ctid::text)), 0) FROM tco_internal.rolled_day) i (fleet, days)
	LEFT JOIN tco_internal.synced_findings s ON s.inputs = fleet;
	IF findings IS NULL THEN
		RETURN inputs;
	END IF;
	findings := ARRAY(SELECT tco_internal.with_paying_teams(findings || ARRAY(SELECT tco_internal.ledger_findings())));

	-- The TPU sync announces its own findings.
	PERFORM tco_internal.announce(rule, NULL, row_number() OVER ())
	FROM (
		SELECT rule, kind, project, name FROM unnest(findings) WHERE kind <> ALL (fleet_kinds)
		EXCEPT
		SELECT rule, kind, project, name FROM tco_internal.open_finding) f
	WHERE kind <> 'commitment' OR '//' || left(name, 500) NOT IN (SELECT subject FROM tco_internal.announced_finding);

	DELETE FROM tco_internal.open_finding;
	INSERT INTO tco_internal.open_finding SELECT * FROM unnest(findings);
	RETURN inputs;
END
$$;
COMMENT ON FUNCTION tco_internal.refresh_findings(bigint[]) IS
	'store the findings, computing only those whose inputs have changed; returns hashes of the inputs';

CREATE VIEW tco.report_finding WITH (security_barrier) AS
SELECT (rank() OVER (PARTITION BY currency ORDER BY monthly_saving DESC NULLS LAST, cost_so_far DESC NULLS LAST))::numeric
		AS rank,
	rule, name, project, zone, since, cost_so_far, monthly_saving, currency,
	CASE WHEN monthly_saving IS NULL THEN 'unknown' WHEN monthly_saving = 0 THEN 'no cash saving' ELSE 'saves cash' END
		AS status,
	tpu_id IS NULL OR row_number() OVER (PARTITION BY tpu_id ORDER BY monthly_saving DESC NULLS LAST, rule COLLATE "C") = 1
		AS is_main,
	evidence || CASE WHEN measured_at < now() - interval '3 hours' AND strpos(evidence, tco_internal.minute_text(measured_at)) = 0
		THEN '; as of ' || tco_internal.minute_text(measured_at) ELSE '' END AS evidence,
	action, tpu_id, kind, measured_at, team,
	tco_private.converted(monthly_saving, currency, tco_internal.utc_day(now())) AS reporting_monthly_saving,
	tco_private.reporting_currency() AS reporting_currency,
	tco_private.unconverted(monthly_saving, currency, tco_internal.utc_day(now())) AS unconverted_saving
FROM tco_internal.open_finding
WHERE tco_internal.sees_team(team);
COMMENT ON VIEW tco.report_finding IS 'the open findings of waste, ranked by saving, as of the last refresh';
COMMENT ON COLUMN tco.report_finding.rank IS
	'the position by saving among the findings in the same currency, where 1 is the largest';
COMMENT ON COLUMN tco.report_finding.rule IS 'the kind of waste, such as idle, node_down or unused_commitment';
COMMENT ON COLUMN tco.report_finding.name IS 'the name of the TPU, job, pod, node, pool, commitment or reservation';
COMMENT ON COLUMN tco.report_finding.project IS 'the cloud project, or for GPUs the cluster or pool';
COMMENT ON COLUMN tco.report_finding.zone IS 'the zone of a TPU or reservation';
COMMENT ON COLUMN tco.report_finding.since IS 'when the waste began';
COMMENT ON COLUMN tco.report_finding.cost_so_far IS 'what the affected chips have cost since the waste began';
COMMENT ON COLUMN tco.report_finding.monthly_saving IS 'the cash that acting would save in a month of 730 hours';
COMMENT ON COLUMN tco.report_finding.currency IS 'the currency of the costs';
COMMENT ON COLUMN tco.report_finding.status IS 'whether acting saves money: saves cash, no cash saving, or unknown';
COMMENT ON COLUMN tco.report_finding.is_main IS
	'true for a TPU''s finding with the largest saving, and for all findings that are not about a TPU; add up only these';
COMMENT ON COLUMN tco.report_finding.evidence IS 'what was observed; it gives the time if that was over three hours ago';
COMMENT ON COLUMN tco.report_finding.action IS 'the command that would stop the waste; tco never runs it';
COMMENT ON COLUMN tco.report_finding.tpu_id IS 'the id of the TPU in tco.tpu, if the finding is about one';
COMMENT ON COLUMN tco.report_finding.kind IS 'tpu, reservation, commitment, job, pod, node or pool';
COMMENT ON COLUMN tco.report_finding.measured_at IS 'the time up to which the finding''s source has data';
COMMENT ON COLUMN tco.report_finding.team IS 'the team that pays for the TPU, job or pod; of several, the one with the largest share';
COMMENT ON COLUMN tco.report_finding.reporting_monthly_saving IS 'The monthly saving in the reporting currency, at today''s rate.';
COMMENT ON COLUMN tco.report_finding.reporting_currency IS
	'the reporting currency, as set in tco.showback_policy; if none is set and all cost is in one currency, that currency';
COMMENT ON COLUMN tco.report_finding.unconverted_saving IS 'the monthly saving if it has no exchange rate, and otherwise 0';

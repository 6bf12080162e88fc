
-- Keeping the rollups current. src/report/stale.c decides which days to redo.

CREATE TABLE tco_internal.rolled_day (
	day date PRIMARY KEY,
	facts bytea NOT NULL,			-- what occurs on the day, as src/ledger/fingerprint.h describes
	inputs bigint NOT NULL,			-- a hash of the inputs that can affect it
	clock bigint NOT NULL,			-- a hash of how far into it each clock had got
	deciding_rules numeric[] NOT NULL,
	unowned_tags jsonb NOT NULL
);
COMMENT ON TABLE tco_internal.rolled_day IS 'what each day''s rollups were costed from';

CREATE TABLE tco_internal.last_refresh (
	finished_at timestamptz PRIMARY KEY,
	metered_until timestamptz NOT NULL,
	finding_inputs bigint[]
);
COMMENT ON TABLE tco_internal.last_refresh IS 'when the rollups were last complete; at most one row';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.last_refresh', '');

CREATE FUNCTION tco_internal.day_states()
RETURNS TABLE (day date, is_changed boolean, is_edited boolean, facts bytea, inputs bigint, clock bigint)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT day, r.day IS NULL OR c.day IS NOT NULL,
		(r.day IS NULL OR c.day IS NOT NULL) AND day < tco_internal.utc_day(now()) OR c.by_hand, facts, inputs, clock
	FROM (SELECT tco_internal.each_day(tco_internal.ledger_days()) UNION SELECT day FROM tco_internal.daily_rate) d (day)
	FULL JOIN tco_internal.rolled_day r USING (day)
	FULL JOIN (SELECT day, bool_or(origin <> 'gcp') AS by_hand FROM tco_internal.changed_day GROUP BY day) c USING (day)
	ORDER BY day DESC;
END;
COMMENT ON FUNCTION tco_internal.day_states() IS 'each day that has or may need rollups, and whether its raw rows have changed';

CREATE FUNCTION tco_internal.stale_days() RETURNS TABLE (day date, is_edited boolean)
	AS 'MODULE_PATHNAME', 'tco_list_stale_days' LANGUAGE C STABLE PARALLEL RESTRICTED SET jit = off ROWS 10;
COMMENT ON FUNCTION tco_internal.stale_days() IS 'the days that a refresh would redo, and whether for more than the passing of time';

CREATE TABLE tco_internal.report_lock (
	is_locked boolean PRIMARY KEY CHECK (is_locked)
);
COMMENT ON TABLE tco_internal.report_lock IS 'one row, which whoever changes the rollups or the closed months updates first';

-- Unlike a lock alone, the update also fails a transaction whose snapshot misses the last refresh.
CREATE FUNCTION tco_internal.claim_reports() RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	-- A team role could get here through someone's SECURITY DEFINER function, and would close the other teams' alerts.
	IF NOT tco_internal.sees_all_teams() THEN
		RAISE insufficient_privilege USING MESSAGE = 'a team role cannot refresh or close the reports', HINT = 'Do it as an operator.';
	END IF;
	PERFORM tco_internal.refuse_subscribed('tco_internal.daily_cost', 'tco_internal.daily_rate', 'tco_internal.daily_use',
		'tco_internal.daily_reconciliation', 'tco_internal.daily_commitment', 'tco_internal.expected_cost',
		'tco_internal.budget_cost', 'tco_internal.open_finding', 'tco_internal.daily_account',
		'tco_internal.daily_service', 'tco_internal.anomaly', 'tco_internal.judged_day', 'tco_internal.daily_commitment_hour',
		'tco_internal.daily_demand', 'tco_internal.daily_rent', 'tco_internal.daily_model', 'tco_internal.daily_namespace',
		'tco_internal.rolled_day', 'tco_internal.last_refresh', 'tco_internal.report_lock', 'tco_internal.alert', 'tco_internal.open_alert');

	-- A transaction that truncates one of these and then refreshes must not find the lock taken by one that waits for it.
	LOCK TABLE tco.offer, tco.named_cluster, tco.cloud_cluster, tco.commitment, tco.team_rule, tco.cluster_use,
		tco.job, tco.job_period, tco.node_down, tco.accelerator_rule, tco.showback_policy, tco.exchange_rate IN ACCESS SHARE MODE;
	INSERT INTO tco_internal.report_lock VALUES (true) ON CONFLICT (is_locked) DO UPDATE SET is_locked = true;
END
$$;
COMMENT ON FUNCTION tco_internal.claim_reports() IS 'wait until no other transaction is refreshing or closing, and keep others waiting';

CREATE FUNCTION tco_internal.roll_up_stale_days() RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_roll_up_stale_days' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION tco_internal.roll_up_stale_days() IS 'the work of refresh_step(), under one snapshot';

CREATE FUNCTION tco_internal.expire_days() RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	UPDATE tco_internal.rolled_day SET clock = 0 WHERE tco_internal.may_miss_changes();
END;
COMMENT ON FUNCTION tco_internal.expire_days() IS 'make every day stale, if changes to raw rows may go unnoticed';

CREATE FUNCTION tco_internal.refresh_step(rebuild boolean) RETURNS boolean
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
	IF tco_internal.is_subscribed('tco_internal.daily_cost') THEN
		RAISE NOTICE 'the reports of this database come from a subscription, so the publisher refreshes them';
		RETURN true;
	END IF;
	PERFORM tco_internal.claim_reports();
	DELETE FROM tco_internal.rolled_day WHERE rebuild;
	UPDATE tco_internal.last_refresh SET finding_inputs = NULL WHERE rebuild;
	IF NOT tco_internal.roll_up_stale_days() THEN
		RETURN false;
	END IF;
	PERFORM tco_internal.raise_alerts();
	PERFORM tco_internal.expire_days();
	RETURN true;
END
$$;
COMMENT ON FUNCTION tco_internal.refresh_step(boolean) IS
	'redo stale days, newest first, for about five seconds; true when none is left';

CREATE PROCEDURE tco.refresh_reports(options jsonb = '{}')
	AS 'MODULE_PATHNAME', 'tco_refresh_reports' LANGUAGE C;
COMMENT ON PROCEDURE tco.refresh_reports(jsonb) IS 'bring the report views up to date, redoing the days that changed';

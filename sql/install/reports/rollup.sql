
-- Daily rollups of the ledger, which the report views read. src/report/rollup.c writes them.
--
-- Those that 0.1.0 had are dumped, since its dumps name them. The others are rebuilt by the first refresh after a restore.

CREATE TABLE tco_internal.daily_cost (
	day date NOT NULL, month date NOT NULL, currency text, team text NOT NULL, cost numeric, idle_cost numeric,
	unpriced_chip_hours numeric, provider text NOT NULL, accelerator text, project text, basis text NOT NULL,
	chip_hours numeric, unsized_hours numeric NOT NULL,
	line bigint NOT NULL DEFAULT nextval('tco_internal.row_number_seq'), unmeasured_cost numeric
);
COMMENT ON TABLE tco_internal.daily_cost IS 'spend by project and team';

CREATE TABLE tco_internal.daily_rate (
	day date NOT NULL, month date NOT NULL, currency text, provider text NOT NULL, cost numeric,
	region text, accelerator text, plan text, basis text NOT NULL, chip_hours numeric, unpriced_chip_hours numeric,
	unmeasured_cost numeric, assumed_cost numeric, stale_cost numeric, unsized_hours numeric NOT NULL,
	line bigint NOT NULL DEFAULT nextval('tco_internal.row_number_seq'), usage_cost numeric, one_time_cost numeric,
	feed text		-- the bill's source or the cloud cluster that tells of this usage
);
COMMENT ON TABLE tco_internal.daily_rate IS 'the same spend by region and plan, with how far it can be trusted';

CREATE TABLE tco_internal.daily_use (
	day date NOT NULL, kind text NOT NULL, name text, region text, accelerator text, currency text,
	busy_chip_hours numeric, idle_chip_hours numeric, unallocated_chip_hours numeric, down_chip_hours numeric,
	unknown_chip_hours numeric, committed_chip_hours numeric, coverable_chip_hours numeric,
	busy_cost numeric, idle_cost numeric, unallocated_cost numeric, down_cost numeric, unknown_cost numeric,
	line bigint NOT NULL DEFAULT nextval('tco_internal.row_number_seq'), pool text, idle_pool text, provider text,
	team text, allocated_chip_hours numeric, held_chip_hours numeric,
	covered_in text		-- the region of the commitments that could cover these chips
);
COMMENT ON TABLE tco_internal.daily_use IS 'the ledger by pool and team; only rows from 0.1.0 have a name';

CREATE TABLE tco_internal.daily_reconciliation (
	day date NOT NULL, kind text, project text, region text, accelerator text, status text, is_bill_complete boolean,
	metered_chip_hours numeric, billed_chip_hours numeric, metered_cost numeric, metered_currency text, billed_cost numeric,
	billed_currency text, difference numeric, quantity_difference numeric, rate_difference numeric, credits numeric,
	line bigint NOT NULL DEFAULT nextval('tco_internal.row_number_seq'), provider text, name text
);
COMMENT ON TABLE tco_internal.daily_reconciliation IS 'the rows of tco.reconciliation';

CREATE UNIQUE INDEX daily_cost_by_day ON tco_internal.daily_cost (day, line);
COMMENT ON INDEX tco_internal.daily_cost_by_day IS 'finds the rows of a day';
ALTER TABLE tco_internal.daily_cost REPLICA IDENTITY USING INDEX daily_cost_by_day;
SELECT pg_catalog.pg_extension_config_dump('tco_internal.daily_cost', '');

CREATE UNIQUE INDEX daily_rate_by_day ON tco_internal.daily_rate (day, line);
COMMENT ON INDEX tco_internal.daily_rate_by_day IS 'finds the rows of a day';
ALTER TABLE tco_internal.daily_rate REPLICA IDENTITY USING INDEX daily_rate_by_day;
SELECT pg_catalog.pg_extension_config_dump('tco_internal.daily_rate', '');

CREATE UNIQUE INDEX daily_use_by_day ON tco_internal.daily_use (day, line);
COMMENT ON INDEX tco_internal.daily_use_by_day IS 'finds the rows of a day';
ALTER TABLE tco_internal.daily_use REPLICA IDENTITY USING INDEX daily_use_by_day;
SELECT pg_catalog.pg_extension_config_dump('tco_internal.daily_use', '');

CREATE UNIQUE INDEX daily_reconciliation_by_day ON tco_internal.daily_reconciliation (day, line);
COMMENT ON INDEX tco_internal.daily_reconciliation_by_day IS 'finds the rows of a day';
ALTER TABLE tco_internal.daily_reconciliation REPLICA IDENTITY USING INDEX daily_reconciliation_by_day;
SELECT pg_catalog.pg_extension_config_dump('tco_internal.daily_reconciliation', '');

CREATE TABLE tco_internal.daily_commitment (
	day date, line bigint, name text NOT NULL, provider text NOT NULL, region text, accelerator text, currency text NOT NULL,
	is_listed boolean NOT NULL,		-- it is in tco.commitment
	chip_hours numeric,				-- NULL if the bill gives only money
	used_chip_hours numeric, unknown_chip_hours numeric, cost numeric NOT NULL, unused_cost numeric NOT NULL,
	unknown_cost numeric NOT NULL,
	covered_in text,				-- as in daily_use
	PRIMARY KEY (day, line)
);
COMMENT ON TABLE tco_internal.daily_commitment IS 'the use and cost of each commitment, also of those that only a bill shows';

CREATE TABLE tco_internal.daily_service (
	day date, line bigint, currency text NOT NULL, team text NOT NULL, provider text NOT NULL, project text, service text,
	accelerator text,
	feed text,						-- as in daily_rate
	cost numeric NOT NULL,			-- what is neither usage nor one-time follows a schedule
	usage_cost numeric NOT NULL, one_time_cost numeric NOT NULL, basis text NOT NULL,
	PRIMARY KEY (day, line)
);
COMMENT ON TABLE tco_internal.daily_service IS 'priced spend by team, project and service, and how much of it varies with usage';

-- Each forecast reads half a year of these, and there are several times fewer than in daily_service.
CREATE TABLE tco_internal.daily_account (
	day date, line bigint, currency text NOT NULL, team text NOT NULL, provider text NOT NULL, feed text,
	service text,					-- only with one-time cost
	cost numeric NOT NULL, usage_cost numeric NOT NULL, one_time_cost numeric NOT NULL,
	PRIMARY KEY (day, line)
);
COMMENT ON TABLE tco_internal.daily_account IS 'the same spend by team and provider';

-- The planner cannot tell how few rows meet the condition of the index billing_row_overnight.
CREATE FUNCTION tco_internal.spread_charges() RETURNS TABLE (from_time timestamptz, to_time timestamptz, digest numeric)
LANGUAGE sql STABLE PARALLEL SAFE SET enable_seqscan = off SET jit = off
BEGIN ATOMIC
	SELECT tco_internal.midnight(tco_internal.utc_day(charge_period_start) + 1), charge_period_end,
		sum(hash_record_extended((load_id, row_number, accelerator, accelerator_charge, plan, chip_hours, effective_cost, tags), 0))
	FROM tco_internal.counted_row
	WHERE charge_period_end - date_bin('24 hours', charge_period_start, '2000-01-01 00:00+00') > '24 hours'
		AND (accelerator IS NOT NULL OR charge_period_end - charge_period_start > '24 hours')
	GROUP BY 1, 2;
END;
COMMENT ON FUNCTION tco_internal.spread_charges() IS 'a hash of the charges that are spread into each run of later days';

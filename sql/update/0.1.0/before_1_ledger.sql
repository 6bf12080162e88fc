
-- From 0.1.0: changes to the tables and types that it has.

CREATE SCHEMA tco_private;
COMMENT ON SCHEMA tco_private IS 'functions that read as the owner for a view, so that a grant on that view is enough';

-- What the engine replaces. Public views and functions that read these are replaced in place later.
ALTER VIEW tco_internal.current_input RENAME TO old_input;
ALTER VIEW tco_internal.long_tpu_charge RENAME TO old_long_charge;
DROP INDEX tco_internal.billing_row_long_tpu_charge;

-- A column with a default cannot be added while a function takes the table's row type. Users may have such functions.
DROP TRIGGER commitment_is_valid ON tco.commitment;
ALTER TABLE tco.commitment ADD provider text, ADD bill_source text;

-- This is no edit, so users' triggers must neither record nor refuse it.
SET LOCAL session_replication_role = replica;
UPDATE tco.commitment SET provider = 'gcp';
RESET session_replication_role;

ALTER TABLE tco.commitment ALTER provider SET DEFAULT 'gcp', ALTER provider SET NOT NULL;

ALTER TABLE tco.named_cluster ADD pool text;
ALTER TABLE tco.team_rule ADD provider text, ADD source text, ADD service text, ADD shares jsonb, DROP CONSTRAINT rule_is_valid;
ALTER TABLE tco_internal.closed_month ADD cloud_clusters jsonb;
ALTER TABLE tco_internal.changed_day DROP CONSTRAINT changed_day_pkey, ADD PRIMARY KEY (day, origin, version);
ALTER TYPE tco_internal.team_total ADD ATTRIBUTE idle_pool text, ADD ATTRIBUTE unheld_cost numeric, ADD ATTRIBUTE held_chip_hours numeric;

-- Each large table gets a key. Its index on time is made again with that key in it.
CREATE SEQUENCE tco_internal.row_number_seq;
DROP FUNCTION tco_internal.are_one_charge, tco_internal.names_of;
DROP INDEX tco_internal.billing_row_start, tco_internal.daily_cost_by_day, tco_internal.daily_rate_by_day,
	tco_internal.daily_use_by_day, tco_internal.daily_reconciliation_by_day;

ALTER TABLE tco_internal.billing_row
	ADD row_number bigint NOT NULL DEFAULT nextval('tco_internal.row_number_seq'), ADD summed_rows bigint;
ALTER TABLE tco_internal.billing_part ADD pruned_rows bigint NOT NULL DEFAULT 0;
ALTER TABLE tco_internal.daily_cost ADD line bigint NOT NULL DEFAULT nextval('tco_internal.row_number_seq'),
	ADD unmeasured_cost numeric;
ALTER TABLE tco_internal.daily_rate ADD line bigint NOT NULL DEFAULT nextval('tco_internal.row_number_seq'),
	ADD usage_cost numeric, ADD one_time_cost numeric, ADD feed text;
ALTER TABLE tco_internal.daily_use ADD line bigint NOT NULL DEFAULT nextval('tco_internal.row_number_seq'),
	ADD pool text, ADD idle_pool text, ADD provider text, ADD team text, ADD allocated_chip_hours numeric, ADD held_chip_hours numeric,
	ADD covered_in text;
ALTER TABLE tco_internal.daily_reconciliation ADD line bigint NOT NULL DEFAULT nextval('tco_internal.row_number_seq'),
	ADD provider text, ADD name text, ALTER day SET NOT NULL;

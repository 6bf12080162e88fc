"""The made-up estate of the benchmarks of the ledger and the reports."""

import os
import shutil
import subprocess

from harness import Session

TPUS = 2000
BILLING_ROWS_PER_DAY = 27_400

# 2,000 TPUs in 50 projects and 20 teams, all running all the time; ten commitments; and two
# clusters. The rows go straight into the tables: ingest and loading have benchmarks of their own.
FLEET = f"""
INSERT INTO tco_internal.gcp_cursor
SELECT 'meter', '*', tco_internal.midnight(last_day) + interval '22 hours' FROM bench;
INSERT INTO tco_internal.tpu (tpu_id, kind, project, region, zone, name, accelerator, chips,
    created_at, running_since, last_seen_at)
SELECT n, 'node', 'project-' || n % 50, region, region || '-a', 'tpu-' || n,
    (ARRAY['tpu-v5e', 'tpu-v5p', 'tpu-v6e'])[1 + n % 3], 8, start, start, now()
FROM generate_series(1, {TPUS}) n, bench, tco_internal.midnight(first_day) start,
    CAST((ARRAY['us-east5', 'us-central1'])[1 + n / 7 % 2] AS text) region;
INSERT INTO tco_internal.tpu_span (tpu_id, from_time, state, plan, labels, billed)
SELECT tpu_id, created_at, 'READY', CASE WHEN tpu_id % 4 = 0 THEN 'spot' ELSE 'on_demand' END,
    jsonb_build_object('team', 'team-' || tpu_id % 20, 'job', name), true
FROM tco_internal.tpu;
INSERT INTO tco.commitment (name, accelerator, region, chips, rate, starts_at, term)
SELECT 'commitment-' || n, (ARRAY['tpu-v5e', 'tpu-v5p'])[1 + n % 2], 'us-east5', 512,
    '0.84 USD/chip-hour', tco_internal.midnight(first_day), '3 years'
FROM generate_series(1, 10) n, bench;
INSERT INTO tco.named_cluster
SELECT 'cluster-' || n, jsonb_build_object('accelerator', 'h100', 'count', 512,
    'in_service', first_day, 'capex', '[{{"per_chip": 40000, "life": "4 years"}}]'::jsonb,
    'opex', '[{{"price": "200000 USD/month"}}]'::jsonb), last_day + 1
FROM generate_series(1, 2) n, bench;
INSERT INTO tco.named_cluster
SELECT 'planned-' || name, definition::jsonb - 'in_service' FROM tco.named_cluster;
INSERT INTO tco.team_rule (priority, label) VALUES (100, 'team');
INSERT INTO tco.team_rule (priority, team, project)
SELECT n, 'team-' || n, 'account-' || n FROM generate_series(1, 19) n
"""

# One TPU in a hundred is idle throughout; the others are idle for a part of each hour.
HOURS = f"""
INSERT INTO tco_internal.tpu_usage (tpu_id, hour, busy_slots, idle_slots, active_share)
SELECT n, hour, busy, 4095 - busy, 1
FROM generate_series({{0}}, {{1}} - interval '1 hour', '1 hour') hour, generate_series(1, {TPUS}) n,
    CAST(CASE WHEN n % 100 = 0 THEN 0 ELSE 1 + hashint8(n + extract(epoch FROM hour)::bigint)
        & 4094 END AS int) busy;
INSERT INTO tco.cluster_use
SELECT name, hour, 'team-' || n, 40, 20 + n, 0
FROM generate_series({{0}}, {{1}} - interval '1 hour', '1 hour') hour, generate_series(1, 10) n,
    tco.named_cluster
WHERE NOT starts_with(name, 'planned-')
"""

# A fifth of the bill is Google's for the TPUs, and the rest is AWS's.
BILL = f"""
INSERT INTO tco_internal.billing_row (load_id, line, charge_period_start, charge_period_end,
    billing_month, file_number, shadowed, source, provider, billing_currency, billed_cost,
    effective_cost, accelerator, accelerator_charge, plan, chip_hours, region_id, sub_account_id,
    charge_category, tags)
SELECT 1, n, start, start + interval '1 hour', tco_internal.month_of(day), 1, false, provider,
    provider, 'USD', cost, cost, accelerator, CASE WHEN accelerator > '' THEN 'usage' END,
    CASE WHEN accelerator > '' THEN 'on_demand' END, CASE WHEN accelerator > '' THEN 70 END,
    (ARRAY['us-east5', 'us-central1'])[1 + n / 7 % 2],
    CASE provider WHEN 'gcp' THEN 'project-' || n / 5 % 50 ELSE 'account-' || n / 5 % 40 END,
    'Usage', jsonb_build_object('team', 'team-' || n / 5 % 20, 'service', 's' || n % 97)
FROM (SELECT last_day - i AS day FROM bench, generate_series(last_day - first_day, 0, -1) i) d,
    generate_series(0, {BILLING_ROWS_PER_DAY - 1}) n,
    LATERAL (SELECT day + n * 24 / {BILLING_ROWS_PER_DAY} * interval '1 hour',
        CASE WHEN n % 5 = 0 THEN 'gcp' ELSE 'aws' END,
        CASE WHEN n % 5 = 0 THEN (ARRAY['tpu-v5e', 'tpu-v5p', 'tpu-v6e'])[1 + n % 3]
            WHEN n % 50 = 1 THEN 'h100' END,
        (n * 7919 % 200000) * 0.001) v (start, provider, accelerator, cost);
INSERT INTO tco_internal.billing_load (source, path, format) VALUES ('gcp', 'made up', 'focus');
INSERT INTO tco_internal.billing_part
SELECT 1, billing_month, provider, 'USD', count(*), sum(billed_cost), sum(effective_cost),
    min(charge_period_start), max(charge_period_start), max(charge_period_end), NULL, NULL, true
FROM tco_internal.billing_row GROUP BY billing_month, provider;
SELECT tco_internal.note_change('billing', array_agg(last_day - i))
FROM bench, generate_series(0, last_day - first_day) i
"""

NEW_HOUR = HOURS.format("tco_internal.metered_until()",
                        "tco_internal.metered_until() + interval '1 hour'") + """;
UPDATE tco_internal.gcp_cursor SET position = position + interval '1 hour';
SELECT tco_internal.note_change('gcp', ARRAY[last_day]) FROM bench
"""

REFRESH = "CALL tco.refresh_reports()"
REBUILD = """CALL tco.refresh_reports('{"rebuild": true}')"""


def connect(database: str, version: str | None = None) -> Session:
    """A session in a new database with tco, at the given release if there is one."""
    subprocess.run(["dropdb", "--if-exists", "--force", database], check=True, capture_output=True)
    subprocess.run(["createdb", database], check=True)
    session = Session(database)
    if version and os.path.isdir(f"test/released/{version}"):
        share = subprocess.check_output(["pg_config", "--sharedir"], text=True).strip()
        shutil.copy(f"test/released/{version}/install.sql", f"{share}/extension/tco--{version}.sql")
    session.run("CREATE EXTENSION tco" + (f" VERSION '{version}'" if version else ""))
    return session


def fill(session: Session, days: int) -> None:
    """Stores that many days up to yesterday, the meter's last two hours still to come."""
    session.run(f"""
        CREATE TABLE bench AS
        SELECT current_date - {days} AS first_day, current_date - 1 AS last_day""")
    session.run(FLEET)
    session.run(HOURS.format("(SELECT first_day::timestamptz FROM bench)",
                             "tco_internal.metered_until()"))
    session.run(BILL)
    session.run("VACUUM ANALYZE")

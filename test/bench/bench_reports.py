"""The dashboard's queries and a refresh, over a year of 2,000 TPUs and 10 million billing rows."""

from harness import SCALE, Session, figure, heading, same_answer, target

YEAR = max(20, round(365 * SCALE))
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
INSERT INTO tco_internal.billing_load (source, path) VALUES ('gcp', 'made up');
INSERT INTO tco_internal.billing_part
SELECT 1, billing_month, provider, 'USD', count(*), sum(billed_cost), sum(effective_cost),
    min(charge_period_start), max(charge_period_start), max(charge_period_end), NULL, NULL, true
FROM tco_internal.billing_row GROUP BY billing_month, provider;
SELECT tco_internal.note_change('billing', array_agg(last_day - i))
FROM bench, generate_series(0, last_day - first_day) i
"""

# The dashboard's charts, without their filter on the period, and the same
# answer from the raw rows between two days.
QUERIES = {
    "spend over time": (
        "SELECT day, provider, trim_scale(sum(cost)) FROM tco.report_daily_cost "
        "GROUP BY 1, 2 ORDER BY 1, 2",
        "SELECT day, provider, trim_scale(sum(cost)) "
        "FROM generate_series(0, {1} - {0} - 1) i, CAST({0} + i AS date) day, "
        "tco_internal.spend_of_day(day, tco_internal.use_of_day(day)) GROUP BY 1, 2 ORDER BY 1, 2"),
    "the hour ledger": (
        "SELECT day, trim_scale(sum(chip_hours) FILTER (WHERE state = 'idle')), "
        "trim_scale(sum(chip_hours)) FROM tco.report_daily_use GROUP BY 1 ORDER BY 1",
        "SELECT tco_internal.utc_day(hour), trim_scale(sum(idle_chip_hours)), "
        "trim_scale(sum(chip_hours)) FROM tco_internal.ledger_hours({0}, {1}) "
        "GROUP BY 1 ORDER BY 1"),
    "commitment use": (
        "SELECT day, trim_scale(sum(used_chip_hours)), trim_scale(sum(committed_chip_hours)) "
        "FROM tco.report_commitment_use GROUP BY 1 ORDER BY 1",
        "SELECT tco_internal.utc_day(hour), trim_scale(sum(used_chip_hours)), "
        "trim_scale(sum(chip_hours)) FROM tco_internal.commitment_hours({0}, {1}) "
        "GROUP BY 1 ORDER BY 1"),
    "team showback": (
        "SELECT month, team, cost FROM tco.report_showback ORDER BY 1, 2, 3",
        "SELECT month, team, cost FROM tco.showback({0}, {1}) ORDER BY 1, 2, 3"),
    "bill against meter": (
        "SELECT day, trim_scale(sum(difference)) FROM tco.report_reconciliation "
        "GROUP BY 1 ORDER BY 1",
        "SELECT day, trim_scale(sum(difference)) "
        "FROM tco_internal.reconcile({0}, {1}, (SELECT tco_internal.metered_use({0}, {1}))) "
        "GROUP BY 1 ORDER BY 1"),
    "findings": (
        "SELECT name, rule, monthly_saving FROM tco.report_finding "
        "ORDER BY 3 DESC NULLS LAST, 1, 2 LIMIT 100",
        "SELECT name, rule, monthly_saving FROM tco.tpu_finding "
        "ORDER BY 3 DESC NULLS LAST, 1, 2 LIMIT 100"),
}

HEADLINES = {
    "headline: idle cost": "SELECT sum(idle_cost), min(currency), max(currency) "
                           "FROM tco.report_daily_cost WHERE currency = 'USD'",
    "headline: busy share": "SELECT sum(chip_hours) FILTER (WHERE state = 'busy') / "
                            "sum(chip_hours) FROM tco.report_daily_use WHERE state <> 'unknown'",
    **{f"all of report_{view}": f"TABLE tco.report_{view}" for view in [
        "rent_curve", "cluster", "freshness", "commitment", "depreciation", "month_to_date",
        "cost_change", "trust"]},
}

NEW_HOUR = HOURS.format("tco_internal.metered_until()",
                        "tco_internal.metered_until() + interval '1 hour'") + """;
UPDATE tco_internal.gcp_cursor SET position = position + interval '1 hour';
SELECT tco_internal.note_change('gcp', ARRAY[last_day]) FROM bench
"""

REFRESH = "CALL tco.refresh_reports()"


def build(session, days):
    """Fills a new installation with that many days, the last two hours still to come."""
    heading(f"reports: {days} days of {TPUS:,} TPUs, {days * BILLING_ROWS_PER_DAY:,} billing rows")
    session.run(f"""
        SET client_min_messages = warning;
        DROP EXTENSION tco; CREATE EXTENSION tco; DROP TABLE IF EXISTS bench;
        CREATE TABLE bench AS
        SELECT current_date - {days} AS first_day, current_date - 1 AS last_day
        """)
    session.run(FLEET)
    session.run(HOURS.format("(SELECT first_day::timestamptz FROM bench)",
                             "tco_internal.metered_until()"))
    session.run(BILL)
    session.run("VACUUM ANALYZE")
    seconds, _ = session.time(REFRESH, 1)
    figure("first build of the rollups", f"{seconds:.0f} s")
    session.run("VACUUM ANALYZE")


def bench_refresh(session):
    """The new hours end their day, which is the most that a refresh has to redo."""
    times = []
    for _ in range(2):
        session.run(NEW_HOUR)
        times.append(session.time(REFRESH, 1)[0])
    figure("refresh after one new hour", f"{min(times):.2f} s", target("2 s", min(times) < 2))


def bench_queries(session):
    """A year from raw rows takes many minutes, so they get only the first calendar month."""
    first, end = session.run("""
        SELECT first_day,
            least(last_day + 1, tco_internal.month_of(first_day) + interval '1 month')::date
        FROM bench""").split("|")
    print(f"  Each report covers all days, and its baseline only {first} to {end}.")
    for label, (report, raw) in QUERIES.items():
        seconds, found = session.time(report, 5)
        raw_seconds, answer = session.time(raw.format(f"date '{first}'", f"date '{end}'"), 1)
        same_answer(label, found[:len(answer)], answer)
        figure(label, f"{seconds * 1000:.0f} ms",
               f"{target('200 ms', seconds < 0.2)}, {raw_seconds / seconds:,.0f} x faster than "
               f"{raw_seconds:.1f} s from raw rows {target('20', raw_seconds >= 20 * seconds)}")
    for label, report in HEADLINES.items():
        seconds, _ = session.time(report, 5)
        figure(label, f"{seconds * 1000:.0f} ms", target("200 ms", seconds < 0.2))


if __name__ == "__main__":
    connection = Session()
    connection.run("SET jit = on")  # the server's default, which a BI tool would get
    build(connection, YEAR)
    bench_refresh(connection)
    bench_queries(connection)
    build(connection, YEAR // 10)
    bench_refresh(connection)

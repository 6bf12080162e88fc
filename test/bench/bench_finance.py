"""The finance views beside a scan of report_daily_cost, and a refresh beside one without them.

The baseline is built from the last commit that had none of them, so it needs the git history.
"""

import os
import shutil
import subprocess
import tempfile

from estate import REBUILD, REFRESH, connect
from harness import Session, figure, heading, race, same_answer, scaled, target

BASELINE_COMMIT = "5d3a2e46530d08701d53696d13a2f8e1b928b4ab"
BASELINE = "baseline"
TEAMS = scaled(500)
DAYS = 365
TEAM_ROWS_PER_DAY = 24

# A team has two accounts with three services each, and one in five shares a cluster.
ESTATE = f"""
INSERT INTO tco.team_rule (priority, label) VALUES (1, 'team');
INSERT INTO tco.named_cluster VALUES ('hall', jsonb_build_object('accelerator', 'h100',
    'count', 2048, 'in_service', current_date - {DAYS},
    'capex', '[{{"per_chip": 40000, "life": "4 years"}}]'::jsonb));
INSERT INTO tco.cluster_use
SELECT 'hall', hour, 'team-' || team, 8, team % 8, 0
FROM generate_series(current_date - {DAYS}, current_date - interval '1 hour', '1 hour') hour,
    generate_series(1, {TEAMS}, 5) team;
INSERT INTO tco_internal.billing_load (source, path, format) VALUES ('aws', 'made up', 'focus')
"""

# Costs have weekends, noise, and a spike on one day in 200. One team in ten pays in euros.
BILL = f"""
INSERT INTO tco_internal.billing_row (load_id, line, charge_period_start, charge_period_end,
    billing_month, file_number, shadowed, source, provider, billing_currency, billed_cost,
    effective_cost, accelerator, accelerator_charge, plan, chip_hours, region_id, sub_account_id,
    service_name, charge_category, tags)
SELECT 1, n, start, start + interval '6 hours', tco_internal.month_of(day), 1, false, 'aws', 'aws',
    CASE team % 10 WHEN 0 THEN 'EUR' ELSE 'USD' END, cost, cost, accelerator,
    CASE WHEN accelerator > '' THEN 'usage' END, CASE WHEN accelerator > '' THEN 'on_demand' END,
    CASE WHEN accelerator > '' THEN 48 END, 'us-east-1', 'account-' || team || '-' || n % 2,
    'service-' || n % 3, 'Usage', jsonb_build_object('team', 'team-' || team)
FROM (SELECT current_date - ago AS day FROM generate_series({{0}}, {{1}}, -1) ago) d,
    generate_series(1, {TEAMS}) team, generate_series(0, {TEAM_ROWS_PER_DAY - 1}) n,
    abs(hashtext(concat(day, team, n % 6)) / 2) draw,
    LATERAL (SELECT day + n / 6 * interval '6 hours', CASE WHEN n % 6 = 0 THEN 'h100' END,
        (20 + team % 97 + n % 6 * 30) * (85 + draw % 31) * 0.01
        * CASE WHEN extract(isodow FROM day) > 5 THEN 0.6 ELSE 1 END
        * CASE draw % 200 WHEN 0 THEN 3 ELSE 1 END) v (start, accelerator, cost);
DELETE FROM tco_internal.billing_part;
INSERT INTO tco_internal.billing_part
SELECT 1, billing_month, provider, billing_currency, count(*), sum(billed_cost),
    sum(effective_cost), min(charge_period_start), max(charge_period_start),
    max(charge_period_end), NULL, NULL, true
FROM tco_internal.billing_row GROUP BY billing_month, provider, billing_currency;
SELECT tco_internal.note_change('billing', array_agg(current_date - ago))
FROM generate_series({{0}}, {{1}}, -1) ago
"""

FINANCE = f"""
INSERT INTO tco.showback_policy (currency) VALUES ('USD');
INSERT INTO tco.exchange_rate
SELECT current_date - n, 'EUR', 'USD', 1.1 + n % 17 * 0.001 FROM generate_series(0, {DAYS}) n;
INSERT INTO tco.budget
SELECT 'team-' || team, tco_internal.month_of((current_date - n * interval '1 month')::date),
    100000, 'USD'
FROM generate_series(1, {TEAMS}) team, generate_series(0, 11) n;
INSERT INTO tco.token_use
SELECT current_date - n, 'team-' || team, 'model-' || team % 7, 1000000 * (1 + n % 9)
FROM generate_series(1, {TEAMS}, 5) team, generate_series(1, {DAYS}) n
"""

# A cloud delivers the whole month again each day, which is half a month on average.
REDELIVERY = """
SELECT tco_internal.note_change('billing', array_agg(current_date - ago))
FROM generate_series(1, 15) ago
"""
NEW_USE = "SELECT tco_internal.note_change('billing', ARRAY[current_date])"

VIEWS = ["report_anomaly", "report_budget", "report_forecast", "report_token_cost", "alert",
         "report_month_to_date", "report_projection", "report_daily_cost"]
MONTHS = "daterange(current_date - 60, current_date - 30), " \
    "daterange(current_date - 30, current_date)"
TOTALS = "SELECT day, currency, round(sum(cost), 2) FROM tco.report_daily_cost " \
    "WHERE day < current_date GROUP BY 1, 2 ORDER BY 1, 2"


def install_baseline(session: Session) -> bool:
    """Adds that commit to the server as another version of tco, with a library of its own."""
    archive = subprocess.run(["git", "archive", BASELINE_COMMIT], capture_output=True)
    if archive.returncode != 0:
        return False
    library, share = (session.run(f"SELECT setting FROM pg_config WHERE name = '{name}'")
                      for name in ("PKGLIBDIR", "SHAREDIR"))
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        subprocess.run(["make", "-s", f"-j{os.cpu_count()}"], cwd=folder, check=True,
                       env={**os.environ, "MAKEFLAGS": ""})
        shutil.copy(f"{folder}/tco.so", f"{library}/tco_{BASELINE}.so")
        shutil.copy(f"{folder}/build/tco--0.2.0.sql", f"{share}/extension/tco--{BASELINE}.sql")
    with open(f"{share}/extension/tco--{BASELINE}.control", "w") as control:
        control.write(f"module_pathname = '$libdir/tco_{BASELINE}'\n")
    return True


def fill(session: Session) -> Session:
    """The last five days of the bill are still to come."""
    session.run("SET max_parallel_workers_per_gather = 0; SET client_min_messages = error")
    session.run(ESTATE)
    session.run(BILL.format(DAYS, 6))
    session.run("VACUUM ANALYZE")
    return session


def compare_refresh(label: str, old: Session, new: Session, changes: list[str],
                    refresh: str = REFRESH) -> None:
    """The median of a refresh after each of some changes. The two databases take turns."""
    times: list[list[float]] = [[], []]
    for change in changes:
        for session, seconds in zip((old, new), times):
            session.run(change)
            session.run("VACUUM ANALYZE")
            seconds.append(session.time(refresh, 1)[0])
    before, after = (sorted(seconds)[len(seconds) // 2] for seconds in times)
    figure(label, f"{after:.3f} s", f"{after / before:.2f} x {before:.3f} s without "
           f"{target('1.5', after <= 1.5 * before)}")


def compare_views(old: Session, new: Session) -> None:
    """Each query computes every column of every row."""
    queries = {"scan": (old, "SELECT count(v) FROM tco.report_daily_cost v")}
    queries |= {view: (new, f"SELECT count(v) FROM tco.{view} v") for view in VIEWS}
    queries["explain_change of two months"] = \
        (new, f"SELECT count(v) FROM tco.explain_change({MONTHS}) v")
    seconds, rows = race(queries, 5)
    scan = seconds.pop("scan")
    figure(f"scan of report_daily_cost, {int(rows['scan']):,} rows", f"{scan * 1000:.0f} ms")
    for label, taken in seconds.items():
        figure(f"{label}, {int(rows[label]):,} rows", f"{taken * 1000:.0f} ms",
               f"{taken / scan:.2f} x {target('3', taken <= 3 * scan) if label in VIEWS else ''}")


def main() -> None:
    heading(f"finance: {DAYS} days of {TEAMS} teams, "
            f"{DAYS * TEAMS * TEAM_ROWS_PER_DAY:,} billing rows")
    new = connect("new")
    if not install_baseline(new):
        figure("skipped", "", "the baseline needs a clone with the whole git history")
        return
    old = fill(connect("old", BASELINE))
    fill(new).run(FINANCE)
    compare_refresh("rebuild", old, new, ["SELECT"] * 3, REBUILD)
    compare_refresh("refresh after one new day of the bill", old, new,
                    [BILL.format(ago, ago) for ago in (5, 4, 3)])
    compare_refresh("refresh after 15 days are delivered again", old, new, [REDELIVERY] * 3)
    compare_refresh("refresh after a change to today", old, new, [NEW_USE] * 3)
    same_answer("the baseline", new.run(TOTALS), old.run(TOTALS))
    compare_views(old, new)
    old.close()
    new.close()


main()

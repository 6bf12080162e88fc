"""The finance views beside a scan of report_daily_cost, and a refresh beside one without them.

The baseline is a copy of the database in which the steps for forecasts, budgets, anomalies, alerts
and findings' teams do nothing. Its library does not write the rollups that only finance reads.
"""

import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from estate import REBUILD, REFRESH, connect
from harness import Session, figure, heading, race, same_answer, scaled, target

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

# Each team has a budget for the last twelve months and the next three, and serves three models.
FINANCE = f"""
INSERT INTO tco.showback_policy (currency) VALUES ('USD');
INSERT INTO tco.exchange_rate
SELECT current_date - n, 'EUR', 'USD', 1.1 + n % 17 * 0.001 FROM generate_series(0, {DAYS}) n;
INSERT INTO tco.budget
SELECT 'team-' || team, tco_internal.month_of((current_date - n * interval '1 month')::date),
    100000, 'USD'
FROM generate_series(1, {TEAMS}) team, generate_series(-3, 11) n;
INSERT INTO tco.token_use
SELECT current_date - n, 'team-' || team, 'model-' || model, 1000000 * (model + n % 9)
FROM generate_series({DAYS}, 1, -1) n, generate_series(1, {TEAMS}) team, generate_series(1, 3) model
"""

# Each step's function, and a body that does nothing.
STEPS = {
    "forecast_is_current": "SELECT true",
    "keep_budget_costs": "",
    "days_to_judge": "SELECT current_date, current_date WHERE false",
    "keep_late_rates": "",
    "with_paying_teams": "SELECT * FROM unnest(findings)",
    "raise_alerts": "",
}
REPLACE = """
SELECT format('CREATE OR REPLACE FUNCTION %s(%s) RETURNS %s LANGUAGE sql AS %L', oid::regproc,
    pg_get_function_arguments(oid), pg_get_function_result(oid), '{1}')
FROM pg_proc WHERE oid = 'tco_internal.{0}'::regproc
"""

# The calls in src/report/rollup.c that write those rollups.
WRITERS = ["write_services", "write_accounts", "tco_write_serving"]

# A cloud delivers the whole month again each day, which is half a month on average.
REDELIVERY = """
SELECT tco_internal.note_change('billing', array_agg(current_date - ago))
FROM generate_series(1, 15) ago
"""
NEW_HOUR = "UPDATE tco_internal.rolled_day SET clock = 0 WHERE day = current_date"

VIEWS = ["report_anomaly", "report_budget", "report_forecast", "report_token_cost", "alert",
         "report_month_to_date", "report_projection", "report_daily_cost"]
TEAM_ROLE = """DROP ROLE IF EXISTS one_team; CREATE ROLE one_team;
SELECT tco.grant_team('one_team', 'team-1'); SET ROLE one_team"""
MONTHS = "daterange(current_date - 60, current_date - 30), " \
    "daterange(current_date - 30, current_date)"
TOTALS = "SELECT day, currency, round(sum(cost), 2) FROM tco.report_daily_cost " \
    "WHERE day < current_date GROUP BY 1, 2 ORDER BY 1, 2"

CONVERSIONS = {
    "original": "SELECT sum(cost) FROM tco.report_daily_cost",
    "converted": "SELECT round(sum(reporting_cost), 2) FROM tco.report_daily_cost",
    "by hand": """SELECT round(sum(cost * CASE currency WHEN 'USD' THEN 1 ELSE (
        SELECT rate FROM tco.exchange_rate WHERE from_currency = currency AND on_date <= day
        ORDER BY on_date DESC LIMIT 1) END), 2) FROM tco.report_daily_cost""",
}


def open_session(database: str) -> Session:
    session = Session(database)
    session.run("SET max_parallel_workers_per_gather = 0; SET client_min_messages = error")
    return session


def use_baseline_library(session: Session) -> None:
    """Builds the library without WRITERS in a copy of the source, for the session's database."""
    libraries = session.run("SELECT setting FROM pg_config WHERE name = 'PKGLIBDIR'")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(".", folder, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns(".git", "build"))
        source = Path(folder, "src/report/rollup.c")
        for writer in WRITERS:
            before, after = source.read_text().split(f"\t{writer}(")
            source.write_text(f"{before}\tif (false) {writer}({after}")
        subprocess.run(["make", "-s", "tco.so"], cwd=folder, check=True)
        shutil.copy(f"{folder}/tco.so", f"{libraries}/tco_baseline.so")
    session.run("UPDATE pg_proc SET probin = probin || '_baseline' WHERE probin = '$libdir/tco'")


def fill() -> None:
    """Makes the databases finance and baseline. The bill's last five days are still to come."""
    session = connect("finance")
    session.run(f"{ESTATE}; {BILL.format(DAYS, 6)}; VACUUM ANALYZE")
    session.close()
    subprocess.run(["dropdb", "--if-exists", "baseline"], check=True, capture_output=True)
    subprocess.run(["createdb", "--template", "finance", "baseline"], check=True)
    session = open_session("baseline")
    use_baseline_library(session)
    for function, body in STEPS.items():
        session.run(session.run(REPLACE.format(function, body)))
    session.close()
    session = open_session("finance")
    session.run(FINANCE)
    session.close()


def time_refresh(database: str, change: str, refresh: str) -> float:
    """The seconds of a refresh after a change, in a new session as the worker's is."""
    writer, session = open_session(database), open_session(database)
    writer.run(change)
    seconds, _ = session.time(refresh, 1)
    writer.run("VACUUM ANALYZE" if refresh == REBUILD else "VACUUM (INDEX_CLEANUP off)")
    writer.close()
    session.close()
    return seconds


def compare_refresh(label: str, changes: list[str], refresh: str = REFRESH) -> None:
    """The median of a refresh after each of some changes. The two databases take turns."""
    runs = [[time_refresh(database, change, refresh) for database in ("baseline", "finance")]
            for change in changes]
    before, after = map(statistics.median, zip(*runs))
    figure(label, f"{after:.3f} s", f"{after / before:.2f} x {before:.3f} s without "
           f"{target('1.5', after <= 1.5 * before)}")


def compare_views(session: Session, team: Session) -> None:
    """Each query computes every column of every row that its role may see."""
    sources = {view: view for view in VIEWS}
    sources |= {"report_health": "report_health", "explain_change": f"explain_change({MONTHS})"}
    seconds, rows = race({(label, role): (role, f"SELECT count(v) FROM tco.{source} v")
                          for label, source in sources.items() for role in (session, team)}, 3)
    scan = seconds["report_daily_cost", session]
    for (label, role), taken in seconds.items():
        has_target = label in VIEWS and label != "report_daily_cost"
        figure(f"{label if role is session else '  as a team role'}, "
               f"{int(rows[label, role]):,} rows", f"{taken * 1000:.0f} ms",
               f"{taken / scan:.2f} x the whole scan "
               f"{target('3', taken <= 3 * scan) if has_target else ''}")


def compare_conversion(session: Session) -> None:
    seconds, answers = race({label: (session, sql) for label, sql in CONVERSIONS.items()}, 3)
    same_answer("reporting_cost", answers["converted"], answers["by hand"])
    figure("sum of reporting_cost", f"{seconds['converted'] * 1000:.0f} ms",
           f"{seconds['converted'] / seconds['original']:.1f} x a sum of cost; "
           f"looking up the rates in SQL takes {seconds['by hand'] * 1000:.0f} ms")


def main() -> None:
    heading(f"finance: {DAYS} days of {TEAMS} teams, "
            f"{DAYS * TEAMS * TEAM_ROWS_PER_DAY:,} billing rows")
    fill()
    compare_refresh("first build", ["SELECT"], REBUILD)
    compare_refresh("refresh after one new day of the bill",
                    [BILL.format(ago, ago) for ago in (5, 4, 3)])
    compare_refresh("refresh after 15 days are delivered again", [REDELIVERY] * 3)
    compare_refresh("refresh after a new hour", [NEW_HOUR] * 3)
    compare_refresh("refresh after no change", ["SELECT"] * 3)
    session, baseline = open_session("finance"), open_session("baseline")
    same_answer("the baseline", session.run(TOTALS), baseline.run(TOTALS))
    same_answer("the baseline's size of daily_service",
                baseline.run("SELECT count(*) FROM tco_internal.daily_service"), "0")
    team = open_session("finance")
    team.run(TEAM_ROLE)
    compare_views(session, team)
    compare_conversion(session)
    for each in (session, baseline, team):
        each.close()


if __name__ == "__main__":
    main()

"""The rollups beside those of 0.1.0 and a bare scan; then at ten times the size, with the views."""

from estate import BILLING_ROWS_PER_DAY, NEW_HOUR, REBUILD, REFRESH, TPUS, connect, fill
from harness import SCALE, Session, figure, heading, peak_megabytes, race, same_answer, target

DAYS = max(4, round(36 * SCALE))

# Every row that the engine reads, and nothing but a sum.
SCAN = """
SELECT (SELECT sum(effective_cost) + sum(chip_hours) FROM tco_internal.billing_row),
    (SELECT sum(busy_slots) + sum(idle_slots) FROM tco_internal.tpu_usage),
    (SELECT sum(allocated_chip_hours) FROM tco.cluster_use)
"""

TOTALS = "SELECT day, provider, round(sum(cost), 2) FROM tco.report_daily_cost " \
    "WHERE provider <> 'gcp' GROUP BY 1, 2 ORDER BY 1, 2"

# The dashboard's charts, without their filter on the period, and the same
# answer from the raw rows between two days.
QUERIES = {
    "the hour ledger": (
        "SELECT day, trim_scale(sum(chip_hours) FILTER (WHERE state = 'idle')), "
        "trim_scale(sum(chip_hours)) FROM tco.report_daily_use GROUP BY 1 ORDER BY 1",
        "SELECT tco_internal.utc_day(hour), trim_scale(sum(idle_chip_hours)), "
        "trim_scale(sum(chip_hours)) FROM tco.ledger WHERE hour >= {0} AND hour < {1} "
        "GROUP BY 1 ORDER BY 1"),
    "commitment use": (
        "SELECT day, trim_scale(sum(used_chip_hours)), trim_scale(sum(committed_chip_hours)) "
        "FROM tco.report_commitment_use GROUP BY 1 ORDER BY 1",
        "SELECT tco_internal.utc_day(hour), trim_scale(sum(used_chip_hours)), "
        "trim_scale(sum(chip_hours)) FROM tco.commitment_hour WHERE hour >= {0} AND hour < {1} "
        "GROUP BY 1 ORDER BY 1"),
    "team showback": (
        "SELECT month, team, cost FROM tco.report_showback ORDER BY 1, 2, 3",
        "SELECT month, team, cost FROM tco.showback({0}, {1}) ORDER BY 1, 2, 3"),
    "bill against meter": (
        "SELECT day, trim_scale(sum(difference)) FROM tco.report_reconciliation "
        "GROUP BY 1 ORDER BY 1",
        "SELECT day, trim_scale(sum(difference)) "
        "FROM tco.reconciliation WHERE day >= {0} AND day < {1} "
        "GROUP BY 1 ORDER BY 1"),
    "findings": (
        "SELECT name, rule, monthly_saving FROM tco.report_finding "
        "ORDER BY 3 DESC NULLS LAST, 1, 2 LIMIT 100",
        "SELECT name, rule, monthly_saving FROM tco.tpu_finding "
        "ORDER BY 3 DESC NULLS LAST, 1, 2 LIMIT 100"),
}

HEADLINES = {
    "spend over time": "SELECT day, provider, sum(cost) FROM tco.report_daily_cost GROUP BY 1, 2",
    "headline: idle cost": "SELECT sum(idle_cost), min(currency), max(currency) "
                           "FROM tco.report_daily_cost WHERE currency = 'USD'",
    "headline: busy share": "SELECT sum(chip_hours) FILTER (WHERE state = 'busy') / "
                            "sum(chip_hours) FROM tco.report_daily_use WHERE state <> 'unknown'",
    **{f"all of report_{view}": f"TABLE tco.report_{view}" for view in [
        "rent_curve", "cluster", "freshness", "commitment", "depreciation", "month_to_date",
        "cost_change", "trust", "health"]},
}


def filled(database: str, days: int, version: str | None = None) -> Session:
    session = connect(database, version)
    fill(session, days)
    session.run("SET max_parallel_workers_per_gather = 0")
    return session


def describe(days: int) -> None:
    heading(f"reports: {days} days of {TPUS:,} TPUs, {days * BILLING_ROWS_PER_DAY:,} billing rows")


def time_new_hours(*sessions: Session) -> list[float]:
    """The new hours end their day, which is the most that a refresh has to redo."""
    times: list[list[float]] = [[] for _ in sessions]
    for _ in range(2):
        for session, seconds in zip(sessions, times):
            session.run("VACUUM ANALYZE")
            session.run(NEW_HOUR)
            seconds.append(session.time(REFRESH, 1)[0])
    return [min(seconds) for seconds in times]


def bench_against_release() -> float:
    """Returns the seconds of a rebuild."""
    describe(DAYS)
    old, new = filled("old", DAYS, "0.1.0"), filled("new", DAYS)
    before = old.time(REBUILD, 1)[0]
    seconds, _ = race({"rebuild": (new, REBUILD), "scan": (new, SCAN)}, 5)
    same_answer("0.1.0", new.run(TOTALS), old.run(TOTALS))
    after, scan = seconds["rebuild"], seconds["scan"]
    figure("bare scan of the inputs", f"{scan:.2f} s")
    figure("rebuild in 0.1.0", f"{before:.1f} s", f"{before / scan:.0f} x the scan")
    figure("rebuild", f"{after:.2f} s",
           f"{before / after:.1f} x as fast {target('15', before >= 15 * after)}, "
           f"{after / scan:.1f} x the scan {target('3', after <= 3 * scan)}")

    hour_before, hour_after = time_new_hours(old, new)
    figure("refresh after one new hour in 0.1.0", f"{hour_before:.2f} s")
    figure("refresh after one new hour", f"{hour_after:.2f} s",
           f"{hour_before / hour_after:.1f} x as fast {target('5', hour_before >= 5 * hour_after)}")
    old.close()
    new.close()
    return after


def bench_ten_times(small: float) -> Session:
    describe(10 * DAYS)
    filled("new", 10 * DAYS).close()
    session = Session("new")
    seconds, megabytes = peak_megabytes(session, REBUILD)
    figure("rebuild", f"{seconds:.1f} s", f"{seconds / small:.1f} x as long as a tenth")
    figure("its memory", f"{megabytes:.0f} MB", target("200 MB", megabytes < 200))
    figure("refresh after one new hour", f"{time_new_hours(session)[0]:.2f} s")
    seconds, _ = session.time("SELECT count(*) FROM tco.ledger WHERE hour = current_date - 2")
    figure("one hour of tco.ledger", f"{seconds * 1000:.0f} ms")
    return session


def bench_queries(session: Session) -> None:
    """The live views get only the first calendar month."""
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
               f"{target('200 ms', seconds < 0.2)}, against {raw_seconds:.1f} s from raw rows")
    for label, report in HEADLINES.items():
        seconds, _ = session.time(report, 5)
        figure(label, f"{seconds * 1000:.0f} ms", target("200 ms", seconds < 0.2))


def bench_export(session: Session) -> None:
    month = session.run("SELECT tco_internal.month_of(first_day) FROM bench")
    seconds, totals = race({
        "export": (session, f"""SELECT round(sum("EffectiveCost"), 2)
            FROM tco.export_focus('{month}')"""),
        "showback": (session, f"""SELECT sum(cost)
            FROM tco.showback('{month}', (date '{month}' + interval '1 month')::date)""")}, 1)
    same_answer("export_focus", totals["export"], totals["showback"])
    figure("a month as FOCUS", f"{seconds['export']:.1f} s",
           f"{seconds['export'] / seconds['showback']:.1f} x showback()")


if __name__ == "__main__":
    connection = bench_ten_times(bench_against_release())
    connection.run("SET jit = on")  # the server's default, which a BI tool would get
    bench_queries(connection)
    bench_export(connection)

"""What alerts add to a refresh, and report_token_cost beside a scan of report_daily_cost."""

from estate import BILLING_ROWS_PER_DAY, NEW_HOUR, REFRESH, connect, fill
from harness import SCALE, Session, figure, heading, race, target

DAYS = max(4, round(360 * SCALE))

# Each team has a budget for every month, and serves three models on every day.
PLANS = """
INSERT INTO tco.budget SELECT DISTINCT team, month, 100000, 'USD' FROM tco.report_daily_cost;
INSERT INTO tco.token_use (day, team, model, tokens)
SELECT DISTINCT day, team, 'model-' || n, n * 1e8
FROM tco.report_daily_cost, generate_series(1, 3) n
"""

NO_ALERTS = """CREATE OR REPLACE FUNCTION tco_internal.raise_alerts() RETURNS void
LANGUAGE plpgsql AS 'BEGIN END'"""


def time_refresh(change: str, *statements: str) -> float:
    """The least seconds of a refresh after a change, in a new session as the worker's is."""
    times = []
    for _ in range(3):
        session = Session("alerts")
        session.run(";".join(["BEGIN", change, *statements]))
        times.append(session.time(REFRESH, 1)[0])
        session.run("ROLLBACK; VACUUM")
        session.close()
    return min(times)


def main() -> None:
    heading(f"alerts: {DAYS} days, {DAYS * BILLING_ROWS_PER_DAY:,} billing rows")
    session = connect("alerts")
    fill(session, DAYS)
    session.run(f"{REFRESH}; {PLANS}; {REFRESH}; VACUUM ANALYZE")
    for label, change in {"one new hour": NEW_HOUR, "no change": "SELECT"}.items():
        without, raising = time_refresh(change, NO_ALERTS), time_refresh(change)
        figure(f"refresh after {label}", f"{raising * 1000:.0f} ms",
               f"{raising / without:.2f} x one that raises no alerts "
               f"{target('1.5', raising <= 1.5 * without)}")

    seconds, _ = race({view: (session, f"SELECT count(v) FROM tco.report_{view} v")
                       for view in ["token_cost", "daily_cost"]}, 5)
    ratio = seconds["token_cost"] / seconds["daily_cost"]
    figure("all of report_token_cost", f"{seconds['token_cost'] * 1000:.0f} ms",
           f"{ratio:.1f} x a scan of report_daily_cost {target('3', ratio <= 3)}")


if __name__ == "__main__":
    main()

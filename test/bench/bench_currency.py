"""Converted reports over a year of 500 teams in three currencies, beside plain SQL."""

from estate import REFRESH, connect
from harness import figure, heading, race, same_answer, scaled

TEAMS = scaled(500)

# Made-up rates for each working day, in units per euro, and a year's charge for each team.
FILL = f"""
INSERT INTO tco.exchange_rate
SELECT day, 'EUR', currency, level + extract(doy FROM day) / 10000
FROM generate_series(date '2024-12-30', '2025-12-31', '1 day') day,
    (VALUES ('USD', 1.1), ('GBP', 0.85)) c (currency, level)
WHERE extract(isodow FROM day) < 6;
INSERT INTO tco.showback_policy (currency) VALUES ('USD');
INSERT INTO tco.team_rule (priority, label) VALUES (1, 'team');
INSERT INTO tco.manual_charge
    (source, provider, description, from_date, to_date, amount, currency, tags)
SELECT currency, 'nimbus', 'storage', '2025-01-01', '2026-01-01', 1000 * n, currency,
    jsonb_build_object('team', 'team-' || n)
FROM generate_series(1, {TEAMS}) n, unnest('{{USD,EUR,GBP}}'::text[]) currency
"""

LATEST = """(SELECT rate FROM tco.exchange_rate
    WHERE to_currency = {} AND on_date <= day ORDER BY on_date DESC LIMIT 1)"""

QUERIES = {
    "original": "SELECT sum(cost) FROM tco.report_daily_cost",
    "converted": "SELECT round(sum(reporting_cost), 2) FROM tco.report_daily_cost",
    "by hand": f"""SELECT round(sum(cost * {LATEST.format("'USD'")}
        / CASE currency WHEN 'EUR' THEN 1 ELSE {LATEST.format("currency")} END), 2)
        FROM tco.report_daily_cost""",
    "showback": "SELECT sum(reporting_cost) FROM tco.report_showback",
}


def main() -> None:
    heading(f"currency: a year of {TEAMS} teams in three currencies")
    session = connect("currency")
    session.run(f"{FILL}; {REFRESH}; VACUUM ANALYZE; SET max_parallel_workers_per_gather = 0")
    seconds, answers = race({label: (session, sql) for label, sql in QUERIES.items()}, 3)
    same_answer("reporting_cost", answers["converted"], answers["by hand"])
    figure("sum of reporting_cost", f"{seconds['converted'] * 1000:.0f} ms",
           f"{seconds['converted'] / seconds['original']:.1f} x a sum of cost; "
           f"looking up the rates in SQL takes {seconds['by hand'] * 1000:.0f} ms")

    session.run("UPDATE tco.showback_policy SET currency = NULL")
    unconverted, _ = session.time(QUERIES["showback"], 3)
    figure("all of report_showback", f"{seconds['showback'] * 1000:.0f} ms",
           f"{seconds['showback'] / unconverted:.1f} x the same without conversion")


if __name__ == "__main__":
    main()

"""amortized_cost_agg against a bare scan, and SQL, PL/pgSQL and DuckDB with the same answer."""

from duckdb_baseline import DuckDB, decimal_text
from harness import Session, figure, heading, race, same_answer, scaled

ASSETS = scaled(2_000_000)

ASSET = f"""
SELECT setseed(0.1);
CREATE UNLOGGED TABLE asset AS
SELECT floor(random() * 20)::int AS team, round((random() * 1e5)::numeric, 2) AS cost,
    date '2021-01-01' + floor(random() * 2200)::int AS in_service,
    make_interval(months => 12 * (3 + floor(random() * 4)::int)) AS life
FROM generate_series(1, {ASSETS});
VACUUM (FREEZE, ANALYZE) asset
"""

SCAN = "SELECT team, count(life) FROM asset GROUP BY team ORDER BY team"

AMORTIZED_AGG = """
SELECT team, tco.amortized_cost_agg(cost, in_service, life, '2026-01-01', '2026-04-01')
FROM asset GROUP BY team ORDER BY team"""


def accumulated_sql(day):
    """Straight line up to the first day of a month, when the month before it is k months in."""
    return f"""(
    SELECT CASE WHEN k < 0 THEN 0 WHEN k >= months THEN cost
        ELSE round(cost::numeric(30, 16) * (k * (finish - start) + (date '{day}' - start))
            / (months * (finish - start)), 6) END
    FROM (SELECT k, (in_service + make_interval(months => k))::date AS start,
            (in_service + make_interval(months => k + 1))::date AS finish
        FROM (SELECT {int(day[:4]) * 12 + int(day[5:7]) - 1} - first_month AS k) a) b)"""


AMORTIZED_SQL = f"""
SELECT team, trim_scale(sum({accumulated_sql("2026-04-01")} - {accumulated_sql("2026-01-01")}))
FROM (
    SELECT team, cost, in_service,
        (date_part('year', life) * 12 + date_part('month', life))::int AS months,
        (date_part('year', in_service) * 12 + date_part('month', in_service))::int AS first_month
    FROM asset OFFSET 0) a
GROUP BY team ORDER BY team"""

PLPGSQL_FUNCTION = """
CREATE FUNCTION accumulated(cost numeric, in_service date, life interval, day date)
RETURNS numeric LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    months int := date_part('year', life) * 12 + date_part('month', life);
    k int := (date_part('year', day) - date_part('year', in_service)) * 12
        + date_part('month', day) - date_part('month', in_service) - 1;
    start date;
    days int;
BEGIN
    IF k < 0 THEN RETURN 0; ELSIF k >= months THEN RETURN cost; END IF;
    start := in_service + make_interval(months => k);
    days := (in_service + make_interval(months => k + 1))::date - start;
    RETURN round(cost::numeric(30, 16) * (k * days + (day - start)) / (months * days), 6);
END $$"""

PLPGSQL = """
SELECT team, trim_scale(sum(accumulated(cost, in_service, life, '2026-04-01')
    - accumulated(cost, in_service, life, '2026-01-01')))
FROM asset GROUP BY team ORDER BY team"""

# DuckDB divides decimals as doubles, so this works in millionths.
DUCKDB_MACROS = """
CREATE MACRO share(micros, passed, total) AS (2 * micros * passed + total) // (2 * total);
CREATE MACRO in_month(micros, months, k, start, finish, day) AS
    CASE WHEN k < 0 THEN 0 WHEN k >= months THEN micros
    ELSE share(micros, k * (finish - start) + (day - start), months * (finish - start)) END;
CREATE MACRO after_months(micros, in_service, months, k, day) AS in_month(micros, months, k,
    (in_service + to_months(k))::DATE, (in_service + to_months(k + 1))::DATE, day);
CREATE MACRO accumulated(cost, in_service, life, day) AS after_months(
    (cost * 1000000)::BIGINT, in_service, year(life) * 12 + month(life),
    date_diff('month', in_service, day)::INT - 1, day)"""

DUCKDB = f"""
SELECT team, {decimal_text("total", 6)}
FROM (
    SELECT team, sum(accumulated(cost, in_service, life, DATE '2026-04-01')
        - accumulated(cost, in_service, life, DATE '2026-01-01')) AS total
    FROM asset GROUP BY team)
ORDER BY team"""


def bench(session, duckdb, processes):
    heading(f"amortized_cost_agg: {ASSETS:,} assets, {processes} process(es)")
    session.run(f"SET max_parallel_workers_per_gather = {processes - 1}")
    duckdb.run(f"SET threads = {processes}")
    seconds, answers = race({
        "bare scan": (session, SCAN), "amortized_cost_agg": (session, AMORTIZED_AGG),
        f"DuckDB {duckdb.version}": (duckdb, DUCKDB),
        "plain SQL": (session, AMORTIZED_SQL), "PL/pgSQL": (session, PLPGSQL)}, 5)
    scan, ours = seconds.pop("bare scan"), seconds.pop("amortized_cost_agg")
    figure("bare scan", f"{scan:.3f} s")
    figure("amortized_cost_agg", f"{ours:.3f} s", f"{ours / scan:.2f} x scan")
    for label, time_taken in seconds.items():
        same_answer(label, answers[label], answers["amortized_cost_agg"])
        figure(label, f"{time_taken:.3f} s", f"{time_taken / ours:.2f} x amortized_cost_agg")


if __name__ == "__main__":
    connection = Session()
    connection.run(ASSET + ";" + PLPGSQL_FUNCTION)
    rival = DuckDB()
    rival.copy(connection, "asset", "team INT, cost DECIMAL(9, 2), in_service DATE, life INTERVAL")
    rival.run(DUCKDB_MACROS)
    for count in (1, 2):
        bench(connection, rival, count)
    rival.close()

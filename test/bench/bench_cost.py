"""cost_agg against a bare scan, and against SQL, PL/pgSQL and DuckDB with the same answer."""

import threading
import time

from duckdb_baseline import DuckDB, decimal_text
from harness import Session, figure, heading, private_megabytes, race, same_answer, scaled, target

ROWS = scaled(10_000_000)

# 500 keys with 10 prices each. Every row draws its key and time at random, and lasts up to two
# hours, so some rows cross a change of price.
USAGE = f"""
SELECT setseed(0.1);
CREATE TABLE key AS
SELECT (row_number() OVER ())::int - 1 AS id, 'gcp' AS provider, area || n AS region,
    accelerator, plan
FROM unnest('{{us-east, us-central, europe-west, asia-southeast, me-west}}'::text[]) area,
    generate_series(1, 5) n, unnest('{{tpu-v5e, tpu-v5p, tpu-v6e, h100, l4}}'::text[]) accelerator,
    unnest('{{on_demand, spot, flex_start, commit_1y}}'::text[]) plan;
CREATE TABLE rate AS
SELECT provider, region, accelerator, plan, round((0.2 + random() * 12)::numeric, 6) AS amount,
    timestamptz '2026-01-01' + step * interval '888 hours' AS valid_from,
    timestamptz '2026-01-01' + (step + 1) * interval '888 hours' AS valid_to
FROM key, generate_series(0, 9) step;
INSERT INTO tco.offer
SELECT 'default', provider, region, accelerator, plan, tco.make_price(amount, 'USD', 'chip-hour'),
    valid_from, valid_to
FROM rate;
CREATE TABLE step_rate AS
SELECT provider, region, accelerator, plan, (row_number() OVER w)::int AS step, valid_to,
    (amount * 1e6)::bigint AS micros, (lead(amount) OVER w * 1e6)::bigint AS next_micros
FROM rate WINDOW w AS (PARTITION BY provider, region, accelerator, plan ORDER BY valid_from);
CREATE TABLE pinned AS SELECT tco.catalog();
CREATE UNLOGGED TABLE usage AS
SELECT team, provider, region, accelerator, plan, from_time,
    from_time + seconds * interval '1 second' AS to_time, chips
FROM (
    SELECT floor(random() * 20)::int AS team, floor(random() * 500)::int AS id,
        timestamptz '2026-01-01' + floor(random() * 31536000) * interval '1 second' AS from_time,
        1 + floor(random() * 7200) AS seconds, (1 << floor(random() * 9)::int)::numeric AS chips
    FROM generate_series(1, {ROWS})) u
JOIN key USING (id);
CREATE UNLOGGED TABLE sample AS SELECT * FROM usage LIMIT {ROWS // 20};
VACUUM (FREEZE, ANALYZE) usage, sample, rate, step_rate, pinned;
CREATE EXTENSION pg_prewarm;
SELECT pg_prewarm('usage');
CHECKPOINT
"""

SCAN = "SELECT team, count(chips) FROM usage GROUP BY team ORDER BY team"

COST_AGG = """
SELECT team, (tco.cost_agg({}, provider, region, accelerator, plan, from_time, to_time, chips)).cost
FROM usage GROUP BY team ORDER BY team"""

CATALOGS = [("tco.catalog()", "tco.catalog()"), ("a subquery", "(SELECT tco.catalog())"),
            ("a stored catalog", "(SELECT catalog FROM pinned)")]
MAIN = "cost_agg with tco.catalog()"

RANGE_JOIN = """
SELECT team, trim_scale(round(round(sum(amount * chips *
    extract(epoch FROM least(to_time, valid_to) - greatest(from_time, valid_from))), 40)
    / 3600, 12))
FROM usage JOIN rate USING (provider, region, accelerator, plan)
WHERE from_time < valid_to AND valid_from < to_time
GROUP BY team ORDER BY team"""

# An equality join on the key and the number of the price period, with integer arithmetic. Unlike
# cost_agg it relies on whole chips and seconds, on all prices changing together without gaps, and
# on at most one change in a row.
CHANGES = "(SELECT array_agg(DISTINCT valid_from ORDER BY valid_from) FROM rate)"
TUNED = f"""
SELECT team, trim_scale(round(round(sum(chips::int * CASE
    WHEN to_time <= valid_to THEN micros * date_part('epoch', to_time - from_time)::bigint
    ELSE micros * date_part('epoch', valid_to - from_time)::bigint
        + next_micros * date_part('epoch', to_time - valid_to)::bigint END), 40) / 3600e6, 12))
FROM usage JOIN step_rate USING (provider, region, accelerator, plan)
WHERE step = width_bucket(from_time, {CHANGES})
GROUP BY team ORDER BY team"""
# The same look-up as cost_agg's, a row at a time, through an index that only it has.
PLPGSQL_FUNCTION = """
CREATE TABLE indexed_rate AS TABLE rate;
CREATE INDEX ON indexed_rate (provider, region, accelerator, plan, valid_to);
VACUUM (FREEZE, ANALYZE) indexed_rate;
CREATE FUNCTION cost_seconds(text, text, text, text, at timestamptz, stop timestamptz)
RETURNS numeric LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    total numeric := 0;
    price numeric;
    until timestamptz;
BEGIN
    WHILE at < stop LOOP
        SELECT amount, least(valid_to, stop) INTO price, until FROM indexed_rate
        WHERE (provider, region, accelerator, plan) = ($1, $2, $3, $4) AND valid_to > at
        ORDER BY valid_to LIMIT 1;
        total := total + price * extract(epoch FROM until - at);
        at := until;
    END LOOP;
    RETURN total;
END $$"""

PLPGSQL = """
SELECT team, trim_scale(round(round(sum(chips *
    cost_seconds(provider, region, accelerator, plan, from_time, to_time)), 40) / 3600, 12))
FROM sample GROUP BY team ORDER BY team"""

KEY_COLUMNS = "provider TEXT, region TEXT, accelerator TEXT, plan TEXT"
DUCKDB_TABLES = {
    "usage": f"team INT, {KEY_COLUMNS}, from_time TIMESTAMP, to_time TIMESTAMP, "
             "chips DECIMAL(9, 0)",
    "rate": f"{KEY_COLUMNS}, amount DECIMAL(9, 6), valid_from TIMESTAMP, valid_to TIMESTAMP"}

# DuckDB divides decimals as doubles, so the one division is done in integers.
DUCKDB_JOIN = f"""
SELECT team, {decimal_text("((total * 1000000)::HUGEINT * 1000000 + 1800) // 3600", 12)}
FROM (
    SELECT team, sum(amount * chips * date_diff('second',
        greatest(from_time, valid_from), least(to_time, valid_to))::DECIMAL(9, 0)) AS total
    FROM usage JOIN rate USING (provider, region, accelerator, plan)
    WHERE from_time < valid_to AND valid_from < to_time
    GROUP BY team)
ORDER BY team"""

# Left alone, the planner may sort the rows for a join.
STEERED = "BEGIN; SET LOCAL enable_mergejoin = off; SET LOCAL enable_sort = off; {}; COMMIT"


def race_both(queries, rounds):
    """race() in one process and in two, with results under (label, processes)."""
    setting = {Session: "SET max_parallel_workers_per_gather = {1}", DuckDB: "SET threads = {0}"}
    return race({(label, count):
                 (shell, f"{setting[type(shell)].format(count, count - 1)}; {sql}")
                 for count in (1, 2) for label, (shell, sql) in queries.items()}, rounds)


def bench_cost_agg(session, duckdb):
    ours = {f"cost_agg with {label}": (session, COST_AGG.format(form)) for label, form in CATALOGS}
    seconds, answers = race_both({"bare scan": (session, SCAN), **ours,
                                  f"DuckDB {duckdb.version} range join": (duckdb, DUCKDB_JOIN)}, 9)
    heading(f"cost_agg: {ROWS:,} rows, 5,000 offers")
    for (label, count), time_taken in seconds.items():
        scan, note = seconds["bare scan", count], ""
        if label != "bare scan":
            same_answer(label, answers[label, count], answers[MAIN, 1])
            note = f"{time_taken / seconds[MAIN, count]:.2f} x cost_agg"
        if label in ours:
            note = f"{time_taken / scan:.2f} x scan {target('1.5', time_taken <= 1.5 * scan)}"
        figure(f"{count} x {label}", f"{time_taken:.2f} s", note)
    alone, paired = seconds[MAIN, 1], seconds[MAIN, 2]
    figure("cost_agg, two processes against one", f"{alone / paired:.2f} x",
           target("1.7", alone >= 1.7 * paired))


def bench_joins(session):
    """These take minutes, so cost_agg takes its turns beside them again."""
    seconds, answers = race_both({
        "hand-tuned SQL": (session, STEERED.format(TUNED)),
        "range join, steered to a hash join": (session, STEERED.format(RANGE_JOIN)),
        MAIN: (session, COST_AGG.format("tco.catalog()")),
        "range join, as planned": (session, RANGE_JOIN)}, 3)
    heading("cost_agg: the same, against SQL")
    for (label, count), time_taken in seconds.items():
        same_answer(label, answers[label, count], answers[MAIN, 1])
        ratio = time_taken / seconds[MAIN, count]
        note = target("12", ratio >= 12) if label.startswith("range") else ""
        figure(f"{count} x {label}", f"{time_taken:.2f} s", f"{ratio:.2f} x cost_agg {note}")


def bench_plpgsql(session, processes):
    heading(f"cost_agg: {ROWS // 20:,} of those rows, {processes} process(es)")
    session.run(f"SET max_parallel_workers_per_gather = {processes - 1}")
    ours = COST_AGG.format("tco.catalog()").replace("FROM usage", "FROM sample")
    seconds, answers = race({"cost_agg": (session, ours), "PL/pgSQL": (session, PLPGSQL)}, 3)
    same_answer("PL/pgSQL", answers["PL/pgSQL"], answers["cost_agg"])
    figure("cost_agg", f"{seconds['cost_agg']:.3f} s")
    figure("PL/pgSQL", f"{seconds['PL/pgSQL']:.2f} s",
           f"{seconds['PL/pgSQL'] / seconds['cost_agg']:.0f} x cost_agg")


def peak_megabytes(sql):
    """The most private memory that a new backend holds while it runs a query."""
    session = Session()
    query = threading.Thread(
        target=session.run, args=[f"SET max_parallel_workers_per_gather = 0; {sql}"])
    peak = 0
    query.start()
    while query.is_alive():
        peak = max(peak, private_megabytes(session.pid))
        time.sleep(0.005)
    session.close()
    return peak


def bench_memory():
    heading("cost_agg: peak private memory of the backend")
    for percent in [10, 100]:
        sample = f"FROM usage TABLESAMPLE SYSTEM ({percent})"
        peak = peak_megabytes(COST_AGG.format("tco.catalog()").replace("FROM usage", sample))
        figure(f"{ROWS * percent // 100:,} rows", f"{peak:.1f} MB")


if __name__ == "__main__":
    connection = Session()
    connection.run(USAGE + ";" + PLPGSQL_FUNCTION)
    connection.run("SET work_mem = '256MB'")
    rival = DuckDB()
    for name, columns in DUCKDB_TABLES.items():
        rival.copy(connection, name, columns)
    bench_cost_agg(connection, rival)
    rival.close()
    bench_joins(connection)
    for count in (1, 2):
        bench_plpgsql(connection, count)
    bench_memory()

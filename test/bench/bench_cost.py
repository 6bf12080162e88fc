"""cost_agg and amortized_cost_agg against a bare scan and against SQL with the same answer."""

import threading
import time

from harness import Session, figure, heading, private_megabytes, same_answer, scaled, target

ROWS = scaled(10_000_000)
ASSETS = scaled(2_000_000)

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
VACUUM (FREEZE, ANALYZE) usage, rate, step_rate, pinned;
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

ASSET = f"""
CREATE UNLOGGED TABLE asset AS
SELECT floor(random() * 20)::int AS team, round((random() * 1e5)::numeric, 2) AS cost,
    date '2021-01-01' + floor(random() * 2200)::int AS in_service,
    make_interval(months => 12 * (3 + floor(random() * 4)::int)) AS life
FROM generate_series(1, {ASSETS});
VACUUM (FREEZE, ANALYZE) asset
"""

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


def bench_cost_agg(session, workers):
    heading(f"cost_agg: {ROWS:,} rows, 5,000 offers, {workers + 1} process(es)")
    session.run(f"SET max_parallel_workers_per_gather = {workers}")
    # Left alone, the planner sorts the rows for the joins, which doubles their time.
    steered = "BEGIN; SET LOCAL enable_mergejoin = off; SET LOCAL enable_sort = off; {}; COMMIT"
    queries = {"bare scan": SCAN,
               **{f"cost_agg with {label}": COST_AGG.format(form) for label, form in CATALOGS},
               "hand-tuned SQL": steered.format(TUNED),
               "plain SQL range join": steered.format(RANGE_JOIN)}

    # The queries take turns, so that a slow minute of the machine cannot favour one.
    rounds = [{label: session.time(sql, 1) for label, sql in queries.items()} for _ in range(3)]
    best = {label: min(results[label][0] for results in rounds) for label in queries}
    scan, join = best["bare scan"], best["plain SQL range join"]
    for label, seconds in best.items():
        note = f"{seconds / scan:.2f} x scan"
        if label != "bare scan":
            same_answer(label, rounds[0][label][1], rounds[0]["plain SQL range join"][1])
        if label.startswith("cost_agg"):
            note += (f" {target('2', seconds <= 2 * scan)}, {join / seconds:.1f} x faster than "
                     f"the join {target('8', join >= 8 * seconds)}")
        figure(label, f"{seconds:.2f} s", note)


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


def bench_amortized(session):
    heading(f"amortized_cost_agg: {ASSETS:,} assets, 1 process")
    session.run(ASSET + "; SET max_parallel_workers_per_gather = 0")
    plain, answer = session.time(AMORTIZED_SQL)
    seconds, found = session.time(AMORTIZED_AGG, 5)
    same_answer("amortized_cost_agg", found, answer)
    figure("plain SQL", f"{plain:.2f} s")
    figure("amortized_cost_agg", f"{seconds:.2f} s",
           f"{plain / seconds:.1f} x faster {target('5', plain >= 5 * seconds)}")


if __name__ == "__main__":
    connection = Session()
    connection.run(USAGE)
    connection.run("SET work_mem = '256MB'")
    bench_cost_agg(connection, 0)
    bench_cost_agg(connection, 1)
    bench_memory()
    bench_amortized(connection)

"""A decision, its switching values and its simulation, beside plain SQL with the same answer."""

import threading
import time

from harness import Session, figure, heading, private_megabytes, race, same_answer, scaled, target

CASES = min(scaled(10_000), 100_000)
HOURS = scaled(2_000_000)
TPUS = scaled(1_000)

# Three years of made-up demand, with a daily swing, a trend and noise to the hundredth of a chip.
SETUP = f"""
SELECT setseed(0.1);
CREATE TABLE hour AS
SELECT h, h / 730 + 1 AS month,
    round((500 + 200 * sin(h * pi() / 12) + h / 100.0 + random() * 200)::numeric, 2) AS chips
FROM generate_series(0, 26279) h;
CREATE TABLE question AS SELECT ARRAY(SELECT chips FROM hour ORDER BY h) AS demand, '{{
    "accelerator": "h100", "count": 1000,
    "capex": [{{"per_chip": 30000, "life": "4 years", "resale_half_life": "2 years"}},
              {{"amount": 15000000, "life": "5 years", "salvage": 1000000}},
              {{"amount": 10000000, "life": "10 years", "fixed": true}}],
    "opex": [{{"price": "2000 USD/month", "quantity": 125}}, {{"share_of_capex": 0.05}},
             {{"price": "250000 USD/year", "quantity": 8, "fixed": true}}],
    "power": {{"watts_per_chip": 1275, "idle_watts_per_chip": 300, "pue": 1.3,
              "price": "0.08 USD/kWh", "price_growth": 0.07}},
    "failures": {{"annual_rate": 0.03, "replacement_cost": 30000, "repair_time": "7 days"}},
    "maintenance_downtime": 0.01, "price_growth": 0.03, "lead_time": "4 months",
    "setup_cost": 1000000}}'::tco.cluster AS cluster,
    '{{"annual_rate": 0.1, "on_demand_rate": 7, "commit_1y_rate": 5, "commit_3y_rate": 4}}'::jsonb
        AS options;
CREATE TABLE long_use AS
SELECT floor(random() * 1000)::numeric AS chips FROM generate_series(1, {HOURS});
VACUUM ANALYZE;
SET max_parallel_workers_per_gather = 0
"""

QUESTION = "cluster, '[]', 'p', 'r', demand"

DECISION = f"""
SELECT chips, round(present_cost, 2)
FROM question, tco.buy_or_rent({QUESTION}, options => options) WHERE plan = 'commit_3y'"""

# One plan of the four, and the simplest: a chip pays if its discounted use covers its rate.
DECISION_IN_SQL = """
WITH factor AS MATERIALIZED (
    SELECT month, power(1.1, -month / 12.00000000000000000000) AS worth
    FROM generate_series(1, 36) month
), weighed AS (
    SELECT chips, worth, sum(worth) OVER (ORDER BY chips DESC) / sum(worth) OVER () AS reached
    FROM hour JOIN factor USING (month)
)
SELECT size, round(sum(worth * (4 * size + 7 * greatest(chips - size, 0))), 2)
FROM weighed, (SELECT floor(max(chips)) FROM weighed WHERE reached > 4 / 7.0) best (under),
    LATERAL (VALUES (under), (under + 1)) s (size)
GROUP BY size ORDER BY 2 LIMIT 1"""

SWITCHING = f"SELECT count(*) FROM question, tco.switching_values({QUESTION}, options => options)"

RANGES = """{
    "annual_rate": {"low": 0.06, "high": 0.14}, "demand_factor": {"low": 0.5, "high": 1.3},
    "demand_growth": {"low": -0.1, "high": 0.2}, "rent_growth": {"low": -0.3, "high": 0.05},
    "capex_factor": {"low": 0.9, "high": 1.2}, "opex_factor": {"low": 0.9, "high": 1.3},
    "resale_factor": {"low": 0.3}, "power_price": {"high": 0.14}, "failure_rate": {"high": 0.09},
    "lead_months": {"low": 3, "high": 9}}"""

# Two purchases, four commitments and two rentals, which make 14 pairs to mix.
CHOICES = """jsonb_build_array(
    jsonb_build_object('name', 'buy H100', 'buy', cluster),
    jsonb_build_object('name', 'buy B200', 'speed', 1.9, 'buy', cluster::jsonb
        || '{"capex": [{"per_chip": 99000, "life": "4 years", "resale_half_life": "2 years"}]}'))
    || '[{"name": "on_demand", "rent": "7 USD/chip-hour"},
    {"name": "commit_1y", "commit": "5 USD/chip-hour", "term": "1 year"},
    {"name": "commit_3y", "commit": "4 USD/chip-hour", "term": "3 years"},
    {"name": "B200 6m", "commit": "9.9 USD/chip-hour", "term": "6 months", "speed": 1.9},
    {"name": "B200 2y", "commit": "8.1 USD/chip-hour", "term": "2 years", "speed": 1.9},
    {"name": "TPU", "rent": "2.7 USD/chip-hour", "speed": 0.5, "setup": 50000}]'"""

COMPARISON = f"demand, {CHOICES}, '{{\"annual_rate\": 0.1}}'"

COMPARED = f"""
SELECT chips, round(present_cost, 2)
FROM question, tco.compare_options({COMPARISON}) WHERE name = 'commit_3y'"""

# The largest question: 50 choices over 30 years.
LONG_COMPARISON = """SELECT count(*) FROM question, tco.compare_options(demand, (
    SELECT jsonb_agg(jsonb_build_object(
        'name', n::text, 'commit', 3 - n / 100.0 || ' USD/chip-hour', 'term', n || ' months'))
    FROM generate_series(1, 49) n) || '{"name": "rent", "rent": "4 USD/chip-hour"}',
    '{"horizon": "30 years"}')"""

COMMITMENT = "SELECT (tco.commitment_agg(chips, 1.2, 0.8)).saving::numeric(20, 2) FROM long_use"

COMMITMENT_IN_SQL = """
WITH level AS (SELECT chips, count(*) AS hours FROM long_use GROUP BY chips)
SELECT max(saving)::numeric(20, 2)
FROM (
    SELECT 1.2 * (sum(chips * hours) OVER w + chips * (sum(hours) OVER () - sum(hours) OVER w))
        - 0.8 * chips * sum(hours) OVER ()
    FROM level WINDOW w AS (ORDER BY chips)) s (saving)"""

# A year of made-up TPUs, each of which ran for one to four weeks.
FLEET = f"""
INSERT INTO tco_internal.gcp_cursor (step, place, position) VALUES ('meter', '*', '2026-01-01');
INSERT INTO tco_internal.tpu (
    tpu_id, kind, project, region, zone, name, accelerator, chips, created_at, last_seen_at)
SELECT n, 'node', 'p', 'us-central1', 'us-central1-a', 'n' || n, 'tpu-v5e', 8,
    timestamptz '2025-01-01' + (n > 1)::int * random() * interval '365 days', '2026-01-01'
FROM generate_series(1, {TPUS}) n;
INSERT INTO tco_internal.tpu_span (tpu_id, from_time, to_time, state, plan, billed)
SELECT tpu_id, created_at, created_at + (1 + 3 * random()) * interval '7 days', 'READY',
    'on_demand', true
FROM tco_internal.tpu;
INSERT INTO tco.offer (provider, region, accelerator, plan, price) VALUES
    ('gcp', 'us-central1', 'tpu-v5e', 'on_demand', '1.20 USD/chip-hour'),
    ('gcp', 'us-central1', 'tpu-v5e', 'commit_1y', '0.84 USD/chip-hour');
ANALYZE
"""

ADVICE = """SELECT round(on_demand_cost) FROM tco.tpu_commitment_advice(
    'tpu-v5e', 'us-central1', 'commit_1y', '2025-01-08', '2026-01-01')"""

LEDGER = "SELECT round(sum(cost)) FROM tco.ledger WHERE hour >= '2025-01-08'"


def simulation(cases, years=3):
    return f"""SELECT count(*) FROM question, tco.simulate({QUESTION}, '{RANGES}',
        options => options || '{{"cases": {cases}, "horizon": "{years} years"}}')"""


def milliseconds(seconds):
    return f"{seconds * 1000:.0f} ms"


def cancel(session, query):
    """Cancels a long query. Returns the seconds to stop, and the memory gained meanwhile."""
    other = Session()
    waiting = threading.Thread(target=session.run, args=(f"""DO $$BEGIN
        PERFORM ({query}); RAISE 'the query ended before it was cancelled';
        EXCEPTION WHEN query_canceled THEN NULL; END$$""",))
    waiting.start()
    time.sleep(0.2)
    before = private_megabytes(session.pid)
    time.sleep(0.4)
    gained = private_megabytes(session.pid) - before
    start = time.perf_counter()
    other.run(f"SELECT pg_cancel_backend({session.pid})")
    waiting.join()
    seconds = time.perf_counter() - start
    other.close()
    return seconds, gained


def main():
    session = Session()
    session.run(SETUP)

    heading("Decisions over 26,280 hours of demand, with every factor")
    seconds, answer = session.time(DECISION, 9)
    figure("buy_or_rent: four plans, each sized", milliseconds(seconds),
           target("100 ms", seconds < 0.1))
    baseline, expected = session.time(DECISION_IN_SQL, 5)
    same_answer("buy_or_rent", answer, expected)
    figure("plain SQL: one commitment, sized", milliseconds(baseline))
    figure("switching_values", milliseconds(session.time(SWITCHING, 5)[0]))

    simulated, _ = session.time(simulation(CASES), 5)
    figure(f"simulate: {CASES:,} cases, 10 ranges", milliseconds(simulated),
           target("2 s for 10,000", simulated / CASES < 2 / 10_000))
    stopped, gained = cancel(session, simulation(100_000, 30))
    figure("cancelling a simulation", milliseconds(stopped))
    figure("memory gained in 0.4 s of it", f"{gained:.1f} MB", "(128 bytes of results a case)")

    heading("Eight choices over the same demand")
    seconds, answers = race({"buy_or_rent": (session, DECISION),
                             "compare_options": (session, COMPARED)}, 9)
    same_answer("compare_options", *answers.values())
    ratio = seconds["compare_options"] / seconds["buy_or_rent"]
    figure("buy_or_rent", milliseconds(seconds["buy_or_rent"]))
    figure("compare_options, with the best mix", milliseconds(seconds["compare_options"]))
    figure("as a multiple of buy_or_rent", f"{ratio:.1f}", target("10", ratio <= 10))
    switching = f"SELECT count(*) FROM question, tco.switching_values({COMPARISON})"
    figure("their switching_values", milliseconds(session.time(switching, 3)[0]))
    figure("cancelling 50 choices over 30 years", milliseconds(cancel(session, LONG_COMPARISON)[0]))

    heading(f"commitment_agg over {HOURS:,} rows")
    seconds, answers = race({"commitment_agg": (session, COMMITMENT),
                             "plain SQL: GROUP BY and windows": (session, COMMITMENT_IN_SQL)}, 7)
    same_answer("commitment_agg", *answers.values())
    for label, time_taken in seconds.items():
        figure(label, milliseconds(time_taken))

    heading(f"Advice from a year of the ledger, with {TPUS:,} TPUs of which about 5% run at once")
    session.run(FLEET)
    seconds, answer = session.time(ADVICE)
    baseline, expected = session.time(LEDGER, 1)
    same_answer("tpu_commitment_advice", answer, expected)
    figure("tpu_commitment_advice", milliseconds(seconds))
    figure("its on-demand cost alone, from tco.ledger", milliseconds(baseline))
    session.close()


main()

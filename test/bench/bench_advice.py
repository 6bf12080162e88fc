"""report_advice beside the same demand from the live ledger."""

from harness import Session, figure, heading, race, same_answer, scaled, target

POOLS = scaled(8)
REGIONS = scaled(4)
TEAMS = 10

ESTATE = f"""
INSERT INTO tco.named_cluster (name, pool, definition)
SELECT format('cluster %s.%s', p, m), 'pool ' || p, jsonb_build_object('accelerator', 'h100',
    'count', 256, 'in_service', current_date - 90, 'resale_half_life', '2 years',
    'capex', '[{{"per_chip": 30000, "life": "5 years"}}]'::jsonb,
    'opex', jsonb_build_array(jsonb_build_object('price', m * 50000 || ' USD/month')))::tco.cluster
FROM generate_series(1, {POOLS}) p, generate_series(1, 2) m;

INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
SELECT format('block %s.%s', r, m), 'acme', 'h100', 'region ' || r, 512, '2 USD/chip-hour',
    current_date - 90, (4 + m) * interval '1 month'
FROM generate_series(1, {REGIONS}) r, generate_series(1, 3) m;

INSERT INTO tco.cluster_use (cluster, hour, team, allocated_chip_hours)
SELECT name, current_date - 90 + n * interval '1 hour', 'team ' || t,
    abs(hashtext(name || n || t)) % 50
FROM (SELECT pool FROM tco.named_cluster UNION SELECT name FROM tco.commitment) c (name),
    generate_series(0, 90 * 24 - 1) n, generate_series(1, {TEAMS}) t;
"""

ADVICE = """
SELECT round(sum(utilization * chips)) FROM tco.report_advice WHERE advice <> 'unknown'
"""

LIVE = "SELECT round(avg(chips)) FROM unnest(tco.hourly_demand('h100')) chips"

if __name__ == "__main__":
    heading(f"advice: {2 * POOLS} clusters and {3 * REGIONS} commitments over 90 days")
    session = Session()
    session.run("SET timezone = UTC")
    session.run(ESTATE)
    session.run("CALL tco.refresh_reports()")
    session.run("VACUUM ANALYZE")
    seconds, answers = race({"advice": (session, ADVICE), "live": (session, LIVE)}, 3)
    same_answer("the mean demand", answers["advice"], answers["live"])
    figure("the demand alone, from the live ledger", f"{seconds['live'] * 1000:.0f} ms")
    figure("all of report_advice", f"{seconds['advice'] * 1000:.0f} ms",
           target("500 ms", seconds["advice"] < 0.5))

"""How many planted spikes report_anomaly finds in seeded bills, and how often it is wrong.

docs/reference/anomalies.md describes the series.
"""

import math
import os
import random
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

from harness import Session, figure, heading, scaled, target

FIRST_DAY = date(2025, 1, 1)
DAYS = 365
WARM_UP_DAYS = 28
SERIES = scaled(300)
SEED = os.environ.get("SEED", "published")


class Case(NamedTuple):
    """Noise and spikes are fractions of a day's cost."""
    services: int
    noise: float
    least: float
    greatest: float
    shape: str = "plain"


CASES = [Case(1, 0.10, 0.6, 2), Case(3, 0.05, 0.4, 2), Case(3, 0.10, 0.6, 2), Case(10, 0.10, 1, 3),
         Case(3, 0.20, 1, 3), Case(3, 0.10, 1, 1, "quiet weekends"),
         Case(3, 0.10, 1, 3, "free tier")]
HARD_CASES = [Case(3, 0.35, 1, 3), Case(3, 0.10, 0.25, 0.5),
              Case(3, 0.10, 1, 3, "fixed noise"), Case(3, 0.10, 1, 3, "heavy tails"),
              Case(3, 0.10, 1, 3, "wandering")]


@dataclass
class Series:
    costs: list[float] = field(default_factory=list)
    spikes: set[int] = field(default_factory=set)
    shifts: set[int] = field(default_factory=set)


def next_drift(rng: random.Random, case: Case, drift: float) -> float:
    """A day's noise, from that of the day before."""
    if case.shape == "wandering":
        return 0.95 * drift + rng.gauss(0, case.noise)
    step = rng.gauss(0, case.noise * math.sqrt(1 - 0.3 ** 2))
    if case.shape == "heavy tails":  # Student's t with five degrees of freedom
        step *= math.sqrt(3 / rng.gammavariate(2.5, 2))
    return 0.3 * drift + step


def make_series(rng: random.Random, case: Case) -> Series:
    """A year with growth, weekends, two level shifts, perhaps a monthly fee, noise and spikes."""
    series = Series(shifts={rng.randrange(40, 170), rng.randrange(200, DAYS)})
    level = 10 ** rng.uniform(2.7, 4)
    growth = rng.uniform(-0.001, 0.005)
    is_quiet = case.shape == "quiet weekends"
    weekend = rng.uniform(0.2, 0.5) if is_quiet else rng.uniform(0.3, 1)
    fee, fee_day = rng.choice([0, level * rng.uniform(1, 3)]), rng.randint(1, 28)
    free_days = rng.uniform(2, 12) if case.shape == "free tier" else 0
    free_share = rng.choice([0.6, 0.9, 1])
    drift = allowance = 0.0
    for n in range(DAYS):
        day = FIRST_DAY + timedelta(n)
        is_weekend = day.weekday() >= 5
        level *= (1 + growth) * (rng.choice([0.5, 0.7, 1.5, 2]) if n in series.shifts else 1)
        drift = next_drift(rng, case, drift)
        share = weekend if is_weekend else 1
        cost = level * share * math.exp(drift)
        if case.shape == "fixed noise":
            cost = level * max(share + drift, 0)
        if day.day == 1:
            allowance = level * free_days
        free = min(allowance, cost)
        allowance -= free
        if (n >= WARM_UP_DAYS and rng.random() < 1 / 45 and n - 1 not in series.spikes
                and not free and (is_weekend or not is_quiet)):
            series.spikes.add(n)
            cost *= 1 + rng.uniform(case.least, case.greatest)
        series.costs.append(cost - free * free_share + (fee if day.day == fee_day else 0))
    return series


def find_anomalies(session: Session, estate: dict) -> set[tuple[str, str, int]]:
    """Loads series as a FOCUS bill, in which the fees too are plain usage."""
    lines = ["ProviderName,ChargePeriodStart,ChargePeriodEnd,SubAccountId,ServiceName,"
             "ChargeCategory,BilledCost,BillingCurrency,Tags"]
    lines += [f'AWS,{FIRST_DAY + timedelta(n)},{FIRST_DAY + timedelta(n + 1)},{team},{service},'
              f'Usage,{cost:.2f},USD,"{{""team"": ""{team}""}}"'
              for (team, service), series in estate.items() for n, cost in enumerate(series.costs)]
    bill = "\n".join(lines)
    session.run(f"""
        BEGIN;
        INSERT INTO tco.team_rule (priority, label) VALUES (1, 'team');
        SELECT FROM tco.load_billing('aws', lo_from_bytea(0, convert_to('{bill}', 'UTF8')));
        CALL tco.refresh_reports()""")
    rows = session.run(f"SELECT team, service, day - date '{FIRST_DAY}' FROM tco.report_anomaly")
    session.run("ROLLBACK")
    return {(team, service, int(n)) for team, service, n in (r.split("|") for r in rows.split())}


def measure(session: Session, case: Case, has_target: bool) -> None:
    services, noise, least, greatest, shape = case
    teams = max(1, SERIES // services)
    rng = random.Random(f"{SEED} {tuple(case)}")
    estate = {(f"team-{t}", f"service-{s}"): make_series(rng, case)
              for t in range(teams) for s in range(services)}
    found = find_anomalies(session, estate)
    spikes = {(*key, n) for key, series in estate.items() for n in series.spikes}
    shifts = {(*key, n) for key, series in estate.items() for n in series.shifts}
    recall = len(found & spikes) / len(spikes)
    wrong = len(found - spikes - shifts) / teams / (DAYS / 91.25)

    heading(f"anomalies: a year of {teams} teams with {services} services each, "
            f"noise {noise:.0%}, spikes of {least:.0%} to {greatest:.0%}, {shape}")
    figure(f"found of {len(spikes):,} spikes", f"{recall:.1%}",
           target("90%", recall >= 0.9) if has_target else "")
    figure("false alarms a quarter per team", f"{wrong:.2f}",
           target("under 1", wrong < 1) if has_target else "")
    figure("level shifts reported on their first day", f"{len(found & shifts) / len(shifts):.0%}")


def main() -> None:
    session = Session()
    session.run("SET client_min_messages = error; CREATE EXTENSION IF NOT EXISTS tco")
    for case in CASES + HARD_CASES:
        measure(session, case, case in CASES)
    session.close()


if __name__ == "__main__":
    main()

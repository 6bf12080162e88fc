"""The forecast's error beside that of the last seven days' mean, and how often its range holds.

Each kind of made-up, seeded series is loaded as a daily bill, one team to a series.
"""

import datetime
import math
import random

from harness import Session, figure, heading, scaled, target

SERIES = max(10, scaled(200))
AS_OF = datetime.date(2025, 9, 1)
PAST, FUTURE = 182, 91
MONTHS = {"the first month": (AS_OF, 0, 30),
          "the third month": (datetime.date(2025, 11, 1), 61, 91)}
WEEK = [1, 1.05, 1.05, 1, 0.95, 0.6, 0.55]
HEADER = "ProviderName,ChargeCategory,ChargePeriodStart,ChargePeriodEnd," \
    "BilledCost,EffectiveCost,Tags\n"

KINDS = {
    "noise and weekends": set(),
    "and a trend": {"trend"},
    "and level shifts": {"shifts"},
    "and a monthly fee": {"fee"},
    "all of those, and spikes": {"trend", "shifts", "fee", "spikes"},
    "demand that swings back": {"swings"},
    "a random walk": {"walk"},
    "training runs": {"runs"},
}


def series(parts: set, rng: random.Random) -> list:
    """The cost of each day, from PAST days before AS_OF on."""
    week = WEEK if rng.random() < 0.7 else [1] * 7
    noise = rng.choice([0.03, 0.08, 0.15])
    growth = rng.uniform(-0.001, 0.006) if "trend" in parts else 0
    fee, fee_day = rng.uniform(3, 8) if "fee" in parts else 0, rng.randint(1, 28)
    level, drift, run, run_left, costs = 1.0, 0.0, 0.0, 0, []
    for n in range(PAST + FUTURE):
        day = AS_OF + datetime.timedelta(n - PAST)
        if "shifts" in parts and rng.random() < 1 / 90:
            level *= rng.choice([0.6, 0.75, 1.3, 1.6])
        if "swings" in parts:
            drift = 0.8 * drift + rng.gauss(0, 0.15)
        if "walk" in parts:
            drift += rng.gauss(0, 0.04)
        if "runs" in parts and run_left <= 0 and rng.random() < 0.1:
            run, run_left = rng.expovariate(0.2), rng.choice([1, 1, 2, 3, 5, 9])
        cost = level * (1 + growth * n) * math.exp(drift) * week[day.weekday()]
        cost *= max(1 + rng.gauss(0, noise), 0)
        if "spikes" in parts and rng.random() < 0.015:
            cost *= rng.uniform(2, 6)
        cost += (run if run_left > 0 else 0) + (fee if day.day == fee_day else 0)
        costs.append(round(1000 * cost, 2))
        run_left -= 1
    return costs


def forecasts(session: Session, teams: list, history: int) -> dict:
    """Cost, low and high by month and team, from the last days before AS_OF."""
    days = [AS_OF + datetime.timedelta(n - PAST) for n in range(PAST + 1)]
    bill = HEADER + "".join(
        f'Acme,Usage,{days[n]},{days[n + 1]},{costs[n]},{costs[n]},"{{""team"": ""{team}""}}"\n'
        for team, costs in enumerate(teams) for n in range(PAST - history, PAST))
    lines = session.run(f"""
        BEGIN;
        SELECT FROM tco.load_billing('bill', lo_from_bytea(0, convert_to('{bill}', 'UTF8')), 'USD');
        SELECT month, team, cost, low, high
        FROM tco.forecast('{AS_OF}', date '{AS_OF}' + {FUTURE}, '{{"as_of": "{AS_OF}"}}');
        ROLLBACK""").splitlines()
    return {(month, int(team)): [float(value) for value in values]
            for month, team, *values in (line.split("|") for line in lines if line)}


def score(teams: list, found: dict, month: datetime.date, start: int, end: int) -> list:
    """Both errors as shares of the true cost, and the share of ranges that hold it."""
    total = error = baseline = held = 0.0
    for team, costs in enumerate(teams):
        truth = sum(costs[PAST + start:PAST + end])
        cost, low, high = found.get((str(month), team), (0, 0, 0))
        total += truth
        error += abs(cost - truth)
        baseline += abs(sum(costs[PAST - 7:PAST]) / 7 * (end - start) - truth)
        held += low <= truth <= high
    return [error / total, baseline / total, held / len(teams)]


def report(label: str, error: float, baseline: float, held: float, verdict: str = ""):
    figure(label, f"{error:.1%}",
           f"seven days' mean {baseline:5.1%}, in range {held:4.0%} {verdict}")


def main():
    session = Session()
    session.run("SET client_min_messages = error")
    session.run("INSERT INTO tco.team_rule (priority, label) VALUES (1, 'team')")
    rng = random.Random(2026)
    kinds = {kind: [series(parts, rng) for _ in range(SERIES)] for kind, parts in KINDS.items()}
    for history in (PAST, 56):
        found = {kind: forecasts(session, teams, history) for kind, teams in kinds.items()}
        for label, month in list(MONTHS.items())[:2 if history == PAST else 1]:
            heading(f"Error in {label}, from {history} days; {SERIES} series of each kind")
            scores = [score(teams, found[kind], *month) for kind, teams in kinds.items()]
            for kind, figures in zip(kinds, scores):
                report(kind, *figures)
            mean = [sum(column) / len(scores) for column in zip(*scores)]
            report("mean", *mean, target("less error", mean[0] < mean[1]))


if __name__ == "__main__":
    main()

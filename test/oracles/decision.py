"""Seeded decisions, worked out hour by hour and size by size. Prints them as JSON.

It follows docs/reference/decisions.md and shares no method with the extension: there is no sorting,
no search and no scaled integer.
"""

import json
import random
from collections import Counter
from decimal import Decimal, getcontext

getcontext().prec = 50
HOURS = 730
TERMS = {"commit_1y": 12, "commit_3y": 36}
rng = random.Random(5)


def between(low, high):
    return Decimal(f"{rng.uniform(low, high):.4f}")


def make_case():
    count = rng.choice([8, 10, 30])
    swing = rng.randint(4, 24)
    cluster = {
        "count": count,
        "capex": [{"amount": between(8e3, 25e3) * count, "life": rng.choice([12, 20, 48]),
                   "salvage": between(0, 2e3) * count, "replace": rng.random() < 0.5,
                   "resale_half_life": rng.choice([None, 9, 24]), "fixed": False},
                  {"amount": between(0, 3e4), "life": 120, "salvage": 0, "replace": False,
                   "resale_half_life": None, "fixed": True}],
        "share": between(0, 0.1), "staff": between(0, 500), "watts": between(500, 1300),
        "idle": between(50, 400), "kwh": between(0.03, 0.6), "power_growth": between(0, 0.1),
        "failure_rate": between(0, 0.1), "failure_cost": between(0, 3e4),
        "repair_days": rng.randint(0, 40), "maintenance": between(0, 0.05),
        "price_growth": between(-0.05, 0.1), "lead": rng.choice([0, 3, 13]),
        "setup": between(0, 1e4)}
    options = {
        "horizon": rng.choice([10, 24, 36, 41]), "slice": rng.choice([1, 1, 4]),
        "annual_rate": rng.choice([0, between(0, 0.3), 1]), "rent_growth": between(-0.7, 0.1),
        "demand_factor": between(0.7, 1.3), "demand_growth": between(-0.2, 0.1),
        "on_demand_rate": between(2, 6), "commit_1y_rate": between(1, 3),
        "commit_3y_rate": between(0.5, 2.5)}
    length = rng.choice([24, 168, 1000])
    demand = [Decimal(max(0, rng.randint(-6, 2 * swing) + 8 * h // length)) / 2
              for h in range(length)]
    return cluster, options, demand


def hours_by_month(options, demand):
    """For each month, how many hours want each number of chips."""
    months = {}
    for m in range(1, options["horizon"] + 1):
        scale = options["demand_factor"] * (1 + options["demand_growth"]) ** ((m - 1) // 12)
        counts = Counter(demand[h % len(demand)] for h in range((m - 1) * HOURS, m * HOURS))
        months[m] = [(chips * scale, hours) for chips, hours in counts.items()]
    return months


def asset_payments(line, c, horizon):
    """(month, amount) for the purchases and sales of a line of capex."""
    def worth(age):
        half_life = line["resale_half_life"]
        market = line["amount"] / 2 ** (Decimal(age) / half_life) if half_life else 0
        return max(market, line["salvage"])

    yield 0, line["amount"]
    level, age = 1, 0
    for m in range(c["lead"] + 1, horizon + 1):
        age += 1
        if line["replace"] and age == line["life"] and m < horizon:
            yield m, -level * worth(age)
            level, age = (1 + c["price_growth"]) ** (m // 12), 0
            yield m, level * line["amount"]
    yield horizon, -level * worth(age)


def rent_in(options, m, rate="on_demand_rate"):
    return options[rate] * (1 + options["rent_growth"]) ** ((m - 1) // 12)


def owning(c, options, months, n):
    """(month, amount) for n owned chips and the rent of the overflow."""
    sizes = [1 if line["fixed"] else Decimal(n) / c["count"] for line in c["capex"]]
    capex = sum(size * line["amount"] for size, line in zip(sizes, c["capex"]))
    working = n * (1 - c["maintenance"] - c["failure_rate"] * c["repair_days"] / 365)
    yield 0, c["setup"]
    for size, line in zip(sizes, c["capex"]):
        for m, amount in asset_payments(line, c, options["horizon"]):
            yield m, size * amount
    for m, levels in months.items():
        rent, served = rent_in(options, m), 0
        if m > c["lead"]:
            year = (m - 1) // 12
            watt_hour = c["kwh"] * (1 + c["power_growth"]) ** year / 1000
            if rent >= (c["watts"] - c["idle"]) * watt_hour:
                served = sum(min(chips, working) * hours for chips, hours in levels)
            yearly = capex * c["share"] + n * c["failure_rate"] * c["failure_cost"]
            yield m, (yearly / 12 + c["staff"]) * (1 + c["price_growth"]) ** year
            yield m, (served * c["watts"] + (n * HOURS - served) * c["idle"]) * watt_hour
        yield m, (sum(chips * hours for chips, hours in levels) - served) * rent


def committing(plan, options, months, n):
    """(month, amount) for n committed chips and the rent of the overflow."""
    term, end = TERMS.get(plan), 0
    while term and (end == 0 or end + term <= options["horizon"]):
        for m in range(end + 1, end + term + 1):
            yield m, n * HOURS * rent_in(options, end + 1, plan + "_rate")
        end += term
    for m, levels in months.items():
        held = n if m <= end else 0
        yield m, sum(max(chips - held, 0) * hours for chips, hours in levels) * rent_in(options, m)


def decide(c, options, demand):
    """For each plan its cheapest size, that cost, and its month of payback against on demand."""
    months = hours_by_month(options, demand)
    factor = [(1 + Decimal(options["annual_rate"])) ** (Decimal(-m) / 12) for m in range(42)]

    def totals(plan, n):
        payments = list(owning(c, options, months, n) if plan == "own"
                        else committing(plan, options, months, n))
        due = [0] * (options["horizon"] + 1)
        for m, amount in payments:
            due[min(m, options["horizon"])] += amount * factor[m]
        return [sum(due[:m + 1]) for m in range(len(due))]

    renting = totals("on_demand", 0)
    answer = {"on_demand": {"chips": 0, "cost": renting[-1], "payback": 0}}
    for plan in [*TERMS, "own"]:
        sizes = {n: totals(plan, n) for n in range(options["slice"], 53, options["slice"])}
        best = min(sizes, key=lambda n: round(sizes[n][-1], 6))
        behind = [m for m, total in enumerate(sizes[best]) if total > renting[m]]
        payback = "Infinity" if options["horizon"] in behind else max(behind, default=-1) + 1
        answer[plan] = {"chips": best, "cost": sizes[best][-1], "payback": payback}
    return answer


def months_text(months):
    return None if months is None else f"{months} months"


def cluster_json(c):
    return {
        "accelerator": "x", "count": c["count"],
        "capex": [{**line, "life": months_text(line["life"]),
                   "resale_half_life": months_text(line["resale_half_life"])}
                  for line in c["capex"]],
        "opex": [{"share_of_capex": c["share"]},
                 {"price": f"{c['staff']} USD/month", "fixed": True}],
        "power": {"watts_per_chip": c["watts"], "idle_watts_per_chip": c["idle"],
                  "price": f"{c['kwh']} USD/kWh", "price_growth": c["power_growth"]},
        "failures": {"annual_rate": c["failure_rate"], "replacement_cost": c["failure_cost"],
                     "repair_time": f"{c['repair_days']} days"},
        "maintenance_downtime": c["maintenance"], "price_growth": c["price_growth"],
        "lead_time": months_text(c["lead"]), "setup_cost": c["setup"]}


def main():
    cases = []
    for _ in range(30):
        cluster, options, demand = make_case()
        want = decide(cluster, options, demand)
        for plan in want.values():
            plan["cost"] = f"{plan['cost']:.12f}"
        cases.append({"cluster": cluster_json(cluster), "demand": demand, "want": want,
                      "options": {**options, "horizon": months_text(options["horizon"])}})
    # The inputs have at most 10 digits, so a float prints them unchanged.
    print(json.dumps(cases, default=float))


if __name__ == "__main__":
    main()

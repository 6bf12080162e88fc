"""Seeded comparisons of several chips, worked out by trying every size. Prints them as JSON.

It follows docs/reference/decisions.md and shares no method with the extension: it adds up what is
paid for each level of demand in each month, and has no search. Floats are exact enough for these
small amounts. The arguments are the number of cases and the highest demand.
"""

import json
import math
import random
import sys
from collections import Counter

HOURS = 730
rng = random.Random(16)


def between(low, high):
    return round(rng.uniform(low, high), 3)


def make_choice(name, kind, price, **more):
    """A choice that costs about the price for a reference chip's work."""
    speed = rng.choice([1, 2, between(0.6, 2.5)])
    return {"name": name, "kind": kind, "speed": speed, "setup": 0, "monthly_upkeep": 0,
            "rate": round(price * speed * rng.uniform(0.85, 1.15), 3), **more}


def make_case(peak):
    porting = {"setup": between(1, 4000), "monthly_upkeep": between(0, 200)}
    choices = [
        make_choice("rent a", "rent", 4), make_choice("rent b", "rent", 4),
        make_choice("ported", "rent", 2.9, **porting),
        make_choice("short", "commit", 2.4, term=rng.choice([5, 6, 12]), slice=rng.choice([1, 2]),
                    lead=rng.choice([0, 0, 2])),
        make_choice("long", "commit", 1.9, term=rng.choice([13, 18, 24]), slice=1, lead=0,
                    **rng.choice([{}, porting])),
        make_choice("bought", "buy", 1.5, slice=rng.choice([1, 3]), lead=rng.choice([0, 5]),
                    downtime=between(0, 0.1), busy_kw=between(0.5, 2))]
    options = {
        "horizon": rng.choice([14, 18, 24, 26]), "annual_rate": rng.choice([0, between(0, 0.2)]),
        "rent_growth": between(-0.3, 0.1), "demand_growth": rng.choice([0, between(-0.4, 0.3)]),
        "existing": [{"chips": between(0, peak / 4), "speed": rng.choice([0.5, 1]),
                      "from_month": rng.choice([0, 3]), "to_month": rng.randint(3, 30)}
                     for _ in range(rng.randint(0, 3))]}
    levels = [between(peak / 4, peak) for _ in range(rng.choice([1, 4, 4]))]
    return choices, options, [rng.choice(levels) for _ in range(rng.choice([7, 1000]))]


class Question:
    def __init__(self, choices, options, demand):
        self.options, self.horizon = options, options["horizon"]
        self.months = range(1, self.horizon + 1)
        self.overflow = min(c["rate"] / c["speed"] for c in choices
                            if c["kind"] == "rent" and not c["setup"])
        self.levels = {}
        for m in self.months:
            held = sum(e["chips"] * e["speed"] for e in options["existing"]
                       if e["from_month"] < m <= e["to_month"])
            counts = Counter(demand[h % len(demand)] for h in range((m - 1) * HOURS, m * HOURS))
            self.levels[m] = [(max(chips * self.grown("demand_growth", m) - held, 0), hours)
                              for chips, hours in counts.items()]
        self.peak = max(chips for levels in self.levels.values() for chips, _ in levels)

    def grown(self, growth, m):
        return (1 + self.options[growth]) ** ((m - 1) // 12)

    def worth(self, m):
        return (1 + self.options["annual_rate"]) ** (-m / 12)

    def sizes(self, c, least):
        most = math.ceil(self.peak / 0.9 / c["speed"] / c["slice"]) + 1
        return [c["slice"] * n for n in range(least, most + 1)]

    def terms(self, c):
        count = max((self.horizon - c["lead"]) // c["term"], 1)
        starts = [c["lead"] + 1 + k * c["term"] for k in range(count)]
        return [range(start, start + c["term"]) for start in starts]

    def porting(self, c):
        first = c["lead"] if c["kind"] == "commit" else 0
        return c["setup"] + sum(c["monthly_upkeep"] * self.worth(m) for m in self.months[first:])

    def fee(self, c, term):
        """What one committed chip costs in a term."""
        drift = 1 if term[0] == c["lead"] + 1 else self.grown("rent_growth", term[0])
        return sum(c["rate"] * drift * HOURS * self.worth(m) for m in term)

    def base(self, c, n):
        """What n chips cost, and by month their capacity and the power for an hour of work."""
        if c is None:
            return 0, {}
        if c["kind"] == "commit":
            terms = self.terms(c)
            return (self.porting(c) + n * sum(self.fee(c, term) for term in terms),
                    {m: (n * c["speed"], 0) for term in terms for m in term})
        working = n * c["speed"] * (1 - c["downtime"]), c["busy_kw"] * 0.1 / c["speed"]
        return n * capex(c), {m: working for m in self.months[c["lead"]:]}

    def running(self, months, serving, committed=0):
        """The overflow and the power of some months."""
        total = 0
        for m in months:
            capacity, power = serving.get(m, (0, 0))
            rent = self.overflow * self.grown("rent_growth", m)
            for chips, hours in self.levels.get(m, ()):
                left = max(chips - committed, 0)
                served = min(left, capacity)
                total += hours * (served * power + (left - served) * rent) * self.worth(m)
        return total

    def single(self, c):
        """The least cost of a choice, and its size."""
        if c["kind"] == "rent":
            share = c["rate"] / c["speed"] / self.overflow
            return self.porting(c) + share * self.running(self.months, {}), 0
        bases = {n: self.base(c, n) for n in self.sizes(c, 1)}
        return min((round(paid + self.running(self.months, serving), 6), n)
                   for n, (paid, serving) in bases.items())

    def mix(self, base, n, top):
        paid, serving = self.base(base, n)
        terms = self.terms(top)
        uncovered = [m for m in self.months if not terms[0][0] <= m <= terms[-1][-1]]
        paid += self.porting(top) + self.running(uncovered, serving)
        for term in terms:
            fee = self.fee(top, term)
            paid += min(size * fee + self.running(term, serving, size * top["speed"])
                        for size in self.sizes(top, 0))
        return paid


def capex(c):
    return round(c["rate"] * HOURS * 18)


def mixes(question, choices):
    for top in (c for c in choices if c["kind"] == "commit"):
        yield question.mix(None, 0, top)
        for base in choices:
            if base["kind"] == "buy" or base.get("term", 0) > top["term"]:
                yield from (question.mix(base, n, top) for n in question.sizes(base, 1))


def choice_json(c):
    shown = {key: c[key] for key in ("name", "speed", "setup", "monthly_upkeep", "slice")
             if key in c}
    if c["kind"] == "buy":
        return {**shown, "buy": {
            "accelerator": "x", "count": 1, "capex": [{"per_chip": capex(c), "life": "3 years"}],
            "lead_time": f"{c['lead']} months", "maintenance_downtime": c["downtime"],
            "power": {"watts_per_chip": round(c["busy_kw"] * 1000), "idle_watts_per_chip": 0,
                      "price": "0.1 USD/kWh"}}}
    if c["kind"] == "commit":
        shown.update(term=f"{c['term']} months", lead_time=f"{c['lead']} months")
    return {**shown, c["kind"]: f"{c['rate']} USD/chip-hour"}


def main(count, peak):
    cases = []
    for _ in range(count):
        choices, options, demand = make_case(peak)
        question = Question(choices, options, demand)
        want = {c["name"]: dict(zip(("cost", "chips"), question.single(c))) for c in choices}
        mix = min(mixes(question, choices))
        beats = mix < 0.999 * min(single["cost"] for single in want.values())
        cases.append({"choices": [choice_json(c) for c in choices], "demand": demand,
                      "options": {**options, "horizon": f"{options['horizon']} months"},
                      "want": want, "want_mix": mix if beats else None})
    print(json.dumps(cases))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

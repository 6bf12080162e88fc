"""Prints seeded amortization cases with their exact answers, as SQL rows.

It steps through each life period by period in fractions, and shares no formula with tco's closed
forms beyond the definitions in docs/reference/cost-model.md.
"""

import calendar
import random
from datetime import date, timedelta
from fractions import Fraction

METHODS = ["straight_line", "declining_balance", "sum_of_digits", "annuity"]


def add_months(start, months):
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    return date(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1]))


def charges(method, cost, salvage, periods, rate):
    """The charge of each period."""
    if method == "straight_line" or (method == "annuity" and rate == 0):
        return [(cost - salvage) / periods] * periods
    if method == "sum_of_digits":
        digits = range(periods, 0, -1)
        return [(cost - salvage) * digit / sum(digits) for digit in digits]
    if method == "annuity":
        worth = [(1 + rate) ** -k for k in range(1, periods + 1)]
        return [(cost - salvage * worth[-1]) / sum(worth)] * periods
    result = []
    for left in range(periods, 0, -1):
        result.append(min(max(cost * 2 / periods, (cost - salvage) / left), cost - salvage))
        cost -= result[-1]
    return result


def accumulated(amounts, bounds, day):
    """The charges before a day, in millionths."""
    total = sum(amount * Fraction((min(day, end) - start).days, (end - start).days)
                for amount, start, end in zip(amounts, bounds, bounds[1:]) if start < day)
    return int(total * 10**6 + Fraction(1, 2))


def case(rng, method):
    cents = rng.randrange(10 ** rng.choice([3, 9, 25]))
    salvage = cents * rng.choice([0, 0, 1, 10, 60, 100]) // 100
    percent = rng.randrange(25)
    periods = rng.choice([1, 2, 3, 12, rng.randrange(1, 80)])
    year = rng.choice([2023, 2024, 2099])
    start = date(year, 1, 1) + timedelta(rng.choice([28, 29, 30, 59, 242]))
    in_days = rng.random() < 0.2
    bounds = [start + timedelta(k) if in_days else add_months(start, k) for k in range(periods + 1)]
    first, last = sorted(start + timedelta(rng.randrange(-3, (bounds[-1] - start).days + 4))
                         for _ in range(2))
    amounts = charges(method, Fraction(cents, 100), Fraction(salvage, 100), periods,
                      Fraction(percent, 36500 if in_days else 1200))
    want = accumulated(amounts, bounds, last) - accumulated(amounts, bounds, first)
    return (f"({cents}e-2, '{start}', '{periods} {'days' if in_days else 'months'}', '{first}', "
            f"'{last}', '{method}', {salvage}e-2, {percent}e-2, {want}e-6)")


if __name__ == "__main__":
    seeded = random.Random(1)
    print(",\n".join(case(seeded, method) for method in METHODS * 150))

"""Conversions on the ECB's history in exact fractions, as lines of amount, from, to, day, result.

Usage: exchange.py eurofxref-hist.zip

It prints one pair for every day of the history, seeded conversions between all currencies, and
the days around each gap in a currency's rates. The result is empty where there is no rate.
"""
import bisect
import csv
import datetime
import io
import random
import sys
import zipfile
from decimal import Decimal
from fractions import Fraction

AGE_LIMIT = datetime.timedelta(days=35)
DAY = datetime.timedelta(days=1)


def read_history(path):
    """Each currency's days in order, and its units per euro on those days."""
    with zipfile.ZipFile(path) as archive:
        text = archive.read(archive.namelist()[0]).decode()
    history = {}
    for row in sorted(csv.DictReader(io.StringIO(text)), key=lambda row: row["Date"]):
        day = datetime.date.fromisoformat(row.pop("Date"))
        for currency, rate in row.items():
            if currency and rate != "N/A":
                days, rates = history.setdefault(currency, ([], []))
                days.append(day)
                rates.append(rate)
    return history


def per_euro(history, currency, day):
    if currency == "EUR":
        return Fraction(1)
    days, rates = history[currency]
    last = bisect.bisect_right(days, day) - 1
    return Fraction(rates[last]) if last >= 0 and day - days[last] <= AGE_LIMIT else None


def convert(history, amount, source, target, day):
    """The result to 12 places, half away from zero."""
    rates = [per_euro(history, currency, day) for currency in (source, target)]
    if None in rates:
        return ""
    exact = Fraction(amount) * rates[1] / rates[0]
    return f"{'-' if exact < 0 else ''}{int(abs(exact) * 10**12 + Fraction(1, 2))}e-12"


def cases(history):
    draw = random.Random(1999)
    currencies = sorted(history) + ["EUR"]
    first, last = history["USD"][0][0] - 3 * DAY, history["USD"][0][-1] + 40 * DAY
    every_day = [first + n * DAY for n in range((last - first).days)]
    for day in every_day:
        yield Decimal(1000000), "USD", "CHF", day
        amount = Decimal(draw.randrange(-10**14, 10**14)).scaleb(-draw.randrange(13))
        yield amount, *draw.sample(currencies, 2), day
    for currency, (days, _) in history.items():
        for day, following in zip(days, days[1:] + [last]):
            if following - day > AGE_LIMIT:
                for edge in (day + AGE_LIMIT, day + AGE_LIMIT + DAY, following - DAY, following):
                    yield Decimal(100), currency, "EUR", edge


if __name__ == "__main__":
    ecb = read_history(sys.argv[1])
    for case in cases(ecb):
        print(*case, convert(ecb, *case), sep=",")

"""Small databases as a newcomer has them. The bills are made up, and worked out by hand."""

from pathlib import Path

import expected
from database import READER, address, create_empty, load_bill, sql
from outcome import check
from services import OUTPUT

HEADER = "ServiceProviderName,ChargePeriodStart,BilledCost,EffectiveCost,BillingCurrency\n"
SPEND = "Cost a day, by provider"


def use_database(api, name, password):
    create_empty(name)
    api.connect(f"postgresql://{READER}:{password}@{address(name)}", impersonate_user=False)


def bill(*charges):
    return HEADER + "".join(f"{provider},{day},{cost},{cost},{currency}\n"
                            for provider, day, cost, currency in charges)


def draw(page, case, *tabs):
    """The charts of those tabs at first sight, with no filter touched."""
    page.open()
    drawn = {}
    for tab in tabs:
        drawn |= page.tab(tab)
        check(f"{case}: no text of {tab} is cut off", page.run("read_layout.js")["cut"], [])
        page.screenshot(OUTPUT / f"{case.replace(' ', '-')}-{tab.split()[-1].lower()}.png")
    check(f"{case}: no chart fails",
          {title: text for title, text in drawn.items() if isinstance(text, str)}, {})
    return drawn


def warnings(drawn):
    return [text for text, in drawn["Notices"][1:]]


def totals(plot):
    """The sum of each series."""
    return {name: round(sum(y for series, _, y in plot if series == name), 2)
            for name, _, _ in plot}


def check_empty(page, api, password):
    use_database(api, "empty", password)
    drawn = draw(page, "empty", *expected.TABS)
    check("empty: the page says so", drawn["Notices"], [["The reports have no cost yet."]])


def check_old_bill(page, api, password):
    use_database(api, "old_bill", password)
    march = Path("docs/tutorial/march.csv").read_text()
    load_bill("aws", march, "old_bill")
    sql("CALL tco.refresh_reports()", database="old_bill")
    total = sum(float(line.split(",")[12]) for line in march.splitlines()[1:])
    drawn = draw(page, "old bill", *expected.TABS)
    check("old bill: its month", drawn["Cost"], [["USD", f"{total:,.0f} USD", "March 2026"]])
    check("old bill: its days", totals(drawn[SPEND]), {"aws, USD": round(total, 2)})
    check("old bill: its showback", {row[0] for row in drawn["Showback"]}, {"2026-03"})
    check("old bill: the month before is not taken for 0",
          drawn["What changed from the month before"], [])
    check("old bill: idle cost is not 0", drawn["Idle cost"][0][1], "Not measured")
    check("old bill: no warning", warnings(drawn), [])

    (yesterday,), = sql("SELECT current_date - 1")
    load_bill("acme", bill(("Acme", yesterday, 50, "USD")), "old_bill")
    drawn = draw(page, "no refresh", "Data health")
    check("a bill that is not in the reports: nothing reads fresh",
          {row[0]: row[3] for row in drawn["Data freshness"]},
          {"reports": "stale", "bill aws": "stale", "bill acme": "waiting for a refresh"})
    check("and every tab says so", ["out of date" in text for text in warnings(drawn)],
          [True])


def check_currencies(page, api, password):
    use_database(api, "currencies", password)
    load_bill("aws", bill(("AWS", "2026-03-02", 100, "USD"), ("AWS", "2026-03-03", 200, "USD")),
              "currencies")
    load_bill("acme", bill(("Acme", "2026-03-02", 1000, "EUR")), "currencies")
    load_bill("nippon", bill(("Nippon", "2025-11-05", 900000, "JPY")), "currencies")
    sql("CALL tco.refresh_reports()", database="currencies")
    drawn = draw(page, "no reporting currency", "Overview", "Teams")
    check("no reporting currency: the tile keeps them apart",
          sorted(row[1] for row in drawn["Cost"]), ["1,000 EUR", "300 USD"])
    check("no reporting currency: the plot has the commonest, not the largest number",
          totals(drawn[SPEND]), {"aws, USD": 300})
    check("no reporting currency: the page says what to do",
          ["only USD. Set currency in tco.showback_policy" in text for text in warnings(drawn)],
          [True])

    sql("INSERT INTO tco.showback_policy (currency) VALUES ('USD');"
        "INSERT INTO tco.exchange_rate VALUES ('2026-03-01', 'EUR', 'USD', 1.25)",
        database="currencies")
    load_bill("korea", bill(("Korea", "2026-03-05", 70000, "KRW")), "currencies")
    sql("CALL tco.refresh_reports()", database="currencies")
    drawn = draw(page, "missing rate", "Overview", "Data health")
    check("missing rate: the tile converts, and shows what it leaves out",
          [row[1:] for row in drawn["Cost"]],
          [["1,550 USD", "March 2026"], ["70,000 KRW", "more, with no exchange rate"]])
    check("missing rate: the plot", totals(drawn[SPEND]), {"aws, USD": 300, "acme, USD": 1250})
    check("missing rate: every tab says how much",
          ["leave out 900,000.00 JPY and 70,000.00 KRW" in text for text in warnings(drawn)],
          [True])

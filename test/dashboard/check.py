"""Checks the drawn dashboard and a mailed report against SQL."""

import csv
import io
import math
import sys
import traceback
from decimal import Decimal
from urllib.parse import urlsplit

import expected
from api import BUNDLE
from database import READER, address, sql
from mail_sink import MailSink
from page import Page
from services import OUTPUT, Superset, wait_for

DASHBOARD = "/superset/dashboard/tco/?standalone=1"
CHARTS = len(list(BUNDLE.glob("charts/*.yaml")))
SHOWBACK = "Team showback, last month"
RECIPIENT = "reports@example.com"
outcomes = []


def difference(got, allowed):
    """The first item of got that is in that place in none of the allowed values, or None."""
    if isinstance(got, list) and isinstance(allowed[0], list):
        alike = [wanted for wanted in allowed if len(wanted) == len(got)]
        if not alike:
            return f"{len(got)} items instead of {len(allowed[0])}, starting with {got[:3]}"
        return next((f"in {item!r}, {found}" for item, *wanted in zip(got, *alike)
                     if (found := difference(item, wanted))), None)
    for wanted in allowed:
        # Plots hold doubles.
        if got == wanted or (isinstance(got, float) and math.isclose(got, wanted, rel_tol=1e-13)):
            return None
    return f"{got!r} instead of {allowed[0]!r}"


def check(name, got, *allowed):
    found = difference(got, allowed)
    outcomes.append(found is None)
    print(f"FAILED  {name}: {found}" if found else f"ok      {name}")


def check_charts(page, case, draw, currency, database=None):
    """Ages and days left move with the clock, so SQL is asked before and after the drawing."""
    before = expected.charts(currency, database)
    draw()
    drawn = page.charts(CHARTS)
    after = expected.charts(currency, database)
    check(f"{case}: every chart is known", sorted(drawn), sorted(after))
    for title in after:
        figures = drawn.get(title)
        if title in expected.PLOTS and isinstance(figures, list):
            figures = expected.points(figures)
        check(f"{case}: {title}", figures, after[title], before[title])
    return drawn


def check_role(api):
    reply = api.call("POST", "sqllab/execute/", json={
        "database_id": api.ids("database", "database_name")["tco"],
        "sql": "SELECT access, has_table_privilege('tco.team_rule', 'INSERT') AS writes"
               " FROM tco.grantee WHERE role = current_user"})
    check("Superset connects as a reader", reply["data"], [{"access": "reader", "writes": False}])


def check_demo(page):
    drawn = check_charts(page, "demo", lambda: page.open(DASHBOARD), "USD")
    check("demo: no chart is empty",
          [title for title, figures in drawn.items() if figures in ([], "No data")], [])
    page.screenshot(OUTPUT / "screenshot.png")


def add_euros():
    """A small cluster in a second currency, with a team whose name looks like a formula."""
    sql("""
        INSERT INTO tco.named_cluster VALUES ('in-euros', jsonb_build_object(
            'accelerator', 'h100', 'count', 16, 'in_service', current_date - 70,
            'opex', '[{"name": "lease", "price": "1.70 EUR/chip-hour"}]'::jsonb, 'currency', 'EUR',
            'capex', '[{"name": "servers", "amount": 400000, "life": "4 years"}]'::jsonb));
        INSERT INTO tco.cluster_use
        SELECT 'in-euros', date_trunc('hour', now()) - n * interval '1 hour', '=1+1', 12, 9
        FROM generate_series(1, 24 * 65) n""")
    sql("CALL tco.refresh_reports()")


def check_currencies(page, api):
    check_charts(page, "USD beside EUR", lambda: page.open(DASHBOARD), "USD")
    check_charts(page, "EUR", lambda: page.choose_currency("EUR"), "EUR")
    page.open("/explore/?standalone=1&slice_id=%d" % api.ids("chart", "slice_name")["This month"])
    check("without the filter, currencies are not added up",
          page.find(".header-line").text, "No data")


def schedule_report(api):
    api.call("POST", "report/", json={
        "type": "Report", "name": "Showback", "crontab": "* * * * *", "timezone": "UTC",
        "chart": api.ids("chart", "slice_name")[SHOWBACK], "report_format": "CSV",
        "creation_method": "alerts_reports",
        "recipients": [{"type": "Email", "recipient_config_json": {"target": RECIPIENT}}]})


def check_report(sink):
    message = wait_for("the scheduled report", lambda: sink.messages)[0]
    check("report: recipient and subject", [message["To"], SHOWBACK in message["Subject"]],
          [RECIPIENT, True])
    attachment, = (part for part in message.walk() if part.get_filename())
    rows = list(csv.DictReader(io.StringIO(attachment.get_payload(decode=True).decode())))
    check("report: each amount is that of tco.showback(), to the cent",
          [[row["Team"].removeprefix("'"),
            *(Decimal(row[column]) for column in ("Direct", "Idle", "Shared", "Cost")),
            row["Currency"]] for row in rows],
          [list(row) for row in expected.showback()])
    check("report: both currencies", {row["Currency"] for row in rows}, {"EUR", "USD"})
    check("report: a formula stays text",
          [row["Team"] for row in rows if "=" in row["Team"]], ["'=1+1"])


def check_saved_findings(api):
    """A report runs a chart's saved query, which the page does not use."""
    chart = api.ids("chart", "slice_name")["Open findings, by saving"]
    rows = api.call("GET", f"chart/{chart}/data/")["result"][0]["data"]
    check("the findings are ready to be mailed",
          [(row["name"], row["monthly_saving"]) for row in rows],
          sql("SELECT name, monthly_saving::float8 FROM tco.report_finding"
              " ORDER BY currency, rank, name, rule"))


def check_empty_database(page, api, password):
    sql("CREATE DATABASE empty")
    sql("CREATE EXTENSION tco; SELECT tco.grant_reader(%s)", [READER], "empty")
    api.call("PUT", "database/%d" % api.ids("database", "database_name")["tco"],
             json={"sqlalchemy_uri": f"postgresql://{READER}:{password}@{address('empty')}"})
    check_charts(page, "empty database", lambda: page.open(DASHBOARD), None, "empty")


def check_network(page):
    asked, blocked = page.requests()
    check("the pages asked nothing of any other host", asked, {urlsplit(page.url).netloc})
    print("        The security policy blocked:", ", ".join(sorted(blocked)) or "nothing")


def run(superset):
    api = superset.start()
    sink = superset.enter_context(MailSink())
    superset.start_scheduler(sink.port)
    page = Page(superset)
    page.sign_in(superset.password)
    check_role(api)
    check_demo(page)
    add_euros()
    schedule_report(api)
    check_currencies(page, api)
    check_report(sink)
    check_saved_findings(api)
    check_empty_database(page, api, superset.reader_password)
    check_network(page)


with Superset() as started:
    try:
        run(started)
    except Exception:
        traceback.print_exc()
        outcomes.append(False)
print(f"{outcomes.count(True)} passed, {outcomes.count(False)} failed")
sys.exit(not all(outcomes))

"""Checks the drawn dashboard, its exports and a mailed report."""

import sys
import traceback
from urllib.parse import urlsplit

import check_bills
import check_demo
import exports
from mail_sink import MailSink
from outcome import check, outcomes
from page import Page
from services import Superset


def check_role(api):
    reply = api.call("POST", "sqllab/execute/", json={
        "database_id": api.ids("database", "database_name")["tco"],
        "sql": "SELECT access, has_table_privilege('tco.team_rule', 'INSERT') AS writes"
               " FROM tco.grantee WHERE role = current_user"})
    check("Superset connects as a reader", reply["data"], [{"access": "reader", "writes": False}])


def check_mail(superset, api):
    with MailSink() as sink, superset.scheduler(sink.port):
        exports.schedule_report(api)
        exports.check_report(sink)


def check_network(page):
    asked, blocked = page.requests()
    check("the pages asked nothing of any other host", asked, {urlsplit(page.url).netloc})
    print("        The security policy blocked:", ", ".join(sorted(blocked)) or "nothing")


def attempt(step, *arguments):
    """A step that breaks counts as one failure, and the others still run."""
    try:
        step(*arguments)
    except Exception:
        traceback.print_exc()
        outcomes.append(False)


with Superset() as superset:
    api = superset.start()
    api.add_viewers(["viewer", "ada"], superset.password)
    page = Page(superset)
    page.sign_in("viewer", superset.password)
    attempt(check_role, api)
    attempt(check_demo.check_viewer, page)
    attempt(check_demo.check_filters, page)
    attempt(check_mail, superset, api)
    attempt(exports.check_saved_findings, api)
    attempt(exports.check_every_export, api)
    attempt(check_demo.check_team_role, page, api, superset)
    page.sign_in("viewer", superset.password)
    for step in (check_bills.check_empty, check_bills.check_old_bill, check_bills.check_currencies):
        attempt(step, page, api, superset.reader_password)
    attempt(check_network, page)
print(f"{outcomes.count(True)} passed, {outcomes.count(False)} failed")
sys.exit(not all(outcomes))

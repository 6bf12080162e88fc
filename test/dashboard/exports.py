"""The files that leave the dashboard: downloads, and a report by mail."""

import csv
import io
import json
import re
import zipfile
from collections import Counter
from decimal import Decimal

import expected
from database import sql
from outcome import check
from services import wait_for

RECIPIENT = "reports@example.com"
NOT_MONEY = {"Utilization", "Breakeven", "Used", "Cost of a million"}


def read_csv(content):
    return list(csv.DictReader(io.StringIO(content.decode())))


def read_excel(content):
    """The number of formulas in a workbook, and its texts."""
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        return (len(re.findall("<f[ >]", book.read("xl/worksheets/sheet1.xml").decode())),
                re.findall("<t[^>]*>(.*?)</t>", book.read("xl/sharedStrings.xml").decode()))


def check_showback(case, rows, teams):
    (last, before), = sql("SELECT to_char(now() - interval '1 month', 'YYYY-MM'),"
                          " to_char(now() - interval '2 months', 'YYYY-MM')")
    totals = Counter()
    for row in rows:
        if row["For month"] == last:
            totals[row["Team"]] += Decimal(row["Converted"])
    check(f"{case}: each team's cost is that of tco.showback(), to the cent", dict(totals), teams)
    check(f"{case}: it names the month", {row["Month"] for row in rows}, {last})
    check(f"{case}: and the month that an adjustment is for",
          {row["For month"] for row in rows if row["Entry"] == "adjustment"}, {before})


def check_downloads(page, case, team):
    check_showback(f"{case}, CSV", read_csv(page.export("Showback", ".CSV", ".csv")),
                   {team: expected.showback()[team]})
    _, texts = read_excel(page.export("Showback", "Excel", ".xlsx"))
    check(f"{case}, Excel: it has only that team", set(texts) & set(expected.showback()), {team})


def schedule_report(api):
    api.call("POST", "report/", json={
        "type": "Report", "name": "Monthly", "crontab": "* * * * *", "timezone": "UTC",
        "chart": api.ids("chart", "slice_name")["Showback"], "report_format": "CSV",
        "creation_method": "alerts_reports",
        "recipients": [{"type": "Email", "recipient_config_json": {"target": RECIPIENT}}]})


def check_report(sink):
    message = wait_for("the scheduled report", lambda: sink.messages)[0]
    check("mail: recipient and subject", [message["To"], "Showback" in message["Subject"]],
          [RECIPIENT, True])
    attachment, = (part for part in message.walk() if part.get_filename())
    check_showback("mail", read_csv(attachment.get_payload(decode=True)), expected.showback())


def check_saved_findings(api):
    """A report runs a chart's saved query, which the page does not use."""
    chart = api.ids("chart", "slice_name")["Open findings"]
    rows = api.call("GET", f"chart/{chart}/data/")["result"][0]["data"]
    check("the findings are ready to be mailed", [(row["name"], row["action"]) for row in rows],
          sql("SELECT name, action FROM tco.report_finding"
              " ORDER BY reporting_monthly_saving DESC NULLS LAST, name, rule"))


def add_formulas():
    """Gives everything that a user can name a name that looks like a formula."""
    sql("""
        INSERT INTO tco.named_cluster VALUES ('=2+2', jsonb_build_object(
            'accelerator', 'h100', 'count', 16, 'in_service', current_date - 40,
            'capex', '[{"amount": 400000, "life": "7 years"}]'::jsonb));
        INSERT INTO tco.cluster_use
        SELECT '=2+2', date_trunc('hour', now()) - n * interval '1 hour', '=1+1', 2, 1
        FROM generate_series(72, 24 * 39) n;
        INSERT INTO tco.job (cluster, job_id, submitted_at, started_at, ended_at, team, user_name,
            name, state, accelerator, chips)
        VALUES ('=2+2', '=3', current_date - 9, current_date - 9, current_date - 8, '=1+1', '=4',
            '{=5}', '=6', 'h100', 1);
        INSERT INTO tco.commitment (name, provider, region, accelerator, chips, rate, starts_at,
            term)
        VALUES ('=7', 'acme', '*', 'a100', 8, '1 USD/chip-hour', current_date - 9, '1 year');
        INSERT INTO tco.token_use (day, team, model, tokens)
        VALUES (current_date - 9, '=1+1', '=8', 7);
        INSERT INTO tco.budget VALUES ('=1+1', date_trunc('month', now()), 1000, 'USD')""")
    sql("CALL tco.refresh_reports()")


def export(api, chart, kind):
    """All of a chart's rows, without filters."""
    params = json.loads(chart["params"])
    columns = [column for key in ("all_columns", "groupby", "groupbyRows", "groupbyColumns")
               for column in params.get(key, [])] + [params.get("x_axis")] * ("x_axis" in params)
    return api.send("POST", "chart/data", json={
        "datasource": {"id": chart["datasource_id"], "type": "table"}, "result_format": kind,
        "queries": [{"columns": columns, "metrics": params.get("metrics"), "row_limit": 9999}],
    }).content


def check_every_export(api):
    add_formulas()
    labels = set()
    for chart in api.call("GET", "chart/", params={"q": "(page_size:100)"})["result"]:
        formulas, texts = read_excel(export(api, chart, "xlsx"))
        labels.update(texts)
        check(f"export of {chart['slice_name']}: no formula in Excel", formulas, 0)
        check(f"export of {chart['slice_name']}: money has cents", {
            name for row in read_csv(export(api, chart, "csv")) for name, cell in row.items()
            if name not in NOT_MONEY and re.fullmatch(r"-?\d+\.\d{3,}", cell)}, set())
    check("the labels that look like formulas were exported, as text",
          {"'=1+1", "'=2+2", "'=3", "'=4", "'{=5}", "'=6", "'=7", "'=8"} - labels, set())

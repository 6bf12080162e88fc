"""The demo's estate as a viewer without admin rights sees it, and as a team role does."""

import expected
from database import address, sql
from exports import check_downloads
from outcome import check
from services import OUTPUT

MAIN_FIGURES = {"Overview": "Cost", "Waste": "Idle cost"}
TEAM_CHARTS = [
    "Cost", "Forecast", "Budgets this month", "Cost a day, by provider", "Teams, month by month",
    "What changed from the month before", "Showback", "Cost of a million tokens", "Idle cost",
    "Open findings", "Where the paid chip-hours went", "What the money rests on"]


def check_tab(page, case, tab, **view):
    """Ages move with the clock, so SQL is asked before and after the drawing."""
    before = expected.charts(tab, **view)
    drawn = page.tab(tab)
    after = expected.charts(tab, **view)
    check(f"{case}: the charts of {tab}", sorted(drawn), sorted(after))
    for title in after:
        check(f"{case}: {title}", expected.comparable(title, drawn.get(title)),
              after[title], before[title])
    return drawn


def check_layout(page, tab):
    layout = page.run("read_layout.js")
    check(f"{page.width} px: no text of {tab} is cut off", layout["cut"], [])
    if tab in MAIN_FIGURES:
        check(f"{page.width} px: the main figure of {tab} is the largest",
              layout["largest"], [MAIN_FIGURES[tab]])
    page.screenshot(OUTPUT / f"{tab.split()[-1].lower()}-{page.width}.png")


def check_viewer(page):
    page.open(1280)
    for tab in expected.TABS:
        drawn = check_tab(page, "viewer", tab)
        check(f"viewer: no chart of {tab} is empty",
              [title for title, figures in drawn.items() if not figures], [])
        check_layout(page, tab)
    page.open(1440)
    for tab in expected.TABS:
        page.tab(tab)
        check_layout(page, tab)


def check_filters(page):
    page.tab("Teams")
    page.choose("Team", "serving")
    for tab in ("Teams", "Overview", "Waste"):
        check_tab(page, "one team", tab, team="serving")
    page.tab("Teams")
    check_downloads(page, "viewer", "serving")
    for case, ago in (("an earlier month", 2), ("this month", 0)):
        (month,), = sql("SELECT to_char(now() - %s * interval '1 month', 'YYYY-MM')", [ago])
        page.choose("Month", month)
        check_tab(page, case, "Teams", team="serving", months_ago=ago)
    check("beside whole months, this one is marked",
          page.find(".pvtColLabel", month).text, f"{month}, so far")
    for period in ("week", "month"):
        page.open(period=f"Last {period}")
        check_tab(page, f"last {period}", "Data health", period=f"1 {period}")
    check_tab(page, "last month", "Waste", period="1 month")
    check_tab(page, "a tab that was left while it loaded", "Overview", period="1 month")


def check_team_role(page, api, superset):
    """Superset connects as whoever has signed in, as the reference describes."""
    sql("CREATE ROLE ada LOGIN PASSWORD %s; SELECT tco.grant_team('ada', 'serving');"
        "CREATE ROLE admin LOGIN; SELECT tco.grant_reader('admin')", [superset.reader_password])
    passwords = superset.home / ".pgpass"
    passwords.touch(0o600)
    passwords.write_text(f"*:*:*:ada:{superset.reader_password}\n")
    api.connect(f"postgresql://tco_dashboard@{address()}", impersonate_user=True)
    page.sign_in("ada", superset.password)
    page.open()
    drawn = {}
    for tab in expected.TABS:
        drawn |= check_tab(page, "team role", tab, role="ada")
    check("team role: its own charts are not empty",
          [title for title in TEAM_CHARTS if not drawn[title]], [])
    check("team role: no other team is named",
          [team for team in ("pretrain", "vision", "(all)") if team in str(drawn)], [])
    page.tab("Teams")
    page.choose("Team", "serving")
    page.tab("Teams")
    check_downloads(page, "team role", "serving")

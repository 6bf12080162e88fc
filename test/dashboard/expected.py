"""What each chart should show over the demo, in SQL that shares nothing with the bundle."""

from database import sql

TODAY = "(now() AT TIME ZONE 'UTC')::date"
THIS_MONTH = f"date_trunc('month', {TODAY}::timestamp)::date"
LAST_MONTH = f"({THIS_MONTH} - interval '1 month')::date"
MONTH = f"({THIS_MONTH} - %(months_ago)s * interval '1 month')::date"
NEXT_MONTH = f"({MONTH} + interval '1 month')::date"
PERIOD = (f"(%(period)s IS NULL OR day >= {TODAY} - %(period)s::interval AND day < {TODAY})")
TEAM = "(%(team)s IS NULL OR team = %(team)s)"
DAY = "extract(epoch FROM day) * 1000"
MONTH_NAME = f"to_char({MONTH}, 'YYYY-MM')"


def whole(value):
    return f"to_char(round({value}, 2), 'FM999,999,999,990')"


def cents(value):
    return f"to_char({value}, 'FM999,999,999,990.00')"


def percent(value):
    return f"to_char(100 * round({value}, 4), 'FM9,990.0%%')"


def with_basis(basis):
    return whole(f"sum(reporting_cost * (basis = '{basis}')::int)")


# A tile is a row of its hidden currency, its figure and its note. A plot has series, x and y.
TABS = {"Overview": {
    "Cost": f"""
        SELECT 'USD', {whole('sum(reporting_cost)')} || ' USD',
            to_char({TODAY}, 'FMMonth YYYY", so far"')
        FROM tco.report_showback WHERE month = {THIS_MONTH} AND {TEAM}""",
    "Forecast": f"""
        SELECT 'USD', {whole('sum(cost)')} || ' USD', concat_ws('; caveat: ',
            to_char({TODAY}, '"for all of" FMMonth'),
            string_agg(DISTINCT status, ', ') FILTER (WHERE status <> 'forecast'))
        FROM tco.report_forecast WHERE month = {THIS_MONTH} AND {TEAM}""",
    "Budgets": f"""
        SELECT format('%%s of %%s on track', sum(n * (status = 'ok')::int), sum(n)),
            coalesce(string_agg(n || ' ' || replace(status, '_', ' '), ', ' ORDER BY status DESC)
                FILTER (WHERE status <> 'ok'), 'this month')
        FROM (SELECT status, count(*) AS n FROM tco.report_budget WHERE {TEAM} GROUP BY 1) s""",
    "Cost a day, by provider": f"""
        SELECT provider || ', USD', {DAY}, round(sum(reporting_cost), 2) FROM tco.report_daily_cost
        WHERE {PERIOD} AND {TEAM} GROUP BY provider, day""",
    "Cost a month, and the forecast": f"""
        SELECT 'actual, USD', to_char(for_month, 'YYYY-MM'), sum(reporting_cost)
        FROM tco.report_showback WHERE {TEAM} GROUP BY for_month
        UNION ALL
        SELECT 'forecast, USD', to_char(month, 'YYYY-MM'), sum(cost) - sum(actual_cost)
        FROM tco.report_forecast WHERE {TEAM} GROUP BY month""",
    "Budgets this month": f"""
        SELECT team, {whole('budget')}, {whole('cost')}, {whole('projected_cost')}, currency,
            concat_ws(': ', replace(status, '_', ' '), note)
        FROM tco.report_budget WHERE {TEAM} ORDER BY budget DESC""",
    "Anomalies": f"""
        SELECT day::text, team, format('%%s %%s in %%s', provider, service, project) AS what,
            {whole('cost')}, {whole('expected_cost')}, currency
        FROM tco.report_anomaly WHERE {PERIOD} AND {TEAM} ORDER BY day DESC, team, what LIMIT 5""",
}, "Teams": {
    "Teams, month by month": f"""
        SELECT coalesce(team, 'Subtotal') || array_agg({whole('cost')} ORDER BY month)
        FROM (
            SELECT team, for_month, sum(reporting_cost) FROM tco.report_showback WHERE {TEAM}
            GROUP BY for_month, ROLLUP (team)) months (team, month, cost)
        GROUP BY team ORDER BY team""",
    "Showback": f"""
        SELECT {MONTH_NAME}, team, entry, to_char(for_month, 'YYYY-MM'), {cents('direct_cost')},
            {cents('idle_cost')}, {cents('shared_cost')}, {cents('cost')}, currency,
            {cents('reporting_cost')}, 'USD', '0.00',
            CASE WHEN is_closed THEN 'closed' ELSE 'open' END
        FROM tco.report_showback WHERE month = {MONTH} AND {TEAM}
        ORDER BY team, for_month DESC, entry, currency""",
    "What changed from the month before": f"""
        SELECT {MONTH_NAME}, team, concat(provider), concat(project),
            concat_ws(', ', service, accelerator), {cents('earlier_cost')}, {cents('later_cost')},
            to_char(change, 'FMSG999,999,990.00'), 'USD'
        FROM (SELECT ({MONTH} - interval '1 month')::date) before (start), tco.explain_change(
            nullif(daterange(start, least({MONTH}, start + ({TODAY} - {THIS_MONTH})
                + 31 * %(months_ago)s)), 'empty'),
            nullif(daterange({MONTH}, least({NEXT_MONTH}, {TODAY})), 'empty'),
            '{{"currency": "USD"}}')
        WHERE {TEAM} ORDER BY abs(change) DESC, 2, 3, 4, 5 LIMIT 10""",
    "The most expensive jobs": f"""
        SELECT {MONTH_NAME}, cluster, job_id, name, team, user_name, state, {whole('chip_hours')},
            {cents('cost')}, {cents('idle_cost')}, currency
        FROM tco.report_job WHERE started_at >= {MONTH} AND started_at < {NEXT_MONTH} AND {TEAM}
        ORDER BY cost DESC""",
    "Cost of a million tokens": f"""
        SELECT {MONTH_NAME}, team, model, {whole('round(tokens / 1e6, 1)')}, {cents('cost')},
            round(per_million_tokens, 4)::text, currency, status
        FROM tco.report_token_cost WHERE month = {MONTH} AND {TEAM}""",
}, "Waste": {
    "Idle cost": f"""
        SELECT 'USD', {whole('sum(reporting_idle_cost)')} || ' USD',
            to_char(min(day), 'FMDD Mon YYYY "to" ') || to_char(max(day), 'FMDD Mon YYYY')
            || CASE WHEN sum(reporting_unmeasured_cost) < 0.5 THEN '' ELSE
                '; chips costing ' || {whole('sum(reporting_unmeasured_cost)')}
                || ' USD were not measured' END
        FROM tco.report_daily_cost WHERE {PERIOD} AND {TEAM}""",
    "To save": f"""
        SELECT 'USD', {whole('sum(saving)')} || ' USD', 'a month, by acting on the findings' FROM (
            SELECT max(reporting_monthly_saving) FROM tco.report_finding WHERE {TEAM}
            GROUP BY coalesce(tpu_id::text, (rule, project, zone, name)::text)) each (saving)""",
    "Busy": f"""
        SELECT to_char(100 * sum(chip_hours * (state = 'busy')::int) / sum(chip_hours), 'FM90.0%%'),
            'of ' || {whole('sum(chip_hours)')}
                || ' measured chip-hours; the Team filter does not apply'
        FROM tco.report_daily_use WHERE {PERIOD} AND state <> 'unknown'""",
    "Open findings": f"""
        SELECT replace(rule, '_', ' '), name, project, team, {whole('cost_so_far')},
            {whole('monthly_saving')}, currency, evidence, action
        FROM tco.report_finding WHERE {TEAM}
        ORDER BY reporting_monthly_saving DESC NULLS LAST, name, rule LIMIT 10""",
    "Where the paid chip-hours went": f"""
        SELECT state, {DAY}, round(sum(chip_hours), 1) FROM tco.report_daily_use
        WHERE {PERIOD} GROUP BY state, day""",
    "Committed chip-hours a day": f"""
        SELECT series, {DAY}, round(sum(hours), 1) FROM tco.report_commitment_use, LATERAL (VALUES
            ('used', used_chip_hours), ('use unknown', unknown_chip_hours),
            ('unused', committed_chip_hours - used_chip_hours - unknown_chip_hours),
            ('on demand', greatest(coverable_chip_hours - coalesce(used_chip_hours, 0), 0))
        ) v (series, hours)
        WHERE {PERIOD} GROUP BY series, day""",
    "Commitments": f"""
        SELECT name, provider, accelerator, {whole('chips')}, {percent('utilization')},
            {whole('cost')}, {whole('unused_cost')}, currency, {whole('days_left')}, status
        FROM tco.report_commitment ORDER BY ends_at, name""",
}, "Decisions": {
    "Keep, retire or renew": f"""
        SELECT name, concat(chips, ' ', accelerator), advice, {whole('advised_chips')},
            due_on::text, {whole('margin')}, currency, {whole('months')}, reason
        FROM tco.report_advice ORDER BY due_on, name""",
    "Own against rent, for a used chip-hour": f"""
        SELECT cluster, accelerator, {whole('chips')}, {percent('utilization')}, utilization_basis,
            {cents('own_per_used_hour')}, {cents('rent_per_used_hour')}, currency,
            {percent('breakeven_utilization')}, winner
        FROM tco.report_cluster ORDER BY cluster""",
    "The cost of a used chip-hour, by utilization": """
        SELECT 'own ' || cluster || ', USD', 100 * utilization, round(own_per_used_hour, 2)
        FROM tco.report_rent_curve WHERE utilization >= 0.2
        UNION
        SELECT 'rent ' || accelerator || ', USD', generate_series(20, 100, 5),
            round(rent_per_used_hour, 2)
        FROM tco.report_cluster""",
}, "Data health": {
    "What makes the figures doubtful": """
        SELECT severity, item, problem, fix FROM tco.report_health ORDER BY 1, 2, 3""",
    "What the money rests on": f"""
        SELECT to_char(month, 'YYYY-MM'), 'USD', {whole('sum(reporting_cost)')},
            {with_basis('bill')}, {with_basis('meter')}, {with_basis('owned')},
            {whole('sum(reporting_unmeasured_cost)')}
        FROM tco.report_daily_cost WHERE {PERIOD} AND {TEAM} GROUP BY month ORDER BY month DESC""",
    "Data freshness": """
        SELECT source, to_char(updated_at AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI'),
            to_char(age_hours, 'FM999,990.0'), status
        FROM tco.report_freshness ORDER BY status DESC, source""",
    "Doubtful and missing cost, by whole month": f"""
        SELECT to_char(month, 'YYYY-MM'), {whole('stale_cost')}, {whole('assumed_cost')}, '0',
            currency, {whole('unpriced_chip_hours')}, {whole('unsized_hours')}
        FROM tco.report_trust WHERE stale_cost + assumed_cost + unpriced_chip_hours > 0
        ORDER BY month DESC, currency""",
}}
NOTICES = """
    SELECT 'Totals are in USD. Last refreshed on '
        || to_char(updated_at AT TIME ZONE 'UTC', 'FMDD Mon YYYY "at" HH24:MI') || ' UTC.'
        || CASE current_user WHEN 'ada' THEN ' You see only your teams,'
            || ' so commitments, decisions and most health checks are hidden.' ELSE '' END
    FROM tco.report_freshness WHERE source = 'reports'"""
PLOTS = {"Cost a day, by provider", "Cost a month, and the forecast", "Committed chip-hours a day",
         "Where the paid chip-hours went", "The cost of a used chip-hour, by utilization"}
PIVOT = "Teams, month by month"


def points(rows):
    """A plot's points in order, without the zeros that fill the gaps of a stacked one."""
    return sorted([series, x if isinstance(x, str) else float(x), float(y)]
                  for series, x, y in rows if y)


def comparable(title, figures):
    """What read_charts.js gave for a chart, in the form that charts() has."""
    if not isinstance(figures, list):
        return figures
    if title == PIVOT:
        return [[cell for cell in row if cell.strip() not in ("", "USD")] for row in figures]
    return points(figures) if title in PLOTS else figures


def charts(tab, role="none", team=None, months_ago=1, period=None):
    """The figures of each chart of a tab, by its title, as a role sees them under the filters."""
    figures = {}
    for title, query in {"Notices": NOTICES, **TABS[tab]}.items():
        rows = sql(query, {"team": team, "months_ago": months_ago, "period": period}, role=role)
        figures[title] = (points(rows) if title in PLOTS else
                          [cells for cells, in rows] if title == PIVOT else
                          [["N/A" if cell is None else cell for cell in row] for row in rows])
    return figures


def showback():
    """Each team's cost for last month in the reporting currency, computed from the raw rows."""
    return dict(sql(f"""
        SELECT team, cost
        FROM tco.showback({LAST_MONTH}, {THIS_MONTH}, '{{"currency": "USD"}}')"""))

"""What holds for any estate. Each query returns the rows that break its property.

The table "entry" is a copy of tco.ledger.
"""

STATES = ["busy", "idle", "unallocated", "down", "unknown"]
POLICIES = [("holder", "apart"), ("pool", "apart"), ("apart", "even"),
            ("proportional", "proportional"), ("even", "apart")]
ALL_TIME = "'2025-01-01', '2025-07-01'"


def differences(keys, left, right, tolerance=0):
    """Where two queries, each of the keys and an amount, have different sums."""
    return f"""
        SELECT {keys}, sum(amount) FILTER (WHERE side = 1) AS one,
            sum(amount) FILTER (WHERE side = -1) AS other
        FROM (SELECT 1, * FROM ({left}) l UNION ALL SELECT -1, * FROM ({right}) r)
            s (side, {keys}, amount)
        GROUP BY {keys} HAVING abs(sum(side * amount)) > {tolerance}"""


def showback(idle, shared):
    return f"""tco.showback({ALL_TIME}, '{{"idle": "{idle}", "shared": "{shared}"}}')"""


def states(suffix):
    return ", ".join(f"('{state}', {state}_{suffix})" for state in STATES)


DAY = "(hour AT TIME ZONE 'UTC')::date"

INVARIANTS = {
    "states add up to paid hours and to cost": [
        f"""SELECT * FROM entry
            WHERE chip_hours <> {' + '.join(s + '_chip_hours' for s in STATES)}
                OR cost IS DISTINCT FROM {' + '.join(s + '_cost' for s in STATES)}"""],
    "no hours are negative, and no part exceeds its whole": [
        f"""SELECT * FROM entry
            WHERE least({', '.join(s + '_chip_hours' for s in STATES)}) < 0
                OR greatest(allocated_chip_hours, committed_chip_hours, unpriced_chip_hours,
                    assumed_chip_hours) > chip_hours + 1e-10""",
        """SELECT * FROM tco.commitment_hour
           WHERE least(used_chip_hours, unknown_chip_hours) < 0
               OR used_chip_hours + unknown_chip_hours > chip_hours""",
        """SELECT * FROM tco.report_commitment_use
           WHERE utilization < 0 OR utilization > 1 OR coverage > 1"""],
    "teams add up to the total under every policy": [
        differences("month, currency",
                    f"SELECT month, currency, cost FROM {showback(*policy)}",
                    "SELECT month, currency, round(sum(cost), 2) FROM tco.report_daily_cost "
                    "GROUP BY 1, 2", 0) for policy in POLICIES],
    "each contract counts once": [
        differences("name", "SELECT commitment, chip_hours FROM tco.commitment_hour "
                    "WHERE commitment IN (SELECT name FROM tco.commitment)",
                    "SELECT name, chips * extract(epoch FROM term) / 3600 FROM tco.commitment"),
        differences("name", "SELECT commitment, cost FROM tco.commitment_hour "
                    "WHERE commitment IN (SELECT name FROM estimated)",
                    "SELECT name, upfront + tco.amount(rate) * chips * extract(epoch FROM term) "
                    "/ 3600 FROM estimated"),
        differences("month, currency",
                    "SELECT month, currency, cost FROM tco.report_daily_cost WHERE basis = 'owned'",
                    "SELECT month, currency, depreciation + interest + running_cost "
                    "FROM tco.report_depreciation")],
    "the reports agree with the ledger": [
        *(differences("day, pool, state, currency",
                      f"SELECT day, pool, state, currency, {column} FROM tco.report_daily_use "
                      "WHERE accelerator <> '(none)'",
                      f"SELECT {DAY}, pool, state, currency, amount FROM entry, "
                      f"LATERAL (VALUES {states(column)}) s (state, amount) "
                      "WHERE accelerator IS NOT NULL", "1e-9")
          for column in ["chip_hours", "cost"]),
        *(differences("day, provider, accelerator, team, basis, currency",
                      f"SELECT day, provider, accelerator, team, basis, currency, {report} "
                      "FROM tco.report_daily_cost WHERE accelerator <> '(none)'",
                      f"SELECT {DAY}, provider, accelerator, charged_team, basis, currency, "
                      f"{ledger} FROM entry WHERE accelerator IS NOT NULL", tolerance)
          for report, ledger, tolerance in [
              ("cost", "cost", 0), ("chip_hours", "chip_hours", 0),
              ("idle_cost", "idle_cost + unallocated_cost + down_cost", "1e-9")]),
        differences("name, currency",
                    "SELECT name, currency, cost FROM tco.report_commitment "
                    "WHERE chips IS NOT NULL",
                    "SELECT commitment, currency, cost FROM tco.commitment_hour "
                    "WHERE commitment IN (SELECT name FROM tco.commitment)"),
        differences("hour, provider, currency", *(
            f"SELECT hour, provider, currency, {cost} WHERE (hour, provider) NOT IN "
            "(SELECT hour, provider FROM entry WHERE basis = 'bill' AND committed_cost <> 0) "
            "AND basis = 'meter'"
            for cost in ["cost FROM tco.commitment_hour", "committed_cost FROM entry"]), "1e-9"),
        differences("day, provider, currency",
                    "SELECT day, provider, currency, unused_cost FROM tco.report_commitment_use "
                    "WHERE accelerator <> '(none)'",
                    f"SELECT {DAY}, provider, currency, unallocated_cost + down_cost FROM entry "
                    "WHERE kind = 'commitment'", "1e-9"),
        differences("currency",
                    "SELECT currency, cost FROM "
                    "tco.ledger_rates('2025-01-01 00:00Z', '2025-07-01 00:00Z')",
                    "SELECT currency, cost FROM entry"),
        *(differences("month, currency", f"SELECT month, currency, cost FROM tco.{view}",
                      "SELECT month, currency, cost FROM tco.report_daily_cost")
          for view in ["report_trust", "report_cost_change"]),
        *(differences("day, kind, project, region, accelerator, name, status", *(
            f"SELECT day, kind, project, region, accelerator, name, status, {column} "
            f"FROM tco.{view}" for view in ["reconciliation", "report_reconciliation"]))
          for column in ["metered_cost", "billed_cost"])],
    "export_focus() agrees with report_showback": [
        differences("month, team, currency",
                    'SELECT month, "x_Team", "BillingCurrency", "EffectiveCost" FROM '
                    "(SELECT DISTINCT month FROM tco.report_showback) m, tco.export_focus(month)",
                    "SELECT month, team, currency, cost FROM tco.report_showback")],
    "report_showback agrees with showback()": [
        differences("month, team, currency, part", *(
            f"SELECT month, team, currency, p.* FROM {source}, LATERAL (VALUES "
            "('direct', direct_cost), ('idle', idle_cost), ('shared', shared_cost), "
            "('unpriced', unpriced_chip_hours), ('unsized', unsized_hours)) p"
            for source in ["tco.report_showback", f"tco.showback({ALL_TIME})"]))],
}

# This needs complete bills: until then, the estimate stands in for some rows.
BILLS_COUNT_ONCE = differences(
    "provider, currency",
    "SELECT provider, currency, cost FROM tco.report_daily_cost WHERE basis = 'bill'",
    "SELECT provider, billing_currency, effective_cost FROM tco.billing")

PREPARE = """
    CREATE TEMP TABLE entry AS TABLE tco.ledger;
    CREATE TEMP TABLE estimated AS SELECT * FROM tco.commitment c
    WHERE NOT EXISTS (SELECT FROM tco.billing b WHERE b.provider = c.provider
        AND (b.source = c.bill_source OR b.accelerator = c.accelerator));"""

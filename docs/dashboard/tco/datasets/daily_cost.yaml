table_name: daily_cost
schema: tco
description: Cost by day, before idle and shared cost are spread. What has no exchange rate keeps its own currency.
main_dttm_col: day
sql: |
  SELECT day, to_char(month, 'YYYY-MM') AS cost_month, provider, team, basis, accelerator <> '(none)' AS is_chips,
    amount, idle, unmeasured, unit, reporting_currency,
    unit = coalesce(reporting_currency, (
      SELECT currency FROM tco.report_daily_cost WHERE cost <> 0 GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 1)) AS is_plotted
  FROM tco.report_daily_cost, LATERAL (VALUES
    (reporting_cost, reporting_idle_cost, reporting_unmeasured_cost, reporting_currency),
    (nullif(unconverted_cost, 0), idle_cost, unmeasured_cost, currency)) money (amount, idle, unmeasured, unit)
  WHERE amount IS NOT NULL AND unit IS NOT NULL
columns:
- {column_name: day, type: DATE, is_dttm: true, verbose_name: Day}
- {column_name: cost_month, type: TEXT, verbose_name: Month}
- {column_name: provider, type: TEXT, verbose_name: Provider,
  expression: "regexp_replace(provider, '^(?=[{]?=)', chr(39))"}
- {column_name: team, type: TEXT, verbose_name: Team,
  expression: "regexp_replace(team, '^(?=[{]?=)', chr(39))"}
- {column_name: basis, type: TEXT}
- {column_name: amount, type: NUMERIC}
- {column_name: idle, type: NUMERIC}
- {column_name: unmeasured, type: NUMERIC}
- {column_name: unit, type: TEXT, verbose_name: Currency}
- {column_name: reporting_currency, type: TEXT}
- {column_name: is_chips, type: BOOLEAN}
- {column_name: is_plotted, type: BOOLEAN}
metrics:
- metric_name: total
  verbose_name: Cost
  expression: CASE WHEN min(unit) = max(unit) THEN round(sum(amount), 2) END
- metric_name: billed
  verbose_name: Billed
  expression: |
    CASE WHEN min(unit) = max(unit) THEN round(coalesce(sum(amount) FILTER (WHERE basis = 'bill'), 0), 2) END
- metric_name: estimated
  verbose_name: Estimated
  expression: |
    CASE WHEN min(unit) = max(unit) THEN round(coalesce(sum(amount) FILTER (WHERE basis = 'meter'), 0), 2) END
- metric_name: owned
  verbose_name: Owned
  expression: |
    CASE WHEN min(unit) = max(unit) THEN round(coalesce(sum(amount) FILTER (WHERE basis = 'owned'), 0), 2) END
- metric_name: total_unmeasured
  verbose_name: Use not measured
  expression: CASE WHEN min(unit) = max(unit) THEN round(sum(unmeasured), 2) END
- metric_name: last_day
  verbose_name: Last day
  expression: max(day)
- metric_name: figure
  verbose_name: Idle cost
  expression: |
    CASE WHEN bool_or(is_chips AND amount <> unmeasured OR idle <> 0)
      THEN to_char(sum(idle), 'FM999,999,999,999,990') || ' ' || min(unit) ELSE 'Not measured' END
- metric_name: note
  verbose_name: Note
  expression: |
    CASE WHEN min(unit) <> min(reporting_currency) THEN 'more, with no exchange rate'
      ELSE to_char(min(day), 'FMDD Mon YYYY') || ' to ' || to_char(max(day), 'FMDD Mon YYYY')
        || coalesce('; chips costing ' || to_char(nullif(round(sum(unmeasured)), 0), 'FM999,999,999,999,990')
          || ' ' || min(unit) || ' were not measured', '') END
- metric_name: is_left_out
  verbose_name: Has no exchange rate
  expression: count(*) FILTER (WHERE unit <> reporting_currency)
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 6fab2a4a-cbca-5787-a021-0704cb1d096c
version: 1.0.0

table_name: month_forecast
schema: tco
description: The forecast for this month.
sql: |
  WITH forecast AS (
    SELECT month, team, cost, currency, status FROM tco.report_forecast
    WHERE month = date_trunc('month', now() AT TIME ZONE 'UTC') AND currency IS NOT NULL
  )
  SELECT month AS for_month, team, cost AS amount, currency AS unit, nullif(status, 'forecast') AS caveat,
    (SELECT reporting_currency FROM tco.report_daily_cost LIMIT 1) AS reporting_currency
  FROM (SELECT 1) one LEFT JOIN forecast ON true
columns:
- {column_name: for_month, type: DATE, is_dttm: true}
- {column_name: team, type: TEXT, verbose_name: Team,
  expression: "regexp_replace(team, '^(?=[{]?=)', chr(39))"}
- {column_name: amount, type: NUMERIC}
- {column_name: unit, type: TEXT, verbose_name: Currency}
- {column_name: caveat, type: TEXT}
- {column_name: reporting_currency, type: TEXT}
metrics:
- metric_name: figure
  verbose_name: Forecast
  expression: |
    coalesce(to_char(sum(amount), 'FM999,999,999,999,990') || ' ' || min(unit), 'None')
- metric_name: note
  verbose_name: Note
  expression: |
    CASE WHEN min(unit) <> min(reporting_currency) THEN 'more, with no exchange rate'
      ELSE coalesce('for all of ' || to_char(min(for_month), 'FMMonth') || coalesce('; caveat: ' || string_agg(DISTINCT caveat, ', '), ''),
        'no recent cost to go by') END
- metric_name: is_left_out
  verbose_name: Has no exchange rate
  expression: count(*) FILTER (WHERE unit <> reporting_currency)
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: f4595e78-5ffb-50aa-8469-098059f7baa9
version: 1.0.0

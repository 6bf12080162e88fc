table_name: cost_and_forecast
schema: tco
description: Up to a year of showback, and the cost that is still to come, in one currency.
sql: |
  WITH plotted AS (
    SELECT coalesce(reporting_currency, (
        SELECT currency FROM tco.report_daily_cost WHERE cost <> 0 GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 1)) AS unit,
      (SELECT max(month) FROM tco.report_daily_cost WHERE day <= (now() AT TIME ZONE 'UTC')::date) AS latest
    FROM tco.report_daily_cost LIMIT 1
  )
  SELECT to_char(month, 'YYYY-MM') AS cost_month, team, kind, amount, unit
  FROM (
    SELECT for_month AS month, team, 'actual' AS kind, amount, unit
    FROM tco.report_showback,
      LATERAL (VALUES (reporting_cost, reporting_currency), (nullif(unconverted_cost, 0), currency)) money (amount, unit)
    UNION ALL
    SELECT month, team, 'forecast', nullif(cost - actual_cost, 0), currency FROM tco.report_forecast) months
  JOIN plotted USING (unit)
  WHERE month > latest - interval '1 year' AND amount IS NOT NULL
columns:
- {column_name: cost_month, type: TEXT, verbose_name: Month}
- {column_name: team, type: TEXT, verbose_name: Team,
  expression: "regexp_replace(team, '^(?=[{]?=)', chr(39))"}
- {column_name: kind, type: TEXT, verbose_name: Kind}
- {column_name: amount, type: NUMERIC}
- {column_name: unit, type: TEXT, verbose_name: Currency}
metrics:
- metric_name: total
  verbose_name: Cost
  expression: CASE WHEN min(unit) = max(unit) THEN round(sum(amount), 2) END
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: eda16dba-c07e-5427-8eb5-1760296d155e
version: 1.0.0

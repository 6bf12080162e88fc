table_name: team_months
schema: tco
description: Showback by the month of use. What has no exchange rate keeps its own currency.
sql: |
  SELECT to_char(for_month, 'YYYY-MM') || CASE WHEN for_month + interval '1 month' > now() AT TIME ZONE 'UTC' THEN ', so far' ELSE '' END AS month,
    team, amount, unit AS currency
  FROM tco.report_showback,
    LATERAL (VALUES (reporting_cost, reporting_currency), (nullif(unconverted_cost, 0), currency)) money (amount, unit)
  WHERE amount IS NOT NULL AND unit IS NOT NULL
    AND for_month > (SELECT max(month) FROM tco.report_daily_cost WHERE day <= (now() AT TIME ZONE 'UTC')::date) - interval '1 year'
columns:
- {column_name: month, type: TEXT, verbose_name: Month}
- {column_name: team, type: TEXT, verbose_name: Team,
  expression: "regexp_replace(team, '^(?=[{]?=)', chr(39))"}
- {column_name: amount, type: NUMERIC}
- {column_name: currency, type: TEXT, verbose_name: Currency}
metrics:
- metric_name: total
  verbose_name: Cost
  expression: CASE WHEN min(currency) = max(currency) THEN round(sum(amount), 2) END
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 546e7b26-bb97-52cc-870b-fcb47af05ad5
version: 1.0.0

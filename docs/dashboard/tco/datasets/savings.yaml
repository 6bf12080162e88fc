table_name: savings
schema: tco
description: The saving of each finding, counting each TPU once. What has no exchange rate keeps its own currency.
sql: |
  SELECT team, coalesce(reporting_monthly_saving, monthly_saving) AS amount,
    CASE WHEN reporting_monthly_saving IS NULL THEN currency ELSE reporting_currency END AS unit, reporting_currency
  FROM (SELECT 1) one LEFT JOIN tco.report_finding ON is_main AND monthly_saving IS NOT NULL
columns:
- {column_name: team, type: TEXT, verbose_name: Team,
  expression: "regexp_replace(team, '^(?=[{]?=)', chr(39))"}
- {column_name: amount, type: NUMERIC}
- {column_name: unit, type: TEXT, verbose_name: Currency}
- {column_name: reporting_currency, type: TEXT}
metrics:
- metric_name: figure
  verbose_name: Saving
  expression: |
    coalesce(to_char(sum(amount), 'FM999,999,999,999,990') || ' ' || min(unit), 'None found')
- metric_name: note
  verbose_name: Note
  expression: |
    CASE WHEN min(unit) <> min(reporting_currency) THEN 'more, with no exchange rate'
      WHEN count(amount) = 0 THEN 'no open finding has a saving'
      ELSE 'a month, by acting on the findings' END
- metric_name: is_left_out
  verbose_name: Has no exchange rate
  expression: count(*) FILTER (WHERE unit <> reporting_currency)
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: e8843d98-d91b-55c1-98b7-e7111d08610e
version: 1.0.0

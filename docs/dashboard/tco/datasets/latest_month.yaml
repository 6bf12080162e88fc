table_name: latest_month
schema: tco
description: The showback of the latest month that has cost. What has no exchange rate keeps its own currency.
sql: |
  SELECT for_month, team, amount, unit, reporting_currency
  FROM tco.report_showback,
    LATERAL (VALUES (reporting_cost, reporting_currency), (nullif(unconverted_cost, 0), currency)) money (amount, unit)
  WHERE amount IS NOT NULL AND unit IS NOT NULL
    AND for_month = (SELECT max(month) FROM tco.report_daily_cost WHERE day <= (now() AT TIME ZONE 'UTC')::date)
columns:
- {column_name: for_month, type: DATE, is_dttm: true}
- {column_name: team, type: TEXT, verbose_name: Team,
  expression: "regexp_replace(team, '^(?=[{]?=)', chr(39))"}
- {column_name: amount, type: NUMERIC}
- {column_name: unit, type: TEXT, verbose_name: Currency}
- {column_name: reporting_currency, type: TEXT}
metrics:
- metric_name: figure
  verbose_name: Cost
  expression: |
    to_char(sum(amount), 'FM999,999,999,999,990') || ' ' || min(unit)
- metric_name: note
  verbose_name: Note
  expression: |
    CASE WHEN min(unit) <> min(reporting_currency) THEN 'more, with no exchange rate'
      ELSE to_char(min(for_month), 'FMMonth YYYY')
        || CASE WHEN min(for_month) + interval '1 month' > now() AT TIME ZONE 'UTC' THEN ', so far' ELSE '' END END
- metric_name: is_left_out
  verbose_name: Has no exchange rate
  expression: count(*) FILTER (WHERE unit <> reporting_currency)
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 476b725f-6518-54b6-93e2-33523b76f3ad
version: 1.0.0

table_name: month_choices
schema: tco
description: The choices of the filter Month, the last full one first. It always has a row, since the dashboard waits for one.
sql: |
  SELECT to_char(coalesce(s.month, this_month), 'YYYY-MM') AS month,
    (s.month - this_month) - CASE WHEN s.month >= this_month THEN 100000 ELSE 0 END AS place
  FROM (SELECT date_trunc('month', now() AT TIME ZONE 'UTC')::date AS this_month) today
  LEFT JOIN (SELECT DISTINCT month FROM tco.report_showback) s ON true
columns:
- {column_name: month, type: TEXT, verbose_name: Month}
- {column_name: place, type: NUMERIC}
metrics:
- metric_name: recency
  verbose_name: Recency
  expression: max(place)
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 62253f1b-a738-5e4a-97d9-a0067342c734
version: 1.0.0

table_name: currencies
schema: tco
description: The choices of the currency filter. It always has a row, since the dashboard waits for one.
sql: |
  SELECT coalesce(currency, '(none)') AS currency, cost
  FROM (SELECT 1) one
  LEFT JOIN (
    SELECT currency, cost FROM tco.report_trust WHERE currency IS NOT NULL
    UNION ALL
    SELECT currency, 0 FROM tco.report_cluster
  ) known ON true
columns:
- {column_name: currency, type: TEXT}
- {column_name: cost, type: NUMERIC}
metrics:
- {metric_name: total_cost, verbose_name: Cost, d3format: ',.0f', expression: CASE WHEN min(currency) = max(currency) THEN
    sum(cost) END}
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 47d3be4d-12bd-5880-a567-d7f1a2e92e72
version: 1.0.0

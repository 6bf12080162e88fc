table_name: rent_curve_lines
schema: tco
description: A line for each cluster, and one for the rent of each kind of chip.
sql: |
  SELECT l.line, round(100 * r.utilization) AS utilization_percent, l.cost, r.currency
  FROM tco.report_rent_curve r,
  LATERAL (VALUES ('own ' || cluster, r.own_per_used_hour), ('rent ' || r.accelerator, r.rent_per_used_hour)) l (line, cost)
  WHERE r.utilization >= 0.2 AND l.cost IS NOT NULL
columns:
- {column_name: line, type: TEXT}
- {column_name: utilization_percent, type: NUMERIC}
- {column_name: cost, type: NUMERIC}
- {column_name: currency, type: TEXT}
metrics:
- {metric_name: per_used_hour, verbose_name: Cost of a used chip-hour, d3format: ',.2f', expression: CASE WHEN min(currency)
    = max(currency) THEN min(cost) END}
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 26b9cb56-b93c-5cba-99bb-e71365658dee
version: 1.0.0

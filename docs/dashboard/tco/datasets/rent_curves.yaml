table_name: rent_curves
schema: tco
description: A line for each cluster, and one for the rent of each kind of chip.
sql: |
  SELECT line, round(100 * utilization) AS utilization_percent, amount, currency AS unit
  FROM tco.report_rent_curve,
    LATERAL (VALUES ('own ' || cluster, own_per_used_hour), ('rent ' || accelerator, rent_per_used_hour)) lines (line, amount)
  WHERE utilization >= 0.2 AND amount IS NOT NULL
columns:
- {column_name: line, type: TEXT, verbose_name: Line}
- {column_name: utilization_percent, type: NUMERIC, verbose_name: Utilization}
- {column_name: amount, type: NUMERIC}
- {column_name: unit, type: TEXT, verbose_name: Currency}
metrics:
- metric_name: total
  verbose_name: Cost of a used chip-hour
  expression: CASE WHEN min(unit) = max(unit) THEN round(min(amount), 2) END
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 10b75296-dbdd-51a2-b20d-4259b0115e2b
version: 1.0.0

table_name: clusters
schema: tco
description: Each owned cluster against renting.
sql: |
  SELECT cluster, accelerator, chips, round(utilization, 4) AS utilization, utilization_basis,
    round(own_per_used_hour, 2) AS own, round(rent_per_used_hour, 2) AS rent, currency,
    round(breakeven_utilization, 4) AS breakeven, winner
  FROM tco.report_cluster
columns:
- {column_name: cluster, type: TEXT, verbose_name: Cluster,
  expression: "regexp_replace(cluster, '^(?=[{]?=)', chr(39))"}
- {column_name: accelerator, type: TEXT, verbose_name: Chip,
  expression: "regexp_replace(accelerator, '^(?=[{]?=)', chr(39))"}
- {column_name: chips, type: NUMERIC, verbose_name: Chips}
- {column_name: utilization, type: NUMERIC, verbose_name: Utilization}
- {column_name: utilization_basis, type: TEXT, verbose_name: Basis}
- {column_name: own, type: NUMERIC, verbose_name: Own}
- {column_name: rent, type: NUMERIC, verbose_name: Lowest rent}
- {column_name: currency, type: TEXT, verbose_name: Currency}
- {column_name: breakeven, type: NUMERIC, verbose_name: Breakeven}
- {column_name: winner, type: TEXT, verbose_name: Cheaper}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 00e93737-0f9d-535b-a727-eaba1d4ae11f
version: 1.0.0

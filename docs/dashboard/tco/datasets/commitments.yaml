table_name: commitments
schema: tco
description: Each commitment since it began.
sql: |
  SELECT name, provider, accelerator, chips, round(utilization, 4) AS utilization, round(cost, 2) AS cost,
    round(unused_cost, 2) AS unused_cost, currency, days_left, status
  FROM tco.report_commitment
columns:
- {column_name: name, type: TEXT, verbose_name: Name,
  expression: "regexp_replace(name, '^(?=[{]?=)', chr(39))"}
- {column_name: provider, type: TEXT, verbose_name: Provider,
  expression: "regexp_replace(provider, '^(?=[{]?=)', chr(39))"}
- {column_name: accelerator, type: TEXT, verbose_name: Chip,
  expression: "regexp_replace(accelerator, '^(?=[{]?=)', chr(39))"}
- {column_name: chips, type: NUMERIC, verbose_name: Chips}
- {column_name: utilization, type: NUMERIC, verbose_name: Used}
- {column_name: cost, type: NUMERIC, verbose_name: Cost so far}
- {column_name: unused_cost, type: NUMERIC, verbose_name: Unused cost}
- {column_name: currency, type: TEXT, verbose_name: Currency}
- {column_name: days_left, type: NUMERIC, verbose_name: Days left}
- {column_name: status, type: TEXT, verbose_name: Status}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 088b790d-8447-516f-b6d0-9fa0a174c569
version: 1.0.0

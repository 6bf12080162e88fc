table_name: gaps
schema: tco
description: The months that have doubtful or missing cost.
sql: |
  SELECT to_char(month, 'YYYY-MM') AS cost_month, round(stale_cost, 2) AS stale_cost, round(assumed_cost, 2) AS assumed_cost,
    round(missing_rate, 2) AS missing_rate, currency, round(unpriced_chip_hours, 1) AS unpriced_chip_hours, unsized_hours
  FROM tco.report_trust, LATERAL (SELECT CASE WHEN reporting_currency IS NOT NULL THEN unconverted_cost END AS missing_rate) rates
  WHERE stale_cost <> 0 OR assumed_cost <> 0 OR missing_rate <> 0 OR unpriced_chip_hours <> 0 OR unsized_hours <> 0
columns:
- {column_name: cost_month, type: TEXT, verbose_name: Month}
- {column_name: stale_cost, type: NUMERIC, verbose_name: At a stale price}
- {column_name: assumed_cost, type: NUMERIC, verbose_name: For assumed hours}
- {column_name: missing_rate, type: NUMERIC, verbose_name: No exchange rate}
- {column_name: currency, type: TEXT, verbose_name: Currency}
- {column_name: unpriced_chip_hours, type: NUMERIC, verbose_name: Chip-hours with no price}
- {column_name: unsized_hours, type: NUMERIC, verbose_name: TPU hours of unknown size}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 4f1d341d-d437-58e5-8fb7-c72568a48d73
version: 1.0.0

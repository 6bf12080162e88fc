table_name: advice
schema: tco
description: Whether to keep each cluster and to renew each commitment.
sql: |
  SELECT name, chips || ' ' || accelerator AS holding, advice, advised_chips, to_char(due_on, 'YYYY-MM-DD') AS due_on,
    round(margin, 2) AS margin, currency, months, reason
  FROM tco.report_advice
columns:
- {column_name: name, type: TEXT, verbose_name: Name,
  expression: "regexp_replace(name, '^(?=[{]?=)', chr(39))"}
- {column_name: holding, type: TEXT, verbose_name: Chips}
- {column_name: advice, type: TEXT, verbose_name: Advice}
- {column_name: advised_chips, type: NUMERIC, verbose_name: Chips to keep}
- {column_name: due_on, type: TEXT, verbose_name: Due}
- {column_name: margin, type: NUMERIC, verbose_name: Saves}
- {column_name: currency, type: TEXT, verbose_name: Currency}
- {column_name: months, type: NUMERIC, verbose_name: Months}
- {column_name: reason, type: TEXT, verbose_name: Why,
  expression: "regexp_replace(reason, '^(?=[{]?=)', chr(39))"}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 61256e5c-fb35-50dd-8eec-2dd6431e105a
version: 1.0.0

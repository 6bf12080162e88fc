table_name: health
schema: tco
description: Whatever makes the figures doubtful.
sql: |
  SELECT severity, item, problem, fix FROM tco.report_health
columns:
- {column_name: severity, type: TEXT, verbose_name: Severity}
- {column_name: item, type: TEXT, verbose_name: Item,
  expression: "regexp_replace(item, '^(?=[{]?=)', chr(39))"}
- {column_name: problem, type: TEXT, verbose_name: Problem,
  expression: "regexp_replace(problem, '^(?=[{]?=)', chr(39))"}
- {column_name: fix, type: TEXT, verbose_name: What to do,
  expression: "regexp_replace(fix, '^(?=[{]?=)', chr(39))"}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: c0e4c2a8-94cb-55be-8214-9403e510539d
version: 1.0.0

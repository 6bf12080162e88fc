table_name: findings
schema: tco
description: The open findings.
sql: |
  SELECT replace(rule, '_', ' ') AS finding, name, project, team, round(cost_so_far, 2) AS cost_so_far,
    round(monthly_saving, 2) AS monthly_saving, currency, evidence, action,
    coalesce(reporting_monthly_saving, monthly_saving, -1) AS size
  FROM tco.report_finding
columns:
- {column_name: finding, type: TEXT, verbose_name: Finding}
- {column_name: name, type: TEXT, verbose_name: Name,
  expression: "regexp_replace(name, '^(?=[{]?=)', chr(39))"}
- {column_name: project, type: TEXT, verbose_name: Project,
  expression: "regexp_replace(project, '^(?=[{]?=)', chr(39))"}
- {column_name: team, type: TEXT, verbose_name: Team,
  expression: "regexp_replace(team, '^(?=[{]?=)', chr(39))"}
- {column_name: cost_so_far, type: NUMERIC, verbose_name: Cost so far}
- {column_name: monthly_saving, type: NUMERIC, verbose_name: Saving a month}
- {column_name: currency, type: TEXT, verbose_name: Currency}
- {column_name: evidence, type: TEXT, verbose_name: Evidence,
  expression: "regexp_replace(evidence, '^(?=[{]?=)', chr(39))"}
- {column_name: action, type: TEXT, verbose_name: What to do,
  expression: "regexp_replace(action, '^(?=[{]?=)', chr(39))"}
- {column_name: size, type: NUMERIC}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 52bedbd9-8340-5b36-9534-7b4734b61ff5
version: 1.0.0

table_name: team_choices
schema: tco
description: The choices of the filter Team.
sql: |
  SELECT team FROM tco.report_daily_cost UNION SELECT team FROM tco.report_showback
columns:
- {column_name: team, type: TEXT, verbose_name: Team,
  expression: "regexp_replace(team, '^(?=[{]?=)', chr(39))"}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 90d0bbdc-6c9a-57ce-a57c-a2bd2fedb055
version: 1.0.0

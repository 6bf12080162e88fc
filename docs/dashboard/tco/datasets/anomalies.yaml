table_name: anomalies
schema: tco
description: Days whose usage cost departed from what was expected.
main_dttm_col: day
sql: |
  SELECT day, team, provider || coalesce(' ' || service, '') || coalesce(' in ' || project, '') AS service, kind,
    round(cost, 2) AS cost, round(expected_cost, 2) AS expected_cost, currency
  FROM tco.report_anomaly
columns:
- {column_name: day, type: DATE, is_dttm: true, verbose_name: Day}
- {column_name: team, type: TEXT, verbose_name: Team,
  expression: "regexp_replace(team, '^(?=[{]?=)', chr(39))"}
- {column_name: service, type: TEXT, verbose_name: Service,
  expression: "regexp_replace(service, '^(?=[{]?=)', chr(39))"}
- {column_name: kind, type: TEXT, verbose_name: Kind}
- {column_name: cost, type: NUMERIC, verbose_name: Cost}
- {column_name: expected_cost, type: NUMERIC, verbose_name: Expected}
- {column_name: currency, type: TEXT, verbose_name: Currency}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 01ddacad-da8b-5a3e-b5c2-54045f2e5017
version: 1.0.0

table_name: changes
schema: tco
description: Each month against the one before, if that has cost. For this month, its whole days against as many days of the last.
sql: |
  SELECT to_char(first_day, 'YYYY-MM') AS month, team, coalesce(provider, '') AS provider, coalesce(project, '') AS project,
    concat_ws(', ', service, accelerator) AS service, earlier_cost, later_cost, change, abs(change) AS size, currency
  FROM (SELECT DISTINCT month AS first_day FROM tco.report_daily_cost) months,
    LATERAL (SELECT (first_day - interval '1 month')::date AS earlier,
      least((first_day + interval '1 month')::date, (now() AT TIME ZONE 'UTC')::date) AS finish) days,
    LATERAL tco.explain_change(
      daterange(earlier, CASE WHEN finish = first_day + interval '1 month' THEN first_day
        ELSE least(earlier + greatest(finish - first_day, 1), first_day) END),
      CASE WHEN finish > first_day THEN daterange(first_day, finish) END,
      jsonb_strip_nulls(jsonb_build_object('currency', (SELECT reporting_currency FROM tco.report_daily_cost LIMIT 1))))
  WHERE first_day < (now() AT TIME ZONE 'UTC')::date AND earlier IN (SELECT month FROM tco.report_daily_cost)
columns:
- {column_name: month, type: TEXT, verbose_name: Month}
- {column_name: team, type: TEXT, verbose_name: Team,
  expression: "regexp_replace(team, '^(?=[{]?=)', chr(39))"}
- {column_name: provider, type: TEXT, verbose_name: Provider,
  expression: "regexp_replace(provider, '^(?=[{]?=)', chr(39))"}
- {column_name: project, type: TEXT, verbose_name: Project,
  expression: "regexp_replace(project, '^(?=[{]?=)', chr(39))"}
- {column_name: service, type: TEXT, verbose_name: Service,
  expression: "regexp_replace(service, '^(?=[{]?=)', chr(39))"}
- {column_name: earlier_cost, type: NUMERIC, verbose_name: Month before}
- {column_name: later_cost, type: NUMERIC, verbose_name: Cost}
- {column_name: change, type: NUMERIC, verbose_name: Change}
- {column_name: size, type: NUMERIC}
- {column_name: currency, type: TEXT, verbose_name: Currency}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 11e929c1-f56e-5884-80e2-ec86e5af7824
version: 1.0.0

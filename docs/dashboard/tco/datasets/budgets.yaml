table_name: budgets
schema: tco
description: The budgets of this month.
sql: |
  SELECT to_char(month, 'YYYY-MM') AS budget_month, team, round(budget, 2) AS budget, cost, projected_cost, currency,
    replace(status, '_', ' ') || coalesce(': ' || note, '') AS standing, status
  FROM tco.report_budget
  WHERE month = date_trunc('month', now() AT TIME ZONE 'UTC')
columns:
- {column_name: budget_month, type: TEXT, verbose_name: Month}
- {column_name: team, type: TEXT, verbose_name: Team,
  expression: "regexp_replace(team, '^(?=[{]?=)', chr(39))"}
- {column_name: budget, type: NUMERIC, verbose_name: Budget}
- {column_name: cost, type: NUMERIC, verbose_name: So far}
- {column_name: projected_cost, type: NUMERIC, verbose_name: Forecast}
- {column_name: currency, type: TEXT, verbose_name: Currency}
- {column_name: standing, type: TEXT, verbose_name: Status}
- {column_name: status, type: TEXT}
metrics:
- metric_name: figure
  verbose_name: Budgets
  expression: |
    CASE WHEN count(*) = 0 THEN 'None'
      ELSE count(*) FILTER (WHERE status = 'ok') || ' of ' || count(*) || ' on track' END
- metric_name: note
  verbose_name: Note
  expression: |
    coalesce(nullif(concat_ws(', ',
      nullif(count(*) FILTER (WHERE status = 'over'), 0) || ' over',
      nullif(count(*) FILTER (WHERE status = 'at_risk'), 0) || ' at risk',
      nullif(count(*) FILTER (WHERE status = 'unknown'), 0) || ' unknown'), ''), 'this month')
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 78311304-4970-5d59-8b53-f6977759d9d9
version: 1.0.0

table_name: showback
schema: tco
description: Each entry of the showback, in its own currency and converted.
sql: |
  SELECT month AS first_day, to_char(month, 'YYYY-MM') AS month, team, entry, to_char(for_month, 'YYYY-MM') AS for_month,
    direct_cost, idle_cost, shared_cost, cost, currency, reporting_cost, reporting_currency, unconverted_cost,
    CASE WHEN is_closed THEN 'closed' ELSE 'open' END AS books
  FROM tco.report_showback
columns:
- {column_name: first_day, type: DATE, is_dttm: true}
- {column_name: month, type: TEXT, verbose_name: Month}
- {column_name: team, type: TEXT, verbose_name: Team,
  expression: "regexp_replace(team, '^(?=[{]?=)', chr(39))"}
- {column_name: entry, type: TEXT, verbose_name: Entry}
- {column_name: for_month, type: TEXT, verbose_name: For month}
- {column_name: direct_cost, type: NUMERIC, verbose_name: Direct}
- {column_name: idle_cost, type: NUMERIC, verbose_name: Idle}
- {column_name: shared_cost, type: NUMERIC, verbose_name: Shared}
- {column_name: cost, type: NUMERIC, verbose_name: Cost}
- {column_name: currency, type: TEXT, verbose_name: Currency}
- {column_name: reporting_cost, type: NUMERIC, verbose_name: Converted}
- {column_name: reporting_currency, type: TEXT, verbose_name: To}
- {column_name: unconverted_cost, type: NUMERIC, verbose_name: No rate}
- {column_name: books, type: TEXT, verbose_name: Books}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: a155ab08-03cf-5aac-b138-55e3f1a2a228
version: 1.0.0

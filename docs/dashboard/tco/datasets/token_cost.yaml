table_name: token_cost
schema: tco
description: The measured cost of tokens.
sql: |
  SELECT to_char(month, 'YYYY-MM') AS month, team, model, round(tokens / 1000000, 1) AS million_tokens, round(cost, 2) AS cost,
    round(per_million_tokens, 4) AS per_million_tokens, currency, status
  FROM tco.report_token_cost
columns:
- {column_name: month, type: TEXT, verbose_name: Month}
- {column_name: team, type: TEXT, verbose_name: Team,
  expression: "regexp_replace(team, '^(?=[{]?=)', chr(39))"}
- {column_name: model, type: TEXT, verbose_name: Model,
  expression: "regexp_replace(model, '^(?=[{]?=)', chr(39))"}
- {column_name: million_tokens, type: NUMERIC, verbose_name: Million tokens}
- {column_name: cost, type: NUMERIC, verbose_name: Cost}
- {column_name: per_million_tokens, type: NUMERIC, verbose_name: Cost of a million}
- {column_name: currency, type: TEXT, verbose_name: Currency}
- {column_name: status, type: TEXT, verbose_name: Status}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: afc8d1a2-51e3-56eb-bfbf-dce6082042f3
version: 1.0.0

table_name: jobs
schema: tco
description: Jobs and pods by the month in which they started. The inner ORDER BY keeps other months from being costed.
sql: |
  SELECT to_char(first_day, 'YYYY-MM') AS month, cluster, job_id, name, team, user_name, state,
    round(chip_hours, 1) AS chip_hours, round(cost, 2) AS cost, round(idle_cost, 2) AS idle_cost, currency,
    coalesce(reporting_cost, cost, 0) AS size
  FROM (SELECT DISTINCT month AS first_day FROM tco.report_daily_cost) months, LATERAL (
    SELECT * FROM tco.report_job
    WHERE started_at >= first_day::timestamp AT TIME ZONE 'UTC'
      AND started_at < (first_day + interval '1 month') AT TIME ZONE 'UTC'
    ORDER BY cost) job
columns:
- {column_name: month, type: TEXT, verbose_name: Month}
- {column_name: cluster, type: TEXT, verbose_name: Cluster,
  expression: "regexp_replace(cluster, '^(?=[{]?=)', chr(39))"}
- {column_name: job_id, type: TEXT, verbose_name: Job,
  expression: "regexp_replace(job_id, '^(?=[{]?=)', chr(39))"}
- {column_name: name, type: TEXT, verbose_name: Name,
  expression: "regexp_replace(name, '^(?=[{]?=)', chr(39))"}
- {column_name: team, type: TEXT, verbose_name: Team,
  expression: "regexp_replace(team, '^(?=[{]?=)', chr(39))"}
- {column_name: user_name, type: TEXT, verbose_name: User,
  expression: "regexp_replace(user_name, '^(?=[{]?=)', chr(39))"}
- {column_name: state, type: TEXT, verbose_name: State,
  expression: "regexp_replace(state, '^(?=[{]?=)', chr(39))"}
- {column_name: chip_hours, type: NUMERIC, verbose_name: Chip-hours}
- {column_name: cost, type: NUMERIC, verbose_name: Cost}
- {column_name: idle_cost, type: NUMERIC, verbose_name: Idle}
- {column_name: currency, type: TEXT, verbose_name: Currency}
- {column_name: size, type: NUMERIC}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 4a1ccbea-4cbd-5c26-b872-515535514d01
version: 1.0.0

table_name: freshness
schema: tco
description: How old each source is. While the reports are stale, what a source has delivered may not be in them.
sql: |
  SELECT source, to_char(updated_at AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI') AS updated_at, age_hours,
    CASE WHEN status = 'fresh' AND bool_or(source = 'reports' AND status <> 'fresh') OVER ()
      THEN 'waiting for a refresh' ELSE status END AS status
  FROM tco.report_freshness
columns:
- {column_name: source, type: TEXT, verbose_name: Source}
- {column_name: updated_at, type: TEXT, verbose_name: As of (UTC)}
- {column_name: age_hours, type: NUMERIC, verbose_name: Hours old}
- {column_name: status, type: TEXT, verbose_name: Status}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 54330478-c24a-5a1c-b260-1373835e328e
version: 1.0.0

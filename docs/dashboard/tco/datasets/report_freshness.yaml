table_name: report_freshness
schema: tco
columns:
- {column_name: source, type: TEXT, verbose_name: Source}
- {column_name: updated_at, type: TIMESTAMP WITH TIME ZONE, is_dttm: true, verbose_name: As of (UTC)}
- {column_name: age_hours, type: NUMERIC, verbose_name: Hours old}
- {column_name: status, type: TEXT, verbose_name: Status}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 87ebe86a-76b6-5344-8f2a-de0e09bc117e
version: 1.0.0

table_name: report_finding
schema: tco
columns:
- {column_name: rank, type: NUMERIC}
- {column_name: rule, type: TEXT, verbose_name: Finding}
- {column_name: name, type: TEXT, verbose_name: Name}
- {column_name: project, type: TEXT, verbose_name: Project}
- {column_name: zone, type: TEXT}
- {column_name: since, type: TIMESTAMP WITH TIME ZONE, is_dttm: true}
- {column_name: cost_so_far, type: NUMERIC, verbose_name: Cost so far}
- {column_name: monthly_saving, type: NUMERIC, verbose_name: Saving a month}
- {column_name: currency, type: TEXT, verbose_name: Currency}
- {column_name: status, type: TEXT}
- {column_name: is_main, type: BOOLEAN}
- {column_name: evidence, type: TEXT}
- {column_name: action, type: TEXT}
- {column_name: tpu_id, type: NUMERIC}
metrics:
- {metric_name: total_saving, verbose_name: Saving a month, d3format: ',.0f', expression: CASE WHEN min(currency) = max(currency)
    THEN sum(monthly_saving) FILTER (WHERE is_main) END}
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: e791afbd-ed52-5fe4-bc5c-5703b437fa22
version: 1.0.0

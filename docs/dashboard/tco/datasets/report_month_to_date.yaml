table_name: report_month_to_date
schema: tco
columns:
- {column_name: month, type: DATE, is_dttm: true}
- {column_name: provider, type: TEXT}
- {column_name: cost, type: NUMERIC}
- {column_name: daily_rate, type: NUMERIC}
- {column_name: projected_cost, type: NUMERIC}
- {column_name: last_month_cost, type: NUMERIC}
- {column_name: currency, type: TEXT}
- {column_name: last_day, type: DATE, is_dttm: true}
- {column_name: status, type: TEXT}
metrics:
- {metric_name: total_cost, verbose_name: Cost, d3format: ',.0f', expression: CASE WHEN min(currency) = max(currency) THEN
    sum(cost) END}
- {metric_name: total_projected_cost, verbose_name: Projected cost, d3format: ',.0f', expression: CASE WHEN min(currency)
    = max(currency) AND count(projected_cost) = count(*) THEN sum(projected_cost) END}
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 41edd56a-1e84-59f5-98fd-9366ccb9cb17
version: 1.0.0

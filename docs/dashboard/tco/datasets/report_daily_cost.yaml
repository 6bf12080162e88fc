table_name: report_daily_cost
schema: tco
main_dttm_col: day
columns:
- {column_name: day, type: DATE, is_dttm: true}
- {column_name: month, type: DATE, is_dttm: true}
- {column_name: provider, type: TEXT}
- {column_name: accelerator, type: TEXT}
- {column_name: project, type: TEXT}
- {column_name: team, type: TEXT}
- {column_name: basis, type: TEXT}
- {column_name: cost, type: NUMERIC}
- {column_name: idle_cost, type: NUMERIC}
- {column_name: currency, type: TEXT}
- {column_name: chip_hours, type: NUMERIC}
- {column_name: unpriced_chip_hours, type: NUMERIC}
metrics:
- {metric_name: total_cost, verbose_name: Cost, d3format: ',.0f', expression: CASE WHEN min(currency) = max(currency) THEN
    sum(cost) END}
- {metric_name: total_idle_cost, verbose_name: Idle cost, d3format: ',.0f', expression: CASE WHEN min(currency) = max(currency)
    THEN sum(idle_cost) END}
- {metric_name: total_unpriced_chip_hours, verbose_name: Unpriced chip-hours, d3format: ',.0f', expression: sum(unpriced_chip_hours)}
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 982cbc78-6461-5c43-92a0-d9e2cb2a3061
version: 1.0.0

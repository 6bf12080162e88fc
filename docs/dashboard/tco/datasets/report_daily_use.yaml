table_name: report_daily_use
schema: tco
main_dttm_col: day
columns:
- {column_name: day, type: DATE, is_dttm: true}
- {column_name: pool, type: TEXT}
- {column_name: accelerator, type: TEXT}
- {column_name: state, type: TEXT}
- {column_name: chip_hours, type: NUMERIC}
- {column_name: cost, type: NUMERIC}
- {column_name: currency, type: TEXT}
metrics:
- {metric_name: total_chip_hours, verbose_name: Chip-hours, d3format: ',.0f', expression: sum(chip_hours)}
- {metric_name: busy_share, verbose_name: Busy share, d3format: .1%, expression: 'sum(CASE state WHEN ''busy'' THEN chip_hours
    ELSE 0 END) / nullif(sum(chip_hours) FILTER (WHERE state <> ''unknown''), 0)'}
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 2e99ca78-b133-5cf8-a906-c701bb7e59fe
version: 1.0.0

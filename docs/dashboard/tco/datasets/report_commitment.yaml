table_name: report_commitment
schema: tco
columns:
- {column_name: name, type: TEXT, verbose_name: Name}
- {column_name: accelerator, type: TEXT}
- {column_name: region, type: TEXT}
- {column_name: chips, type: NUMERIC, verbose_name: Chips}
- {column_name: starts_at, type: TIMESTAMP WITH TIME ZONE, is_dttm: true}
- {column_name: ends_at, type: TIMESTAMP WITH TIME ZONE, is_dttm: true}
- {column_name: days_left, type: NUMERIC, verbose_name: Days left}
- {column_name: status, type: TEXT, verbose_name: Status}
- {column_name: chip_hours, type: NUMERIC}
- {column_name: used_chip_hours, type: NUMERIC}
- {column_name: utilization, type: NUMERIC, verbose_name: Utilization}
- {column_name: unused_cost, type: NUMERIC, verbose_name: Unused cost}
- {column_name: currency, type: TEXT, verbose_name: Currency}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: ee6946cd-b389-5fc9-8e07-7eb19c23d1ee
version: 1.0.0

table_name: report_showback
schema: tco
main_dttm_col: month
columns:
- {column_name: month, type: DATE, is_dttm: true}
- {column_name: team, type: TEXT, verbose_name: Team}
- {column_name: entry, type: TEXT, verbose_name: Entry}
- {column_name: for_month, type: DATE, is_dttm: true}
- {column_name: direct_cost, type: NUMERIC, verbose_name: Direct}
- {column_name: idle_cost, type: NUMERIC, verbose_name: Idle}
- {column_name: shared_cost, type: NUMERIC, verbose_name: Shared}
- {column_name: cost, type: NUMERIC, verbose_name: Cost}
- {column_name: currency, type: TEXT, verbose_name: Currency}
- {column_name: unpriced_chip_hours, type: NUMERIC}
- {column_name: policy, type: TEXT}
- {column_name: is_closed, type: BOOLEAN}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 04158fe0-5d59-51c5-b06c-eae1af8ad9bd
version: 1.0.0

table_name: report_trust
schema: tco
main_dttm_col: month
columns:
- {column_name: month, type: DATE, is_dttm: true, verbose_name: Month}
- {column_name: cost, type: NUMERIC, verbose_name: Cost}
- {column_name: billed_cost, type: NUMERIC, verbose_name: Billed}
- {column_name: estimated_cost, type: NUMERIC, verbose_name: Estimated}
- {column_name: stale_cost, type: NUMERIC, verbose_name: Stale price}
- {column_name: assumed_cost, type: NUMERIC, verbose_name: Assumed}
- {column_name: unmeasured_cost, type: NUMERIC, verbose_name: Unmeasured}
- {column_name: currency, type: TEXT, verbose_name: Currency}
- {column_name: unpriced_chip_hours, type: NUMERIC}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 5b18f9e2-ac16-5aee-9340-ff107f3d9ca0
version: 1.0.0

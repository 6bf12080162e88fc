table_name: report_cluster
schema: tco
columns:
- {column_name: cluster, type: TEXT, verbose_name: Cluster}
- {column_name: accelerator, type: TEXT}
- {column_name: chips, type: NUMERIC}
- {column_name: utilization, type: NUMERIC, verbose_name: Utilization}
- {column_name: utilization_basis, type: TEXT, verbose_name: Basis}
- {column_name: own_per_used_hour, type: NUMERIC, verbose_name: Own}
- {column_name: rent_per_used_hour, type: NUMERIC, verbose_name: Rent}
- {column_name: rent_provider, type: TEXT}
- {column_name: breakeven_utilization, type: NUMERIC, verbose_name: Breakeven}
- {column_name: winner, type: TEXT, verbose_name: Cheaper}
- {column_name: currency, type: TEXT, verbose_name: Currency}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: a60c7a4f-8984-52fa-ade6-a9149aef29a9
version: 1.0.0

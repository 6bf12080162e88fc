slice_name: Teams, month by month
description: The cost of each of the last twelve months, with later corrections to it.
viz_type: pivot_table_v2
params:
  viz_type: pivot_table_v2
  groupbyRows: [currency, team]
  groupbyColumns: [month]
  metrics: [total]
  metricsLayout: COLUMNS
  aggregateFunction: Sum
  rowOrder: key_a_to_z
  colOrder: key_a_to_z
  rowSubTotals: true
  rowSubtotalPosition: false
  rowTotals: false
  colTotals: false
  valueFormat: ',.0f'
  row_limit: 50000
  adhoc_filters: []
dataset_uuid: 546e7b26-bb97-52cc-870b-fcb47af05ad5
uuid: 7da16cfd-2322-59e9-90ba-2fcd1b94ee75
version: 1.0.0

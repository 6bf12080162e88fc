slice_name: Commitments
description: Use since each one began, the first to end first.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [name, provider, accelerator, chips, utilization, cost, unused_cost, currency, days_left, status]
  order_by_cols: ['["days_left", true]', '["name", true]']
  row_limit: 10000
  page_length: 10
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  column_config:
    chips: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    utilization: {d3NumberFormat: .1%, d3SmallNumberFormat: .1%}
    cost: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    unused_cost: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    days_left: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    name: {columnWidth: 76}
  adhoc_filters: []
dataset_uuid: 088b790d-8447-516f-b6d0-9fa0a174c569
uuid: bc18a6d7-d1ec-58c3-a16f-f3aa8a7f994f
version: 1.0.0

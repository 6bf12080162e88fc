slice_name: Commitments and their expiry
description: Use since each one began.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [name, chips, utilization, unused_cost, currency, days_left, status]
  order_by_cols: ['["ends_at", true]', '["name", true]']
  adhoc_filters: []
  row_limit: 10000
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  table_timestamp_format: '%Y-%m-%d %H:%M'
  column_config:
    chips: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    utilization: {d3NumberFormat: .1%, d3SmallNumberFormat: .1%}
    unused_cost: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    days_left: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
dataset_uuid: ee6946cd-b389-5fc9-8e07-7eb19c23d1ee
uuid: e8514554-ef30-5431-8f97-09f0a5461824
version: 1.0.0

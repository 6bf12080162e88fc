slice_name: Data freshness
description: How old each source of these figures is.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [source, updated_at, age_hours, status]
  order_by_cols: ['["status", false]', '["source", true]']
  row_limit: 10000
  page_length: 20
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  column_config:
    age_hours: {d3NumberFormat: ',.1f', d3SmallNumberFormat: ',.1f'}
  adhoc_filters: []
dataset_uuid: 54330478-c24a-5a1c-b260-1373835e328e
uuid: aaa8a1c8-f24d-56f6-a0d1-e092a8a29b97
version: 1.0.0

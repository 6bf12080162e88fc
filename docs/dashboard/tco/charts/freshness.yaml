slice_name: Data freshness
description: How old each source of these figures is.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [source, updated_at, age_hours, status]
  order_by_cols: ['["status", false]', '["source", true]']
  adhoc_filters: []
  row_limit: 10000
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  table_timestamp_format: '%Y-%m-%d %H:%M'
  column_config:
    age_hours: {d3NumberFormat: ',.1f', d3SmallNumberFormat: ',.1f'}
dataset_uuid: 87ebe86a-76b6-5344-8f2a-de0e09bc117e
uuid: 27d72882-f888-5b67-aee4-d936ead5b0ae
version: 1.0.0

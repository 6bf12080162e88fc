slice_name: What makes the figures doubtful
description: Errors first, each with its fix.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [severity, item, problem, fix]
  order_by_cols: ['["severity", true]', '["item", true]', '["problem", true]']
  row_limit: 10000
  page_length: 10
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  adhoc_filters: []
dataset_uuid: c0e4c2a8-94cb-55be-8214-9403e510539d
uuid: df8e419c-92df-5cbc-b8ae-6f888824e064
version: 1.0.0

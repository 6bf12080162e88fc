slice_name: Notices
description: What to know before trusting the figures.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [notice]
  order_by_cols: ['["place", true]']
  row_limit: 10000
  page_length: 0
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  adhoc_filters: []
dataset_uuid: f2a4b16d-a59a-5f09-9ab5-126ac8c5d83b
uuid: 74221baa-0b15-5967-8161-b3efd1ae3490
version: 1.0.0

slice_name: Cost of a million tokens
description: Each model's part of all that its team's accelerators cost.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [month, team, model, million_tokens, cost, per_million_tokens, currency, status]
  order_by_cols: ['["month", false]', '["team", true]', '["model", true]']
  row_limit: 10000
  page_length: 10
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  column_config:
    million_tokens: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    cost: {d3NumberFormat: ',.2f', d3SmallNumberFormat: ',.2f'}
    per_million_tokens: {d3NumberFormat: ',.4f', d3SmallNumberFormat: ',.4f'}
  adhoc_filters: []
dataset_uuid: afc8d1a2-51e3-56eb-bfbf-dce6082042f3
uuid: c21b71ce-c3f1-5272-92df-0192e7193724
version: 1.0.0

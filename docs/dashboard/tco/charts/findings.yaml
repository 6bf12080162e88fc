slice_name: Open findings, by saving
description: A TPU can have several findings, so these savings do not add up. Findings without a price come last.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [rule, name, project, cost_so_far, monthly_saving, currency]
  order_by_cols: ['["currency", true]', '["rank", true]', '["name", true]', '["rule", true]']
  adhoc_filters: []
  row_limit: 10000
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  table_timestamp_format: '%Y-%m-%d %H:%M'
  column_config:
    cost_so_far: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    monthly_saving: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
query_context: |
  {"queries": [{
    "columns": ["rule", "name", "project", "cost_so_far", "monthly_saving", "currency"],
    "orderby": [["currency", true], ["rank", true], ["name", true], ["rule", true]],
    "filters": [],
    "row_limit": 10000}]}
dataset_uuid: e791afbd-ed52-5fe4-bc5c-5703b437fa22
uuid: 1536fbc4-c9b2-59a7-a35e-76e7fe774057
version: 1.0.0

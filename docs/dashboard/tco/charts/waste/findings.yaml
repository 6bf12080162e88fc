slice_name: Open findings
description: The largest saving first. A TPU can have several findings, so these savings do not add up.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [finding, name, project, team, cost_so_far, monthly_saving, currency, evidence, action]
  order_by_cols: ['["size", false]', '["name", true]', '["finding", true]']
  row_limit: 10000
  page_length: 10
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  column_config:
    cost_so_far: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    monthly_saving: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
  adhoc_filters: []
query_context: |
  {"queries": [{
    "columns": ["finding", "name", "project", "team", "cost_so_far", "monthly_saving", "currency", "evidence", "action"],
    "orderby": [["size", false], ["name", true], ["finding", true]],
    "filters": [],
    "row_limit": 10000}]}
dataset_uuid: 52bedbd9-8340-5b36-9534-7b4734b61ff5
uuid: 5fddf2f8-b0e6-57af-ab28-07d1cc8aa3d6
version: 1.0.0

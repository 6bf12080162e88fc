slice_name: Team showback, last month
description: What is booked in the previous calendar month, with adjustments to closed months.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [team, entry, direct_cost, idle_cost, shared_cost, cost, currency]
  order_by_cols: ['["currency", true]', '["cost", false]', '["team", true]']
  adhoc_filters:
  - {expressionType: SIMPLE, clause: WHERE, subject: month, operator: TEMPORAL_RANGE, comparator: previous calendar month}
  row_limit: 10000
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  table_timestamp_format: '%Y-%m-%d %H:%M'
  column_config:
    direct_cost: {d3NumberFormat: ',.2f', d3SmallNumberFormat: ',.2f'}
    idle_cost: {d3NumberFormat: ',.2f', d3SmallNumberFormat: ',.2f'}
    shared_cost: {d3NumberFormat: ',.2f', d3SmallNumberFormat: ',.2f'}
    cost: {d3NumberFormat: ',.2f', d3SmallNumberFormat: ',.2f', showCellBars: true}
query_context: |
  {"queries": [{
    "columns": ["team", "entry", "direct_cost", "idle_cost", "shared_cost", "cost", "currency"],
    "orderby": [["currency", true], ["cost", false], ["team", true]],
    "filters": [{"col": "month", "op": "TEMPORAL_RANGE", "val": "previous calendar month"}],
    "row_limit": 10000}]}
dataset_uuid: 04158fe0-5d59-51c5-b06c-eae1af8ad9bd
uuid: 191758cb-1524-5b07-a855-c7fe4a57e687
version: 1.0.0

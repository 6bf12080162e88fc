slice_name: What the money rests on
description: Billed or estimated, and the parts with a stale price, assumed hours or unmeasured use. The parts can overlap.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [month, cost, billed_cost, estimated_cost, stale_cost, assumed_cost, unmeasured_cost, currency]
  order_by_cols: ['["month", false]', '["currency", true]']
  adhoc_filters:
  - {expressionType: SIMPLE, clause: WHERE, subject: month, operator: TEMPORAL_RANGE, comparator: No filter}
  row_limit: 10000
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  table_timestamp_format: '%Y-%m'
  column_config:
    cost: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    billed_cost: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    estimated_cost: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    stale_cost: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    assumed_cost: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    unmeasured_cost: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
dataset_uuid: 5b18f9e2-ac16-5aee-9340-ff107f3d9ca0
uuid: 7da06d15-613d-51e2-8b84-57a9676c2c71
version: 1.0.0

slice_name: Anomalies
description: Days on which usage cost departed from what was expected, the latest first.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [day, team, service, cost, expected_cost, currency]
  order_by_cols: ['["day", false]', '["team", true]', '["service", true]']
  row_limit: 10000
  page_length: 5
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  table_timestamp_format: '%Y-%m-%d'
  column_config:
    cost: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    expected_cost: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    day: {columnWidth: 84}
  adhoc_filters:
  - {expressionType: SIMPLE, clause: WHERE, subject: day, operator: TEMPORAL_RANGE, comparator: No filter}
dataset_uuid: 01ddacad-da8b-5a3e-b5c2-54045f2e5017
uuid: 71c5b7ec-62f1-55f1-b857-6ef8fca609a9
version: 1.0.0

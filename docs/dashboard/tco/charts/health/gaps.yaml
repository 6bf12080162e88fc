slice_name: Doubtful and missing cost, by whole month
description: Cost that rests on an assumption, and what the totals leave out.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [cost_month, stale_cost, assumed_cost, missing_rate, currency, unpriced_chip_hours, unsized_hours]
  order_by_cols: ['["cost_month", false]', '["currency", true]']
  row_limit: 10000
  page_length: 12
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  column_config:
    stale_cost: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    assumed_cost: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    missing_rate: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    unpriced_chip_hours: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    unsized_hours: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
  adhoc_filters: []
dataset_uuid: 4f1d341d-d437-58e5-8fb7-c72568a48d73
uuid: 3cade7ca-97f2-55c6-a960-e1403efe4e7b
version: 1.0.0

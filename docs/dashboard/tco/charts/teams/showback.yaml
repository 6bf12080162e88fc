slice_name: Showback
description: What is booked in the month. An adjustment corrects a closed month. Sent by mail, it holds last month.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [month, team, entry, for_month, direct_cost, idle_cost, shared_cost, cost, currency, reporting_cost, reporting_currency,
    unconverted_cost, books]
  order_by_cols: ['["month", false]', '["team", true]', '["for_month", false]', '["entry", true]', '["currency", true]']
  row_limit: 10000
  page_length: 20
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  column_config:
    direct_cost: {d3NumberFormat: ',.2f', d3SmallNumberFormat: ',.2f'}
    idle_cost: {d3NumberFormat: ',.2f', d3SmallNumberFormat: ',.2f'}
    shared_cost: {d3NumberFormat: ',.2f', d3SmallNumberFormat: ',.2f'}
    cost: {d3NumberFormat: ',.2f', d3SmallNumberFormat: ',.2f'}
    reporting_cost: {d3NumberFormat: ',.2f', d3SmallNumberFormat: ',.2f'}
    unconverted_cost: {d3NumberFormat: ',.2f', d3SmallNumberFormat: ',.2f'}
  adhoc_filters: []
query_context: |
  {"queries": [{
    "columns": ["month", "team", "entry", "for_month", "direct_cost", "idle_cost", "shared_cost", "cost", "currency", "reporting_cost", "reporting_currency", "unconverted_cost", "books"],
    "orderby": [["month", false], ["team", true], ["for_month", false], ["entry", true], ["currency", true]],
    "filters": [{"col": "first_day", "op": "TEMPORAL_RANGE", "val": "previous calendar month"}],
    "row_limit": 10000}]}
dataset_uuid: a155ab08-03cf-5aac-b138-55e3f1a2a228
uuid: d293584a-a92a-5a94-8752-81818225ad55
version: 1.0.0

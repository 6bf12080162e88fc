slice_name: Budgets this month
description: Each budget in its own currency. (all) is the whole company.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [team, budget, cost, projected_cost, currency, standing]
  order_by_cols: ['["budget", false]', '["team", true]']
  row_limit: 10000
  page_length: 10
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  column_config:
    budget: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    cost: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    projected_cost: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
  adhoc_filters: []
dataset_uuid: 78311304-4970-5d59-8b53-f6977759d9d9
uuid: 882bba2f-a62f-5291-b814-6eb54e2fd293
version: 1.0.0

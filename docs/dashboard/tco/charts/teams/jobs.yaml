slice_name: The most expensive jobs
description: The 100 most expensive jobs and pods that started in the month. Idle is empty where activity was not measured.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [month, cluster, job_id, name, team, user_name, state, chip_hours, cost, idle_cost, currency]
  order_by_cols: ['["size", false]', '["job_id", true]']
  row_limit: 100
  page_length: 10
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  column_config:
    chip_hours: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    cost: {d3NumberFormat: ',.2f', d3SmallNumberFormat: ',.2f'}
    idle_cost: {d3NumberFormat: ',.2f', d3SmallNumberFormat: ',.2f'}
    name: {columnWidth: 76}
  adhoc_filters: []
dataset_uuid: 4a1ccbea-4cbd-5c26-b872-515535514d01
uuid: 731a2b85-1187-566b-9ba2-2eb4495fc2f3
version: 1.0.0

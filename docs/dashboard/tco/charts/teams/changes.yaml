slice_name: What changed from the month before
description: The largest change first. A month that is not over is compared with as many days of the one before.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [month, team, provider, project, service, earlier_cost, later_cost, change, currency]
  order_by_cols: ['["month", false]', '["size", false]', '["team", true]', '["provider", true]', '["project", true]', '["service",
      true]']
  row_limit: 10000
  page_length: 10
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  column_config:
    earlier_cost: {d3NumberFormat: ',.2f', d3SmallNumberFormat: ',.2f'}
    later_cost: {d3NumberFormat: ',.2f', d3SmallNumberFormat: ',.2f'}
    change: {d3NumberFormat: '+,.2f', d3SmallNumberFormat: '+,.2f'}
  adhoc_filters: []
dataset_uuid: 11e929c1-f56e-5884-80e2-ec86e5af7824
uuid: 9739179b-cb91-56ea-bcfe-91acf0dd0652
version: 1.0.0

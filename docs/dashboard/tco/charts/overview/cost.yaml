slice_name: Cost
description: The showback of the latest month that has cost, with later corrections to it.
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [unit]
  metrics: [figure, note]
  timeseries_limit_metric: is_left_out
  order_desc: false
  row_limit: 100
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  adhoc_filters: []
dataset_uuid: 476b725f-6518-54b6-93e2-33523b76f3ad
uuid: a6e40e4c-7c6c-55c6-8a5f-21ee3ffe4a15
version: 1.0.0

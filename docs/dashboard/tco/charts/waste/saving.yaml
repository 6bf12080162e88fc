slice_name: To save
description: The cash that acting on the open findings would save, counting each TPU once.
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
dataset_uuid: e8843d98-d91b-55c1-98b7-e7111d08610e
uuid: 3ac7215d-d849-51b2-b471-3effa0659cc6
version: 1.0.0

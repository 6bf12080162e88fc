slice_name: Forecast
description: The expected cost of this whole month.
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
dataset_uuid: f4595e78-5ffb-50aa-8469-098059f7baa9
uuid: 75594205-8aa7-5181-8437-ce128d1f7c11
version: 1.0.0

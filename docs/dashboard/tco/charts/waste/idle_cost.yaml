slice_name: Idle cost
description: The cost of hours that are known to be idle, unallocated or down.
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
  adhoc_filters:
  - {expressionType: SIMPLE, clause: WHERE, subject: day, operator: TEMPORAL_RANGE, comparator: No filter}
dataset_uuid: 6fab2a4a-cbca-5787-a021-0704cb1d096c
uuid: 95f55491-f73c-5e78-8d90-3bc87c560618
version: 1.0.0

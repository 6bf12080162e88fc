slice_name: Busy
description: Busy chip-hours over those whose state is known.
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: []
  metrics: [figure, note]
  row_limit: 100
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  adhoc_filters:
  - {expressionType: SIMPLE, clause: WHERE, subject: day, operator: TEMPORAL_RANGE, comparator: No filter}
dataset_uuid: f1c6b50e-3300-5fb8-99a2-bbcc32db4bee
uuid: da524c11-4056-5798-9709-c6d0cd06a345
version: 1.0.0

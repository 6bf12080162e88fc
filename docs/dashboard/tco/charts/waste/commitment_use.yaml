slice_name: Committed chip-hours a day
description: Commitments, and the use on demand that a commitment could have covered.
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: day
  metrics: [total]
  groupby: [part]
  row_limit: 50000
  truncate_metric: true
  show_empty_columns: true
  time_grain_sqla: P1D
  x_axis_time_format: '%b %-d'
  tooltipTimeFormat: '%Y-%m-%d'
  stack: Stack
  sort_series_type: name
  sort_series_ascending: false
  show_legend: true
  legendType: scroll
  legendOrientation: top
  rich_tooltip: true
  y_axis_format: ',.0f'
  truncateXAxis: true
  adhoc_filters:
  - {expressionType: SIMPLE, clause: WHERE, subject: day, operator: TEMPORAL_RANGE, comparator: No filter}
dataset_uuid: 3dc41325-60a7-523b-87c6-691bd633d0a8
uuid: 38b46380-e302-5963-b49d-ead609dfaf0d
version: 1.0.0

slice_name: Where the paid chip-hours went
description: The hour ledger of owned, committed and rented chips.
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: day
  metrics: [total]
  groupby: [state]
  row_limit: 50000
  truncate_metric: true
  show_empty_columns: true
  time_grain_sqla: P1D
  x_axis_time_format: '%b %-d'
  tooltipTimeFormat: '%Y-%m-%d'
  stack: Stack
  sort_series_type: sum
  sort_series_ascending: false
  show_legend: true
  legendType: scroll
  legendOrientation: top
  rich_tooltip: true
  y_axis_format: ',.0f'
  truncateXAxis: true
  adhoc_filters:
  - {expressionType: SIMPLE, clause: WHERE, subject: day, operator: TEMPORAL_RANGE, comparator: No filter}
dataset_uuid: f1c6b50e-3300-5fb8-99a2-bbcc32db4bee
uuid: c51bfdc6-3d93-5adb-b6be-e052eb81dfec
version: 1.0.0

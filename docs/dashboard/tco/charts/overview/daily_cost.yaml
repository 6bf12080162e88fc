slice_name: Cost a day, by provider
description: A team's cost here is before idle and shared cost are spread.
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: day
  metrics: [total]
  groupby: [provider, unit]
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
  - {expressionType: SIMPLE, clause: WHERE, subject: is_plotted, operator: ==, comparator: true}
dataset_uuid: 6fab2a4a-cbca-5787-a021-0704cb1d096c
uuid: 3b93a802-4955-51dc-b94b-728115511337
version: 1.0.0

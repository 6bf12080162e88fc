slice_name: Cost a month, and the forecast
description: Showback, and what is still to come in this month and the next three.
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: cost_month
  metrics: [total]
  groupby: [kind, unit]
  row_limit: 50000
  truncate_metric: true
  show_empty_columns: true
  stack: Stack
  sort_series_type: name
  sort_series_ascending: true
  show_legend: true
  legendType: scroll
  legendOrientation: top
  rich_tooltip: true
  y_axis_format: SMART_NUMBER
  truncateXAxis: true
  xAxisLabelRotation: 45
  x_axis_sort_series: name
  x_axis_sort_series_ascending: true
  adhoc_filters: []
dataset_uuid: eda16dba-c07e-5427-8eb5-1760296d155e
uuid: 0bf570f1-e495-5f89-b4eb-918ef38f9cf3
version: 1.0.0

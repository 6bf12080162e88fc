slice_name: The cost of a used chip-hour, by utilization
description: Each cluster against the lowest on-demand price of its chip, paid for allocated hours only.
viz_type: echarts_timeseries_line
params:
  viz_type: echarts_timeseries_line
  x_axis: utilization_percent
  metrics: [total]
  groupby: [line, unit]
  row_limit: 50000
  truncate_metric: true
  show_empty_columns: false
  sort_series_type: name
  sort_series_ascending: true
  show_legend: true
  legendType: scroll
  legendOrientation: top
  rich_tooltip: true
  y_axis_format: ',.2f'
  truncateXAxis: true
  x_axis_title: Utilization, %
  x_axis_title_margin: 30
  adhoc_filters: []
dataset_uuid: 10b75296-dbdd-51a2-b20d-4259b0115e2b
uuid: 8513baf2-9f16-5b2d-974f-7412d60d9fba
version: 1.0.0

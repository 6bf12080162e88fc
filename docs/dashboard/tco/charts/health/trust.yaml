slice_name: What the money rests on
description: The period's days, by month. Cost is billed, estimated or owned, and any of those can be for use that was not measured.
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [cost_month, unit]
  metrics: [total, billed, estimated, owned, total_unmeasured]
  timeseries_limit_metric: last_day
  order_desc: true
  row_limit: 10000
  page_length: 12
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  column_config:
    total: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    billed: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    estimated: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    owned: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    total_unmeasured: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
  adhoc_filters:
  - {expressionType: SIMPLE, clause: WHERE, subject: day, operator: TEMPORAL_RANGE, comparator: No filter}
dataset_uuid: 6fab2a4a-cbca-5787-a021-0704cb1d096c
uuid: 1e71d33f-dc2b-5043-be86-0a4416a2332d
version: 1.0.0

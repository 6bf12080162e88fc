slice_name: Idle cost
description: The cost of hours that were idle, unallocated or down.
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: total_idle_cost
  subheader: in the period
  y_axis_format: ',.0f'
  header_font_size: 0.5
  subheader_font_size: 0.2
  adhoc_filters:
  - {expressionType: SIMPLE, clause: WHERE, subject: day, operator: TEMPORAL_RANGE, comparator: No filter}
dataset_uuid: 982cbc78-6461-5c43-92a0-d9e2cb2a3061
uuid: edf9a9bd-f80f-5eea-a6ce-9f404b0b44d2
version: 1.0.0

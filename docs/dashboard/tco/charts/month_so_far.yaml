slice_name: This month
description: All spend since the first of this UTC month.
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: total_cost
  subheader: spent so far
  y_axis_format: ',.0f'
  header_font_size: 0.5
  subheader_font_size: 0.2
  adhoc_filters: []
dataset_uuid: 41edd56a-1e84-59f5-98fd-9366ccb9cb17
uuid: dd9dbcb7-8e1a-5b8f-8de7-9916e5b4d283
version: 1.0.0

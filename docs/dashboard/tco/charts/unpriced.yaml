slice_name: Unpriced
description: Use that has no price, and so is in none of the costs.
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: total_unpriced_chip_hours
  subheader: chip-hours in no cost
  y_axis_format: ',.0f'
  header_font_size: 0.5
  subheader_font_size: 0.2
  adhoc_filters:
  - {expressionType: SIMPLE, clause: WHERE, subject: day, operator: TEMPORAL_RANGE, comparator: No filter}
dataset_uuid: 982cbc78-6461-5c43-92a0-d9e2cb2a3061
uuid: 67b38310-4b1c-5153-bc31-48f253ec16c9
version: 1.0.0

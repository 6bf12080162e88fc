slice_name: Busy
description: Busy chip-hours over those whose state is known.
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: busy_share
  subheader: of measured hours
  y_axis_format: .1%
  header_font_size: 0.5
  subheader_font_size: 0.2
  adhoc_filters:
  - {expressionType: SIMPLE, clause: WHERE, subject: day, operator: TEMPORAL_RANGE, comparator: No filter}
dataset_uuid: 2e99ca78-b133-5cf8-a906-c701bb7e59fe
uuid: 9e5451db-1335-57da-a681-c96b3c958649
version: 1.0.0

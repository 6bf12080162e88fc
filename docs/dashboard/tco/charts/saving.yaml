slice_name: To save
description: The cash that acting on the open findings would save, counting each TPU once.
viz_type: big_number_total
params:
  viz_type: big_number_total
  metric: total_saving
  subheader: a month, by findings
  y_axis_format: ',.0f'
  header_font_size: 0.5
  subheader_font_size: 0.2
  adhoc_filters: []
dataset_uuid: e791afbd-ed52-5fe4-bc5c-5703b437fa22
uuid: 4b6c98b7-a47f-580b-a0a5-7502f95887c6
version: 1.0.0

slice_name: Keep, retire or renew
description: From the use and rent of the last 90 days. Savings are not discounted.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [name, holding, advice, advised_chips, due_on, margin, currency, months, reason]
  order_by_cols: ['["due_on", true]', '["name", true]']
  row_limit: 10000
  page_length: 10
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  column_config:
    advised_chips: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    margin: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    months: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    due_on: {columnWidth: 84}
    name: {columnWidth: 84}
    holding: {columnWidth: 104}
  adhoc_filters: []
dataset_uuid: 61256e5c-fb35-50dd-8eec-2dd6431e105a
uuid: ee7aa006-850f-5480-ab46-4f4166453af1
version: 1.0.0

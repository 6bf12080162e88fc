slice_name: Own against rent, for a used chip-hour
description: Own includes the purchase, which the advice treats as spent. At the allocated share of the last 30 days, or else the utilization
  that the cluster assumes.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [cluster, accelerator, chips, utilization, utilization_basis, own, rent, currency, breakeven, winner]
  order_by_cols: ['["cluster", true]']
  row_limit: 10000
  page_length: 10
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  column_config:
    chips: {d3NumberFormat: ',.0f', d3SmallNumberFormat: ',.0f'}
    utilization: {d3NumberFormat: .1%, d3SmallNumberFormat: .1%}
    own: {d3NumberFormat: ',.2f', d3SmallNumberFormat: ',.2f'}
    rent: {d3NumberFormat: ',.2f', d3SmallNumberFormat: ',.2f'}
    breakeven: {d3NumberFormat: .1%, d3SmallNumberFormat: .1%}
  adhoc_filters: []
dataset_uuid: 00e93737-0f9d-535b-a727-eaba1d4ae11f
uuid: 57b42971-e567-55c6-81cf-353ddd3ed761
version: 1.0.0

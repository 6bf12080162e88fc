slice_name: Budgets
description: The budgets of this month that neither the cost nor the forecast exceeds.
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: []
  metrics: [figure, note]
  row_limit: 100
  show_cell_bars: false
  color_pn: false
  allow_render_html: false
  adhoc_filters: []
dataset_uuid: 78311304-4970-5d59-8b53-f6977759d9d9
uuid: 5e6ab0ab-3068-5ad5-b78f-2fc2634f385f
version: 1.0.0

dashboard_title: Cost of AI infrastructure
slug: tco
published: true
css: |
  .dashboard-component-tabs, .dashboard-component-tabs :is(.ant-tabs, .ant-tabs-content-holder, .background--white) { background: none !important; }
  .dashboard-component-tabs .ant-tabs-nav { background: white; margin-bottom: 16px !important; }
  .dashboard-component-chart-holder { min-height: 100%; }

  /* A hidden tab keeps its layout. Otherwise a table that loads while its tab is hidden stays blank. */
  .dashboard-component-tabs .ant-tabs-tabpane[aria-hidden=true] {
    display: block !important; position: absolute; height: 0; overflow: hidden; visibility: hidden;
  }

  /* A table is as high as its rows, so that no text hides behind a scroll bar. */
  .dashboard:not(.dashboard--editing) .resizable-container:has([data-test-viz-type*=table]),
  .dashboard:not(.dashboard--editing) [data-test-viz-type*=table] .dashboard-chart,
  .dashboard:not(.dashboard--editing) [data-test-viz-type*=table] .dashboard-chart div:not(:has(.loading)) {
    height: auto !important; min-height: 0 !important;
  }
  .grid-row { align-items: stretch !important; }
  .grid-row > .dragdroppable { display: grid; }
  .superset-chart-table td, .superset-chart-table th { border-left: none !important; border-right: none !important; }
  .ant-tabs-tab .anchor-link-container, .dt-select-page-size, .chart-slice .ant-empty-image { display: none !important; }
  .background--transparent .superset-chart-table :is(td, th) + :is(td, th) { padding-left: 10px !important; }

  .pvtTable :is(th, td) { border-left: none !important; border-right: none !important; }
  .pvtTable thead th { border-top: none !important; font-weight: 600 !important; }
  .pvtTable thead .pvtColLabel { text-align: right; }
  .pvtTable .pvtAxisLabel { text-transform: capitalize; }
  .pvtTable thead tr:first-child th, .pvtTable thead tr:nth-child(2) .pvtAxisLabel {
    visibility: hidden; line-height: 0; padding: 0 !important;
  }
  .pvtTable .pvtVal { color: inherit !important; }

  /* A finding's command has a line of its own, so that it is not broken at a hyphen. */
  [data-test-chart-name='Open findings'] tr { display: grid; grid-template-columns: 13% 10% 9% 8% 9% 11% 8% 32%; grid-template-rows: auto 1fr; }
  [data-test-chart-name='Open findings'] td:nth-last-child(2) { grid-area: 1 / -2 / span 2; }
  [data-test-chart-name='Open findings'] :is(table, thead, tbody) { display: block; }
  [data-test-chart-name='Open findings'] :is(colgroup, th:last-child, td.dt-is-null:last-child) { display: none; }
  [data-test-chart-name='Open findings'] td:last-child {
    grid-column: 2 / -2; border-top: none !important; padding-top: 0;
    color: #1A6C84; font-family: monospace; user-select: all;
  }

  /* A row with a white background holds tiles. They are tables, since a big number cannot name its currency. */
  .background--white :is(table, tbody, tr, td) {
    display: block; padding: 0 1px !important; border: none !important; background: none !important;
  }
  .background--white td:nth-last-child(3) { display: none; }
  .background--white td:nth-last-child(2) { font-size: 26px; font-weight: 600; line-height: 48px !important; }
  .background--white > :first-child td:nth-last-child(2) { font-size: 42px; }
  .background--white td:last-child { font-size: 13px; color: #666; }

  /* Superset measures a table's header in an invisible copy, and draws nothing if that has none. */
  :is(.background--white, [data-test-chart-name=Notices]) div:not([style*=visibility]) > table > thead { display: none; }

  .dashboard-component-chart-holder:has([data-test-chart-name=Notices]) { padding: 0 !important; background: none !important; }
  [data-test-chart-name=Notices] > :first-child { display: none; }
  [data-test-chart-name=Notices] .table :is(tr, td) { border: none !important; background: none; color: #666; font-size: 13px; }
  [data-test-chart-name=Notices] .table tr + tr td { background: #FFF3CD; color: #5C4400; }
position:
  DASHBOARD_VERSION_KEY: v2
  ROOT_ID:
    id: ROOT_ID
    type: ROOT
    children: [GRID_ID]
  GRID_ID:
    id: GRID_ID
    type: GRID
    children: [ROW-notices, TABS-all]
  ROW-notices:
    id: ROW-notices
    type: ROW
    children: [CHART-notices]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-notices:
    id: CHART-notices
    type: CHART
    children: []
    meta: {chartId: 1, uuid: 74221baa-0b15-5967-8161-b3efd1ae3490, width: 12, height: 16}
  TABS-all:
    id: TABS-all
    type: TABS
    children: [TAB-overview, TAB-teams, TAB-waste, TAB-decisions, TAB-health]
    meta: {}
  TAB-overview:
    id: TAB-overview
    type: TAB
    children: [ROW-overview-1, ROW-overview-2, ROW-overview-3]
    meta: {text: Overview}
  ROW-overview-1:
    id: ROW-overview-1
    type: ROW
    children: [CHART-cost, CHART-forecast, CHART-budgets_on_track]
    meta: {background: BACKGROUND_WHITE}
  CHART-cost:
    id: CHART-cost
    type: CHART
    children: []
    meta: {chartId: 2, uuid: a6e40e4c-7c6c-55c6-8a5f-21ee3ffe4a15, width: 5, height: 16}
  CHART-forecast:
    id: CHART-forecast
    type: CHART
    children: []
    meta: {chartId: 3, uuid: 75594205-8aa7-5181-8437-ce128d1f7c11, width: 4, height: 16}
  CHART-budgets_on_track:
    id: CHART-budgets_on_track
    type: CHART
    children: []
    meta: {chartId: 4, uuid: 5e6ab0ab-3068-5ad5-b78f-2fc2634f385f, width: 3, height: 16}
  ROW-overview-2:
    id: ROW-overview-2
    type: ROW
    children: [CHART-daily_cost, CHART-monthly_cost]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-daily_cost:
    id: CHART-daily_cost
    type: CHART
    children: []
    meta: {chartId: 5, uuid: 3b93a802-4955-51dc-b94b-728115511337, width: 7, height: 42}
  CHART-monthly_cost:
    id: CHART-monthly_cost
    type: CHART
    children: []
    meta: {chartId: 6, uuid: 0bf570f1-e495-5f89-b4eb-918ef38f9cf3, width: 5, height: 42}
  ROW-overview-3:
    id: ROW-overview-3
    type: ROW
    children: [CHART-budgets, CHART-anomalies]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-budgets:
    id: CHART-budgets
    type: CHART
    children: []
    meta: {chartId: 7, uuid: 882bba2f-a62f-5291-b814-6eb54e2fd293, width: 6, height: 32}
  CHART-anomalies:
    id: CHART-anomalies
    type: CHART
    children: []
    meta: {chartId: 8, uuid: 71c5b7ec-62f1-55f1-b857-6ef8fca609a9, width: 6, height: 32}
  TAB-teams:
    id: TAB-teams
    type: TAB
    children: [ROW-teams-1, ROW-teams-2, ROW-teams-3, ROW-teams-4, ROW-teams-5]
    meta: {text: Teams}
  ROW-teams-1:
    id: ROW-teams-1
    type: ROW
    children: [CHART-team_months]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-team_months:
    id: CHART-team_months
    type: CHART
    children: []
    meta: {chartId: 9, uuid: 7da16cfd-2322-59e9-90ba-2fcd1b94ee75, width: 12, height: 40}
  ROW-teams-2:
    id: ROW-teams-2
    type: ROW
    children: [CHART-changes]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-changes:
    id: CHART-changes
    type: CHART
    children: []
    meta: {chartId: 11, uuid: 9739179b-cb91-56ea-bcfe-91acf0dd0652, width: 12, height: 50}
  ROW-teams-3:
    id: ROW-teams-3
    type: ROW
    children: [CHART-jobs]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-jobs:
    id: CHART-jobs
    type: CHART
    children: []
    meta: {chartId: 12, uuid: 731a2b85-1187-566b-9ba2-2eb4495fc2f3, width: 12, height: 40}
  ROW-teams-4:
    id: ROW-teams-4
    type: ROW
    children: [CHART-showback]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-showback:
    id: CHART-showback
    type: CHART
    children: []
    meta: {chartId: 10, uuid: d293584a-a92a-5a94-8752-81818225ad55, width: 12, height: 50}
  ROW-teams-5:
    id: ROW-teams-5
    type: ROW
    children: [CHART-tokens]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-tokens:
    id: CHART-tokens
    type: CHART
    children: []
    meta: {chartId: 13, uuid: c21b71ce-c3f1-5272-92df-0192e7193724, width: 12, height: 24}
  TAB-waste:
    id: TAB-waste
    type: TAB
    children: [ROW-waste-1, ROW-waste-2, ROW-waste-3, ROW-waste-4]
    meta: {text: Waste}
  ROW-waste-1:
    id: ROW-waste-1
    type: ROW
    children: [CHART-idle_cost, CHART-saving, CHART-busy_share]
    meta: {background: BACKGROUND_WHITE}
  CHART-idle_cost:
    id: CHART-idle_cost
    type: CHART
    children: []
    meta: {chartId: 14, uuid: 95f55491-f73c-5e78-8d90-3bc87c560618, width: 5, height: 16}
  CHART-saving:
    id: CHART-saving
    type: CHART
    children: []
    meta: {chartId: 15, uuid: 3ac7215d-d849-51b2-b471-3effa0659cc6, width: 4, height: 16}
  CHART-busy_share:
    id: CHART-busy_share
    type: CHART
    children: []
    meta: {chartId: 16, uuid: da524c11-4056-5798-9709-c6d0cd06a345, width: 3, height: 16}
  ROW-waste-2:
    id: ROW-waste-2
    type: ROW
    children: [CHART-findings]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-findings:
    id: CHART-findings
    type: CHART
    children: []
    meta: {chartId: 17, uuid: 5fddf2f8-b0e6-57af-ab28-07d1cc8aa3d6, width: 12, height: 80}
  ROW-waste-3:
    id: ROW-waste-3
    type: ROW
    children: [CHART-hours, CHART-commitment_use]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-hours:
    id: CHART-hours
    type: CHART
    children: []
    meta: {chartId: 18, uuid: c51bfdc6-3d93-5adb-b6be-e052eb81dfec, width: 6, height: 42}
  CHART-commitment_use:
    id: CHART-commitment_use
    type: CHART
    children: []
    meta: {chartId: 19, uuid: 38b46380-e302-5963-b49d-ead609dfaf0d, width: 6, height: 42}
  ROW-waste-4:
    id: ROW-waste-4
    type: ROW
    children: [CHART-commitments]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-commitments:
    id: CHART-commitments
    type: CHART
    children: []
    meta: {chartId: 20, uuid: bc18a6d7-d1ec-58c3-a16f-f3aa8a7f994f, width: 12, height: 24}
  TAB-decisions:
    id: TAB-decisions
    type: TAB
    children: [ROW-decisions-1, ROW-decisions-2, ROW-decisions-3]
    meta: {text: Decisions}
  ROW-decisions-1:
    id: ROW-decisions-1
    type: ROW
    children: [CHART-advice]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-advice:
    id: CHART-advice
    type: CHART
    children: []
    meta: {chartId: 21, uuid: ee7aa006-850f-5480-ab46-4f4166453af1, width: 12, height: 60}
  ROW-decisions-2:
    id: ROW-decisions-2
    type: ROW
    children: [CHART-clusters]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-clusters:
    id: CHART-clusters
    type: CHART
    children: []
    meta: {chartId: 22, uuid: 57b42971-e567-55c6-81cf-353ddd3ed761, width: 12, height: 26}
  ROW-decisions-3:
    id: ROW-decisions-3
    type: ROW
    children: [CHART-rent_curve]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-rent_curve:
    id: CHART-rent_curve
    type: CHART
    children: []
    meta: {chartId: 23, uuid: 8513baf2-9f16-5b2d-974f-7412d60d9fba, width: 12, height: 46}
  TAB-health:
    id: TAB-health
    type: TAB
    children: [ROW-health-1, ROW-health-2, ROW-health-3]
    meta: {text: Data health}
  ROW-health-1:
    id: ROW-health-1
    type: ROW
    children: [CHART-health]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-health:
    id: CHART-health
    type: CHART
    children: []
    meta: {chartId: 24, uuid: df8e419c-92df-5cbc-b8ae-6f888824e064, width: 12, height: 30}
  ROW-health-2:
    id: ROW-health-2
    type: ROW
    children: [CHART-trust, CHART-freshness]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-trust:
    id: CHART-trust
    type: CHART
    children: []
    meta: {chartId: 25, uuid: 1e71d33f-dc2b-5043-be86-0a4416a2332d, width: 7, height: 40}
  CHART-freshness:
    id: CHART-freshness
    type: CHART
    children: []
    meta: {chartId: 26, uuid: aaa8a1c8-f24d-56f6-a0d1-e092a8a29b97, width: 5, height: 40}
  ROW-health-3:
    id: ROW-health-3
    type: ROW
    children: [CHART-gaps]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-gaps:
    id: CHART-gaps
    type: CHART
    children: []
    meta: {chartId: 27, uuid: 3cade7ca-97f2-55c6-a960-e1403efe4e7b, width: 12, height: 24}
metadata:
  color_scheme: supersetColors
  label_colors: {busy: '#3FA796', idle: '#F0A23B', unallocated: '#9DB9D8', down: '#D1495B', unknown: '#C4C4C4',
    used: '#3FA796', unused: '#D1495B', on demand: '#9DB9D8', use unknown: '#C4C4C4',
    'owned, USD': '#35618F', 'gcp, USD': '#3FA796', 'aws, USD': '#F0A23B', 'azure, USD': '#8E6BBF',
    'owned, EUR': '#35618F', 'gcp, EUR': '#3FA796', 'aws, EUR': '#F0A23B', 'azure, EUR': '#8E6BBF',
    'actual, USD': '#35618F', 'forecast, USD': '#9DB9D8', 'actual, EUR': '#35618F', 'forecast, EUR': '#9DB9D8'}
  cross_filters_enabled: false
  filter_bar_orientation: HORIZONTAL
  # The numbers under "excluded" are chartIds.
  native_filter_configuration:
  - id: NATIVE_FILTER-team
    name: Team
    type: NATIVE_FILTER
    filterType: filter_select
    targets:
    - datasetUuid: 90d0bbdc-6c9a-57ce-a57c-a2bd2fedb055
      column: {name: team}
    controlValues: {multiSelect: true, enableEmptyFilter: false, sortAscending: true}
    defaultDataMask: {extraFormData: {}, filterState: {}}
    cascadeParentIds: []
    scope:
      rootPath: [ROOT_ID]
      excluded: [1, 16, 18, 19, 20, 21, 22, 23, 24, 26, 27]
  - id: NATIVE_FILTER-period
    name: Period
    type: NATIVE_FILTER
    filterType: filter_time
    targets:
    - {}
    controlValues: {}
    defaultDataMask: {extraFormData: {}, filterState: {}}
    cascadeParentIds: []
    scope:
      rootPath: [ROOT_ID]
      excluded: [1, 2, 3, 4, 6, 7, 9, 10, 11, 12, 13, 15, 17, 20, 21, 22, 23, 24, 26, 27]
  - id: NATIVE_FILTER-month
    name: Month
    type: NATIVE_FILTER
    filterType: filter_select
    targets:
    - datasetUuid: 62253f1b-a738-5e4a-97d9-a0067342c734
      column: {name: month}
    sortMetric: recency
    requiredFirst: true
    controlValues: {multiSelect: false, defaultToFirstItem: true, enableEmptyFilter: false, sortAscending: false}
    defaultDataMask: {extraFormData: {}, filterState: {}}
    cascadeParentIds: []
    scope:
      rootPath: [ROOT_ID]
      excluded: [1, 2, 3, 4, 5, 6, 7, 8, 9, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27]
uuid: c7745530-d551-5fe0-a190-fd4648658619
version: 1.0.0

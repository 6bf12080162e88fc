table_name: notices
schema: tco
description: What a reader must know before trusting the page. The first row is never a warning.
sql: |
  WITH money AS (
    SELECT currency, min(reporting_currency) AS target, count(*) FILTER (WHERE cost <> 0) AS lines,
      sum(unconverted_cost) AS unconverted, sum(unpriced_chip_hours) AS unpriced, sum(unsized_hours) AS unsized
    FROM tco.report_daily_cost GROUP BY currency
  ), reports AS (
    SELECT updated_at, status FROM tco.report_freshness WHERE source = 'reports'
  )
  SELECT 1 AS place, concat_ws(' ',
    CASE WHEN count(*) = 0 THEN 'The reports have no cost yet.' END, 'Totals are in ' || min(target) || '.',
    (SELECT to_char(updated_at AT TIME ZONE 'UTC', '"Last refreshed on" FMDD Mon YYYY "at" HH24:MI "UTC."') FROM reports),
    CASE WHEN count(*) > 0 AND NOT EXISTS (SELECT FROM tco.report_trust)
      THEN 'You see only your teams, so commitments, decisions and most health checks are hidden.' END) AS notice
  FROM money
  UNION ALL
  SELECT 2, 'The reports are out of date, so recent bills or use may be missing. Run CALL tco.refresh_reports();'
  FROM reports WHERE status <> 'fresh'
  UNION ALL
  SELECT 3, 'No reporting currency is set, so ' || string_agg(currency, ' and ' ORDER BY currency)
    || ' are not added up, and plots of cost show only ' || (array_agg(currency ORDER BY lines DESC, currency))[1]
    || '. Set currency in tco.showback_policy, and add rates to tco.exchange_rate.'
  FROM money WHERE target IS NULL AND currency IS NOT NULL HAVING count(*) > 0
  UNION ALL
  SELECT 4, 'Totals and plots leave out '
    || string_agg(to_char(unconverted, 'FM999,999,999,999,990.00 ') || currency, ' and ' ORDER BY currency)
    || ' for lack of an exchange rate. Add rates to tco.exchange_rate.'
  FROM money WHERE target IS NOT NULL AND unconverted <> 0 HAVING count(*) > 0
  UNION ALL
  SELECT 5, 'Some use has no price, and is in no cost. The tab Data health says how much.'
  FROM money HAVING sum(unpriced) > 0 OR sum(unsized) > 0
columns:
- {column_name: place, type: NUMERIC}
- {column_name: notice, type: TEXT, verbose_name: Notice}
metrics: []
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: f2a4b16d-a59a-5f09-9ab5-126ac8c5d83b
version: 1.0.0


-- Doubts about converted figures, for tco.report_health.

-- A period that reaches today is that of the view, which names a missing rate however old it is.
CREATE FUNCTION tco_internal.currency_doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 2
BEGIN ATOMIC
	SELECT format('exchange rate from %s to %s', currency, tco_private.reporting_currency()), 'error',
		format('%s is left out of the converted figures, for lack of a rate on %s', tco_internal.money_text(sum(cost), currency),
			CASE count(*) WHEN 1 THEN '' ELSE count(*)::text || ' days from ' || to_char(min(day), 'YYYY-MM-DD') || ' to ' END
				|| to_char(max(day), 'YYYY-MM-DD')),
		format('Call tco.load_exchange_rates(), or insert into tco.exchange_rate. A rate holds for up to %s days after its date.',
			tco_internal.rate_age_limit())
	FROM tco_internal.foreign_day
	WHERE (day >= from_date OR to_date > tco_internal.utc_day(now())) AND day < to_date
		AND tco_private.unconverted(cost, currency, day) <> 0
	GROUP BY currency
	UNION ALL
	SELECT 'reporting currency', 'warning', 'cost is in several currencies and none is chosen, so the reports convert nothing',
		'Set currency in tco.showback_policy.'
	WHERE tco_private.reporting_currency() IS NULL AND EXISTS (SELECT FROM tco.exchange_rate)
		AND EXISTS (SELECT FROM tco_internal.daily_rate WHERE currency IS NOT NULL)
	UNION ALL
	SELECT 'cluster ' || name, 'warning',
		format('it is not compared with renting, for lack of a current rate from %s to %s', tco.currency(quoted_rent), currency),
		'Call tco.load_exchange_rates(), or insert into tco.exchange_rate.'
	FROM tco_internal.cluster_rent
	WHERE rent IS NULL AND quoted_rent IS NOT NULL AND to_date > tco_internal.utc_day(now());
END;
COMMENT ON FUNCTION tco_internal.currency_doubts(date, date) IS 'money that cannot be converted';

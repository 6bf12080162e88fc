
-- Doubts about converted figures, for tco.report_health.

-- Between currencies of much the same worth, such as the euro and the dollar, a backwards rate is off by less than 30%.
CREATE FUNCTION tco_internal.is_rate_jump(one float8, other float8) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN abs(one - other) > ln(1.3::float8) OR abs(one - other) > 0.07 AND abs(one + other) < abs(one - other) / 4;
COMMENT ON FUNCTION tco_internal.is_rate_jump(float8, float8) IS 'whether the logarithms of two rates are over 30% apart, or about opposite';

/*
 * A rate is compared with those before and after it for the same two currencies, whichever way they were entered. It is
 * doubtful if it jumps from the one before, unless that one is the odd one out. The first is doubtful if the next two agree.
 */
CREATE FUNCTION tco_internal.rate_doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1
BEGIN ATOMIC
	WITH quote AS (
		SELECT on_date, from_currency, to_currency, rate, direction, size, lag(size) OVER pair AS before, lag(size, 2) OVER pair AS before_2,
			lead(size) OVER pair AS after, lead(size, 2) OVER pair AS after_2
		FROM tco.exchange_rate, CAST(CASE WHEN from_currency < to_currency THEN 1 ELSE -1 END AS integer) direction,
			CAST(direction * ln(rate::float8) AS float8) size
		WHERE on_date >= from_date - 3 * tco_internal.rate_age_limit() AND on_date < to_date + 2 * tco_internal.rate_age_limit()
		WINDOW pair AS (PARTITION BY least(from_currency, to_currency), greatest(from_currency, to_currency) ORDER BY on_date, direction)
	)
	SELECT format('exchange rate from %s to %s on %s', from_currency, to_currency, to_char(on_date, 'YYYY-MM-DD')), 'warning',
		format('it is %s, %s the neighboring rate of %s', rate,
			CASE WHEN abs(size + usual) < abs(size - usual) / 4 THEN 'about the inverse of' ELSE 'far from' END,
			trim_scale(round(exp(direction * usual)::numeric, 5 - floor(direction * usual / ln(10))::integer))),
		format('If it is wrong, correct it in tco.exchange_rate. It must be what one %s is worth in %s.', from_currency, to_currency)
	FROM quote, CAST(coalesce(before, after) AS float8) usual
	WHERE on_date >= from_date - tco_internal.rate_age_limit() AND on_date < to_date AND tco_internal.is_rate_jump(size, usual)
		AND CASE WHEN before IS NULL THEN NOT tco_internal.is_rate_jump(after, after_2)
			WHEN before_2 IS NULL THEN tco_internal.is_rate_jump(size, after) IS NOT FALSE
			ELSE tco_internal.is_rate_jump(size, before_2) END;
END;
COMMENT ON FUNCTION tco_internal.rate_doubts(date, date) IS 'exchange rates that look mistyped or backwards';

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
	SELECT * FROM tco_internal.rate_doubts(from_date, to_date)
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
COMMENT ON FUNCTION tco_internal.currency_doubts(date, date) IS 'money that cannot be converted, or only by a doubtful rate';

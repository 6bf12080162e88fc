
-- Doubts about commitments, for tco.report_health.

CREATE FUNCTION tco_internal.commitment_doubts(from_date date, to_date date)
RETURNS TABLE (item text, severity text, problem text, fix text)
LANGUAGE sql STABLE PARALLEL RESTRICTED ROWS 5
BEGIN ATOMIC
	WITH held AS (
		SELECT * FROM tco_internal.commitments()
		WHERE starts_at < tco_internal.midnight(to_date) AND ends_at > tco_internal.midnight(from_date)
	)
	SELECT 'commitment ' || name, 'warning',
		format('nothing shows whether %s%% of its hours were used', round(100 * sum(unknown_chip_hours) / sum(chip_hours))),
		'Report its use in tco.cluster_use under its name, or load the bill that has its covered use.'
	FROM tco_internal.daily_commitment
	WHERE day >= from_date AND day < least(to_date, tco_internal.utc_day(now()) - 2)
	GROUP BY name
	HAVING sum(unknown_chip_hours) > sum(chip_hours) / 10 AND sum(chip_hours) > 0
	UNION ALL
	SELECT 'commitment ' || c.name, 'warning',
		format('source "%s" is from the same provider, and its invoices would count beside the estimate', min(p.source)),
		'If those are its invoices, set bill_source in tco.commitment.'
	FROM held c JOIN tco_internal.live_part p USING (provider)
	WHERE c.bill_source IS NULL AND provider NOT IN ('gcp', 'aws', 'azure') AND p.first_start < c.ends_at AND p.last_end >= c.starts_at
		AND p.source NOT IN (SELECT bill_source FROM held WHERE bill_source IS NOT NULL)
	GROUP BY c.name
	UNION ALL
	SELECT 'commitment ' || c.name, 'warning',
		format('no invoice from source "%s" covers %s of its days, which are estimated', c.bill_source, count(DISTINCT day)),
		CASE WHEN c.bill_source NOT IN (SELECT source FROM tco_internal.billed_part)
			THEN 'Nothing is loaded under that name. Check its spelling in bill_source, or load the invoices.'
			WHEN bool_and(c.takes_every_row) THEN 'Load the invoices under that source, each with the start and the end of its period.'
			ELSE 'Load the invoices with the start and the end of their periods. Some rows of that source name an accelerator, '
				'so an invoice that names none counts beside the estimate; give it one.' END
	FROM held c JOIN tco_internal.daily_reconciliation r ON r.name = c.name AND r.kind = 'commitment'
	WHERE day >= from_date AND day < least(to_date, tco_internal.month_of(tco_internal.utc_day(now()) - 10)) AND status = 'not billed'
	GROUP BY c.name, c.bill_source
	UNION ALL
	SELECT 'commitment ' || b.name, 'error', format('it covers the same chips as commitment %s, in another currency', a.name),
		'Give both their rates in one currency.'
	FROM held a JOIN held b ON (a.provider, a.accelerator) = (b.provider, b.accelerator) AND a.region IS NOT DISTINCT FROM b.region
	WHERE (a.starts_at, a.name) < (b.starts_at, b.name) AND b.starts_at < a.ends_at AND a.currency <> b.currency
	UNION ALL
	SELECT 'commitment ' || c.name, 'warning',
		format('its provider is %s, but source "%s" has invoices from %s', c.provider, c.bill_source, min(p.provider)),
		'Set provider in tco.commitment. It is gcp unless you give it.'
	FROM held c JOIN tco_internal.billed_part p ON p.source = c.bill_source AND p.provider <> 'unknown'
	GROUP BY c.name, c.provider, c.bill_source
	HAVING NOT bool_or(p.provider = c.provider)
	UNION ALL
	SELECT 'commitment ' || name, CASE WHEN billed < estimated / 2 OR billed > estimated * 2 THEN 'error' ELSE 'warning' END,
		format('in %s the bill has %s for time that its chips and rate put at %s', to_char(month::timestamp, 'YYYY-MM'),
			tco_internal.money_text(billed, currency), tco_internal.money_text(estimated, currency)),
		'The bill counts. Check chips and rate, which is for one chip. Load a missing invoice, and load invoices for other things under another source.'
	FROM (
		SELECT coalesce(name, concat_ws(' ', provider, accelerator, region)) AS name, tco_internal.month_of(day) AS month,
			billed_currency AS currency, sum(billed_cost) AS billed, sum(metered_cost) AS estimated
		FROM tco_internal.daily_reconciliation
		WHERE day >= from_date AND day < to_date AND kind = 'commitment' AND status IN ('match', 'differs')
			AND (name IS NOT NULL OR is_bill_complete)
		GROUP BY 1, 2, 3) m
	WHERE abs(billed - estimated) > estimated / 4 AND estimated > 0;
END;
COMMENT ON FUNCTION tco_internal.commitment_doubts(date, date) IS 'commitments that lack evidence, or that disagree with their bills';

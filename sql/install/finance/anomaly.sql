
-- Anomalies in usage cost. A refresh finds them, in src/finance/anomaly.

CREATE TABLE tco.anomaly_threshold (
	team text DEFAULT '*',
	currency text DEFAULT '*',
	min_amount numeric,
	min_change numeric,
	min_team_share numeric,
	min_deviations numeric,
	PRIMARY KEY (team, currency),
	CONSTRAINT threshold_is_valid CHECK (CASE
		WHEN currency COLLATE "C" !~ '^([A-Z]{3}|[*])$' THEN tco_internal.refuse('currency', 'a code of three capital letters',
			currency, 'Write it as in USD, or * for all.')
		WHEN min_amount IS NOT NULL AND currency = '*' THEN tco_internal.refuse('currency', 'that of min_amount', currency,
			'Write it as in USD. Add a row for each currency.')
		WHEN min_amount NOT BETWEEN 0.01 AND 1e15 THEN tco_internal.refuse('min_amount', 'from 0.01 to 1e15', min_amount::text,
			'Give the least change in a day''s cost that matters, or NULL for the default.')
		WHEN min_change NOT BETWEEN 0 AND 10 THEN tco_internal.refuse('min_change', 'from 0 to 10', min_change::text, 'Write 20% as 0.2.')
		WHEN min_team_share NOT BETWEEN 0 AND 1 THEN tco_internal.refuse('min_team_share', 'from 0 to 1', min_team_share::text,
			'Write 1% as 0.01.')
		WHEN min_deviations NOT BETWEEN 0 AND 100 THEN tco_internal.refuse('min_deviations', 'from 0 to 100', min_deviations::text,
			'Use 3 for more anomalies, or 6 for fewer.')
		ELSE true END)
);
COMMENT ON TABLE tco.anomaly_threshold IS
	'how large a change must be for report_anomaly, from the next refresh; NULL keeps the value of a row with *, or the default';
COMMENT ON COLUMN tco.anomaly_threshold.team IS 'the team, or * for all';
COMMENT ON COLUMN tco.anomaly_threshold.currency IS 'the currency of the costs that this applies to, or * for all';
COMMENT ON COLUMN tco.anomaly_threshold.min_amount IS 'the least change in a day''s cost; 25 US dollars, or roughly that in another currency';
COMMENT ON COLUMN tco.anomaly_threshold.min_change IS 'the least change as a fraction of the expected cost; 0.25';
COMMENT ON COLUMN tco.anomaly_threshold.min_team_share IS 'the least change as a fraction of the team''s usual daily usage cost; 0.01';
COMMENT ON COLUMN tco.anomaly_threshold.min_deviations IS 'the least change in standard deviations of the service''s past days; 3.75';
SELECT pg_catalog.pg_extension_config_dump('tco.anomaly_threshold', '');

-- A default must work before any exchange rate is loaded, and must not move with the rates.
CREATE FUNCTION tco_internal.currency_magnitude(currency text) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN currency IN ('IDR', 'VND', 'UZS', 'PYG') THEN 10000
	WHEN currency IN ('KRW', 'CLP', 'COP', 'ARS', 'NGN', 'HUF', 'KZT', 'TZS', 'UGX', 'IQD') THEN 1000
	WHEN currency IN ('JPY', 'INR', 'RUB', 'PHP', 'PKR', 'BDT', 'LKR', 'KES', 'ISK', 'RSD', 'TWD', 'THB', 'TRY', 'EGP', 'UAH') THEN 100
	WHEN currency IN ('CNY', 'HKD', 'SEK', 'NOK', 'DKK', 'CZK', 'MXN', 'ZAR', 'BRL', 'PLN', 'RON', 'MYR', 'ILS', 'AED', 'SAR', 'QAR') THEN 10
	ELSE 1 END;
COMMENT ON FUNCTION tco_internal.currency_magnitude(text) IS 'the power of ten that is nearest to a US dollar in a currency';

CREATE FUNCTION tco_internal.anomaly_limits(team text, currency text)
RETURNS TABLE (min_amount numeric, min_change numeric, min_team_share numeric, min_deviations numeric)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1
BEGIN ATOMIC
	SELECT coalesce((array_remove(array_agg(t.min_amount), NULL))[1], 25 * tco_internal.currency_magnitude(anomaly_limits.currency)),
		coalesce((array_remove(array_agg(t.min_change), NULL))[1], 0.25),
		coalesce((array_remove(array_agg(t.min_team_share), NULL))[1], 0.01),
		coalesce((array_remove(array_agg(t.min_deviations), NULL))[1], 3.75)
	FROM (
		SELECT * FROM tco.anomaly_threshold s
		WHERE s.team IN (anomaly_limits.team, '*') AND s.currency IN (anomaly_limits.currency, '*')
		ORDER BY s.team = '*', s.currency = '*') t;
END;
COMMENT ON FUNCTION tco_internal.anomaly_limits(text, text) IS 'the thresholds in force for a team''s costs in a currency';

CREATE TABLE tco_internal.anomaly (
	day date, line bigint, team text NOT NULL, provider text NOT NULL, project text, service text, cost numeric NOT NULL,
	expected_cost numeric NOT NULL, currency text NOT NULL,
	kind text NOT NULL,			-- as in report_anomaly; or excused, for a monthly charge or a holiday
	decided_on date NOT NULL,	-- the last day whose cost can change that
	PRIMARY KEY (day, line)
);
COMMENT ON TABLE tco_internal.anomaly IS 'the days on which a service''s usage cost departed from what was expected';

CREATE TABLE tco_internal.judged_day (
	day date PRIMARY KEY,
	inputs bigint NOT NULL
);
COMMENT ON TABLE tco_internal.judged_day IS 'a hash of what each day was when it was last searched for anomalies';

-- A row without a source is for all of its provider's bills. The meter's estimates count until a bill replaces them.
CREATE FUNCTION tco_internal.whole_days() RETURNS TABLE (day date, provider text, source text, is_estimate boolean)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	WITH bill AS (
		SELECT provider, range_agg(tco_internal.days_of(from_time, to_time)) AS days FROM tco_internal.complete_bills() GROUP BY provider
	)
	SELECT tco_internal.each_day(days), provider, NULL, false FROM bill
	UNION ALL
	SELECT from_date, lower(provider COLLATE "C") COLLATE "default", source, false FROM tco.manual_charge WHERE to_date = from_date + 1
	UNION ALL
	SELECT tco_internal.each_day(tco_internal.metered_days() - coalesce((SELECT days FROM bill WHERE provider = 'gcp'), '{}')), 'gcp', NULL, true;
END;
COMMENT ON FUNCTION tco_internal.whole_days() IS 'the days on which a service without any usage cost is known to have had none';

CREATE VIEW tco_internal.unjudged_day AS
SELECT day, i.inputs
FROM tco_internal.rolled_day r
LEFT JOIN (SELECT day, bit_xor(hash_record_extended(w, 0)) AS whole FROM (SELECT DISTINCT * FROM tco_internal.whole_days()) w GROUP BY day) w USING (day)
LEFT JOIN tco_internal.judged_day j USING (day),
	hashtextextended(concat_ws(' ', r.xmin, r.ctid, whole, (SELECT sum(hash_record_extended(t, 0)) FROM tco.anomaly_threshold t)), 0) i (inputs)
WHERE day < tco_internal.utc_day(now()) AND i.inputs IS DISTINCT FROM j.inputs;
COMMENT ON VIEW tco_internal.unjudged_day IS 'the past days whose rollups, completeness or thresholds have changed since they were judged';

CREATE FUNCTION tco_internal.days_to_judge(behind integer) RETURNS TABLE (from_date date, to_date date)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT lower(days), upper(days)
	FROM unnest((
		SELECT range_agg(daterange(
			least(u.day, (SELECT a.day FROM tco_internal.anomaly a WHERE a.decided_on >= u.day ORDER BY a.day LIMIT 1)),
			least(u.day + behind + 1, tco_internal.utc_day(now()))))
		FROM tco_internal.unjudged_day u)) days;
END;
COMMENT ON FUNCTION tco_internal.days_to_judge(integer) IS 'those days, and the others whose verdicts depend on them';

-- One that starts at noon has its first whole day on the second.
CREATE FUNCTION tco_internal.new_commitments(from_date date, to_date date)
RETURNS TABLE (day date, provider text, accelerator text, currency text, cost numeric)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT day, provider, accelerator, currency, sum(cost)
	FROM tco_internal.daily_commitment c
	WHERE day >= from_date AND day < to_date
		AND NOT EXISTS (SELECT FROM tco_internal.daily_commitment e WHERE e.day = c.day - 2 AND e.name = c.name AND e.provider = c.provider)
	GROUP BY day, provider, accelerator, currency;
END;
COMMENT ON FUNCTION tco_internal.new_commitments(date, date) IS 'the cost of commitments on their first two days';

CREATE VIEW tco.report_anomaly WITH (security_barrier) AS
SELECT day, team, provider, project, service, cost, expected_cost, currency, cost - expected_cost AS change, kind
FROM tco_internal.anomaly
WHERE kind <> 'excused' AND tco_internal.sees_team(team);
COMMENT ON VIEW tco.report_anomaly IS 'the days on which a service''s usage cost or monthly charge departed from what was expected, as of the last refresh';
COMMENT ON COLUMN tco.report_anomaly.day IS 'the UTC day; a change that lasts appears on its first day only';
COMMENT ON COLUMN tco.report_anomaly.team IS 'a team, (unowned), (idle) or (shared)';
COMMENT ON COLUMN tco.report_anomaly.provider IS 'gcp, aws, azure or another provider';
COMMENT ON COLUMN tco.report_anomaly.project IS 'the project, account or subscription, if there is one';
COMMENT ON COLUMN tco.report_anomaly.service IS 'as the bill names it; otherwise the accelerator, if there is one';
COMMENT ON COLUMN tco.report_anomaly.cost IS 'of that day''s usage; or of a monthly charge, or its share for the day if it covers many';
COMMENT ON COLUMN tco.report_anomaly.expected_cost IS 'the level of the days before, adjusted for the weekday, or last month''s charge; to the cent';
COMMENT ON COLUMN tco.report_anomaly.currency IS 'of the costs';
COMMENT ON COLUMN tco.report_anomaly.change IS 'cost less expected_cost';
COMMENT ON COLUMN tco.report_anomaly.kind IS 'increase, decrease, or new for a service that had no cost in the eight weeks before';


-- What raises an alert.

-- The subject tells one cause from another, and so holds no figure that can change. A row without a message
-- raises nothing, but keeps an alert open. Of the causes of one kind, the heaviest is listed first.
CREATE VIEW tco_internal.alert_cause (kind, subject, team, weight, message) AS
-- An item's errors are told apart by their month and first words. A source or a price has one, whose words vary.
SELECT 'health', ARRAY[item, CASE WHEN item !~ '^(source|price of) ' THEN
		concat(substring(problem FROM '^in [-0-9]+'), left(translate(problem, '0123456789-.,: ', ''), 12)) END], NULL, NULL::numeric,
	-- The worker is about to find out whether a new source works.
	CASE WHEN problem NOT IN ('it has never been synced', 'its first sync has not ended') OR NOT (tco_internal.worker_settings()).runs_here
		THEN format('Error in report_health for %s: %s.', item, problem) END
FROM tco_internal.health_errors()
UNION ALL
SELECT 'commitment', ARRAY[name, extract(epoch FROM ends_at)::text], NULL, -days_left,
	format('Commitment %s for %s %s chips ends on %s.', name, trim_scale(chips), accelerator, to_char(timezone('UTC', ends_at), 'YYYY-MM-DD'))
FROM tco.report_commitment
WHERE status = 'expiring'
UNION ALL
SELECT 'finding', ARRAY[rule, kind, project, zone, name, tpu_id::text], team, monthly_saving,
	concat('New finding (', rule, ') for ', kind, ' ', name, ' in ' || project, ': ' || evidence, '.',
		CASE WHEN monthly_saving > 0 THEN ' Acting would save ' || tco_internal.money_text(monthly_saving, currency) || ' a month.' END)
FROM tco_internal.open_finding
UNION ALL
-- A bill that is loaded once a month brings news this old. What is older is history.
SELECT 'anomaly', ARRAY[to_char(day::timestamp, 'YYYY-MM-DD'), team, provider, project, service, currency], team, abs(change),
	format('Anomaly for %s on %s: %s cost %s, where %s was expected.', team, to_char(day::timestamp, 'YYYY-MM-DD'),
		concat(provider, ' ' || service, ' in ' || project), tco_internal.money_text(cost, currency), tco_internal.money_text(expected_cost, currency))
FROM tco.report_anomaly
WHERE day >= tco_internal.utc_day(now()) - 45
UNION ALL
-- A forecast that hovers around the budget is one cause, and a status that is unknown for a while does not end it.
SELECT 'budget', ARRAY[to_char(month::timestamp, 'YYYY-MM'), team, level], nullif(team, '(all)'), month - date '2000-01-01',
	CASE WHEN status = level THEN
		format(words, team, to_char(month::timestamp, 'YYYY-MM'), tco_internal.money_text(figure, currency), tco_internal.money_text(budget, currency)) END
FROM tco.report_budget, LATERAL (VALUES
	('at_risk', projected_cost, 'Budget at risk for %s in %s: the forecast is %s, against %s.'),
	('over', cost, 'Budget exceeded for %s in %s: the cost is %s, against %s.')) l (level, figure, words)
WHERE status IN (level, 'over', 'unknown') OR figure > budget * 0.98;
COMMENT ON VIEW tco_internal.alert_cause IS 'all that calls for an alert now';

-- The caller holds the lock of claim_reports(). Any role may LISTEN, so a notification holds no name and no money.
CREATE FUNCTION tco_internal.raise_alerts() RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	last_id bigint := (SELECT coalesce(max(alert_id), 0) FROM tco_internal.alert);
	found_at timestamptz := clock_timestamp();
BEGIN
	WITH cause AS MATERIALIZED (
		SELECT DISTINCT ON (1) sha256(textsend((kind || subject)::text)) AS subject, kind, team, weight, message
		FROM tco_internal.alert_cause ORDER BY 1, message COLLATE "C"
	), gone AS (
		DELETE FROM tco_internal.open_alert o WHERE NOT EXISTS (SELECT FROM cause c WHERE c.subject = o.subject)
	), new AS MATERIALIZED (
		SELECT *, last_id + row_number() OVER (ORDER BY kind, weight DESC NULLS LAST, message COLLATE "C", subject) AS alert_id
		FROM cause c WHERE message IS NOT NULL AND NOT EXISTS (SELECT FROM tco_internal.open_alert o WHERE o.subject = c.subject)
	), opened AS (
		INSERT INTO tco_internal.open_alert SELECT subject, alert_id FROM new
	)
	INSERT INTO tco_internal.alert SELECT alert_id, found_at, kind, team, regexp_replace(message, '[[:cntrl:]]+', ' ', 'g') FROM new;

	PERFORM pg_notify('tco_alert', jsonb_build_object('alert_id', alert_id, 'kind', kind)::text)
	FROM tco_internal.alert WHERE alert_id > last_id ORDER BY alert_id;
END
$$;
COMMENT ON FUNCTION tco_internal.raise_alerts() IS 'raise and announce an alert for each new cause, and close those whose cause is gone';

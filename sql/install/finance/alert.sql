
-- Alerts. Each refresh lists what is wrong now, and raises an alert for whatever the last refresh did not list.

-- A refresh only adds rows here and delivery only updates them, so neither waits for the other.
CREATE TABLE tco_internal.alert (
	alert_id bigint PRIMARY KEY,
	raised_at timestamptz NOT NULL,
	kind text NOT NULL,
	team text,
	message text NOT NULL,
	delivered_at timestamptz
);
COMMENT ON TABLE tco_internal.alert IS 'every alert that has been raised';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.alert', '');

CREATE INDEX alert_undelivered ON tco_internal.alert (alert_id) WHERE delivered_at IS NULL;
COMMENT ON INDEX tco_internal.alert_undelivered IS 'finds what the webhook has yet to get';

CREATE TABLE tco_internal.open_alert (
	subject bytea PRIMARY KEY,		-- a hash of the kind and the subject of its cause
	alert_id bigint NOT NULL
);
COMMENT ON TABLE tco_internal.open_alert IS 'the alerts whose cause the last refresh still found';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.open_alert', '');

CREATE VIEW tco.alert WITH (security_barrier) AS
SELECT raised_at, kind, team, message, delivered_at, alert_id::numeric, o.subject IS NOT NULL AS is_open
FROM tco_internal.alert LEFT JOIN tco_internal.open_alert o USING (alert_id)
WHERE tco_internal.sees_team(team);
COMMENT ON VIEW tco.alert IS 'what refreshes have found that someone should know, once for each cause; channel tco_alert announces each row';
COMMENT ON COLUMN tco.alert.raised_at IS 'when a refresh first found the cause';
COMMENT ON COLUMN tco.alert.kind IS 'budget, anomaly, finding, commitment or health';
COMMENT ON COLUMN tco.alert.team IS 'the team that it concerns; NULL if it concerns no single team';
COMMENT ON COLUMN tco.alert.message IS 'one line of plain text, with the figures as they were then';
COMMENT ON COLUMN tco.alert.delivered_at IS 'when the webhook accepted a post that listed or counted it; NULL until then';
COMMENT ON COLUMN tco.alert.alert_id IS 'its number, which the notification gives';
COMMENT ON COLUMN tco.alert.is_open IS 'whether the last refresh still found the cause';

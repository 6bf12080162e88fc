
-- What each TPU costs now.

CREATE VIEW tco_internal.running_tpu AS
WITH running AS MATERIALIZED (
	SELECT t.*, s.plan, s.labels
	FROM tco_internal.tpu_span s,
		LATERAL (SELECT * FROM tco_internal.tpu WHERE tpu_id = s.tpu_id OFFSET 0) t
	WHERE s.to_time IS NULL AND s.billed
), pool AS (
	SELECT accelerator, region, sum(chips) AS chips, min(starts_at) AS since, min(currency) AS currency,
		sum(chips * rate + tco_internal.part_of(
			upfront, 3600000000, tco_internal.microseconds(starts_at, ends_at))) AS hourly_cost
	FROM tco_internal.commitments()
	WHERE is_metered AND starts_at <= now() AND now() < ends_at
	GROUP BY accelerator, region
), priced AS (
	SELECT r.*, p.chips AS pool_chips, p.hourly_cost AS pool_hourly_cost, p.since AS pool_since,
		sum(r.chips) OVER (PARTITION BY r.accelerator, p.region, p.chips) AS pool_running,
		coalesce(p.currency, tco.currency(price)) AS currency,
		CASE WHEN (tco.currency(price) <> p.currency) IS NOT TRUE THEN tco.amount(price) END AS price
	FROM running r
	CROSS JOIN tco.price_at((SELECT tco_internal.estate_catalog()), 'gcp', r.region, r.accelerator,
		tco_internal.priced_as(r.plan), now()) AS price
	-- As in the ledger, commitments for any region serve the regions that have none of their own.
	LEFT JOIN pool own ON (own.accelerator, own.region) = (r.accelerator, r.region)
	LEFT JOIN pool p ON p.accelerator = r.accelerator AND p.region IS NOT DISTINCT FROM own.region
		AND tco_internal.takes_commitment(r.plan)
)
SELECT priced.*, trim_scale(CASE
	WHEN pool_chips IS NULL THEN chips * price
	WHEN pool_chips >= pool_running THEN tco_internal.part_of(pool_hourly_cost, chips, pool_chips)
	ELSE tco_internal.part_of(pool_hourly_cost + (pool_running - pool_chips) * price, chips, pool_running)
	END) AS hourly_cost,
	own.region AS pool_region
FROM priced
LEFT JOIN (SELECT accelerator, region FROM pool) own USING (accelerator, region);
COMMENT ON VIEW tco_internal.running_tpu IS 'the TPUs that bill now, with their price and their pool of commitments';

CREATE VIEW tco.tpu AS
SELECT t.tpu_id::numeric, t.project, t.region, t.zone, t.name, t.accelerator, t.topology, t.chips::numeric,
	s.plan, CASE WHEN t.deleted_at IS NULL THEN s.state ELSE 'DELETED' END AS state,
	t.created_at, t.deleted_at,
	CASE WHEN r.tpu_id IS NOT NULL THEN r.hourly_cost
		WHEN t.deleted_at IS NOT NULL OR s.state <> 'UNWATCHED' THEN 0 END AS hourly_cost,
	CASE WHEN r.hourly_cost IS NOT NULL THEN r.currency END AS currency,
	s.labels, t.kind, t.machine, t.hosts::numeric, t.running_since, t.last_seen_at
FROM tco_internal.tpu t
LEFT JOIN LATERAL (
	SELECT * FROM tco_internal.tpu_span WHERE tpu_id = t.tpu_id ORDER BY from_time DESC LIMIT 1) s ON true
LEFT JOIN tco_internal.running_tpu r ON r.tpu_id = t.tpu_id;
COMMENT ON VIEW tco.tpu IS 'every TPU that a sync has seen, including deleted ones';
COMMENT ON COLUMN tco.tpu.tpu_id IS 'tco''s id for the TPU; a new TPU that reuses a name gets a new id';
COMMENT ON COLUMN tco.tpu.project IS 'the project id, or its number until the id is known';
COMMENT ON COLUMN tco.tpu.region IS 'the region of the TPU';
COMMENT ON COLUMN tco.tpu.zone IS 'the zone of the TPU';
COMMENT ON COLUMN tco.tpu.name IS 'the name of the TPU';
COMMENT ON COLUMN tco.tpu.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.tpu.topology IS 'the slice''s shape in chips, where Google gives it';
COMMENT ON COLUMN tco.tpu.chips IS 'the number of chips; NULL if neither the type nor the topology gives it';
COMMENT ON COLUMN tco.tpu.plan IS 'on_demand, spot, flex_start or reserved';
COMMENT ON COLUMN tco.tpu.state IS
	'the last state that Google reported; DELETED; or UNWATCHED once the TPU is outside every scope in tco.gcp_scope';
COMMENT ON COLUMN tco.tpu.created_at IS 'when the TPU was created';
COMMENT ON COLUMN tco.tpu.deleted_at IS 'when a sync found that the TPU was gone';
COMMENT ON COLUMN tco.tpu.hourly_cost IS
	'the current cost of an hour, with commitments applied; 0 if the TPU is not being billed, and NULL if the cost is unknown';
COMMENT ON COLUMN tco.tpu.currency IS 'the currency of a billed TPU''s hourly_cost';
COMMENT ON COLUMN tco.tpu.labels IS 'the TPU''s most recent labels';
COMMENT ON COLUMN tco.tpu.kind IS 'node for a whole slice of the TPU API; gke or gce for one host in GKE or Compute Engine';
COMMENT ON COLUMN tco.tpu.machine IS 'Google''s slice name or machine type';
COMMENT ON COLUMN tco.tpu.hosts IS 'the number of hosts, all of which must report before the TPU can count as idle';
COMMENT ON COLUMN tco.tpu.running_since IS 'since when the TPU has been billed without a break';
COMMENT ON COLUMN tco.tpu.last_seen_at IS 'the time of the last sync that listed the TPU';


-- Closed months, and the showback that keeps them as they were.

CREATE TABLE tco_internal.closed_month (
	month date PRIMARY KEY,
	closed_at timestamptz NOT NULL,
	closed_by text NOT NULL,
	idle text NOT NULL,
	shared text NOT NULL,
	catalog tco.price_catalog NOT NULL,
	clusters jsonb NOT NULL,
	commitments jsonb NOT NULL,
	team_rules jsonb NOT NULL,
	cloud_clusters jsonb,
	reporting_currency text
);
COMMENT ON TABLE tco_internal.closed_month IS 'each closed month, with what its showback was computed from';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.closed_month', '');

CREATE TABLE tco_internal.closed_entry (
	month date NOT NULL,
	for_month date NOT NULL,
	team text NOT NULL,
	direct_cost numeric,
	idle_cost numeric,
	shared_cost numeric,
	cost numeric,
	currency text,
	unpriced_chip_hours numeric NOT NULL,
	unsized_hours numeric NOT NULL,
	policy text NOT NULL,
	reporting_cost numeric,
	reporting_currency text,
	unconverted_cost numeric,
	is_reallocation boolean NOT NULL DEFAULT false
);
COMMENT ON TABLE tco_internal.closed_entry IS 'the frozen showback of closed months, with the adjustments booked in them';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.closed_entry', '');
ALTER TABLE tco_internal.closed_entry REPLICA IDENTITY FULL;

CREATE VIEW tco.closed_month AS
SELECT month, closed_at, closed_by, catalog, clusters, commitments, team_rules, cloud_clusters FROM tco_internal.closed_month;
COMMENT ON VIEW tco.closed_month IS 'each closed month, with what its showback was computed from';
COMMENT ON COLUMN tco.closed_month.month IS 'its first day';
COMMENT ON COLUMN tco.closed_month.closed_at IS 'when it was closed';
COMMENT ON COLUMN tco.closed_month.closed_by IS 'the role that closed it';
COMMENT ON COLUMN tco.closed_month.catalog IS
	'tco.catalog() at that time; with over 100,000 offers, the part that the ledger uses';
COMMENT ON COLUMN tco.closed_month.clusters IS 'the rows of tco.named_cluster, each with its earlier definitions';
COMMENT ON COLUMN tco.closed_month.commitments IS 'the rows of tco.commitment';
COMMENT ON COLUMN tco.closed_month.team_rules IS 'the rows of tco.team_rule';
COMMENT ON COLUMN tco.closed_month.cloud_clusters IS 'the rows of tco.cloud_cluster';

CREATE FUNCTION tco_internal.policy_of(month date) RETURNS TABLE (idle text, shared text)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1
BEGIN ATOMIC
	SELECT coalesce(c.idle, p.idle), coalesce(c.shared, p.shared)
	FROM tco_internal.current_policy p LEFT JOIN tco_internal.closed_month c ON c.month = policy_of.month;
END;
COMMENT ON FUNCTION tco_internal.policy_of(date) IS 'the showback policy that a month was closed with, or else the current one';

CREATE VIEW tco_internal.team_part AS
SELECT month, currency, team, sum(cost) AS cost, sum(idle_cost) AS idle_cost, sum(unpriced_chip_hours) AS unpriced_chip_hours,
	sum(unsized_hours) AS unsized_hours, NULL::text AS pool_key, 0::numeric AS unheld_cost, 0::numeric AS held_chip_hours
FROM tco_internal.daily_cost
GROUP BY month, currency, team;
COMMENT ON VIEW tco_internal.team_part IS 'the rows of tco.showback_part that have a team''s spend';

CREATE VIEW tco_internal.pool_part AS
SELECT tco_internal.month_of(day) AS month, currency, team, 0::numeric AS cost, 0::numeric AS idle_cost,
	0::numeric AS unpriced_chip_hours, 0::numeric AS unsized_hours, idle_pool AS pool_key,
	sum(unallocated_cost + down_cost) AS unheld_cost, sum(held_chip_hours) AS held_chip_hours
FROM tco_internal.daily_use
WHERE idle_pool IS NOT NULL AND currency IS NOT NULL
GROUP BY 1, currency, team, idle_pool;
COMMENT ON VIEW tco_internal.pool_part IS 'the rows of tco.showback_part that only policy pool needs';

-- A closed month keeps its policy: choosing another one later is no correction.
CREATE VIEW tco_internal.live_showback AS
SELECT c.*
FROM (
	SELECT month, currency, array_agg(
		(team, cost, idle_cost, unpriced_chip_hours, unsized_hours, pool_key, unheld_cost, held_chip_hours)::tco_internal.team_total) AS totals
	FROM (
		TABLE tco_internal.team_part
		UNION ALL
		SELECT * FROM tco_internal.pool_part
		WHERE EXISTS (SELECT FROM tco_internal.current_policy WHERE idle = 'pool' UNION ALL SELECT FROM tco_internal.closed_month WHERE idle = 'pool')) p
	GROUP BY month, currency
) m
LEFT JOIN tco_internal.closed_month closed USING (month)
CROSS JOIN tco_internal.current_policy p
CROSS JOIN tco_internal.apply_policy(
	month, m.currency, m.totals, coalesce(closed.idle, p.idle), coalesce(closed.shared, p.shared)) c;
COMMENT ON VIEW tco_internal.live_showback IS 'every month''s showback as it would be computed now';

-- Showback over several servers. Their own showbacks cannot be added up, since each is rounded and spread over its own teams.

CREATE VIEW tco.showback_part AS
TABLE tco_internal.team_part UNION ALL TABLE tco_internal.pool_part;
COMMENT ON VIEW tco.showback_part IS 'the exact monthly sums that showback is computed from, for combine_showback()';
COMMENT ON COLUMN tco.showback_part.month IS 'the first day of the month of use';
COMMENT ON COLUMN tco.showback_part.currency IS 'of the costs';
COMMENT ON COLUMN tco.showback_part.team IS 'a team, (unowned), (idle) or (shared)';
COMMENT ON COLUMN tco.showback_part.cost IS 'its spend before any policy, not rounded to cents; 0 in a row of a pool';
COMMENT ON COLUMN tco.showback_part.idle_cost IS 'the part of cost that was idle, unallocated or down';
COMMENT ON COLUMN tco.showback_part.unpriced_chip_hours IS 'use that cost leaves out';
COMMENT ON COLUMN tco.showback_part.unsized_hours IS 'hours in which a TPU of unknown size ran; they are in no cost';
COMMENT ON COLUMN tco.showback_part.pool_key IS 'in a row of a pool, a text that identifies the pool; else NULL';
COMMENT ON COLUMN tco.showback_part.unheld_cost IS 'the pool''s unallocated and down cost that is in this team''s spend';
COMMENT ON COLUMN tco.showback_part.held_chip_hours IS 'how much of the pool the team held';

CREATE FUNCTION tco.combine_showback(parts regclass, options jsonb = '{}') RETURNS SETOF tco.showback_result
LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
	RETURN QUERY EXECUTE format($q$
		SELECT c.*
		FROM (
			SELECT month, currency, array_agg(
				(team, cost, idle_cost, unpriced_chip_hours, unsized_hours, pool_key, unheld_cost, held_chip_hours)::tco_internal.team_total)
			FROM %s GROUP BY month, currency
		) m (month, currency, totals), tco_internal.apply_policy(m.month, m.currency, m.totals, $1, $2) c
		ORDER BY c.month, c.currency, c.team COLLATE "C"$q$, parts)
	USING
		tco_internal.idle_policy(coalesce(tco_internal.option_text(options, '{idle, shared}', 'idle'),
			(SELECT idle FROM tco_internal.current_policy))),
		tco_internal.shared_policy(coalesce(tco_internal.option_text(options, '{idle, shared}', 'shared'),
			(SELECT shared FROM tco_internal.current_policy)));
END
$$;
COMMENT ON FUNCTION tco.combine_showback(regclass, jsonb) IS
	'one showback from a table or view that has the rows of tco.showback_part of several servers';

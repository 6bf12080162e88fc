
-- The measured cost of a million tokens.

-- Two servers may scrape the same pods, so their counts are never added. Only such clusters' rows need sorting.
CREATE VIEW tco_internal.team_token AS
WITH twice (cluster) AS (
	SELECT coalesce(cluster, '') FROM (SELECT DISTINCT cluster, source FROM tco.token_use) s GROUP BY cluster HAVING count(*) > 1
)
SELECT u.day, coalesce(n.team, u.team) AS team, model, coalesce(tokens * share, tokens) AS tokens,
	coalesce(output_tokens * share, output_tokens) AS output_tokens
FROM (
	SELECT * FROM tco.token_use WHERE NOT EXISTS (TABLE twice) OR coalesce(cluster, '') NOT IN (TABLE twice)
	UNION ALL (
		SELECT DISTINCT ON (day, team, model, cluster) * FROM tco.token_use WHERE EXISTS (TABLE twice) AND coalesce(cluster, '') IN (TABLE twice)
		ORDER BY day, team, model, cluster, tokens DESC, source)) u
LEFT JOIN tco_internal.daily_namespace n ON (n.day, n.cluster, n.namespace) = (u.day, u.cluster, u.team);
COMMENT ON VIEW tco_internal.team_token IS 'tco.token_use, under the teams that pay for the chips';

CREATE FUNCTION tco_internal.day_bit(day date) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 1 << (day - date '2000-01-01' & 31);
COMMENT ON FUNCTION tco_internal.day_bit(date) IS 'a bit that no other day of the month has, so that bit_or() gives a set of days without sorting';

CREATE FUNCTION tco_internal.model_key(model text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN regexp_replace(lower(model COLLATE "C"), '^.*/|[-_. ]', '', 'g');
COMMENT ON FUNCTION tco_internal.model_key(text) IS 'a model''s name without its publisher, case and separators, which a label cannot always hold';

/*
 * A model with labelled cost weighs as much as that cost. The other models share the rest by their tokens. Both
 * weights are multiplied by those models' tokens, which spares a division. A label that is missing on some of a
 * model's days would make it look cheap, and is ignored.
 */
CREATE VIEW tco_internal.model_weight AS
WITH served AS MATERIALIZED (
	SELECT tco_internal.month_of(day) AS month, team, model, sum(tokens) AS tokens, max(day) AS last_day,
		bit_or(tco_internal.day_bit(day)) AS told_on, coalesce(bit_or(tco_internal.day_bit(day)) FILTER (WHERE tokens > 0), 0) AS served_on,
		CASE WHEN count(output_tokens) = count(*) THEN sum(output_tokens) END AS output_tokens
	FROM tco_internal.team_token WHERE tco_internal.sees_team(team) GROUP BY 1, team, model
), told AS NOT MATERIALIZED (
	SELECT month, team, max(last_day) AS last_day, bit_or(told_on) AS told_on, bit_or(served_on) AS served_on FROM served GROUP BY month, team
), spent AS MATERIALIZED (
	-- Sources read whole days, so today's cost counts only once today has tokens.
	SELECT month, team, currency, is_covered, max(day) AS last_day, bit_or(tco_internal.day_bit(day)) AS spent_on, sum(cost) AS cost,
		tco_private.convert(sum(cost), currency, tco_private.reporting_currency(), max(day)) AS converted,
		bool_or(unpriced_chip_hours > 0 OR unsized_hours > 0) AS is_unpriced
	FROM tco_internal.daily_cost JOIN told USING (month, team), LATERAL (SELECT told_on & tco_internal.day_bit(day) <> 0) c (is_covered)
	WHERE (accelerator IS NOT NULL OR unsized_hours > 0) AND (is_covered OR day < tco_internal.utc_day(now()))
	GROUP BY month, team, currency, is_covered, CASE WHEN currency <> (SELECT tco_private.reporting_currency()) THEN day END
), serving AS MATERIALIZED (
	SELECT month, team, greatest(t.last_day, max(s.last_day)) AS last_day, min(currency) <> max(currency) AS is_mixed, min(currency) AS currency,
		bit_count(coalesce(bit_or(spent_on) FILTER (WHERE cost IS NOT NULL), 0)::bit(32)) AS costed_days,
		sum(cost) AS cost, coalesce(sum(cost) FILTER (WHERE NOT is_covered), 0) AS uncovered_cost,
		CASE WHEN count(converted) = count(cost) THEN sum(converted) END AS converted,
		coalesce(sum(converted) FILTER (WHERE NOT is_covered), 0) AS uncovered_converted,
		bool_or(is_unpriced OR cost IS NULL AND served_on & spent_on <> 0) OR served_on & ~coalesce(bit_or(spent_on), 0) <> 0 AS lacks_cost
	FROM told t LEFT JOIN spent s USING (month, team)
	GROUP BY month, team, t.last_day, served_on
), labelled AS (
	SELECT month, m.team, tco_internal.model_key(model) AS key, costed_days, count(DISTINCT day) AS days, sum(CASE WHEN is_mixed
		THEN tco_private.convert(m.cost, m.currency, tco_private.reporting_currency(), day) ELSE m.cost END) AS cost
	FROM tco_internal.daily_model m JOIN serving s ON (s.month, s.team) = (tco_internal.month_of(day), m.team) AND day <= last_day
	GROUP BY 1, 2, 3, 4
), model AS (
	SELECT s.*, CASE WHEN l.cost > 0 THEN tco_internal.part_of(l.cost, tokens + 1, sum(tokens + 1) OVER (PARTITION BY l.month, l.team, key)) END AS labelled_cost
	FROM served s LEFT JOIN labelled l ON (l.month, l.team, key) = (s.month, s.team, tco_internal.model_key(model))
		AND l.days >= least(bit_count(served_on::bit(32)), costed_days)
)
SELECT month, team, model, tokens, output_tokens, labelled_cost IS NOT NULL AS is_labelled, lacks_cost, converted, m.*,
	CASE WHEN count(labelled_cost) OVER team = 0 THEN CASE WHEN sum(tokens) OVER team = 0 THEN 1 ELSE tokens END
		WHEN labelled_cost IS NULL THEN greatest(m.team_cost - sum(labelled_cost) OVER team, 0) * tokens
		ELSE labelled_cost * coalesce(nullif(sum(tokens) FILTER (WHERE labelled_cost IS NULL) OVER team, 0), 1) END AS weight
FROM model JOIN serving s USING (month, team), LATERAL (
	SELECT CASE WHEN is_mixed THEN converted ELSE cost END, CASE WHEN is_mixed THEN uncovered_converted ELSE uncovered_cost END,
		CASE WHEN is_mixed THEN tco_private.reporting_currency() ELSE currency END, is_mixed AND converted IS NULL
) m (team_cost, uncovered_cost, currency, lacks_rate)
WINDOW team AS (PARTITION BY month, team);
COMMENT ON VIEW tco_internal.model_weight IS 'the weights by which the models of a team share its cost of a month';

-- These settings have a year's rows hashed in memory, where they would be sorted on disk.
CREATE FUNCTION tco_private.model_weights() RETURNS SETOF tco_internal.model_weight
LANGUAGE sql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off SET work_mem = '64MB'
SET enable_nestloop = off SET enable_mergejoin = off
BEGIN ATOMIC
	TABLE tco_internal.model_weight;
END;
COMMENT ON FUNCTION tco_private.model_weights() IS 'those weights, for a view';

CREATE VIEW tco.report_token_cost WITH (security_barrier) AS
SELECT month, team, model, trim_scale(tokens) AS tokens,
	trim_scale(tco_internal.part_of(team_cost, so_far, total) - tco_internal.part_of(team_cost, so_far - part, total)) AS cost,
	tco_internal.ratio(team_cost * part * 1000000, total * tokens) AS per_million_tokens, currency,
	CASE WHEN lacks_rate THEN 'no exchange rate' WHEN team_cost IS NULL OR part IS NULL THEN 'no cost' WHEN tokens = 0 THEN 'no tokens'
		WHEN uncovered_cost <> 0 AND lacks_cost THEN 'partial tokens and cost' WHEN uncovered_cost <> 0 THEN 'partial tokens'
		WHEN lacks_cost THEN 'partial cost' ELSE 'ok' END AS status,
	CASE WHEN is_labelled THEN 'label' ELSE 'tokens' END AS basis, trim_scale(output_tokens) AS output_tokens,
	CASE WHEN team_cost IS NOT NULL THEN tco_internal.ratio(uncovered_cost * part, total) END AS uncovered_cost,
	trim_scale(tco_internal.part_of(converted, so_far, total) - tco_internal.part_of(converted, so_far - part, total)) AS reporting_cost,
	tco_private.reporting_currency() AS reporting_currency
FROM (
	-- Tokens that nothing is left to pay for were not free.
	SELECT *, CASE WHEN weight > 0 OR tokens = 0 THEN weight END AS part, sum(weight) OVER team AS total,
		sum(weight) OVER (team ORDER BY model COLLATE "C") AS so_far
	FROM tco_private.model_weights()
	WHERE tco_internal.sees_team(team)
	WINDOW team AS (PARTITION BY month, team)) w;
COMMENT ON VIEW tco.report_token_cost IS 'each team''s accelerator cost for a million tokens of tco.token_use, by month and model';
COMMENT ON COLUMN tco.report_token_cost.month IS 'the first day of the month';
COMMENT ON COLUMN tco.report_token_cost.team IS 'who served the tokens';
COMMENT ON COLUMN tco.report_token_cost.model IS 'as in tco.token_use';
COMMENT ON COLUMN tco.report_token_cost.tokens IS 'input and output together';
COMMENT ON COLUMN tco.report_token_cost.cost IS
	'the model''s part of all that the team''s accelerators cost, busy or idle; NULL if that is not known';
COMMENT ON COLUMN tco.report_token_cost.per_million_tokens IS 'cost for a million tokens';
COMMENT ON COLUMN tco.report_token_cost.currency IS 'of the costs; the reporting currency if the team paid in several';
COMMENT ON COLUMN tco.report_token_cost.status IS
	'ok; partial tokens, partial cost, or partial tokens and cost, if some days lack them; no tokens, no cost, or no exchange rate';
COMMENT ON COLUMN tco.report_token_cost.basis IS
	'label if a label or its pods tie cost to the model; tokens if it shares the team''s other cost by tokens';
COMMENT ON COLUMN tco.report_token_cost.output_tokens IS 'the tokens that were generated; NULL unless every day gives them';
COMMENT ON COLUMN tco.report_token_cost.uncovered_cost IS 'the part of cost that is for days on which the team has no row in tco.token_use';
COMMENT ON COLUMN tco.report_token_cost.reporting_cost IS 'cost in the reporting currency, each day at its rate; NULL if a rate is missing';
COMMENT ON COLUMN tco.report_token_cost.reporting_currency IS 'of reporting_cost';


-- The measured cost of a million tokens.

-- Two servers may scrape the same pods, so their counts are never added.
CREATE VIEW tco_internal.team_token AS
SELECT u.day, coalesce(n.team, u.team) AS team, model, tokens * coalesce(share, 1) AS tokens, output_tokens * coalesce(share, 1) AS output_tokens
FROM (SELECT DISTINCT ON (day, team, model, cluster) * FROM tco.token_use ORDER BY day, team, model, cluster, tokens DESC, source) u
LEFT JOIN tco_internal.daily_namespace n ON (n.day, n.cluster, n.namespace) = (u.day, u.cluster, u.team);
COMMENT ON VIEW tco_internal.team_token IS 'tco.token_use, under the teams that pay for the chips';

-- Sources read whole days, so today's cost counts only once today has tokens.
CREATE VIEW tco_internal.serving_month AS
WITH served AS (
	SELECT day, team, sum(tokens) AS tokens FROM tco_internal.team_token GROUP BY day, team
), spent AS (
	SELECT day, team, currency, sum(cost) AS cost, tco_private.convert(sum(cost), currency, tco_private.reporting_currency(), day) AS converted,
		bool_or(unpriced_chip_hours > 0 OR unsized_hours > 0) AS is_unpriced
	FROM tco_internal.daily_cost
	WHERE (accelerator IS NOT NULL OR unsized_hours > 0) AND team IN (SELECT team FROM served)
	GROUP BY day, team, currency
)
SELECT tco_internal.month_of(day) AS month, team, max(day) AS last_day, min(currency) <> max(currency) AS is_mixed, min(currency) AS currency,
	count(DISTINCT day) FILTER (WHERE cost IS NOT NULL) AS costed_days,
	sum(cost) AS cost, coalesce(sum(cost) FILTER (WHERE tokens IS NULL), 0) AS uncovered_cost,
	CASE WHEN count(converted) = count(cost) THEN sum(converted) END AS converted,
	coalesce(sum(converted) FILTER (WHERE tokens IS NULL), 0) AS uncovered_converted,
	bool_or(coalesce(is_unpriced, false) OR tokens > 0 AND cost IS NULL) AS lacks_cost
FROM served FULL JOIN spent USING (day, team)
WHERE tokens IS NOT NULL OR day < tco_internal.utc_day(now())
GROUP BY 1, team;
COMMENT ON VIEW tco_internal.serving_month IS 'the accelerator cost of each team that serves tokens, and its part on days without any';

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
WITH served AS (
	SELECT tco_internal.month_of(day) AS month, team, model, sum(tokens) AS tokens, count(DISTINCT day) FILTER (WHERE tokens > 0) AS days,
		CASE WHEN count(output_tokens) = count(*) THEN sum(output_tokens) END AS output_tokens
	FROM tco_internal.team_token GROUP BY 1, team, model
), serving AS (
	TABLE tco_internal.serving_month
), labelled AS (
	SELECT month, m.team, tco_internal.model_key(model) AS key, costed_days, count(DISTINCT day) AS days, sum(CASE WHEN is_mixed
		THEN tco_private.convert(m.cost, m.currency, tco_private.reporting_currency(), day) ELSE m.cost END) AS cost
	FROM tco_internal.daily_model m JOIN serving s ON (s.month, s.team) = (tco_internal.month_of(day), m.team) AND day <= last_day
	GROUP BY 1, 2, 3, 4
), model AS (
	SELECT s.*, CASE WHEN l.cost > 0 THEN tco_internal.part_of(l.cost, tokens + 1, sum(tokens + 1) OVER (PARTITION BY l.month, l.team, key)) END AS labelled_cost
	FROM served s LEFT JOIN labelled l ON (l.month, l.team, key) = (s.month, s.team, tco_internal.model_key(model))
		AND l.days >= least(s.days, costed_days)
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
	FROM tco_internal.model_weight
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


-- Budgets, and how each stands against showback and the forecast.

CREATE FUNCTION tco_internal.check_budget(team text, month date, amount numeric, currency text) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT count(tco_internal.refuse(name, requirement, value, hint)) = 0
	FROM (VALUES
		(octet_length(team) BETWEEN 1 AND 256, 'team', 'a name of 1 to 256 bytes', team,
			'Write it as showback does, or (all) for the whole company.'),
		(month BETWEEN '1990-01-01' AND '2199-12-01' AND extract(day FROM month) = 1, 'month',
			'the first day of a month in the years 1990 to 2199', month::text, 'Write it as in 2026-01-01.'),
		(amount >= 0 AND amount < 1e15, 'amount', 'at least 0 and below 1e15', amount::text, 'It is the most that the month may cost.'),
		(currency COLLATE "C" ~ '^[A-Za-z]{3}$', 'currency', 'a code of three letters', currency, 'Write it as in USD.')
	) AS c (valid, name, requirement, value, hint)
	WHERE NOT valid;
END;
COMMENT ON FUNCTION tco_internal.check_budget(text, date, numeric, text) IS 'true, or an error for a row of tco.budget that makes no sense';

CREATE TABLE tco.budget (
	team text NOT NULL,
	month date NOT NULL,
	amount numeric NOT NULL,
	currency text NOT NULL,
	PRIMARY KEY (team, month),
	CONSTRAINT budget_is_valid CHECK (tco_internal.check_budget(team, month, amount, currency))
);
COMMENT ON TABLE tco.budget IS 'What each team may spend in a month.';
COMMENT ON COLUMN tco.budget.team IS 'A team as showback names it, or (all) for the whole company.';
COMMENT ON COLUMN tco.budget.month IS 'The first day of the month.';
COMMENT ON COLUMN tco.budget.amount IS 'The most that the month may cost.';
COMMENT ON COLUMN tco.budget.currency IS 'The currency of the amount. Cost in other currencies is converted to it.';
SELECT pg_catalog.pg_extension_config_dump('tco.budget', '');

CREATE VIEW tco_internal.budgeted_month AS
SELECT DISTINCT month, upper(currency COLLATE "C") COLLATE "default" AS currency FROM tco.budget;
COMMENT ON VIEW tco_internal.budgeted_month IS 'each month and currency that has a budget';

CREATE FUNCTION tco_internal.budget_costs(month date, target text)
RETURNS SETOF tco_internal.team_cost
LANGUAGE sql STABLE PARALLEL SAFE ROWS 20 SET jit = off
BEGIN ATOMIC
	SELECT coalesce(team, '(all)'), sum(actual_cost) FILTER (WHERE currency = target), sum(cost) FILTER (WHERE currency = target),
		string_agg(amount, ', ') FILTER (WHERE currency <> target),
		coalesce(min(status) FILTER (WHERE status = 'no price'), min(status)), sum(possible_cost) FILTER (WHERE currency = target)
	FROM (
		SELECT team, currency, sum(actual_cost) AS actual_cost, sum(cost) AS cost, sum(cost) || ' ' || currency AS amount,
			coalesce(min(status) FILTER (WHERE status = 'no price'), min(status) FILTER (WHERE status NOT IN ('actual', 'forecast'))) AS status,
			sum(high - cost) FILTER (WHERE status NOT IN ('actual', 'forecast', 'awaiting invoice')) AS possible_cost
		FROM tco_internal.stored_forecast(month, target)
		GROUP BY currency, ROLLUP (team) ORDER BY currency) t
	GROUP BY team;
END;
COMMENT ON FUNCTION tco_internal.budget_costs(date, text) IS
	'a month''s cost in one currency for each team and for all, with the amounts that have no rate';

CREATE FUNCTION tco_internal.budget_inputs(month date, target text) RETURNS bigint
LANGUAGE sql STABLE PARALLEL SAFE
RETURN hashtextextended(concat(
	(SELECT p FROM tco_internal.current_policy p),
	(SELECT (idle, shared) FROM tco_internal.closed_month c WHERE c.month = budget_inputs.month),
	ARRAY(
		SELECT tco_private.convert(1e12, currency, target, day)
		FROM (
			SELECT day, currency FROM tco_internal.daily_rate r
			WHERE day >= budget_inputs.month AND day < (budget_inputs.month + interval '1 month')::date
			GROUP BY day, currency) d
		WHERE currency <> target ORDER BY day, currency),
	ARRAY(
		SELECT tco_private.mean_rate(currency, target, tco_internal.days_to_come(budget_inputs.month, (budget_inputs.month + interval '1 month')::date))
		FROM tco_internal.expected_cost e WHERE e.month = budget_inputs.month AND currency <> target GROUP BY currency ORDER BY currency)), 0);
COMMENT ON FUNCTION tco_internal.budget_inputs(date, text) IS 'a hash of the policy and the rates that budget_costs() uses, which change without a refresh';

CREATE FUNCTION tco_internal.keep_budget_costs() RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE SET jit = off
BEGIN ATOMIC
	DELETE FROM tco_internal.budget_cost k
	WHERE (month, currency) NOT IN (TABLE tco_internal.budgeted_month) OR inputs <> tco_internal.budget_inputs(month, currency);
	INSERT INTO tco_internal.budget_cost
	SELECT month, currency, tco_internal.budget_inputs(month, currency), tco_internal.forecast_hash(month),
		ARRAY(SELECT c FROM tco_internal.budget_costs(month, currency) c)
	FROM (TABLE tco_internal.budgeted_month EXCEPT SELECT month, currency FROM tco_internal.budget_cost) m;
END;
COMMENT ON FUNCTION tco_internal.keep_budget_costs() IS 'bring budget_cost up to date';

CREATE FUNCTION tco_private.budget_costs(month date, target text) RETURNS tco_internal.team_cost[]
LANGUAGE sql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
RETURN coalesce(
	(SELECT costs FROM tco_internal.budget_cost k
		WHERE (k.month, k.currency) = (budget_costs.month, target) AND inputs = tco_internal.budget_inputs(k.month, target)),
	ARRAY(SELECT c FROM tco_internal.budget_costs(month, target) c));
COMMENT ON FUNCTION tco_private.budget_costs(date, text) IS 'those costs as the last refresh kept them, or afresh if they no longer hold';

/*
 * A figure that is left out can only make a budget look better. So what is known may show that a budget is over or at
 * risk, but never that it is ok. A team without any cost may be misspelled, or its bills may have stopped coming.
 */
CREATE VIEW tco.report_budget WITH (security_barrier) AS
SELECT b.month, b.team, b.amount AS budget, f.cost, f.projected_cost, b.currency,
	CASE WHEN f.cost > b.amount THEN 'over' WHEN f.projected_cost > b.amount THEN 'at_risk'
		WHEN f.projected_cost IS NULL OR c.team IS NULL OR c.unconverted IS NOT NULL OR c.caveat = 'no price'
			OR f.projected_cost + c.possible_cost > b.amount THEN 'unknown' ELSE 'ok' END AS status,
	b.amount - f.cost AS remaining,
	CASE WHEN c.unconverted IS NOT NULL THEN format('no exchange rate for %s', c.unconverted)
		WHEN NOT is_current THEN 'not refreshed' WHEN f.projected_cost IS NULL THEN 'over a year ahead'
		WHEN c.team IS NULL THEN 'no cost' ELSE c.caveat END AS note
FROM (SELECT team, month, amount, upper(currency COLLATE "C") COLLATE "default" AS currency FROM tco.budget) b
LEFT JOIN (
	SELECT * FROM tco_internal.budgeted_month, unnest(tco_private.budget_costs(month, currency))) c USING (month, team, currency),
	(SELECT max(as_of) AS as_of, max(month) AS last_month, (SELECT tco_internal.utc_day(max(finished_at)) FROM tco_internal.last_refresh) AS rolled_on
		FROM tco_internal.expected_cost WHERE as_of IS NOT NULL) r,
	LATERAL (SELECT (b.month < tco_internal.month_of(rolled_on) OR as_of >= tco_internal.utc_day(now()) - 7) IS TRUE) s (is_current),
	LATERAL (SELECT CASE WHEN rolled_on IS NOT NULL THEN coalesce(c.cost, 0.00) END,
		CASE WHEN is_current AND (b.month > last_month) IS NOT TRUE THEN coalesce(c.projected_cost, 0.00) END) f (cost, projected_cost)
WHERE tco_internal.sees_team(nullif(b.team, '(all)'));
COMMENT ON VIEW tco.report_budget IS 'Each budget, with the cost so far and the forecast for its month, as of the last refresh.';
COMMENT ON COLUMN tco.report_budget.month IS 'The first day of the month.';
COMMENT ON COLUMN tco.report_budget.team IS 'The team, or (all) for the whole company.';
COMMENT ON COLUMN tco.report_budget.budget IS 'The amount in tco.budget.';
COMMENT ON COLUMN tco.report_budget.cost IS
	'The cost so far, as showback() gives it in this currency. It is NULL before the first refresh.';
COMMENT ON COLUMN tco.report_budget.projected_cost IS
	'The forecast for the whole month. It is NULL if there is none, and note says why.';
COMMENT ON COLUMN tco.report_budget.currency IS 'The budget''s currency.';
COMMENT ON COLUMN tco.report_budget.status IS
	'It is over if cost exceeds the budget, at_risk if projected_cost does, unknown if a figure is missing, missing cost could exceed it or the team has no cost at all, and otherwise ok.';
COMMENT ON COLUMN tco.report_budget.remaining IS 'The budget less the cost so far.';
COMMENT ON COLUMN tco.report_budget.note IS
	'What is missing, such as an exchange rate, or the status of a forecast that needs care. It is usually NULL.';


-- Showback: cost by team and month, to the cent.

CREATE FUNCTION tco_internal.idle_policy(value text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN tco_internal.choice(value, 'idle', '{holder, apart, proportional, even, pool}');
COMMENT ON FUNCTION tco_internal.idle_policy(text) IS 'a checked policy for idle cost';

CREATE FUNCTION tco_internal.shared_policy(value text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN tco_internal.choice(value, 'shared', '{apart, proportional, even}');
COMMENT ON FUNCTION tco_internal.shared_policy(text) IS 'a checked policy for shared cost';

CREATE TABLE tco.showback_policy (
	idle text NOT NULL DEFAULT 'holder' CHECK (tco_internal.idle_policy(idle) = idle),
	shared text NOT NULL DEFAULT 'apart' CHECK (tco_internal.shared_policy(shared) = shared),
	currency text CHECK (tco_internal.check_currency(currency, 'currency'))
);
CREATE UNIQUE INDEX showback_policy_has_one_row ON tco.showback_policy ((true));
COMMENT ON INDEX tco.showback_policy_has_one_row IS 'refuses a second row';
ALTER TABLE tco.showback_policy REPLICA IDENTITY FULL;
COMMENT ON TABLE tco.showback_policy IS
	'who pays for idle and shared cost, and the reporting currency. You may insert one row; without it, the defaults apply';
COMMENT ON COLUMN tco.showback_policy.idle IS
	'who pays for idle cost: holder for the team that held the chips; pool to also share a pool''s unallocated and down time '
	'among the teams that used it; apart to show it all as (idle); or proportional or even to spread it over the teams';
COMMENT ON COLUMN tco.showback_policy.shared IS
	'who pays for shared cost: apart to show it as (shared), or proportional or even to spread it over the teams';
COMMENT ON COLUMN tco.showback_policy.currency IS
	'The reporting currency, which the report views convert to. If it is NULL and all cost is in one currency, they use that one.';
SELECT pg_catalog.pg_extension_config_dump('tco.showback_policy', '');

CREATE VIEW tco_internal.current_policy AS
SELECT coalesce(min(idle), 'holder') AS idle, coalesce(min(shared), 'apart') AS shared FROM tco.showback_policy;
COMMENT ON VIEW tco_internal.current_policy IS 'the one row of tco.showback_policy, or the defaults';

CREATE TYPE tco.showback_result AS (
	month date,
	team text,
	direct_cost numeric,
	idle_cost numeric,
	shared_cost numeric,
	cost numeric,
	currency text,
	unpriced_chip_hours numeric,
	unsized_hours numeric,
	policy text
);
COMMENT ON TYPE tco.showback_result IS 'a row of showback() or combine_showback(): one team''s cost in one month and currency';
COMMENT ON COLUMN tco.showback_result.month IS 'the first day of the month';
COMMENT ON COLUMN tco.showback_result.team IS
	'the team; or (unowned) for cost that no rule assigns, (idle) for idle cost that no team pays for, or (shared)';
COMMENT ON COLUMN tco.showback_result.direct_cost IS 'the cost of the team''s own use';
COMMENT ON COLUMN tco.showback_result.idle_cost IS
	'the cost of idle, unallocated and down time that the team pays for under the policy';
COMMENT ON COLUMN tco.showback_result.shared_cost IS 'the shared cost that the team pays for under the policy';
COMMENT ON COLUMN tco.showback_result.cost IS
	'the sum of direct_cost, idle_cost and shared_cost; NULL in a row for use that has no price';
COMMENT ON COLUMN tco.showback_result.currency IS 'the currency of the costs';
COMMENT ON COLUMN tco.showback_result.unpriced_chip_hours IS 'the chip-hours that have no price, and so are not in cost';
COMMENT ON COLUMN tco.showback_result.unsized_hours IS 'the hours in which a TPU of unknown size ran; no cost includes them';
COMMENT ON COLUMN tco.showback_result.policy IS 'the policy for idle and shared cost that was applied';

CREATE TYPE tco_internal.team_total AS (
	team text, cost numeric, idle_cost numeric, unpriced_chip_hours numeric, unsized_hours numeric,
	idle_pool text, unheld_cost numeric, held_chip_hours numeric
);
COMMENT ON TYPE tco_internal.team_total IS 'part of a team''s exact spend in one month and currency';

-- Under policy pool, a pool's unallocated and down cost moves to the teams that held its chips, if any did.
CREATE FUNCTION tco_internal.team_totals(parts tco_internal.team_total[], idle text) RETURNS SETOF tco_internal.team_total
LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 20
BEGIN ATOMIC
	SELECT team, sum(cost + moved), sum(idle_cost + moved), sum(unpriced), sum(unsized), NULL, NULL::numeric, NULL::numeric
	FROM (
		SELECT *, CASE WHEN idle = 'pool' AND sum(held) OVER pool > 0 THEN
			tco_internal.part_of(sum(unheld) OVER pool, sum(held) OVER so_far, sum(held) OVER pool)
				- tco_internal.part_of(sum(unheld) OVER pool, sum(held) OVER so_far - held, sum(held) OVER pool) - unheld
			ELSE 0 END AS moved
		FROM (
			SELECT team, idle_pool, sum(cost) AS cost, sum(idle_cost) AS idle_cost, sum(unpriced_chip_hours) AS unpriced,
				sum(unsized_hours) AS unsized, sum(unheld_cost) AS unheld, sum(held_chip_hours) FILTER (WHERE idle_pool IS NOT NULL) AS held
			FROM unnest(parts) GROUP BY team, idle_pool) p
		WINDOW pool AS (PARTITION BY idle_pool), so_far AS (pool ORDER BY team COLLATE "C")) m
	GROUP BY team;
END;
COMMENT ON FUNCTION tco_internal.team_totals(tco_internal.team_total[], text) IS 'one total for each team';

/*
 * The exact parts are rounded to cents along a running total, so that they add up to the rounded
 * whole. The idle and shared pools are then spread with allocate(), if there is a team to bear them.
 */
CREATE FUNCTION tco_internal.apply_policy(
	month date, currency text, totals tco_internal.team_total[], idle text, shared text)
RETURNS SETOF tco.showback_result
LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 5 SET jit = off
BEGIN ATOMIC
	WITH team AS (
		SELECT * FROM tco_internal.team_totals(totals, idle)
	), exact AS (
		SELECT p.team, p.part, sum(p.amount) AS amount
		FROM team t, LATERAL (VALUES
			(t.team, CASE t.team WHEN '(idle)' THEN 'idle' WHEN '(shared)' THEN 'shared' ELSE 'direct' END, t.cost - t.idle_cost),
			(CASE WHEN idle IN ('holder', 'pool') THEN t.team ELSE '(idle)' END, 'idle', t.idle_cost)) p (team, part, amount)
		WHERE p.amount <> 0
		GROUP BY p.team, p.part
	), cents AS MATERIALIZED (
		SELECT team, part, round(sum(amount) OVER w, 2) - round(sum(amount) OVER w - amount, 2) AS amount
		FROM exact
		WINDOW w AS (ORDER BY team COLLATE "C", part COLLATE "C")
	), bearers AS MATERIALIZED (
		SELECT array_agg(team ORDER BY team COLLATE "C") AS teams,
			array_agg(greatest(coalesce(c.amount, 0), 0) ORDER BY team COLLATE "C") AS proportional, array_agg(1::numeric) AS even
		FROM team t
		LEFT JOIN (SELECT * FROM cents WHERE part = 'direct') c USING (team)
		WHERE team NOT IN ('(unowned)', '(idle)', '(shared)') AND t.cost <> 0
	), spread AS (
		SELECT s.team, c.part, s.amount
		FROM cents c, bearers b,
			LATERAL (SELECT CASE CASE c.team WHEN '(idle)' THEN idle WHEN '(shared)' THEN shared END
				WHEN 'proportional' THEN b.proportional WHEN 'even' THEN b.even END) w (weights),
			unnest(CASE WHEN weights IS NULL THEN ARRAY[c.team] ELSE b.teams END,
				coalesce(tco.allocate(c.amount, weights), ARRAY[c.amount])) s (team, amount)
		UNION ALL
		SELECT team, 'unpriced', unpriced_chip_hours FROM team WHERE unpriced_chip_hours > 0
		UNION ALL
		SELECT team, 'unsized', unsized_hours FROM team WHERE unsized_hours > 0
	)
	SELECT month, team,
		coalesce(sum(amount) FILTER (WHERE part = 'direct'), zero),
		coalesce(sum(amount) FILTER (WHERE part = 'idle'), zero),
		coalesce(sum(amount) FILTER (WHERE part = 'shared'), zero),
		coalesce(sum(amount) FILTER (WHERE part IN ('direct', 'idle', 'shared')), zero), currency,
		trim_scale(coalesce(sum(amount) FILTER (WHERE part = 'unpriced'), 0)),
		coalesce(sum(amount) FILTER (WHERE part = 'unsized'), 0),
		'idle: ' || idle || ', shared: ' || shared
	FROM spread, LATERAL (SELECT CASE WHEN currency IS NOT NULL THEN 0.00 END) z (zero)
	GROUP BY team, zero;
END;
COMMENT ON FUNCTION tco_internal.apply_policy(date, text, tco_internal.team_total[], text, text) IS
	'one month and currency of showback; use without any price has no currency, and NULL costs';

-- The last places are dropped, so that how the days were split up before converting cannot tip a cent.
CREATE FUNCTION tco_internal.converted_sum(converted numeric, original numeric, currency text, target text) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(CASE WHEN currency <> target THEN round(converted, 8) END, original);
COMMENT ON FUNCTION tco_internal.converted_sum(numeric, numeric, text, text) IS
	'a sum of converted amounts as showback takes it, or the original sum if they have no rate or need none';

-- A total has the day and the currency at its place in the other arrays. One without a rate stays in its own currency.
CREATE FUNCTION tco_internal.convert_totals(days date[], currencies text[], totals tco_internal.team_total[], target text)
RETURNS TABLE (original_currency text, currency text, total tco_internal.team_total)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 50 SET jit = off
BEGIN ATOMIC
	SELECT t.currency, CASE WHEN is_converted THEN target ELSE t.currency END, (team,
		tco_internal.converted_sum(sum(tco_private.convert(cost, t.currency, target, day)), sum(cost), t.currency, target),
		tco_internal.converted_sum(sum(tco_private.convert(idle_cost, t.currency, target, day)), sum(idle_cost), t.currency, target),
		sum(unpriced), sum(unsized), pool || coalesce(t.currency, ''),
		tco_internal.converted_sum(sum(tco_private.convert(unheld, t.currency, target, day)), sum(unheld), t.currency, target),
		sum(held))::tco_internal.team_total
	FROM unnest(days, currencies, totals) t (day, currency, team, cost, idle_cost, unpriced, unsized, pool, unheld, held),
		LATERAL (SELECT t.currency <> target AND tco_private.convert(0, t.currency, target, day) IS NOT NULL) c (is_converted)
	GROUP BY t.currency, is_converted, team, pool;
END;
COMMENT ON FUNCTION tco_internal.convert_totals(date[], text[], tco_internal.team_total[], text) IS
	'teams'' totals in a target currency, each day at its own rate; with no target, in their own';

CREATE FUNCTION tco_internal.team_totals_on(day date)
RETURNS TABLE (
	currency text, team text, cost numeric, idle_cost numeric, unpriced_chip_hours numeric, unsized_hours numeric,
	idle_pool text, unheld_cost numeric, held_chip_hours numeric)
	AS 'MODULE_PATHNAME', 'tco_team_totals_on' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SET jit = off ROWS 20;
COMMENT ON FUNCTION tco_internal.team_totals_on(date) IS 'a UTC day of all spend, by team and pool';

CREATE FUNCTION tco_internal.showback(from_date date, to_date date, options jsonb) RETURNS SETOF tco.showback_result
LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	policy record;
	known CONSTANT text[] := '{idle, shared, currency}';
	target text := tco_internal.currency_code(tco_internal.option_text(options, known, 'currency'), 'options.currency');
	line tco.showback_result;
	without_rate text[] := '{}';
BEGIN
	PERFORM tco_internal.check_period(tco_internal.midnight(from_date), tco_internal.midnight(to_date));
	IF to_date - from_date > 36600 THEN
		PERFORM tco_internal.refuse('to_date', 'within 100 years of from_date', to_date::text, 'Check its year.');
	END IF;
	SELECT tco_internal.idle_policy(tco_internal.option_text(options, known, 'idle')) AS idle,
		tco_internal.shared_policy(tco_internal.option_text(options, known, 'shared')) AS shared
	INTO policy;

	FOR line IN
		SELECT c.*
		FROM (
			SELECT month, array_agg(day) AS days, array_agg(currency) AS currencies,
				array_agg((team, cost, idle_cost, unpriced, unsized, idle_pool, unheld, held)::tco_internal.team_total) AS totals
			FROM (
				SELECT tco_internal.month_of(day) AS month, CASE WHEN currency <> target THEN day END AS day, currency, team, idle_pool,
					sum(cost) AS cost, sum(idle_cost) AS idle_cost, sum(unpriced_chip_hours) AS unpriced, sum(unsized_hours) AS unsized,
					sum(unheld_cost) AS unheld, sum(held_chip_hours) AS held
				FROM tco_internal.each_day(tco_internal.ledger_days(daterange(from_date, to_date))) day, tco_internal.team_totals_on(day)
				GROUP BY 1, 2, 3, 4, 5) t
			GROUP BY month) m,
		LATERAL (
			SELECT currency, array_agg(total) AS totals
			FROM tco_internal.convert_totals(m.days, m.currencies, m.totals, target) GROUP BY currency) x,
		tco_internal.policy_of(m.month) p,
		tco_internal.apply_policy(m.month, x.currency, x.totals, coalesce(policy.idle, p.idle), coalesce(policy.shared, p.shared)) c
		ORDER BY c.month, c.currency, c.team COLLATE "C"
	LOOP
		IF line.currency <> target AND line.currency <> ALL (without_rate) AND tco_internal.sees_team(line.team) THEN
			without_rate := without_rate || line.currency;
			RAISE WARNING USING MESSAGE = format('some cost in %s has no rate to %s, and is in rows of its own', line.currency, target),
				HINT = 'Add the rates to tco.exchange_rate. Until then, add up cost by currency.';
		END IF;
		RETURN NEXT line;
	END LOOP;
END
$$;
COMMENT ON FUNCTION tco_internal.showback(date, date, jsonb) IS 'the showback of all teams';

CREATE FUNCTION tco_private.showback(from_date date, to_date date, options jsonb) RETURNS SETOF tco.showback_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SECURITY DEFINER SET search_path = pg_catalog, pg_temp
RETURN tco_internal.showback(from_date, to_date, options);
COMMENT ON FUNCTION tco_private.showback(date, date, jsonb) IS 'that, for a team role, which can read no table';

-- The SET clause prevents inlining, which would let a caller's conditions see the rows before the filter does.
CREATE FUNCTION tco.showback(from_date date, to_date date, options jsonb = '{}') RETURNS SETOF tco.showback_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SET jit = off
BEGIN ATOMIC
	SELECT * FROM tco_internal.showback(from_date, to_date, options) WHERE tco_internal.sees_all_teams()
	UNION ALL
	SELECT * FROM tco_private.showback(from_date, to_date, tco_internal.team_options(options))
	WHERE NOT tco_internal.sees_all_teams() AND tco_internal.has_team_grant(team);
END;
COMMENT ON FUNCTION tco.showback(date, date, jsonb) IS
	'returns cost by team and month, and needs no refresh. The options idle and shared override tco.showback_policy, or the policy that a closed month keeps. The option '
	'currency converts each day''s cost at that day''s exchange rate; cost that has no rate stays in its own currency, with a '
	'warning';

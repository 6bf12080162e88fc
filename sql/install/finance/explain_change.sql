
-- Why one period cost more or less than another. Days whose rollups are stale are costed from the raw rows.

CREATE TYPE tco.explain_change_result AS (
	team text,
	provider text,
	project text,
	service text,
	accelerator text,
	change numeric,
	currency text,
	earlier_cost numeric,
	later_cost numeric
);
COMMENT ON TYPE tco.explain_change_result IS 'a row of explain_change()';
COMMENT ON COLUMN tco.explain_change_result.team IS 'a team, (unowned), (idle) or (shared)';
COMMENT ON COLUMN tco.explain_change_result.provider IS 'gcp, aws, azure, another provider, or owned';
COMMENT ON COLUMN tco.explain_change_result.project IS 'the project, account or subscription, if there is one';
COMMENT ON COLUMN tco.explain_change_result.service IS
	'as the bill names it; (allocation) for idle and shared cost that the showback policy moves; (rounding) for a cent that nothing else explains';
COMMENT ON COLUMN tco.explain_change_result.accelerator IS 'the kind of chip, if there is one';
COMMENT ON COLUMN tco.explain_change_result.change IS 'the later cost less the earlier, rounded to cents so that a team''s rows add up to its change in showback()';
COMMENT ON COLUMN tco.explain_change_result.currency IS 'of the costs';
COMMENT ON COLUMN tco.explain_change_result.earlier_cost IS 'in the earlier period, to the nearest cent';
COMMENT ON COLUMN tco.explain_change_result.later_cost IS 'in the later period, to the nearest cent';

CREATE FUNCTION tco_internal.service_totals_on(day date)
RETURNS TABLE (currency text, team text, provider text, project text, service text, accelerator text, cost numeric)
	AS 'MODULE_PATHNAME', 'tco_service_totals_on' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SET jit = off ROWS 100;
COMMENT ON FUNCTION tco_internal.service_totals_on(date) IS 'a UTC day of all priced spend, as daily_service would have it';

CREATE FUNCTION tco_internal.service_costs(period daterange, stale date[], only_team text, target text)
RETURNS TABLE (currency text, team text, provider text, project text, service text, accelerator text, cost numeric)
LANGUAGE sql STABLE PARALLEL RESTRICTED
BEGIN ATOMIC
	SELECT CASE WHEN converted IS NULL THEN currency ELSE target END, team, provider, project, service, accelerator, coalesce(converted, cost)
	FROM (
		SELECT CASE WHEN currency <> target THEN day END AS day, currency, team, provider, project, service, accelerator, sum(cost) AS cost
		FROM (
			SELECT day, currency, team, provider, project, service, accelerator, cost FROM tco_internal.daily_service
			WHERE day >= lower(period) AND day < upper(period) AND day <> ALL (stale)
			UNION ALL
			SELECT day, t.* FROM (SELECT day FROM unnest(stale) day WHERE day <@ period) s, tco_internal.service_totals_on(day) t) d
		WHERE only_team IS NULL OR team = only_team
		GROUP BY 1, 2, 3, 4, 5, 6, 7) s,
		LATERAL (SELECT tco_private.convert(cost, currency, target, day)) c (converted);
END;
COMMENT ON FUNCTION tco_internal.service_costs(daterange, date[], text, text) IS
	'a period''s exact spend by service, in a target currency where there is a rate';

CREATE FUNCTION tco_internal.rolled_showback(period daterange, stale date[], target text, idle text, shared text)
RETURNS SETOF tco.showback_result
LANGUAGE sql STABLE PARALLEL RESTRICTED
BEGIN ATOMIC
	WITH part AS (
		SELECT day, currency, team, cost, idle_cost, unpriced_chip_hours AS unpriced, unsized_hours AS unsized,
			NULL AS pool, 0 AS unheld, 0 AS held
		FROM tco_internal.daily_cost WHERE day >= lower(period) AND day < upper(period) AND day <> ALL (stale)
		UNION ALL
		SELECT day, currency, team, 0, 0, 0, 0, idle_pool, unallocated_cost + down_cost, held_chip_hours
		FROM tco_internal.daily_use
		WHERE (idle = 'pool' OR idle IS NULL AND 'pool' IN (SELECT p.idle FROM tco_internal.current_policy p UNION SELECT c.idle FROM tco_internal.closed_month c))
			AND day >= lower(period) AND day < upper(period) AND day <> ALL (stale) AND idle_pool IS NOT NULL AND currency IS NOT NULL
		UNION ALL
		SELECT day, t.* FROM (SELECT day FROM unnest(stale) day WHERE day <@ period) s, tco_internal.team_totals_on(day) t
	), total AS (
		SELECT tco_internal.month_of(day) AS month, CASE WHEN currency <> target THEN day END AS day, currency,
			(team, sum(cost), sum(idle_cost), sum(unpriced), sum(unsized), pool, sum(unheld), sum(held))::tco_internal.team_total AS total
		FROM part GROUP BY 1, 2, currency, team, pool
	)
	SELECT c.*
	FROM (SELECT month, array_agg(day) AS days, array_agg(currency) AS currencies, array_agg(total) AS totals FROM total GROUP BY month) m,
		LATERAL (
			SELECT currency, array_agg(total) AS totals
			FROM tco_internal.convert_totals(m.days, m.currencies, m.totals, target) GROUP BY currency) x,
		tco_internal.policy_of(m.month) p,
		tco_internal.apply_policy(m.month, x.currency, x.totals, coalesce(rolled_showback.idle, p.idle), coalesce(rolled_showback.shared, p.shared)) c;
END;
COMMENT ON FUNCTION tco_internal.rolled_showback(daterange, date[], text, text, text) IS
	'the rows of showback(), from the rollups where they are current; a NULL policy is each month''s own';

-- An estimate has no service until its bill comes. It takes the one service that billed such chips, or settling would look like a change.
CREATE FUNCTION tco_internal.cost_drivers(earlier daterange, later daterange, stale date[], only_team text, target text)
RETURNS SETOF tco.explain_change_result
LANGUAGE sql STABLE PARALLEL RESTRICTED
BEGIN ATOMIC
	SELECT team, provider, project, known_service, accelerator, sum(later_cost - earlier_cost), currency, sum(earlier_cost), sum(later_cost)
	FROM (
		SELECT *, coalesce(service,
			CASE WHEN accelerator IS NOT NULL AND min(service) OVER chips = max(service) OVER chips THEN min(service) OVER chips END) AS known_service
		FROM (
			SELECT *, cost AS earlier_cost, 0 AS later_cost FROM tco_internal.service_costs(earlier, stale, only_team, target)
			UNION ALL
			SELECT *, 0, cost FROM tco_internal.service_costs(later, stale, only_team, target)) c
		WINDOW chips AS (PARTITION BY team, provider, project, accelerator)) n
	GROUP BY team, provider, project, known_service, accelerator, currency;
END;
COMMENT ON FUNCTION tco_internal.cost_drivers(daterange, daterange, date[], text, text) IS 'the exact change of each service, before any policy';

/*
 * What showback has beyond a team's own spend is moved there by the policy, unless it is no more than rounding. The changes
 * are rounded along a running total, and the last takes the cent by which showback may still differ. Whole cents stay as they are.
 */
CREATE FUNCTION tco_internal.match_showback(
	drivers tco.explain_change_result[], earlier tco.showback_result[], later tco.showback_result[])
RETURNS SETOF tco.explain_change_result
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
	WITH team AS (
		SELECT team, currency, sum(shown) AS shown, sum(earlier_cost) AS earlier_cost, sum(later_cost) AS later_cost, bool_or(has_fractions) AS has_fractions,
			abs(sum(later_cost - earlier_cost)) > 0.02 * count(month) AS is_moved
		FROM (
			SELECT team, currency, month, -cost AS shown, cost AS earlier_cost, 0 AS later_cost, false AS has_fractions FROM unnest(earlier)
			UNION ALL
			SELECT team, currency, month, cost, 0, cost, false FROM unnest(later)
			UNION ALL
			SELECT team, currency, NULL, 0, -earlier_cost, -later_cost, change <> round(change, 2) FROM unnest(drivers)) p
		WHERE currency IS NOT NULL
		GROUP BY team, currency
	), part AS (
		SELECT d.*, shown FROM unnest(drivers) d JOIN team USING (team, currency) WHERE change <> 0
		UNION ALL
		SELECT team, NULL, NULL, CASE WHEN is_moved THEN '(allocation)' ELSE '(rounding)' END, NULL, later_cost - earlier_cost, currency,
			earlier_cost, later_cost, shown
		FROM team WHERE is_moved OR NOT has_fractions
	)
	SELECT team, provider, project, service, accelerator,
		CASE WHEN lead(true) OVER w THEN round(sum(change) OVER w, 2) ELSE shown END - round(sum(change) OVER w - change, 2),
		currency, round(earlier_cost, 2), round(later_cost, 2)
	FROM part
	WINDOW w AS (PARTITION BY team, currency
		ORDER BY provider IS NULL, change <> round(change, 2), abs(change), (provider, project, service, accelerator)::text COLLATE "C" ROWS UNBOUNDED PRECEDING);
END;
COMMENT ON FUNCTION tco_internal.match_showback(tco.explain_change_result[], tco.showback_result[], tco.showback_result[]) IS
	'exact changes in cents that add up, for each team, to the difference of two showbacks';

CREATE FUNCTION tco_internal.check_days(period daterange, name text) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN CASE WHEN isfinite(lower(period)) AND isfinite(upper(period)) THEN true
	ELSE tco_internal.refuse(name, 'a period of at least one day, with both ends', period::text,
		'Write March as in [2026-03-01,2026-04-01).') END;
COMMENT ON FUNCTION tco_internal.check_days(daterange, text) IS 'true, or an error for a period that is empty or has no end';

CREATE FUNCTION tco_internal.explain_change(earlier daterange, later daterange, options jsonb) RETURNS SETOF tco.explain_change_result
LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	known CONSTANT text[] := '{team, currency, idle, shared}';
	only_team text := nullif(tco_internal.option_text(options, known, 'team'), '(all)');
	target text := tco_internal.currency_code(tco_internal.option_text(options, known, 'currency'), 'options.currency');
	policy record;
	stale date[];
	earlier_rows tco.showback_result[];
	later_rows tco.showback_result[];
	doubt record;
BEGIN
	PERFORM tco_internal.check_days(earlier, 'earlier'), tco_internal.check_days(later, 'later');
	SELECT tco_internal.idle_policy(tco_internal.option_text(options, known, 'idle')) AS idle,
		tco_internal.shared_policy(tco_internal.option_text(options, known, 'shared')) AS shared
	INTO policy;
	stale := ARRAY(SELECT day FROM tco_internal.stale_days() WHERE day <@ earlier OR day <@ later);
	SELECT array_agg(s) FILTER (WHERE NOT is_later), array_agg(s) FILTER (WHERE is_later) INTO earlier_rows, later_rows
	FROM (VALUES (false, earlier), (true, later)) p (is_later, period),
		tco_internal.rolled_showback(period, stale, target, policy.idle, policy.shared) s
	WHERE only_team IS NULL OR s.team = only_team;

	SELECT string_agg(DISTINCT currency, ', ') FILTER (WHERE currency <> target) AS currencies,
		bool_or(unpriced_chip_hours > 0 OR unsized_hours > 0) AS is_unpriced, count(*) = 0 AS is_empty
	INTO doubt FROM unnest(earlier_rows || later_rows) WHERE tco_internal.sees_team(team);
	IF doubt.currencies IS NOT NULL THEN
		RAISE WARNING USING MESSAGE = format('some cost in %s has no rate to %s, and is in rows of its own', doubt.currencies, target),
			HINT = 'Add the rates to tco.exchange_rate. Until then, add up change by currency.';
	END IF;
	IF doubt.is_empty AND only_team IS NOT NULL THEN
		RAISE WARNING USING MESSAGE = format('no cost of team "%s" was found in either period', only_team),
			HINT = 'Write the team as tco.showback() does, or (all) for all teams.';
	END IF;
	IF doubt.is_unpriced THEN
		RAISE WARNING 'some use in these periods has no price, and is left out' USING HINT = 'tco.showback() gives its chip-hours.';
	END IF;

	RETURN QUERY
	SELECT *
	FROM tco_internal.match_showback(ARRAY(SELECT tco_internal.cost_drivers(earlier, later, stale, only_team, target)), earlier_rows, later_rows) r
	WHERE r.change <> 0
	ORDER BY abs(r.change) DESC, (r.team, r.provider, r.project, r.service, r.accelerator, r.currency)::text COLLATE "C";
END
$$;
COMMENT ON FUNCTION tco_internal.explain_change(daterange, daterange, jsonb) IS 'the changes of all teams';

CREATE FUNCTION tco_private.explain_change(earlier daterange, later daterange, options jsonb) RETURNS SETOF tco.explain_change_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SECURITY DEFINER SET search_path = pg_catalog, pg_temp
RETURN tco_internal.explain_change(earlier, later, options);
COMMENT ON FUNCTION tco_private.explain_change(daterange, daterange, jsonb) IS 'that, for a team role, which can read no table';

-- The SET clause prevents inlining, which would let a caller's conditions see the rows before the filter does.
CREATE FUNCTION tco.explain_change(earlier daterange, later daterange, options jsonb = '{}') RETURNS SETOF tco.explain_change_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SET jit = off
BEGIN ATOMIC
	SELECT * FROM tco_internal.explain_change(earlier, later, options) WHERE tco_internal.sees_all_teams()
	UNION ALL
	SELECT * FROM tco_private.explain_change(earlier, later, tco_internal.team_options(options))
	WHERE NOT tco_internal.sees_all_teams() AND tco_internal.has_team_grant(team);
END;
COMMENT ON FUNCTION tco.explain_change(daterange, daterange, jsonb) IS
	'Returns what made the later period cost more or less than the earlier, the largest change first. The rows add up to the difference '
	'of showback(), and need no refresh. The option team keeps one team, or all with (all). The options currency, idle and shared are those of showback().';

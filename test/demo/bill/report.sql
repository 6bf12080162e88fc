-- What a user's own bill says.

CREATE FUNCTION pg_temp.money(amount numeric) RETURNS numeric RETURN round(amount, 2);

-- The largest twelve of each currency, and the rest as one row.
CREATE TEMP VIEW spend AS
SELECT dimension, CASE WHEN place <= 12 THEN name ELSE '(all others)' END AS name, min(place) AS place,
	pg_temp.money(sum(cost)) AS cost, currency, to_char(100 * sum(cost) / nullif(min(total), 0), '9990%') AS share
FROM (
	SELECT dimension, name, currency, sum(cost) AS cost, sum(sum(cost)) OVER each AS total,
		row_number() OVER (each ORDER BY abs(sum(cost)) DESC, name) AS place
	FROM tco.report_daily_cost,
		LATERAL (VALUES ('provider', provider), ('accelerator', coalesce(accelerator, '(none)')), ('team', team)) d (dimension, name)
	WHERE currency IS NOT NULL
	GROUP BY dimension, name, currency
	WINDOW each AS (PARTITION BY dimension, currency)) s
GROUP BY 1, 2, currency;

\echo
\echo '== By month: cost is the effective cost on the bill, which spreads commitments; billed is what was invoiced =='
SELECT to_char(month, 'YYYY-MM') AS month, pg_temp.money(cost) AS cost, pg_temp.money(billed) AS billed, currency
FROM (SELECT date_trunc('month', day)::date, currency, sum(cost) FROM tco.report_daily_cost GROUP BY 1, 2) c (month, currency, cost)
FULL JOIN (SELECT billing_month, billing_currency, sum(billed_cost) FROM tco.billing GROUP BY 1, 2) b (month, currency, billed)
	USING (month, currency)
ORDER BY currency, 1;

\echo '== By provider =='
SELECT name AS provider, cost, currency, share FROM spend WHERE dimension = 'provider' ORDER BY currency, place;

\echo '== By accelerator =='
SELECT name AS accelerator, cost, currency, share FROM spend WHERE dimension = 'accelerator' ORDER BY currency, place;

\echo '== By team =='
SELECT EXISTS (SELECT FROM tco.team_rule) AS has_teams, EXISTS (SELECT FROM tco.paid_rate) AS has_rates,
	EXISTS (SELECT FROM tco.report_health) AS has_problems \gset
\if :has_teams
SELECT name AS team, cost, currency, share FROM spend WHERE dimension = 'team' ORDER BY currency, place;
\else
\echo 'No cost has the tag "team". Team rules can use any other tag, project or service: docs/guides/showback.md.\n'
\endif

\echo '== Rates paid for a chip-hour =='
\if :has_rates
SELECT provider, accelerator, plan, round(sum(chip_hours), 1) AS "chip-hours",
	round(sum(effective_cost) / nullif(sum(chip_hours), 0), 4) AS rate, currency
FROM tco.paid_rate
GROUP BY provider, accelerator, plan, currency
ORDER BY currency, sum(effective_cost) DESC;
\else
\echo 'tco found no accelerators in this bill.\n'
\endif

\echo '== What may make these figures wrong: tco.report_health =='
\if :has_problems
SELECT format(E'%s, %s: %s.\n  %s', severity, item, problem, fix) FROM tco.report_health \g (format=unaligned tuples_only)
\else
\echo 'Nothing.'
\endif
\echo

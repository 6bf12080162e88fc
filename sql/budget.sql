\i test/fixtures/regress.psql

-- Budgets, on made-up data. Teams a, b and c use 100 USD a day, and e 100 EUR, up to today.
BEGIN;
SELECT date_trunc('month', now())::date AS month, (date_trunc('month', now()) + interval '1 month')::date AS next,
	(date_trunc('month', now()) - interval '1 month')::date AS last \gset
SELECT 100 * (current_date - :'month' + 1) AS so_far, 100 * (:'next'::date - :'month') AS whole \gset
INSERT INTO tco.team_rule (priority, label) VALUES (90, 'team');
INSERT INTO tco.manual_charge (source, provider, from_date, to_date, amount, currency, tags)
SELECT 'bill', 'acme', current_date - n, current_date - n + 1, 100, currency, jsonb_build_object('team', team)
FROM generate_series(0, 62) n, (VALUES ('a', 'USD'), ('b', 'USD'), ('c', 'USD'), ('e', 'EUR')) t (team, currency);
INSERT INTO tco.budget VALUES ('a', :'month', :whole, 'USD'), ('b', :'next', 2000, 'usd'), ('c', :'month', 99, 'USD'), ('c', :'last', 4000, 'USD'),
	('e', :'month', 9000, 'USD'), ('typo', :'month', 1, 'USD'), ('(all)', :'month', 50000, 'USD'), ('a', :'month'::date + interval '2 years', 1, 'USD');
CREATE TEMP VIEW standing AS
SELECT team, sign(month - :'month') AS ahead, status, regexp_replace(note, '[0-9.]+', 'N') AS note,
	CASE WHEN month = :'month' THEN round(cost / :so_far, 4) END AS cost, CASE WHEN month = :'month' THEN round(projected_cost / :whole, 4) END AS projected
FROM tco.report_budget ORDER BY team COLLATE "C", month;

-- Nothing is ok before a refresh, nor while a rate is missing. Costs are shown as multiples of one team's.
SELECT DISTINCT status, note, cost FROM standing;
CALL tco.refresh_reports();
TABLE standing;

-- With a euro at 2 dollars, e costs twice as much and the company five times.
INSERT INTO tco.exchange_rate SELECT current_date - n, 'EUR', 'USD', 2 FROM generate_series(0, 62) n;
SELECT * FROM standing WHERE team IN ('e', '(all)');

-- A planning rate of 3 from next month holds on in later months. With 5 from the 11th, that month has 10 days at 3 and the rest at 5.
SAVEPOINT unplanned;
INSERT INTO tco.exchange_rate VALUES (:'next', 'EUR', 'USD', 3);
SELECT round(cost / extract(day FROM month + interval '1 month - 1 day'), 2) AS "300"
FROM tco.forecast(:'next', (:'next'::date + interval '4 months')::date, '{"currency": "USD"}') WHERE team = 'e';
INSERT INTO tco.budget VALUES ('e', :'next', 9000, 'USD');
CALL tco.refresh_reports();
INSERT INTO tco.exchange_rate VALUES (:'next'::date + 10, 'EUR', 'USD', 5);
SELECT projected_cost - 500 * extract(day FROM month + interval '1 month - 1 day') AS "-2000", status FROM tco.report_budget WHERE team = 'e' AND month = :'next';
ROLLBACK TO unplanned;

-- A bill that is 20 days late still counts in full. After 60 days it may have stopped, but the budget is not known to hold.
INSERT INTO tco.manual_charge (source, provider, from_date, to_date, amount, currency, tags)
SELECT team, team, current_date - days - n, current_date - days - n + 1, 100, 'USD', jsonb_build_object('team', team)
FROM generate_series(1, 21) n, (VALUES ('late', 20), ('silent', 60)) t (team, days);
INSERT INTO tco.budget VALUES ('late', :'month', 2500, 'USD'), ('silent', :'month', 2500, 'USD');
CALL tco.refresh_reports();
SELECT team, status, note, projected FROM standing WHERE team IN ('late', 'silent');
SELECT status, projected_cost = :whole AS is_whole FROM tco.report_projection WHERE provider = 'late';
ROLLBACK TO unplanned;

-- Work that outlasts its commitment has no price until the provider's is known: 2 chips at 4 are 192 a day, and at 1 only 48.
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
VALUES ('block', 'nimbus', 'h100', '*', 2, '1 USD/chip-hour', current_date - 30, make_interval(days => :'next'::date - current_date + 30));
INSERT INTO tco.cluster_use (cluster, hour, team, allocated_chip_hours)
SELECT 'block', hour, 'gpu', 2 FROM generate_series((current_date - 30)::timestamptz, now() - interval '1 hour', '1 hour') hour;
INSERT INTO tco.budget VALUES ('gpu', :'next', 3000, 'USD');
CALL tco.refresh_reports();
SELECT status AS unknown, note FROM standing WHERE team = 'gpu';
SELECT FROM tco.set_price('default', 'nimbus', '*', 'h100', 'on_demand', '4 USD/chip-hour', '2020-01-01');
CALL tco.refresh_reports();
SELECT status AS at_risk, note FROM standing WHERE team = 'gpu';
ROLLBACK TO unplanned;

-- With changing rates and shared cost, budgets, showback, the forecast and the projection agree.
UPDATE tco.exchange_rate SET rate = 1 + extract(day FROM on_date) / 70;
UPDATE tco.manual_charge SET tags = '{"team": "(shared)"}', amount = 33.337 WHERE tags ->> 'team' = 'b';
INSERT INTO tco.showback_policy VALUES ('holder', 'proportional', 'USD');
INSERT INTO tco.named_cluster SELECT 'lab', jsonb_build_object('accelerator', 'h100', 'count', 5, 'currency', 'EUR',
	'in_service', current_date - 3, 'opex', '[{"price": "10 EUR/hour"}]'::jsonb);
CALL tco.refresh_reports();
SELECT count(*) AS "4", bool_and(b.cost = s.cost) AS as_showback, bool_and(b.projected_cost = f.cost AND f.actual_cost = s.cost) AS as_forecast
FROM tco.report_budget b JOIN tco.showback(:'last', :'next', '{"currency": "USD"}') s USING (month, team)
JOIN tco.forecast(:'last', :'next', '{"currency": "USD"}') f USING (month, team);
SELECT count(*) AS "16", bool_and((r.cost, r.low, r.high, r.status) = (f.cost, f.low, f.high, f.status)) AS same
FROM tco.report_forecast r FULL JOIN tco.forecast(:'month', (:'month'::date + interval '4 months')::date, '{"currency": "USD"}') f USING (month, team);
SELECT abs(sum(reporting_projected_cost) - (SELECT projected_cost FROM tco.report_budget WHERE team = '(all)')) <= 0.02 AS as_projection
FROM tco.report_projection;

-- The hours that the cluster has run today stay with their team, and only the rest is shared by recent use.
INSERT INTO tco.cluster_use (cluster, hour, team, allocated_chip_hours)
SELECT 'lab', hour, 'a', 5 FROM generate_series((current_date - 3)::timestamptz, current_date - interval '1 hour', '1 hour') hour;
SELECT count(*) AS "0" FROM tco.forecast(:'month', :'next') WHERE cost < actual_cost OR team = '(unowned)' AND cost <> actual_cost;

-- Another policy counts at once. So does, at the next refresh, a commitment that changes no past day.
UPDATE tco.showback_policy SET shared = 'even';
SELECT b.cost = s.cost AS as_showback
FROM tco.report_budget b JOIN tco.showback(:'last', :'month', '{"currency": "USD"}') s USING (month, team);
INSERT INTO tco.budget VALUES ('(all)', :'next', 1, 'USD');
CALL tco.refresh_reports();
SELECT projected_cost AS kept FROM tco.report_budget WHERE (team, month) = ('(all)', :'next') \gset
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
VALUES ('block', 'nimbus', 'h100', '*', 1, '1 USD/chip-hour', :'next', '1 day');
SELECT sum(cost) AS before FROM tco.report_forecast WHERE month = :'next' \gset
CALL tco.refresh_reports();
SELECT sum(cost) - :before AS "24" FROM tco.report_forecast WHERE month = :'next';
SELECT projected_cost - :kept AS "24" FROM tco.report_budget WHERE (team, month) = ('(all)', :'next');

-- A charge for today that is no guide to next month leaves that month's kept costs alone.
SELECT ctid AS place FROM tco_internal.budget_cost WHERE month = :'next' \gset
UPDATE tco.manual_charge SET amount = amount + 1 WHERE from_date = current_date AND tags ->> 'team' = 'a';
CALL tco.refresh_reports();
SELECT ctid = :'place' AS is_kept FROM tco_internal.budget_cost WHERE month = :'next';

-- A closed month keeps its policy everywhere, unless an option asks for another.
SET LOCAL client_min_messages = error;
SELECT cost AS closed FROM tco.showback(:'last', :'month', '{"currency": "USD"}') WHERE team = 'c' \gset
SELECT count(*) > 0 AS is_closed FROM tco.close_month(:'last');
UPDATE tco.showback_policy SET shared = 'apart';
SELECT (SELECT cost FROM tco.showback(:'last', :'month', '{"currency": "USD"}') WHERE team = 'c') = :closed AS showback,
	(SELECT cost FROM tco.forecast(:'last', :'month', '{"currency": "USD"}') WHERE team = 'c') = :closed AS forecast,
	(SELECT cost FROM tco.report_budget WHERE team = 'c' AND month = :'last') = :closed AS budget,
	(SELECT sum(change) FROM tco.explain_change('[2020-01-01,2020-01-02)', daterange(:'last', :'month'), '{"currency": "USD", "team": "c"}')) = :closed AS change,
	(SELECT cost FROM tco.showback(:'last', :'month', '{"shared": "apart"}') WHERE team = 'c') = 100 * (:'month'::date - :'last') AS option;

-- A forecast that is over a week old says so.
UPDATE tco_internal.expected_cost SET as_of = as_of - 8;
SELECT DISTINCT status FROM tco.report_forecast;
SELECT status, note, projected FROM standing WHERE team = 'e';
ROLLBACK;

SELECT pg_temp.error_of('INSERT INTO tco.budget VALUES ' || unnest(ARRAY[$$('a', '2026-01-15', 1, 'USD')$$, $$('a', 'infinity', 1, 'USD')$$,
	$$('a', '2026-01-01', -1, 'USD')$$, $$('a', '2026-01-01', 'NaN', 'USD')$$, $$('a', '2026-01-01', 1, 'dollars')$$, $$('', '2026-01-01', 1, 'USD')$$]));

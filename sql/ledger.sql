\i test/fixtures/regress.psql
BEGIN;
\i test/fixtures/ledger_fixture.psql

-- The cluster's four hours: shared by two teams; more use than chips; only down time; not reported.
SELECT hour::time, team, chip_hours AS paid, busy_chip_hours AS busy, idle_chip_hours AS idle,
	unallocated_chip_hours AS free, down_chip_hours AS down, unknown_chip_hours AS unknown, assumed_chip_hours AS assumed,
	cost, busy_cost, idle_cost, unallocated_cost, down_cost, unknown_cost
FROM tco.ledger WHERE name = 'lab' AND hour < '2026-03-01 04:00' ORDER BY hour, team;

-- The cloud's first hour: a busy slice and an idle one, and a commitment elsewhere that nobody uses.
SELECT kind, name, chip_hours, busy_chip_hours, idle_chip_hours, unallocated_chip_hours, unknown_chip_hours, cost, currency
FROM tco.ledger WHERE kind <> 'owned' AND hour = '2026-03-01' ORDER BY kind, name;

-- Use of a cluster that tco has no definition of is unpriced, not lost and not free.
SELECT name, team, chip_hours, unpriced_chip_hours, cost FROM tco.ledger WHERE name = 'typo';

-- By hand, for the lab's first four hours, which cost 20 each:
-- paid 80 / 40; allocated 60 / 18; busy 60 / 18 x 16 / 8, as half of the measured hours were.
SELECT * FROM tco.ledger_rates('2026-03-01', '2026-03-01 04:00') ORDER BY pool;

-- While 8 v5e chips were rented at 1.20, 4 committed ones sat free. The bill shows 48 H100-hours
-- rented on that day for 240, so 2 an hour at 5; the lab had 1 free in its first hour and 7 in its third.
SELECT * FROM tco.avoidable_rent('2026-03-01', '2026-03-01 04:00');

-- Seeded use of a cluster with awkward numbers: every hour adds up, and a life adds up to its cost.
INSERT INTO tco.named_cluster VALUES ('odd', '{"accelerator": "L4", "count": 7, "currency": "eur", "in_service": "2026-01-31",
	"capex": [{"amount": 1000.01, "life": "2 months", "method": "sum_of_digits"}],
	"opex": [{"price": "1000 EUR/year"}]}', '2026-04-14');
INSERT INTO tco.cluster_use
SELECT 'odd', timestamptz '2026-01-31' + n * interval '1 hour', team, held / 7.0,
	nullif(pg_temp.draw('busy' || team, n, held + 1), 3) / 7.0, pg_temp.draw('down' || team, n, 3) / 3.0
FROM generate_series(0, 500) n, unnest('{a, b, c}'::text[]) team, pg_temp.draw(team, n, 22) held
WHERE pg_temp.draw('reported' || team, n, 3) > 0;
SET LOCAL timezone = 'America/St_Johns';
SELECT count(*) = 73 * 24 AS every_hour, bool_and(chip_hours = 7) AS whole_hours, bool_and(adds_up) AS parts_add_up,
	sum(cost) = 1000.01 + 200 AS whole_cost, bool_or(scaled) AS some_scaled
FROM (
	SELECT sum(chip_hours) AS chip_hours, sum(cost) AS cost, bool_or(assumed_chip_hours > 0) AS scaled, bool_and(
		chip_hours = busy_chip_hours + idle_chip_hours + unallocated_chip_hours + down_chip_hours + unknown_chip_hours
		AND cost = busy_cost + idle_cost + unallocated_cost + down_cost + unknown_cost
		AND least(busy_cost, idle_cost, unallocated_cost, down_cost, unknown_cost) >= 0) AS adds_up
	FROM tco.ledger WHERE name = 'odd' GROUP BY hour) h;
RESET timezone;
SET timezone = UTC;

-- A filter on an hour or a day reads that day's use only: 3 teams in 24 hours, and 2 rows for finding each day.
-- The plans need statistics, which autovacuum may have taken while these rows were not committed.
ANALYZE tco.cluster_use;
CREATE FUNCTION pg_temp.live_rows_read() RETURNS bigint LANGUAGE sql
RETURN pg_stat_get_xact_tuples_fetched('tco.cluster_use'::regclass)
	+ pg_stat_get_xact_tuples_fetched('tco.cluster_use_has_one_row_per_team'::regclass);
CREATE FUNCTION pg_temp.rows_read(query text) RETURNS bigint LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
	before bigint := pg_temp.live_rows_read();
BEGIN
	EXECUTE query;
	RETURN pg_temp.live_rows_read() - before;
END $$;
SELECT query, pg_temp.rows_read(query) BETWEEN 24 AND 72 + 2 * 25 AS one_day FROM unnest(ARRAY[
	$$SELECT count(*) FROM tco.ledger WHERE hour = '2026-02-05 07:00'$$,
	$$SELECT count(*) FROM tco.ledger WHERE hour::date = '2026-02-05'$$,
	$$SELECT count(*) FROM tco.commitment_hour WHERE hour = '2026-02-05 07:00'$$,
	$$SELECT count(*) FROM tco.reconciliation WHERE day = '2026-02-05'$$,
	$$SELECT count(*) FROM tco.showback('2026-02-05', '2026-02-06')$$,
	$$SELECT count(*) FROM tco.ledger$$]) query;

-- A mistyped year is refused when it is entered, or it would stop every refresh.
SELECT split_part(pg_temp.error_of(statement), E'\n', 1) AS error FROM unnest(ARRAY[
	$$UPDATE tco.named_cluster SET retired_on = '300000-01-01'$$,
	$$UPDATE tco.named_cluster SET definition = definition::jsonb || '{"in_service": "0026-01-01"}'$$,
	$$INSERT INTO tco.team_rule (priority, team, to_date) VALUES (1, 'a', '300000-01-01')$$,
	$$INSERT INTO tco.cluster_use VALUES ('lab', '294276-12-31 23:00', 'a', 1, 1, 0)$$]) statement;

SELECT pg_temp.errors_of(
	$$* FROM tco.ledger_rates('2026-03-02', '2026-03-01')$$,
	$$* FROM tco.avoidable_rent('2026-03-01', 'infinity')$$);
ROLLBACK;

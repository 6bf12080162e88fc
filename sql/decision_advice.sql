\i test/fixtures/regress.psql
\i test/fixtures/focus.psql
-- Advice from measured use. The estate, its use and its prices are made up, and end with the last UTC midnight.
BEGIN;

SELECT count(*) AS "0" FROM tco.report_advice;

CREATE FUNCTION pg_temp.ago(days int) RETURNS date LANGUAGE sql RETURN current_date - days;
CREATE FUNCTION pg_temp.own(name text, chips int, monthly text, more jsonb = '{}', pool text = NULL) RETURNS void LANGUAGE sql
BEGIN ATOMIC
	INSERT INTO tco.named_cluster (name, pool, definition) VALUES (name, pool, (jsonb_build_object('accelerator', 'x1', 'count', chips,
		'in_service', pg_temp.ago(60), 'opex', jsonb_build_array(jsonb_build_object('price', monthly || '/month'))) || more)::tco.cluster);
END;
CREATE FUNCTION pg_temp.commit(name text, provider text, region text, chips int, rate text, days_left int) RETURNS void LANGUAGE sql
BEGIN ATOMIC
	INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
	VALUES (name, provider, 'h100', region, chips, (rate || '/chip-hour')::tco.price, pg_temp.ago(30), (30 + days_left) * interval '1 day');
END;

-- Some chips in the first 6 hours of each day, and others in the rest.
CREATE FUNCTION pg_temp.held(cluster text, peak int, base int, days int = 30, down int = 0) RETURNS void LANGUAGE sql
BEGIN ATOMIC
	INSERT INTO tco.cluster_use (cluster, hour, team, allocated_chip_hours, down_chip_hours)
	SELECT cluster, pg_temp.ago(days) + n * interval '1 hour', 'ml', CASE WHEN n % 24 < 6 THEN peak ELSE base END, down
	FROM generate_series(0, days * 24 - 1) n;
END;

-- The same on a bill, in machines of 8 chips. A commitment's id makes them covered.
CREATE FUNCTION pg_temp.billed(region text, peak int, base int, rate numeric, commitment text = '') RETURNS text LANGUAGE sql
RETURN (
	SELECT string_agg(format('AWS,%s,%s,1,%s,Usage,p5.48xlarge,%s,Hours,%s,%5$s,%s,%s,ml', at, at + interval '1 hour', region, machines,
		machines * 8 * rate, commitment, CASE WHEN commitment <> '' THEN 'Used' END), E'\n')
	FROM generate_series(0, 30 * 24 - 1) n,
		LATERAL (SELECT pg_temp.ago(30) + n * interval '1 hour', CASE WHEN n % 24 < 6 THEN peak ELSE base END) t (at, machines)
	WHERE machines > 0);

CREATE TEMP VIEW advice AS
SELECT name, advice, advised_chips, due_on - current_date AS due_in, round(margin, 2) AS margin, currency, utilization, rent, rent_basis, measured_days,
	regexp_replace(reason, '\d{4}-\d\d-\d\d', 'DATE', 'g') AS reason
FROM tco.report_advice ORDER BY name COLLATE "C";
SAVEPOINT empty;

-- Clusters. 36 months are 26,280 hours, so a chip that is always used saves 52,560 at a rent of 2.
SELECT pg_temp.own('busy', 16, '10000 USD'), pg_temp.held('busy', 16, 8),			-- 10 x 52,560 - 360,000 = 165,600
	pg_temp.own('empty', 16, '10000 USD'), pg_temp.held('empty', 0, 0),				-- 360,000
	pg_temp.own('half down', 16, '10000 USD', '{"maintenance_downtime": 0.1}'),
	pg_temp.held('half down', 4, 4, down => 8),										-- 360,000 - 4 x 52,560 = 149,760
	pg_temp.own('unmeasured', 16, '10000 USD', '{"utilization": 0.01}'),
	pg_temp.own('just measured', 16, '10000 USD'), pg_temp.held('just measured', 0, 0, 10),
	pg_temp.own('no price', 16, '10000 USD', '{"accelerator": "a100"}'), pg_temp.held('no price', 1, 1),
	pg_temp.own('no opex', 16, '0 USD', '{"opex": []}'), pg_temp.held('no opex', 1, 1),
	pg_temp.own('too large', 16, '100000000000000 USD'), pg_temp.held('too large', 1, 1),
	pg_temp.own('euros', 16, '10000 EUR', '{"currency": "EUR"}'), pg_temp.held('euros', 16, 16),
	pg_temp.own('ordered', 16, '10000 USD', jsonb_build_object('in_service', pg_temp.ago(-30))),
	pg_temp.own('considered', 16, '10000 USD', '{"in_service": null}'), pg_temp.own('gone', 16, '10000 USD') \g /dev/null
UPDATE tco.named_cluster SET retired_on = current_date WHERE name = 'gone';

-- Each gets a kind of chip of its own, so that none can take another's work.
UPDATE tco.named_cluster SET definition = (definition::jsonb || jsonb_build_object('accelerator', replace(name, ' ', '')))::tco.cluster
WHERE definition::jsonb ->> 'accelerator' = 'x1';
INSERT INTO tco.offer (provider, region, accelerator, plan, price)
SELECT 'acme', '*', replace(name, ' ', ''), 'on_demand', '2 USD/chip-hour' FROM tco.named_cluster;
SELECT DISTINCT advice, reason FROM advice WHERE name <> 'ordered';
CALL tco.refresh_reports();
TABLE advice;

-- 16 x 26,280 x 1.60 - 360,000 = 312,768.
INSERT INTO tco.exchange_rate VALUES (pg_temp.ago(1), 'EUR', 'USD', 1.25);
SELECT advice, margin, currency, rent FROM advice WHERE name = 'euros';

-- A team's role sees nothing of the estate, and a grant on the view alone is enough.
CREATE ROLE regress_tco_team;
CREATE ROLE regress_tco_viewer;
SELECT tco.grant_team('regress_tco_team', 'ml');
GRANT SELECT ON tco.report_advice TO regress_tco_viewer;
SET LOCAL ROLE regress_tco_team;
SELECT count(*) AS "0" FROM tco.report_advice;
SET LOCAL ROLE regress_tco_viewer;
SELECT count(margin) AS "4" FROM tco.report_advice;
ROLLBACK TO empty;

-- A pool's cheaper member takes 16 and 12 chips: 13 x 52,560 - 180,000 = 503,280. That leaves 8 for a quarter of the time:
-- 360,000 - 2 x 52,560 = 254,880. At the pool's mean of 15 chips in 32, both would be kept.
INSERT INTO tco.offer (provider, region, accelerator, plan, price) VALUES ('acme', '*', 'x1', 'on_demand', '2 USD/chip-hour');
SELECT pg_temp.own('a costly', 16, '10000 USD', pool => 'hall'), pg_temp.own('b cheap', 16, '5000 USD', pool => 'hall'),
	pg_temp.held('hall', 24, 12) \g /dev/null
CALL tco.refresh_reports();
TABLE advice;

-- Once the cheap one has shrunk to 4 chips, the other has 16 and 8: 10 x 52,560 - 360,000 = 165,600. A later change waits.
SELECT count(*) FROM tco.named_cluster c, tco.set_cluster(c.name,
	(c.definition::jsonb || '{"count": 4, "opex": [{"price": "1000 USD/month"}]}')::tco.cluster, current_date) WHERE c.name = 'b cheap';
SELECT count(*) FROM tco.named_cluster c, tco.set_cluster(c.name, (c.definition::jsonb || '{"count": 64}')::tco.cluster, pg_temp.ago(-10))
WHERE c.name = 'b cheap';
CALL tco.refresh_reports();
SELECT name, advice, advised_chips, margin, utilization FROM advice;
ROLLBACK TO empty;

-- Reserved blocks whose use names them, against a list price until a bill gives a rent.
SELECT pg_temp.commit('block', 'acme', 'north', 32, '2 USD', 335), pg_temp.held('block', 32, 8),
	pg_temp.commit('dark', 'acme', 'north', 64, '2 USD', 340), pg_temp.commit('far off', 'acme', 'west', 8, '2 USD', 400),
	pg_temp.commit('spiky', 'acme', 'south', 8, '2 USD', 335), pg_temp.held('spiky', 8, 0),
	pg_temp.commit('fading', 'acme', 'east', 8, '1 USD', 335), pg_temp.held('fading', 8, 8),
	pg_temp.commit('too large', 'acme', 'mars', 8, repeat('9', 500) || ' USD', 335), pg_temp.held('too large', 8, 8),
	pg_temp.own('hoppers', 8, '10000 USD', '{"accelerator": "h100"}'), pg_temp.held('hoppers', 8, 8) \g /dev/null
UPDATE tco.cluster_use SET allocated_chip_hours = 0 WHERE cluster = 'fading' AND hour >= pg_temp.ago(15);
UPDATE tco.commitment SET rate = '1 USD/chip-hour', upfront = 32 * 8760 WHERE name = 'block';
CALL tco.refresh_reports();
SELECT rent_basis, rent = (SELECT min(tco.amount(price)) FROM tco.list_price WHERE accelerator = 'h100' AND plan = 'on_demand'
	AND tstzrange(valid_from, valid_to) @> now()) AS is_lowest, reason ~ 'a list price from \w+, not one that was paid' AS says_so
FROM advice WHERE name = 'hoppers';

-- At 4: block 8 x 8,760 x 2 = 140,160; spiky 8 x 8,760 x (2 - 1) = 70,080; hoppers 8 x 26,280 x 4 - 360,000 = 480,960.
SELECT pg_temp.bill('aws', pg_temp.billed('us-east-1', 1, 0, 4));
CALL tco.refresh_reports();
TABLE advice;
SELECT DISTINCT rate AS "4" FROM tco.paid_rate;

-- With its successor signed, the block has only the peaks left: 24 chips for a quarter of the time. 8,760 x (64 - 24) = 350,400.
DELETE FROM tco.commitment WHERE name = 'dark';
INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term)
VALUES ('next', 'acme', 'h100', 'north', 8, '2 USD/chip-hour', pg_temp.ago(-335), '1 year');
CALL tco.refresh_reports();
SELECT advice, margin, reason FROM advice WHERE name = 'block';
ROLLBACK TO empty;

-- A block is worth renewing against the rent: 16 x 8,760 x (4 - 2) = 280,320.
INSERT INTO tco.offer (provider, region, accelerator, plan, price) VALUES ('acme', '*', 'h100', 'on_demand', '4 USD/chip-hour');
SELECT pg_temp.commit('block', 'acme', 'north', 16, '2 USD', 335), pg_temp.held('block', 16, 16) \g /dev/null
CREATE TEMP VIEW joint AS SELECT name, advice, advised_chips, margin, regexp_replace(reason, '; (its use is even|the rent is)[^;]*(; if that[^;]*)?', '', 'g') AS reason
FROM advice;
SAVEPOINT block;

-- But a cluster that is too empty to keep could do all of its work. Neither row may be followed alone.
SELECT pg_temp.own('hall', 32, '20000 USD', '{"accelerator": "h100"}'), pg_temp.held('hall', 2, 2) \g /dev/null
CALL tco.refresh_reports();
TABLE joint;

-- Two free chips save at most 2 x 8,760 x 4 = 70,080, so the renewal stands.
UPDATE tco.cluster_use SET allocated_chip_hours = 30 WHERE cluster = 'hall';
CALL tco.refresh_reports();
TABLE joint;
ROLLBACK TO block;

-- A longer commitment whose use is unknown may be empty. Once it is known to be, the block lapses.
SELECT pg_temp.commit('big', 'acme', 'north', 64, '2 USD', 1000) \g /dev/null
CALL tco.refresh_reports();
TABLE joint;
SELECT pg_temp.held('big', 1, 1) \g /dev/null
CALL tco.refresh_reports();
TABLE joint;

-- At another provider, the work may or may not be able to move.
UPDATE tco.commitment SET provider = 'other' WHERE name = 'big';
CALL tco.refresh_reports();
TABLE joint;
ROLLBACK TO block;

-- A cluster's free chips could also replace what is rented on demand.
DELETE FROM tco.cluster_use;
DELETE FROM tco.commitment;
SELECT pg_temp.own('hall', 32, '20000 USD', '{"accelerator": "h100"}'), pg_temp.held('hall', 2, 2),
	pg_temp.bill('aws', pg_temp.billed('us-east-1', 1, 1, 4)) \g /dev/null
CALL tco.refresh_reports();
TABLE joint;
ROLLBACK TO empty;

-- On a bill, one region runs 24 chips at the peak and 16 otherwise, and another always 8.
INSERT INTO tco.offer (provider, region, accelerator, plan, price) VALUES
	('aws', '*', 'h100', 'on_demand', '4 USD/chip-hour'), ('aws', '*', 'h100', 'commit_6m', '2 USD/chip-hour');
CREATE FUNCTION pg_temp.more(region text, options jsonb = '{}') RETURNS tco.commitment_advice_result LANGUAGE sql
RETURN tco.measured_commitment_advice('AWS', 'H100', region, 'commit_6m', pg_temp.ago(30), pg_temp.ago(0), options || '{"min_days": 28}');
SAVEPOINT priced;
SELECT pg_temp.bill('aws', pg_temp.billed('us-east-1', 3, 2, 4) || E'\n' || pg_temp.billed('us-west-2', 1, 1, 4));
SELECT region, status, hours, existing_chips, chips, chips = want AND saving = want * 720 * 2 AS ok
FROM (VALUES ('us-east-1', 16), ('us-west-2', 8), ('*', 24)) t (region, want), pg_temp.more(region);
SELECT region, options, reason ~ 'daily bill' AS warns
FROM unnest('{us-east-1, us-west-2}'::text[]) region, (VALUES ('{}'::jsonb), ('{"existing_chips": 0}')) t (options), pg_temp.more(region, options);
SELECT chips, saving, is_best FROM tco.measured_commitment_curve('aws', 'h100', 'us-east-1', 'commit_6m', pg_temp.ago(30), pg_temp.ago(0), '{"slice": 8}');
SELECT provider, cardinality(d) AS hours, d[6:7] FROM unnest('{aws, gcp}'::text[]) provider,
	tco.hourly_demand('h100', options => jsonb_build_object('provider', provider)) d;

-- Of 12 chips for any region, the other region takes 8, and 4 are left for this one.
SELECT pg_temp.commit('anywhere', 'aws', '*', 12, '2 USD', 100) \g /dev/null
SELECT region, existing_chips, chips, chips = want AS ok
FROM (VALUES ('us-east-1', 12), ('us-west-2', 8), ('*', 12)) t (region, want), pg_temp.more(region);
SELECT chips AS "16" FROM pg_temp.more('us-east-1', '{"existing_chips": 0}');
ROLLBACK TO priced;

-- 8 of the 16 steady chips run on a commitment that only the bill shows.
SELECT pg_temp.bill('aws', pg_temp.billed('us-east-1', 2, 1, 4) || E'\n' || pg_temp.billed('us-east-1', 1, 1, 2, 'ri-1'));
SELECT existing_chips AS "0", chips AS "8" FROM pg_temp.more('us-east-1');
CALL tco.refresh_reports();
SELECT name, chips, advice, reason FROM tco.report_advice;
SELECT tco.existing_capacity('{"h100": 1}'), tco.hourly_demand('h10');
SELECT pg_temp.commit('entered', 'aws', 'us-east-1', 8, '2 USD', 335) \g /dev/null
CALL tco.refresh_reports();
SELECT name, chips, advice FROM tco.report_advice;
SELECT existing_chips AS "8", chips AS "8" FROM pg_temp.more('us-east-1');
ROLLBACK TO priced;

-- Three commitments of 8 that end together share 16 steady chips, so two are renewed.
SELECT pg_temp.commit(name, 'aws', 'us-east-1', 8, '2 USD', 335) FROM unnest('{first, second, third}'::text[]) name \g /dev/null
SELECT pg_temp.bill('aws', pg_temp.billed('us-east-1', 3, 2, 2, 'ri-1'));
CALL tco.refresh_reports();
SELECT name, advice, advised_chips, utilization, rent, rent_basis FROM advice;
ROLLBACK TO priced;

-- Of 16 chips for any region, only the 8 that a longer commitment in one region leaves are renewed. Its 8 earn 8,760 x 2 each.
SELECT pg_temp.commit('anywhere', 'aws', '*', 16, '2 USD', 335), pg_temp.commit('longer', 'aws', 'us-east-1', 8, '2 USD', 400) \g /dev/null
SELECT pg_temp.bill('aws', pg_temp.billed('us-east-1', 1, 1, 2, 'ri-1') || E'\n' || pg_temp.billed('us-west-2', 1, 1, 2, 'ri-2'));
CALL tco.refresh_reports();
SELECT name, advice, advised_chips, margin AS "140160", reason FROM advice;
ROLLBACK TO empty;

-- Watched TPUs: 16 chips throughout, on a commitment for 24. The view and the function agree.
INSERT INTO tco.offer (provider, region, accelerator, plan, price) VALUES
	('gcp', 'xx-test1', 'tpu-v5e', 'on_demand', '1.20 USD/chip-hour'), ('gcp', 'xx-test1', 'tpu-v5e', 'commit_1y', '0.80 USD/chip-hour');
INSERT INTO tco_internal.gcp_cursor (step, place, position) VALUES ('meter', '*', current_date);
INSERT INTO tco_internal.tpu (tpu_id, kind, project, region, zone, name, accelerator, chips, created_at, last_seen_at)
SELECT n, 'node', 'p', 'xx-test1', 'xx-test1-a', 'n' || n, 'tpu-v5e', 16, pg_temp.ago(30), current_date FROM generate_series(1, 2) n;
INSERT INTO tco_internal.tpu_span (tpu_id, from_time, state, plan, billed)
VALUES (1, pg_temp.ago(30), 'READY', 'on_demand', true), (2, pg_temp.ago(30), 'READY', 'spot', true);
INSERT INTO tco.commitment (name, accelerator, region, chips, rate, starts_at, term)
VALUES ('pod', 'tpu-v5e', 'xx-test1', 24, '0.80 USD/chip-hour', pg_temp.ago(30), '365 days');
CALL tco.refresh_reports();
SELECT advice, advised_chips AS "16", margin AS "56064", measured_days FROM advice;
SELECT chips AS "16" FROM tco.tpu_commitment_advice('tpu-v5e', 'xx-test1', options => '{"existing_chips": 0, "min_days": 28}');

-- A commitment for any region counts among the existing ones.
UPDATE tco.commitment SET region = '*', chips = 10;
SELECT existing_chips AS "10", chips AS "6" FROM tco.tpu_commitment_advice('tpu-v5e', 'xx-test1', options => '{"min_days": 28}');

SELECT pg_temp.errors_of(
	$$tco.measured_commitment_advice('aws', 'h100', 'us-east-1', 'spot')$$,
	$$tco.measured_commitment_advice('aws', 'h100', 'us-east-1', options => '[]')$$);
ROLLBACK;

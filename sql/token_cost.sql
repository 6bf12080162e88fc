\i test/fixtures/regress.psql

-- The cost of a million tokens, worked out by hand. test/t/413_prometheus_tokens.pl reads counters.

BEGIN;
SET client_min_messages = warning;
CREATE TEMP VIEW result AS
SELECT team, model, tokens, cost, per_million_tokens, currency, status, basis, uncovered_cost FROM tco.report_token_cost
WHERE month = '2026-03-01' ORDER BY team, model;
TABLE result;

-- For four days, speech holds 6 of 10 chips at 2 USD an hour, and works half of the time: 288 a day.
INSERT INTO tco.named_cluster VALUES ('lab', '{"accelerator": "h100", "count": 10, "in_service": "2026-03-01",
	"opex": [{"price": "20 USD/hour"}]}', '2026-03-05');
INSERT INTO tco.cluster_use SELECT 'lab', h, 'speech', 6, 3 FROM generate_series('2026-03-01'::timestamptz, '2026-03-04 23:00', '1 hour') h;
INSERT INTO tco.token_use SELECT '2026-03-01'::date + n, 'speech', 'whisper', 96e6 FROM generate_series(0, 2) n;
INSERT INTO tco.token_use VALUES ('2026-03-01', 'nobody', NULL, 1e6);
CALL tco.refresh_reports();

-- 1152 over 288 million is 4, of which the fourth day has no tokens. A team without chips has no cost, not a cost of 0.
TABLE result;

-- With that day, and a second model without a label, each token costs the same: 1152 / 576 = 2.
INSERT INTO tco.token_use VALUES ('2026-03-04', 'speech', 'whisper', 96e6), ('2026-03-04', 'speech', 'tiny', 192e6);
DELETE FROM tco.token_use WHERE team = 'nobody';
TABLE result;

-- It feeds migration(): 384 million tokens a month at 2, against 0.50, for a year.
SELECT m.* FROM result, tco.migration(tokens, 12, tco.make_price(per_million_tokens, currency, '1M tokens'), '0.50 USD/1M tokens', 0, 1152) m
WHERE model = 'whisper';

-- Tokens on a day whose cost has not come.
INSERT INTO tco.token_use VALUES ('2026-03-05', 'speech', 'tiny', 576e6);
SELECT DISTINCT per_million_tokens, status FROM result;
DELETE FROM tco.token_use;

-- Tags: 600 is llama's and 100 is qwen's. The untagged 300 is for the models that have no tag. Storage is not counted.
INSERT INTO tco.team_rule (priority, label) VALUES (10, 'team');
INSERT INTO tco.manual_charge VALUES
	('cirrus', 'Cirrus', 'GPUs a', '2026-03-01', '2026-03-02', 600, 'USD', 'h100', 240, '{"team": "chat", "Model": "llama-3-1-8b"}'),
	('cirrus', 'Cirrus', 'GPUs b', '2026-03-01', '2026-03-02', 100, 'USD', 'h100', 48, '{"team": "chat", "model": "qwen"}'),
	('cirrus', 'Cirrus', 'GPUs c', '2026-03-01', '2026-03-02', 300, 'USD', 'h100', 120, '{"team": "chat"}'),
	('cirrus', 'Cirrus', 'Storage', '2026-03-01', '2026-03-02', 77, 'USD', NULL, NULL, '{"team": "chat", "model": "qwen"}');
INSERT INTO tco.token_use VALUES ('2026-03-01', 'chat', 'meta-llama/Llama-3.1-8B', 100e6), ('2026-03-01', 'chat', 'qwen', 200e6),
	('2026-03-01', 'chat', 'a', 10e6), ('2026-03-01', 'chat', 'b', 60e6);
CALL tco.refresh_reports();
TABLE result;
SELECT sum(cost) AS "1000" FROM result;

-- If every model has a tag, the untagged cost follows the tagged: 6 to 1.
DELETE FROM tco.token_use WHERE model IN ('a', 'b');
TABLE result;

-- A tag that is missing on one of a model's two days is ignored: 1200 for 400 million tokens.
SAVEPOINT one_day;
INSERT INTO tco.manual_charge VALUES ('cirrus', 'Cirrus', 'GPUs d', '2026-03-02', '2026-03-03', 200, 'USD', 'h100', 48, '{"team": "chat"}');
INSERT INTO tco.token_use SELECT '2026-03-02', team, model, 50e6 FROM tco.token_use;
CALL tco.refresh_reports();
SELECT DISTINCT per_million_tokens AS "3", basis FROM result;
ROLLBACK TO one_day;

-- A second currency needs a rate. Then 100 EUR more for qwen are 200 USD: 1200 in all, 2 to 1.
INSERT INTO tco.manual_charge VALUES ('nimbus', 'Nimbus', 'GPUs', '2026-03-01', '2026-03-02', 100, 'EUR', 'l4', 24, '{"team": "chat", "model": "qwen"}');
INSERT INTO tco.showback_policy (currency) VALUES ('USD');
CALL tco.refresh_reports();
TABLE result;
INSERT INTO tco.exchange_rate VALUES ('2026-03-01', 'EUR', 'USD', 2);
TABLE result;

-- A model that served nothing still cost money. If tags take all the cost, that of another model is unknown.
UPDATE tco.token_use SET tokens = 0 WHERE model = 'qwen';
INSERT INTO tco.token_use VALUES ('2026-03-01', 'chat', 'a', 10e6);
DELETE FROM tco.manual_charge WHERE description = 'GPUs c';
CALL tco.refresh_reports();
TABLE result;
DELETE FROM tco.token_use;

-- Pods: on 2 March, namespace serve holds 3 chips for one model and 1 for another, for an hour. Two sources count the same tokens.
DELETE FROM tco.cluster_use;
SELECT tco_internal.store_telemetry(array_agg(
	('dcgm', 'lab', '2026-03-02 10:00+00', 'h100', 'serve', pod, NULL, NULL, chips, chips, 0.5, 0, NULL)::tco_internal.telemetry))
FROM (VALUES ('big-0', 3), ('small-0', 1)) p (pod, chips);
SELECT tco_internal.store_tokens(source, 'lab', extract(epoch FROM '2026-03-02'::date)::bigint, '[
	{"namespace": "serve", "pod": "big-0", "model": "big", "tokens": 2e6},
	{"namespace": "serve", "pod": "small-0", "model": "small", "tokens": 8e6},
	{"namespace": "tpus", "pod": "x", "model": "big", "tokens": 1e6}]')
FROM unnest('{dcgm, replica}'::text[]) source;
CALL tco.refresh_reports();
TABLE result;

-- Tokens follow a later rule as the cost does, also where no reading shows their pods.
INSERT INTO tco.team_rule (priority, label, value, shares) VALUES (1, 'namespace', 'serve', '{"search": 0.75, "ads": 0.25}');
INSERT INTO tco.team_rule (priority, label, value, team) VALUES (2, 'namespace', 'tpus', 'research');
CALL tco.refresh_reports();
TABLE result;

CREATE ROLE regress_ads;
SELECT tco.grant_team('regress_ads', 'ads');
SET ROLE regress_ads;
SELECT team, sum(cost) AS "2" FROM tco.report_token_cost GROUP BY team;
RESET ROLE;

SELECT tco.unload_readings('lab');
SELECT count(*) AS "0" FROM tco.token_use;

SELECT pg_temp.error_of('INSERT INTO tco.token_use VALUES ' || v) FROM unnest(ARRAY[
	$$('2026-03-01', 'a', 'm', -1)$$, $$('2026-03-01', 'a', 'm', 'NaN')$$, $$('infinity', 'a', 'm', 1)$$, $$('2026-03-01', 'a', 'm', 1, 2)$$]) v;
SELECT pg_temp.error_of(format($$INSERT INTO tco.source (name, kind, url, options) VALUES ('p', 'prometheus', 'http://127.0.0.1:9090', %L)$$, v))
FROM unnest(ARRAY['{"tokens": "yes"}', '{"tokens": {"modle": "m"}}', '{"tokens": {"model": "a) or (b"}}']) v;
ROLLBACK;

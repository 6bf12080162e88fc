-- Some made-up Slurm jobs of the training pool, with DCGM's readings. tco.cluster_use has the rest of its use.

INSERT INTO tco.job (cluster, job_id, submitted_at, started_at, ended_at, team, user_name, name, state, accelerator, chips)
SELECT 'training', id, now() - started, now() - started, now() - ended, team, user_name, name, state, 'h100', chips
FROM (SELECT date_trunc('month', now()) - interval '1 month') m (last_month), LATERAL (VALUES
	('77310', now() - last_month - interval '2 days', now() - last_month - interval '20 days', 'pretrain', 'u17', 'base-8b', 'COMPLETED', 192),
	('78044', now() - last_month - interval '9 days', now() - last_month - interval '15 days', 'vision', 'u32', 'encoder', 'COMPLETED', 64),
	('81204', '150 hours', '109 hours', 'pretrain', 'u17', 'base-70b', 'NODE_FAIL', 448),
	('81204', '108 hours', NULL, 'pretrain', 'u17', 'base-70b', 'RUNNING', 448),
	('81377', '70 hours', '22 hours', 'vision', 'u32', 'encoder-sweep', 'COMPLETED', 48),
	('81390', '61 hours', NULL, 'vision', 'u45', 'notebook', 'RUNNING', 16)
) j (id, started, ended, team, user_name, name, state, chips);

SELECT tco_internal.store_telemetry(array_agg(('dcgm', cluster, hour, accelerator, NULL, NULL, job_id, NULL,
	held, held, held * CASE name WHEN 'notebook' THEN 0 ELSE 0.94 END, 0, held * 0.6)::tco_internal.telemetry))
FROM tco.job, example_hour, LATERAL (
	SELECT round(chips * extract(epoch FROM least(ended_at, hour + '1 hour') - greatest(started_at, hour)) / 3600, 12)) h (held)
WHERE held > 0 \gset

-- Budgets, and the reports. Two months are closed, and then three days of use turn out to be another team's.

INSERT INTO tco.budget
SELECT team, month, daily * extract(day FROM month + interval '1 month - 1 day'), 'USD'
FROM date_trunc('month', now()) month,
	(VALUES ('(all)', 70000), ('pretrain', 31500), ('serving', 17000), ('vision', 10500), ('research', 11000)) b (team, daily);

CALL tco.refresh_reports();
SET client_min_messages = error;
SELECT count(*) FROM tco.close_month((date_trunc('month', now()) - interval '3 months')::date) \gset
SELECT count(*) FROM tco.close_month((date_trunc('month', now()) - interval '2 months')::date) \gset

UPDATE tco.cluster_use SET team = 'serving'
WHERE cluster = 'training' AND team = 'vision' AND date_trunc('month', now()) - hour BETWEEN '45 days' AND '48 days';
CALL tco.refresh_reports();

-- What the worker found in the made-up fleet.

SELECT count(*) AS tpus, sum(chips) AS chips FROM tco.tpu \gset
\echo '== Waste in a made-up fleet of' :tpus 'TPUs and' :chips 'chips, as the worker read it from a fake Google =='
\echo
SELECT name, rule, floor(extract(epoch FROM now() - since) / 3600) AS hours,
	to_char(cost_so_far, '999,999') AS "USD so far",
	coalesce(to_char(monthly_saving, '999,999'), ' unknown') AS "saving a month"
FROM tco.tpu_finding
ORDER BY monthly_saving DESC NULLS LAST, name;

SELECT name, evidence, action FROM tco.tpu_finding ORDER BY monthly_saving DESC NULLS LAST LIMIT 1 \gset
\echo :name':' :evidence
\echo '  $' :action
\echo

\echo 'Next: "make dashboard" draws this in Superset, and "make psql" opens it. There, try'
\echo '  SELECT name, rule, monthly_saving, action FROM tco.report_finding ORDER BY rank;'

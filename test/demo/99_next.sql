\echo 'Next, run "make psql" to open this database, and try:'
\echo '  SELECT * FROM tco.list_price WHERE accelerator = ''h100'';'

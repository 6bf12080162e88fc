\i test/data/load.psql
-- Deliveries that meet or overlap: each charge is held once.
CREATE FUNCTION pg_temp.after(name text, VARIADIC files oid[]) RETURNS text LANGUAGE sql AS $$
	SELECT count(*) FROM unnest(files) file, tco.load_billing(name, file, 'USD');
	SELECT format('billed %s, effective %s', sum(billed_cost), sum(effective_cost)) FROM tco.billing WHERE source = name
$$;

-- Azure's actual days before and between the amortized files still count.
\set azure '''Date,MeterName,Cost,ChargeType,PricingModel'''
SELECT pg_temp.after('late',
	pg_temp.file(:azure, '2026-03-01,Disk,1,Usage,', '2026-03-10,VM,0,Usage,Reservation',
		'2026-03-15,Disk,2,Usage,', '2026-03-20,VM,0,Usage,Reservation', '2026-03-20,Disk,4,Usage,'),
	pg_temp.file(:azure, '2026-03-10,VM,100,Usage,Reservation'),
	pg_temp.file(:azure, '2026-03-20,VM,200,Usage,Reservation', '2026-03-20,Disk,4,Usage,')) AS "7 and 307";

-- A reservation that lay idle shows in the amortized file only. The order still does not matter.
SELECT pg_temp.after('idle1', actual, amortized, actual) AS "1 and 101",
	pg_temp.after('idle2', amortized, actual, amortized) AS "1 and 101"
FROM pg_temp.file(:azure, '2026-03-01,Disk,1,Usage,') actual,
	pg_temp.file(:azure, '2026-03-01,Disk,1,Usage,', '2026-03-01,VM,100,UnusedReservation,Reservation') amortized;
ROLLBACK;

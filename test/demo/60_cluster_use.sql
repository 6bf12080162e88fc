-- Made-up use of the example cluster by four teams, for this month and the three before it.

-- Research grows, inference follows the clock, and the rest work less at weekends.
INSERT INTO tco.cluster_use (cluster, hour, team, allocated_chip_hours, busy_chip_hours, down_chip_hours)
SELECT 'h100-example', hour, team, round(held), round(round(held) * busy_share, 1), down
FROM date_trunc('hour', now()) this_hour,
	generate_series(date_trunc('month', this_hour) - interval '3 months', this_hour - interval '1 hour', '1 hour') hour,
	LATERAL (SELECT extract(epoch FROM this_hour - hour) / 86400, (extract(isodow FROM hour) > 5)::int,
		sin(extract(hour FROM hour) * pi() / 12)::numeric) t (days_ago, weekend, time_of_day),
	LATERAL (SELECT (days_ago BETWEEN 33 AND 36)::int, sin(days_ago / 2.3)::numeric) e (outage, drift),
	LATERAL (VALUES
		('research', 470 - 1.3 * days_ago + 20 * drift - 190 * outage, 0.92, 0),
		('inference', 210 + 30 * time_of_day - 25 * weekend, 0.72 + 0.1 * time_of_day, 0),
		('vision', 135 - 15 * drift - 55 * weekend, 0.8 - 0.25 * weekend, 0),
		('speech', 85 - 30 * weekend, 0.6 - 0.3 * weekend, 0),
		(NULL, 0, 0, 8 + 200 * outage)
	) u (team, held, busy_share, down);

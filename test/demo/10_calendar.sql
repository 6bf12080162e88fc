-- The demo's made-up data is for this month and the three before it, whatever the date.

CREATE EXTENSION tco;

CREATE TABLE example_hour AS
SELECT hour, floor(extract(epoch FROM date_trunc('day', now()) - date_trunc('day', hour)) / 86400) AS days_ago,
	(extract(isodow FROM hour) > 5)::int AS weekend, sin(extract(hour FROM hour) * pi() / 12)::numeric AS time_of_day,
	sin(extract(epoch FROM hour) / 200000)::numeric AS drift
FROM generate_series(date_trunc('month', now()) - interval '3 months', now() - interval '1 hour', '1 hour') hour;

-- The company reports in dollars, and pays one provider in euros.
INSERT INTO tco.exchange_rate
SELECT hour::date, 'EUR', 'USD', round(1.12 + 0.02 * drift, 4) FROM example_hour WHERE hour = date_trunc('day', hour);

-- Made-up tokens that the team "serving" served on each whole day.

INSERT INTO tco.token_use (day, team, model, tokens)
SELECT hour::date, 'serving', 'chat-70b', round(sum(1e6 * (900 - 3 * days_ago + 200 * time_of_day - 150 * weekend)))
FROM example_hour WHERE days_ago > 0
GROUP BY 1;

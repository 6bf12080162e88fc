
-- Budgets as causes of alerts. All of report_budget takes longer than most refreshes, so a month is read only when its inputs change.

CREATE TABLE tco_internal.judged_budget (
	month date PRIMARY KEY,
	inputs bigint NOT NULL,
	causes jsonb NOT NULL
);
COMMENT ON TABLE tco_internal.judged_budget IS 'the causes of alerts that a month''s budgets gave, and a hash of what they rest on';

CREATE VIEW tco_internal.budget_month AS
SELECT month, hash_record_extended((b.budgets, month < tco_internal.month_of(today),
	(SELECT sum(hashtext(xmin::text || ctid::text)) FROM tco_internal.rolled_day WHERE day >= month AND day < next_month),
	(SELECT sum(hash_record_extended(e, 0)) FROM tco_internal.expected_cost e WHERE e.month = b.month),
	(SELECT sum(hash_record_extended(r, 0)) FROM tco.exchange_rate r
		WHERE on_date >= least(month, today) - tco_internal.rate_age_limit() AND on_date < next_month),
	(SELECT closed_at FROM tco_internal.closed_month c WHERE c.month = b.month), (SELECT p::text FROM tco.showback_policy p)), 0) AS inputs
FROM (SELECT month, (month + interval '1 month')::date AS next_month, sum(hash_record_extended(b, 0)) AS budgets FROM tco.budget b GROUP BY month) b,
	tco_internal.utc_day(now()) today;
COMMENT ON VIEW tco_internal.budget_month IS 'each month that has budgets, with a hash of all that report_budget reads for it';

-- A forecast that hovers around the budget is one cause, and a status that is unknown for a while does not end it.
CREATE FUNCTION tco_internal.budget_causes(of_month date) RETURNS jsonb
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED
BEGIN ATOMIC
	SELECT coalesce(jsonb_agg(jsonb_build_object('team', team, 'level', level, 'message', CASE WHEN status = level THEN
		format(words, team, to_char(month::timestamp, 'YYYY-MM'), tco_internal.money_text(figure, currency), tco_internal.money_text(budget, currency)) END)), '[]')
	FROM tco.report_budget, LATERAL (VALUES
		('at_risk', projected_cost, 'Budget at risk for %s in %s: the forecast is %s, against %s.'),
		('over', cost, 'Budget exceeded for %s in %s: the cost is %s, against %s.')) l (level, figure, words)
	WHERE month = of_month AND (status IN (level, 'over', 'unknown') OR figure > budget * 0.98);
END;
COMMENT ON FUNCTION tco_internal.budget_causes(date) IS 'the budgets of a month that are at risk or exceeded, and without a message those that nearly are';

CREATE FUNCTION tco_internal.judge_budgets() RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	DELETE FROM tco_internal.judged_budget j WHERE NOT EXISTS (SELECT FROM tco.budget b WHERE b.month = j.month);
	IF EXISTS (SELECT FROM tco.budget) THEN
		INSERT INTO tco_internal.judged_budget
		SELECT month, inputs, tco_internal.budget_causes(month)
		FROM (TABLE tco_internal.budget_month EXCEPT SELECT month, inputs FROM tco_internal.judged_budget) changed
		ON CONFLICT (month) DO UPDATE SET inputs = excluded.inputs, causes = excluded.causes;
	END IF;
END
$$;
COMMENT ON FUNCTION tco_internal.judge_budgets() IS 'bring tco_internal.judged_budget up to date';

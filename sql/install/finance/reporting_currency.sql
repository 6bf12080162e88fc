
-- The reporting currency, and the rates that closed months keep.

CREATE INDEX daily_rate_by_currency ON tco_internal.daily_rate (currency);
COMMENT ON INDEX tco_internal.daily_rate_by_currency IS 'tells quickly whether there is only one currency';

CREATE FUNCTION tco_internal.chosen_currency() RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN coalesce((SELECT currency FROM tco.showback_policy),
	(SELECT min(currency) FROM tco_internal.daily_rate HAVING min(currency) = max(currency)));
COMMENT ON FUNCTION tco_internal.chosen_currency() IS 'the currency of the policy, or else the only one that has any cost, or NULL';

CREATE FUNCTION tco_internal.keep_rates(month date) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.closed_rate
	SELECT month, (SELECT coalesce(max(edition), 0) + 1 FROM tco_internal.closed_rate c WHERE c.month = keep_rates.month), *
	FROM tco_internal.current_rates(month);
END;
COMMENT ON FUNCTION tco_internal.keep_rates(date) IS 'copy the current rates of a month, so that later edits leave it alone';

CREATE VIEW tco_internal.foreign_day AS
SELECT day, month, currency, sum(cost) AS cost
FROM tco_internal.daily_rate
WHERE currency < tco_private.reporting_currency() OR currency > tco_private.reporting_currency()	-- unlike <>, this can use the index
GROUP BY day, month, currency;
COMMENT ON VIEW tco_internal.foreign_day IS 'each day''s cost in each currency other than the reporting one';

CREATE FUNCTION tco_private.is_rate_kept(currency text, day date) RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_is_rate_kept' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco_private.is_rate_kept(text, date) IS
	'whether the rate to the reporting currency is one that a closed month keeps; NULL without a rate';

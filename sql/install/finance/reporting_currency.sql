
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

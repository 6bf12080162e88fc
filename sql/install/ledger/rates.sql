
-- What the ledger tells: the real cost of an hour, and rent that was paid while own chips were free.

CREATE FUNCTION tco_internal.pool_hours_on(day date, only_accelerator text)
RETURNS TABLE (
	hour timestamptz, kind text, pool text, provider text, region text, accelerator text, plan text, currency text,
	chip_hours numeric, allocated numeric, busy numeric, idle numeric, unallocated numeric, down numeric, unknown numeric,
	committed numeric, unpriced numeric, unsized numeric, cost numeric, committed_cost numeric, unreported_cost numeric)
	AS 'MODULE_PATHNAME', 'tco_pool_hours_on' LANGUAGE C STABLE PARALLEL RESTRICTED SET jit = off ROWS 100;
COMMENT ON FUNCTION tco_internal.pool_hours_on(date, text) IS
	'a UTC day of the ledger, added up by hour and pool; for one accelerator, only its hours are right, and not its money';

CREATE FUNCTION tco_internal.days_between(from_time timestamptz, to_time timestamptz) RETURNS SETOF date
LANGUAGE sql STABLE STRICT PARALLEL SAFE ROWS 30
BEGIN ATOMIC
	SELECT tco_internal.each_day(tco_internal.ledger_days(tco_internal.days_of(from_time, to_time)))
	WHERE tco_internal.check_period(from_time, to_time);
END;
COMMENT ON FUNCTION tco_internal.days_between(timestamptz, timestamptz) IS 'the ledger''s days in a period, or an error if it is not one';

CREATE TYPE tco.ledger_rates_result AS (
	pool text,
	accelerator text,
	chip_hours numeric,
	allocated_chip_hours numeric,
	busy_chip_hours numeric,
	unknown_chip_hours numeric,
	unpriced_chip_hours numeric,
	unsized_hours numeric,
	cost numeric,
	per_paid_hour numeric,
	per_allocated_hour numeric,
	per_busy_hour numeric,
	currency text
);
COMMENT ON TYPE tco.ledger_rates_result IS 'a row of ledger_rates(): one pool and kind of chip';
COMMENT ON COLUMN tco.ledger_rates_result.pool IS
	'the pool, cloud cluster or commitment whose use is measured, or else the provider';
COMMENT ON COLUMN tco.ledger_rates_result.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.ledger_rates_result.chip_hours IS 'the chip-hours paid for';
COMMENT ON COLUMN tco.ledger_rates_result.allocated_chip_hours IS 'the chip-hours that a team is known to have held';
COMMENT ON COLUMN tco.ledger_rates_result.busy_chip_hours IS 'the chip-hours that are known to have done work';
COMMENT ON COLUMN tco.ledger_rates_result.unknown_chip_hours IS 'the chip-hours whose activity was not measured';
COMMENT ON COLUMN tco.ledger_rates_result.unpriced_chip_hours IS 'the chip-hours that have no price, and so are not in cost';
COMMENT ON COLUMN tco.ledger_rates_result.unsized_hours IS 'the hours in which a TPU of unknown size ran; no cost includes them';
COMMENT ON COLUMN tco.ledger_rates_result.cost IS 'the cost of the chip-hours that have a price';
COMMENT ON COLUMN tco.ledger_rates_result.per_paid_hour IS 'the cost for each chip-hour paid for';
COMMENT ON COLUMN tco.ledger_rates_result.per_allocated_hour IS
	'the cost for each allocated chip-hour. It leaves out the hours for which the pool reported nothing';
COMMENT ON COLUMN tco.ledger_rates_result.per_busy_hour IS
	'the cost for each busy chip-hour. Allocated hours of unknown activity are assumed to be as busy as the measured ones';
COMMENT ON COLUMN tco.ledger_rates_result.currency IS 'the currency of the cost and the rates';

-- Hours that nothing reported are left out of the last two rates. Held hours of unknown activity are taken to be as
-- busy as the measured ones, so that a few measured hours do not carry the whole pool's cost.
CREATE FUNCTION tco.ledger_rates(from_time timestamptz, to_time timestamptz) RETURNS SETOF tco.ledger_rates_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED ROWS 10 SET jit = off
BEGIN ATOMIC
	SELECT pool, accelerator, trim_scale(sum(chip_hours)), trim_scale(sum(allocated) FILTER (WHERE chip_hours IS NOT NULL)),
		trim_scale(sum(busy) FILTER (WHERE chip_hours IS NOT NULL)), trim_scale(sum(unknown) FILTER (WHERE chip_hours IS NOT NULL)),
		trim_scale(sum(unpriced) FILTER (WHERE chip_hours IS NOT NULL)), sum(unsized), trim_scale(sum(cost)),
		tco_internal.ratio(sum(cost), sum(chip_hours - unpriced)),
		tco_internal.ratio(sum(cost - unreported_cost), sum(allocated - unpriced)),
		tco_internal.ratio(sum(cost - unreported_cost) * sum(busy + idle), sum(allocated - unpriced) * sum(busy)),
		currency
	FROM tco_internal.days_between(from_time, to_time) day, tco_internal.pool_hours_on(day, NULL)
	WHERE hour >= from_time AND hour < to_time
	GROUP BY provider, pool, accelerator, currency
	ORDER BY provider, pool, accelerator, currency;
END;
COMMENT ON FUNCTION tco.ledger_rates(timestamptz, timestamptz) IS
	'the cost of a paid, an allocated and a busy hour, for each pool and each provider''s kind of chip';

CREATE TYPE tco.avoidable_rent_result AS (
	hour timestamptz,
	accelerator text,
	rented_chip_hours numeric,
	unallocated_chip_hours numeric,
	avoidable_chip_hours numeric,
	avoidable_cost numeric,
	currency text
);
COMMENT ON TYPE tco.avoidable_rent_result IS 'a row of avoidable_rent(): one hour and kind of chip';
COMMENT ON COLUMN tco.avoidable_rent_result.hour IS 'the start of the UTC hour';
COMMENT ON COLUMN tco.avoidable_rent_result.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.avoidable_rent_result.rented_chip_hours IS
	'the chip-hours rented on demand, beyond what commitments covered';
COMMENT ON COLUMN tco.avoidable_rent_result.unallocated_chip_hours IS
	'the owned or committed chip-hours of the same kind that no team held';
COMMENT ON COLUMN tco.avoidable_rent_result.avoidable_chip_hours IS
	'the rented chip-hours that the unallocated ones could have replaced';
COMMENT ON COLUMN tco.avoidable_rent_result.avoidable_cost IS 'the rent paid for avoidable_chip_hours';
COMMENT ON COLUMN tco.avoidable_rent_result.currency IS 'the currency of that rent';

CREATE FUNCTION tco.avoidable_rent(from_time timestamptz, to_time timestamptz) RETURNS SETOF tco.avoidable_rent_result
LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SET jit = off
BEGIN ATOMIC
	SELECT hour, accelerator, trim_scale(rented), trim_scale(free), tco_internal.ratio(rented * least(free, all_rented), all_rented),
		tco_internal.ratio(rent * least(free, all_rented), all_rented), currency
	FROM (
		SELECT hour, accelerator, currency, sum(r.chip_hours) AS rented, sum(r.cost) AS rent,
			sum(sum(r.chip_hours)) OVER chips AS all_rented,
			sum(sum(unallocated) FILTER (WHERE kind IN ('owned', 'commitment'))) OVER chips AS free
		FROM tco_internal.days_between(from_time, to_time) day, tco_internal.pool_hours_on(day, NULL) p
		LEFT JOIN LATERAL (
			SELECT p.chip_hours - committed AS chip_hours, p.cost - committed_cost AS cost
			WHERE kind <> 'commitment' AND tco_internal.takes_commitment(plan)) r ON true
		WHERE hour >= from_time AND hour < to_time
		GROUP BY hour, accelerator, currency
		WINDOW chips AS (PARTITION BY hour, accelerator)) h
	WHERE rented > 0 AND free > 0
	ORDER BY hour, accelerator, currency;
END;
COMMENT ON FUNCTION tco.avoidable_rent(timestamptz, timestamptz) IS
	'lists the hours in which you rented chips on demand while owned or committed chips of the same kind were unallocated';

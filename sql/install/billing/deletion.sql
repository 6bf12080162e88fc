
-- Deleting the rows of a load, and keeping count of them.

CREATE TYPE tco_internal.deletion AS (
	load_id bigint,
	billing_month date,
	provider text,
	currency text,
	rows bigint,
	billed_cost numeric,
	days date[]
);
COMMENT ON TYPE tco_internal.deletion IS 'the sum of some rows that were deleted from billing_row';

CREATE FUNCTION tco_internal.record_deletions(deleted tco_internal.deletion[]) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	UPDATE tco_internal.billing_part p SET deleted_rows = p.deleted_rows + d.rows
	FROM (
		SELECT load_id, billing_month, provider, currency, sum(rows) AS rows
		FROM unnest(deleted) GROUP BY 1, 2, 3, 4
	) d
	WHERE (p.load_id, p.billing_month, p.provider, p.currency) =
		(d.load_id, d.billing_month, d.provider, d.currency);
END;
COMMENT ON FUNCTION tco_internal.record_deletions(tco_internal.deletion[]) IS
	'count deleted rows against their loads';

-- A load is newer than the planner's statistics, which would have it read and sort the month for each day.
CREATE FUNCTION tco_internal.days_held(held tco_internal.live_month) RETURNS SETOF date
LANGUAGE sql STABLE PARALLEL SAFE SET enable_sort = off SET jit = off
BEGIN ATOMIC
	WITH RECURSIVE walk (day) AS (
		SELECT tco_internal.utc_day(lower((held).starts))
		UNION ALL
		SELECT tco_internal.utc_day(charge_period_start)
		FROM walk, LATERAL (
			SELECT charge_period_start FROM tco_internal.billing_row
			WHERE load_id = (held).load_id AND billing_month = (held).billing_month
				AND charge_period_start BETWEEN tco_internal.midnight(day + 1) AND upper((held).starts)
			ORDER BY charge_period_start LIMIT 1) next
	)
	SELECT day FROM walk;
END;
COMMENT ON FUNCTION tco_internal.days_held(tco_internal.live_month) IS
	'the UTC days on which the rows of an untouched load and month start';

CREATE FUNCTION tco_internal.delete_span(held tco_internal.live_month, span tstzrange) RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
	deleted tco_internal.deletion[];
BEGIN
	-- A month that goes whole has its totals on record, and RETURNING would double the time.
	IF span @> held.starts AND NOT EXISTS (
		SELECT FROM tco_internal.billing_part
		WHERE load_id = held.load_id AND billing_month = held.billing_month AND deleted_rows > 0)
	THEN
		deleted := ARRAY(
			SELECT (load_id, billing_month, provider, currency, rows, billed_cost,
				(SELECT array_agg(day) FROM tco_internal.days_held(held) day))::tco_internal.deletion
			FROM tco_internal.billing_part WHERE load_id = held.load_id AND billing_month = held.billing_month);
		DELETE FROM tco_internal.billing_row
		WHERE load_id = held.load_id AND billing_month = held.billing_month
			AND charge_period_start BETWEEN lower(span) AND upper(span);
		RETURN deleted;
	END IF;

	WITH gone AS (
		DELETE FROM tco_internal.billing_row
		WHERE load_id = held.load_id AND billing_month = held.billing_month
			AND charge_period_start BETWEEN lower(span) AND upper(span)
		RETURNING provider, billing_currency, billed_cost, tco_internal.utc_day(charge_period_start) AS day
	)
	SELECT ARRAY(
		SELECT (held.load_id, held.billing_month, provider, billing_currency, count(*), sum(billed_cost),
			ARRAY[day])::tco_internal.deletion
		FROM gone GROUP BY provider, billing_currency, day)
	INTO deleted;
	RETURN deleted;
END
$$;
COMMENT ON FUNCTION tco_internal.delete_span(tco_internal.live_month, tstzrange) IS
	'delete the rows of one load and month that start in a closed range of time';

CREATE FUNCTION tco_internal.set_rows_aside(new_load bigint, places tid[]) RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
DECLARE
	deleted tco_internal.deletion[];
BEGIN
	WITH gone AS (
		DELETE FROM tco_internal.billing_row WHERE ctid = ANY (places) RETURNING *
	), kept AS (
		INSERT INTO tco_internal.billing_replaced_row SELECT *, new_load FROM gone
	)
	SELECT ARRAY(
		SELECT (load_id, billing_month, provider, billing_currency, count(*), sum(billed_cost), ARRAY[day])::tco_internal.deletion
		FROM gone, tco_internal.utc_day(charge_period_start) day GROUP BY load_id, billing_month, provider, billing_currency, day)
	INTO deleted;
	RETURN deleted;
END
$$;
COMMENT ON FUNCTION tco_internal.set_rows_aside(bigint, tid[]) IS 'move some rows of a claimed source to billing_replaced_row';

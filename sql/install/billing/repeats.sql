
-- Deliveries that add up: a new one replaces only the rows that it holds again.

-- Google keeps amounts as doubles, which each encoding writes with its own number of digits.
CREATE FUNCTION tco_internal.as_double(amount numeric) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN abs(amount) BETWEEN 1e-300 AND 1e300 THEN amount::float8::numeric ELSE amount END;
COMMENT ON FUNCTION tco_internal.as_double(numeric) IS 'one value for all spellings of a double; only for comparing';

CREATE FUNCTION tco_internal.names_of(r tco_internal.billing_row) RETURNS text[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ARRAY[r.billing_currency, r.billing_account_id, r.sub_account_id, r.sku_id, r.charge_description,
	r.region_id, r.availability_zone, r.resource_id, r.resource_name];
COMMENT ON FUNCTION tco_internal.names_of(tco_internal.billing_row) IS 'what a row says of whose charge it is, and for what';

CREATE FUNCTION tco_internal.are_one_charge(one tid, other tid) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN (
	SELECT (a.charge_period_end <> b.charge_period_end OR round(a.credits, 9) <> round(b.credits, 9)
			OR tco_internal.as_double(a.pricing_quantity) <> tco_internal.as_double(b.pricing_quantity)) IS NOT TRUE
		AND (a.tags @> b.tags OR a.tags <@ b.tags)
		AND NOT EXISTS (SELECT FROM unnest(tco_internal.names_of(a), tco_internal.names_of(b)) n (x, y) WHERE x <> y)
	FROM tco_internal.billing_row a, tco_internal.billing_row b WHERE a.ctid = one AND b.ctid = other);
COMMENT ON FUNCTION tco_internal.are_one_charge(tid, tid) IS 'whether two rows of one time and cost agree in all that both have';

CREATE FUNCTION tco_internal.refuse_overlap(old_load bigint, detail text) RETURNS void
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	RAISE invalid_parameter_value USING DETAIL = detail,
		MESSAGE = format('the export overlaps load %s but has other columns, so charges would count twice', old_load),
		HINT = format('Export the same table with the same columns, or call tco.unload_billing(%s) first. '
			'If these are other charges, load them under another source.', old_load);
END
$$;
COMMENT ON FUNCTION tco_internal.refuse_overlap(bigint, text) IS 'raise the error for two exports whose rows cannot be matched';

-- Rows are matched month by month, and an export without invoice months puts late usage in another.
CREATE FUNCTION tco_internal.check_invoice_months(load bigint) RETURNS void
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT tco_internal.refuse_overlap(o.load_id, 'Only one of the two names its invoice months.')
	FROM tco_internal.live_month n JOIN tco_internal.live_month o USING (source, format)
	WHERE n.load_id = load AND o.load_id <> load AND o.names_period <> n.names_period
		AND o.billing_month <> n.billing_month AND o.starts && n.starts AND o.exports && n.exports;
END;
COMMENT ON FUNCTION tco_internal.check_invoice_months(bigint) IS 'refuse a load that may hold an older one''s rows in other months';

-- Rows have no key, and one file may hold the same row twice. So if a new load has a row n times,
-- the first n older copies go. The columns compared are those that every encoding keeps.
CREATE FUNCTION tco_internal.delete_repeats(
	new_load bigint, old_loads bigint[], month date, starts tstzrange, exports tstzrange)
RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
	repeated tid[];
	twins tid[];
	invoices text[] := (
		SELECT array_agg(DISTINCT invoice_id) FROM tco_internal.billing_row
		WHERE load_id = new_load AND invoice_id IS NOT NULL AND charge_period_start BETWEEN lower(starts) AND upper(starts));
BEGIN
	WITH copy AS (
		SELECT ctid, load_id = new_load AS is_new, charge_period_start, exported, cost,
			row_number() OVER same <= count(*) FILTER (WHERE load_id = new_load) OVER same AS has_new_copy,
			row_number() OVER same <= 2 * count(*) FILTER (WHERE load_id <> new_load) OVER same AS has_old_copy
		FROM tco_internal.billing_row r, LATERAL (
			SELECT CASE WHEN exports IS NOT NULL THEN date_trunc('second', export_time, 'UTC') END,
				CASE WHEN provider <> 'gcp' THEN billed_cost ELSE tco_internal.as_double(billed_cost - coalesce(credits, 0)) END
		) AS k (exported, cost)
		WHERE load_id = ANY (old_loads || new_load) AND billing_month = month
			AND charge_period_start BETWEEN lower(starts) AND upper(starts)
			AND (exports IS NULL OR export_time <@ exports OR export_time IS NULL)
			AND (invoice_id = ANY (invoices)) IS NOT FALSE AND summed_rows IS NULL
		WINDOW same AS (
			PARTITION BY charge_period_start, exported, cost, round(coalesce(credits, 0), 9),
				tco_internal.as_double(pricing_quantity), charge_period_end,
				tco_internal.names_of(r) COLLATE "C", charge_category COLLATE "C", tags
			ORDER BY load_id = new_load, load_id
			ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
	), unmatched AS (
		SELECT array_agg(ctid) FILTER (WHERE NOT is_new) AS old, array_agg(ctid) FILTER (WHERE is_new) AS new
		FROM copy WHERE cost <> 0 AND NOT CASE WHEN is_new THEN has_old_copy ELSE has_new_copy END
		GROUP BY charge_period_start, exported, cost HAVING bool_or(is_new) AND NOT bool_and(is_new)
	)
	SELECT ARRAY(SELECT ctid FROM copy WHERE NOT is_new AND has_new_copy),
		-- A missing column spoils all matches, so one row of each side is tried, not every pair.
		(SELECT ARRAY[one, other]
			FROM unmatched u, LATERAL (SELECT u.old[1], unnest(u.new) UNION ALL SELECT unnest(u.old), u.new[1]) p (one, other)
			WHERE tco_internal.are_one_charge(one, other) LIMIT 1)
	INTO repeated, twins;

	PERFORM tco_internal.refuse_overlap(o.load_id,
		format('Line %s looks like line %s of that load, but one has values that the other lacks.', n.line, o.line))
	FROM tco_internal.billing_row o, tco_internal.billing_row n WHERE o.ctid = twins[1] AND n.ctid = twins[2];
	RETURN tco_internal.set_rows_aside(new_load, repeated);
END
$$;
COMMENT ON FUNCTION tco_internal.delete_repeats(bigint, bigint[], date, tstzrange, tstzrange) IS
	'delete the rows of older loads that a new one holds again';

CREATE FUNCTION tco_internal.refuse_pruned(pruned tco_internal.live_month) RETURNS void
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	RAISE object_not_in_prerequisite_state USING
		MESSAGE = format('the export overlaps load %s, whose rows for %s were pruned, so charges could count twice',
			pruned.load_id, to_char(pruned.billing_month, 'YYYY-MM')),
		HINT = 'Load the whole month with the option {"replace": "month"}.';
END
$$;
COMMENT ON FUNCTION tco_internal.refuse_pruned(tco_internal.live_month) IS 'raise the error for rows that cannot be matched with summaries';

CREATE FUNCTION tco_internal.reference_places(load bigint) RETURNS integer[]
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN (
	SELECT array_agg(place ORDER BY file_number)
	FROM tco_internal.billing_file, array_position(lower(extra_names::text COLLATE "C")::text[], 'oci_referencenumber') place
	WHERE load_id = load HAVING count(place) > 0);
COMMENT ON FUNCTION tco_internal.reference_places(bigint) IS
	'where each file of a load has Oracle''s row numbers among its extra values; NULL if none has';

CREATE FUNCTION tco_internal.delete_referenced(new_load bigint, earlier tco_internal.live_month, starts tstzrange)
RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET enable_nestloop = off SET jit = off AS $$
DECLARE
	new_places integer[] := tco_internal.reference_places(new_load);
	old_places integer[] := tco_internal.reference_places(earlier.load_id);
BEGIN
	RETURN tco_internal.set_rows_aside(new_load, ARRAY(
		SELECT ctid FROM tco_internal.billing_row
		WHERE load_id = earlier.load_id AND billing_month = earlier.billing_month
			AND charge_period_start BETWEEN lower(starts) AND upper(starts)
			AND (charge_period_start, coalesce(extra_values[old_places[file_number]], '')) IN (
				SELECT charge_period_start, coalesce(extra_values[new_places[file_number]], '') FROM tco_internal.billing_row
				WHERE load_id = new_load AND charge_period_start BETWEEN lower(starts) AND upper(starts))));
END
$$;
COMMENT ON FUNCTION tco_internal.delete_referenced(bigint, tco_internal.live_month, tstzrange) IS
	'delete the rows of an older Oracle report whose numbers a new one holds again';

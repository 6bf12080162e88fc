
-- Loading and removing bills. src/load/load_billing.c writes the new rows; what they replace is
-- decided here.

CREATE TYPE tco.load_billing_result AS (
	format text,
	currency text,
	rows numeric,
	billed_cost numeric,
	effective_cost numeric,
	replaced_rows numeric,
	replaced_cost numeric,
	load_id numeric,
	notes text
);
COMMENT ON TYPE tco.load_billing_result IS 'what load_billing() read and replaced in one currency';

CREATE TYPE tco_internal.deletion AS (
	load_id bigint,
	billing_month date,
	provider text,
	currency text,
	day date,
	shadowed boolean,
	rows bigint,
	billed_cost numeric
);
COMMENT ON TYPE tco_internal.deletion IS 'the sum of some rows that were deleted from billing_row';

CREATE VIEW tco_internal.live_part AS
SELECT l.source, l.format, p.*
FROM tco_internal.billing_part p
JOIN tco_internal.billing_load l USING (load_id)
WHERE p.deleted_rows < p.rows;
COMMENT ON VIEW tco_internal.live_part IS 'the parts of loads that still have rows';

-- Unlike a lock alone, the update also fails a transaction whose snapshot misses the last change.
CREATE FUNCTION tco_internal.claim_source(source text) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.billing_source VALUES (claim_source.source, now())
	ON CONFLICT (source) DO UPDATE SET changed_at = excluded.changed_at;
END;
COMMENT ON FUNCTION tco_internal.claim_source(text) IS
	'wait until no other transaction is changing a source, and keep others waiting';

CREATE FUNCTION tco_internal.begin_load(source text, path text) RETURNS bigint
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT tco_internal.claim_source(source);
	INSERT INTO tco_internal.billing_load (source, path) VALUES (source, path) RETURNING load_id;
END;
COMMENT ON FUNCTION tco_internal.begin_load(text, text) IS 'record a new load, and return its number';

CREATE FUNCTION tco_internal.delete_span(
	load_id bigint, billing_month date, first_start timestamptz, last_start timestamptz)
RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
	deleted tco_internal.deletion[];
BEGIN
	WITH gone AS (
		DELETE FROM tco_internal.billing_row r
		WHERE r.load_id = delete_span.load_id AND r.billing_month = delete_span.billing_month
			AND r.charge_period_start BETWEEN first_start AND last_start
		RETURNING r.load_id, r.billing_month, r.provider, r.billing_currency,
			tco_internal.utc_day(r.charge_period_start) AS day, r.shadowed, r.billed_cost
	)
	SELECT array_agg(d::tco_internal.deletion) INTO deleted
	FROM (
		SELECT g.load_id, g.billing_month, g.provider, g.billing_currency, g.day, g.shadowed,
			count(*), sum(g.billed_cost)
		FROM gone g GROUP BY 1, 2, 3, 4, 5, 6
	) d;
	RETURN deleted;
END
$$;
COMMENT ON FUNCTION tco_internal.delete_span(bigint, date, timestamptz, timestamptz) IS
	'delete the rows of one load and month that start between two times';

-- Google keeps amounts as doubles, which each encoding writes with its own number of digits.
CREATE FUNCTION tco_internal.as_double(amount numeric) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN abs(amount) BETWEEN 1e-300 AND 1e300 THEN amount::float8::numeric ELSE amount END;
COMMENT ON FUNCTION tco_internal.as_double(numeric) IS 'one value for all spellings of a double; only for comparing';

-- Rows have no key, and one file may hold the same row twice. So if a new load has a row n times,
-- the first n older copies go. The columns compared are those that every encoding keeps.
CREATE FUNCTION tco_internal.delete_repeats(
	new_load bigint, old_loads bigint[], month date, starts tstzrange, exports tstzrange)
RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
	deleted tco_internal.deletion[];
BEGIN
	WITH copy AS (
		SELECT ctid, load_id, count(*) FILTER (WHERE load_id = new_load) OVER same AS new_copies,
			row_number() OVER same AS place
		FROM tco_internal.billing_row
		WHERE load_id = ANY (old_loads || new_load) AND billing_month = month
			AND charge_period_start BETWEEN lower(starts) AND upper(starts)
			AND (exports IS NULL OR export_time <@ exports OR export_time IS NULL)
		WINDOW same AS (
			PARTITION BY charge_period_start,
				CASE WHEN exports IS NOT NULL THEN date_trunc('second', export_time, 'UTC') END,
				CASE WHEN provider <> 'gcp' THEN billed_cost
					ELSE tco_internal.as_double(billed_cost - coalesce(credits, 0)) END,
				round(coalesce(credits, 0), 9), tco_internal.as_double(pricing_quantity), charge_period_end,
				ARRAY[billing_currency, billing_account_id, sub_account_id, sku_id, charge_description,
					region_id, availability_zone, resource_id, resource_name, charge_category] COLLATE "C",
				tags
			ORDER BY load_id = new_load, load_id
			ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
	), gone AS (
		DELETE FROM tco_internal.billing_row r USING copy c
		WHERE r.ctid = c.ctid AND c.load_id <> new_load AND c.place <= c.new_copies
			AND r.charge_period_start BETWEEN lower(starts) AND upper(starts)
		RETURNING r.load_id, r.provider, r.billing_currency,
			tco_internal.utc_day(r.charge_period_start) AS day, r.shadowed, r.billed_cost
	)
	SELECT array_agg(d::tco_internal.deletion) INTO deleted
	FROM (
		SELECT load_id, month, provider, billing_currency, day, shadowed, count(*), sum(billed_cost)
		FROM gone GROUP BY 1, 3, 4, 5, 6
	) d;
	RETURN deleted;
END
$$;
COMMENT ON FUNCTION tco_internal.delete_repeats(bigint, bigint[], date, tstzrange, tstzrange) IS
	'delete the rows of older loads that a new one holds again';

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

-- Microsoft's rule: every amortized row, and of the actual rows only the purchases and refunds of
-- commitments. Actual rows outside the days of the amortized files stay.
CREATE FUNCTION tco_internal.merge_azure(load bigint) RETURNS date[]
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
	actual record;
	days date[] := '{}';
BEGIN
	FOR actual IN
		SELECT a.load_id, a.billing_month, a.first_start, a.last_start, (
			SELECT coalesce(range_agg(tstzrange(m.first_start, m.last_start, '[]')), '{}')
			FROM tco_internal.live_part m
			WHERE (m.source, m.billing_month) = (a.source, a.billing_month)
				AND m.format IN ('azure', 'azure_amortized')) AS amortized
		FROM tco_internal.live_part a
		WHERE a.format = 'azure_actual' AND (a.source, a.billing_month) IN (
			SELECT l.source, p.billing_month
			FROM tco_internal.billing_load l JOIN tco_internal.billing_part p USING (load_id)
			WHERE load_id = load)
	LOOP
		WITH flipped AS (
			UPDATE tco_internal.billing_row SET shadowed = NOT shadowed
			WHERE load_id = actual.load_id AND billing_month = actual.billing_month
				AND charge_period_start BETWEEN actual.first_start AND actual.last_start
				AND shadowed <> (charge_period_start <@ actual.amortized
					AND (charge_category <> 'Purchase' OR commitment_discount_type IS NULL))
			RETURNING tco_internal.utc_day(charge_period_start) AS day
		)
		SELECT days || array_agg(day) INTO days FROM (SELECT DISTINCT day FROM flipped) f;
	END LOOP;
	RETURN days;
END
$$;
COMMENT ON FUNCTION tco_internal.merge_azure(bigint) IS
	'hide or show actual costs in the months of a load, and return the days that changed';

CREATE VIEW tco_internal.live_month AS
SELECT source, format, load_id, billing_month, bool_or(names_period) AS names_period,
	tstzrange(min(first_start), max(last_start), '[]') AS starts,
	CASE WHEN bool_and(first_export IS NOT NULL) THEN
		tstzrange(date_trunc('second', min(first_export), 'UTC'),
			date_trunc('second', max(last_export), 'UTC') + interval '1 second')
	END AS exports
FROM tco_internal.live_part
GROUP BY source, format, load_id, billing_month;
COMMENT ON VIEW tco_internal.live_month IS 'the time spans of each load and month that still has rows';

CREATE FUNCTION tco_internal.load_span(load bigint) RETURNS tstzrange
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN (SELECT tstzrange(min(first_start), max(last_start), '[]') FROM tco_internal.billing_part WHERE load_id = load);
COMMENT ON FUNCTION tco_internal.load_span(bigint) IS 'from the start of a load''s first charge to that of its last';

CREATE FUNCTION tco_internal.replace_month(fresh tco_internal.live_month, replace text)
RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	earlier tco_internal.live_month;
	span tstzrange;
	deleted tco_internal.deletion[];
	overlapped bigint[];
	starts tstzrange := 'empty';
	exports tstzrange := 'empty';
BEGIN
	FOR earlier IN
		SELECT * FROM tco_internal.live_month m
		WHERE (m.source, m.billing_month) = (fresh.source, fresh.billing_month)
			AND m.load_id <> fresh.load_id
			-- Azure's two files are merged. One without commitments stands in for an amortized one.
			AND (fresh.format, m.format) NOT IN (('azure_actual', 'azure_amortized'),
				('azure_amortized', 'azure_actual'), ('azure', 'azure_actual'))
	LOOP
		IF coalesce(replace = 'rows', fresh.exports IS NOT NULL AND earlier.format = fresh.format) THEN
			CONTINUE WHEN NOT (earlier.starts && fresh.starts AND (earlier.exports && fresh.exports) IS NOT FALSE);
			overlapped := overlapped || earlier.load_id;
			starts := range_merge(starts, earlier.starts * fresh.starts);
			exports := range_merge(exports, earlier.exports * fresh.exports);
		ELSE
			-- A file that names no billing period speaks only for the days from its first to its last.
			-- One that ends before the other begins restates nothing, though they may share a UTC day.
			CONTINUE WHEN NOT fresh.names_period AND replace IS NULL
				AND NOT tco_internal.load_span(earlier.load_id) && tco_internal.load_span(fresh.load_id);
			span := CASE WHEN fresh.names_period OR replace = 'month' THEN earlier.starts
				ELSE earlier.starts * tstzrange(date_trunc('day', lower(fresh.starts), 'UTC'),
					date_trunc('day', upper(fresh.starts), 'UTC') + interval '23:59:59.999999', '[]') END;
			deleted := deleted ||
				tco_internal.delete_span(earlier.load_id, earlier.billing_month, lower(span), upper(span));
		END IF;
	END LOOP;

	IF overlapped IS NOT NULL THEN
		deleted := deleted ||
			tco_internal.delete_repeats(fresh.load_id, overlapped, fresh.billing_month, starts, exports);
	END IF;
	RETURN deleted;
END
$$;
COMMENT ON FUNCTION tco_internal.replace_month(tco_internal.live_month, text) IS
	'delete what one month of a new load replaces';

CREATE FUNCTION tco_internal.finish_load(
	load bigint, load_format text, replace text, given_currency text, days date[], load_notes text)
RETURNS SETOF tco.load_billing_result
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	fresh tco_internal.live_month;
	deleted tco_internal.deletion[];
	merged date[];
BEGIN
	-- Where the amortized file has commitments, one that has none for those days is the actual file.
	IF load_format = 'azure' AND EXISTS (
		SELECT FROM tco_internal.live_month n JOIN tco_internal.live_month m USING (source, billing_month)
		WHERE n.load_id = load AND m.format = 'azure_amortized' AND m.starts && n.starts)
	THEN
		load_format := 'azure_actual';
	END IF;
	UPDATE tco_internal.billing_load SET format = load_format WHERE load_id = load;
	FOR fresh IN SELECT * FROM tco_internal.live_month WHERE load_id = load LOOP
		deleted := deleted || tco_internal.replace_month(fresh, replace);
	END LOOP;
	PERFORM tco_internal.record_deletions(deleted);
	merged := tco_internal.merge_azure(load);
	PERFORM tco_internal.note_change('billing', days || merged || ARRAY(SELECT day FROM unnest(deleted)));

	SELECT nullif(concat_ws('; ', load_notes,
			string_agg(format('replaced %s rows of load %s for %s', rows, load_id,
				to_char(billing_month, 'YYYY-MM')), '; ' ORDER BY load_id, billing_month),
			CASE WHEN merged <> '{}' THEN 'actual and amortized costs were merged'
				WHEN load_format = 'azure_actual' THEN 'commitments have no effective cost until the amortized export is loaded'
			END), '')
	INTO load_notes
	FROM (SELECT load_id, billing_month, sum(rows) AS rows FROM unnest(deleted) GROUP BY 1, 2) d;
	UPDATE tco_internal.billing_load SET notes = load_notes WHERE load_id = load;

	RETURN QUERY
	SELECT load_format, currency, sum(rows), sum(billed), sum(effective), sum(replaced_rows),
		sum(replaced_cost), load::numeric, load_notes
	FROM (
		SELECT currency, rows, billed_cost, effective_cost, 0, 0
		FROM tco_internal.billing_part WHERE load_id = load
		UNION ALL
		SELECT currency, 0, 0, 0, rows, billed_cost FROM unnest(deleted)
		UNION ALL
		SELECT given_currency, 0, 0, 0, 0, 0 WHERE days = '{}'
	) AS t (currency, rows, billed, effective, replaced_rows, replaced_cost)
	GROUP BY currency
	ORDER BY currency;
END
$$;
COMMENT ON FUNCTION tco_internal.finish_load(bigint, text, text, text, date[], text) IS
	'delete what a load replaces, complete its record, and return its totals';

CREATE FUNCTION tco.load_billing(source text, path text, currency text = NULL, options jsonb = '{}')
RETURNS SETOF tco.load_billing_result
	AS 'MODULE_PATHNAME', 'tco_load_billing' LANGUAGE C VOLATILE PARALLEL UNSAFE ROWS 1;
COMMENT ON FUNCTION tco.load_billing(text, text, text, jsonb) IS
	'load a billing export from a file or folder on the server, replacing what it restates';

CREATE FUNCTION tco.load_billing(source text, path oid, currency text = NULL, options jsonb = '{}')
RETURNS SETOF tco.load_billing_result
	AS 'MODULE_PATHNAME', 'tco_load_billing' LANGUAGE C VOLATILE PARALLEL UNSAFE ROWS 1;
COMMENT ON FUNCTION tco.load_billing(text, oid, text, jsonb) IS
	'load a billing export from a large object, replacing what it restates';

CREATE FUNCTION tco.unload_billing(load_id numeric) RETURNS numeric
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	load tco_internal.billing_load;
	month tco_internal.live_month;
	deleted tco_internal.deletion[];
BEGIN
	SELECT * INTO load FROM tco_internal.billing_load l WHERE l.load_id = unload_billing.load_id;
	IF NOT FOUND THEN
		RAISE invalid_parameter_value USING MESSAGE = format('there is no load %s', load_id),
			HINT = 'The view tco.billing_load lists them.';
	END IF;
	PERFORM tco_internal.claim_source(load.source);

	FOR month IN SELECT * FROM tco_internal.live_month m WHERE m.load_id = load.load_id LOOP
		deleted := deleted || tco_internal.delete_span(load.load_id, month.billing_month,
			lower(month.starts), upper(month.starts));
	END LOOP;
	PERFORM tco_internal.record_deletions(deleted);
	PERFORM tco_internal.note_change('billing',
		tco_internal.merge_azure(load.load_id) || ARRAY(SELECT day FROM unnest(deleted)));

	UPDATE tco_internal.billing_load l SET removed_at = coalesce(l.removed_at, now())
	WHERE l.load_id = load.load_id;
	RETURN (SELECT coalesce(sum(rows), 0) FROM unnest(deleted));
END
$$;
COMMENT ON FUNCTION tco.unload_billing(numeric) IS
	'remove the rows of a load, and return their number; what it replaced does not come back';

REVOKE EXECUTE ON FUNCTION
	tco.load_billing(text, text, text, jsonb),
	tco.load_billing(text, oid, text, jsonb),
	tco.unload_billing(numeric),
	tco_internal.claim_source(text),
	tco_internal.begin_load(text, text),
	tco_internal.delete_span(bigint, date, timestamptz, timestamptz),
	tco_internal.delete_repeats(bigint, bigint[], date, tstzrange, tstzrange),
	tco_internal.record_deletions(tco_internal.deletion[]),
	tco_internal.merge_azure(bigint),
	tco_internal.replace_month(tco_internal.live_month, text),
	tco_internal.finish_load(bigint, text, text, text, date[], text)
FROM PUBLIC;

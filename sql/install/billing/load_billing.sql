
-- Loading bills. src/import/billing/load_billing.c writes the new rows.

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
COMMENT ON TYPE tco.load_billing_result IS 'a row of load_billing(): what it read and replaced in one currency';
COMMENT ON COLUMN tco.load_billing_result.format IS 'the format that the bill was recognized as, such as focus or aws_cur';
COMMENT ON COLUMN tco.load_billing_result.currency IS 'the currency of the costs';
COMMENT ON COLUMN tco.load_billing_result.rows IS 'the number of charges that were loaded';
COMMENT ON COLUMN tco.load_billing_result.billed_cost IS 'the total billed cost of those charges';
COMMENT ON COLUMN tco.load_billing_result.effective_cost IS 'the total effective cost of those charges';
COMMENT ON COLUMN tco.load_billing_result.replaced_rows IS 'the number of charges from earlier loads that they replaced';
COMMENT ON COLUMN tco.load_billing_result.replaced_cost IS 'the total billed cost of the replaced charges';
COMMENT ON COLUMN tco.load_billing_result.load_id IS 'the id of the load, as undo_load() and unload_billing() take it';
COMMENT ON COLUMN tco.load_billing_result.notes IS 'what the load assumed, skipped and replaced';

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
	SELECT tco_internal.require_latest('tco.accelerator_rule');
	INSERT INTO tco_internal.billing_load (source, path) VALUES (source, path) RETURNING load_id;
END;
COMMENT ON FUNCTION tco_internal.begin_load(text, text) IS 'record a new load, and return its number';

CREATE FUNCTION tco_internal.keep_for_undo(load bigint, replaced_rows bigint) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
	expired bigint[];
BEGIN
	INSERT INTO tco_internal.billing_undo VALUES (load, replaced_rows);
	SELECT array_agg(load_id) INTO expired
	FROM (
		SELECT load_id, count(*) FILTER (WHERE u.rows > 0) OVER later AS loads, sum(u.rows) OVER later AS rows
		FROM tco_internal.billing_undo u JOIN tco_internal.billing_load l USING (load_id)
		WHERE l.source = (SELECT source FROM tco_internal.billing_load WHERE load_id = load)
		WINDOW later AS (ORDER BY load_id DESC)) u
	WHERE load_id <> load AND (loads > 5 OR rows > 100000);
	DELETE FROM tco_internal.billing_undo WHERE load_id = ANY (expired);
	DELETE FROM tco_internal.billing_replaced_row WHERE replaced_by = ANY (expired);
END
$$;
COMMENT ON FUNCTION tco_internal.keep_for_undo(bigint, bigint) IS
	'keep what a new load replaced; of earlier loads, only as much as makes 5 loads or 100,000 rows in all';

CREATE FUNCTION tco_internal.finish_load(
	load bigint, load_format text, replace text, given_currency text, days date[], load_notes text)
RETURNS SETOF tco.load_billing_result
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	delivery tco_internal.billing_delivery := (SELECT d FROM tco_internal.billing_delivery d WHERE load_id = load);
	fresh tco_internal.live_month;
	deleted tco_internal.deletion[];
	merged date[];
BEGIN
	-- Where the amortized file has commitments, one that has none for those days is the actual file.
	IF load_format = 'azure' AND tco_internal.lacks_amortized_rows(load) THEN
		load_format := 'azure_actual';
	END IF;
	UPDATE tco_internal.billing_load SET format = load_format WHERE load_id = load;
	PERFORM tco_internal.check_invoice_months(load);
	IF delivery.period IS NOT NULL THEN
		deleted := tco_internal.replace_period(delivery);
	ELSE
		deleted := CASE WHEN delivery.digest IS NULL THEN tco_internal.replace_series(delivery) ELSE tco_internal.replace_file(delivery) END;
		FOR fresh IN SELECT * FROM tco_internal.live_month WHERE load_id = load LOOP
			deleted := deleted || tco_internal.replace_month(fresh, replace);
		END LOOP;
	END IF;
	PERFORM tco_internal.record_deletions(deleted);
	PERFORM tco_internal.keep_for_undo(load, (SELECT coalesce(sum(rows), 0)::bigint FROM unnest(deleted)));
	PERFORM tco_internal.record_warnings(load, deleted);
	PERFORM tco_internal.warn_if_reissued(m) FROM tco_internal.live_month m WHERE m.load_id = load AND replace IS NULL;
	PERFORM tco_internal.warn_if_redated(load) WHERE replace IS NULL AND delivery.period IS NULL;
	PERFORM tco_internal.place_hosts_on(source, days) FROM tco_internal.billing_load WHERE load_id = load;
	PERFORM tco_internal.respread_discounts(load);
	merged := tco_internal.merge_azure(load, deleted);
	PERFORM tco_internal.note_change('billing', days || merged || ARRAY(SELECT unnest(d.days) FROM unnest(deleted) d));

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
	'loads a billing export from a file or folder on the server into tco.billing, replacing earlier versions of the same '
	'charges. The option columns maps the headings of any other file to FOCUS, and provider is for rows that name none. The '
	'option replace is month or rows, and azure_cost is actual or amortized. The options date_order, decimal_mark, delimiter, '
	'encoding and time_zone say how the file is written';

CREATE FUNCTION tco.load_billing(source text, path oid, currency text = NULL, options jsonb = '{}')
RETURNS SETOF tco.load_billing_result
	AS 'MODULE_PATHNAME', 'tco_load_billing' LANGUAGE C VOLATILE PARALLEL UNSAFE ROWS 1;
COMMENT ON FUNCTION tco.load_billing(text, oid, text, jsonb) IS
	'loads a billing export from a large object, with the same options as for a file';

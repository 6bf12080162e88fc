
-- Removing a load, with or without bringing back what it replaced.

CREATE FUNCTION tco_internal.claim_load(number numeric) RETURNS tco_internal.billing_load
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	PERFORM tco_internal.claim_source(source) FROM tco_internal.billing_load WHERE load_id = number;
	IF NOT FOUND THEN
		RAISE invalid_parameter_value USING MESSAGE = format('there is no load %s', number),
			HINT = 'The view tco.billing_load lists them.';
	END IF;
	RETURN (SELECT l FROM tco_internal.billing_load l WHERE load_id = number);
END
$$;
COMMENT ON FUNCTION tco_internal.claim_load(numeric) IS 'claim the source of a load, and return its record';

CREATE FUNCTION tco_internal.remove_load(load tco_internal.billing_load) RETURNS numeric
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	deleted tco_internal.deletion[] := ARRAY(
		SELECT unnest(tco_internal.delete_span(m, m.starts)) FROM tco_internal.live_month m WHERE load_id = load.load_id);
BEGIN
	PERFORM tco_internal.record_deletions(deleted);
	PERFORM tco_internal.note_change('billing',
		tco_internal.merge_azure(load.load_id, deleted) || ARRAY(SELECT unnest(d.days) FROM unnest(deleted) d));

	-- No later undo may bring back a part of it.
	DELETE FROM tco_internal.billing_replaced_row
	WHERE load_id = load.load_id AND replaced_by = ANY (ARRAY(
		SELECT load_id FROM tco_internal.billing_undo JOIN tco_internal.billing_load USING (load_id)
		WHERE source = load.source AND load_id > load.load_id));
	UPDATE tco_internal.billing_load SET removed_at = coalesce(removed_at, now()) WHERE load_id = load.load_id;
	RETURN (SELECT coalesce(sum(rows), 0) FROM unnest(deleted));
END
$$;
COMMENT ON FUNCTION tco_internal.remove_load(tco_internal.billing_load) IS 'delete the rows of a load, and return their number';

CREATE FUNCTION tco.unload_billing(load_id numeric) RETURNS numeric
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	load tco_internal.billing_load := tco_internal.claim_load(load_id);
	closed date;
	rows numeric;
BEGIN
	FOR closed IN
		SELECT c.month FROM tco_internal.closed_month c JOIN tco_internal.live_month m ON m.billing_month = c.month
		WHERE m.load_id = load.load_id ORDER BY c.month
	LOOP
		RAISE WARNING USING
			MESSAGE = format('month %s is closed, so its teams get this bill back as an adjustment', to_char(closed, 'YYYY-MM')),
			HINT = 'To free space and change no report, use tco.prune_billing().';
	END LOOP;
	rows := tco_internal.remove_load(load);
	PERFORM tco_internal.respread_discounts(load.load_id);
	RETURN rows;
END
$$;
COMMENT ON FUNCTION tco.unload_billing(numeric) IS
	'removes the rows of a load, and returns their number. The rows that it replaced are not restored; undo_load() does that';

-- reclassify_billing() may have run since the rows were set aside.
CREATE FUNCTION tco_internal.reclassify_replaced(load bigint) RETURNS void
LANGUAGE sql VOLATILE STRICT PARALLEL UNSAFE
BEGIN ATOMIC
	UPDATE tco_internal.billing_replaced_row r
	SET (accelerator, accelerator_charge, plan, chip_hours) = (c.accelerator, c.accelerator_charge, c.plan, c.chip_hours)
	FROM tco_internal.billing_replaced_row o, tco_internal.classify_charge(o.provider, o.charge_description, o.sku_meter, o.instance_type,
		o.charge_category, o.pricing_category, o.commitment_discount_status, o.capacity_reservation_status,
		o.pricing_unit, o.consumed_unit, o.pricing_quantity, o.consumed_quantity) c
	WHERE o.replaced_by = load AND o.summed_rows IS NULL AND r.ctid = o.ctid
		AND (o.accelerator, o.accelerator_charge, o.plan, o.chip_hours) IS DISTINCT FROM (c.accelerator, c.accelerator_charge, c.plan, c.chip_hours);
END;
COMMENT ON FUNCTION tco_internal.reclassify_replaced(bigint) IS 'apply the present accelerator rules to the rows that a load replaced';

CREATE FUNCTION tco_internal.restore_replaced(load bigint) RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	columns text := (
		SELECT string_agg(quote_ident(attname), ', ') FROM pg_attribute
		WHERE attrelid = 'tco_internal.billing_replaced_row'::regclass AND attnum > 0 AND NOT attisdropped AND attname <> 'replaced_by');
	restored tco_internal.deletion[] := ARRAY(
		SELECT (load_id, billing_month, provider, billing_currency, -count(*), -sum(billed_cost), ARRAY[day])::tco_internal.deletion
		FROM (SELECT *, tco_internal.utc_day(charge_period_start) AS day FROM tco_internal.billing_replaced_row) r
		WHERE replaced_by = load GROUP BY load_id, billing_month, provider, billing_currency, day);
BEGIN
	EXECUTE format('INSERT INTO tco_internal.billing_row (%1$s) SELECT %1$s FROM tco_internal.billing_replaced_row WHERE replaced_by = $1', columns)
	USING load;
	DELETE FROM tco_internal.billing_replaced_row WHERE replaced_by = load;
	DELETE FROM tco_internal.billing_undo WHERE load_id = load;
	RETURN restored;
END
$$;
COMMENT ON FUNCTION tco_internal.restore_replaced(bigint) IS 'put back the rows that a load replaced, and return them as negative deletions';

CREATE FUNCTION tco.undo_load(load_id numeric) RETURNS numeric
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	load tco_internal.billing_load := tco_internal.claim_load(load_id);
	latest bigint := (SELECT max(l.load_id) FROM tco_internal.billing_load l WHERE l.source = load.source AND l.removed_at IS NULL);
	restored tco_internal.deletion[];
BEGIN
	IF latest > load.load_id THEN
		RAISE object_not_in_prerequisite_state USING MESSAGE = format('load %s is not the latest of source "%s"', load.load_id, load.source),
			HINT = format('Undo load %s first. tco.unload_billing() removes any load, but restores nothing.', latest);
	ELSIF NOT EXISTS (SELECT FROM tco_internal.billing_undo u WHERE u.load_id = load.load_id) THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format(CASE WHEN load.removed_at IS NULL THEN 'what load %s replaced is no longer kept'
				ELSE 'load %s has been removed already' END, load.load_id),
			HINT = 'Load the delivery that should count again. tco.unload_billing() removes a load, but restores nothing.';
	END IF;

	PERFORM tco_internal.remove_load(load);
	UPDATE tco_internal.billing_delivery d SET is_undone = true WHERE d.load_id = load.load_id;
	PERFORM tco_internal.reclassify_replaced(load.load_id);
	restored := tco_internal.restore_replaced(load.load_id);
	PERFORM tco_internal.record_deletions(restored);
	PERFORM tco_internal.respread_discounts(load.load_id);
	PERFORM tco_internal.place_hosts_on(load.source, ARRAY(SELECT unnest(d.days) FROM unnest(restored) d));
	PERFORM tco_internal.note_change('billing',
		tco_internal.merge_azure(load.load_id, restored) || ARRAY(SELECT unnest(d.days) FROM unnest(restored) d));
	RETURN (SELECT coalesce(-sum(rows), 0) FROM unnest(restored));
END
$$;
COMMENT ON FUNCTION tco.undo_load(numeric) IS
	'remove the latest load of a source and restore what it replaced; returns the number of rows restored';

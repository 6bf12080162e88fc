
-- Signs that a load lost or doubled money. load_billing() raises them as warnings, and tco.report_health lists them.

CREATE FUNCTION tco_internal.money_text(amount numeric, currency text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN round(amount, 2)::text || ' ' || currency;
COMMENT ON FUNCTION tco_internal.money_text(numeric, text) IS 'an amount to the cent, for a message';

CREATE FUNCTION tco_internal.total_text(load bigint, month date) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (
	SELECT string_agg(tco_internal.money_text(cost, currency), ' and ' ORDER BY currency)
	FROM (SELECT currency, sum(billed_cost) AS cost FROM tco_internal.billing_part
		WHERE load_id = load AND (billing_month = month) IS NOT FALSE GROUP BY currency) p);
COMMENT ON FUNCTION tco_internal.total_text(bigint, date) IS 'what a load billed for a month, or in all for NULL, for a message';

CREATE FUNCTION tco_internal.warn_if_older(fresh tco_internal.live_month) RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET enable_sort = off SET jit = off AS $$
DECLARE
	lacks_invoice boolean := EXISTS (
		SELECT FROM (SELECT invoice_id FROM tco_internal.billing_replaced_row
			WHERE replaced_by = fresh.load_id AND billing_month = fresh.billing_month LIMIT 1) r
		WHERE invoice_id IS NOT NULL) AND NOT EXISTS (
		SELECT FROM tco_internal.billing_row
		WHERE load_id = fresh.load_id AND invoice_id IS NOT NULL AND charge_period_start BETWEEN lower(fresh.starts) AND upper(fresh.starts));
	old record;
	reason text;
BEGIN
	-- The usual restatement covers all that it replaced, and need not read that again.
	IF NOT lacks_invoice AND NOT EXISTS (
		SELECT FROM tco_internal.billing_part p JOIN tco_internal.billing_load l USING (load_id)
		WHERE (l.source, p.billing_month) = (fresh.source, fresh.billing_month) AND p.deleted_rows > 0
			AND NOT tstzrange(p.first_start, p.last_start, '[]') <@ fresh.starts)
	THEN
		RETURN;
	END IF;

	SELECT string_agg(tco_internal.money_text(cost, currency), ' and ' ORDER BY currency) AS total, sum(cost) AS cost,
		min(first_start) AS first_start, max(last_start) AS last_start, bool_and(is_invoiced) AS is_invoiced
	INTO old
	FROM (
		SELECT billing_currency, sum(billed_cost), min(charge_period_start), max(charge_period_start), bool_and(invoice_id IS NOT NULL)
		FROM tco_internal.billing_replaced_row WHERE replaced_by = fresh.load_id AND billing_month = fresh.billing_month
		GROUP BY 1) r (currency, cost, first_start, last_start, is_invoiced);

	reason := CASE
		-- A Cost table's rows run over many days, so their starts say little.
		WHEN old.last_start > upper(fresh.starts) AND fresh.format <> 'gcp_cost_table' AND old.last_start >= (
			SELECT coalesce(min(charge_period_end), '-infinity') FROM tco_internal.billing_row
			WHERE load_id = fresh.load_id AND charge_period_start = upper(fresh.starts)) THEN 'its charges end earlier'
		WHEN old.is_invoiced AND lacks_invoice THEN 'it has no invoice yet'
		WHEN old.first_start < lower(fresh.starts) - interval '24 hours' AND old.cost / 2 > (
			SELECT sum(billed_cost) FROM tco_internal.billing_part
			WHERE load_id = fresh.load_id AND billing_month = fresh.billing_month) THEN 'it lacks the first days'
	END;
	INSERT INTO tco_internal.billing_warning
	SELECT fresh.load_id, fresh.billing_month,
		format('load %s looks older or less complete than what it replaced for %s: %s, and it has %s in place of %s', fresh.load_id,
			to_char(fresh.billing_month, 'YYYY-MM'), reason, tco_internal.total_text(fresh.load_id, fresh.billing_month), old.total),
		format('Call tco.undo_load(%s), or load the newest delivery. If this one is right, loading it again ends the warning.', fresh.load_id)
	WHERE reason IS NOT NULL AND old.total IS NOT NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.warn_if_older(tco_internal.live_month) IS 'record a warning if a month of a load replaced a later delivery';

-- Whatever the reason for a replacement, money does not go in silence.
CREATE FUNCTION tco_internal.warn_if_less(load bigint, deleted tco_internal.deletion[]) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.billing_warning
	SELECT load, billing_month,
		format('load %s removed much more for %s than it added: it has %s in place of %s', load, to_char(billing_month, 'YYYY-MM'),
			tco_internal.money_text(coalesce(brought, 0), currency), tco_internal.money_text(removed, currency)),
		format('If it adds to the bill, call tco.undo_load(%s) and load it with the option {"replace": "rows"}. '
			'If it is right, loading it again ends the warning.', load)
	FROM (SELECT billing_month, currency, sum(billed_cost) AS removed FROM unnest(deleted) GROUP BY 1, 2) d
	LEFT JOIN (
		SELECT billing_month, currency, sum(billed_cost) AS brought FROM tco_internal.billing_part WHERE load_id = load GROUP BY 1, 2
	) p USING (billing_month, currency)
	WHERE round(removed, 2) <> 0 AND coalesce(brought, 0) * sign(removed) < 0.75 * abs(removed)
		-- Credits may go because the month's charges have come.
		AND NOT (removed < 0 AND coalesce(brought, 0) > 0)
		AND billing_month NOT IN (SELECT w.billing_month FROM tco_internal.billing_warning w WHERE w.load_id = load AND w.other_load IS NULL);
END;
COMMENT ON FUNCTION tco_internal.warn_if_less(bigint, tco_internal.deletion[]) IS
	'record a warning for each month of which a load added under three quarters of what it removed, unless it has one';

CREATE FUNCTION tco_internal.warn_of_addition(new tco_internal.statement, old tco_internal.statement) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.billing_warning
	VALUES ((new).load_id, (new).billing_month,
		format('load %s may add to load %s for %s or correct it, and both count: %s here, and %s there', (new).load_id, (old).load_id,
			to_char((new).billing_month, 'YYYY-MM'), tco_internal.total_text((new).load_id, (new).billing_month),
			tco_internal.total_text((old).load_id, (old).billing_month)),
		format('If all of load %s is void, call tco.unload_billing(%1$s). If both count, call tco.undo_load(%s) '
			'and load it with the option {"replace": "rows"}.', (old).load_id, (new).load_id), (old).load_id)
	ON CONFLICT DO NOTHING;
END;
COMMENT ON FUNCTION tco_internal.warn_of_addition(tco_internal.statement, tco_internal.statement) IS
	'record a warning that a statement was added to one that it might have replaced';

-- The first rows of the time that they share are a sample. Only what every format has is required to agree.
CREATE FUNCTION tco_internal.has_same_rows(fresh tco_internal.live_month, other tco_internal.live_month) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET enable_nestloop = off SET jit = off AS $$
DECLARE
	shared tstzrange := fresh.starts * other.starts;
BEGIN
	RETURN (
		WITH sample AS (
			SELECT * FROM tco_internal.billing_row
			WHERE load_id = fresh.load_id AND billing_month = fresh.billing_month AND billed_cost <> 0
				AND charge_period_start BETWEEN lower(shared) AND upper(shared)
			ORDER BY charge_period_start, load_id, row_number LIMIT 100)
		SELECT 4 * count(DISTINCT n.row_number) > 3 * (SELECT count(*) FROM sample)
		FROM sample n JOIN tco_internal.billing_row o USING (charge_period_start, billed_cost, billing_currency)
		WHERE o.load_id = other.load_id AND o.charge_period_start BETWEEN lower(shared) AND (SELECT max(charge_period_start) FROM sample)
			AND (o.provider = n.provider OR 'unknown' IN (o.provider, n.provider))
			AND (o.invoice_id <> n.invoice_id OR fresh.format = other.format AND (o.billing_account_id <> n.billing_account_id
				OR o.sub_account_id <> n.sub_account_id OR o.resource_id <> n.resource_id)) IS NOT TRUE);
END
$$;
COMMENT ON FUNCTION tco_internal.has_same_rows(tco_internal.live_month, tco_internal.live_month) IS
	'whether most of a load''s rows are in another load, where their times overlap';

CREATE FUNCTION tco_internal.warn_if_repeated(fresh tco_internal.live_month) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	INSERT INTO tco_internal.billing_warning
	SELECT (fresh).load_id, m.billing_month,
		format('load %s repeats the bill of source "%s" for %s, so both count: %s here, and %s in load %s', (fresh).load_id, m.source,
			to_char(m.billing_month, 'YYYY-MM'), tco_internal.total_text((fresh).load_id, m.billing_month),
			tco_internal.total_text(m.load_id, m.billing_month), m.load_id),
		format('Call tco.undo_load(%s), and load each bill under one source only.', (fresh).load_id), m.load_id
	FROM tco_internal.live_month m, LATERAL (
		SELECT bool_or(round(o.billed_cost, 2) = round(n.billed_cost, 2) AND n.billed_cost <> 0 AND o.provider = n.provider)
		FROM tco_internal.billing_part o JOIN tco_internal.billing_part n USING (billing_month, currency)
		WHERE (o.load_id, n.load_id, billing_month) = (m.load_id, (fresh).load_id, m.billing_month)
			AND (o.provider = n.provider OR 'unknown' IN (o.provider, n.provider))) p (has_same_total)
	WHERE m.billing_month = (fresh).billing_month AND m.source <> (fresh).source
		-- Two formats may cut one bill into different rows.
		AND CASE WHEN has_same_total AND m.format <> (fresh).format THEN true
			WHEN has_same_total IS NOT NULL AND m.starts && (fresh).starts THEN tco_internal.has_same_rows(fresh, m) END
	ORDER BY m.load_id DESC LIMIT 1;
END;
COMMENT ON FUNCTION tco_internal.warn_if_repeated(tco_internal.live_month) IS 'record a warning if another source holds a month of a load too';

CREATE FUNCTION tco_internal.part_text(held tco_internal.live_month, file integer = NULL, invoice text = NULL) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT format('%s has %s',
		coalesce((SELECT name FROM tco_internal.billing_file WHERE load_id = (held).load_id AND file_number = file), 'invoice "' || left(invoice, 100) || '"'),
		string_agg(tco_internal.money_text(cost, currency), ' and ' ORDER BY currency))
	FROM (
		SELECT billing_currency, sum(billed_cost) FROM tco_internal.billing_row
		WHERE load_id = (held).load_id AND billing_month = (held).billing_month AND (file_number = file OR invoice_id = invoice)
			AND charge_period_start BETWEEN lower((held).starts) AND upper((held).starts)
		GROUP BY 1) t (currency, cost);
END;
COMMENT ON FUNCTION tco_internal.part_text(tco_internal.live_month, integer, text) IS
	'one file or invoice of a load, with its total for a month, for a message';

-- The parts of one delivery overlap in time too, but share few rows. A sample by hash has all copies of a row or none.
CREATE FUNCTION tco_internal.warn_of_snapshots(fresh tco_internal.live_month) RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
	one_in integer := (SELECT sum(rows) / 10000 + 1 FROM tco_internal.billing_part WHERE load_id = fresh.load_id);
	files integer[];
BEGIN
	SELECT ARRAY[file_number, min(other_file)] INTO files
	FROM (
		SELECT file_number, coalesce(nullif(min(file_number) OVER same, file_number), nullif(max(file_number) OVER same, file_number))
		FROM tco_internal.billing_row r
		WHERE load_id = fresh.load_id AND billing_month = fresh.billing_month AND billed_cost <> 0
			AND charge_period_start BETWEEN lower(fresh.starts) AND upper(fresh.starts)
			AND (hash_numeric(billed_cost) # timestamp_hash(timezone('UTC', charge_period_start))) % one_in = 0
		WINDOW same AS (PARTITION BY charge_period_start, billed_cost, export_time, tco_internal.names_of(r) COLLATE "C", tags)
	) s (file_number, other_file)
	GROUP BY file_number HAVING 2 * count(other_file) >= count(*) AND count(other_file) > least(one_in - 1, 4)
	ORDER BY count(other_file) DESC, file_number LIMIT 1;

	INSERT INTO tco_internal.billing_warning
	SELECT fresh.load_id, fresh.billing_month,
		format('load %s holds overlapping snapshots of %s, so charges count twice: %s, and %s', fresh.load_id,
			to_char(fresh.billing_month, 'YYYY-MM'), tco_internal.part_text(fresh, files[1]), tco_internal.part_text(fresh, files[2])),
		format('Call tco.undo_load(%s), keep only the newest snapshot in the folder, and load it again.', fresh.load_id)
	WHERE files IS NOT NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.warn_of_snapshots(tco_internal.live_month) IS
	'record a warning if half the rows of one file of a load are in another too';

CREATE FUNCTION tco_internal.record_warnings(load bigint, deleted tco_internal.deletion[]) RETURNS void
LANGUAGE sql VOLATILE PARALLEL UNSAFE
BEGIN ATOMIC
	SELECT tco_internal.warn_if_older(m), tco_internal.warn_if_repeated(m),
		CASE WHEN (SELECT count(*) FROM tco_internal.billing_file WHERE load_id = load) > 1 THEN tco_internal.warn_of_snapshots(m) END
	FROM tco_internal.live_month m WHERE m.load_id = load;
	SELECT tco_internal.warn_if_less(load, deleted);
END;
COMMENT ON FUNCTION tco_internal.record_warnings(bigint, tco_internal.deletion[]) IS 'check each month of a new load';

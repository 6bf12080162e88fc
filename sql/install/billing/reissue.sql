
-- An invoice that is issued again, under a new number or with other dates, looks like a second invoice. Both count, so the load warns.

CREATE FUNCTION tco_internal.is_credited(load bigint, month date) RETURNS boolean
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN EXISTS (
	SELECT FROM tco_internal.live_part p JOIN tco_internal.live_part c USING (source, currency)
	WHERE (p.load_id, p.billing_month) = (load, month) AND c.billing_month >= month AND c.billed_cost = -p.billed_cost AND c.billed_cost < 0);
COMMENT ON FUNCTION tco_internal.is_credited(bigint, date) IS 'whether a credit note cancels all that a load billed for a month';

-- The load's first rows are a sample. A line that names its item, or is one of several, may have had its amount corrected.
CREATE FUNCTION tco_internal.warn_if_reissued(fresh tco_internal.live_month) RETURNS void
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET enable_nestloop = off SET jit = off AS $$
DECLARE
	others bigint[] := ARRAY(
		SELECT load_id FROM tco_internal.live_month m
		WHERE (m.source, m.billing_month) = (fresh.source, fresh.billing_month) AND m.load_id <> fresh.load_id AND m.starts && fresh.starts);
	twin record;
BEGIN
	-- This load may be the credit note that settles an earlier doubt.
	DELETE FROM tco_internal.billing_warning w USING tco_internal.billing_load l, tco_internal.billing_load o
	WHERE l.load_id = w.load_id AND o.load_id = w.other_load AND l.source = fresh.source AND o.source = fresh.source
		AND tco_internal.is_credited(w.other_load, coalesce(w.other_month, w.billing_month));
	IF others = '{}' THEN
		RETURN;
	END IF;

	WITH sample AS (
		SELECT *, count(*) OVER (PARTITION BY invoice_id) AS lines
		FROM (
			SELECT *, tco_internal.names_of(r) AS names FROM tco_internal.billing_row r
			WHERE load_id = fresh.load_id AND billing_month = fresh.billing_month AND billed_cost > 0
				AND charge_period_start BETWEEN lower(fresh.starts) AND upper(fresh.starts)
			ORDER BY charge_period_start, load_id, row_number LIMIT 100) first_rows
		WHERE invoice_id IS NOT NULL)
	SELECT n.invoice_id AS new_invoice, o.invoice_id AS old_invoice, o.load_id INTO twin
	FROM sample n JOIN tco_internal.billing_row o ON o.charge_period_start = n.charge_period_start AND tco_internal.names_of(o) = n.names
	WHERE o.load_id = ANY (others) AND o.billing_month = fresh.billing_month AND o.invoice_id <> n.invoice_id
		AND o.charge_period_start BETWEEN lower(fresh.starts) AND (SELECT max(charge_period_start) FROM sample)
		AND o.charge_period_end IS NOT DISTINCT FROM n.charge_period_end
		AND (o.billed_cost = n.billed_cost
			OR (coalesce(n.charge_description, n.sku_id) IS NOT NULL OR n.lines >= 5) AND o.billed_cost BETWEEN n.billed_cost / 2 AND n.billed_cost * 2)
	GROUP BY 1, 2, 3
	HAVING 2 * count(DISTINCT n.row_number) > max(n.lines) AND NOT tco_internal.is_credited(o.load_id, fresh.billing_month)
	ORDER BY 3 DESC, 1, 2 LIMIT 1;

	INSERT INTO tco_internal.billing_warning
	SELECT fresh.load_id, fresh.billing_month,
		format('load %s looks like an invoice for %s issued again under a new number, and both count: %s in load %1$s, and %4$s in load %s', fresh.load_id,
			to_char(fresh.billing_month, 'YYYY-MM'), tco_internal.part_text(fresh, invoice => twin.new_invoice),
			tco_internal.part_text(m, invoice => twin.old_invoice), m.load_id),
		format('If all of load %1$s is void, call tco.unload_billing(%1$s). If both are owed, call tco.undo_load(%2$s) '
			'and load it with the option {"replace": "rows"}.', m.load_id, fresh.load_id), m.load_id
	FROM tco_internal.live_month m WHERE (m.load_id, m.billing_month) = (twin.load_id, fresh.billing_month);
END
$$;
COMMENT ON FUNCTION tco_internal.warn_if_reissued(tco_internal.live_month) IS
	'record a warning if most lines of an invoice are in its source already, under another number';

CREATE FUNCTION tco_internal.outline(load bigint, OUT during tstzrange, OUT months date[], OUT rows numeric, OUT cost numeric,
	OUT total text, OUT first_row tco_internal.billing_row)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET enable_sort = off SET jit = off AS $$
DECLARE
	starts tstzrange := tco_internal.load_span(load);
BEGIN
	SELECT tstzrange(lower(starts), greatest(max(p.last_end), upper(starts) + interval '24 hours')), array_agg(DISTINCT p.billing_month),
		sum(p.rows), sum(p.billed_cost)
	INTO during, months, rows, cost FROM tco_internal.billing_part p WHERE p.load_id = load;
	total := tco_internal.total_text(load, NULL);
	SELECT * INTO first_row FROM tco_internal.billing_row
	WHERE load_id = load AND charge_period_start BETWEEN lower(starts) AND upper(starts)
	ORDER BY charge_period_start, load_id, row_number LIMIT 1;
END
$$;
COMMENT ON FUNCTION tco_internal.outline(bigint) IS 'what a load held, and the first row that it still has, without reading the rest';

CREATE FUNCTION tco_internal.is_redated(new_load bigint, old_load bigint, is_same_file boolean, is_only_twin boolean) RETURNS boolean
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	new record := tco_internal.outline(new_load);
	old record := tco_internal.outline(old_load);
	is_same_number boolean := (new.first_row).invoice_id = (old.first_row).invoice_id;
	is_same_total boolean := new.cost = old.cost;
	length interval := upper(new.during) - lower(new.during);
	old_length interval := upper(old.during) - lower(old.during);
	shares_time boolean := new.rows = old.rows
		AND 2 * (upper(new.during * old.during) - lower(new.during * old.during)) > greatest(length, old_length);
BEGIN
	IF new.during = old.during OR new.cost <= 0 OR new.cost NOT BETWEEN old.cost / 2 AND old.cost * 2
		OR (new.first_row).billing_account_id <> (old.first_row).billing_account_id
	THEN
		RETURN false;
	ELSIF is_same_file AND is_same_total AND new.months <> old.months AND is_same_number IS NOT FALSE THEN
		RETURN true;
	END IF;
	RETURN ((CASE
		-- The parts of one invoice follow each other, and together make about a month.
		WHEN is_same_number THEN NOT old.during <@ new.during AND (shares_time OR least(length, old_length) >= '27 days'
			OR is_same_total AND is_only_twin AND NOT new.during -|- old.during)
		WHEN NOT is_same_number THEN shares_time AND tco_internal.names_of(new.first_row) = tco_internal.names_of(old.first_row)
			AND (is_same_total OR (new.first_row).charge_description IS NOT NULL)
		END) IS TRUE
		AND cardinality((tco_internal.file_summary(new_load, NULL)).invoices) = 1
		AND cardinality((tco_internal.file_summary(old_load, NULL)).invoices) = 1) IS TRUE;
END
$$;
COMMENT ON FUNCTION tco_internal.is_redated(bigint, bigint, boolean, boolean) IS
	'whether a load looks like an older one with other dates; is_only_twin says that no third load has its invoice number';

CREATE FUNCTION tco_internal.warn_if_redated(load bigint) RETURNS void
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
	new record := tco_internal.outline(load);
	invoice text := (new.first_row).invoice_id;
	earlier_file bigint := (SELECT tco_internal.earlier_file(d) FROM tco_internal.billing_delivery d WHERE load_id = load AND digest IS NOT NULL);
BEGIN
	IF invoice IS NULL AND earlier_file IS NULL THEN
		RETURN;
	END IF;
	WITH other AS MATERIALIZED (
		SELECT m.*, o.during, o.total, count(*) FILTER (WHERE (o.first_row).invoice_id = invoice) OVER () AS twins
		FROM (
			SELECT p.load_id, min(p.billing_month) AS month
			FROM tco_internal.live_part p JOIN tco_internal.billing_load l USING (source, format)
			WHERE l.load_id = load AND p.load_id <> load AND (p.load_id = earlier_file
				OR invoice IS NOT NULL AND p.billing_month BETWEEN new.months[1] - 370 AND new.months[1] + 370)
			GROUP BY p.load_id) m,
			tco_internal.outline(m.load_id) o)
	INSERT INTO tco_internal.billing_warning
	SELECT load, new.months[1],
		format('load %s looks like load %s with other dates, and both count: %s from %s here, and %s from %s there', load, load_id,
			new.total, to_char(lower(new.during) AT TIME ZONE 'UTC', 'YYYY-MM-DD'), total, to_char(lower(during) AT TIME ZONE 'UTC', 'YYYY-MM-DD')),
		format('If all of load %1$s is void, call tco.unload_billing(%1$s). If both are owed, call tco.undo_load(%2$s) '
			'and load it with the option {"replace": "rows"}.', load_id, load), load_id, month
	FROM other
	WHERE CASE WHEN load_id NOT IN (SELECT other_load FROM tco_internal.billing_warning w WHERE w.load_id = load AND other_load IS NOT NULL)
		AND tco_internal.is_redated(load, load_id, (load_id = earlier_file) IS TRUE, twins = 1) THEN NOT tco_internal.is_credited(load_id, month) END
	ORDER BY load_id DESC LIMIT 1;
END
$$;
COMMENT ON FUNCTION tco_internal.warn_if_redated(bigint) IS
	'record a warning if an invoice, or a file of an inbox, is in its source already with other dates';

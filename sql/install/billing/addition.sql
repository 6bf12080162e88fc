
/*
 * Telling a statement that adds to an older one from a statement that restates it, where no invoice number says which.
 * The additions are credit notes, spillover rows, small supplements, and the two parts of a day on which a billing cycle turns.
 */

CREATE FUNCTION tco_internal.load_span(load bigint) RETURNS tstzrange
LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN (SELECT tstzrange(min(first_start), max(last_start), '[]') FROM tco_internal.billing_part WHERE load_id = load);
COMMENT ON FUNCTION tco_internal.load_span(bigint) IS 'from the start of a load''s first charge to that of its last';

CREATE FUNCTION tco_internal.lines_of(held tco_internal.statement, span tstzrange)
RETURNS TABLE (start timestamptz, item text, billed numeric, cost numeric)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT charge_period_start, coalesce(sku_id, sku_meter, charge_description, service_name, '') COLLATE "C", billed_cost,
		greatest(abs(billed_cost), abs(effective_cost))
	FROM tco_internal.billing_row
	WHERE load_id = (held).load_id AND billing_month = (held).billing_month
		AND charge_period_start >= lower(span) AND charge_period_start < upper(span)
		AND array_position((held).period_starts, billing_period_start) > 0 AND array_position((held).invoices, invoice_id) > 0;
END;
COMMENT ON FUNCTION tco_internal.lines_of(tco_internal.statement, tstzrange) IS 'the rows of a statement that start in a period, with their sizes';

-- Items can be compared only if both name theirs, and in the same format. A summary has lost its own.
CREATE FUNCTION tco_internal.common_ground(new tco_internal.statement, old tco_internal.statement, is_one_format boolean,
	OUT new_cost numeric, OUT old_cost numeric, OUT shares_item boolean, OUT shares_credit boolean, OUT repeated_charges numeric,
	OUT repeats_line boolean)
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
BEGIN
	SELECT coalesce(sum(n), 0), coalesce(sum(o), 0),
		coalesce(bool_or(n + o IS NOT NULL) OR NOT is_one_format OR old.is_pruned
			OR NOT (bool_or(item <> '' AND n IS NOT NULL) AND bool_or(item <> '' AND o IS NOT NULL)), false),
		coalesce(bool_or(is_credit), false), coalesce(sum(repeated), 0), count(repeated) > 0
	INTO new_cost, old_cost, shares_item, shares_credit, repeated_charges, repeats_line
	FROM (
		SELECT item, sum(n), sum(o), bool_or(billed < 0 AND n > 0) AND bool_or(billed < 0 AND o > 0),
			sum(CASE WHEN billed > 0 THEN n ELSE 0 END) FILTER (WHERE n + o > 0)
		FROM (
			SELECT item, billed, sum(cost) FILTER (WHERE is_new), sum(cost) FILTER (WHERE NOT is_new)
			FROM (SELECT true, * FROM tco_internal.lines_of(new, new.during * old.during)
				UNION ALL SELECT false, * FROM tco_internal.lines_of(old, new.during * old.during)) l (is_new)
			GROUP BY start, item, billed) line (item, billed, n, o)
		GROUP BY item) i (item, n, o, is_credit, repeated);
END
$$;
COMMENT ON FUNCTION tco_internal.common_ground(tco_internal.statement, tco_internal.statement, boolean) IS
	'what two statements have in the time that they share';

-- AWS's report holds all of its month, however large a refund in it.
CREATE FUNCTION tco_internal.is_credit_note(held tco_internal.statement, format text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (held).credits > (held).charges AND (format <> 'aws_cur' OR (held).charges = 0);
COMMENT ON FUNCTION tco_internal.is_credit_note(tco_internal.statement, text) IS 'whether a statement gives back more than it charges';

CREATE FUNCTION tco_internal.is_spillover(few tco_internal.statement, other tco_internal.statement) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT (10 * (few).cost < max(cost) OR 10 * (few).rows < max(rows))
			AND (10 * (few).cost < (other).cost OR 10 * (few).rows < (other).rows AND 2 * (few).cost < (other).cost)
		OR (few).rows < sum(rows) AND (tco_internal.days_of(lower((other).during), upper((other).during)) && (few).period
			AND NOT tco_internal.days_of(lower((few).during), upper((few).during)) && (few).period) IS TRUE
	FROM (
		SELECT sum(rows), sum(greatest(abs(billed_cost), abs(effective_cost)))
		FROM tco_internal.billing_part WHERE load_id = (few).load_id GROUP BY billing_month) m (rows, cost);
END;
COMMENT ON FUNCTION tco_internal.is_spillover(tco_internal.statement, tco_internal.statement) IS
	'whether a statement is a few rows in a delivery of another period: under a tenth of it and of the other one, or dated outside its period';

-- Two exports that overlap by a day have all of it, or the later one has. Two invoices each have a part.
CREATE FUNCTION tco_internal.shares_turning_day(new tco_internal.statement, old tco_internal.statement) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
	ours tstzrange := tco_internal.load_span(new.load_id);
	theirs tstzrange := tco_internal.load_span(old.load_id);
	shared record;
BEGIN
	IF (lower(ours * theirs) = upper(ours * theirs)
		AND least(upper(ours) - lower(ours), upper(theirs) - lower(theirs)) >= '27 days') IS NOT TRUE
	THEN
		RETURN false;
	END IF;
	shared := tco_internal.common_ground(new, old, true);
	RETURN (
		SELECT shared.new_cost + shared.old_cost / 2 < usual AND shared.old_cost + shared.new_cost / 2 < usual
		FROM (
			SELECT sum(greatest(abs(billed_cost), abs(effective_cost))) / count(DISTINCT charge_period_start)
			FROM tco_internal.billing_row
			WHERE load_id IN (new.load_id, old.load_id) AND charge_period_start <> lower(ours * theirs)
				AND charge_period_start BETWEEN lower(ours * theirs) - interval '168 hours' AND lower(ours * theirs) + interval '168 hours'
		) u (usual)) IS TRUE;
END
$$;
COMMENT ON FUNCTION tco_internal.shares_turning_day(tco_internal.statement, tco_internal.statement) IS
	'whether two loads of a month''s length meet in one day, and only together have the cost of the days around it';

CREATE FUNCTION tco_internal.credit_relation(new tco_internal.statement, old tco_internal.statement, new_format text, old_format text)
RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	is_numbered boolean := tco_internal.named(new.invoices) && tco_internal.named(old.invoices);
	shared record := tco_internal.common_ground(new, old, new_format = old_format);
BEGIN
	RETURN CASE
		-- A negative amount that says nothing else may be a restated charge as well as a credit.
		WHEN new.is_bare AND old.is_bare AND new.rows = old.rows AND new.during = old.during THEN NULL
		-- An invoice that comes again leaves its credit note, unless it now holds the note.
		WHEN NOT tco_internal.is_credit_note(new, new_format) THEN CASE
			WHEN new.charges = 0 OR is_numbered AND old.charges > 0 OR new.credits > 0 AND new_format <> old_format THEN NULL
			WHEN tco_internal.named(old.invoices) IS NOT NULL AND tco_internal.named(new.invoices) IS NULL THEN 'adds'
			WHEN NOT shared.shares_credit AND 2 * shared.repeated_charges <= old.charges THEN 'adds' END
		WHEN new.charges = 0 AND old.charges > 0 THEN 'adds'
		-- A month with a large refund has its charges again.
		WHEN NOT tco_internal.is_credit_note(old, old_format) THEN CASE
			WHEN new.charges >= old.charges OR 2 * shared.repeated_charges > new.charges THEN NULL
			WHEN 2 * new.charges > old.charges THEN 'may add' ELSE 'adds' END
		WHEN is_numbered OR shared.repeats_line THEN NULL
		WHEN shared.shares_credit THEN 'may add' ELSE 'adds' END;
END
$$;
COMMENT ON FUNCTION tco_internal.credit_relation(tco_internal.statement, tco_internal.statement, text, text) IS
	'as relation(), where one of the two is a credit note';

-- Spillover rows after a delivery's main month are not late use. They are the start of the next month, which will grow.
CREATE FUNCTION tco_internal.is_late_use(few tco_internal.statement, other tco_internal.statement) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN upper(tco_internal.load_span((few).load_id)) > greatest(upper(tco_internal.load_span((other).load_id)), upper((few).during))
	AND tco_internal.is_spillover(few, other);
COMMENT ON FUNCTION tco_internal.is_late_use(tco_internal.statement, tco_internal.statement) IS
	'whether a statement is spillover rows in a delivery of a later period';

CREATE FUNCTION tco_internal.relation(new tco_internal.statement, old tco_internal.statement, new_format text, old_format text)
RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	is_one_format boolean := new_format = old_format;
	has_no_period boolean := new.period IS NULL AND old.period IS NULL;
	relation text;
	shared record;
BEGIN
	IF tco_internal.is_credit_note(new, new_format) OR tco_internal.is_credit_note(old, old_format) THEN
		relation := tco_internal.credit_relation(new, old, new_format, old_format);
	ELSIF has_no_period AND tco_internal.shares_turning_day(new, old) THEN
		relation := 'continues';
	END IF;

	IF relation IS NOT NULL THEN
		RETURN relation;
	ELSIF tco_internal.is_spillover(new, old) THEN
		shared := tco_internal.common_ground(new, old, is_one_format);
		RETURN CASE WHEN old.is_pruned OR NOT shared.shares_item OR 2 * new.cost < shared.old_cost THEN 'adds' ELSE 'patches' END;
	ELSIF 'gcp_cost_table' NOT IN (new_format, old_format) AND NOT old.is_pruned AND tco_internal.is_late_use(old, new) THEN
		shared := tco_internal.common_ground(new, old, is_one_format);
		RETURN CASE WHEN NOT shared.shares_item OR 2 * old.cost < shared.new_cost THEN 'adds' END;
	ELSIF has_no_period AND new.during && old.during AND 10 * new.cost < old.cost THEN
		RETURN CASE WHEN NOT (tco_internal.common_ground(new, old, is_one_format)).shares_item THEN 'may add' END;
	-- A supplement stays when the bill that it was added to comes again.
	ELSIF has_no_period AND 10 * old.cost < new.cost AND EXISTS (
		SELECT FROM tco_internal.live_month m JOIN tco_internal.billing_load l USING (source)
		WHERE l.load_id = old.load_id AND m.billing_month = old.billing_month AND m.load_id NOT IN (new.load_id, old.load_id)
			AND m.starts @> lower(old.during))
	THEN
		RETURN CASE WHEN NOT (tco_internal.common_ground(new, old, is_one_format)).shares_item THEN 'adds' END;
	END IF;
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.relation(tco_internal.statement, tco_internal.statement, text, text) IS
	'NULL if a statement restates an older one; "patches" if only in its own time; "adds" or, in doubt, "may add" if it replaces only its own copies; "continues" if not even those';

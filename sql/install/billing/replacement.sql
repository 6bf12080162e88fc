
-- What a new load of a bill replaces among the older loads of its source. docs/reference/loading.md has the rules in words.

CREATE FUNCTION tco_internal.restated_time(new tco_internal.statement, old tco_internal.statement, formats text[])
RETURNS tstzrange
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
	-- A file that names no billing period speaks only for its own time, or for its days inside a longer delivery.
	WHEN (new).period IS NULL THEN CASE
		WHEN tco_internal.load_span((old).load_id) @> tco_internal.load_span((new).load_id) THEN tstzrange(
			date_trunc('day', lower((new).during), 'UTC'),
			date_trunc('day', upper((new).during) - interval '1 microsecond', 'UTC') + interval '24 hours')
		ELSE (new).during END
	-- A Cost table is a whole invoice.
	WHEN 'gcp_cost_table' = ANY (formats) THEN (old).during
	WHEN NOT (old).during && (new).during THEN 'empty'
	-- Azure's file without commitments may be the other export, which need not reach the same day.
	WHEN 'azure' = ANY (formats) AND formats && '{azure_actual, azure_amortized}' THEN (new).during
	-- The period has shrunk, or this is AWS's report, which always holds all of it.
	WHEN (old).during @> (new).during OR 'aws_cur' = ALL (formats) THEN (old).during
	-- It is the period to date, so earlier rows have left the period.
	WHEN lower((new).during) < tco_internal.midnight(lower((new).period)) + interval '12 hours' THEN tstzrange(NULL, upper((new).during))
	ELSE (new).during END;
COMMENT ON FUNCTION tco_internal.restated_time(tco_internal.statement, tco_internal.statement, text[]) IS
	'the time in which a new statement stands for an older one of the same bill';

CREATE FUNCTION tco_internal.restate(fresh tco_internal.live_month, new tco_internal.statement, earlier tco_internal.live_month)
RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	old tco_internal.statement;
	span tstzrange;
	deleted tco_internal.deletion[];
	relation text;
	is_matched boolean := false;
	subscriptions text[] := tco_internal.restated_subscriptions(fresh.load_id, earlier);
BEGIN
	IF subscriptions = '{}' THEN
		RETURN NULL;
	END IF;
	FOR old IN SELECT * FROM tco_internal.statements(earlier, tco_internal.named(new.invoices)) LOOP
		CONTINUE WHEN NOT old.period && new.period
			OR fresh.format = earlier.format AND NOT tco_internal.named(old.accounts) && tco_internal.named(new.accounts);

		relation := tco_internal.relation(new, old, fresh.format, earlier.format);
		is_matched := is_matched OR (relation IN ('adds', 'may add')) IS TRUE
			AND (least(new.credits, old.credits) > 0 OR least(new.charges, old.charges) > 0);
		IF relation = 'may add' AND new.during && old.during THEN
			PERFORM tco_internal.warn_of_addition(new, old);
		END IF;
		span := CASE WHEN relation IS NULL THEN tco_internal.restated_time(new, old, ARRAY[fresh.format, earlier.format])
			WHEN relation = 'patches' THEN new.during ELSE 'empty' END;
		CONTINUE WHEN NOT span && old.during;

		-- A summary cannot be cut within its day.
		PERFORM tco_internal.refuse_pruned(earlier) FROM unnest(ARRAY[lower(span), upper(span)]) edge
		WHERE old.is_pruned AND edge > lower(old.during) AND edge < upper(old.during) AND edge <> date_trunc('day', edge, 'UTC')
			AND (edge = lower(span) OR edge - interval '1 microsecond' <> date_trunc('day', edge, 'UTC'));
		deleted := deleted || tco_internal.set_aside(new.load_id, old, span, subscriptions);
	END LOOP;

	IF is_matched AND new.during && earlier.starts THEN
		deleted := deleted || tco_internal.delete_repeats(new.load_id, ARRAY[earlier.load_id], new.billing_month,
			tstzrange(lower(new.during), upper(new.during) - interval '1 microsecond', '[]') * earlier.starts, NULL);
	END IF;
	RETURN deleted;
END
$$;
COMMENT ON FUNCTION tco_internal.restate(tco_internal.live_month, tco_internal.statement, tco_internal.live_month) IS
	'delete what a new statement restates of an older load; an addition replaces only its own copies';

CREATE FUNCTION tco_internal.may_restate(fresh tco_internal.live_month, earlier tco_internal.live_month) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT tstzrange(min(o.first_start), max(o.last_end), '[]') &&
		tstzrange(min(n.first_start) - interval '24 hours', max(n.last_end) + interval '24 hours')
	FROM tco_internal.billing_part o JOIN tco_internal.billing_part n USING (billing_month)
	WHERE (o.load_id, n.load_id, billing_month) = ((earlier).load_id, (fresh).load_id, (fresh).billing_month);
END;
COMMENT ON FUNCTION tco_internal.may_restate(tco_internal.live_month, tco_internal.live_month) IS
	'whether two loads come within a day of each other, so that their rows are worth reading';

-- A file without commitments stands in for an amortized one.
CREATE FUNCTION tco_internal.are_merged(new_format text, old_format text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (new_format, old_format) IN (('azure_actual', 'azure_amortized'), ('azure_amortized', 'azure_actual'), ('azure', 'azure_actual'));
COMMENT ON FUNCTION tco_internal.are_merged(text, text) IS 'whether two loads are Azure''s actual and amortized costs, which both stay';

CREATE FUNCTION tco_internal.replace_month(fresh tco_internal.live_month, replace text)
RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	earlier tco_internal.live_month;
	statements tco_internal.statement[];
	new tco_internal.statement;
	has_numbers boolean := tco_internal.reference_places(fresh.load_id) IS NOT NULL;
	is_numbered boolean;
	deleted tco_internal.deletion[];
	overlapped bigint[];
	starts tstzrange := 'empty';
	exports tstzrange := 'empty';
BEGIN
	FOR earlier IN
		SELECT * FROM tco_internal.live_month m
		WHERE (m.source, m.billing_month) = (fresh.source, fresh.billing_month)
			AND m.load_id <> fresh.load_id
			AND NOT tco_internal.are_merged(fresh.format, m.format)
	LOOP
		is_numbered := has_numbers AND tco_internal.reference_places(earlier.load_id) IS NOT NULL;
		IF replace = 'month' THEN
			deleted := deleted || tco_internal.set_month_aside(fresh.load_id, earlier);
		ELSIF replace = 'rows' OR is_numbered OR fresh.exports IS NOT NULL AND earlier.format = fresh.format THEN
			CONTINUE WHEN NOT (earlier.starts && fresh.starts AND (earlier.exports && fresh.exports) IS NOT FALSE);
			PERFORM tco_internal.refuse_pruned(earlier)
			FROM tco_internal.billing_part WHERE load_id = earlier.load_id AND billing_month = earlier.billing_month AND pruned_rows > 0;
			IF is_numbered THEN
				deleted := deleted || tco_internal.delete_referenced(fresh.load_id, earlier, earlier.starts * fresh.starts);
				CONTINUE;
			END IF;
			overlapped := overlapped || earlier.load_id;
			starts := range_merge(starts, earlier.starts * fresh.starts);
			exports := range_merge(exports, earlier.exports * fresh.exports);
		ELSIF 'gcp_cost_table' IN (fresh.format, earlier.format) OR tco_internal.may_restate(fresh, earlier) THEN
			statements := coalesce(statements, ARRAY(SELECT tco_internal.statements(fresh)));
			FOREACH new IN ARRAY statements LOOP
				deleted := deleted || tco_internal.restate(fresh, new, earlier);
			END LOOP;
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

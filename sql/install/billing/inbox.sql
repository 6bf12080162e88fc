
-- The files of an inbox. A file is known by its content, so that touching, copying or moving it loads nothing.

CREATE TABLE tco_internal.billing_inbox (
	source text,
	key text,
	version text NOT NULL,	-- as it was listed
	digest text NOT NULL,
	PRIMARY KEY (source, key)
);
COMMENT ON TABLE tco_internal.billing_inbox IS 'the files that are in each inbox, so that only changed ones are read';
SELECT pg_catalog.pg_extension_config_dump('tco_internal.billing_inbox', '');

CREATE FUNCTION tco_internal.overlapping_loads(load bigint) RETURNS SETOF bigint
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT m.load_id
	FROM tco_internal.billing_load l JOIN tco_internal.billing_part p USING (load_id)
	JOIN tco_internal.live_month m USING (source, billing_month)
	WHERE l.load_id = load AND m.load_id <> load AND m.starts && tstzrange(p.first_start, p.last_start, '[]');
END;
COMMENT ON FUNCTION tco_internal.overlapping_loads(bigint) IS 'the other loads of its source that have rows in the time of a load';

-- New options load the files again in their first order, which "origin" keeps.
CREATE FUNCTION tco_internal.inbox_files(inbox text, reading text)
RETURNS TABLE (key text, version text, digest text, state text, origin bigint)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	WITH loads AS (
		SELECT d.*, coalesce(d.origin, load_id) AS place, removed_at
		FROM tco_internal.billing_delivery d JOIN tco_internal.billing_load USING (load_id) WHERE source = inbox AND digest IS NOT NULL)
	SELECT f.key, f.version, f.digest,
		CASE WHEN is_new THEN 'new'
			WHEN same.version = reading THEN CASE WHEN same.removed_at IS NULL THEN 'loaded' ELSE 'removed' END
			WHEN same.removed_at IS NOT NULL THEN
				CASE WHEN EXISTS (SELECT FROM tco_internal.overlapping_loads(same.load_id)) THEN 'removed' ELSE 'new' END
			-- It would undo a correction that cannot be loaded after it.
			WHEN EXISTS (SELECT FROM tco_internal.billing_part WHERE load_id = same.load_id AND deleted_rows > pruned_rows) AND EXISTS (
				SELECT FROM tco_internal.overlapping_loads(same.load_id) load_id LEFT JOIN loads later USING (load_id)
				WHERE coalesce(later.place, load_id) > same.place AND (later.version = reading OR NOT EXISTS (
					SELECT FROM tco_internal.billing_inbox i WHERE i.source = inbox AND i.digest = later.digest))) THEN 'superseded'
			ELSE 'new' END,
		CASE WHEN NOT is_new THEN same.place END
	FROM tco_internal.billing_inbox f
	LEFT JOIN (SELECT DISTINCT ON (digest) * FROM loads ORDER BY digest, load_id DESC) same USING (digest)
	LEFT JOIN (SELECT DISTINCT ON (key) key, digest FROM loads ORDER BY key, load_id DESC) named ON named.key = f.key,
	-- A file that is changed back to what it once was has changed too.
	LATERAL (SELECT same.load_id IS NULL OR (named.digest <> f.digest) IS TRUE) n (is_new)
	WHERE f.source = inbox;
END;
COMMENT ON FUNCTION tco_internal.inbox_files(text, text) IS
	'whether each file of an inbox is new, loaded, removed or superseded, given a hash of the options that read it';

CREATE FUNCTION tco_internal.file_summary(load bigint, span tstzrange, OUT starts tstzrange, OUT months date[], OUT invoices text[],
	OUT accounts text[], OUT sub_accounts text[], OUT cost numeric, OUT share_in_span numeric, OUT total text)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan SET jit = off AS $$
BEGIN
	starts := tco_internal.load_span(load);
	SELECT array_agg(DISTINCT billing_month), tco_internal.named(array_agg(DISTINCT invoice_id)),
		tco_internal.named(array_agg(DISTINCT billing_account_id)), tco_internal.named(array_agg(DISTINCT sub_account_id)),
		sum(billed), sum(inside) / sum(rows)
	INTO months, invoices, accounts, sub_accounts, cost, share_in_span
	FROM (
		SELECT billing_month, invoice_id, billing_account_id, sub_account_id, sum(billed_cost) AS billed, count(*) AS rows,
			count(*) FILTER (WHERE charge_period_start <@ span) AS inside
		FROM tco_internal.billing_row WHERE load_id = load AND charge_period_start BETWEEN lower(starts) AND upper(starts)
		GROUP BY 1, 2, 3, 4) g;
	total := tco_internal.total_text(load, NULL);
END
$$;
COMMENT ON FUNCTION tco_internal.file_summary(bigint, tstzrange) IS 'what a load holds, and what share of its rows start in a period';

CREATE FUNCTION tco_internal.corrected_from(new_load bigint, old_load bigint) RETURNS date
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	old record := tco_internal.file_summary(old_load, NULL);
	new record := tco_internal.file_summary(new_load, old.starts);
	month date := (SELECT max(m) FROM unnest(new.months) m WHERE m = ANY (old.months));
	is_renumbered boolean := (NOT new.invoices && old.invoices) IS TRUE;
	is_correction boolean;
BEGIN
	IF new.invoices = old.invoices AND new.cost = old.cost AND NOT new.starts && old.starts
		AND least(upper(new.starts) - lower(new.starts), upper(old.starts) - lower(old.starts)) >= '27 days'
	THEN
		RETURN '-infinity';	-- only the invoice's dates were wrong
	ELSIF new.cost = old.cost AND new.cost <> 0 AND new.starts <@ old.starts AND NOT is_renumbered AND new.months <> old.months
		AND (new.accounts, new.sub_accounts) IS NOT DISTINCT FROM (old.accounts, old.sub_accounts)
	THEN
		RETURN '-infinity';	-- some rows were in the wrong month
	-- The name is used again: for a later time, another account or a credit note.
	ELSIF month IS NULL OR upper(new.starts) > upper(old.starts) AND (lower(new.starts) > lower(old.starts) OR new.share_in_span < 0.5)
		OR NOT new.accounts && old.accounts OR NOT new.sub_accounts && old.sub_accounts OR new.cost * old.cost < 0
	THEN
		RETURN NULL;
	END IF;

	is_correction := new.share_in_span >= 0.5
		AND (lower(new.starts) = lower(old.starts) OR 2 * (upper(new.starts) - lower(new.starts)) > upper(old.starts) - lower(old.starts))
		AND (NOT is_renumbered OR abs(new.cost) BETWEEN abs(old.cost) / 2 AND abs(old.cost) * 2);
	IF is_correction AND is_renumbered THEN
		INSERT INTO tco_internal.billing_warning VALUES (new_load, month,
			format('load %s replaced load %s of the same file, though its invoice has another number: it has %s in place of %s',
				new_load, old_load, new.total, old.total),
			format('If both are owed, call tco.undo_load(%s) and load the file with tco.load_billing(). '
				'If not, loading it that way ends the warning.', new_load));
	-- A file that now has only the last of its months restates those.
	ELSIF NOT is_correction AND (is_renumbered OR NOT new.starts @> (
		SELECT starts FROM tco_internal.live_month WHERE load_id = old_load AND billing_month = month))
	THEN
		INSERT INTO tco_internal.billing_warning VALUES (new_load, month,
			format('load %s has the file name of load %s but very different content, so the older rows that it does not replace still count: %s here, and %s there',
				new_load, old_load, new.total, old.total),
			format('If all of load %1$s is void, call tco.unload_billing(%1$s).', old_load), old_load);
	END IF;
	RETURN CASE WHEN is_correction THEN (SELECT min(m) FROM unnest(new.months) m) END;
END
$$;
COMMENT ON FUNCTION tco_internal.corrected_from(bigint, bigint) IS
	'the first month in which a changed file stands for all of its earlier load; NULL if its name is only used again. In doubt it records a warning';

CREATE FUNCTION tco_internal.earlier_file(new tco_internal.billing_delivery) RETURNS bigint
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (
	SELECT max(load_id) FROM tco_internal.billing_delivery JOIN tco_internal.billing_load USING (load_id)
	WHERE source = (SELECT l.source FROM tco_internal.billing_load l WHERE l.load_id = (new).load_id)
		AND key = (new).key AND load_id < (new).load_id AND removed_at IS NULL AND (new).origin IS NULL);
COMMENT ON FUNCTION tco_internal.earlier_file(tco_internal.billing_delivery) IS 'the last load of a file of an inbox before it changed';

CREATE FUNCTION tco_internal.replace_file(new tco_internal.billing_delivery) RETURNS tco_internal.deletion[]
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	load tco_internal.billing_load := (SELECT l FROM tco_internal.billing_load l WHERE load_id = new.load_id);
	earlier bigint := tco_internal.earlier_file(new);
	first_month date;
BEGIN
	-- Google's and Oracle's files are pieces of a stream, and say themselves which rows they repeat.
	IF tco_internal.reference_places(new.load_id) IS NULL AND EXISTS (
		SELECT FROM tco_internal.live_month m
		WHERE m.load_id = earlier AND m.exports IS NULL AND NOT tco_internal.are_merged(load.format, m.format))
	THEN
		first_month := tco_internal.corrected_from(new.load_id, earlier);
	END IF;
	RETURN ARRAY(
		SELECT unnest(tco_internal.set_month_aside(new.load_id, m))
		FROM tco_internal.live_month m JOIN tco_internal.billing_delivery d USING (load_id)
		WHERE m.source = load.source AND load_id <> new.load_id
			AND (d.digest = new.digest OR load_id = earlier AND billing_month >= first_month));
END
$$;
COMMENT ON FUNCTION tco_internal.replace_file(tco_internal.billing_delivery) IS
	'delete the earlier load of a file in an inbox, if the file is read again or was corrected';

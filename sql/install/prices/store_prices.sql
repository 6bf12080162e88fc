
-- Turning the lines of a price list into offers.

CREATE TYPE tco.load_prices_result AS (
	format text,
	outcome text,
	reason text,
	prices numeric,
	first_line numeric,
	example text
);
COMMENT ON TYPE tco.load_prices_result IS
	'a row of load_prices(): the prices of the file that had the same outcome for the same reason';
COMMENT ON COLUMN tco.load_prices_result.format IS 'the format that the file was recognized as';
COMMENT ON COLUMN tco.load_prices_result.outcome IS
	'what happened to the prices: added, changed, unchanged, closed, expired or skipped';
COMMENT ON COLUMN tco.load_prices_result.reason IS 'why they were skipped, or what the load assumed about them';
COMMENT ON COLUMN tco.load_prices_result.prices IS 'the number of prices with this outcome and reason';
COMMENT ON COLUMN tco.load_prices_result.first_line IS 'the line of the first such price in the file';
COMMENT ON COLUMN tco.load_prices_result.example IS 'one such offer, or the value that could not be used';

CREATE FUNCTION tco_internal.offer_name(provider text, region text, accelerator text, plan text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN lower((provider || E'\t' || region || E'\t' || accelerator || E'\t' || plan) COLLATE "C");
COMMENT ON FUNCTION tco_internal.offer_name(text, text, text, text) IS 'the key of an offer within its catalog, ignoring case';

/*
 * Sorts the stored offers and the lines into one history for each key. A line ends the price before it. If it has no end
 * of its own, it inherits the end of the last row that has one, as in set_price().
 *
 * There is no join, since statistics from before a load can make the planner choose a quadratic one. Planning each call
 * with its values lets the server hash the arrays.
 */
CREATE FUNCTION tco_internal.price_changes(catalog_name text, lines tco_internal.price_line[], known_providers text[])
RETURNS TABLE (stored tid, line tco_internal.price_line, outcome text, action text, starts timestamptz, ends timestamptz)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
#variable_conflict use_column
DECLARE
	names text[] := ARRAY(SELECT DISTINCT tco_internal.offer_name(provider, region, accelerator, plan) FROM unnest(lines));
BEGIN
	RETURN QUERY
	WITH entry (name, stored, line, price, starts, ends) AS (
		SELECT tco_internal.offer_name(provider, region, accelerator, plan) COLLATE "C", ctid, NULL, price,
			coalesce(valid_from, '-infinity'), valid_to
		FROM tco.offer
		WHERE lower(catalog COLLATE "C") = lower(catalog_name COLLATE "C")
			AND tco_internal.offer_name(provider, region, accelerator, plan) = ANY (names)
		UNION ALL
		-- An undated price holds from now, except that a provider's first ones also stand for the past.
		SELECT tco_internal.offer_name(provider, region, accelerator, plan), NULL, l, tco.make_price(amount, currency, 'chip-hour'),
			coalesce(valid_from, CASE WHEN provider = ANY (known_providers) THEN now() ELSE '-infinity' END), valid_to
		FROM unnest(lines) l
	), run AS (
		SELECT *, count(*) FILTER (WHERE stored IS NOT NULL OR ends IS NOT NULL) OVER (PARTITION BY name ORDER BY starts, stored) AS run
		FROM entry
	), inherited AS (
		SELECT name, stored, line, price, starts,
			CASE WHEN min(ends) OVER (PARTITION BY name, run) > starts THEN min(ends) OVER (PARTITION BY name, run) END AS ends
		FROM run
	), compared AS (
		SELECT *, least(ends, lead(starts) OVER history) AS new_end,
			CASE WHEN stored IS NOT NULL THEN NULL
				WHEN lag(price) OVER history IS NULL OR lag(ends) OVER history <= starts THEN 'added'
				WHEN lag(price) OVER history OPERATOR(tco.=) price THEN 'unchanged' ELSE 'changed' END AS outcome
		FROM inherited WINDOW history AS (PARTITION BY name ORDER BY starts, stored)
	), merged AS (
		-- An unchanged price is recorded only if it is dated: a list from before it may be loaded later.
		SELECT *, outcome = 'unchanged' AND (line).valid_from IS NULL AS repeats,
			CASE WHEN lead(outcome = 'unchanged' AND (line).valid_from IS NULL) OVER history
				THEN lead(new_end) OVER history ELSE new_end END AS final_end
		FROM compared WINDOW history AS (PARTITION BY name ORDER BY starts, stored)
	)
	SELECT stored, line, outcome,
		CASE WHEN repeats THEN NULL WHEN stored IS NULL THEN 'insert' WHEN final_end = starts THEN 'delete' ELSE 'update' END,
		nullif(starts, '-infinity'), final_end
	FROM merged WHERE stored IS NULL OR final_end IS DISTINCT FROM ends;
END
$$;
COMMENT ON FUNCTION tco_internal.price_changes(text, tco_internal.price_line[], text[]) IS
	'the changes to tco.offer that record some lines, which are all dated or all undated';

CREATE FUNCTION tco_internal.close_prices(catalog_name text, chosen tco_internal.price_line[])
RETURNS SETOF tco.offer
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
	names text[] := ARRAY(SELECT DISTINCT tco_internal.offer_name(provider, region, accelerator, plan) FROM unnest(chosen));
	list record;
BEGIN
	FOR list IN
		SELECT provider, format, coalesce(max(valid_from), now()) AS start
		FROM unnest(chosen) WHERE complete GROUP BY 1, 2 ORDER BY 3
	LOOP
		RETURN QUERY
		UPDATE tco.offer o SET valid_to = list.start
		WHERE lower(o.catalog COLLATE "C") = lower(catalog_name COLLATE "C")
			AND lower(o.provider COLLATE "C") = list.provider
			AND (list.format <> 'skypilot' OR o.source LIKE 'SkyPilot catalog%')
			AND tstzrange(o.valid_from, o.valid_to, '()') @> list.start
			AND tco_internal.offer_name(o.provider, o.region, o.accelerator, o.plan) <> ALL (names)
		RETURNING o.*;
	END LOOP;
END
$$;
COMMENT ON FUNCTION tco_internal.close_prices(text, tco_internal.price_line[]) IS
	'end the offers that a complete list no longer has';

CREATE FUNCTION tco_internal.is_expired(line tco_internal.price_line, provider_is_known boolean) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN (line).valid_from IS NULL AND coalesce((line).valid_to <= now(), false) AND provider_is_known;
COMMENT ON FUNCTION tco_internal.is_expired(tco_internal.price_line, boolean) IS 'whether a line would hold from now, but has ended';

CREATE FUNCTION tco_internal.line_result(line tco_internal.price_line, outcome text) RETURNS tco.load_prices_result
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (NULL, outcome, (line).caveat, 1, (line).line,
	(line).accelerator || ' ' || (line).region || ' ' || (line).plan)::tco.load_prices_result;
COMMENT ON FUNCTION tco_internal.line_result(tco_internal.price_line, text) IS 'one line''s part of the result of load_prices()';

CREATE FUNCTION tco_internal.store_prices(catalog_name text, lines tco_internal.price_line[])
RETURNS SETOF tco.load_prices_result
LANGUAGE plpgsql VOLATILE STRICT PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
	judged tco_internal.price_line[] := ARRAY(SELECT tco_internal.choose_prices(lines));
	chosen tco_internal.price_line[] := ARRAY(SELECT l FROM unnest(judged) l WHERE l.skipped IS NULL);
	clash record;
	known text[];
	dated boolean;
	added tco.offer[];
	results tco.load_prices_result[];
BEGIN
	SELECT min(file) AS file, min(line) AS one, max(line) AS other, accelerator,
		string_agg(currency, ' and ' ORDER BY line) AS currencies INTO clash
	FROM unnest(chosen) GROUP BY provider, lower(region), accelerator, plan, valid_from HAVING count(*) > 1;
	IF FOUND THEN
		RAISE invalid_parameter_value USING
			MESSAGE = format('%s, lines %s and %s: one offer of %s is priced in %s',
				clash.file, clash.one, clash.other, clash.accelerator, clash.currencies),
			HINT = 'Keep one currency in a catalog, and load the other into a second.';
	END IF;

	LOCK TABLE tco.offer IN SHARE ROW EXCLUSIVE MODE;
	known := ARRAY(SELECT DISTINCT lower(o.provider COLLATE "C") FROM tco.offer o
		WHERE lower(o.catalog COLLATE "C") = lower(catalog_name COLLATE "C"));

	results := ARRAY(
		SELECT (NULL, 'skipped', skipped, 1, line, coalesce(shape, accelerator))::tco.load_prices_result
		FROM unnest(judged) WHERE skipped IS NOT NULL
		UNION ALL
		SELECT tco_internal.line_result(l, 'expired') FROM unnest(chosen) l WHERE tco_internal.is_expired(l, provider = ANY (known)));

	-- Dated lines go last, so they may end an undated one. Offers may never overlap, so room is made before the INSERT.
	FOREACH dated IN ARRAY ARRAY[false, true] LOOP
		WITH change AS (
			SELECT * FROM tco_internal.price_changes(catalog_name, ARRAY(
				SELECT l FROM unnest(chosen) l
				WHERE (valid_from IS NOT NULL) = dated AND NOT tco_internal.is_expired(l, provider = ANY (known))), known)
		), deleted AS (
			DELETE FROM tco.offer o USING change c WHERE o.ctid = c.stored AND c.action = 'delete'
		), updated AS (
			UPDATE tco.offer o SET valid_to = c.ends FROM change c WHERE o.ctid = c.stored AND c.action = 'update'
		)
		SELECT array_agg((catalog_name, (line).provider, (line).region, (line).accelerator, (line).plan,
				tco.make_price((line).amount, (line).currency, 'chip-hour'), starts, ends, (line).source)::tco.offer)
				FILTER (WHERE action = 'insert'),
			results || array_agg(tco_internal.line_result(line, outcome))
		INTO added, results FROM change WHERE stored IS NULL;

		INSERT INTO tco.offer SELECT * FROM unnest(added);
	END LOOP;

	RETURN QUERY
	SELECT (lines[1]).format, outcome, reason, sum(prices), min(first_line),
		(array_agg(example ORDER BY first_line, example COLLATE "C"))[1]
	FROM unnest(results) r GROUP BY r.outcome, r.reason ORDER BY r.outcome = 'skipped', 2, 5, 3;

	RETURN QUERY
	SELECT (lines[1]).format, 'closed', 'no longer in the list', count(*)::numeric, NULL::numeric,
		min(concat_ws(' ', o.accelerator, o.region, o.plan))
	FROM tco_internal.close_prices(catalog_name, chosen) o HAVING count(*) > 0;
END
$$;
COMMENT ON FUNCTION tco_internal.store_prices(text, tco_internal.price_line[]) IS
	'turn the lines of a list into offers, and report on them';

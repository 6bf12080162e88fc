
-- The rules that tell which charges are for accelerators.

CREATE TABLE tco.accelerator_rule (
	provider text NOT NULL DEFAULT '*',
	phrase text NOT NULL,
	accelerator text,
	chips numeric NOT NULL DEFAULT 1,
	PRIMARY KEY (provider, phrase),
	CONSTRAINT rule_is_valid CHECK (CASE
		WHEN phrase COLLATE "C" !~ '[A-Za-z0-9]' THEN tco_internal.refuse('phrase', 'one or more words', phrase,
			'Only ASCII letters and digits count, and there are no wildcards.')
		WHEN chips < 0 OR chips >= 'Infinity' THEN tco_internal.refuse('chips', 'finite and 0 or more', chips::text,
			'Give the chips in one billed hour, or 0 for a host.')
		ELSE true END)
);
COMMENT ON TABLE tco.accelerator_rule IS
	'your own rules for recognizing accelerators in bills. You fill this table if tco.billing_unmatched lists spend. Call '
	'reclassify_billing() after a change';
COMMENT ON COLUMN tco.accelerator_rule.provider IS 'the provider whose charges the rule applies to, or * for any';
COMMENT ON COLUMN tco.accelerator_rule.phrase IS
	'whole words to find in a charge''s description, SKU meter or instance type; case and punctuation are ignored';
COMMENT ON COLUMN tco.accelerator_rule.accelerator IS
	'the kind of chip that matching charges are for; NULL if they are not for accelerators';
COMMENT ON COLUMN tco.accelerator_rule.chips IS
	'the number of chips that one billed hour pays for; 0 for a host that is billed apart from its chips';
SELECT pg_catalog.pg_extension_config_dump('tco.accelerator_rule', '');

CREATE FUNCTION tco_internal.words(phrase text) RETURNS text
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN btrim(regexp_replace(lower(phrase COLLATE "C"), '[^a-z0-9]+', ' ', 'g'));
COMMENT ON FUNCTION tco_internal.words(text) IS 'a phrase as rules compare it';

CREATE VIEW tco_internal.ordered_rule AS
SELECT provider, phrase, accelerator, chips
FROM (
	SELECT nullif(lower(provider COLLATE "C"), '*') AS provider, tco_internal.words(phrase) AS phrase,
		lower(accelerator COLLATE "C") AS accelerator, chips, true AS own
	FROM tco.accelerator_rule
	UNION ALL
	SELECT s.provider, tco_internal.words(s.phrase), s.accelerator, s.chips, false
	FROM tco_internal.shipped_rule s
	WHERE NOT EXISTS (
		SELECT FROM tco.accelerator_rule o
		WHERE lower(o.provider COLLATE "C") IN (s.provider, '*')
			AND tco_internal.words(o.phrase) = tco_internal.words(s.phrase))
) r
ORDER BY accelerator IS NULL DESC, chips > 0 DESC, own DESC, length(phrase) DESC, provider,
	phrase, accelerator, chips;
COMMENT ON VIEW tco_internal.ordered_rule IS 'all rules, those that win first';

CREATE TYPE tco_internal.classification AS (
	accelerator text,
	accelerator_charge text,
	plan text,
	chip_hours numeric
);
COMMENT ON TYPE tco_internal.classification IS 'the result of classify_charge()';

CREATE FUNCTION tco_internal.classify_charge(
	provider text, description text, meter text, instance_type text, charge_category text,
	pricing_category text, commitment_status text, reservation_status text, pricing_unit text,
	consumed_unit text, pricing_quantity numeric, consumed_quantity numeric) RETURNS tco_internal.classification
	AS 'MODULE_PATHNAME', 'tco_classify_charge' LANGUAGE C STABLE PARALLEL SAFE COST 50;
COMMENT ON FUNCTION tco_internal.classify_charge(
	text, text, text, text, text, text, text, text, text, text, numeric, numeric) IS
	'the accelerator columns of a charge under the present rules';

CREATE FUNCTION tco_internal.reserved_hours(
	provider text, description text, meter text, instance_type text, pricing_unit text, pricing_quantity numeric) RETURNS numeric
	AS 'MODULE_PATHNAME', 'tco_reserved_hours' LANGUAGE C STABLE PARALLEL SAFE COST 50;
COMMENT ON FUNCTION tco_internal.reserved_hours(text, text, text, text, text, numeric) IS
	'the chip-hours that a commitment''s row is for; NULL unless it is priced by time';

CREATE FUNCTION tco.reclassify_billing() RETURNS numeric
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	changed numeric;
	days date[];
	hosts text[];
BEGIN
	-- A load that is under way has read the old rules.
	LOCK TABLE tco_internal.billing_source IN SHARE ROW EXCLUSIVE MODE;
	PERFORM tco_internal.require_latest('tco_internal.billing_source'), tco_internal.require_latest('tco.accelerator_rule');

	WITH fresh AS (
		SELECT ctid, accelerator, accelerator_charge, plan, chip_hours, charge_description, instance_type,
			tco_internal.classify_charge(provider, charge_description, sku_meter, instance_type,
				charge_category, pricing_category, commitment_discount_status, capacity_reservation_status,
				pricing_unit, consumed_unit, pricing_quantity, consumed_quantity) AS now
		FROM tco_internal.billing_row
		WHERE summed_rows IS NULL
		OFFSET 0
	), updated AS (
		UPDATE tco_internal.billing_row r
		SET accelerator = (f.now).accelerator, accelerator_charge = (f.now).accelerator_charge,
			plan = (f.now).plan, chip_hours = (f.now).chip_hours
		FROM fresh f
		WHERE r.ctid = f.ctid
			AND (f.accelerator, f.accelerator_charge, f.plan, f.chip_hours) IS DISTINCT FROM
				((f.now).accelerator, (f.now).accelerator_charge, (f.now).plan, (f.now).chip_hours)
			-- Those that place_hosts() has moved are for it to move back.
			AND CASE WHEN (f.accelerator, f.accelerator_charge, f.plan, (f.now).accelerator) = ('a100-80gb', (f.now).accelerator_charge, (f.now).plan, 'a100-40gb')
				THEN NOT tco_internal.is_a2_host(f.charge_description, f.instance_type) ELSE true END
		RETURNING tco_internal.utc_day(r.charge_period_start) AS day,
			CASE WHEN r.accelerator = 'a100-40gb' THEN r.load_id || ' ' || r.row_number END AS row_key
	)
	SELECT count(*), array_agg(DISTINCT day), array_agg(row_key) FILTER (WHERE row_key IS NOT NULL) INTO changed, days, hosts FROM updated;

	SELECT changed + count(*) FILTER (WHERE counted IS NULL), days || array_agg(DISTINCT day) INTO changed, days
	FROM tco_internal.billing_source
	CROSS JOIN tco_internal.place_hosts(source, '-infinity', 'infinity')
	LEFT JOIN unnest(hosts) counted ON counted = row_key;

	PERFORM tco_internal.note_change('billing', days);
	RETURN changed;
END
$$;
COMMENT ON FUNCTION tco.reclassify_billing() IS
	'apply the present accelerator rules to all loaded bills; returns the number of rows changed';

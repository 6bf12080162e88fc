
-- Invoices that are typed in. Their rows join those of the loaded bills in a view, and are stored only here.

CREATE FUNCTION tco_internal.check_manual_charge(
	source text, provider text, from_date date, to_date date, amount numeric, currency text, accelerator text, chip_hours numeric,
	tags jsonb) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT count(tco_internal.refuse(name, requirement, value, hint)) = 0
	FROM (VALUES
		(octet_length(source) BETWEEN 1 AND 256, 'source', 'a name of 1 to 256 bytes', source,
			'Use one name for all invoices of a contract.'),
		(octet_length(provider) BETWEEN 1 AND 119 AND lower(provider) <> 'owned', 'provider', 'a provider''s name', provider,
			'Write it as tco.billing shows it, as in aws.'),
		(from_date BETWEEN '1990-01-01' AND '2199-12-31', 'from_date', 'in the years 1990 to 2199', from_date::text, 'Check its year.'),
		(to_date > from_date AND to_date <= from_date + interval '10 years', 'to_date', 'after from_date, by at most 10 years', to_date::text,
			'Give the day after the last one, or NULL for a one-time charge.'),
		(abs(amount) < 1e15, 'amount', 'between -1e15 and 1e15', amount::text, 'A credit is negative.'),
		(currency COLLATE "C" ~ '^[A-Za-z]{3}$', 'currency', 'a code of three letters', currency, 'Write it as in USD.'),
		(accelerator COLLATE "C" ~* '^[a-z0-9][a-z0-9._-]*$', 'accelerator', 'an accelerator''s name', accelerator,
			'Write it as tco.accelerator shows it, as in h100 or tpu-v5e.'),
		(abs(chip_hours) < 1e15, 'chip_hours', 'between -1e15 and 1e15', chip_hours::text, 'Leave it NULL if the invoice does not say.'),
		(chip_hours IS NULL OR accelerator IS NOT NULL, 'chip_hours', 'NULL without an accelerator', chip_hours::text,
			'Set accelerator to the kind of chip.'),
		(jsonb_typeof(tags) = 'object' AND (tags @? 'strict $.* ? (@.type() != "string")') IS NOT TRUE, 'tags', 'an object of strings', tags::text,
			'Write them as in {"team": "vision"}.')
	) AS c (valid, name, requirement, value, hint)
	WHERE NOT valid;
END;
COMMENT ON FUNCTION tco_internal.check_manual_charge(text, text, date, date, numeric, text, text, numeric, jsonb) IS
	'true, or an error for a row of tco.manual_charge that cannot be costed';

CREATE TABLE tco.manual_charge (
	source text NOT NULL,
	provider text NOT NULL DEFAULT 'unknown',
	description text,
	from_date date NOT NULL,
	to_date date,
	amount numeric NOT NULL,
	currency text NOT NULL,
	accelerator text,
	chip_hours numeric,
	tags jsonb DEFAULT '{}',
	CONSTRAINT charge_is_valid CHECK (
		tco_internal.check_manual_charge(source, provider, from_date, to_date, amount, currency, accelerator, chip_hours, tags))
);
COMMENT ON TABLE tco.manual_charge IS
	'invoice lines that have no export. You fill this table. Its rows appear in tco.billing, and no load replaces them';
COMMENT ON COLUMN tco.manual_charge.source IS 'your name for the bill; a commitment may name it as its bill_source';
COMMENT ON COLUMN tco.manual_charge.provider IS 'the provider that sent the invoice, as tco.billing shows it';
COMMENT ON COLUMN tco.manual_charge.description IS 'what the charge is for';
COMMENT ON COLUMN tco.manual_charge.from_date IS 'the first UTC day that the charge covers';
COMMENT ON COLUMN tco.manual_charge.to_date IS 'the day after the last one that it covers; NULL for a one-time charge';
COMMENT ON COLUMN tco.manual_charge.amount IS 'the cost, which is spread evenly over those days; negative for a credit';
COMMENT ON COLUMN tco.manual_charge.currency IS 'the currency of the amount';
COMMENT ON COLUMN tco.manual_charge.accelerator IS 'the kind of chip that it is for, if any';
COMMENT ON COLUMN tco.manual_charge.chip_hours IS 'the chip-hours that it pays for, if known';
COMMENT ON COLUMN tco.manual_charge.tags IS 'tags for team rules to match, as a JSON object of strings';
SELECT pg_catalog.pg_extension_config_dump('tco.manual_charge', '');

-- Two lines of an invoice may be the same, so there is no key.
ALTER TABLE tco.manual_charge REPLICA IDENTITY FULL;

CREATE VIEW tco_internal.manual_row AS
SELECT NULL::bigint AS load_id, NULL::bigint AS line, tco_internal.midnight(from_date) AS charge_period_start,
	tco_internal.midnight(coalesce(to_date, from_date + 1)) AS charge_period_end, NULL::timestamptz AS billing_period_start,
	NULL::timestamptz AS billing_period_end, NULL::timestamptz AS export_time,
	tco_internal.month_of(from_date) AS billing_month, NULL::integer AS file_number, false AS shadowed, source,
	lower(provider COLLATE "C") COLLATE "default" AS provider,
	upper(currency COLLATE "C") COLLATE "default" AS billing_currency, amount AS billed_cost, amount AS effective_cost,
	NULL::numeric AS credits, lower(accelerator COLLATE "C") COLLATE "default" AS accelerator,
	CASE WHEN accelerator IS NULL THEN NULL WHEN amount < 0 AND chip_hours IS NULL THEN 'adjustment' ELSE 'usage' END AS accelerator_charge,
	CASE WHEN accelerator IS NOT NULL THEN 'on_demand' END AS plan,
	coalesce(chip_hours, CASE WHEN accelerator IS NOT NULL AND amount < 0 THEN 0 END) AS chip_hours, NULL::text AS region_id,
	NULL::text AS sub_account_id, CASE WHEN amount < 0 AND chip_hours IS NULL THEN 'Credit' ELSE 'Usage' END AS charge_category,
	coalesce(tags, '{}') AS tags, NULL::numeric AS list_cost, NULL::numeric AS contracted_cost,
	NULL::numeric AS list_unit_price, NULL::numeric AS contracted_unit_price, NULL::numeric AS pricing_quantity,
	NULL::text AS pricing_unit, NULL::numeric AS consumed_quantity, NULL::text AS consumed_unit, NULL::text AS pricing_category,
	NULL::text AS charge_class, description AS charge_description,
	CASE WHEN to_date IS NULL THEN 'One-Time' END AS charge_frequency, NULL::text AS billing_account_id,
	NULL::text AS billing_account_name, NULL::text AS sub_account_name, NULL::text AS invoice_id,
	NULL::text AS invoice_issuer_name, provider AS provider_name, NULL::text AS publisher_name, NULL::text AS service_category,
	NULL::text AS service_name, NULL::text AS sku_id, NULL::text AS sku_price_id, NULL::text AS sku_meter,
	NULL::text AS instance_type, NULL::text AS region_name, NULL::text AS availability_zone, NULL::text AS resource_id,
	NULL::text AS resource_name, NULL::text AS resource_type, NULL::text AS commitment_discount_id,
	NULL::text AS commitment_discount_name, NULL::text AS commitment_discount_type, NULL::text AS commitment_discount_category,
	NULL::text AS commitment_discount_status, NULL::text AS capacity_reservation_status, NULL::text[] AS extra_values,
	NULL::bigint AS row_number, NULL::bigint AS summed_rows,
	NULL::numeric AS covered_share, NULL::numeric AS spend_credit, NULL::numeric AS moved_cost
FROM tco.manual_charge;
COMMENT ON VIEW tco_internal.manual_row IS 'the manual charges in the columns of billing_row';

CREATE FUNCTION tco_internal.note_manual_charge() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	days datemultirange;
BEGIN
	-- A dump has the changed days already.
	IF tco_internal.is_restoring() THEN
		RETURN NULL;
	END IF;
	SELECT range_agg(daterange(from_date, coalesce(to_date, from_date + 1))) INTO days
	FROM (
		VALUES (OLD.from_date, OLD.to_date), (NEW.from_date, NEW.to_date)
		UNION ALL
		SELECT from_date, to_date FROM tco.manual_charge WHERE TG_OP = 'TRUNCATE') c (from_date, to_date)
	WHERE from_date IS NOT NULL;
	PERFORM tco_internal.note_change('billing', ARRAY(SELECT tco_internal.each_day(days)));
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.note_manual_charge() IS 'record the days that an edit of tco.manual_charge changed';

CREATE TRIGGER note_edit AFTER INSERT OR UPDATE OR DELETE ON tco.manual_charge
	FOR EACH ROW EXECUTE FUNCTION tco_internal.note_manual_charge();
CREATE TRIGGER note_truncate BEFORE TRUNCATE ON tco.manual_charge
	EXECUTE FUNCTION tco_internal.note_manual_charge();
COMMENT ON TRIGGER note_edit ON tco.manual_charge IS 'marks days for the next refresh';
COMMENT ON TRIGGER note_truncate ON tco.manual_charge IS 'marks days for the next refresh';


-- The views over loaded bills and manual charges.

-- With a WHERE inside the union, the planner could not pass a join's conditions to the indexes.
CREATE VIEW tco_internal.counted_row AS
SELECT * FROM (SELECT * FROM tco_internal.billing_row UNION ALL SELECT * FROM tco_internal.manual_row) r WHERE NOT shadowed;
COMMENT ON VIEW tco_internal.counted_row IS 'the rows that the ledger counts, summaries of pruned ones included';

-- The subqueries run only for a query that asks for their columns.
CREATE VIEW tco.billing AS
SELECT r.source, r.provider, r.billing_month, r.charge_period_start, r.charge_period_end,
	r.billing_currency, r.billed_cost, r.effective_cost, r.credits,
	r.accelerator, r.accelerator_charge, r.plan, r.chip_hours,
	r.region_id, r.sub_account_id, r.charge_category, r.tags,
	r.billing_period_start, r.billing_period_end, r.list_cost, r.contracted_cost,
	r.list_unit_price, r.contracted_unit_price, r.pricing_quantity, r.pricing_unit,
	r.consumed_quantity, r.consumed_unit, r.pricing_category,
	r.charge_class, r.charge_description, r.charge_frequency,
	r.billing_account_id, r.billing_account_name, r.sub_account_name,
	r.invoice_id, r.invoice_issuer_name, r.provider_name, r.publisher_name,
	r.service_category, r.service_name, r.sku_id, r.sku_price_id, r.sku_meter, r.instance_type,
	r.region_name, r.availability_zone, r.resource_id, r.resource_name, r.resource_type,
	r.commitment_discount_id, r.commitment_discount_name, r.commitment_discount_type,
	r.commitment_discount_category, r.commitment_discount_status, r.capacity_reservation_status,
	r.export_time,
	coalesce((SELECT jsonb_strip_nulls(jsonb_object(f.extra_names[:cardinality(r.extra_values)], r.extra_values))
		FROM tco_internal.billing_file f
		WHERE f.load_id = r.load_id AND f.file_number = r.file_number), '{}') AS extra,
	r.load_id::numeric,
	(SELECT f.name FROM tco_internal.billing_file f
		WHERE f.load_id = r.load_id AND f.file_number = r.file_number) AS file,
	r.line::numeric
FROM tco_internal.counted_row r
WHERE r.summed_rows IS NULL;
COMMENT ON VIEW tco.billing IS 'every charge of the loaded bills and of tco.manual_charge, in the columns of FOCUS';
COMMENT ON COLUMN tco.billing.source IS 'the source name that the bill was loaded under';
COMMENT ON COLUMN tco.billing.provider IS
	'gcp, aws or azure; otherwise the provider that the file names, in lower case, or unknown';
COMMENT ON COLUMN tco.billing.billing_month IS 'the first day of the month whose invoice has this charge';
COMMENT ON COLUMN tco.billing.charge_period_start IS 'the start of the period that the charge is for; filters on it use an index';
COMMENT ON COLUMN tco.billing.charge_period_end IS 'the end of that period, exclusive';
COMMENT ON COLUMN tco.billing.billing_currency IS 'the currency of every cost in the row';
COMMENT ON COLUMN tco.billing.billed_cost IS 'the amount that is invoiced, after credits';
COMMENT ON COLUMN tco.billing.effective_cost IS 'the amortized cost, with commitments spread over their use';
COMMENT ON COLUMN tco.billing.credits IS 'the part of billed_cost that is credits, usually negative';
COMMENT ON COLUMN tco.billing.accelerator IS 'the kind of chip that it is for; NULL if no rule matched';
COMMENT ON COLUMN tco.billing.accelerator_charge IS
	'the kind of accelerator charge: usage for chips, host for their cores and memory, commitment for a fee or unused hours, or '
	'adjustment for a credit or discount';
COMMENT ON COLUMN tco.billing.plan IS 'the pricing plan of the accelerator, such as on_demand, spot or committed';
COMMENT ON COLUMN tco.billing.chip_hours IS
	'the chip-hours of a usage charge; 0 for a host or an adjustment, and NULL for a commitment';
COMMENT ON COLUMN tco.billing.region_id IS 'the provider''s id of the region';
COMMENT ON COLUMN tco.billing.sub_account_id IS 'the Google project, AWS account or Azure subscription';
COMMENT ON COLUMN tco.billing.charge_category IS 'Usage, Purchase, Tax, Credit or Adjustment';
COMMENT ON COLUMN tco.billing.tags IS 'tags and labels, as one flat object of strings';
COMMENT ON COLUMN tco.billing.billing_period_start IS 'when the billing period began, if the file says';
COMMENT ON COLUMN tco.billing.billing_period_end IS 'when the billing period ended, exclusive';
COMMENT ON COLUMN tco.billing.list_cost IS 'the cost at list prices';
COMMENT ON COLUMN tco.billing.contracted_cost IS 'the cost at negotiated prices, before credits';
COMMENT ON COLUMN tco.billing.list_unit_price IS 'the list price of one pricing_unit';
COMMENT ON COLUMN tco.billing.contracted_unit_price IS 'the negotiated price of one pricing_unit';
COMMENT ON COLUMN tco.billing.pricing_quantity IS 'the quantity that prices apply to';
COMMENT ON COLUMN tco.billing.pricing_unit IS 'the unit of pricing_quantity';
COMMENT ON COLUMN tco.billing.consumed_quantity IS 'the quantity used';
COMMENT ON COLUMN tco.billing.consumed_unit IS 'the unit of consumed_quantity';
COMMENT ON COLUMN tco.billing.pricing_category IS 'Standard, Dynamic, Committed or Other';
COMMENT ON COLUMN tco.billing.charge_class IS 'Correction, if it corrects an earlier invoice';
COMMENT ON COLUMN tco.billing.charge_description IS 'the provider''s description of the charge or SKU';
COMMENT ON COLUMN tco.billing.charge_frequency IS 'One-Time, Recurring or Usage-Based';
COMMENT ON COLUMN tco.billing.billing_account_id IS 'the account that is invoiced';
COMMENT ON COLUMN tco.billing.billing_account_name IS 'the name of the billing account';
COMMENT ON COLUMN tco.billing.sub_account_name IS 'the name of the project, account or subscription';
COMMENT ON COLUMN tco.billing.invoice_id IS 'the id of the invoice, once there is one';
COMMENT ON COLUMN tco.billing.invoice_issuer_name IS 'the company that issues the invoice';
COMMENT ON COLUMN tco.billing.provider_name IS 'the provider as the file names it';
COMMENT ON COLUMN tco.billing.publisher_name IS 'the company that makes the service';
COMMENT ON COLUMN tco.billing.service_category IS 'the kind of service';
COMMENT ON COLUMN tco.billing.service_name IS 'the name of the service, such as Compute Engine';
COMMENT ON COLUMN tco.billing.sku_id IS 'the provider''s id of the SKU or billing meter';
COMMENT ON COLUMN tco.billing.sku_price_id IS 'the provider''s id of the price that applies to the SKU';
COMMENT ON COLUMN tco.billing.sku_meter IS 'what the SKU measures: AWS''s usage type, or Azure''s meter name';
COMMENT ON COLUMN tco.billing.instance_type IS 'the instance type, machine type or VM size';
COMMENT ON COLUMN tco.billing.region_name IS 'the display name of the region';
COMMENT ON COLUMN tco.billing.availability_zone IS 'the availability zone';
COMMENT ON COLUMN tco.billing.resource_id IS 'the provider''s id of the resource';
COMMENT ON COLUMN tco.billing.resource_name IS 'the name of the resource';
COMMENT ON COLUMN tco.billing.resource_type IS 'the kind of resource';
COMMENT ON COLUMN tco.billing.commitment_discount_id IS 'the id of the commitment that the charge buys or uses';
COMMENT ON COLUMN tco.billing.commitment_discount_name IS 'the name of that commitment';
COMMENT ON COLUMN tco.billing.commitment_discount_type IS 'the kind of commitment, in the provider''s words';
COMMENT ON COLUMN tco.billing.commitment_discount_category IS 'whether the commitment is to an amount of Spend or of Usage';
COMMENT ON COLUMN tco.billing.commitment_discount_status IS
	'whether the charge is for the Used or the Unused part of the commitment';
COMMENT ON COLUMN tco.billing.capacity_reservation_status IS 'whether reserved capacity was Used or Unused, if the file says';
COMMENT ON COLUMN tco.billing.export_time IS 'when Google exported the row';
COMMENT ON COLUMN tco.billing.extra IS 'the file''s other columns, as text under their own names';
COMMENT ON COLUMN tco.billing.load_id IS 'the load in tco.billing_load; NULL for a manual charge';
COMMENT ON COLUMN tco.billing.file IS 'the file that the charge was loaded from';
COMMENT ON COLUMN tco.billing.line IS 'the line of the charge in that file';

CREATE VIEW tco.billing_load AS
SELECT l.load_id::numeric, l.source, l.path, l.format, l.loaded_at, l.loaded_by,
	p.billing_month, p.currency, coalesce(sum(p.rows), 0) AS rows,
	coalesce(sum(p.billed_cost), 0) AS billed_cost,
	coalesce(sum(p.effective_cost), 0) AS effective_cost,
	CASE
		WHEN l.removed_at IS NOT NULL THEN 'removed'
		WHEN sum(p.deleted_rows) = sum(p.rows) THEN 'replaced'
		WHEN sum(p.pruned_rows) > 0 THEN 'pruned'
		WHEN sum(p.deleted_rows) > 0 THEN 'partly replaced'
		ELSE 'current'
	END AS status,
	l.notes
FROM tco_internal.billing_load l
LEFT JOIN tco_internal.billing_part p USING (load_id)
GROUP BY l.load_id, p.billing_month, p.currency;
COMMENT ON VIEW tco.billing_load IS 'every load of a bill, by month and currency';
COMMENT ON COLUMN tco.billing_load.load_id IS 'the id of the load, as undo_load() and unload_billing() take it';
COMMENT ON COLUMN tco.billing_load.source IS 'the source name that the bill was loaded under';
COMMENT ON COLUMN tco.billing_load.path IS 'the file, folder or large object that was loaded';
COMMENT ON COLUMN tco.billing_load.format IS 'the format that the bill was recognized as, such as focus or aws_cur';
COMMENT ON COLUMN tco.billing_load.loaded_at IS 'when the bill was loaded';
COMMENT ON COLUMN tco.billing_load.loaded_by IS 'the role that loaded it';
COMMENT ON COLUMN tco.billing_load.billing_month IS 'the first day of a billing month in the load; NULL if the load had no rows';
COMMENT ON COLUMN tco.billing_load.currency IS 'the currency of the costs';
COMMENT ON COLUMN tco.billing_load.rows IS 'the number of charges that the load had for this month and currency';
COMMENT ON COLUMN tco.billing_load.billed_cost IS 'the total billed cost of those charges';
COMMENT ON COLUMN tco.billing_load.effective_cost IS 'the total effective cost of those charges';
COMMENT ON COLUMN tco.billing_load.status IS 'current, partly replaced, replaced, pruned or removed';
COMMENT ON COLUMN tco.billing_load.notes IS 'what the load assumed, skipped and replaced';

CREATE VIEW tco_internal.live_part AS
SELECT l.source, l.format, p.*
FROM tco_internal.billing_part p
JOIN tco_internal.billing_load l USING (load_id)
WHERE p.deleted_rows < p.rows;
COMMENT ON VIEW tco_internal.live_part IS 'the parts of loads that still have rows';

CREATE VIEW tco_internal.live_month AS
SELECT source, format, load_id, billing_month, bool_or(names_period) AS names_period,
	tstzrange(min(first_start), max(last_start), '[]') AS starts,
	CASE WHEN bool_and(first_export IS NOT NULL) THEN
		tstzrange(date_trunc('second', min(first_export), 'UTC'),
			date_trunc('second', max(last_export), 'UTC') + interval '1 second')
	END AS exports
FROM tco_internal.live_part
GROUP BY source, format, load_id, billing_month;
COMMENT ON VIEW tco_internal.live_month IS 'the time spans of each load and month that still has rows';

-- An invoice is Google's Cost table, or any load that is one charge period of several days.
CREATE VIEW tco_internal.billed_part AS
SELECT source, provider, first_start, last_start, last_end, false AS is_manual,
	format = 'gcp_cost_table' OR first_start = last_start AND last_end - last_start > '24 hours' AS is_invoice
FROM tco_internal.live_part
UNION ALL
SELECT source, provider, charge_period_start, charge_period_start, charge_period_end, true, true FROM tco_internal.manual_row;
COMMENT ON VIEW tco_internal.billed_part IS 'the time span of each live part of a load, and of each manual charge';

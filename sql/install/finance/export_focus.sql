
-- A month as rows of FOCUS 1.2, for other cost tools.

CREATE TYPE tco.export_focus_result AS (
	"BillingPeriodStart" timestamptz,
	"BillingPeriodEnd" timestamptz,
	"ChargePeriodStart" timestamptz,
	"ChargePeriodEnd" timestamptz,
	"BillingCurrency" text,
	"EffectiveCost" numeric,
	"BilledCost" numeric,
	"ListCost" numeric,
	"ContractedCost" numeric,
	"ChargeCategory" text,
	"ChargeClass" text,
	"ChargeDescription" text,
	"ProviderName" text,
	"PublisherName" text,
	"InvoiceIssuerName" text,
	"BillingAccountId" text,
	"BillingAccountName" text,
	"SubAccountId" text,
	"ServiceCategory" text,
	"ServiceName" text,
	"RegionId" text,
	"RegionName" text,
	"ResourceId" text,
	"ResourceName" text,
	"ResourceType" text,
	"PricingQuantity" numeric,
	"PricingUnit" text,
	"ConsumedQuantity" numeric,
	"ConsumedUnit" text,
	"Tags" jsonb,
	"x_Team" text,
	"x_Basis" text,
	"x_Accelerator" text,
	"x_Plan" text,
	"x_IdleCost" numeric,
	"x_CommittedCost" numeric,
	"x_ForMonth" text,
	"x_TeamCostStatus" text
);
COMMENT ON TYPE tco.export_focus_result IS 'a row of export_focus(), in the columns of FOCUS 1.2';
COMMENT ON COLUMN tco.export_focus_result."BillingPeriodStart" IS 'The start of the month, in UTC.';
COMMENT ON COLUMN tco.export_focus_result."BillingPeriodEnd" IS 'The start of the next month.';
COMMENT ON COLUMN tco.export_focus_result."ChargePeriodStart" IS 'The start of a UTC day.';
COMMENT ON COLUMN tco.export_focus_result."ChargePeriodEnd" IS 'The start of the next day.';
COMMENT ON COLUMN tco.export_focus_result."BillingCurrency" IS 'The currency of the costs, which are never converted.';
COMMENT ON COLUMN tco.export_focus_result."EffectiveCost" IS 'The amortized cost. A team''s rows add up to its showback.';
COMMENT ON COLUMN tco.export_focus_result."BilledCost" IS
	'A provider''s rows add up to its invoices for the month. It is 0 for owned clusters and estimates.';
COMMENT ON COLUMN tco.export_focus_result."ListCost" IS 'The same as EffectiveCost, since the ledger keeps no list cost.';
COMMENT ON COLUMN tco.export_focus_result."ContractedCost" IS 'The same as EffectiveCost.';
COMMENT ON COLUMN tco.export_focus_result."ChargeCategory" IS 'Usage, Purchase, Tax, Credit or Adjustment.';
COMMENT ON COLUMN tco.export_focus_result."ChargeClass" IS
	'Correction for a change to a closed month that is booked in this one; otherwise NULL.';
COMMENT ON COLUMN tco.export_focus_result."ChargeDescription" IS 'What the row is for.';
COMMENT ON COLUMN tco.export_focus_result."ProviderName" IS
	'The provider; Owned for your clusters; tco for what showback moves or rounds.';
COMMENT ON COLUMN tco.export_focus_result."PublisherName" IS 'The same as ProviderName.';
COMMENT ON COLUMN tco.export_focus_result."InvoiceIssuerName" IS 'The same as ProviderName.';
COMMENT ON COLUMN tco.export_focus_result."BillingAccountId" IS
	'The account that is invoiced, or else the bill''s source, or else the provider.';
COMMENT ON COLUMN tco.export_focus_result."BillingAccountName" IS 'The bill''s source, or else the provider.';
COMMENT ON COLUMN tco.export_focus_result."SubAccountId" IS 'The project, account or subscription.';
COMMENT ON COLUMN tco.export_focus_result."ServiceCategory" IS
	'The category that the bill gives the service; otherwise Compute if it has accelerators, or Other.';
COMMENT ON COLUMN tco.export_focus_result."ServiceName" IS 'The bill''s service, or else the kind of capacity.';
COMMENT ON COLUMN tco.export_focus_result."RegionId" IS 'The region of rented accelerators.';
COMMENT ON COLUMN tco.export_focus_result."RegionName" IS 'The same as RegionId.';
COMMENT ON COLUMN tco.export_focus_result."ResourceId" IS
	'The name of the pool, cloud cluster or commitment, or the tpu_id. It is NULL for what only a bill shows.';
COMMENT ON COLUMN tco.export_focus_result."ResourceName" IS 'The name of that resource.';
COMMENT ON COLUMN tco.export_focus_result."ResourceType" IS 'Owned Cluster, Cloud Cluster, Commitment or TPU.';
COMMENT ON COLUMN tco.export_focus_result."PricingQuantity" IS 'The chip-hours that the cost pays for; NULL for other spend.';
COMMENT ON COLUMN tco.export_focus_result."PricingUnit" IS 'Chip-Hours, or NULL.';
COMMENT ON COLUMN tco.export_focus_result."ConsumedQuantity" IS 'The same as PricingQuantity.';
COMMENT ON COLUMN tco.export_focus_result."ConsumedUnit" IS 'The same as PricingUnit.';
COMMENT ON COLUMN tco.export_focus_result."Tags" IS 'The team, under the key "team".';
COMMENT ON COLUMN tco.export_focus_result."x_Team" IS 'The team that pays, or (unowned), (idle) or (shared).';
COMMENT ON COLUMN tco.export_focus_result."x_Basis" IS
	'bill, meter or owned, as in tco.ledger; or idle, shared, rounding, close, correction or invoice for an adjustment.';
COMMENT ON COLUMN tco.export_focus_result."x_Accelerator" IS 'The kind of chip.';
COMMENT ON COLUMN tco.export_focus_result."x_Plan" IS 'How the chips are bought.';
COMMENT ON COLUMN tco.export_focus_result."x_IdleCost" IS
	'The part of EffectiveCost that was idle, unallocated or down; NULL for an adjustment.';
COMMENT ON COLUMN tco.export_focus_result."x_CommittedCost" IS
	'The part of EffectiveCost that commitments pay for; NULL for an adjustment.';
COMMENT ON COLUMN tco.export_focus_result."x_ForMonth" IS 'The month whose use it is for, as in 2026-03.';
COMMENT ON COLUMN tco.export_focus_result."x_TeamCostStatus" IS
	'Partial if the team has use without a price in this month, which no row holds; otherwise Complete.';

CREATE FUNCTION tco_internal.focus_provider(provider text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE provider WHEN 'aws' THEN 'AWS' WHEN 'gcp' THEN 'Google Cloud' WHEN 'azure' THEN 'Microsoft' WHEN 'owned' THEN 'Owned' ELSE provider END;
COMMENT ON FUNCTION tco_internal.focus_provider(text) IS 'a provider as its own FOCUS exports name it';

CREATE FUNCTION tco_internal.focus_description(basis text, for_month date) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE basis
	WHEN 'idle' THEN 'Idle cost moved by the showback policy'
	WHEN 'shared' THEN 'Shared cost moved by the showback policy'
	WHEN 'rounding' THEN 'Rounding of showback to cents'
	WHEN 'close' THEN 'Reversal of changes since the month was closed'
	WHEN 'correction' THEN 'Correction to ' || to_char(for_month, 'YYYY-MM')
	WHEN 'invoice' THEN 'Invoices of the month less the cost of its use' END;
COMMENT ON FUNCTION tco_internal.focus_description(text, date) IS 'what an adjustment of export_focus() is for; NULL for other rows';

CREATE FUNCTION tco_internal.billed_services(month date)
RETURNS TABLE (source text, provider text, project text, service text, account text, category text)
LANGUAGE sql STABLE PARALLEL SAFE SET jit = off
BEGIN ATOMIC
	SELECT DISTINCT source, provider, sub_account_id, service_name, billing_account_id,
		CASE WHEN service_category IN ('AI and Machine Learning', 'Analytics', 'Business Applications', 'Compute', 'Databases',
			'Developer Tools', 'Multicloud', 'Identity', 'Integration', 'Internet of Things', 'Management and Governance', 'Media',
			'Migration', 'Mobile', 'Networking', 'Security', 'Storage', 'Web') THEN service_category END
	FROM tco_internal.billing_row
	WHERE charge_period_start >= tco_internal.midnight(month) AND charge_period_start < tco_internal.midnight((month + interval '1 month')::date);
END;
COMMENT ON FUNCTION tco_internal.billed_services(date) IS 'the billing accounts and FOCUS service categories that a month''s bills name';

CREATE FUNCTION tco_internal.focus_rows(month date, live tco.showback_result[], idle text, shared text, partial_teams text[])
RETURNS SETOF tco.export_focus_result
LANGUAGE sql STABLE PARALLEL RESTRICTED SET jit = off
BEGIN ATOMIC
	WITH named AS MATERIALIZED (
		SELECT * FROM tco_internal.billed_services(month)
	), line AS (
		SELECT *, tco_internal.focus_provider(provider) AS provider_name, coalesce(project, '') AS project_key,
			CASE kind WHEN 'owned' THEN 'Owned Cluster' WHEN 'cloud' THEN 'Cloud Cluster' WHEN 'commitment' THEN 'Commitment' WHEN 'tpu' THEN 'TPU' END AS type,
			coalesce(service, CASE WHEN kind = 'tpu' THEN 'Cloud TPU' WHEN accelerator IS NOT NULL THEN 'Accelerators'
				WHEN provider = 'tco' THEN 'Showback' ELSE 'Other' END) AS service_name,
			CASE WHEN chip_hours IS NOT NULL THEN 'Chip-Hours' END AS unit
		FROM tco_internal.focus_lines(month, live, idle, shared)
	)
	SELECT tco_internal.midnight(month), tco_internal.midnight((month + interval '1 month')::date),
		tco_internal.midnight(day), tco_internal.midnight(day + 1),
		currency, trim_scale(cost), trim_scale(billed_cost), trim_scale(cost), trim_scale(cost),
		coalesce(line.category, 'Usage'), CASE basis WHEN 'correction' THEN 'Correction' END,
		coalesce(tco_internal.focus_description(basis, for_month), accelerator || ' chips', service_name),
		provider_name, provider_name, provider_name, coalesce(a.account, b.account, source, provider), coalesce(source, provider), project,
		coalesce(s.category, CASE WHEN bool_or(accelerator IS NOT NULL) OVER (PARTITION BY service_name) THEN 'Compute' ELSE 'Other' END),
		service_name, region, region,
		CASE WHEN type IS NOT NULL THEN coalesce(tpu_id::text, name) END, CASE WHEN type IS NOT NULL THEN name END,
		CASE WHEN coalesce(tpu_id::text, name) IS NOT NULL THEN type END,
		chip_hours, unit, chip_hours, unit, jsonb_build_object('team', team), team, basis, accelerator, plan, idle_cost, committed_cost,
		to_char(for_month, 'YYYY-MM'), CASE WHEN team = ANY (partial_teams) THEN 'Partial' ELSE 'Complete' END
	FROM line
	LEFT JOIN (
		SELECT source, provider, coalesce(project, ''), min(account) FROM named GROUP BY 1, 2, 3 HAVING min(account) = max(account)
	) a (source, provider, project_key, account) USING (source, provider, project_key)
	LEFT JOIN (SELECT source, provider, min(account) AS account FROM named GROUP BY 1, 2 HAVING min(account) = max(account)) b USING (source, provider)
	LEFT JOIN (SELECT service, min(category) FROM named GROUP BY 1) s (service_name, category) USING (service_name)
	ORDER BY day, currency, provider COLLATE "C", team COLLATE "C", project COLLATE "C", service_name COLLATE "C",
		name COLLATE "C", tpu_id, basis, accelerator, region, plan, line.category, for_month, source, cost;
END;
COMMENT ON FUNCTION tco_internal.focus_rows(date, tco.showback_result[], text, text, text[]) IS 'the lines of a month in the columns of FOCUS';

CREATE FUNCTION tco.export_focus(month date) RETURNS SETOF tco.export_focus_result
LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET jit = off AS $$
#variable_conflict use_variable
DECLARE
	policy record;
	live tco.showback_result[];
	unknown record;
BEGIN
	PERFORM tco_internal.check_month(month);
	SELECT coalesce(c.idle, p.idle) AS idle, coalesce(c.shared, p.shared) AS shared INTO policy
	FROM tco_internal.current_policy p LEFT JOIN tco_internal.closed_month c ON c.month = month;
	live := ARRAY(SELECT tco.showback(month, (month + interval '1 month')::date, to_jsonb(policy)));

	-- FOCUS has no way to write an unknown cost. A closed month lacks what it lacked at its close.
	SELECT array_agg(DISTINCT team) AS teams, sum(unpriced_chip_hours) AS unpriced, sum(unsized_hours) AS unsized INTO unknown
	FROM (
		SELECT l.team, l.unpriced_chip_hours, l.unsized_hours FROM unnest(live) l
		WHERE NOT EXISTS (SELECT FROM tco_internal.closed_month c WHERE c.month = month)
		UNION ALL
		SELECT e.team, e.unpriced_chip_hours, e.unsized_hours FROM tco_internal.closed_entry e WHERE e.month = month AND e.for_month = month) u
	WHERE unpriced_chip_hours > 0 OR unsized_hours > 0;
	IF unknown.teams IS NOT NULL THEN
		RAISE WARNING USING
			MESSAGE = format('the export of %s leaves out use whose cost is unknown: %s', to_char(month, 'YYYY-MM'), concat_ws(' and ',
				trim_scale(round(nullif(unknown.unpriced, 0), 2)) || ' chip-hours without a price',
				nullif(unknown.unsized, 0) || ' hours of TPUs of unknown size')),
			HINT = 'tco.report_showback shows whose it is, and tco.report_health shows what is missing.';
	END IF;
	RETURN QUERY SELECT * FROM tco_internal.focus_rows(month, live, policy.idle, policy.shared, unknown.teams);
END
$$;
COMMENT ON FUNCTION tco.export_focus(date) IS
	'a month of all spend as rows of FOCUS 1.2, by day, resource and team; each team''s EffectiveCost adds up to its showback';

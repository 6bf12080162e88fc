-- The types of export_focus().

CREATE TYPE tco_internal.team_sum AS (team text, currency text, cost numeric, idle_cost numeric);

CREATE TYPE tco_internal.bill_sum AS (source text, provider text, currency text, team text, cost numeric);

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

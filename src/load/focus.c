/*
 * focus.c
 *	  FOCUS 1.0 to 1.4, the FinOps Foundation's format, which tco.billing follows.
 */
#include "postgres.h"

#include "load/charge.h"
#include "load/names.h"
#include "load/words.h"

enum
{
	SKU_PRICE_DETAILS = BILL_KEPT,
};

static const TcoMapping mappings[] = {
	{BILL_BILLED_COST, "BilledCost", TCO_CELL_MONEY, true},
	{BILL_CHARGE_PERIOD_START, "ChargePeriodStart", TCO_CELL_TIME, true},
	{BILL_CHARGE_PERIOD_END, "ChargePeriodEnd", TCO_CELL_END_TIME},
	{BILL_BILLING_PERIOD_START, "BillingPeriodStart", TCO_CELL_TIME},
	{BILL_BILLING_PERIOD_END, "BillingPeriodEnd", TCO_CELL_END_TIME},
	{BILL_BILLING_CURRENCY, "BillingCurrency"},
	{BILL_EFFECTIVE_COST, "EffectiveCost AmortizedCost", TCO_CELL_MONEY},
	{BILL_LIST_COST, "ListCost", TCO_CELL_MONEY},
	{BILL_CONTRACTED_COST, "ContractedCost", TCO_CELL_MONEY},
	{BILL_LIST_UNIT_PRICE, "ListUnitPrice", TCO_CELL_MONEY},
	{BILL_CONTRACTED_UNIT_PRICE, "ContractedUnitPrice", TCO_CELL_MONEY},
	{BILL_PRICING_QUANTITY, "PricingQuantity", TCO_CELL_NUMBER},
	{BILL_PRICING_UNIT, "PricingUnit"},
	{BILL_CONSUMED_QUANTITY, "ConsumedQuantity UsageQuantity", TCO_CELL_NUMBER},
	{BILL_CONSUMED_UNIT, "ConsumedUnit UsageUnit"},
	{BILL_PRICING_CATEGORY, "PricingCategory"},
	{BILL_CHARGE_CATEGORY, "ChargeCategory ChargeType"},
	{BILL_CHARGE_CLASS, "ChargeClass"},
	{BILL_CHARGE_DESCRIPTION, "ChargeDescription"},
	{BILL_CHARGE_FREQUENCY, "ChargeFrequency"},
	{BILL_BILLING_ACCOUNT_ID, "BillingAccountId"},
	{BILL_BILLING_ACCOUNT_NAME, "BillingAccountName"},
	{BILL_SUB_ACCOUNT_ID, "SubAccountId"},
	{BILL_SUB_ACCOUNT_NAME, "SubAccountName"},
	{BILL_INVOICE_ID, "InvoiceId"},
	{BILL_INVOICE_ISSUER_NAME, "InvoiceIssuerName InvoiceIssuer"},
	{BILL_PROVIDER_NAME, "ServiceProviderName ProviderName Provider"},
	{BILL_PUBLISHER_NAME, "PublisherName Publisher"},
	{BILL_SERVICE_CATEGORY, "ServiceCategory"},
	{BILL_SERVICE_NAME, "ServiceName"},
	{BILL_SKU_ID, "SkuId"},
	{BILL_SKU_PRICE_ID, "SkuPriceId"},
	{BILL_SKU_METER, "SkuMeter x_UsageType x_SkuMeterName"},
	{BILL_REGION_ID, "RegionId Region"},
	{BILL_REGION_NAME, "RegionName"},
	{BILL_AVAILABILITY_ZONE, "AvailabilityZone"},
	{BILL_RESOURCE_ID, "ResourceId"},
	{BILL_RESOURCE_NAME, "ResourceName"},
	{BILL_RESOURCE_TYPE, "ResourceType"},
	{BILL_COMMITMENT_DISCOUNT_ID, "CommitmentDiscountId"},
	{BILL_COMMITMENT_DISCOUNT_NAME, "CommitmentDiscountName"},
	{BILL_COMMITMENT_DISCOUNT_TYPE, "CommitmentDiscountType"},
	{BILL_COMMITMENT_DISCOUNT_CATEGORY, "CommitmentDiscountCategory"},
	{BILL_COMMITMENT_DISCOUNT_STATUS, "CommitmentDiscountStatus"},
	{BILL_TAGS, "Tags", TCO_CELL_JSON},
	{SKU_PRICE_DETAILS, "SkuPriceDetails x_SkuDetails", TCO_CELL_JSON},
	{0},
};

/* Give a column the specification's spelling of its value, if it is among the NULL-ended ones. */
static void
respell(TcoCharge *row, int column, const char *const *values)
{
	const char *text = tco_charge_get(row, column);

	for (; text != NULL && *values != NULL; values++)
	{
		if (tco_lower(*text) == tco_lower(**values) && pg_strcasecmp(text, *values) == 0)
			tco_charge_put(row, column, *values);
	}
}

/* Complete a charge. */
static void
finish(TcoCharge *row)
{
	static const char *const categories[] = {"Usage",  "Purchase",	 "Tax",
											 "Credit", "Adjustment", NULL};
	static const char *const pricings[] = {"Standard", "Dynamic", "Committed", "Other", NULL};
	static const char *const frequencies[] = {"Usage-Based", "One-Time", "Recurring", NULL};
	static const char *const statuses[] = {"Used", "Unused", NULL};
	const char *provider = tco_charge_get(row, BILL_PROVIDER_NAME);

	tco_cell_require(row->table, BILL_BILLED_COST);
	if (row->nulls[BILL_EFFECTIVE_COST])
		tco_delivery_note(row->table->delivery, "BilledCost stands in for a missing EffectiveCost");

	respell(row, BILL_CHARGE_CATEGORY, categories);
	respell(row, BILL_PRICING_CATEGORY, pricings);
	respell(row, BILL_CHARGE_FREQUENCY, frequencies);
	respell(row, BILL_COMMITMENT_DISCOUNT_STATUS, statuses);
	if (provider != NULL)
		tco_charge_put(row, BILL_PROVIDER, tco_provider_id(provider));

	/* The second key is that of Azure's own column. */
	tco_charge_put(
		row, BILL_INSTANCE_TYPE,
		tco_cell_find_json(row->table, SKU_PRICE_DETAILS, "InstanceType", "ServiceType"));
}

const TcoFormat tco_focus_format = {
	.layout =
		{
			.name = "FOCUS",
			.mappings = mappings,
			.anchor = BILL_CHARGE_PERIOD_START,
			.kind = BILL_CHARGE_CATEGORY,
			.period = {BILL_BILLING_PERIOD_START, BILL_BILLING_PERIOD_END},
			.month_first = true,
		},
	.name = "focus",
	.finish = finish,
};

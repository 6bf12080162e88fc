/*
 * aws.c
 *	  AWS's Cost and Usage Report, legacy and 2.0.
 */
#include "postgres.h"

#include "import/billing/formats/aws.h"
#include "util/words.h"

static const TcoMapping mappings[] = {
	{BILL_BILLED_COST, "lineItem/UnblendedCost", TCO_CELL_MONEY, true},
	{BILL_CHARGE_PERIOD_START, "lineItem/UsageStartDate", TCO_CELL_TIME, true},
	{BILL_CHARGE_PERIOD_END, "lineItem/UsageEndDate", TCO_CELL_TIME},
	{BILL_BILLING_PERIOD_START, "bill/BillingPeriodStartDate", TCO_CELL_TIME},
	{BILL_BILLING_PERIOD_END, "bill/BillingPeriodEndDate", TCO_CELL_TIME},
	{BILL_BILLING_CURRENCY, "lineItem/CurrencyCode"},
	{BILL_BILLING_ACCOUNT_ID, "bill/PayerAccountId"},
	{BILL_BILLING_ACCOUNT_NAME, "bill/PayerAccountName"},
	{BILL_SUB_ACCOUNT_ID, "lineItem/UsageAccountId"},
	{BILL_SUB_ACCOUNT_NAME, "lineItem/UsageAccountName"},
	{BILL_INVOICE_ID, "bill/InvoiceId"},
	{BILL_INVOICE_ISSUER_NAME, "bill/InvoicingEntity"},
	{BILL_PUBLISHER_NAME, "lineItem/LegalEntity"},
	{BILL_CHARGE_DESCRIPTION, "lineItem/LineItemDescription"},
	{BILL_SERVICE_NAME, "product/ProductName"},
	{BILL_SKU_ID, "product/sku"},
	{BILL_SKU_PRICE_ID, "pricing/RateCode"},
	{BILL_SKU_METER, "lineItem/UsageType"},
	{BILL_INSTANCE_TYPE, "product/instanceType"},
	{BILL_REGION_ID, "product/regionCode product/region"},
	{BILL_REGION_NAME, "product/location"},
	{BILL_AVAILABILITY_ZONE, "lineItem/AvailabilityZone"},
	{BILL_RESOURCE_ID, "lineItem/ResourceId"},
	{BILL_PRICING_QUANTITY, "lineItem/UsageAmount", TCO_CELL_NUMBER},
	{BILL_PRICING_UNIT, "pricing/unit"},
	{BILL_LIST_COST, "pricing/publicOnDemandCost", TCO_CELL_MONEY},
	{BILL_LIST_UNIT_PRICE, "pricing/publicOnDemandRate", TCO_CELL_MONEY},
	{BILL_CONTRACTED_UNIT_PRICE, "lineItem/UnblendedRate", TCO_CELL_MONEY},
	{AWS_RESOURCE_TAGS, "resource_tags", TCO_CELL_JSON},
	{AWS_ALL_TAGS, "tags", TCO_CELL_JSON},
	{AWS_LINE_TYPE, "lineItem/LineItemType"},
	{AWS_PRODUCT_CODE, "lineItem/ProductCode"},
	{AWS_PRODUCT_MAP, "product", TCO_CELL_JSON},
	{AWS_NET_COST, "lineItem/NetUnblendedCost", TCO_CELL_MONEY},
	{AWS_TOTAL_DISCOUNT, "discount/TotalDiscount", TCO_CELL_MONEY},
	{AWS_DISCOUNT_MAP, "discount", TCO_CELL_JSON},
	{AWS_RESERVATION_ARN, "reservation/ReservationARN"},
	{AWS_RESERVATION_EFFECTIVE, "reservation/EffectiveCost", TCO_CELL_MONEY},
	{AWS_RESERVATION_EFFECTIVE + 1, "reservation/NetEffectiveCost", TCO_CELL_MONEY},
	{AWS_UNUSED_UPFRONT, "reservation/UnusedAmortizedUpfrontFeeForBillingPeriod", TCO_CELL_MONEY},
	{AWS_UNUSED_UPFRONT + 1, "reservation/NetUnusedAmortizedUpfrontFeeForBillingPeriod",
	 TCO_CELL_MONEY},
	{AWS_UNUSED_RECURRING, "reservation/UnusedRecurringFee", TCO_CELL_MONEY},
	{AWS_UNUSED_RECURRING + 1, "reservation/NetUnusedRecurringFee", TCO_CELL_MONEY},
	{AWS_PLAN_ARN, "savingsPlan/SavingsPlanARN"},
	{AWS_PLAN_EFFECTIVE, "savingsPlan/SavingsPlanEffectiveCost", TCO_CELL_MONEY},
	{AWS_PLAN_EFFECTIVE + 1, "savingsPlan/NetSavingsPlanEffectiveCost", TCO_CELL_MONEY},
	{AWS_PLAN_TOTAL, "savingsPlan/TotalCommitmentToDate", TCO_CELL_MONEY},
	{AWS_PLAN_USED, "savingsPlan/UsedCommitment", TCO_CELL_MONEY},
	{AWS_PLAN_NET_UPFRONT, "savingsPlan/NetAmortizedUpfrontCommitmentForBillingPeriod",
	 TCO_CELL_MONEY},
	{AWS_PLAN_NET_RECURRING, "savingsPlan/NetRecurringCommitmentForBillingPeriod", TCO_CELL_MONEY},
	{0},
};

/* A legacy report's column for one tag. */
typedef struct TagColumn
{
	int column;
	const char *key;
} TagColumn;

/* Those of a file. */
typedef struct TagColumns
{
	List *found;
	int examined; /* columns, of which JSON keeps adding more */
} TagColumns;

/* What follows a prefix and the punctuation after it, or NULL.  Case and punctuation may vary. */
static const char *
after_prefix(const char *name, const char *prefix)
{
	for (; *prefix != '\0'; name++)
	{
		if (tco_lower(*name) == *prefix)
			prefix++;
		else if (*name != '_' && *name != ' ')
			return NULL;
	}
	return *name != '\0' && strchr("/:_. ", *name) != NULL && name[1] != '\0' ? name + 1 : NULL;
}

/* A tag's key as its owner wrote it. */
static const char *
tag_key(const char *key)
{
	const char *own = after_prefix(key, "user");

	return own != NULL ? own : key;
}

/* The same for the column of all tags, whose keys say whose each is.  Others keep that prefix. */
static const char *
any_tag_key(const char *key)
{
	const char *own = after_prefix(key, "resourcetags");

	return own != NULL ? tag_key(own) : key;
}

/* Get ready for a file. */
static void
begin(TcoBill *bill)
{
	bill->state = palloc0(sizeof(TagColumns));
}

/* Find the tags among the columns that have not been examined. */
static void
find_tag_columns(TcoTable *table, TagColumns *tags)
{
	MemoryContext caller = MemoryContextSwitchTo(table->context);

	for (; tags->examined < table->count; tags->examined++)
	{
		TcoColumn *column = &table->columns[tags->examined];
		const char *key = after_prefix(column->name, "resourcetags");
		TagColumn *tag;

		if (key == NULL)
			continue;
		tag = palloc(sizeof(TagColumn));
		*tag = (TagColumn){tags->examined, tag_key(key)};
		tags->found = lappend(tags->found, tag);
		column->slot = BILL_TAGS;
	}
	MemoryContextSwitchTo(caller);
}

/* Add a row's tags, from whichever of the three forms it has. */
static void
read_tags(TcoCharge *row)
{
	TagColumns *tags = row->bill->state;
	ListCell *cell;

	tco_tags_read(row, AWS_ALL_TAGS, "", any_tag_key);
	tco_tags_read(row, AWS_RESOURCE_TAGS, "", tag_key);
	find_tag_columns(row->table, tags);
	foreach (cell, tags->found)
	{
		const TagColumn *tag = lfirst(cell);

		if (row->table->cells[tag->column].text != NULL)
			tco_tag_add(row, tag->key, row->table->cells[tag->column].text);
	}
}

/* Keep the product's name, from among the members of its map. */
static void
take_product_name(void *state, const StringInfoData *path, const char *text, int length)
{
	if (length > 0 && pg_strcasecmp(path->data, "product_name") == 0)
		tco_charge_put(state, BILL_SERVICE_NAME, pnstrdup(text, length));
}

/* Name the service, where it has no column. */
static void
read_service(TcoCharge *row)
{
	const char *product = tco_cell_text(row->table, AWS_PRODUCT_MAP);
	TcoJsonVisitor visitor = {.value = take_product_name, .state = row};

	if (!row->nulls[BILL_SERVICE_NAME])
		return;
	if (tco_is_athena_map(product))
		tco_map_visit(row->table, AWS_PRODUCT_MAP, &visitor);
	else
		tco_charge_put(row, BILL_SERVICE_NAME,
					   tco_cell_find_json(row->table, AWS_PRODUCT_MAP, "product_name", NULL));
	tco_charge_default(row, BILL_SERVICE_NAME, tco_cell_text(row->table, AWS_PRODUCT_CODE));
}

/* The FOCUS category of a line item type, by how it ends. */
static const char *
category_of(const char *type)
{
	static const char *const endings[][2] = {
		{"Usage", "Usage"},	  {"Fee", "Purchase"},	{"Tax", "Tax"},
		{"Credit", "Credit"}, {"Refund", "Credit"}, {"Discount", "Credit"},
	};

	for (int i = 0; i < (int) lengthof(endings); i++)
	{
		if (tco_ends_with(type, endings[i][0]))
			return endings[i][1];
	}
	return "Adjustment";
}

/* Name the commitment that a row buys or uses. */
static void
read_commitment(TcoCharge *row)
{
	const char *reservation = tco_cell_text(row->table, AWS_RESERVATION_ARN);
	const char *plan = tco_cell_text(row->table, AWS_PLAN_ARN);

	if (reservation == NULL && plan == NULL)
		return;
	tco_charge_put(row, BILL_COMMITMENT_DISCOUNT_ID, plan != NULL ? plan : reservation);
	tco_charge_put(row, BILL_COMMITMENT_DISCOUNT_TYPE,
				   plan != NULL ? "Savings Plan" : "Reserved Instance");
	tco_charge_put(row, BILL_COMMITMENT_DISCOUNT_CATEGORY, plan != NULL ? "Spend" : "Usage");
}

/* Describe the usage of a row that is usage. */
static void
read_usage(TcoCharge *row)
{
	const char *meter = tco_charge_get(row, BILL_SKU_METER);

	/* Spot rows, and reports without the pricing columns, leave the unit of instances unsaid. */
	if (row->nulls[BILL_PRICING_UNIT] && tco_text_has(meter, "boxusage|spotusage|unusedbox"))
		tco_charge_put(row, BILL_PRICING_UNIT, "Hrs");
	tco_charge_default(row, BILL_PRICING_CATEGORY,
					   tco_text_has(meter, "spotusage") ? "Dynamic" : "Standard");
	tco_charge_put(row, BILL_CONSUMED_QUANTITY, tco_charge_get(row, BILL_PRICING_QUANTITY));
	tco_charge_put(row, BILL_CONSUMED_UNIT, tco_charge_get(row, BILL_PRICING_UNIT));
}

/* Complete a charge. */
static void
finish(TcoCharge *row)
{
	const char *type = tco_cell_text(row->table, AWS_LINE_TYPE);
	const char *category = type != NULL ? category_of(type) : "Usage";

	tco_cell_require(row->table, BILL_BILLED_COST);
	tco_aws_read_costs(row);
	tco_charge_put(row, BILL_CHARGE_CATEGORY, category);
	if (strcmp(category, "Usage") == 0)
		read_usage(row);
	else if (strcmp(category, "Credit") == 0)
		tco_charge_put(row, BILL_CREDITS, tco_charge_get(row, BILL_BILLED_COST));
	if (tco_aws_is_discount(type))
		tco_charge_put(row, BILL_CHARGE_FREQUENCY, "Usage-Based");
	read_commitment(row);

	tco_charge_put(row, BILL_PROVIDER_NAME, "AWS");
	read_service(row);

	/* EMR's fee has the usage type of its instance, and only the description tells them apart. */
	if (row->nulls[BILL_CHARGE_DESCRIPTION] &&
		tco_cell_is(row->table, AWS_PRODUCT_CODE, "ElasticMapReduce"))
		tco_charge_put(row, BILL_CHARGE_DESCRIPTION, "Fee for EMR");
	read_tags(row);
	if (strcmp(category, "Credit") == 0 && strcmp(type, "Credit") != 0 && row->tags == NULL &&
		!row->nulls[BILL_SKU_METER] && tco_sign(tco_charge_get(row, BILL_BILLED_COST)) != 0)
		row->bill->has_loose_discounts = true;
	if (strcmp(category, "Purchase") == 0 && tco_aws_is_upfront_fee(row->table))
		row->bill->has_upfront_fee = true;
}

const TcoFormat tco_aws_format = {
	.layout =
		{
			.name = "AWS's Cost and Usage Report",
			.mappings = mappings,
			.anchor = BILL_CHARGE_PERIOD_START,
			.kind = AWS_LINE_TYPE,
		},
	.name = "aws_cur",
	.provider = "aws",
	.begin = begin,
	.finish = finish,
};

/*
 * charge.h
 *	  One row of a bill on its way into tco_internal.billing_row, and the formats that make it.
 */
#ifndef TCO_CHARGE_H
#define TCO_CHARGE_H

#include "catalog/pg_type.h"
#include "utils/date.h"
#include "utils/timestamp.h"

#include "read/cell.h"

/* The columns that a load fills, with their types.  Those from ROW_NUMBER on are not in 0.1.0. */
#define TCO_CHARGE_COLUMNS(X) \
	X(LOAD_ID, INT8OID) \
	X(LINE, INT8OID) \
	X(CHARGE_PERIOD_START, TIMESTAMPTZOID) \
	X(CHARGE_PERIOD_END, TIMESTAMPTZOID) \
	X(BILLING_PERIOD_START, TIMESTAMPTZOID) \
	X(BILLING_PERIOD_END, TIMESTAMPTZOID) \
	X(EXPORT_TIME, TIMESTAMPTZOID) \
	X(BILLING_MONTH, DATEOID) \
	X(FILE_NUMBER, INT4OID) \
	X(SHADOWED, BOOLOID) \
	X(SOURCE, TEXTOID) \
	X(PROVIDER, TEXTOID) \
	X(BILLING_CURRENCY, TEXTOID) \
	X(BILLED_COST, NUMERICOID) \
	X(EFFECTIVE_COST, NUMERICOID) \
	X(CREDITS, NUMERICOID) \
	X(ACCELERATOR, TEXTOID) \
	X(ACCELERATOR_CHARGE, TEXTOID) \
	X(PLAN, TEXTOID) \
	X(CHIP_HOURS, NUMERICOID) \
	X(REGION_ID, TEXTOID) \
	X(SUB_ACCOUNT_ID, TEXTOID) \
	X(CHARGE_CATEGORY, TEXTOID) \
	X(TAGS, JSONBOID) \
	X(LIST_COST, NUMERICOID) \
	X(CONTRACTED_COST, NUMERICOID) \
	X(LIST_UNIT_PRICE, NUMERICOID) \
	X(CONTRACTED_UNIT_PRICE, NUMERICOID) \
	X(PRICING_QUANTITY, NUMERICOID) \
	X(PRICING_UNIT, TEXTOID) \
	X(CONSUMED_QUANTITY, NUMERICOID) \
	X(CONSUMED_UNIT, TEXTOID) \
	X(PRICING_CATEGORY, TEXTOID) \
	X(CHARGE_CLASS, TEXTOID) \
	X(CHARGE_DESCRIPTION, TEXTOID) \
	X(CHARGE_FREQUENCY, TEXTOID) \
	X(BILLING_ACCOUNT_ID, TEXTOID) \
	X(BILLING_ACCOUNT_NAME, TEXTOID) \
	X(SUB_ACCOUNT_NAME, TEXTOID) \
	X(INVOICE_ID, TEXTOID) \
	X(INVOICE_ISSUER_NAME, TEXTOID) \
	X(PROVIDER_NAME, TEXTOID) \
	X(PUBLISHER_NAME, TEXTOID) \
	X(SERVICE_CATEGORY, TEXTOID) \
	X(SERVICE_NAME, TEXTOID) \
	X(SKU_ID, TEXTOID) \
	X(SKU_PRICE_ID, TEXTOID) \
	X(SKU_METER, TEXTOID) \
	X(INSTANCE_TYPE, TEXTOID) \
	X(REGION_NAME, TEXTOID) \
	X(AVAILABILITY_ZONE, TEXTOID) \
	X(RESOURCE_ID, TEXTOID) \
	X(RESOURCE_NAME, TEXTOID) \
	X(RESOURCE_TYPE, TEXTOID) \
	X(COMMITMENT_DISCOUNT_ID, TEXTOID) \
	X(COMMITMENT_DISCOUNT_NAME, TEXTOID) \
	X(COMMITMENT_DISCOUNT_TYPE, TEXTOID) \
	X(COMMITMENT_DISCOUNT_CATEGORY, TEXTOID) \
	X(COMMITMENT_DISCOUNT_STATUS, TEXTOID) \
	X(CAPACITY_RESERVATION_STATUS, TEXTOID) \
	X(EXTRA_VALUES, TEXTARRAYOID) \
	X(ROW_NUMBER, INT8OID) \
	X(COVERED_SHARE, NUMERICOID) \
	X(SPEND_CREDIT, NUMERICOID)

#define TCO_CHARGE_ENUMERATOR(name, type) BILL_##name,

/*
 * A format's slot below BILL_COLUMNS is copied to the column of that number.  Its own slots start
 * at BILL_OWN; those from BILL_KEPT on also stay among the extra values, as unmapped columns do.
 */
typedef enum TcoChargeColumn
{
	TCO_CHARGE_COLUMNS(TCO_CHARGE_ENUMERATOR) BILL_COLUMNS,
	BILL_OWN = BILL_COLUMNS,
	BILL_KEPT = BILL_OWN + 8,
} TcoChargeColumn;

/* What a format may know of the load, and tell it. */
typedef struct TcoBill
{
	TcoTable *table;		  /* the file being read */
	const char *format;		  /* as reported; a format may make it more exact */
	const char *currency;	  /* for rows that name none */
	const char *provider;	  /* likewise, or NULL */
	bool format_given;		  /* by an option */
	bool has_free_usage;	  /* covered by a commitment, as in Azure's actual costs */
	bool has_loose_discounts; /* rows that spread_discounts() in SQL may move */
	bool has_upfront_fee;	  /* whose discount may be a row of its own */
	char lists_credits;		  /* 'y' or 'n', once a survey has told */
	void *state;			  /* the format's own, for this file */
	void *findings;			  /* likewise for the whole delivery; NULL at first */
} TcoBill;

typedef struct TcoCharge
{
	TcoBill *bill;
	TcoTable *table;
	Datum values[BILL_COLUMNS]; /* a text column holds a C string until it is written */
	bool nulls[BILL_COLUMNS];
	JsonbParseState *tags; /* NULL until there is one */
} TcoCharge;

typedef struct TcoFormat
{
	TcoLayout layout; /* first, so that a table's layout leads back here */
	const char *name;
	const char *provider;			/* NULL if the rows name it */
	void (*begin)(TcoBill *bill);	/* optional: before the first row of a file */
	void (*finish)(TcoCharge *row); /* derives what the mappings do not copy */
} TcoFormat;

extern const TcoFormat tco_focus_format;
extern const TcoFormat tco_google_format;
extern const TcoFormat tco_cost_table_format;
extern const TcoFormat tco_aws_format;
extern const TcoFormat tco_azure_format;

/* charge.c */
extern void tco_charge_read(TcoCharge *row, TcoBill *bill);
extern Numeric tco_charge_money(const TcoCharge *row, int slot);
extern void tco_charge_set_period(TcoCharge *row, int year, int month);
extern void tco_charge_end_after_day(TcoCharge *row, int column);
extern struct pg_tm tco_utc(TimestampTz time);

/* tags.c */
extern bool tco_is_athena_map(const char *text);
extern void tco_map_visit(const TcoTable *table, int slot, const TcoJsonVisitor *visitor);
extern void tco_tag_add(TcoCharge *row, const char *key, const char *value);
extern const char *tco_tag_find(const TcoCharge *row, const char *key);
extern void tco_tags_read(TcoCharge *row, int slot, const char *prefix,
						  const char *(*rename)(const char *key));
extern Jsonb *tco_tags_finish(TcoCharge *row);

/* Set a column. */
static inline void
tco_charge_set(TcoCharge *row, int column, Datum value)
{
	row->values[column] = value;
	row->nulls[column] = false;
}

/* Set a text, numeric or other column from a pointer, which may be NULL. */
static inline void
tco_charge_put(TcoCharge *row, int column, const void *value)
{
	row->values[column] = PointerGetDatum(value);
	row->nulls[column] = value == NULL;
}

/* What such a column points to, or NULL. */
static inline void *
tco_charge_get(const TcoCharge *row, int column)
{
	return row->nulls[column] ? NULL : DatumGetPointer(row->values[column]);
}

/* Does a text column hold this value? */
static inline bool
tco_charge_is(const TcoCharge *row, int column, const char *value)
{
	return !row->nulls[column] && strcmp(tco_charge_get(row, column), value) == 0;
}

/* Set such a column, unless it has a value. */
static inline void
tco_charge_default(TcoCharge *row, int column, const void *value)
{
	if (row->nulls[column])
		tco_charge_put(row, column, value);
}

#endif /* TCO_CHARGE_H */

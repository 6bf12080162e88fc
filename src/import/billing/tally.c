/*
 * tally.c
 *	  The totals and time spans of a load, which become its rows of tco_internal.billing_part.
 */
#include "postgres.h"

#include "nodes/bitmapset.h"
#include "utils/fmgrprotos.h"
#include "utils/hsearch.h"

#include "import/billing/tally.h"
#include "types/price.h"
#include "util/query.h"
#include "exact/scaled.h"

#define MAX_PARTS 100000
#define MAX_PROVIDER_BYTES 120

/* Days are counted from before the earliest time that a file may hold. */
#define DAY_ZERO (-4000)

/* Amounts within these limits are added as integers. */
#define SUM_PLACES 20
#define SUM_DIGITS 36

typedef struct PartKey
{
	DateADT month;
	char currency[TCO_CURRENCY_SIZE];
	char provider[MAX_PROVIDER_BYTES];
} PartKey;

/* The least and the greatest of some times; reversed while there are none. */
typedef struct Span
{
	TimestampTz first;
	TimestampTz last;
} Span;

/* A sum that shows as many places as any of its amounts, as SQL's does. */
typedef struct Total
{
	TcoSum sum;
	int places;
} Total;

typedef struct Part
{
	PartKey key;
	int64 rows;
	Total billed;
	Total effective;
	Span start;
	Span end;
	Span export;
	bool names_period;
} Part;

struct TcoTally
{
	MemoryContext context;
	HTAB *parts;
	Part *last; /* nearly always the next row's too */
	Bitmapset *days;
};

/* An empty tally in the current context. */
TcoTally *
tco_tally_create(void)
{
	TcoTally *tally = palloc0(sizeof(TcoTally));
	HASHCTL control = {
		.keysize = sizeof(PartKey), .entrysize = sizeof(Part), .hcxt = CurrentMemoryContext};

	tally->context = CurrentMemoryContext;
	tally->parts = hash_create("tco parts", 16, &control, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
	return tally;
}

/* The part that a charge belongs to. */
static Part *
find_part(TcoTally *tally, const TcoCharge *row)
{
	const Span none = {DT_NOEND, DT_NOBEGIN};
	PartKey key = {.month = DatumGetDateADT(row->values[BILL_BILLING_MONTH])};
	bool found;

	strlcpy(key.currency, tco_charge_get(row, BILL_BILLING_CURRENCY), sizeof(key.currency));
	if (strlcpy(key.provider, tco_charge_get(row, BILL_PROVIDER), sizeof(key.provider)) >=
		sizeof(key.provider))
		tco_input_reject(row->table->input, row->table->line, ERRCODE_PROGRAM_LIMIT_EXCEEDED,
						 psprintf("the provider's name is longer than %d bytes: \"%s\"",
								  MAX_PROVIDER_BYTES - 1,
								  tco_excerpt(tco_charge_get(row, BILL_PROVIDER))),
						 "Check that the columns line up with the header.");
	if (tally->last != NULL && memcmp(&key, &tally->last->key, sizeof(key)) == 0)
		return tally->last;

	tally->last = hash_search(tally->parts, &key, HASH_ENTER, &found);
	if (!found)
		*tally->last = (Part){.key = key, .start = none, .end = none, .export = none};
	if (hash_get_num_entries(tally->parts) > MAX_PARTS)
		tco_input_reject(row->table->input, row->table->line, ERRCODE_PROGRAM_LIMIT_EXCEEDED,
						 psprintf("the load has more than %d combinations of month, provider and "
								  "currency",
								  MAX_PARTS),
						 "Load it in several parts.");
	return tally->last;
}

/* Widen a span to hold the time in a column. */
static inline void
widen(Span *span, const TcoCharge *row, int column)
{
	if (row->nulls[column])
		return;
	span->first = Min(span->first, DatumGetTimestampTz(row->values[column]));
	span->last = Max(span->last, DatumGetTimestampTz(row->values[column]));
}

/* Add the amount in a column to a total. */
static inline void
accumulate(const TcoTally *tally, Total *total, const TcoCharge *row, int column)
{
	Datum amount = row->values[column];
	int places = DatumGetInt32(DirectFunctionCall1(numeric_scale, amount));
	uint128 scaled;

	total->places = Max(total->places, places);
	if (tco_scaled(amount, SUM_PLACES, SUM_DIGITS, &scaled))
		tco_sum_add_scaled(&total->sum, scaled, SUM_PLACES, tally->context);
	else
		tco_sum_add(&total->sum, DatumGetNumeric(amount), tally->context);
}

/* Count a charge. */
void
tco_tally_add(TcoTally *tally, const TcoCharge *row)
{
	Part *part = find_part(tally, row);
	TimestampTz start = DatumGetTimestampTz(row->values[BILL_CHARGE_PERIOD_START]);
	MemoryContext caller;

	part->rows++;
	accumulate(tally, &part->billed, row, BILL_BILLED_COST);
	accumulate(tally, &part->effective, row, BILL_EFFECTIVE_COST);
	widen(&part->start, row, BILL_CHARGE_PERIOD_START);
	widen(&part->end, row, BILL_CHARGE_PERIOD_END);
	widen(&part->export, row, BILL_EXPORT_TIME);
	part->names_period |= !row->nulls[BILL_BILLING_PERIOD_START];

	caller = MemoryContextSwitchTo(tally->context);
	tally->days =
		bms_add_member(tally->days, (int) ((start - DAY_ZERO * USECS_PER_DAY) / USECS_PER_DAY));
	MemoryContextSwitchTo(caller);
}

/* A total as a parameter. */
static TcoField
total_field(const Total *total)
{
	return tco_number(tco_round(tco_sum_total(&total->sum, SUM_PLACES), total->places));
}

/* One end of a span as a parameter. */
static TcoField
time_field(TimestampTz time)
{
	return tco_field(TimestampTzGetDatum(time), !TIMESTAMP_NOT_FINITE(time));
}

/* Insert the parts, while connected to SPI. */
void
tco_tally_store(const TcoTally *tally, int64 load_id)
{
	static const Oid types[] = {INT8OID,		DATEOID,		TEXTOID,		TEXTOID,
								INT8OID,		NUMERICOID,		NUMERICOID,		TIMESTAMPTZOID,
								TIMESTAMPTZOID, TIMESTAMPTZOID, TIMESTAMPTZOID, TIMESTAMPTZOID,
								BOOLOID};
	HASH_SEQ_STATUS scan;
	const Part *part;

	hash_seq_init(&scan, tally->parts);
	while ((part = hash_seq_search(&scan)) != NULL)
	{
		TcoField fields[] = {
			tco_field(Int64GetDatum(load_id), true),
			tco_field(DateADTGetDatum(part->key.month), true),
			tco_text(part->key.provider),
			tco_text(part->key.currency),
			tco_field(Int64GetDatum(part->rows), true),
			total_field(&part->billed),
			total_field(&part->effective),
			time_field(part->start.first),
			time_field(part->start.last),
			time_field(Max(part->end.last, part->start.last)),
			time_field(part->export.first),
			time_field(part->export.last),
			tco_field(BoolGetDatum(part->names_period), true),
		};

		tco_query("INSERT INTO tco_internal.billing_part "
				  "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)",
				  types, fields, lengthof(fields));
	}
}

/* The UTC days on which charges start. */
ArrayType *
tco_tally_days(const TcoTally *tally)
{
	Datum *days = palloc(bms_num_members(tally->days) * sizeof(Datum));
	int count = 0;

	for (int day = -1; (day = bms_next_member(tally->days, day)) >= 0;)
		days[count++] = DateADTGetDatum(day + DAY_ZERO);
	return construct_array(days, count, DATEOID, sizeof(DateADT), true, TYPALIGN_INT);
}

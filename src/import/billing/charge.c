/*
 * charge.c
 *	  Turning the current row of a bill into a charge: the part that all formats share.
 */
#include "postgres.h"

#include "utils/datetime.h"

#include "import/billing/charge.h"

/* A month that begins at midnight east of Greenwich begins up to this long before UTC's. */
#define MAX_ZONE_LEAD (14 * USECS_PER_HOUR)

StaticAssertDecl(BILL_KEPT + 16 <= TCO_MAX_SLOTS, "formats need room for their own slots");

/* The UTC date and time of a moment. */
struct pg_tm
tco_utc(TimestampTz time)
{
	struct pg_tm parts;
	fsec_t fraction;

	if (timestamp2tm(time, NULL, &parts, &fraction, NULL, NULL) != 0)
		elog(ERROR, "timestamp out of range");
	return parts;
}

/* The first day of a month, which may be the 13th. */
static DateADT
first_day(int year, int month)
{
	return date2j(year + (month - 1) / MONTHS_PER_YEAR, (month - 1) % MONTHS_PER_YEAR + 1, 1) -
		   POSTGRES_EPOCH_JDATE;
}

/* Put a charge on the invoice of a calendar month. */
void
tco_charge_set_period(TcoCharge *row, int year, int month)
{
	tco_charge_set(row, BILL_BILLING_PERIOD_START,
				   TimestampTzGetDatum(first_day(year, month) * USECS_PER_DAY));
	tco_charge_set(row, BILL_BILLING_PERIOD_END,
				   TimestampTzGetDatum(first_day(year, month + 1) * USECS_PER_DAY));
}

/* Turn a column that holds the last day of a period into its exclusive end. */
void
tco_charge_end_after_day(TcoCharge *row, int column)
{
	if (!row->nulls[column])
		tco_charge_set(
			row, column,
			TimestampTzGetDatum(DatumGetTimestampTz(row->values[column]) + USECS_PER_DAY));
}

/* The amount in a slot, which must be in the row's currency, or NULL. */
Numeric
tco_charge_money(const TcoCharge *row, int slot)
{
	Numeric amount = tco_cell_number(row->table, slot, NULL);

	if (row->table->currency != NULL)
		tco_cell_check_currency(row->table, slot, tco_charge_get(row, BILL_BILLING_CURRENCY));
	return amount;
}

/* The currency of the current row. */
static const char *
read_currency(const TcoBill *bill)
{
	const char *own = tco_cell_currency(bill->table, BILL_BILLING_CURRENCY);

	if (own == NULL && bill->currency == NULL)
		tco_input_reject(bill->table->input, bill->table->line, ERRCODE_NULL_VALUE_NOT_ALLOWED,
						 "the row names no currency",
						 "Say which it is in, as in currency => 'USD'.");
	if (own != NULL && bill->currency != NULL && strcmp(own, bill->currency) != 0)
		tco_delivery_note(bill->table->delivery,
						  "rows that name another currency than the one given kept their own");
	return own != NULL ? own : bill->currency;
}

/* Read a column of tags.  Plain text under a heading such as "Team" is one tag of that name. */
static void
read_tags(TcoCharge *row, int slot)
{
	const TcoTable *table = row->table;
	const char *text = tco_cell_text(table, slot);

	for (int i = 0; strchr("{[\"", *text) == NULL && i < table->count; i++)
	{
		if (table->columns[i].slot == slot && !tco_name_is(table->columns[i].name, "Tags"))
		{
			tco_tag_add(row, table->columns[i].name, text);
			return;
		}
	}
	tco_tags_read(row, slot, "", NULL);
}

/* Copy a cell to the column of its slot. */
static inline void
copy_cell(TcoCharge *row, const TcoMapping *mapping)
{
	int slot = mapping->slot;
	TimestampTz time;

	switch (mapping->type)
	{
		case TCO_CELL_TEXT:
			tco_charge_default(row, slot, tco_cell_text(row->table, slot));
			break;
		case TCO_CELL_NUMBER:
		case TCO_CELL_MONEY:
			tco_charge_put(row, slot, tco_charge_money(row, slot));
			break;
		case TCO_CELL_TIME:
		case TCO_CELL_END_TIME:
			if (tco_cell_time(row->table, slot, &time))
				tco_charge_set(row, slot, TimestampTzGetDatum(time));
			break;
		case TCO_CELL_JSON:
			read_tags(row, slot);
			break;
	}
}

/* Read the current row of a bill, but for its place in the load and its accelerator. */
void
tco_charge_read(TcoCharge *row, TcoBill *bill)
{
	const TcoFormat *format = (const TcoFormat *) bill->table->layout;
	struct pg_tm month;

	if (!format->layout.undated)
		tco_cell_require(bill->table, BILL_CHARGE_PERIOD_START);
	row->bill = bill;
	row->table = bill->table;
	row->tags = NULL;
	memset(row->nulls, true, sizeof(row->nulls));
	tco_charge_put(row, BILL_BILLING_CURRENCY, read_currency(bill));

	for (const TcoMapping *mapping = format->layout.mappings; mapping->names != NULL; mapping++)
	{
		if (mapping->slot < BILL_COLUMNS && tco_cell_text(row->table, mapping->slot) != NULL)
			copy_cell(row, mapping);
	}
	tco_charge_put(row, BILL_PROVIDER, format->provider);
	format->finish(row);

	tco_charge_default(row, BILL_PROVIDER, bill->provider != NULL ? bill->provider : "unknown");
	tco_charge_default(row, BILL_EFFECTIVE_COST, tco_charge_get(row, BILL_BILLED_COST));
	tco_charge_put(row, BILL_TAGS, tco_tags_finish(row));
	month =
		tco_utc(row->nulls[BILL_BILLING_PERIOD_START]
					? DatumGetTimestampTz(row->values[BILL_CHARGE_PERIOD_START])
					: DatumGetTimestampTz(row->values[BILL_BILLING_PERIOD_START]) + MAX_ZONE_LEAD);
	tco_charge_set(row, BILL_BILLING_MONTH,
				   DateADTGetDatum(first_day(month.tm_year, month.tm_mon)));
}

/*
 * cell.c
 *	  The values of cells, read by the conventions of their delivery.
 *
 * Whether 03/04/2026 is in March, and whether 1,234 is over a thousand, is settled once for a
 * delivery: by an option, else by any of its values that can be read one way only, else by its
 * publisher's custom.  Failing those it is an error, and so is a value that contradicts them.
 */
#include "postgres.h"

#include "utils/datetime.h"
#include "utils/memutils.h"

#include "load/spelling.h"
#include "load/table.h"
#include "load/words.h"

/* Refuse the value in a slot of the current row. */
void
tco_cell_reject(const TcoTable *table, int slot, int code, const char *problem, const char *hint)
{
	const char *names = table->mapping_of[slot]->names;
	const char *text = tco_cell_text(table, slot);

	ereport(
		ERROR, errcode(code),
		errmsg("%s, line %lld, column \"%s\": %s %s", table->input->name, (long long) table->line,
			   tco_table_has(table, slot) ? table->columns[table->column_of[slot]].name
										  : pnstrdup(names, strcspn(names, " *")),
			   text != NULL ? psprintf("\"%s\"", tco_excerpt(text)) : "an empty value", problem),
		errhint("%s", hint));
}

/* Is a slot empty, or filled with one of the ways of saying so? */
bool
tco_cell_is_missing(const TcoTable *table, int slot)
{
	static const char *const fillers[] = {"-", "n/a", "#n/a", "na", "nan", "none", "null"};
	const char *text = tco_cell_text(table, slot);

	if (text == NULL || tco_is_digit(text[0]))
		return text == NULL;
	for (int i = 0; i < (int) lengthof(fillers); i++)
	{
		if (pg_strcasecmp(text, fillers[i]) == 0)
			return true;
	}
	return false;
}

/* Insist on a value in a slot. */
void
tco_cell_require(const TcoTable *table, int slot)
{
	if (tco_cell_is_missing(table, slot))
		tco_cell_reject(table, slot, ERRCODE_NULL_VALUE_NOT_ALLOWED, "is not allowed",
						"Every row needs a value in this column. Fill it in, or remove the row.");
}

/* What the current row proves about the decimal mark, or 0. */
static int
prove_mark(const TcoTable *table)
{
	for (const TcoMapping *mapping = table->layout->mappings; mapping->names != NULL; mapping++)
	{
		const char *text = tco_cell_text(table, mapping->slot);
		TcoNumberSpelling number;

		if ((mapping->type == TCO_CELL_NUMBER || mapping->type == TCO_CELL_MONEY) && text != NULL &&
			tco_number_scan(text, &number) && number.mark != '\0')
			return number.mark;
	}
	return 0;
}

/* What the current row proves about the order of day and month, or 0. */
static int
prove_order(const TcoTable *table)
{
	for (const TcoMapping *mapping = table->layout->mappings; mapping->names != NULL; mapping++)
	{
		const char *text = tco_cell_text(table, mapping->slot);
		TcoTimeSpelling time;

		if ((mapping->type == TCO_CELL_TIME || mapping->type == TCO_CELL_END_TIME) &&
			text != NULL && tco_time_scan(text, &time) && time.order != TCO_ORDER_UNKNOWN)
			return time.order;
	}
	return TCO_ORDER_UNKNOWN;
}

/* Read the delivery from its start, on the side, until a row proves something.  0 if none does. */
static int
survey(const TcoTable *table, int (*prove)(const TcoTable *))
{
	MemoryContext row = AllocSetContextCreate(table->context, "tco survey", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(row);
	List *files = table->delivery->files;
	int proof = 0;

	for (int i = 0; i < list_length(files) && proof == 0; i++)
	{
		TcoTable *other = tco_table_open(table->delivery, list_nth(files, i), table->layouts);

		while (proof == 0 && tco_table_next(other))
		{
			proof = prove(other);
			MemoryContextReset(row);
		}
		tco_table_close(other);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(row);
	return proof;
}

/* Settle the decimal mark, on meeting a number such as 1,234. */
static char
settle_mark(const TcoTable *table, int slot, char doubtful)
{
	int mark = survey(table, prove_mark);

	if (mark != 0)
		return (char) mark;
	if (table->delimiter != ';' && (doubtful == '.' || table->layout->groups_with_commas))
		return '.';
	tco_cell_reject(table, slot, ERRCODE_INVALID_TEXT_REPRESENTATION,
					psprintf("is ambiguous: its %s may mark decimals or thousands",
							 doubtful == ',' ? "comma" : "point"),
					"No other number in the file settles it. Pass options => "
					"'{\"decimal_mark\": \".\"}' or '{\"decimal_mark\": \",\"}'.");
}

/* Is this a number with nothing but digits, perhaps a minus sign, and perhaps a point? */
static inline bool
is_plain(const char *text, bool allow_point)
{
	const char *p = text + (*text == '-');

	if (!tco_is_digit(*p))
		return false;
	while (tco_is_digit(*p))
		p++;
	if (*p == '.' && allow_point)
		p++;
	while (tco_is_digit(*p))
		p++;
	return *p == '\0' && p - text < TCO_MAX_NUMBER_BYTES / 2;
}

/*
 * The number in a slot, or NULL if it is missing.  Text may follow it only if the caller asks for
 * the rest.  A currency on it is left in table->currency.
 */
Numeric
tco_cell_number(TcoTable *table, int slot, const char **rest)
{
	char *mark = &table->delivery->decimal_mark;
	const char *text = tco_cell_text(table, slot);
	TcoNumberSpelling number;

	table->currency = NULL;
	if (rest != NULL)
		*rest = "";
	if (text != NULL && is_plain(text, *mark == '.'))
		return tco_decimal(text);
	if (text == NULL || tco_cell_is_missing(table, slot))
		return NULL;

	if (!tco_number_scan(text, &number) || (rest == NULL && *number.rest != '\0') ||
		(number.currency[0] != '\0' && table->mapping_of[slot]->type != TCO_CELL_MONEY))
		tco_cell_reject(table, slot, ERRCODE_INVALID_TEXT_REPRESENTATION, "is not a number",
						"Write it as in 1234.50, with at most 100 digits.");
	if (rest != NULL)
		*rest = number.rest;
	if (number.currency[0] != '\0')
		table->currency = pstrdup(number.currency);

	if (*mark == '\0')
		*mark = (char) (number.doubtful != '\0' ? settle_mark(table, slot, number.doubtful)
												: number.mark);
	if (number.mark != '\0' && number.mark != *mark)
		tco_cell_reject(table, slot, ERRCODE_INVALID_TEXT_REPRESENTATION,
						psprintf("does not fit the decimal mark \"%c\"", *mark),
						"That mark is from the option decimal_mark, or else from the file's other "
						"numbers. Write them all one way.");
	if (number.doubtful != '\0' && number.doubtful != *mark)
	{
		char *point = strchr(number.digits, '.');

		memmove(point, point + 1, strlen(point));
	}
	return tco_decimal(number.digits);
}

/* Is the row's billing period a whole month if read day first, and so hardly a day if not? */
static bool
period_is_day_first(const TcoTable *table)
{
	TcoTimeSpelling ends[2];

	for (int i = 0; i < 2; i++)
	{
		const char *text = tco_cell_text(table, table->layout->period[i]);

		if (table->layout->period[1] == 0 || text == NULL || !tco_time_scan(text, &ends[i]) ||
			!ends[i].order_matters || ends[i].month != 1)
			return false;
	}
	return ends[1].day == ends[0].day % MONTHS_PER_YEAR + 1;
}

/* Has the file been through a spreadsheet that writes decimal commas, and so dates its own way? */
static bool
is_localized(const TcoTable *table)
{
	char mark = table->delivery->decimal_mark;

	return table->delimiter == ';' || (mark != '\0' ? mark : survey(table, prove_mark)) == ',';
}

/* Settle the order of day and month, on meeting a date such as 03/04/2026. */
static TcoDateOrder
settle_order(const TcoTable *table, int slot, const TcoTimeSpelling *time)
{
	TcoDateOrder order = survey(table, prove_order);

	if (order != TCO_ORDER_UNKNOWN)
		return order;
	if (!time->dotted && (!table->layout->month_first || is_localized(table)))
		tco_cell_reject(table, slot, ERRCODE_INVALID_DATETIME_FORMAT,
						"is ambiguous: the day or the month may come first",
						"No other date in the file settles it. Pass options => "
						"'{\"date_order\": \"dmy\"}' or '{\"date_order\": \"mdy\"}'.");

	order = time->dotted || period_is_day_first(table) ? TCO_DAY_FIRST : TCO_MONTH_FIRST;
	tco_delivery_note(table->delivery,
					  psprintf("dates such as %s were assumed to be %s first (option date_order)",
							   tco_cell_text(table, slot),
							   order == TCO_DAY_FIRST ? "day" : "month"));
	return order;
}

/* Put the day and month of a date in their places. */
static void
apply_order(TcoTable *table, int slot, TcoTimeSpelling *time)
{
	TcoDateOrder *order = &table->delivery->date_order;
	int first = time->month;

	if (!time->order_matters || first == time->day || Min(first, time->day) > MONTHS_PER_YEAR)
		return;
	if (*order == TCO_ORDER_UNKNOWN)
		*order = time->order != TCO_ORDER_UNKNOWN ? time->order : settle_order(table, slot, time);
	if (time->order != TCO_ORDER_UNKNOWN && time->order != *order)
		tco_cell_reject(
			table, slot, ERRCODE_DATETIME_FIELD_OVERFLOW,
			psprintf("cannot be read %s first", *order == TCO_DAY_FIRST ? "day" : "month"),
			"That order is from the option date_order, or else from the file's other "
			"dates. Write them all one way.");
	if (*order == TCO_DAY_FIRST)
	{
		time->month = time->day;
		time->day = first;
	}
}

/* Read the time in a slot.  False if it is missing. */
bool
tco_cell_time(TcoTable *table, int slot, TimestampTz *time)
{
	TcoTimeSpelling spelling;
	bool valid;

	if (tco_cell_is_missing(table, slot))
		return false;
	if ((valid = tco_time_scan(tco_cell_text(table, slot), &spelling)))
		apply_order(table, slot, &spelling);

	/* One of the examples in the FOCUS specification ends at 30:00. */
	if (valid && spelling.time > USECS_PER_DAY &&
		(valid = table->mapping_of[slot]->type == TCO_CELL_END_TIME))
		tco_delivery_note(table->delivery, "an end time past 24:00 was carried into the next day");

	if (!valid || !tco_time_make(&spelling, table->delivery->zone, time))
		tco_cell_reject(table, slot, ERRCODE_INVALID_DATETIME_FORMAT, "is not a date or time",
						"Write it as in 2026-01-31 or 2026-01-31T08:00:00Z.");
	return true;
}

/* Visit the JSON in a slot, which may be in Python's syntax, or an object without its braces. */
void
tco_cell_flatten(const TcoTable *table, int slot, const TcoJsonVisitor *visitor)
{
	char *text = tco_cell_text(table, slot);
	const TcoJsonFault *fault;

	if (text == NULL || strcmp(text, "[]") == 0 ||
		(*text != '{' && *text != '[' && tco_cell_is_missing(table, slot)))
		return;
	if (*text == '"')
		text = psprintf("{%s}", text);
	if (text[strspn(text, "[{ ")] == '\'')
		text = tco_json_from_python(text);
	if ((fault = tco_json_flatten(text, (int) strlen(text), visitor)) != NULL)
		tco_cell_reject(table, slot, fault->code, psprintf("cannot be read: %s", fault->problem),
						"It must be a JSON object, or an array of them.");
}

/* The currency code in a slot, in capitals, or NULL. */
char *
tco_cell_currency(const TcoTable *table, int slot)
{
	char *code = tco_cell_text(table, slot);

	if (code == NULL)
		return NULL;
	for (int i = 0; i <= 3; i++)
	{
		if (i < 3 ? !tco_is_letter(code[i]) : code[i] != '\0')
			tco_cell_reject(table, slot, ERRCODE_INVALID_TEXT_REPRESENTATION,
							"is not a currency code", "Use the ISO 4217 code, such as USD or EUR.");
	}
	for (int i = 0; i < 3; i++)
		code[i] = (char) pg_ascii_toupper((unsigned char) code[i]);
	return code;
}

/* Is a currency written with a bare $? */
bool
tco_is_dollar(const char *currency)
{
	return strstr("USD AUD CAD NZD SGD HKD TWD MXN ARS CLP COP BRL", currency) != NULL;
}

/* Refuse the amount just read from a slot if it was marked with another currency than its row. */
void
tco_cell_check_currency(const TcoTable *table, int slot, const char *currency)
{
	const char *found = table->currency;

	if (found == NULL || strcmp(found, currency) == 0 ||
		(strcmp(found, "$") == 0 && tco_is_dollar(currency)) ||
		(strcmp(found, "JPY") == 0 && strcmp(currency, "CNY") == 0))
		return;
	tco_cell_reject(table, slot, ERRCODE_INVALID_PARAMETER_VALUE,
					psprintf("is not in the row's currency, %s", currency),
					"Correct the amount or the currency. Currencies are never converted.");
}

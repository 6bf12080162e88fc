/*
 * cell.c
 *	  The values of cells: numbers, times, JSON and currencies.
 */
#include "postgres.h"

#include "read/cell.h"
#include "read/convention.h"
#include "types/price.h"
#include "util/words.h"

#define DIGITS "0123456789"
#define MAX_PLAIN_BYTES 100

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
		tco_cell_reject(
			table, slot, ERRCODE_NULL_VALUE_NOT_ALLOWED, "is not allowed",
			"Every row needs a value in this column. Fill it in. Remove the row only if "
			"it should not count.");
}

/* Is this the usual number of an export, such as -123.4500, which leaves nothing to settle? */
static inline bool
is_plain_number(const char *text, bool allow_point)
{
	const char *digits = text + (*text == '-');
	const char *end = digits + strspn(digits, DIGITS);

	if (end > digits && *end == '.' && allow_point)
		end += 1 + strspn(end + 1, DIGITS);
	return end > digits && *end == '\0' && end - digits <= MAX_PLAIN_BYTES;
}

/*
 * The number in a slot, or NULL if it is missing.  Text may follow it only if the caller asks for
 * the rest.  A currency on it is left in table->currency.
 */
Numeric
tco_cell_number(TcoTable *table, int slot, const char **rest)
{
	const char *text = tco_cell_text(table, slot);
	TcoNumberSpelling number;

	table->currency = NULL;
	if (rest != NULL)
		*rest = "";
	if (text != NULL && is_plain_number(text, table->delivery->decimal_mark == '.'))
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
	return tco_number_make(&number, tco_convention_mark(table, slot, &number));
}

/* Read the time in a slot.  False if it is missing. */
bool
tco_cell_time(TcoTable *table, int slot, TimestampTz *time)
{
	TcoTimeSpelling spelling;
	bool valid;

	if (tco_cell_is_missing(table, slot))
		return false;
	valid = tco_time_scan(tco_cell_text(table, slot), &spelling);
	if (valid && spelling.order_matters)
		tco_time_set_order(&spelling, tco_convention_order(table, slot, &spelling));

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

typedef struct Search
{
	const char *keys[2];
	const char *found[2];
} Search;

/* Keep the value of a key that is sought. */
static void
match_key(void *state, const StringInfoData *path, const char *text, int length)
{
	Search *search = state;

	for (int i = 0; i < 2 && length > 0; i++)
	{
		if (search->keys[i] != NULL && pg_strcasecmp(path->data, search->keys[i]) == 0)
			search->found[i] = pnstrdup(text, length);
	}
}

/*
 * In a slot that may hold a JSON object, the value of a key, or else of another, which may be NULL.
 * Other text is let pass.
 */
const char *
tco_cell_find_json(const TcoTable *table, int slot, const char *key, const char *other_key)
{
	char *text = tco_cell_text(table, slot);
	Search search = {.keys = {key, other_key}};
	TcoJsonVisitor visitor = {.value = match_key, .state = &search};

	if (text != NULL && *text == '{')
		tco_json_flatten(text, (int) strlen(text), &visitor);
	return search.found[0] != NULL ? search.found[0] : search.found[1];
}

/* The currency code in a slot, in capitals, or NULL. */
const char *
tco_cell_currency(TcoTable *table, int slot)
{
	const char *text = tco_cell_text(table, slot);

	if (text == NULL || strcmp(text, table->checked_currency) == 0)
		return text;
	if (!tco_is_currency(text))
		tco_cell_reject(table, slot, ERRCODE_INVALID_TEXT_REPRESENTATION, "is not a currency code",
						"Use the ISO 4217 code, such as USD or EUR.");
	text = tco_currency_parse(text, "currency");
	strlcpy(table->checked_currency, text, sizeof(table->checked_currency));
	return text;
}

/* Is a currency written with a bare $? */
bool
tco_is_dollar(const char *currency)
{
	return strstr("USD AUD CAD NZD SGD HKD TWD MXN ARS CLP COP BRL", currency) != NULL;
}

/* Could the number that was read last be in a currency? */
bool
tco_cell_is_in(const TcoTable *table, const char *currency)
{
	const char *found = table->currency;

	return found == NULL || strcmp(found, currency) == 0 ||
		   (strcmp(found, "$") == 0 && tco_is_dollar(currency)) ||
		   (strcmp(found, "JPY") == 0 && strcmp(currency, "CNY") == 0);
}

/* Refuse the amount just read from a slot if it was marked with another currency than its row. */
void
tco_cell_check_currency(const TcoTable *table, int slot, const char *currency)
{
	if (tco_cell_is_in(table, currency))
		return;
	tco_cell_reject(table, slot, ERRCODE_INVALID_PARAMETER_VALUE,
					psprintf("is not in the row's currency, %s", currency),
					"Correct the amount or the currency. Currencies are never converted.");
}

/*
 * exchange_rates.c
 *	  read_exchange_rates(): the rates in a sheet, or in the European Central Bank's CSV.
 *
 * A long sheet has a row for each rate.  A wide one, as the ECB's is, has a row for each day and a
 * column for each currency or pair.  Its layout is made from its own header.
 */
#include "postgres.h"

#include "read/cell.h"
#include "read/convention.h"
#include "util/record.h"
#include "util/scan.h"
#include "util/words.h"

#define DAY_NAMES \
	"on_date date effective_date rate_date valid_from from_date start_date as_of day time_period " \
	"month period"

#define DIRECTION_HINT \
	"If a rate is what one USD buys, pass options => '{\"from_currency\": \"USD\"}'. If it is a " \
	"currency's price in USD, pass '{\"to_currency\": \"USD\"}'."

/* Places of a rate that is quoted for several units. */
#define UNIT_RATE_PLACES 30

/* In a wide sheet, the slots after DAY are its columns of rates. */
enum
{
	DAY,
	FROM,
	TO,
	CURRENCY, /* whichever of those two nothing else gives */
	PAIR,
	RATE,
	UNITS,
};

typedef struct Pair
{
	const char *from;
	const char *to;
} Pair;

typedef struct Load
{
	FunctionCallInfo fcinfo;
	TcoDelivery *delivery;
	Pair given; /* by the options */

	TcoTimeSpelling short_month; /* the last date that was written as Mar-26 */

	/* Of the current file, if it is wide. */
	TcoMapping mappings[TCO_MAX_SLOTS + 1];
	Pair pairs[TCO_MAX_SLOTS];
} Load;

static const TcoMapping long_mappings[] = {
	{DAY, DAY_NAMES, TCO_CELL_TIME, true},
	{FROM, "from_currency from currency_from from_ccy source_currency base_currency base "
		   "currency_denom"},
	{TO, "to_currency to currency_to to_ccy target_currency target quote_currency quote"},
	{CURRENCY, "currency currency_code ccy code"},
	{PAIR, "pair currency_pair symbol"},
	{RATE, "rate exchange_rate fx_rate conversion_rate obs_value value", TCO_CELL_MONEY, true},
	{UNITS, "units unit amount quantity", TCO_CELL_NUMBER},
	{0},
};
static const TcoMapping day_mapping[] = {{DAY, DAY_NAMES, TCO_CELL_TIME, true}, {0}};

static const TcoLayout long_layout = {.name = "a list of rates", .mappings = long_mappings};
static const TcoLayout wide_layout = {.name = "a table of currencies", .mappings = day_mapping};
static const TcoLayout *const layouts[] = {&long_layout, &wide_layout, NULL};

/* The code in the first three letters of a text, or NULL. */
static const char *
code_at(const char *text)
{
	char *code = pnstrdup(text, 3);

	return tco_is_currency(code) ? tco_currency_parse(code, "currency") : NULL;
}

/* Read EUR/USD, EURUSD, EUR to USD, or USD per EUR.  Either part is NULL if it is no such text. */
static Pair
parse_pair(const char *text)
{
	int length = (int) strlen(text);
	const char *link = length >= 6 ? tco_lower_text(pnstrdup(text + 3, length - 6)) : NULL;

	/* Without a mark between the codes, only capitals tell a pair from a word such as Source. */
	if (link == NULL || (length == 6 && strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != 6))
		return (Pair){0};
	if (strcmp(link, " per ") == 0)
		return (Pair){code_at(text + length - 3), code_at(text)};
	if (link[strspn(link, "/_-> ")] == '\0' || strcmp(link, " to ") == 0)
		return (Pair){code_at(text), code_at(text + length - 3)};
	return (Pair){0};
}

/* A pair with a currency on the side that it lacks. */
static Pair
complete(Pair pair, const char *currency)
{
	if (pair.from == NULL && pair.to != NULL)
		pair.from = currency;
	else if (pair.from != NULL && pair.to == NULL)
		pair.to = currency;
	return pair;
}

/* Read a month, such as 2026-03, 03/2026 or March 2026, as its first day. */
static bool
scan_month(const char *text, TcoTimeSpelling *time)
{
	int length = (int) strlen(text);

	if (strspn(text, "0123456789") == 4)
		return length <= (int) strlen("2026-03") && tco_time_scan(psprintf("%s-01", text), time);
	return length > 4 && strspn(text + length - 4, "0123456789") == 4 &&
		   tco_time_scan(psprintf("%s %.*s 1", text + length - 4, length - 4, text), time) &&
		   !time->has_time && !time->has_offset;
}

/* Read a month such as Mar-26, which is how spreadsheets show one.  Mar-27 next may be a day. */
static bool
scan_short_month(Load *load, TcoTable *table, const char *text, TcoTimeSpelling *time)
{
	int length = (int) strlen(text);

	if (length < (int) strlen("Mar-26") || !tco_is_letter(text[0]) || text[length - 3] != '-' ||
		!scan_month(psprintf("%.*s 20%s", length - 3, text, text + length - 2), time))
		return false;
	if (time->month == load->short_month.month && time->year != load->short_month.year)
		tco_cell_reject(table, DAY, ERRCODE_INVALID_DATETIME_FORMAT,
						"may be a month and a year, or a day without a year",
						"Write a day as in 2026-01-31, or a month as in 2026-01.");
	load->short_month = *time;
	tco_delivery_note(table->delivery, "dates such as Mar-26 were read as a month and a year");
	return true;
}

/* The date of the current row as it is written, whatever time or zone follows it. */
static DateADT
read_day(Load *load, TcoTable *table)
{
	const char *text = tco_cell_text(table, DAY);
	TcoTimeSpelling time;
	TimestampTz midnight;
	bool valid;

	tco_cell_require(table, DAY);
	valid = tco_time_scan(text, &time) || scan_month(text, &time) ||
			scan_short_month(load, table, text, &time);
	if (valid && time.order_matters)
		tco_time_set_order(&time, tco_convention_order(table, DAY, &time));
	time = (TcoTimeSpelling){.year = time.year, .month = time.month, .day = time.day};
	if (!valid || time.year < 1970 || !tco_time_make(&time, NULL, &midnight))
		tco_cell_reject(table, DAY, ERRCODE_INVALID_DATETIME_FORMAT,
						valid && time.year < 1970 ? "is before 1970" : "is not a date",
						"Write it as in 2026-01-31, or a month as in 2026-01.");
	return (DateADT) (midnight / USECS_PER_DAY);
}

/* The positive number in a slot, or NULL. */
static Numeric
read_positive(TcoTable *table, int slot)
{
	Numeric number = tco_cell_number(table, slot, NULL);

	if (number != NULL && tco_sign(number) <= 0)
		tco_cell_reject(table, slot, ERRCODE_INVALID_PARAMETER_VALUE, "is not above 0",
						"Correct it, or leave it out if it is not known.");
	return number;
}

/* The rate in a slot, or NULL.  A currency on it, as in $1.08, must be the one that it converts to.
 */
static Numeric
read_rate(TcoTable *table, int slot, Pair pair)
{
	Numeric rate = read_positive(table, slot);

	if (!tco_cell_is_in(table, pair.to))
		tco_cell_reject(
			table, slot, ERRCODE_INVALID_PARAMETER_VALUE,
			psprintf("is not in %s, as a rate from %s to %s is", pair.to, pair.from, pair.to),
			"Check which way the rate converts, and any currency that the options give.");
	return rate;
}

/* Return the rate that was read from a slot.  Sheets often list their own currency, at 1. */
static void
add_rate(const Load *load, const TcoTable *table, int slot, DateADT day, Pair pair, Numeric rate)
{
	if (strcmp(pair.from, pair.to) != 0)
	{
		TcoField fields[] = {
			tco_text(table->input->name),
			tco_field(Int64GetDatum(table->line), true),
			tco_date(day),
			tco_text(pair.from),
			tco_text(pair.to),
			tco_number(rate),
			tco_text(NULL),
		};

		tco_rows_add(load->fcinfo, fields, lengthof(fields));
	}
	else if (tco_cmp(rate, tco_int(1)) != 0)
		tco_cell_reject(table, slot, ERRCODE_INVALID_PARAMETER_VALUE,
						psprintf("cannot be the rate from %s to itself", pair.from),
						"Check the row's currencies, and any that the options give.");
}

/* The currency in a slot that the file may lack, or else the fallback. */
static const char *
read_currency(TcoTable *table, int slot, const char *fallback)
{
	if (tco_table_has(table, slot) && fallback == NULL)
		tco_cell_require(table, slot);
	return tco_cell_text(table, slot) != NULL ? tco_cell_currency(table, slot) : fallback;
}

/* The currencies of a row of a long sheet. */
static Pair
read_pair(const Load *load, TcoTable *table)
{
	Pair pair = {read_currency(table, FROM, load->given.from),
				 read_currency(table, TO, load->given.to)};

	if (tco_table_has(table, PAIR) && !(tco_table_has(table, FROM) && tco_table_has(table, TO)) &&
		!tco_table_has(table, CURRENCY))
	{
		tco_cell_require(table, PAIR);
		pair = parse_pair(tco_cell_text(table, PAIR));
		if (pair.from == NULL || pair.to == NULL)
			tco_cell_reject(table, PAIR, ERRCODE_INVALID_TEXT_REPRESENTATION,
							"is not a pair of currencies", "Write it as in EUR/USD.");
	}
	else if (tco_table_has(table, CURRENCY) && !tco_table_has(table, FROM) &&
			 !tco_table_has(table, TO) && pair.from != NULL && pair.to != NULL)
		pair = (Pair){0};
	else if (pair.from == NULL || pair.to == NULL)
		pair = complete(pair, read_currency(table, CURRENCY, NULL));
	if (pair.from == NULL || pair.to == NULL)
		tco_input_reject(table->input, table->line, ERRCODE_BAD_COPY_FILE_FORMAT,
						 "the row does not say from and to which currency its rate converts",
						 "Add the columns from_currency and to_currency. " DIRECTION_HINT);
	return pair;
}

/* Return the rates of a long sheet. */
static void
read_long(Load *load, TcoTable *table)
{
	while (tco_table_next(table))
	{
		DateADT day = read_day(load, table);
		Pair pair = read_pair(load, table);
		Numeric rate = read_rate(table, RATE, pair);
		Numeric units = read_positive(table, UNITS);

		tco_cell_require(table, RATE);
		add_rate(load, table, RATE, day, pair,
				 units != NULL ? tco_trim(tco_div(rate, units, UNIT_RATE_PLACES)) : rate);
	}
}

/* The currency that a column is named for, as in USD or US dollar (USD), or NULL. */
static const char *
column_currency(const char *name)
{
	int length = (int) strlen(name);

	if (length > 5 && name[length - 5] == '(' && name[length - 1] == ')')
		return code_at(name + length - 4);
	return length == 3 && pg_strcasecmp(name, "day") != 0 ? code_at(name) : NULL;
}

/* The side that all currency columns of a wide sheet share: an option's, or else the ECB's euro. */
static Pair
shared_side(const Load *load, const TcoTable *table)
{
	bool is_open = load->given.from != NULL && load->given.to != NULL;

	if ((load->given.from == NULL) != (load->given.to == NULL))
		return load->given;
	for (int i = 0; i < table->count; i++)
	{
		const char *currency = column_currency(table->columns[i].name);

		is_open |= currency != NULL && strcmp(currency, "EUR") == 0;
	}
	if (is_open)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s has a column for each currency, but no single currency that they are "
					   "rates from or to",
					   table->input->name),
				errhint(DIRECTION_HINT));
	tco_delivery_note(load->delivery, "rates were read as units per euro, as the ECB writes them "
									  "(options from_currency and to_currency)");
	return (Pair){"EUR"};
}

/* Give each column of rates in a wide sheet a slot and a pair. */
static void
map_columns(Load *load, const TcoTable *table)
{
	int slot = DAY;

	memset(load->mappings, 0, sizeof(load->mappings));
	load->mappings[DAY] = day_mapping[0];
	for (int i = 0; i < table->count; i++)
	{
		const char *name = table->columns[i].name;
		Pair pair = parse_pair(name);

		if (table->columns[i].slot == DAY || name[0] == '\0')
			continue;
		if (column_currency(name) != NULL)
			pair = complete(shared_side(load, table), column_currency(name));
		if (pair.from == NULL || pair.to == NULL)
		{
			tco_delivery_note(load->delivery, psprintf("column \"%s\" names no currency, and was "
													   "skipped",
													   tco_excerpt(name)));
			continue;
		}
		if (++slot == TCO_MAX_SLOTS)
			ereport(ERROR, errcode(ERRCODE_TOO_MANY_COLUMNS),
					errmsg("%s has more than %d columns of rates", table->input->name, slot - 1),
					errhint("Keep the currencies that you need, or split the file."));
		load->pairs[slot] = pair;
		load->mappings[slot] =
			(TcoMapping){slot, psprintf("%c%s", TCO_EXACT_NAME, name), TCO_CELL_MONEY};
	}
	if (slot == DAY)
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("%s has no column of rates", table->input->name),
				errhint("Name the columns on_date, from_currency, to_currency and rate. Or have a "
						"date, and a column for each currency, such as USD."));
}

/* Return the rates of a wide sheet whose columns are mapped. */
static void
read_wide(Load *load, const char *file)
{
	const TcoLayout layout = {.name = wide_layout.name, .mappings = load->mappings};
	const TcoLayout *const only[] = {&layout, NULL};
	TcoTable *table = tco_table_open(load->delivery, file, only);
	int first_columns = table->count;

	while (tco_table_next(table))
	{
		DateADT day = read_day(load, table);

		if (table->count > first_columns)
			tco_input_reject(table->input, table->line, ERRCODE_BAD_COPY_FILE_FORMAT,
							 "the row has a key that the first row lacks",
							 "Give the first row every currency, with null where it has no rate.");
		for (int slot = DAY + 1; load->mappings[slot].names != NULL; slot++)
		{
			Numeric rate = read_rate(table, slot, load->pairs[slot]);

			if (rate != NULL)
				add_rate(load, table, slot, day, load->pairs[slot], rate);
		}
	}
	tco_table_close(table);
}

/* Return the rates of a file. */
static void
read_file(Load *load, const char *file)
{
	TcoTable *table = tco_table_open(load->delivery, file, layouts);
	bool is_wide = table->layout == &wide_layout;

	if (is_wide)
		map_columns(load, table);
	else
		read_long(load, table);
	tco_table_close(table);
	if (is_wide)
		read_wide(load, file);
}

/* The currency under a key of the options, or NULL. */
static const char *
currency_option(TcoObject options, const char *key)
{
	const char *value = tco_object_text(options, key, NULL);

	return value != NULL ? tco_currency_parse(value, tco_object_path(options, key)) : NULL;
}

/* tco_internal.read_exchange_rates(path or large object, options).  A last row has the notes. */
PG_FUNCTION_INFO_V1(tco_read_exchange_rates);
Datum
tco_read_exchange_rates(PG_FUNCTION_ARGS)
{
	static const char *const keys[] = {"date_order",	"decimal_mark", "delimiter", "encoding",
									   "from_currency", "to_currency",	NULL};
	TcoObject options = tco_loader_options(fcinfo, 1, keys);
	Load load = {.fcinfo = fcinfo,
				 .given = {currency_option(options, "from_currency"),
						   currency_option(options, "to_currency")}};
	TcoField notes[7];
	ListCell *file;

	tco_rows_begin(fcinfo);
	if (PG_ARGISNULL(0))
		return (Datum) 0;
	load.delivery = tco_delivery_open(fcinfo, 0, options);
	load.delivery->unzips = true;
	load.delivery->xml_hint = "The ECB has the same rates as CSV, in eurofxref.zip for the latest "
							  "day and in eurofxref-hist.zip for all. Load one of those.";
	foreach (file, load.delivery->files)
		read_file(&load, lfirst(file));

	for (int i = 0; i < (int) lengthof(notes); i++)
		notes[i] = tco_text(NULL);
	notes[lengthof(notes) - 1] = tco_text(tco_delivery_report(load.delivery));
	tco_rows_add(fcinfo, notes, lengthof(notes));
	return (Datum) 0;
}

/*
 * csv.c
 *	  to_csv(): a query's result as CSV that a spreadsheet opens safely.
 *
 * A spreadsheet runs a cell that starts with =, +, - or @ as a formula, quoted or not, and labels
 * come from whoever can name a cloud resource.  Such text gets a leading apostrophe.  Numbers are
 * told apart by their column's type, so a negative amount stays a number.
 *
 * The times in columns that FOCUS names are written as FOCUS requires, whatever the DateStyle.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
#include "utils/datetime.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"

#include "util/check.h"

#define ROWS_PER_FETCH 1000

/* Append a field.  NULL is written as nothing, and an empty string as a pair of quotes. */
static void
append_field(StringInfo line, int column, const char *value, bool is_number)
{
	bool is_formula;

	if (column > 0)
		appendStringInfoChar(line, ',');
	if (value == NULL)
		return;

	is_formula = !is_number && strspn(value + strspn(value, " "), "=+-@\t\r\n") > 0;
	if (!is_formula && value[0] != '\0' && strpbrk(value, "\",;\t\r\n") == NULL)
	{
		appendStringInfoString(line, value);
		return;
	}
	appendStringInfoString(line, is_formula ? "\"'" : "\"");
	for (; *value != '\0'; value++)
	{
		if (*value == '"')
			appendStringInfoChar(line, '"');
		appendStringInfoChar(line, *value);
	}
	appendStringInfoChar(line, '"');
}

/* Is a column one of the times of FOCUS? */
static bool
is_focus_time(Form_pg_attribute column)
{
	static const char *const names[] = {"BillingPeriodStart", "BillingPeriodEnd",
										"ChargePeriodStart", "ChargePeriodEnd"};

	for (int i = 0; column->atttypid == TIMESTAMPTZOID && i < (int) lengthof(names); i++)
	{
		if (strcmp(NameStr(column->attname), names[i]) == 0)
			return true;
	}
	return false;
}

/* A value of a row as text, or NULL. */
static const char *
value_text(HeapTuple row, TupleDesc desc, int column)
{
	bool isnull;
	TimestampTz time;
	struct pg_tm utc;
	fsec_t fraction;

	if (!is_focus_time(TupleDescAttr(desc, column)))
		return SPI_getvalue(row, desc, column + 1);
	time = DatumGetTimestampTz(SPI_getbinval(row, desc, column + 1, &isnull));
	if (isnull || TIMESTAMP_NOT_FINITE(time) ||
		timestamp2tm(time, NULL, &utc, &fraction, NULL, NULL) != 0 || utc.tm_year < 1)
		return SPI_getvalue(row, desc, column + 1);
	return psprintf("%04d-%02d-%02dT%02d:%02d:%02dZ", utc.tm_year, utc.tm_mon, utc.tm_mday,
					utc.tm_hour, utc.tm_min, utc.tm_sec);
}

/* Add the line for a row, or the header if there is no row. */
static void
add_line(ReturnSetInfo *result, TupleDesc desc, HeapTuple row)
{
	StringInfoData line;
	bool isnull = false;
	Datum value;

	CHECK_FOR_INTERRUPTS();
	initStringInfo(&line);
	for (int i = 0; i < desc->natts; i++)
	{
		if (row == NULL)
			append_field(&line, i, SPI_fname(desc, i + 1), false);
		else
			append_field(&line, i, value_text(row, desc, i),
						 TypeCategory(SPI_gettypeid(desc, i + 1)) == TYPCATEGORY_NUMERIC);
	}
	value = CStringGetTextDatum(line.data);
	tuplestore_putvalues(result->setResult, result->setDesc, &value, &isnull);
}

/* Add the lines for the rest of a cursor. */
static void
add_lines(ReturnSetInfo *result, Portal cursor)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "tco CSV lines", ALLOCSET_DEFAULT_SIZES);

	add_line(result, cursor->tupDesc, NULL);
	do
	{
		MemoryContext caller;

		SPI_cursor_fetch(cursor, true, ROWS_PER_FETCH);
		caller = MemoryContextSwitchTo(context);
		for (uint64 i = 0; i < SPI_processed; i++)
			add_line(result, SPI_tuptable->tupdesc, SPI_tuptable->vals[i]);
		MemoryContextSwitchTo(caller);
		MemoryContextReset(context);
		SPI_freetuptable(SPI_tuptable);
	} while (SPI_processed == ROWS_PER_FETCH);
}

/* to_csv(query) */
PG_FUNCTION_INFO_V1(tco_to_csv);
Datum
tco_to_csv(PG_FUNCTION_ARGS)
{
	char *query = TextDatumGetCString(PG_GETARG_DATUM(0));
	SPIPlanPtr plan;
	Portal cursor;

	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	SPI_connect();
	plan = SPI_prepare(query, 0, NULL);
	if (plan == NULL || !SPI_is_cursor_plan(plan))
		tco_reject("query", "one query that returns rows", psprintf("\"%s\"", query),
				   "Write it as in 'TABLE tco.report_showback'.");

	cursor = SPI_cursor_open(NULL, plan, NULL, NULL, true);
	add_lines((ReturnSetInfo *) fcinfo->resultinfo, cursor);
	SPI_cursor_close(cursor);
	SPI_finish();
	PG_RETURN_VOID();
}

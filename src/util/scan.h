/*
 * scan.h
 *	  Streaming the rows of a query to a function, under the active snapshot.
 */
#ifndef TCO_SCAN_H
#define TCO_SCAN_H

#include "executor/tuptable.h"
#include "utils/date.h"
#include "utils/timestamp.h"

#include "exact/amount.h"
#include "util/map.h"
#include "util/record.h"

/*
 * A query.  The types of its parameters and columns are given as a letter each: (t)ext, (n)umeric,
 * (b)oolean, (j)sonb, b(y)tea, (d)ate, timestampt(z), and integers of (2), (4) and (8) bytes.
 * The last column may be a composite, whose letters are in parentheses.  The reader gets its fields
 * as further columns.
 */
typedef struct TcoScan
{
	const char *sql;
	const char *parameters;
	const char *columns;
} TcoScan;

/* Runs queries, and keeps their plans for as long as the memory context that it was made in. */
typedef struct TcoScanner TcoScanner;

/* A row, which lasts until the reader returns.  The reader runs in the caller's memory context. */
typedef TupleTableSlot TcoRow;
typedef void (*TcoRowReader)(void *state, const TcoRow *row);

extern TcoScanner *tco_scanner_create(void);
extern void tco_scan(TcoScanner *scanner, const TcoScan *scan, const TcoField *arguments,
					 TcoRowReader read, void *state);
extern void tco_execute(TcoScanner *scanner, const TcoScan *statement, const TcoField *arguments);
extern const TcoName *tco_row_name(const TcoRow *row, int column, TcoNames *names);

/* A time as a field. */
static inline TcoField
tco_time(TimestampTz time)
{
	return tco_field(TimestampTzGetDatum(time), true);
}

/* A date as a field. */
static inline TcoField
tco_date(DateADT date)
{
	return tco_field(DateADTGetDatum(date), true);
}

/* A boolean as a field. */
static inline TcoField
tco_bool(bool value)
{
	return tco_field(BoolGetDatum(value), true);
}

/* A name as a text field, which is NULL if the name is. */
static inline TcoField
tco_name_field(const TcoName *name)
{
	return tco_field(PointerGetDatum(name != NULL ? name->datum : NULL), name != NULL);
}

/* An amount as a numeric field, which is NULL unless it is known. */
static inline TcoField
tco_amount_field(TcoAmount amount, bool known)
{
	return tco_number(known ? tco_amount_numeric(amount) : NULL);
}

/* Does a column have a value? */
static inline bool
tco_row_has(const TcoRow *row, int column)
{
	return !row->tts_isnull[column];
}

/* A boolean column; false if it is NULL. */
static inline bool
tco_row_bool(const TcoRow *row, int column)
{
	return tco_row_has(row, column) && DatumGetBool(row->tts_values[column]);
}

/* A time column, or the fallback if it is NULL. */
static inline TimestampTz
tco_row_time(const TcoRow *row, int column, TimestampTz fallback)
{
	return tco_row_has(row, column) ? DatumGetTimestampTz(row->tts_values[column]) : fallback;
}

/* A numeric column; 0 if it is NULL. */
static inline TcoAmount
tco_row_amount(const TcoRow *row, int column)
{
	return tco_row_has(row, column) ? tco_amount_of(row->tts_values[column]) : 0;
}

#endif /* TCO_SCAN_H */

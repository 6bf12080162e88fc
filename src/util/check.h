/*
 * check.h
 *	  Checks of arguments.  Each error names the argument and its value, and gives a hint.
 */
#ifndef TCO_CHECK_H
#define TCO_CHECK_H

#include "datatype/timestamp.h"
#include "fmgr.h"
#include "utils/date.h"

#include "exact/decimal.h"

/* Most digits of a number, on either side of its decimal point. */
#define TCO_MAX_DIGITS 500

/* What a number may be, beyond finite. */
typedef enum TcoRange
{
	TCO_ANY,
	TCO_NON_NEGATIVE,
	TCO_POSITIVE,
	TCO_COUNT,		 /* a whole number from 1 */
	TCO_FRACTION,	 /* from 0 to 1 */
	TCO_UTILIZATION, /* above 0, up to 1 */
} TcoRange;

extern char *tco_excerpt(const char *value);
extern void tco_reject(const char *name, const char *requirement, const char *value,
					   const char *hint) __attribute__((noreturn));
extern void tco_reject_null(const char *name, const char *hint) __attribute__((noreturn));

extern Datum tco_server_input(PGFunction function, const char *input, const char *name,
							  const char *hint);

extern Numeric tco_check_number(Numeric value, const char *name, TcoRange range);
extern int tco_check_choice(const char *value, const char *name, const char *const *choices);
extern const char *tco_nearest(const char *word, const char *const *choices);
extern char *tco_list_words(const char *const *words);
extern int tco_check_scale(int scale);
extern DateADT tco_check_date(DateADT value, const char *name);
extern TimestampTz tco_check_time(TimestampTz value, const char *name);

/* A checked numeric argument. */
#define TCO_GETARG_NUMBER(n, name, range) tco_check_number(PG_GETARG_NUMERIC(n), name, range)

#endif /* TCO_CHECK_H */

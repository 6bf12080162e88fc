/*
 * isotime.c
 *	  ISO 8601 dates and times.
 *
 * The server's parsers do the work, but they also accept "today" and "01/02/2026", and read a bare
 * time in the session's zone.  So the shape is checked first, and the zone is always spelt out.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/datetime.h"
#include "utils/fmgrprotos.h"

#include "util/check.h"
#include "util/isotime.h"

#define ORDER_HINT "Write the year, the month and then a day that the month has."

/* Advance over text shaped like pattern, in which 9 is any digit. */
static bool
skip_shape(const char **input, const char *pattern)
{
	const char *p = *input;

	for (; *pattern != '\0'; pattern++, p++)
	{
		if (*pattern == '9' ? *p < '0' || *p > '9' : *p != *pattern)
			return false;
	}
	*input = p;
	return true;
}

/* Refuse text of another shape. */
static void
reject_shape(const char *input, const char *name, const char *example)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
			errmsg("%s is not in ISO 8601 form: \"%s\"", name, tco_excerpt(input)),
			errhint("Write it as in %s.", example));
}

/* Read YYYY-MM-DD. */
DateADT
tco_date_parse(const char *input, const char *name)
{
	const char *p = input;

	if (!skip_shape(&p, "9999-99-99") || *p != '\0')
		reject_shape(input, name, "2026-01-31");
	return DatumGetDateADT(tco_server_input(date_in, input, name, ORDER_HINT));
}

/* Print a finite date. */
char *
tco_date_text(DateADT date)
{
	char *output = palloc(MAXDATELEN + 1);
	struct pg_tm tm;

	j2date(date + POSTGRES_EPOCH_JDATE, &tm.tm_year, &tm.tm_mon, &tm.tm_mday);
	EncodeDateOnly(&tm, USE_ISO_DATES, output);
	return output;
}

/* Read a date with an optional time and offset; without an offset it is UTC. */
TimestampTz
tco_time_parse(const char *input, const char *name)
{
	const char *p = input;
	const char *rest = " 00:00+00";
	bool valid = skip_shape(&p, "9999-99-99");
	int length = (int) strlen(input);

	if (valid && (skip_shape(&p, "T99:99") || skip_shape(&p, " 99:99")))
	{
		rest = "+00";
		if (skip_shape(&p, ":99") && skip_shape(&p, ".9"))
			p += strspn(p, "0123456789");
		if (skip_shape(&p, "Z"))
			length--;
		else if (skip_shape(&p, "+99") || skip_shape(&p, "-99"))
		{
			rest = "";
			while (skip_shape(&p, ":99") || skip_shape(&p, "99"))
				;
		}
	}
	if (!valid || *p != '\0')
		reject_shape(input, name, "2026-01-31 or 2026-01-31T08:00:00Z");

	return DatumGetTimestampTz(tco_server_input(
		timestamptz_in, psprintf("%.*s%s", length, input, rest), name, ORDER_HINT));
}

/* Print a time in UTC. */
char *
tco_time_text(TimestampTz time)
{
	char output[MAXDATELEN + 1];
	struct pg_tm tm;
	fsec_t fsec;

	if (TIMESTAMP_NOT_FINITE(time))
		return pstrdup(TIMESTAMP_IS_NOBEGIN(time) ? "-infinity" : "infinity");
	if (timestamp2tm(time, NULL, &tm, &fsec, NULL, NULL) != 0)
		elog(ERROR, "timestamp out of range");
	EncodeDateTime(&tm, fsec, false, 0, NULL, USE_XSD_DATES, output);
	return psprintf("%sZ", output);
}

/* Refuse a finite time that tco_time_parse() could not read back. */
void
tco_check_year(TimestampTz time, const char *name)
{
	TimestampTz first = (date2j(1, 1, 1) - POSTGRES_EPOCH_JDATE) * USECS_PER_DAY;
	TimestampTz end = (date2j(10000, 1, 1) - POSTGRES_EPOCH_JDATE) * USECS_PER_DAY;

	if (!TIMESTAMP_NOT_FINITE(time) && (time < first || time >= end))
		tco_reject(name, "in the years 1 to 9999", tco_time_text(time),
				   "Use NULL for an open end.");
}

/* The first day of a date's month, or of one that is some months later. */
DateADT
tco_month_of(DateADT date, int later)
{
	int year;
	int month;
	int day;

	j2date(date + POSTGRES_EPOCH_JDATE, &year, &month, &day);
	month += year * MONTHS_PER_YEAR + later - 1;
	return date2j(month / MONTHS_PER_YEAR, month % MONTHS_PER_YEAR + 1, 1) - POSTGRES_EPOCH_JDATE;
}

/* The UTC day on which the transaction began. */
DateADT
tco_today(void)
{
	return (DateADT) (GetCurrentTransactionStartTimestamp() / USECS_PER_DAY);
}

/*
 * rfc3339.c
 *	  Times as servers write them.
 *
 * The server's own parser raises an error for a bad one, and is too slow for a time in every point.
 */
#include "postgres.h"

#include "utils/datetime.h"

#include "net/rfc3339.h"

/* Read a fixed number of digits, no greater than a limit, and the separator after them if any. */
static bool
read_field(const char **input, int digits, int limit, char separator, int *field)
{
	for (*field = 0; digits > 0; digits--, (*input)++)
	{
		if (**input < '0' || **input > '9')
			return false;
		*field = *field * 10 + (**input - '0');
	}
	return *field <= limit && (separator == '\0' || *(*input)++ == separator);
}

/* Read "Z" or an offset, to the end of the text, as minutes east of UTC. */
static bool
read_offset(const char *p, int *east)
{
	char sign = *p++;
	int hours;
	int minutes;

	*east = 0;
	if (sign != '+' && sign != '-')
		return sign == 'Z' && *p == '\0';
	if (!read_field(&p, 2, 23, ':', &hours) || !read_field(&p, 2, 59, '\0', &minutes))
		return false;
	*east = (sign == '-' ? -1 : 1) * (hours * MINS_PER_HOUR + minutes);
	return *p == '\0';
}

/* A time from the year 2000 on, cut to microseconds; DT_NOBEGIN for any other text, or NULL. */
TimestampTz
tco_rfc3339_time(const char *text)
{
	const char *p = text;
	struct pg_tm tm;
	int64 minutes;
	int microseconds = 0;
	int east;

	if (p == NULL || !read_field(&p, 4, 9998, '-', &tm.tm_year) ||
		!read_field(&p, 2, 12, '-', &tm.tm_mon) || !read_field(&p, 2, 31, 'T', &tm.tm_mday) ||
		!read_field(&p, 2, 23, ':', &tm.tm_hour) || !read_field(&p, 2, 59, ':', &tm.tm_min) ||
		!read_field(&p, 2, 60, '\0', &tm.tm_sec) || tm.tm_year < 2000 || tm.tm_mon < 1 ||
		tm.tm_mday < 1)
		return DT_NOBEGIN;
	if (*p == '.')
	{
		for (int place = USECS_PER_SEC / 10; *++p >= '0' && *p <= '9'; place /= 10)
			microseconds += (*p - '0') * place;
	}
	if (!read_offset(p, &east))
		return DT_NOBEGIN;

	minutes = tm.tm_hour * MINS_PER_HOUR + tm.tm_min - east;
	return (date2j(tm.tm_year, tm.tm_mon, tm.tm_mday) - POSTGRES_EPOCH_JDATE) * USECS_PER_DAY +
		   minutes * USECS_PER_MINUTE + tm.tm_sec * USECS_PER_SEC + microseconds;
}

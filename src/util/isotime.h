/*
 * isotime.h
 *	  Dates and times inside the types' text forms: ISO 8601, whatever the session's settings.
 */
#ifndef TCO_ISOTIME_H
#define TCO_ISOTIME_H

#include "datatype/timestamp.h"
#include "utils/date.h"

extern DateADT tco_date_parse(const char *input, const char *name);
extern char *tco_date_text(DateADT date);
extern DateADT tco_today(void);
extern DateADT tco_month_of(DateADT date, int later);
extern TimestampTz tco_time_parse(const char *input, const char *name);
extern char *tco_time_text(TimestampTz time);
extern void tco_check_year(TimestampTz time, const char *name);

#endif /* TCO_ISOTIME_H */

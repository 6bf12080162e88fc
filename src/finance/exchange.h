/*
 * exchange.h
 *	  Converting money between currencies, at the rates of one day.
 */
#ifndef TCO_EXCHANGE_H
#define TCO_EXCHANGE_H

#include "utils/date.h"

#include "exact/ratio.h"

/* Currencies are codes in capitals.  A day after today that has no rate takes today's. */
extern Numeric tco_convert(Numeric amount, const char *from, const char *to, DateADT day);
extern const char *tco_reporting_currency(void);

#endif /* TCO_EXCHANGE_H */

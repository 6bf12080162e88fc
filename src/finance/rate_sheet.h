/*
 * rate_sheet.h
 *	  A set of dated exchange rates, and the rate between any two currencies that follows from it.
 */
#ifndef TCO_RATE_SHEET_H
#define TCO_RATE_SHEET_H

#include "utils/date.h"

#include "exact/ratio.h"

/* The three letters of a currency's code as a number; 0 for none. */
typedef uint32 TcoCurrency;

/* One unit of "from" is worth "rate" units of "to", from first_day to last_day. */
typedef struct TcoQuote
{
	TcoCurrency from;
	TcoCurrency to;
	DateADT first_day;
	DateADT last_day;
	Numeric rate;
} TcoQuote;

typedef struct TcoRateSheet TcoRateSheet;

extern TcoRateSheet *tco_rate_sheet_create(void);
extern void tco_rate_sheet_add(TcoRateSheet *sheet, TcoQuote quote);
extern bool tco_rate_sheet_find(const TcoRateSheet *sheet, TcoCurrency from, TcoCurrency to,
								DateADT day, TcoRatio *rate);

#endif /* TCO_RATE_SHEET_H */

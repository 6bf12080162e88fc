/*
 * recurring.h
 *	  Charges that recur: invoices for a period, and fees on a day of the month.
 */
#ifndef TCO_FORECAST_RECURRING_H
#define TCO_FORECAST_RECURRING_H

#include "finance/forecast/outlook.h"

extern void tco_expect_invoices(TcoOutlook *outlook);
extern void tco_expect_one_time(TcoOutlook *outlook);
extern void tco_expect_fees_in_usage(TcoOutlook *outlook, TcoAccount *account, TcoPattern *pattern,
									 double *values, DateADT first, DateADT known);
extern bool tco_expect_top_ups(TcoOutlook *outlook, TcoAccount *account, const List *charges,
							   DateADT known);

#endif /* TCO_FORECAST_RECURRING_H */

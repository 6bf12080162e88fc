/*
 * expiry.h
 *	  The on-demand cost that commitments add when they end, and save when they begin.
 */
#ifndef TCO_FORECAST_EXPIRY_H
#define TCO_FORECAST_EXPIRY_H

#include "finance/forecast/outlook.h"

extern List *tco_measure_covers(TcoOutlook *outlook);
extern void tco_expect_expiries(TcoOutlook *outlook, const List *covers);

#endif /* TCO_FORECAST_EXPIRY_H */

/*
 * expiry.h
 *	  The on-demand cost that commitments add when they end, and save when they begin.
 */
#ifndef TCO_FORECAST_EXPIRY_H
#define TCO_FORECAST_EXPIRY_H

#include "finance/forecast/outlook.h"

extern void tco_expect_expiries(TcoOutlook *outlook);

#endif /* TCO_FORECAST_EXPIRY_H */

/*
 * usage.h
 *	  Estimating the usage that is still to come.
 */
#ifndef TCO_FORECAST_USAGE_H
#define TCO_FORECAST_USAGE_H

#include "finance/forecast/outlook.h"

extern void tco_expect_usage(TcoOutlook *outlook);

#endif /* TCO_FORECAST_USAGE_H */

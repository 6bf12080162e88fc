/*
 * history.h
 *	  Reading the days that a forecast learns from.
 */
#ifndef TCO_FORECAST_HISTORY_H
#define TCO_FORECAST_HISTORY_H

#include "finance/forecast/outlook.h"

extern void tco_read_history(TcoOutlook *outlook, const List *stale_days);

#endif /* TCO_FORECAST_HISTORY_H */

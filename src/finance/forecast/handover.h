/*
 * handover.h
 *	  Finding the usage that has taken over work from a commitment or a bill that ended.
 */
#ifndef TCO_FORECAST_HANDOVER_H
#define TCO_FORECAST_HANDOVER_H

#include "finance/forecast/outlook.h"

extern bool tco_take_handovers(TcoOutlook *outlook, const TcoAccount *account, double *values,
							   int count, DateADT first);
extern bool tco_is_successor(const TcoOutlook *outlook, const TcoUsage *usage,
							 const TcoUsage *ended, int end);

#endif /* TCO_FORECAST_HANDOVER_H */

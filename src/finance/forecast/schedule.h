/*
 * schedule.h
 *	  What clusters, commitments and known charges will cost, and who will bear it.
 */
#ifndef TCO_FORECAST_SCHEDULE_H
#define TCO_FORECAST_SCHEDULE_H

#include "finance/forecast/outlook.h"

extern void tco_expect_schedules(TcoOutlook *outlook);

#endif /* TCO_FORECAST_SCHEDULE_H */

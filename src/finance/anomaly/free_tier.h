/*
 * free_tier.h
 *	  The cheap days with which a service begins every month.
 */
#ifndef TCO_ANOMALY_FREE_TIER_H
#define TCO_ANOMALY_FREE_TIER_H

#include "finance/anomaly/expect.h"

extern double *tco_without_free_days(const TcoDailyCosts *series, int first, int last);

#endif /* TCO_ANOMALY_FREE_TIER_H */

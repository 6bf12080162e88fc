/*
 * monthly.h
 *	  Whether a charge that comes every month is far above its usual size.
 */
#ifndef TCO_ANOMALY_MONTHLY_H
#define TCO_ANOMALY_MONTHLY_H

#include "finance/anomaly/judge.h"

extern TcoVerdict tco_judge_monthly(const TcoDailyCosts *charges, const TcoAnomalyLimits *limits,
									int day, bool is_spread);

#endif /* TCO_ANOMALY_MONTHLY_H */

/*
 * judge.h
 *	  Whether a day of a series is an anomaly.
 */
#ifndef TCO_ANOMALY_JUDGE_H
#define TCO_ANOMALY_JUDGE_H

#include "finance/anomaly/expect.h"

/* A verdict depends on no days but these before it and, if it is provisional, these after it. */
#define TCO_DAYS_BEHIND (TCO_PAST_DAYS + TCO_WEEK)
#define TCO_DAYS_AHEAD 34

/* As in tco.anomaly_threshold. */
typedef struct TcoAnomalyLimits
{
	double min_amount;
	double min_change;
	double min_team_share;
	double min_deviations;
	const double *team_costs; /* for each day, the team's mean over the week before it */
} TcoAnomalyLimits;

typedef struct TcoVerdict
{
	double expected;
	double change; /* 0 unless the day departs from what was expected */
	double deviation;
	bool is_new;
	bool is_monthly;	 /* another month had the same, so it is no anomaly */
	bool is_provisional; /* the last month is unknown, so the next one decides that */
} TcoVerdict;

extern TcoVerdict tco_judge_day(const TcoDailyCosts *series, const TcoAnomalyLimits *limits,
								int day);

#endif /* TCO_ANOMALY_JUDGE_H */

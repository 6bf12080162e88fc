/*
 * judge.h
 *	  Whether a day of a series is an anomaly.
 */
#ifndef TCO_ANOMALY_JUDGE_H
#define TCO_ANOMALY_JUDGE_H

#include "finance/anomaly/expect.h"

/* A verdict depends on no days but these before it, and at most these after it. */
#define TCO_DAYS_BEHIND (TCO_PAST_DAYS + 3 * TCO_WEEK)
#define TCO_DAYS_AHEAD 34

/* As in tco.anomaly_threshold. */
typedef struct TcoAnomalyLimits
{
	double min_amount;
	double min_change;
	double min_team_share;
	double min_deviations;
	const double *team_costs; /* for each day, what the team usually spends on it */
} TcoAnomalyLimits;

typedef struct TcoVerdict
{
	double expected;
	double change; /* 0 unless the day departs from what was expected */
	double deviation;
	bool is_new;
	bool is_excused; /* it is a monthly charge, or may be a holiday */
	int days_ahead;	 /* the later days on which that depends */
} TcoVerdict;

extern double tco_least_change(const TcoAnomalyLimits *limits, int day, double expected);
extern TcoVerdict tco_judge_day(const TcoDailyCosts *series, const TcoAnomalyLimits *limits,
								int day);

#endif /* TCO_ANOMALY_JUDGE_H */

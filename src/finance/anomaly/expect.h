/*
 * expect.h
 *	  What a day of a series was expected to cost, from the weeks before it.
 */
#ifndef TCO_ANOMALY_EXPECT_H
#define TCO_ANOMALY_EXPECT_H

#include <math.h>

#include "utils/date.h"

#define TCO_WEEK 7
#define TCO_PAST_WEEKS 8
#define TCO_PAST_DAYS (TCO_PAST_WEEKS * TCO_WEEK)

/* Daily costs.  A day that is not known is NaN.  Days are named by their place in the array. */
typedef struct TcoDailyCosts
{
	DateADT first;
	int count;
	double *costs;
	const double *with_free_days; /* the costs, if their free days have been hidden */
} TcoDailyCosts;

typedef struct TcoExpectation
{
	const TcoDailyCosts *series;
	int day;
	double factors[TCO_WEEK]; /* by a day's place modulo 7; they are about 1 on average */
	int weeks;				  /* that the factors come from */
	double mean;			  /* of the past days */
	double usual_level;		  /* their median, without the weekday pattern */
	double level;			  /* the same for the last level_days */
	int level_days;
	double cost;
} TcoExpectation;

/* How far the past days were from what was expected of them, in terms of the expected day. */
typedef struct TcoScatter
{
	double deviation; /* a robust estimate of the standard deviation */
	double burst;	  /* the third largest excess */
} TcoScatter;

extern double tco_quantile(double *values, int count, double share);
extern TcoExpectation tco_expect(const TcoDailyCosts *series, int day);
extern double tco_expected_on(const TcoExpectation *expectation, int day);
extern double tco_expected_after_step(const TcoExpectation *expectation);
extern TcoExpectation tco_expect_from(const TcoExpectation *expectation, int days);
extern TcoScatter tco_scatter(const TcoExpectation *expectation);

/* A day's cost, or NaN. */
static inline double
tco_cost_on(const TcoDailyCosts *series, int day)
{
	return day >= 0 && day < series->count ? series->costs[day] : NAN;
}

/* The factor for the weekday of a day. */
static inline double
tco_factor_on(const TcoExpectation *expectation, int day)
{
	return expectation->factors[day % TCO_WEEK];
}

#endif /* TCO_ANOMALY_EXPECT_H */

/*
 * series.h
 *	  Forecasting a series of daily costs.  No tables, clock or money types.
 */
#ifndef TCO_FORECAST_SERIES_H
#define TCO_FORECAST_SERIES_H

#include "finance/forecast/pattern.h"

/* With fewer days than this, a backtest says too little for a range. */
#define TCO_MIN_BACKTEST_DAYS (3 * TCO_WEEK)

/* Normal errors stay within this many times their mean size in 80% of cases. */
#define TCO_MEAN_TO_RANGE 1.606

/* What the days before some day say about those from it on. */
typedef struct TcoTrend
{
	double level;	/* the mean cost of a day */
	double slope;	/* its change from one day to the next, before damping */
	double surplus; /* how far the last days were above the level, as far as that tends to last */
} TcoTrend;

typedef struct TcoSeries
{
	TcoPattern pattern;
	double totals[TCO_HISTORY_DAYS + 1];   /* of the days before each day */
	TcoTrend trends[TCO_HISTORY_DAYS + 1]; /* from the days before each; only some are set */
} TcoSeries;

extern void tco_series_fit(TcoSeries *series, const double *values);
extern double tco_series_expect(const TcoSeries *series, int from, int to);
extern double tco_series_margin(const TcoSeries *series, int from, int to);

#endif /* TCO_FORECAST_SERIES_H */

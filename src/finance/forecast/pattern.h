/*
 * pattern.h
 *	  What a series of daily costs is made of: weekdays, spikes and level shifts.
 */
#ifndef TCO_FORECAST_PATTERN_H
#define TCO_FORECAST_PATTERN_H

#define TCO_WEEK 7

/* The days of history that a forecast reads. */
#define TCO_HISTORY_DAYS (26 * TCO_WEEK)

/* A change that lasts fewer days than this is a spike, and not a new level. */
#define TCO_MIN_SHIFT_DAYS 3

typedef struct TcoPattern
{
	int count;
	double weekday[TCO_WEEK];		 /* their mean is 1; the first is that of day 0 */
	double excess[TCO_HISTORY_DAYS]; /* the part of each day that is a spike; negative for a dip */
	bool is_shift[TCO_HISTORY_DAYS]; /* a new level starts on the day */

	/* Sums over the days before each day. */
	double costs[TCO_HISTORY_DAYS + 1]; /* without the spikes */
	double weights[TCO_HISTORY_DAYS + 1];
} TcoPattern;

extern void tco_find_pattern(TcoPattern *pattern, const double *values, int count);
extern double tco_pattern_level(const TcoPattern *pattern, int from, int to);
extern double tco_median(double *values, int count);

#endif /* TCO_FORECAST_PATTERN_H */

/*
 * series.c
 *	  Forecasting a series of daily costs, and measuring that forecast on the series' own past.
 *
 * A day is expected to cost its weekday's factor times a level, which follows a damped trend.  The
 * level blends the means of the last 1, 2, 4 and 8 weeks since the last level shift, by how well
 * each has predicted this series.  docs/reference/forecast.md has the method and its accuracy.
 */
#include "postgres.h"

#include <math.h>

#include "finance/forecast/series.h"

/* Each day keeps this much of the day before's growth, so a trend ends 100 days' worth higher. */
#define DAMPING 0.99

#define TREND_WEEKS 16
#define SPANS 4

/* Each day keeps this much of the day before's surplus, which is measured on so many days. */
#define FADING 0.97
#define SURPLUS_DAYS 2

/* The backtest forecasts from every third day, and judges the spans by two weeks after each. */
#define BACKTEST_STEP 3
#define TRIAL_DAYS (2 * TCO_WEEK)

/* Forecasts from fewer days than this are unlike the present one, and are tested only for want of
 * others. */
#define LEARNING_DAYS (4 * TCO_WEEK)

/* Spikes are part of the workload if there were this many in so many days. */
#define MIN_REGULAR_SPIKES 3
#define SPIKE_DAYS (12 * TCO_WEEK)

/* Errors grow with this power of the distance: 0 for plain noise, and 0.5 for a random walk. */
#define ERROR_GROWTH 0.4

/*
 * Sums for a regression of weeks' means on time, in which each level has an intercept of its
 * own.
 */
typedef struct Regression
{
	double time_squares;
	double products;
	double cost_squares;
	double step_squares; /* of the changes from one week to the next */
	double step_sum;
	int steps;
} Regression;

/* The day on which the level before an origin began. */
static int
level_start(const TcoPattern *pattern, int origin)
{
	int day = Max(origin - TCO_MIN_SHIFT_DAYS, 0);

	while (day > 0 && !pattern->is_shift[day])
		day--;
	return day;
}

/* Does a level begin on one of some days? */
static bool
has_shift(const TcoPattern *pattern, int from, int to)
{
	for (int day = Max(from, 0); day < to; day++)
	{
		if (pattern->is_shift[day])
			return true;
	}
	return false;
}

/* Add the whole weeks of one level, counting back from a day. */
static void
add_weeks(Regression *sums, const TcoPattern *pattern, int from, int to)
{
	int weeks = (to - from) / TCO_WEEK;
	double mean = tco_pattern_level(pattern, to - weeks * TCO_WEEK, to);
	double later = 0;

	for (int i = 0; i < weeks; i++)
	{
		double time = (weeks - 1) / 2.0 - i;
		double cost = tco_pattern_level(pattern, to - (i + 1) * TCO_WEEK, to - i * TCO_WEEK) - mean;

		sums->time_squares += time * time;
		sums->products += time * cost;
		sums->cost_squares += cost * cost;
		if (i > 0)
		{
			sums->step_squares += (later - cost) * (later - cost);
			sums->step_sum += later - cost;
			sums->steps++;
		}
		later = cost;
	}
}

/*
 * The daily growth before an origin, as far as it stands out from chance.  A series that wanders
 * fits a line well by accident, so its uncertainty counts for more the longer its residuals last.
 */
static double
slope_before(const TcoPattern *pattern, int origin)
{
	int first = Max(origin - TREND_WEEKS * TCO_WEEK, 0);
	Regression sums = {0};
	double slope;
	double residuals;
	double steps;
	double variance;

	for (int to = origin, from; to > first; to = from)
	{
		from = Max(level_start(pattern, to), first);
		add_weeks(&sums, pattern, from, to);
	}
	if (sums.steps < 2 || sums.products == 0)
		return 0;
	slope = sums.products / sums.time_squares;
	residuals = Max(sums.cost_squares - slope * sums.products, 0);
	steps = sums.step_squares - 2 * slope * sums.step_sum + sums.steps * slope * slope;
	variance = residuals / (sums.steps - 1) / sums.time_squares;
	if (steps > 0)
		variance *= pow(Max(4 * residuals / steps - 1, 1), 2);

	/* A slope counts from about 2.5 standard errors, and from more if there are few weeks. */
	variance *= 6 + 16.0 / (sums.steps - 1);
	return slope / TCO_WEEK * Max(1 - variance / (slope * slope), 0);
}

/* What frequent spikes add to a mean day.  The largest is taken to be an accident. */
static double
spikes_before(const TcoPattern *pattern, int origin)
{
	int first = Max(origin - SPIKE_DAYS, 0);
	int count = 0;
	double total = 0;
	double largest = 0;

	for (int day = first; day < origin; day++)
	{
		double excess = pattern->excess[day];

		if (excess == 0)
			continue;
		count += day == first || pattern->excess[day - 1] == 0;
		total += excess;
		largest = fabs(excess) > fabs(largest) ? excess : largest;
	}
	return count < MIN_REGULAR_SPIKES ? 0
									  : (total - largest) * count / (count - 1) / (origin - first);
}

/* The trend at an origin, and the level there that each span of weeks gives. */
static double
levels_before(const TcoPattern *pattern, int origin, double *levels)
{
	int start = level_start(pattern, origin);
	double slope = slope_before(pattern, origin);
	double spikes = spikes_before(pattern, origin);

	for (int i = 0; i < SPANS; i++)
	{
		int days = Min(TCO_WEEK << i, origin - start);

		levels[i] =
			tco_pattern_level(pattern, origin - days, origin) + slope * (days - 1) / 2 + spikes;
	}
	return slope;
}

/* The sum of the weekday factors of some days. */
static double
weight_of(const TcoPattern *pattern, int from, int to)
{
	int whole = (to - from) - (to - from) % TCO_WEEK;
	double weight = whole;

	for (int day = from + whole; day < to; day++)
		weight += pattern->weekday[day % TCO_WEEK];
	return weight;
}

/* What is left of a trend's parts in some days ahead, on average. */
static TcoTrend
reach_of(int from, int to)
{
	double limit = DAMPING / (1 - DAMPING);

	return (TcoTrend){
		.level = 1,
		.slope = limit * (1 - limit * (pow(DAMPING, from) - pow(DAMPING, to)) / (to - from)),
		.surplus = (pow(FADING, from) - pow(FADING, to)) / (1 - FADING) / (to - from)};
}

/* The cost of some days by a trend. */
static double
follow(const TcoPattern *pattern, TcoTrend trend, TcoTrend reach, int from, int to)
{
	return Max(trend.level + trend.slope * reach.slope + trend.surplus * reach.surplus, 0) *
		   weight_of(pattern, from, to);
}

/*
 * Set each origin's surplus to the share of it that, in this series, has lasted into the
 * next week.
 */
static void
fit_surplus(TcoSeries *series)
{
	const TcoPattern *pattern = &series->pattern;
	TcoTrend reach = reach_of(0, TCO_WEEK);
	double products = 0;
	double squares = 0;
	double share;
	int trials = 0;

	for (int origin = pattern->count; origin > 0; origin -= BACKTEST_STEP)
	{
		TcoTrend *trend = &series->trends[origin];
		int first = Max(origin - SURPLUS_DAYS, 0);
		double weight = pattern->weights[origin] - pattern->weights[first];

		trend->surplus = (tco_pattern_level(pattern, first, origin) - trend->level) *
						 Min(weight / SURPLUS_DAYS, 1);
		if (origin + TCO_WEEK > pattern->count ||
			has_shift(pattern, origin - TCO_MIN_SHIFT_DAYS, origin + TCO_WEEK))
			continue;
		products += trend->surplus * (tco_pattern_level(pattern, origin, origin + TCO_WEEK) -
									  trend->level - trend->slope * reach.slope);
		squares += trend->surplus * trend->surplus * reach.surplus;
		trials++;
	}
	share = squares > 0 ? Min(Max(products / squares, 0), 1) * trials / (trials + 3) : 0;
	for (int origin = pattern->count; origin > 0; origin -= BACKTEST_STEP)
		series->trends[origin].surplus *= share;
}

/* The error of a trend for the two weeks after an origin, spikes aside; 0 if it cannot be tried. */
static double
trial_error(const TcoPattern *pattern, TcoTrend trend, TcoTrend reach, int origin)
{
	int end = origin + TRIAL_DAYS;

	if (origin < TCO_WEEK || end > pattern->count)
		return 0;
	return fabs(follow(pattern, trend, reach, origin, end) -
				(pattern->costs[end] - pattern->costs[origin]));
}

/* Set the level and slope at each origin, and return the sum of their errors. */
static double
fit_trends(const TcoPattern *pattern, TcoTrend *trends)
{
	TcoTrend reach = reach_of(0, TRIAL_DAYS);
	double levels[TCO_HISTORY_DAYS + 1][SPANS];
	double errors[SPANS] = {0};
	double weights[SPANS];
	double total = 0;
	double error = 0;

	for (int origin = pattern->count; origin > 0; origin -= BACKTEST_STEP)
	{
		trends[origin] = (TcoTrend){.slope = levels_before(pattern, origin, levels[origin])};
		for (int i = 0; i < SPANS; i++)
			errors[i] += trial_error(pattern, (TcoTrend){levels[origin][i], trends[origin].slope},
									 reach, origin);
	}
	for (int i = 0; i < SPANS; i++)
		total += weights[i] =
			errors[0] > 0 ? pow(errors[0] / Max(errors[i], errors[0] / 10), 12) : 1;
	for (int origin = pattern->count; origin > 0; origin -= BACKTEST_STEP)
	{
		for (int i = 0; i < SPANS; i++)
			trends[origin].level += levels[origin][i] * weights[i] / total;
		error += trial_error(pattern, trends[origin], reach, origin);
	}
	return error;
}

/*
 * Fit a series whose pattern has been found in at least one value.  Their sum is not negative.  If
 * following its shifts has done harm, they are runs that end again, and count as noise.
 */
void
tco_series_fit(TcoSeries *series, const double *values)
{
	TcoPattern *pattern = &series->pattern;
	double error = fit_trends(pattern, series->trends);

	if (has_shift(pattern, 0, pattern->count))
	{
		TcoPattern plain = *pattern;

		memset(plain.is_shift, 0, sizeof(plain.is_shift));
		if (fit_trends(&plain, series->trends) < 0.95 * error)
			*pattern = plain;
		else
			fit_trends(pattern, series->trends);
	}
	fit_surplus(series);
	series->totals[0] = 0;
	for (int day = 0; day < pattern->count; day++)
		series->totals[day + 1] = series->totals[day] + values[day];
}

/* The expected cost of some days, where day 0 is the first after the series. */
double
tco_series_expect(const TcoSeries *series, int from, int to)
{
	int count = series->pattern.count;

	return from >= to ? 0
					  : follow(&series->pattern, series->trends[count], reach_of(from, to),
							   count + from, count + to);
}

/* The mean error of the past forecasts for some days ahead, each scaled to the present level. */
static double
backtest(const TcoSeries *series, int from, int to)
{
	int count = series->pattern.count;
	int first = Min(Max(count / 3, TCO_WEEK), LEARNING_DAYS);
	TcoTrend reach = reach_of(from, to);
	double total = 0;
	int trials = 0;

	for (int origin = count; origin >= first; origin -= BACKTEST_STEP)
	{
		double actual;
		double expected;
		double scale = 1;

		if (origin + to > count)
			continue;
		actual = series->totals[origin + to] - series->totals[origin + from];
		expected =
			follow(&series->pattern, series->trends[origin], reach, origin + from, origin + to);
		if (actual + expected > 0)
			scale = 2 * Max(series->trends[count].level, 0) * (to - from) / (actual + expected);
		total += fabs(actual - expected) * Min(Max(scale, 0.5), 2);
		trials++;
	}
	return total / Max(trials, 1);
}

/*
 * How far the cost of some days may be from what is expected, in 80% of cases.  The series needs
 * TCO_MIN_BACKTEST_DAYS.  Days too far ahead to test take the error of nearer ones, grown with the
 * distance.  The fewer separate trials the history holds, the wider the margin.
 */
double
tco_series_margin(const TcoSeries *series, int from, int to)
{
	int tested = series->pattern.count - TCO_WEEK;
	int end = Min(to, tested / 3);
	int length = Min(to - from, end);

	if (from >= to)
		return 0;
	return TCO_MEAN_TO_RANGE * backtest(series, end - length, end) * (to - from) / length *
		   pow((double) (from + to) / (2 * end - length), ERROR_GROWTH) *
		   (1.05 + 0.5 * end / tested);
}

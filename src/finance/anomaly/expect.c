/*
 * expect.c
 *	  What a day of a series was expected to cost, from the weeks before it.
 *
 * The expected cost is a level times a factor for the weekday.  Both are medians, so a spike does
 * not move them.  The level is that of the last seven days, so it follows growth and steps.
 */
#include "postgres.h"

#include "finance/anomaly/expect.h"

#define LEVEL_DAYS 7

/* A weekday with a smaller factor is a day off, which says nothing about the level. */
#define MIN_FACTOR 0.15

/* A week with fewer known days says nothing about the weekday pattern. */
#define MIN_WEEK_DAYS 5

/* Three in four normal errors are within 1.15 standard deviations. */
#define ERROR_SHARE 0.75
#define ERROR_DEVIATIONS 1.15

/* The value that a share of some values do not exceed, or 0 for none.  This sorts them. */
double
tco_quantile(double *values, int count, double share)
{
	for (int i = 1; i < count; i++)
	{
		double value = values[i];
		int place = i;

		for (; place > 0 && values[place - 1] > value; place--)
			values[place] = values[place - 1];
		values[place] = value;
	}
	return count > 0 ? values[(int) (share * (count - 1))] : 0;
}

/* The mean of the known days among some, or 0 if too few are known. */
static double
mean_of(const TcoDailyCosts *series, int from, int days, int min_days)
{
	double sum = 0;
	int known = 0;

	for (int day = from; day < from + days; day++)
	{
		if (!isnan(tco_cost_on(series, day)))
		{
			sum += series->costs[day];
			known++;
		}
	}
	return known >= min_days ? sum / known : 0;
}

/* Give each weekday the median of its ratios to the mean of their week. */
static void
find_factors(TcoExpectation *expectation)
{
	double ratios[TCO_WEEK][TCO_PAST_WEEKS];
	int counts[TCO_WEEK] = {0};

	for (int week = 1; week <= TCO_PAST_WEEKS; week++)
	{
		int from = expectation->day - week * TCO_WEEK;
		double mean = mean_of(expectation->series, from, TCO_WEEK, MIN_WEEK_DAYS);

		if (mean <= 0)
			continue;
		expectation->weeks++;
		for (int day = Max(from, 0); day < from + TCO_WEEK; day++)
		{
			if (!isnan(expectation->series->costs[day]))
				ratios[day % TCO_WEEK][counts[day % TCO_WEEK]++] =
					expectation->series->costs[day] / mean;
		}
	}
	for (int i = 0; i < TCO_WEEK; i++)
		expectation->factors[i] =
			counts[i] > 0 ? Max(tco_quantile(ratios[i], counts[i], 0.5), 0) : 1;
}

/* Collect the levels of up to some days before a day, the latest first, and return how many. */
static int
levels_before(const TcoExpectation *expectation, int before, int limit, double *levels)
{
	int first = Max(expectation->day - TCO_PAST_DAYS, 0);
	int count = 0;

	for (int day = before - 1; day >= first && count < limit; day--)
	{
		if (!isnan(expectation->series->costs[day]) &&
			tco_factor_on(expectation, day) >= MIN_FACTOR)
			levels[count++] = expectation->series->costs[day] / tco_factor_on(expectation, day);
	}
	return count;
}

/* The median level of up to some days before a day.  With too few of them, it is the usual one. */
static double
level_before(const TcoExpectation *expectation, int before, int limit)
{
	double levels[TCO_PAST_DAYS];
	int count = levels_before(expectation, before, limit, levels);

	return count >= 3 ? tco_quantile(levels, count, 0.5) : expectation->usual_level;
}

/* What is expected of a day. */
TcoExpectation
tco_expect(const TcoDailyCosts *series, int day)
{
	TcoExpectation expectation = {series, day};
	double levels[TCO_PAST_DAYS];

	find_factors(&expectation);
	expectation.mean = mean_of(series, day - TCO_PAST_DAYS, TCO_PAST_DAYS, 1);
	expectation.usual_level =
		tco_quantile(levels, levels_before(&expectation, day, TCO_PAST_DAYS, levels), 0.5);
	expectation.level = level_before(&expectation, day, LEVEL_DAYS);
	expectation.cost = expectation.level * tco_factor_on(&expectation, day);
	return expectation;
}

/* What the same factors would have expected of one of the past days. */
double
tco_expected_on(const TcoExpectation *expectation, int day)
{
	return level_before(expectation, day, LEVEL_DAYS) * tco_factor_on(expectation, day);
}

/* What is expected if the level is that of another number of days. */
double
tco_expected_from(const TcoExpectation *expectation, int days)
{
	return level_before(expectation, expectation->day, days) *
		   tco_factor_on(expectation, expectation->day);
}

/* What is expected if a recent change of level is the same amount on every weekday. */
double
tco_expected_after_step(const TcoExpectation *expectation)
{
	double steps[LEVEL_DAYS];
	int count = 0;

	for (int day = Max(expectation->day - LEVEL_DAYS, 0); day < expectation->day; day++)
	{
		if (!isnan(expectation->series->costs[day]))
			steps[count++] = expectation->series->costs[day] -
							 expectation->usual_level * tco_factor_on(expectation, day);
	}
	return expectation->usual_level * tco_factor_on(expectation, expectation->day) +
		   tco_quantile(steps, count, 0.5);
}

/*
 * What a day's error is taken to be proportional to.  Some noise shrinks with the weekend's cost
 * and some does not, so the factor counts by its root.
 */
static double
error_scale(const TcoExpectation *expectation, double level, int day)
{
	return Max(level * sqrt(tco_factor_on(expectation, day)), fabs(expectation->mean) / 4);
}

/* The errors that the same method made on the past days. */
TcoScatter
tco_scatter(const TcoExpectation *expectation)
{
	double errors[TCO_PAST_DAYS];
	double excesses[TCO_PAST_DAYS];
	int count = 0;
	int weeks = Max(expectation->weeks, 2);
	TcoScatter scatter = {0};

	for (int day = Max(expectation->day - TCO_PAST_DAYS, 0); day < expectation->day; day++)
	{
		double level = level_before(expectation, day, LEVEL_DAYS);
		double scale = error_scale(expectation, level, day);

		if (isnan(expectation->series->costs[day]) || scale <= 0)
			continue;
		excesses[count] = expectation->series->costs[day] - level * tco_factor_on(expectation, day);
		errors[count] = fabs(excesses[count]) / scale;
		count++;
	}
	if (count < 3)
		return scatter;

	/* The factors were fitted to these days, so a new day's error is larger. */
	scatter.deviation = tco_quantile(errors, count, ERROR_SHARE) / ERROR_DEVIATIONS *
						sqrt((weeks + 1.0) / (weeks - 1.0)) *
						error_scale(expectation, expectation->level, expectation->day);
	tco_quantile(excesses, count, 1);
	scatter.burst = excesses[count - 3];
	return scatter;
}

/*
 * expect.c
 *	  What a day of a series was expected to cost, from the weeks before it.
 *
 * The expected cost is a level times a factor for the weekday.  Both ignore extremes, so a spike
 * does not move them.  The level is that of the last seven days, so it follows growth and steps.
 */
#include "postgres.h"

#include "finance/anomaly/expect.h"

/* A weekday with a smaller factor is a day off, which says nothing about the level. */
#define MIN_FACTOR 0.15

/* A weekday with a smaller factor is quiet, as a weekend may be. */
#define QUIET_FACTOR 0.75

/* Quiet days have a deviation of their own if, for their cost, they are this many times as noisy.
 */
#define QUIET_NOISE 2

/* Weekdays are alike if their factors are within this many interquartile ranges of their ratios. */
#define POOL_SPREADS 1.3

/* A week with fewer known days says nothing about the weekday pattern. */
#define MIN_WEEK_DAYS 5

/* Three in four normal errors are within 1.15 standard deviations.  Those beyond 3 are outliers. */
#define ERROR_SHARE 0.75
#define MAX_ERROR (3 / 1.15)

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

/* The mean of the middle half of some values, or the lesser of two.  This sorts them. */
static double
middle_of(double *values, int count)
{
	int skipped = (count + 2) / 4;
	double sum = 0;
	double median = tco_quantile(values, count, 0.5);

	for (int i = skipped; i < count - skipped; i++)
		sum += values[i];
	return count > 2 ? sum / (count - 2 * skipped) : median;
}

/*
 * Give weekdays whose factors differ by no more than chance their mean, which is less noisy.  The
 * margin is a fraction of the lesser factor.
 */
static void
pool_factors(double *factors, double margin)
{
	double own[TCO_WEEK];

	memcpy(own, factors, sizeof(own));
	for (int i = 0; i < TCO_WEEK; i++)
	{
		double sum = 0;
		int count = 0;

		for (int j = 0; j < TCO_WEEK; j++)
		{
			if (fabs(own[i] - own[j]) <= margin * Min(own[i], own[j]))
			{
				sum += own[j];
				count++;
			}
		}
		factors[i] = sum / count;
	}
}

/* Give each weekday the middle of its ratios to the mean of their week. */
static void
find_factors(TcoExpectation *expectation)
{
	double ratios[TCO_WEEK][TCO_PAST_WEEKS];
	int counts[TCO_WEEK] = {0};
	double spreads[TCO_WEEK];
	int spread_count = 0;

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
	{
		double factor = counts[i] > 0 ? Max(middle_of(ratios[i], counts[i]), 0) : 1;

		expectation->factors[i] = factor;
		if (counts[i] >= 3 && factor > 0)
			spreads[spread_count++] =
				(ratios[i][counts[i] - 1 - counts[i] / 4] - ratios[i][counts[i] / 4]) / factor;
	}
	pool_factors(expectation->factors, POOL_SPREADS * tco_quantile(spreads, spread_count, 0.5));
}

/* Collect the levels of up to some days before a day, the latest first, and return how many. */
static int
levels_before(const TcoExpectation *expectation, int before, int limit, double *levels)
{
	int first = Max(Min(expectation->day - TCO_PAST_DAYS, before - TCO_WEEK), 0);
	int count = 0;

	for (int day = before - 1; day >= first && count < limit; day--)
	{
		if (!isnan(expectation->series->costs[day]) &&
			tco_factor_on(expectation, day) >= MIN_FACTOR)
			levels[count++] = expectation->series->costs[day] / tco_factor_on(expectation, day);
	}
	return count;
}

/* The middle level of the last days before a day.  With too few of them, it is the usual one. */
static double
level_before(const TcoExpectation *expectation, int before)
{
	double levels[TCO_PAST_DAYS];
	int count = levels_before(expectation, before, expectation->level_days, levels);

	if (count > TCO_WEEK)
		return middle_of(levels, count);
	return count >= 3 ? tco_quantile(levels, count, 0.5) : expectation->usual_level;
}

/* The same expectation, with the level of another number of days. */
TcoExpectation
tco_expect_from(const TcoExpectation *expectation, int days)
{
	TcoExpectation other = *expectation;

	other.level_days = days;
	other.level = level_before(&other, other.day);
	other.cost = other.level * tco_factor_on(&other, other.day);
	return other;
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
	return tco_expect_from(&expectation, TCO_WEEK);
}

/* What the same factors would have expected of one of the past days. */
double
tco_expected_on(const TcoExpectation *expectation, int day)
{
	return level_before(expectation, day) * tco_factor_on(expectation, day);
}

/* What is expected if a recent change of level is the same amount on every weekday. */
double
tco_expected_after_step(const TcoExpectation *expectation)
{
	double steps[TCO_PAST_DAYS];
	int count = 0;

	for (int day = Max(expectation->day - expectation->level_days, 0); day < expectation->day;
		 day++)
	{
		if (!isnan(expectation->series->costs[day]))
			steps[count++] = expectation->series->costs[day] -
							 expectation->usual_level * tco_factor_on(expectation, day);
	}
	return expectation->usual_level * tco_factor_on(expectation, expectation->day) +
		   tco_quantile(steps, count, 0.5);
}

/* What a day's error is taken to be proportional to. */
static double
error_scale(const TcoExpectation *expectation, double level, int day)
{
	return Max(level, fabs(expectation->mean) / 4) *
		   Max(tco_factor_on(expectation, day), MIN_FACTOR);
}

/* The root of the mean square of some errors, without the outliers. */
static double
deviation_of(double *errors, int count)
{
	double limit = MAX_ERROR * tco_quantile(errors, count, ERROR_SHARE);
	double squares = errors[0] * errors[0];
	int kept = 1;

	for (; kept < count && errors[kept] <= limit; kept++)
		squares += errors[kept] * errors[kept];
	return sqrt(squares / kept);
}

/* The errors that the same method made on the past days. */
TcoScatter
tco_scatter(const TcoExpectation *expectation)
{
	double errors[TCO_PAST_DAYS];
	double quiet_errors[TCO_PAST_DAYS];
	double busy_errors[TCO_PAST_DAYS];
	double excesses[TCO_PAST_DAYS];
	double deviation;
	int quiet = 0;
	int count = 0;
	int weeks = Max(expectation->weeks, 2);
	TcoScatter scatter = {0};

	for (int day = Max(expectation->day - TCO_PAST_DAYS, 0); day < expectation->day; day++)
	{
		double level = level_before(expectation, day);
		double scale = error_scale(expectation, level, day);

		if (isnan(expectation->series->costs[day]) || scale <= 0)
			continue;
		excesses[count] = expectation->series->costs[day] - level * tco_factor_on(expectation, day);
		errors[count] = fabs(excesses[count]) / scale;
		if (tco_factor_on(expectation, day) < QUIET_FACTOR)
			quiet_errors[quiet++] = errors[count];
		else
			busy_errors[count - quiet] = errors[count];
		count++;
	}
	if (count < 3)
		return scatter;

	/* Some noise shrinks with the cost of a quiet day.  Where it does not, such days go apart. */
	deviation = deviation_of(errors, count);
	if (quiet >= TCO_WEEK && count - quiet >= TCO_WEEK)
	{
		double of_quiet = deviation_of(quiet_errors, quiet);
		double of_busy = deviation_of(busy_errors, count - quiet);

		if (of_quiet > QUIET_NOISE * of_busy)
			deviation =
				tco_factor_on(expectation, expectation->day) < QUIET_FACTOR ? of_quiet : of_busy;
	}

	/* The factors were fitted to these days, so a new day's error is larger: by 9% with all weeks.
	 */
	scatter.deviation = deviation * (0.93 + 1.1 / (weeks - 1)) *
						error_scale(expectation, expectation->level, expectation->day);
	tco_quantile(excesses, count, 1);
	scatter.burst = excesses[count - 3];
	return scatter;
}

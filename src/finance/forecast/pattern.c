/*
 * pattern.c
 *	  What a series of daily costs is made of: weekdays, spikes and level shifts.
 *
 * Each is judged against the series' own noise, which medians measure so that the thing being
 * looked for does not hide itself.
 */
#include "postgres.h"

#include <math.h>

#include "finance/forecast/pattern.h"

/* The median absolute deviation of normal noise, times this, is its standard deviation. */
#define MAD_TO_DEVIATION 1.4826

/* A spike or a shift is this many standard deviations, and at least this share of the level. */
#define SPIKE_DEVIATIONS 5.0
#define SHIFT_DEVIATIONS 4.0
#define MIN_SPIKE 0.2
#define MIN_SHIFT 0.05

#define WEEKDAY_WEEKS 12

/* The median of this many days ignores a spike. */
#define SIDE_DAYS (2 * TCO_MIN_SHIFT_DAYS - 1)

/* A weekday that costs less than this share of a mean day says little about the level. */
#define QUIET_WEEKDAY 0.2

/* Move the value with some rank to its place, and all smaller ones before it. */
static void
select_rank(double *values, int count, int rank)
{
	for (int left = 0, right = count - 1; left < right;)
	{
		double pivot = values[rank];
		int i = left;
		int j = right;

		while (i <= j)
		{
			while (values[i] < pivot)
				i++;
			while (values[j] > pivot)
				j--;
			if (i <= j)
			{
				double swapped = values[i];

				values[i++] = values[j];
				values[j--] = swapped;
			}
		}
		left = j < rank ? i : left;
		right = rank < i ? j : right;
	}
}

/* The median of some values, which are reordered; 0 if there are none. */
double
tco_median(double *values, int count)
{
	double lower;

	if (count <= 0)
		return 0;
	select_rank(values, count, count / 2);
	lower = values[count % 2 == 1 ? count / 2 : 0];
	for (int i = 1; i < count / 2; i++)
		lower = Max(lower, values[i]);
	return (lower + values[count / 2]) / 2;
}

/* The standard deviation of some values around a center, whatever a few of them are. */
static double
deviation(const double *values, int count, double center)
{
	double distances[TCO_HISTORY_DAYS];

	for (int i = 0; i < count; i++)
		distances[i] = fabs(values[i] - center);
	return MAD_TO_DEVIATION * tco_median(distances, count);
}

/* b against a, from -2 to 2 unless their signs differ. */
static double
relative_change(double a, double b)
{
	return a == b ? 0 : 2 * (b - a) / (fabs(a) + fabs(b));
}

/* The ratios of a weekday's recent days to the mean of the week around each.  Returns how many. */
static int
weekday_ratios(const double *values, int count, int weekday, double *ratios)
{
	int found = 0;

	for (int day = weekday; day < count; day += TCO_WEEK)
	{
		int first = Max(Min(day - TCO_WEEK / 2, count - TCO_WEEK), 0);
		double week = 0;

		if (day < count - WEEKDAY_WEEKS * TCO_WEEK)
			continue;
		for (int i = first; i < first + TCO_WEEK; i++)
			week += values[i];
		if (week > 0)
			ratios[found++] = Max(values[day], 0) * TCO_WEEK / week;
	}
	return found;
}

/*
 * Each weekday's factor is its median ratio to the week around it.  The factors move towards 1 as
 * far as noise could explain their differences.
 */
static void
find_weekdays(TcoPattern *pattern, const double *values)
{
	double medians[TCO_WEEK] = {0};
	double residuals[WEEKDAY_WEEKS * TCO_WEEK];
	int count = 0;
	double total = 0;
	double spread = 0;
	double trust = 0;

	for (int i = 0; i < TCO_WEEK && pattern->count >= 2 * TCO_WEEK; i++)
	{
		int found = weekday_ratios(values, pattern->count, i, residuals + count);

		medians[i] = tco_median(residuals + count, found);
		total += medians[i];
		for (; found > 0; found--)
			residuals[count++] -= medians[i];
	}
	for (int i = 0; i < TCO_WEEK && total > 0; i++)
		spread += pow(medians[i] * TCO_WEEK / total - 1, 2) / (TCO_WEEK - 1);
	if (spread > 0 && count > TCO_WEEK)
		trust =
			1 - 2 * pow(deviation(residuals, count, 0), 2) * TCO_WEEK / (count - TCO_WEEK) / spread;
	for (int i = 0; i < TCO_WEEK; i++)
		pattern->weekday[i] = trust > 0 ? 1 + trust * (medians[i] * TCO_WEEK / total - 1) : 1;
}

/* The levels of up to some days from one on, in a direction.  Returns how many there are. */
static int
levels_from(const TcoPattern *pattern, const double *values, int day, int step, int limit,
			double *levels)
{
	int count = 0;

	for (int i = day; i >= 0 && i < pattern->count && count < limit; i += step)
	{
		if (pattern->weekday[i % TCO_WEEK] >= QUIET_WEEKDAY)
			levels[count++] = values[i] / pattern->weekday[i % TCO_WEEK];
	}
	return count;
}

/* The median level of a day and its neighbors on one side; NAN if the series ends too soon. */
static double
level_beside(const TcoPattern *pattern, const double *values, int day, int step)
{
	double levels[SIDE_DAYS];

	return levels_from(pattern, values, day, step, SIDE_DAYS, levels) == SIDE_DAYS
			   ? tco_median(levels, SIDE_DAYS)
			   : NAN;
}

/* The level at one end of the series: the one that is given, unless all the days there have left
 * it. */
static double
level_at_end(const TcoPattern *pattern, const double *values, int step, double level)
{
	double levels[TCO_MIN_SHIFT_DAYS];
	int count = levels_from(pattern, values, step > 0 ? pattern->count - 1 : 0, -step,
							TCO_MIN_SHIFT_DAYS, levels);
	double least = INFINITY;
	double most = -INFINITY;

	for (int i = 0; i < count; i++)
	{
		least = Min(least, levels[i]);
		most = Max(most, levels[i]);
	}
	return Min(Max(level, least), most);
}

/* A day's cost, brought between the level that leads up to it and the level that follows. */
static double
usual_cost(const TcoPattern *pattern, const double *values, int day)
{
	double factor = pattern->weekday[day % TCO_WEEK];
	double before = level_beside(pattern, values, day, -1);
	double after = level_beside(pattern, values, day, 1);

	if (isnan(before) && isnan(after))
		return values[day];
	if (isnan(before))
		before = level_at_end(pattern, values, -1, after);
	if (isnan(after))
		after = level_at_end(pattern, values, 1, before);
	return Max(Min(values[day], factor * Max(before, after)), factor * Min(before, after));
}

/* A spike is far from the usual cost of its day. */
static void
find_spikes(TcoPattern *pattern, const double *values)
{
	double usual[TCO_HISTORY_DAYS];
	double changes[TCO_HISTORY_DAYS];
	int count = 0;
	double limit;

	for (int day = 0; day < pattern->count; day++)
	{
		double factor = pattern->weekday[day % TCO_WEEK];

		usual[day] = usual_cost(pattern, values, day);
		if (day > 0 && factor >= QUIET_WEEKDAY)
			changes[count++] = relative_change(
				values[day - 1] * factor, values[day] * pattern->weekday[(day - 1) % TCO_WEEK]);
	}
	limit = Max(SPIKE_DEVIATIONS * deviation(changes, count, 0) / M_SQRT2, MIN_SPIKE);
	for (int day = 0; day < pattern->count; day++)
	{
		double excess = values[day] - usual[day];

		pattern->excess[day] = fabs(excess) > limit * fabs(usual[day]) ? excess : 0;
	}
}

/* The mean cost of a day in some days, without their spikes and whichever weekdays they are. */
double
tco_pattern_level(const TcoPattern *pattern, int from, int to)
{
	double weight = pattern->weights[to] - pattern->weights[from];

	return weight > 0 ? (pattern->costs[to] - pattern->costs[from]) / weight : 0;
}

/* The change from the week before a day to the week from it on, and the weight of those weeks. */
static double
change_at(const TcoPattern *pattern, int day, double *certainty)
{
	int from = Max(day - TCO_WEEK, 0);
	int to = Min(day + TCO_WEEK, pattern->count);
	double before = pattern->weights[day] - pattern->weights[from];
	double after = pattern->weights[to] - pattern->weights[day];

	*certainty = Min(before, after) < TCO_MIN_SHIFT_DAYS / 2.0
					 ? 0
					 : sqrt(2 * before * after / (before + after) / TCO_WEEK);
	return relative_change(tco_pattern_level(pattern, from, day),
						   tco_pattern_level(pattern, day, to));
}

/* How much weeks usually differ.  In a short series one shift would set that, so days cap it. */
static double
usual_change(const TcoPattern *pattern, const double *changes, int count, double center)
{
	double daily[TCO_HISTORY_DAYS] = {0};
	double weekly = deviation(changes, count, center);

	if (pattern->count >= 6 * TCO_WEEK)
		return weekly;
	for (int day = 1; day < pattern->count; day++)
		daily[day - 1] = relative_change(tco_pattern_level(pattern, day - 1, day),
										 tco_pattern_level(pattern, day, day + 1));
	return fmin(weekly, deviation(daily, pattern->count - 1, 0));
}

/* A shift is a change between weeks that is far larger than usual, and the largest near it. */
static void
find_shifts(TcoPattern *pattern)
{
	int count = pattern->count - 2 * TCO_MIN_SHIFT_DAYS + 1;
	double changes[TCO_HISTORY_DAYS];
	double scores[TCO_HISTORY_DAYS];
	double sizes[TCO_HISTORY_DAYS];
	double center;
	double limit;

	memset(pattern->is_shift, 0, sizeof(pattern->is_shift));
	if (count < 1)
		return;
	for (int i = 0; i < count; i++)
		sizes[i] = changes[i] = change_at(pattern, TCO_MIN_SHIFT_DAYS + i, &scores[i]);
	center = pattern->count >= 6 * TCO_WEEK ? tco_median(sizes, count) : 0;
	limit = Max(SHIFT_DEVIATIONS * usual_change(pattern, changes, count, center), MIN_SHIFT);
	for (int i = 0; i < count; i++)
	{
		int day = TCO_MIN_SHIFT_DAYS + i;

		sizes[i] =
			scores[i] * fabs(tco_pattern_level(pattern, Max(day - TCO_WEEK, 0), day) -
							 tco_pattern_level(pattern, day, Min(day + TCO_WEEK, pattern->count)));
	}
	for (int i = 0; i < count; i++)
	{
		bool is_shift = scores[i] * fabs(changes[i] - center) > limit;

		for (int j = Max(i - TCO_WEEK + 1, 0); is_shift && j < Min(i + TCO_WEEK, count); j++)
			is_shift = (changes[j] > center) != (changes[i] > center) ||
					   (j < i ? sizes[j] <= sizes[i] : j == i || sizes[j] < sizes[i]);
		pattern->is_shift[TCO_MIN_SHIFT_DAYS + i] = is_shift;
	}
}

/* Find the pattern of at most TCO_HISTORY_DAYS values. */
void
tco_find_pattern(TcoPattern *pattern, const double *values, int count)
{
	pattern->count = count;
	find_weekdays(pattern, values);
	find_spikes(pattern, values);
	pattern->costs[0] = pattern->weights[0] = 0;
	for (int day = 0; day < count; day++)
	{
		pattern->costs[day + 1] = pattern->costs[day] + values[day] - pattern->excess[day];
		pattern->weights[day + 1] = pattern->weights[day] + pattern->weekday[day % TCO_WEEK];
	}
	find_shifts(pattern);
}

/*
 * judge.c
 *	  Whether a day of a series is an anomaly.  docs/reference/anomalies.md states these rules.
 *
 * Nothing is carried from one day to the next, so judging a few days again gives the same as
 * judging them all.
 */
#include "postgres.h"

#include "utils/datetime.h"

#include "finance/anomaly/free_tier.h"
#include "finance/anomaly/judge.h"

/* A day is judged if this many of the three weeks before it are known. */
#define MIN_KNOWN_DAYS 10

/* A series shows its weekday pattern after this many days. */
#define SETTLING_DAYS 14

/* A younger series may not have seen two months begin. */
#define FIRST_MONTHS_DAYS 45

#define BRIEF_LEVEL_DAYS 3
#define STEADY_LEVEL_DAYS (3 * TCO_WEEK)

/* A fall to the cost of a weekend is a holiday, unless it lasts for this many more days. */
#define HOLIDAY_DAYS 4

/* While an anomaly lasts, a day is reported again only if it is this many times as large. */
#define ESCALATION 3

/* An invoice that is a series of its own may come this many days early or late. */
#define INVOICE_SLACK 3

/* The least change that matters on a day. */
double
tco_least_change(const TcoAnomalyLimits *limits, int day, double expected)
{
	return Max(Max(limits->min_amount, limits->min_team_share * limits->team_costs[day]),
			   limits->min_change * fabs(expected));
}

/*
 * How unusual a change must be.  Each of a team's services is another chance of a false alarm, so a
 * change that is small beside the team's cost needs more evidence: up to a half more.
 */
static double
least_deviations(const TcoAnomalyLimits *limits, int day, double change)
{
	double smallness = log10(Max(limits->team_costs[day] / 5 / change, 1));

	return limits->min_deviations * (1 + Min(smallness / 2, 0.5));
}

/* Is a day much like its weekday in both of the last two weeks?  Most are, which saves work. */
static bool
is_routine(const TcoDailyCosts *series, const TcoAnomalyLimits *limits, int day)
{
	double cost = series->costs[day];
	double margin = tco_least_change(limits, day, cost) * 0.75;

	return fabs(cost - tco_cost_on(series, day - TCO_WEEK)) <= margin &&
		   fabs(cost - tco_cost_on(series, day - 2 * TCO_WEEK)) <= margin;
}

/* Are enough of the days before a day known? */
static bool
has_history(const TcoDailyCosts *series, int day)
{
	const double *costs = series->with_free_days != NULL ? series->with_free_days : series->costs;
	int known = 0;

	for (int past = Max(day - 3 * TCO_WEEK, 0); past < day; past++)
		known += !isnan(costs[past]);
	return known >= MIN_KNOWN_DAYS;
}

/* The first of the past days that has a cost, or the day itself. */
static int
first_cost(const TcoDailyCosts *series, int day)
{
	int first = Max(day - TCO_PAST_DAYS, 0);

	while (first < day && (isnan(series->costs[first]) || series->costs[first] == 0))
		first++;
	return first;
}

/* A young series has no pattern yet, so only its start and a leap beyond all its days count. */
static TcoVerdict
young_departure(const TcoDailyCosts *series, const TcoAnomalyLimits *limits, int first, int day)
{
	TcoVerdict verdict = {.is_new = first == day};
	double costs[SETTLING_DAYS];
	double cost = series->costs[day];
	int count = 0;

	for (int past = first; past < day; past++)
	{
		if (!isnan(series->costs[past]))
			costs[count++] = series->costs[past];
	}
	verdict.expected = tco_quantile(costs, count, 0.5);
	verdict.deviation = (tco_quantile(costs, count, 1) - tco_quantile(costs, count, 0)) / 2;
	if (cost > 2 * tco_quantile(costs, count, 1) &&
		cost - verdict.expected >= tco_least_change(limits, day, verdict.expected))
		verdict.change = cost - verdict.expected;
	return verdict;
}

/*
 * What is expected if a recent step was an amount and not a factor, unless the same weekday of last
 * week shows that it was a factor.
 */
static double
expected_after_step(const TcoExpectation *expectation)
{
	double last = tco_cost_on(expectation->series, expectation->day - TCO_WEEK);
	double unchanged = expectation->usual_level * tco_factor_on(expectation, expectation->day);
	double stepped;

	if (fabs(expectation->level - expectation->usual_level) <= expectation->level / 8)
		return expectation->cost;
	stepped = tco_expected_after_step(expectation);
	if (fabs(last - expectation->cost) < Min(fabs(last - stepped), fabs(last - unchanged)))
		return expectation->cost;
	return stepped;
}

/*
 * How far a cost lies beyond all that could fairly be expected.  A fall may only be the end
 * of a few expensive days.
 */
static double
distance(const TcoExpectation *expectation, double cost)
{
	double stepped = expected_after_step(expectation);
	double earlier = tco_expect_from(expectation, STEADY_LEVEL_DAYS).cost;

	return cost > expectation->cost ? cost - Max(expectation->cost, stepped)
									: Min(Min(expectation->cost, stepped), earlier) - cost;
}

/*
 * Take the level from fewer days if that did clearly better, as it does where cost wanders.  Take
 * it from more days if they agree with the last week, since that is less noisy.
 */
static TcoScatter
choose_level(TcoExpectation *expectation)
{
	TcoExpectation brief = tco_expect_from(expectation, BRIEF_LEVEL_DAYS);
	TcoExpectation steady = tco_expect_from(expectation, STEADY_LEVEL_DAYS);
	TcoScatter scatter = tco_scatter(expectation);
	TcoScatter brief_scatter = tco_scatter(&brief);

	if (brief_scatter.deviation * expectation->level < 0.8 * scatter.deviation * brief.level)
	{
		*expectation = brief;
		return brief_scatter;
	}
	if (fabs(steady.cost - expectation->cost) < 0.8 * scatter.deviation &&
		steady.level > expectation->level / 2 && steady.level < expectation->level * 2)
	{
		scatter.deviation *= steady.level / expectation->level;
		*expectation = steady;
	}
	return scatter;
}

/* Is little of the cost on days like the expected one?  A quiet weekend alone does not show that.
 */
static bool
is_occasional(const TcoExpectation *expectation)
{
	double factors[TCO_WEEK];
	double typical;

	memcpy(factors, expectation->factors, sizeof(factors));
	typical = expectation->level * tco_quantile(factors, TCO_WEEK, 0.5);
	return Max(expectation->cost, typical) <= expectation->mean / 4 ||
		   expectation->cost <= expectation->mean / 16;
}

/* Whether a day departs from what was expected, whatever the days around it did. */
static TcoVerdict
departure(const TcoDailyCosts *series, const TcoAnomalyLimits *limits, int day)
{
	TcoVerdict verdict = {0};
	double cost = tco_cost_on(series, day);
	TcoExpectation expectation;
	TcoScatter scatter;
	double beyond;
	int first;

	if (isnan(cost) || is_routine(series, limits, day) || !has_history(series, day))
		return verdict;
	first = first_cost(series, day);
	if (day - first < SETTLING_DAYS)
		return young_departure(series, limits, first, day);

	expectation = tco_expect(series, day);
	if (fabs(cost - expectation.cost) < tco_least_change(limits, day, expectation.cost))
		return verdict;
	scatter = choose_level(&expectation);
	verdict.expected = expectation.cost;
	verdict.deviation = scatter.deviation;
	beyond = distance(&expectation, cost);
	if (beyond < tco_least_change(limits, day, expectation.cost))
		return verdict;

	/* Work that runs now and then has no deviation to speak of, but has had such bursts before. */
	if (is_occasional(&expectation) && beyond <= 2 * scatter.burst)
		return verdict;
	if (beyond > least_deviations(limits, day, beyond) * scatter.deviation)
		verdict.change = cost - expectation.cost;
	return verdict;
}

/* The same day of the month before or after.  The last day of a month goes with the last. */
static int
same_day(const TcoDailyCosts *series, int day, int months, bool from_end)
{
	int year;
	int month;
	int date;
	int length;

	j2date(series->first + day + POSTGRES_EPOCH_JDATE, &year, &month, &date);
	if (date == day_tab[isleap(year)][month - 1] && from_end)
		date = 31;
	month += months + MONTHS_PER_YEAR - 1;
	year += month / MONTHS_PER_YEAR - 1;
	month = month % MONTHS_PER_YEAR + 1;
	length = day_tab[isleap(year)][month - 1];
	return date2j(year, month, Min(date, length)) - POSTGRES_EPOCH_JDATE - series->first;
}

/* Did another day have the excess of one with a verdict, or a third of it, give or take an amount?
 */
static bool
has_same_excess(const TcoDailyCosts *series, int day, const TcoVerdict *verdict, int other,
				double margin)
{
	TcoExpectation expectation;
	double noise = verdict->deviation;
	double excess;

	if (isnan(tco_cost_on(series, other)))
		return false;
	expectation = tco_expect(series, Max(day, other));
	excess = series->costs[other] - tco_expected_on(&expectation, other);

	/* The noise of a working day may be as large as a spike on a quiet one. */
	if (tco_factor_on(&expectation, day) > 0)
		noise *= Min(tco_factor_on(&expectation, other) / tco_factor_on(&expectation, day), 5);
	return excess > Max(verdict->change / 3, Min(2 * noise, 0.75 * verdict->change)) &&
		   fabs(excess - verdict->change) <= margin;
}

/* Did another month have such an increase on that day? */
static bool
recurs(const TcoDailyCosts *series, int day, const TcoVerdict *verdict, int months, double margin)
{
	int slack = verdict->expected == 0 ? INVOICE_SLACK : 0;
	int other = same_day(series, day, months, false);

	for (int near = other - slack; near <= other + slack; near++)
	{
		if (has_same_excess(series, day, verdict, near, margin))
			return true;
	}
	return has_same_excess(series, day, verdict, same_day(series, day, months, true), margin);
}

/*
 * Excuse an increase that comes every month.  Two spikes may be a month apart by chance, so in a
 * service with daily cost it takes three, or two that are alike where the history is short.
 */
static void
excuse_monthly(const TcoDailyCosts *series, int day, TcoVerdict *verdict)
{
	double margin =
		verdict->expected == 0 ? INFINITY : verdict->change / 20 + 3 * verdict->deviation;

	if (isnan(tco_cost_on(series, same_day(series, day, -1, false))))
	{
		verdict->days_ahead = TCO_DAYS_AHEAD;
		verdict->is_excused = recurs(series, day, verdict, 1, margin);
	}
	else if (verdict->expected == 0 || isnan(tco_cost_on(series, same_day(series, day, -2, false))))
		verdict->is_excused = recurs(series, day, verdict, -1, margin);
	else if (recurs(series, day, verdict, -1, INFINITY) &&
			 recurs(series, day, verdict, -2, INFINITY))
	{
		/* A spike may also fall on the day of the charge. */
		margin += verdict->change / 4;
		verdict->is_excused =
			recurs(series, day, verdict, -1, margin) || recurs(series, day, verdict, -2, margin);
	}
}

/* Excuse a working day that costs what a weekend does, until the next days show that it lasts. */
static void
excuse_holiday(const TcoDailyCosts *series, int day, TcoVerdict *verdict)
{
	TcoExpectation expectation = tco_expect(series, day);
	double weekend = expectation.cost;
	double share = 1 + verdict->change / verdict->expected / 2;

	for (int i = 0; i < TCO_WEEK; i++)
		weekend = Min(weekend, expectation.level * expectation.factors[i]);
	if (weekend > 0.8 * expectation.cost || series->costs[day] < 0.6 * weekend)
		return;
	verdict->days_ahead = HOLIDAY_DAYS;
	for (int next = day + 1; next <= day + HOLIDAY_DAYS; next++)
	{
		double cost = tco_cost_on(series, next);

		verdict->is_excused |=
			isnan(cost) || cost > share * expectation.level * tco_factor_on(&expectation, next);
	}
}

/* Did a departure begin in the last week, and last through every day since? */
static bool
continues(const TcoDailyCosts *series, const TcoAnomalyLimits *limits, int day, double change)
{
	TcoExpectation expectation = tco_expect(series, day);

	for (int past = day - 1; past >= Max(day - TCO_WEEK, 0); past--)
	{
		double factor = tco_factor_on(&expectation, past);
		double today = tco_factor_on(&expectation, day);
		double excess = series->costs[past] - expectation.level * factor;
		TcoVerdict earlier;

		/* A weekend shows less of a change, and a day off shows none. */
		if (isnan(excess) || (factor == 0 && today > 0 && excess == 0))
			continue;
		if (excess / change * ESCALATION < (factor > 0 && factor < today ? factor / today : 1))
			return false;
		earlier = departure(series, limits, past);
		if (earlier.change > 0)
			excuse_monthly(series, past, &earlier);
		if (earlier.change * change > 0 && !earlier.is_excused)
			return true;
	}
	return false;
}

/* The verdict on a day that is not free. */
static TcoVerdict
judge_paid_day(const TcoDailyCosts *series, const TcoAnomalyLimits *limits, int day)
{
	TcoVerdict verdict = departure(series, limits, day);

	if (verdict.change != 0 && !verdict.is_new && continues(series, limits, day, verdict.change))
		verdict.change = 0;
	if (verdict.change > 0)
		excuse_monthly(series, day, &verdict);
	else if (verdict.change < 0 && verdict.expected > 0)
		excuse_holiday(series, day, &verdict);
	return verdict;
}

/* The verdict on a day without the free days that show by a later one. */
static TcoVerdict
judge_as_of(const TcoDailyCosts *series, const TcoAnomalyLimits *limits, int day, int last)
{
	TcoDailyCosts paid = {series->first, series->count, NULL, series->costs};
	TcoVerdict verdict;

	paid.costs = tco_without_free_days(series, Max(day - TCO_DAYS_BEHIND, 0), last);
	if (paid.costs == NULL)
		return judge_paid_day(series, limits, day);
	verdict = judge_paid_day(&paid, limits, day);
	pfree(paid.costs);
	return verdict;
}

/* The verdict on a day.  A service's first free days show as such only when the next month begins.
 */
TcoVerdict
tco_judge_day(const TcoDailyCosts *series, const TcoAnomalyLimits *limits, int day)
{
	TcoVerdict verdict = {0};

	if (isnan(series->costs[day]) || is_routine(series, limits, day))
		return verdict;
	verdict = judge_as_of(series, limits, day, day);
	if (verdict.change != 0 && day - first_cost(series, day) < FIRST_MONTHS_DAYS)
	{
		TcoVerdict later =
			judge_as_of(series, limits, day, Min(day + TCO_DAYS_AHEAD, series->count - 1));

		verdict.days_ahead = TCO_DAYS_AHEAD;
		verdict.is_excused |= !verdict.is_new && later.change == 0;
	}
	return verdict;
}

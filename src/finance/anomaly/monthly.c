/*
 * monthly.c
 *	  Whether a charge that comes every month is far above its usual size.
 *
 * Such a charge falls on one day, or is spread evenly over the days that it is for.  Only its own
 * days need to be known, since a vendor that bills monthly says nothing of the others.
 */
#include "postgres.h"

#include "finance/anomaly/monthly.h"

/* A month's charge is looked for this many days either side of the same date. */
#define HALF_MONTH 15
#define MONTH (2 * HALF_MONTH + 1)

/* A charge counts at this many times the usual, or at the second number times last month's. */
#define MIN_RATIO 2
#define MIN_LEAP 5

/* Spread charges differ by this share from day to day, as the lengths of months do. */
#define EVEN_MARGIN 0.15

typedef struct Charges
{
	int days;
	double least;
	double greatest;
} Charges;

/* The charges of some days. */
static Charges
charges_in(const TcoDailyCosts *series, int from, int days)
{
	Charges charges = {0, INFINITY, 0};

	for (int day = from; day < from + days; day++)
	{
		double cost = tco_cost_on(series, day);

		if (cost > 0)
			charges =
				(Charges){charges.days + 1, Min(charges.least, cost), Max(charges.greatest, cost)};
	}
	return charges;
}

/* The verdict on a day of a service's charges. */
TcoVerdict
tco_judge_monthly(const TcoDailyCosts *charges, const TcoAnomalyLimits *limits, int day,
				  bool is_spread)
{
	double cost = charges->costs[day];
	int days = is_spread ? MONTH : MONTH + HALF_MONTH;
	TcoVerdict verdict = {0};
	Charges last;
	Charges earlier;

	if (cost < limits->min_amount || cost < MIN_RATIO * tco_cost_on(charges, day - 2))
		return verdict;
	last = charges_in(charges, day - days, days);
	earlier = charges_in(charges, day - days - MONTH, MONTH);
	if (is_spread)
	{
		/* Yesterday may have been partly in each of two periods. */
		Charges lately = charges_in(charges, day - 1 - HALF_MONTH, HALF_MONTH);

		if (last.days < MONTH - 4 || lately.least < (1 - EVEN_MARGIN) * lately.greatest)
			return verdict;
		if (tco_cost_on(charges, day - 1) < MIN_RATIO * lately.greatest)
			verdict.expected = lately.greatest;
	}
	else if (earlier.days > 0 && last.days + earlier.days <= 3)
		verdict.expected = charges_in(charges, day - days, MONTH).greatest;

	if (verdict.expected > 0 &&
		cost >=
			Min(MIN_RATIO * Max(last.greatest, earlier.greatest), MIN_LEAP * verdict.expected) &&
		cost - verdict.expected >= tco_least_change(limits, day, verdict.expected))
		verdict.change = cost - verdict.expected;
	return verdict;
}

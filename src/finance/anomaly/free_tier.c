/*
 * free_tier.c
 *	  The cheap days with which a service begins every month.
 *
 * They say nothing about what a paid day costs, so they are hidden as if they were unknown.
 */
#include "postgres.h"

#include "finance/anomaly/free_tier.h"
#include "util/isotime.h"

/* A cheap day costs less than this share of its weekday at the end of a month. */
#define CHEAP_SHARE 0.65

/* The last week of a month is taken to be paid. */
#define MAX_FREE_DAYS 21

/* Two months begin alike if their cheap days cost shares of a paid day that are this close. */
#define SHARE_MARGIN 0.4

/* The cheap days that begin a month. */
typedef struct Dip
{
	int start;
	int days;
	double paid[TCO_WEEK]; /* by a day's place modulo 7 */
	double share;
} Dip;

/* The first day of a month, counted from that of a day. */
static int
month_start(const TcoDailyCosts *series, int day, int later)
{
	return tco_month_of(series->first + day, later) - series->first;
}

/* Is a day cheap beside the ends of its month and of the month before? */
static bool
is_cheap(const TcoDailyCosts *series, const Dip *dip, int day)
{
	return series->costs[day] < CHEAP_SHARE * dip->paid[day % TCO_WEEK];
}

/* The start of a month that is mostly cheap, as the days from first to last show it. */
static Dip
find_dip(const TcoDailyCosts *series, int start, int first, int last)
{
	Dip dip = {start};
	int end = month_start(series, start, 1);
	double shares[MAX_FREE_DAYS];
	int paid_days = 0;
	int count = 0;
	int lead = 0;
	int best = 0;

	for (int i = 0; i < TCO_WEEK; i++)
		dip.paid[i] = NAN;
	for (int i = 1; i <= TCO_WEEK; i++)
	{
		if (start - i >= first)
			dip.paid[(start - i) % TCO_WEEK] =
				fmin(dip.paid[(start - i) % TCO_WEEK], series->costs[start - i]);
		if (end - i < last)
			dip.paid[(end - i) % TCO_WEEK] =
				fmin(dip.paid[(end - i) % TCO_WEEK], series->costs[end - i]);
	}
	for (int i = 0; i < TCO_WEEK; i++)
		paid_days += dip.paid[i] > 0;

	/* Work that runs now and then has no paid week to compare with. */
	if (paid_days <= TCO_WEEK / 2)
		return dip;
	for (int day = start; day < start + MAX_FREE_DAYS && day <= last; day++)
	{
		if (isnan(series->costs[day]) || !(dip.paid[day % TCO_WEEK] > 0))
			continue;
		if (!is_cheap(series, &dip, day))
			lead--;
		else
		{
			shares[count++] = series->costs[day] / dip.paid[day % TCO_WEEK];
			lead += 2;
			if (lead > best)
			{
				best = lead;
				dip.days = day - start + 1;
				dip.share = tco_quantile(shares, count, 0.5);
			}
		}
	}
	return dip;
}

/* Hide the cheap days among a month's first, and a day after one on which the allowance ran out. */
static void
hide(const TcoDailyCosts *series, const Dip *dip, int days, int last, double *paid)
{
	for (int day = dip->start; day < dip->start + days && day <= last; day++)
	{
		if (is_cheap(series, dip, day) || (day > dip->start && is_cheap(series, dip, day - 1) &&
										   series->costs[day] < dip->paid[day % TCO_WEEK]))
			paid[day] = NAN;
	}
}

/*
 * A copy of the costs without the cheap days of months that began as the one before or after did,
 * or NULL if there are none.  Cheap days that go on much longer than last month's stay.
 */
double *
tco_without_free_days(const TcoDailyCosts *series, int first, int last)
{
	Size size = series->count * sizeof(double);
	double *paid = NULL;
	Dip later = {0};

	for (int start = month_start(series, last, 0); start >= first;
		 start = month_start(series, start, -1))
	{
		Dip dip = find_dip(series, start, first, last);

		if (dip.days > 0 && later.days > 0 && fabs(dip.share - later.share) <= SHARE_MARGIN)
		{
			if (paid == NULL)
				paid = memcpy(palloc(size), series->costs, size);
			hide(series, &later, Min(2 * dip.days, later.days) + 2, last, paid);
			hide(series, &dip, dip.days + 1, last, paid);
		}
		later = dip;
	}
	return paid;
}

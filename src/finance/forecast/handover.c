/*
 * handover.c
 *	  Finding the usage that has taken over work from a commitment or a bill that ended.
 *
 * The work may go to any provider, at any price.  The evidence is that the same team's usage rose
 * when it ended, by a fair part of what it would cost.
 */
#include "postgres.h"

#include <math.h>

#include "finance/exchange.h"
#include "finance/forecast/handover.h"

/* Work that moves keeps at least this share of its cost. */
#define MIN_SHARE 0.25

/* An amount in another currency.  Without a rate, no usage in that currency is taken to reach it.
 */
static double
in_currency(const TcoOutlook *outlook, double cost, const TcoName *from, const TcoName *to)
{
	Numeric amount = tco_convert(tco_amount_numeric(tco_double_amount(cost)), from->text, to->text,
								 outlook->as_of);

	return amount != NULL ? tco_amount_double(tco_amount_of(NumericGetDatum(amount))) : INFINITY;
}

/* The value of a day, which is 0 before the first. */
static double
value_on(const double *values, int day)
{
	return day >= 0 ? values[day] : 0;
}

/*
 * How far the days from a start on are above the same weekdays of the week before it; 0 if the
 * change from the week before that shows that it may be noise.
 */
static double
rise_from(const double *values, int count, int start)
{
	int days = count - Max(start, 0);
	double changes[TCO_WEEK];
	double rise = 0;

	for (int day = count - days; day < count; day++)
		rise +=
			(values[day] - value_on(values, start - TCO_WEEK + (day - start) % TCO_WEEK)) / days;
	for (int i = 0; i < TCO_WEEK; i++)
		changes[i] = start - 1 - i >= TCO_WEEK
						 ? fabs(values[start - 1 - i] - values[start - 1 - i - TCO_WEEK])
						 : 0;
	return rise > 2.5 * tco_median(changes, TCO_WEEK) *
					   sqrt(1.0 / Min(days, TCO_WEEK) + 1.0 / TCO_WEEK)
			   ? rise
			   : 0;
}

/*
 * Mark the handovers that some daily usage has taken.  Its earlier days are raised by a recent
 * one, so that it counts in full at once, and not as a spike.  Returns whether it took any.
 */
bool
tco_take_handovers(TcoOutlook *outlook, const TcoAccount *account, double *values, int count,
				   DateADT first)
{
	bool has_taken = false;
	ListCell *cell;

	foreach (cell, outlook->handovers)
	{
		TcoHandover *handover = lfirst(cell);
		int start = handover->day - first;
		double cost;
		double rest = 0;
		double rise;

		if (handover->team != account->team || start >= count)
			continue;
		cost = in_currency(outlook, handover->cost, handover->currency, account->currency);

		/* Work that moved within a day counts as if it had moved at its start. */
		if (start >= 0)
			rest = Min(Max(values[start] - value_on(values, start - 1), 0) / handover->day_share,
					   cost) *
				   (1 - handover->day_share);
		values[Max(start, 0)] += rest;
		rise = rise_from(values, count, start);
		if (rise <= 0 || rise < MIN_SHARE * cost)
		{
			values[Max(start, 0)] -= rest;
			continue;
		}
		has_taken = handover->is_taken = true;
		for (int day = 0; day < start && count - start < TCO_RECENT_DAYS; day++)
			values[day] += rise;
	}
	return has_taken;
}

/* The sum of the usage of some days of the history. */
static double
sum_of(const TcoUsage *usage, int from, int to)
{
	double sum = 0;

	for (int day = Max(from, 0); day < Min(to, TCO_HISTORY_DAYS); day++)
		sum += tco_amount_double(usage->days[day]);
	return sum;
}

/* Did some usage begin within a week of the end of another, and cost at least half as much? */
bool
tco_is_successor(const TcoOutlook *outlook, const TcoUsage *usage, const TcoUsage *ended, int end)
{
	int first = 0;
	double cost;

	if (usage == ended || usage->account->team != ended->account->team)
		return false;
	while (first < TCO_HISTORY_DAYS && usage->days[first] == 0)
		first++;
	if (abs(first - end) > TCO_WEEK)
		return false;
	first = Max(first, end);
	cost = sum_of(usage, first, first + TCO_WEEK) / Max(Min(TCO_WEEK, TCO_HISTORY_DAYS - first), 1);
	return cost > 0 &&
		   2 * cost >= in_currency(outlook, sum_of(ended, end - TCO_WEEK, end) / TCO_WEEK,
								   ended->account->currency, usage->account->currency);
}

/*
 * demand.c
 *	  The chips wanted in each hour of a horizon.
 *
 * The order of hours inside a month does not change its cost.  Sorted and summed once, a month
 * answers for any size with one binary search.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "decide/model/demand.h"
#include "decide/model/purchase.h"
#include "util/numbers.h"

/* Read an hourly series.  It repeats to fill the horizon, and what lies beyond is not used. */
TcoDemand
tco_demand_read(Datum series, int months)
{
	TcoDemand demand = {palloc0(months * sizeof(TcoDemandMonth)), 0};
	int count;
	Numeric *numbers = tco_numbers_read(series, "demand", TCO_NON_NEGATIVE, &count);
	TcoFixed *chips;

	count = Min(count, months * TCO_HOURS_PER_MONTH);
	chips = palloc(count * sizeof(TcoFixed));
	for (int i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		chips[i] = tco_fixed(numbers[i], "an element of demand");
		demand.peak = Max(demand.peak, chips[i]);
	}
	tco_check_chips(tco_fixed_numeric(demand.peak), "an element of demand");

	for (int m = 0; m < months && count > 0; m++)
	{
		TcoDemandMonth *month = &demand.months[m];

		for (int h = 0; h < TCO_HOURS_PER_MONTH; h++)
			month->chips[h] = chips[(m * TCO_HOURS_PER_MONTH + h) % count];
		tco_fixed_sort(month->chips, TCO_HOURS_PER_MONTH);
		for (int h = 0; h < TCO_HOURS_PER_MONTH; h++)
			month->sum[h + 1] = month->sum[h] + month->chips[h];
	}
	return demand;
}

/* What the assumptions make of the demand of a year from 0. */
TcoDemandScale
tco_demand_scale(const TcoFixed *assumed, int year)
{
	TcoFixed factor = tco_fixed_mul(assumed[TCO_DEMAND_FACTOR],
									tco_fixed_power(TCO_ONE + assumed[TCO_DEMAND_GROWTH], year));

	return (TcoDemandScale){factor, factor > 0 ? TCO_ONE * TCO_ONE / factor : 0,
							assumed[TCO_FLAT_UTILIZATION] * TCO_HOURS_PER_MONTH};
}

/* The chip-hours wanted in a month. */
TcoFixed
tco_demand_total(const TcoDemand *demand, int month, const TcoDemandScale *scale)
{
	if (demand->months == NULL)
		return tco_fixed_mul(tco_fixed_mul(demand->peak, scale->factor), scale->flat_hours);
	return tco_fixed_mul(demand->months[month - 1].sum[TCO_HOURS_PER_MONTH], scale->factor);
}

/* The part of those that a number of chips can serve. */
TcoFixed
tco_demand_covered(const TcoDemand *demand, int month, const TcoDemandScale *scale, TcoFixed chips)
{
	TcoFixed peak = tco_fixed_mul(demand->peak, scale->factor);
	const TcoDemandMonth *hours;
	TcoFixed level;
	int below = 0;

	if (chips >= peak)
		return tco_demand_total(demand, month, scale);
	if (demand->months == NULL)
		return tco_fixed_mul(chips, scale->flat_hours);

	/* Hours below the level are served in full, and in the others every chip works. */
	hours = &demand->months[month - 1];
	level = tco_fixed_mul(chips, scale->inverse);
	for (int span = TCO_HOURS_PER_MONTH + 1; span > 1; span -= span / 2)
		below += hours->chips[below + span / 2 - 1] < level ? span / 2 : 0;
	return tco_fixed_mul(hours->sum[below], scale->factor) + chips * (TCO_HOURS_PER_MONTH - below);
}

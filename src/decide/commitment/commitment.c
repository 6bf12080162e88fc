/*
 * commitment.c
 *	  What a commitment of any size would have cost over some hours of demand, exactly.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/fmgrprotos.h"

#include "decide/commitment/commitment.h"

/* Order levels, lowest first. */
static int
compare_levels(const void *a, const void *b, void *unused)
{
	return tco_cmp(((const TcoLevel *) a)->chips, ((const TcoLevel *) b)->chips);
}

/* Sort levels, join those that are equal, and return how many are left. */
static int
merge_levels(TcoLevel *levels, int count)
{
	int kept = 0;

	qsort_interruptible(levels, count, sizeof(TcoLevel), compare_levels, NULL);
	for (int i = 0; i < count; i++)
	{
		if (kept > 0 && tco_cmp(levels[kept - 1].chips, levels[i].chips) == 0)
			levels[kept - 1].hours += levels[i].hours;
		else
			levels[kept++] = levels[i];
	}
	return kept;
}

/* Make a load of levels in any order, which it changes and keeps. */
TcoLoad
tco_load(TcoLevel *levels, int count, Numeric on_demand_rate, Numeric committed_rate)
{
	TcoLoad load = {on_demand_rate, committed_rate, merge_levels(levels, count), levels};

	load.hours_before = palloc((load.count + 1) * sizeof(int64));
	load.used_before = palloc((load.count + 1) * sizeof(Numeric));
	load.hours_before[0] = 0;
	load.used_before[0] = tco_int(0);
	for (int i = 0; i < load.count; i++)
	{
		Numeric hours = tco_int(levels[i].hours);
		Numeric used = tco_mul(levels[i].chips, hours);

		CHECK_FOR_INTERRUPTS();
		load.hours_before[i + 1] = load.hours_before[i] + levels[i].hours;
		load.used_before[i + 1] = tco_add(load.used_before[i], used);
		pfree(hours);
		pfree(used);
	}
	return load;
}

/* The chip-hours of demand that a number of chips would have served. */
Numeric
tco_load_covered(const TcoLoad *load, Numeric chips)
{
	int below = 0;
	int64 full_hours;

	for (int span = load->count + 1; span > 1; span -= span / 2)
		below += tco_cmp(load->levels[below + span / 2 - 1].chips, chips) < 0 ? span / 2 : 0;
	full_hours = load->hours_before[load->count] - load->hours_before[below];
	return tco_add(load->used_before[below], tco_mul(chips, tco_int(full_hours)));
}

/* What committing to a number of chips would have saved. */
Numeric
tco_load_saving(const TcoLoad *load, Numeric chips)
{
	Numeric paid = tco_mul(tco_mul(chips, tco_load_hours(load)), load->committed_rate);

	return tco_trim(tco_sub(tco_mul(tco_load_covered(load, chips), load->on_demand_rate), paid));
}

/* The highest demand that is reached in more than committed / on-demand of all hours, or 0. */
static Numeric
break_even_level(const TcoLoad *load)
{
	Numeric paid = tco_mul(tco_load_hours(load), load->committed_rate);
	int64 hours = load->hours_before[load->count];
	int paying = 0;

	for (int span = load->count + 1; span > 1; span -= span / 2)
	{
		Numeric reached = tco_int(hours - load->hours_before[paying + span / 2 - 1]);

		paying += tco_cmp(tco_mul(reached, load->on_demand_rate), paid) > 0 ? span / 2 : 0;
	}
	return paying > 0 ? load->levels[paying - 1].chips : tco_int(0);
}

/*
 * The multiple of a slice that saves most; among equals, the smallest.  The saving is concave, so
 * that is one of the two around the break-even level.
 */
Numeric
tco_load_best(const TcoLoad *load, Numeric slice)
{
	Datum slices = DirectFunctionCall2(numeric_div_trunc, NumericGetDatum(break_even_level(load)),
									   NumericGetDatum(slice));
	Numeric under = tco_trim(tco_mul(DatumGetNumeric(slices), slice));
	Numeric over = tco_trim(tco_add(under, slice));

	return tco_cmp(tco_load_saving(load, over), tco_load_saving(load, under)) > 0 ? over : under;
}

/*
 * ratio.c
 *	  Exact fractions, and rounding parts so that they add up to their whole.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/fmgrprotos.h"
#include "utils/memutils.h"

#include "exact/ratio.h"

/* a + b, over the least common denominator so that long sums stay small. */
TcoRatio
tco_ratio_add(TcoRatio a, TcoRatio b)
{
	Numeric gcd;
	Numeric a_factor;

	if (tco_cmp(a.den, b.den) == 0)
		return tco_ratio(tco_add(a.num, b.num), a.den);

	gcd = DatumGetNumeric(
		DirectFunctionCall2(numeric_gcd, NumericGetDatum(a.den), NumericGetDatum(b.den)));
	a_factor = tco_div(b.den, gcd, 0);
	return tco_ratio(tco_add(tco_mul(a.num, a_factor), tco_mul(b.num, tco_div(a.den, gcd, 0))),
					 tco_mul(a.den, a_factor));
}

/* a - b */
TcoRatio
tco_ratio_sub(TcoRatio a, TcoRatio b)
{
	return tco_ratio_add(a, tco_ratio_mul(b, tco_int(-1)));
}

/* Negative, zero or positive as a is below, equal to or above b.  It keeps no memory. */
static int
compare_ratios(TcoRatio a, TcoRatio b)
{
	Numeric left;
	Numeric right;
	int order;

	if (a.den == b.den)
		return tco_cmp(a.num, b.num);
	left = tco_mul(a.num, b.den);
	right = tco_mul(b.num, a.den);
	order = tco_cmp(left, right);
	pfree(left);
	pfree(right);
	return order;
}

/* What rounding took from one part. */
typedef struct Remainder
{
	int part;
	TcoRatio lost;
} Remainder;

/* Order remainders by falling loss, the earlier part first among equals. */
static int
compare_remainders(const void *left, const void *right)
{
	const Remainder *a = left;
	const Remainder *b = right;
	int order = compare_ratios(b->lost, a->lost);

	CHECK_FOR_INTERRUPTS();
	return order != 0 ? order : a->part - b->part;
}

/* Round a part, and say what that takes from it.  The steps between are left in scratch. */
static Numeric
round_part(TcoRatio part, int places, TcoRatio *lost, MemoryContext scratch)
{
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	Numeric rounded = tco_decimal_copy(tco_ratio_round(part, places), caller);

	*lost = tco_ratio(tco_decimal_copy(tco_sub(part.num, tco_mul(rounded, part.den)), caller),
					  part.den);
	MemoryContextSwitchTo(caller);
	return rounded;
}

/*
 * Round parts so that they add up to total, which is their exact sum rounded to the same places.
 * This is the largest remainder method: where plain rounding misses the total, the parts that it
 * moved furthest give or take one unit each.
 */
Numeric *
tco_apportion(const TcoRatio *parts, int count, Numeric total, int places)
{
	Numeric *rounded = palloc(count * sizeof(Numeric));
	Remainder *remainders = palloc(count * sizeof(Remainder));
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "tco apportion", ALLOCSET_SMALL_SIZES);
	Numeric missing = total;
	Numeric step;
	bool short_of_total;

	for (int i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		MemoryContextReset(scratch);
		rounded[i] = round_part(parts[i], places, &remainders[i].lost, scratch);
		remainders[i].part = i;
		missing = tco_sub(missing, rounded[i]);
	}
	MemoryContextDelete(scratch);
	if (tco_sign(missing) == 0)
		return rounded;

	qsort(remainders, count, sizeof(Remainder), compare_remainders);
	short_of_total = tco_sign(missing) > 0;
	step = tco_mul(tco_ulp(places), tco_int(short_of_total ? 1 : -1));
	for (int i = 0; i < count && tco_sign(missing) != 0; i++)
	{
		int part = remainders[short_of_total ? i : count - 1 - i].part;

		rounded[part] = tco_add(rounded[part], step);
		missing = tco_sub(missing, step);
	}
	return rounded;
}

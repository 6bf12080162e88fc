/*
 * ratio.c
 *	  Exact fractions, and rounding parts so that they add up to their whole.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/fmgrprotos.h"

#include "types/ratio.h"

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
	int order = tco_cmp(tco_mul(b->lost.num, a->lost.den), tco_mul(a->lost.num, b->lost.den));

	CHECK_FOR_INTERRUPTS();
	return order != 0 ? order : a->part - b->part;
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
	Numeric missing = total;
	Numeric step;
	bool short_of_total;

	for (int i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		rounded[i] = tco_ratio_round(parts[i], places);
		missing = tco_sub(missing, rounded[i]);
		remainders[i].part = i;
		remainders[i].lost =
			tco_ratio(tco_sub(parts[i].num, tco_mul(rounded[i], parts[i].den)), parts[i].den);
	}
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

/*
 * ratio.h
 *	  Exact fractions, for formulas that divide more than once but must round only once.
 */
#ifndef TCO_RATIO_H
#define TCO_RATIO_H

#include "exact/decimal.h"

typedef struct TcoRatio
{
	Numeric num;
	Numeric den; /* always positive */
} TcoRatio;

extern TcoRatio tco_ratio_add(TcoRatio a, TcoRatio b);
extern TcoRatio tco_ratio_sub(TcoRatio a, TcoRatio b);
extern Numeric *tco_apportion(const TcoRatio *parts, int count, Numeric total, int places);

/* num / den, for a positive den. */
static inline TcoRatio
tco_ratio(Numeric num, Numeric den)
{
	return (TcoRatio){num, den};
}

/* A number as a fraction. */
static inline TcoRatio
tco_ratio_of(Numeric value)
{
	return tco_ratio(value, tco_int(1));
}

/* a * factor */
static inline TcoRatio
tco_ratio_mul(TcoRatio a, Numeric factor)
{
	return tco_ratio(tco_mul(a.num, factor), a.den);
}

/* a / divisor, for a positive divisor. */
static inline TcoRatio
tco_ratio_div(TcoRatio a, Numeric divisor)
{
	return tco_ratio(a.num, tco_mul(a.den, divisor));
}

/* A fraction rounded to the given places. */
static inline Numeric
tco_ratio_round(TcoRatio a, int places)
{
	return tco_div(a.num, a.den, places);
}

/* A fraction as a public result. */
static inline Numeric
tco_ratio_result(TcoRatio a)
{
	return tco_quotient(a.num, a.den);
}

#endif /* TCO_RATIO_H */

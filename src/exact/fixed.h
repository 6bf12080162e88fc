/*
 * fixed.h
 *	  Signed decimals with 18 places in 128 bits, for searches and simulations.
 *
 * They allocate nothing and give the same digits on every machine.  Whatever these functions
 * return is below 10^15 in size, or they raise an error, so 100,000 such values can be added
 * with a plain + and cannot overflow.
 */
#ifndef TCO_FIXED_H
#define TCO_FIXED_H

#include "compat.h"
#include "exact/ratio.h"

typedef int128 TcoFixed;

#define TCO_FIXED_PLACES 18
#define TCO_ONE ((TcoFixed) INT64CONST(1000000000000000000))

/*
 * Money is given out with 6 places.  A discount factor is irrational and is cut to 18 places, so a
 * present value has about 17 true digits: at 12 places, the last would be noise from 100,000 up.
 */
#define TCO_MONEY_UNIT (TCO_ONE / 1000000)

/* One unit in the last place of any other result. */
#define TCO_RESULT_UNIT (TCO_ONE / INT64CONST(1000000000000))

extern TcoFixed tco_fixed(Numeric value, const char *name);
extern TcoFixed tco_fixed_ratio(TcoRatio value, const char *name);
extern Numeric tco_fixed_numeric(TcoFixed value);
extern char *tco_fixed_text(TcoFixed value);

extern TcoFixed tco_fixed_add(TcoFixed a, TcoFixed b);
extern TcoFixed tco_fixed_mul(TcoFixed a, TcoFixed b);
extern TcoFixed tco_fixed_scale(TcoFixed a, int32 numerator, int32 denominator);
extern TcoFixed tco_fixed_power(TcoFixed base, int exponent);
extern TcoFixed tco_fixed_round(TcoFixed a, TcoFixed unit);
extern Numeric tco_fixed_quotient(TcoFixed a, TcoFixed b);
extern void tco_fixed_sort(TcoFixed *values, int count);

/* An amount of money as a public result. */
static inline Numeric
tco_fixed_money(TcoFixed amount)
{
	return tco_fixed_numeric(tco_fixed_round(amount, TCO_MONEY_UNIT));
}

#endif /* TCO_FIXED_H */

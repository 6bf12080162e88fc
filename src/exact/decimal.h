/*
 * decimal.h
 *	  Exact arithmetic on the server's numeric.
 *
 * Sums, differences and products are exact.  A division names its number of places and is rounded
 * once, half away from zero.  Arguments must be finite and are never changed.
 */
#ifndef TCO_DECIMAL_H
#define TCO_DECIMAL_H

#include "utils/numeric.h"

/* Places of every public result that needs a division. */
#define TCO_RESULT_PLACES 12

extern Numeric tco_decimal(const char *digits);
extern char *tco_decimal_text(Numeric a);
extern Numeric tco_infinity(void);
extern Numeric tco_decimal_copy(Numeric a, MemoryContext context);

extern Numeric tco_add(Numeric a, Numeric b);
extern Numeric tco_sub(Numeric a, Numeric b);
extern Numeric tco_mul(Numeric a, Numeric b);
extern Numeric tco_div(Numeric a, Numeric b, int places);
extern Numeric tco_quotient(Numeric a, Numeric b);
extern Numeric tco_power(Numeric base, int exponent, int places);
extern Numeric tco_round(Numeric a, int places);
extern Numeric tco_trim(Numeric a);

extern int tco_cmp(Numeric a, Numeric b);
extern int tco_sign(Numeric a);
extern int tco_places(Numeric a);

/* An integer as a numeric. */
static inline Numeric
tco_int(int64 value)
{
	return int64_to_numeric(value);
}

/* One unit in the given decimal place: 0.01 for 2. */
static inline Numeric
tco_ulp(int places)
{
	return int64_div_fast_to_numeric(1, places);
}

/* The lesser of two numbers. */
static inline Numeric
tco_min(Numeric a, Numeric b)
{
	return tco_cmp(a, b) <= 0 ? a : b;
}

/* The greater of two numbers. */
static inline Numeric
tco_max(Numeric a, Numeric b)
{
	return tco_cmp(a, b) >= 0 ? a : b;
}

#endif /* TCO_DECIMAL_H */

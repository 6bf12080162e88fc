/*
 * fixed.c
 *	  Signed decimals with 18 places in 128 bits.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "util/check.h"
#include "exact/fixed.h"
#include "exact/scaled.h"

#define WHOLE_LIMIT INT64CONST(1000000000000000)
#define LIMIT ((uint128) WHOLE_LIMIT * TCO_ONE)

/* tco_scaled() counts in fours, so it reads 16 places of a number below 10^12. */
#define FAST_PLACES 16
#define FAST_DIGITS 28
#define FAST_UNIT 100

#define LIMIT_HINT "Cash flows and decisions work with amounts and hours below 10^15."

/* The size of a value. */
static inline uint128
magnitude(TcoFixed a)
{
	return a < 0 ? -(uint128) a : (uint128) a;
}

/* Refuse a result that is over the limit. */
static pg_noinline void
reject_overflow(void)
{
	ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
			errmsg("the inputs multiply to 10^15 or more"),
			errhint(LIMIT_HINT " Check their units and their yearly growth."));
}

/* A finite number, rounded to 18 places. */
TcoFixed
tco_fixed(Numeric value, const char *name)
{
	uint128 size = 0;

	if (tco_scaled(NumericGetDatum(value), FAST_PLACES, FAST_DIGITS, &size))
		return (TcoFixed) size * FAST_UNIT;

	for (const char *p = tco_decimal_text(tco_round(value, TCO_FIXED_PLACES)); *p != '\0'; p++)
	{
		if (*p != '-' && *p != '.')
			size = size * 10 + (*p - '0');
		if (size >= LIMIT)
			ereport(
				ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("%s is too large: %s", name, tco_excerpt(tco_decimal_text(tco_trim(value)))),
				errhint(LIMIT_HINT));
	}
	return tco_sign(value) < 0 ? -(TcoFixed) size : (TcoFixed) size;
}

/* A fraction, rounded to 18 places. */
TcoFixed
tco_fixed_ratio(TcoRatio value, const char *name)
{
	return tco_fixed(tco_ratio_round(value, TCO_FIXED_PLACES), name);
}

/* Exactly the same value, without trailing zeros. */
Numeric
tco_fixed_numeric(TcoFixed value)
{
	Numeric size = tco_trim(tco_unscaled(magnitude(value), TCO_FIXED_PLACES));

	return value < 0 ? tco_sub(tco_int(0), size) : size;
}

/* A value for messages. */
char *
tco_fixed_text(TcoFixed value)
{
	return tco_decimal_text(tco_fixed_numeric(value));
}

/* a + b, for a sum of more terms than a plain + can take. */
TcoFixed
tco_fixed_add(TcoFixed a, TcoFixed b)
{
	if (unlikely(magnitude(a + b) >= LIMIT))
		reject_overflow();
	return a + b;
}

/* a * b, rounded half away from zero.  Whole parts and fractions are multiplied apart. */
TcoFixed
tco_fixed_mul(TcoFixed a, TcoFixed b)
{
	const uint64 one = (uint64) TCO_ONE;
	uint128 x = magnitude(a);
	uint128 y = magnitude(b);
	uint128 x_whole = x < one ? 0 : x / one;
	uint128 y_whole = y < one ? 0 : y / one;
	uint64 x_fraction = (uint64) (x - x_whole * one);
	uint64 y_fraction = (uint64) (y - y_whole * one);
	uint128 product;

	if (unlikely(__builtin_mul_overflow(x, y_whole, &product) || product >= LIMIT))
		reject_overflow();
	product += x_whole * y_fraction + ((uint128) x_fraction * y_fraction + one / 2) / one;
	if (unlikely(product >= LIMIT))
		reject_overflow();
	return (a < 0) != (b < 0) ? -(TcoFixed) product : (TcoFixed) product;
}

/* a * numerator / denominator, cut off toward zero, for a positive denominator. */
TcoFixed
tco_fixed_scale(TcoFixed a, int32 numerator, int32 denominator)
{
	return tco_fixed_mul(a / denominator, numerator * TCO_ONE) +
		   a % denominator * numerator / denominator;
}

/* base ^ exponent, for exponent >= 0. */
TcoFixed
tco_fixed_power(TcoFixed base, int exponent)
{
	TcoFixed result = TCO_ONE;

	for (; exponent > 0; exponent >>= 1)
	{
		if (exponent & 1)
			result = tco_fixed_mul(result, base);
		if (exponent > 1)
			base = tco_fixed_mul(base, base);
	}
	return result;
}

/* The nearest multiple of a unit, half away from zero. */
TcoFixed
tco_fixed_round(TcoFixed a, TcoFixed unit)
{
	return (a + (a < 0 ? -unit : unit) / 2) / unit * unit;
}

/* a / b as a public result, or NULL if b is 0. */
Numeric
tco_fixed_quotient(TcoFixed a, TcoFixed b)
{
	return b != 0 ? tco_quotient(tco_fixed_numeric(a), tco_fixed_numeric(b)) : NULL;
}

#define ST_SORT sort_values
#define ST_ELEMENT_TYPE TcoFixed
#define ST_COMPARE(a, b) ((*(a) > *(b)) - (*(a) < *(b)))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

/* Sort values, lowest first. */
void
tco_fixed_sort(TcoFixed *values, int count)
{
	sort_values(values, count);
}

/*
 * decimal.c
 *	  Exact arithmetic on the server's numeric.
 */
#include "postgres.h"

#include "utils/fmgrprotos.h"
#include "utils/memutils.h"

#include "compat.h"
#include "exact/decimal.h"

/* Call one of the server's functions of two numerics. */
static inline Numeric
apply(PGFunction function, Numeric a, Numeric b)
{
	return DatumGetNumeric(DirectFunctionCall2(function, NumericGetDatum(a), NumericGetDatum(b)));
}

/* Read a number from its digits. */
Numeric
tco_decimal(const char *digits)
{
	return DatumGetNumeric(DirectFunctionCall3(numeric_in, CStringGetDatum(digits),
											   ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));
}

/* Print a number. */
char *
tco_decimal_text(Numeric a)
{
	return DatumGetCString(DirectFunctionCall1(numeric_out, NumericGetDatum(a)));
}

/* The result that stands for "never". */
Numeric
tco_infinity(void)
{
	return tco_decimal("Infinity");
}

/* Copy a number into a longer-lived context. */
Numeric
tco_decimal_copy(Numeric a, MemoryContext context)
{
	return memcpy(MemoryContextAlloc(context, VARSIZE(a)), a, VARSIZE(a));
}

/* a + b */
Numeric
tco_add(Numeric a, Numeric b)
{
	return apply(numeric_add, a, b);
}

/* a - b */
Numeric
tco_sub(Numeric a, Numeric b)
{
	return apply(numeric_sub, a, b);
}

/* a * b */
Numeric
tco_mul(Numeric a, Numeric b)
{
	return apply(numeric_mul, a, b);
}

/*
 * a / b to the given places.  The server's own division picks a scale and rounds to it, so
 * rounding its result would round twice.  Truncating one place further first is exact.
 */
Numeric
tco_div(Numeric a, Numeric b, int places)
{
	Numeric ulp = tco_ulp(places + 1);

	return tco_round(tco_mul(apply(numeric_div_trunc, a, tco_mul(b, ulp)), ulp), places);
}

/* a / b as a public result. */
Numeric
tco_quotient(Numeric a, Numeric b)
{
	return tco_trim(tco_div(a, b, TCO_RESULT_PLACES));
}

/* base ^ exponent for exponent >= 0, keeping the given places: the same digits on every server. */
Numeric
tco_power(Numeric base, int exponent, int places)
{
	Numeric result = tco_int(1);

	for (; exponent > 0; exponent >>= 1)
	{
		if (exponent & 1)
			result = tco_round(tco_mul(result, base), places);
		if (exponent > 1)
			base = tco_round(tco_mul(base, base), places);
	}
	return result;
}

/* Round half away from zero. */
Numeric
tco_round(Numeric a, int places)
{
	return DatumGetNumeric(
		DirectFunctionCall2(numeric_round, NumericGetDatum(a), Int32GetDatum(places)));
}

/* Drop trailing zeros. */
Numeric
tco_trim(Numeric a)
{
	return DatumGetNumeric(DirectFunctionCall1(numeric_trim_scale, NumericGetDatum(a)));
}

/* Negative, zero or positive as a is below, equal to or above b. */
int
tco_cmp(Numeric a, Numeric b)
{
	return DatumGetInt32(DirectFunctionCall2(numeric_cmp, NumericGetDatum(a), NumericGetDatum(b)));
}

/* Negative, zero or positive, as a is. */
int
tco_sign(Numeric a)
{
	static Numeric zero;

	if (unlikely(zero == NULL))
		zero = tco_decimal_copy(tco_int(0), TopMemoryContext);
	return tco_cmp(a, zero);
}

/* The decimal places that a needs. */
int
tco_places(Numeric a)
{
	return DatumGetInt32(DirectFunctionCall1(numeric_min_scale, NumericGetDatum(a)));
}

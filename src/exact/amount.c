/*
 * amount.c
 *	  From numeric to TcoAmount and back, and the arithmetic that 128 bits cannot do.
 */
#include "postgres.h"

#include "fmgr.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "exact/amount.h"
#include "exact/scaled.h"

#define PLACES 12
#define FINE_PLACES 24
#define MAX_DIGITS 36
#define FINE_PER_UNIT INT64CONST(1000000000000)

/* Where intermediate results go.  Each operation ends by emptying it. */
static MemoryContext scratch;

/* Enter that context, and return the one that was current. */
static MemoryContext
enter_scratch(void)
{
	if (scratch == NULL)
		scratch = AllocSetContextCreate(TopMemoryContext, "tco amounts", ALLOCSET_DEFAULT_SIZES);
	return MemoryContextSwitchTo(scratch);
}

/* Leave it with a result. */
static TcoAmount
leave_scratch(MemoryContext caller, Numeric result)
{
	int128 scaled;
	TcoAmount amount = tco_scaled_signed(NumericGetDatum(result), PLACES, MAX_DIGITS, &scaled)
						   ? scaled * 2
						   : (uintptr_t) tco_decimal_copy(tco_trim(result), caller) | 1;

	MemoryContextSwitchTo(caller);
	MemoryContextReset(scratch);
	return amount;
}

/* scaled / 10^places, without trailing zeros. */
static Numeric
numeric_of(int128 scaled, int places)
{
	Numeric size;

	if (likely(scaled == (int64) scaled))
	{
		int64 small = (int64) scaled;

		for (; places >= 4 && small % 10000 == 0; places -= 4)
			small /= 10000;
		for (; places > 0 && small % 10 == 0; places--)
			small /= 10;
		return places == 0 ? tco_int(small) : int64_div_fast_to_numeric(small, places);
	}
	size = tco_trim(tco_unscaled(scaled < 0 ? -(uint128) scaled : (uint128) scaled, places));
	return scaled < 0 ? tco_sub(tco_int(0), size) : size;
}

/* An amount as a numeric without trailing zeros. */
Numeric
tco_amount_numeric(TcoAmount a)
{
	return a & 1 ? (Numeric) (uintptr_t) (a - 1) : numeric_of(a / 2, PLACES);
}

/* A finite numeric as an amount. */
TcoAmount
tco_amount_of(Datum numeric)
{
	int128 scaled;
	MemoryContext caller;

	if (likely(tco_scaled_signed(numeric, PLACES, MAX_DIGITS, &scaled)))
		return scaled * 2;
	caller = enter_scratch();
	return leave_scratch(caller, tco_trim(DatumGetNumeric(numeric)));
}

/* a + b, or a - b */
TcoAmount
tco_amount_add_slowly(TcoAmount a, TcoAmount b, bool subtract)
{
	MemoryContext caller = enter_scratch();

	return leave_scratch(
		caller, (subtract ? tco_sub : tco_add)(tco_amount_numeric(a), tco_amount_numeric(b)));
}

/* Negative, zero or positive as a is below, equal to or above b. */
int
tco_amount_compare_slowly(TcoAmount a, TcoAmount b)
{
	MemoryContext caller = enter_scratch();
	int order = tco_cmp(tco_amount_numeric(a), tco_amount_numeric(b));

	MemoryContextSwitchTo(caller);
	MemoryContextReset(scratch);
	return order;
}

/* The size of an integer. */
static inline uint128
magnitude(int128 a)
{
	return a < 0 ? -(uint128) a : (uint128) a;
}

/* whole * part / total for any signs and sizes; with a total of 0, the whole.  It is rounded. */
TcoAmount
tco_amount_share_slowly(TcoAmount whole, TcoAmount part, TcoAmount total)
{
	MemoryContext caller;
	uint128 product;

	if (((whole | part | total) & 1) == 0 && total != 0 &&
		!__builtin_mul_overflow(magnitude(whole / 2), magnitude(part), &product) &&
		product >> 126 == 0)
	{
		TcoAmount size = (TcoAmount) ((product + magnitude(total) / 2) / magnitude(total)) * 2;

		return (whole < 0) ^ (part < 0) ^ (total < 0) ? -size : size;
	}
	caller = enter_scratch();
	if (total == 0)
		return leave_scratch(caller, tco_round(tco_amount_numeric(whole), PLACES));
	return leave_scratch(caller,
						 tco_div(tco_mul(tco_amount_numeric(whole), tco_amount_numeric(part)),
								 tco_amount_numeric(total), PLACES));
}

/* A sum of one finite numeric. */
TcoFineSum
tco_fine_of(Datum numeric)
{
	TcoFineSum sum = {0};

	if (unlikely(!tco_scaled_signed(numeric, FINE_PLACES, MAX_DIGITS, &sum.fine)))
		sum.rest = tco_amount_of(numeric);
	return sum;
}

/* What a sum comes to. */
TcoAmount
tco_fine_total(TcoFineSum sum)
{
	int128 units = sum.fine / FINE_PER_UNIT;
	MemoryContext caller;

	if (likely(units * FINE_PER_UNIT == sum.fine))
		return tco_plus(units * 2, sum.rest);
	caller = enter_scratch();
	return leave_scratch(caller,
						 tco_add(numeric_of(sum.fine, FINE_PLACES), tco_amount_numeric(sum.rest)));
}

/* Take from a sum all but what lies beyond 12 places. */
TcoAmount
tco_fine_take(TcoFineSum *sum)
{
	int128 units = sum->fine / FINE_PER_UNIT;
	TcoAmount rest = tco_rounded(sum->rest);

	sum->fine -= units * FINE_PER_UNIT;
	sum->rest = tco_minus(sum->rest, rest);
	return tco_plus(units * 2, rest);
}

/* An amount for use in statistics. */
double
tco_amount_double(TcoAmount amount)
{
	if (likely((amount & 1) == 0))
		return (double) amount / (double) TCO_AMOUNT_ONE;
	return DatumGetFloat8(DirectFunctionCall1(numeric_float8_no_overflow,
											  NumericGetDatum(tco_amount_numeric(amount))));
}

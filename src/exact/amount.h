/*
 * amount.h
 *	  Exact amounts that are 128-bit integers where they can be, and numeric where they cannot.
 *
 * An even TcoAmount is twice the number of units of 10^-12.  An odd one points to a numeric, for a
 * value that is larger or has more places.  Each value has one form, so zero is always 0.  A
 * numeric is allocated in the current memory context.
 */
#ifndef TCO_AMOUNT_H
#define TCO_AMOUNT_H

#include "compat.h"
#include "exact/decimal.h"

typedef int128 TcoAmount;

#define TCO_AMOUNT_ONE ((TcoAmount) INT64CONST(2000000000000))

extern TcoAmount tco_amount_of(Datum numeric);
extern Numeric tco_amount_numeric(TcoAmount a);
extern double tco_amount_double(TcoAmount amount);
extern TcoAmount tco_amount_add_slowly(TcoAmount a, TcoAmount b, bool subtract);
extern TcoAmount tco_amount_share_slowly(TcoAmount whole, TcoAmount part, TcoAmount total);
extern int tco_amount_compare_slowly(TcoAmount a, TcoAmount b);

/* A whole number. */
static inline TcoAmount
tco_whole(int64 value)
{
	return value * TCO_AMOUNT_ONE;
}

/* A count, such as of microseconds, for use as a part or a total only. */
static inline TcoAmount
tco_weight(int64 count)
{
	return (TcoAmount) count * 2;
}

/* An amount that lasts as long as the current memory context. */
static inline TcoAmount
tco_amount_copy(TcoAmount a)
{
	return unlikely(a & 1) ? tco_amount_of(NumericGetDatum(tco_amount_numeric(a))) : a;
}

/* a + b */
static inline TcoAmount
tco_plus(TcoAmount a, TcoAmount b)
{
	TcoAmount sum;

	if (unlikely(((a | b) & 1) || __builtin_add_overflow(a, b, &sum)))
		return tco_amount_add_slowly(a, b, false);
	return sum;
}

/* a - b */
static inline TcoAmount
tco_minus(TcoAmount a, TcoAmount b)
{
	TcoAmount difference;

	if (unlikely(((a | b) & 1) || __builtin_sub_overflow(a, b, &difference)))
		return tco_amount_add_slowly(a, b, true);
	return difference;
}

/* *sum += a */
static inline void
tco_increase(TcoAmount *sum, TcoAmount a)
{
	*sum = tco_plus(*sum, a);
}

/* a > b */
static inline bool
tco_exceeds(TcoAmount a, TcoAmount b)
{
	return unlikely((a | b) & 1) ? tco_amount_compare_slowly(a, b) > 0 : a > b;
}

/* The lesser of two amounts. */
static inline TcoAmount
tco_least(TcoAmount a, TcoAmount b)
{
	return tco_exceeds(a, b) ? b : a;
}

/* a - b, or 0 if that is negative. */
static inline TcoAmount
tco_excess(TcoAmount a, TcoAmount b)
{
	return tco_exceeds(a, b) ? tco_minus(a, b) : 0;
}

/* whole * part / total, rounded once to 12 places.  All of the whole if part equals total. */
static inline TcoAmount
tco_share(TcoAmount whole, TcoAmount part, TcoAmount total)
{
	if (part == total)
		return whole;
	if (part == 0 || whole == 0)
		return 0;
	if (likely(((whole | part | total) & 1) == 0 && (whole | part | total) >> 63 == 0 &&
			   total != 0))
		return (TcoAmount) (((uint128) (uint64) (whole >> 1) * (uint64) part + (uint64) total / 2) /
							(uint64) total) *
			   2;
	return tco_amount_share_slowly(whole, part, total);
}

/* a * b, rounded once to 12 places. */
static inline TcoAmount
tco_times(TcoAmount a, TcoAmount b)
{
	return tco_share(a, b, TCO_AMOUNT_ONE);
}

/* Hands out an amount by weights, one part at a time, so that the parts add up to it exactly. */
typedef struct TcoSplit
{
	TcoAmount whole;
	TcoAmount rounded; /* the whole to 12 places; what lies beyond goes with the last part */
	TcoAmount total;
	TcoAmount weighed;
	TcoAmount given;
} TcoSplit;

/* An amount rounded to 12 places. */
static inline TcoAmount
tco_rounded(TcoAmount a)
{
	return unlikely(a & 1) ? tco_amount_share_slowly(a, 0, 0) : a;
}

/* Start to split an amount by weights that add up to a total.  If that is 0, the first gets all. */
static inline TcoSplit
tco_split(TcoAmount whole, TcoAmount total)
{
	return (TcoSplit){.whole = whole, .rounded = tco_rounded(whole), .total = total};
}

/* The part for the next weight, which is not negative. */
static inline TcoAmount
tco_split_next(TcoSplit *split, TcoAmount weight)
{
	TcoAmount before = split->given;

	tco_increase(&split->weighed, weight);
	split->given = tco_exceeds(split->total, split->weighed)
					   ? tco_share(split->rounded, split->weighed, split->total)
					   : split->whole;
	return tco_minus(split->given, before);
}

/* A sum of a bill's numbers, which often have more than 12 places.  All zero bytes are 0. */
typedef struct TcoFineSum
{
	int128 fine; /* in units of 10^-24 */
	TcoAmount rest;
} TcoFineSum;

extern TcoFineSum tco_fine_of(Datum numeric);
extern TcoAmount tco_fine_total(TcoFineSum sum);
extern TcoAmount tco_fine_take(TcoFineSum *sum);

/* *sum += other */
static inline void
tco_fine_add(TcoFineSum *sum, TcoFineSum other)
{
	int128 fine;

	if (unlikely(__builtin_add_overflow(sum->fine, other.fine, &fine)))
		tco_increase(&sum->rest, tco_fine_total(other));
	else
	{
		sum->fine = fine;
		if (unlikely(other.rest != 0))
			tco_increase(&sum->rest, other.rest);
	}
}

#endif /* TCO_AMOUNT_H */

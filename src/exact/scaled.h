/*
 * scaled.h
 *	  Scaled integers for hot paths, and a sum of them that spills into numeric.
 *
 * The server has no exported way to read a numeric without allocating, so tco_scaled() reads its
 * short on-disk form, which pg_upgrade keeps the same in every version.  Whatever does not fit is
 * declined, and the caller does the same arithmetic in numeric.
 */
#ifndef TCO_SCALED_H
#define TCO_SCALED_H

#include "lib/stringinfo.h"

#include "compat.h"
#include "exact/decimal.h"

/* The short form is a 16-bit header and then limbs of four digits, most significant first. */
#define TCO_LIMB_DIGITS 4
#define TCO_LIMB_BASE 10000
#define TCO_SHORT_FLAGS 0xE000
#define TCO_SHORT_POSITIVE 0x8000
#define TCO_SHORT_NEGATIVE 0xA000
#define TCO_SHORT_WEIGHT_SIGN 0x0040
#define TCO_SHORT_WEIGHT 0x003F

/*
 * Read a numeric datum times 10^places, if that is a whole number below 10^digits in size and has
 * the sign that the flags give.  Both are multiples of four, and digits is at most 36.
 */
static pg_attribute_always_inline bool
tco_scaled_size(Datum datum, int places, int digits, uint16 flags, uint128 *result)
{
	struct varlena *value = (struct varlena *) DatumGetPointer(datum);
	const char *bytes;
	uint16 word;
	int stored;
	int limbs;
	uint128 scaled = 0;

	if (unlikely(VARATT_IS_EXTERNAL(value) || VARATT_IS_COMPRESSED(value)))
		return false;
	bytes = VARDATA_ANY(value);
	memcpy(&word, bytes, sizeof(word));
	if (unlikely((word & TCO_SHORT_FLAGS) != flags))
		return false;

	stored = (int) (VARSIZE_ANY_EXHDR(value) / sizeof(word)) - 1;
	limbs =
		(word & TCO_SHORT_WEIGHT) - (word & TCO_SHORT_WEIGHT_SIGN) + 1 + places / TCO_LIMB_DIGITS;
	if (unlikely(limbs < stored || limbs > digits / TCO_LIMB_DIGITS))
		return false;

	for (int i = 1; i <= limbs; i++)
	{
		word = 0;
		if (i <= stored)
			memcpy(&word, bytes + i * sizeof(word), sizeof(word));
		if (digits <= 16)
			scaled = (uint64) scaled * TCO_LIMB_BASE + word;
		else
			scaled = scaled * TCO_LIMB_BASE + word;
	}
	*result = scaled;
	return true;
}

/* The same for a number from 0 on. */
static pg_attribute_always_inline bool
tco_scaled(Datum datum, int places, int digits, uint128 *result)
{
	return tco_scaled_size(datum, places, digits, TCO_SHORT_POSITIVE, result);
}

/* The same for either sign. */
static pg_attribute_always_inline bool
tco_scaled_signed(Datum datum, int places, int digits, int128 *result)
{
	uint128 size;

	if (likely(tco_scaled(datum, places, digits, &size)))
		*result = (int128) size;
	else if (tco_scaled_size(datum, places, digits, TCO_SHORT_NEGATIVE, &size))
		*result = -(int128) size;
	else
		return false;
	return true;
}

extern Numeric tco_unscaled(uint128 scaled, int places);

/*
 * An exact sum for an aggregate's state; all zero bytes are an empty one.  Its owner fixes the
 * places of the scaled part, and passes the context that the state lives in.
 */
typedef struct TcoSum
{
	uint128 scaled;
	Numeric rest; /* what the scaled part could not hold, or NULL */
} TcoSum;

extern void tco_sum_add(TcoSum *sum, Numeric value, MemoryContext context);
extern Numeric tco_sum_total(const TcoSum *sum, int places);
extern void tco_sum_send(StringInfo buffer, const TcoSum *sum, int places);
extern void tco_sum_receive(StringInfo buffer, TcoSum *sum);

/* Add a scaled integer. */
static inline void
tco_sum_add_scaled(TcoSum *sum, uint128 scaled, int places, MemoryContext context)
{
	if (likely(sum->scaled + scaled >= scaled))
		sum->scaled += scaled;
	else
	{
		tco_sum_add(sum, tco_unscaled(sum->scaled, places), context);
		sum->scaled = scaled;
	}
}

/* Add another sum of the same places. */
static inline void
tco_sum_combine(TcoSum *sum, const TcoSum *other, int places, MemoryContext context)
{
	tco_sum_add_scaled(sum, other->scaled, places, context);
	if (other->rest != NULL)
		tco_sum_add(sum, other->rest, context);
}

#endif /* TCO_SCALED_H */

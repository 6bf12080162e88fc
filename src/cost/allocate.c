/*
 * allocate.c
 *	  Splitting an amount by weights so that the parts add up exactly.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "util/check.h"
#include "util/numbers.h"
#include "exact/ratio.h"

/*
 * allocate(amount, weights, scale).  An amount with more places than the scale is split at its own
 * places, since no parts of the scale could add up to it.
 */
PG_FUNCTION_INFO_V1(tco_allocate);
Datum
tco_allocate(PG_FUNCTION_ARGS)
{
	Numeric amount = TCO_GETARG_NUMBER(0, "amount", TCO_ANY);
	int places = Max(tco_check_scale(PG_GETARG_INT32(2)), tco_places(amount));
	int count;
	Numeric *weights = tco_numbers_read(PG_GETARG_DATUM(1), "weights", TCO_NON_NEGATIVE, &count);
	TcoRatio *parts = palloc(count * sizeof(TcoRatio));
	Numeric zero = tco_int(0);
	bool is_refund = tco_sign(amount) < 0;
	Numeric size = is_refund ? tco_sub(zero, amount) : amount;
	Numeric total = zero;
	TcoRatio even = tco_ratio(size, tco_int(count));
	Numeric *shares;

	if (count == 0)
		tco_reject("weights", "an array of at least one weight", "{}",
				   "The amount would be lost. Give a weight for each part.");
	for (int i = 0; i < count; i++)
		total = tco_add(total, weights[i]);
	for (int i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		parts[i] = tco_sign(total) > 0 ? tco_ratio(tco_mul(size, weights[i]), total) : even;
	}

	/* Splitting the size makes a refund the mirror image of its charge. */
	shares = tco_apportion(parts, count, size, places);
	for (int i = 0; i < count && is_refund; i++)
		shares[i] = tco_sub(zero, shares[i]);
	return tco_numbers_array(shares, count);
}

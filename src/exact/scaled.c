/*
 * scaled.c
 *	  From scaled integers back to numeric, and the slow half of TcoSum.
 */
#include "postgres.h"

#include "util/aggregate.h"
#include "exact/scaled.h"

/* scaled / 10^places as a numeric. */
Numeric
tco_unscaled(uint128 scaled, int places)
{
	const int64 chunk = INT64CONST(1000000000000000000);
	Numeric low = int64_div_fast_to_numeric((int64) (scaled % chunk), places);

	if (scaled < chunk)
		return low;
	return tco_add(tco_mul(tco_unscaled(scaled / chunk, places), tco_int(chunk)), low);
}

/* Add any finite number. */
void
tco_sum_add(TcoSum *sum, Numeric value, MemoryContext context)
{
	Numeric old = sum->rest;

	sum->rest = tco_decimal_copy(old != NULL ? tco_add(old, value) : value, context);
	if (old != NULL)
		pfree(old);
}

/* The sum so far, without trailing zeros. */
Numeric
tco_sum_total(const TcoSum *sum, int places)
{
	Numeric total = tco_unscaled(sum->scaled, places);

	return tco_trim(sum->rest != NULL ? tco_add(total, sum->rest) : total);
}

/* Write a sum for another process. */
void
tco_sum_send(StringInfo buffer, const TcoSum *sum, int places)
{
	tco_number_send(buffer, tco_sum_total(sum, places));
}

/* Read what tco_sum_send() wrote, into the current context. */
void
tco_sum_receive(StringInfo buffer, TcoSum *sum)
{
	sum->scaled = 0;
	sum->rest = tco_number_receive(buffer);
}

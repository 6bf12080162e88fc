/*
 * group_rate.h
 *	  A rate in an aggregate's state, which must be the same in every row of a group.
 */
#ifndef TCO_GROUP_RATE_H
#define TCO_GROUP_RATE_H

#include "util/aggregate.h"
#include "util/check.h"

/* Keep the first rate of a group, and refuse any other. */
static inline void
tco_group_rate_set(Numeric *kept, Numeric rate, const char *name, FunctionCallInfo fcinfo)
{
	if (*kept == NULL)
		*kept = tco_decimal_copy(rate, tco_agg_context(fcinfo));
	else if (tco_cmp(*kept, rate) != 0)
		tco_reject(name, "the same in every row of a group",
				   psprintf("both %s and %s", tco_decimal_text(tco_min(*kept, rate)),
							tco_decimal_text(tco_max(*kept, rate))),
				   "Pass one rate, or group by it.");
}

/* The same for an argument of a transition function.  True if it is the group's first. */
static inline bool
tco_group_rate_argument(Numeric *kept, int argument, const char *name, TcoRange range,
						FunctionCallInfo fcinfo)
{
	bool first = *kept == NULL;

	if (PG_ARGISNULL(argument))
		tco_reject_null(name, TCO_NULL_ROW_HINT);
	if (first || tco_cmp(*kept, PG_GETARG_NUMERIC(argument)) != 0)
		tco_group_rate_set(kept, TCO_GETARG_NUMBER(argument, name, range), name, fcinfo);
	return first;
}

#endif /* TCO_GROUP_RATE_H */

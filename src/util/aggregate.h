/*
 * aggregate.h
 *	  What every aggregate with an internal state needs.
 */
#ifndef TCO_AGGREGATE_H
#define TCO_AGGREGATE_H

#include "fmgr.h"
#include "libpq/pqformat.h"

#include "compat.h"
#include "exact/decimal.h"

/* The hint for a NULL in a row that has money in it. */
#define TCO_NULL_ROW_HINT \
	"Skipping the row would drop its money. Supply a value with coalesce(), or leave the row out " \
	"with FILTER."

/* The context that an aggregate's state lives in. */
static inline MemoryContext
tco_agg_context(FunctionCallInfo fcinfo)
{
	MemoryContext context;

	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR, "aggregate function called in non-aggregate context");
	return context;
}

/* The state in the first argument, or a new one of zeros. */
static inline void *
tco_agg_state(FunctionCallInfo fcinfo, Size size)
{
	if (likely(!PG_ARGISNULL(0)))
		return PG_GETARG_POINTER(0);
	return MemoryContextAllocZero(tco_agg_context(fcinfo), size);
}

/* Return the state as it came, which may be NULL. */
static inline Datum
tco_agg_unchanged(FunctionCallInfo fcinfo)
{
	fcinfo->isnull = PG_ARGISNULL(0);
	return PG_GETARG_DATUM(0);
}

/* The serialized state in the first argument, ready for the pq_getmsg functions. */
static inline StringInfo
tco_agg_message(FunctionCallInfo fcinfo)
{
	bytea *bytes = PG_GETARG_BYTEA_PP(0);
	StringInfo message = makeStringInfo();

	appendBinaryStringInfo(message, VARDATA_ANY(bytes), (int) VARSIZE_ANY_EXHDR(bytes));
	return message;
}

/* Write a number for another process. */
static inline void
tco_number_send(StringInfo message, Numeric number)
{
	const char *digits = tco_decimal_text(number);

	pq_sendbytes(message, digits, (int) strlen(digits) + 1);
}

/* Read what tco_number_send() wrote. */
static inline Numeric
tco_number_receive(StringInfo message)
{
	return tco_decimal(pq_getmsgrawstring(message));
}

#endif /* TCO_AGGREGATE_H */

/*
 * flows.h
 *	  Cash flows netted by date, as an aggregate's state.  It grows with the dates, not the rows.
 */
#ifndef TCO_FLOWS_H
#define TCO_FLOWS_H

#include "lib/stringinfo.h"
#include "utils/date.h"

#include "exact/decimal.h"

/* As in a spreadsheet's XNPV and XIRR. */
#define TCO_FLOW_DAYS_PER_YEAR 365

/* The longest time over which flows are discounted. */
#define TCO_MAX_FLOW_YEARS 200

typedef struct TcoFlow
{
	DateADT date;
	Numeric amount;
} TcoFlow;

/* All zero bytes are an empty set of flows. */
typedef struct TcoFlows
{
	struct flow_hash *by_date;
} TcoFlows;

extern void tco_flows_add_row(TcoFlows *flows, FunctionCallInfo fcinfo);
extern void tco_flows_combine(TcoFlows *flows, const TcoFlows *other, MemoryContext context);
extern TcoFlow *tco_flows_in_order(const TcoFlows *flows, int *count);
extern TcoFlow *tco_flows_to_discount(const TcoFlows *flows, int *count);
extern void tco_flows_send(StringInfo message, const TcoFlows *flows);
extern void tco_flows_receive(StringInfo message, TcoFlows *flows);

#endif /* TCO_FLOWS_H */

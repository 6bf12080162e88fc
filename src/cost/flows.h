/*
 * flows.h
 *	  Cash flows netted by date, as an aggregate's state.  It grows with the dates, not the rows.
 */
#ifndef TCO_FLOWS_H
#define TCO_FLOWS_H

#include "lib/stringinfo.h"
#include "utils/date.h"

#include "types/decimal.h"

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

extern void tco_flows_add(TcoFlows *flows, DateADT date, Numeric amount, MemoryContext context);
extern void tco_flows_combine(TcoFlows *flows, const TcoFlows *other, MemoryContext context);
extern TcoFlow *tco_flows_in_order(const TcoFlows *flows, int *count);
extern void tco_flows_send(StringInfo message, const TcoFlows *flows);
extern void tco_flows_receive(StringInfo message, TcoFlows *flows);

#endif /* TCO_FLOWS_H */

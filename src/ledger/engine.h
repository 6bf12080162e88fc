/*
 * engine.h
 *	  The costing engine, which costs one day at a time under the active snapshot.
 */
#ifndef TCO_LEDGER_ENGINE_H
#define TCO_LEDGER_ENGINE_H

#include "ledger/day.h"

typedef enum TcoDepth
{
	TCO_ESTIMATE, /* prices and commitments only */
	TCO_BILLS,	  /* the bills only, with prepaid fees on their hours */
	TCO_COMPARE,  /* the estimate beside the bills */
	TCO_SETTLE,	  /* the whole ledger */
	TCO_ALL,	  /* that, and the comparison */
} TcoDepth;

typedef struct TcoEngine
{
	MemoryContext context;
	MemoryContext day_context;
	TimestampTz horizon;	  /* if not 0, cost accrues up to here and not up to now */
	TimestampTz billed_until; /* and only the charges that start before this count */
	TcoEstate *estate;
	Size estate_bytes; /* when it was read */
	TcoDay *day;	   /* the last one that was costed */
	TcoDepth depth;

	/* Days whose bills have been read ahead.  Each is used once. */
	MemoryContext ahead_context;
	TcoDay *ahead;
	int ahead_count;
} TcoEngine;

extern TcoEngine *tco_engine_open(MemoryContext parent);
extern void tco_engine_look_ahead(TcoEngine *engine, TimestampTz horizon, TimestampTz billed_until);
extern Size tco_engine_read_bills(TcoEngine *engine, DateADT first, int count);
extern TcoDay *tco_cost_day(TcoEngine *engine, DateADT date, TcoDepth depth, const char *only);
extern TcoPeriod tco_day_period(DateADT date);

#endif /* TCO_LEDGER_ENGINE_H */

/*
 * demand.h
 *	  The rollups that advice is based on.
 */
#ifndef TCO_REPORT_DEMAND_H
#define TCO_REPORT_DEMAND_H

#include "ledger/day.h"

extern void tco_roll_up_demand(const TcoDay *day, const List *totals);

#endif /* TCO_REPORT_DEMAND_H */

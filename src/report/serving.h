/*
 * serving.h
 *	  The rollups behind the cost of tokens.
 */
#ifndef TCO_REPORT_SERVING_H
#define TCO_REPORT_SERVING_H

#include "ledger/day.h"

extern void tco_write_serving(TcoDay *day);

#endif /* TCO_REPORT_SERVING_H */

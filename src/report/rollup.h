/*
 * rollup.h
 *	  Replacing a day's rows in the rollups.
 */
#ifndef TCO_REPORT_ROLLUP_H
#define TCO_REPORT_ROLLUP_H

#include "ledger/engine.h"
#include "util/isotime.h"

extern void tco_roll_up(TcoEngine *engine, DateADT date);

#endif /* TCO_REPORT_ROLLUP_H */

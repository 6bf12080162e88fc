/*
 * unlisted.h
 *	  The used and unused cost of the commitments that only an amortized bill shows.
 */
#ifndef TCO_LEDGER_SETTLE_UNLISTED_H
#define TCO_LEDGER_SETTLE_UNLISTED_H

#include "ledger/day.h"

extern void tco_count_unlisted(TcoDay *day);

#endif /* TCO_LEDGER_SETTLE_UNLISTED_H */

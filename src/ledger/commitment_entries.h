/*
 * commitment_entries.h
 *	  The ledger's entries for a commitment's own hours: named by use, unallocated or unknown.
 */
#ifndef TCO_LEDGER_COMMITMENT_ENTRIES_H
#define TCO_LEDGER_COMMITMENT_ENTRIES_H

#include "ledger/day.h"

extern void tco_add_commitment_entries(TcoDay *day);

#endif /* TCO_LEDGER_COMMITMENT_ENTRIES_H */

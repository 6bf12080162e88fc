/*
 * cover.h
 *	  The second stage: applying commitments to the chips that ran on them.
 */
#ifndef TCO_LEDGER_COVER_H
#define TCO_LEDGER_COVER_H

#include "ledger/day.h"

extern const TcoName *tco_covering_region(const TcoDay *day, const TcoName *provider,
										  const TcoName *region, const TcoName *accelerator);
extern void tco_add_commitments(TcoDay *day);
extern TcoCoverage *tco_coverage_add(TcoDay *day, const TcoName *provider, const TcoName *region,
									 const TcoName *accelerator);
extern TcoCoverage *tco_coverage_of(const TcoDay *day, const TcoName *provider,
									const TcoName *region, const TcoName *accelerator);
extern void tco_cover(TcoDay *day);

#endif /* TCO_LEDGER_COVER_H */

/*
 * caveats.h
 *	  What a reader should know before trusting a figure.  Each note starts with "; ".
 */
#ifndef TCO_CAVEATS_H
#define TCO_CAVEATS_H

#include "lib/stringinfo.h"

#include "decide/model/outcome.h"

extern const char *tco_order_name(const TcoDecision *decision, const TcoOrder *order);
extern void tco_append_mix(StringInfo reason, const TcoDecision *decision, const TcoOrder *mix);
extern void tco_append_caveats(StringInfo reason, const TcoOutcome *outcome, const TcoOrder *order,
							   bool leads);
extern void tco_append_question_caveats(StringInfo reason, const TcoDecision *decision);

#endif /* TCO_CAVEATS_H */

/*
 * mix.h
 *	  A base that is owned or committed, with a shorter commitment on top of it.
 */
#ifndef TCO_MIX_H
#define TCO_MIX_H

#include "decide/model/outcome.h"

extern bool tco_best_mix(const TcoOutcome *outcome, TcoOrder *mix);

#endif /* TCO_MIX_H */

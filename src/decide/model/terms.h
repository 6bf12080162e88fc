/*
 * terms.h
 *	  What a plan costs and saves in one case, month by month, before it has a size.
 */
#ifndef TCO_TERMS_H
#define TCO_TERMS_H

#include "decide/model/decision.h"

/* What all plans share in a case.  Money is in present values, and work in reference chip-hours. */
typedef struct TcoMarket
{
	const TcoDecision *decision;
	TcoDemandScale scale[TCO_MAX_YEARS];
	TcoFixed discount[2 * TCO_MAX_MONTHS + 1]; /* a term may start in the last month */
	TcoFixed held[TCO_MAX_MONTHS + 1];		   /* the work that existing capacity does */
	TcoFixed wanted[TCO_MAX_MONTHS + 1];	   /* the rest */
	int overflow;							   /* the plan that serves what others cannot */
	TcoFixed rent[TCO_MAX_MONTHS + 1];		   /* what it charges for a chip-hour of work */
	TcoFixed renting[TCO_MAX_MONTHS + 1];	   /* and for all of it, with its upkeep */
	TcoFixed renting_total;
} TcoMarket;

/* A plan's present values by month: all that it adds to renting everything as overflow. */
typedef struct TcoTerms
{
	TcoFixed fixed[TCO_MAX_MONTHS + 1];	  /* paid at any size */
	TcoFixed sized[TCO_MAX_MONTHS + 1];	  /* paid for every unit_chips */
	TcoFixed serving[TCO_MAX_MONTHS + 1]; /* the share of the month in which its chips take work */
	TcoFixed gain[TCO_MAX_MONTHS + 1];	  /* saved by a chip-hour of work that they could cover */
	TcoFixed fixed_total;
	TcoFixed sized_total;
	int32 unit_chips;
	TcoFixed capacity; /* of one chip, in reference chips, less its downtime */
} TcoTerms;

extern void tco_market_evaluate(TcoMarket *market, const TcoFixed *values);
extern void tco_terms_evaluate(TcoTerms *terms, const TcoMarket *market, const TcoPlan *plan,
							   const TcoFixed *values);
extern int tco_commitment_end(const TcoPlan *plan, int horizon);

#endif /* TCO_TERMS_H */

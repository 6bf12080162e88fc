/*
 * outcome.h
 *	  The one model of what a plan costs: each plan of a decision at its size, in one case.
 *
 * Every plan delivers the same work.  It serves what its own chips can, and rents the overflow.
 */
#ifndef TCO_OUTCOME_H
#define TCO_OUTCOME_H

#include "decide/model/terms.h"

/* A plan at a size.  In a mix, a commitment on top of it has a size for each of its terms. */
typedef struct TcoOrder
{
	int plan; /* TCO_NONE in a mix that has only its top */
	int32 chips;
	int top;		  /* TCO_NONE unless it is a mix */
	int32 *top_chips; /* by month */
} TcoOrder;

/* One case of a decision, worked out.  It can be used again for another.  Arrays are by plan. */
typedef struct TcoOutcome
{
	const TcoDecision *decision;
	TcoMarket market;
	bool keeps_sizes; /* as they were in the last case */
	TcoTerms *terms;  /* terms[TCO_NONE] costs and serves nothing */
	int32 *chips;
	TcoFixed *cost; /* rounded as it is shown */
} TcoOutcome;

/* A cost that is convex in a number of slices. */
typedef TcoFixed (*TcoSizeCost)(void *context, int32 slices);

extern TcoOutcome *tco_outcome_create(const TcoDecision *decision);
extern void tco_outcome_evaluate(TcoOutcome *outcome, const TcoFixed *values);
extern void tco_outcome_evaluate_plan(TcoOutcome *outcome, int plan, const TcoFixed *values);
extern int tco_outcome_cheapest(const TcoOutcome *outcome, int except);
extern TcoFixed tco_outcome_margin(const TcoOutcome *outcome, int plan);
extern int32 tco_outcome_most_slices(const TcoOutcome *outcome, int plan);
extern int32 tco_cheapest_size(TcoSizeCost cost, void *context, int32 low, int32 high, int32 guess);

extern TcoFixed tco_order_cost(const TcoOutcome *outcome, const TcoOrder *order);
extern TcoFixed tco_order_excess(const TcoOutcome *outcome, const TcoOrder *order, int month);
extern TcoFixed tco_order_gain(const TcoOutcome *outcome, const TcoOrder *order, int month);
extern TcoFixed tco_order_served(const TcoOutcome *outcome, const TcoOrder *order, int month);

/* A single plan at the size that it has. */
static inline TcoOrder
tco_outcome_order(const TcoOutcome *outcome, int plan)
{
	return (TcoOrder){plan, outcome->chips[plan], TCO_NONE, NULL};
}

#endif /* TCO_OUTCOME_H */

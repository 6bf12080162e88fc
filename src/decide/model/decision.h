/*
 * decision.h
 *	  Buy, commit or rent: the question as it was asked, and what each plan costs in a scenario.
 *
 * Every plan delivers the same work.  It serves what its own chips can, and rents the rest on
 * demand.
 */
#ifndef TCO_DECISION_H
#define TCO_DECISION_H

#include "decide/model/demand.h"
#include "decide/model/purchase.h"

/* In the order of how much each binds you. */
typedef enum TcoPlan
{
	TCO_ON_DEMAND,
	TCO_COMMIT_1Y,
	TCO_COMMIT_3Y,
	TCO_OWN,
	TCO_PLANS
} TcoPlan;

typedef struct TcoPlanInfo
{
	const char *name;
	TcoAssumption rate; /* of a plan that is rented */
	int term;			/* in months, of a commitment */
} TcoPlanInfo;

extern const TcoPlanInfo tco_plans[TCO_PLANS];

/* The arguments that every function of a decision starts with.  Its options come last. */
enum
{
	TCO_ARG_CLUSTER,
	TCO_ARG_CATALOG,
	TCO_ARG_PROVIDER,
	TCO_ARG_REGION,
	TCO_ARG_DEMAND,
	TCO_DECISION_ARGS
};

typedef struct TcoDecision
{
	TcoPurchase *purchase;
	TcoDemand demand;
	int months;
	TcoObject options;
	TcoScenario base;
	bool applies[TCO_ASSUMPTIONS];	 /* does it have any effect here? */
	int32 slice;					 /* a size that is searched for is a multiple of this */
	int32 given_chips[TCO_PLANS];	 /* 0 to search for the best size */
	const char *unpriced[TCO_PLANS]; /* why a plan cannot be compared, or NULL */
	const char *undecided;			 /* why none can, or NULL */
} TcoDecision;

/* A plan's present values by month.  Its chips are all that it adds to renting on demand. */
typedef struct TcoTerms
{
	TcoFixed fixed[TCO_MAX_MONTHS + 1];	  /* paid at any size */
	TcoFixed sized[TCO_MAX_MONTHS + 1];	  /* paid for every unit_chips */
	TcoFixed serving[TCO_MAX_MONTHS + 1]; /* the share of the month in which its chips take work */
	TcoFixed gain[TCO_MAX_MONTHS + 1];	  /* saved by a chip-hour that they could cover */
	TcoFixed fixed_total;
	TcoFixed sized_total;
	int32 unit_chips;
	TcoFixed availability;
} TcoTerms;

/* One scenario of a decision, worked out.  It can be used again for another. */
typedef struct TcoOutcome
{
	const TcoDecision *decision;
	TcoDemandScale scale[TCO_MAX_YEARS];
	TcoFixed discount[TCO_MAX_MONTHS + 1];
	TcoFixed rent[TCO_MAX_MONTHS + 1];
	TcoTerms terms[TCO_PLANS];
	int32 chips[TCO_PLANS];
	TcoFixed cost[TCO_PLANS]; /* rounded as it is shown */
	TcoFixed unrounded_cost[TCO_PLANS];
} TcoOutcome;

/* decision_input.c */
extern TcoDecision *tco_decision_read(FunctionCallInfo fcinfo, bool flat,
									  const char *const *more_options);
extern void tco_decision_assume(TcoDecision *decision, TcoAssumption assumption, TcoFixed value);
extern void tco_decision_check_applies(const TcoDecision *decision, TcoAssumption assumption,
									   const char *path);

/* decision.c */
extern TcoOutcome *tco_outcome_create(const TcoDecision *decision);
extern void tco_outcome_evaluate(TcoOutcome *outcome, const TcoScenario *scenario,
								 const int32 *given_chips);
extern TcoPlan tco_outcome_cheapest(const TcoOutcome *outcome, TcoPlan except);
extern TcoFixed tco_outcome_margin(const TcoOutcome *outcome, TcoPlan plan);
extern TcoFixed tco_outcome_covered(const TcoOutcome *outcome, TcoPlan plan, int month,
									int32 chips);
extern TcoFixed tco_outcome_excess(const TcoOutcome *outcome, TcoPlan plan, int month);
extern int tco_commitment_months(int term, int horizon);

/* The chip-hours wanted in a month from 1. */
static inline TcoFixed
tco_outcome_wanted(const TcoOutcome *outcome, int month)
{
	return tco_demand_total(&outcome->decision->demand, month, &outcome->scale[tco_year_of(month)]);
}

#endif /* TCO_DECISION_H */

/*
 * decision.h
 *	  The question of a decision: the demand, the plans that could serve it, and what is assumed.
 *
 * Every number that may be moved is a variable, and a case is an array with a value for each.  The
 * first TCO_ASSUMPTIONS variables are those of scenario.h.  The others belong to one plan each.
 */
#ifndef TCO_DECISION_H
#define TCO_DECISION_H

#include "decide/model/demand.h"
#include "decide/model/nulls.h"
#include "decide/model/purchase.h"

/* In place of the index of a plan or a variable. */
#define TCO_NONE (-1)

/* In the order of how much each binds you. */
typedef enum TcoPlanKind
{
	TCO_RENT,
	TCO_COMMIT,
	TCO_BUY
} TcoPlanKind;

typedef struct TcoVariable
{
	const char *name;
	TcoAssumptionKind kind;
	int plan;		  /* the only plan that it describes, or TCO_NONE */
	bool applies;	  /* does it have any effect here? */
	bool is_searched; /* for a switching value, if it applies */
} TcoVariable;

typedef struct TcoPlan
{
	const char *name;
	TcoPlanKind kind;
	int term;			   /* of a commitment, in months */
	int lead;			   /* the months before a commitment starts */
	TcoPurchase *purchase; /* of a plan that buys */
	const char *chips_key; /* the option that sets its size, or NULL */
	int32 given_chips;	   /* 0 to search for the best size */
	int32 slice;		   /* a size that is searched for is a multiple of this */
	bool takes_overflow;   /* may it serve what other plans cannot? */
	bool is_in_service;	   /* has its cluster been bought already? */
	bool is_offered;	   /* was it listed, or has the catalog a price for it at any time? */
	bool is_prorated;	   /* is its last term cut short at the horizon? */
	const char *lacking;   /* why it cannot be compared even with a price, or NULL */
	const char *unpriced;  /* why it cannot be compared, or NULL */

	/* Its variables.  Without one, the speed is 1 and an amount is 0. */
	int rate;
	int speed;
	int setup;
	int upkeep;
	int assumption[TCO_ASSUMPTIONS];
} TcoPlan;

typedef struct TcoDecision
{
	TcoObject options;
	TcoObject ranges; /* its container is NULL unless this is a simulation */
	int months;
	const char *currency;
	TcoDemand demand;
	TcoFixed existing[TCO_MAX_MONTHS + 1]; /* the reference chips held already, by month */
	TcoPlan *plans;						   /* those that bind least come first */
	int plan_count;
	TcoVariable *variables;
	TcoFixed *base;
	int variable_count;
	bool has_choices;	   /* were the plans listed, and not taken from a catalog? */
	const char *left_out;  /* a note on the offers that are not compared, or NULL */
	List *nulls;		   /* the paths of the keys that are JSON null */
	const char *undecided; /* why no plan can be chosen, or NULL */
} TcoDecision;

extern TcoDecision *tco_decision_create(Jsonb *options, Jsonb *ranges);
extern TcoPlan *tco_decision_add_plan(TcoDecision *decision, const char *name, TcoPlanKind kind);
extern int tco_decision_variable(TcoDecision *decision, const char *name, TcoAssumptionKind kind,
								 int plan);
extern bool tco_decision_mentions(const TcoDecision *decision, const char *key);
extern int32 tco_read_chips(TcoObject object, const char *key, int32 fallback);
extern void tco_plan_buy(TcoPlan *plan, const TcoCluster *cluster, int months, TimestampTz at);
extern void tco_decision_finish(TcoDecision *decision);
extern void tco_decision_check_applies(const TcoDecision *decision, int variable, const char *path);

/* The value of a plan's variable in a case. */
static inline TcoFixed
tco_value_or(const TcoFixed *values, int variable, TcoFixed fallback)
{
	return variable != TCO_NONE ? values[variable] : fallback;
}

#endif /* TCO_DECISION_H */

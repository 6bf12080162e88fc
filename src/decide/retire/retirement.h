/*
 * retirement.h
 *	  What it costs to keep a cluster that is in service until each month, and to rent from then on.
 */
#ifndef TCO_RETIREMENT_H
#define TCO_RETIREMENT_H

#include "nodes/pg_list.h"

#include "decide/model/purchase.h"

typedef struct TcoRetirement
{
	/* The question. */
	TcoPurchase *purchase;
	TcoScenario scenario; /* its on-demand rate is for the work of one owned chip */
	int age;			  /* whole months in service */
	TcoFixed freed_value; /* of its power and space, for a month */
	List *nulls;		  /* the paths of the options that are JSON null */

	/* The present cost of retiring at the end of each month, where 0 is now; rounded as shown. */
	TcoFixed cost[TCO_MAX_MONTHS + 1];
	int best_month;
} TcoRetirement;

extern void tco_retirement_evaluate(TcoRetirement *retirement);

#endif /* TCO_RETIREMENT_H */

/*
 * question.h
 *	  The two ways to ask for a decision: a cluster with a catalog, or a list of choices.
 */
#ifndef TCO_QUESTION_H
#define TCO_QUESTION_H

#include "decide/model/decision.h"

/* What follows these arguments is the ranges of a simulation, and last the options. */
#define TCO_CATALOG_ARGS 5 /* cluster, catalog, provider, region, demand */
#define TCO_CHOICES_ARGS 2 /* demand, choices */

/* catalog_question.c */
extern TcoDecision *tco_catalog_question(FunctionCallInfo fcinfo, bool flat, Jsonb *ranges);

/* choices_question.c */
extern TcoDecision *tco_choices_question(FunctionCallInfo fcinfo, Jsonb *ranges);

#endif /* TCO_QUESTION_H */

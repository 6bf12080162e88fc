/*
 * caveats.c
 *	  What a reader should know before trusting a figure.
 */
#include "postgres.h"

#include "decide/compare/caveats.h"

/* The name of a plan or a mix. */
const char *
tco_order_name(const TcoDecision *decision, const TcoOrder *order)
{
	if (order->top == TCO_NONE)
		return decision->plans[order->plan].name;
	if (order->plan == TCO_NONE)
		return psprintf("%s, resized", decision->plans[order->top].name);
	return psprintf("%s + %s", decision->plans[order->plan].name, decision->plans[order->top].name);
}

/* Append the sizes of a mix. */
void
tco_append_mix(StringInfo reason, const TcoDecision *decision, const TcoOrder *mix)
{
	const TcoPlan *top = &decision->plans[mix->top];

	appendStringInfoString(reason, "; it has ");
	if (mix->plan != TCO_NONE)
		appendStringInfo(reason, "%d chips of %s, and ", mix->chips,
						 decision->plans[mix->plan].name);
	for (int m = top->lead + 1; m <= tco_commitment_end(top, decision->months); m += top->term)
		appendStringInfo(reason, "%s%d", m > top->lead + 1 ? ", then " : "", mix->top_chips[m]);
	appendStringInfo(reason, " chips of %s", top->name);
	if (mix->plan != TCO_NONE && tco_value_or(decision->base, top->setup, 0) > 0 &&
		tco_value_or(decision->base, decision->plans[mix->plan].setup, 0) > 0)
		appendStringInfoString(reason, "; it pays for the set-up of both");
}

/* Append how the terms of a commitment fit the horizon.  In a pair, the other part may go on. */
static void
append_commitment(StringInfo reason, const TcoDecision *decision, const TcoPlan *plan,
				  const char *prefix, bool is_paired)
{
	int beyond = tco_commitment_end(plan, decision->months) - decision->months;

	if (beyond > 0)
		appendStringInfo(reason, "; %sit is owed for %d months beyond the horizon", prefix, beyond);
	if (beyond < 0)
		appendStringInfo(reason, "; %sno whole term fits the last %d months%s", prefix, -beyond,
						 is_paired ? "" : ", which are on demand");
}

/* The same decision, if the last term of each commitment ended at the horizon.  NULL if all do. */
static TcoDecision *
prorate(const TcoDecision *decision)
{
	TcoDecision *copy = palloc(sizeof(TcoDecision));
	bool differs = false;

	*copy = *decision;
	copy->plans = palloc(decision->plan_count * sizeof(TcoPlan));
	for (int i = 0; i < decision->plan_count; i++)
	{
		TcoPlan *plan = &copy->plans[i];

		*plan = decision->plans[i];
		plan->is_prorated = plan->kind == TCO_COMMIT && plan->unpriced == NULL &&
							tco_commitment_end(plan, decision->months) != decision->months;
		differs |= plan->is_prorated;
	}
	return differs ? copy : NULL;
}

/* Append that an order leads only because the horizon splits another plan's term, if that is so. */
static void
append_split_term(StringInfo reason, const TcoOutcome *outcome, const TcoOrder *order)
{
	const TcoDecision *decision = prorate(outcome->decision);
	bool is_mix = order->top != TCO_NONE;
	TcoOutcome *prorated;
	const TcoPlan *plan;
	int best;

	if (decision == NULL)
		return;
	prorated = tco_outcome_create(decision);
	tco_outcome_evaluate(prorated, decision->base);
	best = tco_outcome_cheapest(prorated, TCO_NONE);
	plan = &decision->plans[best];
	if (plan->is_prorated && prorated->cost[best] < (is_mix ? tco_order_cost(outcome, order)
															: prorated->cost[order->plan]))
		appendStringInfo(reason,
						 "; the horizon may decide this: %s would cost less if its last term could "
						 "stop there, but that term runs to month %d",
						 plan->name,
						 decision->months + plan->term -
							 (decision->months - plan->lead) % plan->term);
}

/* The whole months before a purchase starts its service. */
static int
lead_of(const TcoDecision *decision, const TcoPlan *plan)
{
	return (int) Min(decision->base[plan->assumption[TCO_LEAD_MONTHS]] / TCO_ONE, decision->months);
}

/* Append a note if there is one. */
static void
append_note(StringInfo reason, const char *prefix, const char *note)
{
	if (note != NULL)
		appendStringInfo(reason, "; %s%s", prefix, note);
}

/* Append that a purchase has been made already, if it has. */
static void
append_in_service(StringInfo reason, const TcoPlan *plan)
{
	if (plan->is_in_service)
		appendStringInfo(reason,
						 "; the cluster is already in service, but %s prices it as a new purchase: "
						 "use keep_or_retire",
						 plan->name);
}

/* Append what is missing.  Of the plans without a price, name all or those that were offered. */
static void
append_left_out(StringInfo reason, const TcoDecision *decision, bool only_offered)
{
	for (int i = 0; i < decision->plan_count; i++)
	{
		const TcoPlan *plan = &decision->plans[i];

		if (plan->lacking != NULL)
			appendStringInfo(reason, "; %s is not compared, since %s", plan->name, plan->lacking);
		else if (plan->unpriced != NULL && (plan->is_offered || !only_offered))
			appendStringInfo(reason, "; %s has no price and is not compared", plan->name);
	}
	append_note(reason, "", decision->left_out);
	tco_append_nulls(reason, decision->nulls);
}

/* Append what puts any verdict in doubt. */
void
tco_append_question_caveats(StringInfo reason, const TcoDecision *decision)
{
	for (int i = 0; i < decision->plan_count; i++)
		append_in_service(reason, &decision->plans[i]);
	append_left_out(reason, decision, true);
}

/* Append the notes on a plan that is part of an order, or that may be why the order leads. */
static void
append_plan(StringInfo reason, const TcoDecision *decision, const TcoOrder *order, int index)
{
	const TcoPlan *plan = &decision->plans[index];
	bool is_part = index == order->plan || index == order->top;
	const char *prefix = is_part && order->top == TCO_NONE ? "" : psprintf("in %s, ", plan->name);

	if (plan->kind == TCO_COMMIT && is_part)
		append_commitment(reason, decision, plan, prefix,
						  order->plan != TCO_NONE && order->top != TCO_NONE);
	if (plan->kind != TCO_BUY || plan->unpriced != NULL)
		return;
	if (is_part)
		append_note(reason, prefix, tco_purchase_outlived(plan->purchase, lead_of(decision, plan)));
	append_note(reason, prefix, tco_purchase_sold_early(plan->purchase, lead_of(decision, plan)));
	append_in_service(reason, plan);
}

/* Append who serves the work that an order's chips cannot, where the reader could not know. */
static void
append_overflow(StringInfo reason, const TcoOutcome *outcome)
{
	const TcoDecision *decision = outcome->decision;
	const TcoPlan *overflow = &decision->plans[outcome->market.overflow];

	if (tco_value_or(decision->base, overflow->upkeep, 0) > 0)
		appendStringInfo(reason, "; it pays the upkeep of %s, which serves its overflow",
						 overflow->name);
	else if (decision->plan_count > 1 && decision->plans[1].kind == TCO_RENT)
		appendStringInfo(reason, "; %s serves its overflow", overflow->name);
}

/* Append all notes on an order. */
void
tco_append_caveats(StringInfo reason, const TcoOutcome *outcome, const TcoOrder *order, bool leads)
{
	const TcoDecision *decision = outcome->decision;
	int overflow = outcome->market.overflow;

	if (order->top != TCO_NONE)
		tco_append_mix(reason, decision, order);
	else if (order->chips > 0 && decision->plans[order->plan].given_chips == 0 &&
			 outcome->cost[order->plan] >= outcome->cost[overflow])
		appendStringInfo(reason, "; no size saves anything against %s",
						 decision->plans[overflow].name);
	if (order->chips > 0 || order->top != TCO_NONE)
		append_overflow(reason, outcome);

	for (int i = 0; i < decision->plan_count; i++)
	{
		if (leads || i == order->plan)
			append_plan(reason, decision, order, i);
	}
	if (leads)
	{
		append_split_term(reason, outcome, order);
		append_left_out(reason, decision, false);
	}
}

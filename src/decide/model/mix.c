/*
 * mix.c
 *	  The best mix of a base with a shorter commitment on top, which is sized anew for each term.
 *
 * For a given base, each term of the top is a convex problem of its own.  The total would be
 * convex in the base too, but whole slices of two speeds make it ripple.  So the search compares
 * sizes that are far apart, where the ripple matters least, and then tries each size near the best.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "decide/model/mix.h"

/* The slices of the base that are tried on each side of the rough best. */
#define NEARBY 32

/* A mix must save this share of the best plan's cost.  Less comes from how weeks fall in years. */
#define LEAST_SAVING (TCO_ONE / 1000)

typedef struct Search
{
	const TcoOutcome *outcome;
	TcoOrder order; /* the one that is being tried */
	int first;		/* the months of the term that is being sized */
	int last;
	TcoOrder best; /* its top is TCO_NONE until one saves enough */
	TcoFixed best_cost;
} Search;

/* What the current term costs with a number of slices on top, less an amount that is constant. */
static TcoFixed
term_cost(void *context, int32 slices)
{
	Search *search = context;
	int32 chips = slices * search->outcome->decision->plans[search->order.top].slice;
	TcoFixed cost = 0;

	for (int m = search->first; m <= search->last; m++)
	{
		search->order.top_chips[m] = chips;
		cost -= tco_order_gain(search->outcome, &search->order, m);
	}
	return cost;
}

/* Size the current term, after the base has grown by some reference chips. */
static void
size_term(Search *search, TcoFixed growth)
{
	const TcoOutcome *outcome = search->outcome;
	TcoOrder *order = &search->order;
	const TcoPlan *top = &outcome->decision->plans[order->top];
	int32 most = tco_outcome_most_slices(outcome, order->top);
	TcoFixed guess =
		(order->top_chips[search->first] - growth / outcome->terms[order->top].capacity) /
		top->slice;
	int32 chips = top->given_chips;

	if (chips == 0)
		chips = top->slice *
				tco_cheapest_size(term_cost, search, 0, most, (int32) Max(Min(guess, most), 0));
	for (int m = search->first; m <= search->last; m++)
		order->top_chips[m] = chips;
}

/* The least cost with a base of some size.  The mix is kept if it is the best so far. */
static TcoFixed
try_base(Search *search, int32 chips)
{
	const TcoOutcome *outcome = search->outcome;
	TcoOrder *order = &search->order;
	const TcoPlan *top = &outcome->decision->plans[order->top];
	int months = outcome->decision->months;
	int end = tco_commitment_end(top, months);
	TcoFixed growth = (chips - order->chips) * outcome->terms[order->plan].capacity;
	TcoFixed cost;

	CHECK_FOR_INTERRUPTS();
	order->chips = chips;
	for (search->first = top->lead + 1; search->first <= end; search->first += top->term)
	{
		search->last = Min(search->first + top->term - 1, months);
		size_term(search, growth);
	}

	cost = tco_fixed_round(tco_order_cost(outcome, order), TCO_MONEY_UNIT);
	if (cost < search->best_cost)
	{
		memcpy(search->best.top_chips, order->top_chips, (months + 1) * sizeof(int32));
		search->best = (TcoOrder){order->plan, chips, order->top, search->best.top_chips};
		search->best_cost = cost;
	}
	return cost;
}

/* What one slice of a plan costs over the horizon, which bounds the ripple. */
static TcoFixed
slice_cost(const TcoOutcome *outcome, int plan)
{
	const TcoTerms *terms = &outcome->terms[plan];

	return tco_fixed_scale(Max(terms->sized_total, 0), outcome->decision->plans[plan].slice,
						   terms->unit_chips);
}

/* Search the sizes of the current base. */
static void
search_base(Search *search)
{
	const TcoOutcome *outcome = search->outcome;
	int base = search->order.plan;
	int32 slice = outcome->decision->plans[base].slice;
	int32 most = tco_outcome_most_slices(outcome, base);
	int32 low = 1;
	int32 high = most;
	TcoFixed ripple = slice_cost(outcome, base) + slice_cost(outcome, search->order.top);

	while (high - low > 2)
	{
		int32 left = low + (high - low) / 3;
		int32 right = high - (high - low) / 3;
		TcoFixed left_cost = try_base(search, left * slice);

		if (left_cost <= try_base(search, right * slice))
			high = right;
		else
			low = left;
	}
	if (try_base(search, low * slice) - 2 * ripple >= search->best_cost)
		return;
	for (int32 size = Max(low - NEARBY, 1); size <= Min(high + NEARBY, most); size++)
		try_base(search, size * slice);
}

/* Search the mixes that have a commitment on top: first without a base, and then with each. */
static void
search_top(Search *search, int top)
{
	const TcoDecision *decision = search->outcome->decision;

	memset(search->order.top_chips, 0, (decision->months + 1) * sizeof(int32));
	search->order = (TcoOrder){TCO_NONE, 0, top, search->order.top_chips};
	try_base(search, 0);

	for (int i = 0; i < decision->plan_count; i++)
	{
		const TcoPlan *base = &decision->plans[i];

		if (base->unpriced != NULL ||
			(base->kind != TCO_BUY && base->term <= decision->plans[top].term))
			continue;
		search->order.plan = i;
		if (base->given_chips > 0)
			try_base(search, base->given_chips);
		else
			search_base(search);
	}
}

/* Find the best mix of a list of choices.  Does it cost clearly less than each of them? */
bool
tco_best_mix(const TcoOutcome *outcome, TcoOrder *mix)
{
	const TcoDecision *decision = outcome->decision;
	Size size = (decision->months + 1) * sizeof(int32);
	TcoFixed single = outcome->cost[tco_outcome_cheapest(outcome, TCO_NONE)];
	Search search = {
		.outcome = outcome,
		.order.top_chips = palloc(size),
		.best = {TCO_NONE, 0, TCO_NONE, palloc(size)},
		.best_cost = single - tco_fixed_mul(Max(single, 0), LEAST_SAVING),
	};

	for (int i = 0; i < decision->plan_count && decision->has_choices; i++)
	{
		if (decision->plans[i].kind == TCO_COMMIT && decision->plans[i].unpriced == NULL)
			search_top(&search, i);
	}
	*mix = search.best;
	return mix->top != TCO_NONE;
}

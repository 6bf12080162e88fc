/*
 * outcome.c
 *	  What each plan costs in a case, and at which size it costs least.
 *
 * A plan's cost is that of renting everything, plus what its chips cost, less the rent that they
 * save.  The first is linear in the size, and each further chip saves no more than the one before.
 * So the cost is convex, and a binary search finds its minimum exactly.
 *
 * Once an outcome is created, evaluating it does not grow memory.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "decide/model/outcome.h"

/* A plan whose size is being searched for. */
typedef struct Sizing
{
	const TcoOutcome *outcome;
	int plan;
} Sizing;

/* Room to work out cases of a decision. */
TcoOutcome *
tco_outcome_create(const TcoDecision *decision)
{
	TcoOutcome *outcome = palloc0(sizeof(TcoOutcome));
	TcoTerms *no_terms = palloc0((decision->plan_count + 1) * sizeof(TcoTerms));

	no_terms->unit_chips = 1;
	outcome->decision = outcome->market.decision = decision;
	outcome->terms = no_terms + 1;
	outcome->chips = palloc0(decision->plan_count * sizeof(int32));
	outcome->cost = palloc0(decision->plan_count * sizeof(TcoFixed));
	return outcome;
}

/* The work that more reference chips could do in a month from 1, beside the existing ones. */
static TcoFixed
covered(const TcoMarket *market, int month, TcoFixed capacity)
{
	const TcoDecision *decision = market->decision;

	return tco_demand_covered(&decision->demand, month, &market->scale[tco_year_of(month)],
							  decision->existing[month] + capacity) -
		   market->held[month];
}

/*
 * The work of an order's chips in a month, each part at a weight.  Committed chips take work first,
 * since owned ones draw more power when they are busy.
 */
static TcoFixed
weigh_work(const TcoOutcome *outcome, const TcoOrder *order, int month, TcoFixed weight,
		   TcoFixed top_weight)
{
	TcoFixed capacity = outcome->terms[order->plan].capacity * order->chips;
	TcoFixed top = 0;
	TcoFixed sum = 0;

	if (order->top != TCO_NONE)
		top = outcome->terms[order->top].capacity * order->top_chips[month];
	if (top > 0 && top_weight != weight)
		sum = tco_fixed_mul(top_weight - weight, covered(&outcome->market, month, top));
	if (weight != 0)
		sum += tco_fixed_mul(weight, covered(&outcome->market, month, top + capacity));
	return sum;
}

/* The work that an order's own chips do in a month from 1. */
TcoFixed
tco_order_served(const TcoOutcome *outcome, const TcoOrder *order, int month)
{
	return weigh_work(outcome, order, month, outcome->terms[order->plan].serving[month], TCO_ONE);
}

/* The present value of the rent that an order saves in a month, less what its top costs then. */
TcoFixed
tco_order_gain(const TcoOutcome *outcome, const TcoOrder *order, int month)
{
	TcoFixed saved = weigh_work(outcome, order, month, outcome->terms[order->plan].gain[month],
								outcome->market.rent[month]);

	if (order->top == TCO_NONE)
		return saved;
	return saved - tco_fixed_mul(outcome->terms[order->top].sized[month],
								 order->top_chips[month] * TCO_ONE);
}

/* The present cost of an order, not rounded. */
TcoFixed
tco_order_cost(const TcoOutcome *outcome, const TcoOrder *order)
{
	const TcoTerms *terms = &outcome->terms[order->plan];
	TcoFixed cost = outcome->market.renting_total + terms->fixed_total +
					outcome->terms[order->top].fixed_total +
					tco_fixed_scale(terms->sized_total, order->chips, terms->unit_chips);

	for (int m = 1; m <= outcome->decision->months; m++)
		cost -= tco_order_gain(outcome, order, m);
	return cost;
}

/* What an order costs in one month beyond renting everything, as a present value. */
TcoFixed
tco_order_excess(const TcoOutcome *outcome, const TcoOrder *order, int month)
{
	const TcoTerms *terms = &outcome->terms[order->plan];

	return terms->fixed[month] + outcome->terms[order->top].fixed[month] +
		   tco_fixed_scale(terms->sized[month], order->chips, terms->unit_chips) -
		   tco_order_gain(outcome, order, month);
}

/* The slices of a plan that cover the highest hour of any year, and at least one. */
int32
tco_outcome_most_slices(const TcoOutcome *outcome, int plan)
{
	const TcoDecision *decision = outcome->decision;
	const TcoDemandScale *scale = outcome->market.scale;
	int32 slice = decision->plans[plan].slice;
	TcoFixed factor = Max(scale[0].factor, scale[tco_year_of(decision->months)].factor);
	TcoFixed capacity = outcome->terms[plan].capacity * slice;
	TcoFixed peak = tco_fixed_mul(decision->demand.peak, factor);

	if (capacity == 0 || peak == 0)
		return 1;
	return (int32) Min((peak + capacity - 1) / capacity, TCO_MAX_CHIPS / slice);
}

/*
 * The cheapest size from low to high; among equals, the smallest.  The search starts at a guess,
 * and widens its steps until they reach the middle of what is left.
 */
int32
tco_cheapest_size(TcoSizeCost cost, void *context, int32 low, int32 high, int32 guess)
{
	int64 size = Max(low, Min(guess, high - 1));

	for (int64 step = 1; low < high; step = Min(2 * step, PG_INT32_MAX))
	{
		TcoFixed saved = cost(context, (int32) size) - cost(context, (int32) size + 1);

		if (tco_fixed_round(saved, TCO_MONEY_UNIT) > 0)
		{
			low = (int32) size + 1;
			size = Min(size + step, low + (high - low) / 2);
		}
		else
		{
			high = (int32) size;
			size = Max(size - step, low + (high - low) / 2);
		}
	}
	return low;
}

/* The cost of a single plan at a number of slices. */
static TcoFixed
plan_cost(void *context, int32 slices)
{
	const Sizing *sizing = context;
	int32 slice = sizing->outcome->decision->plans[sizing->plan].slice;

	return tco_order_cost(sizing->outcome,
						  &(TcoOrder){sizing->plan, slices * slice, TCO_NONE, NULL});
}

/* The size of a plan: the one that it was given, or else its cheapest of at least one slice. */
static int32
choose_size(const TcoOutcome *outcome, int index)
{
	const TcoPlan *plan = &outcome->decision->plans[index];
	Sizing sizing = {outcome, index};

	if (plan->kind == TCO_RENT || plan->given_chips > 0)
		return plan->given_chips;
	return plan->slice * tco_cheapest_size(plan_cost, &sizing, 1,
										   tco_outcome_most_slices(outcome, index),
										   outcome->chips[index] / plan->slice);
}

/* Work out one plan, in a case that differs from the last in nothing that plans share. */
void
tco_outcome_evaluate_plan(TcoOutcome *outcome, int plan, const TcoFixed *values)
{
	TcoOrder order;

	CHECK_FOR_INTERRUPTS();
	tco_terms_evaluate(&outcome->terms[plan], &outcome->market, &outcome->decision->plans[plan],
					   values);
	if (!outcome->keeps_sizes)
		outcome->chips[plan] = choose_size(outcome, plan);
	order = tco_outcome_order(outcome, plan);

	/* Plans are compared as they are shown. */
	outcome->cost[plan] = tco_fixed_round(tco_order_cost(outcome, &order), TCO_MONEY_UNIT);
}

/* Work out every plan that has a price. */
void
tco_outcome_evaluate(TcoOutcome *outcome, const TcoFixed *values)
{
	tco_market_evaluate(&outcome->market, values);
	for (int plan = 0; plan < outcome->decision->plan_count; plan++)
	{
		if (outcome->decision->plans[plan].unpriced == NULL)
			tco_outcome_evaluate_plan(outcome, plan, values);
	}
}

/* The cheapest plan but one, or TCO_NONE; among equals, the one that binds least. */
int
tco_outcome_cheapest(const TcoOutcome *outcome, int except)
{
	int best = TCO_NONE;

	for (int plan = 0; plan < outcome->decision->plan_count; plan++)
	{
		if (plan != except && outcome->decision->plans[plan].unpriced == NULL &&
			(best == TCO_NONE || outcome->cost[plan] < outcome->cost[best]))
			best = plan;
	}
	return best;
}

/* How much less a plan costs than the cheapest other one, or 0 if there is none. */
TcoFixed
tco_outcome_margin(const TcoOutcome *outcome, int plan)
{
	int rival = tco_outcome_cheapest(outcome, plan);

	return rival != TCO_NONE ? outcome->cost[rival] - outcome->cost[plan] : 0;
}

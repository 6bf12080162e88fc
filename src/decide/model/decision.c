/*
 * decision.c
 *	  What each plan costs in a scenario, and at which size it costs least.
 *
 * A plan's cost is that of renting everything on demand, plus what its chips cost, less the rent
 * that they save.  The first is linear in the size, and each further chip saves no more than the
 * one before.  So the cost is convex, and a binary search finds its minimum exactly.
 *
 * Once an outcome is created, evaluating it does not grow memory.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "decide/model/decision.h"

#define LONGEST_TERM 36

const TcoPlanInfo tco_plans[TCO_PLANS] = {
	[TCO_ON_DEMAND] = {"on_demand", TCO_ON_DEMAND_RATE, 0},
	[TCO_COMMIT_1Y] = {"commit_1y", TCO_COMMIT_1Y_RATE, 12},
	[TCO_COMMIT_3Y] = {"commit_3y", TCO_COMMIT_3Y_RATE, LONGEST_TERM},
	[TCO_OWN] = {"own", TCO_ASSUMPTIONS, 0},
};

/* Room to work out scenarios of a decision. */
TcoOutcome *
tco_outcome_create(const TcoDecision *decision)
{
	TcoOutcome *outcome = palloc0(sizeof(TcoOutcome));

	outcome->decision = decision;
	return outcome;
}

/* Work out what all plans share, and the cost of renting everything. */
static void
evaluate_on_demand(TcoOutcome *outcome, const TcoScenario *scenario)
{
	const TcoFixed *assumed = scenario->value;
	int months = outcome->decision->months;
	TcoFixed rent = 0;

	tco_discount_factors(assumed[TCO_ANNUAL_RATE], Max(months, LONGEST_TERM), outcome->discount);
	outcome->cost[TCO_ON_DEMAND] = 0;
	for (int m = 1; m <= months; m++)
	{
		int year = tco_year_of(m);

		if (m % MONTHS_PER_YEAR == 1)
		{
			TcoFixed factor = tco_fixed_mul(assumed[TCO_DEMAND_FACTOR],
											tco_grown(scenario, TCO_DEMAND_GROWTH, year));

			outcome->scale[year] = tco_demand_scale(factor, assumed[TCO_FLAT_UTILIZATION]);
			rent = tco_fixed_mul(assumed[TCO_ON_DEMAND_RATE],
								 tco_grown(scenario, TCO_RENT_GROWTH, year));
		}
		outcome->rent[m] = tco_fixed_mul(rent, outcome->discount[m]);
		outcome->cost[TCO_ON_DEMAND] +=
			tco_fixed_mul(outcome->rent[m], tco_outcome_wanted(outcome, m));
	}
}

/* The months that a commitment is paid for: one term, renewed while another fits the horizon. */
int
tco_commitment_months(int term, int horizon)
{
	return Max(horizon / term, 1) * term;
}

/* Fill in empty terms for a commitment.  What is owed beyond the horizon counts at its end. */
static void
commitment_terms(const TcoOutcome *outcome, const TcoScenario *scenario, const TcoPlanInfo *plan,
				 TcoTerms *terms)
{
	int months = outcome->decision->months;
	TcoFixed monthly = 0;

	terms->unit_chips = 1;
	terms->availability = TCO_ONE;
	for (int m = 1; m <= tco_commitment_months(plan->term, months); m++)
	{
		if (m % plan->term == 1)
			monthly = tco_fixed_mul(scenario->value[plan->rate] * TCO_HOURS_PER_MONTH,
									tco_grown(scenario, TCO_RENT_GROWTH, tco_year_of(m)));
		terms->sized[Min(m, months)] += tco_fixed_mul(monthly, outcome->discount[m]);
		if (m <= months)
		{
			terms->serving[m] = TCO_ONE;
			terms->gain[m] = outcome->rent[m];
		}
	}
}

/* Add a share of the cluster's outlays, at idle draw and not yet discounted, for a lead time. */
static void
add_outlays(TcoPurchase *purchase, const TcoScenario *scenario, int lead, TcoFixed share,
			TcoTerms *terms)
{
	tco_purchase_outlays(purchase, scenario, lead, 0);
	for (int i = 0; i < purchase->outlay_count; i++)
	{
		const TcoOutlay *outlay = &purchase->outlays[i];
		TcoFixed *column = outlay->fixed ? terms->fixed : terms->sized;
		TcoFixed amount = tco_fixed_mul(outlay->amount, share);

		for (int m = outlay->first_month; m <= outlay->last_month; m++)
			column[m] += amount;
	}
	for (int m = lead + 1; m <= purchase->months; m++)
		terms->serving[m] += share;
}

/* Fill in empty terms for owning.  A lead time between two whole months is a blend of both. */
static void
owning_terms(const TcoOutcome *outcome, const TcoScenario *scenario, TcoTerms *terms)
{
	TcoPurchase *purchase = outcome->decision->purchase;
	const TcoFixed *assumed = scenario->value;
	TcoFixed lead = Min(assumed[TCO_LEAD_MONTHS], purchase->months * TCO_ONE);
	TcoFixed down =
		assumed[TCO_MAINTENANCE_DOWNTIME] + tco_purchase_failure_downtime(purchase, scenario);
	TcoFixed extra_power =
		tco_fixed_mul(purchase->busy_kwh - purchase->idle_kwh, assumed[TCO_POWER_PRICE]);

	terms->unit_chips = purchase->chips;
	terms->availability = Max(TCO_ONE - down, 0);
	add_outlays(purchase, scenario, (int) (lead / TCO_ONE), TCO_ONE - lead % TCO_ONE, terms);
	if (lead % TCO_ONE != 0)
		add_outlays(purchase, scenario, (int) (lead / TCO_ONE) + 1, lead % TCO_ONE, terms);

	for (int m = 1; m <= purchase->months; m++)
	{
		TcoFixed gain;

		if (m > 1 && m % MONTHS_PER_YEAR == 1)
			extra_power = tco_fixed_mul(extra_power, TCO_ONE + assumed[TCO_POWER_GROWTH]);
		terms->fixed[m] = tco_fixed_mul(terms->fixed[m], outcome->discount[m]);
		terms->sized[m] = tco_fixed_mul(terms->sized[m], outcome->discount[m]);

		/* Where renting costs less than the power to work, the chips stay idle. */
		gain = outcome->rent[m] - tco_fixed_mul(extra_power, outcome->discount[m]);
		if (gain < 0)
			terms->serving[m] = 0;
		terms->gain[m] = tco_fixed_mul(gain, terms->serving[m]);
	}
}

/* Work out the terms of a plan that has chips. */
static void
evaluate_terms(TcoOutcome *outcome, const TcoScenario *scenario, TcoPlan plan)
{
	TcoTerms *terms = &outcome->terms[plan];
	int months = outcome->decision->months;

	for (int m = 0; m <= months; m++)
		terms->fixed[m] = terms->sized[m] = terms->serving[m] = terms->gain[m] = 0;
	if (plan == TCO_OWN)
		owning_terms(outcome, scenario, terms);
	else
		commitment_terms(outcome, scenario, &tco_plans[plan], terms);

	terms->fixed_total = terms->sized_total = 0;
	for (int m = 0; m <= months; m++)
	{
		terms->fixed_total += terms->fixed[m];
		terms->sized_total += terms->sized[m];
	}
}

/* The chip-hours that a plan of a size could cover in a month from 1, were it serving. */
TcoFixed
tco_outcome_covered(const TcoOutcome *outcome, TcoPlan plan, int month, int32 chips)
{
	return tco_demand_covered(&outcome->decision->demand, month,
							  &outcome->scale[tco_year_of(month)],
							  outcome->terms[plan].availability * chips);
}

/* The present value of the rent that a plan of a size saves in a month. */
static TcoFixed
rent_saved(const TcoOutcome *outcome, TcoPlan plan, int month, int32 chips)
{
	TcoFixed gain = outcome->terms[plan].gain[month];

	return gain != 0 ? tco_fixed_mul(gain, tco_outcome_covered(outcome, plan, month, chips)) : 0;
}

/* The present cost of a plan at a size. */
static TcoFixed
cost_at(const TcoOutcome *outcome, TcoPlan plan, int32 chips)
{
	const TcoTerms *terms = &outcome->terms[plan];
	TcoFixed cost = outcome->cost[TCO_ON_DEMAND] + terms->fixed_total +
					tco_fixed_scale(terms->sized_total, chips, terms->unit_chips);

	for (int m = 1; m <= outcome->decision->months; m++)
		cost -= rent_saved(outcome, plan, m, chips);
	return cost;
}

/* What a plan at its size costs in one month beyond renting on demand, as a present value. */
TcoFixed
tco_outcome_excess(const TcoOutcome *outcome, TcoPlan plan, int month)
{
	const TcoTerms *terms = &outcome->terms[plan];
	int32 chips = outcome->chips[plan];

	if (plan == TCO_ON_DEMAND)
		return 0;
	return terms->fixed[month] + tco_fixed_scale(terms->sized[month], chips, terms->unit_chips) -
		   rent_saved(outcome, plan, month, chips);
}

/* The slices that cover the highest hour of any year, and at least one. */
static int32
slices_for_peak(const TcoOutcome *outcome, TcoPlan plan)
{
	const TcoDecision *decision = outcome->decision;
	TcoFixed factor =
		Max(outcome->scale[0].factor, outcome->scale[tco_year_of(decision->months)].factor);
	TcoFixed capacity = outcome->terms[plan].availability * decision->slice;
	TcoFixed peak = tco_fixed_mul(decision->demand.peak, factor);

	if (capacity == 0 || peak == 0)
		return 1;
	return (int32) Min((peak + capacity - 1) / capacity, TCO_MAX_CHIPS / decision->slice);
}

/* The cheapest size of at least one slice; among equals, the smallest. */
static int32
best_size(const TcoOutcome *outcome, TcoPlan plan)
{
	int32 slice = outcome->decision->slice;
	int32 low = 1;
	int32 high = slices_for_peak(outcome, plan);

	while (low < high)
	{
		int32 middle = low + (high - low) / 2;
		TcoFixed saved =
			cost_at(outcome, plan, middle * slice) - cost_at(outcome, plan, (middle + 1) * slice);

		if (tco_fixed_round(saved, TCO_MONEY_UNIT) > 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low * slice;
}

/* Work out every plan that has a price, at its given size or, where that is 0, at its best. */
void
tco_outcome_evaluate(TcoOutcome *outcome, const TcoScenario *scenario, const int32 *given_chips)
{
	CHECK_FOR_INTERRUPTS();
	evaluate_on_demand(outcome, scenario);
	for (TcoPlan plan = TCO_ON_DEMAND + 1; plan < TCO_PLANS; plan++)
	{
		if (outcome->decision->unpriced[plan] != NULL)
			continue;
		evaluate_terms(outcome, scenario, plan);
		outcome->chips[plan] = given_chips[plan] > 0 ? given_chips[plan] : best_size(outcome, plan);
		outcome->cost[plan] = cost_at(outcome, plan, outcome->chips[plan]);
	}

	/* Plans are compared as they are shown. */
	for (TcoPlan plan = 0; plan < TCO_PLANS; plan++)
	{
		outcome->unrounded_cost[plan] = outcome->cost[plan];
		outcome->cost[plan] = tco_fixed_round(outcome->cost[plan], TCO_MONEY_UNIT);
	}
}

/* The cheapest plan but one, which may be TCO_PLANS; among equals, the one that binds least. */
TcoPlan
tco_outcome_cheapest(const TcoOutcome *outcome, TcoPlan except)
{
	TcoPlan best = except == TCO_ON_DEMAND ? TCO_OWN : TCO_ON_DEMAND;

	for (TcoPlan plan = 0; plan < TCO_PLANS; plan++)
	{
		TcoFixed dearer = outcome->cost[plan] - outcome->cost[best];

		if (plan != except && outcome->decision->unpriced[plan] == NULL &&
			(dearer < 0 || (dearer == 0 && plan < best)))
			best = plan;
	}
	return best;
}

/* How much less a plan costs than the cheapest other one. */
TcoFixed
tco_outcome_margin(const TcoOutcome *outcome, TcoPlan plan)
{
	return outcome->cost[tco_outcome_cheapest(outcome, plan)] - outcome->cost[plan];
}

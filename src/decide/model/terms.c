/*
 * terms.c
 *	  What a plan costs and saves in one case, month by month, before it has a size.
 */
#include "postgres.h"

#include "decide/model/terms.h"

/* A price for an hour of one chip as a price for an hour of a reference chip's work. */
static TcoFixed
per_work(TcoFixed price, TcoFixed speed)
{
	return speed == TCO_ONE ? price : tco_fixed_mul(price, (TCO_ONE * TCO_ONE + speed / 2) / speed);
}

/* A rate in a month from 1, after its yearly drift. */
static TcoFixed
drifted(TcoFixed rate, const TcoFixed *values, int month)
{
	return tco_fixed_mul(rate,
						 tco_fixed_power(TCO_ONE + values[TCO_RENT_GROWTH], tco_year_of(month)));
}

/* The last month that a commitment pays for: one term, renewed while another fits the horizon. */
int
tco_commitment_end(const TcoPlan *plan, int horizon)
{
	if (plan->is_prorated)
		return horizon;
	return plan->lead + Max((horizon - plan->lead) / plan->term, 1) * plan->term;
}

/* Work out the discount of each month, and its work that existing capacity leaves over. */
static void
evaluate_work(TcoMarket *market, const TcoFixed *values)
{
	const TcoDecision *decision = market->decision;
	int last = decision->months;

	for (int i = 0; i < decision->plan_count; i++)
		last = Max(last, decision->plans[i].lead + decision->plans[i].term);
	tco_discount_factors(values[TCO_ANNUAL_RATE], last, market->discount);

	for (int m = 1; m <= decision->months; m++)
	{
		TcoDemandScale *scale = &market->scale[tco_year_of(m)];

		if (m % MONTHS_PER_YEAR == 1)
			*scale = tco_demand_scale(values, tco_year_of(m));
		market->held[m] =
			decision->existing[m] > 0
				? tco_demand_covered(&decision->demand, m, scale, decision->existing[m])
				: 0;
		market->wanted[m] = tco_demand_total(&decision->demand, m, scale) - market->held[m];
	}
}

/* Fill in what a rental charges in each month for a chip-hour of work and for all of it. */
static void
rent_all(const TcoMarket *market, const TcoPlan *plan, const TcoFixed *values, TcoFixed *rent,
		 TcoFixed *cost)
{
	TcoFixed rate = per_work(values[plan->rate], tco_value_or(values, plan->speed, TCO_ONE));
	TcoFixed yearly_rate = 0;

	for (int m = 1; m <= market->decision->months; m++)
	{
		if (m % MONTHS_PER_YEAR == 1)
			yearly_rate = drifted(rate, values, m);
		rent[m] = tco_fixed_mul(yearly_rate, market->discount[m]);
		cost[m] = tco_fixed_mul(rent[m], market->wanted[m]);
	}
}

/* Add a plan's upkeep to the present values of each month. */
static void
add_upkeep(const TcoMarket *market, const TcoPlan *plan, const TcoFixed *values, TcoFixed *cost)
{
	TcoFixed upkeep = tco_value_or(values, plan->upkeep, 0);

	for (int m = plan->lead + 1; m <= market->decision->months && upkeep > 0; m++)
		cost[m] += tco_fixed_mul(upkeep, market->discount[m]);
}

/* Work out what all plans share in a case. */
void
tco_market_evaluate(TcoMarket *market, const TcoFixed *values)
{
	const TcoDecision *decision = market->decision;
	TcoFixed least = 0;

	evaluate_work(market, values);
	market->overflow = TCO_NONE;
	for (int i = 0; i < decision->plan_count; i++)
	{
		const TcoPlan *plan = &decision->plans[i];
		TcoFixed rate;

		if (!plan->takes_overflow)
			continue;
		rate = per_work(values[plan->rate], tco_value_or(values, plan->speed, TCO_ONE));
		if (market->overflow == TCO_NONE || rate < least)
		{
			market->overflow = i;
			least = rate;
		}
	}

	rent_all(market, &decision->plans[market->overflow], values, market->rent, market->renting);
	add_upkeep(market, &decision->plans[market->overflow], values, market->renting);
	market->renting_total = 0;
	for (int m = 1; m <= decision->months; m++)
		market->renting_total += market->renting[m];
}

/* Fill in empty terms for a rental, which does all the work in place of the overflow. */
static void
rental_terms(TcoTerms *terms, const TcoMarket *market, const TcoPlan *plan, const TcoFixed *values)
{
	TcoFixed rent[TCO_MAX_MONTHS + 1];

	rent_all(market, plan, values, rent, terms->fixed);
	for (int m = 1; m <= market->decision->months; m++)
		terms->fixed[m] -= market->renting[m];
}

/* Fill in empty terms for a commitment.  What is owed beyond the horizon counts at its end. */
static void
commitment_terms(TcoTerms *terms, const TcoMarket *market, const TcoPlan *plan,
				 const TcoFixed *values)
{
	int months = market->decision->months;
	int end = tco_commitment_end(plan, months);
	TcoFixed monthly = 0;

	for (int m = plan->lead + 1; m <= end; m++)
	{
		/* The first term is at the rate that was quoted, whenever it starts. */
		if ((m - plan->lead - 1) % plan->term == 0)
			monthly = drifted(values[plan->rate] * TCO_HOURS_PER_MONTH, values,
							  m == plan->lead + 1 ? 1 : m);
		terms->sized[Min(m, months)] += tco_fixed_mul(monthly, market->discount[m]);
		if (m <= months)
		{
			terms->serving[m] = TCO_ONE;
			terms->gain[m] = market->rent[m];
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
owning_terms(TcoTerms *terms, const TcoMarket *market, TcoPurchase *purchase,
			 const TcoScenario *scenario, TcoFixed speed)
{
	const TcoFixed *assumed = scenario->value;
	TcoFixed lead = Min(assumed[TCO_LEAD_MONTHS], purchase->months * TCO_ONE);
	TcoFixed down =
		assumed[TCO_MAINTENANCE_DOWNTIME] + tco_purchase_failure_downtime(purchase, scenario);
	TcoFixed extra_power = per_work(
		tco_fixed_mul(purchase->busy_kwh - purchase->idle_kwh, assumed[TCO_POWER_PRICE]), speed);

	terms->unit_chips = purchase->chips;
	terms->capacity = tco_fixed_mul(Max(TCO_ONE - down, 0), speed);
	add_outlays(purchase, scenario, (int) (lead / TCO_ONE), TCO_ONE - lead % TCO_ONE, terms);
	if (lead % TCO_ONE != 0)
		add_outlays(purchase, scenario, (int) (lead / TCO_ONE) + 1, lead % TCO_ONE, terms);

	for (int m = 1; m <= purchase->months; m++)
	{
		TcoFixed gain;

		if (m > 1 && m % MONTHS_PER_YEAR == 1)
			extra_power = tco_fixed_mul(extra_power, TCO_ONE + assumed[TCO_POWER_GROWTH]);
		terms->fixed[m] = tco_fixed_mul(terms->fixed[m], market->discount[m]);
		terms->sized[m] = tco_fixed_mul(terms->sized[m], market->discount[m]);

		/* Where renting costs less than the power to work, the chips stay idle. */
		gain = market->rent[m] - tco_fixed_mul(extra_power, market->discount[m]);
		if (gain < 0)
			terms->serving[m] = 0;
		terms->gain[m] = tco_fixed_mul(gain, terms->serving[m]);
	}
}

/* Work out the terms of a plan that has a price. */
void
tco_terms_evaluate(TcoTerms *terms, const TcoMarket *market, const TcoPlan *plan,
				   const TcoFixed *values)
{
	int months = market->decision->months;
	TcoFixed speed = tco_value_or(values, plan->speed, TCO_ONE);

	for (int m = 0; m <= months; m++)
		terms->fixed[m] = terms->sized[m] = terms->serving[m] = terms->gain[m] = 0;
	terms->unit_chips = 1;
	terms->capacity = speed;
	if (plan->kind == TCO_RENT)
		rental_terms(terms, market, plan, values);
	else if (plan->kind == TCO_COMMIT)
		commitment_terms(terms, market, plan, values);
	else
	{
		TcoScenario scenario;

		for (int i = 0; i < TCO_ASSUMPTIONS; i++)
			scenario.value[i] = values[plan->assumption[i]];
		owning_terms(terms, market, plan->purchase, &scenario, speed);
	}
	terms->fixed[0] += tco_value_or(values, plan->setup, 0);
	add_upkeep(market, plan, values, terms->fixed);

	terms->fixed_total = terms->sized_total = 0;
	for (int m = 0; m <= months; m++)
	{
		terms->fixed_total += terms->fixed[m];
		terms->sized_total += terms->sized[m];
	}
}

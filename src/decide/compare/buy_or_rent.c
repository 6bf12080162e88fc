/*
 * buy_or_rent.c
 *	  buy_or_rent(): a row for each way to deliver the same work, cheapest first.
 */
#include "postgres.h"

#include "decide/model/decision.h"
#include "util/record.h"

/* A row.  Its numbers are NULL for a plan that cannot be compared. */
typedef struct PlanRow
{
	const char *verdict;
	Numeric chips;
	Numeric present_cost;
	Numeric levelized_cost;
	Numeric coverage;
	const char *rival;
	Numeric margin;
	Numeric crossover_months;
	Numeric saving;
	Numeric payback_months;
	const char *reason;
} PlanRow;

/* The month from which a plan's present cost so far stays at or below another's, or infinity. */
static Numeric
crossover(const TcoOutcome *outcome, TcoPlan plan, TcoPlan other)
{
	TcoFixed behind = 0;
	int since = 0;

	if (outcome->cost[plan] > outcome->cost[other])
		return tco_infinity();
	for (int m = 0; m < outcome->decision->months; m++)
	{
		behind += tco_outcome_excess(outcome, plan, m) - tco_outcome_excess(outcome, other, m);
		if (tco_fixed_round(behind, TCO_MONEY_UNIT) > 0)
			since = m + 1;
	}
	return tco_int(since);
}

/* Set the figures that are per hour of the work. */
static void
measure_work(const TcoOutcome *outcome, TcoPlan plan, PlanRow *row)
{
	TcoFixed wanted = 0;
	TcoFixed present_wanted = 0;
	TcoFixed served = 0;

	for (int m = 1; m <= outcome->decision->months; m++)
	{
		TcoFixed hours = tco_outcome_wanted(outcome, m);

		wanted += hours;
		present_wanted += tco_fixed_mul(hours, outcome->discount[m]);
		served += tco_fixed_mul(outcome->terms[plan].serving[m],
								tco_outcome_covered(outcome, plan, m, outcome->chips[plan]));
	}
	row->levelized_cost = tco_fixed_quotient(outcome->unrounded_cost[plan], present_wanted);
	row->coverage = tco_fixed_quotient(served, wanted);
}

/* Append what a reader should know before trusting a plan's figure. */
static void
append_caveats(StringInfo reason, const TcoOutcome *outcome, TcoPlan plan)
{
	const TcoDecision *decision = outcome->decision;
	int term = tco_plans[plan].term;
	int beyond = term > 0 ? tco_commitment_months(term, decision->months) - decision->months : 0;
	int lead = (int) Min(decision->base.value[TCO_LEAD_MONTHS] / TCO_ONE, decision->months);
	const char *outlived = plan == TCO_OWN ? tco_purchase_outlived(decision->purchase, lead) : NULL;
	const char *sold_early = tco_purchase_sold_early(decision->purchase, lead);
	bool leads = tco_outcome_margin(outcome, plan) >= 0;

	if (plan != TCO_ON_DEMAND && decision->given_chips[plan] == 0 &&
		outcome->cost[plan] >= outcome->cost[TCO_ON_DEMAND])
		appendStringInfoString(reason, "; no size saves anything against on_demand");
	if (beyond > 0)
		appendStringInfo(reason, "; it is owed for %d months beyond the horizon", beyond);
	if (beyond < 0)
		appendStringInfo(reason, "; no whole term fits the last %d months, which are on demand",
						 -beyond);
	if (outlived != NULL)
		appendStringInfo(reason, "; %s", outlived);

	/* This counts against owning, so it may be why another plan leads. */
	if (sold_early != NULL && (plan == TCO_OWN || leads))
		appendStringInfo(reason, "; %s%s", plan == TCO_OWN ? "" : "in own, ", sold_early);
	for (TcoPlan other = 0; other < TCO_PLANS && leads; other++)
	{
		if (decision->unpriced[other] != NULL)
			appendStringInfo(reason, "; %s has no price and is not compared",
							 tco_plans[other].name);
	}
}

/* The size of a margin that is not 0, in cents. */
static const char *
margin_text(TcoFixed margin)
{
	Numeric size = tco_round(tco_fixed_numeric(margin > 0 ? margin : -margin), 2);

	return tco_sign(size) > 0 ? tco_decimal_text(size) : "under 0.01";
}

/* A plan's verdict in words. */
static char *
explain(const TcoOutcome *outcome, TcoPlan plan, const char *rival, TcoFixed margin)
{
	const TcoDecision *decision = outcome->decision;
	TcoFixed rate = decision->base.value[TCO_ANNUAL_RATE];
	StringInfoData reason;

	initStringInfo(&reason);
	if (margin == 0)
		appendStringInfo(&reason, "costs the same as %s", rival);
	else
		appendStringInfo(&reason, "costs %s %s %s than %s", margin_text(margin),
						 decision->purchase->cluster->currency, margin > 0 ? "less" : "more",
						 rival);
	appendStringInfo(&reason, " over %d months, %s", decision->months,
					 rate == 0 ? "not discounted"
							   : psprintf("discounted at %s%%", tco_fixed_text(rate * 100)));
	append_caveats(&reason, outcome, plan);
	return reason.data;
}

/* The row of a plan that has a cost. */
static PlanRow
compare(const TcoOutcome *outcome, TcoPlan plan)
{
	TcoPlan rival = tco_outcome_cheapest(outcome, plan);
	TcoFixed margin = tco_outcome_margin(outcome, plan);
	PlanRow row = {
		.verdict = margin > 0	? "wins"
				   : margin < 0 ? "loses"
								: "ties",
		.chips = tco_int(outcome->chips[plan]),
		.present_cost = tco_fixed_numeric(outcome->cost[plan]),
		.rival = tco_plans[rival].name,
		.margin = tco_fixed_numeric(margin),
		.crossover_months = crossover(outcome, plan, rival),
		.saving = tco_fixed_numeric(outcome->cost[TCO_ON_DEMAND] - outcome->cost[plan]),
		.payback_months = crossover(outcome, plan, TCO_ON_DEMAND),
		.reason = explain(outcome, plan, tco_plans[rival].name, margin),
	};

	measure_work(outcome, plan, &row);
	return row;
}

/* Return a plan's row. */
static void
add_row(FunctionCallInfo fcinfo, const TcoDecision *decision, TcoPlan plan, PlanRow row)
{
	TcoField fields[] = {
		tco_text(tco_plans[plan].name),
		tco_text(row.verdict),
		tco_number(row.chips),
		tco_number(row.present_cost),
		tco_number(row.levelized_cost),
		tco_number(row.coverage),
		tco_text(row.rival),
		tco_number(row.margin),
		tco_number(row.crossover_months),
		tco_number(row.saving),
		tco_number(row.payback_months),
		tco_text(decision->purchase->cluster->currency),
		tco_text(row.reason),
	};

	tco_rows_add(fcinfo, fields, lengthof(fields));
}

/* Return the rows of the plans that have a cost, cheapest first. */
static void
add_compared_rows(FunctionCallInfo fcinfo, const TcoDecision *decision)
{
	TcoOutcome *outcome = tco_outcome_create(decision);
	TcoPlan order[TCO_PLANS];
	int count = 0;

	tco_outcome_evaluate(outcome, &decision->base, decision->given_chips);
	for (TcoPlan plan = 0; plan < TCO_PLANS; plan++)
	{
		int place = count;

		if (decision->unpriced[plan] != NULL)
			continue;
		for (; place > 0 && outcome->cost[order[place - 1]] > outcome->cost[plan]; place--)
			order[place] = order[place - 1];
		order[place] = plan;
		count++;
	}
	for (int i = 0; i < count; i++)
		add_row(fcinfo, decision, order[i], compare(outcome, order[i]));
}

/* Return the rows of all plans. */
static Datum
buy_or_rent(FunctionCallInfo fcinfo, bool flat)
{
	TcoDecision *decision = tco_decision_read(fcinfo, flat, NULL);

	tco_rows_begin(fcinfo);
	if (decision->undecided == NULL)
		add_compared_rows(fcinfo, decision);
	for (TcoPlan plan = 0; plan < TCO_PLANS; plan++)
	{
		const char *reason =
			decision->undecided != NULL ? decision->undecided : decision->unpriced[plan];

		if (reason != NULL)
			add_row(fcinfo, decision, plan, (PlanRow){.reason = reason});
	}
	PG_RETURN_VOID();
}

/* buy_or_rent(cluster, catalog, provider, region, demand, at, options) */
PG_FUNCTION_INFO_V1(tco_buy_or_rent);
Datum
tco_buy_or_rent(PG_FUNCTION_ARGS)
{
	return buy_or_rent(fcinfo, false);
}

/* The same with a utilization for the demand. */
PG_FUNCTION_INFO_V1(tco_buy_or_rent_flat);
Datum
tco_buy_or_rent_flat(PG_FUNCTION_ARGS)
{
	return buy_or_rent(fcinfo, true);
}

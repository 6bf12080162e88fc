/*
 * verdict.c
 *	  buy_or_rent() and compare_options(): a row for each way to do the same work, cheapest first.
 */
#include "postgres.h"

#include "decide/compare/caveats.h"
#include "decide/model/mix.h"
#include "decide/model/question.h"
#include "util/numbers.h"
#include "util/record.h"

/* A row.  Its numbers are NULL for a plan that cannot be compared. */
typedef struct PlanRow
{
	const char *name;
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
	Datum top_chips; /* 0 unless it is a mix */
} PlanRow;

/* The month from which an order's present cost so far stays at or below a plan's, or infinity. */
static Numeric
crossover(const TcoOutcome *outcome, const TcoOrder *order, TcoFixed cost, int plan)
{
	TcoOrder other = tco_outcome_order(outcome, plan);
	TcoFixed behind = 0;
	int since = 0;

	if (cost > outcome->cost[plan])
		return tco_infinity();
	for (int m = 0; m < outcome->decision->months; m++)
	{
		behind += tco_order_excess(outcome, order, m) - tco_order_excess(outcome, &other, m);
		if (tco_fixed_round(behind, TCO_MONEY_UNIT) > 0)
			since = m + 1;
	}
	return tco_int(since);
}

/* Set the figures that are per hour of the work. */
static void
measure_work(const TcoOutcome *outcome, const TcoOrder *order, PlanRow *row)
{
	const TcoMarket *market = &outcome->market;
	TcoFixed wanted = 0;
	TcoFixed present_wanted = 0;
	TcoFixed served = 0;

	for (int m = 1; m <= outcome->decision->months; m++)
	{
		wanted += market->wanted[m];
		present_wanted += tco_fixed_mul(market->wanted[m], market->discount[m]);
		served += tco_order_served(outcome, order, m);
	}
	row->levelized_cost = tco_fixed_quotient(tco_order_cost(outcome, order), present_wanted);
	row->coverage = tco_fixed_quotient(served, wanted);
}

/* The size of a margin that is not 0, in cents. */
static const char *
margin_text(TcoFixed margin)
{
	Numeric size = tco_round(tco_fixed_numeric(margin > 0 ? margin : -margin), 2);

	return tco_sign(size) > 0 ? tco_decimal_text(size) : "under 0.01";
}

/* An order's verdict in words. */
static char *
explain(const TcoOutcome *outcome, const TcoOrder *order, const char *rival, TcoFixed margin)
{
	const TcoDecision *decision = outcome->decision;
	TcoFixed rate = decision->base[TCO_ANNUAL_RATE];
	StringInfoData reason;

	initStringInfo(&reason);
	if (rival == NULL)
		appendStringInfoString(&reason, "is the only choice with a price");
	else if (margin == 0)
		appendStringInfo(&reason, "costs the same as %s", rival);
	else
		appendStringInfo(&reason, "costs %s %s %s than %s", margin_text(margin), decision->currency,
						 margin > 0 ? "less" : "more", rival);
	appendStringInfo(&reason, " over %d months, %s", decision->months,
					 rate == 0 ? "not discounted"
							   : psprintf("discounted at %s%%", tco_fixed_text(rate * 100)));
	tco_append_caveats(&reason, outcome, order, margin >= 0);
	return reason.data;
}

/* The size of a mix's top in each of its terms. */
static Datum
top_sizes(const TcoDecision *decision, const TcoOrder *mix)
{
	const TcoPlan *top = &decision->plans[mix->top];
	Numeric sizes[TCO_MAX_MONTHS];
	int count = 0;

	for (int m = top->lead + 1; m <= tco_commitment_end(top, decision->months); m += top->term)
		sizes[count++] = tco_int(mix->top_chips[m]);
	return tco_numbers_array(sizes, count);
}

/* The row of an order.  Its rival is a single plan, so a mix changes no other row's figures. */
static PlanRow
compare(const TcoOutcome *outcome, const TcoOrder *order)
{
	const TcoDecision *decision = outcome->decision;
	bool is_mix = order->top != TCO_NONE;
	TcoFixed cost = tco_fixed_round(tco_order_cost(outcome, order), TCO_MONEY_UNIT);
	int overflow = outcome->market.overflow;
	int rival = tco_outcome_cheapest(outcome, is_mix ? TCO_NONE : order->plan);
	TcoFixed margin = rival != TCO_NONE ? outcome->cost[rival] - cost : 0;
	PlanRow row = {
		.name = tco_order_name(decision, order),
		.verdict = is_mix ? "best_mix" : "wins",
		.chips = tco_int(order->chips),
		.present_cost = tco_fixed_numeric(cost),
		.saving = tco_fixed_numeric(outcome->cost[overflow] - cost),
		.payback_months = crossover(outcome, order, cost, overflow),
		.top_chips = is_mix ? top_sizes(decision, order) : 0,
	};

	if (rival != TCO_NONE)
	{
		row.rival = decision->plans[rival].name;
		row.margin = tco_fixed_numeric(margin);
		row.crossover_months = crossover(outcome, order, cost, rival);
		if (margin <= 0)
			row.verdict = margin < 0 ? "loses" : "ties";
	}
	row.reason = explain(outcome, order, row.rival, margin);
	measure_work(outcome, order, &row);
	return row;
}

/* Return a row of buy_or_rent(). */
static void
add_plan_row(FunctionCallInfo fcinfo, const TcoDecision *decision, PlanRow row)
{
	TcoField fields[] = {
		tco_text(row.name),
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
		tco_text(decision->currency),
		tco_text(row.reason),
	};

	tco_rows_add(fcinfo, fields, lengthof(fields));
}

/* Return a row of compare_options(). */
static void
add_choice_row(FunctionCallInfo fcinfo, const TcoDecision *decision, PlanRow row)
{
	TcoField fields[] = {
		tco_text(row.name),
		tco_text(row.verdict),
		tco_number(row.chips),
		tco_number(row.present_cost),
		tco_number(row.levelized_cost),
		tco_number(row.margin),
		tco_text(decision->currency),
		tco_text(row.reason),
		tco_text(row.rival),
		tco_number(row.coverage),
		tco_number(row.crossover_months),
		tco_number(row.saving),
		tco_number(row.payback_months),
		tco_field(row.top_chips, row.top_chips != 0),
	};

	tco_rows_add(fcinfo, fields, lengthof(fields));
}

/* Fill in the rows of the best mix and the plans that have a cost, cheapest first.  How many? */
static int
compare_all(const TcoDecision *decision, PlanRow *rows)
{
	TcoOutcome *outcome = tco_outcome_create(decision);
	TcoOrder order;
	int count = 0;
	bool has_mix;

	tco_outcome_evaluate(outcome, decision->base);
	has_mix = tco_best_mix(outcome, &order);
	if (has_mix)
		rows[count++] = compare(outcome, &order);
	for (int plan = 0; plan < decision->plan_count; plan++)
	{
		int place = count;
		PlanRow row;

		if (decision->plans[plan].unpriced != NULL)
			continue;
		order = tco_outcome_order(outcome, plan);
		row = compare(outcome, &order);
		for (; place > 0 && tco_cmp(rows[place - 1].present_cost, row.present_cost) > 0; place--)
			rows[place] = rows[place - 1];
		rows[place] = row;
		count++;
	}
	if (has_mix)
		rows[1].reason = psprintf("%s; the mix %s costs less still", rows[1].reason, rows[0].name);
	return count;
}

/* Return the rows of all plans. */
static Datum
verdict(FunctionCallInfo fcinfo, const TcoDecision *decision)
{
	PlanRow *rows = palloc((decision->plan_count + 1) * sizeof(PlanRow));
	int count = decision->undecided == NULL ? compare_all(decision, rows) : 0;

	for (int i = 0; i < decision->plan_count; i++)
	{
		const TcoPlan *plan = &decision->plans[i];
		const char *reason = decision->undecided != NULL ? decision->undecided : plan->unpriced;

		if (plan->lacking != NULL)
			reason = psprintf("%s; give it a value, or leave the key out", plan->lacking);
		if (reason != NULL)
			rows[count++] = (PlanRow){.name = plan->name, .reason = reason};
	}

	tco_rows_begin(fcinfo);
	for (int i = 0; i < count; i++)
		(decision->has_choices ? add_choice_row : add_plan_row)(fcinfo, decision, rows[i]);
	PG_RETURN_VOID();
}

/* buy_or_rent(cluster, catalog, provider, region, demand, at, options) */
PG_FUNCTION_INFO_V1(tco_buy_or_rent);
Datum
tco_buy_or_rent(PG_FUNCTION_ARGS)
{
	return verdict(fcinfo, tco_catalog_question(fcinfo, false, NULL));
}

/* The same with a utilization for the demand. */
PG_FUNCTION_INFO_V1(tco_buy_or_rent_flat);
Datum
tco_buy_or_rent_flat(PG_FUNCTION_ARGS)
{
	return verdict(fcinfo, tco_catalog_question(fcinfo, true, NULL));
}

/* compare_options(demand, choices, options) */
PG_FUNCTION_INFO_V1(tco_compare_options);
Datum
tco_compare_options(PG_FUNCTION_ARGS)
{
	return verdict(fcinfo, tco_choices_question(fcinfo, NULL));
}

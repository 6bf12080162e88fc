/*
 * switching.c
 *	  switching_values(): how far each assumption must move, alone, to change the winner.
 *
 * The winner's margin is continuous in every assumption but need not be monotonic.  So the search
 * walks outward from the base value in steps that start small, and bisects the first step in
 * which the margin is gone.
 */
#include "postgres.h"

#include "decide/compare/caveats.h"
#include "decide/model/question.h"
#include "util/record.h"

#define STEPS 32

/* An amount is searched up to this many times its base value, and a growth this far each way. */
#define AMOUNT_REACH 10
#define GROWTH_REACH (TCO_ONE / 2)

/* The values over which an assumption is searched. */
typedef struct Reach
{
	TcoFixed low;
	TcoFixed high;
} Reach;

/* A row.  The winner changes to TCO_NONE where it never does. */
typedef struct Switch
{
	int variable;
	Reach reach;
	TcoFixed value;
	Numeric change; /* or NULL */
	int new_winner;
	int position;
} Switch;

typedef struct Search
{
	const TcoDecision *decision;
	TcoOutcome *outcome;
	int winner;
	TcoFixed renting_cost; /* in the base case */
	TcoFixed *values;	   /* the case that is being tried */
	Switch *rows;		   /* up to two for each variable */
	int count;
} Search;

/* Where to look. */
static Reach
reach_of(const Search *search, int variable)
{
	const TcoDecision *decision = search->decision;
	TcoFixed base = decision->base[variable];

	switch (decision->variables[variable].kind)
	{
		case TCO_IS_AMOUNT:
			return (Reach){0, AMOUNT_REACH * (base > 0 ? base : TCO_ONE)};
		case TCO_IS_OUTLAY:
			/* It is often small or absent, so its own size is no guide. */
			return (Reach){0, base + search->renting_cost};
		case TCO_IS_SPEED:
			return (Reach){Max(base / AMOUNT_REACH, TCO_LEAST_SPEED),
						   Min(base * AMOUNT_REACH, TCO_MOST_SPEED)};
		case TCO_IS_SHARE:
			return (Reach){0, TCO_ONE};
		case TCO_IS_GROWTH:
			return (Reach){Min(base, -GROWTH_REACH), Max(base, GROWTH_REACH)};
		case TCO_IS_MONTHS:
			return (Reach){0, Max(base, decision->months * TCO_ONE)};
	}
	pg_unreachable();
}

/* A move as a share of the base value, or NULL if that is 0.  A growth moves its yearly factor. */
static Numeric
relative_change(TcoAssumptionKind kind, TcoFixed base, TcoFixed value)
{
	return tco_fixed_quotient(value - base, kind == TCO_IS_GROWTH ? TCO_ONE + base : base);
}

/* The margin of the base case's winner with one assumption changed. */
static TcoFixed
margin_at(Search *search, int variable, TcoFixed value)
{
	const TcoDecision *decision = search->decision;
	int plan = decision->variables[variable].plan;

	search->values[variable] = value;
	if (plan != TCO_NONE && !decision->plans[plan].takes_overflow)
		tco_outcome_evaluate_plan(search->outcome, plan, search->values);
	else
		tco_outcome_evaluate(search->outcome, search->values);
	return tco_outcome_margin(search->outcome, search->winner);
}

/* Narrow a step from a value that wins to one that does not, and return the first that does not. */
static TcoFixed
bisect(Search *search, int variable, TcoFixed wins, TcoFixed fails)
{
	for (;;)
	{
		TcoFixed middle = tco_fixed_round((wins + fails) / 2, TCO_RESULT_UNIT);

		if (middle <= Min(wins, fails) || middle >= Max(wins, fails))
			return fails;
		*(margin_at(search, variable, middle) > 0 ? &wins : &fails) = middle;
	}
}

/* Walk from the base value to an end of the reach, and add a row if another plan wins. */
static void
walk(Search *search, int variable, Reach reach, TcoFixed end)
{
	TcoFixed base = search->decision->base[variable];
	TcoFixed wins = base;

	for (int step = 1; step <= STEPS && end != base; step++)
	{
		TcoFixed value =
			tco_fixed_round(base + (end - base) * step * step / (STEPS * STEPS), TCO_RESULT_UNIT);
		TcoFixed margin = margin_at(search, variable, value);

		if (margin > 0)
			wins = value;
		else if (margin < 0)
		{
			value = bisect(search, variable, wins, value);
			margin_at(search, variable, value);
			search->rows[search->count] =
				(Switch){variable,
						 reach,
						 value,
						 relative_change(search->decision->variables[variable].kind, base, value),
						 tco_outcome_cheapest(search->outcome, search->winner),
						 search->count};
			search->count++;
			return;
		}
	}
}

/* Add the rows of an assumption: one for each way in which it changes the winner, or "never". */
static void
search_variable(Search *search, int variable)
{
	Reach reach = reach_of(search, variable);
	int before = search->count;

	walk(search, variable, reach, reach.low);
	walk(search, variable, reach, reach.high);
	margin_at(search, variable, search->decision->base[variable]);
	if (search->count == before)
		search->rows[search->count++] = (Switch){
			.variable = variable, .reach = reach, .new_winner = TCO_NONE, .position = before};
}

/* Order rows by the size of their change, then those without one, then those that never switch. */
static int
compare_switches(const void *left, const void *right)
{
	const Switch *a = left;
	const Switch *b = right;
	int order = (a->change == NULL) + (a->new_winner == TCO_NONE) - (b->change == NULL) -
				(b->new_winner == TCO_NONE);

	if (a->change != NULL && b->change != NULL)
		order = tco_cmp(tco_mul(a->change, a->change), tco_mul(b->change, b->change));
	return order != 0 ? order : a->position - b->position;
}

/* A row in words. */
static const char *
explain(const Search *search, const Switch *found)
{
	const TcoDecision *decision = search->decision;
	StringInfoData reason;

	initStringInfo(&reason);
	if (found->new_winner != TCO_NONE)
		appendStringInfo(&reason, "%s wins %s %s", decision->plans[found->new_winner].name,
						 found->value < decision->base[found->variable] ? "below" : "above",
						 tco_fixed_text(tco_fixed_round(found->value, TCO_ONE / 10000)));
	else
		appendStringInfo(&reason, "no other plan wins from %s to %s",
						 tco_fixed_text(found->reach.low), tco_fixed_text(found->reach.high));
	tco_append_question_caveats(&reason, decision);
	return reason.data;
}

/* Return a row. */
static void
add_row(FunctionCallInfo fcinfo, const Search *search, const Switch *found)
{
	const TcoDecision *decision = search->decision;
	bool switches = found->new_winner != TCO_NONE;
	TcoField row[] = {
		tco_text(decision->variables[found->variable].name),
		tco_text(switches ? "switches" : "never"),
		tco_number(tco_fixed_numeric(decision->base[found->variable])),
		tco_number(switches ? tco_fixed_numeric(found->value) : NULL),
		tco_number(found->change),
		tco_text(decision->plans[search->winner].name),
		tco_text(switches ? decision->plans[found->new_winner].name : NULL),
		tco_text(explain(search, found)),
	};

	tco_rows_add(fcinfo, row, lengthof(row));
}

/* Return the one row that says why there is no winner to change. */
static Datum
no_verdict(FunctionCallInfo fcinfo, const char *reason)
{
	TcoField none = tco_text(NULL);
	TcoField row[] = {none, tco_text("no_verdict"), none, none, none, none, none, tco_text(reason)};

	tco_rows_add(fcinfo, row, lengthof(row));
	PG_RETURN_VOID();
}

/* Return all rows, the nearest switch first. */
static Datum
switching_values(FunctionCallInfo fcinfo, const TcoDecision *decision)
{
	Size case_size = decision->variable_count * sizeof(TcoFixed);
	Search search = {decision, tco_outcome_create(decision)};
	int rival;

	tco_rows_begin(fcinfo);
	if (decision->undecided != NULL)
		return no_verdict(fcinfo, decision->undecided);
	tco_outcome_evaluate(search.outcome, decision->base);
	search.winner = tco_outcome_cheapest(search.outcome, TCO_NONE);
	rival = tco_outcome_cheapest(search.outcome, search.winner);
	if (rival == TCO_NONE)
		return no_verdict(fcinfo,
						  psprintf("only %s has a price", decision->plans[search.winner].name));
	if (tco_outcome_margin(search.outcome, search.winner) == 0)
		return no_verdict(fcinfo,
						  psprintf("%s and %s tie already", decision->plans[search.winner].name,
								   decision->plans[rival].name));

	search.renting_cost = search.outcome->cost[search.outcome->market.overflow];
	search.values = memcpy(palloc(case_size), decision->base, case_size);
	search.rows = palloc(2 * sizeof(Switch) * decision->variable_count);
	for (int i = 0; i < decision->variable_count; i++)
	{
		if (decision->variables[i].applies && decision->variables[i].is_searched)
			search_variable(&search, i);
	}
	qsort(search.rows, search.count, sizeof(Switch), compare_switches);
	for (int i = 0; i < search.count; i++)
		add_row(fcinfo, &search, &search.rows[i]);
	PG_RETURN_VOID();
}

/* switching_values(cluster, catalog, provider, region, demand, at, options) */
PG_FUNCTION_INFO_V1(tco_switching_values);
Datum
tco_switching_values(PG_FUNCTION_ARGS)
{
	return switching_values(fcinfo, tco_catalog_question(fcinfo, false, NULL));
}

/* The same with a utilization for the demand. */
PG_FUNCTION_INFO_V1(tco_switching_values_flat);
Datum
tco_switching_values_flat(PG_FUNCTION_ARGS)
{
	return switching_values(fcinfo, tco_catalog_question(fcinfo, true, NULL));
}

/* switching_values(demand, choices, options) */
PG_FUNCTION_INFO_V1(tco_switching_values_choices);
Datum
tco_switching_values_choices(PG_FUNCTION_ARGS)
{
	return switching_values(fcinfo, tco_choices_question(fcinfo, NULL));
}

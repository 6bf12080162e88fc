/*
 * switching.c
 *	  switching_values(): how far each assumption must move, alone, to change the winner.
 *
 * The winner's margin is continuous in every assumption but need not be monotonic.  So the search
 * walks outward from the base value in steps that start small, and bisects the first step in
 * which the margin is gone.
 */
#include "postgres.h"

#include "decide/model/decision.h"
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

/* A row.  The winner changes to TCO_PLANS where it never does. */
typedef struct Switch
{
	TcoAssumption assumption;
	Reach reach;
	TcoFixed value;
	Numeric change; /* or NULL */
	TcoPlan new_winner;
	int position;
} Switch;

typedef struct Search
{
	const TcoDecision *decision;
	TcoOutcome *outcome;
	TcoPlan winner;
	TcoFixed on_demand_cost; /* in the base case */
	Switch rows[2 * TCO_ASSUMPTIONS];
	int count;
} Search;

/* Where to look. */
static Reach
reach_of(const Search *search, TcoAssumption assumption)
{
	const TcoDecision *decision = search->decision;
	TcoFixed base = decision->base.value[assumption];

	/* Set-up is often small or absent, so its own size is no guide. */
	if (assumption == TCO_SETUP_COST)
		return (Reach){0, base + search->on_demand_cost};

	switch (tco_assumptions[assumption].kind)
	{
		case TCO_IS_AMOUNT:
			return (Reach){0, AMOUNT_REACH * (base > 0 ? base : TCO_ONE)};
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
relative_change(TcoAssumption assumption, TcoFixed base, TcoFixed value)
{
	return tco_fixed_quotient(
		value - base, tco_assumptions[assumption].kind == TCO_IS_GROWTH ? TCO_ONE + base : base);
}

/* The margin of the base case's winner with one assumption changed. */
static TcoFixed
margin_at(Search *search, TcoAssumption assumption, TcoFixed value)
{
	TcoScenario scenario = search->decision->base;

	scenario.value[assumption] = value;
	tco_outcome_evaluate(search->outcome, &scenario, search->decision->given_chips);
	return tco_outcome_margin(search->outcome, search->winner);
}

/* Narrow a step from a value that wins to one that does not, and return the first that does not. */
static TcoFixed
bisect(Search *search, TcoAssumption assumption, TcoFixed wins, TcoFixed fails)
{
	for (;;)
	{
		TcoFixed middle = tco_fixed_round((wins + fails) / 2, TCO_RESULT_UNIT);

		if (middle <= Min(wins, fails) || middle >= Max(wins, fails))
			return fails;
		*(margin_at(search, assumption, middle) > 0 ? &wins : &fails) = middle;
	}
}

/* Walk from the base value to an end of the reach, and add a row if another plan wins on the way.
 */
static void
walk(Search *search, TcoAssumption assumption, Reach reach, TcoFixed end)
{
	TcoFixed base = search->decision->base.value[assumption];
	TcoFixed wins = base;

	for (int step = 1; step <= STEPS && end != base; step++)
	{
		TcoFixed value =
			tco_fixed_round(base + (end - base) * step * step / (STEPS * STEPS), TCO_RESULT_UNIT);
		TcoFixed margin = margin_at(search, assumption, value);

		if (margin > 0)
			wins = value;
		else if (margin < 0)
		{
			value = bisect(search, assumption, wins, value);
			margin_at(search, assumption, value);
			search->rows[search->count] =
				(Switch){assumption,
						 reach,
						 value,
						 relative_change(assumption, base, value),
						 tco_outcome_cheapest(search->outcome, search->winner),
						 search->count};
			search->count++;
			return;
		}
	}
}

/* Add the rows of an assumption: one for each way in which it changes the winner, or "never". */
static void
search_assumption(Search *search, TcoAssumption assumption)
{
	Reach reach = reach_of(search, assumption);
	int before = search->count;

	walk(search, assumption, reach, reach.low);
	walk(search, assumption, reach, reach.high);
	if (search->count == before)
		search->rows[search->count++] = (Switch){
			.assumption = assumption, .reach = reach, .new_winner = TCO_PLANS, .position = before};
}

/* Order rows by the size of their change, then those without one, then those that never switch. */
static int
compare_switches(const void *left, const void *right)
{
	const Switch *a = left;
	const Switch *b = right;
	int order = (a->change == NULL) + (a->new_winner == TCO_PLANS) - (b->change == NULL) -
				(b->new_winner == TCO_PLANS);

	if (a->change != NULL && b->change != NULL)
		order = tco_cmp(tco_mul(a->change, a->change), tco_mul(b->change, b->change));
	return order != 0 ? order : a->position - b->position;
}

/* Return a row. */
static void
add_row(FunctionCallInfo fcinfo, const Search *search, const Switch *found)
{
	const char *winner = tco_plans[search->winner].name;
	const char *new_winner =
		found->new_winner != TCO_PLANS ? tco_plans[found->new_winner].name : NULL;
	TcoFixed base = search->decision->base.value[found->assumption];
	TcoField row[] = {
		tco_text(tco_assumptions[found->assumption].name),
		tco_text(new_winner != NULL ? "switches" : "never"),
		tco_number(tco_fixed_numeric(base)),
		tco_number(new_winner != NULL ? tco_fixed_numeric(found->value) : NULL),
		tco_number(found->change),
		tco_text(winner),
		tco_text(new_winner),
		tco_text(
			new_winner != NULL
				? psprintf("%s wins %s %s", new_winner, found->value < base ? "below" : "above",
						   tco_fixed_text(tco_fixed_round(found->value, TCO_ONE / 10000)))
				: psprintf("no other plan wins from %s to %s", tco_fixed_text(found->reach.low),
						   tco_fixed_text(found->reach.high))),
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
switching_values(FunctionCallInfo fcinfo, bool flat)
{
	TcoDecision *decision = tco_decision_read(fcinfo, flat, NULL);
	Search search = {decision, tco_outcome_create(decision)};

	tco_rows_begin(fcinfo);
	if (decision->undecided != NULL)
		return no_verdict(fcinfo, decision->undecided);
	tco_outcome_evaluate(search.outcome, &decision->base, decision->given_chips);
	search.winner = tco_outcome_cheapest(search.outcome, TCO_PLANS);
	if (tco_outcome_margin(search.outcome, search.winner) == 0)
		return no_verdict(
			fcinfo, psprintf("%s and %s tie already", tco_plans[search.winner].name,
							 tco_plans[tco_outcome_cheapest(search.outcome, search.winner)].name));

	search.on_demand_cost = search.outcome->cost[TCO_ON_DEMAND];
	for (TcoAssumption assumption = 0; assumption < TCO_ASSUMPTIONS; assumption++)
	{
		if (decision->applies[assumption])
			search_assumption(&search, assumption);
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
	return switching_values(fcinfo, false);
}

/* The same with a utilization for the demand. */
PG_FUNCTION_INFO_V1(tco_switching_values_flat);
Datum
tco_switching_values_flat(PG_FUNCTION_ARGS)
{
	return switching_values(fcinfo, true);
}

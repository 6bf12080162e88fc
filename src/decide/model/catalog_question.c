/*
 * catalog_question.c
 *	  The question of buy_or_rent(): one cluster, against a provider's plans for the same chip.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/pg_list.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "cost/ownership.h"
#include "decide/model/question.h"
#include "types/catalog_index.h"

/* A note names this many of the plans that are left out, and counts the rest. */
#define MAX_NAMED 20

enum
{
	ARG_CLUSTER,
	ARG_CATALOG,
	ARG_PROVIDER,
	ARG_REGION,
	ARG_DEMAND
};

typedef struct Question
{
	TcoDecision *decision;
	const TcoCluster *cluster;
	const TcoIndex *index;
	const char *key[TCO_KEY_PARTS]; /* the plan is that of the last look-up */
	TimestampTz at;
	bool in_years[TCO_MAX_MONTHS + 1]; /* is there a plan commit_Ny with this term? */
	bool in_months[TCO_MAX_MONTHS + 1];
	List *others; /* the names of the catalog's other plans */
} Question;

/* Note the term of a word that is commit_Ny or commit_Nm and then a suffix.  Is it one? */
static bool
note_term(Question *question, const char *word, const char *suffix)
{
	const char *digits;
	char *unit;
	long count;

	if (strncmp(word, "commit_", strlen("commit_")) != 0)
		return false;
	digits = word + strlen("commit_");
	if (*digits < '1' || *digits > '9')
		return false;
	count = strtol(digits, &unit, 10);
	if ((*unit != 'y' && *unit != 'm') || strcmp(unit + 1, suffix) != 0 ||
		count > (*unit == 'y' ? TCO_MAX_YEARS : TCO_MAX_MONTHS))
		return false;
	if (*unit == 'y')
		question->in_years[count * MONTHS_PER_YEAR] = true;
	else
		question->in_months[count] = true;
	return true;
}

/* Note the terms that the options or the ranges give a rate. */
static void
note_given_terms(Question *question, TcoObject object)
{
	JsonbIterator *iterator = JsonbIteratorInit(object.container);
	JsonbIteratorToken token;
	JsonbValue key;

	while ((token = JsonbIteratorNext(&iterator, &key, true)) != WJB_DONE)
	{
		if (token == WJB_KEY)
			note_term(question, pnstrdup(key.val.string.val, key.val.string.len), "_rate");
	}
}

/* The timeline of a plan in the question's region, or NULL. */
static const TcoTimeline *
find_plan(Question *question, const char *plan)
{
	TcoKey key;

	question->key[TCO_PLAN] = plan;
	tco_key_from_strings(&key, question->key);
	return tco_index_find(question->index, &key);
}

/* Note the terms that the catalog has, and name the other plans that it offers at that time. */
static void
note_catalog_terms(Question *question)
{
	for (uint64 slot = 0; slot <= question->index->mask; slot++)
	{
		const TcoTimeline *line = question->index->slots[slot];
		const char *plan = line != NULL ? line->key[TCO_PLAN] : NULL;
		TimestampTz until = DT_NOEND;

		CHECK_FOR_INTERRUPTS();
		if (plan != NULL && find_plan(question, plan) == line && strcmp(plan, "on_demand") != 0 &&
			!note_term(question, plan, "") && tco_rate_at(line, question->at, &until) != NULL)
			question->others = lappend(question->others, (char *) plan);
	}
}

/* Why a rate that a catalog may have cannot be used, or NULL. */
static const char *
why_unpriced(const Question *question, const TcoPlan *plan, const TcoRate *rate)
{
	const char *const *key = question->key;
	const TcoPrice *price = rate != NULL ? rate->offer->price : NULL;

	if (price == NULL)
		return psprintf("the catalog has no %s price for %s in %s %s at that time", plan->name,
						tco_excerpt(key[TCO_ACCELERATOR]), tco_excerpt(key[TCO_PROVIDER]),
						tco_excerpt(key[TCO_REGION]));

	/* For the three plans that every question has, such a price is an error. */
	if (plan->rate >= TCO_ASSUMPTIONS &&
		(price->unit != TCO_CHIP_HOUR || strcmp(price->currency, question->cluster->currency) != 0))
		return psprintf("its price of %s is not in %s per chip-hour", tco_price_text(price),
						question->cluster->currency);
	return NULL;
}

/* Add a plan that is rented on demand or for a term, at the catalog's rate. */
static void
add_rented_plan(Question *question, const char *name, int term)
{
	TcoDecision *decision = question->decision;
	TcoPlan *plan = tco_decision_add_plan(decision, name, term > 0 ? TCO_COMMIT : TCO_RENT);
	const char *rate_name = psprintf("%s_rate", name);
	const TcoTimeline *line = find_plan(question, name);
	TimestampTz until = DT_NOEND;
	const TcoRate *rate = tco_rate_at(line, question->at, &until);

	plan->term = term;
	plan->chips_key = term > 0 ? psprintf("%s_chips", name) : NULL;
	plan->rate =
		tco_decision_variable(decision, rate_name, TCO_IS_AMOUNT, decision->plan_count - 1);
	if (tco_object_get(decision->options, rate_name) != NULL)
		return;

	plan->unpriced = why_unpriced(question, plan, rate);
	decision->variables[plan->rate].applies = plan->unpriced == NULL;
	plan->is_offered = line != NULL;
	if (plan->unpriced == NULL)
		decision->base[plan->rate] =
			tco_fixed(tco_rent_per_hour(question->cluster, rate->offer->price), rate_name);
}

/* Add the plans that are rented, shortest term first. */
static void
add_rented_plans(Question *question)
{
	question->in_years[MONTHS_PER_YEAR] = question->in_years[3 * MONTHS_PER_YEAR] = true;
	note_given_terms(question, question->decision->options);
	if (question->decision->ranges.container != NULL)
		note_given_terms(question, question->decision->ranges);
	note_catalog_terms(question);

	add_rented_plan(question, "on_demand", 0);
	for (int term = 1; term <= TCO_MAX_MONTHS; term++)
	{
		if (question->in_years[term])
			add_rented_plan(question, psprintf("commit_%dy", term / MONTHS_PER_YEAR), term);
		if (question->in_months[term])
			add_rented_plan(question, psprintf("commit_%dm", term), term);
	}
}

/* Add the plan that buys the cluster. */
static void
add_own_plan(Question *question)
{
	TcoDecision *decision = question->decision;
	TcoPlan *plan = tco_decision_add_plan(decision, "own", TCO_BUY);
	TcoScenario scenario = tco_scenario_of(question->cluster);

	tco_plan_buy(plan, question->cluster, decision->months, question->at);
	plan->chips_key = "own_chips";
	decision->undecided = tco_purchase_unpriced(plan->purchase);
	for (TcoAssumption i = TCO_FIRST_OF_CLUSTER; i < TCO_ASSUMPTIONS; i++)
	{
		decision->base[i] = scenario.value[i];
		decision->variables[i].applies = tco_purchase_assumes(plan->purchase, i);
	}
}

/* Read a flat demand.  It keeps the cluster's own size, unless a slice asks for a search. */
static void
read_flat_demand(TcoDecision *decision, Numeric utilization)
{
	int32 chips = decision->plans[decision->plan_count - 1].purchase->chips;

	decision->base[TCO_FLAT_UTILIZATION] = tco_fixed(utilization, "utilization");
	decision->variables[TCO_FLAT_UTILIZATION].applies = true;
	decision->demand = (TcoDemand){NULL, chips * TCO_ONE};
	if (tco_object_get(decision->options, "slice") != NULL)
		return;
	for (int i = 1; i < decision->plan_count; i++)
		decision->plans[i].given_chips = chips;
}

/* Order a list of names. */
static int
compare_names(const ListCell *a, const ListCell *b)
{
	return strcmp(lfirst(a), lfirst(b));
}

/* A note on the catalog's plans that are neither on demand nor for a term, or NULL. */
static const char *
describe_others(List *names)
{
	StringInfoData note;

	if (names == NIL)
		return NULL;
	list_sort(names, compare_names);
	initStringInfo(&note);
	for (int i = 0; i < Min(list_length(names), MAX_NAMED); i++)
		appendStringInfo(&note, "%s%s", i > 0 ? ", " : "", (const char *) list_nth(names, i));
	if (list_length(names) > MAX_NAMED)
		appendStringInfo(&note, " and %d more", list_length(names) - MAX_NAMED);
	return psprintf("not compared, since only on_demand, commit_Ny and commit_Nm are: %s",
					note.data);
}

/* Read arguments that start with a cluster, and end with a time and options. */
TcoDecision *
tco_catalog_question(FunctionCallInfo fcinfo, bool flat, Jsonb *ranges)
{
	TcoCluster *cluster = TCO_GETARG_CLUSTER(ARG_CLUSTER);
	TcoDecision *decision = tco_decision_create(PG_GETARG_JSONB_P(PG_NARGS() - 1), ranges);
	Question question = {
		.decision = decision,
		.cluster = cluster,
		.index = tco_index_for_argument(fcinfo, ARG_CATALOG),
		.key[TCO_PROVIDER] = TextDatumGetCString(PG_GETARG_DATUM(ARG_PROVIDER)),
		.key[TCO_REGION] = TextDatumGetCString(PG_GETARG_DATUM(ARG_REGION)),
		.key[TCO_ACCELERATOR] = cluster->accelerator,
		.at = tco_check_time(PG_GETARG_TIMESTAMPTZ(PG_NARGS() - 2), "at"),
	};

	decision->currency = cluster->currency;
	add_rented_plans(&question);
	add_own_plan(&question);
	decision->left_out = describe_others(question.others);
	if (flat)
		read_flat_demand(decision, TCO_GETARG_NUMBER(ARG_DEMAND, "utilization", TCO_FRACTION));
	else
		decision->demand = tco_demand_read(PG_GETARG_DATUM(ARG_DEMAND), decision->months);
	tco_decision_finish(decision);
	return decision;
}

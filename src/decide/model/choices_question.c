/*
 * choices_question.c
 *	  The question of compare_options(): a list of purchases, commitments and rentals.
 */
#include "postgres.h"

#include "access/xact.h"

#include "decide/model/question.h"
#include "types/catalog.h"
#include "types/price_parse.h"

#define MAX_CHOICES 50

enum
{
	ARG_DEMAND,
	ARG_CHOICES
};

/* A choice as it was written. */
typedef struct Choice
{
	TcoObject object;
	const char *name;
	TcoPlanKind kind;
	int term;
	int position;
} Choice;

static const char *const kind_keys[] = {
	[TCO_RENT] = "rent", [TCO_COMMIT] = "commit", [TCO_BUY] = "buy"};

static const char *const choice_keys[] = {"name",  "rent",	"commit",		  "buy",
										  "term",  "speed", "monthly_upkeep", "setup",
										  "chips", "slice", "lead_time",	  NULL};

/* Say which choice an error is about. */
static void
report_choice(void *name)
{
	errcontext("choice \"%s\"", (const char *) name);
}

/* The one way in which a choice is paid for.  A JSON null stands for a price that is missing. */
static TcoPlanKind
read_kind(TcoObject object, const char *name)
{
	int count[2] = {0, 0};
	TcoPlanKind found[2] = {TCO_RENT, TCO_RENT};
	bool priced;

	for (TcoPlanKind kind = TCO_RENT; kind <= TCO_BUY; kind++)
	{
		const char *key = kind_keys[kind];

		priced = tco_object_get(object, key) != NULL;
		if (!priced && !tco_object_is_null(object, key))
			continue;
		found[priced] = kind;
		count[priced]++;
	}
	priced = count[true] > 0;
	if (count[priced] != 1)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("choice \"%s\" must have exactly one of \"buy\", \"commit\" and \"rent\"", name),
			errhint(
				"Give it a cluster to buy, or a price such as \"rent\": \"4.00 USD/chip-hour\"."));
	return found[priced];
}

/* The whole months under a key that is there. */
static int
read_months(TcoObject object, const char *key, int least, int most)
{
	const char *path = tco_object_path(object, key);

	return tco_span_months(tco_interval_parse(tco_object_text(object, key, NULL), path), path,
						   least, most);
}

/* Refuse a key that means nothing for the kind of a choice. */
static void
refuse_key(const Choice *choice, const char *key, const char *hint)
{
	if (tco_object_get(choice->object, key) != NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s has no effect on a choice with \"%s\"",
					   tco_object_path(choice->object, key), kind_keys[choice->kind]),
				errhint("%s", hint));
}

/* Read what identifies a choice. */
static Choice
open_choice(JsonbValue *value, int position)
{
	TcoObject object = tco_object_open(value, psprintf("choices[%d]", position), choice_keys);
	Choice choice = {.object = object, .position = position};

	tco_object_require(object, "name", "\"H100 on demand\"");
	choice.name = tco_object_text(object, "name", NULL);
	tco_check_name(choice.name, tco_object_path(object, "name"));
	choice.kind = read_kind(object, choice.name);
	if (choice.kind == TCO_COMMIT)
	{
		tco_object_require(object, "term", "\"1 year\"");
		choice.term = read_months(object, "term", 1, TCO_MAX_MONTHS);
	}
	else
	{
		refuse_key(&choice, "term", "Write a contract as \"commit\".");
		refuse_key(&choice, "lead_time",
				   "It delays a commitment. A cluster has its own lead_time.");
	}
	if (choice.kind == TCO_RENT)
	{
		refuse_key(&choice, "chips", "A rental pays for the hours that are used.");
		refuse_key(&choice, "slice", "A rental pays for the hours that are used.");
	}
	return choice;
}

/* Order choices by how much they bind you, and then as they were written. */
static int
compare_choices(const void *left, const void *right)
{
	const Choice *a = left;
	const Choice *b = right;

	if (a->kind != b->kind)
		return (int) a->kind - (int) b->kind;
	return a->term != b->term ? a->term - b->term : a->position - b->position;
}

/* Open all choices, and return how many there are. */
static int
open_choices(Jsonb *document, Choice *choices)
{
	JsonbContainer *array = tco_array_open(tco_document_root(document), "choices", MAX_CHOICES);
	int count = (int) JsonContainerSize(array);

	if (count == 0)
		tco_reject("choices", "a list of at least one choice", "[]",
				   "Write one as {\"name\": \"H100\", \"rent\": \"4.00 USD/chip-hour\"}.");
	for (int i = 0; i < count; i++)
	{
		choices[i] = open_choice(getIthJsonbValueFromContainer(array, i), i);
		for (int j = 0; j < i; j++)
		{
			if (strcmp(choices[i].name, choices[j].name) == 0)
				tco_reject(tco_object_path(choices[i].object, "name"), "unique", choices[i].name,
						   "Results and options refer to a choice by its name.");
		}
	}
	qsort(choices, count, sizeof(Choice), compare_choices);
	return count;
}

/* What buy_or_rent() calls a choice, if no other is of its kind and term, or else NULL. */
static const char *
plan_name(const Choice *choices, int count, int index)
{
	const Choice *choice = &choices[index];

	for (int i = 0; i < count; i++)
	{
		if (i != index && choices[i].kind == choice->kind && choices[i].term == choice->term)
			return NULL;
	}
	if (choice->kind != TCO_COMMIT)
		return choice->kind == TCO_RENT ? "on_demand" : "own";
	if (choice->term % MONTHS_PER_YEAR == 0)
		return psprintf("commit_%dy", choice->term / MONTHS_PER_YEAR);
	return psprintf("commit_%dm", choice->term);
}

/* Insist that all choices are in one currency. */
static void
use_currency(TcoDecision *decision, const char *currency)
{
	if (decision->currency == NULL)
		decision->currency = currency;
	tco_check_currency(currency, decision->currency, "the choices");
}

/* Add a variable of a plan, under the plan's name. */
static int
add_variable(TcoDecision *decision, const TcoPlan *plan, const char *key, TcoAssumptionKind kind,
			 TcoFixed base)
{
	int variable = tco_decision_variable(decision, psprintf("%s.%s", plan->name, key), kind,
										 (int) (plan - decision->plans));

	decision->base[variable] = base;
	return variable;
}

/* Add the variable for a key of a choice.  It has a switching value only if the choice sets it. */
static int
read_variable(TcoDecision *decision, const TcoPlan *plan, TcoObject object, const char *key,
			  TcoAssumptionKind kind)
{
	TcoFixed base = kind == TCO_IS_SPEED ? TCO_ONE : 0;
	bool is_set = tco_value_read(object, key, kind, &base);
	int variable = add_variable(decision, plan, key, kind, base);

	decision->variables[variable].is_searched = is_set && base > 0 && plan->unpriced == NULL;
	return variable;
}

/* A price for an hour of one chip.  A contract of a given size may have one price for all. */
static TcoFixed
chip_hour_rate(const TcoPlan *plan, const TcoPrice *price, const char *path)
{
	if (plan->kind != TCO_COMMIT || !tco_units_convert(price->unit, TCO_MONTH))
		return tco_fixed_ratio(tco_price_per(price, TCO_CHIP_HOUR, path), path);
	if (plan->given_chips == 0)
		tco_reject(path, "a price per chip-hour", tco_price_text(price),
				   "If that is the price of the whole contract, add its \"chips\".");
	return tco_fixed_ratio(
		tco_ratio_div(tco_price_per(price, TCO_HOUR, path), tco_int(plan->given_chips)), path);
}

/* Read the rate of a rental or a commitment, which may go by its name in buy_or_rent(). */
static void
read_rate(TcoDecision *decision, TcoPlan *plan, TcoObject object, const char *alias)
{
	const char *key = kind_keys[plan->kind];
	const char *text = tco_object_text(object, key, NULL);
	const char *option = alias != NULL ? psprintf("%s_rate", alias) : NULL;

	if (option != NULL && tco_decision_mentions(decision, option))
		plan->rate =
			tco_decision_variable(decision, option, TCO_IS_AMOUNT, (int) (plan - decision->plans));
	else
		plan->rate = add_variable(decision, plan, "rate", TCO_IS_AMOUNT, 0);

	decision->variables[plan->rate].applies = text != NULL;
	decision->variables[plan->rate].is_searched = plan->lacking == NULL;
	if (text != NULL)
	{
		const TcoPrice *price = tco_price_parse(text);
		const char *path = tco_object_path(object, key);

		use_currency(decision, price->currency);
		decision->base[plan->rate] = chip_hour_rate(plan, price, path);
	}
}

/* The document of a cluster.  It is text if jsonb_build_object() was given a tco.cluster. */
static Jsonb *
cluster_document(TcoObject object)
{
	JsonbValue *value = tco_object_get(object, "buy");
	const char *text = value->type == jbvString ? tco_object_text(object, "buy", NULL) : "";
	Jsonb *document = strchr(text, '{') != NULL
						  ? tco_document_parse(text, "cluster", TCO_MAX_CLUSTER_BYTES)
						  : JsonbValueToJsonb(value);

	if (!JB_ROOT_IS_OBJECT(document))
		tco_reject(tco_object_path(object, "buy"), "a cluster",
				   JsonbToCString(NULL, &document->root, 0),
				   "Write it as a JSON object, or pass a definition from tco.named_cluster.");
	return document;
}

/* Read the cluster of a purchase. */
static void
read_purchase(TcoDecision *decision, TcoPlan *plan, TcoObject object)
{
	Jsonb *document = cluster_document(object);
	const TcoCluster *cluster = tco_cluster_read(document);

	decision->nulls = tco_find_nulls(decision->nulls,
									 (TcoObject){&document->root, tco_object_path(object, "buy")});
	tco_plan_buy(plan, cluster, decision->months, GetCurrentTransactionStartTimestamp());
	plan->unpriced = tco_purchase_unpriced(plan->purchase);
	if (plan->unpriced == NULL)
		use_currency(decision, cluster->currency);
}

/* Use the variable that all purchases share for an assumption of one of them. */
static void
share_assumption(TcoDecision *decision, TcoAssumption assumption, TcoFixed value)
{
	TcoVariable *shared = &decision->variables[assumption];

	if (shared->applies && decision->base[assumption] != value &&
		tco_object_get(decision->options, shared->name) == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("ranges.%s describes purchases that differ in it", shared->name),
				errhint("Give each a range under its own name, as in \"B200.%s\", or set "
						"options.%s for all of them.",
						shared->name, shared->name));
	shared->applies = true;
	decision->base[assumption] = value;
}

/* Give a purchase its assumptions.  One of several has its own, unless the options set them. */
static void
add_assumptions(TcoDecision *decision, TcoPlan *plan, bool is_only_purchase)
{
	TcoScenario scenario = tco_scenario_of(plan->purchase->cluster);

	for (TcoAssumption i = TCO_FIRST_OF_CLUSTER; i < TCO_ASSUMPTIONS; i++)
	{
		const TcoAssumptionInfo *info = &tco_assumptions[i];
		bool applies = tco_purchase_assumes(plan->purchase, i);
		bool is_named = tco_decision_mentions(decision, psprintf("%s.%s", plan->name, info->name));

		if (applies && !is_named &&
			(is_only_purchase || tco_decision_mentions(decision, info->name)))
			share_assumption(decision, i, scenario.value[i]);
		else
		{
			plan->assumption[i] =
				add_variable(decision, plan, info->name, info->kind, scenario.value[i]);
			decision->variables[plan->assumption[i]].applies = applies;
		}
	}
}

/* Why a choice cannot be costed, if a figure of it is null and no option sets that; or NULL. */
static const char *
why_lacking(const TcoDecision *decision, const Choice *choice)
{
	static const char *const keys[] = {"speed", "setup", "monthly_upkeep"};

	for (int i = 0; i < (int) lengthof(keys); i++)
	{
		if (tco_object_is_null(choice->object, keys[i]) &&
			tco_object_get(decision->options, psprintf("%s.%s", choice->name, keys[i])) == NULL)
			return psprintf("its \"%s\" is null", keys[i]);
	}
	return NULL;
}

/* Add the plan of a choice. */
static void
add_choice(TcoDecision *decision, const Choice *choice, const char *alias)
{
	TcoObject object = choice->object;
	TcoPlan *plan = tco_decision_add_plan(decision, choice->name, choice->kind);

	plan->term = choice->term;
	plan->is_offered = true;
	plan->given_chips = tco_read_chips(object, "chips", 0);
	plan->slice = tco_read_chips(object, "slice", plan->slice);
	if (alias != NULL && plan->kind != TCO_RENT)
		plan->chips_key = psprintf("%s_chips", alias);
	if (tco_object_get(object, "lead_time") != NULL)
		plan->lead = read_months(object, "lead_time", 0, decision->months - 1);
	if (plan->kind == TCO_COMMIT && tco_object_is_null(object, "lead_time"))
		decision->nulls = lappend(decision->nulls, tco_object_path(object, "lead_time"));
	plan->unpriced = plan->lacking = why_lacking(decision, choice);
	if (tco_object_get(object, kind_keys[plan->kind]) == NULL)
		plan->unpriced = psprintf("its price is missing: \"%s\" is null", kind_keys[plan->kind]);

	if (plan->kind != TCO_BUY)
		read_rate(decision, plan, object, alias);
	else if (plan->unpriced == NULL)
		read_purchase(decision, plan, object);
	if (plan->kind == TCO_BUY && plan->unpriced == NULL)
		add_assumptions(decision, plan, alias != NULL);

	plan->speed = read_variable(decision, plan, object, "speed", TCO_IS_SPEED);
	plan->setup = read_variable(decision, plan, object, "setup", TCO_IS_OUTLAY);
	plan->upkeep = read_variable(decision, plan, object, "monthly_upkeep", TCO_IS_OUTLAY);
}

/* Read arguments that start with a demand and choices, and end with options. */
TcoDecision *
tco_choices_question(FunctionCallInfo fcinfo, Jsonb *ranges)
{
	TcoDecision *decision = tco_decision_create(PG_GETARG_JSONB_P(PG_NARGS() - 1), ranges);
	Choice choices[MAX_CHOICES];
	int count = open_choices(PG_GETARG_JSONB_P(ARG_CHOICES), choices);

	decision->has_choices = true;
	for (int i = 0; i < count; i++)
	{
		ErrorContextCallback context = {error_context_stack, report_choice,
										(char *) choices[i].name};

		error_context_stack = &context;
		add_choice(decision, &choices[i], plan_name(choices, count, i));
		error_context_stack = context.previous;
	}
	decision->demand = tco_demand_read(PG_GETARG_DATUM(ARG_DEMAND), decision->months);
	tco_decision_finish(decision);
	if (decision->undecided == NULL && decision->currency == NULL)
		decision->undecided = "no choice has a price, so the currency is not known";
	return decision;
}

/*
 * decision.c
 *	  Building the question of a decision, and applying its options.
 *
 * A reader creates a decision, adds its demand and its plans, and then finishes it.
 */
#include "postgres.h"

#include "utils/timestamp.h"

#include "decide/model/decision.h"

#define DEFAULT_HORIZON "3 years"
#define MAX_EXISTING 10000

static const char *const no_keys[] = {NULL};
static const char *const range_keys[] = {"low", "base", "high", NULL};
static const char *const existing_keys[] = {"name",		  "chips",	  "speed",
											"from_month", "to_month", NULL};

/* Open an object whose keys can be checked only once the plans are known. */
static TcoObject
open_unchecked(Jsonb *document, const char *path)
{
	if (!JB_ROOT_IS_OBJECT(document))
		return tco_object_open(tco_document_root(document), path, no_keys);
	return (TcoObject){&document->root, path};
}

/* Start a decision without plans.  Only a simulation has ranges. */
TcoDecision *
tco_decision_create(Jsonb *options, Jsonb *ranges)
{
	TcoDecision *decision = palloc0(sizeof(TcoDecision));
	const char *horizon;

	decision->options = open_unchecked(options, "options");
	if (ranges != NULL)
		decision->ranges = open_unchecked(ranges, "ranges");
	horizon = tco_object_text(decision->options, "horizon", DEFAULT_HORIZON);
	decision->months = tco_span_months(tco_interval_parse(horizon, "options.horizon"),
									   "options.horizon", 1, TCO_MAX_MONTHS);
	decision->plans = palloc(sizeof(TcoPlan));
	decision->variables = palloc(sizeof(TcoVariable));
	decision->base = palloc(sizeof(TcoFixed));

	for (int i = 0; i < TCO_ASSUMPTIONS; i++)
	{
		tco_decision_variable(decision, tco_assumptions[i].name, tco_assumptions[i].kind, TCO_NONE);
		decision->variables[i].applies = i == TCO_ANNUAL_RATE || i == TCO_DEMAND_FACTOR ||
										 i == TCO_DEMAND_GROWTH || i == TCO_RENT_GROWTH;
	}
	decision->base[TCO_DEMAND_FACTOR] = TCO_ONE;
	return decision;
}

/* Add a plan.  The pointer holds until the next is added. */
TcoPlan *
tco_decision_add_plan(TcoDecision *decision, const char *name, TcoPlanKind kind)
{
	TcoPlan *plan;

	decision->plans = repalloc(decision->plans, (decision->plan_count + 1) * sizeof(TcoPlan));
	plan = &decision->plans[decision->plan_count++];
	*plan = (TcoPlan){.name = name,
					  .kind = kind,
					  .slice = tco_read_chips(decision->options, "slice", 1),
					  .rate = TCO_NONE,
					  .speed = TCO_NONE,
					  .setup = TCO_NONE,
					  .upkeep = TCO_NONE};
	for (int i = 0; i < TCO_ASSUMPTIONS; i++)
		plan->assumption[i] = i;
	return plan;
}

/* The variable with a name, which is added with a base of 0 if it is new.  It now applies. */
int
tco_decision_variable(TcoDecision *decision, const char *name, TcoAssumptionKind kind, int plan)
{
	int i = 0;

	while (i < decision->variable_count && strcmp(decision->variables[i].name, name) != 0)
		i++;
	if (i == decision->variable_count)
	{
		decision->variable_count++;
		decision->variables = repalloc(decision->variables, (i + 1) * sizeof(TcoVariable));
		decision->base = repalloc(decision->base, (i + 1) * sizeof(TcoFixed));
		decision->base[i] = 0;
	}
	decision->variables[i] = (TcoVariable){name, kind, plan, true, true};
	return i;
}

/* Do the options or the ranges have a key? */
bool
tco_decision_mentions(const TcoDecision *decision, const char *key)
{
	return tco_object_get(decision->options, key) != NULL ||
		   (decision->ranges.container != NULL && tco_object_get(decision->ranges, key) != NULL);
}

/* The number of chips under a key. */
int32
tco_read_chips(TcoObject object, const char *key, int32 fallback)
{
	return tco_check_chips(tco_object_number(object, key, TCO_COUNT, tco_int(fallback)),
						   tco_object_path(object, key));
}

/* Give a plan its cluster, and warn if that went into service before the day of the decision. */
void
tco_plan_buy(TcoPlan *plan, const TcoCluster *cluster, int months, TimestampTz at)
{
	plan->purchase = tco_purchase(cluster, months);
	plan->is_in_service =
		cluster->has_in_service && ((int128) cluster->in_service + 1) * USECS_PER_DAY <= at;
	if (plan->is_in_service)
		ereport(
			WARNING, errcode(ERRCODE_WARNING),
			errmsg("the cluster is already in service, but \"%s\" prices it as a new purchase",
				   plan->name),
			errhint("Use tco.keep_or_retire(), which ignores the money that is already spent."));
}

/* Refuse a value for a variable that would silently change nothing. */
void
tco_decision_check_applies(const TcoDecision *decision, int variable, const char *path)
{
	if (!decision->variables[variable].applies)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s.%s has no effect on this decision", path,
					   decision->variables[variable].name),
				decision->has_choices
					? errhint("It must describe exactly one choice. Name that choice, as in "
							  "\"renew.rate\".")
					: errhint("The cluster, the catalog or the demand has nothing that it would "
							  "change."));
}

/* Refuse an unknown key in the options or the ranges. */
static void
check_keys(const TcoDecision *decision)
{
	const char **keys =
		palloc0((decision->variable_count + decision->plan_count + 6) * sizeof(char *));
	JsonbValue object = {.type = jbvBinary, .val.binary.data = decision->ranges.container};
	int count = 0;

	for (int i = 0; i < decision->variable_count; i++)
		keys[count++] = decision->variables[i].name;
	if (decision->ranges.container != NULL)
	{
		tco_object_open(&object, "ranges", keys);
		keys[count++] = "cases";
		keys[count++] = "seed";
	}
	keys[count++] = "horizon";
	keys[count++] = "slice";
	keys[count++] = "existing";
	for (int i = 0; i < decision->plan_count; i++)
	{
		if (decision->plans[i].chips_key != NULL)
			keys[count++] = decision->plans[i].chips_key;
	}
	object.val.binary.data = decision->options.container;
	tco_object_open(&object, "options", keys);
}

/* The whole number of months under a key, but no more than the horizon. */
static int
read_month(TcoObject item, const char *key, int fallback, int horizon)
{
	Numeric month = tco_object_number(item, key, TCO_NON_NEGATIVE, tco_int(fallback));

	if (tco_places(month) > 0)
		tco_reject(tco_object_path(item, key), "a whole number", tco_decimal_text(month),
				   "It counts months from the start of the horizon.");
	return (int) (tco_fixed(tco_min(month, tco_int(horizon)), key) / TCO_ONE);
}

/* Add an item of the capacity that is held already. */
static void
add_existing(TcoDecision *decision, TcoObject item)
{
	int from = read_month(item, "from_month", 0, decision->months);
	int to = read_month(item, "to_month", decision->months, decision->months);
	TcoFixed speed = TCO_ONE;
	TcoFixed chips = 0;

	tco_object_require(item, "chips", "512");
	tco_value_read(item, "chips", TCO_IS_AMOUNT, &chips);
	tco_refuse_null(item, "speed");
	tco_value_read(item, "speed", TCO_IS_SPEED, &speed);
	if (to < from)
		tco_reject(tco_object_path(item, "to_month"), "at least from_month", psprintf("%d", to),
				   "Both count months from the start of the horizon.");
	chips = tco_fixed_mul(chips, speed);
	for (int m = from + 1; m <= to; m++)
		decision->existing[m] = tco_fixed_add(decision->existing[m], chips);
}

/* Read the capacity that is held already. */
static void
read_existing(TcoDecision *decision)
{
	JsonbValue *value = tco_object_get(decision->options, "existing");
	JsonbContainer *items;

	if (value == NULL)
		return;
	items = tco_array_open(value, "options.existing", MAX_EXISTING);
	for (uint32 i = 0; i < JsonContainerSize(items); i++)
		add_existing(decision, tco_object_open(getIthJsonbValueFromContainer(items, i),
											   psprintf("options.existing[%u]", i), existing_keys));
}

/* Read a variable's base value from its option and then its range.  A rate gives a plan a price. */
static void
read_base(TcoDecision *decision, int index)
{
	TcoVariable *variable = &decision->variables[index];
	TcoObject ranges = decision->ranges;
	JsonbValue *range = ranges.container != NULL ? tco_object_get(ranges, variable->name) : NULL;
	TcoFixed *base = &decision->base[index];
	bool has_option = tco_value_read(decision->options, variable->name, variable->kind, base);
	bool has_base =
		range != NULL &&
		tco_value_read(tco_object_open(range, tco_object_path(ranges, variable->name), range_keys),
					   "base", variable->kind, base);

	if ((has_option || has_base) && variable->plan != TCO_NONE &&
		decision->plans[variable->plan].rate == index)
	{
		variable->applies = true;
		decision->plans[variable->plan].unpriced = decision->plans[variable->plan].lacking;
	}
	if (has_option)
		tco_decision_check_applies(decision, index, "options");
}

/* What renting needs beforehand: 0 for nothing, 1 for upkeep alone, and 2 for set-up. */
static int
preparation(const TcoDecision *decision, const TcoPlan *plan)
{
	if (tco_value_or(decision->base, plan->setup, 0) > 0)
		return 2;
	return tco_value_or(decision->base, plan->upkeep, 0) > 0;
}

/* Mark the rented plans that need least beforehand, and return why none will do, or NULL. */
static const char *
mark_overflow(TcoDecision *decision)
{
	int least = PG_INT32_MAX;
	bool has_overflow = false;

	for (int i = 0; i < decision->plan_count; i++)
	{
		const TcoPlan *plan = &decision->plans[i];

		if (plan->unpriced == NULL && plan->kind == TCO_RENT)
			least = Min(least, preparation(decision, plan));
		has_overflow |= plan->unpriced == NULL && plan->kind != TCO_RENT;
	}
	for (int i = 0; i < decision->plan_count; i++)
	{
		TcoPlan *plan = &decision->plans[i];

		plan->takes_overflow = plan->unpriced == NULL && plan->kind == TCO_RENT &&
							   preparation(decision, plan) == least;
	}
	if (least < 2 || (least == 2 && !has_overflow))
		return NULL;
	if (!decision->has_choices)
		return decision->plans[0].unpriced;
	return "the price of the overflow is missing: add a rent choice that has a price and needs no "
		   "set-up";
}

/* Why there is nothing to serve, or NULL. */
static const char *
why_no_work(const TcoDecision *decision)
{
	const TcoFixed *base = decision->base;

	if (decision->demand.peak == 0 || base[TCO_DEMAND_FACTOR] == 0 ||
		(decision->demand.months == NULL && base[TCO_FLAT_UTILIZATION] == 0))
		return "there is no demand";
	for (int m = 1; m <= decision->months; m++)
	{
		TcoDemandScale scale = tco_demand_scale(base, tco_year_of(m));

		if (tco_demand_covered(&decision->demand, m, &scale, decision->existing[m]) <
			tco_demand_total(&decision->demand, m, &scale))
			return NULL;
	}
	return "the existing capacity covers all the demand";
}

/* Apply the options to a decision that has its plans, and see whether it can have a verdict. */
void
tco_decision_finish(TcoDecision *decision)
{
	const char *no_overflow;
	const char *no_work;

	check_keys(decision);
	read_existing(decision);
	for (int i = 0; i < decision->variable_count; i++)
		read_base(decision, i);
	for (int i = 0; i < decision->plan_count; i++)
	{
		TcoPlan *plan = &decision->plans[i];

		if (plan->chips_key != NULL)
			plan->given_chips =
				tco_read_chips(decision->options, plan->chips_key, plan->given_chips);
	}

	decision->nulls = tco_find_nulls(decision->nulls, decision->options);
	if (decision->ranges.container != NULL)
		decision->nulls = tco_find_nulls(decision->nulls, decision->ranges);

	no_overflow = mark_overflow(decision);
	no_work = why_no_work(decision);
	if (no_work != NULL)
		decision->undecided = no_work;
	else if (decision->undecided == NULL)
		decision->undecided = no_overflow;
}

/*
 * simulation.c
 *	  simulate(): the spread of each plan's cost when assumptions are drawn from ranges.
 *
 * Sizes are chosen on the base case and then kept, as they are when a contract is signed.  A draw
 * depends on the seed, the case and the assumption alone, so adding a range or more cases leaves
 * the other draws as they were.
 */
#include "postgres.h"

#include "decide/compare/caveats.h"
#include "decide/model/mix.h"
#include "decide/model/question.h"
#include "util/record.h"

#define DEFAULT_CASES 10000
#define MAX_CASES 100000

/* Cases times plans.  Each takes 32 bytes. */
#define MAX_RESULTS 6000000

/* Each assumption has room for two draws in a case, however many assumptions are added later. */
#define DRAWS_PER_CASE 256

/* A plan or a mix at its size, and how it fares. */
typedef struct Entry
{
	TcoOrder order;
	TcoFixed *cost;	  /* of each case; NULL if it has no price */
	TcoFixed *saving; /* against renting everything in the same case */
	int losses;
	int wins;
} Entry;

typedef struct Simulation
{
	const TcoDecision *decision;
	TcoFixed *low;
	TcoFixed *high;
	uint64 seed;
	int cases;
	int winner;		/* of the base case */
	Entry *entries; /* one for each plan, and then the best mix if there is one */
	int entry_count;
} Simulation;

/* The whole number under a key of the options. */
static int64
read_whole(TcoObject options, const char *key, int64 fallback, int64 least, int64 most)
{
	Numeric number = tco_object_number(options, key, TCO_ANY, tco_int(fallback));

	if (tco_places(number) > 0 || tco_cmp(number, tco_int(least)) < 0 ||
		tco_cmp(number, tco_int(most)) > 0)
		tco_reject(
			tco_object_path(options, key),
			psprintf("a whole number from %lld to %lld", (long long) least, (long long) most),
			tco_decimal_text(number),
			psprintf("It is %lld unless you set it.", (long long) fallback));
	return (int64) (tco_fixed(number, key) / TCO_ONE);
}

/* Read the ends of a variable's range.  The question has checked its keys and read its base. */
static void
read_range(Simulation *simulation, int index)
{
	const TcoDecision *decision = simulation->decision;
	const TcoVariable *variable = &decision->variables[index];
	JsonbValue *value = tco_object_get(decision->ranges, variable->name);
	TcoFixed *low = &simulation->low[index];
	TcoFixed *high = &simulation->high[index];
	TcoFixed base = decision->base[index];
	TcoObject range;

	*low = *high = base;
	if (value == NULL)
		return;
	range = (TcoObject){value->val.binary.data, tco_object_path(decision->ranges, variable->name)};
	tco_value_read(range, "low", variable->kind, low);
	tco_value_read(range, "high", variable->kind, high);
	if (decision->undecided != NULL)
		return;

	tco_decision_check_applies(decision, index, "ranges");
	if (*low > base || base > *high)
		tco_reject(
			range.path, "in the order low, base, high",
			psprintf("%s, %s, %s", tco_fixed_text(*low), tco_fixed_text(base),
					 tco_fixed_text(*high)),
			"Without a \"base\" it is the value in the options, the cluster or the catalog.");
}

/* The n-th output of SplitMix64 from a seed, as a number from 0 to below 1. */
static TcoFixed
uniform(uint64 seed, uint64 n)
{
	uint64 x = seed + (n + 1) * UINT64CONST(0x9E3779B97F4A7C15);

	x = (x ^ (x >> 30)) * UINT64CONST(0xBF58476D1CE4E5B9);
	x = (x ^ (x >> 27)) * UINT64CONST(0x94D049BB133111EB);
	return ((x ^ (x >> 31)) * TCO_ONE) >> 64;
}

/* A seed for a plan's own variable, from the FNV-1a hash of its name. */
static uint64
seed_of(uint64 seed, const char *name)
{
	uint32 hash = 2166136261U;

	for (; *name != '\0'; name++)
		hash = (hash ^ (unsigned char) *name) * 16777619U;
	return seed | (uint64) hash << 32;
}

/* Draw a value.  Weighing the lesser and the greater of two uniform draws makes it triangular. */
static TcoFixed
draw(const Simulation *simulation, int number, int variable)
{
	TcoFixed low = simulation->low[variable];
	TcoFixed base = simulation->decision->base[variable];
	TcoFixed high = simulation->high[variable];
	uint64 seed = simulation->seed;
	uint64 n = (uint64) number * DRAWS_PER_CASE;
	TcoFixed u;
	TcoFixed v;

	if (low == high)
		return base;
	if (variable < TCO_ASSUMPTIONS)
		n += 2 * (uint64) variable;
	else
		seed = seed_of(seed, simulation->decision->variables[variable].name);
	u = uniform(seed, n);
	v = uniform(seed, n + 1);
	return low + tco_fixed_mul(high - base, Min(u, v)) + tco_fixed_mul(base - low, Max(u, v));
}

/* Size the plans and the best mix on the base case, and keep those sizes. */
static void
choose_sizes(Simulation *simulation, TcoOutcome *outcome)
{
	const TcoDecision *decision = simulation->decision;

	tco_outcome_evaluate(outcome, decision->base);
	outcome->keeps_sizes = true;
	simulation->winner = tco_outcome_cheapest(outcome, TCO_NONE);
	if (tco_best_mix(outcome, &simulation->entries[decision->plan_count].order))
		simulation->entry_count++;

	for (int i = 0; i < simulation->entry_count; i++)
	{
		Entry *entry = &simulation->entries[i];

		if (i < decision->plan_count && decision->plans[i].unpriced != NULL)
			continue;
		if (i < decision->plan_count)
			entry->order = tco_outcome_order(outcome, i);
		entry->cost = palloc(simulation->cases * sizeof(TcoFixed));
		entry->saving = palloc(simulation->cases * sizeof(TcoFixed));
	}
}

/* Record a case that has been worked out.  The mix wins where it beats every single plan. */
static void
record_case(Simulation *simulation, const TcoOutcome *outcome, int number)
{
	int cheapest = tco_outcome_cheapest(outcome, TCO_NONE);

	for (int i = 0; i < simulation->entry_count; i++)
	{
		Entry *entry = &simulation->entries[i];
		bool is_mix = i == simulation->decision->plan_count;
		TcoFixed cost;

		if (entry->cost == NULL)
			continue;
		cost = is_mix ? tco_fixed_round(tco_order_cost(outcome, &entry->order), TCO_MONEY_UNIT)
					  : outcome->cost[i];
		entry->cost[number] = cost;
		entry->saving[number] = outcome->cost[outcome->market.overflow] - cost;
		entry->losses += entry->saving[number] < 0;
		entry->wins += is_mix ? cost < outcome->cost[cheapest] : i == cheapest;
	}
}

/* Run every case. */
static void
run(Simulation *simulation)
{
	const TcoDecision *decision = simulation->decision;
	TcoOutcome *outcome = tco_outcome_create(decision);
	TcoFixed *values = palloc(decision->variable_count * sizeof(TcoFixed));

	choose_sizes(simulation, outcome);
	for (int number = 0; number < simulation->cases; number++)
	{
		for (int i = 0; i < decision->variable_count; i++)
			values[i] = draw(simulation, number, i);
		tco_outcome_evaluate(outcome, values);
		record_case(simulation, outcome, number);
	}
	for (int i = 0; i < simulation->entry_count; i++)
	{
		if (simulation->entries[i].cost == NULL)
			continue;
		tco_fixed_sort(simulation->entries[i].cost, simulation->cases);
		tco_fixed_sort(simulation->entries[i].saving, simulation->cases);
	}
}

/* A percentile of sorted values, as percentile_disc takes it, or NULL without values. */
static TcoField
percentile(const TcoFixed *values, int count, int percent)
{
	return tco_number(values != NULL ? tco_fixed_numeric(values[(count * percent + 99) / 100 - 1])
									 : NULL);
}

/* Why an entry has no figures, or else what a reader should know of them, or NULL. */
static const char *
explain(const Simulation *simulation, int index)
{
	const TcoDecision *decision = simulation->decision;
	StringInfoData reason;

	if (decision->undecided != NULL)
		return decision->undecided;
	if (simulation->entries[index].cost == NULL)
		return decision->plans[index].unpriced;

	initStringInfo(&reason);
	if (index == decision->plan_count)
		tco_append_mix(&reason, decision, &simulation->entries[index].order);
	else if (index == simulation->winner || decision->plans[index].is_in_service)
		tco_append_question_caveats(&reason, decision);
	return reason.len > 0 ? reason.data + strlen("; ") : NULL;
}

/* Return an entry's row. */
static void
add_row(FunctionCallInfo fcinfo, const Simulation *simulation, int index)
{
	const TcoDecision *decision = simulation->decision;
	const Entry *entry = &simulation->entries[index];
	bool known = entry->cost != NULL;
	int cases = simulation->cases;
	TcoField row[] = {
		tco_text(known ? tco_order_name(decision, &entry->order) : decision->plans[index].name),
		tco_number(known ? tco_int(entry->order.chips) : NULL),
		percentile(entry->cost, cases, 10),
		percentile(entry->cost, cases, 50),
		percentile(entry->cost, cases, 90),
		percentile(entry->saving, cases, 10),
		percentile(entry->saving, cases, 50),
		percentile(entry->saving, cases, 90),
		tco_number(known ? tco_fixed_quotient(entry->losses, cases) : NULL),
		tco_number(known ? tco_fixed_quotient(entry->wins, cases) : NULL),
		tco_text(decision->currency),
		tco_text(explain(simulation, index)),
	};

	tco_rows_add(fcinfo, row, lengthof(row));
}

/* Return the rows of all plans. */
static Datum
simulate(FunctionCallInfo fcinfo, const TcoDecision *decision)
{
	int most_cases = Min(MAX_CASES, MAX_RESULTS / decision->plan_count);
	Simulation simulation = {
		.decision = decision,
		.low = palloc(decision->variable_count * sizeof(TcoFixed)),
		.high = palloc(decision->variable_count * sizeof(TcoFixed)),
		.entries = palloc0((decision->plan_count + 1) * sizeof(Entry)),
		.entry_count = decision->plan_count,
	};

	simulation.cases = (int) read_whole(decision->options, "cases", DEFAULT_CASES, 1, most_cases);
	simulation.seed = read_whole(decision->options, "seed", 0, 0, PG_UINT32_MAX);
	for (int i = 0; i < decision->variable_count; i++)
		read_range(&simulation, i);
	if (decision->undecided == NULL)
		run(&simulation);

	tco_rows_begin(fcinfo);
	for (int i = 0; i < simulation.entry_count; i++)
		add_row(fcinfo, &simulation, i);
	PG_RETURN_VOID();
}

/* simulate(cluster, catalog, provider, region, demand, ranges, at, options) */
PG_FUNCTION_INFO_V1(tco_simulate);
Datum
tco_simulate(PG_FUNCTION_ARGS)
{
	return simulate(fcinfo,
					tco_catalog_question(fcinfo, false, PG_GETARG_JSONB_P(TCO_CATALOG_ARGS)));
}

/* The same with a utilization for the demand. */
PG_FUNCTION_INFO_V1(tco_simulate_flat);
Datum
tco_simulate_flat(PG_FUNCTION_ARGS)
{
	return simulate(fcinfo,
					tco_catalog_question(fcinfo, true, PG_GETARG_JSONB_P(TCO_CATALOG_ARGS)));
}

/* simulate(demand, choices, ranges, options) */
PG_FUNCTION_INFO_V1(tco_simulate_choices);
Datum
tco_simulate_choices(PG_FUNCTION_ARGS)
{
	return simulate(fcinfo, tco_choices_question(fcinfo, PG_GETARG_JSONB_P(TCO_CHOICES_ARGS)));
}

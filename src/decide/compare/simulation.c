/*
 * simulation.c
 *	  simulate(): the spread of each plan's cost when assumptions are drawn from ranges.
 *
 * Sizes are chosen on the base case and then kept, as they are when a contract is signed.  A draw
 * depends on the seed, the case and the assumption alone, so adding a range or more cases leaves
 * the other draws as they were.
 */
#include "postgres.h"

#include "decide/model/decision.h"
#include "util/record.h"

#define DEFAULT_CASES 10000
#define MAX_CASES 100000

#define ARG_RANGES TCO_DECISION_ARGS

/* Each assumption has room for two draws in a case, however many assumptions are added later. */
#define DRAWS_PER_CASE 256

typedef struct Simulation
{
	TcoDecision *decision;
	TcoScenario low;
	TcoScenario high;
	uint64 seed;
	int cases;
	int32 chips[TCO_PLANS];
	TcoFixed *cost[TCO_PLANS];	 /* of each case */
	TcoFixed *saving[TCO_PLANS]; /* against on demand in the same case */
	int losses[TCO_PLANS];
	int wins[TCO_PLANS];
} Simulation;

static const char *const option_keys[] = {"cases", "seed", NULL};
static const char *const range_keys[] = {"low", "base", "high", NULL};
static const char *const no_keys[] = {NULL};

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

/* Read the ends of one assumption's range, once the base case is settled. */
static void
read_range(Simulation *simulation, TcoAssumption assumption, TcoObject range)
{
	TcoFixed *low = &simulation->low.value[assumption];
	const TcoFixed *base = &simulation->decision->base.value[assumption];
	TcoFixed *high = &simulation->high.value[assumption];

	tco_assumption_read(range, "low", assumption, low);
	tco_assumption_read(range, "high", assumption, high);
	if (simulation->decision->undecided != NULL)
		return;

	tco_decision_check_applies(simulation->decision, assumption, "ranges");
	if (*low > *base || *base > *high)
		tco_reject(
			range.path, "in the order low, base, high",
			psprintf("%s, %s, %s", tco_fixed_text(*low), tco_fixed_text(*base),
					 tco_fixed_text(*high)),
			"Without a \"base\" it is the value in the options, the cluster or the catalog.");
}

/* Read all ranges.  Their bases come first, since they may give or take a price or the demand. */
static void
read_ranges(Simulation *simulation, Jsonb *document)
{
	TcoObject all =
		tco_object_open(tco_document_root(document), "ranges", tco_assumption_keys(no_keys));
	TcoObject ranges[TCO_ASSUMPTIONS];
	bool given[TCO_ASSUMPTIONS];

	for (TcoAssumption i = 0; i < TCO_ASSUMPTIONS; i++)
	{
		const char *name = tco_assumptions[i].name;
		JsonbValue *range = tco_object_get(all, name);
		TcoFixed base;

		given[i] = range != NULL;
		if (!given[i])
			continue;
		ranges[i] = tco_object_open(range, tco_object_path(all, name), range_keys);
		if (tco_assumption_read(ranges[i], "base", i, &base))
			tco_decision_assume(simulation->decision, i, base);
	}

	simulation->low = simulation->high = simulation->decision->base;
	for (TcoAssumption i = 0; i < TCO_ASSUMPTIONS; i++)
	{
		if (given[i])
			read_range(simulation, i, ranges[i]);
	}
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

/* Draw a case.  Weighing the lesser and the greater of two uniform draws gives a triangular one. */
static TcoScenario
draw(const Simulation *simulation, int number)
{
	TcoScenario scenario = simulation->decision->base;

	for (int i = 0; i < TCO_ASSUMPTIONS; i++)
	{
		TcoFixed low = simulation->low.value[i];
		TcoFixed base = scenario.value[i];
		TcoFixed high = simulation->high.value[i];
		uint64 n = (uint64) number * DRAWS_PER_CASE + 2 * i;
		TcoFixed u = uniform(simulation->seed, n);
		TcoFixed v = uniform(simulation->seed, n + 1);

		if (low < high)
			scenario.value[i] =
				low + tco_fixed_mul(high - base, Min(u, v)) + tco_fixed_mul(base - low, Max(u, v));
	}
	return scenario;
}

/* Size the plans on the base case, and then run every case. */
static void
run(Simulation *simulation)
{
	const TcoDecision *decision = simulation->decision;
	TcoOutcome *outcome = tco_outcome_create(decision);

	tco_outcome_evaluate(outcome, &decision->base, decision->given_chips);
	for (TcoPlan plan = 0; plan < TCO_PLANS; plan++)
	{
		simulation->chips[plan] = outcome->chips[plan];
		simulation->cost[plan] = palloc(simulation->cases * sizeof(TcoFixed));
		simulation->saving[plan] = palloc(simulation->cases * sizeof(TcoFixed));
	}

	for (int i = 0; i < simulation->cases; i++)
	{
		TcoScenario scenario = draw(simulation, i);

		tco_outcome_evaluate(outcome, &scenario, simulation->chips);
		simulation->wins[tco_outcome_cheapest(outcome, TCO_PLANS)]++;
		for (TcoPlan plan = 0; plan < TCO_PLANS; plan++)
		{
			simulation->cost[plan][i] = outcome->cost[plan];
			simulation->saving[plan][i] = outcome->cost[TCO_ON_DEMAND] - outcome->cost[plan];
			simulation->losses[plan] += simulation->saving[plan][i] < 0;
		}
	}
	for (TcoPlan plan = 0; plan < TCO_PLANS; plan++)
	{
		tco_fixed_sort(simulation->cost[plan], simulation->cases);
		tco_fixed_sort(simulation->saving[plan], simulation->cases);
	}
}

/* A percentile of sorted values, as percentile_disc takes it, or NULL without values. */
static TcoField
percentile(const TcoFixed *values, int count, int percent)
{
	return tco_number(values != NULL ? tco_fixed_numeric(values[(count * percent + 99) / 100 - 1])
									 : NULL);
}

/* Return a plan's row: its figures, or else the reason why it has none. */
static void
add_row(FunctionCallInfo fcinfo, const Simulation *simulation, TcoPlan plan)
{
	const TcoDecision *decision = simulation->decision;
	const char *reason =
		decision->undecided != NULL ? decision->undecided : decision->unpriced[plan];
	const TcoFixed *cost = reason == NULL ? simulation->cost[plan] : NULL;
	const TcoFixed *saving = reason == NULL ? simulation->saving[plan] : NULL;
	int cases = simulation->cases;
	TcoField row[] = {
		tco_text(tco_plans[plan].name),
		tco_number(reason == NULL ? tco_int(simulation->chips[plan]) : NULL),
		percentile(cost, cases, 10),
		percentile(cost, cases, 50),
		percentile(cost, cases, 90),
		percentile(saving, cases, 10),
		percentile(saving, cases, 50),
		percentile(saving, cases, 90),
		tco_number(reason == NULL ? tco_fixed_quotient(simulation->losses[plan], cases) : NULL),
		tco_number(reason == NULL ? tco_fixed_quotient(simulation->wins[plan], cases) : NULL),
		tco_text(decision->purchase->cluster->currency),
		tco_text(reason),
	};

	tco_rows_add(fcinfo, row, lengthof(row));
}

/* Return the rows of all plans. */
static Datum
simulate(FunctionCallInfo fcinfo, bool flat)
{
	Simulation simulation = {.decision = tco_decision_read(fcinfo, flat, option_keys)};
	TcoObject options = simulation.decision->options;

	simulation.cases = (int) read_whole(options, "cases", DEFAULT_CASES, 1, MAX_CASES);
	simulation.seed = read_whole(options, "seed", 0, 0, PG_UINT32_MAX);
	read_ranges(&simulation, PG_GETARG_JSONB_P(ARG_RANGES));
	if (simulation.decision->undecided == NULL)
		run(&simulation);

	tco_rows_begin(fcinfo);
	for (TcoPlan plan = 0; plan < TCO_PLANS; plan++)
		add_row(fcinfo, &simulation, plan);
	PG_RETURN_VOID();
}

/* simulate(cluster, catalog, provider, region, demand, ranges, at, options) */
PG_FUNCTION_INFO_V1(tco_simulate);
Datum
tco_simulate(PG_FUNCTION_ARGS)
{
	return simulate(fcinfo, false);
}

/* The same with a utilization for the demand. */
PG_FUNCTION_INFO_V1(tco_simulate_flat);
Datum
tco_simulate_flat(PG_FUNCTION_ARGS)
{
	return simulate(fcinfo, true);
}

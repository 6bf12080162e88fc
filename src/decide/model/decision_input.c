/*
 * decision_input.c
 *	  Reading the question of a decision: the cluster, the prices, the demand and the options.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "cost/ownership.h"
#include "decide/model/decision.h"
#include "types/catalog_index.h"

#define DEFAULT_HORIZON "3 years"

static const char *const decision_keys[] = {"horizon",		   "slice",		"commit_1y_chips",
											"commit_3y_chips", "own_chips", NULL};

/* Open the options, which may also have the NULL-ended keys of one function. */
static TcoObject
open_options(Jsonb *options, const char *const *more)
{
	const char **keys = tco_assumption_keys(decision_keys);
	int count = TCO_ASSUMPTIONS + lengthof(decision_keys) - 1;

	for (; more != NULL && *more != NULL; more++)
	{
		keys = repalloc(keys, (count + 2) * sizeof(char *));
		keys[count++] = *more;
		keys[count] = NULL;
	}
	return tco_options_open(options, keys);
}

/* The number of chips under a key of the options. */
static int32
read_chips(TcoObject options, const char *key, int32 fallback)
{
	return tco_check_chips(tco_object_number(options, key, TCO_COUNT, tco_int(fallback)),
						   tco_object_path(options, key));
}

/* Set the rate of a rented plan from the options or else the catalog, or say that there is none. */
static void
read_rate(TcoDecision *decision, TcoPlan plan, FunctionCallInfo fcinfo)
{
	const TcoCluster *cluster = decision->purchase->cluster;
	TcoAssumption assumption = tco_plans[plan].rate;
	const char *name = tco_assumptions[assumption].name;
	TimestampTz at = tco_check_time(PG_GETARG_TIMESTAMPTZ(PG_NARGS() - 2), "at");
	TimestampTz until = DT_NOEND;
	const char *parts[TCO_KEY_PARTS] = {
		[TCO_PROVIDER] = TextDatumGetCString(PG_GETARG_DATUM(TCO_ARG_PROVIDER)),
		[TCO_REGION] = TextDatumGetCString(PG_GETARG_DATUM(TCO_ARG_REGION)),
		[TCO_ACCELERATOR] = cluster->accelerator,
		[TCO_PLAN] = tco_plans[plan].name,
	};
	const TcoRate *rate;
	TcoKey key;

	if (tco_object_get(decision->options, name) != NULL)
		return;
	tco_key_from_strings(&key, parts);
	rate = tco_rate_at(tco_index_find(tco_index_for_argument(fcinfo, TCO_ARG_CATALOG), &key), at,
					   &until);
	if (rate != NULL)
		decision->base.value[assumption] =
			tco_fixed(tco_rent_per_hour(cluster, rate->offer->price), name);
	else
	{
		decision->applies[assumption] = false;
		decision->unpriced[plan] =
			psprintf("the catalog has no %s price for %s in %s %s at that time", parts[TCO_PLAN],
					 tco_excerpt(parts[TCO_ACCELERATOR]), tco_excerpt(parts[TCO_PROVIDER]),
					 tco_excerpt(parts[TCO_REGION]));
	}
}

/* Note which assumptions the cluster and the demand give any effect. */
static void
note_what_applies(TcoDecision *decision, bool flat)
{
	const TcoCluster *cluster = decision->purchase->cluster;
	bool *applies = decision->applies;

	for (int i = 0; i < TCO_ASSUMPTIONS; i++)
		applies[i] = true;
	applies[TCO_FLAT_UTILIZATION] = flat;
	applies[TCO_CAPEX_FACTOR] = cluster->capex_count > 0;
	applies[TCO_OPEX_FACTOR] = cluster->opex_count > 0;
	applies[TCO_RESALE_FACTOR] = decision->purchase->has_resale;
	applies[TCO_POWER_PRICE] = applies[TCO_POWER_GROWTH] = cluster->power != NULL;
	applies[TCO_FAILURE_RATE] = cluster->failures != NULL;
}

/* Refuse a value for an assumption that would silently change nothing. */
void
tco_decision_check_applies(const TcoDecision *decision, TcoAssumption assumption, const char *path)
{
	if (!decision->applies[assumption])
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("%s.%s has no effect on this decision", path, tco_assumptions[assumption].name),
			errhint("The cluster, the catalog or the demand has nothing that it would change."));
}

/* Read the demand.  A flat one keeps the cluster's own size, unless a slice asks for a search. */
static void
read_demand(TcoDecision *decision, FunctionCallInfo fcinfo, bool flat)
{
	int32 chips = decision->purchase->chips;
	bool as_described = flat && tco_object_get(decision->options, "slice") == NULL;

	if (flat)
	{
		Numeric utilization = TCO_GETARG_NUMBER(TCO_ARG_DEMAND, "utilization", TCO_FRACTION);

		decision->base.value[TCO_FLAT_UTILIZATION] = tco_fixed(utilization, "utilization");
		decision->demand = (TcoDemand){NULL, chips * TCO_ONE};
	}
	else
		decision->demand = tco_demand_read(PG_GETARG_DATUM(TCO_ARG_DEMAND), decision->months);

	decision->slice = read_chips(decision->options, "slice", 1);
	for (TcoPlan plan = TCO_ON_DEMAND + 1; plan < TCO_PLANS; plan++)
		decision->given_chips[plan] =
			read_chips(decision->options, psprintf("%s_chips", tco_plans[plan].name),
					   as_described ? chips : 0);
}

/* Why no plan can be chosen, or NULL. */
static const char *
why_undecided(const TcoDecision *decision)
{
	const TcoCluster *cluster = decision->purchase->cluster;
	const TcoFixed *assumed = decision->base.value;

	if (decision->demand.peak == 0 || assumed[TCO_DEMAND_FACTOR] == 0 ||
		(decision->applies[TCO_FLAT_UTILIZATION] && assumed[TCO_FLAT_UTILIZATION] == 0))
		return "there is no demand";
	if (cluster->capex_count == 0 && cluster->opex_count == 0 && cluster->power == NULL)
		return "the cluster has no capex, opex or power, so the price of owning is missing";
	return decision->unpriced[TCO_ON_DEMAND];
}

/* Change the base case of a decision that has been read.  A rate gives its plan a price. */
void
tco_decision_assume(TcoDecision *decision, TcoAssumption assumption, TcoFixed value)
{
	decision->base.value[assumption] = value;
	for (TcoPlan plan = TCO_ON_DEMAND; plan < TCO_OWN; plan++)
	{
		if (tco_plans[plan].rate == assumption)
		{
			decision->applies[assumption] = true;
			decision->unpriced[plan] = NULL;
		}
	}
	decision->undecided = why_undecided(decision);
}

/* Read arguments that start as decision.h says, and end with a time and options. */
TcoDecision *
tco_decision_read(FunctionCallInfo fcinfo, bool flat, const char *const *more_options)
{
	TcoDecision *decision = palloc0(sizeof(TcoDecision));
	TcoCluster *cluster = TCO_GETARG_CLUSTER(TCO_ARG_CLUSTER);
	TcoObject options = open_options(PG_GETARG_JSONB_P(PG_NARGS() - 1), more_options);
	Interval *horizon =
		tco_interval_parse(tco_object_text(options, "horizon", DEFAULT_HORIZON), "options.horizon");

	decision->options = options;
	decision->months = tco_span_months(horizon, "options.horizon", 1, TCO_MAX_MONTHS);
	decision->purchase = tco_purchase(cluster, decision->months);
	decision->base = tco_scenario_of(cluster);
	note_what_applies(decision, flat);
	read_demand(decision, fcinfo, flat);
	for (TcoPlan plan = TCO_ON_DEMAND; plan < TCO_OWN; plan++)
		read_rate(decision, plan, fcinfo);

	for (TcoAssumption i = 0; i < TCO_ASSUMPTIONS; i++)
	{
		if (tco_assumption_read(options, tco_assumptions[i].name, i, &decision->base.value[i]))
			tco_decision_check_applies(decision, i, "options");
	}
	decision->undecided = why_undecided(decision);
	return decision;
}

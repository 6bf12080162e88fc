/*
 * estate.c
 *	  Reading the estate.  Each row also becomes a dependency, so that no edit goes unnoticed.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/memutils.h"

#include "ledger/estate.h"
#include "ledger/use/job_key.h"

/* A text column of the row at hand. */
#define NAME(column) tco_row_name(row, column, estate->names)

/* Record that days may depend on a row. */
static TcoDependency *
depend_on(TcoEstate *estate, const TcoRow *row)
{
	estate->inputs = lappend(estate->inputs, tco_dependency_of(row));
	return llast(estate->inputs);
}

/* Say that an input needs a fact about a name, if it has that name. */
static void
need(TcoDependency *input, TcoFactKind kind, const TcoName *name)
{
	if (name != NULL)
		tco_depends_on(input, tco_fact(kind, name, NULL));
}

/* A cluster that is not owned matters only where use names it or its pool. */
static void
read_purchase(void *state, const TcoRow *row)
{
	TcoEstate *estate = state;
	TcoDependency *input = depend_on(estate, row);
	TcoPurchase *purchase = palloc(sizeof(TcoPurchase));
	const TcoCluster *cluster = tco_cluster_read(DatumGetJsonbPCopy(row->tts_values[5]));

	*purchase = (TcoPurchase){
		.during = input->during,
		.name = NAME(2),
		.pool = NAME(3),
		.accelerator = tco_name(estate->names, cluster->accelerator)->lower,
		.currency = tco_name(estate->names, cluster->currency),
		.chips = tco_amount_of(NumericGetDatum(cluster->count)),
		.is_owned = tco_row_bool(row, 4),
		.cluster = cluster,
	};
	if (!purchase->is_owned)
	{
		need(input, TCO_FACT_CLUSTER, purchase->name);
		need(depend_on(estate, row), TCO_FACT_CLUSTER, purchase->pool);
	}
	estate->purchases = lappend(estate->purchases, purchase);
}

/* A commitment matters in its term, and gives its accelerator to use that names it at any time. */
static void
read_commitment(void *state, const TcoRow *row)
{
	TcoEstate *estate = state;
	TcoTerms *terms = palloc(sizeof(TcoTerms));
	TcoDependency *named = depend_on(estate, row);

	*terms = (TcoTerms){
		.during = {tco_row_time(row, 2, 0), tco_row_time(row, 3, 0)},
		.name = NAME(4),
		.provider = NAME(5),
		.region = NAME(6),
		.accelerator = NAME(7),
		.chips = tco_row_amount(row, 8),
		.rate = tco_row_amount(row, 9),
		.currency = NAME(10),
		.upfront = tco_row_amount(row, 11),
		.bill_source = NAME(12),
		.takes_every_row = tco_row_bool(row, 13),
		.is_metered = tco_row_bool(row, 14),
	};
	need(named, TCO_FACT_CLUSTER, terms->name);
	depend_on(estate, row)->during = terms->during;
	estate->commitments = lappend(estate->commitments, terms);
}

/* A cloud cluster matters where use names it, and where a bill has rows that it could match. */
static void
read_cloud_cluster(void *state, const TcoRow *row)
{
	TcoEstate *estate = state;
	TcoCloudCluster *cloud = palloc(sizeof(TcoCloudCluster));
	TcoDependency *billed = depend_on(estate, row);

	*cloud = (TcoCloudCluster){
		NAME(2), NAME(3), NAME(4), NAME(5), NAME(6), NAME(7), tco_tag_key(estate->names, NAME(8)),
		NAME(9)};
	tco_depends_on(billed, tco_fact(TCO_FACT_BILLED, cloud->accelerator, NULL));
	need(billed, TCO_FACT_PROVIDER, cloud->provider);
	need(billed, TCO_FACT_PROJECT, cloud->project);
	need(depend_on(estate, row), TCO_FACT_CLUSTER, cloud->name);
	estate->cloud_clusters = lappend(estate->cloud_clusters, cloud);
}

/* Fill in the teams of a rule from an object of their shares. */
static void
read_shares(TcoEstate *estate, Jsonb *object, TcoOwner *owner)
{
	JsonbIterator *iterator = JsonbIteratorInit(&object->root);
	TcoAmount *shares = palloc(JB_ROOT_COUNT(object) * sizeof(TcoAmount));
	JsonbIteratorToken token;
	JsonbValue value;

	owner->teams = palloc(JB_ROOT_COUNT(object) * sizeof(TcoName *));
	owner->shares = shares;
	while ((token = JsonbIteratorNext(&iterator, &value, true)) != WJB_DONE)
	{
		if (token == WJB_KEY)
			owner->teams[owner->count] =
				tco_name_enter(estate->names, value.val.string.val, value.val.string.len);
		else if (token == WJB_VALUE && value.type == jbvNumeric && tco_sign(value.val.numeric) > 0)
			shares[owner->count++] = tco_amount_of(NumericGetDatum(value.val.numeric));
	}
}

/* A rule matters on a day that has everything that its conditions name. */
static void
read_rule(void *state, const TcoRow *row)
{
	TcoEstate *estate = state;
	TcoDependency *input = depend_on(estate, row);
	TcoTeamRule *rule = palloc(sizeof(TcoTeamRule));

	*rule = (TcoTeamRule){
		.during = input->during,
		.priority = DatumGetNumericCopy(row->tts_values[2]),
		.owner = {.rule = list_length(estate->rules)},
		.project = NAME(4),
		.label = tco_tag_key(estate->names, NAME(5)),
		.value = NAME(6),
		.provider = tco_name_lower(NAME(7)),
		.source = NAME(8),
		.service = tco_name_lower(NAME(9)),
	};
	if (tco_row_has(row, 3))
		read_shares(estate, DatumGetJsonbP(row->tts_values[3]), &rule->owner);

	need(input, TCO_FACT_PROJECT, rule->project);
	need(input, TCO_FACT_PROVIDER, rule->provider);
	need(input, TCO_FACT_SOURCE, rule->source);
	need(input, TCO_FACT_SERVICE, rule->service);
	if (rule->label != NULL)
		need(input, TCO_FACT_TAG_KEY, rule->label->bare);
	if (rule->label != NULL && rule->value != NULL)
	{
		tco_depends_on(input, tco_tag_fact(rule->label->bare, rule->value->hash));
		rule->owner.label = rule->label->written;
		rule->owner.value = rule->value;
	}
	estate->rules = lappend(estate->rules, rule);
}

/* A price matters on a day that looked for it. */
static void
read_price(void *state, const TcoRow *row)
{
	TcoEstate *estate = state;
	TcoDependency *input = depend_on(estate, row);
	const TcoName *key[] = {NAME(2), NAME(3), NAME(4), NAME(5)};
	TcoPriceList *list = tco_map_enter(estate->prices, key, NULL);
	TcoPricePeriod *period = palloc(sizeof(TcoPricePeriod));

	*period = (TcoPricePeriod){input->during, tco_row_amount(row, 6), NAME(7),
							   tco_row_time(row, 8, DT_NOEND)};
	list->periods = lappend(list->periods, period);

	tco_depends_on(input, tco_fact(TCO_FACT_PRICE, key[0], key[2]));
	tco_depends_on(input, tco_fact(TCO_FACT_PRICE_REGION, key[1], key[2]));
	tco_depends_on(input, tco_fact(TCO_FACT_PRICE_PLAN, key[3], key[2]));
}

/* A bill's completion matters on a day that asked for it. */
static void
read_complete_bill(void *state, const TcoRow *row)
{
	TcoEstate *estate = state;
	TcoDependency *input = depend_on(estate, row);
	TcoCompleteBill *bill = palloc(sizeof(TcoCompleteBill));

	*bill = (TcoCompleteBill){input->during, NAME(2), tco_row_bool(row, 3)};
	need(input, TCO_FACT_COMPLETION, bill->provider);
	estate->complete_bills = lappend(estate->complete_bills, bill);
}

/* A prepayment matters on its day. */
static void
read_prepayment(void *state, const TcoRow *row)
{
	TcoEstate *estate = state;
	TcoPrepayment *part = palloc(sizeof(TcoPrepayment));

	*part = (TcoPrepayment){depend_on(estate, row)->during,
							NAME(2),
							NAME(3),
							NAME(4),
							NAME(5),
							NAME(6),
							tco_row_amount(row, 7),
							tco_row_bool(row, 8)};
	estate->prepayments = lappend(estate->prepayments, part);
}

/* A metered place matters on a day that asked for it. */
static void
read_metered_place(void *state, const TcoRow *row)
{
	TcoEstate *estate = state;
	const TcoName *key[] = {NAME(2), NAME(3), NAME(4)};

	tco_map_enter(estate->metered_places, key, NULL);
	tco_depends_on(depend_on(estate, row), tco_fact(TCO_FACT_METERED, key[1], key[2]));
}

/* This only says where to look for jobs.  Their triggers mark the days that change. */
static void
read_job_class(void *state, const TcoRow *row)
{
	TcoEstate *estate = state;
	TcoJobClass *class = palloc(sizeof(TcoJobClass));

	*class = (TcoJobClass){{tco_row_time(row, 0, 0), tco_row_time(row, 1, 0)},
						   NAME(2),
						   DatumGetInt32(row->tts_values[3]),
						   DatumGetInt32(row->tts_values[4]) * USECS_PER_HOUR,
						   tco_row_bool(row, 5)};
	estate->job_classes = lappend(estate->job_classes, class);
}

/* A running job matters after it was last seen. */
static void
read_running_job(void *state, const TcoRow *row)
{
	TcoEstate *estate = state;
	TcoRunningJob *job = palloc(sizeof(TcoRunningJob));

	*job = (TcoRunningJob){depend_on(estate, row)->during, NAME(2), NAME(3), NAME(4),
						   tco_text_hash(row->tts_values[5], false)};
	job->key = tco_job_key(job->cluster->hash, job->job_id, tco_row_time(row, 6, 0));
	estate->running_jobs = lappend(estate->running_jobs, job);
}

/* A period matters in its time.  That a cluster has any matters wherever it has use. */
static void
read_job_period(void *state, const TcoRow *row)
{
	TcoEstate *estate = state;
	TcoDependency *input = depend_on(estate, row);
	TcoJobPeriod *period = palloc(sizeof(TcoJobPeriod));

	*period = (TcoJobPeriod){input->during, NAME(2)};
	if (tco_row_bool(row, 3))
		estate->job_periods = lappend(estate->job_periods, period);
	else
		need(input, TCO_FACT_CLUSTER, period->cluster);
}

/* The models change only with tco's version. */
static void
read_model(void *state, const TcoRow *row)
{
	TcoEstate *estate = state;
	const TcoName *accelerator = NAME(0);

	((TcoModel *) tco_map_enter(estate->models, &accelerator, NULL))->model = NAME(1);
}

/* The TPU sync's clock is in tco_estate_clock(). */
static void
read_meter_clock(void *state, const TcoRow *row)
{
	TcoEstate *estate = state;

	estate->metered =
		(TcoPeriod){tco_row_time(row, 0, DT_NOBEGIN), tco_row_time(row, 1, DT_NOBEGIN)};
	estate->first_sync = tco_row_time(row, 2, DT_NOEND);
}

/* An outage of the TPU sync matters while it lasts. */
static void
read_outage(void *state, const TcoRow *row)
{
	TcoEstate *estate = state;

	estate->outages = lappend(estate->outages, &depend_on(estate, row)->during);
}

/* What only the adapters use: tco's version, and the rules that give a fee its hours. */
static void
read_other_input(void *state, const TcoRow *row)
{
	TcoDependency *input = depend_on(state, row);

	if (tco_row_bool(row, 3))
		tco_depends_on(input, tco_fact(TCO_FACT_FEE, NULL, NULL));
}

static const struct
{
	TcoScan scan;
	TcoRowReader read;
} adapters[] = {
	{{"SELECT * FROM tco_internal.purchases()", "", "zzttbj"}, read_purchase},
	{{"SELECT * FROM tco_internal.commitments()", "", "zzzzttttnntntbb"}, read_commitment},
	{{"SELECT * FROM tco_internal.cloud_clusters()", "", "zztttttttt"}, read_cloud_cluster},
	{{"SELECT * FROM tco_internal.team_rules()", "", "zznjtttttt"}, read_rule},
	{{"SELECT * FROM tco_internal.prices()", "", "zzttttntz"}, read_price},
	{{"SELECT * FROM tco_internal.complete_bills()", "", "zztb"}, read_complete_bill},
	{{"SELECT * FROM tco_internal.prepayments()", "", "zztttttnb"}, read_prepayment},
	{{"SELECT * FROM tco_internal.metered_places()", "", "zzttt"}, read_metered_place},
	{{"SELECT * FROM tco_internal.job_class", "", "zzt44b"}, read_job_class},
	{{"SELECT * FROM tco_internal.job_periods()", "", "zztb"}, read_job_period},
	{{"SELECT * FROM tco_internal.running_jobs()", "", "zzttttz"}, read_running_job},
	{{"SELECT * FROM tco_internal.models()", "", "tt"}, read_model},
	{{"SELECT * FROM tco_internal.meter_clock()", "", "zzz"}, read_meter_clock},
	{{"SELECT * FROM tco_internal.meter_outages()", "", "zzt"}, read_outage},
	{{"SELECT * FROM tco_internal.other_inputs()", "", "zztb"}, read_other_input},
};

/* Read the estate under the active snapshot, into a new child of the current memory context. */
TcoEstate *
tco_estate_read(void)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "tco estate", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	TcoEstate *estate = palloc0(sizeof(TcoEstate));
	TcoNames *names = tco_names_create();
	TimestampTz now = GetCurrentTransactionStartTimestamp();

	estate->context = context;
	estate->scanner = tco_scanner_create();
	estate->names = names;
	estate->words = (TcoWords){
		tco_name(names, "owned"),	  tco_name(names, "commitment"), tco_name(names, "committed"),
		tco_name(names, "on_demand"), tco_name(names, "reserved"),	 tco_name(names, "cluster"),
		tco_name(names, "team"),	  tco_name(names, "*"),			 tco_name(names, "(idle)"),
		tco_name(names, "(unowned)"), tco_name(names, "account"),	 tco_name(names, "namespace"),
		tco_name(names, "user"),	  tco_name(names, "model"),
	};
	estate->prices = tco_map_create(offsetof(TcoPriceList, periods), sizeof(TcoPriceList));
	estate->metered_places = tco_map_create(3 * sizeof(TcoName *), 3 * sizeof(TcoName *));
	estate->models = tco_map_create(sizeof(TcoName *), sizeof(TcoModel));
	estate->accrued_until = now - now % USECS_PER_HOUR;
	estate->spread_until = now - now % USECS_PER_DAY + USECS_PER_DAY;
	estate->metered = (TcoPeriod){DT_NOBEGIN, DT_NOBEGIN};

	for (int i = 0; i < (int) lengthof(adapters); i++)
		tco_scan(estate->scanner, &adapters[i].scan, NULL, adapters[i].read, estate);
	MemoryContextSwitchTo(caller);
	return estate;
}

/* Record that days depend on some charges that are spread into them. */
static void
read_spread(void *state, const TcoRow *row)
{
	depend_on(state, row);
}

/*
 * All that days depend on beyond their own rows.  Writers note only the day on which a charge
 * starts, so this includes the charges that reach later days.  Only a refresh needs those.
 */
const List *
tco_estate_inputs(TcoEstate *estate)
{
	static const TcoScan spread = {"SELECT * FROM tco_internal.spread_charges()", "", "zzn"};
	MemoryContext caller = MemoryContextSwitchTo(estate->context);

	if (!estate->has_spread)
		tco_scan(estate->scanner, &spread, NULL, read_spread, estate);
	estate->has_spread = true;
	MemoryContextSwitchTo(caller);
	return estate->inputs;
}

/* A hash of how far into a day each clock has got. */
uint64
tco_estate_clock(const TcoEstate *estate, TcoPeriod day)
{
	TimestampTz clocks[] = {estate->accrued_until, estate->spread_until, estate->metered.from,
							estate->metered.to, estate->first_sync};

	for (int i = 0; i < (int) lengthof(clocks); i++)
		clocks[i] = Min(Max(clocks[i], day.from), day.to);
	return tco_hash((const char *) clocks, sizeof(clocks));
}

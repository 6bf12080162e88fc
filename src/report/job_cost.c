/*
 * job_cost.c
 *	  The cost of each job and pod: its part of its team's rows of the ledger.
 *
 * A view asks for one job at a time.  The call site costs each day that a job touches once, and
 * keeps the sums of all the jobs of those days.  So a filter skips the other days.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "utils/guc.h"
#include "utils/memutils.h"

#include "finance/exchange.h"
#include "ledger/engine.h"
#include "ledger/use/place.h"

/* Each takes about 200 bytes. */
#define MAX_JOBS 5000000

#define COLUMNS 10

/* A job's cost in another currency than the reporting one. */
typedef struct Conversion
{
	TcoAmount earlier_cost; /* before the day that is being added */
	TcoAmount converted;
	TcoAmount unconverted;
	bool has_rate;	 /* on any day */
	bool is_pending; /* the day that is being added has cost */
} Conversion;

/* What one team pays for a job in one currency. */
typedef struct JobCost
{
	uint64 key;
	const TcoName *team;
	const TcoName *currency; /* NULL for hours without a price */
	struct JobCost *next;
	Conversion *conversion; /* NULL if it needs none */
	bool is_measured;		/* also where it has only money, beside hours in another currency */
	TcoAmount hours;
	TcoAmount cost;
	TcoAmount measured_hours;
	TcoAmount idle_hours;
	TcoAmount idle_cost;
	TcoAmount unpriced_hours;
} JobCost;

typedef struct Costs
{
	MemoryContext context;
	TcoEngine *engine;
	TcoNames *names;				   /* the engine's own may not last */
	TcoMap *days;					   /* those that have been added */
	TcoMap *jobs;					   /* of JobCost */
	const TcoName *reporting_currency; /* or NULL */
	List *pending;					   /* the JobCosts whose day is yet to be converted */
	TupleDesc columns;
} Costs;

/* The sums of a job for a team and a currency. */
static JobCost *
cost_of(Costs *costs, uint64 key, const TcoName *team, const TcoName *currency)
{
	JobCost *cost = tco_map_enter(costs->jobs, &key, NULL);

	while (cost->team != NULL && (cost->team != team || cost->currency != currency))
	{
		if (cost->next == NULL)
			cost->next = palloc0(sizeof(JobCost));
		cost = cost->next;
	}
	cost->team = team;
	cost->currency = currency;
	return cost;
}

/* Note that a job has cost today that needs converting. */
static void
await_conversion(Costs *costs, JobCost *cost)
{
	if (cost->conversion == NULL)
		cost->conversion = palloc0(sizeof(Conversion));
	if (!cost->conversion->is_pending)
		costs->pending = lappend(costs->pending, cost);
	cost->conversion->is_pending = true;
}

/* Convert what a day has added to a job, at that day's rate. */
static void
convert_day(const Costs *costs, const JobCost *cost, DateADT date)
{
	Conversion *conversion = cost->conversion;
	TcoAmount added = tco_minus(cost->cost, conversion->earlier_cost);
	Numeric converted = costs->reporting_currency == NULL
							? NULL
							: tco_convert(tco_amount_numeric(added), cost->currency->text,
										  costs->reporting_currency->text, date);
	MemoryContext scratch = MemoryContextSwitchTo(costs->context);

	if (converted != NULL)
		tco_increase(&conversion->converted, tco_amount_of(NumericGetDatum(converted)));
	else
		tco_increase(&conversion->unconverted, tco_minus(cost->cost, conversion->earlier_cost));
	conversion->earlier_cost = cost->cost;
	conversion->has_rate |= converted != NULL;
	conversion->is_pending = false;
	MemoryContextSwitchTo(scratch);
}

/* A name of the engine's, in a form that lasts. */
static const TcoName *
kept_name(Costs *costs, const TcoName *name)
{
	return name != NULL ? tco_name_enter(costs->names, name->text, name->length) : NULL;
}

#define ST_SORT sort_holdings
#define ST_ELEMENT_TYPE TcoHolding
#define ST_COMPARE(a, b) ((a)->key < (b)->key ? -1 : (a)->key > (b)->key)
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

/* A team's holdings in an hour, in an order that does not depend on the rows'. */
static TcoHolding *
holdings_in(const TcoTeamUse *use, int hour, int *count)
{
	TcoHolding *holdings;
	int length = 0;

	for (const TcoHolding *holding = use->holdings[hour]; holding != NULL; holding = holding->next)
		length++;
	holdings = palloc_extended(length * sizeof(TcoHolding), MCXT_ALLOC_HUGE);
	length = 0;
	for (const TcoHolding *holding = use->holdings[hour]; holding != NULL; holding = holding->next)
	{
		if (tco_held(holding->hours) != 0)
			holdings[length++] = *holding;
	}
	sort_holdings(holdings, length);
	*count = length;
	return holdings;
}

/* Share an entry among the holdings that it stands for, state by state. */
static void
add_entry(Costs *costs, const TcoHolder *holder, const TcoEntry *entry)
{
	static const TcoState states[] = {TCO_BUSY, TCO_IDLE, TCO_UNKNOWN};
	const TcoAmount *total = holder->use->hours[entry->hour];
	const TcoName *team = kept_name(costs, holder->charged_team);
	const TcoName *currency = kept_name(costs, entry->currency);
	TcoSplit unpriced = tco_split(entry->unpriced, tco_held(total));
	TcoSplit hours[TCO_HELD_STATES];
	TcoSplit money[TCO_HELD_STATES];
	TcoAmount state_costs[TCO_STATES];
	MemoryContext scratch;
	int count;
	TcoHolding *holdings = holdings_in(holder->use, entry->hour, &count);

	tco_state_costs(holder, entry, state_costs);
	for (int i = 0; i < TCO_HELD_STATES; i++)
	{
		hours[i] = tco_split(holder->is_money ? 0 : entry->states[states[i]], total[i]);
		money[i] = tco_split(state_costs[states[i]], total[i]);
	}
	scratch = MemoryContextSwitchTo(costs->context);
	for (const TcoHolding *holding = holdings; holding < holdings + count; holding++)
	{
		JobCost *cost = cost_of(costs, holding->key, team, currency);

		if (currency != NULL && currency != costs->reporting_currency)
			await_conversion(costs, cost);
		if (entry->unpriced != 0)
			tco_increase(&cost->unpriced_hours,
						 tco_split_next(&unpriced, tco_held(holding->hours)));
		for (int i = 0; i < TCO_HELD_STATES; i++)
		{
			TcoAmount part_hours;
			TcoAmount part_cost;

			if (holding->hours[i] == 0 && (total[i] != 0 || money[i].whole == 0))
				continue;
			part_hours = tco_split_next(&hours[i], holding->hours[i]);
			part_cost = tco_split_next(&money[i], holding->hours[i]);
			tco_increase(&cost->hours, part_hours);
			tco_increase(&cost->cost, part_cost);
			if (i == TCO_HELD_UNKNOWN || holding->is_pooled)
				continue;
			cost->is_measured = true;
			tco_increase(&cost->measured_hours, part_hours);
			if (i == TCO_HELD_IDLE)
			{
				tco_increase(&cost->idle_hours, part_hours);
				tco_increase(&cost->idle_cost, part_cost);
			}
		}
	}
	MemoryContextSwitchTo(scratch);
	pfree(holdings);
}

/* Add a day to the sums of its jobs. */
static void
add_day(Costs *costs, DateADT date)
{
	const TcoDay *day = tco_cost_day(costs->engine, date, TCO_SETTLE, NULL);
	ListCell *cell;

	foreach (cell, day->holders)
	{
		const TcoHolder *holder = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; holder->use != NULL && i < holder->count; i++)
			add_entry(costs, holder, &holder->entries[i]);
	}
	foreach (cell, costs->pending)
		convert_day(costs, lfirst(cell), date);
	list_free(costs->pending);
	costs->pending = NIL;
	if (list_length(costs->jobs->items) > MAX_JOBS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the days that this query needs have more than %d jobs and pods", MAX_JOBS),
				errhint("Ask for a shorter time, with conditions on started_at and ended_at."));
}

/* Start a call site's sums. */
static Costs *
begin_costs(FunctionCallInfo fcinfo)
{
	MemoryContext context =
		GenerationContextCreate(fcinfo->flinfo->fn_mcxt, "tco job costs", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	Costs *costs = palloc0(sizeof(Costs));
	const char *currency = tco_reporting_currency();

	costs->context = context;
	costs->names = tco_names_create();
	costs->reporting_currency = currency != NULL ? tco_name(costs->names, currency) : NULL;
	costs->days = tco_map_create(sizeof(int64), sizeof(int64));
	costs->jobs = tco_map_create(sizeof(uint64), sizeof(JobCost));
	if (get_call_result_type(fcinfo, NULL, &costs->columns) != TYPEFUNC_COMPOSITE ||
		costs->columns->natts != COLUMNS)
		elog(ERROR, "the cost of a job has %d columns", COLUMNS);
	BlessTupleDesc(costs->columns);
	MemoryContextSwitchTo(caller);
	return fcinfo->flinfo->fn_extra = costs;
}

/*
 * Add the days of a period that are still missing.  This runs queries as the owner, so it fixes the
 * search path.  A SET clause would do that for each job, and double the time.
 */
static void
add_days(Costs *costs, TimestampTz from, TimestampTz to)
{
	to = Min(to, GetCurrentTransactionStartTimestamp());
	for (int64 date = Max(from, 0) / USECS_PER_DAY; from < to && date * USECS_PER_DAY < to; date++)
	{
		bool is_new;
		int level;

		tco_map_enter(costs->days, &date, &is_new);
		if (!is_new)
			continue;
		level = NewGUCNestLevel();
		set_config_option("jit", "off", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
						  false);
		set_config_option("search_path", "pg_catalog, pg_temp", PGC_USERSET, PGC_S_SESSION,
						  GUC_ACTION_SAVE, true, 0, false);
		if (costs->engine == NULL)
			costs->engine = tco_engine_open(costs->context);
		add_day(costs, (DateADT) date);
		AtEOXact_GUC(true, level);
	}
}

/* Fill in a row of the result. */
static void
fill_row(const JobCost *cost, TcoField *row)
{
	const Conversion *conversion = cost->conversion;
	bool is_priced = cost->currency != NULL;

	row[0] = tco_name_field(cost->team);
	row[1] = tco_amount_field(cost->hours, cost->team != NULL);
	row[2] = tco_amount_field(cost->cost, is_priced);
	row[3] = tco_amount_field(cost->idle_cost, is_priced && cost->is_measured);
	row[4] = tco_name_field(cost->currency);
	row[5] = tco_amount_field(cost->measured_hours, cost->measured_hours != 0);
	row[6] = tco_amount_field(cost->idle_hours, cost->is_measured);
	row[7] = tco_amount_field(cost->unpriced_hours, cost->unpriced_hours != 0);
	row[8] =
		conversion != NULL ? tco_amount_field(conversion->converted, conversion->has_rate) : row[2];
	row[9] = tco_amount_field(conversion != NULL ? conversion->unconverted : 0, is_priced);
}

/* The rows for a key and the period in the last two arguments.  Without any, a row of NULLs. */
static Datum
list_costs(FunctionCallInfo fcinfo, uint64 key)
{
	static const JobCost none = {0};
	Costs *costs =
		fcinfo->flinfo->fn_extra != NULL ? fcinfo->flinfo->fn_extra : begin_costs(fcinfo);
	const JobCost *cost;
	TcoField row[COLUMNS];
	Datum values[lengthof(row)];
	bool nulls[lengthof(row)];

	add_days(costs, PG_GETARG_TIMESTAMPTZ(PG_NARGS() - 2), PG_GETARG_TIMESTAMPTZ(PG_NARGS() - 1));
	cost = tco_map_find(costs->jobs, &key);
	if (cost != NULL && cost->next != NULL)
	{
		tco_rows_begin(fcinfo);
		for (; cost != NULL; cost = cost->next)
		{
			fill_row(cost, row);
			tco_rows_add(fcinfo, row, lengthof(row));
		}
		return (Datum) 0;
	}

	/* Most jobs have one row, which needs no tuplestore. */
	fill_row(cost != NULL ? cost : &none, row);
	for (int i = 0; i < (int) lengthof(row); i++)
	{
		values[i] = row[i].value;
		nulls[i] = row[i].isnull;
	}
	return HeapTupleGetDatum(heap_form_tuple(costs->columns, values, nulls));
}

/* The hash of a text argument. */
#define HASH(argument) tco_text_hash(PG_GETARG_DATUM(argument), false)

/* tco_internal.job_cost(cluster, job_id, submitted_at, from_time, to_time) */
PG_FUNCTION_INFO_V1(tco_job_cost);
Datum
tco_job_cost(PG_FUNCTION_ARGS)
{
	return list_costs(fcinfo, tco_job_key(HASH(0), HASH(1), PG_GETARG_TIMESTAMPTZ(2)));
}

/* tco_internal.pod_cost(cluster, namespace, name, is_hpc_job, from_time, to_time) */
PG_FUNCTION_INFO_V1(tco_pod_cost);
Datum
tco_pod_cost(PG_FUNCTION_ARGS)
{
	bool has_namespace = VARSIZE_ANY_EXHDR(PG_GETARG_TEXT_PP(1)) > 0;

	return list_costs(fcinfo, tco_job_key(HASH(0), PG_GETARG_BOOL(3) ? ~HASH(2) : HASH(2),
										  has_namespace ? HASH(1) : 0));
}

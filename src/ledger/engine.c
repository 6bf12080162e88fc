/*
 * engine.c
 *	  The costing engine: its stages in order, and the memory that they run in.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "ledger/assign.h"
#include "ledger/commitment_entries.h"
#include "ledger/compare.h"
#include "ledger/cover.h"
#include "ledger/engine.h"
#include "ledger/input/bill.h"
#include "ledger/input/meter.h"
#include "ledger/input/use.h"
#include "ledger/pools.h"
#include "ledger/settle/benefits.h"
#include "ledger/settle/contracts.h"
#include "ledger/settle/fees.h"
#include "ledger/settle/match.h"
#include "ledger/settle/share.h"
#include "ledger/settle/unlisted.h"

/* This much of a day's memory is kept for the next.  Only the part that is used takes up room. */
#define KEPT_BYTES ((Size) 24 * 1024 * 1024)

/*
 * Every name that a day meets stays with the estate, which is read again once it has grown so much.
 */
#define MAX_NAME_BYTES ((Size) 32 * 1024 * 1024)

/*
 * Move the clocks to the horizon.  No use is measured on the days to come, and no bill is complete.
 */
static void
move_clocks(TcoEngine *engine)
{
	TcoEstate *estate = engine->estate;

	estate->accrued_until = estate->spread_until = engine->horizon;
	estate->billed_until = engine->billed_until;
	estate->is_ahead = true;
	estate->metered = (TcoPeriod){DT_NOBEGIN, DT_NOBEGIN};
	estate->complete_bills = NIL;
	if (engine->billed_until != DT_NOEND)
		estate->prepayments = NIL;
}

/* Read the estate, in place of any earlier one. */
static void
read_estate(TcoEngine *engine)
{
	MemoryContext caller = MemoryContextSwitchTo(engine->context);

	engine->ahead_count = 0;
	if (engine->estate != NULL)
		MemoryContextDelete(engine->estate->context);
	engine->estate = tco_estate_read();
	engine->estate_bytes = MemoryContextMemAllocated(engine->estate->context, true);
	if (engine->horizon != 0)
		move_clocks(engine);
	MemoryContextSwitchTo(caller);
}

/* An engine that lasts as long as a memory context.  It must always run under the same snapshot. */
TcoEngine *
tco_engine_open(MemoryContext parent)
{
	MemoryContext context = AllocSetContextCreate(parent, "tco engine", ALLOCSET_SMALL_SIZES);
	TcoEngine *engine = MemoryContextAllocZero(context, sizeof(TcoEngine));

	engine->context = context;
	engine->day_context = GenerationContextCreate(
		context, "tco day", KEPT_BYTES, ALLOCSET_DEFAULT_MAXSIZE, ALLOCSET_DEFAULT_MAXSIZE);
	engine->ahead_context = AllocSetContextCreate(context, "tco bills", ALLOCSET_DEFAULT_SIZES);
	read_estate(engine);
	return engine;
}

/* From now on, cost the days up to a horizon as if it had come, with the charges before a time. */
void
tco_engine_look_ahead(TcoEngine *engine, TimestampTz horizon, TimestampTz billed_until)
{
	engine->horizon = horizon;
	engine->billed_until = billed_until;
	move_clocks(engine);
	engine->ahead_count = 0;
	engine->day = NULL;
}

/* The period of a UTC day. */
TcoPeriod
tco_day_period(DateADT date)
{
	if (!IS_VALID_DATE(date) || date >= TIMESTAMP_END_JULIAN - POSTGRES_EPOCH_JDATE - 1)
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("date is out of range for the ledger"), errhint("Check its year."));
	return (TcoPeriod){date * USECS_PER_DAY, (date + 1) * USECS_PER_DAY};
}

/* Stages 1 and 2: what is measured or contracted, at its own prices, with commitments applied. */
static void
estimate(TcoDay *day)
{
	tco_read_meter(day);
	tco_read_use(day);
	tco_add_owned_clusters(day);
	tco_add_commitments(day);
	tco_add_cloud_clusters(day);
	tco_cover(day);
}

/* Stage 3, after the invoices: the bills in place of the estimates. */
static void
settle(TcoDay *day)
{
	tco_match_metered(day);
	tco_match_cloud_clusters(day);
	tco_settle_fees(day);
	tco_count_unlisted(day);
	tco_take_matched(day);
	tco_add_unmatched(day);
	tco_cover(day);
	tco_share_matched(day);
	tco_add_commitment_entries(day);
	tco_add_unpriced_use(day);
}

/* Run the stages as far as is asked. */
static void
run_stages(TcoDay *day, TcoDepth depth)
{
	bool compares = depth == TCO_COMPARE || depth == TCO_ALL;

	if (depth != TCO_BILLS)
		estimate(day);
	if (depth == TCO_ESTIMATE)
	{
		tco_add_commitment_entries(day);
		return;
	}

	if (day->matcher == NULL)
		tco_read_bills(day, 1);
	tco_settle_benefits(day);
	tco_settle_prepayments(day);
	tco_settle_surcharges(day);
	if (depth == TCO_BILLS)
		return;
	if (compares)
		tco_compare_with_bills(day);
	tco_settle_invoices(day);
	if (compares)
		tco_compare_invoices(day);
	if (depth == TCO_COMPARE)
		return;

	settle(day);
	tco_assign_teams(day);
}

/* A day on which nothing has been read yet. */
static TcoDay
empty_day(TcoEstate *estate, DateADT date, const char *only)
{
	return (TcoDay){.estate = estate,
					.date = date,
					.period = tco_day_period(date),
					.only = only != NULL ? tco_name(estate->names, only) : NULL};
}

/*
 * Read the bills of some consecutive days that are about to be costed, and return the bytes that
 * they take.  An export is often in no order of time, so each day alone would read most pages of
 * its month.
 */
Size
tco_engine_read_bills(TcoEngine *engine, DateADT first, int count)
{
	MemoryContext caller = MemoryContextSwitchTo(engine->ahead_context);

	engine->day = NULL;
	engine->ahead_count = 0;
	MemoryContextReset(engine->ahead_context);
	engine->ahead = palloc(count * sizeof(TcoDay));
	for (int i = 0; i < count; i++)
		engine->ahead[i] = empty_day(engine->estate, first + i, NULL);
	tco_read_bills(engine->ahead, count);
	engine->ahead_count = count;
	MemoryContextSwitchTo(caller);
	return MemoryContextMemAllocated(engine->ahead_context, true);
}

/* A day to be costed, with its bills if they have been read ahead. */
static TcoDay *
begin_day(TcoEngine *engine, DateADT date, const char *only)
{
	TcoDay *day;

	for (int i = 0; i < engine->ahead_count && only == NULL; i++)
	{
		if (engine->ahead[i].date == date && !engine->ahead[i].is_costed)
			return &engine->ahead[i];
	}
	day = palloc(sizeof(TcoDay));
	*day = empty_day(engine->estate, date, only);
	return day;
}

/* Is the last day that was costed the one that is asked for? */
static bool
has_day(const TcoEngine *engine, DateADT date, TcoDepth depth, const char *only)
{
	const TcoDay *day = engine->day;

	return day != NULL && day->date == date && engine->depth == depth &&
		   (day->only == NULL ? only == NULL : only != NULL && strcmp(day->only->text, only) == 0);
}

/*
 * Cost a day, which lasts until another is asked for.  If "only" names an accelerator, its hours
 * are right, and other hours and all money may not be.
 */
TcoDay *
tco_cost_day(TcoEngine *engine, DateADT date, TcoDepth depth, const char *only)
{
	MemoryContext caller;
	TcoDay *day;

	CHECK_FOR_INTERRUPTS();
	if (has_day(engine, date, depth, only))
		return engine->day;
	engine->day = NULL;
	MemoryContextReset(engine->day_context);
	if (MemoryContextMemAllocated(engine->estate->context, true) >
		engine->estate_bytes + MAX_NAME_BYTES)
		read_estate(engine);

	caller = MemoryContextSwitchTo(engine->day_context);
	day = begin_day(engine, date, only);
	day->is_costed = true;
	run_stages(day, depth);
	MemoryContextSwitchTo(caller);

	engine->depth = depth;
	return engine->day = day;
}

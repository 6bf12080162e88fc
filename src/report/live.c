/*
 * live.c
 *	  The functions through which views read the engine, each for one hour or one day.
 *
 * A view calls one of them for each hour or day that its filter lets through.  The call site keeps
 * its engine, and the engine its last day, so a day's hours cost the work of one day.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "ledger/engine.h"
#include "report/reconcile.h"
#include "report/totals.h"

#define BY(dimension) tco_name_field(total->by[TCO_BY_##dimension])
#define FIGURE(figure) tco_amount_field(total->figures[figure], true)

/* A day, from the call site's engine. */
static TcoDay *
day_for(FunctionCallInfo fcinfo, DateADT date, TcoDepth depth, const char *only)
{
	if (fcinfo->flinfo->fn_extra == NULL)
		fcinfo->flinfo->fn_extra = tco_engine_open(fcinfo->flinfo->fn_mcxt);
	return tco_cost_day(fcinfo->flinfo->fn_extra, date, depth, only);
}

/* The day that holds the time in the first argument, and the number of its hour. */
static TcoDay *
day_of_hour(FunctionCallInfo fcinfo, TcoDepth depth, int *hour)
{
	TimestampTz at = PG_GETARG_TIMESTAMPTZ(0);
	DateADT date = (DateADT) (at / USECS_PER_DAY - (at % USECS_PER_DAY < 0));
	TcoDay *day = day_for(fcinfo, date, depth, NULL);

	*hour = (int) ((at - day->period.from) / USECS_PER_HOUR);
	return day;
}

/* A holder's entry for an hour, or NULL. */
static const TcoEntry *
entry_at(const TcoHolder *holder, int hour)
{
	int guess = holder->count > 0 ? hour - holder->entries[0].hour : -1;

	if (guess >= 0 && guess < holder->count && holder->entries[guess].hour == hour)
		return &holder->entries[guess];
	for (int i = 0; i < holder->count; i++)
	{
		if (holder->entries[i].hour == hour)
			return &holder->entries[i];
	}
	return NULL;
}

/* Some hours of an entry.  They are unknown if its chips are, and 0 if it holds only money. */
static TcoField
hours_field(const TcoHolder *holder, TcoAmount hours)
{
	return tco_amount_field(holder->is_money ? 0 : hours, !holder->is_unsized);
}

/* Some of an entry's money. */
static TcoField
money_field(const TcoEntry *entry, TcoAmount amount)
{
	return tco_amount_field(amount, entry->currency != NULL);
}

/* A holder's labels.  Rows of a bill have the tag that gave them their team. */
static TcoField
labels_field(const TcoHolder *holder)
{
	const TcoOwner *owner = holder->owner;
	const TcoName *tag[] = {owner != NULL ? owner->label : NULL,
							owner != NULL ? owner->value : NULL};

	return tco_field(PointerGetDatum(holder->labels != NULL ? holder->labels : tco_labels(tag, 2)),
					 true);
}

/* Add a row of tco.ledger. */
static void
add_ledger_row(TcoSink *sink, const TcoHolder *holder, const TcoEntry *entry,
			   const TcoAmount *costs)
{
	TcoField row[] = {tco_text(tco_kind_names[holder->kind]),
					  holder->kind == TCO_KIND_METERED
						  ? tco_text(psprintf(INT64_FORMAT, holder->resource))
						  : tco_name_field(holder->name),
					  tco_name_field(holder->name),
					  tco_name_field(holder->provider),
					  tco_name_field(holder->region),
					  tco_name_field(holder->project),
					  tco_name_field(holder->accelerator),
					  tco_name_field(holder->plan),
					  labels_field(holder),
					  tco_name_field(holder->team),
					  hours_field(holder, entry->chip_hours),
					  hours_field(holder, entry->states[TCO_BUSY]),
					  hours_field(holder, entry->states[TCO_IDLE]),
					  tco_amount_field(holder->is_money ? 0 : entry->states[TCO_UNALLOCATED], true),
					  tco_amount_field(holder->is_money ? 0 : entry->states[TCO_DOWN], true),
					  hours_field(holder, entry->states[TCO_UNKNOWN]),
					  hours_field(holder, holder->tenure == TCO_HELD ? entry->chip_hours : 0),
					  hours_field(holder, entry->committed),
					  hours_field(holder, entry->unpriced),
					  hours_field(holder, entry->assumed),
					  money_field(entry, entry->cost),
					  money_field(entry, costs[TCO_BUSY]),
					  money_field(entry, costs[TCO_IDLE]),
					  money_field(entry, costs[TCO_UNALLOCATED]),
					  money_field(entry, costs[TCO_DOWN]),
					  money_field(entry, costs[TCO_UNKNOWN]),
					  money_field(entry, entry->committed_cost),
					  tco_name_field(entry->currency),
					  tco_name_field(holder->pool != NULL ? holder->pool : holder->provider),
					  tco_name_field(holder->charged_team),
					  tco_text(tco_basis_names[entry->basis]),
					  tco_name_field(holder->source)};

	tco_sink_add(sink, row, lengthof(row));
}

/* Add a row of tco.tpu_hour. */
static void
add_metered_row(TcoSink *sink, const TcoHolder *holder, const TcoEntry *entry,
				const TcoAmount *costs)
{
	TcoField row[] = {tco_number(tco_int(holder->resource)),
					  tco_name_field(holder->project),
					  tco_name_field(holder->region),
					  tco_name_field(holder->zone),
					  tco_name_field(holder->name),
					  tco_name_field(holder->accelerator),
					  tco_name_field(holder->plan),
					  labels_field(holder),
					  hours_field(holder, entry->chip_hours),
					  hours_field(holder, entry->states[TCO_BUSY]),
					  hours_field(holder, entry->states[TCO_IDLE]),
					  hours_field(holder, entry->states[TCO_UNKNOWN]),
					  hours_field(holder, entry->committed),
					  hours_field(holder, entry->unpriced),
					  hours_field(holder, entry->assumed),
					  money_field(entry, entry->cost),
					  money_field(entry, costs[TCO_BUSY]),
					  money_field(entry, costs[TCO_IDLE]),
					  money_field(entry, costs[TCO_UNKNOWN]),
					  money_field(entry, entry->committed_cost),
					  tco_name_field(entry->currency)};

	tco_sink_add(sink, row, lengthof(row));
}

/* The entries of an hour: those of the ledger, or the estimates of metered resources. */
static Datum
list_entries(FunctionCallInfo fcinfo, TcoDepth depth)
{
	TcoSink *sink = tco_sink_for_result(fcinfo);
	int hour;
	const TcoDay *day = day_of_hour(fcinfo, depth, &hour);
	MemoryContext rows =
		AllocSetContextCreate(CurrentMemoryContext, "tco row", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(rows);
	ListCell *cell;

	foreach (cell, day->holders)
	{
		const TcoHolder *holder = lfirst(cell);
		const TcoEntry *entry = entry_at(holder, hour);
		TcoAmount costs[TCO_STATES];

		if (entry == NULL || holder->kind == TCO_KIND_OTHER ||
			(depth == TCO_ESTIMATE && holder->kind != TCO_KIND_METERED))
			continue;
		tco_state_costs(holder, entry, costs);
		(depth == TCO_ESTIMATE ? add_metered_row : add_ledger_row)(sink, holder, entry, costs);
		MemoryContextReset(rows);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(rows);
	return (Datum) 0;
}

/* tco_internal.ledger_in_hour(hour) */
PG_FUNCTION_INFO_V1(tco_ledger_in_hour);
Datum
tco_ledger_in_hour(PG_FUNCTION_ARGS)
{
	return list_entries(fcinfo, TCO_SETTLE);
}

/* tco_internal.metered_in_hour(hour) */
PG_FUNCTION_INFO_V1(tco_metered_in_hour);
Datum
tco_metered_in_hour(PG_FUNCTION_ARGS)
{
	return list_entries(fcinfo, TCO_ESTIMATE);
}

/* Add a row of tco.commitment_hour.  If nothing is known of its use, that is NULL and not 0. */
static void
add_slot_row(TcoSink *sink, const TcoCoverage *coverage, const TcoContract *contract,
			 const TcoSlot *slot)
{
	bool is_known = tco_exceeds(slot->chip_hours, slot->unknown);
	TcoField row[] = {
		tco_name_field(contract->name),
		tco_name_field(coverage->accelerator),
		tco_name_field(coverage->region),
		tco_amount_field(slot->chip_hours, true),
		tco_amount_field(slot->used, is_known),
		tco_amount_field(tco_slot_cost(slot), true),
		tco_amount_field(slot->unused_cost, is_known),
		tco_name_field(slot->money.currency),
		tco_name_field(coverage->provider),
		tco_amount_field(slot->unknown, true),
		tco_text(tco_basis_names[slot->is_amortized ? TCO_BASIS_BILL : slot->money.basis])};

	tco_sink_add(sink, row, lengthof(row));
}

/* tco_internal.commitment_in_hour(hour, with_bills) */
PG_FUNCTION_INFO_V1(tco_commitment_in_hour);
Datum
tco_commitment_in_hour(PG_FUNCTION_ARGS)
{
	TcoSink *sink = tco_sink_for_result(fcinfo);
	int hour;
	const TcoDay *day = day_of_hour(fcinfo, PG_GETARG_BOOL(1) ? TCO_SETTLE : TCO_ESTIMATE, &hour);
	ListCell *cell;
	ListCell *member;

	foreach (cell, day->coverages)
	{
		foreach (member, ((const TcoCoverage *) lfirst(cell))->contracts)
		{
			const TcoContract *contract = lfirst(member);

			if (contract->slots[hour].chip_hours != 0)
				add_slot_row(sink, lfirst(cell), contract, &contract->slots[hour]);
		}
	}
	return (Datum) 0;
}

/* tco_internal.reconciliation_on(day) */
PG_FUNCTION_INFO_V1(tco_reconciliation_on);
Datum
tco_reconciliation_on(PG_FUNCTION_ARGS)
{
	TcoSink *sink = tco_sink_for_result(fcinfo);

	tco_reconcile(day_for(fcinfo, PG_GETARG_DATEADT(0), TCO_COMPARE, NULL), sink);
	return (Datum) 0;
}

/* tco_internal.team_totals_on(day) */
PG_FUNCTION_INFO_V1(tco_team_totals_on);
Datum
tco_team_totals_on(PG_FUNCTION_ARGS)
{
	TcoSink *sink = tco_sink_for_result(fcinfo);
	List *totals = tco_totals(day_for(fcinfo, PG_GETARG_DATEADT(0), TCO_SETTLE, NULL),
							  TCO_BY(CURRENCY) | TCO_BY(TEAM) | TCO_BY(IDLE_POOL), false);
	ListCell *cell;

	foreach (cell, totals)
	{
		const TcoTotal *total = lfirst(cell);
		TcoField row[] = {
			BY(CURRENCY),
			BY(TEAM),
			tco_money_field(total, tco_total_cost(total)),
			tco_money_field(total, tco_sum_states(total, TCO_STATE_COST, TCO_IDLE, TCO_DOWN)),
			FIGURE(TCO_UNPRICED),
			FIGURE(TCO_UNSIZED),
			BY(IDLE_POOL),
			tco_money_field(total,
							tco_sum_states(total, TCO_STATE_COST, TCO_UNALLOCATED, TCO_DOWN)),
			FIGURE(TCO_HELD_WEIGHT)};

		tco_sink_add(sink, row, lengthof(row));
	}
	return (Datum) 0;
}

/* tco_internal.service_totals_on(day) */
PG_FUNCTION_INFO_V1(tco_service_totals_on);
Datum
tco_service_totals_on(PG_FUNCTION_ARGS)
{
	TcoSink *sink = tco_sink_for_result(fcinfo);
	List *totals = tco_totals(day_for(fcinfo, PG_GETARG_DATEADT(0), TCO_SETTLE, NULL),
							  TCO_BY(CURRENCY) | TCO_BY(TEAM) | TCO_BY(PROVIDER) | TCO_BY(PROJECT) |
								  TCO_BY(SERVICE) | TCO_BY(ACCELERATOR),
							  false);
	ListCell *cell;

	foreach (cell, totals)
	{
		const TcoTotal *total = lfirst(cell);
		TcoField row[] = {BY(CURRENCY),
						  BY(TEAM),
						  BY(PROVIDER),
						  BY(PROJECT),
						  BY(SERVICE),
						  BY(ACCELERATOR),
						  tco_money_field(total, tco_total_cost(total))};

		if (total->by[TCO_BY_CURRENCY] != NULL)
			tco_sink_add(sink, row, lengthof(row));
	}
	return (Datum) 0;
}

/* tco_internal.pool_hours_on(day, accelerator) */
PG_FUNCTION_INFO_V1(tco_pool_hours_on);
Datum
tco_pool_hours_on(PG_FUNCTION_ARGS)
{
	TcoSink *sink = tco_sink_for_result(fcinfo);
	const TcoDay *day;
	List *totals;
	ListCell *cell;

	if (PG_ARGISNULL(0))
		return (Datum) 0;
	day = day_for(fcinfo, PG_GETARG_DATEADT(0), TCO_SETTLE,
				  PG_ARGISNULL(1) ? NULL : TextDatumGetCString(PG_GETARG_DATUM(1)));
	totals = tco_totals(
		day,
		~(TCO_BY(IDLE_POOL) | TCO_BY(PROJECT) | TCO_BY(TEAM) | TCO_BY(BASIS) | TCO_BY(SERVICE)),
		true);
	foreach (cell, totals)
	{
		const TcoTotal *total = lfirst(cell);
		TcoField row[] = {tco_time(tco_hour_of(day, (int) total->hour).from),
						  BY(KIND),
						  BY(POOL),
						  BY(PROVIDER),
						  BY(REGION),
						  BY(ACCELERATOR),
						  BY(PLAN),
						  BY(CURRENCY),
						  tco_amount_field(tco_total_hours(total), total->has_hours),
						  FIGURE(TCO_ALLOCATED),
						  FIGURE(TCO_BUSY),
						  FIGURE(TCO_IDLE),
						  FIGURE(TCO_UNALLOCATED),
						  FIGURE(TCO_DOWN),
						  FIGURE(TCO_UNKNOWN),
						  FIGURE(TCO_COMMITTED),
						  FIGURE(TCO_UNPRICED),
						  FIGURE(TCO_UNSIZED),
						  tco_money_field(total, tco_total_cost(total)),
						  FIGURE(TCO_COMMITTED_COST),
						  FIGURE(TCO_UNREPORTED_COST)};

		if (total->has_hours || total->figures[TCO_UNSIZED] != 0)
			tco_sink_add(sink, row, lengthof(row));
	}
	return (Datum) 0;
}

/* Add a row for some billed rows.  Only those for use have hours. */
static void
add_billed_row(TcoSink *sink, const TcoBilled *billed)
{
	const TcoBilledKey *key = &billed->key;
	TcoAmount cost = tco_sum_hours(billed->cost, TCO_ALL_HOURS);
	TcoField row[] = {
		tco_name_field(key->provider),
		tco_name_field(key->region),
		tco_name_field(key->accelerator),
		tco_name_field(key->plan),
		tco_name_field(key->currency),
		tco_amount_field(tco_sum_hours(billed->hours, TCO_ALL_HOURS), key->role < TCO_ROLE_UNUSED),
		tco_amount_field(cost, true)};

	if (cost != 0 || (key->role != TCO_ROLE_PREPAID && !key->is_surcharge))
		tco_sink_add(sink, row, lengthof(row));
}

/* tco_internal.billed_chips_on(day) */
PG_FUNCTION_INFO_V1(tco_billed_chips_on);
Datum
tco_billed_chips_on(PG_FUNCTION_ARGS)
{
	TcoSink *sink = tco_sink_for_result(fcinfo);
	const TcoDay *day = day_for(fcinfo, PG_GETARG_DATEADT(0), TCO_BILLS, "*");
	ListCell *cell;

	foreach (cell, day->billed)
	{
		if (((const TcoBilled *) lfirst(cell))->key.accelerator != NULL)
			add_billed_row(sink, lfirst(cell));
	}
	return (Datum) 0;
}

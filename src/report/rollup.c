/*
 * rollup.c
 *	  Replacing a day's rows in the rollups, which are sums of the ledger's entries.
 */
#include "postgres.h"

#include "utils/datetime.h"

#include "ledger/cover.h"
#include "report/demand.h"
#include "report/reconcile.h"
#include "report/rollup.h"
#include "report/serving.h"
#include "report/stale.h"
#include "report/totals.h"

#define BY(dimension) tco_name_field(total->by[TCO_BY_##dimension])
#define HOURS(figure) tco_amount_field(total->figures[figure], total->has_hours)
#define MONEY(figure) tco_money_field(total, total->figures[figure])

static const TcoScan clear_day = {
	"WITH a AS (DELETE FROM tco_internal.daily_cost WHERE day = $1), "
	"b AS (DELETE FROM tco_internal.daily_rate WHERE day = $1), "
	"c AS (DELETE FROM tco_internal.daily_use WHERE day = $1), "
	"d AS (DELETE FROM tco_internal.daily_commitment WHERE day = $1), "
	"e AS (DELETE FROM tco_internal.daily_commitment_hour WHERE day = $1), "
	"m AS (DELETE FROM tco_internal.daily_model WHERE day = $1), "
	"n AS (DELETE FROM tco_internal.daily_namespace WHERE day = $1), "
	"g AS (UPDATE tco_internal.expected_cost SET inputs = NULL WHERE line = 1 AND inputs IS NOT NULL), "
	"h AS (DELETE FROM tco_internal.budget_cost WHERE month = tco_internal.month_of($1)), "
	"t AS (DELETE FROM tco_internal.daily_account WHERE day = $1), "
	"f AS (DELETE FROM tco_internal.daily_service WHERE day = $1) "
	"DELETE FROM tco_internal.daily_reconciliation WHERE day = $1",
	"d"};

/* The part of a total that has no price.  It is unknown where the chips are. */
static TcoField
unpriced_field(const TcoTotal *total)
{
	return tco_amount_field(total->figures[TCO_UNPRICED],
							total->has_hours || total->figures[TCO_UNSIZED] == 0);
}

/* The cost of chips whose activity is not known.  Other spend has no activity to measure. */
static TcoField
unmeasured_field(const TcoTotal *total)
{
	return tco_money_field(total,
						   total->has_hours ? total->figures[TCO_STATE_COST + TCO_UNKNOWN] : 0);
}

/* Write daily_cost. */
static void
write_costs(const TcoDay *day, const List *totals)
{
	TcoSink *sink = tco_sink_for_table(
		"daily_cost", "day, month, currency, team, provider, accelerator, project, basis, cost, "
					  "idle_cost, unmeasured_cost, chip_hours, unpriced_chip_hours, unsized_hours");
	List *groups = tco_regroup(totals, TCO_BY(CURRENCY) | TCO_BY(TEAM) | TCO_BY(PROVIDER) |
										   TCO_BY(ACCELERATOR) | TCO_BY(PROJECT) | TCO_BY(BASIS));
	TcoField month = tco_date(tco_month_of(day->date, 0));
	ListCell *cell;

	foreach (cell, groups)
	{
		const TcoTotal *total = lfirst(cell);
		TcoField row[] = {
			tco_date(day->date),
			month,
			BY(CURRENCY),
			BY(TEAM),
			BY(PROVIDER),
			BY(ACCELERATOR),
			BY(PROJECT),
			BY(BASIS),
			tco_money_field(total, tco_total_cost(total)),
			tco_money_field(total, tco_sum_states(total, TCO_STATE_COST, TCO_IDLE, TCO_DOWN)),
			unmeasured_field(total),
			tco_amount_field(tco_total_hours(total), total->has_hours),
			unpriced_field(total),
			tco_amount_field(total->figures[TCO_UNSIZED], true)};

		tco_sink_add(sink, row, lengthof(row));
	}
	tco_sink_close(sink);
}

/* Write daily_rate. */
static void
write_rates(const TcoDay *day, const List *totals)
{
	TcoSink *sink = tco_sink_for_table(
		"daily_rate", "day, month, currency, provider, region, accelerator, plan, basis, cost, "
					  "chip_hours, unpriced_chip_hours, unmeasured_cost, assumed_cost, stale_cost, "
					  "unsized_hours, usage_cost, one_time_cost, feed");
	List *groups =
		tco_regroup(totals, TCO_BY(CURRENCY) | TCO_BY(PROVIDER) | TCO_BY(REGION) |
								TCO_BY(ACCELERATOR) | TCO_BY(PLAN) | TCO_BY(BASIS) | TCO_BY(FEED));
	ListCell *cell;

	foreach (cell, groups)
	{
		const TcoTotal *total = lfirst(cell);
		TcoField row[] = {tco_date(day->date),
						  tco_date(tco_month_of(day->date, 0)),
						  BY(CURRENCY),
						  BY(PROVIDER),
						  BY(REGION),
						  BY(ACCELERATOR),
						  BY(PLAN),
						  BY(BASIS),
						  tco_money_field(total, tco_total_cost(total)),
						  tco_amount_field(tco_total_hours(total), total->has_hours),
						  unpriced_field(total),
						  unmeasured_field(total),
						  MONEY(TCO_ASSUMED_COST),
						  tco_amount_field(total->figures[TCO_STALE_COST], true),
						  tco_amount_field(total->figures[TCO_UNSIZED], true),
						  MONEY(TCO_USAGE_COST),
						  MONEY(TCO_ONE_TIME_COST),
						  BY(FEED)};

		tco_sink_add(sink, row, lengthof(row));
	}
	tco_sink_close(sink);
}

/* Write daily_service, which has no use that lacks a price. */
static void
write_services(const TcoDay *day, const List *totals)
{
	TcoSink *sink = tco_sink_for_table(
		"daily_service",
		"day, currency, team, provider, project, service, accelerator, feed, cost, "
		"usage_cost, one_time_cost, basis");
	List *groups = tco_regroup(totals, TCO_BY(BASIS) | TCO_BY(CURRENCY) | TCO_BY(TEAM) |
										   TCO_BY(PROVIDER) | TCO_BY(PROJECT) | TCO_BY(SERVICE) |
										   TCO_BY(ACCELERATOR) | TCO_BY(FEED));
	ListCell *cell;

	foreach (cell, groups)
	{
		const TcoTotal *total = lfirst(cell);
		TcoField row[] = {tco_date(day->date),
						  BY(CURRENCY),
						  BY(TEAM),
						  BY(PROVIDER),
						  BY(PROJECT),
						  BY(SERVICE),
						  BY(ACCELERATOR),
						  BY(FEED),
						  tco_money_field(total, tco_total_cost(total)),
						  MONEY(TCO_USAGE_COST),
						  MONEY(TCO_ONE_TIME_COST),
						  BY(BASIS)};

		if (total->by[TCO_BY_CURRENCY] != NULL)
			tco_sink_add(sink, row, lengthof(row));
	}
	tco_sink_close(sink);
}

/* Write daily_account. */
static void
write_accounts(const TcoDay *day, const List *totals)
{
	TcoSink *sink = tco_sink_for_table(
		"daily_account",
		"day, currency, team, provider, feed, service, cost, usage_cost, one_time_cost");
	List *groups = tco_by_account(totals);
	ListCell *cell;

	foreach (cell, groups)
	{
		const TcoTotal *total = lfirst(cell);
		TcoField row[] = {tco_date(day->date),
						  BY(CURRENCY),
						  BY(TEAM),
						  BY(PROVIDER),
						  BY(FEED),
						  BY(SERVICE),
						  tco_money_field(total, tco_total_cost(total)),
						  MONEY(TCO_USAGE_COST),
						  MONEY(TCO_ONE_TIME_COST)};

		tco_sink_add(sink, row, lengthof(row));
	}
	tco_sink_close(sink);
}

/* Write daily_use, which has no spend that is not for accelerators. */
static void
write_use(const TcoDay *day, const List *totals)
{
	TcoSink *sink = tco_sink_for_table(
		"daily_use", "day, kind, pool, idle_pool, provider, region, accelerator, team, currency, "
					 "busy_chip_hours, idle_chip_hours, unallocated_chip_hours, down_chip_hours, "
					 "unknown_chip_hours, busy_cost, idle_cost, unallocated_cost, down_cost, "
					 "unknown_cost, allocated_chip_hours, committed_chip_hours, "
					 "coverable_chip_hours, held_chip_hours, covered_in");
	List *groups = tco_regroup(
		totals, ~(TCO_BY(PROJECT) | TCO_BY(PLAN) | TCO_BY(BASIS) | TCO_BY(FEED) | TCO_BY(SERVICE)));
	ListCell *cell;

	foreach (cell, groups)
	{
		const TcoTotal *total = lfirst(cell);

		if (total->has_hours)
		{
			TcoField row[] = {tco_date(day->date),
							  BY(KIND),
							  BY(POOL),
							  BY(IDLE_POOL),
							  BY(PROVIDER),
							  BY(REGION),
							  BY(ACCELERATOR),
							  BY(TEAM),
							  BY(CURRENCY),
							  HOURS(TCO_BUSY),
							  HOURS(TCO_IDLE),
							  HOURS(TCO_UNALLOCATED),
							  HOURS(TCO_DOWN),
							  HOURS(TCO_UNKNOWN),
							  MONEY(TCO_STATE_COST + TCO_BUSY),
							  MONEY(TCO_STATE_COST + TCO_IDLE),
							  MONEY(TCO_STATE_COST + TCO_UNALLOCATED),
							  MONEY(TCO_STATE_COST + TCO_DOWN),
							  MONEY(TCO_STATE_COST + TCO_UNKNOWN),
							  HOURS(TCO_ALLOCATED),
							  HOURS(TCO_COMMITTED),
							  HOURS(TCO_COVERABLE),
							  HOURS(TCO_HELD_WEIGHT),
							  BY(COVERED_IN)};

			tco_sink_add(sink, row, lengthof(row));
		}
	}
	tco_sink_close(sink);
}

/* A day of a commitment in one currency. */
typedef struct CommitmentDay
{
	const TcoName *key[5]; /* name, provider, region, accelerator, currency */
	uint64 is_listed;
	bool lacks_hours;
	TcoAmount figures[6]; /* hours: all, used and unknown; cost: all, unused and unknown */
} CommitmentDay;

/* Add to a commitment's day. */
static CommitmentDay *
add_to_commitment(TcoMap *days, const CommitmentDay *part)
{
	CommitmentDay *sum = tco_map_enter(days, part, NULL);

	for (int i = 0; i < (int) lengthof(sum->figures); i++)
		tco_increase(&sum->figures[i], part->figures[i]);
	return sum;
}

/* Add the slots of a coverage's commitments. */
static void
add_coverage(TcoMap *days, const TcoCoverage *coverage)
{
	ListCell *cell;

	foreach (cell, coverage->contracts)
	{
		const TcoContract *contract = lfirst(cell);

		for (const TcoSlot *slot = contract->slots; slot < contract->slots + TCO_HOURS; slot++)
		{
			if (slot->chip_hours != 0)
				add_to_commitment(
					days, &(CommitmentDay){{contract->name, coverage->provider, coverage->region,
											coverage->accelerator, slot->money.currency},
										   contract->terms != NULL,
										   .figures = {slot->chip_hours, slot->used, slot->unknown,
													   tco_slot_cost(slot), slot->unused_cost,
													   slot->unknown_cost}});
		}
	}
}

/* Write daily_commitment. */
static void
write_commitments(const TcoDay *day)
{
	TcoSink *sink = tco_sink_for_table(
		"daily_commitment", "day, name, provider, region, accelerator, currency, is_listed, "
							"chip_hours, used_chip_hours, unknown_chip_hours, cost, unused_cost, "
							"unknown_cost, covered_in");
	TcoMap *days = tco_map_create(offsetof(CommitmentDay, lacks_hours), sizeof(CommitmentDay));
	ListCell *cell;

	foreach (cell, day->coverages)
		add_coverage(days, lfirst(cell));
	foreach (cell, day->billed_commitments->items)
	{
		const TcoBilledCommitment *billed = lfirst(cell);

		if (billed->used_cost == 0 && billed->unused_cost == 0)
			continue;
		add_to_commitment(
			days, &(CommitmentDay){{billed->name, billed->provider, billed->region,
									billed->accelerator, billed->currency},
								   .figures = {tco_plus(billed->used, billed->unused), billed->used,
											   0, tco_plus(billed->used_cost, billed->unused_cost),
											   billed->unused_cost}})
			->lacks_hours |=
			billed->accelerator == NULL || (billed->unused_cost != 0 && billed->unused == 0);
	}
	foreach (cell, days->items)
	{
		const CommitmentDay *sum = lfirst(cell);
		TcoField row[] = {
			tco_date(day->date), [6] = tco_bool(sum->is_listed),
			[13] = tco_name_field(tco_covering_region(day, sum->key[1], sum->key[2], sum->key[3]))};

		for (int i = 0; i < 5; i++)
			row[1 + i] = tco_name_field(sum->key[i]);
		for (int i = 0; i < 6; i++)
			row[7 + i] = tco_amount_field(
				sum->figures[i], !sum->lacks_hours || (i != 0 && sum->key[3] != NULL) || i > 2);
		tco_sink_add(sink, row, lengthof(row));
	}
	tco_sink_close(sink);
}

/* Add the hours of a listed commitment whose use is known. */
static void
add_known_hours(TcoSink *sink, const TcoDay *day, const TcoContract *contract)
{
	for (int hour = 0; hour < TCO_HOURS && contract->terms != NULL; hour++)
	{
		const TcoSlot *slot = &contract->slots[hour];

		if (tco_exceeds(slot->chip_hours, slot->unknown))
		{
			TcoField row[] = {tco_date(day->date),
							  tco_time(tco_hour_of(day, hour).from),
							  tco_name_field(contract->name),
							  tco_amount_field(tco_minus(slot->chip_hours, slot->unknown), true),
							  tco_amount_field(slot->used, true),
							  tco_amount_field(slot->unused_cost, true),
							  tco_name_field(slot->money.currency)};

			tco_sink_add(sink, row, lengthof(row));
		}
	}
}

/* Write daily_commitment_hour, which spares the findings from costing days again. */
static void
write_commitment_hours(const TcoDay *day)
{
	TcoSink *sink = tco_sink_for_table(
		"daily_commitment_hour",
		"day, hour, name, known_chip_hours, used_chip_hours, unused_cost, currency");
	ListCell *cell;
	ListCell *member;

	foreach (cell, day->coverages)
	{
		foreach (member, ((const TcoCoverage *) lfirst(cell))->contracts)
			add_known_hours(sink, day, lfirst(member));
	}
	tco_sink_close(sink);
}

/* Write daily_reconciliation. */
static void
write_reconciliation(TcoDay *day)
{
	TcoSink *sink = tco_sink_for_table(
		"daily_reconciliation",
		"day, kind, project, region, accelerator, status, is_bill_complete, metered_chip_hours, "
		"billed_chip_hours, metered_cost, metered_currency, billed_cost, billed_currency, "
		"difference, quantity_difference, rate_difference, credits, provider, name");

	tco_reconcile(day, sink);
	tco_sink_close(sink);
}

/* Cost a day, and replace its rows in every rollup. */
void
tco_roll_up(TcoEngine *engine, DateADT date)
{
	TcoDay *day = tco_cost_day(engine, date, TCO_ALL, NULL);
	MemoryContext caller = MemoryContextSwitchTo(engine->day_context);
	List *totals = tco_totals(day, ~0, false);
	TcoField argument = tco_date(date);

	tco_execute(engine->estate->scanner, &clear_day, &argument);
	write_costs(day, totals);
	write_rates(day, totals);
	write_services(day, totals);
	write_accounts(day, totals);
	write_use(day, totals);
	write_commitments(day);
	write_commitment_hours(day);
	tco_roll_up_demand(day, totals);
	write_reconciliation(day);
	tco_write_serving(day);
	tco_record_day(engine, day);
	MemoryContextSwitchTo(caller);
}

/*
 * demand.c
 *	  The rollups that advice is based on: the chips in use in each hour, and the rent paid.
 *
 * Advice depends on the peaks that a daily sum hides, and a dashboard cannot wait for months of
 * days to be costed again.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/array.h"

#include "ledger/cover.h"
#include "report/demand.h"
#include "report/sink.h"
#include "report/totals.h"

/* In the order of the columns. */
typedef enum Series
{
	HELD,
	COMMITTED, /* the part of HELD that commitments paid for */
	FREE,
	DOWN,
	UNREPORTED,
	SERIES
} Series;

/* An owned pool's chips of one kind, or those that a provider's commitments could cover. */
typedef struct Demand
{
	const TcoName *key[4]; /* pool, provider, region, accelerator */
	TcoAmount chips[SERIES][TCO_HOURS];
} Demand;

static const TcoScan clear_day = {
	"WITH a AS (DELETE FROM tco_internal.daily_demand WHERE day = $1) "
	"DELETE FROM tco_internal.daily_rent WHERE day = $1",
	"d"};

/* The sums that a holder belongs to. */
static Demand *
demand_of(const TcoDay *day, TcoMap *demands, const TcoHolder *holder)
{
	const TcoName *key[] = {holder->kind == TCO_KIND_OWNED ? holder->pool : NULL, holder->provider,
							holder->region, holder->accelerator};

	/* Chips of no known region are in that of the commitments which cover them. */
	if (holder->region == NULL)
		key[2] = tco_covering_region(day, holder->provider, NULL, holder->accelerator);
	return tco_map_enter(demands, key, NULL);
}

/* Add a holder's hours.  Of chips such as spot ones, only what a commitment did cover counts. */
static void
add_holder(const TcoDay *day, TcoMap *demands, const TcoHolder *holder)
{
	bool is_paid_anyway = holder->kind == TCO_KIND_OWNED || holder->kind == TCO_KIND_COMMITMENT;
	bool counts = is_paid_anyway || holder->is_coverable || tco_takes_commitment(day, holder->plan);
	Demand *demand = demand_of(day, demands, holder);

	for (const TcoEntry *entry = holder->entries; entry < holder->entries + holder->count; entry++)
	{
		TcoAmount hours = counts ? entry->chip_hours : entry->committed;
		int hour = entry->hour;

		if (holder->tenure == TCO_HELD)
		{
			tco_increase(&demand->chips[HELD][hour], hours);
			tco_increase(&demand->chips[COMMITTED][hour], entry->committed);
		}
		else if (holder->tenure == TCO_UNREPORTED)
			tco_increase(&demand->chips[UNREPORTED][hour], hours);
		else
		{
			tco_increase(&demand->chips[FREE][hour], entry->states[TCO_UNALLOCATED]);
			tco_increase(&demand->chips[DOWN][hour], entry->states[TCO_DOWN]);
		}
	}
}

/* A day's hours as an array, without the zeros at its end. */
static TcoField
hours_field(const TcoAmount *chips)
{
	Datum values[TCO_HOURS];
	int count = TCO_HOURS;

	while (count > 0 && chips[count - 1] == 0)
		count--;
	for (int hour = 0; hour < count; hour++)
		values[hour] = NumericGetDatum(tco_amount_numeric(chips[hour]));
	return tco_field(
		PointerGetDatum(construct_array(values, count, NUMERICOID, -1, false, TYPALIGN_INT)), true);
}

/* Write daily_demand. */
static void
write_demand(const TcoDay *day)
{
	TcoSink *sink = tco_sink_for_table(
		"daily_demand",
		"day, pool, provider, region, accelerator, held, committed, free, down, unreported");
	TcoMap *demands = tco_map_create(offsetof(Demand, chips), sizeof(Demand));
	ListCell *cell;

	foreach (cell, day->holders)
	{
		const TcoHolder *holder = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		if (holder->kind != TCO_KIND_OTHER && !holder->is_money && !holder->is_unsized)
			add_holder(day, demands, holder);
	}
	foreach (cell, demands->items)
	{
		const Demand *demand = lfirst(cell);
		TcoField row[1 + lengthof(demand->key) + SERIES] = {tco_date(day->date)};
		TcoField *field = row + 1;

		for (int i = 0; i < (int) lengthof(demand->key); i++)
			*field++ = tco_name_field(demand->key[i]);
		for (Series series = 0; series < SERIES; series++)
			*field++ = hours_field(demand->chips[series]);
		tco_sink_add(sink, row, lengthof(row));
	}
	tco_sink_close(sink);
}

/* Is a total a bill's money for a known number of chips that were rented by the hour? */
static bool
is_rent(const TcoDay *day, const TcoTotal *total)
{
	const TcoName *const *by = total->by;

	return by[TCO_BY_ACCELERATOR] != NULL && by[TCO_BY_CURRENCY] != NULL &&
		   total->figures[TCO_UNSIZED] == 0 && tco_takes_commitment(day, by[TCO_BY_PLAN]) &&
		   strcmp(by[TCO_BY_BASIS]->text, tco_basis_names[TCO_BASIS_BILL]) == 0;
}

/* Write daily_rent. */
static void
write_rent(const TcoDay *day, const List *totals)
{
	TcoSink *sink = tco_sink_for_table(
		"daily_rent", "day, provider, region, accelerator, currency, chip_hours, cost");
	List *rents = NIL;
	ListCell *cell;

	foreach (cell, totals)
	{
		if (is_rent(day, lfirst(cell)))
			rents = lappend(rents, lfirst(cell));
	}
	rents = tco_regroup(rents,
						TCO_BY(PROVIDER) | TCO_BY(REGION) | TCO_BY(ACCELERATOR) | TCO_BY(CURRENCY));
	foreach (cell, rents)
	{
		const TcoTotal *total = lfirst(cell);
		const TcoAmount *figures = total->figures;
		TcoField row[] = {
			tco_date(day->date),
			tco_name_field(total->by[TCO_BY_PROVIDER]),
			tco_name_field(total->by[TCO_BY_REGION]),
			tco_name_field(total->by[TCO_BY_ACCELERATOR]),
			tco_name_field(total->by[TCO_BY_CURRENCY]),
			tco_amount_field(tco_minus(tco_total_hours(total), figures[TCO_COMMITTED]), true),
			tco_amount_field(tco_minus(tco_total_cost(total), figures[TCO_COMMITTED_COST]), true)};

		tco_sink_add(sink, row, lengthof(row));
	}
	tco_sink_close(sink);
}

/* Replace a day's rows in both rollups, given its totals by every dimension. */
void
tco_roll_up_demand(const TcoDay *day, const List *totals)
{
	TcoField argument = tco_date(day->date);

	tco_execute(day->estate->scanner, &clear_day, &argument);
	write_demand(day);
	write_rent(day, totals);
}

/*
 * totals.c
 *	  Sums of a day's entries, grouped in any way.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "ledger/cover.h"
#include "report/totals.h"

const char *const tco_kind_names[] = {"owned", "tpu", "commitment", "cloud", "billed", "other"};
const char *const tco_basis_names[] = {"owned", "meter", "bill"};

typedef struct IdlePool
{
	const TcoName *key[3];
	const TcoName *name;
} IdlePool;

typedef struct Grouping
{
	const TcoDay *day;
	int dimensions;
	TcoMap *totals;
	TcoMap *idle_pools;
	const TcoName *kinds[lengthof(tco_kind_names)];
	const TcoName *bases[lengthof(tco_basis_names)];
} Grouping;

/* The total with a key, of which only some dimensions count. */
static TcoTotal *
total_for(TcoMap *totals, const TcoName *const *by, int64 hour, int dimensions)
{
	struct
	{
		const TcoName *by[TCO_DIMENSIONS];
		int64 hour;
	} key = {.hour = hour};

	for (int i = 0; i < TCO_DIMENSIONS; i++)
		key.by[i] = dimensions & 1 << i ? by[i] : NULL;
	return tco_map_enter(totals, &key, NULL);
}

/* A named pool's chips of one kind; or a provider's that share the same commitments. */
static const TcoName *
idle_pool_of(Grouping *grouping, const TcoHolder *holder, const TcoName *region)
{
	const TcoName *key[] = {holder->pool != NULL ? holder->pool : holder->provider,
							holder->accelerator, holder->pool != NULL ? NULL : region};
	IdlePool *pool;

	if (holder->accelerator == NULL)
		return NULL;
	pool = tco_map_enter(grouping->idle_pools, key, NULL);
	if (pool->name == NULL)
		pool->name = tco_name(
			grouping->day->estate->names,
			psprintf("%s\t%s\t%s", key[0]->text, key[1]->text, key[2] != NULL ? key[2]->text : ""));
	return pool->name;
}

/* Add an entry's hours. */
static inline void
add_hours(TcoAmount *figures, const TcoHolder *holder, const TcoEntry *entry, bool is_coverable)
{
	for (TcoState state = 0; state < TCO_STATES; state++)
		tco_increase(&figures[TCO_STATE_HOURS + state], entry->states[state]);
	tco_increase(&figures[TCO_COMMITTED], entry->committed);
	tco_increase(&figures[TCO_UNPRICED], entry->unpriced);
	if (holder->tenure == TCO_HELD)
		tco_increase(&figures[TCO_ALLOCATED], entry->chip_hours);
	if (is_coverable)
		tco_increase(&figures[TCO_COVERABLE], entry->chip_hours);
}

/* Add an entry's money. */
static inline void
add_money(TcoAmount *figures, const TcoHolder *holder, const TcoEntry *entry)
{
	TcoAmount costs[TCO_STATES];

	tco_state_costs(holder, entry, costs);
	for (TcoState state = 0; state < TCO_STATES; state++)
		tco_increase(&figures[TCO_STATE_COST + state], costs[state]);
	tco_increase(&figures[TCO_COMMITTED_COST], entry->committed_cost);
	tco_increase(&figures[TCO_USAGE_COST], entry->paced[TCO_PACE_USAGE]);
	tco_increase(&figures[TCO_ONE_TIME_COST], entry->paced[TCO_PACE_ONCE]);
	if (entry->assumed != 0 && entry->basis != TCO_BASIS_BILL)
		tco_increase(&figures[TCO_ASSUMED_COST],
					 tco_share(entry->cost, entry->assumed, entry->chip_hours));
	if (entry->is_stale)
		tco_increase(&figures[TCO_STALE_COST], tco_minus(entry->cost, entry->committed_cost));
	if (holder->tenure == TCO_UNREPORTED)
		tco_increase(&figures[TCO_UNREPORTED_COST], entry->cost);
	if (holder->tenure == TCO_HELD && !entry->repeats_currency)
		tco_increase(&figures[TCO_HELD_WEIGHT],
					 tco_excess(holder->pool != NULL ? entry->chip_hours : entry->committed, 0));
}

/* Add a holder's entries. */
static void
add_holder(Grouping *grouping, const TcoHolder *holder, bool hourly)
{
	const TcoName *covered_in =
		tco_covering_region(grouping->day, holder->provider, holder->region, holder->accelerator);
	const TcoName *by[TCO_DIMENSIONS] = {
		grouping->kinds[holder->kind],
		holder->pool != NULL ? holder->pool : holder->provider,
		grouping->dimensions & TCO_BY(IDLE_POOL) ? idle_pool_of(grouping, holder, covered_in)
												 : NULL,
		holder->provider,
		holder->region,
		covered_in,
		holder->project,
		holder->accelerator,
		holder->plan,
		holder->charged_team,
		[TCO_BY_FEED] = holder->kind == TCO_KIND_CLOUD	  ? holder->name
						: holder->kind >= TCO_KIND_BILLED ? holder->source
														  : NULL,
		holder->service,
	};
	bool is_coverable = holder->is_coverable || tco_takes_commitment(grouping->day, holder->plan) ||
						(holder->kind == TCO_KIND_COMMITMENT && holder->tenure == TCO_HELD);
	TcoTotal *total = NULL;

	for (const TcoEntry *entry = holder->entries; entry < holder->entries + holder->count; entry++)
	{
		if (total == NULL || hourly || by[TCO_BY_CURRENCY] != entry->currency ||
			by[TCO_BY_BASIS] != grouping->bases[entry->basis])
		{
			by[TCO_BY_CURRENCY] = entry->currency;
			by[TCO_BY_BASIS] = grouping->bases[entry->basis];
			total = total_for(grouping->totals, by, hourly ? entry->hour : 0, grouping->dimensions);
		}
		if (holder->is_unsized)
			tco_increase(&total->figures[TCO_UNSIZED], TCO_AMOUNT_ONE);
		else if (holder->kind != TCO_KIND_OTHER)
			total->has_hours = true;
		if (!holder->is_money && holder->kind != TCO_KIND_OTHER)
			add_hours(total->figures, holder, entry, is_coverable);
		add_money(total->figures, holder, entry);
	}
}

/* A day's totals by some dimensions, which are bits from TCO_BY(), and perhaps by hour. */
List *
tco_totals(const TcoDay *day, int dimensions, bool hourly)
{
	Grouping grouping = {day, dimensions,
						 tco_map_create(offsetof(TcoTotal, has_hours), sizeof(TcoTotal)),
						 tco_map_create(offsetof(IdlePool, name), sizeof(IdlePool))};
	ListCell *cell;

	for (int i = 0; i < (int) lengthof(tco_kind_names); i++)
		grouping.kinds[i] = tco_name(day->estate->names, tco_kind_names[i]);
	for (int i = 0; i < (int) lengthof(tco_basis_names); i++)
		grouping.bases[i] = tco_name(day->estate->names, tco_basis_names[i]);
	foreach (cell, day->holders)
	{
		const TcoHolder *holder = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		if (day->only == NULL || day->only == holder->accelerator)
			add_holder(&grouping, holder, hourly);
	}
	return grouping.totals->items;
}

/* The same totals by fewer dimensions. */
List *
tco_regroup(const List *totals, int dimensions)
{
	TcoMap *groups = tco_map_create(offsetof(TcoTotal, has_hours), sizeof(TcoTotal));
	ListCell *cell;

	foreach (cell, totals)
	{
		const TcoTotal *part = lfirst(cell);
		TcoTotal *total = total_for(groups, part->by, part->hour, dimensions);

		total->has_hours |= part->has_hours;
		for (int i = 0; i < TCO_FIGURES; i++)
			tco_increase(&total->figures[i], part->figures[i]);
	}
	return groups->items;
}

/* The priced totals by team, provider, currency and feed.  One-time cost also keeps its service. */
List *
tco_by_account(const List *totals)
{
	int account = TCO_BY(CURRENCY) | TCO_BY(TEAM) | TCO_BY(PROVIDER) | TCO_BY(FEED);
	List *one_time = NIL;
	List *others = NIL;
	ListCell *cell;

	foreach (cell, totals)
	{
		TcoTotal *total = lfirst(cell);
		List **part = total->figures[TCO_ONE_TIME_COST] != 0 ? &one_time : &others;

		if (total->by[TCO_BY_CURRENCY] != NULL)
			*part = lappend(*part, total);
	}
	return list_concat(tco_regroup(others, account),
					   tco_regroup(one_time, account | TCO_BY(SERVICE)));
}

/* The sum of a total's hours or costs in a range of states, both ends included. */
TcoAmount
tco_sum_states(const TcoTotal *total, TcoFigure first, TcoState from, TcoState to)
{
	TcoAmount sum = 0;

	for (TcoState state = from; state <= to; state++)
		tco_increase(&sum, total->figures[first + state]);
	return sum;
}

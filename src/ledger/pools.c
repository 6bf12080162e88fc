/*
 * pools.c
 *	  The hours of pools whose use is measured: owned clusters, cloud clusters and commitments.
 */
#include "postgres.h"

#include "cost/accrual.h"
#include "ledger/pools.h"
#include "ledger/price.h"

/* Places in TcoPool.holders. */
enum
{
	FREE,
	UNREPORTED,
	FIRST_TEAM
};

/* Order teams by name, and then by what else tells them apart. */
static int
compare_teams(const ListCell *left, const ListCell *right)
{
	const TcoWho *a = lfirst(left);
	const TcoWho *b = lfirst(right);

	if (a->team != b->team)
		return tco_name_compare(a->team, b->team);
	return a->label != b->label ? tco_name_compare(a->label, b->label)
								: tco_name_compare(a->user, b->user);
}

/* The teams that have used a pool. */
static List *
teams_of(const TcoPool *pool)
{
	return pool->use != NULL && pool->use->teams != NULL ? pool->use->teams->items : NIL;
}

/* A pool whose holders are like the given one.  Its use may be NULL. */
TcoPool
tco_pool(const TcoHolder *like, TcoUse *use)
{
	TcoPool pool = {*like, use};

	list_sort(teams_of(&pool), compare_teams);
	pool.holders = palloc0((FIRST_TEAM + list_length(teams_of(&pool))) * sizeof(TcoHolder *));
	return pool;
}

/* The holder in a place of a pool. */
static TcoHolder *
holder_at(TcoDay *day, TcoPool *pool, int place)
{
	const TcoWords *words = &day->estate->words;
	TcoHolder *holder = pool->holders[place];
	TcoWho who = {0};

	if (holder != NULL)
		return holder;
	holder = tco_holder_add(day, &pool->like, TCO_HOURS);
	holder->tenure = place == FREE ? TCO_FREE : place == UNREPORTED ? TCO_UNREPORTED : TCO_HELD;
	if (place >= FIRST_TEAM)
	{
		holder->use = list_nth(teams_of(pool), place - FIRST_TEAM);
		who = holder->use->who;
	}
	holder->team = who.team;
	holder->labels =
		tco_labels((const TcoName *[]){words->cluster, holder->name, words->team, who.team,
									   who.label, who.label != NULL ? who.team : NULL, words->user,
									   who.user, words->commitment,
									   holder->kind == TCO_KIND_COMMITMENT ? holder->name : NULL},
				   10);
	return pool->holders[place] = holder;
}

/* What the entries of one hour of a pool share. */
typedef struct Hour
{
	int number;
	TcoSplit chips;
	const TcoMoney *money;
	TcoSplit *costs;
	int count; /* of money */
} Hour;

/* Add an entry that has some of an hour's stretches, which are given by state. */
static void
add_entry(TcoDay *day, TcoPool *pool, int place, Hour *hour, const TcoAmount *lengths)
{
	TcoAmount length = 0;
	TcoHolder *holder;
	TcoEntry *entry;

	for (TcoState state = 0; state < TCO_STATES; state++)
		tco_increase(&length, lengths[state]);
	if (length == 0)
		return;

	holder = holder_at(day, pool, place);
	entry = tco_entry_add(holder, hour->number);
	for (TcoState state = 0; state < TCO_STATES; state++)
		tco_entry_hours(entry, state, tco_split_next(&hour->chips, lengths[state]));
	if (tco_exceeds(tco_minus(hour->chips.total, hour->chips.whole), TCO_USE_TOLERANCE))
		entry->assumed = entry->chip_hours;
	if (hour->count == 0)
		entry->unpriced = entry->chip_hours;
	else if (holder->kind == TCO_KIND_COMMITMENT)
		entry->committed = entry->chip_hours;
	for (int i = 0; i < hour->count; i++)
	{
		TcoMoney part = hour->money[i];

		part.amount = tco_split_next(&hour->costs[i], length);
		tco_pay(day, holder, entry, part, holder->kind == TCO_KIND_COMMITMENT);
	}
}

/* The part of the chips that nobody held, and that were not down, which is known to be free. */
static TcoAmount
free_part(const TcoUse *use, int hour, TcoAmount rest)
{
	TcoAmount free = use->exhaustive & TCO_HOUR_BIT(hour) ? rest : use->seen_free[hour];

	free = tco_excess(tco_least(free, rest), use->unexplained[hour]);
	return tco_exceeds(tco_minus(rest, free), TCO_USE_TOLERANCE) ? free : rest;
}

/*
 * Add an hour of a pool, with its money in any number of currencies.  If its chips are 0, they are
 * as many as were reported.  More use than there are chips is scaled down, and marked as assumed.
 */
void
tco_pool_add_hour(TcoDay *day, TcoPool *pool, int number, TcoAmount chips, const TcoMoney *money,
				  int count)
{
	bool is_reported = pool->use != NULL && (pool->use->reported & TCO_HOUR_BIT(number));
	TcoAmount down = is_reported ? pool->use->down[number] : 0;
	TcoAmount taken = down;
	Hour hour = {.number = number, .money = money, .count = count};
	TcoAmount rest;
	TcoAmount free;
	ListCell *cell;

	foreach (cell, teams_of(pool))
		tco_increase(&taken, tco_held(((TcoTeamUse *) lfirst(cell))->hours[number]));
	if (chips == 0 && is_reported)
		chips = tco_plus(taken, pool->use->seen_free[number]);
	rest = tco_excess(chips, taken);
	free = is_reported ? free_part(pool->use, number, rest) : 0;
	hour.chips = tco_split(chips, tco_plus(taken, rest));
	hour.costs = palloc(count * sizeof(TcoSplit));
	for (int i = 0; i < count; i++)
		hour.costs[i] = tco_split(money[i].amount, hour.chips.total);

	add_entry(day, pool, UNREPORTED, &hour,
			  (TcoAmount[TCO_STATES]){[TCO_UNKNOWN] = tco_minus(rest, free)});
	if (!is_reported)
		return;
	pool->use->placed |= TCO_HOUR_BIT(number);
	add_entry(day, pool, FREE, &hour,
			  (TcoAmount[TCO_STATES]){[TCO_UNALLOCATED] = free, [TCO_DOWN] = down});
	foreach (cell, teams_of(pool))
	{
		const TcoAmount *held = ((TcoTeamUse *) lfirst(cell))->hours[number];

		add_entry(day, pool, FIRST_TEAM + foreach_current_index(cell), &hour,
				  (TcoAmount[TCO_STATES]){held[0], held[1], [TCO_UNKNOWN] = held[2]});
	}
}

/* Add the reported hours of a pool that are not in the ledger yet, without any money. */
static void
add_reported_hours(TcoDay *day, TcoPool *pool, TcoAmount chips)
{
	for (int hour = 0; hour < TCO_HOURS; hour++)
	{
		if (pool->use->reported & ~pool->use->placed & TCO_HOUR_BIT(hour))
			tco_pool_add_hour(day, pool, hour, chips, NULL, 0);
	}
}

/* A holder for the chips of an owned pool. */
static TcoHolder
owned_holder(const TcoDay *day, const TcoName *name, const TcoName *accelerator)
{
	const TcoName *owned = day->estate->words.owned;

	return (TcoHolder){.kind = TCO_KIND_OWNED,
					   .name = name,
					   .pool = name,
					   .provider = owned,
					   .accelerator = accelerator,
					   .plan = owned};
}

/* Add the hours of a blend.  A day's cost is spread evenly over them. */
static void
add_blend(TcoDay *day, TcoUse *blend)
{
	TcoHolder like = owned_holder(day, blend->name, blend->accelerator);
	TcoPool pool = tco_pool(&like, blend);
	TcoMoney *money = palloc0(list_length(blend->purchases) * sizeof(TcoMoney));
	TcoSplit *days = palloc(list_length(blend->purchases) * sizeof(TcoSplit));
	int count = 0;
	ListCell *cell;

	if (!blend->is_owned)
	{
		add_reported_hours(day, &pool, blend->chips);
		return;
	}
	foreach (cell, blend->purchases)
	{
		const TcoPurchase *purchase = lfirst(cell);
		Numeric cost = tco_cluster_cost(purchase->cluster, day->date, day->date + 1);
		int i = 0;

		while (i < count && money[i].currency != purchase->currency)
			i++;
		count = Max(count, i + 1);
		money[i] = (TcoMoney){tco_plus(money[i].amount, tco_amount_of(NumericGetDatum(cost))),
							  purchase->currency, TCO_BASIS_OWNED, TCO_PACE_SCHEDULED};
		days[i] = tco_split(money[i].amount, tco_weight(TCO_HOURS));
	}
	for (int hour = 0; hour < TCO_HOURS && tco_hour_of(day, hour).to <= day->estate->accrued_until;
		 hour++)
	{
		for (int i = 0; i < count; i++)
			money[i].amount = tco_split_next(&days[i], tco_weight(1));
		tco_pool_add_hour(day, &pool, hour, blend->chips, money, count);
	}
}

/* Add the hours of named clusters. */
void
tco_add_owned_clusters(TcoDay *day)
{
	ListCell *cell;

	foreach (cell, day->blends->items)
	{
		if (day->only == NULL || day->only == ((TcoUse *) lfirst(cell))->accelerator)
			add_blend(day, lfirst(cell));
	}
}

/* Give the entries of a cloud cluster's holder their cost at the catalog's prices. */
static void
price_holder(TcoDay *day, TcoHolder *holder)
{
	const TcoDayPrices *prices = tco_prices_for(day, holder);

	for (TcoEntry *entry = holder->entries; entry < holder->entries + holder->count; entry++)
		tco_add_list_cost(prices, entry->chip_hours, tco_hour_of(day, entry->hour), entry);
}

/*
 * Add the measured hours of cloud clusters.  Until the bill tells, nothing else is known to exist.
 */
void
tco_add_cloud_clusters(TcoDay *day)
{
	ListCell *cell;

	foreach (cell, day->estate->cloud_clusters)
	{
		const TcoCloudCluster *cloud = lfirst(cell);
		TcoUse *use = tco_map_find(day->use, &cloud->name);
		int first = list_length(day->holders);
		TcoPool pool;

		if (use == NULL || use->placed != 0)
			continue;
		pool = tco_pool(&(TcoHolder){.kind = TCO_KIND_CLOUD,
									 .name = cloud->name,
									 .pool = cloud->name,
									 .provider = cloud->provider,
									 .region = cloud->region,
									 .project = cloud->project,
									 .accelerator = cloud->accelerator,
									 .plan = cloud->plan,
									 .is_coverable = cloud->plan == NULL ||
													 tco_takes_commitment(day, cloud->plan),
									 .watched = use->reported,
									 .partly_seen = use->reported & ~use->exhaustive},
						use);

		/* These stand for the cluster even if nothing was held, and take the bill's other hours. */
		holder_at(day, &pool, FREE);
		holder_at(day, &pool, UNREPORTED);
		add_reported_hours(day, &pool, 0);
		for (int i = first; i < list_length(day->holders); i++)
			price_holder(day, list_nth(day->holders, i));
	}
}

/* Add use that names nothing that was paid for at its time.  It has no cost, but is not dropped. */
void
tco_add_unpriced_use(TcoDay *day)
{
	ListCell *cell;

	foreach (cell, day->use->items)
	{
		TcoUse *use = lfirst(cell);
		TcoHolder like = owned_holder(day, use->name, use->accelerator);
		TcoPool pool;

		if ((use->reported & ~use->placed) == 0)
			continue;
		pool = tco_pool(&like, use);
		add_reported_hours(day, &pool, 0);
	}
}

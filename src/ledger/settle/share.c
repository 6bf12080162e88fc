/*
 * share.c
 *	  Sharing billed money over measured use, and entering the rest of the bill.
 */
#include "postgres.h"

#include "ledger/settle/identify.h"
#include "ledger/settle/match.h"
#include "ledger/settle/share.h"

/* Billed money of one kind that a match's entries share. */
typedef struct Pot
{
	TcoMoney money;
	bool is_committed;
} Pot;

/* What a pot may be shared by, the best first. */
typedef enum Weight
{
	BY_ESTIMATE, /* of the hours that no commitment covers */
	BY_UNCOVERED_HOURS,
	BY_COMMITTED_HOURS,
	BY_HOURS,
	WEIGHTS
} Weight;

/* Add money to a match. */
static void
add_to_pot(TcoMatch *match, TcoMoney money, bool is_committed)
{
	Pot *pot;
	ListCell *cell;

	foreach (cell, match->pots)
	{
		pot = lfirst(cell);
		if (pot->money.currency == money.currency && pot->money.pace == money.pace &&
			pot->is_committed == is_committed)
		{
			tco_increase(&pot->money.amount, money.amount);
			return;
		}
	}
	pot = palloc(sizeof(Pot));
	*pot = (Pot){money, is_committed};
	match->pots = lappend(match->pots, pot);
}

/*
 * Work out the billed hours beyond the measured ones.  They are counted over the whole match, since
 * a row for a day does not say which hours it is for, and are put where the bill is ahead.
 */
static void
find_surplus(const TcoAmount *measured, const TcoAmount *billed, TcoAmount *surplus)
{
	TcoAmount ahead = 0;
	TcoSplit split;

	for (int hour = 0; hour < TCO_HOURS; hour++)
		tco_increase(&ahead, tco_excess(billed[hour], measured[hour]));
	split = tco_split(
		tco_excess(tco_sum_hours(billed, TCO_ALL_HOURS), tco_sum_hours(measured, TCO_ALL_HOURS)),
		ahead);
	for (int hour = 0; hour < TCO_HOURS; hour++)
		surplus[hour] = tco_split_next(&split, tco_excess(billed[hour], measured[hour]));
}

/* Add a cloud cluster's surplus to its free chips, or to its unknown ones if some went unseen. */
static void
add_unallocated(TcoMatch *match, const TcoAmount *surplus)
{
	for (int hour = 0; hour < TCO_HOURS; hour++)
	{
		bool is_unseen = ((TcoHolder *) linitial(match->holders))->partly_seen & TCO_HOUR_BIT(hour);
		TcoHolder *holder = is_unseen ? lsecond(match->holders) : linitial(match->holders);
		TcoEntry *entry = holder->entries;

		if (surplus[hour] == 0)
			continue;
		while (entry < holder->entries + holder->count && entry->hour != hour)
			entry++;
		if (entry == holder->entries + holder->count)
			tco_entry_add(holder, hour);
		tco_entry_hours(entry, is_unseen ? TCO_UNKNOWN : TCO_UNALLOCATED, surplus[hour]);
	}
}

/*
 * Mark a match's entries as settled.  Team rules may then name the source and service that bill
 * them.
 */
static void
mark_settled(const TcoMatch *match)
{
	const TcoBilled *first = match->billed != NIL ? linitial(match->billed) : NULL;
	ListCell *cell;

	foreach (cell, match->holders)
	{
		TcoHolder *holder = lfirst(cell);

		for (TcoEntry *entry = holder->entries; entry < holder->entries + holder->count; entry++)
			entry->is_settled |= (match->hours & TCO_HOUR_BIT(entry->hour)) != 0;
		if (first != NULL)
		{
			holder->source = first->key.source;
			holder->service = first->key.service;
		}
	}
}

/* Is an entry one of a match's? */
static inline bool
is_in(const TcoMatch *match, const TcoEntry *entry)
{
	return entry->is_settled && (match->hours & TCO_HOUR_BIT(entry->hour));
}

/* A cloud cluster's own rows say how many of its hours were covered, so the rest can claim none. */
static void
mark_uncovered(const TcoMatch *match, TcoAmount held, TcoAmount billed)
{
	TcoSplit split = tco_split(tco_share(held, tco_excess(billed, match->covered), billed), held);
	ListCell *cell;

	foreach (cell, match->holders)
	{
		TcoHolder *holder = lfirst(cell);

		for (TcoEntry *entry = holder->entries; entry < holder->entries + holder->count; entry++)
		{
			if (is_in(match, entry))
				entry->uncovered = tco_split_next(&split, entry->chip_hours);
		}
	}
}

/* Take from a match's rows the money of its measured hours. */
static void
take_match(TcoMatch *match)
{
	TcoAmount measured[TCO_HOURS];
	TcoAmount billed[TCO_HOURS];
	TcoAmount surplus[TCO_HOURS];
	bool leaves_surplus = !match->is_pool;
	ListCell *cell;

	tco_match_hours(match, measured, billed);
	find_surplus(measured, billed, surplus);
	if (match->is_pool)
		add_unallocated(match, surplus);
	if (tco_sum_hours(measured, TCO_ALL_HOURS) == 0 && tco_sum_hours(surplus, TCO_ALL_HOURS) == 0)
		return;

	/* The even hours of a month's charge cannot be compared with one day's. */
	foreach (cell, match->billed)
		leaves_surplus &= !((TcoBilled *) lfirst(cell))->key.is_long;
	foreach (cell, match->billed)
	{
		TcoBilled *rows = lfirst(cell);
		TcoMoney sum = {0};

		for (int hour = 0; hour < TCO_HOURS; hour++)
		{
			TcoAmount before = sum.amount;

			if (!(match->hours & TCO_HOUR_BIT(hour)))
				continue;
			sum = tco_take(rows, hour, tco_minus(billed[hour], leaves_surplus ? surplus[hour] : 0),
						   billed[hour], rows->key.role != TCO_ROLE_USAGE ? &match->covered : NULL);
			tco_increase(&sum.amount, before);
		}
		add_to_pot(match, sum, rows->key.role == TCO_ROLE_AMORTIZED);
	}
	mark_settled(match);
	if (match->is_pool && tco_exceeds(tco_sum_hours(billed, TCO_ALL_HOURS), 0))
		mark_uncovered(
			match,
			tco_plus(tco_sum_hours(measured, TCO_ALL_HOURS), tco_sum_hours(surplus, TCO_ALL_HOURS)),
			tco_sum_hours(billed, TCO_ALL_HOURS));
}

/* Take the money of every match from the bill. */
void
tco_take_matched(TcoDay *day)
{
	ListCell *cell;

	foreach (cell, day->matches)
		take_match(lfirst(cell));
}

/* The holder for rows that nothing measured. */
static TcoHolder
billed_holder(const TcoDay *day, const TcoBilledKey *key)
{
	const TcoOwner *owner = key->owner;
	TcoHolder holder = {
		.kind = key->accelerator != NULL ? TCO_KIND_BILLED : TCO_KIND_OTHER,
		.name = key->cloud != NULL ? key->cloud->name : key->source,
		.pool = key->cloud != NULL ? key->cloud->name : NULL,
		.provider = key->provider,
		.source = key->source,
		.service = key->service,
		.model = key->model,
		.category = key->category,
		.region = key->accelerator != NULL ? key->region : NULL,
		.project = key->project,
		.accelerator = key->accelerator,
		.plan = key->plan,
		.team = owner != NULL && owner->count == 1 ? owner->teams[0] : NULL,
		.owner = owner,
		.is_coverable = key->accelerator != NULL &&
						(key->role == TCO_ROLE_COVERED || key->role == TCO_ROLE_AMORTIZED),
	};

	if (key->role == TCO_ROLE_UNUSED)
	{
		holder.kind = key->accelerator != NULL ? TCO_KIND_COMMITMENT : TCO_KIND_OTHER;
		holder.tenure = TCO_FREE;
		holder.name = tco_billed_commitment_name(day, key);
		holder.team = NULL;
		holder.labels =
			tco_labels((const TcoName *[]){day->estate->words.commitment, holder.name}, 2);
	}
	return holder;
}

/* Add what is left of some rows.  Unused hours that cost nothing are paid for by another row. */
static void
add_billed(TcoDay *day, const TcoBilled *billed)
{
	const TcoBilledKey *key = &billed->key;
	bool counts_hours = key->role < TCO_ROLE_UNUSED;
	TcoHolder *holder = NULL;

	for (int hour = 0; hour < (key->is_hourly ? TCO_HOURS : 1); hour++)
	{
		TcoAmount cost = billed->cost[hour];
		TcoAmount hours =
			key->is_hourly && (counts_hours || (key->role == TCO_ROLE_UNUSED && cost != 0))
				? billed->hours[hour]
				: 0;
		TcoEntry *entry;

		if (key->is_hourly && cost == 0 && hours == 0)
			continue;
		if (holder == NULL)
		{
			TcoHolder like = billed_holder(day, key);

			like.is_coverable &= !billed->is_unlisted;
			holder = tco_holder_add(day, &like, key->is_hourly ? TCO_HOURS - hour : 1);
		}
		entry = tco_entry_add(holder, hour);
		tco_entry_hours(entry, holder->tenure == TCO_FREE ? TCO_UNALLOCATED : TCO_UNKNOWN, hours);
		if (key->role != TCO_ROLE_USAGE)
			entry->committed = hours;
		tco_pay(day, holder, entry, (TcoMoney){cost, key->currency, TCO_BASIS_BILL, key->pace},
				key->role > TCO_ROLE_COVERED);
	}
}

/*
 * Add the rest of the bills as they are, with unknown activity and the teams that their tags give.
 */
void
tco_add_unmatched(TcoDay *day)
{
	ListCell *cell;

	foreach (cell, day->billed)
		add_billed(day, lfirst(cell));
}

/* An entry's weight. */
static inline TcoAmount
weight_of(const TcoEntry *entry, Weight weight)
{
	TcoAmount uncovered = tco_excess(entry->chip_hours, entry->committed);

	switch (weight)
	{
		case BY_ESTIMATE:
			return tco_share(entry->list_cost, uncovered, entry->chip_hours);
		case BY_UNCOVERED_HOURS:
			return uncovered;
		case BY_COMMITTED_HOURS:
			return entry->committed;
		default:
			return entry->chip_hours;
	}
}

/* Remove the estimates from a match's entries, and add up their weights. */
static void
strip_estimates(const TcoMatch *match, TcoAmount *totals)
{
	const TcoName *currency = NULL;
	bool is_priced = !match->is_pool;
	ListCell *cell;

	foreach (cell, match->holders)
	{
		TcoHolder *holder = lfirst(cell);

		for (TcoEntry *entry = holder->entries; entry < holder->entries + holder->count; entry++)
		{
			if (!is_in(match, entry))
				continue;
			entry->paced[TCO_PACE_USAGE] = tco_minus(entry->paced[TCO_PACE_USAGE],
													 tco_minus(entry->cost, entry->committed_cost));
			entry->cost = entry->committed_cost;
			entry->unpriced = 0;
			entry->is_stale = false;

			/* A bill that has the project and not these chips has charged nothing for them. */
			if (entry->cost == 0)
			{
				entry->currency = entry->currency != NULL ? entry->currency : entry->list_currency;
				entry->basis = TCO_BASIS_BILL;
			}
			currency = currency != NULL ? currency : entry->list_currency;
			is_priced &= entry->list_unpriced == 0 && entry->list_currency == currency;
			for (Weight weight = 0; weight < WEIGHTS; weight++)
				tco_increase(&totals[weight], weight_of(entry, weight));
		}
	}
	if (!is_priced)
		totals[BY_ESTIMATE] = 0;
}

/* Share a pot over a match's entries. */
static void
share_pot(TcoDay *day, const TcoMatch *match, const Pot *pot, const TcoAmount *totals)
{
	Weight weight = pot->is_committed		   ? BY_COMMITTED_HOURS
					: totals[BY_ESTIMATE] != 0 ? BY_ESTIMATE
											   : BY_UNCOVERED_HOURS;
	TcoMoney money = pot->money;
	TcoSplit split;
	ListCell *cell;

	if (totals[weight] == 0)
		weight = BY_HOURS;
	split = tco_split(money.amount, totals[weight]);
	foreach (cell, match->holders)
	{
		TcoHolder *holder = lfirst(cell);

		for (TcoEntry *entry = holder->entries; entry < holder->entries + holder->count; entry++)
		{
			if (!is_in(match, entry))
				continue;
			money.amount = tco_split_next(&split, weight_of(entry, weight));
			tco_pay(day, holder, entry, money, pot->is_committed);
		}
	}
}

/* Where only the bill knows of a commitment, mark the hours that it says were covered. */
static void
share_covered_hours(const TcoMatch *match, TcoAmount total)
{
	TcoSplit split = tco_split(tco_least(match->covered, total), total);
	ListCell *cell;

	foreach (cell, match->holders)
	{
		TcoHolder *holder = lfirst(cell);

		for (TcoEntry *entry = holder->entries; entry < holder->entries + holder->count; entry++)
		{
			if (is_in(match, entry))
				entry->committed = tco_split_next(&split, entry->chip_hours);
		}
	}
}

/* Give the entries of every match their share of its money, in place of their estimates. */
void
tco_share_matched(TcoDay *day)
{
	ListCell *cell;
	ListCell *pot;

	foreach (cell, day->matches)
	{
		const TcoMatch *match = lfirst(cell);
		TcoAmount totals[WEIGHTS] = {0};

		strip_estimates(match, totals);
		foreach (pot, match->pots)
			share_pot(day, match, lfirst(pot), totals);
		if (totals[BY_COMMITTED_HOURS] == 0 && tco_exceeds(match->covered, 0))
			share_covered_hours(match, totals[BY_HOURS]);
	}
}

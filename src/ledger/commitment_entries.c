/*
 * commitment_entries.c
 *	  The ledger's entries for a commitment's own hours: named by use, unallocated or unknown.
 */
#include "postgres.h"

#include "ledger/commitment_entries.h"
#include "ledger/pools.h"

/* Add the hours in which use names a commitment, and note in its slots how they went. */
static void
add_measured_hours(TcoDay *day, TcoContract *contract, const TcoHolder *like)
{
	TcoUse *use = tco_map_find(day->use, &contract->name);
	int first = list_length(day->holders);
	TcoPool pool = tco_pool(like, use);

	pool.like.pool = contract->name;
	for (int hour = 0; hour < TCO_HOURS; hour++)
	{
		const TcoSlot *slot = &contract->slots[hour];
		TcoMoney money[] = {
			slot->money,
			{slot->unbilled, slot->money.currency, TCO_BASIS_ESTIMATE, TCO_PACE_SCHEDULED}};

		if (slot->is_measured)
			tco_pool_add_hour(day, &pool, hour, slot->chip_hours, money,
							  slot->unbilled != 0 ? 2 : 1);
	}
	for (int i = first; i < list_length(day->holders); i++)
	{
		const TcoHolder *holder = list_nth(day->holders, i);

		for (const TcoEntry *entry = holder->entries; entry < holder->entries + holder->count;
			 entry++)
		{
			TcoSlot *slot = &contract->slots[entry->hour];
			TcoAmount *costs[] = {[TCO_HELD] = &slot->used_cost,
								  [TCO_FREE] = &slot->unused_cost,
								  [TCO_UNREPORTED] = &slot->unknown_cost};

			tco_increase(costs[holder->tenure], entry->cost);
			if (holder->tenure == TCO_UNREPORTED && !holder->is_money)
				tco_increase(&slot->unknown, entry->chip_hours);
			if (holder->tenure == TCO_HELD && !holder->is_money)
				tco_increase(&slot->used, entry->chip_hours);
		}
	}
}

/* Add the hours of a commitment that were unallocated, or those that are unknown. */
static void
add_rest(TcoDay *day, const TcoContract *contract, TcoHolder like, TcoTenure tenure)
{
	const TcoName *label[] = {day->estate->words.commitment, contract->name};
	TcoHolder *holder = NULL;

	for (int hour = 0; hour < TCO_HOURS; hour++)
	{
		const TcoSlot *slot = &contract->slots[hour];
		TcoAmount hours = tenure == TCO_FREE
							  ? tco_minus(tco_minus(slot->chip_hours, slot->used), slot->unknown)
							  : slot->unknown;
		TcoMoney money = slot->money;
		TcoEntry *entry;

		money.amount = tenure == TCO_FREE ? slot->unused_cost : slot->unknown_cost;
		if (slot->is_measured || (hours == 0 && money.amount == 0))
			continue;
		if (holder == NULL)
		{
			holder = tco_holder_add(day, &like, TCO_HOURS);
			holder->tenure = tenure;
			holder->labels = tco_labels(label, lengthof(label));
		}
		if (tenure == TCO_UNREPORTED && holder->owner == NULL)
			holder->owner = slot->owner;
		if (tenure == TCO_UNREPORTED && contract->terms != NULL && !contract->terms->is_metered)
			holder->pool = contract->name;

		entry = tco_entry_add(holder, hour);
		tco_entry_hours(entry, tenure == TCO_FREE ? TCO_UNALLOCATED : TCO_UNKNOWN, hours);
		entry->committed = hours;
		if (tenure == TCO_FREE && slot->watched != 0 && money.basis == TCO_BASIS_ESTIMATE &&
			tco_hour_of(day, hour).to <= day->estate->first_sync)
			entry->assumed = hours;
		tco_pay(day, holder, entry, money, true);
	}
}

/* Add the commitments' hours that are not on other holders' entries. */
void
tco_add_commitment_entries(TcoDay *day)
{
	ListCell *cell;
	ListCell *member;

	foreach (cell, day->coverages)
	{
		const TcoCoverage *coverage = lfirst(cell);

		foreach (member, coverage->contracts)
		{
			TcoContract *contract = lfirst(member);
			TcoHolder like = {.kind = TCO_KIND_COMMITMENT,
							  .name = contract->name,
							  .provider = coverage->provider,
							  .source =
								  contract->terms != NULL ? contract->terms->bill_source : NULL,
							  .region = coverage->region,
							  .accelerator = coverage->accelerator,
							  .plan = day->estate->words.commitment};

			add_measured_hours(day, contract, &like);
			add_rest(day, contract, like, TCO_FREE);
			add_rest(day, contract, like, TCO_UNREPORTED);
		}
	}
}

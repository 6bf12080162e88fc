/*
 * unlisted.c
 *	  The used and unused cost of the commitments that only an amortized bill shows.
 */
#include "postgres.h"

#include "ledger/cover.h"
#include "ledger/settle/identify.h"
#include "ledger/settle/unlisted.h"

/* Count amortized and unused rows toward the commitment that they name, unless it is listed. */
static void
count_billed_commitment(TcoDay *day, const TcoBilled *billed)
{
	const TcoBilledKey *key = &billed->key;
	const TcoCoverage *coverage =
		tco_coverage_of(day, key->provider, key->region, key->accelerator);
	TcoAmount cost = tco_sum_hours(billed->cost, key->is_hourly ? TCO_ALL_HOURS : 1);
	bool is_used = key->role == TCO_ROLE_AMORTIZED;
	TcoBilledCommitment *commitment;

	if (cost == 0 ||
		(is_used && coverage != NULL && coverage->is_registered && !billed->is_unlisted))
		return;
	commitment =
		tco_map_enter(day->billed_commitments,
					  &(TcoBilledCommitment){tco_billed_commitment_name(day, key), key->provider,
											 key->accelerator != NULL ? key->region : NULL,
											 key->accelerator, key->currency},
					  NULL);
	tco_increase(is_used ? &commitment->used_cost : &commitment->unused_cost, cost);
	if (key->is_hourly)
		tco_increase(is_used ? &commitment->used : &commitment->unused,
					 tco_sum_hours(billed->hours, TCO_ALL_HOURS));
}

/*
 * The unused part of a commitment to spend names no chips.  Share it over that commitment's uses by
 * their cost, or each use would read as fully used.
 */
static void
share_unused(const List *commitments, TcoBilledCommitment *idle)
{
	List *uses = NIL;
	TcoAmount total = 0;
	TcoSplit split;
	ListCell *cell;

	foreach (cell, commitments)
	{
		TcoBilledCommitment *use = lfirst(cell);

		if (use->name == idle->name && use->provider == idle->provider &&
			use->currency == idle->currency && tco_exceeds(use->used_cost, 0))
		{
			uses = lappend(uses, use);
			tco_increase(&total, use->used_cost);
		}
	}
	split = tco_split(idle->unused_cost, total);
	if (uses != NIL)
		idle->unused_cost = 0;
	foreach (cell, uses)
	{
		TcoBilledCommitment *use = lfirst(cell);

		tco_increase(&use->unused_cost, tco_split_next(&split, use->used_cost));
	}
}

/* Fill in the day's billed commitments, once its fees are settled. */
void
tco_count_unlisted(TcoDay *day)
{
	ListCell *cell;

	day->billed_commitments =
		tco_map_create(offsetof(TcoBilledCommitment, used), sizeof(TcoBilledCommitment));
	foreach (cell, day->billed)
	{
		const TcoBilled *billed = lfirst(cell);

		if (billed->key.role == TCO_ROLE_AMORTIZED || billed->key.role == TCO_ROLE_UNUSED)
			count_billed_commitment(day, billed);
	}
	foreach (cell, day->billed_commitments->items)
	{
		if (((TcoBilledCommitment *) lfirst(cell))->accelerator == NULL)
			share_unused(day->billed_commitments->items, lfirst(cell));
	}
}

/*
 * cover.c
 *	  The second stage: applying commitments to the chips that ran on them.
 *
 * In each hour, the commitments of a provider, region and accelerator fill oldest first.  Hours
 * that the bill says were covered come first, and then measured chips, which share by their hours.
 * What is left is unallocated only if the TPU sync or the bill would have shown its use, and else
 * unknown.
 *
 * This runs once on the estimates, and again where settling has changed something.
 */
#include "postgres.h"

#include "ledger/cover.h"
#include "ledger/pools.h"

/* Who claims a commitment's hours, in the order in which they are served. */
enum
{
	BILLED,
	MEASURED,
	CLAIMS
};

/* Committed hours and their cost, which one kind of claim shares in one hour. */
typedef struct Grant
{
	TcoSplit hours;
	TcoSplit cost;
	TcoMoney money;
} Grant;

typedef struct Claims
{
	const TcoCoverage *coverage;
	List *holders;
	TcoAmount hours[TCO_HOURS][CLAIMS];
	List *grants[TCO_HOURS][CLAIMS];
	TcoHourSet watched; /* by a cloud cluster */
	TcoHourSet unsized; /* chips of unknown number ran */
} Claims;

/* The coverage with exactly this key, which is made if there is none. */
TcoCoverage *
tco_coverage_add(TcoDay *day, const TcoName *provider, const TcoName *region,
				 const TcoName *accelerator)
{
	TcoCoverage *coverage = tco_coverage_of(day, provider, region, accelerator);

	if (coverage != NULL && coverage->region == region)
		return coverage;
	coverage = palloc(sizeof(TcoCoverage));
	*coverage = (TcoCoverage){provider, region, accelerator};
	day->coverages = lappend(day->coverages, coverage);
	return coverage;
}

/* The coverage for some chips, or NULL.  Where either has no region, any region will do. */
TcoCoverage *
tco_coverage_of(const TcoDay *day, const TcoName *provider, const TcoName *region,
				const TcoName *accelerator)
{
	TcoCoverage *fallback = NULL;
	ListCell *cell;

	foreach (cell, day->coverages)
	{
		TcoCoverage *coverage = lfirst(cell);

		if (coverage->provider != provider || coverage->accelerator != accelerator)
			continue;
		if (coverage->region == region)
			return coverage;
		if (fallback == NULL && (coverage->region == NULL || region == NULL))
			fallback = coverage;
	}
	return fallback;
}

/* The region of the commitments that could cover some chips; their own if there are none. */
const TcoName *
tco_covering_region(const TcoDay *day, const TcoName *provider, const TcoName *region,
					const TcoName *accelerator)
{
	const TcoCoverage *coverage = tco_coverage_of(day, provider, region, accelerator);

	return coverage != NULL ? coverage->region : region;
}

/* The part of a commitment's upfront payment that has accrued by a time. */
static TcoAmount
upfront_until(const TcoTerms *terms, TimestampTz at)
{
	return tco_share(terms->upfront, tco_weight(at - terms->during.from),
					 tco_weight(terms->during.to - terms->during.from));
}

/* Fill in an hour of a commitment.  One for TPUs accrues up to the last sync. */
static void
estimate_slot(const TcoDay *day, const TcoTerms *terms, int hour, TcoSlot *slot)
{
	const TcoEstate *estate = day->estate;
	TcoPeriod part = tco_overlap(terms->during, tco_hour_of(day, hour));

	if (part.from >= part.to)
		return;
	part.to = Min(part.to,
				  Max(estate->accrued_until, terms->is_metered ? estate->metered.to : DT_NOBEGIN));
	slot->is_ahead = part.from >= part.to;
	if (slot->is_ahead)
		return;
	slot->chip_hours = tco_for_time(terms->chips, part.to - part.from);
	if (terms->is_metered)
		slot->watched = tco_for_time(terms->chips, tco_overlap_length(part, estate->metered));
	slot->estimate =
		tco_plus(tco_times(slot->chip_hours, terms->rate),
				 tco_minus(upfront_until(terms, part.to), upfront_until(terms, part.from)));
	slot->money =
		(TcoMoney){slot->estimate, terms->currency, TCO_BASIS_ESTIMATE, TCO_PACE_SCHEDULED};
}

/* Add the day's part of each row of tco.commitment, at its own rate. */
void
tco_add_commitments(TcoDay *day)
{
	ListCell *cell;

	foreach (cell, day->estate->commitments)
	{
		const TcoTerms *terms = lfirst(cell);
		const TcoUse *use = tco_map_find(day->use, &terms->name);
		TcoHourSet measured = use != NULL ? use->reported & ~use->placed : 0;
		TcoCoverage *coverage;
		TcoContract *contract;

		if (tco_overlap_length(terms->during, day->period) == 0 ||
			(day->only != NULL && day->only != terms->accelerator))
			continue;
		contract = palloc0(sizeof(TcoContract));
		contract->name = terms->name;
		contract->terms = terms;
		for (int hour = 0; hour < TCO_HOURS; hour++)
		{
			estimate_slot(day, terms, hour, &contract->slots[hour]);
			contract->slots[hour].is_measured =
				contract->slots[hour].chip_hours != 0 && (measured & TCO_HOUR_BIT(hour));
		}
		coverage = tco_coverage_add(day, terms->provider, terms->region, terms->accelerator);
		coverage->contracts = lappend(coverage->contracts, contract);
		coverage->is_registered = true;
	}
}

/* Which kind of claim a holder makes. */
static inline int
claim_of(const TcoHolder *holder)
{
	return holder->kind == TCO_KIND_BILLED ? BILLED : MEASURED;
}

/* Add a holder's hours to the claims. */
static void
add_claim(Claims *claims, TcoHolder *holder)
{
	claims->holders = lappend(claims->holders, holder);
	claims->watched |= holder->watched;
	for (const TcoEntry *entry = holder->entries; entry < holder->entries + holder->count; entry++)
	{
		if (holder->is_unsized)
			claims->unsized |= TCO_HOUR_BIT(entry->hour);
		tco_increase(&claims->hours[entry->hour][claim_of(holder)],
					 tco_excess(entry->chip_hours, entry->uncovered));
	}
}

/* Add hours and their cost to the grants of an hour. */
static void
add_grant(List **grants, TcoAmount hours, TcoMoney money, TcoAmount claimed)
{
	Grant *grant = *grants != NIL ? llast(*grants) : NULL;

	if (hours == 0)
		return;
	if (grant == NULL || grant->money.currency != money.currency ||
		grant->money.basis != money.basis || grant->money.pace != money.pace)
	{
		grant = palloc0(sizeof(Grant));
		*grants = lappend(*grants, grant);
	}
	grant->money = money;
	grant->hours = tco_split(tco_plus(grant->hours.whole, hours), claimed);
	grant->cost = tco_split(tco_plus(grant->cost.whole, money.amount), claimed);
}

/* Divide a slot's money, once its use is known.  Returns what its users are to share. */
static TcoAmount
divide_cost(TcoSlot *slot)
{
	TcoAmount unused = tco_minus(tco_minus(slot->chip_hours, slot->used), slot->unknown);
	TcoSplit split = tco_split(slot->money.amount, slot->chip_hours);

	slot->unused_cost = tco_split_next(&split, unused);
	slot->unknown_cost = tco_split_next(&split, slot->unknown);
	slot->used_cost = tco_split_next(&split, slot->used);
	if (!slot->is_amortized)
		return slot->used_cost;

	slot->used_cost =
		slot->billed_rate[1] == 0
			? 0
			: tco_share(slot->billed_rate[0], tco_least(slot->used, slot->billed_rate[1]),
						slot->billed_rate[1]);
	if (slot->has_billed_idle)
	{
		slot->unused_cost = slot->billed_idle;
		slot->unknown_cost = 0;
	}
	return 0;
}

/* May the TPU sync have missed chips in an hour? */
static bool
is_in_outage(const TcoDay *day, int hour)
{
	ListCell *cell;

	foreach (cell, day->estate->outages)
	{
		if (tco_overlap_length(*(const TcoPeriod *) lfirst(cell), tco_hour_of(day, hour)) > 0)
			return true;
	}
	return false;
}

/* Fill one hour of a coverage's commitments. */
static void
fill_hour(const TcoDay *day, const TcoCoverage *coverage, Claims *claims, int hour)
{
	bool is_shown = (claims->watched | coverage->itemized) & TCO_HOUR_BIT(hour);
	bool may_lack_use =
		(claims->unsized & TCO_HOUR_BIT(hour)) || (!is_shown && is_in_outage(day, hour));
	const TcoAmount *claimed = claims->hours[hour];
	TcoAmount left[] = {claimed[BILLED], claimed[MEASURED]};
	const TcoName *currency = NULL;
	ListCell *cell;

	foreach (cell, coverage->contracts)
	{
		TcoSlot *slot = &((TcoContract *) lfirst(cell))->slots[hour];
		TcoAmount seen = is_shown ? slot->chip_hours : slot->watched;
		TcoAmount taken[CLAIMS] = {0};
		TcoMoney money = slot->money;
		TcoSplit cost;

		if (slot->chip_hours == 0 || slot->is_measured)
			continue;

		/* Estimates in two currencies cannot share chips.  Only rows from an old dump can be so. */
		if (money.basis == TCO_BASIS_ESTIMATE && currency == NULL)
			currency = money.currency;
		if (money.basis == TCO_BASIS_ESTIMATE && money.currency != currency)
			seen = 0;
		taken[BILLED] = tco_least(seen, left[BILLED]);
		taken[MEASURED] = tco_least(tco_minus(seen, taken[BILLED]), left[MEASURED]);
		slot->used = tco_plus(taken[BILLED], taken[MEASURED]);
		slot->unknown = tco_minus(slot->chip_hours, may_lack_use ? slot->used : seen);

		cost = tco_split(divide_cost(slot), slot->used);
		for (int claim = 0; claim < CLAIMS; claim++)
		{
			money.amount = tco_split_next(&cost, taken[claim]);
			add_grant(&claims->grants[hour][claim], taken[claim], money, claimed[claim]);
			left[claim] = tco_minus(left[claim], taken[claim]);
		}
	}
}

/* Give an entry its share of some grants.  Returns the hours that it got. */
static inline TcoAmount
share_grants(TcoDay *day, const TcoHolder *holder, TcoEntry *entry, const List *grants)
{
	TcoAmount weight = tco_excess(entry->chip_hours, entry->uncovered);
	TcoAmount hours = 0;
	ListCell *cell;

	foreach (cell, grants)
	{
		Grant *grant = lfirst(cell);
		TcoMoney money = grant->money;

		tco_increase(&hours, tco_split_next(&grant->hours, weight));
		money.amount = tco_split_next(&grant->cost, weight);
		if (money.amount != 0 || entry->currency == NULL)
			tco_pay(day, holder, entry, money, true);
	}
	return hours;
}

/* Cost a measured entry again: its share of some grants, and the rest at the catalog's prices. */
static inline void
cost_measured(TcoDay *day, const TcoHolder *holder, TcoEntry *entry, const List *grants)
{
	TcoAmount uncovered;

	entry->currency = NULL;
	entry->basis = TCO_BASIS_ESTIMATE;
	entry->cost = entry->committed_cost = entry->paced[TCO_PACE_USAGE] = entry->unpriced = 0;
	if (holder->is_unsized)
		return;
	entry->committed = share_grants(day, holder, entry, grants);
	uncovered = tco_excess(entry->chip_hours, entry->committed);

	if (entry->is_settled)
		return;
	if (entry->list_currency == NULL ||
		(entry->currency != NULL && entry->currency != entry->list_currency))
	{
		entry->unpriced = uncovered;
		return;
	}
	entry->unpriced = tco_share(entry->list_unpriced, uncovered, entry->chip_hours);
	tco_pay(day, holder, entry,
			(TcoMoney){tco_share(entry->list_cost, uncovered, entry->chip_hours),
					   entry->list_currency, TCO_BASIS_ESTIMATE, TCO_PACE_USAGE},
			false);
}

/* Apply a coverage to its claims. */
static void
apply(TcoDay *day, const TcoCoverage *coverage, Claims *claims)
{
	ListCell *cell;

	for (int hour = 0; hour < TCO_HOURS; hour++)
		fill_hour(day, coverage, claims, hour);
	foreach (cell, claims->holders)
	{
		TcoHolder *holder = lfirst(cell);

		for (TcoEntry *entry = holder->entries; entry < holder->entries + holder->count; entry++)
		{
			if (claim_of(holder) == BILLED)
				share_grants(day, holder, entry, claims->grants[entry->hour][BILLED]);
			else
				cost_measured(day, holder, entry, claims->grants[entry->hour][MEASURED]);
		}
	}
}

/* Apply each coverage that is not current, and cost the measured chips that none covers. */
void
tco_cover(TcoDay *day)
{
	TcoMap *claimed = tco_map_create(sizeof(TcoCoverage *), sizeof(Claims));
	ListCell *cell;

	foreach (cell, day->holders)
	{
		TcoHolder *holder = lfirst(cell);
		TcoCoverage *coverage =
			holder->is_coverable
				? tco_coverage_of(day, holder->provider, holder->region, holder->accelerator)
				: NULL;

		if (coverage != NULL && !coverage->is_current)
			add_claim(tco_map_enter(claimed, &coverage, NULL), holder);
		else if (coverage == NULL && !holder->is_costed && !holder->is_money &&
				 (holder->kind == TCO_KIND_METERED || holder->kind == TCO_KIND_CLOUD))
		{
			for (int i = 0; i < holder->count; i++)
				cost_measured(day, holder, &holder->entries[i], NIL);
		}
		holder->is_costed = true;
	}
	foreach (cell, day->coverages)
	{
		TcoCoverage *coverage = lfirst(cell);

		if (!coverage->is_current)
			apply(day, coverage, tco_map_enter(claimed, &coverage, NULL));
		coverage->is_current = true;
	}
}

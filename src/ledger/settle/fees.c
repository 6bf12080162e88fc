/*
 * fees.c
 *	  Settling commitments with what a cloud bills for them.
 *
 * A bill shows a commitment in one of two ways.  It has a fee, beside covered use that costs
 * nothing; or it is amortized, with its cost on the covered rows and on rows for the unused part.
 * Either way the bill replaces the estimate of a commitment with the same provider, region and
 * accelerator.  A fee for hours that tco.commitment lacks becomes a commitment of its own.
 */
#include "postgres.h"

#include "ledger/cover.h"
#include "ledger/settle/fees.h"
#include "ledger/settle/identify.h"

/* A fee for less than this many further chips is taken for rounding. */
#define LEAST_EXTRA_CHIPS (TCO_AMOUNT_ONE / 2)

/* The rows that concern a coverage. */
typedef struct Rows
{
	TcoDay *day;
	TcoCoverage *coverage;
	List *fees;
	List *covered; /* and amortized */
	List *unused;
	bool is_complete;
	TcoContract *unlisted; /* the commitment that only the fees show, or NULL */
} Rows;

/* What a list of rows has in one hour, in the currency of the first that charges for it. */
typedef struct Total
{
	const TcoBilled *first; /* NULL if none does */
	TcoAmount cost;
	TcoAmount hours;
} Total;

/* Do some rows recur as a commitment's fee?  A one-time purchase does not. */
static bool
is_fee(const TcoBilled *billed)
{
	return billed->key.role == TCO_ROLE_FEE && billed->key.pace != TCO_PACE_ONCE &&
		   tco_sum_hours(billed->cost, TCO_ALL_HOURS) != 0;
}

/* Are some rows for the unused part of a commitment that a coverage has, going by its name? */
static bool
is_named_in(const Rows *rows, const TcoName *name)
{
	ListCell *cell;

	foreach (cell, name != NULL ? rows->covered : NIL)
	{
		if (((const TcoBilled *) lfirst(cell))->key.commitment == name)
			return true;
	}
	foreach (cell, rows->coverage->contracts)
	{
		if (((const TcoContract *) lfirst(cell))->name == name)
			return true;
	}
	return false;
}

/* Find the rows of a coverage.  A fee without a region is for every region's commitments. */
static void
gather(Rows *rows)
{
	const TcoCoverage *coverage = rows->coverage;
	ListCell *cell;

	foreach (cell, rows->day->billed)
	{
		TcoBilled *billed = lfirst(cell);
		const TcoBilledKey *key = &billed->key;
		bool is_own;

		if (key->role == TCO_ROLE_USAGE || key->provider != coverage->provider ||
			key->accelerator != coverage->accelerator)
			continue;
		is_own =
			tco_coverage_of(rows->day, key->provider, key->region, key->accelerator) == coverage;
		if (is_fee(billed) && (is_own || key->region == NULL))
			rows->fees = lappend(rows->fees, billed);
		else if (is_own && key->role == TCO_ROLE_UNUSED)
			rows->unused = lappend(rows->unused, billed);
		else if (is_own && key->role < TCO_ROLE_UNUSED)
			rows->covered = lappend(rows->covered, billed);
	}
	foreach (cell, rows->day->billed)
	{
		TcoBilled *billed = lfirst(cell);

		if (billed->key.role == TCO_ROLE_UNUSED && billed->key.accelerator == NULL &&
			is_named_in(rows, billed->key.commitment))
			rows->unused = lappend(rows->unused, billed);
	}
}

/* Does a total count some rows? */
static inline bool
counts(const Total *total, const TcoBilled *billed)
{
	return total->first != NULL && billed->key.role == total->first->key.role &&
		   billed->key.currency == total->first->key.currency;
}

/* The total of the rows of one role. */
static Total
total_of(const List *billed, TcoRole role, int hour)
{
	Total total = {0};
	ListCell *cell;

	foreach (cell, billed)
	{
		const TcoBilled *rows = lfirst(cell);

		if (total.first == NULL && rows->key.role == role && tco_exceeds(rows->cost[hour], 0))
			total.first = rows;
	}
	foreach (cell, billed)
	{
		const TcoBilled *rows = lfirst(cell);

		if (counts(&total, rows))
		{
			tco_increase(&total.cost, rows->cost[hour]);
			tco_increase(&total.hours, rows->hours[hour]);
		}
	}
	return total;
}

/* Take a share of the rows in a total, and return it as a total. */
static Total
take(const List *billed, const Total *total, int hour, TcoAmount part, TcoAmount whole)
{
	Total taken = {total->first};
	ListCell *cell;

	foreach (cell, billed)
	{
		if (counts(total, lfirst(cell)))
			tco_increase(&taken.cost,
						 tco_take(lfirst(cell), hour, part, whole, &taken.hours).amount);
	}
	return taken;
}

/* The hours that some rows have in an hour. */
static TcoAmount
hours_in(const List *billed, int hour)
{
	TcoAmount hours = 0;
	ListCell *cell;

	foreach (cell, billed)
		tco_increase(&hours, ((const TcoBilled *) lfirst(cell))->hours[hour]);
	return hours;
}

/* The slots of an hour that still have their estimates, with the sums of their hours and those. */
static List *
estimated_slots(const TcoCoverage *coverage, int hour, TcoAmount *hours, TcoAmount *estimates)
{
	List *slots = NIL;
	ListCell *cell;

	foreach (cell, coverage->contracts)
	{
		TcoContract *contract = lfirst(cell);
		TcoSlot *slot = &contract->slots[hour];

		if (contract->terms == NULL || slot->is_invoiced ||
			(slot->chip_hours == 0 && !slot->is_ahead))
			continue;
		slots = lappend(slots, slot);
		tco_increase(hours, slot->chip_hours);
		tco_increase(estimates, slot->estimate);
	}
	return slots;
}

/* The estimated hours of the later coverages that share a fee without a region. */
static TcoAmount
hours_elsewhere(const Rows *rows, int hour)
{
	TcoAmount hours = 0;
	TcoAmount estimates = 0;

	for (int i = list_length(rows->day->coverages) - 1;; i--)
	{
		const TcoCoverage *other = list_nth(rows->day->coverages, i);

		if (other == rows->coverage)
			return hours;
		if (other->provider == rows->coverage->provider &&
			other->accelerator == rows->coverage->accelerator)
			estimated_slots(other, hour, &hours, &estimates);
	}
}

/* Spread some hourly amounts over the day again, by weights. */
static void
spread_by(TcoAmount *amounts, const TcoAmount *weights)
{
	TcoSplit split =
		tco_split(tco_sum_hours(amounts, TCO_ALL_HOURS), tco_sum_hours(weights, TCO_ALL_HOURS));

	for (int hour = 0; hour < TCO_HOURS; hour++)
		amounts[hour] = tco_split_next(&split, weights[hour]);
}

/*
 * Fees for just the day's committed hours are for the whole day, though their rows may name only
 * one hour of it.  Left there, they would count beside the estimates of the other hours.
 */
static void
spread_daily_fees(const Rows *rows)
{
	TcoAmount committed[TCO_HOURS] = {0};
	TcoAmount billed = 0;
	TcoAmount estimates = 0;
	TcoAmount whole_day;
	bool is_bunched = false;
	ListCell *cell;

	for (int hour = 0; hour < TCO_HOURS; hour++)
	{
		TcoAmount hours = hours_in(rows->fees, hour);

		estimated_slots(rows->coverage, hour, &committed[hour], &estimates);
		tco_increase(&billed, hours);
		is_bunched |= tco_exceeds(tco_minus(hours, committed[hour]), LEAST_EXTRA_CHIPS);
	}
	whole_day = tco_sum_hours(committed, TCO_ALL_HOURS);
	if (!is_bunched || tco_exceeds(tco_minus(billed, whole_day), LEAST_EXTRA_CHIPS) ||
		tco_exceeds(tco_minus(whole_day, billed), LEAST_EXTRA_CHIPS))
		return;

	foreach (cell, rows->fees)
	{
		spread_by(((TcoBilled *) lfirst(cell))->cost, committed);
		spread_by(((TcoBilled *) lfirst(cell))->hours, committed);
	}
}

/* Make what is left of an hour's fees a commitment, if its hours are known. */
static void
add_unlisted(Rows *rows, int hour)
{
	Total fee = total_of(rows->fees, TCO_ROLE_FEE, hour);
	TcoAmount hours = fee.hours != 0 ? fee.hours : hours_in(rows->covered, hour);
	TcoSlot *slot;

	if (fee.first == NULL || !tco_exceeds(hours, 0))
		return;
	if (rows->unlisted == NULL)
	{
		rows->unlisted = palloc0(sizeof(TcoContract));
		rows->unlisted->name = tco_billed_commitment_name(rows->day, &fee.first->key);
		rows->coverage->contracts = lappend(rows->coverage->contracts, rows->unlisted);
	}
	slot = &rows->unlisted->slots[hour];
	slot->chip_hours = hours;
	slot->owner = fee.first->key.owner;
	slot->money = (TcoMoney){take(rows->fees, &fee, hour, TCO_AMOUNT_ONE, TCO_AMOUNT_ONE).cost,
							 fee.first->key.currency, TCO_BASIS_BILL, fee.first->key.pace};
	if (fee.first->key.is_metered)
		slot->watched = tco_for_time(
			hours, tco_overlap_length(tco_hour_of(rows->day, hour), rows->day->estate->metered));
}

/* Replace an hour's estimates with the fees.  False if there are none. */
static bool
settle_fee(Rows *rows, int hour)
{
	Total fee = total_of(rows->fees, TCO_ROLE_FEE, hour);
	TcoAmount hours = 0;
	TcoAmount estimates = 0;
	List *slots = estimated_slots(rows->coverage, hour, &hours, &estimates);
	TcoAmount elsewhere;
	TcoAmount reach;
	TcoSplit split;
	ListCell *cell;

	if (fee.first == NULL)
		return false;
	elsewhere = fee.first->key.region == NULL ? hours_elsewhere(rows, hour) : 0;
	reach = tco_plus(hours, elsewhere);

	/* The hour has not accrued yet, or only some of its fees have arrived. */
	if (slots != NIL &&
		(hours == 0 || (!rows->is_complete && !fee.first->key.is_long && fee.hours != 0 &&
						tco_exceeds(tco_minus(reach, fee.hours), LEAST_EXTRA_CHIPS))))
	{
		take(rows->fees, &fee, hour, TCO_AMOUNT_ONE, TCO_AMOUNT_ONE);
		return true;
	}
	if (tco_exceeds(tco_minus(fee.hours, reach), LEAST_EXTRA_CHIPS))
		reach = fee.hours;

	split = tco_split(slots != NIL ? take(rows->fees, &fee, hour, hours, reach).cost : 0,
					  estimates != 0 ? estimates : hours);
	foreach (cell, slots)
	{
		TcoSlot *slot = lfirst(cell);

		slot->owner = fee.first->key.owner;
		slot->money =
			(TcoMoney){tco_split_next(&split, estimates != 0 ? slot->estimate : slot->chip_hours),
					   fee.first->key.currency, TCO_BASIS_BILL, TCO_PACE_SCHEDULED};
	}
	if (elsewhere == 0)
		add_unlisted(rows, hour);
	return true;
}

/* A slot whose use is measured takes the amortized rows of its chips, as if they were a fee. */
static void
absorb_amortized(const Rows *rows, TcoSlot *slot, int hour)
{
	Total used = total_of(rows->covered, TCO_ROLE_AMORTIZED, hour);
	Total taken =
		take(rows->covered, &used, hour, tco_least(slot->chip_hours, used.hours), used.hours);

	if (slot->has_billed_idle)
		slot->money.amount = tco_plus(taken.cost, slot->billed_idle);
	else if (used.first != NULL)
	{
		if (used.first->key.currency == slot->money.currency)
			slot->unbilled = tco_share(slot->estimate, tco_excess(slot->chip_hours, taken.hours),
									   slot->chip_hours);
		slot->money =
			(TcoMoney){taken.cost, used.first->key.currency, TCO_BASIS_BILL, TCO_PACE_SCHEDULED};
	}
}

/* Let an hour's amortized rows stand for the estimates. */
static void
settle_amortized(Rows *rows, int hour)
{
	Total used = total_of(rows->covered, TCO_ROLE_AMORTIZED, hour);
	Total unused = total_of(rows->unused, TCO_ROLE_UNUSED, hour);
	TcoAmount hours = 0;
	TcoAmount estimates = 0;
	List *slots = estimated_slots(rows->coverage, hour, &hours, &estimates);
	TcoSplit idle;
	ListCell *cell;

	if (slots == NIL || (used.first == NULL && unused.first == NULL))
		return;
	if (used.first != NULL && unused.first != NULL &&
		used.first->key.currency != unused.first->key.currency)
		unused = (Total){0};
	idle = tco_split(take(rows->unused, &unused, hour, TCO_AMOUNT_ONE, TCO_AMOUNT_ONE).cost, hours);

	/* A row for the month's unused part says nothing of an hour whose use has yet to arrive. */
	if (hours == 0 || (used.first == NULL && unused.first->key.is_long && !rows->is_complete))
		return;
	rows->coverage->itemized |= TCO_HOUR_BIT(hour);
	foreach (cell, slots)
	{
		TcoSlot *slot = lfirst(cell);

		slot->is_amortized = true;
		slot->has_billed_idle = unused.first != NULL;
		slot->billed_idle = tco_split_next(&idle, slot->chip_hours);
		if (slot->has_billed_idle)
			slot->money =
				(TcoMoney){0, unused.first->key.currency, TCO_BASIS_BILL, TCO_PACE_SCHEDULED};
		if (used.first != NULL && used.first->key.currency == slot->money.currency)
		{
			slot->billed_rate[0] = used.cost;
			slot->billed_rate[1] = used.hours;
		}
		if (slot->is_measured)
			absorb_amortized(rows, slot, hour);
	}
}

/* Where use names a commitment, the covered hours on the bill are those same hours. */
static void
drop_measured_hours(const Rows *rows, int hour)
{
	TcoAmount covered = hours_in(rows->covered, hour);
	TcoAmount measured = 0;
	ListCell *cell;

	foreach (cell, rows->coverage->contracts)
	{
		const TcoSlot *slot = &((TcoContract *) lfirst(cell))->slots[hour];

		if (slot->is_measured && !slot->is_amortized)
			tco_increase(&measured, slot->chip_hours);
	}
	foreach (cell, measured != 0 && tco_exceeds(covered, 0) ? rows->covered : NIL)
	{
		TcoAmount *hours = &((TcoBilled *) lfirst(cell))->hours[hour];

		*hours = tco_share(*hours, tco_excess(covered, measured), covered);
	}
}

/* Some rows without those of commitments that tco.commitment lacks. */
static List *
listed_only(List *billed)
{
	ListCell *cell;

	foreach (cell, billed)
	{
		if (((const TcoBilled *) lfirst(cell))->is_unlisted)
			billed = foreach_delete_current(billed, cell);
	}
	return billed;
}

/* Settle one coverage. */
static void
settle_coverage(TcoDay *day, TcoCoverage *coverage)
{
	Rows rows = {day, coverage};
	bool lists_covered_use = false;
	ListCell *cell;

	gather(&rows);
	if (rows.fees == NIL && rows.covered == NIL && rows.unused == NIL)
		return;
	if (rows.fees == NIL)
	{
		tco_identify_commitments(day, coverage, list_concat_copy(rows.covered, rows.unused));
		rows.covered = listed_only(rows.covered);
		rows.unused = listed_only(rows.unused);
	}
	else
		spread_daily_fees(&rows);
	coverage->is_current = false;
	rows.is_complete = tco_bill_is_complete(day, coverage->provider, &lists_covered_use);
	for (int hour = 0; hour < TCO_HOURS; hour++)
	{
		if (lists_covered_use || tco_exceeds(hours_in(rows.covered, hour), 0))
			coverage->itemized |= TCO_HOUR_BIT(hour);
		if (!settle_fee(&rows, hour))
			settle_amortized(&rows, hour);
		drop_measured_hours(&rows, hour);
	}

	/* A commitment's terms, and not the recent past, say what it will cost. */
	foreach (cell, coverage->is_registered ? rows.covered : NIL)
	{
		if (((TcoBilled *) lfirst(cell))->key.role == TCO_ROLE_AMORTIZED)
			((TcoBilled *) lfirst(cell))->key.pace = TCO_PACE_SCHEDULED;
	}
}

/* Settle the day's commitments, and add those that only a fee shows. */
void
tco_settle_fees(TcoDay *day)
{
	ListCell *cell;

	foreach (cell, day->billed)
	{
		const TcoBilled *billed = lfirst(cell);
		const TcoBilledKey *key = &billed->key;

		if (key->accelerator != NULL && is_fee(billed) &&
			tco_coverage_of(day, key->provider, key->region, key->accelerator) == NULL)
			tco_coverage_add(day, key->provider, key->region, key->accelerator);
	}
	foreach (cell, day->coverages)
		settle_coverage(day, lfirst(cell));
}

/*
 * contracts.c
 *	  Settling what is paid apart from its hours: prepaid blocks, and the invoices of commitments.
 */
#include "postgres.h"

#include "ledger/settle/contracts.h"

/* Are some rows those of a prepayment: its fee, or the free hours that it bought? */
static bool
belongs_to(const TcoBilled *billed, const TcoPrepayment *part)
{
	const TcoBilledKey *key = &billed->key;

	if (key->source != part->source || key->region != part->region ||
		key->accelerator != part->accelerator || key->currency != part->currency)
		return false;
	if (part->is_fee)
		return key->role == TCO_ROLE_PREPAID;
	return (key->role == TCO_ROLE_COVERED || key->role == TCO_ROLE_UNUSED) &&
		   tco_sum_hours(billed->cost, TCO_ALL_HOURS) == 0;
}

/*
 * Move a day's part of a prepaid fee: off the fee's rows by cost, or onto the free ones by hours.
 */
static void
move_prepayment(TcoDay *day, const TcoPrepayment *part)
{
	List *rows = NIL;
	TcoAmount total = 0;
	TcoSplit split;
	ListCell *cell;

	foreach (cell, day->billed)
	{
		TcoBilled *billed = lfirst(cell);

		if (!belongs_to(billed, part))
			continue;
		rows = lappend(rows, billed);
		for (int hour = 0; hour < TCO_HOURS; hour++)
			tco_increase(&total,
						 tco_excess((part->is_fee ? billed->cost : billed->hours)[hour], 0));
	}
	split = tco_split(part->is_fee ? tco_minus(0, part->amount) : part->amount, total);
	foreach (cell, rows)
	{
		TcoBilled *billed = lfirst(cell);

		for (int hour = 0; hour < TCO_HOURS; hour++)
			tco_increase(
				&billed->cost[hour],
				tco_split_next(&split,
							   tco_excess((part->is_fee ? billed->cost : billed->hours)[hour], 0)));
		if (part->is_fee)
			continue;
		billed->key.plan = day->estate->words.committed;
		billed->key.pace = TCO_PACE_SCHEDULED;
		if (billed->key.role == TCO_ROLE_COVERED)
			billed->key.role = TCO_ROLE_AMORTIZED;
	}
}

/* Have each prepaid fee follow the hours that it bought. */
void
tco_settle_prepayments(TcoDay *day)
{
	ListCell *cell;

	foreach (cell, day->estate->prepayments)
	{
		const TcoPrepayment *part = lfirst(cell);

		if (tco_overlap_length(part->during, day->period) > 0)
			move_prepayment(day, part);
	}
}

/* The commitments whose invoices some rows are.  Those of the rows' own region are preferred. */
static List *
invoiced_by(const TcoDay *day, const TcoBilledKey *key)
{
	List *all = NIL;
	List *local = NIL;
	ListCell *cell;
	ListCell *member;

	foreach (cell, key->is_hourly ? day->coverages : NIL)
	{
		TcoCoverage *coverage = lfirst(cell);

		foreach (member, coverage->contracts)
		{
			TcoContract *contract = lfirst(member);
			const TcoTerms *terms = contract->terms;

			if (terms->bill_source != key->source ||
				!(terms->takes_every_row || terms->accelerator == key->accelerator))
				continue;
			coverage->is_current = false;
			all = lappend(all, contract);
			if (terms->region == key->region)
				local = lappend(local, contract);
		}
	}
	return local != NIL ? local : all;
}

/* Let a charge replace the estimates of an hour.  A credit note alone replaces nothing. */
static void
replace_estimates(const List *contracts, const TcoBilled *billed, int hour)
{
	ListCell *cell;

	foreach (cell, contracts)
	{
		TcoSlot *slot = &((TcoContract *) lfirst(cell))->slots[hour];

		if (slot->chip_hours == 0)
			continue;
		if (!slot->is_invoiced)
			slot->money = (TcoMoney){0, billed->key.currency, TCO_BASIS_BILL, TCO_PACE_SCHEDULED};
		slot->is_invoiced = true;
		if (slot->owner == NULL)
			slot->owner = billed->key.owner;
	}
}

/* Can a slot take money from some rows? */
static inline bool
takes_invoice(const TcoSlot *slot, const TcoBilled *billed)
{
	return slot->is_invoiced && slot->money.currency == billed->key.currency;
}

/*
 * Move an hour of some rows to the commitments that they invoice, by their estimates.  Hours that
 * the rows say were covered stay as evidence of use.  Other hours are the commitments' own.
 */
static void
take_invoice(const List *contracts, TcoBilled *billed, int hour)
{
	TcoAmount estimates = 0;
	TcoAmount hours = 0;
	bool is_ahead = false;
	TcoSplit split;
	ListCell *cell;

	foreach (cell, contracts)
	{
		const TcoSlot *slot = &((TcoContract *) lfirst(cell))->slots[hour];

		is_ahead |= slot->is_ahead;
		if (takes_invoice(slot, billed))
		{
			tco_increase(&estimates, slot->estimate);
			tco_increase(&hours, slot->chip_hours);
		}
	}
	if (hours == 0 && !is_ahead)
		return;

	split = tco_split(billed->cost[hour], estimates != 0 ? estimates : hours);
	foreach (cell, contracts)
	{
		TcoSlot *slot = &((TcoContract *) lfirst(cell))->slots[hour];

		if (takes_invoice(slot, billed))
			tco_increase(
				&slot->money.amount,
				tco_split_next(&split, estimates != 0 ? slot->estimate : slot->chip_hours));
	}
	billed->cost[hour] = 0;
	if (hours == 0 ||
		(billed->key.role != TCO_ROLE_COVERED && billed->key.role != TCO_ROLE_AMORTIZED))
	{
		billed->hours[hour] = 0;
		billed->charged &= ~TCO_HOUR_BIT(hour);
	}
}

/* Replace the estimates of commitments that have a bill_source, where its rows cover them. */
void
tco_settle_invoices(TcoDay *day)
{
	List *rows = NIL;
	List *contracts = NIL; /* a list for each of those rows */
	ListCell *cell;
	ListCell *other;

	foreach (cell, day->billed)
	{
		TcoBilled *billed = lfirst(cell);
		List *invoiced = invoiced_by(day, &billed->key);

		if (invoiced == NIL)
			continue;
		rows = lappend(rows, billed);
		contracts = lappend(contracts, invoiced);
		for (int hour = 0; hour < TCO_HOURS; hour++)
		{
			if (billed->charged & TCO_HOUR_BIT(hour))
				replace_estimates(invoiced, billed, hour);
		}
	}
	forboth (cell, rows, other, contracts)
	{
		for (int hour = 0; hour < TCO_HOURS; hour++)
			take_invoice(lfirst(other), lfirst(cell), hour);
	}
}

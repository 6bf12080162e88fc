/*
 * purchase.c
 *	  Counting a commitment once, in a FOCUS file whose purchase repeats the cost of its use.
 */
#include "postgres.h"

#include "import/billing/formats/purchase.h"
#include "import/billing/formats/survey.h"
#include "util/map.h"

/* What a delivery's rows of usage carry of one commitment's cost. */
typedef struct Amortized
{
	const TcoName *id;
	Numeric cost;
	bool has_unused;
} Amortized;

typedef struct Commitments
{
	TcoNames *ids;
	TcoMap *amortized;
} Commitments;

/*
 * Add the current row to its commitment, if it is usage with an effective cost beyond its billed
 * one.
 */
static bool
survey_usage(TcoTable *table, void *state)
{
	Commitments *commitments = state;
	const char *id = tco_cell_text(table, BILL_COMMITMENT_DISCOUNT_ID);
	Numeric effective;
	Numeric billed;
	Numeric sum;
	const TcoName *name;
	Amortized *found;

	if (id == NULL || !tco_cell_is(table, BILL_CHARGE_CATEGORY, "Usage") ||
		(effective = tco_cell_number(table, BILL_EFFECTIVE_COST, NULL)) == NULL ||
		(billed = tco_cell_number(table, BILL_BILLED_COST, NULL)) == NULL ||
		tco_cmp(effective, billed) == 0)
		return false;

	MemoryContextSwitchTo(table->delivery->context);
	name = tco_name_lower(tco_name(commitments->ids, id));
	found = tco_map_enter(commitments->amortized, &name, NULL);
	MemoryContextSwitchTo(table->row_context);

	sum = tco_sub(effective, billed);
	if (found->cost != NULL)
	{
		sum = tco_add(sum, found->cost);
		pfree(found->cost);
	}
	found->cost = tco_decimal_copy(sum, table->delivery->context);
	found->has_unused |= tco_cell_is(table, BILL_COMMITMENT_DISCOUNT_STATUS, "Unused");
	return false;
}

/* What the delivery's usage carries of a commitment, or NULL.  The first call reads it through. */
static const Amortized *
find_amortized(TcoBill *bill, const char *id)
{
	MemoryContext caller = MemoryContextSwitchTo(bill->table->delivery->context);
	Commitments *commitments = bill->findings;
	const TcoName *name;

	if (commitments == NULL)
	{
		bill->findings = commitments = palloc(sizeof(Commitments));
		*commitments =
			(Commitments){tco_names_create(), tco_map_create(sizeof(TcoName *), sizeof(Amortized))};
		tco_survey(bill, survey_usage, commitments);
	}
	name = tco_name_lower(tco_name(commitments->ids, id));
	MemoryContextSwitchTo(caller);
	return tco_map_find(commitments->amortized, &name);
}

/*
 * The purchase of a commitment should have no effective cost, since its use has that.  Drop one
 * that the use repeats.  One that may be the unused part, or the only cost there is, stays.
 */
void
tco_drop_repeated_purchase(TcoCharge *row)
{
	const char *id = tco_charge_get(row, BILL_COMMITMENT_DISCOUNT_ID);
	Numeric effective = tco_charge_get(row, BILL_EFFECTIVE_COST);
	const Amortized *use;

	if (id == NULL || effective == NULL || tco_sign(effective) == 0 ||
		!tco_charge_is(row, BILL_CHARGE_CATEGORY, "Purchase") ||
		(use = find_amortized(row->bill, id)) == NULL)
		return;
	if (use->has_unused || tco_cmp(effective, use->cost) == 0 ||
		tco_cmp(effective, tco_charge_get(row, BILL_BILLED_COST)) == 0)
	{
		tco_charge_put(row, BILL_EFFECTIVE_COST, tco_int(0));
		tco_delivery_note(
			row->table->delivery,
			"a commitment's purchase repeated the EffectiveCost of its use, which counts once");
	}
}

/*
 * catalog_merge.c
 *	  Laying one catalog over another.
 *
 * The upper catalog wins wherever and whenever it has an offer, and its region "*" is an offer for
 * every region.  So a lower offer keeps exactly the periods in which a look-up of its key in the
 * upper catalog finds nothing.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "types/catalog_index.h"

/* Add the periods of an offer that the upper catalog leaves open. */
static void
add_uncovered(TcoOfferList *merged, const TcoOffer *offer, const TcoIndex *upper)
{
	const TcoTimeline *line;
	TcoKey key;

	tco_key_from_strings(&key, offer->key);
	line = tco_index_find(upper, &key);
	for (TcoOffer piece = *offer; piece.valid_from < offer->valid_to;
		 piece.valid_from = piece.valid_to)
	{
		CHECK_FOR_INTERRUPTS();
		piece.valid_to = offer->valid_to;
		if (tco_rate_at(line, piece.valid_from, &piece.valid_to) == NULL)
			tco_offers_add(merged, &piece);
	}
}

/* Two sorted lists as one, which spares the catalog its sort. */
static TcoOfferList
interleave(const TcoOfferList *a, const TcoOfferList *b)
{
	TcoOfferList both = {0};

	for (int i = 0, j = 0; i < a->count || j < b->count;)
	{
		if (j == b->count || (i < a->count && tco_offer_compare(&a->items[i], &b->items[j]) < 0))
			tco_offers_add(&both, &a->items[i++]);
		else
			tco_offers_add(&both, &b->items[j++]);
	}
	return both;
}

/* merge_catalogs(a, b) */
PG_FUNCTION_INFO_V1(tco_merge_catalogs);
Datum
tco_merge_catalogs(PG_FUNCTION_ARGS)
{
	TcoCatalog *lower = TCO_GETARG_CATALOG(0);
	TcoCatalog *upper = TCO_GETARG_CATALOG(1);
	TcoOfferList uncovered = {0};
	TcoOfferList offers;
	TcoIndex *index;

	if (lower->count == 0 || upper->count == 0)
		PG_RETURN_POINTER(upper->count == 0 ? lower : upper);

	index = tco_index_build(upper);
	offers = tco_catalog_offers(lower);
	for (int i = 0; i < offers.count; i++)
		add_uncovered(&uncovered, &offers.items[i], index);
	offers = tco_catalog_offers(upper);
	offers = interleave(&offers, &uncovered);
	PG_RETURN_POINTER(tco_catalog_build(&offers));
}

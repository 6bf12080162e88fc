/*
 * catalog_index.c
 *	  Building a catalog's index, and keeping it for the length of a query.
 */
#include "postgres.h"

#include "port/pg_bitutils.h"
#include "utils/datum.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"

#include "types/catalog_index.h"
#include "types/check.h"
#include "types/scaled.h"

/* A collision costs a mispredicted branch, and a slot only eight bytes. */
#define SLOTS_PER_KEY 8

/* A call site forgets its indexes when it has this many, or this many offers in them. */
#define MAX_CACHED_INDEXES 256
#define MAX_CACHED_OFFERS (2 * TCO_MAX_OFFERS)

/* A key from four strings. */
void
tco_key_from_strings(TcoKey *key, const char *const *parts)
{
	for (int i = 0; i < TCO_KEY_PARTS; i++)
	{
		key->bytes[i] = parts[i];
		key->length[i] = strlen(parts[i]);
	}
}

/* Eight bytes in lower case. */
static inline uint64
folded_word(const char *bytes)
{
	uint64 word;

	memcpy(&word, bytes, sizeof(word));
	return tco_fold_word(word);
}

/* Hash the bytes of a key that its signature lacks. */
uint64
tco_key_hash_middles(const TcoKey *key)
{
	uint64 hash = 0;

	for (int i = 0; i < TCO_KEY_PARTS; i++)
	{
		for (uint32 at = 8; at + 8 < Min(key->length[i], TCO_MAX_KEY_BYTES); at += 8)
			hash = tco_mix(hash, folded_word(key->bytes[i] + at));
	}
	return hash;
}

/* Compare those bytes with a timeline's, whose signature is the same. */
bool
tco_key_middles_match(const TcoKey *key, const TcoTimeline *line)
{
	for (int i = 0; i < TCO_KEY_PARTS; i++)
	{
		for (uint32 at = 8; at + 8 < key->length[i]; at += 8)
		{
			if (folded_word(key->bytes[i] + at) != folded_word(line->rates->offer->key[i] + at))
				return false;
		}
	}
	return true;
}

/* The timeline of a key in region "*", or NULL. */
const TcoTimeline *
tco_index_find_any_region(const TcoIndex *index, const TcoKey *key)
{
	TcoKey anywhere = *key;

	anywhere.bytes[TCO_REGION] = TCO_ANY_REGION;
	anywhere.length[TCO_REGION] = strlen(TCO_ANY_REGION);
	return tco_index_probe(index, &anywhere);
}

/* Prepare an offer for arithmetic. */
static TcoRate
make_rate(const TcoOffer *offer)
{
	TcoRate rate = {.valid_from = offer->valid_from, .valid_to = offer->valid_to, .offer = offer};
	uint128 scaled = 0;

	rate.fast = offer->price->unit == TCO_CHIP_HOUR &&
				tco_scaled(NumericGetDatum(tco_price_amount(offer->price)), TCO_PRICE_PLACES, 20,
						   &scaled) &&
				scaled <= PG_UINT64_MAX;
	rate.scaled = (uint64) scaled;
	memcpy(&rate.currency, offer->price->currency, sizeof(rate.currency));
	return rate;
}

/* The timeline of the offers that have the first one's key. */
static TcoTimeline *
make_timeline(const TcoOffer *offers, const TcoOffer *end)
{
	TcoTimeline *line;
	TcoRate *rates;
	uint32 count = 1;

	while (offers + count < end && tco_offer_compare_keys(offers, offers + count) == 0)
		count++;

	line = palloc0(offsetof(TcoTimeline, ends) + count * sizeof(TimestampTz));
	line->count = count;
	line->rates = rates = palloc((count + 1) * sizeof(TcoRate));
	for (uint32 i = 0; i < count; i++)
	{
		rates[i] = make_rate(&offers[i]);
		line->ends[i] = offers[i].valid_to;
	}
	rates[count] = (TcoRate){.valid_from = DT_NOEND, .valid_to = DT_NOEND};
	return line;
}

/* Index a catalog, which must outlive the index. */
TcoIndex *
tco_index_build(const TcoCatalog *catalog)
{
	TcoOfferList offers = tco_catalog_offers(catalog);
	TcoTimeline **lines = palloc(offers.count * sizeof(TcoTimeline *));
	TcoIndex *index = palloc0(sizeof(TcoIndex));
	int count = 0;
	TcoKey key;

	for (int i = 0; i < offers.count; i += (int) lines[count++]->count)
		lines[count] = make_timeline(offers.items + i, offers.items + offers.count);

	index->mask = pg_nextpower2_32(SLOTS_PER_KEY * count + 1) - 1;
	index->slots = palloc0((index->mask + 1) * sizeof(TcoTimeline *));
	for (int i = 0; i < count; i++)
	{
		uint64 slot;

		tco_key_from_strings(&key, lines[i]->rates->offer->key);
		slot = tco_key_sign(&key, &lines[i]->signature);
		while (index->slots[slot & index->mask] != NULL)
			slot++;
		index->slots[slot & index->mask] = lines[i];
		index->has_any_region |= strcmp(key.bytes[TCO_REGION], TCO_ANY_REGION) == 0;
	}

	for (int i = 0; index->has_any_region && i < count; i++)
	{
		tco_key_from_strings(&key, lines[i]->rates->offer->key);
		if (strcmp(key.bytes[TCO_REGION], TCO_ANY_REGION) != 0)
			lines[i]->fallback = tco_index_find_any_region(index, &key);
	}
	return index;
}

/* An index, with the bytes by which to know its catalog again. */
typedef struct CachedIndex
{
	const TcoIndex *index;
	const char *identity;
	Size identity_size;
} CachedIndex;

/* The indexes of one call site. */
typedef struct IndexCache
{
	CachedIndex recent;
	MemoryContext context;
	int offers;
	int count;
	CachedIndex entries[MAX_CACHED_INDEXES];
} IndexCache;

/*
 * How many leading bytes identify a catalog as it is passed.  A plain one has its digest there.
 * A toasted one is known by its TOAST pointer or compressed bytes, and is not fetched again.  An
 * address would not do, as the next row may put another catalog at the same one.
 */
static inline Size
identity_size(const struct varlena *value)
{
	return VARATT_IS_4B_U(value) ? offsetof(TcoCatalog, count) : VARSIZE_ANY(value);
}

/* Is this the cached index of that catalog? */
static inline bool
is_index_of(const CachedIndex *entry, const struct varlena *value, Size size)
{
	if (entry->identity_size != size)
		return false;
	if (likely(size == offsetof(TcoCatalog, count)))
		return memcmp(entry->identity, value, offsetof(TcoCatalog, count)) == 0;
	return memcmp(entry->identity, value, size) == 0;
}

/* Index a catalog and keep the result. */
static CachedIndex
add_index(IndexCache *cache, const struct varlena *value)
{
	CachedIndex entry = {.identity_size = identity_size(value)};
	MemoryContext caller;
	TcoCatalog *catalog;

	if (cache->count == MAX_CACHED_INDEXES || cache->offers > MAX_CACHED_OFFERS)
	{
		cache->count = cache->offers = 0;
		cache->recent.identity_size = 0;
		MemoryContextReset(cache->context);
	}

	caller = MemoryContextSwitchTo(cache->context);
	entry.identity = DatumGetPointer(datumCopy(PointerGetDatum(value), false, -1));
	catalog = tco_catalog_from_datum(PointerGetDatum(entry.identity));
	entry.index = tco_index_build(catalog);
	MemoryContextSwitchTo(caller);

	cache->offers += catalog->count;
	return cache->entries[cache->count++] = entry;
}

/* Find or build the index of a catalog other than the last one. */
static pg_noinline const TcoIndex *
switch_index(FmgrInfo *flinfo, struct varlena *value)
{
	IndexCache *cache = flinfo->fn_extra;
	int i = 0;

	if (cache == NULL)
	{
		cache = MemoryContextAllocZero(flinfo->fn_mcxt, sizeof(IndexCache));
		cache->context =
			AllocSetContextCreate(flinfo->fn_mcxt, "tco catalog indexes", ALLOCSET_DEFAULT_SIZES);
		flinfo->fn_extra = cache;
	}

	/* A pointer into memory identifies nothing. */
	if (VARATT_IS_EXTERNAL(value) && !VARATT_IS_EXTERNAL_ONDISK(value))
		value = pg_detoast_datum(value);

	while (i < cache->count && !is_index_of(&cache->entries[i], value, identity_size(value)))
		i++;
	cache->recent = i < cache->count ? cache->entries[i] : add_index(cache, value);
	return cache->recent.index;
}

/* The index of a catalog argument, valid until the next call.  This owns the caller's fn_extra. */
const TcoIndex *
tco_index_for_argument(FunctionCallInfo fcinfo, int argument)
{
	struct varlena *value = (struct varlena *) PG_GETARG_POINTER(argument);
	IndexCache *cache = fcinfo->flinfo->fn_extra;

	if (likely(cache != NULL && is_index_of(&cache->recent, value, identity_size(value))))
		return cache->recent.index;
	return switch_index(fcinfo->flinfo, value);
}

/* price_at(catalog, provider, region, accelerator, plan, at) */
PG_FUNCTION_INFO_V1(tco_price_at);
Datum
tco_price_at(PG_FUNCTION_ARGS)
{
	TimestampTz at = tco_check_time(PG_GETARG_TIMESTAMPTZ(1 + TCO_KEY_PARTS), "at");
	TimestampTz until = DT_NOEND;
	const TcoRate *rate;
	TcoKey key;

	tco_key_from_arguments(&key, fcinfo, 1);
	rate = tco_rate_at(tco_index_find(tco_index_for_argument(fcinfo, 0), &key), at, &until);
	if (rate == NULL)
		PG_RETURN_NULL();
	return datumCopy(PointerGetDatum(rate->offer->price), false, -1);
}

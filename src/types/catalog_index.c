/*
 * catalog_index.c
 *	  Building a catalog's index, and keeping it for the length of a query.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "port/pg_bitutils.h"
#include "utils/datum.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"

#include "types/catalog_index.h"
#include "util/check.h"
#include "exact/scaled.h"

/* A collision costs a mispredicted branch, and a slot only eight bytes. */
#define SLOTS_PER_KEY 8

/* A call site forgets its indexes when they take this much. */
#define MAX_CACHED_BYTES ((Size) 128 * 1024 * 1024)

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

/* Lower the ASCII capitals among eight bytes. */
static inline uint64
fold_word(uint64 word)
{
	const uint64 ones = UINT64CONST(0x0101010101010101);
	uint64 low = word & (ones * 0x7F);
	uint64 capitals = (low + ones * (0x80 - 'A')) & ~(low + ones * (0x7F - 'Z')) & ~word;

	return word | ((capitals & (ones * 0x80)) >> 2);
}

/* Eight bytes at any address, in lower case. */
static inline uint64
folded_word(const char *bytes)
{
	uint64 word;

	memcpy(&word, bytes, sizeof(word));
	return fold_word(word);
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

/* Is this a timeline's key in any case?  The lengths are known to be the same. */
bool
tco_key_matches(const TcoKey *key, const TcoSignature *signature, const TcoTimeline *line)
{
	uint64 difference = 0;

	for (int i = 0; i < 2 * TCO_KEY_PARTS; i++)
		difference |= fold_word(signature->words[i]) ^ line->signature.words[i];
	for (int i = 0; i < TCO_KEY_PARTS; i++)
	{
		for (uint32 at = 8; at + 8 < key->length[i]; at += 8)
			difference |= folded_word(key->bytes[i] + at) ^ folded_word(line->key[i] + at);
	}
	return difference == 0;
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
	TcoRate rate = {.valid_to = offer->valid_to, .offer = offer};
	uint128 scaled = 0;

	rate.fast = offer->price->unit == TCO_CHIP_HOUR &&
				tco_scaled(NumericGetDatum(tco_price_amount(offer->price)), TCO_PRICE_PLACES, 20,
						   &scaled) &&
				scaled <= PG_UINT64_MAX;
	rate.scaled = (uint64) scaled;
	memcpy(&rate.currency, offer->price->currency, sizeof(rate.currency));
	return rate;
}

/* The timeline of the offers that have the key of *next, which is moved past them. */
static TcoTimeline *
make_timeline(const TcoOffer **next, const TcoOffer *end)
{
	const TcoOffer *first = *next;
	TimestampTz covered = DT_NOBEGIN;
	TcoTimeline *line;
	Size most = 1;

	for (; *next < end && tco_offer_compare_keys(first, *next) == 0; (*next)++)
		most += *next > first && (*next)[-1].valid_to == (*next)->valid_from ? 1 : 2;

	line = palloc0(offsetof(TcoTimeline, rates) + most * sizeof(TcoRate));
	line->key = first->key;
	for (const TcoOffer *offer = first; offer < *next; offer++)
	{
		if (covered < offer->valid_from)
			line->rates[line->count++].valid_to = offer->valid_from;
		line->rates[line->count++] = make_rate(offer);
		covered = offer->valid_to;
	}
	if (covered < DT_NOEND)
		line->rates[line->count++].valid_to = DT_NOEND;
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

	for (const TcoOffer *next = offers.items; next < offers.items + offers.count;)
		lines[count++] = make_timeline(&next, offers.items + offers.count);

	index->mask = pg_nextpower2_32(SLOTS_PER_KEY * count + 1) - 1;
	index->slots = palloc0((index->mask + 1) * sizeof(TcoTimeline *));
	for (int i = 0; i < count; i++)
	{
		uint64 slot;

		tco_key_from_strings(&key, lines[i]->key);
		slot = tco_key_sign(&key, &lines[i]->signature);
		while (index->slots[slot & index->mask] != NULL)
			slot++;
		index->slots[slot & index->mask] = lines[i];
		index->has_any_region |= strcmp(key.bytes[TCO_REGION], TCO_ANY_REGION) == 0;
	}

	for (int i = 0; index->has_any_region && i < count; i++)
	{
		tco_key_from_strings(&key, lines[i]->key);
		if (strcmp(key.bytes[TCO_REGION], TCO_ANY_REGION) != 0)
			lines[i]->fallback = tco_index_find_any_region(index, &key);
	}
	return index;
}

/* An index, with the catalog as it was passed. */
typedef struct CachedIndex
{
	const struct varlena *passed;
	const TcoIndex *index;
	char status;
} CachedIndex;

/* The indexes of one call site. */
typedef struct IndexCache
{
	CachedIndex recent;
	MemoryContext context;
	struct cached_hash *all;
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

/* Are two catalogs, as passed, the same? */
static inline bool
same_catalog(const struct varlena *a, const struct varlena *b)
{
	if (likely(VARATT_IS_4B_U(a) && VARATT_IS_4B_U(b)))
		return memcmp(a, b, offsetof(TcoCatalog, count)) == 0;
	return identity_size(a) == identity_size(b) && memcmp(a, b, identity_size(a)) == 0;
}

#define SH_PREFIX cached
#define SH_ELEMENT_TYPE CachedIndex
#define SH_KEY_TYPE const struct varlena *
#define SH_KEY passed
#define SH_HASH_KEY(table, key) hash_bytes((const unsigned char *) (key), (int) identity_size(key))
#define SH_EQUAL(table, a, b) same_catalog(a, b)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

/* Index a catalog and keep the result. */
static CachedIndex *
add_index(IndexCache *cache, const struct varlena *value)
{
	MemoryContext caller = MemoryContextSwitchTo(cache->context);
	const TcoIndex *index;
	CachedIndex *entry;
	Datum copy;
	bool found;

	if (MemoryContextMemAllocated(cache->context, false) > MAX_CACHED_BYTES)
	{
		cache->recent.passed = NULL;
		cache->all = NULL;
		MemoryContextReset(cache->context);
	}
	if (cache->all == NULL)
		cache->all = cached_create(cache->context, 4, NULL);

	copy = datumCopy(PointerGetDatum(value), false, -1);
	index = tco_index_build(tco_catalog_from_datum(copy));
	entry = cached_insert(cache->all, (struct varlena *) DatumGetPointer(copy), &found);
	entry->index = index;
	MemoryContextSwitchTo(caller);
	return entry;
}

/* Find or build the index of a catalog other than the last one. */
static pg_noinline const TcoIndex *
switch_index(FmgrInfo *flinfo, struct varlena *value)
{
	IndexCache *cache = flinfo->fn_extra;
	CachedIndex *entry;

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

	entry = cache->all != NULL ? cached_lookup(cache->all, value) : NULL;
	if (entry == NULL)
		entry = add_index(cache, value);
	cache->recent = *entry;
	return entry->index;
}

/* The index of a catalog argument, valid until the next call.  This owns the caller's fn_extra. */
const TcoIndex *
tco_index_for_argument(FunctionCallInfo fcinfo, int argument)
{
	struct varlena *value = (struct varlena *) PG_GETARG_POINTER(argument);
	IndexCache *cache = fcinfo->flinfo->fn_extra;

	if (likely(cache != NULL && cache->recent.passed != NULL &&
			   same_catalog(cache->recent.passed, value)))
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

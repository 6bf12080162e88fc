/*
 * catalog.h
 *	  An immutable set of dated offers.
 */
#ifndef TCO_CATALOG_H
#define TCO_CATALOG_H

#include "datatype/timestamp.h"

#include "types/price.h"

#define TCO_MAX_OFFERS 200000
#define TCO_MAX_KEY_BYTES 128
#define TCO_MAX_SOURCE_BYTES 1024
#define TCO_MAX_CATALOG_BYTES ((Size) 128 * 1024 * 1024)

/* The region that holds where a catalog has no offer for the region itself. */
#define TCO_ANY_REGION "*"

/* The parts of an offer's key, in the order of every SQL signature. */
enum
{
	TCO_PROVIDER,
	TCO_REGION,
	TCO_ACCELERATOR,
	TCO_PLAN,
	TCO_KEY_PARTS
};

extern const char *const tco_key_names[TCO_KEY_PARTS];

typedef struct TcoOffer
{
	const char *key[TCO_KEY_PARTS];
	const TcoPrice *price;
	TimestampTz valid_from; /* DT_NOBEGIN if open */
	TimestampTz valid_to;	/* DT_NOEND if open */
	const char *source;		/* or NULL */
} TcoOffer;

/* A growing list of offers; all zero bytes are an empty one. */
typedef struct TcoOfferList
{
	TcoOffer *items;
	int count;
	int capacity;
} TcoOfferList;

/* One stored offer.  Its strings and price are at these offsets from the catalog's start. */
typedef struct TcoStoredOffer
{
	TimestampTz valid_from;
	TimestampTz valid_to;
	uint32 key[TCO_KEY_PARTS];
	uint32 price;
	uint32 source; /* 0 if none */
} TcoStoredOffer;

/*
 * The stored form: keys in lower case, offers sorted by key and time, then their strings and
 * prices.  The digest covers all that follows it, so the bytes before "count" identify a catalog.
 */
typedef struct TcoCatalog
{
	int32 vl_len_;
	uint8 version;
	uint8 unused[3]; /* zero */
	uint8 digest[20];
	int32 count;
	TcoStoredOffer offers[FLEXIBLE_ARRAY_MEMBER];
} TcoCatalog;

#define TCO_GETARG_CATALOG(n) tco_catalog_from_datum(PG_GETARG_DATUM(n))

/* offer.c */
extern void tco_check_name(const char *value, const char *name);
extern void tco_offer_check(const TcoOffer *offer);
extern TcoOffer tco_offer_from_arguments(FunctionCallInfo fcinfo, int first);
extern char *tco_offer_key_text(const TcoOffer *offer);
extern int tco_offer_compare_keys(const TcoOffer *a, const TcoOffer *b);
extern int tco_offer_compare(const void *left, const void *right);
extern void tco_offers_add(TcoOfferList *list, const TcoOffer *offer);

/* catalog.c */
extern TcoCatalog *tco_catalog_build(const TcoOfferList *list);
extern TcoCatalog *tco_catalog_from_datum(Datum datum);
extern TcoOfferList tco_catalog_offers(const TcoCatalog *catalog);

#endif /* TCO_CATALOG_H */

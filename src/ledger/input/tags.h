/*
 * tags.h
 *	  The tags of a charge or the labels of a resource, with keys matched as providers respell them.
 */
#ifndef TCO_TAGS_H
#define TCO_TAGS_H

#include "utils/jsonb.h"

#include "ledger/fingerprint.h"

typedef struct TcoTagKey
{
	const TcoName *written;
	const TcoName *spelling; /* in lower case, without separators or prefixes */
	const TcoName *bare;	 /* the same without a leading "user_", which only AWS adds */
} TcoTagKey;

typedef struct TcoTag
{
	const TcoTagKey *key;
	const char *value;
	int length;
	uint64 hash;
} TcoTag;

/* The tags of one row.  They point into the row, and the next row's take their place. */
typedef struct TcoTags
{
	TcoNames *names;
	TcoFacts *facts;
	TcoTag *items;
	int count;
	int capacity;
} TcoTags;

extern const TcoTagKey *tco_tag_key(TcoNames *names, const TcoName *written);
extern void tco_tags_set(TcoTags *tags, const Jsonb *object);
extern bool tco_tag_keys_are_prefixed(const TcoName *provider);
extern bool tco_tags_include(const TcoTags *tags, const TcoTagKey *key, const TcoName *value,
							 bool prefixed);
extern const TcoName *tco_tag_value(const TcoTags *tags, const TcoName *spelling, bool prefixed);
extern Jsonb *tco_labels(const TcoName *const *pairs, int count);

#endif /* TCO_TAGS_H */

/*
 * tags.c
 *	  The tags of a charge or the labels of a resource, with keys matched as providers respell them.
 *
 * A tag CostCenter is costcenter on Azure's bill, user:CostCenter or user_cost_center on AWS's, and
 * must be written cost-center or cost_center at Google.  All of these are one key here.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "ledger/input/tags.h"

/* What follows a prefix, or all of a key that lacks it or has nothing else. */
static const char *
after(const char *key, const char *prefix)
{
	Size length = strlen(prefix);

	return strncmp(key, prefix, length) == 0 && key[length] != '\0' ? key + length : key;
}

/* A key without its separators. */
static const TcoName *
joined(TcoNames *names, const char *key)
{
	char *bytes = palloc(strlen(key) + 1);
	int length = 0;

	for (; *key != '\0'; key++)
	{
		if (strchr("-_ ", *key) == NULL)
			bytes[length++] = *key;
	}
	return tco_name_enter(names, bytes, length);
}

/* The spellings of a key, which are worked out once.  NULL for NULL. */
const TcoTagKey *
tco_tag_key(TcoNames *names, const TcoName *written)
{
	TcoTagKey *key;
	const char *rest;

	if (written == NULL || likely(written->note != NULL))
		return written != NULL ? written->note : NULL;

	rest = after(after(written->lower->text, "resourcetags/"), "user:");
	rest = after(rest, "resource_tags_user_");
	key = MemoryContextAlloc(tco_names_context(names), sizeof(TcoTagKey));
	*key = (TcoTagKey){written, joined(names, rest), joined(names, after(rest, "user_"))};
	return ((TcoName *) written)->note = key;
}

/* Does a provider put "user_" before the keys that its customers write? */
bool
tco_tag_keys_are_prefixed(const TcoName *provider)
{
	return provider != NULL && strcmp(provider->text, "aws") == 0;
}

/*
 * Take the string members of a jsonb object, which may be NULL, and note them as facts.  This walks
 * the object's entries itself, since an iterator would allocate for every row of a bill.
 */
void
tco_tags_set(TcoTags *tags, const Jsonb *object)
{
	int count = object != NULL && JB_ROOT_IS_OBJECT(object) ? (int) JB_ROOT_COUNT(object) : 0;
	const JEntry *entries;
	const char *data;
	uint32 key_at = 0;
	uint32 value_at = 0;

	tags->count = 0;
	if (count == 0)
		return;
	if (count > tags->capacity)
	{
		tags->capacity = 2 * count;
		tags->items = palloc(tags->capacity * sizeof(TcoTag));
	}

	entries = object->root.children;
	data = (const char *) (entries + 2 * count);
	for (int i = 0; i < count; i++)
		JBE_ADVANCE_OFFSET(value_at, entries[i]);
	for (int i = 0; i < count; i++)
	{
		TcoTag *tag = &tags->items[tags->count];
		uint32 key_start = key_at;
		uint32 value_start = value_at;

		JBE_ADVANCE_OFFSET(key_at, entries[i]);
		JBE_ADVANCE_OFFSET(value_at, entries[count + i]);
		if (!JBE_ISSTRING(entries[count + i]))
			continue;
		tag->key = tco_tag_key(tags->names,
							   tco_name_enter(tags->names, data + key_start, key_at - key_start));
		tag->value = data + value_start;
		tag->length = (int) (value_at - value_start);
		tag->hash = tco_hash(tag->value, tag->length);
		tco_note(tags->facts, tco_fact(TCO_FACT_TAG_KEY, tag->key->bare, NULL));
		tco_note(tags->facts, tco_tag_fact(tag->key->bare, tag->hash));
		tags->count++;
	}
}

/* Is there a tag with a key, and with a value unless that is NULL? */
bool
tco_tags_include(const TcoTags *tags, const TcoTagKey *key, const TcoName *value, bool prefixed)
{
	for (int i = 0; i < tags->count; i++)
	{
		const TcoTag *tag = &tags->items[i];

		if ((tag->key->spelling == key->spelling || (prefixed && tag->key->bare == key->bare)) &&
			(value == NULL ||
			 (tag->length == value->length && memcmp(tag->value, value->text, tag->length) == 0)))
			return true;
	}
	return false;
}

/* The value of the tag whose key has a spelling, or NULL if that is absent or empty. */
const TcoName *
tco_tag_value(const TcoTags *tags, const TcoName *spelling, bool prefixed)
{
	for (const TcoTag *tag = tags->items; tag != NULL && tag < tags->items + tags->count; tag++)
	{
		if ((prefixed ? tag->key->bare : tag->key->spelling) == spelling && tag->length > 0)
			return tco_name_enter(tags->names, tag->value, tag->length);
	}
	return NULL;
}

/* A jsonb object from keys and values in turn.  A pair without a value is left out. */
Jsonb *
tco_labels(const TcoName *const *pairs, int count)
{
	JsonbParseState *state = NULL;

	pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	for (int i = 0; i < count; i++)
	{
		JsonbValue string = {.type = jbvString};

		if (pairs[i | 1] == NULL)
			continue;
		string.val.string.val = (char *) pairs[i]->text;
		string.val.string.len = pairs[i]->length;
		pushJsonbValue(&state, i % 2 == 0 ? WJB_KEY : WJB_VALUE, &string);
	}
	return JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_OBJECT, NULL));
}

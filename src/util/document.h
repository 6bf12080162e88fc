/*
 * document.h
 *	  Strict reading of JSON objects that users write: clusters, offers and options.
 *
 * An unknown key is an error that suggests the nearest.  A JSON null counts as an absent key.
 * Errors name a value by its path, such as capex[2].life.
 */
#ifndef TCO_DOCUMENT_H
#define TCO_DOCUMENT_H

#include "utils/jsonb.h"

#include "util/check.h"

typedef struct TcoObject
{
	JsonbContainer *container;
	const char *path; /* "" at the top of a document */
} TcoObject;

extern Jsonb *tco_document_parse(const char *json, const char *type, Size max_bytes);
extern void tco_document_check_size(Size bytes, const char *type, Size max_bytes);
extern JsonbValue *tco_document_root(Jsonb *document);
extern JsonbContainer *tco_array_open(JsonbValue *value, const char *path, int max_length);

extern TcoObject tco_object_open(JsonbValue *value, const char *path, const char *const *keys);
extern TcoObject tco_options_open(Jsonb *options, const char *const *keys);
extern char *tco_object_path(TcoObject object, const char *key);
extern JsonbValue *tco_object_get(TcoObject object, const char *key);
extern bool tco_object_is_null(TcoObject object, const char *key);
extern void tco_object_require(TcoObject object, const char *key, const char *example);
extern Numeric tco_object_number(TcoObject object, const char *key, TcoRange range,
								 Numeric fallback);
extern char *tco_object_text(TcoObject object, const char *key, const char *fallback);
extern bool tco_object_bool(TcoObject object, const char *key, bool fallback);

#endif /* TCO_DOCUMENT_H */

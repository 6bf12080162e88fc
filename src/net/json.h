/*
 * json.h
 *	  Lenient reading of the JSON that servers send, which never raises an error.
 *
 * A path is keys joined by dots; "" is the value itself.  Every function takes NULL, and reads a
 * value of the wrong type as an absent one.  Text is UTF-8 and lasts as long as its document.
 */
#ifndef TCO_JSON_H
#define TCO_JSON_H

#include "datatype/timestamp.h"

typedef struct json_t TcoJson;

extern bool tco_json_is_too_large(const char *text, Size length);
extern const TcoJson *tco_json_parse(const char *text, Size length);
extern void tco_json_unescape(const char *token, Size length, char *output);
extern bool tco_json_spelt_number(const char *text, double *number);

extern const TcoJson *tco_json_get(const TcoJson *value, const char *path);
extern const char *tco_json_text(const TcoJson *value, const char *path);
extern bool tco_json_is(const TcoJson *value, const char *path, const char *text);
extern bool tco_json_true(const TcoJson *value, const char *path);
extern bool tco_json_number(const TcoJson *value, const char *path, double *number);
extern int tco_json_count(const TcoJson *value, const char *path);
extern TimestampTz tco_json_time(const TcoJson *value, const char *path);
extern char *tco_json_text_members(const TcoJson *value, const char *path);

extern bool tco_json_is_array(const TcoJson *value);
extern int tco_json_length(const TcoJson *array);
extern const TcoJson *tco_json_item(const TcoJson *array, int index);

#endif /* TCO_JSON_H */

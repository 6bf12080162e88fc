/*
 * json.c
 *	  JSON through jansson, which no other file includes.
 *
 * The server's own parser would report a broken reply by raising an error, with the text around
 * the fault, and a reply can hold a token.
 */
#include "postgres.h"

#include <jansson.h>
#include <math.h>

#include "utils/json.h"

#include "net/json.h"
#include "net/rfc3339.h"

/* This name would bind to the server's function, not to jansson's.  The Makefile checks too. */
#pragma GCC poison json_object

/* jansson takes some 250 bytes for an object and 100 for a member, however short their text. */
#define OBJECT_BYTES 250
#define MEMBER_BYTES 100
#define MAX_TREE_BYTES (128 * 1024 * 1024)

#define MAX_KEY_BYTES 64
#define MAX_COUNT 10000000

/* Whether a document's tree could take more memory than a reply should. */
bool
tco_json_is_too_large(const char *text, Size length)
{
	Size containers = 0;
	Size members = 0;

	for (Size i = 0; i < length; i++)
	{
		containers += (text[i] == '{') | (text[i] == '[');
		members += text[i] == ',';
	}
	return containers * (OBJECT_BYTES + MEMBER_BYTES) + members * MEMBER_BYTES > MAX_TREE_BYTES;
}

/* Free a document with its memory context. */
static void
free_document(void *document)
{
	json_decref(document);
}

/* A JSON object that lasts as long as the current memory context, or NULL if the text is none. */
const TcoJson *
tco_json_parse(const char *text, Size length)
{
	MemoryContextCallback *on_reset = palloc(sizeof(MemoryContextCallback));

	/* A NUL or a 20-digit integer in some field that nobody reads must not spoil a listing. */
	json_t *document = json_loadb(text, length, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);

	*on_reset = (MemoryContextCallback){.func = free_document, .arg = document};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, on_reset);
	return json_is_object(document) ? document : NULL;
}

/* Write the text of a JSON string, which is shorter than its token; "" if it spells no text. */
void
tco_json_unescape(const char *token, Size length, char *output)
{
	json_t *string = json_loadb(token, length, JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL);

	strlcpy(output, json_is_string(string) ? json_string_value(string) : "", length);
	json_decref(string);
}

/* Read text that is all one finite number. */
bool
tco_json_spelt_number(const char *text, double *number)
{
	char *end;

	*number = strtod(text, &end);
	return end != text && *end == '\0' && isfinite(*number);
}

/* The value at a path.  A JSON null counts as absent. */
const TcoJson *
tco_json_get(const TcoJson *value, const char *path)
{
	while (value != NULL && *path != '\0')
	{
		Size length = strcspn(path, ".");
		char key[MAX_KEY_BYTES];

		strlcpy(key, path, Min(length + 1, sizeof(key)));
		value = json_object_get(value, key);
		path += length + (path[length] == '.');
	}
	return json_is_null(value) ? NULL : value;
}

/* A string.  Google leaves empty ones out, so an empty one counts as absent. */
const char *
tco_json_text(const TcoJson *value, const char *path)
{
	const char *text = json_string_value(tco_json_get(value, path));

	return text != NULL && *text != '\0' ? text : NULL;
}

/* Whether a value is the given string. */
bool
tco_json_is(const TcoJson *value, const char *path, const char *text)
{
	const char *found = tco_json_text(value, path);

	return found != NULL && strcmp(found, text) == 0;
}

/* Whether a value is true. */
bool
tco_json_true(const TcoJson *value, const char *path)
{
	return json_is_true(tco_json_get(value, path));
}

/* A finite number, which may be written as a string, as 64-bit integers are. */
bool
tco_json_number(const TcoJson *value, const char *path, double *number)
{
	const json_t *found = tco_json_get(value, path);
	const char *text = json_string_value(found);

	*number = json_number_value(found);
	return text != NULL ? tco_json_spelt_number(text, number) : json_is_number(found);
}

/* A small count of things; 0 if it is absent or is no such number. */
int
tco_json_count(const TcoJson *value, const char *path)
{
	double number;

	return tco_json_number(value, path, &number) && number >= 0 && number <= MAX_COUNT
			   ? (int) number
			   : 0;
}

/* A time; DT_NOBEGIN if there is none. */
TimestampTz
tco_json_time(const TcoJson *value, const char *path)
{
	return tco_rfc3339_time(tco_json_text(value, path));
}

/* The members of an object that are strings, as JSON text in the current memory context. */
char *
tco_json_text_members(const TcoJson *value, const char *path)
{
	json_t *object = unconstify(json_t *, tco_json_get(value, path));
	StringInfoData output;

	initStringInfo(&output);
	appendStringInfoChar(&output, '{');
	for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at))
	{
		const char *text = json_string_value(json_object_iter_value(at));

		if (text == NULL)
			continue;
		if (output.len > 1)
			appendStringInfoChar(&output, ',');
		escape_json(&output, json_object_iter_key(at));
		appendStringInfoChar(&output, ':');
		escape_json(&output, text);
	}
	appendStringInfoChar(&output, '}');
	return output.data;
}

/* Whether a value is an array. */
bool
tco_json_is_array(const TcoJson *value)
{
	return json_is_array(value);
}

/* The length of an array. */
int
tco_json_length(const TcoJson *array)
{
	return (int) json_array_size(array);
}

/* An item of an array. */
const TcoJson *
tco_json_item(const TcoJson *array, int index)
{
	return json_array_get(array, index);
}

/*
 * document.c
 *	  Strict reading of JSON objects that users write.
 */
#include "postgres.h"

#include "utils/fmgrprotos.h"

#include "compat.h"
#include "util/document.h"

/* Well beyond what any document of ours can use. */
#define MAX_DEPTH 16
#define MAX_KEYS 64

/* The keys seen so far in one open object. */
typedef struct OpenObject
{
	int count;
	const char *key[MAX_KEYS];
	int length[MAX_KEYS];
} OpenObject;

/* The server's reading of some JSON. */
static Jsonb *
parse_json(const char *json, const char *type)
{
	return DatumGetJsonbP(tco_server_input(
		jsonb_in, json, type, "Write it as JSON, with keys and strings in double quotes."));
}

/* Note a key that stands between quotes, and refuse it if its object has it already. */
static void
note_key(OpenObject *object, const char *key, int length, const char *type)
{
	if (memchr(key, '\\', length) != NULL)
	{
		JsonbValue *plain = tco_document_root(parse_json(pnstrdup(key - 1, length + 2), type));

		key = plain->val.string.val;
		length = plain->val.string.len;
	}
	for (int i = 0; i < object->count; i++)
	{
		if (object->length[i] == length && memcmp(object->key[i], key, length) == 0)
			ereport(ERROR, errcode(ERRCODE_DUPLICATE_JSON_OBJECT_KEY_VALUE),
					errmsg("%s has the key \"%s\" twice in one object", type,
						   tco_excerpt(pnstrdup(key, length))),
					errhint("Only one of the two would count. Merge them or remove one."));
	}
	if (object->count < MAX_KEYS)
	{
		object->key[object->count] = key;
		object->length[object->count++] = length;
	}
}

/*
 * Refuse deep nesting and repeated keys, of which jsonb would silently keep the last.  All other
 * faults are left to the parser.
 */
static void
check_structure(const char *json, const char *type)
{
	OpenObject *open = palloc((MAX_DEPTH + 1) * sizeof(OpenObject));
	const char *string = NULL;
	int length = 0;
	int depth = 0;

	for (const char *p = json; *p != '\0'; p++)
	{
		if (*p == '"')
		{
			for (string = ++p; *p != '"' && *p != '\0'; p++)
				p += *p == '\\' && p[1] != '\0';
			if (*p == '\0')
				break;
			length = (int) (p - string);
		}
		else if (*p == '{' || *p == '[')
		{
			if (++depth > MAX_DEPTH)
				ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("%s is nested more than %d levels deep", type, MAX_DEPTH),
						errhint("Check its brackets."));
			open[depth].count = 0;
		}
		else if ((*p == '}' || *p == ']') && depth > 0)
			depth--;
		else if (*p == ':' && depth > 0 && string != NULL)
		{
			note_key(&open[depth], string, length, type);
			string = NULL;
		}
	}
	pfree(open);
}

/* Refuse a value whose text form is over its type's limit. */
void
tco_document_check_size(Size bytes, const char *type, Size max_bytes)
{
	if (bytes > max_bytes)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("%s is too large: %zu bytes", type, bytes),
				errhint("The text of a %s may take %zu bytes.", type, max_bytes));
}

/* Parse the JSON text form of a type. */
Jsonb *
tco_document_parse(const char *json, const char *type, Size max_bytes)
{
	tco_document_check_size(strlen(json), type, max_bytes);
	check_structure(json, type);
	return parse_json(json, type);
}

/* The value that a whole document is. */
JsonbValue *
tco_document_root(Jsonb *document)
{
	JsonbValue *root = palloc(sizeof(JsonbValue));

	if (!JsonbExtractScalar(&document->root, root))
		JsonbToJsonbValue(document, root);
	return root;
}

/* Refuse a value of the wrong JSON type. */
static void
reject_type(JsonbValue *value, const char *path, const char *requirement, const char *hint)
{
	Jsonb *shown = JsonbValueToJsonb(value);

	tco_reject(path[0] != '\0' ? path : "the value", requirement,
			   JsonbToCString(NULL, &shown->root, (int) VARSIZE(shown)), hint);
}

/* Open an array of a bounded length. */
JsonbContainer *
tco_array_open(JsonbValue *value, const char *path, int max_length)
{
	if (value->type != jbvBinary || !JsonContainerIsArray(value->val.binary.data))
		reject_type(value, path, "a JSON array", "Put its items between [ and ].");
	if (JsonContainerSize(value->val.binary.data) > (uint32) max_length)
		ereport(
			ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("%s has too many items: %u", path, JsonContainerSize(value->val.binary.data)),
			errhint("It may have %d.", max_length));
	return value->val.binary.data;
}

/* Refuse a key that is not among the NULL-ended keys. */
static void
check_key(TcoObject object, const JsonbValue *key, const char *const *keys)
{
	int length = key->val.string.len;
	const char *nearest;
	char *name;

	for (const char *const *known = keys; *known != NULL; known++)
	{
		if (strncmp(*known, key->val.string.val, length) == 0 && (*known)[length] == '\0')
			return;
	}
	name = tco_excerpt(pnstrdup(key->val.string.val, length));
	nearest = tco_nearest(name, keys);
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("unknown key \"%s\"", tco_object_path(object, name)),
			nearest != NULL ? errhint("Perhaps you meant \"%s\".", nearest)
			: *keys != NULL ? errhint("The keys here are: %s.", tco_list_words(keys))
							: errhint("There are no keys to set here."));
}

/* Open an object that may have only the NULL-ended keys. */
TcoObject
tco_object_open(JsonbValue *value, const char *path, const char *const *keys)
{
	TcoObject object = {.path = path};
	JsonbIterator *iterator;
	JsonbIteratorToken token;
	JsonbValue item;

	if (value->type != jbvBinary || !JsonContainerIsObject(value->val.binary.data))
		reject_type(value, path, "a JSON object", "Put its keys and values between { and }.");
	object.container = value->val.binary.data;

	iterator = JsonbIteratorInit(object.container);
	while ((token = JsonbIteratorNext(&iterator, &item, true)) != WJB_DONE)
	{
		if (token == WJB_KEY)
			check_key(object, &item, keys);
	}
	return object;
}

/* Open the options argument of a function. */
TcoObject
tco_options_open(Jsonb *options, const char *const *keys)
{
	return tco_object_open(tco_document_root(options), "options", keys);
}

/* The name of a key for messages. */
char *
tco_object_path(TcoObject object, const char *key)
{
	return psprintf("%s%s%s", object.path, object.path[0] != '\0' ? "." : "", key);
}

/* The value of a key, or NULL. */
JsonbValue *
tco_object_get(TcoObject object, const char *key)
{
	JsonbValue *value =
		getKeyJsonValueFromContainer(object.container, key, (int) strlen(key), NULL);

	return value != NULL && value->type != jbvNull ? value : NULL;
}

/* Is a key there with a JSON null? */
bool
tco_object_is_null(TcoObject object, const char *key)
{
	JsonbValue *value =
		getKeyJsonValueFromContainer(object.container, key, (int) strlen(key), NULL);

	return value != NULL && value->type == jbvNull;
}

/* Insist on a key; the example is a JSON value for it. */
void
tco_object_require(TcoObject object, const char *key, const char *example)
{
	if (tco_object_get(object, key) == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("required key \"%s\" is missing", tco_object_path(object, key)),
				errhint("Add it, as in \"%s\": %s.", key, example));
}

/* The checked number under a key. */
Numeric
tco_object_number(TcoObject object, const char *key, TcoRange range, Numeric fallback)
{
	JsonbValue *value = tco_object_get(object, key);

	if (value == NULL)
		return fallback;
	if (value->type != jbvNumeric)
		reject_type(value, tco_object_path(object, key), "a number",
					"Write it without quotes, symbols or thousands separators.");
	return tco_check_number(value->val.numeric, tco_object_path(object, key), range);
}

/* The string under a key. */
char *
tco_object_text(TcoObject object, const char *key, const char *fallback)
{
	JsonbValue *value = tco_object_get(object, key);

	if (value == NULL)
		return fallback != NULL ? pstrdup(fallback) : NULL;
	if (value->type != jbvString)
		reject_type(value, tco_object_path(object, key), "a string",
					"Write it in double quotes, with its unit if it has one.");
	return pnstrdup(value->val.string.val, value->val.string.len);
}

/* The boolean under a key. */
bool
tco_object_bool(TcoObject object, const char *key, bool fallback)
{
	JsonbValue *value = tco_object_get(object, key);

	if (value == NULL)
		return fallback;
	if (value->type != jbvBool)
		reject_type(value, tco_object_path(object, key), "true or false",
					"Write it without quotes.");
	return value->val.boolean;
}

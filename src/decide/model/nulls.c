/*
 * nulls.c
 *	  JSON nulls in a question, which often come from a look-up that failed.
 *
 * A null counts as an absent key.  Its default can change a verdict, so the reason names it.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "decide/model/nulls.h"

#define MAX_NAMED 5

/* Refuse a null under a key whose default would be a guess. */
void
tco_refuse_null(TcoObject object, const char *key)
{
	if (tco_object_is_null(object, key))
		tco_reject_null(tco_object_path(object, key),
						"Give it a value, or leave the key out to use the default.");
}

/* Add the paths of the nulls at any depth of an object or array whose keys have been checked. */
List *
tco_find_nulls(List *paths, TcoObject object)
{
	JsonbIterator *iterator = JsonbIteratorInit(object.container);
	JsonbIteratorToken token;
	JsonbValue value;
	char *path = NULL;
	int index = 0;

	check_stack_depth();
	while ((token = JsonbIteratorNext(&iterator, &value, true)) != WJB_DONE)
	{
		CHECK_FOR_INTERRUPTS();
		if (token == WJB_KEY)
			path = tco_object_path(object, pnstrdup(value.val.string.val, value.val.string.len));
		if (token == WJB_ELEM)
			path = psprintf("%s[%d]", object.path, index++);
		if (token != WJB_VALUE && token != WJB_ELEM)
			continue;
		if (value.type == jbvNull)
			paths = lappend(paths, path);
		else if (value.type == jbvBinary)
			paths = tco_find_nulls(paths, (TcoObject){value.val.binary.data, path});
	}
	return paths;
}

/* Append that some keys were null, if any was. */
void
tco_append_nulls(StringInfo reason, const List *paths)
{
	int count = list_length(paths);

	for (int i = 0; i < Min(count, MAX_NAMED); i++)
		appendStringInfo(reason, "%s%s", i == 0 ? "; " : ", ", (char *) list_nth(paths, i));
	if (count > MAX_NAMED)
		appendStringInfo(reason, " and %d more", count - MAX_NAMED);
	if (count > 0)
		appendStringInfoString(reason, count == 1 ? " is null, so its default is used"
												  : " are null, so their defaults are used");
}

/*
 * nulls.h
 *	  JSON nulls in a question, which often come from a look-up that failed.
 */
#ifndef TCO_NULLS_H
#define TCO_NULLS_H

#include "lib/stringinfo.h"
#include "nodes/pg_list.h"

#include "util/document.h"

extern void tco_refuse_null(TcoObject object, const char *key);
extern List *tco_find_nulls(List *paths, TcoObject object);
extern void tco_append_nulls(StringInfo reason, const List *paths);

#endif /* TCO_NULLS_H */

/*
 * store.h
 *	  The database side of a pass: statements that are each a transaction of their own.
 */
#ifndef TCO_STORE_H
#define TCO_STORE_H

#include "lib/stringinfo.h"

#include "gcp/exchange.h"

#define TCO_MAX_ARGUMENTS 10

typedef struct TcoStatement
{
	const char *sql;						  /* with every name qualified */
	const char *arguments[TCO_MAX_ARGUMENTS]; /* UTF-8 text or NULL, for $1 and on */

	/* If set, this makes $1 inside the transaction. */
	Datum (*make_first)(const void *source, Oid *type);
	const void *source;
} TcoStatement;

extern TcoFailure *tco_store(const TcoStatement *statement, List **rows);
extern List *tco_store_or_raise(const TcoStatement *statement);
extern Datum tco_utf8_datum(const char *text);

/* Lists of structs go to SQL as JSON arrays. */
typedef void (*TcoRowWriter)(StringInfo row, const void *item);

extern char *tco_json_rows(const List *items, TcoRowWriter write);
extern char *tco_json_strings(const List *strings);
extern void tco_put_json(StringInfo row, const char *key, const char *json);
extern void tco_put_text(StringInfo row, const char *key, const char *text);
extern void tco_put_number(StringInfo row, const char *key, int64 number);
extern void tco_put_bool(StringInfo row, const char *key, bool value);
extern void tco_put_time(StringInfo row, const char *key, TimestampTz time);

#endif /* TCO_STORE_H */

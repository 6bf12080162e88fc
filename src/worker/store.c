/*
 * store.c
 *	  The database side of a pass.
 *
 * Each statement commits before this returns, so no snapshot, transaction id or table lock is held
 * while Google answers.  The worker is in no transaction between statements.  A procedure always is
 * in one, but it is new and empty.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "common/string.h"
#include "executor/spi.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/json.h"
#include "utils/snapmgr.h"

#include "types/isotime.h"
#include "worker/store.h"

/* UTF-8 as a text value, with "?" for each character that the database's encoding lacks. */
Datum
tco_utf8_datum(const char *text)
{
	int encoding = GetDatabaseEncoding();
	int left = (int) strlen(text);
	StringInfoData output;
	Oid conversion;

	if (encoding == PG_UTF8 || encoding == PG_SQL_ASCII || pg_is_ascii(text) ||
		!OidIsValid(conversion = FindDefaultConversionProc(PG_UTF8, encoding)))
		return CStringGetTextDatum(pg_any_to_server(text, left, PG_UTF8));

	initStringInfo(&output);
	enlargeStringInfo(&output, left * MAX_CONVERSION_GROWTH);
	while (left > 0)
	{
		char *end = output.data + output.len;
		int done = pg_do_encoding_conversion_buf(
			conversion, PG_UTF8, encoding, (unsigned char *) unconstify(char *, text), left,
			(unsigned char *) end, output.maxlen - output.len, true);

		output.len += (int) strlen(end);
		if (done < left)
		{
			appendStringInfoChar(&output, '?');
			done += pg_utf_mblen((const unsigned char *) text + done);
		}
		text += Min(done, left);
		left -= done;
	}
	return CStringGetTextDatum(output.data);
}

/* The rows of the last statement, each an array of UTF-8 text or NULL. */
static List *
copy_rows(MemoryContext context)
{
	MemoryContext caller = MemoryContextSwitchTo(context);
	List *rows = NIL;

	for (uint64 i = 0; i < SPI_processed; i++)
	{
		TupleDesc columns = SPI_tuptable->tupdesc;
		char **row = palloc(columns->natts * sizeof(char *));

		for (int column = 0; column < columns->natts; column++)
		{
			char *text = SPI_getvalue(SPI_tuptable->vals[i], columns, column + 1);

			row[column] = text != NULL ? pg_server_to_any(text, (int) strlen(text), PG_UTF8) : NULL;
		}
		rows = lappend(rows, row);
	}
	MemoryContextSwitchTo(caller);
	return rows;
}

/* Run a SELECT in the current transaction. */
static List *
execute(const TcoStatement *statement, MemoryContext context)
{
	Oid types[TCO_MAX_ARGUMENTS];
	Datum values[TCO_MAX_ARGUMENTS];
	char nulls[TCO_MAX_ARGUMENTS];
	List *rows;

	SPI_connect();
	PushActiveSnapshot(GetTransactionSnapshot());
	for (int i = 0; i < TCO_MAX_ARGUMENTS; i++)
	{
		const char *text = statement->arguments[i];

		types[i] = TEXTOID;
		values[i] = text != NULL ? tco_utf8_datum(text) : 0;
		nulls[i] = text != NULL ? ' ' : 'n';
	}
	if (statement->make_first != NULL)
	{
		values[0] = statement->make_first(statement->source, &types[0]);
		nulls[0] = ' ';
	}

	if (SPI_execute_with_args(statement->sql, TCO_MAX_ARGUMENTS, types, values, nulls, false, 0) !=
		SPI_OK_SELECT)
		elog(ERROR, "could not run: %s", statement->sql);
	rows = copy_rows(context);
	PopActiveSnapshot();
	SPI_finish();
	return rows;
}

/* Run a statement in a subtransaction, and return its error if it has one. */
static ErrorData *
try_execute(const TcoStatement *statement, MemoryContext context, List **rows)
{
	ResourceOwner owner = CurrentResourceOwner;
	ErrorData *volatile error = NULL;

	BeginInternalSubTransaction(NULL);
	PG_TRY();
	{
		*rows = execute(statement, context);
		ReleaseCurrentSubTransaction();
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(context);
		error = CopyErrorData();
		FlushErrorState();
		RollbackAndReleaseCurrentSubTransaction();
	}
	PG_END_TRY();
	CurrentResourceOwner = owner;
	return error;
}

/* Run a statement and commit. */
static ErrorData *
transact(const TcoStatement *statement, List **rows)
{
	MemoryContext context = CurrentMemoryContext;
	bool in_procedure = IsTransactionState();
	ErrorData *error;

	if (!in_procedure)
	{
		SetCurrentStatementStartTimestamp();
		StartTransactionCommand();
	}
	error = try_execute(statement, context, rows);
	MemoryContextSwitchTo(context);
	if (in_procedure)
		SPI_commit();
	else
		CommitTransactionCommand();
	MemoryContextSwitchTo(context);
	return error;
}

/* Run a statement without which the pass cannot go on. */
List *
tco_store_or_raise(const TcoStatement *statement)
{
	List *rows = NIL;
	ErrorData *error = transact(statement, &rows);

	if (error != NULL)
		ReThrowError(error);
	return rows;
}

/* Run a statement whose error, unless it is a cancel, fails only its step.  "rows" may be NULL. */
TcoFailure *
tco_store(const TcoStatement *statement, List **rows)
{
	List *ignored;
	ErrorData *error = transact(statement, rows != NULL ? rows : &ignored);

	if (error == NULL)
		return NULL;
	if (error->sqlerrcode == ERRCODE_QUERY_CANCELED)
		ReThrowError(error);
	return tco_failure(TCO_NOT_STORED, "could not store the result: %s (SQLSTATE %s)",
					   error->message, unpack_sql_state(error->sqlerrcode));
}

/* Start a member or item. */
static void
separate(StringInfo json)
{
	if (strchr("[{", json->data[json->len - 1]) == NULL)
		appendStringInfoChar(json, ',');
}

/* Structs as an array of objects. */
char *
tco_json_rows(const List *items, TcoRowWriter write)
{
	StringInfo json = makeStringInfo();
	const ListCell *cell;

	appendStringInfoChar(json, '[');
	foreach (cell, items)
	{
		separate(json);
		appendStringInfoChar(json, '{');
		write(json, lfirst(cell));
		appendStringInfoChar(json, '}');
	}
	appendStringInfoChar(json, ']');
	return json->data;
}

/* Strings as an array. */
char *
tco_json_strings(const List *strings)
{
	StringInfo json = makeStringInfo();
	const ListCell *cell;

	appendStringInfoChar(json, '[');
	foreach (cell, strings)
	{
		separate(json);
		escape_json(json, lfirst(cell));
	}
	appendStringInfoChar(json, ']');
	return json->data;
}

/* Add a member that is JSON already. */
void
tco_put_json(StringInfo row, const char *key, const char *json)
{
	separate(row);
	appendStringInfo(row, "\"%s\":%s", key, json);
}

/* Add a string, unless it is NULL. */
void
tco_put_text(StringInfo row, const char *key, const char *text)
{
	if (text == NULL)
		return;
	tco_put_json(row, key, "");
	escape_json(row, text);
}

/* Add a whole number. */
void
tco_put_number(StringInfo row, const char *key, int64 number)
{
	tco_put_json(row, key, "");
	appendStringInfo(row, INT64_FORMAT, number);
}

/* Add true or false. */
void
tco_put_bool(StringInfo row, const char *key, bool value)
{
	tco_put_json(row, key, value ? "true" : "false");
}

/* Add a time, unless it is DT_NOBEGIN. */
void
tco_put_time(StringInfo row, const char *key, TimestampTz time)
{
	tco_put_text(row, key, time != DT_NOBEGIN ? tco_time_text(time) : NULL);
}

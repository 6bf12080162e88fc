/*
 * writer.c
 *	  Appending charges to tco_internal.billing_row in batches, as COPY does.
 *
 * This goes below the executor, so it makes the executor's checks itself: privileges, read-only
 * transactions, constraints and indexes.  It refuses a table that was given what it does not
 * honour, which is triggers, rules, row security, or columns with defaults that it does not fill.
 * Columns are bound by name, so their order in the table does not matter.
 *
 * Each batch is sorted by time.  The index is then filled in order, and a day is on few pages.
 *
 * Progress is reported in pg_stat_progress_copy.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/namespace.h"
#include "commands/progress.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "pgstat.h"
#include "tcop/utility.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/rel.h"

#include "import/billing/writer.h"
#include "util/inserter.h"

/* A batch is sorted, and then inserted.  A larger one gains nothing more. */
#define BATCH_ROWS 4096
#define BATCH_BYTES (2 * 1024 * 1024)
#define PROGRESS_ROWS 128

#define COLUMN(name, type) {#name, type},

static const struct
{
	const char *name;
	Oid type;
} columns[] = {TCO_CHARGE_COLUMNS(COLUMN)};

/* A row that waits to be written. */
typedef struct Waiting
{
	TimestampTz start;
	int arrival;
	HeapTuple tuple;
} Waiting;

struct TcoWriter
{
	Relation table;
	int place[BILL_COLUMNS]; /* of each column in the table; -1 if an older version lacks it */
	TcoInserter *inserter;
	Datum *values; /* of the row at hand */
	bool *nulls;
	int64 rows;

	MemoryContext batch_context;
	int batch_rows;
	Size batch_bytes;
	Waiting batch[BATCH_ROWS];
};

/* The column of a charge that has a name, or -1. */
static int
column_named(const char *name)
{
	for (int i = 0; i < BILL_COLUMNS; i++)
	{
		if (pg_strcasecmp(columns[i].name, name) == 0)
			return i;
	}
	return -1;
}

/* Find each column in the table.  False if the table has what this writer would not honour. */
static bool
bind_columns(Relation table, int *place)
{
	TupleDesc desc = RelationGetDescr(table);

	if (table->rd_rel->relkind != RELKIND_RELATION || table->rd_rel->relispartition ||
		table->rd_rel->relrowsecurity || table->trigdesc != NULL || table->rd_rules != NULL)
		return false;
	memset(place, -1, BILL_COLUMNS * sizeof(int));
	for (int i = 0; i < desc->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(desc, i);
		int column = column_named(NameStr(attribute->attname));

		if (attribute->attisdropped || (column < 0 && !attribute->atthasdef))
			continue;
		if (column < 0 || attribute->atttypid != columns[column].type ||
			attribute->attgenerated != '\0')
			return false;
		place[column] = i;
	}
	for (int i = 0; i < BILL_ROW_NUMBER; i++)
	{
		if (place[i] < 0)
			return false;
	}
	return true;
}

/* Open the table, if this user may add to it now. */
static Relation
open_table(int *place)
{
	Relation table;

	PreventCommandIfReadOnly("load_billing()");
	PreventCommandIfParallelMode("load_billing()");
	table = table_openrv(makeRangeVar("tco_internal", "billing_row", -1), RowExclusiveLock);
	if (pg_class_aclcheck(RelationGetRelid(table), GetUserId(), ACL_INSERT) != ACLCHECK_OK)
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, RelationGetRelationName(table));
	if (!bind_columns(table, place))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("table tco_internal.billing_row has been altered"),
				errhint("It may have further indexes and CHECK constraints, but no triggers, "
						"rules, row security or further columns with defaults."));
	return table;
}

/* Start writing. */
TcoWriter *
tco_writer_open(int64 total_bytes)
{
	TcoWriter *writer = palloc0(sizeof(TcoWriter));

	writer->table = open_table(writer->place);
	writer->inserter = tco_inserter_open(writer->table, true);
	writer->values = palloc0(RelationGetNumberOfAttributes(writer->table) * sizeof(Datum));
	writer->nulls = palloc(RelationGetNumberOfAttributes(writer->table) * sizeof(bool));
	writer->batch_context =
		GenerationContextCreate(CurrentMemoryContext, "tco batch", BATCH_BYTES + BATCH_BYTES / 4,
								ALLOCSET_DEFAULT_INITSIZE, ALLOCSET_DEFAULT_MAXSIZE);

	pgstat_progress_start_command(PROGRESS_COMMAND_COPY, RelationGetRelid(writer->table));
	pgstat_progress_update_param(PROGRESS_COPY_COMMAND, PROGRESS_COPY_COMMAND_FROM);
	pgstat_progress_update_param(PROGRESS_COPY_TYPE, PROGRESS_COPY_TYPE_FILE);
	pgstat_progress_update_param(PROGRESS_COPY_BYTES_TOTAL, total_bytes);
	return writer;
}

/* Order rows by their start, and else as they came. */
static int
compare_starts(const void *left, const void *right)
{
	const Waiting *a = left;
	const Waiting *b = right;

	return a->start != b->start ? (a->start < b->start ? -1 : 1) : a->arrival - b->arrival;
}

/* Write the batch. */
static void
flush(TcoWriter *writer)
{
	MemoryContext caller = MemoryContextSwitchTo(writer->batch_context);

	qsort(writer->batch, writer->batch_rows, sizeof(Waiting), compare_starts);
	for (int i = 0; i < writer->batch_rows; i++)
		tco_inserter_add(writer->inserter, writer->batch[i].tuple);
	tco_inserter_flush(writer->inserter);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(writer->batch_context);
	writer->batch_rows = 0;
	writer->batch_bytes = 0;
}

/* Add a charge, whose memory the caller may then free. */
void
tco_writer_add(TcoWriter *writer, const TcoCharge *row, int64 bytes_read)
{
	TupleDesc desc = RelationGetDescr(writer->table);
	Waiting *waiting = &writer->batch[writer->batch_rows];
	MemoryContext caller;

	memset(writer->nulls, true, desc->natts);
	for (int i = 0; i < BILL_COLUMNS; i++)
	{
		int place = writer->place[i];

		if (row->nulls[i] || place < 0)
			continue;
		writer->nulls[place] = false;
		writer->values[place] = columns[i].type == TEXTOID
									? CStringGetTextDatum(DatumGetCString(row->values[i]))
									: row->values[i];
	}

	caller = MemoryContextSwitchTo(writer->batch_context);
	waiting->tuple = heap_form_tuple(desc, writer->values, writer->nulls);
	MemoryContextSwitchTo(caller);
	tco_inserter_check(writer->inserter, waiting->tuple);
	waiting->start = DatumGetTimestampTz(row->values[BILL_CHARGE_PERIOD_START]);
	waiting->arrival = writer->batch_rows++;
	writer->batch_bytes += waiting->tuple->t_len;

	if (writer->batch_rows == BATCH_ROWS || writer->batch_bytes >= BATCH_BYTES)
		flush(writer);
	if (++writer->rows % PROGRESS_ROWS == 0)
	{
		pgstat_progress_update_param(PROGRESS_COPY_TUPLES_PROCESSED, writer->rows);
		pgstat_progress_update_param(PROGRESS_COPY_BYTES_PROCESSED, bytes_read);
	}
}

/* Write what is left, and finish.  The lock is held until the transaction ends. */
void
tco_writer_close(TcoWriter *writer)
{
	if (writer->batch_rows > 0)
		flush(writer);
	tco_inserter_close(writer->inserter);
	table_close(writer->table, NoLock);
	pgstat_progress_end_command();
}

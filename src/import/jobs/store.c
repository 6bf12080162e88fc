/*
 * store.c
 *	  Writing attempts to tco.job and node events to tco.node_down, in batches.
 *
 * sql/install/use/load_jobs.sql merges a batch with what is stored.  In a large load, an attempt
 * that was submitted after all that is stored has nothing to merge with, and is simply appended.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "nodes/bitmapset.h"
#include "nodes/makefuncs.h"
#include "utils/array.h"
#include "utils/date.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"
#include "utils/typcache.h"

#include "import/jobs/append.h"
#include "import/jobs/store.h"
#include "util/query.h"

#define BATCH_ROWS 8192
#define BATCH_BYTES (4 * 1024 * 1024)

/* A load of fewer attempts is not worth a scan of the stored ones. */
#define LARGE_LOAD_ROWS 2048

/* Each field's column in tco.job and in tco.node_down. */
static const char *const columns[][2] = {
	{"cluster", "cluster"},
	{"job_id", "node"},
	{"alias", ""},
	{"team", ""},
	{"user_name", ""},
	{"name", "reason"},
	{"state", "state"},
	{"submitted_at", ""},
	{"started_at", "started_at"},
	{"ended_at", "ended_at"},
	{"seen_at", "seen_at"},
	{"accelerator", "accelerator"},
	{"chips", "chips"},
	{"chips_by_accelerator", "chips_by_accelerator"},
};

/* Rows of a table's type that wait for one statement, which takes the cluster and their array. */
typedef struct Batch
{
	const char *sql;
	Oid table;
	TupleDesc desc;
	int place[lengthof(columns)]; /* negative if the table has no such column */
	MemoryContext context;
	int count;
	Size bytes;
	Bitmapset *days; /* on which appended rows held chips */
	HeapTuple rows[BATCH_ROWS];
} Batch;

struct TcoJobStore
{
	TcoField cluster;
	int64 attempts;
	TimestampTz stored_until; /* no attempt that was stored before this file is later */
	TimestampTz gap_from;	  /* the time of jobs that were left out, if any */
	TimestampTz gap_to;
	Batch appended;
	Batch merged;
	Batch events;
};

/* Prepare a batch for jobs or for events. */
static void
open_batch(Batch *batch, bool for_events, const char *sql)
{
	Oid table =
		RangeVarGetRelid(makeRangeVar("tco", for_events ? "node_down" : "job", -1), NoLock, false);

	batch->sql = sql;
	batch->table = table;
	batch->desc = lookup_rowtype_tupdesc_copy(get_rel_type_id(table), -1);
	batch->context =
		AllocSetContextCreate(CurrentMemoryContext, "tco jobs", ALLOCSET_DEFAULT_SIZES);
	for (int i = 0; i < (int) lengthof(columns); i++)
		batch->place[i] = SPI_fnumber(batch->desc, columns[i][for_events]) - 1;
}

/* Run a statement whose first parameter is the cluster.  Returns its value, of a simple type. */
static Datum
run(const TcoJobStore *store, const char *sql, Oid type, Datum first, Datum second)
{
	const Oid types[] = {TEXTOID, type, type};
	TcoField arguments[] = {store->cluster, tco_field(first, true), tco_field(second, second != 0)};
	Datum value = 0;
	bool is_null;

	SPI_connect();
	tco_query(sql, types, arguments, lengthof(arguments));
	if (SPI_tuptable != NULL)
		value = SPI_getbinval(SPI_tuptable->vals[0], SPI_tuptable->tupdesc, 1, &is_null);
	SPI_finish();
	return value;
}

/* Wait for other loads of a cluster, and start writing.  It has a cost if it is a known pool. */
TcoJobStore *
tco_job_store_open(const char *cluster, bool *has_cost)
{
	TcoJobStore *store = palloc0(sizeof(TcoJobStore));

	store->cluster = tco_text(cluster);
	store->stored_until = store->gap_from = DT_NOEND;
	*has_cost = DatumGetBool(run(store, "SELECT tco_internal.begin_jobs($1)", INT4OID, 0, 0));
	open_batch(&store->appended, false, "INSERT INTO tco.job SELECT * FROM pg_catalog.unnest($2)");
	open_batch(&store->merged, false, "SELECT tco_internal.merge_jobs($2)");
	open_batch(&store->events, true, "SELECT tco_internal.merge_node_events($2)");
	return store;
}

/* Mark days for the next refresh, as the table's trigger would have. */
static void
note_days(const TcoJobStore *store, const Bitmapset *days)
{
	Datum *dates = palloc(bms_num_members(days) * sizeof(Datum));
	int count = 0;

	for (int day = -1; (day = bms_next_member(days, day)) >= 0;)
		dates[count++] = DateADTGetDatum(day);
	run(store, "SELECT tco_internal.note_change('cluster_use', $2)", DATEARRAYOID,
		PointerGetDatum(
			construct_array(dates, count, DATEOID, sizeof(DateADT), true, TYPALIGN_INT)),
		0);
}

/* Run a batch's statement. */
static void
send_rows(const TcoJobStore *store, const Batch *batch)
{
	Oid type = batch->desc->tdtypeid;
	Datum *rows = palloc(batch->count * sizeof(Datum));

	for (int i = 0; i < batch->count; i++)
		rows[i] = PointerGetDatum(batch->rows[i]->t_data);
	run(store, batch->sql, get_array_type(type),
		PointerGetDatum(construct_array(rows, batch->count, type, -1, false, TYPALIGN_DOUBLE)), 0);
}

/* Write a batch.  An empty one needs no statement. */
static void
flush(const TcoJobStore *store, Batch *batch)
{
	MemoryContext caller;

	if (batch->count == 0)
		return;
	caller = MemoryContextSwitchTo(batch->context);
	if (batch == &store->appended && tco_jobs_append(batch->table, batch->rows, batch->count))
		note_days(store, batch->days);
	else
		send_rows(store, batch);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(batch->context);
	batch->count = 0;
	batch->bytes = 0;
	batch->days = NULL;
}

/* Add a row to a batch. */
static void
add_row(Batch *batch, const TcoField *fields)
{
	Datum *values = palloc(batch->desc->natts * sizeof(Datum));
	bool *nulls = memset(palloc(batch->desc->natts), true, batch->desc->natts);
	MemoryContext caller = MemoryContextSwitchTo(batch->context);
	HeapTuple tuple;

	for (int i = 0; i < (int) lengthof(columns); i++)
	{
		if (batch->place[i] >= 0)
		{
			values[batch->place[i]] = fields[i].value;
			nulls[batch->place[i]] = fields[i].isnull;
		}
	}
	tuple = heap_form_tuple(batch->desc, values, nulls);
	batch->rows[batch->count++] = tuple;
	batch->bytes += tuple->t_len;
	MemoryContextSwitchTo(caller);
}

/* Add the days of a period to a batch's.  Those after today are left out, as in note_use(). */
static void
add_days(Batch *batch, TimestampTz from, TimestampTz to)
{
	MemoryContext caller = MemoryContextSwitchTo(batch->context);

	if (to > GetCurrentTransactionStartTimestamp())
		to = Min(to, GetCurrentTimestamp());
	if (from >= 0 && from < to)
		batch->days = bms_add_range(batch->days, (int) (from / USECS_PER_DAY),
									(int) ((to - 1) / USECS_PER_DAY));
	MemoryContextSwitchTo(caller);
}

/* The batch for an attempt.  A repeat is one whose key this load has had before. */
static Batch *
choose_batch(TcoJobStore *store, const TcoSlurmRecord *record, bool is_duplicate)
{
	if (++store->attempts == LARGE_LOAD_ROWS)
		store->stored_until = DatumGetTimestampTz(
			run(store, "SELECT tco_internal.latest_job_time($1)", INT4OID, 0, 0));
	return !is_duplicate && record->submitted > store->stored_until ? &store->appended
																	: &store->merged;
}

/* Add an attempt or an event that was last seen at some time.  The caller may then free it. */
void
tco_job_store_add(TcoJobStore *store, const TcoSlurmRecord *record, const TcoGpus *gpus,
				  TimestampTz seen, bool is_duplicate)
{
	Batch *batch = record->is_event ? &store->events : choose_batch(store, record, is_duplicate);
	TcoField fields[lengthof(columns)] = {
		store->cluster,
		tco_text(record->id),
		tco_text(record->alias),
		tco_text(record->account),
		tco_text(record->user),
		tco_text(record->name),
		tco_text(record->state),
		tco_field(TimestampTzGetDatum(record->submitted), true),
		tco_field(TimestampTzGetDatum(record->started), true),
		tco_field(TimestampTzGetDatum(record->ended), record->ended != 0),
		tco_field(TimestampTzGetDatum(seen), true),
		tco_field(PointerGetDatum(gpus->accelerator), gpus->accelerator != NULL),
		tco_number(gpus->chips),
		tco_field(PointerGetDatum(gpus->by_accelerator), gpus->by_accelerator != NULL),
	};

	add_row(batch, fields);
	if (batch == &store->appended)
		add_days(batch, record->started, record->ended != 0 ? record->ended : seen);
	if (batch->count == BATCH_ROWS || batch->bytes >= BATCH_BYTES)
	{
		/* A repeat must find the row that it repeats. */
		flush(store, &store->appended);
		flush(store, batch);
	}
}

/* Write what is left of a file or a reply.  What follows is merged with it. */
void
tco_job_store_flush(TcoJobStore *store)
{
	flush(store, &store->appended);
	flush(store, &store->merged);
	flush(store, &store->events);
	store->attempts = 0;
	store->stored_until = DT_NOEND;
}

/* Note that a job which held GPUs in a period is not stored. */
void
tco_job_store_leave_out(TcoJobStore *store, TimestampTz from, TimestampTz to)
{
	store->gap_from = Min(store->gap_from, from);
	store->gap_to = Max(store->gap_to, to);
}

/*
 * Record that every job of a period is stored, except from the first that was left out to the last.
 * Even an empty period is stored, since the hours of a cluster without any are taken as complete.
 */
void
tco_job_store_period(TcoJobStore *store, TimestampTz from, TimestampTz to)
{
	const char *sql = "SELECT tco_internal.add_job_period($1, $2, $3)";

	run(store, sql, TIMESTAMPTZOID, TimestampTzGetDatum(from),
		TimestampTzGetDatum(Min(Max(store->gap_from, from), to)));
	if (store->gap_from < to && store->gap_to < to)
		run(store, sql, TIMESTAMPTZOID, TimestampTzGetDatum(Max(store->gap_to, from)),
			TimestampTzGetDatum(to));
}

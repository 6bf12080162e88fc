/*
 * partition.c
 *	  Loading the partitions of a billing export that are new or have changed.
 *
 * Each partition is one delivery.  The loader matches Google's rows with those that the source has
 * from files, so nothing here needs to know of them.
 */
#include "postgres.h"

#include "utils/memutils.h"
#include "utils/timestamp.h"
#include "utils/wait_event.h"

#include "source/bigquery/partition.h"
#include "source/bill/record.h"
#include "source/bill/spool.h"

#define KEY_SCHEME "bigquery://"

typedef struct Download
{
	const TcoBillOptions *options;
	File file;
	int64 bytes;
	int64 rows;
} Download;

/* How the keys of the table's deliveries begin. */
static char *
key_prefix(const TcoExportTable *table)
{
	return psprintf(KEY_SCHEME "%s.%s.%s/", table->project, table->dataset, table->name);
}

/* Append a row to the file. */
static TcoFailure *
write_row(char *const *cells, void *state)
{
	Download *download = state;
	TcoFailure *failure;
	char *line;
	int length;

	if (cells[0] == NULL || cells[0][0] != '{')
		return tco_failure(TCO_INCOMPLETE, "a row of the result is not a line of JSON");
	line = psprintf("%s\n", cells[0]);
	length = (int) strlen(line);
	if ((failure = tco_bill_check_size(download->options, download->bytes + length)) != NULL)
		return failure;
	if (FileWrite(download->file, line, length, download->bytes, WAIT_EVENT_COPY_FILE_WRITE) !=
		length)
		return tco_with_fix(tco_failure(TCO_NOT_STORED, "could not write the download: %m"),
							"Make room for the server's temporary files.");
	download->bytes += length;
	download->rows++;
	pfree(line);
	return NULL;
}

/* Fetch a partition to a temporary file, and load that. */
static TcoFailure *
load_partition(TcoExport *export, const TcoPartition *partition, char *key)
{
	const TcoExportTable *table = &export->table;
	TcoQuery query = tco_export_rows_query(table, partition->start);
	Download download = {&export->options, tco_spool_add(tco_spool_create())};
	TcoFailure *failure = tco_bigquery_run(&export->bigquery, &query, write_row, &download);

	/* A view's month may lack days that have expired, so it must not replace its earlier load. */
	bool is_whole = table->is_partitioned && partition->start >= table->from_date;

	if (failure != NULL)
		return failure;
	if (download.rows < partition->rows)
		return tco_failure(TCO_INCOMPLETE, "it has %lld rows, but %lld were listed",
						   (long long) download.rows, (long long) partition->rows);
	return tco_arrival_load(
		export->sync,
		&(TcoArrival){
			.record = {key, partition->version, GetCurrentTimestamp(), is_whole ? key : NULL},
			.names = list_make1(key),
			.paths = list_make1(pstrdup(FilePathName(download.file))),
			.bytes = download.bytes,
			.rows = download.rows,
		});
}

/* Load a partition if it has changed, in a memory context that takes its file with it. */
static TcoFailure *
sync_partition(TcoExport *export, const TcoRecords *records, const TcoPartition *partition,
			   const char *name)
{
	char *key = psprintf("%s%s", key_prefix(&export->table), name);
	const TcoRecord *loaded = tco_record_find(records, key);
	MemoryContext caller = CurrentMemoryContext;
	MemoryContext context;
	TcoFailure *failure;

	if (loaded != NULL && strcmp(loaded->version, partition->version) == 0)
		return NULL;
	context = AllocSetContextCreate(caller, "tco partition", ALLOCSET_DEFAULT_SIZES);
	MemoryContextSwitchTo(context);
	failure = load_partition(export, partition, key);
	MemoryContextSwitchTo(caller);
	failure = tco_failure_of(NULL, failure);
	MemoryContextDelete(context);
	return failure;
}

/*
 * Refuse a second table.  Its export times differ, so the loader would not know its charges again.
 */
TcoFailure *
tco_export_check_loaded(const TcoExport *export)
{
	TcoRecords records = tco_records_read(export->sync);
	const char *own = key_prefix(&export->table);
	ListCell *cell;

	foreach (cell, export->options.from_date == DATEVAL_NOBEGIN ? records.all : NIL)
	{
		const TcoRecord *record = lfirst(cell);

		if (!record->is_undone && strncmp(record->key, KEY_SCHEME, strlen(KEY_SCHEME)) == 0 &&
			strncmp(record->key, own, strlen(own)) != 0)
			return tco_with_fix(
				tco_failure(TCO_REJECTED,
							"load %lld is from another table, %s, so charges could count twice",
							(long long) record->load_id, record->key),
				"Remove that table's loads with tco.unload_billing(), or set the option from_date "
				"to the first day that they lack.");
	}
	return NULL;
}

/* Whether the next partition would fail in the same way. */
static bool
is_lasting(const TcoFailure *failure)
{
	return failure->problem == TCO_UNAVAILABLE || failure->problem == TCO_CREDENTIALS ||
		   failure->problem == TCO_DENIED || failure->problem == TCO_DISABLED;
}

/* Load what has changed, oldest first, so that a sync that stops leaves no gap in the bill. */
TcoFailure *
tco_export_load(TcoExport *export)
{
	TcoRecords records = tco_records_read(export->sync);
	List *partitions = NIL;
	TcoFailure *failure = tco_export_list(&export->bigquery, &export->table, &partitions);
	ListCell *cell;

	if (failure != NULL)
		return tco_failure_of("listing the partitions", failure);
	foreach (cell, partitions)
	{
		const TcoPartition *partition = lfirst(cell);
		const char *name;

		if (partition->start == DATEVAL_NOBEGIN)
		{
			tco_sync_report(
				export->sync, "table",
				tco_with_fix(tco_failure(TCO_INCOMPLETE,
										 "%s is null in %lld rows, which are not loaded",
										 export->table.column, (long long) partition->rows),
							 "Name the table that Google exports to, or give those rows a time."));
			continue;
		}
		name = tco_partition_name(&export->table, partition->start);
		if ((failure = sync_partition(export, &records, partition, name)) == NULL)
			continue;
		if (is_lasting(failure))
			return tco_failure_of(psprintf("partition %s", name), failure);
		tco_sync_report(export->sync, psprintf("partition %s", name), failure);
		if (tco_bigquery_is_over_cap(&export->bigquery))
			break;
	}
	return NULL;
}

/*
 * usage_step.c
 *	  The steps "node metrics", "gke metrics" and "gce metrics".
 *
 * A project is read from its cursor to the present, oldest first, in windows that are small enough
 * to hold in memory.  Each window commits with the cursor, so a killed backfill resumes.
 */
#include "postgres.h"

#include <math.h>

#include "access/htup_details.h"
#include "funcapi.h"
#include "parser/parse_type.h"
#include "nodes/makefuncs.h"
#include "utils/array.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"
#include "utils/typcache.h"

#include "source/gcp/api/monitoring.h"
#include "source/gcp/step.h"
#include "util/isotime.h"

#define WINDOW_HOST_HOURS 4000
#define MAX_WINDOW_HOURS 48

/* An hourly reading fits in one window of this length.  A second would double Google's charge. */
#define MIN_WINDOW_HOURS 3

/* The columns of tco_internal.usage_to_read(). */
enum
{
	COLUMN_PROJECT,
	COLUMN_PROJECT_NUMBER,
	COLUMN_KIND,
	COLUMN_FROM_TIME,
	COLUMN_HOSTS,
	COLUMN_IDLE_DUTY_CYCLE,
	COLUMN_IDLE_TENSORCORE,
};

/* A reading as a value of tco_internal.reading. */
static Datum
reading_datum(const TcoReading *reading, TupleDesc columns)
{
	Datum values[] = {
		TimestampTzGetDatum(reading->slot),	 tco_utf8_datum(reading->zone),
		tco_utf8_datum(reading->host),		 tco_utf8_datum(reading->name),
		Int32GetDatum(reading->chips),		 Int32GetDatum(reading->busy_chips),
		Float4GetDatum(reading->duty_cycle), Float4GetDatum(reading->tensorcore),
		Float4GetDatum(reading->memory),	 Float4GetDatum(reading->idle_seconds),
	};
	bool nulls[lengthof(values)] = {
		[6] = isnan(reading->duty_cycle),
		isnan(reading->tensorcore),
		isnan(reading->memory),
		isnan(reading->idle_seconds),
	};

	if (columns->natts != lengthof(values))
		elog(ERROR, "tco_internal.reading does not match this library");
	return HeapTupleGetDatum(heap_form_tuple(columns, values, nulls));
}

/* A window's readings as an array.  There are too many to pass through JSON. */
static Datum
readings_datum(const void *source, Oid *array_type)
{
	const TcoUsage *usage = source;
	Oid type = typenameTypeId(NULL, makeTypeNameFromNameList(list_make2(makeString("tco_internal"),
																		makeString("reading"))));
	TupleDesc columns = lookup_rowtype_tupdesc_copy(type, -1);
	Datum *items = palloc(usage->count * sizeof(Datum));

	for (int i = 0; i < usage->count; i++)
		items[i] = reading_datum(&usage->readings[i], columns);
	*array_type = get_array_type(type);
	return PointerGetDatum(construct_array(items, usage->count, type, -1, false, TYPALIGN_DOUBLE));
}

/* Read and store one window. */
static TcoFailure *
ingest_window(TcoStep *step, const TcoUsageQuery *query)
{
	TcoUsage usage;
	TcoStatement statement = {
		"SELECT tco_internal.store_usage($2, $3, $4::pg_catalog.timestamptz, "
		"$5::pg_catalog.timestamptz, $6::interval, $1)",
		{NULL, query->project, query->kind, tco_time_text(query->from_time),
		 tco_time_text(query->to_time), step->run->retention},
		readings_datum,
		&usage,
	};
	TcoFailure *failure = tco_gcp_read_usage(step->run->gcp, query, &usage);

	if (failure == NULL && (failure = tco_store(&statement, NULL)) == NULL)
		step->rows += usage.points;
	step->note = usage.note;
	return failure;
}

/* Bring one kind of TPU in one project up to the last whole slot. */
static void
ingest_project(TcoGcpRun *run, char **row)
{
	TcoStep step = tco_step_begin(run, psprintf("%s metrics", row[COLUMN_KIND]),
								  psprintf("projects/%s", row[COLUMN_PROJECT]));
	int64 hours = WINDOW_HOST_HOURS / strtoi64(row[COLUMN_HOSTS], NULL, 10);
	int64 window = Max(MIN_WINDOW_HOURS, Min(hours, MAX_WINDOW_HOURS)) * USECS_PER_HOUR;
	TimestampTz end = run->at - run->at % TCO_SLOT_USECS;
	TcoUsageQuery query = {
		.project = row[COLUMN_PROJECT],
		.project_number = row[COLUMN_PROJECT_NUMBER],
		.kind = row[COLUMN_KIND],
		.to_time = time_t_to_timestamptz(strtoi64(row[COLUMN_FROM_TIME], NULL, 10)),
		.idle_duty_cycle = strtod(row[COLUMN_IDLE_DUTY_CYCLE], NULL),
		.idle_tensorcore = strtod(row[COLUMN_IDLE_TENSORCORE], NULL),
	};
	TcoFailure *failure = NULL;

	/* The step's context holds nothing but the last window. */
	while (failure == NULL && query.to_time < end)
	{
		MemoryContextReset(CurrentMemoryContext);
		query.from_time = query.to_time;
		query.to_time = Min(query.from_time + window, end);
		failure = ingest_window(&step, &query);
	}
	tco_step_end(&step, failure);
}

/* Read the projects that are due, and have had a billed TPU since they were last read. */
void
tco_ingest_usage(TcoGcpRun *run)
{
	TcoStatement statement = {
		"SELECT * FROM tco_internal.usage_to_read($1::pg_catalog.timestamptz, $2::interval)",
		{run->at_text, run->backfill},
	};
	List *projects = tco_store_or_raise(&statement);
	ListCell *cell;

	foreach (cell, projects)
		ingest_project(run, lfirst(cell));
}

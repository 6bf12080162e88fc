/*
 * sync.c
 *	  One sync of a Prometheus source: which hours to read, and how many at a time.
 *
 * It reads the hours since the cursor, and the one before them again for samples that came late.
 * Hours within tco.backfill that were empty are asked for again, which costs the server little.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "settings.h"
#include "source/prometheus/check.h"
#include "source/prometheus/read.h"
#include "source/prometheus/store.h"
#include "source/prometheus/sync.h"
#include "source/prometheus/tokens.h"

/* A batch has about this many hours of cards and nodes, or else one hour. */
#define BATCH_ITEMS 8000

typedef struct Progress
{
	TcoSync *sync;
	TcoProm *prom;
	int batch_hours;
	int64 latest_hour; /* that had GPUs */
	int unidentified;
} Progress;

/* The hours to read, in order, as rows of text. */
static List *
hours_to_read(const TcoSync *sync, int64 end)
{
	int64 read_to = Min(tco_prom_read_to(sync), end);
	int64 backfill_from = end - Max((tco_backfill_minutes + MINS_PER_HOUR - 1) / MINS_PER_HOUR, 1) *
									(int64) SECS_PER_HOUR;
	int64 new_from = read_to > 0 ? read_to - SECS_PER_HOUR : backfill_from;

	return tco_store_or_raise(
		&(TcoStatement){"SELECT tco_internal.hours_to_read($1, $2::bigint, $3::bigint, $4::bigint)",
						{sync->utf8_name, psprintf(INT64_FORMAT, Min(backfill_from, new_from)),
						 psprintf(INT64_FORMAT, new_from), psprintf(INT64_FORMAT, end)}});
}

/* The start of an hour in a list of them. */
static int64
hour_at(const List *hours, int index)
{
	return strtoll(*(char **) list_nth(hours, index), NULL, 10);
}

/* How many hours the next batch should have, given the size of this one. */
static int
next_batch_hours(const TcoBatch *batch)
{
	int most = 1;

	for (int i = 0; i < batch->hour_count; i++)
		most = Max(most, list_length(batch->hours[i].gpus->items) +
							 list_length(batch->hours[i].nodes->items));
	return Max(Min(BATCH_ITEMS / most, TCO_MAX_BATCH_HOURS), 1);
}

/*
 * Read and store the first of some consecutive hours, and set how many that was.  Empty hours are
 * passed at once.  The size of the cluster after them is unknown, so only one hour of it is read.
 */
static TcoFailure *
sync_batch(Progress *progress, int64 start, int *hours)
{
	TcoSurvey *survey;
	TcoBatch *batch;
	int empty = 0;
	TcoFailure *failure;

	if (progress->batch_hours > 0)
		*hours = Min(*hours, progress->batch_hours);
	if ((failure = tco_prom_survey(progress->prom, start, *hours, &survey)) != NULL)
		return failure;
	while (empty < *hours && !tco_survey_has_gpus(survey, start + (int64) empty * SECS_PER_HOUR))
		empty++;
	if (progress->batch_hours == 0 || empty > 0)
		*hours = Min(*hours, empty + 1);

	batch = tco_batch_create(progress->prom->options, start, *hours);
	failure = tco_prom_read(progress->prom, survey, batch);
	if (batch->is_too_large && *hours > empty + 1)
	{
		progress->batch_hours = 1;
		*hours = 0;
		return NULL;
	}
	if (failure != NULL || (failure = tco_prom_mixed_clusters(batch)) != NULL)
		return failure;
	progress->batch_hours = empty < *hours ? next_batch_hours(batch) : 0;
	if (empty == *hours)
		progress->prom->max_steps = 0;
	progress->unidentified += batch->unidentified;
	return tco_prom_store(progress->sync, batch, &progress->latest_hour);
}

/* The start of the last hour that a source has stored, or 0. */
static int64
latest_stored_hour(const TcoSync *sync)
{
	return hour_at(
		tco_store_or_raise(&(TcoStatement){
			"SELECT coalesce(extract(epoch FROM max(hour))::bigint, 0) FROM tco_internal.telemetry_hour WHERE source = $1",
			{sync->utf8_name}}),
		0);
}

/* Store every hour that is wanted, oldest first.  The first failure ends the sync. */
static TcoFailure *
sync_source(TcoSync *sync)
{
	Progress progress = {sync, tco_prom_configure(&sync->source), 1};
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "tco batch", ALLOCSET_DEFAULT_SIZES);
	int64 end = tco_prom_end_time();
	List *hours = hours_to_read(sync, end);
	TcoFailure *failure = tco_prom_connect(progress.prom, sync->client);

	for (int next = 0; failure == NULL && next < list_length(hours);)
	{
		MemoryContext caller = MemoryContextSwitchTo(context);
		int64 start = hour_at(hours, next);
		int count = 1;

		while (count < TCO_MAX_BATCH_HOURS && next + count < list_length(hours) &&
			   hour_at(hours, next + count) == start + (int64) count * SECS_PER_HOUR)
			count++;
		failure = sync_batch(&progress, start, &count);
		MemoryContextSwitchTo(caller);
		failure = tco_failure_of(NULL, failure);
		MemoryContextReset(context);
		next += count;
	}
	if (failure == NULL && progress.prom->options->tokens != NULL)
	{
		tco_sync_report(sync, "tokens", tco_prom_sync_tokens(sync, progress.prom));

		/* A server may have the counters of model servers and no GPUs, as on TPUs. */
		if (progress.unidentified == 0 && latest_stored_hour(sync) == 0 &&
			tco_prom_check_tokens(progress.prom) == NULL)
			return NULL;
	}
	if (failure == NULL && progress.latest_hour == 0 && progress.unidentified > 0)
		tco_sync_report(sync, "GPUs", tco_prom_unidentified(progress.unidentified));
	else if (failure == NULL && progress.latest_hour < end - SECS_PER_HOUR)
		tco_sync_report(sync, "recent samples", tco_prom_silence(latest_stored_hour(sync)));
	return failure;
}

/* Raise an error for a bad row. */
static void
validate_source(const TcoSource *source)
{
	(void) tco_source_cluster(source);
	(void) tco_prom_configure(source);
}

static const char *const option_keys[] = {TCO_HTTP_OPTIONS, "cluster", TCO_PROM_CLIENT_KEYS,
										  TCO_PROM_OPTION_KEYS, NULL};

const TcoSourceKind tco_prometheus_kind = {
	.name = "prometheus",
	.interval_seconds = SECS_PER_HOUR,
	.option_keys = option_keys,
	.validate = validate_source,
	.sync = sync_source,
	.check = tco_prom_check,
};

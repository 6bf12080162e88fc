/*
 * importer.c
 *	  Turning Slurm's records into attempts and down time, for a file and for slurmrestd alike.
 *
 * An attempt holds its GPUs from its start to its end, also while it is suspended, so Elapsed only
 * serves to tell how far a running job has come.  Jobs that held no GPU are not stored.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/timestamp.h"

#include "import/jobs/importer.h"
#include "util/words.h"

#define MAX_ID_BYTES 128
#define DEFAULT_MAX_DAYS 90

/* A site may let jobs run past their limit, but hardly by more than this. */
#define GRACE_SECONDS SECS_PER_DAY

/* An attempt that this load has had, by the hash of its key. */
typedef struct Attempt
{
	uint64 key;
	uint32 seconds;
	char status;
} Attempt;

#define SH_PREFIX attempts
#define SH_ELEMENT_TYPE Attempt
#define SH_KEY_TYPE uint64
#define SH_KEY key
#define SH_HASH_KEY(table, key) ((uint32) (key))
#define SH_EQUAL(table, a, b) ((a) == (b))
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

/* An importer in the current memory context.  Without a store, it only counts jobs. */
TcoImporter *
tco_importer_create(TcoObject options)
{
	TcoImporter *importer = palloc0(sizeof(TcoImporter));
	Numeric days = tco_object_number(options, "max_days", TCO_COUNT, tco_int(DEFAULT_MAX_DAYS));

	importer->context = CurrentMemoryContext;
	importer->gpus = tco_gpu_reader_create(options);
	importer->slurm_cluster = tco_object_text(options, "slurm_cluster", NULL);
	importer->has_chosen_cluster = importer->slurm_cluster != NULL;
	importer->max_seconds = (int64) Min(strtod(tco_decimal_text(days), NULL) * SECS_PER_DAY,
										(double) TCO_MAX_JOB_SECONDS);
	importer->attempts = attempts_create(CurrentMemoryContext, 256, NULL);
	importer->shrunk = tco_names_create();
	importer->tally.down_chip_seconds = tco_int(0);
	return importer;
}

/* Refuse a record for one of its values. */
static void
reject(const TcoInput *input, const TcoSlurmRecord *record, const char *what, const char *value)
{
	tco_input_reject(input, record->line, ERRCODE_INVALID_TEXT_REPRESENTATION,
					 psprintf("\"%s\" is not %s", tco_excerpt(value != NULL ? value : ""), what),
					 "The file may be damaged or cut short. Export it again.");
}

/* Refuse the GPUs of a second cluster, whose job ids would mix with those of the first. */
static void
check_cluster(TcoImporter *importer, const TcoInput *input, const TcoSlurmRecord *record)
{
	if (record->cluster == NULL)
		return;
	if (importer->slurm_cluster == NULL)
		importer->slurm_cluster = MemoryContextStrdup(importer->context, record->cluster);
	if (pg_strcasecmp(record->cluster, importer->slurm_cluster) != 0)
		tco_input_reject(
			input, record->line, ERRCODE_INVALID_PARAMETER_VALUE,
			psprintf("this record is of Slurm cluster \"%s\", and others are of \"%s\"",
					 tco_excerpt(record->cluster), tco_excerpt(importer->slurm_cluster)),
			"Load one at a time, with the option slurm_cluster.");
}

/* The GPUs of a record. */
static TcoGpus *
read_gpus(TcoImporter *importer, const TcoInput *input, const TcoSlurmRecord *record)
{
	TcoGpus *gpus = tco_gpus_read(importer->gpus, record->tres != NULL ? record->tres : "");

	if (gpus->is_invalid || (record->tres != NULL && strchr(record->tres, '=') == NULL))
		reject(input, record, "a list of resources and their counts", record->tres);
	if (gpus->chips != NULL)
		check_cluster(importer, input, record);
	return gpus;
}

/* A state in capitals, without what follows it, as in "CANCELLED by 1000". */
static const char *
plain_state(const char *state)
{
	char *word = pnstrdup(state, strcspn(state, " +"));

	for (char *p = word; *p != '\0'; p++)
		*p = (char) pg_ascii_toupper(*p);
	return word;
}

/* Is a record in this state? */
static inline bool
is_in(const TcoSlurmRecord *record, const char *state)
{
	return strcmp(record->state, state) == 0;
}

/* Add a node's event.  One that is still open counts until now. */
static void
add_event(TcoImporter *importer, const TcoInput *input, TcoSlurmRecord *record)
{
	TcoJobTally *tally = &importer->tally;
	const TcoGpus *gpus;
	TimestampTz seen = record->ended;

	/* The cluster's own events have no node, and a node that sleeps to save power is not down. */
	if (record->id == NULL || record->started == 0 ||
		(record->name != NULL && pg_strcasecmp(record->name, "Powered down") == 0) ||
		(gpus = read_gpus(importer, input, record))->chips == NULL)
		return;
	if (seen == 0)
		seen = importer->events_until != 0 ? importer->events_until
										   : GetCurrentTransactionStartTimestamp();
	seen = Max(seen, record->started);
	record->ended = record->ended != 0 ? seen : 0;

	tally->events++;
	tally->open_events += record->ended == 0 && importer->events_until == 0;
	tally->down_chip_seconds = tco_decimal_copy(
		tco_add(tally->down_chip_seconds,
				tco_mul(gpus->chips, tco_int((seen - record->started) / USECS_PER_SEC))),
		importer->context);
	tco_job_store_add(importer->store, record, gpus, seen, false);
}

/*
 * Settle whether an attempt has ended, and return until when it is known to have run, or 0.  With
 * "sacct -T", a running job has an end too.
 */
static TimestampTz
settle_end(const TcoImporter *importer, TcoSlurmRecord *record)
{
	bool is_open =
		is_in(record, "RUNNING") || is_in(record, "SUSPENDED") || is_in(record, "PENDING");
	TimestampTz seen = record->ended;

	if (seen == 0 && record->elapsed >= 0)
		seen = record->started + (record->elapsed + Max(record->suspended, 0)) * USECS_PER_SEC;
	record->ended = is_open ? 0 : seen;
	return record->ended == 0 ? Max(seen, importer->as_of) : seen;
}

/* End a running attempt that Slurm has lost track of, at its time limit. */
static void
cap_if_lost(TcoImporter *importer, TcoSlurmRecord *record, TimestampTz seen)
{
	int64 most = (record->limit > 0 ? record->limit : importer->max_seconds);
	TimestampTz cap = record->started + (most + Max(record->suspended, 0)) * USECS_PER_SEC;

	if (record->ended == 0 && seen > cap + GRACE_SECONDS * USECS_PER_SEC &&
		!is_in(record, "SUSPENDED"))
	{
		record->ended = cap;
		record->state = "LOST";
		importer->tally.lost++;
	}
}

/*
 * Settle the start.  The record that follows a resize repeats the job's first start, and tells its
 * own by its submit time.  Without that column, the end of the record before tells.
 */
static void
settle_start(TcoImporter *importer, TcoSlurmRecord *record)
{
	if (record->submitted == 0)
	{
		int length = (int) strlen(record->id);
		TcoName *job = (TcoName *) (is_in(record, "RESIZING")
										? tco_name_enter(importer->shrunk, record->id, length)
										: tco_name_find(importer->shrunk, record->id, length,
														tco_hash(record->id, length)));

		if (job != NULL && job->note == NULL)
			job->note = MemoryContextAllocZero(importer->context, sizeof(TimestampTz));
		record->submitted = Max(record->started, job != NULL ? *(TimestampTz *) job->note : 0);
		if (job != NULL && is_in(record, "RESIZING"))
			*(TimestampTz *) job->note = record->ended;
	}
	record->started = Max(record->started, record->submitted);
}

/* Count an attempt once, however often the load has it, and pass it on. */
static void
store_attempt(TcoImporter *importer, TcoSlurmRecord *record, TcoGpus *gpus, TimestampTz seen)
{
	uint64 key = tco_mix(tco_hash(record->id, (int) strlen(record->id)), record->submitted);
	bool is_duplicate;
	Attempt *attempt = attempts_insert(importer->attempts, key, &is_duplicate);
	uint32 before = is_duplicate ? attempt->seconds : 0;
	int64 seconds;

	seen = Max(seen, record->started);
	cap_if_lost(importer, record, seen);
	if (record->ended != 0 && record->ended < record->started)
	{
		record->ended = record->started;
		importer->tally.backwards++;
	}
	seconds = ((record->ended != 0 ? record->ended : seen) - record->started) / USECS_PER_SEC;
	attempt->seconds = (uint32) Max(before, Min(seconds, TCO_MAX_JOB_SECONDS));
	gpus->seconds += attempt->seconds - before;
	importer->tally.attempts += !is_duplicate;
	if (importer->store != NULL)
		tco_job_store_add(importer->store, record, gpus, seen, is_duplicate);
}

/* Keep a running attempt until the load's last time is known. */
static void
defer(TcoImporter *importer, const TcoSlurmRecord *record)
{
	MemoryContext caller = MemoryContextSwitchTo(importer->context);
	TcoSlurmRecord *copy = memcpy(palloc(sizeof(TcoSlurmRecord)), record, sizeof(TcoSlurmRecord));
	const char **texts[] = {&copy->id,	 &copy->alias, &copy->account, &copy->user,
							&copy->name, &copy->state, &copy->tres};

	for (int i = 0; i < (int) lengthof(texts); i++)
		*texts[i] = *texts[i] != NULL ? pstrdup(*texts[i]) : NULL;
	importer->undated = lappend(importer->undated, copy);
	MemoryContextSwitchTo(caller);
}

/* Note what a job's record tells of the export as a whole, even if it held no GPU. */
static void
observe(TcoJobTally *tally, const TcoSlurmRecord *record, TimestampTz seen)
{
	if (seen != 0)
		tally->first_end = tally->first_end != 0 ? Min(tally->first_end, seen) : seen;
	if (record->ended == 0)
		tally->exported = Max(tally->exported, seen);
	tally->last_time = Max(tally->last_time, Max(seen, record->started));
	tally->started += record->tres != NULL;
	tally->restarts += record->is_restart;
	tally->interrupted +=
		is_in(record, "REQUEUED") || is_in(record, "PREEMPTED") || is_in(record, "NODE_FAIL");
}

/* Add the record of a job. */
static void
add_job(TcoImporter *importer, const TcoInput *input, TcoSlurmRecord *record)
{
	TcoJobTally *tally = &importer->tally;
	TcoGpus *gpus;
	TimestampTz seen;

	if (record->id == NULL || !tco_is_digit(record->id[0]))
		reject(input, record, "the id of a job", record->id);
	if (record->state == NULL || !tco_is_letter(record->state[0]))
		reject(input, record, "the state of a job", record->state);
	record->state = plain_state(record->state);
	tally->last_submit = Max(tally->last_submit, record->submitted);
	if (record->started == 0)
		return;

	seen = settle_end(importer, record);
	observe(tally, record, seen);
	gpus = read_gpus(importer, input, record);
	tally->unsized_shards += gpus->has_unsized_shards;
	if (gpus->has_unsized_shards && importer->store != NULL)
		tco_job_store_leave_out(importer->store, record->started,
								record->ended != 0 ? Max(seen, record->started) : DT_NOEND);
	if (gpus->chips == NULL)
		return;
	settle_start(importer, record);
	if (seen == 0)
		defer(importer, record);
	else
		store_attempt(importer, record, gpus, seen);
}

/* Add a record, which may be changed.  The caller may then free it. */
void
tco_importer_add(TcoImporter *importer, const TcoInput *input, TcoSlurmRecord *record)
{
	if (importer->has_chosen_cluster && record->cluster != NULL &&
		pg_strcasecmp(record->cluster, importer->slurm_cluster) != 0)
		return;
	if (record->id != NULL && strlen(record->id) > MAX_ID_BYTES && record->started != 0)
		reject(input, record, "the id of a job or node", record->id);
	if (record->is_event)
		add_event(importer, input, record);
	else
		add_job(importer, input, record);
}

/* Store what is left of a file or a reply. */
void
tco_importer_flush(TcoImporter *importer)
{
	TcoJobTally *tally = &importer->tally;
	ListCell *cell;

	foreach (cell, importer->undated)
	{
		TcoSlurmRecord *record = lfirst(cell);

		tally->exported = Max(tally->last_time, tally->last_submit);
		store_attempt(importer, record, tco_gpus_read(importer->gpus, record->tres),
					  tally->exported);
	}
	importer->undated = NIL;
	if (importer->store != NULL)
		tco_job_store_flush(importer->store);
}

/* The chip-seconds of all attempts. */
Numeric
tco_importer_chip_seconds(const TcoImporter *importer)
{
	Numeric total = tco_int(0);
	ListCell *cell;

	foreach (cell, importer->gpus->combinations)
	{
		const TcoGpus *gpus = lfirst(cell);

		if (gpus->chips != NULL)
			total = tco_add(total, tco_mul(gpus->chips, tco_int(gpus->seconds)));
	}
	return total;
}

/*
 * schedule.c
 *	  Starting and stopping the syncs, the refresh and the posting of alerts.
 *
 * The view tco_internal.source_schedule says when each source is due, so a restart forgets nothing.
 * The worker itself only reads, and so waits for no row lock and no standby.
 */
#include "postgres.h"

#include "fmgr.h"
#include "storage/ipc.h"
#include "storage/lwlock.h"
#include "storage/shmem.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"

#include "finance/webhook.h"
#include "settings.h"
#include "source/run.h"
#include "source/store.h"
#include "worker/child.h"
#include "worker/schedule.h"

/* After a sync that outlasts its interval, this lets a waiting CALL have its turn. */
#define MIN_PAUSE_MS 200

/* After a sync that could not even record its start, and so has no back-off of its own. */
#define UNRECORDED_PAUSE_MS 5000

/* Parallel queries borrow slots too, so a shorter wait for one is not worth a word. */
#define SLOT_PATIENCE_MS 3000

enum
{
	NAME,
	DEFINITION,
	STARTED_AT,
	IS_DUE
};

/* Whoever has waited longest gets the next free slot. */
static const TcoStatement list_sources = {
	"SELECT name, definition, concat(started_at), due_at <= now() OR NULL "
	"FROM tco_internal.source_schedule ORDER BY due_at"};

static const TcoStatement last_change = {
	"SELECT coalesce(extract(epoch FROM max(changed_at)) * 1000000, 0)::bigint "
	"FROM tco_internal.source_state"};

/* A sync that has been started, with its source's row as it was then. */
typedef struct Job
{
	MemoryContext context;
	BackgroundWorkerHandle *handle;
	char *row[IS_DUE];
	TimestampTz ended_at; /* or 0 */
} Job;

static List *jobs = NIL;

static struct
{
	BackgroundWorkerHandle *handle; /* or NULL */
	TimestampTz started_at;
	int64 change; /* the last one that it knew of */
} refresh;

static struct
{
	BackgroundWorkerHandle *handle; /* or NULL */
	TimestampTz started_at;
} posting;

/* Since when something has found no free slot, or 0. */
static TimestampTz slotless_since = 0;

/* The flag that tells all sessions of it.  The server sets room aside for such small things. */
static volatile bool *
lacks_slot(void)
{
	bool found;
	bool *flag;

	LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
	flag = ShmemInitStruct("tco lacks a slot", sizeof(bool), &found);
	if (!found)
		*flag = false;
	LWLockRelease(AddinShmemInitLock);
	return flag;
}

/* End the children along with the worker. */
static void
stop_children(int code, Datum flag)
{
	ListCell *cell;

	foreach (cell, jobs)
		TerminateBackgroundWorker(((Job *) lfirst(cell))->handle);
	if (refresh.handle != NULL)
		TerminateBackgroundWorker(refresh.handle);
	if (posting.handle != NULL)
		TerminateBackgroundWorker(posting.handle);
	*(bool *) DatumGetPointer(flag) = false;
}

/* Prepare the worker. */
void
tco_begin_schedule(void)
{
	before_shmem_exit(stop_children, PointerGetDatum(unvolatize(bool *, lacks_slot())));
}

/* Whether a child has ended. */
static bool
has_ended(BackgroundWorkerHandle *handle)
{
	pid_t pid;

	return GetBackgroundWorkerPid(handle, &pid) == BGWH_STOPPED;
}

/* The row that a job's source has now, or NULL if it has been changed or removed. */
static char **
current_row(const Job *job, const List *sources)
{
	ListCell *cell;

	foreach (cell, sources)
	{
		char **row = lfirst(cell);

		if (strcmp(row[NAME], job->row[NAME]) == 0)
			return strcmp(row[DEFINITION], job->row[DEFINITION]) == 0 ? row : NULL;
	}
	return NULL;
}

/* Stop a job whose source has changed.  Returns whether it is over, and its pause too. */
static bool
review_job(Job *job, const List *sources, TimestampTz now)
{
	char **row = current_row(job, sources);

	if (job->ended_at == 0)
	{
		if (has_ended(job->handle))
			job->ended_at = now;
		else if (row == NULL)
			TerminateBackgroundWorker(job->handle);
		return false;
	}
	if (row != NULL && strcmp(row[STARTED_AT], job->row[STARTED_AT]) == 0)
		return TimestampDifferenceExceeds(job->ended_at, now, UNRECORDED_PAUSE_MS);
	return TimestampDifferenceExceeds(job->ended_at, now, MIN_PAUSE_MS);
}

/* Whether a source has a job. */
static bool
has_job(const char *name)
{
	ListCell *cell;

	foreach (cell, jobs)
	{
		if (strcmp(((Job *) lfirst(cell))->row[NAME], name) == 0)
			return true;
	}
	return false;
}

/* Start a sync, and return whether there was a slot for it. */
static bool
start_job(char **row)
{
	MemoryContext context =
		AllocSetContextCreate(TopMemoryContext, "tco job", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	Job *job = palloc0(sizeof(Job));
	bool started;

	job->context = context;
	for (int i = 0; i < lengthof(job->row); i++)
		job->row[i] = pstrdup(row[i]);
	job->handle = tco_start_sync(row[NAME]);
	started = job->handle != NULL;

	MemoryContextSwitchTo(TopMemoryContext);
	if (started)
		jobs = lappend(jobs, job);
	else
		MemoryContextDelete(context);
	MemoryContextSwitchTo(caller);
	return started;
}

/* Start the syncs that are due, and return whether each had a slot. */
static bool
schedule_syncs(TimestampTz now)
{
	List *sources = tco_store_or_raise(&list_sources);
	ListCell *cell;

	foreach (cell, jobs)
	{
		Job *job = lfirst(cell);

		if (review_job(job, sources, now))
		{
			jobs = foreach_delete_current(jobs, cell);
			MemoryContextDelete(job->context);
		}
	}
	foreach (cell, sources)
	{
		char **row = lfirst(cell);

		if (row[IS_DUE] != NULL && !has_job(row[NAME]) && !tco_is_syncing(row[NAME]) &&
			!start_job(row))
			return false;
	}
	return true;
}

/* Refresh after a sync that stored something, and once an interval for all other changes. */
static bool
schedule_refresh(TimestampTz now)
{
	int64 change = strtoi64(tco_first_value(tco_store_or_raise(&last_change)), NULL, 10);
	MemoryContext caller;

	if (refresh.handle != NULL && has_ended(refresh.handle))
	{
		pfree(refresh.handle);
		refresh.handle = NULL;
	}
	if (refresh.handle != NULL ||
		(change == refresh.change &&
		 !TimestampDifferenceExceeds(refresh.started_at, now, tco_poll_seconds * 1000)))
		return true;

	caller = MemoryContextSwitchTo(TopMemoryContext);
	refresh.handle = tco_start_refresh();
	MemoryContextSwitchTo(caller);
	if (refresh.handle == NULL)
		return false;
	refresh.started_at = now;
	refresh.change = change;
	return true;
}

/* Post the alerts that wait, and return whether that had a slot.  One process posts at a time. */
static bool
schedule_posting(TimestampTz now)
{
	MemoryContext caller;

	if (posting.handle != NULL && has_ended(posting.handle))
	{
		pfree(posting.handle);
		posting.handle = NULL;
	}
	if (posting.handle != NULL ||
		!TimestampDifferenceExceeds(posting.started_at, now, TCO_POST_PAUSE_MS) ||
		!tco_post_is_due())
		return true;

	caller = MemoryContextSwitchTo(TopMemoryContext);
	posting.handle = tco_start_posting();
	MemoryContextSwitchTo(caller);
	if (posting.handle == NULL)
		return false;
	posting.started_at = now;
	return true;
}

/* Say that slots are lacking.  A refresh gives up its own, and keeps the steps that it has made. */
static void
wait_for_slot(TimestampTz now)
{
	if (slotless_since == 0)
		slotless_since = now;
	if (!TimestampDifferenceExceeds(slotless_since, now, SLOT_PATIENCE_MS))
		return;

	if (refresh.handle != NULL && !has_ended(refresh.handle))
	{
		TerminateBackgroundWorker(refresh.handle);
		refresh.started_at = 0;
	}
	if (!*lacks_slot())
		ereport(
			WARNING, errcode(ERRCODE_CONFIGURATION_LIMIT_EXCEEDED),
			errmsg("tco worker is waiting: no background worker slot is free"),
			errhint("Raise max_worker_processes. tco needs one for each source, and three more."));
	*lacks_slot() = true;
}

/* Do what is due now. */
void
tco_follow_schedule(void)
{
	TimestampTz now = GetCurrentTimestamp();
	bool had_slots = schedule_syncs(now) && schedule_refresh(now);

	if (!schedule_posting(now) || !had_slots)
		wait_for_slot(now);
	else if (slotless_since != 0)
	{
		slotless_since = 0;
		*lacks_slot() = false;
	}
}

/* worker_lacks_slot() */
PG_FUNCTION_INFO_V1(tco_worker_lacks_slot);
Datum
tco_worker_lacks_slot(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(tco_database != NULL && *lacks_slot());
}

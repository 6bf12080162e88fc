/*
 * sync.c
 *	  Loading the runs under a root that are new or have changed.
 */
#include "postgres.h"

#include "utils/memutils.h"
#include "utils/timestamp.h"

#include "net/wait.h"
#include "source/bill/inbox.h"
#include "source/bill/plan.h"
#include "source/bill/record.h"
#include "source/bill/spool.h"
#include "source/bill/survey.h"
#include "source/bill/sync.h"

/* A sync waits this long for a file to settle.  Any longer wait is left to the next. */
#define MAX_SETTLE_WAIT (10 * USECS_PER_SEC)

typedef struct Job
{
	TcoSurvey survey;
	TimestampTz listed_at;
	TcoRun *run;
} Job;

/* Whether a file of the run is not as it was listed. */
static bool
has_changed(const void *state)
{
	const Job *job = state;
	const TcoTree *tree = job->survey.tree;
	ListCell *cell;

	foreach (cell, job->run->parts)
	{
		if (tree->has_changed(lfirst(cell)))
			return true;
	}
	return tree->has_changed(job->run->entry);
}

/* Wait until a file that is in no manifest has stopped growing.  Its clock may be ahead. */
static bool
settles(const Job *job)
{
	const TcoEntry *late = job->run->late;
	int64 wait = late == NULL ? 0
							  : Min(late->modified_at, job->listed_at) +
									job->survey.options.settle_time - GetCurrentTimestamp();

	if (wait > MAX_SETTLE_WAIT)
		return false;
	if (wait > 0)
		tco_sleep(wait / 1000);
	return !has_changed(job);
}

/* Download the parts of a run, and make sure that its manifest is still the same. */
static TcoFailure *
download(const Job *job, TcoArrival *arrival)
{
	TcoTree *tree = job->survey.tree;
	TcoSpool *spool = tco_spool_create();
	TcoFailure *failure = tco_bill_check_size(&job->survey.options, arrival->bytes);

	for (int i = 0; failure == NULL && i < list_length(job->run->parts); i++)
	{
		const TcoEntry *part = list_nth(job->run->parts, i);
		char *path = pstrdup(FilePathName(tco_spool_add(spool)));

		list_nth_cell(arrival->paths, i)->ptr_value = path;
		failure = tco_failure_of(tco_printable(tco_file_name(part->key)),
								 tree->download(tree, part, path));
	}
	return failure == NULL && job->run->has_manifest ? tree->read(tree, job->run->entry, NULL)
													 : failure;
}

/* A run as the loader needs it, with its parts where they were listed. */
static TcoArrival
arrival_of(const TcoTree *tree, const TcoRun *run)
{
	TcoArrival arrival = {
		.record = {tco_tree_name(tree, run->entry), run->version, run->written_at, run->series,
				   run->from_date, run->to_date},
		.rows = run->rows,
		.format = run->format != NULL && strcmp(run->format, "focus") != 0 ? run->format : NULL,
	};
	ListCell *cell;

	foreach (cell, run->parts)
	{
		const TcoEntry *part = lfirst(cell);

		arrival.names = lappend(arrival.names, unconstify(char *, tco_tree_name(tree, part)));
		arrival.paths = lappend(arrival.paths, unconstify(char *, part->key));
		arrival.bytes += part->size;
	}
	return arrival;
}

/* Load a run whose parts are at hand, unless it is a file whose content is known. */
static TcoFailure *
load_arrival(const Job *job, TcoArrival *arrival)
{
	TcoRun *run = job->run;

	if (run->is_loose && arrival->paths != NIL)
	{
		TcoFailure *failure = tco_inbox_identify(job->survey.tree, run, linitial(arrival->paths));

		if (failure != NULL || run->state != TCO_RUN_READY)
			return failure;
		arrival->record.version = run->version;
		arrival->record.digest = run->digest;
		arrival->record.origin = run->origin;
	}
	return tco_arrival_load(job->survey.tree->sync, arrival);
}

/* Load a run, or find that it is still being written. */
static TcoFailure *
load_run(const Job *job)
{
	TcoTree *tree = job->survey.tree;
	TcoArrival arrival = arrival_of(tree, job->run);
	TcoFailure *failure = NULL;
	bool is_changing;

	if (tree->download != NULL)
	{
		failure = download(job, &arrival);
		is_changing = failure != NULL && failure->status == TCO_CHANGED_STATUS;
	}
	else
	{
		arrival.has_changed = has_changed;
		arrival.state = job;
		is_changing = !settles(job);
	}
	if (failure == NULL && !is_changing && (failure = load_arrival(job, &arrival)) != NULL)
		is_changing = arrival.has_changed != NULL && has_changed(job);

	job->run->load_id = arrival.record.load_id;
	if (is_changing)
		ereport(NOTICE,
				errmsg("tco: waiting for %s: it is still being written", arrival.record.key));
	return is_changing ? NULL : failure;
}

/* Do what a run needs, in a memory context that takes its temporary files with it. */
static TcoFailure *
sync_run(const Job *job)
{
	const TcoRun *run = job->run;
	MemoryContext caller = MemoryContextSwitchTo(
		AllocSetContextCreate(CurrentMemoryContext, "tco delivery", ALLOCSET_DEFAULT_SIZES));
	TcoFailure *failure = tco_run_failure(run);
	MemoryContext context;

	if (run->state == TCO_RUN_READY ||
		(run->may_reload && tco_plan_overtaken(job->survey.plan, run)))
		failure = load_run(job);
	else if (run->state == TCO_RUN_WAITING && failure == NULL)
		ereport(NOTICE, errmsg("tco: waiting for %s: %s",
							   tco_tree_name(job->survey.tree, run->entry), run->reason));

	context = MemoryContextSwitchTo(caller);
	failure = tco_failure_of(NULL, failure);
	MemoryContextDelete(context);
	return failure;
}

/* Sync a source.  A bad delivery makes it partial; a store that does not answer fails it. */
TcoFailure *
tco_tree_sync(TcoTree *tree)
{
	Job job = {0};
	TcoFailure *stopped_by = tco_survey_list(&job.survey, tree);
	ListCell *cell;

	job.listed_at = GetCurrentTimestamp();
	if (stopped_by == NULL)
		stopped_by = tco_survey_plan(&job.survey, true);
	foreach (cell, job.survey.plan)
	{
		TcoFailure *failure;
		const char *name;

		job.run = lfirst(cell);
		if ((failure = sync_run(&job)) == NULL)
			continue;
		name = tco_tree_short_name(tree, job.run->entry);
		tco_sync_report(tree->sync, name, failure);
		if (stopped_by == NULL && failure->problem == TCO_UNAVAILABLE)
			stopped_by = tco_failure_of(name, failure);
	}
	return stopped_by;
}

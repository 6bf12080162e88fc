/*
 * step.c
 *	  Starting a step of a sync run, and logging how it went.
 */
#include "postgres.h"

#include "utils/memutils.h"
#include "utils/timestamp.h"

#include "source/gcp/step.h"
#include "util/isotime.h"

static const char *const problem_names[] = {
	[TCO_CREDENTIALS] = "credentials", [TCO_DISABLED] = "disabled",
	[TCO_DENIED] = "denied",		   [TCO_UNAVAILABLE] = "unavailable",
	[TCO_TOO_LARGE] = "too large",	   [TCO_REJECTED] = "rejected",
	[TCO_INCOMPLETE] = "incomplete",   [TCO_NOT_STORED] = "not stored",
	[TCO_TOKEN_SCOPE] = "token scope",
};

/* Begin a step, and enter its memory context. */
TcoStep
tco_step_begin(TcoGcpRun *run, const char *name, const char *scope)
{
	return (TcoStep){
		.run = run,
		.name = name,
		.scope = scope,
		.started_at = GetCurrentTimestamp(),
		.requests = run->gcp->client->requests,
		.outer = MemoryContextSwitchTo(
			AllocSetContextCreate(CurrentMemoryContext, "tco step", ALLOCSET_DEFAULT_SIZES)),
	};
}

/* Add a sentence, if there is one, to what the log will say of a step that succeeds. */
void
tco_step_note(TcoStep *step, const char *sentence)
{
	if (sentence != NULL)
		step->note = tco_plain_text(step->note != NULL ? psprintf("%s; %s", step->note, sentence)
													   : sentence);
}

/* How a step went.  It is partial if it stored something, or if Google answered in part. */
static const char *
step_status(const TcoStep *step, const TcoFailure *failure)
{
	if (failure == NULL)
		return "ok";
	return step->rows > 0 || failure->problem == TCO_INCOMPLETE ? "partial" : "failed";
}

/* Log a step, and free its memory. */
void
tco_step_end(TcoStep *step, const TcoFailure *failure)
{
	const char *status = step_status(step, failure);
	TcoStatement log = {
		"SELECT tco_internal.log_step($1::pg_catalog.timestamptz, $2, $3, "
		"$4::pg_catalog.timestamptz, $5, $6::bigint, $7::integer, $8, $9)",
		{step->run->at_text, step->name, step->scope, tco_time_text(step->started_at), status,
		 psprintf(INT64_FORMAT, step->rows),
		 psprintf("%d", step->run->gcp->client->requests - step->requests),
		 failure != NULL ? problem_names[failure->problem] : NULL,
		 failure != NULL ? failure->message : step->note},
	};

	tco_store_or_raise(&log);
	step->run->sync->rows += step->rows;
	tco_sync_report(step->run->sync, psprintf("%s of %s", step->name, step->scope), failure);
	if (failure != NULL)
		ereport(WARNING,
				errmsg("tco: %s of %s %s: %s", step->name, tco_plain_text(step->scope),
					   *status == 'p' ? "is partial" : "failed", failure->message),
				errhint("See tco.ingest_status."));
	MemoryContextDelete(MemoryContextSwitchTo(step->outer));
}

/*
 * tally.c
 *	  What the user should know about the records that were imported.
 */
#include "postgres.h"

#include "import/jobs/importer.h"

/* Add a note about some records, if there are any. */
static void
add_note(List **notes, int64 count, const char *what)
{
	if (count > 0)
		*notes = lappend(*notes, psprintf("%s: %lld", what, (long long) count));
}

/* The notes, as a list of texts. */
List *
tco_job_tally_notes(const TcoJobTally *tally)
{
	List *notes = NIL;

	add_note(&notes, tally->unsized_shards,
			 "jobs that held shards or MPS shares, and were left out until the option "
			 "shards_per_chip gives their size");
	add_note(&notes, tally->orphan_steps, "steps with GPUs that follow no job, and were left out");
	add_note(&notes, tally->lost,
			 "jobs that still run long after their time limit or max_days, and were capped there "
			 "as LOST (see \"sacctmgr show runawayjobs\")");
	add_note(&notes, tally->backwards, "jobs that end before they start, and count for no time");
	add_note(&notes, tally->unplaced,
			 "running jobs that were left out, because the JSON of Slurm 21.08 lacks their start");
	add_note(&notes, tally->open_events,
			 "node events that are still open, and count until now unless the option \"to\" says "
			 "when the export was made");
	add_note(&notes, tally->interrupted == 0 ? tally->restarts : 0,
			 "restarted jobs whose earlier attempts seem to be missing (export with sacct -D)");
	return notes;
}

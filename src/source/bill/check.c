/*
 * check.c
 *	  check_source() for a root of bills: whether it can be listed and read, and what it holds.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "settings.h"
#include "source/bill/survey.h"
#include "source/bill/sync.h"
#include "util/isotime.h"
#include "util/words.h"

/* Try the newest part, since a manifest may be readable when the data is not. */
static void
check_part(TcoTree *tree, const TcoEntry *part)
{
	const char *name = tco_tree_short_name(tree, part);

	tco_sync_report(tree->sync, psprintf("reading %s", name), tree->read(tree, part, NULL));
	if (strstr(tco_lower_text(tco_file_name(name)), ".parquet") != NULL && tco_duckdb[0] == '\0')
		tco_sync_report(
			tree->sync, "Parquet",
			tco_with_fix(tco_failure(TCO_REJECTED, "it needs DuckDB, and tco.duckdb is not set"),
						 "Install the duckdb program, and set tco.duckdb to its path."));
}

/* The failure of a root that has nothing to load. */
static TcoFailure *
no_bill(void)
{
	return tco_with_fix(tco_failure(TCO_REJECTED, "the root holds no bill"),
						"Check the path in url, and the option from_date. A new export can take a "
						"day to deliver.");
}

/*
 * Only a load finds a bad row.  So repeat what the last sync found, if this run was there for it.
 */
static void
check_last_sync(TcoSync *sync, const TcoRun *run)
{
	List *rows = tco_store_or_raise(&(TcoStatement){
		"SELECT problem, fix FROM (SELECT * FROM tco_internal.source_log WHERE name = $1 "
		"ORDER BY started_at DESC LIMIT 1) l WHERE status = 'partial' AND started_at > $2::timestamptz",
		{sync->utf8_name, tco_time_text(run->entry->modified_at)}});
	char **row = rows != NIL ? linitial(rows) : NULL;

	if (row != NULL && row[0] != NULL)
		tco_sync_report(
			sync, "the last sync",
			tco_with_fix(tco_failure(TCO_REJECTED, "%s", row[0]), "%s",
						 row[1] != NULL ? row[1] : "Correct the file, and sync again."));
}

/* Name a part of the next run of AWS's, which has a folder of its own and no manifest yet. */
static void
check_next_run(const TcoSurvey *survey, const TcoRun *run)
{
	ListCell *cell;

	foreach (cell, survey->listing.entries)
	{
		const TcoEntry *entry = lfirst(cell);
		TcoPlace place;

		CHECK_FOR_INTERRUPTS();
		if (entry->modified_at <= run->entry->modified_at ||
			strncmp(entry->key, run->folder, strlen(run->folder)) != 0)
			continue;
		place = tco_place_of(entry->key);
		if (place.layout != TCO_LOOSE && place.from_date == run->from_date &&
			tco_may_be_bill(entry) && !tco_is_reused_name(entry->key) &&
			!list_member_ptr(run->parts, entry))
		{
			tco_sync_report(
				survey->tree->sync,
				psprintf("%s: no manifest lists it yet", tco_tree_short_name(survey->tree, entry)),
				NULL);
			return;
		}
	}
}

/* Report on the runs that are held, and sum up the others. */
static void
check_runs(const TcoSurvey *survey)
{
	TcoTree *tree = survey->tree;
	const TcoRun *newest = NULL;
	const TcoRun *unloaded = NULL;
	int removed = 0;
	int counts[TCO_RUN_IGNORED] = {0};
	ListCell *cell;

	foreach (cell, survey->plan)
	{
		const TcoRun *run = lfirst(cell);

		counts[run->state]++;
		removed += run->is_removed;
		if (unloaded == NULL && run->state == TCO_RUN_READY)
			unloaded = run;
		if (run->state == TCO_RUN_WAITING || run->state == TCO_RUN_REFUSED)
			tco_sync_report(tree->sync,
							psprintf("%s: %s", tco_tree_short_name(tree, run->entry),
									 tco_run_failure(run) != NULL ? "held" : run->reason),
							tco_run_failure(run));
		else if (run->parts != NIL)
			newest = run;
		if (run->has_manifest && !tco_place_of(run->entry->key).is_azure)
			check_next_run(survey, run);
	}
	tco_sync_report(tree->sync,
					psprintf("%s: %d to load, %d loaded%s%s%s",
							 survey->is_inbox ? "inbox" : "deliveries", counts[TCO_RUN_READY],
							 counts[TCO_RUN_LOADED] - removed,
							 removed > 0 ? psprintf(", %d taken back", removed) : "",
							 newest != NULL ? ", the newest written at " : "",
							 newest != NULL ? tco_time_text(newest->written_at) : ""),
					survey->plan == NIL ? no_bill() : NULL);
	if (newest != NULL)
		check_part(tree, linitial(newest->parts));
	if (unloaded != NULL)
		check_last_sync(tree->sync, unloaded);
}

/* Check a source. */
void
tco_tree_check(TcoTree *tree)
{
	TcoSurvey survey;
	TcoFailure *failure = tco_survey_list(&survey, tree);
	char *item = psprintf("listing: %d files", list_length(survey.listing.entries));

	if (survey.listing.links > 0)
		item = psprintf("%s, and %d symbolic links that are skipped", item, survey.listing.links);
	if (!tco_sync_report(tree->sync, failure != NULL ? "listing" : item, failure))
		return;
	if ((failure = tco_survey_plan(&survey, false)) != NULL)
		tco_sync_report(tree->sync, "reading manifests", failure);
	else
		check_runs(&survey);
}

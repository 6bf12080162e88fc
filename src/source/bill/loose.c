/*
 * loose.c
 *	  The files under a root that belong to no export.  Each is loaded, or is reported.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "read/file/delivery.h"
#include "source/bill/inbox.h"
#include "source/bill/loose.h"
#include "util/map.h"

/*
 * Whether a root has no export.  People name folders for periods too, but also drop files beside.
 */
bool
tco_is_inbox(const TcoTree *tree, const TcoListing *listing)
{
	bool has_dated = false;
	bool has_loose = false;
	ListCell *cell;

	foreach (cell, listing->entries)
	{
		const TcoEntry *entry = lfirst(cell);
		TcoPlace place = tco_place_of(entry->key);

		CHECK_FOR_INTERRUPTS();
		if (place.layout == TCO_LOOSE)
			has_loose |= tco_may_be_bill(entry);
		else if (place.layout != TCO_DATED || tco_is_manifest(entry->key))
			return false;
		else
			has_dated = true;
	}
	return !has_dated || has_loose || tco_inbox_was_used(tree);
}

/* The note of the first folder of a key that has one, with or without the file's own. */
static const void *
folder_note(TcoNames *folders, const char *key, bool with_own)
{
	const char *last = strrchr(key, '/');
	const void *note = last != NULL || with_own ? tco_name(folders, "")->note : NULL;

	for (const char *end = strchr(key, '/'); note == NULL && end != NULL;
		 end = strchr(end + 1, '/'))
	{
		if (end != last || with_own)
			note = tco_name(folders, pnstrdup(key, end + 1 - key))->note;
	}
	return note;
}

/* A run that stands for files that are not loaded. */
static TcoRun *
refused_run(const TcoEntry *entry, const char *reason, const char *fix)
{
	TcoRun *run = tco_run_of_loose_file(entry);

	run->is_loose = false;
	run->fix = fix;
	tco_run_hold(run, TCO_RUN_REFUSED, reason);
	return run;
}

/* Note the folders of exports, and those with a manifest that is in no export. */
static List *
note_folders(const TcoListing *listing, bool is_inbox, TcoNames *exports, TcoNames *held)
{
	List *runs = NIL;
	ListCell *cell;

	foreach (cell, listing->entries)
	{
		TcoEntry *entry = lfirst(cell);
		const char *key = entry->key;
		TcoPlace place = tco_place_of(key);

		CHECK_FOR_INTERRUPTS();
		if (!is_inbox && place.layout != TCO_LOOSE)
			unconstify(TcoName *, tco_name(exports, pnstrdup(key, place.export_length)))->note =
				entry;
		else if (is_inbox && tco_is_manifest(key))
		{
			unconstify(TcoName *, tco_name(held, pnstrdup(key, tco_file_name(key) - key)))->note =
				entry;
			runs = lappend(
				runs,
				refused_run(
					entry,
					"it is in no folder that is named for a billing period, so no file beside or below it is loaded",
					"Keep an export as the cloud wrote it. If this is an inbox, remove the manifest."));
		}
	}
	return runs;
}

/* The runs of such files.  Beside an export, they are loaded only if the root began as an inbox. */
List *
tco_loose_runs(const TcoTree *tree, const TcoListing *listing, bool is_inbox)
{
	TcoNames *exports = tco_names_create();
	TcoNames *held = tco_names_create();
	List *refused = note_folders(listing, is_inbox, exports, held);
	List *runs = NIL;
	ListCell *cell;

	foreach (cell, listing->entries)
	{
		const TcoEntry *entry = lfirst(cell);

		/* The clouds keep files of their own in an export's other folders. */
		CHECK_FOR_INTERRUPTS();
		if (tco_may_be_bill(entry) &&
			(is_inbox ? folder_note(held, entry->key, true) == NULL
					  : tco_place_of(entry->key).layout == TCO_LOOSE &&
							folder_note(exports, entry->key, false) == NULL))
			runs = lappend(runs, tco_run_of_loose_file(entry));
	}
	if (is_inbox || runs == NIL || tco_inbox_was_used(tree))
		return list_concat(runs, refused);
	return list_make1(refused_run(
		((TcoRun *) linitial(runs))->entry,
		psprintf("files that lie beside an export are not loaded (%d in all)", list_length(runs)),
		"Move them out of the root. If they are bills, give their folder a source of its own."));
}

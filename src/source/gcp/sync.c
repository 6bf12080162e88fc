/*
 * sync.c
 *	  Google's TPUs as a kind of source.  Its steps keep their own cursors and log.
 */
#include "postgres.h"

#include "utils/timestamp.h"

#include "settings.h"
#include "source/gcp/api/auth.h"
#include "source/gcp/api/client.h"
#include "source/gcp/api/inventory.h"
#include "source/gcp/sync.h"
#include "source/gcp/step.h"
#include "util/isotime.h"

/* Get a token.  Without one there is nothing more to ask. */
static bool
sign_in(TcoGcpRun *run)
{
	TcoStep step = tco_step_begin(run, "credentials", "*");
	TcoFailure *failure = tco_gcp_sign_in(run->gcp, tco_gcp_credentials);

	tco_step_end(&step, failure);
	return failure == NULL;
}

/* Drop what has aged out, and announce new findings. */
static void
finish(TcoGcpRun *run)
{
	TcoStep step = tco_step_begin(run, "findings", "*");
	TcoStatement statement = {"SELECT tco_internal.finish_pass($1::interval)", {run->retention}};
	List *rows = NIL;
	TcoFailure *failure = tco_store(&statement, &rows);

	if (failure == NULL)
		step.rows = strtoi64(tco_first_value(rows), NULL, 10);
	tco_step_end(&step, failure);
}

/* The first failure, if no step but the credentials' has gone well. */
static TcoFailure *
total_failure(const TcoSync *sync)
{
	const TcoReport *first = NULL;
	ListCell *cell;

	foreach (cell, sync->reports)
	{
		const TcoReport *report = lfirst(cell);

		if (report->failure == NULL && foreach_current_index(cell) > 0)
			return NULL;
		if (first == NULL && report->failure != NULL)
			first = report;
	}
	return first != NULL ? tco_failure_of(first->item, first->failure) : NULL;
}

/* Run every step. */
static TcoFailure *
run_steps(TcoSync *sync)
{
	TcoGcpRun run = {.sync = sync, .gcp = tco_gcp_open(), .at = GetCurrentTimestamp()};
	TcoFailure *failure;
	List *scopes;
	ListCell *cell;

	sync->client = run.gcp->client;
	sync->has_stored = true;
	run.at_text = tco_time_text(run.at);
	run.backfill = psprintf("%d minutes", tco_backfill_minutes);
	run.retention = psprintf("%d minutes", tco_sample_retention_minutes);
	scopes = tco_store_or_raise(&(TcoStatement){
		"SELECT * FROM tco_internal.begin_pass($1::pg_catalog.timestamptz)", {run.at_text}});

	if (scopes != NIL && sign_in(&run))
	{
		foreach (cell, scopes)
			tco_ingest_scope(&run, *(char **) lfirst(cell));
		tco_ingest_usage(&run);
		tco_ingest_prices(&run);
	}
	failure = total_failure(sync);
	finish(&run);
	sync->has_warned = true;
	return failure;
}

/* Refuse what the settings and tco.gcp_scope give. */
static void
validate(const TcoSource *source)
{
	tco_source_refuse(source, "url", source->url);
	tco_source_refuse(source, "credentials", source->credentials);
}

/* Check that a scope's TPUs can be listed. */
static void
check_scope(TcoSync *sync, TcoGcp *gcp, const char *scope)
{
	TcoInventory inventory = {0};
	TcoFailure *failure = tco_gcp_list_assets(gcp, scope, &inventory);

	if (failure != NULL && failure->problem == TCO_DENIED && failure->fix == NULL)
		tco_with_fix(failure,
					 "Grant roles/cloudasset.viewer and roles/serviceusage.serviceUsageConsumer "
					 "to the account in tco.gcp_credentials, on %s.",
					 scope);
	tco_sync_report(
		sync, failure != NULL ? scope : psprintf("%s: %d TPUs", scope, list_length(inventory.tpus)),
		failure);
}

/* Check that Google gives a token, and lists each scope.  Reading metrics would cost money. */
static void
check(TcoSync *sync)
{
	List *scopes = tco_store_or_raise(&(TcoStatement){"TABLE tco.gcp_scope ORDER BY scope"});
	TcoGcp *gcp = tco_gcp_open();
	TcoFailure *failure = tco_gcp_credentials[0] != '\0'
							  ? tco_gcp_sign_in(gcp, tco_gcp_credentials)
							  : tco_failure(TCO_CREDENTIALS, "tco.gcp_credentials is not set");
	ListCell *cell;

	if (failure != NULL && failure->problem == TCO_CREDENTIALS && failure->fix == NULL)
		tco_with_fix(failure, "Set tco.gcp_credentials to the path of a Google credentials file "
							  "whose key is enabled, or to metadata.");
	if (!tco_sync_report(sync, "credentials", failure))
		return;
	if (scopes == NIL)
		tco_sync_report(sync, "scopes",
						tco_with_fix(tco_failure(TCO_REJECTED, "tco.gcp_scope is empty"),
									 "INSERT INTO tco.gcp_scope VALUES ('projects/ID');"));
	foreach (cell, scopes)
		check_scope(sync, gcp, *(char **) lfirst(cell));
}

const TcoSourceKind tco_google_tpu_kind = {
	.name = "google_tpu",
	.option_keys = (const char *const[]){NULL},
	.validate = validate,
	.sync = run_steps,
	.check = check,
};

/*
 * inventory_step.c
 *	  The steps "assets" and "nodes".
 *
 * A scope's assets tell which projects have nodes.  Those are then listed through the TPU API and
 * stored first, so that a node's asset is used only where the API gave no answer.
 */
#include "postgres.h"

#include "source/gcp/api/inventory.h"
#include "source/gcp/json_rows.h"
#include "source/gcp/step.h"
#include "util/text_list.h"

/* Write where a resource is. */
static void
put_place(StringInfo row, const TcoPlace *place)
{
	tco_put_text(row, "project", place->project);
	tco_put_text(row, "zone", place->zone);
	tco_put_text(row, "name", place->name);
}

/* Write a tco_internal.sighting. */
static void
write_tpu(StringInfo row, const void *item)
{
	const TcoSighting *tpu = item;

	put_place(row, &tpu->place);
	tco_put_text(row, "kind", tpu->kind);
	tco_put_text(row, "accelerator", tpu->accelerator);
	if (tpu->chips > 0)
		tco_put_number(row, "chips", tpu->chips);
	tco_put_number(row, "hosts", tpu->hosts);
	tco_put_text(row, "machine", tpu->machine);
	tco_put_text(row, "topology", tpu->topology);
	tco_put_text(row, "google_id", tpu->google_id);
	tco_put_text(row, "queued_resource", tpu->queued_resource);
	tco_put_time(row, "created_at", tpu->created_at);
	tco_put_text(row, "state", tpu->state);
	tco_put_time(row, "state_since", tpu->state_since);
	tco_put_time(row, "opposite_since", tpu->opposite_since);
	tco_put_bool(row, "billed", tpu->billed);
	tco_put_text(row, "plan", tpu->plan);
	tco_put_json(row, "labels", tpu->labels);
}

/* Write a tco_internal.reservation. */
static void
write_reservation(StringInfo row, const void *item)
{
	const TcoReservation *reservation = item;

	put_place(row, &reservation->place);
	tco_put_text(row, "accelerator", reservation->accelerator);
	tco_put_number(row, "chips", reservation->chips);
	tco_put_number(row, "used_chips", reservation->used_chips);
	tco_put_bool(row, "has_commitment", reservation->has_commitment);
	tco_put_time(row, "created_at", reservation->created_at);
	tco_put_time(row, "unchanged_since", reservation->unchanged_since);
}

/* Write a project. */
static void
write_project(StringInfo row, const void *item)
{
	const TcoProject *project = item;

	tco_put_text(row, "number", project->number);
	tco_put_text(row, "id", project->id);
	tco_put_json(row, "ancestors", tco_json_strings(project->ancestors));
	tco_put_bool(row, "has_nodes", project->has_nodes);
}

/* Whether what a listing lacks is really gone, outside its unreachable locations. */
static const char *
is_complete(const TcoInventory *inventory, const TcoFailure *failure)
{
	return failure == NULL && inventory->unreadable == 0 ? "true" : "false";
}

/* Store a listing, however far it got, and return the gravest thing that went wrong. */
static TcoFailure *
store_listing(TcoStep *step, const TcoStatement *statement, const TcoInventory *inventory,
			  TcoFailure *failure, List **rows)
{
	TcoFailure *not_stored = tco_store(statement, rows);

	if (not_stored != NULL)
		return not_stored;
	step->rows = list_length(inventory->tpus) + list_length(inventory->reservations);
	if (failure != NULL)
		return failure;
	if (inventory->unreadable > 0)
		return tco_failure(TCO_INCOMPLETE,
						   "%d entries could not be read, so nothing counts as gone",
						   inventory->unreadable);
	if (inventory->unreachable != NIL)
		return tco_failure(TCO_INCOMPLETE, "these locations were unreachable: %s",
						   tco_json_strings(inventory->unreachable));
	return NULL;
}

/* Note that the run has asked for a project's nodes.  False if it had before. */
static bool
claim_project(TcoGcpRun *run, const char *project)
{
	if (tco_count_text(run->listed, project) > 0)
		return false;
	tco_remember_text(&run->listed, project, run->gcp->context);
	return true;
}

/* What it means that queued resources were not read.  Google may withdraw an alpha API for good. */
static TcoFailure *
without_plans(TcoStep *step, TcoFailure *failure)
{
	if (failure == NULL)
		return NULL;
	failure->message = tco_plain_text(psprintf(
		"queued resources were not read, so new Flex-start nodes are priced as on demand: %s",
		failure->message));
	if (failure->status != 404)
		return failure;
	tco_step_note(step, failure->message);
	return NULL;
}

/* List and store a project's nodes.  One that is known to have none need not enable the API. */
static void
ingest_nodes(TcoGcpRun *run, const char *project, bool has_none)
{
	TcoStep step = tco_step_begin(run, "nodes", psprintf("projects/%s", project));
	TcoInventory inventory = {0};
	TcoFailure *failure = tco_gcp_list_nodes(run->gcp, project, &inventory);
	TcoFailure *no_plans = tco_gcp_find_flex_start(run->gcp, project, &inventory);
	TcoStatement statement = {
		"SELECT tco_internal.store_nodes($1, $2::pg_catalog.timestamptz, $3::interval, "
		"$4::pg_catalog.jsonb, $5::boolean, $6::pg_catalog.jsonb)",
		{project, run->at_text, run->backfill, tco_json_rows(inventory.tpus, write_tpu),
		 is_complete(&inventory, failure), tco_json_strings(inventory.unreachable)},
	};
	List *names = NIL;

	failure = store_listing(&step, &statement, &inventory, failure, &names);
	if (names != NIL)
	{
		claim_project(run, tco_first_value(names));
		step.scope = psprintf("projects/%s", tco_first_value(names));
	}
	if (failure != NULL && failure->problem == TCO_DISABLED && has_none)
	{
		tco_step_note(&step, "the TPU API is disabled, and the project's assets show no node");
		failure = NULL;
	}
	tco_step_end(&step, failure != NULL ? failure : without_plans(&step, no_plans));
}

/* List and store everything in a scope. */
void
tco_ingest_scope(TcoGcpRun *run, const char *scope)
{
	TcoStep step = tco_step_begin(run, "assets", scope);
	TcoInventory inventory = {0};
	TcoFailure *failure = tco_gcp_list_assets(run->gcp, scope, &inventory);
	int own_requests = run->gcp->client->requests;
	TcoStatement store_projects = {
		"SELECT * FROM tco_internal.store_projects($1, $2::pg_catalog.jsonb, $3::boolean)",
		{scope, tco_json_rows(inventory.projects, write_project), is_complete(&inventory, failure)},
	};
	TcoStatement store_assets = {
		"SELECT tco_internal.store_assets($1, $2::pg_catalog.timestamptz, $3::interval, "
		"$4::pg_catalog.jsonb, $5::pg_catalog.jsonb, $6::boolean)",
		{scope, run->at_text, run->backfill, tco_json_rows(inventory.tpus, write_tpu),
		 tco_json_rows(inventory.reservations, write_reservation),
		 is_complete(&inventory, failure)},
	};
	List *projects = NIL;
	TcoFailure *not_stored = tco_store(&store_projects, &projects);
	ListCell *cell;

	foreach (cell, projects)
	{
		char **row = lfirst(cell);

		if (claim_project(run, row[0]))
			ingest_nodes(run, row[0], failure == NULL && *row[1] == 'f');
	}
	step.requests += run->gcp->client->requests - own_requests;

	tco_step_end(&step, not_stored != NULL
							? not_stored
							: store_listing(&step, &store_assets, &inventory, failure, NULL));
}

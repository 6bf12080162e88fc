/*
 * inventory.c
 *	  Listing TPUs and reservations through Cloud Asset Inventory and the TPU API.
 */
#include "postgres.h"

#include "source/gcp/api/inventory.h"

#define NODE_TYPE "tpu.googleapis.com/Node"
#define INSTANCE_TYPE "compute.googleapis.com/Instance"
#define RESERVATION_TYPE "compute.googleapis.com/Reservation"
#define PROJECT_TYPE "cloudresourcemanager.googleapis.com/Project"
#define PROJECT_PARENT "//cloudresourcemanager.googleapis.com/projects/"

#define PAGE_SIZE 1000
#define MAX_RESOURCES 50000

/* Refuse a listing that would outgrow the memory of a sync run. */
static TcoFailure *
check_size(const TcoInventory *inventory)
{
	if (list_length(inventory->tpus) + list_length(inventory->reservations) +
			list_length(inventory->unreachable) <=
		MAX_RESOURCES)
		return NULL;
	return tco_failure(TCO_TOO_LARGE, "the listing has more than %d TPUs; watch smaller scopes",
					   MAX_RESOURCES);
}

/* The project with a number, which is added if it is new.  Its assets tend to come together. */
static TcoProject *
find_project(TcoInventory *inventory, char *number, const TcoJson *ancestors)
{
	TcoProject *project;

	for (int i = list_length(inventory->projects) - 1; i >= 0; i--)
	{
		project = list_nth(inventory->projects, i);
		if (strcmp(project->number, number) == 0)
			return project;
	}

	project = palloc0(sizeof(TcoProject));
	project->number = number;
	for (int i = 0; i < tco_json_length(ancestors); i++)
	{
		const char *ancestor = tco_json_text(tco_json_item(ancestors, i), "");

		if (ancestor != NULL)
			project->ancestors = lappend(project->ancestors, pstrdup(ancestor));
	}
	inventory->projects = lappend(inventory->projects, project);
	return project;
}

/* Note an asset's project.  Its first ancestor has the number, and its name may have the id. */
static void
note_project(TcoInventory *inventory, const TcoJson *asset, const TcoPlace *place, bool is_node)
{
	const TcoJson *ancestors = tco_json_get(asset, "ancestors");
	char *number = tco_last_segment(tco_json_text(tco_json_item(ancestors, 0), ""));
	const char *parent = tco_json_text(asset, "resource.parent");
	TcoProject *project;

	if (number == NULL && parent != NULL && strstr(parent, PROJECT_PARENT) == parent)
		number = tco_last_segment(parent);
	project = find_project(inventory, number != NULL ? number : place->project, ancestors);

	if (strcmp(place->project, project->number) != 0)
		project->id = place->project;
	project->has_nodes |= is_node;
}

/* Note a project by its own asset, whose name ends in its number.  False if it has none. */
static bool
read_project(TcoInventory *inventory, const TcoJson *asset)
{
	char *number = tco_last_segment(tco_json_text(asset, "name"));

	if (number != NULL)
		find_project(inventory, number, tco_json_get(asset, "ancestors"));
	return number != NULL;
}

/* Add an asset if it is a TPU or reserves some.  False if there is no telling. */
static bool
read_asset(TcoInventory *inventory, const TcoJson *asset)
{
	const TcoJson *data = tco_json_get(asset, "resource.data");
	const char *type = tco_json_text(asset, "assetType");
	bool is_node = tco_json_is(asset, "assetType", NODE_TYPE);
	TcoReservation *reservation = NULL;
	TcoSighting *tpu = NULL;
	TcoPlace place;

	if (tco_json_is(asset, "assetType", PROJECT_TYPE))
		return read_project(inventory, asset);
	if (type != NULL && !is_node && strcmp(type, INSTANCE_TYPE) != 0 &&
		strcmp(type, RESERVATION_TYPE) != 0)
		return true;
	if (data == NULL || !tco_read_place(tco_json_text(asset, "name"), &place))
		return false;

	if (is_node)
		tpu = tco_read_node(data, place);
	else if (tco_json_is(asset, "assetType", RESERVATION_TYPE))
		reservation = tco_read_reservation(data, place);
	else if (tco_json_text(data, "machineType") != NULL)
		tpu = tco_read_instance(data, place);
	else
		return false;

	if (tpu != NULL)
		inventory->tpus = lappend(inventory->tpus, tpu);
	if (reservation != NULL)
	{
		reservation->unchanged_since = tco_json_time(asset, "updateTime");
		inventory->reservations = lappend(inventory->reservations, reservation);
	}
	note_project(inventory, asset, &place, is_node);
	return true;
}

/* Read a page of assets. */
static TcoFailure *
read_assets(const TcoJson *page, const TcoJson *assets, void *state)
{
	TcoInventory *inventory = state;

	for (int i = 0; i < tco_json_length(assets); i++)
		inventory->unreadable += !read_asset(inventory, tco_json_item(assets, i));
	return check_size(inventory);
}

/*
 * List the TPUs and TPU reservations of a project, folder or organization.  The last two list their
 * projects too, or one that has been moved away would look like one that has been emptied.
 */
TcoFailure *
tco_gcp_list_assets(TcoGcp *gcp, const char *scope, TcoInventory *inventory)
{
	int collection = (int) strcspn(scope, "/");
	bool is_project = strncmp(scope, "projects/", collection + 1) == 0;
	char *id = tco_last_segment(scope);
	TcoList list = {
		.service = "cloudasset",
		.path = psprintf("/v1/%.*s/%s/assets", collection, scope, tco_url_escape(id)),
		.query =
			psprintf("contentType=RESOURCE&assetTypes=%s&assetTypes=%s&assetTypes=%s&%s",
					 tco_url_escape(NODE_TYPE), tco_url_escape(INSTANCE_TYPE),
					 tco_url_escape(RESERVATION_TYPE),
					 is_project ? "" : psprintf("assetTypes=%s&", tco_url_escape(PROJECT_TYPE))),
		.items = "assets",
		.page_size = PAGE_SIZE,
		.read = read_assets,
	};
	TcoFailure *failure = tco_gcp_list(gcp, list, inventory);

	/* Whatever a project's own listing calls it, it is the project that was asked for. */
	if (is_project && list_length(inventory->projects) == 1)
	{
		TcoProject *project = linitial(inventory->projects);

		if (project->id == NULL)
			project->id = id;
	}
	return failure;
}

/* Read a page of nodes. */
static TcoFailure *
read_nodes(const TcoJson *page, const TcoJson *nodes, void *state)
{
	const TcoJson *unreachable = tco_json_get(page, "unreachable");
	TcoInventory *inventory = state;

	for (int i = 0; i < tco_json_length(nodes); i++)
	{
		const TcoJson *node = tco_json_item(nodes, i);
		TcoPlace place;

		if (tco_read_place(tco_json_text(node, "name"), &place))
			inventory->tpus = lappend(inventory->tpus, tco_read_node(node, place));
		else
			inventory->unreadable++;
	}

	for (int i = 0; i < tco_json_length(unreachable); i++)
	{
		char *location = tco_last_segment(tco_json_text(tco_json_item(unreachable, i), ""));

		/* What is neither a zone nor a region, such as "-" or "global", could be anywhere. */
		if (location != NULL && strpbrk(location, "0123456789") != NULL)
			inventory->unreachable = lappend(inventory->unreachable, location);
		else
			inventory->unreadable++;
	}
	return check_size(inventory);
}

/* List a project's TPU API nodes in every zone. */
TcoFailure *
tco_gcp_list_nodes(TcoGcp *gcp, const char *project, TcoInventory *inventory)
{
	TcoList list = {
		.service = "tpu",
		.path = psprintf("/v2/projects/%s/locations/-/nodes", tco_url_escape(project)),
		.query = "",
		.items = "nodes",
		.page_size = PAGE_SIZE,
		.read = read_nodes,
	};

	return tco_gcp_list(gcp, list, inventory);
}

/* Whether a node could be Flex-start, which only its queued resource tells. */
static bool
may_be_flex_start(const TcoSighting *node)
{
	return node->queued_resource != NULL && strcmp(node->plan, "on_demand") == 0;
}

/* Read a page of queued resources, and mark the nodes of those that are Flex-start. */
static TcoFailure *
read_queued_resources(const TcoJson *page, const TcoJson *resources, void *state)
{
	const TcoInventory *inventory = state;

	for (int i = 0; i < tco_json_length(resources); i++)
	{
		const TcoJson *resource = tco_json_item(resources, i);
		TcoPlace place;
		ListCell *cell;

		if (!tco_json_is(resource, "provisioningModel", "FLEX_START") ||
			!tco_read_place(tco_json_text(resource, "name"), &place))
			continue;
		foreach (cell, inventory->tpus)
		{
			TcoSighting *node = lfirst(cell);

			if (may_be_flex_start(node) && strcmp(node->queued_resource, place.name) == 0 &&
				strcmp(node->place.zone, place.zone) == 0)
				node->plan = "flex_start";
		}
	}
	return NULL;
}

/* Find which of a project's listed nodes are Flex-start.  Only the alpha API says. */
TcoFailure *
tco_gcp_find_flex_start(TcoGcp *gcp, const char *project, TcoInventory *inventory)
{
	TcoList list = {
		.service = "tpu",
		.path =
			psprintf("/v2alpha1/projects/%s/locations/-/queuedResources", tco_url_escape(project)),
		.query = "",
		.items = "queuedResources",
		.page_size = PAGE_SIZE,
		.read = read_queued_resources,
	};
	ListCell *cell;

	foreach (cell, inventory->tpus)
	{
		if (may_be_flex_start(lfirst(cell)))
			return tco_gcp_list(gcp, list, inventory);
	}
	return NULL;
}

/*
 * batch.c
 *	  Sorting series into the cards, nodes and pods that they are about.
 */
#include "postgres.h"

#include <math.h>

#include "port/pg_bitutils.h"
#include "utils/memutils.h"

#include "source/prometheus/batch.h"
#include "util/words.h"

/* Room for an hour of about 70,000 GPUs. */
#define MAX_BATCH_BYTES (112 * 1024 * 1024)

/* No card draws this much, and DCGM's blank values are far above it. */
#define MAX_WATTS 10000

/* These bound what a server can make tally.c add up and search through. */
#define MAX_NODE_GPUS 10000
#define MAX_OFFERED_GPUS INT64CONST(2000000)
#define MAX_PARTS 64
#define MAX_HOLDERS 4096

typedef struct Model
{
	const TcoName *label;
	const TcoName *accelerator;
	int64 size;
} Model;

typedef struct PodTeam
{
	const TcoName *namespace;
	const TcoName *pod;
	const TcoName *team;
} PodTeam;

/* The points of a series that fall in one hour. */
typedef struct Stretch
{
	TcoBatch *batch;
	const TcoMetric *metric;
	const char *const *labels;
	TcoHour *hour;
	TcoMinutes minutes;
	TcoMinutes zero;
	TcoMinutes positive;
	double values[MINS_PER_HOUR];
} Stretch;

/* An empty batch, in a memory context of its own under the current one. */
TcoBatch *
tco_batch_create(const TcoPromOptions *options, int64 start, int hours)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "tco GPU readings", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	TcoBatch *batch = palloc(sizeof(TcoBatch));

	*batch = (TcoBatch){.context = context, .options = options, .hour_count = hours};
	batch->names = tco_names_create();
	batch->models = tco_map_create(sizeof(TcoName *), sizeof(Model));
	batch->teams = tco_map_create(offsetof(PodTeam, team), sizeof(PodTeam));
	batch->exporter_namespaces = tco_map_create(sizeof(TcoName *), sizeof(TcoName *));
	for (int i = 0; i < hours; i++)
		batch->hours[i] =
			(TcoHour){.start = start + (int64) i * SECS_PER_HOUR,
					  .gpus = tco_map_create(sizeof(TcoName *), sizeof(TcoGpu)),
					  .nodes = tco_map_create(sizeof(TcoName *), sizeof(TcoKubeNode)),
					  .clusters = tco_map_create(sizeof(TcoName *), sizeof(TcoClusterLabel))};
	MemoryContextSwitchTo(caller);
	return batch;
}

/* The greatest value of an exporter's gauge that can be true. */
double
tco_metric_limit(const TcoMetric *metric)
{
	return metric->scale *
		   (metric->role == TCO_ROLE_POWER || metric->role == TCO_ROLE_ENERGY ? MAX_WATTS : 1);
}

/* The value of the option team_label on an owner's pod, or NULL. */
const TcoName *
tco_batch_team(const TcoBatch *batch, const TcoOwner *owner)
{
	const PodTeam *found = tco_map_find(batch->teams, &(PodTeam){owner->namespace, owner->pod});

	return found != NULL ? found->team : NULL;
}

/* The name for some text, which may be NULL. */
static const TcoName *
name_of(const Stretch *stretch, const char *text)
{
	return text != NULL ? tco_name(stretch->batch->names, text) : NULL;
}

/* The model of a series' card. */
static const Model *
model_of(const Stretch *stretch)
{
	const TcoName *label = name_of(stretch, stretch->labels[TCO_LABEL_MODEL]);
	const char *chosen = stretch->batch->options->accelerator;
	bool is_new;
	Model *model = tco_map_enter(stretch->batch->models, &label, &is_new);

	if (is_new)
	{
		TcoModel found = tco_gpu_model(stretch->labels[TCO_LABEL_MODEL]);

		model->accelerator =
			tco_name_lower(name_of(stretch, chosen != NULL ? chosen : found.accelerator));
		model->size = found.size;
	}
	return model;
}

/* The card of a series, or NULL if its labels do not tell.  An index repeats on every node. */
static TcoGpu *
gpu_of(const Stretch *stretch)
{
	const char *const *labels = stretch->labels;
	const TcoName *id = name_of(stretch, labels[TCO_LABEL_DEVICE]);
	TcoGpu *gpu;

	if (id == NULL && labels[TCO_LABEL_NODE] != NULL && labels[TCO_LABEL_INDEX] != NULL)
		id = name_of(stretch, psprintf("%s/%s", labels[TCO_LABEL_NODE], labels[TCO_LABEL_INDEX]));
	if (id == NULL)
		return NULL;
	gpu = tco_map_enter(stretch->hour->gpus, &id, NULL);
	if (gpu->accelerator == NULL)
	{
		const Model *model = model_of(stretch);

		gpu->accelerator = model->accelerator;
		gpu->size = model->size;
	}
	if (gpu->node == NULL)
		gpu->node = name_of(stretch, labels[TCO_LABEL_NODE]);
	return gpu;
}

/* The slice or partition of a series, or else its whole card. */
static TcoDevice *
device_of(const Stretch *stretch, TcoGpu *gpu)
{
	const char *slice = stretch->labels[TCO_LABEL_SLICE];
	const TcoName *id =
		name_of(stretch, slice != NULL ? slice : stretch->labels[TCO_LABEL_PARTITION]);
	int64 size;
	TcoDevice *part;
	ListCell *cell;

	if (id == NULL)
		return &gpu->whole;

	/* An id can come back with another profile when a card is sliced anew. */
	size = slice != NULL ? tco_slice_size(stretch->labels[TCO_LABEL_PROFILE],
										  gpu->accelerator != NULL ? gpu->accelerator->text : NULL)
						 : 0;
	foreach (cell, gpu->parts)
	{
		part = lfirst(cell);
		if (part->id == id && part->size == size)
			return part;
	}
	part = palloc(sizeof(TcoDevice));
	*part = (TcoDevice){.id = id, .size = size, .is_partition = slice == NULL};
	gpu->parts = lappend(gpu->parts, part);
	stretch->batch->is_too_large |= list_length(gpu->parts) > MAX_PARTS;
	return part;
}

/* Whether a series' plain namespace and pod are those of the exporter that was scraped. */
static bool
names_exporter(const Stretch *stretch)
{
	const char *pod = stretch->labels[TCO_LABEL_PLAIN_POD];
	const char *prefix = stretch->batch->options->exporter_pod;

	if (pod == NULL)
		return tco_text_has(stretch->labels[TCO_LABEL_PLAIN_NAMESPACE],
							"gpu operator|dcgm|kube amd gpu|gke managed|kube system|monitoring");
	return strstr(pod, "dcgm-exporter") != NULL || strstr(pod, "metrics-exporter") != NULL ||
		   (prefix != NULL && strncmp(pod, prefix, strlen(prefix)) == 0);
}

/*
 * The owner that a series names.  Without honor_labels a scrape moves it to exported_namespace and
 * exported_pod.  Either way, a free GPU gets the exporter's own namespace and pod.
 */
static TcoHolder
holder_of(const Stretch *stretch)
{
	const char *const *labels = stretch->labels;
	const char *namespace = labels[TCO_LABEL_NAMESPACE];
	const char *pod = labels[TCO_LABEL_POD];
	TcoHolder holder = {.owner = {.job = name_of(stretch, labels[TCO_LABEL_JOB]),
								  .user = name_of(stretch, labels[TCO_LABEL_USER])}};

	if ((namespace == NULL || pod == NULL) && !names_exporter(stretch))
	{
		holder.may_be_exporter = namespace == NULL && pod == NULL && holder.owner.job == NULL;
		namespace = namespace != NULL ? namespace : labels[TCO_LABEL_PLAIN_NAMESPACE];
		pod = pod != NULL ? pod : labels[TCO_LABEL_PLAIN_POD];
	}
	holder.owner.namespace = name_of(stretch, namespace);
	holder.owner.pod = name_of(stretch, pod);
	return holder;
}

/* Record that a device was there, and who held it. */
static void
add_sighting(const Stretch *stretch, TcoDevice *device)
{
	TcoHolder holder = holder_of(stretch);
	const TcoName *plain = name_of(stretch, stretch->labels[TCO_LABEL_PLAIN_NAMESPACE]);
	ListCell *cell;

	device->seen |= stretch->minutes;
	if (holder.owner.namespace == NULL && holder.owner.pod == NULL && holder.owner.job == NULL)
	{
		device->ownerless |= stretch->minutes;
		return;
	}
	if (stretch->labels[TCO_LABEL_NAMESPACE] != NULL && stretch->labels[TCO_LABEL_POD] != NULL &&
		plain != NULL)
		tco_map_enter(stretch->batch->exporter_namespaces, &plain, NULL);
	foreach (cell, device->holders)
	{
		TcoHolder *known = lfirst(cell);

		if (memcmp(&known->owner, &holder.owner, sizeof(TcoOwner)) == 0)
		{
			known->minutes |= stretch->minutes;
			known->may_be_exporter &= holder.may_be_exporter;
			return;
		}
	}
	holder.minutes = stretch->minutes;
	device->holders =
		lappend(device->holders, memcpy(palloc(sizeof(holder)), &holder, sizeof(holder)));
	stretch->batch->is_too_large |= list_length(device->holders) > MAX_HOLDERS;
}

/*
 * Add readings to a gauge.  Series that repeat it have its value or a pod's part, so the greatest
 * counts.
 */
static void
add_readings(const Stretch *stretch, TcoGauge *gauge, int units)
{
	double most = tco_metric_limit(stretch->metric);

	for (int minute = 0; minute < MINS_PER_HOUR; minute++)
	{
		double value = stretch->values[minute];

		if (tco_has_minute(stretch->minutes, minute))
			gauge->values[minute] =
				Max(gauge->values[minute],
					value >= 0 && value <= most && isfinite(value / stretch->metric->scale)
						? (int32) rint(value / stretch->metric->scale * units)
						: TCO_CORRUPT);
	}
	gauge->known |= stretch->minutes;
}

/* Record that the cluster which a series names had GPUs in some minutes. */
static void
note_cluster(const Stretch *stretch, TcoMinutes minutes)
{
	const TcoName *name = name_of(stretch, stretch->labels[TCO_LABEL_CLUSTER]);

	if (name != NULL && minutes != 0)
		((TcoClusterLabel *) tco_map_enter(stretch->hour->clusters, &name, NULL))->minutes |=
			minutes;
}

/* Add what a GPU exporter says. */
static void
add_gpu_series(const Stretch *stretch)
{
	TcoRole role = stretch->metric->role;
	TcoGpu *gpu = gpu_of(stretch);
	TcoDevice *device;
	TcoDevice *measured;

	if (gpu == NULL)
	{
		stretch->batch->unidentified++;
		return;
	}
	device = device_of(stretch, gpu);
	measured = device->is_partition ? &gpu->whole : device;

	/* The rate of a counter outlasts its series. */
	if (role != TCO_ROLE_ENERGY)
	{
		add_sighting(stretch, device);
		note_cluster(stretch, stretch->minutes);
	}
	if (role == TCO_ROLE_ACTIVITY)
		add_readings(stretch, &measured->activity, TCO_FULLY_BUSY);
	else if (role == TCO_ROLE_UTILIZATION && measured == &gpu->whole)
		add_readings(stretch, &measured->utilization, TCO_FULLY_BUSY);
	else if (role == TCO_ROLE_POWER || role == TCO_ROLE_ENERGY)
		add_readings(stretch, &gpu->power, 1000);
	else if (role == TCO_ROLE_HEALTH)
		gpu->unhealthy |= stretch->zero;
}

/* A minute's count of a series' resource, in the units of TCO_CARD. */
static int64
amount_at(const Stretch *stretch, int64 each, int minute)
{
	double count = stretch->values[minute];

	return tco_has_minute(stretch->positive, minute) && count <= MAX_NODE_GPUS
			   ? (int64) count * each
			   : 0;
}

/* The greatest of a series' amounts. */
static int64
greatest_amount(const Stretch *stretch, int64 each)
{
	int64 most = 0;

	for (int minute = 0; minute < MINS_PER_HOUR; minute++)
		most = Max(most, amount_at(stretch, each, minute));
	return most;
}

/* Add a count of one resource to a node's amounts of all. */
static void
add_amounts(const Stretch *stretch, int64 each, int64 *amounts)
{
	for (int minute = 0; minute < MINS_PER_HOUR; minute++)
		amounts[minute] =
			Min(amounts[minute] + amount_at(stretch, each, minute), MAX_NODE_GPUS * TCO_CARD);
}

/* Add a container's request, which does not change while it runs. */
static void
add_request(const Stretch *stretch, TcoKubeNode *node, int64 each)
{
	TcoPodRequest *request = palloc(sizeof(TcoPodRequest));

	*request = (TcoPodRequest){.owner = holder_of(stretch).owner,
							   .node = node,
							   .size = greatest_amount(stretch, each),
							   .minutes = stretch->positive};
	if (request->owner.pod != NULL && request->size > 0)
		stretch->hour->requests = lappend(stretch->hour->requests, request);
}

/*
 * Add what kube-state-metrics says of a node.  Its capacity comes first, and makes it a GPU node.
 */
static void
add_node_series(const Stretch *stretch)
{
	TcoRole role = stretch->metric->role;
	const TcoName *name = name_of(stretch, stretch->labels[TCO_LABEL_NODE]);
	int64 slice = tco_slice_size(stretch->labels[TCO_LABEL_RESOURCE], NULL);
	int64 each = slice > 0 ? slice : TCO_CARD;
	TcoKubeNode *node = tco_map_find(stretch->hour->nodes, &name);

	if (node == NULL && name != NULL && (role == TCO_ROLE_CAPACITY || role == TCO_ROLE_REQUESTS))
		node = tco_map_enter(stretch->hour->nodes, &name, NULL);
	if (node == NULL)
		return;
	if (role == TCO_ROLE_CAPACITY || role == TCO_ROLE_REQUESTS)
	{
		stretch->hour->offered += greatest_amount(stretch, 1) * pg_popcount64(stretch->positive);
		note_cluster(stretch, stretch->positive);
	}
	stretch->batch->is_too_large |= stretch->hour->offered > MAX_OFFERED_GPUS * MINS_PER_HOUR;
	node->has_slices |= slice > 0 && stretch->positive != 0;
	if (role == TCO_ROLE_CAPACITY)
		add_amounts(stretch, each, node->capacity);
	else if (role == TCO_ROLE_ALLOCATABLE)
	{
		add_amounts(stretch, each, node->allocatable);
		node->has_allocatable |= stretch->zero | stretch->positive;
	}
	else if (role == TCO_ROLE_READY)
		node->not_ready |= stretch->zero;
	else if (role == TCO_ROLE_CORDONED)
		node->cordoned |= stretch->positive;
	else
		add_request(stretch, node, each);
}

/* Add the team label of a pod.  If it has changed, the first in order counts. */
static void
add_pod_team(const Stretch *stretch)
{
	TcoOwner owner = holder_of(stretch).owner;
	const TcoName *team = name_of(stretch, stretch->labels[TCO_LABEL_TEAM]);
	PodTeam *pod;

	if (owner.pod == NULL || team == NULL)
		return;
	pod = tco_map_enter(stretch->batch->teams, &(PodTeam){owner.namespace, owner.pod}, NULL);
	if (pod->team == NULL || tco_name_compare(team, pod->team) < 0)
		pod->team = team;
}

/* Add a series of a batch's minutes, each of which ends at its point's time. */
void
tco_batch_add(const TcoPromSeries *series, void *state)
{
	const TcoBatchInput *input = state;
	TcoBatch *batch = input->batch;
	MemoryContext caller = MemoryContextSwitchTo(batch->context);

	for (int i = 0; i < series->count && !batch->is_too_large;)
	{
		TcoHour *hour =
			&batch->hours[(series->points[i].time - 1 - batch->hours[0].start) / SECS_PER_HOUR];
		Stretch stretch = {batch, input->metric, series->labels, hour};

		for (; i < series->count && series->points[i].time <= hour->start + SECS_PER_HOUR; i++)
		{
			int minute = (int) (series->points[i].time - 1 - hour->start) / SECS_PER_MINUTE;

			stretch.values[minute] = input->is_corrupt ? NAN : series->points[i].value;
			stretch.minutes |= UINT64CONST(1) << minute;
			stretch.zero |= (TcoMinutes) (stretch.values[minute] == 0) << minute;
			stretch.positive |= (TcoMinutes) (stretch.values[minute] > 0) << minute;
		}
		if (input->metric->role < TCO_ROLE_CAPACITY)
			add_gpu_series(&stretch);
		else if (input->metric->role == TCO_ROLE_POD_TEAM)
			add_pod_team(&stretch);
		else
			add_node_series(&stretch);
		batch->is_too_large |= MemoryContextMemAllocated(batch->context, false) > MAX_BATCH_BYTES;
	}
	MemoryContextSwitchTo(caller);
}

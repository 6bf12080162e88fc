/*
 * serving.c
 *	  The rollups behind the cost of tokens: which model a cost is for, and whose a namespace is.
 *
 * Chips are a model's if they have the label "model", or if their pod has its token counters.
 * A namespace's tokens go to the teams that pay for its pods, so both follow an edit of the rules.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "ledger/teams.h"
#include "ledger/use/place.h"
#include "report/serving.h"
#include "report/sink.h"

static const TcoScan serving_pods = {
	"SELECT cluster, namespace, pod, model FROM tco_internal.serving_pod WHERE day = $1 "
	"ORDER BY source, namespace, pod",
	"d", "tttt"};

typedef struct Namespace
{
	const TcoName *cluster;
	const TcoName *name;
	const TcoHolder *holder; /* the first that has one of its serving pods, or NULL */
} Namespace;

typedef struct Pod
{
	uint64 key;
	Namespace *namespace;
	const TcoName *model; /* or NULL */
} Pod;

typedef struct ModelCost
{
	const TcoName *team;
	const TcoName *model;
	const TcoName *currency;
	TcoAmount cost;
} ModelCost;

typedef struct Serving
{
	TcoDay *day;
	TcoMap *namespaces;
	TcoMap *pods;
	TcoMap *costs;
	TcoTags tags;
} Serving;

/* Take a row of serving_pods. */
static void
read_pod(void *state, const TcoRow *row)
{
	Serving *serving = state;
	TcoNames *names = serving->day->estate->names;
	Namespace place = {tco_row_name(row, 0, names), tco_row_name(row, 1, names)};
	uint64 key = tco_job_key(place.cluster->hash, tco_text_hash(row->tts_values[2], false),
							 place.name->hash);
	Pod *pod = tco_map_enter(serving->pods, &key, NULL);

	pod->namespace = tco_map_enter(serving->namespaces, &place, NULL);
	pod->model = tco_row_name(row, 3, names);
}

/* Add some of an entry's cost to a model, which may be NULL. */
static void
add_cost(Serving *serving, const TcoHolder *holder, const TcoEntry *entry, const TcoName *model,
		 TcoAmount cost)
{
	ModelCost key = {holder->charged_team, model, entry->currency};

	if (model != NULL && entry->currency != NULL)
		tco_increase(&((ModelCost *) tco_map_enter(serving->costs, &key, NULL))->cost, cost);
}

/* Give each serving pod's model its part of an entry, by the hours that the pod held. */
static void
add_pods(Serving *serving, const TcoHolder *holder, const TcoEntry *entry)
{
	TcoAmount held = tco_held(holder->use->hours[entry->hour]);

	for (const TcoHolding *holding = holder->use->holdings[entry->hour];
		 holding != NULL && held != 0; holding = holding->next)
	{
		const Pod *pod = tco_map_find(serving->pods, &holding->key);

		if (pod == NULL)
			continue;
		if (pod->namespace->holder == NULL)
			pod->namespace->holder = holder;
		add_cost(serving, holder, entry, pod->model,
				 tco_share(entry->cost, tco_held(holding->hours), held));
	}
}

/* Add whatever of a holder's cost is a model's. */
static void
add_holder(Serving *serving, const TcoHolder *holder)
{
	const TcoName *model = holder->model;

	if (holder->kind == TCO_KIND_METERED)
	{
		tco_tags_set(&serving->tags, holder->labels);
		model = tco_tag_value(&serving->tags, serving->day->estate->words.model, false);
	}
	for (const TcoEntry *entry = holder->entries; entry < holder->entries + holder->count; entry++)
	{
		if (holder->use != NULL && serving->pods->items != NIL)
			add_pods(serving, holder, entry);
		else if (model != NULL)
			add_cost(serving, holder, entry, model, entry->cost);
		else
			break;
	}
}

/* What a rule makes of a namespace, or NULL.  Its pods may be on chips that have no readings. */
static const TcoOwner *
owner_of(TcoDay *day, const Namespace *namespace)
{
	const TcoWords *words = &day->estate->words;
	const TcoName *labels[] = {words->cluster,	namespace->cluster, words->team,
							   namespace->name, words->namespace,	namespace->name};

	if (namespace->holder != NULL)
		return namespace->holder->owner;
	return tco_match_team(day->matcher, &(TcoOrigin){0}, tco_labels(labels, lengthof(labels)));
}

/* Write daily_namespace. */
static void
write_namespaces(const Serving *serving)
{
	TcoSink *sink = tco_sink_for_table("daily_namespace", "day, cluster, namespace, team, share");
	ListCell *cell;

	foreach (cell, serving->namespaces->items)
	{
		const Namespace *namespace = lfirst(cell);
		const TcoOwner *owner = owner_of(serving->day, namespace);

		for (int i = 0; owner != NULL && i < owner->count; i++)
		{
			TcoField row[] = {
				tco_date(serving->day->date), tco_name_field(namespace->cluster),
				tco_name_field(namespace->name), tco_name_field(owner->teams[i]),
				tco_amount_field(owner->count > 1 ? owner->shares[i] : TCO_AMOUNT_ONE, true)};

			tco_sink_add(sink, row, lengthof(row));
		}
	}
	tco_sink_close(sink);
}

/* Write daily_model. */
static void
write_models(const Serving *serving)
{
	TcoSink *sink = tco_sink_for_table("daily_model", "day, team, model, currency, cost");
	ListCell *cell;

	foreach (cell, serving->costs->items)
	{
		const ModelCost *sum = lfirst(cell);
		TcoField row[] = {tco_date(serving->day->date), tco_name_field(sum->team),
						  tco_name_field(sum->model), tco_name_field(sum->currency),
						  tco_amount_field(sum->cost, true)};

		tco_sink_add(sink, row, lengthof(row));
	}
	tco_sink_close(sink);
}

/* Write both rollups for a day that has been costed. */
void
tco_write_serving(TcoDay *day)
{
	TcoField date = tco_date(day->date);
	Serving serving = {
		.day = day,
		.namespaces = tco_map_create(offsetof(Namespace, holder), sizeof(Namespace)),
		.pods = tco_map_create(sizeof(uint64), sizeof(Pod)),
		.costs = tco_map_create(3 * sizeof(TcoName *), sizeof(ModelCost)),
		.tags = {.names = day->estate->names, .facts = &day->facts},
	};
	ListCell *cell;

	tco_scan(day->estate->scanner, &serving_pods, &date, read_pod, &serving);
	foreach (cell, day->holders)
	{
		CHECK_FOR_INTERRUPTS();
		add_holder(&serving, lfirst(cell));
	}
	if (serving.costs->items != NIL)
		write_models(&serving);
	if (serving.namespaces->items != NIL)
		write_namespaces(&serving);
}

/*
 * options.h
 *	  Which metrics and labels a Prometheus source reads.
 */
#ifndef TCO_PROMETHEUS_OPTIONS_H
#define TCO_PROMETHEUS_OPTIONS_H

#include "nodes/pg_list.h"

#include "util/document.h"

/* The keys of a source's options that tco_prom_options() reads. */
#define TCO_PROM_OPTION_KEYS \
	"accelerator", "match", "metrics", "scales", "labels", "exporter_pod", "team_label", "tokens"

/* What a metric tells.  Those before TCO_ROLE_CAPACITY come from a GPU exporter. */
typedef enum TcoRole
{
	TCO_ROLE_PRESENCE,
	TCO_ROLE_ACTIVITY,
	TCO_ROLE_UTILIZATION, /* stands in for activity, but means nothing on a MIG slice */
	TCO_ROLE_POWER,
	TCO_ROLE_ENERGY, /* stands in for power */
	TCO_ROLE_HEALTH,
	TCO_ROLE_CAPACITY,
	TCO_ROLE_ALLOCATABLE,
	TCO_ROLE_READY,
	TCO_ROLE_CORDONED,
	TCO_ROLE_REQUESTS,
	TCO_ROLE_POD_TEAM,
	TCO_ROLE_PHASE, /* read only as part of the requests */
	TCO_ROLE_INPUT_TOKENS,
	TCO_ROLE_OUTPUT_TOKENS,
} TcoRole;

/* What a label tells. */
typedef enum TcoLabel
{
	TCO_LABEL_DEVICE,
	TCO_LABEL_MODEL,
	TCO_LABEL_NODE,
	TCO_LABEL_NAMESPACE,
	TCO_LABEL_POD,
	TCO_LABEL_JOB,
	TCO_LABEL_USER,
	TCO_LABEL_PLAIN_NAMESPACE, /* the owner's or the exporter's, as the scrape is set up */
	TCO_LABEL_PLAIN_POD,
	TCO_LABEL_INDEX,
	TCO_LABEL_SLICE,
	TCO_LABEL_PROFILE,
	TCO_LABEL_PARTITION,
	TCO_LABEL_RESOURCE,
	TCO_LABEL_CLUSTER,
	TCO_LABEL_TEAM,
	TCO_LABEL_TAG, /* set by a query, to tell its parts apart */
	TCO_LABELS,
} TcoLabel;

typedef struct TcoMetric
{
	TcoRole role;
	const char *name;
	double scale; /* its value for a fully busy GPU, a watt or a joule */
} TcoMetric;

typedef struct TcoPromOptions
{
	List *metrics;			  /* of TcoMetric, in order of role */
	List *labels[TCO_LABELS]; /* of names, the preferred one first */
	const char *matchers;	  /* PromQL, each with a comma before it */
	const char *accelerator;
	const char *exporter_pod;

	/* The same for the counters of model servers, or NULL.  Their nodes are scrape targets. */
	const struct TcoPromOptions *tokens;
	const char *token_team; /* for counters without a namespace */
} TcoPromOptions;

extern TcoPromOptions *tco_prom_options(TcoObject given);

#endif /* TCO_PROMETHEUS_OPTIONS_H */

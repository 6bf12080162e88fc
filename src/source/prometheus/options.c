/*
 * options.c
 *	  The metrics and labels of dcgm-exporter, AMD's exporter and kube-state-metrics, and the
 *	  options that replace them.
 */
#include "postgres.h"

#include "utils/json.h"

#include "source/prometheus/options.h"
#include "util/words.h"

/* A query repeats the matchers for each metric, and VictoriaMetrics takes 16 kB. */
#define MAX_MATCHER_BYTES 300

/* By TcoRole. */
static const char *const role_keys[] = {"presence",		  "activity",
										"utilization",	  "power",
										"energy",		  "health",
										"node_capacity",  "node_allocatable",
										"node_condition", "node_unschedulable",
										"pod_requests",	  "pod_labels",
										"pod_phase",	  NULL};

static const char *const scale_keys[] = {"activity", "utilization", "power", "energy", NULL};

static const char *const token_keys[] = {"input", "output", "model", "team", NULL};

/* By TcoLabel, as far as options may set them. */
static const char *const label_keys[] = {"device", "model", "node", "namespace",
										 "pod",	   "job",	"user", NULL};

/* The first of a role lends its scale to a name from the options. */
static const TcoMetric default_metrics[] = {
	{TCO_ROLE_PRESENCE, "DCGM_FI_DEV_SM_CLOCK", 1},
	{TCO_ROLE_PRESENCE, "gpu_used_vram", 1},
	{TCO_ROLE_PRESENCE, "amd_gpu_used_vram", 1},
	{TCO_ROLE_ACTIVITY, "DCGM_FI_PROF_GR_ENGINE_ACTIVE", 1},
	{TCO_ROLE_ACTIVITY, "DCGM_FI_PROF_GR_ENGINE_UTIL_RATIO", 1},
	{TCO_ROLE_UTILIZATION, "DCGM_FI_DEV_GPU_UTIL", 100},
	{TCO_ROLE_UTILIZATION, "DCGM_FI_DEV_GPU_UTIL_RATIO", 100},
	{TCO_ROLE_UTILIZATION, "gpu_gfx_activity", 100},
	{TCO_ROLE_UTILIZATION, "amd_gpu_gfx_activity", 100},
	{TCO_ROLE_UTILIZATION, "gpu_usage", 100},
	{TCO_ROLE_POWER, "DCGM_FI_DEV_POWER_USAGE", 1},
	{TCO_ROLE_POWER, "DCGM_FI_DEV_BOARD_POWER_WATTS", 1},
	{TCO_ROLE_POWER, "gpu_power_usage", 1},
	{TCO_ROLE_POWER, "amd_gpu_power_usage", 1},
	{TCO_ROLE_POWER, "gpu_package_power", 1},
	{TCO_ROLE_POWER, "amd_gpu_package_power", 1},
	{TCO_ROLE_ENERGY, "DCGM_FI_DEV_TOTAL_ENERGY_CONSUMPTION", 1e3},
	{TCO_ROLE_ENERGY, "gpu_energy_consumed", 1e6},
	{TCO_ROLE_ENERGY, "amd_gpu_energy_consumed", 1e6},
	{TCO_ROLE_HEALTH, "gpu_health", 1},
	{TCO_ROLE_HEALTH, "amd_gpu_health", 1},
	{TCO_ROLE_CAPACITY, "kube_node_status_capacity", 1},
	{TCO_ROLE_ALLOCATABLE, "kube_node_status_allocatable", 1},
	{TCO_ROLE_READY, "kube_node_status_condition", 1},
	{TCO_ROLE_CORDONED, "kube_node_spec_unschedulable", 1},
	{TCO_ROLE_REQUESTS, "kube_pod_container_resource_requests", 1},
	{TCO_ROLE_POD_TEAM, "kube_pod_labels", 1},
	{TCO_ROLE_PHASE, "kube_pod_status_phase", 1},
};

static const char *const default_labels[TCO_LABELS] = {
	/* Each partition of an AMD card has a gpu_uuid of its own. */
	[TCO_LABEL_DEVICE] = "UUID uuid serial_number SERIAL_NUMBER gpu_uuid GPU_UUID",
	[TCO_LABEL_MODEL] = "modelName card_series card_model",
	[TCO_LABEL_NODE] = "exported_node node kubernetes_node Hostname hostname",
	[TCO_LABEL_NAMESPACE] = "exported_namespace",
	[TCO_LABEL_POD] = "exported_pod",
	[TCO_LABEL_JOB] = "hpc_job job_id",
	[TCO_LABEL_USER] = "job_user",
	[TCO_LABEL_PLAIN_NAMESPACE] = "pod_namespace namespace",
	[TCO_LABEL_PLAIN_POD] = "pod_name pod",
	[TCO_LABEL_INDEX] = "gpu_id",
	[TCO_LABEL_SLICE] = "GPU_I_ID",
	[TCO_LABEL_PROFILE] = "GPU_I_PROFILE",
	[TCO_LABEL_PARTITION] = "gpu_partition_id",
	[TCO_LABEL_RESOURCE] = "resource",
	[TCO_LABEL_CLUSTER] = "cluster",
	[TCO_LABEL_TEAM] = "",
	[TCO_LABEL_TAG] = "tco_tag",
};

/* The object under a key, which is empty if the key is absent. */
static TcoObject
open_part(TcoObject given, const char *key, const char *const *keys)
{
	JsonbValue *value = tco_object_get(given, key);

	if (value == NULL)
		value = tco_document_root(tco_document_parse("{}", key, 2));
	return tco_object_open(value, tco_object_path(given, key), keys);
}

/* The string under a key, which must not be empty, or NULL. */
static char *
get_name(TcoObject object, const char *key)
{
	char *name = tco_object_text(object, key, NULL);

	if (name != NULL && *name == '\0')
		tco_reject(tco_object_path(object, key), "a name", "\"\"",
				   "Leave the key out for the default.");
	return name;
}

/* A label's name, which PromQL cannot quote before version 3. */
static char *
checked_label(char *name, const char *path)
{
	bool is_valid = *name != '\0' && !tco_is_digit(*name) && strcmp(name, "__name__") != 0;

	for (const char *at = name; *at != '\0'; at++)
		is_valid &= tco_is_alnum(*at) || *at == '_';
	if (!is_valid)
		tco_reject(path, "the name of a Prometheus label", name,
				   "Use letters, digits and underscores only.");
	return name;
}

/* The metrics to read: for each role, the one that the options name, or else the usual ones. */
static List *
read_metrics(TcoObject given)
{
	TcoObject names = open_part(given, "metrics", role_keys);
	TcoObject scales = open_part(given, "scales", scale_keys);
	List *metrics = NIL;

	for (int i = 0; i < (int) lengthof(default_metrics); i++)
	{
		TcoMetric metric = default_metrics[i];
		const char *name = get_name(names, role_keys[metric.role]);
		Numeric scale = tco_object_number(scales, role_keys[metric.role], TCO_POSITIVE, NULL);

		if (name != NULL && i > 0 && default_metrics[i - 1].role == metric.role)
			continue;
		if (metric.role == TCO_ROLE_POD_TEAM && get_name(given, "team_label") == NULL)
			continue;
		if (name != NULL)
			metric.name = name;
		if (scale != NULL)
			metric.scale = strtod(tco_decimal_text(scale), NULL);
		metrics = lappend(metrics, memcpy(palloc(sizeof(metric)), &metric, sizeof(metric)));
	}
	return metrics;
}

/* Set the names of each label.  One from the options goes first, since exporters may differ. */
static void
read_labels(TcoObject given, List **labels)
{
	TcoObject names = open_part(given, "labels", label_keys);
	char *team = get_name(given, "team_label");

	for (int label = 0; label < TCO_LABELS; label++)
	{
		char *rest = NULL;

		for (char *name = strtok_r(pstrdup(default_labels[label]), " ", &rest); name != NULL;
			 name = strtok_r(NULL, " ", &rest))
			labels[label] = lappend(labels[label], name);
	}
	for (int label = 0; label_keys[label] != NULL; label++)
	{
		char *name = get_name(names, label_keys[label]);

		/* To name the plain labels changes nothing: they may still be the exporter's own. */
		if (name != NULL && strcmp(name, "namespace") != 0 && strcmp(name, "pod") != 0)
			labels[label] = lcons(checked_label(name, tco_object_path(names, label_keys[label])),
								  labels[label]);
	}
	if (team == NULL)
		return;

	/* This is how kube-state-metrics spells a Kubernetes label. */
	for (char *at = team; *at != '\0'; at++)
		*at = (char) (tco_is_alnum(*at) ? *at : '_');
	labels[TCO_LABEL_TEAM] = list_make1(psprintf("label_%s", team));
}

/* The option "match" as label matchers.  PromQL reads a JSON string as the same text. */
static const char *
read_matchers(TcoObject given)
{
	JsonbValue *value = tco_object_get(given, "match");
	TcoObject match = {.path = tco_object_path(given, "match")};
	StringInfoData matchers;
	JsonbIterator *iterator;
	JsonbIteratorToken token;
	JsonbValue key;

	if (value == NULL)
		return "";
	if (value->type != jbvBinary || !JsonContainerIsObject(value->val.binary.data))
		tco_reject(match.path, "a JSON object of labels and values", "of another type",
				   "Write it as in {\"cluster\": \"east\"}.");
	match.container = value->val.binary.data;
	iterator = JsonbIteratorInit(match.container);
	initStringInfo(&matchers);
	while ((token = JsonbIteratorNext(&iterator, &key, true)) != WJB_DONE)
	{
		char *name;

		if (token != WJB_KEY)
			continue;
		name = checked_label(pnstrdup(key.val.string.val, key.val.string.len),
							 psprintf("a key of %s", match.path));
		appendStringInfo(&matchers, ",%s=", name);
		escape_json(&matchers, tco_object_text(match, name, ""));
	}
	if (matchers.len > MAX_MATCHER_BYTES)
		tco_reject(match.path, psprintf("at most %d bytes", MAX_MATCHER_BYTES), matchers.data + 1,
				   "Match on the label that names the cluster.");
	return matchers.data;
}

/* A counter of tokens, whose name is under a key or else vLLM's. */
static TcoMetric *
token_metric(TcoObject tokens, const char *key, TcoRole role, const char *usual)
{
	TcoMetric *metric = palloc(sizeof(TcoMetric));
	const char *name = get_name(tokens, key);

	*metric = (TcoMetric){role, name != NULL ? name : usual, 1};
	return metric;
}

/* The option "tokens", which is true or an object.  NULL if it is off. */
static const TcoPromOptions *
read_tokens(TcoObject given, const TcoPromOptions *gpus)
{
	JsonbValue *value = tco_object_get(given, "tokens");
	TcoPromOptions *options = palloc0(sizeof(TcoPromOptions));
	TcoObject tokens;
	char *model;

	if (value == NULL || (value->type != jbvBinary && !tco_object_bool(given, "tokens", false)))
		return NULL;
	if (value->type != jbvBinary)
		value = tco_document_root(tco_document_parse("{}", "tokens", 2));
	tokens = tco_object_open(value, tco_object_path(given, "tokens"), token_keys);
	model = get_name(tokens, "model");

	options->metrics = list_make2(
		token_metric(tokens, "input", TCO_ROLE_INPUT_TOKENS, "vllm:prompt_tokens_total"),
		token_metric(tokens, "output", TCO_ROLE_OUTPUT_TOKENS, "vllm:generation_tokens_total"));
	options->labels[TCO_LABEL_MODEL] = list_make1(
		model != NULL ? checked_label(model, tco_object_path(tokens, "model")) : "model_name");
	options->labels[TCO_LABEL_NODE] = list_make2("exported_instance", "instance");
	options->labels[TCO_LABEL_INDEX] = list_make1("engine");
	options->labels[TCO_LABEL_NAMESPACE] = gpus->labels[TCO_LABEL_NAMESPACE];
	options->labels[TCO_LABEL_POD] = gpus->labels[TCO_LABEL_POD];
	options->labels[TCO_LABEL_PLAIN_NAMESPACE] = gpus->labels[TCO_LABEL_PLAIN_NAMESPACE];
	options->labels[TCO_LABEL_PLAIN_POD] = gpus->labels[TCO_LABEL_PLAIN_POD];
	options->matchers = gpus->matchers;
	options->token_team = get_name(tokens, "team");
	if (options->token_team == NULL)
		options->token_team = "(unowned)";
	return options;
}

/* Read a source's options.  A bad one raises an error. */
TcoPromOptions *
tco_prom_options(TcoObject given)
{
	TcoPromOptions *options = palloc0(sizeof(TcoPromOptions));

	options->metrics = read_metrics(given);
	read_labels(given, options->labels);
	options->matchers = read_matchers(given);
	options->accelerator = get_name(given, "accelerator");
	options->exporter_pod = get_name(given, "exporter_pod");
	options->tokens = read_tokens(given, options);
	return options;
}

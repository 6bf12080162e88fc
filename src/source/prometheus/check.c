/*
 * check.c
 *	  What a Prometheus source can see in its latest hour with GPUs, and what is missing.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "pgtime.h"
#include "port/pg_bitutils.h"

#include "settings.h"
#include "source/prometheus/check.h"
#include "source/prometheus/promql.h"
#include "source/prometheus/read.h"
#include "source/prometheus/store.h"
#include "source/prometheus/tokens.h"

#define MAX_LISTED 10

/* An hour's tally, summed. */
typedef struct Totals
{
	int64 seen;
	int64 held;
	int64 measured;
	int64 held_unmeasured;
	int64 ownerless_busy;
	int64 with_power;
	int64 without_model;
	int64 only_requested;
	bool has_power;
	bool has_unplaced;
	bool has_pods;
	bool has_jobs;
	bool has_teams;
	List *accelerators;
} Totals;

/* A time in UTC. */
static char *
time_text(pg_time_t time)
{
	char text[64];

	pg_strftime(text, sizeof(text), "%Y-%m-%d %H:%M UTC", pg_gmtime(&time));
	return pstrdup(text);
}

/* The problem of a server whose last hour with GPUs, or 0 for none, is not the latest. */
TcoFailure *
tco_prom_silence(int64 latest_hour)
{
	return tco_with_fix(
		latest_hour > 0
			? tco_failure(TCO_INCOMPLETE, "the server has no GPU metrics since %s",
						  time_text(latest_hour + SECS_PER_HOUR))
			: tco_failure(TCO_INCOMPLETE,
						  "the server has no GPU metrics in any whole hour within tco.backfill"),
		"Have it scrape dcgm-exporter or AMD's exporter, and check the options match, tenant and metrics.");
}

/* The problem of series that name no device. */
TcoFailure *
tco_prom_unidentified(int series)
{
	return tco_with_fix(
		tco_failure(TCO_INCOMPLETE, "%d series have no label that names their GPU", series),
		"Keep the label UUID when scraping, or name another in the option labels.device.");
}

/* Report an item, with a problem and its fix unless it is well. */
static void
report(TcoSync *sync, const char *item, bool is_ok, const char *problem, const char *fix)
{
	tco_sync_report(sync, item,
					is_ok ? NULL
						  : tco_with_fix(tco_failure(TCO_INCOMPLETE, "%s", problem), "%s", fix));
}

/* Find the latest hour with GPUs, which may be the one in progress.  It is 0 if there is none. */
static TcoFailure *
find_latest_hour(TcoProm *prom, TcoSurvey **survey, int64 *hour)
{
	int64 end = tco_prom_end_time();
	TcoFailure *failure;

	for (int64 to = end, count = 1; to >= end - (int64) tco_backfill_minutes * SECS_PER_MINUTE;
		 to -= count * SECS_PER_HOUR, count = TCO_MAX_BATCH_HOURS)
	{
		if ((failure = tco_prom_survey(prom, to - count * SECS_PER_HOUR, (int) count, survey)) !=
			NULL)
			return failure;
		for (*hour = to - SECS_PER_HOUR; *hour >= to - count * SECS_PER_HOUR;
			 *hour -= SECS_PER_HOUR)
		{
			if (tco_survey_has_gpus(*survey, *hour))
				return NULL;
		}
	}
	failure = tco_prom_survey(prom, end, 1, survey);
	*hour = tco_survey_has_gpus(*survey, end) ? end : 0;
	return failure;
}

/* Sum up a batch of one hour. */
static Totals
sum_hour(const TcoBatch *batch)
{
	TcoGpuTally tally = tco_tally_hour(batch, batch->hours,
									   tco_map_create(sizeof(TcoName *), sizeof(TcoNodeCards)));
	Totals totals = {.only_requested = tally.only_requested,
					 .has_unplaced = tally.has_unplaced,
					 .has_teams = batch->teams->items != NIL};
	ListCell *cell;

	foreach (cell, tally.uses->items)
	{
		const TcoGpuUse *use = lfirst(cell);
		bool is_held =
			use->owner.namespace != NULL || use->owner.pod != NULL || use->owner.job != NULL;

		totals.has_power |= use->has_power != 0;
		totals.has_pods |= use->owner.pod != NULL;
		totals.has_jobs |= use->owner.job != NULL;
		totals.seen += use->time.seen;
		totals.measured += use->time.measured;
		totals.held += is_held ? use->time.seen : 0;
		totals.held_unmeasured += is_held ? use->time.seen - use->time.measured : 0;
		totals.ownerless_busy += is_held ? 0 : use->time.busy;
		totals.with_power += use->has_power ? use->time.seen : 0;
		if (use->accelerator == NULL)
			totals.without_model += use->time.seen;
		else if (list_length(totals.accelerators) < MAX_LISTED)
			totals.accelerators = list_append_unique_ptr(
				totals.accelerators, unconstify(char *, &use->accelerator->text[0]));
	}
	return totals;
}

/* Some texts, with commas between them. */
static char *
joined(const List *texts)
{
	StringInfoData all;
	const ListCell *cell;

	initStringInfo(&all);
	foreach (cell, texts)
		appendStringInfo(&all, "%s%s", all.len > 0 ? ", " : "", (char *) lfirst(cell));
	return all.data;
}

/* An item with a time of use.h. */
static char *
with_hours(const char *item, int64 minutes)
{
	return psprintf("%s: %s chip-hours", item,
					tco_decimal_text(tco_trim(tco_round(tco_chip_hours(minutes), 2))));
}

/* The source's cluster, in UTF-8. */
static const char *
cluster_of(const TcoSync *sync)
{
	const char *cluster = tco_source_cluster(&sync->source);

	return pg_server_to_any(cluster, (int) strlen(cluster), PG_UTF8);
}

/* Whether the cluster's GPUs go to jobs rather than to pods. */
static bool
runs_jobs(const TcoSync *sync, const Totals *totals)
{
	return !totals->has_pods &&
		   (totals->has_jobs ||
			tco_store_or_raise(&(TcoStatement){
				"SELECT FROM tco_internal.job_class WHERE cluster = $1 "
				"UNION ALL SELECT FROM tco.source WHERE kind = 'slurm' AND coalesce(options ->> 'cluster', name) = $1",
				{cluster_of(sync)}}) != NIL);
}

/* Report on what kube-state-metrics adds. */
static void
check_kubernetes(TcoSync *sync, const TcoBatch *batch, const Totals *totals)
{
	int nodes = list_length(batch->hours[0].nodes->items);

	report(
		sync, psprintf("Kubernetes nodes: %d", nodes), nodes > 0,
		"without nodes' status, down time is unknown",
		"Have the server scrape kube-state-metrics. Under Slurm, load its jobs and node events instead.");
	if (nodes == 0 || batch->hours[0].gpus->items == NIL)
		return;
	report(
		sync, "owners", totals->only_requested <= totals->held / 10,
		"the exporter does not name some pods that hold GPUs, so their activity is unknown",
		"Check that it runs on each node, with DCGM_EXPORTER_KUBERNETES=true and access to the kubelet's pod-resources socket.");
	report(
		sync, "node names", !totals->has_unplaced || list_length(totals->accelerators) < 2,
		"the exporter's host names are not the nodes', so the model of a GPU that is down is unknown",
		"Have the scrape add the label node, or name the label that has it in labels.node.");
}

/* Report on the readings of an hour. */
static void
check_readings(TcoSync *sync, const TcoBatch *batch)
{
	Totals totals = sum_hour(batch);
	int gpus = list_length(batch->hours[0].gpus->items);
	bool is_slurm = batch->hours[0].nodes->items == NIL && runs_jobs(sync, &totals);

	if (gpus == 0 && batch->unidentified > 0)
		tco_sync_report(sync, "GPUs", tco_prom_unidentified(batch->unidentified));
	else
		report(
			sync, psprintf("GPUs: %d", gpus), gpus > 0, "no exporter reports a GPU",
			"Have the server scrape dcgm-exporter or AMD's exporter, or set the option metrics.");
	report(
		sync,
		psprintf("models: %s", totals.accelerators != NIL ? joined(totals.accelerators) : "none"),
		totals.without_model <= (gpus > 0 ? totals.only_requested : 0), "some GPUs have no model",
		"Set the option accelerator, or name the label that has the model in labels.model.");
	report(
		sync, with_hours("allocated", totals.held), totals.ownerless_busy <= totals.seen / 100,
		"GPUs are working that no pod or job holds",
		is_slurm
			? "Have dcgm-exporter add the label hpc_job, with its option --hpc-job-mapping-dir and a prolog script."
			: "Set DCGM_EXPORTER_KUBERNETES=true, or name the owner's label in labels.namespace. Under Slurm, load the jobs as well.");
	report(
		sync, with_hours("activity", totals.measured),
		(totals.measured > 0 || (gpus > 0 && totals.only_requested > 0)) &&
			totals.held_unmeasured - totals.only_requested <= totals.held / 10,
		"the activity of some GPUs is unknown",
		"Export DCGM_FI_PROF_GR_ENGINE_ACTIVE, which MIG needs, or DCGM_FI_DEV_GPU_UTIL; or set the options metrics and scales.");
	report(sync, with_hours("energy", totals.with_power), totals.has_power,
		   "no GPU reports its power",
		   "Export DCGM_FI_DEV_POWER_USAGE, or set the option metrics.power.");
	if (!is_slurm)
		check_kubernetes(sync, batch, &totals);
	if (batch->options->labels[TCO_LABEL_TEAM] != NIL)
		report(sync, "team label", totals.has_teams, "no pod has the label that team_label names",
			   "Start kube-state-metrics with --metric-labels-allowlist=pods=[LABEL].");
}

/*
 * The problem of a batch that has several clusters, whose GPUs would be taken for one's, or NULL.
 * When a cluster is renamed, its two names overlap for no longer than a sample stands.
 */
TcoFailure *
tco_prom_mixed_clusters(const TcoBatch *batch)
{
	for (int i = 0; i < batch->hour_count; i++)
	{
		TcoMinutes any = 0;
		TcoMinutes several = 0;
		List *names = NIL;
		ListCell *cell;

		foreach (cell, batch->hours[i].clusters->items)
		{
			const TcoClusterLabel *cluster = lfirst(cell);

			several |= any & cluster->minutes;
			any |= cluster->minutes;
			if (list_length(names) < MAX_LISTED)
				names = lappend(names, unconstify(char *, &cluster->name->text[0]));
		}
		if (pg_popcount64(several) > TCO_SURVEY_MINUTES)
			return tco_with_fix(
				tco_failure(TCO_REJECTED, "the GPUs are of several clusters: %s", joined(names)),
				"Add a source for each, with an option such as \"match\": {\"cluster\": \"NAME\"}.");
	}
	return NULL;
}

/* Report if nothing gives the GPUs a cost. */
static void
check_pool(TcoSync *sync)
{
	const char *utf8 = cluster_of(sync);

	report(sync, psprintf("cluster: %s", utf8),
		   tco_store_or_raise(
			   &(TcoStatement){"SELECT FROM tco.named_cluster WHERE $1 IN (name, pool) "
							   "UNION ALL SELECT FROM tco.cloud_cluster WHERE name = $1 "
							   "UNION ALL SELECT FROM tco.commitment WHERE name = $1",
							   {utf8}}) != NIL,
		   "no cluster, pool, cloud cluster or commitment has this name, so its use has no cost",
		   "Add one, or set the option cluster.");
}

/* check_source() */
void
tco_prom_check(TcoSync *sync)
{
	TcoProm *prom = tco_prom_configure(&sync->source);
	TcoFailure *failure = tco_prom_connect(prom, sync->client);
	TcoSurvey *survey = NULL;
	TcoBatch *batch;
	int64 hour = 0;

	if (prom->auth != TCO_AUTH_NONE && !tco_sync_report(sync, "credentials", failure))
		return;
	if (!tco_sync_report(sync, "server", find_latest_hour(prom, &survey, &hour)))
		return;
	if (prom->options->tokens != NULL)
		tco_sync_report(sync, "tokens", tco_prom_check_tokens(prom));
	tco_sync_report(sync, hour > 0 ? psprintf("samples of %s", time_text(hour)) : "samples",
					hour < tco_prom_end_time() - SECS_PER_HOUR ? tco_prom_silence(hour) : NULL);
	if (hour == 0)
		return;
	batch = tco_batch_create(prom->options, hour, 1);
	if ((failure = tco_prom_read(prom, survey, batch)) != NULL)
		tco_sync_report(sync, "queries", failure);
	else
	{
		check_readings(sync, batch);
		tco_sync_report(sync, "one cluster", tco_prom_mixed_clusters(batch));
	}
	check_pool(sync);
}

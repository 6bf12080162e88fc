/*
 * settings.c
 *	  Every tco.* setting.
 */
#include "postgres.h"

#include "datatype/timestamp.h"
#include "miscadmin.h"
#include "utils/guc.h"

#include "net/http.h"
#include "settings.h"
#include "source/gcp/api/url.h"

#define MINS_PER_DAY (HOURS_PER_DAY * MINS_PER_HOUR)

char *tco_alert_webhook;
char *tco_database;
char *tco_duckdb;
char *tco_gcp_credentials;
char *tco_gcp_endpoint;
char *tco_gcp_metadata_host;
int tco_gcp_timeout_ms;
int tco_gcp_retry_delay_ms;
int tco_poll_seconds;
int tco_backfill_minutes;
int tco_sample_retention_minutes;

/* Only SQL reads these. */
static int checkpoint_seconds;
static int restart_seconds;

/* Refuse an endpoint to which a token could travel in the clear. */
static bool
check_endpoint(char **value, void **extra, GucSource source)
{
	if (strpbrk(*value, "?#") == NULL && tco_url_is_secure(tco_gcp_url(*value, "tpu", "")))
		return true;
	GUC_check_errdetail(
		"It must be an https URL, or an http URL of a loopback address, with no user or query.");
	GUC_check_errhint("The default is https://{service}.googleapis.com.");
	return false;
}

/* Refuse more than a host and a port. */
static bool
check_metadata_host(char **value, void **extra, GucSource source)
{
	if (**value != '\0' && strpbrk(*value, "/\\@?# \t\r\n") == NULL)
		return true;
	GUC_check_errdetail("It must be a host name or address, with an optional port.");
	return false;
}

/* Refuse a path that would be looked for in the data directory. */
static bool
check_program(char **value, void **extra, GucSource source)
{
	if (**value == '\0' || is_absolute_path(*value))
		return true;
	GUC_check_errdetail("It must be an absolute path, such as /usr/local/bin/duckdb.");
	return false;
}

/* Refuse anything but a path, without quoting what may be the secret URL itself. */
static bool
check_webhook(char **value, void **extra, GucSource source)
{
	if (**value == '\0' || is_absolute_path(*value))
		return true;
	GUC_check_errmsg("tco.alert_webhook must be the absolute path of a file");
	GUC_check_errhint("Put the URL in a file that only the server's user can read.");
	return false;
}

/* Define the settings that say where Google is and how to ask it. */
static void
define_gcp_settings(void)
{
	DefineCustomStringVariable("tco.gcp_credentials",
							   "Path of a Google credentials file, or \"metadata\".",
							   "While it is empty, nothing is contacted.", &tco_gcp_credentials, "",
							   PGC_SUSET, GUC_SUPERUSER_ONLY, NULL, NULL, NULL);
	DefineCustomStringVariable("tco.gcp_endpoint", "Base URL of Google's APIs.",
							   "{service} stands for the name of each API.", &tco_gcp_endpoint,
							   "https://{service}.googleapis.com", PGC_SUSET, 0, check_endpoint,
							   NULL, NULL);
	DefineCustomStringVariable("tco.gcp_metadata_host", "Host of the metadata server.",
							   "It is used only when tco.gcp_credentials is \"metadata\".",
							   &tco_gcp_metadata_host, "metadata.google.internal", PGC_SUSET, 0,
							   check_metadata_host, NULL, NULL);
	DefineCustomIntVariable("tco.gcp_timeout", "Longest time for one request to Google.", NULL,
							&tco_gcp_timeout_ms, 90 * 1000, 100, SECS_PER_HOUR * 1000, PGC_SUSET,
							GUC_UNIT_MS, NULL, NULL, NULL);
	DefineCustomIntVariable(
		"tco.gcp_retry_delay", "Wait before the first retry of a request.",
		"It doubles with each retry, and is 30 times as long after a rate limit.",
		&tco_gcp_retry_delay_ms, 1000, 1, SECS_PER_MINUTE * 1000, PGC_SUSET, GUC_UNIT_MS, NULL,
		NULL, NULL);
}

/* Define all settings. */
void
tco_define_settings(void)
{
	define_gcp_settings();
	DefineCustomStringVariable("tco.alert_webhook",
							   "Path of a file that holds the URL of a Slack-compatible webhook.",
							   "While it is empty, the worker posts no alerts.", &tco_alert_webhook,
							   "", PGC_SUSET, GUC_SUPERUSER_ONLY, check_webhook, NULL, NULL);
	DefineCustomStringVariable("tco.duckdb",
							   "Path of the duckdb program, which reads Parquet files.",
							   "While it is empty, Parquet files are refused.", &tco_duckdb, "",
							   PGC_SUSET, 0, check_program, NULL, NULL);
	DefineCustomIntVariable("tco.poll_interval",
							"Time between the worker's refreshes, and between its syncs of TPUs.",
							NULL, &tco_poll_seconds, 5 * SECS_PER_MINUTE, 1, SECS_PER_DAY,
							PGC_SUSET, GUC_UNIT_S, NULL, NULL, NULL);
	DefineCustomIntVariable("tco.backfill", "How far back a new TPU's utilization is read.", NULL,
							&tco_backfill_minutes, 7 * MINS_PER_DAY, 0, 41 * MINS_PER_DAY,
							PGC_SUSET, GUC_UNIT_MIN, NULL, NULL, NULL);
	DefineCustomIntVariable("tco.sample_retention", "How long five-minute readings are kept.",
							"Hourly figures are kept for good.", &tco_sample_retention_minutes,
							7 * MINS_PER_DAY, 0, 3660 * MINS_PER_DAY, PGC_SUSET, GUC_UNIT_MIN, NULL,
							NULL, NULL);
	DefineCustomIntVariable("tco.checkpoint_interval", "Time between the checkpoints of a job.",
							"While it is 0, lost work is not estimated.", &checkpoint_seconds, 0, 0,
							366 * SECS_PER_DAY, PGC_USERSET, GUC_UNIT_S, NULL, NULL, NULL);
	DefineCustomIntVariable(
		"tco.restart_time", "Time that a job needs to resume from a checkpoint.", NULL,
		&restart_seconds, 0, 0, SECS_PER_DAY, PGC_USERSET, GUC_UNIT_S, NULL, NULL, NULL);

	/* Defining this one any later is FATAL, and reserving the prefix without it would drop it. */
	if (process_shared_preload_libraries_in_progress)
	{
		DefineCustomStringVariable("tco.database", "Database in which the worker runs.",
								   "While it is empty, there is no worker.", &tco_database, "",
								   PGC_POSTMASTER, 0, NULL, NULL, NULL);
		MarkGUCPrefixReserved("tco");
	}
}

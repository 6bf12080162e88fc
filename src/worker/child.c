/*
 * child.c
 *	  The processes that the worker starts.  Each does one job and ends, which frees all it took.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "pgstat.h"
#include "tcop/tcopprot.h"
#include "utils/guc.h"
#include "utils/memutils.h"

#include "finance/webhook.h"
#include "settings.h"
#include "source/run.h"
#include "source/store.h"
#include "worker/child.h"

/* A background process of this library that runs on a primary, and is not restarted. */
BackgroundWorker
tco_describe_process(const char *type, const char *function)
{
	BackgroundWorker process = {
		.bgw_flags = BGWORKER_SHMEM_ACCESS | BGWORKER_BACKEND_DATABASE_CONNECTION,
		.bgw_start_time = BgWorkerStart_RecoveryFinished,
		.bgw_restart_time = BGW_NEVER_RESTART,
		.bgw_library_name = "tco",
		.bgw_notify_pid = IsUnderPostmaster ? MyProcPid : 0,
	};

	strlcpy(process.bgw_name, type, sizeof(process.bgw_name));
	strlcpy(process.bgw_type, type, sizeof(process.bgw_type));
	strlcpy(process.bgw_function_name, function, sizeof(process.bgw_function_name));
	return process;
}

/* Connect as a superuser, to a database whose owner may have set other defaults. */
void
tco_connect_process(void)
{
	BackgroundWorkerInitializeConnection(tco_database, NULL, 0);
	SetConfigOption("search_path", "pg_catalog, pg_temp", PGC_SUSET, PGC_S_OVERRIDE);
	SetConfigOption("default_transaction_isolation", "read committed", PGC_SUSET, PGC_S_OVERRIDE);
	SetConfigOption("application_name", MyBgworkerEntry->bgw_type, PGC_SUSET, PGC_S_OVERRIDE);
	MemoryContextSwitchTo(TopMemoryContext);
}

/* Start a process, and return NULL if max_worker_processes leaves no room for it. */
static BackgroundWorkerHandle *
start(const char *type, const char *function, const char *argument)
{
	BackgroundWorker process = tco_describe_process(type, function);
	BackgroundWorkerHandle *handle;

	strlcpy(process.bgw_extra, argument, sizeof(process.bgw_extra));
	return RegisterDynamicBackgroundWorker(&process, &handle) ? handle : NULL;
}

/* Start the sync of a source. */
BackgroundWorkerHandle *
tco_start_sync(const char *name)
{
	return start("tco sync", "tco_sync_main", name);
}

/* Start a refresh. */
BackgroundWorkerHandle *
tco_start_refresh(void)
{
	return start("tco refresh", "tco_refresh_main", "");
}

/* Start posting alerts. */
BackgroundWorkerHandle *
tco_start_posting(void)
{
	return start("tco alerts", "tco_posting_main", "");
}

/* Begin a child's life. */
static void
begin_child(const char *activity)
{
	/* A handler that only set a flag would hang a shutdown in a wait for a synchronous standby. */
	pqsignal(SIGTERM, die);
	BackgroundWorkerUnblockSignals();
	tco_connect_process();
	pgstat_report_activity(STATE_RUNNING, activity);
}

/* The life of a sync. */
void
tco_sync_main(Datum argument)
{
	const char *name = MyBgworkerEntry->bgw_extra;

	begin_child(psprintf("CALL tco.sync('%s')", tco_plain_text(name)));
	tco_run_sync(name, true);
}

/* The life of a refresh. */
void
tco_refresh_main(Datum argument)
{
	TcoStatement step = {"SELECT WHERE NOT tco_internal.refresh_step(false)"};

	begin_child("CALL tco.refresh_reports()");
	while (tco_store_or_raise(&step) != NIL)
		;
}

/* The life of the process that posts alerts. */
void
tco_posting_main(Datum argument)
{
	begin_child("posting alerts");
	tco_post_alerts();
}

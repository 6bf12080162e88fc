/*
 * routines.c
 *	  sync(), ingest() and check_source().
 */
#include "postgres.h"

#include "executor/spi.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "nodes/parsenodes.h"

#include "settings.h"
#include "source/gcp/sync.h"
#include "source/run.h"
#include "util/record.h"

/* Enter a procedure that commits as it goes. */
static void
begin_procedure(FunctionCallInfo fcinfo, const char *name)
{
	const char *installed;

	PreventCommandDuringRecovery(name);
	PreventCommandIfReadOnly(name);
	if (fcinfo->context == NULL || !IsA(fcinfo->context, CallContext) ||
		castNode(CallContext, fcinfo->context)->atomic)
		ereport(ERROR, errcode(ERRCODE_ACTIVE_SQL_TRANSACTION),
				errmsg("%s cannot run inside a transaction block or a function", name),
				errhint("It commits as it goes. Send CALL %s alone, with autocommit on.", name));
	SPI_connect_ext(SPI_OPT_NONATOMIC);

	installed = tco_installed_version();
	if (installed != NULL && strcmp(installed, TCO_VERSION) != 0)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("%s needs the extension at version %s, but it is at %s", name, TCO_VERSION,
					   installed),
				errhint("Have a superuser run ALTER EXTENSION tco UPDATE."));
}

/* The first argument in UTF-8, or an error if it names no source. */
static char *
source_argument(FunctionCallInfo fcinfo)
{
	char *name = text_to_cstring(PG_GETARG_TEXT_PP(0));
	char *utf8 = pg_server_to_any(name, (int) strlen(name), PG_UTF8);

	if (tco_store_or_raise(&(TcoStatement){"SELECT FROM tco_internal.every_source WHERE name = $1",
										   {utf8}}) == NIL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("source \"%s\" does not exist", tco_excerpt(name)),
				errhint("See tco.source for the names."));
	return utf8;
}

/*
 * Sync a source now, unless it is Google's and has no credentials.  True if the reports should
 * follow.  Google's sync stores something every time, and its callers schedule their own refresh.
 */
static bool
sync_now(const char *name)
{
	bool is_google = strcmp(name, tco_google_tpu_kind.name) == 0;

	if (!is_google || tco_gcp_credentials[0] != '\0')
		return tco_run_sync(name, false) && !is_google;
	ereport(WARNING, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("tco.gcp_credentials is not set, so nothing was read"),
			errhint("Set it to the path of a Google credentials file, or to metadata."));
	return false;
}

/* One step of a refresh, which does not wait for another transaction's. */
static void
refresh_step(void *is_done)
{
	tco_run_statement(&(TcoStatement){"SET LOCAL lock_timeout = '100ms'"});
	*(bool *) is_done =
		tco_run_statement(&(TcoStatement){"SELECT WHERE tco_internal.refresh_step(false)"}) != NIL;
}

/* Refresh the reports, unless another transaction is doing so.  report_health then says so. */
static void
refresh_reports(void)
{
	ErrorData *error = NULL;

	for (bool is_done = false; !is_done && error == NULL;)
		error = tco_try_transact(refresh_step, &is_done);
	if (error != NULL && error->sqlerrcode != ERRCODE_LOCK_NOT_AVAILABLE)
		ereport(WARNING, errcode(error->sqlerrcode),
				errmsg("could not refresh the reports: %s", error->message),
				errhint("What was synced is kept. Call tco.refresh_reports()."));
}

/* CALL sync(name) */
PG_FUNCTION_INFO_V1(tco_sync);
Datum
tco_sync(PG_FUNCTION_ARGS)
{
	begin_procedure(fcinfo, "tco.sync()");
	if (PG_ARGISNULL(0))
		tco_reject_null("name", "CALL tco.ingest() syncs every source.");
	if (sync_now(source_argument(fcinfo)))
		refresh_reports();
	SPI_finish();
	PG_RETURN_VOID();
}

/* CALL ingest().  Sources with short intervals come first, so that no bill holds up metering. */
PG_FUNCTION_INFO_V1(tco_ingest);
Datum
tco_ingest(PG_FUNCTION_ARGS)
{
	TcoStatement enabled = {"SELECT name FROM tco_internal.source_schedule "
							"WHERE is_enabled AND (is_wanted OR NOT EXISTS (TABLE tco.source)) "
							"ORDER BY failures > 0, sync_interval, name"};
	bool is_changed = false;
	List *names;
	ListCell *cell;

	begin_procedure(fcinfo, "tco.ingest()");
	names = tco_store_or_raise(&enabled);
	foreach (cell, names)
		is_changed |= sync_now(*(char **) lfirst(cell));
	if (is_changed)
		refresh_reports();
	SPI_finish();
	PG_RETURN_VOID();
}

/* check_source(name) */
PG_FUNCTION_INFO_V1(tco_check_source);
Datum
tco_check_source(PG_FUNCTION_ARGS)
{
	List *reports;
	ListCell *cell;

	tco_rows_begin(fcinfo);
	SPI_connect();
	reports = tco_run_check(source_argument(fcinfo));
	foreach (cell, reports)
	{
		const TcoReport *report = lfirst(cell);
		const TcoFailure *failure = report->failure;
		TcoField row[] = {
			tco_text(report->item),
			tco_field(BoolGetDatum(failure == NULL), true),
			tco_text(failure != NULL ? failure->message : NULL),
			tco_text(failure != NULL ? tco_failure_fix(failure) : NULL),
		};

		tco_rows_add(fcinfo, row, lengthof(row));
	}
	SPI_finish();
	return (Datum) 0;
}

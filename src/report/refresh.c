/*
 * refresh.c
 *	  Bringing the rollups up to date: all of them in steps, or those of a month to be closed.
 *
 * A step holds the lock of tco_internal.claim_reports(), and reads everything under one snapshot
 * that it takes after getting that lock.  So what it records of a day's inputs is what it costed.
 *
 * The procedure is in C because PL/pgSQL cannot ask whether it may commit.  Outside a transaction
 * block each step is committed, so a long first build holds no old snapshot and keeps its progress
 * if it is cancelled.  Inside one, all steps are part of it.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "nodes/parsenodes.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "finance/anomaly/detect.h"
#include "finance/forecast/forecast.h"
#include "report/rollup.h"
#include "report/stale.h"
#include "util/document.h"
#include "util/isotime.h"

#define STEP_MILLISECONDS 5000

/* The bills of consecutive days are read together, as far as these allow. */
#define MAX_RUN_DAYS 32
#define MAX_RUN_BYTES ((Size) 48 * 1024 * 1024)

/* Besides its own month, a close redoes at most this many days of the closed months before it. */
#define MAX_CORRECTED_DAYS 62

static const char *const option_keys[] = {"rebuild", NULL};

static const TcoScan finish = {
	"WITH last AS (DELETE FROM tco_internal.last_refresh RETURNING finding_inputs) "
	"INSERT INTO tco_internal.last_refresh "
	"VALUES (now(), tco_internal.metered_until(), tco_internal.refresh_findings((TABLE last)))",
	""};

static const TcoScan keep_late_rates = {"SELECT tco_internal.keep_late_rates()", ""};

static const TcoScan months_to_book = {"SELECT * FROM tco_internal.months_to_book($1)", "d", "d"};

static const TcoScan freeze[] = {
	{"SELECT tco_internal.keep_rates($1)", "d"},
	{"INSERT INTO tco_internal.closed_entry SELECT * FROM tco_internal.open_entry "
	 "WHERE month = $1 AND for_month <> ALL ($2::date[])",
	 "dt"},
	{"INSERT INTO tco_internal.closed_month SELECT * FROM tco_internal.month_record($1)", "d"},
};

/* Take the snapshot for all that follows, and open the engine under it. */
static TcoEngine *
begin_step(void)
{
	CommandCounterIncrement();
	PushCopiedSnapshot(GetTransactionSnapshot());
	UpdateActiveSnapshotCommandId();
	return tco_engine_open(CurrentMemoryContext);
}

/* Undo that. */
static void
end_step(TcoEngine *engine)
{
	MemoryContextDelete(engine->context);
	PopActiveSnapshot();
}

/* How many of some dates, up to a limit, count down by one from the one at a place. */
static int
run_length(const List *dates, int place, int limit)
{
	int length = 1;

	while (length < limit && place + length < list_length(dates) &&
		   list_nth_int(dates, place + length) == list_nth_int(dates, place) - length)
		length++;
	return length;
}

/*
 * Redo some days, newest first, until a deadline.  True if none is left.  What one run of days took
 * sets the length of the next.
 */
static bool
roll_up_days(TcoEngine *engine, const List *dates, TimestampTz deadline)
{
	int done = 0;

	for (int64 limit = 1; done < list_length(dates) && limit > 0;)
	{
		TimestampTz start = GetCurrentTimestamp();
		int length = run_length(dates, done, (int) limit);
		Size bytes = tco_engine_read_bills(engine, list_nth_int(dates, done + length - 1), length);
		TimestampTz now;

		for (int i = 0; i < length; i++)
			tco_roll_up(engine, list_nth_int(dates, done++));
		now = GetCurrentTimestamp();
		limit = Min(Min(8 * length, MAX_RUN_DAYS), (int64) (length * MAX_RUN_BYTES / bytes) + 1);
		if (deadline != DT_NOEND)
			limit = Min(limit,
						now < deadline ? (deadline - now) * length / Max(now - start, 1) + 1 : 0);
	}
	return done == list_length(dates);
}

/* The dates of some stale days: those in a month, or all if that is DATEVAL_NOBEGIN. */
static List *
days_in(const List *days, DateADT month)
{
	List *found = NIL;
	ListCell *cell;

	foreach (cell, days)
	{
		DateADT date = ((const TcoStaleDay *) lfirst(cell))->date;

		if (month == DATEVAL_NOBEGIN || tco_month_of(date, 0) == month)
			found = lappend_int(found, date);
	}
	return found;
}

/* tco_internal.roll_up_stale_days(): redo days for a while.  True if none is left. */
PG_FUNCTION_INFO_V1(tco_roll_up_stale_days);
Datum
tco_roll_up_stale_days(PG_FUNCTION_ARGS)
{
	TimestampTz deadline = TimestampTzPlusMilliseconds(GetCurrentTimestamp(), STEP_MILLISECONDS);
	TcoEngine *engine = begin_step();
	bool is_done = roll_up_days(engine, days_in(tco_stale_days(engine), DATEVAL_NOBEGIN), deadline);

	if (is_done)
	{
		CommandCounterIncrement();
		UpdateActiveSnapshotCommandId();
		tco_store_forecast(engine);
		tco_detect_anomalies(engine->estate->scanner);
		tco_execute(engine->estate->scanner, &keep_late_rates, NULL);
		tco_execute(engine->estate->scanner, &finish, NULL);
	}
	end_step(engine);
	PG_RETURN_BOOL(is_done);
}

/* Add a row's date to a list. */
static void
collect_month(void *state, const TcoRow *row)
{
	*(List **) state = lappend_int(*(List **) state, DatumGetDateADT(row->tts_values[0]));
}

/*
 * tco_internal.freeze_month(month): redo its stale days, and store its showback.  Returns an array,
 * as text, of the closed months whose corrections are left for a later month.
 */
PG_FUNCTION_INFO_V1(tco_freeze_month);
Datum
tco_freeze_month(PG_FUNCTION_ARGS)
{
	TcoField arguments[2] = {tco_date(PG_GETARG_DATEADT(0))};
	TcoEngine *engine = begin_step();
	List *stale = tco_stale_days(engine);
	int allowed = MAX_CORRECTED_DAYS;
	const char *left = NULL;
	List *months = NIL;
	ListCell *month;

	tco_scan(engine->estate->scanner, &months_to_book, arguments, collect_month, &months);
	foreach (month, months)
	{
		List *days = days_in(stale, lfirst_int(month));

		if (lfirst_int(month) != PG_GETARG_DATEADT(0) && list_length(days) > allowed)
		{
			left = psprintf("%s%s%s", tco_date_text(lfirst_int(month)), left != NULL ? "," : "",
							left != NULL ? left : "");
			continue;
		}
		if (lfirst_int(month) != PG_GETARG_DATEADT(0))
			allowed -= list_length(days);
		roll_up_days(engine, days, DT_NOEND);
	}
	arguments[1] = tco_text(psprintf("{%s}", left != NULL ? left : ""));
	for (int i = 0; i < (int) lengthof(freeze); i++)
		tco_execute(engine->estate->scanner, &freeze[i], arguments);
	end_step(engine);
	PG_RETURN_DATUM(arguments[1].value);
}

/* Run one step, and return whether it was the last. */
static bool
refresh_step(bool rebuild)
{
	Oid type = BOOLOID;
	Datum argument = BoolGetDatum(rebuild);
	bool isnull;
	bool done;

	if (SPI_execute_with_args("SELECT tco_internal.refresh_step($1)", 1, &type, &argument, NULL,
							  false, 0) != SPI_OK_SELECT)
		elog(ERROR, "could not refresh the reports");
	done = DatumGetBool(SPI_getbinval(SPI_tuptable->vals[0], SPI_tuptable->tupdesc, 1, &isnull));
	SPI_freetuptable(SPI_tuptable);
	return done;
}

/* refresh_reports(options) */
PG_FUNCTION_INFO_V1(tco_refresh_reports);
Datum
tco_refresh_reports(PG_FUNCTION_ARGS)
{
	bool may_commit = fcinfo->context != NULL && IsA(fcinfo->context, CallContext) &&
					  !castNode(CallContext, fcinfo->context)->atomic;
	bool rebuild =
		!PG_ARGISNULL(0) &&
		tco_object_bool(tco_options_open(PG_GETARG_JSONB_P(0), option_keys), "rebuild", false);

	SPI_connect_ext(may_commit ? SPI_OPT_NONATOMIC : 0);
	for (; !refresh_step(rebuild); rebuild = false)
	{
		if (may_commit)
			SPI_commit();
	}
	SPI_finish();
	PG_RETURN_VOID();
}

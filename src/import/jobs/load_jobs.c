/*
 * load_jobs.c
 *	  load_jobs(): Slurm's exports of jobs and of node events.
 *
 * An export does not say which period it was made for, and its jobs come whole: one that was
 * running when the period began says nothing of the weeks before.  But no job in it ended before
 * the period, and none was submitted after it.  Between those times the record is complete.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"

#include "import/jobs/sacct_json.h"
#include "import/jobs/sacct_text.h"
#include "read/value/spelling.h"
#include "util/isotime.h"
#include "util/record.h"

typedef struct Period
{
	TimestampTz from;
	TimestampTz to;
} Period;

/* An option that is a time, in the export's zone unless it names one; or 0. */
static TimestampTz
read_time_option(TcoObject options, const char *key, pg_tz *zone)
{
	const char *text = tco_object_text(options, key, NULL);
	TcoTimeSpelling spelling;
	TimestampTz time = 0;

	if (text != NULL && (!tco_time_scan(text, &spelling) || spelling.order_matters ||
						 !tco_time_make(&spelling, zone, &time) || time <= 0))
		tco_reject(tco_object_path(options, key), "a date or time",
				   psprintf("\"%s\"", tco_excerpt(text)),
				   "Write it as in 2026-03-01 or 2026-03-01T08:00:00.");
	return time;
}

/* The period that the options state.  Either end may be 0. */
static Period
read_period(TcoObject options, pg_tz *zone)
{
	Period period = {read_time_option(options, "from", zone),
					 read_time_option(options, "to", zone)};

	if (period.to != 0 && period.to < period.from)
		tco_reject("options.to", "later than options.from", tco_time_text(period.to),
				   "Give the times that sacct was given with -S and -E.");
	period.to = Min(period.to, GetCurrentTransactionStartTimestamp());
	return period;
}

/* Import a file of JSON. */
static void
read_json(TcoImporter *importer, TcoInput *input)
{
	TcoSlurmReply reply = tco_sacct_read_json(importer, input);

	if (reply.error != NULL)
		ereport(
			ERROR, errcode(ERRCODE_DATA_EXCEPTION),
			errmsg("%s reports Slurm's error %lld: %s", input->name, (long long) reply.error_number,
				   reply.error),
			errhint("Its jobs may be incomplete. Export them again; a token may have expired."));
	if (!reply.has_jobs)
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("%s is JSON without an array \"jobs\"", input->name),
				errhint("Export it by: sacct -a -X -D --json -S DATE"));
	if (reply.lacks_duplicates)
		tco_delivery_note(input->delivery, "sacct was run without -D, so the earlier attempts of "
										   "requeued jobs are missing");
}

/* Import a file. */
static void
read_file(TcoImporter *importer, TcoDelivery *delivery, const char *name)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "tco file", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	TcoInput *input = tco_input_open(delivery, name);
	const char *start = input->text.data + strspn(input->text.data, " \t\r\n");

	if (*start == '{' || *start == '[')
		read_json(importer, input);
	else
		tco_sacct_read_text(importer, input);
	tco_importer_flush(importer);
	tco_input_close(input);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(context);
}

/*
 * The period in which every job is known, given the one that was stated.  It is empty if GPUs may
 * have been held that the records do not show.
 */
static Period
settle_period(const TcoJobTally *tally, Period stated)
{
	Period period = {stated.from != 0 ? stated.from : tally->first_end,
					 stated.to != 0 ? stated.to : tally->last_submit};

	if (tally->exported != 0)
		period.to = Min(period.to, tally->exported);
	if (period.to < period.from || tally->attempts == 0 ||
		tally->unplaced + tally->orphan_steps > 0)
		period.to = period.from;
	return period;
}

/* Note what the user should know, and return the notes as one text, or NULL. */
static char *
report(TcoDelivery *delivery, const TcoJobTally *tally, bool is_partial)
{
	const char *warning = "no job has a GPU: unless AccountingStorageTRES in slurm.conf lists "
						  "gres/gpu, Slurm does not record them";
	ListCell *cell;
	char *notes;

	foreach (cell, tco_job_tally_notes(tally))
		tco_delivery_note(delivery, lfirst(cell));
	if (tally->started == 0 && tally->events == 0)
		tco_delivery_note(delivery, tally->steps > 0
										? "there are only steps, which repeat their jobs' GPUs"
										: "there is no job that ran and no event of a GPU node");
	if (is_partial)
		tco_delivery_note(delivery, "outside from_time and to_time, hours without a job are "
									"unknown; the options \"from\" and \"to\" state the period");
	notes = tco_delivery_report(delivery);
	if (tally->unsized_shards > 0)
		ereport(WARNING,
				errmsg("jobs that held shards or MPS shares were left out: %lld",
					   (long long) tally->unsized_shards),
				errdetail("While they ran, GPUs without a stored job are not known to be free."),
				errhint("Load the file again with the option shards_per_chip."));
	if (tally->started == 0 || tally->attempts + tally->unsized_shards + tally->orphan_steps > 0)
		return notes;
	ereport(WARNING, errmsg("%s", warning));
	return notes != NULL ? psprintf("%s; %s", warning, notes) : pstrdup(warning);
}

/* Chip-seconds as a field of chip-hours. */
static TcoField
hours_field(Numeric seconds)
{
	return tco_number(tco_quotient(seconds, tco_int(SECS_PER_HOUR)));
}

/* Record the period of a load, and return its result. */
static Datum
finish(FunctionCallInfo fcinfo, TcoImporter *importer, TcoDelivery *delivery, Period stated)
{
	const TcoJobTally *tally = &importer->tally;
	Period covered = settle_period(tally, stated);
	TcoField result[] = {
		tco_number(tco_int(tally->attempts)),
		hours_field(tco_importer_chip_seconds(importer)),
		tco_text(report(delivery, tally, tally->attempts > 0 && (!stated.from || !stated.to))),
		tco_field(TimestampTzGetDatum(covered.from), covered.from < covered.to),
		tco_field(TimestampTzGetDatum(covered.to), covered.from < covered.to),
		tco_number(tco_int(tally->events)),
		hours_field(tally->down_chip_seconds),
	};

	if (tally->attempts > 0)
		tco_job_store_period(importer->store, covered.from, covered.to);
	return tco_record(fcinfo, result, lengthof(result));
}

/* tco.load_jobs(cluster, path or large object, options) */
PG_FUNCTION_INFO_V1(tco_load_jobs);
Datum
tco_load_jobs(PG_FUNCTION_ARGS)
{
	static const char *const keys[] = {TCO_READER_OPTIONS, TCO_IMPORTER_OPTIONS, "from", "to",
									   NULL};
	TcoObject options = tco_loader_options(fcinfo, 2, keys);
	TcoImporter *importer = tco_importer_create(options);
	TcoDelivery *delivery;
	Period stated;
	ListCell *name;
	bool has_cost;

	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		PG_RETURN_NULL();
	delivery = tco_delivery_open(fcinfo, 1, options);
	delivery->replaces_bad_bytes = true;
	if (delivery->zone == NULL && tco_object_get(options, "time_zone") != NULL)
		delivery->zone = pg_tzset("UTC");
	stated = read_period(options, delivery->zone);

	importer->store = tco_job_store_open(text_to_cstring(PG_GETARG_TEXT_PP(0)), &has_cost);
	if (!has_cost)
		tco_delivery_note(delivery, "the cluster has no cost until it is in tco.named_cluster");
	importer->events_until = stated.to;
	foreach (name, delivery->files)
		read_file(importer, delivery, lfirst(name));
	return finish(fcinfo, importer, delivery, stated);
}

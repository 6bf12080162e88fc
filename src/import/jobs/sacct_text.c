/*
 * sacct_text.c
 *	  The text of "sacct -P" and of "sacctmgr -P show event".
 *
 * A file that has been through a spreadsheet or a script is CSV, and is read as any other.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "import/jobs/sacct_columns.h"
#include "import/jobs/sacct_text.h"
#include "import/jobs/sacct_time.h"
#include "import/jobs/unquoted.h"
#include "read/csv_rows.h"
#include "read/layout.h"
#include "util/words.h"

static const TcoMapping job_mappings[] = {
	{SACCT_RAW_ID, "JobIDRaw"},
	{SACCT_ID, "JobID"},
	{SACCT_STATE, "State", TCO_CELL_TEXT, true},
	{SACCT_SUBMIT, "Submit", TCO_CELL_TIME},
	{SACCT_START, "Start", TCO_CELL_TIME, true},
	{SACCT_END, "End", TCO_CELL_TIME, true},
	{SACCT_TRES, "AllocTRES", TCO_CELL_TEXT, true},
	{SACCT_CLUSTER, "Cluster"},
	{SACCT_ACCOUNT, "Account"},
	{SACCT_USER, "User"},
	{SACCT_NAME, "JobName"},
	{SACCT_RAW_ELAPSED, "ElapsedRaw"},
	{SACCT_ELAPSED, "Elapsed"},
	{SACCT_SUSPENDED, "Suspended"},
	{SACCT_RAW_LIMIT, "TimelimitRaw"},
	{SACCT_LIMIT, "Timelimit"},
	{SACCT_RESTARTS, "Restarts"},
	{0},
};

static const TcoMapping event_mappings[] = {
	{SACCT_NODE, "NodeName", TCO_CELL_TEXT, true},
	{SACCT_START, "TimeStart Start", TCO_CELL_TIME, true},
	{SACCT_END, "TimeEnd End", TCO_CELL_TIME, true},
	{SACCT_TRES, "TRES", TCO_CELL_TEXT, true},
	{SACCT_CLUSTER, "Cluster"},
	{SACCT_STATE, "State"},
	{SACCT_NAME, "Reason"},
	{0},
};

static const TcoMapping no_mappings[] = {{0}};

static const TcoLayout jobs = {.name = "sacct's jobs", .mappings = job_mappings};
static const TcoLayout events = {.name = "sacctmgr's node events", .mappings = event_mappings};
static const TcoLayout advice = {
	.name = "Export it with a header, by: SLURM_TIME_FORMAT=%s sacct -a -X -D -P -S DATE -o "
			"JobIDRaw,JobID,Account,User,State,Submit,Start,End,ElapsedRaw,AllocTRES",
	.mappings = no_mappings,
};
static const TcoLayout *const layouts[] = {&jobs, &events, &advice, NULL};

/* sacct prints a job's steps right after it.  Without any such, the steps may be jobs. */
typedef struct Steps
{
	char job[NAMEDATALEN]; /* the id of the last one */
	bool follow_jobs;
	int64 orphans; /* that have GPUs and follow another job */
	const char *first_orphan;
} Steps;

/* Read the ids of a job.  False for a step, which repeats its job's allocation. */
static bool
read_ids(const TcoTable *table, TcoSlurmRecord *record)
{
	const char *raw = tco_cell_text(table, SACCT_RAW_ID);
	const char *shown = tco_cell_text(table, SACCT_ID);

	/* A script has made 101.0 of a number, since a step has a point in both its ids. */
	if (raw != NULL && shown != NULL && strchr(shown, '.') == NULL && tco_ends_with(raw, ".0"))
		raw = pnstrdup(raw, strlen(raw) - 2);
	record->id = raw != NULL ? raw : shown;
	if (raw != NULL && shown != NULL && strcmp(raw, shown) != 0)
		record->alias = shown;
	if (record->id == NULL)
		tco_cell_reject(table, SACCT_ID, ERRCODE_NULL_VALUE_NOT_ALLOWED, "is not allowed",
						"Export the columns JobIDRaw and JobID.");
	return strchr(record->id, '.') == NULL;
}

/* Count a step. */
static void
add_step(Steps *steps, const TcoTable *table, const TcoSlurmRecord *record)
{
	Size length = strlen(steps->job);

	if (strncmp(record->id, steps->job, length) == 0 && record->id[length] == '.')
		steps->follow_jobs = true;
	else if (tco_text_has(record->tres, "gpu") && steps->orphans++ == 0)
		steps->first_orphan = MemoryContextStrdup(table->context, record->id);
}

/* Warn of a file whose steps have no jobs. */
static void
check_steps(const Steps *steps, TcoImporter *importer, const TcoInput *input)
{
	if (steps->follow_jobs || steps->orphans == 0)
		return;
	importer->tally.orphan_steps += steps->orphans;
	ereport(WARNING,
			errmsg("rows with GPUs were left out, since ids such as \"%s\" are those of steps",
				   tco_excerpt(steps->first_orphan)),
			errhint("Their jobs are missing, so a spreadsheet may have rewritten ids, as 101 to "
					"101.0. Load the file as sacct -X wrote it."),
			errcontext("%s", input->name));
}

/* Import the current row. */
static void
read_row(TcoImporter *importer, TcoTable *table, Steps *steps)
{
	const char *restarts = tco_cell_text(table, SACCT_RESTARTS);
	TcoSlurmRecord record = {
		.is_event = table->layout == &events,
		.line = table->line,
		.cluster = tco_cell_text(table, SACCT_CLUSTER),
		.id = tco_cell_text(table, SACCT_NODE),
		.account = tco_cell_text(table, SACCT_ACCOUNT),
		.user = tco_cell_text(table, SACCT_USER),
		.name = tco_cell_text(table, SACCT_NAME),
		.state = tco_cell_text(table, SACCT_STATE),
		.tres = tco_cell_text(table, SACCT_TRES),
		.is_restart = restarts != NULL && strcmp(restarts, "0") != 0,
	};

	if (!record.is_event && !read_ids(table, &record))
	{
		importer->tally.steps++;
		add_step(steps, table, &record);
		return;
	}
	if (record.id != NULL)
		strlcpy(steps->job, record.id, sizeof(steps->job));
	tco_sacct_times(table, &record);
	tco_importer_add(importer, table->input, &record);
}

/* Import a file. */
void
tco_sacct_read_text(TcoImporter *importer, TcoInput *input)
{
	TcoTable *table = palloc0(sizeof(TcoTable));
	TcoUnquoted *unquoted;
	Steps steps = {0};

	table->context = CurrentMemoryContext;
	table->delivery = input->delivery;
	table->input = input;
	table->layouts = layouts;
	memset(table->column_of, -1, sizeof(table->column_of));
	if ((unquoted = tco_unquoted_start(table)) == NULL)
		tco_csv_start(table);
	if (table->layout == &jobs && !tco_table_has(table, SACCT_ACCOUNT))
		tco_delivery_note(table->delivery, "the file has no column Account, which names the team");

	MemoryContextSwitchTo(table->row_context = AllocSetContextCreate(table->context, "tco row",
																	 ALLOCSET_DEFAULT_SIZES));
	while (unquoted != NULL ? tco_unquoted_next(unquoted) : tco_csv_next(table))
	{
		CHECK_FOR_INTERRUPTS();
		read_row(importer, table, &steps);
		MemoryContextReset(table->row_context);
	}
	MemoryContextSwitchTo(table->context);
	check_steps(&steps, importer, input);
}

/*
 * importer.h
 *	  Turning Slurm's records into attempts and down time, for a file and for slurmrestd alike.
 */
#ifndef TCO_IMPORTER_H
#define TCO_IMPORTER_H

#include "import/jobs/store.h"
#include "read/file/input.h"

#define TCO_IMPORTER_OPTIONS TCO_GPU_OPTIONS, "max_days", "slurm_cluster"

/* What the records said, beside what was stored. */
typedef struct TcoJobTally
{
	int64 attempts; /* that held GPUs, each once */
	int64 events;
	int64 started; /* records of jobs that ran, with or without GPUs */
	int64 steps;
	int64 orphan_steps; /* with GPUs, in a file where no step follows its job */
	int64 unsized_shards;
	int64 lost;
	int64 backwards; /* that end before they start */
	int64 open_events;
	int64 interrupted;
	int64 restarts;
	int64 unplaced; /* running jobs whose start is not known */
	Numeric down_chip_seconds;

	TimestampTz first_end; /* these are 0 until a record gives one */
	TimestampTz last_submit;
	TimestampTz last_time;
	TimestampTz exported; /* as far as a running job tells */
} TcoJobTally;

typedef struct TcoImporter
{
	MemoryContext context;
	TcoJobStore *store;
	TcoGpuReader *gpus;
	const char *slurm_cluster;
	bool has_chosen_cluster; /* by an option, and not by the first record */
	int64 max_seconds;
	TimestampTz as_of;		  /* when running jobs still ran, if the caller knows */
	TimestampTz events_until; /* when open events were still open, likewise */

	struct attempts_hash *attempts;
	TcoNames *shrunk; /* jobs, each with the end of its last RESIZING record */
	List *undated;	  /* running jobs that do not say how long they have run */
	TcoJobTally tally;
} TcoImporter;

/* importer.c */
extern TcoImporter *tco_importer_create(TcoObject options);
extern void tco_importer_add(TcoImporter *importer, const TcoInput *input, TcoSlurmRecord *record);
extern void tco_importer_flush(TcoImporter *importer);
extern Numeric tco_importer_chip_seconds(const TcoImporter *importer);

/* tally.c */
extern List *tco_job_tally_notes(const TcoJobTally *tally);

#endif /* TCO_IMPORTER_H */

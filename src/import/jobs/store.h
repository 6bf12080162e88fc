/*
 * store.h
 *	  Writing attempts to tco.job and node events to tco.node_down, in batches.
 */
#ifndef TCO_JOBS_STORE_H
#define TCO_JOBS_STORE_H

#include "import/jobs/gpus.h"
#include "import/jobs/record.h"

typedef struct TcoJobStore TcoJobStore;

extern TcoJobStore *tco_job_store_open(const char *cluster, bool *has_cost);
extern void tco_job_store_add(TcoJobStore *store, const TcoSlurmRecord *record, const TcoGpus *gpus,
							  TimestampTz seen, bool is_duplicate);
extern void tco_job_store_flush(TcoJobStore *store);
extern void tco_job_store_leave_out(TcoJobStore *store, TimestampTz from, TimestampTz to);
extern void tco_job_store_period(TcoJobStore *store, TimestampTz from, TimestampTz to);

#endif /* TCO_JOBS_STORE_H */

/*
 * step.h
 *	  The steps of a sync run, which each succeed or fail alone.
 */
#ifndef TCO_STEP_H
#define TCO_STEP_H

#include "source/gcp/api/exchange.h"
#include "source/source.h"

typedef struct TcoGcpRun
{
	TcoSync *sync;
	TcoGcp *gcp;
	TimestampTz at;

	/* These are text, as arguments of statements. */
	const char *at_text;
	const char *backfill;
	const char *retention;

	List *listed; /* the projects whose nodes it has asked for */
} TcoGcpRun;

/* A row of tco.ingest_run in the making.  A step runs in a memory context of its own. */
typedef struct TcoStep
{
	TcoGcpRun *run;
	const char *name;
	const char *scope;
	TimestampTz started_at;
	int requests; /* the run's count when it began, plus those of steps inside it */
	int64 rows;
	const char *note;
	MemoryContext outer;
} TcoStep;

extern TcoStep tco_step_begin(TcoGcpRun *run, const char *name, const char *scope);
extern void tco_step_note(TcoStep *step, const char *sentence);
extern void tco_step_end(TcoStep *step, const TcoFailure *failure);

/* The steps, each in a file of its own. */
extern void tco_ingest_scope(TcoGcpRun *run, const char *scope);
extern void tco_ingest_usage(TcoGcpRun *run);
extern void tco_ingest_prices(TcoGcpRun *run);

#endif /* TCO_STEP_H */

/*
 * child.h
 *	  The processes that the worker starts: for each sync, the refresh, and posting alerts.
 */
#ifndef TCO_CHILD_H
#define TCO_CHILD_H

#include "postmaster/bgworker.h"

extern BackgroundWorker tco_describe_process(const char *type, const char *function);
extern void tco_connect_process(void);
extern BackgroundWorkerHandle *tco_start_sync(const char *name);
extern BackgroundWorkerHandle *tco_start_refresh(void);
extern BackgroundWorkerHandle *tco_start_posting(void);

extern PGDLLEXPORT void tco_sync_main(Datum argument);
extern PGDLLEXPORT void tco_refresh_main(Datum argument);
extern PGDLLEXPORT void tco_posting_main(Datum argument);

#endif /* TCO_CHILD_H */

/*
 * worker.h
 *	  The background worker.
 */
#ifndef TCO_WORKER_H
#define TCO_WORKER_H

extern void tco_register_worker(void);
extern PGDLLEXPORT void tco_worker_main(Datum argument) __attribute__((noreturn));

#endif /* TCO_WORKER_H */

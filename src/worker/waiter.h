/*
 * waiter.h
 *	  Waiting for tco.database to exist.
 */
#ifndef TCO_WAITER_H
#define TCO_WAITER_H

extern void tco_await_database(void);
extern PGDLLEXPORT void tco_waiter_main(Datum argument);

#endif /* TCO_WAITER_H */

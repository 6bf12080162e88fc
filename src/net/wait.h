/*
 * wait.h
 *	  Waits that hold up no cancel or shutdown.
 */
#ifndef TCO_WAIT_H
#define TCO_WAIT_H

extern void tco_wait_on_latch(long milliseconds);
extern void tco_sleep(int64 milliseconds);

#endif /* TCO_WAIT_H */

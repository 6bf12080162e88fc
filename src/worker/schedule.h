/*
 * schedule.h
 *	  Starting and stopping the syncs, the refresh and the posting of alerts.
 */
#ifndef TCO_SCHEDULE_H
#define TCO_SCHEDULE_H

extern void tco_begin_schedule(void);
extern void tco_follow_schedule(void);

#endif /* TCO_SCHEDULE_H */

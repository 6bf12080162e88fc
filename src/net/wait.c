/*
 * wait.c
 *	  Waits that hold up no cancel or shutdown.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "storage/latch.h"
#include "utils/timestamp.h"
#include "utils/wait_event.h"

#include "net/wait.h"

/* Wait for up to some milliseconds, or for a signal. */
void
tco_wait_on_latch(long milliseconds)
{
	(void) WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH, milliseconds,
					 PG_WAIT_EXTENSION);
	ResetLatch(MyLatch);
}

/* Sleep, serving interrupts. */
void
tco_sleep(int64 milliseconds)
{
	TimestampTz end = TimestampTzPlusMilliseconds(GetCurrentTimestamp(), milliseconds);
	long left;

	while ((left = TimestampDifferenceMilliseconds(GetCurrentTimestamp(), end)) > 0)
	{
		tco_wait_on_latch(left);
		CHECK_FOR_INTERRUPTS();
	}
}

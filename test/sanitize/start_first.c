/*
 * start_first.c
 *	  Starts a preloaded AddressSanitizer before the constructors of the server's libraries run.
 *
 * The runtime starts at the first malloc.  When one of those constructors makes it, Debian's server
 * hangs before it has done anything.
 */
#include <stdlib.h>

/* Make the first malloc.  Link with -z initfirst. */
__attribute__((constructor)) static void
start(void)
{
	void *volatile memory = malloc(1);

	free(memory);
}

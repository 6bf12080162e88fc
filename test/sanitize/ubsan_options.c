/*
 * ubsan_options.c
 *	  Hands UBSan its options.  It looks in /proc, where the server has put its process title.
 */
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer looks for this name. */
extern const char *__ubsan_default_options(void);

/* The options in the environment. */
const char *
__ubsan_default_options(void)
{
	const char *options = getenv("UBSAN_OPTIONS");

	return options != NULL ? options : "";
}
/* NOLINTEND(bugprone-reserved-identifier) */

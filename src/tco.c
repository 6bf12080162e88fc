/*
 * tco.c
 *	  Module start.
 */
#include "postgres.h"

#include "fmgr.h"

#include "compat.h"
#include "settings.h"
#include "worker/worker.h"

PG_MODULE_MAGIC;

/* NOLINTBEGIN(bugprone-reserved-identifier): the server looks for this name. */
PGDLLEXPORT void _PG_init(void);

/* Define the settings and, when preloaded, register the worker. */
void
_PG_init(void)
{
	tco_define_settings();
	tco_register_worker();
}
/* NOLINTEND(bugprone-reserved-identifier) */

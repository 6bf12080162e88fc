/*
 * append.c
 *	  Appending rows to tco.job, as COPY does.
 *
 * This goes below the executor, which saves a quarter of a load's time.  It keeps constraints and
 * indexes, but fires no trigger, so the caller marks the days that changed.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "import/jobs/append.h"
#include "util/inserter.h"

/* Would an INSERT by this user do nothing but add the rows, and fire tco's own trigger? */
static bool
is_plain(Relation table)
{
	const TriggerDesc *triggers = table->trigdesc;
	const TupleConstr *constraints = RelationGetDescr(table)->constr;

	for (int i = 0; triggers != NULL && i < triggers->numtriggers; i++)
	{
		Oid function = triggers->triggers[i].tgfoid;

		if (strcmp(get_func_name(function), "note_use") != 0 ||
			strcmp(get_namespace_name(get_func_namespace(function)), "tco_internal") != 0)
			return false;
	}
	return !XactReadOnly && table->rd_rel->relkind == RELKIND_RELATION &&
		   !table->rd_rel->relispartition && !table->rd_rel->relrowsecurity &&
		   table->rd_rules == NULL && constraints != NULL && !constraints->has_generated_stored &&
		   pg_class_aclcheck(RelationGetRelid(table), GetUserId(), ACL_INSERT) == ACLCHECK_OK;
}

/* Insert rows in runs, and free them. */
static void
insert_rows(Relation table, HeapTuple *rows, int count)
{
	TcoInserter *inserter = tco_inserter_open(table, true);

	for (int i = 0; i < count; i++)
	{
		tco_inserter_check(inserter, rows[i]);
		tco_inserter_add(inserter, rows[i]);
	}
	tco_inserter_close(inserter);
}

/* Append rows, and free them.  False, with nothing done, if the table needs a real INSERT. */
bool
tco_jobs_append(Oid table_id, HeapTuple *rows, int count)
{
	Relation table = table_open(table_id, RowExclusiveLock);
	bool can_append = is_plain(table);

	if (can_append)
		insert_rows(table, rows, count);
	table_close(table, NoLock);
	return can_append;
}

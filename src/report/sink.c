/*
 * sink.c
 *	  Where rows go: to the result of a function, or to a table.
 *
 * A table is one of the rollups in tco_internal.  Its columns are bound by name, and its column
 * "line" numbers the rows.  They are inserted in batches, as COPY does, and fire no triggers.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/varlena.h"

#include "report/sink.h"
#include "util/inserter.h"

struct TcoSink
{
	FunctionCallInfo fcinfo; /* NULL for a table */

	MemoryContext context; /* where rows wait to be written */
	Relation table;
	TcoInserter *inserter;
	List *places; /* of the line and of each field, in the table */
	int64 rows;
	Datum *values; /* of the row at hand */
	bool *nulls;
};

/* A sink for the result of a function that returns a set. */
TcoSink *
tco_sink_for_result(FunctionCallInfo fcinfo)
{
	TcoSink *sink = palloc0(sizeof(TcoSink));

	tco_rows_begin(fcinfo);
	sink->fcinfo = fcinfo;
	return sink;
}

/* A sink for a table, whose rows have fields for the given columns, named between commas. */
TcoSink *
tco_sink_for_table(const char *table, const char *columns)
{
	TcoSink *sink = palloc0(sizeof(TcoSink));
	List *names;
	ListCell *cell;

	sink->context = CurrentMemoryContext;
	sink->table = table_openrv(makeRangeVar("tco_internal", pstrdup(table), -1), RowExclusiveLock);
	if (sink->table->rd_rel->relkind != RELKIND_RELATION ||
		pg_class_aclcheck(RelationGetRelid(sink->table), GetUserId(), ACL_INSERT) != ACLCHECK_OK)
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, table);
	SplitIdentifierString(psprintf("line, %s", columns), ',', &names);
	foreach (cell, names)
	{
		AttrNumber number = get_attnum(RelationGetRelid(sink->table), lfirst(cell));

		if (number <= 0)
			ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
					errmsg("table tco_internal.%s has no column %s", table, (char *) lfirst(cell)),
					errhint("Run ALTER EXTENSION tco UPDATE."));
		sink->places = lappend_int(sink->places, number - 1);
	}
	sink->inserter = tco_inserter_open(sink->table, false);
	sink->values = palloc0(RelationGetNumberOfAttributes(sink->table) * sizeof(Datum));
	sink->nulls = palloc(RelationGetNumberOfAttributes(sink->table) * sizeof(bool));
	return sink;
}

/* Add a row. */
void
tco_sink_add(TcoSink *sink, const TcoField *fields, int count)
{
	MemoryContext caller;

	if (sink->fcinfo != NULL)
	{
		tco_rows_add(sink->fcinfo, fields, count);
		return;
	}
	if (count + 1 != list_length(sink->places))
		elog(ERROR, "a row for %s has %d fields", RelationGetRelationName(sink->table), count);

	memset(sink->nulls, true, RelationGetNumberOfAttributes(sink->table));
	for (int i = 0; i <= count; i++)
	{
		TcoField field = i == 0 ? tco_field(Int64GetDatum(++sink->rows), true) : fields[i - 1];

		sink->values[list_nth_int(sink->places, i)] = field.value;
		sink->nulls[list_nth_int(sink->places, i)] = field.isnull;
	}
	caller = MemoryContextSwitchTo(sink->context);
	tco_inserter_add(sink->inserter,
					 heap_form_tuple(RelationGetDescr(sink->table), sink->values, sink->nulls));
	MemoryContextSwitchTo(caller);
}

/* Finish with a table. */
void
tco_sink_close(TcoSink *sink)
{
	tco_inserter_close(sink->inserter);
	table_close(sink->table, NoLock);
}

/*
 * inserter.c
 *	  Adding rows to a table and its indexes in runs, as COPY does.
 *
 * This goes below the executor.  It fires no trigger and checks no privilege, so the caller must
 * make sure that the table needs neither.
 */
#include "postgres.h"

#include "access/heapam.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/rel.h"

#include "compat.h"
#include "util/inserter.h"

#define RUN_ROWS 128

struct TcoInserter
{
	Relation table;
	EState *estate;
	ResultRelInfo *target;
	BulkInsertState bulk; /* or NULL */
	TupleTableSlot *checked;
	int waiting;
	TupleTableSlot *slots[RUN_ROWS];
};

/* Start adding to an open table.  A bulk insert keeps to a ring of buffers. */
TcoInserter *
tco_inserter_open(Relation table, bool is_bulk)
{
	TcoInserter *inserter = palloc0(sizeof(TcoInserter));

	inserter->table = table;
	inserter->estate = CreateExecutorState();
	inserter->target = makeNode(ResultRelInfo);
	InitResultRelInfo(inserter->target, table, 0, NULL, 0);
	ExecOpenIndices(inserter->target, false);
	inserter->bulk = is_bulk ? GetBulkInsertState() : NULL;
	return inserter;
}

/* A slot, which is made on first use, since many callers have only a few rows. */
static TupleTableSlot *
slot_at(TcoInserter *inserter, TupleTableSlot **place)
{
	if (*place == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(inserter->estate->es_query_cxt);

		*place = ExecInitExtraTupleSlot(inserter->estate, RelationGetDescr(inserter->table),
										&TTSOpsHeapTuple);
		MemoryContextSwitchTo(caller);
	}
	return *place;
}

/* Raise the error for a row that breaks a NOT NULL or CHECK constraint. */
void
tco_inserter_check(TcoInserter *inserter, HeapTuple row)
{
	TupleTableSlot *slot = slot_at(inserter, &inserter->checked);

	if (slot->tts_tupleDescriptor->constr != NULL)
		ExecConstraints(inserter->target, ExecStoreHeapTuple(row, slot, false), inserter->estate);
	ExecClearTuple(slot);
}

/* Insert the rows that are waiting, and free them. */
void
tco_inserter_flush(TcoInserter *inserter)
{
	CHECK_FOR_INTERRUPTS();
	if (inserter->waiting == 0)
		return;
	table_multi_insert(inserter->table, inserter->slots, inserter->waiting,
					   GetCurrentCommandId(true), 0, inserter->bulk);
	for (int i = 0; i < inserter->waiting; i++)
	{
		if (inserter->target->ri_NumIndices > 0 &&
			tco_index_new_row(inserter->target, inserter->slots[i], inserter->estate) != NIL)
			elog(ERROR, "a deferred constraint needs a trigger");
		ExecClearTuple(inserter->slots[i]);
		ResetPerTupleExprContext(inserter->estate);
	}
	inserter->waiting = 0;
}

/* Add a row without checking it.  It must last until the next flush, which frees it. */
void
tco_inserter_add(TcoInserter *inserter, HeapTuple row)
{
	ExecStoreHeapTuple(row, slot_at(inserter, &inserter->slots[inserter->waiting++]), true);
	if (inserter->waiting == RUN_ROWS)
		tco_inserter_flush(inserter);
}

/* Insert what is left, and finish.  The table stays open. */
void
tco_inserter_close(TcoInserter *inserter)
{
	tco_inserter_flush(inserter);
	if (inserter->bulk != NULL)
	{
		FreeBulkInsertState(inserter->bulk);
		table_finish_bulk_insert(inserter->table, 0);
	}
	ExecCloseIndices(inserter->target);
	ExecResetTupleTable(inserter->estate->es_tupleTable, false);
	FreeExecutorState(inserter->estate);
}

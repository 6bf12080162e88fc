/*
 * inserter.h
 *	  Adding rows to a table and its indexes in runs, as COPY does.
 */
#ifndef TCO_INSERTER_H
#define TCO_INSERTER_H

#include "access/htup.h"
#include "utils/relcache.h"

typedef struct TcoInserter TcoInserter;

extern TcoInserter *tco_inserter_open(Relation table, bool is_bulk);
extern void tco_inserter_check(TcoInserter *inserter, HeapTuple row);
extern void tco_inserter_add(TcoInserter *inserter, HeapTuple row);
extern void tco_inserter_flush(TcoInserter *inserter);
extern void tco_inserter_close(TcoInserter *inserter);

#endif /* TCO_INSERTER_H */

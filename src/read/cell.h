/*
 * cell.h
 *	  The values of cells: numbers, times, JSON and currencies.
 */
#ifndef TCO_CELL_H
#define TCO_CELL_H

#include "read/table.h"

extern void tco_cell_require(const TcoTable *table, int slot);
extern bool tco_cell_is_missing(const TcoTable *table, int slot);
extern Numeric tco_cell_number(TcoTable *table, int slot, const char **rest);
extern bool tco_cell_time(TcoTable *table, int slot, TimestampTz *time);
extern void tco_cell_flatten(const TcoTable *table, int slot, const TcoJsonVisitor *visitor);
extern const char *tco_cell_find_json(const TcoTable *table, int slot, const char *key,
									  const char *other_key);
extern const char *tco_cell_currency(TcoTable *table, int slot);
extern bool tco_is_dollar(const char *currency);
extern bool tco_cell_is_in(const TcoTable *table, const char *currency);
extern void tco_cell_check_currency(const TcoTable *table, int slot, const char *currency);

#endif /* TCO_CELL_H */

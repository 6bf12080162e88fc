/*
 * accrual.h
 *	  What an owned cluster costs between two dates.
 */
#ifndef TCO_ACCRUAL_H
#define TCO_ACCRUAL_H

#include "types/cluster.h"

extern Numeric tco_cluster_cost(const TcoCluster *cluster, DateADT from_date, DateADT to_date);
extern Numeric tco_cluster_book_value(const TcoCluster *cluster, DateADT date);

#endif /* TCO_ACCRUAL_H */

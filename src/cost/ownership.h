/*
 * ownership.h
 *	  What an owned cluster costs in a year.
 */
#ifndef TCO_OWNERSHIP_H
#define TCO_OWNERSHIP_H

#include "types/cluster.h"

/* One line of a cluster's yearly cost. */
typedef struct TcoYearlyLine
{
	bool is_capex;
	const char *category;
	const char *name;
	TcoRatio cost;
} TcoYearlyLine;

typedef struct TcoYearlyCost
{
	TcoYearlyLine *lines;
	int count;
	Numeric capex;	   /* as paid, once */
	TcoRatio running;  /* the lines that are not capex */
	TcoRatio total;	   /* all lines */
	Numeric hours;	   /* chip-hours in the year */
	TcoRatio up_hours; /* those that are not down; utilization is a share of these */
} TcoYearlyCost;

extern TcoYearlyCost tco_yearly_cost(const TcoCluster *cluster, Numeric utilization);
extern TcoRatio tco_yearly_opex(const TcoOpex *opex, Numeric capex, Numeric hours);
extern Numeric tco_kwh_per_hour(const TcoPower *power, Numeric watts);
extern Numeric tco_utilization_for_power(const TcoCluster *cluster);
extern Numeric tco_cluster_utilization(const TcoCluster *cluster);
extern Numeric tco_rent_per_hour(const TcoCluster *cluster, const TcoPrice *rent);

#endif /* TCO_OWNERSHIP_H */

/*
 * demand.h
 *	  The chips wanted in each hour of a horizon, arranged to answer how much of it a size covers.
 */
#ifndef TCO_DEMAND_H
#define TCO_DEMAND_H

#include "types/price.h"
#include "exact/fixed.h"

/* The hours of a month, lowest demand first, and the sum of the first k of them. */
typedef struct TcoDemandMonth
{
	TcoFixed chips[TCO_HOURS_PER_MONTH];
	TcoFixed sum[TCO_HOURS_PER_MONTH + 1];
} TcoDemandMonth;

/* A series, or else a flat demand: the peak for a share of the hours, and nothing in the rest. */
typedef struct TcoDemand
{
	TcoDemandMonth *months; /* from month 1; NULL if it is flat */
	TcoFixed peak;
} TcoDemand;

/* What a scenario makes of the demand of one year. */
typedef struct TcoDemandScale
{
	TcoFixed factor;
	TcoFixed inverse;	 /* 0 if the factor is */
	TcoFixed flat_hours; /* of a month at the peak */
} TcoDemandScale;

extern TcoDemand tco_demand_read(Datum series, int months);
extern TcoDemandScale tco_demand_scale(const TcoFixed *assumed, int year);
extern TcoFixed tco_demand_total(const TcoDemand *demand, int month, const TcoDemandScale *scale);
extern TcoFixed tco_demand_covered(const TcoDemand *demand, int month, const TcoDemandScale *scale,
								   TcoFixed chips);

#endif /* TCO_DEMAND_H */

/*
 * totals.h
 *	  Sums of a day's entries, grouped in any way.
 */
#ifndef TCO_REPORT_TOTALS_H
#define TCO_REPORT_TOTALS_H

#include "ledger/day.h"

typedef enum TcoDimension
{
	TCO_BY_KIND,
	TCO_BY_POOL,	  /* its name, or the provider */
	TCO_BY_IDLE_POOL, /* the chips whose holders share their unallocated cost under policy pool */
	TCO_BY_PROVIDER,
	TCO_BY_REGION,
	TCO_BY_COVERED_IN, /* see tco_covering_region() */
	TCO_BY_PROJECT,
	TCO_BY_ACCELERATOR,
	TCO_BY_PLAN,
	TCO_BY_TEAM,
	TCO_BY_CURRENCY,
	TCO_BY_BASIS,
	TCO_BY_FEED, /* what tells of the usage: a bill's source, a cloud cluster, or NULL */
	TCO_BY_SERVICE,
	TCO_DIMENSIONS
} TcoDimension;

#define TCO_BY(dimension) (1 << TCO_BY_##dimension)

typedef enum TcoFigure
{
	TCO_STATE_HOURS,
	TCO_STATE_COST = TCO_STATE_HOURS + TCO_STATES,
	TCO_ALLOCATED = TCO_STATE_COST + TCO_STATES,
	TCO_COMMITTED,
	TCO_COVERABLE,
	TCO_UNPRICED,
	TCO_UNSIZED,
	TCO_HELD_WEIGHT, /* for policy pool */
	TCO_COMMITTED_COST,
	TCO_ASSUMED_COST,
	TCO_STALE_COST,
	TCO_UNREPORTED_COST,
	TCO_USAGE_COST,
	TCO_ONE_TIME_COST,
	TCO_FIGURES
} TcoFigure;

typedef struct TcoTotal
{
	const TcoName *by[TCO_DIMENSIONS];
	int64 hour;
	bool has_hours;
	TcoAmount figures[TCO_FIGURES];
} TcoTotal;

extern const char *const tco_kind_names[];
extern const char *const tco_basis_names[];

extern List *tco_totals(const TcoDay *day, int dimensions, bool hourly);
extern List *tco_regroup(const List *totals, int dimensions);
extern List *tco_by_account(const List *totals);
extern TcoAmount tco_sum_states(const TcoTotal *total, TcoFigure first, TcoState from, TcoState to);

/* A total's chip-hours. */
static inline TcoAmount
tco_total_hours(const TcoTotal *total)
{
	return tco_sum_states(total, TCO_STATE_HOURS, TCO_BUSY, TCO_UNKNOWN);
}

/* A total's cost. */
static inline TcoAmount
tco_total_cost(const TcoTotal *total)
{
	return tco_sum_states(total, TCO_STATE_COST, TCO_BUSY, TCO_UNKNOWN);
}

/* An amount of a total's money as a field.  It is NULL if the total has no currency. */
static inline TcoField
tco_money_field(const TcoTotal *total, TcoAmount amount)
{
	return tco_amount_field(amount, total->by[TCO_BY_CURRENCY] != NULL);
}

#endif /* TCO_REPORT_TOTALS_H */

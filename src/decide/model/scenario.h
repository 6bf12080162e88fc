/*
 * scenario.h
 *	  The assumptions behind cash flows and decisions, each one a number with a name.
 *
 * Time is counted in months of 730 hours.  Month 0 is the start, and what is paid for month m
 * falls at its end.  Prices and demand change in a step after every twelfth month.
 */
#ifndef TCO_SCENARIO_H
#define TCO_SCENARIO_H

#include "types/cluster.h"
#include "util/document.h"
#include "exact/fixed.h"

#define TCO_MAX_YEARS 30
#define TCO_MAX_MONTHS (TCO_MAX_YEARS * MONTHS_PER_YEAR)

#define TCO_LEAST_SPEED (TCO_ONE / 1000)
#define TCO_MOST_SPEED (TCO_ONE * 1000)

/* These numbers pick the random streams of a simulation: add to the end only. */
typedef enum TcoAssumption
{
	TCO_ANNUAL_RATE,
	TCO_DEMAND_FACTOR,
	TCO_DEMAND_GROWTH,
	TCO_FLAT_UTILIZATION,
	TCO_ON_DEMAND_RATE,
	TCO_COMMIT_1Y_RATE,
	TCO_COMMIT_3Y_RATE,
	TCO_RENT_GROWTH,
	TCO_CAPEX_FACTOR,
	TCO_OPEX_FACTOR,
	TCO_RESALE_FACTOR,
	TCO_SETUP_COST,
	TCO_PRICE_GROWTH,
	TCO_POWER_PRICE,
	TCO_POWER_GROWTH,
	TCO_FAILURE_RATE,
	TCO_MAINTENANCE_DOWNTIME,
	TCO_LEAD_MONTHS,
	TCO_ASSUMPTIONS
} TcoAssumption;

/* This assumption and those after it describe a cluster. */
#define TCO_FIRST_OF_CLUSTER TCO_CAPEX_FACTOR

/* What sort of number an assumption is. */
typedef enum TcoAssumptionKind
{
	TCO_IS_AMOUNT, /* 0 or more */
	TCO_IS_SHARE,  /* from 0 to 1 */
	TCO_IS_GROWTH, /* above -1, up to 1 */
	TCO_IS_MONTHS, /* 0 or more */
	TCO_IS_OUTLAY, /* 0 or more, and often 0 */
	TCO_IS_SPEED,  /* from TCO_LEAST_SPEED to TCO_MOST_SPEED */
} TcoAssumptionKind;

typedef struct TcoAssumptionInfo
{
	const char *name;
	TcoAssumptionKind kind;
} TcoAssumptionInfo;

extern const TcoAssumptionInfo tco_assumptions[TCO_ASSUMPTIONS];

typedef struct TcoScenario
{
	TcoFixed value[TCO_ASSUMPTIONS];
} TcoScenario;

extern TcoScenario tco_scenario_of(const TcoCluster *cluster);
extern bool tco_value_read(TcoObject object, const char *key, TcoAssumptionKind kind,
						   TcoFixed *value);
extern bool tco_assumption_read(TcoObject object, const char *key, TcoAssumption assumption,
								TcoFixed *value);
extern void tco_discount_factors(TcoFixed annual_rate, int months, TcoFixed *factors);

/* The year, from 0, whose prices hold in a month from 1. */
static inline int
tco_year_of(int month)
{
	return (month - 1) / MONTHS_PER_YEAR;
}

/* What a yearly growth has multiplied by after whole years. */
static inline TcoFixed
tco_grown(const TcoScenario *scenario, TcoAssumption growth, int years)
{
	return tco_fixed_power(TCO_ONE + scenario->value[growth], years);
}

#endif /* TCO_SCENARIO_H */

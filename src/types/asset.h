/*
 * asset.h
 *	  Something bought once and written off over a life.
 */
#ifndef TCO_ASSET_H
#define TCO_ASSET_H

#include "datatype/timestamp.h"

#include "types/price.h"
#include "exact/decimal.h"

#define TCO_MAX_LIFE_YEARS 100

typedef enum TcoMethod
{
	TCO_STRAIGHT_LINE,
	TCO_DECLINING_BALANCE,
	TCO_SUM_OF_DIGITS,
	TCO_ANNUITY,
} TcoMethod;

/* A life is a whole number of periods: service months, or days. */
typedef struct TcoLife
{
	int periods;
	bool in_days;
} TcoLife;

typedef struct TcoAsset
{
	Numeric cost;
	Numeric salvage;
	TcoLife life;
	TcoMethod method;
	Numeric annual_rate; /* or NULL; only an annuity uses it */
} TcoAsset;

extern TcoLife tco_life(const Interval *life, const char *name);
extern Interval *tco_interval_parse(const char *input, const char *name);
extern char *tco_interval_text(const Interval *interval);
extern TcoMethod tco_method(const char *input, const char *name);
extern void tco_asset_check(const TcoAsset *asset, const char *prefix);

/* How many of a life's periods make a year. */
static inline int
tco_periods_per_year(TcoLife life)
{
	return life.in_days ? TCO_DAYS_PER_YEAR : MONTHS_PER_YEAR;
}

#endif /* TCO_ASSET_H */

/*
 * amortize.h
 *	  Spreading an asset's cost over its life.
 */
#ifndef TCO_AMORTIZE_H
#define TCO_AMORTIZE_H

#include "utils/date.h"

#include "types/asset.h"
#include "exact/ratio.h"

/* Places of an accumulated value.  A period's cost is the difference of two such values. */
#define TCO_ACCUMULATED_PLACES 6

/* How far into a life a date is: whole periods, and then days of the next period. */
typedef struct TcoAge
{
	int periods;
	int days;
	int period_days;
} TcoAge;

/* The ages at the two ends of a period. */
typedef struct TcoAges
{
	TcoAge from;
	TcoAge to;
} TcoAges;

/* An asset with what its method needs worked out. */
typedef struct TcoAmortization
{
	TcoAsset asset;
	Numeric base;	/* cost less salvage */
	int places;		/* working precision of the two geometric methods */
	Numeric factor; /* what a period keeps (declining balance) or is discounted by (annuity) */

	/* Declining balance: the first period of straight line, and the book value at its start. */
	int switch_period;
	Numeric switch_value;

	/* Annuity: 1 - factor ^ life, and the payment for a period. */
	Numeric annuity_span;
	Numeric payment;
} TcoAmortization;

/* calendar.c */
extern DateADT tco_check_in_service(DateADT in_service);
extern void tco_check_period(DateADT from_date, DateADT to_date);
extern DateADT tco_add_months(DateADT date, int months);
extern DateADT tco_life_end(DateADT in_service, TcoLife life);
extern TcoAge tco_age(DateADT in_service, TcoLife life, DateADT date);
extern TcoAge tco_whole_month_age(DateADT in_service, TcoLife life, DateADT date);
extern TcoAges tco_ages(DateADT in_service, TcoLife life, DateADT from_date, DateADT to_date);

/* amortize.c */
extern TcoAmortization tco_amortization(const TcoAsset *asset);
extern TcoRatio tco_depreciated(const TcoAmortization *plan, TcoAge age);
extern TcoRatio tco_charged(const TcoAmortization *plan, TcoAge age);
extern TcoRatio tco_yearly_charge(const TcoAsset *asset);
extern Numeric tco_amortized(const TcoAsset *asset, DateADT in_service, DateADT from_date,
							 DateADT to_date);

#endif /* TCO_AMORTIZE_H */

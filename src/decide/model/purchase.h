/*
 * purchase.h
 *	  What is paid for an owned cluster, and when, from the order to the end of a horizon.
 *
 * These are payments: capex counts when it is paid, and depreciation and interest never do.
 */
#ifndef TCO_PURCHASE_H
#define TCO_PURCHASE_H

#include "decide/model/scenario.h"

/* The most chips that a cluster or a plan may have here. */
#define TCO_MAX_CHIPS 1000000000

/* An amount that is paid in each of a run of months.  Proceeds are negative. */
typedef struct TcoOutlay
{
	const char *kind;
	const char *name;
	int first_month;
	int last_month;
	TcoFixed amount;
	bool fixed; /* the same at any size of cluster */
} TcoOutlay;

/* A cluster made ready for many scenarios. */
typedef struct TcoPurchase
{
	const TcoCluster *cluster;
	int months;
	int32 chips;
	struct PurchasedAsset *assets;
	struct RunningLine *running;
	int running_count;
	bool has_resale;
	TcoFixed failure_cost; /* of one chip */
	TcoFixed repair_years;
	TcoFixed busy_kwh; /* for a chip-hour */
	TcoFixed idle_kwh;

	/* What tco_purchase_outlays() last worked out. */
	TcoOutlay *outlays;
	int outlay_count;
	int outlay_capacity;
} TcoPurchase;

extern int32 tco_check_chips(Numeric chips, const char *name);
extern TcoPurchase *tco_purchase(const TcoCluster *cluster, int months);
extern bool tco_purchase_assumes(const TcoPurchase *purchase, TcoAssumption assumption);
extern const char *tco_purchase_unpriced(const TcoPurchase *purchase);
extern void tco_purchase_outlays(TcoPurchase *purchase, const TcoScenario *scenario, int lead,
								 TcoFixed used_hours);
extern void tco_purchase_remaining_outlays(TcoPurchase *purchase, const TcoScenario *scenario,
										   int age);
extern TcoFixed tco_purchase_resale(const TcoPurchase *purchase, const TcoScenario *scenario,
									int age, int month);
extern TcoFixed tco_purchase_failure_downtime(const TcoPurchase *purchase,
											  const TcoScenario *scenario);
extern TcoFixed tco_purchase_book_value(const TcoPurchase *purchase, const TcoScenario *scenario,
										int lead);
extern const char *tco_purchase_outlived(const TcoPurchase *purchase, int lead);
extern const char *tco_purchase_sold_early(const TcoPurchase *purchase, int lead);

#endif /* TCO_PURCHASE_H */

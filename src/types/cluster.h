/*
 * cluster.h
 *	  An owned cluster: what it cost to buy, and what it costs to run.
 */
#ifndef TCO_CLUSTER_H
#define TCO_CLUSTER_H

#include "utils/date.h"
#include "utils/jsonb.h"

#include "types/asset.h"
#include "types/price.h"

#define TCO_MAX_CLUSTER_LINES 1000
#define TCO_MAX_CLUSTER_BYTES ((Size) 1024 * 1024)

typedef struct TcoCapex
{
	const char *name;
	const char *category;
	TcoAsset asset;		  /* for the whole line, with per_chip and quantity multiplied out */
	bool fixed;			  /* the same at any size of cluster */
	bool replace;		  /* bought again at the end of each life */
	int resale_half_life; /* in months; 0 if it sells for its salvage */
} TcoCapex;

typedef struct TcoOpex
{
	const char *name;
	const char *category;
	const TcoPrice *price; /* per time or per chip-hour; NULL if share_of_capex is set */
	Numeric quantity;
	Numeric share_of_capex;
	bool fixed; /* the same at any size of cluster */
} TcoOpex;

typedef struct TcoPower
{
	Numeric watts_per_chip;
	Numeric idle_watts_per_chip; /* or NULL: the draw does not depend on use */
	Numeric pue;
	Numeric price_growth;
	const TcoPrice *price; /* per kWh or MWh */
} TcoPower;

typedef struct TcoFailures
{
	Numeric annual_rate;	  /* the share of chips that fail in a year */
	Numeric replacement_cost; /* of one chip */
	TcoRatio repair_years;	  /* how long a failed chip is down */
} TcoFailures;

/* A checked cluster with its defaults filled in.  Every price is in its currency. */
typedef struct TcoCluster
{
	const char *accelerator;
	Numeric count;
	const char *currency;
	bool has_in_service;
	DateADT in_service;
	bool in_whole_months; /* capex is written off by calendar months, the first one in full */
	Numeric utilization;  /* or NULL */
	TcoCapex *capex;
	int capex_count;
	TcoOpex *opex;
	int opex_count;
	TcoPower *power;	   /* or NULL */
	TcoFailures *failures; /* or NULL */
	Numeric maintenance_downtime;
	Numeric price_growth; /* of all but power */
	Numeric setup_cost;
	int lead_months;
} TcoCluster;

#define TCO_GETARG_CLUSTER(n) tco_cluster_read(tco_cluster_document(PG_GETARG_DATUM(n)))

extern TcoCluster *tco_cluster_read(Jsonb *document);
extern Jsonb *tco_cluster_document(Datum datum);
extern TcoRatio tco_failure_downtime(const TcoCluster *cluster);
extern TcoRatio tco_availability(const TcoCluster *cluster);

/* cluster_time.c */
extern TcoRatio tco_span_years(const Interval *span, const char *name);
extern int tco_span_months(const Interval *span, const char *name, int least, int most);
extern Numeric tco_check_growth(Numeric growth, const char *name);

#endif /* TCO_CLUSTER_H */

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
	TcoAsset asset; /* for the whole line, with per_chip and quantity multiplied out */
} TcoCapex;

typedef struct TcoOpex
{
	const char *name;
	const char *category;
	const TcoPrice *price; /* per time or per chip-hour; NULL if share_of_capex is set */
	Numeric quantity;
	Numeric share_of_capex;
} TcoOpex;

typedef struct TcoPower
{
	Numeric watts_per_chip;
	Numeric pue;
	const TcoPrice *price; /* per kWh or MWh */
} TcoPower;

/* A checked cluster with its defaults filled in.  Every price is in its currency. */
typedef struct TcoCluster
{
	const char *accelerator;
	Numeric count;
	const char *currency;
	bool has_in_service;
	DateADT in_service;
	Numeric utilization; /* or NULL */
	TcoCapex *capex;
	int capex_count;
	TcoOpex *opex;
	int opex_count;
	TcoPower *power; /* or NULL */
} TcoCluster;

#define TCO_GETARG_CLUSTER(n) tco_cluster_read(tco_cluster_document(PG_GETARG_DATUM(n)))

extern TcoCluster *tco_cluster_read(Jsonb *document);
extern Jsonb *tco_cluster_document(Datum datum);

#endif /* TCO_CLUSTER_H */

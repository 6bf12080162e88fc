/*
 * usage.h
 *	  The usage cost of a run of days, as a series for each team, project and service.
 */
#ifndef TCO_ANOMALY_USAGE_H
#define TCO_ANOMALY_USAGE_H

#include "finance/anomaly/expect.h"
#include "ledger/day.h"
#include "util/scan.h"

/* A team's usage in one currency. */
typedef struct TcoTeamUsage
{
	const TcoName *team;
	const TcoName *currency;
	List *services; /* of TcoServiceUsage */
} TcoTeamUsage;

typedef struct TcoServiceKey
{
	const TcoName *team;
	const TcoName *currency;
	const TcoName *provider;
	const TcoName *project;
	const TcoName *service;
} TcoServiceKey;

typedef struct TcoServiceUsage
{
	TcoServiceKey key;
	bool has_estimates;
	bool has_pace[TCO_PACE_SCHEDULED + 1];
	List *feeds;
	List *accelerators;
	struct TcoUsageRow *rows;
} TcoServiceUsage;

typedef struct TcoUsageHistory
{
	DateADT first;
	int days;
	TcoNames *names;
	TcoMap *feeds;
	TcoMap *services; /* of TcoServiceUsage */
	TcoMap *teams;	  /* of TcoTeamUsage */
} TcoUsageHistory;

extern TcoUsageHistory *tco_usage_read(TcoScanner *scanner, DateADT first, int days);
extern void tco_usage_add_to(const TcoServiceUsage *service, TcoPace pace, TcoAmount *costs);
extern void tco_usage_series(const TcoServiceUsage *service, const TcoAmount *costs,
							 TcoDailyCosts *series);

#endif /* TCO_ANOMALY_USAGE_H */

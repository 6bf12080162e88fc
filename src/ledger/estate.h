/*
 * estate.h
 *	  What holds for many days: purchases, commitments, prices, team rules, and each source's clock.
 *
 * The engine reads these once, through the adapters in sql/install/ledger.
 */
#ifndef TCO_ESTATE_H
#define TCO_ESTATE_H

#include "ledger/fingerprint.h"
#include "ledger/input/tags.h"
#include "types/cluster.h"

/* One definition of a named cluster, for as long as it is either owned or not. */
typedef struct TcoPurchase
{
	TcoPeriod during;
	const TcoName *name;
	const TcoName *pool;
	const TcoName *accelerator;
	const TcoName *currency;
	TcoAmount chips;
	bool is_owned;
	const TcoCluster *cluster;
} TcoPurchase;

/* A row of tco.commitment. */
typedef struct TcoTerms
{
	TcoPeriod during;
	const TcoName *name;
	const TcoName *provider;
	const TcoName *region; /* or NULL */
	const TcoName *accelerator;
	const TcoName *currency;
	const TcoName *bill_source; /* or NULL */
	TcoAmount chips;
	TcoAmount rate;
	TcoAmount upfront;
	bool takes_every_row; /* of its bill_source, which names no accelerator */
	bool is_metered;	  /* the TPU sync would see chips that run on it */
} TcoTerms;

/* A row of tco.cloud_cluster.  All but its name may be NULL. */
typedef struct TcoCloudCluster
{
	const TcoName *name;
	const TcoName *provider;
	const TcoName *project;
	const TcoName *region;
	const TcoName *accelerator;
	const TcoName *plan;
	const TcoTagKey *label;
	const TcoName *value;
} TcoCloudCluster;

/* Who pays: one team, or several by shares. */
typedef struct TcoOwner
{
	int rule; /* its place among the rules */
	int count;
	const TcoName **teams;
	const TcoAmount *shares; /* if there are several teams */
	const TcoName *label;	 /* the tag that decided, if its value did */
	const TcoName *value;
} TcoOwner;

/* A row of tco.team_rule.  A condition that is NULL always holds. */
typedef struct TcoTeamRule
{
	TcoPeriod during;
	Numeric priority;
	TcoOwner owner; /* without teams if the label's value is the team */
	const TcoName *project;
	const TcoName *provider;
	const TcoName *source;
	const TcoName *service;
	const TcoTagKey *label;
	const TcoName *value;
} TcoTeamRule;

/* The price of a chip-hour for a time. */
typedef struct TcoPricePeriod
{
	TcoPeriod during;
	TcoAmount price;
	const TcoName *currency;
	TimestampTz stale_from; /* when a shipped price is too old to trust */
} TcoPricePeriod;

/* The prices of one key, oldest first. */
typedef struct TcoPriceList
{
	const TcoName *key[4]; /* provider, region, accelerator, plan */
	List *periods;
} TcoPriceList;

/* Days for which a provider's bill is complete. */
typedef struct TcoCompleteBill
{
	TcoPeriod during;
	const TcoName *provider;
	bool lists_covered_use; /* so a commitment with no covered rows went unused */
} TcoCompleteBill;

/* A day's part of a prepaid fee: where it was paid, or where its hours were. */
typedef struct TcoPrepayment
{
	TcoPeriod during;
	const TcoName *source;
	const TcoName *provider;
	const TcoName *region;
	const TcoName *accelerator;
	const TcoName *currency;
	TcoAmount amount;
	bool is_fee;
} TcoPrepayment;

/* A name for an accelerator, and the model that it is a variant of. */
typedef struct TcoModel
{
	const TcoName *accelerator;
	const TcoName *model;
} TcoModel;

/* A cluster's jobs of one class of length. */
typedef struct TcoJobClass
{
	TcoPeriod during; /* from the first start to the last end */
	const TcoName *cluster;
	int number;
	int64 longest; /* in microseconds */
	bool has_periods;
} TcoJobClass;

/* A time for which every job of a cluster is known. */
typedef struct TcoJobPeriod
{
	TcoPeriod during;
	const TcoName *cluster;
} TcoJobPeriod;

/* A job that had not ended when it was last seen. */
typedef struct TcoRunningJob
{
	TcoPeriod after; /* the time in which readings may show that it went on */
	const TcoName *cluster;
	const TcoName *account;
	const TcoName *user;
	uint64 job_id;
	uint64 key;
} TcoRunningJob;

/* Words that the engine compares with or writes. */
typedef struct TcoWords
{
	const TcoName *owned;
	const TcoName *commitment;
	const TcoName *committed;
	const TcoName *on_demand;
	const TcoName *reserved;
	const TcoName *cluster;
	const TcoName *team;
	const TcoName *any_region;
	const TcoName *idle_team;
	const TcoName *no_team;
	const TcoName *account;
	const TcoName *namespace;
	const TcoName *user;
	const TcoName *model;
} TcoWords;

typedef struct TcoEstate
{
	MemoryContext context;
	TcoScanner *scanner;
	TcoNames *names;
	TcoWords words;
	List *inputs; /* a TcoDependency for each row that was read */
	bool has_spread;

	List *purchases;
	List *commitments;	  /* oldest first */
	List *cloud_clusters; /* the most particular first */
	List *rules;		  /* by priority */
	TcoMap *prices;
	List *complete_bills;
	List *prepayments;
	List *outages; /* of TcoPeriod: the TPU sync may have missed chips then */
	List *job_classes;
	List *job_periods;
	List *running_jobs; /* oldest first */
	TcoMap *models;
	TcoMap *metered_places; /* keyed by provider, project and accelerator */

	TimestampTz accrued_until; /* clusters and commitments cost up to here */
	TimestampTz spread_until;  /* and charges for several days up to here */
	TcoPeriod metered;		   /* the time that the TPU sync has covered */
	TimestampTz first_sync;	   /* before this, it knows only the chips that were still there */

	/* For a forecast: no use is read, nor any charge that starts from billed_until on. */
	bool is_ahead;
	TimestampTz billed_until;
} TcoEstate;

extern TcoEstate *tco_estate_read(void);
extern const List *tco_estate_inputs(TcoEstate *estate);
extern uint64 tco_estate_clock(const TcoEstate *estate, TcoPeriod day);

#endif /* TCO_ESTATE_H */

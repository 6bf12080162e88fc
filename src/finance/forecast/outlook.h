/*
 * outlook.h
 *	  What the parts of a forecast share: the history that was read, and the cost still to come.
 *
 * docs/internals/forecast.md names the parts.  All of an outlook lives in one memory context.
 */
#ifndef TCO_FORECAST_OUTLOOK_H
#define TCO_FORECAST_OUTLOOK_H

#include "finance/forecast/series.h"
#include "ledger/engine.h"

/* Who holds a pool, and how much of it is idle, is taken from this many days. */
#define TCO_RECENT_DAYS 14

/*
 * A bill is late after this many days without news, and its cost is still expected.  Later it is
 * taken to have stopped, and at last it is forgotten.
 */
#define TCO_LATE_DAYS 7
#define TCO_STOPPED_DAYS 56
#define TCO_FORGOTTEN_DAYS 91

/* The hours of pools are read for this many days, since a bill that shows them may be late. */
#define TCO_USE_DAYS TCO_STOPPED_DAYS

/* Why a figure needs care, in rising order of weight.  tco_internal.expected_doubts() has the
 * words. */
typedef enum TcoCaveat
{
	TCO_CAVEAT_NONE,
	TCO_CAVEAT_INVOICE_AWAITED,
	TCO_CAVEAT_MAY_RECUR,
	TCO_CAVEAT_INCOMPLETE,
	TCO_CAVEAT_BILL_LATE,
	TCO_CAVEAT_BILL_STOPPED,
	TCO_CAVEAT_UNKNOWN_USE,
	TCO_CAVEAT_NO_PRICE,
} TcoCaveat;

/* What a month will add to what the ledger has for it. */
typedef struct TcoExpected
{
	TcoAmount scheduled; /* by clusters, commitments and charges that are already known */
	TcoAmount recurring;
	double usage;
	double untested;	   /* the part of usage whose history is too short for a backtest */
	double margins;		   /* the sum of the parts' margins */
	double margin_squares; /* and of their squares */
	double possible;	   /* what is left out but may come */
	double late;		   /* what is counted but may never come */
	TcoCaveat caveat;
} TcoExpected;

/* A team's spend with one provider in one currency. */
typedef struct TcoAccount
{
	const TcoName *team;
	const TcoName *provider;
	const TcoName *currency;
	TcoAmount recent_cost;
	TcoAmount recent_idle_cost;
	List *pools;			   /* of TcoPoolPart */
	double usage_rate;		   /* the expected usage of a day of the coming week */
	TcoAmount scheduled_today; /* what the ledger has of that already */
	TcoExpected *months;
} TcoAccount;

/* An account's recent part in a pool, which showback's policy pool needs. */
typedef struct TcoPoolPart
{
	TcoAccount *account;
	const TcoName *key;
	TcoAmount unheld_cost;
	TcoAmount held_hours;
} TcoPoolPart;

/* A charge that may recur.  One that is not spread over a period ends a day after it starts. */
typedef struct TcoCharge
{
	DateADT from;
	DateADT to;
	TcoAmount amount;
} TcoCharge;

/* What one feed, which is a bill's source or a cloud cluster, has told of an account's usage. */
typedef struct TcoUsage
{
	TcoAccount *account;
	const TcoName *feed;
	TcoAmount days[TCO_HISTORY_DAYS]; /* the last is the day before as_of */
	List *booked;					  /* of TcoCharge: the usage from as_of on */
} TcoUsage;

/* The charges of an account that may be repeats of each other. */
typedef struct TcoCharges
{
	TcoAccount *account;
	const TcoName *feed;
	const TcoName *service;
	List *charges;
} TcoCharges;

/* A team's hours of a pool on one day. */
typedef struct TcoPoolUse
{
	DateADT day;
	const TcoName *pool; /* a name, or the provider */
	const TcoName *team;
	const TcoName *region;
	TcoAmount paid;		  /* owned or committed */
	TcoAmount held;		  /* the part of paid that the team held */
	TcoAmount unreported; /* the part of paid that nothing tells of */
	TcoAmount on_demand;  /* further hours, which a commitment could have covered */
	TcoAmount cost;
	const TcoName *currency;
} TcoPoolUse;

/*
 * Chips that can stand in for each other: an owned pool's, or a provider's of one kind and
 * region.
 */
typedef struct TcoCapacityKey
{
	const TcoName *provider;
	const TcoName *accelerator;
	const TcoName *place; /* the owned pool, or the region; NULL for any region */
} TcoCapacityKey;

typedef struct TcoCapacityUse
{
	TcoCapacityKey key;
	List *days; /* of TcoPoolUse */
} TcoCapacityUse;

/* The days up to which a bill is known, as the day after the last. */
typedef struct TcoBillEnd
{
	const TcoName *provider;
	const TcoName *feed;
	DateADT charged; /* it has usage or one-time charges */
	DateADT loaded;	 /* it would show any */
} TcoBillEnd;

/* A team's work that lost its commitment on a past day, and that some bill should now show. */
typedef struct TcoHandover
{
	const TcoName *team;
	const TcoName *currency;
	DateADT day;
	double day_share; /* of that day, that it was without */
	double cost;	  /* of a day, on demand */
	bool is_taken;	  /* the estimate of the team's usage has it */
} TcoHandover;

typedef struct TcoOutlook
{
	TcoEngine *engine;
	TcoScanner *scanner;
	TcoNames *names; /* the engine's own may be dropped between two days */
	DateADT as_of;	 /* the first day that is not history */
	bool is_blind;	 /* nothing that the ledger has from as_of on may be used */
	DateADT from;	 /* the days to forecast; none is before the month before that of as_of */
	DateADT to;
	int months;

	TcoMap *accounts;
	TcoMap *pool_parts;
	TcoMap *unpriced; /* the teams with recent use that has no price */
	TcoMap *usages;
	TcoMap *one_time;	/* of TcoCharges */
	TcoMap *capacities; /* of TcoCapacityUse */
	TcoMap *bill_ends;
	List *handovers;
} TcoOutlook;

extern TcoOutlook *tco_outlook_create(TcoEngine *engine, DateADT as_of, bool is_blind, DateADT from,
									  DateADT to);
extern const TcoName *tco_outlook_name(TcoOutlook *outlook, const TcoName *name);
extern TcoAccount *tco_account(TcoOutlook *outlook, const TcoName *team, const TcoName *provider,
							   const TcoName *currency);
extern TcoUsage *tco_usage(TcoOutlook *outlook, TcoAccount *account, const TcoName *feed);
extern void tco_add_usage(const TcoOutlook *outlook, TcoUsage *usage, DateADT day, TcoAmount cost);
extern TcoBillEnd *tco_bill_end(TcoOutlook *outlook, const TcoName *provider, const TcoName *feed);
extern TcoBillEnd tco_provider_end(const TcoOutlook *outlook, const TcoName *provider);
extern TcoCaveat tco_lateness(int days);
extern bool tco_add_doubt(TcoExpected *expected, double cost, TcoCaveat caveat);
extern List *tco_add_charge(List *charges, DateADT from, DateADT to, TcoAmount amount);
extern int tco_months_between(DateADT from, DateADT to);
extern void tco_month_days(const TcoOutlook *outlook, int month, DateADT *from, DateADT *to);
extern TcoExpected *tco_expected_in(const TcoOutlook *outlook, TcoAccount *account, DateADT day);
extern TcoAmount tco_double_amount(double value);

/* Add a part's margin of error to a month. */
static inline void
tco_add_margin(TcoExpected *expected, double margin)
{
	expected->margins += margin;
	expected->margin_squares += margin * margin;
}

#endif /* TCO_FORECAST_OUTLOOK_H */

/*
 * day.h
 *	  One UTC day of the ledger, as the stages of the engine build it.
 *
 * docs/internals/ledger.md explains the stages.  All of a day lives in one memory context.
 */
#ifndef TCO_DAY_H
#define TCO_DAY_H

#include "ledger/estate.h"

#define TCO_HOURS 24

/* A set of a day's hours, the first in the lowest bit. */
typedef uint32 TcoHourSet;

#define TCO_HOUR_BIT(hour) ((TcoHourSet) 1 << (hour))
#define TCO_ALL_HOURS (TCO_HOUR_BIT(TCO_HOURS) - 1)

typedef enum TcoState
{
	TCO_BUSY,
	TCO_IDLE,
	TCO_UNALLOCATED,
	TCO_DOWN,
	TCO_UNKNOWN,
	TCO_STATES
} TcoState;

typedef enum TcoKind
{
	TCO_KIND_OWNED,
	TCO_KIND_METERED,
	TCO_KIND_COMMITMENT,
	TCO_KIND_CLOUD,
	TCO_KIND_BILLED,
	TCO_KIND_OTHER, /* spend that is not for accelerators; only the rollups have it */
} TcoKind;

/* Where money comes from. */
typedef enum TcoBasis
{
	TCO_BASIS_OWNED,
	TCO_BASIS_ESTIMATE,
	TCO_BASIS_BILL,
} TcoBasis;

/* How money is projected. */
typedef enum TcoPace
{
	TCO_PACE_USAGE, /* at its recent rate */
	TCO_PACE_ONCE,
	TCO_PACE_SCHEDULED, /* as its contract or its period says */
} TcoPace;

/* Who has a holder's chips, which decides its team where no rule does. */
typedef enum TcoTenure
{
	TCO_HELD,
	TCO_FREE,
	TCO_UNREPORTED,
} TcoTenure;

typedef struct TcoMoney
{
	TcoAmount amount;
	const TcoName *currency; /* NULL if there is no price */
	TcoBasis basis;
	TcoPace pace;
} TcoMoney;

/* One hour of a holder, which is a row of tco.ledger. */
typedef struct TcoEntry
{
	uint8 hour;
	uint8 basis;
	bool is_settled;		 /* the bill replaces its price */
	bool is_stale;			 /* its price is */
	bool repeats_currency;	 /* it is beside an entry that has the same hours in this currency */
	const TcoName *currency; /* NULL while it has no cost */
	TcoAmount chip_hours;
	TcoAmount states[TCO_STATES]; /* they add up to chip_hours, and the cost follows them */
	TcoAmount committed;
	TcoAmount uncovered; /* the bill shows that no commitment covered these hours */
	TcoAmount unpriced;
	TcoAmount assumed;
	TcoAmount cost;
	TcoAmount committed_cost;
	TcoAmount paced[TCO_PACE_SCHEDULED]; /* the parts of the cost that are not scheduled */

	struct TcoEntry *beside; /* the next entry with money for the same hours, or NULL */

	/* For rented chips: all its hours at the catalog's prices. */
	const TcoName *list_currency;
	TcoAmount list_cost;
	TcoAmount list_unpriced;
} TcoEntry;

/* What some entries have in common: which chips they are, and who had them. */
typedef struct TcoHolder
{
	TcoKind kind;
	TcoTenure tenure;
	int64 resource; /* a metered resource's number */
	const TcoName *name;
	const TcoName *pool; /* NULL for a provider's rented chips */
	const TcoName *provider;
	const TcoName *source;
	const TcoName *service;
	const TcoName *model;	 /* as in TcoBilledKey */
	const TcoName *category; /* as in TcoBilledKey */
	const TcoName *region;
	const TcoName *zone;
	const TcoName *project;
	const TcoName *accelerator;
	const TcoName *plan;
	const TcoName *team; /* as use or a bill gives it */
	Jsonb *labels;
	const struct TcoTeamUse *use; /* the jobs and pods that share its cost, or NULL */

	bool is_unsized; /* its chips are unknown */
	bool is_money;	 /* it holds further money for another holder's hours, which are not its own */
	bool is_coverable;		/* a commitment may cover it */
	bool is_costed;			/* the second stage has seen it */
	TcoHourSet watched;		/* the hours in which it shows what a commitment's chips did */
	TcoHourSet partly_seen; /* those in which chips may have run unseen */

	const TcoOwner *owner;		 /* from a bill's tags; NULL if no rule matched */
	const TcoName *charged_team; /* set by the last stage */

	int count;
	TcoEntry *entries;
} TcoHolder;

/* What a row of a bill means for the ledger; the view tco_internal.charge decides. */
typedef enum TcoRole
{
	TCO_ROLE_USAGE,		/* also hosts, credits and all that is not for accelerators */
	TCO_ROLE_COVERED,	/* use of a commitment whose fee is billed apart */
	TCO_ROLE_AMORTIZED, /* use that carries its part of a commitment's cost */
	TCO_ROLE_UNUSED,	/* the part of a commitment that nothing used */
	TCO_ROLE_FEE,		/* a commitment's cost, used or not */
	TCO_ROLE_PREPAID,	/* a fee for hours that come later */
} TcoRole;

/* The rows of a day's bills that have all of this in common. */
typedef struct TcoBilledKey
{
	const TcoName *provider;
	const TcoName *project;
	const TcoName *currency;
	const TcoName *commitment;
	const TcoName *source;
	const TcoName *service;
	const TcoName *region;
	const TcoName *accelerator;
	const TcoName *plan;
	const TcoName *model;	 /* the tag of that name, if they are for accelerators */
	const TcoName *category; /* such as Tax or Credit; NULL for usage, and if they are hourly */
	const TcoName
		*benefit; /* until benefits.c has run, a fee's hours and a draw's cost are units */
	const TcoOwner *owner;
	const TcoCloudCluster *cloud;
	uint8 role;
	uint8 pace;
	bool is_long;	   /* they are for more than a day */
	bool is_hourly;	   /* they are for accelerators, or may be a commitment's invoice */
	bool is_metered;   /* the TPU sync would see such chips */
	bool is_surcharge; /* they take the plans of the chips beside them */
	uint8 unused[2];
} TcoBilledKey;

/* Their sums.  The stages take from these, and what is left enters the ledger as it is. */
typedef struct TcoBilled
{
	TcoBilledKey key;
	TcoHourSet charged; /* the hours that have a charge, as against a credit or a correction */
	bool is_unlisted;	/* their commitment is not one of those in tco.commitment for such chips */
	TcoAmount *cost;	/* for each hour; or one for the day, if not hourly */
	TcoAmount *hours;	/* for each hour, if hourly */

	/* Of the metered rows that start on this day, for the reconciliation. */
	bool starts_today;
	TcoFineSum billed_cost;
	TcoFineSum billed_hours;
	TcoFineSum credits;
} TcoBilled;

/* One hour of a commitment. */
typedef struct TcoSlot
{
	TcoAmount chip_hours;
	TcoAmount watched; /* the part in which the TPU sync would have seen use */
	TcoAmount estimate;
	TcoMoney money;
	const TcoOwner *owner; /* from the tags of its invoice */
	bool is_measured;	   /* use names the commitment */
	bool is_invoiced;
	bool is_ahead; /* it is in the term, but has not accrued yet */

	/* The bill has its used part on the rows of that use, and perhaps its unused part apart. */
	bool is_amortized;
	bool has_billed_idle;
	TcoAmount billed_idle;
	TcoAmount unbilled; /* if it is measured: the estimate of the hours that no row pays for */
	TcoAmount billed_rate[2]; /* the cost and the hours of those rows */

	/* Results. */
	TcoAmount used;
	TcoAmount unknown;
	TcoAmount used_cost;
	TcoAmount unused_cost;
	TcoAmount unknown_cost;
} TcoSlot;

/* A day of a commitment: one in tco.commitment, or one that only its fee on a bill shows. */
typedef struct TcoContract
{
	const TcoName *name;
	const TcoTerms *terms; /* or NULL */
	TcoSlot slots[TCO_HOURS];
} TcoContract;

/* The commitments of one provider, region and accelerator. */
typedef struct TcoCoverage
{
	const TcoName *provider;
	const TcoName *region;
	const TcoName *accelerator;
	List *contracts;	 /* in the order in which they fill */
	bool is_registered;	 /* one of them is in tco.commitment */
	bool is_current;	 /* nothing has changed since it was last applied */
	TcoHourSet itemized; /* the hours for which the bill shows all use */
} TcoCoverage;

/* A day of a commitment that a bill amortizes, and that tco.commitment lacks. */
typedef struct TcoBilledCommitment
{
	const TcoName *name;
	const TcoName *provider;
	const TcoName *region;
	const TcoName *accelerator;
	const TcoName *currency;
	TcoAmount used;
	TcoAmount unused;
	TcoAmount used_cost;
	TcoAmount unused_cost;
} TcoBilledCommitment;

typedef struct TcoDay
{
	TcoEstate *estate;
	DateADT date;
	TcoPeriod period;
	const TcoName *only; /* if set, nothing but this accelerator's hours need be right */
	bool is_costed;		 /* the stages have begun on it */
	TcoFacts facts;

	struct TcoTeamMatcher *matcher;
	TcoMap *blends;		 /* of TcoUse, for named clusters */
	TcoMap *use;		 /* of TcoUse, for other names */
	TcoMap *places;		 /* of TcoPlaces */
	TcoMap *named_users; /* in the day's team rules; NULL stands for all */
	List *billed;		 /* in an order that does not depend on the rows' */
	List *coverages;	 /* of TcoCoverage */
	List *matches;		 /* of measured chips with billed ones */
	List *holders;
	TcoMap *prices;				/* looked up so far */
	TcoMap *comparisons;		/* for the reconciliation */
	TcoMap *billed_commitments; /* of TcoBilledCommitment */
} TcoDay;

extern TcoHolder *tco_holder_add(TcoDay *day, const TcoHolder *like, int capacity);
extern TcoEntry *tco_entry_add(TcoHolder *holder, int hour);
extern void tco_pay_apart(TcoDay *day, const TcoHolder *holder, TcoEntry *entry, TcoMoney money,
						  bool is_committed);
extern void tco_state_costs(const TcoHolder *holder, const TcoEntry *entry, TcoAmount *costs);
extern bool tco_bill_is_complete(TcoDay *day, const TcoName *provider, bool *lists_covered_use);
extern TcoMoney tco_take(TcoBilled *billed, int hour, TcoAmount part, TcoAmount total,
						 TcoAmount *hours);
extern TcoAmount tco_sum_hours(const TcoAmount *amounts, TcoHourSet hours);

/* One of a day's hours. */
static inline TcoPeriod
tco_hour_of(const TcoDay *day, int hour)
{
	TimestampTz from = day->period.from + hour * USECS_PER_HOUR;

	return (TcoPeriod){from, from + USECS_PER_HOUR};
}

/* The chip-hours of some chips in some microseconds; likewise the cost of a price per hour. */
static inline TcoAmount
tco_for_time(TcoAmount per_hour, int64 microseconds)
{
	return tco_share(per_hour, tco_weight(microseconds), tco_weight(USECS_PER_HOUR));
}

/* Can a commitment cover chips of a plan? */
static inline bool
tco_takes_commitment(const TcoDay *day, const TcoName *plan)
{
	return plan == day->estate->words.on_demand || plan == day->estate->words.reserved;
}

/* All that an hour of a commitment cost. */
static inline TcoAmount
tco_slot_cost(const TcoSlot *slot)
{
	return tco_plus(slot->used_cost, tco_plus(slot->unused_cost, slot->unknown_cost));
}

/* Add hours in a state to an entry. */
static inline void
tco_entry_hours(TcoEntry *entry, TcoState state, TcoAmount hours)
{
	tco_increase(&entry->states[state], hours);
	tco_increase(&entry->chip_hours, hours);
}

/* Add money to an entry.  Money of another currency or basis gets an entry beside it. */
static inline void
tco_pay(TcoDay *day, const TcoHolder *holder, TcoEntry *entry, TcoMoney money, bool is_committed)
{
	if (entry->currency != NULL && entry->cost != 0 &&
		unlikely(entry->currency != money.currency || entry->basis != money.basis))
	{
		if (money.amount != 0)
			tco_pay_apart(day, holder, entry, money, is_committed);
		return;
	}
	entry->currency = money.currency;
	entry->basis = money.basis;
	tco_increase(&entry->cost, money.amount);
	if (is_committed)
		tco_increase(&entry->committed_cost, money.amount);
	if (money.pace != TCO_PACE_SCHEDULED)
		tco_increase(&entry->paced[money.pace], money.amount);
}

#endif /* TCO_DAY_H */

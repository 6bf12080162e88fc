/*
 * capacity.h
 *	  Who has been using owned and committed chips.
 */
#ifndef TCO_FORECAST_CAPACITY_H
#define TCO_FORECAST_CAPACITY_H

#include "finance/forecast/outlook.h"

/* A team's recent hours of one pool. */
typedef struct TcoMember
{
	const TcoName *pool;
	const TcoName *team;
	const TcoName *currency;
	TcoAmount paid;
	TcoAmount held;
	TcoAmount unreported;
	TcoAmount on_demand;
	TcoAmount rented_hours; /* of the days on which it had only on-demand hours */
	TcoAmount rented_cost;
	TimestampTz committed_until; /* the end of its pool, if that is a commitment */
	double days[TCO_USE_DAYS];	 /* its paid hours on each day from the first report on */
	TcoSeries *series;			 /* of those, once it is needed */
} TcoMember;

/* The recent use of some capacity. */
typedef struct TcoRecentUse
{
	DateADT last_day;	   /* that anything tells of */
	int days;			   /* up to there, that the members' sums are for */
	int known_days;		   /* likewise, since the first report */
	const TcoName *region; /* where chips ran */
	List *members;		   /* in order of pool and team */
} TcoRecentUse;

extern TcoRecentUse tco_recent_use(const TcoOutlook *outlook, TcoCapacityKey key, DateADT before);
extern DateADT tco_rented_until(const TcoOutlook *outlook, TcoCapacityKey key, const TcoName *team);
extern double tco_member_margin(const TcoRecentUse *recent, TcoMember *member, DateADT from,
								DateADT to);
extern TcoCapacityKey tco_capacity_of(TcoOutlook *outlook, const TcoTerms *terms);
extern double tco_committed_hours(const List *commitments, DateADT day);
extern bool tco_is_committed(const TcoMember *member, DateADT day);

#endif /* TCO_FORECAST_CAPACITY_H */

/*
 * schedule.c
 *	  What clusters, commitments and known charges will cost, and who will bear it.
 *
 * The engine costs each day to come as if it had passed.  Nobody has held the chips of those days,
 * so their cost is shared as their hours have been of late.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"

#include "finance/forecast/capacity.h"
#include "finance/forecast/schedule.h"
#include "report/totals.h"

/* The bills of this many days are read together. */
#define RUN_DAYS 32

/* The cost of some chips or charges in each month. */
typedef struct Schedule
{
	TcoCapacityKey capacity; /* without an accelerator, it is not shared by use */
	const TcoName *pool;
	const TcoName *team; /* that the engine gave */
	const TcoName *currency;
	TcoAmount *months;
	TcoAmount today; /* all of it, if the ledger has a part; it is not in months */
} Schedule;

/* What the schedules of one capacity have in common. */
typedef struct Capacity
{
	TcoCapacityKey key;
	TcoRecentUse recent;
	TcoAmount *free; /* free_share() at the end of each month */
} Capacity;

/* Add the scheduled part of one of a day's totals. */
static void
add_total(TcoOutlook *outlook, TcoMap *schedules, DateADT date, const TcoTotal *total)
{
#define BY(dimension) tco_outlook_name(outlook, total->by[TCO_BY_##dimension])
	const char *kind = total->by[TCO_BY_KIND]->text;
	bool is_owned = strcmp(kind, tco_kind_names[TCO_KIND_OWNED]) == 0;
	TcoAmount cost = tco_minus(tco_total_cost(total), tco_plus(total->figures[TCO_USAGE_COST],
															   total->figures[TCO_ONE_TIME_COST]));
	Schedule key = {{BY(PROVIDER)}, BY(POOL), BY(TEAM), BY(CURRENCY)};
	Schedule *schedule;

	if (cost == 0)
		return;
	if (is_owned || strcmp(kind, tco_kind_names[TCO_KIND_COMMITMENT]) == 0)
		key.capacity =
			(TcoCapacityKey){BY(PROVIDER), BY(ACCELERATOR), is_owned ? BY(POOL) : BY(COVERED_IN)};
	schedule = tco_map_enter(schedules, &key, NULL);
	if (schedule->months == NULL)
		schedule->months = palloc0(outlook->months * sizeof(TcoAmount));
	tco_increase(date == outlook->as_of && !outlook->is_blind
					 ? &schedule->today
					 : &schedule->months[tco_months_between(outlook->from, date)],
				 tco_amount_copy(cost));
#undef BY
}

/* Cost a day to come. */
static void
add_day(TcoOutlook *outlook, TcoMap *schedules, DateADT date)
{
	const TcoDay *day = tco_cost_day(outlook->engine, date, TCO_SETTLE, NULL);
	MemoryContext caller = MemoryContextSwitchTo(outlook->engine->day_context);
	List *totals = tco_totals(day,
							  TCO_BY(KIND) | TCO_BY(POOL) | TCO_BY(PROVIDER) | TCO_BY(COVERED_IN) |
								  TCO_BY(ACCELERATOR) | TCO_BY(TEAM) | TCO_BY(CURRENCY),
							  false);
	ListCell *cell;

	MemoryContextSwitchTo(caller);
	foreach (cell, totals)
		add_total(outlook, schedules, date, lfirst(cell));
}

/* What a provider's schedules have yet to cost today, and the whole day's cost of its chips. */
typedef struct Rest
{
	const TcoName *key[2]; /* provider and currency */
	TcoAmount to_come;
	TcoAmount chips;
	TcoSplit split;
} Rest;

/* The rest of today for a provider and currency. */
static Rest *
rest_of(TcoMap *rests, const TcoName *provider, const TcoName *currency)
{
	const TcoName *key[] = {provider, currency};

	return tco_map_enter(rests, key, NULL);
}

/*
 * Add the part of today that the ledger lacks.  It has charges for the whole
 * day, and chips up to some hour, so the rest belongs to the chips.
 */
static void
add_rest_of_today(TcoOutlook *outlook, const List *schedules)
{
	TcoMap *rests = tco_map_create(offsetof(Rest, to_come), sizeof(Rest));
	ListCell *cell;

	foreach (cell, outlook->accounts->items)
	{
		const TcoAccount *account = lfirst(cell);
		Rest *rest = rest_of(rests, account->provider, account->currency);

		rest->to_come = tco_minus(rest->to_come, account->scheduled_today);
	}
	foreach (cell, schedules)
	{
		const Schedule *schedule = lfirst(cell);
		Rest *rest = rest_of(rests, schedule->capacity.provider, schedule->currency);

		tco_increase(&rest->to_come, schedule->today);
		if (schedule->capacity.accelerator != NULL)
			tco_increase(&rest->chips, tco_excess(schedule->today, 0));
		rest->split = tco_split(tco_excess(rest->to_come, 0), rest->chips);
	}
	foreach (cell, schedules)
	{
		Schedule *schedule = lfirst(cell);
		Rest *rest = rest_of(rests, schedule->capacity.provider, schedule->currency);

		if (schedule->capacity.accelerator != NULL && tco_exceeds(schedule->today, 0))
			tco_increase(&schedule->months[tco_months_between(outlook->from, outlook->as_of)],
						 tco_split_next(&rest->split, schedule->today));
	}
}

/* Does anything tell who had the hours of some members? */
static bool
is_reported(const List *members)
{
	ListCell *cell;

	foreach (cell, members)
	{
		const TcoMember *member = lfirst(cell);

		if (member->paid != member->unreported)
			return true;
	}
	return false;
}

/*
 * Who shares a pool's cost in a month: its own users.  A commitment without any serves those whom
 * no running commitment of their own does, as a renewal serves the users of the one that it
 * follows. Where no commitment came before, it serves those who rent such chips.
 */
static List *
sharers_of(const Schedule *schedule, const List *members, DateADT last_day)
{
	List *own = NIL;
	List *others = NIL;
	List *renters = NIL;
	ListCell *cell;

	foreach (cell, members)
	{
		TcoMember *member = lfirst(cell);

		if (member->paid == 0 && member->on_demand == 0)
			continue;
		if (member->paid == 0)
			renters = lappend(renters, member);
		else if (member->pool == schedule->pool)
			own = lappend(own, member);
		else if (!tco_is_committed(member, last_day))
			others = lappend(others, member);
	}
	if (is_reported(own))
		return own;
	return is_reported(others) ? others : own == NIL && others == NIL ? renters : NIL;
}

/* Are a member's hours ones that nobody held? */
static bool
is_free(const TcoMember *member)
{
	return member->paid != 0 && member->held == 0 && member->unreported == 0;
}

/*
 * The share of the unheld hours that is left on a day.  Commitments that shrink lose those
 * first.
 */
static TcoAmount
free_share(const List *commitments, const TcoRecentUse *recent, DateADT day)
{
	double free = 0;
	double left = tco_committed_hours(commitments, day) * recent->days;
	ListCell *cell;

	if (left == 0)
		return TCO_AMOUNT_ONE;
	foreach (cell, recent->members)
	{
		const TcoMember *member = lfirst(cell);

		if (is_free(member))
			free += tco_amount_double(member->paid);
		else
			left -= tco_amount_double(member->paid);
	}
	return left >= free ? TCO_AMOUNT_ONE : left <= 0 ? 0 : tco_double_amount(left / free);
}

/* A capacity, which is worked out when it is first asked for. */
static const Capacity *
capacity_of(TcoOutlook *outlook, TcoMap *capacities, TcoCapacityKey key)
{
	Capacity *capacity = tco_map_enter(capacities, &key, NULL);
	List *commitments = NIL;
	ListCell *cell;

	if (capacity->free != NULL)
		return capacity;
	if (key.accelerator != NULL)
		capacity->recent = tco_recent_use(outlook, key, outlook->as_of);
	foreach (cell, outlook->engine->estate->commitments)
	{
		TcoCapacityKey other = tco_capacity_of(outlook, lfirst(cell));

		if (memcmp(&other, &key, sizeof(key)) == 0)
			commitments = lappend(commitments, lfirst(cell));
	}
	capacity->free = palloc(outlook->months * sizeof(TcoAmount));
	for (int month = 0; month < outlook->months; month++)
	{
		DateADT from;
		DateADT to;

		tco_month_days(outlook, month, &from, &to);
		capacity->free[month] = free_share(commitments, &capacity->recent, to - 1);
	}
	return capacity;
}

/* A sharer's weight.  A commitment that use names keeps its own unheld hours. */
static TcoAmount
weight_of(const Schedule *schedule, const TcoMember *member, TcoAmount free)
{
	if (is_free(member) &&
		(member->pool != schedule->pool || member->pool == schedule->capacity.provider))
		return tco_times(member->paid, free);
	return member->paid != 0 ? member->paid : member->on_demand;
}

/* Give a month of a schedule to its sharers, or without any to the team that the engine gave. */
static void
share_month(TcoOutlook *outlook, const Schedule *schedule, int month, const Capacity *capacity)
{
	const TcoRecentUse *recent = &capacity->recent;
	const TcoName *provider = schedule->capacity.provider;
	TcoAmount total = 0;
	TcoAmount free = capacity->free[month];
	TcoSplit split;
	DateADT from;
	DateADT to;
	List *sharers;
	ListCell *cell;

	CHECK_FOR_INTERRUPTS();
	tco_month_days(outlook, month, &from, &to);
	sharers = sharers_of(schedule, recent->members, to - 1);
	foreach (cell, sharers)
		tco_increase(&total, weight_of(schedule, lfirst(cell), free));
	if (sharers == NIL)
		tco_increase(&tco_account(outlook, schedule->team, provider, schedule->currency)
						  ->months[month]
						  .scheduled,
					 schedule->months[month]);
	split = tco_split(schedule->months[month], total);
	foreach (cell, sharers)
	{
		TcoMember *member = lfirst(cell);
		TcoExpected *expected =
			&tco_account(outlook, member->team, provider, schedule->currency)->months[month];
		TcoAmount part = tco_split_next(&split, weight_of(schedule, member, free));

		tco_increase(&expected->scheduled, part);
		if (list_length(sharers) > 1)
			tco_add_margin(expected, fabs(tco_amount_double(part)) *
										 tco_member_margin(recent, member, from, to));
	}
	list_free(sharers);
}

/* Give each month of a schedule to teams. */
static void
share_schedule(TcoOutlook *outlook, TcoMap *capacities, const Schedule *schedule)
{
	const Capacity *capacity = capacity_of(outlook, capacities, schedule->capacity);

	for (int month = 0; month < outlook->months; month++)
	{
		if (schedule->months[month] != 0)
			share_month(outlook, schedule, month, capacity);
	}
}

/* Expect all that is scheduled.  The engine then looks ahead, and can cost no past day. */
void
tco_expect_schedules(TcoOutlook *outlook)
{
	TcoMap *schedules = tco_map_create(offsetof(Schedule, months), sizeof(Schedule));
	TcoMap *capacities = tco_map_create(sizeof(TcoCapacityKey), sizeof(Capacity));
	DateADT first = Max(outlook->from, outlook->as_of);
	ListCell *cell;

	tco_engine_look_ahead(outlook->engine, tco_day_period(outlook->to).from,
						  outlook->is_blind ? tco_day_period(outlook->as_of).from : DT_NOEND);
	for (DateADT date = first; date < outlook->to; date++)
	{
		if ((date - first) % RUN_DAYS == 0)
			tco_engine_read_bills(outlook->engine, date, Min(RUN_DAYS, outlook->to - date));
		add_day(outlook, schedules, date);
	}
	add_rest_of_today(outlook, schedules->items);
	foreach (cell, schedules->items)
		share_schedule(outlook, capacities, lfirst(cell));
}

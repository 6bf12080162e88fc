/*
 * capacity.c
 *	  Who has been using owned and committed chips.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"

#include "finance/forecast/capacity.h"

/* Order members by pool, team and currency. */
static int
compare_members(const ListCell *left, const ListCell *right)
{
	const TcoMember *a = lfirst(left);
	const TcoMember *b = lfirst(right);
	int order = tco_name_compare(a->pool, b->pool);

	if (order == 0)
		order = tco_name_compare(a->team, b->team);
	return order != 0 ? order : tco_name_compare(a->currency, b->currency);
}

/* The days of use of some capacity.  Where either has no region, any region will do. */
static List *
days_of(const TcoOutlook *outlook, TcoCapacityKey key)
{
	List *days = NIL;
	ListCell *cell;

	foreach (cell, outlook->capacities->items)
	{
		const TcoCapacityUse *use = lfirst(cell);

		if (use->key.provider == key.provider && use->key.accelerator == key.accelerator &&
			(use->key.place == key.place || key.place == NULL || use->key.place == NULL))
			days = list_concat(days, use->days);
	}
	return days;
}

/* Does some use tell who had chips? */
static bool
is_report(const TcoPoolUse *use)
{
	return use->paid != use->unreported || use->on_demand != 0;
}

/* The last day before another on which use was reported, or else the last day of all. */
static DateADT
last_reported(const List *days, DateADT before)
{
	DateADT last = DATEVAL_NOBEGIN;
	ListCell *cell;

	foreach (cell, days)
	{
		const TcoPoolUse *use = lfirst(cell);

		if (is_report(use) && use->day < before)
			last = Max(last, use->day);
	}
	return last != DATEVAL_NOBEGIN ? last : before - 1;
}

/* Add a day's use to its member. */
static void
add_to_member(TcoMap *members, const TcoRecentUse *recent, const TcoPoolUse *use)
{
	const TcoName *key[] = {use->pool, use->team, use->currency};
	TcoMember *member = tco_map_enter(members, key, NULL);

	member->days[recent->known_days - 1 - (recent->last_day - use->day)] +=
		tco_amount_double(use->paid);
	if (use->day <= recent->last_day - recent->days)
		return;
	tco_increase(&member->paid, use->paid);
	tco_increase(&member->held, use->held);
	tco_increase(&member->unreported, use->unreported);
	tco_increase(&member->on_demand, use->on_demand);
	if (use->paid == 0)
	{
		tco_increase(&member->rented_hours, use->on_demand);
		tco_increase(&member->rented_cost, use->cost);
	}
}

/* When the commitment of some name ends; the beginning of time if there is none. */
static TimestampTz
commitment_end(const TcoOutlook *outlook, const TcoName *pool)
{
	TimestampTz end = DT_NOBEGIN;
	ListCell *cell;

	CHECK_FOR_INTERRUPTS();
	foreach (cell, outlook->engine->estate->commitments)
	{
		const TcoTerms *terms = lfirst(cell);

		if (strcmp(terms->name->text, pool->text) == 0)
			end = Max(end, terms->during.to);
	}
	return end;
}

/*
 * The use of some capacity in the two weeks up to its last report before a day, so that a late bill
 * does not make it look unused.  Days before the first report are left out for the same reason.
 */
TcoRecentUse
tco_recent_use(const TcoOutlook *outlook, TcoCapacityKey key, DateADT before)
{
	List *days = days_of(outlook, key);
	TcoRecentUse recent = {last_reported(days, before)};
	TcoMap *members = tco_map_create(offsetof(TcoMember, paid), sizeof(TcoMember));
	ListCell *cell;

	foreach (cell, days)
	{
		const TcoPoolUse *use = lfirst(cell);

		if (is_report(use))
			recent.known_days = Max(recent.known_days, recent.last_day - use->day + 1);
	}
	recent.known_days = recent.known_days > 0 ? recent.known_days : TCO_RECENT_DAYS;
	recent.days = Min(recent.known_days, TCO_RECENT_DAYS);
	foreach (cell, days)
	{
		const TcoPoolUse *use = lfirst(cell);

		if (use->day > recent.last_day || use->day <= recent.last_day - recent.known_days)
			continue;
		add_to_member(members, &recent, use);
		if (use->region != NULL &&
			(recent.region == NULL || tco_name_compare(use->region, recent.region) < 0))
			recent.region = use->region;
	}
	recent.members = members->items;
	list_sort(recent.members, compare_members);
	foreach (cell, recent.members)
	{
		TcoMember *member = lfirst(cell);

		member->committed_until = commitment_end(outlook, member->pool);
	}
	return recent;
}

/* The day after the last on which a team is known to have rented some capacity on demand. */
DateADT
tco_rented_until(const TcoOutlook *outlook, TcoCapacityKey key, const TcoName *team)
{
	DateADT until = DATEVAL_NOBEGIN;
	ListCell *cell;

	foreach (cell, days_of(outlook, key))
	{
		const TcoPoolUse *use = lfirst(cell);

		if (use->team == team && use->on_demand != 0)
			until = Max(until, use->day + 1);
	}
	return until;
}

/*
 * How far a member's hours on some days may be from its recent ones, as a share of those.  Without
 * enough days for a backtest, it is how far single days have been.
 */
double
tco_member_margin(const TcoRecentUse *recent, TcoMember *member, DateADT from, DateADT to)
{
	double mean = tco_amount_double(member->paid) / recent->days;
	double distance = 0;

	from = Max(from, recent->last_day + 1);
	if (mean <= 0 || from >= to)
		return 0;
	if (recent->known_days < TCO_MIN_BACKTEST_DAYS)
	{
		for (int day = 0; day < recent->known_days; day++)
			distance += fabs(member->days[day] - mean) / recent->known_days;
		return TCO_MEAN_TO_RANGE * distance / mean;
	}
	if (member->series == NULL)
	{
		member->series = palloc(sizeof(TcoSeries));
		tco_find_pattern(&member->series->pattern, member->days, recent->known_days);
		tco_series_fit(member->series, member->days);
	}
	return tco_series_margin(member->series, from - recent->last_day - 1,
							 to - recent->last_day - 1) /
		   (mean * (to - from));
}

/* Is a member's pool a commitment that is in force at the end of a day? */
bool
tco_is_committed(const TcoMember *member, DateADT day)
{
	return member->committed_until > tco_day_period(day).to;
}

/* The capacity that a commitment is part of. */
TcoCapacityKey
tco_capacity_of(TcoOutlook *outlook, const TcoTerms *terms)
{
	return (TcoCapacityKey){tco_outlook_name(outlook, terms->provider),
							tco_outlook_name(outlook, terms->accelerator),
							tco_outlook_name(outlook, terms->region)};
}

/* The chip-hours of some commitments on a day. */
double
tco_committed_hours(const List *commitments, DateADT day)
{
	TcoAmount hours = 0;
	ListCell *cell;

	foreach (cell, commitments)
	{
		const TcoTerms *terms = lfirst(cell);

		tco_increase(&hours, tco_for_time(terms->chips,
										  tco_overlap_length(terms->during, tco_day_period(day))));
	}
	return tco_amount_double(hours);
}

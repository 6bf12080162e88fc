/*
 * usage.c
 *	  Estimating the usage that is still to come.
 *
 * Each feed has got to another day.  Its accounts are forecast from there, so the days that a late
 * bill has not reached are estimated too.  Such a day costs what is expected, or what the ledger
 * has for it already if that is more.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"

#include "finance/forecast/handover.h"
#include "finance/forecast/recurring.h"
#include "finance/forecast/usage.h"

/* A bill may be incomplete for this many of its last days. */
#define PARTIAL_DAYS 2

/* Such a day is taken as incomplete if it is below this share of the same weekday's last three. */
#define PARTIAL_SHARE 0.9

typedef struct Feed
{
	const TcoName *provider;
	const TcoName *currency;
	const TcoName *name;
	List *usages;
	TcoAmount days[TCO_HISTORY_DAYS];
	int first; /* its first day with usage, and the day after its last */
	int end;
	DateADT loaded; /* any usage before this day would be known */
} Feed;

/* The first day with usage; TCO_HISTORY_DAYS if there is none. */
static int
first_day(const TcoAmount *days)
{
	int day = 0;

	while (day < TCO_HISTORY_DAYS && days[day] == 0)
		day++;
	return day;
}

/* Add some usage to a feed. */
static void
add_to_feed(Feed *feed, TcoUsage *usage)
{
	feed->first = feed->usages == NIL ? TCO_HISTORY_DAYS : feed->first;
	feed->usages = lappend(feed->usages, usage);
	for (int day = 0; day < TCO_HISTORY_DAYS; day++)
	{
		if (usage->days[day] == 0)
			continue;
		tco_increase(&feed->days[day], usage->days[day]);
		feed->first = Min(feed->first, day);
		feed->end = Max(feed->end, day + 1);
	}
}

/* Order feeds by provider, currency, first day and name. */
static int
compare_feeds(const ListCell *left, const ListCell *right)
{
	const Feed *a = lfirst(left);
	const Feed *b = lfirst(right);
	int order = tco_name_compare(a->provider, b->provider);

	if (order == 0)
		order = tco_name_compare(a->currency, b->currency);
	if (order == 0)
		order = a->first - b->first;
	return order != 0 ? order : tco_name_compare(a->name, b->name);
}

/* Move a feed's usage to another. */
static void
merge_feed(TcoOutlook *outlook, Feed *into, Feed *feed)
{
	ListCell *cell;
	ListCell *member;

	foreach (cell, feed->usages)
	{
		const TcoUsage *usage = lfirst(cell);
		int known = list_length(outlook->usages->items);
		TcoUsage *merged = tco_usage(outlook, usage->account, into->name);

		if (list_length(outlook->usages->items) > known)
			into->usages = lappend(into->usages, merged);
		for (int day = 0; day < TCO_HISTORY_DAYS; day++)
		{
			tco_increase(&merged->days[day], usage->days[day]);
			tco_increase(&into->days[day], usage->days[day]);
		}
		foreach (member, usage->booked)
		{
			const TcoCharge *charge = lfirst(member);

			tco_add_usage(outlook, merged, charge->from, charge->amount);
		}
	}
	into->end = Max(into->end, feed->end);
	into->loaded = Max(into->loaded, feed->loaded);
}

/* The feed that another takes over from, as when each month's bill is loaded under a new name. */
static Feed *
predecessor_of(const List *feeds, const Feed *feed)
{
	for (int i = list_length(feeds) - 1; i >= 0; i--)
	{
		Feed *other = list_nth(feeds, i);

		if (other->provider != feed->provider || other->currency != feed->currency)
			break;
		if (other->end == feed->first)
			return other;
	}
	return NULL;
}

/* The day before which a feed would show any usage.  That of metered TPUs has no name. */
static DateADT
loaded_until(TcoOutlook *outlook, const Feed *feed)
{
	const TcoEstate *estate = outlook->engine->estate;
	ListCell *cell;

	if (feed->name == NULL)
		return estate->metered.to > 0
				   ? (DateADT) Min(estate->metered.to / USECS_PER_DAY, outlook->as_of)
				   : DATEVAL_NOBEGIN;
	foreach (cell, estate->cloud_clusters)
	{
		if (strcmp(((const TcoCloudCluster *) lfirst(cell))->name->text, feed->name->text) == 0)
			return tco_provider_end(outlook, feed->provider).loaded;
	}
	return tco_bill_end(outlook, feed->provider, feed->name)->loaded;
}

/* The feeds of the outlook's usage. */
static List *
feeds_of(TcoOutlook *outlook)
{
	TcoMap *map = tco_map_create(offsetof(Feed, usages), sizeof(Feed));
	List *feeds = NIL;
	ListCell *cell;

	foreach (cell, outlook->usages->items)
	{
		TcoUsage *usage = lfirst(cell);
		const TcoName *key[] = {usage->account->provider, usage->account->currency, usage->feed};

		add_to_feed(tco_map_enter(map, key, NULL), usage);
	}
	list_sort(map->items, compare_feeds);
	foreach (cell, map->items)
	{
		Feed *feed = lfirst(cell);
		Feed *earlier = predecessor_of(feeds, feed);

		CHECK_FOR_INTERRUPTS();
		feed->loaded = loaded_until(outlook, feed);
		if (earlier != NULL)
			merge_feed(outlook, earlier, feed);
		else
			feeds = lappend(feeds, feed);
	}
	return feeds;
}

/* Is a feed's day low beside the same weekday's last three, or at its start beside all its days? */
static bool
is_low(const Feed *feed, int day)
{
	int step = day - feed->first >= TCO_WEEK ? TCO_WEEK : 1;
	double least = INFINITY;

	for (int other = day - step; other >= Max(feed->first, day - 3 * TCO_WEEK); other -= step)
		least = Min(least, tco_amount_double(feed->days[other]));
	return day > feed->first && tco_amount_double(feed->days[day]) < PARTIAL_SHARE * least;
}

/* The day after a feed's last whole one.  More low days than a bill leaves open are a real drop. */
static int
end_of_whole_days(const Feed *feed)
{
	int end = feed->end;

	while (end >= feed->end - PARTIAL_DAYS && end > 0 && is_low(feed, end - 1))
		end--;
	return end < feed->end - PARTIAL_DAYS ? feed->end : end;
}

/* The part of a day's expected cost that the ledger has already. */
static double
arrived(const TcoSeries *series, int ahead, double booked)
{
	return Min(Max(booked, 0), tco_series_expect(series, ahead, ahead + 1));
}

/*
 * The usage to come on some days.  The series ends at the origin, and holds the usage times
 * a sign.
 */
static double
still_to_come(const TcoOutlook *outlook, const TcoUsage *usage, const TcoSeries *series, int sign,
			  DateADT origin, DateADT from, DateADT to)
{
	double cost = tco_series_expect(series, from - origin, to - origin);
	ListCell *cell;

	for (DateADT day = from; day < Min(to, outlook->as_of); day++)
		cost -= arrived(
			series, day - origin,
			sign * tco_amount_double(usage->days[TCO_HISTORY_DAYS - (outlook->as_of - day)]));
	foreach (cell, usage->booked)
	{
		const TcoCharge *charge = lfirst(cell);

		if (charge->from >= from && charge->from < to)
			cost -=
				arrived(series, charge->from - origin, sign * tco_amount_double(charge->amount));
	}
	return sign * Max(cost, 0);
}

/* Add a fitted series to each month of its account. */
static void
expect_months(TcoOutlook *outlook, const TcoUsage *usage, const TcoSeries *series, int sign,
			  DateADT origin, TcoCaveat caveat)
{
	for (int month = 0; month < outlook->months; month++)
	{
		TcoExpected *expected = &usage->account->months[month];
		DateADT from;
		DateADT to;
		double cost;

		tco_month_days(outlook, month, &from, &to);
		from = Max(from, origin);
		cost = still_to_come(outlook, usage, series, sign, origin, from, to);
		if (!tco_add_doubt(expected, cost, caveat))
			continue;
		expected->usage += cost;
		if (series->pattern.count >= TCO_MIN_BACKTEST_DAYS)
			tco_add_margin(expected, tco_series_margin(series, from - origin, to - origin));
		else
		{
			expected->untested += fabs(cost);
			tco_add_margin(expected, fabs(cost));
		}
	}
	if (caveat != TCO_CAVEAT_BILL_STOPPED)
		usage->account->usage_rate += sign * tco_series_expect(series, 0, TCO_WEEK) / TCO_WEEK;
}

/* Has a feed gone on without usage for a week, or since a commitment began that could cover it? */
static bool
has_ended(const TcoOutlook *outlook, const Feed *feed, DateADT last)
{
	ListCell *cell;

	foreach (cell, feed->loaded > last ? outlook->engine->estate->commitments : NIL)
	{
		const TcoTerms *terms = lfirst(cell);

		if (terms->during.from > tco_day_period(last - 1).from &&
			terms->during.from <= tco_day_period(last).from &&
			strcmp(terms->provider->text, feed->provider->text) == 0)
			return true;
	}
	return feed->loaded >= last + TCO_LATE_DAYS;
}

/* Is a silent feed late, or has an account's work stopped there or moved away? */
static TcoCaveat
caveat_of(const TcoOutlook *outlook, const TcoUsage *usage, const Feed *feed)
{
	TcoCaveat caveat = tco_lateness(TCO_HISTORY_DAYS - feed->end);
	ListCell *cell;

	foreach (cell, caveat == TCO_CAVEAT_BILL_LATE ? outlook->usages->items : NIL)
	{
		if (feed->name == NULL || tco_is_successor(outlook, lfirst(cell), usage, feed->end))
			return TCO_CAVEAT_BILL_STOPPED;
	}
	return caveat;
}

/* Expect usage that comes as top-ups, on days that lie far apart.  False if it does not. */
static bool
expect_top_ups(TcoOutlook *outlook, const TcoUsage *usage, const Feed *feed)
{
	DateADT first = outlook->as_of - TCO_HISTORY_DAYS;
	List *charges = NIL;

	for (int day = 0; day < TCO_HISTORY_DAYS && list_length(charges) <= TCO_HISTORY_DAYS / TCO_WEEK;
		 day++)
	{
		if (usage->days[day] != 0)
			charges = tco_add_charge(charges, first + day, first + day + 1, usage->days[day]);
	}
	return list_length(charges) <= TCO_HISTORY_DAYS / TCO_WEEK &&
		   tco_expect_top_ups(outlook, usage->account, list_concat(charges, usage->booked),
							  Max(first + feed->end, feed->loaded));
}

/* Forecast one account's usage from a feed.  Credits are a series of costs with the other sign. */
static void
expect_series(TcoOutlook *outlook, const TcoUsage *usage, const Feed *feed, int end)
{
	int first = first_day(usage->days);
	int count = end - first;
	int silent_days = TCO_HISTORY_DAYS - feed->end;
	DateADT origin = outlook->as_of - TCO_HISTORY_DAYS + end;
	DateADT last = outlook->as_of - silent_days;
	double values[TCO_HISTORY_DAYS];
	double total = 0;
	bool is_new_work;
	TcoSeries series;

	CHECK_FOR_INTERRUPTS();
	if (expect_top_ups(outlook, usage, feed) || count <= 0 || silent_days > TCO_FORGOTTEN_DAYS)
		return;
	for (int day = 0; day < count; day++)
		total += values[day] = tco_amount_double(usage->days[first + day]);
	for (int day = 0; day < count && total < 0; day++)
		values[day] = -values[day];
	is_new_work =
		total > 0 && tco_take_handovers(outlook, usage->account, values, count, origin - count);
	tco_find_pattern(&series.pattern, values, count);
	if (total > 0)
		tco_expect_fees_in_usage(outlook, usage->account, &series.pattern, values, origin - count,
								 Max(last, feed->loaded));

	/* A few days of usage, some time ago, were only a trial. */
	if (has_ended(outlook, feed, last) ||
		(silent_days >= TCO_LATE_DAYS && count < TCO_WEEK && !is_new_work))
		return;
	tco_series_fit(&series, values);
	expect_months(outlook, usage, &series, total < 0 ? -1 : 1, origin,
				  caveat_of(outlook, usage, feed));
}

/* Forecast all usage. */
void
tco_expect_usage(TcoOutlook *outlook)
{
	ListCell *cell;
	ListCell *member;

	foreach (cell, feeds_of(outlook))
	{
		Feed *feed = lfirst(cell);
		int end = end_of_whole_days(feed);

		foreach (member, feed->usages)
			expect_series(outlook, lfirst(member), feed, end);
	}
}

/*
 * match.c
 *	  Matching measured chips with the rows that bill them.
 *
 * Where chips are both measured and billed, the money comes from one side only.  While the bill is
 * still arriving, its rows are dropped and the estimate stands.  Otherwise the two become a match.
 */
#include "postgres.h"

#include "ledger/cover.h"
#include "ledger/settle/match.h"

/* Metered chips are matched by these.  NULL stands for every region, or every project. */
typedef struct Where
{
	const TcoName *provider;
	const TcoName *accelerator;
	const TcoName *region;
	const TcoName *project;
} Where;

typedef struct Place
{
	Where where;
	List *holders;
	bool is_billed;		  /* by a row that names no project, on a day that is complete */
	bool has_long_charge; /* which replaces the estimate even if the day is incomplete */
	TcoMatch *match;	  /* NULL while the estimate stands */
} Place;

typedef struct Pooled
{
	Where where;
	TcoMatch *match;
} Pooled;

typedef struct Matcher
{
	TcoDay *day;
	TcoMap *places;
	TcoMap *projects; /* those that a bill has rows for, keyed by provider and project only */
	TcoMap *wide;	  /* where several regions, or the projects of a region, are matched as one */
	TcoMap *pooled;
} Matcher;

/* Add a match for some hours. */
static TcoMatch *
add_match(TcoDay *day, TcoHourSet hours)
{
	TcoMatch *match = palloc0(sizeof(TcoMatch));

	match->hours = hours;
	day->matches = lappend(day->matches, match);
	return match;
}

/* Add up a match's measured and billed chip-hours in each of its hours. */
void
tco_match_hours(const TcoMatch *match, TcoAmount *measured, TcoAmount *billed)
{
	ListCell *cell;

	memset(measured, 0, TCO_HOURS * sizeof(TcoAmount));
	memset(billed, 0, TCO_HOURS * sizeof(TcoAmount));
	foreach (cell, match->holders)
	{
		const TcoHolder *holder = lfirst(cell);

		for (const TcoEntry *entry = holder->entries; entry < holder->entries + holder->count;
			 entry++)
		{
			if (match->hours & TCO_HOUR_BIT(entry->hour))
				tco_increase(&measured[entry->hour], entry->chip_hours);
		}
	}
	foreach (cell, match->billed)
	{
		for (int hour = 0; hour < TCO_HOURS; hour++)
		{
			if (match->hours & TCO_HOUR_BIT(hour))
				tco_increase(&billed[hour], ((const TcoBilled *) lfirst(cell))->hours[hour]);
		}
	}
}

/* Drop some hours of billed rows. */
static void
drop(TcoBilled *billed, TcoHourSet hours)
{
	for (int hour = 0; hour < TCO_HOURS; hour++)
	{
		if (hours & TCO_HOUR_BIT(hour))
			billed->cost[hour] = billed->hours[hour] = 0;
	}
	billed->charged &= ~hours;
}

/* Have the commitments of a holder's chips applied again. */
static void
cover_again(TcoDay *day, const TcoHolder *holder)
{
	TcoCoverage *coverage =
		tco_coverage_of(day, holder->provider, holder->region, holder->accelerator);

	if (coverage != NULL)
		coverage->is_current = false;
}

/* Are some rows for the use of accelerators, or for what goes with it? */
static inline bool
is_for_use(const TcoBilled *billed)
{
	return billed->key.accelerator != NULL && billed->key.role < TCO_ROLE_UNUSED;
}

/* The places that some rows may be for.  Rows of use that name no region or project are for all. */
static List *
places_of(const Matcher *matcher, const TcoBilled *billed)
{
	const TcoBilledKey *key = &billed->key;
	Where where = {key->provider, key->accelerator, key->region, key->project};
	Place *exact = is_for_use(billed) ? tco_map_find(matcher->places, &where) : NULL;
	List *places = NIL;
	ListCell *cell;

	if (exact != NULL)
		return list_make1(exact);
	if (!is_for_use(billed) || (where.region != NULL && where.project != NULL) ||
		!tco_exceeds(tco_sum_hours(billed->hours, TCO_ALL_HOURS), 0))
		return NIL;
	foreach (cell, matcher->places->items)
	{
		Place *place = lfirst(cell);

		if (place->where.provider == where.provider &&
			place->where.accelerator == where.accelerator &&
			(where.region == NULL || where.region == place->where.region) &&
			(where.project == NULL || where.project == place->where.project))
			places = lappend(places, place);
	}
	return places;
}

/* Note what some rows say about the places. */
static void
survey(Matcher *matcher, const TcoBilled *billed)
{
	const TcoBilledKey *key = &billed->key;
	List *places = places_of(matcher, billed);
	ListCell *cell;

	if (!key->is_long)
		tco_map_enter(matcher->projects,
					  &(Where){.provider = key->provider, .project = key->project}, NULL);
	foreach (cell, places)
	{
		Place *place = lfirst(cell);

		place->has_long_charge |= key->is_long && billed->charged != 0;
		place->is_billed |= !key->is_long && key->project == NULL;
		if (key->region == NULL)
			tco_map_enter(matcher->wide, &(Where){key->provider, key->accelerator}, NULL);
		if (key->project == NULL)
			tco_map_enter(matcher->wide,
						  &(Where){key->provider, key->accelerator, place->where.region}, NULL);
	}

	/* A provider shares a commitment among projects in its own way, so they are matched as one. */
	if (key->role == TCO_ROLE_FEE && key->region != NULL && key->accelerator != NULL)
		tco_map_enter(matcher->wide, &(Where){key->provider, key->accelerator, key->region}, NULL);
}

/* Put a place in a match, if the bill stands for it. */
static void
match_place(Matcher *matcher, Place *place)
{
	Where where = place->where;
	Pooled *pooled;

	if (!place->has_long_charge &&
		!(tco_bill_is_complete(matcher->day, where.provider, NULL) &&
		  (place->is_billed ||
		   tco_map_find(matcher->projects,
						&(Where){.provider = where.provider, .project = where.project}) != NULL)))
		return;
	if (tco_coverage_of(matcher->day, where.provider, where.region, where.accelerator) != NULL ||
		tco_map_find(matcher->wide, &(Where){where.provider, where.accelerator, where.region}) !=
			NULL)
		where.project = NULL;
	if (tco_map_find(matcher->wide, &(Where){where.provider, where.accelerator}) != NULL)
		where.region = where.project = NULL;

	pooled = tco_map_enter(matcher->pooled, &where, NULL);
	if (pooled->match == NULL)
		pooled->match = add_match(matcher->day, TCO_ALL_HOURS);
	pooled->match->holders = list_concat(pooled->match->holders, place->holders);
	place->match = pooled->match;
}

/* The hours of a day that TPU syncs have covered, wholly or in part. */
static TcoHourSet
metered_hours(const TcoDay *day)
{
	TcoHourSet hours = 0;

	for (int hour = 0; hour < TCO_HOURS; hour++)
	{
		if (tco_overlap_length(tco_hour_of(day, hour), day->estate->metered) > 0)
			hours |= TCO_HOUR_BIT(hour);
	}
	return hours;
}

/*
 * A charge for a month is spread evenly, but TPU syncs show on which days its chips ran.  On the
 * other days, keep its cost and drop its hours, which would count twice.
 */
static void
drop_spread_hours(TcoDay *day, TcoBilled *billed)
{
	const TcoName *place[] = {billed->key.provider, billed->key.project, billed->key.accelerator};

	tco_note(&day->facts, tco_fact(TCO_FACT_METERED, place[1], place[2]));
	if (metered_hours(day) == TCO_ALL_HOURS &&
		tco_map_find(day->estate->metered_places, place) != NULL)
		memset(billed->hours, 0, TCO_HOURS * sizeof(TcoAmount));
}

/* Put some rows in a match, drop them, or leave them to count as they are. */
static void
match_billed(Matcher *matcher, TcoBilled *billed)
{
	List *places = places_of(matcher, billed);
	ListCell *cell;

	foreach (cell, places)
	{
		TcoMatch *match = ((Place *) lfirst(cell))->match;

		if (match != NULL)
		{
			match->billed = lappend(match->billed, billed);
			billed->key.cloud = NULL;
			return;
		}
	}
	if (places != NIL && !billed->key.is_long &&
		!tco_bill_is_complete(matcher->day, billed->key.provider, NULL))
		drop(billed, metered_hours(matcher->day));
	else if (places == NIL && billed->key.is_long && billed->key.is_metered && is_for_use(billed))
		drop_spread_hours(matcher->day, billed);
}

/*
 * Without the size of every resource there are no shares, so the bill takes the place of them all.
 */
static void
give_way_if_unsized(TcoDay *day, TcoMatch *match)
{
	bool is_unsized = false;
	ListCell *cell;

	foreach (cell, match->holders)
		is_unsized |= ((TcoHolder *) lfirst(cell))->is_unsized;
	if (!is_unsized)
		return;
	foreach (cell, match->holders)
	{
		((TcoHolder *) lfirst(cell))->count = 0;
		cover_again(day, lfirst(cell));
	}
	match->holders = match->billed = NIL;
}

/* Match metered resources by project, region and accelerator. */
void
tco_match_metered(TcoDay *day)
{
	Matcher matcher = {day, tco_map_create(sizeof(Where), sizeof(Place)),
					   tco_map_create(sizeof(Where), sizeof(Where)),
					   tco_map_create(sizeof(Where), sizeof(Where)),
					   tco_map_create(sizeof(Where), sizeof(Pooled))};
	ListCell *cell;

	foreach (cell, day->holders)
	{
		TcoHolder *holder = lfirst(cell);
		Where where = {holder->provider, holder->accelerator, holder->region, holder->project};
		Place *place;

		if (holder->kind != TCO_KIND_METERED || holder->count == 0)
			continue;
		place = tco_map_enter(matcher.places, &where, NULL);
		place->holders = lappend(place->holders, holder);
	}
	foreach (cell, matcher.places->items != NIL ? day->billed : NIL)
		survey(&matcher, lfirst(cell));
	foreach (cell, matcher.places->items)
		match_place(&matcher, lfirst(cell));
	foreach (cell, day->billed)
		match_billed(&matcher, lfirst(cell));
	foreach (cell, day->matches)
		give_way_if_unsized(day, lfirst(cell));
}

/* Fill in what a cloud cluster's definition leaves open from the rows that bill it. */
static void
describe_from_bill(TcoDay *day, TcoHolder *holder, const TcoBilledKey *key)
{
	cover_again(day, holder);
	holder->is_costed = false;
	holder->provider = holder->provider != NULL ? holder->provider : key->provider;
	holder->project = holder->project != NULL ? holder->project : key->project;
	holder->region = holder->region != NULL ? holder->region : key->region;
	holder->accelerator = holder->accelerator != NULL ? holder->accelerator : key->accelerator;
	holder->plan = holder->plan != NULL ? holder->plan : key->plan;
	cover_again(day, holder);
}

/*
 * Match a cloud cluster in the hours that have both use and rows.  If the bill has enough chips in
 * each of them, each hour has its own rate.  A bill by the day often has not, and the day has one.
 */
static void
match_cloud_cluster(TcoDay *day, TcoMatch all)
{
	const TcoBilledKey *key = &((TcoBilled *) linitial(all.billed))->key;
	bool is_complete = tco_bill_is_complete(day, key->provider, NULL);
	TcoAmount measured[TCO_HOURS];
	TcoAmount billed[TCO_HOURS];
	TcoHourSet charged = 0;
	bool is_hourly = true;
	ListCell *cell;

	foreach (cell, all.billed)
		charged |= ((TcoBilled *) lfirst(cell))->charged;
	all.hours = ((TcoHolder *) linitial(all.holders))->watched &
				(is_complete && charged != 0 ? TCO_ALL_HOURS : charged);
	tco_match_hours(&all, measured, billed);
	if (!is_complete &&
		tco_exceeds(tco_sum_hours(measured, all.hours), tco_sum_hours(billed, all.hours)))
	{
		foreach (cell, all.billed)
			drop(lfirst(cell), all.hours);
		return;
	}

	foreach (cell, all.hours != 0 ? all.holders : NIL)
		describe_from_bill(day, lfirst(cell), key);
	for (int hour = 0; hour < TCO_HOURS; hour++)
		is_hourly &= !tco_exceeds(measured[hour], billed[hour]);
	for (TcoHourSet left = all.hours; left != 0; left &= ~all.hours)
	{
		all.hours = is_hourly ? left & -left : left;
		*add_match(day, 0) = all;
	}
}

/* Match each cloud cluster that has use with the rows that meet its conditions. */
void
tco_match_cloud_clusters(TcoDay *day)
{
	ListCell *cell;
	ListCell *member;

	foreach (cell, day->estate->cloud_clusters)
	{
		const TcoCloudCluster *cloud = lfirst(cell);
		TcoMatch all = {.is_pool = true};

		if (tco_map_find(day->use, &cloud->name) == NULL)
			continue;
		foreach (member, day->holders)
		{
			TcoHolder *holder = lfirst(member);

			if (holder->kind == TCO_KIND_CLOUD && holder->name == cloud->name)
				all.holders = lappend(all.holders, holder);
		}
		foreach (member, day->billed)
		{
			if (((TcoBilled *) lfirst(member))->key.cloud == cloud)
				all.billed = lappend(all.billed, lfirst(member));
		}
		if (all.holders != NIL && all.billed != NIL)
			match_cloud_cluster(day, all);
	}
}

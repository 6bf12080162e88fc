/*
 * combine.c
 *	  Combining what jobs, tco.cluster_use and readings say of the same chips.
 *
 * The sources describe the same hours, so they are never added.  Who held the chips is decided by
 * the first source that has every holder.  Until one does, a later source adds only the hours by
 * which it exceeds the earlier ones.  The rest of it lends its activity to their holdings: by
 * hpc_job, else by team, else to the whole pool.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "ledger/use/combine.h"

/* Holdings that may borrow activity, and those of a later source that may lend it. */
typedef struct Group
{
	uint64 key;
	int borrowers;
	TcoAmount held;
	TcoAmount wanted;  /* the part of it that has no activity yet */
	TcoAmount claimed; /* by the later source */
	TcoAmount offered[TCO_HELD_STATES];
	TcoSplit kept;	   /* the part of the claim that stands */
	TcoSplit measured; /* what is lent */
	TcoSplit busy;
} Group;

typedef struct Hour
{
	List *holdings; /* those that stand */
	TcoAmount held;
	TcoAmount matched; /* the part of it that readings name by hpc_job */
	Group pool;
} Hour;

/* Order holdings, so that rounding does not depend on the order of rows. */
static int
compare_holdings(const ListCell *left, const ListCell *right)
{
	const TcoHolding *a = lfirst(left);
	const TcoHolding *b = lfirst(right);

	if (a->key != b->key)
		return a->key < b->key ? -1 : 1;
	if (a->team != b->team)
		return tco_name_compare(a->team->who.team, b->team->who.team);
	return tco_exceeds(tco_held(a->hours), tco_held(b->hours)) -
		   tco_exceeds(tco_held(b->hours), tco_held(a->hours));
}

/* One source's holdings, whose hours are added to a sum. */
static List *
list_holdings(TcoHolding *first, TcoAmount *sum)
{
	List *holdings = NIL;

	for (TcoHolding *holding = first; holding != NULL; holding = holding->next)
	{
		holdings = lappend(holdings, holding);
		for (int i = 0; i < TCO_HELD_STATES; i++)
			tco_increase(&sum[i], holding->hours[i]);
	}
	return holdings;
}

/* The hours whose activity is known. */
static inline TcoAmount
measured_part(const TcoAmount *hours)
{
	return tco_plus(hours[TCO_HELD_BUSY], hours[TCO_HELD_IDLE]);
}

/* The group of a holding's team. */
static Group *
team_group(TcoMap *groups, const TcoHolding *holding)
{
	return tco_map_enter(groups, &holding->team->who.team, NULL);
}

/* Count a holding among a group's borrowers. */
static void
add_borrower(Group *group, const TcoHolding *holding)
{
	tco_increase(&group->held, tco_held(holding->hours));
	tco_increase(&group->wanted, holding->hours[TCO_HELD_UNKNOWN]);
	group->borrowers += holding->hours[TCO_HELD_UNKNOWN] != 0;
}

/* Take measured hours from what a group offers, busy ones first.  Never more than it wants. */
static void
begin_loan(Group *group, TcoAmount measured, TcoAmount busy)
{
	if (measured != 0 && !tco_exceeds(tco_minus(group->wanted, measured), TCO_USE_TOLERANCE))
		measured = group->wanted;
	busy = tco_least(busy, measured);
	group->measured = tco_split(measured, group->wanted);
	group->busy = tco_split(busy, measured);
	group->offered[TCO_HELD_BUSY] = tco_minus(group->offered[TCO_HELD_BUSY], busy);
	group->offered[TCO_HELD_IDLE] =
		tco_excess(group->offered[TCO_HELD_IDLE], tco_minus(measured, busy));
}

/* Give a borrower its share of a loan.  Among several, only all busy or all idle tells of each. */
static void
borrow(Group *group, TcoHolding *holding)
{
	TcoAmount *hours = holding->hours;
	TcoAmount measured;
	TcoAmount busy;

	if (group->measured.whole == 0 || hours[TCO_HELD_UNKNOWN] == 0)
		return;
	measured = tco_split_next(&group->measured, hours[TCO_HELD_UNKNOWN]);
	busy = tco_split_next(&group->busy, measured);
	tco_increase(&hours[TCO_HELD_BUSY], busy);
	tco_increase(&hours[TCO_HELD_IDLE], tco_minus(measured, busy));
	hours[TCO_HELD_UNKNOWN] = tco_minus(hours[TCO_HELD_UNKNOWN], measured);
	holding->is_pooled |=
		group->borrowers > 1 && (group->measured.whole != group->wanted ||
								 (group->busy.whole != 0 && group->busy.whole != group->wanted));
}

/* Give jobs the activity of the readings that name them.  Returns the other readings. */
static List *
lend_by_job(Hour *hour, List *readings)
{
	TcoMap *groups = tco_map_create(sizeof(uint64), sizeof(Group));
	List *others = NIL;
	ListCell *cell;

	foreach (cell, hour->holdings)
	{
		const TcoHolding *job = lfirst(cell);

		if (job->job_id != 0)
			add_borrower(tco_map_enter(groups, &job->job_id, NULL), job);
	}
	foreach (cell, readings)
	{
		TcoHolding *reading = lfirst(cell);
		Group *group = tco_map_find(groups, &reading->job_id);

		if (group == NULL)
			others = lappend(others, reading);
		for (int i = 0; group != NULL && i < TCO_HELD_STATES; i++)
			tco_increase(&group->offered[i], reading->hours[i]);
	}
	foreach (cell, groups->items)
	{
		Group *group = lfirst(cell);
		TcoAmount offered = measured_part(group->offered);
		TcoAmount measured = tco_least(offered, group->wanted);

		if (tco_held(group->offered) != 0)
			tco_increase(&hour->matched, group->held);
		begin_loan(group, measured, tco_share(group->offered[TCO_HELD_BUSY], measured, offered));
	}
	foreach (cell, hour->holdings)
	{
		TcoHolding *job = lfirst(cell);

		if (job->job_id != 0)
			borrow(tco_map_find(groups, &job->job_id), job);
	}
	return others;
}

/* Decide how much of each team's claim stands: the excess, where teams exceed what they hold. */
static void
keep_excess(const Hour *hour, const List *groups, bool may_hold)
{
	TcoAmount claimed = 0;
	TcoAmount ahead = 0;
	TcoSplit excess;
	ListCell *cell;

	foreach (cell, groups)
	{
		const Group *group = lfirst(cell);

		tco_increase(&claimed, group->claimed);
		tco_increase(&ahead, tco_excess(group->claimed, group->held));
	}
	claimed = tco_least(tco_excess(claimed, tco_minus(hour->held, hour->matched)), ahead);
	excess = tco_split(may_hold && tco_exceeds(claimed, TCO_USE_TOLERANCE) ? claimed : 0, ahead);
	foreach (cell, groups)
	{
		Group *group = lfirst(cell);

		group->kept = tco_split(tco_split_next(&excess, tco_excess(group->claimed, group->held)),
								group->claimed);
	}
}

/*
 * Lay a later source under the holdings that stand.  Its holdings are cut down to what they add,
 * and the rest of their activity goes to their teams' holdings, or else is offered to the pool.
 */
static void
lend_by_team(Hour *hour, const List *later, bool may_hold)
{
	TcoMap *groups = tco_map_create(sizeof(uint64), sizeof(Group));
	ListCell *cell;

	foreach (cell, hour->holdings)
		add_borrower(team_group(groups, lfirst(cell)), lfirst(cell));
	foreach (cell, later)
		tco_increase(&team_group(groups, lfirst(cell))->claimed,
					 tco_held(((TcoHolding *) lfirst(cell))->hours));
	keep_excess(hour, groups->items, may_hold);
	foreach (cell, later)
	{
		TcoHolding *holding = lfirst(cell);
		Group *group = team_group(groups, holding);

		for (int i = 0; i < TCO_HELD_STATES; i++)
		{
			TcoAmount kept = tco_split_next(&group->kept, holding->hours[i]);

			tco_increase(&group->offered[i], tco_minus(holding->hours[i], kept));
			holding->hours[i] = kept;
		}
	}
	foreach (cell, groups->items)
	{
		Group *group = lfirst(cell);

		begin_loan(group, measured_part(group->offered), group->offered[TCO_HELD_BUSY]);
		for (int i = 0; i < TCO_HELD_STATES; i++)
			tco_increase(&hour->pool.offered[i], group->offered[i]);
	}
	foreach (cell, hour->holdings)
		borrow(team_group(groups, lfirst(cell)), lfirst(cell));
}

/*
 * Give the activity that names no holder to the holdings that have none.  Work is done on held
 * chips.  But any chip that was not measured may be a held one, so that many stay unknown.
 */
static void
lend_to_pool(Hour *hour, const TcoAmount *ownerless, TcoAmount unmeasured)
{
	Group *pool = &hour->pool;
	TcoAmount least = tco_plus(measured_part(pool->offered), ownerless[TCO_HELD_BUSY]);
	TcoAmount beyond;
	ListCell *cell;

	tco_increase(&pool->offered[TCO_HELD_BUSY], ownerless[TCO_HELD_BUSY]);
	if (least == 0 && ownerless[TCO_HELD_IDLE] == 0)
		return;
	foreach (cell, hour->holdings)
		add_borrower(pool, lfirst(cell));
	beyond = tco_least(tco_excess(tco_excess(pool->wanted, unmeasured), least),
					   ownerless[TCO_HELD_IDLE]);
	begin_loan(pool, tco_plus(least, beyond), pool->offered[TCO_HELD_BUSY]);
	foreach (cell, hour->holdings)
		borrow(pool, lfirst(cell));
}

/* Let some holdings stand. */
static void
admit(Hour *hour, const List *holdings)
{
	ListCell *cell;

	foreach (cell, holdings)
		tco_increase(&hour->held, tco_held(((TcoHolding *) lfirst(cell))->hours));
	hour->holdings = list_concat(hour->holdings, holdings);
}

/* Hand an hour's holdings to their teams. */
static void
file_holdings(const List *holdings, int number)
{
	ListCell *cell;

	foreach (cell, holdings)
	{
		TcoHolding *holding = lfirst(cell);

		for (int i = 0; i < TCO_HELD_STATES; i++)
			tco_increase(&holding->team->hours[number][i], holding->hours[i]);
		holding->next = holding->team->holdings[number];
		holding->team->holdings[number] = holding;
	}
}

/* The greater of two amounts. */
static inline TcoAmount
greatest(TcoAmount a, TcoAmount b)
{
	return tco_exceeds(a, b) ? a : b;
}

/*
 * The most that any source says was down.  A node's jobs may outlast its failure, and come first.
 */
static TcoAmount
down_hours(const TcoUse *use, const TcoEvidence *evidence, TcoAmount held)
{
	TcoAmount down = greatest(evidence->down[TCO_LAYER_JOBS], evidence->down[TCO_LAYER_READINGS]);

	if (use->chips != 0)
		down = tco_least(down, tco_excess(use->chips, held));
	return greatest(down, evidence->down[TCO_LAYER_ENTERED]);
}

/* Work out the chips that were seen without a holder, or had no job while every job is known. */
static TcoAmount
free_hours(const TcoUse *use, int number, TcoAmount seen, TcoAmount held)
{
	const TcoEvidence *evidence = &use->evidence[number];
	TcoAmount with_all_jobs =
		tco_for_time(use->chips, evidence->complete.to - evidence->complete.from);

	return greatest(
		tco_least(tco_held(evidence->ownerless), tco_excess(seen, held)),
		tco_excess(with_all_jobs, tco_plus(evidence->held_when_complete, use->down[number])));
}

/* Combine the sources of one hour. */
static void
combine_hour(TcoUse *use, int number)
{
	TcoEvidence *evidence = &use->evidence[number];
	bool is_complete = evidence->complete.to - evidence->complete.from == USECS_PER_HOUR;
	TcoAmount sums[TCO_LAYERS][TCO_HELD_STATES] = {{0}};
	TcoAmount *read = memcpy(sums[TCO_LAYER_READINGS], evidence->ownerless, sizeof(sums[0]));
	List *layers[TCO_LAYERS];
	Hour hour = {0};
	TcoAmount chips;
	TcoAmount unexplained;

	for (TcoLayer layer = 0; layer < TCO_LAYERS; layer++)
		layers[layer] = list_holdings(evidence->holdings[layer], sums[layer]);
	if ((layers[0] != NIL) + (layers[1] != NIL) + (tco_held(read) != 0) > 1)
	{
		for (TcoLayer layer = 0; layer < TCO_LAYERS; layer++)
			list_sort(layers[layer], compare_holdings);
	}

	admit(&hour, layers[TCO_LAYER_JOBS]);
	if (hour.holdings != NIL && layers[TCO_LAYER_READINGS] != NIL)
		layers[TCO_LAYER_READINGS] = lend_by_job(&hour, layers[TCO_LAYER_READINGS]);
	if (layers[TCO_LAYER_ENTERED] != NIL && (hour.holdings != NIL || is_complete))
	{
		TcoAmount matched = hour.matched;

		/* These rows count the jobs that readings name as well. */
		hour.matched = 0;
		lend_by_team(&hour, layers[TCO_LAYER_ENTERED], !is_complete);
		hour.matched = matched;
	}
	admit(&hour, layers[TCO_LAYER_ENTERED]);
	if (tco_held(read) != 0)
		memset(hour.pool.offered, 0, sizeof(hour.pool.offered));
	if (layers[TCO_LAYER_READINGS] != NIL && (hour.holdings != NIL || is_complete))
		lend_by_team(&hour, layers[TCO_LAYER_READINGS], !is_complete && !evidence->has_rows);

	chips = use->chips != 0 ? tco_excess(use->chips, down_hours(use, evidence, hour.held))
							: greatest(tco_held(read), hour.held);
	lend_to_pool(&hour, evidence->ownerless, tco_excess(chips, measured_part(read)));
	unexplained = evidence->has_rows && !is_complete ? 0 : hour.pool.offered[TCO_HELD_BUSY];

	/* With readings alone, work that has no owner is still work. */
	if (unexplained != 0 && hour.holdings == NIL && !is_complete)
	{
		TcoHolding *unowned = tco_holding_add(use, number, TCO_LAYER_READINGS, &(TcoWho){0});

		unowned->hours[TCO_HELD_BUSY] = unexplained;
		admit(&hour, list_make1(unowned));
	}
	else
		use->unexplained[number] = unexplained;
	admit(&hour, layers[TCO_LAYER_READINGS]);

	file_holdings(hour.holdings, number);
	use->down[number] = down_hours(use, evidence, hour.held);
	use->seen_free[number] = free_hours(use, number, tco_held(read), hour.held);
	if (is_complete || evidence->has_rows || (evidence->lacks_periods && !evidence->is_cut_short))
		use->exhaustive |= TCO_HOUR_BIT(number);
}

/* Work out who held some chips in each hour, from all that has been read of them. */
void
tco_combine_use(TcoUse *use)
{
	for (int hour = 0; hour < TCO_HOURS; hour++)
	{
		CHECK_FOR_INTERRUPTS();
		if (use->reported & TCO_HOUR_BIT(hour))
			combine_hour(use, hour);
	}
}

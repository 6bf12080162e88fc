/*
 * expiry.c
 *	  The on-demand cost that commitments add when they end, and save when they begin.
 *
 * The use that commitments cover is taken to go on.  What no longer fits them is rented on demand,
 * and what is rented now moves into any that are added.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "finance/forecast/capacity.h"
#include "finance/forecast/expiry.h"
#include "ledger/price.h"
#include "util/isotime.h"

/* The commitments of one provider, region and accelerator, and their use on a recent day. */
typedef struct Cover
{
	TcoCapacityKey key;
	List *commitments;
	TcoRecentUse recent;
	double hours;
	double used;
	double unreported;
	double on_demand;
} Cover;

/* Chip-hours that a change in commitments moves in one month, and their cost. */
typedef struct Move
{
	double hours;
	double cost;
	const TcoName *currency;
	bool lacks_price;
} Move;

/*
 * Work out what the commitments have been covering.  The estimate of usage follows a change only
 * once it has lasted some days, so until then the commitments count as they were before it.
 */
static void
measure(const TcoOutlook *outlook, Cover *cover)
{
	double paid = 0;
	ListCell *cell;

	cover->recent = tco_recent_use(outlook, cover->key);
	cover->hours =
		tco_committed_hours(cover->commitments, cover->recent.last_day - TCO_MIN_SHIFT_DAYS + 1);
	foreach (cell, cover->recent.members)
	{
		const TcoMember *member = lfirst(cell);

		paid += tco_amount_double(member->paid);
		cover->used += tco_amount_double(member->held);
		cover->unreported += tco_amount_double(member->unreported);
		cover->on_demand += tco_amount_double(member->on_demand) / cover->recent.days;
	}
	if (cover->recent.last_day < outlook->as_of - TCO_DORMANT_DAYS)
		cover->on_demand = 0;
	if (paid <= 0)
		return;
	cover->used *= cover->hours / paid;
	cover->unreported *= cover->hours / paid;
}

/* The on-demand price of a day in the cover's region, or else where its chips ran; or NULL. */
static const TcoPricePeriod *
price_on(TcoOutlook *outlook, const Cover *cover, DateADT date)
{
	TcoEstate *estate = outlook->engine->estate;
	const TcoTerms *terms = linitial(cover->commitments);
	TcoDay day = {.estate = estate, .date = date, .period = tco_day_period(date)};
	TcoHolder chips = {
		.provider = terms->provider, .region = terms->region, .accelerator = terms->accelerator};
	const TcoPricePeriod *price;

	if (chips.region == NULL && cover->recent.region != NULL)
		chips.region = tco_name(estate->names, cover->recent.region->text);
	price = llast(tco_prices_for(&day, &chips)->periods);
	return price->currency != NULL ? price : NULL;
}

/* Add hours at a day's on-demand price.  Without one, a commitment's own rate is the least they
 * cost. */
static void
add_hours(TcoOutlook *outlook, const Cover *cover, DateADT date, double hours, Move *move)
{
	const TcoTerms *terms = llast(cover->commitments);
	const TcoPricePeriod *price;
	const TcoName *currency;
	double rate;

	if (hours <= 0)
		return;
	price = price_on(outlook, cover, date);
	currency = tco_outlook_name(outlook, price != NULL ? price->currency : terms->currency);
	rate = price != NULL ? tco_amount_double(price->price)
						 : tco_amount_double(terms->rate) +
							   tco_amount_double(terms->upfront) /
								   tco_amount_double(tco_for_time(
									   terms->chips, terms->during.to - terms->during.from));
	move->lacks_price |= price == NULL;

	/* If the price changes its currency within the month, the earlier one holds for all of it. */
	if (move->currency != NULL && move->currency != currency)
		rate = move->cost / move->hours;
	else
		move->currency = currency;
	move->hours += hours;
	move->cost += hours * rate;
}

/*
 * The hours by which a member shares in use that loses its commitment, or in such unreported
 * hours.
 */
static double
exposure(const TcoMember *member, bool is_unreported)
{
	return tco_amount_double(is_unreported ? member->unreported : member->held);
}

/* The members who bear that: those whose own commitment is not running, if there are any. */
static List *
exposed_members(const TcoOutlook *outlook, const Cover *cover, DateADT last_day, bool is_unreported)
{
	List *all = NIL;
	List *exposed = NIL;
	ListCell *cell;

	foreach (cell, cover->recent.members)
	{
		TcoMember *member = lfirst(cell);

		if (exposure(member, is_unreported) <= 0)
			continue;
		all = lappend(all, member);
		if (!tco_pool_is_committed(outlook, member->pool, last_day))
			exposed = lappend(exposed, member);
	}
	return exposed != NIL ? exposed : all;
}

/* Charge the hours that lose their commitment.  Unreported ones raise only the high end of the
 * range. */
static void
charge_move(TcoOutlook *outlook, const Cover *cover, DateADT last_day, Move move,
			bool is_unreported)
{
	List *members = move.hours > 0 ? exposed_members(outlook, cover, last_day, is_unreported) : NIL;
	double total = 0;
	ListCell *cell;

	foreach (cell, members)
		total += exposure(lfirst(cell), is_unreported);
	foreach (cell, members)
	{
		TcoMember *member = lfirst(cell);
		TcoExpected *expected = tco_expected_in(
			outlook, tco_account(outlook, member->team, cover->key.provider, move.currency),
			last_day);
		double cost = move.cost * exposure(member, is_unreported) / total;

		*(is_unreported ? &expected->possible : &expected->usage) += cost;
		if (!is_unreported)
			tco_add_margin(expected,
						   cost * tco_member_margin(&cover->recent, member,
													tco_month_of(last_day, 0), last_day + 1));
		expected->caveat = Max(expected->caveat, is_unreported		? TCO_CAVEAT_UNKNOWN_USE
												 : move.lacks_price ? TCO_CAVEAT_NO_PRICE
																	: TCO_CAVEAT_NONE);
	}
}

/*
 * Take rented hours that move into a commitment off the usage, at the rate that each team
 * has paid.
 */
static void
credit_move(TcoOutlook *outlook, const Cover *cover, DateADT last_day, Move move)
{
	ListCell *cell;

	foreach (cell, move.hours > 0 ? cover->recent.members : NIL)
	{
		const TcoMember *member = lfirst(cell);
		double share = tco_amount_double(member->on_demand) / cover->recent.days / cover->on_demand;
		bool has_rate = tco_exceeds(member->rented_hours, 0);
		double cost = has_rate ? move.hours * tco_amount_double(member->rented_cost) /
									 tco_amount_double(member->rented_hours)
							   : move.cost;
		TcoExpected *expected =
			tco_expected_in(outlook,
							tco_account(outlook, member->team, cover->key.provider,
										has_rate ? member->currency : move.currency),
							last_day);

		expected->usage -= Max(Min(cost * share, expected->usage), 0);
	}
}

/* Compare each day of a month with the recent ones. */
static void
expect_month(TcoOutlook *outlook, const Cover *cover, int month)
{
	Move lost = {0};
	Move unreported = {0};
	Move gained = {0};
	DateADT from;
	DateADT to;

	CHECK_FOR_INTERRUPTS();
	tco_month_days(outlook, month, &from, &to);
	for (DateADT date = Max(from, cover->recent.last_day + 1); date < to; date++)
	{
		double hours = tco_committed_hours(cover->commitments, date);

		if (hours == cover->hours)
			continue;
		add_hours(outlook, cover, date, cover->used - hours, &lost);
		add_hours(outlook, cover, date,
				  Min(cover->used + cover->unreported - hours, cover->unreported), &unreported);
		add_hours(outlook, cover, date, Min(hours - cover->hours, cover->on_demand), &gained);
	}
	charge_move(outlook, cover, to - 1, lost, false);
	charge_move(outlook, cover, to - 1, unreported, true);
	credit_move(outlook, cover, to - 1, gained);
}

/* Adjust the expected usage for the commitments that end or begin. */
void
tco_expect_expiries(TcoOutlook *outlook)
{
	TcoMap *covers = tco_map_create(sizeof(TcoCapacityKey), sizeof(Cover));
	ListCell *cell;

	foreach (cell, outlook->engine->estate->commitments)
	{
		TcoCapacityKey key = tco_capacity_of(outlook, lfirst(cell));
		Cover *cover = tco_map_enter(covers, &key, NULL);

		cover->commitments = lappend(cover->commitments, lfirst(cell));
	}
	foreach (cell, covers->items)
	{
		Cover *cover = lfirst(cell);

		measure(outlook, cover);

		/* Use that ended with its commitment, and that nothing has told of since, is over. */
		if (cover->recent.last_day < outlook->as_of - TCO_DORMANT_DAYS &&
			tco_committed_hours(cover->commitments, outlook->as_of - TCO_DORMANT_DAYS) == 0)
			continue;
		for (int month = 0; month < outlook->months; month++)
			expect_month(outlook, cover, month);
	}
}

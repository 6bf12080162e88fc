/*
 * expiry.c
 *	  The on-demand cost that commitments add when they end, and save when they begin.
 *
 * The use that commitments cover is taken to go on.  What no longer fits them is rented on demand,
 * and what is rented now moves into any that are added.  The work of a commitment that has ended
 * already is expected here until some bill shows it, and from then on by the estimate of usage.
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
	DateADT first;	 /* the first day to compare with that */
	double floor;	 /* committed hours count as at least this; a later cover has what is below */
	bool is_past;	 /* it is for commitments that ended on the first day, before as_of */
	List *handovers; /* of TcoHandover, if so */
} Cover;

/* Chip-hours that a change in commitments moves in one month, and their cost. */
typedef struct Move
{
	double hours;
	double cost;
	const TcoName *currency;
	bool lacks_price;
} Move;

/* Work out how much of the cover's hours its recent use takes. */
static void
measure(Cover *cover)
{
	double paid = 0;
	double scale;
	ListCell *cell;

	foreach (cell, cover->recent.members)
	{
		const TcoMember *member = lfirst(cell);

		paid += tco_amount_double(member->paid);
		cover->used += tco_amount_double(member->held);
		cover->unreported += tco_amount_double(member->unreported);
		cover->on_demand += tco_amount_double(member->on_demand) / cover->recent.days;
	}

	/* Commitments that have shrunk lose their unheld hours first. */
	paid = Max(Min(paid, cover->hours * cover->recent.days), cover->used + cover->unreported);
	scale = paid > 0 ? cover->hours / paid : 0;
	cover->used *= scale;
	cover->unreported *= scale;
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
exposed_members(const Cover *cover, DateADT last_day, bool is_unreported)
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
		if (!tco_is_committed(member, last_day))
			exposed = lappend(exposed, member);
	}
	return exposed != NIL ? exposed : all;
}

/* The sum of some members' exposure. */
static double
total_exposure(const List *members, bool is_unreported)
{
	double total = 0;
	ListCell *cell;

	foreach (cell, members)
		total += exposure(lfirst(cell), is_unreported);
	return total;
}

/* A team's part in a past cover, or NULL. */
static TcoHandover *
handover_of(const Cover *cover, const TcoName *team)
{
	ListCell *cell;

	foreach (cell, cover->handovers)
	{
		if (((TcoHandover *) lfirst(cell))->team == team)
			return lfirst(cell);
	}
	return NULL;
}

/* The share of some days for which no estimate of usage and no bill has a team's lost hours. */
static double
awaited_share(const TcoOutlook *outlook, const Cover *cover, const TcoName *team, DateADT from,
			  DateADT to)
{
	const TcoHandover *handover = handover_of(cover, team);

	if (!cover->is_past)
		return 1;
	if (handover != NULL && handover->is_taken)
		return 0;
	return (double) (to - Min(Max(from, tco_rented_until(outlook, cover->key, team)), to)) /
		   (to - from);
}

/* The caveat of hours that lose their commitment.  A bill that goes on without them casts doubt. */
static TcoCaveat
caveat_of(const TcoOutlook *outlook, const Cover *cover, bool is_unreported)
{
	if (is_unreported ||
		(cover->is_past &&
		 tco_provider_end(outlook, cover->key.provider).charged >= cover->first + TCO_LATE_DAYS))
		return TCO_CAVEAT_UNKNOWN_USE;
	return cover->is_past ? tco_lateness(outlook->as_of - cover->first) : TCO_CAVEAT_NONE;
}

/* Charge the hours that lose their commitment on some days. */
static void
charge_move(TcoOutlook *outlook, const Cover *cover, DateADT from, DateADT to, Move move,
			bool is_unreported)
{
	List *members = move.hours > 0 ? exposed_members(cover, to - 1, is_unreported) : NIL;
	double total = total_exposure(members, is_unreported);
	ListCell *cell;

	foreach (cell, members)
	{
		TcoMember *member = lfirst(cell);
		TcoExpected *expected = tco_expected_in(
			outlook, tco_account(outlook, member->team, cover->key.provider, move.currency), from);
		double cost = move.cost * exposure(member, is_unreported) / total *
					  awaited_share(outlook, cover, member->team, from, to);

		if (!tco_add_doubt(expected, cost, caveat_of(outlook, cover, is_unreported)))
			continue;
		expected->usage += cost;
		tco_add_margin(expected, cost * tco_member_margin(&cover->recent, member, from, to));
		if (move.lacks_price)
			tco_add_doubt(expected, cost, TCO_CAVEAT_NO_PRICE);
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

		cost = Max(Min(cost * share, expected->usage), 0);
		expected->usage -= cost;
		expected->late = Max(expected->late - cost, 0);
	}
}

/* The use that does not fit a day's hours.  On a day within which they shrink, each part has its
 * own. */
static double
lost_hours(const Cover *cover, DateADT date, double hours)
{
	double before = tco_committed_hours(cover->commitments, date - 1);
	double after = Max(tco_committed_hours(cover->commitments, date + 1), cover->floor);

	if (before <= hours || hours <= after)
		return cover->used - hours;
	return ((before - hours) * Max(cover->used - after, 0) +
			(hours - after) * Max(cover->used - before, 0)) /
		   (before - after);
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
	from = Max(from, cover->first);
	for (DateADT date = from; date < to; date++)
	{
		double hours = Max(tco_committed_hours(cover->commitments, date), cover->floor);

		if (hours == cover->hours)
			continue;
		add_hours(outlook, cover, date, lost_hours(cover, date, hours), &lost);
		add_hours(outlook, cover, date,
				  Min(cover->used + cover->unreported - hours, cover->unreported), &unreported);
		add_hours(outlook, cover, date, Min(hours - cover->hours, cover->on_demand), &gained);
	}
	charge_move(outlook, cover, from, to, lost, false);
	charge_move(outlook, cover, from, to, unreported, true);
	credit_move(outlook, cover, to - 1, gained);
}

/* Does a loaded bill or the TPU sync go on so long after a day that it would show any rented chips?
 */
static bool
is_settled(const TcoOutlook *outlook, const Cover *cover, DateADT day)
{
	const TcoTerms *terms = linitial(cover->commitments);

	return tco_provider_end(outlook, cover->key.provider).loaded >= day + TCO_LATE_DAYS ||
		   (terms->is_metered &&
			outlook->engine->estate->metered.to >= tco_day_period(day + TCO_LATE_DAYS).from);
}

/* The cover of commitments that shrank on a past day to some hours.  Its work is handed over. */
static Cover *
past_cover(TcoOutlook *outlook, const Cover *present, DateADT day, double hours)
{
	Cover *cover = palloc(sizeof(Cover));
	Move lost = {0};
	List *members;
	double total;
	ListCell *cell;

	*cover = (Cover){present->key,
					 present->commitments,
					 tco_recent_use(outlook, present->key, day),
					 tco_committed_hours(present->commitments, day - 1),
					 .first = day,
					 .floor = hours,
					 .is_past = true};
	measure(cover);
	cover->on_demand = 0;
	add_hours(outlook, cover, day, cover->used - hours, &lost);
	members = lost.hours > 0 ? exposed_members(cover, day, false) : NIL;
	total = total_exposure(members, false);
	foreach (cell, members)
	{
		const TcoMember *member = lfirst(cell);
		TcoHandover *handover = handover_of(cover, member->team);

		if (handover == NULL)
		{
			handover = palloc(sizeof(TcoHandover));
			*handover =
				(TcoHandover){member->team, lost.currency, day,
							  (cover->hours - tco_committed_hours(cover->commitments, day)) /
								  (cover->hours - hours)};
			cover->handovers = lappend(cover->handovers, handover);
			outlook->handovers = lappend(outlook->handovers, handover);
		}
		handover->cost += lost.cost * exposure(member, false) / total;
	}
	return cover;
}

/*
 * Add to a list a cover for each recent day on which its commitments shrank, and then itself.  The
 * estimate of usage follows a new commitment only once it has lasted some days, so until then the
 * commitments count as they were before it.
 */
static List *
add_covers(TcoOutlook *outlook, List *covers, Cover *cover)
{
	DateADT basis;

	cover->recent = tco_recent_use(outlook, cover->key, outlook->as_of);
	cover->first = cover->recent.last_day + 1;
	basis = cover->first - TCO_MIN_SHIFT_DAYS;
	for (DateADT day = outlook->as_of - TCO_USE_DAYS + 1; day < outlook->as_of; day++)
	{
		double hours = tco_committed_hours(cover->commitments, day);
		double next = tco_committed_hours(cover->commitments, day + 1);
		Cover *past;

		if (hours >= tco_committed_hours(cover->commitments, day - 1))
			continue;

		/* A commitment that ends within a day shrinks that day and the next. */
		past = past_cover(outlook, cover, day, Min(hours, next));
		if (!is_settled(outlook, cover, day))
			covers = lappend(covers, past);
		day += next < hours;
		basis = Max(basis, day);
		cover->first = Max(cover->first, day);
	}
	cover->hours = tco_committed_hours(cover->commitments, basis);
	measure(cover);
	return lappend(covers, cover);
}

/* What the commitments have been covering, for tco_expect_expiries().  Notes the handovers. */
List *
tco_measure_covers(TcoOutlook *outlook)
{
	TcoMap *present = tco_map_create(sizeof(TcoCapacityKey), sizeof(Cover));
	List *covers = NIL;
	ListCell *cell;

	foreach (cell, outlook->engine->estate->commitments)
	{
		TcoCapacityKey key = tco_capacity_of(outlook, lfirst(cell));
		Cover *cover = tco_map_enter(present, &key, NULL);

		cover->commitments = lappend(cover->commitments, lfirst(cell));
	}
	foreach (cell, present->items)
		covers = add_covers(outlook, covers, lfirst(cell));
	return covers;
}

/* Adjust the expected usage for the commitments that end or begin. */
void
tco_expect_expiries(TcoOutlook *outlook, const List *covers)
{
	ListCell *cell;

	foreach (cell, covers)
	{
		for (int month = 0; month < outlook->months; month++)
			expect_month(outlook, lfirst(cell), month);
	}
}

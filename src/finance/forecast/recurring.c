/*
 * recurring.c
 *	  Charges that recur: invoices for a period, fees on a day of the month, and top-ups.
 *
 * A charge that repeats earlier ones, and that no later one repeats, is expected again and again
 * until it is long overdue.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"

#include "finance/forecast/recurring.h"
#include "ledger/teams.h"
#include "util/isotime.h"

/* A monthly charge may come this many days early or late. */
#define SLACK_DAYS 3

/* An invoice is on time for this many days after it is due. */
#define INVOICE_PATIENCE 20

/* An invoice for a longer period than this is taken to come in advance. */
#define MAX_ARREARS_DAYS 95

/* Invoices are read for this many days, which hold two years' ends. */
#define INVOICE_DAYS 500

/* Top-ups are judged by up to this many, which lie this many days apart. */
#define TOP_UPS 7
#define MIN_TOP_UP_DAYS 4
#define MAX_TOP_UP_DAYS 24

/* The next amount is judged by this many. */
#define REPEATS 3

/* One-time charges on this many of 28 days are usage by another name. */
#define FREQUENT_DAYS 8

#define MEAN_MONTH_DAYS 30.4375

static const TcoScan invoices = {"SELECT * FROM tco_internal.periodic_charges($1, $2)", "dd",
								 "ddtttttjn"};

typedef struct InvoiceReader
{
	TcoOutlook *outlook;
	TcoTeamMatcher *matcher;
	TcoMap *by_account; /* of TcoCharges */
	TcoMap *by_source;	/* likewise, with the provider as the service and no account */
} InvoiceReader;

/* Is a charge spread over a period? */
static bool
is_invoice(const TcoCharge *charge)
{
	return charge->to - charge->from > 1;
}

/* The same day some months later, or that month's last. */
static DateADT
add_months(DateADT date, int months)
{
	return Min(tco_month_of(date, months) + (date - tco_month_of(date, 0)),
			   tco_month_of(date, months + 1) - 1);
}

/* The months from a charge to its repeat; 0 if its period is not a number of months. */
static int
months_of(const TcoCharge *charge)
{
	int days = charge->to - charge->from;
	int months = (int) lround(days / MEAN_MONTH_DAYS);

	if (!is_invoice(charge))
		return 1;
	return fabs(days - months * MEAN_MONTH_DAYS) < SLACK_DAYS + 1 ? months : 0;
}

/* The day on which a charge's nth repeat starts. */
static DateADT
start_of_repeat(const TcoCharge *charge, int n)
{
	int months = months_of(charge);

	return months > 0 ? add_months(charge->from, n * months)
					  : charge->from + n * (charge->to - charge->from);
}

/* The charge that lies nearest to where a charge's next or last repeat would, or NULL. */
static const TcoCharge *
repeat_in(const List *charges, const TcoCharge *charge, int n)
{
	DateADT start = start_of_repeat(charge, n);
	int days = charge->to - charge->from;
	int slack = months_of(charge) > 0 ? SLACK_DAYS : 0;
	const TcoCharge *nearest = NULL;
	ListCell *cell;

	foreach (cell, charges)
	{
		const TcoCharge *other = lfirst(cell);
		int longer = other->to - other->from - days;

		/* A later invoice for part of the period is a contract's last, or one for the days so far.
		 */
		if (abs(other->from - start) <= slack && longer <= slack && (n > 0 || longer >= -slack) &&
			(nearest == NULL || abs(other->from - start) < abs(nearest->from - start)))
			nearest = other;
	}
	return nearest;
}

/* Are two amounts of one sign, and neither more than some times the other? */
static bool
is_within(TcoAmount a, TcoAmount b, double times)
{
	double ratio = b != 0 ? tco_amount_double(a) / tco_amount_double(b) : 0;

	return ratio <= times && ratio * times >= 1;
}

/* A charge and those that it repeats, newest first.  Returns how many there are. */
static int
chain_of(const List *charges, const TcoCharge *charge, const TcoCharge **chain)
{
	int count = 0;

	for (; charge != NULL && count < REPEATS; charge = repeat_in(charges, charge, -1))
		chain[count++] = charge;
	return count;
}

/*
 * The amount to expect after a chain; 0 if the chain may be chance.  It is the latest, unless that
 * is far from two before it that agree, as when a purchase fell on the day of a fee.
 */
static TcoAmount
next_amount(const TcoCharge **chain, int count)
{
	TcoAmount latest = chain[0]->amount;

	if (count < 2 || latest == 0)
		return 0;
	if (count == 2)
		return is_invoice(chain[0]) || is_within(latest, chain[1]->amount, 1.1) ? latest : 0;
	if (is_within(latest, chain[1]->amount, 2) || is_within(latest, chain[2]->amount, 2))
		return latest;
	if (is_within(chain[1]->amount, chain[2]->amount, 2))
		return chain[1]->amount;
	return is_invoice(chain[0]) ? latest : 0;
}

/* The mean change between the amounts of a chain. */
static double
mean_change(const TcoCharge **chain, int count)
{
	double total = 0;

	for (int i = 1; i < count; i++)
		total += fabs(tco_amount_double(tco_minus(chain[i]->amount, chain[i - 1]->amount)));
	return total / Max(count - 1, 1);
}

/* Expect an amount for a period, spread over its days.  A margin is spread likewise. */
static void
expect_period(TcoOutlook *outlook, TcoAccount *account, TcoCharge charge, double margin,
			  TcoCaveat caveat)
{
	TcoSplit split = tco_split(charge.amount, tco_weight(charge.to - charge.from));

	for (DateADT from = charge.from, to; from < Min(charge.to, outlook->to); from = to)
	{
		TcoExpected *expected = tco_expected_in(outlook, account, from);
		TcoAmount part;

		to = Min(Min(charge.to, outlook->to),
				 from < outlook->from ? outlook->from : tco_month_of(from, 1));
		part = tco_split_next(&split, tco_weight(to - from));
		if (expected == NULL || !tco_add_doubt(expected, tco_amount_double(part), caveat))
			continue;
		tco_increase(&expected->recurring, part);
		tco_add_margin(expected, margin * (to - from) / (charge.to - charge.from));
		if (is_invoice(&charge) && from <= outlook->as_of)
			expected->caveat = Max(expected->caveat, TCO_CAVEAT_INVOICE_AWAITED);
	}
}

/* Expect an amount as the repeats of a chain. */
static void
expect_repeats(TcoOutlook *outlook, TcoAccount *account, const TcoCharge **chain, int count,
			   TcoAmount amount, TcoCaveat caveat)
{
	const TcoCharge *last = chain[0];
	double change =
		amount == last->amount ? mean_change(chain, count) : mean_change(chain + 1, count - 1);

	for (int n = 1; start_of_repeat(last, n) < outlook->to; n++)
	{
		DateADT from = start_of_repeat(last, n);

		expect_period(
			outlook, account,
			(TcoCharge){from, is_invoice(last) ? start_of_repeat(last, n + 1) : from + 1, amount},
			TCO_MEAN_TO_RANGE * change * sqrt(n), caveat);
	}
}

/* The day by which the repeat of a charge should be known. */
static DateADT
due_day(const TcoCharge *charge)
{
	if (!is_invoice(charge))
		return start_of_repeat(charge, 1);
	return charge->to - charge->from > MAX_ARREARS_DAYS ? charge->to : start_of_repeat(charge, 2);
}

/* Will a charge that was due on a day never come?  Its bill is known up to another. */
static bool
has_ended(const TcoOutlook *outlook, DateADT due, DateADT known)
{
	return known > due + TCO_LATE_DAYS || outlook->as_of > due + TCO_FORGOTTEN_DAYS;
}

/*
 * The amount to expect after a chain.  A forecast as of a day within the latest invoice may not
 * have had it yet, so it takes the rest of that one, too, from those before.
 */
static TcoAmount
known_amount(TcoOutlook *outlook, TcoAccount *account, const TcoCharge **chain, int count)
{
	const TcoCharge *last = chain[0];
	int days = last->to - last->from;

	if (!outlook->is_blind || last->to <= outlook->as_of || days > MAX_ARREARS_DAYS || count < 2 ||
		chain[1]->amount == last->amount)
		return next_amount(chain, count);
	expect_period(outlook, account,
				  (TcoCharge){outlook->as_of, last->to,
							  tco_share(tco_minus(chain[1]->amount, last->amount),
										tco_weight(last->to - outlook->as_of), tco_weight(days))},
				  0, TCO_CAVEAT_INVOICE_AWAITED);
	return chain[1]->amount;
}

/*
 * Expect the repeats of some charges, unless their repeat is among the later ones, or their bill is
 * known well beyond it.  Returns those that were found to recur.
 */
static List *
expect_charges(TcoOutlook *outlook, TcoAccount *account, const List *charges, const List *later,
			   DateADT known)
{
	List *recurring = NIL;
	ListCell *cell;

	CHECK_FOR_INTERRUPTS();
	foreach (cell, charges)
	{
		const TcoCharge *charge = lfirst(cell);
		int overdue = outlook->as_of - due_day(charge);
		TcoCaveat caveat =
			tco_lateness(is_invoice(charge) && overdue <= INVOICE_PATIENCE ? 0 : overdue);
		const TcoCharge *chain[REPEATS];
		TcoAmount amount;
		int count;

		if (has_ended(outlook, due_day(charge), known) || repeat_in(later, charge, 1) != NULL)
			continue;
		count = chain_of(charges, charge, chain);
		if (count == 1 && is_invoice(charge) && months_of(charge) > 0 && caveat == TCO_CAVEAT_NONE)
			expect_repeats(outlook, account, chain, count, charge->amount, TCO_CAVEAT_MAY_RECUR);
		amount = known_amount(outlook, account, chain, count);
		if (amount == 0)
			continue;
		expect_repeats(outlook, account, chain, count, amount, caveat);
		for (; charge != NULL; charge = repeat_in(charges, charge, -1))
			recurring = lappend(recurring, (void *) charge);
	}
	return recurring;
}

/*
 * Expect more of some single days' charges, if the latest three or more came at like intervals of
 * less than a month and were of like amounts.  Returns whether they did.
 */
bool
tco_expect_top_ups(TcoOutlook *outlook, TcoAccount *account, const List *charges, DateADT known)
{
	int count = Min(list_length(charges), TOP_UPS);
	const TcoCharge *chain[TOP_UPS];
	int shortest = MAX_TOP_UP_DAYS;
	int longest = 0;
	TcoAmount total = 0;
	double interval;

	if (count < REPEATS)
		return false;
	for (int i = 0; i < count; i++)
	{
		chain[i] = list_nth(charges, list_length(charges) - 1 - i);
		tco_increase(&total, chain[i]->amount);
		if (!is_within(chain[i]->amount, chain[0]->amount, 4))
			return false;
		if (i == 0)
			continue;
		shortest = Min(shortest, chain[i - 1]->from - chain[i]->from);
		longest = Max(longest, chain[i - 1]->from - chain[i]->from);
	}
	if (shortest < MIN_TOP_UP_DAYS || longest > Min(3 * shortest, MAX_TOP_UP_DAYS))
		return false;
	total = tco_share(total, tco_weight(1), tco_weight(count));
	interval = (double) (chain[0]->from - chain[count - 1]->from) / (count - 1);
	for (int n = 1; !has_ended(outlook, chain[0]->from + longest, known); n++)
	{
		DateADT day = chain[0]->from + (int) lround(n * interval);

		if (day >= outlook->to)
			break;

		/* One that is not late yet is still to come. */
		if (outlook->as_of <= chain[0]->from + longest)
			day = Max(day, outlook->as_of);
		expect_period(outlook, account, (TcoCharge){day, day + 1, total},
					  mean_change(chain, count) +
						  fabs(tco_amount_double(total)) * (longest - shortest) / interval,
					  tco_lateness(outlook->as_of - chain[0]->from - longest));
	}
	return true;
}

/* Add to the charges with a key. */
static void
add_to(TcoMap *lists, TcoCharges key, const TcoRow *row, TcoAmount amount)
{
	TcoCharges *list = tco_map_enter(lists, &key, NULL);

	list->charges = tco_add_charge(list->charges, DatumGetDateADT(row->tts_values[0]),
								   DatumGetDateADT(row->tts_values[1]), amount);
}

/*
 * Take a row of tco_internal.periodic_charges(), and give it to the teams that today's rules
 * name.
 */
static void
read_invoice(void *state, const TcoRow *row)
{
	InvoiceReader *reader = state;
	TcoOutlook *outlook = reader->outlook;
	TcoEstate *estate = outlook->engine->estate;
	TcoOrigin origin = {tco_row_name(row, 2, estate->names), tco_row_name(row, 3, estate->names),
						tco_row_name(row, 4, estate->names), tco_row_name(row, 5, estate->names)};
	const TcoOwner *owner =
		tco_match_team(reader->matcher, &origin, DatumGetJsonbP(row->tts_values[7]));
	const TcoName *provider = tco_outlook_name(outlook, origin.provider);
	const TcoName *source = tco_outlook_name(outlook, origin.source);
	TcoSplit split = tco_split(tco_row_amount(row, 8), TCO_AMOUNT_ONE);
	int count = owner != NULL ? owner->count : 1;

	add_to(reader->by_source, (TcoCharges){NULL, source, provider}, row, 0);
	for (int i = 0; i < count; i++)
	{
		const TcoName *team =
			tco_outlook_name(outlook, owner != NULL ? owner->teams[i] : estate->words.no_team);

		add_to(
			reader->by_account,
			(TcoCharges){tco_account(outlook, team, provider, tco_row_name(row, 6, outlook->names)),
						 source},
			row, tco_split_next(&split, count > 1 ? owner->shares[i] : TCO_AMOUNT_ONE));
	}
}

/* Expect the invoices that have yet to arrive.  A team that the latest one left out has no more. */
void
tco_expect_invoices(TcoOutlook *outlook)
{
	TcoDay today = {.estate = outlook->engine->estate,
					.date = outlook->as_of,
					.period = tco_day_period(outlook->as_of)};
	InvoiceReader reader = {outlook, tco_matcher_create(&today),
							tco_map_create(offsetof(TcoCharges, charges), sizeof(TcoCharges)),
							tco_map_create(offsetof(TcoCharges, charges), sizeof(TcoCharges))};
	TcoField days[] = {tco_date(outlook->as_of - INVOICE_DAYS),
					   tco_date(outlook->is_blind ? outlook->as_of : DATEVAL_NOEND)};
	ListCell *cell;

	tco_scan(outlook->scanner, &invoices, days, read_invoice, &reader);
	foreach (cell, reader.by_account->items)
	{
		const TcoCharges *list = lfirst(cell);
		const TcoCharges *all = tco_map_find(
			reader.by_source, &(TcoCharges){NULL, list->feed, list->account->provider});

		expect_charges(outlook, list->account, list->charges, all->charges, DATEVAL_NOBEGIN);
	}
}

/* Are there charges on many of the 28 days up to the last, or on most of the days since the first?
 */
static bool
is_frequent(const TcoOutlook *outlook, const List *charges)
{
	DateADT end = Min(((const TcoCharge *) llast(charges))->to, outlook->as_of);
	int days = outlook->as_of - ((const TcoCharge *) linitial(charges))->from;
	int count = 0;
	ListCell *cell;

	foreach (cell, charges)
		count += ((const TcoCharge *) lfirst(cell))->from >= end - 4 * TCO_WEEK;
	return count >= FREQUENT_DAYS || (count > FREQUENT_DAYS / 2 && days > 0 && 2 * count > days);
}

/* Expect the one-time charges that come every month, and make usage of those that come all the
 * time. */
void
tco_expect_one_time(TcoOutlook *outlook)
{
	ListCell *cell;
	ListCell *member;

	foreach (cell, outlook->one_time->items)
	{
		const TcoCharges *list = lfirst(cell);
		const TcoBillEnd *end = tco_bill_end(outlook, list->account->provider, list->feed);
		DateADT known = Max(end->charged, end->loaded);

		if (!is_frequent(outlook, list->charges))
		{
			if (!tco_expect_top_ups(outlook, list->account, list->charges, known))
				expect_charges(outlook, list->account, list->charges, list->charges, known);
			continue;
		}
		foreach (member, list->charges)
		{
			const TcoCharge *charge = lfirst(member);

			tco_add_usage(outlook, tco_usage(outlook, list->account, list->feed), charge->from,
						  charge->amount);
		}
	}
}

/*
 * Expect the spikes of some usage that come every month, and take them out of it and its
 * pattern.
 */
void
tco_expect_fees_in_usage(TcoOutlook *outlook, TcoAccount *account, TcoPattern *pattern,
						 double *values, DateADT first, DateADT known)
{
	List *spikes = NIL;
	List *fees;
	ListCell *cell;

	for (int day = 0; day < pattern->count; day++)
	{
		if (pattern->excess[day] > 0)
			spikes = tco_add_charge(spikes, first + day, first + day + 1,
									tco_double_amount(pattern->excess[day]));
	}

	/* Among many spikes, some are a month apart by chance. */
	if (list_length(spikes) > 2 * (pattern->count / (4 * TCO_WEEK) + 1))
		return;
	fees = expect_charges(outlook, account, spikes, spikes, known);
	foreach (cell, fees)
	{
		int day = ((const TcoCharge *) lfirst(cell))->from - first;

		values[day] -= pattern->excess[day];
		pattern->excess[day] = 0;
	}
	if (fees != NIL)
		tco_find_pattern(pattern, values, pattern->count);
}

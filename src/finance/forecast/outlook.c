/*
 * outlook.c
 *	  What the parts of a forecast share: the history that was read, and the cost still to come.
 */
#include "postgres.h"

#include <math.h>

#include "utils/datetime.h"

#include "finance/forecast/outlook.h"
#include "util/isotime.h"

/* An outlook without history, for some days.  Those before the month before as_of are left out. */
TcoOutlook *
tco_outlook_create(TcoEngine *engine, DateADT as_of, bool is_blind, DateADT from, DateADT to)
{
	TcoOutlook *outlook = palloc(sizeof(TcoOutlook));

	from = Max(from, tco_month_of(as_of, -1));
	*outlook = (TcoOutlook){
		.engine = engine,
		.scanner = tco_scanner_create(),
		.names = tco_names_create(),
		.as_of = as_of,
		.is_blind = is_blind,
		.from = from,
		.to = to,
		.months = from < to ? tco_months_between(from, to - 1) + 1 : 0,
		.accounts = tco_map_create(offsetof(TcoAccount, recent_cost), sizeof(TcoAccount)),
		.pool_parts = tco_map_create(offsetof(TcoPoolPart, unheld_cost), sizeof(TcoPoolPart)),
		.unpriced = tco_map_create(sizeof(TcoName *), sizeof(TcoName *)),
		.usages = tco_map_create(offsetof(TcoUsage, days), sizeof(TcoUsage)),
		.one_time = tco_map_create(offsetof(TcoCharges, charges), sizeof(TcoCharges)),
		.bill_ends = tco_map_create(offsetof(TcoBillEnd, charged), sizeof(TcoBillEnd)),
		.capacities = tco_map_create(sizeof(TcoCapacityKey), sizeof(TcoCapacityUse))};
	return outlook;
}

/* The outlook's copy of one of the engine's names; NULL for NULL. */
const TcoName *
tco_outlook_name(TcoOutlook *outlook, const TcoName *name)
{
	return name != NULL ? tco_name_enter(outlook->names, name->text, name->length) : NULL;
}

/* An account, which is made if there is none. */
TcoAccount *
tco_account(TcoOutlook *outlook, const TcoName *team, const TcoName *provider,
			const TcoName *currency)
{
	const TcoName *key[] = {team, provider, currency};
	bool is_new;
	TcoAccount *account = tco_map_enter(outlook->accounts, key, &is_new);

	if (is_new)
		account->months = palloc0(outlook->months * sizeof(TcoExpected));
	return account;
}

/* Likewise an account's usage from a feed. */
TcoUsage *
tco_usage(TcoOutlook *outlook, TcoAccount *account, const TcoName *feed)
{
	const void *key[] = {account, feed};

	return tco_map_enter(outlook->usages, key, NULL);
}

/* Add to the usage of a day that is no earlier than the history. */
void
tco_add_usage(const TcoOutlook *outlook, TcoUsage *usage, DateADT day, TcoAmount cost)
{
	if (day < outlook->as_of)
		tco_increase(&usage->days[TCO_HISTORY_DAYS - (outlook->as_of - day)], cost);
	else
		usage->booked = tco_add_charge(usage->booked, day, day + 1, cost);
}

/* How far a bill has got. */
TcoBillEnd *
tco_bill_end(TcoOutlook *outlook, const TcoName *provider, const TcoName *feed)
{
	bool is_new;
	TcoBillEnd *end = tco_map_enter(outlook->bill_ends, &(TcoBillEnd){provider, feed}, &is_new);

	if (is_new)
		end->charged = end->loaded = DATEVAL_NOBEGIN;
	return end;
}

/* How far the furthest of a provider's bills has got. */
TcoBillEnd
tco_provider_end(const TcoOutlook *outlook, const TcoName *provider)
{
	TcoBillEnd furthest = {provider, NULL, DATEVAL_NOBEGIN, DATEVAL_NOBEGIN};
	ListCell *cell;

	foreach (cell, outlook->bill_ends->items)
	{
		const TcoBillEnd *end = lfirst(cell);

		if (end->provider != provider)
			continue;
		furthest.charged = Max(furthest.charged, end->charged);
		furthest.loaded = Max(furthest.loaded, end->loaded);
	}
	return furthest;
}

/* The caveat for cost that has been due for some days. */
TcoCaveat
tco_lateness(int days)
{
	return days >= TCO_STOPPED_DAYS ? TCO_CAVEAT_BILL_STOPPED
		   : days >= TCO_LATE_DAYS	? TCO_CAVEAT_BILL_LATE
									: TCO_CAVEAT_NONE;
}

/* Note the caveat of some cost.  Returns false if the cost belongs only in the high end. */
bool
tco_add_doubt(TcoExpected *expected, double cost, TcoCaveat caveat)
{
	bool is_left_out = caveat == TCO_CAVEAT_MAY_RECUR || caveat == TCO_CAVEAT_BILL_STOPPED ||
					   caveat == TCO_CAVEAT_UNKNOWN_USE;

	if (is_left_out ? cost > 0 : cost != 0)
		expected->caveat = Max(expected->caveat, caveat);
	if (is_left_out)
		expected->possible += Max(cost, 0);
	else if (caveat == TCO_CAVEAT_BILL_LATE)
		expected->late += Max(cost, 0);
	return !is_left_out;
}

/* Add to the charge for a period, in a list that is in order of periods.  Most come in order. */
List *
tco_add_charge(List *charges, DateADT from, DateADT to, TcoAmount amount)
{
	int place = list_length(charges);
	TcoCharge *charge;

	for (; place > 0; place--)
	{
		charge = list_nth(charges, place - 1);
		if (charge->from == from && charge->to == to)
		{
			tco_increase(&charge->amount, amount);
			return charges;
		}
		if (charge->from < from || (charge->from == from && charge->to < to))
			break;
	}
	charge = palloc(sizeof(TcoCharge));
	*charge = (TcoCharge){from, to, amount};
	return list_insert_nth(charges, place, charge);
}

/* How many months one day's month is after another's. */
int
tco_months_between(DateADT from, DateADT to)
{
	int years[2];
	int months[2];
	int day;

	j2date(from + POSTGRES_EPOCH_JDATE, &years[0], &months[0], &day);
	j2date(to + POSTGRES_EPOCH_JDATE, &years[1], &months[1], &day);
	return (years[1] - years[0]) * MONTHS_PER_YEAR + months[1] - months[0];
}

/* The days to forecast in one of the outlook's months. */
void
tco_month_days(const TcoOutlook *outlook, int month, DateADT *from, DateADT *to)
{
	*from = Max(tco_month_of(outlook->from, month), outlook->from);
	*to = Min(tco_month_of(outlook->from, month + 1), outlook->to);
}

/* What an account expects in the month of a day; NULL if that is not a day to forecast. */
TcoExpected *
tco_expected_in(const TcoOutlook *outlook, TcoAccount *account, DateADT day)
{
	return day >= outlook->from && day < outlook->to
			   ? &account->months[tco_months_between(outlook->from, day)]
			   : NULL;
}

/* An estimate as an amount, to six places. */
TcoAmount
tco_double_amount(double value)
{
	if (likely(fabs(value) < 1e12))
		return llround(value * 1e6) * (TCO_AMOUNT_ONE / 1000000);
	return tco_amount_of(DirectFunctionCall1(float8_numeric, Float8GetDatum(value)));
}

/*
 * amortize.c
 *	  The four methods, each as the value accumulated at an age.
 *
 * Straight line and sum of digits are exact fractions.  Declining balance and annuity raise a
 * number to a power, which is done at a working precision far beyond any result.  Those values
 * are then settled to a few places less, so that one which is truly a short decimal becomes
 * exactly that, and a tie rounds the way it would in exact arithmetic.
 */
#include "postgres.h"

#include "cost/amortize.h"

#define WORKING_PLACES 52
#define UNSETTLED_PLACES 16

/* Remove the noise of the working precision from an amount of money. */
static Numeric
settle(Numeric amount)
{
	return tco_round(amount, WORKING_PLACES - UNSETTLED_PLACES);
}

/* The book value after k periods of pure declining balance. */
static Numeric
declined_value(const TcoAmortization *plan, int k)
{
	return settle(tco_mul(plan->asset.cost, tco_power(plan->factor, k, plan->places)));
}

/*
 * Find the first period in which straight line writes off more than declining balance.  With book
 * value B after k of n periods that is B (2k - n) > salvage * n, and the left side grows with k
 * from the middle of the life on.
 */
static void
prepare_declining_balance(TcoAmortization *plan)
{
	int n = plan->asset.life.periods;
	Numeric threshold = tco_mul(plan->asset.salvage, tco_int(n));
	int low = n / 2 + 1;
	int high = n;

	plan->factor = tco_div(tco_int(Max(n - 2, 0)), tco_int(n), plan->places);
	while (low < high)
	{
		int k = (low + high) / 2;

		if (tco_cmp(tco_mul(declined_value(plan, k), tco_int(2 * k - n)), threshold) > 0)
			high = k;
		else
			low = k + 1;
	}
	plan->switch_period = low;
	plan->switch_value = declined_value(plan, low);
}

/* With i the rate for a period, the payment is i (base / (1 - (1 + i)^-n) + salvage). */
static void
prepare_annuity(TcoAmortization *plan)
{
	const TcoAsset *asset = &plan->asset;
	Numeric per_year = tco_int(tco_periods_per_year(asset->life));

	/* A tiny rate leaves few digits in the span, which is then divided by. */
	plan->places += tco_places(asset->annual_rate);
	plan->factor = tco_div(per_year, tco_add(per_year, asset->annual_rate), plan->places);
	plan->annuity_span =
		tco_sub(tco_int(1), tco_power(plan->factor, asset->life.periods, plan->places));
	plan->payment =
		tco_div(tco_mul(asset->annual_rate,
						tco_add(plan->base, tco_mul(asset->salvage, plan->annuity_span))),
				tco_mul(per_year, plan->annuity_span), plan->places);
}

/* Work out what a checked asset's method needs. */
TcoAmortization
tco_amortization(const TcoAsset *asset)
{
	TcoAmortization plan = {.asset = *asset, .base = tco_sub(asset->cost, asset->salvage)};

	/* Without interest an annuity is a straight line. */
	if (asset->method == TCO_ANNUITY && tco_sign(asset->annual_rate) == 0)
		plan.asset.method = TCO_STRAIGHT_LINE;
	if (plan.asset.method == TCO_STRAIGHT_LINE || plan.asset.method == TCO_SUM_OF_DIGITS)
		return plan;

	plan.places = WORKING_PLACES + (int) strcspn(tco_decimal_text(asset->cost), ".");
	if (asset->method == TCO_ANNUITY)
		prepare_annuity(&plan);
	else
		prepare_declining_balance(&plan);
	return plan;
}

/* Declining balance after k whole periods, for k inside the life. */
static TcoRatio
declined(const TcoAmortization *plan, int k)
{
	const TcoAsset *asset = &plan->asset;
	int left = asset->life.periods - k;
	int straight = asset->life.periods - plan->switch_period;
	Numeric remaining;

	if (k <= plan->switch_period)
		return tco_ratio_of(tco_min(tco_sub(asset->cost, declined_value(plan, k)), plan->base));

	remaining = tco_mul(tco_sub(plan->switch_value, asset->salvage), tco_int(left));
	return tco_ratio(tco_sub(tco_mul(plan->base, tco_int(straight)), remaining), tco_int(straight));
}

/* The principal of an annuity repaid after k whole periods. */
static TcoRatio
repaid(const TcoAmortization *plan, int k)
{
	Numeric left =
		tco_sub(tco_int(1), tco_power(plan->factor, plan->asset.life.periods - k, plan->places));
	Numeric owed = tco_div(tco_mul(plan->base, left), plan->annuity_span, plan->places);

	return tco_ratio_of(settle(tco_sub(plan->base, owed)));
}

/* Depreciation accumulated after k whole periods. */
static TcoRatio
depreciated_after(const TcoAmortization *plan, int k)
{
	int64 n = plan->asset.life.periods;

	if (k == 0 || k == n)
		return tco_ratio_of(k == 0 ? tco_int(0) : plan->base);

	switch (plan->asset.method)
	{
		case TCO_STRAIGHT_LINE:
			return tco_ratio(tco_mul(plan->base, tco_int(k)), tco_int(n));
		case TCO_SUM_OF_DIGITS:
			return tco_ratio(tco_mul(plan->base, tco_int(k * (2 * n - k + 1))),
							 tco_int(n * (n + 1)));
		case TCO_DECLINING_BALANCE:
			return declined(plan, k);
		case TCO_ANNUITY:
			return repaid(plan, k);
	}
	pg_unreachable();
}

/* Depreciation accumulated at an age.  Inside a period it grows evenly by the day. */
TcoRatio
tco_depreciated(const TcoAmortization *plan, TcoAge age)
{
	TcoRatio before = depreciated_after(plan, age.periods);
	TcoRatio after;

	if (age.days == 0)
		return before;
	after = depreciated_after(plan, age.periods + 1);
	return tco_ratio_div(tco_ratio_add(tco_ratio_mul(before, tco_int(age.period_days - age.days)),
									   tco_ratio_mul(after, tco_int(age.days))),
						 tco_int(age.period_days));
}

/* Cost accumulated at an age: depreciation and, for an annuity, interest. */
TcoRatio
tco_charged(const TcoAmortization *plan, TcoAge age)
{
	if (plan->asset.method != TCO_ANNUITY)
		return tco_depreciated(plan, age);
	return tco_ratio(
		settle(tco_mul(plan->payment, tco_int((int64) age.periods * age.period_days + age.days))),
		tco_int(age.period_days));
}

/* What an asset costs in an average year of its life. */
TcoRatio
tco_yearly_charge(const TcoAsset *asset)
{
	Numeric per_year = tco_int(tco_periods_per_year(asset->life));

	if (asset->method == TCO_ANNUITY && tco_sign(asset->annual_rate) > 0)
		return tco_ratio_of(settle(tco_mul(tco_amortization(asset).payment, per_year)));
	return tco_ratio(tco_mul(tco_sub(asset->cost, asset->salvage), per_year),
					 tco_int(asset->life.periods));
}

/* The cost of a checked period. */
Numeric
tco_amortized(const TcoAsset *asset, DateADT in_service, DateADT from_date, DateADT to_date)
{
	TcoAmortization plan = tco_amortization(asset);
	TcoAges ages = tco_ages(in_service, asset->life, from_date, to_date);
	TcoRatio before = tco_charged(&plan, ages.from);
	TcoRatio after = tco_charged(&plan, ages.to);

	return tco_trim(tco_sub(tco_ratio_round(after, TCO_ACCUMULATED_PLACES),
							tco_ratio_round(before, TCO_ACCUMULATED_PLACES)));
}

/*
 * retirement.c
 *	  The cost of retiring a cluster in each month of a horizon.
 *
 * What was paid for the cluster cannot be changed, so it is left out.  What it would sell for now
 * can still be had, so each month is charged for the part of that which waiting loses.  Resale
 * value falls fastest at first, and replacements come in lumps, so every month is tried.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "decide/retire/retirement.h"

/* The chip-hours of work that the cluster does in a month from 1. */
static TcoFixed
work_in(const TcoRetirement *retirement, int month)
{
	const TcoScenario *scenario = &retirement->scenario;
	TcoFixed down = scenario->value[TCO_MAINTENANCE_DOWNTIME] +
					tco_purchase_failure_downtime(retirement->purchase, scenario);
	TcoFixed wanted = tco_fixed_mul(scenario->value[TCO_FLAT_UTILIZATION],
									tco_grown(scenario, TCO_DEMAND_GROWTH, tco_year_of(month)));

	/* Demand beyond its chips is rented either way. */
	return tco_fixed_mul(Min(wanted, TCO_ONE) * TCO_HOURS_PER_MONTH * retirement->purchase->chips,
						 Max(TCO_ONE - down, 0));
}

/* What a month's work costs in power, beyond the idle draw. */
static TcoFixed
working_power(const TcoRetirement *retirement, int month)
{
	const TcoScenario *scenario = &retirement->scenario;
	const TcoPurchase *purchase = retirement->purchase;
	TcoFixed price = tco_fixed_mul(scenario->value[TCO_POWER_PRICE],
								   tco_grown(scenario, TCO_POWER_GROWTH, tco_year_of(month)));

	return tco_fixed_mul(
		tco_fixed_mul(work_in(retirement, month), purchase->busy_kwh - purchase->idle_kwh), price);
}

/* What a month's work costs on rented chips. */
static TcoFixed
rent_in(const TcoRetirement *retirement, int month)
{
	const TcoScenario *scenario = &retirement->scenario;

	return tco_fixed_mul(
		tco_fixed_mul(work_in(retirement, month), scenario->value[TCO_ON_DEMAND_RATE]),
		tco_grown(scenario, TCO_RENT_GROWTH, tco_year_of(month)));
}

/*
 * Add up the present value of the outlays that each month of service brings.  A replacement is paid
 * at the end of the month before, but only if the cluster stays.
 */
static void
add_outlays(TcoRetirement *retirement, const TcoFixed *discount, TcoFixed *keeping)
{
	TcoPurchase *purchase = retirement->purchase;

	tco_purchase_remaining_outlays(purchase, &retirement->scenario, retirement->age);
	for (int i = 0; i < purchase->outlay_count; i++)
	{
		const TcoOutlay *outlay = &purchase->outlays[i];
		bool is_ahead =
			strcmp(outlay->kind, "replacement") == 0 || strcmp(outlay->kind, "resale") == 0;

		CHECK_FOR_INTERRUPTS();
		for (int m = outlay->first_month; m <= outlay->last_month; m++)
			keeping[m + is_ahead] =
				tco_fixed_add(keeping[m + is_ahead], tco_fixed_mul(outlay->amount, discount[m]));
	}
}

/* Fill in the costs and the best month.  Among equals that is the last, since a sale is final. */
void
tco_retirement_evaluate(TcoRetirement *retirement)
{
	const TcoPurchase *purchase = retirement->purchase;
	const TcoScenario *scenario = &retirement->scenario;
	TcoFixed discount[TCO_MAX_MONTHS + 1];
	TcoFixed keeping[TCO_MAX_MONTHS + 1] = {0};
	TcoFixed renting[TCO_MAX_MONTHS + 1] = {0};
	TcoFixed total = tco_purchase_resale(purchase, scenario, retirement->age, 0);

	tco_discount_factors(scenario->value[TCO_ANNUAL_RATE], purchase->months, discount);
	add_outlays(retirement, discount, keeping);
	for (int m = 1; m <= purchase->months; m++)
	{
		keeping[m] +=
			tco_fixed_mul(working_power(retirement, m) + retirement->freed_value, discount[m]);
		renting[m] = tco_fixed_mul(rent_in(retirement, m), discount[m]);
		total = tco_fixed_add(total, renting[m]);
	}

	retirement->best_month = 0;
	for (int m = 0; m <= purchase->months; m++)
	{
		TcoFixed sale = tco_purchase_resale(purchase, scenario, retirement->age, m);

		total = tco_fixed_add(total, keeping[m] - renting[m]);
		retirement->cost[m] =
			tco_fixed_round(total - tco_fixed_mul(sale, discount[m]), TCO_MONEY_UNIT);
		if (retirement->cost[m] <= retirement->cost[retirement->best_month])
			retirement->best_month = m;
	}
}

/*
 * ownership.c
 *	  What an owned cluster costs in a year, line by line and exactly.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "cost/amortize.h"
#include "cost/ownership.h"

/* Power, idle power and failed chips. */
#define OTHER_LINES 3

/* Append a line and count it in the totals. */
static void
add_line(TcoYearlyCost *year, TcoYearlyLine line)
{
	CHECK_FOR_INTERRUPTS();
	year->lines[year->count++] = line;
	year->total = tco_ratio_add(year->total, line.cost);
	if (!line.is_capex)
		year->running = tco_ratio_add(year->running, line.cost);
}

/* A year of one line of opex.  A price per chip-hour is paid for every hour of every chip. */
TcoRatio
tco_yearly_opex(const TcoOpex *opex, Numeric capex, Numeric hours)
{
	TcoRatio each;

	if (opex->price == NULL)
		each = tco_ratio_of(tco_mul(opex->share_of_capex, capex));
	else if (opex->price->unit == TCO_CHIP_HOUR)
		each = tco_ratio_of(tco_mul(tco_price_amount(opex->price), hours));
	else
		each = tco_price_per(opex->price, TCO_YEAR, "price");
	return tco_ratio_mul(each, opex->quantity);
}

/* The energy that the facility draws in an hour for a chip at the given watts. */
Numeric
tco_kwh_per_hour(const TcoPower *power, Numeric watts)
{
	return tco_mul(tco_mul(watts, power->pue), tco_ulp(3));
}

/* Append a line of power: chip-hours at the given watts. */
static void
add_power_line(TcoYearlyCost *year, const TcoPower *power, const char *name, TcoRatio hours,
			   Numeric watts)
{
	TcoRatio price = tco_price_per(power->price, TCO_KWH, "price");
	TcoRatio energy = tco_ratio_mul(hours, tco_kwh_per_hour(power, watts));

	add_line(year, (TcoYearlyLine){false, "power", name,
								   tco_ratio_div(tco_ratio_mul(energy, price.num), price.den)});
}

/* Append a year of power.  Every hour that is not used, whether up or down, is at idle draw. */
static void
add_power(TcoYearlyCost *year, const TcoPower *power, Numeric utilization)
{
	TcoRatio all = tco_ratio_of(year->hours);
	TcoRatio used;

	if (power->idle_watts_per_chip == NULL || utilization == NULL)
	{
		add_power_line(year, power, "power", all, power->watts_per_chip);
		return;
	}
	used = tco_ratio_mul(year->up_hours, utilization);
	add_power_line(year, power, "power", used, power->watts_per_chip);
	add_power_line(year, power, "idle power", tco_ratio_sub(all, used), power->idle_watts_per_chip);
}

/* The cost of an average year.  With a NULL utilization, every hour is at full draw. */
TcoYearlyCost
tco_yearly_cost(const TcoCluster *cluster, Numeric utilization)
{
	TcoYearlyCost year = {
		.lines = palloc((cluster->capex_count + cluster->opex_count + OTHER_LINES) *
						sizeof(TcoYearlyLine)),
		.capex = tco_int(0),
		.running = tco_ratio_of(tco_int(0)),
		.total = tco_ratio_of(tco_int(0)),
		.hours = tco_mul(cluster->count, tco_int(TCO_HOURS_PER_YEAR)),
	};

	year.up_hours = tco_ratio_mul(tco_availability(cluster), year.hours);
	for (int i = 0; i < cluster->capex_count; i++)
	{
		const TcoCapex *capex = &cluster->capex[i];

		year.capex = tco_add(year.capex, capex->asset.cost);
		add_line(&year, (TcoYearlyLine){true, capex->category, capex->name,
										tco_yearly_charge(&capex->asset)});
	}
	for (int i = 0; i < cluster->opex_count; i++)
	{
		const TcoOpex *opex = &cluster->opex[i];

		add_line(&year, (TcoYearlyLine){false, opex->category, opex->name,
										tco_yearly_opex(opex, year.capex, year.hours)});
	}
	if (cluster->power != NULL)
		add_power(&year, cluster->power, utilization);
	if (cluster->failures != NULL)
	{
		Numeric failed = tco_mul(cluster->count, cluster->failures->annual_rate);
		Numeric cost = tco_mul(failed, cluster->failures->replacement_cost);

		add_line(&year, (TcoYearlyLine){false, "failures", "failed chips", tco_ratio_of(cost)});
	}
	return year;
}

/* A cluster's own utilization, which it must have. */
Numeric
tco_cluster_utilization(const TcoCluster *cluster)
{
	if (cluster->utilization == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("utilization is missing from the cluster"),
				errhint("Add \"utilization\": 0.75 to the cluster, or pass it as an argument."));
	return cluster->utilization;
}

/* A cluster's own utilization if its power depends on it, or else NULL. */
Numeric
tco_utilization_for_power(const TcoCluster *cluster)
{
	if (cluster->power == NULL || cluster->power->idle_watts_per_chip == NULL)
		return NULL;
	if (cluster->utilization == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("utilization is missing from the cluster, and idle_watts_per_chip needs it"),
				errhint("Add \"utilization\": 0.75 to the cluster."));
	return cluster->utilization;
}

/* The amount of a rent that can be compared with a cluster. */
Numeric
tco_rent_per_hour(const TcoCluster *cluster, const TcoPrice *rent)
{
	Numeric amount = tco_price_per(rent, TCO_CHIP_HOUR, "rent").num;

	tco_check_currency(rent->currency, cluster->currency, "a cluster and its rent");
	return amount;
}

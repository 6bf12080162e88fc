/*
 * ownership.c
 *	  What an owned cluster costs in a year, line by line and exactly.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "cost/amortize.h"
#include "cost/ownership.h"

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
static TcoRatio
yearly_opex(const TcoOpex *opex, const TcoYearlyCost *year)
{
	TcoRatio each;

	if (opex->price == NULL)
		each = tco_ratio_of(tco_mul(opex->share_of_capex, year->capex));
	else if (opex->price->unit == TCO_CHIP_HOUR)
		each = tco_ratio_of(tco_mul(tco_price_amount(opex->price), year->hours));
	else
		each = tco_price_per(opex->price, TCO_YEAR, "price");
	return tco_ratio_mul(each, opex->quantity);
}

/* A year of power. */
static TcoRatio
yearly_power(const TcoPower *power, const TcoYearlyCost *year)
{
	Numeric watt_hours = tco_mul(tco_mul(year->hours, power->watts_per_chip), power->pue);

	return tco_ratio_div(tco_ratio_mul(tco_price_per(power->price, TCO_KWH, "price"), watt_hours),
						 tco_int(1000));
}

/* The cost of an average year. */
TcoYearlyCost
tco_yearly_cost(const TcoCluster *cluster)
{
	TcoYearlyCost year = {
		.lines = palloc((cluster->capex_count + cluster->opex_count + 1) * sizeof(TcoYearlyLine)),
		.capex = tco_int(0),
		.running = tco_ratio_of(tco_int(0)),
		.total = tco_ratio_of(tco_int(0)),
		.hours = tco_mul(cluster->count, tco_int(TCO_HOURS_PER_YEAR)),
	};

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

		add_line(&year,
				 (TcoYearlyLine){false, opex->category, opex->name, yearly_opex(opex, &year)});
	}
	if (cluster->power != NULL)
		add_line(&year,
				 (TcoYearlyLine){false, "power", "power", yearly_power(cluster->power, &year)});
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

/* The amount of a rent that can be compared with a cluster. */
Numeric
tco_rent_per_hour(const TcoCluster *cluster, const TcoPrice *rent)
{
	Numeric amount = tco_price_per(rent, TCO_CHIP_HOUR, "rent").num;

	tco_check_currency(rent->currency, cluster->currency, "a cluster and its rent");
	return amount;
}

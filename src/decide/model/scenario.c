/*
 * scenario.c
 *	  The names of the assumptions, their values for a cluster, and discounting by the month.
 */
#include "postgres.h"

#include "decide/model/scenario.h"

/* Newton's method doubles its digits in each step, and needs 7 at a rate of 100%. */
#define ROOT_STEPS 8

const TcoAssumptionInfo tco_assumptions[TCO_ASSUMPTIONS] = {
	[TCO_ANNUAL_RATE] = {"annual_rate", TCO_IS_SHARE},
	[TCO_DEMAND_FACTOR] = {"demand_factor", TCO_IS_AMOUNT},
	[TCO_DEMAND_GROWTH] = {"demand_growth", TCO_IS_GROWTH},
	[TCO_FLAT_UTILIZATION] = {"utilization", TCO_IS_SHARE},
	[TCO_ON_DEMAND_RATE] = {"on_demand_rate", TCO_IS_AMOUNT},
	[TCO_COMMIT_1Y_RATE] = {"commit_1y_rate", TCO_IS_AMOUNT},
	[TCO_COMMIT_3Y_RATE] = {"commit_3y_rate", TCO_IS_AMOUNT},
	[TCO_RENT_GROWTH] = {"rent_growth", TCO_IS_GROWTH},
	[TCO_CAPEX_FACTOR] = {"capex_factor", TCO_IS_AMOUNT},
	[TCO_OPEX_FACTOR] = {"opex_factor", TCO_IS_AMOUNT},
	[TCO_RESALE_FACTOR] = {"resale_factor", TCO_IS_AMOUNT},
	[TCO_SETUP_COST] = {"setup_cost", TCO_IS_OUTLAY},
	[TCO_PRICE_GROWTH] = {"price_growth", TCO_IS_GROWTH},
	[TCO_POWER_PRICE] = {"power_price", TCO_IS_AMOUNT},
	[TCO_POWER_GROWTH] = {"power_growth", TCO_IS_GROWTH},
	[TCO_FAILURE_RATE] = {"failure_rate", TCO_IS_SHARE},
	[TCO_MAINTENANCE_DOWNTIME] = {"maintenance_downtime", TCO_IS_SHARE},
	[TCO_LEAD_MONTHS] = {"lead_months", TCO_IS_MONTHS},
};

/* What a cluster itself assumes.  Factors are 1, and what it does not speak of is 0. */
TcoScenario
tco_scenario_of(const TcoCluster *cluster)
{
	TcoScenario scenario = {{
		[TCO_DEMAND_FACTOR] = TCO_ONE,
		[TCO_CAPEX_FACTOR] = TCO_ONE,
		[TCO_OPEX_FACTOR] = TCO_ONE,
		[TCO_RESALE_FACTOR] = TCO_ONE,
		[TCO_SETUP_COST] = tco_fixed(cluster->setup_cost, "setup_cost"),
		[TCO_PRICE_GROWTH] = tco_fixed(cluster->price_growth, "price_growth"),
		[TCO_MAINTENANCE_DOWNTIME] =
			tco_fixed(cluster->maintenance_downtime, "maintenance_downtime"),
		[TCO_LEAD_MONTHS] = cluster->lead_months * TCO_ONE,
	}};
	const TcoPower *power = cluster->power;

	if (power != NULL)
	{
		scenario.value[TCO_POWER_PRICE] =
			tco_fixed_ratio(tco_price_per(power->price, TCO_KWH, "power.price"), "power.price");
		scenario.value[TCO_POWER_GROWTH] = tco_fixed(power->price_growth, "power.price_growth");
	}
	if (cluster->failures != NULL)
		scenario.value[TCO_FAILURE_RATE] =
			tco_fixed(cluster->failures->annual_rate, "failures.annual_rate");
	return scenario;
}

/* Read and check a value of a kind, if the key is there. */
bool
tco_value_read(TcoObject object, const char *key, TcoAssumptionKind kind, TcoFixed *value)
{
	TcoRange range = kind == TCO_IS_SHARE ? TCO_FRACTION : TCO_NON_NEGATIVE;
	bool has_own_check = kind == TCO_IS_GROWTH || kind == TCO_IS_SPEED;
	Numeric number = tco_object_number(object, key, has_own_check ? TCO_ANY : range, NULL);
	char *path = tco_object_path(object, key);

	if (number == NULL)
		return false;
	*value = tco_fixed(kind == TCO_IS_GROWTH ? tco_check_growth(number, path) : number, path);
	if (kind == TCO_IS_SPEED && (*value < TCO_LEAST_SPEED || *value > TCO_MOST_SPEED))
		tco_reject(
			path, "from 0.001 to 1000", tco_decimal_text(number),
			"It is the work of one chip in reference chips: 2 for a chip that is twice as fast.");
	return true;
}

/* The same for an assumption. */
bool
tco_assumption_read(TcoObject object, const char *key, TcoAssumption assumption, TcoFixed *value)
{
	return tco_value_read(object, key, tco_assumptions[assumption].kind, value);
}

/* The worth now of 1 at the end of months 0 to "months", at an effective rate from 0 to 1. */
void
tco_discount_factors(TcoFixed annual_rate, int months, TcoFixed *factors)
{
	TcoFixed growth = TCO_ONE + annual_rate;
	TcoFixed yearly = (TCO_ONE * TCO_ONE + growth / 2) / growth;
	TcoFixed monthly = TCO_ONE;

	/* Solve growth * monthly^12 = 1. */
	for (int step = 0; step < ROOT_STEPS; step++)
	{
		TcoFixed error = TCO_ONE - tco_fixed_mul(growth, tco_fixed_power(monthly, MONTHS_PER_YEAR));

		monthly +=
			tco_fixed_round(tco_fixed_mul(monthly, error), MONTHS_PER_YEAR) / MONTHS_PER_YEAR;
	}

	/* Going on from the year before keeps the root's last digit from adding up. */
	factors[0] = TCO_ONE;
	for (int m = 1; m <= months; m++)
		factors[m] = m < MONTHS_PER_YEAR ? tco_fixed_mul(factors[m - 1], monthly)
										 : tco_fixed_mul(factors[m - MONTHS_PER_YEAR], yearly);
}

/*
 * per_gpu_hour.c
 *	  The cost of owning: per used hour, by line and over a horizon, and against a rent.
 */
#include "postgres.h"

#include "utils/timestamp.h"

#include "cost/ownership.h"
#include "types/numbers.h"
#include "types/record.h"

/* Cost per hour owned, from the arguments (capex, annual_opex, num_gpus, amortization_years). */
static TcoRatio
typed_in_hourly_cost(FunctionCallInfo fcinfo)
{
	Numeric capex = TCO_GETARG_NUMBER(0, "capex", TCO_NON_NEGATIVE);
	Numeric opex = TCO_GETARG_NUMBER(1, "annual_opex", TCO_NON_NEGATIVE);
	Numeric gpus = TCO_GETARG_NUMBER(2, "num_gpus", TCO_POSITIVE);
	Numeric years = TCO_GETARG_NUMBER(3, "amortization_years", TCO_POSITIVE);

	return tco_ratio(tco_add(capex, tco_mul(opex, years)),
					 tco_mul(years, tco_mul(gpus, tco_int(TCO_HOURS_PER_YEAR))));
}

/* Cost per hour owned, of a cluster. */
static TcoRatio
hourly_cost(const TcoCluster *cluster)
{
	TcoYearlyCost year = tco_yearly_cost(cluster);

	return tco_ratio_div(year.total, year.hours);
}

/* per_gpu_hour(capex, annual_opex, num_gpus, amortization_years, utilization) */
PG_FUNCTION_INFO_V1(tco_per_gpu_hour);
Datum
tco_per_gpu_hour(PG_FUNCTION_ARGS)
{
	TcoRatio cost = typed_in_hourly_cost(fcinfo);

	PG_RETURN_NUMERIC(tco_ratio_result(
		tco_ratio_div(cost, TCO_GETARG_NUMBER(4, "utilization", TCO_UTILIZATION))));
}

/* per_gpu_hour(cluster [, utilization]) */
PG_FUNCTION_INFO_V1(tco_cluster_per_gpu_hour);
Datum
tco_cluster_per_gpu_hour(PG_FUNCTION_ARGS)
{
	TcoCluster *cluster = TCO_GETARG_CLUSTER(0);
	Numeric utilization = PG_NARGS() > 1 ? TCO_GETARG_NUMBER(1, "utilization", TCO_UTILIZATION)
										 : tco_cluster_utilization(cluster);

	PG_RETURN_NUMERIC(tco_ratio_result(tco_ratio_div(hourly_cost(cluster), utilization)));
}

/* breakdown(cluster): both columns of numbers add up to their whole. */
PG_FUNCTION_INFO_V1(tco_breakdown);
Datum
tco_breakdown(PG_FUNCTION_ARGS)
{
	TcoYearlyCost year = tco_yearly_cost(TCO_GETARG_CLUSTER(0));
	TcoRatio *parts = palloc(year.count * sizeof(TcoRatio));
	Numeric *shares = NULL;
	Numeric *costs;

	for (int i = 0; i < year.count; i++)
		parts[i] = year.lines[i].cost;
	costs = tco_apportion(parts, year.count, tco_ratio_result(year.total), TCO_RESULT_PLACES);

	if (tco_sign(year.total.num) > 0)
	{
		for (int i = 0; i < year.count; i++)
			parts[i] = tco_ratio_div(tco_ratio_mul(parts[i], year.total.den), year.total.num);
		shares = tco_apportion(parts, year.count, tco_int(1), TCO_RESULT_PLACES);
	}

	tco_rows_begin(fcinfo);
	for (int i = 0; i < year.count; i++)
	{
		TcoField row[] = {
			tco_text(year.lines[i].is_capex ? "capex" : "opex"),
			tco_text(year.lines[i].category),
			tco_text(year.lines[i].name),
			tco_number(tco_trim(costs[i])),
			tco_number(shares != NULL ? tco_trim(shares[i]) : NULL),
		};

		tco_rows_add(fcinfo, row, lengthof(row));
	}
	PG_RETURN_VOID();
}

/* A horizon in years of twelve 730-hour months. */
static TcoRatio
horizon_years(const Interval *horizon)
{
	int64 hours =
		(int64) horizon->month * TCO_HOURS_PER_MONTH + (int64) horizon->day * HOURS_PER_DAY;
	Numeric microseconds =
		tco_add(tco_mul(tco_int(hours), tco_int(USECS_PER_HOUR)), tco_int(horizon->time));

	/* Servers that have infinite intervals store them with the largest fields. */
	if (tco_sign(microseconds) < 0 || horizon->month == PG_INT32_MAX)
		tco_reject("horizon", "finite and not negative", tco_interval_text(horizon),
				   "Give a length of time, such as '3 years'.");
	return tco_ratio(microseconds, tco_int(TCO_HOURS_PER_YEAR * USECS_PER_HOUR));
}

/* total_cost(cluster, horizon) */
PG_FUNCTION_INFO_V1(tco_total_cost);
Datum
tco_total_cost(PG_FUNCTION_ARGS)
{
	TcoYearlyCost year = tco_yearly_cost(TCO_GETARG_CLUSTER(0));
	TcoRatio years = horizon_years(PG_GETARG_INTERVAL_P(1));
	TcoRatio running = tco_ratio_div(tco_ratio_mul(year.running, years.num), years.den);

	PG_RETURN_NUMERIC(tco_ratio_result(tco_ratio_add(tco_ratio_of(year.capex), running)));
}

/* The utilization at which a cost per hour owned equals a rent per hour used. */
static Numeric
even_utilization(TcoRatio cost, Numeric rent)
{
	if (tco_sign(rent) == 0)
		return tco_sign(cost.num) > 0 ? tco_infinity() : tco_int(0);
	return tco_ratio_result(tco_ratio_div(cost, rent));
}

/* breakeven_utilization(capex, annual_opex, num_gpus, amortization_years, rent_per_gpu_hour) */
PG_FUNCTION_INFO_V1(tco_breakeven_utilization);
Datum
tco_breakeven_utilization(PG_FUNCTION_ARGS)
{
	TcoRatio cost = typed_in_hourly_cost(fcinfo);

	PG_RETURN_NUMERIC(
		even_utilization(cost, TCO_GETARG_NUMBER(4, "rent_per_gpu_hour", TCO_NON_NEGATIVE)));
}

/* breakeven_utilization(cluster, rent) */
PG_FUNCTION_INFO_V1(tco_cluster_breakeven_utilization);
Datum
tco_cluster_breakeven_utilization(PG_FUNCTION_ARGS)
{
	TcoCluster *cluster = TCO_GETARG_CLUSTER(0);
	Numeric rent = tco_rent_per_hour(cluster, TCO_GETARG_PRICE(1));

	PG_RETURN_NUMERIC(even_utilization(hourly_cost(cluster), rent));
}

/* What the rows of a sensitivity table share. */
typedef struct Comparison
{
	TcoYearlyCost year;
	Numeric rent;
	bool for_all_hours;
	const char *currency;
} Comparison;

static const char *const rent_terms[] = {"used_hours", "all_hours", NULL};

/* Add the sensitivity table's row for one utilization. */
static void
add_comparison_row(FunctionCallInfo fcinfo, const Comparison *comparison, Numeric utilization)
{
	const TcoYearlyCost *year = &comparison->year;
	Numeric used = tco_mul(year->hours, utilization);
	Numeric rented = tco_mul(comparison->rent, comparison->for_all_hours ? year->hours : used);
	TcoRatio saving = tco_ratio_sub(tco_ratio_of(rented), year->total);
	int sign = tco_sign(saving.num);
	TcoField row[] = {
		tco_number(utilization),
		tco_number(tco_ratio_result(tco_ratio_div(year->total, used))),
		tco_number(tco_quotient(rented, used)),
		tco_text(rent_terms[comparison->for_all_hours]),
		tco_text(sign > 0	? "own"
				 : sign < 0 ? "rent"
							: "tie"),
		tco_number(tco_ratio_result(saving)),
		tco_text(comparison->currency),
	};

	tco_rows_add(fcinfo, row, lengthof(row));
}

/* utilization_sensitivity(cluster, rent, rent_paid_for, utilizations) */
PG_FUNCTION_INFO_V1(tco_utilization_sensitivity);
Datum
tco_utilization_sensitivity(PG_FUNCTION_ARGS)
{
	TcoCluster *cluster = TCO_GETARG_CLUSTER(0);
	char *terms = TextDatumGetCString(PG_GETARG_DATUM(2));
	Comparison comparison = {.year = tco_yearly_cost(cluster), .currency = cluster->currency};
	Numeric *utilizations;
	int count;

	comparison.rent = tco_rent_per_hour(cluster, TCO_GETARG_PRICE(1));
	comparison.for_all_hours = tco_check_choice(terms, "rent_paid_for", rent_terms) == 1;
	utilizations = tco_numbers_read(PG_GETARG_DATUM(3), "utilizations", TCO_UTILIZATION, &count);

	tco_rows_begin(fcinfo);
	for (int i = 0; i < count; i++)
		add_comparison_row(fcinfo, &comparison, utilizations[i]);
	PG_RETURN_VOID();
}

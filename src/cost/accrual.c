/*
 * accrual.c
 *	  What an owned cluster costs between two dates, for the ledger and the reports.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "cost/accrual.h"
#include "cost/amortize.h"
#include "cost/ownership.h"
#include "util/record.h"

/* Totals from the start of service, rounded so that the days between two of them add up. */
typedef struct Accrued
{
	Numeric depreciation;
	Numeric charged;
	Numeric running;
} Accrued;

/* What has accrued when a date begins. */
static Accrued
accrued_at(const TcoCluster *cluster, const TcoYearlyCost *year, DateADT date)
{
	Numeric days = tco_int(Max((int64) date - cluster->in_service, 0));
	TcoRatio running =
		tco_ratio_div(tco_ratio_mul(year->running, days), tco_int(TCO_DAYS_PER_YEAR));
	Accrued accrued = {tco_int(0), tco_int(0), tco_ratio_round(running, TCO_ACCUMULATED_PLACES)};

	for (int i = 0; i < cluster->capex_count; i++)
	{
		TcoAmortization plan = tco_amortization(&cluster->capex[i].asset);
		TcoAge age = cluster->in_whole_months
						 ? tco_whole_month_age(cluster->in_service, plan.asset.life, date)
						 : tco_age(cluster->in_service, plan.asset.life, date);

		CHECK_FOR_INTERRUPTS();
		accrued.depreciation =
			tco_add(accrued.depreciation,
					tco_ratio_round(tco_depreciated(&plan, age), TCO_ACCUMULATED_PLACES));
		accrued.charged = tco_add(accrued.charged,
								  tco_ratio_round(tco_charged(&plan, age), TCO_ACCUMULATED_PLACES));
	}
	return accrued;
}

/* All that a cluster with an in_service date costs between two dates. */
Numeric
tco_cluster_cost(const TcoCluster *cluster, DateADT from_date, DateADT to_date)
{
	TcoYearlyCost year = tco_yearly_cost(cluster, cluster->utilization);
	Accrued before = accrued_at(cluster, &year, from_date);
	Accrued after = accrued_at(cluster, &year, to_date);

	return tco_sub(tco_add(after.charged, after.running), tco_add(before.charged, before.running));
}

/* The capex of a cluster with an in_service date that is not written off when a date begins. */
Numeric
tco_cluster_book_value(const TcoCluster *cluster, DateADT date)
{
	TcoYearlyCost year = tco_yearly_cost(cluster, cluster->utilization);

	return tco_trim(tco_sub(year.capex, accrued_at(cluster, &year, date).depreciation));
}

/* The row for the time between two dates. */
static Datum
accrual_record(FunctionCallInfo fcinfo, Numeric capex, Accrued before, Accrued after)
{
	Numeric depreciation = tco_sub(after.depreciation, before.depreciation);
	TcoField row[] = {
		tco_number(tco_trim(depreciation)),
		tco_number(tco_trim(tco_sub(tco_sub(after.charged, before.charged), depreciation))),
		tco_number(tco_trim(tco_sub(after.running, before.running))),
		tco_number(tco_trim(tco_sub(capex, after.depreciation))),
	};

	return tco_record(fcinfo, row, lengthof(row));
}

/* cluster_accrual(cluster, from_date, to_date): NULL for a cluster that is not in service. */
PG_FUNCTION_INFO_V1(tco_cluster_accrual);
Datum
tco_cluster_accrual(PG_FUNCTION_ARGS)
{
	TcoCluster *cluster = TCO_GETARG_CLUSTER(0);
	DateADT from_date = PG_GETARG_DATEADT(1);
	DateADT to_date = PG_GETARG_DATEADT(2);
	TcoYearlyCost year;

	tco_check_period(from_date, to_date);
	if (!cluster->has_in_service)
		PG_RETURN_NULL();
	year = tco_yearly_cost(cluster, cluster->utilization);
	return accrual_record(fcinfo, year.capex, accrued_at(cluster, &year, from_date),
						  accrued_at(cluster, &year, to_date));
}

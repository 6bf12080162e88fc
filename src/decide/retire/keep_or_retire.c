/*
 * keep_or_retire.c
 *	  keep_or_retire(): reading the question, and giving the verdict with its reason.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "utils/timestamp.h"

#include "cost/accrual.h"
#include "cost/amortize.h"
#include "cost/ownership.h"
#include "decide/model/nulls.h"
#include "decide/retire/retirement.h"
#include "types/price_parse.h"
#include "util/isotime.h"
#include "util/record.h"

#define DEFAULT_HORIZON "3 years"

#define MAX_AGE ((TcoLife){1000 * MONTHS_PER_YEAR, false})

enum
{
	ARG_CLUSTER,
	ARG_RENT,
	ARG_UTILIZATION,
	ARG_AT,
	ARG_OPTIONS,
};

static const char *const option_keys[] = {"horizon",
										  "speed",
										  "freed_value",
										  "annual_rate",
										  "demand_growth",
										  "rent_growth",
										  "opex_factor",
										  "price_growth",
										  "resale_factor",
										  "power_price",
										  "power_growth",
										  "failure_rate",
										  "maintenance_downtime",
										  NULL};

/* The UTC day of the decision, on which the cluster must be in service. */
static DateADT
read_day(const TcoCluster *cluster, TimestampTz at)
{
	DateADT day = (DateADT) (tco_check_time(at, "at") / USECS_PER_DAY - (at % USECS_PER_DAY < 0));

	if (!cluster->has_in_service)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("in_service is missing from the cluster"),
				errhint("Add the date on which it began to serve. For a cluster that you have not "
						"bought, use buy_or_rent()."));
	if (day < cluster->in_service)
		tco_reject("at",
				   psprintf("on or after in_service (%s)", tco_date_text(cluster->in_service)),
				   tco_date_text(day),
				   "The cluster is not yet in service. If you have not bought it, use "
				   "buy_or_rent().");
	if (day >= tco_life_end(cluster->in_service, MAX_AGE))
		tco_reject("at", "within 1000 years of in_service", tco_date_text(day),
				   "Check both years.");
	return day;
}

/* Read the options that are assumptions. */
static void
read_assumptions(TcoRetirement *retirement, TcoObject options)
{
	for (TcoAssumption i = 0; i < TCO_ASSUMPTIONS; i++)
	{
		const char *name = tco_assumptions[i].name;

		if (tco_assumption_read(options, name, i, &retirement->scenario.value[i]) &&
			i >= TCO_FIRST_OF_CLUSTER && !tco_purchase_assumes(retirement->purchase, i))
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("options.%s has no effect on this decision", name),
					errhint("The cluster has nothing that it would change."));
	}
}

/* What the cluster's power and space are worth in a month, if they are put to another use. */
static TcoFixed
read_freed_value(const TcoCluster *cluster, TcoObject options)
{
	const char *name = "options.freed_value";
	char *input = tco_object_text(options, "freed_value", NULL);
	Numeric hours = tco_mul(cluster->count, tco_int(TCO_HOURS_PER_MONTH));
	const TcoPrice *price;

	if (input == NULL)
		return 0;
	price = (TcoPrice *) DatumGetPointer(tco_server_input(tco_price_in, input, name, NULL));
	tco_check_currency(price->currency, cluster->currency, "a cluster and its freed_value");
	if (price->unit == TCO_CHIP_HOUR)
		return tco_fixed(tco_mul(tco_price_amount(price), hours), name);
	if (!tco_units_convert(price->unit, TCO_KWH))
		return tco_fixed_ratio(tco_price_per(price, TCO_MONTH, name), name);
	if (cluster->power == NULL)
		tco_reject(name, "per time or per chip-hour for a cluster without power", input,
				   "Add \"power\" to the cluster, or write it as in 5000 USD/month.");
	return tco_fixed_ratio(
		tco_ratio_mul(
			tco_price_per(price, TCO_KWH, name),
			tco_mul(hours, tco_kwh_per_hour(cluster->power, cluster->power->watts_per_chip))),
		name);
}

/* Read the rest of the question. */
static TcoRetirement *
read_question(FunctionCallInfo fcinfo, const TcoCluster *cluster, DateADT day)
{
	TcoRetirement *retirement = palloc0(sizeof(TcoRetirement));
	TcoObject options = tco_options_open(PG_GETARG_JSONB_P(ARG_OPTIONS), option_keys);
	Interval *horizon =
		tco_interval_parse(tco_object_text(options, "horizon", DEFAULT_HORIZON), "options.horizon");
	Numeric rent = tco_rent_per_hour(cluster, TCO_GETARG_PRICE(ARG_RENT));
	Numeric speed = tco_object_number(options, "speed", TCO_POSITIVE, tco_int(1));
	TcoFixed *assumed = retirement->scenario.value;

	tco_refuse_null(options, "speed");
	retirement->nulls = tco_find_nulls(NIL, options);
	retirement->purchase =
		tco_purchase(cluster, tco_span_months(horizon, "options.horizon", 1, TCO_MAX_MONTHS));
	retirement->age = tco_age(cluster->in_service, MAX_AGE, day).periods;
	retirement->freed_value = read_freed_value(cluster, options);
	retirement->scenario = tco_scenario_of(cluster);
	assumed[TCO_ON_DEMAND_RATE] = tco_fixed_ratio(tco_ratio(rent, speed), "rent divided by speed");
	assumed[TCO_FLAT_UTILIZATION] =
		tco_fixed(TCO_GETARG_NUMBER(ARG_UTILIZATION, "utilization", TCO_FRACTION), "utilization");
	read_assumptions(retirement, options);
	return retirement;
}

/* An amount with its currency, for a reason. */
static char *
money_text(const TcoRetirement *retirement, Numeric amount)
{
	return psprintf("%s %s", tco_decimal_text(tco_round(amount, 2)),
					retirement->purchase->cluster->currency);
}

/* What the verdict saves: against retiring now, or else against keeping it to the end. */
static TcoFixed
margin_of(const TcoRetirement *retirement)
{
	int best = retirement->best_month;

	return retirement->cost[best > 0 ? 0 : retirement->purchase->months] - retirement->cost[best];
}

/* Append the verdict in words. */
static void
explain_verdict(StringInfo reason, const TcoRetirement *retirement, DateADT retire_on)
{
	int months = retirement->purchase->months;
	char *span = psprintf("%d month%s", months, months == 1 ? "" : "s");
	char *margin = money_text(retirement, tco_fixed_numeric(margin_of(retirement)));

	if (retirement->best_month == 0)
		appendStringInfo(reason, "retiring it now costs %s less than keeping it for %s", margin,
						 span);
	else if (retirement->best_month < months)
		appendStringInfo(reason,
						 "keeping it until %s, and renting from then on, costs %s less over %s "
						 "than retiring it now",
						 tco_date_text(retire_on), margin, span);
	else if (margin_of(retirement) == 0)
		appendStringInfo(reason, "keeping it for %s costs the same as renting", span);
	else
		appendStringInfo(reason, "keeping it for %s costs %s less than renting", span, margin);
}

/* The first line of capex whose life is over on a day and that is not replaced, or NULL. */
static const TcoCapex *
outlived_on(const TcoCluster *cluster, DateADT day)
{
	for (int i = 0; i < cluster->capex_count; i++)
	{
		const TcoCapex *line = &cluster->capex[i];

		if (!line->replace && tco_life_end(cluster->in_service, line->asset.life) <= day)
			return line;
	}
	return NULL;
}

/* Does a line of capex with life left on a day lack a resale_half_life? */
static bool
lacks_resale_value(const TcoCluster *cluster, DateADT day)
{
	for (int i = 0; i < cluster->capex_count; i++)
	{
		const TcoCapex *line = &cluster->capex[i];

		if (line->resale_half_life == 0 &&
			tco_life_end(cluster->in_service, line->asset.life) > day)
			return true;
	}
	return false;
}

/* Append what the figures may miss, for a cluster that is kept from one day until another. */
static void
add_caveats(StringInfo reason, const TcoRetirement *retirement, DateADT day, DateADT until)
{
	const TcoCluster *cluster = retirement->purchase->cluster;
	const TcoCapex *outlived = outlived_on(cluster, Max(day, until - 1));

	if (retirement->scenario.value[TCO_FLAT_UTILIZATION] == 0)
		appendStringInfoString(reason, "; it does no work, so nothing needs to be rented");
	if (cluster->opex_count == 0 && cluster->power == NULL)
		appendStringInfoString(reason,
							   "; it has no opex or power, so its running costs are missing");
	if (outlived != NULL)
	{
		DateADT end = tco_life_end(cluster->in_service, outlived->asset.life);

		appendStringInfo(reason, "; the life of \"%s\" %s on %s%s", outlived->name,
						 end <= day ? "ended" : "ends", tco_date_text(end),
						 until > day ? ", and it is taken to run on at the same cost" : "");
	}
	if (lacks_resale_value(cluster, day))
		appendStringInfoString(reason,
							   "; capex without a resale_half_life sells only for its salvage");
}

/* The verdict and its caveats in words.  write_off is NULL if the cluster is kept to the end. */
static char *
reason_for(const TcoRetirement *retirement, DateADT day, DateADT until, Numeric write_off)
{
	StringInfo reason = makeStringInfo();

	explain_verdict(reason, retirement, until);
	if (write_off != NULL && tco_sign(write_off) > 0)
		appendStringInfo(reason, "; that writes off %s of book value, which is not cash",
						 money_text(retirement, write_off));
	add_caveats(reason, retirement, day, until);
	tco_append_nulls(reason, retirement->nulls);
	return reason->data;
}

/* The row of keep_or_retire(). */
static Datum
verdict_record(FunctionCallInfo fcinfo, const TcoRetirement *retirement, DateADT day)
{
	const TcoPurchase *purchase = retirement->purchase;
	bool retires = retirement->best_month < purchase->months;
	DateADT until = tco_add_months(day, retirement->best_month);
	Numeric write_off = retires ? tco_cluster_book_value(purchase->cluster, until) : NULL;
	TcoFixed resale = tco_purchase_resale(purchase, &retirement->scenario, retirement->age, 0);
	TcoField row[] = {
		tco_text(retirement->best_month > 0 ? "keep" : "retire"),
		tco_number(tco_fixed_numeric(retirement->cost[purchase->months])),
		tco_number(tco_fixed_numeric(retirement->cost[0])),
		tco_field(DateADTGetDatum(until), retires),
		tco_number(tco_cluster_book_value(purchase->cluster, day)),
		tco_text(purchase->cluster->currency),
		tco_text(reason_for(retirement, day, until, write_off)),
		tco_number(tco_fixed_numeric(margin_of(retirement))),
		tco_number(tco_fixed_money(resale)),
		tco_number(write_off),
	};

	return tco_record(fcinfo, row, lengthof(row));
}

/* keep_or_retire(cluster, rent, utilization, at, options) */
PG_FUNCTION_INFO_V1(tco_keep_or_retire);
Datum
tco_keep_or_retire(PG_FUNCTION_ARGS)
{
	TcoCluster *cluster = TCO_GETARG_CLUSTER(ARG_CLUSTER);
	DateADT day = read_day(cluster, PG_GETARG_TIMESTAMPTZ(ARG_AT));
	TcoRetirement *retirement = read_question(fcinfo, cluster, day);

	tco_retirement_evaluate(retirement);
	return verdict_record(fcinfo, retirement, day);
}

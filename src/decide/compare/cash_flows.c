/*
 * cash_flows.c
 *	  cash_flows() and appraisal(): a cluster's money by month and line, and what it comes to.
 *
 * Payments are negative.  The work that the cluster is wanted for is one line, and downtime and
 * lead time are lines that take hours back from it.  With a rent, those hours are also money.
 * Running totals are rounded, not rows, so the rows add up exactly to the appraisal.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/fmgrprotos.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"

#include "cost/amortize.h"
#include "cost/ownership.h"
#include "decide/cash/irr.h"
#include "decide/model/purchase.h"
#include "util/isotime.h"
#include "util/record.h"

enum
{
	ARG_CLUSTER,
	ARG_HORIZON,
	ARG_ANNUAL_RATE,
	ARG_RENT,
	ARG_OPTIONS,
};

/* One row. */
typedef struct Line
{
	int month;
	const char *kind;
	const char *name;
	TcoFixed cash;
	TcoFixed hours;
} Line;

typedef struct Statement
{
	TcoPurchase *purchase;
	TcoScenario scenario;
	int lead;
	bool has_rent;
	bool has_start;
	DateADT start;
	TcoFixed discount[TCO_MAX_MONTHS + 1];

	/* Chip-hours in a month. */
	TcoFixed wanted;
	TcoFixed lost_to_failures;
	TcoFixed lost_to_maintenance;

	/* Totals of the lines so far. */
	TcoFixed cash;
	TcoFixed hours;
	TcoFixed present_value;
	TcoFixed present_cost; /* of the outlays alone */
	TcoFixed present_hours;

	FunctionCallInfo rows; /* where lines go, or NULL */
} Statement;

static const char *const option_keys[] = {"utilization", "rent_growth", "start", NULL};

/* Is an argument NULL that must not be? */
static bool
lacks_argument(FunctionCallInfo fcinfo)
{
	return PG_ARGISNULL(ARG_CLUSTER) || PG_ARGISNULL(ARG_HORIZON) ||
		   PG_ARGISNULL(ARG_ANNUAL_RATE) || PG_ARGISNULL(ARG_OPTIONS);
}

/* Set the date of month 0: the option, or else the lead time before the start of service. */
static void
read_start(Statement *statement, TcoObject options)
{
	const TcoCluster *cluster = statement->purchase->cluster;
	char *start = tco_object_text(options, "start", NULL);

	statement->has_start = start != NULL || cluster->has_in_service;
	if (start != NULL)
		statement->start = tco_date_parse(start, "options.start");
	else if (cluster->has_in_service)
	{
		Interval lead = {.month = cluster->lead_months};
		Datum order = DirectFunctionCall2(date_mi_interval, DateADTGetDatum(cluster->in_service),
										  IntervalPGetDatum(&lead));

		statement->start =
			tco_check_in_service(DatumGetDateADT(DirectFunctionCall1(timestamp_date, order)));
	}
}

/* Set the hours of a month.  They stay 0 where utilization is neither known nor needed. */
static void
read_hours(Statement *statement, TcoObject options, bool needed)
{
	const TcoPurchase *purchase = statement->purchase;
	const TcoScenario *scenario = &statement->scenario;
	Numeric utilization =
		tco_object_number(options, "utilization", TCO_UTILIZATION, purchase->cluster->utilization);

	if (utilization == NULL)
		utilization = needed ? tco_cluster_utilization(purchase->cluster)
							 : tco_utilization_for_power(purchase->cluster);
	if (utilization == NULL)
		return;
	statement->wanted =
		tco_fixed(utilization, "utilization") * TCO_HOURS_PER_MONTH * purchase->chips;
	statement->lost_to_failures =
		tco_fixed_mul(statement->wanted, tco_purchase_failure_downtime(purchase, scenario));
	statement->lost_to_maintenance =
		tco_fixed_mul(statement->wanted, scenario->value[TCO_MAINTENANCE_DOWNTIME]);
}

/* Read the arguments of either function, and work out the outlays. */
static Statement *
open_statement(FunctionCallInfo fcinfo, bool needs_utilization)
{
	Statement *statement = palloc0(sizeof(Statement));
	TcoCluster *cluster = TCO_GETARG_CLUSTER(ARG_CLUSTER);
	int months = tco_span_months(PG_GETARG_INTERVAL_P(ARG_HORIZON), "horizon", 1, TCO_MAX_MONTHS);
	Numeric rate = TCO_GETARG_NUMBER(ARG_ANNUAL_RATE, "annual_rate", TCO_FRACTION);
	TcoObject options = tco_options_open(PG_GETARG_JSONB_P(ARG_OPTIONS), option_keys);
	TcoFixed *assumed = statement->scenario.value;

	statement->purchase = tco_purchase(cluster, months);
	statement->scenario = tco_scenario_of(cluster);
	statement->lead = Min(cluster->lead_months, months);
	statement->has_rent = !PG_ARGISNULL(ARG_RENT);
	if (statement->has_rent)
		assumed[TCO_ON_DEMAND_RATE] =
			tco_fixed(tco_rent_per_hour(cluster, TCO_GETARG_PRICE(ARG_RENT)), "rent");
	tco_assumption_read(options, "rent_growth", TCO_RENT_GROWTH, &assumed[TCO_RENT_GROWTH]);
	read_start(statement, options);
	read_hours(statement, options, needs_utilization || statement->has_rent);

	tco_discount_factors(tco_fixed(rate, "annual_rate"), months, statement->discount);
	tco_purchase_outlays(statement->purchase, &statement->scenario, statement->lead,
						 statement->wanted - statement->lost_to_failures -
							 statement->lost_to_maintenance);
	return statement;
}

/* Add to a running total, and return by how much that moved it once rounded. */
static TcoFixed
advance(TcoFixed *total, TcoFixed amount)
{
	TcoFixed before = tco_fixed_round(*total, TCO_MONEY_UNIT);

	*total = tco_fixed_add(*total, amount);
	return tco_fixed_round(*total, TCO_MONEY_UNIT) - before;
}

/* Count a line, and return it as a row if rows are wanted. */
static void
post(Statement *statement, Line line)
{
	TcoFixed discount = statement->discount[line.month];
	TcoFixed cash = advance(&statement->cash, line.cash);
	TcoFixed present = advance(&statement->present_value, tco_fixed_mul(line.cash, discount));
	TcoFixed hours = advance(&statement->hours, line.hours);

	statement->present_hours += tco_fixed_mul(line.hours, discount);
	if (statement->rows != NULL)
	{
		TcoField row[] = {
			tco_number(tco_int(line.month)),
			tco_field(DateADTGetDatum(tco_add_months(statement->start, line.month)),
					  statement->has_start),
			tco_text(line.kind),
			tco_text(line.name),
			tco_number(tco_fixed_numeric(cash)),
			tco_number(tco_fixed_numeric(present)),
			tco_number(line.hours != 0 ? tco_fixed_numeric(hours) : NULL),
			tco_text(statement->purchase->cluster->currency),
		};

		tco_rows_add(statement->rows, row, lengthof(row));
	}
}

/* Post chip-hours at the month's rent, unless there are none. */
static void
post_hours(Statement *statement, int month, const char *kind, const char *name, TcoFixed hours)
{
	const TcoScenario *scenario = &statement->scenario;
	TcoFixed rent = tco_fixed_mul(scenario->value[TCO_ON_DEMAND_RATE],
								  tco_grown(scenario, TCO_RENT_GROWTH, tco_year_of(month)));

	if (hours != 0)
		post(statement, (Line){month, kind, name, tco_fixed_mul(hours, rent), hours});
}

/* Post the outlays of a month.  The fixed and the sized part of one line are one row. */
static void
post_outlays(Statement *statement, int month)
{
	const TcoPurchase *purchase = statement->purchase;
	Line line = {month};

	for (int i = 0; i < purchase->outlay_count; i++)
	{
		const TcoOutlay *outlay = &purchase->outlays[i];

		if (month < outlay->first_month || month > outlay->last_month)
			continue;
		if (line.kind != NULL &&
			(strcmp(line.kind, outlay->kind) != 0 || strcmp(line.name, outlay->name) != 0))
		{
			post(statement, line);
			line.cash = 0;
		}
		line = (Line){month, outlay->kind, outlay->name, line.cash - outlay->amount};
		advance(&statement->present_cost,
				tco_fixed_mul(outlay->amount, statement->discount[month]));
	}
	if (line.kind != NULL)
		post(statement, line);
}

/* Post all lines of a month. */
static void
post_month(Statement *statement, int month)
{
	CHECK_FOR_INTERRUPTS();
	post_outlays(statement, month);
	if (month == 0)
		return;

	post_hours(statement, month, "use", statement->has_rent ? "rent avoided" : "hours wanted",
			   statement->wanted);
	if (month <= statement->lead)
		post_hours(statement, month, "lead_time", "lead time", -statement->wanted);
	else
	{
		post_hours(statement, month, "downtime", "failure downtime", -statement->lost_to_failures);
		post_hours(statement, month, "downtime", "maintenance downtime",
				   -statement->lost_to_maintenance);
	}
}

/* cash_flows(cluster, horizon, annual_rate, rent, options) */
PG_FUNCTION_INFO_V1(tco_cash_flows);
Datum
tco_cash_flows(PG_FUNCTION_ARGS)
{
	Statement *statement;
	MemoryContext scratch;

	tco_rows_begin(fcinfo);
	if (lacks_argument(fcinfo))
		PG_RETURN_VOID();
	statement = open_statement(fcinfo, false);
	statement->rows = fcinfo;

	scratch = AllocSetContextCreate(CurrentMemoryContext, "tco cash flows", ALLOCSET_DEFAULT_SIZES);
	for (int month = 0; month <= statement->purchase->months; month++)
	{
		MemoryContext caller = MemoryContextSwitchTo(scratch);

		post_month(statement, month);
		MemoryContextSwitchTo(caller);
		MemoryContextReset(scratch);
	}
	MemoryContextDelete(scratch);
	PG_RETURN_VOID();
}

/* The month from which a running total stays at or above 0, given that month for the last one. */
static Numeric
even_since(Numeric since, TcoFixed total, int month)
{
	if (tco_fixed_round(total, TCO_MONEY_UNIT) < 0)
		return tco_infinity();
	return numeric_is_inf(since) ? tco_int(month) : since;
}

/* Two remarks as one.  Either may be NULL. */
static const char *
join_remarks(const char *first, const char *second)
{
	if (first == NULL || second == NULL)
		return first != NULL ? first : second;
	return psprintf("%s; %s", first, second);
}

/* The row of appraisal(), once every month is posted. */
static Datum
appraisal_record(FunctionCallInfo fcinfo, const Statement *statement, TcoIrr irr, Numeric payback,
				 Numeric discounted_payback)
{
	const TcoPurchase *purchase = statement->purchase;
	const char *caveats = join_remarks(tco_purchase_outlived(purchase, statement->lead),
									   tco_purchase_sold_early(purchase, statement->lead));
	bool has_rent = statement->has_rent;
	TcoField row[] = {
		tco_number(tco_fixed_money(statement->present_cost)),
		tco_number(tco_fixed_money(statement->present_hours)),
		tco_number(tco_fixed_quotient(statement->present_cost, statement->present_hours)),
		tco_number(has_rent ? tco_fixed_money(statement->present_value) : NULL),
		tco_number(irr.rate),
		tco_text(irr.status),
		tco_number(has_rent ? payback : NULL),
		tco_number(has_rent ? discounted_payback : NULL),
		tco_number(tco_fixed_money(
			tco_purchase_book_value(purchase, &statement->scenario, statement->lead))),
		tco_text(purchase->cluster->currency),
		tco_text(join_remarks(irr.reason, caveats)),
	};

	return tco_record(fcinfo, row, lengthof(row));
}

/* appraisal(cluster, horizon, annual_rate, rent, options) */
PG_FUNCTION_INFO_V1(tco_appraisal);
Datum
tco_appraisal(PG_FUNCTION_ARGS)
{
	TcoIrr irr = {NULL, "unknown", "without a rent there is no return to measure"};
	Numeric payback = tco_infinity();
	Numeric discounted_payback = payback;
	Statement *statement;
	TcoFlow *flows;
	int months;

	if (lacks_argument(fcinfo))
		PG_RETURN_NULL();
	statement = open_statement(fcinfo, true);
	months = statement->purchase->months;
	flows = palloc((months + 1) * sizeof(TcoFlow));

	for (int month = 0; month <= months; month++)
	{
		TcoFixed before = statement->cash;

		post_month(statement, month);
		flows[month] = (TcoFlow){month, tco_fixed_money(statement->cash - before)};
		payback = even_since(payback, statement->cash, month);
		discounted_payback = even_since(discounted_payback, statement->present_value, month);
	}
	if (statement->has_rent)
		irr = tco_irr(flows, months + 1, MONTHS_PER_YEAR);
	return appraisal_record(fcinfo, statement, irr, payback, discounted_payback);
}

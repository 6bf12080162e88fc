/*
 * porting.c
 *	  porting_estimate(): what it costs to port a model to TPUs and to keep it there.
 */
#include "postgres.h"

#include "datatype/timestamp.h"

#include "types/price.h"
#include "types/price_parse.h"
#include "util/document.h"
#include "util/record.h"

#define WEEK (7 * HOURS_PER_DAY)
#define CUSTOM_ATTENTION_HOURS (2 * WEEK)

/* Commonly quoted efforts, in hours of the calendar, and the percent that comes back each year. */
typedef struct Estimate
{
	const char *name;
	int hours[2]; /* for a simple and for a complex model */
	int upkeep_percent;
} Estimate;

static const Estimate estimates[] = {
	{"low", {2 * WEEK, TCO_HOURS_PER_MONTH}, 10},
	{"base", {3 * WEEK, 2 * TCO_HOURS_PER_MONTH}, 15},
	{"high", {4 * WEEK, 3 * TCO_HOURS_PER_MONTH}, 20},
};

/* What the three estimates share. */
typedef struct Port
{
	int complexity;
	int extra_hours;
	TcoRatio team_per_hour;
	Numeric yearly_upkeep; /* or NULL for the estimate's own */
	Numeric monthly_on_call;
	Numeric monthly_incidents;
	const char *currency;
} Port;

static const char *const complexities[] = {"simple", "complex", NULL};
static const char *const option_keys[] = {
	"custom_attention", "engineers", "yearly_upkeep", "on_call", "incidents_per_year",
	"incident_cost",	NULL};

/* The extra on-call cost of a month. */
static Numeric
read_on_call(TcoObject options, const char *currency)
{
	char *input = tco_object_text(options, "on_call", NULL);
	TcoPrice *price;

	if (input == NULL)
		return tco_int(0);
	price = tco_price_parse(input);
	tco_check_currency(price->currency, currency, "engineer_cost and on_call");
	return tco_ratio_result(tco_price_per(price, TCO_MONTH, "options.on_call"));
}

/* The extra incident cost of a month, whose two keys go together. */
static Numeric
read_incidents(TcoObject options)
{
	Numeric count = tco_object_number(options, "incidents_per_year", TCO_NON_NEGATIVE, NULL);
	Numeric cost = tco_object_number(options, "incident_cost", TCO_NON_NEGATIVE, NULL);

	if (count == NULL && cost == NULL)
		return tco_int(0);
	tco_object_require(options, "incidents_per_year", "4");
	tco_object_require(options, "incident_cost", "3000");
	return tco_quotient(tco_mul(count, cost), tco_int(MONTHS_PER_YEAR));
}

/* Return the row of one estimate.  Its monthly parts add up to its upkeep. */
static void
add_estimate(FunctionCallInfo fcinfo, const Port *port, const Estimate *estimate)
{
	Numeric hours = tco_int(estimate->hours[port->complexity] + port->extra_hours);
	TcoRatio setup = tco_ratio_mul(port->team_per_hour, hours);
	Numeric share = port->yearly_upkeep != NULL
						? port->yearly_upkeep
						: tco_mul(tco_int(estimate->upkeep_percent), tco_ulp(2));
	Numeric engineering =
		tco_ratio_result(tco_ratio_div(tco_ratio_mul(setup, share), tco_int(MONTHS_PER_YEAR)));
	TcoField row[] = {
		tco_text(estimate->name),
		tco_number(tco_quotient(hours, tco_int(WEEK))),
		tco_number(tco_ratio_result(setup)),
		tco_number(tco_trim(
			tco_add(engineering, tco_add(port->monthly_on_call, port->monthly_incidents)))),
		tco_number(engineering),
		tco_number(port->monthly_on_call),
		tco_number(port->monthly_incidents),
		tco_text(port->currency),
	};

	tco_rows_add(fcinfo, row, lengthof(row));
}

/* porting_estimate(complexity, engineer_cost, options) */
PG_FUNCTION_INFO_V1(tco_porting_estimate);
Datum
tco_porting_estimate(PG_FUNCTION_ARGS)
{
	TcoPrice *engineer = TCO_GETARG_PRICE(1);
	TcoObject options = tco_options_open(PG_GETARG_JSONB_P(2), option_keys);
	Numeric engineers = tco_object_number(options, "engineers", TCO_POSITIVE, tco_int(1));
	Port port = {.currency = engineer->currency};

	/* A wage per hour or per day is for time worked, which a calendar week is not. */
	if (engineer->unit != TCO_MONTH && engineer->unit != TCO_YEAR)
		tco_reject("engineer_cost", "per month or per year", tco_price_text(engineer),
				   "Give the full cost of one engineer, such as '150000 USD/year'.");
	port.complexity =
		tco_check_choice(TextDatumGetCString(PG_GETARG_DATUM(0)), "complexity", complexities);
	port.extra_hours =
		tco_object_bool(options, "custom_attention", false) ? CUSTOM_ATTENTION_HOURS : 0;
	port.team_per_hour =
		tco_ratio_mul(tco_price_per(engineer, TCO_HOUR, "engineer_cost"), engineers);
	port.yearly_upkeep = tco_object_number(options, "yearly_upkeep", TCO_FRACTION, NULL);
	port.monthly_on_call = read_on_call(options, engineer->currency);
	port.monthly_incidents = read_incidents(options);

	tco_rows_begin(fcinfo);
	for (int i = 0; i < lengthof(estimates); i++)
		add_estimate(fcinfo, &port, &estimates[i]);
	PG_RETURN_VOID();
}

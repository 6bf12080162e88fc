/*
 * amortized_cost.c
 *	  amortized_cost(), its aggregate and its schedule.
 *
 * Straight line has a closed form in scaled integers that allocates nothing.  It gives the digits
 * of the general path in amortize.c, which takes over for other methods and unusual numbers.
 */
#include "postgres.h"

#include "libpq/pqformat.h"
#include "miscadmin.h"
#include "utils/timestamp.h"

#include "cost/amortize.h"
#include "util/aggregate.h"
#include "util/check.h"
#include "util/record.h"
#include "exact/scaled.h"

/* A scaled cost below 10^32 can be multiplied by a life's days, under 10^5, and doubled. */
#define COST_PLACES 12
#define COST_DIGITS 32
#define COST_UNITS_PER_RESULT_UNIT 1000000

/* The arguments of amortized_cost(), which the aggregate has after its state. */
enum
{
	ARG_COST,
	ARG_IN_SERVICE,
	ARG_LIFE,
	ARG_FROM_DATE,
	ARG_TO_DATE,
	ARG_METHOD,
	ARG_SALVAGE,
	ARG_ANNUAL_RATE,
};

static const char *const argument_names[] = {"cost",	"in_service", "life",	"from_date",
											 "to_date", "method",	  "salvage"};

/* The position of the first NULL among that many arguments, or -1. */
static inline int
first_null(const NullableDatum *args, int count)
{
	for (int i = 0; i < count; i++)
	{
		if (unlikely(args[i].isnull))
			return i;
	}
	return -1;
}

/* Read and check an asset.  Its terms are as many of method, salvage and annual_rate as given. */
static TcoAsset
read_asset(const NullableDatum *args, const NullableDatum *terms, int term_count)
{
	TcoAsset asset = {.salvage = tco_int(0), .method = TCO_STRAIGHT_LINE};

	asset.cost = tco_check_number(DatumGetNumeric(args[ARG_COST].value), "cost", TCO_NON_NEGATIVE);
	asset.life = tco_life(DatumGetIntervalP(args[ARG_LIFE].value), "life");
	if (term_count > 0)
		asset.method = tco_method(TextDatumGetCString(terms[0].value), "method");
	if (term_count > 1)
		asset.salvage =
			tco_check_number(DatumGetNumeric(terms[1].value), "salvage", TCO_NON_NEGATIVE);
	if (term_count > 2 && !terms[2].isnull)
		asset.annual_rate =
			tco_check_number(DatumGetNumeric(terms[2].value), "annual_rate", TCO_FRACTION);
	tco_asset_check(&asset, "");
	return asset;
}

/* The scaled cost less salvage, if the arguments are a plainly valid straight line. */
static inline bool
straight_line_base(const NullableDatum *args, int count, uint128 *base)
{
	static const char straight_line[] = "straight_line";
	uint128 salvage = 0;
	uint128 rate;

	if (count > ARG_METHOD)
	{
		text *method = DatumGetTextPP(args[ARG_METHOD].value);

		if (VARSIZE_ANY_EXHDR(method) != strlen(straight_line) ||
			memcmp(VARDATA_ANY(method), straight_line, strlen(straight_line)) != 0)
			return false;
	}
	if (count > ARG_SALVAGE &&
		!tco_scaled(args[ARG_SALVAGE].value, COST_PLACES, COST_DIGITS, &salvage))
		return false;

	/* The rate is not used, but must be valid: below 1 when it has no more digits than places. */
	if (count > ARG_ANNUAL_RATE && !args[ARG_ANNUAL_RATE].isnull &&
		!tco_scaled(args[ARG_ANNUAL_RATE].value, COST_PLACES, COST_PLACES, &rate))
		return false;

	if (!tco_scaled(args[ARG_COST].value, COST_PLACES, COST_DIGITS, base) || salvage > *base)
		return false;
	*base -= salvage;
	return true;
}

/* A straight line's accumulated value, scaled by TCO_ACCUMULATED_PLACES. */
static inline uint128
straight_line_at(uint128 base, TcoLife life, TcoAge age)
{
	uint64 passed = (uint64) age.periods * age.period_days + age.days;
	uint64 divisor = (uint64) life.periods * age.period_days * COST_UNITS_PER_RESULT_UNIT;

	return (base * passed + divisor / 2) / divisor;
}

/* Add the cost that the arguments of amortized_cost() describe.  Only annual_rate may be NULL. */
static inline void
add_period(TcoSum *sum, const NullableDatum *args, int count, FunctionCallInfo aggregate)
{
	DateADT in_service = tco_check_in_service(DatumGetDateADT(args[ARG_IN_SERVICE].value));
	DateADT from_date = DatumGetDateADT(args[ARG_FROM_DATE].value);
	DateADT to_date = DatumGetDateADT(args[ARG_TO_DATE].value);
	MemoryContext context = aggregate != NULL ? tco_agg_context(aggregate) : CurrentMemoryContext;
	uint128 base;

	tco_check_period(from_date, to_date);
	if (likely(straight_line_base(args, count, &base)))
	{
		TcoLife life = tco_life(DatumGetIntervalP(args[ARG_LIFE].value), "life");
		TcoAges ages = tco_ages(in_service, life, from_date, to_date);

		tco_sum_add_scaled(
			sum, straight_line_at(base, life, ages.to) - straight_line_at(base, life, ages.from),
			TCO_ACCUMULATED_PLACES, context);
	}
	else
	{
		TcoAsset asset = read_asset(args, args + ARG_METHOD, count - ARG_METHOD);

		tco_sum_add(sum, tco_amortized(&asset, in_service, from_date, to_date), context);
	}
}

/* amortized_cost(cost, in_service, life, from_date, to_date, method, salvage, annual_rate) */
PG_FUNCTION_INFO_V1(tco_amortized_cost);
Datum
tco_amortized_cost(PG_FUNCTION_ARGS)
{
	TcoSum sum = {0};

	if (first_null(fcinfo->args, ARG_ANNUAL_RATE) >= 0)
		PG_RETURN_NULL();
	add_period(&sum, fcinfo->args, PG_NARGS(), NULL);
	PG_RETURN_NUMERIC(tco_sum_total(&sum, TCO_ACCUMULATED_PLACES));
}

/* Transition, for five to eight arguments. */
PG_FUNCTION_INFO_V1(tco_amortized_accum);
Datum
tco_amortized_accum(PG_FUNCTION_ARGS)
{
	int count = PG_NARGS() - 1;
	int missing = first_null(fcinfo->args + 1, Min(count, ARG_ANNUAL_RATE));
	TcoSum *sum;

	if (missing == ARG_COST)
		return tco_agg_unchanged(fcinfo);
	if (missing >= 0)
		tco_reject_null(argument_names[missing], TCO_NULL_ROW_HINT);

	sum = tco_agg_state(fcinfo, sizeof(TcoSum));
	add_period(sum, fcinfo->args + 1, count, fcinfo);
	PG_RETURN_POINTER(sum);
}

/* Combine. */
PG_FUNCTION_INFO_V1(tco_amortized_combine);
Datum
tco_amortized_combine(PG_FUNCTION_ARGS)
{
	TcoSum *sum;

	if (PG_ARGISNULL(1))
		return tco_agg_unchanged(fcinfo);
	sum = tco_agg_state(fcinfo, sizeof(TcoSum));
	tco_sum_combine(sum, (TcoSum *) PG_GETARG_POINTER(1), TCO_ACCUMULATED_PLACES,
					tco_agg_context(fcinfo));
	PG_RETURN_POINTER(sum);
}

/* Serialize. */
PG_FUNCTION_INFO_V1(tco_amortized_serialize);
Datum
tco_amortized_serialize(PG_FUNCTION_ARGS)
{
	StringInfoData message;

	pq_begintypsend(&message);
	tco_sum_send(&message, (TcoSum *) PG_GETARG_POINTER(0), TCO_ACCUMULATED_PLACES);
	PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}

/* Deserialize. */
PG_FUNCTION_INFO_V1(tco_amortized_deserialize);
Datum
tco_amortized_deserialize(PG_FUNCTION_ARGS)
{
	TcoSum *sum = palloc(sizeof(TcoSum));

	tco_sum_receive(tco_agg_message(fcinfo), sum);
	PG_RETURN_POINTER(sum);
}

/* Final. */
PG_FUNCTION_INFO_V1(tco_amortized_final);
Datum
tco_amortized_final(PG_FUNCTION_ARGS)
{
	PG_RETURN_NUMERIC(tco_sum_total((TcoSum *) PG_GETARG_POINTER(0), TCO_ACCUMULATED_PLACES));
}

/* Rounded running totals of a schedule. */
typedef struct Accumulated
{
	Numeric depreciation;
	Numeric interest;
} Accumulated;

/* The totals at an age.  Depreciation ends at exactly cost less salvage, whatever its places. */
static Accumulated
accumulated_at(const TcoAmortization *plan, TcoAge age, int scale)
{
	Numeric depreciation = tco_ratio_round(tco_depreciated(plan, age), scale);
	Numeric interest = tco_sub(tco_ratio_round(tco_charged(plan, age), scale), depreciation);

	if (tco_places(plan->base) > scale)
		depreciation = age.periods == plan->asset.life.periods ? tco_trim(plan->base)
															   : tco_min(depreciation, plan->base);
	return (Accumulated){depreciation, interest};
}

/* Add the schedule's row for one service month. */
static void
add_schedule_row(FunctionCallInfo fcinfo, DateADT from_date, DateADT to_date, Accumulated before,
				 Accumulated after, Numeric cost)
{
	Numeric depreciation = tco_sub(after.depreciation, before.depreciation);
	Numeric interest = tco_sub(after.interest, before.interest);
	TcoField row[] = {
		tco_field(DateADTGetDatum(from_date), true),
		tco_field(DateADTGetDatum(to_date), true),
		tco_number(tco_add(depreciation, interest)),
		tco_number(depreciation),
		tco_number(interest),
		tco_number(tco_sub(tco_trim(cost), after.depreciation)),
	};

	tco_rows_add(fcinfo, row, lengthof(row));
}

/* amortization_schedule(cost, in_service, life, method, salvage, annual_rate, scale) */
PG_FUNCTION_INFO_V1(tco_amortization_schedule);
Datum
tco_amortization_schedule(PG_FUNCTION_ARGS)
{
	const int first_term = ARG_LIFE + 1;
	const int scale_argument = first_term + 3;
	Accumulated before = {tco_int(0), tco_int(0)};
	TcoAmortization plan;
	TcoAsset asset;
	DateADT in_service;
	DateADT end;
	int scale;

	tco_rows_begin(fcinfo);
	if (first_null(fcinfo->args, first_term + 2) >= 0 || PG_ARGISNULL(scale_argument))
		PG_RETURN_VOID();

	asset = read_asset(fcinfo->args, fcinfo->args + first_term, 3);
	in_service = tco_check_in_service(PG_GETARG_DATEADT(ARG_IN_SERVICE));
	scale = tco_check_scale(PG_GETARG_INT32(scale_argument));
	plan = tco_amortization(&asset);
	end = tco_life_end(in_service, asset.life);

	for (int month = 0; tco_add_months(in_service, month) < end; month++)
	{
		DateADT to_date = Min(tco_add_months(in_service, month + 1), end);
		Accumulated after = accumulated_at(&plan, tco_age(in_service, asset.life, to_date), scale);

		/* Interest is a difference of two rounded totals, and must not dip where it is tiny. */
		after.interest = tco_max(after.interest, before.interest);
		add_schedule_row(fcinfo, tco_add_months(in_service, month), to_date, before, after,
						 asset.cost);
		before = after;
	}
	PG_RETURN_VOID();
}

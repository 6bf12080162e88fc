/*
 * npv.c
 *	  npv_agg(): the present value of dated cash flows, as a spreadsheet's XNPV.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/fmgrprotos.h"

#include "decide/cash/flows.h"
#include "decide/cash/group_rate.h"

/* The sum is settled to fewer places than it is worked in, so that an exact tie rounds as one. */
#define WORKING_PLACES 48
#define SETTLED_PLACES 32

/* A negative rate makes later flows grow.  This many digits is the most that they may gain. */
#define MAX_GROWTH_DIGITS 100

typedef struct NpvState
{
	TcoFlows flows;
	Numeric rate;
} NpvState;

/* Transition. */
PG_FUNCTION_INFO_V1(tco_npv_accum);
Datum
tco_npv_accum(PG_FUNCTION_ARGS)
{
	NpvState *state;

	if (PG_ARGISNULL(2))
		return tco_agg_unchanged(fcinfo);
	state = tco_agg_state(fcinfo, sizeof(NpvState));
	if (tco_group_rate_argument(&state->rate, 3, "annual_rate", TCO_ANY, fcinfo) &&
		tco_cmp(state->rate, tco_int(-1)) <= 0)
		tco_reject("annual_rate", "above -1", tco_decimal_text(state->rate),
				   "Write it as a fraction, such as 0.1 for 10%.");
	tco_flows_add_row(&state->flows, fcinfo);
	PG_RETURN_POINTER(state);
}

/* Combine. */
PG_FUNCTION_INFO_V1(tco_npv_combine);
Datum
tco_npv_combine(PG_FUNCTION_ARGS)
{
	NpvState *state;
	NpvState *other;

	if (PG_ARGISNULL(1))
		return tco_agg_unchanged(fcinfo);
	state = tco_agg_state(fcinfo, sizeof(NpvState));
	other = (NpvState *) PG_GETARG_POINTER(1);
	tco_group_rate_set(&state->rate, other->rate, "annual_rate", fcinfo);
	tco_flows_combine(&state->flows, &other->flows, tco_agg_context(fcinfo));
	PG_RETURN_POINTER(state);
}

/* Serialize. */
PG_FUNCTION_INFO_V1(tco_npv_serialize);
Datum
tco_npv_serialize(PG_FUNCTION_ARGS)
{
	NpvState *state = (NpvState *) PG_GETARG_POINTER(0);
	StringInfoData message;

	pq_begintypsend(&message);
	tco_number_send(&message, state->rate);
	tco_flows_send(&message, &state->flows);
	PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}

/* Deserialize. */
PG_FUNCTION_INFO_V1(tco_npv_deserialize);
Datum
tco_npv_deserialize(PG_FUNCTION_ARGS)
{
	StringInfo message = tco_agg_message(fcinfo);
	NpvState *state = palloc(sizeof(NpvState));

	state->rate = tco_number_receive(message);
	tco_flows_receive(message, &state->flows);
	PG_RETURN_POINTER(state);
}

/* The digits before a number's point. */
static int
whole_digits(Numeric a)
{
	return (int) strcspn(tco_decimal_text(a), ".");
}

/* The digits that a flow gains over that many days. */
static int
growth_digits(Numeric rate, int days)
{
	Datum digits_a_year;
	Numeric digits;

	if (tco_sign(rate) >= 0)
		return 0;
	digits_a_year = DirectFunctionCall2(numeric_log, NumericGetDatum(tco_int(10)),
										NumericGetDatum(tco_add(tco_int(1), rate)));
	digits = tco_div(tco_mul(DatumGetNumeric(digits_a_year), tco_int(-days)),
					 tco_int(TCO_FLOW_DAYS_PER_YEAR), 0);
	if (tco_cmp(digits, tco_int(MAX_GROWTH_DIGITS)) > 0)
		tco_reject(
			"annual_rate", "further from -1 for flows this far apart", tco_decimal_text(rate),
			"It would multiply the last flow by more than 10^" CppAsString2(MAX_GROWTH_DIGITS) ".");
	return DatumGetInt32(DirectFunctionCall1(numeric_int4, NumericGetDatum(digits)));
}

/* Final.  Going back from the last flow, each gap is discounted once. */
PG_FUNCTION_INFO_V1(tco_npv_final);
Datum
tco_npv_final(PG_FUNCTION_ARGS)
{
	NpvState *state = (NpvState *) PG_GETARG_POINTER(0);
	int count;
	TcoFlow *flows = tco_flows_to_discount(&state->flows, &count);
	Numeric total = flows[count - 1].amount;
	int places = 0;
	Numeric daily;

	for (int i = 0; i < count; i++)
		places = Max(places, whole_digits(flows[i].amount));
	places += WORKING_PLACES + growth_digits(state->rate, flows[count - 1].date - flows[0].date);
	daily = DatumGetNumeric(DirectFunctionCall2(
		numeric_power, NumericGetDatum(tco_add(tco_int(1), state->rate)),
		NumericGetDatum(tco_div(tco_int(-1), tco_int(TCO_FLOW_DAYS_PER_YEAR), places))));

	for (int i = count - 2; i >= 0; i--)
	{
		Numeric factor = tco_power(daily, flows[i + 1].date - flows[i].date, places);

		CHECK_FOR_INTERRUPTS();
		total = tco_add(flows[i].amount, tco_round(tco_mul(total, factor), places));
	}
	PG_RETURN_NUMERIC(tco_trim(tco_round(tco_round(total, SETTLED_PLACES), TCO_RESULT_PLACES)));
}

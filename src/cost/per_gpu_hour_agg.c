/*
 * per_gpu_hour_agg.c
 *	  The cost per used hour of many rows: the sum of cost over the sum of used hours.
 */
#include "postgres.h"

#include "libpq/pqformat.h"

#include "util/aggregate.h"
#include "util/check.h"
#include "exact/scaled.h"

/* Two scaled numbers of this size multiply within 128 bits. */
#define INPUT_PLACES 8
#define HOURS_DIGITS 24
#define UTILIZATION_DIGITS 12
#define FULL_UTILIZATION 100000000
#define USED_PLACES (2 * INPUT_PLACES)

typedef struct RateState
{
	TcoSum cost;
	TcoSum used_hours;
} RateState;

/* Transition.  A row may have a negative cost, such as a credit, and may be wholly idle. */
PG_FUNCTION_INFO_V1(tco_per_gpu_hour_accum);
Datum
tco_per_gpu_hour_accum(PG_FUNCTION_ARGS)
{
	MemoryContext context = tco_agg_context(fcinfo);
	RateState *state;
	uint128 cost;
	uint128 hours;
	uint128 utilization;

	if (PG_ARGISNULL(1))
		return tco_agg_unchanged(fcinfo);
	if (PG_ARGISNULL(2) || PG_ARGISNULL(3))
		tco_reject_null(PG_ARGISNULL(2) ? "gpu_hours" : "utilization", TCO_NULL_ROW_HINT);
	state = tco_agg_state(fcinfo, sizeof(RateState));

	if (tco_scaled(PG_GETARG_DATUM(1), INPUT_PLACES, HOURS_DIGITS, &cost))
		tco_sum_add_scaled(&state->cost, cost, INPUT_PLACES, context);
	else
		tco_sum_add(&state->cost, TCO_GETARG_NUMBER(1, "cost", TCO_ANY), context);

	if (tco_scaled(PG_GETARG_DATUM(2), INPUT_PLACES, HOURS_DIGITS, &hours) &&
		tco_scaled(PG_GETARG_DATUM(3), INPUT_PLACES, UTILIZATION_DIGITS, &utilization) &&
		utilization <= FULL_UTILIZATION)
		tco_sum_add_scaled(&state->used_hours, hours * utilization, USED_PLACES, context);
	else
	{
		Numeric gpu_hours = TCO_GETARG_NUMBER(2, "gpu_hours", TCO_NON_NEGATIVE);

		tco_sum_add(&state->used_hours,
					tco_mul(gpu_hours, TCO_GETARG_NUMBER(3, "utilization", TCO_FRACTION)), context);
	}
	PG_RETURN_POINTER(state);
}

/* Combine. */
PG_FUNCTION_INFO_V1(tco_per_gpu_hour_combine);
Datum
tco_per_gpu_hour_combine(PG_FUNCTION_ARGS)
{
	MemoryContext context = tco_agg_context(fcinfo);
	RateState *state;
	RateState *other;

	if (PG_ARGISNULL(1))
		return tco_agg_unchanged(fcinfo);
	state = tco_agg_state(fcinfo, sizeof(RateState));
	other = (RateState *) PG_GETARG_POINTER(1);
	tco_sum_combine(&state->cost, &other->cost, INPUT_PLACES, context);
	tco_sum_combine(&state->used_hours, &other->used_hours, USED_PLACES, context);
	PG_RETURN_POINTER(state);
}

/* Serialize. */
PG_FUNCTION_INFO_V1(tco_per_gpu_hour_serialize);
Datum
tco_per_gpu_hour_serialize(PG_FUNCTION_ARGS)
{
	RateState *state = (RateState *) PG_GETARG_POINTER(0);
	StringInfoData message;

	pq_begintypsend(&message);
	tco_sum_send(&message, &state->cost, INPUT_PLACES);
	tco_sum_send(&message, &state->used_hours, USED_PLACES);
	PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}

/* Deserialize. */
PG_FUNCTION_INFO_V1(tco_per_gpu_hour_deserialize);
Datum
tco_per_gpu_hour_deserialize(PG_FUNCTION_ARGS)
{
	StringInfo message = tco_agg_message(fcinfo);
	RateState *state = palloc(sizeof(RateState));

	tco_sum_receive(message, &state->cost);
	tco_sum_receive(message, &state->used_hours);
	PG_RETURN_POINTER(state);
}

/* Final.  Without a used hour there is no rate. */
PG_FUNCTION_INFO_V1(tco_per_gpu_hour_final);
Datum
tco_per_gpu_hour_final(PG_FUNCTION_ARGS)
{
	RateState *state = (RateState *) PG_GETARG_POINTER(0);
	Numeric used_hours = tco_sum_total(&state->used_hours, USED_PLACES);

	if (tco_sign(used_hours) == 0)
		PG_RETURN_NULL();
	PG_RETURN_NUMERIC(tco_quotient(tco_sum_total(&state->cost, INPUT_PLACES), used_hours));
}

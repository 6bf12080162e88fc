/*
 * usage_cost.c
 *	  cost() and cost_agg(): chips over a period, at a catalog's prices.
 *
 * Nothing is divided until the end.  The state sums price x chips x microseconds, in scaled
 * integers where the numbers fit and in numeric where they do not.  Both are exact, so the result
 * does not depend on which rows took which path, on their order, or on the plan.
 */
#include "postgres.h"

#include "libpq/pqformat.h"
#include "miscadmin.h"
#include "utils/timestamp.h"

#include "types/catalog_index.h"
#include "util/aggregate.h"
#include "util/check.h"
#include "util/isotime.h"
#include "util/record.h"
#include "exact/scaled.h"

#define CHIP_PLACES 4
#define CHIP_DIGITS 16
#define COST_PLACES (TCO_PRICE_PLACES + CHIP_PLACES)

/* The arguments of cost(), which the aggregate has after its state. */
enum
{
	ARG_CATALOG,
	ARG_KEY,
	ARG_FROM_TIME = ARG_KEY + TCO_KEY_PARTS,
	ARG_TO_TIME,
	ARG_CHIPS,
};

typedef struct UsageState
{
	TcoSum cost;
	TcoSum priced;	 /* chips x microseconds */
	TcoSum unpriced; /* likewise */
	uint32 currency; /* the bytes of its code, or 0 while nothing is priced */
	MemoryContext context;
} UsageState;

/* The chips of one row. */
typedef struct Chips
{
	Datum datum;
	uint64 scaled; /* if "fast" */
	bool fast;
} Chips;

/* Adopt a currency, or refuse a second one. */
static pg_noinline void
set_currency(UsageState *state, uint32 currency)
{
	if (state->currency != 0)
		tco_check_currency((char *) &currency, (char *) &state->currency, "one cost");
	state->currency = currency;
}

/* Add a stretch of one price, or of none, in numeric. */
static pg_noinline void
add_slowly(UsageState *state, const TcoRate *rate, uint64 microseconds, Datum chips)
{
	Numeric use = tco_mul(DatumGetNumeric(chips), tco_unscaled(microseconds, 0));

	tco_sum_add(rate != NULL ? &state->priced : &state->unpriced, use, state->context);
	if (rate != NULL)
	{
		char *name = psprintf("the offer for %s", tco_offer_key_text(rate->offer));
		TcoRatio price = tco_price_per(rate->offer->price, TCO_CHIP_HOUR, name);

		tco_sum_add(&state->cost, tco_mul(use, price.num), state->context);
	}
}

/* Add a stretch of one price, or of none. */
static pg_attribute_always_inline void
add_stretch(UsageState *state, const TcoRate *rate, uint64 microseconds, const Chips *chips)
{
	uint128 use = (uint128) chips->scaled * microseconds;
	uint128 cost;

	if (rate != NULL && unlikely(rate->currency != state->currency))
		set_currency(state, rate->currency);

	if (rate == NULL && chips->fast)
		tco_sum_add_scaled(&state->unpriced, use, CHIP_PLACES, state->context);
	else if (likely(rate != NULL && chips->fast && rate->fast &&
					!__builtin_mul_overflow(use, rate->scaled, &cost)))
	{
		tco_sum_add_scaled(&state->priced, use, CHIP_PLACES, state->context);
		tco_sum_add_scaled(&state->cost, cost, COST_PLACES, state->context);
	}
	else
		add_slowly(state, rate, microseconds, chips->datum);
}

/* Refuse a period that is infinite or runs backwards. */
static pg_noinline void
reject_period(TimestampTz from_time, TimestampTz to_time)
{
	tco_check_time(from_time, "from_time");
	tco_check_time(to_time, "to_time");
	tco_reject("to_time", psprintf("at or after from_time (%s)", tco_time_text(from_time)),
			   tco_time_text(to_time),
			   "A period runs from from_time up to, but not including, to_time.");
}

/*
 * Add the use in the arguments that start at "first", split at each change of price.  Only the
 * key may be NULL.  Returns whether every part had a price.
 */
static pg_attribute_always_inline bool
add_usage(UsageState *state, FunctionCallInfo fcinfo, int first)
{
	const NullableDatum *args = fcinfo->args + first;
	TimestampTz at = DatumGetTimestampTz(args[ARG_FROM_TIME].value);
	TimestampTz end = DatumGetTimestampTz(args[ARG_TO_TIME].value);
	Chips chips = {.datum = args[ARG_CHIPS].value};
	const TcoTimeline *line = NULL;
	bool all_priced = true;
	uint128 scaled = 0;

	if (unlikely(at > end || at == DT_NOBEGIN || end == DT_NOEND))
		reject_period(at, end);
	chips.fast = tco_scaled(chips.datum, CHIP_PLACES, CHIP_DIGITS, &scaled);
	chips.scaled = (uint64) scaled;
	if (unlikely(!chips.fast))
		tco_check_number(DatumGetNumeric(chips.datum), "chips", TCO_NON_NEGATIVE);

	if (likely(!(args[ARG_KEY + TCO_PROVIDER].isnull | args[ARG_KEY + TCO_REGION].isnull |
				 args[ARG_KEY + TCO_ACCELERATOR].isnull | args[ARG_KEY + TCO_PLAN].isnull)))
	{
		const TcoIndex *index = tco_index_for_argument(fcinfo, first + ARG_CATALOG);
		TcoKey key;

		tco_key_from_arguments(&key, fcinfo, first + ARG_KEY);
		line = tco_index_find(index, &key);
	}

	while (at < end)
	{
		TimestampTz until = end;
		const TcoRate *rate = tco_rate_at(line, at, &until);

		add_stretch(state, rate, (uint64) until - (uint64) at, &chips);
		all_priced &= rate != NULL;
		at = until;
	}
	return all_priced;
}

/* A sum over microseconds as one over hours. */
static Numeric
in_hours(Numeric total)
{
	return tco_quotient(total, tco_int(USECS_PER_HOUR));
}

/* cost(catalog, provider, region, accelerator, plan, from_time, to_time, chips) */
PG_FUNCTION_INFO_V1(tco_cost);
Datum
tco_cost(PG_FUNCTION_ARGS)
{
	UsageState state = {.context = CurrentMemoryContext};

	if (!add_usage(&state, fcinfo, 0))
		PG_RETURN_NULL();
	PG_RETURN_NUMERIC(in_hours(tco_sum_total(&state.cost, COST_PLACES)));
}

/* The aggregate's state, or a new one. */
static inline UsageState *
usage_state(FunctionCallInfo fcinfo)
{
	UsageState *state = tco_agg_state(fcinfo, sizeof(UsageState));

	if (unlikely(state->context == NULL))
		state->context = tco_agg_context(fcinfo);
	return state;
}

/* Refuse the NULL among the aggregate's arguments. */
static pg_noinline void
reject_null_usage(const NullableDatum *args)
{
	if (args[ARG_CATALOG].isnull)
		tco_reject_null("catalog", "Pass a catalog, such as tco.catalog().");
	tco_reject_null(args[ARG_FROM_TIME].isnull ? "from_time"
					: args[ARG_TO_TIME].isnull ? "to_time"
											   : "chips",
					"Skipping the row would drop its cost. Supply a value, as in "
					"coalesce(deleted_at, now()), or leave the row out with FILTER.");
}

/* Transition. */
PG_FUNCTION_INFO_V1(tco_cost_accum);
Datum
tco_cost_accum(PG_FUNCTION_ARGS)
{
	const NullableDatum *args = fcinfo->args + 1;
	UsageState *state = usage_state(fcinfo);

	if (unlikely(args[ARG_CATALOG].isnull | args[ARG_FROM_TIME].isnull | args[ARG_TO_TIME].isnull |
				 args[ARG_CHIPS].isnull))
		reject_null_usage(args);
	add_usage(state, fcinfo, 1);
	PG_RETURN_POINTER(state);
}

/* Combine. */
PG_FUNCTION_INFO_V1(tco_cost_combine);
Datum
tco_cost_combine(PG_FUNCTION_ARGS)
{
	UsageState *state;
	UsageState *other;

	if (PG_ARGISNULL(1))
		return tco_agg_unchanged(fcinfo);
	state = usage_state(fcinfo);
	other = (UsageState *) PG_GETARG_POINTER(1);

	if (other->currency != 0)
		set_currency(state, other->currency);
	tco_sum_combine(&state->cost, &other->cost, COST_PLACES, state->context);
	tco_sum_combine(&state->priced, &other->priced, CHIP_PLACES, state->context);
	tco_sum_combine(&state->unpriced, &other->unpriced, CHIP_PLACES, state->context);
	PG_RETURN_POINTER(state);
}

/* Serialize. */
PG_FUNCTION_INFO_V1(tco_cost_serialize);
Datum
tco_cost_serialize(PG_FUNCTION_ARGS)
{
	UsageState *state = (UsageState *) PG_GETARG_POINTER(0);
	StringInfoData message;

	pq_begintypsend(&message);
	pq_sendint32(&message, state->currency);
	tco_sum_send(&message, &state->cost, COST_PLACES);
	tco_sum_send(&message, &state->priced, CHIP_PLACES);
	tco_sum_send(&message, &state->unpriced, CHIP_PLACES);
	PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}

/* Deserialize. */
PG_FUNCTION_INFO_V1(tco_cost_deserialize);
Datum
tco_cost_deserialize(PG_FUNCTION_ARGS)
{
	StringInfo message = tco_agg_message(fcinfo);
	UsageState *state = palloc0(sizeof(UsageState));

	state->currency = pq_getmsgint(message, sizeof(state->currency));
	tco_sum_receive(message, &state->cost);
	tco_sum_receive(message, &state->priced);
	tco_sum_receive(message, &state->unpriced);
	PG_RETURN_POINTER(state);
}

/* Final.  Where there was use and none of it had a price, the cost is unknown, not zero. */
PG_FUNCTION_INFO_V1(tco_cost_final);
Datum
tco_cost_final(PG_FUNCTION_ARGS)
{
	UsageState *state = (UsageState *) PG_GETARG_POINTER(0);
	Numeric priced = tco_sum_total(&state->priced, CHIP_PLACES);
	Numeric unpriced = tco_sum_total(&state->unpriced, CHIP_PLACES);
	bool unknown = tco_sign(priced) == 0 && tco_sign(unpriced) > 0;
	TcoField row[] = {
		tco_number(unknown ? NULL : in_hours(tco_sum_total(&state->cost, COST_PLACES))),
		tco_text(state->currency != 0 ? (char *) &state->currency : NULL),
		tco_number(in_hours(tco_add(priced, unpriced))),
		tco_number(in_hours(unpriced)),
	};

	return tco_record(fcinfo, row, lengthof(row));
}

/*
 * commitment_agg.c
 *	  commitment_agg(): the best commitment in hindsight, from a row for each hour.
 *
 * The state counts the hours at each level of demand, so it grows with the levels, not the rows.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/fmgrprotos.h"

#include "decide/commitment/commitment.h"
#include "decide/cash/group_rate.h"
#include "util/numbers.h"
#include "util/record.h"

typedef struct LevelEntry
{
	Numeric chips;
	int64 hours;
	uint32 hash;
	char status;
} LevelEntry;

#define SH_PREFIX level
#define SH_ELEMENT_TYPE LevelEntry
#define SH_KEY_TYPE Numeric
#define SH_KEY chips
#define SH_HASH_KEY(table, key) \
	DatumGetUInt32(DirectFunctionCall1(hash_numeric, NumericGetDatum(key)))
#define SH_EQUAL(table, a, b) (tco_cmp(a, b) == 0)
#define SH_STORE_HASH
#define SH_GET_HASH(table, entry) ((entry)->hash)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

typedef struct CommitmentState
{
	level_hash *levels;
	Numeric on_demand_rate;
	Numeric committed_rate;
} CommitmentState;

/* Count hours at a level, which is checked when it is first seen. */
static void
add_hours(CommitmentState *state, Numeric chips, int64 hours, MemoryContext context)
{
	LevelEntry *entry;
	bool found;

	CHECK_FOR_INTERRUPTS();
	if (state->levels == NULL)
		state->levels = level_create(context, 8, NULL);
	entry = level_insert(state->levels, chips, &found);
	if (!found)
	{
		entry->chips =
			tco_decimal_copy(tco_check_number(chips, "chips", TCO_NON_NEGATIVE), context);
		entry->hours = 0;
		if (state->levels->members > TCO_MAX_NUMBERS)
			ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("chips has more than %d different values in one group", TCO_MAX_NUMBERS),
					errhint("Pass one row for each hour, with the chips summed."));
	}
	entry->hours += hours;
}

/* The levels of a state that has rows, in no order. */
static TcoLevel *
list_levels(const CommitmentState *state, int *count)
{
	TcoLevel *levels = palloc(state->levels->members * sizeof(TcoLevel));
	level_iterator iterator;
	LevelEntry *entry;

	*count = 0;
	level_start_iterate(state->levels, &iterator);
	while ((entry = level_iterate(state->levels, &iterator)) != NULL)
		levels[(*count)++] = (TcoLevel){entry->chips, entry->hours};
	return levels;
}

/* Transition. */
PG_FUNCTION_INFO_V1(tco_commitment_accum);
Datum
tco_commitment_accum(PG_FUNCTION_ARGS)
{
	CommitmentState *state = tco_agg_state(fcinfo, sizeof(CommitmentState));

	if (PG_ARGISNULL(1))
		tco_reject_null(
			"chips",
			"A commitment is paid in every hour. Write coalesce(chips, 0) for an hour without use, or leave an unknown hour out with FILTER.");
	tco_group_rate_argument(&state->on_demand_rate, 2, "on_demand_rate", TCO_NON_NEGATIVE, fcinfo);
	tco_group_rate_argument(&state->committed_rate, 3, "committed_rate", TCO_NON_NEGATIVE, fcinfo);
	add_hours(state, PG_GETARG_NUMERIC(1), 1, tco_agg_context(fcinfo));
	PG_RETURN_POINTER(state);
}

/* Combine. */
PG_FUNCTION_INFO_V1(tco_commitment_combine);
Datum
tco_commitment_combine(PG_FUNCTION_ARGS)
{
	CommitmentState *state;
	CommitmentState *other;
	TcoLevel *levels;
	int count;

	if (PG_ARGISNULL(1))
		return tco_agg_unchanged(fcinfo);
	state = tco_agg_state(fcinfo, sizeof(CommitmentState));
	other = (CommitmentState *) PG_GETARG_POINTER(1);
	tco_group_rate_set(&state->on_demand_rate, other->on_demand_rate, "on_demand_rate", fcinfo);
	tco_group_rate_set(&state->committed_rate, other->committed_rate, "committed_rate", fcinfo);

	levels = list_levels(other, &count);
	for (int i = 0; i < count; i++)
		add_hours(state, levels[i].chips, levels[i].hours, tco_agg_context(fcinfo));
	PG_RETURN_POINTER(state);
}

/* Serialize. */
PG_FUNCTION_INFO_V1(tco_commitment_serialize);
Datum
tco_commitment_serialize(PG_FUNCTION_ARGS)
{
	CommitmentState *state = (CommitmentState *) PG_GETARG_POINTER(0);
	int count;
	TcoLevel *levels = list_levels(state, &count);
	StringInfoData message;

	pq_begintypsend(&message);
	tco_number_send(&message, state->on_demand_rate);
	tco_number_send(&message, state->committed_rate);
	pq_sendint32(&message, count);
	for (int i = 0; i < count; i++)
	{
		tco_number_send(&message, levels[i].chips);
		pq_sendint64(&message, levels[i].hours);
	}
	PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}

/* Deserialize. */
PG_FUNCTION_INFO_V1(tco_commitment_deserialize);
Datum
tco_commitment_deserialize(PG_FUNCTION_ARGS)
{
	StringInfo message = tco_agg_message(fcinfo);
	CommitmentState *state = palloc(sizeof(CommitmentState));
	uint32 count;

	state->on_demand_rate = tco_number_receive(message);
	state->committed_rate = tco_number_receive(message);
	count = pq_getmsgint(message, 4);
	state->levels = level_create(CurrentMemoryContext, count, NULL);
	for (; count > 0; count--)
	{
		Numeric chips = tco_number_receive(message);

		add_hours(state, chips, pq_getmsgint64(message), CurrentMemoryContext);
	}
	PG_RETURN_POINTER(state);
}

/* Final. */
PG_FUNCTION_INFO_V1(tco_commitment_final);
Datum
tco_commitment_final(PG_FUNCTION_ARGS)
{
	CommitmentState *state = (CommitmentState *) PG_GETARG_POINTER(0);
	int count;
	TcoLevel *levels = list_levels(state, &count);
	TcoLoad load = tco_load(levels, count, state->on_demand_rate, state->committed_rate);
	Numeric chips = tco_load_best(&load, tco_int(1));
	Numeric saving = tco_load_saving(&load, chips);
	TcoField row[] = {
		tco_number(chips),
		tco_number(tco_trim(tco_sub(tco_load_on_demand_cost(&load), saving))),
		tco_number(tco_load_on_demand_cost(&load)),
		tco_number(saving),
	};

	return tco_record(fcinfo, row, lengthof(row));
}

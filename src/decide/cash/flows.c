/*
 * flows.c
 *	  Cash flows netted by date, and the support functions of aggregates over (on_date, cash_flow).
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "libpq/pqformat.h"
#include "miscadmin.h"

#include "decide/cash/flows.h"
#include "util/aggregate.h"
#include "util/check.h"
#include "exact/scaled.h"

typedef struct FlowEntry
{
	DateADT date;
	char status;
	TcoSum sum;
} FlowEntry;

#define SH_PREFIX flow
#define SH_ELEMENT_TYPE FlowEntry
#define SH_KEY_TYPE DateADT
#define SH_KEY date
#define SH_HASH_KEY(table, key) murmurhash32((uint32) (key))
#define SH_EQUAL(table, a, b) ((a) == (b))
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

/* Add a checked amount on a date. */
static void
add_flow(TcoFlows *flows, DateADT date, Numeric amount, MemoryContext context)
{
	FlowEntry *entry;
	bool found;

	CHECK_FOR_INTERRUPTS();
	if (flows->by_date == NULL)
		flows->by_date = flow_create(context, 4, NULL);
	entry = flow_insert(flows->by_date, date, &found);
	if (!found)
		entry->sum = (TcoSum){0};
	tco_sum_add(&entry->sum, amount, context);
}

/* Order flows by date. */
static int
compare_dates(const void *left, const void *right, void *unused)
{
	DateADT a = ((const TcoFlow *) left)->date;
	DateADT b = ((const TcoFlow *) right)->date;

	return (a > b) - (a < b);
}

/* The net flow of each date, earliest first. */
TcoFlow *
tco_flows_in_order(const TcoFlows *flows, int *count)
{
	flow_iterator iterator;
	FlowEntry *entry;
	TcoFlow *ordered;

	*count = 0;
	if (flows->by_date == NULL)
		return NULL;

	ordered = palloc(flows->by_date->members * sizeof(TcoFlow));
	flow_start_iterate(flows->by_date, &iterator);
	while ((entry = flow_iterate(flows->by_date, &iterator)) != NULL)
	{
		CHECK_FOR_INTERRUPTS();
		ordered[(*count)++] = (TcoFlow){entry->date, tco_sum_total(&entry->sum, 0)};
	}
	qsort_interruptible(ordered, *count, sizeof(TcoFlow), compare_dates, NULL);
	return ordered;
}

/* The same, refusing flows that span too long a time to discount. */
TcoFlow *
tco_flows_to_discount(const TcoFlows *flows, int *count)
{
	TcoFlow *ordered = tco_flows_in_order(flows, count);
	int64 days = *count > 0 ? (int64) ordered[*count - 1].date - ordered[0].date : 0;

	if (days > TCO_MAX_FLOW_YEARS * 366)
		ereport(
			ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("cash flows span too long a time: %lld days", (long long) days),
			errhint("They may span %d years. Check the year of each on_date.", TCO_MAX_FLOW_YEARS));
	return ordered;
}

/* Add other flows. */
void
tco_flows_combine(TcoFlows *flows, const TcoFlows *other, MemoryContext context)
{
	int count;
	TcoFlow *ordered = tco_flows_in_order(other, &count);

	for (int i = 0; i < count; i++)
		add_flow(flows, ordered[i].date, ordered[i].amount, context);
}

/* Write flows for another process. */
void
tco_flows_send(StringInfo message, const TcoFlows *flows)
{
	int count;
	TcoFlow *ordered = tco_flows_in_order(flows, &count);

	pq_sendint32(message, count);
	for (int i = 0; i < count; i++)
	{
		pq_sendint32(message, ordered[i].date);
		tco_number_send(message, ordered[i].amount);
	}
}

/* Read what tco_flows_send() wrote, into the current context. */
void
tco_flows_receive(StringInfo message, TcoFlows *flows)
{
	flows->by_date = NULL;
	for (uint32 count = pq_getmsgint(message, 4); count > 0; count--)
	{
		DateADT date = (DateADT) pq_getmsgint(message, 4);

		add_flow(flows, date, tco_number_receive(message), CurrentMemoryContext);
	}
}

/* Add the row of a transition function (state, on_date, cash_flow) whose cash flow is not NULL. */
void
tco_flows_add_row(TcoFlows *flows, FunctionCallInfo fcinfo)
{
	if (PG_ARGISNULL(1))
		tco_reject_null("on_date", TCO_NULL_ROW_HINT);
	add_flow(flows, tco_check_date(PG_GETARG_DATEADT(1), "on_date"),
			 TCO_GETARG_NUMBER(2, "cash_flow", TCO_ANY), tco_agg_context(fcinfo));
}

/* Transition. */
PG_FUNCTION_INFO_V1(tco_flow_accum);
Datum
tco_flow_accum(PG_FUNCTION_ARGS)
{
	TcoFlows *flows;

	if (PG_ARGISNULL(2))
		return tco_agg_unchanged(fcinfo);
	flows = tco_agg_state(fcinfo, sizeof(TcoFlows));
	tco_flows_add_row(flows, fcinfo);
	PG_RETURN_POINTER(flows);
}

/* Combine. */
PG_FUNCTION_INFO_V1(tco_flow_combine);
Datum
tco_flow_combine(PG_FUNCTION_ARGS)
{
	TcoFlows *flows;

	if (PG_ARGISNULL(1))
		return tco_agg_unchanged(fcinfo);
	flows = tco_agg_state(fcinfo, sizeof(TcoFlows));
	tco_flows_combine(flows, (TcoFlows *) PG_GETARG_POINTER(1), tco_agg_context(fcinfo));
	PG_RETURN_POINTER(flows);
}

/* Serialize. */
PG_FUNCTION_INFO_V1(tco_flow_serialize);
Datum
tco_flow_serialize(PG_FUNCTION_ARGS)
{
	StringInfoData message;

	pq_begintypsend(&message);
	tco_flows_send(&message, (TcoFlows *) PG_GETARG_POINTER(0));
	PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}

/* Deserialize. */
PG_FUNCTION_INFO_V1(tco_flow_deserialize);
Datum
tco_flow_deserialize(PG_FUNCTION_ARGS)
{
	TcoFlows *flows = palloc(sizeof(TcoFlows));

	tco_flows_receive(tco_agg_message(fcinfo), flows);
	PG_RETURN_POINTER(flows);
}

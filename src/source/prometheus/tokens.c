/*
 * tokens.c
 *	  Reading the token counters of model servers into tco.token_use, a whole UTC day at a time.
 *
 * PromQL's increase() extrapolates, so its days do not add up.  This reads each counter's last
 * value in every minute instead, and adds up the steps.  A value that falls has restarted from 0.
 */
#include "postgres.h"

#include <time.h>

#include "mb/pg_wchar.h"
#include "utils/memutils.h"

#include "settings.h"
#include "source/gcp/json_rows.h"
#include "source/prometheus/promql.h"
#include "source/prometheus/read.h"
#include "source/prometheus/tokens.h"
#include "util/map.h"

#define MINS_PER_DAY (HOURS_PER_DAY * MINS_PER_HOUR)

/* A double holds every whole number up to here. */
#define MAX_COUNT 9007199254740992.0

/*
 * A counter that was not there the day before may be new, or only newly scraped.  Its first value
 * counts if it grows by as much again within this many minutes.
 */
#define EARLY_MINUTES 10

typedef struct Counter
{
	const TcoName *namespace;
	const TcoName *pod;
	const TcoName *model;
	const TcoName *instance;
	const TcoName *engine;
	uint64 is_output;

	int64 last_time; /* or 0 */
	int64 last;
	int64 first; /* until it counts, or turns out to be old */
	int64 early_until;
	int64 tokens;
} Counter;

typedef struct Reading
{
	TcoProm prom;
	int64 start;
	bool is_output;
	TcoNames *names;
	TcoMap *counters;
} Reading;

/* The first of two texts that is not NULL, as a name. */
static const TcoName *
name_of(const Reading *reading, const char *text, const char *fallback)
{
	text = text != NULL ? text : fallback;
	return text != NULL ? tco_name(reading->names, text) : NULL;
}

/* The counter of a series, which a long reply may give in several parts. */
static Counter *
counter_of(const Reading *reading, const char *const *labels)
{
	const char *team = reading->prom.options->token_team;
	const char *namespace = labels[TCO_LABEL_NAMESPACE] != NULL ? labels[TCO_LABEL_NAMESPACE]
																: labels[TCO_LABEL_PLAIN_NAMESPACE];
	Counter key = {name_of(reading, namespace, pg_server_to_any(team, (int) strlen(team), PG_UTF8)),
				   name_of(reading, labels[TCO_LABEL_POD], labels[TCO_LABEL_PLAIN_POD]),
				   name_of(reading, labels[TCO_LABEL_MODEL], NULL),
				   name_of(reading, labels[TCO_LABEL_NODE], NULL),
				   name_of(reading, labels[TCO_LABEL_INDEX], NULL),
				   reading->is_output};

	return tco_map_enter(reading->counters, &key, NULL);
}

/* Add a counter's next value.  One from before the day is only its starting point. */
static void
advance(Counter *counter, int64 time, int64 value, int64 start)
{
	if (counter->last_time != 0)
		counter->tokens += Min(value >= counter->last ? value - counter->last : value,
							   PG_INT64_MAX / 2 - counter->tokens);
	else if (time > start)
	{
		counter->first = value;
		counter->early_until = time + (int64) EARLY_MINUTES * SECS_PER_MINUTE;
	}
	if (time <= counter->early_until && counter->tokens >= counter->first)
	{
		counter->tokens += counter->first;
		counter->early_until = 0;
	}
	counter->last = value;
	counter->last_time = time;
}

/* Take a series. */
static void
read_series(const TcoPromSeries *series, void *state)
{
	Reading *reading = state;
	Counter *counter = counter_of(reading, series->labels);

	for (const TcoPoint *point = series->points; point < series->points + series->count; point++)
	{
		if (point->value >= 0 && point->value <= MAX_COUNT && point->time > counter->last_time)
			advance(counter, point->time, (int64) point->value, reading->start);
	}
}

/* Begin to read the time after a start. */
static Reading
begin_reading(const TcoProm *prom, int64 start)
{
	Reading reading = {*prom, start, false, tco_names_create(),
					   tco_map_create(offsetof(Counter, last_time), sizeof(Counter))};

	reading.prom.options = prom->options->tokens;
	reading.prom.max_steps = 0;
	return reading;
}

/* Read both counters at some steps, each from the samples of so many minutes before. */
static TcoFailure *
read_steps(Reading *reading, int64 first, int count, int minutes)
{
	TcoFailure *failure = NULL;

	for (int i = 0; failure == NULL && i < list_length(reading->prom.options->metrics); i++)
	{
		const TcoMetric *metric = list_nth(reading->prom.options->metrics, i);

		reading->is_output = metric->role == TCO_ROLE_OUTPUT_TOKENS;
		failure = tco_prom_query(
			&reading->prom, tco_promql_values(reading->prom.options, metric, minutes),
			(TcoSteps){first, SECS_PER_MINUTE, count}, (TcoSeriesReader){read_series, reading});
	}
	return failure;
}

/* The text of a name that may be NULL. */
static const char *
text_of(const TcoName *name)
{
	return name != NULL ? name->text : NULL;
}

/* Write a counter for tco_internal.store_tokens(). */
static void
write_counter(StringInfo row, const void *item)
{
	const Counter *counter = item;

	tco_put_text(row, "namespace", text_of(counter->namespace));
	tco_put_text(row, "pod", text_of(counter->pod));
	tco_put_text(row, "model", text_of(counter->model));
	tco_put_number(row, "tokens", counter->tokens);
	tco_put_bool(row, "is_output", counter->is_output);
}

/* Read and store the day that starts at a time. */
static TcoFailure *
sync_day(TcoSync *sync, const TcoProm *prom, int64 start)
{
	const char *cluster = tco_source_cluster(&sync->source);
	Reading reading = begin_reading(prom, start);
	TcoFailure *failure = read_steps(&reading, start, 1, MINS_PER_DAY);
	List *seen = NIL;
	List *rows = NIL;
	ListCell *cell;

	if (failure == NULL)
		failure = read_steps(&reading, start + SECS_PER_MINUTE, MINS_PER_DAY, 1);
	foreach (cell, reading.counters->items)
	{
		if (((const Counter *) lfirst(cell))->last_time > start)
			seen = lappend(seen, lfirst(cell));
	}
	if (failure != NULL || seen == NIL)
		return failure;

	failure = tco_sync_store(
		sync,
		&(TcoStatement){"SELECT tco_internal.store_tokens($1, $2, $3::bigint, $4::jsonb)",
						{sync->utf8_name, pg_server_to_any(cluster, (int) strlen(cluster), PG_UTF8),
						 psprintf(INT64_FORMAT, start), tco_json_rows(seen, write_counter)}},
		NULL, &rows);
	if (failure == NULL)
		sync->rows += strtoll(tco_first_value(rows), NULL, 10);
	return failure;
}

/* Store every whole day that is wanted, oldest first.  The first failure ends that. */
TcoFailure *
tco_prom_sync_tokens(TcoSync *sync, const TcoProm *prom)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "tco tokens", ALLOCSET_DEFAULT_SIZES);
	int64 end = tco_prom_end_time();
	List *days = tco_store_or_raise(&(TcoStatement){
		"SELECT tco_internal.token_days_to_read($1, $2::bigint, $3::bigint)",
		{sync->utf8_name,
		 psprintf(INT64_FORMAT, end - (int64) tco_backfill_minutes * SECS_PER_MINUTE),
		 psprintf(INT64_FORMAT, end)}});
	TcoFailure *failure = NULL;

	for (int i = 0; failure == NULL && i < list_length(days); i++)
	{
		MemoryContext caller = MemoryContextSwitchTo(context);

		failure = sync_day(sync, prom, strtoll(*(char **) list_nth(days, i), NULL, 10));
		MemoryContextSwitchTo(caller);
		failure = tco_failure_of(NULL, failure);
		MemoryContextReset(context);
	}
	return failure;
}

/* What keeps the counters of the last 24 hours from being read, or NULL. */
TcoFailure *
tco_prom_check_tokens(const TcoProm *prom)
{
	int64 now = (int64) time(NULL) / SECS_PER_MINUTE * SECS_PER_MINUTE;
	Reading reading = begin_reading(prom, now);
	TcoFailure *failure = read_steps(&reading, now, 1, MINS_PER_DAY);

	if (failure != NULL || reading.counters->items != NIL)
		return failure;
	return tco_with_fix(
		tco_failure(TCO_INCOMPLETE, "the server has no token counters from the last 24 hours"),
		"Have it scrape vLLM's /metrics, or name other counters in the option tokens.");
}

/*
 * usage.c
 *	  The usage cost of a run of days, as a series for each team, project and service.
 *
 * A day without a row cost nothing only if its feed has told of that day in full.  Otherwise the
 * day is unknown.  Estimates are a feed apart from the bills that replace them, because the two
 * differ in price and in the name of the service.
 */
#include "postgres.h"

#include "finance/anomaly/usage.h"

/* Where some usage is reported: a bill's source, a cloud cluster or the TPU sync. */
typedef struct Feed
{
	const TcoName *provider;
	const TcoName *name;
	uint64 is_estimate;
	bool *has_rows; /* for each day */
	bool *is_whole;
} Feed;

typedef struct TcoUsageRow
{
	struct TcoUsageRow *next;
	int day;
	TcoPace pace;
	TcoAmount cost;
} TcoUsageRow;

/* A day with only scheduled cost does not show that its usage has arrived. */
static const TcoScan usage_rows = {
	"SELECT day, team, currency, provider, project, coalesce(service, accelerator), accelerator, "
	"feed, basis <> 'bill', CASE WHEN usage_cost <> 0 OR cost = 0 THEN usage_cost END, "
	"CASE WHEN cost <> usage_cost AND basis = 'bill' THEN cost - usage_cost - one_time_cost END, "
	"CASE WHEN one_time_cost <> 0 THEN one_time_cost END FROM tco_internal.daily_service "
	"WHERE day >= $1 AND day < $2 AND (usage_cost <> 0 OR basis = 'bill')",
	"dd", "dtttttttbnnn"};

static const TcoScan whole_days = {
	"SELECT * FROM tco_internal.whole_days() WHERE day >= $1 AND day < $2", "dd", "dttb"};

/* The feed of a row. */
static Feed *
feed_for(TcoUsageHistory *usage, const TcoName *provider, const TcoRow *row)
{
	bool is_new;
	Feed *feed = tco_map_enter(
		usage->feeds, &(Feed){provider, tco_row_name(row, 7, usage->names), tco_row_bool(row, 8)},
		&is_new);

	if (is_new)
	{
		feed->has_rows = palloc0(usage->days * sizeof(bool));
		feed->is_whole = palloc0(usage->days * sizeof(bool));
	}
	return feed;
}

/* The series of a row. */
static TcoServiceUsage *
service_for(TcoUsageHistory *usage, const TcoRow *row)
{
	TcoServiceKey key = {tco_row_name(row, 1, usage->names), tco_row_name(row, 2, usage->names),
						 tco_row_name(row, 3, usage->names), tco_row_name(row, 4, usage->names),
						 tco_row_name(row, 5, usage->names)};
	bool is_new;
	TcoServiceUsage *service = tco_map_enter(usage->services, &key, &is_new);

	if (is_new)
	{
		TcoTeamUsage *team =
			tco_map_enter(usage->teams, &(TcoTeamUsage){key.team, key.currency}, NULL);

		team->services = lappend(team->services, service);
	}
	return service;
}

/* Keep the cost in a column of a row, if there is one. */
static void
keep_cost(TcoServiceUsage *service, int day, TcoPace pace, const TcoRow *row, int column)
{
	TcoUsageRow *kept;

	if (!tco_row_has(row, column))
		return;
	kept = palloc(sizeof(TcoUsageRow));
	*kept = (TcoUsageRow){service->rows, day, pace, tco_row_amount(row, column)};
	service->rows = kept;
	service->has_pace[pace] = true;
}

/* Take a row of the rollup. */
static void
add_row(void *state, const TcoRow *row)
{
	TcoUsageHistory *usage = state;
	TcoServiceUsage *service = service_for(usage, row);
	int day = DatumGetDateADT(row->tts_values[0]) - usage->first;
	Feed *feed;

	keep_cost(service, day, TCO_PACE_USAGE, row, 9);
	keep_cost(service, day, TCO_PACE_SCHEDULED, row, 10);
	keep_cost(service, day, TCO_PACE_ONCE, row, 11);
	if (!tco_row_has(row, 9))
		return;
	feed = feed_for(usage, service->key.provider, row);
	service->has_estimates |= feed->is_estimate != 0;
	feed->has_rows[day] = true;
	service->feeds = list_append_unique_ptr(service->feeds, feed);
	if (tco_row_has(row, 6))
		service->accelerators = list_append_unique_ptr(
			service->accelerators, unconstify(TcoName *, tco_row_name(row, 6, usage->names)));
}

/* Take a row of tco_internal.whole_days(). */
static void
mark_whole(void *state, const TcoRow *row)
{
	TcoUsageHistory *usage = state;
	const TcoName *provider = tco_row_name(row, 1, usage->names);
	const TcoName *source = tco_row_name(row, 2, usage->names);
	int day = DatumGetDateADT(row->tts_values[0]) - usage->first;
	ListCell *cell;

	foreach (cell, usage->feeds->items)
	{
		Feed *feed = lfirst(cell);

		if (feed->provider != provider || feed->is_estimate != tco_row_bool(row, 3))
			continue;
		if (feed->is_estimate ? feed->name == NULL
							  : feed->has_rows[day] && (source == NULL || source == feed->name))
			feed->is_whole[day] = true;
	}
}

/* Read the usage of some days, which have ended. */
TcoUsageHistory *
tco_usage_read(TcoScanner *scanner, DateADT first, int days)
{
	TcoUsageHistory *usage = palloc(sizeof(TcoUsageHistory));
	TcoField arguments[] = {tco_date(first), tco_date(first + days)};

	*usage =
		(TcoUsageHistory){first,
						  days,
						  tco_names_create(),
						  tco_map_create(offsetof(Feed, has_rows), sizeof(Feed)),
						  tco_map_create(sizeof(TcoServiceKey), sizeof(TcoServiceUsage)),
						  tco_map_create(offsetof(TcoTeamUsage, services), sizeof(TcoTeamUsage))};
	tco_scan(scanner, &usage_rows, arguments, add_row, usage);
	tco_scan(scanner, &whole_days, arguments, mark_whole, usage);
	return usage;
}

/* Add a service's costs of one pace to those of each day. */
void
tco_usage_add_to(const TcoServiceUsage *service, TcoPace pace, TcoAmount *costs)
{
	for (const TcoUsageRow *row = service->rows; row != NULL; row = row->next)
	{
		if (row->pace == pace)
			tco_increase(&costs[row->day], row->cost);
	}
}

/* Fill in a series from a service's exact costs. */
void
tco_usage_series(const TcoServiceUsage *service, const TcoAmount *costs, TcoDailyCosts *series)
{
	for (int day = 0; day < series->count; day++)
	{
		bool is_known = false;
		ListCell *cell;

		foreach (cell, service->feeds)
		{
			const Feed *feed = lfirst(cell);

			is_known |= feed->is_whole[day] ||
						(feed->is_estimate && feed->has_rows[day] && costs[day] != 0);
		}
		series->costs[day] = is_known ? tco_amount_double(costs[day]) : NAN;
	}
}

/*
 * history.c
 *	  Reading the days that a forecast learns from.
 *
 * They come from the rollups.  A day whose rollups are stale is costed afresh, and its totals take
 * the same way in, so a forecast does not depend on when the reports were refreshed.
 */
#include "postgres.h"

#include "nodes/bitmapset.h"

#include "finance/forecast/history.h"
#include "report/stale.h"
#include "report/totals.h"

static const TcoScan services = {
	"SELECT day, team, provider, currency, feed, usage_cost, "
	"CASE WHEN one_time_cost <> 0 THEN one_time_cost END, CASE WHEN one_time_cost <> 0 THEN service END, "
	"CASE WHEN day >= $3 THEN cost END "
	"FROM tco_internal.daily_account WHERE day >= $1 AND day < $2",
	"ddd", "dttttnntn"};

static const TcoScan uses = {
	"SELECT day, team, provider, currency, pool, idle_pool, region, covered_in, accelerator, "
	"busy_chip_hours + idle_chip_hours + unknown_chip_hours, unallocated_chip_hours + down_chip_hours, "
	"allocated_chip_hours, committed_chip_hours, coverable_chip_hours, held_chip_hours, "
	"busy_cost + unknown_cost, idle_cost, unallocated_cost + down_cost "
	"FROM tco_internal.daily_use WHERE day >= $1 AND day < $2 AND currency IS NOT NULL AND provider IS NOT NULL",
	"dd", "dttttttttnnnnnnnnn"};

static const TcoScan unpriced = {
	"SELECT DISTINCT day, team FROM tco_internal.daily_cost "
	"WHERE day >= $1 AND day < $2 AND (unpriced_chip_hours > 0 OR unsized_hours > 0)",
	"dd", "dt"};

static const TcoScan bill_ends = {"SELECT * FROM tco_internal.bill_ends($1)", "d", "ttd"};

typedef struct Reader
{
	TcoOutlook *outlook;
	DateADT first;
	DateADT end;
	Bitmapset *stale; /* days after the first */
} Reader;

/* A row of daily_account. */
typedef struct Spend
{
	DateADT day;
	TcoAccount *account;
	const TcoName *feed;
	const TcoName *service;
	TcoAmount usage;
	TcoAmount one_time;
	TcoAmount cost; /* only recent days need it */
} Spend;

/* A row of daily_use. */
typedef struct Use
{
	DateADT day;
	TcoAccount *account;
	const TcoName *pool;
	const TcoName *idle_pool;
	const TcoName *region;
	const TcoName *covered_in;
	const TcoName *accelerator;
	TcoAmount unfree_hours; /* held, or unreported */
	TcoAmount free_hours;
	TcoAmount allocated;
	TcoAmount committed;
	TcoAmount coverable;
	TcoAmount held_weight;
	TcoAmount other_cost;
	TcoAmount idle_cost;
	TcoAmount unheld_cost;
} Use;

/* Is a day one of those that show how an account's cost is made up? */
static bool
is_recent(const TcoOutlook *outlook, DateADT day)
{
	return day >= outlook->as_of - TCO_RECENT_DAYS && day < outlook->as_of;
}

/*
 * Take some spend.  The schedules will count later days whole, so what those have cost comes
 * off.
 */
static void
add_spend(TcoOutlook *outlook, const Spend *spend)
{
	TcoExpected *expected =
		spend->day > outlook->as_of ? tco_expected_in(outlook, spend->account, spend->day) : NULL;
	TcoAmount scheduled = tco_minus(spend->cost, tco_plus(spend->usage, spend->one_time));

	if (spend->usage != 0 || spend->one_time != 0)
	{
		TcoBillEnd *end = tco_bill_end(outlook, spend->account->provider, spend->feed);

		end->charged = Max(end->charged, Min(spend->day + 1, outlook->as_of));
	}
	if (spend->usage != 0)
		tco_add_usage(outlook, tco_usage(outlook, spend->account, spend->feed), spend->day,
					  spend->usage);
	if (spend->one_time != 0)
	{
		const void *key[] = {spend->account, spend->feed, spend->service};
		TcoCharges *list = tco_map_enter(outlook->one_time, key, NULL);

		list->charges = tco_add_charge(list->charges, spend->day, spend->day + 1, spend->one_time);
	}
	if (is_recent(outlook, spend->day))
		tco_increase(&spend->account->recent_cost, spend->cost);
	if (spend->day == outlook->as_of)
		tco_increase(&spend->account->scheduled_today, scheduled);
	if (expected != NULL)
		expected->scheduled = tco_minus(expected->scheduled, scheduled);
}

/* Note what showback's policies need of a recent day's use. */
static void
add_idle(TcoOutlook *outlook, const Use *use)
{
	const void *key[] = {use->account, use->idle_pool};
	TcoPoolPart *part;
	bool is_new;

	tco_increase(&use->account->recent_idle_cost, tco_plus(use->idle_cost, use->unheld_cost));
	if (use->idle_pool == NULL || (use->unheld_cost == 0 && use->held_weight == 0))
		return;
	part = tco_map_enter(outlook->pool_parts, key, &is_new);
	if (is_new)
		use->account->pools = lappend(use->account->pools, part);
	tco_increase(&part->unheld_cost, use->unheld_cost);
	tco_increase(&part->held_hours, use->held_weight);
}

/* Take some use of chips. */
static void
add_use(TcoOutlook *outlook, const Use *use)
{
	bool is_owned = strcmp(use->account->provider->text, "owned") == 0;
	TcoCapacityKey key = {use->account->provider, use->accelerator,
						  is_owned ? use->pool : use->covered_in};
	TcoAmount paid = is_owned ? tco_plus(use->unfree_hours, use->free_hours) : use->committed;
	TcoAmount unreported = tco_least(tco_excess(use->unfree_hours, use->allocated), paid);
	TcoAmount held = tco_excess(paid, tco_plus(unreported, use->free_hours));
	TcoCapacityUse *capacity;
	TcoPoolUse *part;

	if (is_recent(outlook, use->day))
		add_idle(outlook, use);
	if (paid == 0 && use->coverable == 0)
		return;
	part = palloc(sizeof(TcoPoolUse));
	*part =
		(TcoPoolUse){.day = use->day,
					 .pool = use->pool,
					 .team = use->account->team,
					 .region = use->region,
					 .paid = paid,
					 .held = held,
					 .unreported = unreported,
					 .on_demand = tco_excess(use->coverable, paid),
					 .cost = tco_plus(use->other_cost, tco_plus(use->idle_cost, use->unheld_cost)),
					 .currency = use->account->currency};
	capacity = tco_map_enter(outlook->capacities, &key, NULL);
	capacity->days = lappend(capacity->days, part);
}

/* The account that a row names after its day; NULL if that day is stale. */
static TcoAccount *
account_in(Reader *reader, const TcoRow *row)
{
	TcoNames *names = reader->outlook->names;

	if (bms_is_member(DatumGetDateADT(row->tts_values[0]) - reader->first, reader->stale))
		return NULL;
	return tco_account(reader->outlook, tco_row_name(row, 1, names), tco_row_name(row, 2, names),
					   tco_row_name(row, 3, names));
}

/* Take a row of daily_account. */
static void
read_spend(void *state, const TcoRow *row)
{
	TcoOutlook *outlook = ((Reader *) state)->outlook;
	TcoAccount *account = account_in(state, row);

	if (account != NULL)
		add_spend(outlook, &(Spend){DatumGetDateADT(row->tts_values[0]), account,
									tco_row_name(row, 4, outlook->names),
									tco_row_name(row, 7, outlook->names), tco_row_amount(row, 5),
									tco_row_amount(row, 6), tco_row_amount(row, 8)});
}

/* Take a row of daily_use. */
static void
read_use(void *state, const TcoRow *row)
{
	TcoOutlook *outlook = ((Reader *) state)->outlook;
	Use use = {DatumGetDateADT(row->tts_values[0]), account_in(state, row)};
	const TcoName **names[] = {&use.pool, &use.idle_pool, &use.region, &use.covered_in,
							   &use.accelerator};
	TcoAmount *amounts[] = {&use.unfree_hours, &use.free_hours, &use.allocated,
							&use.committed,	   &use.coverable,	&use.held_weight,
							&use.other_cost,   &use.idle_cost,	&use.unheld_cost};
	int column = 4;

	if (use.account == NULL)
		return;
	for (int i = 0; i < (int) lengthof(names); i++)
		*names[i] = tco_row_name(row, column++, outlook->names);
	for (int i = 0; i < (int) lengthof(amounts); i++)
		*amounts[i] = tco_row_amount(row, column++);
	add_use(outlook, &use);
}

/* Take a team's day with use that has no price. */
static void
read_unpriced(void *state, const TcoRow *row)
{
	Reader *reader = state;
	const TcoName *team = tco_row_name(row, 1, reader->outlook->names);

	if (!bms_is_member(DatumGetDateADT(row->tts_values[0]) - reader->first, reader->stale))
		tco_map_enter(reader->outlook->unpriced, &team, NULL);
}

/* Take a row of tco_internal.bill_ends(). */
static void
read_bill_end(void *state, const TcoRow *row)
{
	TcoOutlook *outlook = state;

	tco_bill_end(outlook, tco_row_name(row, 0, outlook->names),
				 tco_row_name(row, 1, outlook->names))
		->loaded = DatumGetDateADT(row->tts_values[2]);
}

/*
 * Take one of a day's totals as daily_account or daily_use would have it.  Its amounts outlive the
 * engine's day.
 */
static void
add_total(TcoOutlook *outlook, DateADT day, const TcoTotal *total, bool is_spend)
{
#define BY(dimension) tco_outlook_name(outlook, total->by[TCO_BY_##dimension])
	TcoAccount *account = tco_account(outlook, BY(TEAM), BY(PROVIDER), BY(CURRENCY));
	TcoAmount figures[TCO_FIGURES];
	const TcoAmount *hours = figures + TCO_STATE_HOURS;
	const TcoAmount *costs = figures + TCO_STATE_COST;

	for (int i = 0; i < TCO_FIGURES; i++)
		figures[i] = tco_amount_copy(total->figures[i]);
	if (is_spend)
		add_spend(outlook,
				  &(Spend){day, account, BY(FEED), BY(SERVICE), figures[TCO_USAGE_COST],
						   figures[TCO_ONE_TIME_COST], tco_amount_copy(tco_total_cost(total))});
	else if (total->has_hours && day >= outlook->as_of - TCO_USE_DAYS && day < outlook->as_of)
		add_use(outlook,
				&(Use){day, account, BY(POOL), BY(IDLE_POOL), BY(REGION), BY(COVERED_IN),
					   BY(ACCELERATOR),
					   tco_plus(hours[TCO_BUSY], tco_plus(hours[TCO_IDLE], hours[TCO_UNKNOWN])),
					   tco_plus(hours[TCO_UNALLOCATED], hours[TCO_DOWN]), figures[TCO_ALLOCATED],
					   figures[TCO_COMMITTED], figures[TCO_COVERABLE], figures[TCO_HELD_WEIGHT],
					   tco_plus(costs[TCO_BUSY], costs[TCO_UNKNOWN]), costs[TCO_IDLE],
					   tco_plus(costs[TCO_UNALLOCATED], costs[TCO_DOWN])});
#undef BY
}

/* Cost a stale day, and take its totals. */
static void
read_stale_day(TcoOutlook *outlook, DateADT date)
{
	const TcoDay *day = tco_cost_day(outlook->engine, date, TCO_SETTLE, NULL);
	MemoryContext caller = MemoryContextSwitchTo(outlook->engine->day_context);
	List *totals = tco_totals(day, ~(TCO_BY(PROJECT) | TCO_BY(PLAN) | TCO_BY(BASIS)), false);
	List *spends = tco_by_account(totals);
	ListCell *cell;

	MemoryContextSwitchTo(caller);
	foreach (cell, spends)
		add_total(outlook, date, lfirst(cell), true);
	foreach (cell, totals)
	{
		const TcoTotal *total = lfirst(cell);
		const TcoName *team = tco_outlook_name(outlook, total->by[TCO_BY_TEAM]);

		if (is_recent(outlook, date) &&
			(tco_exceeds(total->figures[TCO_UNPRICED], 0) || total->figures[TCO_UNSIZED] != 0))
			tco_map_enter(outlook->unpriced, &team, NULL);
		if (total->by[TCO_BY_CURRENCY] != NULL)
			add_total(outlook, date, total, false);
	}
}

/* Read the history, and unless the outlook is blind, what the ledger has for later days. */
void
tco_read_history(TcoOutlook *outlook, const List *stale_days)
{
	Reader reader = {outlook, outlook->as_of - TCO_HISTORY_DAYS,
					 outlook->is_blind ? outlook->as_of
									   : Max(outlook->to, outlook->as_of) + TCO_WEEK};
	TcoField spend_days[] = {tco_date(reader.first), tco_date(reader.end),
							 tco_date(outlook->as_of - TCO_RECENT_DAYS)};
	TcoField use_days[] = {tco_date(outlook->as_of - TCO_USE_DAYS), tco_date(outlook->as_of)};
	TcoField recent_days[] = {tco_date(outlook->as_of - TCO_RECENT_DAYS), tco_date(outlook->as_of)};
	ListCell *cell;

	foreach (cell, stale_days)
	{
		DateADT date = ((const TcoStaleDay *) lfirst(cell))->date;

		if (date < reader.first || date >= reader.end)
			continue;
		reader.stale = bms_add_member(reader.stale, date - reader.first);
		read_stale_day(outlook, date);
	}
	tco_scan(outlook->scanner, &services, spend_days, read_spend, &reader);
	tco_scan(outlook->scanner, &uses, use_days, read_use, &reader);
	tco_scan(outlook->scanner, &unpriced, recent_days, read_unpriced, &reader);
	tco_scan(outlook->scanner, &bill_ends, (TcoField[]){tco_date(outlook->as_of)}, read_bill_end,
			 outlook);
}

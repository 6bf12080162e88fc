/*
 * forecast.c
 *	  The cost that is still to come, as a function's result or as the refresh stores it.
 *
 * sql/install/finance/forecast.sql adds it to what the ledger has, and applies showback's policy.
 */
#include "postgres.h"

#include <math.h>

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "finance/forecast/expiry.h"
#include "finance/forecast/forecast.h"
#include "finance/forecast/history.h"
#include "finance/forecast/recurring.h"
#include "finance/forecast/schedule.h"
#include "finance/forecast/usage.h"
#include "report/sink.h"
#include "report/stale.h"
#include "util/check.h"
#include "util/isotime.h"

/* The refresh stores last month, this one and the next twelve. */
#define STORED_MONTHS 13

#define MAX_MONTHS 120
#define CENT 0.01

static const TcoScan stored = {"SELECT true WHERE tco_internal.forecast_is_current($1)", "8", "b"};

static const TcoScan clear = {"DELETE FROM tco_internal.expected_cost", ""};

static const TcoScan sign = {
	"WITH b AS (DELETE FROM tco_internal.budget_cost WHERE forecast <> tco_internal.forecast_hash(month)) "
	"UPDATE tco_internal.expected_cost SET inputs = $1 WHERE line = 1",
	"8"};

static const TcoScan keep_budgets = {"SELECT tco_internal.keep_budget_costs()", ""};

/* The columns of tco_internal.expected_cost. */
enum
{
	LINE,
	MONTH,
	AS_OF,
	INPUTS,
	TEAM,
	PROVIDER,
	CURRENCY,
	COST,
	SCHEDULED_COST,
	IDLE_COST,
	IS_UNTESTED,
	MARGINS,
	MARGIN_SQUARES,
	POSSIBLE_COST,
	LATE_COST,
	CAVEAT,
	USAGE_RATE,
	POOL_KEY,
	UNHELD_COST,
	HELD_CHIP_HOURS,
	COLUMNS
};

/* A table numbers its own lines, so its rows start at a later column than a result's. */
typedef struct Output
{
	TcoSink *sink;
	int first_column;
} Output;

/* Add a row. */
static void
put_row(Output output, const TcoField *row)
{
	tco_sink_add(output.sink, row + output.first_column, COLUMNS - output.first_column);
}

/* An estimate as a numeric field. */
static TcoField
estimate_field(double value)
{
	return tco_amount_field(tco_double_amount(value), true);
}

/* Begin a row for a month and perhaps an account. */
static void
begin_row(TcoField *row, DateADT day, const TcoAccount *account)
{
	for (int i = 0; i < COLUMNS; i++)
		row[i] = tco_field(0, false);
	row[MONTH] = tco_date(tco_month_of(day, 0));
	if (account == NULL)
		return;
	row[TEAM] = tco_name_field(account->team);
	row[PROVIDER] = tco_name_field(account->provider);
	row[CURRENCY] = tco_name_field(account->currency);
}

/* The part of some cost to come that corresponds to a part of an account's recent cost. */
static TcoField
like_recent(const TcoAccount *account, TcoAmount cost, TcoAmount part)
{
	return tco_amount_field(
		tco_exceeds(account->recent_cost, 0)
			? tco_share(cost, tco_least(part, account->recent_cost), account->recent_cost)
			: 0,
		true);
}

/* Add the rows of an account's pools for some days, in which it is to cost so much. */
static void
add_pool_rows(Output output, const TcoAccount *account, DateADT from, int days, TcoAmount cost)
{
	ListCell *cell;

	foreach (cell, cost != 0 ? account->pools : NIL)
	{
		const TcoPoolPart *part = lfirst(cell);
		TcoField row[COLUMNS];

		begin_row(row, from, account);
		row[POOL_KEY] = tco_name_field(part->key);
		row[UNHELD_COST] = like_recent(account, cost, part->unheld_cost);
		row[HELD_CHIP_HOURS] = tco_amount_field(
			tco_share(part->held_hours, tco_weight(Max(days, 0)), tco_weight(TCO_RECENT_DAYS)),
			true);
		put_row(output, row);
	}
}

/* All that a month expects. */
static TcoAmount
total_of(const TcoExpected *expected)
{
	return tco_plus(tco_plus(expected->scheduled, expected->recurring),
					tco_double_amount(expected->usage));
}

/* A month that is over stays as showback has it.  What it still awaits widens its range. */
static TcoExpected
as_past(const TcoExpected *expected)
{
	double awaited = Max(tco_amount_double(total_of(expected)), 0);

	return (TcoExpected){
		.possible = expected->possible + awaited,
		.caveat = Max(expected->caveat, awaited >= CENT ? TCO_CAVEAT_INCOMPLETE : TCO_CAVEAT_NONE)};
}

/* Add the rows of an account's month, if anything is expected in it. */
static void
add_rows(Output output, const TcoOutlook *outlook, const TcoAccount *account, int month)
{
	int ahead = tco_months_between(outlook->as_of, outlook->from) + month;
	TcoExpected expected = ahead < 0 ? as_past(&account->months[month]) : account->months[month];
	TcoAmount cost = total_of(&expected);
	TcoField row[COLUMNS];
	DateADT from;
	DateADT to;

	if (cost == 0 && expected.margins < CENT && expected.possible < CENT &&
		(ahead != 0 || account->usage_rate == 0))
		return;
	if (ahead >= 0 && tco_map_find(outlook->unpriced, &account->team) != NULL)
		expected.caveat = TCO_CAVEAT_NO_PRICE;
	tco_month_days(outlook, month, &from, &to);
	begin_row(row, from, account);
	row[COST] = tco_amount_field(cost, true);
	row[SCHEDULED_COST] = tco_amount_field(tco_plus(expected.scheduled, expected.recurring), true);
	row[IDLE_COST] = like_recent(account, cost, account->recent_idle_cost);
	row[IS_UNTESTED] = tco_bool(2 * expected.untested > fabs(tco_amount_double(cost)));
	row[MARGINS] = tco_field(Float8GetDatum(expected.margins), true);
	row[MARGIN_SQUARES] = tco_field(Float8GetDatum(expected.margin_squares), true);
	row[POSSIBLE_COST] = estimate_field(expected.possible);
	row[LATE_COST] = estimate_field(expected.late);
	row[CAVEAT] = tco_field(Int32GetDatum(expected.caveat), true);
	if (ahead == 0)
		row[USAGE_RATE] = estimate_field(account->usage_rate);
	put_row(output, row);
	add_pool_rows(output, account, from, to - Max(from, outlook->as_of), cost);
}

/*
 * Make a forecast, and add its rows to a sink.  A row without a team shows that its month
 * was made.
 */
static void
forecast(Output output, TcoOutlook *outlook, const List *stale_days)
{
	List *covers;
	ListCell *cell;

	if (outlook->months == 0)
		return;
	tco_read_history(outlook, stale_days);
	tco_expect_invoices(outlook);
	tco_expect_one_time(outlook);
	covers = tco_measure_covers(outlook);
	tco_expect_usage(outlook);
	tco_expect_expiries(outlook, covers);
	tco_expect_schedules(outlook);
	for (int month = 0; month < outlook->months; month++)
	{
		TcoField row[COLUMNS];

		CHECK_FOR_INTERRUPTS();
		begin_row(row, tco_month_of(outlook->from, month), NULL);
		row[AS_OF] = tco_date(outlook->as_of);
		put_row(output, row);
		foreach (cell, outlook->accounts->items)
			add_rows(output, outlook, lfirst(cell), month);
	}
}

/* A hash of today's date and of all of the estate, whichever days its parts matter on. */
static uint64
inputs_of(TcoEngine *engine)
{
	uint64 sum = tco_today();
	ListCell *cell;

	foreach (cell, tco_estate_inputs(engine->estate))
	{
		const TcoDependency *input = lfirst(cell);

		sum += tco_mix(input->digest, tco_mix(input->during.from, input->during.to));
	}
	return sum;
}

/* Note that a query has a row. */
static void
note_row(void *state, const TcoRow *row)
{
	*(bool *) state = true;
}

/* Let the next statement see what has been written. */
static void
show_writes(void)
{
	CommandCounterIncrement();
	UpdateActiveSnapshotCommandId();
}

/* Replace the stored forecast. */
static void
store(TcoEngine *engine, TcoScanner *scanner, TcoField inputs)
{
	TcoSink *sink;

	tco_execute(scanner, &clear, NULL);
	sink = tco_sink_for_table(
		"expected_cost",
		"month, as_of, inputs, team, provider, currency, cost, scheduled_cost, "
		"idle_cost, is_untested, margins, margin_squares, possible_cost, late_cost, "
		"caveat, usage_rate, pool_key, unheld_cost, held_chip_hours");
	forecast((Output){sink, MONTH},
			 tco_outlook_create(engine, tco_today(), false, tco_month_of(tco_today(), -1),
								tco_month_of(tco_today(), STORED_MONTHS)),
			 NIL);
	tco_sink_close(sink);
	show_writes();
	tco_execute(scanner, &sign, &inputs);
}

/*
 * Bring the stored forecast and the budgets' costs up to date.  No day is stale, and the engine may
 * be unable to cost a past day afterwards.
 */
void
tco_store_forecast(TcoEngine *engine)
{
	TcoField inputs = tco_field(UInt64GetDatum(inputs_of(engine)), true);
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "tco forecast", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	TcoScanner *scanner = tco_scanner_create();
	bool is_current = false;

	tco_scan(scanner, &stored, &inputs, note_row, &is_current);
	if (!is_current)
		store(engine, scanner, inputs);
	show_writes();
	tco_execute(scanner, &keep_budgets, NULL);
	show_writes();
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(context);
}

/* tco_internal.cost_to_come(from_date, to_date, as_of), where a NULL as_of is now. */
PG_FUNCTION_INFO_V1(tco_cost_to_come);
Datum
tco_cost_to_come(PG_FUNCTION_ARGS)
{
	TcoSink *sink = tco_sink_for_result(fcinfo);
	DateADT as_of = PG_ARGISNULL(2) ? tco_today() : tco_check_date(PG_GETARG_DATEADT(2), "as_of");
	DateADT from;
	DateADT to;
	TcoEngine *engine;

	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		return (Datum) 0;
	from = tco_check_date(PG_GETARG_DATEADT(0), "from_date");
	to = tco_check_date(PG_GETARG_DATEADT(1), "to_date");
	tco_check_year(tco_day_period(as_of).from, "as_of");
	if (to > tco_month_of(as_of, MAX_MONTHS + 1))
		tco_reject("to_date", "within 10 years of the forecast", tco_date_text(to),
				   "Check its year.");
	engine = tco_engine_open(CurrentMemoryContext);
	forecast((Output){sink, LINE}, tco_outlook_create(engine, as_of, !PG_ARGISNULL(2), from, to),
			 tco_stale_days(engine));
	return (Datum) 0;
}

/* tco_internal.as_of_option(value) */
PG_FUNCTION_INFO_V1(tco_as_of_option);
Datum
tco_as_of_option(PG_FUNCTION_ARGS)
{
	DateADT as_of = tco_date_parse(text_to_cstring(PG_GETARG_TEXT_PP(0)), "options.as_of");

	if (as_of > tco_today() + 1)
		tco_reject("options.as_of", "today or earlier", tco_date_text(as_of),
				   "Leave it out to use all that is known.");
	if (as_of > tco_today())
		PG_RETURN_NULL();
	PG_RETURN_DATEADT(as_of);
}

/*
 * detect.c
 *	  Keeping the table of anomalies in step with the rollups.
 *
 * Only the days whose inputs have changed are judged again, with the days that look back at them.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/fmgrprotos.h"
#include "utils/memutils.h"

#include "finance/anomaly/detect.h"
#include "finance/anomaly/judge.h"
#include "finance/anomaly/monthly.h"
#include "finance/anomaly/usage.h"
#include "report/sink.h"
#include "util/isotime.h"

/* This many days are judged at a time, which bounds the memory that a long history takes. */
#define MAX_RUN_DAYS 192

/* A commitment is taken to replace on-demand cost of at most this many times its own. */
#define MAX_DISCOUNT_FACTOR 4

/* One of the first two days of a commitment. */
typedef struct Purchase
{
	int day;
	const TcoName *provider;
	const TcoName *accelerator;
	const TcoName *currency;
	double cost;
} Purchase;

/* Some consecutive days that are being judged.  "from" and "to" are places in the usage. */
typedef struct Run
{
	TcoScanner *scanner;
	TcoUsageHistory *usage;
	int from;
	int to;
	List *purchases;
	TcoSink *sink;

	/* For one team or service at a time. */
	TcoAmount *exact;
	TcoDailyCosts series;
	bool *is_stored; /* a service has one anomaly a day at most */
	double *team_costs;
	TcoAnomalyLimits limits;
} Run;

static const TcoScan days_to_judge = {"SELECT * FROM tco_internal.days_to_judge($1)", "4", "dd"};
static const TcoScan record_days = {
	"INSERT INTO tco_internal.judged_day SELECT * FROM tco_internal.unjudged_day "
	"ON CONFLICT (day) DO UPDATE SET inputs = excluded.inputs",
	""};
static const TcoScan clear_run = {"DELETE FROM tco_internal.anomaly WHERE day >= $1 AND day < $2",
								  "dd"};
static const TcoScan purchases = {"SELECT * FROM tco_internal.new_commitments($1, $2)", "dd",
								  "dtttn"};
static const TcoScan thresholds = {"SELECT * FROM tco_internal.anomaly_limits($1, $2)", "tt",
								   "nnnn"};

/* A numeric column as a double. */
static double
number_in(const TcoRow *row, int column)
{
	return tco_amount_double(tco_row_amount(row, column));
}

/* Take a row of tco_internal.new_commitments(). */
static void
add_purchase(void *state, const TcoRow *row)
{
	Run *run = state;
	TcoNames *names = run->usage->names;
	Purchase *purchase = palloc(sizeof(Purchase));

	*purchase = (Purchase){DatumGetDateADT(row->tts_values[0]) - run->usage->first,
						   tco_row_name(row, 1, names), tco_row_name(row, 2, names),
						   tco_row_name(row, 3, names), number_in(row, 4)};
	run->purchases = lappend(run->purchases, purchase);
}

/* Take the row of tco_internal.anomaly_limits(). */
static void
set_limits(void *state, const TcoRow *row)
{
	Run *run = state;

	run->limits = (TcoAnomalyLimits){number_in(row, 0), number_in(row, 1), number_in(row, 2),
									 number_in(row, 3), run->team_costs};
}

/*
 * Could a commitment that has just begun account for a change?  It takes the place of on-demand
 * cost.  Some bills also list its own cost as usage, of its chips or of no team.
 */
static bool
is_from_purchase(const Run *run, const TcoServiceUsage *service, int day, double change)
{
	const TcoServiceKey *key = &service->key;
	double cost = 0;
	ListCell *cell;

	foreach (cell, run->purchases)
	{
		const Purchase *purchase = lfirst(cell);

		if (purchase->day == day && purchase->provider == key->provider &&
			(purchase->accelerator != NULL
				 ? list_member_ptr(service->accelerators, purchase->accelerator)
				 : change < 0 || strcmp(key->team->text, "(idle)") == 0))
			cost += purchase->currency == key->currency ? purchase->cost : INFINITY;
	}
	return change < 0 ? -change <= cost * MAX_DISCOUNT_FACTOR : change <= cost * 1.1;
}

/* Store an anomaly. */
static void
store(const Run *run, const TcoServiceKey *key, int day, const TcoVerdict *verdict)
{
	Numeric expected =
		DatumGetNumeric(DirectFunctionCall1(float8_numeric, Float8GetDatum(verdict->expected)));
	TcoField row[] = {tco_date(run->usage->first + day),
					  tco_name_field(key->team),
					  tco_name_field(key->provider),
					  tco_name_field(key->project),
					  tco_name_field(key->service),
					  tco_number(tco_trim(tco_amount_numeric(run->exact[day]))),
					  tco_number(tco_trim(tco_round(expected, 2))),
					  tco_name_field(key->currency),
					  tco_text(verdict->is_excused	 ? "excused"
							   : verdict->is_new	 ? "new"
							   : verdict->change > 0 ? "increase"
													 : "decrease"),
					  tco_date(run->usage->first + day + verdict->days_ahead)};

	run->is_stored[day] = true;
	tco_sink_add(run->sink, row, lengthof(row));
}

/* Did a commitment with a service's provider begin on a day, that may cost as much as a change? */
static bool
is_purchase(const Run *run, const TcoServiceKey *key, int day, double change)
{
	ListCell *cell;

	foreach (cell, run->purchases)
	{
		const Purchase *purchase = lfirst(cell);

		if (purchase->day == day && purchase->provider == key->provider)
			change -= purchase->currency == key->currency ? purchase->cost * 1.1 : INFINITY;
	}
	return change <= 0;
}

/* Judge a service's costs of one pace as monthly charges, and leave them in run->exact. */
static void
judge_charges(Run *run, const TcoServiceUsage *service, TcoPace pace)
{
	if (!service->has_pace[pace])
		return;
	memset(run->exact, 0, run->usage->days * sizeof(TcoAmount));
	tco_usage_add_to(service, pace, run->exact);
	for (int day = 0; day < run->to; day++)
		run->series.costs[day] = tco_amount_double(run->exact[day]);
	for (int day = run->from; day < run->to; day++)
	{
		TcoVerdict verdict =
			tco_judge_monthly(&run->series, &run->limits, day, pace == TCO_PACE_SCHEDULED);

		if (verdict.change != 0 && !run->is_stored[day] &&
			!is_purchase(run, &service->key, day, verdict.change))
			store(run, &service->key, day, &verdict);
	}
}

/* Judge the days of a service.  An estimate also falls when its measurements stop. */
static void
judge_service(Run *run, const TcoServiceUsage *service)
{
	CHECK_FOR_INTERRUPTS();
	memset(run->is_stored, 0, run->usage->days * sizeof(bool));
	judge_charges(run, service, TCO_PACE_SCHEDULED);
	judge_charges(run, service, TCO_PACE_ONCE);
	judge_charges(run, service, TCO_PACE_USAGE);
	if (!service->has_pace[TCO_PACE_USAGE])
		return;
	tco_usage_series(service, run->exact, &run->series);
	for (int day = run->from; day < run->to; day++)
	{
		TcoVerdict verdict = tco_judge_day(&run->series, &run->limits, day);

		if (verdict.change == 0 || run->is_stored[day] ||
			(verdict.change < 0 && service->has_estimates) ||
			(verdict.is_excused && verdict.days_ahead == 0))
			continue;
		if (!is_from_purchase(run, service, day, verdict.change))
			store(run, &service->key, day, &verdict);
	}
}

/* Judge the services of a team. */
static void
judge_team(Run *run, const TcoTeamUsage *team)
{
	TcoField arguments[] = {tco_name_field(team->team), tco_name_field(team->currency)};
	TcoAmount week = 0;
	ListCell *cell;

	memset(run->exact, 0, run->usage->days * sizeof(TcoAmount));
	foreach (cell, team->services)
		tco_usage_add_to(lfirst(cell), TCO_PACE_USAGE, run->exact);
	for (int day = 0; day < run->usage->days; day++)
	{
		run->team_costs[day] = tco_amount_double(week) / TCO_WEEK;

		/* Less matters on a quiet weekday. */
		if (day >= 2 * TCO_WEEK)
			run->team_costs[day] =
				fmin(run->team_costs[day], fmax(tco_amount_double(run->exact[day - TCO_WEEK]),
												tco_amount_double(run->exact[day - 2 * TCO_WEEK])));
		tco_increase(&week, run->exact[day]);
		if (day >= TCO_WEEK)
			week = tco_minus(week, run->exact[day - TCO_WEEK]);
	}
	tco_scan(run->scanner, &thresholds, arguments, set_limits, run);
	foreach (cell, team->services)
		judge_service(run, lfirst(cell));
}

/* Replace the anomalies of some days. */
static void
judge_run(TcoScanner *scanner, DateADT from, DateADT to)
{
	DateADT today = tco_today();
	DateADT first = from - TCO_DAYS_BEHIND;
	int days = Max(Min(to + TCO_DAYS_AHEAD, today), to) - first;
	TcoField arguments[] = {tco_date(from), tco_date(to)};
	Run run = {scanner,
			   tco_usage_read(scanner, first, days),
			   from - first,
			   to - first,
			   .exact = palloc(days * sizeof(TcoAmount)),
			   .series = {first, days, palloc(days * sizeof(double))},
			   .is_stored = palloc(days * sizeof(bool)),
			   .team_costs = palloc(days * sizeof(double))};
	ListCell *cell;

	tco_execute(scanner, &clear_run, arguments);
	tco_scan(scanner, &purchases, arguments, add_purchase, &run);
	run.sink = tco_sink_for_table("anomaly", "day, team, provider, project, service, cost, "
											 "expected_cost, currency, kind, decided_on");
	foreach (cell, run.usage->teams->items)
		judge_team(&run, lfirst(cell));
	tco_sink_close(run.sink);
}

/* Add the two ends of a row's period to a list. */
static void
collect_period(void *state, const TcoRow *row)
{
	for (int i = 0; i < 2; i++)
		*(List **) state = lappend_int(*(List **) state, DatumGetDateADT(row->tts_values[i]));
}

/* Judge the days that need it.  The active snapshot must be the rollups' own, and see their rows.
 */
void
tco_detect_anomalies(TcoScanner *scanner)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "tco anomalies", ALLOCSET_DEFAULT_SIZES);
	TcoField behind = tco_field(Int32GetDatum(TCO_DAYS_BEHIND), true);
	List *ends = NIL;

	tco_scan(scanner, &days_to_judge, &behind, collect_period, &ends);
	for (int i = 0; i < list_length(ends); i += 2)
	{
		DateADT end = list_nth_int(ends, i + 1);

		for (DateADT from = list_nth_int(ends, i); from < end; from += MAX_RUN_DAYS)
		{
			MemoryContext caller = MemoryContextSwitchTo(context);

			judge_run(scanner, from, Min(from + MAX_RUN_DAYS, end));
			MemoryContextSwitchTo(caller);
			MemoryContextReset(context);
		}
	}
	if (ends != NIL)
		tco_execute(scanner, &record_days, NULL);
	MemoryContextDelete(context);
}

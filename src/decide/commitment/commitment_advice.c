/*
 * commitment_advice.c
 *	  commitment_advice() and commitment_curve(): what to commit to, from an hourly history.
 *
 * The best size in hindsight always saves.  So the advice carries a backtest: the size that the
 * earlier half of the history calls for, and what that would have saved in the later half.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "decide/commitment/commitment.h"
#include "types/price.h"
#include "util/document.h"
#include "util/numbers.h"
#include "util/record.h"

#define DEFAULT_MIN_DAYS 60
#define MAX_CURVE_ROWS 100000

enum
{
	ARG_DEMAND,
	ARG_ON_DEMAND_RATE,
	ARG_COMMITTED_RATE,
	ARG_OPTIONS,
	ARG_EXISTING_CHIPS, /* only where the caller has read them from a table */
};

/* The question.  Its loads are of the demand above the existing chips, and need both prices. */
typedef struct History
{
	int hours;
	Numeric slice;
	Numeric min_days;
	Numeric existing;
	const char *missing_price; /* or NULL */
	const char *currency;
	TcoLoad whole;
	TcoLoad earlier;
	TcoLoad later;
} History;

/* The row of commitment_advice(), as far as it is known. */
typedef struct Advice
{
	const char *status;
	const char *reason;
	Numeric chips;
	Numeric cost;
	Numeric on_demand_cost;
	Numeric saving;
	Numeric backtest_chips;
	Numeric backtest_on_demand_cost;
	Numeric backtest_saving;
} Advice;

static const char *const option_keys[] = {"slice", "existing_chips", "min_days", NULL};

/* The load of some hours of a series. */
static TcoLoad
load_of(const Numeric *demand, int count, const Numeric *rates)
{
	TcoLevel *levels = palloc(count * sizeof(TcoLevel));

	for (int i = 0; i < count; i++)
		levels[i] = (TcoLevel){demand[i], 1};
	return tco_load(levels, count, rates[0], rates[1]);
}

/* Make the loads of a history that has both prices. */
static void
make_loads(History *history, Numeric *demand, const TcoPrice *on_demand, const TcoPrice *committed)
{
	Numeric rates[] = {tco_price_per(on_demand, TCO_CHIP_HOUR, "on_demand_rate").num,
					   tco_price_per(committed, TCO_CHIP_HOUR, "committed_rate").num};
	Numeric zero = tco_int(0);
	int half = history->hours / 2;

	tco_check_currency(committed->currency, on_demand->currency, "the two rates");
	history->currency = on_demand->currency;
	for (int i = 0; i < history->hours; i++)
	{
		CHECK_FOR_INTERRUPTS();
		demand[i] = tco_max(tco_sub(demand[i], history->existing), zero);
	}
	history->whole = load_of(demand, history->hours, rates);
	history->earlier = load_of(demand, half, rates);
	history->later = load_of(demand + half, history->hours - half, rates);
}

/* Read the arguments of either function; false if one is NULL that must not be. */
static bool
read_history(FunctionCallInfo fcinfo, History *history)
{
	bool has_existing = PG_NARGS() > ARG_EXISTING_CHIPS && !PG_ARGISNULL(ARG_EXISTING_CHIPS);
	TcoObject options;
	Numeric *demand;

	if (PG_ARGISNULL(ARG_DEMAND) || PG_ARGISNULL(ARG_OPTIONS))
		return false;
	options = tco_options_open(PG_GETARG_JSONB_P(ARG_OPTIONS), option_keys);
	*history = (History){
		.slice = tco_object_number(options, "slice", TCO_COUNT, tco_int(1)),
		.min_days = tco_object_number(options, "min_days", TCO_COUNT, tco_int(DEFAULT_MIN_DAYS)),
		.existing = tco_object_number(
			options, "existing_chips", TCO_NON_NEGATIVE,
			has_existing ? TCO_GETARG_NUMBER(ARG_EXISTING_CHIPS, "existing_chips", TCO_NON_NEGATIVE)
						 : tco_int(0)),
	};
	demand =
		tco_numbers_read(PG_GETARG_DATUM(ARG_DEMAND), "demand", TCO_NON_NEGATIVE, &history->hours);

	if (PG_ARGISNULL(ARG_ON_DEMAND_RATE) || PG_ARGISNULL(ARG_COMMITTED_RATE))
		history->missing_price = PG_ARGISNULL(ARG_ON_DEMAND_RATE) ? "on-demand" : "committed";
	else
		make_loads(history, demand, TCO_GETARG_PRICE(ARG_ON_DEMAND_RATE),
				   TCO_GETARG_PRICE(ARG_COMMITTED_RATE));
	return true;
}

/* The highest demand of a load that has hours. */
static Numeric
peak_of(const TcoLoad *load)
{
	return load->levels[load->count - 1].chips;
}

/* The size of a saving or a loss, for a reason. */
static char *
money_text(Numeric saving, const char *currency)
{
	Numeric size = tco_mul(saving, tco_int(tco_sign(saving)));

	return psprintf("%s %s %s", tco_sign(saving) < 0 ? "lost" : "saved",
					tco_decimal_text(tco_round(size, 2)), currency);
}

/* Size a commitment on a history that is long enough, and test the method. */
static Advice
size_and_test(const History *history)
{
	Advice advice = {
		.chips = tco_load_best(&history->whole, history->slice),
		.on_demand_cost = tco_load_on_demand_cost(&history->whole),
		.backtest_chips = tco_load_best(&history->earlier, history->slice),
		.backtest_on_demand_cost = tco_load_on_demand_cost(&history->later),
	};

	advice.saving = tco_load_saving(&history->whole, advice.chips);
	advice.cost = tco_trim(tco_sub(advice.on_demand_cost, advice.saving));
	advice.backtest_saving = tco_load_saving(&history->later, advice.backtest_chips);
	if (tco_sign(advice.chips) == 0)
	{
		advice.status = "no_saving";
		advice.reason = "no commitment would have saved anything";
		return advice;
	}
	advice.status = tco_sign(advice.backtest_saving) > 0 ? "commit" : "failed_backtest";
	advice.reason = psprintf(
		"%s chips would have %s in %d days; the %s that the earlier half called for %s in the later",
		tco_decimal_text(advice.chips), money_text(advice.saving, history->currency),
		history->hours / HOURS_PER_DAY, tco_decimal_text(advice.backtest_chips),
		money_text(advice.backtest_saving, history->currency));
	return advice;
}

/* The advice, or why there is none. */
static Advice
advise(const History *history)
{
	if (history->missing_price != NULL)
		return (Advice){"no_price", psprintf("there is no %s price", history->missing_price)};
	if (history->hours == 0)
		return (Advice){"no_demand", "there is no measured demand"};
	if (tco_cmp(tco_int(history->hours / HOURS_PER_DAY), history->min_days) < 0)
		return (Advice){
			"too_little_history",
			psprintf("there are %d whole days of history, and sizing with a backtest needs %s",
					 history->hours / HOURS_PER_DAY, tco_decimal_text(history->min_days))};
	if (tco_sign(peak_of(&history->whole)) == 0)
		return (Advice){"no_demand", tco_sign(history->existing) > 0
										 ? "existing commitments cover all demand"
										 : "there is no demand"};
	return size_and_test(history);
}

/* The row of commitment_advice(). */
static Datum
advice_record(FunctionCallInfo fcinfo, const History *history, Advice advice)
{
	TcoField row[] = {
		tco_text(advice.status),
		tco_number(advice.chips),
		tco_number(advice.cost),
		tco_number(advice.on_demand_cost),
		tco_number(advice.saving),
		tco_number(advice.backtest_chips),
		tco_number(advice.backtest_on_demand_cost),
		tco_number(advice.backtest_saving),
		tco_number(tco_int(history->hours)),
		tco_number(history->existing),
		tco_text(history->currency),
		tco_text(advice.reason),
	};

	return tco_record(fcinfo, row, lengthof(row));
}

/* commitment_advice(demand, on_demand_rate, committed_rate, options) */
PG_FUNCTION_INFO_V1(tco_commitment_advice);
Datum
tco_commitment_advice(PG_FUNCTION_ARGS)
{
	History history;

	if (!read_history(fcinfo, &history))
		PG_RETURN_NULL();
	return advice_record(fcinfo, &history, advise(&history));
}

/* Return the curve's row for one size. */
static void
add_curve_row(FunctionCallInfo fcinfo, const History *history, Numeric chips, Numeric best)
{
	const TcoLoad *load = &history->whole;
	Numeric saving = tco_load_saving(load, chips);
	Numeric paid_hours = tco_mul(chips, tco_load_hours(load));
	TcoField row[] = {
		tco_number(chips),
		tco_number(tco_trim(tco_sub(tco_load_on_demand_cost(load), saving))),
		tco_number(saving),
		tco_number(tco_sign(chips) > 0 ? tco_quotient(tco_load_covered(load, chips), paid_hours)
									   : NULL),
		tco_number(tco_load_saving(&history->earlier, chips)),
		tco_number(tco_load_saving(&history->later, chips)),
		tco_field(BoolGetDatum(tco_cmp(chips, best) == 0), true),
		tco_text(history->currency),
	};

	tco_rows_add(fcinfo, row, lengthof(row));
}

/* commitment_curve(demand, on_demand_rate, committed_rate, options): from 0 to the peak. */
PG_FUNCTION_INFO_V1(tco_commitment_curve);
Datum
tco_commitment_curve(PG_FUNCTION_ARGS)
{
	History history;
	MemoryContext scratch;
	Numeric best;
	bool covers_peak = false;

	tco_rows_begin(fcinfo);
	if (!read_history(fcinfo, &history) || history.missing_price != NULL || history.hours == 0)
		PG_RETURN_VOID();
	if (tco_cmp(peak_of(&history.whole), tco_mul(history.slice, tco_int(MAX_CURVE_ROWS))) > 0)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a curve up to %s chips has more than %d steps",
					   tco_excerpt(tco_decimal_text(peak_of(&history.whole))), MAX_CURVE_ROWS),
				errhint("Set a larger \"slice\" in the options."));

	best = tco_load_best(&history.whole, history.slice);
	scratch = AllocSetContextCreate(CurrentMemoryContext, "tco curve", ALLOCSET_DEFAULT_SIZES);
	for (int slices = 0; !covers_peak; slices++)
	{
		MemoryContext caller = MemoryContextSwitchTo(scratch);
		Numeric chips = tco_trim(tco_mul(history.slice, tco_int(slices)));

		add_curve_row(fcinfo, &history, chips, best);
		covers_peak = tco_cmp(chips, peak_of(&history.whole)) >= 0;
		MemoryContextSwitchTo(caller);
		MemoryContextReset(scratch);
	}
	MemoryContextDelete(scratch);
	PG_RETURN_VOID();
}

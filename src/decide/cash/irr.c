/*
 * irr.c
 *	  Every rate at which the present value of cash flows is zero.
 *
 * With v the discount factor of one period, the present value is a polynomial in v, and rates
 * from 0 up are its roots in (0, 1].  Negative rates are the roots in (0, 1) of the same flows
 * with time reversed.  A spreadsheet returns whichever root lies near a guess; this finds all.
 *
 * The value of the inflows and that of the outflows both rise with v, and so do their slopes.  So
 * the two ends of an interval bound the slope inside it, and that shows either that it holds no
 * root, or that it holds at most one, or that it must be halved.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "decide/cash/irr.h"
#include "util/record.h"

#define PLACES 60

/* An interval that is still undecided after this many halvings touches zero. */
#define MAX_DEPTH 64
#define MAX_REFINEMENTS 128

/* Points evaluated before giving up, which only roots of a high order come near. */
#define MAX_POINTS 20000

/* Rates that agree to this many places are one. */
#define DISTINCT_PLACES 9

/* A rate whose yearly discount factor is 0 at this many places is too high to state. */
#define HIGHEST_RATE_PLACES 15

#define MAX_RATES 5

/* The polynomial at one v. */
typedef struct Point
{
	Numeric v;
	Numeric value;
	Numeric inflow_slope;
	Numeric outflow_slope;
} Point;

typedef struct Search
{
	TcoFlow *terms; /* none is zero; dates are exponents, rising from 0 */
	int count;
	int per_year;
	int places;
	bool reversed;
	bool one_root_at_most;
	int points;
	MemoryContext scratch;
	Numeric rates[MAX_RATES]; /* Infinity stands for one too high to state */
	int rate_count;
} Search;

/* Evaluate the polynomial. */
static Point
evaluate(Search *search, Numeric v)
{
	MemoryContext caller = MemoryContextSwitchTo(search->scratch);
	Point point = {v, search->terms[0].amount, tco_int(0), tco_int(0)};
	Numeric power = tco_int(1); /* v ^ (exponent - 1) */
	Numeric step = power;
	Numeric rest = tco_int(0);
	int last_gap = 0;

	for (int i = 1; i < search->count; i++)
	{
		const TcoFlow *term = &search->terms[i];
		int gap = term->date - term[-1].date - (i == 1);
		Numeric part;

		CHECK_FOR_INTERRUPTS();
		if (gap != last_gap)
			step = tco_power(v, gap, search->places);
		last_gap = gap;
		power = tco_round(tco_mul(power, step), search->places);
		part = tco_mul(term->amount, power);
		rest = tco_add(rest, part);
		if (search->one_root_at_most)
			continue;
		if (tco_sign(part) > 0)
			point.inflow_slope = tco_add(point.inflow_slope, tco_mul(part, tco_int(term->date)));
		else
			point.outflow_slope = tco_sub(point.outflow_slope, tco_mul(part, tco_int(term->date)));
	}

	point.value = tco_decimal_copy(tco_add(point.value, tco_mul(rest, v)), caller);
	point.inflow_slope = tco_decimal_copy(point.inflow_slope, caller);
	point.outflow_slope = tco_decimal_copy(point.outflow_slope, caller);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(search->scratch);
	search->points++;
	return point;
}

/* The point halfway between two others. */
static Point
middle(Search *search, Point low, Point high)
{
	return evaluate(search, tco_div(tco_add(low.v, high.v), tco_int(2), search->places));
}

/* The yearly rate that a factor stands for, as a public result. */
static Numeric
rate_at(const Search *search, Numeric v)
{
	Numeric yearly = tco_power(v, search->per_year, search->places);

	if (search->reversed)
		return tco_trim(tco_round(tco_sub(yearly, tco_int(1)), TCO_RESULT_PLACES));
	if (tco_sign(tco_round(yearly, HIGHEST_RATE_PLACES)) == 0)
		return tco_infinity();
	return tco_quotient(tco_sub(tco_int(1), yearly), yearly);
}

/* Note a root, unless it is one that is known. */
static void
add_root(Search *search, Numeric v)
{
	Numeric rate = rate_at(search, v);

	for (int i = 0; i < search->rate_count; i++)
	{
		Numeric known = search->rates[i];

		if (!numeric_is_inf(rate) && !numeric_is_inf(known) &&
			tco_sign(tco_round(tco_sub(rate, known), DISTINCT_PLACES)) == 0)
			return;
	}
	if (search->rate_count < MAX_RATES)
		search->rates[search->rate_count++] = rate;
}

/* Note the root in (low, high], if there is one; there cannot be two. */
static void
refine(Search *search, Point low, Point high)
{
	int sign = tco_sign(low.value);

	if (sign == 0 || sign == tco_sign(high.value))
		return;
	for (int i = 0; i < MAX_REFINEMENTS && tco_sign(high.value) != 0; i++)
	{
		Point half;

		if (tco_cmp(rate_at(search, low.v), rate_at(search, high.v)) == 0)
			break;
		half = middle(search, low, high);
		*(tco_sign(half.value) == sign ? &low : &high) = half;
	}
	add_root(search, high.v);
}

/* Note every root in (low, high]. */
static void
isolate(Search *search, Point low, Point high, int depth)
{
	Numeric least_slope = tco_sub(low.inflow_slope, high.outflow_slope);
	Numeric most_slope = tco_sub(high.inflow_slope, low.outflow_slope);
	Numeric width = tco_sub(high.v, low.v);

	if (search->points > MAX_POINTS || search->rate_count == MAX_RATES)
		return;
	if (search->one_root_at_most || tco_sign(least_slope) >= 0 || tco_sign(most_slope) <= 0)
		refine(search, low, high);
	else if (tco_sign(tco_add(low.value, tco_mul(least_slope, width))) > 0 ||
			 tco_sign(tco_add(low.value, tco_mul(most_slope, width))) < 0)
		return;
	else if (depth == MAX_DEPTH)
		add_root(search, high.v);
	else
	{
		Point half = middle(search, low, high);

		isolate(search, low, half, depth + 1);
		isolate(search, half, high, depth + 1);
	}
}

/* Search the rates on one side of 0. */
static void
search_side(Search *search, const TcoFlow *flows, bool reversed)
{
	int last = search->count - 1;

	for (int i = 0; i <= last; i++)
		search->terms[i] =
			reversed ? (TcoFlow){flows[last].date - flows[last - i].date, flows[last - i].amount}
					 : (TcoFlow){flows[i].date - flows[0].date, flows[i].amount};
	search->reversed = reversed;
	isolate(search, evaluate(search, tco_int(0)), evaluate(search, tco_int(1)), 0);
}

/* Order rates, lowest first. */
static int
compare_rates(const void *a, const void *b)
{
	return tco_cmp(*(const Numeric *) a, *(const Numeric *) b);
}

/* What a finished search found. */
static TcoIrr
conclude(Search *search)
{
	StringInfoData list;

	if (search->rate_count < 2 && search->points > MAX_POINTS)
		return (TcoIrr){NULL, "unknown", "the present value stays too near 0 to count its roots"};
	if (search->rate_count == 0)
		return (TcoIrr){NULL, "none", "the present value is not 0 at any rate"};
	if (search->rate_count == 1 && numeric_is_inf(search->rates[0]))
		return (TcoIrr){NULL, "unknown", "the rate is above 10^15"};
	if (search->rate_count == 1)
		return (TcoIrr){search->rates[0], "unique", NULL};

	qsort(search->rates, search->rate_count, sizeof(Numeric), compare_rates);
	initStringInfo(&list);
	for (int i = 0; i < search->rate_count; i++)
		appendStringInfo(&list, "%s%s", i > 0 ? ", " : "",
						 numeric_is_inf(search->rates[i]) ? "one above 10^15"
														  : tco_decimal_text(search->rates[i]));
	return (TcoIrr){NULL, "multiple",
					psprintf("the present value is 0 at %s%s", list.data,
							 search->rate_count == MAX_RATES ? " and perhaps more" : "")};
}

/* The internal rate of return. */
TcoIrr
tco_irr(const TcoFlow *flows, int count, int per_year)
{
	Search search = {
		.terms = palloc(count * sizeof(TcoFlow)), .per_year = per_year, .places = PLACES};
	TcoFlow *kept = palloc(count * sizeof(TcoFlow));
	int sign_changes = 0;

	for (int i = 0; i < count; i++)
	{
		int sign = tco_sign(flows[i].amount);

		if (sign == 0)
			continue;
		sign_changes += search.count > 0 && sign != tco_sign(kept[search.count - 1].amount);
		search.places =
			Max(search.places, PLACES + (int) strlen(tco_decimal_text(tco_trim(flows[i].amount))));
		kept[search.count++] = flows[i];
	}
	if (sign_changes == 0)
		return (TcoIrr){NULL, "none", "the flows never change sign"};

	/* By Descartes' rule there are no more roots than changes of sign. */
	search.one_root_at_most = sign_changes == 1;
	search.scratch = AllocSetContextCreate(CurrentMemoryContext, "tco irr", ALLOCSET_DEFAULT_SIZES);
	search_side(&search, kept, false);
	search_side(&search, kept, true);
	MemoryContextDelete(search.scratch);
	return conclude(&search);
}

/* Final of irr_agg. */
PG_FUNCTION_INFO_V1(tco_irr_final);
Datum
tco_irr_final(PG_FUNCTION_ARGS)
{
	int count;
	TcoFlow *flows = tco_flows_to_discount((TcoFlows *) PG_GETARG_POINTER(0), &count);
	TcoIrr irr = tco_irr(flows, count, TCO_FLOW_DAYS_PER_YEAR);
	TcoField row[] = {tco_number(irr.rate), tco_text(irr.status), tco_text(irr.reason)};

	return tco_record(fcinfo, row, lengthof(row));
}

/*
 * exchange.c
 *	  Converting money between currencies, at the rates of one day.
 *
 * A view converts each of its rows, so rates are read a month at a time and kept for as long as the
 * snapshot stays the same.  They are read as their owner, so that a grant on a view is enough.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "finance/exchange.h"
#include "finance/rate_sheet.h"
#include "types/price_parse.h"
#include "util/check.h"
#include "util/isotime.h"
#include "util/scan.h"

/* Past this many rates, the cache starts again. */
#define MAX_CACHED_RATES 100000

/* Planning rates are looked for this far ahead, in steps that are shorter than a rate holds. */
#define PLAN_DAYS 3700
#define RATE_STEP_DAYS 28

/* Within a transaction, two snapshots that agree in these see the same rows. */
typedef struct Visibility
{
	TransactionId xmin;
	TransactionId xmax;
	uint32 running;
	CommandId command;
	SubTransactionId subtransaction;
} Visibility;

typedef struct Month
{
	int64 first_day;
	List *sheets; /* those that it kept when it was closed, and then the current one */
	int edition;  /* of the last sheet; 0 for the current one */
} Month;

typedef struct DayRate
{
	TcoCurrency from;
	TcoCurrency to;
	int64 day;
	TcoRatio rate; /* its parts are NULL if there is none */
	bool divides;  /* its denominator is not 1 */
	bool is_kept;  /* it follows from rates that a closed month keeps */
} DayRate;

typedef struct Cache
{
	MemoryContext context;
	MemoryContextCallback on_reset;
	Visibility visibility;
	DateADT today;
	TcoScanner *scanner;
	TcoMap *months;
	TcoMap *rates;
	const char *reporting_currency; /* NULL until it is read, and empty if there is none */
} Cache;

static const TcoScan rates_of_month = {"SELECT * FROM tco_internal.rates_of_month($1)", "d",
									   "4ttddn"};
static const TcoScan chosen_currency = {"SELECT tco_internal.chosen_currency()", "", "t"};

static Cache *cache;

/* The transaction has ended, or the cache is out of date. */
static void
forget_cache(void *argument)
{
	cache = NULL;
}

/* Make an empty cache. */
static void
create_cache(Visibility visibility)
{
	MemoryContext context =
		AllocSetContextCreate(TopTransactionContext, "tco exchange rates", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	Cache *created = palloc0(sizeof(Cache));

	created->context = context;
	created->visibility = visibility;
	created->today = tco_today();
	created->scanner = tco_scanner_create();
	created->months = tco_map_create(offsetof(Month, sheets), sizeof(Month));
	created->rates = tco_map_create(offsetof(DayRate, rate), sizeof(DayRate));
	created->on_reset.func = forget_cache;
	MemoryContextRegisterResetCallback(context, &created->on_reset);
	MemoryContextSwitchTo(caller);
	cache = created;
}

/* Have a cache for the active snapshot.  What an earlier one held may be freed. */
static void
open_cache(void)
{
	Snapshot snapshot = GetActiveSnapshot();
	Visibility now = {snapshot->xmin, snapshot->xmax, snapshot->xcnt + snapshot->subxcnt,
					  snapshot->curcid, GetCurrentSubTransactionId()};

	if (cache != NULL && (memcmp(&cache->visibility, &now, sizeof(now)) != 0 ||
						  list_length(cache->rates->items) > MAX_CACHED_RATES))
		MemoryContextDelete(cache->context);
	if (cache == NULL)
		create_cache(now);
}

/* The table tco.exchange_rate. */
static Oid
rate_table(void)
{
	return RangeVarGetRelid(makeRangeVar("tco", "exchange_rate", -1), AccessShareLock, false);
}

/* Run a query as the owner of the rates, and read its rows into the cache's memory. */
static void
scan_as_owner(const TcoScan *scan, const TcoField *arguments, TcoRowReader read, void *state)
{
	HeapTuple table = SearchSysCache1(RELOID, ObjectIdGetDatum(rate_table()));
	MemoryContext caller = MemoryContextSwitchTo(cache->context);
	Oid user;
	int flags;

	if (!HeapTupleIsValid(table))
		elog(ERROR, "cache lookup failed for tco.exchange_rate");
	GetUserIdAndSecContext(&user, &flags);
	SetUserIdAndSecContext(((Form_pg_class) GETSTRUCT(table))->relowner,
						   flags | SECURITY_LOCAL_USERID_CHANGE | SECURITY_RESTRICTED_OPERATION);
	ReleaseSysCache(table);
	tco_scan(cache->scanner, scan, arguments, read, state);
	SetUserIdAndSecContext(user, flags);
	MemoryContextSwitchTo(caller);
}

/* A code as a number. */
static inline TcoCurrency
currency_of(const char *code, Size length)
{
	return length == 3 ? (uint8) code[0] << 16 | (uint8) code[1] << 8 | (uint8) code[2] : 0;
}

/* The same for a text. */
static inline TcoCurrency
currency_of_text(Datum datum)
{
	const text *code = DatumGetTextPP(datum);

	return currency_of(VARDATA_ANY(code), VARSIZE_ANY_EXHDR(code));
}

/* Add a row of rates_of_month() to its month. */
static void
read_quote(void *state, const TcoRow *row)
{
	Month *month = state;
	const Datum *values = row->tts_values;

	if (month->sheets == NIL || month->edition != DatumGetInt32(values[0]))
		month->sheets = lappend(month->sheets, tco_rate_sheet_create());
	month->edition = DatumGetInt32(values[0]);
	tco_rate_sheet_add(llast(month->sheets),
					   (TcoQuote){currency_of_text(values[1]), currency_of_text(values[2]),
								  DatumGetDateADT(values[3]), DatumGetDateADT(values[4]),
								  DatumGetNumericCopy(values[5])});
}

/* The rates of a day's month. */
static const Month *
month_of(DateADT day)
{
	DateADT first_day = tco_month_of(day, 0);
	bool is_new;
	Month *month = tco_map_enter(cache->months, &(int64){first_day}, &is_new);

	if (is_new)
		scan_as_owner(&rates_of_month, (TcoField[]){tco_date(first_day)}, read_quote, month);
	return month;
}

/* Fill in a rate from the first sheet of its month that has one. */
static void
look_up(DayRate *wanted)
{
	const Month *month = month_of((DateADT) wanted->day);
	TcoRatio rate;
	ListCell *cell;

	foreach (cell, month->sheets)
	{
		if (!tco_rate_sheet_find(lfirst(cell), wanted->from, wanted->to, (DateADT) wanted->day,
								 &rate))
			continue;
		wanted->rate = tco_ratio(tco_decimal_copy(rate.num, cache->context),
								 tco_decimal_copy(rate.den, cache->context));
		wanted->divides = tco_cmp(rate.den, tco_int(1)) != 0;
		wanted->is_kept = month->edition != 0 || lnext(month->sheets, cell) != NULL;
		return;
	}
}

/* The rate between two currencies on a day, or NULL.  It lasts until the next call. */
static const DayRate *
rate_on(TcoCurrency from, TcoCurrency to, DateADT day)
{
	DayRate *found;
	bool is_new;

	open_cache();
	found = tco_map_enter(cache->rates, &(DayRate){from, to, day}, &is_new);
	if (is_new && !DATE_NOT_FINITE(day))
		look_up(found);
	return found->rate.num != NULL ? found : NULL;
}

/* The same for a report.  A future day without a rate takes the last one, back to today's. */
static const DayRate *
report_rate_on(TcoCurrency from, TcoCurrency to, DateADT day)
{
	const DayRate *rate = rate_on(from, to, day);

	while (rate == NULL && day > cache->today)
	{
		day = Max(Min(day - RATE_STEP_DAYS, cache->today + PLAN_DAYS), cache->today);
		rate = rate_on(from, to, day);
	}
	return rate;
}

/* An amount at a rate, rounded once; NULL without a rate. */
static Numeric
at_rate(Numeric amount, const DayRate *rate)
{
	if (rate == NULL)
		return NULL;
	if (tco_sign(amount) == 0)
		return tco_int(0);
	if (rate->divides)
		return tco_ratio_result(tco_ratio_mul(rate->rate, amount));
	return tco_trim(tco_round(tco_mul(amount, rate->rate.num), TCO_RESULT_PLACES));
}

/* An amount in another currency, or NULL without a rate. */
Numeric
tco_convert(Numeric amount, const char *from, const char *to, DateADT day)
{
	if (strcmp(from, to) == 0)
		return amount;
	return at_rate(
		amount, report_rate_on(currency_of(from, strlen(from)), currency_of(to, strlen(to)), day));
}

/* Keep the row of chosen_currency(). */
static void
read_currency(void *state, const TcoRow *row)
{
	cache->reporting_currency = tco_row_has(row, 0) ? TextDatumGetCString(row->tts_values[0]) : "";
}

/* The code of the reporting currency, which is empty if there is none.  It lasts as a rate does. */
static const char *
reporting_code(void)
{
	open_cache();
	if (cache->reporting_currency == NULL)
		scan_as_owner(&chosen_currency, NULL, read_currency, NULL);
	return cache->reporting_currency;
}

/* The reporting currency, or NULL. */
const char *
tco_reporting_currency(void)
{
	const char *code = reporting_code();

	return code[0] != '\0' ? pstrdup(code) : NULL;
}

/* The same as a number. */
static TcoCurrency
reporting_currency(void)
{
	const char *code = reporting_code();

	return currency_of(code, strlen(code));
}

/* tco_private.reporting_currency() */
PG_FUNCTION_INFO_V1(tco_get_reporting_currency);
Datum
tco_get_reporting_currency(PG_FUNCTION_ARGS)
{
	const char *currency = tco_reporting_currency();

	if (currency == NULL)
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text(currency));
}

/* Return the first argument in another currency, or NULL without a rate. */
static Datum
return_converted(FunctionCallInfo fcinfo, TcoCurrency to, DateADT day)
{
	TcoCurrency from = currency_of_text(PG_GETARG_DATUM(1));
	Numeric result;

	if (from == to && from != 0)
		PG_RETURN_DATUM(PG_GETARG_DATUM(0));
	result = at_rate(PG_GETARG_NUMERIC(0), report_rate_on(from, to, day));
	if (result == NULL)
		PG_RETURN_NULL();
	PG_RETURN_NUMERIC(result);
}

/* tco_private.convert(amount, from_currency, to_currency, day), for values that tco stored */
PG_FUNCTION_INFO_V1(tco_convert_stored);
Datum
tco_convert_stored(PG_FUNCTION_ARGS)
{
	return return_converted(fcinfo, currency_of_text(PG_GETARG_DATUM(2)), PG_GETARG_DATEADT(3));
}

/* tco_private.converted(amount, currency, day) */
PG_FUNCTION_INFO_V1(tco_converted);
Datum
tco_converted(PG_FUNCTION_ARGS)
{
	return return_converted(fcinfo, reporting_currency(), PG_GETARG_DATEADT(2));
}

/* tco_private.unconverted(amount, currency, day) */
PG_FUNCTION_INFO_V1(tco_unconverted);
Datum
tco_unconverted(PG_FUNCTION_ARGS)
{
	TcoCurrency from = currency_of_text(PG_GETARG_DATUM(1));
	TcoCurrency to = reporting_currency();

	if ((from == to && from != 0) || report_rate_on(from, to, PG_GETARG_DATEADT(2)) != NULL)
		PG_RETURN_NUMERIC(tco_int(0));
	PG_RETURN_DATUM(PG_GETARG_DATUM(0));
}

/* tco_private.is_rate_kept(currency, day) */
PG_FUNCTION_INFO_V1(tco_is_rate_kept);
Datum
tco_is_rate_kept(PG_FUNCTION_ARGS)
{
	const DayRate *rate =
		rate_on(currency_of_text(PG_GETARG_DATUM(0)), reporting_currency(), PG_GETARG_DATEADT(1));

	if (rate == NULL)
		PG_RETURN_NULL();
	PG_RETURN_BOOL(rate->is_kept);
}

/* The code in an argument, in capitals. */
static char *
code_argument(FunctionCallInfo fcinfo, int number, const char *name)
{
	return tco_currency_parse(TextDatumGetCString(PG_GETARG_DATUM(number)), name);
}

/* tco_internal.currency_code(value, name) */
PG_FUNCTION_INFO_V1(tco_currency_code);
Datum
tco_currency_code(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(
		cstring_to_text(code_argument(fcinfo, 0, TextDatumGetCString(PG_GETARG_DATUM(1)))));
}

/* Refuse a caller who may not read the rates.  A call site remembers who passed. */
static void
check_may_read(FmgrInfo *site)
{
	if (site->fn_extra != NULL && *(Oid *) site->fn_extra == GetUserId())
		return;
	if (pg_class_aclcheck(rate_table(), GetUserId(), ACL_SELECT) != ACLCHECK_OK)
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, "exchange_rate");
	if (site->fn_extra == NULL)
		site->fn_extra = MemoryContextAlloc(site->fn_mcxt, sizeof(Oid));
	*(Oid *) site->fn_extra = GetUserId();
}

/* exchange(amount, from_currency, to_currency, on_date) */
PG_FUNCTION_INFO_V1(tco_exchange);
Datum
tco_exchange(PG_FUNCTION_ARGS)
{
	Numeric amount = TCO_GETARG_NUMBER(0, "amount", TCO_ANY);
	TcoCurrency from = currency_of(code_argument(fcinfo, 1, "from_currency"), 3);
	TcoCurrency to = currency_of(code_argument(fcinfo, 2, "to_currency"), 3);
	DateADT day = tco_check_date(PG_GETARG_DATEADT(3), "on_date");

	check_may_read(fcinfo->flinfo);
	if (from != to)
		amount = at_rate(amount, rate_on(from, to, day));
	if (amount == NULL)
		PG_RETURN_NULL();
	PG_RETURN_NUMERIC(amount);
}

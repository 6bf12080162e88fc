/*
 * price.c
 *	  The price type: its stored form, arithmetic and order.
 *
 * Order is by currency, unit name and amount.  It never converts and never raises, so an index
 * can hold any mix of prices.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "utils/builtins.h"

#include "compat.h"
#include "types/price.h"
#include "util/check.h"
#include "util/wire.h"

#define PRICE_VERSION 1

/* Build a price from a valid currency code. */
TcoPrice *
tco_price_make(Numeric amount, const char *currency, TcoUnit unit)
{
	Size size = offsetof(TcoPrice, amount) + VARSIZE(amount);
	TcoPrice *price = palloc0(size);

	tco_check_number(amount, "the amount of a price", TCO_NON_NEGATIVE);
	SET_VARSIZE(price, size);
	price->version = PRICE_VERSION;
	price->unit = (uint8) unit;
	strlcpy(price->currency, currency, sizeof(price->currency));
	memcpy(price->amount, amount, VARSIZE(amount));
	return price;
}

/* Open a stored price. */
TcoPrice *
tco_price_from_datum(Datum datum)
{
	TcoPrice *price = (TcoPrice *) PG_DETOAST_DATUM(datum);

	tco_check_format("price", price->version, PRICE_VERSION);
	(void) tco_unit_name(price->unit); /* refuses an unknown unit */
	return price;
}

/* Print a price. */
char *
tco_price_text(const TcoPrice *price)
{
	return psprintf("%s %s/%s", tco_decimal_text(tco_price_amount(price)), price->currency,
					tco_unit_name(price->unit));
}

/* The exact amount for another unit of the same dimension; name is the price's, for the error. */
TcoRatio
tco_price_per(const TcoPrice *price, TcoUnit unit, const char *name)
{
	int64 from = tco_unit_size(price->unit);
	int64 to = tco_unit_size(unit);

	if (!tco_units_convert(price->unit, unit))
		tco_reject(name, psprintf("a price per %s", tco_unit_name(unit)), tco_price_text(price),
				   tco_unit_hint(&unit));
	if (to % from == 0)
		return tco_ratio_of(tco_mul(tco_price_amount(price), tco_int(to / from)));
	return tco_ratio(tco_mul(tco_price_amount(price), tco_int(to)), tco_int(from));
}

/* Refuse to mix two currencies in the thing that "what" names. */
void
tco_check_currency(const char *found, const char *expected, const char *what)
{
	bool in_order = strcmp(found, expected) < 0;

	if (strcmp(found, expected) != 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("cannot mix currencies %s and %s in %s", in_order ? found : expected,
					   in_order ? expected : found, what),
				errhint("Convert the prices to one currency with tco.exchange(), or keep "
						"the currencies apart."));
}

/* amount(p) */
PG_FUNCTION_INFO_V1(tco_amount);
Datum
tco_amount(PG_FUNCTION_ARGS)
{
	PG_RETURN_NUMERIC(
		tco_decimal_copy(tco_price_amount(TCO_GETARG_PRICE(0)), CurrentMemoryContext));
}

/* currency(p) */
PG_FUNCTION_INFO_V1(tco_currency);
Datum
tco_currency(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(cstring_to_text(TCO_GETARG_PRICE(0)->currency));
}

/* unit(p) */
PG_FUNCTION_INFO_V1(tco_unit);
Datum
tco_unit(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(cstring_to_text(tco_unit_name(TCO_GETARG_PRICE(0)->unit)));
}

/* per(p, unit): rounded only if the conversion divides. */
PG_FUNCTION_INFO_V1(tco_per);
Datum
tco_per(PG_FUNCTION_ARGS)
{
	TcoPrice *price = TCO_GETARG_PRICE(0);
	TcoUnit unit = tco_unit_parse(TextDatumGetCString(PG_GETARG_DATUM(1)));
	TcoUnit own = price->unit;
	TcoRatio amount;

	if (unit == own)
		PG_RETURN_POINTER(price);
	if (!tco_units_convert(own, unit))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("cannot convert %s to a price per %s", tco_excerpt(tco_price_text(price)),
					   tco_unit_name(unit)),
				errhint("A price converts within time, within energy or within tokens."));

	amount = tco_price_per(price, unit, "p");
	PG_RETURN_POINTER(tco_price_make(
		tco_cmp(amount.den, tco_int(1)) == 0 ? tco_trim(amount.num) : tco_ratio_result(amount),
		price->currency, unit));
}

/* A price multiplied by a factor. */
static Datum
times(const TcoPrice *price, Numeric factor)
{
	tco_check_number(factor, "factor", TCO_NON_NEGATIVE);
	PG_RETURN_POINTER(
		tco_price_make(tco_mul(tco_price_amount(price), factor), price->currency, price->unit));
}

/* times(p, factor) */
PG_FUNCTION_INFO_V1(tco_price_times);
Datum
tco_price_times(PG_FUNCTION_ARGS)
{
	return times(TCO_GETARG_PRICE(0), PG_GETARG_NUMERIC(1));
}

/* times(factor, p) */
PG_FUNCTION_INFO_V1(tco_times_price);
Datum
tco_times_price(PG_FUNCTION_ARGS)
{
	return times(TCO_GETARG_PRICE(1), PG_GETARG_NUMERIC(0));
}

/* Compare the two arguments, leaking nothing, as index support requires. */
static int
compare_arguments(FunctionCallInfo fcinfo)
{
	TcoPrice *a = TCO_GETARG_PRICE(0);
	TcoPrice *b = TCO_GETARG_PRICE(1);
	int order = strcmp(a->currency, b->currency);

	if (order == 0)
		order = strcmp(tco_unit_name(a->unit), tco_unit_name(b->unit));
	if (order == 0)
		order = tco_cmp(tco_price_amount(a), tco_price_amount(b));
	PG_FREE_IF_COPY(a, 0);
	PG_FREE_IF_COPY(b, 1);
	return (order > 0) - (order < 0);
}

/* btree support. */
PG_FUNCTION_INFO_V1(tco_price_cmp);
Datum
tco_price_cmp(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(compare_arguments(fcinfo));
}

/* The comparison operators. */
#define COMPARISON(name, test) \
	PG_FUNCTION_INFO_V1(name); \
	Datum name(PG_FUNCTION_ARGS) \
	{ \
		int order = compare_arguments(fcinfo); \
		PG_RETURN_BOOL(test); \
	} \
	extern int no_such_variable

COMPARISON(tco_price_eq, order == 0);
COMPARISON(tco_price_ne, order != 0);
COMPARISON(tco_price_lt, order < 0);
COMPARISON(tco_price_le, order <= 0);
COMPARISON(tco_price_gt, order > 0);
COMPARISON(tco_price_ge, order >= 0);

/* Hash the first argument so that equal prices, such as 1.2 and 1.20, agree. */
static uint64
hash_argument(FunctionCallInfo fcinfo, uint64 seed)
{
	TcoPrice *price = TCO_GETARG_PRICE(0);
	uint64 hash = DatumGetUInt64(DirectFunctionCall2(
		hash_numeric_extended, NumericGetDatum(tco_price_amount(price)), UInt64GetDatum(seed)));

	hash ^= hash_bytes_extended((unsigned char *) price->currency, TCO_CURRENCY_SIZE, seed);
	hash ^= hash_bytes_uint32_extended(price->unit, seed);
	PG_FREE_IF_COPY(price, 0);
	return hash;
}

/* Hash support. */
PG_FUNCTION_INFO_V1(tco_price_hash);
Datum
tco_price_hash(PG_FUNCTION_ARGS)
{
	PG_RETURN_UINT32((uint32) hash_argument(fcinfo, 0));
}

/* Hash support with a seed, for partitioning. */
PG_FUNCTION_INFO_V1(tco_price_hash_extended);
Datum
tco_price_hash_extended(PG_FUNCTION_ARGS)
{
	PG_RETURN_UINT64(hash_argument(fcinfo, PG_GETARG_INT64(1)));
}

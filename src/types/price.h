/*
 * price.h
 *	  An exact amount of one currency for one unit.
 */
#ifndef TCO_PRICE_H
#define TCO_PRICE_H

#include "fmgr.h"

#include "exact/ratio.h"

/* Rates convert with these lengths; real periods use their real length. */
#define TCO_HOURS_PER_MONTH 730
#define TCO_HOURS_PER_YEAR 8760
#define TCO_DAYS_PER_YEAR (TCO_HOURS_PER_YEAR / 24)

/* These numbers are stored: add to the end only. */
typedef enum TcoUnit
{
	TCO_CHIP_HOUR = 0,
	TCO_HOUR = 1,
	TCO_DAY = 2,
	TCO_MONTH = 3,
	TCO_YEAR = 4,
	TCO_KWH = 5,
	TCO_MWH = 6,
	TCO_TOKEN = 7,
	TCO_1K_TOKENS = 8,
	TCO_1M_TOKENS = 9,
} TcoUnit;

/* An ISO 4217 code in capitals, with its terminator. */
#define TCO_CURRENCY_SIZE 4

/* The stored form. */
typedef struct TcoPrice
{
	int32 vl_len_;
	uint8 version;
	uint8 unit;
	uint8 unused[2]; /* zero */
	char currency[TCO_CURRENCY_SIZE];
	char amount[FLEXIBLE_ARRAY_MEMBER]; /* a numeric with a four-byte header */
} TcoPrice;

/* The amount of a price, which is never negative. */
static inline Numeric
tco_price_amount(const TcoPrice *price)
{
	return (Numeric) price->amount;
}

#define TCO_GETARG_PRICE(n) tco_price_from_datum(PG_GETARG_DATUM(n))

/* price.c */
extern TcoPrice *tco_price_make(Numeric amount, const char *currency, TcoUnit unit);
extern TcoPrice *tco_price_from_datum(Datum datum);
extern char *tco_price_text(const TcoPrice *price);
extern TcoRatio tco_price_per(const TcoPrice *price, TcoUnit unit, const char *name);
extern void tco_check_currency(const char *found, const char *expected, const char *what);

/* unit.c */
extern bool tco_unit_find(const char *input, TcoUnit *unit);
extern TcoUnit tco_unit_parse(const char *input);
extern const char *tco_unit_name(TcoUnit unit);
extern int64 tco_unit_size(TcoUnit unit);
extern bool tco_units_convert(TcoUnit a, TcoUnit b);
extern char *tco_unit_hint(const TcoUnit *like);

#endif /* TCO_PRICE_H */

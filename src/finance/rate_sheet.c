/*
 * rate_sheet.c
 *	  A set of dated exchange rates, and the rate between any two currencies that follows from it.
 *
 * Each pair's latest rate links its two currencies, in both directions.  A conversion takes the
 * route with the fewest links, and of those the one whose rates are newest.  Its rate is the exact
 * product of the links, so that an amount is rounded only once.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "finance/rate_sheet.h"
#include "util/map.h"

/* A currency's place in the sheet. */
typedef struct Place
{
	uint64 currency;
	int number;
} Place;

typedef struct Pair
{
	int from; /* numbers of places */
	int to;
	List *quotes; /* newest first */
} Pair;

struct TcoRateSheet
{
	TcoMap *places;
	TcoMap *pairs;
};

/* The best route to a currency that is known so far. */
typedef struct Route
{
	int length;	  /* the currencies on it; 0 if there is no route */
	int age;	  /* of its rates together, in days */
	int previous; /* the place before this one */
	Numeric rate; /* of the last link */
	bool is_inverse;
} Route;

/* An empty sheet in the current memory context. */
TcoRateSheet *
tco_rate_sheet_create(void)
{
	TcoRateSheet *sheet = palloc(sizeof(TcoRateSheet));

	sheet->places = tco_map_create(offsetof(Place, number), sizeof(Place));
	sheet->pairs = tco_map_create(offsetof(Pair, quotes), sizeof(Pair));
	return sheet;
}

/* The number of a currency's place, which is added if it is new. */
static int
enter_place(TcoRateSheet *sheet, uint64 currency)
{
	bool is_new;
	Place *place = tco_map_enter(sheet->places, &currency, &is_new);

	if (is_new)
		place->number = list_length(sheet->places->items) - 1;
	return place->number;
}

/* Add a rate.  A pair's rates must come newest first, and the order of pairs breaks ties. */
void
tco_rate_sheet_add(TcoRateSheet *sheet, TcoQuote quote)
{
	Pair key = {enter_place(sheet, quote.from)};
	Pair *pair;

	key.to = enter_place(sheet, quote.to);
	pair = tco_map_enter(sheet->pairs, &key, NULL);
	pair->quotes = lappend(pair->quotes, memcpy(palloc(sizeof(quote)), &quote, sizeof(quote)));
}

/* A pair's rate on a day, or NULL. */
static const TcoQuote *
quote_on(const Pair *pair, DateADT day)
{
	ListCell *cell;

	foreach (cell, pair->quotes)
	{
		const TcoQuote *quote = lfirst(cell);

		if (quote->first_day <= day)
			return day <= quote->last_day ? quote : NULL;
	}
	return NULL;
}

/* Extend the routes of one length by a link, in one direction.  True if any route got better. */
static bool
extend_routes(const TcoRateSheet *sheet, Route *routes, int length, DateADT day, bool is_inverse)
{
	bool has_grown = false;
	ListCell *cell;

	foreach (cell, sheet->pairs->items)
	{
		const Pair *pair = lfirst(cell);
		int start = is_inverse ? pair->to : pair->from;
		Route *end = &routes[is_inverse ? pair->from : pair->to];
		const TcoQuote *quote = routes[start].length == length ? quote_on(pair, day) : NULL;
		int age;

		if (quote == NULL)
			continue;
		age = routes[start].age + (day - quote->first_day);
		if (end->length == 0 || (end->length > length && age < end->age))
		{
			*end = (Route){length + 1, age, start, quote->rate, is_inverse};
			has_grown = true;
		}
	}
	return has_grown;
}

/* The rate along the route that ends at a place. */
static TcoRatio
rate_along(const Route *routes, int end)
{
	TcoRatio rate = tco_ratio_of(tco_int(1));

	for (const Route *link = &routes[end]; link->length > 1; link = &routes[link->previous])
		rate = link->is_inverse ? tco_ratio_div(rate, link->rate) : tco_ratio_mul(rate, link->rate);
	return rate;
}

/* Find the rate from one currency to another on a day.  False if no route links them. */
bool
tco_rate_sheet_find(const TcoRateSheet *sheet, TcoCurrency from, TcoCurrency to, DateADT day,
					TcoRatio *rate)
{
	const Place *start = tco_map_find(sheet->places, &(uint64){from});
	const Place *end = tco_map_find(sheet->places, &(uint64){to});
	Route *routes;

	if (start == NULL || end == NULL)
		return false;
	routes = palloc0(list_length(sheet->places->items) * sizeof(Route));
	routes[start->number].length = 1;
	for (int length = 1; routes[end->number].length == 0; length++)
	{
		/* Rates as they were entered go first, and so win against an inverse of the same day. */
		bool has_grown = extend_routes(sheet, routes, length, day, false);

		if (!extend_routes(sheet, routes, length, day, true) && !has_grown)
			return false;
		CHECK_FOR_INTERRUPTS();
	}
	*rate = rate_along(routes, end->number);
	return true;
}

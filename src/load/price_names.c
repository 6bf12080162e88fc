/*
 * price_names.c
 *	  What the words of a price list mean: accelerators, plans, currencies and units.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"

#include "load/prices.h"
#include "load/words.h"
#include "types/price.h"
#include "types/tpu_shape.h"

/* The name in catalogs, and other spellings of it as for a column. */
static const char *const accelerators[][2] = {
	{"a100-40gb",
	 "a100 a100-40gb a100-40 a100-sxm-40gb a100-sxm4-40gb a100-40gb-sxm a100-40gb-sxm4"},
	{"a100-80gb", "a100-80gb a100-80 a100-sxm-80gb a100-sxm4-80gb a100-80gb-sxm a100-80gb-sxm4"},
	{"a100-80gb-pcie", "a100-80gb-pcie a100-pcie-80gb"},
	{"h100", "h100 h100-80gb h100-sxm h100-sxm5 h100-80gb-sxm h100-80gb-sxm5 h100-sxm-80gb"},
	{"h100-mega", "h100-mega h100-80gb-mega"},
	{"h100-pcie", "h100-pcie h100-80gb-pcie h100-pcie-80gb"},
	{"h100-nvl", "h100-nvl"},
	{"h200", "h200 h200-141gb h200-sxm h200-sxm5"},
	{"b200", "b200 b200-180gb b200-sxm b200-sxm6"},
	{"gb200", "gb200"},
	{"gh200", "gh200"},
	{"l4", "l4"},
	{"l40s", "l40s"},
	{"t4", "t4"},
	{"v100", "v100"},
	{"mi300x", "mi300x instinct-mi300x"},
	{"rtx-pro-6000", "rtx-pro-6000 rtx-pro-server-6000"},
	{"trainium1", "trainium trainium1"},
	{"inferentia1", "inferentia inferentia1"},
	{"tpu-v2", "v2 tpu-v2 v2-device tpu-v2-device"},
	{"tpu-v2-pod", "v2-pod tpu-v2-pod"},
	{"tpu-v3", "v3 tpu-v3 v3-device tpu-v3-device"},
	{"tpu-v3-pod", "v3-pod tpu-v3-pod"},
	{"tpu-v4", "v4 tpu-v4 v4-pod tpu-v4-pod"},
	{"tpu-v5e", "v5e tpu-v5e"},
	{"tpu-v5p", "v5p tpu-v5p"},
	{"tpu-v6e", "v6e tpu-v6e trillium"},
	{"tpu-v7x", "v7x tpu-v7x tpu7x ironwood"},
};

/* The name in catalogs of a spelling, or NULL.  A variant in brackets is part of the spelling. */
static const char *
known_name(const char *name)
{
	const char *words = tco_words(name) + 1;

	while (tco_name_is(pnstrdup(words, strcspn(words, " ")), "nvidia tesla amd google aws"))
		words = strchr(words, ' ') + 1;
	for (int i = 0; i < (int) lengthof(accelerators); i++)
	{
		if (tco_name_is(words, accelerators[i][1]))
			return accelerators[i][0];
	}
	return NULL;
}

/*
 * The name in catalogs of an accelerator in a shape, which may be NULL.  A name that holds a count,
 * as "8x H100" and "v5p-16" do, also sets the chips.  An unknown name is kept, in lower case.
 */
const char *
tco_accelerator_name(const char *name, const char *shape, Numeric *chips)
{
	Size digits = strspn(name, "0123456789");
	const char *times = name + digits + (name[digits] == ' ');
	const char *known;
	TcoTpuShape slice;

	if (tco_tpu_shape_parse(name, &slice))
	{
		*chips = tco_int(slice.chips);
		return slice.accelerator;
	}
	if (digits > 0 && name[0] != '0' && tco_lower(*times) == 'x' && times[1] != '\0')
	{
		*chips = tco_decimal(pnstrdup(name, digits));
		name = times + 1 + strspn(times + 1, " ");
	}
	if ((known = known_name(name)) == NULL)
		return tco_lower_text(name);

	/* Only the shape tells some cards apart. */
	if (shape != NULL && (strcmp(known, "h100") == 0 || strcmp(known, "a100-80gb") == 0))
	{
		if (tco_name_is(shape, "Standard_NC*"))
			return known[0] == 'h' ? "h100-nvl" : "a100-80gb-pcie";
		if (tco_text_has(shape, "pcie"))
			return psprintf("%s-pcie", known);
	}
	return known;
}

/* The plan of catalogs that some words stand for, or NULL. */
const char *
tco_plan_find(const char *text)
{
	static const char *const plans[][2] = {
		{"on_demand", "on demand|ondemand|pay as you go|payg"},
		{"spot", "spot|preemptible"},
		{"flex_start", "flex start|flexstart"},
		{"calendar", "calendar"},
		{"commit_1y", "1y|1yr|1 yr|1 year|12 month|12 months"},
		{"commit_3y", "3y|3yr|3 yr|3 year|3 years|36 month|36 months"},
	};

	for (int i = 0; i < (int) lengthof(plans); i++)
	{
		if (tco_text_has(text, plans[i][1]))
			return plans[i][0];
	}
	return NULL;
}

/* The currency that some text names by a common code or symbol, or NULL. */
static const char *
find_currency(const char *text, const char *words)
{
	static const char *const codes[] = {"usd", "eur", "gbp", "jpy", "chf", "cad", "aud", "nzd",
										"cny", "inr", "krw", "sgd", "hkd", "twd", "sek", "nok",
										"dkk", "pln", "brl", "mxn", "ils", "aed", "zar", "czk"};
	const char *utf8 = pg_server_to_any(text, (int) strlen(text), PG_UTF8);

	for (int i = 0; i < (int) lengthof(codes); i++)
	{
		if (tco_words_have(words, codes[i]))
			return tco_currency_parse(codes[i], "currency");
	}
	return strstr(utf8, "\xE2\x82\xAC") != NULL ? "EUR"
		   : strstr(utf8, "\xC2\xA3") != NULL	? "GBP"
		   : strchr(utf8, '$') != NULL			? "$"
												: NULL;
}

/*
 * Fill what the terms lack from some text, which may be NULL.  Unless the text is a unit, its unit
 * is what follows "per" or a slash, so that "1 year, GPU price" says nothing.
 */
void
tco_terms_add(TcoTerms *terms, const char *text, bool is_unit)
{
	static const struct
	{
		const char *names;
		const char *adverbs;
		int hours;
	} periods[] = {
		{"hour|hours|hr|hrs|h|gpuh|gpuhr|gpuhour", "hourly", 1},
		{"day|days", "daily", 24},
		{"week|weeks|wk", "weekly", 168},
		{"month|months|mo", "monthly", TCO_HOURS_PER_MONTH},
		{"year|years|yr|annum", "yearly|annual|annually", TCO_HOURS_PER_YEAR},
	};
	const char *words;
	const char *unit;

	if (text == NULL)
		return;
	unit = words = tco_words(text);
	if (!is_unit && (unit = strstr(words, " per ")) == NULL)
		unit = tco_words(text + strcspn(text, "/"));

	if (terms->currency == NULL || strcmp(terms->currency, "$") == 0)
	{
		const char *found = find_currency(text, words);

		terms->currency = found != NULL && (terms->currency == NULL || tco_is_dollar(found))
							  ? found
							  : terms->currency;
	}
	if (!terms->per_chip && !terms->per_machine)
	{
		terms->per_chip = tco_words_have(unit, "gpu|gpuh|gpuhr|gpuhour|chip|tpu|accelerator|card");
		terms->per_machine =
			!terms->per_chip && tco_words_have(unit, "instance|node|vm|server|machine|slice|host");
	}
	if (terms->hours != 0 || terms->foreign)
		return;
	for (int i = 0; i < (int) lengthof(periods) && terms->hours == 0; i++)
	{
		if (tco_words_have(unit, periods[i].names) || tco_words_have(words, periods[i].adverbs))
			terms->hours = periods[i].hours;
	}

	/* "100 hours" is no unit of ours either. */
	if (tco_words_have(unit, "token|tokens|kwh|mwh|gb|tb|second|sec|s|minute|min|10|100|1000") ||
		(is_unit && terms->hours == 0 && !terms->per_chip && !terms->per_machine &&
		 find_currency(text, words) == NULL))
	{
		terms->foreign = true;
		terms->hours = 0;
	}
}

/* The same for a title or a file's name, where a slash is a date's and "monthly" is no unit. */
void
tco_terms_add_prose(TcoTerms *terms, const char *text)
{
	const char *words = tco_words(text);
	const char *unit = strstr(words, " per ");

	tco_terms_add(terms, find_currency(text, words), false);
	tco_terms_add(terms, unit, false);
}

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

#define CHIP_WORDS "gpu|gpuh|gpuhr|gpuhour|chip|tpu|accelerator|card"
#define MACHINE_WORDS "instance|node|vm|server|machine|slice|host"

/* What the words of one text say of a unit, so far. */
typedef struct Unit
{
	TcoTerms terms;
	bool whole;		   /* the text is a unit, not a heading that may hold one */
	bool begun;		   /* the words from here on are part of it */
	int adverb_hours;  /* as in "monthly" */
	bool many_periods; /* as in "24 hours" */
	int count;		   /* the number before the next word, or 0 */
	bool leading;	   /* nothing but that number has come since "per" or a slash */
} Unit;

/* The word at the start of some text, between spaces. */
static const char *
first_word(const char *text)
{
	Size length = 0;

	while (tco_is_alnum(text[length]))
		length++;
	return tco_words(pnstrdup(text, length));
}

/* Take a word that may be a period.  The first counts, but not a term as in "per GPU (1 year)". */
static void
take_period(Unit *unit, const char *word)
{
	for (int i = 0; i < (int) lengthof(periods); i++)
	{
		int hours = periods[i].hours;

		if (unit->adverb_hours == 0 && tco_words_have(word, periods[i].adverbs))
			unit->adverb_hours = hours;
		if (!unit->begun || !tco_words_have(word, periods[i].names) ||
			(unit->count > 0 && !unit->leading && !unit->whole && hours >= TCO_HOURS_PER_MONTH))
			continue;
		if (unit->count > 1)
			unit->many_periods = true;
		else if (unit->terms.hours == 0)
			unit->terms.hours = hours;
	}
}

/* Take a word of a unit, given the text after it.  "8 GPUs" and "GPU node" are machines. */
static void
take_subject(Unit *unit, const char *word, const char *rest)
{
	bool is_chip = tco_words_have(word, CHIP_WORDS);

	if (tco_words_have(word, MACHINE_WORDS) ||
		(unit->count > 1 && (is_chip || tco_words_have(word, "gpus|chips|tpus"))))
		unit->terms.per_machine = true;
	else if (is_chip && !((*rest == ' ' || *rest == '-') &&
						  tco_words_have(first_word(rest + 1), MACHINE_WORDS)))
		unit->terms.per_chip = true;

	if (tco_words_have(word, "token|tokens|kwh|mwh|gb|tb|second|sec|s|minute|min|10|100|1000"))
		unit->terms.foreign = true;
}

/* The unit in some text: all of it, or what follows the first "per" or slash. */
static TcoTerms
read_unit(const char *text, bool whole)
{
	Unit unit = {.whole = whole, .begun = whole};

	while (*text != '\0')
	{
		const char *word = first_word(text);
		Size digits = strspn(text, "0123456789");
		bool opens = *text == '/' || strcmp(word, " per ") == 0;

		text += word[1] != '\0' ? strlen(word) - 2 : 1;
		if (opens)
		{
			unit.begun = unit.leading = true;
			unit.count = 0;
		}
		if (opens || word[1] == '\0' || strcmp(word, " x ") == 0)
			continue;

		take_period(&unit, word);
		if (unit.begun)
			take_subject(&unit, word, text);

		/* A longer number is a year. */
		unit.count =
			digits <= 3 && (word[1 + digits] == ' ' || strcmp(word + 1 + digits, "x ") == 0)
				? (int) strtol(word, NULL, 10)
				: 0;
		unit.leading = unit.leading && unit.count > 0;
	}

	if (unit.terms.hours == 0)
		unit.terms.hours = unit.adverb_hours;
	unit.terms.foreign |= unit.terms.hours == 0 && unit.many_periods;
	return unit.terms;
}

/*
 * Fill what the terms lack from some text, which may be NULL.  Unless the text is a unit, its unit
 * is what follows "per" or a slash, so that "1 year, GPU price" says nothing.
 */
void
tco_terms_add(TcoTerms *terms, const char *text, bool is_unit)
{
	TcoTerms own;

	if (text == NULL)
		return;
	own = read_unit(text, is_unit);
	own.currency = find_currency(text, tco_words(text));

	if (own.currency != NULL && (terms->currency == NULL || (strcmp(terms->currency, "$") == 0 &&
															 tco_is_dollar(own.currency))))
		terms->currency = own.currency;
	if (!terms->per_chip && !terms->per_machine)
	{
		terms->per_chip = own.per_chip;
		terms->per_machine = !own.per_chip && own.per_machine;
	}
	if (terms->hours != 0 || terms->foreign)
		return;

	terms->foreign = own.foreign || (is_unit && own.hours == 0 && !terms->per_chip &&
									 !terms->per_machine && own.currency == NULL);
	terms->hours = terms->foreign ? 0 : own.hours;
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

/*
 * names.c
 *	  The names in catalogs of the providers, accelerators and plans that files name their own way.
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "import/names.h"
#include "read/table.h"
#include "types/tpu_shape.h"
#include "util/words.h"

/* The name in catalogs, and other spellings of it as for a column. */
static const char *const accelerators[][2] = {
	{"a100-40gb",
	 "a100 a100-40gb a100-40 a100-sxm-40gb a100-sxm4-40gb a100-40gb-sxm a100-40gb-sxm4"},
	{"a100-80gb", "a100-80gb a100-80 a100-sxm-80gb a100-sxm4-80gb a100-80gb-sxm a100-80gb-sxm4"},
	{"a100-80gb-pcie", "a100-80gb-pcie a100-pcie-80gb"},
	{"h100", "h100 h100-80gb h100-sxm h100-sxm5 h100-80gb-sxm h100-80gb-sxm5 h100-sxm-80gb"},
	{"h100-mega", "h100-mega h100-80gb-mega"},
	{"h100-pcie", "h100-pcie h100-80gb-pcie h100-pcie-80gb"},
	{"h100-nvl", "h100-nvl h100-94gb h100-nvl-94gb h100-pcie-94gb"},
	{"h200", "h200 h200-141gb h200-sxm h200-sxm5"},
	{"h200-nvl", "h200-nvl h200-nvl-141gb"},
	{"b200", "b200 b200-180gb b200-sxm b200-sxm6"},
	{"b300", "b300 b300-sxm b300-sxm6"},
	{"gb200", "gb200 gb200-nvl72 gb200-nvl36 gb200-nvl4"},
	{"gb300", "gb300 gb300-nvl72"},
	{"gh200", "gh200"},
	{"a10", "a10"},
	{"a10g", "a10g"},
	{"l4", "l4"},
	{"l40s", "l40s"},
	{"t4", "t4"},
	{"v100", "v100"},
	{"p100", "p100"},
	{"p4", "p4"},
	{"mi300x", "mi300x instinct-mi300x"},
	{"mi325x", "mi325x instinct-mi325x"},
	{"mi355x", "mi355x instinct-mi355x"},
	{"rtx-pro-6000", "rtx-pro-6000 rtx-pro-server-6000"},
	{"trainium1", "trainium trainium1"},
	{"trainium2", "trainium2"},
	{"trainium3", "trainium3"},
	{"inferentia1", "inferentia inferentia1"},
	{"inferentia2", "inferentia2"},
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

/* The name in catalogs of a spelling that lacks its memory, if some card has that much, or NULL. */
static const char *
sized_name(const char *name, double gb)
{
	static const int sizes[] = {40, 80, 94};

	/* Drivers report a little less than the nominal size. */
	for (int i = 0; i < (int) lengthof(sizes); i++)
	{
		if (gb > sizes[i] - 2 && gb <= sizes[i])
			return known_name(psprintf("%s %dGB", name, sizes[i]));
	}
	return NULL;
}

/*
 * The card that a spelling stands for, given the memory that its row or its shape tells, or NULL.
 */
static const char *
name_by_memory(const char *name, TcoCard *card, Numeric chips)
{
	const char *each = sized_name(name, card->memory_gb);
	const char *share = NULL;

	if (card->may_be_total && chips != NULL && tco_cmp(chips, tco_int(1)) > 0)
		share = sized_name(name, card->memory_gb / strtod(tco_decimal_text(chips), NULL));
	if ((each == NULL) != (share == NULL))
		return each != NULL ? each : share;

	if (card->shape != NULL && (tco_name_is(card->shape, "Standard_NC* Standard_ND96ams*") ||
								tco_text_has(card->shape, "80gb|80g|80 gb|p4de|ultragpu")))
		return sized_name(name, 80);
	if (each != NULL)
		card->caveat = "its memory was taken as the total of its chips";
	else if (card->has_memory && sized_name(name, 40) != NULL)
		card->caveat = "its memory is neither 40 nor 80 GB";
	return share;
}

/* The PCIe card that a shape has in place of a module, or else that module. */
static const char *
name_by_shape(const char *known, const char *shape)
{
	bool is_h100 = strcmp(known, "h100") == 0;
	bool is_card = tco_name_is(shape, "Standard_NC*");

	if ((is_h100 || strcmp(known, "h200") == 0) && (is_card || tco_text_has(shape, "nvl")))
		return psprintf("%s-nvl", known);
	if ((is_h100 || strcmp(known, "a100-80gb") == 0) && (is_card || tco_text_has(shape, "pcie")))
		return psprintf("%s-pcie", known);
	return known;
}

/*
 * The name in catalogs of an accelerator.  A name that holds a count, as "8x H100" and "v5p-16" do,
 * also sets named_chips.  An unknown name is kept, in lower case.
 */
const char *
tco_accelerator_name(const char *name, TcoCard *card, Numeric *named_chips)
{
	Size digits = strspn(name, "0123456789");
	const char *times = name + digits + (name[digits] == ' ');
	Numeric chips = card->chips;
	const char *known;
	TcoTpuShape slice;

	if (tco_tpu_shape_parse(name, &slice))
	{
		*named_chips = tco_int(slice.chips);
		return slice.accelerator;
	}
	if (digits > 0 && name[0] != '0' && tco_lower(*times) == 'x' && times[1] != '\0')
	{
		chips = *named_chips = tco_decimal(pnstrdup(name, digits));
		name = times + 1 + strspn(times + 1, " ");
	}
	if ((known = name_by_memory(name, card, chips)) == NULL && (known = known_name(name)) == NULL)
		return tco_lower_text(name);
	return card->shape != NULL ? name_by_shape(known, card->shape) : known;
}

/*
 * The name in catalogs of a card as its driver or a scheduler spells it, such as
 * "NVIDIA H100 80GB HBM3" or "nvidia_a100-sxm4-80gb".  An unknown one keeps its words, joined by
 * hyphens.  NULL if it has none.
 */
const char *
tco_device_name(const char *model)
{
	StringInfoData name;
	const char *known;

	initStringInfo(&name);
	for (const char *at = tco_words(model) + 1; *at != '\0'; at = strchr(at, ' ') + 1)
	{
		const char *word = pnstrdup(at, strcspn(at, " "));

		if (!tco_name_is(word,
						 "nvidia tesla geforce amd instinct hbm* oam vf blackwell server edition"))
			appendStringInfo(&name, "%s%s", name.len > 0 ? "-" : "", word);
	}
	if (name.len == 0)
		return NULL;
	if ((known = known_name(name.data)) != NULL)
		return known;

	/* Catalogs have one name for all sizes and forms of these. */
	if (tco_text_has(name.data, "v100|p100|gh200|gb200|gb300|b300"))
		known = known_name(pnstrdup(name.data, strcspn(name.data, "-")));
	return known != NULL ? known : name.data;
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

/* The name of a provider in catalogs, from its name in a file. */
const char *
tco_provider_id(const char *name)
{
	static const char *const known[][2] = {
		{"aws", "aws"},
		{"amazon web services", "aws"},
		{"amazon", "aws"},
		{"google", "gcp"},
		{"google cloud", "gcp"},
		{"google cloud platform", "gcp"},
		{"microsoft", "azure"},
		{"microsoft azure", "azure"},
		{"amazon web services, inc.", "aws"},
	};
	const char *lower = tco_lower_text(name);

	for (int i = 0; i < (int) lengthof(known); i++)
	{
		if (strcmp(lower, known[i][0]) == 0)
			return known[i][1];
	}
	return lower;
}

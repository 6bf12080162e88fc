/*
 * plain_model.c
 *	  A GPU by its plain name, as GPU clouds and Oracle write it.
 *
 * "H100", "8x NVIDIA H100 PCIe", "gpu_8x_a100_80gb_sxm4" and "BM.GPU.H100.8" are all a model,
 * perhaps a variant, and perhaps a count.
 */
#include "postgres.h"

#include "import/billing/accelerators/model.h"
#include "util/words.h"

typedef struct Spelling
{
	const char *model;	 /* any of these phrases */
	const char *variant; /* and any of these, anywhere; or NULL */
	const char *accelerator;
} Spelling;

/* The first that fits counts. */
static const Spelling spellings[] = {
	{"gb200", NULL, "gb200"},
	{"gb300", NULL, "gb300"},
	{"gh200", NULL, "gh200"},
	{"b200", NULL, "b200"},
	{"b300", NULL, "b300"},
	{"h200", "nvl", "h200-nvl"},
	{"h200", NULL, "h200"},
	{"h100", "nvl", "h100-nvl"},
	{"h100", "pcie", "h100-pcie"},
	{"h100pcie", NULL, "h100-pcie"},
	{"h100nvl", NULL, "h100-nvl"},
	{"h100", "mega|80gb plus", "h100-mega"},
	{"h100|h100t|h100sxm|h100sxm5|h100ib", NULL, "h100"},
	{"a100 80gb|a100 80 gb|a100 80g|a100 pcie 80gb|a100 pcie 80 gb", "pcie", "a100-80gb-pcie"},
	{"a100", "80gb|80 gb|80g|a100 80|a100 v2", "a100-80gb"},
	{"a100", NULL, "a100-40gb"},
	{"mi300x", NULL, "mi300x"},
	{"mi325x", NULL, "mi325x"},
	{"mi355x", NULL, "mi355x"},
	{"l40s", NULL, "l40s"},
	{"l40", NULL, "l40"},
	{"l4", NULL, "l4"},
	{"a40", NULL, "a40"},
	{"a10g", NULL, "a10g"},
	{"a10", NULL, "a10"},
	{"t4", NULL, "t4"},
	{"v100", NULL, "v100"},
	{"p100", NULL, "p100"},
	{"p4", "tesla|nvidia", "p4"},
	{"k80", NULL, "k80"},
	{"rtx a6000|a6000", NULL, "rtx-a6000"},
	{"rtx pro 6000", NULL, "rtx-pro-6000"},
};

/*
 * Could a word be a model or a machine family?  Most of a bill's rows have no such word, and are
 * done with here.
 */
bool
tco_has_model_word(const char *words)
{
	for (const char *p = words + 1; *p != '\0'; p++)
	{
		if (tco_is_digit(*p) && strchr("abghiklptv", p[-1]) != NULL)
			return true;
	}
	return strstr(words, " 6000 ") != NULL;
}

/* The words with every x that counts set apart: 8xh100 and h100x8 have three words. */
static char *
part_counts(const char *words)
{
	char *parted = palloc(3 * strlen(words) + 1);
	char *to = parted;

	for (const char *p = words; *p != '\0'; p++)
	{
		bool counts =
			*p == 'x' && (tco_is_digit(p[1]) ||
						  (tco_is_digit(p[-1]) &&
						   (p[1] != ' ' || p[-2] == ' ' || (tco_is_digit(p[-2]) && p[-3] == ' '))));

		if (counts)
			*to++ = ' ';
		*to++ = *p;
		if (counts)
			*to++ = ' ';
	}
	*to = '\0';
	return tco_words(parted);
}

/* Do the words from a space on begin with some text? */
static inline bool
begins(const char *space, const char *text)
{
	return strncmp(space, text, strlen(text)) == 0;
}

/* The count in "8 x", "x 8", "8 GPUs" or at the end of Oracle's shape; 0 unless there is one. */
static long
count_in(const char *words)
{
	const char *shape =
		strstr(words, " bm gpu ") != NULL ? strstr(words, " bm gpu ") : strstr(words, " vm gpu ");
	long found = 0;

	for (const char *space = words; space[1] != '\0'; space = strchr(space + 1, ' '))
	{
		const char *end = space + 1 + strspn(space + 1, "0123456789");
		long count;

		if (*end != ' ' || end - space > 4 || begins(end, " gb "))
			continue;
		count = strtol(space + 1, NULL, 10);
		if (shape != NULL && space > shape)
			return count;

		/* The quantity of "2 nodes 8x H200" may be the hours of each or of both. */
		if (count > 1 &&
			(begins(end, " nodes ") || begins(end, " instances ") || begins(end, " servers ")))
			return 0;
		if (!begins(end, " x ") && !begins(end, " gpu ") && !begins(end, " gpus ") &&
			!(space > words + 1 && begins(space - 2, " x ")))
			continue;

		/* As in "2 x 8 GPUs", which may or may not be in the quantity. */
		if (found != 0 && found != count)
			return 0;
		found = count;
	}
	return found;
}

/* The accelerator that some words name, or NULL. */
const char *
tco_model_named(const char *words)
{
	for (const Spelling *s = spellings; s < spellings + lengthof(spellings); s++)
	{
		if (tco_words_have(words, s->model) &&
			(s->variant == NULL || tco_words_have(words, s->variant)))
			return s->accelerator;
	}
	return NULL;
}

/*
 * Are some words about something else that serves the chips, as "Storage for 8x H100" is?  Such a
 * word may be part of a machine's description: "8x H100 with 2 TB storage".
 */
static bool
is_accessory(const char *words)
{
	static const char *const accessories =
		"storage|disk|disks|volume|volumes|filesystem|file system|snapshot|snapshots|backup|egress|"
		"ingress|bandwidth|traffic|data transfer|ip address|public ip|support|license|licence";

	if (!tco_words_have(words, accessories))
		return false;
	return tco_words_have(words, "storage for|volume for|support for") ||
		   !tco_words_have(words, "with|incl|including|includes|included|vcpu|vcpus|cpus|ram");
}

/* Find a model and its count among some words. */
bool
tco_plain_model(const char *words, TcoModel *model)
{
	long count;

	if (!tco_has_model_word(words))
		return false;
	words = part_counts(words);
	count = tco_words_have(words, "gpu hour|gpu hours|per gpu") ? 1 : count_in(words);
	*model = (TcoModel){tco_model_named(words), count > 0 ? tco_int(count) : NULL};
	return model->accelerator != NULL && !is_accessory(words);
}

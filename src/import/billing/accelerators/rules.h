/*
 * rules.h
 *	  Finding the accelerator rule that applies to some words.
 */
#ifndef TCO_RULES_H
#define TCO_RULES_H

#include "exact/decimal.h"

typedef struct TcoRule
{
	struct TcoRule *next; /* in its bucket */
	uint64 order;
	const char *provider;	 /* NULL for any */
	const char *words;		 /* each followed by a space */
	const char *accelerator; /* NULL for none */
	Numeric chips;
} TcoRule;

typedef struct TcoRules TcoRules;

extern TcoRules *tco_rules_read(bool latest);
extern const TcoRule *tco_rules_match(const TcoRules *rules, const char *provider,
									  const char *words, const TcoRule *best);

#endif /* TCO_RULES_H */

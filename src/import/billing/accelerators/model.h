/*
 * model.h
 *	  Accelerators whose names follow a grammar, and so need no rule each.
 */
#ifndef TCO_MODEL_H
#define TCO_MODEL_H

#include "exact/decimal.h"

typedef struct TcoModel
{
	const char *accelerator;
	Numeric chips; /* in one billed hour; 0 for a host; NULL if the name does not say */
} TcoModel;

/* These take the result of tco_words(). */
extern bool tco_azure_size(const char *words, TcoModel *model);
extern bool tco_google_sku(const char *sku, const char *machine, TcoModel *model);
extern bool tco_has_model_word(const char *words);
extern const char *tco_model_named(const char *words);
extern bool tco_plain_model(const char *words, TcoModel *model);

#endif /* TCO_MODEL_H */

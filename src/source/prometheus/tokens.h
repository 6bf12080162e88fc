/*
 * tokens.h
 *	  Reading the token counters of model servers into tco.token_use.
 */
#ifndef TCO_PROMETHEUS_TOKENS_H
#define TCO_PROMETHEUS_TOKENS_H

#include "source/prometheus/client.h"

extern TcoFailure *tco_prom_sync_tokens(TcoSync *sync, const TcoProm *prom);
extern TcoFailure *tco_prom_check_tokens(const TcoProm *prom);

#endif /* TCO_PROMETHEUS_TOKENS_H */

/*
 * exchange.h
 *	  One request to Google, with its retries, and what its failure means.
 */
#ifndef TCO_EXCHANGE_H
#define TCO_EXCHANGE_H

#include "net/fetch.h"
#include "net/json.h"
#include "net/json_stream.h"

/* The connection of one sync run. */
typedef struct TcoGcp
{
	MemoryContext context;
	TcoClient *client;
	const char *endpoint;
	const TcoJson *credentials; /* NULL for the metadata server */
	const char *quota_project;
} TcoGcp;

extern TcoFailure *tco_gcp_exchange(TcoGcp *gcp, const char *service, TcoRequest request,
									TcoJsonBulk *bulk, const TcoJson **document);

#endif /* TCO_EXCHANGE_H */

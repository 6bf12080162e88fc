/*
 * http.h
 *	  HTTP requests that can be interrupted.  TLS is verified and no redirect is followed.
 */
#ifndef TCO_HTTP_H
#define TCO_HTTP_H

#include "nodes/pg_list.h"

/* Most bytes of a reply, after decompression. */
#define TCO_MAX_REPLY_BYTES (16 * 1024 * 1024)

typedef struct TcoHttp TcoHttp;

typedef struct TcoRequest
{
	const char *url;
	List *headers;	  /* of "Name: value" */
	const char *form; /* the body of a POST, or NULL for a GET */
	bool link_local;  /* allow plain http off loopback, and use no proxy */
	int timeout_ms;
} TcoRequest;

typedef enum TcoTransfer
{
	TCO_TRANSFER_DONE,
	TCO_TRANSFER_BROKE, /* it may work next time */
	TCO_TRANSFER_TIMED_OUT,
	TCO_TRANSFER_REFUSED, /* by tco: the URL or the certificate will not do */
	TCO_TRANSFER_TOO_LARGE,
} TcoTransfer;

typedef struct TcoReply
{
	TcoTransfer transfer;
	const char *error; /* if it broke, timed out or was refused */
	int status;
	int64 retry_after; /* in seconds, or 0 */
	const char *body;  /* valid until the next request */
	Size length;
} TcoReply;

extern TcoHttp *tco_http_open(void);
extern TcoReply tco_http_send(TcoHttp *http, const TcoRequest *request);

extern bool tco_url_is_secure(const char *url);
extern char *tco_url_escape(const char *text);

#endif /* TCO_HTTP_H */

/*
 * fetch.c
 *	  Retries, and what the failure of a request means.
 */
#include "postgres.h"

#include "common/pg_prng.h"
#include "utils/memutils.h"

#include "net/fetch.h"
#include "net/wait.h"
#include "util/text_list.h"

#define MAX_ATTEMPTS 4
#define MAX_RATE_LIMITED_ATTEMPTS 3
#define RATE_LIMIT_FACTOR 30

/* A longer wait than this is left to the next run. */
#define MAX_ASKED_SECONDS 120

/* After so many requests to a service have used up their retries, its others get one attempt. */
#define MAX_GIVEN_UP 3

/*
 * Once a request has timed out, its service gets this fraction of the time for the rest of a run.
 */
#define HUNG_TIMEOUT_DIVISOR 10

/* A client that lasts as long as the current memory context.  It contacts nothing yet. */
TcoClient *
tco_client_open(int timeout_ms, int retry_delay_ms)
{
	TcoClient *client = palloc0(sizeof(TcoClient));

	client->context = CurrentMemoryContext;
	client->http = tco_http_open();
	client->timeout_ms = timeout_ms;
	client->retry_delay_ms = retry_delay_ms;
	return client;
}

/*
 * The usual meaning of a reply that is no success, in the server's words or without any (NULL).
 * A status of 200 stands for a body that is not what was asked for, such as a proxy's HTML.
 */
TcoFailure *
tco_status_failure(const TcoReply *reply, const char *words)
{
	int status = reply->status;
	bool retry = status == 200 || status == 408 || status == 429 || status >= 500;
	TcoProblem problem = retry			 ? TCO_UNAVAILABLE
						 : status == 401 ? TCO_CREDENTIALS
						 : status == 403 ? TCO_DENIED
										 : TCO_REJECTED;
	TcoFailure *failure;

	if (status / 100 == 3)
		words = "redirects are not followed";
	failure = words != NULL ? tco_failure(problem, "HTTP %d: %s", status, words)
							: tco_failure(problem, "HTTP %d", status);
	failure->status = status;
	failure->retry = retry;
	failure->rate_limited = status == 429;
	failure->asked_seconds = (double) reply->retry_after;
	return failure;
}

/* The failure of a reply that is over its limit. */
TcoFailure *
tco_reply_too_large(int64 max_bytes)
{
	return tco_failure(TCO_TOO_LARGE, "the reply is too large (over %lld MB, or too many values)",
					   (long long) max_bytes / 1024 / 1024);
}

/* The meaning of a transfer that did not end with a whole reply. */
static TcoFailure *
transfer_failure(const TcoRequest *request, const TcoReply *reply)
{
	TcoFailure *failure;

	if (reply->transfer == TCO_TRANSFER_TOO_LARGE)
		return tco_reply_too_large(request->to_file ? request->max_bytes : TCO_MAX_REPLY_BYTES);
	if (reply->transfer == TCO_TRANSFER_NOT_WRITTEN)
		return tco_with_fix(
			tco_failure(TCO_NOT_STORED, "could not write the download: %s", reply->error),
			"Make room for the server's temporary files.");

	failure = tco_failure(TCO_UNAVAILABLE, "%s", reply->error);
	failure->retry =
		reply->transfer == TCO_TRANSFER_BROKE || reply->transfer == TCO_TRANSFER_NO_TLS;
	if (reply->transfer == TCO_TRANSFER_NO_TLS)
		return tco_with_fix(
			failure, "Check the port. If it does not serve TLS, start the url with http://.");
	if (reply->transfer == TCO_TRANSFER_REFUSED)
		return tco_with_fix(failure, "Use https. On a network that you trust with the secret, set "
									 "the option allow_http.");
	if (reply->transfer == TCO_TRANSFER_UNTRUSTED)
		return tco_with_fix(failure, "Check the host's name. For a private certificate authority, "
									 "set the option ca_file to the path of its certificate.");
	return failure;
}

/* Make a request once. */
static TcoFailure *
attempt(TcoClient *client, const char *service, TcoRequest request, TcoReplyReader read,
		void *state)
{
	bool has_hung = tco_count_text(client->hung, service) > 0;
	TcoFailure *failure;
	TcoReply reply;

	request.timeout_ms = client->timeout_ms / (has_hung ? HUNG_TIMEOUT_DIVISOR : 1);
	request.ca_file = client->ca_file;
	request.allow_http = client->allow_http || !tco_has_secrets();
	reply = tco_http_send(client->http, &request);
	client->requests++;
	if (reply.transfer == TCO_TRANSFER_DONE)
		return read(&reply, state);

	failure = transfer_failure(&request, &reply);
	if (reply.transfer == TCO_TRANSFER_TIMED_OUT && !has_hung)
	{
		tco_remember_text(&client->hung, service, client->context);
		failure->retry = true;
	}
	return failure;
}

/* The milliseconds to wait after some failed attempts, with up to a quarter more at random. */
static int64
backoff(const TcoClient *client, int attempts, const TcoFailure *failure)
{
	double delay = (double) client->retry_delay_ms * (1 << (attempts - 1));

	if (failure->asked_seconds > 0)
		delay = Max(delay, failure->asked_seconds * 1000);
	else if (failure->rate_limited)
		delay *= RATE_LIMIT_FACTOR;
	return (int64) (delay * (1 + pg_prng_double(&pg_global_prng_state) / 4));
}

/*
 * Make a request until its reader is content or no attempt is left.  What the reader made of the
 * last reply lasts as long as the current memory context.  "service" is any name for the server.
 */
TcoFailure *
tco_fetch(TcoClient *client, const char *service, TcoRequest request, TcoReplyReader read,
		  void *state)
{
	MemoryContext caller = CurrentMemoryContext;
	MemoryContext reply = AllocSetContextCreate(caller, "tco reply", ALLOCSET_SMALL_SIZES);
	const char *ailing;
	TcoFailure *failure;
	int attempts = 0;

	for (;;)
	{
		MemoryContextSwitchTo(reply);
		failure = attempt(client, service, request, read, state);
		MemoryContextSwitchTo(caller);
		if (failure == NULL || !failure->retry)
			return failure;

		/* A part that stays unreachable must not use up the retries for the service's errors. */
		ailing = failure->problem == TCO_INCOMPLETE ? psprintf("part of %s", service) : service;
		if (++attempts >= (failure->rate_limited ? MAX_RATE_LIMITED_ATTEMPTS : MAX_ATTEMPTS) ||
			failure->asked_seconds > MAX_ASKED_SECONDS ||
			tco_count_text(client->given_up, ailing) >= MAX_GIVEN_UP)
			break;
		tco_sleep(backoff(client, attempts, failure));
		MemoryContextReset(reply);
	}

	tco_remember_text(&client->given_up, ailing, client->context);
	failure->message = psprintf("%.500s (gave up after attempt %d)", failure->message, attempts);
	return failure;
}

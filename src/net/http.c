/*
 * http.c
 *	  HTTP through libcurl, which no other file includes.
 *
 * A transfer is driven in short steps with a check for interrupts between them, so a hung server
 * holds up no cancel, shutdown or DROP DATABASE.  No error is raised from inside libcurl, and all
 * that it owns is freed with the memory context in which the client was opened.
 */
#include "postgres.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <signal.h>

#include "miscadmin.h"
#include "utils/wait_event.h"

#include "net/http.h"
#include "net/wait.h"

#define STEP_MS 100
#define CONNECT_TIMEOUT_MS 20000L

struct TcoHttp
{
	CURLM *multi; /* keeps connections open between requests */
	CURL *easy;
	struct curl_slist *headers;
	char *body;
	Size length;
	bool too_large;
	char error[CURL_ERROR_SIZE];
	MemoryContextCallback on_reset;
};

/* Raise an error unless libcurl got the memory that it asked for. */
static void
check_allocated(const void *pointer)
{
	if (pointer == NULL)
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
}

/* Abandon the transfer in progress, if any. */
static void
end_transfer(TcoHttp *http)
{
	if (http->easy != NULL)
	{
		curl_multi_remove_handle(http->multi, http->easy);
		curl_easy_cleanup(http->easy);
	}
	curl_slist_free_all(http->headers);
	http->easy = NULL;
	http->headers = NULL;
}

/* Free what a client holds outside its memory context. */
static void
close_client(void *argument)
{
	TcoHttp *http = argument;

	end_transfer(http);
	curl_multi_cleanup(http->multi);
}

/* A client that lasts as long as the current memory context. */
TcoHttp *
tco_http_open(void)
{
	static bool initialized = false;
	TcoHttp *http = palloc0(sizeof(TcoHttp));

	if (!initialized && curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
		elog(ERROR, "could not initialize libcurl");
	initialized = true;

	/* Only the pages that a reply fills become resident, and the callback need not allocate. */
	http->body = palloc(TCO_MAX_REPLY_BYTES);
	http->multi = curl_multi_init();
	check_allocated(http->multi);
	http->on_reset = (MemoryContextCallback){.func = close_client, .arg = http};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &http->on_reset);
	return http;
}

/* Whether a host, as libcurl spells it, can only be this machine. */
static bool
is_loopback(const char *host)
{
	struct in_addr address;

	if (inet_pton(AF_INET, host, &address) == 1)
		return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
	return pg_strcasecmp(host, "localhost") == 0 || strcmp(host, "[::1]") == 0;
}

/* Whether a URL is https or stays on this machine, by the parser that will fetch it. */
static bool
inspect_url(const char *url, bool *loopback)
{
	CURLU *parts = curl_url();
	char *host = NULL;
	char *user = NULL;
	bool valid;

	check_allocated(parts);
	valid = curl_url_set(parts, CURLUPART_URL, url, 0) == CURLUE_OK &&
			curl_url_get(parts, CURLUPART_HOST, &host, 0) == CURLUE_OK &&
			curl_url_get(parts, CURLUPART_USER, &user, 0) == CURLUE_NO_USER;
	*loopback = valid && is_loopback(host);
	curl_free(host);
	curl_free(user);
	curl_url_cleanup(parts);
	return valid &&
		   (strncmp(url, "https://", 8) == 0 || (*loopback && strncmp(url, "http://", 7) == 0));
}

/* Whether a secret may be sent to a URL. */
bool
tco_url_is_secure(const char *url)
{
	bool loopback;

	return inspect_url(url, &loopback);
}

/* Text as one segment of a path, or one value of a query or form. */
char *
tco_url_escape(const char *text)
{
	char *output = palloc(3 * strlen(text) + 1);
	char *escaped = curl_easy_escape(NULL, text, 0);

	check_allocated(escaped);
	memcpy(output, escaped, strlen(escaped) + 1);
	curl_free(escaped);
	return output;
}

/* libcurl's callback for a piece of the body. */
static size_t
receive(char *data, size_t size, size_t count, void *argument)
{
	TcoHttp *http = argument;
	Size bytes = size * count;

	http->too_large = bytes > TCO_MAX_REPLY_BYTES - http->length;
	if (http->too_large)
		return 0;
	memcpy(http->body + http->length, data, bytes);
	http->length += bytes;
	return bytes;
}

/* Set up a transfer. */
static void
begin_transfer(TcoHttp *http, const TcoRequest *request, bool direct)
{
	CURL *easy = http->easy = curl_easy_init();
	const char *authorities = getenv("SSL_CERT_FILE");
	ListCell *cell;

	check_allocated(easy);
	foreach (cell, request->headers)
	{
		struct curl_slist *longer = curl_slist_append(http->headers, lfirst(cell));

		check_allocated(longer);
		http->headers = longer;
	}
	http->length = 0;
	http->too_large = false;
	http->error[0] = '\0';

	curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(easy, CURLOPT_FOLLOWLOCATION, 0L);
	curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, 1L);
	curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, 2L);
	curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long) request->timeout_ms);
	curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, CONNECT_TIMEOUT_MS);
	curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, http->error);
	curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive);
	curl_easy_setopt(easy, CURLOPT_WRITEDATA, http);
	curl_easy_setopt(easy, CURLOPT_HTTPHEADER, http->headers);
#if LIBCURL_VERSION_NUM >= 0x075700
	/* Otherwise abandoning a transfer waits for its name lookup. */
	curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
#endif

	/* Google compresses only for an agent with "gzip" in its name. */
	if (curl_easy_setopt(easy, CURLOPT_URL, request->url) ||
		curl_easy_setopt(easy, CURLOPT_USERAGENT, "tco/" TCO_VERSION " (gzip)") ||
		curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "gzip") ||
		(authorities && *authorities && curl_easy_setopt(easy, CURLOPT_CAINFO, authorities)) ||
		(direct && curl_easy_setopt(easy, CURLOPT_PROXY, "")) ||
		(request->form && curl_easy_setopt(easy, CURLOPT_COPYPOSTFIELDS, request->form)) ||
		curl_multi_add_handle(http->multi, easy))
		elog(ERROR, "could not set up an HTTP request");
}

/* Let libcurl work.  A resolver thread that it starts inherits the mask, and so gets no signal. */
static CURLMcode
perform(TcoHttp *http, int *running)
{
	sigset_t all;
	sigset_t before;
	CURLMcode code;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	code = curl_multi_perform(http->multi, running);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return code;
}

/* Drive the transfer to its end. */
static CURLcode
run_transfer(TcoHttp *http)
{
	CURLMsg *message;
	CURLMcode code;
	int left;

	while ((code = perform(http, &left)) == CURLM_OK && left > 0)
	{
		pgstat_report_wait_start(PG_WAIT_EXTENSION);
		code = curl_multi_poll(http->multi, NULL, 0, STEP_MS, NULL);
		pgstat_report_wait_end();
		if (code != CURLM_OK)
			break;
		tco_wait_on_latch(0);
		CHECK_FOR_INTERRUPTS();
	}
	message = curl_multi_info_read(http->multi, &left);
	if (code != CURLM_OK || message == NULL)
		elog(ERROR, "libcurl failed: %s", curl_multi_strerror(code));
	return message->data.result;
}

/* Make one request.  Whatever the network or the server does is in the reply, not an error. */
TcoReply
tco_http_send(TcoHttp *http, const TcoRequest *request)
{
	TcoReply reply = {.body = http->body};
	curl_off_t retry_after = 0;
	long status = 0;
	bool loopback;
	CURLcode code;

	if (!inspect_url(request->url, &loopback) && !request->link_local)
		return (TcoReply){.transfer = TCO_TRANSFER_REFUSED,
						  .error = "the URL is neither https nor on loopback"};

	end_transfer(http);
	begin_transfer(http, request, loopback || request->link_local);
	code = run_transfer(http);
	curl_easy_getinfo(http->easy, CURLINFO_RESPONSE_CODE, &status);
	curl_easy_getinfo(http->easy, CURLINFO_RETRY_AFTER, &retry_after);
	end_transfer(http);

	reply.status = (int) status;
	reply.retry_after = retry_after;
	reply.length = http->length;
	if (http->too_large)
		reply.transfer = TCO_TRANSFER_TOO_LARGE;
	else if (code != CURLE_OK)
	{
		reply.transfer = code == CURLE_PEER_FAILED_VERIFICATION ? TCO_TRANSFER_REFUSED
						 : code == CURLE_OPERATION_TIMEDOUT		? TCO_TRANSFER_TIMED_OUT
																: TCO_TRANSFER_BROKE;
		reply.error = pstrdup(http->error[0] != '\0' ? http->error : curl_easy_strerror(code));
	}
	return reply;
}

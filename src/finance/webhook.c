/*
 * webhook.c
 *	  Posting alerts to a Slack-compatible webhook.
 *
 * A process makes one attempt at one post, in no transaction, and ends.  The database says when the
 * next is due, so retries outlast a restart and hold no process while they wait.
 *
 * All of the URL is a secret.  libcurl's messages name its host and a reply may quote its path, so
 * a failure repeats neither.
 */
#include "postgres.h"

#include "fmgr.h"
#include "lib/stringinfo.h"

#include "finance/slack.h"
#include "finance/webhook.h"
#include "net/fetch.h"
#include "net/secret.h"
#include "settings.h"
#include "source/store.h"

#define TIMEOUT_SECONDS 10

#define CHECK_URL "Check the URL in the file that tco.alert_webhook names."
#define TRIES_AGAIN "The worker tries again. If this lasts, check the network and the URL."

/* Whether there is a webhook, and something to post to it now. */
bool
tco_post_is_due(void)
{
	TcoStatement due = {"SELECT WHERE tco_internal.post_is_due()"};

	return tco_alert_webhook[0] != '\0' && tco_store_or_raise(&due) != NIL;
}

/* Read the URL.  That is done for each post, so a new one takes effect at once. */
static TcoFailure *
read_url(char **url)
{
	TcoFailure *failure = tco_read_token(tco_alert_webhook, url);

	if (failure == NULL && !tco_url_is_secure(*url))
		failure =
			tco_failure(TCO_CREDENTIALS, "\"%s\" does not hold an https URL", tco_alert_webhook);
	return tco_with_fix(failure, "Put the webhook's URL alone in that file on the database server, "
								 "and let the server's user read it.");
}

/* Why no whole reply came. */
static TcoFailure *
transfer_failure(TcoTransfer transfer)
{
	if (transfer == TCO_TRANSFER_TIMED_OUT)
		return tco_with_fix(
			tco_failure(TCO_UNAVAILABLE, "no answer within %d seconds", TIMEOUT_SECONDS),
			TRIES_AGAIN);
	if (transfer == TCO_TRANSFER_UNTRUSTED)
		return tco_with_fix(tco_failure(TCO_UNAVAILABLE, "the certificate is not trusted"),
							CHECK_URL " Add a private certificate authority to the system's.");
	return tco_with_fix(tco_failure(TCO_UNAVAILABLE, "the connection failed"), TRIES_AGAIN);
}

/* Make a post. */
static TcoFailure *
post(const char *body)
{
	char *url = NULL;
	TcoFailure *failure = read_url(&url);
	TcoRequest request = {.url = url,
						  .headers = list_make1("Content-Type: application/json"),
						  .form = body,
						  .timeout_ms = TIMEOUT_SECONDS * 1000};
	TcoReply reply;
	bool is_page;

	if (failure != NULL)
		return failure;
	reply = tco_http_send(tco_http_open(), &request);
	if (reply.transfer != TCO_TRANSFER_DONE)
		return transfer_failure(reply.transfer);

	/* A proxy's login page comes with a status of success. */
	is_page = reply.length > 0 && reply.body[0] == '<';
	if (reply.status / 100 == 2 && !is_page)
		return NULL;
	failure =
		tco_status_failure(&reply, reply.status / 100 == 2 ? "the reply is a web page" : NULL);
	return tco_with_fix(failure, "%s", failure->retry ? TRIES_AGAIN : CHECK_URL);
}

/* Post the oldest alerts that wait, and record how that went. */
void
tco_post_alerts(void)
{
	TcoStatement next = {"SELECT alert_id, message FROM tco_internal.next_post($1::integer)",
						 {CppAsString2(TCO_SLACK_LINES)}};
	StringInfoData ids;
	TcoFailure *failure;
	List *alerts;
	ListCell *cell;

	if (!tco_post_is_due())
		return;
	tco_store_or_raise(&(TcoStatement){"SELECT tco_internal.begin_post()"});
	alerts = tco_store_or_raise(&next);
	if ((failure = post(tco_slack_post(alerts))) != NULL)
	{
		tco_store_or_raise(&(TcoStatement){
			"SELECT tco_internal.fail_post($1, $2, $3::numeric)",
			{failure->message, failure->fix, psprintf("%.0f", failure->asked_seconds)}});
		ereport(WARNING, errmsg("tco: could not post alerts: %s", failure->message),
				errhint("%s", failure->fix));
		return;
	}

	initStringInfo(&ids);
	foreach (cell, alerts)
		appendStringInfo(&ids, "%s%s", ids.len > 0 ? "," : "",
						 ((char **) lfirst(cell))[TCO_ALERT_ID]);
	tco_store_or_raise(&(TcoStatement){
		"SELECT tco_internal.finish_post(string_to_array($1, ',')::bigint[])", {ids.data}});
}

/* has_webhook() */
PG_FUNCTION_INFO_V1(tco_has_webhook);
Datum
tco_has_webhook(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(tco_alert_webhook[0] != '\0');
}

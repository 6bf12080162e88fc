/*
 * auth.c
 *	  Credentials and access tokens.
 *
 * The credentials file is read in every sync, so a rotated key takes effect at once.  A token lives
 * in this process's memory only.  No message quotes the file or a token reply.
 */
#include "postgres.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/hashfn.h"
#include "storage/fd.h"
#include "utils/json.h"
#include "utils/timestamp.h"

#include "net/jwt.h"
#include "settings.h"
#include "source/gcp/api/auth.h"
#include "source/gcp/api/url.h"

#define TOKEN_URL "https://oauth2.googleapis.com/token"
#define SCOPE "https://www.googleapis.com/auth/cloud-platform"
#define MAX_FILE_BYTES (64 * 1024)
#define MAX_TOKEN_BYTES (16 * 1024)
#define RENEW_EARLY_SECONDS 225

static struct
{
	uint64 owner; /* a hash of the credentials and the endpoint */
	TimestampTz renew_at;
	char text[MAX_TOKEN_BYTES];
} token;

/* Have the next request get a new token. */
void
tco_gcp_forget_token(void)
{
	explicit_bzero(token.text, sizeof(token.text));
}

/* Drop a token that other credentials, or another endpoint, obtained. */
static void
claim_token(TcoGcp *gcp, const char *credentials, Size length)
{
	uint64 owner = hash_combine64(
		hash_bytes_extended((const unsigned char *) credentials, (int) length, 0),
		hash_bytes_extended((const unsigned char *) gcp->endpoint, (int) strlen(gcp->endpoint), 0));

	if (owner != token.owner)
		tco_gcp_forget_token();
	else if (token.text[0] != '\0')
		tco_keep_secret(token.text);
	token.owner = owner;
}

/* Whether text can go into a header as it is. */
static bool
is_one_word(const char *text)
{
	for (; *text != '\0'; text++)
	{
		if (*text <= ' ' || *text > '~')
			return false;
	}
	return true;
}

/* Read and parse the credentials file.  O_NONBLOCK keeps a FIFO from hanging the process. */
static TcoFailure *
read_credentials(TcoGcp *gcp, const char *path)
{
	char *text = palloc(MAX_FILE_BYTES);
	int file = OpenTransientFile(path, O_RDONLY | O_NONBLOCK);
	ssize_t length = file >= 0 ? read(file, text, MAX_FILE_BYTES) : -1;
	int error = errno;

	if (file >= 0)
		CloseTransientFile(file);
	if (length < 0)
		return tco_failure(TCO_CREDENTIALS, "could not read the file in tco.gcp_credentials: %s",
						   strerror(error));

	gcp->credentials = tco_json_parse(text, length);
	claim_token(gcp, text, length);
	explicit_bzero(text, length);
	if (gcp->credentials == NULL)
		return tco_failure(TCO_CREDENTIALS,
						   "the file in tco.gcp_credentials is not a JSON object of up to %d kB",
						   MAX_FILE_BYTES / 1024);
	return NULL;
}

/* Check that credentials are of a supported type and have what it needs. */
static TcoFailure *
check_credentials(const TcoJson *credentials)
{
	static const char *const account_keys[] = {"client_email", "private_key", NULL};
	static const char *const user_keys[] = {"client_id", "client_secret", "refresh_token", NULL};
	const char *type = tco_json_text(credentials, "type");
	const char *const *key;

	if (tco_json_is(credentials, "type", "service_account"))
		key = account_keys;
	else if (tco_json_is(credentials, "type", "authorized_user"))
		key = user_keys;
	else
		return tco_failure(TCO_CREDENTIALS,
						   "credentials of type \"%.40s\" are not supported; use a service_account "
						   "or authorized_user file, or set tco.gcp_credentials to metadata",
						   type != NULL ? type : "");

	for (; *key != NULL; key++)
	{
		if (tco_json_text(credentials, *key) == NULL)
			return tco_failure(TCO_CREDENTIALS, "the %s credentials have no %s", type, *key);
	}
	return NULL;
}

/* Text as a JSON string. */
static char *
json_string(const char *text)
{
	StringInfoData quoted;

	initStringInfo(&quoted);
	escape_json(&quoted, text);
	return quoted.data;
}

/* Fill in the request of a service account.  Its audience is Google's URL, wherever it is sent. */
static TcoFailure *
ask_as_account(TcoGcp *gcp, TcoRequest *request)
{
	const char *key_id = tco_json_text(gcp->credentials, "private_key_id");
	const char *url = tco_json_text(gcp->credentials, "token_uri");
	long long now = timestamptz_to_time_t(GetCurrentTimestamp());
	char *assertion = tco_jwt_sign(
		psprintf("{\"alg\":\"RS256\",\"typ\":\"JWT\"%s%s}", key_id != NULL ? ",\"kid\":" : "",
				 key_id != NULL ? json_string(key_id) : ""),
		psprintf("{\"iss\":%s,\"scope\":\"" SCOPE "\",\"aud\":\"" TOKEN_URL
				 "\",\"iat\":%lld,\"exp\":%lld}",
				 json_string(tco_json_text(gcp->credentials, "client_email")), now,
				 now + SECS_PER_HOUR),
		tco_json_text(gcp->credentials, "private_key"));

	if (assertion == NULL)
		return tco_failure(TCO_CREDENTIALS,
						   "private_key is not an unencrypted RSA key in PEM form");
	tco_keep_secret(assertion);
	if (url != NULL && strcmp(url, TOKEN_URL) != 0)
		request->url = url;
	request->form =
		psprintf("grant_type=%s&assertion=%s",
				 tco_url_escape("urn:ietf:params:oauth:grant-type:jwt-bearer"), assertion);
	return NULL;
}

/* A secret of the credentials, for a form. */
static char *
form_secret(TcoGcp *gcp, const char *key)
{
	const char *secret = tco_json_text(gcp->credentials, key);
	char *escaped = tco_url_escape(secret);

	tco_keep_secret(secret);
	tco_keep_secret(escaped);
	return escaped;
}

/* Make the request for a token. */
static TcoFailure *
ask_for_token(TcoGcp *gcp, const TcoJson **reply)
{
	TcoRequest request = {.url = tco_gcp_url(gcp->endpoint, "oauth2", "/token")};
	TcoFailure *failure = NULL;

	if (gcp->credentials == NULL)
	{
		request.url =
			psprintf("http://%s/computeMetadata/v1/instance/service-accounts/default/token",
					 tco_gcp_metadata_host);
		request.headers = list_make1("Metadata-Flavor: Google");
		request.link_local = true;
	}
	else if (tco_json_is(gcp->credentials, "type", "service_account"))
		failure = ask_as_account(gcp, &request);
	else
		request.form =
			psprintf("grant_type=refresh_token&client_id=%s&client_secret=%s&refresh_token=%s",
					 tco_url_escape(tco_json_text(gcp->credentials, "client_id")),
					 form_secret(gcp, "client_secret"), form_secret(gcp, "refresh_token"));

	return failure != NULL ? failure : tco_gcp_exchange(gcp, "oauth2", request, NULL, reply);
}

/* Make sure of a token that is not about to expire. */
static TcoFailure *
renew_token(TcoGcp *gcp)
{
	TimestampTz now = GetCurrentTimestamp();
	const TcoJson *reply = NULL;
	TcoFailure *failure;
	const char *text;

	if (token.text[0] != '\0' && now < token.renew_at)
		return NULL;

	failure = ask_for_token(gcp, &reply);
	if (failure != NULL)
		return tco_failure(failure->problem == TCO_UNAVAILABLE ? TCO_UNAVAILABLE : TCO_CREDENTIALS,
						   "could not get a token: %s", failure->message);

	text = tco_json_text(reply, "access_token");
	if (text == NULL || strlen(text) >= sizeof(token.text) || !is_one_word(text))
		return tco_failure(TCO_CREDENTIALS, "the token reply has no usable access_token");
	tco_keep_secret(text);
	strlcpy(token.text, text, sizeof(token.text));
	token.renew_at =
		now + (tco_json_count(reply, "expires_in") - RENEW_EARLY_SECONDS) * USECS_PER_SEC;
	return NULL;
}

/* Take up the credentials that the setting names, and get a token with them. */
TcoFailure *
tco_gcp_sign_in(TcoGcp *gcp, const char *setting)
{
	MemoryContext caller;
	TcoFailure *failure;

	if (strcmp(setting, "metadata") == 0)
	{
		claim_token(gcp, tco_gcp_metadata_host, strlen(tco_gcp_metadata_host));
		return renew_token(gcp);
	}

	caller = MemoryContextSwitchTo(gcp->context);
	failure = read_credentials(gcp, setting);
	MemoryContextSwitchTo(caller);
	if (failure != NULL || (failure = check_credentials(gcp->credentials)) != NULL)
		return failure;

	gcp->quota_project = tco_json_text(gcp->credentials, "quota_project_id");
	if (gcp->quota_project != NULL && !is_one_word(gcp->quota_project))
		return tco_failure(TCO_CREDENTIALS, "quota_project_id is not a project id");
	return renew_token(gcp);
}

/* The headers of a request to an API. */
TcoFailure *
tco_gcp_authorize(TcoGcp *gcp, List **headers)
{
	TcoFailure *failure = renew_token(gcp);

	*headers = list_make1(psprintf("Authorization: Bearer %s", token.text));
	if (gcp->quota_project != NULL)
		*headers = lappend(*headers, psprintf("X-Goog-User-Project: %s", gcp->quota_project));
	return failure;
}

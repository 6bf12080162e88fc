/*
 * kinds.c
 *	  The list of the kinds of source, and the checks that all of them share.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/guc.h"

#include "settings.h"
#include "source/bigquery/bigquery.h"
#include "source/bucket/kinds.h"
#include "source/gcp/sync.h"
#include "source/kinds.h"
#include "source/prometheus/sync.h"
#include "source/slurm/slurm.h"

#define DEFAULT_TIMEOUT "90s"
#define DEFAULT_RETRY_DELAY "1s"

static const TcoSourceKind *const kinds[] = {
	&tco_google_tpu_kind, &tco_folder_kind,		&tco_s3_kind,	 &tco_azure_blob_kind,
	&tco_bigquery_kind,	  &tco_prometheus_kind, &tco_slurm_kind,
};

/* The kind of a name, or NULL. */
static const TcoSourceKind *
find_kind(const char *name)
{
	for (int i = 0; i < lengthof(kinds); i++)
	{
		if (strcmp(kinds[i]->name, name) == 0)
			return kinds[i];
	}
	return NULL;
}

/* The kind of a name, or an error that lists them. */
static const TcoSourceKind *
require_kind(const char *name)
{
	const char *names[lengthof(kinds) + 1] = {NULL};

	for (int i = 0; i < lengthof(kinds); i++)
		names[i] = kinds[i]->name;
	if (find_kind(name) == NULL)
		tco_reject("kind", psprintf("one of %s", tco_list_words(names)), name,
				   "Write it in lower case.");
	return find_kind(name);
}

/* An option that is a time with its unit, or a number of seconds. */
static int
option_ms(const TcoSource *source, const char *key, const char *fallback, int least)
{
	JsonbValue *value = tco_object_get(source->options, key);
	const char *text = value != NULL && value->type == jbvNumeric
						   ? numeric_normalize(value->val.numeric)
						   : tco_object_text(source->options, key, fallback);
	double seconds;

	if (!parse_real(text, &seconds, GUC_UNIT_S, NULL) ||
		!(seconds * 1000 >= least && seconds <= SECS_PER_HOUR))
		tco_reject(tco_object_path(source->options, key), psprintf("from %dms to 1h", least), text,
				   "Write it as in \"30s\" or \"500ms\".");
	return (int) (seconds * 1000);
}

/* The settings of a client, from the HTTP options. */
static TcoClient
http_options(const TcoSource *source)
{
	TcoClient options = {
		.timeout_ms = option_ms(source, "timeout", DEFAULT_TIMEOUT, 100),
		.retry_delay_ms = option_ms(source, "retry_delay", DEFAULT_RETRY_DELAY, 1),
		.ca_file = tco_object_text(source->options, "ca_file", NULL),
		.allow_http = tco_object_bool(source->options, "allow_http", false),
	};

	if (options.ca_file != NULL && !is_absolute_path(options.ca_file))
		tco_reject("options.ca_file", "an absolute path", options.ca_file,
				   "Name a PEM file on the database server.");
	return options;
}

/* The client of a run. */
TcoClient *
tco_source_client(const TcoSource *source)
{
	TcoClient options = http_options(source);
	TcoClient *client = tco_client_open(options.timeout_ms, options.retry_delay_ms);

	client->ca_file = options.ca_file;
	client->allow_http = options.allow_http;
	return client;
}

/* A row of tco.source, or an error if it is not valid. */
TcoSource
tco_source_open(const char *name, const char *kind, const char *url, const char *credentials,
				Jsonb *options)
{
	TcoSource source = {require_kind(kind), name, url, credentials};

	/* The value is not quoted, since it may be the secret itself. */
	if (credentials != NULL && !is_absolute_path(credentials))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("credentials of source \"%s\" must be an absolute path", name),
				errhint("Put the secret in a file on the database server, and give its path."));
	source.options = tco_options_open(options, source.kind->option_keys);
	(void) http_options(&source);
	source.kind->validate(&source);
	return source;
}

/* A text argument, or NULL. */
static char *
text_argument(FunctionCallInfo fcinfo, int n)
{
	return PG_ARGISNULL(n) ? NULL : text_to_cstring(PG_GETARG_TEXT_PP(n));
}

/* validate_source(name, kind, url, credentials, options) */
PG_FUNCTION_INFO_V1(tco_validate_source);
Datum
tco_validate_source(PG_FUNCTION_ARGS)
{
	/* The table's NOT NULL constraints refuse these. */
	if (!PG_ARGISNULL(0) && !PG_ARGISNULL(1) && !PG_ARGISNULL(4))
		tco_source_open(text_argument(fcinfo, 0), text_argument(fcinfo, 1),
						text_argument(fcinfo, 2), text_argument(fcinfo, 3), PG_GETARG_JSONB_P(4));
	PG_RETURN_VOID();
}

/* default_sync_seconds(kind) */
PG_FUNCTION_INFO_V1(tco_default_sync_seconds);
Datum
tco_default_sync_seconds(PG_FUNCTION_ARGS)
{
	const TcoSourceKind *kind = find_kind(text_argument(fcinfo, 0));

	PG_RETURN_INT32(kind != NULL && kind->interval_seconds > 0 ? kind->interval_seconds
															   : tco_poll_seconds);
}

/*
 * cluster_io.c
 *	  The stored form of cluster, its I/O and its casts.
 *
 * A cluster keeps the JSON that it was given, without defaults filled in, so a cast to jsonb
 * returns what was cast from it.
 */
#include "postgres.h"

#include "compat.h"
#include "types/cluster.h"
#include "util/document.h"
#include "util/wire.h"

#define CLUSTER_VERSION 1

typedef struct StoredCluster
{
	int32 vl_len_;
	uint8 version;
	uint8 unused[3];					  /* zero */
	char document[FLEXIBLE_ARRAY_MEMBER]; /* jsonb with a four-byte header */
} StoredCluster;

/* The text form of a document. */
static char *
document_text(Jsonb *document)
{
	return JsonbToCString(NULL, &document->root, (int) VARSIZE(document));
}

/* Check a document and store it. */
static Datum
store_cluster(Jsonb *document)
{
	Size size = offsetof(StoredCluster, document) + VARSIZE(document);
	StoredCluster *stored;

	(void) tco_cluster_read(document);

	/* What cannot be read back from a dump must not be stored. */
	tco_document_check_size(strlen(document_text(document)), "cluster", TCO_MAX_CLUSTER_BYTES);

	stored = palloc0(size);
	SET_VARSIZE(stored, size);
	stored->version = CLUSTER_VERSION;
	memcpy(stored->document, document, VARSIZE(document));
	PG_RETURN_POINTER(stored);
}

/* The document inside a stored cluster. */
Jsonb *
tco_cluster_document(Datum datum)
{
	StoredCluster *stored = (StoredCluster *) PG_DETOAST_DATUM(datum);

	tco_check_format("cluster", stored->version, CLUSTER_VERSION);
	return (Jsonb *) stored->document;
}

/* Text input. */
PG_FUNCTION_INFO_V1(tco_cluster_in);
Datum
tco_cluster_in(PG_FUNCTION_ARGS)
{
	return store_cluster(
		tco_document_parse(PG_GETARG_CSTRING(0), "cluster", TCO_MAX_CLUSTER_BYTES));
}

/* Text output. */
PG_FUNCTION_INFO_V1(tco_cluster_out);
Datum
tco_cluster_out(PG_FUNCTION_ARGS)
{
	PG_RETURN_CSTRING(document_text(tco_cluster_document(PG_GETARG_DATUM(0))));
}

/* Binary input. */
PG_FUNCTION_INFO_V1(tco_cluster_recv);
Datum
tco_cluster_recv(PG_FUNCTION_ARGS)
{
	char *input = tco_wire_receive((StringInfo) PG_GETARG_POINTER(0), "cluster");

	return store_cluster(tco_document_parse(input, "cluster", TCO_MAX_CLUSTER_BYTES));
}

/* Binary output. */
PG_FUNCTION_INFO_V1(tco_cluster_send);
Datum
tco_cluster_send(PG_FUNCTION_ARGS)
{
	PG_RETURN_BYTEA_P(tco_wire_send(document_text(tco_cluster_document(PG_GETARG_DATUM(0)))));
}

/* The cast from jsonb. */
PG_FUNCTION_INFO_V1(tco_cluster_from_jsonb);
Datum
tco_cluster_from_jsonb(PG_FUNCTION_ARGS)
{
	return store_cluster(PG_GETARG_JSONB_P(0));
}

/* The cast to jsonb. */
PG_FUNCTION_INFO_V1(tco_cluster_to_jsonb);
Datum
tco_cluster_to_jsonb(PG_FUNCTION_ARGS)
{
	Jsonb *document = tco_cluster_document(PG_GETARG_DATUM(0));

	PG_RETURN_POINTER(memcpy(palloc(VARSIZE(document)), document, VARSIZE(document)));
}

/* tco_internal.availability(cluster) */
PG_FUNCTION_INFO_V1(tco_cluster_availability);
Datum
tco_cluster_availability(PG_FUNCTION_ARGS)
{
	PG_RETURN_NUMERIC(tco_ratio_result(tco_availability(TCO_GETARG_CLUSTER(0))));
}

/*
 * load_billing.c
 *	  load_billing(): streaming the files of a delivery into the billing table.
 *
 * All new rows are written first.  finish_load() in SQL then deletes what they replace.  Both are
 * one statement of the caller's transaction, so a load is all or nothing.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "funcapi.h"
#include "utils/lsyscache.h"

#include "import/billing/accelerators/classify.h"
#include "import/billing/extras.h"
#include "import/billing/layouts.h"
#include "import/billing/load_billing.h"
#include "import/billing/tally.h"
#include "import/billing/writer.h"
#include "import/names.h"
#include "types/price.h"
#include "util/query.h"

#define MAX_SOURCE_BYTES 256

typedef struct Load
{
	int64 id;
	const char *source;
	const char *currency;	/* the argument */
	const char *replace;	/* the option, or NULL */
	const char *azure_cost; /* the format that the option names, or NULL */
	TcoDelivery *delivery;
	const TcoLayout *const *layouts;
	const TcoFormat *format; /* NULL until a file has shown it */
	TcoBill bill;
	TcoRules *rules;
	TcoWriter *writer;
	TcoTally *tally;
	int64 rows;		  /* written */
	int64 bytes_done; /* in earlier files */
	int64 total_rows; /* skipped */
} Load;

/* Record a file that has been read. */
static void
store_file(const Load *load, int number, const TcoTable *table, TcoExtras *extras)
{
	static const Oid types[] = {INT8OID, INT4OID, TEXTOID, TEXTARRAYOID};
	TcoField fields[] = {
		tco_field(Int64GetDatum(load->id), true),
		tco_field(Int32GetDatum(number), true),
		tco_text(table->input->name),
		tco_field(PointerGetDatum(tco_extras_names(extras)), true),
	};

	tco_query("INSERT INTO tco_internal.billing_file VALUES ($1, $2, $3, $4)", types, fields,
			  lengthof(fields));
}

/* Get ready for the rows of a file, which must be in the format of those before it. */
static void
begin_file(Load *load, TcoTable *table)
{
	const TcoFormat *format = (const TcoFormat *) table->layout;
	TcoBill *bill = &load->bill;

	if (load->format == NULL)
	{
		load->format = format;
		bill->format_given = format == &tco_azure_format && load->azure_cost != NULL;
		bill->format = bill->format_given ? load->azure_cost : format->name;
	}
	bill->table = table;
	bill->currency = load->currency;
	if (format->begin != NULL)
		format->begin(bill);
	if (format != load->format)
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("%s is %s, but the files before it are %s", table->input->name,
					   format->layout.name, load->format->layout.name),
				errhint("A folder must hold the parts of one delivery."));
}

/* Write the current row of a file. */
static void
load_row(Load *load, int number, const TcoTable *table, TcoExtras *extras)
{
	TcoCharge row;

	tco_charge_read(&row, &load->bill);
	tco_classify(load->rules, &row);
	tco_charge_set(&row, BILL_LOAD_ID, Int64GetDatum(load->id));
	tco_charge_set(&row, BILL_FILE_NUMBER, Int32GetDatum(number));
	tco_charge_set(&row, BILL_LINE, Int64GetDatum(table->line));
	tco_charge_set(&row, BILL_ROW_NUMBER, Int64GetDatum(++load->rows));
	tco_charge_set(&row, BILL_SHADOWED, BoolGetDatum(false));
	tco_charge_put(&row, BILL_SOURCE, load->source);
	tco_charge_put(&row, BILL_EXTRA_VALUES, tco_extras_values(extras));

	tco_tally_add(load->tally, &row);
	tco_writer_add(load->writer, &row,
				   load->bytes_done + tco_stream_position(table->input->stream));
}

/* Write the rows of a file. */
static void
load_part(Load *load, int number, const char *name)
{
	TcoTable *table = tco_table_open(load->delivery, name, load->layouts);
	TcoExtras *extras = tco_extras_create(table);

	/* A format's state lasts for the file. */
	MemoryContextSwitchTo(table->context);
	if (table->layout != NULL)
		begin_file(load, table);
	while (tco_table_next(table))
		load_row(load, number, table, extras);
	store_file(load, number, table, extras);

	load->bytes_done += tco_stream_position(table->input->stream);
	load->total_rows += table->total_rows;
	tco_table_close(table);
}

/* Check and take in all of a request but its files. */
static Load
read_request(const TcoLoadRequest *request)
{
	static const char *const replaces[] = {"month", "rows", NULL};
	static const char *const costs[] = {"actual", "amortized", NULL};
	int replace = tco_option_choice(request->options, "replace", replaces);
	int cost = tco_option_choice(request->options, "azure_cost", costs);
	const char *provider = tco_object_text(request->options, "provider", NULL);
	Load load = {.source = request->source, .delivery = request->delivery};

	if (load.source[0] == '\0' || strlen(load.source) > MAX_SOURCE_BYTES)
		tco_reject("source", psprintf("a name of 1 to %d bytes", MAX_SOURCE_BYTES),
				   psprintf("\"%s\"", load.source),
				   "Use one name for all deliveries of an export, such as 'gcp-prod'.");
	if (request->currency != NULL)
		load.currency = tco_currency_parse(request->currency, "currency");
	load.replace = replace >= 0 ? replaces[replace] : NULL;
	load.azure_cost = cost >= 0 ? psprintf("azure_%s", costs[cost]) : request->azure_format;
	load.bill.provider = provider != NULL ? tco_provider_id(provider) : NULL;
	load.layouts = tco_bill_layouts(request->options);
	return load;
}

/* Wait for the source, and record the load. */
static int64
begin_load(const Load *load)
{
	static const Oid types[] = {TEXTOID, TEXTOID};
	TcoField fields[] = {tco_text(load->source), tco_text(load->delivery->name)};
	bool is_null;

	tco_query("SELECT tco_internal.begin_load($1, $2)", types, fields, lengthof(fields));
	return DatumGetInt64(SPI_getbinval(SPI_tuptable->vals[0], SPI_tuptable->tupdesc, 1, &is_null));
}

/* The format to report, once all rows are seen. */
static const char *
final_format(const Load *load)
{
	const TcoBill *bill = &load->bill;

	return bill->has_free_usage && strcmp(bill->format, tco_azure_format.name) == 0 ? "azure_actual"
																					: bill->format;
}

/* Is the extension's SQL newer than that of 0.1.0? */
static bool
is_updated(void)
{
	return OidIsValid(
		get_relname_relid("billing_warning", get_namespace_oid("tco_internal", false)));
}

/* Replace what the load replaces, and return its totals. */
static void
finish_load(const Load *load, Tuplestorestate *totals)
{
	static const Oid types[] = {INT8OID, TEXTOID, TEXTOID, TEXTOID, DATEARRAYOID, TEXTOID};
	TcoField fields[] = {
		tco_field(Int64GetDatum(load->id), true),
		tco_text(final_format(load)),
		tco_text(load->replace),
		tco_text(load->currency),
		tco_field(PointerGetDatum(tco_tally_days(load->tally)), true),
		tco_text(tco_delivery_report(load->delivery)),
	};

	tco_tally_store(load->tally, load->id);
	if (load->bill.has_upfront_fee && is_updated())
		tco_query("SELECT tco_internal.amortize_discounts($1)", types, fields, 1);
	if (load->bill.has_loose_discounts && is_updated())
		tco_query("SELECT tco_internal.spread_discounts(ARRAY[$1])", types, fields, 1);
	tco_query("SELECT * FROM tco_internal.finish_load($1, $2, $3, $4, $5, $6)", types, fields,
			  lengthof(fields));
	for (uint64 i = 0; totals != NULL && i < SPI_processed; i++)
		tuplestore_puttuple(totals, SPI_tuptable->vals[i]);
}

/* Raise the warnings that finish_load() recorded.  The tables of 0.1.0 have none. */
static void
raise_warnings(const Load *load)
{
	static const Oid types[] = {INT8OID};
	TcoField fields[] = {tco_field(Int64GetDatum(load->id), true)};

	if (!is_updated())
		return;
	tco_query("SELECT problem, fix FROM tco_internal.billing_warning "
			  "WHERE load_id OPERATOR(pg_catalog.=) $1 ORDER BY billing_month, problem",
			  types, fields, lengthof(fields));
	for (uint64 i = 0; i < SPI_processed; i++)
		ereport(WARNING,
				errmsg("%s", SPI_getvalue(SPI_tuptable->vals[i], SPI_tuptable->tupdesc, 1)),
				errhint("%s", SPI_getvalue(SPI_tuptable->vals[i], SPI_tuptable->tupdesc, 2)));
}

/* Load the files of a delivery.  The totals go to the store, if there is one. */
static void
run_load(Load *load, const TcoLoadRequest *request, Tuplestorestate *totals)
{
	ListCell *file;

	load->tally = tco_tally_create();
	SPI_connect();
	load->id = begin_load(load);
	load->rules = tco_rules_read(true);
	load->writer = tco_writer_open(load->delivery->bytes);
	foreach (file, load->delivery->files)
		load_part(load, foreach_current_index(file) + 1, lfirst(file));
	tco_writer_close(load->writer);

	if (request->on_read != NULL)
		request->on_read(load->id, load->rows, request->state);
	if (load->total_rows > 0)
		tco_delivery_note(load->delivery,
						  psprintf("total rows skipped: %lld", (long long) load->total_rows));
	finish_load(load, totals);
	raise_warnings(load);
	SPI_finish();
}

/* Raise the error that a load would raise for its source, currency or options. */
void
tco_load_check(const TcoLoadRequest *request)
{
	read_request(request);
	tco_delivery_configure(&(TcoDelivery){0}, request->options);
}

/* Load a bill in the current transaction. */
void
tco_load_bill(const TcoLoadRequest *request)
{
	Load load = read_request(request);

	run_load(&load, request, NULL);
}

/* load_billing(source, path or large object, currency, options) */
PG_FUNCTION_INFO_V1(tco_load_billing);
Datum
tco_load_billing(PG_FUNCTION_ARGS)
{
	static const char *const keys[] = {TCO_BILL_OPTIONS, "replace", NULL};
	TcoLoadRequest request = {0};
	Load load;

	tco_rows_begin(fcinfo);
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		return (Datum) 0;
	request.source = TextDatumGetCString(PG_GETARG_DATUM(0));
	request.currency = PG_ARGISNULL(2) ? NULL : TextDatumGetCString(PG_GETARG_DATUM(2));
	request.options = tco_loader_options(fcinfo, 3, keys);
	load = read_request(&request);
	load.delivery = tco_delivery_open(fcinfo, 1, request.options);
	run_load(&load, &request, ((ReturnSetInfo *) fcinfo->resultinfo)->setResult);
	return (Datum) 0;
}

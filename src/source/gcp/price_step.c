/*
 * price_step.c
 *	  The step "prices".
 */
#include "postgres.h"

#include "source/gcp/api/prices.h"
#include "source/gcp/json_rows.h"
#include "source/gcp/step.h"

/* Write a SKU. */
static void
write_sku(StringInfo row, const void *item)
{
	const TcoSku *sku = item;

	tco_put_text(row, "sku", sku->id);
	tco_put_text(row, "region", sku->region);
	tco_put_text(row, "accelerator", sku->accelerator);
	tco_put_text(row, "plan", sku->plan);
	tco_put_text(row, "currency", sku->currency);
	tco_put_number(row, "nanos", sku->nanos);
}

/* Store a service's prices. */
static TcoFailure *
store_prices(TcoStep *step, const TcoPriceService *service, const TcoPrices *prices)
{
	TcoStatement statement = {
		"SELECT tco_internal.store_skus($1, $2::pg_catalog.timestamptz, $3::integer, "
		"$4::pg_catalog.jsonb)",
		{service->name, step->run->at_text, psprintf("%d", service->chips),
		 tco_json_rows(prices->skus, write_sku)},
	};
	List *rows = NIL;
	TcoFailure *failure = tco_store(&statement, &rows);

	if (failure != NULL)
		return failure;
	step->rows = list_length(prices->skus);
	if (step->rows > 0)
		tco_step_note(step, service->note);
	if (prices->skipped > 0)
		tco_step_note(step, psprintf("%d TPU SKUs were not understood, such as \"%s\"",
									 prices->skipped, prices->first_skipped));
	tco_step_note(step, tco_first_value(rows));
	return NULL;
}

/* Fetch the prices of each service for which a day has passed. */
void
tco_ingest_prices(TcoGcpRun *run)
{
	for (const TcoPriceService *service = tco_price_services; service->name != NULL; service++)
	{
		TcoStatement due = {
			"SELECT WHERE tco_internal.prices_are_due($1, $2::pg_catalog.timestamptz)",
			{service->name, run->at_text},
		};
		TcoPrices prices = {0};
		TcoFailure *failure;
		TcoStep step;

		if (tco_store_or_raise(&due) == NIL)
			continue;
		step = tco_step_begin(run, "prices", service->name);
		failure = tco_gcp_read_prices(run->gcp, service, &prices);

		/* The id of the older service is unconfirmed, like the rest of its note. */
		if (failure != NULL && failure->status == 404 && service->note != NULL)
		{
			tco_step_note(&step, "Google does not know this service");
			failure = NULL;
		}
		tco_step_end(&step, failure != NULL ? failure : store_prices(&step, service, &prices));
	}
}

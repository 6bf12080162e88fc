/*
 * focus.c
 *	  A day of the ledger by resource and team, which is the detail of export_focus().
 *
 * The rollups have no resources, so this reads the engine, as showback() does.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "ledger/engine.h"
#include "report/sink.h"
#include "report/totals.h"

#define NAMES 11

/* The entries of a day that one row stands for. */
typedef struct Line
{
	const TcoName *names[NAMES]; /* in the order of the function's columns */
	int64 resource;
	int32 kind;
	int32 basis;

	TcoAmount chip_hours; /* those that have a price */
	TcoAmount cost;
	TcoAmount idle_cost;
	TcoAmount committed_cost;
} Line;

/* The line for a holder's entry. */
static Line *
line_for(TcoMap *lines, const TcoHolder *holder, const TcoEntry *entry)
{
	Line key = {{entry->currency, holder->charged_team, holder->provider, holder->source,
				 holder->service, holder->category, holder->project, holder->region,
				 holder->accelerator, holder->plan, holder->name},
				holder->kind == TCO_KIND_METERED ? holder->resource : 0,
				holder->kind,
				entry->basis};

	return tco_map_enter(lines, &key, NULL);
}

/* Add those entries of a holder that have a cost. */
static void
add_holder(TcoMap *lines, const TcoHolder *holder)
{
	bool has_hours = !holder->is_money && !holder->is_unsized && holder->kind != TCO_KIND_OTHER;

	for (const TcoEntry *entry = holder->entries; entry < holder->entries + holder->count; entry++)
	{
		TcoAmount costs[TCO_STATES];
		Line *line;

		if (entry->currency == NULL)
			continue;
		line = line_for(lines, holder, entry);
		tco_state_costs(holder, entry, costs);
		for (TcoState state = TCO_IDLE; state <= TCO_DOWN; state++)
			tco_increase(&line->idle_cost, costs[state]);
		tco_increase(&line->cost, entry->cost);
		tco_increase(&line->committed_cost, entry->committed_cost);
		if (has_hours)
			tco_increase(&line->chip_hours, tco_minus(entry->chip_hours, entry->unpriced));
	}
}

/* Add a line's row. */
static void
add_row(TcoSink *sink, const Line *line)
{
	TcoField row[] = {[NAMES] = tco_text(tco_kind_names[line->kind]),
					  tco_text(tco_basis_names[line->basis]),
					  tco_field(Int64GetDatum(line->resource), line->kind == TCO_KIND_METERED),
					  tco_amount_field(line->chip_hours, line->chip_hours != 0),
					  tco_amount_field(line->cost, true),
					  tco_amount_field(line->idle_cost, true),
					  tco_amount_field(line->committed_cost, true)};

	for (int i = 0; i < NAMES; i++)
		row[i] = tco_name_field(line->names[i]);
	tco_sink_add(sink, row, lengthof(row));
}

/* tco_internal.resource_costs_on(day) */
PG_FUNCTION_INFO_V1(tco_resource_costs_on);
Datum
tco_resource_costs_on(PG_FUNCTION_ARGS)
{
	TcoSink *sink = tco_sink_for_result(fcinfo);
	TcoMap *lines = tco_map_create(offsetof(Line, chip_hours), sizeof(Line));
	const TcoDay *day;
	ListCell *cell;

	if (fcinfo->flinfo->fn_extra == NULL)
		fcinfo->flinfo->fn_extra = tco_engine_open(fcinfo->flinfo->fn_mcxt);
	day = tco_cost_day(fcinfo->flinfo->fn_extra, PG_GETARG_DATEADT(0), TCO_SETTLE, NULL);
	foreach (cell, day->holders)
	{
		CHECK_FOR_INTERRUPTS();
		add_holder(lines, lfirst(cell));
	}
	foreach (cell, lines->items)
	{
		const Line *line = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		if (line->cost != 0 || line->idle_cost != 0 || line->chip_hours != 0)
			add_row(sink, line);
	}
	return (Datum) 0;
}

/*
 * use.c
 *	  Reading a day of measured use from all its sources.
 */
#include "postgres.h"

#include "ledger/input/use.h"
#include "ledger/use/combine.h"
#include "ledger/use/jobs.h"
#include "ledger/use/running.h"
#include "ledger/use/telemetry.h"

static const TcoScan measured = {"SELECT * FROM tco_internal.measured_use($1, $2)", "zz", "tztnnn"};

/* Take a row of tco.cluster_use. */
static void
read_row(void *state, const TcoRow *row)
{
	TcoDay *day = state;
	const TcoPlaces *places = tco_places_of(day, tco_row_name(row, 0, day->estate->names), NULL);
	int hour = (int) ((tco_row_time(row, 1, 0) - day->period.from) / USECS_PER_HOUR);
	TcoWho who = {tco_row_name(row, 2, day->estate->names)};
	TcoAmount allocated = tco_rounded(tco_row_amount(row, 3));
	TcoAmount busy = tco_rounded(tco_row_amount(row, 4));
	TcoAmount down = tco_rounded(tco_row_amount(row, 5));
	ListCell *cell;

	foreach (cell, places->uses)
	{
		TcoUse *use = lfirst(cell);
		TcoAmount *hours = tco_holding_add(use, hour, TCO_LAYER_ENTERED, &who)->hours;

		hours[TCO_HELD_BUSY] = tco_part_for(places, use, busy);
		hours[tco_row_has(row, 4) ? TCO_HELD_IDLE : TCO_HELD_UNKNOWN] =
			tco_part_for(places, use, tco_minus(allocated, busy));
		tco_increase(&use->evidence[hour].down[TCO_LAYER_ENTERED], tco_part_for(places, use, down));
		use->evidence[hour].has_rows = true;
	}
}

/* Fill in day->blends and day->use, up to the last whole hour. */
void
tco_read_use(TcoDay *day)
{
	TcoPeriod period = {day->period.from, Min(day->period.to, day->estate->accrued_until)};
	TcoField arguments[] = {tco_time(period.from), tco_time(period.to)};
	TcoMap *sightings;
	ListCell *cell;

	tco_places_begin(day);
	if (period.from >= period.to || day->estate->is_ahead)
		return;
	tco_scan(day->estate->scanner, &measured, arguments, read_row, day);
	sightings = tco_read_telemetry(day, period);
	tco_read_jobs(day, period, sightings);
	if (sightings->items != NIL)
		tco_follow_running_jobs(day);
	foreach (cell, list_concat_copy(day->blends->items, day->use->items))
		tco_combine_use(lfirst(cell));
}

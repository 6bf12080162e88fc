/*
 * commitment.h
 *	  What a commitment of any size would have cost over some hours of demand, exactly.
 */
#ifndef TCO_COMMITMENT_H
#define TCO_COMMITMENT_H

#include "exact/decimal.h"

/* A demand, and how many hours had it. */
typedef struct TcoLevel
{
	Numeric chips;
	int64 hours;
} TcoLevel;

/* Hours of demand with the two rates for a chip-hour. */
typedef struct TcoLoad
{
	Numeric on_demand_rate;
	Numeric committed_rate;
	int count;
	TcoLevel *levels;	  /* lowest first */
	int64 *hours_before;  /* [i] covers the first i levels */
	Numeric *used_before; /* the same in chip-hours */
} TcoLoad;

extern TcoLoad tco_load(TcoLevel *levels, int count, Numeric on_demand_rate,
						Numeric committed_rate);
extern Numeric tco_load_covered(const TcoLoad *load, Numeric chips);
extern Numeric tco_load_saving(const TcoLoad *load, Numeric chips);
extern Numeric tco_load_best(const TcoLoad *load, Numeric slice);

/* All hours of a load. */
static inline Numeric
tco_load_hours(const TcoLoad *load)
{
	return tco_int(load->hours_before[load->count]);
}

/* What a load costs with no commitment. */
static inline Numeric
tco_load_on_demand_cost(const TcoLoad *load)
{
	return tco_trim(tco_mul(load->used_before[load->count], load->on_demand_rate));
}

#endif /* TCO_COMMITMENT_H */

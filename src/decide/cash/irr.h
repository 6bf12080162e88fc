/*
 * irr.h
 *	  The internal rate of return, or why there is not exactly one.
 */
#ifndef TCO_IRR_H
#define TCO_IRR_H

#include "decide/cash/flows.h"

typedef struct TcoIrr
{
	Numeric rate;		/* effective and yearly; NULL unless the status is "unique" */
	const char *status; /* unique, none, multiple or unknown */
	const char *reason; /* NULL if it is unique */
} TcoIrr;

/* The flows are in order, and their dates count periods of which a year has per_year. */
extern TcoIrr tco_irr(const TcoFlow *flows, int count, int per_year);

#endif /* TCO_IRR_H */

/*
 * google.h
 *	  What Google's two formats share.
 */
#ifndef TCO_GOOGLE_H
#define TCO_GOOGLE_H

#include "load/charge.h"

extern void tco_google_categorize(TcoCharge *row, const char *cost_type, bool committed);

#endif /* TCO_GOOGLE_H */

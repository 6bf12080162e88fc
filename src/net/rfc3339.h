/*
 * rfc3339.h
 *	  Times as servers write them.
 */
#ifndef TCO_RFC3339_H
#define TCO_RFC3339_H

#include "datatype/timestamp.h"

extern TimestampTz tco_rfc3339_time(const char *text);

#endif /* TCO_RFC3339_H */

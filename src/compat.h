/*
 * compat.h
 *	  Every test of the server's version or the platform lives here.
 */
#ifndef TCO_COMPAT_H
#define TCO_COMPAT_H

#if PG_VERSION_NUM < 150000
#error "tco requires PostgreSQL 15 or later"
#endif

#ifndef HAVE_INT128
#error "tco requires 128-bit integers, which 32-bit platforms lack"
#endif

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#endif /* TCO_COMPAT_H */

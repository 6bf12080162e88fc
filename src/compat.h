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

/* A JSON lexer, and one that unescapes strings. */
#if PG_VERSION_NUM >= 170000
#define tco_make_json_lexer(json, length, encoding, unescape) \
	makeJsonLexContextCstringLen(NULL, json, length, encoding, unescape)
#else
#define tco_make_json_lexer(json, length, encoding, unescape) \
	makeJsonLexContextCstringLen(json, length, encoding, unescape)
#endif
#define tco_json_lexer(json, length, encoding) tco_make_json_lexer(json, length, encoding, true)

/* Add a new row to the indexes of its table. */
#if PG_VERSION_NUM >= 160000
#define tco_index_new_row(target, slot, estate) \
	ExecInsertIndexTuples(target, slot, estate, false, false, NULL, NIL, false)
#else
#define tco_index_new_row(target, slot, estate) \
	ExecInsertIndexTuples(target, slot, estate, false, false, NULL, NIL)
#endif

#endif /* TCO_COMPAT_H */
